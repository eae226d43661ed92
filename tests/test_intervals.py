"""Intervals over speakers for the two scores. Add -rP to see the coverage of each contrast."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from helpers import open_data
from helpers.analysis import freps, intervals, jackknife, significance
from helpers.analysis.spaces import Space
from helpers.analysis.speaker_freps import SpeakerFreps
from helpers.measuring import phonotactics
from helpers.parameters import Parameters
from helpers.study.representations import Factors, LogRatios
from helpers.totals import Totals
from tests.synthetic import CONSONANTS
from tests.test_alignment import PAIRS
from tests.test_calibration import FEATURES
from tests.test_phonotactics import PHONES, artificial_speech


def test_the_corrected_consistency_against_a_loop_over_two_different_speakers():
    own = np.random.default_rng(0).normal(1, 1, (6, 3, 5))
    products = np.mean([own[s] @ own[t].T for s in range(6) for t in range(6) if s != t], axis=0)
    cosines = products / np.sqrt(np.outer(products.diagonal(), products.diagonal()))
    assert SpeakerFreps(own).consistency[0] == pytest.approx(cosines[np.triu_indices(3, 1)].mean())


def test_the_jackknife_interval_of_a_mean_is_the_t_interval():
    values = np.random.default_rng(0).normal(size=7)
    means = [np.average(values, weights=row) for row in jackknife.weights(7)]
    assert jackknife.interval(np.array(means)) == pytest.approx(
        tuple(stats.ttest_1samp(values, 0).confidence_interval())
    )


def simulated(strength, stray, size=30, uneven=False):
    """True vectors whose features have this `strength`, and a way to draw speakers whose means `stray` from them."""
    values, rng = pd.get_dummies(FEATURES).to_numpy(float), np.random.default_rng(1)
    truth = values @ rng.normal(size=(values.shape[1], size)) * strength + rng.normal(size=(15, size))

    def draw(rng, count):
        tokens, spread = np.ones((count, 15, 1), int), stray * truth.std()
        if uneven:  # speakers differ in how much they say and in how far they stray, and phones in their frequency
            tokens += rng.poisson(rng.lognormal(1, 1, (count, 1, 1)) * np.linspace(0.3, 2, 15)[:, None])
            spread *= np.sqrt(0.3 + 2 / tokens) * rng.lognormal(0, 0.4, (count, 1, 1))
        means = truth + rng.normal(size=(count, 1, size)) + spread * rng.normal(size=(count, 15, size))
        levels = [np.repeat(range(count), 15), np.tile(CONSONANTS, count), tokens.ravel()]
        index = pd.MultiIndex.from_arrays(levels, names=["speaker", "phone", "tokens"])
        return pd.DataFrame((means * tokens).reshape(-1, size), index)

    return pd.DataFrame(truth, CONSONANTS), draw


def librispeech():
    """LibriSpeech's 40 speakers stand for the population."""
    totals = open_data.LIBRISPEECH.dataset(Parameters()).table("filterbank")
    totals = totals.columns(totals.sums.columns[::5])
    sums, own = totals.sums.droplevel("speaker"), list(totals.sums.groupby("speaker").indices.values())

    def draw(rng, count):
        rows = [own[i] for i in rng.integers(len(own), size=count)]
        speakers = pd.Index(np.repeat(range(count), list(map(len, rows))), name="speaker")
        return sums.iloc[np.concatenate(rows)].set_index(speakers, append=True).reorder_levels([2, 0, 1])

    return totals.means, draw


def by_speakers(sums):
    return intervals.BySpeakers(len(sums.index.unique("speaker")), significance.reweighted_means(sums))


def coverage(limits, true):
    """For each contrast, the share of the intervals that hold its true value."""
    low, high = np.transpose(limits, (2, 0, 1))
    assert np.isfinite(low).mean(axis=0).min() > 0.9
    shares = ((low <= true.to_numpy()) & (true.to_numpy() <= high)).sum(axis=0) / np.isfinite(low).sum(axis=0)
    print(
        pd.DataFrame({"true": true, "covered": shares, "width": np.nanmedian(high - low, axis=0)})
        .T.round(3)
        .to_string()
    )
    return shares


POPULATIONS = {
    "high": partial(simulated, 2, 0.5),
    "high, noisy": partial(simulated, 2, 1, size=200),
    "high, uneven": partial(simulated, 2, 0.7, uneven=True),
    "low": partial(simulated, 0.2, 0.5),
    "low, uneven": partial(simulated, 0.2, 0.7, uneven=True),
    "four measures": partial(simulated, 0.2, 1, size=4),
    "librispeech": librispeech,
}


@pytest.mark.slow
@pytest.mark.parametrize("speakers", [5, 8, 40])
@pytest.mark.parametrize("population", POPULATIONS)
def test_coverage_of_consistency(population, speakers):
    (truth, draw), rng = POPULATIONS[population](), np.random.default_rng(0)
    true = Space(truth, PAIRS, "zscore")
    limits = [
        intervals.consistency_intervals(by_speakers(draw(rng, speakers)), true.design, "zscore") for _ in range(1000)
    ]
    assert coverage(limits, true.consistency).min() >= 0.93


@pytest.mark.slow
@pytest.mark.parametrize("model", [LogRatios, partial(Factors, size=10)], ids=["pmi", "factors"])
def test_coverage_of_consistency_in_phonotactic_models(model):
    def spoken(seed, utterances):
        speech = artificial_speech(8, seed, utterances)
        return model(phonotactics.count_windows((i % 8, line) for i, line in enumerate(speech)), PHONES, PHONES)

    true = Space(spoken(10**6, 200_000).fit(), PAIRS, "none")
    limits = [
        intervals.consistency_intervals(spoken(seed, 800).by_speakers(), true.design, "none") for seed in range(600)
    ]
    assert spoken(0, 200).by_speakers() is None  # too little text for an interval
    assert coverage(limits, true.consistency).min() >= 0.93


@pytest.mark.slow
@pytest.mark.parametrize("speakers", [5, 8, 40])
@pytest.mark.parametrize("population", [partial(simulated, 0.5, 0.5), librispeech], ids=["simulated", "librispeech"])
def test_coverage_of_the_papers_score(population, speakers):
    (truth, draw), rng, limits = population(), np.random.default_rng(0), []
    true = Space(truth.drop("ʒ"), PAIRS, "zscore")  # few speakers have one
    for seed in range(400):
        sums = draw(rng, speakers).drop("ʒ", level="phone", errors="ignore")
        limits.append(intervals.auc_intervals(by_speakers(sums), true.design, "zscore", 99, seed))
    assert coverage(limits, true.auc)[true.auc.between(0.05, 0.95)].mean() >= 0.93  # away from the ends of the scale


def test_an_interval_holds_the_reported_value_and_narrows_with_more_speakers():
    (_, draw), widths = simulated(2, 0.5), []
    for speakers in (10, 250):
        sums = draw(np.random.default_rng(0), speakers)
        rows = intervals.speaker_intervals(by_speakers(sums), PAIRS, resamples=20, seed=0)
        reported = Space(Totals(sums, None).means, PAIRS, "zscore").consistency
        assert reported.between(rows.consistency_low, rows.consistency_high).all()
        widths.append(rows.consistency_high - rows.consistency_low)
    assert (widths[1] < widths[0] / 3).all() and widths[1].max() < 0.1


def test_a_phone_that_one_speaker_alone_has_leaves_its_contrasts_without_an_interval():
    sums = simulated(2, 0.5)[1](np.random.default_rng(0), 6)
    sums = sums[~sums.index.isin(["ʒ"], level="phone") | sums.index.isin([0], level="speaker")]
    design = freps.Design(PAIRS, CONSONANTS)
    is_missing = np.isnan(intervals.consistency_intervals(by_speakers(sums), design, "zscore")).all(axis=1)
    assert list(np.array(design.names)[is_missing]) == ["voice"]
