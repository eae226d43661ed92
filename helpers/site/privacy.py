"""What a published site may show of a user's data: counts and aggregates, and no speaker or recording.

No filter can tell a name from any other text. So each function here shows only what is known to be safe.
"""

from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

import pandas as pd

from helpers.analysis.significance import MIN_SPEAKERS
from helpers.totals import UNKNOWN

HIDDEN = "…"
_FILES = ("vectors", "contrasts", "features", "alphabet", "model")
_MAY_NAME_SOMEONE = (
    "corpus",
    "labels",
    "transcripts",
    "lexicon",
    "metadata",
    "tier",
    "word_tier",
    "speaker",
    "channel",
)
_SAFE_COLUMNS = ("phone", "previous", "next", "position", "stress", "emotion", "sex")
# Why a reader left out a column or a phone. The items of all other reasons are files, speakers or labels.
_SAFE_REASONS = "column .*|constant column|missing value|value that is the code .*|array .*|token of a rare phone .*"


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


def shown_groups(labels: pd.DataFrame, groups: pd.Series) -> dict[str, str]:
    """Return what the site calls each group: its name, or a number if it could be a speaker or a recording."""
    speakers = labels.speaker.where(labels.speaker != UNKNOWN).groupby(groups).nunique()
    recordings = labels.filter(regex="(?i)^(recording|file|filename)$").groupby(groups).nunique()
    is_file = speakers.index.str.contains(r"[/\\]|\.[A-Za-z]\w+$")
    is_many = (speakers >= MIN_SPEAKERS) & (recordings > 1).all(axis=1) & ~is_file
    is_named = is_many | (str(groups.name).casefold() in _SAFE_COLUMNS)
    return {name: name if is_named[name] else f"group {number}" for number, name in enumerate(speakers.index, 1)}
