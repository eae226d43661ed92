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
# The columns of a representation can have quite different units. Before any angle between vectors means something,
# they must be put on one scale. {cite:t}`dunbar2015` say that they used principal component analysis (PCA) to
# "rotate, center, and rescale". That can be read in two ways, and with many dimensions only one of them leaves
# anything to measure.

# %% tags=["parameters"]
# Parameters
scaling = "zscore"  # Applied before scoring
min_tokens = None  # Rarer phones are left out
phones = None  # The scaling set

# %% tags=["hide-input"]
import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist
from sklearn.decomposition import PCA

import helpers
from helpers.site import kernel, page, plots, style

study = kernel.start("pca")
example = study.example.representation
means = example.table.loc[:, example.table.nunique() > 1]  # one row per phone
tested_pairs = example.contrasts

# %% [markdown]
# ## What does PCA do?
#
# First *z-score* each column: subtract its mean over the phones, and divide by its standard deviation. Then rotate
# the cloud of phones so that the first axis runs along its longest extent, the second along the longest that remains,
# and so on. A rotation that keeps every axis changes no distance and no angle. It matters only for drawing.

# %%
standard = (means - means.mean()) / means.std(ddof=0)
rotated = PCA().fit_transform(standard)

bool(np.allclose(pdist(standard), pdist(rotated)))

# %% tags=["hide-input"]
fits = {each: PCA().fit(each.scaled) for each in study.illustrated}
figure, axes = plots.panels((each.label for each in fits), 2, 3.4)
for ax, (each, fit) in zip(axes, fits.items(), strict=True):
    points = pd.DataFrame(fit.transform(each.scaled), each.scaled.index)
    plots.phone_map(ax, points, each.inventory.design.phones, style.colour(each.name))
    shares = np.r_[fit.explained_variance_ratio_, 0]
    ax.set(
        xlabel=f"component 1 ({shares[0]:.0%})",
        ylabel=f"component 2 ({shares[1]:.0%})",
        xticks=[],
        yticks=[],
    )
page.figure(
    figure,
    "maps",
    """The phones on the first two components. Those in bold belong to a tested pair. A symbol that would cover
    another is moved aside, on a line from its true place.""",
    alt="For each representation, IPA symbols placed by their first two principal components.",
)

# %% [markdown]
# ## How much does a map leave out?
#
# Earlier work looked for natural classes by eye, on maps like these. They show two dimensions of many, so a
# feature can be invisible on a map and still be there.

# %% tags=["hide-input"]
figure, [ax] = plots.panels([""], height=2.8)
for number, (each, fit) in enumerate(fits.items()):
    kept = 100 * fit.explained_variance_ratio_.cumsum()
    ax.plot(
        np.arange(len(kept)) + 1,
        kept,
        marker="osD^v"[number % 5],
        markevery=(number % 3, 3),
        markersize=4.5,
        linewidth=1,
        label=plots.wrap(each.label),
        color=style.colour(each.name),
    )
ax.set(xlabel="components kept", ylabel="variance explained (%)", ylim=(0, 102))
plots.legend(figure)
page.figure(
    figure,
    "variance",
    "The variance that the first components explain. Where two curves coincide, their marks alternate.",
    alt="Rising curves, one per representation.",
)

# %% tags=["remove-input"]
on_map = {
    each.label: fit.explained_variance_ratio_[:2].sum() for each, fit in fits.items()
}
page.say(f"""
The maps hold {page.listing(f"{share:.0%} of {name}" for name, share in on_map.items())}. A straight line here is a
warning. It means that all directions are equally long, as they nearly are when the output of an SVD is z-scored.
""")

# %% [markdown]
# ## Why not whiten?
#
# The other reading of "rescale" is *whitening*: rotate first, then stretch every component to the same length. It
# blows up the faintest components, which are mostly noise, to the size of the strongest. With as many dimensions as
# phones, it puts every phone equally far from every other, whatever the data were.

# %%
spread = rotated.std(axis=0)
is_real = spread > 1e-9 * spread[0]  # the others are rounding error
whitened = rotated[:, is_real] / spread[is_real]

distances = {"z-scored": pdist(standard), "whitened": pdist(whitened)}
pd.DataFrame({name: values / values.mean() for name, values in distances.items()}).agg(
    ["min", "max"]
)

# %% tags=["remove-input"]
ratio = {
    name: values.max() / values[values > 0].min() for name, values in distances.items()
}
page.say(f"""
These are the smallest and the largest distance between two phones in *{page.plain(example.label)}*, as multiples of
the mean. After z-scoring, the farthest two are {ratio["z-scored"]:.1f} times as far apart as the nearest. After
whitening, it is {ratio["whitened"]:.1f} times.
""")

# %% [markdown]
# ## Why scale at all?
#
# Suppose that one column had been recorded in a unit a thousand times smaller. Nothing about the phones has changed,
# so no result should. We borrow the paper's score from {ref}`alignment`, where 1 means that a contrast is perfectly
# aligned.

# %%
other_unit = means.copy()
other_unit.iloc[:, 0] *= 1000

trials = {
    "z-scored": (means, "zscore"),
    "z-scored, other unit": (other_unit, "zscore"),
    "unscaled": (means, "none"),
    "unscaled, other unit": (other_unit, "none"),
    "whitened": (means, "whiten"),
}
scores = {
    name: helpers.alignment(table, tested_pairs, scaling=how).set_index("contrast").auc
    for name, (table, how) in trials.items()
}

# %% tags=["remove-input"]
page.table(
    pd.DataFrame(scores).reset_index(),
    "scalings",
    f"Scores of *{page.plain(example.label)}* under each scaling.",
)
moved = {
    name: (scores[name] - scores[f"{name}, other unit"]).abs().max()
    for name in ("z-scored", "unscaled")
}
page.say(f"""
The change of unit moves the unscaled scores by up to {moved["unscaled"]:.2f}, and the z-scored ones by
{moved["z-scored"]:.2f}. Whitening moves them by up to {(scores["whitened"] - scores["z-scored"]).abs().max():.2f}.
This build uses `scaling` = `{study.parameters.scaling}`.
""")

# %% [markdown]
# ## Summary
#
# Z-scoring removes the arbitrary units, and keeps the correlations between columns. Whitening removes those too, and
# with them the shape of the data. So does z-scoring the output of an SVD, whose columns have none. The means
# and deviations come from all phones in the table, the *scaling set*, so phones that are never tested still affect
# the scores. That is why rare labels are dropped first (`min_tokens`), and why the set can be chosen (`phones`) and
# is recorded.
#
# ## Exercises
#
# 1. Which natural class, if any, does the first component of each map pick out?
# 2. Three phones in two dimensions are whitened. What triangle do they form?
