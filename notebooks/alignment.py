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
# We have two kinds of similarity. *Within* similarities compare two freps of the same contrast. *Between* similarities
# compare one of its freps with a reference frep. The paper calls a representation *aligned* with a contrast if the
# first kind tends to be the higher. This chapter turns that tendency into the paper's score, and adds a second number
# for what that score cannot see.

# %% tags=["parameters"]
# Parameters
scaling = "zscore"  # "zscore", "none" or "whiten"
permutations = 9999  # Rotations for each test: 0 (no tests) to 99,999
resamples = 1000  # Of the speakers, for each interval: 0 (none) to 100,000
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
from helpers.analysis.scores import in_family
from helpers.site import notebook, page, plots, style

notebook.start(
    scaling=scaling,
    permutations=permutations,
    resamples=resamples,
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
# ## Are the freps of a contrast more alike than others?
#
# We continue with *voice* in LibriSpeech's acoustic vectors, z-scored. Each two of its freps give one within
# similarity, and each of its freps gives a between similarity with every reference frep. The *median* of such values is
# the middle one.

# %%
from itertools import combinations

import numpy as np
import pandas as pd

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
contrasts = helpers.load_contrasts()
scaled = ((acoustic - acoustic.mean()) / acoustic.std()).dropna(axis=1)


def unit_freps(contrast: str, role: str) -> np.ndarray:
    """Return the freps of a contrast's minimal or reference pairs, with length 1."""
    pairs = contrasts[(contrasts.contrast == contrast) & (contrasts.role == role)]
    firsts, seconds = scaled.reindex(pairs["first"]), scaled.reindex(pairs["second"])
    freps = (firsts - seconds.to_numpy()).dropna().to_numpy()
    return freps / np.linalg.norm(freps, axis=1, keepdims=True)


own, others = unit_freps("voice", "minimal"), unit_freps("voice", "reference")
within = np.array([abs(x @ y) for x, y in combinations(own, 2)])
between = np.array([abs(x @ y) for x in own for y in others])
print(f"{len(within)} within similarities, with a median of {np.median(within):.2f}")
print(f"{len(between)} between similarities, with a median of {np.median(between):.2f}")

# %% [markdown]
# `helpers.similarities` does this for every contrast. We apply it to the sound, and to the five models of running
# speech in AMI. Each representation goes with its scaling, since the models that weight their own columns are not
# z-scored.

# %%
ami = helpers.read_dataset(
    "ami",
    scaling=scaling,
    embedding_size=embedding_size,
    svd_size=svd_size,
    runs=runs,
    seed=seed,
    min_tokens=min_tokens,
    phones=phones,
)
representations = {"acoustic": (acoustic, scaling)}
for name, each in ami.representations.items():
    if name.startswith("phonotactic"):
        representations[name] = each.table, each.scaling

similarities = {
    name: helpers.similarities(vectors, contrasts, scaling=how)
    for name, (vectors, how) in representations.items()
}

# %% tags=["hide-input"]
by_contrast = dict(list(similarities["acoustic"].groupby("contrast", sort=False)))
figure, axes = plots.panels(by_contrast, height=1.7, sharex=True, sharey=True)
for ax, rows in zip(axes, by_contrast.values(), strict=True):
    plots.similarity_strip(ax, rows, style.colour("acoustic"))
page.figure(
    figure,
    "similarities",
    "Similarities in LibriSpeech's acoustic vectors. Each dot stands for two freps, and the lines are medians.",
    alt="For each contrast, a row of dots for within similarities above a row for between similarities.",
)

# %% [markdown]
# ## How does that become a score?
#
# Draw one within and one between similarity at random. The *alignment score* is the probability that the within one is
# higher, with a tie counting half. It equals the area under the ROC curve (AUC). To trace that curve, lower a threshold
# from 1 to 0, and plot the share of within values above it against the share of between values above it. Both routes
# give the same number for *voice*.

# %%
from sklearn.metrics import roc_auc_score

wins, ties = within[:, None] > between, within[:, None] == between
is_within = [True] * len(within) + [False] * len(between)
print(f"by counting: {wins.mean() + ties.mean() / 2:.4f}")
print(f"from the ROC curve: {roc_auc_score(is_within, [*within, *between]):.4f}")

# %% tags=["hide-input"]
figure, axes = plots.panels(by_contrast, height=2.6, sharex=True, sharey=True)
for ax, title in zip(axes, by_contrast, strict=True):
    plots.roc(ax, similarities, title)
figure.supxlabel("share of between similarities above the threshold")
figure.supylabel("share of within similarities above it")
plots.legend(figure)
page.figure(
    figure,
    "roc",
    """ROC curves. One that hugs the top left corner has a score near 1, and one along the diagonal a score near
    0.5. The widths differ only so that overlapping curves can be seen.""",
    alt="Step-shaped ROC curves for each contrast, with one colour per representation.",
)

# %% [markdown]
# With few pairs the steps are coarse. Three pairs give only three within similarities, and one odd phone changes two of
# them.
#
# ## Do the freps agree in direction?
#
# The paper's score asks how distinct a contrast is from the others. It drops the sign of each cosine, so opposite freps
# count as alike, and it depends on the reference pairs. *Consistency* asks whether the contrast has one direction at
# all. It is the mean cosine between its own freps, with the sign kept: 1 if all point the same way, and about 0 if they
# point anywhere.

# %%
cosines = [x @ y for x, y in combinations(own, 2)]
print(f"consistency of voice: {np.mean(cosines):.4f}")

# %% [markdown]
# Part of that agreement needs no pairs at all. If voiced consonants simply lie in one cluster and voiceless ones in
# another, then [b] − [t] points much the same way as [d] − [p]. So we also pair the phones wrongly, as in b–t and d–p,
# in every way that leaves no true pair, and average the consistency. This is the consistency with *wrong partners*. If
# the true consistency is high, and also well above that, the freps are *parallel*, as the paper imagines them.
#
# ## What are the scores?
#
# `helpers.alignment` computes all three numbers. It also asks how consistent each contrast could be by chance, and
# calls it *above chance* if it clearly does better. {ref}`The next chapter <uncertainty>` explains that test, which
# works by *rotations*, and the intervals. The test allows for trying six contrasts, so a dot just past the band of
# chance can still fail it.

# %%
tables = []
for name, (vectors, how) in representations.items():
    found = helpers.alignment(
        vectors, contrasts, permutations, seed, scaling=how, resamples=resamples
    )
    source = "librispeech" if name == "acoustic" else "ami"
    tables.append(found.assign(source=source, representation=name))
scores = pd.concat(tables, ignore_index=True)

# %% tags=["hide-input"]
notebook.save("alignment", saved := in_family(scores))
page.figure(
    helpers.plot_alignment(scores, by="representation"),
    "consistency",
    f"""Consistency in the sound of LibriSpeech, and in five models of AMI's running speech.
    {page.chance_note(scores)}
    {"In the acoustic panel, lines are 95% intervals over speakers." * bool(resamples)}""",
    alt="Dots for the consistency of each contrast, in front of grey bands that show what chance gives.",
)
page.say(page.findings(scores))

# %% tags=["remove-input"]
captions = {
    "consistency": (
        "consistency",
        "The same consistencies as numbers. The full data have the p-values.",
    ),
    "wrong_partners": (
        "wrong-partners",
        "Consistency with wrong partners, to be compared with the table above.",
    ),
    "auc": ("alignment", "The paper's alignment score."),
}
for column, (file, caption) in captions.items():
    wide = scores.pivot_table(
        column, "representation", "contrast", sort=False, dropna=False
    )
    page.table(wide.reset_index(), file, caption, saved)
if len(noted := scores[scores.note != ""]):
    remarks = noted[["representation", "contrast", "pairs", "note"]]
    page.table(remarks, "lost", "Contrasts that need a remark.")

# %% [markdown]
# Do not read a score of 0.5, or a consistency of 0, as the line between something and nothing. With so few pairs, a
# meaningless representation can land far from either. The grey bands show this for consistency.
#
# ## Summary
#
# Consistency asks whether a contrast's freps point the same way. The paper's score asks whether they resemble each
# other more than they resemble other freps. Both are about *direction*, and not about whether the phones can be told
# apart. From here on we depart from the paper, and call a contrast *aligned* if its consistency is above chance,
# whatever its alignment score.
#
# ## Exercises
#
# 1. A contrast has four pairs and nine reference pairs. How many within and between similarities are there?
# 2. Use a table of ones and zeros as both the classifying and the test space. Why must every score be 1?
# 3. Swap the phones of one pair, or rotate the scaled vectors. Predict the effect on each number.
