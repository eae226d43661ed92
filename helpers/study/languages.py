"""The lexicons of WikiPron, each scored as a user's would be. Explained in "Do features show in every lexicon?".

``python -m helpers.open_data`` makes their committed tables again.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd

from helpers import parallel
from helpers.analysis import pooling, scores
from helpers.analysis.chart_contrasts import PAPERS
from helpers.analysis.feature_systems import paper_contrasts
from helpers.analysis.minimal_pairs import COLUMNS, all_pairs_of, letters_of
from helpers.analysis.orientation import Oriented
from helpers.analysis.scores import ALIGNMENT_COLUMNS, in_family
from helpers.analysis.significance import ABOVE
from helpers.analysis.spaces import Space
from helpers.cache import once
from helpers.download import fetch
from helpers.fingerprints import stamps
from helpers.measuring.neighbours import Neighbours, scrambled_words
from helpers.parameters import Parameters
from helpers.paths import DATA, download_folder
from helpers.phones import decomposed, is_vowel, normal_form
from helpers.reading.lexicon import Word, read_words
from helpers.study import lexicons, stored
from helpers.study.inputs import LEXICON, Choices
from helpers.study.inventory import Inventory

MODELS = (lexicons.FACTORS, lexicons.ADJACENT, lexicons.ON_TIER)
GENERAL_MODELS = MODELS[:2]  # the tiers are made for harmony, and do not see which phones are adjacent
MOST_WORDS = 20_000  # a seeded sample, so that no list is far larger than the others
MOST_ROTATIONS, MOST_SHUFFLES = 1999, 199  # a verdict that could flip with the seed still gets more rotations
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


def inventory_of(neighbours: Neighbours) -> Inventory:
    """Always by the defaults. What suits one language's phones and pairs would not suit all 58."""
    needed = lexicons.tokens_per_phone(neighbours, None)
    return Inventory(LEXICON, neighbours.phone_counts, Choices(None, None, None), needed, None)


def models_of(neighbours: Neighbours, p: Parameters) -> dict[str, lexicons.Ratios]:
    phones = inventory_of(neighbours).phones
    return lexicons.models(neighbours, phones, phones, p)


def _on_papers_pairs(oriented: Oriented) -> Oriented:
    """Return the contrasts with only those pairs that have the letters of one in Dunbar et al.'s tables of pairs."""
    papers, rows = all_pairs_of(paper_contrasts()), oriented.contrasts.itertuples()
    is_papers = [letters_of((row.first, row.second)) in papers[row.contrast, row.role] for row in rows]
    return oriented._replace(contrasts=oriented.contrasts.loc[is_papers])


def _scored(neighbours: Neighbours, p: Parameters, names: Sequence[str] = MODELS) -> pd.DataFrame:
    """Return one lexicon's rows of ``alignment.csv``, with the two further columns that `pooling.pooled` needs.

    ``pairs_from`` is ``chart`` in those rows. The general models are scored once more with the pairs of the ``paper``.
    """
    from_chart, models, tables = inventory_of(neighbours).oriented, models_of(neighbours, p), []
    choices = {"chart": from_chart, "paper": _on_papers_pairs(from_chart)}
    for name in names:
        vectors, scrambled, estimate = models[name].table(), models[name].scrambled(p.seed), models[name].estimate()
        for pairs_from in choices if name in GENERAL_MODELS else ["chart"]:
            oriented = choices[pairs_from]
            table = scores.score_table(
                {name: vectors},
                oriented,
                {name: estimate.reliability(oriented.contrasts)},
                scrambled={name: scrambled},
                permutations=min(p.permutations, MOST_ROTATIONS),
                shuffles=min(p.permutations, MOST_SHUFFLES),
                seed=p.seed,
                scaling=lexicons.SCALING,
            )
            table, space = in_family(table, name), Space(vectors, oriented.contrasts, lexicons.SCALING)
            tables.append(pooling.for_pooling(table, space, scrambled).assign(pairs_from=pairs_from))
    return pd.concat(tables, ignore_index=True)


def count(source: str) -> pd.Series:
    return Neighbours.of(words_of(source)).as_series()


def control(source: str) -> pd.DataFrame:
    """The whole test again, on copies whose words are really scrambled, and on smaller samples of a large lexicon."""
    words, variants, defaults = words_of(source), {}, Parameters()
    for copy in range(SCRAMBLED_COPIES):
        variants["scrambled", copy] = _scored(Neighbours.of(scrambled_words(words, (1, copy))), defaults)
    for size in SIZES if len(words) >= SIZES[-1] else ():
        variants["sample", size] = _scored(Neighbours.of(words[:size]), defaults, [lexicons.FACTORS])
    rows = pd.concat(variants, names=["control", "number"]).droplevel(-1).query("pairs_from == 'chart'")
    rows = rows.assign(is_above=rows.verdict == ABOVE).set_index(["representation", "contrast"], append=True)
    return rows[["consistency", "excess", "scrambled_high", "p_value", "is_above"]].astype(np.float32)


RECIPES: dict[str, Callable[[str], Any]] = {"counts": count, "controls": control}  # of a language's committed tables


def _each(function: Callable[..., Any], arguments: dict[str, tuple[Any, ...]], doing: str) -> pd.DataFrame:
    done = parallel.run(function, arguments.values(), len(arguments), doing)
    return pd.concat(dict(zip(arguments, done, strict=True)), names=["source"])


def measure(table: str, sources: Sequence[str] = (), *, download: bool = True) -> pd.DataFrame:
    """Return one of the committed tables anew, by default for all languages."""
    fetch("wikipron", download=download)
    return _each(RECIPES[table], {source: (source,) for source in sources or listed().index}, f"WikiPron ({table})")


def committed(table: str) -> Any:
    return stored.made_with(stored.MEASURED / f"wikipron-{table}.npz", {})


@cache
def neighbours() -> dict[str, Neighbours]:
    by_source = committed("counts").groupby("source", sort=False)
    return {source: Neighbours.from_series(cells) for source, cells in by_source}


def by_frequency(p: Parameters) -> pd.Series:
    """Return each language's excess in the factor model, for arbitrary pairs of consonants with the rarer one first."""
    excess = {}
    for source, own in neighbours().items():
        model, rng = models_of(own, p)[lexicons.FACTORS], np.random.default_rng(p.seed)
        counts = own.phone_counts[[phone for phone in model.kept if not is_vowel(phone)]].sort_values(kind="stable")
        drawn = {number: np.sort(rng.choice(len(counts), (4, 2), replace=False)) for number in range(20)}
        rows = [(number, "minimal", *counts.index[pair]) for number, pairs in drawn.items() for pair in pairs]
        space = Space(model.table(), pd.DataFrame(rows, columns=COLUMNS), lexicons.SCALING)
        excess[source] = (space.consistency - space.consistency_in(model.scrambled(p.seed)).mean()).mean()
    return pd.Series(excess)


def _once(compute: Callable[..., pd.DataFrame], p: Parameters, *arguments: Any) -> pd.DataFrame:
    """Return a result of the committed counts, computed once for the parameters and the files that it depends on."""
    p = p.only("embedding_size", "permutations", "seed")
    patterns = ("measured/wikipron-*", "wikipron-*", "chart/*", "features/*", "published/*")
    files = sorted(path for pattern in patterns for path in DATA.glob(pattern))
    return once(partial(compute, p, *arguments), compute, p, arguments, stamps(files))


def _all_scored(p: Parameters) -> pd.DataFrame:
    tasks = {source: (own, p) for source, own in neighbours().items()}
    return _each(_scored, tasks, "Scoring WikiPron").reset_index("source").reset_index(drop=True)


def _pooled(p: Parameters, chosen: dict[str, Sequence[str]]) -> pd.DataFrame:
    rows = _once(_all_scored, p)
    for column, values in chosen.items():
        rows = rows[rows[column].isin(values)]
    return pooling.pooled(rows, listed().family, permutations=min(p.permutations, MOST_ROTATIONS), seed=p.seed)


def alignment(p: Parameters) -> pd.DataFrame:
    """Return the rows of ``alignment.csv`` for all languages."""
    rows = _once(_all_scored, p).query("pairs_from == 'chart'")
    return rows[["source", *ALIGNMENT_COLUMNS]].reset_index(drop=True)


def pooled(p: Parameters, pairs_from: str = "chart", **chosen: Sequence[str]) -> pd.DataFrame:
    """Return the rows of ``languages.csv``. `chosen` can list the values to keep of a column of ``alignment.csv``."""
    return _once(_pooled, p, chosen | {"pairs_from": [pairs_from]})


def four_ways(p: Parameters) -> pd.DataFrame:
    """Return the pooled tests of the paper's six contrasts in two models, on the chart's pairs and on the paper's.

    A contrast is ``firm`` if it is above chance in all four.
    """
    rows = pd.concat({name: pooled(p, name) for name in ("chart", "paper")}, names=["pairs_from"])
    rows = rows[rows.contrast.isin(PAPERS) & rows.representation.isin(GENERAL_MODELS)]
    rows = rows.reset_index("pairs_from").reset_index(drop=True)
    return rows.assign(firm=(rows.verdict == ABOVE).groupby(rows.contrast).transform("all"))
