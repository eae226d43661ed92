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
# Set parameters here, as in: seed = 1

# %% tags=["remove-cell"]
from helpers.analysis.significance import ABOVE
from helpers.site import page, plots, plots_classes

study = page.start(globals())

# %% tags=["remove-input"]
given = [
    name
    for name in ("corpus", "vectors", "transcripts", "contrasts", "features")
    if getattr(study.parameters, name)
]
page.say(f"""
This book was built from your {page.listing(given)}.
{"" if study.own else "The speech comes from three open corpora, and every result names its own."} It holds the
chapters that these inputs can feed.
""")

# %% [markdown]
# The methods are those of {cite:t}`dunbar2015` and {cite:t}`kisler2013`. Start with {ref}`data`, to check that your
# files were read as you meant them.

# %% tags=["if-contrasts", "remove-input"]
scores = study.alignment
page.say("## Does each contrast keep one direction?")
for (source, name), rows in scores.dropna(subset="p_value").groupby(
    ["source", "representation"], sort=False
):
    above = page.listing(rows.contrast[rows.verdict == ABOVE], "no contrast")
    page.say(
        f"In *{page.plain(name)}*, from {page.corpus_name(source)}, the test finds {above} above chance."
    )
page.figure(
    plots.scores(scores),
    "summary",
    f"Alignment scores, where 1 is perfect. {page.interval_note(scores)}",
    alt="The alignment score of each contrast in each representation, beside bands that show chance.",
)

# %% tags=["if-classes", "remove-input"]
best = study.classification.query(
    "selector == 'correlation' and n_features == 15"
).dropna(subset="accuracy")
page.say("## Can each feature be recognised in single tokens?")
page.figure(
    plots_classes.accuracies(best, best.split + " folds"),
    "summary-classes",
    f"Classification of {page.corpus_name(study.source('emodb'))} from the 15 best measures. Chance is 50%.",
    alt="Balanced accuracy of two classifiers for each feature.",
)
