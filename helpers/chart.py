"""A phone's features, as the IPA chart gives them: a letter from ``data/chart``, plus its diacritics.

Explained in the manual's page "A feature table".
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property

import pandas as pd

from helpers.paths import DATA
from helpers.phones import LEADING_MARKS, decomposed, is_ipa, is_vowel, letters

OBSTRUENTS = ("stop", "affricate", "fricative")  # these are manners
SONORANTS = ("nasal", "lateral", "approximant", "trill", "tap")
CONSONANTS = (*OBSTRUENTS, *SONORANTS, "click")
DIPHTHONGS = ("front diphthong", "back diphthong", "other diphthong")  # by how they end
# The marks that can make a contrast. Where an inventory needs only one of two, the earlier is the idle one.
MAY_BE_IDLE = (
    *("aspirated", "long", "tense", "ejective", "implosive", "palatalised", "labialised", "pharyngealised"),
    *("prenasalised", "preaspirated", "glottalised", "nasalised", "breathy", "creaky", "rhotic", "atr"),
)
_ALWAYS_COUNT = ("voice", "lateral", "syllabic", "non-syllabic", "high", "low", "back", "central", "round")


@dataclass(frozen=True)
class Description:
    manner: str  # for a vowel: vowel, or how a diphthong ends, as in "front diphthong"
    place: str  # empty for a vowel
    marks: frozenset[str]  # the two-way features that it has, such as voice, long or round
    details: frozenset[str]  # all finer diacritics, such as dental or unreleased
    tone: str = ""

    @cached_property
    def values(self) -> frozenset[str]:
        """All but the details."""
        return self.marks | {self.manner, self.place, self.tone} - {""}


@cache
def _table(name: str) -> dict[str, dict[str, str]]:
    return pd.read_csv(DATA / "chart" / f"{name}.csv", index_col=0, keep_default_na=False).to_dict("index")


def _vowel(written: str) -> tuple[str, str, set[str]]:
    """Manner, place and marks. A diphthong has those of the vowel that it starts from."""
    marks = {"voice", *_table("vowels")[written[0]]["marks"].split()}
    if len(written) == 1:
        return "vowel", "", marks
    ending = "front" if written[-1] in "iɪyʏj" else "back" if written[-1] in "uʊɯʉw" else "other"
    return f"{ending} diphthong", "", marks | {f"to-{written[1:]}"}


def _consonant(written: str) -> tuple[str, str, set[str]]:
    """Manner, place and marks. Of several letters, the last gives the place."""
    *before, last = (_table("consonants")[letter] for letter in written)
    manner, place, marks = last["manner"], last["place"], set(last["marks"].split())
    if written in ("kp", "ɡb", "ŋm"):
        place = "labial-velar"
    elif before and before[0]["manner"] == "nasal":
        marks.add("prenasalised")
    if before and manner == "fricative":
        manner = "affricate"
        if before[-1]["place"] not in (place, "coronal", "palatal"):  # [ks] is not [ts]
            place = f"{before[-1]['place']}-{place}"
    voiced = before[-1] if before and manner in ("affricate", "click") else last
    return manner, place, marks | ({"voice"} if voiced["voice"] == "+" else set())


def _diacritics(phone: str) -> set[str]:
    """By name. One that the chart lacks stands for itself."""
    names, is_in_front = set(), True
    for char in decomposed(phone):
        if letters(char):
            is_in_front = False
        elif is_in_front and char in LEADING_MARKS:
            names.add(LEADING_MARKS[char])
        else:
            names.add(_table("diacritics").get(f"◌{char}", {"mark": char})["mark"])
    return names


@cache
def describe(phone: str) -> Description | None:
    """None unless it is one well-formed phone in IPA."""
    if not is_ipa(phone):
        return None
    manner, place, marks = (_vowel if is_vowel(phone) else _consonant)(letters(phone))
    marks |= _diacritics(phone)
    for diacritic, mark in (("voiced", "voice"), ("advanced-root", "atr")):
        marks |= {mark} if diacritic in marks else set()
    for diacritic, mark in (("devoiced", "voice"), ("retracted-root", "atr")):
        marks -= {mark} if diacritic in marks else set()
    if "breathy" in marks and not is_vowel(phone):  # [b̤] is [bʱ]
        marks = marks - {"breathy"} | {"aspirated"}
    if "diphthong" in manner:
        marks.discard("non-syllabic")
    tones, counted = {mark for mark in marks if mark.startswith("tone-")}, marks & {*MAY_BE_IDLE, *_ALWAYS_COUNT}
    return Description(manner, place, frozenset(counted), frozenset(marks - counted - tones), " ".join(sorted(tones)))


def _in_chart_order(phone: str) -> tuple[int, int, str]:
    return [*_table("consonants"), *_table("vowels")].index(letters(phone)[0]), len(phone), phone


def describe_inventory(phones: Iterable[str]) -> dict[str, Description]:
    """The well-formed phones, in the chart's order, without the marks that tell no two of them apart.

    So where every voiceless stop is aspirated, [pʰ] differs from [b] in voice alone.
    """
    known = {phone: description for phone in phones if (description := describe(phone))}
    for phone in [phone for phone in known if "\u0318" in phone]:  # beside [i̘], a plain [i] is the retracted one
        if (plain := phone.replace("\u0318", "")) in known:
            known[plain] = replace(known[plain], marks=known[plain].marks - {"atr"})
    for vowels in (False, True):
        own = [phone for phone in known if is_vowel(phone) == vowels]
        for mark in MAY_BE_IDLE:
            if len({known[phone].values - {mark} for phone in own}) == len({known[phone].values for phone in own}):
                known |= {phone: replace(known[phone], marks=known[phone].marks - {mark}) for phone in own}
    return {phone: known[phone] for phone in sorted(known, key=_in_chart_order)}


def feature_table(phones: Iterable[str]) -> pd.DataFrame:
    """One row per well-formed phone, in the form that `read_features` gives."""
    known = {phone: description for phone in phones if (description := describe(phone))}
    marks = sorted({mark for description in known.values() for mark in description.marks})
    rows = [
        (each.manner, each.place or "0", each.tone or "0", *("+" if mark in each.marks else "-" for mark in marks))
        for each in known.values()
    ]
    return pd.DataFrame(rows, pd.Index(list(known), name="phone"), ["manner", "place", "tone", *marks])
