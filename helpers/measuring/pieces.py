"""Apply a measurement to every segment of a corpus: in short pieces of audio, in parallel, and only once.

A measurement is a frozen dataclass, whose fields are its settings and part of its cache key.
"""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
import pandas as pd

from helpers import cache, parallel
from helpers.paths import cache_folder
from helpers.reading.audio import Audio
from helpers.reading.corpus import Corpus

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


def _measure(
    measurement: Measurement, audio: Audio, channel: int, segments: Segments, summed: bool, entry: Path
) -> np.ndarray:
    def compute() -> np.ndarray:
        first = max(0, math.floor(segments.start.min()) - MARGIN)
        samples = audio.read(first, segments.end.max() + MARGIN, channel)
        start, end, release, phones = segments
        values = measurement(samples, Segments(start - first, end - first, release - first, phones))
        if summed:
            values = np.array(
                [values[np.equal(phones, phone)].sum(axis=0, dtype=float) for phone in sorted(set(phones))]
            )
        return values.astype(np.float32)

    return cache.stored(entry, compute)


def _measure_all(
    corpus: Corpus, segments: pd.DataFrame, measurement: Measurement, summed: bool
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The row numbers of each piece's segments, and their values (summed by phone, if asked)."""
    pieces = list(segments.groupby(["recording", "speaker", "channel", segments.start // PIECE]).indices.items())
    times, phones = segments[["start", "end", "release"]].to_numpy().T, segments.phone.to_numpy()
    folder = cache_folder() / "measurements"

    def tasks() -> Iterator[tuple[Measurement, Audio, int, Segments, bool, Path]]:
        for (recording, _, channel, _), rows in pieces:
            part = Segments(times[0, rows], times[1, rows], times[2, rows], list(phones[rows]))
            key = cache.fingerprint(
                measurement, corpus.checksums[recording], int(channel), times[:, rows], " ".join(part.phone), summed
            )
            yield measurement, corpus.audio[recording], int(channel), part, summed, folder / key[0] / key[1:]

    results = parallel.run(_measure, tasks(), len(pieces), f"Measuring ({type(measurement).__name__})")
    return ((pieces[i][1], values) for i, values in enumerate(results))


def per_token(corpus: Corpus, measurement: Measurement, segments: pd.DataFrame | None = None) -> pd.DataFrame:
    """One row per segment, indexed like `segments`, which are all of the corpus's by default."""
    segments = corpus.segments if segments is None else segments
    table = np.empty((len(segments), len(measurement.columns)), np.float32)
    for rows, values in _measure_all(corpus, segments, measurement, summed=False):
        table[rows] = values
    return pd.DataFrame(table, segments.index, measurement.columns)


def per_speaker(corpus: Corpus, measurement: Measurement) -> pd.DataFrame:
    """Totals by speaker and phone (see `helpers.totals`). No token's values are kept beyond its piece."""
    segments = corpus.segments
    counts = segments.groupby(["speaker", "phone"]).size()
    row_of = {key: row for row, key in enumerate(counts.index)}
    speakers, phones = segments.speaker.to_numpy(), segments.phone.to_numpy()
    sums = np.zeros((len(counts), len(measurement.columns)))
    for rows, values in _measure_all(corpus, segments, measurement, summed=True):
        sums[[row_of[speakers[rows[0]], phone] for phone in sorted(set(phones[rows]))]] += values
    totals = pd.DataFrame(sums.astype(np.float32), counts.index, measurement.columns)
    return totals.set_index(counts.rename("tokens"), append=True)
