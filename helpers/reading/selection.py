"""Choosing tokens by the values of their columns. Values are only compared, and never evaluated."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import pandas as pd

from helpers import chart
from helpers.errors import Faults, InputError, some
from helpers.phones import normal_form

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


def _matching(existing: Iterable[Any], value: str, of_phones: bool, as_phone: Callable[[str], str | None]) -> list[Any]:
    """The values as written; or else in another letter case; or for phones, those of that class or with that label."""
    rules: list[Callable[[Any], bool]] = [lambda own: as_text(own) == value]
    if of_phones:
        name = value.casefold().removesuffix("s") if value.casefold() not in CLASSES else value.casefold()
        rules += [
            lambda own: name in CLASSES and _is_in_class(own, name),
            lambda own: own in (normal_form(value), as_phone(value)),
        ]
    if not of_phones or len(value) > 3:  # in SAMPA, S is not s
        rules.append(lambda own: as_text(own).casefold() == value.casefold())
    return next(filter(None, ([own for own in existing if rule(own)] for rule in rules)), [])


def chosen(labels: pd.DataFrame, where: Mapping[str, Any], as_phone: Callable[[str], str | None]) -> pd.Series:
    """Which rows meet all the conditions. Each is one value, or several of which any will do."""
    kept, faults = pd.Series(True, labels.index), Faults()
    for name, wanted in where.items():
        with faults.collect():
            column = labels[column_named(name, labels, "where")]
            existing, of_phones, matches = column.value_counts().index.tolist(), column.name in PHONE_COLUMNS, []
            for value in map(as_text, wanted if pd.api.types.is_list_like(wanted) else [wanted]):
                if not (found := _matching(existing, value, of_phones, as_phone)):
                    classes = f" The classes are {', '.join(CLASSES)}." if of_phones else ""
                    listed = some(map(as_text, existing), 60)
                    raise InputError(f'where: no token has {column.name} "{value}". The values are {listed}.{classes}')
                matches += found
            kept &= column.isin(matches)
    faults.raise_any()
    if not kept.any():
        raise InputError(f"where: no token meets the conditions on {some(where)} together. Leave one out.")
    return kept
