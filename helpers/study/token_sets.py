"""The single tokens of one input, with their measures: what ranking, classification and comparison work on."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from helpers.analysis.classification import USUAL, classes_of, why_untestable
from helpers.analysis.feature_systems import FeatureSystem, Targets
from helpers.parameters import Parameters
from helpers.study.inputs import Tokens
from helpers.study.inventory import Inventory


@dataclass(frozen=True, eq=False)
class TokenSet:
    name: str  # its dataset's
    title: str  # its name in a sentence
    parameters: Parameters
    inventory: Inventory
    load: Callable[[], Tokens]  # called on first use, since it may measure audio
    load_cues: Callable[[], pd.DataFrame] | None = None  # a corpus has the phoneticians' cues beside its 106 measures

    @cached_property
    def loaded(self) -> Tokens:
        return self.load()

    def indexed(self, measures: pd.DataFrame) -> pd.DataFrame:
        return measures.set_axis(pd.MultiIndex.from_frame(self.loaded.labels[["phone", "label", "speaker", "text"]]))

    @cached_property
    def tokens(self) -> pd.DataFrame:
        """The measures that the classifiers get."""
        return self.indexed(self.loaded.measures)

    @cached_property
    def all_measures(self) -> pd.DataFrame:
        """Any cues, then the measures, with the index of the labels."""
        return pd.concat([*([self.load_cues()] if self.load_cues else []), self.loaded.measures], axis=1)

    @property
    def usual(self) -> int:
        """How many measures a classifier usually gets: the paper's 15, or all if there are fewer."""
        return min(USUAL, self.tokens.shape[1])

    @cached_property
    def classes(self) -> FeatureSystem:
        """The classifiers' features. `phones` chooses a scaling set, and so does not narrow them."""
        return FeatureSystem.choose(self.inventory.frequent, self.inventory.choices.features)

    @cached_property
    def targets(self) -> Targets:
        return self.classes.targets()

    def task(self, group: str, feature: str) -> tuple[pd.DataFrame, np.ndarray]:
        """The measures of the tokens that take part in a feature's test, and whether each has the feature.

        A missing value is its measure's mean, and a measure that these tokens lack is left out.
        """
        rows, has_feature = classes_of(self.tokens, self.targets[group, feature])
        measures = self.tokens.iloc[rows].astype(float).reset_index(drop=True).dropna(axis=1, how="all")
        return measures.fillna(measures.mean()), has_feature

    @cached_property
    def has_classes(self) -> bool:
        """Whether any feature can be tested, in the share of the tokens that the classifiers get."""
        counts = self.inventory.counts
        for classes in self.targets.values():
            sampled = counts[list(classes)] * min(1, self.parameters.max_tokens / counts.sum())
            y = np.repeat(np.array(list(classes.values()), bool), sampled.astype(int))
            if not why_untestable(y, self.parameters.folds):
                return True
        return False
