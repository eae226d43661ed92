# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# (uncertainty)=
# # How sure are we?
#
# Neither paper puts a measure of uncertainty on its numbers. There are four separate doubts. Could a result like this
# arise with no feature behind it? Were there enough tokens? Would other speakers give the same? And would another
# analyst? The first is the hardest, because the obvious test gives the wrong answer.

# %% tags=["parameters"]
# Parameters
permutations = 9999  # Rotations, or shuffles, per test against chance
resamples = 1000  # Resamples of speakers per interval
simulations = 1000  # Per cell, in the chapter that calibrates the tests
seed = 0  # For every random choice in the analysis

# %% tags=["hide-input"]
import numpy as np
import pandas as pd
from scipy.stats import ortho_group

import helpers
from helpers.analysis import calibration, feature_systems, scores
from helpers.analysis.significance import ABOVE, ALPHA
from helpers.cache import cached
from helpers.site import kernel, page, plots, plots_scores, style

study = kernel.start("uncertainty")
example, contrast = study.example
scaled, pairs = example.scaled, example.pairs(contrast)  # one row per phone
name = page.plain(example.label)

# %% [markdown]
# ## Why not shuffle the phones?
#
# The obvious test deals the vectors out to the phones at random, scores again, and counts how often chance does as
# well as the truth. But shuffling destroys *all* the structure, and not just one feature's. Suppose that a
# representation knows manner and place, and nothing of voice. Then [b] lies close to [p], [d] close to [t], and their
# freps are small errors, which tend to run along the few directions in which measurements are noisiest. The reference
# freps are real differences, in other directions. So the freps of voice resemble each other more than they resemble
# the rest, and the shuffles "find" a feature that is not there.
#
# ## What can replace it?
#
# We ask only about the contrast's own freps. If the feature has no direction, we take them to be Gaussian noise with a
# mean of zero, whose dimensions may covary in any way. Any *rotation* of such freps, which mixes them with one another,
# is then as likely as the freps that we saw {cite:p}`langsrud2005`. A rotation keeps their shape and loses their common
# direction. So we rotate many times, and take the consistency of each. The *p-value* is the share that do at least as
# well as the truth, counting the truth as one of them.


# %%
def consistency(freps: np.ndarray) -> float:
    unit = freps / np.linalg.norm(freps, axis=1, keepdims=True)
    return (unit @ unit.T)[np.triu_indices(len(freps), 1)].mean()


freps = np.array([scaled.loc[first] - scaled.loc[second] for first, second in pairs])
turns = ortho_group.rvs(len(freps), size=1999, random_state=seed)

observed = consistency(freps)
chance = np.array([consistency(turn @ freps) for turn in turns])
print(f"consistency {observed:.2f}, p = {(1 + (chance >= observed).sum()) / 2000:.4f}")

# %% tags=["hide-input"]
figure, [ax] = plots.panels([""], height=2.2)
ax.hist(chance, np.linspace(-1, 1, 81), color=style.GREY, label="rotated freps")
ax.axvline(observed, color=style.colour(example.name), linewidth=2, label="true freps")
ax.set(xlabel="consistency", ylabel="rotations")
plots.legend(figure)
page.figure(
    figure,
    "null",
    f"Chance for *{page.plain(contrast)}* in *{name}*.",
    alt="A histogram of consistencies under rotation, with a line at the true one.",
)

# %% [markdown]
# That is the whole test when no two pairs share a phone. Pairs that do share one have correlated freps, and
# `helpers.alignment` allows for it. The test is exact for Gaussian noise that is alike for all phones, and errs on the
# safe side when some are much noisier than others.

# %% [markdown]
# ## Does the new test keep its promise?
#
# A test at p ≤ 0.05 should find an absent feature one time in twenty. We check by making vectors for the paper's 15
# consonants in which the other features are present and the tested one is not. Those features simply add up, or
# interact, or lie under noise that is stronger in some directions. The last rows start from real tables, a layer of
# {ref}`a speech model <layers>` and articulation. They keep what the other features explain, and rotate the rest.

# %% tags=["remove-input"]
described = ["nasal", "continuant", "voice", "place", "posterior"]
layer = helpers.load_vectors("librispeech", "wav2vec2-base-960h:layer02")
real = {"wav2vec2's layer 2": layer}
if study.authors:
    real["articulation"] = study.authors["articulatory"]
english = feature_systems.built_in("english").loc[
    scaled.index.intersection(example.inventory.design.phones), described
]
alarms = cached(
    calibration.false_alarms,
    english,
    example.contrasts,
    real,
    simulations=simulations,
    seed=seed,
)
rates = alarms.set_index(["null", "contrast"]).map(lambda share: f"{100 * share:.0f}")
page.table(
    (rates.shuffles + " / " + rates.rotations)
    .unstack(sort=False)
    .rename_axis("the vectors hold")
    .reset_index(),
    "calibration",
    f"""False alarms in %, by shuffling phones / by rotation. Each cell has {simulations:,} simulations, so
    a valid test gives 5, give or take {2 * (5 * 95 / simulations) ** 0.5:.1f}.""",
    alarms,
)
page.say(f"""
Shuffling finds the absent feature in up to {alarms.shuffles.max():.0%} of simulations, and is right only for pure
noise. Rotation stays between {alarms.rotations.min():.1%} and {alarms.rotations.max():.1%}. Among {len(alarms)} cells,
one or two should stray beyond the caption's margin by luck. Every verdict on whether a contrast has a direction
therefore rests on rotation. The paper's score and its shuffles remain as a description.
""")

# %% [markdown]
# ## What are the verdicts?
#
# One test in twenty passes by luck. Holm's correction {cite:p}`holm1979` multiplies the smallest p-value by the
# number of tests, the next by one less, and so on. We apply it over each representation's contrasts of consonants, and
# apart from them over its contrasts of vowels. A p-value from random rotations is itself an estimate, so where other
# rotations could change the verdict, we take up to twenty times as many. There are three verdicts:
#
# - *Above chance:* the corrected p-value is at most 0.05.
# - *Not above chance:* the test finds no direction. That is no proof that the feature is absent.
# - *Not testable:* the test could not have told. Usually the contrast has only two pairs. The p-value would then depend
#   mostly on whether the two freps are equally long, so we make no test, and the correction does not count one.
#
# Pairs that differ only in a diacritic, such as u–y and uː–yː, are *twins*. They agree if [u] is merely like [uː], with
# no feature at all, so only the plainest of them is scored.
#
# The grey bands hold the central 95% of rotations. The test is one-sided and corrected, so a verdict follows from the
# p-value, and not from the edge of a band. *Reliability*, which a later section explains, is the share of the freps
# that is not sampling noise.


# %% tags=["remove-input"]
def report(rows: pd.DataFrame, title: str) -> None:
    page.figure(
        plots_scores.scores(rows),
        "tests",
        f"Consistency in {title} against chance. {page.interval_note(rows)}",
        alt="Dots for the consistency of each contrast, in front of grey bands that show what rotations give.",
    )
    shown = {
        "representation": rows.representation,
        "contrast": rows.contrast,
        "consistency": rows.consistency,
        "interval": list(map(page.span, rows.consistency_low, rows.consistency_high)),
        "wrong partners": rows.wrong_partners,
        "reliability": rows.reliability,
        "Holm": rows.p_holm.map(page.p_text),
        "verdict": rows.verdict,
    }
    empty = {
        "representation": rows.representation.nunique() == 1,
        "interval": rows.consistency_low.isna().all(),
        "reliability": rows.reliability.isna().all(),
    }
    shown = {column: cells for column, cells in shown.items() if not empty.get(column)}
    page.table(pd.DataFrame(shown), "tests", f"Tests on {title}.", rows)
    page.say(page.findings(rows))


for dataset in study.having("contrasts"):
    report(study.results("alignment", dataset), page.plain(dataset.title))

# %% [markdown]
# The consistency that passes depends on the freps. It is high when they are few, or lie near one line, since their
# rotations then often agree as well.
#
# ## What does a verdict show?
#
# The mean of the freps is the difference between the means of the two classes, however the phones are paired. So *above
# chance* shows that the classes differ in a common direction, and no more. Two loose clusters of phones will pass, even
# if [b] is no more like [p] than like [t]. Whether the freps are *parallel* is a matter of size. Read the consistency
# first, and then its lead over the column of wrong partners, which two clusters would equal.

# %% [markdown]
# Distribution has a trap of its own. The log-ratios of a rare phone shrink towards zero, so where one side of a
# contrast is always the rarer, as long consonants are, frequency alone gives its freps a direction. We therefore also
# *scramble* the data, dealing the consonants at random over the consonants' positions, and the vowels over theirs. A
# finding of the log-ratios or their factors must beat all 39 scrambles. If it does not, it is *not above chance*, and a
# note says why. The SVD and the neural model shrink a rare phone no more than a common one, and need no such check.

# %% [markdown]
# ## What becomes of the paper's Figure 4?

# %% tags=["remove-input"]
if not study.authors:
    page.say(
        "This needs the authors' tables, which are absent. To get them, run `frepbook download dunbar2015`."
    )
else:
    theirs = study.results("reproduction")
    report(theirs, "the authors' tables")
    page.figure(
        plots_scores.both_scores(theirs),
        "figure4-reanalysed",
        "The 24 scores of the paper's Figure 4 against their consistency. Filled dots are above chance, and "
        "labels mark where the two part most.",
        alt="A scatter plot of consistency against the paper's score, with one colour for each representation.",
    )
    cells = theirs.set_index(["representation", "contrast"])
    opposed, shared = (
        cells.loc["phonotactic-nn", "continuant"],
        cells.loc["acoustic", "coronal-labial"],
    )
    page.say(f"""
    The two numbers answer different questions. The neural *continuant* has a score of {opposed.auc:.2f}, yet a
    consistency of {opposed.consistency:.2f}: its freps share an axis, and point opposite ways along it. Acoustic
    *coronal-labial* scores only {shared.auc:.2f}, yet has a consistency of {shared.consistency:.2f}: it has a
    direction, which other contrasts share. The authors' neural table is a single run, and may owe much to its seed.
    """)
    if permutations:
        by_shuffles, by_rotation = theirs.p_above <= ALPHA, theirs.p_value <= ALPHA
        page.say(f"""
        Before any correction, shuffles pass {by_shuffles.sum()} of the {len(theirs)} and rotations {by_rotation.sum()},
        and they disagree on {(by_shuffles != by_rotation).sum()}. After it, {(theirs.verdict == ABOVE).sum()} are above
        chance.
        """)

# %% [markdown]
# ## Were there enough tokens?
#
# A mean of few tokens is noisy, and noise pulls consistency towards zero. A frep's *reliability* is the share of its
# squared length that is not noise, which follows from how much the tokens of its phones vary. It is about the cosine
# that you would find between this frep and the same one from as many new tokens. A low value means either that the
# tokens are too few or that the two phones hardly differ, so it changes no verdict. The phonotactic models all take the
# reliability of the counts of adjacent phones. A table of means has none.
#
# ## Would other speakers give the same result?
#
# Tokens from one speaker are not independent, so our 95% intervals are over speakers, and need five of them. For the
# paper's score we draw as many speakers as there are, with replacement, rebuild the vectors, and score again. With $n$
# speakers, the interval reaches $t_{n-1} \sqrt{n / (n-1)}$ times the root mean square of those changes to either side.
#
# Consistency needs more care, because noise makes freps longer, and so lowers the cosines between them. An interval
# around the value that we report would be too low. We use the *jackknife*: we leave out one speaker at a time, and see
# how far an estimate moves. That gives its standard error, and a rough idea of its bias. There is also a better cure.
# The noise of two speakers is independent, so products of freps from *different* speakers are right on average, and
# they give an estimate that is corrected for noise. Our interval spans the t intervals of three estimates: the one that
# we report, that one less its bias, and the corrected one. If a frep is over three quarters noise, no correction can be
# trusted, and the interval runs to the end of the scale.
#
# {ref}`checks` gives the coverage, and the cases that get no interval. An interval says nothing about other choices of
# pairs, which is why a narrow one can lie inside the band of chance.

# %% [markdown]
# The authors' tables hold one mean per phone, with the speakers already averaged away, so they get no interval. Nor
# does AMI, because our copy does not identify speakers across meetings.

# %% [markdown]
# ## Which pair carries a result?
#
# With few pairs, one of them can make or break a contrast. We leave each out in turn.

# %% tags=["hide-input"]
page.figure(
    plots_scores.frep_by_frep(example),
    "frep-by-frep",
    f"Each contrast's freps against one another, in *{name}*. A dark row is an odd pair.",
    alt="A small square heat map of cosines for each contrast.",
)
changes = scores.leave_one_out(
    example.table, example.contrasts, example.scaling
).dropna()
if len(changes):
    listed = changes.without + changes.change.map(" {:+.2f}".format)
    listed = listed.groupby(changes.contrast, sort=False).agg(", ".join)
    caption = f"The change in consistency without each pair, in *{name}*."
    page.table(listed.rename("change").reset_index(), "leave-one-out", caption, changes)
    largest = changes.loc[changes.change.abs().idxmax()]
    page.say(f"""
    The largest change is in {page.plain(largest.contrast)}, which goes from {largest.consistency - largest.change:.2f}
    to {largest.consistency:.2f} without {page.plain(largest.without)}.
    """)
else:
    page.say("No contrast has a pair to spare, since a score needs two.")

# %% [markdown]
# ## Would another analyst get the same result?
#
# Some choices have no right answer: how far through a stop to centre its frames, which phones to scale over, and which
# pairs to compare with. We vary each that applies, while the others stay as they are. Consistency has no reference
# pairs, so the last affects only the paper's score.

# %% tags=["hide-input"]
for dataset in study.having("contrasts"):
    choices = study.results("sensitivity", dataset).dropna()
    if dataset.name == example.source:
        page.figure(
            plots_scores.choices(choices),
            "choices",
            f"The choices for *{page.plain(choices.representation.iloc[0])}* in {page.plain(dataset.title)}.",
            alt="For each choice and contrast, one marker per option along the scale of scores.",
        )
        spread = choices.groupby(["choice", "contrast"])[["consistency", "auc"]].agg(
            np.ptp
        )
        page.say(f"""
        Consistency moves by up to {spread.consistency.max():.2f}. The reference pairs alone move the paper's score by
        up to {spread.auc["reference pairs"].max():.2f}. No interval over speakers includes this uncertainty.
        """)

# %% [markdown]
# ## Summary
#
# To test one feature, compare it with a chance that leaves the other features alone. Then ask whether the result
# survives other speakers, the loss of one pair, and another reasonable analysis. Before you read a low value as an
# absence, look at its reliability.
#
# ## Exercises
#
# 1. In the code above, reverse one pair. What happens to the consistency, and what would happen to the paper's score?
# 2. Three freps are exactly parallel. What can a rotation make of them, and how low can p be?
# 3. Why does the band of chance narrow as a contrast gains pairs, but not as the corpus gains tokens?
