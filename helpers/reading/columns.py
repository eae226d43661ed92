"""Columns of text that hold each distinct value once, because a large corpus has tens of millions of rows."""

from collections.abc import Iterable

import numpy as np
import pandas as pd


class TextColumn:
    """Filled stretch by stretch. A row takes one byte until there are too many distinct values for that."""

    def __init__(self, size: int) -> None:
        self._codes = np.empty(size, np.int8)
        self._code_of: dict[str | None, int] = {None: -1}

    def __setitem__(self, rows: slice, values: Iterable[str | None]) -> None:
        codes = [self._code_of.setdefault(value, len(self._code_of) - 1) for value in values]
        self._codes = self._codes.astype(np.min_scalar_type(-len(self._code_of)), copy=False)
        self._codes[rows] = codes

    def __getitem__(self, rows: slice) -> pd.Categorical:
        """With the values in alphabetical order. pandas' own reordering would take eight bytes for each row."""
        values, order = pd.Index(list(self._code_of)[1:], dtype=str).sort_values(return_indexer=True)
        new_codes = np.append(order.argsort(), -1).astype(self._codes.dtype)
        return pd.Categorical.from_codes(new_codes[self._codes[rows]], values)


def without_unused_categories(table: pd.DataFrame) -> pd.DataFrame:
    columns = table.select_dtypes("category").items()
    return table.assign(**{name: column.cat.remove_unused_categories() for name, column in columns})


def as_plain_text(table: pd.DataFrame) -> pd.DataFrame:
    """For the analyses, which work on fewer rows, and which regroup and rename them."""
    columns = table.select_dtypes("category").items()
    return table.astype({name: str for name, column in columns if column.cat.categories.dtype == "str"})


def as_plain_index(table: pd.DataFrame) -> pd.MultiIndex:
    return pd.MultiIndex.from_frame(as_plain_text(table))
