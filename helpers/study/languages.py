"""The lexicons of WikiPron, each scored as a user's would be. Explained in "Do features show in every lexicon?".

``python -m helpers.open_data`` makes their committed tables again.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd

from helpers import parallel
from helpers.analysis import scores
from helpers.analysis.minimal_pairs import COLUMNS
from helpers.analysis.significance import ABOVE
from helpers.analysis.spaces import Space
from helpers.cache import once
from helpers.download import fetch
from helpers.fingerprints import stamps
from helpers.measuring.neighbours import NEXT, Neighbours, scrambled_words
from helpers.parameters import Parameters
from helpers.paths import DATA, download_folder
from helpers.phones import decomposed, is_vowel, normal_form
from helpers.reading.lexicon import Word, read_lexicon
from helpers.study import lexicons, stored
from helpers.study.analyses import ALIGNMENT_COLUMNS
from helpers.study.inputs import LEXICON, Choices
from helpers.study.inventory import Inventory

MOST_WORDS = 20_000  # a seeded sample, so that no list is far larger than the others
SEEDS = 5  # of the neural model
MOST_ROTATIONS, MOST_SHUFFLES = 1999, 199  # a borderline verdict still gets more rotations
SCRAMBLED_COPIES = 5  # of each lexicon, in the negative control
SIZES = (1000, 2000, 4000, 8000, 16_000)  # words, to which the large lexicons are cut
WITH_BACKNESS_HARMONY = ("aze", "bak", "fin", "hun", "izh", "kaz", "tur")


@cache
def listed() -> pd.DataFrame:
    """By ``source``: each language's ``file``, ``iso`` code, ``language``, ``family`` and ``transcription``."""
    table = pd.read_csv(DATA / "wikipron-languages.csv")
    return table.set_index(("wikipron/" + table.iso).rename("source"))


def _respelt(words: list[Word], iso: str) -> list[Word]:
    """Return the words without the marks that, in this language, are no property of the phone that bears them."""
    rules = pd.read_csv(DATA / "wikipron-marks.csv", keep_default_na=False)
    spellings = {phone: decomposed(phone) for word in words for phone in word}
    for rule in rules[rules.iso == iso].itertuples():
        spellings = {phone: re.sub(rule.pattern, rule.replacement, spelt) for phone, spelt in spellings.items()}
    phones = {phone: normal_form(spelt).split() for phone, spelt in spellings.items()}
    return [tuple(part for phone in word for part in phones[phone]) for word in words]


def words_of(source: str) -> list[Word]:
    """Return a language's words in a fixed random order, so that the first of them are a sample."""
    words, _, _ = read_lexicon(download_folder() / listed().file[source], "ipa")
    sample = np.random.default_rng(0).permutation(len(words))[:MOST_WORDS]
    return _respelt([words[i] for i in sample], listed().iso[source])


@dataclass(frozen=True)
class _Trained(lexicons.Ratios):
    """The neural model, from a table by ``data, run, phone``."""

    table: pd.DataFrame

    def _runs(self, data: str) -> list[pd.DataFrame]:
        return [rows.droplevel("run") for _, rows in self.table.loc[data].groupby("run")]

    def runs(self) -> list[pd.DataFrame]:
        return self._runs("lexicon")

    def scrambled(self, seed: int) -> list[pd.DataFrame]:
        return self._runs("scrambled")


def _inventory(neighbours: Neighbours) -> Inventory:
    """Always by the defaults. What suits one language's phones and pairs would not suit all 58."""
    needed = lexicons.tokens_per_phone(neighbours, None)
    return Inventory(LEXICON, neighbours.phone_counts, Choices(None, None, None), needed, None)


def _embedding(neighbours: Neighbours, p: Parameters) -> lexicons.Embedding:
    phones = _inventory(neighbours).phones
    return lexicons.Embedding(neighbours, phones, phones, NEXT, p.embedding_size, 0, SEEDS)


def _stacked(**runs: list[pd.DataFrame]) -> pd.DataFrame:
    tables = {(data, run): table for data, own in runs.items() for run, table in enumerate(own)}
    return pd.concat(tables, names=["data", "run"]).astype(np.float16)


def _scored(neighbours: Neighbours, trained: pd.DataFrame | None, p: Parameters) -> pd.DataFrame:
    """One lexicon's rows of ``alignment.csv``. Without a `trained` table, only the log-ratios of adjacent phones."""
    inventory, tables = _inventory(neighbours), []
    models = lexicons.models(neighbours, inventory.phones, inventory.phones, p)
    if trained is None:
        models = {lexicons.ADJACENT: models[lexicons.ADJACENT]}
    else:
        models[lexicons.NEURAL] = _Trained(neighbours, inventory.phones, inventory.phones, NEXT, trained)
    counts = {"permutations": min(p.permutations, MOST_ROTATIONS), "shuffles": min(p.permutations, MOST_SHUFFLES)}
    for name, model in models.items():
        scaling = lexicons.scaling_of(name, p.scaling)
        table = scores.score_vectors({name: model}, inventory.oriented, seed=p.seed, scaling=scaling, **counts)
        tables.append(table.assign(family=name))
    return pd.concat(tables, ignore_index=True).reindex(columns=ALIGNMENT_COLUMNS)


def count(source: str, p: Parameters) -> pd.Series:
    return Neighbours.of(words_of(source)).as_series()


def train(source: str, p: Parameters) -> pd.DataFrame:
    model = _embedding(neighbours()[source], p)
    return _stacked(lexicon=model.runs(), scrambled=model.scrambled(0))


def control(source: str, p: Parameters) -> pd.DataFrame:
    """The whole test again, on copies whose words are really scrambled, and on smaller samples of a large lexicon."""
    words, variants = words_of(source), {}
    chance = _committed("neural", p).loc[source].loc[["scrambled"]]  # a copy has the same frequencies
    for copy in range(SCRAMBLED_COPIES):
        scrambled = Neighbours.of(scrambled_words(words, (1, copy)))
        trained = pd.concat([_stacked(lexicon=_embedding(scrambled, p).runs()), chance])
        variants["scrambled", copy] = _scored(scrambled, trained, p)
    for size in SIZES if len(words) >= SIZES[-1] else ():
        variants["sample", size] = _scored(Neighbours.of(words[:size]), None, p)
    rows = pd.concat(variants, names=["control", "number"]).droplevel(-1)
    rows = rows.assign(is_above=rows.verdict == ABOVE).set_index(["representation", "contrast"], append=True)
    return rows[["consistency", "excess", "scrambled_high", "p_value", "is_above"]].astype(np.float32)


# The committed tables: how one language's part is made, and the parameters that it depends on.
RECIPES: dict[str, tuple[Callable[[str, Parameters], Any], set[str]]] = {
    "counts": (count, set()),
    "neural": (train, {"embedding_size"}),
    "controls": (control, set()),  # always with the defaults
}


def _each(function: Callable[..., Any], arguments: dict[str, tuple[Any, ...]], doing: str) -> pd.DataFrame:
    done = parallel.run(function, arguments.values(), len(arguments), doing)
    return pd.concat(dict(zip(arguments, done, strict=True)), names=["source"])


def measure(table: str, p: Parameters, sources: Sequence[str] = ()) -> tuple[pd.DataFrame, dict[str, Any]]:
    """A table, by default for all languages, and its settings."""
    function, depends_on = RECIPES[table]
    settings = p.model_dump(include=depends_on)
    if table != "neural":
        fetch("wikipron", download=p.download)
    tasks = {source: (source, Parameters(**settings)) for source in sources or listed().index}
    return _each(function, tasks, f"WikiPron ({table})"), settings


def _committed(table: str, p: Parameters) -> Any:
    found = stored.made_with(stored.MEASURED / f"wikipron-{table}.npz", p.model_dump(include=RECIPES[table][1]))
    return measure(table, p)[0] if found is None else found


@cache
def neighbours() -> dict[str, Neighbours]:
    by_source = _committed("counts", Parameters()).groupby("source", sort=False)
    return {source: Neighbours.from_series(cells) for source, cells in by_source}


def controls() -> pd.DataFrame:
    """``source, control, number, representation, contrast``, and what pooling needs of ``alignment.csv``."""
    rows = _committed("controls", Parameters()).reset_index()
    return rows.assign(verdict=np.where(rows.pop("is_above"), ABOVE, ""))


def by_frequency(p: Parameters) -> pd.Series:
    """For each language, the neural model's excess for arbitrary pairs of consonants with the rarer one first."""
    trained, excess = _committed("neural", p), {}
    for source, own in neighbours().items():
        model = _Trained(own, [], [], NEXT, trained.loc[source])
        runs, rng = model.runs(), np.random.default_rng(p.seed)
        counts = own.phone_counts[[phone for phone in runs[0].index if not is_vowel(phone)]].sort_values()
        drawn = {number: np.sort(rng.choice(len(counts), (4, 2), replace=False)) for number in range(20)}
        rows = [(number, "minimal", *counts.index[pair]) for number, pairs in drawn.items() for pair in pairs]
        real, chance = (
            Space(each, pd.DataFrame(rows, columns=COLUMNS), p.scaling) for each in (runs, model.scrambled(0))
        )
        excess[source] = (real.consistency - chance.consistency).mean()
    return pd.Series(excess)


def _alignment(p: Parameters) -> pd.DataFrame:
    trained = _committed("neural", p)
    tasks = {source: (own, trained.loc[source], p) for source, own in neighbours().items()}
    return _each(_scored, tasks, "Scoring WikiPron").reset_index("source").reset_index(drop=True)


def alignment(p: Parameters) -> pd.DataFrame:
    """The rows of ``alignment.csv`` for all languages."""
    p = p.only("embedding_size", "permutations", "scaling", "seed")
    files = [
        path
        for pattern in ("measured/wikipron-*", "chart/*", "features/*", "published/*")
        for path in DATA.glob(pattern)
    ]
    return once(partial(_alignment, p), _alignment, p, stamps(sorted(files)))
