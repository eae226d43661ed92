# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # New pairs
#
# A contrast can be there to be read off, even where its pairs share no clear direction. So we train a classifier on the
# spectra of single tokens, to tell the first phones of the pairs from the second. It is tested on a pair that it has
# never heard, and on new speakers where those are known. The consistency comes from the same tokens.

# %% tags=["parameters"]
# Parameters
source = "user"  # The dataset's name
dataset = {}  # Its files, and how to read them
permutations = 9999  # Random rotations, for each test against chance
resamples = 1000  # Of the speakers, for each interval
scaling = "zscore"  # "zscore", "none" or "whiten"
seed = 0  # For every random choice

# %% tags=["remove-cell"]
from helpers.analysis.scores import in_family
from helpers.site import notebook, page, report_page

report_page.start(
    "decoding",
    source,
    dataset,
    permutations=permutations,
    resamples=resamples,
    scaling=scaling,
    seed=seed,
)

# %%
import helpers

data = helpers.read_dataset(source, seed=seed, **dataset)
spectra, labels = data.tokens("sample")  # up to 200 tokens of each phone
pairs = data.inventories["corpus"].contrasts
options = {"resamples": resamples, "seed": seed}

decoded = helpers.decode(spectra, labels, pairs, **options)
scores = helpers.alignment(
    spectra,
    pairs,
    permutations,
    labels=labels,
    scaling=scaling,
    min_tokens=1,
    **options,
)

# %% [markdown]
# ## Does a contrast carry over to a new pair?

# %% tags=["remove-input", "finding"]
notebook.save("decoding", decoded)
notebook.save(
    "decoding-alignment",
    in_family(scores.assign(representation="acoustic"), "acoustic"),
)
new_pair = decoded[decoded.split == "pair"].sort_values("balanced_accuracy")[::-1]
if new_pair.empty:
    page.say(
        "No contrast has two pairs without a common phone, so none could be held out."
    )
else:
    sizes = report_page.with_sizes(new_pair.contrast, new_pair.balanced_accuracy, ".0%")
    unclear = new_pair.contrast[new_pair.balanced_low <= 0.5]
    page.say(f"""
    We trained a classifier on the spectra of all but one pair of a contrast, and tested it on that pair. On a scale
    where guessing gives 50%, these are its scores: {page.listing(sizes)}.
    {page.either("For …, the 95% interval over speakers does not lie above 50%.", unclear, "")}
    """)

# %% tags=["remove-input"]
shown = scores.set_index("contrast")[["consistency", "verdict"]]
for split, rows in decoded.set_index("contrast").groupby("split", sort=False):
    shown[f"new {split}"] = [
        page.percent(value)
        + (f" ({page.span(100 * low, 100 * high, '.0f')})" if low <= high else "")
        for value, low, high in rows[
            ["balanced_accuracy", "balanced_low", "balanced_high"]
        ]
        .reindex(shown.index)
        .to_numpy()
    ]
page.table(
    shown.reset_index(),
    "decoding",
    f"""Both questions, asked of {len(labels):,} tokens. The last columns are the balanced accuracy of a weighted SVM
    in %, with any 95% interval over speakers in brackets.""",
    decoded,
)
