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
# A feature is meant to be the same whoever speaks, and in whatever mood. Its cues need not be. An angry speaker may
# mark the difference between [d] and [t] more sharply than a sad one, or by other means. This chapter divides the
# tokens into groups, and asks whether the groups make a contrast in the same way.
#
# EmoDB suits the question, since its ten actors read the same ten sentences in seven emotions. Not every reading was
# kept, however, so two emotions also differ somewhat in their sentences.

# %% tags=["parameters"]
# Parameters
by = "emotion"  # The groups to compare: "emotion", "sex", "text" or "speaker"
min_pairs = None  # The fewest pairs in a contrast: 2 to 100, or None for 2
min_tokens = None  # The fewest tokens that a phone needs: from 1, or None for 5
phones = None  # The phones to keep, as in "p t k b d ɡ", or None for all
max_tokens = 50000  # Above this, a random sample is used: 100 to 10,000,000
mel_bands = 40  # Bands of the filterbank: 2 to 80
frames = 11  # Frames of the filterbank, 10 ms apart: 1 to 41
window = 25.0  # The length of a frame in ms: 5 to 100
stop_anchor = 0.5  # How far through a stop its frames are centred: 0 to 1
seed = 0  # For every random choice: a whole number from 0
download = True  # Whether absent data may be downloaded: True or False

# %% tags=["remove-cell"]
from helpers.site import notebook, page, plots_groups

notebook.start(
    by=by,
    min_pairs=min_pairs,
    min_tokens=min_tokens,
    phones=phones,
    max_tokens=max_tokens,
    mel_bands=mel_bands,
    frames=frames,
    window=window,
    stop_anchor=stop_anchor,
    seed=seed,
    download=download,
)

# %% [markdown]
# ## Does one cue do as much work in both groups?
#
# We start with one pair and one cue. The release of [t] is longer than that of [d], because [t] is aspirated. The cue's
# *effect* is its mean in the voiced phone less its mean in the voiceless one, so here it is negative. We work it out
# for each speaker, once in anger and once in sadness.
#
# One person's tokens are not independent of each other, so each speaker counts as one observation. The same people
# speak in both emotions, which calls for a *paired t test*. It takes each speaker's difference between the two
# emotions, and asks whether the mean of those differences is further from zero than their scatter could explain.

# %%
import numpy as np
import pandas as pd
from scipy.stats import ttest_rel

import helpers

cues, labels = helpers.load_tokens("emodb", "cues")  # both have one row per token

release = 1000 * cues.release_duration  # in ms
means = release.groupby([labels.phone, labels.speaker, labels.emotion]).mean()
effects = (means["d"] - means["t"]).unstack()[["anger", "sadness"]].dropna()

test = ttest_rel(effects.anger, effects.sadness)
print(f"release of [d] less that of [t], as a mean over {len(effects)} speakers")
print(f"anger: {effects.anger.mean():.0f} ms, sadness: {effects.sadness.mean():.0f} ms")
print(f"paired t test of that difference: p = {test.pvalue:.2f}")

# %% [markdown]
# That p-value is far above 0.05, so this cue is not shown to differ.
#
# ## Does voicing keep its direction in angry and in sad speech?
#
# `helpers.compare` does this for all the pairs of a contrast, and for every cue. It also asks two questions about the
# cues taken together, after z-scoring them.
#
# **Do the freps point in the same direction in both groups?** We can take the cosine between the two groups' mean
# freps. But two groups never give exactly the same direction, even if they do not differ, because each is measured with
# noise. We need to know how high the cosine would be without any real difference. So we divide the speakers into two
# halves. The cosine *within* a group compares one half with the other, in the same emotion. The cosine *between* the
# groups compares one half in anger with the other half in sadness. If emotion makes no difference, the two cosines are
# about equal.
#
# **Is the contrast as consistent in both groups?** Noise lowers consistency, so the group with fewer tokens would seem
# the less consistent. We therefore compare a frep from one speaker only with freps from other speakers, whose noise has
# nothing in common with it and so averages out. The resulting values are higher than plain consistency would be on the
# same tokens, and with very noisy freps they can even pass 1.
#
# Each test uses the jackknife of {ref}`uncertainty`: it leaves out one speaker at a time, and sees how far the
# difference moves. It needs five speakers in each group. Consistency is not tested where a group's freps are over three
# quarters noise. We say that the groups *differ* if a p-value is at most 0.05 after Holm's correction. That correction
# is over all tests of one kind, here the eight cues, and separately for consonants and for vowels.

# %%
counts = labels.phone.value_counts()
inventory = sorted(counts.index[counts >= 5])
german = helpers.contrasts_for(inventory)
voice = german[german.contrast == "voice"]

is_chosen = labels.emotion.isin(["anger", "sadness"])
moods = helpers.compare(
    cues[is_chosen], labels[is_chosen], "emotion", contrasts=voice, seed=seed
)


# %% tags=["remove-input"]
def differences(rows: pd.DataFrame) -> dict[str, pd.Series]:
    limits = rows.ci_low.map(page.figures) + " to " + rows.ci_high.map(page.figures)
    return {
        "difference": rows.difference.map(page.figures),
        "95% interval": limits.where(rows.ci_low.notna()),
        "corrected p": rows.p_holm.map(page.p_text),
    }


def show_two_groups(table: pd.DataFrame, name: str, title: str) -> None:
    notebook.save("voice-in-groups", table, source="emodb")
    direction, rows = table.iloc[0], table[table.quantity != "direction"]
    shown = {
        "quantity": rows.name.where(rows.quantity == "cue", rows.quantity),
        direction.first_group: rows.in_first.map(page.figures),
        direction.second_group: rows.in_second.map(page.figures),
    }
    caption = f"""Voice in {title}: its consistency, and the effect of each cue. An effect is voiced less voiceless,
    in seconds for durations and in Hz for the centre of gravity and the spread. The intervals are uncorrected, so
    one can exclude 0 although the corrected p is above 0.05."""
    page.table(pd.DataFrame(shown | differences(rows)), name, caption, table)
    of_cues = rows[rows.quantity == "cue"]
    differing = of_cues.name[of_cues.p_holm <= 0.05]
    page.say(f"""
    The cosine between the two directions is {direction["between"]:.2f}, against {direction.within:.2f} within a
    group. The test {"finds" if direction.p_holm <= 0.05 else "does not find"} them different (p
    {"= " * int(direction.p_holm >= 0.001)}{page.p_text(direction.p_holm)}). The effect has the same sign in both
    groups for {page.how_many((of_cues.in_first * of_cues.in_second > 0).sum(), len(of_cues))} cues.
    {page.either("Its size differs for ….", differing, "No effect is shown to differ in size.")}
    """)


show_two_groups(moods, "two-moods", "anger and sadness")

# %% [markdown]
# ## Do women and men use the same cues?
#
# Now no speaker is in both groups, so the test cannot be paired. EmoDB has five women and five men, which is just
# enough.

# %%
sexes = helpers.compare(cues, labels, "sex", contrasts=voice, seed=seed)

# %% tags=["remove-input"]
show_two_groups(sexes, "two-sexes", "women and men")

# %% [markdown]
# ## What does a wider search find?
#
# So far we have asked single questions, as a phonetician would. We can also compare every two groups, on every
# contrast, in the eight cues and the 106 measures together. The parameter `by` chooses the groups. This makes thousands
# of tests, and the correction leaves little power for any one of them.

# %%
dataset = helpers.read_dataset(
    "emodb",
    min_pairs=min_pairs,
    min_tokens=min_tokens,
    phones=phones,
    max_tokens=max_tokens,
    seed=seed,
)
[emodb] = dataset.token_sets
compared = helpers.compare(
    emodb.all_measures,
    emodb.labels,
    by,
    contrasts=emodb.inventory.contrasts,
    phones=emodb.inventory.phones,
    seed=seed,
)

# %% tags=["hide-input"]
notebook.save("comparison", compared, source="emodb", input="corpus")
table = compared.assign(
    groups=compared.first_group + " and " + compared.second_group
).dropna(subset="p_holm")
tests = table.groupby("quantity").p_holm.agg(
    lambda p: f"{(p <= 0.05).sum() or 'none'} of {len(p):,}"
)
if table.empty:
    page.say(
        "Nothing was tested, because each comparison has a group with fewer than five speakers."
    )
else:
    page.say(f"""
    Comparing by {page.plain(by)}, we find a difference in {tests.get("direction", "no")} directions,
    {tests.get("consistency", "no")} consistencies, and {tests.get("cue", "no")} effects of single measures.
    """)
    rows = table[table.quantity == "direction"].nsmallest(12, "p_value")
    filled = "Filled dots differ" if (rows.p_holm <= 0.05).any() else "None differs"
    page.figure(
        plots_groups.directions(rows, rows.contrast + ": " + rows.groups),
        "directions",
        f"""The {len(rows)} directions with the lowest p-values. Each dot is the cosine between two groups, and is
        joined to the cosine within a group. {filled} after the correction. These cosines are over all 114 measures,
        so they are lower than those for the eight cues.""",
        alt="Dots for the cosine between two groups, each joined to a mark for the cosine within a group.",
    )
    rows = table[table.quantity == "cue"].nsmallest(10, "p_value")
    shown = {"contrast": rows.contrast, "measure": rows.name, "groups": rows.groups}
    shown |= {
        "in the first": rows.in_first.map(page.figures),
        "in the second": rows.in_second.map(page.figures),
    }
    caption = f"""The {len(rows)} effects with the lowest p-values, each in its measure's own unit. The intervals
    are uncorrected."""
    page.table(pd.DataFrame(shown | differences(rows)), "groups-cue", caption, rows)

# %% [markdown]
# ## Would these tests cry wolf?
#
# For a negative control, we deal EmoDB's own tokens into two arbitrary groups. Nothing then differs, so about 5% of the
# uncorrected tests should find a difference. We deal in two ways: a third of the recordings, so that every speaker is
# in both groups, and half of the speakers. For a positive control, we swap the labels of [b] and [p] in one group, and
# those of [d] and [t] too. That reverses two freps of voice, which the tests should notice.

# %%
measures = cues.join(helpers.load_tokens("emodb").measures)
recordings = labels.groupby(["speaker", "text", "emotion"]).ngroup()
speakers = labels.groupby("speaker").ngroup()
swapped = labels.phone.replace({"b": "p", "p": "b", "d": "t", "t": "d"})
rng = np.random.default_rng(seed)


def deal(units: pd.Series, one_in: int) -> pd.Series:
    """Choose one in so many of the units at random, and mark all their tokens."""
    return units.isin(
        rng.choice(units.unique(), units.nunique() // one_in, replace=False)
    )


tables = []
for _ in range(20):
    third, half = deal(recordings, 3), deal(speakers, 2)
    planted = labels.assign(group=third, phone=swapped.where(third, labels.phone))
    cases = {
        "random recordings": (labels.assign(group=third), german),
        "random speakers": (labels.assign(group=half), german),
        "swapped labels": (planted, voice),
    }
    for name, (dealt, pairs) in cases.items():
        found = helpers.compare(
            measures, dealt, "group", contrasts=pairs, phones=inventory, seed=seed
        )
        tables.append(found.dropna(subset="p_value").assign(groups=name))

trials = pd.concat(tables, ignore_index=True)
is_found = trials.p_value <= 0.05
rates = is_found.groupby([trials.groups, trials.quantity]).mean().unstack()

# %% tags=["remove-input"]
notebook.save("group-controls", rates.reset_index(), source="emodb")
shown = rates[["direction", "consistency", "cue"]].rename(
    columns={"cue": "single measures"}
)
page.table(
    shown.map(page.percent).reset_index(),
    "group-controls",
    "Per cent of the tests with p ≤ 0.05, over 20 deals. The swapped labels are tested for voice only.",
)
without_difference = rates.drop("swapped labels")
page.say(f"""
Without a true difference, {without_difference.min(axis=None):.1%} to {without_difference.max(axis=None):.1%} of the
tests find one. The swapped labels change the direction of voice, and that is found in
{rates.direction["swapped labels"]:.0%} of the deals. {{ref}}`The manual <checks>` has the rates in simulated data.
""")

# %% [markdown]
# ## Do English and German share their directions?
#
# A language is a group like any other. We take each speaker's mean filterbank vector of each phone, from LibriSpeech
# and from EmoDB, and compare the contrasts of the consonants that both have.

# %%
filterbank = {
    "mel_bands": mel_bands,
    "frames": frames,
    "window": window,
    "stop_anchor": stop_anchor,
    "download": download,
}
spectra, cells = [], []
for language, source in {"English": "librispeech", "German": "emodb"}.items():
    vectors, whose = helpers.load_tokens(source, "filterbank", **filterbank)
    spectra.append(vectors)
    cells.append(whose.assign(language=language))

in_both = set(cells[0].phone) & set(cells[1].phone) & set("pbtdkɡmnŋfvszʃʒ")
languages = helpers.compare(
    pd.concat(spectra, ignore_index=True),
    pd.concat(cells, ignore_index=True),
    "language",
    contrasts=helpers.contrasts_for(sorted(in_both)),
    seed=seed,
).query("quantity == 'direction'")

# %% tags=["hide-input"]
notebook.save("two-languages", languages)
page.figure(
    plots_groups.directions(languages, languages.contrast),
    "two-languages",
    """How alike the directions of English and German are in the filterbank (dots), beside how alike two halves of
    one language's speakers are (marks).""",
    alt="For six contrasts, a dot for the cosine between the languages and a mark for the cosine within a language.",
)
cosines = languages.set_index("contrast").between.sort_values()
differing = (languages.p_holm <= 0.05).sum()
page.say(f"""
The cosine between the languages runs from {cosines.iloc[0]:.2f} for {cosines.index[0]} to {cosines.iloc[-1]:.2f}
for {cosines.index[-1]}, where unrelated directions would give about 0. It is over 0.7 for
{page.how_many((cosines > 0.7).sum(), len(cosines))} contrasts. Within a language it is at least
{languages.within.min():.2f}. The test finds that the languages differ in {page.how_many(differing, len(cosines))}.
""")

# %% [markdown]
# That need not be the languages' doing. The corpora also differ in their rooms, their style and their labels, and EmoDB
# has each phone in only a few words.
#
# ## Summary
#
# Judge how alike two groups are against how alike one group is to itself, and count speakers, not tokens. With the
# default settings, every cue to voicing works the same way round in anger and in sadness, but the balance among the
# cues shifts a little. A difference that is not found may only be small, so read its interval. And groups can differ in
# what was said, not only in how.
#
# ## Exercises
#
# 1. Suppose that one group speaks half as fast, and changes nothing else. Would that change the effect of a cue, the
#    direction, or the consistency?
# 2. Why is a test between different speakers weaker than a paired one, with as many tokens?
