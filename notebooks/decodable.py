# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown] tags=["if-decoding"]
# (decodable)=
# # Aligned, or only decodable?
#
# The two papers mean different things by finding a feature. For {cite:t}`kisler2013` it is there if a classifier can
# read it off a token. For {cite:t}`dunbar2015` it is there if it always changes a phone in the same way. This chapter
# asks both questions of the same tokens, the same measurements and the same contrasts.

# %% tags=["parameters"]
# Parameters
corpus = None  # Audio, with label files unless labels is given
datasets = {}  # Several datasets, side by side
contrasts = None  # The pairs to test
resamples = 1000  # Resamples of speakers per interval
seed = 0  # For every random choice in the analysis

# %% tags=["hide-input"]
import numpy as np

from helpers.analysis.significance import ABOVE, NOT_ABOVE
from helpers.measuring.recipes import PER_PHONE
from helpers.site import kernel, page, plots, plots_scores, style

study = kernel.start("decodable")

# %% [markdown]
# ## How can the two answers differ?
#
# Take two pairs in a plane. Both first phones lie just right of a vertical line, and both second phones just left of
# it, so that line separates the classes. But one frep also points far up, and the other straight to the right.

# %%
one, other = np.array([1, 5]), np.array([1, 0])
print(f"cosine {one @ other / np.linalg.norm(one) / np.linalg.norm(other):.2f}")

# %% [markdown]
# A classifier is free to ignore every direction but the one that it needs. Consistency is not: it asks
# how much of each frep the shared part is.
#
# ## What does each method say about the same tokens?
#
# We train the weighted SVM on filterbank vectors of single tokens, to tell the first phones of a contrast's pairs from
# the second. It is tested in two ways. With *speakers* held out, in five folds, it has heard every phone before. With
# one *pair* held out, it must carry the feature over to two new phones. Both classes lose a phone then, so neither is
# favoured. The consistency comes from the means of those very tokens.

# %% tags=["hide-input"]
for dataset in study.having("decoding"):
    place = page.plain(dataset.title)
    tokens, decoded = dataset.token_sample, study.results("decoding", dataset)
    aligned = study.results("sample alignment", dataset).set_index("contrast")
    figure, (left, right) = plots.panels(
        ["is it aligned?", "is it decodable?"],
        height=1.4 + 0.3 * len(aligned),
        sharey=True,
    )
    plots_scores.score_rows(
        left, aligned.reset_index(), list(aligned.index), style.colour("acoustic")
    )
    left.set(
        xlabel="consistency, on the band of chance",
        xlim=plots_scores.consistency_limits(aligned),
    )
    for shift, split, face in ((-0.14, "speaker", None), (0.14, "pair", "white")):
        rows, shade = (
            decoded[decoded.split == split],
            style.CLASSIFIERS["svm-weighted"][1],
        )
        y = aligned.index.get_indexer(rows.contrast) + shift
        right.hlines(
            y,
            100 * rows.balanced_low.astype(float),
            100 * rows.balanced_high.astype(float),
            color=shade,
        )
        right.plot(
            100 * rows.balanced_accuracy,
            y,
            "D",
            color=shade,
            mfc=face,
            ms=5,
            label=f"new {split}",
        )
    right.axvline(50, color=style.GREY, linewidth=1)
    right.set(xlabel="balanced accuracy (%)", xlim=(None, 102))
    figure.legend(loc="outside upper right", ncols=2)
    page.figure(
        figure,
        "decodable",
        f"""Two methods on {len(tokens):,} tokens of {place}. On the left, a filled dot is above chance. Lines are 95%
        intervals over speakers, where there are enough.""",
        alt="Consistencies on the left and classification accuracies on the right, for the same contrasts.",
    )

    shown = aligned[["consistency", "verdict"]]
    for split, rows in decoded.set_index("contrast").groupby("split", sort=False):
        shown["majority"] = rows.majority.map(page.percent)
        shown[f"new {split}"] = page.accuracies(rows)
    page.table(
        shown.reset_index(),
        "decodable",
        "Accuracy in %, with balanced accuracy in brackets.",
        aligned.reset_index().merge(decoded, how="left"),
    )
    page.say(f"""
    The sample has up to {PER_PHONE} tokens of each consonant, and of any tested vowel. The scaling is over these phones
    alone, so the scores differ from those of the earlier chapters.
    """)
    new_pair = decoded[decoded.split == "pair"].set_index("contrast")
    if new_pair.balanced_low.notna().any() and study.parameters.permutations:
        carried = new_pair.index[new_pair.balanced_low > 0.5]
        both, only = (
            carried.intersection(aligned.index[aligned.verdict == verdict])
            for verdict in (ABOVE, NOT_ABOVE)
        )
        page.say(f"""
        Call a contrast decodable if its interval for new pairs lies above 50%. Then **both aligned and decodable**
        holds for {page.listing(both, "no contrast")}. **Decodable, with no single direction that the test can detect,**
        holds for {page.listing(only, "no contrast")}.
        """)

# %% [markdown]
# The two methods do not rest on equal evidence. A classifier is judged on these pairs, token by token. The rotation
# test asks whether the pairs share a direction, and each pair is one observation. A gap between them can mean that the
# shared direction is small, or that there are too few pairs to show it.
#
# ## Summary
#
# *Decodable* means that the information is there for a learner who is told what to look for. *Aligned*, in the sense of
# our verdicts, means that the pairs share one direction without any reweighting of the dimensions. Say which you mean
# when you claim that a representation has a feature.
#
# ## Exercises
#
# 1. Draw three pairs with parallel freps whose two classes no straight line can separate.
# 2. Which of the two tests bears more on how an infant might discover features? Why?
