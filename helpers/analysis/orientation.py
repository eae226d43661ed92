"""The order within a pair. Consistency needs the same side of a contrast first in every pair.

Only features may settle that order. Choosing it by the vectors would make any contrast look consistent.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from helpers import chart
from helpers.analysis.feature_systems import Features, FeatureSystem, built_in
from helpers.analysis.minimal_pairs import (
    Pair,
    all_pairs_of,
    checked_contrasts,
    in_inventory,
    pairs_of,
    substitutes,
    without_twins,
)
from helpers.analysis.origins import attach, attached
from helpers.phones import match

Difference = frozenset[tuple[str, str, str]]  # each feature that differs, with the first and the second phone's value


class Oriented(NamedTuple):
    contrasts: pd.DataFrame
    turned: Mapping[str, list[Pair]] = {}  # by contrast: the pairs that were listed the other way round
    unconfirmed: frozenset[str] = frozenset()  # the contrasts whose order the features do not settle in every pair
    stands_for: Mapping[str, str] = {}  # phones of the data that stand for one with or without a length mark
    twins: Mapping[str, list[Pair]] = {}  # by contrast: the pairs that were dropped as twins of plainer ones


def _tables(features: Features, pairs: list[Pair]) -> Iterator[pd.DataFrame]:
    if isinstance(features, pd.DataFrame):
        yield features
    yield from map(built_in, ("english", "german"))
    yield chart.feature_table(phone for pair in pairs for phone in pair)


def _difference(table: pd.DataFrame, first: str, second: str) -> Difference:
    names = [match(phone, table.index) for phone in (first, second)]
    if None in names:
        return frozenset()
    if names[0] == names[1]:  # the table does not mark length
        return frozenset({("long", "+", "-") if "ː" in first else ("long", "-", "+")})
    values = zip(table.columns, table.loc[names[0]], table.loc[names[1]], strict=True)
    return frozenset((str(feature), a, b) for feature, a, b in values if a != b and "0" not in (a, b))


def _directions(table: pd.DataFrame, pairs: list[Pair]) -> list[int]:
    """For each pair, 1 or −1 if it shows the difference that most pairs show, as listed or reversed; otherwise 0.

    That difference must be all that parts one of the pairs. Others may differ in more, as [eɪ] and [ɛ] do beside
    [i] and [ɪ].
    """
    forward = [_difference(table, first, second) for first, second in pairs]
    backward = [_difference(table, second, first) for first, second in pairs]
    candidates = [
        [(core <= listed) - (core <= turned) for listed, turned in zip(forward, backward, strict=True)]
        for core in sorted(dict.fromkeys(forward), key=len)
    ]
    return min(candidates, key=lambda directions: directions.count(0))


def orient(contrasts: pd.DataFrame, features: Features = None) -> Oriented:
    """Turn the pairs that evidently run against the others of their contrast.

    The evidence is the first table that settles all of its pairs, or else the most: `features`, ours, then the chart.
    """
    contrasts, turned, unconfirmed = contrasts.reset_index(drop=True), {}, set()
    for name in contrasts.contrast[contrasts.role == "minimal"].unique():
        pairs = pairs_of(contrasts, name)
        directions = np.zeros(len(pairs), int)
        for table in _tables(features, pairs):
            directions = max(directions, np.array(_directions(table, pairs)), key=np.count_nonzero)
            if directions.all():
                break
        else:
            unconfirmed.add(name)
        usual = np.sign(directions.sum()) or next(filter(None, directions), 0)  # in a tie, the first pair decides
        rows = contrasts.index[(contrasts.contrast == name) & (contrasts.role == "minimal")][directions * usual < 0]
        if len(rows):
            turned[name] = pairs_of(contrasts.loc[rows], name)
            contrasts.loc[rows, ["first", "second"]] = contrasts.loc[rows, ["second", "first"]].to_numpy()
    return Oriented(contrasts, turned, frozenset(unconfirmed))


def _twins(contrasts: pd.DataFrame, inventory: Sequence[str]) -> dict[str, list[Pair]]:
    """Return, by contrast, the pairs of the inventory that have a plainer twin in it.

    u–y and uː–yː agree if [u] is merely like [uː], with no feature at all, so only one of them may be scored.
    """
    listed, twins = all_pairs_of(contrasts), {}
    for name in contrasts.contrast.unique():
        present = list(filter(set(inventory).issuperset, listed[name, "minimal"]))
        plainest = without_twins(present)
        twins[name] = [pair for pair in present if pair not in plainest]
    return twins


def for_inventory(
    inventory: Sequence[str],
    given: pd.DataFrame | None,
    features: Features,
    min_pairs: int | None = None,
    language: Sequence[str] = (),
) -> Oriented:
    """Return the contrasts that are given, or that the features give, in the inventory's names and without twins."""
    asked = FeatureSystem.choose(inventory, features).contrasts(min_pairs, language) if given is None else given
    named = in_inventory(asked, inventory)
    oriented = Oriented(named) if given is None else orient(named, features)
    twins, rows = _twins(oriented.contrasts, inventory), oriented.contrasts.itertuples()
    is_kept = [row.role != "minimal" or (row.first, row.second) not in twins[row.contrast] for row in rows]
    return oriented._replace(
        contrasts=oriented.contrasts.loc[is_kept].reset_index(drop=True),
        stands_for={name: phone for phone, name in substitutes(asked, inventory).items()},
        twins=twins,
    )


def as_table(oriented: Oriented, inventory: Sequence[str]) -> pd.DataFrame:
    """Return the pairs in a table that remembers how they were chosen, so that their scores can get the notes."""
    return attach(oriented.contrasts, "choice", (oriented, set(inventory)))


@lru_cache(128)
def _from_the_chart(inventory: tuple[str, ...]) -> Oriented:
    """Return the chart's pairs. Several models of one language have the same phones, so they are found only once."""
    return for_inventory(inventory, None, None)


def chosen_pairs(inventory: Sequence[str], contrasts: pd.DataFrame | None, features: Features = None) -> Oriented:
    """Return the pairs that a caller asks for. Those of an unchanged table from `as_table` are checked already."""
    if contrasts is None and features is None:
        oriented = _from_the_chart(tuple(inventory))
        return oriented._replace(contrasts=oriented.contrasts.copy())  # the caller may change it
    if isinstance(contrasts, pd.DataFrame) and features is None and (choice := attached(contrasts, "choice")):
        oriented, known = choice
        if contrasts.equals(oriented.contrasts) and known.issuperset(inventory):
            return oriented
    return for_inventory(inventory, checked_contrasts(contrasts), features)
