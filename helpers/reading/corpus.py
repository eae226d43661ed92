"""A folder of audio and labels, read into one table of phone tokens. The manual's corpus page gives the rules."""

import math
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from helpers.errors import Faults, InputError, some
from helpers.fingerprints import checksum, fingerprint
from helpers.reading import alphabets, channels, label_files, layout, recognition, timing
from helpers.reading.audio import RATE, Audio
from helpers.reading.segments import Skipped, Token, tokens
from helpers.reading.textgrid import Interval, TierNames

_SILENT = "recording of only zeros"


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """Labelled speech, as `read_corpus` returns it.

    ``segments`` has one row per phone token, with ``recording``, ``speaker``, ``start`` and ``end`` (seconds),
    ``label`` (as written), ``phone`` (IPA), ``release`` (when a stop's closure ends, if labelled), ``follows``
    (whether no pause parts it from the token before), ``text`` (which sentence was read, if known) and ``channel``
    (0 is the mean of all).

    ``skipped`` lists everything that was left out, as ``reason``, ``item`` and ``count``.
    """

    segments: pd.DataFrame
    skipped: pd.DataFrame
    audio: dict[str, Audio]
    label_files: list[Path]
    alphabet: alphabets.Alphabet

    @cached_property
    def checksums(self) -> dict[str, str]:
        return {name: checksum(audio.path) for name, audio in self.audio.items()}

    @cached_property
    def cache_key(self) -> str:
        return fingerprint(self.segments, self.checksums)

    @property
    def narrowband(self) -> list[str]:
        """The recordings sampled below the analysis rate, whose highest bands are empty."""
        return [name for name, audio in self.audio.items() if audio.rate < RATE]

    def __repr__(self) -> str:
        return f"<Corpus of {len(self.segments):,} segments in {len(self.audio):,} recordings>"


class _Track(NamedTuple):
    """One speaker's intervals in one recording, as arrays, because a large corpus has tens of millions."""

    recording: str
    speaker: str
    texts: dict[float, str]  # which sentence is read from each time on
    channel: int
    source: Path
    times: np.ndarray
    labels: list[str]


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


def _tracks(
    folder: Path, labels: Path, tier: TierNames, channel: str | None, skipped: Skipped, faults: Faults
) -> tuple[list[_Track], dict[str, Audio]]:
    audio_files = layout.find_files(folder, layout.AUDIO_SUFFIXES)
    if not audio_files:
        raise InputError(f"{folder}: holds no audio ({', '.join(layout.AUDIO_SUFFIXES)}). Unzip any archives in it.")
    files = layout.find_files(labels, label_files.SUFFIXES) if labels.is_dir() else {}
    rows = {}
    if not labels.is_dir():
        table = label_files.read_segment_table(labels, tier)
        names = {written: layout.recording_name(written) for written in table.recording.unique()}
        rows = table.groupby(table.recording.map(names)).indices
        cells = table.reindex(columns=["speaker", "text", "start", "end", "label"], fill_value="")
        columns = [cells[name].to_numpy() for name in cells]
    elif not files:
        raise InputError(
            f"{labels}: holds no label files ({', '.join(label_files.SUFFIXES)}). "
            "Name their folder, or a segment table, with -p labels."
        )
    for paths in (*audio_files.values(), *files.values()):
        skipped.update(("second file for a recording", path.name) for path in paths[1:])
    sources = {name: paths[0] for name, paths in files.items()} | dict.fromkeys(rows, labels)
    tracks, audio = [], {}
    for name, recording in _pair(sources, list(audio_files), skipped, faults):
        with faults.collect():
            audio[recording] = sound = Audio.open(audio_files[recording][0])
            texts: dict[str, dict[float, str]] = {}
            if name in rows:
                spoken: dict[str, list[Interval]] = {}
                for who, text, start, end, label in zip(*(c[rows[name]].tolist() for c in columns), strict=True):
                    spoken.setdefault(who, []).append((start, end, label))
                    texts.setdefault(who, {}).update({start: text} if text else {})
            else:
                spoken = label_files.read_label_file(sources[name], sound.rate, tier, skipped)
            anyones_texts = next(filter(None, texts.values()), {0.0: layout.sentence_text(recording)})
            starts = (start for own in spoken.values() for start, _, label in own if not alphabets.without_phone(label))
            numbers = channels.assign(list(spoken), sound, channel, next(starts, 0))
            for (who, intervals), number in zip(spoken.items(), numbers, strict=True):
                if sound.is_silent(number):
                    skipped[_SILENT, recording] += 1
                    continue
                times, written = np.array([i[:2] for i in intervals], float), [sys.intern(i[2]) for i in intervals]
                own_texts = _changes(texts.get(who) or anyones_texts)
                tracks.append(_Track(recording, who, own_texts, number, sources[name], times, written))
    skipped.update(("audio without labels", name) for name in audio_files if name not in audio)
    if not tracks and not faults and any(reason == _SILENT for reason, _ in skipped):
        raise InputError(f"{folder}: every labelled recording holds only zeros. Check the audio, and -p channel.")
    if not tracks and not faults:
        raise InputError(
            f"{labels}: found no timed labels ({some(sources, 3)}) named like the audio ({some(audio_files, 3)}). "
            "Give each recording's labels the name of its audio file, or name their folder with -p labels."
        )
    return sorted(tracks, key=lambda track: track.recording), audio


def _segments(
    tracks: list[_Track],
    readings: dict[str, alphabets.Reading | None],
    speakers: dict[str, str],
    audio: dict[str, Audio],
    skipped: Skipped,
    faults: Faults,
) -> pd.DataFrame:
    size, filled = sum(len(track.labels) for track in tracks), 0
    kinds = {"start": float, "end": float, "release": float, "follows": bool, "channel": np.int16}
    columns = {
        name: np.empty(size, kinds.get(name, object))
        for name in ("recording", "speaker", *Token._fields, "text", "channel")
    }
    for track in tracks:
        intervals = (
            (start, end, label) for (start, end), label in zip(track.times.tolist(), track.labels, strict=True)
        )
        if found := tokens(intervals, readings, skipped):
            with faults.collect():
                found = timing.within_audio(found, track.recording, audio[track.recording], track.source, skipped)
                timing.check_overlaps(found, track.recording, track.source, skipped)
        if found:
            who, sentences = speakers.get(track.recording, track.speaker), np.array([*track.texts.values()], object)
            texts = sentences[np.searchsorted(list(track.texts), [token.start for token in found], "right") - 1]
            values = track.recording, who, *zip(*found, strict=True), texts, track.channel
            for column, value in zip(columns.values(), values, strict=True):
                column[filled : filled + len(found)] = value
            filled += len(found)
    return pd.DataFrame({name: column[:filled] for name, column in columns.items()}, copy=False)


def read_corpus(
    path: str | Path,
    labels: str | Path | None = None,
    alphabet: str | Path | None = None,
    tier: TierNames = None,
    speaker: str | int | None = None,
    *,
    channel: str | int | None = None,
) -> Corpus:
    """Read a folder of audio with TextGrid, TIMIT, Buckeye, xlabel, HTK or EmoDB labels, or a segment table.

    The arguments are the build parameters of the same names. Nothing is measured yet.

    Args:
        path: The folder of audio.
        labels: A parallel folder of label files, or a segment table. By default labels are sought in `path`.
        alphabet: The name of an alphabet, or a table that maps labels to IPA. By default it is recognised.
        tier: The name or number of the tier that holds the phones; or several, if it differs from file to file.
        speaker: A rule for finding the speaker in a recording's path.
        channel: Which channel each speaker is on.

    Raises:
        InputError: With every fault that was found.
    """
    folder = Path(path).expanduser().absolute()
    if not folder.is_dir():
        raise InputError(f"{folder}: is not a folder. Give the folder that holds the audio as corpus.")
    skipped, faults = Skipped(), Faults()
    label_path = Path(labels).expanduser().absolute() if labels else folder
    rule = None if channel is None else str(channel)
    tracks, audio = _tracks(folder, label_path, tier, rule, skipped, faults)
    speakers: dict[str, str] = {}
    with faults.collect():
        if speaker is not None:
            speakers = layout.speakers_by_rule([track.recording for track in tracks], str(speaker))
        else:
            speakers = layout.speakers_by_layout([track.recording for track in tracks if not track.speaker], folder)
    written = Counter(label for track in tracks for label in track.labels)
    readings = None
    if tracks:
        with faults.collect():
            usual = label_files.ALPHABETS.get(tracks[0].source.suffix.casefold())
            chosen = recognition.choose(written, label_path, alphabet, alphabets.load(usual) if usual else None)
            readings = {label: chosen.read(label) for label in written}
    segments = _segments(tracks, readings, speakers, audio, skipped, faults) if readings else pd.DataFrame()
    faults.raise_any()
    timing.check_tails(skipped, len(audio), label_path)
    if segments.empty:
        raise InputError(f"{label_path}: no segment is left to measure. Check the times of the labels.")
    used = set(segments.recording.unique())
    silent = {name for reason, name in skipped if reason == _SILENT}
    skipped.update(("no phones in the labels", name) for name in audio if name not in used and name not in silent)
    return Corpus(
        segments,
        skipped.table(),
        {name: audio[name] for name in sorted(used)},
        sorted({track.source for track in tracks}),
        chosen,
    )
