"""Tables of vectors: a label column, then numbers. CSV, TSV, word2vec text or ``.npz``."""

import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np
import pandas as pd

from helpers.errors import InputError, some
from helpers.phones import is_ipa
from helpers.reading import alphabets, dimensions, recognition, tables
from helpers.reading.segments import Skipped
from helpers.totals import UNKNOWN, Totals


class _Rows(NamedTuple):
    labels: pd.Series
    speakers: pd.Series
    values: pd.DataFrame


def _is_header(row: pd.DataFrame) -> bool:
    """Headers may be numeric, as pandas writes them, so numbers alone do not make a row data."""
    label, values = row.iat[0, 0], tables.parse_numbers(row.iloc[:, 1:]).to_numpy()[0]
    counts_up = dimensions.counts_up(values) and not is_ipa(label)
    return label.casefold() in ("", "speaker", *tables.LABEL_NAMES) or np.isnan(values).mean() > 0.5 or counts_up


def _label_column(
    cells: pd.DataFrame, texts: list[int], recognise: Callable[[pd.Series], alphabets.Alphabet], path: Path
) -> int:
    """Of the columns that are named like labels, the one of which most can be read. Otherwise the one such text."""
    folded = [name.casefold() for name in cells.columns]
    named = [folded.index(name) for name in tables.LABEL_NAMES if name in folded]
    candidates, readable = named or texts, {}
    if len(candidates) < 2:
        return candidates[0] if candidates else tables.label_column(folded)
    for at in candidates:
        with suppress(InputError):
            alphabet, counts = recognise(cells.iloc[:, at]), cells.iloc[:, at].value_counts()
            readable[at] = sum(count for label, count in counts.items() if alphabet.phone(label))
    if not named and len(readable) != 1:
        names = cells.columns[list(readable) or candidates]
        raise InputError(f"{path}: any of the columns {some(names)} could hold the phones. Name the right one phone.")
    return max(candidates, key=lambda at: readable.get(at, 0))


def _from_text(
    path: Path, columns: Sequence[str], recognise: Callable[[pd.Series], alphabets.Alphabet], skipped: Skipped
) -> _Rows:
    cells = tables.below_title(tables.read_cells(path))
    if cells.iloc[0, :2].tolist() == [str(len(cells) - 1), str(cells.shape[1] - 1)]:  # word2vec's line of sizes
        cells = cells.iloc[1:]
    if _is_header(cells.iloc[:1]):
        cells = tables.with_header(cells, path)
    else:
        cells = cells.set_axis(["label", *map(str, range(1, cells.shape[1]))], axis=1)
    names, parsed, missing = list(cells.columns), tables.parse_numbers(cells), tables.is_missing(cells)
    numeric = (parsed.notna().sum() >= (~missing).sum() / 2).to_numpy()
    texts = [i for i, name in enumerate(names) if not numeric[i] and not (name and dimensions.is_bookkeeping(name))]
    at = _label_column(cells, texts, recognise, path)
    of_speakers = [i for i, name in enumerate(names) if dimensions.SPEAKER.fullmatch(name)]
    who = min(of_speakers, key=lambda i: names[i].casefold() != "speaker", default=None)
    labels, speakers = cells.iloc[:, at], pd.Series(UNKNOWN, cells.index) if who is None else cells.iloc[:, who]
    for name, column in (("label", labels), ("speaker", speakers)):
        if (column == "").any():
            raise InputError(f"{path}, line {(column == '').idxmax()}: the {name} cell is empty. Fill it in.")
    if "" in names[at + 1 :] and (stray := cells.iloc[:, names.index("", at + 1)] != "").any():
        raise InputError(f"{path}, line {stray.idxmax()}: has more cells than the header. Name every column.")

    chosen = dimensions.listed(columns, cells.columns, path)
    named_by_phones = cells.columns.isin(labels).mean() > 0.5  # as in a confusion matrix, where t is no time
    mostly_missing, used = missing.mean().to_numpy() > 0.5, []
    for i, name in ((i, name) for i, name in enumerate(names) if i not in (at, who)):
        is_row_number = i < at and dimensions.counts_up(parsed.iloc[:, i].to_numpy())
        if chosen:
            reason = "" if name in chosen else "column that is not in columns"
        elif not numeric[i] or is_row_number or (dimensions.is_bookkeeping(name) and not named_by_phones):
            reason = dimensions.NOT_A_MEASURE
        else:
            reason = "column that is mostly missing" if mostly_missing[i] else ""
        if reason:
            skipped[reason, name] += 1
        else:
            used.append(i)
    values = tables.numbers(cells.iloc[:, used], path, may_be_missing=not labels.is_unique)
    return _Rows(labels, tables.one_spelling(speakers), values)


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


def _from_npz(path: Path, columns: Sequence[str], skipped: Skipped) -> _Rows:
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
    return _Rows(
        pd.Series(labels), pd.Series(UNKNOWN if speakers is None else speakers.astype(str), values.index), values
    )


def read_totals(
    path: Path,
    alphabet: str | Path | None = None,
    likely: alphabets.Alphabet | None = None,
    columns: Sequence[str] = (),
) -> tuple[Totals, Skipped, alphabets.Alphabet]:
    """A file's totals by speaker and phone, what was left out, and the alphabet of its labels."""
    skipped, recognise = Skipped(), partial(recognition.choose, place=path, given=alphabet, likely=likely)
    is_archive = path.suffix.casefold() == ".npz"
    labels, speakers, values = (
        _from_npz(path, columns, skipped) if is_archive else _from_text(path, columns, recognise, skipped)
    )
    chosen = recognise(labels)
    if not columns:
        values = dimensions.without_identifiers(values, labels, speakers, path, skipped)
    readings = {label: chosen.read(label) for label in labels.unique()}
    phones = labels.map(lambda label: (readings[label] or [""])[0])
    skipped.update(("pause" if readings[label] else "unknown label", label) for label in labels[phones == ""])
    values = dimensions.with_every_phone(values[phones != ""], phones[phones != ""], path, skipped)
    speakers, phones = speakers[values.index], phones[values.index]
    constant = values.columns[~(values.max() > values.min())]
    skipped.update(("constant column", name) for name in constant)
    if len(constant) == values.shape[1]:
        raise InputError(f"{path}: no column of numbers differs between phones. Expected a label, then numbers.")
    values = values.drop(columns=constant)
    if labels.is_unique:  # a table of means stays one, even where labels such as a1 and a2 are one phone
        values, speakers, phones = values.groupby(phones).mean(), speakers.groupby(phones).first(), sorted(set(phones))
    return Totals.of(values, speakers, phones), skipped, chosen


def read_vectors(
    path: str | Path,
    *,
    alphabet: str | Path | None = None,
    min_tokens: int | None = None,
    columns: str | Sequence[str] | None = None,
) -> pd.DataFrame:
    """Read a table of vectors as one row per phone, indexed by IPA. Repeated labels are tokens, and are averaged.

    A warning names unknown labels, rare phones, missing values and unused columns, which are left out.

    Args:
        path: A CSV, TSV, word2vec text or ``.npz`` file.
        alphabet: The name of an alphabet, or a table that maps labels to IPA. By default it is recognised.
        min_tokens: The fewest rows that a phone needs. By default 5, or the median phone's if that is lower.
        columns: The dimensions. By default all columns of numbers that are no identifier, time or fact of a speaker.
    """
    listed = [name.strip() for name in columns.split(",")] if isinstance(columns, str) else list(columns or [])
    table, skipped, _ = read_totals(Path(path).expanduser(), alphabet, columns=listed)
    means = table.frequent_means(min_tokens)
    skipped.update({("too few tokens", phone): count for phone, count in table.counts.drop(means.index).items()})
    if skipped:
        warnings.warn(f"{path}: left out {skipped.in_words()}", stacklevel=2)
    return means
