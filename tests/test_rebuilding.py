"""A rebuild runs only the notebooks that a change affects, and shows no stale one. A failed one changes nothing."""

import os
import re
import shutil
import subprocess
import sys

import pandas as pd
import pytest
from bs4 import BeautifulSoup

from helpers.paths import ROOT
from tests import synthetic

pytestmark = pytest.mark.book
CHAPTER = """# %% [markdown]
# # The {name} page

# %% tags=["parameters"]
# Parameters
{parameter} = {default}

# %%
import pandas as pd

import helpers
from helpers.site import notebook

notebook.start({parameter}={parameter})
{code}
"""
CACHED_ACCURACY = """
import numpy as np

from helpers.analysis.classification import Grid, cross_validate
from helpers.cache import cached

noise = np.random.default_rng(0).normal(size=400)
index = pd.MultiIndex.from_product([list("mpppp"), ["s"] * 80], names=["phone", "speaker"])
tokens = pd.DataFrame({"x": noise + 1.0 * index.isin(["m"], level="phone")}, index)
targets, grid = {("all", "nasal"): {"m": True, "p": False}}, Grid(("correlation",), (1,), ("svm-weighted",))
results = cached(cross_validate, tokens, targets, grid, folds=folds)
notebook.save("classification", results.assign(folds=folds))
print(f"{folds} folds: {results.balanced_accuracy[0]:.1f}")
"""
CHAPTERS = {
    "front": ("results", None, "print(helpers.load_results(results)['classification'].folds[0], 'in the table')"),
    "folding": ("folds", 10, CACHED_ACCURACY),
    "pairing": ("seed", 0, "print(f'seed {seed}, {len(helpers.load_contrasts())} pairs')"),
}


def run_build(code, folder, *options):
    command = [sys.executable, "-c", "import sys, helpers.cli; sys.exit(helpers.cli.main())", "build"]
    command += ["-p", "download", "false", "-p", "permutations", "9", *options]
    environment = os.environ | {"PYTHONPATH": str(code)}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, encoding="utf-8")


class Checkout:
    """A copy of the code, with three tiny chapters."""

    def __init__(self, folder):
        self.folder = folder
        for name in ("helpers", "data", "book"):
            shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("*.md"))
        files = {
            f"notebooks/{name}.py": CHAPTER.format(name=name, parameter=parameter, default=default, code=code)
            for name, (parameter, default, code) in CHAPTERS.items()
        }
        others = ", ".join(f"{{file: notebooks/{name}}}" for name in list(CHAPTERS)[1:])
        files |= {
            "_config.yml": (ROOT / "_config.yml").read_bytes(),
            "_toc.yml": f"format: jb-book\nroot: notebooks/front\nparts: [{{chapters: [{others}]}}]",
        }
        synthetic.folder_of(folder, files)

    def edit(self, file, old, new):
        text = (self.folder / file).read_text(encoding="utf-8")
        assert old in text
        (self.folder / file).write_text(text.replace(old, new), encoding="utf-8")

    def run(self, *options):
        return run_build(self.folder, self.folder, *options)

    def build(self, *options):
        """Return how many chapters were reused, not counting the front page, and what the pages show."""
        run = self.run(*options)
        assert run.returncode == 0, run.stderr
        pages = (next((self.folder / "_build" / "html").rglob(f"{name}.html")) for name in CHAPTERS)
        shown = [BeautifulSoup(page.read_bytes(), "html.parser").select_one(".output").text.strip() for page in pages]
        return int([0, *re.findall(r"Unchanged: (\d+)", run.stderr)][-1]), shown


def test_a_changed_parameter_chapter_helper_or_table_reaches_the_page(tmp_path, monkeypatch):
    monkeypatch.delenv("FREPBOOK_REPOSITORY", raising=False)
    checkout = Checkout(tmp_path)
    assert checkout.build() == (0, ["10 in the table", "10 folds: 0.7", "seed 0, 181 pairs"])
    assert checkout.build("-p", "folds", "4") == (1, ["4 in the table", "4 folds: 0.7", "seed 0, 181 pairs"])
    assert "folds = 4" in (tmp_path / "_build" / "notebooks" / "folding.ipynb").read_text()

    checkout.edit("notebooks/pairing.py", "f'seed ", "f'grain ")
    assert checkout.build() == (1, ["10 in the table", "10 folds: 0.7", "grain 0, 181 pairs"])

    checkout.edit(
        "helpers/analysis/classification.py", 'partial(LinearSVM, class_weight="balanced")', "partial(LinearSVM)"
    )
    assert checkout.build() == (0, ["10 in the table", "10 folds: 0.5", "grain 0, 181 pairs"])

    checkout.edit("data/published/dunbar2015-pairs.csv", "voice,minimal,b,p\n", "")
    assert checkout.build()[1][2] == "grain 0, 180 pairs"

    checkout.edit("book/static/frepbook.css", "audio {", "video, audio {")
    assert checkout.build()[0] == 2 and "video" in (tmp_path / "_build/html/_static/frepbook.css").read_text()

    monkeypatch.setenv("FREPBOOK_REPOSITORY", address := "https://example.org/phonetics/frepbook")
    assert checkout.build()[0] == 2
    assert all(
        address in (tmp_path / "_build" / file).read_text() for file in ("html/front.html", "notebooks/front.ipynb")
    )


def test_the_readmes_new_chapter_builds_and_a_failure_leaves_it(tmp_path):
    checkout = Checkout(tmp_path)
    [chapter] = re.findall(r"(?s)```python\n(# %% .*?)```", (ROOT / "README.md").read_text(encoding="utf-8"))
    synthetic.folder_of(tmp_path, {"notebooks/german.py": chapter, "_build/html/notes.txt": "mine"})
    checkout.edit("_toc.yml", "{file: notebooks/folding}, {file: notebooks/pairing}", "{file: notebooks/german}")
    checkout.edit("notebooks/front.py", "['classification'].folds[0]", "")
    assert (run := checkout.run()).returncode == 0, run.stderr
    assert pd.read_csv(tmp_path / "_build" / "results" / "german.csv").rotations.max() < 999  # it got the build's 9
    built = (page := tmp_path / "_build" / "html" / "notebooks" / "german.html").read_text(encoding="utf-8")
    assert "figures/german.png" in built

    faults = {"1 / 0": '(?s)page "german" failed.*ZeroDivisionError', "# %% [markdown]\n# {ref}`no`": "german.*'no'"}
    for cell, message in faults.items():
        (tmp_path / "notebooks" / "german.py").write_text(f"{chapter}\n# %%\n1\n\n{cell}\n", encoding="utf-8")
        run = checkout.run()
        assert run.returncode == 1 and re.search(message, run.stderr), run.stderr
        assert page.read_text(encoding="utf-8") == built and (tmp_path / "_build/html/notes.txt").exists()


def test_a_changed_input_reaches_a_report(tmp_path):
    table = synthetic.folder_of(tmp_path, {"v.csv": "label,x,y\np,1,5\nb,2,3\nk,4,1\ng,8,9\nt,0,0\nd,3,3"}) / "v.csv"

    def build(*options):
        """Return how many pages were reused, and the front page."""
        run = run_build(ROOT, tmp_path, "-p", "vectors", "v.csv", *options)
        assert run.returncode == 0, run.stderr
        front = BeautifulSoup((tmp_path / "_build/html/index.html").read_bytes(), "html.parser").article.text
        return int([0, *re.findall(r"Unchanged: (\d+)", run.stderr)][-1]), front

    reused, first = build()
    assert reused == 0 and build() == (2, first) and build("--force") == (0, first)
    before = table.stat()
    table.write_text(table.read_text().replace("p,1,5", "p,9,5"))
    os.utime(table, ns=(before.st_atime_ns, before.st_mtime_ns))  # the same size, and the same time
    reused, second = build()
    assert reused == 0 and second != first
