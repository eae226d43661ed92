"""Tables of scores, tests and verdicts. Explained in the chapters "Alignment" and "How sure are we?".

The verdict rests on the rotation test of consistency. The paper's score, ``auc``, and its shuffles only describe.
"""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from helpers import parallel
from helpers.analysis import caveats, freps, intervals, significance
from helpers.analysis.minimal_pairs import VOWELS, group_of, pairs_of, without_references
from helpers.analysis.orientation import Oriented
from helpers.analysis.spaces import Space, Vectors

ALIGNMENT_COLUMNS = [
    *("representation", "contrast", "auc", "null_mean", "p_value", "p_holm", "ci_low", "ci_high", "verdict"),
    *("null_low", "null_high", "p_below", "shuffles", "pairs", "reference_pairs", "family", "note", "consistency"),
    *("consistency_low", "consistency_high", "chance_mean", "chance_low", "chance_high", "rotations", "reliability"),
    *("p_above", "minimal_pairs", "scrambled_high", "excess", "wrong_partners", "group"),
]
SHUFFLE_COLUMNS = ["null_mean", "null_low", "null_high", "p_above", "p_below", "shuffles"]


def _shuffled(space: Space, count: int, seed: int) -> pd.DataFrame:
    """Return what the paper's score comes to when the phones are shuffled."""
    orders, rows = significance.shuffles(space.design.phones, count, (seed, 0)), {}
    observed = space.auc.dropna() if count else space.auc[:0]
    nulls = parallel.on_threads(partial(space.shuffled, orders=orders), observed.index, "Shuffling the phones")
    for (contrast, auc), null in zip(observed.items(), nulls, strict=True):
        if len(null := null[~np.isnan(null)]):
            p_values = significance.p_value(auc, null), significance.p_value(-auc, -null)
            rows[contrast] = null.mean(), *np.quantile(null, [0.025, 0.975]), *p_values, len(null)
    return pd.DataFrame.from_dict(rows, "index", float, SHUFFLE_COLUMNS).reindex(space.auc.index)


def score_table(
    representations: Mapping[Any, pd.DataFrame],
    oriented: Oriented,
    reliabilities: Mapping[Any, pd.Series] | None = None,
    *,
    permutations: int = 0,
    seed: int = 0,
    scaling: freps.Scaling = "zscore",
    scrambled: Mapping[Any, Sequence[pd.DataFrame]] | None = None,
    shuffles: int | None = None,
) -> pd.DataFrame:
    """Return one row per representation and contrast. Holm's correction is over all rows of one ``group``.

    `scrambled` holds the vectors of scrambled data, for those that must beat them. `shuffles` is by default as many as
    the `permutations`.
    """
    shuffles = permutations if shuffles is None else shuffles
    spaces = {name: Space(vectors, oriented.contrasts, scaling) for name, vectors in representations.items()}
    described = {name: space.describe().join(_shuffled(space, shuffles, seed)) for name, space in spaces.items()}
    for name, rows in described.items():
        rows["reliability"] = (reliabilities or {}).get(name, np.nan)
        others = (scrambled or {}).get(name)
        by_frequency = spaces[name].consistency_in(others) if others else pd.DataFrame()
        rows["scrambled_high"], rows["excess"] = by_frequency.max(), rows.consistency - by_frequency.mean()
    table = pd.concat(described, names=["representation", "contrast"]).reset_index()
    testable = pd.concat([space.testable() for space in spaces.values()], ignore_index=True)
    tested = list(zip(table.representation, table.contrast, strict=True))

    def chance(row: int, count: int, stream: tuple[int, int]) -> np.ndarray:
        name, contrast = tested[row]
        return spaces[name].rotated(contrast, count, stream)

    table = table.join(significance.rotation_tests(testable, table.group, chance, permutations, seed))
    table = caveats.against_scrambled(caveats.with_notes(table, spaces, oriented))
    leading = ["representation", "contrast", "consistency", "wrong_partners", "p_value", "p_holm", "verdict", "auc"]
    return table[[*leading, *table.columns.drop([*leading, "note"]), "note"]]


def score_vectors(
    tables: Mapping[Any, pd.DataFrame],
    models: Mapping[Any, Vectors],
    oriented: Oriented,
    *,
    seed: int,
    scaling: freps.Scaling,
    resamples: int,
    scrambled: bool = True,
    **options: Any,
) -> pd.DataFrame:
    """Return `score_table`, with the reliability, the scrambled control and the intervals that the models can give."""
    table = score_table(
        tables,
        oriented,
        {name: model.estimate().reliability(oriented.contrasts) for name, model in models.items()},
        scrambled={name: model.scrambled(seed) for name, model in models.items() if scrambled},
        seed=seed,
        scaling=scaling,
        **options,
    )
    table[intervals.COLUMNS] = np.nan
    for name, model in models.items():
        if resamples and (data := model.by_speakers()) and significance.has_interval(data.speakers, resamples):
            limits = intervals.speaker_intervals(
                data, oriented.contrasts, resamples=resamples, seed=seed, scaling=scaling
            )
            is_own = table.representation == name
            table.loc[is_own, intervals.COLUMNS] = limits.reindex(table.contrast[is_own]).to_numpy()
    return table


def in_family(table: pd.DataFrame, family: str = "") -> pd.DataFrame:
    """Return the scores as rows of ``alignment.csv``, in one family of tests or else in one for each representation.

    The contrasts of vowels are a family of their own.
    """
    families = (family or table.representation) + table.group.map({VOWELS: " (vowels)"}).fillna("")
    return table.assign(family=families).reindex(columns=[*table.columns.intersection(["source"]), *ALIGNMENT_COLUMNS])


def best_of(
    representations: Mapping[str, pd.DataFrame],
    contrasts: pd.DataFrame,
    *,
    permutations: int,
    seed: int = 0,
    scaling: freps.Scaling = "zscore",
) -> pd.DataFrame:
    """Return each contrast's most consistent representation, tested against the best that a rotation gives in any."""
    spaces = {name: Space(vectors, without_references(contrasts), scaling) for name, vectors in representations.items()}
    each = pd.DataFrame({name: space.consistency for name, space in spaces.items()}).dropna(how="all")
    table = pd.DataFrame({"best": each.idxmax(axis=1), "consistency": each.max(axis=1)}).rename_axis("contrast")
    testable = pd.DataFrame({name: space.testable() for name, space in spaces.items()}).loc[table.index]
    groups = table.index.to_series().map(lambda contrast: group_of(pairs_of(contrasts, contrast)))
    candidates = [(contrast, list(row.dropna().index)) for contrast, row in testable.iterrows()]

    def chance(row: int, count: int, stream: tuple[int, int]) -> np.ndarray:
        contrast, names = candidates[row]
        return np.max([spaces[name].rotated(contrast, count, stream) for name in names], axis=0)

    tests = significance.rotation_tests(testable.max(axis=1), groups, chance, permutations, seed)
    pairs = {contrast: len(spaces[best].pairs[contrast]) for contrast, best in table.best.items()}
    return table.join(tests).assign(pairs=pairs).reset_index()
