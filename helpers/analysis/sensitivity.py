"""How far the analyst's choices move the scores. Explained in the chapter "How sure are we?"."""

from collections.abc import Sequence
from itertools import combinations

import pandas as pd

from helpers.analysis.freps import Scaling
from helpers.analysis.minimal_pairs import COLUMNS, with_references, without_references
from helpers.analysis.scores import Space
from helpers.phones import is_vowel


def vary_choices(
    runs: Sequence[pd.DataFrame],
    contrasts: pd.DataFrame,
    stops: pd.DataFrame | None = None,
    scaling: Scaling = "zscore",
) -> pd.DataFrame:
    """``choice, option, contrast, auc``, one choice at a time. `stops` has vectors by ``anchor`` and ``phone``."""
    whole = Space(runs, contrasts, scaling)
    contrasts, tested = whole.contrasts, whole.design.phones
    minimal = without_references(contrasts)
    every_pair = [(name, "reference", *pair) for name in whole.design.names for pair in combinations(tested, 2)]
    consonants = [phone for phone in whole.inventory if phone in tested or not is_vowel(phone)]
    options: dict[tuple[str, str], tuple[Sequence[pd.DataFrame], pd.DataFrame]] = {}
    for anchor, moved in [] if stops is None else stops.groupby("anchor"):
        vectors = runs[0].copy()
        vectors.update(moved.droplevel("anchor").astype(float))
        options["stop anchor", f"{anchor:.0%}"] = [vectors], contrasts
    options |= {
        ("scaling set", "all phones"): (runs, contrasts),
        ("scaling set", "no untested vowels"): ([run.loc[consonants] for run in runs], contrasts),
        ("scaling set", "tested phones"): ([run.loc[tested] for run in runs], contrasts),
        ("reference pairs", "as used"): (runs, contrasts),
        ("reference pairs", "other contrasts"): (runs, with_references(minimal)),
        ("reference pairs", "all pairs"): (
            runs,
            with_references(pd.concat([minimal, pd.DataFrame(every_pair, columns=COLUMNS)])),
        ),
    }
    scores = {option: Space(*inputs, scaling).auc for option, inputs in options.items()}
    return pd.concat(scores, names=["choice", "option", "contrast"]).rename("auc").reset_index()
