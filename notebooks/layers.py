# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown] tags=["if-layers"]
# (layers)=
# # Where does a speech model keep each feature?
#
# A neural speech model such as wav2vec 2.0 {cite:p}`baevski2020` turns audio into a sequence of vectors, and then
# reworks them in layer after layer. Each layer is a representation like any other. We can ask at which depth a
# contrast has one direction, and whether any layer does better than the plain filterbank.

# %% tags=["parameters"]
# Parameters
corpus = None  # Audio, with label files unless labels is given
model = []  # Hugging Face wav2vec2, HuBERT or WavLM models to run
permutations = 9999  # Shuffles per test against chance
seed = 0  # For every random choice in the analysis

# %% tags=["hide-input"]
import numpy as np
import pandas as pd

from helpers.analysis.significance import ABOVE
from helpers.site import kernel, page, plots, style

study = kernel.start("layers")

# %% tags=["remove-input"]
studied = [
    (dataset, network)
    for dataset in study.having("layers")
    for network in dataset.layers
]
page.say(
    "This chapter studies "
    + page.listing(f"{network} on {dataset.title}" for dataset, network in studied)
    + "."
)
if any(network == "wav2vec2-base-960h" for _, network in studied):
    page.say(
        "wav2vec2-base-960h was fine-tuned to transcribe English. Its last layers serve that task."
    )
if not studied[0][0].inputs.models:
    page.say("""
    Its per-phone means come with the book. They do not keep the speakers apart, so there are no intervals. To get
    those, or to study another model, build with `-p model NAME_OR_FOLDER`.
    """)

# %% [markdown]
# ## Which frames belong to a segment?
#
# The model starts with a stack of convolutions. Their strides fix how often a frame comes, and their kernels how much
# audio it sees. We read both from the model's configuration. For the usual stack they give:

# %%
hop = field = 1  # in samples
for width, stride in zip([10, 3, 3, 3, 3, 2, 2], [5, 2, 2, 2, 2, 2, 2], strict=True):
    field += (width - 1) * hop
    hop *= stride

centres = (np.arange(6) * hop + field / 2) / 16  # in ms
inside = (centres >= 30) & (centres < 90)
pd.DataFrame({"centre": centres, "weight in 30–90 ms": inside / inside.sum()}).T

# %% [markdown]
# A token's vector is the mean of the frames whose centres lie in its segment. If none does, as for a very short phone
# or the last one of a recording, it takes the nearest. Long recordings go through the model in pieces of about 20
# seconds, with at least 2 seconds of context on each side. Layer 0 is the input to the first transformer block.
#
# ## How does alignment change with depth?

# %% tags=["hide-input"]
for dataset, network in studied:
    layers = [layer.name for layer in dataset.layers[network]]
    by_layer = (
        study.results("layers", dataset)
        .query("representation in @layers")
        .dropna(subset="auc")
    )
    filterbank = (
        study.results("alignment", dataset)
        .query("representation == 'acoustic'")
        .set_index("contrast")
        .auc
    )
    figure, axes = plots.panels(
        by_layer.contrast.unique(), height=2.2, sharex=True, sharey=True
    )
    for ax, (contrast, rows) in zip(
        axes, by_layer.groupby("contrast", sort=False), strict=True
    ):
        depth, shade = (
            pd.Index(layers).get_indexer(rows.representation),
            style.colour("model"),
        )
        ax.fill_between(
            depth,
            rows.null_low,
            rows.null_high,
            color=style.BAND,
            linewidth=0,
            label="95% of shuffles",
        )
        ax.axhline(
            filterbank[contrast],
            color=style.colour("acoustic"),
            linestyle="--",
            label="filterbank",
        )
        ax.vlines(depth, rows.ci_low, rows.ci_high, color=shade, linewidth=1)
        ax.plot(depth, rows.auc, ".-", color=shade, label="model")
        ax.set(ylim=(0, 1.05))
        ax.locator_params(axis="x", integer=True)
    figure.supxlabel("layer")
    figure.supylabel("alignment score")
    plots.legend(figure)
    page.figure(
        figure,
        "layers",
        f"Alignment by layer of {page.plain(network)}, on {page.plain(dataset.title)}. {page.interval_note(by_layer)}",
        alt="For each contrast, a curve of scores across the layers, with baselines and a band for chance.",
    )

# %% [markdown]
# ## Is the best layer better than chance?
#
# The best of many layers will look good even if all are noise. A fair test lets chance choose too: for each shuffle
# of the phones we score every layer, and keep the best. The true best is compared with those. Holm's correction then
# covers the contrasts.

# %% tags=["remove-input"]
for dataset, network in studied:
    layers = [layer.name for layer in dataset.layers[network]]
    best = study.results("best layers", dataset).query("model == @network")
    filterbank = (
        study.results("alignment", dataset)
        .query("representation == 'acoustic'")
        .set_index("contrast")
        .auc
    )
    shown = {
        "contrast": best.contrast,
        "best layer": pd.Index(layers).get_indexer(best.best),
        "score": best.auc,
        "best by chance": best.null_mean,
        "Holm": best.p_holm.map(page.p_text),
        "verdict": best.verdict,
        "filterbank": best.contrast.map(filterbank),
    }
    page.table(
        pd.DataFrame(shown),
        "best-layers",
        "The first layer with the top score, tested with a correction for choosing it.",
        best,
    )
    gain = (best.auc - shown["filterbank"]).set_axis(best.contrast)
    if permutations:
        found = page.listing(best.contrast[best.verdict == ABOVE], "no contrast")
        page.say(f"After both corrections, the best layer is above chance for {found}.")
    page.say(f"""
    Its lead over the filterbank is largest for {page.plain(gain.idxmax())} ({gain.max():+.2f}). That lead is itself
    flattered by the choice of layer, and we have not tested it. The comparison is uneven in another way too: the
    filterbank sees a fraction of a second, whereas every frame of the model has heard its whole piece of audio, and may
    know the word.
    """)

# %% [markdown]
# ## Summary
#
# The alignment score needs no trained probe, so what it finds is in the layer's own geometry. When you report the
# best layer, correct for having searched.
#
# ## Exercises
#
# 1. Neighbouring layers are much alike. Why does that make the test above milder than Holm's correction over all
#    layers?
# 2. A score of 1 cannot be beaten. What would you change to tell apart several layers that all reach it?
