# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown] tags=["if-default"]
# (controls)=
# # Could the method have found it?
#
# {cite:t}`dunbar2015` find little trace of features in English phonotactics, and take that as a challenge to theories
# in which features emerge from a language's patterns. They also say that they have not exhausted the possible models.
# A negative result counts only if the method could have given a positive one. Here we hand it features that we know
# are there.

# %% tags=["parameters"]
# Parameters
seed = 0  # For every random choice in the analysis
embedding_size = 10  # Dimensions of the neural phonotactic model
permutations = 9999  # Shuffles per test against chance

# %% tags=["hide-input"]
import pandas as pd

from helpers.analysis import artificial_language, feature_systems, freps, scores
from helpers.analysis.significance import ABOVE, BORDERLINE
from helpers.cache import cached
from helpers.measuring import phonotactics
from helpers.site import kernel, page, plots, style

study = kernel.start("controls")
ami = study["ami"].inventories["transcripts"]


def score(representations: dict, how: str) -> pd.DataFrame:
    return cached(
        scores.score_table,
        representations,
        ami.contrasts,
        permutations=permutations,
        seed=seed,
        scaling=how,
    )


# %% [markdown]
# ## Does the SVD recipe keep what it is given?
#
# The recipe reduces a table to 30 dimensions and then z-scores them. With some 40 phones, that is close to the
# whitening of {ref}`pca`. To see what it costs, we put the *acoustic* vectors through it. Whatever they lose, the
# recipe has destroyed.

# %%
p = study.parameters
acoustic = study.authors.get("acoustic", study.representations[0].runs[0])
reduced = {
    f"SVD, {size} dimensions": [phonotactics.reduce(acoustic @ acoustic.T, size)]
    for size in (10, 20, 30)
}
control = score({"as they are": [acoustic], **reduced}, "zscore")

# %% tags=["hide-input"]
page.figure(
    plots.scores(
        control,
        shade=style.colour("acoustic"),
    ),
    "svd-control",
    f"Acoustic vectors from {'TIMIT' if study.authors else 'LibriSpeech'}, before and after the SVD recipe.",
    alt="Four panels of alignment scores, for the acoustic vectors and for three sizes of their SVD.",
)

# %% tags=["remove-input"]
auc = control.pivot(index="contrast", columns="representation", values="auc")
before, ten, thirty = (
    auc[name] for name in ("as they are", "SVD, 10 dimensions", "SVD, 30 dimensions")
)
failed = (before - thirty).max() > 0.25
outcome = (
    "The recipe fails this control, so its low scores say little about English."
    if failed
    else ""
)
page.say(f"""
At the paper's 30 dimensions, nasal goes from {before["nasal"]:.2f} to {thirty["nasal"]:.2f}, continuant from
{before["continuant"]:.2f} to {thirty["continuant"]:.2f}, and voice from {before["voice"]:.2f} to
{thirty["voice"]:.2f}. At 10 dimensions they score {ten["nasal"]:.2f}, {ten["continuant"]:.2f} and
{ten["voice"]:.2f}.
{outcome}
""")

# %% [markdown]
# ## Can the models find agreement that we plant?
#
# Next we make up a language with the phones of English. Every sequence of two phones gets a random weight, which
# stands for the accidents of a vocabulary. Then comes one rule: a consonant is more likely after another that agrees
# with it in voice, and again if it agrees in place. At *strength* 1 there is no rule. At strength 16, each agreement
# makes a cluster 16 times as likely. Nothing depends on manner, so nasal and continuant should not rise above chance.
#
# Beside the paper's two models we try two milder SVDs, with 10 dimensions and no rescaling. Both replace relative
# frequencies by *positive pointwise mutual information* (PPMI), which asks how much more often a context occurs with
# this phone than with phones in general. The second also drops the wide contexts, most of which are rare, and sees
# only the *adjacent* phone on each side.

# %%
table = feature_systems.rows_for(
    feature_systems.built_in("english"), list(ami.counts.index)
)
inventory, trials = sorted(table.index), {}
for strength in (1, 2, 4, 16, 256):
    speech = artificial_language.speak(
        artificial_language.transitions(table, strength, p.seed), p.seed
    )
    windows = phonotactics.count_windows(
        ("one speaker", utterance) for utterance in speech
    )
    contexts = phonotactics.Contexts(windows, inventory)
    adjacent = phonotactics.Contexts(windows, inventory, phonotactics.ADJACENT)
    neural = cached(
        phonotactics.neural_vectors,
        windows,
        inventory,
        p.embedding_size,
        p.seed,
        p.runs,
    )
    models = {
        "neural": [freps.scaled(run) for run in neural],
        "SVD as in the paper": [freps.scaled(contexts.svd(30))],
        "SVD, PPMI": [contexts.svd(10, ppmi=True)],
        "SVD, PPMI, adjacent": [adjacent.svd(10, ppmi=True)],
    }
    trials[strength] = score(models, "none")
print(*speech[0])

# %% tags=["hide-input"]
trials = pd.concat(trials, names=["strength"]).reset_index("strength")
lines = {
    "neural": (style.colour("phonotactic-nn"), "o-"),
    "SVD as in the paper": (style.colour("phonotactic-svd"), "s-"),
    "SVD, PPMI": (style.colour("phonotactic-svd"), "^--"),
    "SVD, PPMI, adjacent": (style.colour("phonotactic-svd"), "D:"),
}
figure, axes = plots.panels(
    trials.contrast.unique(), height=2.2, sharex=True, sharey=True
)
for ax, (_, panel) in zip(axes, trials.groupby("contrast", sort=False), strict=True):
    for kind, rows in panel.groupby("representation", sort=False):
        (shade, line), found = lines[kind], rows[rows.verdict == ABOVE]
        ax.plot(
            rows.strength.astype(str),
            rows.auc,
            line,
            color=shade,
            mfc="white",
            ms=5,
            label=kind,
        )
        ax.plot(found.strength.astype(str), found.auc, line[0], color=shade, ms=6)
    ax.set(ylim=(0, 1.05))
figure.supxlabel("strength of agreement")
figure.supylabel("alignment score")
plots.legend(figure)
page.figure(
    figure,
    "artificial",
    f"""An artificial language of {windows.sum():,} phones. A filled marker is above chance, after Holm's correction
    over the {len(trials) // trials.strength.nunique()} tests at its strength.""",
    alt="For six contrasts, the scores of four models as the planted agreement grows stronger.",
)

# %% tags=["remove-input"]
first = (
    trials[trials.verdict == ABOVE]
    .groupby(["contrast", "representation"])
    .strength.min()
    .map(str)
    .unstack()
)
first = (
    first.reindex(index=trials.contrast.unique(), columns=list(lines))
    .astype(object)
    .fillna("never" if p.permutations else "not tested")
)
page.table(
    first.rename_axis("contrast").reset_index(),
    "artificial",
    "The lowest strength at which each model finds a contrast.",
    trials,
)
if p.permutations:
    finds = {kind: column.index[column != "never"] for kind, column in first.items()}
    page.say(f"""
    The neural model finds {page.listing(finds.pop("neural"), "no contrast")}. Between them, the three SVDs find
    {page.listing(sorted(set().union(*finds.values())), "no contrast at any strength")}. A model that finds planted
    agreement makes its low scores on English more telling, and so supports the paper. One that misses it does not.
    """)

# %% [markdown]
# This is one language, drawn with one seed. Its accidents are as strong as we chose to make them, so read the order
# of the models, and not the exact strengths.

# %% [markdown]
# ## What does English show in a fairer test?
#
# We now give the SVD every combination of those changes: PPMI, adjacent contexts, fewer dimensions and no rescaling.
# Trying many settings is a good way to find a fluke. We therefore show all that we tried, and correct over all of them
# together.

# %%
windows, settings = study["ami"].windows, {}
for width, kinds in {
    "all": phonotactics.CONTEXTS,
    "adjacent": phonotactics.ADJACENT,
}.items():
    contexts = phonotactics.Contexts(windows, ami.frequent, kinds)
    for weighting in ("frequencies", "PPMI"):
        widest = contexts.svd(30, ppmi=weighting == "PPMI")
        for size in (5, 10, 20, 30):
            reduced = widest.loc[ami.phones].iloc[:, :size]
            name = f"{width}, {weighting}, {size}"
            settings[f"{name}, z-scored"] = [freps.scaled(reduced)]
            settings[f"{name}, unscaled"] = [reduced]
fair = score(settings, "none")

# %% tags=["remove-input"]
marked = fair.auc.map("{:.2f}".format).where(fair.auc.notna(), "") + fair.verdict.map(
    {ABOVE: " ✓", BORDERLINE: " ?"}
).fillna("")
shown = fair.assign(cell=marked).pivot_table(
    "cell", "representation", "contrast", aggfunc="first", sort=False
)
page.table(
    shown.rename_axis("contexts, weighting, dimensions, scaling").reset_index(),
    "fair-test",
    f"The SVD on AMI. ✓ is above chance and ? is borderline, after Holm's correction over all {len(fair)} tests.",
    fair,
)
if p.permutations:
    found = fair[fair.verdict == ABOVE].contrast.value_counts()
    page.say(
        f"{(fair.p_value <= 0.05).sum()} of the {len(fair)} tests pass uncorrected, and {found.sum()} corrected."
    )
    if len(found):
        page.say(f"""
        Of the {len(settings)} settings, {page.listing(f"{count} find {name}" for name, count in found.items())}.
        So English phonotactics do carry a trace of features, which the paper's recipe can miss.
        """)
    else:
        page.say("""
        So these settings give no clear evidence of features in English phonotactics. With this many tests, only a
        very high score could have passed, so that is weak evidence against them. It is weaker still for any SVD
        that also missed the planted agreement.
        """)

# %% [markdown]
# A contrast that aligned here would not have to reflect a rule of agreement. Our conjecture is that it could as well
# come from where phones stand in words and suffixes. And
# AMI's pronunciations come from a dictionary, so they lack the
# assimilation of running speech.
#
# ## Summary
#
# Before believing that a feature is absent, check that the pipeline passes a feature that is present. The paper used
# two models, and their low scores should weigh as much as each does on these controls.
#
# ## Exercises
#
# 1. Change the seed. Which of the thresholds in the artificial language stay where they are?
# 2. Had we shown only the best of the settings, uncorrected, what would you have concluded?
