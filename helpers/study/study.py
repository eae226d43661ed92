"""The book's study: the open datasets under one set of parameters, and their results side by side."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from helpers import open_data
from helpers.analysis.significance import MIN_PAIRS
from helpers.errors import Faults, InputError
from helpers.parameters import Parameters
from helpers.study import languages
from helpers.study.analyses import ANALYSES
from helpers.study.claims_dunbar import dunbar_claims
from helpers.study.claims_kisler import kisler_claims
from helpers.study.dataset import Dataset
from helpers.study.from_parameters import datasets_of
from helpers.study.inputs import LEXICON
from helpers.study.representations import Representation
from helpers.study.token_sets import TokenSet

# What an analysis or a chapter may need of a dataset, and of a set of its tokens.
DATASET_NEEDS: dict[str, Callable[[Dataset], bool]] = {
    "contrasts": lambda dataset: dataset.has_contrasts,
    "published": lambda dataset: dataset.has_contrasts,
    "conditions": lambda dataset: dataset.has_conditions,
    "time": lambda dataset: dataset.has_time_course,
    "layers": lambda dataset: dataset.has_layers,
    "decoding": lambda dataset: dataset.has_sample,
}
TOKEN_NEEDS: dict[str, Callable[[TokenSet], bool]] = {
    "classes": lambda each: each.has_classes,
    "groups": lambda each: each.has_groups,
}


class Example(NamedTuple):
    """What the chapters work their examples on."""

    representation: Representation
    contrast: str


class Study:
    """Making one reads and checks every input, and raises all faults together. Audio is measured on first use."""

    def __init__(self, parameters: Parameters, faults: Faults | None = None) -> None:
        if parameters.asks_for_report:
            raise InputError(
                "The book's chapters study the open corpora, and take no files of yours. Give those to frepbook build, "
                "or to one of the notebooks in notebooks/report."
            )
        self.parameters, self.datasets = parameters, datasets_of(parameters, faults)
        self._published = open_data.authors_dataset(parameters)

    def __getitem__(self, name: str) -> Dataset:
        return {dataset.name: dataset for dataset in (self._published, *self.datasets)}[name]

    def having(self, need: str) -> list[Any]:
        """The datasets, or the sets of tokens, that meet a need."""
        if need in TOKEN_NEEDS:
            return [each for dataset in self.datasets for each in dataset.token_sets if TOKEN_NEEDS[need](each)]
        return list(filter(DATASET_NEEDS[need], [self._published] if need == "published" else self.datasets))

    def results(self, analysis: str, of: Dataset | TokenSet | None = None) -> pd.DataFrame:
        """One of `ANALYSES`, for one or for all that can feed it. ``source`` names the dataset."""
        needs, _, run = ANALYSES[analysis]
        tables = []
        for each in [of] if of else self.having(needs):
            table = run(each).assign(source=each.name)
            table = table[["source", *table.columns.drop("source")]]
            tables.append(table.assign(input=each.input) if isinstance(each, TokenSet) else table)
        return pd.concat(tables, ignore_index=True)

    @property
    def representations(self) -> list[Representation]:
        return [representation for dataset in self.datasets for representation in dataset.representations.values()]

    @property
    def illustrated(self) -> list[Representation]:
        """Those that the introductory figures show. AMI's lexicon has a chapter of its own."""
        return [each for each in self.representations if each.inventory.input != LEXICON]

    @cached_property
    def authors(self) -> dict[str, pd.DataFrame]:
        """The four tables of Dunbar et al. (2015). Empty if they are absent and cannot be downloaded."""
        return {name: totals.means for name, totals in self._published.vectors.items()}

    @cached_property
    def example(self) -> Example:
        for representation in self.representations:
            sizes = {name: len(representation.pairs(name)) for name in representation.inventory.scorable}
            for contrast in sorted(sizes, key=lambda name: (sizes[name] < MIN_PAIRS, name != "voice")):
                if sizes[contrast] > 1 and representation.pairs(contrast, "reference"):
                    return Example(representation, contrast)
        raise InputError("vectors: the phones of every contrast have equal vectors, so there are no freps.")

    def example_task(self) -> tuple[str, pd.DataFrame, np.ndarray]:
        """The first feature that can be classified, the measures of its tokens, and whether each has the feature."""
        token_set = self.having("classes")[0]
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
