"""Whole builds of the default book."""

import json
import os
import subprocess
import sys
import venv

import nbformat
import numpy as np
import pandas as pd
import pytest

from helpers import published
from helpers.paths import ROOT
from tests.browser import inspect_site
from tests.synthetic import CONSONANTS
from tests.test_command import frepbook

pytestmark = pytest.mark.book


def build(out, *arguments, **options):
    run = frepbook("build", "--out", out, *arguments, **options)
    assert run.returncode == 0 and "Warning" not in run.stderr, run.stderr
    return out


def tables(out):
    return {path.name: path.read_bytes() for path in (out / "results").glob("*.csv")}


@pytest.fixture(scope="module")
def book(need, tmp_path_factory):
    need("dunbar2015")
    return build(tmp_path_factory.mktemp("book"))


@pytest.fixture(scope="module")
def site(book):
    return inspect_site(book / "html")


def test_every_page_is_sound_in_a_browser(site, book):
    faults, pages = site
    assert faults == [] and len(pages) > 30
    for path in (book / "notebooks").iterdir():
        assert str(ROOT) not in path.read_text(encoding="utf-8")
        assert any((book / "html" / "_sources").rglob(path.name))
        if path.stem not in ("index", "discussion", "parameters"):
            assert "Summary" in pages[path.stem] and "Exercises" in pages[path.stem]


def test_the_results(book):
    scores = pd.read_csv(book / "results" / "alignment.csv")
    both = scores.query("source == 'dunbar2015'").merge(published.figure4(), on=["representation", "contrast"])
    assert len(both) == 24 and np.abs(both.auc_x - both.auc_y).max() < 1e-6
    assert scores.groupby("family").ci_low.count().to_dict() == {
        "ami": 0,
        "dunbar2015": 0,
        "librispeech": 6,
        "librispeech layers": 0,
    }
    assert scores.p_holm.notna().all() and scores.query("source == 'ami'").runs.max() == 20
    classes = pd.read_csv(book / "results" / "classification.csv")
    assert classes.groupby("split").size().to_dict() == {"phone": 22, "speaker": 22, "stratified": 132, "text": 22}
    assert len(pd.read_csv(book / "results" / "ranking.csv")) == 11 * 2 * 106
    assert len(list((book / "figures").glob("*.pdf"))) > 25


def test_fixed_sentences_hold_for_the_default_data(site):
    pages = site[1]
    assert "m–w" in pages["continuous"].split("The list of pairs")[0]
    assert "The recipe fails this control" in pages["controls"]
    assert pages["alignment"].count("0.9684") == 3  # the three routes agree


def test_without_downloads_it_builds_and_the_prose_follows_the_parameters(site, tmp_path):
    nowhere = os.environ | {"FREPBOOK_DATA": str(tmp_path / "none")}
    changes = "-p download false -p svd_size 12 -p scaling none -p permutations 0 -p resamples 0 -p max_tokens 1500"
    faults, pages = inspect_site(
        build(tmp_path / "out", *changes.split(), "-p", "phones", " ".join(CONSONANTS), env=nowhere) / "html"
    )
    assert faults == []
    assert all("frepbook" not in site[1][name] and "absent" in pages[name] for name in ("reproduction", "continuous"))
    assert "0.980" in pages["reproduction"] and "(40, 12)" in pages["representations"]
    assert pages["alignment"].split("aligns best")[1][:40] != site[1]["alignment"].split("aligns best")[1][:40]
    assert "dunbar2015" not in set(pd.read_csv(tmp_path / "out" / "results" / "alignment.csv").source)


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_installed_elsewhere_it_repeats_the_recorded_build(book, tmp_path, route):
    """The wheel starts from an empty cache, so its identical results were all computed again."""
    venv.create(tmp_path / "env", with_pip=True)
    pip, package = [tmp_path / "env" / "bin" / "pip", "-q"], f"git+{ROOT.as_uri()}"
    if route == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", "-w", tmp_path, ROOT], check=True)
        [package] = tmp_path.glob("*.whl")
    subprocess.run([*pip, "install", "-c", ROOT / "requirements.txt", package], check=True)
    env = os.environ | ({"FREPBOOK_CACHE": str(tmp_path / "cache")} if route == "wheel" else {})
    command = [tmp_path / "env" / "bin" / "frepbook", "build", "-f", book / "results" / "run.json"]
    subprocess.run(command, cwd=tmp_path, env=env, check=True)
    assert tables(tmp_path / "_build") == tables(book) and (tmp_path / "_build" / "html" / "index.html").exists()
    assert json.loads((tmp_path / "_build" / "results" / "run.json").read_bytes())["versions"]["frepbook"]


def test_a_chapter_runs_alone_under_papermill(tmp_path):
    subprocess.run(
        [
            sys.executable,
            "-m",
            "jupytext",
            "--to",
            "ipynb",
            ROOT / "notebooks" / "representations.py",
            "-o",
            tmp_path / "a.ipynb",
        ],
        check=True,
    )
    options = "-p svd_size 7 -p download false".split()
    subprocess.run([sys.executable, "-m", "papermill", "a.ipynb", "b.ipynb", *options], cwd=tmp_path, check=True)
    assert "(40, 7)" in str(nbformat.read(tmp_path / "b.ipynb", 4))
