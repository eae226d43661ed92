"""What surrounds each token: its neighbours, its stress and its word. See the manual's "Choosing tokens"."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from helpers.phones import is_vowel
from helpers.reading import alphabets
from helpers.reading.segments import TOUCHING, Token
from helpers.reading.textgrid import Interval
from helpers.totals import UNKNOWN

PAUSE = "pause"  # as a neighbour: a pause, a gap, or the edge of the recording
POSITIONS = ("medial", "initial", "final", "sole")  # a sole phone is its whole word
_ARPABET_STRESS = re.compile(r"(?i)[aeiou][a-z]*([012])(?:_[bies])?")
_STRESS_MARKS = {"ipa": {"ˈ": 1, "'": 1, "ˌ": 2}, "sampa": {"'": 1, '"': 1, "%": 2}}
_KALDI_POSITIONS = dict(zip(("_I", "_B", "_E", "_S"), POSITIONS, strict=True))


def _touches(times: np.ndarray, others: np.ndarray) -> np.ndarray:
    others = np.sort(others)
    return np.searchsorted(others, times - TOUCHING) < np.searchsorted(others, times + TOUCHING)


def neighbours(tokens: Sequence[Token], unknown: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The phone before and the phone after each token. `unknown` has the start and end of each unknown label."""
    phones, follows = np.array([token.phone for token in tokens], object), np.array([token.follows for token in tokens])
    previous, following = (
        np.where(follows, np.roll(phones, 1), PAUSE),
        np.where(np.roll(follows, -1), np.roll(phones, -1), PAUSE),
    )
    if len(unknown):
        starts, ends = np.array([token[:2] for token in tokens]).T
        previous[(previous == PAUSE) & _touches(starts, unknown[:, 1])] = UNKNOWN
        following[(following == PAUSE) & _touches(ends, unknown[:, 0])] = UNKNOWN
    return previous, following


def _marked_stress(label: str, alphabet: str) -> int | None:
    """A digit in IPA is a tone, and no stress."""
    if alphabet in alphabets.ENGLISH:
        return int(found[1]) if (found := _ARPABET_STRESS.fullmatch(label)) else None
    return _STRESS_MARKS.get(alphabet, {}).get(label[:1])


class Stress(NamedTuple):
    """How a corpus marks stress."""

    marks: dict[str, int]  # the degree that each label marks, if any
    unmarked: float  # that of a vowel without a mark: 0 where only stressed syllables get one, and otherwise unknown

    @classmethod
    def of(cls, labels: Iterable[str], alphabet: str) -> "Stress":
        marks = {label: degree for label in labels if (degree := _marked_stress(label.strip(), alphabet)) is not None}
        return cls(marks, 0 if marks and alphabet not in alphabets.ENGLISH else np.nan)


def stresses(tokens: Sequence[Token], marks: Mapping[float, int], unmarked: float) -> np.ndarray:
    """Of each vowel; a consonant has none. A mark, given by its time, belongs to the next vowel that ends after it."""
    vowels = np.flatnonzero([is_vowel(token.phone) for token in tokens])
    found, bearers = (
        np.full(len(tokens), np.nan),
        np.searchsorted([tokens[i].end - TOUCHING for i in vowels.tolist()], list(marks)),
    )
    found[vowels] = unmarked
    found[vowels[bearers[bearers < len(vowels)]]] = np.array(list(marks.values()))[bearers < len(vowels)]
    return found


def _positions(starts_word: np.ndarray) -> np.ndarray:
    return np.array(POSITIONS, object)[starts_word + 2 * np.r_[starts_word[1:], True]]


def positions_by_word(segments: pd.DataFrame) -> pd.Series:
    """From a column ``word`` alone. A word lasts until that changes or a pause comes, so a repeated word is one."""
    changes = (segments.word != segments.word.shift()) | (segments.previous == PAUSE)
    positions = pd.Series(_positions(changes.to_numpy()), segments.index)
    is_doubtful = (changes & (segments.previous == UNKNOWN)) | (
        changes.shift(-1, fill_value=True) & (segments.next == UNKNOWN)
    )
    return positions.where(segments.word.notna() & ~is_doubtful)


def in_words(tokens: Sequence[Token], words: Sequence[Interval], unknown: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The word that holds each token's midpoint, and the token's position in it. None outside the words."""
    spoken = sorted(word for word in words if not alphabets.without_phone(word[2].strip()))
    if not spoken:
        positions = [_KALDI_POSITIONS.get(token.label[-2:].upper()) for token in tokens]
        return np.full(len(tokens), None), np.array(positions, object)
    starts, ends, spellings = (np.array(column) for column in zip(*spoken, strict=True))
    # An unknown label takes up a place in its word like any phone.
    middles = np.r_[[(token.start + token.end) / 2 for token in tokens], unknown.mean(axis=1)]
    order = np.argsort(middles, kind="stable")
    number = np.searchsorted(starts, middles[order], "right") - 1
    number[middles[order] >= ends[number]] = -1
    position = _positions(np.diff(number, prepend=-2) != 0)
    number, position = (values[np.argsort(order)][: len(tokens)] for values in (number, position))
    word = np.char.strip(spellings).astype(object)[number]
    word[number < 0] = position[number < 0] = None
    return word, position
