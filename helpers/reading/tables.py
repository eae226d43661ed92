"""Text files and tables, as editors and spreadsheets save them.

Every cell stays a string until a reader asks for numbers, so ``NA`` and ``007`` keep their spelling.
"""

import csv
import io
import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from bs4 import UnicodeDammit

from helpers.errors import Faults, InputError, some

MAX_BYTES = 1_000_000_000
LABEL_NAMES = ("label", "phone", "phoneme", "ipa", "segment", "symbol", "vowel", "consonant", "sound")
MISSING = ["", *"--undefined-- undefined NA na N/A n/a #N/A NaN nan NAN NULL null None none ? . -".split()]


def read_text(path: Path) -> str:
    """Return the text of a file in UTF-8, UTF-16 or Windows Latin-1, with Unix line ends."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path}: is larger than the limit of {MAX_BYTES // 10**9} GB. Pass a part of it.")
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: cannot be opened ({error.strerror}). Check the path.") from None
    text = UnicodeDammit(content or b"\n", user_encodings=["utf-8", "windows-1252", "latin-1"]).unicode_markup or ""
    if "\0" in text:
        raise InputError(f"{path}: is not a text file. Save it as plain text or CSV, in UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n") if b"\r" in content else text


def _split(text: str, separator: str) -> Any:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)


def separator_of(text: str) -> str:
    """Return the separator that cuts the most lines into equally many cells."""

    def regular_lines(separator: str) -> int:
        widths = Counter(len(row) for row in islice(_split(text, separator), 200) if len(row) > 1)
        return max(widths.values(), default=0)

    counts = {separator: regular_lines(separator) for separator in "\t;,| "}
    # Decimal commas and padding cut regularly too, so a likelier separator wins unless it is far behind.
    return next(separator for separator, count in counts.items() if count >= 0.7 * max(counts.values()))


def cells_in(text: str, path: Path) -> pd.DataFrame:
    """Return all filled rows and columns of a table as stripped strings, indexed by line number."""
    text = unicodedata.normalize("NFC", text)
    try:
        reader = _split(text, separator := separator_of(text[:5_000_000]))
        rows = {reader.line_num: tuple(map(sys.intern, map(str.strip, row))) for row in reader}  # noqa: B035
    except csv.Error as error:
        raise InputError(f"{path}: is not a table ({error}). Look for a quotation mark that is never closed.") from None
    width = max(map(len, rows.values()), default=0)
    for line, row in rows.items() if '"' in text else ():
        if runaway := next((cell for cell in row if "\n" in cell and separator in cell), None):
            raise InputError(
                f"{path}, line {line - runaway.count(chr(10))}: a quotation mark opens a cell that swallows the next "
                'rows. Remove it, or write a label such as "a: as """a:".'
            )
    header, *body = [row for row in rows.values() if row] or [()]
    if text.startswith('"') and len(header) == width - 1 and all(len(row) == width and row[-1] for row in body):
        rows[next(line for line, row in rows.items() if row)] = ("", *header)  # R gives row names no heading
    padded = np.array([row + ("",) * (width - len(row)) for row in rows.values()], object)
    cells = pd.DataFrame(padded, list(rows), dtype=object)
    filled = cells.to_numpy() != ""
    cells = cells.loc[filled.any(axis=1), filled.any(axis=0)]
    if cells.shape[0] < 2 or cells.shape[1] < 2:
        raise InputError(f"{path}: holds no table. It needs a header and at least one row, in two or more columns.")
    return cells


def unquote(cell: str) -> str:
    """Undo the apostrophe that keeps a spreadsheet from reading text as a formula."""
    return re.sub(r"^'(?=[=+\-@])", "", cell)


def below_title(cells: pd.DataFrame) -> pd.DataFrame:
    """Return the table from its header on. Title rows and comments fill fewer cells than a header does."""
    filled = (cells.to_numpy() != "").sum(axis=1)
    corner = cells.iloc[:, 0] == ""
    wide = filled + corner >= max(2, np.median(filled))
    return cells.loc[(wide & ~cells.iloc[:, 0].str.startswith("# ")).idxmax() :]


def with_header(cells: pd.DataFrame, path: Path) -> pd.DataFrame:
    """Return the rows under the header, with its names. A header that comes again, as in joined files, is dropped."""
    names = [unquote(name) for name in cells.iloc[0]]
    if repeated := [name for name, count in Counter(names).items() if name and count > 1]:
        raise InputError(f"{path}, line {cells.index[0]}: the header repeats {some(repeated)}. Name each column once.")
    rows = cells[(cells.to_numpy() != cells.iloc[0].to_numpy()).any(axis=1)].set_axis(names, axis=1)
    if rows.empty:
        raise InputError(f"{path}: has a header but no rows.")
    return rows


def one_spelling(names: pd.Series) -> pd.Series:
    """Return the names, with those that differ only in letter case spelt like the first of them."""
    first: dict[str, str] = {}
    return names.map({name: first.setdefault(name.casefold(), name) for name in names.unique()}).astype(names.dtype)


def label_column(names: Sequence[str]) -> int:
    """Return the position of the column of phones: the one named so, or else the first beside the speaker."""
    folded = [name.casefold() for name in names]
    return next((folded.index(name) for name in LABEL_NAMES if name in folded), int(folded[0] == "speaker"))


def refuse_empty(cells: pd.DataFrame, path: Path) -> None:
    Faults(
        f"{path}, line {line}: the {name} cell is empty. Fill it in, or delete the row if it holds totals or units."
        for name, column in cells.items()
        for line in column.index[column == ""]
    ).raise_any()


def read_columns(
    path: Path,
    required: Mapping[str, Sequence[str]],
    optional: Sequence[str] = (),
    may_be_empty: Sequence[str] = (),
    *,
    keep_others: bool = False,
) -> pd.DataFrame:
    """Read columns by name, in any order and letter case. `required` gives further accepted names for each."""
    cells = cells_in(read_text(path), path)
    own_name = {other: name for name, others in required.items() for other in others}
    missing = list(required)
    for line, row in cells.head(50).iterrows():
        written = [cell.casefold() for cell in row]
        names = [name if own_name.get(name) in written else own_name.get(name, name) for name in written]
        missing = min(missing, [name for name in required if name not in names], key=len)
        if not missing:
            cells.loc[line] = [
                name if name in (*required, *optional) else cell for name, cell in zip(names, row, strict=True)
            ]
            break
    else:
        raise InputError(f"{path}: no column is named {some(missing)}. The header needs: {', '.join(required)}.")
    table = with_header(cells.loc[line:], path)
    named = [name for name in (*required, *optional) if name in table]
    refuse_empty(table[sorted({*named} - {*may_be_empty})], path)
    return table[named + [name for name in table if keep_others and name and name not in named]]
