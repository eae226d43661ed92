"""The report's pages under each kind of input, checked below the kernels and the rendering."""

import re

import numpy as np
import pandas as pd
import pytest

from tests import synthetic
from tests.browser import leaks
from tests.report_runner import run_report

pytestmark = pytest.mark.book
NASTY = "+<b>$x$</b> `y` | {ref}*z* \\(1\\)"
QUICK = {"permutations": 499, "resamples": 30, "assignments": 4, "folds": 3}


@pytest.fixture
def pages_of(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (folder := tmp_path / "results").mkdir()

    def run(allowed=(), **values):
        run.tables, pages = run_report(folder=folder, **QUICK | values)
        assert {name: found for name, text in pages.items() if (found := leaks(text, allowed))} == {}
        return pages

    return run


def assert_only_theirs(pages):
    assert not [name for name, text in pages.items() if re.search("LibriSpeech|EmoDB|AMI|TIMIT|Buckeye", text)]


def write_vectors_with_contrasts(folder):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(7, 3)), ["p", "b", "t", "d", "ʃ", "ʒ", "NA"])
    table.loc["ʒ"] = table.loc["ʃ"]
    table.to_csv(folder / "one $a$.csv")
    table.iloc[2:, :1].to_csv(folder / "two.tsv", sep="\t", header=["x"])
    pairs = [f"{NASTY},{a},{b}" for a, b in ("bp", "dt", "ʒʃ")] + ["nasal,m,b", "nasal,n,d", "place,p,t", "place,b,d"]
    (folder / "c.csv").write_text("\n".join(["contrast,first,second", *pairs]), encoding="utf-8")
    return {"vectors": ["one $a$.csv", "two.tsv"], "contrasts": "c.csv"}


def write_features(folder):
    rows = [
        f"{p},{'+' if p in 'bdɡ' else '-'},{place},+" for place, both in enumerate(["pb", "td", "kɡ"], 2) for p in both
    ]
    (folder / "f.csv").write_text("\n".join([f"phone,{NASTY},place,always", *rows]), encoding="utf-8")
    return {"features": "f.csv", "min_pairs": 2}


def test_a_small_flat_corpus_with_its_own_features(tmp_path, pages_of):
    synthetic.write_corpus(tmp_path / "c", {"a": synthetic.recordings(1, rounds=4)["speaker0/story"]}, rate=8000)
    assert_only_theirs(pages := pages_of([NASTY], corpus="c", excerpt=True, **write_features(tmp_path)))
    for words in ("unknown speakers", "below 16 kHz", "your feature table", "never differ", "audio element"):
        assert words in pages["data"]
    assert NASTY in pages["index"] and "no speaker could be held out" in pages["index"]
    assert "all tokens are in one class" in pages["classification"]


def test_tables_of_means_are_told_only_of_what_they_have(tmp_path, pages_of):
    assert_only_theirs(pages := pages_of([NASTY, "one $a$"], **write_vectors_with_contrasts(tmp_path)))
    assert set(pages) == {"index", "data", "alignment"}
    assert not re.search("(?i)neural|speaker|chapter|token|corpus|spectrum", " ".join(pages.values()))
    assert "The table one $a$ has one row for each of 6 phones, and 3 measures: 0, 1, 2." in pages["index"]
    assert f"Two pairs are too few to test {NASTY} (" in pages["index"]
    assert "There is no score for nasal" in pages["index"]
    assert "equal vectors have no frep" in pages["alignment"]


def test_a_miss_comes_with_what_was_tested_its_size_and_what_it_does_not_show(tmp_path, pages_of):
    table = pd.DataFrame(np.random.default_rng(1).normal(size=(15, 9)), synthetic.CONSONANTS).add_prefix("x")
    table.to_csv(tmp_path / "english.csv")
    front, scores = pages_of(vectors="english.csv")["index"], pages_of.tables["alignment"]
    assert "We tested 6 contrasts among the 15 phones of the table english." in front
    assert all(f"{row.contrast} ({row.consistency:z.2f})".replace("(-", "(−") in front for row in scores.itertuples())
    assert "no more clearly than chance" in front and "does not show that a feature is absent" in front
    assert "The tests are turned off" in pages_of(vectors="english.csv", permutations=0)["index"]


def test_transcripts_in_another_language(tmp_path, pages_of):
    words = np.random.default_rng(0).choice([*"p b t d k ɡ pʰ tʰ kʰ ɲ a i u #".split()], (300, 12))
    (tmp_path / "t.txt").write_text("\n".join(map(" ".join, words)), encoding="utf-8")
    assert_only_theirs(pages := pages_of(transcripts="t.txt"))
    assert "aspirated" in pages["index"] and "nasal: no pair" in pages["data"]
    assert "phonotactic-svd-boundaries" in pages["alignment"]


def test_a_table_of_tokens_with_groups(tmp_path, pages_of):
    table = pd.read_csv(synthetic.peterson_barney(tmp_path / "pb.Table"), sep="\t").rename(columns={"F1": NASTY})
    table = table.assign(Sex=table.Sex.replace("f", NASTY), F3=table.F3.mask(table.index % 9 == 0))
    table.to_csv(tmp_path / "vowels.csv", index=False)
    options = {"columns": ["F0", NASTY, "F2", "F3"], "by": "sex", "where": "type=m,w"}
    assert_only_theirs(pages := pages_of([NASTY], vectors="vowels.csv", **options))
    assert set(pages) == {"index", "data", "classification", "groups", "alignment"}
    assert f"high: {NASTY} (r = −0." in pages["index"] and f"into {NASTY} and m" in pages["index"]
    assert "back/round: the effect of F2" in pages["index"] and " Hz" not in pages["index"]  # their units are unknown


def test_chosen_tokens_of_a_few_speakers_name_no_one(tmp_path, pages_of):
    synthetic.write_corpus(tmp_path / "c", synthetic.recordings(4, rounds=24))
    (tmp_path / "m.csv").write_text("speaker,name\nspeaker0,Ann\nspeaker1,Bob\nspeaker2,Cem\nspeaker3,Dee\n")
    assert_only_theirs(pages := pages_of(corpus="c", metadata="m.csv", by="name", where="phone=stop name=Ann,Bob,Cem"))
    assert "Nothing was tested" in pages["groups"] and "into group 1, group 2 and group 3" in pages["index"]
    assert not re.search(r"Ann|Bob|Cem|speaker\d|story|audio element|first labelled speech", " ".join(pages.values()))
    assert set(pages_of.tables["comparison"].first_group) == {"Ann", "Bob"}
    assert "token that where does not choose" in pages["data"] and "speakers that it has never heard" in pages["time"]


def test_a_small_group_is_numbered_and_said_to_be_untested_and_a_file_is_never_named(tmp_path, pages_of):
    table = pd.read_csv(synthetic.peterson_barney(tmp_path / "pb.Table"), sep="\t").query("Speaker <= 13")
    table["town"] = np.select([table.Speaker <= 6, table.Speaker <= 12], ["north", "south"], "Zed's farm")
    table.assign(wav=np.where(table.index % 2, "Ann.wav", "Bob.wav")).to_csv(tmp_path / "t.csv", index=False)
    pages = pages_of(vectors="t.csv", by="town")
    assert "into group 1, north and south" in pages["index"] and "so we only describe group 1." in pages["index"]
    assert not re.search("Zed|Ann|Bob", " ".join([*pages.values(), *pages_of(vectors="t.csv", by="wav").values()]))


def test_a_corpus_with_some_unknown_speakers_gets_its_pages_without_intervals(tmp_path, pages_of):
    made = {f"take{number}": own for number, own in enumerate(synthetic.recordings(6).values())}
    synthetic.write_corpus(tmp_path / "c", made)
    (tmp_path / "m.csv").write_text("recording,speaker\n" + "".join(f"take{i},s{i}\n" for i in range(5)))
    tables, _ = run_report(["decoding"], corpus="c", metadata="m.csv", **QUICK)
    scores = tables["decoding-alignment"]
    assert scores.consistency.notna().all() and scores.consistency_low.isna().all()


def test_the_cues_lead_and_the_release_is_related_to_vot(tmp_path, pages_of):
    rng, made = np.random.default_rng(0), {}
    for speaker in range(10):
        stops = rng.permutation(list("ptkbdg") * 3)
        releases = np.where(np.isin(stops, list("ptk")), 0.06, 0.015) + rng.normal(0, 0.002, 18)
        releases += 0.02 * (speaker % 2) * np.isin(stops, list("ptk"))
        lengths = np.column_stack([0.12 - releases, releases, np.full(18, 0.1)]).ravel()
        labels = [label for stop in stops for label in (f"{stop}cl", stop, rng.choice(["iy", "s", "z"]))]
        times = np.r_[0, lengths.cumsum()].round(4)
        made[f"s{speaker}/a"] = rng.normal(0, 0.1, 64_000), list(zip(times, times[1:], labels, strict=False))
    synthetic.write_corpus(tmp_path / "c", made, "timit")
    (tmp_path / "m.csv").write_text("speaker,sex\n" + "".join(f"s{i},{'fm'[i % 2]}\n" for i in range(10)))
    pages = pages_of(corpus="c", metadata="m.csv", by="sex", where="phone=stop")
    assert re.search(
        r"voice: (release|closure) duration \(r = .?0\.9\d\), with a mean of \S+ ms in \[b d ɡ\]", pages["index"]
    )
    assert re.search(
        r"voice: the effect of release duration, .*? is −4\d\.\d ms for f and −6\d\.\d ms for m", pages["index"]
    )
    assert "voice onset time (VOT)" in pages["classification"]
    front = pages_of(corpus="c", columns="release duration")["index"]  # [s] and [z] have none
    assert re.search(r"voice: release duration .*? in \[b d ɡ\] and \S+ ms in \[p t k\], over the 180 tokens", front)


def test_a_lexicon(tmp_path, pages_of):
    (tmp_path / "l.txt").write_text("\n".join(map(" ".join, synthetic.words(900, harmony=True))), encoding="utf-8")
    assert_only_theirs(pages := pages_of(lexicon="l.txt"))
    assert re.search(r"\(lexicon-tier\): back \(0\.\d\d\)", pages["index"]) and "the IPA chart" in pages["data"]


def test_contrasts_alone_are_applied_to_the_open_data(tmp_path, pages_of, empty_cache, monkeypatch):
    monkeypatch.setattr("helpers.measuring.neural.TOLERANCE", 1e-3)  # nothing here reads the neural model's scores
    (tmp_path / "c.csv").write_text("contrast,first,second\ntense,i,ɪ\ntense,u,ʊ\ntense,eɪ,ɛ\n", encoding="utf-8")
    pages = pages_of(contrasts="c.csv", max_tokens=600, assignments=0, embedding_size=2, permutations=19)
    assert all(name in pages["index"] for name in ("LibriSpeech", "AMI", "EmoDB", "seeded sample"))
    assert "tense" in pages["librispeech-alignment"] and "voice" not in pages["librispeech-alignment"]
    files = "alignment best-layers classification contrasts cues ranking recalls redundancy sensitivity"
    assert sorted(pages_of.tables) == [*files.split(), "time-alignment", "time-classification", "tokens", "words"]
