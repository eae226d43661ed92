"""Training the paper's neural model, on running speech or on a lexicon."""

from abc import ABC, abstractmethod

import numpy as np
import pandas as pd

from helpers.analysis.caveats import NEURAL_SCRAMBLES
from helpers.cache import cached
from helpers.measuring import phonotactics
from helpers.totals import only


class NeuralRuns(ABC):
    """A model supplies its `tables`, and gets a run for each seed and each scramble."""

    modelled: list[str]
    kept: list[str]
    size: int
    seed: int
    seeds: int

    @abstractmethod
    def tables(self) -> list[pd.DataFrame]:
        """For each of the four neighbours, modelled phones × neighbouring phones."""

    def _train(self, counts: np.ndarray) -> list[pd.DataFrame]:
        trained = cached(phonotactics.neural_vectors, counts, self.modelled, self.size, self.seed)
        return [only(table, self.kept) for table in trained]

    def runs(self) -> list[pd.DataFrame]:
        return self._train(np.array([self.tables()] * self.seeds))

    def scrambled(self, seed: int) -> list[pd.DataFrame]:
        return self._train(phonotactics.scrambles(self.tables(), NEURAL_SCRAMBLES, seed))
