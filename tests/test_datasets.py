"""Several inputs in one study, each with the results that it gets alone."""

import json

import numpy as np
import pandas as pd
import pytest

from helpers import InputError
from helpers.errors import Faults
from helpers.parameters import read_parameter_file, resolved, validate
from helpers.paths import ROOT
from helpers.site.results import record, result_tables, to_csv
from helpers.study.study import Study
from tests import synthetic
from tests.test_speech_model import save_tiny_model, with_torch

QUICK = {"permutations": 199, "resamples": 20, "folds": 2, "assignments": 4}
INVENTORIES = {
    "english": [*synthetic.CONSONANTS, "i", "u"],
    "uvular": "p b t d k ɡ q ɢ pʰ tʰ kʰ qʰ".split(),
    "vowels": "i y ɯ u e ø ɤ o ɛ œ ʌ ɔ".split(),
}


@pytest.fixture
def study(tmp_path):
    for seed, (name, phones) in enumerate(INVENTORIES.items()):
        table = pd.DataFrame(np.random.default_rng(seed).normal(size=(len(phones), 6)), pd.Index(phones, name="phone"))
        table.add_prefix("x").to_csv(tmp_path / f"{name}.csv")
    return lambda **values: Study(validate(resolved(QUICK | values, tmp_path), faults := Faults()), faults)


def rows(table, **wanted):
    [(column, value)] = wanted.items()
    return table[table[column] == value].drop(columns="source").reset_index(drop=True)


def test_a_file_gets_the_same_rows_beside_others(study):
    together = study(vectors=[f"{name}.csv" for name in reversed(INVENTORIES)]).results("alignment")
    for name in INVENTORIES:
        alone = study(vectors=f"{name}.csv").results("alignment")
        assert len(alone) > 1 and to_csv(rows(together, representation=name)) == to_csv(rows(alone, source="user"))


def test_each_dataset_gets_the_rows_that_it_gets_alone(study, toy_folder):
    given = {"north": {"corpus": toy_folder, "frames": 3, "min_tokens": 2}, "007": {"vectors": "uvular.csv"}}
    together = result_tables(study(datasets=given, vectors="vowels.csv"))
    assert list(together["alignment"].source.unique()) == ["user", "north", "007"]
    for name, own in given.items():
        for file, alone in result_tables(study(**own)).items():
            expected = alone.drop(columns="source", errors="ignore")
            assert to_csv(rows(together[file], source=name)[expected.columns]) == to_csv(expected), (name, file)


def test_the_listed_contrasts_give_each_input_its_own_again(study, tmp_path):
    given = {"datasets": {"a": {"vectors": ["english.csv", "uvular.csv"]}, "b": {"vectors": "vowels.csv"}}}
    first = result_tables(study(**given))
    (tmp_path / "pairs.csv").write_bytes(to_csv(first["contrasts"]))
    again = study(**given, contrasts="pairs.csv").results("alignment")
    assert to_csv(again.drop(columns="note")) == to_csv(first["alignment"].drop(columns="note"))
    assert again.note.equals(first["alignment"].note.str.replace("(; )?dropped as twins[^;]*", "", regex=True))


def test_settings_are_shared_and_descriptions_stay_with_their_data(study):
    listed = {"a": {"vectors": "english.csv"}, "b": {"vectors": "english.csv", "min_pairs": 3, "alphabet": "ipa"}}
    shared = study(datasets=listed, min_pairs=2, phones="p b t d k g")
    assert [(each.parameters.min_pairs, len(each.parameters.phones)) for each in shared.datasets] == [(2, 6), (3, 6)]
    beside = study(datasets=listed, vectors="english.csv", phones="p b t d k g")
    assert [len(each.inventory.phones) for each in beside.representations] == [6, 17, 17]


def test_a_record_gives_the_same_study_again(study, tmp_path):
    first = study(
        datasets={"no": {"vectors": "english.csv"}, "b": {"vectors": "vowels.csv", "min_pairs": 3}}, min_pairs=2
    )
    (tmp_path / "run.json").write_text(json.dumps(record(first), ensure_ascii=False), encoding="utf-8")
    again = Study(validate(read_parameter_file(tmp_path / "run.json"), faults := Faults()), faults)
    assert [each.parameters for each in again.datasets] == [each.parameters for each in first.datasets]
    assert list(record(first)["scaling_sets"]) == ["no/english", "b/vowels"] and len(record(first)["inputs"]) == 2


def test_a_record_of_format_1_still_gives_its_results(study, tmp_path):
    stored = json.loads((ROOT / "tests" / "data" / "run-format-1.json").read_bytes())
    stored["parameters"] |= {"vectors": ["english.csv"], "phones": None}
    (tmp_path / "run.json").write_text(json.dumps(stored), encoding="utf-8")
    old = Study(validate(read_parameter_file(tmp_path / "run.json"), faults := Faults()), faults)
    assert result_tables(old)["alignment"].auc.equals(study(vectors="english.csv").results("alignment").auc)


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
def test_a_fault_names_its_dataset(study, values, message):
    with pytest.raises(InputError, match=message):
        study(**values)


@with_torch
def test_several_models_side_by_side(study, toy_folder, tmp_path):
    save_tiny_model(tmp_path / "a" / "tiny")
    save_tiny_model(tmp_path / "b" / "tiny", "Hubert")
    both, alone = (
        study(corpus=toy_folder, model=names).results("layers") for names in (["a/tiny", "b/tiny"], "a/tiny")
    )
    assert {"tiny:layer02", "b/tiny:layer02"} < set(both.representation)
    assert to_csv(both[both.representation.isin(alone.representation)]) == to_csv(alone)
