"""Contrasts, and how they follow from a classifying space. Explained in the chapter "Freps".

A table of contrasts has one row per pair of phones: ``contrast, role, first, second``. A pair's role is
``minimal`` if it shows the contrast, and ``reference`` if it is among those that the contrast is compared with.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable
from itertools import combinations

import numpy as np
import pandas as pd

from helpers.errors import Faults, InputError
from helpers.phones import decomposed, is_vowel, letters, match, normal_form

COLUMNS = ["contrast", "role", "first", "second"]
CONSONANTS, VOWELS = "consonants", "vowels"
Pair = tuple[str, str]


def pair_names(pairs: Iterable[Pair]) -> list[str]:
    return [f"{first}–{second}" for first, second in pairs]


def pairs_of(contrasts: pd.DataFrame, contrast: str, role: str = "minimal") -> list[Pair]:
    rows = zip(*(contrasts[column].tolist() for column in COLUMNS), strict=True)
    return [(first, second) for name, own_role, first, second in rows if name == contrast and own_role == role]


def all_pairs_of(contrasts: pd.DataFrame) -> defaultdict[tuple[str, str], list[Pair]]:
    """`pairs_of` for every contrast and role, in one pass over the table."""
    found = defaultdict[tuple[str, str], list[Pair]](list)
    for name, role, first, second in zip(*(contrasts[column].tolist() for column in COLUMNS), strict=True):
        found[name, role].append((first, second))
    return found


def letters_of(pair: Pair) -> Pair:
    """Return the pair without its diacritics. Pairs with the same letters, such as u–y and uː–yː, are *twins*."""
    first, second = pair
    return letters(first) or first, letters(second) or second


def without_twins(pairs: Iterable[Pair]) -> list[Pair]:
    """Return one pair of each set of twins: the one with the fewest diacritics."""
    plainest: dict[frozenset[str], Pair] = {}
    for pair in sorted(pairs, key=lambda pair: (len(decomposed("".join(pair))), pair)):
        plainest.setdefault(frozenset(letters_of(pair)), pair)
    return list(plainest.values())


def group_of(pairs: Iterable[Pair]) -> str:
    """Return which family of tests a contrast belongs to: that of the vowels if it has only vowels."""
    return VOWELS if all(_vowels(pair) == 2 for pair in pairs) else CONSONANTS


def _vowels(pair: Pair) -> int:
    return sum(map(is_vowel, pair))


def with_references(contrasts: pd.DataFrame) -> pd.DataFrame:
    """Give reference pairs to each contrast that has none: the other contrasts' pairs of its own kind.

    Pairs of vowels are one kind and pairs of consonants another, since any two vowel freps are more alike than a vowel
    and a consonant frep. Without such pairs, they are the other pairs among its own phones. A repeat counts once.
    """
    given, rows = all_pairs_of(contrasts), []
    minimal = {name: given[name, "minimal"] for name in contrasts.contrast.unique()}
    for name, own in minimal.items():
        kinds, listed = set(map(_vowels, own)), set(map(frozenset, own))
        of_others = [pair for pairs in minimal.values() for pair in pairs]
        of_own_phones = list(combinations(sorted({phone for pair in own for phone in pair}), 2))
        others, among_own = (
            [pair for pair in pairs if _vowels(pair) in kinds and frozenset(pair) not in listed]
            for pairs in (of_others, of_own_phones)
        )
        seen = set()
        for role, pairs in (
            ("minimal", own),
            ("reference", given[name, "reference"] or others or among_own or of_own_phones),
        ):
            for pair in pairs:
                if frozenset(pair) not in seen:
                    seen.add(frozenset(pair))
                    rows.append((name, role, *pair))
    return pd.DataFrame(rows, columns=COLUMNS)


def checked_contrasts(contrasts: pd.DataFrame | None) -> pd.DataFrame | None:
    """Those that a caller passed, with phones in their normal form and with reference pairs."""
    if contrasts is None:
        return None
    if not isinstance(contrasts, pd.DataFrame) or not {"contrast", "first", "second"} <= set(contrasts):
        hint = " Labels of tokens go in as labels=." if "phone" in getattr(contrasts, "columns", ()) else ""
        raise InputError(f"contrasts: expected a DataFrame of contrast, first, second, as from read_contrasts.{hint}")
    contrasts = contrasts.reindex(columns=COLUMNS, fill_value="minimal")
    contrasts[["first", "second"]] = contrasts[["first", "second"]].map(lambda phone: normal_form(phone) or phone)
    return with_references(contrasts)


def without_references(contrasts: pd.DataFrame) -> pd.DataFrame:
    return contrasts[contrasts.role == "minimal"]


def substitutes(contrasts: pd.DataFrame, inventory: Collection[str]) -> dict[str, str]:
    """For each phone that the inventory has only with or only without a length mark, the name that it has there."""
    phones = {*contrasts["first"], *contrasts["second"]}
    return {phone: name for phone in sorted(phones) if (name := match(phone, inventory)) and name not in phones}


def in_inventory(contrasts: pd.DataFrame, inventory: Collection[str]) -> pd.DataFrame:
    """The contrasts with each phone named as the inventory names it, where it has that phone."""
    names = substitutes(contrasts, inventory)
    return contrasts.replace({"first": names, "second": names}) if names else contrasts


def refuse_conflicts(features: pd.DataFrame, phones: Iterable[str]) -> None:
    """Raise if the file behind a feature table gave one of these phones two different rows."""
    conflicts = features.attrs.get("conflicts", {})
    Faults(conflicts[phone] for phone in phones if phone in conflicts).raise_any()


def derive_contrasts(features: pd.DataFrame, *, min_pairs: int = 3) -> pd.DataFrame:
    """Find the contrasts of a feature table, as ``contrast, role, first, second``. See the chapter "Freps".

    A pair is minimal when no third phone agrees with one or the other on every feature. Minimal pairs that differ
    in the same way form a contrast. Of phones with equal features, the first stands for all.

    Args:
        features: One row per phone of the inventory, as from `read_features`.
        min_pairs: The fewest pairs that make a contrast. If no contrast has that many, the largest are kept.

    Example:
        >>> helpers.derive_contrasts(helpers.read_features("my-features.csv")).contrast.unique().tolist()
        ['voice']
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
    needed = min(min_pairs, max((len(pairs) for _, pairs in groups.values()), default=0))
    rows, taken = [], defaultdict[str, int](int)
    for name, pairs in groups.values():
        if len(pairs) >= max(needed, 2):
            taken[name] += 1
            rows += [(name if taken[name] == 1 else f"{name} ({taken[name]})", "minimal", *pair) for pair in pairs]
    return with_references(pd.DataFrame(rows, columns=COLUMNS))
