# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# (decodable)=
# # Aligned, or only decodable?
#
# The two papers mean different things by finding a feature. For {cite:t}`kisler2013` it is there if a classifier can
# read it off a token. For {cite:t}`dunbar2015` it is there if it always changes a phone in the same way. This chapter
# asks both questions of the same tokens, the same measurements and the same contrasts.

# %% tags=["parameters"]
# Parameters
permutations = 9999  # Rotations, or shuffles, per test against chance
resamples = 1000  # Resamples of speakers per interval
seed = 0  # For every random choice in the analysis

# %% tags=["hide-input"]
import numpy as np
import pandas as pd
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from helpers import published
from helpers.analysis import regression
from helpers.analysis.significance import ABOVE, NOT_ABOVE
from helpers.cache import cached
from helpers.measuring.recipes import PER_PHONE
from helpers.phones import is_vowel
from helpers.site import kernel, page, plots, plots_scores, style

study = kernel.start("decodable")

# %% [markdown]
# ## How can the two answers differ?
#
# Take two pairs in a plane. Both first phones lie just right of a vertical line, and both second phones just left of
# it, so that line separates the classes. But one frep also points far up, and the other straight to the right.

# %%
one, other = np.array([1, 5]), np.array([1, 0])
print(f"cosine {one @ other / np.linalg.norm(one) / np.linalg.norm(other):.2f}")

# %% [markdown]
# A classifier is free to ignore every direction but the one that it needs. Consistency is not: it asks
# how much of each frep the shared part is.
#
# ## What does each method say about the same tokens?
#
# We train the weighted SVM on filterbank vectors of single tokens, to tell the first phones of a contrast's pairs from
# the second. It is tested in two ways. With *speakers* held out, in five folds, it has heard every phone before. With
# one *pair* held out, it must carry the feature over to two new phones. Both classes lose a phone then, so neither is
# favoured. The consistency comes from the means of those very tokens.

# %% tags=["hide-input"]
for dataset in study.having("decoding"):
    place = page.plain(dataset.title)
    tokens, decoded = dataset.token_sample, study.results("decoding", dataset)
    aligned = study.results("sample alignment", dataset).set_index("contrast")
    figure, (left, right) = plots.panels(
        ["is it aligned?", "is it decodable?"],
        height=1.4 + 0.3 * len(aligned),
        sharey=True,
    )
    plots_scores.score_rows(
        left, aligned.reset_index(), list(aligned.index), style.colour("acoustic")
    )
    left.set(
        xlabel="consistency, on the band of chance",
        xlim=plots_scores.consistency_limits(aligned),
    )
    for shift, split, face in ((-0.14, "speaker", None), (0.14, "pair", "white")):
        rows, shade = (
            decoded[decoded.split == split],
            style.CLASSIFIERS["svm-weighted"][1],
        )
        y = aligned.index.get_indexer(rows.contrast) + shift
        right.hlines(
            y,
            100 * rows.balanced_low.astype(float),
            100 * rows.balanced_high.astype(float),
            color=shade,
        )
        right.plot(
            100 * rows.balanced_accuracy,
            y,
            "D",
            color=shade,
            mfc=face,
            ms=5,
            label=f"new {split}",
        )
    right.axvline(50, color=style.GREY, linewidth=1)
    right.set(xlabel="balanced accuracy (%)", xlim=(None, 102))
    figure.legend(loc="outside upper right", ncols=2)
    page.figure(
        figure,
        "decodable",
        f"""Two methods on the filterbank vectors of {len(tokens):,} tokens of {place}. On the left, a filled dot is
        above chance, and a cross is not testable. On the right is the weighted SVM, with speakers held out in five
        folds, or with each pair held out in turn. Lines are 95% intervals over speakers, where there are enough.""",
        alt="Consistencies on the left and classification accuracies on the right, for the same contrasts.",
    )

    shown = aligned[["consistency", "verdict"]]
    for split, rows in decoded.set_index("contrast").groupby("split", sort=False):
        shown["majority"] = rows.majority.map(page.percent)
        shown[f"new {split}"] = page.accuracies(rows)
    page.table(
        shown.reset_index(),
        "decodable",
        "The same results as numbers. Accuracy is in %, with balanced accuracy in brackets.",
        aligned.reset_index().merge(decoded, how="left"),
    )
    page.say(f"""
    The sample has up to {PER_PHONE} tokens of each consonant, and of any tested vowel. The scaling is over these phones
    alone, so the scores differ from those of the earlier chapters.
    """)
    new_pair = decoded[decoded.split == "pair"].set_index("contrast")
    if new_pair.balanced_low.notna().any() and study.parameters.permutations:
        carried = new_pair.index[new_pair.balanced_low > 0.5]
        both, only = (
            carried.intersection(aligned.index[aligned.verdict == verdict])
            for verdict in (ABOVE, NOT_ABOVE)
        )
        page.say(f"""
        Call a contrast decodable if its interval for new pairs lies above 50%.
        {page.either("The two methods agree in finding ….", both, "No contrast is both aligned and decodable.")}
        {page.either("We can decode …, although the test finds no single direction there.", only, "")}
        """)

# %% [markdown]
# The two methods do not rest on equal evidence. A classifier is judged on these pairs, token by token. The rotation
# test asks whether the pairs share a direction, and each pair is one observation. A gap between them can mean that the
# shared direction is small, or that there are too few pairs to show it.

# %% [markdown]
# (continuous)=
# ## Can a continuous feature be decoded?
#
# So far a feature has been a plus or a minus. In their conclusion, {cite:t}`dunbar2015` suggest that any
# representation could take the place of the feature table. Then one can ask how well the spectrum keeps an articulatory
# parameter, without first deciding what its acoustic signature should be.

# %% tags=["remove-input"]
if not study.authors:
    page.say("""
    **The authors' tables are absent from this build**, so this section has no results. To get them, run
    `frepbook download dunbar2015` with a network and build again.
    """)

# %% [markdown]
# We take four parameters from the authors' table: nasal airflow, oral airflow, vocal fold contact, and the place of
# the constriction. The table does not give the last directly. Its 315 distances repeat in five profiles of 63 that end
# at the lips, a layout that we inferred from the values. We take the position where the middle profile is narrowest.
# For [h], which has no oral constriction, that position means little.
#
# Measured parameters have no minimal pairs. Two phones that differ mainly in nasal airflow, such as [m] and [w], differ
# in much else that four numbers leave out. So we drop the pairs, and ask directly: is there one direction in the
# spectrum along which the parameter grows? A *ridge regression* looks for it in all consonants but one, and predicts
# that one. Its penalty, which keeps it from fitting noise, is also chosen without that consonant. We try two spectra:
# ours from LibriSpeech, and the authors' own from TIMIT.

# %% tags=["hide-input"]
has_tables = bool(study.authors)
if has_tables:
    spectra = {
        "LibriSpeech": study.representations[0].table,
        "TIMIT": study.authors["acoustic"],
    }
    measured = published.articulatory_parameters(study.authors["articulatory"])
    consonants = [phone for phone in measured.index if not is_vowel(phone)]
    measured = measured.loc[
        spectra["LibriSpeech"]
        .index.intersection(consonants)
        .intersection(spectra["TIMIT"].index)
    ]
    spectrum = spectra["LibriSpeech"].loc[measured.index]  # one row per consonant

# %%
if has_tables:
    scaled = (spectrum - spectrum.mean()) / spectrum.std(ddof=0)
    penalties = scaled.shape[1] * np.logspace(-3, 2, 11)
    ridge = RidgeCV(penalties, alpha_per_target=True)
    predicted = cross_val_predict(ridge, scaled, measured, cv=LeaveOneOut())

    q2 = 1 - ((measured - predicted) ** 2).mean() / measured.var(ddof=0)
    print(q2.rename("Q²").round(2).to_string())

# %% [markdown]
# $Q^2$ is the share of the parameter's variance that the predictions explain. It is 1 if they are perfect, and below 0
# if they are worse than the mean.

# %% tags=["hide-input"]
if has_tables:
    predicted = pd.DataFrame(predicted, measured.index, measured.columns)
    figure, axes = plots.panels(
        (f"{name}: Q² = {value:.2f}" for name, value in q2.items()), 2, 2.7
    )
    for ax, name in zip(axes, measured, strict=True):
        points = pd.concat([measured[name], predicted[name]], axis=1)
        plots.phone_map(ax, points, measured.index, style.colour("articulatory"))
        ax.set(
            xlabel="measured",
            ylabel="predicted",
            xlim=ax.get_xlim(),
            ylim=ax.get_ylim(),
        )
        ax.axline((0, 0), slope=1, color=style.GREY, linestyle=":", linewidth=0.8)
    page.figure(
        figure,
        "recovered",
        """Each consonant's articulation, predicted from its LibriSpeech spectrum by a regression that never saw it. A
        perfect prediction lies on the dotted line. Place runs to 1 at the lips, and the rest are in the table's own
        units. A symbol that would cover another is moved aside, on a line from its true place.""",
        alt="Four scatter plots of IPA symbols, with predicted against measured values.",
    )

# %% [markdown]
# ### Is that better than chance?
#
# We deal the parameter's values out to the consonants at random, and repeat everything, the choice of penalty
# included. Shuffling is right here, because the question is whether the spectrum predicts the parameter by any route.
# The positive control is the articulatory table itself, which holds the parameters among its 319 columns. The negative
# control is noise whose columns are correlated as the spectrum's are.

# %% tags=["remove-input"]
if has_tables:
    tables = spectra | {"articulation (control)": study.authors["articulatory"]}
    tests = {
        name: cached(
            regression.recovery, table, measured, permutations=permutations, seed=seed
        )
        for name, table in tables.items()
    }
    tests = pd.concat(tests, names=["from"]).reset_index()
    shown = tests[["from", "parameter"]].assign(
        **{
            "Q²": tests.q2,
            "p": tests.p_value.map(page.p_text),
            "Holm": tests.p_holm.map(page.p_text),
        }
    )
    caption = f"Predicting {len(measured)} consonants, with Holm's correction over each table's four parameters."
    page.table(shown, "continuous", caption, tests)

    by_table = tests.pivot(index="parameter", columns="from", values="q2")
    control = by_table.pop("articulation (control)")
    page.say(f"""
    From the articulatory table, Q² is {page.span(control.min(), control.max())}, so the method finds what is there. In
    noise, {cached(regression.false_alarms, spectrum, measured, seed=seed):.0%} of tests pass at p ≤ 0.05.
    """)
    if permutations:
        passes = (tests.p_holm <= 0.05) & (tests.q2 > 0)
        in_both = (
            passes[tests["from"].isin(spectra)]
            .groupby(tests.parameter, sort=False)
            .all()
        )
        failure = "No parameter is predicted better than chance by both spectra."
        weakest = by_table.mean(axis=1).idxmin()
        page.say(f"""
        {page.either("Both spectra predict … better than chance.", in_both.index[in_both], failure)} They do worst on
        {weakest}, with Q² of {by_table.LibriSpeech[weakest]:.2f} and {by_table.TIMIT[weakest]:.2f}. Shuffles mostly
        score below 0, so a Q² near 0 can pass the test and still explain almost nothing.
        """)

# %% [markdown]
# The articulation and the sound come from different speakers, which should lower Q². And a parameter can be predicted
# through another that goes with it, as nasal airflow goes with voicing.

# %% [markdown]
# ## Summary
#
# *Decodable* means that the information is there for a learner who is told what to look for. *Aligned*, in the sense of
# our verdicts, means that the two classes differ in a common direction, without any reweighting of the dimensions. Say
# which you mean when you claim that a representation has a feature.
#
# ## Exercises
#
# 1. Draw three pairs with parallel freps whose two classes no straight line can separate.
# 2. Which of the two tests bears more on how an infant might discover features? Why?
# 3. Predict each phone's value by the mean of all the others. Why is that worse than the mean of all?
