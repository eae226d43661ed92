# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown] tags=["if-default"]
# # Are phonological features found in speech?

# %% tags=["parameters", "hide-input"]
# Parameters
seed = 0  # For every random choice in the analysis
permutations = 9999  # Shuffles per test against chance
scaling = "zscore"  # Applied before scoring

# %% tags=["remove-cell"]
import pandas as pd

from helpers.analysis.significance import ABOVE
from helpers.site import kernel, page, plots
from helpers.study import claims

study = kernel.start("index")

# %% tags=["remove-input"]
ours = study.results("alignment")
theirs = study.results("reproduction") if study.authors else ours[:0]
scores = pd.concat([ours, theirs.query("representation == 'articulatory'")])
found = {
    name: page.listing(rows.contrast[rows.verdict == ABOVE], "no feature")
    for name, rows in scores.groupby("representation")
}
by_company = page.listing(
    scores.query("source == 'ami' and verdict == @ABOVE").contrast.unique(),
    "no feature",
)
unseen = study.results("held out").query("classifier == 'svm'").dropna(subset="p_value")
page.say("""
Phonologists describe [b] as [p] plus *voice*. This book asks whether such a feature can be found in how phones
sound, how they are made and where they occur. It runs the methods of two papers on open data,
and computes every result on the page.
""")
if study.parameters.permutations:
    made = (
        f"- **Articulation** does so for {found['articulatory']}.\n"
        if study.authors
        else ""
    )
    page.say(
        f"- **Sound** gives one consistent direction to {found['acoustic']}.\n{made}"
        f"- **Distribution**, as modelled here, does so for {by_company}, though the "
        "{ref}`controls <controls>` show how easily one is missed.\n"
        f"- **An SVM** carries {(unseen.p_value <= 0.05).sum()} of {len(unseen)} testable German features "
        "over to unheard phones better than arbitrary classes (p ≤ 0.05, uncorrected)."
    )
titles = {
    "acoustic": "sound (LibriSpeech)",
    "articulatory": "articulation (authors)",
    "phonotactic-nn": "distribution (AMI, neural)",
    "phonotactic-svd": "distribution (AMI, SVD)",
}
shown = (
    scores.assign(panel=scores.representation.map(titles))
    .dropna(subset="panel")
    .sort_values("representation", kind="stable")
)
page.figure(
    plots.scores(shown, by="panel"),
    "summary",
    "How consistently six English contrasts keep one direction. 1 is perfect; lines are 95% intervals over speakers.",
    alt="Alignment scores of six contrasts in sound, articulation and distribution, beside bands that show chance.",
)

# %% [markdown]
# ::::{grid} 1 3 3 3
# :gutter: 2
#
# :::{grid-item-card} Read it
# :link: introduction
# :link-type: ref
# The two methods, step by step.
# :::
# :::{grid-item-card} Re-run it
# :link: running
# :link-type: ref
# One command, with any setting changed.
# :::
# :::{grid-item-card} Use your own data
# :link: own-data
# :link-type: ref
# A folder of audio and labels, or a table of vectors.
# :::
# ::::
#
# ## What became of each claim?
#
# The papers are {cite:t}`dunbar2015` and {cite:t}`kisler2013`. *Reproduced* means from the authors' own data, and
# *replicated* means on other data. *Borderline* means that only part of a claim holds, or that a test sits on its
# threshold. The rule behind each verdict is in {ref}`discussion`.

# %% tags=["remove-input"]
verdicts = pd.concat(
    {
        "Dunbar": claims.dunbar_claims(ours, theirs),
        "Kisler": claims.kisler_claims(
            study.results("classification"), study.results("ranking")
        ),
    },
    names=["paper"],
).reset_index("paper")
page.table(
    verdicts.drop(columns="replicated if"),
    "claims",
    "The two papers' claims. Kisler's are tested on EmoDB.",
    verdicts,
)
