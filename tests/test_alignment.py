from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ortho_group
from sklearn.metrics import roc_auc_score

import helpers
from helpers import published
from helpers.analysis import freps
from helpers.analysis.feature_systems import FeatureSystem, built_in, paper_contrasts, rows_for
from helpers.analysis.minimal_pairs import pairs_of, with_references
from tests.synthetic import CONSONANTS

PAIRS = paper_contrasts()


def random_vectors(seed, size=8):
    return pd.DataFrame(np.random.default_rng(seed).normal(size=(18, size)), [*CONSONANTS, *"iɑu"])


def slow_score(vectors, contrasts, name):
    z = (vectors - vectors.mean()) / vectors.std()
    own, others = (
        [z.loc[a] - z.loc[b] for a, b in pairs_of(contrasts, name, role)] for role in ("minimal", "reference")
    )

    def similarity(x, y):
        return abs(x @ y) / np.linalg.norm(x) / np.linalg.norm(y)

    within = [similarity(x, y) for x, y in combinations(own, 2)]
    between = [similarity(x, y) for x in own for y in others]
    return roc_auc_score([1] * len(within) + [0] * len(between), np.round(within + between, 9))


def slow_consistency(vectors, pairs):
    z = (vectors - vectors.mean()) / vectors.std()
    freps = [z.loc[a] - z.loc[b] for a, b in pairs]
    return np.mean([x @ y / np.linalg.norm(x) / np.linalg.norm(y) for x, y in combinations(freps, 2)])


def groups(contrasts):
    return {frozenset(map(frozenset, pairs_of(contrasts, name))) for name in contrasts.contrast.unique()}


def test_figure_4_is_reproduced(need):
    need("dunbar2015")
    tables = published.authors_tables(download=False)
    assert [table.shape for table in tables.values()] == [(37, 440), (29, 319), (39, 10), (38, 30)]
    ours = pd.concat([helpers.alignment(table) for table in tables.values()]).query("group == 'consonants'")
    assert list(ours.contrast) == list(helpers.load_published("dunbar2015-figure4").contrast)
    assert np.abs(ours.auc.to_numpy() - helpers.load_published("dunbar2015-figure4").auc).max() < 1e-6


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("ties", [False, True])
def test_the_score_is_scikit_learns_auc(seed, ties):
    vectors = (random_vectors(seed, 16) > 0).astype(float) if ties else random_vectors(seed)
    table = helpers.alignment(vectors)
    assert table.auc.tolist() == pytest.approx([slow_score(vectors, PAIRS, name) for name in table.contrast], abs=1e-12)
    expected = [slow_consistency(vectors, pairs_of(PAIRS, name)) for name in table.contrast]
    assert table.consistency.tolist() == pytest.approx(expected) and table.minimal_pairs[0] == "m–b n–d ŋ–ɡ"


@pytest.mark.parametrize("ties", [False, True])
def test_a_contrast_of_many_pairs(ties):
    vectors = (random_vectors(0, 16) > 0).astype(float) if ties else random_vectors(0)
    rows = [("many", "reference" if i % 8 else "minimal", *pair) for i, pair in enumerate(combinations(CONSONANTS, 2))]
    pairs = pd.DataFrame(rows, columns=PAIRS.columns)
    assert helpers.alignment(vectors, pairs).auc[0] == pytest.approx(slow_score(vectors, pairs, "many"), abs=1e-12)


@pytest.mark.parametrize("seed", range(4))
def test_what_must_not_matter(seed):
    rng, vectors = np.random.default_rng(seed), random_vectors(seed)
    swapped, flip = PAIRS.copy(), rng.random(len(PAIRS)) < 0.5
    swapped.loc[flip, ["first", "second"]] = PAIRS.loc[flip, ["second", "first"]].to_numpy()
    variants = [
        helpers.alignment(vectors.sample(frac=1, random_state=seed)),
        helpers.alignment(vectors, swapped),
        helpers.alignment(vectors * 10 ** rng.uniform(-6, 6, 8) + 1),
        helpers.alignment(vectors.assign(constant=0.1)),
        helpers.alignment(freps.scaled(vectors) @ ortho_group.rvs(8, random_state=seed), scaling="none"),
    ]
    expected = helpers.alignment(vectors)[["auc", "consistency"]]
    assert all(np.allclose(variant[["auc", "consistency"]], expected) for variant in variants)


def test_a_feature_table_aligns_with_itself():
    table = pd.get_dummies(built_in("english").loc[CONSONANTS]).astype(float)
    assert helpers.alignment(table).auc.tolist() == [1] * 7


def test_whitening_erases_the_data():
    assert helpers.alignment(random_vectors(0, 40), scaling="whiten").auc.equals(
        helpers.alignment(random_vectors(1, 40), scaling="whiten").auc
    )


def test_a_phone_that_stands_for_another_is_reported():
    vectors = random_vectors(0).rename({"p": "pː"})
    table = helpers.alignment(vectors, PAIRS)
    assert table.set_index("contrast").note[["nasal", "voice"]].tolist() == ["", "used [pː] for [p]"]


def test_phones_without_features_are_named_with_the_remedy():
    with pytest.warns(UserWarning, match="no features for N: pass features"):
        helpers.alignment(random_vectors(0).rename({"n": "N"}))
    with pytest.raises(helpers.InputError, match="no features for X, Y: pass features"):
        helpers.alignment(random_vectors(0)[:3].set_axis(list("pXY")))


def test_lost_pairs_are_named():
    vectors = random_vectors(0).drop(["ŋ", "n"])
    vectors.loc["z"] = vectors.loc["s"]
    table = helpers.alignment(vectors, PAIRS, permutations=99).set_index("contrast")
    assert table.loc["nasal", ["auc", "p_value", "p_holm"]].isna().all()
    assert "fewer than two pairs; lost minimal n–d, ŋ–ɡ" in table.note["nasal"]
    assert table.pairs["voice"] == 5 and "z–s: equal vectors have no frep" in table.note["voice"]


@pytest.mark.parametrize(
    "vectors", [pd.DataFrame(), random_vectors(0).mask(np.eye(18, 8) > 0), random_vectors(0).iloc[[0, 0]]]
)
def test_invalid_vectors(vectors):
    with pytest.raises(helpers.InputError, match="vectors"):
        helpers.alignment(vectors)


def test_a_feature_table_yields_table_1():
    derived = helpers.derive_contrasts(rows_for(built_in("english"), CONSONANTS))
    assert groups(derived) == groups(PAIRS)
    assert all(set(pairs_of(derived, contrast)) == set(pairs_of(PAIRS, contrast)) for contrast in PAIRS.contrast)


def test_vowels_are_compared_with_vowels_and_consonants_with_consonants():
    listed = {"voice": ["bp", "dt"], "nasal": ["mb", "nd"], "round": ["yi", "øe"], "glide": ["ji", "wu"]}
    rows = [(name, "minimal", *pair) for name, pairs in listed.items() for pair in pairs]
    contrasts = with_references(pd.DataFrame(rows, columns=PAIRS.columns))
    references = {name: {"".join(sorted(pair)) for pair in pairs_of(contrasts, name, "reference")} for name in listed}
    assert references["voice"] == {"bm", "dn"} and references["glide"] == {"iw", "ju"}
    assert references["round"] == {"ei", "iø", "ey", "yø"}


def test_what_an_inventory_cannot_tell_apart():
    table = pd.DataFrame({"a": list("++--"), "b": list("--++"), "c": list("++++"), "d": list("+-++")}, list("pbti"))
    found = FeatureSystem.choose(["p", "b", "t", "i", "ʃ"], table).indistinct()
    assert found.members.tolist() == ["c", "a, b", "t, i", "ʃ"]
