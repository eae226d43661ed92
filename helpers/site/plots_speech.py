"""Plots of speech and of corpora."""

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


def excerpt(corpus: Corpus) -> tuple[np.ndarray, pd.DataFrame, float]:
    """Return the first stretch of labelled speech: its samples, its segments timed from its start, and that start."""
    segments, first = corpus.segments, corpus.segments.iloc[0]
    start = max(0.0, round(first.start - 0.2, 2))
    is_shown = (segments.recording == first.recording) & (segments.speaker == first.speaker)
    track = segments[is_shown & (segments.start < start + EXCERPT)]
    samples = corpus.audio[first.recording].read(int(start), start + EXCERPT, first.channel)[round(start % 1 * RATE) :]
    return samples, track.assign(start=track.start - start, end=(track.end - start).clip(upper=EXCERPT)), start


def spectrogram(ax: Axes, samples: np.ndarray, segments: pd.DataFrame) -> None:
    """Draw a wide-band spectrogram, with a 5 ms window and a range of 55 dB, and the phones and their boundaries."""
    duration = len(samples) / RATE
    power = spectra.power_spectra(samples, np.arange(0, duration, 0.001), RATE // 200)
    level = 10 * np.log10(power[:, 0].T + 1e-12)
    ax.imshow(level, origin="lower", aspect="auto", extent=(0, duration, 0, 8), cmap="Greys", vmin=level.max() - 55)
    ax.vlines([*segments.start, *segments.end], 0, 8, color=colour("acoustic"), linewidth=0.6)
    top = ax.secondary_xaxis("top")
    top.set_xticks((segments.start + segments.end) / 2, segments.phone)
    top.tick_params(length=0, labelsize=9)
    ax.set(xlim=(0, duration), ylabel="frequency (kHz)")


def labelled_spectrogram(samples: np.ndarray, segments: pd.DataFrame) -> Figure:
    figure, ax = plt.subplots(figsize=(WIDTH, 2.8))
    spectrogram(ax, samples, segments)
    ax.set_xlabel("time (s)")
    return figure


def token_counts(counts: dict[str, pd.Series]) -> Figure:
    """Draw the tokens of each phone as bars on a logarithmic scale, in one panel for each input."""
    figure, axes = panels(counts, 1, 1.9)
    for ax, tokens in zip(axes, counts.values(), strict=True):
        tokens = tokens.sort_values(ascending=False)
        ax.bar(range(len(tokens)), tokens, color=GREY, log=True)
        ax.set_xticks(range(len(tokens)), tokens.index, size=min(9, 330 / len(tokens)))
        ax.set(xlim=(-0.6, len(tokens) - 0.4), ylim=(0.8, 2 * tokens.max()), ylabel="tokens")
        ax.yaxis.set_major_formatter("{x:,.0f}")
        ax.minorticks_off()
    return figure
