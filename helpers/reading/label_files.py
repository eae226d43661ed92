"""Label files with one segment per line: TIMIT, HTK, Buckeye and xlabel, EmoDB, and segment tables."""

import math
import re
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from helpers.errors import Faults, InputError
from helpers.reading import kiel
from helpers.reading.numbers import checked, parse_numbers, typed
from helpers.reading.segments import Skipped
from helpers.reading.tables import one_spelling, read_columns, read_text
from helpers.reading.textgrid import Interval, Tier, Wanted, phone_tiers, read_textgrid, tiers_named, word_tiers

SUFFIXES = (".textgrid", ".phn", ".phones", ".lablaut", ".lab", *kiel.SUFFIXES)  # of several, the first is read
WORD_SUFFIXES = (".wrd", ".words")  # TIMIT's and Buckeye's, beside the phones
ALPHABETS = {".phn": "timit", ".phones": "buckeye", ".lablaut": "emodb"} | dict.fromkeys(kiel.SUFFIXES, "sampa")
_HTK_UNITS = 10_000_000
_STATE = re.compile(r"(?:s|(.+)(?:_s|\[))(\d+)\]?")
_TIER_COLUMNS = ["tier", "type", "level"]
IS_WORD = "is word"  # a column that marks the words among a segment table's rows
SEGMENT_COLUMNS = ["recording", "speaker", "start", "end", "label", IS_WORD]
Line = tuple[int, list[str]]


class Labels(NamedTuple):
    """One speaker's intervals in seconds."""

    phones: list[Interval]
    words: list[Interval]
    rows: dict[float, int]  # in a segment table, the row of the phone that starts at each time


def _time(word: str, line: int, path: Path) -> float:
    try:
        time = float(word.replace(",", "."))
    except ValueError:
        time = math.nan
    if not math.isfinite(time):
        raise InputError(f'{path}, line {line}: "{word}" is not a time. Correct the line.')
    return time


def _whole_phones(states: list[Interval], lines: list[Line], path: Path) -> list[Interval]:
    """HTK's alignments by state: ``start end s2 score phone``, with the phone on its first state; or ``phone[2]``."""
    phones: list[Interval] = []
    before = math.inf
    for (start, end, state), (line, words) in zip(states, lines, strict=True):
        own_name, number = _STATE.findall(state)[0]
        beside = [word for word in words[3:] if not re.fullmatch(r"-?\d+\.\d*(e[-+]\d+)?|-\d+", word)]
        if int(number) > before:
            phones[-1] = phones[-1][0], end, phones[-1][2]
        elif own_name or beside:
            phones.append((start, end, own_name or beside[0]))
        else:
            raise InputError(f'{path}, line {line}: "{state}" is a state, and names no phone. Align by phone instead.')
        before = int(number)
    return phones


def _start_and_end(lines: list[Line], units: float, path: Path) -> list[Interval]:
    """``start end label``, in whole `units` per second, or in seconds if the times have decimals."""
    intervals = []
    for line, words in lines:
        start, end = (_time(word, line, path) for word in (words * 2)[:2])
        if len(words) < 2 or end < start:
            raise InputError(f"{path}, line {line}: expected a start, a later end and a label. Correct the line.")
        intervals.append((start, end, "".join(words[2:3])))
    if all(_STATE.fullmatch(label) for _, _, label in intervals):
        intervals = _whole_phones(intervals, lines, path)
    if not all(start.is_integer() and end.is_integer() for start, end, _ in intervals):
        units = 1
    return [(start / units, end / units, label) for start, end, label in intervals]


def _read_lines(path: Path, rate: int, skipped: Skipped) -> list[Interval] | None:
    """None for a transcript without times, as aligners read them."""
    suffix = path.suffix.casefold()
    lines = [(n, words) for n, text in enumerate(read_text(path).split("\n"), 1) if (words := text.split())]
    body = next((lines[i + 1 :] for i, (_, words) in enumerate(lines) if words == ["#"]), None)
    if suffix == ".lab" and lines and not any(re.match(r"-?[\d.,]+ -?[\d.,]+", " ".join(words)) for _, words in lines):
        skipped["transcript without times", path.name] += 1
        return None
    if suffix in (".phn", ".wrd") or (suffix == ".lab" and body is None):
        return _start_and_end(lines, _HTK_UNITS if suffix == ".lab" else rate, path)
    # What is left is xlabel's "time colour label". The time is where the segment ends, but in EmoDB where it starts.
    marks = [(_time(words[0], line, path), "".join(words[2:3])) for line, words in (lines if body is None else body)]
    if suffix != ".lablaut":
        starts = accumulate((end for end, _ in marks), max, initial=0.0)
        return [(start, end, label) for start, (end, label) in zip(starts, marks, strict=False)]
    marks = [(time, label) for time, label in marks if not re.match(r"[+-]|$", label)]  # these only switch diacritics
    if marks and marks[-1][1] != ".":
        raise InputError(f'{path}: the last phone has no end. Add a line with its end time and the label ".".')
    return [(start, end, label) for (start, label), (end, _) in pairwise(marks)]


def read_label_files(files: list[Path], rate: int, tier: Wanted, skipped: Skipped) -> dict[str, Labels]:
    """Read a file of phones and any file of words, by speaker, who is empty unless named. `rate` is the audio's."""
    path, *word_files = files
    if path.suffix.casefold() in kiel.SUFFIXES:
        speaker, phones, words = kiel.read_kiel(path)
        return {speaker: Labels(phones, words, {})}
    if path.suffix.casefold() == ".textgrid":
        if not path.stat().st_size:
            return {}
        tiers = read_textgrid(path)
        spoken = {speaker: found.intervals for speaker, found in word_tiers(tiers, tier.words).items()}
        found = phone_tiers(tiers, tier.phones, path)
        return {speaker: Labels(own.intervals, spoken.get(speaker, []), {}) for speaker, own in found.items()}
    if (timed := _read_lines(path, rate, skipped)) is None:
        return {}
    try:
        words = [word for file in word_files for word in _read_lines(file, rate, skipped) or []]
    except InputError:  # the phones are of use without them
        skipped["word file that cannot be read", word_files[0].name] += 1
        words = []
    return {"": Labels(timed, [(start, end, word.rstrip(";")) for start, end, word in words], {})}


def _tier_rows(table: pd.DataFrame, tier: Wanted, path: Path) -> pd.DataFrame:
    """Where a column says which tier each row is from, as in an aligner's CSV, the rows of phones and of words."""
    for column in (name for name in _TIER_COLUMNS if name in table):
        tiers = [Tier(number, name, []) for number, name in enumerate(table[column].unique(), 1)]
        if tier.phones or tiers_named(tiers, None):
            phones = {own.name: who for who, own in phone_tiers(tiers, tier.phones, path).items()}
            words = {own.name: who for who, own in word_tiers(tiers, tier.words).items()}
            rows = table[table[column].isin([*phones, *words])]
            names = rows.pop(column)
            rows[IS_WORD] = ~names.isin(list(phones))
            return rows.assign(speaker=names.map(words | phones)) if all(phones.values()) else rows
    if tier.phones:
        raise InputError(f"{path}: has no column tier, type or level in which to find the tier. Leave tier out.")
    return table


def read_segment_table(path: Path, tier: Wanted) -> pd.DataFrame:
    """``recording, start, end, label``, then ``speaker``, ``text``, `IS_WORD` and any others that the table has."""
    required = {"recording": ("file", "filename"), "start": ("onset", "begin"), "end": ("offset",), "label": ("phone",)}
    may_be_empty = ["label", "text", *_TIER_COLUMNS]
    table = _tier_rows(
        read_columns(path, required, ["speaker", *may_be_empty[1:]], may_be_empty, keep_others=True), tier, path
    )
    table = table.assign(**{name: typed(table[name]) for name in table if name not in (*SEGMENT_COLUMNS, "text")})
    table = table.assign(**{name: one_spelling(table[name]) for name in ("speaker", "text") if name in table})
    table = table.assign(**checked(times := table[["start", "end"]], parse_numbers(times), path))
    Faults(
        f"{path}, line {line}: the segment ends before it starts. Check the start and end columns."
        for line in table.index[table.end < table.start]
    ).raise_any()
    if "text" in table:  # an empty cell goes on with its speaker's text, or else with the recording's
        table["text"] = table.text.mask((table.text == "") | table.get(IS_WORD, False))
        for same in (list(table.filter(["recording", "speaker"])), ["recording"]):
            texts = table.sort_values("start").groupby(same).text
            table["text"] = texts.ffill().fillna(texts.transform("first"))
    return table
