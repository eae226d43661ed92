"""The rows of a file of vectors: a label column, then numbers. CSV, TSV, word2vec text or ``.npz``."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np
import pandas as pd

from helpers.errors import InputError, some
from helpers.phones import is_ipa
from helpers.reading import bulk, dimensions, tables
from helpers.reading.column_names import LABEL, SPEAKER, kind_of
from helpers.reading.key_columns import Recognise, joined, phone_column, speaker_columns
from helpers.reading.numbers import is_missing, numbers, parse_numbers, typed
from helpers.reading.segments import Skipped
from helpers.totals import UNKNOWN


class Rows(NamedTuple):
    labels: pd.Series
    speakers: pd.Series
    values: pd.DataFrame
    others: pd.DataFrame  # the further columns


def _is_header(row: pd.DataFrame) -> bool:
    """Headers may be numeric, as pandas writes them, so numbers alone do not make a row data."""
    label, values = row.iat[0, 0], parse_numbers(pd.DataFrame(row.to_numpy()[0, 1:], dtype=object))[0].to_numpy()
    counts_up = dimensions.counts_up(values) and not is_ipa(label)
    return label.casefold() in ("", "speaker", *tables.LABEL_NAMES) or np.isnan(values).mean() > 0.5 or counts_up


def _header_and_rows(cells: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A table without a header is given one."""
    cells = tables.below_title(cells)
    if cells.iloc[0, :2].tolist() == [str(len(cells) - 1), str(cells.shape[1] - 1)]:  # word2vec's line of sizes
        cells = cells.iloc[1:]
    if _is_header(cells.iloc[:1]):
        return cells.iloc[:1], cells.iloc[1:]
    return pd.DataFrame([["label", *map(str, range(1, cells.shape[1]))]], [0], cells.columns, object), cells


def _named_cells(path: Path) -> pd.DataFrame:
    text = tables.read_text(path)
    opening = bulk.opening(text)
    if len(opening) < len(text):
        content, text = text.encode(), ""  # a text can take four times the memory
        with suppress(InputError):  # the whole table will show the fault, if it is one
            header, rows = _header_and_rows(tables.cells_in(opening, path))
            names, written = tables.with_header(pd.concat([header, rows]), path).columns, header.iloc[0]
            is_name = [name.casefold() in tables.LABEL_NAMES or bool(SPEAKER.fullmatch(name)) for name in names]
            stay_text = [rows.columns[0], *rows.columns[is_name]]
            if (whole := bulk.read_rows(content, tables.separator_of(opening), rows, written, stay_text)) is not None:
                return whole.set_axis(names, axis=1)
        text = content.decode()
    return tables.with_header(pd.concat(_header_and_rows(tables.cells_in(text, path))), path)


def from_text(
    path: Path,
    columns: Sequence[str],
    speaker: Sequence[str],
    recognise: Recognise,
    skipped: Skipped,
    conditions: set[str],
) -> Rows:
    """Read a CSV, TSV or word2vec file. The `conditions` are the columns, in lower case, that choose or group rows."""
    cells = _named_cells(path)
    names, parsed, missing = list(cells.columns), parse_numbers(cells), is_missing(cells)
    is_numeric = (parsed.notna().sum() >= (~missing).sum() / 2).to_numpy()
    is_ours = {"source", "input", "phone", "label", "speaker"} <= {*names}  # the tokens.csv of a build
    texts = [at for at, name in enumerate(names) if not is_numeric[at] and kind_of(name) != LABEL]
    at = names.index("phone") if is_ours else phone_column(cells, texts, recognise, path)
    labels = cells.iloc[:, at].rename("ipa" if is_ours else names[at])
    who = dimensions.listed(speaker, cells.columns, path) or speaker_columns(cells, labels, path)
    for name, column in {"label": labels, **{name: cells[name] for name in who}}.items():
        tables.refuse_empty(column, name, path)
    if "" in names[at + 1 :] and (stray := cells.iloc[:, names.index("", at + 1)] != "").any():
        raise InputError(f"{path}, line {stray.idxmax()}: has more cells than the header. Name every column.")
    speakers = tables.one_spelling(joined(cells[who]) if who else pd.Series(UNKNOWN, cells.index))

    chosen, mostly_missing, used = dimensions.listed(columns, cells.columns, path), missing.mean().to_numpy() > 0.5, []
    taken = ["", names[at], *(name for name in who if who == [name] and name.casefold() == "speaker")]
    further = {name: place for place, name in enumerate(names) if name not in taken}
    for name, place in ((name, place) for name, place in further.items() if name not in who):
        is_row_number = place < at and dimensions.counts_up(parsed[name].to_numpy())
        if chosen:
            reason = "" if name in chosen else dimensions.NOT_LISTED
        elif not is_numeric[place] or is_row_number or name.casefold() in conditions or (is_ours and name == "release"):
            reason = dimensions.NOT_A_MEASURE
        else:
            reason = "column that is mostly missing" if mostly_missing[place] else ""
        skipped.update([(reason, name)] if reason else [])
        used += [] if reason else [name]
    if not chosen:
        known = {name: cells[name] for name, place in further.items() if not is_numeric[place]}
        known |= {"label": labels, "speaker": speakers}
        used = dimensions.measures_among(parsed[used], pd.DataFrame(known), path, skipped)
    values = numbers(cells[used], path, may_be_missing=not labels.is_unique, parsed=parsed[used])
    values = values if is_ours or labels.is_unique else dimensions.without_codes(values, skipped)
    others = {name: typed(cells[name]) for name in further if name not in values}
    return Rows(labels, speakers, values, pd.DataFrame(others, cells.index))


def _arrays(path: Path, skipped: Skipped) -> dict[str, np.ndarray]:
    """All that can be read without unpickling."""
    arrays = {}
    with np.load(path, allow_pickle=False) as file:
        for name in file.files:
            try:
                arrays[name] = file[name]
            except ValueError:
                skipped["array that needs unpickling", name] += 1
    return arrays


def _the_one(arrays: dict[str, np.ndarray], usual_names: Sequence[str], what: str) -> str:
    names = [name for name in arrays if name.casefold().removesuffix("s") in usual_names] or list(arrays)
    if len(names) != 1:
        raise InputError(f"{f'any of {some(names)} could hold' if names else 'no array holds'} the {what}")
    return names[0]


def from_npz(path: Path, columns: Sequence[str], skipped: Skipped) -> Rows:
    """A matrix with an array of labels, or one array per label."""
    try:
        arrays = _arrays(path, skipped)
        speakers = next((arrays.pop(name) for name in ("speaker", "speakers") if name in arrays), None)
        if texts := {name: array for name, array in arrays.items() if array.dtype.kind in "US" and array.ndim == 1}:
            labels = arrays.pop(_the_one(texts, tables.LABEL_NAMES, "labels")).astype(str)
            fitting = {name: a for name, a in arrays.items() if a.dtype.kind in "biuf" and a.shape[:1] == labels.shape}
            wide = {name: array for name, array in fitting.items() if array.ndim == 2}
            matrix = arrays.pop(_the_one(wide or fitting, ("vector",), "vectors, with a row per label"))
            skipped.update(("array that is not the vectors", name) for name in arrays)
        elif skipped or len({np.atleast_1d(array).shape[-1] for array in arrays.values()}) != 1:
            raise InputError("it has neither an array of labels, nor vectors of one length under each label")
        else:
            labels = np.array([name for name, array in arrays.items() for _ in np.atleast_2d(array)])
            matrix = np.vstack(list(arrays.values()))
        if matrix.ndim > 2 or (speakers is not None and speakers.shape != labels.shape):
            raise InputError("it needs one vector, and if any one speaker, for each label")
    except (OSError, ValueError, TypeError, EOFError, BadZipFile) as error:
        cause = error if isinstance(error, InputError) else getattr(error, "strerror", None) or "it is no NumPy archive"
        raise InputError(
            f"{path}: is not a set of vectors: {cause}. Save plain arrays, since nothing is unpickled: "
            "np.savez(path, labels=np.array(labels, dtype=str), vectors=matrix)."
        ) from None
    values = pd.DataFrame(matrix, dtype=float).rename(columns=lambda i: str(i + 1)).replace([np.inf, -np.inf], np.nan)
    values = values[dimensions.listed(columns, values.columns, path) or values.columns]
    if len(set(labels)) == len(labels) and (gaps := values.isna().any(axis=1)).any():
        raise InputError(f"{path}, row {gaps.idxmax() + 1}: holds a value that is not a number. Correct it.")
    who = pd.Series(UNKNOWN if speakers is None else speakers.astype(str), values.index)
    return Rows(pd.Series(labels), who, values, pd.DataFrame(index=values.index))
