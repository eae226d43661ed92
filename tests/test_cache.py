"""Measuring once: across settings, killed runs, simultaneous runs and clusters."""

import os
import shutil
import subprocess
import sys
import threading
import time
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
import soundfile

import helpers
from helpers import cache, fingerprints, parallel
from helpers.analysis.classification import Grid, cross_validate
from helpers.measuring.recipes import token_table
from tests import synthetic

MEASURE = "import helpers, sys; print(helpers.filterbank_vectors(helpers.read_corpus(sys.argv[1])).sum(axis=None))"


@pytest.fixture
def entries(empty_cache):
    return lambda: [path for path in empty_cache.glob("measurements/*/*") if not path.suffix]


@pytest.fixture
def reads(monkeypatch, entries):
    paths, read = [], soundfile.SoundFile.read

    def recorded(self, *args, **more):
        if len(samples := read(self, *args, **more)) > 2000:  # less is the glance that looks for silence
            paths.append(Path(self.name))
        return samples

    monkeypatch.setattr(soundfile.SoundFile, "read", recorded)
    return paths


def vectors(folder, **settings):
    return helpers.filterbank_vectors(helpers.read_corpus(folder), **settings)


def test_only_what_changed_is_measured_again(toy_folder, tmp_path, reads):
    folder = shutil.copytree(toy_folder, tmp_path / "corpus")
    first = vectors(folder)
    assert vectors(folder).equals(first) and len(reads) == 8

    path = folder / "speaker0" / "story.wav"
    stat = path.stat()
    soundfile.write(path, synthetic.recordings(1)["speaker0/story"][0] / 2, 16_000)
    os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))  # the same size and date, and other content
    assert not vectors(folder).equals(first) and reads[8:] == [path]

    grid = folder / "speaker1" / "story.TextGrid"
    grid.write_bytes(grid.read_bytes().replace(b'"p"', b'"b"'))
    assert len(vectors(folder)) == 18 and len(reads) == 10
    assert vectors(folder, frames=3).shape[1] == 120 and len(reads) == 18


def test_an_analysis_parameter_measures_no_audio(toy_folder, reads):
    for changed in ({}, {"seed": 1, "scaling": "none", "min_tokens": 2, "svd_size": 4, "folds": 3}):
        reads.clear()
        dataset = helpers.read_dataset(corpus=toy_folder, **changed)
        assert all(dataset.table(name) is not None for name in ("filterbank", "stops", "measures", "sample"))
        assert bool(reads) != bool(changed)


def test_a_study_reads_its_files_once_and_again_when_they_change(toy_folder, tmp_path, empty_cache, monkeypatch):
    folder, grids, read = shutil.copytree(toy_folder, tmp_path / "corpus"), [], Path.read_bytes
    monkeypatch.setattr(fingerprints, "_CLOCK_TICK", 0)
    monkeypatch.setattr(Path, "read_bytes", lambda path: grids.append(path.suffix == ".TextGrid") or read(path))
    first, again = (helpers.read_dataset(corpus=folder).corpus for _ in range(2))
    assert sum(grids) == 8 and first.cache_key == again.cache_key

    grid = folder / "speaker1" / "story.TextGrid"
    stat = grid.stat()
    grid.write_bytes(read(grid).replace(b'"p"', b'"b"'))
    os.utime(grid, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    assert (helpers.read_dataset(corpus=folder).corpus.segments.phone == "p").sum() == 21


@pytest.mark.parametrize(
    "damage", [lambda data: data[:100], lambda data: b"", lambda data: data[:4096] + bytes(4096) + data[8192:]]
)
def test_a_damaged_entry_is_measured_again(toy_folder, entries, damage):
    first, entry = vectors(toy_folder), entries()[0]
    whole = entry.read_bytes()
    entry.write_bytes(damage(whole))
    assert vectors(toy_folder).equals(first) and entry.read_bytes() == whole


def test_a_read_only_cache_is_read(toy_folder, empty_cache):
    expected = vectors(toy_folder).sum(axis=None)
    cache.cached(os.path.basename, "a/b")
    code = f"""{MEASURE}
import os
from helpers import cache, paths
assert not cache.is_writable(paths.cache_folder())
print(cache.once(lambda: "computed", os.path.basename, ("a/b",), {{}}), cache.cached(os.path.basename, "a/new"))
"""
    as_a_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []  # root may write anywhere
    subprocess.run(["chmod", "-R", "a-w", empty_cache], check=True)
    run = subprocess.run([*as_a_user, sys.executable, "-c", code, toy_folder], capture_output=True, text=True)
    subprocess.run(["chmod", "-R", "u+w", empty_cache], check=True)
    assert run.stdout.split() == [str(expected), "b", "new"], run.stderr


def test_the_cache_keeps_to_its_bound_and_keeps_what_is_in_use(empty_cache, monkeypatch):
    shutil.rmtree(empty_cache, ignore_errors=True)
    theirs = synthetic.folder_of(empty_cache, {"data/download": "x" * 10**6, "results/mine.csv": "x" * 10**6})
    monkeypatch.setenv("FREPBOOK_CACHE_GB", "0.001")
    for number in range(40):
        cache.once(lambda: bytes(100_000), number)
        assert cache.once(lambda: b"computed again", 0) != b"computed again"
        assert sum(path.stat().st_size for path in empty_cache.glob("results/*/*")) <= 10**6
        time.sleep(0.005)  # a tick of the file system's clock
    assert cache.once(lambda: b"computed again", 1) == b"computed again"
    assert (theirs / "data" / "download").exists() and (theirs / "results" / "mine.csv").exists()
    monkeypatch.setenv("FREPBOOK_CACHE_GB", "lots")
    with pytest.raises(helpers.InputError, match="FREPBOOK_CACHE_GB"):
        cache.once(lambda: 0, 0)


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    folder = tmp_path_factory.mktemp("many")
    synthetic.write_corpus(folder, synthetic.recordings(speakers=150, rounds=2))
    return folder


@pytest.mark.slow
def test_a_killed_run_resumes_and_two_runs_share_a_cache(many, entries):
    command = [sys.executable, "-c", MEASURE, str(many)]
    with subprocess.Popen(command) as victim:
        while len(entries()) < 20 and victim.poll() is None:
            time.sleep(0.005)
        victim.kill()
    finished = {path: path.stat().st_ino for path in entries()}
    assert 20 <= len(finished) < 150
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]
    assert {float(run.communicate()[0]) for run in runs} == {vectors(many).sum(axis=None)}
    assert len(entries()) == 150 and finished == {path: path.stat().st_ino for path in finished}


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
    return helpers.filterbank_vectors(corpus), cross_validate(
        token_table(corpus), targets, Grid(("correlation",), (15,))
    )


@pytest.mark.slow
@pytest.mark.parametrize("where", ["two processes", "a cluster that loses a worker"])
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

            threading.Thread(target=kill, daemon=True).start()
            with parallel.workers(1, cluster.scheduler_address):
                results = analyse(many)
            assert cluster.scheduler.n_tasks > 0 and killed_at[0] < 300
    shutil.rmtree(tmp_path / "cache" / "measurements")
    assert all(a.equals(b) for a, b in zip(results, analyse(many), strict=True))
