"""Run the pages of a report in this process."""

from pathlib import Path
from tempfile import TemporaryDirectory

from helpers.parameters import checked_parameters
from helpers.site import report, results
from helpers.site.csv_files import read_result
from helpers.study.from_parameters import datasets_of
from tests.chapter_cells import run_all


def datasets(**values):
    return datasets_of(checked_parameters(values))


def run_report(only=None, folder=None, **values):
    """Return the result tables by file, and the text of each page. With a folder, the front page is drawn too."""
    own = datasets(**values)
    pages = [each for dataset in own for each in report.pages_of(dataset) if not only or each.kind in only]
    finished = (run_all(each.job.source, each.job.values, draw=bool(folder)) for each in pages)
    saved, texts, findings = zip(*finished, strict=True)
    tables = results.input_tables(own) | report.gathered(pages, saved)
    with TemporaryDirectory() as scratch:
        results.write_tokens(own, Path(scratch))
        tables |= {path.stem: read_result(path) for path in Path(scratch).iterdir()}
    texts = {each.job.name: text for each, text in zip(pages, texts, strict=True)}
    if folder:
        results.write_tables(tables, folder)
        front = report.front_page(pages, findings, folder)
        texts["index"] = run_all(front.source, front.values | {"results": folder}, draw=True)[1]
    return tables, texts


def result_tables(only=None, **values):
    return run_report(only, **values)[0]


def alignment_of(**values):
    """Return the ``alignment.csv`` of a report, without any layers."""
    return result_tables(["alignment"], **values)["alignment"]
