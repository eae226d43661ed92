"""What a table of vectors remembers of the data behind it, and what follows once the table has been changed.

Intervals need the speakers, and the scrambled control needs the counts. So a table carries its model in ``attrs``,
and `helpers.alignment` asks that model for them as long as the table still holds the model's numbers. pandas drops
``attrs`` easily, so whatever decides the *method* stands in the names of the columns instead.
"""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from helpers.analysis import reliability, significance
from helpers.analysis.intervals import BySpeakers
from helpers.analysis.spaces import Vectors
from helpers.totals import Totals, count_known, scaling_set

_WEIGHTED_COLUMN = re.compile(r"((?:lexicon|phonotactic)-(?:factors|nn|pmi|tier)):")


class Attachment(str):
    """Holds any value in a table's ``attrs``. It is a string, because pandas compares those and saves them as JSON."""

    value: Any

    def __deepcopy__(self, memo: object) -> "Attachment":
        return self  # pandas copies attrs at every step


def attach(table: pd.DataFrame, name: str, value: Any) -> pd.DataFrame:
    """Return a copy of the table that carries the value under this name."""
    table, attachment = table.copy(deep=False), Attachment(name)
    attachment.value = value
    table.attrs[name] = attachment
    return table


def attached(table: pd.DataFrame, name: str) -> Any:
    """Return the value that `attach` gave the table, or None."""
    return getattr(table.attrs.get(name), "value", None)


@dataclass(frozen=True)
class Means:
    """The simplest model: each phone's vector is the mean of its tokens."""

    totals: Totals

    def table(self) -> pd.DataFrame:
        return self.totals.means

    def only(self, phones: list[str]) -> "Means":
        return Means(self.totals.only(phones))

    def by_speakers(self) -> BySpeakers | None:
        speakers = count_known(self.totals.sums)
        return BySpeakers(speakers, significance.reweighted_means(self.totals.sums)) if speakers else None

    def estimate(self) -> reliability.Estimate:
        return reliability.z_scored(self.totals.means, self.totals.noise)

    def scrambled(self, seed: int) -> list[pd.DataFrame]:
        return []


def table_of(model: Vectors, weighted_by: str = "") -> pd.DataFrame:
    """Return the model's table, which remembers it. A model that weighs its own columns puts its name before theirs."""
    table = model.table()
    if weighted_by:
        table = table.add_prefix(f"{weighted_by}:")
    return attach(table, "origin", (model, table))


def frequent_means(totals: Totals, min_tokens: int | None) -> pd.DataFrame:
    """Return the mean of each phone that has enough tokens. ``attrs["too few tokens"]`` lists any others."""
    means = table_of(Means(totals.only(scaling_set(totals.counts, min_tokens))))
    if rare := list(totals.counts.index.difference(means.index)):
        means.attrs["too few tokens"] = rare
    return means


def model_of(vectors: pd.DataFrame) -> Vectors | None:
    """Return the model behind a table, or None if more has happened to the table than rounding and a choice of rows."""
    if (origin := attached(vectors, "origin")) is None:
        return None
    model, original = origin
    if Counter(vectors.columns) != Counter(original.columns) or not vectors.index.isin(original.index).all():
        return None
    tolerance = 1e-9 + 1e-6 * original.abs().max()
    errors = (vectors - original.loc[vectors.index]).abs()
    return model.only(list(vectors.index)) if np.all(errors.le(tolerance)) else None


def weighted_by(vectors: pd.DataFrame) -> set[str]:
    """Return the names of the models that have weighted the table's columns. An empty name stands for other columns."""
    return {found[1] if (found := _WEIGHTED_COLUMN.match(str(column))) else "" for column in vectors.columns}
