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
# A neural speech model such as wav2vec 2.0 {cite:p}`baevski2020` turns audio into a sequence of vectors, one for every
# 20 ms, and then reworks them in a series of steps, its *layers*. Each layer is a representation like any other. We can
# ask at which depth a contrast has one direction, and whether any layer does better than a *baseline* that has learnt
# nothing.
#
# The book comes with each phone's mean in *wav2vec2-base-960h*, run on LibriSpeech. That model was tuned to transcribe
# English, so its last layers serve that task. The stored means do not keep the speakers apart, and so get no intervals.
# To get those, or to study another model, set the parameter `model`.

# %% tags=["parameters"]
# Parameters
model = []  # Names or folders of wav2vec2, HuBERT or WavLM models to run
permutations = 9999  # Rotations for each test: 0 (no tests) to 99,999
resamples = 1000  # Of the speakers, for each interval: 0 (none) to 100,000
scaling = "zscore"  # "zscore", "none" or "whiten"
seed = 0  # For every random choice: a whole number from 0
mel_bands = 40  # Bands of the filterbank: 2 to 80
frames = 11  # Frames of the filterbank, 10 ms apart: 1 to 41
window = 25.0  # The length of a frame in ms: 5 to 100
stop_anchor = 0.5  # How far through a stop its frames are centred: 0 to 1
min_tokens = None  # The fewest tokens that a phone needs: from 1, or None for 5
phones = None  # The phones to keep, as in "p t k b d ɡ", or None for all
download = True  # Whether absent data may be downloaded: True or False

# %% tags=["remove-cell"]
from helpers.analysis.scores import in_family
from helpers.site import notebook, page, plots_scores

notebook.start(
    model=model,
    permutations=permutations,
    resamples=resamples,
    scaling=scaling,
    seed=seed,
    mel_bands=mel_bands,
    frames=frames,
    window=window,
    stop_anchor=stop_anchor,
    min_tokens=min_tokens,
    phones=phones,
    download=download,
)

# %% [markdown]
# ## Which frames belong to a segment?
#
# The model's first vector describes the first 25 ms of the audio, and each further one starts 20 ms later. As before,
# we call these *frames*. A token's vector is the mean of the frames whose centres lie in its segment. Here is a segment
# that runs from 30 to 90 ms.

# %%
import numpy as np
import pandas as pd

import helpers

centres = 12.5 + 20 * np.arange(6)
is_inside = (centres >= 30) & (centres < 90)
weights = {"centre (ms)": centres, "weight": is_inside / is_inside.sum()}
pd.DataFrame(weights).rename_axis("frame").T

# %% [markdown]
# If no centre lies in a segment, as for a very short phone, it takes the nearest frame. For another model, we read the
# spacing and the length of the frames from its configuration. Long recordings go through the model in pieces of about
# 20 seconds, with at least 2 seconds of context on each side. Layer 0 is the input to the first of the model's main
# steps, the *transformer blocks*.
#
# ## What has training added?
#
# A layer can align with a feature without having learnt anything, simply because it is computed from the sound. So we
# set the layers beside three baselines. *Untrained* is the same network with the random weights that training starts
# from. *Pooled-mel* is 40 log mel energies, averaged over each segment as a layer's frames are. *Acoustic* is the
# filterbank of the earlier chapters.

# %%
english = helpers.read_dataset(
    "librispeech",
    model=model,
    mel_bands=mel_bands,
    frames=frames,
    window=window,
    stop_anchor=stop_anchor,
    min_tokens=min_tokens,
    phones=phones,
    download=download,
)
contrasts = helpers.load_contrasts()
options = {"permutations": permutations, "seed": seed, "scaling": scaling}

networks = {  # each model and its untrained copy, with a table for each layer
    name: {layer.name: layer.table for layer in layers}
    for name, layers in english.layers.items()
}
scores = {
    name: helpers.alignment(tables, contrasts, resamples=resamples, **options)
    for name, tables in networks.items()
}
mel = {"pooled-mel": english.pooled_mel.table}
scores["pooled-mel"] = helpers.alignment(mel, contrasts, resamples=resamples, **options)
acoustic = {"acoustic": english.representations["acoustic"].table}
in_filterbank = helpers.alignment(acoustic, contrasts, scaling=scaling, resamples=0)
baselines = pd.concat([in_filterbank, scores["pooled-mel"]])


def highest(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.groupby("contrast", sort=False)[["consistency", "auc"]].max()


leads = {  # of each model's best layer over the best of its baselines
    name: highest(scores[name])
    - highest(pd.concat([scores[f"{name}-untrained"], baselines]))
    for name in networks
    if f"{name}-untrained" in networks
}

# %% tags=["hide-input"]
for title, rows in scores.items():
    notebook.save("alignment", in_family(rows, title), source="librispeech")
for title, lead in leads.items():
    trained, untrained = scores[title], scores[f"{title}-untrained"]
    for score, file, words in (
        ("consistency", "layers", "Consistency"),
        ("auc", "layers-auc", "The paper's alignment score"),
    ):
        band = "The grey band is chance for the trained layers. Filled dots mark that model, and are no verdicts."
        band *= score == "consistency" and permutations > 0
        page.figure(
            plots_scores.layers(trained, untrained, baselines, score),
            file,
            f"""{words} in each layer of {page.plain(title)} and of its untrained copy. The horizontal lines are the
            baselines *acoustic* and *pooled-mel*. {band} {page.interval_note(trained)}""",
            alt="For each contrast, curves across the layers of a trained and an untrained model, and two baselines.",
        )
    page.say(f"""
    In consistency, the best trained layer leads every baseline by more than 0.05 for
    {page.listing(lead.index[lead.consistency > 0.05], "no contrast")}. In the paper's score, it does so for
    {page.listing(lead.index[lead.auc > 0.05], "no contrast")}. For
    {page.how_many((lead.consistency < 0).sum(), len(lead))} contrasts, a baseline is more consistent than every
    trained layer.
    """)

# %% [markdown]
# Those leads are flattered by the choice of layer, and we have not tested them. The comparison is uneven in another way
# too: a spectrum sees a fraction of a second, whereas after layer 0 every frame of the model has heard its whole piece
# of audio, and may know the word.
#
# ## Is the best layer better than chance?
#
# The best of many layers will look good even if all are noise. A fair test lets chance choose too: for each rotation we
# score every layer, and keep the best. The true best is compared with those. As before, a contrast is above chance if
# its p-value is at most 0.05 after Holm's correction over the six.

# %%
best = {
    name: helpers.best_layer(tables, contrasts, **options)
    for name, tables in networks.items()
}

# %% tags=["remove-input"]
by_model = pd.concat(best, names=["model"]).reset_index("model")
notebook.save("best-layers", by_model, source="librispeech")
for title in leads:
    trained, untrained = (
        best[key].set_index("contrast") for key in (title, f"{title}-untrained")
    )
    shown = {
        "best layer": trained.best.str.rpartition(":layer")[2].astype(int),
        "consistency": trained.consistency,
        "corrected p": trained.p_holm.map(page.p_text),
        "verdict": trained.verdict,
        "consistency, untrained": untrained.consistency,
        "verdict, untrained": untrained.verdict,
    }
    caption = f"The most consistent layer of {page.plain(title)}, beside that of its untrained copy."
    page.table(pd.DataFrame(shown).reset_index(), "best-layers", caption, by_model)

# %% [markdown]
# ## Summary
#
# With the default settings, every contrast is most consistent in the first four layers. Only nasal and voice are above
# chance, as they are in the untrained copy, and the other four miss narrowly.
#
# Alignment needs no classifier, so what it finds is in the layer's own vectors. Credit training only with what an
# untrained copy and a plain spectrum lack. When you report the best layer, correct for having searched.
#
# ## Exercises
#
# 1. Neighbouring layers are much alike. Why does that make the test above milder than Holm's correction over all
#    layers?
# 2. Why do the layers of the untrained copy differ so little from one another?
