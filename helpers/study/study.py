"""A study: the datasets of one set of parameters, what they can feed, and their results side by side."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from helpers import open_data
from helpers.analysis import pooling
from helpers.analysis.comparison import groups_of
from helpers.errors import Faults, InputError, some
from helpers.parameters import Parameters
from helpers.phones import is_vowel, match
from helpers.study import languages
from helpers.study.analyses import ANALYSES
from helpers.study.claims_dunbar import dunbar_claims
from helpers.study.claims_kisler import kisler_claims
from helpers.study.dataset import Dataset
from helpers.study.inputs import CORPUS, LEXICON, TRANSCRIPTS, read_inputs
from helpers.study.inventory import Inventory
from helpers.study.representations import Representation
from helpers.study.token_sets import TokenSet

USER = "user"  # the dataset of the flat parameters


def _decodable(dataset: Dataset) -> bool:
    """The committed sample of tokens has consonants only."""
    if not dataset.has_scorable_spectra:
        return False
    return not ("sample" in dataset.committed and any(map(is_vowel, dataset.inventories[CORPUS].design.phones)))


class Need(NamedTuple):
    in_words: str
    is_met: Callable[[Any], bool]
    of_tokens: bool = False  # whether it is asked of each `TokenSet` of a dataset, and not of the whole


# What an analysis, or a cell tagged ``if-NAME``, may need of a dataset.
NEEDS = {
    "audio": Need("a corpus", lambda dataset: dataset.has_spectra),
    "phonotactics": Need("transcripts or a corpus", lambda dataset: not dataset.why_no_phonotactics),
    "distribution": Need(
        "transcripts, a corpus or a lexicon",
        lambda dataset: not (dataset.why_no_phonotactics and dataset.why_no_lexicon),
    ),
    "lexicon": Need("a lexicon, or transcripts with word boundaries", lambda dataset: not dataset.why_no_lexicon),
    "conditions": Need(
        "the open data", lambda dataset: bool(dataset.inputs.conditions and dataset.inventories[TRANSCRIPTS].scorable)
    ),
    "contrasts": Need(
        "a contrast that can be scored", lambda dataset: "published" not in dataset.uses and dataset.has_contrasts
    ),
    "published": Need(
        "the authors' tables: run frepbook download dunbar2015",
        lambda dataset: "published" in dataset.uses and dataset.has_contrasts,
    ),
    "tokens": Need("a corpus or a table of tokens", lambda each: True, of_tokens=True),
    "classes": Need(
        "a corpus or a table with enough tokens to classify", lambda each: each.has_classes, of_tokens=True
    ),
    "measures": Need(
        "a corpus with enough tokens to classify", lambda each: each.load_cues and each.has_classes, of_tokens=True
    ),
    "groups": Need(
        "groups to compare: set by",
        lambda each: bool(each.parameters.by and len(each.inventory.contrasts)),
        of_tokens=True,
    ),
    "time": Need("a corpus with enough stops before vowels, or diphthongs", lambda dataset: dataset.has_time_course),
    "layers": Need(
        "a corpus, a model and a contrast that can be scored",
        lambda dataset: bool(dataset.inputs.models or dataset.committed_model) and dataset.has_scorable_spectra,
    ),
    "decoding": Need("a corpus and a contrast that can be scored", _decodable),
}


class Example(NamedTuple):
    """What the chapters work their examples on."""

    representation: Representation
    contrast: str


class Study:
    """Making one reads and checks every input, and raises all faults together. Audio is measured on first use."""

    def __init__(self, parameters: Parameters, faults: Faults | None = None) -> None:
        faults = Faults() if faults is None else faults
        self.parameters = parameters
        self.is_default = not (
            parameters.has_data or parameters.datasets or parameters.contrasts or parameters.features
        )
        faults += _without_their_input(parameters)
        self.datasets = _users_datasets(parameters, faults)
        # Each of a user's datasets must feed something. The open ones share the work, so they are checked together.
        groups = [[dataset] for dataset in self.datasets]
        if not self.datasets:
            self.datasets = [corpus.dataset(parameters, faults) for corpus in open_data.CORPORA]
            groups = [self.datasets]
        faults.raise_any()
        for group in groups:
            with faults.about(group[0].name if group[0].name in parameters.datasets else None):
                _check(group)
        faults.raise_any()
        self._published = [open_data.authors_dataset(parameters)] if self.is_default else []

    def __getitem__(self, name: str) -> Dataset:
        return {dataset.name: dataset for dataset in (*self._published, *self.datasets)}[name]

    def _meeting(self, need: str, datasets: list[Dataset]) -> Iterator[Any]:
        parts = (part for dataset in datasets for part in (dataset.token_sets if NEEDS[need].of_tokens else [dataset]))
        return filter(NEEDS[need].is_met, parts)

    def having(self, need: str) -> list[Any]:
        """The datasets, or the sets of tokens, that meet a need."""
        return list(self._meeting(need, [*self._published, *self.datasets]))

    def has(self, need: str) -> bool:
        """Whether any does. The study itself is ``default`` or, with a user's files, ``custom``."""
        if need in ("default", "custom"):
            return self.is_default == (need == "default")
        return any(self._meeting(need, [*self.datasets, *self._published]))

    def results(self, analysis: str, of: Dataset | TokenSet | None = None) -> pd.DataFrame:
        """One of `ANALYSES`, for one or for all that can feed it. ``source`` names the dataset."""
        needs, _, run = ANALYSES[analysis]
        tables = []
        for each in [of] if of else self.having(needs):
            table = run(each).assign(source=each.name)
            table = table[["source", *table.columns.drop("source")]]
            tables.append(table.assign(input=each.inventory.input) if isinstance(each, TokenSet) else table)
        return pd.concat(tables, ignore_index=True)

    @property
    def representations(self) -> list[Representation]:
        return [representation for dataset in self.datasets for representation in dataset.representations.values()]

    @property
    def illustrated(self) -> list[Representation]:
        """Those that the introductory figures show. AMI's lexicon has a chapter of its own."""
        return [each for each in self.representations if not (self.is_default and each.inventory.input == LEXICON)]

    @cached_property
    def authors(self) -> dict[str, pd.DataFrame]:
        """The four tables of Dunbar et al. (2015). Empty if they are absent and cannot be downloaded."""
        return {name: totals.means for dataset in self._published for name, totals in dataset.vectors.items()}

    @cached_property
    def example(self) -> Example:
        for representation in self.representations:
            for contrast in sorted(representation.inventory.scorable, key=lambda name: name != "voice"):
                if len(representation.pairs(contrast)) > 1 and representation.pairs(contrast, "reference"):
                    return Example(representation, contrast)
        raise InputError("vectors: the phones of every contrast have equal vectors, so there are no freps.")

    def example_task(self, need: str = "classes") -> tuple[str, pd.DataFrame, np.ndarray]:
        """The first feature that can be classified, the measures of its tokens, and whether each has the feature."""
        token_set = self.having(need)[0]
        group, feature = self.results("ranking", token_set).iloc[0][["group", "feature"]]
        return feature, *token_set.task(group, feature)

    def reproduction(self) -> pd.DataFrame:
        """The rows of ``alignment.csv`` for the authors' tables. There are none if those are absent."""
        return self.results("reproduction") if self.authors else self.results("alignment")[:0]

    @cached_property
    def lexicons(self) -> pd.DataFrame:
        """The rows of ``alignment.csv`` for WikiPron's languages."""
        return languages.alignment(self.parameters)

    def pooled_lexicons(self) -> pd.DataFrame:
        return pooling.pooled(self.lexicons, languages.listed().family)

    def claims(self) -> pd.DataFrame:
        """Both papers' claims, with our verdicts on the open data."""
        by_paper = {
            "Dunbar": dunbar_claims(self.results("alignment"), self.reproduction()),
            "Kisler": kisler_claims(self.results("classification"), self.results("ranking")),
        }
        return pd.concat(by_paper, names=["paper"]).reset_index("paper")


def _users_datasets(p: Parameters, faults: Faults) -> list[Dataset]:
    datasets = [Dataset(USER, "your data", p, read_inputs(USER, p, faults))] if p.has_data else []
    for name in p.datasets:
        with faults.about(name) as own_faults:
            if datasets and name == datasets[0].name:
                raise InputError("is the name of the data that the flat parameters give. Choose another.")
            own = p.for_dataset(name)
            datasets.append(Dataset(name, name, own, read_inputs(name, own, own_faults)))
    return datasets


def _without_their_input(p: Parameters) -> list[str]:
    """A fault for each parameter that applies to one kind of input, and reaches none of that kind."""
    applies_to = dict.fromkeys(("labels", "tier", "speaker", "channel", "model"), "corpus") | {"columns": "vectors"}
    datasets, unused = [p, *map(p.for_dataset, p.datasets)], {}
    for name, kind in applies_to.items():
        reached = any(getattr(each, kind) and getattr(each, name) == getattr(p, name) for each in datasets)
        on_librispeech = name == "model" and not (p.has_data or p.datasets)
        if getattr(p, name) and not reached and not on_librispeech:
            unused[name] = kind
        unused |= {
            f"{key}: {name}": kind for key, own in p.datasets.items() if getattr(own, name) and not getattr(own, kind)
        }
    return [
        f"{name}: applies to the input {kind}, and reaches none. Give -p {kind} too." for name, kind in unused.items()
    ]


def _check_phones(inventories: list[Inventory]) -> None:
    known = {phone for inventory in inventories for phone in inventory.counts.index}
    listed = dict.fromkeys(phone for inventory in inventories for phone in inventory.choices.phones or [])
    if absent := [phone for phone in listed if not match(phone, known)]:
        raise InputError(f"phones: the data have no {some(absent)}. They have {' '.join(sorted(known))}.")


def _check_tokens(dataset: Dataset) -> None:
    """The parameters about tokens, before any audio is measured."""
    p, labels = dataset.parameters, [tokens.labels for tokens in dataset.inputs.tokens.values()]
    if dataset.committed:
        if name := next((name for name in ("where", "metadata") if getattr(p, name)), None):
            raise InputError(
                f"{name}: needs a corpus or a table of tokens. "
                "Run frepbook download emodb, say, and give its folder with -p corpus."
            )
        labels = [each.loaded.labels for each in dataset.token_sets if p.by not in (None, open_data.EMODB.by)]
    elif dataset.inputs.corpus:
        labels.append(dataset.corpus.segments)
    elif not labels and (name := next((name for name in ("where", "metadata", "by") if getattr(p, name)), None)):
        raise InputError(
            f"{name}: applies to a corpus or to a table with several rows for each phone, and there is none."
        )
    for own in labels if p.by else ():
        groups_of(own, str(p.by))
    if p.by and not any(len(each.inventory.contrasts) for each in dataset.token_sets):
        raise InputError(
            "by: the phones have no contrast for the groups to be compared on. Give pairs with -p contrasts."
        )


def _check(datasets: list[Dataset]) -> None:
    p = datasets[0].parameters
    if p.phones:
        _check_phones([each.inventory for dataset in datasets for each in dataset.representations.values()])
    for dataset in datasets:
        _check_tokens(dataset)
    if p.lexicon and datasets[0].why_no_lexicon:
        raise InputError(f"{p.lexicon}: {datasets[0].why_no_lexicon}. Give more words.")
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
