"""How far freps can be trusted, given the tokens behind them. Explained in the chapter "How sure are we?".

A frep's *reliability* is the share of its squared length that is not sampling noise. It is about the cosine between
that frep and the same one from as many other tokens, and noise shrinks consistency by about this factor.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from helpers.analysis.minimal_pairs import in_inventory, without_references
from helpers.fingerprints import fingerprint
from helpers.totals import Totals, scaling_set

RELIABLE = 0.7  # the usual floor for a measurement's reliability


class Estimate(NamedTuple):
    vectors: pd.DataFrame
    noise: pd.Series  # by phone: the expected squared distance of its vector from the true one. NaN if unknown

    def reliability(self, contrasts: pd.DataFrame) -> pd.Series:
        """By contrast, as the mean over its pairs."""
        pairs = without_references(in_inventory(contrasts, self.vectors.index))
        first, second = pairs["first"], pairs["second"]
        freps = self.vectors.reindex(first).to_numpy() - self.vectors.reindex(second).to_numpy()
        squared_lengths = pd.Series((freps**2).sum(axis=1), pairs.index)
        noise = first.map(self.noise).astype(float) + second.map(self.noise).astype(float)
        return (1 - noise / squared_lengths.where(squared_lengths > 0)).clip(lower=0).groupby(pairs.contrast).mean()


def _z_scored(table: pd.DataFrame, means: pd.DataFrame, power: int) -> pd.DataFrame:
    varying = means.columns[means.max() > means.min()]
    return table[varying] / means[varying].std(ddof=0) ** power


def of_means(totals: Totals) -> Estimate:
    """In z-scored columns. A phone with one token is taken to vary as the others do on average."""
    means = totals.means
    variances = _z_scored(totals.variances.astype(float), means, 2)
    errors = variances.fillna(variances.mean()).div(totals.counts, axis=0)
    # A noisy column's spread is itself uncertain, and dividing by it overstates the noise by about this factor.
    noise_share = errors.mean().clip(upper=1)
    overstated = 1 + 2 * noise_share * (2 - noise_share) / (len(means) - 1)
    return Estimate(_z_scored(means, means, 1), (errors / overstated).sum(axis=1, min_count=1))


def frequent_means(totals: Totals, min_tokens: int | None) -> pd.DataFrame:
    """The means of the phones with enough tokens. ``attrs`` tells `helpers.alignment` their noise, and the rest."""
    kept = totals.only(scaling_set(totals.counts, min_tokens))
    means, noise = kept.means, of_means(kept).noise
    if rare := list(totals.counts.index.difference(means.index)):
        means.attrs["too few tokens"] = rare
    if np.isfinite(noise).all():
        means.attrs["noise"] = {"of": fingerprint(means.to_numpy()), "by phone": noise.to_dict()}
    return means


def recorded(means: pd.DataFrame) -> Estimate | None:
    """What `frequent_means` recorded, unless the table has been changed since."""
    record = means.attrs.get("noise", {})
    if record.get("of") != fingerprint(means.sort_index().to_numpy()):
        return None
    return Estimate(_z_scored(means, means, 1), pd.Series(record["by phone"]))
