"""How often each test finds a feature that is not there. Explained in the chapter "How sure are we?".

Every null makes vectors for the paper's 15 consonants, in which the other features are present and the tested one
is not. A valid test then gives p ≤ 0.05 in 5% of simulations.
"""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np
import pandas as pd
import scipy.linalg
from scipy.spatial.distance import pdist, squareform

from helpers import parallel
from helpers.analysis import freps, rotations, significance

COLUMNS = 30
DRAWS = 99  # shuffles and rotations per simulation: the least at which p can be exactly 0.05
Null = Callable[[np.ndarray, np.random.Generator], np.ndarray]  # from the other features, as ones and zeros, to vectors


def noise(others: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return rng.normal(size=(len(others), COLUMNS))


def added_up(others: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return others @ rng.normal(size=(others.shape[1], COLUMNS)) + noise(others, rng)


def interacting(others: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Each combination of features has a random vector of its own."""
    first_alike = (others[:, None] == others).all(axis=2).argmax(axis=1)
    return 2 * noise(others, rng)[first_alike] + noise(others, rng)


def uneven_noise(others: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The noise runs mostly along a few directions, as in real measurements: the j-th has a spread of 1/j."""
    uneven = noise(others, rng) / np.arange(1, COLUMNS + 1)
    return others @ rng.normal(size=(others.shape[1], COLUMNS)) + uneven


def fitted_to(table: np.ndarray, others: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """What the other features explain of a real table, plus a random rotation of what they leave."""
    unexplained = scipy.linalg.null_space(others.T)
    residuals = unexplained.T @ table
    turn, signs = np.linalg.qr(rng.normal(size=(len(residuals),) * 2))
    return table + unexplained @ (turn * np.sign(signs.diagonal()) @ residuals - residuals)


SYNTHETIC: dict[str, Null] = {
    "pure noise": noise,
    "other features, added up": added_up,
    "other features, interacting": interacting,
    "other features, uneven noise": uneven_noise,
}


def other_features(features: pd.DataFrame, contrast: str) -> np.ndarray:
    """Phones × values of the features without the contrast. For a contrast of two places, those become one."""
    merged = dict([contrast.split("-")]) if contrast not in features else {}
    return pd.get_dummies(features.drop(columns=contrast, errors="ignore").replace({"place": merged})).to_numpy(float)


def _alarms(
    null: Null, others: np.ndarray, pairs: list[np.ndarray], simulations: int, shuffle: bool, seed: tuple[int, int]
) -> tuple[float, float]:
    rng, found = np.random.default_rng(seed), np.zeros(2)
    unshuffled = np.tile(np.arange(len(others)), (DRAWS, 1))
    for simulation in range(simulations):
        squared = squareform(pdist(freps.scale(null(others, rng)), "sqeuclidean"))
        if shuffle:
            aucs = freps.scores(squared, np.vstack([unshuffled[0], rng.permuted(unshuffled, axis=1)]), *pairs)
            found[0] += significance.p_value(aucs[0], aucs[1:]) <= significance.ALPHA
        products = rotations.gram(squared, pairs[0])
        chance = rotations.null(products, pairs[0], DRAWS, (*seed, simulation))
        found[1] += significance.p_value(float(rotations.consistency(products)), chance) <= significance.ALPHA
    return found[0] / simulations if shuffle else np.nan, found[1] / simulations


def false_alarms(
    features: pd.DataFrame,
    contrasts: pd.DataFrame,
    real_tables: Mapping[str, pd.DataFrame],
    *,
    simulations: int,
    shuffle: bool = True,
    seed: int = 0,
) -> pd.DataFrame:
    """``null, contrast, shuffles, rotations``: the share of simulations in which each test finds the absent feature."""
    design = freps.Design(contrasts, list(features.index))
    features = features.loc[design.phones]
    nulls = SYNTHETIC | {
        f"other features, as in {name}": partial(fitted_to, table.loc[design.phones].to_numpy(float))
        for name, table in real_tables.items()
    }
    cells = [(name, contrast) for name in nulls for contrast in design.names]
    tasks = (
        (nulls[name], other_features(features, contrast), design.pairs[contrast], simulations, shuffle, (seed, number))
        for number, (name, contrast) in enumerate(cells)
    )
    rates = list(parallel.run(_alarms, tasks, len(cells), "Calibrating the tests"))
    index = pd.MultiIndex.from_tuples(cells, names=["null", "contrast"])
    return pd.DataFrame(rates, index, ["shuffles", "rotations"]).reset_index()
