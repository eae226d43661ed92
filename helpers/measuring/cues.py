"""The cues that phoneticians measure, over a whole segment. The chapter "Acoustic measures" gives the definitions."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy.fft
from scipy.ndimage import maximum_filter1d

from helpers.measuring.pieces import Segments, per_token
from helpers.measuring.pitch import VOICED, periodicity
from helpers.measuring.spectra import HOP
from helpers.reading.audio import RATE
from helpers.reading.corpus import Corpus, checked_corpus

MOMENTS = ["centre_of_gravity", "spectral_sd", "spectral_skewness", "spectral_kurtosis"]
OF_RELEASES = ["closure_duration", "release_duration"]
NAMES = ["duration", "voiced_share", *MOMENTS, *OF_RELEASES]
STEP = 0.005  # seconds between the frames that are judged voiced or not
SILENT = 0.03  # of the peak within a second to either side. A fainter frame is not voiced, as in Praat
_SHORTEST = RATE // 500  # samples. With under 2 ms there is no spectrum to speak of


def _is_loud_enough(samples: np.ndarray, times: np.ndarray) -> np.ndarray:
    blocks = np.pad(samples, (0, -len(samples) % HOP), "edge").reshape(-1, HOP)
    peaks, at = np.ptp(blocks, axis=1), np.clip((times * RATE + 1e-3) // HOP, 0, len(blocks) - 1).astype(int)
    return peaks[at] > SILENT * maximum_filter1d(peaks, 2 * RATE // HOP + 1, mode="nearest")[at]


def voiced_share(samples: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    counts = np.maximum(1, ((ends - starts) / STEP + 0.501).astype(int))
    segment = np.repeat(np.arange(len(counts)), counts)
    number = np.arange(len(segment)) - (np.cumsum(counts) - counts)[segment]
    times = starts[segment] + (number + 0.5) * ((ends - starts) / counts)[segment]
    is_voiced = _is_loud_enough(samples, times)
    if is_voiced.any():
        is_voiced[is_voiced] = periodicity(samples, times[is_voiced])[2] >= VOICED
    return np.bincount(segment, is_voiced) / counts


def spectral_moments(segment: np.ndarray) -> tuple[float, float, float, float]:
    """Of the power spectrum under a Hamming window: the mean and the spread in Hz, skewness and excess kurtosis."""
    if len(segment) < _SHORTEST or not np.ptp(segment):
        return np.nan, np.nan, np.nan, np.nan
    size = 1 << (2 * len(segment) - 1).bit_length()
    spectrum = scipy.fft.rfft((segment - segment.mean()) * np.hamming(len(segment)), size)
    share, hertz = spectrum.real**2 + spectrum.imag**2, np.arange(len(spectrum)) * (RATE / size)
    share /= share.sum()
    offsets = hertz - (centre := share @ hertz)
    weighted = share * offsets * offsets
    variance = weighted.sum()
    return centre, variance**0.5, weighted @ offsets / variance**1.5, weighted @ (offsets * offsets) / variance**2 - 3


@dataclass(frozen=True)
class Cues:
    @property
    def columns(self) -> list[str]:
        return ["voiced_share", *MOMENTS]

    def __call__(self, samples: np.ndarray, segments: Segments) -> np.ndarray:
        firsts, lasts = (np.round(times * RATE).astype(int).clip(min=0) for times in (segments.start, segments.end))
        moments = [spectral_moments(samples[first:last]) for first, last in zip(firsts, lasts, strict=True)]
        return np.column_stack([voiced_share(samples, segments.start, segments.end), moments])


def cues_of(corpus: Corpus, segments: pd.DataFrame) -> pd.DataFrame:
    closure = segments.release - segments.start
    cues = per_token(corpus, Cues(), segments).astype(float)
    cues.insert(0, "duration", segments.duration)
    return cues.assign(closure_duration=closure.where(closure > 0), release_duration=segments.end - segments.release)


def phonetic_cues(corpus: Corpus) -> pd.DataFrame:
    """One row per row of ``corpus.segments``. A cue that is undefined is missing. See the chapter "Acoustic measures".

    The columns are ``duration`` in seconds; ``voiced_share`` from 0 to 1; ``centre_of_gravity`` and ``spectral_sd``
    in Hz; ``spectral_skewness`` and ``spectral_kurtosis``; and, where the labels mark a stop's release,
    ``closure_duration`` and ``release_duration`` in seconds.

    The release runs from the burst to the end of the stop's label. It is the voice onset time (VOT) where that label
    ends as voicing begins, as it usually does before a vowel. Unlike VOT it is never negative.

    Example:
        >>> stops = helpers.read_corpus("my-corpus").select(phone="stop")
        >>> helpers.phonetic_cues(stops).duration.median().item()
        0.12
    """
    return cues_of(corpus, checked_corpus(corpus).segments)
