"""A rebuild runs only the chapters that a change affects, and never shows a stale one. A failed one changes nothing."""

import os
import pickle
import re
import shutil
import subprocess
import sys

import nbformat
import pytest
from bs4 import BeautifulSoup

import helpers
from helpers.fingerprints import fingerprint
from helpers.parameters import Parameters
from helpers.paths import ROOT
from helpers.site import reuse
from tests import synthetic

PAIRS = len(helpers.load_contrasts())
SHOWN = {  # by chapter
    "front": "percent(0.5)",
    "folding": "f'{study.parameters.folds} folds'",
    "seeding": "f'seed {seed}'",
    "pairing": "f'{len(study.representations[0].contrasts)} pairs'",
}
CHAPTER = """# %% [markdown]
# # The {name} page

# %% tags=["parameters"]
# Parameters
seed = 0

# %%
from helpers.site import kernel
from helpers.wording import percent

study = kernel.start("{name}")
print({shown})
"""


class Checkout:
    """A copy of the code, with four tiny chapters and no result tables."""

    def __init__(self, folder):
        self.folder = folder
        for name in ("helpers", "data", "book"):
            shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("*.md"))
        files = {f"notebooks/{name}.py": CHAPTER.format(name=name, shown=shown) for name, shown in SHOWN.items()}
        others = ", ".join(f"{{file: notebooks/{name}}}" for name in list(SHOWN)[1:])
        files |= {
            "_config.yml": (ROOT / "_config.yml").read_bytes(),
            "_toc.yml": f"format: jb-book\nroot: notebooks/front\nparts: [{{chapters: [{others}]}}]",
        }
        synthetic.folder_of(folder, files)
        self.edit("helpers/site/build.py", "results.book_tables(study) | results.input_tables(study.datasets)", "{}")

    def edit(self, file, old, new):
        text = (self.folder / file).read_text(encoding="utf-8")
        assert old in text
        (self.folder / file).write_text(text.replace(old, new), encoding="utf-8")

    def run(self, *options):
        command = [sys.executable, "-c", "import sys, helpers.cli; sys.exit(helpers.cli.main())", "build"]
        command += ["-p", "download", "false", "-p", "permutations", "9", "-p", "jobs", "1", *options]
        environment = os.environ | {"PYTHONPATH": str(self.folder)}
        return subprocess.run(command, cwd=self.folder, env=environment, capture_output=True, encoding="utf-8")

    def build(self, *options):
        """How many chapters were reused, and what the pages show."""
        run = self.run(*options)
        assert run.returncode == 0, run.stderr
        return int([0, *re.findall(r"Unchanged: (\d+)", run.stderr)][-1]), self.shown()

    def shown(self):
        pages = (next((self.folder / "_build" / "html").rglob(f"{name}.html")) for name in SHOWN)
        return [BeautifulSoup(page.read_bytes(), "html.parser").select_one(".output").text.strip() for page in pages]


@pytest.mark.book
def test_a_changed_parameter_input_chapter_or_helper_reaches_the_page(tmp_path, monkeypatch):
    monkeypatch.delenv("FREPBOOK_REPOSITORY", raising=False)
    checkout = Checkout(tmp_path)
    assert checkout.build() == (0, first := ["50.0", "10 folds", "seed 0", f"{PAIRS} pairs"])
    assert checkout.build() == (4, first)
    assert checkout.build("-p", "folds", "4") == (3, ["50.0", "4 folds", "seed 0", f"{PAIRS} pairs"])
    assert "folds = 4" in (tmp_path / "_build" / "notebooks" / "front.ipynb").read_text()  # although it was reused
    assert checkout.build("-p", "seed", "7")[1] == ["50.0", "10 folds", "seed 7", f"{PAIRS} pairs"]

    checkout.edit("notebooks/seeding.py", "f'seed ", "f'grain ")
    assert checkout.build() == (3, ["50.0", "10 folds", "grain 0", f"{PAIRS} pairs"])

    checkout.edit("data/published/dunbar2015-pairs.csv", "voice,minimal,b,p\n", "")
    assert checkout.build()[1][3] == f"{PAIRS - 1} pairs"

    checkout.edit("helpers/wording.py", "{100 * share:.1f}", "{100 * share:.3f}")
    assert checkout.build()[1][0] == "50.000"

    checkout.edit("book/static/frepbook.css", "audio {", "video, audio {")
    assert checkout.build()[0] == 4 and "video" in (tmp_path / "_build/html/_static/frepbook.css").read_text()

    monkeypatch.setenv("FREPBOOK_REPOSITORY", address := "https://example.org/phonetics/frepbook")
    assert checkout.build()[0] == 4
    assert all(
        address in (tmp_path / "_build" / file).read_text() for file in ("html/front.html", "notebooks/front.ipynb")
    )


@pytest.mark.book
def test_a_failure_names_the_chapter_and_leaves_the_earlier_book(tmp_path):
    checkout = Checkout(tmp_path)
    synthetic.folder_of(tmp_path, {"_build/html/notes.txt": "old"})
    faults = {
        "1 / 0": '(?s)chapter "folding" failed.*ZeroDivisionError',
        "# %% [markdown]\n# {ref}`no`": "folding.*'no'",
    }
    for cell, message in faults.items():
        (tmp_path / "notebooks" / "folding.py").write_text(f"# %% [markdown]\n# # Title\n\n# %%\n1\n\n{cell}\n")
        run = checkout.run()
        assert run.returncode == 1 and re.search(message, run.stderr), run.stderr
        assert [path.name for path in (tmp_path / "_build").rglob("[!.]*")] == ["html", "notes.txt"]


@pytest.mark.book
def test_a_change_reaches_a_report_and_a_failure_leaves_it(tmp_path):
    checkout = Checkout(tmp_path)
    for folder in ("notebooks/report", "book"):
        shutil.copytree(ROOT / folder, tmp_path / folder, dirs_exist_ok=True)
    table = synthetic.folder_of(tmp_path, {"v.csv": "label,x,y\np,1,5\nb,2,3\nk,4,1\ng,8,9\nt,0,0\nd,3,3"}) / "v.csv"

    def build():
        """How many pages were reused, and the front page."""
        run = checkout.run("-p", "vectors", "v.csv")
        assert run.returncode == 0, run.stderr
        front = BeautifulSoup((tmp_path / "_build/html/index.html").read_bytes(), "html.parser").article.text
        return int([0, *re.findall(r"Unchanged: (\d+)", run.stderr)][-1]), front

    reused, first = build()
    assert reused == 0 and build() == (2, first)
    before = table.stat()
    checkout.edit("v.csv", "p,1,5", "p,9,5")
    os.utime(table, ns=(before.st_atime_ns, before.st_mtime_ns))  # the same size, and the same time
    reused, second = build()
    assert reused == 0 and second != first

    checkout.edit("notebooks/report/alignment.py", "A miss does not", "A failure does not")
    reused, third = build()
    assert reused == 1 and "A failure does not" in third
    checkout.edit("notebooks/report/alignment.py", "import helpers\n", "1 / 0\n")
    run = checkout.run("-p", "vectors", "v.csv")
    assert run.returncode == 1 and re.search('(?s)page "alignment" failed.*ZeroDivisionError', run.stderr)
    assert "A failure does not" in (tmp_path / "_build/html/index.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "use, needed",
    [
        (lambda p: p.folds, {"folds"}),
        (lambda p: p.model_dump(include={"seed", "runs"}), {"seed", "runs"}),
        (lambda p: p.only("scaling"), {"scaling"}),
        (lambda p: p.model_copy(update={"seed": 1}).window, {"window"}),
        *((use, set(Parameters.model_fields)) for use in (repr, dict, fingerprint, pickle.dumps, Parameters.as_json)),
    ],
)
def test_every_way_of_reading_a_parameter_is_noted(use, needed):
    watched = reuse.Watched.of(Parameters(datasets={"a": {"vectors": "v.csv"}}))
    with reuse.reading() as read:
        use(watched)
    assert needed <= read and ("assignments" in read) == ("assignments" in needed)


def test_parameters_that_a_chapter_names_are_noted():
    cells = [nbformat.v4.new_code_cell("folds = 1\nruns = 2", metadata={"tags": ["parameters"]})]
    cells.append(nbformat.v4.new_code_cell("print(f'{folds}')\ntable.query('x > @window')"))
    assert reuse.named_in(nbformat.v4.new_notebook(cells=cells)) == {"folds", "window"}
