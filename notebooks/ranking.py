# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown] tags=["if-classes"]
# (ranking)=
# # Ranking the measures
#
# Which measures go with which feature? {cite:t}`kisler2013` divide the tokens into those that have a feature and
# those that lack it, and rank the measures by how well each one, taken alone, follows that division.

# %% tags=["parameters"]
# Parameters
corpus = None  # Audio, with label files unless labels is given
vectors = []  # Tables of a label column, then numbers
where = {}  # Which tokens to study
datasets = {}  # Several datasets, side by side
features = None  # A feature table

# %% tags=["hide-input"]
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

# %% [markdown] tags=["if-default"]
# The paper studies German sonorants with [h], which it calls the consonants, and German vowels. It leaves out stops
# and diphthongs, which one window cannot describe. The classes below are those of its Tables 1 and 2, for the phones
# that EmoDB has.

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
    page.table(
        pd.DataFrame(classes, columns=["group", "feature", "with", "without"]),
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
    page.table(pd.DataFrame(shown), name, f"{caption} The CSV ranks all.", ranking)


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

    leaders_table(ranking, "ranking", f"The best measures in {place}.")
    firsts = by_r[by_r["rank"] == 1].sort_values("score")
    strongest, weakest = firsts.iloc[-1], firsts.iloc[0]
    page.say(f"""
    The clearest single cue is {page.plain(strongest["name"])} for {page.plain(strongest.title)} (|r| =
    {strongest.score:.2f}). For {page.plain(weakest.title)}, no measure passes {weakest.score:.2f}.
    """)

# %% [markdown]
# Compare such values with care: a correlation with a rare class is small even when the measure separates that class
# well.

# %% [markdown] tags=["if-measures"]
# ## Which of a phonetician's cues go with a feature?
#
# The eight cues of {ref}`measures` are ranked in the same way. A cue is correlated over the tokens that have it, and is
# not ranked where one class lacks it.

# %% tags=["if-measures", "remove-input"]
for token_set in study.having("measures"):
    caption = f"The best cues in {page.plain(token_set.title)}. Durations are in seconds, and frequencies in Hz."
    leaders_table(study.results("cues", token_set), "cues", caption)

# %% [markdown] tags=["if-default"]
# ## Are they the paper's measures?
#
# The paper lists the 15 best measures for each vowel feature, on another corpus and from other software. We look for
# their MFCCs in our lists, also with the numbers shifted by one. As a control, we look in the lists of the wrong
# features, those of the consonants.

# %% tags=["if-default", "remove-input"]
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
# cross-validation.

# %% tags=["remove-input"]
for token_set in study.having("classes"):
    ranking, classified = (
        study.results("ranking", token_set),
        study.results("classification", token_set),
    )
    if token_set.tokens.shape[1] <= 15:
        firsts = [best_measures(ranking, 1, name) for name in ("correlation", "oner")]
        page.say(f"""
        In {page.plain(token_set.title)}, the two rankings put the same measure first for
        {(firsts[0] == firsts[1]).sum()} of {len(firsts[0])} features.
        """)
        continue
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
        agreement.loc[shared.index].reset_index(),
        "selectors",
        f"""Accuracy in {page.plain(token_set.title)} from the 15 best of each ranking, in % and averaged over the
        paper's two classifiers, with balanced accuracy in brackets.""",
    )
    page.say(f"""
    The two top-15 lists share {shared.mean():.1f} measures on average. Over the best 3 and 15 measures and both
    classifiers, accuracy differs by {100 * selector_gap(classified):.2f} points on average, ignoring the sign.
    """)

# %% [markdown]
# The paper reports 0.46 points on its own corpus. The next chapter explains the classifiers, *majority* and
# *balanced*. OneR has a blind spot too: when one class is rare, nearly every rule answers with the other, and the
# ranking among them is close to arbitrary.

# %% [markdown]
# ## Summary
#
# Ranking one measure at a time is quick and easy to read. The rankings here use all tokens, because they only
# describe. The classifiers rank again within each training set, so that test tokens never help to choose the
# measures.
#
# ## Exercises
#
# 1. Pick a feature, and explain its best measure in phonetic terms.
# 2. Invent two measures that are useless alone and perfect together. Where would each ranking put them?
