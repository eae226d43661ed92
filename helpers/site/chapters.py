"""From jupytext sources to notebooks."""

import jupytext
import nbformat

from helpers.paths import ROOT

_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
_LANGUAGE = {"name": "python", "file_extension": ".py", "pygments_lexer": "python"}


def read_chapter(name: str) -> nbformat.NotebookNode:
    notebook = jupytext.read(ROOT / "notebooks" / f"{name}.py")
    notebook.metadata = nbformat.from_dict({"kernelspec": _KERNEL, "language_info": _LANGUAGE})
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"  # a random one would make every build look new
    return notebook
