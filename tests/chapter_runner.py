"""Run a study's chapters in one process, without the result files and the rendering of a whole build."""

import json
import os
import subprocess
import sys
from pathlib import Path

from bs4 import BeautifulSoup

from helpers.errors import Faults
from helpers.parameters import resolved, validate
from helpers.paths import ROOT
from helpers.site import chapters, engine, rendering
from helpers.site.parameter_cells import with_parameters
from helpers.study.study import Study


def chapter_texts(folder, only=None, env=None, **values):
    """What each chapter's cells show, as plain text."""
    (folder / "job.json").write_text(json.dumps([{"jobs": 1} | values, only], default=str))
    command = [sys.executable, "-m", "tests.chapter_runner", folder]
    run = subprocess.run(command, cwd=ROOT, env=os.environ | (env or {}), capture_output=True, encoding="utf-8")
    assert run.returncode == 0 and "Warning" not in run.stderr, run.stderr[-4000:]
    return json.loads((folder / "texts.json").read_text())


def _text(output):
    if output.output_type == "stream":
        return output.text
    if "text/html" in output.data:
        page = BeautifulSoup(output.data["text/html"].replace("</t", " </t"), "html.parser")
        for code in page("code"):
            code.string = ""
        return page.get_text()
    return output.data["text/plain"]


def _run(folder):
    os.chdir(folder)
    values, only = json.loads(Path("job.json").read_text())
    study, texts = Study(validate(resolved(values, folder), faults := Faults()), faults), {}
    for name in only or [name for name in rendering.chapter_names() if name != "parameters"]:
        if name != "groups" or study.having("groups"):
            notebook, warnings = engine.execute(name, with_parameters(chapters.read_chapter(name), values))
            outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
            texts[name] = " ".join(" ".join(map(_text, outputs)).split())
            print(warnings, file=sys.stderr)
    Path("texts.json").write_text(json.dumps(texts))


if __name__ == "__main__":
    _run(Path(sys.argv[1]))
