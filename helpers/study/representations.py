"""A representation: a table of vectors, its own contrasts, and the model that it comes from."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from helpers.analysis import freps, origins, reliability
from helpers.analysis.caveats import SCRAMBLES
from helpers.analysis.intervals import BySpeakers
from helpers.analysis.spaces import Vectors
from helpers.analysis.token_checks import frequent_phones
from helpers.cache import cached
from helpers.errors import InputError, check_whole
from helpers.measuring import neural, phonotactics
from helpers.parameters import Parameters, checked_parameters
from helpers.study.inventory import Inventory
from helpers.totals import UNKNOWN, count_known, only

# Intervals need so many tokens for each two phones. With fewer, the log-ratios are pulled so far towards zero that
# leaving out speakers does not show it, and the intervals would be too low.
TOKENS_FOR_INTERVALS = 50
SVD = "phonotactic-svd"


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


def phonotactic_models(windows: pd.Series, modelled: list[str], kept: list[str], p: Parameters) -> dict[str, LogRatios]:
    """Return the four models of running speech, by name. All but the SVD weigh their own columns."""
    return {
        "phonotactic-factors": Factors(windows, modelled, kept, p.embedding_size),
        "phonotactic-nn": Neural(windows, modelled, kept, p.embedding_size, p.seed, p.runs),
        SVD: Svd(windows, modelled, kept, p.svd_size or phonotactics.svd_size(len(modelled))),
        "phonotactic-pmi": LogRatios(windows, modelled, kept),
    }


def phonotactic_vectors(
    utterances: Iterable[Sequence[str]],
    *,
    embedding_size: int = 10,
    svd_size: int | None = None,
    runs: int = 20,
    seed: int = 0,
) -> dict[str, pd.DataFrame]:
    """Give each phone vectors from the company that it keeps in running speech. See the chapter "Representations".

    For a file of transcripts, use `read_dataset`. A warning names rare phones, which are left out.

    Args:
        utterances: Lists of phones in IPA.
        embedding_size: The dimensions of the factor model and the neural model.
        svd_size: Those of the SVD model. By default 30, or under 38 phones a third as many as phones.
        runs: The random starts of the neural model, of which the best fit is returned.
        seed: For those starts.

    Returns:
        A table for each of ``phonotactic-factors``, ``phonotactic-nn``, ``phonotactic-svd`` and ``phonotactic-pmi``.

    Example:
        >>> models = helpers.phonotactic_vectors(["p a t i k u".split(), "b i d u ɡ a".split()] * 100, runs=1)
        >>> models["phonotactic-pmi"].shape
        (9, 18)
    """
    p = checked_parameters({"embedding_size": embedding_size, "svd_size": svd_size, "seed": seed})
    check_whole(1, runs=runs)  # a build needs 20, but a simulation may make do with one
    utterances = list(utterances)
    if not utterances or any(isinstance(phones, str) for phones in utterances):
        raise InputError('utterances: expected a list of phones for each utterance, as in [["k", "æ", "t"]].')
    windows = phonotactics.count_windows((UNKNOWN, list(phones)) for phones in utterances)
    phones = frequent_phones(phonotactics.phone_counts(windows), remedy="Give more speech")
    if windows.sum() < (needed := phonotactics.tokens_needed(len(phones))):
        raise InputError(f"utterances: have {windows.sum():,} phones in all, and their models need {needed:,}.")
    models = phonotactic_models(windows, phones, phones, p.model_copy(update={"runs": runs}))
    return {name: origins.table_of(model, "" if name == SVD else name) for name, model in models.items()}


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
    name: str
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

    @property
    def contrasts(self) -> pd.DataFrame:
        return self.inventory.contrasts
