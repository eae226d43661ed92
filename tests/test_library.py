"""What a researcher can do with the documented names alone."""

import json
import pickle
import warnings

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import helpers
from helpers import InputError
from tests import synthetic
from tests.report_runner import alignment_of

INTERVALS = ["ci_low", "ci_high", "consistency_low", "consistency_high"]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return synthetic.peterson_barney(tmp_path_factory.mktemp("vowels") / "vowels.Table")


@pytest.fixture(scope="module")
def vowels(path):
    return helpers.read_tokens(path)


@pytest.fixture(scope="module")
def turkish():
    return helpers.load_vectors("wikipron/tur", "lexicon-pmi")


def test_all_24_bars_of_figure_4(need):
    need("dunbar2015")
    bars = helpers.load_published("dunbar2015-figure4").set_index(["representation", "contrast"]).auc
    names = bars.index.unique("representation")
    ours = pd.concat({name: helpers.alignment(helpers.load_vectors("dunbar2015", name)) for name in names})
    ours = ours.droplevel(1).set_index("contrast", append=True).auc
    assert len(bars) == 24 and np.allclose(ours[bars.index], bars, atol=1e-6, rtol=0)


@pytest.mark.parametrize(
    "call, listed",
    [
        (lambda: helpers.load_vectors("timit", "acoustic"), "dunbar2015, librispeech, ami, wikipron/.*wikipron/tur"),
        (lambda: helpers.load_vectors("librispeech", "mfcc"), "acoustic, wav2vec2-base-960h:layer00.*pooled-mel"),
        (lambda: helpers.load_vectors("dunbar2015", "svd"), "acoustic, articulatory"),
        (lambda: helpers.load_vectors("wikipron/tur", "acoustic"), "lexicon-factors"),
        (lambda: helpers.load_tokens("emodb", "time"), "measures, cues, filterbank"),
        (lambda: helpers.load_lexicon("tur"), "ami, ami/conditions, wikipron/"),
        (lambda: helpers.read_dataset("timit"), "librispeech, ami, emodb"),
        (lambda: helpers.read_dataset("ami", permutations=9), "permutations: changes no table"),
        (lambda: helpers.load_vectors("ami", "phonotactic-svd", svdsize=3), "Did you mean svd_size"),
        (lambda: helpers.load_tokens("emodb", where="sex=male"), "where: needs a corpus of yours"),
    ],
)
def test_a_wrong_name_lists_the_right_ones(call, listed):
    with pytest.raises(InputError, match=listed):
        call()


def test_tokens_get_the_scores_and_intervals_of_a_build(path, vowels):
    measures, labels = vowels
    built, scores = alignment_of(vectors=path), helpers.alignment(measures, permutations=9999, labels=labels)
    assert scores[INTERVALS].notna().all(axis=None)
    pd.testing.assert_frame_equal(scores, built[scores.columns], check_dtype=False)
    by_hand = helpers.alignment(measures.groupby(labels.phone).mean())
    assert np.allclose(by_hand.consistency, scores.consistency) and by_hand[INTERVALS].isna().all(axis=None)


def test_a_row_with_a_count_weighs_as_much_as_its_tokens(vowels):
    measures, labels = (table.sample(1000, random_state=0) for table in vowels)
    cells = measures.groupby([labels.speaker, labels.phone])
    means, counts = cells.mean().reset_index(drop=True), cells.size().rename("count").reset_index()
    whole, counted = helpers.alignment(measures, labels=labels), helpers.alignment(means, labels=counts)
    assert np.allclose(whole[["consistency", "auc", *INTERVALS]], counted[["consistency", "auc", *INTERVALS]])
    assert not np.allclose(helpers.alignment(means, labels=counts.drop(columns="count")).consistency, whole.consistency)
    with pytest.raises(InputError, match="Drop it if the rows are single tokens"):  # a word's frequency, say
        helpers.alignment(measures, labels=labels.assign(count=40))
    with pytest.raises(InputError, match="count must say how many"):
        helpers.alignment(means, labels=counts.assign(count=0.5))


def test_tokens_that_cannot_be_averaged_are_named(vowels):
    measures, labels = vowels
    with pytest.raises(InputError, match="F3 has no value in any token of i"):
        helpers.alignment(measures.assign(F3=measures.F3.mask(labels.phone == "i")), labels=labels)
    with pytest.raises(InputError, match="If the rows are tokens, pass their labels"):
        helpers.alignment(measures)
    with pytest.raises(InputError, match="go in as labels="):
        helpers.alignment(measures, labels)
    is_kept = (labels.phone != "u") | (labels.index < 40)
    with pytest.warns(UserWarning, match=r"too few tokens: u \(4\)"):
        helpers.alignment(measures[is_kept], labels=labels[is_kept], resamples=0)


def test_rows_that_could_be_paired_in_two_ways_are_refused(vowels):
    measures, labels = (table.sample(frac=1, random_state=0) for table in vowels)
    fresh, right = pd.DataFrame(measures.to_numpy(), columns=measures.columns), helpers.rank(measures, labels)
    for tables in ((fresh, labels), (measures, labels.reset_index(drop=True))):
        with pytest.raises(InputError, match="paired in two ways"):
            helpers.rank(*tables)
    assert helpers.rank(fresh.set_axis(labels.index), labels).equals(right)
    assert helpers.rank(vowels[0].loc[labels.index], labels).equals(right)


def test_what_an_analysis_leaves_out_is_named(vowels):
    measures, labels = (table[(vowels[1].phone != "u") | (table.index < 40)] for table in vowels)
    with pytest.warns(UserWarning, match=r"too few tokens: u \(4\)"):
        helpers.rank(measures, labels)
    pairs = pd.DataFrame({"contrast": ["high", "high", "voice"], "first": [*"ɪʊb"], "second": [*"ɛʌp"]})
    with pytest.warns(UserWarning, match="no pair is spoken in every group: voice"):
        helpers.compare(*vowels, "sex", contrasts=pairs)


@pytest.mark.parametrize(
    "change",
    [
        lambda table: table.round(10),
        lambda table: table.astype("float32"),
        lambda table: table.iloc[::-1, ::-1],
        lambda table: pickle.loads(pickle.dumps(table)),
    ],
)
def test_a_table_that_holds_the_same_numbers_gets_the_same_method(turkish, change):
    before, after = (helpers.alignment(table).set_index("contrast") for table in (turkish, change(turkish)))
    columns = ["consistency", "scrambled_high", "reliability"]
    assert np.allclose(before[columns], after.loc[before.index, columns], atol=1e-5) and json.dumps(turkish.attrs)


def through_a_file(table, folder):
    table.to_csv(folder / "saved.csv")
    with warnings.catch_warnings(action="ignore"):  # of constant columns
        return helpers.read_vectors(folder / "saved.csv")


@pytest.mark.parametrize(
    "change",
    [
        lambda table, _: 2 * table,
        lambda table, _: table.round(3),
        lambda table, _: pd.DataFrame(table.to_numpy(), table.index, table.columns),
        through_a_file,
    ],
)
def test_a_changed_table_never_changes_the_method_silently(turkish, change, tmp_path):
    with pytest.raises(InputError, match="lexicon-pmi was changed or saved.*scrambled=False"):
        helpers.alignment(changed := change(turkish, tmp_path))
    before, after = helpers.alignment(turkish), helpers.alignment(changed, scrambled=False)
    assert np.allclose(before.consistency, after.consistency, atol=0.01) and after.scrambled_high.isna().all()
    assert not np.allclose(before.consistency, helpers.alignment(turkish, scaling="zscore").consistency, atol=0.01)


def test_weighted_columns_beside_others_need_a_choice_of_scaling(turkish):
    with pytest.raises(InputError, match="weighted some columns, and not others"):
        helpers.alignment(turkish.assign(mine=np.arange(len(turkish))), scrambled=False)


def test_a_choice_of_rows_keeps_the_intervals_and_any_other_change_loses_only_those():
    vectors, consonants = helpers.load_vectors("librispeech", "acoustic"), synthetic.CONSONANTS
    measures, labels = helpers.load_tokens("librispeech")
    is_chosen = labels.phone.isin(consonants)
    of_rows = helpers.alignment(vectors.loc[consonants], resamples=50)
    of_tokens = helpers.alignment(measures[is_chosen], labels=labels[is_chosen], resamples=50)
    assert np.allclose(of_rows[INTERVALS], of_tokens[INTERVALS])
    doubled = helpers.alignment(2 * vectors.loc[consonants])
    assert np.allclose(doubled.consistency, of_rows.consistency) and doubled[INTERVALS].isna().all(axis=None)


def test_any_classifier_gives_what_scikit_learn_gives(vowels):
    measures, labels = (table[:200] for table in vowels)  # ten speakers, so that each is one fold
    logistic = make_pipeline(StandardScaler(), LogisticRegression())
    ours = helpers.classify(measures, labels, classifiers={"svm": logistic}, sizes="all").set_index("feature")
    high = labels.phone.isin(["i", "ɪ", "u", "ʊ"])
    predicted = cross_val_predict(logistic, measures, high, groups=labels.speaker, cv=LeaveOneGroupOut())
    assert ours.n_tokens["high"] == 200
    assert ours.balanced_accuracy["high"] == pytest.approx(balanced_accuracy_score(high, predicted))


def test_a_classifier_without_a_seed_gets_ours_and_is_left_unfitted(vowels):
    measures, labels = (table[:200] for table in vowels)
    forest = RandomForestClassifier(3)
    first, again = (helpers.classify(measures, labels, classifiers=forest, sizes=2, folds=2) for _ in range(2))
    assert first.equals(again) and set(first.classifier) == {repr(forest)}
    beside = helpers.classify(measures, labels, classifiers={"a": "svm", "svm": "svm", "b": forest}, sizes=2, folds=2)
    a, svm, b = (beside.accuracy[beside.classifier == name].tolist() for name in ("a", "svm", "b"))
    assert a == svm and b == first.accuracy.tolist()
    assert forest.random_state is None and not hasattr(forest, "estimators_")


@pytest.mark.parametrize(
    "options, message",
    [
        ({"classifiers": {"line": LinearRegression()}}, '"line" is not a scikit-learn classifier'),
        ({"classifiers": {"forest": RandomForestClassifier}}, "not a scikit-learn classifier"),
        ({"classifiers": ["forest"]}, "Choose from c45, svm, svm-weighted"),
        ({"selectors": "best"}, "Choose from correlation, oner, residual, pca"),
        ({"sizes": [0]}, "sizes: .* at least 1"),
        ({"sizes": []}, "sizes: is empty"),
        ({"split": "phone", "classifiers": ["svm"]}, "has its own classifier"),
    ],
)
def test_an_option_that_cannot_apply_is_an_error(vowels, options, message):
    with pytest.raises(InputError, match=message):
        helpers.classify(*vowels, **options)


def dots(ax):
    """The x of each mark, from the top row down."""
    marks = [point for line in ax.lines if line.get_marker() not in ("None", "|") for point in line.get_xydata()]
    return [x for x, _ in sorted(marks, key=lambda point: point[1])]


@pytest.mark.parametrize("score", ["consistency", "auc"])
def test_the_plot_of_alignment_shows_the_table(vowels, score, tmp_path):
    scores = helpers.alignment(vowels[0], permutations=99, labels=vowels[1], resamples=20)
    scores.to_csv(tmp_path / "scores.csv", index=False)
    for table in (scores, pd.read_csv(tmp_path / "scores.csv"), scores[["contrast", score]]):
        [ax] = (figure := helpers.plot_alignment(table, score=score)).axes
        assert dots(ax) == pytest.approx(list(scores[score]))
        assert [label.get_text() for label in ax.get_yticklabels()] == list(scores.contrast)
        figure.savefig(tmp_path / "a.png")
    twice = pd.concat([scores.assign(who="women"), scores.assign(who="men")])
    assert [ax.get_title() for ax in helpers.plot_alignment(twice, "who").axes] == ["women", "men"]
    with pytest.raises(InputError, match="would show a contrast twice"):
        helpers.plot_alignment(twice)
    plt.close("all")


def test_the_plot_of_classification_shows_the_table(vowels):
    own = {"logistic $a$": make_pipeline(StandardScaler(), LogisticRegression())}
    by_speaker = helpers.classify(*vowels, classifiers=own, sizes="all", folds=2)
    by_phone = helpers.classify(*vowels, "phone", assignments=9)
    figure = helpers.plot_classification(pd.concat([by_speaker, by_phone]))
    assert [ax.get_title() for ax in figure.axes] == ["new speakers", "new phones"]
    assert dots(figure.axes[0]) == pytest.approx(list(100 * by_speaker.balanced_accuracy))
    assert dots(figure.axes[1]) == pytest.approx(list(100 * by_phone.phone_recall.dropna()))
    assert {"logistic $a$", "arbitrary classes"} < {text.get_text() for text in figure.legends[0].texts}
    plt.close("all")
