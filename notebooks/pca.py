# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# (pca)=
# # Scaling and maps
#
# The columns of a representation can have quite different units. Before we compare its vectors, they must be put on one
# scale. {cite:t}`dunbar2015` say that they used principal component analysis (PCA) to "rotate, center, and rescale".
# That can mean rescaling the columns before rotating (*z-scoring*), or rescaling the new axes afterwards (*whitening*).
# With many dimensions, only the first leaves anything to measure.

# %% tags=["parameters"]
# Parameters
scaling = "zscore"  # "zscore", "none" or "whiten"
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
from helpers.site import notebook, page, plots, style

notebook.start(
    scaling=scaling,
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
# ## What does PCA do?
#
# Think of each phone as a point, whose coordinates are the numbers of its vector. First *z-score* each column: subtract
# its mean over the phones, and divide by its *standard deviation*, the typical distance of its values from that mean.
# PCA then rotates the cloud of points so that the first axis runs along its longest extent, the second along the
# longest that remains, and so on. The new axes are the *components*. A rotation that keeps every axis changes no
# distance and no angle, as we can check on LibriSpeech's acoustic vectors.

# %%
import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist
from sklearn.decomposition import PCA

import helpers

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


def z_scored(table: pd.DataFrame) -> pd.DataFrame:
    varying = table.loc[:, table.nunique() > 1]
    return (varying - varying.mean()) / varying.std(ddof=0)


standard = z_scored(acoustic)
rotated = PCA().fit_transform(standard)
print("all distances are unchanged:", np.allclose(pdist(standard), pdist(rotated)))

# %% [markdown]
# So the rotation matters only for drawing. The *variance* of the phones is their mean squared distance from their
# centre, and each component accounts for a share of it. The first two give the flat *map* that keeps the most. We draw
# one for the sound, and one for each model of running speech. The log-ratios, their factors and the neural model are
# not z-scored, here or later, because each of those models has already weighted its own columns.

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
tables = {"acoustic": standard}
for name, each in ami.representations.items():
    if name.startswith("phonotactic"):
        tables[name] = z_scored(each.table) if "svd" in name else each.table

maps, explained = {}, {}
for name, table in tables.items():
    pca = PCA().fit(table)
    maps[name] = pd.DataFrame(pca.transform(table), table.index)
    explained[name] = pca.explained_variance_ratio_  # each component's share

# %% tags=["hide-input"]
tested = {*helpers.load_contrasts()[["first", "second"]].stack()}
figure, axes = plots.panels(maps, 2, 3.4)
for ax, (name, points) in zip(axes, maps.items(), strict=True):
    plots.phone_map(ax, points, tested, style.colour(name))
    ax.set(
        xlabel=f"component 1 ({explained[name][0]:.0%})",
        ylabel=f"component 2 ({explained[name][1]:.0%})",
        xticks=[],
        yticks=[],
    )
page.figure(
    figure,
    "maps",
    """The phones on the first two components, with each component's share of the variance. The consonants that the
    next chapters test are in bold. A symbol that would cover another is moved aside, on a line from its true place.
    Where many lines meet, the phones lie in one small clump.""",
    alt="For each representation, IPA symbols placed by their first two principal components.",
)

# %% [markdown]
# ## How much does a map leave out?
#
# Earlier work looked for natural classes by eye, on maps like these. But a map shows two dimensions of many, so a
# feature can be invisible on it and still be there.

# %% tags=["hide-input"]
figure, [ax] = plots.panels([""], height=2.8)
for number, (name, shares) in enumerate(explained.items()):
    ax.plot(
        np.arange(len(shares)) + 1,
        100 * shares.cumsum(),
        marker="osD^v"[number % 5],
        markevery=(number % 3, 3),
        markersize=4.5,
        linewidth=1,
        label=name,
        color=style.colour(name),
    )
ax.set(xlabel="components kept", ylabel="variance explained (%)", ylim=(0, 102))
plots.legend(figure)
page.figure(
    figure,
    "variance",
    "The variance that the first components explain together. Where two curves coincide, their marks alternate.",
    alt="Rising curves, one per representation.",
)
on_map = {name: shares[:2].sum() for name, shares in explained.items()}
page.say(f"""
The acoustic map holds {on_map["acoustic"]:.0%} of the variance, and the SVD's only {on_map["phonotactic-svd"]:.0%}.
A nearly straight line in this figure is a warning. It means that the cloud is about equally long in all directions,
which happens when the output of an SVD is z-scored. That is much like whitening, whose harm the next section shows.
We do it only because the paper did.
""")

# %% [markdown]
# ## Why not whiten?
#
# The other reading of "rescale" is *whitening*: rotate first, and then stretch every component to the same length. It
# blows up the faintest components, which are mostly noise, to the size of the strongest. With as many dimensions as
# phones, it puts every phone equally far from every other, whatever the data were.

# %%
spread = rotated.std(axis=0)
is_real = spread > 1e-9 * spread[0]  # the others are rounding error
whitened = rotated[:, is_real] / spread[is_real]

for name, points in {"z-scored": standard, "whitened": whitened}.items():
    ratio = pdist(points).max() / pdist(points).min()
    print(f"{name}: the largest distance is {ratio:.1f} times the smallest")

# %% [markdown]
# ## Why scale at all?
#
# Suppose that one column had been recorded in a unit a thousand times smaller. Nothing about the phones has changed, so
# no result should. To check that, we borrow the paper's score from {ref}`alignment`. For now it is enough to know that
# it runs from 0 to 1, and is high if a feature changes every phone in the same way.

# %%
other_unit = acoustic.copy()
other_unit.iloc[:, 0] *= 1000

trials = {
    "z-scored": (acoustic, "zscore"),
    "z-scored, other unit": (other_unit, "zscore"),
    "unscaled": (acoustic, "none"),
    "unscaled, other unit": (other_unit, "none"),
    "whitened": (acoustic, "whiten"),
}
contrasts, scores = helpers.load_contrasts(), pd.DataFrame()
for name, (table, how) in trials.items():
    found = helpers.alignment(table, contrasts, scaling=how, resamples=0)
    scores[name] = found.set_index("contrast").auc

# %% tags=["remove-input"]
page.table(
    scores.reset_index(),
    "scalings",
    """The paper's score for LibriSpeech's acoustic vectors, under each
scaling. Each row is a *contrast*: a difference such as voice, or coronal against dorsal place.""",
)
moved = {
    name: (scores[name] - scores[f"{name}, other unit"]).abs().max()
    for name in ("z-scored", "unscaled")
}
page.say(f"""
The change of unit moves the unscaled scores by up to {moved["unscaled"]:.2f}, and the z-scored ones by
{moved["z-scored"]:.2f}. The whitened scores differ from the z-scored ones by up to
{(scores["whitened"] - scores["z-scored"]).abs().max():.2f}. The parameter `scaling` chooses z-scoring, no scaling
or whitening for the later chapters, and in this build it is `{scaling}`.
""")

# %% [markdown]
# ## Summary
#
# Z-scoring removes the arbitrary units, and keeps the way in which columns rise and fall together. Whitening removes
# that too, and with it the shape of the data. Z-scoring the output of an SVD is much like whitening, because its
# columns are already components.
#
# The means and deviations come from all phones in the table, the *scaling set*. So phones that are never tested still
# affect the scores. That is why rare labels are dropped first (`min_tokens`), and why you can choose the set
# (`phones`).
#
# ## Exercises
#
# 1. Which natural class, if any, does the first component of each map pick out?
# 2. Three phones in two dimensions are whitened. What triangle do they form?
