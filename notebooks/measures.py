# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# (measures)=
# # Acoustic measures
#
# {cite:t}`kisler2013` ask a different question: can a feature be recognised in a single token, and from what? They
# start with no theory of which cue matters. They take 106 standard measures in a 25 ms window at the middle of each
# segment, and let the data rank them. This chapter defines the measures.

# %% tags=["parameters"]
# Parameters
max_tokens = 50000  # Above this many tokens, the classifiers get a seeded sample

# %% tags=["hide-input"]
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import helpers
from helpers import open_data
from helpers.measuring import acoustic
from helpers.site import kernel, page, plots, plots_speech, style

study = kernel.start("measures")
speech = plots_speech.opening(open_data.clip())  # a corpus of three seconds
samples, segments, _ = plots_speech.excerpt(speech)

# %% [markdown]
# ## What is measured?
#
# The paper used the openSMILE toolkit, and gives names but no settings. We compute the measures from their textbook
# formulas, at 16 kHz, with the settings below. The spectral ones use a Hamming window after a pre-emphasis of 0.97.
#
# | Name | Count | Definition here |
# |:--|--:|:--|
# | `RMSenergy`, `LOGenergy` | 2 | The root and the natural logarithm of the mean squared sample |
# | `Intensity` | 1 | The Hamming-weighted mean square in dB, taking samples as pascals |
# | `ZCR`, `MCR` | 2 | Crossings of zero, and of the frame's mean, per sample |
# | `voiceProb` | 1 | Periodicity: the peak correlation $r$ of the frame with a shifted copy, for 75 to 600 Hz |
# | `F0` | 1 | The frequency of that peak in Hz, or 0 if $r < 0.45$ |
# | `HNR` | 1 | The harmonics-to-noise ratio $10 \log_{10}(r / (1 - r))$, within ±40 dB |
# | `mfcc0` to `12` | 39 | The cosine transform of 26 log mel energies, with Δ and ΔΔ |
# | `chroma0` to `11` | 36 | The share of energy in each musical pitch class from C up, with Δ and ΔΔ |
# | `lpcCoeff0` to `7` | 8 | The coefficients of a linear predictor of order 8 |
# | `lspFreq0` to `7` | 8 | That predictor's line spectral frequencies in Hz, which crowd around spectral peaks |
# | `FFLpc0` to `6` | 7 | F1 to F4 and the bandwidths of F1 to F3 in Hz, from an order-10 fit below 5,500 Hz |
#
# Two names need care when you compare with the paper. Our `mfcc0` is the overall level, and the paper's `mfcc2`
# behaves as our `mfcc1`: its numbers seem to run one higher. And a predictor of order 8 has too few poles for seven
# formant values, so the formants have a fit of their own. One that is not found is set to 5,500 Hz.
#
# The simplest measures take a line each:

# %%
midpoints = ((segments.start + segments.end) / 2).to_numpy()

frame = np.pad(samples, 200)[int(midpoints[0] * 16_000) :][:400]
print(
    f"RMSenergy {np.sqrt(np.mean(frame**2)):.3f}, ZCR {np.mean(np.diff(frame >= 0)):.2f}"
)

measured = helpers.acoustic_features(speech).set_axis(speech.segments.phone)
measured[["RMSenergy", "ZCR", "F0", "HNR", "mfcc1", "FFLpc0", "FFLpc1"]].head()

# %% [markdown]
# ## What do they look like on speech?
#
# To see what a measure responds to, take it every 5 ms. The classifiers get only the dots: one value for each
# segment.

# %% tags=["hide-input"]
times = np.arange(0, len(samples) / 16_000, 0.005)
tracks = pd.DataFrame(acoustic.measure(samples, times), times, acoustic.NAMES)
shown = {
    "Intensity": "dB",
    "ZCR": "per sample",
    "F0": "Hz",
    "HNR": "dB",
    "mfcc1": "",
    "mfccΔ0": "",
    "lspFreq1": "Hz",
    "chroma9": "",
}
figure, (top, *axes) = plt.subplots(
    len(shown) + 1,
    figsize=(plots.WIDTH, 9),
    sharex=True,
    height_ratios=[3] + [1] * len(shown),
)
plots_speech.spectrogram(top, samples, segments)
voiced = measured.F0.to_numpy() > 0
top.plot(
    midpoints[voiced],
    measured[["FFLpc0", "FFLpc1", "FFLpc2"]][voiced] / 1000,
    "o",
    color="#F0E442",
    mec=style.INK,
    ms=4,
)
for ax, (name, unit) in zip(axes, shown.items(), strict=True):
    ax.plot(tracks[name].where(tracks[name] != 0), color=style.GREY, linewidth=1)
    ax.plot(
        midpoints, measured[name], "o", color=style.colour("acoustic"), markersize=3.5
    )
    ax.set_ylabel(f"{name}\n{unit}".strip(), rotation=0, ha="right", va="center")
axes[-1].set_xlabel("time (s)")
page.figure(
    figure,
    "measures",
    """Eight measures through the English sentence.
    The dots on the spectrogram are F1 to F3, at the midpoints where an F0 was found, rightly or not.""",
    alt="A labelled spectrogram above eight curves, with a dot on each curve at the midpoint of each segment.",
)

# %% [markdown]
# Each window is judged alone, with no tracking over time. So F0 makes errors that a pitch tracker would smooth away,
# above all where a voice is weak or drops below 75 Hz. {ref}`checks` says how often.
#
# A Δ is the slope of a line through five frames, 10 ms apart, and a ΔΔ is the Δ of the Δs. A ΔΔ thus reaches 40 ms to
# either side, often into the neighbouring phones. We take those frames from the recording, and never cut a segment
# out first.
#
# ## How many different things do they measure?

# %% tags=["hide-input"]
families = "RMSenergy mfcc0 mfccΔ0 mfccΔΔ0 chroma0 chromaΔ0 chromaΔΔ0 lpcCoeff0 FFLpc0 lspFreq0".split()
for token_set in study.having("classes"):
    tokens, available = token_set.tokens, token_set.inventory.counts.sum()
    correlations = tokens.corr().abs().fillna(0)
    figure, [ax] = plots.panels([""], height=5.6)
    figure.colorbar(
        ax.imshow(correlations, vmin=0, vmax=1), label="absolute correlation"
    )
    ticks = tokens.columns.get_indexer(families)
    ax.set_xticks(ticks, families, rotation=90)
    ax.set_yticks(ticks, families)
    page.figure(
        figure,
        "measure-correlations",
        f"""Correlations among the measures, over {len(tokens):,} tokens of {page.plain(token_set.title)}.
        A label marks the start of each family.""",
        alt="A square heat map of 106 by 106 correlations.",
    )
    with_others = correlations.where(~np.eye(len(correlations), dtype=bool))
    page.say(f"""
    {(with_others.max() > 0.8).sum()} of the {len(correlations)} measures correlate above 0.8 with another.
    {{ref}}`The next chapter <redundancy>` returns to that.
    """)
    if len(tokens) < available:
        page.say(f"""
        **The classifiers use a seeded sample** of {len(tokens):,} of the corpus's {available:,} tokens.
        Raise `max_tokens` to use more.
        """)

# %% [markdown]
# ## What would a phonetician measure?
#
# Beside the 106, the book takes eight cues over the whole segment. They are ranked on their own, and take part in
# comparisons of groups. A cue that is undefined is missing, and never 0.
#
# | Name | Definition here |
# |:--|:--|
# | `duration` | In seconds |
# | `voiced_share` | The share of frames, 5 ms apart, that are not near silence and have $r$ of at least 0.45 |
# | `centre_of_gravity`, `spectral_sd` | The mean and the spread of the power spectrum, in Hz |
# | `spectral_skewness`, `spectral_kurtosis` | Its next two moments, as Praat defines them |
# | `closure_duration`, `release_duration` | In seconds, where the labels mark a stop's release |
#
# The spectrum runs to 8 kHz, without the mean, under one Hamming window and without pre-emphasis. Near silence is under
# 3% of the peak within a second. A release runs from the burst to the end of the stop's label, and so includes its
# aspiration. Where that label ends as voicing begins, as it usually does before a vowel, this is the *voice onset time*
# (VOT). Unlike VOT it is never negative: voicing during the closure shows in `voiced_share` instead.

# %%
helpers.phonetic_cues(speech).set_axis(speech.segments.phone).iloc[:5, :5]

# %% [markdown]
# ## Summary
#
# Each token becomes 106 numbers that describe its loudness, its periodicity, the shape of its spectrum, and how that
# shape is changing. {ref}`checks` states how closely they agree with Praat, librosa and SciPy.
#
# ## Exercises
#
# 1. Which of the eight curves would you use to find fricatives? Which to find vowels?
# 2. Chroma was designed for music. What might it pick up in speech, and would that carry over to a new speaker?
