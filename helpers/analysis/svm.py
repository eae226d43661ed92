"""The linear support vector machine that WEKA's SMO fits. Explained in the chapter "Classification".

scikit-learn's ``LinearSVC`` penalises the intercept and often stops short of the optimum, and its ``SVC`` takes
quadratic time. With many tokens and few columns, an interior-point method reaches the optimum in a few dozen steps.
"""

from typing import Any, Self

import numpy as np
from scipy.linalg import lapack
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, compute_class_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

GAP = 1e-7  # the duality gap at which to stop, relative to the objective
MAX_STEPS = 200


def solve(signed: np.ndarray, cost: np.ndarray) -> tuple[np.ndarray, int]:
    """Minimise ½|w|² + Σ cost · max(0, 1 − signed · (w, b)) by Mehrotra's predictor-corrector method.

    The rows of `signed` are the cases, with a 1 appended, times their class (±1). Returns (w, b) and the steps taken.
    """
    n, size = signed.shape
    penalised, weights = np.r_[np.ones(size - 1), 0], np.zeros(size)
    # For each case: the multipliers of its two constraints, its surplus over the margin, and its hinge loss.
    state = np.vstack([cost / 2, cost / 2, np.full((2, n), 2.0)])
    duals, slacks, change, scaled = state[:2], state[2:], np.empty((4, n)), np.empty_like(signed)
    for step in range(MAX_STEPS):
        alpha, mu, surplus, hinge = state
        imbalance = penalised * weights - alpha @ signed
        shortfall = 1 - signed @ weights - hinge + surplus
        gap, objective = np.vdot(duals, slacks), weights[:-1] @ weights[:-1] / 2 + cost @ hinge
        if gap < GAP * (1 + objective) and max(np.abs(imbalance).max() / n, np.abs(shortfall).max()) < 1e-6:
            return weights, step
        ratios = slacks / duals
        curvature = 1 / (ratios[0] + ratios[1])
        np.multiply(signed, np.sqrt(curvature)[:, None], out=scaled)
        factors = lapack.dgetrf(scaled.T @ scaled + np.diag(penalised))[:2]
        aim = -slacks
        for predicting in (True, False):
            pull = (shortfall + aim[0] - aim[1]) * curvature
            move = lapack.dgetrs(*factors, pull @ signed - imbalance)[0]
            np.subtract(pull, curvature * (signed @ move), out=change[0])
            np.negative(change[0], out=change[1])
            np.subtract(aim, ratios * change[:2], out=change[2:])
            length = 1 / max(1, -(change / state).min())  # the longest step, up to 1, that keeps the state positive
            if predicting:
                second_order = change[:2] * change[2:]
                centring = (1 - length + length**2 * second_order.sum() / gap) ** 3
                aim = (centring * gap / (2 * n) - second_order) / duals - slacks
        weights += 0.99 * length * move
        change *= 0.99 * length
        state += change
    raise ArithmeticError(f"The SVM did not converge in {MAX_STEPS} steps.")


class LinearSVM(ClassifierMixin, BaseEstimator):
    """A two-class linear SVM with hinge loss and a free intercept, on columns scaled to their training range.

    These are the defaults of WEKA's SMO. It is solved to a duality gap of one in ten million, or raises an error.

    Args:
        C: The cost of a case inside the margin.
        class_weight: ``"balanced"`` gives both classes the same total cost, so that a rare one is not simply ignored.
            A dict gives each class's factor, and None gives every case the same.

    Example:
        >>> measures, labels = helpers.read_tokens("vowels.Table")
        >>> svm = helpers.LinearSVM(class_weight="balanced").fit(measures, labels.phone == "i")
        >>> round(svm.score(measures, labels.phone == "i"), 2)
        0.97
    """

    def __init__(self, C: float = 1.0, class_weight: str | dict[Any, float] | None = None) -> None:
        self.C = C
        self.class_weight = class_weight

    def fit(self, X: Any, y: Any) -> Self:
        x, y = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        if len(self.classes_) != 2:
            raise ValueError(f"Only binary classification is supported, and y has {len(self.classes_)} class(es).")
        if not self.C > 0:
            raise ValueError("C must be positive.")
        return self.train(x, labels)

    def train(self, x: np.ndarray, labels: np.ndarray) -> Self:
        """`fit` without its checks, which take longer than a small SVM does. The classes are 0 and 1."""
        x = np.asfortranarray(x)  # column by column, all that follows is quicker
        centre, extent = x.mean(axis=0), np.ptp(x, axis=0)  # the intercept is free, so centring changes nothing
        extent[extent == 0] = 1
        signed = np.ones((len(x), x.shape[1] + 1), order="F")
        signed[:, :-1] = (x - centre) / extent
        signed *= (2 * labels - 1)[:, None]
        weights, self.n_iter_ = solve(signed, self.C * self._case_weights(labels.astype(int)))
        self.coef_ = weights[:-1] / extent
        self.intercept_ = weights[-1] - self.coef_ @ centre
        return self

    def _case_weights(self, labels: np.ndarray) -> np.ndarray:
        if self.class_weight == "balanced":  # as scikit-learn has it, without its slow checks
            return (len(labels) / 2 / np.bincount(labels))[labels]
        if self.class_weight is None:
            return np.ones(len(labels))
        return compute_class_weight(self.class_weight, classes=self.classes_, y=self.classes_[labels])[labels]

    def classify(self, x: np.ndarray) -> np.ndarray:
        """`predict` without its checks, as class numbers."""
        return x @ self.coef_ + self.intercept_ > 0

    def decision_function(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return validate_data(self, X, dtype=np.float64, reset=False) @ self.coef_ + self.intercept_

    def predict(self, X: Any) -> np.ndarray:
        positive = self.decision_function(X) > 0
        return self.classes_[positive.astype(int)]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags
