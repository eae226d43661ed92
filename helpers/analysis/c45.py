"""C4.5 as a scikit-learn estimator. Explained in the chapter "Classification"."""

from typing import Any, Self

import numpy as np
from scipy.special import ndtri
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from helpers.analysis import c45_pruning
from helpers.analysis.c45_growth import LEAF, TOLERANCE, grow


class C45Classifier(ClassifierMixin, BaseEstimator):
    """Quinlan's C4.5 decision tree for numeric columns, with the defaults of WEKA's J48.

    It splits by gain ratio, corrects each gain for the number of thresholds tried, and prunes by expected errors,
    with subtree raising. As in J48, values within 0.00001 of each other are never separated, so rescale a column
    whose differences are smaller than that. Missing values and case weights are not supported.

    Args:
        min_cases: The fewest training cases on either side of a split.
        confidence: For pruning, above 0 and at most 0.5. Lower values prune more.

    Attributes:
        n_leaves_: The number of leaves after pruning.

    Example:
        >>> measures, labels = helpers.read_tokens("vowels.Table")
        >>> helpers.C45Classifier(min_cases=200).fit(measures, labels.phone.isin(["i", "u"])).n_leaves_
        2
    """

    def __init__(self, min_cases: int = 2, confidence: float = 0.25) -> None:
        self.min_cases = min_cases
        self.confidence = confidence

    def fit(self, X: Any, y: Any) -> Self:
        if not (self.min_cases >= 1 and 0 < self.confidence <= 0.5):
            raise ValueError("min_cases must be at least 1, and confidence above 0 and at most 0.5.")
        x, y = validate_data(self, X, y, dtype=np.float64, order="C", force_writeable=True)
        check_classification_targets(y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        return self.train(x, labels, len(self.classes_))

    def train(self, x: np.ndarray, labels: np.ndarray, n_classes: int = 2) -> Self:
        """`fit` without its checks, which take longer than a small tree does. Classes are numbered from 0."""
        x = np.ascontiguousarray(x)
        labels, columns = labels.astype(np.uint32), x.T.copy()
        rows = np.empty(columns.shape, np.uint32)
        for values, own_rows in zip(columns, rows, strict=True):  # one at a time, they stay in the processor's cache
            own_rows[:] = order = values.argsort()
            values[:] = values[order]
        column, threshold, children, counts = grow(columns.copy(), rows, labels, n_classes, int(self.min_cases))
        for j in np.unique(column[column != LEAF]):  # a threshold is a value that occurs, the last below the midpoint
            below = np.searchsorted(columns[j], threshold[column == j], side="right") - 1
            threshold[column == j] = columns[j, below] + TOLERANCE
        self.tree_ = column, threshold, children
        c45_pruning.collapse(self.tree_, counts)
        c45_pruning.prune(self.tree_, x, labels, n_classes, float(self.confidence), ndtri(1 - self.confidence))
        self.counts_ = c45_pruning.count(self.tree_, x, labels, n_classes)
        self.n_leaves_ = int((self.counts_.any(axis=1) & (column == LEAF)).sum())
        return self

    def _leaf_counts(self, x: np.ndarray) -> np.ndarray:
        return self.counts_[c45_pruning.descend(self.tree_, np.ascontiguousarray(x), np.arange(len(x)), 0)]

    def classify(self, x: np.ndarray) -> np.ndarray:
        """`predict` without its checks, as class numbers."""
        return self._leaf_counts(x).argmax(axis=1)

    def predict_proba(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        counts = self._leaf_counts(validate_data(self, X, dtype=np.float64, force_writeable=True, reset=False))
        return counts / counts.sum(axis=1, keepdims=True)

    def predict(self, X: Any) -> np.ndarray:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]
