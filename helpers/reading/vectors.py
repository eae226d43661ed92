"""Tables of vectors: a label column, then numbers. CSV, TSV, word2vec text or ``.npz``."""

import warnings
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import pandas as pd

from helpers import totals
from helpers.analysis.reliability import means_with_noise
from helpers.errors import InputError, some
from helpers.phones import is_ipa
from helpers.reading import alphabets, tables
from helpers.reading.segments import Skipped
from helpers.totals import UNKNOWN, Totals

_BOOKKEEPING = ("", *"speaker recording file id index token start end count tokens".split())


def _counts_up(values: np.ndarray) -> bool:
    return len(values) > 2 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def _is_header(row: pd.DataFrame) -> bool:
    """Headers may be numeric, as pandas writes them, so numbers alone do not make a row data."""
    label, values = row.iat[0, 0], tables.parse_numbers(row.iloc[:, 1:]).to_numpy()[0]
    counts_up = _counts_up(values) and not is_ipa(label)
    return label.casefold() in ("", "speaker", *tables.LABEL_NAMES) or np.isnan(values).mean() > 0.5 or counts_up


def _from_text(path: Path, skipped: Skipped) -> tuple[pd.Series, pd.Series, pd.DataFrame]:
    cells = tables.below_title(tables.read_cells(path))
    if cells.iloc[0, :2].tolist() == [str(len(cells) - 1), str(cells.shape[1] - 1)]:  # word2vec's line of sizes
        cells = cells.iloc[1:]
    if _is_header(cells.iloc[:1]):
        cells = tables.with_header(cells, path)
    else:
        cells = cells.set_axis(["label", *map(str, range(1, cells.shape[1]))], axis=1)
    folded = [name.casefold() for name in cells.columns]
    at = tables.label_column(folded)
    labels = cells.iloc[:, at]
    speakers = cells.iloc[:, folded.index("speaker")] if "speaker" in folded else pd.Series(UNKNOWN, cells.index)
    for name, column in (("label", labels), ("speaker", speakers)):
        if (column == "").any():
            raise InputError(f"{path}, line {(column == '').idxmax()}: the {name} cell is empty. Fill it in.")
    parsed = tables.parse_numbers(cells)
    numeric = (parsed.notna().sum() >= (cells != "").sum() / 2).to_numpy()
    texts = [name for i, name in enumerate(cells.columns) if not numeric[i] and folded[i] not in _BOOKKEEPING]
    if len(texts) > 1 and folded[at] not in tables.LABEL_NAMES:
        raise InputError(f"{path}: any of the columns {some(texts)} could hold the phones. Name the right one phone.")
    if "" in folded[at + 1 :] and (stray := cells.iloc[:, folded.index("", at + 1)] != "").any():
        raise InputError(f"{path}, line {stray.idxmax()}: has more cells than the header. Name every column.")
    row_numbers = [
        name.startswith("unnamed: ") or (i < at and _counts_up(parsed.iloc[:, i].to_numpy()))
        for i, name in enumerate(folded)
    ]
    used = [
        i for i, name in enumerate(folded) if i != at and numeric[i] and not row_numbers[i] and name not in _BOOKKEEPING
    ]
    unused = (name for i, name in enumerate(cells.columns) if i not in (at, *used) and folded[i] != "speaker")
    skipped.update(("column that is not a measurement", name) for name in unused)
    return labels, tables.one_spelling(speakers), tables.numbers(cells.iloc[:, used], path)


def _from_npz(path: Path) -> tuple[pd.Series, pd.Series, pd.DataFrame]:
    """A matrix with an array of labels, or one array per label."""
    try:
        with np.load(path, allow_pickle=False) as file:
            arrays = dict(file)
        texts = {name: array.astype(str) for name, array in arrays.items() if array.dtype.kind in "US"}
        speakers = next((arrays.pop(name) for name in ("speaker", "speakers") if name in arrays), None)
        if labels := [array for name, array in texts.items() if name in arrays]:
            [names], [matrix] = labels, [array for name, array in arrays.items() if name not in texts]
        else:
            names = np.array([name for name, array in arrays.items() for _ in np.atleast_2d(array)])
            matrix = np.vstack(list(arrays.values()))
        values = pd.DataFrame(matrix, dtype=float).rename(columns=lambda i: str(i + 1))
        labelled = pd.Series(names, values.index)
        who = pd.Series(UNKNOWN if speakers is None else speakers.astype(str), values.index)
    except (OSError, ValueError, TypeError, EOFError, BadZipFile) as error:
        raise InputError(
            f"{path}: is not a set of vectors ({error}). Save plain arrays, since nothing is unpickled: "
            "np.savez(path, labels=np.array(labels, dtype=str), vectors=matrix)."
        ) from None
    if not (finite := np.isfinite(values).all(axis=1)).all():
        raise InputError(f"{path}, row {finite.idxmin() + 1}: holds a value that is not a number. Correct it.")
    return labelled, who, values


def read_totals(
    path: Path, alphabet: str | Path | None = None, likely: alphabets.Alphabet | None = None
) -> tuple[Totals, Skipped, alphabets.Alphabet]:
    """A file's totals by speaker and phone, what was left out, and the alphabet of its labels."""
    skipped = Skipped()
    labels, speakers, values = _from_npz(path) if path.suffix.casefold() == ".npz" else _from_text(path, skipped)
    chosen = alphabets.choose(labels, path, alphabet, likely)
    readings = {label: chosen.read(label) for label in labels.unique()}
    phones = labels.map(lambda label: (readings[label] or [""])[0])
    skipped.update(("pause" if readings[label] else "unknown label", label) for label in labels[phones == ""])
    values, speakers, phones = (part[phones != ""] for part in (values, speakers, phones))
    constant = values.columns[values.max() == values.min()]
    skipped.update(("constant column", name) for name in constant)
    if len(constant) == values.shape[1]:
        raise InputError(f"{path}: no column of numbers differs between phones. Expected a label, then numbers.")
    values = values.drop(columns=constant)
    if labels.is_unique:  # a table of means stays one, even where labels such as a1 and a2 are one phone
        values, speakers, phones = values.groupby(phones).mean(), speakers.groupby(phones).first(), sorted(set(phones))
    return Totals.of(values, speakers, phones), skipped, chosen


def read_vectors(
    path: str | Path, *, alphabet: str | Path | None = None, min_tokens: int | None = None
) -> pd.DataFrame:
    """Read a table of vectors as one row per phone, indexed by IPA. Repeated labels are tokens, and are averaged.

    A warning names unknown labels, rare phones and unused columns, which are left out.

    Args:
        path: A CSV, TSV, word2vec text or ``.npz`` file.
        alphabet: The name of an alphabet, or a table that maps labels to IPA. By default it is recognised.
        min_tokens: The fewest rows that a phone needs. By default 5, or the median phone's if that is lower.
    """
    table, skipped, _ = read_totals(Path(path).expanduser(), alphabet)
    counts = table.counts
    kept = totals.scaling_set(counts, min_tokens)
    skipped.update({("too few tokens", phone): count for phone, count in counts.drop(kept).items()})
    if skipped:
        left_out = (f'"{item}" ({reason}, {count})' for (reason, item), count in skipped.items())
        warnings.warn(f"{path}: left out {some(left_out, 30)}", stacklevel=2)
    return means_with_noise(table.only(kept))
