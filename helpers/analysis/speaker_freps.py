"""Consistency and direction, corrected for noise. Explained in the chapter "How sure are we?".

Noise makes a frep longer, and so makes a contrast seem less consistent the fewer tokens it has. Each speaker has freps
of their own, with independent noise. A product of freps from two different speakers therefore has no noise on average,
and only such products are used here. Both the intervals of consistency and `helpers.compare` rest on this estimate.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from helpers.analysis import jackknife

LEAST_SIGNAL = 0.25  # of a frep's squared length. Below this the correction for noise stops, or it would explode


def _or_nan(divisors: np.ndarray) -> np.ndarray:
    return np.where(divisors > 0, divisors, np.nan)


def weighted_means(freps: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return rows of weights × pairs × measures. A value that no speaker with a weight has is NaN."""
    counts = np.tensordot(weights, ~np.isnan(freps), 1)
    return np.tensordot(weights, np.nan_to_num(freps), 1) / _or_nan(counts)


def _lengths(corrected_squares: np.ndarray, plain_squares: np.ndarray) -> np.ndarray:
    return np.sqrt(_or_nan(np.maximum(corrected_squares, LEAST_SIGNAL * plain_squares)))


@dataclass(frozen=True, eq=False)
class SpeakerFreps:
    """The freps of one contrast. Each estimate has a row for each row of `jackknife.weights`."""

    freps: np.ndarray  # speakers × pairs × scaled measures. A frep that a speaker lacks is NaN throughout

    def mean_frep(self, weights: np.ndarray) -> np.ndarray:
        return weighted_means(self.freps, weights).mean(axis=1)

    @cached_property
    def _products(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the products of the mean freps: as they are, and without each speaker's products with themselves."""
        weights, has_pair = jackknife.weights(len(self.freps)), ~np.isnan(self.freps).all(axis=2)
        own = np.nan_to_num(self.freps)
        sums, counts = np.tensordot(weights, own, 1), weights @ has_pair
        totals, terms = sums @ sums.mT, counts[:, :, None] * counts[:, None, :]
        other_totals = totals - np.tensordot(weights, own @ own.mT, 1)
        other_terms = terms - np.tensordot(weights, has_pair[:, :, None] & has_pair[:, None, :], 1)
        return totals / _or_nan(terms), other_totals / _or_nan(other_terms)

    @property
    def consistency(self) -> np.ndarray:
        plain, products = self._products
        lengths = _lengths(products.diagonal(0, 1, 2), plain.diagonal(0, 1, 2))
        first, second = np.triu_indices(products.shape[1], 1)
        cosines = products[:, first, second] / lengths[:, first] / lengths[:, second]
        return cosines.sum(axis=1) / (len(first) or np.nan)

    @property
    def signal(self) -> np.ndarray:
        """Return, for each pair, the share of its mean frep's squared length that is not noise."""
        plain, products = self._products
        return products.diagonal(0, 1, 2) / _or_nan(plain.diagonal(0, 1, 2))

    @cached_property
    def direction(self) -> np.ndarray:
        """Return the mean frep, divided by the length that it would have without noise."""
        weights = jackknife.weights(len(self.freps))
        plain, products = (each.mean(axis=(1, 2)) for each in self._products)
        return self.mean_frep(weights) / _lengths(products, plain)[:, None]
