from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.stats import pearsonr
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_selection import SelectKBest
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline

import helpers
from helpers.analysis import classification, decoding, ranking, unseen_phones
from helpers.analysis.classification import Grid, cross_validate
from helpers.analysis.feature_systems import FeatureSystem
from helpers.analysis.minimal_pairs import with_references
from helpers.analysis.ranking_table import rank_measures

PHONES = list("pbtdkɡfv")
BEST_15 = Grid(("correlation",), (15,))
VOICE = {("all", "voice"): {phone: phone in "bdɡv" for phone in PHONES}}


def make_tokens(measures=30, shared=0.0, own=0.0, repeats=1):
    """Noise, plus a cue that all voiced phones share, plus a cue of each phone's own."""
    rows = list(product(PHONES, "ABCDEFGH", "xyz")) * repeats
    index = pd.MultiIndex.from_tuples(rows, names=["phone", "speaker", "text"])
    x, phones = np.random.default_rng(0).normal(size=(len(index), measures)), index.get_level_values("phone")
    x[:, 0] += shared * phones.isin(list("bdɡv"))
    x[:, 1:9] += own * (phones.to_numpy()[:, None] == PHONES)
    return pd.DataFrame(x, index)


def test_correlation_is_pearsons_and_constants_come_last():
    x, y = make_tokens(shared=-2).to_numpy(copy=True), np.repeat([False, True] * 4, 24)
    expected = np.abs(pearsonr(x, y[:, None]).statistic)
    x[:, 1] = 0.1
    for name in ("oner", "residual", "correlation"):
        scores, order = ranking.SELECTORS[name](x, y)
        assert (order[0], order[-1], sorted(order)) == (0, 1, list(range(30)))
    assert scores[2:] == pytest.approx(expected[2:])


def test_one_rule_by_hand():
    y = np.array([0, 1, 0, 0, 0, 0, 0, 0, 1, 1, 0, 1, 1, 1, 1, 0, 0], np.uint8)
    limits, answers = ranking.one_rule(np.arange(17.0), y)
    assert (limits.tolist(), answers.tolist()) == ([7.5, 14.5, np.inf], [0, 1, 0])


def test_oner_sees_what_correlation_misses():
    x = np.random.default_rng(0).normal(size=(2000, 3))
    y = np.abs(x[:, 2]) > 0.7
    scores, _ = ranking.oner(x, y)
    assert scores[2] > 0.98 and np.abs(scores[:2] - 0.5).max() < 0.05 and ranking.correlation(x, y)[0][2] < 0.1


def test_the_residual_ranking_is_forward_regression():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(200, 6)) @ rng.normal(size=(6, 6))
    y, chosen = x.sum(axis=1) + rng.normal(size=200) > 0, []
    while len(chosen) < 6:
        errors = {
            j: np.linalg.lstsq(np.c_[np.ones(200), x[:, [*chosen, j]]], y)[1][0] for j in range(6) if j not in chosen
        }
        chosen.append(min(errors, key=errors.get))
    assert ranking.residual(x, y)[1].tolist() == chosen


def test_cross_validation_is_scikit_learns():
    tokens, y = make_tokens(shared=1), np.repeat([False, True] * 4, 24)
    for row in cross_validate(tokens, VOICE, BEST_15, seed=3).itertuples():
        select = SelectKBest(lambda x, y: np.abs(pearsonr(x, y[:, None]).statistic), k=15)
        model = make_pipeline(select, classification.CLASSIFIERS[row.classifier]())
        predicted = cross_val_predict(model, tokens, y, cv=StratifiedKFold(10, shuffle=True, random_state=3))
        assert [row.accuracy, row.balanced_accuracy] == pytest.approx(
            [np.mean(predicted == y), balanced_accuracy_score(y, predicted)]
        )
        assert row.ci_low < row.accuracy < row.ci_high and row.majority == 0.5


def test_pure_noise_shows_no_leak():
    tokens, y = make_tokens(measures=1000), np.repeat([False, True] * 4, 24)
    honest = cross_validate(tokens, VOICE, Grid(("correlation", "oner"), (15,)))
    assert honest.accuracy.max() < 0.6
    assert cross_validate(make_tokens(measures=300), VOICE, Grid(("residual",), (15,))).accuracy.max() < 0.6
    leaked = tokens.iloc[:, ranking.correlation(tokens.to_numpy(), y)[1][:15]]  # shows that this test could tell
    assert cross_validate(leaked, VOICE, BEST_15).accuracy.max() > 0.68


def test_missing_values_are_filled_inside_the_folds():
    tokens = make_tokens(shared=9)
    tokens.iloc[5, 0], tokens.iloc[:, 1], tokens.iloc[7, 2] = np.nan, np.nan, np.inf
    table = cross_validate(tokens, VOICE, Grid(sizes=(3,)))
    assert table.accuracy.min() > 0.98 and table.note.str.startswith("194 missing values").all()
    assert rank_measures(tokens, VOICE).query("rank == 1").measure.tolist() == [0, 0]
    assert unseen_phones.hold_out_phones(tokens, VOICE)[0].phone_recall[0] > 0.98
    assert classification.filled(np.array([[1.0], [3]]), np.array([[np.nan], [99]]))[1].tolist() == [[2], [99]]


def test_components_are_fitted_on_the_training_set_alone():
    x = make_tokens().to_numpy()
    train, test = classification.principal_components(x[:100], x[:5] * 1)
    assert np.allclose(train[:5], test) and np.allclose(np.corrcoef(train.T), np.eye(30))


@pytest.mark.parametrize("split", ["speaker", "text"])
def test_nothing_held_out_is_trained_on(split):
    index = make_tokens().index
    folds = classification.make_folds(index, np.arange(len(index)) % 2 == 0, split, 5, 0)
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(len(index)))
    assert not any(set(index[train].unique(split)) & set(index[test].unique(split)) for train, test in folds)


def test_held_out_phones_get_scikit_learns_discriminant_on_equally_weighted_phones():
    tokens = make_tokens(shared=1, own=1)
    phone, x = pd.factorize(tokens.index.get_level_values("phone"))[0], tokens.to_numpy()
    assignments = unseen_phones.all_assignments(np.arange(8) < 5, 99, np.random.default_rng(0))
    assert len({*map(tuple, assignments)}) == 56 and set(assignments.sum(axis=1)) == {5}
    doubled = np.r_[np.arange(len(x)), np.flatnonzero(phone == 2)]  # a phone's weight does not depend on its tokens
    recall, _ = unseen_phones.hold_out_each(x[doubled], phone[doubled], assignments)
    for number, held_out in product((0, 30), range(8)):
        y, train = assignments[number][phone], phone != held_out
        with_it, without = np.flatnonzero(train & y), np.flatnonzero(train & ~y)
        rows = np.r_[np.tile(with_it, len(without) // 24), np.tile(without, len(with_it) // 24)]
        model = make_pipeline(SelectKBest(k=15), LinearDiscriminantAnalysis()).fit(x[rows], y[rows])
        assert recall[number, held_out] == pytest.approx(model.score(x[~train], y[~train]))


def test_lists_of_phones_pass_the_held_out_test_at_its_nominal_rate():
    """Each phone has a sound and a number of tokens of its own, and the classes have nothing to do with either."""
    rng, passed = np.random.default_rng(0), []
    for _ in range(200):
        phone = np.repeat(range(8), rng.integers(5, 40, 8))
        x = (rng.normal(size=(8, 6)) / np.arange(1, 7))[phone] + rng.normal(0, 0.3, (len(phone), 6))
        assignments = unseen_phones.all_assignments(np.arange(8) < 3, 99, rng)
        recall, _ = unseen_phones.hold_out_each(x, phone, assignments)
        scores = np.mean(recall, axis=1, where=assignments) + np.mean(recall, axis=1, where=~assignments)
        passed.append(np.mean(scores >= scores[0]) <= 0.05)
    assert np.mean(passed) <= 0.07


def test_a_rare_class_is_found_only_with_weights():
    rare = {("all", "rare"): {phone: phone == "b" for phone in PHONES}}
    table = cross_validate(make_tokens(own=1.3, repeats=4), rare, Grid(("correlation",), (3,))).set_index("classifier")
    assert table.balanced_accuracy["svm"] == 0.5 and table.balanced_accuracy["svm-weighted"] > 0.68


def test_a_feature_carries_over_to_new_phones_and_a_list_does_not():
    feature, listed = make_tokens(shared=4), make_tokens(own=6)
    assert cross_validate(listed, VOICE, BEST_15).accuracy.min() > 0.9
    (found, recalls), (missed, _) = (unseen_phones.hold_out_phones(tokens, VOICE) for tokens in (feature, listed))
    assert found.assignments.tolist() == [34] and found.p_value.tolist() == found.p_holm.tolist() == [1 / 35]
    assert recalls.recall.min() > 0.7 and missed.p_value.min() > 0.1 and missed.majority.isna().all()


def test_untestable_features_are_reported_and_the_others_run():
    tokens = make_tokens(shared=3).iloc[20:]
    targets = VOICE | {("all", "one"): dict.fromkeys(PHONES, True), ("all", "rare"): {"p": True, "b": False}}
    table = cross_validate(tokens, targets, BEST_15).groupby("feature").first()
    assert table.accuracy.notna().to_dict() == {"voice": True, "one": False, "rare": False}
    assert "one class" in table.note["one"] and "4 tokens, fewer than the 10 folds" in table.note["rare"]
    lone = unseen_phones.hold_out_phones(tokens, {("all", "b"): {phone: phone == "b" for phone in PHONES}})[0]
    assert lone.note.tolist() == ["not testable: a class has one phone"]


def test_decodable_without_being_aligned():
    tokens = make_tokens(shared=5, own=25, repeats=2)
    pairs = with_references(
        pd.DataFrame(
            [("voice", "minimal", *pair) for pair in ("bp", "dt", "ɡk", "vf")],
            columns=["contrast", "role", "first", "second"],
        )
    )
    assert (
        helpers.decode(tokens.to_numpy(), tokens.index.to_frame(index=False), pairs)
        .set_index("split")
        .accuracy["speaker"]
        > 0.95
    )
    assert helpers.alignment(tokens.groupby("phone").mean(), pairs, scaling="none").auc[0] < 0.5
    phones = tokens.index.get_level_values("phone")
    assert all(
        not {*phones[train]} & {*phones[test]} for train, test in decoding.pair_folds(phones, [("b", "p"), ("d", "t")])
    )


def test_the_german_classes_are_the_papers():
    system = FeatureSystem.choose(list("mnŋlrjhiɪyʏeɛøœæuʊoɔaɑ"), "kisler2013")
    have = {key: "".join(sorted(p for p in classes if classes[p])) for key, classes in system.targets().items()}
    expected = ["mnŋlr", "mnŋlrj", "rjh", "mnŋ", "m", "nlrj", "uʊoɔaɑ", "iɪyʏuʊ", "æaɑ", "iyeøuo", "yʏøœuʊoɔ"]
    assert list(have.values()) == ["".join(sorted(phones)) for phones in expected]
    assert [len(classes) for classes in system.targets().values()] == [7] * 6 + [15] * 5
