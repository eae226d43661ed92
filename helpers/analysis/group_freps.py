"""One contrast in one group of tokens. Explained in "Does a feature change with the speaker's state?".

A frep is taken within each speaker, and every speaker counts once. Noise makes a frep longer, and so would make a group
with fewer tokens seem less consistent. Products of freps are therefore taken only between different speakers, whose
noise is independent.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from helpers.analysis import jackknife

LEAST_SIGNAL = 0.25  # of a frep's squared length. Below this the correction for noise stops, or it would explode


def _weighted_means(freps: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Rows of weights × pairs × measures. NaN where no speaker with a weight has the value."""
    counts = np.tensordot(weights, ~np.isnan(freps), 1)
    return np.tensordot(weights, np.nan_to_num(freps), 1) / np.where(counts > 0, counts, np.nan)


@dataclass(frozen=True, eq=False)
class GroupFreps:
    """The cached values have a row for each row of `jackknife.weights`."""

    speakers: pd.Index
    freps: np.ndarray  # speakers × pairs × measures, in the measures' own units. NaN where a speaker lacks one
    usable: np.ndarray  # pairs × measures: what every group has
    scales: np.ndarray  # of the measures. NaN for one that takes no part in directions

    @cached_property
    def effects(self) -> np.ndarray:
        """Each measure's mean difference between the first and the second phones."""
        means = _weighted_means(self.freps, jackknife.weights(len(self.speakers)))
        counts = self.usable.sum(axis=0)
        return np.sum(means, axis=1, where=self.usable) / np.where(counts > 0, counts, np.nan)

    @cached_property
    def _scaled(self) -> np.ndarray:
        """Within a frep that a speaker has, a missing value gets the group's mean."""
        has_pair, taking_part = self._has_pair[:, :, None], ~np.isnan(self.scales)
        scaled = self.freps[:, :, taking_part] / self.scales[taking_part]
        return np.where(np.isnan(scaled) & has_pair, _weighted_means(scaled, np.ones((1, len(scaled)))), scaled)

    def mean_frep(self, weights: np.ndarray) -> np.ndarray:
        return _weighted_means(self._scaled, weights).mean(axis=1)

    @cached_property
    def _has_pair(self) -> np.ndarray:
        return ~np.isnan(self.freps).all(axis=2)

    @cached_property
    def _own_products(self) -> np.ndarray:
        """Speakers × pairs × pairs. They are the same for any weights."""
        own = np.nan_to_num(self._scaled)
        return own @ own.transpose(0, 2, 1)

    def _products(self, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Of the mean freps of each two pairs: as they are, and without each speaker's product with themselves."""
        means, counts = _weighted_means(self._scaled, weights), weights @ self._has_pair
        plain, terms = means @ means.transpose(0, 2, 1), counts[:, :, None] * counts[:, None, :]
        own_products = np.tensordot(weights, self._own_products, 1)
        other_terms = terms - np.tensordot(weights, self._has_pair[:, :, None] & self._has_pair[:, None, :], 1)
        return plain, (plain * terms - own_products) / np.where(other_terms > 0, other_terms, np.nan)

    def _consistency(self, weights: np.ndarray) -> np.ndarray:
        plain, products = self._products(weights)
        squares = np.maximum(products.diagonal(0, 1, 2), LEAST_SIGNAL * plain.diagonal(0, 1, 2))
        lengths = np.sqrt(np.where(squares > 0, squares, np.nan))
        first, second = np.triu_indices(products.shape[1], 1)
        cosines = products[:, first, second] / lengths[:, first] / lengths[:, second]
        return cosines.sum(axis=1) / (len(first) or np.nan)

    @cached_property
    def consistency(self) -> np.ndarray:
        return self._consistency(jackknife.weights(len(self.speakers)))

    @cached_property
    def consistency_without_two(self) -> np.ndarray:
        return np.array(list(map(self._consistency, jackknife.weights_without_two(len(self.speakers)))))

    @cached_property
    def direction(self) -> np.ndarray:
        """The mean frep, over the length that it would have without noise."""
        weights = jackknife.weights(len(self.speakers))
        plain, products = (each.mean(axis=(1, 2)) for each in self._products(weights))
        squares = np.maximum(products, LEAST_SIGNAL * plain)
        lengths = np.sqrt(np.where(squares > 0, squares, np.nan))
        return self.mean_frep(weights) / lengths[:, None]
