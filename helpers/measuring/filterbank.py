"""The acoustic representation of Dunbar et al. (2015): a stack of log mel spectra around each token's centre.

Explained in the chapter "Representations".
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from helpers.analysis.origins import frequent_means
from helpers.analysis.token_checks import frequent_phones
from helpers.errors import InputError
from helpers.measuring import spectra
from helpers.measuring.pieces import Segments, per_speaker
from helpers.phones import is_stop
from helpers.reading.audio import RATE
from helpers.reading.corpus import Corpus

Anchor = float | Literal["release"]


@dataclass(frozen=True)
class Filterbank:
    mel_bands: int = 40
    frames: int = 11
    window: float = 25.0
    stop_anchor: Anchor = 0.5

    @property
    def columns(self) -> list[str]:
        return [f"frame{frame}_band{band}" for frame in range(self.frames) for band in range(self.mel_bands)]

    def check(self, corpus: Corpus) -> None:
        if self.stop_anchor == "release" and corpus.segments.release.isna().all():
            raise InputError(
                "stop_anchor: these labels do not mark the release of stops, as TIMIT's and EmoDB's do. "
                "Give a fraction of the segment instead, as in -p stop_anchor 0.8."
            )

    def centres(self, segments: Segments) -> np.ndarray:
        if self.stop_anchor == "release":
            return (np.fmax(segments.start, segments.release) + segments.end) / 2
        fractions = {phone: self.stop_anchor if is_stop(phone) else 0.5 for phone in set(segments.phone)}
        return segments.start + np.array([fractions[phone] for phone in segments.phone]) * (
            segments.end - segments.start
        )

    def __call__(self, samples: np.ndarray, segments: Segments) -> np.ndarray:
        length = round(self.window * RATE / 1000)
        power = spectra.power_spectra(samples, self.centres(segments), length, self.frames)
        return spectra.log_mel(power, self.mel_bands).reshape(len(power), -1)


def filterbank_vectors(
    corpus: Corpus,
    *,
    mel_bands: int = Filterbank.mel_bands,
    frames: int = Filterbank.frames,
    window: float = Filterbank.window,
    stop_anchor: Anchor = Filterbank.stop_anchor,
    min_tokens: int | None = None,
) -> pd.DataFrame:
    """The mean stack of log mel energies for each phone, indexed by IPA. See the chapter "Representations".

    A warning names any phones that are left out for too few tokens.

    Args:
        corpus: From `read_corpus`.
        mel_bands: Bands between 0 and 8 kHz.
        frames: Frames in the stack, 10 ms apart.
        window: The length of a frame, in milliseconds.
        stop_anchor: Where a stop's stack is centred: a fraction of the segment, or ``"release"``.
        min_tokens: The fewest tokens that a phone needs. By default 5, or the median phone's if that is lower.

    Example:
        >>> helpers.filterbank_vectors(helpers.read_corpus("my-corpus"), mel_bands=20, frames=3).shape
        (18, 60)
    """
    filterbank = Filterbank(mel_bands, frames, float(window), stop_anchor)
    filterbank.check(corpus)
    measured = per_speaker(corpus, filterbank)
    frequent_phones(measured.counts, min_tokens)  # for its warning
    return frequent_means(measured, min_tokens)
