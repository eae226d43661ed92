"""A representation that is scaled and ready to be scored on a set of contrasts."""

from collections.abc import Sequence
from functools import cache, cached_property
from itertools import permutations
from typing import Any, Protocol

import numpy as np
import pandas as pd

from helpers.analysis import freps, reliability, rotations
from helpers.analysis.intervals import BySpeakers
from helpers.analysis.minimal_pairs import Pair, group_of, in_inventory, pair_names, pairs_of
from helpers.analysis.significance import MIN_PAIRS
from helpers.errors import some

_MOST_PAIRINGS = 720  # every order of six pairs. Of more pairs, this many orders are drawn


class Vectors(Protocol):
    """One way to get from data to a vector per phone."""

    def table(self) -> pd.DataFrame:
        """Return one row per phone."""

    def only(self, phones: list[str]) -> "Vectors":
        """Return the same model, with the rows of these phones alone in its table."""

    def by_speakers(self) -> BySpeakers | None:
        """Return the means to weigh the speakers anew, where they are known."""

    def estimate(self) -> reliability.Estimate:
        """Return what tells how reliable its freps are."""

    def scrambled(self, seed: int) -> list[pd.DataFrame]:
        """Return vectors from data that keep only each phone's frequency, or none if that gives no direction."""


@cache
def _orders(n_pairs: int) -> np.ndarray:
    """Return every order of so many pairs, or a fixed sample of the orders if there are too many."""
    if n_pairs <= 6:
        return np.array(list(permutations(range(n_pairs))), int)
    return np.random.default_rng(0).permuted(np.tile(np.arange(n_pairs), (_MOST_PAIRINGS, 1)), axis=1)


def _in_a_fixed_order(pairs: np.ndarray) -> np.ndarray:
    """Return the pairs so that no result of a random draw depends on how they were listed."""
    return np.array(min(sorted(listed.tolist()) for listed in (pairs, pairs[:, ::-1])))


class Space:
    """One table of vectors, with its scores by contrast."""

    def __init__(self, vectors: pd.DataFrame, contrasts: pd.DataFrame, scaling: freps.Scaling) -> None:
        self._unscaled, self._scaling = vectors.to_numpy(float), scaling
        self.inventory = list(vectors.index)
        self.contrasts = in_inventory(contrasts, self.inventory)
        self.design = freps.Design(self.contrasts, self.inventory)
        self.squared = freps.distances(vectors, self.design.phones, scaling)
        self.pairs = {  # the minimal pairs that have a frep
            name: pairs[self.squared[pairs[:, 0], pairs[:, 1]] > 0] for name, (pairs, _) in self.design.pairs.items()
        }
        self.auc = pd.Series(self.design.observed(self.squared), self.design.names)
        self.consistency = pd.Series({name: self.consistency_of(pairs) for name, pairs in self.pairs.items()})

    @cached_property
    def is_whitened(self) -> bool:
        """Whether it has a dimension for each phone, all about equally long. An SVD's first may stand out."""
        values = freps.scale(self._unscaled, self._scaling)
        n_phones, n_columns = values.shape
        if n_phones < 4 or n_columns not in (n_phones - 1, n_phones):
            return False
        lengths = np.linalg.svd(values, compute_uv=False)
        return bool(lengths[1] < 1.25 * lengths[n_phones - 2])

    def named(self, pairs: np.ndarray) -> list[Pair]:
        return [(self.design.phones[first], self.design.phones[second]) for first, second in pairs]

    def consistency_of(self, pairs: np.ndarray) -> float:
        return float(rotations.consistency(rotations.gram(self.squared, pairs)))

    def consistency_in(self, others: Sequence[pd.DataFrame]) -> pd.DataFrame:
        """Return tables × contrasts: the consistency of the same pairs in other tables of vectors."""
        squared = np.array([freps.distances(table, self.design.phones, self._scaling) for table in others])
        grams = {name: rotations.gram(squared, pairs) for name, pairs in self.pairs.items()}
        return pd.DataFrame({name: rotations.consistency(own) for name, own in grams.items()})

    def wrong_partners(self, contrast: str) -> float:
        """Return the mean consistency over the ways to give every first phone another pair's second phone."""
        if len(self.pairs[contrast]) < 2:
            return np.nan
        first, second = _in_a_fixed_order(self.pairs[contrast]).T
        is_no_new_pair = np.eye(len(self.squared), dtype=bool)
        is_no_new_pair[first, second] = True
        partners = second[_orders(len(first))]
        partners = partners[~is_no_new_pair[first, partners].any(axis=1)]
        pairings = np.stack(np.broadcast_arrays(first, partners), axis=-1)
        return pd.Series(rotations.consistency(rotations.gram(self.squared, pairings))).mean()

    def shuffled(self, contrast: str, orders: np.ndarray) -> np.ndarray:
        """Return the paper's score under each order of the phones."""
        return freps.scores(self.squared, orders, *self.design.pairs[contrast])

    def testable(self) -> pd.Series:
        """Return the consistency of each contrast that has enough pairs for a test, and NaN for the others."""
        return self.consistency.where([len(pairs) >= MIN_PAIRS for pairs in self.pairs.values()])

    def rotated(self, contrast: str, count: int, seed: Any) -> np.ndarray:
        """Return the consistency under each rotation."""
        pairs = _in_a_fixed_order(self.pairs[contrast])
        return rotations.null(rotations.gram(self.squared, pairs), pairs, count, seed)

    def _describe(self, contrast: str) -> dict[str, Any]:
        number, lost, kept = {phone: i for i, phone in enumerate(self.design.phones)}, [], {}
        for role in ("minimal", "reference"):
            pairs = pairs_of(self.contrasts, contrast, role)
            absent = [(a, b) for a, b in pairs if a not in number or b not in number]
            equal = [(a, b) for a, b in pairs if (a, b) not in absent and self.squared[number[a], number[b]] == 0]
            for why, these in (("a phone is absent", absent), ("equal vectors have no frep", equal)):
                if these:
                    lost.append(f"lost {role} {some(pair_names(these), 12)}: {why}")
            kept[role] = len(pairs) - len(absent) - len(equal)
        if np.isnan(self.auc[contrast]):
            lost.insert(0, "no score: fewer than two pairs" if kept["minimal"] < 2 else "no auc: no reference pair")
        return {
            "group": group_of(pairs_of(self.contrasts, contrast)),
            "consistency": self.consistency[contrast],
            "wrong_partners": self.wrong_partners(contrast),
            "auc": self.auc[contrast],
            "pairs": kept["minimal"],
            "reference_pairs": kept["reference"],
            "minimal_pairs": " ".join(pair_names(self.named(self.pairs[contrast]))),
            "note": "; ".join(lost),
        }

    def describe(self) -> pd.DataFrame:
        """By contrast: the scores, the pairs that they rest on, and which were lost."""
        return pd.DataFrame(list(map(self._describe, self.design.names)), self.design.names)
