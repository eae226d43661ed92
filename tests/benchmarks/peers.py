"""CPU time of our code beside the original tools', on the same input and in one run, on one thread each.

    python -m tests.benchmarks.peers [measures] [cues] [c45] [svm] [permutations]

`measures` needs EmoDB and `pip install opensmile`, whose licence is non-commercial. `c45` and `svm` need WEKA.
Our code is compiled before it is timed, and never finds its result in the cache.
"""

import os
import sys
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
import soundfile
from sklearn.metrics import roc_auc_score
from threadpoolctl import threadpool_limits

import helpers
from helpers.analysis import freps
from helpers.analysis.classification import make_folds
from helpers.analysis.feature_systems import paper_contrasts
from helpers.analysis.significance import shuffles
from helpers.analysis.spaces import Space
from helpers.open_data import EMODB
from helpers.published import authors_tables
from tests.benchmarks import weka
from tests.synthetic import CONSONANTS
from tests.test_own_measures import praats_cues


def cpu_time(work, repeats=3):
    """The median of a few runs, after one to warm up."""
    times = []
    for _ in range(repeats + 1):
        with TemporaryDirectory() as cache, patch.dict(os.environ, FREPBOOK_CACHE=cache):
            start = time.process_time()
            work()
            times.append(time.process_time() - start)
    return float(np.median(times[1:]))


def noisy_classes(tokens, measures):
    """Ten columns carry the class, and noise as strong as they are makes a quarter of the labels unpredictable."""
    rng = np.random.default_rng(0)
    x = rng.normal(size=(tokens, measures))
    return x, x[:, :10].sum(axis=1) + rng.normal(0, 10**0.5, tokens) > 0


def measures():
    import opensmile

    smile = opensmile.Smile(str(Path(__file__).with_name("smile.conf")), "lld")
    assert len(smile.feature_names) == 106
    corpus = EMODB.corpus()
    centres = {name: (rows.start + rows.end).to_numpy() / 2 for name, rows in corpus.segments.groupby("recording")}

    def theirs():
        for name, times in centres.items():
            frames = smile(*soundfile.read(corpus.audio[name].path, dtype="float32"))[0]
            frames.take((times * 100).round().astype(int), axis=1, mode="clip")

    def ours():  # a new Corpus each time, so that the audio is checksummed again for the cache
        helpers.acoustic_features(replace(corpus))

    before, peer, after = cpu_time(ours), cpu_time(theirs, 1), cpu_time(ours)  # the machine may drift
    return (before + after) / 2, peer


def cues():
    corpus = EMODB.corpus()
    return cpu_time(lambda: helpers.phonetic_cues(corpus)), cpu_time(lambda: praats_cues(corpus), repeats=1)


def c45():
    x, y = noisy_classes(100_000, 106)
    [(seconds, leaves, _)] = weka.run("c45", [(x, y, x[:1])])
    tree = helpers.C45Classifier()
    ours = cpu_time(lambda: tree.fit(x, y))
    print(f"leaves: ours {tree.n_leaves_}, J48's {leaves:.0f}")
    return ours, seconds


def svm():
    x, y = noisy_classes(20_000, 15)
    jobs = [(x[train], y[train], x[test]) for train, test in make_folds(None, y, "stratified", 10, 0)]
    ours = cpu_time(lambda: [helpers.LinearSVM().fit(x, y).predict(test) for x, y, test in jobs])
    return ours, sum(seconds for seconds, _, _ in weka.run("svm", jobs))


def permutations():
    """The peer is charged for its calls of roc_auc_score alone: 50 per score, scaled up to 9,999."""
    tables, pairs = authors_tables(), paper_contrasts()
    cases = [
        freps.similarities(freps.scaled(v), pairs, name) for v in tables.values() for name in pairs.contrast.unique()
    ]
    cases = [(np.arange(len(within) + len(between)) < len(within), np.r_[within, between]) for within, between in cases]
    theirs = cpu_time(lambda: [roc_auc_score(*case) for case in cases * 50]) * 9999 / 50
    spaces, orders = [Space(v, pairs, "zscore") for v in tables.values()], shuffles(CONSONANTS, 9999, 0)
    return cpu_time(lambda: [space.shuffled(name, orders) for space in spaces for name in space.design.names]), theirs


if __name__ == "__main__":
    for job in sys.argv[1:] or ["measures", "cues", "c45", "svm", "permutations"]:
        with threadpool_limits(1):
            ours, theirs = globals()[job]()
        print(f"{job}: ours {ours:.2f} s, peer {theirs:.1f} s, ratio {theirs / ours:.1f}", flush=True)
