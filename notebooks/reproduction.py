# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# (reproduction)=
# # The paper's figures, recomputed
#
# {cite:t}`dunbar2015` released the four tables of vectors behind their results. This chapter recomputes their Figures
# 3, 4 and 5 from those tables with our code, which is a *reproduction*. It sets our *replication*, on other corpora,
# beside them, and then puts the authors' tables to the test of the last chapter.

# %% tags=["parameters"]
# Parameters
permutations = 9999  # Rotations for each test: 0 (no tests) to 99,999
scaling = "zscore"  # "zscore", "none" or "whiten"
mel_bands = 40  # Bands of the filterbank: 2 to 80
frames = 11  # Frames of the filterbank, 10 ms apart: 1 to 41
window = 25.0  # The length of a frame in ms: 5 to 100
stop_anchor = 0.5  # How far through a stop its frames are centred: 0 to 1
min_tokens = None  # The fewest tokens that a phone needs: from 1, or None for 5
phones = None  # The phones to keep, as in "p t k b d ɡ", or None for all
embedding_size = 10  # Dimensions of the factor and neural models: 2 to 200
svd_size = None  # Dimensions of the SVD model: 2 to 500, or None for 30
runs = 20  # Random starts of the neural model: 20 to 1,000
seed = 0  # For every random choice: a whole number from 0
download = True  # Whether absent data may be downloaded: True or False

# %% tags=["remove-cell"]
from helpers.analysis.scores import in_family
from helpers.site import notebook, page, plots, style

notebook.start(
    permutations=permutations,
    scaling=scaling,
    mel_bands=mel_bands,
    frames=frames,
    window=window,
    stop_anchor=stop_anchor,
    min_tokens=min_tokens,
    phones=phones,
    embedding_size=embedding_size,
    svd_size=svd_size,
    runs=runs,
    seed=seed,
    download=download,
)

# %% [markdown]
# ## What does it take to get the published numbers?
#
# A short paper cannot state every choice. Three that it leaves open are needed to match its Figure 4. We keep them for
# the authors' tables, whatever the parameters above are.
#
# 1. Columns are z-scored, and not whitened.
# 2. Each contrast has its own reference pairs, taken from the authors' analysis.
# 3. Some rows are dropped before scaling: silence, the flap and a few other labels, and 22 sounds of the articulatory
#    table. `helpers.load_vectors` has done that.

# %%
from contextlib import suppress

import pandas as pd

import helpers

published = helpers.load_published("dunbar2015-figure4")
contrasts = helpers.load_contrasts()

theirs = {}
with suppress(helpers.InputError):  # the tables are a download, which may be absent
    for name in published.representation.unique():
        theirs[name] = helpers.load_vectors("dunbar2015", name, download=download)

scores = {}
for name, vectors in theirs.items():
    found = helpers.alignment(vectors, contrasts, permutations, seed)
    scores[name] = found.set_index("contrast")

# %% tags=["remove-input"]
if not theirs:
    page.say(
        f"{page.NO_AUTHORS_TABLES} Their scores are shown as published, and nothing is recomputed."
    )

# %% [markdown]
# For the replication, LibriSpeech takes the place of TIMIT and AMI that of Buckeye. We have no open articulatory data.
# Our neural model also differs from theirs: it has a penalty, is the best of many starts, and is not z-scored.

# %%
acoustic = helpers.load_vectors(
    "librispeech",
    "acoustic",
    mel_bands=mel_bands,
    frames=frames,
    window=window,
    stop_anchor=stop_anchor,
    min_tokens=min_tokens,
    phones=phones,
    download=download,
)
ami = helpers.read_dataset(
    "ami",
    embedding_size=embedding_size,
    svd_size=svd_size,
    runs=runs,
    seed=seed,
    min_tokens=min_tokens,
    phones=phones,
)
ours = {
    "acoustic": (acoustic, scaling),
    "phonotactic-nn": (ami.representations["phonotactic-nn"].table, "none"),
    "phonotactic-svd": (ami.representations["phonotactic-svd"].table, scaling),
}

figure4 = published.set_index(["representation", "contrast"]).auc.to_frame("published")
figure4["recomputed"] = pd.concat(scores).auc if scores else float("nan")
for name, (vectors, how) in ours.items():
    found = helpers.alignment(vectors, contrasts, scaling=how, resamples=0)
    for contrast, auc in zip(found.contrast, found.auc, strict=True):
        figure4.loc[(name, contrast), "replicated"] = auc

sound = figure4.loc["acoustic"]
agreement = sound.published.corr(sound.replicated)

# %% tags=["hide-input"]
figure, axes = plots.panels(
    published.representation.unique(), 4, 2.7, sharex=True, sharey=True
)
for ax, (title, rows) in zip(
    axes, figure4.groupby("representation", sort=False), strict=True
):
    names, look = (
        rows.index.get_level_values("contrast"),
        {"color": style.INK, "clip_on": False},
    )
    ax.barh(names, rows.published, color=style.colour(title), alpha=0.55)
    if theirs:
        ax.plot(rows.recomputed, names, "|", ms=14, label="recomputed", **look)
    ax.plot(
        rows.replicated,
        names,
        "D",
        mfc="white",
        ms=5,
        label="replicated on open data",
        **look,
    )
    ax.set(
        xlim=(0, 1), ylim=(5.6, -0.6), xticks=[0, 0.5, 1], xticklabels=["0", "0.5", "1"]
    )
figure.supxlabel("alignment score")
plots.legend(figure)
page.figure(
    figure,
    "figure4",
    f"""The paper's Figure 4. Bars are the published scores, and diamonds our replication on LibriSpeech and AMI.
    {"The black tick at the end of each bar is our recomputation." * bool(theirs)}""",
    alt="Bars of the 24 published scores, with marks for the recomputed and the replicated scores.",
)

# %% tags=["remove-input"]
shown = figure4.map("{:.3f}".format, na_action="ignore").reset_index()
page.table(shown, "figure4", "The same scores as numbers.", figure4.reset_index())
if theirs:
    page.say(f"""
    The largest difference between a published and a recomputed score is
    {(figure4.published - figure4.recomputed).abs().max():.7f}. The published values are those of the authors' R
    code to six decimals, and agree with the heights of the bars in the paper to four.
    """)
company = figure4.loc[["phonotactic-nn", "phonotactic-svd"]]
gaps = (sound.published - sound.replicated).abs()
page.say(f"""
Over the six contrasts, the acoustic scores of TIMIT and LibriSpeech rise and fall together: their correlation is
{agreement:.2f}, where 1 is perfect and 0 is none. They differ by {gaps.mean():.2f} on average, and by at most
{gaps.max():.2f}. One possible cause is that the authors' stops appear to be centred on TIMIT's label for the
release, which LibriSpeech's labels do not mark. The phonotactic scores run from {company.published.min():.2f} to
{company.published.max():.2f} on Buckeye, and from {company.replicated.min():.2f} to {company.replicated.max():.2f}
on AMI.
""")

# %% [markdown]
# The paper's prose suggests a simpler choice of reference pairs: the pairs of the other five contrasts. That would not
# give its figure.

# %%
minimal_only = contrasts[contrasts.role == "minimal"]
for name, vectors in theirs.items():
    simpler = helpers.alignment(vectors, minimal_only).set_index("contrast")
    change = (simpler.auc - scores[name].auc).abs().max()
    print(f"{name}: a score would move by up to {change:.2f}")

# %% [markdown]
# ## What lies behind the bars?
#
# The paper's Figure 3 shows the ROC curves for voice. Its Figure 5 sets the similarities behind two low scores beside
# those of a representation that does well on the same contrast.

# %%
in_theirs = {
    name: helpers.similarities(vectors, contrasts) for name, vectors in theirs.items()
}
in_ours = {
    name: helpers.similarities(vectors, contrasts, scaling=how)
    for name, (vectors, how) in ours.items()
}

# %% tags=["hide-input"]
sets = {"the authors' tables": in_theirs, "LibriSpeech and AMI": in_ours}
sets = {title: tables for title, tables in sets.items() if tables}
figure, axes = plots.panels(sets, height=3.9, sharey=True)
for ax, tables in zip(axes, sets.values(), strict=True):
    plots.roc(ax, tables, "voice")
figure.supxlabel("share of between similarities above the threshold")
figure.supylabel("share of within similarities above it")
plots.legend(figure)
page.figure(
    figure,
    "figure3",
    "ROC curves for voice, as in the paper's Figure 3. Each panel's title names its data.",
    alt="ROC curves for voice in each representation.",
)
if theirs:
    cases = [
        ("articulatory", "coronal-dorsal"),
        ("acoustic", "coronal-dorsal"),
        ("acoustic", "nasal"),
        ("phonotactic-nn", "nasal"),
    ]
    titles = (f"{case[1]}, {case[0]}: {figure4.recomputed[case]:.2f}" for case in cases)
    figure, axes = plots.panels(titles, 2, 1.7, sharex=True, sharey=True)
    for ax, (title, tested) in zip(axes, cases, strict=True):
        rows = in_theirs[title][in_theirs[title].contrast == tested]
        plots.similarity_strip(ax, rows, style.colour(title))
    page.figure(
        figure,
        "figure5",
        """After the paper's Figure 5, from the authors' tables. Each title ends in the alignment score, which is
        high on the left and low on the right. The lines are medians.""",
        alt="Four panels, each with three within similarities above many between similarities.",
    )

# %% [markdown]
# ## Which of the paper's results are above chance?
#
# The paper reads its scores against a chance level of 0.5, but with so few pairs chance alone can give far more or far
# less. Our call of `helpers.alignment` on the authors' tables has also computed each contrast's consistency, and run
# the rotation test on it. It has shuffled the phones too, so we can see how much the choice of test matters.

# %%
if theirs and permutations:
    together = pd.concat(scores)
    by_shuffles, by_rotation = together.p_above <= 0.05, together.p_value <= 0.05
    print(f"of {len(together)} results, without Holm's correction,")
    print(f"{by_shuffles.sum()} pass by shuffling, and {by_rotation.sum()} by rotation")
    print(f"the two tests disagree on {(by_shuffles != by_rotation).sum()}")

# %% tags=["hide-input"]
if theirs:
    tests = pd.concat(scores, names=["representation"]).reset_index()
    notebook.save("alignment", in_family(tests), source="dunbar2015")
    page.figure(
        helpers.plot_alignment(tests),
        "authors-consistency",
        f"Consistency in the authors' tables. {page.chance_note(tests)}",
        alt="Dots for the consistency of each contrast, in front of grey bands that show what rotations give.",
    )
    page.say(page.findings(tests))
    shown = tests[
        ["representation", "contrast", "auc", "consistency", "wrong_partners"]
    ]
    shown = shown.rename(
        columns={"auc": "paper's score", "wrong_partners": "wrong partners"}
    )
    shown = shown.assign(
        **{"corrected p": tests.p_holm.map(page.p_text)}, verdict=tests.verdict
    )
    page.table(
        shown,
        "authors-tests",
        "The paper's 24 scores, beside their consistency and its test.",
        tests,
    )
    opposed, shared = (
        scores["phonotactic-nn"].loc["continuant"],
        scores["acoustic"].loc["coronal-labial"],
    )
    page.say(f"""
    The paper's score and consistency answer different questions. In the neural model, *continuant* has a score of
    {opposed.auc:.2f}, yet a consistency of {opposed.consistency:.2f}: its freps lie near one line, and point
    opposite ways along it. In the sound, *coronal-labial* scores only {shared.auc:.2f}, yet has a consistency of
    {shared.consistency:.2f}: it has a direction, which other contrasts share. The authors' neural table comes from
    a single run of training, and may owe much to its random start.
    """)
    page.say("""
    For acoustic *nasal* and for the three places in articulation, wrong partners do almost as well as the true
    pairs. Two tight clusters of phones explain most of that agreement.
    """)
else:
    page.say("That needs the authors' tables, so this build has no results here.")

# %% [markdown]
# ## Summary
#
# With three unstated choices settled, the published scores follow from the authors' tables. A high score is not always
# a shared direction, and a modest one can be, so read each beside its consistency.
#
# ## Exercises
#
# 1. Score the articulatory table on its 15 tested consonants alone. Why does the score for voice change?
# 2. Each low score in the paper's Figure 5 rests on three within similarities. How many would have to be high for it to
#    pass 0.5?
