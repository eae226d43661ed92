"""Results of many lexicons, pooled over language families. Explained in "Do features show in every lexicon?".

Related languages share words and rules, so they are no independent evidence. Each family counts once, as its mean.
"""

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from helpers.analysis.significance import ABOVE, ALPHA, NOT_ABOVE, holm

MIN_FAMILIES = 5
TOO_FEW_FAMILIES = "too few families"
KEYS = ["representation", "contrast"]


def passes_alone(rows: pd.DataFrame) -> pd.Series:
    """Whether each row of ``alignment.csv`` beats rotations and scrambled lexicons, as one uncorrected test."""
    return (rows.p_value <= ALPHA) & (rows.consistency > rows.scrambled_high)


def over_families(values: pd.Series, groups: list[pd.Series], families: pd.Series) -> pd.DataFrame:
    """For each group: the ``mean`` of its families' means, its 95% t interval, and a test of whether it is above 0."""
    means = values.groupby([*groups, families], sort=False).mean().dropna()
    by_group = means.groupby(level=list(range(len(groups))), sort=False)
    count, mean = by_group.size(), by_group.mean()
    error = by_group.sem().where(count >= MIN_FAMILIES)
    reach = stdtrit(count - 1, 0.975) * error
    return pd.DataFrame(
        {
            "families": count,
            "positive": by_group.agg(lambda own: (own > 0).sum()).astype(int),
            "mean": mean,
            "low": mean - reach,
            "high": mean + reach,
            "p_value": stdtr(count - 1, -mean / error),
        }
    )


def _wilson(share: pd.Series, count: pd.Series) -> tuple[pd.Series, pd.Series]:
    """Wilson's 95% interval. It takes each family as all or nothing, and so errs on the wide side."""
    added = 1.96**2
    middle = (share * count + added / 2) / (count + added)
    reach = np.sqrt(added * (count * share * (1 - share) + added / 4)) / (count + added)
    return (middle - reach).clip(lower=0), (middle + reach).clip(upper=1)


def pooled(rows: pd.DataFrame, families: pd.Series) -> pd.DataFrame:
    """The rows of ``languages.csv``, from those of ``alignment.csv``. `families` gives the family of each source."""
    groups, family = [rows[key] for key in KEYS], rows.source.map(families)
    is_tested = rows.p_value.notna()
    excess = over_families(rows.excess, groups, family)
    share = over_families((rows.verdict == ABOVE).astype(float).where(is_tested), groups, family).reindex(excess.index)
    counted = pd.DataFrame({"languages": 1, "above_chance": rows.verdict == ABOVE, "passing_alone": passes_alone(rows)})
    lowest, highest = _wilson(share["mean"], share.families.where(share.families >= MIN_FAMILIES))
    p_holm = excess.p_value.groupby("representation").transform(lambda p: holm(p.to_numpy()))
    table = counted.groupby(groups, sort=False).sum().reindex(excess.index)
    table = table.assign(
        families=excess.families,
        positive_families=excess.positive,
        consistency=over_families(rows.consistency, groups, family)["mean"],
        excess=excess["mean"],
        excess_low=excess.low,
        excess_high=excess.high,
        p_value=excess.p_value,
        p_holm=p_holm,
        verdict=np.select([p_holm.isna(), p_holm <= ALPHA], [TOO_FEW_FAMILIES, ABOVE], NOT_ABOVE),
        share=share["mean"],
        share_low=lowest,
        share_high=highest,
    )
    return table.reset_index()
