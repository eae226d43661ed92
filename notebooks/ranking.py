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
# Which measures go with which feature? {cite:t}`kisler2013` divide the tokens into those that have a feature and those
# that lack it, and rank the measures by how well each one, taken alone, follows that division.

# %% tags=["parameters"]
# Parameters
folds = 10  # Parts into which the tokens are divided: 2 to 100
min_tokens = None  # The fewest tokens that a phone needs: from 1, or None for 5
max_tokens = 50000  # Above this, a random sample is used: 100 to 10,000,000
seed = 0  # For every random choice: a whole number from 0

# %% tags=["remove-cell"]
from helpers.site import notebook, page, plots, plots_classes
from helpers.wording import measure_name

notebook.start(folds=folds, min_tokens=min_tokens, max_tokens=max_tokens, seed=seed)

# %% [markdown]
# ## Which phones have which feature?
#
# The paper studies two groups of German phones: the vowels, and the *consonants*, which are only the sonorant
# consonants and [h]. It leaves out stops and diphthongs, which one window cannot describe. A *binary* feature is + or
# −. A *privative* feature, which the paper writes in capitals, is either present or absent. The paper and our result
# files shorten five names: `cons` is *consonantal*, `cont` is *continuant*, `nas` is *nasal*, and `LAB` and `COR` are
# the places *labial* and *coronal*.

# %%
import pandas as pd

import helpers

german = helpers.read_dataset(
    "emodb", min_tokens=min_tokens, max_tokens=max_tokens, seed=seed
)
[emodb] = german.token_sets
measures, labels = emodb.measures, emodb.labels  # both have one row per token
classes = {"features": "kisler2013", "phones": emodb.phones}  # the paper's classes

# %% tags=["remove-input"]
rows = [
    (
        *target,
        *(
            " ".join(phone for phone in has if has[phone] == side)
            for side in (True, False)
        ),
    )
    for target, has in emodb.targets.items()
]
shown = pd.DataFrame(rows, columns=["group", "feature", "with", "without"])
caption = "The classes of the paper's Tables 1 and 2, for the phones that EmoDB has."
page.table(shown.assign(feature=plots_classes.spelt_out), "classes", caption)

# %% [markdown]
# ## How is a measure scored?
#
# Give each token a 1 if it has the feature and a 0 if it does not, and take the correlation *r* of those numbers with
# the measure. The sign only says which class has the higher values, so the ranking ignores it. Here are the five best
# measures for *nasal*, among the paper's consonants.

# %%
is_consonant = labels.phone.isin(list("mnŋlrjh"))
is_nasal = labels.phone[is_consonant].isin(list("mnŋ"))

r = measures[is_consonant].corrwith(is_nasal.astype(float))
r.sort_values(key=abs, ascending=False).head().to_frame("r with nasal")

# %% [markdown]
# Nasals have most of their energy at low frequencies, which is what a low first spectral peak (`lspFreq0`) and few zero
# crossings (`ZCR`) both say. `helpers.rank` does the same for every feature that has enough tokens for the next
# chapter's tests.

# %%
ranking = helpers.rank(measures, labels, min_class_size=folds, **classes)


# %% tags=["hide-input"]
def show_leaders(table: pd.DataFrame, name: str, caption: str) -> None:
    top = table[(table.selector == "correlation") & (table["rank"] <= 3)]
    shown = {
        "feature": plots_classes.feature_names(top).where(top["rank"] == 1, " "),
        "cue" if name == "cues" else "measure": top.name,
        "r": top.sign * top.score,
        "mean with the feature": top.mean_with.map(page.figures),
        "mean without": top.mean_without.map(page.figures),
    }
    page.table(
        pd.DataFrame(shown), name, f"{caption} The full data rank every one.", table
    )


notebook.save("ranking", ranking, source="emodb", input="corpus")
by_r = ranking[ranking.selector == "correlation"]
by_r = by_r.assign(title=plots_classes.feature_names(by_r), r=by_r.sign * by_r.score)
leaders = by_r.groupby("measure")["rank"].min().nsmallest(30).index
grid = by_r.pivot_table("r", "title", "measure", sort=False)
grid = grid[[name for name in measures if name in leaders]].rename(columns=measure_name)
figure, [ax] = plots.panels([""], height=2.2 + 0.25 * len(grid))
plots.heat_map(ax, grid, "correlation", cmap="RdBu", vmin=-1, vmax=1)
page.figure(
    figure,
    "ranking",
    f"""The {len(leaders)} measures that rank highest for any feature in EmoDB. Blue means that the measure is
    higher with the feature, and red that it is lower. The names are spelt out: periodicity is `voiceProb`, F1 and
    F2 are `FFLpc0` and `FFLpc1`, and line spectral frequency 0 is `lspFreq0`.""",
    alt="A heat map with a row per feature and a column per measure.",
)
show_leaders(ranking, "ranking", "The three best measures for each feature.")
firsts = by_r[by_r["rank"] == 1].sort_values("score")
strongest, weakest = firsts.iloc[-1], firsts.iloc[0]
page.say(f"""
The clearest single measure is {strongest["name"]} for {strongest.title} (|r| = {strongest.score:.2f}). For
{weakest.title}, no measure passes {weakest.score:.2f}.
""")

# %% [markdown]
# Compare such values with care. Very few of the consonant tokens lack *voiced* or *consonantal*, and a correlation with
# so rare a class is small even when the measure separates it well.
#
# ## Which of a phonetician's cues go with a feature?
#
# The eight cues of {ref}`measures` are ranked in the same way. A cue is correlated over the tokens that have it, and is
# not ranked where one class lacks it.

# %%
by_cue = helpers.rank(emodb.cues, labels, min_class_size=folds, **classes)

# %% tags=["remove-input"]
notebook.save("cues", by_cue, source="emodb", input="corpus")
show_leaders(
    by_cue,
    "cues",
    "The three best cues for each feature. Durations are in seconds, and frequencies in Hz.",
)

# %% [markdown]
# ## Are they the paper's measures?
#
# The paper lists the 15 best measures for each vowel feature, on another corpus and from other software. We look for
# their MFCCs in our lists. Software differs in whether it numbers MFCCs from 0 or from 1, so we also try the numbers
# shifted by one. As a control, we look in the lists of the wrong features, those of the consonants.

# %%
import re


def best_15(selector: str) -> pd.Series:
    """Return the set of the 15 best measures, for each group and feature."""
    best = ranking[(ranking.selector == selector) & (ranking["rank"] <= 15)]
    return best.groupby(["group", "feature"], sort=False).measure.agg(set)


ours = best_15("correlation")
theirs = helpers.load_published("kisler2013-vowel-lists")
rows = []
for number, (feature, listed) in enumerate(
    zip(theirs.feature, theirs.measures, strict=True)
):
    right = ours.get(("vowels", feature), set())
    # The first vowel feature gets the first consonant feature's list, and so on.
    wrong = ours.iloc[number % len(ours)]
    for family, k in re.findall(r"(mfccΔ*)(\d+)", listed):  # as in mfccΔ and 4
        for shift in (-1, 0, 1):
            name = f"{family}{int(k) + shift}"
            rows.append((feature, family + k, shift, name in right, name in wrong))
matches = pd.DataFrame(
    rows, columns=["feature", "measure", "shift", "in_ours", "in_control"]
)
found = matches.groupby("shift")[["in_ours", "in_control"]].sum()
n_chroma = ours.explode().str.startswith("chroma").sum()

# %% tags=["remove-input"]
notebook.save("mfcc-matches", matches)
total = (matches["shift"] == 0).sum()
shown = {
    "our number for the paper's MFCC k": ["k − 1", "k", "k + 1"],
    "in our list for the same feature": found.in_ours.to_numpy(),
    "in a wrong feature's list (control)": found.in_control.to_numpy(),
}
page.table(
    pd.DataFrame(shown),
    "mfcc-offset",
    f"How many of the {total} MFCCs in the paper's five vowel lists are among our 15 best measures.",
    matches,
)
page.say(f"""
With the paper's MFCC k taken as our k − 1, our lists hold {found.in_ours[-1]} of the {total}. We chose that shift
after looking, and cannot confirm its cause.

The paper's lists also hold much chroma, and ours hold {n_chroma or "none"}. That refutes nothing. A 25 ms window
cannot resolve semitones, so what chroma picks up depends on the details of its filters, and ours are not
openSMILE's.
""")

# %% [markdown]
# ## Does another ranking agree?
#
# Correlation misses a measure whose middle values mark one class and whose extremes mark the other. As a check, the
# paper also ranks by OneR {cite:p}`holte1993`. It cuts one measure's range into intervals, and in each answers with the
# class that is commoner there. An interval must hold at least six tokens of that class. A measure's score is how often
# this rule is right on tokens that it was not made from. `helpers.rank` has made that ranking too.

# %%
shared = ours.combine(best_15("oner"), lambda one, other: len(one & other))
shared.to_frame("measures among the best 15 of both rankings")

# %% [markdown]
# The two rankings agree on many measures, but not on all. OneR has a blind spot too. When one class is rare, nearly
# every rule answers with the other, and the ranking among those rules is close to arbitrary. {ref}`The next chapter
# <classification>` checks whether the choice of ranking matters to a classifier.
#
# ## Summary
#
# Ranking one measure at a time is quick, and says which measures go with a feature. The lists here use all tokens,
# since they only describe. The next chapter's classifiers rank the measures again among their training tokens, so that
# the test tokens never help to choose.
#
# ## Exercises
#
# 1. Pick a feature, and explain its best measure in phonetic terms.
# 2. Invent two measures that are useless alone and perfect together. Where would each ranking put them?
