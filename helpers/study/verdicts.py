"""From evidence to the verdict on a paper's claim. Explained in the chapter "Discussion and limits".

Each part of a claim is supported (True), goes against it (False), or is left open (None).
"""

from collections.abc import Iterable
from typing import NamedTuple

import pandas as pd

Evidence = Iterable[bool | None]
PARTLY, INCONCLUSIVE, NOT_TESTABLE = "partly", "inconclusive", "not testable"


class Claim(NamedTuple):
    claim: str
    result: str
    verdict: str
    rule: str  # what each part must show


def verdict(evidence: Evidence, holds: str = "replicated") -> str:
    parts = list(evidence)
    supported, against = parts.count(True), parts.count(False)
    if not parts:
        return NOT_TESTABLE
    if supported == len(parts):
        return holds
    if against > supported:
        return f"not {holds}"
    return PARTLY if 2 * supported >= len(parts) else INCONCLUSIVE


def exceeds(differences: Iterable[float], margin: float) -> list[bool | None]:
    """Differences that should be positive. One within the margin of zero decides nothing."""
    return [bool(difference > 0) if abs(difference) > margin else None for difference in differences]


def as_table(claims: Iterable[Claim]) -> pd.DataFrame:
    return pd.DataFrame(claims, columns=["claim", "our result", "verdict", "rule"])
