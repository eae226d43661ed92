"""One body of English, counted in several ways. Explained in the chapter "Words, or speech?"."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from helpers.chart import OBSTRUENTS, describe
from helpers.measuring.neighbours import Neighbours, scrambled_words
from helpers.reading.lexicon import Word
from helpers.reading.transcripts import Spoken

COLUMNS = [  # of ``words.csv``
    *("condition", "tokens", "representation", "contrast", "consistency", "chance_low", "chance_high"),
    *("p_value", "auc", "draw", "sequences"),
]
COMMONEST = 100  # words
DRAWS = 10  # of each control that is matched for size
MATCHED = "as many at random as "  # in front of the name of the condition that a control is matched with
_SUFFIXED = "ed|[^siu]s"  # spellings; those of glass, basis and famous end in no suffix


def _has_cluster(word: Word) -> bool:
    is_obstruent = [bool((description := describe(phone)) and description.manner in OBSTRUENTS) for phone in word]
    return any(map(all, pairwise(is_obstruent)))


def types_of(utterances: Sequence[Sequence[Spoken]]) -> list[Word]:
    """Return the phones of each different word."""
    return [word.phones for word in sorted({word for words in utterances for word in words})]


def matched(words: Sequence[Word], like: Sequence[Word], seed: int) -> list[Word]:
    """Return a random sample of `words` that has as many words of each length as `like` has."""
    rng, lengths = np.random.default_rng(seed), np.array(list(map(len, words)))
    wanted = sorted(Counter(map(len, like)).items())
    return [words[i] for length, n in wanted for i in rng.choice(np.flatnonzero(lengths == length), n, replace=False)]


def count(utterances: Sequence[Sequence[Spoken]]) -> pd.Series:
    """Return the neighbours under each ``condition``, and in each ``draw`` of those that are matched for size."""
    tokens, types = [word for words in utterances for word in words], types_of(utterances)
    commonest = {word for word, _ in Counter(tokens).most_common(COMMONEST)}
    in_random_order = [types[i] for i in np.random.default_rng(0).permutation(len(types))]
    spelt = sorted(set(tokens))

    def without(endings: str) -> list[Word]:
        return [word.phones for word in spelt if not re.search(f"({endings})$", word.spelling)]

    conditions: dict[tuple[str, int], Sequence[Sequence[str]]] = {
        ("tokens, run together", 0): [[phone for word in words for phone in word.phones] for words in utterances],
        ("tokens, apart", 0): [word.phones for word in tokens],
        (f"tokens without the {COMMONEST} commonest", 0): [word.phones for word in tokens if word not in commonest],
        ("types, run together", 0): [[phone for word in in_random_order for phone in word]],
        ("types, apart", 0): types,
    }
    for name, kept in {
        "without obstruent clusters": [word for word in types if not _has_cluster(word)],
        "without -s and -ed": without(_SUFFIXED),
        "without -s, -ed and -ing": without(f"{_SUFFIXED}|ing"),
    }.items():
        conditions[f"types {name}", 0] = kept
        conditions |= {(MATCHED + name, draw): matched(types, kept, draw) for draw in range(DRAWS)}
    conditions["types, scrambled but for the edges", 0] = scrambled_words(types, (0,), keep_edges=True)
    conditions["types, scrambled", 0] = scrambled_words(types, (0,))
    counts = {key: Neighbours.of(words).as_series() for key, words in conditions.items()}
    return pd.concat(counts, names=["condition", "draw"])
