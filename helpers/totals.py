"""Totals: sums of token vectors, one row per speaker and phone, indexed by ``speaker, phone, tokens``.

Totals are all that per-phone means and their speaker intervals need, and their size does not grow with the audio.
"""

from collections.abc import Collection

import numpy as np
import pandas as pd

from helpers.errors import InputError
from helpers.phones import match

UNKNOWN = "unknown"  # the speaker, or the sentence text, where nothing tells
USUAL_MIN_TOKENS = 5
MAX_PHONES = 500


def sum_tokens(values: pd.DataFrame, speakers: Collection[str], phones: Collection[str]) -> pd.DataFrame:
    groups = values.astype(float).groupby([pd.Index(speakers, name="speaker"), pd.Index(phones, name="phone")])
    return groups.sum().set_index(groups.size().rename("tokens"), append=True)


def token_counts(totals: pd.DataFrame) -> pd.Series:
    return totals.index.to_frame(index=False).groupby("phone").tokens.sum()


def phone_means(totals: pd.DataFrame) -> pd.DataFrame:
    """One vector per phone. Every token weighs the same, whoever spoke it."""
    return totals.astype(float).groupby("phone").sum().div(token_counts(totals), axis=0)


def scaling_set(counts: pd.Series, min_tokens: int | None = None, phones: Collection[str] | None = None) -> list[str]:
    """The phones that take part: those with enough tokens, narrowed to `phones` if that is given.

    By default a phone needs 5 tokens, or as many as the median phone where that has fewer.
    """
    needed = min(USUAL_MIN_TOKENS, int(np.median(counts))) if min_tokens is None else min_tokens
    kept = list(counts.index[counts >= needed])
    if phones is not None:
        wanted = {match(phone, kept) for phone in phones}
        kept = [phone for phone in kept if phone in wanted]
    if not 2 <= len(kept) <= MAX_PHONES:
        raise InputError(
            f"{len(kept)} phones have at least {needed} tokens{'' if phones is None else ' and are listed in phones'}, "
            f"and from 2 to {MAX_PHONES} are needed. Change -p min_tokens or -p phones."
        )
    return kept


def only(totals: pd.DataFrame, phones: Collection[str]) -> pd.DataFrame:
    return totals[totals.index.get_level_values("phone").isin(phones)]


def count_known(table: pd.DataFrame | pd.Series, level: str = "speaker") -> int:
    """How many speakers (or texts) a table has. 0 if any is unknown, since it could be one of the others."""
    names = table.index.unique(level)
    return 0 if UNKNOWN in names else len(names)
