"""A language whose phonotactics are known. Explained in the chapter "Could the method have found it?"."""

from collections.abc import Sequence

import numpy as np
import pandas as pd


def transitions(features: pd.DataFrame, strength: float, seed: int | Sequence[int]) -> pd.DataFrame:
    """The probability of each phone (column) after each other (row).

    Every sequence of two phones has a random weight of its own, which stands for the accidents of a lexicon. Where
    both are consonants, the weight is multiplied by `strength` if they agree in voice, and again if in place.
    """
    consonant = (features.syllabic == "-").to_numpy()
    agreements = sum(np.equal.outer(values, values).astype(int) for values in features[["voice", "place"]].to_numpy().T)
    accidents = np.random.default_rng(seed).lognormal(0, 1, (len(features), len(features)))
    weights, clusters = accidents * float(strength) ** agreements, np.outer(consonant, consonant)
    # Agreement decides which consonant follows, not how often one does.
    rescale = (accidents * clusters).sum(axis=1) / (weights * consonant).sum(axis=1)
    weights = np.where(clusters, weights * rescale[:, None], accidents)
    return pd.DataFrame(weights / weights.sum(axis=1, keepdims=True), features.index, features.index)


def speak(
    following: pd.DataFrame, seed: int | Sequence[int], utterances: int = 4000, length: int = 25
) -> list[list[str]]:
    rng, cumulative = np.random.default_rng(seed), following.to_numpy().cumsum(axis=1)[:, :-1]
    phones = [rng.integers(len(following), size=utterances)]
    while len(phones) < length:
        phones.append((cumulative[phones[-1]] < rng.random((utterances, 1))).sum(axis=1))
    return following.index.to_numpy()[np.transpose(phones)].tolist()
