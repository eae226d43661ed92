"""The keys of the cache: they follow content, and our source."""

import shutil
import subprocess
import sys

import numpy as np
import pandas as pd

from helpers.fingerprints import fingerprint
from helpers.paths import ROOT
from tests.test_alignment import random_vectors


def test_keys_follow_content():
    vectors = random_vectors(0)
    mixed = vectors.assign(text="a")
    assert fingerprint(mixed, {"a": [vectors]}, {1, "b"}) == fingerprint(mixed.copy(), {"a": [vectors + 0]}, {"b", 1})
    long = [f"speaker{i}" for i in range(5000)]
    other = [*long[:2500], "someone", *long[2501:]]
    things = [
        *(vectors, vectors + 1e-12, vectors.iloc[::-1], vectors.rename({"p": "x"}), vectors.rename(columns={0: 9})),
        *(mixed, mixed.assign(text="b"), (1, 2), ((1,), 2), "1", 1, 1.0, ("a", "bc"), ("ab", "c")),
        *(np.zeros(6), np.zeros((2, 3)), np.zeros((3, 2)), np.zeros(6, int), np.array(["a", 1], object)),
        *(pd.Index(long), pd.Index(other), pd.Series(0, long), pd.Series(0, other)),
        *(pd.MultiIndex.from_arrays([names, long]) for names in (long, other)),
    ]
    assert len(set(map(fingerprint, things))) == len(things)


def copy_of_the_source(folder):
    """Return a function that runs code on a copy of `helpers`, after editing any of its files."""
    shutil.copytree(ROOT / "helpers", folder / "helpers")
    (folder / "data").symlink_to(ROOT / "data")

    def run(code, **edits):
        for name, (old, new) in edits.items():
            [path] = (folder / "helpers").rglob(f"{name}.py")
            assert old in path.read_text(encoding="utf-8")
            path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
        return subprocess.check_output([sys.executable, "-c", code], cwd=folder, text=True).split()

    return run


def test_machine_code_is_kept_until_a_constant_in_another_file_changes(tmp_path):
    run = copy_of_the_source(tmp_path)
    (tmp_path / "helpers" / "analysis" / "step.py").write_text("STEP = 2")
    (tmp_path / "helpers" / "analysis" / "stepping.py").write_text(
        "from helpers.analysis.step import STEP\nfrom helpers.compiling import compiled\n"
        "stepped = compiled()(lambda x: x + STEP)"
    )
    code = "from helpers.analysis.stepping import stepped; print(stepped(4), len(stepped.stats.cache_hits))"
    assert [run(code), run(code), run(code, step=("2", "60"))] == [["6", "0"], ["6", "1"], ["64", "0"]]


def test_measured_audio_outlives_a_change_elsewhere_and_no_result_does(tmp_path):
    code = """
from helpers.fingerprints import source_fingerprint
from helpers.measuring.pieces import SOURCE
print(source_fingerprint(*SOURCE), source_fingerprint())
"""
    run = copy_of_the_source(tmp_path)
    first, elsewhere = run(code), run(code, cli=("130", "131"), textgrid=("Praat.", "praat"))
    assert first[0] == elsewhere[0] != run(code, pitch=("VOICED = 0.45", "VOICED = 0.456"))[0]
    assert first[1] != elsewhere[1]


def test_an_edit_while_the_code_runs_leaves_no_result_under_either_version(tmp_path):
    code = """
from pathlib import Path
from helpers.fingerprints import source_fingerprint
print(source_fingerprint())
Path("helpers/cli.py").write_text("")
print(source_fingerprint())
"""
    run = copy_of_the_source(tmp_path)
    (before, during), (after, _) = run(code), run(code)
    assert len({before, during, after}) == 3
