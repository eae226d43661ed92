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

# %% tags=["parameters", "remove-cell"]
# Set parameters here, as in: seed = 1

# %% tags=["hide-input"]
import pandas as pd

from helpers.analysis.classification import overlap
from helpers.site import claims, page, plots, plots_classes

study = page.start(globals())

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
where = page.corpus_name(study.source("emodb"))
classes = [
    (
        group,
        feature,
        *(
            " ".join(phone for phone in has if has[phone] == side)
            for side in (True, False)
        ),
    )
    for (group, feature), has in study.targets.items()
]
page.table(
    pd.DataFrame(classes, columns=["group", "feature", "with", "without"]),
    "classes",
    f"The classes in {where}.",
)

# %% [markdown]
# ## How is a measure scored?
#
# Code the class as 1 or 0, and take its Pearson correlation with the measure. The sign only says which class has the
# higher values, so the ranking uses the absolute value. A constant measure comes last.

# %%
group, feature = study.ranking.iloc[0][["group", "feature"]]
has_feature = study.tokens.index.get_level_values("phone").map(
    study.targets[group, feature]
)

tokens = study.tokens[has_feature.notna()].reset_index(drop=True)
y = pd.Series(has_feature.dropna(), dtype=float)
tokens.loc[:, tokens.std() > 0].corrwith(y).abs().nlargest(5).to_frame(feature)

# %% tags=["hide-input"]
ranking = study.ranking.assign(name=plots_classes.feature_names(study.ranking))
by_r = ranking.query("selector == 'correlation'")
leaders = by_r.groupby("measure")["rank"].min().nsmallest(30).index
grid = by_r.pivot_table("score", "name", "measure", sort=False)[
    [name for name in study.tokens if name in leaders]
]
figure, [ax] = plots.panels([""], height=1.5 + 0.25 * len(grid))
plots.heat_map(ax, grid, "absolute correlation", vmin=0)
page.figure(
    figure,
    "ranking",
    f"Features against the {len(leaders)} measures that rank highest for any of them, in {where}.",
    alt="A heat map with a row per feature and a column per measure.",
)

# %% tags=["remove-input"]
top = by_r[by_r["rank"] <= 3]
best = (
    (top.measure + top.score.map(" ({:.2f})".format))
    .groupby(top.name, sort=False)
    .agg(", ".join)
)
page.table(
    best.rename("top three measures (|r|)").rename_axis("feature").reset_index(),
    "ranking",
    "The best measures. The CSV ranks all.",
    study.ranking,
)
firsts = by_r[by_r["rank"] == 1].sort_values("score")
strongest, weakest = firsts.iloc[-1], firsts.iloc[0]
page.say(f"""
The clearest single cue is {strongest.measure} for {page.plain(strongest["name"])} (|r| = {strongest.score:.2f}).
For {page.plain(weakest["name"])}, no measure passes {weakest.score:.2f}. Compare such values with care: a
correlation with a rare class is small even when the measure separates that class well.
""")

# %% [markdown]
# ## Does another ranking agree?
#
# Correlation misses a measure whose middle values mark one class and whose extremes mark the other. As a check, the
# paper also ranks by OneR {cite:p}`holte1993`. It cuts one measure into intervals, each with at least six tokens of
# its commoner class, and answers with that class. A measure's score is the accuracy of this rule in ten-fold
# cross-validation.

# %%
by_correlation = claims.best_measures(study.ranking, 15, "correlation")
by_oner = claims.best_measures(study.ranking, 15, "oner")
shared = by_correlation.combine(by_oner, lambda a, b: round(15 * overlap([a, b])))

# %% tags=["remove-input"]
results = study.classification.query("n_features == 15").dropna(subset="accuracy")
accuracy = results.pivot_table(
    ["accuracy", "balanced_accuracy"], ["group", "feature"], "selector"
)
agreement = pd.DataFrame(
    {
        "shared of 15": shared,
        "majority": results.groupby(["group", "feature"])
        .majority.first()
        .map(page.percent),
    }
)
for selector, title in {"correlation": "by correlation", "oner": "by OneR"}.items():
    agreement[title] = page.accuracies(accuracy.xs(selector, axis=1, level="selector"))
page.table(
    agreement.loc[shared.index].reset_index(),
    "selectors",
    "Accuracy in % from the 15 best of each ranking, averaged over classifiers, with balanced accuracy in brackets.",
)
page.say(f"""
The two top-15 lists share {shared.mean():.1f} measures on average. Over the best 3 and 15 measures and both
classifiers of the next chapter, accuracy differs by {100 * claims.selector_gap(study.classification):.2f} points on
average, ignoring the sign. The paper reports 0.46 on its own corpus. The next chapter also explains *majority* and
*balanced*. OneR has a blind spot too: when one class is
rare, nearly every rule answers with the other, and the ranking among them is close to arbitrary.
""")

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
