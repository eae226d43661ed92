"""The committed tables are what our code measures, and are used only under their own settings."""

import numpy as np
import pandas as pd
import pytest

import helpers
from helpers import InputError, open_data
from helpers.analysis.feature_systems import paper_contrasts
from helpers.measuring.filterbank import Filterbank
from helpers.parameters import Parameters
from helpers.paths import DATA, download_folder
from helpers.study.stored import MEASURED
from tests.report_runner import datasets


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in open_data.TABLES if not name.endswith(("layers", "untrained"))])
def test_measuring_again_gives_the_committed_table(need, name, tmp_path):
    need(name.split("-")[0])
    open_data.regenerate(name, tmp_path, download=False)
    assert (tmp_path / f"{name}.npz").exists()
    for path in tmp_path.iterdir():
        assert_alike(*open_data.load(path), *open_data.load(MEASURED / path.name))


def assert_alike(fresh, settings, committed, made_with):
    assert settings == made_with and fresh.index.equals(committed.index) and fresh.columns.equals(committed.columns)
    are_counts = committed.to_numpy().dtype.kind == "i"
    fresh, committed = fresh.astype(float), committed.astype(float)
    close = (fresh - committed).abs() <= (
        0 if are_counts else (0.13 if committed.shape[1] == 637 else 1e-2) * committed.std()
    )  # a coarse step
    close |= fresh.isna() & committed.isna()
    assert close.mean().min() > 0.999  # on another processor, a near-tie between two pitch peaks may go the other way


def test_emodb_has_every_measure_and_the_expected_tokens():
    tokens = open_data.load(MEASURED / "emodb-tokens.npz")[0]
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
        open_data.LIBRISPEECH.dataset(Parameters(mel_bands=39, download=False)).table("filterbank")


def test_the_english_corpora_keep_to_the_papers_six():
    assert all(
        each.contrasts.equals(paper_contrasts()) for data in datasets() for each in data.representations.values()
    )
    for phones in ("i ɪ u ʊ ɛ ɔ", "m n ŋ b d ɡ"):
        with pytest.raises(InputError, match="the book works its examples on voice"):
            datasets(phones=phones)


@pytest.mark.slow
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
        ("embedding_size", 3, "phonotactic-factors"),
        ("svd_size", 10, "phonotactic-svd"),
    ],
)
def test_a_setting_changes_the_scores(need, name, value, representation):
    if hasattr(Filterbank, name):
        need("librispeech")
    source = "librispeech" if representation == "acoustic" else "ami"
    chosen = (helpers.read_dataset(source, **own).representations[representation] for own in ({}, {name: value}))
    before, after = (
        helpers.alignment(each.table, each.contrasts, scaling=each.scaling, resamples=0) for each in chosen
    )
    assert (before.auc - after.auc).abs().max() > 0.003


@pytest.mark.slow
def test_librispeech_as_a_users_corpus_gives_the_default_scores(need):
    need("librispeech")
    own = helpers.read_dataset(corpus=download_folder() / "librispeech", labels=DATA / "librispeech-segments.csv")
    chosen = (data.representations["acoustic"] for data in (helpers.read_dataset("librispeech"), own))
    ours, theirs = (helpers.alignment(each.table, each.contrasts, 99, resamples=20) for each in chosen)
    scores = ["auc", "ci_low", "ci_high", "consistency_low", "consistency_high"]
    assert np.allclose(ours[scores], theirs[scores][:6], atol=1e-3) and set(theirs.group[6:]) == {"vowels"}
    assert ours.verdict.equals(theirs.verdict[:6])


@pytest.mark.slow
def test_emodb_as_a_users_corpus_gives_the_default_accuracies(need):
    need("emodb")
    own, columns = (
        helpers.read_dataset(corpus=download_folder() / "emodb"),
        ["group", "feature", "n_tokens", "accuracy"],
    )
    ours, theirs = (
        helpers.classify(
            each.measures, each.labels, "stratified", sizes=[15], features=each.features, phones=each.phones
        )
        for [each] in (helpers.read_dataset("emodb").token_sets, own.token_sets)
    )
    pd.testing.assert_frame_equal(ours[columns], theirs[columns], atol=0.005)
    assert own.corpus.skipped.groupby("reason")["count"].sum()["unknown label"] == 467


def test_a_large_corpus_is_sampled_by_seed():
    first, again, other = (helpers.load_tokens("emodb", max_tokens=500, seed=seed).measures for seed in (0, 0, 1))
    assert len(first) == 500 and first.equals(again) and not first.equals(other)
