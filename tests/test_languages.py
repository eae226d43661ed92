"""The study across WikiPron's languages."""

import re
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import helpers
from helpers import chart
from helpers.analysis import freps, pooling, rotations, significance
from helpers.paths import DATA, download_folder
from helpers.phones import decomposed
from helpers.reading import alphabets
from helpers.study import languages, lexicons
from tests.report_runner import alignment_of

FAMILIES = languages.listed().family
CONSONANTS, VOWELS = "p b t d k ɡ m n ŋ f v s z ʃ ʒ l r j w h x ɣ tʃ dʒ ɲ".split(), list("iyueøoɛɔaɪʊə")


def pooled_p(products, count, seed):
    weights = pooling.family_weights(FAMILIES[list(products)])
    observed = weights @ [rotations.consistency(own.to_numpy()) for own in products.values()]
    return significance.p_value(observed, pooling.shared_null(list(products.values()), weights, count, seed))


def gram(own, names):
    return pd.DataFrame(own @ own.T, names, names)


def test_copies_of_one_language_are_no_more_evidence_than_one():
    own = np.random.default_rng(0).normal(size=(4, 5)) / np.arange(1, 6)
    alone = rotations.null(own @ own.T, np.arange(8).reshape(4, 2), 4000, 0)
    shared = pooling.shared_null([gram(own, list("abcd"))] * 6, np.full(6, 1 / 6), 4000, 1)
    apart = pooling.shared_null([gram(own, np.arange(4) + 4 * k) for k in range(6)], np.full(6, 1 / 6), 4000, 1)
    assert stats.ks_2samp(alone, shared).pvalue > 0.01 and apart.std() == pytest.approx(alone.std() / 6**0.5, rel=0.1)


def test_the_pooled_table(monkeypatch):
    sources = [*FAMILIES.drop_duplicates().index[:7], "wikipron/deu", "wikipron/pol"]
    vectors = {source: helpers.load_vectors(source, "lexicon-pmi") for source in sources}
    each = pd.concat({source: helpers.alignment(table).set_index("contrast") for source, table in vectors.items()})
    voice = each.consistency.xs("voice", level=1).dropna()
    table = helpers.pool(vectors, FAMILIES, 199, only=["voice", "ejective"]).set_index("contrast")
    assert table.consistency["voice"] == pytest.approx(voice.groupby(FAMILIES).mean().mean())
    assert table.verdict.to_dict() == {"voice": "above chance", "ejective": "not testable"}
    assert table.p_holm["voice"] == table.p_value["voice"] and "5 families" in table.note["ejective"]

    papers = helpers.pool(vectors, FAMILIES, only=helpers.load_contrasts()).set_index("contrast")
    assert len(papers) == 6 and papers.pairs["voice"] == 6 < table.pairs["voice"]

    monkeypatch.setattr(lexicons.Ratios, "scrambled", lambda model, seed: [model.table()])  # as if it were frequency
    withdrawn = helpers.pool(vectors, FAMILIES, 199, only="voice").iloc[0]
    assert withdrawn.verdict == "not above chance" and "frequency alone" in withdrawn.note


@pytest.mark.slow
@pytest.mark.parametrize("model", languages.MODELS)
@pytest.mark.parametrize("phones, n_pairs", [(CONSONANTS, 3), (CONSONANTS, 5), (VOWELS, 3)], ids=["c3", "c5", "v3"])
def test_false_alarms_for_arbitrary_pairs_held_fixed_across_languages(model, phones, n_pairs):
    """The pairs are among those for which the chart's features predict no consistency."""
    features = pd.get_dummies(chart.feature_table(phones).replace("-", None)).astype(float)
    predicted, rng, p_values = freps.distances(features, phones, "none"), np.random.default_rng(0), []
    tables = {source: helpers.load_vectors(source, model) for source in FAMILIES.index}
    distances = {source: freps.distances(table, phones, "none") for source, table in tables.items()}
    while len(p_values) < 400:
        pairs, products = rng.choice(len(phones), (n_pairs, 2), replace=False), {}
        if abs(rotations.consistency(rotations.gram(predicted, pairs))) > 0.05:
            continue
        for source, squared in distances.items():
            if len(present := np.flatnonzero(squared[*pairs.T] > 0)) > 1:
                products[source] = pd.DataFrame(rotations.gram(squared, pairs[present]), present, present)
        if FAMILIES[list(products)].nunique() >= pooling.MIN_FAMILIES:
            each = pd.Series({source: float(rotations.consistency(own.to_numpy())) for source, own in products.items()})
            t_test = stats.ttest_1samp(each.groupby(FAMILIES).mean(), 0, alternative="greater")
            p_values.append((pooled_p(products, 199, len(p_values)), t_test.pvalue))
    shared, independent = np.mean(np.array(p_values) <= 0.05, axis=0)
    print(model, phones[0], n_pairs, "shared rotations", shared, "t test", independent)
    assert shared <= 0.07 and independent > shared


def test_no_phone_bears_a_mark_of_its_word_or_of_the_next_phone():
    phones = {source[-3:]: decomposed(" ".join(own.symbols)) for source, own in languages.neighbours().items()}
    assert not [iso for iso, text in phones.items() if re.search("ꜜ|[^ k]ˣ|[^ ][ᵑᶢ]", text)]
    for rule in pd.read_csv(DATA / "wikipron-marks.csv").itertuples():
        assert not re.search(rule.pattern, phones[rule.iso])
    assert "\u0301" in phones["yor"]  # tones stay


def test_every_list_was_read_whole():
    counted = pd.Series({source: own.words for source, own in languages.neighbours().items()})
    assert (counted / languages.listed().words.clip(upper=languages.MOST_WORDS)).between(0.99, 1).all()


def test_scrambled_lexicons_rarely_pass():
    copies = languages.committed("controls").reset_index().query("control == 'scrambled'").dropna(subset="p_value")
    passes = pooling.passes_alone(copies).groupby([copies.representation, copies.contrast]).agg(["mean", "size"])
    assert (
        passes["mean"][passes["size"] >= 50].max() <= 0.07
        and passes["size"]["lexicon-factors", "consonant length"] >= 50
    )
    assert copies.is_above.groupby(copies.contrast).mean().max() <= 0.07


@pytest.mark.slow
def test_nearly_all_of_wikiprons_phones_have_features(need):
    need("wikipron")
    ipa, paths = alphabets.load("ipa"), [download_folder() / file for file in languages.listed().file]
    lines = (line for path in paths for line in path.read_text(encoding="utf-8").splitlines())
    labels = Counter(label for line in lines for label in line.split("\t")[1].split())
    phones = {label: count for label, count in labels.items() if not alphabets.without_phone(label)}
    covered = sum(count for label, count in phones.items() if chart.describe(ipa.phone(label) or ""))
    print("with features", share := covered / sum(phones.values()))
    assert share > 0.99


@pytest.mark.slow
@pytest.mark.parametrize("table", languages.RECIPES)
def test_some_languages_measured_again(need, table):
    need("wikipron")
    sources = ["wikipron/kal", "wikipron/tgl"]
    again, committed = languages.measure(table, sources, download=False), languages.committed(table).loc[sources]
    assert list(again.index) == list(committed.index) and np.allclose(again, committed, atol=1e-5, equal_nan=True)


@pytest.mark.slow
def test_a_list_as_a_users_lexicon_gives_the_books_scores(need):
    need("wikipron")
    own = alignment_of(permutations=499, lexicon=download_folder() / languages.listed().file["wikipron/tur"])
    tables = ({model: helpers.load_vectors("wikipron/tur", model)} for model in languages.MODELS)
    book = pd.concat(helpers.alignment(table, permutations=499) for table in tables)
    both = own.merge(book, on=["representation", "contrast"])
    assert len(both) == len(book) and both.minimal_pairs_x.equals(both.minimal_pairs_y)
    assert np.allclose(both.excess_x, both.excess_y) and both.verdict_x.equals(both.verdict_y)
