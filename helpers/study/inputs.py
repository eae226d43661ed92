"""The files that a dataset's parameters point at, read and checked before any audio is measured.

Every chapter reads them again, so what is slow to read is cached for as long as its files stay as they are.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import pandas as pd

from helpers.analysis.feature_systems import Features
from helpers.cache import once
from helpers.errors import Faults
from helpers.fingerprints import checksum, stamps
from helpers.measuring import phonotactics
from helpers.measuring.neighbours import Neighbours
from helpers.measuring.speech_model import SpeechModel
from helpers.parameters import KISLER, Parameters
from helpers.paths import DATA
from helpers.phones import normal_form
from helpers.reading import alphabets, column_names, label_files, layout, recognition
from helpers.reading.contrasts import read_contrasts
from helpers.reading.corpus import Corpus, read_corpus
from helpers.reading.features import read_features
from helpers.reading.lexicon import read_words, words_in
from helpers.reading.transcripts import read_transcripts
from helpers.reading.vectors import read_table
from helpers.study import lexicons
from helpers.totals import Totals

Result = TypeVar("Result")
CORPUS, TRANSCRIPTS, LEXICON = "corpus", "transcripts", "lexicon"  # inputs' names; a table of vectors has its file's
_COMPUTED = [
    *("acoustic", "pooled-mel"),
    *(f"phonotactic-{model}" for model in ("factors", "nn", "svd", "svd-boundaries", "pmi")),
    *lexicons.MODELS,
]


class Report(NamedTuple):
    """How one input was read."""

    alphabet: str
    skipped: pd.DataFrame


class Tokens(NamedTuple):
    measures: pd.DataFrame
    labels: pd.DataFrame


class Choices(NamedTuple):
    """What a user chose for the phones of one input. None leaves it to the defaults."""

    contrasts: pd.DataFrame | None
    features: Features
    phones: list[str] | None


@dataclass
class Inputs:
    """A dataset's data. Each is a function that gives it, since open data are downloaded only when needed."""

    corpus: Callable[[], Corpus] | None = None
    windows: Callable[[bool], pd.Series | None] | None = None  # of transcripts, with or without word boundaries
    lexicon: Callable[[], pd.Series] | None = None  # as `Neighbours.as_series` gives it
    conditions: Callable[[], pd.Series] | None = None  # of the chapter "Words, or speech?"
    vectors: Callable[[], dict[str, Totals]] = dict
    tokens: dict[str, Tokens] = field(default_factory=dict)  # of those tables of vectors that have tokens
    models: list[SpeechModel] = field(default_factory=list)
    reports: dict[str, Report] = field(default_factory=dict)  # by input
    choices: dict[str, Choices] = field(default_factory=dict)  # by input
    checksums: Callable[[], dict[str, str]] = dict  # of the files behind all this


def _files(*places: Path | str | None) -> list[Path]:
    """The files among these places, and the audio and labels in the folders."""
    paths, suffixes = (
        [Path(place) for place in places if place],
        (*layout.AUDIO_SUFFIXES, *label_files.SUFFIXES, *label_files.WORD_SUFFIXES),
    )
    within = (layout.find_files(path, suffixes).values() for path in paths if path.is_dir())
    return [*filter(Path.is_file, paths), *(file for folder in within for namesakes in folder for file in namesakes)]


def _read_once(read: Callable[..., Result], files: list[Path], *arguments: Any) -> Result:
    our_tables = [*sorted((DATA / "alphabets").iterdir()), column_names.WORDS_FILE]
    return once(partial(read, *arguments), read, arguments, stamps([*files, *our_tables]))


def _corpus(folder: Path, labels: Path | None, options: dict[str, Any], where: dict[str, Any]) -> Corpus:
    corpus = read_corpus(folder, labels, **options)
    corpus = corpus.select(where) if where else corpus
    _ = corpus.cache_key  # worked out now, so that the checksums of the audio are kept with the corpus
    return corpus


def _vectors(
    path: Path, alphabet: str | None, likely: str | None, options: dict[str, Any]
) -> tuple[Totals, Tokens | None, Report]:
    table = read_table(path, alphabet, alphabets.load(likely) if likely else None, **options)
    totals = table.totals()
    tokens = Tokens(table.measures[totals.sums.columns], table.labels) if table.is_of_tokens else None
    return totals, tokens, Report(table.alphabet.name, table.skipped.table())


class _Text(NamedTuple):
    windows: dict[bool, pd.Series | None]  # without and with word boundaries
    lexicon: pd.Series | None


def _transcripts(path: Path, alphabet: str | None, likely: str | None) -> tuple[_Text, Report]:
    read = read_transcripts(path, alphabet, alphabets.load(likely) if likely else None)
    windows = {boundaries: phonotactics.transcript_windows(read.utterances, boundaries) for boundaries in (False, True)}
    lexicon = None if windows[True] is None else Neighbours.of(words_in(read.lines, read.readings)).as_series()
    return _Text(windows, lexicon), Report(read.alphabet.name, read.skipped.table())


def _lexicon(path: Path, alphabet: str | None, likely: str | None) -> tuple[pd.Series, Report]:
    words, skipped, found = read_words(path, alphabet, alphabets.load(likely) if likely else None)
    return Neighbours.of(words).as_series(), Report(found.name, skipped.table())


def read_choices(p: Parameters, faults: Faults, source: str, name: str, likely: str | None = None) -> Choices:
    """For the input `name` of the dataset `source`. Labels that fit several alphabets are read in `likely`."""
    contrasts = phones = None
    features: Features = KISLER if p.features == KISLER or (likely == "emodb" and not p.features) else None
    with faults.collect():
        if p.contrasts:
            contrasts = read_contrasts(p.contrasts, alphabet=likely, only={"source": source, "input": name})
    with faults.collect():
        if isinstance(p.features, Path):
            features = _read_once(_features, _files(p.features, likely), p.features, likely)
    with faults.collect():
        if p.phones:
            found = recognition.choose(p.phones, "phones", likely=alphabets.load(likely or "ipa"))
            phones = [found.phone(label) or normal_form(label) for label in p.phones]
    return Choices(contrasts, features, phones)


def _features(path: Path, alphabet: str | None) -> pd.DataFrame:
    return read_features(path, alphabet=alphabet)


def open_models(p: Parameters, faults: Faults) -> list[SpeechModel]:
    models = []
    for name in dict.fromkeys(p.model):
        with faults.collect():
            models.append(SpeechModel.open(name))
    return models


def distinct_name(path: Path, name: str, taken: list[str]) -> str:
    """The name, with the folder of its path in front for as long as it is taken."""
    while name in taken:
        name = f"{path.parent.name}/{name}"
    return name


def read_inputs(source: str, p: Parameters, faults: Faults) -> Inputs:
    """Whatever could be read of a user's dataset. Every fault is added to `faults`."""
    inputs, corpus, vectors = Inputs(), None, dict[str, Totals]()
    if p.corpus:
        with faults.collect():
            options = p.model_dump(include={"alphabet", "tier", "word_tier", "speaker", "channel", "metadata"})
            files = _files(p.corpus, p.labels, p.alphabet, p.metadata)
            corpus = _read_once(_corpus, files, p.corpus, p.labels, options, p.where)
            inputs.corpus, inputs.reports[CORPUS] = lambda: corpus, Report(corpus.alphabet.name, corpus.skipped)
        inputs.models = open_models(p, faults)
    # `alphabet` binds the corpus, or without one the other data. Beside a corpus, its alphabet only settles a tie.
    binding, likely = None if p.corpus else p.alphabet, p.alphabet or (corpus.alphabet.name if corpus else None)
    for path in p.vectors:
        name = distinct_name(path, path.stem, [CORPUS, TRANSCRIPTS, LEXICON, *_COMPUTED, *vectors])
        with faults.collect():
            options = p.model_dump(include={"columns", "metadata", "where", "by", *([] if p.corpus else ["speaker"])})
            files = _files(path, likely, p.metadata)
            vectors[name], tokens, inputs.reports[name] = _read_once(_vectors, files, path, binding, likely, options)
            inputs.tokens |= {name: tokens} if tokens else {}
    if p.transcripts:
        with faults.collect():
            files = _files(p.transcripts, likely)
            text, inputs.reports[TRANSCRIPTS] = _read_once(_transcripts, files, p.transcripts, binding, likely)
            inputs.windows, inputs.lexicon = text.windows.get, None if text.lexicon is None else text.lexicon.copy
    if p.lexicon:
        with faults.collect():
            counts, inputs.reports[LEXICON] = _read_once(
                _lexicon, _files(p.lexicon, likely), p.lexicon, binding, likely
            )
            inputs.lexicon = counts.copy
    for name, report in inputs.reports.items():
        inputs.choices[name] = read_choices(p, faults, source, name, p.alphabet or report.alphabet)
    if not inputs.reports:  # for the faults alone
        read_choices(p, faults, source, "", p.alphabet)
    inputs.vectors, inputs.checksums = lambda: vectors, partial(checksums, p, corpus)
    return inputs


def checksums(p: Parameters, corpus: Corpus | None = None) -> dict[str, str]:
    """The SHA-256 of every file of the user's that was read."""
    named = [
        *p.vectors,
        p.transcripts,
        p.lexicon,
        p.metadata,
        p.contrasts,
        Path(p.features or ""),
        Path(p.alphabet or ""),
    ]
    found = {str(path): checksum(path) for path in named if path and path.is_file()}
    if corpus:
        found |= {str(path): checksum(path) for path in corpus.label_files}
        found |= {str(audio.path): corpus.checksums[name] for name, audio in corpus.audio.items()}
    return found
