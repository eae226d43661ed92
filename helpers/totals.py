"""Totals: what is kept of a table of token vectors. Its size does not grow with the audio.

The *sums* have one row per speaker and phone, and are indexed by ``speaker, phone, tokens``. They are all that
per-phone means and their speaker intervals need. The variances tell how far those means can be trusted.
"""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from helpers.errors import InputError
from helpers.phones import match

UNKNOWN = "unknown"  # the speaker, or the sentence text, where nothing tells
USUAL_MIN_TOKENS = 5
MAX_PHONES = 500


@dataclass(frozen=True, eq=False)
class Totals:
    sums: pd.DataFrame
    variances: pd.DataFrame  # among each phone's tokens; NaN for a phone with one token

    @classmethod
    def of(
        cls, values: pd.DataFrame, speakers: Collection[str], phones: Collection[str], counts: pd.Series | None = None
    ) -> "Totals":
        """From one row per token. A phone's mean is over the values that it has, and its variance allows for gaps.

        With `counts`, each row is the mean of so many tokens, whose variance is then unknown.
        """
        values, by_phone = values.astype(float), pd.Index(phones, name="phone")
        keys = [pd.Index(speakers, name="speaker"), by_phone]
        if counts is not None:
            weights = values.notna().mul(counts, axis=0)
            means = (values * weights).groupby(by_phone).transform("sum") / weights.groupby(by_phone).transform("sum")
            sums = values.fillna(means).mul(counts, axis=0).groupby(keys).sum()
            unknown = pd.DataFrame(np.nan, by_phone.unique().sort_values(), values.columns)
            return cls(sums.set_index(counts.groupby(keys).sum().rename("tokens"), append=True), unknown)
        of_phone = values.groupby(by_phone)
        variances = of_phone.var()
        if (is_missing := values.isna()).any(axis=None):
            variances /= (~is_missing).groupby(by_phone).mean()
            values = values.mask(is_missing, of_phone.transform("mean"))
        groups = values.groupby(keys)
        return cls(groups.sum().set_index(groups.size().rename("tokens"), append=True), variances)

    @property
    def counts(self) -> pd.Series:
        return self.sums.index.to_frame(index=False).groupby("phone").tokens.sum()

    @property
    def means(self) -> pd.DataFrame:
        """One vector per phone. Every token weighs the same, whoever spoke it."""
        return self.sums.astype(float).groupby("phone").sum().div(self.counts, axis=0)

    @property
    def noise(self) -> pd.Series:
        """The expected squared distance of each mean from the true one, in z-scored columns.

        A phone with one token is taken to vary as the others do on average.
        """
        spread = (means := self.means).loc[:, means.max() > means.min()].var(ddof=0)
        variances = self.variances[spread.index] / spread
        errors = variances.where(variances.notna(), np.broadcast_to(variances.mean(), variances.shape))
        errors = errors.div(self.counts, axis=0)
        # A noisy column's spread is itself uncertain, and dividing by it overstates the noise by about this factor.
        noise_share = errors.mean().clip(upper=1)
        overstated = 1 + 2 * noise_share * (2 - noise_share) / (len(means) - 1)
        return (errors / overstated).sum(axis=1, min_count=1)

    def only(self, phones: Collection[str]) -> "Totals":
        return Totals(only(self.sums, phones), only(self.variances, phones))

    def columns(self, names: Collection[str]) -> "Totals":
        return Totals(self.sums[names], self.variances[names])


def scaling_set(counts: pd.Series, min_tokens: int | None = None, phones: Collection[str] | None = None) -> list[str]:
    """The phones that take part: those with enough tokens, narrowed to `phones` if that is given.

    By default a phone needs 5 tokens, or as many as the median phone where that has fewer. Data with one row per phone
    are means, and so every phone takes part.
    """
    needed = min(USUAL_MIN_TOKENS, int(np.median(counts))) if min_tokens is None or counts.max() == 1 else min_tokens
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


def only(table: pd.DataFrame, phones: Collection[str]) -> pd.DataFrame:
    return table[table.index.get_level_values("phone").isin(phones)]


def count_known(table: pd.DataFrame | pd.Series, level: str = "speaker") -> int:
    """How many speakers (or texts) a table has. 0 if any is unknown, since it could be one of the others."""
    names = table.index.unique(level)
    return 0 if UNKNOWN in names else len(names)
