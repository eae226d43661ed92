"""Tables of alignment scores, with their permutation tests. Explained in "Alignment" and "How sure are we?"."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from helpers.analysis import freps, significance
from helpers.analysis.feature_systems import usual_contrasts
from helpers.analysis.minimal_pairs import COLUMNS, in_inventory, pairs_of, with_references, without_references
from helpers.errors import InputError, some
from helpers.phones import normal_form

MORE_SHUFFLES = 20  # a verdict that could flip with the seed is tested again with this many times the shuffles
TEST_COLUMNS = ["null_mean", "null_low", "null_high", "p_value", "p_below", "shuffles"]


class Space:
    """One representation, ready to be scored. It has several runs if it depends on a seed; their mean counts."""

    def __init__(self, runs: Sequence[pd.DataFrame], contrasts: pd.DataFrame, scaling: freps.Scaling) -> None:
        self.inventory = list(runs[0].index)
        self.contrasts = in_inventory(contrasts, self.inventory)
        self.design = freps.Design(self.contrasts, self.inventory)
        self.squared = [freps.distances(run, self.design.phones, scaling) for run in runs]
        self.per_run = pd.DataFrame(
            [self.design.observed(squared) for squared in self.squared], None, self.design.names
        )
        self.auc = self.per_run.mean(skipna=False)

    def null(self, contrast: str, orders: np.ndarray) -> np.ndarray:
        return np.mean([freps.scores(squared, orders, *self.design.pairs[contrast]) for squared in self.squared], 0)

    def describe(self, contrast: str) -> dict[str, Any]:
        """The score, how many pairs it rests on, and which were lost."""
        number, lost, kept = {phone: i for i, phone in enumerate(self.design.phones)}, [], {}
        for role in ("minimal", "reference"):
            pairs = pairs_of(self.contrasts, contrast, role)
            absent = [(a, b) for a, b in pairs if a not in self.inventory or b not in self.inventory]
            equal = [(a, b) for a, b in pairs if (a, b) not in absent and self.squared[0][number[a], number[b]] == 0]
            for why, these in (("a phone is absent", absent), ("equal vectors have no frep", equal)):
                if these:
                    lost.append(f"lost {role} {some((f'{a}–{b}' for a, b in these), 12)}: {why}")
            kept[role] = len(pairs) - len(absent) - len(equal)
        if np.isnan(self.auc[contrast]):
            lost.insert(0, "no score: " + ("fewer than two pairs" if kept["minimal"] < 2 else "no reference pair"))
        runs = self.per_run[contrast]
        spread = {"runs": len(runs), "run_min": runs.min(), "run_max": runs.max()} if len(runs) > 1 else {}
        sizes = {"pairs": kept["minimal"], "reference_pairs": kept["reference"]}
        return {"contrast": contrast, "auc": self.auc[contrast], **sizes, **spread, "note": "; ".join(lost)}

    def test(self, contrast: str, orders: np.ndarray) -> dict[str, float]:
        auc = self.auc[contrast]
        null = np.array([]) if np.isnan(auc) else self.null(contrast, orders)
        if not len(null := null[~np.isnan(null)]):
            return dict.fromkeys(TEST_COLUMNS, np.nan)
        p_values = significance.p_value(auc, null), significance.p_value(-auc, -null)
        return dict(
            zip(TEST_COLUMNS, (null.mean(), *np.quantile(null, [0.025, 0.975]), *p_values, len(null)), strict=True)
        )


def score_table(
    representations: Mapping[Any, Sequence[pd.DataFrame]],
    contrasts: pd.DataFrame,
    *,
    permutations: int = 0,
    seed: int = 0,
    scaling: freps.Scaling = "zscore",
) -> pd.DataFrame:
    """One row per representation and contrast, with Holm's correction over the whole table."""
    spaces = {name: Space(runs, contrasts, scaling) for name, runs in representations.items()}
    cells = [(name, contrast) for name, space in spaces.items() for contrast in space.design.names]
    table = pd.DataFrame([{"representation": name, **spaces[name].describe(contrast)} for name, contrast in cells])
    table[[*TEST_COLUMNS, "p_holm"]], table["verdict"] = np.nan, ""
    doubtful = np.full(len(table), permutations > 0)
    for round_, count in enumerate((permutations, permutations * MORE_SHUFFLES)):
        if not doubtful.any():
            break
        orders: dict[Hashable, np.ndarray] = {}  # shared by all representations of the same phones
        results = []
        for name, contrast in (cells[row] for row in np.flatnonzero(doubtful)):
            phones = tuple(spaces[name].design.phones)
            if phones not in orders:
                orders[phones] = significance.shuffles(phones, count, (seed, round_))
            results.append(spaces[name].test(contrast, orders[phones]))
        table.loc[doubtful, TEST_COLUMNS] = pd.DataFrame(results).to_numpy()
        table["p_holm"] = significance.holm(table.p_value.to_numpy())
        table["verdict"] = significance.verdicts(table.p_value.to_numpy(), table.shuffles.to_numpy())
        doubtful = (table.verdict == significance.BORDERLINE).to_numpy()
    return table


def alignment(
    vectors: pd.DataFrame,
    contrasts: pd.DataFrame | None = None,
    permutations: int = 0,
    seed: int = 0,
    *,
    scaling: freps.Scaling = "zscore",
) -> pd.DataFrame:
    """Score how well each contrast keeps one direction in the vectors. See the chapter "Alignment".

    Args:
        vectors: One row per phone, indexed by IPA. Every row takes part in the scaling.
        contrasts: Pairs as ``contrast, first, second`` and optionally ``role``, as from `read_contrasts` or
            `derive_contrasts`. By default they are chosen for the inventory, as in a build.
        permutations: Shuffles of the phone labels, for the test against chance. With 0 there is no test.
        seed: For the shuffles.
        scaling: ``"zscore"``, ``"none"`` or ``"whiten"``.

    Returns:
        One row per contrast, with ``auc``, ``null_mean``, ``p_value``, ``p_holm`` and the other test columns of
        ``alignment.csv``. A contrast with fewer than two pairs has no score, and its ``note`` says what it lost.
    """
    vectors = vectors.rename(index=lambda phone: normal_form(str(phone)) or str(phone))
    if vectors.index.has_duplicates:
        raise InputError(f"vectors: {some(vectors.index[vectors.index.duplicated()])} has several rows. Average them.")
    if vectors.empty or not np.isfinite(vectors.apply(pd.to_numeric, errors="coerce").to_numpy(float)).all():
        raise InputError("vectors: expected one row per phone, with the phone as the index and a number in every cell.")
    if scaling not in ("zscore", "none", "whiten") or permutations < 0:
        raise InputError("scaling must be zscore, none or whiten, and permutations must not be negative.")
    if contrasts is None:
        contrasts = usual_contrasts(list(vectors.index))
    elif not isinstance(contrasts, pd.DataFrame) or not {"contrast", "first", "second"} <= set(contrasts):
        raise InputError("contrasts: expected a DataFrame of contrast, first, second. Read a file with read_contrasts.")
    if contrasts.empty:
        raise InputError("contrasts: there is none to score among these phones. Pass contrasts of your own.")
    contrasts = contrasts.reindex(columns=COLUMNS, fill_value="minimal")
    contrasts[["first", "second"]] = contrasts[["first", "second"]].map(lambda phone: normal_form(phone) or phone)
    table = score_table(
        {"": [vectors]}, with_references(contrasts), permutations=permutations, seed=seed, scaling=scaling
    )
    return table.drop(columns="representation")


def leave_one_out(
    runs: Sequence[pd.DataFrame], contrasts: pd.DataFrame, scaling: freps.Scaling = "zscore"
) -> pd.DataFrame:
    """``contrast, without, auc, change``: each score again, with one of its minimal pairs left out."""
    whole, rows = Space(runs, contrasts, scaling), []
    for row, (contrast, _, first, second) in without_references(whole.contrasts).iterrows():
        if {first, second} <= set(whole.inventory):
            auc = Space(runs, whole.contrasts[whole.contrasts.contrast == contrast].drop(row), scaling).auc[contrast]
            rows.append((contrast, f"{first}–{second}", auc, auc - whole.auc[contrast]))
    return pd.DataFrame(rows, columns=["contrast", "without", "auc", "change"])


def best_of(
    representations: Mapping[str, pd.DataFrame],
    contrasts: pd.DataFrame,
    *,
    permutations: int,
    seed: int = 0,
    scaling: freps.Scaling = "zscore",
) -> pd.DataFrame:
    """For each contrast the best representation, tested against the best that each shuffle reaches in any of them."""
    spaces = [Space([vectors], contrasts, scaling) for vectors in representations.values()]
    orders, rows = significance.shuffles(spaces[0].design.phones, permutations, (seed, 0)), []
    for contrast in spaces[0].auc.dropna().index:
        observed = pd.Series([space.auc[contrast] for space in spaces], list(representations))
        null = np.fmax.reduce([space.null(contrast, orders) for space in spaces])
        p = significance.p_value(observed.max(), null) if permutations else np.nan
        rows.append((contrast, observed.idxmax(), observed.max(), pd.Series(null).mean(), p))
    table = pd.DataFrame(rows, columns=["contrast", "best", "auc", "null_mean", "p_value"])
    p = table.p_value.to_numpy(float)
    return table.assign(p_holm=significance.holm(p), verdict=significance.verdicts(p, np.full(len(p), permutations)))
