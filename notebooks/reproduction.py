# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# (reproduction)=
# # The paper's figures, recomputed
#
# {cite:t}`dunbar2015` released the four tables of vectors behind their results. This chapter recomputes their Figures
# 3, 4 and 5 from those tables with our code, which is a *reproduction*. It then sets our *replication*, on other
# corpora, beside them.

# %% tags=["parameters"]
# Parameters
stop_anchor = 0.5  # Where in a stop the frames are centred
svd_size = None  # Dimensions of the SVD model
download = True  # Whether absent open data may be downloaded

# %% tags=["hide-input"]
import numpy as np
import pandas as pd

import helpers
from helpers import published
from helpers.analysis import freps
from helpers.analysis.feature_systems import paper_contrasts
from helpers.analysis.minimal_pairs import without_references
from helpers.site import kernel, page, plots, style

study = kernel.start("reproduction")
tables = study.authors  # the four tables of vectors, by representation
pairs = paper_contrasts()  # as helpers.read_contrasts gives them

# %% tags=["remove-input"]
if not study.authors:
    page.say("""
    **The authors' tables are absent from this build**, so nothing here is recomputed, and their scores are shown as
    published. To get the tables (0.6 MB), run `frepbook download dunbar2015` with a network and build again.
    """)

# %% [markdown]
# ## What does it take to get the published numbers?
#
# A short paper cannot state every choice. Three that it leaves open are needed to match its figure, and this chapter
# keeps them whatever the book's parameters are.
#
# 1. Columns are z-scored, and not whitened.
# 2. Each contrast has its own reference pairs, taken from the authors' analysis.
# 3. Some rows are dropped before scaling: silence, the flap and a few other labels, and 22 sounds of the articulatory
#    table.

# %%
recomputed = {
    name: helpers.alignment(means, pairs).set_index("contrast").auc
    for name, means in tables.items()
}
{name: means.shape for name, means in tables.items()}

# %% tags=["hide-input"]
comparison = (
    published.figure4()
    .rename(columns={"auc": "published"})
    .set_index(["representation", "contrast"])
)
comparison["recomputed"] = pd.concat(recomputed) if recomputed else np.nan
comparison["replicated"] = (
    study.results("alignment").set_index(["representation", "contrast"]).auc
)

figure, axes = plots.panels(
    comparison.index.unique("representation"), 4, 2.7, sharex=True, sharey=True
)
for ax, (name, rows) in zip(
    axes, comparison.groupby("representation", sort=False), strict=True
):
    names = rows.index.get_level_values("contrast")
    ax.barh(
        names,
        rows.published,
        color=style.colour(name),
        alpha=0.55,
        label="published",
    )
    ax.plot(
        rows.recomputed,
        names,
        "|",
        color=style.INK,
        markersize=14,
        label="recomputed",
        clip_on=False,
    )
    ax.plot(
        rows.replicated,
        names,
        "D",
        color=style.INK,
        mfc="white",
        ms=5,
        label="replicated on open data",
        clip_on=False,
    )
    ax.set(
        xlim=(0, 1), ylim=(5.6, -0.6), xticks=[0, 0.5, 1], xticklabels=["0", "0.5", "1"]
    )
figure.supxlabel("alignment score")
plots.legend(figure)
page.figure(
    figure,
    "figure4",
    "The paper's Figure 4, with our replication on LibriSpeech and AMI. We have no open articulatory data.",
    alt="Bars of the 24 published scores, with marks for the recomputed and the replicated scores.",
)

# %% tags=["remove-input"]
shown = comparison.map(
    lambda score: "" if np.isnan(score) else f"{score:.3f}"
).reset_index()
page.table(shown, "figure4", "The same scores as numbers.", comparison.reset_index())
if study.authors:
    simpler = {
        name: helpers.alignment(v, without_references(pairs)).auc.to_numpy()
        for name, v in tables.items()
    }
    page.say(f"""
    The largest difference between a published and a recomputed score is
    {(comparison.published - comparison.recomputed).abs().max():.7f}. The published values are those of the authors'
    R code to six decimals, and agree with the heights of the bars in the paper to four. Had we taken the other rows
    of the paper's Table 1 as the reference pairs, as its prose suggests, scores would move by up to
    {max(abs(simpler[name] - scores).max() for name, scores in recomputed.items()):.2f}.
    """)

# %% [markdown]
# ## What lies behind the bars?
#
# The paper's Figure 3 shows the ROC curves for voice. Its Figure 5 sets the similarities of two low scores beside
# those of a representation that does well on the same contrast.

# %% tags=["hide-input"]
spaces = {name: freps.scaled(table) for name, table in tables.items()}
sets = (
    {"the authors' tables": study["dunbar2015"].representations.values()}
    if tables
    else {}
)
sets["LibriSpeech and AMI"] = study.illustrated
figure, axes = plots.panels(sets, height=3.9, sharey=True)
for ax, representations in zip(axes, sets.values(), strict=True):
    plots.roc(ax, representations, "voice", labelled=lambda each: each.name)
    ax.set(xlabel="false positive rate", ylabel="true positive rate")
plots.legend(figure)
page.figure(
    figure,
    "figure3",
    "ROC curves for voice. Those of the authors' tables are the paper's Figure 3.",
    alt="ROC curves for voice in each representation.",
)

if spaces:
    cases = [
        ("articulatory", "coronal-dorsal"),
        ("acoustic", "coronal-dorsal"),
        ("acoustic", "nasal"),
        ("phonotactic-nn", "nasal"),
    ]
    titles = (
        f"{contrast}, {name}: {recomputed[name][contrast]:.2f}"
        for name, contrast in cases
    )
    figure, axes = plots.panels(titles, 2, 1.7, sharex=True, sharey=True)
    for ax, (name, contrast) in zip(axes, cases, strict=True):
        plots.similarity_strip(
            ax, *freps.similarities(spaces[name], pairs, contrast), style.colour(name)
        )
    page.figure(
        figure,
        "figure5",
        "After the paper's Figure 5: high scores on the left and low ones on the right, from the authors' tables.",
        alt="Four panels, each with three within similarities above many between similarities.",
    )

# %% [markdown]
# ## Does the pattern carry over to other corpora?

# %% tags=["remove-input"]
sound, company = (
    comparison.loc["acoustic"],
    comparison.loc[["phonotactic-nn", "phonotactic-svd"]],
)
gaps = (sound.published - sound.replicated).abs()
page.say(f"""
Over the six contrasts, the acoustic scores of TIMIT and LibriSpeech correlate at r =
{sound.published.corr(sound.replicated):.2f}. They differ by {gaps.mean():.2f} on average, and by at most
{gaps.max():.2f}. The authors' stops appear to be centred on TIMIT's label for the release, which LibriSpeech's
labels do not mark. The phonotactic scores run from {company.published.min():.2f} to {company.published.max():.2f}
on Buckeye, and from {company.replicated.min():.2f} to {company.replicated.max():.2f} on AMI.
{"" if study.authors else "The TIMIT and Buckeye scores are as published."}
""")

# %% [markdown]
# ## Summary
#
# With three unstated choices settled, the published scores follow from the authors' tables. The paper reads them
# against a chance level of 0.5, which is no boundary. {ref}`uncertainty` tests their consistency instead.
#
# ## Exercises
#
# 1. Score the articulatory table on its 15 tested consonants alone. Why does the score for voice change?
# 2. Each low score in the paper's Figure 5 rests on three within similarities. How many would have to be high for it
#    to pass 0.5?
