"""A folder of audio and labels, read into one table of phone tokens. The manual's corpus page gives the rules."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from helpers import parallel
from helpers.errors import Faults, InputError
from helpers.fingerprints import checksum, fingerprint
from helpers.reading import alphabets, context, label_files, layout, recognition, selection, timing
from helpers.reading.audio import Audio
from helpers.reading.columns import TextColumn, without_unused_categories
from helpers.reading.metadata import with_metadata
from helpers.reading.segments import NOT_CHOSEN, Skipped, Token, tokens
from helpers.reading.textgrid import TierNames, Wanted
from helpers.reading.tracks import SILENT, Track, read_tracks
from helpers.totals import UNKNOWN

CONTEXT = ("previous", "next", "stress", "word", "position")
_NUMBERS = dict.fromkeys(("start", "end", "release", "duration"), "float64")
_NUMBERS |= {"stress": "float32", "follows": "bool", "channel": "int16", "row": "int32"}
REPLACEABLE = ("stress", "word", "position", "emotion", "sex")  # by a user's column of that name


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """Labelled speech, as `read_corpus` returns it.

    ``segments`` has one row per phone token, with ``recording``, ``speaker``, ``start`` and ``end`` (seconds),
    ``label`` (as written), ``phone`` (IPA), ``release`` (when a stop's closure ends, if labelled), ``follows``
    (whether no pause parts it from the token before), ``text`` (which sentence was read, if known), ``channel``
    (0 is the mean of all), ``duration`` (seconds), ``previous``, ``next``, ``stress``, ``word`` and ``position``, and
    any further columns of the labels and the metadata. Its own columns of text are categorical, to save memory.

    ``skipped`` lists everything that was left out, as ``reason``, ``item`` and ``count``.

    Example:
        >>> helpers.read_corpus("my-corpus").segments.groupby("speaker").size().head(2).to_dict()
        {'speaker0': 54, 'speaker1': 54}
    """

    segments: pd.DataFrame
    skipped: pd.DataFrame
    audio: dict[str, Audio]
    label_files: list[Path]
    alphabet: alphabets.Alphabet

    @cached_property
    def checksums(self) -> dict[str, str]:
        recordings = parallel.progress(self.audio.items(), "Checking the audio")
        return {name: checksum(audio.path) for name, audio in recordings}

    @cached_property
    def cache_key(self) -> str:
        return fingerprint(self.segments, self.checksums)

    @property
    def has_whole_runs(self) -> bool:
        """Whether every token still has its neighbours beside it, as it may not after `select`."""
        pairs = [(~self.segments[side].isin([context.PAUSE, UNKNOWN])).sum() for side in ("previous", "next")]
        return pairs == [self.segments.follows.sum()] * 2

    def select(self, where: selection.Where | None = None, /, **conditions: Any) -> "Corpus":
        """The tokens that meet all the conditions, as in ``select(phone="stop", position="initial", stress=[0, 1])``.

        A condition is a column of ``segments`` with a value, or with several of which any will do. For ``phone``,
        ``previous`` and ``next``, a value may be ``pause``, or a class of :ref:`the manual <tokens>` such as
        ``vowel``, ``stop``, ``voiced`` or ``labial``. The tokens keep their index.

        Raises:
            InputError: If a value matches nothing. It lists those that exist.

        Example:
            >>> stops = helpers.read_corpus("my-corpus").select(phone="voiced stop")
            >>> sorted(stops.segments.phone.unique())
            ['b', 'd', 'ɡ']
        """
        is_kept = selection.chosen(self.segments, selection.as_conditions(where) | conditions, self.alphabet.phone)
        segments = self.segments.assign(follows=self.segments.follows & is_kept.shift(fill_value=False))[is_kept]
        skipped = Skipped({(reason, item): count for reason, item, count in self.skipped.itertuples(index=False)})
        skipped[NOT_CHOSEN, ""] += (~is_kept).sum()
        audio = {name: self.audio[name] for name in segments.recording.unique()}
        return replace(self, segments=without_unused_categories(segments), skipped=skipped.table(), audio=audio)

    def __repr__(self) -> str:
        return f"<Corpus of {len(self.segments):,} segments in {len(self.audio):,} recordings>"


def _segments(
    tracks: list[Track],
    counts: Counter[str],
    alphabet: alphabets.Alphabet,
    speakers: dict[str, str],
    audio: dict[str, Audio],
    skipped: Skipped,
    faults: Faults,
) -> pd.DataFrame:
    """Return the tokens of all tracks. The last column, ``row``, is a token's row in a segment table."""
    readings, marks = {label: alphabet.read(label) for label in counts}, context.stress_marks(counts, alphabet.name)
    unmarked = 0 if marks and alphabet.name not in alphabets.ENGLISH else np.nan  # ARPAbet marks every vowel
    size, filled = sum(count for label, count in counts.items() if alphabet.phone(label)), 0
    names = ("recording", "speaker", *Token._fields, "text", "channel", "duration", *CONTEXT, "row")
    columns: dict[str, Any] = {
        name: np.zeros(size, _NUMBERS[name]) if name in _NUMBERS else TextColumn(size) for name in names
    }
    for track in parallel.progress(tracks, "Making the tokens"):
        phones, words, rows = track.labels()
        if found := tokens(phones, readings, skipped):
            with faults.collect():
                found = timing.within_audio(found, track.recording, audio[track.recording], track.files[0], skipped)
                timing.check_overlaps(found, track.recording, track.files[0], skipped)
        if not found:
            continue
        unknown = np.reshape([(start, end) for start, end, own in phones if not readings[own] and end > start], (-1, 2))
        stressed = {(start + end) / 2: marks[label] for start, end, label in phones if label in marks}
        values: dict[str, Any] = dict(zip(Token._fields, zip(*found, strict=True), strict=True))
        values["previous"], values["next"] = context.neighbours(found, unknown)
        values["word"], values["position"] = context.in_words(found, words, unknown)
        values |= {
            "recording": [track.recording],
            "speaker": [speakers.get(track.recording, track.speaker)],
            "text": [layout.known(track.recording).get("text", UNKNOWN)],
            "channel": track.channel,
            "duration": np.subtract(values["end"], values["start"]).round(9),
            "stress": context.stresses(found, stressed, unmarked, words),
            "row": [rows[start] for start in values["start"]] if rows else 0,
        }
        for name, value in values.items():
            columns[name][filled : filled + len(found)] = value
        filled += len(found)
    return pd.DataFrame({name: columns.pop(name)[:filled] for name in names}, copy=False)


def _with_further_columns(segments: pd.DataFrame, table: pd.DataFrame) -> pd.DataFrame:
    """What a known corpus's file names tell, and a segment table's own columns, which may replace the `REPLACEABLE`."""
    rows, recordings = segments.pop("row").to_numpy(), segments.recording.unique()
    if all(facts := list(map(layout.facts, recordings))):
        for name, column in pd.DataFrame(facts, list(recordings)).items():
            segments[name] = segments.recording.map(column).astype("category")
    if "text" in table:
        segments["text"] = pd.Series(table.pop("text").array[rows]).fillna(segments.text.astype(str)).astype("category")
    for name, column in table.items():
        folded = str(name).casefold()
        own_name = name if folded not in segments else folded if folded in REPLACEABLE else f"{folded}_table"
        segments[own_name] = column.array[rows]
    if "word" in map(str.casefold, table) and segments.position.isna().all():
        segments["position"] = context.positions_by_word(segments).astype("category")
    return segments


def read_corpus(
    path: str | Path,
    labels: str | Path | None = None,
    alphabet: str | Path | None = None,
    tier: TierNames = None,
    speaker: str | int | None = None,
    *,
    channel: str | int | None = None,
    metadata: str | Path | None = None,
    word_tier: TierNames = None,
) -> Corpus:
    """Read a folder of audio with TextGrid, TIMIT, Buckeye, xlabel, HTK, EmoDB or Kiel labels, or a segment table.

    The arguments are the build parameters of the same names. Nothing is measured yet.

    Args:
        path: The folder of audio.
        labels: A parallel folder of label files, or a segment table. By default labels are sought in `path`.
        alphabet: ``"ipa"``, ``"arpabet"``, ``"timit"``, ``"buckeye"``, ``"sampa"``, ``"xsampa"``, ``"emodb"``, or a
            table that maps labels to IPA. By default it is recognised.
        tier: The name or number of the tier that holds the phones; or several, if it differs from file to file.
        speaker: Where a recording's path names its speaker: ``"folder"``, ``"folder:N"``, ``"prefix"``,
            ``"prefix:N"``, ``"none"``, or a regular expression with one group.
        channel: Which channel each speaker is on: a number, ``"mix"``, ``"tiers"``, or as in ``"Ann=1,Bob=2"``.
        metadata: A table of further columns, by speaker or by recording.
        word_tier: Like `tier`, for the words. A file without it uses a tier with a usual name, such as ``words``.

    Raises:
        InputError: With every fault that was found.

    Example:
        >>> helpers.read_corpus("my-corpus", speaker="folder")
        <Corpus of 432 segments in 8 recordings>
    """
    folder = Path(path).expanduser().absolute()
    if not folder.is_dir():
        raise InputError(f"{folder}: is not a folder. Give the folder that holds the audio as corpus.")
    skipped, faults = Skipped(), Faults()
    label_path = Path(labels).expanduser().absolute() if labels else folder
    rule = None if channel is None else str(channel)
    tracks, counts, audio, further = read_tracks(folder, label_path, Wanted(tier, word_tier), rule, skipped, faults)
    speakers = dict[str, str]()
    with faults.collect():
        if speaker is not None:
            speakers = layout.speakers_by_rule([track.recording for track in tracks], str(speaker))
        else:
            speakers = layout.speakers_by_layout([track.recording for track in tracks if not track.speaker], folder)
    if tracks:
        with faults.collect():
            usual = label_files.ALPHABETS.get(tracks[0].files[0].suffix.casefold())
            chosen = recognition.choose(counts, label_path, alphabet, alphabets.load(usual) if usual else None)
            segments = _segments(tracks, counts, chosen, speakers, audio, skipped, faults)
    faults.raise_any()
    timing.check_tails(skipped, len(audio), label_path)
    if segments.empty:
        raise InputError(f"{label_path}: no segment is left to measure. Check the times of the labels.")
    segments = context.with_schwa(_with_further_columns(segments, further), chosen)
    if metadata:
        fixed = [*Token._fields, "recording", "channel", "duration", "previous", "next"]
        segments = with_metadata(segments, Path(metadata).expanduser(), skipped, fixed)
    used = set(segments.recording.unique())
    silent = {name for reason, name in skipped if reason == SILENT}
    skipped.update(("no phones in the labels", name) for name in audio if name not in used and name not in silent)
    audio = {name: audio[name] for name in sorted(used)}
    return Corpus(segments, skipped.table(), audio, sorted({file for track in tracks for file in track.files}), chosen)


def checked_corpus(corpus: Corpus) -> Corpus:
    if not isinstance(corpus, Corpus):
        raise InputError("corpus: expected what read_corpus or corpus.select returns.")
    return corpus
