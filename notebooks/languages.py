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
# One language cannot tell us whether features show in distribution. This chapter asks 58 of them, in 17 families. The
# lexicons are those of WikiPron {cite:p}`lee2020`, written by Wiktionary's contributors. Each gets the contrasts that
# the {ref}`IPA chart <chart>` gives for its phones, and three models of {ref}`the last chapter <words>`: the
# factors, the log-ratios and the tiers.

# %% tags=["parameters"]
# Parameters
permutations = 9999  # Rotations, or shuffles, per test against chance
seed = 0  # For every random choice in the analysis
embedding_size = 10  # Dimensions of the factor model and the neural model

# %% tags=["hide-input"]
import numpy as np
import pandas as pd

import helpers
from helpers import chart
from helpers.analysis import chart_contrasts, pooling
from helpers.analysis.significance import ABOVE, ALPHA
from helpers.measuring.phonotactics import ratios_of
from helpers.phones import is_vowel
from helpers.site import kernel, page, plots, plots_languages, plots_scores, style
from helpers.study import languages

study = kernel.start("languages")
listed, scores, pooled = languages.listed(), study.lexicons, study.pooled_lexicons()
families = listed.family
factors = scores.query("representation == 'lexicon-factors'")
SIX = list(chart_contrasts.PAPERS)
widespread = set(pooled.contrast[pooled.families >= pooling.MIN_FAMILIES])
common = [each.name for each in chart_contrasts.CONTRASTS if each.name in widespread]

# %% [markdown]
# ## What would count as an answer?
#
# A contrast has the same name in every language. Here are those of the Finnish vowels:

# %%
finnish = helpers.contrasts_for("i y u e ø o æ ɑ iː yː uː eː øː oː æː ɑː")
minimal = finnish[finnish.role == "minimal"]
pairs = minimal["first"] + "–" + minimal["second"]
pairs.groupby(minimal.contrast).agg(" ".join).to_frame("pairs")

# %% [markdown]
# u–y and uː–yː are *twins*. They would agree if [u] merely behaved like [uː], with no feature at all, so only the
# plainer one is scored.
#
# To pool the languages, we average a contrast's consistency within each family, and then over the families, so that
# related languages count once. But even unrelated languages are no independent evidence, because they use the same
# phones. If [s] keeps unusual company everywhere, that one quirk would count 17 times. So the languages *share* their
# rotations: the same pairs are mixed in the same way wherever they occur. {ref}`checks` shows that this test seldom
# passes arbitrary pairs, whereas a t test over the families often does.
#
# These are our rules. We settled them with results in view, so they are no preregistration.
#
# 1. **In one lexicon,** a contrast of three pairs or more is *above chance* if it passes the rotation test after Holm's
#    correction, and beats all 39 scrambled lexicons. Consonants and vowels are corrected apart.
# 2. **Across lexicons,** the same rule applies to the mean over families, with shared rotations. The contrast needs
#    five families, and three different pairs among them. A language with only two pairs counts in the mean.
# 3. **One of the paper's six is firm** if it is above chance across lexicons in four ways: in the factors and in the
#    log-ratios, each with the chart's pairs and with only those that the paper has.
# 4. **The positive control holds** if, by rule 1, *back* is above chance on the vowel tier in most of the seven
#    languages with backness harmony, and in a larger share of them than of the others.
# 5. **The negative control holds** if, for each contrast, at most 7% of scrambled lexicons pass.
#
# A contrast *passes* if it beats rotations at p ≤ 0.05, uncorrected, and all its scrambled lexicons. We take each
# word's first pronunciation, at most 20,000 words, and the phones with at least 50 tokens (fewer in the smallest
# lists). Marks of stress, pitch accent, Danish stød and Finnish boundaries are left out. A test starts from at most
# 1,999 rotations. `min_tokens` and `min_pairs` do not apply here.
#
# ## Which features show across languages?

# %% tags=["hide-input"]
shown = pooled[pooled.contrast.isin(common)].sort_values(
    "contrast", key=pd.Index(common).get_indexer, kind="stable"
)
page.figure(
    plots_scores.scores(shown),
    "pooled",
    """Consistency as a mean over families, for the contrasts that five families or more have. The rotations are shared
    between the languages. *atr* is tense against lax vowels, and *anterior* is [s] against [ʃ].""",
    alt="For each contrast and model, a dot in front of a grey band. Many dots lie to the right of their band.",
)

# %% tags=["remove-input"]
rows = shown.query("representation == 'lexicon-factors'").set_index("contrast")
table = rows[["languages", "families", "consistency"]].assign(
    **{
        "wrong partners": rows.wrong_partners,
        "best scramble": rows.scrambled_high,
        "Holm": rows.p_holm.map(page.p_text),
    }
)
page.table(
    table.reset_index(),
    "pooled",
    """The factor model across lexicons. Where a consistency is little above the best scramble, most of it comes from
    one side of the contrast being the rarer.""",
    pooled,
)

# %% [markdown]
# A verdict can depend on the model, and on the pairs. The chart gives some that English lacks, such as s–x for
# coronal-dorsal, and more pairs give a test more power. So we test each of the paper's six in the four ways of rule 3.

# %% tags=["remove-input"]
ways = languages.four_ways(study.parameters)
models = {"lexicon-factors": "factors", "lexicon-pmi": "log-ratios"}
way = ways.representation.map(models) + ", " + ways.pairs_from + "'s pairs"
cells = ways.consistency.map("{:.2f} (".format) + ways.p_holm.map(page.p_text) + ")"
page.table(
    cells.groupby([ways.contrast, way]).first().unstack().loc[SIX].reset_index(),
    "four-ways",
    "The paper's six contrasts across lexicons: consistency, with the corrected p-value in brackets.",
    ways,
)
passed = (ways.verdict == ABOVE).groupby(ways.contrast).sum()[SIX]
others = [f"{name} in {count}" for name, count in passed[passed < 4].items()]
if permutations:
    page.say(f"""
    By rule 3, the evidence is firm for {page.listing(passed.index[passed == 4], "no contrast")}.
    {page.either("The others are not established: the test finds … of the four ways.", others, "")}
    """)

# %% [markdown]
# ## What shows in a single language?

# %% tags=["hide-input"]
page.figure(
    plots_languages.by_language(factors, listed, common),
    "languages",
    """The factor model in each lexicon. † marks a narrow transcription. A contrast is not scored if it has under two
    pairs, and English consonants keep to the paper's six. `results/alignment.csv` has every contrast, model and
    pair.""",
    alt="A grid of 58 languages, grouped by family, against contrasts. Voice has the most marks.",
)
of_six = factors[factors.contrast.isin(SIX)].dropna(subset="p_value")
if permutations:
    is_voice, has_many = of_six.contrast == "voice", of_six.pairs > 5
    counts = (
        (of_six.verdict == ABOVE).groupby([is_voice, has_many]).agg(["sum", "size"])
    )
    few, many = counts.loc[True, False], counts.loc[True, True]
    page.say(f"""
    Do not rank the contrasts by their marks, which mostly count pairs. Voice is above chance in {many["sum"]} of the
    {many["size"]} languages where it has over five pairs, and in {few["sum"]} of the {few["size"]} where it has three
    to five. The paper's other contrasts have over five pairs in only {(has_many & ~is_voice).sum()} of their
    {(~is_voice).sum()} tests. With so few pairs, a cell without a mark does not show that a feature is absent.
    """)

# %% [markdown]
# (harmony)=
# ## Does the method find vowel harmony?
#
# In a language with backness harmony, the vowels of a word are all front or all back. That is a feature at work in a
# lexicon, known long before any model, and so a natural positive control. Harmony can also be measured directly. Take
# the odds that a back vowel is followed by a back one, and divide them by those odds after a front vowel. This *odds
# ratio* is 1 without harmony. Here it is for eight vowels of Turkish:


# %% tags=["hide-input"]
def vowel_after_vowel(source: str) -> pd.DataFrame:
    """Return how often each vowel (row) has each other (column) as the next vowel in its word."""
    counted = languages.neighbours()[source]
    vowels = list(filter(is_vowel, counted.symbols))
    return counted.sides("tier", vowels)[1][vowels]


turkish = vowel_after_vowel("wikipron/tur")


# %%
def odds_ratio(counts: pd.DataFrame, front: list[str], back: list[str]) -> float:
    def total(first: list[str], second: list[str]) -> int:
        return counts.loc[first, second].sum(axis=None)

    odds_after_back = total(back, back) / total(back, front)
    odds_after_front = total(front, back) / total(front, front)
    return odds_after_back / odds_after_front


print(f"odds ratio {odds_ratio(turkish, list('ieyø'), list('ɯauo')):.1f}")


# %% tags=["hide-input"]
def odds_ratio_of(source: str) -> float:
    """Return the odds ratio over all of a language's front and back vowels. Central vowels and glides take no part."""
    counts = vowel_after_vowel(source)
    marks = {vowel: chart.describe(vowel).marks for vowel in counts}
    vowels = [v for v in counts if not marks[v] & {"central", "non-syllabic"}]
    back = [vowel for vowel in vowels if "back" in marks[vowel]]
    return odds_ratio(counts, [vowel for vowel in vowels if vowel not in back], back)


back = scores.query("representation == 'lexicon-tier' and contrast == 'back'").join(
    listed[["iso", "language"]], on="source"
)
back = back.assign(
    harmony=back.iso.isin(languages.WITH_BACKNESS_HARMONY),
    odds_ratio=back.source.map(odds_ratio_of),
).sort_values("odds_ratio", ascending=False)
table = pd.DataFrame(
    {
        "language": back.language,
        "harmony": back.harmony.map({True: "yes", False: "no"}),
        "odds ratio": back.odds_ratio.map(page.figures),
        "pairs": back.pairs,
        "consistency": back.consistency,
        "Holm": back.p_holm.map(page.p_text),
        "verdict": back.verdict,
    }
)
page.table(
    table,
    "harmony",
    """*Back* on the vowel tier, in every lexicon that has that contrast. The odds ratio is over all of a language's
    front and back vowels.""",
    back,
)
is_found = back.verdict == ABOVE
names = back.groupby([back.harmony, is_found]).language.agg(page.listing)
rate = is_found.groupby(back.harmony).mean()
if permutations:
    page.say(f"""
    Of the languages with harmony, the test finds {names.get((True, True), "none")}, and does not find
    {names.get((True, False), "none")}. That is {is_found[back.harmony].sum()} of the seven, where rule 4 needs four, so
    **the positive control {"holds" if rate[True] > max(0.5, rate[False]) else "fails"}**. Among the languages without
    such harmony, it finds {names.get((False, True), "none")}.
    """)
page.say(f"""
The odds ratio does better: the {back.harmony.cumprod().sum()} highest all belong to languages with harmony. It counts
[i] and [e] as front vowels, although Finnish treats them as neutral, which keeps the Finnish ratio low.
""")

# %% [markdown]
# Why is Turkish missed, when its harmony is a textbook case? Loanwords and compounds break the rule, but that is not
# all. Turkish also has *rounding* harmony: a high vowel is round if the vowel before it is. So backness decides between
# [ɯ] and [i] after an unrounded vowel, and between [u] and [y] after a rounded one. The freps ɯ–i and u–y then lie
# largely in different columns. We can check that by imposing each harmony, without exception, on the counts of the
# eight vowels.

# %% tags=["remove-input"]
EIGHT = list("ieyøɯauo")
to_front = dict(zip("ɯauo", "ieyø", strict=True))
to_back = dict(zip("ieyø", "ɯauo", strict=True))
to_round, to_unrounded = {"i": "y", "ɯ": "u"}, {"y": "i", "u": "ɯ"}


def imposed(rounding: bool) -> pd.DataFrame:
    """Return the Turkish counts, with every vowel changed to agree with the one before it."""
    rows = {}
    for vowel in EIGHT:
        following = turkish.loc[vowel, EIGHT]
        following = following.rename(to_front if vowel in to_back else to_back)
        if rounding:
            following = following.rename(to_round if vowel in "yøuo" else to_unrounded)
        rows[vowel] = following.groupby(level=0).sum().reindex(EIGHT, fill_value=0)
    return pd.DataFrame(rows).T


def consistency_of_back(counts: pd.DataFrame) -> float:
    log_ratios, _ = ratios_of([counts.T.to_numpy(), counts.to_numpy()])
    found = helpers.alignment(pd.DataFrame(log_ratios, EIGHT), scaling="none")
    return found.set_index("contrast").consistency["back"]


page.say(f"""
As they are, these counts give *back* a consistency of {consistency_of_back(turkish.loc[EIGHT, EIGHT]):.2f}. With
perfect backness harmony it is {consistency_of_back(imposed(False)):.2f}. Adding perfect rounding harmony lowers it to
{consistency_of_back(imposed(True)):.2f}, although backness still has no exception. This is a limit of the method: a
feature can be fully at work in a language without its freps being parallel.
""")

# %% [markdown]
# ## Does it find features where there are none?
#
# We scrambled the words of each lexicon five times, and put every copy through the whole test. This table and the
# samples further down are stored with the book, and always use the default settings.

# %% tags=["remove-input"]
controls = languages.committed("controls").reset_index()
copies = controls.query("control == 'scrambled'").dropna(subset="p_value")
copies = copies.assign(
    passes=pooling.passes_alone(copies), rotations=copies.p_value <= ALPHA
)
name = copies.contrast.where(copies.contrast.isin(common), "all rarer contrasts")
passing = 100 * copies.passes.groupby([name, copies.representation]).mean().unstack()
alone = 100 * copies.rotations.groupby([name, copies.representation]).mean().unstack()
table = passing.map("{:.1f}".format).assign(
    **{"rotations alone, worst model": alone.max(axis=1).map("{:.1f}".format)}
)
table.insert(0, "copies", name.value_counts() // 3)
page.table(
    table.loc[[*common, "all rarer contrasts"]].reset_index(),
    "scrambled",
    "Per cent of scrambled lexicons that pass. The last column leaves out the comparison with other scrambles.",
    copies,
)
by_frequency = languages.by_frequency(study.parameters).groupby(families).mean()
page.say(f"""
The highest rate is {passing.max(axis=None):.1f}%, so the negative control
{"holds" if passing.max(axis=None) <= 7 else "fails"} by rule 5. Rotations alone would pass up to
{alone.max(axis=None):.0f}%, for {alone.max(axis=1).idxmax()}, because one side of such a contrast is much the rarer.

Scrambling cannot show whether rare phones keep special company in a real lexicon, as they might in loanwords. So we
also pair consonants at random, with the rarer one first. A contrast's *excess* is its consistency less the mean of its
scrambles. In the factor model those pairs have an excess of {by_frequency.mean():z.2f}, as a mean over families.
""")

# %% [markdown]
# ## Does it depend on the transcription, or on size?
#
# A narrow list writes allophones, whose contexts differ by definition, so it could hand us the answer. And 25 of the
# lists are Indo-European.

# %% tags=["remove-input"]
subsets = {
    "broad lists": listed.transcription == "broad",
    "narrow lists": listed.transcription == "narrow",
    "without Indo-European": families != "Indo-European",
}
apart = {
    f"{title} ({is_in.sum()})": languages.pooled(
        study.parameters,
        source=list(listed.index[is_in]),
        representation=["lexicon-factors"],
        contrast=SIX,
    ).set_index("contrast")
    for title, is_in in subsets.items()
}
cells = {
    title: own.consistency.map("{:.2f} (".format) + own.p_holm.map(page.p_text) + ")"
    for title, own in apart.items()
}
page.table(
    pd.DataFrame(cells).loc[SIX].reset_index(),
    "subsets",
    "The factor model in three subsets of the lists: consistency, with the corrected p-value in brackets.",
    pd.concat(apart, names=["subset"]).reset_index(),
)
in_all = np.all([own.verdict[SIX] == ABOVE for own in apart.values()], axis=0)
page.say(f"""
{page.either("The test finds … in all three subsets.", np.array(SIX)[in_all], "")}
*Broad* is only Wiktionary's label, however, and the lists differ in whether they write assimilation. Polish and Czech
do write it.
""")

# %% tags=["hide-input"]
samples = controls[(controls.control == "sample") & controls.contrast.isin(SIX)]
by_family = samples.excess.groupby(
    [samples.contrast, samples.number, samples.source.map(families)]
).mean()
figure, axes = plots.panels(SIX, height=1.9, sharex=True, sharey=True)
for ax, contrast in zip(axes, SIX, strict=True):
    curves = by_family[contrast].unstack()
    sizes = (curves.index // 1000).astype(str)
    ax.axhline(0, color=style.GREY, linewidth=0.6)
    ax.plot(sizes, curves, color=style.BAND, linewidth=1)
    shade = style.colour("lexicon-factors")
    ax.plot(sizes, curves.mean(axis=1), "o-", color=shade, ms=4)
figure.supxlabel("thousands of words")
figure.supylabel("excess")
page.figure(
    figure,
    "sizes",
    f"""The factor model on random samples of the {samples.source.nunique()} largest lexicons. Each grey line is a
    family, and the dots are their mean.""",
    alt="Six curves of excess against the number of words.",
)
voice = samples.query("contrast == 'voice'").dropna(subset="p_value")
found = pooling.passes_alone(voice).groupby(voice.number).agg(["sum", "size"])
page.say(f"""
Without correction, voice passes in {found["sum"].iloc[0]} of {found["size"].iloc[0]} of these lexicons at
1,000 words, and in {found["sum"].iloc[-1]} of {found["size"].iloc[-1]} at 16,000.
More words make each frep less noisy, and add hardly any pairs, so they can help only so far.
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
# With the default settings, voice and coronal-labial show firmly in lexicons, on average over families. The paper's
# other four contrasts pass with some models or pairs and fail with others. Scrambled lexicons show almost nothing. But
# the positive control fails: the method finds harmony in only three of seven languages, so what it misses may well be
# there.
#
# ## Exercises
#
# 1. Run `frepbook download wikipron`, and build a book with one of the lists as `lexicon`. Which contrasts are missing,
#    and why?
# 2. Suppose that all 58 lists were copies of one. What would the shared rotations give, and what would a t test give?
