"""Run the cells of a report's pages in this process, which spares a test the kernels and the rendering."""

import warnings
from unittest.mock import patch

import matplotlib.pyplot as plt
from bs4 import BeautifulSoup

from helpers.parameters import checked_parameters
from helpers.site import page, report, report_page, results
from helpers.site.csv_files import to_csv
from helpers.site.style import STYLE
from helpers.study.from_parameters import datasets_of


def datasets(**values):
    return datasets_of(checked_parameters(values))


def _text(shown):
    if not isinstance(shown, dict):
        return "<audio element>"
    soup = BeautifulSoup(shown["text/html"].replace("</t", " </t"), "html.parser")
    for code in soup("code"):
        code.string = ""
    return soup.get_text()


def _run(own, draw):
    """Return the tables that a page saved, its text, and the Markdown of its findings."""
    saved, shown, findings, variables = {}, [], [], {}

    def save(name, table):
        saved[name, sum(key[0] == name for key in saved)] = table

    def show(output, **_):
        shown.append(output)

    with (
        patch.multiple(report_page, save=save, start=lambda *_: None),
        patch.object(page, "display", show),
        patch("IPython.display.display", show),
        patch.object(page, "figure", page.figure if draw else lambda figure, *_, **__: plt.close(figure)),
        plt.style.context(STYLE),
        warnings.catch_warnings(action="error", category=UserWarning),
    ):
        for cell in (cell for cell in own.source.cells if cell.cell_type == "code"):
            tags, before = cell.metadata.get("tags", []), len(shown)
            exec(cell.source, variables)
            variables |= own.values if "parameters" in tags else {}
            findings += [output["text/markdown"] for output in shown[before:] if "finding" in tags]
    return saved, " ".join(" ".join(map(_text, shown)).split()), "\n\n".join(findings)


def run_report(only=None, folder=None, **values):
    """Return the result tables by file, and the text of each page. With a folder, the front page is drawn too."""
    own = datasets(**values)
    pages = [each for dataset in own for each in report.pages_of(dataset) if not only or each.kind in only]
    saved, texts, findings = zip(*(_run(each, draw=bool(folder)) for each in pages), strict=True)
    tables = results.input_tables(own) | report.gathered(pages, saved)
    texts = {each.name: text for each, text in zip(pages, texts, strict=True)}
    if folder:
        for name, table in tables.items():
            (folder / f"{name}.csv").write_bytes(to_csv(table))
        front = report.front_page(pages, findings)
        texts["index"] = _run(front._replace(values=front.values | {"results": folder}), draw=True)[1]
    return tables, texts


def result_tables(only=None, **values):
    return run_report(only, **values)[0]


def alignment_of(**values):
    """Return the ``alignment.csv`` of a report, without any layers."""
    return result_tables(["alignment"], **values)["alignment"]
