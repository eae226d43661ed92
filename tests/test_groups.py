"""`helpers.compare`, against SciPy's tests and in simulations."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import helpers
from helpers import InputError
from helpers.analysis import jackknife
from helpers.analysis.speaker_freps import LEAST_SIGNAL, SpeakerFreps, weighted_means

PHONES = list("bpdtɡkzs")
VOICE = pd.DataFrame({"contrast": "voice", "first": PHONES[::2], "second": PHONES[1::2]})


def drawn(seed, shared=10, speakers=(10, 10), size=8, repeats=(6, 6), change=None, stray=0.4):
    """Yield each group's speakers, and its speakers × phones × takes × measures.

    Speakers have offsets, and freps that `stray`. `change` alters the second group's true vectors.
    """
    rng, spread = np.random.default_rng(seed), 1 / np.sqrt(np.arange(1, size + 1))
    true = rng.normal(size=(8, size)) + np.outer([1, 0] * 4, 1.5 * rng.normal(size=size))
    own = rng.normal(size=(sum(speakers), 1, size)) + stray * rng.normal(size=(sum(speakers), 8, size))
    for group, count in enumerate(repeats):
        who = np.arange(speakers[group]) + group * (speakers[0] - shared)
        means = (change(true, rng) if change and group else true) + own[who]
        yield who, (means[:, :, None] + 1.5 * rng.normal(size=(len(who), 8, count, size))) * spread


def tokens(*arguments, **options):
    values, labels = [], []
    for mood, (who, own) in zip("ab", drawn(*arguments, **options), strict=True):
        values.append(own.reshape(-1, own.shape[3]))
        labels.append(pd.MultiIndex.from_product([[mood], who, PHONES, range(own.shape[2])]).to_frame(index=False))
    labels = pd.concat(labels, ignore_index=True).set_axis(["mood", "speaker", "phone", "take"], axis=1)
    return pd.DataFrame(np.vstack(values)).add_prefix("x"), labels


def compared(*arguments, **options):
    return helpers.compare(*tokens(*arguments, **options), by="mood", contrasts=VOICE)


@pytest.mark.parametrize("paired", [True, False])
def test_a_cue_gets_the_paired_or_welchs_t_test(paired):
    measures, labels = tokens(0, 10 * paired, repeats=(6, 3))
    means = measures.x2.groupby([labels.mood, labels.speaker, labels.phone.isin(VOICE["first"])]).mean().unstack()
    a, b = ((means[True] - means[False])[mood] for mood in "ab")
    expected = stats.ttest_rel(a, b) if paired else stats.ttest_ind(a, b, equal_var=False)
    labels.loc[5:50, "mood"] = "A"
    row = helpers.compare(measures, labels, by="Mood", contrasts=VOICE).set_index("measure").loc["x2"]
    assert [row.in_first, row.in_second, row.p_value] == pytest.approx([a.mean(), b.mean(), expected.pvalue])
    assert (row.ci_low, row.ci_high) == pytest.approx(tuple(expected.confidence_interval()))
    assert (row.first_speakers, row.shared_speakers) == (10, 10 * paired)


def test_consistency_is_that_of_the_true_vectors_however_few_the_tokens():
    measures, labels = tokens(1, 150, (150, 150), repeats=(40, 1))
    row = helpers.compare(measures, labels, by="mood", contrasts=VOICE).set_index("quantity").loc["consistency"]
    many = measures[labels.mood == "a"].groupby(labels.phone).mean()
    assert [row.in_first, row.in_second] == pytest.approx(
        [helpers.alignment(many, VOICE).consistency.item()] * 2, abs=0.04
    )


def turned(true, rng):
    return true + np.outer([1, 0] * 4, 2 * rng.normal(size=true.shape[1]))


def scattered(true, rng):
    return true * [[1], [1], [1], [1], [-1], [-1], [-1], [-1]]


@pytest.mark.parametrize("shared", [10, 7, 0])
def test_planted_differences_are_found(shared):
    def found(change):
        rows = pd.concat(compared(seed, shared, change=change) for seed in range(10))
        return (rows.p_holm <= 0.05).groupby(rows.quantity + " " + rows.measure).mean()

    assert found(turned)["direction "] >= 0.9 and found(scattered)["consistency "] >= 0.7
    stronger = found(lambda true, rng: true + np.outer([2, 0] * 4, np.eye(8)[3]))
    assert stronger["cue x3"] == 1 and stronger.filter(like="cue").drop("cue x3").mean() < 0.05
    assert found(lambda true, rng: 1.5 * true)["direction "] <= 0.2  # longer freps point the same way


def p_values(*arguments, **options):
    """Those of `helpers.compare`, from arrays alone. That is ten times as fast, for the simulations."""
    who, values = zip(*drawn(*arguments, **options), strict=True)
    scales = (sum(own.sum(axis=(0, 2)) for own in values) / sum(own[:, 0, :, 0].size for own in values)).std(axis=0)
    freps = [(own[:, ::2] - own[:, 1::2]).mean(axis=2) / scales for own in values]
    groups, shared = list(map(SpeakerFreps, freps)), np.intersect1d(*who, return_indices=True)[1:]
    effects = (weighted_means(own, jackknife.weights(len(own))).mean(axis=1) for own in freps)
    estimates = (np.column_stack([group.consistency, own]) for group, own in zip(groups, effects, strict=True))
    found = jackknife.t_test(*estimates, shared).p_value
    found[0] = found[0] if all(group.signal[0].mean() >= LEAST_SIGNAL for group in groups) else np.nan
    return np.r_[jackknife.vector_test(*(group.direction for group in groups), shared), found]


@pytest.mark.slow
@pytest.mark.parametrize(
    "speakers, shared, size, repeats, stray",
    [
        ((6, 6), 6, 4, (6, 6), 0.4),
        ((6, 6), 0, 4, (6, 6), 0.4),
        ((10, 10), 10, 40, (8, 2), 0.4),
        ((10, 10), 7, 40, (8, 2), 0.4),
        ((10, 10), 9, 40, (8, 8), 1),
        ((10, 10), 3, 8, (4, 4), 0.4),
        ((20, 6), 6, 8, (4, 4), 0.4),
        ((20, 6), 4, 40, (8, 2), 0.4),
        ((8, 16), 1, 8, (4, 4), 1),
        ((6, 20), 0, 8, (2, 8), 0.4),
    ],
)
def test_false_alarms(speakers, shared, size, repeats, stray):
    design = shared, speakers, size, repeats, None, stray
    found = np.array([p_values(seed, *design) for seed in range(1000)])
    assert np.allclose(found[:10], [compared(seed, *design).p_value for seed in range(10)], equal_nan=True)
    alarms = found <= 0.05
    rates = {"direction": alarms[:, 0].mean(), "consistency": alarms[:, 1].mean(), "cue": alarms[:, 2:].mean()}
    print(speakers, shared, size, repeats, stray, {name: f"{rate:.1%}" for name, rate in rates.items()})
    assert all(0.01 <= rate <= 0.07 for rate in rates.values())


def test_consistency_is_not_tested_where_a_group_is_mostly_noise():
    measures, labels = tokens(0, size=100)
    noise = np.random.default_rng(0).normal(0, 20 * measures.std(), measures.shape)
    noisy = measures + noise * (labels[["mood"]] == "b").to_numpy()
    row = helpers.compare(noisy, labels, by="mood", contrasts=VOICE).set_index("quantity").loc["consistency"]
    assert np.isnan(row.p_value) and "mostly noise" in row.note


def test_a_small_group_gets_no_test_and_costs_the_others_nothing():
    measures, labels = tokens(0)
    labels.loc[(labels.mood == "b") & (labels.speaker < 3), "mood"] = "c"
    kept = ~((labels.mood == "c") & (labels.phone == "z"))
    rows = helpers.compare(measures[kept], labels[kept], by="mood", contrasts=VOICE)
    with_c, others = rows.second_group == "c", labels.mood != "c"
    assert set(rows.minimal_pairs[with_c]) == {"b–p d–t ɡ–k"} and rows.difference.notna().all()
    alone = helpers.compare(measures[others], labels[others], by="mood", contrasts=VOICE)
    pd.testing.assert_frame_equal(rows[~with_c], alone)
    with pytest.warns(UserWarning, match="often enough in the group: c"):
        few = others | (labels.phone == "z")
        pd.testing.assert_frame_equal(helpers.compare(measures[few], labels[few], by="mood", contrasts=VOICE), alone)
    lacking = others & ~((labels.mood == "b") & (labels.phone == "z"))  # large groups still share their pairs
    assert set(helpers.compare(measures[lacking], labels[lacking], by="mood").minimal_pairs) >= {"b–p d–t ɡ–k"}
    assert rows.p_value[with_c].isna().all() and rows.note[with_c].str.contains("fewer than 5").all()
    assert rows.p_holm[~with_c].notna().all() and set(rows.shared_speakers[~with_c]) == {7}
    unknown = helpers.compare(measures, labels.drop(columns="speaker"), by="mood")
    assert unknown.p_value.isna().all() and unknown.query("quantity == 'direction'").within.notna().all()


def test_missing_values_and_the_order_of_the_rows():
    measures, labels = tokens(2)
    whole = helpers.compare(measures, labels, by="mood", contrasts=VOICE)
    measures = measures.assign(of_stops=measures.x0.mask(labels.phone.isin(["z", "s"])), never=np.nan, constant=1.0)
    rows = helpers.compare(
        measures.sample(frac=1, random_state=0), labels.sample(frac=1, random_state=1), by="mood", contrasts=VOICE
    )
    assert np.allclose(rows.p_value[:10], whole.p_value) and rows.measure[10:].tolist() == ["of_stops", "constant"]
    assert rows.p_value[10:].notna().tolist() == [True, False]


def test_faults():
    measures, labels = tokens(0)
    for by, message in {
        "emotion": "no column .emotion.* They have mood, speaker",
        "same": "from 2 to 20 groups",
    }.items():
        with pytest.raises(InputError, match=message):
            helpers.compare(measures, labels.assign(same=1), by=by)
    with pytest.raises(InputError, match="no pair of phones is spoken in every group"):
        helpers.compare(measures, labels, by="phone")
    with pytest.raises(InputError, match="has 5 rows and labels has 960"):
        helpers.compare(measures[:5], labels, by="mood")
