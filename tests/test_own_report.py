"""One report on a user's datasets, built by the installed wheel from an empty cache."""

import ast
import base64
import json
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from importlib.metadata import packages_distributions, requires

import nbformat
import pandas as pd
import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import helpers
from helpers.parameters import read_parameter_file
from helpers.paths import ROOT
from helpers.site.csv_files import to_csv
from tests import synthetic
from tests.browser import inspect_site
from tests.conftest import use_cache
from tests.report_runner import datasets as datasets_of
from tests.report_runner import result_tables
from tests.test_report import NASTY, QUICK, assert_only_theirs, write_features, write_vectors_with_contrasts
from tests.test_speech_model import save_tiny_model, with_torch

pytestmark = pytest.mark.book
REFERENCE = {"glossary", "bibliography", "citing"}
with_the_book = pytest.mark.xdist_group("own report")  # one worker builds it, and runs all that read it


def wheel_of(source, folder):
    subprocess.run([sys.executable, "-m", "pip", "-q", "wheel", "--no-deps", "-w", folder, source], check=True)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def book(toy_folder, tmp_path_factory):
    """The wheel goes into an environment of its own, which borrows this one's libraries but not its checkout."""
    home = tmp_path_factory.mktemp("home")
    venv.create(home / "env")
    install = ["--python", home / "env" / "bin" / "python", "-q", "install", "--no-deps", wheel_of(ROOT, home)]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    (next(home.glob("env/lib/*/site-packages")) / "libraries.pth").write_text(sysconfig.get_path("purelib"))

    shutil.copytree(toy_folder, (folder := home / "my study") / toy_folder.name)
    grid = next(folder.rglob("*.TextGrid"))
    grid.write_text(grid.read_text().replace('""', '"<NAME Ms Private>"'))
    for grid, name in zip(list(folder.rglob("*.TextGrid"))[1:3], ("王芳", "J.Q."), strict=True):
        grid.write_text(grid.read_text().replace('""', f'"{name}"'))
    (folder / "m.csv").write_text(
        "speaker,diagnosis\n" + "".join(f"speaker{i},{'aphasia' if i < 7 else 'none'}\n" for i in range(8))
    )
    (folder / toy_folder.name / "speaker0" / "lost.TextGrid").write_text(grid.read_text())
    save_tiny_model(folder / "tiny")
    datasets = {
        "north": {
            "corpus": toy_folder.name,
            "model": "tiny",
            "metadata": "m.csv",
            "where": "diagnosis=aphasia",
            "by": "speaker",
            **write_features(folder),
        },
        "_my_ $tables$": write_vectors_with_contrasts(folder),
    }
    (folder / "study.yaml").write_text(yaml.safe_dump({"datasets": datasets, "seed": 5, **QUICK}, sort_keys=False))
    with pytest.MonkeyPatch.context() as patch:
        use_cache(patch, home / "cache")
        patch.setenv("FREPBOOK_CACHE", "cache")  # a page must find it from where the build started
        synthetic.folder_of(home, {"helpers.py": "1 / 0"})  # a file of the user's, which no page may import
        command = [home / "env" / "bin" / "frepbook", "build", "-f", "my study/study.yaml", "--out", "mein Buch"]
        run = subprocess.run(command, cwd=home, capture_output=True, encoding="utf-8")
    assert run.returncode == 0 and "Warning" not in run.stderr, run.stderr
    assert all(detail in run.stderr for detail in ("speaker6", "王芳", "speaker0/lost"))
    assert [path.name for path in home.rglob("measurements")] == ["measurements"]
    return home / "mein Buch"


@with_torch
@with_the_book
def test_the_pages(book):
    faults, pages = inspect_site(book / "html", [NASTY, "one $a$", "$tables$"])
    assert faults == []
    assert_only_theirs(pages := {name: text for name, text in pages.items() if name not in REFERENCE})
    kinds = ("data", "classification", "groups", "alignment", "layers", "decoding", "redundancy")
    assert [name for name in pages if name.startswith("north")] == sorted(f"north-{kind}" for kind in kinds)
    assert NASTY in pages["north-classification"] and len(pages) == len(kinds) + 3
    assert all(words in pages["index"] for words in ("north", "_my_ $tables$", "Side by side", NASTY))


@with_torch
@with_the_book
def test_the_site_identifies_no_one_and_the_results_keep_all(book):
    published = "".join(path.read_text(errors="replace") for path in (book / "html").rglob("*") if path.is_file())
    for download in re.findall(r"data:text/csv;charset=utf-8;base64,([\w+/=]+)", published):
        published += base64.b64decode(download).decode()
    secrets = ["Ms Private", "王芳", "J.Q.", "speaker0", "speaker6", "/story", "/lost", "aphasia", "Körpus"]
    escaped = [json.dumps(secret)[1:-1] for secret in secrets]
    assert not [secret for secret in (*secrets, *escaped, str(book.parent), "data:audio") if secret in published]
    assert not list((book / "html").rglob("*spectrogram*"))
    assert all(secret in (book / "results" / "skipped.csv").read_text() for secret in secrets[:3])
    assert "aphasia" in (book / "notebooks" / "north-data.ipynb").read_text()


@with_torch
@with_the_book
def test_its_record_gives_the_same_tables_from_the_checkout_and_another_cache(book, toy_folder):
    values = read_parameter_file(book / "results" / "run.json")
    written = {path.stem: path.read_bytes() for path in (book / "results").glob("*.csv")}
    assert written == {name: to_csv(table) for name, table in result_tables(**values).items()}
    assert json.loads((book / "results" / "run.json").read_bytes())["versions"]["frepbook"]

    scores = pd.read_csv(book / "results" / "alignment.csv").set_index("representation")
    corpus = helpers.read_corpus(toy_folder).select(speaker=[f"speaker{i}" for i in range(7)])
    pairs = datasets_of(**values)[0].inventories["corpus"].contrasts
    in_a_notebook = helpers.alignment(helpers.filterbank_vectors(corpus), pairs)
    assert scores.loc["acoustic"].auc.tolist() == pytest.approx(in_a_notebook.auc.tolist())
    assert scores.loc["tiny:layer02"].ci_low.notna().all() and scores.contrast["one $a$"].iloc[0] == "'" + NASTY


def papermill(notebook, folder, *options):
    command = [sys.executable, "-m", "papermill", notebook, folder / "run.ipynb", *options]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")


def shown(path):
    outputs = (output for cell in nbformat.read(path, 4).cells for output in cell.get("outputs", []))
    data = (output.get("data") or {"text/plain": output.text} for output in outputs if output.get("name") != "stderr")
    return [each.get("text/html") or each["text/plain"] for each in data]


def source_as_notebook(name, folder):
    command = [sys.executable, "-m", "jupytext", "-q", "--to", "ipynb", ROOT / "notebooks" / f"{name}.py"]
    subprocess.run([*command, "-o", folder / "source.ipynb"], check=True)
    return folder / "source.ipynb"


@with_torch
@with_the_book
def test_plain_papermill_gives_what_the_build_gave(book, tmp_path):
    built = book / "notebooks" / "north-alignment.ipynb"
    study = yaml.safe_load((book.parent / "my study" / "study.yaml").read_text())
    values = {"source": "north", "dataset": study["datasets"]["north"], "permutations": 499, "resamples": 30, "seed": 5}
    options = ["-y", yaml.safe_dump(values), "--cwd", book.parent / "my study"]
    run = papermill(source_as_notebook("report/alignment", tmp_path), tmp_path, *options)
    assert run.returncode == 0 and shown(tmp_path / "run.ipynb") == shown(built), run.stderr[-300:]

    assert papermill(built, tmp_path, "-p", "seed", "6").returncode == 0  # a built page keeps its inputs
    again = shown(tmp_path / "run.ipynb")
    assert again != shown(built) and "the corpus" in str(again)


@pytest.mark.parametrize(
    "name, message", [("alignment", "Files of yours go to"), ("report/alignment", "vectors: this notebook takes only")]
)
def test_an_old_command_never_quietly_analyses_other_data(tmp_path, name, message):
    write_vectors_with_contrasts(tmp_path)
    run = papermill(source_as_notebook(name, tmp_path), tmp_path, "-p", "vectors", "one $a$.csv")
    assert run.returncode and message in run.stderr


def test_a_page_that_its_data_cannot_feed_says_what_it_needs(tmp_path):
    write_vectors_with_contrasts(tmp_path)
    run = papermill(source_as_notebook("report/groups", tmp_path), tmp_path, "-y", "dataset: {vectors: two.tsv}")
    assert run.returncode and 'the page "groups" needs tokens, a contrast, and by' in run.stderr


def test_an_install_from_git_has_the_book(tmp_path):
    names = zipfile.ZipFile(wheel_of(f"git+{ROOT.as_uri()}", tmp_path)).namelist()
    tracked = subprocess.check_output(["git", "ls-tree", "-r", "--name-only", "HEAD"], cwd=ROOT, text=True).split()
    wanted = [name for name in tracked if re.match("book/|data/|notebooks/|_config|_toc", name)]
    assert len(wanted) > 60 and {f"helpers/_book/{name}" for name in wanted} < set(names)


def test_all_that_is_imported_is_installed_with_the_package():
    def installed_with(name, extra, found):
        for needed in map(Requirement, requires(name) or []):
            applies = not needed.marker or needed.marker.evaluate({"extra": extra})
            if applies and (key := canonicalize_name(needed.name)) not in found:
                found.add(key)
                installed_with(needed.name, "", found)
        return found

    optional = {"torch", "transformers", "huggingface_hub", "distributed"}  # each is imported only when asked for
    sources = [*(ROOT / "helpers").rglob("*.py"), *(ROOT / "notebooks").rglob("*.py")]
    nodes = [node for path in sources for node in ast.walk(ast.parse(path.read_bytes()))]
    modules = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    modules += [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    packages = {module.partition(".")[0] for module in modules} - {*sys.stdlib_module_names, "helpers", *optional}
    providers, installed = packages_distributions(), installed_with("frepbook", "", set())
    assert not [package for package in packages if not installed & set(map(canonicalize_name, providers[package]))]
