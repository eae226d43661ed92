"""The two classes of tokens that a feature gives. Unlike the classifiers, this needs no slow import of scikit-learn."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

USUAL = 15  # the number of measures from which a feature is usually classified


def classes_of(tokens: pd.DataFrame, classes: Mapping[str, bool]) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows of the tokens that take part in a feature's test, and their class."""
    phones = tokens.index.get_level_values("phone")
    rows = np.flatnonzero(phones.isin(list(classes)))
    return rows, phones[rows].isin([phone for phone, has in classes.items() if has])


def why_untestable(y: np.ndarray, folds: int) -> str:
    """Return why these classes cannot be cross-validated, or an empty string if they can."""
    if not len(y):
        return "not testable: no token has a value for it"
    if y.all() or not y.any():
        return "not testable: all tokens are in one class"
    if (fewest := min(y.sum(), (~y).sum())) < folds:
        return f"not testable: one class has {fewest} tokens, fewer than the {folds} folds"
    return ""
