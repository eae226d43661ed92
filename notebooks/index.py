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
results = None  # A build's results folder, or None to run the other chapters first

# %% tags=["remove-cell"]
import pandas as pd

import helpers
from helpers.site import notebook, page, plots_scores

notebook.start(results=results)

# %% tags=["remove-input"]
tables = helpers.load_results(results)
WORDS = {
    "voice": "voicing",
    "nasal": "nasality",
    "continuant": "unblocked airflow",
    "sonorant": "sonorant against obstruent",
    "back": "vowel backness",
    "high": "vowel height",
    "tense": "tenseness",
    "low": "vowel lowness",
    "LAB": "lip rounding",
}
PLACES = {"labial": "lips", "coronal": "tongue tip", "dorsal": "tongue back"}
PANELS = {
    "librispeech acoustic": "sound",
    "dunbar2015 articulatory": "articulation",
    "ami phonotactic-factors": "conversation",
    "ami lexicon-factors": "vocabulary",
}


def in_words(names: pd.Series) -> list[str]:
    places = (
        " against ".join(PLACES.get(part, "") for part in name.split("-"))
        for name in names
    )
    return [
        WORDS.get(name, f"place ({place})")
        for name, place in zip(names, places, strict=True)
    ]


scores = tables["alignment"].astype({"verdict": str}).fillna({"verdict": ""})
scores["panel"] = (scores.source + " " + scores.representation).map(PANELS)
shown = pd.concat(scores[scores.panel == panel] for panel in PANELS.values())
found = {
    panel: rows.contrast[rows.verdict == "above chance"]
    for panel, rows in shown.groupby("panel")
}
findings = []

heading = (
    "Most features show in the sound"
    if len(found["sound"]) > 3
    else "We find few features in the sound"
)
made = (
    f"Measurements of the mouth and throat show {len(found['articulation']) or 'none'}."
    if "articulation" in found
    else ""
)
findings.append(f"""**{heading}.** We test six differences between English consonants: voicing, nasality, unblocked
airflow and three of place. Recordings of read speech show {page.how_many(len(found["sound"]), 6)} {{ref}}`more
clearly than chance would <uncertainty>`. {made}""")

voice = tables["words"].query(
    "representation == 'lexicon-factors' and contrast == 'voice'"
)
voice = voice.groupby("condition").consistency.mean()
without, control = (
    voice["types without -s and -ed"],
    voice["as many at random as without -s and -ed"],
)
heading = "We do not find voicing in English words"
if "voice" in list(found["vocabulary"]):
    heading = "English words show voicing" + ", largely through two suffixes" * bool(
        without < 0.6 * control
    )
neural = scores.query(
    "source == 'ami' and representation == 'phonotactic-nn' and verdict == 'above chance'"
)
other = page.either(
    "(A second model finds … in conversation too.)", in_words(neural.contrast), ""
)
findings.append(f"""**{heading}.** A model that knows only which sounds stand beside which finds
{page.listing(in_words(found["conversation"]), "none of the six")} in conversation, and
{page.listing(in_words(found["vocabulary"]))} when {{ref}}`each word counts once <words>`. {other} How alike voicing
is from one pair of sounds to the next (its consistency, at most 1) goes from {voice["tokens, run together"]:.2f} to
{voice["types, apart"]:.2f}. Without the words in *-s* and *-ed*, whose endings agree with the stem in voice, it is
{without:.2f}, whereas leaving out as many words at random gives {control:.2f}.""")

ways = tables["four-ways"]
size = page.span(ways.consistency[ways.firm].min(), ways.consistency[ways.firm].max())
firm = ways[ways.firm].drop_duplicates("contrast")[::-1]
shows = page.either(
    f"vocabularies show … in each of four ways of testing, with a consistency of {size}",
    in_words(firm.contrast),
    "no contrast shows in all four ways of testing",
)
uncertain = in_words(
    ways.contrast[~ways.firm & (ways.verdict == "above chance")].unique()
)
n_languages = scores.source[scores.source.str.startswith("wikipron/")].nunique()
findings.append(f"""**Across languages, the evidence is firm for {page.how_many(len(firm), 6)}.** Averaged over the
families of {{ref}}`{n_languages} languages <languages>`, {shows}.
{page.either("For …, the verdict depends on the model or on the pairs of sounds.", uncertain, "")}""")
if shown.p_value.isna().all():  # the tests are turned off
    findings.clear()

classified = tables["classification"].query(
    "selector == 'correlation' and n_features == 15"
)
balanced = classified.query(
    "split == 'stratified' and classifier == 'svm-weighted'"
).balanced_accuracy
unseen = (
    classified.query("group in ('all consonants', 'vowels')")
    .dropna(subset="p_holm")
    .sort_values("group", kind="stable")
)
if len(unseen):
    carried, others = (
        in_words(unseen.feature[chosen])
        for chosen in (unseen.p_holm <= 0.05, unseen.p_holm > 0.05)
    )
    heading = (
        "Some features carry over to new sounds"
        if carried
        else "No feature is shown to carry over to new sounds"
    )
    findings.append(f"""**{heading}.** A classifier that listens for a German feature is right
    {page.span(100 * balanced.min(), 100 * balanced.max(), ".0f")}% of the time, on a scale where guessing gives
    50%. But the real test is {{ref}}`a sound that it has never heard <held-out>`.
    There, it {page.either("does better with …", carried, "should do better with a feature")} than with arbitrary
    groups of sounds.
    {page.either("That is not shown for ….", others, "")}""")

page.say("\n".join(f"- {' '.join(text.split())}" for text in findings))
page.figure(
    plots_scores.scores(shown, by="panel"),
    "summary",
    f"""How alike each difference is from one pair of English consonants to the next, where 1 means identical.
    {page.chance_note(shown)} Coronal sounds are made with the tip or blade of the tongue, dorsal ones with its
    back, and labial ones with the lips. The sound is LibriSpeech's, the articulation is from Dunbar et al., and the
    conversation and its vocabulary come from recorded meetings (AMI).
    {"In the first panel, lines are 95% intervals over speakers." * bool(shown.ci_low.notna().any())}""",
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
# became of each of their claims. A feature that we do not find may still be there, since the tests rest on few pairs of
# sounds. To quote a result, see {ref}`citing`.
