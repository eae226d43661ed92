"""Whether the parameters fit the data that were read. This is settled before any audio is measured."""

from helpers import open_data
from helpers.analysis.comparison import groups_of
from helpers.errors import InputError, some
from helpers.parameters import DatasetParameters, Parameters
from helpers.phones import match
from helpers.study.dataset import Dataset
from helpers.study.inputs import CORPUS
from helpers.study.inventory import Inventory

_OF_TOKENS = ("where", "metadata", "by")


def without_their_input(p: Parameters) -> list[str]:
    """Return a fault for each parameter that applies to some kinds of input, and reaches none of those."""
    applies_to = dict.fromkeys(("labels", "tier", "word_tier", "channel", "model"), ["corpus"])
    applies_to |= {"columns": ["vectors", "corpus"], "speaker": ["corpus", "vectors"]}
    datasets, unused = [p, *map(p.for_dataset, p.datasets)], {}
    for name, kinds in applies_to.items():
        reached = any(_has(each, kinds) and getattr(each, name) == getattr(p, name) for each in datasets)
        on_librispeech = name == "model" and not (p.has_data or p.datasets)
        if getattr(p, name) and not reached and not on_librispeech:
            unused[name] = kinds
        unused |= {
            f"{key}: {name}": kinds for key, own in p.datasets.items() if getattr(own, name) and not _has(own, kinds)
        }
    return [
        f"{name}: applies to the input {' or '.join(kinds)}, and reaches none. Give -p {kinds[0]} too."
        for name, kinds in unused.items()
    ]


def _has(p: DatasetParameters, kinds: list[str]) -> bool:
    return any(getattr(p, kind) for kind in kinds)


def _check_phones(inventories: list[Inventory]) -> None:
    known = {phone for inventory in inventories for phone in inventory.counts.index}
    listed = dict.fromkeys(phone for inventory in inventories for phone in inventory.choices.phones or [])
    if absent := [phone for phone in listed if not match(phone, known)]:
        raise InputError(f"phones: the data have no {some(absent)}. They have {' '.join(sorted(known))}.")


def without_tokens(p: Parameters, datasets: list[Dataset]) -> list[str]:
    """Return a fault for each parameter about tokens that reaches none. The open corpora lack most of their labels."""
    with_tokens = {dataset.name: dataset for dataset in datasets if dataset.token_sets}
    unused = []
    for name in _OF_TOKENS:
        reached = (each for each in with_tokens.values() if name == "by" or not each.committed)
        if getattr(p, name) and not any(getattr(each.parameters, name) == getattr(p, name) for each in reached):
            unused.append(name)
        unused += [f"{key}: {name}" for key, own in p.datasets.items() if getattr(own, name) and key not in with_tokens]
    return [f"{name}: needs a corpus of yours, or a table with several rows for each phone." for name in unused]


def _check_groups(dataset: Dataset) -> None:
    by = dataset.parameters.by
    if not by or not dataset.token_sets or (dataset.committed and by == open_data.EMODB.by):
        return
    for each in dataset.token_sets:
        is_unmeasured = each.input == CORPUS and not dataset.committed
        groups_of(dataset.corpus.segments if is_unmeasured else each.labels, by)
    if not any(len(each.inventory.contrasts) for each in dataset.token_sets):
        raise InputError("by: the phones have no contrast to compare the groups on. Give pairs with -p contrasts.")


def check_choices(datasets: list[Dataset]) -> None:
    """Raise an error unless the data have the phones and the groups that the parameters name."""
    if datasets[0].parameters.phones:
        _check_phones([each.inventory for dataset in datasets for each in dataset.representations.values()])
    for dataset in datasets:
        _check_groups(dataset)


def check_enough(datasets: list[Dataset]) -> None:
    """Raise an error unless the data are enough for a build to have any result."""
    p = datasets[0].parameters
    if p.lexicon and datasets[0].why_no_lexicon:
        raise InputError(f"{p.lexicon}: {datasets[0].why_no_lexicon}. Give more words.")
    if not p.asks_for_report and "voice" not in datasets[0].inventories[CORPUS].scorable:
        raise InputError(
            "phones, min_tokens: the book works its examples on voice, and these leave too few pairs of it. "
            "Keep at least p b t d, or give -p contrasts for a report on other pairs."
        )
    if any(dataset.has_contrasts for dataset in datasets):
        return
    if p.transcripts and not datasets[0].representations:
        raise InputError(f"{p.transcripts}: {datasets[0].why_no_phonotactics}. Give more text.")
    if p.contrasts or not any(each.has_classes for dataset in datasets for each in dataset.token_sets):
        phones = {phone for dataset in datasets for each in dataset.inventories.values() for phone in each.phones}
        raise InputError(
            f"{p.contrasts or p.features or 'contrasts'}: no contrast has two pairs and a reference pair among the "
            f"phones of the data ({some(sorted(phones), 60)}). "
            "Give pairs of these phones with -p contrasts, or lower -p min_tokens."
        )
