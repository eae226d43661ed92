"""A representation: one table of vectors per run, its own contrasts, and a way to resample its speakers."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from helpers.analysis import freps, reliability, significance
from helpers.analysis.caveats import SCRAMBLES
from helpers.analysis.minimal_pairs import Pair, pair_names, pairs_of
from helpers.analysis.spaces import Vectors
from helpers.cache import cached
from helpers.measuring import phonotactics
from helpers.study.inventory import Inventory
from helpers.study.neural import NeuralRuns
from helpers.totals import Totals, count_known, only


@dataclass(frozen=True)
class Means:
    totals: Totals

    def runs(self) -> list[pd.DataFrame]:
        return [self.totals.means]

    def speakers(self) -> int:
        return count_known(self.totals.sums)

    def reweighted(self) -> Callable[[np.ndarray], pd.DataFrame]:
        return significance.reweighted_means(self.totals.sums)

    def estimate(self) -> reliability.Estimate:
        return reliability.z_scored(self.totals.means, self.totals.noise)

    def scrambled(self, seed: int) -> list[pd.DataFrame]:
        return []


@dataclass(frozen=True)
class LogRatios:
    """The simplest phonotactic model. The others rest on the same counts, and so take its reliability."""

    windows: pd.Series
    modelled: list[str]  # the phones that the model is fitted on
    kept: list[str]  # the scaling set

    def _adjacent(self) -> phonotactics.Contexts:
        return phonotactics.Contexts(self.windows, self.modelled, phonotactics.ADJACENT, edges=True)

    def unweighted(self) -> pd.DataFrame:
        return self.reweighted()(np.ones(len(self.windows.index.levels[0])))

    def runs(self) -> list[pd.DataFrame]:
        return [cached(LogRatios.unweighted, self)]

    def speakers(self) -> int:
        return count_known(self.windows)

    def reweighted(self) -> Callable[[np.ndarray], pd.DataFrame]:
        contexts = self._adjacent()
        return lambda weights: only(contexts.log_ratios(weights)[0], self.kept)

    def estimate(self) -> reliability.Estimate:
        return reliability.Estimate(*self._adjacent().log_ratios())

    def scrambled(self, seed: int) -> list[pd.DataFrame]:
        tables = [phonotactics.neighbour_table(self.windows, self.modelled, place) for place in ("left1", "right1")]
        scrambles = phonotactics.scrambles(tables, SCRAMBLES, seed)
        return [only(pd.DataFrame(phonotactics.ratios_of(each)[0], tables[0].index), self.kept) for each in scrambles]


@dataclass(frozen=True)
class Svd(LogRatios):
    size: int

    def reweighted(self) -> Callable[[np.ndarray], pd.DataFrame]:
        contexts = phonotactics.Contexts(self.windows, self.modelled)
        return lambda weights: only(contexts.svd(self.size, weights), self.kept)

    def scrambled(self, seed: int) -> list[pd.DataFrame]:
        return []  # relative frequencies do not shrink for a rare phone


@dataclass(frozen=True)
class Neural(NeuralRuns, LogRatios):
    size: int
    seed: int
    seeds: int

    def tables(self) -> list[pd.DataFrame]:
        return cached(phonotactics.neighbour_counts, self.windows, self.modelled)

    def speakers(self) -> int:
        return 0  # each resample would mean training every seed again


@dataclass(frozen=True, eq=False)
class Representation:
    source: str  # the dataset's name
    where: str  # the dataset's name in a sentence
    name: str
    family: str  # one correction for multiple tests covers a family: itself, or the layers of its model
    inventory: Inventory
    scaling: freps.Scaling
    make: Callable[[], Vectors]  # called on first use, since it may measure audio

    @cached_property
    def vectors(self) -> Vectors:
        return self.make()

    @cached_property
    def runs(self) -> list[pd.DataFrame]:
        return self.vectors.runs()

    @cached_property
    def scaled(self) -> pd.DataFrame:
        """The first run, as it is scored."""
        return freps.scaled(self.runs[0], self.scaling)

    @property
    def contrasts(self) -> pd.DataFrame:
        return self.inventory.contrasts

    @property
    def label(self) -> str:
        return f"{self.name} ({self.where})"

    def pairs(self, contrast: str, role: str = "minimal") -> list[Pair]:
        """Those that have a frep here."""
        listed = pairs_of(self.contrasts, contrast, role)
        with_frep = freps.unit_freps(self.scaled, listed).index
        return [pair for pair, name in zip(listed, pair_names(listed), strict=True) if name in with_frep]
