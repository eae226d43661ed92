"""The API reference lists every public name, and each example in it gives what it shows."""

import doctest
import re
import shutil

import matplotlib.pyplot as plt
import pytest

import helpers
from helpers.paths import ROOT
from tests import synthetic
from tests.test_manual import FILES, examples

METHODS = ["Corpus.select", "Dataset.tokens"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory, toy_folder):
    folder = tmp_path_factory.mktemp("examples")
    shutil.copytree(toy_folder, folder / "my-corpus")
    synthetic.peterson_barney(folder / "vowels.Table")
    synthetic.folder_of(folder, {"my-report/results/alignment.csv": "source,auc\nuser,0.5"})
    files = {name: examples(page, "text")[0] for page, name in FILES.items()}
    return synthetic.folder_of(folder, files | {"turkish.tsv": examples("lexicon", "text")[0]})


def test_the_reference_lists_every_public_name():
    page = (ROOT / "book" / "api.md").read_text(encoding="utf-8")
    assert sorted(re.findall(r"\.\. auto\w+:: (\w+)", page)) == sorted(helpers.__all__)
    with pytest.raises(AttributeError, match="no attribute 'load_vector'. It has .*load_vectors"):
        _ = helpers.load_vector


@pytest.mark.parametrize("name", [*helpers.__all__, *METHODS])
def test_the_example(name, folder, monkeypatch, need):
    monkeypatch.chdir(folder)
    text = eval(f"helpers.{name}").__doc__
    if '"dunbar2015"' in text:
        need("dunbar2015")
    example = doctest.DocTestParser().get_doctest(text, {"helpers": helpers}, name, None, None)
    failed, tried = doctest.DocTestRunner().run(example)
    plt.close("all")
    assert tried and not failed
