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

# %% tags=["parameters", "remove-cell"]
# Set parameters here, as in: seed = 1

# %% tags=["hide-input"]
import numpy as np
import pandas as pd

from helpers import totals
from helpers.analysis import scores
from helpers.analysis.significance import ABOVE
from helpers.cache import cached
from helpers.measuring import speech_model
from helpers.site import page, plots, style

study = page.start(globals())

# %% tags=["remove-input"]
where, network = (
    page.corpus_name(study.source("librispeech")),
    page.plain(study.model_name),
)
page.say(f"The model here is **{network}**, and the speech is from {where}.")
if study.model_name == "wav2vec2-base-960h":
    page.say(
        "This model was fine-tuned to transcribe English. Its last layers serve that task, and other models may differ."
    )
if not study.parameters.model:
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
hop, field = speech_model.frame_geometry(
    kernels=[10, 3, 3, 3, 3, 2, 2], strides=[5, 2, 2, 2, 2, 2, 2]
)
centres = (np.arange(6) * hop + field / 2) / 16_000
weights = speech_model.pooling_weights(
    np.array([0.03]), np.array([0.09]), len(centres), hop, field
)
pd.DataFrame(
    {"centre (ms)": 1000 * centres, "weight in a segment from 30 to 90 ms": weights[0]}
).T

# %% [markdown]
# A token's vector is the mean of the frames whose centres lie in its segment. If none does, as for a very short phone
# or the last one of a recording, it takes the nearest. Long recordings go through the model in pieces of about 20
# seconds, with at least 2 seconds of context on each side. Layer 0 is the input to the first transformer block.
#
# ## How does alignment change with depth?

# %%
layers = {name: totals.phone_means(sums) for name, sums in study.layers.items()}
by_layer = study.layer_alignment.dropna(subset="auc")
filterbank = (
    study.alignment.query("representation == 'acoustic'").set_index("contrast").auc
)

# %% tags=["hide-input"]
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
plots.legend(figure, axes[0])
page.figure(
    figure,
    "layers",
    f"Alignment by layer of {network}, on {where}. {page.interval_note(by_layer)}",
    alt="For each contrast, a curve of scores across the layers, with the filterbank's score and a band for chance.",
)

# %% [markdown]
# ## Is the best layer better than chance?
#
# The best of many layers will look good even if all are noise. A fair test lets chance choose too: for each shuffle
# of the phones we score every layer, and keep the best. The true best is compared with those. Holm's correction then
# covers the contrasts.

# %%
p = study.parameters
best = cached(
    scores.best_of,
    layers,
    study.contrasts,
    permutations=p.permutations,
    seed=p.seed,
    scaling=p.scaling,
)

# %% tags=["remove-input"]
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
if p.permutations:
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
