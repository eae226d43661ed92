"""The four models of a lexicon. Explained in the chapter "Words, or speech?"."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from helpers import totals
from helpers.analysis import origins, reliability
from helpers.analysis.caveats import SCRAMBLES
from helpers.cache import cached
from helpers.errors import InputError, check_choice
from helpers.measuring import neural, phonotactics
from helpers.measuring.neighbours import EDGE, NEXT, RELATIONS, SECOND, TIER, Neighbours
from helpers.parameters import Parameters, checked_parameters
from helpers.phones import as_phones, is_vowel
from helpers.reading.lexicon import VARIANT, read_words
from helpers.reading.segments import Skipped

FACTORS, NEURAL, ADJACENT, ON_TIER = MODELS = ("lexicon-factors", "lexicon-nn", "lexicon-pmi", "lexicon-tier")
USUAL_MIN_TOKENS = 50


@dataclass(frozen=True)
class Ratios:
    """Log-ratios of observed to expected neighbours on each side. The edge of a word is a neighbour like any phone."""

    neighbours: Neighbours
    modelled: list[str]  # the phones that the model is fitted on
    kept: list[str]  # the scaling set
    relation: str

    def _fitted(self, sides: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Vectors and their noise. Each tier has expected counts of its own."""
        tiers = np.array([self.relation == TIER and is_vowel(phone) for phone in self.modelled])
        vectors, noise = np.zeros((len(tiers), 2 * sides.shape[-1])), np.zeros(len(tiers))
        for rows in (tiers == tier for tier in set(tiers)):
            vectors[rows], noise[rows] = phonotactics.ratios_of(sides[:, rows])
        return vectors, noise

    def estimate(self) -> reliability.Estimate:
        sides = self.neighbours.sides(self.relation, self.modelled)
        vectors, noise = self._fitted(np.array(sides))
        names = [f"{side} {symbol or '#'}" for side in ("after", "before") for symbol in self.neighbours.symbols]
        return reliability.Estimate(pd.DataFrame(vectors, sides[0].index, names), pd.Series(noise, sides[0].index))

    def table(self) -> pd.DataFrame:
        return totals.only(self.estimate().vectors, self.kept)

    def only(self, phones: list[str]) -> Self:
        return replace(self, kept=phones)

    def scrambled(self, seed: int) -> list[pd.DataFrame]:
        sides = self.neighbours.sides(self.relation, self.modelled)
        index = sides[0].index
        rows = index.isin(self.kept)
        scrambles = phonotactics.scrambles(sides, SCRAMBLES, seed)
        return [pd.DataFrame(self._fitted(each)[0][rows], index[rows]) for each in scrambles]

    def by_speakers(self) -> None:
        return None  # a lexicon has no speakers


def _scrambled_factors(counts: list[pd.DataFrame], size: int, seed: int) -> list[np.ndarray]:
    return [phonotactics.factors_of(each, size) for each in phonotactics.scrambles(counts, SCRAMBLES, seed)]


@dataclass(frozen=True)
class Factors(Ratios):
    """A few factors of the log-ratios. They and the neural model take the reliability of the adjacent counts."""

    size: int

    def _counts(self) -> list[pd.DataFrame]:
        """Return, for the places one and two away on each side, the counts of phones × the phones in that place."""
        (left2, right2), (left1, right1) = (self.neighbours.sides(name, self.modelled) for name in (SECOND, NEXT))
        return [table.drop(columns=EDGE) for table in (left2, left1, right1, right2)]

    def _as_table(self, factors: np.ndarray) -> pd.DataFrame:
        return totals.only(pd.DataFrame(factors, pd.Index(self.modelled, name="phone")), self.kept)

    def table(self) -> pd.DataFrame:
        return self._as_table(phonotactics.factors_of(np.array(self._counts()), self.size))

    def scrambled(self, seed: int) -> list[pd.DataFrame]:
        return list(map(self._as_table, cached(_scrambled_factors, self._counts(), self.size, seed)))


@dataclass(frozen=True)
class Neural(Factors):
    """The paper's neural model, on the same counts as the factors."""

    seed: int
    runs: int

    def table(self) -> pd.DataFrame:
        counts = [table[self.modelled] for table in self._counts()]
        return totals.only(cached(neural.neural_vectors, counts, self.size, self.seed, self.runs), self.kept)

    def scrambled(self, seed: int) -> list[pd.DataFrame]:
        return []  # the penalty is in proportion to frequency, so it shrinks a rare phone no more than a common one


def models(neighbours: Neighbours, modelled: list[str], kept: list[str], p: Parameters) -> dict[str, Ratios]:
    return {
        FACTORS: Factors(neighbours, modelled, kept, NEXT, p.embedding_size),
        NEURAL: Neural(neighbours, modelled, kept, NEXT, p.embedding_size, p.seed, p.runs),
        ADJACENT: Ratios(neighbours, modelled, kept, NEXT),
        ON_TIER: Ratios(neighbours, modelled, kept, TIER),
    }


def tokens_per_phone(neighbours: Neighbours, min_tokens: int | None) -> int:
    """How many a phone needs. Rarer ones are mostly loans and slips, and a model learns next to nothing about them."""
    return min_tokens or min(USUAL_MIN_TOKENS, max(totals.USUAL_MIN_TOKENS, neighbours.phone_counts.sum() // 200))


def why_too_small(neighbours: Neighbours, min_tokens: int | None) -> str:
    """Empty if the lexicon is enough for the models."""
    counts = neighbours.phone_counts
    needed = phonotactics.tokens_needed((counts >= tokens_per_phone(neighbours, min_tokens)).sum())
    if counts.sum() >= needed:
        return ""
    return f"the {neighbours.words:,} words have {counts.sum():,} phones in all, and their models need {needed:,}"


def read_lexicon(path: str | Path, *, alphabet: str | Path | None = None) -> pd.DataFrame:
    """Read words and their phones, and count which phones stand beside which. Each word counts once.

    A warning names unknown labels, whose words are left out.

    Args:
        path: A WikiPron file, CMUdict, an MFA dictionary, or a list with one word's phones on each line.
        alphabet: As for `read_corpus`.

    Returns:
        The ``count`` of each ``earlier`` and ``later`` phone in each ``relation``: ``"next"`` for adjacent phones,
        ``"second"`` for those with one between them, and ``"tier"`` for a vowel and the next vowel, or a consonant and
        the next consonant. An empty string is the edge of a word.

    Example:
        >>> helpers.read_lexicon("turkish.tsv").columns.tolist()
        ['relation', 'earlier', 'later', 'count']
    """
    words, skipped, _ = read_words(Path(path).expanduser(), alphabet)
    skipped.only("unknown label", VARIANT if skipped[VARIANT, ""] > len(words) else "").warn(path)
    return Neighbours.of(words).as_series().reset_index()


def _neighbours_in(lexicon: pd.DataFrame) -> Neighbours:
    keys = ["relation", "earlier", "later"]
    if not {*keys, "count"} <= set(lexicon) or lexicon.duplicated(keys).any():
        raise InputError("lexicon: expected one count for each relation and two phones, as from read_lexicon.")
    for relation in lexicon.relation.unique():
        check_choice("lexicon: relation", relation, RELATIONS)
    lexicon = lexicon.fillna({"earlier": EDGE, "later": EDGE})  # a saved table's empty cells are read back as missing
    return Neighbours.from_series(lexicon.set_index(keys)["count"])


def lexicon_vectors(
    path: str | Path | pd.DataFrame,
    model: str = "pmi",
    *,
    alphabet: str | Path | None = None,
    min_tokens: int | None = None,
    phones: Collection[str] | None = None,
    embedding_size: int = 10,
    runs: int = 20,
    seed: int = 0,
) -> pd.DataFrame:
    """Give each phone a vector from the company that it keeps in a lexicon. See the chapter "Words, or speech?".

    `alignment` scores these rows as a build does: without scaling, and all but the neural model against scrambled
    lexicons too. A warning names rare phones, which are left out.

    Args:
        path: A lexicon's file, or its counts from `read_lexicon` or `load_lexicon`.
        model: ``"pmi"`` for adjacent phones, ``"tier"`` for the nearest vowel or consonant, ``"factors"`` for factors
            of the neighbours one and two places away, or ``"nn"`` for the paper's neural model.
        alphabet: For a file, as for `read_corpus`.
        min_tokens: How often a phone must occur. By default 50 times, or less in a small lexicon.
        phones: The phones to model, in place of those with `min_tokens`.
        embedding_size: The dimensions of ``"factors"`` and ``"nn"``.
        runs: The random starts of the neural model, of which the best fit is returned.
        seed: For those starts.

    Example:
        >>> vectors = helpers.lexicon_vectors(helpers.load_lexicon("wikipron/tur"), model="factors")
        >>> vectors.columns[:2].tolist()
        ['lexicon-factors:0', 'lexicon-factors:1']
    """
    check_choice(
        "model", short_name := str(model).casefold().removeprefix("lexicon-"), ("factors", "pmi", "tier", "nn")
    )
    p = checked_parameters({"min_tokens": min_tokens, "embedding_size": embedding_size, "runs": runs, "seed": seed})
    place = "lexicon" if isinstance(path, pd.DataFrame) else path
    neighbours = _neighbours_in(path if isinstance(path, pd.DataFrame) else read_lexicon(path, alphabet=alphabet))
    counts = neighbours.phone_counts
    if reason := why_too_small(neighbours, min_tokens):
        raise InputError(f"{place}: {reason}. Give more words.")
    if phones is not None:
        kept = totals.scaling_set(counts, 1, as_phones(phones))
    else:
        kept = totals.scaling_set(counts, tokens_per_phone(neighbours, min_tokens))
        Skipped({("too few tokens", phone): count for phone, count in counts.drop(kept).items()}).warn(place)
    name = f"lexicon-{short_name}"
    return origins.table_of(models(neighbours, kept, kept, p)[name], name)
