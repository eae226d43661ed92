"""Run a notebook's cells in this process, which spares a test the kernel and the rendering."""

import ast
import io
import warnings
from contextlib import contextmanager, redirect_stdout
from unittest.mock import patch

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from bs4 import BeautifulSoup

from helpers import parallel
from helpers.site import notebook, page
from helpers.site.sources import read_notebook
from helpers.site.style import STYLE

HIDDEN = {"hide-input", "remove-input", "remove-cell"}


def code_cells(source):
    """Return the code and the tags of each cell, from a notebook or its name."""
    cells = (read_notebook(source) if isinstance(source, str) else source).cells
    return [(cell.source, {*cell.metadata.get("tags", [])}) for cell in cells if cell.cell_type == "code"]


def run_visible(name, until=None, **values):
    """Return the variables that a chapter's visible cells leave, up to the first that holds the text `until`."""
    variables = {}
    for code, tags in code_cells(name):
        if "parameters" in tags or not tags & HIDDEN:
            exec(code, variables)
            variables |= {key: value for key, value in values.items() if "parameters" in tags and key in variables}
            if until and until in code:
                break
    return variables


def functions_of(name, **variables):
    """Return the functions that a chapter's visible cells define, with these as the chapter's variables."""
    code = ast.parse("\n".join(code for code, tags in code_cells(name) if not tags))
    code.body = [node for node in code.body if isinstance(node, ast.FunctionDef)]
    exec(compile(code, name, "exec"), variables := {"np": np, "pd": pd} | variables)
    return variables


@contextmanager
def _captured(save, show, draw):
    with (
        patch.multiple(notebook, save=save, start=lambda **_: None, build_settings=lambda: {"jobs": 1}),
        patch.object(page, "display", show),
        patch("IPython.display.display", show),
        patch.object(page, "figure", page.figure if draw else lambda figure, *_, **__: plt.close(figure)),
        plt.style.context(STYLE),
        parallel.without_progress(),
        warnings.catch_warnings(action="error", category=UserWarning),
        redirect_stdout(io.StringIO()) as printed,
    ):
        yield printed


def _text(shown):
    if not isinstance(shown, dict):
        return "<audio element>"
    soup = BeautifulSoup(shown["text/html"].replace("</t", " </t"), "html.parser")
    for code in soup("code"):
        code.string = ""
    return soup.get_text()


def run_all(source, values, draw=False):
    """Return the tables that a notebook saved, its text, and the Markdown of its cells tagged ``finding``."""
    saved, shown, findings, variables = {}, [], [], {}

    def save(name, table, **labels):
        saved[name, sum(key[0] == name for key in saved)] = table.assign(**labels)

    with _captured(save, lambda output, **_: shown.append(output), draw) as printed:
        for code, tags in code_cells(source):
            before = len(shown)
            exec(code, variables)
            variables |= values if "parameters" in tags else {}
            findings += [output["text/markdown"] for output in shown[before:] if "finding" in tags]
    return saved, " ".join(" ".join([*map(_text, shown), printed.getvalue()]).split()), "\n\n".join(findings)
