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
# read it off a token, or *decode* it. For {cite:t}`dunbar2015` it is there if it always changes a phone in the same
# way. This chapter asks both questions of the same tokens, the same measurements and the same contrasts.

# %% tags=["parameters"]
# Parameters
permutations = 9999  # Rotations for each test: 0 (no tests) to 99,999
resamples = 1000  # Of the speakers, for each interval: 0 (none) to 100,000
scaling = "zscore"  # "zscore", "none" or "whiten"
seed = 0  # For every random choice: a whole number from 0
mel_bands = 40  # Bands of the filterbank: 2 to 80
frames = 11  # Frames of the filterbank, 10 ms apart: 1 to 41
window = 25.0  # The length of a frame in ms: 5 to 100
stop_anchor = 0.5  # How far through a stop its frames are centred: 0 to 1
min_tokens = None  # The fewest tokens that a phone needs: from 1, or None for 5
phones = None  # The phones to keep, as in "p t k b d ɡ", or None for all
download = True  # Whether absent data may be downloaded: True or False

# %% tags=["remove-cell"]
from helpers.analysis.scores import in_family
from helpers.site import notebook, page, plots, plots_scores, style

notebook.start(
    permutations=permutations,
    resamples=resamples,
    scaling=scaling,
    seed=seed,
    mel_bands=mel_bands,
    frames=frames,
    window=window,
    stop_anchor=stop_anchor,
    min_tokens=min_tokens,
    phones=phones,
    download=download,
)

# %% [markdown]
# ## How can the two answers differ?
#
# Put four phones in a plane. The voiced ones lie to the right and the voiceless ones to the left, so a vertical line
# separates the classes perfectly. But the frep d–t also points far upwards.

# %%
import numpy as np
import pandas as pd

import helpers

p, b, t, d = np.array([[0, 0], [1, 0], [0, 1], [1, 6]])
cosine = (b - p) @ (d - t) / np.linalg.norm(b - p) / np.linalg.norm(d - t)
print(f"cosine between b–p and d–t: {cosine:.2f}")

# %% [markdown]
# A classifier is free to ignore every direction but the one that it needs. Consistency is not: it counts every
# direction, so a large part that the freps do not share lowers it.
#
# ## What does each method say about the same tokens?
#
# We take the filterbank vectors of up to 200 tokens of each consonant in LibriSpeech. The weighted SVM learns to tell
# the first phones of a contrast's pairs from the second, and is tested in two ways. With *speakers* held out, in five
# folds, it has heard every phone before. With one *pair* held out, it must carry the feature over to two new phones. We
# call a contrast *decodable* if the 95% interval of its balanced accuracy on new pairs lies above 50%. Holding out a
# pair takes one phone from each class, so it favours neither. Even so, this is a milder test than that of
# {ref}`held-out`, which compares a feature with arbitrary classes.
#
# The consistency comes from the means of those very tokens. They are fewer, and are z-scored over the consonants alone,
# so the scores differ from those of the earlier chapters.

# %%
english = helpers.read_dataset(
    "librispeech",
    mel_bands=mel_bands,
    frames=frames,
    window=window,
    stop_anchor=stop_anchor,
    min_tokens=min_tokens,
    phones=phones,
    download=download,
)
spectra, labels = english.tokens("sample")  # both have one row per token
contrasts = helpers.load_contrasts()

options = {"resamples": resamples, "seed": seed}
decoded = helpers.decode(spectra, labels, contrasts, **options)
aligned = helpers.alignment(
    spectra,
    contrasts,
    permutations,
    labels=labels,
    scaling=scaling,
    min_tokens=1,
    **options,
)

# %% tags=["hide-input"]
notebook.save("decoding", decoded, source="librispeech")
notebook.save(
    "decoding-alignment",
    in_family(aligned.assign(representation="acoustic")),
    source="librispeech",
)
order, shade = pd.Index(aligned.contrast), style.CLASSIFIERS["svm-weighted"][1]
figure, (left, right) = plots.panels(
    ["is it aligned?", "is it decodable?"], height=3.2, sharey=True
)
plots_scores.score_rows(left, aligned, list(order), style.colour("acoustic"))
left.set(xlabel="consistency", xlim=plots_scores.consistency_limits(aligned))
for shift, split, face in ((-0.14, "speaker", None), (0.14, "pair", "white")):
    rows = decoded[decoded.split == split]
    y = order.get_indexer(rows.contrast) + shift
    value, low, high = (
        100
        * rows[["balanced_accuracy", "balanced_low", "balanced_high"]].to_numpy(float).T
    )
    right.hlines(y, low, high, color=shade)
    right.plot(value, y, "D", color=shade, mfc=face, ms=5, label=f"new {split}s")
right.axvline(50, color=style.GREY, linewidth=1)
right.set(xlabel="balanced accuracy (%)", xlim=(None, 102))
figure.legend(loc="outside upper right", ncols=2)
intervals = "Lines are 95% intervals over speakers." if resamples else ""
page.figure(
    figure,
    "decodable",
    f"""Two methods on the same {len(labels):,} tokens. Left: consistency. {page.chance_note(aligned)} Right: the
    weighted SVM, on new speakers and on new pairs. {intervals}""",
    alt="Consistencies on the left and classification accuracies on the right, for the same contrasts.",
)
shown = aligned.set_index("contrast")[["consistency", "verdict"]]
for split, rows in decoded.set_index("contrast").groupby("split", sort=False):
    shown[f"new {split}s"] = rows.balanced_accuracy.map(page.percent)
caption = (
    "The same results as numbers. The last two columns are balanced accuracies, in %."
)
page.table(
    shown.reset_index(), "decodable", caption, aligned.merge(decoded, how="left")
)
if resamples and permutations:
    is_decodable = order.isin(
        decoded.query("split == 'pair' and balanced_low > 0.5").contrast
    )
    both, only = (
        order[is_decodable & (aligned.verdict == verdict)]
        for verdict in ("above chance", "not above chance")
    )
    page.say(f"""
    {page.either("The two methods agree in finding ….", both, "No contrast is both aligned and decodable.")}
    {page.either("We can decode …, although the test finds no single direction there.", only, "")}
    """)

# %% [markdown]
# The two methods do not rest on equal evidence. A classifier is judged token by token. The rotation test asks whether
# the pairs share a direction, and each pair is one observation. A gap between them can mean that the shared direction
# is small, or that there are too few pairs to show it.
#
# (continuous)=
# ## Can a continuous feature be decoded?
#
# So far a feature has been a plus or a minus. In their conclusion, {cite:t}`dunbar2015` suggest that any representation
# could take the place of the feature table. Then one can ask how well the spectrum keeps a measured property of
# articulation.
#
# We take four such properties from the authors' table: nasal airflow, oral airflow, vocal fold contact, and the place
# of the constriction. The table does not give the last directly. Its 315 distances across the mouth seem to form five
# runs of 63, each from the back of the mouth to the lips. We inferred that layout from the values, and take the
# position where the middle run is narrowest. For [h], which has no oral constriction, that position means little.

# %%
from contextlib import suppress

predictors = {}  # tables with one row per consonant
with suppress(helpers.InputError):  # the tables are a download, which may be absent
    mouth = helpers.load_vectors("dunbar2015", "articulatory", download=download)
    timit = helpers.load_vectors("dunbar2015", "acoustic", download=download)
    acoustic = english.representations["acoustic"].table

    chart = helpers.features_for(
        sorted({*mouth.index} & {*timit.index} & {*acoustic.index})
    )
    consonants = chart.index[~chart.manner.str.contains("vowel|diphthong")]
    predictors["LibriSpeech"] = acoustic.loc[consonants]
    predictors["TIMIT"] = timit.loc[consonants]
    predictors["articulation (control)"] = mouth = mouth.loc[consonants]

    names = {
        "nasal": "nasal airflow",
        "oral": "oral airflow",
        "vfca": "vocal fold contact",
    }
    measured = mouth[list(names)].rename(columns=names)
    profiles = mouth.filter(regex=r"^cd\d+$").to_numpy().reshape(-1, 5, 63)
    measured["constriction place"] = profiles[:, 2].argmin(axis=1) / 62  # 1 is the lips

# %% tags=["remove-input"]
if not predictors:
    page.say(
        f"{page.NO_AUTHORS_TABLES} The rest of this chapter has no results without them."
    )

# %% [markdown]
# Measured properties have no minimal pairs. [m] and [w] differ in nasal airflow and are alike in the other three, yet
# they differ in much that these four numbers leave out. So we drop the pairs, and try to predict each property from two
# spectra: ours from LibriSpeech, and the authors' from TIMIT.
#
# A *regression* predicts a number as a weighted sum of other numbers. With hundreds of columns and only some twenty
# consonants, it could fit anything. A *ridge* regression therefore pays a penalty for large weights, and picks the
# penalty that predicts best. We fit it on all consonants but one, and predict that one. *Q²* is the share of the
# property's variance that these predictions explain. It is 1 if they are perfect, and below 0 if they are worse than
# guessing the mean.

# %%
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import LeaveOneOut, cross_val_predict


def predict(table: pd.DataFrame, values: np.ndarray) -> np.ndarray:
    """Predict each row of the values from the table, by a fit that never saw it."""
    scaled = ((table - table.mean()) / table.std(ddof=0)).dropna(axis=1)
    ridge = RidgeCV(scaled.shape[1] * np.logspace(-3, 2, 11), alpha_per_target=True)
    compact = np.linalg.qr(scaled.T, mode="r").T  # only for speed: the fit is the same
    return cross_val_predict(ridge, compact, values, cv=LeaveOneOut())


def q2(values: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    return 1 - ((values - predicted) ** 2).mean(axis=0) / values.var(axis=0)


predictions = {
    name: predict(table, measured.to_numpy()) for name, table in predictors.items()
}

# %% tags=["hide-input"]
if predictors:
    heard = pd.DataFrame(predictions["LibriSpeech"], measured.index, measured.columns)
    explained = zip(measured, q2(measured.to_numpy(), heard.to_numpy()), strict=True)
    figure, axes = plots.panels(
        (f"{title}: Q² = {value:.2f}" for title, value in explained), 2, 2.7
    )
    for ax, title in zip(axes, measured, strict=True):
        points = pd.concat([measured[title], heard[title]], axis=1)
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
        """Each consonant's articulation, predicted from its LibriSpeech spectrum by a regression that never saw it.
        A perfect prediction lies on the dotted line. Place runs to 1 at the lips, and the rest are in the table's
        own units. A symbol that would cover another is moved aside, on a line from its true place.""",
        alt="Four scatter plots of IPA symbols, with predicted against measured values.",
    )

# %% [markdown]
# ### Is that better than chance?
#
# We deal the values out to the consonants at random, and repeat everything, the choice of penalty included. Shuffling
# is the right test here, because the question is whether the spectrum predicts the property by any route. A property
# counts as predicted if its Q² is above 0, and its p-value is at most 0.05 after Holm's correction over the four.
#
# The positive control is the articulatory table itself, whose 319 columns hold three of the properties, and the
# distances from which we took the fourth. The negative control is tables of noise, whose columns are correlated as the
# spectrum's are.

# %%
rng = np.random.default_rng(seed)


def test(table: pd.DataFrame, count: int) -> pd.DataFrame:
    """Return each property's Q², and its p-value among so many shuffles."""
    values = measured.to_numpy()
    # The true values and then each shuffle, side by side.
    versions = np.hstack([values, *(rng.permutation(values) for _ in range(count))])
    true, *chance = q2(versions, predict(table, versions)).reshape(count + 1, -1)
    p_values = (1 + sum(each >= true for each in chance)) / (1 + count)
    found = pd.DataFrame({"property": measured.columns, "q2": true})
    found["p_value"] = p_values if count else np.nan
    return found.assign(p_holm=helpers.holm(found.p_value))


tests = {name: test(table, permutations) for name, table in predictors.items()}
if predictors:
    spectrum = predictors["LibriSpeech"] - predictors["LibriSpeech"].mean()
    # Random mixtures of the rows keep the correlations between the columns.
    mixtures = rng.normal(size=(100, len(spectrum), len(spectrum)))
    in_noise = pd.concat(test(mixture @ spectrum, 99) for mixture in mixtures)

# %% tags=["remove-input"]
if predictors:
    rows = (
        pd.concat(tests, names=["predictor"])
        .reset_index("predictor")
        .reset_index(drop=True)
    )
    notebook.save("articulation", rows)
    shown = {"predicted from": rows.predictor, "property": rows.property, "Q²": rows.q2}
    shown |= {
        "p": rows.p_value.map(page.p_text),
        "corrected p": rows.p_holm.map(page.p_text),
    }
    page.table(
        pd.DataFrame(shown),
        "continuous",
        f"Predicting the articulation of {len(measured)} consonants.",
        rows,
    )
    control = tests["articulation (control)"].q2
    page.say(f"""
    From the articulatory table, Q² is {page.span(control.min(), control.max())}, so the method finds what is there.
    In noise, {(in_noise.p_value <= 0.05).mean():.0%} of the uncorrected tests pass.
    """)
    if permutations:
        rows = rows[rows.predictor != "articulation (control)"]
        in_both = (
            ((rows.p_holm <= 0.05) & (rows.q2 > 0))
            .groupby(rows.property, sort=False)
            .all()
        )
        weakest = rows.groupby("property").q2.mean().idxmin()
        page.say(f"""
{page.either("Both spectra predict ….", in_both.index[in_both], "No property is predicted by both spectra.")} They
        do worst on {weakest}, with Q² of
        {" and ".join(f"{value:.2f}" for value in rows.q2[rows.property == weakest])}. Shuffles mostly score below
        0, so a Q² near 0 can pass the test and still explain almost nothing.
        """)

# %% [markdown]
# The articulation and the sound come from different speakers, which should lower Q². And a property can be predicted
# through another that goes with it, as nasal airflow goes with voicing.
#
# ## Summary
#
# *Decodable* means that the information is there for a learner who is told what to look for. *Aligned* means that the
# two classes differ in a common direction, in the measurements as they stand. Say which you mean when you claim that a
# representation has a feature.
#
# ## Exercises
#
# 1. Draw three pairs with parallel freps whose two classes no straight line can separate.
# 2. Which of the two tests bears more on how an infant might discover features? Why?
# 3. Predict each phone's value by the mean of all the others. Why is that worse than the mean of all?
