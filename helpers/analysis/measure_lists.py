"""Our rankings beside those of Kisler and Reichel (2013). Explained in the chapter "Ranking the measures"."""

import re
from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from helpers.analysis import ranking
from helpers.analysis.classification import classes_of
from helpers.analysis.feature_systems import Targets

MFCC_OFFSET = -1  # the paper's mfcc k behaves as our mfcc k − 1. We chose this after looking, and know no cause


def in_common(lists: Iterable[Iterable[str]]) -> set[str]:
    first, *others = lists
    return set(first).intersection(*others)


def mfcc_matches(theirs: pd.Series, ours: pd.Series, offset: int) -> list[bool]:
    """For each MFCC k in their lists, whether our list of the same key has MFCC k + offset."""
    return [
        f"{parts[1]}{int(parts[2]) + offset}" in ours[key]
        for key, measures in theirs.items()
        for measure in measures
        if (parts := re.fullmatch(r"(mfccΔ*)(\d+)", measure))
    ]


def implied_shares(targets: Mapping[str, Mapping[str, bool]], ratios: pd.Series) -> pd.Series:
    """The share of each phone among the tokens, from each feature's ratio of tokens with it to tokens without."""
    has = pd.DataFrame(targets).T.astype(float)
    equations = np.vstack([has, np.ones(has.shape[1])])
    shares = (ratios / (1 + ratios))[has.index]
    return pd.Series(np.linalg.solve(equations, [*shares, 1]), has.columns)


def with_share(shares: pd.Series, phone: str, share: float) -> pd.Series:
    """One phone at another share, and the others in their old proportions."""
    return (shares * (1 - share) / (1 - shares[phone])).mask(shares.index == phone, share)


def shared_leaders(
    tokens: pd.DataFrame, targets: Targets, shares: pd.Series, *, top: int = 3, draws: int = 50, seed: int = 0
) -> list[set[str]]:
    """For each of many corpora with these shares of the phones, the measures that are in every feature's `top`.

    Each corpus is drawn from the tokens with replacement, and is as large as they are.
    """
    tokens = tokens[tokens.index.isin(shares.index, level="phone")]
    phones = pd.Series(tokens.index.get_level_values("phone"))
    chances = phones.map(shares / phones.value_counts()).to_numpy()
    rng, shared = np.random.default_rng(seed), []
    for _ in range(draws):
        drawn = tokens.iloc[rng.choice(len(tokens), len(tokens), p=chances / chances.sum())]
        x, tasks = drawn.to_numpy(float), (classes_of(drawn, classes) for classes in targets.values())
        shared.append(in_common(tokens.columns[ranking.correlation(x[rows], y)[1][:top]] for rows, y in tasks))
    return shared
