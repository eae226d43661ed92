# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# (alignment)=
# # Alignment
#
# We have two kinds of similarity. *Within* similarities compare two freps of the same contrast. *Between*
# similarities compare one of its freps with a reference frep. A representation is *aligned* with the contrast if the
# first kind tends to be the higher. This chapter turns that tendency into the paper's score, and adds a
# second number for what that score cannot see.

# %% tags=["parameters"]
# Parameters
scaling = "zscore"  # Applied before scoring
stop_anchor = 0.5  # Where in a stop the frames are centred

# %% tags=["hide-input"]
from itertools import combinations

import numpy as np
from sklearn.metrics import roc_auc_score

import helpers
from helpers.analysis import freps
from helpers.site import kernel, page, plots, style

study = kernel.start("alignment")
example, contrast = study.example
scaled = example.scaled  # one row per phone
tested_pairs = example.contrasts  # one row per pair
pairs, reference_pairs = example.pairs(contrast), example.pairs(contrast, "reference")

# %% [markdown]
# ## Are the freps of a contrast more alike than others?
#
# We continue the last chapter's example. `scaled` has one vector per phone, `pairs` are the contrast's minimal pairs,
# and `reference_pairs` are those it is compared with.


# %%
def similarity(x: np.ndarray, y: np.ndarray) -> float:
    cosine = x @ y / np.linalg.norm(x) / np.linalg.norm(y)
    return round(abs(cosine), 9)  # rounded, so that equal values tie


vector = dict(zip(scaled.index, scaled.to_numpy(), strict=True))
own = [vector[first] - vector[second] for first, second in pairs]
others = [vector[first] - vector[second] for first, second in reference_pairs]

within = np.array([similarity(x, y) for x, y in combinations(own, 2)])
between = np.array([similarity(x, y) for x in own for y in others])
len(within), len(between)

# %% tags=["hide-input"]
values = {
    name: freps.similarities(scaled, tested_pairs, name)
    for name in example.inventory.scorable[:12]
}
values = {name: both for name, both in values.items() if all(map(len, both))}
figure, axes = plots.panels(values, height=1.7, sharex=True, sharey=True)
for ax, both in zip(axes, values.values(), strict=True):
    plots.similarity_strip(ax, *both, style.colour(example.name))
page.figure(
    figure,
    "similarities",
    f"Similarities in *{page.plain(example.label)}*. Each dot is two freps; lines are medians.",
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
scores = helpers.alignment(scaled, tested_pairs, scaling="none").set_index("contrast")
by_helper = scores.auc[contrast]

print(f"{by_counting:.4f} {by_curve:.4f} {by_helper:.4f}")

# %% tags=["hide-input"]
figure, axes = plots.panels(values, height=2.6, sharex=True, sharey=True)
for ax, name in zip(axes, values, strict=True):
    plots.roc(ax, study.illustrated, name)
figure.supxlabel("share of between similarities above the threshold")
figure.supylabel("share of within similarities")
plots.legend(figure)
page.figure(
    figure,
    "roc",
    "ROC curves. One that hugs the top left corner has a score near 1.",
    alt="Step-shaped ROC curves for each contrast, with one colour per representation.",
)

# %% [markdown]
# With few pairs the steps are coarse. Three pairs give only three within similarities, and one odd phone changes two
# of them.
#
# ## Do the freps agree in direction?
#
# The paper's score asks how *distinct* a contrast's axis is. It drops the sign of each cosine, so opposite freps count
# as alike, and it depends on the reference pairs. *Consistency* asks whether the contrast has one direction at all. It
# is the mean signed cosine between its own freps: 1 if all point the same way, and about 0 if they point anywhere.

# %%
unit = np.array([frep / np.linalg.norm(frep) for frep in own])
cosines = [x @ y for x, y in combinations(unit, 2)]
print(f"{np.mean(cosines):.4f} {scores.consistency[contrast]:.4f}")

# %% [markdown]
# Part of that agreement needs no pairs at all. If voiced consonants simply lie in one cluster and voiceless ones in
# another, then [b] − [t] points much the same way as [d] − [p]. So we also give every first phone the second phone of
# another pair, in all possible ways, and average the consistency. This is the consistency with *wrong partners*. The
# lead of the true pairs over it is the evidence that the freps are *parallel*, as the paper imagines them.
#
# ## What are the scores?

# %% tags=["remove-input"]
scores = study.results("alignment")
names = scores.representation + scores.source.map(
    lambda source: f" ({study[source].title})"
)
tables = {
    "consistency": ("consistency", "Consistency."),
    "wrong_partners": ("wrong-partners", "Consistency with wrong partners."),
    "auc": ("alignment", "The paper's alignment score."),
}
for column, (name, caption) in tables.items():
    wide = scores.assign(name=names).pivot_table(
        column, "contrast", "name", sort=False, dropna=False
    )
    wide = wide.rename_axis(columns="representation")
    page.table(
        (wide.T if len(wide) < wide.shape[1] else wide).reset_index(),
        name,
        caption,
        scores,
    )
scored = (
    scores[names == example.label]
    .dropna(subset="consistency")
    .sort_values("consistency")
)
if len(scored) > 1:
    worst, best = scored.iloc[0], scored.iloc[-1]
    page.say(f"""
    In *{page.plain(example.label)}*, {page.plain(best.contrast)} is the most consistent ({best.consistency:.2f}) and
    {page.plain(worst.contrast)} the least ({worst.consistency:.2f}).
    """)
if (noted := scores.note != "").any():
    page.table(
        scores.assign(representation=names).loc[
            noted, ["representation", "contrast", "pairs", "note"]
        ],
        "lost",
        "Contrasts that need a remark.",
    )

# %% [markdown]
# Do not read a score of 0.5, or a consistency of 0, as the line between something and nothing. With so few pairs, a
# meaningless representation can land far from either. {ref}`uncertainty` measures how far.
#
# ## Summary
#
# Consistency asks whether a contrast's freps point the same way. The paper's score asks whether they resemble each
# other more than they resemble other freps. Both are about *direction*, and not whether the phones can be told apart.
# From here on, a verdict that a contrast is *aligned* means that its consistency is above chance. That shows that its
# two classes of phones differ in a common direction. It does not show that the freps are parallel: for that, read the
# size of the consistency, and its lead over wrong partners.
#
# ## Exercises
#
# 1. A contrast has four pairs and nine reference pairs. How many within and between similarities are there?
# 2. Use a table of ones and zeros as both the classifying and the test space. Why must every score be 1?
# 3. Swap the phones of one pair, or rotate the scaled vectors. Predict the effect on each number.
