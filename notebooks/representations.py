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
# A *representation* gives each phone one *vector*, which is a list of numbers. The method of {cite:t}`dunbar2015` does
# not care where the numbers come from, so it can put the same question to sound, to articulation and to distribution.
# This chapter builds the vectors. None of them is told about features, except that one model knows vowels from
# consonants.

# %% tags=["parameters"]
# Parameters
mel_bands = 40  # Bands of the filterbank: 2 to 80
frames = 11  # Frames of the filterbank, 10 ms apart: 1 to 41
window = 25.0  # The length of a frame in ms: 5 to 100
stop_anchor = 0.5  # How far through a stop its frames are centred: 0 to 1
min_tokens = None  # The fewest tokens that a phone needs: from 1, or None for 5
phones = None  # The phones to keep, as in "p t k b d ɡ", or None for all
embedding_size = 10  # Dimensions of the factor and neural models: 2 to 200
svd_size = None  # Dimensions of the SVD model: 2 to 500, or None for 30
runs = 20  # Random starts of the neural model: 20 to 1,000
seed = 0  # For every random choice: a whole number from 0
download = True  # Whether absent data may be downloaded: True or False

# %% tags=["remove-cell"]
from helpers.phones import is_vowel
from helpers.site import notebook, page, plots, style

notebook.start(
    mel_bands=mel_bands,
    frames=frames,
    window=window,
    stop_anchor=stop_anchor,
    min_tokens=min_tokens,
    phones=phones,
    embedding_size=embedding_size,
    svd_size=svd_size,
    runs=runs,
    seed=seed,
    download=download,
)

# %% [markdown]
# ## How does sound become a vector?
#
# Take a short stretch of audio, a *frame*, at the centre of a token. Measure its energy in bands that are narrow at low
# frequencies and wide at high ones, roughly as the ear does. These are *mel* bands. Do the same for a few frames before
# and after, take logarithms, and lay all the numbers end to end. This is the *filterbank* vector, called *acoustic* in
# the tables. Here is that recipe for the [h] at the start of the last chapter's sentence.

# %%
import numpy as np
import pandas as pd

import helpers

sentence, samples = helpers.load_sentence()  # 16,000 samples per second
boosted = np.append(samples[0], samples[1:] - 0.97 * samples[:-1])  # pre-emphasis
padded = np.pad(boosted, 8000)  # half a second of silence at each end

token, length = sentence.segments.iloc[0], round(16 * window)
midpoint = 8000 + round((token.start + token.end) / 2 * 16_000)
centres = midpoint + 160 * np.arange(frames) - 80 * (frames - 1)  # 160 are 10 ms
starts = centres - length // 2
framed = np.array([padded[start : start + length] for start in starts])
# Each frame's energy at each frequency, after fading the frame in and out.
power = np.abs(np.fft.rfft(framed * np.hamming(length), 2048)) ** 2

# One triangle for each band, in equal steps of the mel scale up to 8,000 Hz.
mels = np.linspace(0, np.log(1 + 8000 / 700), mel_bands + 2)
edges, hertz = 700 * (np.exp(mels) - 1), np.fft.rfftfreq(2048, 1 / 16_000)
bands = [np.interp(hertz, edges[i : i + 3], [0, 1, 0]) for i in range(mel_bands)]
stack = np.log(power @ np.transpose(bands) + 1e-9)
print(f"{len(stack)} frames × {mel_bands} bands = {stack.size} numbers")

# %% [markdown]
# The frames are 10 ms apart, and the *pre-emphasis* boosts the high frequencies, which are weak in speech. A phone's
# vector is the mean over all its tokens. `helpers.filterbank_vectors` gives it for any corpus, and the book has stored
# it for LibriSpeech.

# %%
acoustic = helpers.load_vectors(
    "librispeech",
    "acoustic",
    mel_bands=mel_bands,
    frames=frames,
    window=window,
    stop_anchor=stop_anchor,
    min_tokens=min_tokens,
    phones=phones,
    download=download,
)

# %% tags=["hide-input"]
familiar = [phone for phone in "tdnszm" if phone in acoustic.index]
shown = acoustic.loc[familiar]
figure, axes = plots.panels((f"[{phone}]" for phone in familiar), 6, 2.5, sharey=True)
look = {"vmin": shown.min(axis=None), "vmax": shown.max(axis=None), "cmap": "Greys"}
extent = (-5 * frames, 5 * frames, -0.5, mel_bands - 0.5)
for ax, vector in zip(axes, shown.to_numpy(), strict=True):
    folded = vector.reshape(frames, mel_bands).T
    image = ax.imshow(folded, origin="lower", aspect="auto", extent=extent, **look)
ticks = [250, 500, 1000, 2000, 4000, 7000]
axes[0].set_yticks(np.interp(ticks, edges, np.arange(-1, mel_bands + 1)), ticks)
axes[0].set_ylabel("frequency (Hz)")
figure.supxlabel("time from the centre (ms)")
figure.colorbar(image, ax=axes, label="mean log energy")
page.figure(
    figure,
    "stacks",
    f"""Acoustic vectors from LibriSpeech, folded back into time and frequency. Each is a small, averaged
    spectrogram. Stops are centred on {stop_anchor:.0%} of their duration (`stop_anchor`), and other phones on their
    midpoint.""",
    alt="Averaged spectrograms of several phones, side by side.",
)

# %% [markdown]
# ## How does distribution become a vector?
#
# *Phonotactics* is about which phones occur next to which. If features organise a language's patterns, then phones that
# share a feature should keep similar company. The four models below see only how often each run of five phones occurs
# in AMI's meetings. They ignore word boundaries, except in a variant of the first, which makes five models in all. Here
# are the commonest runs, from *yeah* and *okay*. An empty cell lies beyond the end of the utterance.

# %%
ami = helpers.read_dataset(
    "ami",
    embedding_size=embedding_size,
    svd_size=svd_size,
    runs=runs,
    seed=seed,
    min_tokens=min_tokens,
    phones=phones,
)
places = ["left2", "left1", "phone", "right1", "right2"]
ami.windows.groupby(places).sum().nlargest(4).reset_index()

# %% [markdown]
# ### The SVD model
#
# The paper's first model (*phonotactic-svd*) gives each phone a long row of relative frequencies, in six blocks: the
# phone on its left, the two on its left, the same on the right, one on each side, and two on each side. A *singular
# value decomposition* (SVD) then keeps the 30 directions along which the rows differ most. The paper also tried
# counting word boundaries as contexts, and so do we (*phonotactic-svd-boundaries*). With the first block alone, the
# model is this:


# %%
def neighbours(place: str) -> pd.DataFrame:
    """Count how often each phone (row) has each other (column) in this place."""
    return ami.windows.groupby(["phone", place]).sum().unstack(fill_value=0)


left = neighbours("left1").drop(columns="")
frequencies = left.div(left.sum(axis=1), axis=0)

u, s, _ = np.linalg.svd(frequencies, full_matrices=False)
reduced = (u * s)[:, : svd_size or 30]
print("{} phones × {} dimensions".format(*reduced.shape))

# %% tags=["hide-input"]
common = ami.windows.groupby("phone").sum().nlargest(20).index
figure, [ax] = plots.panels([""], height=4.2)
plots.heat_map(ax, frequencies.loc[common, common], "relative frequency")
ax.tick_params(axis="x", rotation=0)
ax.set(xlabel="phone on the left", ylabel="phone")
page.figure(
    figure,
    "contexts",
    "The SVD's first block, for the 20 commonest phones in AMI. Phones with similar rows get similar vectors.",
    alt="A heat map of how often each phone follows each other phone.",
)

# %% [markdown]
# ### The log-ratio model
#
# This model (*phonotactic-pmi*) is our addition. It divides how often a phone has each neighbour by how often it would
# if phones followed one another at random. The logarithm of that ratio is called *pointwise mutual information* (PMI).
# It is positive for a neighbour that the phone seeks, and negative for one that it avoids. Adding 1 to both counts
# pulls the ratio towards 1 where data are few, and adding a tenth of the expected count keeps it away from 0. We also
# give common neighbours more weight. Here is the half of its vectors that describes the left side. The edge of an
# utterance counts as one more neighbour.

# %%
observed = neighbours("left1")
share = observed.sum() / observed.sum(axis=None)  # of each neighbour
expected = np.outer(observed.sum(axis=1), share)

ratios = (observed + 1 + 0.1 * expected) / (1.1 * expected + 1)
log_ratios = np.log(ratios) * np.sqrt(share)
print(f"the ratio for [ŋ] with [ɪ] on its left: {ratios.loc['ŋ', 'ɪ']:.1f}")

# %% [markdown]
# ### The factor model
#
# This model (*phonotactic-factors*) is our addition too, and the book's headlines rest on it. It takes the log-ratios
# for the phones one and two places away on each side, and keeps the ten directions along which they vary most, the
# *factors*. In finding those, a phone weighs as much as its count, so that the accidents of rare phones do not take up
# a factor. With the log-ratios above, it is this:

# %%
weighted = log_ratios.mul(np.sqrt(observed.sum(axis=1)), axis=0)
directions = np.linalg.svd(weighted, full_matrices=False).Vh[:embedding_size]
factors = log_ratios @ directions.T
print("{} phones × {} dimensions".format(*factors.shape))

# %% [markdown]
# ### The neural model
#
# The paper's second model (*phonotactic-nn*) learns a short vector for each phone, its *embedding*. From that vector
# alone it must predict which phone stands in each of the four places around it. The *loss* measures how badly it does
# so: it is the mean negative logarithm of the probability that the model gave the true neighbour. In the code, the
# *weights* turn an embedding into a score for each possible neighbour, the *bias* adds how common that neighbour is,
# and `softmax` turns the scores into probabilities. Training starts from random numbers, and moves them in many small
# steps, each against the error of the predictions.
#
# As the paper describes the model, its vectors can be stretched in any direction and still predict equally well. Their
# angles would then depend on where training happens to stop. We therefore add a small *penalty* on large weights, which
# settles the stretching.

# %%
from scipy.special import softmax

sides = ["left2", "left1", "right1", "right2"]
counts = np.array([neighbours(place).drop(columns="") for place in sides])
true = counts / counts.sum()  # places × phones × neighbours
of_phone = true.sum(axis=2, keepdims=True)  # each phone's share of the data
of_neighbour = true.sum(axis=1, keepdims=True)  # and each neighbour's

rng, penalty = np.random.default_rng(seed), 0.03
embedding = rng.normal(0, 0.1, (len(left), embedding_size))
weights = rng.normal(0, 0.1, (4, embedding_size, len(left)))
bias = np.log(of_neighbour)

for _ in range(3000):
    predicted = softmax(embedding @ weights + bias, axis=2)
    error = predicted * of_phone - true
    slope = (error @ weights.mT).sum(axis=0) / of_phone.sum(axis=0)
    weights -= 0.1 * (embedding.T @ error / of_neighbour + penalty * weights)
    embedding -= 0.1 * (slope + penalty * embedding)
    bias -= 0.1 * error.sum(axis=1, keepdims=True) / of_neighbour

squares = (of_phone * embedding**2).sum() + (of_neighbour * weights**2).sum()
loss = -(true * np.log(predicted)).sum() + penalty / 2 * squares
print(f"loss with the penalty: {loss:.4f}")
print(f"loss of a blind guess: {np.log(len(left)):.4f}")

# %% [markdown]
# Training can come to rest short of the best fit. So the book's own model, which takes quicker steps towards the same
# goal, starts many times and keeps the vectors with the lowest loss. We now take all the book's representations of AMI,
# and look at the losses of that one.

# %%
vectors = {name: each.table for name, each in ami.representations.items()}
losses = vectors["phonotactic-nn"].attrs["losses"]
print(f"loss in {len(losses)} starts: {min(losses):.4f} to {max(losses):.4f}")

# %% [markdown]
# ## What if each word counts once?
#
# In running speech, a few common words supply most of the neighbours. A *lexicon* counts each word once, and only the
# neighbours within it. Three of the models above can be fitted to those counts, and are then called *lexicon-pmi*,
# *lexicon-factors* and *lexicon-nn*. A fourth, *lexicon-tier*, holds log-ratios on *tiers*: the neighbour of a vowel is
# the nearest vowel, and that of a consonant the nearest consonant. That is where vowel harmony acts.

# %% tags=["hide-input"]
tiers = vectors["lexicon-tier"]
vowels = [phone for phone in tiers.index if is_vowel(phone)]
if len(vowels) > 1:
    before = tiers.loc[vowels, [f"lexicon-tier:before {vowel}" for vowel in vowels]]
    figure, [ax] = plots.panels([""], height=3.8)
    reach = before.abs().max(axis=None)
    look = {"cmap": "RdBu", "vmin": -reach, "vmax": reach}
    plots.heat_map(ax, before.set_axis(vowels, axis=1), "weighted log-ratio", **look)
    ax.tick_params(axis="x", rotation=0)
    ax.set(xlabel="the next vowel", ylabel="vowel")
    page.figure(
        figure,
        "tiers",
        """Part of *lexicon-tier*, from AMI's words. A cell is blue if that vowel comes next more often than chance
        would have it, and red if less often.""",
        alt="A heat map of which vowel follows which within a word.",
    )

# %% [markdown]
# ## How does articulation become a vector?
#
# Any table with one row per production will do: the vector of a phone is the mean of its rows, and
# `helpers.read_vectors` takes that mean for a file of yours. The paper's table comes from {cite:t}`mielke2012`, in
# which three phoneticians produced each sound between vowels. Its columns are oral airflow, nasal airflow, vocal fold
# contact, the larynx, and 315 distances across the oral cavity, estimated from ultrasound.

# %%
from contextlib import suppress

with suppress(helpers.InputError):  # the table is a download, which may be absent
    vectors["articulatory"] = helpers.load_vectors(
        "dunbar2015", "articulatory", download=download
    )

# %% tags=["hide-input"]
if "articulatory" in vectors:
    measured = {
        "oral": "oral airflow",
        "nasal": "nasal airflow",
        "vfca": "vocal fold contact",
    }
    figure, axes = plots.panels(measured.values(), height=1.8)
    for ax, column in zip(axes, measured, strict=True):
        values = vectors["articulatory"].loc[list("pbmfvtdnsz"), column]
        ax.plot(values.index, values, "o", color=style.colour("articulatory"))
    page.figure(
        figure,
        "articulation",
        "Three columns of the authors' articulatory table, for ten consonants, in the table's own units.",
        alt="Oral airflow is high for fricatives, nasal airflow for nasals, and vocal fold contact for voiced phones.",
    )
else:
    page.say(page.NO_AUTHORS_TABLES)

# %% [markdown]
# ## Summary
#
# Every representation ends as the same kind of table, with one row per phone and one column per dimension.

# %% tags=["remove-input"]
sizes = pd.DataFrame(
    [
        (name, *table.shape, " ".join(table.index))
        for name, table in {"acoustic": acoustic, **vectors}.items()
    ],
    columns=["representation", "phones", "dimensions", "which phones"],
)
page.table(
    sizes.drop(columns="which phones"),
    "representations",
    "The representations. The full data list their phones.",
    sizes,
)

# %% [markdown]
# ## Exercises
#
# 1. A mean hides the variation between tokens. Name a phone whose mean might resemble none of its tokens.
# 2. Two allophones never occur in the same context. Would a phonotactic model place them near each other?
# 3. Train the neural model with an embedding of two dimensions, and plot it. Where are the vowels?
