"""The chapters as a reader downloads them: in the Markdown that Jupyter knows, and saying how to run them."""

import json
import re
from pathlib import Path

import nbformat
from sphinx.application import Sphinx

from helpers.site import citing
from helpers.wording import without_links

HOW_TO_RUN = """\
*This is a page from **frepbook {version}**, with the results of one run. {code} To run it again, you need Python \
3.11 or later. In the folder of the code, `make lab` installs all that is needed and opens JupyterLab. Without \
make, run `pip install ".[lab]"` and then `jupyter lab`. Drag this file into its list of files and open it. Change \
any parameter in the first cell of code, and run all cells. If that cell names files, check their paths.*"""


def _cited(app: Sphinx, key: str, in_brackets: bool) -> str:
    entry = app.env.domaindata["cite"]["bibdata"].data.entries[key]
    names = [" ".join(person.last_names) for person in entry.persons["author"]]
    authors = " and ".join(names) if len(names) < 3 else f"{names[0]} et al."
    return f"({authors} {entry.fields['year']})" if in_brackets else f"{authors} ({entry.fields['year']})"


def _without_myst(app: Sphinx, text: str) -> str:
    titles = {label: title for label, (_, _, title) in app.env.domaindata["std"]["labels"].items()}
    text = re.sub(r"\{cite:([tp])\}`(\w+)`", lambda role: _cited(app, role[2], role[1] == "p"), text)
    text = without_links(text)
    text = re.sub(r"\{ref\}`([\w-]+)`", lambda role: f'"{titles[role[1]]}"', text)
    return re.sub(r"(?ms)^::::.*^::::$|^\([\w-]+\)=\n", "", text).strip()  # cards, and the labels of sections


def write_all(app: Sphinx, failure: Exception | None) -> None:
    """Beside each is a script that holds it, because a page on disk can load a script, but cannot download a file."""
    for path in () if failure else sorted(Path(app.outdir, "_sources").rglob("*.ipynb")):
        notebook = nbformat.read(path, 4)
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                cell.source = _without_myst(app, cell.source)
            for data in (output.data for output in cell.get("outputs", []) if "text/html" in output.get("data", {})):
                data.pop("text/markdown", None)
        preface = HOW_TO_RUN.format(version=app.config.version, code=citing.where_the_code_is())
        cells = [cell for cell in notebook.cells if cell.source]
        notebook.cells = [cells[0], nbformat.v4.new_markdown_cell(preface, id="preface"), *cells[1:]]
        text = nbformat.writes(notebook)
        path.write_text(text, encoding="utf-8")
        path.with_suffix(".js").write_text(f"saveFile({json.dumps([path.name, text])});", encoding="utf-8")
