"""Tests over speakers of a difference between two groups, by leaving out one speaker at a time.

A speaker is left out of both groups at once, which pairs the test where speakers are in both. For a difference of
means, this is exactly the paired t test if all speakers are in both groups, and Welch's if none is.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import fdtrc, stdtr, stdtrit


class Test(NamedTuple):
    low: np.ndarray
    high: np.ndarray
    p_value: np.ndarray


def weights(n_speakers: int) -> np.ndarray:
    """All speakers in the first row, and then all but each one."""
    return np.vstack([np.ones(n_speakers), 1 - np.eye(n_speakers)])


def weights_without_two(n_speakers: int) -> np.ndarray:
    """Entry i, j leaves out whom rows i and j of `weights` do."""
    return weights(n_speakers)[:, None] * weights(n_speakers)


def counted_twice(values: np.ndarray, strata: np.ndarray) -> float:
    """By how much the variance of one estimate is overstated, from its values under `weights_without_two`.

    Whatever comes from products between two speakers is counted once for each of them (Efron and Stein 1981).
    """
    total = 0.0
    for members in (np.flatnonzero(strata == stratum) + 1 for stratum in np.unique(strata)):
        if (n := len(members)) >= 4:
            table, is_two = values[np.ix_(members, members)], ~np.eye(n, dtype=bool)
            sums = np.sum(table, axis=0, where=is_two)
            joint = (
                table - (sums + sums[:, None]) / (n - 2) + sums.sum() / (n - 1) / (n - 2)
            )  # less each one's own part
            total += (joint[is_two] ** 2).sum() * (n - 2) * (n - 3) / (2 * n * (n - 1))
    return float(np.nan_to_num(total))


def _deviations(values: np.ndarray, strata: np.ndarray) -> list[np.ndarray]:
    """For each stratum, speakers × columns: terms whose squares add up to the variance of the estimate."""
    found = []
    for stratum in np.unique(strata):
        own = values[1:][strata == stratum]
        found.append((own - own.mean(axis=0)) * np.sqrt(1 - 1 / len(own)) if len(own) > 1 else own - values[0])
    return found


def _degrees(deviations: list[np.ndarray], variances: np.ndarray) -> np.ndarray:
    """Satterthwaite's degrees of freedom, from each stratum's part of the variance."""
    own = np.array([max(1, len(terms) - 1) for terms in deviations])
    return variances.sum(axis=0) ** 2 / (variances.T**2 / own).T.sum(axis=0)


def t_test(values: np.ndarray, strata: np.ndarray, overstated: np.ndarray | float = 0) -> Test:
    """Whether each column is 0, two-sided, from its values under `weights`. Undefined where no speaker differs.

    `strata` tells apart the speakers of the first group alone, of the second alone, and of both.
    """
    deviations = _deviations(values, strata)
    variances = np.array([(terms**2).sum(axis=0) for terms in deviations])
    variances[:, ~(variances.sum(axis=0) > 1e-24 * values[0] ** 2)] = np.nan
    variance = variances.sum(axis=0)
    error, degrees = np.sqrt(np.maximum(variance - overstated, variance / 2)), _degrees(deviations, variances)
    reach = stdtrit(degrees, 0.975) * error
    return Test(values[0] - reach, values[0] + reach, 2 * stdtr(degrees, -np.abs(values[0]) / error))


def vector_test(values: np.ndarray, strata: np.ndarray) -> float:
    """The p-value for all columns being 0 at once. There may be more columns than speakers.

    The squared length over its expectation is about F-distributed (Box 1954), with as many dimensions as the noise
    effectively has. Their number is estimated after Huynh and Feldt (1976), with 0.6 added to the denominator.
    Without that, simulations of five or ten speakers gave up to 10% false alarms.
    """
    deviations = _deviations(values, strata)
    variances, terms = np.array([(own**2).sum() for own in deviations]), np.vstack(deviations)
    if not variances.sum() > 1e-24:
        return np.nan
    degrees = _degrees(deviations, variances)
    seen = variances.sum() ** 2 / ((terms @ terms.T) ** 2).sum()  # too few, where there are few speakers
    dimensions = np.clip(((degrees + 1) * seen - 2) / (max(degrees - seen, 0) + 0.6), 1, values.shape[1])
    return float(fdtrc(dimensions, dimensions * degrees, (values[0] ** 2).sum() / variances.sum()))
