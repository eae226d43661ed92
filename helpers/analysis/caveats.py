"""The notes beside a verdict, and the cases in which it does not follow from the p-value alone."""

import re
from collections.abc import Mapping
from typing import Any

import pandas as pd

from helpers.analysis.minimal_pairs import pair_names
from helpers.analysis.orientation import Oriented
from helpers.analysis.significance import ABOVE, MIN_PAIRS, NOT_ABOVE, NOT_TESTABLE
from helpers.analysis.spaces import Space
from helpers.errors import some

SCRAMBLES = 39  # a result that is like them beats them all one time in 40


def _why_not_testable(row: Any, space: Space) -> str:
    """Return why the test could not have found this contrast, or nothing if it could."""
    if 1 < row.pairs < MIN_PAIRS:
        return f"a test needs {MIN_PAIRS} pairs"
    if row.verdict != ABOVE and row.pairs > 1 and space.is_whitened:
        return "scaling puts all phones about equally far apart, which erases the data"
    if row.verdict == NOT_ABOVE and row.consistency > 1 - 1e-9:
        return "the freps agree, but lie on one line, where the test can only count their signs"
    return ""


def _about_the_pairs(row: Any, oriented: Oriented) -> list[str]:
    """Return a note on each way in which the pairs that were scored differ from those that were listed."""
    notes, used = [], re.split("[– ]", row.minimal_pairs)
    if row.contrast in oriented.unconfirmed:
        notes.append("the features do not show which phone belongs first in each pair: check the order")
    if turned := oriented.turned.get(row.contrast):
        notes.append(f"turned {some(pair_names(turned), 12)} to run like the other pairs")
    if twins := oriented.twins.get(row.contrast):
        notes.append(f"dropped as twins of other pairs: {some(pair_names(twins), 12)}")
    return notes + [f"used [{name}] for [{phone}]" for name, phone in oriented.stands_for.items() if name in used]


def with_notes(table: pd.DataFrame, spaces: Mapping[Any, Space], oriented: Oriented) -> pd.DataFrame:
    """Return the tested rows with their notes. A test that could not have passed gets the verdict *not testable*."""
    verdicts, notes = [], []
    for row in table.itertuples():
        reason = _why_not_testable(row, spaces[row.representation])
        verdicts.append(NOT_TESTABLE if reason and row.verdict else row.verdict)
        notes.append("; ".join(filter(None, [reason, *_about_the_pairs(row, oriented), row.note])))
    return table.assign(verdict=verdicts, note=notes)


def against_scrambled(table: pd.DataFrame) -> pd.DataFrame:
    """Return the rows with each finding withdrawn whose consistency is no higher than its ``scrambled_high``.

    Where one side of a contrast is much the rarer, frequency alone gives its freps a direction.
    """
    is_withdrawn = (table.verdict == ABOVE) & (table.consistency <= table.scrambled_high)
    reason = "frequency alone could explain it: with the phones scrambled, the consistency reaches {:.2f}; "
    notes = (table.scrambled_high.map(reason.format) + table.note).str.rstrip("; ")
    return table.assign(verdict=table.verdict.mask(is_withdrawn, NOT_ABOVE), note=table.note.mask(is_withdrawn, notes))
