"""The rows of a file of vectors: a label column, then numbers. CSV, TSV, word2vec text or ``.npz``."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import reduce
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np
import pandas as pd

from helpers.errors import InputError, some
from helpers.phones import is_ipa
from helpers.reading import alphabets, bulk, dimensions, tables
from helpers.reading.column_names import IPA_NAME, LABEL, RECORDING, SPEAKER, kind_of, named
from helpers.reading.numbers import is_missing, numbers, parse_numbers, typed
from helpers.reading.recognition import shows_ipa
from helpers.reading.segments import Skipped
from helpers.totals import UNKNOWN

Recognise = Callable[[pd.Series], alphabets.Alphabet]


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


def _label_column(cells: pd.DataFrame, texts: list[int], recognise: Recognise, path: Path) -> int:
    """Return the place of the phones: among the columns that are named like labels, or else among those of text."""
    folded = [name.casefold() for name in cells.columns]
    likely = [at for at, name in enumerate(folded) if name in tables.LABEL_NAMES or IPA_NAME.search(name)]
    candidates, phones, in_ipa = likely or texts, {}, []
    if len(candidates) < 2:
        return candidates[0] if candidates else tables.label_column(folded)
    for at in candidates:
        with suppress(InputError):
            alphabet, labels = recognise(cells.iloc[:, at]), cells.iloc[:, at].unique()
            phones[at] = cells.iloc[:, at].map({label: alphabet.phone(label) for label in labels})
            in_ipa += [at] if alphabet.name == "ipa" and (IPA_NAME.search(folded[at]) or shows_ipa(labels)) else []
    readings = pd.DataFrame(phones)
    if likely and len(in_ipa) == 1:
        return in_ipa[0]
    disagree = (readings.drop_duplicates().nunique(axis=1) > 1).any()
    if disagree or not (likely or phones):
        raise InputError(
            f"{path}: any of the columns {some(cells.columns[list(phones) or candidates])} could hold the phones. "
            "Name the right one phone, and give the others names of another kind, such as spelling."
        )
    return max(candidates, key=lambda at: readings.count().get(at, 0))


def _speaker_columns(cells: pd.DataFrame, labels: pd.Series, path: Path) -> list[str]:
    """Return the columns that together tell who speaks. Some tools number the speakers anew in each recording."""
    who, recordings = named(SPEAKER, cells.columns)[:1], named(RECORDING, cells.columns)[:1]
    if not who:  # as in FAVE. A word or a stimulus would have one phone, and a person has several
        names = (name for name in cells.columns if name.casefold() == "name")
        return [name for name in names if labels.groupby(cells[name]).nunique().median() > 2]
    if recordings and (speakers := cells[who[0]]).nunique() < 5 and speakers.str.fullmatch(r"\w").all():
        by_recording = speakers.groupby(cells[recordings[0]])
        if by_recording.ngroups > 1 and by_recording.min().nunique() == 1:
            if who[0].casefold() == "speaker_num":  # new-fave's
                return recordings + who
            if by_recording.nunique().max() > 1:
                raise InputError(
                    f"{path}: {who[0]} starts again in each {recordings[0]}. If those are different people, give "
                    f'-p speaker "{recordings[0]},{who[0]}". If they are the same, give -p speaker "{who[0]}".'
                )
    return who


def joined(columns: pd.DataFrame) -> pd.Series:
    """Return one name for each row, such as ``interview3/2``."""
    return reduce(lambda first, second: first + "/" + second, (column.astype(str) for _, column in columns.items()))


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
    at = names.index("phone") if is_ours else _label_column(cells, texts, recognise, path)
    labels = cells.iloc[:, at].rename("ipa" if is_ours else names[at])
    who = dimensions.listed(speaker, cells.columns, path) or _speaker_columns(cells, labels, path)
    for name, column in {"label": labels, **{name: cells[name] for name in who}}.items():
        tables.refuse_empty(column, name, path)
    if "" in names[at + 1 :] and (stray := cells.iloc[:, names.index("", at + 1)] != "").any():
        raise InputError(f"{path}, line {stray.idxmax()}: has more cells than the header. Name every column.")
    speakers = tables.one_spelling(joined(cells[who]) if who else pd.Series(UNKNOWN, cells.index))

    chosen, mostly_missing, used = dimensions.listed(columns, cells.columns, path), missing.mean().to_numpy() > 0.5, []
    further = {name: place for place, name in enumerate(names) if name and place != at and name.casefold() != "speaker"}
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
