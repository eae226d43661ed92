"""Whole builds from a user's inputs, and builds that fail."""

import re
import shutil

import numpy as np
import pandas as pd
import pytest

import helpers
from helpers.errors import BuildError
from helpers.parameters import Parameters
from helpers.paths import ROOT
from helpers.site import build as building
from helpers.site import chapters
from helpers.study import Study
from tests import synthetic
from tests.browser import inspect_site
from tests.test_book import build
from tests.test_speech_model import save_tiny_model, with_torch

pytestmark = pytest.mark.book
NASTY = "+<b>$x$</b> `y` | {ref}*z* \\(1\\)"
MANUAL = {path.stem for path in (ROOT / "book").rglob("*.md")} | {"parameters"}


def read_book(out, allowed=()):
    faults, pages = inspect_site(out / "html", allowed)
    assert faults == []
    return {name: text for name, text in pages.items() if name not in MANUAL}


def assert_only_theirs(out, pages):
    assert not [name for name, text in pages.items() if re.search("LibriSpeech|EmoDB|AMI|TIMIT|Buckeye", text)]
    for path in (out / "results").glob("*.csv"):
        assert set(pd.read_csv(path).get("source", ["user"])) == {"user"}


@with_torch
def test_a_corpus_with_a_model_from_a_parameter_file(toy_folder, tmp_path):
    shutil.copytree(toy_folder, tmp_path / "my study" / toy_folder.name)
    save_tiny_model(tmp_path / "my study" / "tiny")
    settings = f"corpus: {toy_folder.name}\nmodel: tiny\npermutations: 999\nresamples: 50\nassignments: 4\nfolds: 3\n"
    (tmp_path / "my study" / "study.yaml").write_text(settings, encoding="utf-8")
    pages = read_book(out := build(tmp_path / "mein Buch", "-f", "my study/study.yaml", cwd=tmp_path))
    assert_only_theirs(out, pages)
    assert {"layers", "decodable", "held_out"} < set(pages) and not {"reproduction", "controls"} & set(pages)
    assert "speaker7" in pages["data"] and "our English table" in pages["data"]
    scores = pd.read_csv(out / "results" / "alignment.csv").set_index("representation")
    in_a_notebook = helpers.alignment(helpers.filterbank_vectors(helpers.read_corpus(toy_folder)))
    assert scores.loc["acoustic"].auc.tolist() == pytest.approx(in_a_notebook.auc.tolist())
    assert scores.loc["tiny:layer02"].ci_low.notna().all()


def test_a_small_flat_corpus_with_its_own_features(tmp_path):
    synthetic.write_corpus(tmp_path / "c", {"a": synthetic.recordings(1, rounds=4)["speaker0/story"]}, rate=8000)
    rows = [
        f"{p},{'+' if p in 'bdɡ' else '-'},{place},+" for place, both in enumerate(["pb", "td", "kɡ"], 2) for p in both
    ]
    (tmp_path / "f.csv").write_text("\n".join([f"phone,{NASTY},place,always", *rows]), encoding="utf-8")
    out = build(tmp_path / "out", "-p", "corpus", "c", "-p", "features", "f.csv", "-p", "min_pairs", 2, cwd=tmp_path)
    pages = read_book(out, [NASTY])
    assert_only_theirs(out, pages)
    assert all(
        words in pages["data"] for words in ("Speakers are unknown", "below 16 kHz", "your table", "never differ")
    )
    assert NASTY in pages["classification"] and "all tokens are in one class" in pages["classification"]


def test_vectors_with_contrasts(tmp_path):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(7, 3)), ["p", "b", "t", "d", "ʃ", "ʒ", "NA"])
    table.loc["ʒ"] = table.loc["ʃ"]
    table.to_csv(tmp_path / "one $a$.csv")
    table.iloc[2:, :1].to_csv(tmp_path / "two.tsv", sep="\t", header=["x"])
    pairs = [f"{NASTY},{a},{b}" for a, b in ("bp", "dt", "ʒʃ")] + ["nasal,m,b", "nasal,n,d", "place,p,t", "place,b,d"]
    (tmp_path / "c.csv").write_text("\n".join(["contrast,first,second", *pairs]), encoding="utf-8")
    options = ["-p", "vectors", "one $a$.csv", "-p", "vectors", "two.tsv", "-p", "contrasts", "c.csv"]
    pages = read_book(out := build(tmp_path / "out", *options, cwd=tmp_path), [NASTY, "one $a$"])
    assert_only_theirs(out, pages)
    assert set(pages) == {"index", "data", "representations", "pca", "freps", "alignment", "uncertainty"}
    assert (
        NASTY in pages["alignment"] and "equal vectors have no frep" in pages["alignment"] and "NA (1)" in pages["data"]
    )
    assert pd.read_csv(out / "results" / "alignment.csv").contrast[0] == "'" + NASTY


def test_transcripts_in_another_language(tmp_path):
    words = np.random.default_rng(0).choice([*"p b t d k ɡ pʰ tʰ kʰ ɲ a i u #".split()], (300, 12))
    (tmp_path / "t.txt").write_text("\n".join(map(" ".join, words)), encoding="utf-8")
    pages = read_book(
        out := build(tmp_path / "out", "-p", "transcripts", tmp_path / "t.txt", "-p", "permutations", 999)
    )
    assert_only_theirs(out, pages)
    assert "PanPhon's table" in pages["data"] and "phonotactic-svd-boundaries" in pages["alignment"]


def test_contrasts_alone_are_applied_to_the_open_data(tmp_path):
    (tmp_path / "c.csv").write_text("contrast,first,second\ntense,i,ɪ\ntense,u,ʊ\ntense,eɪ,ɛ\n", encoding="utf-8")
    options = [
        "-p",
        "contrasts",
        tmp_path / "c.csv",
        "-p",
        "max_tokens",
        1000,
        "-p",
        "assignments",
        0,
        "-p",
        "permutations",
        999,
    ]
    pages = read_book(out := build(tmp_path / "out", *options))
    assert "LibriSpeech" in pages["index"] and "seeded sample" in pages["measures"] and "reproduction" not in pages
    assert set(pd.read_csv(out / "results" / "alignment.csv").contrast) == {"tense"}


@pytest.mark.parametrize(
    "cell, message",
    [
        ("# %%\n1 / 0", '(?s)chapter "pca" failed.*ZeroDivisionError'),
        ("# %% [markdown]\n# {ref}`nowhere`", "pca.*nowhere"),
    ],
)
def test_a_failure_names_the_chapter_and_leaves_the_earlier_book(tmp_path, monkeypatch, cell, message):
    shutil.copytree(ROOT / "notebooks", tmp_path / "notebooks")
    (tmp_path / "notebooks" / "pca.py").write_text(f"# %% [markdown]\n# (pca)=\n# # Title\n\n{cell}\n")
    monkeypatch.setattr(chapters, "ROOT", tmp_path)
    synthetic.folder_of(
        tmp_path, {"v.csv": "label,x,y\np,1,5\nb,2,3\nʃ,4,1\nʒ,8,9\nt,0,0\nd,3,3", "out/html/notes.txt": "old"}
    )
    with pytest.raises(BuildError, match=message):
        building.build(Study(Parameters(vectors=tmp_path / "v.csv", permutations=9)), tmp_path / "out")
    assert [path.name for path in (tmp_path / "out").rglob("*")] == ["html", "notes.txt"]
