"""Further facts about speakers or recordings, from a table with one row for each."""

from pathlib import Path

import numpy as np
import pandas as pd

from helpers.errors import InputError, some
from helpers.reading import layout, tables
from helpers.reading.column_names import RECORDING, SPEAKER, named
from helpers.reading.columns import as_plain_text
from helpers.reading.key_columns import joined
from helpers.reading.numbers import typed
from helpers.reading.segments import Skipped
from helpers.reading.selection import name_key
from helpers.totals import UNKNOWN

UNLISTED = {by: f"{by} without metadata" for by in ("speaker", "recording")}


def _read_sheet(path: Path) -> pd.DataFrame:
    """Return its rows. If spaces part the columns, the last one can hold several words."""
    text = tables.read_text(path)
    cells = tables.with_header(tables.below_title(tables.cells_in(text, path)), path)
    if tables.separator_of(text) == " ":
        last = np.flatnonzero(cells.columns != "")[-1]
        cells.iloc[:, last] = cells.iloc[:, last:].agg(" ".join, axis=1).str.strip()
    return cells.loc[:, cells.columns != ""]


def _keys(cells: pd.DataFrame, labels: pd.DataFrame, path: Path) -> tuple[str, list[str], pd.Series]:
    """Return the tokens' column that the table lists, its own columns that do so, and the value that each line means.

    A speaker is found by the recording and a number, if the tokens name it so, or by any column that holds speakers.
    """
    speakers = {name_key(name): name for name in labels.speaker.unique() if name != UNKNOWN}
    recordings, who = named(RECORDING, cells.columns)[:1], named(SPEAKER, cells.columns)[:1]

    def as_speakers(columns: list[str]) -> pd.Series:
        return joined(cells[columns]).map(name_key).map(speakers).dropna()

    if recordings and who and len(as_speakers(recordings + who)):
        return "speaker", recordings + who, as_speakers(recordings + who)
    if recordings and (ours := named(RECORDING, labels.columns)):
        names = {layout.recording_name(str(name)): name for name in labels[ours[0]].dropna().unique()}
        own, listed = layout.Recordings(names), cells[recordings[0]].map(layout.recording_name)
        found = listed.map(lambda name: own.at_path(name) or own.named(name, path))
        return ours[0], recordings, found.map(names).dropna()
    known = {name: as_speakers([name]).nunique() for name in cells if cells[name].nunique() > len(cells) / 2}
    best = who or [name for name, count in known.items() if count == max(known.values()) > len(speakers) / 2]
    if len(best) != 1 or not speakers:
        raise InputError(
            f"{path}: needs a column speaker or recording that the tokens have too. It has {some(cells.columns)}. "
            "Name the right one so. If the speakers are unknown, give a rule with -p speaker."
        )
    return "speaker", best, as_speakers(best)


def with_metadata(labels: pd.DataFrame, path: Path, skipped: Skipped, fixed: list[str]) -> pd.DataFrame:
    """The tokens with the table's columns, which replace any of the same name. The `fixed` ones cannot be replaced."""
    cells = _read_sheet(path)
    ours, theirs, names = _keys(cells, labels, path)
    by, own = "speaker" if ours == "speaker" else "recording", pd.Index(labels[ours].dropna().unique().tolist())
    if names.empty:
        raise InputError(f"{path}: lists {some(cells[theirs[0]], 3)}, but the {by}s are named like {some(own, 3)}.")
    skipped.update((UNLISTED[by], str(name)) for name in own.difference(names))

    our_spelling = {"speaker": "speaker", "text": "text"} | {name.casefold(): name for name in labels.columns}
    facts = cells.loc[names.index].drop(columns=theirs)
    facts = facts.rename(columns=lambda name: our_spelling.get(name.casefold(), name))
    if taken := [name for name in facts if name in fixed]:
        raise InputError(f"{path}: the tokens have a column {some(taken)} of their own. Give it another name.")
    if (conflicts := names.duplicated() & ~pd.concat([names, facts], axis=1).duplicated()).any():
        raise InputError(f'{path}, line {conflicts.idxmax()}: "{names[conflicts].iloc[0]}" has other values above.')
    facts, added = facts.set_axis(names)[~names.duplicated().to_numpy()], {}
    keys = as_plain_text(labels[[ours]])[ours]
    for name, column in facts.items():
        if name in ("speaker", "text"):  # these are names, and every token needs one
            listed = keys.map(tables.one_spelling(column[column != ""]))
            added[name] = listed.fillna(labels[name].astype(str) if name in labels else UNKNOWN)
        else:
            added[name] = keys.map(typed(column))
    return labels.assign(**added)
