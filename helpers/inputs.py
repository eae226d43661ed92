"""Everything that a user's parameters point at, read and checked before any audio is measured."""

from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from helpers.errors import Faults
from helpers.measuring.filterbank import Filterbank
from helpers.measuring.speech_model import SpeechModel
from helpers.parameters import Parameters
from helpers.phones import normal_form
from helpers.reading import alphabets
from helpers.reading.contrasts import read_contrasts
from helpers.reading.corpus import Corpus, checksum, read_corpus
from helpers.reading.features import read_features
from helpers.reading.transcripts import Utterance, read_transcripts
from helpers.reading.vectors import read_totals

_COMPUTED = ("acoustic", "phonotactic-nn", "phonotactic-svd", "phonotactic-svd-boundaries")


@dataclass
class Inputs:
    filterbank: Filterbank
    corpus: Corpus | None = None
    vectors: dict[str, pd.DataFrame] = field(default_factory=dict)  # totals, under the name of their representation
    transcripts: list[Utterance] | None = None
    contrasts: pd.DataFrame | None = None
    features: pd.DataFrame | None = None
    phones: list[str] | None = None
    model: SpeechModel | None = None
    skipped: dict[str, pd.DataFrame] = field(default_factory=dict)  # by input
    alphabets: dict[str, str] = field(default_factory=dict)  # by input


def read_inputs(p: Parameters, faults: Faults) -> Inputs:
    """Whatever could be read. Every fault is added to `faults`."""
    inputs = Inputs(Filterbank(p.mel_bands, p.frames, p.window, p.stop_anchor))
    if p.corpus is None:
        needing = [name for name in ("labels", "tier", "speaker", "channel") if getattr(p, name)]
        needing += ["model"] if p.model and (p.vectors or p.transcripts) else []
        faults += [f"{name}: applies to a corpus. Name one with -p corpus FOLDER." for name in needing]
    alphabet = None
    with faults.collect():
        alphabet = alphabets.load(p.alphabet) if p.alphabet else None
    if p.corpus:
        with faults.collect():
            inputs.corpus = read_corpus(p.corpus, p.labels, p.alphabet, p.tier, p.speaker, channel=p.channel)
            inputs.skipped["corpus"], alphabet = inputs.corpus.skipped, inputs.corpus.alphabet
            inputs.alphabets["corpus"] = alphabet.name
            inputs.filterbank.check(inputs.corpus)
    # `alphabet` binds the corpus, or without one the other data. For everything else it only settles a tie.
    binding = None if p.corpus else p.alphabet
    for path in p.vectors:
        name = path.stem
        while name in (*_COMPUTED, *inputs.vectors, "corpus", "transcripts"):
            name = f"{path.parent.name}/{name}"
        with faults.collect():
            inputs.vectors[name], skipped, found = read_totals(path, binding, alphabet)
            inputs.skipped[name], inputs.alphabets[name], alphabet = skipped.table(), found.name, alphabet or found
    if p.transcripts:
        with faults.collect():
            inputs.transcripts, skipped, found = read_transcripts(p.transcripts, binding, alphabet)
            inputs.skipped["transcripts"], inputs.alphabets["transcripts"] = skipped.table(), found.name
            alphabet = alphabet or found
    likely = p.alphabet or (alphabet.name if alphabet else None)
    with faults.collect():
        inputs.contrasts = read_contrasts(p.contrasts, alphabet=likely) if p.contrasts else None
    with faults.collect():
        inputs.features = read_features(p.features, alphabet=likely) if p.features else None
    if p.phones:
        with faults.collect():
            found = alphabets.choose(p.phones, "phones", likely=alphabet or alphabets.load("ipa"))
            inputs.phones = [found.phone(label) or normal_form(label) for label in p.phones]
    if p.model:
        with faults.collect():
            inputs.model = SpeechModel.open(p.model)
    return inputs


def checksums(p: Parameters, inputs: Inputs) -> dict[str, str]:
    """The SHA-256 of every file of the user's that was read."""
    files = [*p.vectors, p.transcripts, p.contrasts, p.features, Path(p.alphabet or "")]
    audio = {}
    if inputs.corpus:
        files += inputs.corpus.label_files
        audio = {str(sound.path): inputs.corpus.checksums[name] for name, sound in inputs.corpus.audio.items()}
    return {str(path): checksum(path) for path in files if path and path.is_file()} | audio
