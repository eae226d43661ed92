"""The Kiel Corpus: a made-up turn in its format, and the real label files under FREPBOOK_FORMATS."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest

import helpers
from helpers import InputError, read_corpus
from helpers.parameters import read_parameter_file
from tests.report_runner import result_tables
from tests.synthetic import folder_of
from tests.test_manual import examples

LABELS = """#c: #h: ##Q- $-q $'a: $b-m $@- $n $t $-h $#k $-kh $"U $%6 #, #&1. ##v: $Q $E: $m
##d $-dh $'' $a $&0 $s+ ##t- $-h $'E:-'e: $p: $-t $z: #."""
NO_TIME = "#c: ##Q- $-q $@- #, #&1. ##v: $'' $&0 ##t- $z:".split()
KEYS = ["group", "feature", "n_features", "classifier"]


def turn(labels=LABELS, text='ABC001: <A> Abendk"ur , <"ahm> <:<#Klopfen> das:> +/T"at=/+ .'):
    """Each label that takes time lasts 1,600 samples."""
    lines, sample = [], 1
    for label in labels.split():
        lines.append(f"{sample:9} {label}")
        sample += 0 if label in NO_TIME else 1600
    return "\r\n".join(["g011a001.s1h", text, "oend", "kend", "hend", *lines, ""])


def read(folder, content, name="g011a001"):
    return read_corpus(folder_of(folder, {f"{name}.wav": None, f"{name}.s1h": content}, seconds=3))


def test_what_was_said_with_its_words_stress_and_releases(tmp_path):
    segments = read(tmp_path, turn()).segments
    assert segments.phone.tolist() == "aː m n t k ʊ ɐ ʔ ɛː m d a s t eː t".split() and {*segments.speaker} == {"ABC"}
    assert segments.word.dropna().unique().tolist() == ["Abendkür", "das", "Tät"] and segments.word[7:10].isna().all()
    assert segments.stress.dropna().tolist() == [1, 2, 0, 0, 0, 1]
    assert segments.position[:7].tolist() == ["initial", *["medial"] * 5, "final"]
    assert segments.loc[3, ["start", "release", "end"]].tolist() == pytest.approx([0.4, 0.5, 0.6])
    assert segments.release.notna().sum() == 4 and segments.duration[11] == pytest.approx(0.1)
    assert segments.follows.tolist() == [False, *[True] * 14, False]


def test_read_speech_names_its_speaker_and_text_and_odd_words_keep_their_positions(tmp_path):
    segments = read(tmp_path, turn(text="Zwei Worte."), "k07mr012").segments
    assert {*segments.speaker, *segments.text} == {"k07", "mr012"} and segments.position[6] == "final"


@pytest.mark.parametrize(
    "content, message",
    [
        (turn().replace("hend", ""), "has no lines oend and hend"),
        (turn().replace("$n", "n"), "line 13: expected a sample number and a label"),
        (turn("##d $a"), "the last phone has no end"),
        (turn().replace("6401 $t", "9999 $t"), "starts after the next label"),
    ],
    ids=["no header", "a bad line", "cut off", "out of order"],
)
def test_faults(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)


@pytest.mark.slow
def test_the_manuals_settings_give_every_cell_of_the_papers_tables(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    phones = "m n N l r j h t i: I y: Y e: E E: 2: 9 u: U o: O a a:".split()
    for speaker, seed in (("ABC", 0), ("XYZ", 1)):
        order = np.random.default_rng(seed).permutation(phones * 6)
        labels = " ".join(f"##{phone} $-th" if phone == "t" else f"##{phone}" for phone in order)
        files = {f"{speaker}.wav": None, f"{speaker}.s2": turn(f"{labels} #.", f"{speaker}001: ja")}
        folder_of(tmp_path / "kiel-dialogues", files, seconds=15)
    exec(examples("kiel", "python")[0], {})
    published, tokens = helpers.load_published("kisler2013-tables"), {}
    for name, line in {"as read": "", "releases": "labels: releases-as-h.csv"}.items():
        folder_of(tmp_path, {"s.yaml": examples("kiel", "yaml")[0] + line})
        settings = read_parameter_file(tmp_path / "s.yaml") | {"assignments": 0, "resamples": 0}
        rows = result_tables(["classification"], **settings)["classification"]
        rows = published.merge(rows.query("split == 'stratified' and selector == 'correlation'"), on=KEYS)
        assert len(rows) == len(published)
        tokens[name] = rows.groupby("group").n_tokens.max().to_dict()
        assert rows.query("feature == 'low'").majority.tolist() == pytest.approx([12 / 15] * 2)  # a, a: and E:
    assert tokens == {"as read": {"consonants": 84, "vowels": 180}, "releases": {"consonants": 96, "vowels": 180}}


def test_the_real_files(tmp_path):
    if not (folder := Path(os.environ.get("FREPBOOK_FORMATS", "none"), "kiel")).is_dir():
        pytest.skip("needs label files of the Kiel Corpus in $FREPBOOK_FORMATS/kiel")
    for path in folder.glob("*.s[12]*"):
        name = path.read_text().split()[0]
        shutil.copy(path, folder_of(tmp_path, {f"{Path(name).stem}.wav": None}, seconds=28) / name)
    corpus = read_corpus(tmp_path)
    heute = corpus.select(word="Heute").segments
    assert heute.phone.tolist() == "h ɔʏ t ə".split() and heute.stress.dropna().tolist() == [1, 0]
    assert (heute.iloc[2][["start", "release", "end"]] * 16_000 + 1).tolist() == pytest.approx([19_855, 20_637, 21_206])
    assert {*corpus.segments.speaker} == {"k06", "JAK", "CHE"} and "unknown label" not in {*corpus.skipped.reason}
    spelt = corpus.segments.groupby("word").phone.agg(" ".join)
    assert spelt["November"] == "n oː v ɛ m b ɐ" and spelt["Töchterchen"].startswith("t œ ç t ɐ ç")
    spoken = corpus.select(speaker=["JAK", "CHE"]).segments  # the manual's counts
    counts = spoken.phone.isin(list("mnŋlrjh")).sum(), (spoken.phone == "h").sum(), spoken.release.count()
    assert counts == (119, 6, 57)
