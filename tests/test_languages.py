"""The study across WikiPron's languages."""

import os
import subprocess
import sys
from collections import Counter
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from helpers import chart
from helpers.analysis import pooling
from helpers.parameters import Parameters
from helpers.paths import download_folder
from helpers.reading import alphabets
from helpers.study import languages, stored
from helpers.study.study import Study

FAMILIES = languages.listed().family


def rows_of(excess):
    table = pd.DataFrame({"source": FAMILIES.index, "representation": "m", "contrast": "c", "excess": excess})
    return table.assign(consistency=excess, scrambled_high=0.0, p_value=0.5, verdict="")


def test_pooling_is_a_t_test_of_family_means():
    rows = rows_of(np.random.default_rng(0).normal(0.1, 0.2, len(FAMILIES)))
    means, [row] = rows.excess.groupby(FAMILIES.to_numpy()).mean(), pooling.pooled(rows, FAMILIES).itertuples()
    assert row.p_value == pytest.approx(stats.ttest_1samp(means, 0, alternative="greater").pvalue)
    assert (row.excess_low, row.excess_high) == pytest.approx(tuple(stats.ttest_1samp(means, 0).confidence_interval()))
    assert (row.languages, row.families) == (58, 17)
    assert pooling.pooled(rows[:4], FAMILIES).verdict.item() == "too few families"


def test_one_large_family_cannot_make_a_finding():
    rng, trials = np.random.default_rng(0), 2000
    codes, names = pd.factorize(FAMILIES)
    excess = rng.normal(0, 0.2, (trials, len(names)))[:, codes] + rng.gamma(2, 0.1, (trials, len(codes))) - 0.2
    trial, family = pd.Series(np.arange(trials).repeat(len(codes))), pd.Series(np.tile(codes, trials))
    rate = (pooling.over_families(pd.Series(excess.ravel()), [trial], family).p_value <= 0.05).mean()
    as_if_independent = (stats.ttest_1samp(excess, 0, axis=1, alternative="greater").pvalue <= 0.05).mean()
    print("false alarms", rate, "as if independent", as_if_independent)
    assert 0.03 < rate < 0.07 and as_if_independent > 0.2


def test_every_list_was_read_whole():
    counted = pd.Series({source: own.words for source, own in languages.neighbours().items()})
    assert (counted / languages.listed().words.clip(upper=languages.MOST_WORDS)).between(0.99, 1).all()


def test_scrambled_lexicons_rarely_pass():
    copies = languages.controls().query("control == 'scrambled'")
    passes = pooling.passes_alone(copies).groupby([copies.representation, copies.contrast]).agg(["mean", "size"])
    assert passes["mean"][passes["size"] >= 50].max() <= 0.07 and passes["size"]["lexicon-nn", "consonant length"] >= 50
    assert (copies.verdict == "above chance").groupby(copies.contrast).mean().max() <= 0.07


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
    again, settings = languages.measure(table, Parameters(download=False), sources)
    committed = stored.made_with(stored.MEASURED / f"wikipron-{table}.npz", settings).loc[sources]
    assert list(again.index) == list(committed.index)
    if table == "neural":  # another processor can end at another of the equally good embeddings
        assert np.corrcoef(again.to_numpy(float).ravel(), committed.to_numpy(float).ravel())[0, 1] > 0.9
    else:
        is_neural = again.index.get_level_values(-2) == "lexicon-nn"
        assert np.allclose(again[~is_neural], committed[~is_neural], atol=1e-5, equal_nan=True)


@pytest.mark.slow
def test_a_list_as_a_users_lexicon_gives_the_books_scores(need):
    need("wikipron")
    p = Parameters(permutations=499, lexicon=download_folder() / languages.listed().file["wikipron/tur"])
    own, book = Study(p).results("alignment"), languages.alignment(p).query("source == 'wikipron/tur'")
    both = own.merge(book, on=["representation", "contrast"])
    is_neural = both.representation == "lexicon-nn"
    assert len(both) == len(own) == len(book) and both.minimal_pairs_x.equals(both.minimal_pairs_y)
    assert np.allclose(both.excess_x[~is_neural], both.excess_y[~is_neural])
    assert both.consistency_x[is_neural].corr(both.consistency_y[is_neural]) > 0.95


def test_the_scores_are_cached_across_processes():
    code = "from helpers import cache; import helpers.study.languages as own"
    code += "; print(cache.fingerprint(own._alignment))"
    run = partial(subprocess.check_output, [sys.executable, "-c", code])
    assert run(env=os.environ | {"PYTHONHASHSEED": "1"}) == run(env=os.environ | {"PYTHONHASHSEED": "2"})
