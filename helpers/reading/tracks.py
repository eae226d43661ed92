"""Pairing the label files of a corpus with its audio. A *track* is one speaker's labels in one recording."""

import pickle
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from helpers import parallel
from helpers.errors import Faults, InputError, some
from helpers.reading import alphabets, channels, label_files, layout
from helpers.reading.audio import Audio
from helpers.reading.label_files import SEGMENT_COLUMNS, Labels
from helpers.reading.segments import Skipped
from helpers.reading.textgrid import Wanted

SILENT = "recording of only zeros"


class Track(NamedTuple):
    recording: str
    speaker: str
    channel: int
    files: list[Path]  # the file of its phones, then any file of its words
    packed: bytes  # its intervals wait compressed until all have shown the alphabet, since they would fill the memory

    def labels(self) -> Labels:
        return pickle.loads(zlib.decompress(self.packed))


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


def _from_rows(columns: list[np.ndarray], rows: np.ndarray) -> dict[str, Labels]:
    """Return one recording's part of a segment table, by speaker."""
    spoken = defaultdict[str, Labels](lambda: Labels([], [], {}))
    for row, who, start, end, label, is_word in zip(rows.tolist(), *(c[rows].tolist() for c in columns), strict=True):
        (spoken[who].words if is_word else spoken[who].phones).append((start, end, label))
        if end > start and not is_word:
            spoken[who].rows[start] = row
    return {who: own for who, own in spoken.items() if own.phones}


def read_tracks(
    folder: Path, labels: Path, tier: Wanted, channel: str | None, skipped: Skipped, faults: Faults
) -> tuple[list[Track], Counter[str], dict[str, Audio], pd.DataFrame]:
    """Return the tracks, the counts of their labels, each recording's audio, and a segment table's further columns."""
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
        columns = [cells.to_numpy() for _, cells in table.reindex(columns=SEGMENT_COLUMNS[1:], fill_value="").items()]
        further = table.drop(columns=SEGMENT_COLUMNS, errors="ignore")
    elif not files:
        raise InputError(
            f"{labels}: holds no label files ({', '.join(label_files.SUFFIXES)}). "
            "Name their folder, or a segment table, with -p labels."
        )
    for paths in (*audio_files.values(), *files.values()):
        skipped.update(("second file for a recording", path.name) for path in paths[1:])
    sources = {name: paths[0] for name, paths in files.items()} | dict.fromkeys(rows, labels)
    tracks, counts, audio = [], Counter[str](), {}
    paired = _pair(sources, list(audio_files), skipped, faults)
    for name, recording in parallel.progress(paired, "Reading the labels", len(sources)):
        with faults.collect():
            audio[recording] = sound = Audio.open(audio_files[recording][0])
            own_files = [sources[name], *word_files.get(name, [])[:1]]
            if name in rows:
                spoken = _from_rows(columns, rows[name])
            else:
                spoken = label_files.read_label_files(own_files, sound.rate, tier, skipped)
            intervals = (interval for own in spoken.values() for interval in own.phones)
            starts = (start for start, _, label in intervals if not alphabets.without_phone(label))
            numbers = channels.assign(list(spoken), sound, channel, next(starts, 0))
            for (who, own), number in zip(spoken.items(), numbers, strict=True):
                if sound.is_silent(number):
                    skipped[SILENT, recording] += 1
                else:
                    tracks.append(Track(recording, who, number, own_files, zlib.compress(pickle.dumps(own), 1)))
                    counts.update(label for _, _, label in own.phones)
    skipped.update(("audio without labels", name) for name in audio_files if name not in audio)
    if not tracks and not faults and any(reason == SILENT for reason, _ in skipped):
        raise InputError(f"{folder}: every labelled recording holds only zeros. Check the audio, and -p channel.")
    if not tracks and not faults:
        raise InputError(
            f"{labels}: found no timed labels ({some(sources, 3)}) named like the audio ({some(audio_files, 3)}). "
            "Give each recording's labels the name of its audio file, or name their folder with -p labels."
        )
    return sorted(tracks, key=lambda track: track.recording), counts, audio, further
