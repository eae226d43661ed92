"""The neural model: its optimum, and scores that depend on neither the seed nor the processor."""

import io
import platform
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import helpers
from helpers.analysis import significance
from helpers.analysis.orientation import for_inventory
from helpers.analysis.spaces import Space
from helpers.measuring import neural, phonotactics
from helpers.parameters import Parameters
from helpers.study import languages, lexicons
from tests.conftest import use_cache
from tests.test_phonotactics import PHONES, WINDOWS, text_with_rare_long_consonants
from tests.test_significance import listed

COUNTS = phonotactics.neighbour_counts(WINDOWS, PHONES)


def test_without_a_penalty_a_full_size_embedding_reaches_the_conditional_entropy():
    counts = np.array(COUNTS) + 1.0
    entropy = -(counts * np.log(counts / counts.sum(axis=2, keepdims=True))).sum() / counts.sum()
    assert neural.train_embedding(counts, 18, (0, 0), penalty=0)[1] == pytest.approx(entropy, abs=1e-3)
    assert neural.train_embedding(counts, 2, (0, 0), penalty=0)[1] > entropy + 0.01


def test_the_penalty_settles_the_vectors_whatever_the_seed():
    one, other = (neural.neural_vectors(COUNTS, 6, seed, runs=5) for seed in (0, 1))
    assert one.abs().max().min() > 0.1 and np.allclose(one, other, atol=1e-4)
    one, other = (neural.train_embedding(np.array(COUNTS) + 1.0, 6, (seed,), penalty=0)[0] for seed in (0, 1))
    assert not np.allclose(one @ one.T, other @ other.T, atol=0.1)


def test_a_dimension_that_predicts_nothing_is_zero_and_not_rounding_error():
    counts = np.tile(np.outer([5, 3, 2, 1], [4, 3, 2, 1]) * 1000.0, (4, 1, 1))  # no neighbour depends on the phone
    embedding, _ = neural.train_embedding(counts, 3, (0,))
    assert not embedding.any()
    rows = helpers.alignment(pd.DataFrame(embedding, list("bpdt")), listed("b p", "d t"), 99)
    assert rows.verdict.item() == "not testable" and "equal vectors" in rows.note.item()


@pytest.mark.slow
def test_two_processors_give_the_same_scores_and_verdicts(tmp_path, monkeypatch):
    """OpenBLAS is told to use the code for two old processors, whose sums round differently."""
    code = """
import sys, pandas as pd, threadpoolctl
import helpers
models, pairs = helpers.read_dataset("ami").representations, helpers.load_contrasts()
rows = pd.concat(helpers.alignment({name: each.table}, pairs, 9999, shuffles=0) for name, each in models.items())
kernels = {pool.get("architecture", "") for pool in threadpoolctl.threadpool_info()}
sys.stdout.buffer.write(rows.assign(kernel=max(kernels)).to_csv().encode())
"""

    def scores(kernel):
        use_cache(monkeypatch, tmp_path / kernel)
        monkeypatch.setenv("OPENBLAS_CORETYPE", kernel)
        return pd.read_csv(io.BytesIO(subprocess.check_output([sys.executable, "-c", code])))

    one, other = scores("Nehalem"), scores("Sandybridge")
    if one.kernel.equals(other.kernel) and platform.machine() != "x86_64":
        pytest.skip("needs OpenBLAS on x86-64")
    assert not one.kernel.equals(other.kernel) and one.verdict.equals(other.verdict)
    print(gaps := (one[["consistency", "auc"]] - other[["consistency", "auc"]]).abs().groupby(one.representation).max())
    assert gaps.max(axis=None) < 1e-4 and {"phonotactic-nn", "lexicon-nn"} < set(gaps.index)


def passes(counts, phones, contrasts, seed):
    """Whether each contrast passes the rotation test alone. One start stands for the twenty, to save time."""
    space = Space(pd.DataFrame(neural.train_embedding(counts, 10, (seed,))[0], phones), contrasts, "none")
    tested = space.testable().dropna().items()
    return {name: significance.p_value(value, space.rotated(name, 199, seed)) <= 0.05 for name, value in tested}


@pytest.mark.slow
def test_frequency_alone_gives_it_no_direction_in_text(monkeypatch):
    monkeypatch.setattr(neural, "TOLERANCE", 1e-5)  # ten times as fast, and here the consistency moves by 0.001 at most
    pairs, found = listed(*(f"{phone}ː {phone}" for phone in "ptkmnsl")), []
    for seed in range(400):
        windows = phonotactics.count_windows(("s", line) for line in text_with_rare_long_consonants(seed))
        phones = list(phonotactics.phone_counts(windows).index)
        found.append(passes(np.array(phonotactics.neighbour_counts(windows, phones)), phones, pairs, seed)["mine"])
    print("false alarms", np.mean(found))
    assert np.mean(found) <= 0.07


@pytest.mark.slow
def test_frequency_alone_gives_it_no_direction_in_scrambled_lexicons():
    """These lexicons have the contrasts whose one side is the rarest, which fool the log-ratios most often."""
    found = []
    for iso in ("ukr", "gle", "hin", "hun", "fin", "kor"):
        neighbours = languages.neighbours()[f"wikipron/{iso}"]
        model = lexicons.models(neighbours, *[languages.modelled_phones(neighbours)] * 2, Parameters())["lexicon-nn"]
        tables, pairs = [table[model.kept] for table in model._counts()], helpers.contrasts_for(model.kept)
        pairs = for_inventory(model.kept, pairs, None).contrasts
        found += [passes(own, model.kept, pairs, k) for k, own in enumerate(phonotactics.scrambles(tables, 100, 0))]
    found = pd.DataFrame(found).astype(float)
    print(rates := found.mean()[found.count() >= 200])
    assert rates.max() <= 0.07 and {"palatalised", "aspirated", "consonant length"} < set(rates.index)
