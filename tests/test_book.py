"""The default book, as ``make book`` left it."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

import helpers
from helpers.paths import ROOT
from tests.browser import inspect_site
from tests.conftest import USUAL_CACHE

pytestmark = [pytest.mark.book, pytest.mark.xdist_group("default book")]


@pytest.fixture(scope="module")
def site(default_book):
    return inspect_site(default_book / "html")


def test_every_page_is_sound_in_a_browser(site, default_book):
    faults, pages = site
    assert faults == [] and len(pages) > 30
    for path in (default_book / "notebooks").iterdir():
        assert str(ROOT) not in path.read_text(encoding="utf-8")
        assert any((default_book / "html" / "_sources").rglob(path.name))
        if path.stem not in ("index", "discussion", "parameters"):
            assert "Summary" in pages[path.stem] and "Exercises" in pages[path.stem]


def test_the_results(default_book):
    scores = pd.read_csv(default_book / "results" / "alignment.csv")
    both = scores.query("source == 'dunbar2015'").merge(
        helpers.load_published("dunbar2015-figure4"), on=["representation", "contrast"]
    )
    assert len(both) == 24 and np.abs(both.auc_x - both.auc_y).max() < 1e-6
    lexicons = scores[scores.source.str.startswith("wikipron/")]
    scores, pooled = scores.drop(lexicons.index), pd.read_csv(default_book / "results" / "languages.csv")
    assert lexicons.groupby("representation").source.nunique().tolist() == [58] * 3 and lexicons.excess.notna().all()
    assert pooled.query("contrast == 'voice'").verdict.tolist() == ["above chance"] * 3
    assert scores.groupby("source").consistency_low.count().to_dict() == {"ami": 0, "dunbar2015": 0, "librispeech": 6}
    assert sorted(set(scores.groupby(["source", "family"]).size())) == [6, 78]
    assert scores.p_holm.notna().all() and scores.wrong_partners.notna().all()
    assert set(lexicons.verdict) == {"above chance", "not above chance", "not testable"}
    assert lexicons.p_value.isna().equals(lexicons.pairs < 3)
    assert "vowels" in set(lexicons.query("source == 'wikipron/eng'").group)
    classes = pd.read_csv(default_book / "results" / "classification.csv")
    assert classes.groupby("split").size().to_dict() == {"phone": 20, "speaker": 33, "stratified": 198, "text": 33}
    assert len(pd.read_csv(default_book / "results" / "ranking.csv")) == 11 * 2 * 106
    assert len(list((default_book / "figures").glob("*.pdf"))) > 25


def test_plain_jupyter_book_renders_the_same_chapters(default_book, tmp_path):
    command = [Path(sys.executable).with_name("jupyter-book"), "build", ".", "-W", "--path-output", tmp_path]
    environment = os.environ | {"FREPBOOK_CACHE": str(USUAL_CACHE)}  # where make book has left the chapters
    run = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, encoding="utf-8")
    assert run.returncode == 0, run.stdout[-2000:] + run.stderr[-2000:]

    def outputs(html, name):
        page = BeautifulSoup(max(html.rglob(name), key=lambda path: path.stat().st_size).read_bytes(), "html.parser")
        return [output.text for output in page.select(".cell_output")]

    for name in ("index.html", "languages.html", "discussion.html"):
        assert outputs(tmp_path / "_build" / "html", name) == outputs(default_book / "html", name) != []


def test_the_results_of_the_default_book_load_without_a_folder(default_book, monkeypatch):
    monkeypatch.setenv("FREPBOOK_CACHE", str(USUAL_CACHE))
    built, loaded = helpers.load_results(default_book / "results"), helpers.load_results()
    assert built.keys() - loaded.keys() == {"claims"} and all(built[name].equals(loaded[name]) for name in loaded)
    manual = (ROOT / "book" / "manual" / "results.md").read_text(encoding="utf-8")
    assert not [name for name in built if f"`{name}.csv`" not in manual]


def test_the_controls_hold(default_book):
    tables = helpers.load_results(default_book / "results")
    alarms = tables["calibration"].set_index("world")
    assert len(alarms) == 36 and alarms.rotations.between(0.03, 0.07).all()
    assert alarms.shuffles["pure noise"].max() < 0.07 and alarms.shuffles["noise in a few directions"].min() > 0.4

    rates = tables["planted"].pivot_table("is_found", "representation", "is_planted")
    assert rates[False].max() <= 0.07 and rates[True]["phonotactic-svd"] < 0.3
    assert rates[True].drop(["phonotactic-svd", "clipped"]).min() > rates[True]["clipped"] > 0.3
    kept = tables["svd-control"].query("contrast in ('nasal', 'voice')").groupby("representation").consistency
    assert kept.max()["30 dimensions"] < 0.25 < 0.7 < kept.min()["as they are"]

    rates = tables["group-controls"].set_index("groups").drop(columns="source")
    assert rates.drop("swapped labels").max(axis=None) <= 0.07 and rates.direction["swapped labels"] > 0.9
    q2 = tables["articulation"].set_index(["predictor", "property"]).q2
    assert q2["articulation (control)"].min() > 0.5
    assert q2["LibriSpeech"].round(2).tolist() == [0.37, 0.24, 0.42, 0.03]  # as a closed form of the nested ridge gives


def test_fixed_sentences_hold_for_the_default_data(site, default_book):
    pages = site[1]
    assert "yet a consistency of −0." in pages["reproduction"] and "our lists hold 30 of the 30" in pages["ranking"]
    assert "In noise, 4%" in pages["decodable"] and "So [h] alone could produce much" in pages["held_out"]
    assert "residual ranking 8 measures" in pages["redundancy"] and "2 ZCR mfcc0 3 MCR" in pages["redundancy"]
    assert "same sign in both groups for all 8 cues. Its size differs" in pages["groups"]
    assert not [name for name in ("reproduction", "decodable") if "frepbook" in pages[name]]
    assert "In lexicon-factors, the test finds a direction for voice" in pages["words"]
    for name in ("alignment", "reproduction"):
        assert "In phonotactic-nn, the test finds a direction for voice" in pages[name]
    assert all(
        words in pages["languages"] for words in ("positive control fails", "3 of the 7", "negative control holds")
    )
    assert "the evidence is firm for coronal-labial and voice." in pages["languages"]
    assert "largely through two suffixes" in pages["index"]
    assert "nasality and vowel backness than with arbitrary" in pages["index"]
    words = pd.read_csv(default_book / "results" / "words.csv").query(
        "representation == 'lexicon-factors' and contrast == 'voice'"
    )
    voice = words.groupby("condition").consistency.mean()
    assert voice["tokens without the 100 commonest"] > 0.5 > 0.2 > voice["types without obstruent clusters"]
    assert voice.filter(like="at random").min() > 0.4
    over_time = (
        pd.read_csv(default_book / "results" / "time-classification.csv").set_index(["feature", "point"]).sort_index()
    )
    for place in ("labial", "coronal", "dorsal"):
        assert over_time.balanced_accuracy[place].drop(["all", "50% and duration"]).idxmax() in ("80%", "end")
    assert (over_time.gain_low.xs("all", level="point") > 0).tolist() == [False, True, True, False, True, True]
    assert over_time.balanced_low.xs("20 ms before", level="point").min() > 0.5
    assert pages["alignment"].count("0.9684") == 2  # the two routes agree
