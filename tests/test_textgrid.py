import os
import re
from itertools import product
from pathlib import Path

import parselmouth
import pytest
from parselmouth.praat import call

from helpers import InputError, read_corpus
from helpers.reading.textgrid import phone_tiers, read_textgrid
from tests.synthetic import folder_of, textgrid

OURS = Path(__file__).parent / "data" / "textgrids"
MORE = Path(os.environ.get("FREPBOOK_FORMATS", OURS))  # any further folder of TextGrids
FILES = sorted({*OURS.glob("*.TextGrid"), *MORE.rglob("*.TextGrid")})


def praat_tiers(path):
    grid = parselmouth.read(str(path))
    queries = ("Get start time of interval", "Get end time of interval", "Get label of interval")
    return {
        tier: [
            tuple(call(grid, query, tier, i + 1) for query in queries)
            for i in range(call(grid, "Get number of intervals", tier))
        ]
        for tier in range(1, call(grid, "Get number of tiers") + 1)
        if call(grid, "Is interval tier", tier)
    }


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_intervals_are_praats(path):
    try:
        theirs = praat_tiers(path)
    except parselmouth.PraatError:
        theirs = None
    try:
        ours = {tier.number: tier.intervals for tier in read_textgrid(path)}
    except InputError as error:
        assert theirs is None or path.read_bytes().startswith(b"ooBinaryFile")
        assert "Save as text file" in str(error) or theirs is None
        return
    for number, intervals in (theirs or {}).items():
        empty = {start for start, end, _ in ours[number] if start == end}  # Praat drops what follows one of these
        declared = ours[number][: len(intervals) + len(empty)] if number == max(theirs) else ours[number]  # Praat stops
        assert [i for i in sorted(declared) if i[0] not in empty] == [
            i for i in intervals if i[0] not in empty and ours[number]
        ]


@pytest.mark.parametrize("short", [False, True])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
def test_labels_are_whole_and_unescaped_once(tmp_path, short, encoding):
    intervals = [(0, 6.25e-05, '""é'), (6.25e-05, 1, "two\nlines ! [3] 4")]
    (path := tmp_path / "a.TextGrid").write_text(
        textgrid([("bells", None), ("phones", intervals)], short=short), encoding
    )
    assert read_textgrid(path) == [(2, "phones", intervals)]


def choose(tmp_path, names, wanted=None):
    (path := tmp_path / "a.TextGrid").write_text(
        textgrid([(name, [(0, 1, f"in {i}")]) for i, name in enumerate(names, 1)])
    )
    return {speaker: tier.intervals[0][2] for speaker, tier in phone_tiers(read_textgrid(path), wanted, path).items()}


@pytest.mark.parametrize("name", ["phones", "Phone", "SEGMENTS", "MAU", "Phonetic"])
def test_the_phone_tier_is_found(tmp_path, name):
    assert choose(tmp_path, ["ORT-MAU", name]) == {"": "in 2"}


def test_tiers_name_their_speakers(tmp_path):
    names = ["Ann - words", "Ann - phones", "Bo-Li - phones"]
    assert choose(tmp_path, names) == choose(tmp_path, names, "phones") == {"Ann": "in 2", "Bo-Li": "in 3"}
    assert choose(tmp_path, names, 3) == {"Bo-Li": "in 3"}


def test_doubt_about_the_tier_lists_them(tmp_path):
    with pytest.raises(InputError, match='2 phone tiers .1 "phones", 3 "phones".*-p tier 1'):
        choose(tmp_path, ["phones", "words", "phones"])
    with pytest.raises(InputError, match='1 "words", 2 "sounds"'):
        choose(tmp_path, ["words", "sounds"])
    assert choose(tmp_path, ["words", "sounds"], "Sounds") == {"": "in 2"}


def test_a_cut_off_file_is_refused_and_a_miscounted_one_is_read_whole(tmp_path):
    text = textgrid([("phones", [(0, 0.5, "ʃ"), (0.5, 1, "b")])])
    with pytest.raises(InputError, match="line .* file ends"):
        read_corpus(folder_of(tmp_path, {"a.wav": None, "a.TextGrid": text[:-16]}))
    tiers = [("phones", [(0, 0.5, "ʃ"), (0.5, 1, "b")]), ("words", [(0, 0.5, "sh"), (0.5, 1, "be")])]
    for order, short in product((tiers, tiers[::-1]), (False, True)):
        miscounted = re.sub(r"(?m)(^|size = )2$", r"\g<1>1", textgrid(order, short=short))
        assert list(read_corpus(folder_of(tmp_path, {"a.TextGrid": miscounted})).segments.phone) == ["ʃ", "b"]


def test_several_names_for_the_tier(tmp_path):
    for wanted in (["Narrow", "phones"], "narrow, phones"):
        assert (
            choose(tmp_path, ["phones", "Narrow"], wanted)
            == choose(tmp_path, ["words", "phones"], wanted)
            == {"": "in 2"}
        )
