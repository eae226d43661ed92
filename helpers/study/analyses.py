"""The analyses: each is a function from a dataset to a table, and a row of `ANALYSES`. The cache runs each once."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple

import pandas as pd

from helpers.analysis import (
    classification,
    comparison,
    decoding,
    ranking_table,
    scores,
    significance,
    time_course,
    unseen_phones,
)
from helpers.analysis.classification import BEST_15, FROM_ONE, USUAL, WEIGHTED, Grid
from helpers.analysis.intervals import speaker_intervals
from helpers.analysis.minimal_pairs import CONSONANTS, VOWELS
from helpers.analysis.orientation import Oriented
from helpers.analysis.sensitivity import vary_choices
from helpers.analysis.spaces import Vectors
from helpers.cache import cached
from helpers.parameters import Parameters
from helpers.study import word_controls
from helpers.study.dataset import Dataset
from helpers.study.inputs import CORPUS, TRANSCRIPTS, Choices
from helpers.study.inventory import Inventory
from helpers.study.representations import Means, Representation
from helpers.study.token_sets import TokenSet
from helpers.totals import Totals, count_known, scaling_set

REDUNDANCY = Grid(("correlation", "pca", "residual"), (1, 2, 3, 5, 8, 15, 30), (WEIGHTED,))
ALIGNMENT_COLUMNS = [
    *("representation", "contrast", "auc", "null_mean", "p_value", "p_holm", "ci_low", "ci_high", "verdict"),
    *("null_low", "null_high", "p_below", "shuffles", "pairs", "reference_pairs", "family", "note", "consistency"),
    *("consistency_low", "consistency_high", "chance_mean", "chance_low", "chance_high", "rotations", "reliability"),
    *("p_above", "minimal_pairs", "scrambled_high", "excess", "wrong_partners", "group"),
]


def in_family(table: pd.DataFrame, family: str) -> pd.DataFrame:
    """Return the scores as rows of ``alignment.csv``. The contrasts of vowels are a family of tests of their own."""
    families = table.group.map({CONSONANTS: family, VOWELS: f"{family} (vowels)"})
    return table.assign(family=families).reindex(columns=ALIGNMENT_COLUMNS)


def _score_family(
    members: dict[str, Vectors], oriented: Oriented, permutations: int, resamples: int, **options: Any
) -> pd.DataFrame:
    table = scores.score_vectors(members, oriented, permutations=permutations, **options)
    intervals = {
        name: speaker_intervals(data, oriented.contrasts, resamples=resamples, **options)
        for name, vectors in members.items()
        if (data := vectors.by_speakers()) and significance.has_interval(data.speakers, resamples)
    }
    return table.join(pd.concat(intervals), on=["representation", "contrast"]) if intervals else table


def score(representations: Iterable[Representation], p: Parameters) -> pd.DataFrame:
    """Rows of ``alignment.csv``. Each family is scored, tested and corrected on its own."""
    tables = []
    for family, group in groupby(representations, lambda representation: representation.family):
        first, *_ = members = list(group)
        if not first.contrasts.empty:
            vectors, oriented = {member.name: member.vectors for member in members}, first.inventory.oriented
            table = cached(
                _score_family, vectors, oriented, p.permutations, p.resamples, seed=p.seed, scaling=first.scaling
            )
            tables.append(in_family(table, family))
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
    stops = dataset.table("stops") if dataset.has_scorable_spectra else None
    varied = cached(vary_choices, first.table, first.contrasts, stops, first.scaling)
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
    """The 15 best measures, with speakers, texts (where either is known) and phones held out."""
    splits = [split for split in ("speaker", "text") if count_known(each.tokens, split) > 1]
    grid = BEST_15 if each.load_cues else replace(FROM_ONE, sizes=(1, 3, USUAL))  # a user asks which of their own
    return pd.concat([*(cross_validate(each, grid, split) for split in splits), _unseen_phones(each)[0]])


def cue_ranking(each: TokenSet) -> pd.DataFrame:
    cues = each.all_measures.drop(columns=each.tokens.columns)
    return cached(ranking_table.rank_measures, each.indexed(cues), each.targets, each.parameters.folds)


def token_table(each: TokenSet) -> pd.DataFrame:
    """Every token's labels and measures."""
    measures = each.all_measures.rename(columns={"source": "source_table", "input": "input_table"})
    labels = each.loaded.labels.drop(columns="duration", errors="ignore") if each.load_cues else each.loaded.labels
    return labels.rename(columns=lambda name: f"{name}_table" if name in ("source", "input", *measures) else name).join(
        measures
    )


def compare(each: TokenSet) -> pd.DataFrame:
    p, inventory = each.parameters, each.inventory
    measures, labels = each.all_measures.astype(float), each.loaded.labels
    return cached(comparison.compare_groups, measures, labels, str(p.by), inventory.contrasts, inventory.phones, p.seed)


def time_classes(dataset: Dataset) -> pd.DataFrame:
    tokens = dataset.table("time")
    return cached(time_course.classify, tokens, time_course.targets(tokens.index.unique("phone")), **_folding(dataset))


def time_alignment(dataset: Dataset) -> pd.DataFrame:
    """One representation for each point. They are one family."""
    p, tokens = dataset.parameters, dataset.table("time")
    phones, speakers = map(tokens.index.get_level_values, ("phone", "speaker"))
    counts = phones.value_counts().sort_index()
    kept = scaling_set(counts, p.min_tokens)
    inventory = Inventory("time", counts, Choices(time_course.contrasts(kept), None, None), p.min_tokens, None)

    def means(point: str) -> Means:
        return Means(Totals.of(time_course.measures_at(tokens, point), speakers, phones).only(kept))

    points = [
        Representation(dataset.name, dataset.title, point, "time", inventory, p.scaling, partial(means, point))
        for point in time_course.POINTS
    ]
    return score(points, p) if len(inventory.contrasts) else pd.DataFrame(columns=ALIGNMENT_COLUMNS)


def decode(dataset: Dataset) -> pd.DataFrame:
    p, contrasts = dataset.parameters, dataset.inventories[CORPUS].contrasts
    return cached(decoding.decode, dataset.token_sample, contrasts, resamples=p.resamples, seed=p.seed)


def sample_alignment(dataset: Dataset) -> pd.DataFrame:
    """The alignment of the very tokens that `decode` classifies."""
    tokens = dataset.token_sample
    totals = Totals.of(tokens, tokens.index.get_level_values("speaker"), tokens.index.get_level_values("phone"))
    return score([dataset.represent("acoustic", CORPUS, lambda: Means(totals))], dataset.parameters)


class Analysis(NamedTuple):
    needs: str  # one of `helpers.study.study.NEEDS`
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
    "redundancy": Analysis("measures", "redundancy", lambda each: cross_validate(each, REDUNDANCY)),
    "cues": Analysis("measures", "cues", cue_ranking),
    "tokens": Analysis("tokens", "tokens", token_table),
    "comparison": Analysis("groups", "comparison", compare),
    "time classes": Analysis("time", "time-classification", time_classes),
    "time alignment": Analysis("time", "time-alignment", time_alignment),
    "decoding": Analysis("decoding", "decoding", decode),
    "sample alignment": Analysis("decoding", "decoding-alignment", sample_alignment),
}
