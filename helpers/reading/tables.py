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

import numpy as np
import pandas as pd
from bs4 import UnicodeDammit

from helpers.errors import Faults, InputError, some

MAX_BYTES = 1_000_000_000
LABEL_NAMES = ("label", "phone", "phoneme", "ipa", "segment", "symbol", "vowel", "consonant", "sound")
MISSING = ["", *"--undefined-- undefined NA na N/A n/a #N/A NaN nan NAN NULL null None none ? . -".split()]
MINUS_SIGNS = str.maketrans("−–—‐‑", "-----")


def read_text(path: Path) -> str:
    """The text of a file in UTF-8, UTF-16 or Windows Latin-1, with Unix line ends."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path}: is larger than the limit of {MAX_BYTES // 10**9} GB. Pass a part of it.")
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: cannot be opened ({error.strerror}). Check the path.") from None
    text = UnicodeDammit(content or b"\n", user_encodings=["utf-8", "windows-1252", "latin-1"]).unicode_markup or ""
    if "\0" in text:
        raise InputError(f"{path}: is not a text file. Save it as plain text or CSV, in UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _split(text: str, separator: str) -> "csv._reader":  # type: ignore[name-defined]
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)


def _separator(text: str) -> str:
    """The separator that cuts the most lines into equally many cells."""

    def regular_lines(separator: str) -> int:
        widths = Counter(len(row) for row in islice(_split(text, separator), 200) if len(row) > 1)
        return max(widths.values(), default=0)

    counts = {separator: regular_lines(separator) for separator in "\t;,| "}
    # Decimal commas and padding cut regularly too, so a likelier separator wins unless it is far behind.
    return next(separator for separator, count in counts.items() if count >= 0.7 * max(counts.values()))


def read_cells(path: Path) -> pd.DataFrame:
    """All filled rows and columns of a table as stripped strings, indexed by line number."""
    text = unicodedata.normalize("NFC", read_text(path))
    try:
        reader = _split(text, separator := _separator(text[:5_000_000]))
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
        rows[next(line for line, row in rows.items() if row)] = (
            "",
            *header,
        )  # R's write.table gives the row names no heading
    cells = pd.DataFrame(
        [row if len(row) == width else row + ("",) * (width - len(row)) for row in rows.values()],
        list(rows),
        dtype=object,
    )
    filled = cells != ""
    cells = cells.loc[filled.any(axis=1), filled.any(axis=0)]
    if cells.shape[0] < 2 or cells.shape[1] < 2:
        raise InputError(f"{path}: holds no table. It needs a header and at least one row, in two or more columns.")
    return cells


def unquote(cell: str) -> str:
    """Undo the apostrophe that keeps a spreadsheet from reading text as a formula."""
    return re.sub(r"^'(?=[=+\-@])", "", cell)


def below_title(cells: pd.DataFrame) -> pd.DataFrame:
    """The table from its header on. Title rows and comments fill fewer cells than a header does."""
    filled = (cells != "").sum(axis=1)
    corner = cells.iloc[:, 0] == ""
    wide = filled + corner >= max(2, filled.median())
    return cells.loc[(wide & ~cells.iloc[:, 0].str.startswith("# ")).idxmax() :]


def with_header(cells: pd.DataFrame, path: Path) -> pd.DataFrame:
    """The rows under the first, named by it. A header that comes again, as in joined files, is not data."""
    names = [unquote(name) for name in cells.iloc[0]]
    if repeated := [name for name, count in Counter(names).items() if name and count > 1]:
        raise InputError(f"{path}, line {cells.index[0]}: the header repeats {some(repeated)}. Name each column once.")
    rows = cells[(cells != cells.iloc[0]).any(axis=1)].set_axis(names, axis=1)
    if rows.empty:
        raise InputError(f"{path}: has a header but no rows.")
    return rows


def one_spelling(names: pd.Series) -> pd.Series:
    """Names that differ only in letter case, as the first of them."""
    return names.groupby(names.str.casefold()).transform("first")


def label_column(names: Sequence[str]) -> int:
    """The position of the column of phones: the one that is named so, or else the first beside the speaker."""
    folded = [name.casefold() for name in names]
    return next((folded.index(name) for name in LABEL_NAMES if name in folded), int(folded[0] == "speaker"))


def read_columns(
    path: Path,
    required: Mapping[str, Sequence[str]],
    optional: Sequence[str] = (),
    may_be_empty: Sequence[str] = (),
    *,
    keep_others: bool = False,
) -> pd.DataFrame:
    """Named columns of a table. `required` gives other accepted names for each; case and order are free."""
    cells = read_cells(path)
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
    named, faults = [name for name in (*required, *optional) if name in table], Faults()
    table = table[named + [name for name in table if keep_others and name and name not in named]]
    for name in sorted({*named} - {*may_be_empty}):
        faults += [f"{path}, line {n}: the {name} cell is empty. Fill it in." for n in table.index[table[name] == ""]]
    faults.raise_any()
    return table


def is_missing(cells: pd.DataFrame) -> pd.DataFrame:
    return cells.isin(MISSING)


def _ungrouped(column: pd.Series) -> pd.Series:
    """Without thousands separators, if the column shows them beyond doubt, as ``2,300.5`` or ``2.300,5`` does."""
    text = "\n".join(column.tolist())
    for mark, decimal in ((",", r"\."), (r"\.", ","), ("[ '’\u00a0\u202f]", "[.,]|$")):
        if re.search(rf"{mark}\d{{3}}(?:{decimal}|{mark}\d)", text, re.MULTILINE):
            is_grouped = column.str.fullmatch(rf"\W?[1-9]\d{{0,2}}(?:{mark}\d{{3}})+(?:(?:{decimal})\d*)?")
            return column.mask(is_grouped, column.str.replace(mark, "", regex=True))
    return column


def parse_numbers(cells: pd.DataFrame) -> pd.DataFrame:
    """Cells as floats, NaN where there is no finite number. Accepts decimal commas and typographic minus signs."""

    def parse(column: pd.Series) -> pd.Series:
        try:
            return pd.to_numeric(column)
        except ValueError:
            if column.nunique() < len(column) / 2:  # text mostly repeats
                distinct = column.drop_duplicates()
                return column.map(dict(zip(distinct, parse(distinct), strict=True)))
            plain = _ungrouped(column).str.translate(MINUS_SIGNS).str.replace(",", ".")
            return pd.to_numeric(plain, errors="coerce")

    return cells.apply(parse).astype(float).replace([np.inf, -np.inf], np.nan)


def numbers(
    cells: pd.DataFrame, path: Path, *, may_be_missing: bool = False, parsed: pd.DataFrame | None = None
) -> pd.DataFrame:
    """Cells as floats, or an error that names each cell without a clear number. They may be `parsed` already."""
    if cells.empty:
        return cells.astype(float)
    values, cells = parse_numbers(cells) if parsed is None else parsed, cells.apply(_ungrouped)
    texts = ["\n".join(column.tolist()) for _, column in cells.items()]
    has_comma, has_point = (np.array([bool(re.search(mark, text)) for text in texts]) for mark in (",", r"\.\d|\d\."))
    has_gap = values.isna().any().to_numpy()

    def places(mask: pd.DataFrame) -> list[tuple[str, str]]:
        return [
            (f'{path}, line {mask.index[i]}, column "{mask.columns[j]}"', cells.at[mask.index[i], mask.columns[j]])
            for i, j in np.argwhere(mask.to_numpy())
        ]

    gaps = values.loc[:, has_gap].isna()
    Faults(
        f'{place}: "{cell}" is not a number. Correct it.' if cell else f"{place}: the cell is empty. Give a number."
        for place, cell in places(gaps & ~is_missing(cells.loc[:, has_gap]) if may_be_missing else gaps)
    ).raise_any()
    for name, column in cells.loc[:, has_point & (values.max() >= 100)].items():
        thousands = column.str.fullmatch(r"[1-9]\d{0,2}\.\d{3}")
        if (
            not thousands.all()
            and (thousands | column.str.fullmatch(r"[1-9]\d\d")).all()
            and values[name][thousands].max() < 100
        ):
            raise InputError(
                f'{path}, line {thousands.idxmax()}, column "{name}": the point in "{column[thousands].iloc[0]}" could '
                "mark decimals or thousands. Save the table with no thousands separator, and equally many decimals."
            )
    if with_comma := places(cells.loc[:, has_comma].map(lambda cell: "," in cell)):
        place, cell = with_comma[0]
        if has_point.any() or all(re.fullmatch(r"\W?[1-9]\d{0,2},\d{3}", cell) for _, cell in with_comma):
            raise InputError(
                f'{place}: the comma in "{cell}" could mark decimals or thousands. '
                "Save the table with decimal points and no thousands separator."
            )
    return values


def typed(column: pd.Series) -> pd.Series:
    """A column that describes tokens: as numbers if all its cells are, and else as text. An empty cell is missing."""
    distinct = pd.Series(column.unique(), dtype=object)
    distinct = distinct[~distinct.isin(MISSING)]
    values = parse_numbers(distinct.to_frame()).iloc[:, 0]
    if len(values) and values.notna().all() and not distinct.str.match(r"0\d").any():  # 007 is a name
        return column.map(dict(zip(distinct, values, strict=True)))
    return column.map({cell: unquote(cell) for cell in column.unique() if cell}).astype(str)
