"""Cross-validated classification of features from token measurements, after Kisler and Reichel (2013).

*Tokens* are a table of measures, indexed by ``phone``, ``speaker`` and ``text``. Ranking, scaling and fitting see the
training folds only. Explained in the chapter "Classification".
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import combinations, islice, product
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.model_selection import GroupKFold, StratifiedKFold

from helpers import parallel
from helpers.analysis import ranking, significance
from helpers.analysis.c45 import C45Classifier
from helpers.analysis.classes import USUAL, classes_of, why_untestable
from helpers.analysis.feature_systems import Targets
from helpers.analysis.svm import LinearSVM
from helpers.totals import count_known

PAPERS = ("c45", "svm")  # WEKA's defaults, under which a rare class may never be answered
WEIGHTED = "svm-weighted"  # both classes weigh the same
CLASSIFIERS: dict[str, Any] = {
    "c45": C45Classifier,
    "svm": LinearSVM,
    WEIGHTED: partial(LinearSVM, class_weight="balanced"),
}
RESULTS = ["accuracy", "balanced_accuracy", "majority", "ci_low", "ci_high", "balanced_low", "balanced_high"]
DIAGNOSTICS = ["train_accuracy", "leaves", "stability"]
ALL = 10**9  # measures, however many there are
Fold = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Grid:
    selectors: tuple[str, ...] = ("correlation", "oner")
    sizes: tuple[int, ...] = (3, USUAL, ALL)
    classifiers: tuple[str, ...] = (*PAPERS, WEIGHTED)
    estimators: Mapping[str, Any] = field(default_factory=dict)  # scikit-learn's, for the names that are not ours

    def within(self, n_measures: int) -> "Grid":
        return replace(self, sizes=tuple(dict.fromkeys(min(size, n_measures) for size in self.sizes)))

    def cells(self) -> Iterator[tuple[str, int, str]]:
        return product(self.selectors, self.sizes, self.classifiers)


FROM_ONE = Grid(("correlation",), (1, 3, USUAL, ALL))


@dataclass(frozen=True)
class Fit:
    columns: tuple[int, ...]
    predicted: np.ndarray
    train_accuracy: float
    leaves: float


def make_folds(index: pd.Index, y: np.ndarray, split: str, folds: int, seed: int) -> list[Fold]:
    """Return stratified folds, or folds that each hold out whole speakers or texts (one each, if there are few)."""
    if split == "stratified":
        return list(StratifiedKFold(folds, shuffle=True, random_state=seed).split(y, y))
    groups, names = pd.factorize(index.get_level_values(split))
    if len(names) < 2:
        return []
    return list(GroupKFold(min(folds, len(names)), shuffle=True, random_state=seed).split(y, y, groups))


def filled(train: np.ndarray, test: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the training and test sets, with each missing value replaced by its measure's mean in training."""
    known = np.isfinite(train)
    if known.all() and np.isfinite(test).all():
        return train, test
    means = np.sum(train, axis=0, where=known) / known.sum(axis=0).clip(min=1)
    return np.where(known, train, means), np.where(np.isfinite(test), test, means)


def principal_components(train: np.ndarray, test: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the training and test sets, on the principal axes of the z-scored training set."""
    centre, spread = train.mean(axis=0), np.where(np.ptp(train, axis=0) > 0, train.std(axis=0), 1)
    train, test = (train - centre) / spread, (test - centre) / spread
    variances, axes = np.linalg.eigh(train.T @ train)
    axes[:, variances < 1e-10 * variances[-1]] = 0
    return train @ axes, test @ axes


def _trained(grid: Grid, classifier: str, x: np.ndarray, y: np.ndarray) -> tuple[Callable[..., np.ndarray], float]:
    """Return the function with which a newly trained classifier predicts, and its number of leaves if it is a tree."""
    if classifier in grid.estimators:
        model = clone(grid.estimators[classifier]).fit(x, y)
        return model.predict, getattr(model, "n_leaves_", np.nan)
    model = CLASSIFIERS[classifier]().train(x, y)
    return model.classify, getattr(model, "n_leaves_", np.nan)


def fit_fold(x: np.ndarray, train: np.ndarray, y: np.ndarray, test: np.ndarray, grid: Grid) -> list[Fit]:
    """Train each classifier of the grid on the rows `train` of x, whose classes are y, and return its results."""
    fits = []
    done: dict[tuple[Any, ...], Fit] = {}
    measured = filled(x[train].astype(float), x[test].astype(float))
    for selector in grid.selectors:
        seen, unseen = principal_components(*measured) if selector == "pca" else measured
        order = ranking.SELECTORS[selector](seen, y)[1]
        for size, classifier in product(grid.sizes, grid.classifiers):
            columns = tuple(sorted(order[:size].tolist()))
            if (key := (selector == "pca", columns, classifier)) not in done:
                predict, leaves = _trained(grid, classifier, chosen := seen[:, columns], y)
                on_training, predicted = (predict(chosen) == y).mean(), predict(unseen[:, columns])
                done[key] = Fit(columns, predicted.astype(bool), on_training, leaves)
            fits.append(done[key])
    return fits


def held_out_predictions(folds: Sequence[Fold], fits: Sequence[Fit]) -> np.ndarray:
    """Return the class that was predicted for each token, by the fold that tested it."""
    tested = np.concatenate([test for _, test in folds])
    return np.concatenate([fit.predicted for fit in fits])[np.argsort(tested)]


def means_over_speakers(
    values: np.ndarray, y: np.ndarray, speakers: pd.Index, resamples: int, seed: int, bounds: tuple[float, float]
) -> np.ndarray:
    """Return the mean over all tokens and the mean of the two classes' means, each with its 95% interval."""
    numbers, names = pd.factorize(speakers, sort=True)
    cells = 2 * numbers + y
    sums, counts = (np.bincount(cells, each, 2 * len(names)).reshape(-1, 2) for each in (values, None))
    with_interval = significance.has_interval(count_known(names.rename("speaker").to_series()), resamples)
    weights = significance.speaker_weights(len(names), resamples if with_interval else 0, seed)
    sums, counts = weights @ sums, weights @ counts
    both = np.column_stack(
        [sums.sum(axis=1) / counts.sum(axis=1), (sums / np.where(counts, counts, np.nan)).mean(axis=1)]
    )
    limits = significance.interval(both, len(names), bounds) if with_interval else np.full((2, 2), np.nan)
    return np.vstack([both[0], limits]).T


def accuracies(y: np.ndarray, predicted: np.ndarray, speakers: pd.Index, resamples: int, seed: int) -> dict[str, float]:
    """Return the accuracy and the balanced accuracy (the mean of the two recalls), with 95% intervals over speakers."""
    plain, balanced = means_over_speakers(predicted == y, y, speakers, resamples, seed, (0, 1))
    return dict(
        zip(RESULTS, (plain[0], balanced[0], max(y.mean(), 1 - y.mean()), *plain[1:], *balanced[1:]), strict=True)
    )


def overlap(choices: Sequence[Sequence[Any]]) -> float:
    """Return the share of members that two of the choices have in common, on average."""
    return float(np.mean([len({*a} & {*b}) / len(a) for a, b in combinations(choices, 2)]))


def _in_most(fits: Sequence[Fit]) -> np.ndarray:
    """Return the columns that over half of the folds chose."""
    return np.flatnonzero(np.bincount(np.concatenate([fit.columns for fit in fits])) > len(fits) / 2)


def cross_validate(
    tokens: pd.DataFrame,
    targets: Targets,
    grid: Grid,
    *,
    split: str = "stratified",
    folds: int = 10,
    resamples: int = 1000,
    seed: int = 0,
) -> pd.DataFrame:
    """Return a row for each feature and cell of the grid. A feature that cannot be tested has only a ``note``."""
    x, plans, grid = np.ascontiguousarray(tokens.to_numpy()), [], grid.within(tokens.shape[1])
    for classes in targets.values():
        rows, y = classes_of(tokens, classes)
        note = why_untestable(y, folds)
        splits = [] if note else make_folds(tokens.index[rows], y, split, folds, seed)
        if not note and (not splits or any(why_untestable(y[train], 1) for train, _ in splits)):
            note, splits = f"not testable: a class has too few {split}s to hold any out", []
        if not note and (gaps := (~np.isfinite(x[rows])).sum()):
            note = f"{gaps:,} missing values were replaced by the mean of their training fold"
        plans.append((rows, y, splits, note))
    tasks = ((x, rows[train], y[train], rows[test], grid) for rows, y, splits, _ in plans for train, test in splits)
    finished = parallel.run(fit_fold, tasks, sum(len(plan[2]) for plan in plans), f"Classifying ({split} folds)")
    results = []
    for (group, feature), (rows, y, splits, note) in zip(targets, plans, strict=True):
        by_fold, speakers = list(islice(finished, len(splits))), tokens.index.get_level_values("speaker")[rows]
        for i, (selector, size, classifier) in enumerate(grid.cells()):
            values, chosen = dict.fromkeys(RESULTS + DIAGNOSTICS, np.nan), ""
            if fits := [fold[i] for fold in by_fold]:
                values |= accuracies(y, held_out_predictions(splits, fits), speakers, resamples, seed)
                values["train_accuracy"], values["leaves"] = np.mean([(f.train_accuracy, f.leaves) for f in fits], 0)
                values["stability"] = np.nan if selector == "pca" else overlap([fit.columns for fit in fits])
                chosen = (
                    "" if selector == "pca" or size > USUAL else ", ".join(map(str, tokens.columns[_in_most(fits)]))
                )
            cell = {"selector": selector, "n_features": size, "classifier": classifier, "split": split}
            results.append(
                {
                    "group": group,
                    "feature": feature,
                    **cell,
                    **values,
                    "n_tokens": len(y),
                    "note": note,
                    "chosen": chosen,
                }
            )
    list(finished)  # lets the progress bar close
    return pd.DataFrame(results)
