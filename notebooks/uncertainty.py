# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown] tags=["if-contrasts"]
# (uncertainty)=
# # How sure are we?
#
# Neither paper puts a measure of uncertainty on its numbers. There are three separate doubts. Could a score this high
# arise with no feature behind it? Would other speakers give the same score? And would another analyst? This chapter
# takes them in turn.

# %% tags=["parameters"]
# Parameters
corpus = None  # Audio, with label files unless labels is given
vectors = []  # Tables of a label column, then numbers
transcripts = None  # One utterance per line, phones between spaces
contrasts = None  # The pairs to test
permutations = 9999  # Shuffles per test against chance
resamples = 1000  # Resamples of speakers per interval
seed = 0  # For every random choice in the analysis

# %% tags=["hide-input"]
import numpy as np
import pandas as pd

from helpers.analysis import freps, scores, significance
from helpers.analysis.minimal_pairs import pairs_of
from helpers.site import kernel, page, plots, plots_classes, style

study = kernel.start("uncertainty")
example, contrast = study.example

# %% [markdown]
# ## What does chance look like?
#
# If a representation knew nothing of features, it would not matter which phone had which vector. So we deal the
# vectors out to the tested phones at random, consonants and vowels apart, and score again. Repeating this gives the
# scores of chance. The *p-value* is the share of shuffles that do at least as well as the truth, counting the truth
# as one of them.
#
# We shuffle phones, and not similarities. Freps that share a phone are correlated, and only a shuffle of phones keeps
# that structure.

# %%
p = study.parameters
space = scores.Space(example.runs, example.contrasts, p.scaling)
orders = significance.shuffles(space.design.phones, p.permutations or 999, (p.seed, 0))

observed, null = space.auc[contrast], space.null(contrast, orders)
null = null[~np.isnan(null)]
print(f"p = {(1 + (null >= observed - 1e-12).sum()) / (1 + len(null)):.4f}")

# %% tags=["hide-input"]
name, where = page.plain(example.name), page.plain(example.where)
figure, [ax] = plots.panels([""], height=2.2)
ax.hist(null, np.linspace(0, 1, 51), color=style.GREY, label="shuffled phones")
ax.axvline(observed, color=style.colour(example.name), linewidth=2, label="true phones")
ax.set(xlabel="alignment score", ylabel="shuffles")
plots.legend(figure)
page.figure(
    figure,
    "null",
    f"Chance for *{page.plain(contrast)}* in *{name}* vectors from {where}.",
    alt="A histogram of scores under shuffled labels, with a line at the true score.",
)

# %% [markdown]
# A table holds many tests, and one in twenty would pass by luck even with no feature present. Holm's correction
# {cite:p}`holm1979` multiplies the smallest p-value by the number of tests, the next by one less, and so on. We apply
# it over each source's table, and call a score *above chance* if its corrected p-value is at most 0.05. A larger
# table is a stricter test, so compare sources by their uncorrected p.
#
# A p-value from random shuffles is itself an estimate. Where its 99.9% range could change the verdict, we test again
# with twenty times as many shuffles. If it still could, the verdict is *borderline*.


# %% tags=["remove-input"]
def report(rows: pd.DataFrame, source: str) -> None:
    title = page.plain(study[source].title)
    page.figure(
        plots.scores(rows),
        f"tests-{source}",
        f"Scores from {title} against chance. {page.interval_note(rows)}",
        alt="Dots for the scores of each contrast, in front of grey bands that show the scores of chance.",
    )
    shown = rows[["representation", "contrast", "auc", "null_mean"]].rename(
        columns={"auc": "score", "null_mean": "chance"}
    )
    if rows.ci_low.notna().any():
        shown.insert(3, "interval", list(map(page.span, rows.ci_low, rows.ci_high)))
    shown = shown.assign(
        p=rows.p_value.map(page.p_text),
        Holm=rows.p_holm.map(page.p_text),
        verdict=rows.verdict,
    )
    page.table(
        shown,
        f"tests-{source}",
        f"Tests on {title}. *Chance* is the mean score of the shuffles.",
        rows,
    )
    if rows.p_value.notna().any():
        page.say(f"""
        Of these {rows.p_value.count()} scores, {(rows.verdict == significance.ABOVE).sum()} are above chance and
        {(rows.verdict == significance.BORDERLINE).sum()} borderline. Chance averages
        {page.span(rows.null_mean.min(), rows.null_mean.max())} here, and one shuffle in forty reaches
        {page.span(rows.null_high.min(), rows.null_high.max())}, depending on the contrast.
        """)


for source, rows in study.results("alignment").groupby("source", sort=False):
    report(rows, source)

# %% [markdown]
# *Not above chance* is no proof that a feature is absent. A contrast of three pairs needs a very high score to stand
# out.

# %% tags=["if-phonotactics", "remove-input"]
neural = (
    study.results("alignment")
    .query("representation == 'phonotactic-nn'")
    .dropna(subset="auc")
)
if len(neural):
    widest = neural.loc[(neural.run_max - neural.run_min).idxmax()]
    page.say(f"""
    The neural model adds a doubt of its own. Over {widest.runs:.0f} seeds that fit about equally well, its score
    for {page.plain(widest.contrast)} runs from {widest.run_min:.2f} to {widest.run_max:.2f}. One run is not a
    result. We test the mean over the seeds, and apply each shuffle to all of them.
    """)

# %% [markdown] tags=["if-default"]
# ## What does the test say about the paper?

# %% tags=["if-default", "remove-input"]
if not study.authors:
    page.say(
        "This needs the authors' tables, which are absent. To get them, run `frepbook download dunbar2015`."
    )
else:
    theirs = study.results("reproduction")
    report(theirs, "dunbar2015")
    if p.permutations:
        company = theirs[
            theirs.representation.str.startswith("phonotactic")
            & (theirs.p_value <= 0.05)
        ]
        passing = (
            f"{r.representation} {r.contrast} (Holm {page.p_text(r.p_holm)}, {r.verdict})"
            for r in company.itertuples()
        )
        low = theirs.set_index(["representation", "contrast"]).p_below
        page.say(f"""
        The paper finds no phonotactic score substantially above 0.5. Against shuffled phones,
        {len(company)} pass before correction: {page.listing(passing)}. The authors' neural table is a single run,
        so it may owe some of this to its seed. The paper also discusses two scores below 0.5. Shuffles score as low
        or lower with p = {low["acoustic", "coronal-dorsal"]:.2f} (acoustic coronal-dorsal) and p =
        {low["phonotactic-nn", "nasal"]:.2f} (neural nasal). The authors themselves warn that so few pairs can give
        such scores by chance.
        """)

# %% [markdown]
# ## Would other speakers give the same score?
#
# Tokens from one speaker are not independent, so the unit to resample is the speaker. We draw as many speakers as
# there are, with replacement, rebuild the vectors, and score again. The middle 95% of those scores is the interval.
# It needs at least eight known speakers. It says nothing about other choices of pairs, which is why a narrow interval
# can lie inside the band of chance. {ref}`checks` gives its coverage in simulation. The neural model has no interval,
# since each resample would mean training all its seeds again.

# %% [markdown] tags=["if-default"]
# The authors' tables hold one mean per phone, with the speakers already averaged away, so they get no interval. Nor
# does AMI, because our copy does not identify speakers across meetings.

# %% tags=["if-audio"]
sums = study.having("audio")[0].representations["acoustic"].vectors.totals.sums
means_under = significance.reweighted_means(sums)
weights = significance.speaker_weights(
    len(sums.index.unique("speaker")), resamples=1, seed=p.seed
)[0]
print("times each speaker is drawn:", *weights[:20])
scores.Space([means_under(weights)], example.contrasts, p.scaling).auc.to_frame(
    "one resample"
).head(6)

# %% [markdown] tags=["if-classes"]
# The same resampling gives an interval for an accuracy, by drawing speakers together with their tokens' predictions.
# The classifiers are not trained again. A ranking can be unstable too, so we count how many of the 15 best measures
# two training sets have in common. Those sets overlap heavily, which makes this a generous check.

# %% tags=["if-classes", "remove-input"]
svm = (
    study.results("classification", study.having("classes")[0])
    .query("selector == 'correlation' and n_features == 15 and classifier == 'svm'")
    .dropna(subset="accuracy")
)
shown = {
    "feature": plots_classes.feature_names(svm),
    "majority": svm.majority.map(page.percent),
    "accuracy": svm.accuracy.map(page.percent),
    "interval": [
        page.span(100 * low, 100 * high, ".1f")
        for low, high in zip(svm.ci_low, svm.ci_high, strict=True)
    ],
    "balanced": svm.balanced_accuracy.map(page.percent),
    "shared of 15": (15 * svm.stability).map("{:.1f}".format),
}
page.table(
    pd.DataFrame(shown),
    "accuracy-intervals",
    f"The SVM on {page.plain(study.having('classes')[0].title)}, in %.",
    svm,
)

# %% [markdown]
# ## Which pair carries a score?
#
# With few pairs, one of them can make or break a contrast. We leave each out in turn.

# %%
left_out = scores.leave_one_out(example.runs, example.contrasts, p.scaling)

# %% tags=["hide-input"]
scaled = freps.scaled(example.runs[0], p.scaling)
scored = space.auc.dropna().index[:12]
figure, axes = plots.panels(scored, height=2.6)
for ax, contrast in zip(axes, scored, strict=True):
    own = freps.unit_freps(scaled, pairs_of(space.contrasts, contrast))
    plots.heat_map(ax, (own @ own.T).abs(), numbers=len(own) <= 6, vmin=0, vmax=1)
figure.colorbar(axes[0].images[0], ax=axes, label="similarity |cos|", shrink=0.6)
page.figure(
    figure,
    "frep-by-frep",
    f"Each contrast's freps against one another, in *{name}* vectors from {where}. A dark row is an odd pair.",
    alt="A small square heat map of similarities for each contrast.",
)

# %% tags=["remove-input"]
changes = left_out.dropna()
if len(changes):
    listed = (
        (changes.without + changes.change.map(" {:+.2f}".format))
        .groupby(changes.contrast, sort=False)
        .agg(", ".join)
    )
    shown = pd.DataFrame(
        {"score": space.auc[listed.index], "change without each pair": listed}
    )
    page.table(
        shown.rename_axis("contrast").reset_index(),
        "leave-one-out",
        "Leaving one pair out.",
        left_out,
    )
    largest = changes.loc[changes.change.abs().idxmax()]
    page.say(f"""
    The largest change is in {page.plain(largest.contrast)}, which goes from {largest.auc - largest.change:.2f} to
    {largest.auc:.2f} without {page.plain(largest.without)}.
    """)
else:
    page.say("No contrast has a pair to spare, since a score needs two.")

# %% [markdown]
# ## Would another analyst get the same score?
#
# Some choices have no right answer: where to centre the frames of a stop, which phones to scale over, and which pairs
# to compare with. We vary each that applies, while the others stay as they are.

# %%
choices = study.results("sensitivity", study[example.source]).dropna()

# %% tags=["hide-input"]
figure, axes = plots.panels(
    choices.choice.unique(),
    height=2 + 0.25 * choices.contrast.nunique(),
    sharex=True,
    sharey=True,
)
for ax, (_, rows) in zip(axes, choices.groupby("choice", sort=False), strict=True):
    for i, (option, dots) in enumerate(rows.groupby("option", sort=False)):
        y = space.auc.index.get_indexer(dots.contrast) + 0.7 * (
            (i + 0.5) / rows.option.nunique() - 0.5
        )
        ax.plot(
            dots.auc,
            y,
            "os^Dv"[i],
            color=style.colour(example.name),
            mfc="white" if i % 2 else None,
            ms=4,
            label=option,
            clip_on=False,
        )
    ax.set(xlim=(0, 1), ylim=(len(space.auc) - 0.5, -0.5), xlabel="alignment score")
    ax.set_yticks(
        range(len(space.auc)), [plots.wrap(contrast) for contrast in space.auc.index]
    )
    ax.hlines(np.arange(len(space.auc)) + 0.5, 0, 1, color=style.BAND, linewidth=0.6)
    ax.legend(
        loc="upper center",
        bbox_to_anchor=(0.5, -0.25),
        ncols=1 + (rows.option.nunique() > 3),
    )
page.figure(
    figure,
    "choices",
    f"Scores of *{name}* vectors from {where} under the analyst's choices.",
    alt="For each choice and contrast, one marker per option along the scale of scores.",
)

# %% tags=["remove-input"]
spread = choices.groupby(["choice", "contrast"]).auc.agg(np.ptp)
effects = (
    f"{rows.max():.2f} with the {choice} ({rows.idxmax()[1]})"
    for choice, rows in spread.groupby("choice")
)
page.say(
    f"A score moves by up to {page.listing(effects)}. No interval over speakers includes this uncertainty."
)

# %% [markdown]
# ## Summary
#
# Judge a score against its own shuffles, corrected for the number of tests. Then ask whether it survives other
# speakers, the loss of one pair, and another reasonable analysis.
#
# ## Exercises
#
# 1. With 99 shuffles the smallest p-value is 0.01. Can any of 24 tests then pass Holm's correction?
# 2. Why does the band of chance narrow as a contrast gains pairs, but not as the corpus gains tokens?
