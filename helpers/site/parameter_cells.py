"""Read the names in a notebook's parameters cell, and write a build's values into it for the reader to see."""

import ast
import pprint
import re
from collections.abc import Mapping
from copy import deepcopy
from typing import Any

from nbformat import NotebookNode

HEADING = "# Parameters"  # papermill starts the cell that it injects with the same line


def assigned_names(code: str) -> list[str]:
    """Return the names of the variables that the code assigns."""
    nodes = ast.walk(ast.parse(code))
    return [node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]


def cell_of(notebook: NotebookNode) -> Any:
    """Return the notebook's parameters cell, or None."""
    return next((cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", [])), None)


def declared_in(notebook: NotebookNode) -> list[str]:
    """Return the names of a notebook's parameters."""
    return assigned_names(cell.source) if (cell := cell_of(notebook)) else []


def filled_in(code: str, values: Mapping[str, Any]) -> str:
    """Return the code of a parameters cell with these values in place of the defaults. Its comments stay."""

    def with_value(line: re.Match[str]) -> str:
        name, comment = line[1], line[2] or ""
        if name not in values:
            return line[0]
        literal = pprint.pformat(values[name], width=72, sort_dicts=False).replace("\n", "\n" + " " * (len(name) + 3))
        assignment = f"{name} = {literal}"
        return assignment + comment if len(assignment + comment) <= 88 else f"{comment}\n{assignment}".lstrip()

    return re.sub(r"(?m)^(\w+) = .*?(  # .*)?$", with_value, code)


def with_parameters(notebook: NotebookNode, values: Mapping[str, Any], remark: str = "") -> NotebookNode:
    """Return a copy of the notebook whose parameters cell has these values, and ends in the remark."""
    notebook = deepcopy(notebook)
    if cell := cell_of(notebook):
        cell.source = filled_in(cell.source, values) + (remark and f"\n# {remark}")
    return notebook
