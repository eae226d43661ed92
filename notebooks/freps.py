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
# What is *voice*, as an object that can be measured? {cite:t}`dunbar2015` answer: it is what you add to [p] to get [b].
# Subtract the vector of one phone from that of the other, and the difference is a *frep*, short for
# feature-representation. We write b–p for the vector of [b] minus that of [p]. If voice is one thing, then the freps of
# b–p, d–t and z–s should all point the same way.

# %% tags=["parameters"]
# Parameters
mel_bands = 40  # Bands of the filterbank: 2 to 80
frames = 11  # Frames of the filterbank, 10 ms apart: 1 to 41
window = 25.0  # The length of a frame in ms: 5 to 100
stop_anchor = 0.5  # How far through a stop its frames are centred: 0 to 1
min_tokens = None  # The fewest tokens that a phone needs: from 1, or None for 5
phones = None  # The phones to keep, as in "p t k b d ɡ", or None for all
download = True  # Whether absent data may be downloaded: True or False

# %% tags=["remove-cell"]
from sklearn.decomposition import PCA

from helpers.site import notebook, page, plots, style

notebook.start(
    mel_bands=mel_bands,
    frames=frames,
    window=window,
    stop_anchor=stop_anchor,
    min_tokens=min_tokens,
    phones=phones,
    download=download,
)

# %% [markdown]
# ## Which pairs show a feature?
#
# The pairs come from a feature table, which the paper calls the *classifying space*. The representation to be tested is
# the *test space*. As a worked example, here is the English table that comes with the book, for the paper's 15
# consonants.

# %%
import numpy as np
import pandas as pd

import helpers

english = helpers.load_features("english").loc[list("tdnszʃʒpbmfvkɡŋ")]
english = english.loc[:, english.nunique() > 1]  # the features on which they differ

# %% tags=["remove-input"]
short = {"-": "−", "labial": "lab", "coronal": "cor", "dorsal": "dor"}
page.table(
    english.T.rename_axis("feature").reset_index().replace(short),
    "english",
    "Fifteen English consonants. The places are labial, coronal and dorsal. *Posterior* sets [ʃ] apart from [s].",
    english.reset_index(),
)

# %% [markdown]
# In this book a *minimal pair* is a pair of phones, and not of words. One might ask that the two differ in exactly one
# feature, but in many feature systems few pairs do: [m] is often said to differ from [b] in being sonorant as well as
# nasal. So we call a pair minimal when no third phone lies between its members. A phone lies between two others if it
# agrees with one or the other of them on every feature.


# %%
def between(a: str, b: str) -> list[str]:
    agrees = (english == english.loc[a]) | (english == english.loc[b])
    return list(english.index[agrees.all(axis=1)].drop([a, b]))


print("between [m] and [p]:", between("m", "p"))
print("between [m] and [b]:", between("m", "b"))

# %% [markdown]
# So m–b is minimal, and m–p is not. Minimal pairs that differ in the same way form a *contrast*, named after the
# features that differ. We keep the contrasts with at least three pairs.

# %%
derived = helpers.derive_contrasts(english, min_pairs=3)


# %% tags=["remove-input"]
def by_contrast(table: pd.DataFrame) -> pd.DataFrame:
    minimal = table[table.role == "minimal"]
    names = minimal["first"] + "–" + minimal["second"]
    listed = names.groupby(minimal.contrast, sort=False).agg(", ".join)
    return listed.rename("minimal pairs").reset_index()


page.table(
    by_contrast(derived),
    "table1",
    "The contrasts of the English example: exactly the paper's Table 1.",
)

# %% [markdown]
# The authors chose these pairs by hand. Deriving them lets the same method serve any language. If you give no feature
# table, the features come from the {ref}`IPA chart <chart>`. There we also keep contrasts with two pairs, which get a
# score but no test against chance. Here is Spanish. The code first names any contrast that has too few pairs.

# %%
spanish = helpers.contrasts_for("p t k b d ɡ f θ s x tʃ m n ɲ l ʎ r ɾ i e a o u")
for name, reason in spanish.attrs["missing"].items():
    print(f"no contrast {name}: {reason}")

# %% tags=["remove-input"]
page.table(
    by_contrast(spanish),
    "spanish",
    "The contrasts of Spanish that have at least two pairs.",
)

# %% [markdown]
# ## What is a contrast compared with?
#
# Freps could all point the same way for a dull reason, for example because one direction dominates the whole space. So
# each contrast also has *reference pairs*, which show other differences. Its freps should resemble one another more
# than they resemble those.
#
# Unless they are given, a contrast's reference pairs are the pairs of the other contrasts: of vowels for a contrast of
# vowels, and of consonants for one of consonants. If there is no other contrast, we use every other pair that its
# phones can form. For English we use the authors' reference pairs, which they drew from four feature tables.

# %%
contrasts = helpers.load_contrasts()  # the paper's six
contrasts[contrasts.contrast == "voice"].groupby("role").head(2)

# %% tags=["remove-input"]
notebook.save("contrasts", contrasts)
used = by_contrast(contrasts)
references = contrasts.contrast[contrasts.role == "reference"].value_counts()
page.table(
    used.assign(**{"reference pairs": used.contrast.map(references)}),
    "contrasts",
    "The contrasts on which the book scores its English data. The full data list every pair.",
    contrasts,
)

# %% [markdown]
# ## Do the freps point the same way?
#
# Two freps $x$ and $y$ are compared by the cosine of the angle between them. Multiply their first numbers, their second
# numbers and so on, add up the products, and divide by both lengths. A vector's length is the square root of the sum of
# its squares.
#
# $$\cos(x, y) = \frac{x \cdot y}{\lVert x \rVert \, \lVert y \rVert}$$
#
# The cosine is 1 for freps that point the same way, 0 for perpendicular ones, and −1 for opposite ones. Length does not
# count, but the order within a pair does, so the same side of a contrast always comes first. The paper drops the sign,
# and calls $|\cos|$ the *similarity*. Two freps then count as alike if they lie along one line, even if they point
# opposite ways.
#
# Here are the cosines between two freps of *voice*, b–p and d–t, and one of its reference freps, b–d, in LibriSpeech's
# acoustic vectors.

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
scaled = ((acoustic - acoustic.mean()) / acoustic.std()).dropna(axis=1)

pairs = [("b", "p"), ("d", "t"), ("b", "d")]
freps = pd.DataFrame({f"{a}–{b}": scaled.loc[a] - scaled.loc[b] for a, b in pairs})
unit = freps / np.linalg.norm(freps, axis=0)  # each now has a length of 1
cosines = unit.T @ unit
cosines

# %% tags=["hide-input"]
voice = contrasts.query("contrast == 'voice' and role == 'minimal'")[
    ["first", "second"]
]
voice = voice[voice.isin(list(scaled.index)).all(axis=1)]
drawn = sorted({*voice.stack()})
points = pd.DataFrame(PCA(2).fit_transform(scaled.loc[drawn]), drawn)
inks = [style.colour("acoustic")] * len(voice) + [style.GREY]
arrow = {"arrowstyle": "-|>", "linewidth": 1.4}

titles = ["freps in the test space", f"angles to {cosines.index[0]}"]
figure, (space, angles) = plots.panels(titles, height=3.4)
plots.phone_map(space, points, drawn, style.INK)
for (first, second), ink in zip([*voice.to_numpy(), pairs[-1]], inks, strict=True):
    look = arrow | {"color": ink, "shrinkA": 8, "shrinkB": 8}
    space.annotate("", points.loc[first], points.loc[second], arrowprops=look)
space.set(
    xlabel="component 1 of these phones", ylabel="component 2", xticks=[], yticks=[]
)
for (name, cosine), ink in zip(
    cosines.iloc[0].clip(-1, 1).items(), inks[-len(pairs) :], strict=True
):
    tip = np.array([cosine, np.sqrt(1 - cosine**2)])
    angles.annotate("", tip, (0, 0), arrowprops=arrow | {"color": ink})
    angles.text(
        *tip + 0.02, f"{name}  ({np.degrees(np.arccos(cosine)):.0f}°)", color=ink
    )
angles.set(
    xlim=(min(0, cosines.iloc[0].min()) - 0.05, 1.4), ylim=(-0.05, 1.15), aspect="equal"
)
angles.set_axis_off()
page.figure(
    figure,
    "freps",
    """The ideas of the paper's Figures 1 and 2, in LibriSpeech's z-scored acoustic vectors. Left: a map with the
    freps of *voice* in blue, and one reference frep in grey. Right: the true angle of each frep to the first, in
    all dimensions. The angle between the other two is not to scale.""",
    alt="Arrows between pairs of phones on a map, and three arrows from one origin that show the angles between freps.",
)

# %% [markdown]
# ## Summary
#
# A feature table says which pairs ought to differ alike. Their freps show whether they do in the test space. A flat map
# distorts angles, so the next chapter works with the cosines themselves.
#
# ## Exercises
#
# 1. In the English example, s–ʃ and z–ʒ are minimal and differ alike. Why do they form no contrast? Try `min_pairs=2`
#    in the call of `derive_contrasts`.
# 2. Remove [b] from the example. Which new pairs become minimal?
