"""Phone vectors from distribution alone: the SVD model of Dunbar et al. (2015), log-ratios, and their factors.

All need only *windows*: how often each run of five phones occurs, by speaker. An empty string stands where a
window reaches past its utterance. Explained in the chapter "Representations".
"""

from collections.abc import Iterable, Sequence
from itertools import product

import numpy as np
import pandas as pd
import scipy.sparse

from helpers.phones import is_vowel
from helpers.reading.transcripts import WORD_BOUNDARY, Utterance

PLACES = ("left2", "left1", "phone", "right1", "right2")
NEIGHBOURS = ("left2", "left1", "right1", "right2")
CONTEXTS = (("left1",), ("left2", "left1"), ("right1",), ("right1", "right2"), ("left1", "right1"), NEIGHBOURS)
ADJACENT = (("left1",), ("right1",))
PAPERS_SIZE, PAPERS_PHONES = 30, 38  # the dimensions of its SVD, and the phones in it


def tokens_needed(n_phones: int) -> int:
    """With fewer, the table of neighbours has under one token per cell, and the models would describe accidents."""
    return max(1000, n_phones**2)


def svd_size(n_phones: int) -> int:
    """The paper's size, for an inventory as large as its own. In a smaller one that would erase the data.

    Z-scoring as many dimensions as there are phones puts every phone equally far from every other.
    """
    return PAPERS_SIZE if n_phones >= PAPERS_PHONES else max(2, n_phones // 3)


def count_windows(utterances: Iterable[Utterance], *, boundaries: bool = False) -> pd.Series:
    """Counts indexed by ``speaker, left2, left1, phone, right1, right2``. Word boundaries are contexts, if kept."""
    running, speakers, lengths = ["", ""], [], []
    for speaker, phones in utterances:
        kept = phones if boundaries else [phone for phone in phones if phone != WORD_BOUNDARY]
        running += [*kept, "", ""]
        speakers.append(speaker)
        lengths.append(len(kept) + 2)
    codes, symbols = pd.factorize(np.array(running, object), sort=True)
    centres = np.flatnonzero(~np.isin(symbols, ["", WORD_BOUNDARY])[codes])
    columns = {"speaker": pd.Categorical(speakers).repeat(lengths)[centres - 2]}
    columns |= {place: pd.Categorical.from_codes(codes[centres + i], symbols) for i, place in enumerate(PLACES, -2)}
    counts = pd.DataFrame(columns).groupby(list(columns), observed=True).size().rename("count")
    return counts.set_axis(counts.index.set_levels([level.astype(str) for level in counts.index.levels]))


def transcript_windows(utterances: list[Utterance], boundaries: bool) -> pd.Series | None:
    """None if word boundaries are asked for, and there are none."""
    if boundaries and not any(WORD_BOUNDARY in phones for _, phones in utterances):
        return None
    return count_windows(utterances, boundaries=boundaries)


def phone_counts(windows: pd.Series) -> pd.Series:
    return windows.groupby("phone").sum()


class Contexts:
    """For each kind of context, a sparse table of phones × contexts. Speakers can be reweighted cheaply.

    With `edges`, the edge of an utterance is a context like any phone.
    """

    def __init__(
        self,
        windows: pd.Series,
        phones: Sequence[str],
        kinds: Sequence[Sequence[str]] = CONTEXTS,
        *,
        edges: bool = False,
    ) -> None:
        index = windows.index
        codes = dict(zip(index.names, index.codes, strict=True))
        levels = dict(zip(index.names, index.levels, strict=True))
        rows = pd.Index(phones).get_indexer(levels["phone"])[codes["phone"]]
        self.phones, self.speakers = pd.Index(phones, name="phone"), levels["speaker"]
        self._tables = []
        for kind in kinds:
            whole = (rows >= 0) & (edges | np.all([(levels[name] != "")[codes[name]] for name in kind], axis=0))
            context = np.ravel_multi_index([codes[name][whole] for name in kind], [len(levels[name]) for name in kind])
            contexts, column = np.unique(context, return_inverse=True)
            cells, cell = np.unique(rows[whole] * len(contexts) + column, return_inverse=True)
            by_speaker = scipy.sparse.csr_array(
                (windows.to_numpy(float)[whole], (cell, codes["speaker"][whole])), (len(cells), len(self.speakers))
            )
            self._tables.append((by_speaker, np.divmod(cells, max(len(contexts), 1)), (len(phones), len(contexts))))

    def counts(self, weights: np.ndarray | None = None) -> list[scipy.sparse.coo_array]:
        weights = np.ones(len(self.speakers)) if weights is None else weights
        return [scipy.sparse.coo_array((table @ weights, cells), shape) for table, cells, shape in self._tables]

    def svd(self, size: int = 30) -> pd.DataFrame:
        """Relative frequencies, reduced to `size` dimensions."""
        gram, seen = np.zeros((len(self.phones),) * 2), np.zeros(len(self.phones), bool)
        for counts in self.counts():
            per_phone = counts.sum(axis=1)
            seen |= per_phone > 0
            values = counts.data / per_phone[counts.row]
            table = scipy.sparse.csr_array((values, counts.coords), counts.shape)
            gram += (table @ table.T).toarray()
        return reduce(pd.DataFrame(gram, self.phones).loc[seen, seen], size)

    def log_ratios(self, weights: np.ndarray | None = None) -> tuple[pd.DataFrame, pd.Series]:
        tables = [counts.toarray() for counts in self.counts(weights)]
        vectors, noise = ratios_of(tables)
        return pd.DataFrame(vectors, self.phones)[tables[0].sum(axis=1) > 0], pd.Series(noise, self.phones)

    def factors(self, size: int, weights: np.ndarray | None = None) -> pd.DataFrame:
        tables = [counts.toarray() for counts in self.counts(weights)]
        return pd.DataFrame(factors_of(tables, size), self.phones)[np.hstack(tables).any(axis=1)]


def ratios_of(tables: Iterable[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """How much more or less often than expected each phone (row) has each context. And each vector's sampling noise.

    A ratio is 1 where the count is as expected, and shrinks to 1 where there are few data. Its logarithm is weighted by
    the root of the context's share. The noise is the expected squared error, for Poisson counts.
    """
    blocks, noise = [], []
    for observed in tables:
        share = observed.sum(axis=0) / max(observed.sum(), 1)
        expected = np.outer(observed.sum(axis=1), share)
        blocks.append(np.log((observed + 1 + 0.1 * expected) / (1.1 * expected + 1)) * np.sqrt(share))
        rate = (observed + expected) / 2
        noise.append(rate / (rate + 1 + 0.1 * expected) ** 2 @ share)
    return np.hstack(blocks), np.sum(noise, axis=0)


def _scrambled(counts: pd.DataFrame, count: int, rng: np.random.Generator) -> np.ndarray:
    table, expected = counts.to_numpy(float), np.zeros(counts.shape)
    row_kinds, column_kinds = (np.array([bool(name) + is_vowel(name) for name in names]) for names in counts.axes)
    for row_kind, column_kind in product(set(row_kinds), set(column_kinds)):  # an edge, a consonant or a vowel
        rows, columns = row_kinds == row_kind, column_kinds == column_kind
        independent = np.outer(table[rows].sum(axis=1), table[:, columns].sum(axis=0))
        block = np.ix_(rows, columns)
        expected[block] = independent * table[block].sum() / max(independent.sum(), 1)
    chances = expected / expected.sum(axis=1, keepdims=True).clip(min=1e-300)
    return rng.multinomial(table.sum(axis=1).astype(int), chances, (count, len(table)))


def scrambles(tables: Sequence[pd.DataFrame], count: int, seed: int) -> np.ndarray:
    """`count` versions of tables of phones × neighbours, as if the consonants were dealt at random over their places.

    Likewise the vowels. Each phone stays as frequent, so whatever direction is left comes from frequency alone.
    """
    rng, neighbours = np.random.default_rng(seed), sorted({name for table in tables for name in table.columns})
    return np.stack([_scrambled(table.reindex(columns=neighbours, fill_value=0), count, rng) for table in tables], 1)


def reduce(gram: pd.DataFrame, size: int) -> pd.DataFrame:
    """U·S of a table's truncated SVD, from the products of its rows, which are far fewer than its columns."""
    squares, directions = np.linalg.eigh(gram)
    kept = np.flatnonzero(squares > 1e-10 * squares[-1])[::-1][:size]
    return pd.DataFrame(directions[:, kept] * np.sqrt(squares[kept]), gram.index)


def principal_axes(rows: np.ndarray) -> np.ndarray:
    """Return the right singular vectors as columns, in order, and each with its largest value positive."""
    axes = np.linalg.svd(rows, full_matrices=False)[2].T
    return axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])])


def factors_of(tables: Sequence[np.ndarray] | np.ndarray, size: int) -> np.ndarray:
    """Return each phone's log-ratios in all the tables, projected on the `size` axes along which they vary most.

    In finding those axes a phone weighs as much as its count, so that the accidents of rare phones claim none of them.
    """
    ratios, _ = ratios_of(tables)
    counts = np.sum([table.sum(axis=1, keepdims=True) for table in tables], axis=0)
    return ratios @ principal_axes(np.sqrt(counts) * ratios)[:, :size]


def neighbour_table(windows: pd.Series, phones: Sequence[str], place: str) -> pd.DataFrame:
    """Phones × all that stands at one place beside them."""
    rows, columns = (windows.index.names.index(name) for name in ("phone", place))
    levels, codes = windows.index.levels, windows.index.codes
    shape = len(levels[rows]), len(levels[columns])
    cells = np.bincount(np.ravel_multi_index((codes[rows], codes[columns]), shape), windows, np.prod(shape))
    table = pd.DataFrame(cells.reshape(shape).astype(int), levels[rows], levels[columns])
    return table.loc[:, table.any()].sort_index(axis=1).reindex(phones, fill_value=0)


def neighbour_counts(windows: pd.Series, phones: Sequence[str]) -> list[pd.DataFrame]:
    """For each neighbour, phones × neighbouring phones."""
    return [neighbour_table(windows, phones, place).reindex(columns=phones, fill_value=0) for place in NEIGHBOURS]
