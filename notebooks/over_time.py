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
# Here we take the same 106 measures at six points, from 20 ms before a segment to 20 ms after it.

# %% tags=["parameters"]
# Parameters
folds = 10  # Folds of cross-validation
seed = 0  # For every random choice in the analysis

# %% tags=["hide-input"]
import pandas as pd

import helpers
from helpers import open_data
from helpers.analysis import time_course
from helpers.analysis.significance import ABOVE
from helpers.analysis.time_course import (
    MIDPOINT,
    POINTS,
    SHUFFLED,
    TOGETHER,
    WITH_DURATION,
)
from helpers.site import kernel, page, plots_speech, plots_time

study = kernel.start("over_time")
speech = plots_speech.opening(open_data.clip())  # a corpus of three seconds

# %% [markdown]
# ## How is a segment followed through time?
#
# `at` is a share of the segment, and `shift` moves on from there, in seconds. Here is the level of a few phones in dB,
# before, within and after each. Every window is 25 ms long and the Δ measures reach further, so the points overlap. In
# the analyses below, what lies beyond a recording counts as silence.

# %%
points = {"before": (0, -0.02), "middle": (0.5, 0), "end": (1, 0), "after": (1, 0.02)}
levels = {
    name: helpers.acoustic_features(speech, at, shift=shift).Intensity
    for name, (at, shift) in points.items()
}
pd.DataFrame(levels).set_axis(speech.segments.phone).head(6).round()

# %% [markdown]
# We follow the stops that stand before a vowel, as `corpus.select(phone="stop", next="vowel")` gives them. We also
# follow the diphthongs, and the steady vowels that they start from, with up to 200 tokens of each.

# %% tags=["hide-input"]
for dataset in study.having("time"):
    tokens = dataset.table("time")
    if glides := time_course.glide_pairs(tokens.index.unique("phone")):
        page.figure(
            plots_time.formants(tokens, glides),
            "diphthongs",
            f"""The median F2 of the diphthongs of {page.plain(dataset.title)}, and of the steady vowel that each starts
            from (dotted). As a check of the times, a glide to the front should rise, and one to the back should
            fall.""",
            alt="Curves of the second formant over six points in time, for diphthongs and steady vowels.",
        )

# %% [markdown]
# ## When can a feature be recognised?
#
# At each point, a *linear discriminant* learns to tell a feature's two classes apart from all 106 measures. It is a
# flat boundary that follows from the classes' means and covariance, and it gives both classes equal weight. Each place
# of the stops is set against all other places. Then the discriminant gets all six points at once, with the duration. We
# also try the midpoint with the duration. As a negative control, it gets all six points with the classes shuffled, and
# should score 50%.

# %% tags=["hide-input"]
for dataset in study.having("time"):
    rows, place = study.results("time classes", dataset), page.plain(dataset.title)
    if rows.empty:
        page.say(
            f"In {place}, too few speakers have both classes of any feature for one to be held out."
        )
        continue
    held_out = (
        f"speakers held out in up to {folds} folds"
        if rows.split.iloc[0] == "speaker"
        else f"{folds} stratified folds"
    )
    page.figure(
        plots_time.accuracies(rows),
        "time-classes",
        f"The discriminant on all 106 measures of {place}, with {held_out}. {page.interval_note(rows)}",
        alt="For each feature, a curve of accuracy over six points in time, and one dot for all points together.",
    )
    by_point = rows.pivot_table("balanced_accuracy", "feature", "point", sort=False)
    together = rows[rows.point == TOGETHER].set_index("feature")
    gains = 100 * together[["gain", "gain_low", "gain_high"]]
    best = by_point[list(POINTS)].idxmax(axis=1)
    shown = {
        "tokens": together.n_tokens,
        "midpoint": by_point[MIDPOINT].map(page.percent),
        "with duration": by_point[WITH_DURATION].map(page.percent),
        "best point": by_point[list(POINTS)].max(axis=1).map(page.percent)
        + " at "
        + best,
        "all points": by_point[TOGETHER].map(page.percent),
        "their gain": [
            f"{gain:+.1f} ({page.span(low, high, '.1f')})".replace("-", "−")
            for gain, low, high in gains.to_numpy()
        ],
        "shuffled": by_point[SHUFFLED].map(page.percent),
    }
    page.table(
        pd.DataFrame(shown).reset_index(),
        "time-classes",
        """The same balanced accuracies, in %. The gain is that of all points over the midpoint, with its 95% interval
        over speakers. The best point was chosen after looking, which flatters it a little.""",
        rows,
    )
    page.say(
        page.either(
            "For …, all points together beat the midpoint, with an interval above zero.",
            gains.index[gains.gain_low > 0],
            "No feature clearly gains from having all the points.",
        )
    )

# %% [markdown]
# The place of a stop is clearest near its release, although only by a few points. Every feature is well above chance
# before the stop begins and after it ends, partly because the neighbouring sounds move towards it and away from it. But
# some of that is no phonetics: different stops stand in different words, and so beside different phones. For the
# diphthongs, more points do not help. With about a thousand tokens, 637 measures are probably too many.

# %% [markdown]
# ## When does a feature have one direction?
#
# The same measures, averaged by phone, make six representations. A test needs three pairs. A contrast with two, as
# place has among the stops, gets a curve but no band of chance. Holm's correction is over all the tests of the stops,
# and apart from them over those of the diphthongs. An interval runs to the end of the scale where a frep is mostly
# noise.

# %% tags=["hide-input"]
for dataset in study.having("time"):
    rows, place = study.results("time alignment", dataset), page.plain(dataset.title)
    if rows.consistency.isna().all():
        page.say(f"In {place}, no contrast has two pairs among these phones.")
        continue
    page.figure(
        plots_time.consistencies(rows),
        "time-alignment",
        f"Consistency over time, in the 106 measures of {place}. {page.interval_note(rows)}",
        alt="For each contrast, a curve of consistency over six points in time, in front of a band that shows chance.",
    )
    by_point = rows.pivot_table("consistency", "contrast", "representation", sort=False)
    pairs = rows.groupby("contrast", sort=False).minimal_pairs.first().rename("pairs")
    page.table(
        by_point.join(pairs).reset_index(),
        "time-alignment",
        "The same consistencies as numbers.",
        rows,
    )
    found = rows[rows.verdict == ABOVE]
    if rows.p_value.notna().any():
        page.say(
            page.either(
                "After the correction, the test finds a direction for ….",
                found.contrast + " at " + found.representation,
                "After the correction, no contrast that was tested is above chance at any point.",
            )
        )

# %% tags=["remove-input"]
means = tokens.groupby("phone").mean()
pairs = time_course.contrasts(list(means.index))
early, late = (
    helpers.alignment(means[[f"{point}:FFLpc0", f"{point}:FFLpc1"]], pairs)
    .set_index("contrast")
    .consistency
    for point in ("20%", "80%")
)
page.say(f"""
The glides of the diphthongs are easy to recognise, yet their consistency is low in these 106 measures. The
reason may be that most of those say little about a vowel, and weigh as much as any other. In F1 and F2 alone, the
consistency of the glide to the front goes from {early["front diphthong"]:.2f} at 20% to {late["front diphthong"]:.2f}
at 80%. We chose those two measures after looking, and did not test them.
""")

# %% [markdown]
# ## Summary
#
# A feature is not heard at one instant. The midpoint is only one choice.
# Before you call a feature absent from the sound, try other points, and several together.
#
# ## Exercises
#
# 1. At which point would aspiration be clearest, and at which voicing during the closure?
# 2. Choose tokens so that the phone before a stop cannot give away its place. What does `previous` have to be?
