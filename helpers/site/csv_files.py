"""The CSV files that a build writes, in which a user's text stays text."""

import re
from pathlib import Path

import pandas as pd

_FORMULA = r"[=+\-@\t\r]"
_NAMES = ["source", "input", "representation", "contrast", "group", "feature"]


def to_csv(table: pd.DataFrame, header: bool = True) -> bytes:
    """Text that a spreadsheet would run as a formula, such as ``+voice``, gets an apostrophe in front."""

    def inert(cell: object) -> object:
        return "'" + cell if isinstance(cell, str) and re.match(_FORMULA, cell) else cell

    table = table.apply(lambda column: column if column.dtype.kind in "biuf" else column.map(inert)).rename(
        columns=inert
    )
    return table.to_csv(index=False, header=header, float_format="%.10g", lineterminator="\n").encode()


def read_result(path: Path) -> pd.DataFrame:
    """Return one of the result tables, with its names as they were before `to_csv`."""
    table = pd.read_csv(path, dtype=dict.fromkeys(_NAMES, str), keep_default_na=False, na_values="")
    return table.replace(f"^'(?={_FORMULA})", "", regex=True)
