# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Phonological features in your data

# %% tags=["parameters", "remove-cell"]
# Parameters
results = "../results"  # The folder of a build's result files
titles = {}  # Of the datasets, by name
findings = []  # What each page has found: its source, kind, page and text

# %% tags=["remove-cell"]
from pathlib import Path

import pandas as pd

import helpers
from helpers.site import notebook, page
from helpers.site.csv_files import read_result

notebook.start(results=results, titles=titles, findings=findings)
QUESTIONS = {
    "data": "What was studied?",
    "classification": "Which measures carry each feature?",
    "groups": "Do the groups differ?",
    "alignment": "Does each contrast keep one direction?",
    "time": "When is a feature heard?",
    "layers": "Where does a speech model keep each contrast?",
    "decoding": "Does a contrast carry over to a new pair?",
}
LEADING = "acoustic|phonotactic-factors|lexicon-factors"  # with many representations, the figure keeps to these
MODELLED = "(phonotactic|lexicon)-.*"


def panels(rows: pd.DataFrame, names: pd.Series) -> pd.DataFrame:
    several = rows.source.nunique() > 1
    return rows.assign(
        panel=rows.source.map(titles) + ": " + names if several else names
    )


def draw_alignment() -> None:
    rows = read_result(Path(results, "alignment.csv")).dropna(subset="consistency")
    rows = rows[~rows.representation.str.fullmatch(r"pooled-mel|.*:layer\d+")]
    caption = "Consistency, where 1 means that all pairs of a contrast differ in the same direction."
    if rows.groupby(["source", "representation"]).ngroups > 4:
        is_kept = rows.representation.str.fullmatch(
            LEADING
        ) | ~rows.representation.str.fullmatch(MODELLED)
        caption += (
            ""
            if is_kept.all()
            else " Of the models of neighbouring phones, only the factors are shown."
        )
        rows = rows[is_kept]
    page.figure(
        helpers.plot_alignment(panels(rows, rows.representation), "panel"),
        "summary",
        f"{caption} {page.interval_note(rows)}",
        alt="The consistency of each contrast in each representation, beside bands that show chance.",
    )


def draw_classification() -> None:
    rows = read_result(Path(results, "classification.csv")).dropna(subset="accuracy")
    rows = rows.query(
        "classifier == 'svm-weighted' and selector == 'correlation' and n_features <= 15"
    )
    shown = []
    for _, own in rows.groupby(["source", "input"], sort=False):
        split = "speaker" if (own.split == "speaker").any() else "stratified"
        shown.append(
            own[(own.split == split) & (own.n_features == own.n_features.max())]
        )
    if shown:
        rows = pd.concat(shown)
        names = rows.input + rows.split.map(
            {"speaker": ", new speakers", "stratified": ", new tokens"}
        )
        page.figure(
            helpers.plot_classification(panels(rows, names), "panel"),
            "summary-classes",
            f"How well a classifier recognises each feature. Guessing gives 50%. {page.interval_note(rows)}",
            alt="The balanced accuracy of the classifier for each feature.",
        )


FIGURES = {"alignment": draw_alignment, "classification": draw_classification}

# %% tags=["remove-input"]
for kind, question in QUESTIONS.items():
    answers = [finding for finding in findings if finding["kind"] == kind]
    if answers:
        page.say(f"## {question}")
    if answers and kind == "alignment":
        page.say("""
        A contrast is a set of pairs that differ in one feature, such as b–p and d–t. A number in brackets is its
        consistency, which is 1 if all its pairs differ in the same direction, and about 0 if they differ at random.
        """)
    if len(answers) > 1 and kind in FIGURES:
        page.say("### Side by side")
        FIGURES[kind]()
    for answer in answers:
        if len(titles) > 1:
            page.say(f"### {page.plain(titles[answer['source']])}")
        page.say(answer["text"])
        link = (
            "Check how the files were read"
            if kind == "data"
            else "See the details and the code"
        )
        page.say(f"{{ref}}`{link} <{answer['page']}>`.")
    if len(answers) == 1 and kind in FIGURES:
        FIGURES[kind]()

# %% [markdown]
# The methods build on those of {cite:t}`dunbar2015` and {cite:t}`kisler2013`. To quote a result, see {ref}`citing`.
