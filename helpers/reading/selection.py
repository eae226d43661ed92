"""Choosing tokens by the values of their columns. Values are only compared, and never evaluated."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd

from helpers import chart
from helpers.errors import Faults, InputError, some
from helpers.phones import normal_form
from helpers.reading.context import PAUSE
from helpers.totals import UNKNOWN

PHONE_COLUMNS = ("phone", "previous", "next")
_MANNERS = {
    "consonant": chart.CONSONANTS,
    "obstruent": chart.OBSTRUENTS,
    "sonorant": chart.SONORANTS,
    "plosive": ("stop",),
    "monophthong": ("vowel",),
    "diphthong": chart.DIPHTHONGS,
    "vowel": ("vowel", *chart.DIPHTHONGS),
} | {manner: (manner,) for manner in chart.CONSONANTS}
CLASSES = (*_MANNERS, "voiced", "voiceless", "labial", "coronal", "dorsal")


def _is_in_class(phone: str, name: str) -> bool:
    if not (description := chart.describe(phone)):
        return False
    if name in ("voiced", "voiceless"):
        return ("voice" in description.marks) == (name == "voiced")
    places = chart.CORONALS if name == "coronal" else (name,)
    return description.manner in _MANNERS[name] if name in _MANNERS else description.place in places


def as_text(value: Any) -> str:
    """The same for 1, 1.0 and "1"."""
    return re.sub(r"^(-?\d+)\.0$", r"\1", unicodedata.normalize("NFC", str(value).strip()))


def column_named(name: str, labels: pd.DataFrame, parameter: str) -> str:
    """The column's own name, which may differ in letter case."""
    for column in sorted(labels.columns, key=lambda column: column != name):
        if str(column).casefold() == str(name).strip().casefold():
            if labels[column].isna().all():
                raise InputError(f'{parameter}: no token has a value for "{column}", since the labels do not give it.')
            return column
    raise InputError(f'{parameter}: the tokens have no column "{name}". They have {some(labels.columns, 30)}.')


def _matching(column: pd.Series, value: str, as_phone: Callable[[str], str | None]) -> list[Any]:
    """The column's values that fit. Letter case counts only in phones and labels, as in SAMPA's S and s."""
    existing, name = column.dropna().unique().tolist(), value.casefold()
    if column.name not in (*PHONE_COLUMNS, "label"):
        return [own for own in existing if as_text(own).casefold() == name]
    if value in existing or column.name == "label":
        return [own for own in existing if own == value]
    if name.removesuffix("s") in CLASSES or name in CLASSES:
        return [own for own in existing if _is_in_class(own, name if name in CLASSES else name[:-1])]
    return [
        own
        for own in existing
        if own in (normal_form(value), as_phone(value), name if name in (PAUSE, UNKNOWN) else None)
    ]


def chosen(labels: pd.DataFrame, where: Mapping[str, Any], as_phone: Callable[[str], str | None]) -> pd.Series:
    """Which rows meet all the conditions. Each is one value, or several of which any will do."""
    kept, faults = pd.Series(True, labels.index), Faults()
    for name, wanted in where.items():
        with faults.collect():
            column = labels[column_named(name, labels, "where")]
            matches = []
            for value in map(as_text, wanted if pd.api.types.is_list_like(wanted) else [wanted]):
                if not (found := _matching(column, value, as_phone)):
                    classes = f" The classes are {', '.join(CLASSES)}." if column.name in PHONE_COLUMNS else ""
                    listed = some(map(as_text, column.value_counts().index), 60)
                    raise InputError(f'where: no token has {column.name} "{value}". The values are {listed}.{classes}')
                matches += found
            kept &= column.isin(matches)
    faults.raise_any()
    if not kept.any():
        raise InputError(f"where: no token meets the conditions on {some(where)} together. Leave one out.")
    return kept
