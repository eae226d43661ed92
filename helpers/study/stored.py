"""The committed tables of ``data/measured``.

Each is an ``.npz`` file that loads without pickle: a matrix, its column names, the levels of its index, its settings.
Totals take two files, of sums and of variances.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from helpers.paths import DATA
from helpers.totals import Totals

MEASURED = DATA / "measured"


def save(
    path: Path, table: pd.DataFrame | pd.Series | Totals, settings: dict[str, Any], *, coarse: bool = False
) -> None:
    """Write a table. If `coarse`, it is rounded to eighths of each column's spread (of totals, only the variances)."""
    if isinstance(table, Totals):
        save(_variances(path), table.variances.astype(np.float32), settings, coarse=coarse)
        table, coarse = table.sums, False
    table = pd.DataFrame(table)
    index = pd.MultiIndex.from_frame(table.index.to_frame())
    header = {"settings": settings, "columns": list(table.columns), "names": list(index.names)}
    header["levels"] = [level.tolist() for level in index.levels]
    arrays = {"values": table.to_numpy()}
    if coarse:
        offsets, steps = table.mean().to_numpy(np.float32), (table.std() / 8).replace(0, 1).to_numpy(np.float32)
        rounded = ((table.to_numpy() - offsets) / steps).round().clip(-127, 127).astype(np.int8)
        arrays = {"values": rounded, "offsets": offsets, "steps": steps}
    np.savez_compressed(path, header=json.dumps(header), codes=np.array(index.codes), **arrays)  # type: ignore[arg-type]


def load(path: Path) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Return one file's table, and the settings that made it."""
    with np.load(path, allow_pickle=False) as file:
        header = json.loads(str(file["header"]))
        index = pd.MultiIndex(header["levels"], file["codes"], names=header["names"])
        rows = index if index.nlevels > 1 else index.get_level_values(0)
        values = file["values"] * file["steps"] + file["offsets"] if "steps" in file else file["values"]
        return pd.DataFrame(values, rows, header["columns"]), header["settings"]


def made_with(path: Path, settings: dict[str, Any]) -> Any:
    """Return the table that was saved, or None if it was made with other settings."""
    table, recorded = load(path)
    if recorded != settings:
        return None
    return Totals(table, load(_variances(path))[0]) if _variances(path).exists() else table.squeeze(axis=1)


def _variances(path: Path) -> Path:
    return path.with_stem(f"{path.stem}-variances")
