"""Which columns of a table of vectors are its measures, and what becomes of their missing values.

After z-scoring, a column of times or identifiers weighs as much as a measure, so none may slip in unnoticed.
"""

import re
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from helpers.errors import InputError, some
from helpers.reading.column_names import KNOWN_MEASURES, LABEL, POSITIVE, SERIES, UNPLACED, kind_of, kinds_of, stem_of
from helpers.reading.segments import Skipped
from helpers.totals import USUAL_MIN_TOKENS

NOT_A_MEASURE, NOT_LISTED = "column that is not a measurement", "column that is not in columns"
_CODES = (0, -1, -200, -99, -999, -9999, 99, 999, 9999, 99999)  # for "not measured". -200 is Praat's, for harmonicity
_WHICH_MEASURE = re.compile(r"(?i)(formant|measure|variable|parameter|dimension)([ _.]?(name|number|num|no|nr|id))?")


def listed(columns: Sequence[str], available: pd.Index, path: Path) -> list[str]:
    """Return the columns that a user chose, as the table names them. ``x1..x9`` stands for those and all between."""
    place = {name.casefold(): number for number, name in enumerate(available)}
    wanted = [word for name in columns for word in ([name] if name.casefold() in place else name.split())]
    spans = [[word] if word.casefold() in place else word.split("..") for word in wanted]
    if absent := [name for span in spans for name in span if name.casefold() not in place]:
        raise InputError(f"{path}: has no column {some(absent)}. It has {some(available, 20)}.")
    ends = (sorted(place[name.casefold()] for name in span) for span in spans)
    return list(dict.fromkeys(name for own in ends for name in available[own[0] : own[-1] + 1]))


def _as_listed(names: Sequence[str]) -> str:
    runs = (list(run) for _, run in groupby(names, stem_of))
    return ",".join(f"{run[0]}..{run[-1]}" if len(run) > 6 else ",".join(run) for run in runs)


def counts_up(values: np.ndarray) -> bool:
    return len(values) > 2 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def _describes(values: pd.Series, groups: pd.Series) -> bool:
    """Return whether the values are the same within each group, as a speaker's age or a vowel's number is."""
    by_group = values.groupby(groups)
    return bool(by_group.count().sum() >= 2 * by_group.ngroups > 0 and by_group.max().equals(by_group.min()))


def _could_be_unrelated(values: pd.Series, labels: pd.Series) -> bool:
    """Return whether an analysis of variance has enough tokens, and finds no difference between the labels."""
    values = values[np.isfinite(values)]
    between, n_labels = values.groupby(labels).transform("mean"), labels[values.index].nunique()
    degrees = n_labels - 1, len(values) - n_labels
    ratio = between.var() / max((values - between).var(), 1e-300) * degrees[1] / max(degrees[0], 1)
    return degrees[1] >= 20 and bool(fdtrc(*degrees, ratio) > 0.001)


def _why_no_measure(column: pd.Series, kind: str, labels: pd.DataFrame) -> str:
    """Return why the column is certainly no measure, or an empty string. `labels` is empty unless there are tokens."""
    if kind == LABEL or (len(column) >= 20 and counts_up(column.to_numpy())):
        return NOT_A_MEASURE
    groups = labels.columns if kind == UNPLACED else ["speaker"] if column.nunique() > 1 else []
    described = (group for group in groups if len(labels) and _describes(column, labels[group]))
    return next((f"column that is constant for each {group}" for group in described), "")


def measures_among(values: pd.DataFrame, labels: pd.DataFrame, path: Path, skipped: Skipped) -> list[str]:
    """Return the columns that are measures beyond real doubt, or ask. `labels` has the label, speaker and all text."""
    mostly_missing = values.columns[values.isna().mean() > 0.5]
    skipped.update(("column that is mostly missing", name) for name in mostly_missing)
    values = values.drop(columns=mostly_missing)
    if values.columns.isin(labels.label).sum() > values.shape[1] / 2:  # a confusion matrix, where t is no time
        return list(values.columns)
    kinds = kinds_of(values.columns)
    is_of_tokens = len(values.iloc[:, :50].drop_duplicates()) > labels.label.nunique()  # a repeated row is none
    for name, kind in kinds[kinds != SERIES].items():
        if reason := _why_no_measure(values[name], kind, labels if is_of_tokens else labels[:0]):
            skipped[reason, name] += 1
            kinds = kinds.drop(name)
    if is_of_tokens:
        sure = [name for name, kind in kinds.items() if kind in KNOWN_MEASURES] or list(kinds.index[kinds == SERIES])
        sure = sure or [name for name in kinds.index if not _could_be_unrelated(values[name], labels.label)]
        if len(sure) < len(kinds):
            raise InputError(
                f"{path}: cannot tell whether these columns are measures: {_as_listed(kinds.index.drop(sure))}. "
                f'Name all that are, as in -p columns "{_as_listed(sure or kinds.index)}"'
            )
    return list(kinds.index)


def without_codes(values: pd.DataFrame, skipped: Skipped) -> pd.DataFrame:
    """Return the tokens with NaN for each code: one that the measure cannot take, or that lies far from all others."""
    kinds, cleared = kinds_of(values.columns), {}
    for name, column in values.loc[:, kinds != SERIES].items():
        rest = column[~column.isin(_CODES)]
        margin = (rest.max() - rest.min()) / 2 if rest.nunique() >= 20 else np.inf
        is_positive = kinds[name] == POSITIVE and rest.nunique() > 2 and rest.min() > 0  # and so not normalised
        is_far = (column < rest.min() - margin) | (column > rest.max() + margin)
        is_code = column.isin(_CODES) & (is_far | (is_positive & (column <= 0)))
        skipped.update((f"value that is the code {code:g}", name) for code in column[is_code])
        cleared[name] = column.mask(is_code)
    return values.assign(**cleared)


def refuse_long_format(values: pd.DataFrame, labels: pd.DataFrame, path: Path) -> None:
    """Raise an error if a column says which measure each row holds, since different measures would be averaged."""
    is_any_formant = values.columns.str.fullmatch(r"(?i)formant\D*")
    if (kinds_of(values.columns).isin([*KNOWN_MEASURES, SERIES]) & ~is_any_formant).all():
        return
    for name, column in labels.drop(columns=["phone", "label", "speaker"]).items():
        names = column.dropna().astype(str).unique()
        if len(names) > 1 and (_WHICH_MEASURE.fullmatch(name) or {*map(kind_of, names)} <= {*KNOWN_MEASURES}):
            raise InputError(
                f'{path}: the column "{name}" says which measure a row holds ({some(names)}). Reshape the table to '
                "one row per token and one column per measure, as R's pivot_wider and pandas' pivot do."
            )


def with_every_phone(values: pd.DataFrame, phones: pd.Series, path: Path, skipped: Skipped) -> pd.DataFrame:
    """The tokens from which each phone's mean follows, with their missing values counted."""
    missing = values.isna()
    if not missing.any(axis=None):
        return values
    lacking = missing.groupby(phones).transform("all")
    is_stray = lacking.any(axis=1) & (phones.map(phones.value_counts()) < USUAL_MIN_TOKENS)
    skipped.update(("token of a rare phone that lacks a measure", phone) for phone in phones[is_stray])
    for name in values.columns[lacking[~is_stray].any()]:
        without = phones[lacking[name] & ~is_stray].unique()
        raise InputError(
            f'{path}, column "{name}": has no value for any token of {some(without)}. '
            "Choose the dimensions without it, with -p columns."
        )
    counts = missing[~is_stray].sum()
    skipped.update({("missing value", str(name)): int(count) for name, count in counts[counts > 0].items()})
    return values[~is_stray]


def varying(values: pd.DataFrame, path: Path, skipped: Skipped) -> pd.DataFrame:
    constant = values.columns[~(values.max() > values.min())]
    skipped.update(("constant column", name) for name in constant)
    if len(constant) == values.shape[1]:
        raise InputError(f"{path}: no column of numbers differs between phones. Expected a label, then numbers.")
    return values.drop(columns=constant)
