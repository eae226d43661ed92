"""What the chapters' sources promise a reader, and how a chapter gets its parameters."""

import ast
import dis
import re

import nbformat
import numpy as np
import papermill
import pytest

import helpers
from helpers import InputError
from helpers.errors import Faults
from helpers.parameters import Parameters, checked_parameters, resolved, validate
from helpers.paths import ROOT
from helpers.site import chapters, parameter_cells, report
from helpers.site.kernel import assigned_parameters
from helpers.site.privacy import shown_parameters
from helpers.study.study import Study
from tests import synthetic
from tests.report_runner import datasets

NAMES = sorted(path.stem for path in (ROOT / "notebooks").glob("*.py") if path.stem != "parameters")


def code_cells(name):
    return [
        (cell.source, {*cell.metadata.get("tags", [])})
        for cell in chapters.read_chapter(name).cells
        if "outputs" in cell
    ]


@pytest.mark.parametrize("name", NAMES)
def test_papermill_lists_the_declared_defaults(name, tmp_path):
    text = (ROOT / "notebooks" / f"{name}.py").read_text(encoding="utf-8")
    assert text == parameter_cells.refreshed(text), "run python -m helpers.site.parameter_cells"
    nbformat.write(chapters.read_chapter(name), tmp_path / "a.ipynb")
    listed = papermill.inspect_notebook(tmp_path / "a.ipynb")
    assert listed and all(found["help"] for found in listed.values())
    assert (
        validate({key: ast.literal_eval(found["default"]) for key, found in listed.items()}, Faults()) == Parameters()
    )
    (_, tags), (start, _), *_ = code_cells(name)
    assert tags == ({"parameters", "remove-cell"} if name.endswith("index") else {"parameters"})
    assert f'kernel.start("{name}")' in start


@pytest.mark.parametrize("name", NAMES)
def test_no_chapter_overwrites_a_parameter_or_uses_one_that_it_does_not_list(name):
    (cell, _), *others = code_cells(name)
    code = "\n".join(source for source, _ in others)
    stored = {step.argval for step in dis.get_instructions(code) if step.opname in ("STORE_NAME", "STORE_GLOBAL")}
    used = {node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)}
    assert not stored & set(Parameters.model_fields)
    assert used & set(Parameters.model_fields) <= set(parameter_cells.assigned_names(cell))


@pytest.mark.parametrize("name", NAMES)
def test_visible_cells_use_only_libraries_and_the_public_names(name):
    cells = code_cells(name)
    imports = [node for source, _ in cells for node in ast.walk(ast.parse(source)) if isinstance(node, ast.ImportFrom)]
    private = {
        "study",
        *(alias.asname or alias.name for node in imports if "helpers" in node.module for alias in node.names),
    }
    for source, tags in cells:
        if not tags & {"hide-input", "remove-input", "remove-cell"}:
            assert not private & {node.id for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)}, source


@pytest.mark.parametrize("name", NAMES)
def test_no_sentence_breaks_off_at_a_line_that_starts_with_a_number(name):
    for cell in (cell for cell in chapters.read_chapter(name).cells if cell.cell_type == "markdown"):
        assert not re.search(r"\S\n1\. ", cell.source)


@pytest.mark.parametrize("kind", report.PAGES)
def test_a_page_of_the_report_has_the_declared_defaults_and_shows_only_public_names(kind):
    (cell, _), *others = code_cells(f"report/{kind}")
    exec(cell, {}, defaults := {})
    assert (
        checked_parameters({name: defaults[name] for name in defaults.keys() - {"source", "dataset"}}) == Parameters()
    )
    assert parameter_cells.filled_in(cell, defaults).replace("'", '"') == cell.replace("'", '"')
    visible = ast.parse("\n".join(source for source, tags in others if not tags))
    assert {ast.unparse(node) for node in ast.walk(visible) if isinstance(node, ast.Import | ast.ImportFrom)} <= {
        "import helpers",
        "import pandas as pd",
    }
    documented = " ".join(
        getattr(helpers, name).__doc__ for name in ("Dataset", "Representation", "TokenSet", "Inventory")
    )
    for node in (node for node in ast.walk(visible) if isinstance(node, ast.Attribute)):
        if (owner := ast.unparse(node.value)) == "helpers":
            assert node.attr in helpers.__all__
        elif owner in ("data", "each", "each.inventory", "corpus", "mel", "layer", "first", "speech"):
            assert f" {node.attr}: " in documented or node.attr == "tokens"


def test_the_visible_cells_of_the_reports_pages_run_alone(tmp_path):
    [data] = datasets(vectors=synthetic.peterson_barney(tmp_path / "pb.Table"), by="sex", folds=2, resamples=9)
    variables = {}
    for own in report.pages_of(data):
        visible = (source for source, tags in code_cells(f"report/{own.kind}") if not tags)
        exec("\n".join(visible), variables.setdefault(own.kind, dict(own.values)))
    assert len(variables["alignment"]["scores"]["pb"]) == 5 and len(variables["groups"]["in_all"]["pb"]) == 30


@pytest.mark.parametrize("name", ["corpus", "vectors", "transcripts", "lexicon", "contrasts", "features"])
def test_a_chapter_refuses_a_users_files(name):
    with pytest.raises(InputError, match="take no files of yours.*notebooks/report"):
        Study(Parameters(**{name: "mine"}))


def parameters_after(folder, *cells):
    variables, faults = {"np": np}, Faults()
    for cell in cells:
        exec(cell, variables)
    parameters = validate(resolved(assigned_parameters(variables, list(cells)), folder), faults)
    faults.raise_any()
    return parameters


def test_no_value_is_ignored(tmp_path):
    cells = ["folds = 3\nmine = 1", "# Parameters\nseed = 0\nvectors = ('a.csv',)", "# Parameters\nseed = np.int64(3)"]
    assert parameters_after(tmp_path, *cells) == Parameters(seed=3, folds=3, vectors=[tmp_path / "a.csv"])
    found = parameters_after(tmp_path, "download = 'false'\nphones = np.array(['p', 'b'])\nwindow = np.float32(10)")
    assert found == Parameters(download=False, phones=["p", "b"], window=10)
    for cell, message in {
        "sead = 3": "Did you mean seed",
        "seed = object()": "seed",
        "corpus = {1: 2}": "corpus",
    }.items():
        with pytest.raises(InputError, match=message):
            parameters_after(tmp_path, "study = 'of an earlier run'", f"# Parameters\n{cell}")
    assert (
        parameters_after(tmp_path, "# Parameters\nsead = 3", "'the start failed'", "# Parameters\nseed = 3").seed == 3
    )


def test_a_built_chapter_holds_its_values_and_a_page_holds_no_folder(tmp_path):
    given = Parameters(seed=4, model="org/name", datasets={"a": {"corpus": tmp_path / 'my "x"', "speaker": "/f(.)_"}})
    values = given.as_json(only_changed=True)
    assert parameters_after(tmp_path, parameter_cells.rewritten("seed = 0\nfolds = 10", values)) == given
    assert shown_parameters({"model": ["org/name", str(tmp_path / "mine")]}) == {"model": ["org/name", "mine"]}
    dataset = {"corpus": "/ann", "channel": "Ann=1", "vectors": ["/ann/f.csv"], "frames": 3}
    shown = shown_parameters({"dataset": dataset | {"where": {"phone": ["stop"], "who": ["Ann"]}}})["dataset"]
    assert (
        not re.search("/ann|Ann", str(shown)) and shown["where"]["phone"] == ["stop"] and shown["vectors"] == ["f.csv"]
    )
