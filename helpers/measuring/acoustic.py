"""The 106 acoustic measures of Kisler and Reichel (2013), in a 25 ms window at each segment's midpoint.

The chapter "Acoustic measures" gives every definition and unit. Spectral measures see pre-emphasised audio.
"""

from dataclasses import dataclass
from functools import cache
from numbers import Real

import numpy as np
import pandas as pd
import scipy.fft

from helpers.compiling import compiled
from helpers.errors import InputError
from helpers.measuring import linear_prediction, spectra
from helpers.measuring.pieces import Segments, per_token
from helpers.measuring.pitch import LENGTH, periodicity
from helpers.reading.audio import RATE
from helpers.reading.corpus import Corpus, checked_corpus

MEL_BANDS, CEPSTRA, LPC_ORDER = 26, 13, 8
_SERIES = {"mfcc": CEPSTRA, "chroma": 12}
NAMES = [
    *("RMSenergy", "LOGenergy", "ZCR", "MCR", "Intensity", "F0", "HNR", "voiceProb"),
    *(f"{name}{delta}{i}" for name, size in _SERIES.items() for delta in ("", "Δ", "ΔΔ") for i in range(size)),
    *(
        f"{name}{i}"
        for name, size in {"lpcCoeff": LPC_ORDER, "FFLpc": 7, "lspFreq": LPC_ORDER}.items()
        for i in range(size)
    ),
]
_SLOPE = np.arange(-2, 3) / 10  # regression over ±2 frames
# From nine frames to the middle one, its delta, and the delta of the deltas.
_DYNAMICS = np.array([np.eye(9)[4], np.pad(_SLOPE, 2), np.convolve(_SLOPE, _SLOPE)], np.float32)
_DCT = scipy.fft.dct(np.eye(MEL_BANDS, dtype=np.float32), norm="ortho")[:, :CEPSTRA]


@cache
def chroma_filters(size: int) -> np.ndarray:
    """From FFT bins to the 12 pitch classes, C first.

    A bin counts towards the classes near its pitch, over a spread as wide as the bin, and most around 880 Hz.
    """
    pitch = 12 * np.log2(np.arange(1, size // 2 + 2) * RATE / size / 440) + 9  # semitones above middle C
    spread = np.maximum(np.diff(pitch), 1)[:, None] / 2
    distance = (pitch[:-1, None] - np.arange(12) + 6) % 12 - 6
    weights = np.exp(-0.5 * (distance / spread) ** 2)
    weights /= np.linalg.norm(weights, axis=1, keepdims=True)
    weights *= np.exp(-0.5 * ((pitch[:-1, None] - 21) / 24) ** 2)
    return np.vstack([np.zeros(12), weights]).astype(np.float32)


@compiled(fastmath=True)
def _levels(frames: np.ndarray, window: np.ndarray) -> np.ndarray:
    """RMSenergy, LOGenergy, ZCR, MCR and Intensity."""
    levels = np.empty((len(frames), 5))
    for row in range(len(frames)):
        frame, mean = frames[row], frames[row].mean()
        energy = weighted = 0.0
        zero_crossings = mean_crossings = 0
        for i in range(LENGTH):
            energy, weighted = energy + frame[i] ** 2 / LENGTH, weighted + frame[i] ** 2 * window[i]
        for i in range(LENGTH - 1):
            zero_crossings += (frame[i] >= 0) != (frame[i + 1] >= 0)
            mean_crossings += (frame[i] >= mean) != (frame[i + 1] >= mean)
        levels[row, 0], levels[row, 1] = np.sqrt(energy), np.log(energy + 1e-10)
        levels[row, 2], levels[row, 3] = zero_crossings / (LENGTH - 1), mean_crossings / (LENGTH - 1)
        levels[row, 4] = 10 * np.log10(1 + weighted / window.sum() / 2e-5**2)
    return levels


def measure(samples: np.ndarray, times: np.ndarray) -> np.ndarray:
    """The 106 measures at each time (seconds) of a recording at the analysis rate."""
    levels = _levels(spectra.frames(samples, times, LENGTH)[:, 0], spectra.hamming(LENGTH))
    power = spectra.power_spectra(samples, times, LENGTH, count=9)
    cepstra = spectra.log_mel(power, MEL_BANDS) @ _DCT
    chroma = power.reshape(-1, power.shape[2]) @ chroma_filters(spectra.fft_size(LENGTH)) + np.float32(1e-20)
    chroma = (chroma / chroma.sum(axis=1, keepdims=True)).reshape(len(times), -1, 12)

    middle = power[:, 4].astype(float)
    predictors = linear_prediction.predictors(middle, LPC_ORDER)
    frequencies, bandwidths = linear_prediction.formants(middle)
    return np.column_stack(
        [
            *(levels, *periodicity(samples, times)),
            *((_DYNAMICS @ series).reshape(len(times), -1) for series in (cepstra, chroma)),
            *(predictors[:, 1:], frequencies[:, :4], bandwidths[:, :3]),
            linear_prediction.line_spectral_frequencies(predictors),
        ]
    )


@dataclass(frozen=True)
class Acoustic:
    at: float = 0.5  # a share of the segment
    shift: float = 0.0  # seconds from there

    @property
    def columns(self) -> list[str]:
        return NAMES

    def times(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        return starts * (1 - self.at) + ends * self.at + self.shift

    def __call__(self, samples: np.ndarray, segments: Segments) -> np.ndarray:
        return measure(samples, self.times(segments.start, segments.end))


def acoustic_features(corpus: Corpus, at: float = 0.5, *, shift: float = 0.0) -> pd.DataFrame:
    """The 106 measures at one point of each segment: one row per row of ``corpus.segments``.

    The chapter "Acoustic measures" gives the definitions and units. A point outside its recording has missing values.

    Args:
        corpus: From `read_corpus`.
        at: Where to measure, as a share of the segment: 0 is its start, 0.5 its midpoint and 1 its end.
        shift: Seconds from there. ``at=1, shift=0.02`` is 20 ms into whatever follows.

    Example:
        >>> stops = helpers.read_corpus("my-corpus").select(phone="stop")
        >>> helpers.acoustic_features(stops, at=0.8).shape
        (144, 106)
    """
    if not (isinstance(at, Real) and isinstance(shift, Real) and -1 <= float(at) <= 2 and abs(float(shift)) <= 1):
        raise InputError("at is a share of the segment, such as 0.8, from -1 to 2. shift is in seconds, from -1 to 1.")
    point, segments = Acoustic(float(at), float(shift)), checked_corpus(corpus).segments
    times = point.times(segments.start, segments.end)
    durations = segments.recording.map({name: own.duration for name, own in corpus.audio.items()}).astype(float)
    ends = np.maximum(segments.end, durations)
    is_recorded = (times >= np.minimum(segments.start, 0)) & (times <= ends + 1e-9)
    return per_token(corpus, point).where(is_recorded, axis=0)
