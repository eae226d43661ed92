"""Lexicons: words as sequences of phones. The manual's page "A lexicon" lists the forms that are read."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path

from helpers.errors import InputError, some
from helpers.phones import is_ipa, segmented
from helpers.reading import alphabets, recognition
from helpers.reading.alphabets import Readings
from helpers.reading.segments import Skipped
from helpers.reading.tables import read_text
from helpers.reading.transcripts import WORD_BOUNDARY, phone_runs

Word = tuple[str, ...]
Entry = tuple[str, list[str]]  # a spelling, and the labels of one pronunciation
UNKNOWN_WORD, VARIANT = "word with an unknown label", "further pronunciation of a word"
_COMMENT = re.compile(r"^\s*;;;.*|(^|\s)#.*[a-z]{3}.*")  # CMUdict has both kinds. A # among phones is none
# A probability or a count. Any other lone digit may be a phone, as 2, 6 and 9 are in SAMPA.
_NUMBER = re.compile(r"(?![2-9]$)(\d+|\d*[.,]\d+)([eE]-?\d+)?")
_WORD_HEADINGS = "word words spelling orthography ortho graphemes form headword lemma".split()  # the likeliest first
_PHONES_HEADING = re.compile(r"phone(me)?s?|pron(unciation)?s?|ipa|transcription|segments", re.IGNORECASE)
_LANGUAGE_HEADING = re.compile(r"(lang(uage)?|doculect|glottocode|variety)([ _]?(id|name|code))?")
_SLASHED = re.compile(r"(.*?)\s*(?<!\S)/([^/]+)/")  # a word, and its phones between slashes
_BOUNDARIES = (".", "+", "_")  # between syllables, and CLDF's between morphemes and the parts of a phrase


def _rows(path: Path) -> list[list[str]]:
    """Each line's cells, if most lines have a separator. Otherwise a line is one cell."""
    text = unicodedata.normalize("NFC", read_text(path))
    lines = [kept for line in text.split("\n") if (kept := _COMMENT.sub("", line)).strip(" \t,;|")]
    separator = next((mark for mark in "\t;,|" if sum(mark in line for line in lines) > len(lines) / 2), "\0")
    is_quoted = re.compile(rf'(^|{re.escape(separator)})"([^"]|"")*"($|{re.escape(separator)})').search
    rows = (
        next(csv.reader([line], delimiter=separator)) if is_quoted(line) else line.split(separator) for line in lines
    )
    return [[cell.strip() for cell in row] for row in rows]


def _by_header(rows: list[list[str]], path: Path) -> list[list[str]]:
    """The rows below a header that names the phones, cut down to any word and its phones. Without one, all rows."""
    for number, row in enumerate(rows[:20]):
        names = [name.casefold() for name in (row if len(row) > 1 else row[0].split())]
        words = [names.index(name) for name in _WORD_HEADINGS if name in names]
        phones = [i for i, name in enumerate(names) if _PHONES_HEADING.fullmatch(name)]
        is_entry = any(re.search(r"(^|\s)\S{1,3}\s+\S{1,3}$", cell) for cell in row)  # such as "phone f oʊ n"
        if phones and not is_entry:
            body = [other for other in rows[number + 1 :] if other != row]
            for at in (at for at, name in enumerate(names) if _LANGUAGE_HEADING.fullmatch(name) and len(row) > 1):
                if len(languages := {other[at].casefold(): other[at] for other in body if other[at:]}.values()) > 1:
                    raise InputError(f"{path}: the column {row[at]} has {some(languages)}. Give one language per file.")
            columns = [*words[:1], phones[0]]
            return (
                body if len(row) == 1 else [[other[i] for i in columns] for other in body if len(other) > max(columns)]
            )
    return rows


def _entries(rows: list[list[str]]) -> list[Entry]:
    slashed = [_SLASHED.match(line) if "/" in line else None for line in map(" ".join, rows)]
    if sum(map(bool, slashed)) > len(rows) / 2:  # then slashes tell the first pronunciation from all else on a line
        return [(found[1] or found[2], found[2].split()) if found else ("", []) for found in slashed]
    rows = [cells for row in rows if (cells := [cell for cell in row if cell])]
    fields = [" ".join(row).split() for row in rows]
    later = {label for line in fields for label in line[1:]}
    has_column = sum(" " in cell for row in rows for cell in row[1:]) > len(rows) / 4  # of phones between spaces
    if not has_column and sum(len(row) > 1 and " " in row[0] for row in rows) > len(rows) / 2:  # the phones come first
        return [(row[1] if row[1:] and not _NUMBER.fullmatch(row[1]) else row[0], row[0].split()) for row in rows]
    if not has_column and sum(line[0] in later or is_ipa(line[0]) for line in fields) > len(fields) / 2:  # no spellings
        return [(" ".join(line), line) for line in fields]
    entries = []
    for row, line in zip(rows, fields, strict=True):
        spelling, *rest = row if len(row) > 1 else line
        in_column = has_column and len(row) > 1
        if rest[1:] and re.fullmatch(r"\[\S*\]", rest[0]):  # what HTK prints for the word
            rest.pop(0)
        while rest and (_NUMBER.fullmatch(rest[0]) or (in_column and rest[0].isdecimal() and rest[1:])):
            rest.pop(0)
        labels = " ".join(rest[:1] if in_column else rest).strip("/[] ").split()
        is_count = _NUMBER.fullmatch(spelling) or spelling.isdecimal()  # two words with equal counts are not one
        entries.append((" ".join(labels) if is_count else re.sub(r"\(\d+\)$", "", spelling), labels))
    return entries


def _pronounced(labels: Sequence[str], readings: Readings, skipped: Skipped) -> Word:
    """Empty for a word with an unknown label, whose other phones would get false neighbours or edges."""
    runs = phone_runs(labels, readings, skipped)
    if not all(readings[label] for label in labels):
        skipped[UNKNOWN_WORD, ""] += 1
        return ()
    return tuple(phone for run in runs for phone in run if phone != WORD_BOUNDARY)


def read_words(
    path: Path, alphabet: str | Path | None = None, likely: alphabets.Alphabet | None = None
) -> tuple[list[Word], Skipped, alphabets.Alphabet]:
    """Each word once, in its first pronunciation; what was left out; and the alphabet."""
    entries, first, skipped = _entries(_by_header(_rows(path), path)), dict[str, list[str]](), Skipped()
    if sum(len(labels) > 1 for _, labels in entries) <= len(entries) / 2:
        unspaced = ["".join(labels) for _, labels in entries]
        if not recognition.shows_ipa(unspaced):
            raise InputError(f"{path}: most lines have no phones. Write IPA, or phones between spaces: cat k æ t")
        entries = list(zip((spelling for spelling, _ in entries), segmented(unspaced), strict=True))
    for spelling, labels in entries:
        if not labels:
            skipped["line without phones", ""] += 1
        elif first.setdefault(spelling, labels) is not labels:
            skipped[VARIANT, ""] += 1
    written = Counter(label for labels in first.values() for label in labels if label not in _BOUNDARIES)
    chosen = recognition.choose(written, path, alphabet, likely)
    readings = {label: chosen.read(re.sub(r"^.+/(?=.)", "", label)) for label in written}  # CLDF's spelling/phone
    readings |= dict.fromkeys(_BOUNDARIES, ("", alphabets.INNER))
    return list(filter(None, (_pronounced(labels, readings, skipped) for labels in first.values()))), skipped, chosen


def words_in(lines: Iterable[Sequence[str]], readings: Readings) -> list[Word]:
    """The distinct words of transcripts. They end at ``#``, at a pause, or with the line."""
    ends = {label for label, reading in readings.items() if reading and reading[1] in alphabets.PAUSE_ROLES}
    is_end = (ends | {WORD_BOUNDARY}).__contains__
    written = dict.fromkeys(tuple(labels) for line in lines for at_end, labels in groupby(line, is_end) if not at_end)
    return list(filter(None, dict.fromkeys(_pronounced(labels, readings, Skipped()) for labels in written)))
