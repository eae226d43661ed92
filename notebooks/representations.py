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

# %% tags=["parameters"]
# Parameters
mel_bands = 40  # Mel bands of the acoustic representation
frames = 11  # Frames of the acoustic representation, 10 ms apart
window = 25.0  # The length of a frame, in milliseconds
stop_anchor = 0.5  # Where in a stop the frames are centred
svd_size = None  # Dimensions of the SVD model
embedding_size = 10  # Dimensions of the factor model and the neural model

# %% tags=["hide-input"]
import numpy as np
import pandas as pd

from helpers import open_data
from helpers.measuring import spectra
from helpers.phones import is_vowel
from helpers.site import kernel, page, plots, plots_speech, style

study = kernel.start("representations")

# %% [markdown]
# ## How does sound become a vector?
#
# Take a short frame of audio at the centre of a token, and measure its energy in bands that are narrow at low
# frequencies and wide at high ones, roughly as the ear does. These are *mel* bands. Do the same for a few frames
# before and after, take logarithms, and lay all the numbers end to end. This is the *filterbank* vector, called
# *acoustic* in the tables. Here is that recipe for one token.

# %% tags=["hide-input"]
samples, segments, _ = plots_speech.excerpt(open_data.clip())
length = round(16 * window)  # samples in a frame
size = spectra.fft_size(length)
mel_filters = spectra.mel_filters(mel_bands, size)  # FFT bins × bands

# %%
boosted = np.append(samples[0], samples[1:] - 0.97 * samples[:-1])  # pre-emphasis
padded = np.pad(boosted, 8000)  # silence, for frames that reach past either end

token = segments.iloc[0]
midpoint = 8000 + int((token.start + token.end) / 2 * 16_000)
starts = midpoint + 160 * np.arange(frames) - 80 * (frames - 1) - length // 2
framed = np.array([padded[start : start + length] for start in starts])

power = np.abs(np.fft.rfft(framed * np.hamming(length), size)) ** 2
stack = np.log(power @ mel_filters + 1e-9)
stack.shape

# %% tags=["remove-input"]
page.say(f"""
That is {frames} frames of {window:g} ms, 10 ms apart, with {mel_bands} bands each: {stack.size} numbers that
span {10 * (frames - 1) + window:g} ms. Audio is analysed at 16 kHz, after a boost of the high frequencies. A phone's
vector is the mean over all its tokens, and `helpers.filterbank_vectors` gives it for any corpus.
""")

# %% tags=["hide-input"]
dataset = study["librispeech"]
acoustic, bank = dataset.representations["acoustic"].table, dataset.filterbank
familiar = [phone for phone in "tdnszm" if phone in acoustic.index]
shown = list(dict.fromkeys([*familiar, *acoustic.index]))[:6]
anchor = (
    "their release"
    if bank.stop_anchor == "release"
    else f"{bank.stop_anchor:.0%} of their duration"
)
page.figure(
    plots_speech.stacks(acoustic.loc[shown], bank.mel_bands),
    "stacks",
    f"""Acoustic vectors from {page.plain(dataset.title)}, folded back into time and frequency. Each is a small,
    averaged spectrogram. Stops are centred on {anchor} (`stop_anchor`), and other phones on their midpoint.""",
    alt="Averaged spectrograms of several phones, side by side.",
)

# %% [markdown]
# ## How does distribution become a vector?
#
# *Phonotactics* is about which phones occur next to which. If features organise a language's patterns, then phones
# that share a feature should keep similar company. The models below see only how often each window of five phones
# occurs. They ignore word boundaries, and no window reaches across the end of an utterance.

# %% tags=["hide-input"]
text = study["ami"]
windows, neural = text.windows, text.representations["phonotactic-nn"]
modelled = neural.inventory.frequent
dimensions = text.representations[
    "phonotactic-svd"
].vectors.size  # svd_size, or its default

# %%
places = ["left2", "left1", "phone", "right1", "right2"]
windows.groupby(places).sum().nlargest(4).reset_index()

# %% [markdown]
# These are the commonest windows; an empty cell lies beyond the utterance.
#
# **The SVD model** (*phonotactic-svd*) gives each phone a long row of relative frequencies, in six blocks: the phone
# on its left, the two on its left, the same on the right, one on each side, and two on each side. Each block sums
# to 1. A singular value decomposition then keeps the few directions along which the rows differ most. With the first
# block alone, it is this:

# %%
left = windows.groupby(["phone", "left1"]).sum().unstack(fill_value=0)
left = left.drop(columns="", errors="ignore")
frequencies = left.div(left.sum(axis=1).clip(lower=1), axis=0)

u, s, _ = np.linalg.svd(frequencies, full_matrices=False)
from_the_left = (u * s)[:, :dimensions]
from_the_left.shape

# %% [markdown]
# **The log-ratio model** (*phonotactic-pmi*) is our addition. It asks how much more or less often a phone has each
# neighbour than it would by chance, which is their *pointwise mutual information*. Adding a little to both counts pulls
# the ratio towards 1 where data are few, and common neighbours weigh more. The columns are not scaled again. Here is
# the left half of its vectors, in which the edge of an utterance is one more neighbour:

# %%
observed = windows.groupby(["phone", "left1"]).sum().unstack(fill_value=0)
share = observed.sum() / observed.sum(axis=None)
expected = np.outer(observed.sum(axis=1), share)

ratios = (observed + 1 + 0.1 * expected) / (1.1 * expected + 1)
log_ratios = np.log(ratios) * np.sqrt(share)
log_ratios.shape

# %% [markdown]
# **The factor model** (*phonotactic-factors*) is our addition too, and the book's headlines rest on it. It takes these
# log-ratios for the phones one and two places away on each side, and keeps the ten directions along which they vary
# most. In finding those, a phone weighs as much as its count, so that the accidents of rare phones claim none of them.
# It needs no training and no seed, and its columns are not scaled again. With the left half above, it is this:

# %%
weighted = log_ratios.mul(np.sqrt(observed.sum(axis=1)), axis=0)
directions = np.linalg.svd(weighted, full_matrices=False).Vh[:embedding_size]
factors = log_ratios @ directions.T
factors.shape

# %% [markdown]
# **The neural model** (*phonotactic-nn*) learns a short vector for each phone, from which four logistic regressions
# predict its neighbours at distances one and two. Its *loss* is the mean negative log probability of the true
# neighbour. That depends only on four tables of counts, so it trains on those and never on the running text. As
# the paper describes it, its vectors can be stretched in any direction and still predict equally well, so its scores
# would depend on where training happens to stop. We therefore add a small penalty on the squared weights of both
# layers, which settles the stretching, and we do not scale the columns again. Training can also end in a local minimum,
# so we start it from random numbers many times, and keep the best fit.

# %% tags=["remove-input"]
losses, origin = neural.table.attrs["losses"], page.plain(text.title)
page.say(f"""
The counts come from {windows.sum():,} tokens in {origin}. Over {len(losses)} starts the loss, with its penalty, lies
between {min(losses):.4f} and {max(losses):.4f}, where a blind guess would cost {np.log(len(modelled)):.3f}.
""")
if "phonotactic-svd-boundaries" in text.representations:
    page.say(
        "The paper also tried the SVD with word boundaries, and so do we: the boundary `#` is then one more context."
    )

# %% tags=["hide-input"]
common = neural.inventory.counts.nlargest(20).index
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
    f"The SVD's first block, for the commonest phones in {origin}. Phones with similar rows get similar vectors.",
    alt="A heat map of how often each phone follows each other phone.",
)

# %% [markdown]
# ## What if each word counts once?
#
# In running speech, a few common words supply most of the neighbours. A *lexicon* counts each word once, and only the
# neighbours within it. *lexicon-factors* is the factor model on those counts, and *lexicon-nn* the paper's neural
# model. Each gives a phone a short vector, from the phones one and two places away. *lexicon-pmi* holds log-ratios of
# observed to expected counts, for the phone or the edge of the word on either side. *lexicon-tier* does the same for
# the nearest vowel of a vowel and the nearest consonant of a consonant, which is where harmony acts.

# %% tags=["hide-input"]
dataset = study["ami"]
on_tiers = dataset.representations["lexicon-tier"]
vowels = list(
    filter(
        is_vowel,
        on_tiers.inventory.counts[on_tiers.inventory.phones].nlargest(60).index,
    )
)[:15]
if len(vowels) > 1:
    before = on_tiers.table.loc[
        vowels, [f"lexicon-tier:before {vowel}" for vowel in vowels]
    ]
    figure, [ax] = plots.panels([""], height=3.8)
    reach = before.abs().max(axis=None)
    plots.heat_map(
        ax,
        before.set_axis(vowels, axis=1),
        "weighted log-ratio",
        cmap="RdBu",
        vmin=-reach,
        vmax=reach,
    )
    ax.tick_params(axis="x", rotation=0)
    ax.set(xlabel="the next vowel", ylabel="vowel")
    page.figure(
        figure,
        "tiers",
        f"""Part of *lexicon-tier*, from the {dataset.lexicon.words:,} words of {page.plain(dataset.title)}. Blue
        vowels follow more often than chance would have it, and red ones less.""",
        alt="A heat map of which vowel follows which within a word.",
    )

# %% [markdown]
# ## How does articulation become a vector?
#
# Any table with one row per production will do: the vector of a phone is the mean of its rows. The numbers below are
# invented, to show the form.

# %%
productions = pd.DataFrame(
    {
        "phone": ["m", "m", "b", "b"],
        "nasal airflow": [0.31, 0.27, 0.01, -0.01],
        "lip gap": [0.1, 0.2, 0.1, 0.1],
    }
)
productions.groupby("phone").mean()

# %% [markdown]
# `helpers.read_vectors` does this for a file. The paper's table comes from {cite:t}`mielke2012`, in which three
# phoneticians produced each sound between vowels. Its columns are oral airflow, nasal airflow, vocal fold contact,
# the larynx, and 315 distances across the oral cavity, estimated from ultrasound.

# %% tags=["remove-input"]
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
# Every representation ends as the same kind of table, with one row per phone.

# %% tags=["remove-input"]
sizes = [
    (each.where, each.name, *each.table.shape, " ".join(each.table.index))
    for each in study.representations
]
sizes = pd.DataFrame(
    sizes, columns=["source", "representation", "phones", "dimensions", "scaling set"]
)
page.table(
    sizes.drop(columns="scaling set"),
    "representations",
    "The representations. The full data list their phones.",
    sizes,
)

# %% [markdown]
# ## Exercises
#
# 1. A mean hides the variation between tokens. Name a phone whose mean might resemble none of its tokens.
# 2. Two allophones never occur in the same context. Would a phonotactic model place them near each other?
