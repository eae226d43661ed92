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
# in which features emerge from a language's patterns. They also say that they have not exhausted the possible models. A
# negative result counts only if the method could have given a positive one. So we hand it features that we know are
# there, which is a *positive control*. We also check that it leaves alone those that are not, which is a *negative
# control*.

# %% tags=["parameters"]
# Parameters
planted = 20  # Artificial languages at each strength: 1 to 1,000
embedding_size = 10  # Dimensions of the factor and neural models: 2 to 200
permutations = 9999  # Rotations for each test: 0 (no tests) to 99,999
seed = 0  # For every random choice: a whole number from 0

# %% tags=["remove-cell"]
from helpers.site import notebook, page, plots, plots_scores, style

notebook.start(
    planted=planted, embedding_size=embedding_size, permutations=permutations, seed=seed
)

# %% [markdown]
# ## Does the SVD recipe keep what it is given?
#
# The paper's recipe reduces a table to 30 dimensions with an SVD, and then z-scores them. With some 40 phones, that is
# close to the whitening of {ref}`pca`. To see what it costs, we put LibriSpeech's *acoustic* vectors through it. We
# know that they hold several features, so whatever they lose, the recipe has destroyed.

# %%
import numpy as np
import pandas as pd

import helpers

acoustic = helpers.load_vectors("librispeech", "acoustic")
contrasts = helpers.load_contrasts()

u, s, _ = np.linalg.svd(acoustic, full_matrices=False)
versions = {"as they are": acoustic}
for size in (10, 20, 30):
    versions[f"{size} dimensions"] = pd.DataFrame((u * s)[:, :size], acoustic.index)

control = pd.concat(  # alignment z-scores each version
    helpers.alignment({name: vectors}, contrasts, permutations, seed, resamples=0)
    for name, vectors in versions.items()
)

# %% tags=["hide-input"]
notebook.save("svd-control", control)
page.figure(
    plots_scores.scores(control, shade=style.colour("acoustic")),
    "svd-control",
    f"LibriSpeech's acoustic vectors, before and after the SVD recipe. {page.chance_note(control)}",
    alt="Four panels of consistencies, for the acoustic vectors and for three sizes of their SVD.",
)
cells = control.set_index(["representation", "contrast"]).consistency
before, after = cells["as they are"], cells["30 dimensions"]
page.say(f"""
At the paper's 30 dimensions, the consistency of nasal goes from {before["nasal"]:.2f} to {after["nasal"]:.2f}, and
that of voice from {before["voice"]:.2f} to {after["voice"]:.2f}. The recipe fails this control, so its low scores
say little about English. Its grey bands shrink too, because all freps become almost perpendicular.
""")

# %% [markdown]
# The SVD model's scores also depend on exactly where it is cut off. Here is the paper's score on AMI, with a few
# dimensions more or fewer than 30.

# %%
longest = helpers.load_vectors("ami", "phonotactic-svd", svd_size=32)
by_size = pd.DataFrame()
for size in range(28, 33):
    found = helpers.alignment(longest.iloc[:, :size], contrasts)
    by_size[f"{size} dimensions"] = found.set_index("contrast").auc
by_size

# %% [markdown]
# Most scores move little, but that of labial-dorsal falls by more than half with two more dimensions.
#
# ## Can the models find agreement that we plant?
#
# Next we make up languages with the phones of English. In each, every sequence of two phones gets a random weight,
# which stands for the accidents of a vocabulary. Then comes one rule: a consonant is more likely after another that
# agrees with it in voice, and again if it agrees in place. At *strength* 1 there is no rule. At strength 16, each
# agreement makes a cluster 16 times as likely.

# %%
features = helpers.load_features("english").loc[acoustic.index]


def make_language(strength: float, rng: np.random.Generator) -> np.ndarray:
    """Return the probability of each phone (column) after each other (row)."""
    voice, place = features.voice.to_numpy(), features.place.to_numpy()
    agreements = (voice[:, None] == voice).astype(int) + (place[:, None] == place)
    is_consonant = (features.syllabic == "-").to_numpy()
    clusters = np.ix_(is_consonant, is_consonant)

    weights = rng.lognormal(0, 1, agreements.shape)
    favoured = weights[clusters] * strength ** agreements[clusters]
    # The rule decides which consonant follows a consonant, and not how often one does.
    rescaled = weights[clusters].sum(axis=1) / favoured.sum(axis=1)
    weights[clusters] = favoured * rescaled[:, None]
    return weights / weights.sum(axis=1, keepdims=True)


def speak(language: np.ndarray, rng: np.random.Generator, count: int = 4000) -> list:
    """Return utterances of 25 phones. Each phone is drawn given the one before it."""
    thresholds = language.cumsum(axis=1)[:, :-1]
    drawn = [rng.integers(len(language), size=count)]
    while len(drawn) < 25:
        drawn.append((thresholds[drawn[-1]] < rng.random((count, 1))).sum(axis=1))
    return features.index.to_numpy()[np.transpose(drawn)].tolist()


rng = np.random.default_rng(seed)
print("an utterance at strength 16:", *speak(make_language(16, rng), rng)[0])

# %% [markdown]
# One language could be lucky, so we draw many, and count in how many a model finds each contrast. That share is its
# *power*. Two negative controls should be found only by luck, one time in twenty: every contrast at strength 1, and
# nasal and continuant at any strength, since no rule depends on them. To save time, each test has 199 rotations.
#
# Beside the book's four models we try the log-ratios *clipped* at zero, as is usual in models of word meaning. That
# keeps which neighbours a phone seeks, and loses which it avoids.

# %%
tables = []
for strength in (1, 2, 4, 16):
    for number in range(planted):
        rng = np.random.default_rng([seed, number])  # alike at each strength
        speech = speak(make_language(strength, rng), rng)
        models = helpers.phonotactic_vectors(
            speech, embedding_size=embedding_size, runs=1, seed=seed
        )
        svd = models["phonotactic-svd"]
        models["phonotactic-svd"] = (svd - svd.mean()) / svd.std()
        models["clipped"] = models["phonotactic-pmi"].clip(lower=0)
        found = helpers.alignment(
            models,
            contrasts,
            permutations=199,
            seed=number,
            scaling="none",
            shuffles=0,
            scrambled=False,
        )
        tables.append(found.assign(strength=strength, language=number))

trials = pd.concat(tables, ignore_index=True)
trials = trials[
    ["strength", "language", "representation", "contrast", "consistency", "p_value"]
]
trials["is_planted"] = (trials.strength > 1) & ~trials.contrast.isin(
    ["nasal", "continuant"]
)
trials["is_found"] = trials.p_value <= 0.05
power = trials.groupby(["contrast", "representation", "strength"]).is_found.mean()

rates = trials.pivot_table("is_found", "representation", "is_planted", sort=False)
strongest = trials[trials.is_planted & (trials.strength == 16)]
sizes = strongest.groupby("representation").consistency.mean()

# %% tags=["hide-input"]
notebook.save("planted", trials)
figure, axes = plots.panels(
    trials.contrast.unique(), height=2.2, sharex=True, sharey=True
)
for ax, title in zip(axes, trials.contrast.unique(), strict=True):
    ax.axhline(5, color=style.BAND, linewidth=3)
    for marker, model in zip("vosD^", trials.representation.unique(), strict=True):
        look = {
            "color": style.colour(model.replace("clipped", "phonotactic-pmi")),
            "ms": 4.5,
        }
        look |= {"linestyle": ":", "mfc": "white"} if model == "clipped" else {}
        ax.plot(
            100 * power[title][model].rename(str),
            marker=marker,
            label=model,
            clip_on=False,
            **look,
        )
    ax.set(ylim=(0, 100))
figure.supxlabel("strength of agreement")
figure.supylabel("languages with p ≤ 0.05 (%)")
plots.legend(figure)
page.figure(
    figure,
    "artificial",
    f"""Power in {planted} artificial languages of 100,000 phones at each strength. The tests are uncorrected, so
    the grey line at 5% is what luck gives. The neural model has one start in each language.""",
    alt="For six contrasts, the power of five models as the planted agreement grows stronger.",
)

# %% tags=["remove-input"]
summary = {
    "false alarms (%)": rates[False].map(page.percent),
    "power (%)": rates[True].map(page.percent),
    "consistency at strength 16": sizes,
}
page.table(
    pd.DataFrame(summary, rates.index).rename_axis("model").reset_index(),
    "artificial",
    """False alarms are over all the negative controls. Power is over the planted contrasts, voice and the three of
    place, at strengths 2 to 16.""",
    trials,
)
page.say(f"""
The log-ratios find {rates[True]["phonotactic-pmi"]:.0%} of the planted contrasts, the factors
{rates[True]["phonotactic-factors"]:.0%}, the neural model {rates[True]["phonotactic-nn"]:.0%}, and the paper's SVD
{rates[True]["phonotactic-svd"]:.0%}. Clipping lowers the power of the log-ratios to {rates[True]["clipped"]:.0%}.
We chose how much the random weights vary, so these percentages would differ in a real language. Read only the large
differences between the models.
""")

# %% [markdown]
# ## What does that say about English?
#
# {ref}`alignment` found little in AMI's running speech. Its verdicts were corrected over six contrasts, which costs
# power. How much of our strongest rule would survive that correction?

# %%
strong = trials[trials.strength == 16]
corrected = strong.groupby(["language", "representation"]).p_value.transform(
    helpers.holm
)
survives = (corrected <= 0.05)[strong.is_planted].groupby(strong.representation).mean()
for name, share in survives.items():
    print(f"{name}: {share:.0%} of the planted contrasts are found")

# %% [markdown]
# A weaker rule would be missed more often, so a contrast that fails the test may still shape English phonotactics.
# AMI's pronunciations also come from a dictionary, so they lack the assimilation of running speech. And its counts are
# dominated by a few common words, which {ref}`the next chapter <words>` takes up.
#
# The reverse caution holds too. A contrast that does align need not reflect a rule of agreement. It could as well come
# from where phones stand in words and suffixes.
#
# ## Summary
#
# Before believing that a feature is absent, check that the method finds a feature that is present. With the default
# settings, the paper's SVD recipe fails both positive controls, so its low scores say little. Its neural model finds
# most of the planted contrasts, as do our log-ratios and factors, so their results count for more.
#
# ## Exercises
#
# 1. With 20 languages, how far could a point at 50% move with another seed? Try it.
# 2. Coronal-labial has five pairs, and the other contrasts of place have three. Where do you see that in the curves?
# 3. Make the rule depend on nasality in place of voice. Which curves should change?
