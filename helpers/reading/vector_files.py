"""The cells of a file of vectors, under the names of their columns: CSV, TSV, word2vec text or ``.npz``."""

import io
import re
import unicodedata
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import pandas as pd

from helpers.errors import InputError, some
from helpers.phones import is_ipa
from helpers.reading import dimensions, tables
from helpers.reading.column_names import SPEAKER
from helpers.reading.numbers import parse_numbers
from helpers.reading.segments import Skipped

OPENING = 50  # lines, which show how a long table is laid out
_PLAIN = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
_MAYBE_THOUSANDS = re.compile(r"[1-9]\d?\.\d{3}")


def _is_header(row: pd.DataFrame) -> bool:
    """Headers may be numeric, as pandas writes them, so numbers alone do not make a row data."""
    label, values = row.iat[0, 0], parse_numbers(pd.DataFrame(row.to_numpy()[0, 1:], dtype=object))[0].to_numpy()
    counts_up = dimensions.counts_up(values) and not is_ipa(label)
    return label.casefold() in ("", "speaker", *tables.LABEL_NAMES) or np.isfinite(values).mean() < 0.5 or counts_up


def _header_and_rows(cells: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A table without a header is given one."""
    cells = tables.below_title(cells)
    if cells.iloc[0, :2].tolist() == [str(len(cells) - 1), str(cells.shape[1] - 1)]:  # word2vec's line of sizes
        cells = cells.iloc[1:]
    if _is_header(cells.iloc[:1]):
        return cells.iloc[:1], cells.iloc[1:]
    return pd.DataFrame([["label", *map(str, range(1, cells.shape[1]))]], [0], cells.columns, object), cells


def _has_decimals(name: str, cells: Collection[str]) -> bool:
    """Return whether a column holds numbers that are no names, of which one has a point that cannot mark thousands."""
    written, is_name = {*cells} - {*tables.MISSING}, name.casefold() in tables.LABEL_NAMES or SPEAKER.fullmatch(name)
    is_decimal = ("." in cell and not _MAYBE_THOUSANDS.fullmatch(cell) for cell in written)
    return not is_name and any(is_decimal) and all(map(_PLAIN.fullmatch, written))


def _in_bulk(content: bytes, path: Path) -> pd.DataFrame:
    """Let pandas read the columns of decimals straight to floats. A row unlike the first ones is a ValueError."""
    file = io.BytesIO(content)
    opening = list(islice(file, OPENING))
    header, first = _header_and_rows(tables.cells_in(text := b"".join(opening).decode(), path))
    names, places = tables.with_header(pd.concat([header, first]), path).columns, header.columns
    decimals = [at for at, name in zip(places[1:], names[1:], strict=True) if _has_decimals(name, first[at].to_numpy())]
    if not decimals:
        raise ValueError("there is nothing to gain")
    file.seek(sum(map(len, opening[: first.index[0] - 1])))
    rows = pd.read_csv(
        file,
        sep=tables.separator_of(text),
        header=None,
        dtype=dict.fromkeys(places, object) | dict.fromkeys(decimals, float),
        na_values=dict.fromkeys(decimals, tables.MISSING),
        keep_default_na=False,
        skipinitialspace=True,
        skip_blank_lines=False,
    )
    rows.index += first.index[0]
    values = pd.DataFrame(rows[decimals].to_numpy(float), rows.index, decimals, copy=False)
    texts = rows.drop(columns=decimals).astype(str).map(str.strip).astype(object)
    is_header_again = texts.eq(header.iloc[0].reindex(texts.columns, fill_value="")).all(axis=1).any()
    has_strays = (texts.drop(columns=places, errors="ignore") != "").any(axis=None)
    if is_header_again or has_strays or rows.index[-1] != content.count(b"\n", 0, -1) + 1:
        raise ValueError("the rows depart from the first ones")
    is_filled = (texts != "").any(axis=1) | values.notna().any(axis=1)
    return pd.concat([texts, values], axis=1).loc[is_filled, places].set_axis(names, axis=1)


def from_text(path: Path) -> pd.DataFrame:
    content = unicodedata.normalize("NFC", tables.read_text(path)).encode()  # a string can take four times the memory
    if content.count(b"\n") >= OPENING:
        with suppress(ValueError, KeyError):  # reading cell by cell then copes with the table, or names its fault
            return _in_bulk(content, path)
    return tables.with_header(pd.concat(_header_and_rows(tables.cells_in(content.decode(), path))), path)


def _the_one(arrays: dict[str, np.ndarray], usual_names: Sequence[str], what: str) -> str:
    names = [name for name in arrays if name.casefold().removesuffix("s") in usual_names] or list(arrays)
    if len(names) != 1:
        raise InputError(f"{f'any of {some(names)} could hold' if names else 'no array holds'} the {what}")
    return names[0]


def from_npz(path: Path, skipped: Skipped) -> pd.DataFrame:
    """Read a matrix with an array of labels, of which an empty one is a pause; or one array per label."""
    arrays = {}
    try:
        with np.load(path, allow_pickle=False) as file:
            for name in file.files:
                with suppress(ValueError):
                    arrays[name] = file[name]
            skipped.update(("array that needs unpickling", name) for name in file.files if name not in arrays)
        speakers = next((arrays.pop(name) for name in ("speaker", "speakers") if name in arrays), None)
        if texts := {name: array for name, array in arrays.items() if array.dtype.kind in "US" and array.ndim == 1}:
            labels = arrays.pop(_the_one(texts, tables.LABEL_NAMES, "labels")).astype(str)
            fitting = {name: a for name, a in arrays.items() if a.dtype.kind in "biuf" and a.shape[:1] == labels.shape}
            wide = {name: array for name, array in fitting.items() if array.ndim == 2}
            matrix = arrays.pop(_the_one(wide or fitting, ("vector",), "vectors, with a row per label"))
            skipped.update(("array that is not the vectors", name) for name in arrays)
        else:
            labels = np.array([name for name, array in arrays.items() for _ in np.atleast_2d(array)])
            matrix = np.vstack([] if skipped else list(arrays.values()))  # it fails if any array is unread
        keys = {"label": np.where(labels == "", "sil", labels)} | ({} if speakers is None else {"speaker": speakers})
        values = pd.DataFrame(np.where(np.isfinite(matrix), matrix, np.float64("nan")), copy=False)
        cells = pd.concat([pd.DataFrame(keys).astype(str), values.rename(columns=lambda at: str(at + 1))], axis=1)
        return cells.set_axis(cells.index + 1)
    except (OSError, ValueError, TypeError, EOFError, BadZipFile) as error:
        cause = error if isinstance(error, InputError | OSError) else "it needs one vector, and any speaker, per label"
        raise InputError(
            f"{path}: is not a set of vectors: {cause}. Save plain arrays, since nothing is unpickled: "
            "np.savez(path, labels=np.array(labels, dtype=str), vectors=matrix)."
        ) from None
