# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# (redundancy)=
# # Do the best measures repeat one another?
#
# If five measures all track the first formant, a ranking by correlation takes all five, and the classifier learns one
# thing. {cite:t}`kisler2013` note this in their conclusion, and suggest PCA as a way to a smaller set. We try that, and
# one other remedy.

# %% tags=["parameters"]
# Parameters
folds = 10  # Parts into which the tokens are divided: 2 to 100
resamples = 1000  # Of the speakers, for each interval: 0 (none) to 100,000
min_tokens = None  # The fewest tokens that a phone needs: from 1, or None for 5
max_tokens = 50000  # Above this, a random sample is used: 100 to 10,000,000
seed = 0  # For every random choice: a whole number from 0

# %% tags=["remove-cell"]
from matplotlib.ticker import MultipleLocator

from helpers.site import notebook, page, plots, plots_classes

notebook.start(
    folds=folds,
    resamples=resamples,
    min_tokens=min_tokens,
    max_tokens=max_tokens,
    seed=seed,
)

# %% [markdown]
# ## How else can measures be chosen?
#
# **PCA**, which {ref}`pca` explains, replaces the z-scored measures by components that are uncorrelated with each
# other. We rank those by their correlation with the class. Every component is a mixture of all 106 measures, so all 106
# must still be measured, and a component is hard to interpret.
#
# The **residual** ranking keeps real measures. It takes the best one, and subtracts from all the others whatever that
# one predicts of them. What is left is their *residual*, and the best residual comes next. What is left of a near copy
# of a chosen measure says little about the class, so it drops down the list. Here are this ranking's first five steps
# for *nasal*, among the paper's consonants.

# %%
import numpy as np
import pandas as pd

import helpers

german = helpers.read_dataset(
    "emodb", min_tokens=min_tokens, max_tokens=max_tokens, seed=seed
)
[emodb] = german.token_sets
measures, labels = emodb.measures, emodb.labels  # both have one row per token

consonants = measures[labels.phone.isin(list("mnŋlrjh"))].astype(float)
is_nasal = labels.phone[consonants.index].isin(list("mnŋ")).astype(float)

residuals, chosen = consonants - consonants.mean(), []
for _ in range(5):
    chosen.append(residuals.corrwith(is_nasal).abs().idxmax())
    best = residuals.pop(chosen[-1])
    slopes = best @ residuals / (best @ best)  # how far each rises with the best
    residuals -= np.outer(best, slopes)  # take away what the best one predicts

plain = consonants.corrwith(is_nasal).abs().nlargest(5).index
pd.DataFrame({"by correlation": plain, "by residual": chosen}, range(1, 6))

# %% [markdown]
# Correlation takes both `ZCR` and `MCR`, which count nearly the same crossings. The residual ranking takes neither,
# because `lspFreq0` already says most of what they say about nasality.
#
# ## How few measures does a classifier need?
#
# We give each ranking's best measures to the weighted SVM of {ref}`the last chapter <classification>`. Each ranking,
# and the PCA itself, is made anew among the training tokens of every fold.

# %%
options = {"features": "kisler2013", "phones": emodb.phones}
options |= {
    "classifiers": ["svm-weighted"],
    "folds": folds,
    "resamples": resamples,
    "seed": seed,
}
results = helpers.classify(
    measures,
    labels,
    "stratified",
    selectors=["correlation", "pca", "residual"],
    sizes=[1, 2, 3, 5, 8, 15, 30],
    **options,
)
with_all = helpers.classify(measures, labels, "stratified", sizes=["all"], **options)
means = results.pivot_table("balanced_accuracy", "n_features", "selector")

target = means.correlation[15]  # what the paper's way of choosing reaches
needed = {
    name: min(means.index[means[name] >= target], default="more than 30")
    for name in means
}

# %% tags=["hide-input"]
notebook.save("redundancy", results, source="emodb", input="corpus")
tested = results.dropna(subset="accuracy")
ceilings = with_all.set_index(["group", "feature"]).balanced_accuracy
figure, axes = plots.panels(
    plots_classes.feature_names(tested).unique(), 4, 1.9, sharex=True, sharey=True
)
for ax, (key, panel) in zip(
    axes, tested.groupby(["group", "feature"], sort=False), strict=True
):
    for marker, (selector, line) in zip("os^", panel.groupby("selector"), strict=False):
        value, low, high = (
            100
            * line[["balanced_accuracy", "balanced_low", "balanced_high"]].to_numpy().T
        )
        [drawn] = ax.plot(
            line.n_features, value, f"{marker}-", ms=3, linewidth=1.2, label=selector
        )
        ax.fill_between(
            line.n_features, low, high, color=drawn.get_color(), alpha=0.12, lw=0
        )
    ax.axhline(100 * ceilings[key], color="grey", linestyle=":", label="all 106")
    ax.set_xscale("log")
    ax.set_xticks([1, 3, 8, 15, 30], ["1", "3", "8", "15", "30"])
    ax.yaxis.set_major_locator(MultipleLocator(10))
    ax.minorticks_off()
figure.supxlabel("measures or components")
figure.supylabel("balanced accuracy (%)")
plots.legend(figure)
bands = (
    "The shaded bands are 95% intervals over speakers."
    if tested.balanced_low.notna().any()
    else ""
)
page.figure(
    figure,
    "redundancy",
    f"""The weighted SVM on EmoDB, with the best measures of three rankings, in {folds} stratified folds. The dotted
    line is the result with all 106. {bands}""",
    alt="For each feature, three curves of balanced accuracy against the number of measures.",
)
page.table(
    means.map(page.percent).rename_axis("measures").reset_index(),
    "redundancy",
    "The same balanced accuracies in %, as means over the features.",
    results,
)
page.say(f"""
On average over the features, the 15 best measures by correlation reach a balanced accuracy of {target:.1%}. Among
the sizes tried, PCA needs {needed["pca"]} components to match that, and the residual ranking {needed["residual"]}
measures. All 106 reach {ceilings.mean():.1%}.
""")

# %% [markdown]
# ## Summary
#
# The measures that are best one at a time are not the best team, because they repeat one another. With the default
# settings, choosing each measure for what it adds gives the same balanced accuracy, on average, from about half as
# many.
#
# ## Exercises
#
# 1. Why do correlation and the residual ranking always agree when only one measure is kept?
# 2. A measure can help a classifier although it hardly correlates with the class. How could F0 help to read a formant?
