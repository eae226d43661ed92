"""The rows of ``ranking.csv``. Explained in the chapter "Ranking the measures"."""

import numpy as np
import pandas as pd

from helpers import parallel
from helpers.analysis import ranking
from helpers.analysis.classes import classes_of, why_untestable
from helpers.analysis.classification import filled
from helpers.analysis.feature_systems import Targets
from helpers.wording import measure_name

COLUMNS = "group feature selector rank measure score name sign mean_with mean_without n_tokens".split()
FEWEST_TOKENS = 5  # in each class


def _described(x: np.ndarray, y: np.ndarray) -> pd.DataFrame:
    """Each measure's correlation with the class and its class means, over the tokens that have a value."""
    known, r = np.isfinite(x), ranking.signed_correlation(np.nan_to_num(x), y)
    for column in np.flatnonzero(~known.all(axis=0)):
        has = known[:, column]
        r[column] = (
            np.nan
            if why_untestable(y[has], FEWEST_TOKENS)
            else ranking.signed_correlation(x[has, column, None], y[has])[0]
        )
    means = pd.DataFrame(x).groupby(y).mean()
    return pd.DataFrame(
        {"r": r, "mean_with": means.loc[True], "mean_without": means.loc[False], "n_tokens": known.sum(axis=0)}
    )


def rank_measures(tokens: pd.DataFrame, targets: Targets, folds: int = 10) -> pd.DataFrame:
    """From all tokens. This describes; no classifier uses it.

    A measure that a class lacks is not ranked for that feature.
    """
    rankings, values = [pd.DataFrame(columns=COLUMNS)], tokens.to_numpy()
    for (group, feature), classes in parallel.progress(targets.items(), "Ranking the measures"):
        rows, y = classes_of(tokens, classes)
        if why_untestable(y, folds):
            continue
        x = values[rows].astype(float)
        described, whole = _described(x, y).assign(measure=tokens.columns), filled(x, x)[0]
        by_selector = {
            "correlation": ranking.ranked(described.r.abs().to_numpy(), whole),
            "oner": ranking.oner(whole, y),
        }
        for selector, (scores, order) in by_selector.items():
            table = described.assign(score=scores).iloc[order].dropna(subset="r")
            table = table.assign(
                rank=np.arange(len(table)) + 1, sign=np.sign(table.r).astype(int), name=table.measure.map(measure_name)
            )
            rankings.append(table.assign(group=group, feature=feature, selector=selector)[COLUMNS])
    return pd.concat(rankings[1:] or rankings, ignore_index=True)
