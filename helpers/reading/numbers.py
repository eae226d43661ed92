"""The numbers in a table's cells, however a spreadsheet wrote them. A column may hold floats already."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from helpers.errors import Faults, InputError
from helpers.reading.tables import MISSING, unquote

MINUS_SIGNS = str.maketrans("−–—‐‑", "-----")


def _is_text(cells: pd.DataFrame) -> np.ndarray:
    return (cells.dtypes != np.float64).to_numpy()


def is_missing(cells: pd.DataFrame) -> pd.DataFrame:
    missing, is_text = cells.isna().to_numpy(copy=True), _is_text(cells)
    missing[:, is_text] = cells.loc[:, is_text].isin(MISSING)
    return pd.DataFrame(missing, cells.index, cells.columns, copy=False)


def _ungrouped(column: pd.Series) -> pd.Series:
    """Without thousands separators, if the column shows them beyond doubt, as ``2,300.5`` or ``2.300,5`` does."""
    text = "\n".join(column.tolist())
    for mark, decimal in ((",", r"\."), (r"\.", ","), ("[ '’\u00a0\u202f]", "[.,]|$")):
        if re.search(rf"{mark}\d{{3}}(?:{decimal}|{mark}\d)", text, re.MULTILINE):
            is_grouped = column.str.fullmatch(rf"\W?[1-9]\d{{0,2}}(?:{mark}\d{{3}})+(?:(?:{decimal})\d*)?")
            return column.mask(is_grouped, column.str.replace(mark, "", regex=True))
    return column


def _parsed(column: np.ndarray) -> np.ndarray:
    codes, distinct = pd.factorize(column)  # most columns of text repeat themselves
    try:
        values = pd.to_numeric(distinct)
    except ValueError:
        plain = _ungrouped(pd.Series(distinct)).str.translate(MINUS_SIGNS).str.replace(",", ".")
        values = pd.to_numeric(plain, errors="coerce")
    return np.where(np.isfinite(values), values, np.nan)[codes]


def parse_numbers(cells: pd.DataFrame) -> pd.DataFrame:
    """Cells as floats, NaN where there is no finite number. Accepts decimal commas and typographic minus signs."""
    values, is_text = np.empty(cells.shape, order="F"), _is_text(cells)
    values.T[~is_text] = cells.loc[:, ~is_text].to_numpy().T
    for place, column in zip(np.flatnonzero(is_text), cells.loc[:, is_text].to_numpy(object).T, strict=True):
        values[:, place] = _parsed(column)
    return pd.DataFrame(values, cells.index, cells.columns, copy=False)


def _refuse_gaps(cells: pd.DataFrame, is_gap: pd.DataFrame, path: Path) -> None:
    faults = Faults()
    for row, column in np.argwhere(is_gap.to_numpy()):
        place, cell = f'{path}, line {cells.index[row]}, column "{cells.columns[column]}"', cells.iat[row, column]
        is_written = cell and isinstance(cell, str)
        faults.append(
            f'{place}: "{cell}" is not a number. Correct it, or delete the row if it holds units.'
            if is_written
            else f"{place}: the cell is empty. Give a number."
        )
    faults.raise_any()


def _refuse_doubtful_points(column: pd.Series, values: pd.Series, path: Path) -> None:
    """As in a column of 850 and 1.200."""
    thousands = column.str.fullmatch(r"[1-9]\d{0,2}\.\d{3}")
    if thousands.all() or not (thousands | column.str.fullmatch(r"[1-9]\d\d")).all():
        return
    if values[column.index[thousands]].max() < 100:
        raise InputError(
            f'{path}, line {thousands.idxmax()}, column "{column.name}": the point in "{column[thousands].iloc[0]}" '
            "could mark decimals or thousands. Save the table with no thousands separator, and equally many decimals."
        )


def numbers(
    cells: pd.DataFrame, path: Path, *, may_be_missing: bool = False, parsed: pd.DataFrame | None = None
) -> pd.DataFrame:
    """Cells as floats, or an error that names each cell without a clear number. They may be `parsed` already."""
    if cells.empty:
        return cells.astype(float)
    values, is_text = parse_numbers(cells) if parsed is None else parsed, _is_text(cells)
    if (is_gap := values.isna()).any(axis=None):
        _refuse_gaps(cells, is_gap & ~is_missing(cells) if may_be_missing else is_gap, path)
    has_points, with_comma = not is_text.all(), []
    for name, column in cells.loc[:, is_text].items():
        distinct = _ungrouped(column.drop_duplicates())
        text = "\n".join(distinct.tolist())
        if re.search(r"\.\d|\d\.", text):
            has_points = True
            if values[name].max() >= 100:
                _refuse_doubtful_points(distinct, values[name], path)
        with_comma += [(line, name, cell) for line, cell in distinct.items() if "," in cell] if "," in text else []
    if with_comma and (has_points or all(re.fullmatch(r"\W?[1-9]\d{0,2},\d{3}", cell) for *_, cell in with_comma)):
        line, name, cell = min(with_comma, key=lambda place: place[0])
        raise InputError(
            f'{path}, line {line}, column "{name}": the comma in "{cell}" could mark decimals or thousands. '
            "Save the table with decimal points and no thousands separator."
        )
    return values


def typed(column: pd.Series) -> pd.Series:
    """A column that describes tokens: as numbers if all its cells are, and else as text. ``NA`` is missing."""
    if column.dtype == np.float64:
        return column
    distinct = pd.Series(column.unique(), dtype=object)
    distinct = distinct[~distinct.isin(MISSING)]
    values = parse_numbers(distinct.to_frame()).iloc[:, 0]
    if len(values) and values.notna().all() and not distinct.str.match(r"0\d").any():  # 007 is a name
        return column.map(dict(zip(distinct, values, strict=True)))
    meant = {"none", "None", "-"} if "+" in distinct.array else {"none", "None"}  # as a diagnosis, or beside a plus
    is_spoken = str(column.name).casefold() in ("word", "previous", "next")  # where "nan" and "?" can be meant too
    missing = {"", "NA"} if is_spoken else {*MISSING} - meant
    return column.map({cell: unquote(cell) for cell in column.unique() if cell not in missing}).astype(str)
