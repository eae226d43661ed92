"""Frames, power spectra and mel filters, at the analysis rate. Beyond the ends of a recording there is silence."""

from functools import cache

import numpy as np
import scipy.fft

from helpers.compiling import compiled
from helpers.reading.audio import RATE

HOP = RATE // 100
PRE_EMPHASIS = 0.97
FLOOR = 1e-9  # added to a band's power before the logarithm: about the level of 16-bit rounding noise


@compiled()
def _cut(samples: np.ndarray, starts: np.ndarray, window: np.ndarray, width: int) -> np.ndarray:
    framed = np.zeros((len(starts), width), np.float32)
    for row, start in enumerate(starts):
        for i in range(max(0, -start), min(len(window), len(samples) - start)):
            framed[row, np.uint64(i)] = samples[np.uint64(start + i)] * window[np.uint64(i)]  # unsigned, to vectorise
    return framed


def _starts(times: np.ndarray, length: int, count: int) -> np.ndarray:
    offsets = np.arange(count) * HOP - (count - 1) * HOP // 2 - length // 2
    # The small shift keeps a time that falls on a sample from depending on floating-point error.
    return (np.floor(times * RATE + 1e-3).astype(int)[:, None] + offsets).ravel()


def frames(samples: np.ndarray, times: np.ndarray, length: int, count: int = 1) -> np.ndarray:
    """Times × frames × samples: for each time in seconds, `count` frames 10 ms apart, centred on it."""
    return _cut(samples, _starts(times, length, count), np.ones(length, np.float32), length).reshape(-1, count, length)


def pre_emphasise(samples: np.ndarray) -> np.ndarray:
    return np.convolve(samples, np.array([1, -PRE_EMPHASIS], np.float32))[:-1]


@cache
def hamming(length: int) -> np.ndarray:
    return np.hamming(length).astype(np.float32)


def fft_size(length: int) -> int:
    return max(512, 1 << (length - 1).bit_length())


@compiled()
def _squared_magnitude(spectra: np.ndarray) -> np.ndarray:
    flat, power = spectra.ravel(), np.empty(spectra.size, np.float32)
    for i in range(len(flat)):
        power[i] = flat[i].real * flat[i].real + flat[i].imag * flat[i].imag
    return power


def power_spectra(samples: np.ndarray, times: np.ndarray, length: int, count: int = 1) -> np.ndarray:
    """Times × frames × bins: the spectra of those `frames`, after pre-emphasis and a Hamming window."""
    framed = _cut(pre_emphasise(samples), _starts(times, length, count), hamming(length), fft_size(length))
    return _squared_magnitude(scipy.fft.rfft(framed)).reshape(len(times), count, -1)


def mel_edges(bands: int) -> np.ndarray:
    """In Hz, evenly spaced on the scale 2595 log10(1 + f / 700). Band i rises from edge i and peaks at i + 1."""
    return 700 * np.expm1(np.linspace(0, np.log1p(RATE / 2 / 700), bands + 2))


@cache
def mel_filters(bands: int, size: int) -> np.ndarray:
    """Triangles of height 1, as a matrix from FFT bins to bands."""
    edges, hertz = mel_edges(bands), scipy.fft.rfftfreq(size, 1 / RATE)
    return np.column_stack([np.interp(hertz, edges[i : i + 3], [0, 1, 0]) for i in range(bands)]).astype(np.float32)


def log_mel(power: np.ndarray, bands: int) -> np.ndarray:
    bins = power.shape[-1]
    energies = power.reshape(-1, bins) @ mel_filters(bands, 2 * (bins - 1))
    return np.log(energies + np.float32(FLOOR)).reshape(*power.shape[:-1], bands)
