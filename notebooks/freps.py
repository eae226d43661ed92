# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# (freps)=
# # Freps
#
# What is *voice*, as an object that can be measured? {cite:t}`dunbar2015` answer: it is what you add to [p] to get
# [b]. Subtract the vector of one phone from that of the other, and the difference is a *frep*, short for
# feature-representation. If voice is one thing, then the freps of b–p, d–t and z–s should all point the same way.

# %% tags=["parameters"]
# Parameters
min_pairs = None  # The fewest pairs in a derived contrast

# %% tags=["hide-input"]
import numpy as np
import pandas as pd
from sklearn.decomposition import PCA

import helpers
from helpers.analysis import feature_systems
from helpers.analysis.minimal_pairs import (
    pairs_of,
    without_references,
)
from helpers.site import kernel, page, plots, style

study = kernel.start("freps")
english_table = feature_systems.built_in("english")  # as helpers.read_features gives it

# %% [markdown]
# ## Which pairs show a feature?
#
# The pairs come from a feature table, which the paper calls the *classifying space*. The representation to be tested
# is the *test space*. As a worked example, here is the English table that comes with the book, for the paper's 15
# consonants.

# %%
english = english_table.loc[list("tdnszʃʒpbmfvkɡŋ")]
english = english.loc[:, english.nunique() > 1]

# %% tags=["remove-input"]
page.table(
    english.T.rename_axis("feature")
    .reset_index()
    .replace({"-": "−", "labial": "lab", "coronal": "cor", "dorsal": "dor"}),
    "english",
    "Fifteen English consonants. The places are labial, coronal and dorsal. *Posterior* sets [ʃ] apart from [s].",
    english.reset_index(),
)

# %% [markdown]
# In many feature systems, few pairs differ in exactly one feature: [m] differs from [b] in being sonorant as well as
# nasal. So we call a pair *minimal* when no third phone lies between its members, that is, agrees with one or the
# other on every feature. [b] lies between [m] and [p], so m–p is not minimal.


# %%
def between(a: str, b: str) -> list[str]:
    agrees = (english == english.loc[a]) | (english == english.loc[b])
    return list(english.index[agrees.all(axis=1)].drop([a, b]))


between("m", "p"), between("m", "b")

# %% [markdown]
# Minimal pairs that differ in the same way form a *contrast*, named after the features that differ. We keep the
# contrasts with at least three pairs.

# %%
derived = helpers.derive_contrasts(english)


# %% tags=["remove-input"]
def by_contrast(table: pd.DataFrame) -> pd.DataFrame:
    minimal = without_references(table)
    names = minimal["first"] + "–" + minimal["second"]
    listed = names.groupby(minimal.contrast, sort=False).agg(", ".join)
    return listed.rename("minimal pairs").reset_index()


page.table(
    by_contrast(derived),
    "table1",
    "The contrasts of the English example: exactly the paper's Table 1.",
)

# %% [markdown]
# The authors chose these pairs by hand. Deriving them lets the same method serve any language. Without a table of
# yours, the features come from the {ref}`IPA chart <chart>`, and two pairs are enough for a score, although a
# test needs three. Here is Spanish:

# %%
spanish = helpers.contrasts_for("p t k b d ɡ f θ s x tʃ m n ɲ l ʎ r ɾ i e a o u")
spanish.attrs["missing"]

# %% tags=["remove-input"]
page.table(
    by_contrast(spanish),
    "spanish",
    "The contrasts of Spanish. Those named above it have too few pairs.",
)

# %% [markdown]
# ## What is a contrast compared with?
#
# Freps could all point the same way for a dull reason, for example because one direction dominates the whole space.
# So each contrast also has *reference pairs*, which show other differences. Its freps should resemble one another
# more than they resemble those. Unless they are given, a contrast's reference pairs are the pairs of the other
# contrasts: of vowels for a contrast of vowels, and of consonants for one of consonants. Without any, it is compared
# with all other pairs of its own phones.

# %% tags=["remove-input"]
papers = helpers.load_contrasts()
used = by_contrast(papers)
used["reference pairs"] = [
    len(pairs_of(papers, name, "reference")) for name in used.contrast
]
page.table(
    used,
    "contrasts",
    """The contrasts of the book's English data. They are the paper's, with the reference pairs that its authors drew
    from four feature tables. The full data list every pair.""",
    papers,
)

# %% [markdown]
# ## Do the freps point the same way?
#
# Two freps $x$ and $y$ are compared by the cosine of the angle between them:
#
# $$\cos(x, y) = \frac{x \cdot y}{\lVert x \rVert \, \lVert y \rVert}$$
#
# It is 1 for freps that point the same way, 0 for perpendicular ones, and −1 for opposite ones. Length does not count,
# but the order within a pair does, so the same side of a contrast always comes first. The paper drops the sign, and
# calls $|\cos|$ the *similarity*. That finds a shared *axis*, even if a feature moves one pair up it and another down.
# Here are the cosines of two freps of a contrast and one reference frep.

# %% tags=["hide-input"]
example, contrast = study.example
means = example.table.loc[:, example.table.nunique() > 1]  # one row per phone
pairs, reference_pair = example.pairs(contrast), example.pairs(contrast, "reference")[0]

# %%
scaled = (means - means.mean()) / means.std()
freps = pd.DataFrame(
    {f"{a}–{b}": scaled.loc[a] - scaled.loc[b] for a, b in [*pairs[:2], reference_pair]}
)
unit = freps / np.linalg.norm(freps, axis=0)
unit.T @ unit

# %% tags=["hide-input"]
shade = style.colour(example.name)
x, y, z = (unit[name] for name in unit)
drawn = sorted({phone for pair in [*pairs, reference_pair] for phone in pair})
points = pd.DataFrame(PCA().fit_transform(scaled.loc[drawn]), drawn)
points = points.reindex(columns=[0, 1], fill_value=0)

figure, (space, angles) = plots.panels(
    ["freps in the test space", "angles to the first frep"], height=3.4
)
plots.phone_map(space, points, drawn, style.INK)
plots.arrows(space, points, pairs, shade)
plots.arrows(space, points, [reference_pair], style.GREY)
space.set(
    xlabel="component 1 of these phones", ylabel="component 2", xticks=[], yticks=[]
)
for frep, ink in ((x, shade), (y, shade), (z, style.GREY)):
    cosine = np.clip(x @ frep, -1, 1)
    tip = np.array([cosine, np.sqrt(1 - cosine**2)])
    angles.annotate(
        "",
        tip,
        (0, 0),
        arrowprops={"arrowstyle": "-|>", "color": ink, "linewidth": 1.4},
    )
    angles.text(
        *tip + 0.02, f"{frep.name}  ({np.degrees(np.arccos(cosine)):.0f}°)", color=ink
    )
angles.set(xlim=(min(0, x @ y, x @ z) - 0.05, 1.4), ylim=(-0.05, 1.15), aspect="equal")
angles.set_axis_off()
page.figure(
    figure,
    "freps",
    f"""The ideas of the paper's Figures 1 and 2, on *{page.plain(example.label)}*, z-scored. Left: the freps of
    *{page.plain(contrast)}* in colour, and one reference frep in grey. Right: true angles, in all dimensions.""",
    alt="Arrows between pairs of phones on a map, and three arrows from one origin that show the angles between freps.",
)

# %% [markdown]
# ## Summary
#
# A feature table says which pairs ought to differ alike. Their freps show whether they do in the test space. A flat
# map distorts angles, so the next chapter works with the similarities themselves.
#
# ## Exercises
#
# 1. In the English example, s–ʃ and z–ʒ are minimal and differ alike. Why do they form no contrast? Try
#    `min_pairs=2`.
# 2. Remove [b] from the example. Which new pairs become minimal?
