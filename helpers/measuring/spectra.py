"""Frames, power spectra and mel filters, at the analysis rate. Beyond the ends of a recording there is silence."""

from functools import cache

import numpy as np
import scipy.fft
from numpy.lib.stride_tricks import sliding_window_view

from helpers.reading.audio import RATE

HOP = RATE // 100
PRE_EMPHASIS = 0.97
FLOOR = 1e-9  # added to a band's power before the logarithm: about the level of 16-bit rounding noise


def frames(samples: np.ndarray, times: np.ndarray, length: int, count: int = 1) -> np.ndarray:
    """For each time in seconds, `count` frames 10 ms apart, with the middle one centred on it."""
    offsets = np.arange(count) * HOP - (count - 1) * HOP // 2 - length // 2
    # Rounding twice keeps a time that lies halfway between two samples from depending on floating-point error.
    starts = np.floor(np.round(times * RATE, 3)).astype(int)[:, None] + offsets
    before, after = max(0, -starts.min()), max(0, starts.max() + length - len(samples))
    padded = np.pad(samples, (before, after)) if before or after else samples
    return sliding_window_view(padded, length)[starts + before]


def pre_emphasise(samples: np.ndarray) -> np.ndarray:
    emphasised = samples.copy()
    emphasised[1:] -= np.float32(PRE_EMPHASIS) * samples[:-1]
    return emphasised


@cache
def hamming(length: int) -> np.ndarray:
    return np.hamming(length).astype(np.float32)


def fft_size(length: int) -> int:
    return max(512, 1 << (length - 1).bit_length())


def power_spectra(framed: np.ndarray) -> np.ndarray:
    """Of Hamming-windowed frames, along the last axis."""
    length = framed.shape[-1]
    padded = np.zeros((*framed.shape[:-1], fft_size(length)), np.float32)
    np.multiply(framed, hamming(length), out=padded[..., :length])
    magnitude = np.abs(scipy.fft.rfft(padded))
    return np.square(magnitude, out=magnitude)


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
