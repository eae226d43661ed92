# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Are phonological features found in speech?

# %% tags=["parameters", "remove-cell"]
# Set parameters here, as in: seed = 1

# %% tags=["remove-cell"]
import pandas as pd

from helpers.analysis.significance import ABOVE
from helpers.site import claims, page, plots

study = page.start(globals())

# %% tags=["remove-input"]
scores = (
    pd.concat(
        [study.alignment, study.reproduction.query("representation == 'articulatory'")]
    )
    if study.authors
    else study.alignment
)
found = {
    name: page.listing(rows.contrast[rows.verdict == ABOVE], "no feature")
    for name, rows in scores.groupby("representation")
}
by_company = page.listing(
    scores.query("source == 'ami' and verdict == @ABOVE").contrast.unique(),
    "no feature",
)
unseen = study.unseen_phones[0].query("classifier == 'svm'").dropna(subset="p_value")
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
        "Dunbar": claims.dunbar_claims(study.alignment, study.reproduction),
        "Kisler": claims.kisler_claims(study.classification, study.ranking),
    },
    names=["paper"],
).reset_index("paper")
page.table(
    verdicts.drop(columns="replicated if"),
    "claims",
    "The two papers' claims. Kisler's are tested on EmoDB.",
    verdicts,
)
