"""Classifying the two sides of a contrast from single tokens. Explained in "Aligned, or only decodable?"."""

import numpy as np
import pandas as pd

from helpers import parallel
from helpers.analysis.classes import why_untestable
from helpers.analysis.classification import WEIGHTED, Fold, Grid, accuracies, fit_fold, held_out_predictions, make_folds
from helpers.analysis.minimal_pairs import Pair, pairs_of
from helpers.analysis.orientation import chosen_pairs
from helpers.analysis.token_checks import as_tokens, checked
from helpers.errors import check_whole
from helpers.totals import count_known

SPEAKER_FOLDS = 5


def pair_folds(phones: pd.Index, pairs: list[Pair]) -> list[Fold]:
    return [(np.flatnonzero(~phones.isin(pair)), np.flatnonzero(phones.isin(pair))) for pair in pairs]


def decode(
    measures: pd.DataFrame,
    labels: pd.DataFrame,
    contrasts: pd.DataFrame | None = None,
    *,
    resamples: int = 1000,
    seed: int = 0,
) -> pd.DataFrame:
    """Tell each contrast's first phones from its second with a weighted SVM, for new speakers and for new pairs.

    A pair is left out if it shares a phone with an earlier one. See the chapter "Aligned, or only decodable?".

    Args:
        measures: One row per token. The SVM gets every column.
        labels: The same rows, with ``phone`` and optionally ``speaker``.
        contrasts: As for `alignment`.
        resamples: Of the speakers, for the intervals. 0 is none.
        seed: For the folds and the resamples.

    Returns:
        The columns of ``decoding.csv``, with one row per ``contrast`` and ``split``: ``"speaker"`` or ``"pair"``.

    Example:
        >>> decoded = helpers.decode(*helpers.read_tokens("vowels.Table"))
        >>> decoded.split.unique().tolist()
        ['speaker', 'pair']
    """
    check_whole(resamples=resamples, seed=seed)
    tokens = as_tokens(*checked(measures, labels))
    results, inventory = [], set(tokens.index.unique("phone"))
    contrasts = chosen_pairs(sorted(inventory), contrasts).contrasts
    every_column = Grid(("correlation",), (tokens.shape[1],), (WEIGHTED,))
    for contrast in contrasts.contrast.unique():
        pairs: list[Pair] = []
        for pair in pairs_of(contrasts, contrast):
            if set(pair) <= inventory.difference(*pairs):
                pairs.append(pair)
        own = tokens[tokens.index.isin({phone for pair in pairs for phone in pair}, level="phone")]
        x, phones = own.to_numpy(float), own.index.get_level_values("phone")
        y = phones.isin([first for first, _ in pairs])
        by_speaker = make_folds(own.index, y, "speaker", SPEAKER_FOLDS, seed) if count_known(own) else []
        for split, folds in {"speaker": by_speaker, "pair": pair_folds(phones, pairs)}.items():
            if folds and not any(why_untestable(y[train], 1) for train, _ in folds):
                tasks = ((x, train, y[train], test, every_column) for train, test in folds)
                fits = [fit for [fit] in parallel.run(fit_fold, tasks, len(folds), f"Decoding {contrast}")]
                predicted = held_out_predictions(folds, fits)
                values = accuracies(y, predicted, own.index.get_level_values("speaker"), resamples, seed)
                results.append({"contrast": contrast, "split": split, **values, "n_tokens": len(y)})
    columns = ["contrast", "split", "accuracy", "majority", "balanced_accuracy", "balanced_low", "balanced_high"]
    return pd.DataFrame(results, columns=[*columns, "n_tokens"])
