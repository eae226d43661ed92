"""Stops and diphthongs, followed through time. Explained in the chapter "When is a feature heard?"."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from helpers import parallel
from helpers.analysis.classes import classes_of, why_untestable
from helpers.analysis.classification import Fold, accuracies, make_folds, means_over_speakers
from helpers.analysis.freps import Scaling
from helpers.analysis.own_vectors import alignment
from helpers.analysis.scores import ALIGNMENT_COLUMNS, in_family
from helpers.analysis.time_points import (
    FEWEST_TOKENS,
    MIDPOINT,
    POINTS,
    SHUFFLED,
    TOGETHER,
    WITH_DURATION,
    contrasts,
    targets,
)
from helpers.analysis.token_checks import as_tokens, checked
from helpers.errors import InputError, check_whole, some
from helpers.totals import count_known, only, scaling_set

SHRINKAGE = 0.01  # of the covariance of the z-scored measures, towards the identity


def measures_at(tokens: pd.DataFrame, point: str) -> pd.DataFrame:
    return tokens.loc[:, tokens.columns.str.startswith(f"{point}:")]


def _moments(x: np.ndarray) -> np.ndarray:
    """The products of the columns, with a last column of ones. So they hold the sums and the number of rows too."""
    padded = np.column_stack([x, np.ones(len(x))])
    return padded.T @ padded


def _mean_and_covariance(moments: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    means = moments / moments[-1, -1]
    return means[-1, :-1], means[:-1, :-1] - np.outer(means[-1, :-1], means[-1, :-1])


def discriminant(x: np.ndarray, y: np.ndarray, folds: Sequence[Fold]) -> np.ndarray:
    """Each token's class, by a linear discriminant that is trained without its fold. Both classes weigh the same."""
    x = (x - x.mean(axis=0)) / np.where(np.ptp(x, axis=0) > 0, x.std(axis=0), np.inf)
    of_all, predicted = [_moments(x[y == side]) for side in (True, False)], np.zeros(len(y), bool)
    for test in (test for train, test in folds if y[train].std()):
        sides = [whole - _moments(x[test[y[test] == side]]) for whole, side in zip(of_all, (True, False), strict=True)]
        (with_mean, with_covariance), (without_mean, without_covariance) = map(_mean_and_covariance, sides)
        variances = _mean_and_covariance(sides[0] + sides[1])[1].diagonal()
        towards = np.diag(np.where(variances > 1e-12, variances, 1))  # the identity, if the training set were z-scored
        covariance = (1 - SHRINKAGE) * (with_covariance + without_covariance) / 2 + SHRINKAGE * towards
        weights = np.linalg.solve(covariance, with_mean - without_mean)
        predicted[test] = (x[test] - (with_mean + without_mean) / 2) @ weights > 0
    return predicted


def _one_feature(tokens: pd.DataFrame, y: np.ndarray, folds: int, resamples: int, seed: int) -> list[dict[str, object]]:
    split = "speaker" if count_known(tokens) > 1 else "stratified"
    splits = [] if why_untestable(y, max(folds, FEWEST_TOKENS)) else make_folds(tokens.index, y, split, folds, seed)
    if not splits or any(why_untestable(y[train], 2) for train, _ in splits):
        return []
    speakers, rows, is_right = tokens.index.get_level_values("speaker"), [], {}
    tasks = {point: (measures_at(tokens, point), y) for point in POINTS}
    tasks[WITH_DURATION] = measures_at(tokens, MIDPOINT).assign(duration=tokens.duration.to_numpy()), y
    tasks |= {TOGETHER: (tokens, y), SHUFFLED: (tokens, np.random.default_rng(seed).permutation(y))}
    for point, (measures, classes) in tasks.items():
        predicted = discriminant(measures.to_numpy(float), classes, splits)
        is_right[point] = (predicted == classes).astype(int)
        rows.append(
            {
                "point": point,
                "split": split,
                **accuracies(classes, predicted, speakers, resamples, seed),
                "n_tokens": len(y),
            }
        )
    for row in rows[:-1]:
        is_better = is_right[str(row["point"])] - is_right[MIDPOINT]
        _, balanced = means_over_speakers(is_better, y, speakers, resamples, seed, (-1, 1))
        row.update(zip(("gain", "gain_low", "gain_high"), balanced, strict=True))
    return rows


def _checked_tokens(measures: pd.DataFrame, labels: pd.DataFrame) -> pd.DataFrame:
    tokens = as_tokens(*checked(measures, labels))
    if (
        "duration" not in tokens
        or any(measures_at(tokens, point).empty for point in POINTS)
        or tokens.isna().any(axis=None)
    ):
        raise InputError(
            f"measures: expected a duration, and columns named like 50%:F0 for each of the points {some(POINTS)}, "
            'without missing values. A dataset gives them as tokens("time").'
        )
    return tokens


def classify_over_time(
    measures: pd.DataFrame, labels: pd.DataFrame, *, folds: int = 10, resamples: int = 1000, seed: int = 0
) -> pd.DataFrame:
    """Recognise the features of stops and diphthongs at each of six points in time. See "When is a feature heard?".

    A linear discriminant is tested on new speakers where several are known. A class needs 30 tokens.

    Args:
        measures: One row per token, as from ``tokens("time")`` of a `Dataset`.
        labels: The same rows, with ``phone`` and optionally ``speaker``.
        folds: Of the cross-validation.
        resamples: Of the speakers, for the intervals. 0 is none.
        seed: For the folds, the resamples and the shuffled classes.

    Returns:
        The columns of ``time-classification.csv``, with one row per ``feature`` and ``point``.

    Example:
        >>> measures, labels = helpers.load_tokens("librispeech", "time")
        >>> helpers.classify_over_time(measures, labels, folds=2).point.unique().tolist()
        ['20 ms before', '20%', '50%', '80%', 'end', '20 ms after', '50% and duration', 'all', 'all, shuffled']
    """
    check_whole(2, folds=folds)
    check_whole(resamples=resamples, seed=seed)
    tokens = _checked_tokens(measures, labels)
    classes = targets(tokens.index.unique("phone"))
    chosen = (classes_of(tokens, sides) for sides in classes.values())
    tasks = ((tokens.iloc[rows], y, folds, resamples, seed) for rows, y in chosen)
    finished = zip(parallel.run(_one_feature, tasks, len(classes), "Classifying over time"), classes, strict=True)
    return pd.DataFrame(
        [{"group": group, "feature": feature, **row} for rows, (group, feature) in finished for row in rows]
    )


def alignment_over_time(
    measures: pd.DataFrame,
    labels: pd.DataFrame,
    permutations: int = 0,
    seed: int = 0,
    *,
    scaling: Scaling = "zscore",
    resamples: int = 1000,
    min_tokens: int | None = None,
) -> pd.DataFrame:
    """Score the contrasts among stops and diphthongs at each of six points in time. See "When is a feature heard?".

    Args:
        measures: As for `classify_over_time`.
        labels: The same rows. The other arguments are those of `alignment`.

    Returns:
        The columns of ``time-alignment.csv``. Each point is a ``representation``, and all are one family of tests.
        There are no rows if no contrast has two pairs.

    Example:
        >>> scores = helpers.alignment_over_time(*helpers.load_tokens("librispeech", "time"), resamples=0)
        >>> scores.query("contrast == 'voice'").set_index("representation").consistency.idxmax()
        'end'
    """
    tokens = _checked_tokens(measures, labels)
    phones = scaling_set(tokens.groupby("phone").size(), min_tokens)
    if (pairs := contrasts(phones)).empty:
        return pd.DataFrame(columns=ALIGNMENT_COLUMNS)
    tokens = only(tokens, phones)
    labels, tokens = tokens.index.to_frame(index=False), tokens.reset_index(drop=True)
    points = {point: measures_at(tokens, point) for point in POINTS}
    scores = alignment(
        points, pairs, permutations, seed, labels=labels, scaling=scaling, resamples=resamples, min_tokens=1
    )
    return in_family(scores, "time")
