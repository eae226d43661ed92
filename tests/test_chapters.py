"""The chapters under unusual parameters, checked below the rendering step."""

import pytest

from tests import synthetic
from tests.browser import leaks
from tests.chapter_runner import chapter_texts
from tests.test_report import QUICK
from tests.test_speech_model import save_tiny_model, with_torch

pytestmark = pytest.mark.book


def pages_of(folder, **values):
    pages = chapter_texts(folder, **QUICK | values)
    assert {name: found for name, text in pages.items() if (found := leaks(text))} == {}
    return pages


@with_torch
def test_other_models_without_a_corpus_leave_the_calibration_alone(tmp_path):
    save_tiny_model(tmp_path / "one")
    save_tiny_model(tmp_path / "other", "Hubert")
    quick = {"only": ["uncertainty"], "permutations": 19, "resamples": 0, "simulations": 10}
    with_models = pages_of(tmp_path, model=["one", "other"], **quick)
    assert with_models == pages_of(tmp_path, **quick)  # so the layer that it calls wav2vec2's is wav2vec2's


def test_without_downloads_it_runs_and_the_prose_follows_the_parameters(tmp_path):
    changes = {
        "svd_size": 12,
        "scaling": "none",
        "permutations": 0,
        "resamples": 0,
        "max_tokens": 1500,
        "simulations": 10,
        "planted": 1,
    }
    nowhere = {"FREPBOOK_DATA": str(tmp_path / "none")}
    pages = pages_of(tmp_path, env=nowhere, download=False, phones=synthetic.CONSONANTS, **changes)
    assert all("absent" in pages[name] for name in ("reproduction", "decodable"))
    assert "0.980" in pages["reproduction"] and "(40, 12)" in pages["representations"]
    assert "0.9684" not in pages["alignment"] and "dunbar2015" not in pages["index"]
