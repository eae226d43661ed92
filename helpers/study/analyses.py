"""The analyses: each is a function from a dataset to a table, and a row of `ANALYSES`. The cache runs each once."""

from collections.abc import Callable, Iterable
from itertools import groupby
from typing import Any, NamedTuple

import pandas as pd

from helpers.analysis import classification, comparison, decoding, ranking_table, scores, time_course, unseen_phones
from helpers.analysis.classification import BEST_15, WEIGHTED, Grid
from helpers.analysis.orientation import Oriented
from helpers.analysis.origins import Means
from helpers.analysis.sensitivity import vary_choices
from helpers.analysis.spaces import Vectors
from helpers.cache import cached
from helpers.parameters import Parameters
from helpers.study import word_controls
from helpers.study.dataset import Dataset
from helpers.study.inputs import CORPUS, TRANSCRIPTS
from helpers.study.representations import Representation
from helpers.study.token_sets import TokenSet
from helpers.totals import Totals

REDUNDANCY = Grid(("correlation", "pca", "residual"), (1, 2, 3, 5, 8, 15, 30), (WEIGHTED,))


def _score_family(members: dict[str, Vectors], oriented: Oriented, **options: Any) -> pd.DataFrame:
    return scores.score_vectors({name: model.table() for name, model in members.items()}, members, oriented, **options)


def score(representations: Iterable[Representation], p: Parameters) -> pd.DataFrame:
    """Rows of ``alignment.csv``. Each family is scored, tested and corrected on its own."""
    tables = []
    for family, group in groupby(representations, lambda representation: representation.family):
        first, *_ = members = list(group)
        if not first.contrasts.empty:
            vectors, oriented = {member.name: member.vectors for member in members}, first.inventory.oriented
            options = p.model_dump(include={"permutations", "resamples", "seed"})
            table = cached(_score_family, vectors, oriented, scaling=first.scaling, **options)
            tables.append(scores.in_family(table, family))
    return pd.concat(tables, ignore_index=True)


def alignment(dataset: Dataset) -> pd.DataFrame:
    return score(dataset.representations.values(), dataset.parameters)


def layers(dataset: Dataset) -> pd.DataFrame:
    return score(
        [*(layer for model in dataset.layers.values() for layer in model), dataset.pooled_mel], dataset.parameters
    )


def best_layers(dataset: Dataset) -> pd.DataFrame:
    options = dataset.parameters.model_dump(include={"permutations", "seed", "scaling"})
    best = {
        model: cached(scores.best_of, {layer.name: layer.table for layer in own}, own[0].contrasts, **options)
        for model, own in dataset.layers.items()
    }
    return pd.concat(best, names=["model"]).reset_index("model")


def sensitivity(dataset: Dataset) -> pd.DataFrame:
    """Of the dataset's first representation that can be scored."""
    first = next(each for each in dataset.representations.values() if each.inventory.scorable)
    varied = cached(vary_choices, first.table, first.contrasts, dataset.stops, first.scaling)
    return pd.concat({first.name: varied}, names=["representation"]).reset_index("representation")


def words(dataset: Dataset) -> pd.DataFrame:
    inventory = dataset.inventories[TRANSCRIPTS]
    p = dataset.parameters.only("embedding_size", "runs", "seed", "permutations")
    return cached(
        word_controls.score, dataset.table("conditions"), inventory.frequent, inventory.phones, inventory.oriented, p
    )


def _folding(each: TokenSet | Dataset) -> dict[str, Any]:
    return each.parameters.model_dump(include={"folds", "resamples", "seed"})


def cross_validate(each: TokenSet, grid: Grid, split: str = "stratified") -> pd.DataFrame:
    return cached(classification.cross_validate, each.tokens, each.targets, grid, split=split, **_folding(each))


def ranking(each: TokenSet) -> pd.DataFrame:
    return cached(ranking_table.rank_measures, each.tokens, each.targets, each.parameters.folds)


def _unseen_phones(each: TokenSet) -> tuple[pd.DataFrame, pd.DataFrame]:
    options = _folding(each) | {"assignments": each.parameters.assignments}
    return cached(unseen_phones.hold_out_phones, each.tokens, each.classes.held_out_targets(), **options)


def held_out(each: TokenSet) -> pd.DataFrame:
    """The 15 best measures, with speakers, texts and phones held out."""
    return pd.concat([*(cross_validate(each, BEST_15, split) for split in each.known_splits), _unseen_phones(each)[0]])


def cue_ranking(each: TokenSet) -> pd.DataFrame:
    return cached(ranking_table.rank_measures, each.indexed(each.cues), each.targets, each.parameters.folds)


def compare(each: TokenSet) -> pd.DataFrame:
    p, inventory, measures = each.parameters, each.inventory, each.all_measures.astype(float)
    return cached(
        comparison.compare_groups, measures, each.labels, str(p.by), inventory.contrasts, inventory.phones, p.seed
    )


def time_classes(dataset: Dataset) -> pd.DataFrame:
    return cached(time_course.classify_over_time, *dataset.tokens("time"), **_folding(dataset))


def time_alignment(dataset: Dataset) -> pd.DataFrame:
    options = dataset.parameters.model_dump(include={"permutations", "seed", "scaling", "resamples", "min_tokens"})
    return cached(time_course.alignment_over_time, *dataset.tokens("time"), **options)


def decode(dataset: Dataset) -> pd.DataFrame:
    p, contrasts = dataset.parameters, dataset.inventories[CORPUS].contrasts
    return cached(decoding.decode, *dataset.tokens("sample"), contrasts, resamples=p.resamples, seed=p.seed)


def sample_alignment(dataset: Dataset) -> pd.DataFrame:
    """The alignment of the very tokens that `decode` classifies."""
    tokens = dataset.token_sample
    totals = Totals.of(tokens, tokens.index.get_level_values("speaker"), tokens.index.get_level_values("phone"))
    return score([dataset.represent("acoustic", CORPUS, lambda: Means(totals))], dataset.parameters)


class Analysis(NamedTuple):
    needs: str  # one of the needs in `helpers.study.study`
    csv: str  # its file in ``results``
    run: Callable[[Any], pd.DataFrame]  # of a dataset, or of a set of its tokens


ANALYSES = {
    "reproduction": Analysis("published", "alignment", alignment),
    "alignment": Analysis("contrasts", "alignment", alignment),
    "layers": Analysis("layers", "alignment", layers),
    "best layers": Analysis("layers", "best-layers", best_layers),
    "sensitivity": Analysis("contrasts", "sensitivity", sensitivity),
    "words": Analysis("conditions", "words", words),
    "ranking": Analysis("classes", "ranking", ranking),
    "classification": Analysis("classes", "classification", lambda each: cross_validate(each, Grid())),
    "held out": Analysis("classes", "classification", held_out),
    "recalls": Analysis("classes", "recalls", lambda each: _unseen_phones(each)[1]),
    "redundancy": Analysis("classes", "redundancy", lambda each: cross_validate(each, REDUNDANCY)),
    "cues": Analysis("classes", "cues", cue_ranking),
    "comparison": Analysis("groups", "comparison", compare),
    "time classes": Analysis("time", "time-classification", time_classes),
    "time alignment": Analysis("time", "time-alignment", time_alignment),
    "decoding": Analysis("decoding", "decoding", decode),
    "sample alignment": Analysis("decoding", "decoding-alignment", sample_alignment),
}
