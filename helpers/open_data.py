"""Our measurements of the open corpora. A committed table is used only under the settings that made it.

Each is an ``.npz`` file that loads without pickle: a matrix, its column names, the levels of its index, its settings.
"""

import json
import sys
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import pandas as pd

from helpers import totals
from helpers.download import fetch
from helpers.measuring import recipes
from helpers.measuring.filterbank import Filterbank
from helpers.measuring.phonotactics import count_windows
from helpers.measuring.pieces import per_speaker
from helpers.measuring.speech_model import SpeechModel
from helpers.parallel import workers
from helpers.paths import DATA, download_folder
from helpers.reading.corpus import Corpus, read_corpus
from helpers.reading.transcripts import pronounce

MEASURED = DATA / "measured"
MODEL = "facebook/wav2vec2-base-960h"


def save(path: Path, table: pd.DataFrame, settings: dict[str, Any]) -> None:
    index = table.index.remove_unused_levels()
    header = {"settings": settings, "columns": list(table.columns), "names": list(index.names)}
    header["levels"] = [level.tolist() for level in index.levels]
    np.savez_compressed(path, header=json.dumps(header), codes=np.array(index.codes), values=table.to_numpy())


def load(path: Path) -> tuple[pd.DataFrame, dict[str, Any]]:
    with np.load(path, allow_pickle=False) as file:
        header = json.loads(str(file["header"]))
        index = pd.MultiIndex(header["levels"], file["codes"], names=header["names"])
        return pd.DataFrame(file["values"], index, header["columns"]), header["settings"]


def clip() -> Corpus:
    """One public-domain sentence, for spectrograms and listening."""
    return read_corpus(DATA / "clip", DATA / "clip" / "sentence.csv")


@dataclass
class OpenData:
    filterbank: Filterbank = Filterbank()
    download: bool = True

    @cached_property
    def librispeech(self) -> Corpus:
        fetch("librispeech", download=self.download)
        corpus = read_corpus(download_folder() / "librispeech", DATA / "librispeech-segments.csv")
        self.filterbank.check(corpus)
        return corpus

    @cached_property
    def emodb(self) -> Corpus:
        fetch("emodb", download=self.download)
        return read_corpus(download_folder() / "emodb")

    def _windows(self, boundaries: bool) -> pd.DataFrame:
        return count_windows(pronounce(fetch("ami", download=self.download)), boundaries=boundaries).to_frame()

    def _layers(self) -> pd.DataFrame:
        """Without speakers, which would make it forty times as large."""
        sums = per_speaker(self.librispeech, SpeechModel.open(MODEL))
        counts, sums = totals.token_counts(sums), sums.astype(float).groupby("phone").sum().astype(np.float32)
        index = [[totals.UNKNOWN] * len(counts), counts.index, counts]
        return sums.set_axis(pd.MultiIndex.from_arrays(index, names=["speaker", "phone", "tokens"]))

    @property
    def recipes(self) -> dict[str, tuple[dict[str, Any], Callable[[], pd.DataFrame]]]:
        """Each table's settings, and how to measure it."""
        bank, unanchored = self.filterbank, replace(self.filterbank, stop_anchor=0.5)
        return {
            "librispeech-filterbank": (asdict(bank), lambda: per_speaker(self.librispeech, bank)),
            "librispeech-stops": (asdict(unanchored), lambda: recipes.stops_by_anchor(self.librispeech, bank)),
            "librispeech-tokens": (asdict(bank), lambda: recipes.token_sample(self.librispeech, bank)),
            "librispeech-layers": ({"model": MODEL}, self._layers),
            "emodb-tokens": ({}, lambda: recipes.token_table(self.emodb, self.emodb.segments)),
            "ami-windows": ({"boundaries": False}, lambda: self._windows(False)),
            "ami-windows-boundaries": ({"boundaries": True}, lambda: self._windows(True)),
        }

    def table(self, name: str) -> pd.DataFrame:
        settings, measure = self.recipes[name]
        committed, made_with = load(MEASURED / f"{name}.npz")
        return committed if made_with == settings else measure()

    def regenerate(self, name: str, folder: Path) -> None:
        settings, measure = self.recipes[name]
        save(folder / f"{name}.npz", measure(), settings)


if __name__ == "__main__":  # python -m helpers.open_data [TABLE]... measures the committed tables again
    with workers(joblib.cpu_count()):
        for name in sys.argv[1:] or OpenData().recipes:
            OpenData().regenerate(name, MEASURED)
            print(MEASURED / f"{name}.npz")
