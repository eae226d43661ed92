"""The manual's examples, as they stand on its pages."""

import re
import shlex
import shutil
import warnings
from pathlib import Path

import pandas as pd
import pytest

from helpers.errors import Faults
from helpers.parameters import read_parameter_file, validate
from helpers.paths import ROOT, download_folder
from tests import synthetic
from tests.report_runner import alignment_of, result_tables

FILES = {
    "vectors": "my-embeddings.csv",
    "contrasts": "my-pairs.csv",
    "features": "my-features.csv",
    "transcripts": "my-phones.txt",
}


def examples(page, language):
    text = (ROOT / "book" / "manual" / f"{page}.md").read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


@pytest.fixture
def folder(tmp_path, toy_folder, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(toy_folder, "my-corpus")
    return synthetic.folder_of(tmp_path, {name: examples(page, "text")[0] for page, name in FILES.items()})


def test_the_python_examples(folder):
    names, lexicon = {}, examples("lexicon", "text")[0]
    made_up = "".join(f"{number}th\t{' '.join(word)}\n" for number, word in enumerate(synthetic.words(400)))
    (folder / "turkish.tsv").write_text(lexicon + made_up, encoding="utf-8")  # alone it is too short
    for code in examples("lexicon", "python") + examples("features", "python"):
        with warnings.catch_warnings(action="ignore"):  # of the example's rare phones
            exec(code, {})
    for code in examples("python", "python") + examples("vectors", "python"):
        exec(code, names)
    built = alignment_of(corpus=folder / "my-corpus")
    pd.testing.assert_frame_equal(names["scores"], built[names["scores"].columns])


@pytest.mark.parametrize("given", ["vectors", "vectors contrasts", "vectors features", "transcripts"])
def test_the_example_files(folder, given):
    (text := folder / FILES["transcripts"]).write_bytes(text.read_bytes() * 50)  # as its page says, it is too short
    assert alignment_of(**{name: folder / FILES[name] for name in given.split()}, permutations=0).auc.notna().any()


def test_the_parameter_files(tmp_path):
    for text in examples("running", "yaml") + examples("corpus", "yaml") + examples("tokens", "yaml"):
        (tmp_path / "s.yaml").write_text(text)
        parameters = validate(read_parameter_file(tmp_path / "s.yaml"), faults := Faults())
        assert (parameters.corpus or parameters.datasets) and not faults


def worked_example(number):
    """What its Python leaves behind, and the result tables of its command."""
    names, command = {}, shlex.split(examples("study", "sh")[number])
    exec(examples("study", "python")[number], names)
    given = {command[i + 1]: command[i + 2] for i, word in enumerate(command) if word == "-p"}
    quick = {"permutations": 0, "resamples": 0, "assignments": 0, "folds": 2}
    return names, result_tables(["classification", "groups"], **given, **quick)


@pytest.mark.slow
def test_the_cues_of_initial_stops(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    synthetic.write_corpus(tmp_path / "my-corpus", made := synthetic.recordings(3, rounds=12))
    for name, (_, phones) in made.items():
        words = [(first[0], last[1], "word") for first, last in zip(phones[1::2], phones[2::2], strict=True)]
        Path("my-corpus", f"{name}.TextGrid").write_text(
            synthetic.textgrid([("words", words), ("phones", phones)]), encoding="utf-8"
        )
    names, tables = worked_example(0)
    assert set(tables["tokens"].position) == {"initial"} and len(tables["tokens"]) == len(names["cues"])
    for ranking in (names["ranking"], tables["cues"].query("feature == 'voice' and selector == 'correlation'")):
        assert ranking.set_index("name").sign["centre of gravity"] == -1  # voicing is a low tone here


@pytest.mark.slow
def test_voicing_by_emotion_and_by_sex(need, tmp_path, monkeypatch):
    need("emodb")
    (tmp_path / "emodb").symlink_to(download_folder().absolute() / "emodb")
    monkeypatch.chdir(tmp_path)
    names, tables = worked_example(1)
    built, own = (
        table.query("contrast == 'voice' and measure == 'duration'")
        for table in (tables["comparison"], names["by_mood"])
    )
    assert built.p_value.item() == pytest.approx(own.p_value.item(), rel=1e-3) and own.shared_speakers.item() == 10
    assert names["by_sex"].p_holm.notna().all() and names["by_sex"].between[0] > 0.9


def test_the_measures_of_vowel_height(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    synthetic.peterson_barney(tmp_path / "vowels.Table")
    names, tables = worked_example(2)
    built = tables["classification"].query("feature == 'high' and split == 'speaker' and n_features == 1")
    assert max(names["accuracy"], key=names["accuracy"].get) == "F1" and set(built.chosen) == {"F1"}
