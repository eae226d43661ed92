"""Consistency, and the rotation test of it (after Langsrud 2005). Explained in the chapter "How sure are we?".

*Consistency* is the mean signed cosine between a contrast's oriented freps. If the freps are Gaussian with mean zero,
any orthogonal mixture of them is as likely as they are, however the columns covary. So chance is what random mixtures
score. Only the freps' products with one another, their *Gram matrix*, are needed.

Pairs are rows of two phone numbers.
"""

from collections.abc import Sequence

import numpy as np

from helpers.compiling import compiled

_AT_ONCE = 1_000_000  # numbers in one batch of rotations


def gram(squared: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """The products of the freps, from the squared distances between phones. Leading axes are kept."""
    first, second = pairs.T
    to_first, to_second = squared[..., first, :], squared[..., second, :]
    return (to_first[..., second] + to_second[..., first] - to_first[..., first] - to_second[..., second]) / 2


def consistency(grams: np.ndarray) -> np.ndarray:
    """Of each Gram matrix. A frep that is missing or has no length takes no part, and fewer than two give NaN."""
    squares = np.diagonal(grams, axis1=-2, axis2=-1)
    inverse = 1 / np.sqrt(np.where(squares > 0, squares, np.inf))
    count = (squares > 0).sum(axis=-1)
    all_cosines = np.einsum("...i,...ij,...j->...", inverse, np.nan_to_num(grams), inverse)
    return ((all_cosines - count) / np.where(count > 1, count * (count - 1), np.nan)).clip(-1, 1)


@compiled(fastmath=True)
def _orthonormalise(matrices: np.ndarray) -> None:
    """Gram-Schmidt on the rows of each matrix. It turns Gaussian noise into a uniformly random rotation."""
    for rows in matrices:
        for i in range(len(rows)):
            for j in range(i + 1):
                product = 0.0
                for k in range(len(rows)):
                    product += rows[i, k] * rows[j, k]
                share = product if j < i else 1 - 1 / np.sqrt(product)  # of itself, it loses what exceeds length 1
                for k in range(len(rows)):
                    rows[i, k] -= share * rows[j, k]


def null(grams: np.ndarray, pairs: np.ndarray, count: int, seed: int | Sequence[int]) -> np.ndarray:
    """Gram matrices × rotations: the consistency of each under the same `count` random mixtures of the pairs.

    Pairs that share a phone have correlated freps. They are taken to independent combinations, rotated, and taken back.
    """
    members = np.eye(pairs.max() + 1)
    axes, spread, _ = np.linalg.svd(members[pairs[:, 0]] - members[pairs[:, 1]], full_matrices=False)
    axes, spread = axes[:, spread > 1e-9], spread[spread > 1e-9]
    independent = (axes / spread).T @ grams @ (axes / spread)

    rng, n_pairs, rank = np.random.default_rng(seed), len(pairs), len(spread)
    scores, batch = np.empty((len(grams), count)), max(1, _AT_ONCE // (n_pairs * rank))
    for start in range(0, count, batch):
        turns = rng.standard_normal((min(batch, count - start), rank, rank))
        _orthonormalise(turns)
        mixtures = (axes * spread) @ turns  # rotations × pairs × rank
        for row, products in enumerate(independent):
            weighted = (mixtures.reshape(-1, rank) @ products).reshape(mixtures.shape)
            squared_lengths = np.einsum("bik,bik->bi", weighted, mixtures)
            total = np.einsum("bi,bik->bk", 1 / np.sqrt(squared_lengths.clip(min=1e-300)), mixtures)  # of unit freps
            all_cosines = np.einsum("bk,bk->b", total @ products, total)
            scores[row, start : start + batch] = (all_cosines - n_pairs) / (n_pairs * (n_pairs - 1))
    return scores.clip(-1, 1)


def best_signs(products: np.ndarray) -> np.ndarray:
    """±1 for each frep: which to reverse so that they agree best. Most keep their direction."""
    lengths = np.sqrt(products.diagonal())
    signs = np.where(np.linalg.eigh(products / np.outer(lengths, lengths))[1][:, -1] < 0, -1, 1)
    return signs * (np.sign(signs.sum()) or signs[0])
