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
# If the best measures really carry a feature, a *classifier* should be able to recognise it. A classifier is a program
# that learns from tokens whose class it is told, and then guesses the class of new ones. {cite:t}`kisler2013` try two
# quite different classifiers, so that the answer does not hang on one of them. Ours follow WEKA {cite:p}`hall2009`,
# which they used, and {ref}`checks` compares the two implementations.
#
# This chapter is a **replication on another corpus**. The paper drew its tokens from the Kiel Corpus, which has over
# 200,000 phones of spontaneous speech. EmoDB is acted, far smaller, and has other proportions of phones.

# %% tags=["parameters"]
# Parameters
folds = 10  # Parts into which the tokens are divided: 2 to 100
resamples = 1000  # Of the speakers, for each interval: 0 (none) to 100,000
min_tokens = None  # The fewest tokens that a phone needs: from 1, or None for 5
max_tokens = 50000  # Above this, a random sample is used: 100 to 10,000,000
seed = 0  # For every random choice: a whole number from 0

# %% tags=["remove-cell"]
import matplotlib.pyplot as plt

from helpers.analysis.c45_growth import LEAF
from helpers.site import notebook, page, plots, plots_classes, style
from helpers.wording import measure_name

notebook.start(
    folds=folds,
    resamples=resamples,
    min_tokens=min_tokens,
    max_tokens=max_tokens,
    seed=seed,
)

# %% [markdown]
# ## What are the two classifiers?
#
# **C4.5** {cite:p}`quinlan1993` grows a tree of yes-or-no questions. At each step it takes the question about one
# measure that best separates the classes, by a criterion called the *gain ratio*. It then prunes every branch that is
# not expected to help on new data. Here is a tree for the feature *back* in vowels. To keep it small enough to read, we
# give it only the three best measures, and demand many tokens in each leaf.

# %%
import numpy as np
import pandas as pd

import helpers

german = helpers.read_dataset(
    "emodb", min_tokens=min_tokens, max_tokens=max_tokens, seed=seed
)
[emodb] = german.token_sets
measures, labels = emodb.measures, emodb.labels  # both have one row per token

is_vowel = labels.phone.isin(list("iɪyʏeɛœuʊoɔa"))
vowels, is_back = measures[is_vowel], labels.phone[is_vowel].isin(list("uʊoɔa"))
best = vowels.corrwith(is_back.astype(float)).abs().nlargest(3).index
tree = helpers.C45Classifier(min_cases=len(vowels) // 10).fit(vowels[best], is_back)

# %% tags=["hide-input"]
columns, thresholds, children = tree.tree_
figure = plt.figure(figsize=(plots.WIDTH, 3), layout="none")
ax = figure.add_axes((0.02, 0.02, 0.96, 0.96))
ax.set_axis_off()
places = iter(range(tree.n_leaves_))


def draw(node: int, depth: int) -> float:
    counts, is_leaf = tree.counts_[node], columns[node] == LEAF
    if is_leaf:
        x = next(places)
        text = f"{['not back', 'back'][counts.argmax()]}\n{counts.max():,} of {counts.sum():,}"
    else:
        below = [draw(child, depth + 1) for child in children[node]]
        x = sum(below) / 2
        text = (
            f"{measure_name(best[columns[node]])} ≤ {page.figures(thresholds[node])}?"
        )
        for end, answer in zip(below, ("yes", "no"), strict=True):
            ax.plot([x, end], [-depth, -depth - 1], color=style.GREY, linewidth=1)
            ax.text(
                (x + end) / 2,
                -depth - 0.5,
                answer,
                ha="center",
                va="center",
                size=8,
                backgroundcolor="white",
            )
    box = {
        "boxstyle": "round,pad=0.35",
        "facecolor": style.BAND if is_leaf else "white",
    }
    ax.text(x, -depth, text, ha="center", va="center", size=9, bbox=box)
    return x


ax.plot(draw(0, 0), 0)
ax.margins(0.1, 0.12)
page.figure(
    figure,
    "tree",
    """A small tree for *back* in EmoDB's vowels. It need not use all three measures. Each branch ends in a grey
    *leaf*, which gives its answer, and for how many of its training tokens that answer is right.""",
    alt="A decision tree with thresholds on acoustic measures at its branches and classes at its leaves.",
)

# %% [markdown]
# The **linear support vector machine** (SVM) treats each token as a point, whose coordinates are its measures. It draws
# one flat boundary between the classes, as far as it can from the tokens on both sides. A token that is too near the
# boundary, or on the wrong side, adds a cost. A setting, $C$, weighs that cost against the width of the gap between the
# classes. As in WEKA, $C$ is 1, and each measure is first scaled to run from 0 to 1.
#
# The cheapest way to deal with a rare class is often to ignore it, and the SVM then gives every token the same answer.
# That looks like "no cue" when there may be a good one. So we add a **weighted SVM**, in which an error on the rare
# class costs more, in proportion to its rarity. Use the weighted SVM to learn whether a feature can be recognised.
#
# ## How are they tested?
#
# The tokens are dealt into ten parts, called *folds*. Each fold is classified by a classifier that was trained on the
# other nine, which is *cross-validation*. These folds are *stratified*: each has the two classes in the same
# proportions as the whole. Choosing the 15 best measures is part of the training. If that choice saw the test tokens,
# even pure noise could seem to predict the class.
#
# The *accuracy* is the share of right answers, and it means little alone. If nine tokens in ten lack a feature, always
# answering "no" scores 90%. So every accuracy stands beside that *majority baseline*, and beside the *balanced
# accuracy*. That is the mean of the two classes' own accuracies, and is 50% for any constant answer.

# %%
from sklearn.feature_selection import SelectKBest, r_regression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline

choose = SelectKBest(lambda x, y: np.abs(r_regression(x, y)), k=15)
pipeline = make_pipeline(choose, helpers.LinearSVM(class_weight="balanced"))
splits = StratifiedKFold(folds, shuffle=True, random_state=seed)
is_right = cross_val_predict(pipeline, vowels, is_back, cv=splits) == is_back

print(f"accuracy for back: {is_right.mean():.1%}")
print(f"majority baseline: {max(is_back.mean(), 1 - is_back.mean()):.1%}")
print(f"balanced accuracy: {is_right.groupby(is_back).mean().mean():.1%}")

# %% [markdown]
# ## How well can each feature be recognised?
#
# `helpers.classify` runs the paper's whole design: every feature, both rankings, three numbers of measures, and each
# classifier. For its 95% intervals, it draws ten speakers at random from the ten, allowing repeats, and scores their
# tokens' answers again. It does that many times, without training again, and sees how much the accuracy varies.

# %%
options = {"features": "kisler2013", "phones": emodb.phones}
options |= {"folds": folds, "resamples": resamples, "seed": seed}
results = helpers.classify(
    measures,
    labels,
    "stratified",
    classifiers=["c45", "svm", "svm-weighted"],
    selectors=["correlation", "oner"],
    sizes=[3, 15, "all"],
    **options,
)
by_correlation = results[results.selector == "correlation"].dropna(subset="accuracy")

# %% tags=["hide-input"]
notebook.save("classification", results, source="emodb", input="corpus")
page.figure(
    helpers.plot_classification(by_correlation),
    "classification",
    f"""Balanced accuracy in EmoDB, in {folds} stratified folds, with the measures ranked by correlation. The grey
    line at 50% is what guessing gives. {page.interval_note(by_correlation)}""",
    alt="Panels of balanced accuracies for each feature, by number of measures and classifier.",
)
if len(
    untested := results[results.accuracy.isna()].drop_duplicates(["group", "feature"])
):
    untested = untested.assign(feature=plots_classes.spelt_out)[
        ["group", "feature", "note"]
    ]
    page.table(untested, "untestable", "Features that could not be tested.")
weighted, unweighted = (
    by_correlation[
        (by_correlation.n_features == 15) & (by_correlation.classifier == name)
    ]
    for name in ("svm-weighted", "svm")
)
page.say(f"""
With 15 measures, the weighted SVM's balanced accuracy runs from {weighted.balanced_accuracy.min():.0%} to
{weighted.balanced_accuracy.max():.0%}.
""")
if (is_idle := unweighted.balanced_accuracy.to_numpy() < 0.55).any():
    page.say(f"""
    Without weights, the SVM does about as well as a constant answer for
    {page.listing(plots_classes.feature_names(unweighted)[is_idle])}. With them, it scores
    {page.listing(f"{share:.0%}" for share in weighted.balanced_accuracy[is_idle])} there.
    """)
shown = {
    "feature": plots_classes.feature_names(weighted),
    "balanced accuracy": weighted.balanced_accuracy.map(page.percent),
    "95% interval": [
        page.span(100 * row.balanced_low, 100 * row.balanced_high, ".1f")
        for row in weighted.itertuples()
    ],
    "measures shared by two folds": (15 * weighted.stability).map("{:.1f}".format),
}
page.table(
    pd.DataFrame(shown),
    "accuracy-intervals",
    """The weighted SVM with the 15 best measures. Balanced accuracy is in %. The last column is how many of the 15
    any two folds share, on average. That is a generous check, since any two training sets have most of their tokens
    in common.""",
    results,
)

# %% [markdown]
# ## Does the choice of ranking matter?
#
# The paper finds that ranking by OneR in place of correlation changes its accuracies by 0.46 points on average. We
# compare them in the same way, for its two classifiers with 3 and with 15 measures.

# %%
papers_own = results[
    results.classifier.isin(["c45", "svm"]) & (results.n_features <= 15)
]
accuracy = papers_own.pivot(
    index=["group", "feature", "n_features", "classifier"],
    columns="selector",
    values="accuracy",
)
gap = (accuracy.correlation - accuracy.oner).abs().mean()
print(f"the two rankings differ by {100 * gap:.2f} points of accuracy on average")

# %% [markdown]
# ## How do our accuracies compare with the paper's?
#
# The paper gives no baselines, but they follow from its ratios of tokens with a feature to tokens without it. With the
# default settings, our accuracies for the vowels are about as high as the paper's, or higher. Those for the consonants
# are hard to compare, because most of our baselines are much higher.

# %%
paper = helpers.load_published("kisler2013-tables").rename(
    columns={"accuracy": "paper"}
)
paper["paper_majority"] = np.maximum(paper.class_ratio, 1) / (1 + paper.class_ratio)
both = by_correlation.merge(paper)


# %% tags=["remove-input"]
def show(rows: pd.DataFrame, name: str, caption: str) -> None:
    index = [
        plots_classes.spelt_out(rows),
        rows.n_features.rename("measures"),
        rows.majority.map(page.percent),
    ]
    by_classifier = [*index, rows.classifier.map(lambda key: style.CLASSIFIERS[key][0])]
    shown = (
        page.accuracies(rows)
        .groupby(by_classifier, sort=False)
        .first()
        .unstack(sort=False)
    )
    if "paper" in rows:
        published = (
            rows.paper.map(page.percent)
            .groupby(by_classifier, sort=False)
            .first()
            .unstack(sort=False)
        )
        shown = shown.join(published.add_prefix("paper's "))
        shown["paper's majority"] = (
            rows.paper_majority.map(page.percent).groupby(index).first()
        )
    page.table(
        shown.reset_index(),
        name,
        f"{caption} Accuracy is in %, with balanced accuracy in brackets.",
        rows,
    )


is_privative, of_vowels = both.feature.str.isupper(), both.group == "vowels"
for number, (chosen, subject) in enumerate(
    [
        (~is_privative & ~of_vowels, "binary features of consonants"),
        (is_privative & ~of_vowels, "privative features of consonants"),
        (of_vowels, "features of vowels"),
    ],
    start=3,
):
    if chosen.any():
        show(
            both[chosen],
            f"table{number}",
            f"The paper's Table {number}, on EmoDB: {subject}.",
        )
tops = by_correlation.query("n_features == 3 and classifier == 'svm'")[
    ["group", "feature", "chosen"]
]
tops = tops.merge(paper[["group", "feature", "top3"]].drop_duplicates())
tops = tops.assign(
    feature=plots_classes.spelt_out, top3=tops.top3.str.replace(" ", ", ")
)
page.table(
    tops.rename(columns={"chosen": "in EmoDB", "top3": "in the paper"}),
    "top-measures",
    """The three best measures: those that most of our folds chose, in no order, and the paper's. Its MFCC numbers
    seem to run one higher than ours.""",
)

# %% [markdown]
# The classes go by phoneme, so every /r/ counts as voiced and every /h/ as voiceless. But EmoDB's label `X` is an /r/
# that is almost never voiced, and `H` is an /h/ that usually is. So we also test *voiced* without them.

# %%
is_typical = labels.phone.isin(list("mnŋlrjh")) & ~labels.label.isin(["X", "H"])
typical = helpers.classify(
    measures[is_typical], labels[is_typical], "stratified", sizes=[15], **options
)

# %% tags=["remove-input"]
voiced = [
    by_correlation.query("feature == 'voiced' and n_features == 15"),
    typical.query("feature == 'voiced'")
    .dropna(subset="accuracy")
    .assign(feature="voiced, without X and H"),
]
if any(map(len, voiced)):
    show(
        pd.concat(voiced, ignore_index=True),
        "voiced",
        "Voicing, with and without those labels.",
    )

# %% [markdown]
# The weighted SVM falls below the majority baseline, because it accepts errors on the common class in order to catch
# the rare one.
#
# {ref}`The discussion <claims>` sets each of the paper's claims beside these results. A claim that fails here may still
# be true of the Kiel Corpus.
#
# ## Summary
#
# A tree and a flat boundary are trained on the best measures, and tested on tokens that they have not seen. Read an
# unweighted classifier's accuracy against the majority baseline, and any balanced accuracy against 50%. These folds
# share speakers, sentences and phones between training and test, and {ref}`held-out` takes each of those away.
#
# ## Exercises
#
# 1. Find the feature with the largest gap between accuracy and balanced accuracy. What does its classifier answer?
# 2. Take 100 tokens of pure noise. Choose the best 15 measures on all 100, and only then cross-validate. What goes
#    wrong?
