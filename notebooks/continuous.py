# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown] tags=["if-default"]
# (continuous)=
# # Continuous features
#
# So far a feature has been a plus or a minus. In their conclusion, {cite:t}`dunbar2015` suggest that any
# representation could take the place of the feature table. Then one can ask how well the spectrum keeps an articulatory
# parameter, without first deciding what its acoustic signature should be.

# %% tags=["parameters"]
# Parameters
stop_anchor = 0.5  # Where in a stop the frames are centred
permutations = 9999  # Rotations, or shuffles, per test against chance
seed = 0  # For every random choice in the analysis

# %% tags=["hide-input"]
import numpy as np
import pandas as pd
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from helpers import published
from helpers.analysis import regression
from helpers.cache import cached
from helpers.phones import is_vowel
from helpers.site import kernel, page, plots, style

study = kernel.start("continuous")

# %% tags=["remove-input"]
if not study.authors:
    page.say("""
    **The authors' tables are absent from this build**, so this chapter has no results. To get them, run
    `frepbook download dunbar2015` with a network and build again.
    """)

# %% [markdown]
# ## Which parameters, and which question?
#
# We take four from the authors' articulatory table: nasal airflow, oral airflow, vocal fold contact, and the place of
# the constriction. The table does not give the last directly. Its 315 distances repeat in five profiles of 63 that end
# at the lips, a layout that we inferred from the values. We take the position where the middle profile is narrowest.
# For [h], which has no oral constriction, that position means little.
#
# Measured parameters have no minimal pairs. Two phones that differ mainly in nasal airflow, such as [m] and [w], differ
# in much else that four numbers leave out. So we drop the pairs, and ask directly: is there one direction in the
# spectrum along which the parameter grows? A *ridge regression* looks for it in all consonants but one, and predicts
# that one. Its penalty, which keeps it from fitting noise, is also chosen without that consonant.

# %% tags=["if-published", "hide-input"]
spectra = {
    "LibriSpeech": study.representations[0].runs[0],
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

# %% tags=["if-published"]
scaled = (spectrum - spectrum.mean()) / spectrum.std(ddof=0)
penalties = scaled.shape[1] * np.logspace(-3, 2, 11)
ridge = RidgeCV(penalties, alpha_per_target=True)
predicted = cross_val_predict(ridge, scaled, measured, cv=LeaveOneOut())

q2 = 1 - ((measured - predicted) ** 2).mean() / measured.var(ddof=0)
q2.to_frame("Q²")

# %% [markdown]
# $Q^2$ is the share of the parameter's variance that the predictions explain. It is 1 if they are perfect, and below 0
# if they are worse than the mean.

# %% tags=["if-published", "hide-input"]
predicted = pd.DataFrame(predicted, measured.index, measured.columns)
figure, axes = plots.panels(
    (f"{name}: Q² = {value:.2f}" for name, value in q2.items()), 2, 2.7
)
for ax, name in zip(axes, measured, strict=True):
    points = pd.concat([measured[name], predicted[name]], axis=1)
    plots.phone_map(ax, points, measured.index, style.colour("articulatory"))
    ax.set(xlabel="measured", ylabel="predicted")
page.figure(
    figure,
    "recovered",
    "Each consonant's articulation, predicted from its LibriSpeech spectrum by a regression that never saw it.",
    alt="Four scatter plots of IPA symbols, with predicted against measured values.",
)

# %% [markdown]
# ## Is that better than chance?
#
# We deal the parameter's values out to the consonants at random, and repeat everything, the choice of penalty
# included. Shuffling is right here, because the question is whether the spectrum predicts the parameter by any route.
# The positive control is the articulatory table itself, which holds the parameters among its 319 columns. The negative
# control is noise whose columns are correlated as the spectrum's are.

# %% tags=["if-published", "remove-input"]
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
        passes[tests["from"].isin(spectra)].groupby(tests.parameter, sort=False).all()
    )
    weakest = by_table.mean(axis=1).idxmin()
    page.say(f"""
    Both spectra predict {page.listing(in_both.index[in_both], "no parameter")} better than chance. They do worst on
    {weakest}, with Q² of {by_table.LibriSpeech[weakest]:.2f} and {by_table.TIMIT[weakest]:.2f}. Shuffles mostly score
    below 0, so a Q² near 0 can pass the test and still explain almost nothing.
    """)

# %% [markdown]
# The articulation and the sound come from different speakers, which should lower Q². And a parameter can be predicted
# through another that goes with it, as nasal airflow goes with voicing.
#
# ## Summary
#
# For a continuous feature, one direction means one regression that carries over to a new phone. That needs no pairs,
# but it does need a test in which the penalty is chosen afresh, and a table on which it is known to work.
#
# ## Exercises
#
# 1. Predict every consonant by the mean of the others. Why is Q² then below 0?
# 2. Only three consonants have much nasal airflow. What must a regression learn from two of them to predict the third?
