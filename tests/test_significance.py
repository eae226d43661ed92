"""The rotation test, the verdicts that rest on it, and what stands in place of a misleading one."""

from itertools import combinations, permutations

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ks_2samp, ortho_group

import helpers
from helpers.analysis import freps, rotations, scores, significance
from helpers.analysis.orientation import orient
from helpers.analysis.spaces import Space
from helpers.paths import ROOT
from tests.report_runner import alignment_of
from tests.synthetic import CONSONANTS
from tests.test_alignment import PAIRS, random_vectors, slow_score

VOICED = list("bmvdnzʒɡŋ")


def with_voice(seed=0):
    vectors = random_vectors(seed, 30)
    vectors.loc[VOICED, :14] += 4
    return vectors


def listed(*pairs, name="mine"):
    return pd.DataFrame([(name, "minimal", *pair.split()) for pair in pairs], columns=PAIRS.columns)


def test_the_reference_values(need):
    """They come from an independent script, with 99,999 rotations."""
    need("dunbar2015")
    reference, keys = pd.read_csv(ROOT / "tests" / "data" / "consistency.csv"), ["source", "representation"]
    ours = {
        key: helpers.alignment(helpers.load_vectors(*key), PAIRS, 9999, resamples=0, shuffles=0)
        for key, _ in reference.groupby(keys)
    }
    both = pd.concat(ours, names=keys).reset_index(keys).merge(reference, on=[*keys, "contrast"])
    assert len(both) == 30 and (both.consistency_x - both.consistency_y).abs().max() < 6e-5
    standard_error = np.sqrt(both.p_value_y * (1 - both.p_value_y) * (1 / both.rotations + 1 / 99_999))
    assert ((both.p_value_x - both.p_value_y).abs() < 3.5 * standard_error + 1e-4).all()
    above = both[both.verdict == "above chance"].groupby(["source", "representation"]).contrast.agg(set)
    assert above["librispeech", "acoustic"] == {*PAIRS.contrast} - {"coronal-dorsal"}
    assert above["dunbar2015", "articulatory"] == {*PAIRS.contrast} - {"nasal", "continuant"}


def test_the_null_is_that_of_rotating_the_freps_themselves():
    vectors = np.random.default_rng(0).normal(size=(8, 5)) / np.arange(1, 6)
    own, pairs = vectors[::2] - vectors[1::2], np.arange(8).reshape(4, 2)
    unit = ortho_group.rvs(4, 4000, random_state=0) @ own
    unit /= np.linalg.norm(unit, axis=2, keepdims=True)
    slow = (unit @ unit.transpose(0, 2, 1))[:, *np.triu_indices(4, 1)].mean(axis=1)
    assert ks_2samp(rotations.null(own @ own.T, pairs, 4000, 0), slow).pvalue > 0.01


def test_a_shuffle_is_a_relabelling_of_the_phones():
    vectors = random_vectors(0)
    space = Space(vectors, PAIRS, "zscore")
    phones, orders = space.design.phones, significance.shuffles(space.design.phones, 5, 0)
    relabelled = (vectors.rename(dict(zip(np.array(phones)[order], phones, strict=True))) for order in orders)
    assert space.shuffled("voice", orders) == pytest.approx([slow_score(table, PAIRS, "voice") for table in relabelled])


def test_vowels_are_shuffled_among_vowels():
    orders = significance.shuffles(["a", "p", "i", "t", "k"], 200, 0)
    assert set(orders[:, 0]) == {0, 2} and set(orders[:, 1]) == {1, 3, 4}


def test_a_planted_feature_is_found():
    table = helpers.alignment(with_voice(), permutations=999).set_index("contrast")
    assert list(table.index[table.verdict == significance.ABOVE]) == ["voice"]
    assert table.consistency["voice"] > table.chance_high["voice"] and table.auc["voice"] > table.null_high["voice"]


def test_holm():
    corrected = significance.holm(np.array([0.04, 0.01, np.nan, 0.03, 0.5]))
    assert corrected == pytest.approx([0.09, 0.04, np.nan, 0.09, 0.5], nan_ok=True)


def test_two_pairs_get_a_score_but_no_test_and_leave_holms_family():
    both = pd.concat([PAIRS, listed("s ʃ", "z ʒ", name="two"), listed("s ʃ", name="one")])
    six, eight = (helpers.alignment(with_voice(), pairs, 999) for pairs in (PAIRS, both))
    assert eight[:6].equals(six) and eight.p_value[6:].isna().all() and set(eight.verdict[6:]) == {"not testable"}
    assert eight.consistency[6:].notna().tolist() == [True, False] and eight.note[6] == "a test needs 3 pairs"
    assert set(helpers.alignment(with_voice(), both).verdict) == {""}


def test_vowels_and_consonants_are_corrected_apart(tmp_path):
    vowels = pd.DataFrame(np.random.default_rng(0).normal(size=(8, 30)), list("iyueøoɛɔ"))
    pd.concat([with_voice(), vowels]).rename_axis("phone").add_prefix("x").to_csv(tmp_path / "v.csv")
    rows = alignment_of(vectors=tmp_path / "v.csv", permutations=999)
    assert rows.set_index("contrast").family[["voice", "high"]].tolist() == ["v", "v (vowels)"]
    for _, family in rows.groupby("family"):
        assert np.allclose(family.p_holm, significance.holm(family.p_value.to_numpy()), equal_nan=True)


def test_wrong_partners_against_trying_every_pairing():
    vectors = freps.scaled(with_voice())
    first, second = list("bdɡz"), list("ptks")
    means = []
    for partners in permutations(second):
        if all(partner != own for partner, own in zip(partners, second, strict=True)):
            unit = freps.unit_freps(vectors, list(zip(first, partners, strict=True))).to_numpy()
            means.append(np.mean([x @ y for x, y in combinations(unit, 2)]))
    found = helpers.alignment(vectors, listed("b p", "d t", "ɡ k", "z s")).wrong_partners.item()
    assert len(means) == 9 and found == pytest.approx(np.mean(means))
    assert helpers.alignment(vectors, listed("b p", "d p", "ɡ p")).wrong_partners.isna().all()  # there is no other


@pytest.mark.parametrize("n_pairs", [4, 12])
def test_two_clusters_pass_but_only_parallel_freps_lead_their_wrong_partners(n_pairs):
    rng, names = np.random.default_rng(0), [f"{side}{letter}" for side in "AB" for letter in "CDEFGHIJKLMN"[:n_pairs]]
    pairs = listed(*(f"{a} {b}" for a, b in zip(names, names[n_pairs:], strict=False)))
    own, shift = rng.normal(size=(2, n_pairs, 200)), 1.5 * rng.normal(size=200)
    clusters, parallel = (
        helpers.alignment(pd.DataFrame(np.vstack([first + shift, own[1]]), names), pairs, 999).iloc[0]
        for first in (own[0], own[1] + 0.3 * own[0])
    )
    assert clusters.verdict == parallel.verdict == "above chance"
    assert abs(clusters.consistency - clusters.wrong_partners) < 0.05
    assert parallel.consistency - parallel.wrong_partners > 0.3


def test_only_doubtful_results_get_more_rotations():
    table = helpers.alignment(with_voice(), permutations=199).set_index("contrast")
    assert (table.rotations["voice"], table.rotations.min(), table.verdict["voice"]) == (3980, 199, "above chance")


def test_the_best_of_many_is_corrected_for_choosing_it():
    voice = PAIRS.query("contrast == 'voice'")
    trials = [{str(i): random_vectors((seed, i)) for i in range(12)} for seed in range(40)]
    corrected = [scores.best_of(layers, voice, permutations=99).p_value[0] for layers in trials]
    assert 0.35 < np.mean(corrected) < 0.65  # uniform, where the best of 12 uncorrected would average 1/13
    found = scores.best_of(trials[0] | {"planted": with_voice()}, voice, permutations=999)
    assert found[["best", "verdict"]].iloc[0].tolist() == ["planted", "above chance"]


@pytest.mark.parametrize(
    "pairs, turned",
    [
        (["b p", "t d", "ɡ k"], ["t d"]),
        (["p b", "d t"], ["d t"]),
        (["i ɪ", "u ʊ", "ɛ eɪ"], ["ɛ eɪ"]),
        (["pʰ p", "t tʰ", "kʰ k", "q qʰ", "cʰ c"], ["t tʰ", "q qʰ"]),
        (["iː i", "u uː", "tː t"], ["u uː"]),
        (["p t", "d b", "m n", "f s"], ["d b"]),
    ],
)
def test_pairs_that_evidently_differ_alike_are_oriented(pairs, turned):
    oriented = orient(listed(*pairs))
    assert oriented.turned == {"mine": [tuple(pair.split()) for pair in turned]} and not oriented.unconfirmed
    assert not orient(oriented.contrasts).turned


@pytest.mark.parametrize("pairs", [["p t", "t k"], ["i e", "e a"], ["b p", "p pʰ"], ["X1 X2", "Y1 Y2"]])
def test_pairs_that_differ_in_other_ways_are_left_as_listed(pairs):
    oriented = orient(listed(*pairs))
    assert oriented.contrasts.equals(listed(*pairs)) and oriented.unconfirmed == {"mine"}


def test_a_reversed_row_changes_nothing_but_the_note():
    right, wrong = (listed("b p", pair, "ɡ k", "z s") for pair in ("d t", "t d"))
    right, wrong = (helpers.alignment(with_voice(), pairs, 999) for pairs in (right, wrong))
    assert wrong.drop(columns="note").equals(right.drop(columns="note")) and "turned t–d" in wrong.note[0]


def test_an_order_that_no_feature_settles_gets_a_note():
    mixed = listed("b t", "p d", "v k", "z f", "m s")  # voiced first, but for the second
    row = helpers.alignment(with_voice(), mixed, 999).iloc[0]
    assert row.verdict == "not above chance" and "check the order" in row.note
    assert set(helpers.alignment(with_voice(), PAIRS).note) == {""}
    features = pd.DataFrame({"mine": ["+" if phone in VOICED else "-" for phone in CONSONANTS]}, CONSONANTS)
    assert helpers.alignment(with_voice(), mixed, 999, features=features).verdict[0] == "above chance"


def test_freps_that_truly_oppose_each_other_are_a_negative_result():
    vectors = random_vectors(0, 30)
    vectors.loc[list("btɡf"), :14] += 4
    row = helpers.alignment(vectors, listed("b p", "d t", "ɡ k", "v f"), 999).iloc[0]
    assert row.consistency < 0 and row.verdict == "not above chance"


def test_a_test_that_cannot_pass_is_not_a_negative_result():
    on_a_line = helpers.alignment(with_voice()[[0]], listed("b p", "d t", "ɡ k"), 999).iloc[0]
    assert (on_a_line.consistency, on_a_line.verdict) == (pytest.approx(1), "not testable")
    assert set(helpers.alignment(with_voice(), permutations=99, scaling="whiten").verdict) == {"not testable"}


def write_tokens(path, per_phone, seed):
    truth = freps.scaled(with_voice()).loc[np.repeat(CONSONANTS, per_phone)].add_prefix("x")
    (truth + np.random.default_rng(seed).normal(0, 4, truth.shape)).rename_axis("phone").to_csv(path)
    return helpers.read_vectors(path)


@pytest.mark.parametrize("per_phone", [10, 40, 120])
def test_reliability_is_the_agreement_of_two_samples(tmp_path, per_phone):
    samples = [write_tokens(tmp_path / f"{seed}.csv", per_phone, seed) for seed in range(4)]
    pairs = list(PAIRS.query("role == 'minimal'")[["first", "second"]].itertuples(index=False))
    unit = [freps.unit_freps(freps.scaled(means), pairs) for means in samples]
    agreement = np.mean([(x * y).sum(axis=1) for x, y in combinations(unit, 2)])
    assert np.mean([helpers.alignment(means).reliability for means in samples]) == pytest.approx(agreement, abs=0.1)


def test_few_tokens_show_in_the_reliability_in_a_build_and_in_python(tmp_path):
    few, many = (write_tokens(tmp_path / f"{count}.csv", count, 0) for count in (3, 150))
    assert helpers.alignment(few).reliability.max() < 0.7 < helpers.alignment(many).reliability.min()
    built = alignment_of(vectors=tmp_path / "3.csv", permutations=999)
    assert np.allclose(built.reliability[:6], helpers.alignment(few).reliability[:6])
    assert set(built.verdict[:6]) == {"not above chance"}
    assert helpers.alignment(few**2).reliability.isna().all()  # the record does not describe a changed table
