"""What surrounds each token: its neighbours, its stress and its word. See the manual's "Choosing tokens"."""

import re
from bisect import bisect
from collections.abc import Collection, Mapping, Sequence
from functools import cache

import numpy as np
import pandas as pd

from helpers.chart import describe
from helpers.phones import is_vowel
from helpers.reading import alphabets
from helpers.reading.segments import TOUCHING, Token
from helpers.reading.textgrid import Interval
from helpers.totals import UNKNOWN

PAUSE = "pause"  # as a neighbour: a pause, a gap, or the edge of the recording
POSITIONS = ("medial", "initial", "final", "sole")  # a sole phone is its whole word
_ARPABET_STRESS = re.compile(r"(?i)[aeiou][a-z]*([012])(?:_[bies])?")
_STRESS_MARKS = {"ipa": {"ˈ": 1, "'": 1, "ˌ": 2}, "sampa": {"'": 1, '"': 1, "%": 2}, "xsampa": {'"': 1, "%": 2}}


def _touches(times: np.ndarray, others: np.ndarray) -> np.ndarray:
    others = np.sort(others)
    return np.searchsorted(others, times - TOUCHING) < np.searchsorted(others, times + TOUCHING)


def neighbours(tokens: Sequence[Token], unknown: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The phone before and the phone after each token. `unknown` has the start and end of each unknown label."""
    phones, follows = np.array([token.phone for token in tokens], object), np.array([token.follows for token in tokens])
    previous = np.where(follows, np.roll(phones, 1), PAUSE)
    following = np.where(np.roll(follows, -1), np.roll(phones, -1), PAUSE)
    if len(unknown):
        starts, ends = np.array([token[:2] for token in tokens]).T
        previous[(previous == PAUSE) & _touches(starts, unknown[:, 1])] = UNKNOWN
        following[(following == PAUSE) & _touches(ends, unknown[:, 0])] = UNKNOWN
    return previous, following


def stress_marks(labels: Collection[str], alphabet: str) -> dict[str, int]:
    """Return the degree of stress of each label that marks one. A digit in IPA is a tone, and no stress."""
    if alphabet in alphabets.ENGLISH:
        return {label: int(found[1]) for label in labels if (found := _ARPABET_STRESS.fullmatch(label.strip()))}
    degrees = _STRESS_MARKS.get(alphabet, {})
    return {label: degrees[mark] for label in labels if (mark := label.strip()[:1]) in degrees}


@cache
def _is_syllabic(phone: str) -> bool:
    description = describe(phone)
    return bool(description and "syllabic" in description.marks) or is_vowel(phone)


def stresses(
    tokens: Sequence[Token], marks: Mapping[float, int], unmarked: float, words: Sequence[Interval]
) -> np.ndarray:
    """Of vowels and syllabic consonants. A mark, by its label's midpoint, belongs to the next of them in its word."""
    bearers = [i for i, token in enumerate(tokens) if _is_syllabic(token.phone)]
    ends, word_starts = [tokens[i].end for i in bearers], sorted(start for start, _, _ in words)
    found = np.full(len(tokens), np.nan)
    found[bearers] = unmarked
    for time, degree in marks.items():
        if (number := bisect(ends, time)) < len(bearers):
            bearer = bearers[number]
            if bisect(word_starts, (tokens[bearer].start + tokens[bearer].end) / 2) <= bisect(word_starts, time):
                found[bearer] = degree
    return found


def with_schwa(tokens: pd.DataFrame, alphabet: alphabets.Alphabet) -> pd.DataFrame:
    """Return the tokens with [ə] for ARPAbet's ``AH`` where a column ``stress`` holds its 0, as in FAVE's tables."""
    is_schwa = (tokens.filter(regex="(?i)^stress$") == 0).any(axis=1) & (tokens.phone == "ʌ")
    if alphabet.name != "arpabet" or not is_schwa.any():
        return tokens
    places = {"phone": is_schwa}
    if "follows" in tokens:  # a corpus, whose rows are in order
        places["previous"] = is_schwa.shift(fill_value=False) & tokens.follows
        places["next"] = (is_schwa & tokens.follows).shift(-1, fill_value=False)
    changed = {name: tokens[name].astype(str).mask(rows, "ə") for name, rows in places.items()}
    return tokens.assign(**changed).astype({name: tokens[name].dtype.name for name in changed})


def positions_by_word(segments: pd.DataFrame) -> pd.Series:
    """From a column ``word`` alone. A word lasts until that changes or a pause comes, so a repeated word is one."""
    changes = (segments.word != segments.word.shift()) | (segments.previous == PAUSE)
    is_last = changes.shift(-1, fill_value=True)
    positions = pd.Series(np.array(POSITIONS, object)[changes + 2 * is_last], segments.index)
    is_doubtful = (changes & (segments.previous == UNKNOWN)) | (is_last & (segments.next == UNKNOWN))
    return positions.where(segments.word.notna() & ~is_doubtful)


@cache
def _kaldi_position(label: str) -> str | None:
    found = re.fullmatch(r"(?i)[a-z]+\d?_([ibes])", label)  # EmoDB's _b is a closure, and no such mark
    return POSITIONS["ibes".index(found[1].lower())] if found else None


def in_words(tokens: Sequence[Token], words: Sequence[Interval], unknown: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The word that holds each token's midpoint, and the token's position in it. None outside the words."""
    spoken = sorted(word for word in words if not re.fullmatch(r"|<.*>|\{.*\}", word[2].strip()))  # "noise" is a word
    if not spoken:
        positions = [_kaldi_position(token.label) for token in tokens]
        return np.full(len(tokens), None), np.array(positions, object)
    starts, ends, spellings = (np.array(column) for column in zip(*spoken, strict=True))
    middles = np.array([(token.start + token.end) / 2 for token in tokens])
    number = np.searchsorted(starts, middles, "right") - 1  # a phone that two words share goes to the second
    everything = np.sort(np.r_[middles, unknown.mean(axis=1)])  # an unknown label takes up a place like any phone
    first, place, beyond = np.searchsorted(everything, [starts[number], middles, ends[number]])
    position = np.array(POSITIONS, object)[(place == first) + 2 * (place == beyond - 1)]
    word, is_outside = np.char.strip(spellings).astype(object)[number], (number < 0) | (middles >= ends[number])
    word[is_outside] = position[is_outside] = None
    return word, position
