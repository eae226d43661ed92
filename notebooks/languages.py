# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# (languages)=
# # Do features show in every lexicon?
#
# One language cannot tell us whether features show in distribution. This chapter asks many, from many families. The
# lexicons are those of WikiPron {cite:p}`lee2020`, written by Wiktionary's contributors. Each gets the contrasts that
# the {ref}`IPA chart <chart>` gives for its phones, and three models of {ref}`the last chapter <words>`: the factors,
# the log-ratios and the tiers.

# %% tags=["parameters"]
# Parameters
permutations = 9999  # Rotations for each test: 0 (no tests) to 99,999
embedding_size = 10  # Dimensions of the factor and neural models: 2 to 200
seed = 0  # For every random choice: a whole number from 0

# %% tags=["remove-cell"]
import matplotlib.pyplot as plt

from helpers.analysis.chart_contrasts import CONTRASTS
from helpers.analysis.scores import in_family
from helpers.site import notebook, page, plots, plots_scores, style

notebook.start(permutations=permutations, embedding_size=embedding_size, seed=seed)

# %% [markdown]
# ## What shows in a single language?
#
# We take each word's first pronunciation, at most 20,000 words, and the phones with at least 50 tokens (fewer in the
# smallest lists). Marks of stress, pitch accent, Danish stød and Finnish boundaries are left out. Everything in this
# chapter follows from the table `languages`, so you can drop rows from it and run the chapter again.

# %%
import numpy as np
import pandas as pd

import helpers

languages = helpers.load_languages()
print(f"{len(languages)} languages in {languages.family.nunique()} families")

vectors = {
    model: {
        source: helpers.load_vectors(source, model, embedding_size=embedding_size)
        for source in languages.index
    }
    for model in ("lexicon-factors", "lexicon-pmi", "lexicon-tier")
}

# %% [markdown]
# The rule for one lexicon is that of the last chapter. A contrast *passes* if its rotation test gives p ≤ 0.05, and it
# beats all 39 scrambled lexicons. It is *above chance* if that still holds after Holm's correction. A score needs two
# pairs, and a test three.
#
# Pairs that differ only in a diacritic, such as Finnish u–y and uː–yː, are *twins*. They would agree if [u] merely
# behaved like [uː], with no feature at all, so only the plainer one is scored.

# %%
rotations = min(permutations, 1999)
shuffles = min(permutations, 199)  # these only describe the paper's score

tables = []
for source in languages.index:
    for model, by_source in vectors.items():
        found = helpers.alignment(
            by_source[source], permutations=rotations, seed=seed, shuffles=shuffles
        )
        tables.append(found.assign(source=source, representation=model))
scores = pd.concat(tables, ignore_index=True).dropna(subset="consistency")


def passes(rows: pd.DataFrame) -> pd.Series:
    return (rows.p_value <= 0.05) & (rows.consistency > rows.scrambled_high)


factors = scores[scores.representation == "lexicon-factors"]
tested = factors.query("contrast == 'voice'").dropna(subset="p_value")
few = tested.verdict[tested.pairs <= 5] == "above chance"
many = tested.verdict[tested.pairs > 5] == "above chance"

# %% tags=["hide-input"]
notebook.save("alignment", in_family(scores))
n_families = factors.source.map(languages.family).groupby(factors.contrast).nunique()
common = [each.name for each in CONTRASTS if n_families.get(each.name, 0) >= 5]
listed = languages.assign(size=-languages.groupby("family").family.transform("size"))
listed = listed.sort_values(["size", "family", "language"])
rows = factors[factors.contrast.isin(common)]
grid = rows.pivot(index="source", columns="contrast", values="consistency").reindex(
    listed.index
)
grid.index = listed.language + np.where(listed.transcription == "narrow", " †", "")

figure, ax = plt.subplots(figsize=(plots.WIDTH, 1.9 + 0.165 * len(listed)))
colours = plt.colormaps["RdBu"].with_extremes(bad="#d9d9d9")
plots.heat_map(ax, grid[common], cmap=colours, vmin=-1, vmax=1)
ax.tick_params(labelsize=8.5, labeltop=True, labelbottom=False)
x, y = (
    pd.Index(common).get_indexer(rows.contrast),
    listed.index.get_indexer(rows.source),
)
is_above = rows.verdict == "above chance"
marks = {
    "above chance": (is_above, {"marker": "o", "ms": 6.5, "mec": "white"}),
    "passes uncorrected": (
        passes(rows) & ~is_above,
        {"marker": "o", "ms": 4, "mfc": "white", "mew": 0.7},
    ),
    "not testable": (
        rows.verdict == "not testable",
        {"marker": "X", "ms": 5.5, "mec": "white", "mew": 0.5},
    ),
}
for label, (is_marked, look) in marks.items():
    ax.plot(
        x[is_marked], y[is_marked], linestyle="", color=style.INK, label=label, **look
    )
ax.plot([], [], "s", ms=8, color="#d9d9d9", label="not scored")
for family, places in listed.reset_index().groupby("family").indices.items():
    ax.axhline(
        places[0] - 0.5, xmax=1.3, color=style.GREY, linewidth=0.6, clip_on=False
    )
    ax.text(len(common) - 0.3, places[0], family, va="center", size=8.5)
figure.colorbar(
    ax.images[0],
    ax=ax,
    label="consistency",
    location="bottom",
    shrink=0.5,
    pad=0.01,
    aspect=30,
)
plots.legend(figure)
page.figure(
    figure,
    "languages",
    """The factor model in each lexicon, for the contrasts that five families or more have. † marks a narrow
    transcription. A coloured cell without a mark has not passed. English consonants keep to the paper's six. *atr*
    is tense against lax vowels, *anterior* is [s] against [ʃ], and *back/round* is [u] against [i].""",
    alt="A grid of languages, grouped by family, against contrasts. Each cell is coloured by its consistency.",
)
if len(tested):
    page.say(f"""
    Do not rank the contrasts by their marks, because a test of more pairs has more power. Voice is above chance in
    {many.sum()} of the {len(many)} languages where it has over five pairs, and in {few.sum()} of the {len(few)}
    where it has three to five. With so few pairs, a cell without a mark does not show that a feature is absent.
    """)

# %% [markdown]
# ## Which features show across languages?
#
# To *pool* the languages, we average a contrast's consistency within each family, and then over the families, so that
# related languages count once. But even unrelated languages are no independent evidence, because they use the same
# phones. If [s] keeps unusual company everywhere, that one quirk would count in every family. So the languages *share*
# their rotations: the same pairs are mixed in the same way wherever they occur. {ref}`checks` shows that this test
# seldom passes arbitrary pairs, whereas a test that treats the families as independent often does.
#
# The rule is the same as for one lexicon, applied to the mean over families. A contrast needs five families, and three
# different pairs among them. A language with only two pairs counts in the mean.

# %%
pooled = pd.concat(
    [
        helpers.pool(by_source, languages.family, rotations, seed)
        for by_source in vectors.values()
    ],
    ignore_index=True,
)

# %% tags=["hide-input"]
keys = ["representation", "contrast"]
notebook.save("languages", scores[keys].drop_duplicates().merge(pooled))
shown = pooled[pooled.contrast.isin(common)]
shown = shown.sort_values("contrast", key=pd.Index(common).get_indexer, kind="stable")
page.figure(
    plots_scores.scores(shown),
    "pooled",
    f"Consistency as a mean over families, in three models. {page.chance_note(shown)}",
    alt="For each contrast and model, a dot in front of a grey band that shows chance.",
)
rows = shown[shown.representation == "lexicon-factors"]
further = {
    "wrong partners": rows.wrong_partners,
    "best scramble": rows.scrambled_high,
    "corrected p": rows.p_holm.map(page.p_text),
}
page.table(
    rows[["contrast", "languages", "families", "consistency"]].assign(**further),
    "pooled",
    """The factor model across lexicons. Where a consistency is little above the best scramble, most of it comes
    from one side of the contrast being the rarer.""",
    pooled,
)

# %% [markdown]
# A verdict can depend on the model, and on the pairs. The chart gives some that English lacks, such as s–x for
# coronal-dorsal. So we call one of the paper's six contrasts *firm* only if it is above chance in four ways: in the
# factors and in the log-ratios, each with the chart's pairs and with only those that the paper has. We settled this
# rule, and those below, with results in view.

# %%
papers_pairs = helpers.load_contrasts()
six = list(papers_pairs.contrast.unique())

tables = []
for model in ("lexicon-factors", "lexicon-pmi"):
    on_chart = pooled[(pooled.representation == model) & pooled.contrast.isin(six)]
    on_paper = helpers.pool(
        vectors[model], languages.family, rotations, seed, only=papers_pairs
    )
    tables += [on_chart.assign(pairs_from="chart"), on_paper.assign(pairs_from="paper")]
ways = pd.concat(tables, ignore_index=True)
ways["firm"] = (ways.verdict == "above chance").groupby(ways.contrast).transform("all")


# %% tags=["remove-input"]
def with_p(table: pd.DataFrame) -> pd.Series:
    return (
        table.consistency.map("{:.2f} (".format) + table.p_holm.map(page.p_text) + ")"
    )


notebook.save("four-ways", ways)
names = {
    "lexicon-factors": "factors",
    "lexicon-pmi": "log-ratios",
    "lexicon-tier": "tiers",
}
way = ways.representation.map(names) + ", " + ways.pairs_from + "'s pairs"
page.table(
    with_p(ways).groupby([ways.contrast, way]).first().unstack().loc[six].reset_index(),
    "four-ways",
    "The paper's six contrasts across lexicons: consistency, with the corrected p-value in brackets.",
    ways,
)
if permutations:
    passed = (ways.verdict == "above chance").groupby(ways.contrast).sum()[six]
    others = [f"{name} in {count}" for name, count in passed[passed < 4].items()]
    page.say(f"""
    So the evidence is firm for {page.listing(ways.contrast[ways.firm].unique(), "no contrast")}.
    {page.either("Of the four ways, the test finds ….", others, "")}
    """)

# %% [markdown]
# (harmony)=
# ## Does the method find vowel harmony?
#
# In a language with backness harmony, the vowels of a word are all front or all back. That is a feature at work in a
# lexicon, known long before any model, and so a natural positive control. *The control holds* if *back* is above chance
# on the tiers in most of the languages with such harmony, and in a larger share of them than of the others.
#
# Harmony can also be measured directly. After a back vowel, count how many vowels are back for each one that is front.
# Those are the *odds*. Divide them by the same odds after a front vowel. This *odds ratio* is 1 without harmony.


# %%
def vowel_after_vowel(source: str) -> pd.DataFrame:
    """Count how often each front or back vowel (row) has each other as the next."""
    counts = helpers.load_lexicon(source).query("relation == 'tier' and '' != earlier")
    table = counts.pivot(index="earlier", columns="later", values="count").fillna(0)
    chart = helpers.features_for(table.index)
    is_neither = (chart.filter(["central", "non-syllabic"]) == "+").any(axis=1)
    vowels = chart.index[chart.manner.str.contains("vowel|diphthong") & ~is_neither]
    return table.reindex(index=vowels, columns=vowels, fill_value=0)


def odds_ratio(source: str) -> float:
    counts = vowel_after_vowel(source)
    backness = helpers.features_for(counts.index).back  # "+" or "-"
    totals = counts.groupby(backness).sum().T.groupby(backness).sum().T
    odds = totals["+"] / totals["-"]
    return odds["+"] / odds["-"]


with_harmony = [
    "Azerbaijani",
    "Bashkir",
    "Finnish",
    "Hungarian",
    "Ingrian",
    "Kazakh",
    "Turkish",
]
back = scores.query("representation == 'lexicon-tier' and contrast == 'back'")
back = back.assign(language=back.source.map(languages.language))
back["harmony"] = back.language.isin(with_harmony)
back["odds_ratio"] = back.source.map(odds_ratio)

is_found = back.verdict == "above chance"
holds = is_found[back.harmony].mean() > max(0.5, is_found[~back.harmony].mean())

# %% tags=["remove-input"]
ranked = back.sort_values("odds_ratio", ascending=False)
ranked = ranked[
    [
        "source",
        "language",
        "harmony",
        "odds_ratio",
        "pairs",
        "consistency",
        "p_holm",
        "verdict",
    ]
]
notebook.save("harmony", ranked)
shown = {
    "language": ranked.language,
    "harmony": ranked.harmony.map({True: "yes", False: "no"}),
    "odds ratio": ranked.odds_ratio.map(page.figures),
    "pairs": ranked.pairs,
    "consistency": ranked.consistency,
    "corrected p": ranked.p_holm.map(page.p_text),
    "verdict": ranked.verdict,
}
page.table(
    pd.DataFrame(shown),
    "harmony",
    "*Back* on the vowel tier, in every lexicon that has that contrast.",
    ranked,
)
which = back.groupby([back.harmony, is_found]).language.agg(page.listing)
untested = back.language[back.harmony & (back.verdict == "not testable")]
by_factors = factors.query("contrast == 'back' and verdict == 'above chance'")
if permutations:
    page.say(f"""
    Of the languages with harmony, the tiers show it in {which.get((True, True), "none")}. That is
    {page.how_many(is_found[back.harmony].sum(), back.harmony.sum())}, so **the positive control
    {"holds" if holds else "fails"}**.
    {page.either("There are too few pairs to test …, which counts as a miss.", untested, "")} Among the languages
    without such harmony, the test finds {which.get((False, True), "none")}.

    The rule names the tiers, which are made for harmony. The factor model, in this chapter's first figure, finds
    *back* in {page.listing(by_factors.source.map(languages.language), "no language")}.
    """)
page.say(f"""
By the odds ratio, the {ranked.harmony.cumprod().sum()} highest languages all have harmony. That ratio counts [i]
and [e] as front vowels, although Finnish treats them as neutral, which keeps the Finnish ratio low.
""")

# %% [markdown]
# Why is Turkish missed, when its harmony is a textbook case? Loanwords and compounds break the rule, but that is not
# all. Turkish also has *rounding* harmony: a high vowel is round if the vowel before it is. So backness decides between
# [ɯ] and [i] after an unrounded vowel, and between [u] and [y] after a rounded one. The freps ɯ–i and u–y then lie
# largely in different columns of the table. We can check that by forcing each harmony on the counts of the eight
# vowels, without exception. With only these eight, the first value differs a little from the table's.

# %%
front, rear = list("ieyø"), list("ɯauo")
turkish = vowel_after_vowel("wikipron/tur").loc[front + rear, front + rear]


def imposed(rounding: bool) -> pd.DataFrame:
    """Return the counts with every vowel changed to agree with the one before it."""
    rows = {}
    for vowel, following in turkish.iterrows():
        wrong, right = (rear, front) if vowel in front else (front, rear)
        following = following.rename(dict(zip(wrong, right, strict=True)))
        if rounding:
            wrong, right = ("iɯ", "yu") if vowel in "yøuo" else ("yu", "iɯ")
            following = following.rename(dict(zip(wrong, right, strict=True)))
        rows[vowel] = following.groupby(level=0).sum()
    return pd.DataFrame(rows).T.reindex_like(turkish).fillna(0)


def log_ratios(observed: pd.DataFrame) -> pd.DataFrame:  # as in "Representations"
    share = observed.sum() / observed.sum(axis=None)
    expected = np.outer(observed.sum(axis=1), share)
    return np.log((observed + 1 + 0.1 * expected) / (1.1 * expected + 1)) * share**0.5


versions = {
    "as it is": turkish,
    "with perfect backness harmony": imposed(rounding=False),
    "with perfect rounding harmony too": imposed(rounding=True),
}
for name, counts in versions.items():
    both_sides = pd.concat(
        [log_ratios(counts.T), log_ratios(counts)], axis=1, ignore_index=True
    )
    found = helpers.alignment(both_sides, scaling="none").set_index("contrast")
    print(f"consistency of back in Turkish, {name}: {found.consistency['back']:.2f}")

# %% [markdown]
# Adding rounding harmony lowers the consistency of *back*, although backness still has no exception. This is a limit of
# the method: a feature can be fully at work in a language without its freps being parallel.
#
# ## Does it find features where there are none?
#
# For a negative control, we scrambled the words of each lexicon five times, and put every copy through the whole test.
# That needs the words, which the book does not carry, so these scores are stored, with the default settings. *The
# control holds* if, for each contrast and model, at most 7% of the copies pass. Contrasts with fewer than 45 copies are
# counted together.

# %%
controls = helpers.load_language_controls()
controls = controls[controls.source.isin(languages.index)]

copies = controls[controls.control == "scrambled"].dropna(subset="p_value")
n_copies = copies.groupby(["contrast", "representation"]).source.transform("size")
case = copies.contrast.where(n_copies >= 45, "all rarer contrasts")
by_case = [case, copies.representation]
passing = passes(copies).groupby(by_case).mean().unstack()
rotations_alone = (copies.p_value <= 0.05).groupby(by_case).mean().unstack()
holds = passing.max(axis=None) <= 0.07

# %% tags=["remove-input"]
shown = passing.rename(columns=names).map(page.percent)
shown["rotations alone"] = rotations_alone.max(axis=1).map(page.percent)
shown.insert(0, "copies", copies.groupby(by_case).size().unstack().max(axis=1))
order = [
    name
    for name in [*(each.name for each in CONTRASTS), "all rarer contrasts"]
    if name in shown.index
]
page.table(
    shown.loc[order].reset_index(),
    "scrambled",
    """Per cent of scrambled lexicons that pass, in each model. The last column is the highest rate among the three
    when only the rotation test is used.""",
    copies,
)
page.say(f"""
The highest rate is {passing.max(axis=None):.1%}, so **the negative control {"holds" if holds else "fails"}**.
Rotations alone would pass up to {rotations_alone.max(axis=None):.0%}, for {rotations_alone.max(axis=1).idxmax()},
because one side of such a contrast is much the rarer. That is why a contrast must beat the scrambles too.
""")

# %% [markdown]
# Scrambling cannot show whether rare phones keep special company in a real lexicon, as they might in loanwords. So we
# also pair consonants at random, with the rarer one first. A contrast's *excess* is its consistency less the mean of
# its scrambles. If rarity gave a direction of its own, these pairs would have an excess like that of a real feature,
# and not one near 0.

# %%
rng, excess = np.random.default_rng(seed), {}
for source, table in vectors["lexicon-factors"].items():
    adjacent = helpers.load_lexicon(source).query("relation == 'next'")
    tokens = adjacent.groupby("earlier")["count"].sum()[table.index]
    is_vowel = helpers.features_for(table.index).manner.str.contains("vowel|diphthong")
    by_rarity = tokens[is_vowel.index[~is_vowel]].sort_values().index
    rows = [
        (f"draw {draw}", *by_rarity[np.sort(pair)])
        for draw in range(5)
        for pair in rng.choice(len(by_rarity), (4, 2), replace=False)
    ]
    arbitrary = pd.DataFrame(rows, columns=["contrast", "first", "second"])
    excess[source] = helpers.alignment(table, arbitrary, seed=seed).excess.mean()

of_rarity = pd.Series(excess).groupby(languages.family).mean().mean()
of_voice = pooled.query("representation == 'lexicon-factors' and contrast == 'voice'")
print(f"mean excess of arbitrary pairs: {of_rarity:z.2f}")
print(f"mean excess of voice: {of_voice.excess.item():.2f}")

# %% [markdown]
# ## Does it depend on the transcription, or on size?
#
# A narrow transcription writes allophones, whose contexts differ by definition, so it could hand us the answer. And
# Indo-European is by far the best represented family. We pool the factor model again, in three subsets of the lists.

# %%
subsets = {
    "broad lists": languages.transcription == "broad",
    "narrow lists": languages.transcription == "narrow",
    "without Indo-European": languages.family != "Indo-European",
}
apart = {}
for name, is_in in subsets.items():
    if is_in.any():
        chosen = {
            source: vectors["lexicon-factors"][source] for source in is_in.index[is_in]
        }
        apart[name] = helpers.pool(chosen, languages.family, rotations, seed, only=six)

# %% tags=["remove-input"]
in_subsets = (
    pd.concat(apart, names=["subset"]).reset_index("subset").reset_index(drop=True)
)
notebook.save("language-subsets", in_subsets)
heading = in_subsets.subset.map(lambda title: f"{title} ({subsets[title].sum()})")
page.table(
    with_p(in_subsets)
    .groupby([in_subsets.contrast, heading])
    .first()
    .unstack()
    .loc[six]
    .reset_index(),
    "subsets",
    """The factor model in subsets of the lists: consistency, with the corrected p-value in brackets. A heading
    gives the number of languages.""",
    in_subsets,
)
always = (in_subsets.verdict == "above chance").groupby(in_subsets.contrast).all()
page.say(f"""
{page.either("The test finds … in every subset.", always.index[always], "")} *Broad* is only Wiktionary's label,
however, and the lists differ in whether they write assimilation. Polish and Czech do write it.
""")

# %% [markdown]
# The lists also differ in size. The stored controls include random samples of the largest lexicons, from 1,000 words
# upwards.

# %%
samples = controls[(controls.control == "sample") & controls.contrast.isin(six)]
samples = samples.assign(family=samples.source.map(languages.family))
by_size = samples.groupby(["contrast", "number", "family"]).excess.mean().unstack()

voice = samples.query("contrast == 'voice'").dropna(subset="p_value")
counted = passes(voice).groupby(voice.number).agg(["sum", "size"])

# %% tags=["hide-input"]
figure, axes = plots.panels(six, height=1.9, sharex=True, sharey=True)
for ax, title in zip(axes, six, strict=True):
    curves = by_size.loc[title]
    sizes = (curves.index // 1000).astype(str)
    ax.axhline(0, color=style.GREY, linewidth=0.6)
    ax.plot(sizes, curves, color=style.BAND, linewidth=1)
    ax.plot(
        sizes, curves.mean(axis=1), "o-", color=style.colour("lexicon-factors"), ms=4
    )
figure.supxlabel("thousands of words")
figure.supylabel("excess")
page.figure(
    figure,
    "sizes",
    f"""The excess of each contrast in the factor model, on random samples of the {samples.source.nunique()} largest
    lexicons. Each pale line is a family, and the dots are their mean.""",
    alt="Six curves of excess against the number of words.",
)
page.say(f"""
Voice passes in {counted["sum"].iloc[0]} of {counted["size"].iloc[0]} of these lexicons at 1,000 words, and in
{counted["sum"].iloc[-1]} of {counted["size"].iloc[-1]} at 16,000. More words make each frep less noisy, but add
hardly any pairs, so they can help only so far.
""")

# %% [markdown]
# ## What does this mean for emergent features?
#
# {cite:t}`dunbar2015` took the lack of features in English phonotactics as a challenge to theories in which features
# emerge from a language's patterns. Counted over words, that challenge is weaker: a learner who attends to the lexicon
# has a signal to use. It is a partial one. It is firm for some features and uncertain for others, and it differs
# between languages.
#
# It does not show that features *are* learnt so. We gave the test its pairs, from the IPA chart, where a learner would
# have to find them. Nor does it show that features are free of phonetic substance, since ease of speaking and hearing
# shapes lexicons too. And WikiPron is no sample of the world's languages or of a child's words. Its lists mix
# transcribers, loans and inflected forms of one stem, and neighbouring families borrow from each other.
#
# Earlier work asked related questions. {cite:t}`mayer2020` learns classes of phones from their contexts with no
# features given. In four languages he separates consonants from vowels, and finds finer classes that differ by
# language. {cite:t}`silfverberg2018` find that phoneme embeddings correlate with distinctive features, and use them for
# analogies between phones, which is the idea of a frep. What we add is a test of each named feature against two kinds
# of chance, in many families.
#
# ## Summary
#
# With the default settings and all the languages, voice and coronal-labial show firmly in lexicons, on average over
# families. The paper's other four contrasts are above chance with some models or pairs, and not with others. Scrambled
# lexicons show almost nothing. But the positive control fails: the tiers show harmony in only three of seven languages,
# so what the method misses may well be there.
#
# ## Exercises
#
# 1. Drop the Indo-European rows from `languages`, and run the chapter again. Which verdicts change?
# 2. Suppose that all the lists were copies of one. What would the shared rotations give, and what would a test that
#    takes them for independent give?
