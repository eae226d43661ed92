"""Controls of the phonotactic models. Explained in the chapter "Could the method have found it?"."""

from collections.abc import Sequence
from itertools import product

import numpy as np
import pandas as pd

from helpers import parallel
from helpers.analysis import artificial_language, freps, significance
from helpers.analysis.spaces import Space
from helpers.measuring import neural, phonotactics
from helpers.study.representations import Factors, LogRatios, Svd

STRENGTHS = (1, 2, 4, 16)
ROTATIONS = 999


def _one_language(
    features: pd.DataFrame, contrasts: pd.DataFrame, strength: float, embedding_size: int, seed: tuple[int, int]
) -> pd.DataFrame:
    speech = artificial_language.speak(artificial_language.transitions(features, strength, (*seed, 0)), (*seed, 1))
    windows, phones = phonotactics.count_windows(("one speaker", phones) for phones in speech), sorted(features.index)
    neighbours = np.array(phonotactics.neighbour_counts(windows, phones), float)
    embedding, _ = neural.train_embedding(neighbours, embedding_size, seed)
    log_ratios = LogRatios(windows, phones, phones).fit()
    models = {
        "phonotactic-factors": Factors(windows, phones, phones, embedding_size).fit(),
        "phonotactic-nn": pd.DataFrame(embedding, phones),
        "phonotactic-svd": freps.scaled(Svd(windows, phones, phones, phonotactics.svd_size(len(phones))).fit()),
        "phonotactic-pmi": log_ratios,
        "clipped": log_ratios.clip(lower=0),
    }
    rows = []
    for name, vectors in models.items():
        space = Space(vectors, contrasts, "none")
        for contrast, consistency in space.consistency.items():
            p_value = significance.p_value(consistency, space.rotated(contrast, ROTATIONS, seed))
            rows.append((strength, seed[1], name, contrast, consistency, p_value))
    return pd.DataFrame(rows, columns=["strength", "language", "representation", "contrast", "consistency", "p_value"])


def planted_languages(
    features: pd.DataFrame,
    contrasts: pd.DataFrame,
    *,
    strengths: Sequence[float] = STRENGTHS,
    languages: int,
    embedding_size: int = 10,
    seed: int = 0,
) -> pd.DataFrame:
    """Each model's consistency and uncorrected p-value for each contrast, in many languages at each strength.

    ``clipped`` is the log-ratio model with its negative values set to zero, as in positive PMI.
    """
    cases = list(product(strengths, range(languages)))
    tasks = ((features, contrasts, strength, embedding_size, (seed, language)) for strength, language in cases)
    return pd.concat(parallel.run(_one_language, tasks, len(cases), "Planting agreement"), ignore_index=True)


def power(trials: pd.DataFrame) -> pd.Series:
    """The share of the languages with p ≤ 0.05, by ``contrast, representation, strength``."""
    found = trials.p_value <= significance.ALPHA
    return found.groupby([trials.contrast, trials.representation, trials.strength], sort=False).mean()
