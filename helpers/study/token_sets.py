"""The single tokens of one input, with their measures: what ranking, classification and comparison work on."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count

import numpy as np
import pandas as pd

from helpers.analysis.classes import USUAL, why_untestable
from helpers.analysis.feature_systems import Features, FeatureSystem, Targets
from helpers.errors import InputError, some
from helpers.measuring import acoustic, cues
from helpers.parameters import Parameters
from helpers.study.inputs import Tokens
from helpers.study.inventory import Inventory
from helpers.totals import count_known
from helpers.wording import measure_name

_BLOCK = 50_000  # tokens that are measured and written at a time, so that a large corpus fits in memory


def corpus_columns(columns: Sequence[str], segments: pd.DataFrame) -> list[str]:
    """Return the measures that ``columns`` chooses: cues, any of the 106, or numbers that came with the labels."""
    ours = [*cues.NAMES, *acoustic.NAMES]
    theirs = segments.select_dtypes("number").columns.difference(["start", "end", "release", "channel", "stress"])
    known = {name.casefold(): column for column in (*ours, *theirs) for name in (measure_name(column), column)}
    wanted = [word for name in columns for word in ([name] if name.casefold() in known else name.split())]
    if absent := [name for name in wanted if name.casefold() not in known]:
        raise InputError(
            f"columns: a corpus has no measure {some(absent)}. Choose from {some(theirs.union(cues.NAMES), 30)}, or "
            "from the 106 measures, such as F0, F1, HNR and mfcc1."
        )
    chosen = list(dict.fromkeys(known[name.casefold()] for name in wanted))
    if segments.release.isna().all() and (lacking := [name for name in chosen if name in cues.OF_RELEASES]):
        raise InputError(f"columns: these labels mark no release within a stop, so leave out {some(lacking)}.")
    return chosen


@dataclass(frozen=True, eq=False, repr=False)
class TokenSet:
    """The tokens of one input of a `Dataset`, or a seeded sample of ``max_tokens`` of them.

    Attributes:
        input: ``"corpus"``, or the name of a table.
        measures: What the classifiers get: a table's columns, a corpus's 106 measures, or those that ``columns`` names.
        cues: The eight `phonetic_cues` of a corpus. None for a table, and where ``columns`` chooses the measures.
        all_measures: Any cues, and then the measures.
        labels: The same rows, with ``phone``, ``speaker``, ``text`` and all else that is known of a token.
        features: What a build passes to `rank` and `classify` under this name.
        phones: Likewise.
        has_classes: Whether any feature has ``folds`` tokens in each of its classes.
        has_groups: Whether ``by`` is set, and there is a contrast to compare the groups on.
        known_splits: Those of ``"speaker"`` and ``"text"`` that can be held out.
        inventory: The `Inventory` of the input.

    Example:
        >>> [vowels] = helpers.read_dataset(vectors="vowels.Table").token_sets
        >>> vowels.measures.columns.tolist(), vowels.known_splits
        (['F0', 'F1', 'F2', 'F3'], ['speaker'])
    """

    name: str  # its dataset's
    title: str  # its name in a sentence
    parameters: Parameters
    inventory: Inventory
    load: Callable[[slice | None], Tokens]  # called on first use, since it may measure audio
    load_cues: Callable[[slice | None], pd.DataFrame] | None = None  # a corpus has cues beside its 106 measures
    block: slice | None = None  # these rows of all the tokens, in place of the sample

    def __repr__(self) -> str:
        return f"<TokenSet {self.input}>"

    @cached_property
    def _loaded(self) -> Tokens:
        return self.load(self.block)

    @property
    def input(self) -> str:
        return self.inventory.input

    @property
    def measures(self) -> pd.DataFrame:
        return self._loaded.measures

    @property
    def labels(self) -> pd.DataFrame:
        return self._loaded.labels

    @cached_property
    def cues(self) -> pd.DataFrame | None:
        return self.load_cues(self.block) if self.load_cues else None

    @cached_property
    def all_measures(self) -> pd.DataFrame:
        return pd.concat([self.cues, self.measures], axis=1)

    @property
    def features(self) -> Features:
        return self.inventory.choices.features

    @property
    def phones(self) -> list[str]:
        return [phone for phone in self.inventory.frequent if phone not in self.classes.uncovered]

    @property
    def known_splits(self) -> list[str]:
        return [split for split in ("speaker", "text") if count_known(self.tokens, split) > 1]

    @property
    def has_groups(self) -> bool:
        return bool(self.parameters.by and len(self.inventory.contrasts))

    def indexed(self, measures: pd.DataFrame) -> pd.DataFrame:
        return measures.set_axis(pd.MultiIndex.from_frame(self.labels[["phone", "label", "speaker", "text"]]))

    @cached_property
    def tokens(self) -> pd.DataFrame:
        """The measures that the classifiers get."""
        return self.indexed(self.measures)

    def table(self) -> pd.DataFrame:
        """Return the labels and the measures side by side, as in ``tokens.csv``."""
        measures = self.all_measures.rename(columns={"source": "source_table", "input": "input_table"})
        labels = self.labels.drop(columns="duration", errors="ignore") if self.load_cues else self.labels
        taken = ("source", "input", *measures)
        return labels.rename(columns=lambda name: f"{name}_table" if name in taken else name).join(measures)

    def every_token(self) -> Iterator[pd.DataFrame]:
        """Yield the `table` of all the input's tokens, and not only of the sample, in blocks."""
        if len(self.labels) < self.parameters.max_tokens:
            yield self.table()
            return
        for start in count(0, _BLOCK):
            yield (table := replace(self, block=slice(start, start + _BLOCK)).table())
            if len(table) < _BLOCK:
                return

    @property
    def usual(self) -> int:
        """How many measures a classifier usually gets: the paper's 15, or all if there are fewer."""
        return min(USUAL, self.tokens.shape[1])

    @cached_property
    def classes(self) -> FeatureSystem:
        """The classifiers' features. `phones` chooses a scaling set, and so does not narrow them."""
        return FeatureSystem.choose(self.inventory.frequent, self.features)

    @cached_property
    def targets(self) -> Targets:
        return self.classes.targets()

    @cached_property
    def has_classes(self) -> bool:
        """Whether any feature can be tested, in the share of the tokens that the classifiers get."""
        counts = self.inventory.counts
        for classes in self.targets.values():
            sampled = counts[list(classes)] * min(1, self.parameters.max_tokens / counts.sum())
            y = np.repeat(np.array(list(classes.values()), bool), sampled.astype(int))
            if not why_untestable(y, self.parameters.folds):
                return True
        return False
