"""How far freps can be trusted, given the tokens behind them. Explained in the chapter "How sure are we?".

A frep's *reliability* is the share of its squared length that is not sampling noise. It is about the cosine between
that frep and the same one from as many other tokens, and noise shrinks consistency by about this factor.
"""

from typing import NamedTuple

import pandas as pd

from helpers.analysis.minimal_pairs import in_inventory, without_references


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


def z_scored(means: pd.DataFrame, noise: pd.Series) -> Estimate:
    """From means, and their noise as `Totals.noise` gives it."""
    varying = means.loc[:, means.max() > means.min()]
    return Estimate(varying / varying.std(ddof=0), noise)
