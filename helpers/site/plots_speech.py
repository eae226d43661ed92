"""Plots of speech and of corpora."""

from dataclasses import replace

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from helpers.measuring import spectra
from helpers.reading.audio import RATE
from helpers.reading.corpus import Corpus
from helpers.site.plots import WIDTH, panels
from helpers.site.style import GREY, colour

EXCERPT = 3  # seconds


def _start(corpus: Corpus) -> float:
    return max(0.0, round(corpus.segments.start.iloc[0] - 0.2, 2))


def opening(corpus: Corpus) -> Corpus:
    """The first speaker's segments in the first stretch of labelled speech."""
    segments, first = corpus.segments, corpus.segments.iloc[0]
    track = segments[(segments.recording == first.recording) & (segments.speaker == first.speaker)]
    audio = {first.recording: corpus.audio[first.recording]}
    return replace(corpus, segments=track[track.start < _start(corpus) + EXCERPT], audio=audio)


def excerpt(corpus: Corpus) -> tuple[np.ndarray, pd.DataFrame, float]:
    """That stretch: its samples, its segments timed from its start, and where it starts."""
    track, start = opening(corpus).segments, _start(corpus)
    audio, channel = corpus.audio[track.recording.iloc[0]], track.channel.iloc[0]
    samples = audio.read(int(start), start + EXCERPT, channel)[round(start % 1 * RATE) :]
    return samples, track.assign(start=track.start - start, end=(track.end - start).clip(upper=EXCERPT)), start


def spectrogram(ax: Axes, samples: np.ndarray, segments: pd.DataFrame) -> None:
    """Wide-band, with a 5 ms window and a range of 55 dB, under the phones and their boundaries."""
    duration = len(samples) / RATE
    power = spectra.power_spectra(samples, np.arange(0, duration, 0.001), RATE // 200)
    level = 10 * np.log10(power[:, 0].T + 1e-12)
    ax.imshow(level, origin="lower", aspect="auto", extent=(0, duration, 0, 8), cmap="Greys", vmin=level.max() - 55)
    ax.vlines([*segments.start, *segments.end], 0, 8, color=colour("acoustic"), linewidth=0.6)
    top = ax.secondary_xaxis("top")
    top.set_xticks((segments.start + segments.end) / 2, segments.phone)
    top.tick_params(length=0, labelsize=10)
    ax.set(xlim=(0, duration), ylabel="frequency (kHz)")


def labelled_spectrogram(samples: np.ndarray, segments: pd.DataFrame) -> Figure:
    figure, ax = plt.subplots(figsize=(WIDTH, 2.8))
    spectrogram(ax, samples, segments)
    ax.set_xlabel("time (s)")
    return figure


def token_counts(counts: dict[str, pd.Series]) -> Figure:
    figure, axes = panels(counts, 1, 1.9)
    for ax, tokens in zip(axes, counts.values(), strict=True):
        tokens = tokens.sort_values(ascending=False)
        ax.bar(range(len(tokens)), tokens, color=GREY, log=True)
        ax.set_xticks(range(len(tokens)), tokens.index, size=min(9, 330 / len(tokens)))
        ax.set(xlim=(-0.6, len(tokens) - 0.4), ylim=(0.8, 2 * tokens.max()), ylabel="tokens")
        ax.yaxis.set_major_formatter("{x:,.0f}")
        ax.minorticks_off()
    return figure


def stacks(vectors: pd.DataFrame, bands: int) -> Figure:
    """Filterbank vectors, folded back into time and frequency."""
    figure, axes = panels((f"[{phone}]" for phone in vectors.index), 6, 2.5, sharey=True)
    reach = 5 * vectors.shape[1] / bands
    limits = {
        "vmin": vectors.min(axis=None),
        "vmax": vectors.max(axis=None),
        "extent": (-reach, reach, -0.5, bands - 0.5),
    }
    for ax, vector in zip(axes, vectors.to_numpy(), strict=True):
        image = ax.imshow(vector.reshape(-1, bands).T, origin="lower", aspect="auto", cmap="Greys", **limits)
    hertz = [250, 500, 1000, 2000, 4000, 7000]
    axes[0].set_yticks(np.interp(hertz, spectra.mel_edges(bands), np.arange(-1, bands + 1)), list(map(str, hertz)))
    axes[0].set_ylabel("frequency (Hz)")
    figure.supxlabel("time from the centre (ms)")
    figure.colorbar(image, ax=axes, label="mean log energy")
    return figure
