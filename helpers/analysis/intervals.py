"""95% intervals over speakers for both scores. Explained in the chapter "How sure are we?"."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from helpers import parallel
from helpers.analysis import freps, jackknife, rotations, significance
from helpers.analysis.speaker_freps import LEAST_SIGNAL, SpeakerFreps

COLUMNS = ["ci_low", "ci_high", "consistency_low", "consistency_high"]
MOST_SETS = 100  # more speakers than this are dealt into so many sets, and a whole set is left out at a time


class BySpeakers(NamedTuple):
    """How a table of vectors depends on its speakers."""

    speakers: int
    vectors: Callable[[np.ndarray], pd.DataFrame]  # from a weight for each speaker to one row per phone
    has_fixed_axes: bool = True  # false after an SVD, whose axes turn and flip when the weights change


def auc_intervals(data: BySpeakers, design: freps.Design, scaling: freps.Scaling, count: int, seed: int) -> np.ndarray:
    """Return contrasts × the two limits of the paper's score, from `count` resamples of the speakers."""

    def score(weights: np.ndarray) -> np.ndarray:
        return design.observed(freps.distances(data.vectors(weights), design.phones, scaling))

    scores = parallel.on_threads(score, significance.speaker_weights(data.speakers, count, seed), "Resampling speakers")
    return significance.interval(np.array(scores), data.speakers, (0, 1)).T


def _without_each(data: BySpeakers, phones: list[str], scaling: freps.Scaling) -> np.ndarray:
    """Return the scaled vectors under each row of `jackknife.weights`, on common axes. A lost phone is NaN."""
    sets = min(data.speakers, MOST_SETS)
    weights = jackknife.weights(sets)[:, np.arange(data.speakers) % sets]
    everyone = data.vectors(weights[0])
    whole = freps.scale(everyone.to_numpy(float), scaling)
    found = np.full((len(weights), len(whole) + 1, whole.shape[1]), np.nan)  # the last row is for absent phones
    found[0, :-1] = whole
    for number, table in enumerate(map(data.vectors, weights[1:]), 1):
        rows = slice(len(whole)) if table.index.equals(everyone.index) else everyone.index.get_indexer(table.index)
        values = freps.scale(table.to_numpy(float), scaling)
        if not data.has_fixed_axes or scaling == "whiten" or values.shape[1] != whole.shape[1]:
            # This is the rotation that brings the table closest to the whole one (orthogonal Procrustes).
            left, _, right = np.linalg.svd(values.T @ whole[rows], full_matrices=False)
            values = values @ (left @ right)
        found[number, rows] = values
    return found[:, everyone.index.get_indexer(phones)]


def consistency_intervals(data: BySpeakers, design: freps.Design, scaling: freps.Scaling) -> np.ndarray:
    """Return contrasts × the two limits of the consistency that these pairs would have with unlimited speakers.

    Noise lowers the consistency that we report, so an interval around it alone would be too low. The limits therefore
    span three jackknife intervals: around the plain consistency, around that less its bias as the jackknife estimates
    it, and around the consistency corrected for noise. They are missing if only one speaker has a phone, since its
    noise is then unknown.
    """
    vectors, limits = _without_each(data, design.phones, scaling), []
    n_sets = len(vectors) - 1
    for pairs, _ in design.pairs.values():
        own = vectors[:, pairs[:, 0]] - vectors[:, pairs[:, 1]]
        own = own[:, own[0].any(axis=1)]
        if own.shape[1] < 2 or np.isnan(own).any():
            limits.append(np.full(2, np.nan))
            continue
        # Leaving a speaker out shows how their freps differ from the mean, also where a model is no plain average.
        of_speakers = SpeakerFreps(own[0] + (n_sets - 1) * (own[1:].mean(axis=0) - own[1:]))
        plain = rotations.consistency(own @ own.mT)
        bias = (n_sets - 1) * (plain[1:].mean() - plain[0])
        estimates = np.column_stack([plain, plain - bias, of_speakers.consistency])
        lows, highs = jackknife.interval(estimates)
        low, high = lows.min(), highs.max()
        if (of_speakers.signal < LEAST_SIGNAL).any():  # the correction stopped, so the truth may be farther from zero
            low, high = low if low > 0 else -1, high if high < 0 else 1
        limits.append(np.clip((low, high), -1 / (own.shape[1] - 1), 1))  # so many freps can disagree no more
    return np.array(limits)


def speaker_intervals(
    data: BySpeakers, contrasts: pd.DataFrame, *, resamples: int, seed: int, scaling: freps.Scaling = "zscore"
) -> pd.DataFrame:
    """Return, by contrast, the limits of ``auc`` and of ``consistency``."""
    design = freps.Design(contrasts, list(data.vectors(np.ones(data.speakers)).index))
    limits = auc_intervals(data, design, scaling, resamples, seed), consistency_intervals(data, design, scaling)
    return pd.DataFrame(np.hstack(limits), design.names, COLUMNS)
