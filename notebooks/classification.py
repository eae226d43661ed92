# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# (classification)=
# # Classification
#
# If the best measures really carry a feature, a classifier should be able to recognise it in tokens that it has not
# seen. {cite:t}`kisler2013` try two quite different classifiers, so that the answer does not hang on one of them.
# Ours follow WEKA {cite:p}`hall2009`, which they used, and {ref}`checks` compares the two implementations.

# %% [markdown]
# This chapter is a **replication on another corpus**. The paper drew its tokens from the Kiel Corpus, which has over
# 200,000 phones of spontaneous speech. EmoDB is acted, far smaller, and has other proportions of phones.

# %% tags=["parameters"]
# Parameters
folds = 10  # Folds of cross-validation
seed = 0  # For every random choice in the analysis

# %% tags=["hide-input"]
import numpy as np
import pandas as pd
from sklearn.feature_selection import SelectKBest, r_regression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline

import helpers
from helpers import published
from helpers.analysis.classification import (
    BEST_15,
    PAPERS,
    WEIGHTED,
    best_measures,
    cross_validate,
)
from helpers.site import kernel, page, plots_classes, style
from helpers.wording import measure_name

study = kernel.start("classification")
first = study.having("classes")[0]
results = study.results("classification", first).query("selector == 'correlation'")
small_trees = results.query("n_features <= 3 and classifier == 'c45'")
group, feature = small_trees.loc[
    small_trees.balanced_accuracy.idxmax(), ["group", "feature"]
]
measures, y = first.task(group, feature)  # one row, and one truth value, per token
best = best_measures(study.results("ranking", first), 3)[group, feature]

# %% [markdown]
# ## What are the two classifiers?
#
# **C4.5** {cite:p}`quinlan1993` grows a tree of yes-or-no questions. At each step it takes the threshold with the
# best *gain ratio*: the information gained about the class, divided by the information in the split itself. It then
# prunes every branch that is not expected to pay for itself on new data. To get a tree small enough to read, we give
# it three measures and demand large leaves.

# %%
tree = helpers.C45Classifier(min_cases=max(2, len(y) // 10)).fit(measures[best], y)
tree.n_leaves_

# %% tags=["hide-input"]
place = page.plain(first.title)
title = plots_classes.spelt_out(small_trees)[small_trees.balanced_accuracy.idxmax()]
page.figure(
    plots_classes.tree(tree, list(map(measure_name, best)), ["without", "with"]),
    "tree",
    f"""A small tree for *{page.plain(title)}* in {place}. A leaf gives its answer, and for how many of its
    training tokens that answer is right.""",
    alt="A decision tree with thresholds on acoustic measures at its branches and classes at its leaves.",
)

# %% [markdown]
# The **linear support vector machine** (SVM) draws one flat boundary through the space of measures, as far as it can
# from the tokens on both sides. Each measure is first scaled to its range. A token on the wrong side of the margin
# costs in proportion to its distance, with a weight $C = 1$.
#
# With those defaults, the cheapest boundary for a rare class is often to ignore it, and the SVM then gives every token
# the same answer. That looks like "no cue" when there may be a good one. So we add a **weighted SVM**, in which both
# classes have the same total cost. Read that one to learn whether a feature can be recognised.
#
# ## How are they tested?
#
# The tokens are dealt into *stratified* folds, each with the classes in the same proportions as the whole. Every fold
# is predicted by a classifier trained on the others. The ranking and the scaling are part of the training. If they
# saw the test tokens, even pure noise could seem to predict the class, above all with few tokens.


# %%
def absolute_r(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.abs(r_regression(x, y))


svm = helpers.LinearSVM(class_weight="balanced")
pipeline = make_pipeline(SelectKBest(absolute_r, k=min(15, measures.shape[1])), svm)
splits = StratifiedKFold(folds, shuffle=True, random_state=seed)
right = cross_val_predict(pipeline, measures, y, cv=splits) == y

print(f"the feature {feature}")
print(f"accuracy {right.mean():.1%}, majority class {max(y.mean(), 1 - y.mean()):.1%}")
print(f"balanced accuracy {(right[y].mean() + right[~y].mean()) / 2:.1%}")

# %% [markdown]
# An accuracy means little alone. If nine tokens in ten lack a feature, always answering "no" scores 90%. So every
# accuracy stands beside that *majority baseline*, and beside the *balanced accuracy*: the mean of the two classes'
# own accuracies, which is 50% for any constant answer. Its 95% interval comes from drawing the speakers again at
# random, with replacement.
#
# ## How well can each feature be recognised?


# %% tags=["remove-input"]
def report(rows: pd.DataFrame, name: str, caption: str) -> None:
    index = [
        rows.group,
        plots_classes.spelt_out(rows),
        rows.n_features.rename("measures"),
        rows.majority.map(page.percent),
    ]
    cells = (
        page.accuracies(rows)
        .groupby([*index, rows.classifier], sort=False)
        .first()
        .unstack(sort=False)
    )
    shown = cells[[name for name in (WEIGHTED, *PAPERS) if name in cells]].rename(
        columns=lambda name: style.CLASSIFIERS[name][0]
    )
    if "paper" in rows:
        shown[["paper's C4.5", "paper's SVM"]] = (
            rows.paper.map(page.percent)
            .groupby(index, sort=False)
            .agg(["first", "last"])
        )
        shown["paper's majority"] = (
            rows.paper_majority.map(page.percent).groupby(index, sort=False).first()
        )
    shown = shown.reset_index("group", drop=rows.group.nunique() == 1).reset_index()
    page.table(
        shown,
        name,
        f"""{caption} Accuracy is in %, with balanced accuracy in brackets. The measures are the best by correlation,
        and there are {folds} stratified folds.""",
        rows,
    )


for token_set in study.having("classes"):
    rows = study.results("classification", token_set).query("selector == 'correlation'")
    tested, place = rows.dropna(subset="accuracy"), page.plain(token_set.title)
    is_all = tested.n_features == token_set.tokens.shape[1]
    page.figure(
        plots_classes.accuracies(
            tested,
            np.where(is_all, "all ", "best ")
            + tested.n_features.astype(str)
            + " measures",
        ),
        "classification",
        f"""Balanced accuracy in {place}, in {folds} stratified folds, with the measures ranked by correlation.
        {page.interval_note(tested)}""",
        alt="Panels of balanced accuracies for each feature, by number of measures and classifier.",
    )
    untested = rows[rows.accuracy.isna()].drop_duplicates(["group", "feature"])
    if len(untested):
        page.table(
            untested.assign(feature=plots_classes.spelt_out)[
                ["group", "feature", "note"]
            ],
            "untestable",
            "Features that could not be tested.",
        )
    best15 = tested[tested.n_features == token_set.usual]
    weighted, usual = (best15[best15.classifier == name] for name in (WEIGHTED, "svm"))
    page.say(f"""
    With {token_set.usual} measures, the weighted SVM's balanced accuracy runs from
    {weighted.balanced_accuracy.min():.0%} to {weighted.balanced_accuracy.max():.0%}.
    """)
    if (is_idle := (usual.balanced_accuracy.to_numpy() - 0.5).round(1) == 0).any():
        page.say(f"""
        Without weights, it does about as well as a constant answer for
        {page.listing(plots_classes.feature_names(usual)[is_idle])}. With them, it scores
        {page.listing(f"{share:.0%}" for share in weighted.balanced_accuracy[is_idle])} there.
        """)

# %% [markdown]
# ## Would other speakers give the same?
#
# For an interval, speakers are drawn together with their tokens' predictions, and the classifiers are not trained
# again. A ranking can be unstable too, so we count how many of the best measures two training sets have in common.
# Those sets overlap heavily, which makes this a generous check.

# %% tags=["remove-input"]
for token_set in study.having("classes"):
    svm = study.results("classification", token_set).dropna(subset="accuracy")
    svm = svm.query(
        f"selector == 'correlation' and n_features == {token_set.usual} and classifier == '{WEIGHTED}'"
    )
    limits = zip(100 * svm.balanced_low, 100 * svm.balanced_high, strict=True)
    shown = {
        "feature": plots_classes.feature_names(svm),
        "balanced accuracy": svm.balanced_accuracy.map(page.percent),
        "interval": [page.span(low, high, ".1f") for low, high in limits],
        f"shared of {token_set.usual}": (token_set.usual * svm.stability).map(
            "{:.1f}".format
        ),
    }
    if svm.balanced_low.isna().all():
        del shown["interval"]
    caption = f"""The weighted SVM on {page.plain(token_set.title)}, in %, with the {token_set.usual} best measures and
    {folds} stratified folds."""
    page.table(pd.DataFrame(shown), "accuracy-intervals", caption, svm)

# %% [markdown]
# ## How does that compare with the paper?
#
# The paper gives no baselines, but they follow from the ratios of its classes.

# %% tags=["remove-input"]
paper = published.kisler_tables().rename(columns={"accuracy": "paper"})
paper["paper_majority"] = np.maximum(paper.class_ratio, 1) / (1 + paper.class_ratio)
both = tested.merge(paper)
privative, vowels = both.feature.str.isupper(), both.group == "vowels"
report(
    both[~privative & ~vowels],
    "table3",
    "The paper's Table 3, on EmoDB: binary features of consonants.",
)
report(
    both[privative & ~vowels],
    "table4",
    "The paper's Table 4, on EmoDB: privative features of consonants.",
)
report(both[vowels], "table5", "The paper's Table 5, on EmoDB: features of vowels.")
tops = (
    best_measures(study.results("ranking"), 3)
    .map(" ".join)
    .rename("top three in EmoDB")
    .reset_index()
)
tops = tops.merge(paper[["group", "feature", "top3"]].drop_duplicates()).rename(
    columns={"top3": "in the paper"}
)
page.table(
    tops.assign(feature=plots_classes.spelt_out),
    "top-measures",
    "The best measures in those tables. The paper's MFCC numbers seem to run one higher than ours.",
)

# %% [markdown]
# The classes are phonemic, but two of EmoDB's labels are not. `X` is an /r/ that is almost never periodic, and `H` is
# an /h/ that usually is. Both sit on the wrong side of *voiced*, so we also test it without them.

# %% tags=["remove-input"]
voiced = {("consonants", "voiced"): first.targets["consonants", "voiced"]}
typical = first.tokens[~first.tokens.index.isin(["X", "H"], level="label")]
without = cross_validate(typical, voiced, BEST_15, folds=folds, seed=seed)
with_them = results.query("feature == 'voiced' and n_features == 15")
report(
    pd.concat(
        [with_them, without.assign(feature="voiced, without X and H")],
        ignore_index=True,
    ),
    "voiced",
    "Voicing, with and without those labels.",
)

# %% [markdown]
# {ref}`The discussion <claims>` sets each of the paper's claims beside these results.
# A claim that fails here may still be true of the Kiel Corpus.

# %% [markdown]
# ## Summary
#
# A tree and a flat boundary are trained on the best measures and tested on held-out tokens. Read each accuracy
# against its baseline. These folds share speakers, sentences and phones between training and test, and {ref}`held-out`
# takes each of those away.
#
# ## Exercises
#
# 1. Find the feature with the largest gap between accuracy and balanced accuracy. What does its classifier answer?
# 2. Take 100 tokens of pure noise. Choose the best 15 measures on all 100, and only then cross-validate. What goes
#    wrong?
