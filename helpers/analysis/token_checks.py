"""The checks on a caller's measures and labels, which every public function on tokens shares."""

import re
import warnings
from contextlib import suppress

import numpy as np
import pandas as pd

from helpers.analysis.feature_systems import Features
from helpers.errors import InputError, some
from helpers.parameters import KISLER
from helpers.phones import normal_form
from helpers.reading import alphabets, recognition
from helpers.reading.column_names import SPEAKER
from helpers.reading.columns import as_plain_text
from helpers.totals import UNKNOWN, scaling_set


def _usual_names(columns: pd.Index) -> dict[str, str]:
    """For columns such as Phone or subject, where there is none of the usual name."""
    rules = {"phone": re.compile("(?i)phone"), "speaker": SPEAKER, "text": re.compile("(?i)text")}
    found = {usual: [name for name in columns if rule.fullmatch(str(name))] for usual, rule in rules.items()}
    return {names[0]: usual for usual, names in found.items() if names and usual not in names}


def _in_step(measures: pd.DataFrame, labels: pd.DataFrame) -> pd.DataFrame:
    """Return the measures in the order of the labels.

    A table that is numbered from 0 may have been made afresh from the other, so its index proves nothing.
    """
    if measures.index.equals(labels.index):
        return measures
    is_reordered = labels.index.is_unique and labels.index.isin(measures.index).all()
    is_numbered = any(table.index.equals(pd.RangeIndex(len(table))) for table in (measures, labels))
    if is_reordered and is_numbered:
        raise InputError(
            "measures: its index is that of labels in another order, so rows could be paired in two ways. Pass "
            "measures.loc[labels.index] to pair them by index, or measures.set_axis(labels.index) by position."
        )
    if not is_reordered and not is_numbered:
        raise InputError("measures: its index has other tokens than that of labels. Choose the same rows in both.")
    return measures.loc[labels.index] if is_reordered else measures


def checked_speakers(labels: pd.DataFrame) -> None:
    """An unknown speaker could be any of the known ones."""
    if 0 < (unknown := (labels.speaker == UNKNOWN).sum()) < len(labels):
        raise InputError(f"labels: {unknown:,} tokens have no speaker, and the others do. Name it, or leave them out.")


def checked(measures: pd.DataFrame, labels: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Row for row: the measures as floats, and the labels with ``phone`` in IPA, a ``speaker`` and a ``text``."""
    if isinstance(labels, pd.DataFrame):
        labels = as_plain_text(labels.rename(columns=_usual_names(labels.columns)))
    if not isinstance(labels, pd.DataFrame) or "phone" not in labels or labels.phone.isna().any():
        raise InputError("labels: expected a DataFrame with a phone in every row, such as corpus.segments.")
    is_by_position, measures = isinstance(measures, np.ndarray), pd.DataFrame(measures).rename(columns=str)
    if len(measures) != len(labels) or measures.empty:
        raise InputError(
            f"measures: has {len(measures):,} rows and labels has {len(labels):,}. Give one row per token in both."
        )
    measures = measures if is_by_position else _in_step(measures, labels)
    if measures.columns.has_duplicates:
        raise InputError(
            f"measures: has several columns named {some(measures.columns[measures.columns.duplicated()])}."
        )
    if texts := [name for name, column in measures.items() if not pd.api.types.is_numeric_dtype(column)]:
        raise InputError(f"measures: {some(texts)} is not a column of numbers. Move it to labels.")
    written = labels.phone.astype(str)
    phones = {label: normal_form(label) or label for label in written.unique()}
    with suppress(InputError):  # labels in no alphabet of ours can still have features or contrasts of the user's
        alphabet = recognition.choose(written, "labels", likely=alphabets.load("ipa"))
        phones = {label: alphabet.phone(label) or label for label in phones}
    measures = measures.astype(float).replace([np.inf, -np.inf], np.nan)
    return measures.reset_index(drop=True), with_speaker_and_text(labels.assign(phone=written.map(phones)))


def frequent_phones(counts: pd.Series, min_tokens: int | None = None, remedy: str = "Lower min_tokens") -> list[str]:
    """Return the phones that have enough tokens, and warn of the others."""
    phones = scaling_set(counts.sort_index(), min_tokens)
    if rare := [f"{phone} ({count})" for phone, count in counts.drop(phones).items()]:
        warnings.warn(f"Left out for too few tokens: {some(rare, 30)}. {remedy} to keep them.", stacklevel=3)
    return phones


def with_speaker_and_text(labels: pd.DataFrame) -> pd.DataFrame:
    known = labels.reindex(columns=["speaker", "text"]).astype(object).fillna(UNKNOWN).astype(str)
    return labels.assign(**known).reset_index(drop=True)


def as_tokens(measures: pd.DataFrame, labels: pd.DataFrame) -> pd.DataFrame:
    """From `checked` tables to the form that `classification` takes."""
    return measures.set_axis(pd.MultiIndex.from_frame(labels[["phone", "speaker", "text"]]))


def checked_features(features: Features) -> Features:
    if features is None or isinstance(features, pd.DataFrame) or features == KISLER:
        return features
    raise InputError(f'features: expected a table from read_features, or "{KISLER}".')
