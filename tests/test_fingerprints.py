"""The keys of the cache: they follow content and the code that computes, and nothing else."""

import importlib
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from helpers.fingerprints import code_fingerprint, fingerprint
from helpers.paths import ROOT
from tests.synthetic import folder_of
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


FILES = {
    "constants.py": "STEP = 2\nUNUSED = 1\n",
    "parts.py": """
from helpers.compiling import compiled
from sample.constants import STEP

@compiled()
def stepped(x):
    return x + STEP

class Halver:
    def apply(self, x, by=2):
        return x / by

TABLE = {"half": Halver}

def unused():
    return 1
""",
    "main.py": '''
from sample import parts

def compute(x):
    """Step, then halve."""
    return [parts.TABLE["half"]().apply(parts.stepped(y)) for y in (x,)]  # a comment
''',
}


@pytest.fixture
def edited(tmp_path, monkeypatch):
    """Imports the sample package afresh, with one piece of text replaced."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def load(old="", new=""):
        for name, text in FILES.items():
            path = tmp_path / "sample" / name
            if not path.exists() or path.read_text() != text.replace(old, new):  # the others keep their dates
                folder_of(path.parent, {name: text.replace(old, new)})
        for name in [name for name in sys.modules if name.partition(".")[0] == "sample"]:
            del sys.modules[name]
        importlib.invalidate_caches()
        return importlib.import_module("sample.main").compute

    return load


@pytest.mark.parametrize(
    "old, new, matters",
    [
        ("STEP = 2", "STEP = 3", True),
        ("x + STEP", "x - STEP", True),
        ("x / by", "x // by", True),
        ("by=2", "by=4", True),
        ("(x,)", "(x, 1)", True),
        ("# a comment", "# another\n\n", False),
        ("Step, then halve.", "Other words.", False),
        ("UNUSED = 1", "UNUSED = 2", False),
        ("return 1", "return 2", False),
    ],
)
def test_a_key_covers_the_code_that_computes_and_no_more(edited, old, new, matters):
    assert (code_fingerprint(edited()) != code_fingerprint(edited(old, new))) == matters


def test_machine_code_is_kept_until_a_constant_in_another_file_changes(edited, empty_cache):
    before = set(empty_cache.glob("numba/*/*"))
    assert edited()(4) == [3]
    [entry] = set(empty_cache.glob("numba/*/*")) - before
    assert edited()(4) == [3] and sys.modules["sample.parts"].stepped.stats.cache_hits
    entry.write_bytes(entry.read_bytes()[:2000] + bytes(1000) + entry.read_bytes()[3000:])
    assert edited()(4) == [3] and not sys.modules["sample.parts"].stepped.stats.cache_hits
    assert edited("STEP = 2", "STEP = 6")(4) == [5]


def test_measured_audio_outlives_a_change_elsewhere_in_the_package(tmp_path):
    code = """
from helpers.fingerprints import fingerprint
from helpers.measuring import acoustic, filterbank, pieces
print(*(fingerprint(pieces._measure, pieces.Audio, kind) for kind in (filterbank.Filterbank(), acoustic.Acoustic())))
"""

    def keys(**edits):
        shutil.copytree(ROOT / "helpers", tmp_path / "helpers", dirs_exist_ok=True)
        for name, (old, new) in edits.items():
            [path] = tmp_path.rglob(f"{name}.py")
            assert old in path.read_text(encoding="utf-8")
            path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
        return subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path).split()

    before = keys()
    after = keys(cli=("130", "131"), textgrid=("Praat.", "praat"), pitch=("VOICED = 0.45", "VOICED = 0.456"))
    assert before[0] == after[0] and before[1] != after[1]
