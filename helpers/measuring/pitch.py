"""Periodicity, from the normalised cross-correlation of one frame with a shifted copy of itself.

The two copies lie symmetrically around the midpoint. Each frame is judged alone: there is no pitch track.
"""

import numpy as np

from helpers.compiling import compiled
from helpers.measuring.spectra import frames
from helpers.reading.audio import RATE

LENGTH = RATE * 25 // 1000  # samples; a constant, so that the compiler can unroll the sums
LOWEST, HIGHEST = 75, 600  # Hz
VOICED = 0.45  # the correlation from which a frame has an F0
OCTAVE_COST = 0.05  # two periods correlate as well as one, so a longer lag must do this much better per octave
_SHORTEST, _LONGEST = RATE // HIGHEST, RATE // LOWEST + 1
_LAGS = (_LONGEST + 5) // 4 * 4


@compiled(inline="always")  # as a function of its own, it would round otherwise in the run that compiles it
def _correlate(span: np.ndarray, r: np.ndarray) -> None:
    """Fill `r` with the normalised correlation at each lag. The earlier copy starts at (len(r) − lag) // 2.

    Four lags share their loads, and unsigned indices need no test for negative ones, so the sums vectorise.
    """
    for lag in range((_SHORTEST - 1) // 4 * 4, len(r), 4):
        a = (len(r) - lag) // 2
        r0 = r1 = r2 = r3 = np.float32(0)
        for i in range(a, a + LENGTH):
            early0, early1, early2 = span[np.uint64(i)], span[np.uint64(i - 1)], span[np.uint64(i - 2)]
            late0, late1 = span[np.uint64(i + lag)], span[np.uint64(i + lag + 1)]
            r0, r1, r2, r3 = r0 + early0 * late0, r1 + early1 * late0, r2 + early1 * late1, r3 + early2 * late1
        r[lag], r[lag + 1], r[lag + 2], r[lag + 3] = r0, r1, r2, r3
    energy = np.zeros(len(span) + 1)
    for i in range(len(span)):
        energy[i + 1] = energy[i] + span[i] * span[i]
    for lag in range(len(r)):
        a = (len(r) - lag) // 2
        r[lag] /= np.sqrt((energy[a + LENGTH] - energy[a]) * (energy[a + lag + LENGTH] - energy[a + lag]) + 1e-24)


@compiled(fastmath=True)
def _best_peaks(spans: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The lag and height of each span's best correlation peak, refined by a parabola. Height 0 if there is none."""
    lags, heights, r = np.ones(len(spans)), np.zeros(len(spans)), np.zeros(_LAGS)
    for row in range(len(spans)):
        _correlate(spans[row] - np.float32(spans[row].mean()), r)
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


def periodicity(samples: np.ndarray, times: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """F0 in Hz (0 if unvoiced), the harmonics-to-noise ratio in dB (within ±40), and the correlation behind both."""
    lags, r = _best_peaks(frames(samples, times, LENGTH + _LAGS)[:, 0])
    bounded = r.clip(1e-4, 1 - 1e-4)
    return np.where(r >= VOICED, RATE / lags, 0), 10 * np.log10(bounded / (1 - bounded)), r
