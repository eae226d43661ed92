"""C4.5's error-based pruning, with subtree raising (Quinlan 1993). There is no recursion.

A tree is a tuple of arrays over its nodes: the column tested, its threshold, and the two children.
Plain loops stand where NumPy would be shorter, because numba compiles them several times faster.
"""

import numpy as np

from helpers.analysis.c45_growth import LEAF, TOLERANCE
from helpers.compiling import compiled

Tree = tuple[np.ndarray, np.ndarray, np.ndarray]
_SLACK = 0.1 + TOLERANCE  # the simpler tree wins unless it is expected to make this many more errors


@compiled()
def descend(tree: Tree, x: np.ndarray, rows: np.ndarray, top: int) -> np.ndarray:
    """The leaf that each of the rows reaches from the node `top`."""
    column, threshold, children = tree
    leaves = np.empty(len(rows), np.int64)
    for i, row in enumerate(rows):
        node = top
        while column[node] != LEAF:
            node = children[node, int(x[row, column[node]] > threshold[node])]
        leaves[i] = node
    return leaves


@compiled()
def count(tree: Tree, x: np.ndarray, y: np.ndarray, n_classes: int) -> np.ndarray:
    """Nodes × classes: the cases that pass through each node."""
    column, threshold, children = tree
    counts = np.zeros((len(column), n_classes), np.int64)
    for row in range(len(y)):
        node = 0
        while column[node] != LEAF:
            counts[node, y[row]] += 1
            node = children[node, int(x[row, column[node]] > threshold[node])]
        counts[node, y[row]] += 1
    return counts


@compiled()
def expected_errors(counts: np.ndarray, confidence: float, z: float) -> float:
    """A leaf's cases times the upper confidence limit of its error rate. `z` is the normal deviate of `confidence`."""
    n = counts.sum()
    errors = n - counts.max()
    if errors == 0:
        return n * (1 - confidence ** (1 / n)) if n else 0.0
    rate = (errors + 0.5) / n
    return n * (rate + z**2 / (2 * n) + z * np.sqrt(rate * (1 - rate) / n + z**2 / (4 * n**2))) / (1 + z**2 / n)


@compiled()
def collapse(tree: Tree, counts: np.ndarray) -> None:
    """Make a leaf of every subtree that gets no more training cases right than a leaf would."""
    column, _, children = tree
    right = np.zeros(len(column), np.int64)
    for node in range(len(column) - 1, -1, -1):
        right[node] = (
            counts[node].max() if column[node] == LEAF else right[children[node, 0]] + right[children[node, 1]]
        )
        if right[node] <= counts[node].max():
            column[node] = LEAF


@compiled()
def _divide(rows: np.ndarray, x: np.ndarray, column: int, threshold: float) -> int:
    """Move the rows that go left to the front, and count them."""
    n_left = 0
    for i in range(len(rows)):
        if x[rows[i], column] <= threshold:
            rows[i], rows[n_left] = rows[n_left], rows[i]
            n_left += 1
    return n_left


@compiled()
def prune(tree: Tree, x: np.ndarray, y: np.ndarray, n_classes: int, confidence: float, z: float) -> None:
    """Bottom up, replace a subtree by a leaf or by its larger branch wherever no more errors are expected of that."""
    column, threshold, children = tree
    expected, rows = np.zeros(len(column)), np.arange(len(y))
    counts, trial = np.zeros((len(column), n_classes), np.int64), np.zeros(len(column))
    waiting = [(0, 0, len(y), -1)]  # a node, its stretch of rows, and where its children divide them once visited
    while len(waiting):
        node, start, end, middle = waiting.pop()
        left, right = children[node, 0], children[node, 1]
        if column[node] != LEAF and middle < 0:
            middle = start + _divide(rows[start:end], x, column[node], threshold[node])
            waiting.append((node, start, end, middle))
            waiting.append((left, start, middle, -1))
            waiting.append((right, middle, end, -1))
            continue
        counts[node].fill(0)
        for row in rows[start:end]:
            counts[node, y[row]] += 1
        expected[node] = trial[node] = as_leaf = expected_errors(counts[node], confidence, z)
        if column[node] == LEAF:
            continue
        # If the larger branch is raised, it takes the other's cases too. They are added to its leaves on trial.
        larger, moved = (right, rows[start:middle]) if end - middle >= middle - start else (left, rows[middle:end])
        as_tree, as_branch, leaves = expected[left] + expected[right], expected[larger], descend(tree, x, moved, larger)
        for i, leaf in enumerate(leaves):
            counts[leaf, y[moved[i]]] += 1
            as_branch -= trial[leaf]
            trial[leaf] = expected_errors(counts[leaf], confidence, z)
            as_branch += trial[leaf]
        for i, leaf in enumerate(leaves):
            counts[leaf, y[moved[i]]] -= 1
            trial[leaf] = expected[leaf]
        if as_leaf < min(as_tree, as_branch) + _SLACK:
            column[node] = LEAF
        elif as_branch < as_tree + _SLACK:
            column[node], threshold[node] = column[larger], threshold[larger]
            children[node, 0], children[node, 1] = children[larger, 0], children[larger, 1]
            waiting.append((node, start, end, -1))
        else:
            expected[node] = as_tree
