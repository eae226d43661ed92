"""A study: the datasets of one set of parameters, what they can feed, and their results side by side."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from helpers import open_data
from helpers.analysis.significance import MIN_PAIRS
from helpers.errors import Faults, InputError
from helpers.parameters import Parameters
from helpers.phones import is_vowel
from helpers.study import checks, languages
from helpers.study.analyses import ANALYSES
from helpers.study.claims_dunbar import dunbar_claims
from helpers.study.claims_kisler import kisler_claims
from helpers.study.dataset import Dataset
from helpers.study.inputs import CORPUS, LEXICON, TRANSCRIPTS, read_inputs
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
        faults += checks.without_their_input(parameters)
        self.datasets = _users_datasets(parameters, faults)
        # Each of a user's datasets must feed something. The open ones share the work, so they are checked together.
        groups = [[dataset] for dataset in self.datasets]
        if not self.datasets:
            self.datasets = [corpus.dataset(parameters, faults) for corpus in open_data.CORPORA]
            groups = [self.datasets]
        faults.raise_any()
        faults += checks.without_tokens(parameters, self.datasets)
        for group in groups:
            with faults.about(group[0].name if group[0].name in parameters.datasets else None):
                checks.check(group)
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
            sizes = {name: len(representation.pairs(name)) for name in representation.inventory.scorable}
            for contrast in sorted(sizes, key=lambda name: (sizes[name] < MIN_PAIRS, name != "voice")):
                if sizes[contrast] > 1 and representation.pairs(contrast, "reference"):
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
        return languages.pooled(self.parameters)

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
