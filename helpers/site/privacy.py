"""What a published site may show of a user's data: counts and aggregates, and no speaker or recording.

No filter can tell a name from any other text. So each function here shows only what is known to be safe.
"""

from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

import pandas as pd

from helpers.totals import UNKNOWN

HIDDEN = "…"
_FILES = ("vectors", "transcripts", "lexicon", "contrasts", "features", "alphabet", "model")
_MAY_NAME_SOMEONE = ("corpus", "labels", "metadata", "tier", "speaker", "channel")
_SAFE_COLUMNS = ("phone", "previous", "next", "position", "stress", "emotion", "sex")
# Why a reader left out a column or a phone. The items of all other reasons are files, speakers or labels.
_SAFE_REASONS = "column .*|constant column|missing value|array .*|token of a rare phone .*"


def _without_folder(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_without_folder, value))
    return PurePath(value).name if isinstance(value, str) and PurePath(value).is_absolute() else value


def shown_parameters(values: Mapping[str, Any]) -> dict[str, Any]:
    """Return the parameters without any folder, and with `HIDDEN` for each value that could name someone."""
    shown = {name: _without_folder(value) if name in _FILES else value for name, value in values.items()}
    shown |= {name: HIDDEN for name in _MAY_NAME_SOMEONE if values.get(name)}
    if conditions := values.get("where"):
        shown["where"] = {name: own if name in _SAFE_COLUMNS else HIDDEN for name, own in conditions.items()}
    if "dataset" in values:
        shown["dataset"] = shown_parameters(values["dataset"])
    return shown


def shown_skipped(skipped: pd.DataFrame) -> pd.DataFrame:
    """Return what the readers left out, with an item only where that is a column or a phone."""
    items = skipped.item.where(skipped.reason.astype(str).str.fullmatch(_SAFE_REASONS), "")
    return skipped.assign(item=items).groupby(["input", "reason", "item"], sort=False, as_index=False).sum()


def shown_groups(compared: pd.DataFrame, labels: pd.DataFrame, groups: pd.Series) -> pd.DataFrame:
    """Return rows of ``comparison.csv`` with their groups numbered, if one could be a single speaker or recording."""
    persons = labels.filter(regex="(?i)^(speaker|recording|file|filename)$")
    are_several = persons.where(persons != UNKNOWN).groupby(groups).nunique() > 1
    if are_several.all(axis=None) or str(groups.name).casefold() in _SAFE_COLUMNS:
        return compared
    numbers = {group: f"group {number}" for number, group in enumerate(sorted(groups.dropna().unique()), 1)}
    return compared.assign(
        first_group=compared.first_group.map(numbers), second_group=compared.second_group.map(numbers)
    )
