# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Time
#
# When is a feature heard? We measure the stops before a vowel, and the diphthongs, at six points: 20 ms before the
# segment, at 20%, 50% and 80% of it, at its end, and 20 ms after it. Each point has the 106 measures of
# {cite:t}`kisler2013`.

# %% tags=["parameters"]
# Parameters
source = "user"  # The dataset's name
dataset = {}  # Its files, and how to read them
folds = 10  # Of the cross-validation
permutations = 9999  # Random rotations, for each test against chance
resamples = 1000  # Of the speakers, for each interval
scaling = "zscore"  # "zscore", "none" or "whiten"
min_tokens = None  # The fewest that a phone needs
seed = 0  # For every random choice

# %% tags=["remove-cell"]
from helpers.analysis.significance import ABOVE
from helpers.analysis.time_points import MIDPOINT, POINTS, SHUFFLED, TOGETHER
from helpers.site import notebook, page, plots_time, report_page

report_page.start(
    "time",
    source,
    dataset,
    folds=folds,
    permutations=permutations,
    resamples=resamples,
    scaling=scaling,
    min_tokens=min_tokens,
    seed=seed,
)

# %%
import helpers

tokens = helpers.read_dataset(source, seed=seed, **dataset).tokens("time")
options = {"resamples": resamples, "seed": seed}

recognised = helpers.classify_over_time(*tokens, folds=folds, **options)
scores = helpers.alignment_over_time(
    *tokens, permutations, scaling=scaling, min_tokens=min_tokens, **options
)

# %% [markdown]
# ## When can a feature be recognised?

# %% tags=["remove-input", "finding"]
notebook.save("time-classification", recognised)
notebook.save("time-alignment", scores)
if recognised.empty:
    page.say(
        "Too few speakers have both classes of any feature for one to be held out."
    )
else:
    by_point = recognised.pivot_table(
        "balanced_accuracy", "feature", "point", sort=False
    )
    is_by_speaker = (recognised.split == "speaker").all()
    tested_on = "speakers that it has never heard" if is_by_speaker else "new tokens"
    page.say(f"""
    At each of six points in time, we tested a classifier on {tested_on}. Guessing gives 50%. The best point was chosen
    after looking, which flatters it a little. Each measure hears about 50 ms to either side, so a point outside the
    segment still hears a part of it.
    """)
    when = {point: f"at {point} of the segment" for point in POINTS}
    when |= {point: f"{point} the segment" for point in ("20 ms before", "20 ms after")}
    when |= {"end": "at the segment's end", MIDPOINT: "at the midpoint"}
    lines = []
    for feature, row in by_point.iterrows():
        best = row[
            [MIDPOINT, "80%", "20%", *POINTS]
        ].idxmax()  # the inner one of equals
        line = f"- **{page.plain(feature)}:** {row[best]:.0%} at best, {when[best]}"
        line += "" if best == MIDPOINT else f", and {row[MIDPOINT]:.0%} at the midpoint"
        lines.append(f"{line}. All six together give {row[TOGETHER]:.0%}.")
    page.say("\n".join(lines))

# %% tags=["remove-input"]
if len(recognised):
    page.figure(
        plots_time.accuracies(recognised),
        "time-classes",
        f"A linear discriminant at each point, and at all points with the duration. {page.interval_note(recognised)}",
        alt="For each feature, balanced accuracy at six points in time and at all of them together.",
    )
    page.table(
        by_point[[*POINTS, TOGETHER, SHUFFLED]]
        .map(page.percent)
        .rename_axis(columns=None)
        .reset_index(),
        "time-classes",
        "The same balanced accuracies, in %. As a control, the last column has the classes shuffled, and should be 50.",
        recognised,
    )
    page.say("""
    So success outside a segment does not show coarticulation. The windows overlap the segment, and different phones
    also stand in different words, which the classifier can use too.
    """)

# %% [markdown]
# ## When does a contrast keep one direction?

# %% tags=["remove-input"]
if scores.consistency.isna().all():
    page.say("No contrast has two pairs among these phones.")
else:
    page.figure(
        plots_time.consistencies(scores),
        "time-alignment",
        f"""Consistency at each point, where 1 means that all pairs differ alike. A contrast with two pairs is not
        tested. {page.interval_note(scores)}""",
        alt="For each contrast, consistency at six points in time, in front of a band that shows chance.",
    )
    if tests := scores.p_holm.count():
        found = scores[scores.verdict == ABOVE]
        passed = page.either(
            "the pairs point in a common direction for …",
            report_page.with_sizes(
                found.contrast + " at " + found.representation, found.consistency
            ),
            "no contrast is above chance at any point. With so few pairs, a direction may still be there",
        )
        page.say(f"After correcting for {tests} tests, {passed}.")
