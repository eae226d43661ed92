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
# So far a table of pluses and minuses has chosen the pairs. In their conclusion, {cite:t}`dunbar2015` suggest that
# any representation could do so. Then one can ask how well the spectrum keeps an articulatory parameter, without
# first deciding what its acoustic signature should be.

# %% tags=["parameters"]
# Parameters
stop_anchor = 0.5  # Where in a stop its frames are centred
permutations = 9999  # Shuffles per test against chance
seed = 0  # For every random choice in the analysis

# %% tags=["hide-input"]
import numpy as np
import pandas as pd
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import helpers
from helpers import published
from helpers.analysis import feature_systems, scores
from helpers.analysis.minimal_pairs import continuous_contrasts, pairs_of
from helpers.analysis.significance import ABOVE
from helpers.phones import is_vowel
from helpers.site import kernel, page, plots, style

study = kernel.start("continuous")

# %% [markdown]
# ## When do two phones differ mainly in one dimension?
#
# Scale each dimension of the classifying space to its range. A pair differs *mainly* along its largest difference,
# and along any other that is more than half as large. The largest must reach a quarter of the range, or the phones
# count as alike. As before, a pair is minimal when no third phone lies between its members, and pairs that differ
# alike form a contrast. The score is then the ordinary one.
#
# On a table of zeros and ones, every difference is 0 or 1, and this is exactly the rule of {ref}`freps`. Both routes
# give the same scores:

# %%
english = feature_systems.built_in("english").loc[list("tdnszʃʒpbmfvkɡŋ")]
binary = (
    (english.drop(columns="place") == "+")
    .join(pd.get_dummies(english.place))
    .astype(int)
)
spectrum = study.representations[0].runs[0]

as_numbers = helpers.alignment(spectrum, continuous_contrasts(binary))
as_features = helpers.alignment(spectrum, helpers.derive_contrasts(english))
np.array_equal(np.sort(as_numbers.auc), np.sort(as_features.auc), equal_nan=True)

# %% [markdown]
# ## Does the spectrum keep the direction of each parameter?
#
# Our classifying space has four dimensions from the authors' articulatory table: nasal airflow, oral airflow, vocal
# fold contact, and the place of the constriction. The table does not give the last directly. Its 315 distances repeat
# in five profiles of 63 that end at the lips, a layout that we inferred from the values. We take the position where
# the middle profile is narrowest. For [h], which has no oral constriction, that position means little.

# %%
if study.authors:
    space = published.articulatory_parameters(study.authors["articulatory"])
    space = space.loc[
        [
            phone
            for phone in space.index
            if phone in study.authors["acoustic"].index and not is_vowel(phone)
        ]
    ]

    found = continuous_contrasts(space)
    found = found[
        found.contrast.isin(space.columns)
    ]  # mixed ones stay as reference pairs
    spectra = {
        "TIMIT (authors' table)": study.authors["acoustic"],
        "LibriSpeech": spectrum,
    }
    kept = scores.score_table(
        {name: [table] for name, table in spectra.items()},
        found,
        permutations=permutations,
        seed=seed,
    )

# %% tags=["remove-input"]
if not study.authors:
    page.say("""
    **The authors' tables are absent from this build**, so the rest of this chapter has no results. To get them, run
    `frepbook download dunbar2015` with a network and build again.
    """)
else:
    chosen = [
        (name, ", ".join(map("–".join, pairs_of(found, name))))
        for name in found.contrast.unique()
    ]
    page.table(
        pd.DataFrame(chosen, columns=["parameter", "pairs, higher value first"]),
        "continuous-pairs",
        f"The pairs found among {len(space)} consonants.",
        found,
    )
    page.figure(
        plots.scores(
            kept,
            shade=style.colour("acoustic"),
        ),
        "continuous",
        f"Four articulatory parameters in two spectra, with Holm's correction over the {len(kept)} tests.",
        alt="Alignment scores of four articulatory parameters, beside bands that show chance.",
    )
    shown = kept.assign(
        spectrum=kept.representation,
        score=kept.auc,
        p=kept.p_value.map(page.p_text),
        Holm=kept.p_holm.map(page.p_text),
    )
    page.table(
        shown[["spectrum", "contrast", "score", "p", "Holm", "verdict"]],
        "continuous",
        "The tests.",
        kept,
    )
    above = kept[kept.verdict == ABOVE]
    page.say(f"""
    The scores run from {kept.auc.min():.2f} to {kept.auc.max():.2f}. The test puts
    {page.listing(above.contrast + " in " + above.representation, "none of them")} above chance. The list of pairs
    shows why this is a hard test. Four numbers do not describe a consonant, so m–w and m–b both count as differing
    mainly in nasal airflow, although the spectrum hears much else change.
    """)

# %% [markdown]
# ## Can the parameter be recovered at all?
#
# One shared direction is a strong demand. A weaker one is that some weighted sum of the spectrum follows the
# parameter. We fit a ridge regression on all consonants but one, predict that one, and repeat. This is the route
# through correlations that the paper also mentions.

# %%
if study.authors:
    shared = space.index.intersection(spectrum.index)
    ridge = make_pipeline(
        StandardScaler(), RidgeCV(np.logspace(-1, 4, 11), alpha_per_target=True)
    )
    predicted = cross_val_predict(
        ridge, spectrum.loc[shared], space.loc[shared], cv=LeaveOneOut()
    )
    predicted = pd.DataFrame(predicted, shared, space.columns)

# %% tags=["hide-input"]
if study.authors:
    r = predicted.corrwith(space)
    figure, axes = plots.panels(
        (f"{name}: r = {value:.2f}" for name, value in r.items()), 2, 2.7
    )
    for ax, name in zip(axes, space, strict=True):
        plots.phone_map(
            ax,
            pd.concat([space.loc[shared, name], predicted[name]], axis=1),
            shared,
            style.colour("articulatory"),
        )
        ax.set(xlabel="measured", ylabel="predicted")
    page.figure(
        figure,
        "recovered",
        "Each consonant's articulation, predicted from its LibriSpeech spectrum by a model that never saw it.",
        alt="Four scatter plots of IPA symbols, with predicted against measured values.",
    )
    page.say(f"""
    Recovery is best for {r.idxmax()} (r = {r.max():.2f}) and worst for {r.idxmin()} (r = {r.min():.2f}). These
    correlations describe {len(shared)} points and are not tested. The articulation and the sound also come from
    different speakers.
    """)

# %% [markdown]
# ## Summary
#
# Any numeric table can choose the pairs, and a binary one gives the ordinary method back. The answer is only as good
# as the classifying space: whatever that space leaves out still varies within its pairs.
#
# ## Exercises
#
# 1. Keep only the stops and nasals in `space`. Which pairs remain for nasal airflow, and how does the score change?
# 2. Why would the permutation test be invalid if the spectrum had helped to choose the pairs?
