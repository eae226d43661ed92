"""A representation: a table of vectors, its own contrasts, and the model that it comes from."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from helpers.analysis import freps, origins, reliability
from helpers.analysis.caveats import SCRAMBLES
from helpers.analysis.intervals import BySpeakers
from helpers.analysis.minimal_pairs import Pair, pair_names, pairs_of
from helpers.analysis.spaces import Vectors
from helpers.cache import cached
from helpers.measuring import neural, phonotactics
from helpers.study.inventory import Inventory
from helpers.totals import count_known, only

# Intervals need so many tokens for each two phones. With fewer, the log-ratios are pulled so far towards zero that
# leaving out speakers does not show it, and the intervals would be too low.
TOKENS_FOR_INTERVALS = 50


@dataclass(frozen=True)
class LogRatios:
    """The simplest phonotactic model. The others rest on the same counts, and so take its reliability."""

    windows: pd.Series
    modelled: list[str]  # the phones that the model is fitted on
    kept: list[str]  # the scaling set

    has_fixed_axes: ClassVar[bool] = True

    def _adjacent(self) -> phonotactics.Contexts:
        return phonotactics.Contexts(self.windows, self.modelled, phonotactics.ADJACENT, edges=True)

    def _reweighted(self) -> Callable[[np.ndarray], pd.DataFrame]:
        """Return a function from a weight for each speaker to the vectors."""
        contexts = self._adjacent()
        return lambda weights: only(contexts.log_ratios(weights)[0], self.kept)

    def fit(self) -> pd.DataFrame:
        return self._reweighted()(np.ones(len(self.windows.index.levels[0])))

    def table(self) -> pd.DataFrame:
        return cached(type(self).fit, self)

    def only(self, phones: list[str]) -> Self:
        return replace(self, kept=phones)

    def by_speakers(self) -> BySpeakers | None:
        speakers = count_known(self.windows)
        if not speakers or self.windows.sum() < TOKENS_FOR_INTERVALS * len(self.modelled) ** 2:
            return None
        return BySpeakers(speakers, self._reweighted(), self.has_fixed_axes)

    def estimate(self) -> reliability.Estimate:
        return reliability.Estimate(*self._adjacent().log_ratios())

    def scrambled(self, seed: int) -> list[pd.DataFrame]:
        tables = [phonotactics.neighbour_table(self.windows, self.modelled, place) for place in ("left1", "right1")]
        scrambles = phonotactics.scrambles(tables, SCRAMBLES, seed)
        return [only(pd.DataFrame(phonotactics.ratios_of(each)[0], tables[0].index), self.kept) for each in scrambles]


@dataclass(frozen=True)
class Factors(LogRatios):
    size: int
    has_fixed_axes = False

    def _reweighted(self) -> Callable[[np.ndarray], pd.DataFrame]:
        contexts = phonotactics.Contexts(self.windows, self.modelled, [[place] for place in phonotactics.NEIGHBOURS])
        return lambda weights: only(contexts.factors(self.size, weights), self.kept)

    def scrambled(self, seed: int) -> list[pd.DataFrame]:
        tables = [
            phonotactics.neighbour_table(self.windows, self.modelled, place).drop(columns="", errors="ignore")
            for place in phonotactics.NEIGHBOURS
        ]
        fitted = (phonotactics.factors_of(each, self.size) for each in phonotactics.scrambles(tables, SCRAMBLES, seed))
        return [only(pd.DataFrame(vectors, tables[0].index), self.kept) for vectors in fitted]


@dataclass(frozen=True)
class Svd(LogRatios):
    size: int

    def fit(self) -> pd.DataFrame:
        return only(phonotactics.Contexts(self.windows, self.modelled).svd(self.size), self.kept)

    def by_speakers(self) -> None:
        return None  # its last dimensions change places with any change of the speakers, so intervals cover too seldom

    def scrambled(self, seed: int) -> list[pd.DataFrame]:
        return []  # relative frequencies do not shrink for a rare phone


@dataclass(frozen=True)
class Neural(LogRatios):
    size: int
    seed: int
    runs: int

    def fit(self) -> pd.DataFrame:
        counts = phonotactics.neighbour_counts(self.windows, self.modelled)
        return only(neural.neural_vectors(counts, self.size, self.seed, self.runs), self.kept)

    def by_speakers(self) -> None:
        return None  # each resample would mean training again

    def scrambled(self, seed: int) -> list[pd.DataFrame]:
        return []  # the penalty is in proportion to frequency, so it shrinks a rare phone no more than a common one


@dataclass(frozen=True, eq=False, repr=False)
class Representation:
    """One table of vectors in a `Dataset`, with what a build passes to `alignment` beside it.

    Attributes:
        name: As in ``alignment.csv``.
        table: One row per phone of the scaling set.
        contrasts: The pairs that are scored.
        scaling: ``"zscore"``, ``"none"`` or ``"whiten"``.
        inventory: The `Inventory` of the input that it comes from.

    Example:
        >>> factors = helpers.read_dataset("ami").representations["phonotactic-factors"]
        >>> factors.table.shape, factors.scaling
        ((40, 10), 'none')
    """

    source: str  # the dataset's name
    where: str  # the dataset's name in a sentence
    name: str
    family: str  # one correction for multiple tests covers a family: itself, or the layers of its model
    inventory: Inventory
    scaling: freps.Scaling
    make: Callable[[], Vectors]  # called on first use, since it may measure audio
    is_weighted: bool = False  # whether its model has weighted the columns

    def __repr__(self) -> str:
        return f"<Representation {self.name}>"

    @cached_property
    def vectors(self) -> Vectors:
        return self.make()

    @cached_property
    def table(self) -> pd.DataFrame:
        return origins.table_of(self.vectors, self.name if self.is_weighted else "")

    @cached_property
    def scaled(self) -> pd.DataFrame:
        """The table as it is scored."""
        return freps.scaled(self.table, self.scaling)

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
