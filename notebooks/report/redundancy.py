# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Fewer measures
#
# The best of the 106 measures often repeat one another. How few does a classifier need? We choose them in three ways:
# by their *correlation* with the feature, as principal components (*pca*), or one at a time by what each adds to those
# before it (*residual*). The choice is made anew in every training fold.

# %% tags=["parameters"]
# Parameters
source = "user"  # The dataset's name
dataset = {}  # Its files, and how to read them
folds = 10  # Of the cross-validation
resamples = 1000  # Of the speakers, for each interval
seed = 0  # For every random choice

# %% tags=["remove-cell"]
from helpers.site import notebook, page, report_page

report_page.start(
    "redundancy", source, dataset, folds=folds, resamples=resamples, seed=seed
)

# %%
import helpers

corpus = helpers.read_dataset(source, seed=seed, **dataset).token_sets[0]
results = helpers.classify(
    corpus.measures,
    corpus.labels,
    "stratified",
    classifiers=["svm-weighted"],
    selectors=["correlation", "pca", "residual"],
    sizes=[1, 2, 3, 5, 8, 15, 30],
    features=corpus.features,
    phones=corpus.phones,
    folds=folds,
    resamples=resamples,
    seed=seed,
)

# %% tags=["remove-input"]
notebook.save("redundancy", results.assign(input=corpus.input))
if results.accuracy.notna().any():
    means = results.pivot_table("balanced_accuracy", "n_features", "selector")
    page.table(
        means.map(page.percent)
        .rename_axis(index="measures", columns=None)
        .reset_index(),
        "redundancy",
        """The balanced accuracy of a weighted SVM on random tokens, in %, as a mean over the features. Guessing gives
        50%. The full data have each feature, and name the measures.""",
        results,
    )
else:
    page.say("No feature has enough tokens to classify.")
