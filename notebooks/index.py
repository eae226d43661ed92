# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Are phonological features found in speech?
#
# Phonologists describe [b] as [p] plus *voice*, and [d] as [t] plus the same. If such features are real, they should
# leave a trace in how speech sounds, in how it is made, or in which sounds occur together. This book looks for that
# trace with two published methods, on open data and on the tables that one of the papers released.

# %% tags=["parameters", "remove-cell"]
# Parameters
seed = 0  # For every random choice in the analysis
permutations = 9999  # Rotations, or shuffles, per test against chance
scaling = "zscore"  # Applied before scoring

# %% tags=["remove-cell"]
import pandas as pd

from helpers.site import headlines, kernel, page, plots_scores

study = kernel.start("index")

# %% tags=["remove-input"]
scores = pd.concat(
    [
        study.results("alignment"),
        study.reproduction().query("representation == 'articulatory'"),
    ]
)
page.say(headlines.findings(study, scores))
titles = {
    "acoustic": "sound",
    "articulatory": "articulation",
    "phonotactic-factors": "conversation",
    "lexicon-factors": "vocabulary",
}
shown = (
    scores.assign(panel=scores.representation.map(titles))
    .dropna(subset="panel")
    .sort_values("representation", key=pd.Index(titles).get_indexer, kind="stable")
)
page.figure(
    plots_scores.scores(shown, by="panel"),
    "summary",
    f"""How alike each difference is from one pair of English consonants to the next, where 1 means identical. Chance
    gives the grey bands. Coronal sounds are made with the front of the tongue, dorsal ones with its back, and labial
    ones with the lips. The sound is LibriSpeech's, the articulation is from Dunbar et al., and the conversation and
    its vocabulary are AMI's, in the factor model.
    {page.interval_note(shown)}""",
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
# The methods are those of {cite:t}`dunbar2015` and {cite:t}`kisler2013`. {ref}`The discussion <claims>` says what
# became of each of their claims. A feature that we do not find may still be there, since the tests rest on few pairs
# of sounds. To quote a result, see {ref}`citing`.
