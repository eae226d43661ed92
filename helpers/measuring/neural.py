"""The neural phonotactic model of Dunbar et al. (2015). Explained in the chapter "Representations".

As the paper has it, any invertible map of the embedding predicts equally well, so its scores depend on where training
happens to stop. We add a small L2 penalty, which leaves only a rotation open, and a rotation changes no score.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.optimize import minimize

from helpers import parallel
from helpers.measuring.phonotactics import principal_axes

PENALTY = 0.03  # times half the squared length of each phone's weights, in both layers, times that phone's share
TOLERANCE = 1e-10  # training stops when no slope is steeper
_PSEUDO_COUNT = 0.001  # keeps the weights finite for a phone that never stands in some place
_UNUSED = 1e-4  # the penalty shrinks a dimension to nothing if it predicts too little, and this is what is left of it


def train_embedding(
    counts: np.ndarray, size: int, seed: Sequence[int], penalty: float = PENALTY
) -> tuple[np.ndarray, float]:
    """Return embeddings that predict each neighbour through a softmax, and the penalised loss in nats per neighbour.

    `counts` is places × phones × neighbouring phones. The loss over a corpus depends on nothing else.
    """
    places, n_phones, n_outputs = counts.shape
    share = (counts + _PSEUDO_COUNT) / (counts + _PSEUDO_COUNT).sum()
    mass, output_share = share.sum(axis=2, keepdims=True), share.sum(axis=1, keepdims=True)
    # The optimiser sees each phone's weights times the root of its share, so that rare phones converge as fast.
    input_roots, output_roots = np.sqrt(mass.sum(axis=0)), np.sqrt(output_share)
    base_rates, ones = np.log(output_share), np.ones((n_phones, 1))

    def layers(flat: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        first, second = np.split(flat, [n_phones * size])
        return first.reshape(n_phones, size), second.reshape(places, size + 1, n_outputs)  # the last are the biases

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        first, second = layers(flat)
        embedding, output = np.hstack([first / input_roots, ones]), second / output_roots
        logits = embedding @ output + base_rates
        logits -= logits.max(axis=2, keepdims=True)
        odds = np.exp(logits)
        total = odds.sum(axis=2, keepdims=True)
        error = odds * (mass / total) - share
        first_slope = (error @ output.mT).sum(axis=0)[:, :size] / input_roots + penalty * first
        second_slope = embedding.T @ error / output_roots
        second_slope[:, :size] += penalty * second[:, :size]
        squares = (first**2).sum() + (second[:, :size] ** 2).sum()
        value = np.vdot(mass, np.log(total)) - np.vdot(share, logits) + penalty / 2 * squares
        return value, np.concatenate([first_slope.ravel(), second_slope.ravel()])

    start = np.random.default_rng(seed).normal(0, 0.01, n_phones * size + places * (size + 1) * n_outputs)
    fit = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 5000, "ftol": 0, "gtol": TOLERANCE})
    weighted, _ = layers(fit.x)
    components = principal_axes(weighted.T)  # turning the embedding to its principal components settles the rotation
    lengths = np.linalg.norm(weighted.T @ components, axis=0)
    return components * np.where(lengths < _UNUSED, 0, lengths) / input_roots, float(fit.fun)


def neural_vectors(tables: Sequence[pd.DataFrame], size: int, seed: int, runs: int) -> pd.DataFrame:
    """Return the embedding with the lowest loss from `runs` random starts. ``attrs["losses"]`` holds each one's loss.

    `tables` holds, for each place beside a phone, the counts of phones × neighbouring phones.
    """
    tasks = ((np.array(tables, float), size, (seed, run)) for run in range(runs))
    embeddings, losses = zip(*parallel.run(train_embedding, tasks, runs, "Training the neural model"), strict=True)
    best = pd.DataFrame(embeddings[np.argmin(losses)], pd.Index(tables[0].index, name="phone"))
    best.attrs["losses"] = losses
    return best
