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
max_tokens = 50000  # Above this, a random sample is used: 100 to 10,000,000
seed = 0  # For every random choice: a whole number from 0

# %% tags=["remove-cell"]
import matplotlib.pyplot as plt

from helpers.site import notebook, page, plots, plots_speech, style

notebook.start(max_tokens=max_tokens, seed=seed)

# %% [markdown]
# ## What is measured?
#
# The paper used the openSMILE toolkit, and gives names but no settings. We compute the measures from their textbook
# formulas, at 16 kHz, with the settings below. The spectral ones use a Hamming window, which fades the frame in and
# out, after a pre-emphasis of 0.97. You need not follow every definition: the last column says what each family is for.
#
# | Name | Count | Definition here | It tells of |
# |:--|--:|:--|:--|
# | `RMSenergy`, `LOGenergy` | 2 | The root and the natural logarithm of the mean squared sample | Loudness |
# | `Intensity` | 1 | The Hamming-weighted mean square in dB, taking samples as pascals | Loudness |
# | `ZCR`, `MCR` | 2 | Crossings of zero, and of the frame's mean, per sample | Hiss |
# | `voiceProb` | 1 | How well the frame matches itself a period later ($r$, up to 1), at 75–600 Hz | Voicing |
# | `F0` | 1 | The frequency that matches best in Hz, or 0 if $r < 0.45$ | Pitch |
# | `HNR` | 1 | The harmonics-to-noise ratio $10 \log_{10}(r / (1 - r))$, within ±40 dB | Voicing |
# | `mfcc0` to `12` | 39 | The cosine transform of 26 log mel energies, with Δ and ΔΔ | The spectrum's shape |
# | `chroma0` to `11` | 36 | The share of energy in each pitch class from C up, with Δ and ΔΔ | Musical notes |
# | `lpcCoeff0` to `7` | 8 | The weights that best predict each sample from the eight before it | Resonances |
# | `lspFreq0` to `7` | 8 | That predictor's line spectral frequencies in Hz | Spectral peaks |
# | `FFLpc0` to `6` | 7 | F1 to F4 and the bandwidths of F1 to F3 in Hz | Formants |
#
# A Δ says how fast a measure is changing: it is the slope of a line through five frames, 10 ms apart. A ΔΔ is the Δ of
# the Δs. It thus reaches 40 ms to either side, often into the neighbouring phones. We take those frames from the
# recording, and never cut a segment out first.
#
# Two names need care when you compare with the paper. One is `mfcc`: our `mfcc0` is the overall level, and the paper's
# `mfcc2` behaves as our `mfcc1`: its numbers seem to run one higher. The other is `FFLpc`. A predictor from eight
# samples cannot give seven formant values, so we fit one from ten, below 5,500 Hz. A formant that is not found is set
# to 5,500 Hz.
#
# The simplest measures take a line each. Here they are for the [h] that starts our English sentence, and then
# `helpers.acoustic_features` measures every segment.

# %%
import numpy as np
import pandas as pd

import helpers

sentence, samples = helpers.load_sentence()
segments = sentence.segments
midpoints = (segments.start + segments.end) / 2

centre = round(midpoints.iloc[0] * 16_000)
frame = samples[centre - 200 : centre + 200]  # 25 ms
print(f"RMSenergy of [h]: {np.sqrt(np.mean(frame**2)):.3f}")
print(f"ZCR of [h]: {np.mean(np.diff(frame >= 0)):.2f}")

measured = helpers.acoustic_features(sentence).set_axis(segments.phone)
measured[["RMSenergy", "ZCR", "F0", "HNR", "mfcc1", "FFLpc0", "FFLpc1"]].head().round(3)

# %% [markdown]
# `FFLpc0` is F1, and `FFLpc1` is F2. Two of these F0s are errors: [h] has none, and [w] should have one. This [h] is
# also so faint that its measures say little about its hiss.
#
# ## What do they look like on speech?
#
# To see what a measure responds to, we also take it at eleven places through each segment. The classifiers get only the
# value at the midpoint.

# %%
tracks = pd.concat(
    helpers.acoustic_features(sentence, at).set_axis(
        segments.start + at * segments.duration
    )
    for at in np.linspace(0, 1, 11)
).sort_index()

# %% tags=["hide-input"]
units = {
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
    len(units) + 1,
    figsize=(plots.WIDTH, 9),
    sharex=True,
    height_ratios=[3] + [1] * len(units),
)
plots_speech.spectrogram(top, samples, segments)
is_voiced = measured.F0.to_numpy() > 0
formants = measured[["FFLpc0", "FFLpc1", "FFLpc2"]][is_voiced] / 1000
top.plot(midpoints[is_voiced], formants, "o", color="#F0E442", mec=style.INK, ms=4)
for ax, (name, unit) in zip(axes, units.items(), strict=True):
    ax.plot(
        tracks[name].mask((tracks.F0 == 0) & (name == "F0")),
        color=style.GREY,
        linewidth=1,
    )
    ax.plot(midpoints, measured[name], "o", color=style.colour("acoustic"), ms=3.5)
    ax.set_ylabel(f"{name}\n{unit}".strip(), rotation=0, ha="right", va="center")
axes[-1].set_xlabel("time (s)")
page.figure(
    figure,
    "measures",
    """Eight measures through the English sentence, with a blue dot at each midpoint. The curve of F0 breaks, and
    its dot lies at 0, where no F0 was found. The yellow dots on the spectrogram are F1 to F3, at the midpoints
    where an F0 was found, rightly or not.""",
    alt="A labelled spectrogram above eight curves, with a dot on each curve at the midpoint of each segment.",
)

# %% [markdown]
# Each window is judged alone, with no tracking over time. So F0 makes errors that a pitch tracker would smooth away,
# above all where a voice is weak or drops below 75 Hz. {ref}`checks` says how often.
#
# ## What would a phonetician measure?
#
# Beside the 106, the book takes eight *cues* over the whole segment. They are ranked on their own, and a later chapter
# uses them to compare groups of speakers. A cue that is undefined is missing, and never 0.
#
# | Name | Definition here |
# |:--|:--|
# | `duration` | In seconds |
# | `voiced_share` | The share of frames, 5 ms apart, that are not near silence and have $r$ of at least 0.45 |
# | `centre_of_gravity`, `spectral_sd` | The mean and the spread of the power spectrum, in Hz |
# | `spectral_skewness`, `spectral_kurtosis` | How lopsided and how peaked that spectrum is, as Praat defines them |
# | `closure_duration`, `release_duration` | In seconds, where the labels mark a stop's release |
#
# For the spectrum, we subtract the segment's mean sample, apply one Hamming window and no pre-emphasis, and go up to 8
# kHz. A frame is near silence if its amplitude is under 3% of the highest within a second of it. A release runs from
# the burst to the end of the stop's label, and so includes its aspiration. Where that label ends as voicing begins, as
# it usually does before a vowel, this is the *voice onset time* (VOT). Unlike VOT it is never negative: voicing during
# the closure shows in `voiced_share` instead.

# %%
helpers.phonetic_cues(sentence).set_axis(segments.phone).iloc[:5, :5]

# %% [markdown]
# ## How many different things do they measure?
#
# The next chapters work on the German tokens of EmoDB, which the book has measured in the same way. The *correlation*
# of two measures says how closely one follows the other from token to token. Without its sign, it runs from 0 for no
# relation to 1 for a straight line.

# %%
measures, labels = helpers.load_tokens("emodb", max_tokens=max_tokens, seed=seed)
cues, _ = helpers.load_tokens("emodb", "cues", max_tokens=max_tokens, seed=seed)
tokens = labels.join(cues).join(measures)  # a build saves this as tokens.csv

correlations = measures.corr().abs()
has_near_copy = (correlations > 0.8).sum() > 1  # each also correlates with itself
print(
    f"{has_near_copy.sum()} of {len(correlations)} measures correlate above 0.8 with another"
)

# %% tags=["hide-input"]
notebook.save("tokens", tokens, source="emodb", input="corpus")
families = "RMSenergy mfcc0 mfccΔ0 mfccΔΔ0 chroma0 chromaΔ0 chromaΔΔ0 lpcCoeff0 FFLpc0 lspFreq0".split()
figure, [ax] = plots.panels([""], height=5.6)
figure.colorbar(ax.imshow(correlations, vmin=0, vmax=1), label="absolute correlation")
ticks = correlations.columns.get_indexer(families)
ax.set_xticks(ticks, families, rotation=90)
ax.set_yticks(ticks, families)
sampled = " They are a random sample, of the size that `max_tokens` sets." * (
    len(tokens) == max_tokens
)
page.figure(
    figure,
    "measure-correlations",
    f"""Correlations among the measures, over {len(tokens):,} tokens of EmoDB.{sampled} A label marks the start of
    each block. The first block holds the eight measures of loudness, hiss, voicing and pitch.""",
    alt="A square heat map of 106 by 106 correlations.",
)

# %% [markdown]
# {ref}`A later chapter <redundancy>` asks what to do about measures that repeat one another.
#
# ## Summary
#
# Each token becomes 106 numbers that describe its loudness, its periodicity, the shape of its spectrum, and how that
# shape is changing. {ref}`checks` states how closely they agree with Praat, librosa and SciPy.
#
# ## Exercises
#
# 1. Which of the eight curves would you use to find fricatives? Which to find vowels?
# 2. Chroma was designed for music. What might it pick up in speech, and would that carry over to a new speaker?
