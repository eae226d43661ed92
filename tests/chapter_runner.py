"""Run a study's chapters in one process, with no kernels and no rendering, which are most of a small book's time."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from helpers.paths import ROOT


def chapter_texts(folder, only=None, env=None, **values):
    """What each chapter's cells show, as plain text."""
    (folder / "job.json").write_text(json.dumps([{"jobs": 1} | values, only], default=str))
    command = [sys.executable, "-m", "tests.chapter_runner", folder]
    run = subprocess.run(command, cwd=ROOT, env=os.environ | (env or {}), capture_output=True, encoding="utf-8")
    assert run.returncode == 0 and "Warning" not in run.stderr, run.stderr[-4000:]
    return json.loads((folder / "texts.json").read_text())


def _text(output):
    if "text/html" in output:
        return BeautifulSoup(output["text/html"], "html.parser").get_text(" ")
    if "text/markdown" in output:
        page = BeautifulSoup(
            MarkdownIt().render(re.sub(r"\{(ref|cite:.)\}", "", output["text/markdown"])), "html.parser"
        )
        for code in page("code"):
            code.string = ""
        return page.get_text()
    return output["text/plain"]


def _run(folder):
    import matplotlib
    import yaml
    from IPython import InteractiveShell
    from IPython.utils.capture import capture_output

    from helpers.errors import Faults
    from helpers.parameters import resolved, validate
    from helpers.site import chapters, parameter_cells
    from helpers.study.study import Study

    os.chdir(folder)
    os.environ["IPYTHONDIR"] = str(folder / "ipython")
    matplotlib.use("agg")
    values, only = json.loads(Path("job.json").read_text())
    study = Study(validate(resolved(values, folder), faults := Faults()), faults)
    toc = yaml.safe_load((ROOT / "_toc.yml").read_bytes())
    files = [toc["root"], *(chapter["file"] for part in toc["parts"] for chapter in part["chapters"])]
    shell, texts = InteractiveShell.instance(), {}
    shell.display_formatter.active_types = shell.display_formatter.format_types
    for name in only or [
        Path(file).name for file in files if file.startswith("notebooks/") and "parameters" not in file
    ]:
        if notebook := chapters.chapter_for(name, study):
            shell.reset()
            with capture_output(stderr=False) as shown:
                for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
                    is_parameters = "parameters" in cell.metadata.get("tags", [])
                    source = parameter_cells.rewritten(cell.source, values) if is_parameters else cell.source
                    shell.run_cell(source, store_history=True).raise_error()
            texts[name] = " ".join(" ".join([shown.stdout, *(_text(output.data) for output in shown.outputs)]).split())
    Path("texts.json").write_text(json.dumps(texts))


if __name__ == "__main__":
    _run(Path(sys.argv[1]))
