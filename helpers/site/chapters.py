"""From jupytext sources to executed notebooks.

A cell tagged ``if-NAME`` is kept only if the study has NAME, and a chapter whose first cell goes is left out. For a
user's inputs, ``your_NAME.py`` takes the place of ``NAME.py``.
"""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

import jupytext
import nbformat
import yaml

from helpers.errors import BuildError
from helpers.paths import ROOT, cache_folder

_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def read_chapter(name: str, has: set[str]) -> nbformat.NotebookNode | None:
    yours = ROOT / "notebooks" / f"your_{name}.py"
    notebook = jupytext.read(yours if "custom" in has and yours.exists() else yours.with_name(f"{name}.py"))
    needs = [{tag[3:] for tag in cell.metadata.get("tags", []) if tag.startswith("if-")} for cell in notebook.cells]
    notebook.cells = [cell for cell, needed in zip(notebook.cells, needs, strict=True) if needed <= has]
    notebook.metadata = nbformat.from_dict({"kernelspec": _KERNEL})
    return notebook if needs[0] <= has else None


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
    folders |= {"FREPBOOK_STAGE": stage, "MPLCONFIGDIR": cache_folder() / "matplotlib"}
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
        yaml.safe_dump(parameters),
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
        tags = cell.metadata.get("tags", [])
        if "outputs" in cell:
            cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
        cell.metadata = {"tags": [*tags, "remove-cell"] if "injected-parameters" in tags else tags}
    nbformat.write(notebook, path)
    return "".join(output.text for output in outputs if output.get("name") == "stderr")
