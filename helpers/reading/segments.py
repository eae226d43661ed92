"""From a recording's intervals to its phone tokens, with a count of all that is left out."""

import sys
import warnings
from collections import Counter
from collections.abc import Iterable, Mapping
from math import inf, isnan, nan
from typing import NamedTuple

import pandas as pd

from helpers.errors import some
from helpers.reading.alphabets import INNER, PAUSE_ROLES, Reading
from helpers.reading.textgrid import Interval

TOUCHING = 0.002  # seconds: segments this close are neighbours, whatever rounding their times went through
ROUNDING = 0.05  # seconds by which labels may overrun the audio
INNER_REASON = "tone, stress, deleted phone or silence inside a word"
NOT_CHOSEN = "token that where does not choose"
LABEL_REASONS = ("pause", INNER_REASON, "no duration", "unknown label", "before the audio starts", "repeated segment")
_STOP_PARTS = {"closure": 1, "burst": 2, "aspiration": 3}


class Skipped(Counter[tuple[str, str]]):
    """Counts by reason and item."""

    def only(self, *reasons: str) -> "Skipped":
        return Skipped({key: count for key, count in self.items() if key[0] in reasons})

    def in_words(self) -> str:
        return some((f'"{item}" ({reason}, {count})' for (reason, item), count in self.items()), 30)

    def warn(self, place: object) -> None:
        """Tell the caller of a public function what was left out, if anything was."""
        if self:
            warnings.warn(f"{place}: left out {self.in_words()}", stacklevel=3)

    def table(self) -> pd.DataFrame:
        rows = [(reason, item, count) for (reason, item), count in self.items() if count]
        table = pd.DataFrame(rows, columns=["reason", "item", "count"]).astype({"count": int})
        return table.sort_values(["reason", "count", "item"], ascending=[True, False, True], ignore_index=True)


class Token(NamedTuple):
    start: float
    end: float
    label: str
    phone: str
    release: float  # when a stop's closure ends, if the labels tell
    follows: bool  # whether it comes straight after the token before, with no pause or unknown label between


def continues(before: Reading, after: Reading) -> bool:
    """Whether two labels are successive parts of one stop or affricate."""
    return 0 < _STOP_PARTS.get(before[1], 0) < _STOP_PARTS.get(after[1], 0) and after[0].startswith(before[0])


def tokens(intervals: Iterable[Interval], readings: Mapping[str, Reading | None], skipped: Skipped) -> list[Token]:
    """The phones among the intervals. A stop's closure, burst and aspiration become one token."""
    found: list[Token] = []
    last, previous, reached = ("", ""), None, -inf  # `reached` is where the present run of phones ends
    for interval in sorted(intervals):
        start, end, label = interval
        phone, role = readings[label] or ("", "unknown")
        applies = (
            role in PAUSE_ROLES,
            role == INNER,
            end <= start,
            role == "unknown",
            start < -ROUNDING,
            interval == previous,
        )
        previous, follows = interval, start - reached < TOUCHING
        if any(applies):
            skipped[LABEL_REASONS[applies.index(True)], label] += 1
            reached = max(reached, end) if role == INNER and follows else reached
            continue
        release = start if role in ("burst", "aspiration") else nan
        if continues(last, (phone, role)) and start - found[-1].end < TOUCHING:
            first = found.pop()
            start, follows, label = first.start, first.follows, sys.intern(f"{first.label} {label}")
            release = release if isnan(first.release) else first.release
        found.append(Token(start, end, label, phone, release, follows))
        last, reached = (phone, role), end
    return found
