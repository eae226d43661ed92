"""Pairing the label files of a corpus with its audio. A *track* is one speaker's labels in one recording."""

import math
import pickle
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np
import pandas as pd

from helpers import parallel
from helpers.errors import Faults, InputError, some
from helpers.reading import alphabets, channels, label_files, layout
from helpers.reading.audio import Audio
from helpers.reading.label_files import IS_WORD, Labels
from helpers.reading.segments import Skipped
from helpers.reading.textgrid import Wanted

SILENT = "recording of only zeros"


class Track(NamedTuple):
    """One speaker's intervals in one recording."""

    recording: str
    speaker: str
    texts: dict[float, str]  # which sentence is read from each time on
    channel: int
    source: Path  # the file of its phones
    labels: Labels
    lines: dict[float, int]  # in a segment table with further columns: the row that starts at each time


class Tracks:
    """They wait in a temporary file until all labels have shown the alphabet, since they would fill the memory."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._places: list[tuple[str, int]] = []  # each track's recording, and where it starts in the file
        self.written = Counter[str]()  # the labels of the phones
        self.files: list[Path] = []
        self.without_speaker: list[str] = []  # recordings

    def add(self, track: Track, word_files: list[Path]) -> None:
        self._places.append((track.recording, self._file.tell()))
        pickle.dump(track, self._file)
        self.written.update(label for _, _, label in track.labels.phones)
        self.files += [track.source, *word_files]
        self.without_speaker += [] if track.speaker else [track.recording]

    @property
    def recordings(self) -> list[str]:
        return sorted(recording for recording, _ in self._places)

    def __len__(self) -> int:
        return len(self._places)

    def __iter__(self) -> Iterator[Track]:
        """In the order of their recordings."""
        for _, place in sorted(self._places):
            self._file.seek(place)
            yield pickle.load(self._file)


def _pair(
    labelled: dict[str, Path], audio_names: list[str], skipped: Skipped, faults: Faults
) -> Iterator[tuple[str, str]]:
    """Each set of labels that has audio, with its recording. `labelled` gives the file that holds each set."""
    recordings = layout.Recordings(audio_names)
    placed = {name: recordings.at_path(name) for name in labelled}
    by_path, taken = set(placed.values()), dict[str, str]()
    for name, source in labelled.items():
        with faults.collect():
            recording = placed[name] or recordings.named(name, source)
            if recording is None or (not placed[name] and recording in by_path):
                skipped["labels without audio", name] += 1
            elif taken.setdefault(recording, name) != name:
                raise InputError(f'{source}: "{name}" and "{taken[recording]}" both label {recording}. Remove one.')
            else:
                yield name, recording


def _changes(texts: dict[float, str]) -> dict[float, str]:
    """The times at which the text changes. The first text holds from the start."""
    ordered = [(-math.inf, texts[min(texts)]), *sorted(texts.items())]
    return dict([ordered[0], *(entry for before, entry in pairwise(ordered) if entry[1] != before[1])])


class _Spoken(NamedTuple):
    labels: Labels
    texts: dict[float, str]
    lines: dict[float, int]


def _from_rows(columns: list[np.ndarray], rows: np.ndarray, keep_lines: bool) -> dict[str, _Spoken]:
    """One recording's part of a segment table, by speaker."""
    spoken: dict[str, _Spoken] = {}
    for row, who, text, start, end, label, is_word in zip(
        rows.tolist(), *(c[rows].tolist() for c in columns), strict=True
    ):
        own = spoken.get(who) or spoken.setdefault(who, _Spoken(Labels([], []), {}, {}))
        (own.labels.words if is_word else own.labels.phones).append((start, end, label))
        own.texts.update({start: text} if text and not is_word else {})
        own.lines.update({start: row} if keep_lines and end > start and not is_word else {})
    return {who: own for who, own in spoken.items() if own.labels.phones}


def read_tracks(
    folder: Path, labels: Path, tier: Wanted, channel: str | None, tracks: Tracks, skipped: Skipped, faults: Faults
) -> tuple[dict[str, Audio], pd.DataFrame]:
    """Fill `tracks`. Returns each recording's audio, and the further columns of a segment table."""
    audio_files = layout.find_files(folder, layout.AUDIO_SUFFIXES)
    if not audio_files:
        raise InputError(f"{folder}: holds no audio ({', '.join(layout.AUDIO_SUFFIXES)}). Unzip any archives in it.")
    files = layout.find_files(labels, label_files.SUFFIXES) if labels.is_dir() else {}
    word_files = layout.find_files(labels, label_files.WORD_SUFFIXES) if labels.is_dir() else {}
    rows, further = {}, pd.DataFrame()
    if not labels.is_dir():
        table = label_files.read_segment_table(labels, tier)
        names = {written: layout.recording_name(written) for written in table.recording.unique()}
        rows = table.groupby(table.recording.map(names)).indices
        cells = table.reindex(columns=["speaker", "text", "start", "end", "label", IS_WORD], fill_value="")
        further = table[label_files.further_columns(table)].reset_index(drop=True)
        columns = [cells[name].to_numpy() for name in cells]
    elif not files:
        raise InputError(
            f"{labels}: holds no label files ({', '.join(label_files.SUFFIXES)}). "
            "Name their folder, or a segment table, with -p labels."
        )
    for paths in (*audio_files.values(), *files.values()):
        skipped.update(("second file for a recording", path.name) for path in paths[1:])
    sources = {name: paths[0] for name, paths in files.items()} | dict.fromkeys(rows, labels)
    audio, paired = {}, _pair(sources, list(audio_files), skipped, faults)
    for name, recording in parallel.progress(paired, "Reading the labels", len(sources)):
        with faults.collect():
            audio[recording] = sound = Audio.open(audio_files[recording][0])
            word_file = word_files.get(name, [])[:1]
            if name in rows:
                spoken = _from_rows(columns, rows[name], not further.empty)
            else:
                read = label_files.read_label_file(
                    sources[name], next(iter(word_file), None), sound.rate, tier, skipped
                )
                spoken = {who: _Spoken(own, {}, {}) for who, own in read.items()}
            anyones_texts = next(
                (own.texts for own in spoken.values() if own.texts), {0.0: layout.sentence_text(recording)}
            )
            intervals = (interval for own in spoken.values() for interval in own.labels.phones)
            starts = (start for start, _, label in intervals if not alphabets.without_phone(label))
            numbers = channels.assign(list(spoken), sound, channel, next(starts, 0))
            for (who, (labelled, texts, lines)), number in zip(spoken.items(), numbers, strict=True):
                if sound.is_silent(number):
                    skipped[SILENT, recording] += 1
                    continue
                own_texts = _changes(texts or anyones_texts)
                tracks.add(Track(recording, who, own_texts, number, sources[name], labelled, lines), word_file)
    skipped.update(("audio without labels", name) for name in audio_files if name not in audio)
    if not tracks and not faults and any(reason == SILENT for reason, _ in skipped):
        raise InputError(f"{folder}: every labelled recording holds only zeros. Check the audio, and -p channel.")
    if not tracks and not faults:
        raise InputError(
            f"{labels}: found no timed labels ({some(sources, 3)}) named like the audio ({some(audio_files, 3)}). "
            "Give each recording's labels the name of its audio file, or name their folder with -p labels."
        )
    return audio, further
