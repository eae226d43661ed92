"""What the command does before any chapter runs, and how it treats the output folder."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from helpers import InputError
from helpers.errors import BuildError, Faults
from helpers.parameters import Parameters, read_parameter_file, validate
from helpers.paths import ROOT
from helpers.site import publish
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
    assert (p.tier, p.speaker, p.download, p.labels, p.phones, faults) == (("no",), "007", False, None, ("p", "b"), [])
    assert p.vectors == (tmp_path / "a" / "x ü.csv",)


def test_nothing_given_twice_is_lost(tmp_path):
    run = frepbook(
        "build", "-p", "corpus", "a", "-p", "Corpus", "b", "-p", "Vectors", "c", "-p", "vectors", "d", cwd=tmp_path
    )
    assert all(
        words in run.stderr for words in ("corpus: is given twice", "c: cannot be opened", "d: cannot be opened")
    )
    folder_of(tmp_path, {"s.yaml": "datasets:\n  a: {vectors: a.csv}\n  a: {vectors: b.csv}\n"})
    with pytest.raises(InputError, match="gives a twice"):
        read_parameter_file(tmp_path / "s.yaml")


def test_a_record_of_format_1_is_read():
    p = validate(read_parameter_file(ROOT / "tests" / "data" / "run-format-1.json"), faults := Faults())
    recorded = {"seed": 7, "stop_anchor": "release", "phones": ("ʃ", "p"), "svd_size": 30, "assignments": 49}
    assert p == Parameters(**recorded, min_pairs=3, download=False) and not faults


@pytest.mark.parametrize(
    "name, value", [("runs", 1), ("window", "nan"), ("stop_anchor", 2), ("download", "maybe"), ("corpus", "")]
)
def test_an_unfit_value_is_refused(name, value):
    validate({name: value}, faults := Faults())
    assert len(faults) == 1 and faults[0].startswith(name)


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
    assert json.loads((out / publish.MANIFEST).read_text()).keys() == {"html/a"}


def test_an_edited_file_is_kept_whether_it_would_be_replaced_or_removed(tmp_path, capsys):
    out, first = tmp_path / "out", {f"notebooks/{name}": "1" for name in "abc"}
    publish.publish(folder_of(tmp_path / "1", first), folder_of(out, {"x": ""}))
    folder_of(out, {"notebooks/a": "mine", "notebooks/b": "mine too"})
    publish.publish(folder_of(tmp_path / "2", {"notebooks/a": "2"}), out)
    [kept] = (out / "edited").iterdir()
    assert contents(kept) == {"notebooks/a": "mine", "notebooks/b": "mine too"} and str(kept) in capsys.readouterr().err
    assert [(path.name, path.read_text()) for path in (out / "notebooks").iterdir()] == [("a", "2")]


@pytest.mark.parametrize("opened", ["results/b.csv", "results/gone.csv"])
def test_a_file_that_is_open_in_excel_leaves_the_earlier_build_whole(tmp_path, monkeypatch, capsys, opened):
    out, first = tmp_path / "out", dict.fromkeys(["html/a", "results/b.csv", "results/gone.csv", "results/z.csv"], "1")
    second = dict.fromkeys(["html/a", "html/new", "results/b.csv", "results/z.csv"], "2")
    publish.publish(folder_of(tmp_path / "1", first), folder_of(out, {"x": ""}))

    def as_on_windows(function):
        def refusing(*paths, **options):
            if out / opened in map(Path, paths):
                raise PermissionError(13, "Access is denied", str(out / opened))
            return function(*paths, **options)

        return refusing

    with monkeypatch.context() as patch, pytest.raises(BuildError, match=f"{opened}: cannot be replaced.*Close"):
        for name in ("replace", "unlink"):
            patch.setattr(os, name, as_on_windows(getattr(os, name)))
        publish.publish(folder_of(tmp_path / "2", second), out)
    assert contents(out) == first
    publish.publish(folder_of(tmp_path / "3", second), out)
    assert contents(out) == second and not capsys.readouterr().err


def test_redirected_output_that_cannot_encode_a_path(tmp_path):
    code = "import helpers.cli as cli; cli._download = lambda _: print('Łódź ʃ'); exit(cli.main(['download']))"
    run = subprocess.run(
        [sys.executable, "-c", code], env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True
    )
    assert run.returncode == 0 and run.stdout.startswith(b"\\u0141\xf3d")


def test_the_stage_is_an_ordinary_folder_and_only_an_abandoned_one_is_cleared(tmp_path):
    folder_of(tmp_path, {".frepbook-k1ll3d_x/source/a": "", ".frepbook-notes/a": ""})
    with publish.staged(tmp_path) as running, publish.staged(tmp_path) as stage:
        assert {path for path in tmp_path.iterdir() if path.is_dir()} == {running, stage, tmp_path / ".frepbook-notes"}
        assert stage.stat().st_mode == (tmp_path / ".frepbook-notes").stat().st_mode
    assert not running.exists() and not stage.exists()


def test_a_full_disk_is_named(tmp_path, monkeypatch):
    with pytest.raises(ValueError, match="not JSON"), publish.staged(tmp_path):
        raise ValueError("not JSON")
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=4096))
    with pytest.raises(BuildError, match=f"The disk that holds {tmp_path} is full"), publish.staged(tmp_path):
        raise ValueError("not JSON")
