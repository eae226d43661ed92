import numpy as np
import pandas as pd
import pytest

import helpers
from helpers.analysis import freps, scores, significance
from helpers.analysis.feature_systems import built_in
from helpers.totals import Totals
from tests.synthetic import CONSONANTS
from tests.test_alignment import PAIRS, random_vectors, slow_score

FEATURES = pd.get_dummies(built_in("english").loc[CONSONANTS, ["nasal", "continuant", "voice", "place"]]).to_numpy(
    float
)
DESIGN = freps.Design(PAIRS, CONSONANTS)


def test_a_shuffle_is_a_relabelling_of_the_phones():
    vectors = random_vectors(0)
    space = scores.Space([vectors], PAIRS, "zscore")
    orders = significance.shuffles(DESIGN.phones, 5, 0)
    relabelled = (
        vectors.rename(dict(zip(np.array(DESIGN.phones)[order], DESIGN.phones, strict=True))) for order in orders
    )
    assert space.null("voice", orders) == pytest.approx([slow_score(table, PAIRS, "voice") for table in relabelled])


def test_vowels_are_shuffled_among_vowels():
    orders = significance.shuffles(["a", "p", "i", "t", "k"], 200, 0)
    assert set(orders[:, 0]) == {0, 2} and set(orders[:, 1]) == {1, 3, 4}


def test_a_true_null_is_rejected_at_the_nominal_rate():
    p = []
    for seed in range(1000):
        squared = freps.distances(random_vectors(seed), DESIGN.phones)
        orders = significance.shuffles(DESIGN.phones, 199, (seed, 1))
        null = [freps.scores(squared, orders, *DESIGN.pairs[name]) for name in DESIGN.names]
        p.append(list(map(significance.p_value, DESIGN.observed(squared), null)))
    rates = (np.array(p) <= 0.05).mean(axis=0)
    print("rejection rates", rates)
    assert ((rates >= 0.03) & (rates <= 0.07)).all()


def test_a_planted_feature_is_found():
    vectors = random_vectors(0, 30)
    vectors.loc[list("bmvdnzʒɡŋ"), :14] += 4
    table = helpers.alignment(vectors, permutations=999).set_index("contrast")
    assert list(table.index[table.verdict == significance.ABOVE]) == ["voice"]


def test_holm():
    corrected = significance.holm(np.array([0.04, 0.01, np.nan, 0.03, 0.5]))
    assert corrected == pytest.approx([0.09, 0.04, np.nan, 0.09, 0.5], nan_ok=True)


def test_a_verdict_that_could_flip_is_borderline():
    p = np.array([0.0001, 0.025, 0.6])
    assert list(significance.verdicts(p, np.full(3, 9999))) == ["above chance", "borderline", "not above chance"]


def test_only_doubtful_scores_get_more_shuffles():
    vectors = random_vectors(0, 30)
    vectors.loc[list("bmvdnzʒɡŋ"), :14] += 4
    table = helpers.alignment(vectors, permutations=199).set_index("contrast")
    assert (table.shuffles["voice"], table.shuffles.min(), table.verdict["voice"]) == (3980, 199, "above chance")


def test_the_best_of_many_is_corrected_for_choosing_it():
    voice = PAIRS.query("contrast == 'voice'")
    trials = [{str(i): random_vectors((seed, i)) for i in range(12)} for seed in range(40)]
    corrected = [scores.best_of(layers, voice, permutations=99).p_value[0] for layers in trials]
    assert 0.35 < np.mean(corrected) < 0.65  # uniform, where the best of 12 uncorrected would average 1/13


def test_seeds_are_averaged_under_shared_shuffles():
    runs = [random_vectors(seed) for seed in range(3)]
    mean = scores.score_table({"": runs}, PAIRS, permutations=99)
    single = [helpers.alignment(run, permutations=99) for run in runs]
    assert mean.auc.tolist() == pytest.approx(np.mean([table.auc for table in single], axis=0))
    assert mean.run_max.tolist() == np.max([table.auc for table in single], axis=0).tolist()


def simulated_speakers(rng, count, size=30):
    """True vectors with partly aligned features, and speakers whose means stray half as far as the phones differ."""
    truth = FEATURES @ rng.normal(size=(FEATURES.shape[1], size)) * 0.5 + rng.normal(size=(15, size))
    means = pd.DataFrame(np.vstack([truth + rng.normal(0, 0.5 * truth.std(), truth.shape) for _ in range(count)]))
    return pd.DataFrame(truth, CONSONANTS), Totals.of(means, np.repeat(range(count), 15), CONSONANTS * count).sums


@pytest.mark.parametrize("speakers", [8, 40])
def test_coverage_of_the_speaker_interval(speakers):
    rng, covered = np.random.default_rng(0), []
    for seed in range(100):
        truth, sums = simulated_speakers(rng, speakers)
        found = significance.speaker_intervals(
            lambda sums=sums: significance.reweighted_means(sums), speakers, PAIRS, resamples=200, seed=seed
        )
        true_scores = DESIGN.observed(freps.distances(truth, DESIGN.phones))
        covered += list((found.ci_low <= true_scores + 1e-12) & (true_scores <= found.ci_high + 1e-12))
    print(f"coverage with {speakers} speakers: {np.mean(covered):.3f}")
    assert 0.85 < np.mean(covered) < 0.995


def test_few_speakers_get_no_interval():
    _, sums = simulated_speakers(np.random.default_rng(0), 7)
    assert (
        significance.speaker_intervals(lambda sums=sums: significance.reweighted_means(sums), 7, PAIRS)
        .ci_low.isna()
        .all()
    )
