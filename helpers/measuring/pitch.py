"""Periodicity, from the normalised cross-correlation of one frame with a shifted copy of itself.

The two copies lie symmetrically around the midpoint. Each frame is judged alone: there is no pitch track.
"""

import numpy as np

from helpers.cache import compiled
from helpers.measuring.spectra import frames
from helpers.reading.audio import RATE

LOWEST, HIGHEST = 75, 600  # Hz
VOICED = 0.45  # the correlation from which a frame has an F0
OCTAVE_COST = 0.05  # two periods correlate as well as one, so a longer lag must do this much better per octave
_SHORTEST, _LONGEST = RATE // HIGHEST, RATE // LOWEST + 1


@compiled(fastmath=True)
def _dot(span: np.ndarray, early: int, late: int, length: int) -> np.float32:
    """Unsigned indices need no test for negative ones, which lets the compiler vectorise the loop."""
    total = np.float32(0)
    for i in range(length):
        total += span[np.uint64(early + i)] * span[np.uint64(late + i)]
    return total


@compiled(fastmath=True)
def _best_peaks(spans: np.ndarray, length: int) -> tuple[np.ndarray, np.ndarray]:
    """The lag and height of each span's best correlation peak, refined by a parabola. Height 0 if there is none."""
    lags, heights = np.ones(len(spans)), np.zeros(len(spans))
    r, energy = np.zeros(_LONGEST + 2), np.zeros(spans.shape[1] + 1)
    for row in range(len(spans)):
        span = spans[row]
        for i in range(len(span)):
            energy[i + 1] = energy[i] + span[i] * span[i]
        for lag in range(_SHORTEST - 1, _LONGEST + 2):
            a = (len(span) - length - lag) // 2
            scale = (energy[a + length] - energy[a]) * (energy[a + lag + length] - energy[a + lag])
            r[lag] = _dot(span, a, a + lag, length) / np.sqrt(scale + 1e-24)
        best = -1.0
        for lag in range(_SHORTEST, _LONGEST + 1):
            if r[lag - 1] < r[lag] >= r[lag + 1] and r[lag] > 0:
                slope = (r[lag + 1] - r[lag - 1]) / 2
                shift = slope / (2 * r[lag] - r[lag - 1] - r[lag + 1])
                height = min(1.0, r[lag] + slope * shift / 2)
                merit = height - OCTAVE_COST * np.log2(lag / _SHORTEST)
                if merit > best:
                    best, lags[row], heights[row] = merit, lag + shift, height
    return lags, heights


def periodicity(samples: np.ndarray, times: np.ndarray, length: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """F0 in Hz (0 if unvoiced), the harmonics-to-noise ratio in dB (within ±40), and the correlation behind both."""
    spans = frames(samples, times, length + _LONGEST + 2)[:, 0]
    lags, r = _best_peaks(spans - spans.mean(axis=1, keepdims=True), length)
    bounded = r.clip(1e-4, 1 - 1e-4)
    return np.where(r >= VOICED, RATE / lags, 0), 10 * np.log10(bounded / (1 - bounded)), r
