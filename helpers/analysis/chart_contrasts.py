"""The contrasts that a phonologist would name, for any inventory in IPA. See the manual's page "A feature table".

A contrast is the pairs of phones that differ in one attribute of the chart, with the same side first in each.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import product
from typing import NamedTuple

import pandas as pd

from helpers.analysis.minimal_pairs import COLUMNS, Pair, pair_names, with_references, without_twins
from helpers.chart import CONSONANTS, MAY_BE_IDLE, OBSTRUENTS, SONORANTS, Description, describe, describe_inventory
from helpers.errors import some

VOWELS = ("vowel",)
_WITH_PLACE = (*OBSTRUENTS, "nasal")


class Contrast(NamedTuple):
    name: str
    manners: tuple[str, ...]  # of the phones that can take part
    first: str  # what the first phone of a pair has: a manner, a place, a tone, or marks between slashes
    second: str = ""  # what the second has instead, if it does not just lack that
    may_differ: tuple[str, ...] = ()  # marks that count only as details here
    both: str = ""  # a mark that both must have


CONTRASTS = (
    Contrast("nasal", ("nasal", "stop"), "nasal", "stop", both="voice"),
    Contrast("continuant", OBSTRUENTS, "fricative", "stop"),
    Contrast("coronal-dorsal", _WITH_PLACE, "coronal", "dorsal"),
    Contrast("coronal-labial", _WITH_PLACE, "coronal", "labial"),
    Contrast("labial-dorsal", _WITH_PLACE, "labial", "dorsal"),
    Contrast("voice", OBSTRUENTS, "voice"),
    Contrast("anterior", OBSTRUENTS, "coronal", "postalveolar"),
    Contrast("strident", OBSTRUENTS, "coronal", "dental"),
    Contrast("retroflex", CONSONANTS, "retroflex", "coronal"),
    Contrast("palatal", ("stop", "nasal", "lateral"), "palatal", "coronal"),
    Contrast("uvular", _WITH_PLACE, "uvular", "dorsal"),
    Contrast("affricate", OBSTRUENTS, "affricate", "fricative"),
    Contrast("lateral", OBSTRUENTS, "lateral"),
    Contrast("sonorant voice", SONORANTS, "voice"),
    *(
        Contrast(mark, CONSONANTS, mark)
        for mark in (
            *("aspirated", "preaspirated", "ejective", "implosive", "glottalised", "tense"),
            *("palatalised", "labialised", "pharyngealised", "prenasalised"),
        )
    ),
    Contrast("consonant length", CONSONANTS, "long"),
    *(Contrast(name, VOWELS, name, may_differ=("atr",)) for name in ("back", "round", "back/round", "high", "low")),
    Contrast("central", VOWELS, "central", may_differ=("atr",)),
    Contrast("atr", VOWELS, "atr", may_differ=("long",)),  # also tense against lax, which goes with length
    Contrast("vowel length", VOWELS, "long"),
    Contrast("nasal vowel", VOWELS, "nasalised", may_differ=("atr",)),
    *(Contrast(f"{mark} vowel", VOWELS, mark) for mark in ("breathy", "creaky", "rhotic")),
    *(
        Contrast(name, (name, "vowel"), name, "vowel", may_differ=("atr", "long"))
        for name in ("front diphthong", "back diphthong")
    ),
    Contrast("high tone", VOWELS, "tone-high", "tone-low"),
)
PAPERS = tuple(contrast.name for contrast in CONTRASTS[:6])


def _side(contrast: Contrast, phone: Description) -> bool | None:
    """True if the phone can be first in a pair, and False if second."""
    is_left_out = (
        phone.manner not in contrast.manners
        or (phone.place == "glottal" and contrast.first not in MAY_BE_IDLE)  # [h] is no fricative of [ʔ]
        or phone.marks & {"syllabic", "non-syllabic"}
        or (contrast.both and contrast.both not in phone.values)
    )
    held = [value in phone.values for value in contrast.first.split("/")]
    is_second = contrast.second in phone.values if contrast.second else not any(held)
    return None if is_left_out or not (all(held) or is_second) else all(held)


def _all_else(contrast: Contrast, phone: Description) -> frozenset[str]:
    """What the two phones of a pair must share."""
    changed = {*contrast.first.split("/"), contrast.second, *contrast.may_differ, phone.tone}
    return phone.values - changed


def _pairs(contrast: Contrast, inventory: dict[str, Description]) -> list[Pair]:
    """Phones pair with those that have the same details and tone. If none have, the closest two still make one pair."""

    def details(phone: str) -> frozenset[str]:
        own = inventory[phone]
        return own.details | (own.marks & {*contrast.may_differ}) | {own.tone}

    groups: dict[frozenset[str], dict[bool | None, list[str]]] = defaultdict(lambda: defaultdict(list))
    for phone, description in inventory.items():
        if description.manner in contrast.manners:
            groups[_all_else(contrast, description)][_side(contrast, description)].append(phone)
    pairs: list[Pair] = []
    for sides in groups.values():
        if "/" in contrast.first and sides[None]:  # with [y] or [ɯ], back and round are contrasts of their own
            continue
        candidates = list(product(sides[True], sides[False]))
        alike = [(first, second) for first, second in candidates if details(first) == details(second)]
        closest = sorted(candidates, key=lambda pair: len(details(pair[0]) ^ details(pair[1])))[:1]
        for pair in alike or closest:
            if not {*pair} & {phone for taken in pairs for phone in taken}:
                pairs.append(pair)
    return pairs


def all_pairs(phones: Iterable[str]) -> dict[str, list[Pair]]:
    """By contrast, however few they are."""
    inventory = describe_inventory(phones)
    return {contrast.name: _pairs(contrast, inventory) for contrast in CONTRASTS}


def as_table(by_contrast: dict[str, list[Pair]]) -> pd.DataFrame:
    """As ``contrast, role, first, second``, with the reference pairs added."""
    rows = [(name, "minimal", *pair) for name, pairs in by_contrast.items() for pair in pairs]
    return with_references(pd.DataFrame(rows, columns=COLUMNS))


def contrasts(phones: Iterable[str], min_pairs: int = 2) -> pd.DataFrame:
    """As ``contrast, role, first, second``. Twins, such as u–y and uː–yː, count once towards `min_pairs`."""
    kept = {name: pairs for name, pairs in all_pairs(phones).items() if len(without_twins(pairs)) >= min_pairs}
    return as_table(kept)


def why_missing(phones: Collection[str], too_rare: Collection[str] = (), min_pairs: int = 2) -> dict[str, str]:
    """For each contrast that one would expect of these phones and that has too few pairs, the reason in words."""
    found, with_rare, reasons = all_pairs(phones), all_pairs([*phones, *too_rare]), {}
    as_written = [description for phone in phones if (description := describe(phone))]
    for contrast in CONTRASTS:
        pairs, rare = found[contrast.name], [p for pair in with_rare[contrast.name] for p in pair if p in too_rare]
        is_marked = contrast.name in PAPERS or contrast.first in MAY_BE_IDLE[:-1]  # every tense vowel has atr
        is_expected = pairs or rare or (is_marked and any(_side(contrast, phone) for phone in as_written))
        if is_expected and (count := len(without_twins(pairs))) < min_pairs:
            reason = {0: "no pair", 1: "one pair"}.get(count, f"{count} pairs")
            names = [*pair_names(without_twins(pairs)), *(["with twins"] if len(pairs) > count else [])]
            reason += f" ({', '.join(names)})" if pairs else ""
            reasons[contrast.name] = reason + (f"; too few tokens of {some(rare)}" if rare else "")
    return reasons


def classes(phones: Iterable[str]) -> dict[str, dict[str, bool]]:
    """For each contrast with a pair: which phones are on its first side, and which on its second.

    Only the manners in which it has a pair take part. So voice is about obstruents, and about stops alone where no
    fricative has a partner.
    """
    inventory, found = describe_inventory(phones), {}
    for contrast in CONTRASTS:
        manners = {inventory[phone].manner for pair in _pairs(contrast, inventory) for phone in pair}
        sides = {phone: _side(contrast, each) for phone, each in inventory.items() if each.manner in manners}
        if manners:
            found[contrast.name] = {phone: side for phone, side in sides.items() if side is not None}
    return found
