"""Read a chapter, or a page of the report, from its jupytext source."""

import jupytext
import nbformat

from helpers.paths import ROOT

_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
_LANGUAGE = {"name": "python", "file_extension": ".py", "pygments_lexer": "python"}


def read_notebook(name: str) -> nbformat.NotebookNode:
    """Return ``notebooks/NAME.py`` as a notebook that has not been run."""
    notebook = jupytext.read(ROOT / "notebooks" / f"{name}.py")
    notebook.metadata = nbformat.from_dict({"kernelspec": _KERNEL, "language_info": _LANGUAGE})
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"  # a random one would make every build look new
    return notebook
