"""The manual's examples, as they stand on its pages."""

import re
import shutil
import warnings

import pandas as pd
import pytest

from helpers.errors import Faults
from helpers.parameters import Parameters, read_parameter_file, validate
from helpers.paths import ROOT
from helpers.study.study import Study
from tests import synthetic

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
    built = Study(Parameters(corpus=folder / "my-corpus", resamples=0)).results("alignment")
    pd.testing.assert_frame_equal(names["scores"], built[names["scores"].columns])


@pytest.mark.parametrize("given", ["vectors", "vectors contrasts", "vectors features", "transcripts"])
def test_the_example_files(folder, given):
    (text := folder / FILES["transcripts"]).write_bytes(text.read_bytes() * 50)  # as its page says, it is too short
    study = Study(Parameters(**{name: folder / FILES[name] for name in given.split()}, permutations=0))
    assert study.results("alignment").auc.notna().any()


def test_the_parameter_files(tmp_path):
    for text in examples("running", "yaml") + examples("corpus", "yaml"):
        (tmp_path / "s.yaml").write_text(text)
        parameters = validate(read_parameter_file(tmp_path / "s.yaml"), faults := Faults())
        assert (parameters.corpus or parameters.datasets) and not faults
