"""What is said in place of a verdict that would mislead. The manual's page "What a build writes" lists the cases."""

import re
from collections.abc import Mapping
from typing import Any

import pandas as pd

from helpers.analysis import reliability, significance
from helpers.analysis.minimal_pairs import pair_names
from helpers.analysis.orientation import Oriented
from helpers.analysis.significance import ABOVE, ALPHA, BORDERLINE, NOT_ABOVE
from helpers.analysis.spaces import Space
from helpers.errors import some

# Where a result that is not above chance says nothing about the feature, one of these stands in its place.
NOT_TESTABLE, ORDER_UNCLEAR, TOO_FEW_TOKENS = "not testable", "order unclear", "too few tokens"
FREQUENCY, TWINS = "explained by frequency", "rests on twins"  # in place of one that is above chance
SCRAMBLES, NEURAL_SCRAMBLES = 39, 19  # a result that is like them beats them all one time in 40, or in 20
CLEAR_AXIS = 0.5  # a consistency that would be worth reporting, were it not for the order within the pairs


def _doubt(row: pd.Series, space: Space, confirmed: bool, seed: int) -> tuple[str, str] | None:
    """Why a result that is not above chance cannot be read as an absence: a verdict and a note. None if it can."""
    if space.is_whitened:
        return NOT_TESTABLE, "scaling puts all phones about equally far apart, which erases the data"
    if not confirmed:
        reversed_pairs, consistency, chance = space.best_order(row.contrast, 999, seed)
        if reversed_pairs and (consistency >= CLEAR_AXIS or significance.p_value(consistency, chance) <= ALPHA):
            return ORDER_UNCLEAR, (
                f"the features do not show which phone belongs first, and with {some(pair_names(reversed_pairs))} "
                f"reversed the consistency would be {consistency:.2f}. Check the order, or give features"
            )
    if row.consistency > 1 - 1e-9 and row.verdict:
        return NOT_TESTABLE, "the freps agree, but lie on one line, where the test can only count their signs"
    if row.reliability < reliability.RELIABLE:
        return TOO_FEW_TOKENS, f"{1 - row.reliability:.0%} of the freps' squared length is sampling noise"
    return None


def _only_twins(space: Space, contrast: str, seed: int) -> str:
    """Empty unless a finding needs twins. u–y and uː–yː agree if [u] is merely like [uː], with no feature at all."""
    pairs = space.twinless(contrast)
    if len(pairs) == len(space.pairs[contrast]):
        return ""
    p_value = significance.p_value(space.consistency_of(pairs), space.rotations_of(pairs, 1999, seed).mean(axis=0))
    return f"with only {some(pair_names(space.named(pairs)), 12)}, p is {p_value:.2f}" if p_value > ALPHA else ""


def with_caveats(table: pd.DataFrame, spaces: Mapping[Any, Space], oriented: Oriented, seed: int) -> pd.DataFrame:
    """Tested rows, with notes on their pairs, and without a verdict that says nothing about the feature."""
    table = table.copy()
    for number, row in table.iterrows():
        notes = [row.note]
        if turned := oriented.turned.get(row.contrast):
            notes.insert(0, f"turned {some(pair_names(turned), 12)} to run like the other pairs")
        used = re.split("[– ]", row.minimal_pairs)
        notes += [f"used [{name}] for [{phone}]" for name, phone in oriented.stands_for.items() if name in used]
        could_mislead = row.verdict in (NOT_ABOVE, "") and row.pairs > 1
        is_confirmed = row.contrast not in oriented.unconfirmed
        if could_mislead and (doubt := _doubt(row, spaces[row.representation], is_confirmed, seed)):
            table.loc[number, "verdict"] = doubt[0] if row.verdict else ""  # without a test there is no verdict
            notes.insert(0, doubt[1])
        if row.verdict in (ABOVE, BORDERLINE) and (
            reason := _only_twins(spaces[row.representation], row.contrast, seed)
        ):
            table.loc[number, "verdict"] = TWINS
            notes.insert(0, reason)
        table.loc[number, "note"] = "; ".join(filter(None, notes))
    return table


def against_scrambled(rows: pd.DataFrame, space: Space, scrambled: Space) -> pd.DataFrame:
    """Withdraw a finding that does not beat all the scrambled data, and add ``scrambled_high`` and ``excess``.

    Frequency alone gives a direction where one side of a contrast is much the rarer. It is named as the cause if the
    scrambled data show one: a mean over 3 standard errors above 0.
    """
    chance = scrambled.per_run["consistency"]
    is_faked, highest = rows.contrast.map(chance.mean() > 3 * chance.sem()), rows.contrast.map(chance.max())
    withdrawn = rows.verdict.isin([ABOVE, BORDERLINE, TWINS]) & (rows.consistency <= highest)
    reason = highest.map("with the phones scrambled, the consistency reaches {:.2f}; ".format) + rows.note
    twinless = [space.twinless(name) for name in rows.contrast]
    return rows.assign(
        verdict=rows.verdict.mask(withdrawn, is_faked.map({True: FREQUENCY, False: NOT_ABOVE})),
        note=rows.note.mask(withdrawn, reason.str.rstrip("; ")),
        scrambled_high=highest,
        excess=[space.consistency_of(pairs) - scrambled.consistency_of(pairs) for pairs in twinless],
    )
