# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Layers
#
# At which depth of a speech model does a contrast keep one direction? A token's vector is the mean of a layer's frames
# within it. A layer can show a feature merely because it follows the sound, so there are two baselines: the same
# network *untrained*, and mel energies that are averaged in the same way (*pooled-mel*).

# %% tags=["parameters"]
# Parameters
source = "user"  # The dataset's name
dataset = {}  # Its files, how to read them, and the models
permutations = 9999  # Random rotations, for each test against chance
resamples = 1000  # Of the speakers, for each interval
seed = 0  # For every random choice

# %% tags=["remove-cell"]
import pandas as pd

from helpers.analysis.scores import in_family
from helpers.analysis.significance import ABOVE, NOT_ABOVE
from helpers.site import notebook, page, plots_scores, report_page
from helpers.study.dataset import UNTRAINED

report_page.start(
    "layers", source, dataset, permutations=permutations, resamples=resamples, seed=seed
)

# %%
import helpers

data = helpers.read_dataset(source, seed=seed, **dataset)
mel = data.pooled_mel
options = {"permutations": permutations, "seed": seed, "scaling": mel.scaling}

scores, best = {}, {}
for model, layers in {**data.layers, mel.name: [mel]}.items():
    tables = {layer.name: layer.table for layer in layers}
    scores[model] = helpers.alignment(
        tables, mel.contrasts, resamples=resamples, **options
    )
    if model in data.layers:
        best[model] = helpers.best_layer(tables, mel.contrasts, **options)

# %% [markdown]
# ## Which layer is the most consistent?
#
# *Consistency* is 1 if all pairs of a contrast differ in the same direction. The best of many layers looks good even if
# all are noise, so the test lets chance choose its best layer too.

# %% tags=["remove-input", "finding"]
notebook.save(
    "alignment", pd.concat(in_family(rows, name) for name, rows in scores.items())
)
notebook.save("best-layers", pd.concat(best, names=["model"]).reset_index("model"))
models = [model for model in best if model + UNTRAINED in best]
baseline = scores[mel.name].set_index("contrast").consistency
for model in models:
    untrained = best[model + UNTRAINED].set_index("contrast").consistency
    page.say(f"""
    We scored the {len(data.layers[model])} layers of *{page.plain(model)}*. Here is each contrast's highest
    consistency, where 1 is perfect. Whether it leads the two baselines by more than chance was not tested.
    """)
    verdicts = {
        ABOVE: ", which is above chance",
        NOT_ABOVE: ", which chance could give",
    }
    lines = []
    for contrast, row in best[model].set_index("contrast").iterrows():
        layer = int(row.best.rpartition("layer")[2])
        lines.append(f"""- **{page.plain(contrast)}:** {row.consistency:z.2f} in layer
        {layer}{verdicts.get(row.verdict, "")}. The untrained network reaches {untrained[contrast]:z.2f}, and mel
        energies {baseline[contrast]:z.2f}.""")
    page.say("\n".join(lines))

# %% tags=["remove-input"]
for model in models:
    trained, untrained = scores[model], scores[model + UNTRAINED]
    page.figure(
        plots_scores.layers(trained, untrained, scores[mel.name], "consistency"),
        "layers",
        f"""Consistency by layer of *{page.plain(model)}*. Layer 0 is the input to the first transformer block.
        {page.interval_note(trained)}""",
        alt="For each contrast, curves across the layers of a trained and an untrained model, and a baseline.",
    )
