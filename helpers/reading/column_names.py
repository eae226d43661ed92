"""What the name of a column tells. A name counts only if we know every word in it: see ``data/column-words.csv``."""

import re
from collections import Counter
from collections.abc import Collection

import pandas as pd

from helpers.paths import DATA

WORDS_FILE = DATA / "column-words.csv"
_WORDS = {kind: set(words.split()) for kind, words in pd.read_csv(WORDS_FILE).to_numpy()}
# The kinds of column. A positive one is a measure that cannot be 0. A series is numbered, as an embedding is.
POSITIVE, MEASURE, LABEL, SERIES, UNPLACED = "positive", "measure", "label", "series", "unplaced"
KNOWN_MEASURES = (POSITIVE, MEASURE)
SPEAKER = re.compile(
    r"(?i)(speaker|subject|participant|talker|informant|spkr?|subj)([ _.]?(id|idx|index|no|nr|num|number|name|code))?"
)
IPA_NAME = re.compile(r"(?i)(?<![a-z])ipa(?![a-z])")
RECORDING = re.compile(r"(?i)(recording|file)([ _.]?(name|id))?")


def named(pattern: re.Pattern[str], names: Collection[str]) -> list[str]:
    """Return the names that fit the pattern, with a plain ``speaker`` or ``recording`` first."""
    return sorted(filter(pattern.fullmatch, names), key=lambda name: name.casefold() not in ("speaker", "recording"))


def stem_of(name: str) -> str:
    return name.rstrip("0123456789")


def kind_of(name: str) -> str:
    """Return what a column holds: ``F1_Hz`` is `POSITIVE`, ``phone_start`` a `LABEL`, ``max_formant`` `UNPLACED`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][A-Za-z])|_", " ", name).casefold()
    words = re.findall(r"[^\W\d]+", re.sub(r"\b[fb]\d", "formant ", spaced))  # F1 and its bandwidth B1
    telling = {*words} - _WORDS["qualifier"]
    measured = telling - _WORDS["modifier"]
    if "".join(words) in _WORDS[MEASURE] or (measured and measured <= _WORDS[POSITIVE] | _WORDS[MEASURE]):
        return POSITIVE if telling <= _WORDS[POSITIVE] else MEASURE
    is_label = telling <= _WORDS[LABEL] and not _WORDS[LABEL].isdisjoint(words)
    return LABEL if is_label or words[-1:] in (["id"], ["index"]) else UNPLACED


def kinds_of(names: Collection[str]) -> pd.Series:
    """Return the kind of each column. Beside an ``f7``, ``f1`` is no formant. emuR's ``T1`` is no time."""
    stems, kinds = Counter(stem_of(name) for name in names if name[-1].isdigit()), {}
    for name in names:
        stem = stem_of(name)
        kind = UNPLACED if stem == "T" != name or (len(stem) == 1 and f"{stem}7" in names) else kind_of(name)
        kinds[name] = SERIES if kind == UNPLACED and stem != name and stems[stem] > 1 else kind
    return pd.Series(kinds, dtype=str)
