# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# (representations)=
# # Representations
#
# A *representation* gives each phone one vector of numbers. The method of {cite:t}`dunbar2015` does not care where
# the numbers come from, so it can put the same question to sound, to articulation and to distribution. This chapter
# builds the vectors. None of them is told anything about features.

# %% tags=["parameters", "remove-cell"]
# Set parameters here, as in: seed = 1

# %% tags=["hide-input"]
import numpy as np
import pandas as pd

from helpers import totals
from helpers.measuring import phonotactics, spectra
from helpers.open_data import clip
from helpers.site import page, plots, plots_speech, style

study = page.start(globals())

# %% [markdown] tags=["if-audio"]
# ## How does sound become a vector?
#
# Take a short frame of audio at the centre of a token, and measure its energy in bands that are narrow at low
# frequencies and wide at high ones, roughly as the ear does. These are *mel* bands. Do the same for a few frames
# before and after, take logarithms, and lay all the numbers end to end. This is the *filterbank* vector, called
# *acoustic* in the tables. Here is that recipe for one token.

# %% tags=["if-audio"]
p = study.parameters
samples, segments, _ = plots_speech.excerpt(study.corpus or clip())
token = segments.iloc[0]

midpoint = np.array([(token.start + token.end) / 2])
framed = spectra.frames(
    spectra.pre_emphasise(samples), midpoint, round(16 * p.window), p.frames
)[0]
size = spectra.fft_size(framed.shape[1])
power = np.abs(np.fft.rfft(framed * np.hamming(framed.shape[1]), size)) ** 2
stack = np.log(power @ spectra.mel_filters(p.mel_bands, size) + spectra.FLOOR)
stack.shape

# %% tags=["if-audio", "remove-input"]
where = page.corpus_name(study.source("librispeech"))
anchor = (
    "their release"
    if p.stop_anchor == "release"
    else f"{p.stop_anchor:.0%} of their duration"
)
page.say(f"""
That is {p.frames} frames of {p.window:g} ms, 10 ms apart, with {p.mel_bands} bands each: {stack.size} numbers that
span {10 * (p.frames - 1) + p.window:g} ms. Audio is analysed at 16 kHz, after a boost of the high frequencies (a
pre-emphasis of 0.97). Stops are
centred on {anchor} (the parameter `stop_anchor`), and all other phones on their midpoint. A phone's vector is the
mean over all its tokens in {where}. Only a running sum for each speaker and phone is kept, which is all that the
mean needs.
""")

# %% tags=["if-audio"]
sums = study.sums["acoustic"]
acoustic = sums.groupby("phone").sum().div(totals.token_counts(sums), axis=0)
acoustic.shape

# %% tags=["if-audio", "hide-input"]
shown = list(
    dict.fromkeys(
        [*(phone for phone in "tdnszm" if phone in acoustic.index), *acoustic.index]
    )
)[:6]
page.figure(
    plots_speech.stacks(acoustic.loc[shown], p.mel_bands),
    "stacks",
    f"Acoustic vectors from {where}, folded back into time and frequency. Each is a small, averaged spectrogram.",
    alt="Averaged spectrograms of several phones, side by side.",
)

# %% [markdown] tags=["if-phonotactics"]
# ## How does distribution become a vector?
#
# *Phonotactics* is about which phones occur next to which. If features organise a language's patterns, then phones
# that share a feature should keep similar company. Both models below see only how often each window of five phones
# occurs. They ignore word boundaries, and no window reaches across the end of an utterance.

# %% tags=["if-phonotactics"]
windows = study.windows["phonotactic-svd"]
inventory = study.frequent("phonotactic-svd")
windows.groupby(["left2", "left1", "phone", "right1", "right2"]).sum().nlargest(
    4
).reset_index()

# %% [markdown] tags=["if-phonotactics"]
# These are the commonest windows; an empty cell lies beyond the utterance.
#
# **The SVD model** (*phonotactic-svd*) gives each phone a long row of relative frequencies, in six blocks: the phone
# on its left, the two on its left, the same on the right, one on each side, and two on each side. Each block sums to
# 1. A singular value decomposition then keeps the few directions along which the rows differ most. With the first
# block alone, it is this:

# %% tags=["if-phonotactics"]
left = (
    windows.groupby(["phone", "left1"])
    .sum()
    .unstack(fill_value=0)
    .drop(columns="", errors="ignore")
)
frequencies = left.div(left.sum(axis=1).clip(lower=1), axis=0)
u, s, _ = np.linalg.svd(frequencies, full_matrices=False)
from_the_left = (u * s)[:, : study.parameters.svd_size]

svd = phonotactics.svd_vectors(
    windows, inventory, study.parameters.svd_size
)  # all six blocks
svd.shape

# %% [markdown] tags=["if-phonotactics"]
# **The neural model** (*phonotactic-nn*) learns a short vector for each phone, from which four logistic regressions
# predict its neighbours at distances one and two. Its *loss* is the mean negative log probability of the true
# neighbour. That depends only on four tables of counts, so it trains on those and never on the running text. It
# starts from random numbers, and many different sets of vectors predict equally well. We therefore train it many
# times, and always report the mean score.

# %% tags=["if-phonotactics"]
counts = phonotactics.neighbour_counts(windows, inventory)
embedding, loss = phonotactics.train_embedding(
    counts, study.parameters.embedding_size, (study.parameters.seed, 0)
)
embedding.shape

# %% tags=["if-phonotactics", "remove-input"]
losses = [run.attrs["loss"] for run in study.representations["phonotactic-nn"]]
origin = (
    "your transcripts"
    if study.inputs.transcripts
    else page.corpus_name(study.source("ami"))
)
page.say(f"""
The counts come from {windows.sum():,} tokens in {origin}. Over {len(losses)} seeds the loss lies between
{min(losses):.3f} and {max(losses):.3f}, where a blind guess would cost
{np.log(len(inventory)):.3f}.
""")
if "phonotactic-svd-boundaries" in study.windows:
    page.say(
        "The paper also tried the SVD with word boundaries, and so do we: the boundary `#` is then one more context."
    )
if svd.shape[1] >= len(inventory) - 1:
    page.say(f"""
    **With only {len(inventory)} phones, {svd.shape[1]} dimensions are no reduction at all.** After z-scoring, the
    SVD's scores then say nothing about the data, for the reason that the next chapter shows. Lower `svd_size`.
    """)

# %% tags=["if-phonotactics", "hide-input"]
common = study.counts["phonotactic-svd"].nlargest(20).index
figure, [ax] = plots.panels([""], height=4.2)
plots.heat_map(
    ax,
    frequencies.reindex(index=common, columns=common, fill_value=0),
    "relative frequency",
)
ax.tick_params(axis="x", rotation=0)
ax.set(xlabel="phone on the left", ylabel="phone")
page.figure(
    figure,
    "contexts",
    f"Part of the first block, for the commonest phones in {origin}. Phones with similar rows get similar vectors.",
    alt="A heat map of how often each phone follows each other phone.",
)

# %% [markdown] tags=["if-default"]
# ## How does articulation become a vector?
#
# Any table with one row per production will do: the vector of a phone is the mean of its rows. The numbers below are
# invented, to show the form.

# %% tags=["if-default"]
productions = pd.DataFrame(
    {
        "phone": ["m", "m", "b", "b"],
        "nasal airflow": [0.31, 0.27, 0.01, -0.01],
        "lip gap": [0.1, 0.2, 0.1, 0.1],
    }
)
productions.groupby("phone").mean()

# %% [markdown] tags=["if-default"]
# `helpers.read_vectors` does this for a file. The paper's table comes from {cite:t}`mielke2012`, in which three
# phoneticians produced each sound between vowels. Its columns are oral airflow, nasal airflow, vocal fold contact,
# the larynx, and 315 distances across the oral cavity, estimated from ultrasound.

# %% tags=["if-default", "remove-input"]
if study.authors:
    measured = {
        "oral": "oral airflow",
        "nasal": "nasal airflow",
        "vfca": "vocal fold contact",
    }
    figure, axes = plots.panels(measured.values(), height=1.8)
    for ax, column in zip(axes, measured, strict=True):
        values = study.authors["articulatory"].loc[list("pbmfvtdnsz"), column]
        ax.plot(values.index, values, "o", color=style.colour("articulatory"))
    page.figure(
        figure,
        "articulation",
        "Three columns of the authors' articulatory table, in its own units.",
        alt="Oral airflow is high for fricatives, nasal airflow for nasals, and vocal fold contact for voiced phones.",
    )
else:
    page.say(
        "That table is absent from this build. To get it, run `frepbook download dunbar2015` with a network."
    )

# %% [markdown]
# ## Summary
#
# Every representation ends as the same kind of table, with one row per phone. A table that you pass as `vectors` is
# averaged by label, and joins them as it is.

# %% tags=["remove-input"]
sizes = [
    (
        page.corpus_name(study.source_of(name)),
        name,
        *runs[0].shape,
        " ".join(runs[0].index),
    )
    for name, runs in study.representations.items()
]
sizes = pd.DataFrame(
    sizes, columns=["source", "representation", "phones", "dimensions", "scaling set"]
)
page.table(
    sizes.drop(columns="scaling set"),
    "representations",
    "The representations. The CSV lists their phones.",
    sizes,
)

# %% [markdown]
# ## Exercises
#
# 1. A mean hides the variation between tokens. Name a phone whose mean might resemble none of its tokens.
# 2. Two allophones never occur in the same context. Would a phonotactic model place them near each other?
