"""From labels as written to IPA, through the tables in ``data/alphabets`` or a user's own.

A label is read whole, by its alphabet's own rules, or it is unknown. Nothing is stripped to make it fit.
"""

import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import pandas as pd

from helpers.errors import InputError
from helpers.paths import DATA
from helpers.phones import VOWELS, is_ipa, is_vowel, letters, normal_form
from helpers.reading.tables import read_columns, unquote

ENGLISH, GERMAN = ("arpabet", "buckeye", "timit"), ("sampa", "emodb")  # each extends the one before
RECOGNISED = ("ipa", *ENGLISH, *GERMAN)
NAMES = (*RECOGNISED, "xsampa")  # which is never guessed, since nearly any letter is a phone in it
PAUSE_WORDS = re.compile(r"|sil|sp|spn|pau|epi|h#|#|iver|(voc)?noise|laugh|unknown|exclude", re.IGNORECASE)
_BRACKETED = re.compile(r"<.*>|\{.*\}", re.DOTALL)
_MARK = re.compile("[˥-˩¹²³⁴⁵⁻ˈˌ‿↗↘ꜛꜜ]+|[˥-˩]+ˀ[˥-˩]*")  # tone or stress, written as a token of its own
# A phone between its neighbours, as HTK, Julius and HTS write it. Kiel's "n-m", /n/ said as [m], has the same form.
_IN_CONTEXT = re.compile(r"(?:(?P<left>[^-+\s]+)-)?(?P<centre>[^-+\s]+)(?:\+(?P<right>\S*))?")
PAUSE_ROLES = ("pause", "end")
INNER = "inner"  # the role of what is no phone, yet does not part its neighbours: a tone, say, or TIMIT's epi
Reading = tuple[str, str]  # a phone in IPA, and the label's role: phone, pause, inner, or a part of a stop
Readings = Mapping[str, Reading | None]  # by label


def without_phone(label: str) -> Reading | None:
    """The reading of a label that is no phone in any alphabet."""
    if label.casefold() == "epi" or _MARK.fullmatch(label):
        return "", INNER
    return ("", "pause") if PAUSE_WORDS.fullmatch(label) or _BRACKETED.fullmatch(label) else None


@dataclass(frozen=True)
class Alphabet:
    name: str
    lookup: Callable[[str], Reading | None]

    def _read_whole(self, label: str) -> Reading | None:
        return self.lookup(label) or without_phone(label)

    def read(self, label: str) -> Reading | None:
        """The phone and the role of a label, or None if it is unknown."""
        label = unicodedata.normalize("NFC", unquote(label.strip()))
        if (reading := self._read_whole(label)) or not (parts := _IN_CONTEXT.fullmatch(label)):
            return reading
        neighbours = [side for side in parts.group("left", "right") if side]
        is_context = len(neighbours) == 2 or all(map(self._read_whole, neighbours))  # "t-shirt" is no [t]
        return self._read_whole(parts["centre"]) if is_context else None

    def phone(self, label: str) -> str | None:
        reading = self.read(label)
        return reading[0] or None if reading else None


def _read_table(path: Path) -> dict[str, Reading]:
    table = read_columns(path, {"label": ("symbol",), "phone": ("ipa",)}, ["role"], ["phone", "role"])
    readings: dict[str, Reading] = {}
    for line, row in table.iterrows():
        phone = normal_form(row.phone)
        reading = (phone, row.get("role", "").casefold() or ("phone" if phone else "pause"))
        if readings.setdefault(unicodedata.normalize("NFC", unquote(row.label)), reading) != reading:
            raise InputError(f'{path}, line {line}: "{row.label}" was given another phone above. Keep one of the two.')
    return readings


@cache
def _decoder(name: str) -> Callable[[str], str]:
    """Return a function that writes IPA for the codes in one of our tables. The longest code that fits is taken."""
    symbols = pd.read_csv(DATA / "alphabets" / f"{name}.csv", index_col="code").symbol.to_dict()
    codes = re.compile("|".join(map(re.escape, sorted(symbols, key=len, reverse=True))))
    return partial(codes.sub, lambda code: symbols[code[0]])


def _read_ipa(codes: str, label: str) -> Reading | None:
    shown = _decoder(codes)(label)
    if re.fullmatch("[0-5]{1,3}", shown) or _MARK.fullmatch(shown):
        return "", INNER  # a tone, in digits or as a letter
    phone = re.sub(f"^([{VOWELS}])\\1$", r"\1ː", normal_form(shown))  # a doubled vowel is a long one
    can_bear_tone = is_vowel(phone) or letters(phone) in tuple("mnŋlr")
    return (phone, "phone") if is_ipa(phone) and (can_bear_tone or not re.search(r"\d", shown)) else None


def _read_english(table: dict[str, Reading], label: str) -> Reading | None:
    bare = re.sub(r"(_[bies]|\+\d+|;.*)$", "", label.lower())  # Kaldi's word positions, Buckeye's numbers and remarks
    return table.get(bare) or table.get(re.sub(r"^([aeiou].*)[012]$", r"\1", bare))  # a vowel's stress


def _read_sampa(table: dict[str, Reading], label: str) -> Reading | None:
    bare = re.sub(r"^['\"%#$]+", "", label)  # stress, and Kiel's marks of boundaries and of doubt
    was_not_said = bare.endswith("-") and bare[:-1] in table  # as Kiel marks it
    return ("", INNER) if was_not_said else table.get(bare)


def _read_emodb(table: dict[str, Reading], label: str) -> Reading | None:
    return _read_sampa(table, re.sub(r"(?<=.)([+-](?!sil|pau|spn)([a-z]{3}|na|:),?)+$", "", label))  # its diacritics


@cache
def _built_in(name: str) -> Alphabet:
    if name in ("ipa", "xsampa"):
        return Alphabet(name, partial(_read_ipa, "praat-trigraphs" if name == "ipa" else name))
    rules = {"sampa": _read_sampa, "emodb": _read_emodb}.get(name, _read_english)
    return Alphabet(name, partial(rules, _read_table(DATA / "alphabets" / f"{name}.csv")))


def load(alphabet: str | Path) -> Alphabet:
    """One of ours by name, or a user's table of ``label, phone``."""
    if str(alphabet).casefold() in NAMES:
        return _built_in(str(alphabet).casefold())
    path = Path(alphabet).expanduser()
    if not path.is_file():
        raise InputError(f'alphabet: "{alphabet}" is no file and none of {", ".join(NAMES)}.')
    return Alphabet(path.name, _read_table(path).get)
