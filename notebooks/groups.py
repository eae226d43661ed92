# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# (groups)=
# # Does a feature change with the speaker's state?
#
# A feature is meant to be the same whoever speaks, and in whatever mood. Its cues need not be. This chapter divides the
# tokens into groups by one of their columns, `by`, and asks three things of each contrast: whether it points the same
# way in two groups, whether it is as consistent in both, and whether each cue does as much work.

# %% [markdown]
# EmoDB suits the question, since its ten actors read the same ten sentences in seven emotions. Not every reading was
# kept, however, so two emotions also differ somewhat in their sentences. The tests take that for noise between
# speakers. Each token has 114 measures: the 106, and the eight cues.

# %% tags=["parameters"]
# Parameters
by = None  # Groups of tokens to compare, such as emotion or sex
seed = 0  # For every random choice in the analysis

# %% tags=["hide-input"]
import pandas as pd

import helpers
from helpers.analysis import group_controls
from helpers.analysis.significance import ALPHA
from helpers.cache import cached
from helpers.site import group_report, kernel, page, plots_groups

study = kernel.start("groups")
first = study.having("groups")[0]
measures, tokens = first.all_measures, first.labels  # one row per token in both
column, fewest = first.parameters.by, first.parameters.min_tokens
pairs = first.inventory.contrasts

# %% [markdown]
# ## How are two groups compared?
#
# Every group is scored on the same pairs, with the measures z-scored once for all. A frep is taken within each speaker,
# and every speaker counts once.
#
# - **Direction.** Noise keeps two estimates apart even where the truth is one. So we halve the speakers, and set the
#   cosine *between* the groups' mean freps, from different halves, beside that *within* a group. If the groups share a
#   direction, the two are about equal.
# - **Consistency.** Noise also lowers consistency, so a smaller group would seem less consistent. Here we multiply only
#   freps from different speakers, whose noise is independent. That removes the loss, and so these values are higher
#   than in {ref}`alignment`. With very noisy freps they can even pass 1.
# - **Cues.** A cue's *effect* is its mean difference between the first and the second phones, in its own unit.
#
# The tests are over speakers, since one person's tokens are not independent. We leave out one speaker at a time and see
# how far a difference moves. Two groups may share all, some or none of their speakers, and the test is paired as far as
# they do. Holm's correction is over all tests of one quantity, for consonants and for vowels apart. With fewer than
# five speakers in a group, we describe and do not test. Nor do we test consistency where a group's freps are over three
# quarters noise, since the correction then fails.

# %%
compared = helpers.compare(
    measures, tokens, by=column, contrasts=pairs, min_tokens=fewest, seed=seed
)
directions = compared[compared.quantity == "direction"]
directions[["contrast", "first_group", "second_group", "between", "within"]].head(3)

# %% [markdown]
# ## Do the groups share their directions?

# %% tags=["remove-input"]
for each in study.having("groups"):
    group_report.overview(study.results("comparison", each), each.title)

# %% [markdown]
# ## Does voicing keep its direction in angry and in sad speech?
#
# Thousands of tests leave little power for any one. A phonetician would ask one question, so here is voice alone, in
# anger and sadness, with the eight cues of {ref}`measures`.

# %%
german = helpers.contrasts_for(tokens.phone)
voice = german[german.contrast == "voice"]
is_chosen = tokens.emotion.isin(["anger", "sadness"])
cues = measures.loc[:, "duration":"release_duration"]
moods = helpers.compare(
    cues[is_chosen], tokens[is_chosen], "emotion", contrasts=voice, seed=seed
)

# %% tags=["remove-input"]
group_report.two_groups(moods, "anger and sadness")

# %% [markdown]
# ## Do women and men use the same cues?
#
# Now no speaker is in both groups, and five against five is the least that we test.

# %% tags=["remove-input"]
group_report.two_groups(
    helpers.compare(cues, tokens, "sex", contrasts=voice, seed=seed), "women and men"
)

# %% [markdown]
# ## Would these tests cry wolf?
#
# We deal EmoDB's own tokens into two arbitrary groups, twenty times in each of two ways: each speaker's sentences, with
# twice as many in one group, and whole speakers. Nothing then differs, so about 5% of the uncorrected tests should
# reject. As a positive control, we let [b] and [p] trade their tokens in one group, and [d] and [t] too.

# %% tags=["remove-input"]
rates = cached(
    group_controls.rejections,
    measures.astype(float),
    tokens,
    german,
    first.inventory.frequent,
    20,
    seed,
)
page.table(
    rates.map(page.percent).rename_axis(index="groups", columns=None).reset_index(),
    "group-controls",
    "Per cent of the tests with p ≤ 0.05, on all 114 measures. The planted difference is tested for voice only.",
)
page.say(f"""
Without a true difference, between {rates.iloc[:2].min(axis=None):.0%} and {rates.iloc[:2].max(axis=None):.0%} reject.
Of the planted differences in direction, {rates.direction.iloc[2]:.0%} are found. {{ref}}`The manual <checks>` has the
rates in simulated data.
""")

# %% [markdown]
# ## Do English and German share their directions?
#
# A language is a group like any other. We give `compare` each speaker's mean filterbank vector for each phone, from
# LibriSpeech and from EmoDB, and the contrasts of the consonants that both have.

# %% tags=["hide-input"]
sums = pd.concat(
    {
        "English": study["librispeech"].table("filterbank").sums,
        "German": study["emodb"].table("filterbank").sums,
    },
    names=["language"],
)
cells = sums.index.to_frame(index=False)
in_both = cells.groupby("phone").language.nunique() == 2
shared = helpers.contrasts_for(
    [phone for phone in "pbtdkɡmnŋfvszʃʒ" if in_both.get(phone)]
)
languages = helpers.compare(
    sums.to_numpy() / cells[["tokens"]].to_numpy(),
    cells,
    "language",
    contrasts=shared,
    seed=seed,
)
languages = languages[languages.quantity == "direction"]
page.figure(
    plots_groups.directions(languages, languages.contrast),
    "two-languages",
    """How alike the directions of English and German are in the filterbank, beside how alike two halves of one
    language's speakers are.""",
    alt="For six contrasts, a dot for the cosine between the languages and one for the cosine within a language.",
)
differing = languages.contrast[languages.p_holm <= ALPHA]
cosines = languages.set_index("contrast").between.sort_values()
page.say(f"""
For {(cosines > 0.7).sum()} of the {len(cosines)} contrasts, the two languages point much the same way, with a cosine
over 0.7. It runs from {cosines.iloc[0]:.2f} for {cosines.index[0]} to {cosines.iloc[-1]:.2f} for
{cosines.index[-1]}, where unrelated directions would give about 0. Within a language it is at least
{languages.within.min():.2f}. After the correction,
{page.either("the directions differ for …", differing, "no direction differs")}.
""")

# %% [markdown]
# That need not be the languages' doing. The corpora also differ in their rooms, their style and their labels, and EmoDB
# has each phone in only a few words.

# %% [markdown]
# ## Summary
#
# Judge how alike two groups are against how alike one group is to itself, and test over speakers. A difference that is
# not found may only be small, so read its interval. Groups can also differ in what was said, and not only in how.
#
# ## Exercises
#
# 1. Suppose that one group speaks twice as slowly, and changes nothing else. Which of the three quantities would move?
# 2. Why is a test between speakers weaker than one within speakers, with as many tokens?
