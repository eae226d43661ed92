"""The numbers in a table's cells, however a spreadsheet wrote them. A column may hold floats already."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from helpers.errors import Faults, InputError
from helpers.reading.tables import MISSING, unquote

MINUS_SIGNS = str.maketrans("−–—‐‑", "-----")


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
        return pd.to_numeric(distinct)[codes]
    except ValueError:
        plain = _ungrouped(cells := pd.Series(distinct)).str.translate(MINUS_SIGNS).str.replace(",", ".")
        return pd.to_numeric(plain, errors="coerce").fillna(np.inf).mask(cells.isin(MISSING)).to_numpy()[codes]


def parse_numbers(cells: pd.DataFrame) -> pd.DataFrame:
    """Return the cells as floats, with NaN for a missing value, and infinity for anything else that is no number."""
    values, is_text = np.empty(cells.shape, order="F"), (cells.dtypes != np.float64).to_numpy()
    values.T[~is_text] = cells.loc[:, ~is_text].to_numpy().T
    for place, column in zip(np.flatnonzero(is_text), cells.loc[:, is_text].to_numpy(object).T, strict=True):
        values[:, place] = _parsed(column)
    return pd.DataFrame(values, cells.index, cells.columns, copy=False)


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


def checked(cells: pd.DataFrame, values: pd.DataFrame, path: Path, *, may_be_missing: bool = False) -> pd.DataFrame:
    """Return the `values` that were parsed from the cells, or raise an error for each cell without a clear number."""
    faults, texts = Faults(), cells.select_dtypes(exclude=float)
    for row, place in np.argwhere(np.isinf(values) if may_be_missing else ~np.isfinite(values)):
        cell = cells.iat[row, place]
        cause = "the cell is empty" if cell == "" or pd.isna(cell) else f'"{cell}" is not a number'
        remedy = "Give a number, or delete the row if it holds units"
        faults.append(f'{path}, line {cells.index[row]}, column "{cells.columns[place]}": {cause}. {remedy}.')
    faults.raise_any()
    has_points, with_comma = texts.shape != cells.shape, []
    for name, column in texts.items():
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
    if len(values) and np.isfinite(values).all() and not distinct.str.match(r"0\d").any():  # 007 is a name
        return column.map(dict(zip(distinct, values, strict=True)))
    meant = {"none", "None", "-"} if "+" in distinct.array else {"none", "None"}  # as a diagnosis, or beside a plus
    is_spoken = str(column.name).casefold() in ("word", "previous", "next")  # where "nan" and "?" can be meant too
    missing = {"", "NA"} if is_spoken else {*MISSING} - meant
    return column.map({cell: unquote(cell) for cell in column.unique() if cell not in missing}).astype(str)
