"""A study: the datasets of one set of parameters, what they can feed, and their results side by side."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from helpers import open_data
from helpers.analysis import pooling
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

USER = "user"  # the dataset of the flat parameters


def _decodable(dataset: Dataset) -> bool:
    """The committed sample of tokens has consonants only."""
    if not dataset.has_scorable_spectra:
        return False
    return not ("sample" in dataset.committed and any(map(is_vowel, dataset.inventories[CORPUS].design.phones)))


class Need(NamedTuple):
    in_words: str
    is_met: Callable[[Dataset], bool]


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
    "classes": Need("a corpus with enough tokens to classify", lambda dataset: dataset.has_classes),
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

    def having(self, need: str) -> list[Dataset]:
        return [dataset for dataset in (*self._published, *self.datasets) if NEEDS[need].is_met(dataset)]

    def has(self, need: str) -> bool:
        """Whether a dataset meets the need. The study itself is ``default`` or, with a user's files, ``custom``."""
        if need in ("default", "custom"):
            return self.is_default == (need == "default")
        return any(map(NEEDS[need].is_met, (*self.datasets, *self._published)))

    def results(self, analysis: str, dataset: Dataset | None = None) -> pd.DataFrame:
        """One of `ANALYSES`, for a dataset or for all that can feed it, with the dataset's name as ``source``."""
        needs, _, run = ANALYSES[analysis]
        tables = {each.name: run(each) for each in ([dataset] if dataset else self.having(needs))}
        return pd.concat(tables, names=["source"]).reset_index("source").reset_index(drop=True)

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

    def example_task(self) -> tuple[str, pd.DataFrame, np.ndarray]:
        """The first feature that can be classified, the measures of its tokens, and whether each has the feature."""
        dataset = self.having("classes")[0]
        group, feature = self.results("ranking", dataset).iloc[0][["group", "feature"]]
        return feature, *dataset.task(group, feature)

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


def _check(datasets: list[Dataset]) -> None:
    p = datasets[0].parameters
    if p.phones:
        _check_phones([each.inventory for dataset in datasets for each in dataset.representations.values()])
    if p.lexicon and datasets[0].why_no_lexicon:
        raise InputError(f"{p.lexicon}: {datasets[0].why_no_lexicon}. Give more words.")
    if any(dataset.has_contrasts for dataset in datasets):
        return
    if p.transcripts and not datasets[0].representations:
        raise InputError(f"{p.transcripts}: {datasets[0].why_no_phonotactics}. Give more text.")
    if p.contrasts or not any(dataset.has_classes for dataset in datasets):
        phones = {phone for dataset in datasets for each in dataset.inventories.values() for phone in each.phones}
        raise InputError(
            f"{p.contrasts or p.features or 'contrasts'}: no contrast has two pairs and a reference pair among the "
            f"phones of the data ({some(sorted(phones), 60)}). "
            "Give pairs of these phones with -p contrasts, or lower -p min_tokens."
        )
