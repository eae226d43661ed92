# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# (time)=
# # When is a feature heard?
#
# {cite:t}`kisler2013` measure each segment once, at its midpoint. That is why they leave out plosives and diphthongs,
# and why they name time as their next step. A stop is a silence and then a burst, and it bends the vowel that follows.
# Here we take the same 106 measures at six points: 20 ms before a segment, at 20%, 50% and 80% of it, at its end, and
# 20 ms after it.

# %% tags=["parameters"]
# Parameters
folds = 10  # Parts into which the tokens are divided: 2 to 100
permutations = 9999  # Rotations for each test: 0 (no tests) to 99,999
resamples = 1000  # Of the speakers, for each interval: 0 (none) to 100,000
scaling = "zscore"  # "zscore", "none" or "whiten"
min_tokens = None  # The fewest tokens that a phone needs: from 1, or None for 5
seed = 0  # For every random choice: a whole number from 0

# %% tags=["remove-cell"]
from helpers.analysis.time_points import POINTS
from helpers.site import notebook, page, plots_time

notebook.start(
    folds=folds,
    permutations=permutations,
    resamples=resamples,
    scaling=scaling,
    min_tokens=min_tokens,
    seed=seed,
)

# %% [markdown]
# ## How is a segment followed through time?
#
# `helpers.acoustic_features` can measure anywhere: `at` is a share of the segment, and `shift` moves on from there, in
# seconds. Here is the intensity of the first phones of our English sentence. Every window is 25 ms long and the Δ
# measures reach further, so neighbouring points hear some of the same sound.

# %%
import pandas as pd

import helpers

sentence, _ = helpers.load_sentence()
points = {
    "20 ms before": (0, -0.02),
    "50%": (0.5, 0),
    "end": (1, 0),
    "20 ms after": (1, 0.02),
}
levels = {
    name: helpers.acoustic_features(sentence, at, shift=shift).Intensity
    for name, (at, shift) in points.items()
}
pd.DataFrame(levels).set_axis(sentence.segments.phone).add_suffix(
    " (dB)"
).head().round()

# %% [markdown]
# The book has measured LibriSpeech in this way. It follows the stops that stand before a vowel, and up to 200 tokens of
# each diphthong and of a steady vowel like its start. What lies beyond the edge of a recording counts as silence. As a
# check of the times, the second formant (F2) should rise in a glide to the front, and fall in a glide to the back.

# %%
measures, labels = helpers.load_tokens("librispeech", "time")  # a row for each token
f2 = measures.filter(like="FFLpc1").groupby(labels.phone).median()  # FFLpc1 is F2

chart = helpers.contrasts_for(labels.phone.unique())
glides = chart[chart.contrast.str.endswith("diphthong") & (chart.role == "minimal")]

# %% tags=["hide-input"]
figure, axes = plots_time.over_time(glides.contrast.unique(), "F2 (Hz)")
for ax, (_, pairs) in zip(axes, glides.groupby("contrast", sort=False), strict=True):
    for diphthong, steady in zip(pairs["first"], pairs["second"], strict=True):
        [line] = ax.plot(
            f2.loc[diphthong].to_numpy(), "o-", ms=3.5, label=f"{diphthong}–{steady}"
        )
        ax.plot(f2.loc[steady].to_numpy(), ":", color=line.get_color())
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), handlelength=1)
page.figure(
    figure,
    "diphthongs",
    "The median F2 of LibriSpeech's diphthongs (solid), and of the steady vowel that each is paired with (dotted).",
    alt="Curves of the second formant over six points in time, for diphthongs and steady vowels.",
)

# %% [markdown]
# From 20% to 80%, it does. The outer points belong partly to the neighbouring phones.
#
# ## When can a feature be recognised?
#
# At each point, a classifier uses all 106 measures to tell a feature's two classes apart, and is tested on new
# speakers. It is the linear discriminant of {ref}`held-out`. Each place of the stops is set against the other two, and
# the diphthongs against their steady vowels.
#
# Then the classifier gets all six points at once, with the segment's duration. Its *gain* is how much better it then
# does than at the midpoint. We say that a feature gains if the 95% interval of that difference lies above zero. As a
# negative control, it also gets all six points with the classes shuffled, and should score 50%.

# %%
recognised = helpers.classify_over_time(
    measures, labels, folds=folds, resamples=resamples, seed=seed
)
together = recognised[recognised.point == "all"].set_index("feature")

# %% tags=["hide-input"]
notebook.save("time-classification", recognised, source="librispeech")
page.figure(
    plots_time.accuracies(recognised),
    "time-classes",
    f"""How well each feature is recognised in new speakers, at each point (dots) and from all points together
    (diamonds). {page.interval_note(recognised)}""",
    alt="For each feature, a curve of accuracy over six points in time, and one mark for all points together.",
)
by_point = recognised.pivot_table("balanced_accuracy", "feature", "point", sort=False)
single = by_point[list(POINTS)]
gains = 100 * together[["gain", "gain_low", "gain_high"]].to_numpy()
shown = {
    "tokens": together.n_tokens,
    "midpoint": by_point["50%"].map(page.percent),
    "with duration": by_point["50% and duration"].map(page.percent),
    "best point": single.max(axis=1).map(page.percent) + " at " + single.idxmax(axis=1),
    "all points": by_point["all"].map(page.percent),
    "gain": [
        f"{gain:+.1f} ({page.span(low, high, '.1f')})".replace("-", "−")
        for gain, low, high in gains
    ],
    "shuffled": by_point["all, shuffled"].map(page.percent),
}
page.table(
    pd.DataFrame(shown).reset_index(),
    "time-classes",
    """The same balanced accuracies, in %. *With duration* is the midpoint with the segment's duration. The gain has
    its 95% interval in brackets. The best point was chosen after looking, which flatters it a little.""",
    recognised,
)
page.say(
    page.either(
        "These features gain from having all the points: ….",
        together.index[together.gain_low > 0],
        "No feature is shown to gain from having all the points.",
    )
)

# %% [markdown]
# With the default settings, the place of a stop is clearest near its release, although only by a few percentage points.
# Every feature is well above 50% before its segment begins and after it ends. That is partly because the neighbouring
# sounds move towards it and away from it, and partly because the Δ measures reach into the segment. But some of it is
# no phonetics at all: different stops stand in different words, and so beside different phones. For the diphthongs,
# more points in time do not help. With about a thousand tokens, six times 106 measures are probably too many.
#
# ## When does a feature have one direction?
#
# The same measures, averaged by phone, make six representations, one for each point. We score each as in
# {ref}`alignment`. A test needs three pairs, so a contrast with two, as place has among the stops, gets a curve but no
# band of chance. Holm's correction is over all the tests of the stops, and separately over those of the diphthongs.

# %%
scores = helpers.alignment_over_time(
    measures,
    labels,
    permutations,
    seed,
    scaling=scaling,
    resamples=resamples,
    min_tokens=min_tokens,
)

# %% tags=["hide-input"]
notebook.save("time-alignment", scores, source="librispeech")
page.figure(
    plots_time.consistencies(scores),
    "time-alignment",
    f"""Consistency over time, in the 106 measures. {page.chance_note(scores)} {page.interval_note(scores)} A panel
    without a band has no test. Where a frep is mostly noise, the interval runs to the highest or lowest possible
    consistency.""",
    alt="For each contrast, a curve of consistency over six points in time, in front of a band that shows chance.",
)
by_point = scores.pivot_table("consistency", "contrast", "representation", sort=False)
listed = scores.groupby("contrast", sort=False).minimal_pairs.first().rename("pairs")
page.table(
    by_point.join(listed).reset_index(),
    "time-alignment",
    "The same consistencies as numbers.",
    scores,
)
above = scores[scores.verdict == "above chance"]
for title, when in above.groupby("contrast", sort=False).representation:
    page.say(
        f"The test finds a direction for {title} at these points: {page.listing(when)}."
    )

# %% [markdown]
# The glides of the diphthongs are easy to recognise, yet their consistency is low. The reason may be that most of the
# 106 measures say little about a vowel, and weigh as much as any other. So we try the first two formants alone. We
# chose them after looking, and make no test.

# %%
in_formants = pd.DataFrame()
for point in ("20%", "50%", "80%"):
    formants = measures[[f"{point}:FFLpc0", f"{point}:FFLpc1"]]
    found = helpers.alignment(formants, glides, labels=labels, resamples=0)
    in_formants[f"consistency at {point}"] = found.set_index("contrast").consistency
in_formants

# %% [markdown]
# In the formants, the front diphthongs agree from the midpoint on. The back ones have only two pairs, and so a single
# cosine, which jumps about.
#
# ## Summary
#
# A feature is not heard at one instant, and the midpoint is only one choice. Before you call a feature absent from the
# sound, try other points, and several together.
#
# ## Exercises
#
# 1. At which point would aspiration be clearest, and at which voicing during the closure?
# 2. The phone before a stop can give away its place. How would you choose tokens so that it cannot?
