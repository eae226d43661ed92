"""The ``results`` folder. The manual's page "What a build writes" describes it."""

import platform
from collections import defaultdict
from collections.abc import Iterable
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

import pandas as pd

from helpers.cache import cached
from helpers.parameters import Parameters
from helpers.site.csv_files import to_csv
from helpers.study.dataset import Dataset
from helpers.study.representations import Representation

FORMAT = 2
BESIDE_THE_NOTEBOOKS = "../results"  # where a finished build has the folder, seen from its notebooks


def _by_input(tables: dict[tuple[str, str], pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(tables, names=["source", "input"]).reset_index(["source", "input"])


def input_tables(datasets: list[Dataset]) -> dict[str, pd.DataFrame]:
    """Return the tables that describe the inputs, by the name of their file.

    The pairs are listed once if all inputs have the same contrasts, and otherwise for each ``source`` and ``input``.
    """
    tables = {}
    if any(dataset.has_contrasts for dataset in datasets):
        pairs = {(each.source, each.inventory.input): each.contrasts for each in _representations(datasets)}
        first = next(iter(pairs.values()))
        tables["contrasts"] = first if all(map(first.equals, pairs.values())) else _by_input(pairs)
    if skipped := [dataset.skipped.assign(source=dataset.name) for dataset in datasets if dataset.inputs.reports]:
        tables["skipped"] = pd.concat(skipped)
    return tables


def write_tokens(datasets: list[Dataset], folder: Path) -> None:
    """Write ``tokens.csv`` with every token of every input, if there are any."""
    if not (token_sets := [each for dataset in datasets for each in dataset.token_sets]):
        return
    columns = list(dict.fromkeys(name for each in token_sets for name in ("source", *each.table(), "input")))
    folder.mkdir(exist_ok=True)
    with (folder / "tokens.csv").open("wb") as file:
        for each in token_sets:
            for block in each.every_token():
                rows = block.assign(source=each.name, input=each.input).reindex(columns=columns)
                file.write(cached(to_csv, rows, header=not file.tell()))


def _representations(datasets: list[Dataset]) -> list[Representation]:
    return [each for dataset in datasets for each in dataset.representations.values()]


def joined(parts: Iterable[tuple[str, pd.DataFrame]]) -> dict[str, pd.DataFrame]:
    """Return one table for each name, from its parts in this order. Any column ``source`` comes first."""
    by_name = defaultdict(list)
    for name, table in parts:
        by_name[name].append(table[sorted(table.columns, key=lambda column: column != "source")])
    return {name: pd.concat(tables, ignore_index=True) for name, tables in by_name.items()}


def record(parameters: Parameters, datasets: list[Dataset]) -> dict[str, Any]:
    """Return what ``run.json`` holds."""
    return {
        "format": FORMAT,
        "parameters": parameters.as_json(),
        "scaling_sets": {  # under its source too, where `datasets` may repeat a representation's name
            f"{each.source}/{each.name}" if each.source in parameters.datasets else each.name: each.inventory.phones
            for each in _representations(datasets)
        },
        "versions": {"python": platform.python_version()} | dict(sorted((d.name, d.version) for d in distributions())),
        "inputs": {name: value for dataset in datasets for name, value in dataset.checksums.items()},
    }


def write_tables(tables: dict[str, pd.DataFrame], folder: Path) -> None:
    """Write each table into the folder, as ``NAME.csv``."""
    folder.mkdir(exist_ok=True)
    for name, table in tables.items():
        (folder / f"{name}.csv").write_bytes(cached(to_csv, table))
