"""Which phones stand beside which within the words of a lexicon. Explained in the chapter "Words, or speech?"."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from helpers.phones import is_vowel

EDGE = ""  # of a word
NEXT, SECOND, TIER = RELATIONS = ("next", "second", "tier")  # on its tier, a vowel is followed by the nearest vowel


@dataclass(frozen=True, eq=False)
class Neighbours:
    symbols: list[str]  # sorted, so that `EDGE` is the first
    counts: np.ndarray  # relations × the earlier symbol × the later one

    @classmethod
    def of(cls, words: Sequence[Sequence[str]]) -> "Neighbours":
        running = [EDGE, *(symbol for word in words for symbol in (*word, EDGE, EDGE))]
        codes, symbols = pd.factorize(np.array(running, object), sort=True)
        size, vowels = len(symbols), np.array([is_vowel(symbol) for symbol in symbols])[codes]

        def pairs(sequence: np.ndarray, distance: int) -> np.ndarray:
            cells = sequence[:-distance] * size + sequence[distance:]
            return np.bincount(cells, minlength=size**2).reshape(size, size)

        on_tiers = pairs(codes[vowels | (codes == 0)], 1) + pairs(codes[~vowels], 1)
        counts = np.array([pairs(codes, 1), pairs(codes, 2), on_tiers])
        counts[:, 0, 0] = counts[1, 0] = counts[1, :, 0] = 0  # an edge counts only as a phone's nearest neighbour
        return cls(list(symbols), counts)

    @classmethod
    def from_series(cls, cells: pd.Series) -> "Neighbours":
        relation, earlier, later = map(cells.index.get_level_values, ("relation", "earlier", "later"))
        symbols = pd.Index(sorted({*earlier, *later}))
        counts = np.zeros((len(RELATIONS), len(symbols), len(symbols)), int)
        counts[pd.Index(RELATIONS).get_indexer(relation), symbols.get_indexer(earlier), symbols.get_indexer(later)] = (
            cells
        )
        return cls(list(symbols), counts)

    def as_series(self) -> pd.Series:
        """The counts that are not zero, by ``relation, earlier, later``."""
        index = pd.MultiIndex.from_product(
            [RELATIONS, self.symbols, self.symbols], names=["relation", "earlier", "later"]
        )
        return pd.Series(self.counts.ravel().astype(np.int32), index, name="count")[self.counts.ravel() > 0]

    @property
    def words(self) -> int:
        return int(self.counts[0, 0].sum())

    @property
    def phone_counts(self) -> pd.Series:
        return pd.Series(self.counts[0, 1:].sum(axis=1), pd.Index(self.symbols[1:], name="phone"))

    def sides(self, relation: str, phones: Sequence[str]) -> list[pd.DataFrame]:
        """Phones × what stands on their left, and phones × what stands on their right."""
        table = pd.DataFrame(self.counts[RELATIONS.index(relation)], self.symbols, self.symbols)
        return [side.loc[list(phones)].rename_axis("phone") for side in (table.T, table)]


def scrambled_words(
    words: Sequence[Sequence[str]], seed: Sequence[int], *, keep_edges: bool = False
) -> list[list[str]]:
    """The words with the consonants dealt at random over the consonants' places, and the vowels over theirs.

    With `keep_edges`, a phone that began or ended a word still does.
    """
    phones, ends = np.array([phone for word in words for phone in word], object), np.cumsum(list(map(len, words)))
    kinds = np.array(list(map(is_vowel, phones)), int)
    if keep_edges:
        kinds[np.r_[0, ends[:-1]]] += 2
        kinds[ends - 1] += 4
    rng = np.random.default_rng(seed)
    for kind in np.unique(kinds):
        phones[kinds == kind] = rng.permutation(phones[kinds == kind])
    return [list(word) for word in np.split(phones, ends[:-1])]
