"""The chapters' parameters cells. A chapter chooses the names; their defaults and meanings are declared elsewhere.

After a change to a declaration, ``python -m helpers.site.parameter_cells`` writes it into the chapters.
"""

import ast
import json
import pprint
import re
from collections.abc import Callable, Mapping
from copy import deepcopy
from typing import Any

from nbformat import NotebookNode

from helpers.parameters import Parameters
from helpers.paths import ROOT
from helpers.site.privacy import HIDDEN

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


def cell_of(notebook: NotebookNode) -> Any:
    """Return the notebook's parameters cell, or None."""
    return next((cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", [])), None)


def declared_in(notebook: NotebookNode) -> list[str]:
    """Return the names of a notebook's parameters."""
    return assigned_names(cell.source) if (cell := cell_of(notebook)) else []


def filled_in(cell: str, values: Mapping[str, Any]) -> str:
    """Return the cell of a report's page with these values. Its comments stay."""
    lines = [HEADING]
    for name, comment in re.findall(r"(?m)^(\w+) = .*  (# .*)$", cell):
        literal = pprint.pformat(values[name], width=72, sort_dicts=False).replace("\n", "\n" + " " * (len(name) + 3))
        assignment = f"{name} = {literal}"
        lines += [f"{assignment}  {comment}"] if len(assignment + comment) < 84 else [comment, assignment]
    if HIDDEN in str(values.get("dataset")):
        lines.append(f"# {HIDDEN} hides what could name a speaker. The build's notebooks folder has it all.")
    return "\n".join(lines)


def with_parameters(
    notebook: NotebookNode, values: Mapping[str, Any], write: Callable[[str, Mapping[str, Any]], str] = rewritten
) -> NotebookNode:
    """Return a copy whose parameters cell has these values, where a reader sees them."""
    notebook = deepcopy(notebook)
    if cell := cell_of(notebook):
        cell.source = write(cell.source, values)
    return notebook


def refreshed(chapter: str) -> str:
    return re.sub(rf"(?m)^{HEADING}\n(.+\n)+", lambda cell: rewritten(cell[0], {}) + "\n", chapter)


if __name__ == "__main__":
    for path in (ROOT / "notebooks").glob("*.py"):
        path.write_text(refreshed(path.read_text(encoding="utf-8")), encoding="utf-8")
