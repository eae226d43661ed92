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
# The last chapter found a high consistency for *voice* in the sound of LibriSpeech. Neither paper says how far such a
# number can be trusted. There are three separate doubts. Could it arise by chance, with no feature behind it? Would
# other speakers give the same? And would another analyst? The first is the hardest, because the obvious test gives the
# wrong answer.

# %% tags=["parameters"]
# Parameters
simulations = 1000  # For each case of the calibration: 10 to 1,000,000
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
embedding_size = 10  # Dimensions of the factor and neural models: 2 to 200
download = True  # Whether absent data may be downloaded: True or False

# %% tags=["remove-cell"]
from helpers.site import notebook, page, plots, plots_scores, style

notebook.start(
    simulations=simulations,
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
    embedding_size=embedding_size,
    download=download,
)

# %% [markdown]
# ## What would chance look like?
#
# A statistical test imagines a world without the effect, the *null hypothesis*, and asks how often that world would
# give a result as strong as ours. That share is the *p-value*. If it is at most 0.05, we stop believing in chance.
#
# The obvious way to imagine a world without voice is to *shuffle*: deal the vectors out to the phones at random, and
# compute the paper's score again. But that removes every feature, and not just voice. Suppose that a representation
# knows manner and place, and nothing of voice. Then [b] lies close to [p], and [d] close to [t], so their freps are
# just small errors of measurement. Errors tend to run along the same few directions, while the reference freps are real
# differences that run along others. The freps of voice then resemble each other more than they resemble the rest. They
# beat the shuffles, and we "find" a feature that is not there.
#
# So we use another test, which looks only at the contrast's own freps. If voice has no direction, each of its freps is
# random noise that is as likely to point one way as the opposite way. Then a random *mixture* of the freps, such as 0.8
# × (b–p) − 0.6 × (d–t), is noise of just the same kind. But if the freps share a direction, mixing destroys it, because
# some are added and others subtracted. A set of mixtures that keeps the overall size and shape of the freps is called a
# *rotation* {cite:p}`langsrud2005`. This is not the rotation of PCA, which mixes the columns and keeps every angle.
# This one mixes the freps with one another, so their angles change. We rotate many times, and see how often the
# mixtures are as consistent as the true freps.

# %%
import numpy as np
import pandas as pd
from scipy.stats import ortho_group

import helpers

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
acoustic = english.representations["acoustic"].table
contrasts = helpers.load_contrasts()
rng = np.random.default_rng(seed)


def freps_of(vectors: pd.DataFrame, contrast: str) -> pd.DataFrame:
    """Return the freps of a contrast's minimal pairs, from z-scored vectors."""
    scaled = ((vectors - vectors.mean()) / vectors.std()).dropna(axis=1)
    pairs = contrasts[(contrasts.contrast == contrast) & (contrasts.role == "minimal")]
    freps = {
        f"{a}–{b}": scaled.loc[a] - scaled.loc[b]
        for a, b in zip(pairs["first"], pairs["second"], strict=True)
        if a in scaled.index and b in scaled.index
    }
    return pd.DataFrame(freps).T


def cosines(freps: np.ndarray) -> np.ndarray:
    """Return the cosine of each two freps (rows), also for a stack of such tables."""
    unit = freps / np.linalg.norm(freps, axis=-1, keepdims=True)
    return unit @ unit.mT


def consistency(freps: np.ndarray) -> np.ndarray:
    rows, columns = np.triu_indices(freps.shape[-2], 1)  # each two freps, once
    return cosines(freps)[..., rows, columns].mean(axis=-1)


def rotated(freps: np.ndarray, count: int) -> np.ndarray:
    return ortho_group.rvs(len(freps), size=count, random_state=rng) @ freps


def p_value(observed: float, chance: np.ndarray) -> float:
    """Return the share of results that are at least as high, counting the true one."""
    return (1 + (chance >= observed).sum()) / (1 + len(chance))


voice = freps_of(acoustic, "voice").to_numpy()
observed, chance = consistency(voice), consistency(rotated(voice, 1999))
print(f"voice: consistency {observed:.2f}, p = {p_value(observed, chance):.4f}")

# %% tags=["hide-input"]
figure, [ax] = plots.panels([""], height=2.2)
ax.hist(chance, np.linspace(-1, 1, 81), color=style.GREY, label="rotated freps")
ax.axvline(observed, color=style.colour("acoustic"), linewidth=2, label="true freps")
ax.set(xlabel="consistency", ylabel="number of rotations")
plots.legend(figure)
page.figure(
    figure,
    "null",
    f"The consistency of *voice* in LibriSpeech's acoustic vectors, beside that of {len(chance):,} rotations.",
    alt="A histogram of consistencies under rotation, with a line at the true one.",
)

# %% [markdown]
# That is the whole *rotation test* when no two pairs share a phone. `helpers.alignment` runs it, and also allows for
# pairs that do. The test is wrong exactly one time in twenty if there is no feature, and the noise is Gaussian
# (bell-shaped) and alike for all phones. It errs on the safe side when some phones are much noisier than others.
#
# ## Does the test keep its promise?
#
# A valid test finds an absent feature only one time in twenty. Such a finding is a *false alarm*, and counting false
# alarms is called *calibrating* the test. We make up vectors for the paper's 15 consonants, in which the tested feature
# plays no part. The first such *world* is pure noise. In the next two, the other features have vectors of their own,
# singly or in combination. In the fourth, the noise runs mostly along a few directions. The last two start from a real
# table, of {ref}`a neural network trained on speech <layers>` or of articulation. They keep what the other features
# explain of it, and rotate the rest. You need not follow every line of the next two cells.

# %%
from contextlib import suppress

from scipy.linalg import null_space

features = helpers.load_features("english").loc[list("tdnszʃʒpbmfvkɡŋ")]
features = features[["nasal", "continuant", "voice", "place", "posterior"]]


def other_features(contrast: str) -> np.ndarray:
    """Return each consonant's features as ones and zeros, without the contrast."""
    if contrast in features:
        return pd.get_dummies(features.drop(columns=contrast)).to_numpy(float)
    one_place, other_place = contrast.split("-")  # the two places become one
    return pd.get_dummies(features.replace(one_place, other_place)).to_numpy(float)


def noise(rows: int = 15) -> np.ndarray:
    return rng.normal(size=(rows, 30))


def added_up(others: np.ndarray) -> np.ndarray:
    """Give each feature a random vector, and each phone the sum of its features'."""
    return others @ noise(others.shape[1])


def interacting(others: np.ndarray) -> np.ndarray:
    """Give each combination of features a random vector of its own."""
    first_phone_alike = (others[:, None] == others).all(axis=2).argmax(axis=1)
    return 2 * noise()[first_phone_alike]


def like(table: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Keep what the other features explain of a real table, and rotate the rest."""
    unexplained = null_space(others.T)  # the patterns that no sum of features gives
    rest = unexplained.T @ table
    return table + unexplained @ (rotated(rest, 1) - rest)


layer = helpers.load_vectors("librispeech", "wav2vec2-base-960h:layer02")
speech_model = layer.loc[features.index].to_numpy()
worlds = {
    "pure noise": lambda others: noise(),
    "other features, added up": lambda others: added_up(others) + noise(),
    "other features, interacting": lambda others: interacting(others) + noise(),
    "noise in a few directions": lambda others: (
        added_up(others) + noise() / np.arange(1, 31)
    ),
    "like a speech model": lambda others: like(speech_model, others),
}
with suppress(helpers.InputError):  # the table is a download, which may be absent
    measured = helpers.load_vectors("dunbar2015", "articulatory", download=download)
    articulation = measured.loc[features.index].to_numpy()
    worlds["like articulation"] = lambda others: like(articulation, others)

# %% [markdown]
# In each of these worlds we run both tests many times, for each contrast. To save time, a single test has only 39
# shuffles or rotations.


# %%
def papers_score(freps: np.ndarray, n_minimal: int) -> np.ndarray:
    """Return the AUC of each table in a stack. Its minimal pairs come first."""
    similar = np.abs(cosines(freps))
    within = similar[:, *np.triu_indices(n_minimal, 1)]
    between = similar[:, :n_minimal, n_minimal:].reshape(len(freps), 1, -1)
    return (within[:, :, None] > between).mean(axis=(1, 2))


def both_tests(vectors: np.ndarray, pairs: np.ndarray, n_minimal: int) -> list[float]:
    """Return the p-values from shuffling the phones, and from rotating the freps."""
    scaled = (vectors - vectors.mean(axis=0)) / vectors.std(axis=0)
    scaled = np.linalg.qr(scaled.T, mode="r").T  # the same angles in 15 dimensions
    orders = np.tile(np.arange(15), (40, 1))
    orders[1:] = rng.permuted(orders[1:], axis=1)  # the true order, and 39 shuffles
    freps = scaled[orders[:, pairs[:, 0]]] - scaled[orders[:, pairs[:, 1]]]

    scores, own = papers_score(freps, n_minimal), freps[0, :n_minimal]
    by_rotation = p_value(consistency(own), consistency(rotated(own, 39)))
    return [p_value(scores[0], scores[1:]), by_rotation]


rows = []
for contrast, listed in contrasts.groupby("contrast", sort=False):
    numbered = listed[["first", "second"]].map(features.index.get_loc).to_numpy()
    n_minimal, others = (listed.role == "minimal").sum(), other_features(contrast)
    for name, world in worlds.items():
        p_values = [
            both_tests(world(others), numbered, n_minimal) for _ in range(simulations)
        ]
        rows.append((name, contrast, *(np.array(p_values) <= 0.05).mean(axis=0)))
alarms = pd.DataFrame(rows, columns=["world", "contrast", "shuffles", "rotations"])

# %% tags=["remove-input"]
notebook.save("calibration", alarms)
margin = 2 * (5 * 95 / simulations) ** 0.5
for column, method in {
    "shuffles": "shuffling the phones",
    "rotations": "rotating the freps",
}.items():
    wide = alarms.pivot_table(column, "world", "contrast", sort=False)
    page.table(
        wide.map(page.percent).reset_index(),
        f"false-alarms-{column}",
        f"""False alarms in %, by {method}. Each cell has {simulations:,} simulations, so a valid test gives 5, give
        or take {margin:.1f}.""",
        alarms,
    )
page.say(f"""
Shuffling finds the absent feature in up to {alarms.shuffles.max():.0%} of simulations. Rotation stays between
{alarms.rotations.min():.1%} and {alarms.rotations.max():.1%}. Luck alone can put one or two of the {len(alarms)}
cells beyond the caption's margin. Because shuffling fails this check, every verdict on a direction in this book
rests on the rotation test.
""")

# %% [markdown]
# ## How does a p-value become a verdict?
#
# We test six contrasts, and each test is a chance for a false alarm. *Holm's correction* {cite:p}`holm1979` allows for
# that. It multiplies the smallest p-value by the number of tests, the next by one less, and so on, keeping them in
# order. We correct over a representation's contrasts of consonants, and separately over any contrasts of vowels. There
# are then three verdicts:
#
# - *Above chance:* the corrected p-value is at most 0.05.
# - *Not above chance:* the test finds no direction. That is no proof that the feature is absent.
# - *Not testable:* the test could not have told, usually because the contrast has only two pairs.
#
# The log-ratio and factor models must clear one more hurdle, which {ref}`words` explains.

# %%
scores = helpers.alignment(
    acoustic, contrasts, permutations, seed, scaling=scaling, resamples=resamples
)

# %% tags=["remove-input"]
shown = {
    "contrast": scores.contrast,
    "pairs": scores.pairs,
    "consistency": scores.consistency,
    "wrong partners": scores.wrong_partners,
    "95% of rotations": list(map(page.span, scores.chance_low, scores.chance_high)),
    "p": scores.p_value.map(page.p_text),
    "corrected p": scores.p_holm.map(page.p_text),
    "verdict": scores.verdict,
}
page.table(
    pd.DataFrame(shown),
    "tests",
    """The tests of LibriSpeech's acoustic vectors. The range of the rotations is the grey band in this book's
    figures. A verdict follows from the corrected p-value, and not from the edge of that band.""",
    scores,
)

# %% [markdown]
# Chance can reach a high consistency when the freps are few, or lie near one line, because their mixtures then often
# agree as well.
#
# Be careful about what a verdict shows. The mean of the freps is just the difference between the means of the two
# classes, however the phones are paired. So *above chance* shows that voiced and voiceless phones differ in a common
# direction. Two loose clusters would pass, even if [b] were no more like [p] than like [t]. To learn whether the freps
# are *parallel*, read the size of the consistency, and its lead over the wrong partners.
#
# ## Would other speakers give the same result?
#
# Tokens from one speaker resemble each other, so a thousand of them are not a thousand independent pieces of evidence.
# What counts is the number of speakers. The *jackknife* leaves out one speaker at a time, and computes the result
# again. The more the result moves, the larger is its *standard error*: the amount by which it would typically differ in
# another sample of speakers. Any two of these results share all but one of their speakers, and so differ very little.
# The formula scales their spread up to allow for that.

# %%
measures, labels = english.tokens("filterbank")  # each speaker's mean of each phone
sums = measures.mul(labels["count"], axis=0)

without_one = []
for speaker in labels.speaker.unique():
    kept = labels.phone.where(labels.speaker != speaker)
    means = sums.groupby(kept).sum().div(labels["count"].groupby(kept).sum(), axis=0)
    without_one.append(
        consistency(freps_of(means.loc[acoustic.index], "voice").to_numpy())
    )

error = np.std(without_one) * np.sqrt(len(without_one) - 1)
print(f"voice, without one speaker: {min(without_one):.3f} to {max(without_one):.3f}")
print(f"standard error over {len(without_one)} speakers: {error:.3f}")

# %% [markdown]
# A *95% interval* is a range that should hold the true value in 95 of 100 such studies. It usually reaches about two
# standard errors to either side. Ours can reach further upwards, because the mean of a few tokens is noisy, and noise
# makes two freps look less alike than they are. {ref}`The manual <intervals>` gives the exact method, and shows how
# often it works.
#
# *Reliability* says how much of that noise there is. It is about the cosine that you would find between a frep and the
# same frep measured on as many new tokens. If it is low, either the tokens are too few or the two phones hardly differ.

# %% tags=["remove-input"]
shown = {
    "contrast": scores.contrast,
    "consistency": scores.consistency,
    "95% interval": list(
        map(page.span, scores.consistency_low, scores.consistency_high)
    ),
    "reliability": scores.reliability,
}
page.table(
    pd.DataFrame(shown),
    "intervals",
    "The same consistencies, with their intervals over speakers.",
)

# %% [markdown]
# An interval needs five known speakers. AMI gets none, because our copy does not identify speakers across meetings, and
# the authors' tables have averaged them away.
#
# ## Which pair carries a result?
#
# An interval over speakers says nothing about other pairs of phones. So a consistency can be measured precisely, and
# still be no better than chance. With few pairs, one of them can make or break a contrast, so we leave each out in
# turn.

# %%
freps = {name: freps_of(acoustic, name) for name in contrasts.contrast.unique()}
rows = [
    (name, pair, consistency(own.to_numpy()), consistency(own.drop(pair).to_numpy()))
    for name, own in freps.items()
    for pair in own.index
    if len(own) > 2
]
changes = pd.DataFrame(rows, columns=["contrast", "pair", "with_all", "without_it"])

# %% tags=["hide-input"]
scored = {title: table for title, table in freps.items() if len(table) > 1}
figure, axes = plots.panels(scored, height=2.6)
for ax, table in zip(axes, scored.values(), strict=True):
    grid = pd.DataFrame(cosines(table.to_numpy()), table.index, table.index)
    plots.heat_map(ax, grid, numbers=True, vmin=-1, vmax=1)
figure.colorbar(axes[0].images[0], ax=axes, label="cosine", shrink=0.6)
page.figure(
    figure,
    "frep-by-frep",
    "The cosine between each two freps of a contrast, in LibriSpeech's z-scored vectors. A dark row is an odd pair.",
    alt="A small square heat map of cosines for each contrast.",
)
if len(changes):
    step = changes.without_it - changes.with_all
    cells = changes.pair + step.map(" {:+z.2f}".format).str.replace("-", "−")
    cells = cells.groupby(changes.contrast, sort=False).agg(", ".join)
    caption = "How much the consistency changes when each pair is left out."
    page.table(
        cells.rename("change without the pair").reset_index(),
        "leave-one-out",
        caption,
        changes,
    )
    largest = changes.loc[step.abs().idxmax()]
    page.say(f"""
    The largest change is in {largest.contrast}, which goes from {largest.with_all:.2f} to {largest.without_it:.2f}
    without {largest.pair}.
    """)

# %% [markdown]
# ## Would another analyst get the same result?
#
# Some choices have no right answer: how far through a stop to centre its frames (the *stop anchor*), which phones to
# z-score over (the *scaling set*), and which reference pairs to use. We vary one at a time, for the sound and for the
# factor model of AMI. Consistency has no reference pairs, so the last choice affects only the paper's score.

# %%
factors = helpers.load_vectors(
    "ami",
    "phonotactic-factors",
    embedding_size=embedding_size,
    min_tokens=min_tokens,
    phones=phones,
)
in_sound = helpers.sensitivity(
    acoustic, contrasts, stops=english.stops, scaling=scaling
)
in_factors = helpers.sensitivity(factors, contrasts)


def largest_moves(varied: pd.DataFrame) -> pd.DataFrame:
    """Return the most that each choice moves each score, in any contrast."""
    by_case = varied.groupby(["choice", "contrast"])[["consistency", "auc"]]
    return (by_case.max() - by_case.min()).groupby("choice").max()


sound, company = largest_moves(in_sound), largest_moves(in_factors)

# %% tags=["hide-input"]
for source, title, table in (
    ("librispeech", "acoustic", in_sound),
    ("ami", "phonotactic-factors", in_factors),
):
    labelled = table.assign(representation=title)[["representation", *table]]
    notebook.save("sensitivity", labelled, source=source)

order = pd.Index(in_sound.contrast.unique())
figure, axes = plots.panels(in_sound.choice.unique(), height=4.1, sharey=True)
for ax, (choice, table) in zip(
    axes, in_sound.groupby("choice", sort=False), strict=True
):
    score, count = (
        "auc" if choice == "reference pairs" else "consistency",
        table.option.nunique(),
    )
    for i, (option, dots) in enumerate(table.groupby("option", sort=False)):
        y = order.get_indexer(dots.contrast) + 0.9 * ((i + 0.5) / count - 0.5)
        look = {"color": style.colour("acoustic"), "mfc": "white" if i % 2 else None}
        ax.plot(dots[score], y, "os^Dv"[i], ms=4, label=option, clip_on=False, **look)
    ax.set(xlim=(min(0, table[score].min()) - 0.05, 1), ylim=(len(order) - 0.5, -0.5))
    ax.set_xlabel(plots_scores.AXIS_NAMES[score])
    ax.set_yticks(range(len(order)), order)
    ax.hlines(np.arange(len(order)) + 0.5, -1, 1, color=style.BAND, linewidth=0.6)
    ax.legend(loc="upper center", bbox_to_anchor=(0.5, -0.25), ncols=1 + (count > 3))
page.figure(
    figure,
    "choices",
    """The scores of LibriSpeech's acoustic vectors under each option of three choices. The scaling set is all
    phones, the consonants, or the tested ones. The reference pairs are the authors' (*as used*), those of the other
    contrasts, or all pairs of the tested phones.""",
    alt="For each choice and contrast, one marker per option along the scale of scores.",
)
page.say(f"""
In the sound, consistency moves by up to {sound.consistency.max():.2f}. The reference pairs alone move the paper's
score by up to {sound.auc["reference pairs"]:.2f} there, and by up to {company.auc["reference pairs"]:.2f} in the
factor model. No interval over speakers includes this uncertainty.
""")

# %% [markdown]
# ## Summary
#
# To test one feature, compare it with a chance that leaves the other features alone, and check the test on data in
# which the feature is absent. Then ask whether the result survives other speakers, the loss of one pair, and another
# reasonable analysis.
#
# ## Exercises
#
# 1. In the cell that defines `voice`, reverse one of its freps. What happens to the consistency and to the p-value?
#    What would happen to the paper's score?
# 2. Three freps are exactly parallel. What can a rotation make of them, and how low can p be?
# 3. Why does the band of chance narrow as a contrast gains pairs, but not as the corpus gains tokens?
