# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# (controls)=
# # Could the method have found it?
#
# {cite:t}`dunbar2015` find little trace of features in English phonotactics, and take that as a challenge to theories
# in which features emerge from a language's patterns. They also say that they have not exhausted the possible models.
# A negative result counts only if the method could have given a positive one. Here we hand it features that we know
# are there, and check that it leaves alone those that are not.

# %% tags=["parameters"]
# Parameters
planted = 20  # Artificial languages per strength, in the controls
embedding_size = 10  # Dimensions of the factor model and the neural model
permutations = 9999  # Rotations, or shuffles, per test against chance
seed = 0  # For every random choice in the analysis

# %% tags=["hide-input"]
import numpy as np
import pandas as pd

import helpers
from helpers.analysis import feature_systems
from helpers.analysis.significance import ABOVE, holm
from helpers.cache import cached
from helpers.measuring.phonotactics import Contexts
from helpers.site import kernel, page, plots, plots_scores, style
from helpers.study import controls

study = kernel.start("controls")
acoustic = study.authors.get(
    "acoustic", study.representations[0].table
)  # one row per phone
ami = study["ami"].inventories["transcripts"]
pairs = feature_systems.paper_contrasts()  # the paper's six

# %% [markdown]
# ## Does the SVD recipe keep what it is given?
#
# The recipe reduces a table to 30 dimensions and then z-scores them. With some 40 phones, that is close to the
# whitening of {ref}`pca`. To see what it costs, we put the *acoustic* vectors through it. Whatever they lose, the
# recipe has destroyed.

# %%
u, s, _ = np.linalg.svd(acoustic, full_matrices=False)
rotated = pd.DataFrame(u * s, acoustic.index)

tables = {f"{size} dimensions": rotated.iloc[:, :size] for size in (10, 20, 30)}
control = {
    name: helpers.alignment(table, pairs, permutations, seed)
    for name, table in {"as they are": acoustic, **tables}.items()
}

# %% tags=["hide-input"]
rows = pd.concat(control, names=["representation"]).reset_index("representation")
page.figure(
    plots_scores.scores(rows, shade=style.colour("acoustic")),
    "svd-control",
    f"Acoustic vectors from {'TIMIT' if study.authors else 'LibriSpeech'}, before and after the SVD recipe.",
    alt="Four panels of consistencies, for the acoustic vectors and for three sizes of their SVD.",
)
before, after = (
    control[name].set_index("contrast") for name in ("as they are", "30 dimensions")
)
failed = (before.consistency - after.consistency).max() > 0.25
contexts = Contexts(study["ami"].windows, ami.frequent).svd(32).loc[ami.phones]
nearby = pd.concat(
    helpers.alignment(contexts.iloc[:, :size], pairs) for size in range(28, 33)
)
reach = nearby.groupby("contrast").auc.agg(["min", "max"])
shakiest = (reach["max"] - reach["min"]).idxmax()
page.say(f"""
At the paper's 30 dimensions, the consistency of nasal goes from {before.consistency["nasal"]:.2f} to
{after.consistency["nasal"]:.2f}, and that of voice from {before.consistency["voice"]:.2f} to
{after.consistency["voice"]:.2f}. The test finds {(before.verdict == ABOVE).sum()} contrasts before, and
{(after.verdict == ABOVE).sum()} after. Where freps are almost perpendicular, even a tiny consistency can pass it.
{"The recipe fails this control, so its low scores say little about English." if failed else ""}
On AMI, going from 28 to 32 dimensions moves the paper's score for {shakiest} over the range
{page.span(*reach.loc[shakiest])}.
""")

# %% [markdown]
# ## Can the models find agreement that we plant?
#
# Next we make up languages with the phones of English. In each, every sequence of two phones gets a random weight,
# which stands for the accidents of a vocabulary. Then comes one rule: a consonant is more likely after another that
# agrees with it in voice, and again if it agrees in place. At *strength* 1 there is no rule. At strength 16, each
# agreement makes a cluster 16 times as likely.
#
# One language could be lucky, so we draw many, and count in how many a model finds each contrast. That share is its
# *power*. There are two negative controls: nothing should be found at strength 1, and nasal and continuant should
# never be, since no rule depends on them. Beside the book's four models we try the log-ratios *clipped* at zero, as in
# the *positive* pointwise mutual information that is usual for words. That keeps which neighbours a phone seeks, and
# loses which it avoids.

# %% tags=["hide-input"]
english = feature_systems.rows_for(feature_systems.built_in("english"), ami.frequent)
trials = cached(
    controls.planted_languages,
    english,
    pairs,
    languages=planted,
    embedding_size=embedding_size,
    seed=seed,
)
power = controls.power(trials)
figure, axes = plots.panels(
    trials.contrast.unique(), height=2.2, sharex=True, sharey=True
)
for ax, contrast in zip(axes, trials.contrast.unique(), strict=True):
    ax.axhline(5, color=style.BAND, linewidth=3)
    for marker, name in zip("vosD^", trials.representation.unique(), strict=True):
        shade = style.colour(name.replace("clipped", "phonotactic-pmi"))
        curve = 100 * power[contrast][name].rename(str)
        line = {"linestyle": ":", "mfc": "white"} if name == "clipped" else {}
        ax.plot(
            curve, marker=marker, color=shade, ms=4.5, label=name, clip_on=False, **line
        )
    ax.set(ylim=(0, 100))
figure.supxlabel("strength of agreement")
figure.supylabel("languages with p ≤ 0.05 (%)")
plots.legend(figure)
page.figure(
    figure,
    "artificial",
    f"""Power in {planted} artificial languages of 100,000 phones at each strength. The tests are
    uncorrected, so the grey line at 5% is what luck gives. The neural model has one start each.""",
    alt="For six contrasts, the power of five models as the planted agreement grows stronger.",
)

# %% tags=["remove-input"]
is_planted = (trials.strength > 1) & ~trials.contrast.isin(["nasal", "continuant"])
found = (
    (trials.p_value <= 0.05)
    .groupby([trials.representation, is_planted], sort=False)
    .mean()
    .unstack()
)
strongest = trials[is_planted & (trials.strength == trials.strength.max())].groupby(
    "representation", sort=False
)
summary = pd.DataFrame(
    {
        "false alarms (%)": found[False].map(page.percent),
        "power (%)": found[True].map(page.percent),
        "consistency at strength 16": strongest.consistency.mean(),
    }
)
page.table(
    summary.rename_axis("model").reset_index(),
    "artificial",
    "Means over the negative controls, and over the planted contrasts at strengths 2 to 16.",
    trials,
)
voice = (planted * power["voice"].xs(16, level="strength")).round().astype(int)
page.say(f"""
At strength 16, the log-ratios find voice in {voice["phonotactic-pmi"]} of {planted} languages, the factors in
{voice["phonotactic-factors"]}, the neural model in {voice["phonotactic-nn"]}, and the paper's SVD in
{voice["phonotactic-svd"]}. Clipping takes the consistency of the planted contrasts from
{strongest.consistency.mean()["phonotactic-pmi"]:.2f} to {strongest.consistency.mean()["clipped"]:.2f}, and the power
from {found[True]["phonotactic-pmi"]:.0%} to {found[True]["clipped"]:.0%}. The accidents are as strong as we chose to
make them, so read the order of the models, and not the exact strengths.
""")

# %% [markdown]
# ## What does that say about English?

# %% tags=["remove-input"]
sensitive = found.index[found[True] > 0.5].drop("clipped", errors="ignore")
english_rows = study.results("alignment", study["ami"])
english_rows = english_rows[english_rows.representation.isin(sensitive)]
reach = page.span(english_rows.consistency.min(), english_rows.consistency.max())
page.say(
    page.either(
        f"""Most of the planted contrasts are found by …, whose results on AMI therefore weigh most. There, consistency
is {reach}. {page.findings(english_rows)}""",
        sensitive,
        "No model finds most of the planted contrasts, so their results on AMI say little.",
    )
)
if len(sensitive) and permutations:
    strong = trials[(trials.strength == 16) & trials.representation.isin(sensitive)]
    corrected = strong.groupby(["language", "representation"]).p_value.transform(
        lambda p: holm(p.to_numpy())
    )
    page.say(f"""
    Those verdicts are corrected over six contrasts. Corrected likewise, these models find
    {(corrected[is_planted] <= 0.05).mean():.0%} of what we planted at strength 16, and less of a weaker rule. So a
    contrast that fails here may still shape English phonotactics.
    """)

# %% [markdown]
# AMI's pronunciations come from a dictionary, so they lack the assimilation of running speech, and its counts are
# dominated by a few common words, which {ref}`words` takes up. A contrast that did align would not have to reflect a
# rule of agreement. It could as well come from where phones stand in words and suffixes.
#
# ## Summary
#
# Before believing that a feature is absent, check that the pipeline passes a feature that is present. Of the paper's
# two models, the SVD fails these controls with the default settings, so its low scores say little. The neural model's
# count for more.
#
# ## Exercises
#
# 1. With 20 languages, how far could a point at 50% move with another seed?
# 2. Coronal-labial has five pairs, and the other contrasts of place have three. Where do you see that in the curves?
