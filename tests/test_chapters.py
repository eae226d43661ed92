"""The chapters' visible cells alone, a changed cell, and unusual parameters."""

from dataclasses import replace

import numpy as np
import pytest

import helpers
from helpers.parameters import checked_parameters
from helpers.site import book, results
from helpers.site.rendering import chapter_names
from helpers.site.runner import Executed
from helpers.site.sources import read_notebook
from helpers.study.from_parameters import datasets_of
from tests import synthetic
from tests.browser import leaks
from tests.chapter_cells import run_all, run_visible
from tests.conftest import use_cache

pytestmark = pytest.mark.book
QUICK = {"permutations": 19, "resamples": 0, "assignments": 4, "folds": 2, "simulations": 10, "planted": 1}
QUICK |= {"embedding_size": 3, "max_tokens": 3000}
FEW_LANGUAGES = [f"wikipron/{iso}" for iso in "tur fin hun deu kor tha ara tgl kat".split()]


@pytest.fixture(scope="module")
def rough_cache(tmp_path_factory):
    """Keep these tests' half-trained neural models from all other tests."""
    with pytest.MonkeyPatch.context() as patch:
        yield use_cache(patch, tmp_path_factory.mktemp("rough"))


@pytest.fixture
def few_languages(monkeypatch, rough_cache):
    listed = helpers.load_languages().loc[FEW_LANGUAGES]
    monkeypatch.setattr("helpers.loading.load_languages", listed.copy)
    monkeypatch.setattr("helpers.measuring.neural.TOLERANCE", 1e-3)  # no test here reads the neural model's scores


@pytest.mark.xdist_group("visible cells")  # they share the trained neural models
@pytest.mark.parametrize("name", [name for name in chapter_names() if name not in ("index", "parameters")])
def test_the_visible_cells_run_alone(name, default_book, few_languages, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    variables = run_visible(name, **QUICK, results=default_book / "results")
    assert variables["helpers"] is helpers and not list(tmp_path.iterdir())


def test_a_changed_cell_changes_the_page_and_the_saved_tables(few_languages):
    source = read_notebook("languages")
    [cell] = (cell for cell in source.cells if "helpers.load_languages()" in cell.source)
    cell.source = cell.source.replace("load_languages()", "load_languages().query('family != \"Indo-European\"')")
    saved, text, _ = run_all(source, {"permutations": 199})
    assert "8 languages in 7 families" in text and "German" not in text and not leaks(text)
    assert set(saved["alignment", 0].source) == {*FEW_LANGUAGES} - {"wikipron/deu"}
    assert saved["languages", 0].languages.max() == saved["four-ways", 0].languages.max() == 8
    voice = saved["alignment", 0].query("contrast == 'voice' and representation == 'lexicon-factors'")
    by_hand = voice.consistency.groupby(voice.source.map(helpers.load_languages().family)).mean().mean()
    assert f"voice {len(voice)} 7 {by_hand:.2f}" in text


def test_without_downloads_it_runs_and_the_prose_follows_the_parameters(few_languages, tmp_path, monkeypatch):
    monkeypatch.setenv("FREPBOOK_DATA", str(tmp_path / "none"))
    changes = {"svd_size": 12, "scaling": "none", "permutations": 0, "max_tokens": 1500, "phones": synthetic.CONSONANTS}
    p = checked_parameters(QUICK | changes | {"download": False})
    pages, executed = {}, []
    for job in sorted(book.jobs_for(p, datasets_of(p)), key=lambda job: "results" in job.values):
        if "results" in job.values:
            results.write_tables(book.gathered(executed), tmp_path / "results")
            job = replace(job, values={"results": tmp_path / "results"})
        saved, pages[job.name], _ = run_all(job.source, job.values)
        executed.append(Executed(job, job.source, "", saved))
    assert {name: found for name, text in pages.items() if (found := leaks(text))} == {} and "groups" not in pages
    assert all("absent from this build" in pages[name] for name in ("representations", "reproduction", "decodable"))
    assert "0.980" in pages["reproduction"] and "phonotactic-svd 15 12" in pages["representations"]
    assert "0.9684" not in pages["alignment"] and "in the sound" not in pages["index"]
    assert "dunbar2015" not in set(helpers.load_results(tmp_path / "results")["alignment"].source)


def test_the_recipe_for_one_token_is_the_librarys():
    variables = run_visible("representations", until="stack =", window=100.0)  # then both have 2,048 points
    ours = helpers.filterbank_vectors(variables["sentence"], window=100, min_tokens=1).loc["h"]
    assert np.abs(variables["stack"].ravel() - ours).max() < 1e-3
