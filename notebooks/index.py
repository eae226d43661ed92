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
permutations = 9999  # Rotations, or shuffles, per test against chance
scaling = "zscore"  # Applied before scoring

# %% tags=["remove-cell"]
import pandas as pd

from helpers.analysis.chart_contrasts import PAPERS
from helpers.analysis.significance import ABOVE, BORDERLINE
from helpers.site import kernel, page, plots_scores

study = kernel.start("index")

# %% tags=["remove-input"]
ours = study.results("alignment")
theirs = study.reproduction()
scores = pd.concat([ours, theirs.query("representation == 'articulatory'")])
found = {
    name: page.listing(rows.contrast[rows.verdict == ABOVE], "no feature")
    for name, rows in scores.groupby("representation")
}
by_company = {
    verdict: page.listing(rows.contrast.unique())
    for verdict, rows in ours[
        ours.representation.str.startswith("phonotactic")
    ].groupby("verdict")
}
in_theirs = theirs[
    theirs.representation.str.startswith("phonotactic") & (theirs.verdict == ABOVE)
]
in_theirs = page.listing(in_theirs.contrast.unique())
unseen = study.results("held out").dropna(subset="p_holm")
too_few = (
    unseen.assignments + 1 < len(unseen) / 0.05
).sum()  # their lowest p cannot survive the correction
carried = unseen[unseen.p_holm <= 0.05]
page.say("""
Phonologists describe [b] as [p] plus *voice*. This book asks whether such a feature can be found in how phones
sound, how they are made and where they occur. It runs the methods of two papers on open data,
and computes every result on the page.
""")
if permutations:
    summary = [f"**Sound** gives one consistent direction to {found['acoustic']}."]
    if study.authors:
        summary.append(f"**Articulation** gives one to {found['articulatory']}.")
    summary.append(
        f"**Distribution** in AMI's running English passes for {by_company.get(ABOVE, 'none of the six')}"
        + (
            f", and is on the threshold for {by_company[BORDERLINE]}"
            if BORDERLINE in by_company
            else ""
        )
        + (
            f". In the authors' tables it passes for {in_theirs}"
            if study.authors
            else ""
        )
        + ". The {ref}`controls <controls>` show which models could have found one."
    )
    pooled = (
        study.pooled_lexicons()
        .query("representation == 'lexicon-nn'")
        .set_index("contrast")
        .loc[list(PAPERS)]
    )
    summary.append(
        f"**Lexicons** tell another story. With {{ref}}`each word counted once <words>`, the same neural model finds "
        f"{found['lexicon-nn']} in English. Over {{ref}}`58 languages <languages>`, pooled by family, it finds "
        f"{(pooled.verdict == ABOVE).sum()} of these 6 contrasts. In single languages voice is above chance in "
        f"{pooled.above_chance['voice']} of {pooled.languages['voice']}, and the other five in at most "
        f"{pooled.above_chance.drop('voice').max()}."
    )
    if len(unseen):
        names = "; ".join(
            f"{row.feature}, p = {page.p_text(row.p_holm)}"
            for row in carried.itertuples()
        )
        summary.append(
            f"**A classifier** carries {len(carried)} of {len(unseen)} testable German features over to unheard phones "
            f"better than arbitrary classes, after Holm's correction{names and f' ({names})'}."
            + (
                f" {too_few} of them have too few phones ever to pass."
                if too_few
                else ""
            )
        )
    page.say("\n".join(f"- {line}" for line in summary))
titles = {
    "acoustic": "sound (LibriSpeech)",
    "articulatory": "articulation (authors)",
    "phonotactic-nn": "running speech (AMI, neural)",
    "lexicon-nn": "lexicon (AMI, neural)",
}
shown = (
    scores.assign(panel=scores.representation.map(titles))
    .dropna(subset="panel")
    .sort_values("representation", key=pd.Index(titles).get_indexer, kind="stable")
)
page.figure(
    plots_scores.scores(shown, by="panel"),
    "summary",
    f"How consistently six English contrasts keep one direction. 1 is perfect. {page.interval_note(shown)}",
    alt="Consistency of six contrasts in sound, articulation and distribution, beside bands that show chance.",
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
# *replicated* means on other data. *Inconclusive* means that the evidence decides too little, as when a test finds
# nothing. The rule behind each verdict is in {ref}`discussion`.

# %% tags=["remove-input"]
verdicts = study.claims()
page.table(
    verdicts.drop(columns="rule"),
    "claims",
    "The two papers' claims. Kisler's are tested on EmoDB.",
    verdicts,
)
