"""The committed tables are what our code measures, and are used only under their own settings."""

import numpy as np
import pandas as pd
import pytest

from helpers import InputError, open_data
from helpers.analysis.classification import BEST_15
from helpers.measuring.filterbank import Filterbank
from helpers.parameters import Parameters
from helpers.paths import DATA, download_folder
from helpers.study import Study

QUICK = {"permutations": 99, "resamples": 20, "download": False}


@pytest.mark.parametrize("name", [name for name in open_data.OpenData().recipes if "layers" not in name])
def test_measuring_again_gives_the_committed_table(need, name, tmp_path):
    need(name.split("-")[0])
    open_data.OpenData(download=False).regenerate(name, tmp_path)
    (fresh, settings), (committed, made_with) = (
        open_data.load(f / f"{name}.npz") for f in (tmp_path, open_data.MEASURED)
    )
    assert settings == made_with and fresh.index.equals(committed.index) and fresh.columns.equals(committed.columns)
    fresh, committed = fresh.astype(float), committed.astype(float)
    close = (fresh - committed).abs() <= 1e-2 * committed.std() * (name.split("-")[0] != "ami")
    assert close.mean().min() > 0.999  # on another processor, a near-tie between two pitch peaks may go the other way


def test_emodb_has_every_measure_and_the_expected_tokens():
    tokens = open_data.OpenData().table("emodb-tokens")
    assert tokens.shape[1] == 106 and np.isfinite(tokens).all(axis=None) and tokens.nunique().min() > 100
    assert [tokens.index.isin(list(phones), level="phone").sum() for phones in ("mnŋlrjh", "iɪyʏeɛœuʊoɔa")] == [
        3834,
        5393,
    ]


def test_the_committed_data_stay_small():
    assert sum(path.stat().st_size for path in DATA.rglob("*")) < 25e6


def test_other_settings_never_get_the_committed_table(monkeypatch, tmp_path):
    monkeypatch.setenv("FREPBOOK_DATA", str(tmp_path))
    with pytest.raises(InputError, match="frepbook download librispeech"):
        open_data.OpenData(Filterbank(mel_bands=39), download=False).table("librispeech-filterbank")


@pytest.fixture(scope="module")
def default():
    return Study(Parameters(**QUICK))


@pytest.mark.parametrize(
    "name, value, representation",
    [
        ("mel_bands", 20, "acoustic"),
        ("frames", 3, "acoustic"),
        ("window", 10, "acoustic"),
        ("stop_anchor", 0.8, "acoustic"),
        ("scaling", "none", "acoustic"),
        ("min_tokens", 60, "acoustic"),
        ("embedding_size", 3, "phonotactic-nn"),
        ("seed", 1, "phonotactic-nn"),
        ("svd_size", 10, "phonotactic-svd"),
    ],
)
def test_a_setting_changes_the_scores(need, default, name, value, representation):
    if hasattr(Filterbank, name):
        need("librispeech")
    studies = default, Study(Parameters(**QUICK, **{name: value}))
    before, after = (s.score({"": s.representations[representation]}, permutations=0).auc for s in studies)
    assert (before - after).abs().max() > 0.003


def test_librispeech_as_a_users_corpus_gives_the_default_scores(need, default):
    need("librispeech")
    own = Study(Parameters(**QUICK, corpus=download_folder() / "librispeech", labels=DATA / "librispeech-segments.csv"))
    ours, theirs = (
        s.alignment.query("representation == 'acoustic'")[["auc", "ci_low", "ci_high"]] for s in (default, own)
    )
    assert np.allclose(ours, theirs, atol=1e-3) and set(own.alignment.source) == {"user"}
    assert own.alignment.query("representation == 'phonotactic-svd'").ci_low.notna().all()


def test_emodb_as_a_users_corpus_gives_the_default_accuracies(need, default):
    need("emodb")
    own = Study(Parameters(**QUICK, corpus=download_folder() / "emodb"))
    ours, theirs = (s.cross_validate(BEST_15)[["group", "feature", "n_tokens", "accuracy"]] for s in (default, own))
    pd.testing.assert_frame_equal(ours, theirs, atol=0.005)
    assert own.corpus.skipped.groupby("reason")["count"].sum()["unknown label"] == 467


def test_a_large_corpus_is_sampled_by_seed():
    first, again, other = (Study(Parameters(max_tokens=500, seed=seed)).tokens for seed in (0, 0, 1))
    assert len(first) == 500 and first.equals(again) and not first.equals(other)
