"""From labels as written to IPA, through the tables in ``data/alphabets`` or a user's own."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from helpers.errors import InputError, some
from helpers.paths import DATA
from helpers.phones import is_ipa, normal_form
from helpers.reading.tables import read_columns, unquote

NAMES = ("ipa", "arpabet", "buckeye", "timit", "sampa", "emodb")
# Alphabets that extend one another. When several fit, the first is taken, because it merges the fewest phones.
_FAMILIES = (("arpabet", "buckeye", "timit"), ("sampa", "emodb"))
_PAUSE = re.compile(
    r"|sil|sp|spn|pau|epi|h#|#|<.*>|\{.*\}|iver|(voc)?noise|laugh|unknown|exclude", re.IGNORECASE | re.DOTALL
)
PAUSE_ROLES = ("pause", "end")
Reading = tuple[str, str]  # a phone in IPA, and the label's role: phone, pause, or a part of a stop


@dataclass(frozen=True)
class Alphabet:
    name: str
    lookup: Callable[[str], Reading | None]

    def read(self, label: str) -> Reading | None:
        """The phone and the role of a whole label, or None if it is unknown."""
        label = unicodedata.normalize("NFC", unquote(label.strip()))
        return self.lookup(label) or (("", "pause") if _PAUSE.fullmatch(label) else None)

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


def _read_ipa(label: str) -> Reading | None:
    return (phone, "phone") if is_ipa(phone := normal_form(label)) else None


def _read_english(table: dict[str, Reading], label: str) -> Reading | None:
    bare = re.sub(r"(_[bies]|[;+].*)$", "", label.lower())  # Kaldi's word positions, Buckeye's remarks
    return table.get(bare) or table.get(re.sub(r"[012]$", "", bare))


def _read_german(table: dict[str, Reading], label: str) -> Reading | None:
    return table.get(re.sub(r"^['\"%]+|(?<=.)[+-].*", "", label))  # stress marks, EmoDB's diacritics


@cache
def _built_in(name: str) -> Alphabet:
    if name == "ipa":
        return Alphabet(name, _read_ipa)
    table = _read_table(DATA / "alphabets" / f"{name}.csv")
    return Alphabet(name, partial(_read_english if name in _FAMILIES[0] else _read_german, table))


def load(alphabet: str | Path) -> Alphabet:
    """One of ours by name, or a user's table of ``label, phone``."""
    if str(alphabet).casefold() in NAMES:
        return _built_in(str(alphabet).casefold())
    path = Path(alphabet).expanduser()
    if not path.is_file():
        raise InputError(f'alphabet: "{alphabet}" is no file and none of {", ".join(NAMES)}.')
    return Alphabet(path.name, _read_table(path).get)


def choose(
    labels: Iterable[str], place: object, given: str | Path | None = None, likely: Alphabet | None = None
) -> Alphabet:
    """The alphabet that was given, or else the one that knows the most labels. `likely` settles a tie."""
    counts = labels if isinstance(labels, Counter) else Counter(list(labels))
    kinds = sorted(label for label in counts if not _PAUSE.fullmatch(label.strip()))
    if not kinds:
        raise InputError(f"{place}: holds no phone labels, only pauses or nothing.")
    candidates = [load(given)] if given else [*map(load, NAMES), *([likely] if likely else [])]
    known = {alphabet.name: sum(alphabet.read(label) is not None for label in kinds) for alphabet in candidates}
    best = {alphabet.name: alphabet for alphabet in candidates if known[alphabet.name] == max(known.values())}
    first = next(iter(best.values()))
    strays = [label for label in kinds if not first.read(label)]
    # Many strays suggest a related alphabet, such as English SAMPA, in which the known labels mean something else.
    related = len(strays) > 2 and sum(map(counts.__getitem__, strays)) > sum(map(counts.__getitem__, kinds)) / 10
    expected = first.name == "ipa" or (likely is not None and likely.name in best)
    if not known[first.name] or (not given and (known[first.name] < len(kinds) / 2 or (related and not expected))):
        raise InputError(
            f"{place}: labels such as {some(strays)} are not in "
            f"{first.name if given else 'any alphabet that we know'}. Check that they are phones, "
            "and name the alphabet with -p alphabet, or give it a table with the columns label and phone."
        )
    if likely and likely.name in best:
        return best["arpabet"] if likely.name in _FAMILIES[0] and "arpabet" in best else likely
    for family in _FAMILIES:
        for name in [name for name in family if name in best][1:]:
            del best[name]
    for label in kinds:
        readings = {name: alphabet.phone(label) for name, alphabet in best.items()}
        if len(set(readings.values())) > 1:
            choices = " and ".join(f"{f'[{ipa}]' if ipa else 'unknown'} in {name}" for name, ipa in readings.items())
            raise InputError(
                f'{place}: the labels fit more than one alphabet: "{label}" is {choices}. '
                f"Choose one, as in -p alphabet {first.name}."
            )
    return first
