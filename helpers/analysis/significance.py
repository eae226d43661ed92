"""p-values, verdicts and speaker intervals. Explained in the chapter "How sure are we?". Tests are one-sided."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import betaincinv, stdtrit

from helpers import parallel
from helpers.errors import InputError
from helpers.phones import is_vowel

ALPHA = 0.05
MIN_SPEAKERS = 5
MIN_PAIRS = 3  # with two, the p-value tells how equal the freps' lengths are, and little about their directions
ABOVE, NOT_ABOVE, NOT_TESTABLE = "above chance", "not above chance", "not testable"
TEST_COLUMNS = ["p_value", "chance_mean", "chance_low", "chance_high", "rotations"]
_ROUNDS = (1, 4, 20)  # a verdict that could flip with the seed is tested again, with these multiples of the rotations
_DOUBT = 0.001  # the chance that a p-value lies outside the range that we allow it
_EQUAL = 1e-9


def shuffles(phones: Sequence[str], count: int, seed: int | Sequence[int]) -> np.ndarray:
    """Return `count` permutations of the phone numbers, within the consonants and within the vowels."""
    rng, orders = np.random.default_rng(seed), np.tile(np.arange(len(phones)), (count, 1))
    vowels = np.array([is_vowel(phone) for phone in phones], bool)
    for group in (vowels, ~vowels):
        orders[:, group] = rng.permuted(orders[:, group], axis=1)
    return orders


def p_value(observed: float, null: np.ndarray) -> float:
    """Return the share of chance scores that are at least as high, counting the true score as one of them."""
    null = null[~np.isnan(null)]
    return np.nan if np.isnan(observed) else (1 + int((null >= observed - _EQUAL).sum())) / (1 + len(null))


def holm(p_values: ArrayLike) -> np.ndarray:
    """Return the p-values of a family of tests after Holm's correction, in the same order. See "How sure are we?".

    A missing p-value is no test, and stays missing.

    Example:
        >>> helpers.holm([0.01, 0.04, 0.03]).tolist()
        [0.03, 0.06, 0.06]
    """
    p = np.asarray(p_values, float)
    if p.ndim != 1 or ((p < 0) | (p > 1)).any():
        raise InputError("p_values: expected a list of numbers from 0 to 1.")
    tested = np.argsort(p)[: (~np.isnan(p)).sum()]
    corrected = np.full(len(p), np.nan)
    corrected[tested] = np.maximum.accumulate(p[tested] * np.arange(len(tested), 0, -1)).clip(max=1)
    return corrected


def holm_within(p: pd.Series, families: pd.Series | list[pd.Series]) -> pd.Series:
    """Return the p-values with Holm's correction applied to each family of tests on its own."""
    values, corrected = p.to_numpy(float), np.full(len(p), np.nan)
    for rows in p.groupby(families).indices.values():
        corrected[rows] = holm(values[rows])
    return pd.Series(corrected, p.index, name=p.name)


def _could_flip(p: pd.Series, counts: pd.Series, families: pd.Series) -> pd.Series:
    """Return whether other random rotations could put each corrected p-value on the other side of `ALPHA`."""
    hits = (p * (counts + 1) - 1).round()
    lowest = betaincinv(hits, counts - hits + 1, _DOUBT / 2).mask(hits == 0, 0)
    highest = betaincinv(hits + 1, counts - hits, 1 - _DOUBT / 2).mask(hits == counts, 1)
    return (holm_within(lowest, families) <= ALPHA) & (holm_within(highest, families) > ALPHA)


def rotation_tests(
    observed: pd.Series,
    families: pd.Series,
    null: Callable[[int, int, tuple[int, int]], np.ndarray],
    count: int,
    seed: int,
) -> pd.DataFrame:
    """Return the `TEST_COLUMNS`, ``p_holm`` and ``verdict`` of each observed consistency.

    `null` takes the position of a row, a number of rotations and a seed, and returns that row's chance scores. A row
    whose consistency is missing is not testable, and no member of its family. A `count` of 0 gives no verdicts.
    """
    tests = pd.DataFrame(np.nan, observed.index, TEST_COLUMNS)

    def test(row: int, round_: int) -> tuple[float, ...]:
        chance = null(row, count * _ROUNDS[round_], (seed, round_))
        band = np.quantile(chance, [0.025, 0.975])
        return p_value(observed.iloc[row], chance), chance.mean(), *band, len(chance)

    is_open = observed.notna() & (count > 0)
    for round_ in range(len(_ROUNDS)):
        if not len(rows := np.flatnonzero(is_open)):
            break
        tests.iloc[rows] = parallel.on_threads(partial(test, round_=round_), rows, "Rotating the freps")
        is_open = _could_flip(tests.p_value, tests.rotations, families)
    p_holm = holm_within(tests.p_value, families)
    verdicts = np.select([p_holm <= ALPHA, p_holm > ALPHA], [ABOVE, NOT_ABOVE], NOT_TESTABLE if count else "")
    return tests.assign(p_holm=p_holm, verdict=verdicts)


@lru_cache(4)
def speaker_weights(n_speakers: int, resamples: int, seed: int) -> np.ndarray:
    """Return how often each speaker counts: once in the first row, and then as drawn in each resample."""
    drawn = np.random.default_rng(seed).multinomial(n_speakers, np.full(n_speakers, 1 / n_speakers), resamples)
    return np.vstack([np.ones(n_speakers), drawn])


def has_interval(n_speakers: int, resamples: int) -> bool:
    return n_speakers >= MIN_SPEAKERS and resamples > 0


def interval(scores: np.ndarray, n_speakers: int, bounds: tuple[float, float]) -> np.ndarray:
    """Return the low and the high 95% limit of each column, from its values under `speaker_weights`.

    Resamples of few speakers vary too little, so this is a t interval with their spread as the standard error.
    It is missing if over a twentieth of the resamples have no value.
    """
    errors = scores[1:] - scores[0]
    enough = np.isnan(errors).mean(axis=0) <= 0.05
    errors = np.where(enough, errors, 0)
    spread = np.sqrt(np.nanmean(errors**2, axis=0) * n_speakers / (n_speakers - 1))
    reach = np.where(enough, stdtrit(n_speakers - 1, 0.975) * spread, np.nan)
    return np.array([scores[0] - reach, scores[0] + reach]).clip(*bounds)


def reweighted_means(totals: pd.DataFrame) -> Callable[[np.ndarray], pd.DataFrame]:
    """Return a function that gives each phone's mean under any weights of the speakers."""
    index = totals.index.remove_unused_levels()
    (speakers, phones, _), (who, what, _) = index.levels, index.codes
    sums, counts = np.zeros((len(speakers), len(phones), totals.shape[1])), np.zeros((len(speakers), len(phones)))
    sums[who, what], counts[who, what] = totals, index.get_level_values("tokens")

    def means(weights: np.ndarray) -> pd.DataFrame:
        tokens = weights @ counts
        heard = tokens > 0
        weighted = (weights @ sums.reshape(len(speakers), -1)).reshape(len(phones), -1)
        return pd.DataFrame(weighted[heard] / tokens[heard, None], phones if heard.all() else phones[heard], copy=False)

    return means
