# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Ways of counting words
#
# In running speech a few common words supply most of a phone's neighbours. We count the same meetings in several ways:
# every *token* of a word or each *type* once, run together or apart, and without some kinds of word. Each of the last
# has controls that draw as many words at random.

# %% tags=["parameters"]
# Parameters
source = "ami"  # The dataset's name
dataset = {}  # Your contrasts or features
embedding_size = 10  # Dimensions of the factors and of the neural model
runs = 20  # Random starts of the neural model
permutations = 9999  # Random rotations, of which this page takes up to 1,999
seed = 0  # For every random choice

# %% tags=["remove-cell"]
from helpers.site import notebook, page, report_page
from helpers.study.word_controls import COLUMNS

report_page.start(
    "words",
    source,
    dataset,
    embedding_size=embedding_size,
    runs=runs,
    permutations=permutations,
    seed=seed,
)

# %%
import pandas as pd

import helpers

speech = helpers.read_dataset(source, seed=seed, **dataset).inventories["transcripts"]
settings = {"embedding_size": embedding_size, "runs": runs, "seed": seed}
conditions = helpers.load_lexicon("ami/conditions")

tables = []
for (condition, draw), counts in conditions.groupby(["condition", "draw"], sort=False):
    vectors = {}
    for model in ["factors", "pmi", "nn"] if draw == 0 else ["factors", "pmi"]:
        table = helpers.lexicon_vectors(
            counts, model, phones=speech.frequent, **settings
        )
        vectors[f"lexicon-{model}"] = table[table.index.isin(speech.phones)]
    rotations = min(permutations, 1999)
    scores = helpers.alignment(
        vectors, speech.contrasts, rotations, seed, shuffles=0, scrambled=False
    )
    adjacent = counts[counts.relation == "next"]
    words, phones = adjacent["count"].groupby(adjacent.earlier != "").sum()
    tables.append(
        scores.assign(condition=condition, draw=draw, sequences=words, tokens=phones)
    )
results = pd.concat(tables, ignore_index=True)

# %% tags=["remove-input"]
notebook.save("words", results[COLUMNS])
factors = results[results.representation == "lexicon-factors"]
page.table(
    factors.pivot_table("consistency", "condition", "contrast", sort=False)
    .rename_axis(columns=None)
    .reset_index(),
    "conditions",
    """Consistency in the factor model, where 1 means that all pairs differ alike. A control is the mean of its draws.
    The full data have two more models, and uncorrected tests.""",
    results[COLUMNS],
)
