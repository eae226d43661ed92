"""From jupytext sources to executed notebooks.

A cell tagged ``if-NAME`` is kept only if the study has NAME, and a chapter whose first cell goes is left out. For a
user's inputs, ``your_NAME.py`` takes the place of ``NAME.py``.
"""

import json
import os
import re
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import jupytext
import nbformat
import yaml

from helpers import cache
from helpers.errors import BuildError
from helpers.paths import ROOT, cache_folder
from helpers.site import parameter_cells
from helpers.study.study import NEEDS, Study

_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
NEEDS_IN_WORDS = {
    "default": "the open data with their own contrasts. With files of yours, run your_index, your_data or a build",
    "custom": "files of yours: set corpus, vectors, transcripts, lexicon, datasets, contrasts or features",
} | {name: need.in_words for name, need in NEEDS.items()}


def _needs(cell: nbformat.NotebookNode) -> list[str]:
    return [tag.removeprefix("if-") for tag in cell.metadata.get("tags", []) if tag.startswith("if-")]


def unmet_needs(cell: nbformat.NotebookNode, study: Study) -> list[str]:
    return [need for need in _needs(cell) if not study.has(need)]


def read_chapter(name: str) -> nbformat.NotebookNode:
    notebook = jupytext.read(ROOT / "notebooks" / f"{name}.py")
    for need in (need for cell in notebook.cells for need in _needs(cell) if need not in NEEDS_IN_WORDS):
        raise BuildError(f'The chapter "{name}" has the unknown tag if-{need}. Use one of {", ".join(NEEDS_IN_WORDS)}.')
    notebook.metadata = nbformat.from_dict({"kernelspec": _KERNEL})
    return notebook


def chapter_for(name: str, study: Study) -> nbformat.NotebookNode | None:
    """The cells that a study can feed. None if it cannot feed the chapter at all."""
    is_replaced = study.has("custom") and (ROOT / "notebooks" / f"your_{name}.py").exists()
    notebook = read_chapter(f"your_{name}" if is_replaced else name)
    if unmet_needs(notebook.cells[0], study):
        return None
    notebook.cells = [cell for cell in notebook.cells if not unmet_needs(cell, study)]
    return notebook


def environment(stage: Path) -> dict[str, str]:
    """For the child processes: a kernel that is this very Python, and no writing outside the stage and the cache."""
    kernel = stage / "jupyter" / "kernels" / "frepbook"
    kernel.mkdir(parents=True)
    argv = [
        sys.executable,
        "-P",
        "-m",
        "ipykernel_launcher",
        "-f",
        "{connection_file}",
        "--HistoryManager.enabled=False",
    ]
    (kernel / "kernel.json").write_text(json.dumps({**_KERNEL, "argv": argv}))
    folders = dict.fromkeys(("JUPYTER_PATH", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"), stage / "jupyter")
    writable = Path(os.environ.get(cache.SPARE) or cache_folder())
    folders |= {"FREPBOOK_FIGURES": stage / "figures", "MPLCONFIGDIR": writable / "matplotlib"}
    settings = {"PYTHONUTF8": "1", "MPLBACKEND": "agg", "NO_COLOR": "1"}
    return {**os.environ, **settings, **{name: str(folder) for name, folder in folders.items()}}


def uncoloured(text: str) -> str:
    return re.sub(r"\x1b\[[\d;]*m", "", text)


def run_chapter(path: Path, parameters: dict[str, Any], env: dict[str, str]) -> str:
    """Execute a notebook in place with papermill. Its warnings are returned, and not kept in it."""
    command = [sys.executable, "-P", "-m", "papermill", "--kernel", "frepbook", "--no-progress-bar"]
    command += [
        "--no-request-save-on-cell-execute",
        "--parameters_yaml",
        yaml.safe_dump(parameters, sort_keys=False),
        str(path),
        str(path),
    ]
    run = subprocess.run(command, env=env, capture_output=True, encoding="utf-8", errors="replace", check=False)
    notebook = nbformat.read(path, 4)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    if run.returncode:
        trace = "\n".join(line for output in outputs for line in output.get("traceback", [])) or run.stderr
        raise BuildError(f'The chapter "{path.stem}" failed:\n' + uncoloured(trace)[-4000:])
    notebook.metadata.pop("papermill")  # it holds this machine's paths
    notebook.metadata.kernelspec = _KERNEL
    for cell in notebook.cells:
        if "outputs" in cell:
            cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
        cell.metadata = {"tags": cell.metadata.get("tags", [])}
    nbformat.write(notebook, path)
    return "".join(output.text for output in outputs if output.get("name") == "stderr")


def save_with_parameters(executed: Path, parameters: Mapping[str, Any], target: Path) -> None:
    """Move the injected values into the parameters cell, where a reader sees them and papermill leaves them be."""
    notebook = nbformat.read(executed, 4)
    notebook.cells = [cell for cell in notebook.cells if "injected-parameters" not in cell.metadata.tags]
    for cell in notebook.cells:
        if "parameters" in cell.metadata.tags:
            cell.source = parameter_cells.rewritten(cell.source, parameters)
    nbformat.write(notebook, target)
