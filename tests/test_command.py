"""What the command does before any chapter runs, and how it treats the output folder."""

import dis
import json
import subprocess
import sys

import pytest

from helpers import InputError
from helpers.errors import Faults
from helpers.parameters import Parameters, read_parameter_file, validate
from helpers.paths import ROOT
from helpers.site import page, publish
from tests.synthetic import folder_of


def frepbook(*arguments, **options):
    command = [sys.executable, "-c", "import sys; from helpers.cli import main; sys.exit(main())", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", **options)


def test_help_lists_every_parameter_without_loading_numpy():
    text = frepbook("build", "--help").stdout
    assert all(f"\n  {name} " in text for name in Parameters.model_fields)
    assert (
        subprocess.run([sys.executable, "-c", "import sys, helpers.cli; sys.exit('numpy' in sys.modules)"]).returncode
        == 0
    )


def test_all_faults_come_together_before_anything_is_written(tmp_path):
    folder_of(tmp_path, {"v.csv": "label,x\nb,1\nʃ,\n", "c.csv": "contrast,first\nv,b\n"})
    arguments = [
        "-p",
        "mel_band",
        "20",
        "-p",
        "seed",
        "x",
        "-p",
        "corpus",
        "nowhere",
        "-p",
        "vectors",
        "v.csv",
        "-p",
        "contrasts",
        "c.csv",
    ]
    run = frepbook("build", *arguments, cwd=tmp_path)
    expected = [
        "Did you mean mel_bands?",
        '"x" is not a whole number',
        "is not a folder",
        "line 3",
        "no column is named",
    ]
    assert all(words in line for words, line in zip(expected, run.stderr.splitlines(), strict=True))
    assert run.returncode == 2 and not (tmp_path / "_build").exists()


def test_yaml_keeps_text_as_text_and_paths_start_at_the_file(tmp_path):
    folder_of(
        tmp_path, {"a/s.yaml": "tier: no\nspeaker: 007\ndownload: false\nvectors: [x ü.csv]\nlabels:\nphones: p, b\n"}
    )
    p = validate(read_parameter_file(tmp_path / "a" / "s.yaml"), faults := Faults())
    assert (p.tier, p.speaker, p.download, p.labels, p.phones, faults) == ("no", "007", False, None, ("p", "b"), [])
    assert p.vectors == (tmp_path / "a" / "x ü.csv",)


def test_a_record_of_format_1_is_read():
    p = validate(read_parameter_file(ROOT / "tests" / "data" / "run-format-1.json"), faults := Faults())
    assert p == Parameters(seed=7, stop_anchor="release", phones=("ʃ", "p"), download=False) and not faults


@pytest.mark.parametrize(
    "name, value", [("runs", 1), ("window", "nan"), ("stop_anchor", 2), ("download", "maybe"), ("corpus", "")]
)
def test_an_unfit_value_is_refused(name, value):
    validate({name: value}, faults := Faults())
    assert len(faults) == 1 and faults[0].startswith(name)


def test_a_notebook_checks_what_papermill_injects():
    assert page.start({"download": "false", "seed": 3, "In": [], "_i": "", "ABOVE": "x"}).parameters == Parameters(
        download=False, seed=3
    )
    with pytest.raises(InputError, match="Did you mean seed"):
        page.start({"sead": 3})


def test_no_chapter_variable_could_pass_for_a_parameter():
    tables = {"corpus", "vectors", "contrasts", "folds"}  # never strings or numbers in a chapter
    for path in (ROOT / "notebooks").glob("*.py"):
        steps = dis.get_instructions(compile(path.read_bytes(), path.name, "exec"))
        stored = {step.argval for step in steps if step.opname in ("STORE_NAME", "STORE_GLOBAL")}
        assert stored & set(Parameters.model_fields) <= tables, path.name


def contents(folder):
    return {p.relative_to(folder).as_posix(): p.read_text() for p in folder.glob("*/**/*") if p.is_file()}


def test_publishing_touches_only_what_a_build_made(tmp_path):
    out = folder_of(tmp_path / "out", {"results/mine.csv": "mine"})
    publish.publish(folder_of(tmp_path / "1", {"html/a": "1", "html/b": "1"}), out)
    publish.publish(folder_of(tmp_path / "2", {"html/a": "2"}), out)
    assert contents(out) == {"results/mine.csv": "mine", "html/a": "2"}
    with pytest.raises(InputError, match="results/mine.csv, which no build made"):
        publish.publish(folder_of(tmp_path / "3", {"html/a": "3", "results/mine.csv": "3"}), out)
    assert contents(out) == {"results/mine.csv": "mine", "html/a": "2"}
    assert json.loads((out / publish.MANIFEST).read_text()) == ["html/a"]
