"""Does a classifier learn a feature, or a list of phones? Explained in the chapter of that name.

Each phone is held out in turn. That shifts the class priors against it, so the majority class is no baseline.
Instead both classes weigh the same in training, as do the phones within a class, and the score is compared with that
of every other assignment of the phones to classes of the same sizes. The classifier is a linear discriminant on the 15
best measures, because it follows from each phone's means and cross-products, for any assignment.
"""

from itertools import combinations
from math import comb

import numpy as np
import pandas as pd

from helpers import parallel
from helpers.analysis import significance
from helpers.analysis.classes import classes_of, why_untestable
from helpers.analysis.classification import accuracies, filled
from helpers.analysis.feature_systems import Targets

BEST = 15
RIDGE = 1e-6  # keeps the discriminant solvable when measures repeat or are constant
TEST_COLUMNS = ["phone_recall", "baseline", "p_value", "assignments"]
_AT_ONCE = 256  # assignments


def all_assignments(has: np.ndarray, most: int, rng: np.random.Generator) -> np.ndarray:
    """The true division of the phones, then the others into classes of the same sizes: all, or a sample of `most`."""
    n, k = len(has), int(has.sum())
    if comb(n, k) <= 4 * most + 4:
        candidates = rng.permutation([np.isin(np.arange(n), members) for members in combinations(range(n), k)])
    else:
        candidates = rng.permuted(np.tile(has, (4 * most, 1)), axis=1)
    distinct: dict[bytes, np.ndarray] = {}
    for members in (has, *candidates):  # a division is the same when its classes swap names
        distinct.setdefault((members ^ members[0]).tobytes(), members)
    return np.array(list(distinct.values())[: most + 1])


def discriminants(means: np.ndarray, products: np.ndarray, assignments: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each assignment, the weights of the measures, and the threshold above which a token has the feature.

    `means` and `products` are each training phone's means of the measures, and of the products of two measures.
    """
    plus, minus = (side / side.sum(axis=1, keepdims=True) for side in (assignments, ~assignments))
    both = (plus + minus) / 2
    centre, gap = both @ means, (plus - minus) @ means
    variance = (both @ products.diagonal(axis1=1, axis2=2) - centre**2).clip(min=RIDGE)
    best = np.argsort(-(gap**2) / variance, axis=1, kind="stable")[:, :BEST]  # the order of absolute correlation

    each, by_measures = np.arange(len(assignments))[:, None], products.transpose(1, 2, 0)
    moments = np.einsum("ap,aijp->aij", both, by_measures[best[:, :, None], best[:, None, :]])
    covariance = moments - centre[each, best][:, :, None] * centre[each, best][:, None, :]
    weights = np.zeros_like(gap)
    weights[each, best] = np.linalg.solve(covariance + RIDGE * np.eye(best.shape[1]), gap[each, best, None])[:, :, 0]
    return weights, (weights * centre).sum(axis=1)


def hold_out_each(x: np.ndarray, phone: np.ndarray, assignments: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Assignments × phones: the recall of each held-out phone. And each token's class under the first assignment."""
    x = (x - x.mean(axis=0)) / np.where(np.ptp(x, axis=0) > 0, x.std(axis=0), 1)  # a discriminant ignores the units
    tokens = [x[phone == number] for number in range(assignments.shape[1])]
    means = np.array([own.mean(axis=0) for own in tokens])
    products = np.array([own.T @ own / len(own) for own in tokens])
    recall, predicted = np.empty(assignments.shape), np.empty(len(x), bool)
    for number, own in enumerate(tokens):
        others = np.arange(len(tokens)) != number
        heard = np.ascontiguousarray(products[others].transpose(1, 2, 0)).transpose(2, 0, 1)  # quick to gather from
        for start in range(0, len(assignments), _AT_ONCE):
            batch = assignments[start : start + _AT_ONCE]
            weights, thresholds = discriminants(means[others], heard, batch[:, others])
            answers = own @ weights.T > thresholds
            recall[start : start + _AT_ONCE, number] = (answers == batch[:, number]).mean(axis=0)
            if start == 0:
                predicted[phone == number] = answers[:, 0]
    return recall, predicted


def _test_feature(
    tokens: pd.DataFrame, classes: dict[str, bool], most: int, folds: int, resamples: int, seed: int
) -> tuple[dict[str, object], list[tuple[str, bool, float]]]:
    rows, y = classes_of(tokens, classes)
    phone, names = pd.factorize(tokens.index.get_level_values("phone")[rows], sort=True)
    has = np.array([classes[name] for name in names], bool)
    note = why_untestable(y, folds) or ("not testable: a class has one phone" if why_untestable(has, 2) else "")
    if note:
        return {"n_tokens": len(y), "note": note}, []
    assignments = all_assignments(has, most, np.random.default_rng(seed))
    x = tokens.to_numpy()[rows].astype(float)
    recall, predicted = hold_out_each(filled(x, x)[0], phone, assignments)
    scores = (np.mean(recall, axis=1, where=assignments) + np.mean(recall, axis=1, where=~assignments)) / 2
    result: dict[str, object] = {
        **accuracies(y, predicted, tokens.index.get_level_values("speaker")[rows], resamples, seed),
        "majority": np.nan,
        "n_tokens": len(y),
        "note": "",
        "phone_recall": scores[0],
        "assignments": len(scores) - 1,
    }
    if len(scores) > 1:
        result |= {"baseline": scores[1:].mean(), "p_value": significance.p_value(scores[0], scores[1:])}
    return result, list(zip(names, has, recall[0], strict=True))


def hold_out_phones(
    tokens: pd.DataFrame,
    targets: Targets,
    *,
    assignments: int = 1999,
    folds: int = 10,
    resamples: int = 1000,
    seed: int = 0,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """One row per feature, with Holm's correction over the features of each group; and the recall of each phone."""
    tasks = ((tokens, classes, assignments, folds, resamples, seed) for classes in targets.values())
    finished = parallel.run(_test_feature, tasks, len(targets), "Classifying (held-out phones)")
    cell = {"selector": "correlation", "n_features": min(BEST, tokens.shape[1]), "classifier": "lda", "split": "phone"}
    results, recalls = [], []
    for (result, by_phone), (group, feature) in zip(finished, targets, strict=True):
        results.append({"group": group, "feature": feature, **cell, **result})
        recalls += [(group, feature, *row) for row in by_phone]
    table = pd.DataFrame(results)
    table = table.reindex(columns=table.columns.union(TEST_COLUMNS, sort=False))
    table["p_holm"] = significance.holm_within(table.p_value, table.group)
    return table, pd.DataFrame(recalls, columns=["group", "feature", "phone", "has_feature", "recall"])
