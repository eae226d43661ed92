"""The open datasets. ``python -m helpers.open_data [TABLE]...`` measures their committed tables again."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from helpers.analysis.feature_systems import Features, paper_contrasts
from helpers.download import REGISTRY, fetch
from helpers.errors import Faults
from helpers.fingerprints import checksum
from helpers.measuring.neighbours import Neighbours
from helpers.measuring.phonotactics import count_windows
from helpers.parallel import workers
from helpers.parameters import KISLER, Parameters
from helpers.paths import DATA, download_folder
from helpers.reading.corpus import Corpus, read_corpus
from helpers.reading.transcripts import Spoken, pronounce, with_boundaries
from helpers.study import inputs, languages, stored, word_controls
from helpers.study.dataset import Dataset
from helpers.study.inputs import CORPUS, TRANSCRIPTS, Inputs
from helpers.study.stored import load as load
from helpers.totals import UNKNOWN, Totals

MODEL = "facebook/wav2vec2-base-960h"


@dataclass(frozen=True)
class OpenCorpus:
    name: str  # also its folder among the downloads
    title: str
    uses: tuple[str, ...]
    tables: dict[str, str]  # the committed files, by the recipe that makes each
    labels: Path | None = None
    pronounce: Callable | None = None  # for a corpus of text: from its files to utterances
    model: str = ""  # the speech model whose layers are committed
    features: Features = None
    is_english: bool = False  # then it replicates Dunbar et al. (2015), and keeps to their six contrasts
    by: str | None = None  # the groups that are compared, unless the parameter says otherwise

    def corpus(self, download: bool = True) -> Corpus:
        fetch(self.name, download=download)
        return read_corpus(download_folder() / self.name, self.labels)

    def utterances(self, download: bool) -> list[list[Spoken]]:
        assert self.pronounce
        return list(self.pronounce(fetch(self.name, download=download)))

    def checksums(self, p: Parameters) -> dict[str, str]:
        ours = [REGISTRY, *([self.labels] if self.labels else []), *sorted(stored.MEASURED.glob(f"{self.name}-*"))]
        return {f"data/{path.relative_to(DATA).as_posix()}": checksum(path) for path in ours} | inputs.checksums(p)

    def dataset(self, p: Parameters, faults: Faults | None = None) -> Dataset:
        faults = Faults() if faults is None else faults
        if self.pronounce:
            name, spoken = TRANSCRIPTS, partial(self.utterances, p.download)
            data = Inputs(
                windows=lambda boundaries: count_windows(map(with_boundaries, spoken()), boundaries=boundaries),
                lexicon=lambda: Neighbours.of(word_controls.types_of(spoken())).as_series(),
                conditions=lambda: word_controls.count(spoken()),
            )
        else:
            name, data = CORPUS, Inputs(corpus=partial(self.corpus, p.download))
        data.choices[name] = inputs.read_choices(p, faults, self.name, name, p.alphabet)
        if self.features and not p.features:
            data.choices[name] = data.choices[name]._replace(features=self.features)
        if self.is_english and not (p.contrasts or isinstance(p.features, Path)):
            data.choices[name] = data.choices[name]._replace(contrasts=paper_contrasts())
        data.models = inputs.open_models(p, faults) if self.model else []
        data.checksums = partial(self.checksums, p)
        committed = {recipe: stored.MEASURED / f"{self.name}-{file}.npz" for recipe, file in self.tables.items()}
        # Nobody asked for its usual groups, so they are left out where other settings could leave a group too small.
        is_usual = p.only("contrasts", "features", "phones", "min_tokens", "min_pairs", "max_tokens") == Parameters()
        p = p.model_copy(update={"by": self.by and (p.by or (self.by if is_usual else None))})
        return Dataset(self.name, self.title, p, data, self.uses, committed, self.model)


LIBRISPEECH = OpenCorpus(
    "librispeech",
    "LibriSpeech",
    uses=("spectra", "time"),
    tables={name: name for name in ("counts", "filterbank", "stops", "layers", "untrained", "pooled-mel", "time")}
    | {"sample": "tokens"},
    labels=DATA / "librispeech-segments.csv",
    model=MODEL,
    is_english=True,
)
AMI = OpenCorpus(
    "ami",
    "AMI",
    uses=("phonotactics",),
    tables={name: name for name in ("windows", "windows-boundaries", "lexicon", "conditions")},
    pronounce=pronounce,
    is_english=True,
)
EMODB = OpenCorpus(
    "emodb",
    "EmoDB",
    uses=("classes",),
    tables={name: name for name in ("counts", "cues", "filterbank")} | {"measures": "tokens"},
    features=KISLER,
    by="emotion",
)
CORPORA = {corpus.name: corpus for corpus in (LIBRISPEECH, AMI, EMODB)}
TABLES = {
    f"{corpus.name}-{file}": (corpus, recipe) for corpus in CORPORA.values() for recipe, file in corpus.tables.items()
}


def without_speakers(totals: Totals) -> Totals:
    """Return totals with the speakers added up. A model's layers would otherwise take forty times the space."""
    counts, sums = totals.counts, totals.sums.astype(float).groupby("phone").sum().astype(np.float32)
    index = pd.MultiIndex.from_arrays([[UNKNOWN] * len(counts), counts.index, counts], names=totals.sums.index.names)
    return Totals(sums.set_axis(index), totals.variances)


def regenerate(name: str, folder: Path, *, download: bool = True) -> None:
    """Measure one of the committed tables again, and save it in the folder."""
    if name.startswith("wikipron-"):
        stored.save(folder / f"{name}.npz", languages.measure(name.removeprefix("wikipron-"), download=download), {})
        return
    corpus, recipe = TABLES[name]
    settings, measure = replace(corpus.dataset(Parameters(download=download)), committed={}).recipe(recipe)
    is_pooled = recipe in ("layers", "untrained", "pooled-mel")
    coarse = recipe in ("layers", "untrained", "time")  # the largest, where they can bear it
    stored.save(
        folder / f"{name}.npz", without_speakers(measure()) if is_pooled else measure(), settings, coarse=coarse
    )


if __name__ == "__main__":
    with workers(None):
        for name in sys.argv[1:] or [*TABLES, *(f"wikipron-{table}" for table in languages.RECIPES)]:
            regenerate(name, stored.MEASURED)
            print(stored.MEASURED / f"{name}.npz")
