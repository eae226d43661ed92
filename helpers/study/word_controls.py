"""One body of English, counted in several ways. Explained in the chapter "Words, or speech?"."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from helpers.analysis import scores
from helpers.analysis.orientation import Oriented
from helpers.chart import OBSTRUENTS, describe
from helpers.measuring.neighbours import Neighbours, scrambled_words
from helpers.parameters import Parameters
from helpers.reading.lexicon import Word
from helpers.reading.transcripts import Spoken
from helpers.study import lexicons

COMMONEST = 100  # words


def _has_cluster(word: Word) -> bool:
    is_obstruent = [bool((description := describe(phone)) and description.manner in OBSTRUENTS) for phone in word]
    return any(map(all, pairwise(is_obstruent)))


def types_of(utterances: Sequence[Sequence[Spoken]]) -> list[Word]:
    """Each word once."""
    return [word.phones for word in sorted({word for words in utterances for word in words})]


def count(utterances: Sequence[Sequence[Spoken]]) -> pd.Series:
    """The neighbours under each condition."""
    tokens, types = [word for words in utterances for word in words], types_of(utterances)
    commonest = {word for word, _ in Counter(tokens).most_common(COMMONEST)}
    in_random_order = [types[i] for i in np.random.default_rng(0).permutation(len(types))]
    conditions: dict[str, Sequence[Sequence[str]]] = {
        "tokens, run together": [[phone for word in words for phone in word.phones] for words in utterances],
        "tokens, apart": [word.phones for word in tokens],
        f"tokens without the {COMMONEST} commonest": [word.phones for word in tokens if word not in commonest],
        "types, run together": [[phone for word in in_random_order for phone in word]],
        "types, apart": types,
        "types without obstruent clusters": [word for word in types if not _has_cluster(word)],
        "types, scrambled but for the edges": scrambled_words(types, (0,), keep_edges=True),
        "types, scrambled": scrambled_words(types, (0,)),
    }
    return pd.concat(
        {name: Neighbours.of(words).as_series() for name, words in conditions.items()}, names=["condition"]
    )


def score(counts: pd.Series, phones: list[str], kept: list[str], oriented: Oriented, p: Parameters) -> pd.DataFrame:
    """The neural and the log-ratio model under each condition, with uncorrected rotation tests."""
    tables = {}
    for condition, cells in counts.groupby("condition", sort=False):
        neighbours = Neighbours.from_series(cells)
        modelled = [phone for phone in phones if phone in neighbours.symbols]
        models = lexicons.models(neighbours, modelled, kept, p)
        for name in (lexicons.NEURAL, lexicons.ADJACENT):
            table = scores.score_table(
                {name: models[name].runs()},
                oriented,
                permutations=min(p.permutations, 1999),
                shuffles=0,
                seed=p.seed,
                scaling=lexicons.scaling_of(name, p.scaling),
            )
            tables[condition, name] = table.assign(condition=condition, tokens=neighbours.phone_counts.sum())
    columns = ["condition", "tokens", "representation", "contrast", "consistency", "chance_low", "chance_high"]
    return pd.concat(tables.values(), ignore_index=True)[[*columns, "p_value", "auc"]]
