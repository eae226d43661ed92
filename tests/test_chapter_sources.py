"""What the notebooks' sources promise a reader, and how a notebook gets its parameters."""

import ast
import dis
import re
from types import SimpleNamespace

import nbformat
import papermill
import pytest

import helpers
from helpers import InputError
from helpers.parameters import DESCRIPTIONS, Parameters, checked_parameters
from helpers.paths import ROOT
from helpers.site import notebook, report
from helpers.site.parameter_cells import assigned_names, declared_in, filled_in
from helpers.site.privacy import shown_parameters
from helpers.site.rendering import chapter_names
from helpers.site.sources import read_notebook
from tests import synthetic
from tests.chapter_cells import HIDDEN, code_cells, run_visible
from tests.report_runner import datasets

CHAPTERS = chapter_names()
PAGES = [f"report/{kind}" for kind in ("index", *report.PAGES)]


def test_every_chapter_is_in_the_contents():
    assert sorted(CHAPTERS) == sorted(path.stem for path in (ROOT / "notebooks").glob("*.py"))


@pytest.mark.parametrize("name", CHAPTERS)
def test_papermill_lists_each_parameter_with_its_default_and_its_allowed_values(name, tmp_path):
    nbformat.write(read_notebook(name), tmp_path / "a.ipynb")
    listed = papermill.inspect_notebook(tmp_path / "a.ipynb")
    assert list(listed) == declared_in(read_notebook(name))
    for key in listed.keys() - {"results", "by"}:
        assert checked_parameters({key: ast.literal_eval(listed[key]["default"])}) == Parameters()
        limits = re.findall(r"\d[\d,]*\d|\d|zscore|none|whiten|true|false", Parameters.model_fields[key].title)
        stated = listed[key]["help"].lower()
        assert stated and all(limit in stated for limit in limits[: 1 if key in ("seed", "min_tokens") else None]), key


def test_every_setting_of_a_build_reaches_a_chapter():
    declared = {key for name in CHAPTERS for key in declared_in(read_notebook(name))}
    of_users_files = {"corpus", "vectors", "transcripts", "lexicon", "datasets", "excerpt", *DESCRIPTIONS}
    assert Parameters.model_fields.keys() - declared <= of_users_files | {"jobs", "scheduler"}
    assert declared - Parameters.model_fields.keys() == {"results"}


@pytest.mark.parametrize("name", [*CHAPTERS, *PAGES])
def test_a_notebook_checks_and_uses_each_of_its_parameters_and_overwrites_none(name):
    declared, cells = declared_in(read_notebook(name)), [code for code, tags in code_cells(name)]
    first, *others = cells[1:] if declared else cells
    calls = (node for node in ast.walk(ast.parse(first)) if isinstance(node, ast.Call))
    [start] = (call for call in calls if ast.unparse(call.func).endswith(".start"))
    passed = [ast.unparse(value) for value in (*start.args[1:], *(keyword.value for keyword in start.keywords))]
    assert passed == declared and all(keyword.arg == keyword.value.id for keyword in start.keywords)

    code = "\n".join(others)
    stored = {step.argval for step in dis.get_instructions(code) if step.opname in ("STORE_NAME", "STORE_GLOBAL")}
    used = {node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)}
    assert not stored & set(declared) and (set(declared) <= used or name == "report/index")


def global_names(code):
    """Return the global variables that the code sets, and those that it reads before setting them."""
    stored, read = set(), set()
    for step in dis.get_instructions(module := compile(code, "", "exec")):
        stored |= {step.argval} if step.opname in ("STORE_NAME", "STORE_GLOBAL") else set()
        read |= {step.argval} - stored if step.opname == "LOAD_NAME" else set()
    functions = [each for each in module.co_consts if hasattr(each, "co_code")]
    while functions:
        function = functions.pop()
        read |= {step.argval for step in dis.get_instructions(function) if step.opname == "LOAD_GLOBAL"} - stored
        functions += [each for each in function.co_consts if hasattr(each, "co_code")]
    return stored, read


@pytest.mark.parametrize("name", CHAPTERS)
def test_no_hidden_cell_gives_a_visible_one_anything_or_analyses_data(name):
    set_in_hiding, analyses = set(), "alignment classify rank compare pool decode best_layer sensitivity".split()
    for code, tags in code_cells(name):
        stored, read = global_names(code)
        called = set(re.findall(r"\bhelpers\.(\w+)\(", code))
        if tags & HIDDEN and "parameters" not in tags:
            set_in_hiding |= stored
            assert not [function for function in called if function.startswith(tuple(analyses))]
        else:
            assert not read & set_in_hiding and called <= set(helpers.__all__) and "from helpers" not in code
            set_in_hiding -= stored


def test_over_a_third_of_the_chapters_code_is_visible():
    cells = [(len(code.splitlines()), tags) for name in CHAPTERS for code, tags in code_cells(name)]
    assert sum(lines for lines, tags in cells if not tags) > sum(lines for lines, _ in cells) / 3


@pytest.mark.parametrize("name", CHAPTERS)
def test_no_sentence_breaks_off_at_a_line_that_starts_with_a_number(name):
    for cell in (cell for cell in read_notebook(name).cells if cell.cell_type == "markdown"):
        assert not re.search(r"\S\n1\. ", cell.source)


@pytest.mark.parametrize("kind", report.PAGES)
def test_a_page_of_the_report_has_the_declared_defaults_and_shows_only_public_names(kind):
    (cell, _), *others = code_cells(f"report/{kind}")
    exec(cell, {}, defaults := {})
    assert (
        checked_parameters({name: defaults[name] for name in defaults.keys() - {"source", "dataset"}}) == Parameters()
    )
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
    variables = {own.kind: run_visible(f"report/{own.kind}", **own.job.values) for own in report.pages_of(data)}
    assert len(variables["alignment"]["scores"]["pb"]) == 5 and len(variables["groups"]["in_all"]["pb"]) == 30


@pytest.mark.parametrize(
    "injected, message",
    [
        ("sead = 3", "sead: this notebook takes only seed, scaling, svd_size"),
        ("corpus = 'mine'", "corpus: .* Files of yours go to frepbook build"),
        ("folds = 3", "folds: this notebook takes only"),
        ("scaling = None", 'scaling: "None" is not zscore, none or whiten'),
        ("scaling = 'robust'", 'scaling: "robust" is not'),
        ("seed = -1", 'seed: "-1" is not a whole number'),
        ("download = 'false'", 'download: write False in place of "false"'),
        ("svd_size = True", 'svd_size: "True" is not'),
    ],
)
def test_a_wrong_name_or_value_is_an_error(monkeypatch, injected, message):
    cells = [
        "mine = 1",
        "# Parameters\nseed = 0\nscaling = 'zscore'\nsvd_size = None\ndownload = True",
        f"# Parameters\n{injected}",
    ]
    monkeypatch.setattr(notebook, "get_ipython", lambda: SimpleNamespace(user_ns={"In": [*cells, "start()"]}))
    exec("\n".join(cells), variables := {})
    with pytest.raises(InputError, match=message):
        notebook.start(**{name: variables[name] for name in assigned_names(cells[1])})


def test_a_built_notebook_holds_its_values_and_a_page_holds_no_folder(tmp_path):
    values = {"seed": 4, "model": ['my "x" \\1'], "dataset": {f"key{number}": "a # b" * 9 for number in range(3)}}
    code = filled_in(
        "# Parameters\nseed = 0  # Any\nfolds = 10  # Parts\nmodel = []\ndataset = {}  # Its files", values
    )
    exec(code, {}, found := {})
    assert found == values | {"folds": 10} and all(comment in code for comment in ("# Any", "# Parts", "# Its files"))
    assert shown_parameters({"model": ["org/name", str(tmp_path / "mine")]}) == {"model": ["org/name", "mine"]}
    dataset = {"corpus": "/ann", "channel": "Ann=1", "vectors": ["/ann/f.csv"], "frames": 3}
    shown = shown_parameters({"dataset": dataset | {"where": {"phone": ["stop"], "who": ["Ann"]}}})["dataset"]
    assert (
        not re.search("/ann|Ann", str(shown)) and shown["where"]["phone"] == ["stop"] and shown["vectors"] == ["f.csv"]
    )


def test_no_fixed_text_links_to_the_chapter_that_a_build_may_leave_out():
    prose = [path.read_text(encoding="utf-8") for path in (ROOT / "book").rglob("*.md")]
    prose += [cell.source for name in chapter_names() for cell in read_notebook(name).cells if "outputs" not in cell]
    assert len(prose) > 100 and not re.findall(r"\{ref\}`(?:groups|[^`]*<groups>)`", "".join(prose))
