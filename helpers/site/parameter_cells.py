"""The chapters' parameters cells. A chapter chooses the names; their defaults and meanings are declared elsewhere.

After a change to a declaration, ``python -m helpers.site.parameter_cells`` writes it into the chapters.
"""

import ast
import json
import re
from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

from helpers.parameters import NAMES_OR_PATHS, PATHS, Parameters
from helpers.paths import ROOT

HEADING = "# Parameters"  # papermill starts the cell that it injects with the same line


def assigned_names(cell: str) -> list[str]:
    nodes = ast.walk(ast.parse(cell))
    return [node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]


def rewritten(cell: str, values: Mapping[str, Any]) -> str:
    """The cell with these values, and the declared defaults for its other names."""
    shown = Parameters().as_json() | dict(values)
    lines = [HEADING]
    for name in dict.fromkeys([*assigned_names(cell), *values]):
        value, meaning = shown[name], str(Parameters.model_fields[name].description).split(". ")[0].rstrip(".")
        literal = json.dumps(value, ensure_ascii=False) if isinstance(value, str) else repr(value)
        lines.append(f"{name} = {literal}  # {meaning}")
    return "\n".join(lines)


def without_folders(values: Any, name: str = "") -> Any:
    """Parameters as a published page shows them: each absolute path is cut down to its last name."""
    if isinstance(values, dict):
        return {key: without_folders(value, key) for key, value in values.items()}
    if isinstance(values, list):
        return [without_folders(value, name) for value in values]
    is_path = name in (*PATHS, *NAMES_OR_PATHS) and isinstance(values, str) and PurePath(values).is_absolute()
    return PurePath(values).name if is_path else values


def refreshed(chapter: str) -> str:
    return re.sub(rf"(?m)^{HEADING}\n(.+\n)+", lambda cell: rewritten(cell[0], {}) + "\n", chapter)


if __name__ == "__main__":
    for path in (ROOT / "notebooks").glob("*.py"):
        path.write_text(refreshed(path.read_text(encoding="utf-8")), encoding="utf-8")
