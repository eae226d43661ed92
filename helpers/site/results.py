"""The ``results`` folder. The manual's page "What a build writes" describes it."""

import json
import platform
import re
from importlib.metadata import distributions
from pathlib import Path

import pandas as pd

from helpers.download import REGISTRY
from helpers.inputs import checksums
from helpers.paths import DATA
from helpers.reading.corpus import checksum
from helpers.study import Study

FORMAT = 1


def to_csv(table: pd.DataFrame) -> bytes:
    """Text that a spreadsheet would run as a formula, such as ``+voice``, gets an apostrophe in front."""

    def inert(cell: object) -> object:
        return "'" + cell if isinstance(cell, str) and re.match(r"[=+\-@\t\r]", cell) else cell

    table = table.apply(lambda column: column if column.dtype.kind in "biuf" else column.map(inert)).rename(
        columns=inert
    )
    return table.to_csv(index=False, float_format="%.10g", lineterminator="\n").encode()


def write_results(study: Study, folder: Path) -> None:
    tables: dict[str, pd.DataFrame] = {}
    if "contrasts" in study.has:
        parts = [study.reproduction] if "default" in study.has and study.authors else []
        parts += [study.alignment, *([study.layer_alignment] if "layers" in study.has else [])]
        tables |= {"alignment": pd.concat(parts), "contrasts": study.contrasts}
    if "classes" in study.has:
        tables |= {"ranking": study.ranking, "classification": pd.concat([study.classification, study.held_out])}
    if study.own:
        tables["skipped"] = pd.concat(study.inputs.skipped, names=["input"]).reset_index("input")
    folder.mkdir()
    for name, table in tables.items():
        (folder / f"{name}.csv").write_bytes(to_csv(table))
    ours = [] if study.own else [REGISTRY, DATA / "librispeech-segments.csv", *sorted(DATA.glob("measured/*.npz"))]
    record = {
        "format": FORMAT,
        "parameters": study.parameters.model_dump(mode="json"),
        "scaling_sets": study.scaling_sets,
        "versions": {"python": platform.python_version()} | dict(sorted((d.name, d.version) for d in distributions())),
        "inputs": {f"data/{path.relative_to(DATA).as_posix()}": checksum(path) for path in ours}
        | checksums(study.parameters, study.inputs)
        | ({study.inputs.model.name: study.inputs.model.revision} if study.inputs.model else {}),
    }
    (folder / "run.json").write_text(json.dumps(record, indent=1, ensure_ascii=False), encoding="utf-8")
