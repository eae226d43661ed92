# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown] tags=["if-contrasts"]
# (freps)=
# # Freps
#
# What is *voice*, as an object that can be measured? {cite:t}`dunbar2015` answer: it is what you add to [p] to get
# [b]. Subtract the vector of one phone from that of the other, and the difference is a *frep*, a representation of a
# feature. If voice is one thing, then the freps of b–p, d–t and z–s should all point the same way.

# %% tags=["parameters", "remove-cell"]
# Set parameters here, as in: seed = 1

# %% tags=["hide-input"]
import numpy as np
import pandas as pd
from sklearn.decomposition import PCA

import helpers
from helpers.analysis import feature_systems, freps
from helpers.analysis.minimal_pairs import in_inventory, pairs_of, without_references
from helpers.site import page, plots, style

study = page.start(globals())

# %% [markdown]
# ## Which pairs show a feature?
#
# The pairs come from a feature table, which the paper calls the *classifying space*. The representation to be tested
# is the *test space*. As a worked example, here is the English table that comes with the book, for the paper's 15
# consonants.

# %%
english = feature_systems.built_in("english").loc[list("tdnszʃʒpbmfvkɡŋ")]
english = english.loc[:, english.nunique() > 1]

# %% tags=["remove-input"]
page.table(
    english.T.rename_axis("feature")
    .reset_index()
    .replace({"-": "−", "labial": "lab", "coronal": "cor", "dorsal": "dor"}),
    "english",
    "Fifteen English consonants.",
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
def by_contrast(contrasts: pd.DataFrame) -> pd.DataFrame:
    pairs = without_references(contrasts)
    listed = (
        (pairs["first"] + "–" + pairs["second"])
        .groupby(pairs.contrast, sort=False)
        .agg(", ".join)
    )
    return listed.rename("minimal pairs").reset_index()


page.table(
    by_contrast(derived),
    "table1",
    "The contrasts of the English example: exactly the paper's Table 1.",
)

# %% [markdown]
# The authors chose these pairs by hand. Deriving them lets the same method serve any language that has a feature
# table.
#
# ## What is a contrast compared with?
#
# Freps could all point the same way for a dull reason, for example because one direction dominates the whole space.
# So each contrast also has *reference pairs*, which show other differences. Its freps should resemble one another
# more than they resemble those.

# %% tags=["remove-input"]
contrasts = study.contrasts
if contrasts.equals(
    in_inventory(feature_systems.paper_contrasts(), study.system.table.index)
):
    page.say("""
    For English we use those six contrasts, with the very reference pairs that the authors used, so that scores can
    be compared with theirs. They drew them from four feature tables, so the number differs from one contrast to the
    next.
    """)
else:
    origin = (
        "are the ones that you listed"
        if study.parameters.contrasts
        else "were derived from the feature table"
    )
    page.say(f"""
    The contrasts of this book {origin}. Unless you gave others, the reference pairs of a contrast are the pairs of
    the other contrasts. A lone contrast is compared with all other pairs of its own phones.
    """)
used = by_contrast(contrasts)
used["reference pairs"] = [
    len(pairs_of(contrasts, name, "reference")) for name in used.contrast
]
page.table(
    used,
    "contrasts",
    "The contrasts that are scored. The CSV lists every pair.",
    contrasts,
)

# %% [markdown]
# ## Do the freps point the same way?
#
# The similarity of two freps $x$ and $y$ is the absolute cosine of the angle between them:
#
# $$\operatorname{sim}(x, y) = \frac{|x \cdot y|}{\lVert x \rVert \, \lVert y \rVert}$$
#
# It is 1 for parallel freps and 0 for perpendicular ones. Length does not count, and nor does the order within a
# pair. Opposite freps thus score 1 too: strictly, the method finds a shared *axis*, even if a feature moves one pair
# up it and another down.

# %%
vectors = freps.scaled(study.representations[study.main][0], study.parameters.scaling)
contrasts = in_inventory(study.contrasts, vectors.index)
own = freps.unit_freps(vectors, pairs_of(contrasts, study.example))
others = freps.unit_freps(vectors, pairs_of(contrasts, study.example, "reference"))

x, y, z = own.iloc[0], own.iloc[1], others.iloc[0]
pd.Series(
    {f"{x.name} with {y.name}": abs(x @ y), f"{x.name} with {z.name}": abs(x @ z)}
).to_frame("similarity")

# %% tags=["hide-input"]
shade, where = style.colour(study.main), page.corpus_name(study.source_of(study.main))
pairs = [
    pair for pair in pairs_of(contrasts, study.example) if "–".join(pair) in own.index
]
reference = [
    pair
    for pair in pairs_of(contrasts, study.example, "reference")
    if "–".join(pair) == z.name
]
drawn = sorted({phone for pair in pairs + reference for phone in pair})
points = pd.DataFrame(PCA().fit_transform(vectors.loc[drawn]), drawn).reindex(
    columns=[0, 1], fill_value=0
)

figure, (space, angles) = plots.panels(
    ["freps in the test space", "angles to the first frep"], height=3.4
)
plots.phone_map(space, points, drawn, style.INK)
plots.arrows(space, points, pairs, shade)
plots.arrows(space, points, reference, style.GREY)
space.set(
    xlabel="component 1 of these phones", ylabel="component 2", xticks=[], yticks=[]
)
for frep, ink in ((x, shade), (y, shade), (z, style.GREY)):
    cosine = min(1, abs(x @ frep))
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
angles.set(xlim=(-0.05, 1.4), ylim=(-0.05, 1.15), aspect="equal")
angles.set_axis_off()
page.figure(
    figure,
    "freps",
    f"""The ideas of the paper's Figures 1 and 2, on *{page.plain(study.main)}* vectors from {where}. Left: the freps of
    *{page.plain(study.example)}* in colour, and one reference frep in grey. Right: true angles, in all dimensions.""",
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
