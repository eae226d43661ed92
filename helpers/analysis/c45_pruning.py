"""C4.5's error-based pruning, with subtree raising (Quinlan 1993). There is no recursion.

A tree is a tuple of arrays over its nodes: the column tested, its threshold, and the two children.
"""

import numpy as np

from helpers.analysis.c45_growth import LEAF, TOLERANCE
from helpers.cache import compiled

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
    column, _, children = tree
    counts = np.zeros((len(column), n_classes), np.int64)
    for row, leaf in enumerate(descend(tree, x, np.arange(len(y)), 0)):
        counts[leaf, y[row]] += 1
    reached = np.zeros(len(column), np.bool_)  # pruning leaves nodes behind that still point at their children
    reached[0] = True
    for node in range(len(column)):
        if reached[node] and column[node] != LEAF:
            reached[children[node]] = True
    for node in np.flatnonzero(reached & (column != LEAF))[::-1]:
        counts[node] = counts[children[node, 0]] + counts[children[node, 1]]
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
        right[node] = counts[node].max() if column[node] == LEAF else right[children[node]].sum()
        if right[node] <= counts[node].max():
            column[node] = LEAF


@compiled()
def prune(tree: Tree, x: np.ndarray, y: np.ndarray, n_classes: int, confidence: float, z: float) -> None:
    """Bottom up, replace a subtree by a leaf or by its larger branch wherever no more errors are expected of that."""
    column, threshold, children = tree
    expected, rows = np.zeros(len(column)), np.arange(len(y))
    counts, added = np.zeros((2, len(column), n_classes), np.int64)
    waiting = [(0, 0, len(y), -1)]  # a node, its stretch of rows, and where its children divide them once visited
    while waiting:
        node, start, end, middle = waiting.pop()
        own = rows[start:end]
        if column[node] != LEAF and middle < 0:
            left = x[own, column[node]] <= threshold[node]
            own[:] = np.concatenate((own[left], own[~left]))
            middle = start + left.sum()
            waiting += [
                (node, start, end, middle),
                (children[node, 0], start, middle, -1),
                (children[node, 1], middle, end, -1),
            ]
            continue
        counts[node] = np.bincount(y[own], minlength=n_classes)
        expected[node] = as_leaf = expected_errors(counts[node], confidence, z)
        if column[node] == LEAF:
            continue
        right_is_larger = end - middle >= middle - start
        larger, moved = (
            children[node, int(right_is_larger)],
            rows[start:middle] if right_is_larger else rows[middle:end],
        )
        as_tree, as_branch = expected[children[node]].sum(), expected[larger]
        leaves = descend(tree, x, moved, larger)  # if the larger branch is raised, it must take the other's cases too
        for i, leaf in enumerate(leaves):
            added[leaf, y[moved[i]]] += 1
        for leaf in leaves:
            if added[leaf].any():
                as_branch += expected_errors(counts[leaf] + added[leaf], confidence, z) - expected[leaf]
                added[leaf] = 0
        if as_leaf < min(as_tree, as_branch) + _SLACK:
            column[node] = LEAF
        elif as_branch < as_tree + _SLACK:
            column[node], threshold[node], children[node] = column[larger], threshold[larger], children[larger]
            waiting.append((node, start, end, -1))
        else:
            expected[node] = as_tree
