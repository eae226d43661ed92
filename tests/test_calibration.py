"""False alarms under realistic nulls, and the coverage of an accuracy's interval. Add -rP to see the figures."""

import numpy as np
import pandas as pd
import pytest

from helpers import open_data
from helpers.analysis import calibration, classification, rotations, significance
from helpers.analysis.feature_systems import built_in
from helpers.parameters import Parameters
from tests.synthetic import CONSONANTS
from tests.test_alignment import PAIRS

pytestmark = pytest.mark.slow
FEATURES = built_in("english").loc[CONSONANTS, ["nasal", "continuant", "voice", "place", "posterior"]]


@pytest.fixture(scope="module")
def librispeech():
    return open_data.LIBRISPEECH.dataset(Parameters())


def test_false_alarms_when_the_other_features_are_present(need, librispeech):
    need("dunbar2015")
    real = {
        "articulation": open_data.authors_dataset(Parameters(download=False)).vectors["articulatory"].means,
        "layer 2": librispeech.table("layers").means.filter(like="layer02"),
    }
    alarms = calibration.false_alarms(FEATURES, PAIRS, real, simulations=1500, shuffle=False, seed=1)
    print(alarms.pivot_table("rotations", "null", "contrast", sort=False).round(3).to_string())
    assert len(alarms) == 36 and alarms.rotations.between(0.03, 0.07).all()


def test_those_nulls_fool_the_shuffles():
    voice = PAIRS.query("contrast == 'voice'")
    alarms = calibration.false_alarms(FEATURES, voice, {}, simulations=200).set_index("null").shuffles
    assert alarms["pure noise"] < 0.09 and alarms["other features, uneven noise"] > 0.5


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
