"""One test of a contrast over many lexicons. Explained in the chapter "Do features show in every lexicon?".

The statistic is the mean consistency over language families, so that related languages count once. But families are
not independent either, because they all use the same phones: one quirk of [s] would count in every one of them. So the
languages share their rotations, as far as they share their pairs.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd

from helpers.analysis import caveats, rotations, significance
from helpers.analysis.minimal_pairs import letters_of, pair_names
from helpers.analysis.significance import ABOVE, ALPHA, MIN_PAIRS
from helpers.analysis.spaces import Space

MIN_FAMILIES = 5
KEYS = ["representation", "contrast"]
_AT_ONCE = 2000  # rotations


def passes_alone(rows: pd.DataFrame) -> pd.Series:
    """Return whether each row of ``alignment.csv`` beats rotations and scrambled lexicons, as one uncorrected test."""
    return (rows.p_value <= ALPHA) & (rows.consistency > rows.scrambled_high)


def family_weights(families: pd.Series) -> np.ndarray:
    """Return a weight for each language, such that they add up to 1 and every family weighs the same."""
    return 1 / families.map(families.value_counts()).to_numpy(float) / families.nunique()


def products_of(space: Space, contrast: str) -> pd.DataFrame:
    """Return the Gram matrix of a contrast's freps. Its pairs are named by their letters, to match across languages."""
    pairs = space.pairs[contrast]
    names = pair_names(map(letters_of, space.named(pairs)))
    return pd.DataFrame(rotations.gram(space.squared, pairs), names, names).sort_index().sort_index(axis=1)


def shared_null(
    products: Sequence[pd.DataFrame], weights: np.ndarray, count: int, seed: int | tuple[int, ...]
) -> np.ndarray:
    """Return the languages' weighted mean consistency under each of `count` shared rotations.

    Each rotation starts as one Gaussian matrix, with a row and a column for every pair of any language. A language
    takes the part that belongs to its own pairs, and the orthogonal matrix nearest to that part is its rotation. Within
    a language no two pairs may share a phone, and the chart's never do.
    """
    all_pairs = pd.Index(sorted({pair for own in products for pair in own.index}))
    by_pairs = defaultdict(list)
    for own, weight in zip(products, weights, strict=True):
        by_pairs[tuple(all_pairs.get_indexer(own.index))].append((own.to_numpy(), weight))
    rng, chance = np.random.default_rng(seed), np.zeros(count)
    for start in range(0, count, _AT_ONCE):
        batch = chance[start : start + _AT_ONCE]
        gaussian = rng.standard_normal((len(batch), len(all_pairs), len(all_pairs)))
        for places, languages in by_pairs.items():
            left, _, right = np.linalg.svd(gaussian.take(places, axis=1).take(places, axis=2))
            turns = left @ right
            for gram, weight in languages:
                batch += weight * rotations.consistency(turns @ gram @ turns.mT)
    return chance


def _over_families(rows: pd.DataFrame) -> dict[str, object]:
    """Return what describes one model and contrast, from its row in each language."""
    weights = family_weights(rows.language_family)
    return {
        "group": rows.group.iloc[0],
        "languages": len(rows),
        "families": rows.language_family.nunique(),
        "pairs": len({pair for own in rows.products for pair in own.index}),
        "above_chance": (rows.verdict == ABOVE).sum(),
        "passing_alone": passes_alone(rows).sum(),
        **{name: weights @ rows[name] for name in ("consistency", "wrong_partners", "excess")},
        "scrambled_high": (weights @ np.stack(rows.scrambled)).max(),
    }


def pooled(rows: pd.DataFrame, families: pd.Series, *, permutations: int, seed: int) -> pd.DataFrame:
    """Return the rows of ``languages.csv``. Holm's correction is over each model's consonants, and over its vowels.

    `rows` are those of ``alignment.csv`` with two more columns: ``products``, from `products_of`, and ``scrambled``,
    the consistency in each scrambled lexicon. `families` gives the language family of each source.
    """
    by_contrast = list(rows.assign(language_family=rows.source.map(families)).groupby(KEYS, sort=False))
    table = pd.DataFrame([dict(zip(KEYS, key, strict=True)) | _over_families(own) for key, own in by_contrast])
    is_testable = (table.families >= MIN_FAMILIES) & (table.pairs >= MIN_PAIRS)
    observed, tested_together = table.consistency.where(is_testable), table.representation + table.group

    def chance(row: int, count: int, stream: tuple[int, int]) -> np.ndarray:
        _, own = by_contrast[row]
        return shared_null(list(own.products), family_weights(own.language_family), count, stream)

    table = table.join(significance.rotation_tests(observed, tested_together, chance, permutations, seed))
    notes = np.where(is_testable, "", f"a test needs {MIN_FAMILIES} families and {MIN_PAIRS} pairs")
    return caveats.against_scrambled(table.assign(note=notes))
