"""How far the analyst's choices move the scores. Explained in the chapter "How sure are we?"."""

from itertools import combinations

import pandas as pd

from helpers.analysis.freps import Scaling
from helpers.analysis.minimal_pairs import COLUMNS, with_references, without_references
from helpers.analysis.spaces import Space
from helpers.phones import is_vowel


def vary_choices(
    vectors: pd.DataFrame,
    contrasts: pd.DataFrame,
    stops: pd.DataFrame | None = None,
    scaling: Scaling = "zscore",
) -> pd.DataFrame:
    """``choice, option, contrast, consistency, auc``, one choice at a time. `stops` is by ``anchor, phone``."""
    whole = Space(vectors, contrasts, scaling)
    contrasts, tested = whole.contrasts, whole.design.phones
    minimal = without_references(contrasts)
    every_pair = [
        (name, "reference", *pair)
        for name, own in minimal.groupby("contrast")
        for pair in combinations([phone for phone in tested if is_vowel(phone) in set(own["first"].map(is_vowel))], 2)
    ]
    consonants = [phone for phone in whole.inventory if phone in tested or not is_vowel(phone)]
    options: dict[tuple[str, str], tuple[pd.DataFrame, pd.DataFrame]] = {}
    for anchor, moved in [] if stops is None else stops.groupby("anchor"):
        anchored = vectors.copy()
        anchored.update(moved.droplevel("anchor").astype(float))
        options["stop anchor", f"{anchor:.0%}"] = anchored, contrasts
    options |= {
        ("scaling set", "all phones"): (vectors, contrasts),
        ("scaling set", "no untested vowels"): (vectors.loc[consonants], contrasts),
        ("scaling set", "tested phones"): (vectors.loc[tested], contrasts),
        ("reference pairs", "as used"): (vectors, contrasts),
        ("reference pairs", "other contrasts"): (vectors, with_references(minimal)),
        ("reference pairs", "all pairs"): (
            vectors,
            with_references(pd.concat([minimal, pd.DataFrame(every_pair, columns=COLUMNS)])),
        ),
    }
    spaces = {option: Space(*inputs, scaling) for option, inputs in options.items()}
    scores = {key: pd.DataFrame({"consistency": space.consistency, "auc": space.auc}) for key, space in spaces.items()}
    return pd.concat(scores, names=["choice", "option", "contrast"]).reset_index()
