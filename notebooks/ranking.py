# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# (ranking)=
# # Ranking the measures
#
# Which measures go with which feature? {cite:t}`kisler2013` divide the tokens into those that have a feature and
# those that lack it, and rank the measures by how well each one, taken alone, follows that division.

# %% tags=["parameters"]
# Parameters
folds = 10  # Folds of cross-validation
seed = 0  # For every random choice in the analysis

# %% tags=["hide-input"]
import numpy as np
import pandas as pd

from helpers import published
from helpers.analysis.classification import best_measures, selector_gap
from helpers.analysis.measure_lists import mfcc_matches
from helpers.site import kernel, page, plots, plots_classes
from helpers.wording import measure_name

study = kernel.start("ranking")
feature, measures, has_feature = study.example_task()  # a row of measures per token

# %% [markdown]
# ## Which phones have which feature?
#
# A *binary* feature is + or −, and a phone for which it is unspecified takes no part in its test. A *privative*
# feature, which the paper writes in capitals, is either present or absent.

# %% [markdown]
# The paper studies German sonorants with [h], which it calls the consonants, and German vowels. It leaves out stops
# and diphthongs, which one window cannot describe. The classes below are those of its Tables 1 and 2, for the phones
# that EmoDB has. The paper and our result files shorten five of their names: `cons` is *consonantal*, `cont` is
# *continuant*, `nas` is *nasal*, and `LAB` and `COR` are the places *labial* and *coronal*.

# %% tags=["remove-input"]
for token_set in study.having("classes"):
    classes = [
        (
            *target,
            *(
                " ".join(phone for phone in has if has[phone] == side)
                for side in (True, False)
            ),
        )
        for target, has in token_set.targets.items()
    ]
    classes = pd.DataFrame(classes, columns=["group", "feature", "with", "without"])
    page.table(
        classes.assign(feature=plots_classes.spelt_out),
        "classes",
        f"The classes in {page.plain(token_set.title)}.",
    )

# %% [markdown]
# ## How is a measure scored?
#
# Code the class as 1 or 0, and take its Pearson correlation with the measure. The sign only says which class has the
# higher values, so the ranking uses the absolute value. A constant measure comes last.

# %%
varying = measures.loc[:, measures.std() > 0]
r = varying.corrwith(pd.Series(has_feature, dtype=float))
r.abs().nlargest(5).to_frame(feature)


# %% tags=["hide-input"]
def leaders_table(ranking: pd.DataFrame, name: str, caption: str) -> None:
    top = ranking[(ranking.selector == "correlation") & (ranking["rank"] <= 3)]
    shown = {
        "feature": plots_classes.feature_names(top).where(top["rank"] == 1, " "),
        "measure": top.name,
        "r": top.sign * top.score,
        "mean with": top.mean_with.map(page.figures),
        "mean without": top.mean_without.map(page.figures),
    }
    page.table(
        pd.DataFrame(shown), name, f"{caption} The full data rank every one.", ranking
    )


for token_set in study.having("classes"):
    ranking, place = study.results("ranking", token_set), page.plain(token_set.title)
    by_r = ranking.assign(title=plots_classes.feature_names(ranking)).query(
        "selector == 'correlation'"
    )
    leaders = by_r.groupby("measure")["rank"].min().nsmallest(30).index
    signed = by_r.assign(r=by_r.sign * by_r.score)
    grid = signed.pivot_table("r", "title", "measure", sort=False)
    figure, [ax] = plots.panels([""], height=2.2 + 0.25 * len(grid))
    plots.heat_map(
        ax,
        grid[[name for name in token_set.tokens if name in leaders]].rename(
            columns=measure_name
        ),
        "correlation",
        cmap="RdBu",
        vmin=-1,
        vmax=1,
    )
    page.figure(
        figure,
        "ranking",
        f"The {len(leaders)} measures that rank highest for any feature in {place}. Blue is higher with the feature.",
        alt="A heat map with a row per feature and a column per measure.",
    )

    leaders_table(
        ranking,
        "ranking",
        f"The three best measures for each feature in {place}, over all tokens.",
    )
    firsts = by_r[by_r["rank"] == 1].sort_values("score")
    strongest, weakest = firsts.iloc[-1], firsts.iloc[0]
    page.say(f"""
    The clearest single cue is {page.plain(strongest["name"])} for {page.plain(strongest.title)} (|r| =
    {strongest.score:.2f}). For {page.plain(weakest.title)}, no measure passes {weakest.score:.2f}.
    """)

# %% [markdown]
# Compare such values with care: a correlation with a rare class is small even when the measure separates that class
# well.

# %% [markdown]
# ## Which of a phonetician's cues go with a feature?
#
# The eight cues of {ref}`measures` are ranked in the same way. A cue is correlated over the tokens that have it, and is
# not ranked where one class lacks it.

# %% tags=["remove-input"]
for token_set in study.having("classes"):
    caption = f"The best cues in {page.plain(token_set.title)}. Durations are in seconds, and frequencies in Hz."
    leaders_table(study.results("cues", token_set), "cues", caption)

# %% [markdown]
# ## Are they the paper's measures?
#
# The paper lists the 15 best measures for each vowel feature, on another corpus and from other software. We look for
# their MFCCs in our lists, also with the numbers shifted by one. As a control, we look in the lists of the wrong
# features, those of the consonants.

# %% tags=["remove-input"]
theirs, ours = (
    published.kisler_vowel_lists(),
    best_measures(study.results("ranking"), 15),
)
wrong = ours["consonants"].iloc[: len(theirs)].set_axis(theirs.index)
offsets = {"k − 1": -1, "k": 0, "k + 1": 1}
counts = {
    title: [sum(mfcc_matches(theirs, lists, offset)) for offset in offsets.values()]
    for title, lists in {
        "in our vowel lists": ours,
        "in our consonant lists": wrong,
    }.items()
}
chroma = ours.explode().str.startswith("chroma").sum()
listed = len(mfcc_matches(theirs, ours, 0))
page.table(
    pd.DataFrame({"the paper's k as our": list(offsets), **counts}),
    "mfcc-offset",
    f"How many of the {listed} MFCCs in the paper's five vowel lists are in our top 15s.",
)
page.say(f"""
With the paper's `mfcc` k taken as our k − 1, our lists hold {counts["in our vowel lists"][0]} of the {listed}. We chose
that offset after looking, and do not know its cause.

The paper's lists also hold much chroma, and ours hold {chroma or "none"}.
That refutes nothing. A 25 ms window cannot resolve semitones, so what chroma picks up depends on the details of its
filters, and ours are not openSMILE's.
""")

# %% [markdown]
# ## Does another ranking agree?
#
# Correlation misses a measure whose middle values mark one class and whose extremes mark the other. As a check, the
# paper also ranks by OneR {cite:p}`holte1993`. It cuts one measure into intervals, each with at least six tokens of
# its commoner class, and answers with that class. A measure's score is the accuracy of this rule in ten-fold
# cross-validation. To compare the two rankings, we borrow from {ref}`the next chapter <classification>` its two
# classifiers, the majority baseline and balanced accuracy.

# %% tags=["remove-input"]
for token_set in study.having("classes"):
    ranking, classified = (
        study.results("ranking", token_set),
        study.results("classification", token_set),
    )
    by_correlation, by_oner = (
        best_measures(ranking, 15, selector) for selector in ("correlation", "oner")
    )
    shared = by_correlation.combine(by_oner, lambda a, b: len({*a} & {*b}))
    results = classified.query(
        "n_features == 15 and classifier in ('c45', 'svm')"
    ).dropna(subset="accuracy")
    accuracy = results.pivot_table(
        ["accuracy", "balanced_accuracy"], ["group", "feature"], "selector"
    )
    majority = results.groupby(["group", "feature"]).majority.first()
    agreement = pd.DataFrame(
        {"shared of 15": shared, "majority": majority.map(page.percent)}
    )
    for selector, title in {"correlation": "by correlation", "oner": "by OneR"}.items():
        agreement[title] = page.accuracies(
            accuracy.xs(selector, axis=1, level="selector")
        )
    page.table(
        agreement.loc[shared.index]
        .reset_index()
        .assign(feature=plots_classes.spelt_out),
        "selectors",
        f"""Accuracy in {page.plain(token_set.title)} from the 15 best measures of each ranking, in
        {token_set.parameters.folds} stratified folds. It is in % and averaged over the paper's two classifiers, with
        balanced accuracy in brackets.""",
    )
    page.say(f"""
    The two top-15 lists share {shared.mean():.1f} measures on average. Over the best 3 and 15 measures and both
    classifiers, accuracy differs by {100 * selector_gap(classified):.2f} points on average, ignoring the sign.
    """)

# %% [markdown]
# The paper reports 0.46 points on its own corpus. OneR has a blind spot too: when one class is rare, nearly every
# rule answers with the other, and the ranking among them is close to arbitrary.

# %% [markdown]
# (redundancy)=
# ## Do the best measures repeat one another?
#
# If five measures all track the first formant, a ranking by correlation takes all five, and learns one thing. The paper
# notes this in its conclusion, and suggests PCA as a way to a smaller set. We try that, and one other remedy.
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
# To compare the three, we give each one's best measures to the weighted SVM of {ref}`the next chapter
# <classification>`. Each ranking, and the PCA itself, is fitted anew inside every training set.

# %% tags=["hide-input"]
for token_set in study.having("classes"):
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
        f"""The weighted SVM on {place}, with the best measures of three rankings, in {token_set.parameters.folds}
        stratified folds. Bands are 95% intervals over speakers, where there are enough.""",
        alt="For each feature, three curves of balanced accuracy against the number of measures.",
    )

    means = results.groupby(["n_features", "selector"])[
        ["accuracy", "balanced_accuracy"]
    ].mean()
    cells = page.accuracies(means)
    page.table(
        cells.unstack().rename_axis("measures").reset_index(),
        "redundancy",
        f"""The same, as means over the features: accuracy in %, with balanced accuracy in brackets. The majority class
        scores {results.majority.mean():.1%} on average.""",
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
# Ranking one measure at a time is quick, and says which cues go with a feature. But the best few measures are not the
# few best, because they repeat one another. The lists here use all tokens, since they only describe. The classifiers
# rank again within each training set, so that test tokens never help to choose the measures.
#
# ## Exercises
#
# 1. Pick a feature, and explain its best measure in phonetic terms.
# 2. Invent two measures that are useless alone and perfect together. Where would each ranking put them?
# 3. A measure can help a classifier although it hardly correlates with the class. How could F0 help to read a formant?
