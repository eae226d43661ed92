"""Intervals and tests over speakers, by the jackknife: leaving out one speaker at a time.

Two groups may share all, some or none of their speakers. For a difference of means, the test is exactly the paired t
test if they share all, and Welch's t test if they share none.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import fdtrc, stdtr, stdtrit

Shared = tuple[np.ndarray, np.ndarray]  # where the speakers of both groups stand in the first, and in the second


class Test(NamedTuple):
    low: np.ndarray
    high: np.ndarray
    p_value: np.ndarray


def weights(n_speakers: int) -> np.ndarray:
    """Return weights with all speakers in the first row, and then with all but each one."""
    return np.vstack([np.ones(n_speakers), 1 - np.eye(n_speakers)])


def interval(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the limits of each column's 95% t interval, from its values under `weights`."""
    n_speakers = len(values) - 1
    reach = stdtrit(n_speakers - 1, 0.975) * np.sqrt((n_speakers - 1) * values[1:].var(axis=0))
    return values[0] - reach, values[0] + reach


def _deviations(first: np.ndarray, second: np.ndarray, shared: Shared) -> list[np.ndarray]:
    """Return terms whose squares add up to the variance of a difference, as tables of speakers × columns.

    The speakers of the first group alone, of the second alone, and of both are three independent samples, and each
    gives a table. A speaker's *influence* is how far they pull an estimate, which is less the larger their group is.
    """
    in_first, in_second = (
        (values[1:].mean(axis=0) - values[1:]) * (1 - 1 / len(values[1:])) for values in (first, second)
    )
    samples = (
        np.delete(in_first, shared[0], axis=0),
        np.delete(in_second, shared[1], axis=0),
        in_first[shared[0]] - in_second[shared[1]],
    )
    return [
        (own - own.mean(axis=0)) * np.sqrt(len(own) / (len(own) - 1)) if len(own) > 1 else own
        for own in samples
        if len(own)
    ]


def _degrees(deviations: list[np.ndarray], variances: np.ndarray) -> np.ndarray:
    """Return Satterthwaite's degrees of freedom, from each sample's part of the variance."""
    own = np.array([max(1, len(terms) - 1) for terms in deviations])
    return variances.sum(axis=0) ** 2 / (variances.T**2 / own).T.sum(axis=0)


def t_test(first: np.ndarray, second: np.ndarray, shared: Shared) -> Test:
    """Test whether two groups differ in each column, two-sided, from their values under `weights`.

    The test is undefined where no speaker differs from the others.
    """
    deviations, difference = _deviations(first, second, shared), first[0] - second[0]
    variances = np.array([(terms**2).sum(axis=0) for terms in deviations])
    variances[:, ~(variances.sum(axis=0) > 1e-24 * difference**2)] = np.nan
    error, degrees = np.sqrt(variances.sum(axis=0)), _degrees(deviations, variances)
    reach = stdtrit(degrees, 0.975) * error
    return Test(difference - reach, difference + reach, 2 * stdtr(degrees, -np.abs(difference) / error))


def vector_test(first: np.ndarray, second: np.ndarray, shared: Shared) -> float:
    """Return the p-value for two groups being equal in all columns at once. There may be more columns than speakers.

    The squared length over its expectation is about F-distributed (Box 1954), with as many dimensions as the noise
    effectively has. Their number is estimated after Huynh and Feldt (1976), with 1 added to the denominator.
    Without that, simulations of five or ten speakers gave up to 10% false alarms.
    """
    deviations, difference = _deviations(first, second, shared), first[0] - second[0]
    variances, terms = np.array([(own**2).sum() for own in deviations]), np.vstack(deviations)
    if not variances.sum() > 1e-24:
        return np.nan
    degrees = _degrees(deviations, variances)
    seen = variances.sum() ** 2 / ((terms @ terms.T) ** 2).sum()  # too few, where there are few speakers
    dimensions = np.clip(((degrees + 1) * seen - 2) / (max(degrees - seen, 0) + 1), 1, len(difference))
    return float(fdtrc(dimensions, dimensions * degrees, (difference**2).sum() / variances.sum()))
