"""The phones of one input, and what follows from them alone: its scaling set, its feature table and its contrasts."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from helpers import totals
from helpers.analysis import chart_contrasts
from helpers.analysis.feature_systems import FeatureSystem
from helpers.analysis.freps import Design
from helpers.analysis.orientation import Oriented, as_table, for_inventory
from helpers.errors import InputError
from helpers.study.inputs import Choices


@dataclass(frozen=True, eq=False)
class Inventory:
    """The phones of one input of a `Dataset`.

    Attributes:
        counts: The tokens of each phone.
        frequent: The phones that have enough tokens.
        phones: The scaling set: those of them that the parameter ``phones`` leaves.
        contrasts: The pairs that a build scores, as in ``contrasts.csv``.
        scorable: The names of the contrasts that have enough pairs for a score.

    Example:
        >>> helpers.read_dataset("emodb").inventories["corpus"].counts.idxmax()
        'ɪ'
    """

    input: str
    counts: pd.Series  # tokens per phone
    choices: Choices
    min_tokens: int | None
    min_pairs: int | None

    def _with_enough_tokens(self, phones: list[str] | None) -> list[str]:
        try:
            return totals.scaling_set(self.counts, self.min_tokens, phones)
        except InputError as error:
            raise InputError(f"{self.input}: {error}") from None

    @cached_property
    def frequent(self) -> list[str]:
        return self._with_enough_tokens(None)

    @cached_property
    def phones(self) -> list[str]:
        """The scaling set."""
        return self._with_enough_tokens(self.choices.phones)

    @cached_property
    def system(self) -> FeatureSystem:
        return FeatureSystem.choose(self.phones, self.choices.features)

    @cached_property
    def oriented(self) -> Oriented:
        return for_inventory(self.phones, self.choices.contrasts, self.choices.features, self.min_pairs, self.frequent)

    @cached_property
    def contrasts(self) -> pd.DataFrame:
        return as_table(self.oriented, self.phones)

    @property
    def missing(self) -> dict[str, str]:
        """Why the chart gives no such contrast, for each that one would expect of these phones."""
        if self.choices.contrasts is not None or self.system.name == "user":
            return {}
        too_rare = list(self.counts.index.difference(self.frequent))
        reasons = chart_contrasts.why_missing(self.phones, too_rare, self.min_pairs or 2)
        return {name: reason for name, reason in reasons.items() if name not in self.scorable}

    @cached_property
    def design(self) -> Design:
        return Design(self.contrasts, self.phones)

    @property
    def scorable(self) -> list[str]:
        """The contrasts that keep two pairs and a reference pair among these phones."""
        return [name for name, (minimal, others) in self.design.pairs.items() if len(minimal) > 1 and len(others)]
