# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# (layers)=
# # Where does a speech model keep each feature?
#
# A neural speech model such as wav2vec 2.0 {cite:p}`baevski2020` turns audio into a sequence of vectors, and then
# reworks them in layer after layer. Each layer is a representation like any other. We can ask at which depth a
# contrast has one direction, and whether any layer does better than a baseline that has learnt nothing.

# %% tags=["parameters"]
# Parameters
model = []  # Hugging Face wav2vec2, HuBERT or WavLM models to run
permutations = 9999  # Rotations, or shuffles, per test against chance
seed = 0  # For every random choice in the analysis

# %% tags=["hide-input"]
import numpy as np
import pandas as pd

from helpers.site import kernel, page, plots_scores
from helpers.study.dataset import UNTRAINED

study = kernel.start("layers")

# %% tags=["remove-input"]
studied = [
    (dataset, network)
    for dataset in study.having("layers")
    for network in dataset.layers
    if network + UNTRAINED in dataset.layers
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
# ## What has training added?
#
# A layer can align with a feature without having learnt anything, because it is a function of the sound. So we set the
# layers beside three baselines. *Untrained* is the same network with the random weights that training starts from.
# *Pooled-mel* is 40 log mel energies, averaged over each segment as a layer's frames are. *Acoustic* is the filterbank
# of the earlier chapters.

# %% tags=["hide-input"]
for dataset, network in studied:
    rows = pd.concat(
        [study.results("alignment", dataset), study.results("layers", dataset)]
    )
    trained, untrained = (
        rows[rows.representation.str.startswith(f"{name}:layer")]
        for name in (network, network + UNTRAINED)
    )
    baselines = rows[rows.representation.isin(["acoustic", "pooled-mel"])]
    place = f"{page.plain(network)}, on {page.plain(dataset.title)}. {page.interval_note(trained)}"
    for score, name, title in (
        ("consistency", "layers", "Consistency"),
        ("auc", "layers-auc", "The alignment score"),
    ):
        page.figure(
            plots_scores.layers(trained, untrained, baselines, score),
            name,
            f"{title} by layer of {place}",
            alt="For each contrast, curves across the layers of a trained and an untrained model, and two baselines.",
        )
    best, baseline = (
        table.groupby("contrast", sort=False)[["consistency", "auc"]].max()
        for table in (trained, pd.concat([untrained, baselines]))
    )
    leads = best > baseline + 0.05
    sentences = [
        page.either(
            f"{title}, the best trained layer leads every baseline by more than 0.05 for ….",
            leads.index[leads[score]],
            f"{title}, no trained layer leads every baseline by more than 0.05.",
        )
        for score, title in {
            "consistency": "In consistency",
            "auc": "In the alignment score",
        }.items()
    ]
    behind = (best.consistency < baseline.consistency).sum()
    sentences.append(
        f"For {page.how_many(behind, len(best))} contrasts, a baseline is more consistent than every trained layer."
    )
    page.say(" ".join(sentences))

# %% [markdown]
# Those leads are flattered by the choice of layer, and we have not tested them. The comparison is uneven in another way
# too: a spectrum sees a fraction of a second, whereas every frame of the model has heard its whole piece of audio, and
# may know the word.
#
# ## Is the best layer better than chance?
#
# The best of many layers will look good even if all are noise. A fair test lets chance choose too: for each
# rotation we score every layer, and keep the best. The true best is compared with those. Holm's correction then
# covers the contrasts of consonants, and apart from them those of vowels.

# %% tags=["remove-input"]
for dataset, network in studied:
    by_model = study.results("best layers", dataset).set_index(["model", "contrast"])
    best, copy = by_model.loc[network], by_model.loc[network + UNTRAINED]
    shown = {
        "best layer": best.best.str.rpartition(":layer")[2].astype(int),
        "consistency": best.consistency,
        "95% of chance": list(map(page.span, best.chance_low, best.chance_high)),
        "Holm": best.p_holm.map(page.p_text),
        "verdict": best.verdict,
        "untrained": copy.consistency,
        "its verdict": copy.verdict,
    }
    page.table(
        pd.DataFrame(shown).reset_index(),
        "best-layers",
        f"The most consistent layer of {page.plain(network)} on {page.plain(dataset.title)}.",
        by_model.reset_index(),
    )
    if permutations:
        for rows, name in (
            (best, "the best layer"),
            (copy, "the best untrained layer"),
        ):
            page.say(page.findings(rows.reset_index().assign(representation=name)))

# %% [markdown]
# ## Summary
#
# Alignment needs no trained probe, so what it finds is in the layer's own geometry. Credit training only with what an
# untrained copy and a plain spectrum lack. When you report the best layer, correct for having searched.
#
# ## Exercises
#
# 1. Neighbouring layers are much alike. Why does that make the test above milder than Holm's correction over all
#    layers?
# 2. Why do the layers of the untrained copy differ so little from one another?
