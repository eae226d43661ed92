"""Contrasts, and how they follow from a classifying space. Explained in the chapter "Freps".

A table of contrasts has one row per pair of phones: ``contrast, role, first, second``. A pair's role is
``minimal`` if it shows the contrast, and ``reference`` if it is among those that the contrast is compared with.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping
from itertools import combinations

import numpy as np
import pandas as pd

from helpers.errors import Faults
from helpers.phones import match

COLUMNS = ["contrast", "role", "first", "second"]
Pair = tuple[str, str]


def pairs_of(contrasts: pd.DataFrame, contrast: str, role: str = "minimal") -> list[Pair]:
    rows = contrasts[(contrasts.contrast == contrast) & (contrasts.role == role)]
    return list(zip(rows["first"], rows["second"], strict=True))


def with_references(contrasts: pd.DataFrame) -> pd.DataFrame:
    """Give reference pairs to each contrast that has none: the other contrasts' pairs.

    If there are no others, they are all other pairs among its own phones. A repeated pair counts once.
    """
    minimal = {name: pairs_of(contrasts, name) for name in contrasts.contrast.unique()}
    rows = []
    for name, own in minimal.items():
        others = [pair for pairs in minimal.values() for pair in pairs if set(pair) not in map(set, own)]
        among_own = list(combinations(sorted({phone for pair in own for phone in pair}), 2))
        seen = set()
        for role, pairs in (
            ("minimal", own),
            ("reference", pairs_of(contrasts, name, "reference") or others or among_own),
        ):
            for pair in pairs:
                if frozenset(pair) not in seen:
                    seen.add(frozenset(pair))
                    rows.append((name, role, *pair))
    return pd.DataFrame(rows, columns=COLUMNS)


def without_references(contrasts: pd.DataFrame) -> pd.DataFrame:
    return contrasts[contrasts.role == "minimal"]


def in_inventory(contrasts: pd.DataFrame, inventory: Collection[str]) -> pd.DataFrame:
    """The contrasts with each phone named as the inventory names it, where it has that phone."""
    phones = {*contrasts["first"], *contrasts["second"]}
    names = {phone: name for phone in phones if (name := match(phone, inventory)) and name not in phones}
    return contrasts.replace({"first": names, "second": names})


def refuse_conflicts(features: pd.DataFrame, phones: Iterable[str]) -> None:
    """Raise if the file behind a feature table gave one of these phones two different rows."""
    conflicts = features.attrs.get("conflicts", {})
    Faults(conflicts[phone] for phone in phones if phone in conflicts).raise_any()


def _contrasts(groups: Mapping[Hashable, tuple[str, list[Pair]]], min_pairs: int) -> pd.DataFrame:
    needed = min(min_pairs, max((len(pairs) for _, pairs in groups.values()), default=0))
    rows, taken = [], defaultdict[str, int](int)
    for name, pairs in groups.values():
        if len(pairs) >= max(needed, 2):
            taken[name] += 1
            rows += [(name if taken[name] == 1 else f"{name} ({taken[name]})", "minimal", *pair) for pair in pairs]
    return with_references(pd.DataFrame(rows, columns=COLUMNS))


def derive_contrasts(features: pd.DataFrame, *, min_pairs: int = 3) -> pd.DataFrame:
    """Find the contrasts of a feature table, as ``contrast, role, first, second``. See the chapter "Freps".

    A pair is minimal when no third phone agrees with one or the other on every feature. Minimal pairs that differ
    in the same way form a contrast. Of phones with equal features, the first stands for all.

    Args:
        features: One row per phone of the inventory, as from `read_features`.
        min_pairs: The fewest pairs that make a contrast. If no contrast has that many, the largest are kept.
    """
    refuse_conflicts(features, features.index)
    features = features.drop_duplicates()
    values, phones = features.to_numpy(str), list(features.index)
    order = [list(dict.fromkeys(["+", "-", *column[column != "0"], "0"])) for column in values.T]
    ranks = np.array([[order[j].index(value) for j, value in enumerate(row)] for row in values])
    groups: dict[Hashable, tuple[str, list[Pair]]] = {}
    for a, b in combinations(range(len(phones)), 2):
        if ((ranks == ranks[a]) | (ranks == ranks[b])).all(axis=1).sum() > 2:
            continue
        first, second = sorted((a, b), key=lambda i: tuple(ranks[i]))
        difference = tuple((j, values[first, j], values[second, j]) for j in np.flatnonzero(ranks[a] != ranks[b]))
        names = []
        for j, x, y in difference:
            feature = str(features.columns[j])
            named_values = f"{x}-{y}" if (x + y).isalpha() else f"{feature} {x}-{y}"
            names.append(feature if {x, y} <= {"+", "-", "0"} else named_values)
        groups.setdefault(difference, ("/".join(names), []))[1].append((phones[first], phones[second]))
    return _contrasts(groups, min_pairs)


def continuous_contrasts(space: pd.DataFrame, *, min_pairs: int = 3, smallest: float = 0.25) -> pd.DataFrame:
    """The contrasts of any numeric classifying space. On a table of zeros and ones they are `derive_contrasts`'s.

    Each dimension is scaled to its range. A pair differs *mainly* along the dimensions where it differs more than
    half as much as along its largest, which must reach `smallest`. It is minimal when no third phone lies between
    its members on every dimension. Explained in the chapter "Continuous features".
    """
    space = space.loc[:, space.max() > space.min()].drop_duplicates()
    values, phones = ((space - space.min()) / (space.max() - space.min())).to_numpy(float), list(space.index)
    groups: dict[Hashable, tuple[str, list[Pair]]] = {}
    for a, b in combinations(range(len(phones)), 2):
        difference, ends = values[a] - values[b], values[[a, b]]
        between = ((values >= ends.min(axis=0)) & (values <= ends.max(axis=0))).all(axis=1)
        if between.sum() > 2 or np.abs(difference).max() < smallest:
            continue
        main = np.flatnonzero(np.abs(difference) > np.abs(difference).max() / 2)
        signs = np.sign(difference[main])
        pair = (phones[a], phones[b]) if signs[0] > 0 else (phones[b], phones[a])
        name = "/".join(map(str, space.columns[main]))
        groups.setdefault((*main, *signs * signs[0]), (name, []))[1].append(pair)
    return _contrasts(groups, min_pairs)
