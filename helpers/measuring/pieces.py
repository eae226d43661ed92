"""Apply a measurement to every segment of a corpus: in short pieces of audio, in parallel, and only once.

A measurement is a frozen dataclass, whose fields are its settings and part of its cache key.
"""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple, Protocol

import numpy as np
import pandas as pd

from helpers import parallel
from helpers.cache import Entry
from helpers.fingerprints import fingerprint
from helpers.reading.audio import Audio
from helpers.reading.corpus import Corpus
from helpers.totals import Totals

PIECE = 20  # seconds: segments that start in the same stretch are measured together
MARGIN = 2  # seconds of context on both sides of a piece


class Segments(NamedTuple):
    """Times are in seconds from the first sample of the piece."""

    start: np.ndarray
    end: np.ndarray
    release: np.ndarray
    phone: list[str]


class Measurement(Protocol):
    @property
    def columns(self) -> list[str]: ...

    def __call__(self, samples: np.ndarray, segments: Segments) -> np.ndarray:
        """One row per segment."""


def _measure(measurement: Measurement, audio: Audio, channel: int, segments: Segments, summed: bool) -> np.ndarray:
    """One row per segment; or, for each phone in alphabetical order, its sum and its sum of squares."""
    first = max(0, math.floor(segments.start.min()) - MARGIN)
    samples = audio.read(first, segments.end.max() + MARGIN, channel)
    start, end, release, phones = segments
    values = measurement(samples, Segments(start - first, end - first, release - first, phones))
    if summed:
        members = np.equal.outer(sorted(set(phones)), phones).astype(float)  # phones × segments
        values = np.stack([members @ values, members @ np.square(values)], axis=1)
    return values.astype(np.float32)


def _measure_once(entry: Entry, *arguments: Any) -> np.ndarray:
    return entry.value(lambda: _measure(*arguments))


def _measure_all(
    corpus: Corpus, segments: pd.DataFrame, measurement: Measurement, summed: bool
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The row numbers of each piece's segments, and what `_measure` gives for them."""
    pieces = list(segments.groupby(["recording", "speaker", "channel", segments.start // PIECE]).indices.items())
    times, phones = segments[["start", "end", "release"]].to_numpy().T, segments.phone.to_numpy()
    method = fingerprint(_measure, Audio, measurement, summed)

    def tasks() -> Iterator[tuple[Entry, Measurement, Audio, int, Segments, bool]]:
        for (recording, _, channel, _), rows in pieces:
            part = Segments(times[0, rows], times[1, rows], times[2, rows], list(phones[rows]))
            key = method, corpus.checksums[recording], int(channel), times[:, rows], " ".join(part.phone)
            yield Entry.of("measurements", *key), measurement, corpus.audio[recording], int(channel), part, summed

    results = parallel.run(_measure_once, tasks(), len(pieces), f"Measuring ({type(measurement).__name__})")
    return ((pieces[i][1], values) for i, values in enumerate(results))


def per_token(corpus: Corpus, measurement: Measurement, segments: pd.DataFrame | None = None) -> pd.DataFrame:
    """One row per segment, indexed like `segments`, which are all of the corpus's by default."""
    segments = corpus.segments if segments is None else segments
    table = np.empty((len(segments), len(measurement.columns)), np.float32)
    for rows, values in _measure_all(corpus, segments, measurement, summed=False):
        table[rows] = values
    return pd.DataFrame(table, segments.index, measurement.columns)


def per_speaker(corpus: Corpus, measurement: Measurement) -> Totals:
    """Totals by speaker and phone. No token's values are kept beyond its piece."""
    segments, columns = corpus.segments, measurement.columns
    counts = segments.groupby(["speaker", "phone"]).size()
    row_of = {key: row for row, key in enumerate(counts.index)}
    speakers, phones = segments.speaker.to_numpy(), segments.phone.to_numpy()
    moments = np.zeros((len(counts), 2, len(columns)))
    for rows, values in _measure_all(corpus, segments, measurement, summed=True):
        moments[[row_of[speakers[rows[0]], phone] for phone in sorted(set(phones[rows]))]] += values
    sums, squares = (pd.DataFrame(moments[:, power], counts.index, columns) for power in (0, 1))
    tokens = counts.groupby("phone").sum()
    spread = squares.groupby("phone").sum() - (sums.groupby("phone").sum() ** 2).div(tokens, axis=0)
    variances = spread.clip(lower=0).div((tokens - 1).where(tokens > 1), axis=0)
    return Totals(sums.astype(np.float32).set_index(counts.rename("tokens"), append=True), variances)
