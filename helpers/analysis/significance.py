"""Permutation tests and speaker intervals. Explained in the chapter "How sure are we?".

Tests are one-sided, for scores above chance. Phones are shuffled, not similarities, and vowels only among vowels.
"""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from scipy.stats import beta

from helpers.analysis import freps
from helpers.phones import is_vowel

ALPHA = 0.05
MIN_SPEAKERS = 8
ABOVE, BORDERLINE, NOT_ABOVE = "above chance", "borderline", "not above chance"
_DOUBT = 0.001  # the chance that a p-value lies outside the range that we allow it
_EQUAL = 1e-12


def shuffles(phones: Sequence[str], count: int, seed: int | Sequence[int]) -> np.ndarray:
    """`count` permutations of the phone numbers, within the consonants and within the vowels."""
    rng, orders = np.random.default_rng(seed), np.tile(np.arange(len(phones)), (count, 1))
    vowels = np.array([is_vowel(phone) for phone in phones], bool)
    for group in (vowels, ~vowels):
        orders[:, group] = rng.permuted(orders[:, group], axis=1)
    return orders


def p_value(observed: float, null: np.ndarray) -> float:
    """The share of shuffles that score at least as high, counting the true labelling as one of them."""
    null = null[~np.isnan(null)]
    return np.nan if np.isnan(observed) else (1 + int((null >= observed - _EQUAL).sum())) / (1 + len(null))


def holm(p: np.ndarray) -> np.ndarray:
    """Holm's step-down correction. A missing p-value is no test, and stays missing."""
    tested = np.argsort(p)[: (~np.isnan(p)).sum()]
    corrected = np.full(len(p), np.nan)
    corrected[tested] = np.maximum.accumulate(p[tested] * np.arange(len(tested), 0, -1)).clip(max=1)
    return corrected


def verdicts(p: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """After Holm's correction. Borderline where other shuffles could put it on the other side of `ALPHA`."""
    hits = np.round(p * (counts + 1) - 1)
    lowest = np.where(hits == 0, 0, beta.ppf(_DOUBT / 2, hits, counts - hits + 1))
    highest = np.where(hits == counts, 1, beta.ppf(1 - _DOUBT / 2, hits + 1, counts - hits))
    return np.select([np.isnan(p), holm(highest) <= ALPHA, holm(lowest) > ALPHA], ["", ABOVE, NOT_ABOVE], BORDERLINE)


def speaker_weights(n_speakers: int, resamples: int, seed: int) -> np.ndarray:
    """How often each speaker is drawn, in each resample with replacement."""
    return np.random.default_rng(seed).multinomial(n_speakers, np.full(n_speakers, 1 / n_speakers), resamples)


def interval(resampled: np.ndarray) -> np.ndarray:
    """The central 95% of each column. Missing if more than a twentieth of the resamples have no value."""
    enough = np.isnan(resampled).mean(axis=0) <= 0.05
    return np.where(enough, np.nanquantile(np.where(enough, resampled, 0), [0.025, 0.975], axis=0), np.nan)


def reweighted_means(totals: pd.DataFrame) -> Callable[[np.ndarray], pd.DataFrame]:
    """From totals to a function that gives the per-phone means under any weights of the speakers."""
    index = totals.index.remove_unused_levels()
    (speakers, phones, _), (who, what, _) = index.levels, index.codes
    sums, counts = np.zeros((len(speakers), len(phones), totals.shape[1])), np.zeros((len(speakers), len(phones)))
    sums[who, what], counts[who, what] = totals, index.get_level_values("tokens")

    def means(weights: np.ndarray) -> pd.DataFrame:
        tokens = weights @ counts
        return pd.DataFrame(np.tensordot(weights, sums, 1)[tokens > 0] / tokens[tokens > 0, None], phones[tokens > 0])

    return means


def speaker_intervals(
    reweighted: Callable[[], Callable[[np.ndarray], pd.DataFrame]],
    n_speakers: int,
    contrasts: pd.DataFrame,
    *,
    resamples: int = 1000,
    seed: int = 0,
    scaling: freps.Scaling = "zscore",
) -> pd.DataFrame:
    """``ci_low, ci_high`` by contrast. `reweighted` gives a function from weights of the speakers to vectors."""
    table = pd.DataFrame(np.nan, contrasts.contrast.unique(), ["ci_low", "ci_high"])
    if n_speakers >= MIN_SPEAKERS and resamples:
        vectors = reweighted()
        design = freps.Design(contrasts, list(vectors(np.ones(n_speakers)).index))
        if design.phones:
            samples = (vectors(weights) for weights in speaker_weights(n_speakers, resamples, seed).astype(float))
            table[:] = interval(
                np.array([design.observed(freps.distances(v, design.phones, scaling)) for v in samples])
            ).T
    return table
