# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown] tags=["if-contrasts"]
# (alignment)=
# # Alignment
#
# We have two kinds of similarity. *Within* similarities compare two freps of the same contrast. *Between*
# similarities compare one of its freps with a reference frep. A representation is *aligned* with the contrast if the
# first kind tends to be the higher. This chapter turns that tendency into one number.

# %% tags=["parameters", "remove-cell"]
# Set parameters here, as in: seed = 1

# %% tags=["hide-input"]
from itertools import combinations

import numpy as np
from sklearn.metrics import roc_auc_score

import helpers
from helpers.analysis import freps
from helpers.analysis.minimal_pairs import in_inventory, pairs_of
from helpers.site import page, plots, style

study = page.start(globals())

# %% [markdown]
# ## Are the freps of a contrast more alike than others?

# %%
vectors = freps.scaled(study.representations[study.main][0], study.parameters.scaling)
contrasts = in_inventory(study.contrasts, vectors.index)
own = freps.unit_freps(vectors, pairs_of(contrasts, study.example)).to_numpy()
others = freps.unit_freps(
    vectors, pairs_of(contrasts, study.example, "reference")
).to_numpy()

within = np.round(
    [abs(x @ y) for x, y in combinations(own, 2)], 9
)  # rounded, so that equal values tie
between = np.round([abs(x @ y) for x in own for y in others], 9)
len(within), len(between)

# %% tags=["hide-input"]
where = page.corpus_name(study.source_of(study.main))
values = {
    name: freps.similarities(vectors, contrasts, name)
    for name in study.scorable(study.main)[:12]
}
values = {name: both for name, both in values.items() if all(map(len, both))}
figure, axes = plots.panels(values, height=1.7, sharex=True, sharey=True)
for ax, both in zip(axes, values.values(), strict=True):
    plots.similarity_strip(ax, *both, style.colour(study.main))
page.figure(
    figure,
    "similarities",
    f"Similarities in *{page.plain(study.main)}* vectors from {where}. Each dot is two freps; lines are medians.",
    alt="For each contrast, a row of dots for within similarities above a row for between similarities.",
)

# %% [markdown]
# ## How does that become a score?
#
# Draw one within and one between similarity at random. The *alignment score* is the probability that the within one
# is higher, with a tie counting half. It equals the area under the ROC curve (AUC). To trace that curve, lower a
# threshold from 1 to 0, and plot the share of within values above it against the share of between values above it.
# All three routes below give the same number.

# %%
by_counting = (
    np.mean(within[:, None] > between) + np.mean(within[:, None] == between) / 2
)
by_curve = roc_auc_score([1] * len(within) + [0] * len(between), np.r_[within, between])
by_helper = (
    helpers.alignment(vectors, contrasts, scaling="none")
    .set_index("contrast")
    .auc[study.example]
)

print(f"{by_counting:.4f} {by_curve:.4f} {by_helper:.4f}")

# %% tags=["hide-input"]
spaces = {
    name: freps.scaled(runs[0], study.parameters.scaling)
    for name, runs in study.representations.items()
}
figure, axes = plots.panels(values, height=2.6, sharex=True, sharey=True)
for ax, contrast in zip(axes, values, strict=True):
    plots.roc(
        ax,
        {
            name: freps.similarities(
                v, in_inventory(study.contrasts, v.index), contrast
            )
            for name, v in spaces.items()
        },
    )
figure.supxlabel("share of between similarities above the threshold")
figure.supylabel("share of within similarities")
plots.legend(figure, axes[0])
page.figure(
    figure,
    "roc",
    "ROC curves. One that hugs the top left corner has a score near 1. A neural curve shows one seed of many.",
    alt="Step-shaped ROC curves for each contrast, with one colour per representation.",
)

# %% [markdown]
# With few pairs the steps are coarse. Three pairs give only three within similarities, and one odd phone changes two
# of them.
#
# ## What are the scores?

# %% tags=["remove-input"]
scores = study.alignment
names = scores.representation + scores.source.map(
    lambda source: f" ({page.corpus_name(source)})"
)
wide = scores.assign(name=names).pivot_table(
    "auc", "contrast", "name", sort=False, dropna=False
)
page.table(
    wide.reset_index(),
    "alignment",
    "Alignment scores. A neural score is the mean over its seeds.",
    scores,
)
scored = scores.dropna(subset="auc")
for (source, name), rows in scored.groupby(["source", "representation"], sort=False):
    best, worst = rows.loc[rows.auc.idxmax()], rows.loc[rows.auc.idxmin()]
    if name == study.main and len(rows) > 1:
        page.say(f"""
        In *{page.plain(name)}* vectors from {page.corpus_name(source)}, {page.plain(best.contrast)} aligns best
        ({best.auc:.2f}) and {page.plain(worst.contrast)} worst ({worst.auc:.2f}).
        """)
if (noted := scores.note != "").any():
    page.table(
        scores.loc[noted, ["representation", "contrast", "pairs", "note"]],
        "lost",
        "Contrasts that lost pairs.",
    )

# %% [markdown]
# Do not read 0.5 as the line between something and nothing. With so few pairs, a meaningless representation can score
# far from it. {ref}`uncertainty` measures how far.
#
# ## Summary
#
# The score asks whether a contrast's freps resemble each other more than they resemble other freps. It uses only the
# order of the similarities, so it can be compared across representations of any size. It says whether a feature has
# one *direction*, not whether the phones can be told apart.
#
# ## Exercises
#
# 1. A contrast has four pairs and nine reference pairs. How many within and between similarities are there?
# 2. Use a table of ones and zeros as both the classifying and the test space. Why must every score be 1?
# 3. Swap the phones of one pair, or rotate the scaled vectors. Predict the effect on the score, then check.
