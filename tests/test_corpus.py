import numpy as np
import pytest
import soundfile

import helpers
from helpers import InputError, read_corpus
from helpers.reading.transcripts import corpus_utterances
from tests.synthetic import folder_of, textgrid

PLAIN = [(0, 0.3, "ʃ"), (0.3, 0.6, "a"), (0.6, 1, "t")]
GRID = textgrid([("phones", PLAIN)])


def skipped(corpus):
    return corpus.skipped.groupby("reason")["count"].sum().to_dict()


def spans(corpus):
    return [(round(s.start, 6), round(s.end, 6), s.phone) for s in corpus.segments.itertuples()]


def pairs(*names):
    return {f"{name}.{suffix}": content for name in names for suffix, content in (("wav", None), ("TextGrid", GRID))}


def test_pauses_part_their_neighbours_and_empty_intervals_do_not(tmp_path):
    labels = ["ʃ", "", "a", "sil", "t", "sp", "i", "spn", "k", "<p:>"]
    intervals = [(i / 20, (i + 1) / 20, label) for i, label in enumerate(labels)]
    intervals += [(0.5, 0.6, "u"), (0.6, 0.6, "p"), (0.6, 0.7, "m"), (0.7, 0.8, "NA"), (0.8, 0.9, "o")]
    corpus = read_corpus(folder_of(tmp_path, {"a.wav": None, "a.TextGrid": textgrid([("phones", intervals)])}))
    assert ["".join(phones) for _, phones in corpus_utterances(corpus.segments)] == ["ʃ", "a", "t", "i", "k", "um", "o"]
    assert skipped(corpus) == {"pause": 5, "no duration": 1, "unknown label": 1}


def test_encodings_may_be_mixed(tmp_path):
    grid = textgrid([("phones", [(0, 1, "ø")])])
    files = {f"{code}.TextGrid": grid.encode(code) for code in ("utf-8", "utf-16", "latin-1")}
    corpus = read_corpus(folder_of(tmp_path, files | {name.replace("TextGrid", "wav"): None for name in files}))
    assert list(corpus.segments.phone) == ["ø"] * 3


def test_timit(tmp_path):
    labels = ["h#", "tcl", "t", "ix", "kcl", "pau", "dcl", "jh", "ao", "epi", "t", "t", "h#"]
    phn = "".join(f"{400 * i} {400 * i + 400} {label}\n" for i, label in enumerate(labels))
    folder_of(tmp_path, {"TRAIN/DR1/FCJF0/SA1.PHN": phn})
    soundfile.write(tmp_path / "TRAIN/DR1/FCJF0/SA1.WAV", np.full(8000, 0.1), 8000, "PCM_16", format="NIST")
    corpus = read_corpus(tmp_path)
    assert spans(corpus)[:4] == [(0.05, 0.15, "t"), (0.15, 0.2, "ɪ"), (0.2, 0.25, "k"), (0.3, 0.4, "dʒ")]
    assert list(corpus.segments.phone[4:]) == ["ɑ", "t", "t"]
    assert corpus.segments.iloc[0][["release", "speaker", "text"]].tolist() == [0.1, "FCJF0", "SA1"]
    assert ["".join(phones) for _, phones in corpus_utterances(corpus.segments)] == [
        "tɪk",
        "dʒɑtt",
    ]  # epi parts nothing
    assert [name for name, audio in corpus.audio.items() if audio.rate < 16_000] == ["TRAIN/DR1/FCJF0/SA1"]


def test_buckeye_gives_end_times(tmp_path):
    marks = ["0.1 122 {B_TRANS}", "0.2 122 t;", "0.3 122 ae+1", "0.4 122 IVER", "0.5 122 ihn", "0.6 122", "0.7 122 tq"]
    files = {"s01/s0101a/s0101a.wav": None, "s01/s0101a/s0101a.phones": "signal x\n#\n" + "\n".join(marks)}
    corpus = read_corpus(folder_of(tmp_path, files))
    assert spans(corpus) == [(0.1, 0.2, "t"), (0.2, 0.3, "æ"), (0.4, 0.5, "ɪ̃"), (0.6, 0.7, "ʔ")]
    assert set(corpus.segments.speaker) == {"s01"}


def test_emodb_gives_start_times(tmp_path):
    marks = [
        "0.1 -1 t",
        "0.15 -1 -sth",
        "0.2 -1 !t +asp",
        "0.25 -1 tasp",
        "0.3 -1 I+nas",
        "0.4 -1 B",
        "0.5 -1 X",
        "0.6 -1 .",
    ]
    files = {
        "wav/03a01Fa.wav": None,
        "lablaut/03a01Faxx.lablaut": "#\n" + "\n".join(marks),
        "lablaut/03a01Fa.lablaut": "#\n",
    }
    corpus = read_corpus(folder_of(tmp_path, files))
    assert spans(corpus) == [(0.1, 0.3, "t"), (0.3, 0.4, "ɪ"), (0.5, 0.6, "r")]
    assert corpus.segments.iloc[0][["release", "speaker", "text"]].tolist() == [0.2, "03", "a01"]


def test_htk_units(tmp_path):
    for lab in ("0 3000000 ʃ -12.5\n3000000 6000000 a\n6000000 10000000 t", "0 0.3 ʃ\n0.3 0.6 a\n0.6 1 t"):
        assert spans(read_corpus(folder_of(tmp_path, {"a.wav": None, "a.lab": lab}))) == PLAIN
    with pytest.raises(InputError, match="unit of the times"):
        read_corpus(folder_of(tmp_path, {"a.lab": "0 4800 ʃ\n4800 9600 a"}))


def test_an_aligners_parallel_folder(tmp_path):
    audio = {"audio/ann/x.wav": None, "audio/bob/x.wav": None, "audio/bob/y.wav": None, "audio/bob/z.wav": None}
    labels = {f"out/{name}.TextGrid": GRID for name in ("ann/x", "bob/x", "y", "lost")}
    folder_of(tmp_path, audio | labels | {"audio/ann/x.lab": "the words", "audio/ann/._x.wav": b"\0"})
    corpus = read_corpus(tmp_path / "audio", tmp_path / "out")
    assert list(corpus.audio) == ["ann/x", "bob/x", "bob/y"]
    assert corpus.skipped.to_numpy().tolist() == [
        ["audio without labels", "bob/z", 1],
        ["labels without audio", "lost", 1],
    ]
    (tmp_path / "out/ann/x.TextGrid").rename(tmp_path / "out/x.TextGrid")
    with pytest.raises(InputError, match="could belong to ann/x, bob/x"):
        read_corpus(tmp_path / "audio", tmp_path / "out")


@pytest.mark.parametrize(
    "names, rule, speakers",
    [
        (["ann/a", "bob/a"], None, ["ann", "bob"]),
        (["data/ann/a", "data/bob/a"], None, ["ann", "bob"]),
        (["f1_a", "m22_a"], None, ["unknown"]),
        (["f1_a", "m22_a"], "prefix", ["f1", "m22"]),
        (["f1_a", "m22_a"], "prefix:1", ["f", "m"]),
        (["f1_a", "m22_a"], r"(\d+)_", ["1", "22"]),
        (["n/ann/a", "s/bob/a"], "folder", ["ann", "bob"]),
        (["n/ann/a", "s/bob/a"], "folder:1", ["n", "s"]),
        (["n/ann/a", "s/bob/a"], "none", ["unknown"]),
    ],
)
def test_speakers(tmp_path, names, rule, speakers):
    assert list(read_corpus(folder_of(tmp_path, pairs(*names)), speaker=rule).segments.speaker.unique()) == speakers


@pytest.mark.parametrize("names", [["n/ann/a", "s/bob/a"], ["train/a", "test/b"], ["a", "ann/b"]])
def test_speakers_are_not_guessed(tmp_path, names):
    with pytest.raises(InputError, match="-p speaker"):
        read_corpus(folder_of(tmp_path, pairs(*names)))


def test_speakers_on_their_own_channels_are_never_mixed(tmp_path):
    folder_of(tmp_path, {"a.TextGrid": textgrid([("Ann - phones", PLAIN), ("Bob - phones", PLAIN)])})
    soundfile.write(tmp_path / "a.wav", np.ones((16_000, 2)) * [0.5, 0.125], 16_000)
    with pytest.raises(InputError, match="-p channel"):
        read_corpus(tmp_path)
    for rule, levels in {
        "tiers": [0.5, 0.125],
        "Ann=2, Bob=1": [0.125, 0.5],
        "mix": [0.3125] * 2,
        2: [0.125] * 2,
    }.items():
        corpus = read_corpus(tmp_path, channel=rule)
        assert helpers.acoustic_features(corpus).RMSenergy.groupby(corpus.segments.speaker).mean().tolist() == levels


def test_labels_may_overrun_by_rounding_only(tmp_path):
    assert len(read_corpus(folder_of(tmp_path, pairs("a"), seconds=0.99)).segments) == 3
    with pytest.raises(InputError, match="run to 1.000 s.* lasts 0.700 s"):
        read_corpus(folder_of(tmp_path, pairs("a"), seconds=0.7))


def test_faults_come_together(tmp_path):
    files = pairs("a", "b", "c", "d") | {
        "a.wav": b"no audio",
        "b.TextGrid": "?",
        "c.TextGrid": GRID.replace("= 1\n    text", "= 9\n    text"),
    }
    with pytest.raises(InputError) as error:
        read_corpus(folder_of(tmp_path, files))
    assert [line.split(str(tmp_path))[1][1:4] for line in str(error.value).splitlines()] == ["a.w", "b.T", "c.T"]


@pytest.mark.parametrize(
    "suffix, subtype, rate, channels",
    [
        ("wav", "PCM_24", 48_000, 2),
        ("wav", "FLOAT", 44_100, 1),
        ("flac", "PCM_16", 22_050, 2),
        ("wav", "PCM_16", 8000, 1),
    ],
)
def test_the_same_sound_gives_the_same_measures(tmp_path, suffix, subtype, rate, channels):
    wave = sum(0.1 * np.sin(2 * np.pi * hz * np.arange(rate) / rate) for hz in (200, 400, 600))
    soundfile.write(tmp_path / f"a.{suffix}", np.tile(wave[:, None], channels), rate, subtype)
    measures = helpers.acoustic_features(read_corpus(folder_of(tmp_path, {"a.TextGrid": GRID})))
    assert np.allclose(measures[["F0", "RMSenergy"]], [200, np.sqrt(0.015)], rtol=0.01)


def test_silence_short_segments_and_edges_give_finite_measures(tmp_path):
    folder_of(
        tmp_path, {"a.TextGrid": textgrid([("phones", [(0, 0.005, "ʃ"), (0.005, 0.995, "a"), (0.995, 1.02, "t")])])}
    )
    soundfile.write(tmp_path / "a.wav", np.r_[np.zeros(12_000), 0.1, np.zeros(3999)], 16_000)
    corpus = read_corpus(tmp_path)
    assert np.isfinite(helpers.acoustic_features(corpus)).all(axis=None)
    assert np.isfinite(helpers.filterbank_vectors(corpus)).all(axis=None)


def test_labels_never_get_another_speakers_audio(tmp_path):
    files = pairs("bob/a") | {"ann/b.wav": None, "ann/b.lab": "just the words", "bob/b.TextGrid": GRID}
    corpus = read_corpus(folder_of(tmp_path, files))
    assert list(corpus.audio) == ["bob/a"] and {"labels without audio", "transcript without times"} <= set(
        skipped(corpus)
    )


def test_each_speaker_may_have_folders_of_audio_and_labels(tmp_path):
    files = {
        f"{who}/{name}": content
        for who in ("ann", "bob")
        for name, content in {"wav/a.wav": None, "tg/a.TextGrid": GRID}.items()
    }
    assert list(read_corpus(folder_of(tmp_path, files), speaker="folder:1").audio) == ["ann/wav/a", "bob/wav/a"]
