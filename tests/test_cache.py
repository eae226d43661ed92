"""Measuring once: across settings, killed runs, simultaneous runs and clusters."""

import os
import shutil
import subprocess
import sys
import threading
import time
import tracemalloc

import numpy as np
import pytest
import soundfile

import helpers
from helpers import cache, parallel
from helpers.analysis.classification import BEST_15, cross_validate
from helpers.measuring.recipes import token_table
from helpers.parameters import Parameters
from helpers.reading.audio import Audio
from helpers.study import Study
from tests import synthetic
from tests.test_alignment import random_vectors

MEASURE = "import helpers, sys; print(helpers.filterbank_vectors(helpers.read_corpus(sys.argv[1])).sum(axis=None))"


@pytest.fixture
def entries(tmp_path, monkeypatch):
    monkeypatch.setenv("FREPBOOK_CACHE", str(tmp_path / "cache"))
    return lambda: [path for path in (tmp_path / "cache").glob("measurements/*/*") if not path.suffix]


@pytest.fixture
def reads(monkeypatch, entries):
    paths, read = [], Audio.read
    monkeypatch.setattr(Audio, "read", lambda self, *args: paths.append(self.path) or read(self, *args))
    return paths


def vectors(folder, **settings):
    return helpers.filterbank_vectors(helpers.read_corpus(folder), **settings)


def test_only_what_changed_is_measured_again(toy_folder, tmp_path, reads):
    folder = shutil.copytree(toy_folder, tmp_path / "corpus")
    first = vectors(folder)
    assert vectors(folder).equals(first) and len(reads) == 8

    path = folder / "speaker0" / "story.wav"
    stat = path.stat()
    soundfile.write(path, soundfile.read(path)[0] / 2, 16_000)
    os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))  # the same size and date, and other content
    assert not vectors(folder).equals(first) and reads[8:] == [path]

    grid = folder / "speaker1" / "story.TextGrid"
    grid.write_bytes(grid.read_bytes().replace(b'"p"', b'"b"'))
    assert len(vectors(folder)) == 18 and len(reads) == 10
    assert vectors(folder, frames=3).shape[1] == 120 and len(reads) == 18


def test_an_analysis_parameter_measures_no_audio(toy_folder, reads):
    for changed in ({}, {"seed": 1, "scaling": "none", "min_tokens": 2, "svd_size": 4, "folds": 3}):
        reads.clear()
        study = Study(Parameters(corpus=toy_folder, **changed))
        assert all(len(table) for table in (study.sums, study.stops, study.tokens, study.token_sample))
        assert bool(reads) != bool(changed)


def test_a_damaged_entry_is_measured_again(toy_folder, entries):
    first = vectors(toy_folder)
    entries()[0].write_bytes(entries()[0].read_bytes()[:100])
    assert vectors(toy_folder).equals(first)


def test_keys_follow_content():
    table = helpers.alignment(vectors := random_vectors(0))
    assert cache.fingerprint(table, {"a": [vectors]}) == cache.fingerprint(table.copy(), {"a": [vectors + 0]})
    changed = [vectors + 1e-12, vectors.iloc[::-1], vectors.rename({"p": "x"}), vectors.rename(columns={0: 9})]
    assert len({cache.fingerprint(thing) for thing in (vectors, *changed, (1, 2), ((1,), 2), "1")}) == 8


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    folder = tmp_path_factory.mktemp("many")
    synthetic.write_corpus(folder, synthetic.recordings(speakers=300, rounds=2))
    return folder


def test_a_killed_run_resumes_and_two_runs_share_a_cache(many, entries):
    command = [sys.executable, "-c", MEASURE, str(many)]
    with subprocess.Popen(command) as victim:
        while len(entries()) < 20 and victim.poll() is None:
            time.sleep(0.005)
        victim.kill()
    finished = {path: path.stat().st_ino for path in entries()}
    assert 20 <= len(finished) < 300
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]
    assert {float(run.communicate()[0]) for run in runs} == {vectors(many).sum(axis=None)}
    assert len(entries()) == 300 and finished == {path: path.stat().st_ino for path in finished}


def test_memory_does_not_grow_with_a_recording(tmp_path, entries):
    [(samples, intervals)], peaks = synthetic.recordings(speakers=1).values(), []
    for repeats in (10, 10, 100):
        times = [
            (round(a + i * 6.6, 2), round(b + i * 6.6, 2), label) for i in range(repeats) for a, b, label in intervals
        ]
        synthetic.write_corpus(tmp_path / str(len(peaks)), {"a": (np.tile(samples + len(peaks) / 99, repeats), times)})
        corpus = helpers.read_corpus(tmp_path / str(len(peaks)))
        tracemalloc.start()
        helpers.filterbank_vectors(corpus)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.2 * peaks[1]


def analyse(folder):
    corpus = helpers.read_corpus(folder)
    targets = {("all", "nasal"): {phone: phone in "mnŋ" for phone in synthetic.CONSONANTS}}
    return helpers.filterbank_vectors(corpus), cross_validate(token_table(corpus, corpus.segments), targets, BEST_15)


@pytest.mark.parametrize("where", ["two processes", "a cluster", "a cluster that loses a worker"])
def test_the_results_are_the_same_anywhere(many, entries, tmp_path, where):
    from distributed import LocalCluster

    if where == "two processes":
        with parallel.workers(2):
            results = analyse(many)
    else:
        with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
            killed_at = []

            def kill():
                while len(entries()) < 20:
                    time.sleep(0.005)
                os.kill(cluster.workers[0].pid, 9)
                killed_at.append(len(entries()))

            if "loses" in where:
                threading.Thread(target=kill, daemon=True).start()
            with parallel.workers(1, cluster.scheduler_address):
                results = analyse(many)
            assert cluster.scheduler.n_tasks > 0 and ("loses" not in where or killed_at[0] < 600)
    shutil.rmtree(tmp_path / "cache" / "measurements")
    assert all(a.equals(b) for a, b in zip(results, analyse(many), strict=True))
