"""Several inputs in one study, each with the results that it gets alone."""

import json

import numpy as np
import pandas as pd
import pytest

import helpers
from helpers import InputError
from helpers.parameters import checked_parameters, read_parameter_file
from helpers.paths import ROOT
from helpers.site.csv_files import to_csv
from helpers.site.results import record
from tests import synthetic
from tests.report_runner import datasets, result_tables
from tests.test_speech_model import save_tiny_model, with_torch

QUICK = {"permutations": 199, "resamples": 20, "folds": 2, "assignments": 4}
INVENTORIES = {
    "english": [*synthetic.CONSONANTS, "i", "u"],
    "uvular": "p b t d k ɡ q ɢ pʰ tʰ kʰ qʰ".split(),
    "vowels": "i y ɯ u e ø ɤ o ɛ œ ʌ ɔ".split(),
}


@pytest.fixture(autouse=True)
def tables(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for seed, (name, phones) in enumerate(INVENTORIES.items()):
        table = pd.DataFrame(np.random.default_rng(seed).normal(size=(len(phones), 6)), pd.Index(phones, name="phone"))
        table.add_prefix("x").to_csv(tmp_path / f"{name}.csv")


def results(only=("alignment",), **values):
    return result_tables(only, **QUICK | values)


def rows(table, **wanted):
    [(column, value)] = wanted.items()
    return table[table[column] == value].drop(columns="source").reset_index(drop=True)


def test_a_file_gets_the_same_rows_beside_others():
    together = results(vectors=[f"{name}.csv" for name in reversed(INVENTORIES)])["alignment"]
    for name in INVENTORIES:
        alone = results(vectors=f"{name}.csv")["alignment"]
        assert len(alone) > 1 and to_csv(rows(together, representation=name)) == to_csv(rows(alone, source="user"))


def test_each_dataset_gets_the_rows_that_it_gets_alone(toy_folder):
    given = {"north": {"corpus": toy_folder, "frames": 3, "min_tokens": 2}, "007": {"vectors": "uvular.csv"}}
    together = results(None, datasets=given, vectors="vowels.csv")
    assert list(together["alignment"].source.unique()) == ["user", "north", "007"]
    for name, own in given.items():
        for file, alone in results(None, **own).items():
            expected = alone.drop(columns="source", errors="ignore")
            assert to_csv(rows(together[file], source=name)[expected.columns]) == to_csv(expected), (name, file)


def test_the_listed_contrasts_give_each_input_its_own_again(tmp_path):
    given = {"datasets": {"a": {"vectors": ["english.csv", "uvular.csv"]}, "b": {"vectors": "vowels.csv"}}}
    first = results(**given)
    (tmp_path / "pairs.csv").write_bytes(to_csv(first["contrasts"]))
    again = results(**given, contrasts="pairs.csv")["alignment"]
    assert to_csv(again.drop(columns="note")) == to_csv(first["alignment"].drop(columns="note"))
    assert again.note.equals(first["alignment"].note.str.replace("(; )?dropped as twins[^;]*", "", regex=True))


def test_settings_are_shared_and_descriptions_stay_with_their_data():
    listed = {"a": {"vectors": "english.csv"}, "b": {"vectors": "english.csv", "min_pairs": 3, "alphabet": "ipa"}}
    shared = datasets(datasets=listed, min_pairs=2, phones="p b t d k g")
    assert [(each.parameters.min_pairs, len(each.parameters.phones)) for each in shared] == [(2, 6), (3, 6)]
    beside = datasets(datasets=listed, vectors="english.csv", phones="p b t d k g")
    assert [len(each.inventories["english"].phones) for each in beside] == [6, 17, 17]


def test_a_record_gives_the_same_study_again(tmp_path):
    given = {"datasets": {"no": {"vectors": "english.csv"}, "b": {"vectors": "vowels.csv", "min_pairs": 3}}}
    recorded = record(checked_parameters(given | {"min_pairs": 2}), first := datasets(**given, min_pairs=2))
    (tmp_path / "run.json").write_text(json.dumps(recorded, ensure_ascii=False), encoding="utf-8")
    again = datasets(**read_parameter_file(tmp_path / "run.json"))
    assert [each.parameters for each in again] == [each.parameters for each in first]
    assert list(recorded["scaling_sets"]) == ["no/english", "b/vowels"] and len(recorded["inputs"]) == 2


def test_a_record_of_format_1_still_gives_its_results(tmp_path):
    stored = json.loads((ROOT / "tests" / "data" / "run-format-1.json").read_bytes())
    stored["parameters"] |= {"vectors": ["english.csv"], "phones": None}
    (tmp_path / "run.json").write_text(json.dumps(stored), encoding="utf-8")
    old = result_tables(**read_parameter_file(tmp_path / "run.json"))
    assert old["alignment"].auc.equals(results(vectors="english.csv")["alignment"].auc)


@pytest.mark.parametrize(
    "values, message",
    [
        ({"datasets": {"a": {"vectors": "english.csv", "seed": 1}}}, "a: seed: applies to the whole study"),
        ({"datasets": {"a": {"vector": "english.csv"}}}, "a: vector: no such parameter. Did you mean vectors"),
        ({"datasets": {"a": "english.csv"}}, "a: a dataset needs a name, and corpus, vectors, transcripts or lexicon"),
        ({"datasets": ["english.csv"]}, "datasets: .* is not names"),
        (
            {"datasets": {"a": {"vectors": "nowhere.csv"}, "b": {"corpus": "x"}}},
            "a: .*nowhere.csv.*\nb: .*not a folder",
        ),
        ({"datasets": {"a": {"vectors": "english.csv", "tier": 2}}}, "a: tier: applies to the input corpus"),
        ({"datasets": {"a": {"vectors": "english.csv"}}, "model": "x"}, "model: applies to the input corpus"),
        ({"datasets": {"user": {"vectors": "english.csv"}}, "vectors": "vowels.csv"}, "user: is the name of"),
        ({"datasets": {"a": {"vectors": "vowels.csv"}}, "phones": "i u p"}, "a: phones: the data have no p"),
    ],
)
def test_a_fault_names_its_dataset(values, message):
    with pytest.raises(InputError, match=message):
        datasets(**values)


@with_torch
def test_several_models_side_by_side(toy_folder, tmp_path):
    save_tiny_model(tmp_path / "a" / "tiny")
    save_tiny_model(tmp_path / "b" / "tiny", "Hubert")
    both, alone = (
        results(["layers"], corpus=toy_folder, model=names)["alignment"] for names in (["a/tiny", "b/tiny"], "a/tiny")
    )
    assert {"tiny:layer02", "b/tiny:layer02"} < set(both.representation)
    assert to_csv(both[both.representation.isin(alone.representation)]) == to_csv(alone)


def test_columns_choose_the_measures_of_a_corpus_unless_a_table_takes_them(toy_folder):
    tables = results(["classification"], corpus=toy_folder, columns="Duration, centre of gravity,F1")
    chosen = ["duration", "centre_of_gravity", "FFLpc0"]
    assert set(tables["ranking"].measure) == set(chosen) and tables["classification"].n_features.max() == 3
    corpus = helpers.read_corpus(toy_folder)
    measured = helpers.phonetic_cues(corpus).join(helpers.acoustic_features(corpus))
    assert np.allclose(tables["tokens"][chosen], measured[chosen], atol=1e-3) and "mfcc1" not in tables["tokens"]
    with pytest.raises(InputError, match="columns: a corpus has no measure vot. Choose from .*release_duration"):
        datasets(corpus=toy_folder, columns="vot")
    with pytest.raises(InputError, match="mark no release within a stop"):
        datasets(corpus=toy_folder, columns="F0,release duration")
    [beside] = datasets(corpus=toy_folder, vectors="english.csv", columns="x1,x2")
    apart, _ = datasets(datasets={"a": {"corpus": toy_folder}, "b": {"vectors": "english.csv"}}, columns="x1,x2")
    assert beside.token_sets[0].measures.shape[1] == apart.token_sets[0].measures.shape[1] == 106


def test_columns_can_choose_a_measure_that_came_with_the_labels(toy_folder):
    segments = helpers.read_corpus(toy_folder).segments[["recording", "start", "end", "label"]]
    segments.assign(VOT=np.arange(len(segments))).to_csv("segments.csv", index=False)
    [tokens] = helpers.read_dataset(corpus=toy_folder, labels="segments.csv", columns="vot,F0").token_sets
    assert list(tokens.measures) == ["VOT", "F0"] and tokens.measures.VOT.tolist() == list(range(len(segments)))
