"""The lexicons of WikiPron, and the two tables that the book stores of them: counts of neighbours, and controls.

``python -m helpers.open_data`` makes those again. Explained in the chapter "Do features show in every lexicon?".
"""

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from helpers import parallel, totals
from helpers.analysis.own_vectors import alignment
from helpers.analysis.significance import ABOVE
from helpers.download import fetch
from helpers.measuring.neighbours import Neighbours, scrambled_words
from helpers.paths import DATA, download_folder
from helpers.phones import decomposed, normal_form
from helpers.reading.lexicon import Word, read_words
from helpers.study import lexicons, stored

MODELS = (lexicons.FACTORS, lexicons.ADJACENT, lexicons.ON_TIER)
MOST_WORDS = 20_000  # a seeded sample, so that no list is far larger than the others
SCRAMBLED_COPIES = 5  # of each lexicon, in the negative control
SIZES = (1000, 2000, 4000, 8000, 16_000)  # words, to which the large lexicons are cut


@cache
def listed() -> pd.DataFrame:
    """Return each ``source`` with its ``file``, ``iso`` code, ``language``, ``family`` and ``transcription``."""
    table = pd.read_csv(DATA / "wikipron-languages.csv")
    return table.set_index(("wikipron/" + table.iso).rename("source"))


def _respelt(words: list[Word], iso: str) -> list[Word]:
    """Return the words without the marks that, in this language, are no property of the phone that bears them."""
    rules = pd.read_csv(DATA / "wikipron-marks.csv", keep_default_na=False)
    spellings = {phone: decomposed(phone) for phone in set().union(*words)}
    for rule in rules[rules.iso == iso].itertuples():
        spellings = {phone: re.sub(rule.pattern, rule.replacement, spelt) for phone, spelt in spellings.items()}
    phones = {phone: normal_form(spelt).split() for phone, spelt in spellings.items()}
    return [tuple(part for phone in word for part in phones[phone]) for word in words]


def words_of(source: str) -> list[Word]:
    """Return a language's words in a fixed random order, so that the first of them are a sample."""
    words, _, _ = read_words(download_folder() / listed().file[source], "ipa")
    sample = np.random.default_rng(0).permutation(len(words))[:MOST_WORDS]
    return _respelt([words[i] for i in sample], listed().iso[source])


def modelled_phones(neighbours: Neighbours) -> list[str]:
    """Return the phones of a lexicon that have enough tokens by default."""
    return totals.scaling_set(neighbours.phone_counts, lexicons.tokens_per_phone(neighbours, None))


def count(source: str) -> pd.Series:
    """Return how often each phone of a language stands beside each other."""
    return Neighbours.of(words_of(source)).as_series()


def _scored(words: Sequence[Sequence[str]], models: Sequence[str]) -> pd.DataFrame:
    """Return the scores of these words in each model, as the chapter computes them for a whole lexicon."""
    neighbours = Neighbours.of(words)
    counts, phones = neighbours.as_series().reset_index(), modelled_phones(neighbours)
    vectors = ({model: lexicons.lexicon_vectors(counts, model, phones=phones)} for model in models)
    return pd.concat(alignment(own, permutations=1999, shuffles=0) for own in vectors).dropna(subset="consistency")


def control(source: str) -> pd.DataFrame:
    """Return the scores of copies whose words are really scrambled, and of smaller samples of a large lexicon."""
    words, variants = words_of(source), {}
    for copy in range(SCRAMBLED_COPIES):
        variants["scrambled", copy] = _scored(scrambled_words(words, (1, copy)), MODELS)
    for size in SIZES if len(words) >= SIZES[-1] else ():
        variants["sample", size] = _scored(words[:size], [lexicons.FACTORS])
    rows = pd.concat(variants, names=["control", "number"]).droplevel(-1)
    rows = rows.assign(is_above=rows.verdict == ABOVE).set_index(["representation", "contrast"], append=True)
    return rows[["consistency", "excess", "scrambled_high", "p_value", "is_above"]].astype(np.float32)


RECIPES: dict[str, Callable[[str], Any]] = {"counts": count, "controls": control}  # of a language's committed tables


def measure(table: str, sources: Sequence[str] = (), *, download: bool = True) -> pd.DataFrame:
    """Return one of the committed tables anew, by default for all languages."""
    fetch("wikipron", download=download)
    sources = sources or list(listed().index)
    parts = parallel.run(RECIPES[table], zip(sources), len(sources), f"WikiPron ({table})")
    return pd.concat(dict(zip(sources, parts, strict=True)), names=["source"])


def committed(table: str) -> Any:
    """Return the table ``"counts"`` or ``"controls"`` as the book stores it."""
    return stored.made_with(stored.MEASURED / f"wikipron-{table}.npz", {})


@cache
def neighbours() -> dict[str, Neighbours]:
    """Return the stored counts of each language."""
    by_source = committed("counts").groupby("source", sort=False)
    return {source: Neighbours.from_series(cells) for source, cells in by_source}
