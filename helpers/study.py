"""The results of one set of parameters. Chapters share them through the cache, so each is computed once."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from helpers import totals
from helpers.analysis import scores, significance
from helpers.analysis.classification import BEST_15, Grid, cross_validate, rank_measures, why_untestable
from helpers.analysis.decoding import decode
from helpers.analysis.feature_systems import paper_contrasts
from helpers.analysis.minimal_pairs import in_inventory
from helpers.analysis.unseen_phones import hold_out_phones
from helpers.cache import cached
from helpers.errors import InputError, some
from helpers.materials import Materials
from helpers.measuring.phonotactics import Contexts
from helpers.measuring.speech_model import split_layers
from helpers.open_data import MODEL

REDUNDANCY = Grid(("correlation", "pca", "residual"), (1, 2, 3, 5, 8, 15, 30), ("svm",))
ALIGNMENT_COLUMNS = [
    *("source", "representation", "contrast", "auc", "null_mean", "p_value", "p_holm", "ci_low", "ci_high", "verdict"),
    *("null_low", "null_high", "p_below", "shuffles", "pairs", "reference_pairs", "runs", "run_min", "run_max"),
    *("family", "note"),
]


def _mean_intervals(sums: pd.DataFrame, contrasts: pd.DataFrame, **options: Any) -> pd.DataFrame:
    return significance.speaker_intervals(
        significance.reweighted_means(sums), totals.count_known(sums), contrasts, **options
    )


def _svd_intervals(
    windows: pd.Series, modelled: list[str], scaled: list[str], size: int, contrasts: pd.DataFrame, **options: Any
) -> pd.DataFrame:
    contexts = Contexts(windows, modelled)

    def vectors(weights: np.ndarray) -> pd.DataFrame:
        table = contexts.svd(size, weights=weights)
        return table[table.index.isin(scaled)]

    return significance.speaker_intervals(vectors, len(contexts.speakers), contrasts, **options)


class Study(Materials):
    @cached_property
    def has(self) -> set[str]:
        """What the inputs can feed. A cell tagged ``if-NAME`` is part of a build only if NAME is in this set."""
        given = self.inputs
        testable = any(not why_untestable(y, self.parameters.folds) for y in self._class_sizes())
        scorable = any(map(self.scorable, self.counts))
        if not scorable and (given.contrasts is not None or not testable):
            phones = some(sorted(set().union(*self.scaling_sets.values())), 60)
            place = self.parameters.contrasts or self.parameters.features or "contrasts"
            raise InputError(
                f"{place}: no contrast has two pairs and a reference pair among the phones of the data ({phones}). "
                "Give pairs of these phones with -p contrasts, or lower -p min_tokens."
            )
        default = not self.own and given.contrasts is None and given.features is None
        acoustic_scores = self.has_audio and bool(self.scorable("acoustic"))
        facts = {
            "default": default,
            "custom": not default,
            "audio": self.has_audio,
            "vectors": bool(given.vectors),
            "phonotactics": bool(self.windows),
            "contrasts": scorable,
            "classes": testable,
            "layers": acoustic_scores and bool(given.model or not self.own),
            "decoding": acoustic_scores and bool(self.corpus or default),
        }
        return {name for name, holds in facts.items() if holds}

    def _class_sizes(self) -> list[np.ndarray]:
        """Each target's classes, as one value per token, in the share of the corpus that the classifiers get."""
        share = min(1, self.parameters.max_tokens / self.token_counts.sum()) if self.targets else 1
        return [
            np.repeat(np.array(list(classes.values()), bool), (self.token_counts[list(classes)] * share).astype(int))
            for classes in self.targets.values()
        ]

    @cached_property
    def main(self) -> str:
        """The representation on which the chapters work their examples."""
        return next((name for name in self.representations if self.scorable(name)), next(iter(self.representations)))

    @cached_property
    def example(self) -> str:
        """The contrast on which they work them."""
        scored = scores.Space(self.representations[self.main], self.contrasts, self.parameters.scaling).auc.dropna()
        if scored.empty:
            raise InputError(f"{self.main}: the phones of every contrast have equal vectors, so there are no freps.")
        return "voice" if "voice" in scored else scored.index[0]

    def score(
        self, representations: Mapping[Any, list[pd.DataFrame]], contrasts: pd.DataFrame | None = None, **options: Any
    ) -> pd.DataFrame:
        """Scores and tests under the study's parameters, corrected over the one table."""
        p, contrasts = self.parameters, self.contrasts if contrasts is None else contrasts
        options = {"permutations": p.permutations, "seed": p.seed, "scaling": p.scaling} | options
        return cached(scores.score_table, dict(representations), contrasts, **options)

    def intervals(self, sums: Mapping[str, pd.DataFrame], contrasts: pd.DataFrame | None = None) -> pd.DataFrame:
        """Speaker intervals for the representations that have enough speakers: totals, or the SVD's windows."""
        p, contrasts = self.parameters, self.contrasts if contrasts is None else contrasts
        options: dict[str, Any] = {"resamples": p.resamples, "seed": p.seed, "scaling": p.scaling}
        tables = [pd.DataFrame(columns=["representation", "contrast", "ci_low", "ci_high"])]
        for name, table in sums.items():
            if totals.count_known(table) >= significance.MIN_SPEAKERS:
                pairs = in_inventory(contrasts, table.index.unique("phone"))
                if isinstance(table, pd.Series):
                    sets = self.frequent(name), self.scaling_sets[name]
                    found = cached(_svd_intervals, table, *sets, p.svd_size, pairs, **options)
                else:
                    found = cached(_mean_intervals, table, pairs, **options)
                tables.append(found.assign(representation=name))
        return pd.concat(tables).astype({"ci_low": float, "ci_high": float})

    def _labelled(self, table: pd.DataFrame, source: str, family: str | None = None) -> pd.DataFrame:
        return table.assign(source=source, family=family or source).reindex(columns=ALIGNMENT_COLUMNS)

    @cached_property
    def alignment(self) -> pd.DataFrame:
        """The scores of the user's representations, or of ours from the open data."""
        resampled = self.sums | {name: windows for name, windows in self.windows.items() if "svd" in name}
        tables = []
        for source in dict.fromkeys(map(self.source_of, self.representations)):
            table = self.score(
                {name: runs for name, runs in self.representations.items() if self.source_of(name) == source}
            )
            tables.append(self._labelled(table.merge(self.intervals(resampled), how="left"), source))
        return pd.concat(tables, ignore_index=True)

    @cached_property
    def reproduction(self) -> pd.DataFrame:
        """The authors' tables, always with the paper's pairs and scaling. Empty if the tables are absent."""
        if not self.authors:
            return pd.DataFrame(columns=ALIGNMENT_COLUMNS)
        table = self.score({name: [table] for name, table in self.authors.items()}, paper_contrasts(), scaling="zscore")
        return self._labelled(table, "dunbar2015")

    @cached_property
    def model_name(self) -> str:
        return Path(self.parameters.model or MODEL).name

    @cached_property
    def layers(self) -> dict[str, pd.DataFrame]:
        """Totals, under the name of each layer's representation."""
        return {f"{self.model_name}:{layer}": sums for layer, sums in split_layers(self.layer_totals).items()}

    @cached_property
    def layer_alignment(self) -> pd.DataFrame:
        table = self.score({name: [totals.phone_means(sums)] for name, sums in self.layers.items()})
        source = self.source("librispeech")
        return self._labelled(table.merge(self.intervals(self.layers), how="left"), source, f"{source} layers")

    def _sourced(self, table: pd.DataFrame) -> pd.DataFrame:
        return pd.concat([pd.Series(self.source("emodb"), table.index, name="source"), table], axis=1)

    @property
    def _folding(self) -> dict[str, int]:
        return {"folds": self.parameters.folds, "resamples": self.parameters.resamples, "seed": self.parameters.seed}

    def cross_validate(self, grid: Grid, split: str = "stratified") -> pd.DataFrame:
        table = cached(cross_validate, self.tokens, self.targets, grid, split=split, **self._folding)
        return self._sourced(table)

    @cached_property
    def ranking(self) -> pd.DataFrame:
        return self._sourced(cached(rank_measures, self.tokens, self.targets, self.parameters.folds))

    @cached_property
    def classification(self) -> pd.DataFrame:
        """The paper's grid, in stratified folds."""
        return self.cross_validate(Grid())

    @cached_property
    def unseen_phones(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        tables = cached(
            hold_out_phones, self.tokens, self.targets, assignments=self.parameters.assignments, **self._folding
        )
        return self._sourced(tables[0]), self._sourced(tables[1])

    @cached_property
    def held_out(self) -> pd.DataFrame:
        """The 15 best measures, with speakers, texts (where either is known) and phones held out."""
        splits = [split for split in ("speaker", "text") if totals.count_known(self.tokens, split) > 1]
        return pd.concat(
            [*(self.cross_validate(BEST_15, split) for split in splits), self.unseen_phones[0]], ignore_index=True
        )

    @cached_property
    def redundancy(self) -> pd.DataFrame:
        return self.cross_validate(REDUNDANCY)

    @cached_property
    def decoding(self) -> pd.DataFrame:
        pairs = in_inventory(self.contrasts, self.scaling_sets["acoustic"])
        return cached(decode, self.token_sample, pairs, resamples=self.parameters.resamples, seed=self.parameters.seed)
