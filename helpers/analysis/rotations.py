"""Consistency, and the rotation test of it (after Langsrud 2005). Explained in the chapter "How sure are we?".

*Consistency* is the mean signed cosine between a contrast's oriented freps. If the freps are Gaussian with mean zero,
any orthogonal mixture of them is as likely as they are, however the columns covary. So chance is what random mixtures
score. Only the freps' products with one another, their *Gram matrix*, are needed.

Pairs are rows of two phone numbers.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from helpers.compiling import compiled

_AT_ONCE = 40_000  # numbers in one batch of rotations, which then stays in the processor's cache
_BLOCK = 8  # rows that are made perpendicular to all earlier ones in one product of matrices
_SHARED = 1_500_000  # the most numbers in a set of rotations that is kept


def gram(squared: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """Return the products of the freps, from the squared distances between phones. Either may be a stack."""

    def between(side: int, other_side: int) -> np.ndarray:
        return squared[..., pairs[..., :, None, side], pairs[..., None, :, other_side]]

    return (between(0, 1) + between(1, 0) - between(0, 0) - between(1, 1)) / 2


def consistency(grams: np.ndarray) -> np.ndarray:
    """Of each Gram matrix. A frep that is missing or has no length takes no part, and fewer than two give NaN."""
    squares = np.diagonal(grams, axis1=-2, axis2=-1)
    inverse = 1 / np.sqrt(np.where(squares > 0, squares, np.inf))
    count = (squares > 0).sum(axis=-1)
    all_cosines = np.einsum("...i,...ij,...j->...", inverse, np.nan_to_num(grams), inverse)
    return ((all_cosines - count) / np.where(count > 1, count * (count - 1), np.nan)).clip(-1, 1)


@compiled(fastmath=True)
def _orthonormalise(matrices: np.ndarray, start: int, end: int) -> None:
    """Gram-Schmidt among these rows of each matrix."""
    size = matrices.shape[2]
    for m in range(len(matrices)):
        rows = matrices[m, start:end]
        for i in range(len(rows)):
            for j in range(i + 1):
                product = 0.0
                for k in range(size):
                    product += rows[i, k] * rows[j, k]
                if j < i:
                    for k in range(size):
                        rows[i, k] -= product * rows[j, k]
            inverse = 1 / np.sqrt(product)  # the last product was with itself
            for k in range(size):
                rows[i, k] *= inverse


def _rotations(size: int, count: int, seed: int | Sequence[int]) -> Iterator[np.ndarray]:
    """Random rotations in batches, each as rows × columns × rotations. Gram-Schmidt makes them of Gaussian noise."""
    rng, batch = np.random.default_rng(seed), max(16, _AT_ONCE // size**2)
    for start in range(0, count, batch):
        turns = rng.standard_normal((min(batch, count - start), size, size))
        for row in range(0, size, _BLOCK):
            if row:
                block, earlier = turns[:, row : row + _BLOCK], turns[:, :row]
                block -= block @ earlier.mT @ earlier
            _orthonormalise(turns, row, row + _BLOCK)
        yield np.ascontiguousarray(turns.transpose(1, 2, 0))


@lru_cache(24)
def _shared_rotations(size: int, count: int, seed: int | tuple[int, ...]) -> list[np.ndarray]:
    """Most tests of a study have the same seed and a few pairs, and so need the very same rotations."""
    return list(_rotations(size, count, seed))


def null(products: np.ndarray, pairs: np.ndarray, count: int, seed: int | tuple[int, ...]) -> np.ndarray:
    """Return the consistency under each of `count` random mixtures of the freps that have this Gram matrix.

    Pairs that share a phone have correlated freps. They are taken to independent combinations, rotated, and taken back.
    """
    members = np.eye(pairs.max() + 1)
    axes, spread, _ = np.linalg.svd(members[pairs[:, 0]] - members[pairs[:, 1]], full_matrices=False)
    axes, spread = axes[:, spread > 1e-9], spread[spread > 1e-9]
    squares, directions = np.linalg.eigh((axes / spread).T @ products @ (axes / spread))
    is_spanned = squares > 1e-13 * squares[-1]
    independent = directions[:, is_spanned] * np.sqrt(squares[is_spanned])  # vectors that have those products

    n_pairs, rank, scores = len(pairs), len(spread), []
    draw = _shared_rotations if count * rank**2 <= _SHARED else _rotations
    for turns in draw(rank, count, seed):
        mixtures = ((axes * spread) @ turns.reshape(rank, -1)).reshape(n_pairs, rank, -1)
        mixed = independent.T @ mixtures  # pairs × dimensions × rotations
        squared_lengths = np.einsum("ikb,ikb->ib", mixed, mixed)
        total = np.einsum("ib,ikb->kb", 1 / np.sqrt(squared_lengths + 1e-300), mixed)  # of unit freps
        all_cosines = np.einsum("kb,kb->b", total, total)
        scores.append((all_cosines - n_pairs) / (n_pairs * (n_pairs - 1)))
    return np.concatenate(scores).clip(-1, 1)
