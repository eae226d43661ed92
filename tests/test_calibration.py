"""False alarms under realistic nulls, and the coverage of an accuracy's interval. Add -rP to see the figures."""

import numpy as np
import pandas as pd
import pytest

import helpers
from helpers.analysis import classification, freps, rotations, significance
from helpers.analysis.feature_systems import built_in
from tests.chapter_cells import functions_of, run_visible
from tests.synthetic import CONSONANTS
from tests.test_alignment import PAIRS, random_vectors

pytestmark = pytest.mark.slow
FEATURES = built_in("english").loc[CONSONANTS, ["nasal", "continuant", "voice", "place", "posterior"]]


def test_false_alarms_of_the_librarys_test_in_the_chapters_worlds(need):
    need("dunbar2015")
    chapter, alarms = run_visible("uncertainty", until="worlds = {", seed=1, download=False), {}
    for contrast, rows in PAIRS.query("role == 'minimal'").groupby("contrast", sort=False):
        pairs = rows[["first", "second"]].map(chapter["features"].index.get_loc).to_numpy()
        others = chapter["other_features"](contrast)
        for name, world in chapter["worlds"].items():
            p_values = []
            for seed in range(1500):
                own = np.subtract(*freps.scale(world(others))[pairs.T])
                chance = rotations.null(own @ own.T, pairs, 99, seed)
                p_values.append(significance.p_value(rotations.consistency(own @ own.T), chance))
            alarms[name, contrast] = np.mean(np.array(p_values) <= 0.05)
    print(pd.Series(alarms).unstack().round(3).to_string())
    assert len(alarms) == 36 and pd.Series(alarms).between(0.03, 0.07).all()


def test_the_chapters_score_is_the_papers():
    vectors, voice = freps.scaled(random_vectors(0)), PAIRS.query("contrast == 'voice'")
    own = vectors.loc[voice["first"]].to_numpy() - vectors.loc[voice["second"]].to_numpy()
    chapter = functions_of("uncertainty")
    assert chapter["papers_score"](own[None], 6)[0] == pytest.approx(helpers.alignment(vectors, voice).auc[0])
    assert chapter["consistency"](own[:6]) == pytest.approx(helpers.alignment(vectors, voice).consistency[0])


@pytest.mark.parametrize(
    "pairs",
    [[(0, 1), (1, 2), (2, 3), (3, 4)], [(1, 0), (2, 0), (3, 0), (4, 0)], [(0, 1), (1, 2), (0, 2), (3, 2), (4, 5)]],
    ids=["chain", "star", "cycle"],
)
def test_false_alarms_when_pairs_share_phones(pairs):
    rng, pairs, passed = np.random.default_rng(0), np.array(pairs), []
    for seed in range(2000):
        vectors = rng.normal(size=(18, 30)) / np.arange(1, 31) @ rng.normal(size=(30, 30))
        own = (vectors[pairs[:, 0]] - vectors[pairs[:, 1]]) / vectors.std(axis=0)
        chance = rotations.null(own @ own.T, pairs, 99, seed)
        passed.append(significance.p_value(rotations.consistency(own @ own.T), chance) <= 0.05)
    print(f"false alarms {np.mean(passed):.3f}")
    assert 0.03 <= np.mean(passed) <= 0.07


@pytest.mark.parametrize("speakers", [5, 8, 40])
def test_coverage_of_the_interval_of_an_accuracy(speakers):
    rng, covered = np.random.default_rng(0), []
    for seed in range(800):
        who = np.repeat(range(speakers), rng.integers(60, 140, speakers))
        y, right = rng.random(len(who)) < 0.3, rng.random(len(who)) < rng.beta(24, 6, speakers)[who]
        found = classification.accuracies(y, y == right, pd.Index(who, name="speaker"), 200, seed)
        covered.append(
            (found["ci_low"] <= 0.8 <= found["ci_high"], found["balanced_low"] <= 0.8 <= found["balanced_high"])
        )
    print(f"accuracy and balanced accuracy, {speakers}: {np.mean(covered, axis=0)}")
    assert all(0.93 <= share <= 0.97 for share in np.mean(covered, axis=0))


def test_four_speakers_get_no_interval():
    y = np.arange(40) % 2 == 0
    limits = [
        classification.accuracies(y, y, pd.Index(np.arange(40) % n, name="speaker"), 50, 0)["ci_low"] for n in (4, 5)
    ]
    assert np.isnan(limits).tolist() == [True, False]
