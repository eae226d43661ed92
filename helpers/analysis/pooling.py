"""One test of a contrast over many lexicons. Explained in the chapter "Do features show in every lexicon?".

The statistic is the mean consistency over language families, so that related languages count once. But families are
not independent either, because they all use the same phones: one quirk of [s] would count in every one of them. So the
languages share their rotations, as far as they share their pairs.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from helpers.analysis import caveats, origins, rotations, scores, significance
from helpers.analysis.minimal_pairs import all_pairs_of, checked_contrasts, letters_of, pair_names
from helpers.analysis.orientation import chosen_pairs
from helpers.analysis.significance import ABOVE, ALPHA, MIN_PAIRS
from helpers.analysis.spaces import Space
from helpers.errors import InputError, check_whole, some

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


def for_pooling(table: pd.DataFrame, space: Space, scrambled: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Return the rows of one language that have a score, with the two further columns that `pooled` needs."""
    table = table.assign(
        products=table.contrast.map(partial(products_of, space)),
        scrambled=list(space.consistency_in(scrambled).to_numpy().T),
    )
    return table.dropna(subset="consistency")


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


def _kept_pairs(chart: pd.DataFrame, wanted: Collection[str] | pd.DataFrame) -> list[bool]:
    """Return whether each of a language's pairs is in a wanted contrast, or has the letters of a wanted pair."""
    if not isinstance(wanted, pd.DataFrame):
        return chart.contrast.isin([wanted] if isinstance(wanted, str) else wanted).tolist()
    listed = all_pairs_of(wanted)
    return [letters_of((row.first, row.second)) in listed[row.contrast, row.role] for row in chart.itertuples()]


def pool(
    vectors: Mapping[str, pd.DataFrame],
    families: Mapping[str, str],
    permutations: int = 0,
    seed: int = 0,
    *,
    only: Collection[str] | pd.DataFrame | None = None,
) -> pd.DataFrame:
    """Test each contrast of the IPA chart over many lexicons at once. See "Do features show in every lexicon?".

    Args:
        vectors: By language, the unchanged table of one model from `lexicon_vectors`: factors, pmi or tier.
        families: Each language's family, as a dict or a Series. Every family weighs the same, and a test needs five.
        permutations: Rotations, which the languages share. 0 is no test, and the book takes 1,999.
        seed: For the rotations and the scrambled lexicons.
        only: The names of the contrasts to test, or a table of pairs as from `load_contrasts`. A pair of the chart is
            then kept if the table has it, diacritics aside. Holm's correction is over what is kept.

    Returns:
        The columns of ``languages.csv``, with one row per contrast.

    Example:
        >>> families = helpers.load_languages().family.drop_duplicates().head(5)
        >>> vectors = {source: helpers.load_vectors(source, "lexicon-factors") for source in families.index}
        >>> helpers.pool(vectors, families, permutations=199).set_index("contrast").families["voice"].item()
        5
    """
    check_whole(permutations=permutations, seed=seed)
    family_of, tables = pd.Series(families).dropna(), []
    only = checked_contrasts(only) if isinstance(only, pd.DataFrame) else only
    if absent := [language for language in vectors if language not in family_of.index]:
        raise InputError(f"families: gives none for {some(absent)}.")
    for language, own in vectors.items():
        name, model = min(origins.weighted_by(own)), origins.model_of(own)
        if not model or not (scrambled := model.scrambled(seed)):
            raise InputError(f"vectors: {language} is not an unchanged table of the model factors, pmi or tier.")
        oriented = chosen_pairs(list(own.index), None)
        if only is not None:
            oriented = oriented._replace(contrasts=oriented.contrasts.loc[_kept_pairs(oriented.contrasts, only)])
        if len(oriented.contrasts):
            options: dict[str, Any] = {"permutations": permutations, "shuffles": 0, "seed": seed, "scaling": "none"}
            table = scores.score_table({name: own}, oriented, scrambled={name: scrambled}, **options)
            tables.append(for_pooling(table, Space(own, oriented.contrasts, "none"), scrambled).assign(source=language))
    if len({name for table in tables for name in table.representation}) != 1:
        raise InputError("vectors: expected tables of one model, of which at least one has a contrast.")
    return pooled(pd.concat(tables, ignore_index=True), family_of, permutations=permutations, seed=seed)
