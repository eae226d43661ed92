"""A large table is read in bulk. It must give what reading it cell by cell gives, errors included."""

import warnings

import pandas as pd
import pytest

import helpers
from helpers.reading import vector_files
from tests.benchmarks import inputs


def with_line(text, number, change):
    lines = text.split("\n")
    lines[number] = change(lines[number])
    return "\n".join(lines)


def late_cell(written):
    return lambda text: with_line(text, 1500, lambda line: f"{line.rpartition(',')[0]},{written}")


IN_BULK = {
    "clean": str,
    "tabs": lambda text: text.replace(",", "\t"),
    "semicolons and Windows lines": lambda text: text.replace(",", ";").replace("\n", "\r\n"),
    "a title": lambda text: "My tokens\n\n" + text,
    "an empty row": lambda text: with_line(text, 1500, lambda line: "," * line.count(",")),
    "spaces": lambda text: text.replace(",", ", "),
    "quoted labels": lambda text: text.replace("\np,", '\n"p",'),
    "a label that pandas takes for missing": lambda text: text.replace(",A,", ",NA,"),
    "speakers that look like numbers": lambda text: text.replace(",A,", ",01,").replace(",B,", ",1.50,"),
    "a missing value": late_cell("NA"),
    "an empty cell": late_cell(""),
}
OTHERS = {
    "decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "a typographic minus": late_cell("−1.5"),
    "a word": late_cell("oops"),
    "infinity": late_cell("inf"),
    "a truth value": late_cell("True"),
    "one decimal comma": late_cell('"1,5"'),
    "a cell too many": late_cell("1.5,2.5"),
    "a cell too few": lambda text: with_line(text, 1500, lambda line: line.rpartition(",")[0]),
    "no label": lambda text: with_line(text, 1500, lambda line: line[line.index(",") :]),
    "the header again": lambda text: text + text,
    "no header": lambda text: text.partition("\n")[2],
}


def outcome(path):
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        try:
            table = pd.concat(helpers.read_tokens(path), axis=1)
        except helpers.InputError as error:
            return pd.DataFrame(), [str(error)]
    return table, [str(warning.message) for warning in warned]


@pytest.mark.parametrize("name", [*IN_BULK, *OTHERS])
def test_in_bulk_or_cell_by_cell(name, tmp_path, monkeypatch):
    text = (IN_BULK | OTHERS)[name](inputs.table(12, 5, 2000).to_csv(index=False, lineterminator="\n"))
    (path := tmp_path / "tokens.csv").write_bytes(text.encode())
    with monkeypatch.context() as patch:
        patch.setattr(vector_files, "OPENING", len(text))
        expected, its_messages = outcome(path)

    in_bulk, results = vector_files._in_bulk, []
    monkeypatch.setattr(vector_files, "_in_bulk", lambda *arguments: results.append(in_bulk(*arguments)) or results[0])
    found, messages = outcome(path)
    pd.testing.assert_frame_equal(found, expected, check_exact=True)
    assert messages == its_messages
    assert name in OTHERS or (results and len(found) > 1900)
