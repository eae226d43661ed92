"""Apply a measurement to every segment of a corpus: in short pieces of audio, in parallel, and only once.

A measurement is a frozen dataclass, whose fields are its settings and part of its cache key.
"""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple, Protocol

import numpy as np
import pandas as pd

from helpers import parallel
from helpers.cache import Entry
from helpers.fingerprints import fingerprint, source_fingerprint
from helpers.reading.audio import Audio
from helpers.reading.columns import as_plain_index
from helpers.reading.corpus import Corpus
from helpers.totals import Totals

PIECE = 20  # seconds: segments that start in the same stretch are measured together
MARGIN = 2  # seconds of context on both sides of a piece
SOURCE = ("measuring/", "reading/audio.py", "phones.py", "compiling.py")  # measured audio survives edits elsewhere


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
        """Return one row per segment."""


def _measure(measurement: Measurement, audio: Audio, channel: int, segments: Segments, summed: bool) -> np.ndarray:
    """Return one row per segment. If `summed`, return each phone's sum and sum of squares, in alphabetical order."""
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


def _pieces(segments: pd.DataFrame) -> list[slice]:
    """Return the stretches of rows that have one speaker and one recording, and start in the same `PIECE` of it."""
    keys = [pd.Categorical(segments[name]).codes for name in ("recording", "speaker")]
    keys += [segments.channel.to_numpy(), segments.start.to_numpy() // PIECE]
    changes = np.flatnonzero(np.any([key[1:] != key[:-1] for key in keys], axis=0)) + 1
    return [slice(first, last) for first, last in pairwise([0, *changes.tolist(), len(segments)]) if last]


def _measure_all(
    corpus: Corpus, segments: pd.DataFrame, measurement: Measurement, summed: bool
) -> Iterator[tuple[slice, np.ndarray]]:
    """Yield the rows of each piece's segments, and what `_measure` gives for them."""
    pieces, method = _pieces(segments), fingerprint(source_fingerprint(*SOURCE), measurement, summed)
    start, end, release, channels = (segments[name].to_numpy() for name in ("start", "end", "release", "channel"))
    recordings, phones = segments.recording.array, pd.Categorical(segments.phone)
    symbols = phones.categories.to_numpy()

    def tasks() -> Iterator[tuple[Entry, Measurement, Audio, int, Segments, bool]]:
        for rows in pieces:
            recording, channel = recordings[rows.start], int(channels[rows.start])
            part = Segments(start[rows], end[rows], release[rows], symbols[phones.codes[rows]].tolist())
            key = method, corpus.checksums[recording], channel, np.array(part[:3]), " ".join(part.phone)
            yield Entry.of("measurements", *key), measurement, corpus.audio[recording], channel, part, summed

    _ = corpus.checksums  # now, or their progress would show within that of measuring
    results = parallel.run(_measure_once, tasks(), len(pieces), f"Measuring ({type(measurement).__name__})")
    return ((pieces[i], values) for i, values in enumerate(results))


def per_token(corpus: Corpus, measurement: Measurement, segments: pd.DataFrame | None = None) -> pd.DataFrame:
    """Return one row of measures for each of the `segments`, which are all of the corpus's by default."""
    segments = corpus.segments if segments is None else segments
    table = np.empty((len(segments), len(measurement.columns)), np.float32)
    for rows, values in _measure_all(corpus, segments, measurement, summed=False):
        table[rows] = values
    return pd.DataFrame(table, segments.index, measurement.columns)


def token_counts(corpus: Corpus) -> pd.Series:
    """Return the number of tokens of each ``speaker, phone``."""
    counts = corpus.segments.groupby(["speaker", "phone"]).size().rename("tokens")
    return counts.set_axis(as_plain_index(counts.index.to_frame()))


def per_speaker(corpus: Corpus, measurement: Measurement) -> Totals:
    """Return the totals by speaker and phone. No token's values are kept beyond its piece."""
    segments, columns = corpus.segments, measurement.columns
    counts = token_counts(corpus)
    row_of = {key: row for row, key in enumerate(counts.index)}
    speakers, phones = segments.speaker.array, segments.phone.array
    moments = np.zeros((len(counts), 2, len(columns)))
    for rows, values in _measure_all(corpus, segments, measurement, summed=True):
        speaker = speakers[rows.start]
        moments[[row_of[speaker, phone] for phone in sorted(set(phones[rows].tolist()))]] += values
    sums, squares = (pd.DataFrame(moments[:, power], counts.index, columns) for power in (0, 1))
    tokens = counts.groupby("phone").sum()
    spread = squares.groupby("phone").sum() - (sums.groupby("phone").sum() ** 2).div(tokens, axis=0)
    variances = spread.clip(lower=0).div((tokens - 1).where(tokens > 1), axis=0)
    return Totals(sums.astype(np.float32).set_index(counts, append=True), variances)
