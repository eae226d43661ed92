"""Further facts about speakers or recordings, from a table with one row for each."""

from pathlib import Path

import pandas as pd

from helpers.errors import InputError, some
from helpers.reading import dimensions, layout, tables
from helpers.reading.segments import Skipped
from helpers.totals import UNKNOWN

_RECORDING = ("recording", "file", "filename")


def _key(name: object) -> str:
    """A spreadsheet turns speaker 03 into 3."""
    text = str(name).casefold()
    return text.lstrip("0") if text.isdecimal() else text


def _key_column(names: pd.Index, by: str) -> str | None:
    fits = dimensions.SPEAKER.fullmatch if by == "speaker" else lambda name: name.casefold() in _RECORDING
    return next(filter(fits, sorted(names, key=lambda name: name.casefold() != by)), None)


def _rows_for(own: pd.Index, listed: pd.Series, by: str, path: Path) -> pd.Series:
    """For each speaker or recording that the table lists, the numbers of its lines."""
    if by == "speaker":
        named = pd.Series(own, own.map(_key))
        return (
            pd.Series(listed.index, listed.map(_key))
            .rename("line")
            .to_frame()
            .join(named.rename("name"), how="inner")
            .set_index("name")
            .line
        )
    names = {layout.recording_name(str(name)): name for name in own}
    recordings = layout.Recordings(names)
    found = [recordings.at_path(name) or recordings.named(name, path) for name in listed.map(layout.recording_name)]
    return pd.Series(listed.index, pd.Index(found).map(names)).loc[lambda lines: lines.index.notna()]


def with_metadata(labels: pd.DataFrame, path: Path, skipped: Skipped, fixed: pd.Index | list[str]) -> pd.DataFrame:
    """The tokens with the table's columns, which replace any of the same name. The `fixed` ones cannot be replaced."""
    cells = tables.with_header(tables.below_title(tables.read_cells(path)), path)
    for by in ("recording", "speaker"):
        theirs, ours = _key_column(cells.columns, by), _key_column(labels.columns, by)
        if theirs and ours and (labels[ours] != UNKNOWN).any():
            break
    else:
        raise InputError(
            f"{path}: needs a column speaker or recording that the tokens have too. It has {some(cells.columns)}. "
            "If the speakers are unknown, give a rule with -p speaker."
        )
    own = pd.Index(labels[ours].dropna().unique())
    lines = _rows_for(own, cells[theirs], by, path)
    if lines.empty:
        raise InputError(f"{path}: lists {some(cells[theirs], 3)}, but the {by}s are named like {some(own, 3)}.")
    named = [name for name in cells.columns if name not in ("", theirs)]
    facts = cells.loc[lines, named].apply(tables.typed).set_axis(lines.index)
    if (conflicts := facts.index.duplicated() & ~facts.reset_index().duplicated().to_numpy()).any():
        raise InputError(
            f'{path}, line {lines[conflicts].iloc[0]}: "{lines.index[conflicts][0]}" has other values above.'
        )
    skipped.update((f"{by} without metadata", str(name)) for name in own.difference(facts.index))
    facts, spelt = facts[~facts.index.duplicated()], {name.casefold(): name for name in labels.columns}
    facts = facts.rename(columns=lambda name: spelt.get(name.casefold(), name))
    if "speaker" in facts and by == "recording":  # the table may say who speaks in each recording
        facts["speaker"] = (
            tables.one_spelling(cells.loc[lines, _key_column(cells.columns, "speaker")])
            .groupby(lines.index.to_numpy())
            .first()
        )
    if taken := [name for name in facts if name in fixed]:
        raise InputError(f"{path}: the tokens have a column {some(taken)} of their own. Give it another name.")
    added = facts.reindex(labels[ours]).set_axis(labels.index)
    for name in added.columns.intersection(["speaker", "text"]).intersection(labels.columns):
        added[name] = added[name].astype(object).map(str, na_action="ignore").replace("", None).fillna(labels[name])
    return labels.assign(**added)
