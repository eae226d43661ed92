"""The default book, as ``make book`` left it."""

import io

import numpy as np
import pandas as pd
import pytest

from helpers import published
from helpers.paths import ROOT
from helpers.site.csv_files import to_csv
from tests.browser import inspect_site
from tests.test_manual import OWN_DATA, examples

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
    both = scores.query("source == 'dunbar2015'").merge(published.figure4(), on=["representation", "contrast"])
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


def test_the_manual_makes_every_result_table_from_the_public_names(default_book):
    exec("\n".join(examples("python", "python")[OWN_DATA:]), made := {})
    parts = {  # the rows of a file that a variable stands for, where those are not all
        "alignment": "source == 'librispeech' and representation == 'acoustic'",
        "by_layer": "family == 'wav2vec2-base-960h'",
        "turkish": "source == 'wikipron/tur' and representation == 'lexicon-factors'",
        "sensitivity": "source == 'librispeech'",
        "best_layers": "model == 'wav2vec2-base-960h'",
        "languages": "representation == 'lexicon-factors'",
        "words": "condition == 'types without -s and -ed'",
    }
    files = {path.stem.replace("-", "_"): path for path in (default_book / "results").glob("*.csv")}
    labelling = {"source", "input", "family", "representation", "model", "condition", "draw", "tokens", "sequences"}
    for name, path in (files | dict.fromkeys(("by_layer", "turkish"), files["alignment"])).items():
        built, own = pd.read_csv(path, low_memory=False), pd.read_csv(io.BytesIO(to_csv(made[name])), low_memory=False)
        built = built.query(parts[name]).reset_index(drop=True) if name in parts else built
        columns = built.columns.difference(labelling, sort=False)
        pd.testing.assert_frame_equal(own[columns], built[columns], check_dtype=False, atol=1e-8, obj=name)


def test_fixed_sentences_hold_for_the_default_data(site, default_book):
    pages = site[1]
    assert "yet a consistency of −0." in pages["uncertainty"] and "our lists hold 30 of the 30" in pages["ranking"]
    assert "Q² is 0.5" in pages["decodable"] and "So [h] alone could produce much" in pages["held_out"]
    assert "The recipe fails this control" in pages["controls"]
    assert not [name for name in ("reproduction", "decodable") if "frepbook" in pages[name]]
    assert all(
        f"In {name}, the test finds a direction for voice" in pages["words"]
        for name in ("lexicon-factors", "phonotactic-nn")
    )
    assert all(
        words in pages["languages"] for words in ("positive control fails", "3 of the seven", "negative control holds")
    )
    assert "the evidence is firm for coronal-labial and voice." in pages["languages"]
    assert "largely through two suffixes" in pages["index"]
    assert "voicing, unblocked airflow, sonority, nasality and vowel backness than with arbitrary" in pages["index"]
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
    assert pages["alignment"].count("0.9684") == 3  # the three routes agree
