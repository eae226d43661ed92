"""Does a classifier learn a feature, or a list of phones? Explained in the chapter of that name.

Each phone is held out in turn. That shifts the class priors against it, so the majority class is no baseline.
Instead every training set is drawn with equal weight on both classes and on the phones within a class, and the
score, the mean recall per phone averaged over the classes, is compared with that of arbitrary classes of phones.
"""

from collections.abc import Iterator
from itertools import combinations, islice
from math import comb

import numpy as np
import pandas as pd

from helpers import parallel
from helpers.analysis import significance
from helpers.analysis.classification import BEST_15, accuracies, classes_of, fit_fold, why_untestable
from helpers.analysis.feature_systems import Targets

PER_CLASS = 500  # training tokens drawn for each class


def other_assignments(has: np.ndarray, most: int, rng: np.random.Generator) -> list[np.ndarray]:
    """Other ways to divide the phones into classes of the same sizes: all of them, or a sample of `most`."""

    def name(members: np.ndarray) -> bytes:  # a division is the same when its classes swap names
        return (members ^ members[0]).tobytes()

    n, k = len(has), int(has.sum())
    if comb(n, k) <= 4 * most + 4:
        every = np.array([np.isin(np.arange(n), members) for members in combinations(range(n), k)])
        candidates: Iterator[np.ndarray] = iter(rng.permutation(every))
    else:
        candidates = (rng.permutation(has) for _ in range(100 * most))
    found = {name(has): has}
    for candidate in candidates:
        if len(found) > most:
            break
        found.setdefault(name(candidate), candidate)
    return list(found.values())[1:]


def training_rows(phone: np.ndarray, has: np.ndarray, held_out: int, rng: np.random.Generator) -> np.ndarray:
    """`PER_CLASS` tokens of each class, spread evenly over its other phones. A rare phone's tokens repeat."""
    drawn = []
    for side in (has, ~has):
        members = [member for member in np.flatnonzero(side) if member != held_out]
        for member, places in zip(members, np.array_split(np.arange(PER_CLASS), len(members)), strict=True):
            own = np.flatnonzero(phone == member)
            drawn.append(np.resize(rng.choice(own, min(len(own), len(places)), replace=False), len(places)))
    return np.concatenate(drawn)


def _predict(x: np.ndarray, rows: np.ndarray, phone: np.ndarray, has: np.ndarray, seed: int) -> np.ndarray:
    """Classifiers × tokens: each token's class, from a classifier that never saw its phone."""
    rng, predicted = np.random.default_rng(seed), np.empty((len(BEST_15.classifiers), len(rows)), bool)
    for held_out in range(len(has)):
        train, test = training_rows(phone, has, held_out, rng), phone == held_out
        predicted[:, test] = [fit.predicted for fit in fit_fold(x, rows[train], has[phone[train]], rows[test], BEST_15)]
    return predicted


def hold_out_phones(
    tokens: pd.DataFrame,
    targets: Targets,
    *,
    assignments: int = 49,
    folds: int = 10,
    resamples: int = 1000,
    seed: int = 0,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """One row per feature and classifier, and the recall of each phone."""
    x, plans = np.ascontiguousarray(tokens.to_numpy()), []
    for classes in targets.values():
        rows, y = classes_of(tokens, classes)
        phone, names = pd.factorize(tokens.index.get_level_values("phone")[rows], sort=True)
        has = np.array([classes[name] for name in names], bool)
        note = why_untestable(y, folds) or ("not testable: a class has one phone" if why_untestable(has, 2) else "")
        divisions = [] if note else [has, *other_assignments(has, assignments, np.random.default_rng(seed))]
        plans.append((rows, y, phone, names, divisions, note))
    tasks = ((x, rows, phone, has, seed) for rows, _, phone, _, divisions, _ in plans for has in divisions)
    finished = parallel.run(_predict, tasks, sum(len(plan[4]) for plan in plans), "Classifying (held-out phones)")
    results, recalls = [], []
    for (group, feature), (rows, y, phone, names, divisions, note) in zip(targets, plans, strict=True):
        predictions = list(islice(finished, len(divisions)))
        for i, (selector, size, classifier) in enumerate(BEST_15.cells()):
            cell = {"selector": selector, "n_features": size, "classifier": classifier, "split": "phone"}
            result = {"group": group, "feature": feature, **cell, "n_tokens": len(y), "note": note}
            if divisions:
                recall = [
                    np.bincount(phone, predicted[i] == has[phone]) / np.bincount(phone)
                    for has, predicted in zip(divisions, predictions, strict=True)
                ]
                score, *null = [(r[has].mean() + r[~has].mean()) / 2 for r, has in zip(recall, divisions, strict=True)]
                result |= accuracies(
                    y, predictions[0][i], tokens.index.get_level_values("speaker")[rows], resamples, seed
                )
                result |= {"majority": np.nan, "phone_recall": score, "assignments": len(null)}
                if null:
                    result |= {"baseline": np.mean(null), "p_value": significance.p_value(score, np.array(null))}
                recalls += [
                    (group, feature, classifier, *row) for row in zip(names, divisions[0], recall[0], strict=True)
                ]
            results.append(result)
    list(finished)  # lets the progress bar close
    table = pd.DataFrame(results)
    table = table.reindex(
        columns=table.columns.union(["phone_recall", "baseline", "p_value", "assignments"], sort=False)
    )
    return table, pd.DataFrame(recalls, columns=["group", "feature", "classifier", "phone", "has_feature", "recall"])
