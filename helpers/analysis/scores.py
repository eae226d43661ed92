"""Tables of scores, tests and verdicts. Explained in the chapters "Alignment" and "How sure are we?".

The verdict rests on the rotation test of consistency. The paper's score, ``auc``, and its shuffles only describe.
"""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from helpers import parallel
from helpers.analysis import caveats, freps, reliability, significance
from helpers.analysis.feature_systems import FeatureSystem
from helpers.analysis.minimal_pairs import checked_contrasts, group_of, pair_names, pairs_of, without_references
from helpers.analysis.orientation import Oriented, for_inventory
from helpers.analysis.spaces import Origin, Space, Vectors
from helpers.errors import InputError, some
from helpers.phones import normal_form

SHUFFLE_COLUMNS = ["null_mean", "null_low", "null_high", "p_above", "p_below", "shuffles"]


def _shuffled(space: Space, count: int, seed: int) -> pd.DataFrame:
    """What the paper's score comes to when the phones are shuffled."""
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


def score_vectors(members: Mapping[Any, Vectors], oriented: Oriented, *, seed: int, **options: Any) -> pd.DataFrame:
    """`score_table`, with all that each member knows of itself."""
    return score_table(
        {name: vectors.table() for name, vectors in members.items()},
        oriented,
        {name: vectors.estimate().reliability(oriented.contrasts) for name, vectors in members.items()},
        scrambled={name: vectors.scrambled(seed) for name, vectors in members.items()},
        seed=seed,
        **options,
    )


def _origin(vectors: pd.DataFrame) -> Origin | None:
    """The model that gave a table, if all that has happened to the table since is a choice of rows."""
    origin = vectors.attrs.get("origin")
    if origin is None or not vectors.equals(origin.vectors.table().reindex(vectors.index)):
        return None
    return replace(origin, vectors=replace(origin.vectors, kept=list(vectors.index)))


def alignment(
    vectors: pd.DataFrame,
    contrasts: pd.DataFrame | None = None,
    permutations: int = 0,
    seed: int = 0,
    *,
    scaling: freps.Scaling | None = None,
    features: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """Score how well each contrast keeps one direction in the vectors. See the chapter "Alignment".

    Args:
        vectors: One row per phone, indexed by IPA. Every row takes part in the scaling.
        contrasts: Pairs as ``contrast, first, second`` and optionally ``role``, as from `read_contrasts` or
            `derive_contrasts`. By default they are chosen for the inventory, as in a build.
        permutations: Rotations for the test of consistency, and shuffles for the band of ``auc``. 0 is no test.
        seed: For the rotations and shuffles.
        scaling: ``"zscore"``, ``"none"`` or ``"whiten"``. By default ``"zscore"``, but the rows of
            `lexicon_vectors` are weighted already.
        features: A table from `read_features`. It gives the default contrasts, and the order within a pair.

    Returns:
        One row per contrast, with ``consistency``, ``wrong_partners``, ``p_value``, ``p_holm``, ``verdict``, the
        paper's ``auc``, the ``minimal_pairs`` that were used, and the other columns of ``alignment.csv`` except the
        intervals. The verdict is ``above chance``, ``not above chance`` or ``not testable``, with any reason in
        ``note``. Holm's correction is over each ``group`` of contrasts: consonants, and vowels.
        ``reliability`` is known for the unchanged output of `filterbank_vectors` and `read_vectors`.
        Rows from `lexicon_vectors` are set against scrambled lexicons as in a build.
        Twins are dropped. A score then needs two pairs, and a test three. A warning names any phones that the default
        contrasts leave out for want of features.
    """
    origin = _origin(vectors)
    scaling = scaling or (origin.scaling if origin else "zscore")
    vectors = vectors.rename(index=lambda phone: normal_form(str(phone)) or str(phone))
    if vectors.index.has_duplicates:
        raise InputError(f"vectors: {some(vectors.index[vectors.index.duplicated()])} has several rows. Average them.")
    if vectors.empty or not np.isfinite(vectors.apply(pd.to_numeric, errors="coerce").to_numpy(float)).all():
        raise InputError("vectors: expected one row per phone, with the phone as the index and a number in every cell.")
    if scaling not in ("zscore", "none", "whiten") or permutations < 0:
        raise InputError("scaling must be zscore, none or whiten, and permutations must not be negative.")
    oriented, phones = for_inventory(list(vectors.index), checked_contrasts(contrasts), features), list(vectors.index)
    uncovered = FeatureSystem.choose(phones, features).uncovered if contrasts is None else []
    remedy = f"There are no features for {some(uncovered, 30)}: pass features, or contrasts." if uncovered else ""
    if oriented.contrasts.empty:
        if rare := vectors.attrs.get("too few tokens"):
            remedy = f"Too few tokens left out {some(rare, 30)}: lower min_tokens. {remedy}"
        raise InputError(
            f"contrasts: no two pairs differ alike among {some(phones, 30)}. {remedy or 'Pass contrasts.'}"
        )
    if uncovered:
        warnings.warn(f"Some phones are in no contrast. {remedy}", stacklevel=2)
    options: dict[str, Any] = {"permutations": permutations, "seed": seed, "scaling": scaling}
    if origin:
        table = score_vectors({"": origin.vectors}, oriented, **options)
    else:
        estimate = reliability.recorded(vectors)
        known = {"": estimate.reliability(oriented.contrasts)} if estimate else None
        table = score_table({"": vectors}, oriented, known, **options)
    return table.drop(columns="representation")


def leave_one_out(vectors: pd.DataFrame, contrasts: pd.DataFrame, scaling: freps.Scaling = "zscore") -> pd.DataFrame:
    """``contrast, without, consistency, change``: each consistency again, with one of its pairs left out."""
    whole, rows = Space(vectors, without_references(contrasts), scaling), []
    for contrast, pairs in whole.pairs.items():
        for left_out, name in enumerate(pair_names(whole.named(pairs))):
            consistency = whole.consistency_of(np.delete(pairs, left_out, axis=0))
            rows.append((contrast, name, consistency, consistency - whole.consistency[contrast]))
    return pd.DataFrame(rows, columns=["contrast", "without", "consistency", "change"])


def best_of(
    representations: Mapping[str, pd.DataFrame],
    contrasts: pd.DataFrame,
    *,
    permutations: int,
    seed: int = 0,
    scaling: freps.Scaling = "zscore",
) -> pd.DataFrame:
    """For each contrast the most consistent representation, tested against the best that each rotation gives in any."""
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
