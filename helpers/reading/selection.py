"""Choosing tokens by the values of their columns. Values are only compared, and never evaluated."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import pandas as pd

from helpers import chart
from helpers.errors import Faults, InputError, some
from helpers.parameters import conditions_in
from helpers.phones import normal_form
from helpers.reading.context import PAUSE
from helpers.totals import UNKNOWN

Where = Mapping[str, Any] | str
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
_PLACES = {
    "labial": ("labial", "labial-velar", "labial-palatal"),
    "coronal": ("dental", "coronal", "postalveolar", "retroflex"),
    "dorsal": ("palatal", "dorsal", "uvular", "labial-velar", "labial-palatal"),
}
CLASSES = (*_MANNERS, "voiced", "voiceless", *_PLACES)


def _is_in_class(phone: str, name: str) -> bool:
    if not (description := chart.describe(phone)):
        return False
    if name in ("voiced", "voiceless"):
        return ("voice" in description.marks) == (name == "voiced")
    return bool(description.values & {*(_MANNERS | _PLACES)[name]})


def as_text(value: Any) -> str:
    """The same for 1, 1.0 and "1"."""
    return re.sub(r"^(-?\d+)\.0$", r"\1", unicodedata.normalize("NFC", str(value).strip()))


def name_key(name: object) -> str:
    """The same in any letter case, and for 03 and the 3 that a spreadsheet makes of it."""
    text = str(name).casefold()
    return text.lstrip("0") or "0" if text.isdecimal() else text


def column_named(name: str, labels: pd.DataFrame, parameter: str) -> str:
    """The column's own name, which may differ in letter case."""
    if not isinstance(name, str):
        raise InputError(f"{parameter}: expected the name of a column, such as {some(labels.columns, 30)}.")
    for column in sorted(labels.columns, key=lambda column: column != name):
        if str(column).casefold() == str(name).strip().casefold():
            if labels[column].isna().all():
                check_words(labels, column)
                raise InputError(f'{parameter}: no token has a value for "{column}", since the labels do not give it.')
            return column
    raise InputError(f'{parameter}: the tokens have no column "{name}". They have {some(labels.columns, 30)}.')


def check_words(labels: pd.DataFrame, name: str) -> None:
    """Raise an error if the column depends on words, and whole recordings would be lost because they have none."""
    if name in ("word", "position") and "follows" in labels:  # which only a corpus has
        has_words = labels[name].notna().groupby(labels.recording).any()
        if not has_words.all():
            raise InputError(
                f"{name}: found no words in {some(has_words.index[~has_words])}. If their tier has another name, give "
                "-p word_tier for each name in use. Otherwise add the words, or leave these recordings out."
            )


def _matching(column: pd.Series, value: str, as_phone: Callable[[str], str | None]) -> list[Any]:
    """The column's values that fit. Letter case counts only in phones and labels, as in SAMPA's S and s."""
    existing, name = column.dropna().unique().tolist(), value.casefold()
    if str(column.name).casefold() not in (*PHONE_COLUMNS, "label"):
        return [own for own in existing if name_key(as_text(own)) == name_key(value)]
    if value in existing or column.name == "label":
        return [own for own in existing if own == value]
    classes = [word if word in CLASSES else word.removesuffix("s") for word in name.split()]
    if classes and {*classes} <= {*CLASSES}:  # several, as in "voiced stops", must all hold
        return [own for own in existing if all(_is_in_class(own, each) for each in classes)]
    meant = (normal_form(value), as_phone(value), name if name in (PAUSE, UNKNOWN) else None)
    return [own for own in existing if own in meant]


def as_conditions(where: Where | None) -> dict[str, Any]:
    if where is None or isinstance(where, Mapping):
        return dict(where or {})
    with suppress(ValueError):
        if isinstance(where, str):
            return conditions_in(where)
    raise InputError('where: expected conditions, as in {"position": "initial"} or "position=initial next=vowel".')


def chosen(labels: pd.DataFrame, where: Mapping[str, Any], as_phone: Callable[[str], str | None]) -> pd.Series:
    """Which rows meet all the conditions. Each is one value, or several of which any will do."""
    kept, faults = pd.Series(True, labels.index), Faults()
    for name, wanted in sorted(where.items(), key=lambda item: str(item[0]).casefold() in ("word", "position")):
        with faults.collect():
            column = labels[column_named(name, labels, "where")]
            check_words(labels[kept], column.name)  # last, so that other conditions can leave recordings out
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
