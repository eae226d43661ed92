# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown] tags=["if-measures"]
# (redundancy)=
# # Redundant measures
#
# Ranking by correlation looks at one measure at a time. If five measures all track the first formant, it will take
# all five, and learn one thing. {cite:t}`kisler2013` note this in their conclusion, and suggest PCA as a way to a
# smaller set. Here we try that, and one other remedy.

# %% tags=["parameters"]
# Parameters
corpus = None  # Audio, with label files unless labels is given
datasets = {}  # Several datasets, side by side
features = None  # A feature table
folds = 10  # Folds of cross-validation
seed = 0  # For every random choice in the analysis

# %% tags=["hide-input"]
import numpy as np
import pandas as pd

from helpers.site import kernel, page, plots, plots_classes

study = kernel.start("redundancy")
feature, measures, has_feature = study.example_task(
    "measures"
)  # a row of measures per token

# %% [markdown]
# ## How can a ranking avoid saying the same thing twice?
#
# **PCA** replaces the z-scored measures by components that are uncorrelated with each other. We rank those by their
# correlation with the class. Every component is a mixture of all 106 measures, so none is saved in measuring, and the
# result is hard to read.
#
# The **residual** ranking keeps real measures. It takes the best one, subtracts from all the others whatever that one
# predicts, and takes the best of what remains. A near copy of a chosen measure has almost nothing left, and drops
# down the list. Its first steps are these:

# %%
y = pd.Series(has_feature, dtype=float)
varying = measures.loc[:, measures.std() > 0]
remainder, chosen = (varying - varying.mean()) / varying.std(), []
for _ in range(5):
    chosen.append(remainder.corrwith(y).abs().idxmax())
    best = remainder.pop(chosen[-1])
    remainder -= np.outer(best, best @ remainder / (best @ best))

plain = varying.corrwith(y).abs().nlargest(5).index
pd.DataFrame({"correlation": plain, "residual": chosen}, range(1, 6))

# %% [markdown]
# ## How many measures does each ranking need?
#
# Each ranking, and the PCA itself, is fitted anew inside every training set. The classifier is the weighted SVM, and
# the folds are those of {ref}`classification`.

# %% tags=["hide-input"]
for token_set in study.having("measures"):
    place = page.plain(token_set.title)
    results = study.results("redundancy", token_set).dropna(subset="accuracy")
    results = results.assign(name=plots_classes.feature_names(results))
    everything = study.results("classification", token_set).query(
        "selector == 'correlation' and classifier == 'svm-weighted' and n_features == 106"
    )
    everything = everything.set_index(["group", "feature"])

    figure, axes = plots.panels(results.name.unique(), 4, 1.9, sharex=True, sharey=True)
    for ax, (key, panel) in zip(
        axes, results.groupby(["group", "feature"], sort=False), strict=True
    ):
        for marker, (selector, line) in zip(
            "os^", panel.groupby("selector"), strict=True
        ):
            [drawn] = ax.plot(
                line.n_features,
                100 * line.balanced_accuracy,
                f"{marker}-",
                ms=3,
                linewidth=1.2,
                label=selector,
            )
            ax.fill_between(
                line.n_features,
                100 * line.balanced_low,
                100 * line.balanced_high,
                color=drawn.get_color(),
                alpha=0.12,
                lw=0,
            )
        ax.axhline(
            100 * everything.balanced_accuracy[key],
            color="grey",
            linestyle=":",
            label="all 106",
        )
        ax.set_xscale("log")
        ax.set_xticks([1, 3, 8, 30], ["1", "3", "8", "30"])
        ax.minorticks_off()
    figure.supxlabel("measures or components")
    figure.supylabel("balanced accuracy (%)")
    plots.legend(figure)
    page.figure(
        figure,
        "redundancy",
        f"Three rankings on {place}. Bands are 95% intervals over speakers, where there are enough.",
        alt="For each feature, three curves of balanced accuracy against the number of measures.",
    )

    means = results.groupby(["n_features", "selector"])[
        ["accuracy", "balanced_accuracy"]
    ].mean()
    cells = page.accuracies(means)
    page.table(
        cells.unstack().rename_axis("measures").reset_index(),
        "redundancy",
        f"""Accuracy in %, with balanced accuracy in brackets, as means over the features. The majority class scores
        {results.majority.mean():.1%} on average.""",
        study.results("redundancy", token_set),
    )
    balanced = means.balanced_accuracy.unstack()
    target = balanced.correlation[15]
    needed = {
        name: next(
            (str(n) for n in balanced.index if balanced[name][n] >= target),
            "more than 30",
        )
        for name in ("pca", "residual")
    }
    page.say(f"""
    The 15 best measures by correlation reach a balanced accuracy of {target:.1%}. Among the sizes tried, PCA needs
    {needed["pca"]} components to match that, and the residual ranking {needed["residual"]} measures. All 106 reach
    {everything.balanced_accuracy.mean():.1%}.
    """)

# %% [markdown]
# ## Summary
#
# The best few measures are not the few best measures. Use plain correlation to ask which cues go with a feature, and
# a ranking that knows about redundancy to choose a small set for a classifier.
#
# ## Exercises
#
# 1. Add an exact copy of the best measure. Where does each ranking put it?
# 2. The residual ranking can choose a measure that hardly correlates with the class. How could F0 help to read a
#    formant?
