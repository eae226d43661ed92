"""``frepbook build``: run the notebooks, render them, and only then replace the earlier site.

With files of a user's, the notebooks are a report's pages, which compute and save their results. Otherwise they are the
book's chapters, which get nothing but the parameters, and find the results in the cache as they would for a reader.
"""

import os
import shutil
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import nbformat

from helpers import cache, parallel
from helpers.errors import Faults
from helpers.parameters import Parameters
from helpers.paths import cache_folder
from helpers.site import chapters, citing, publish, rendering, report, results, reuse
from helpers.site.parameter_cells import cell_of, filled_in, rewritten, with_parameters
from helpers.site.privacy import shown_parameters
from helpers.study.dataset import Dataset
from helpers.study.from_parameters import datasets_of
from helpers.study.study import Study

SLOWEST = ("controls", "uncertainty", "groups", "languages", "words")  # they start first, so that no core ends up idle
FEW = 8  # so many chapters are done sooner in this process than workers could import all that they need
Chapters = dict[str, nbformat.NotebookNode]  # by name


class Executed(NamedTuple):
    notebook: nbformat.NotebookNode
    warnings: str


def _run_chapter(name: str, source: nbformat.NotebookNode, values: Mapping[str, Any]) -> tuple[Executed, set[str]]:
    """With the parameters that it read."""
    from helpers.site import engine  # slow to import, and not needed if all chapters are in the cache

    with reuse.reading() as read:
        notebook, warnings = engine.execute(name, with_parameters(source, values))
    for cell, unrun in zip(notebook.cells, source.cells, strict=True):
        cell.source = unrun.source  # without this build's parameters, since another may reuse it
    return Executed(notebook, warnings), read | reuse.named_in(source)


def _executed(sources: Chapters, values: dict[str, Any], study: Study, snapshot: reuse.Snapshot) -> Chapters:
    jobs, earlier = study.parameters.jobs, reuse.EarlierChapters(study, snapshot)
    found: dict[str, Executed] = {name: earlier.find(source) for name, source in sources.items()}
    to_run = sorted((name for name in sources if not found[name]), key=lambda name: name not in SLOWEST)
    if len(to_run) < len(sources):
        print(f"Unchanged: {len(sources) - len(to_run)} of {len(sources)} chapters", file=sys.stderr)
    for_chapters, within_each = (jobs, 1) if len(to_run) > FEW else (1, jobs)
    tasks = [(name, sources[name], values | {"jobs": within_each}) for name in to_run]
    with parallel.workers(for_chapters):
        finished = list(parallel.run(_run_chapter, tasks, len(tasks), "Running the chapters"))
    can_be_kept = snapshot.files_are_unchanged()
    for name, (executed, read) in zip(to_run, finished, strict=True):
        found[name] = executed
        if can_be_kept:
            earlier.keep(sources[name], read, found[name])
    for name, (_, warnings) in found.items():
        if warnings:
            print(f'Warnings from the chapter "{name}":\n{warnings}', file=sys.stderr)
    return {name: executed.notebook for name, executed in found.items()}


@contextmanager
def usable_cache() -> Iterator[None]:
    """Where the cache is read-only or full, a temporary folder takes what is new, for the chapters to share."""
    if cache.is_writable(cache_folder()):
        yield
        cache.prune(cache_folder(), cache.size_bound())
        return
    print(f"{cache_folder()} is read-only, or its disk is full. What is new will not be cached.", file=sys.stderr)
    with TemporaryDirectory() as os.environ[cache.SPARE]:
        try:
            yield
        finally:
            del os.environ[cache.SPARE]


class Site(NamedTuple):
    notebooks: Chapters  # executed, with the front page first
    values: dict[str, dict[str, Any]]  # the parameters of each
    write_cell: Callable[[str, Mapping[str, Any]], str]  # how those go into its parameters cell
    parts: list[rendering.Part]
    software: str


def _book(study: Study, folder: Path) -> Site:
    """Write the book's results into the folder, and return its site."""
    p = study.parameters
    if not study.authors:
        print("The authors' tables are absent, and the book says so. To get them: frepbook download dunbar2015")
    values = p.as_json(only_changed=True)
    for name in ("jobs", "scheduler"):  # these belong to this one run, and change no result
        values.pop(name, None)
    names = [name for name in rendering.chapter_names() if name != "groups" or study.having("groups")]
    with parallel.workers(p.jobs, p.scheduler):
        tables = results.book_tables(study) | results.input_tables(study.datasets)
    results.write_results(tables, record := results.record(p, study.datasets), folder)
    snapshot = reuse.Snapshot(study.datasets, record)
    executed = _executed({name: chapters.read_chapter(name) for name in names}, values, study, snapshot)
    return Site(executed, dict.fromkeys(names, values), rewritten, rendering.book_parts(names), snapshot.software)


def _report(p: Parameters, datasets: list[Dataset], folder: Path) -> Site:
    """Write the results of a report into the folder, and return its site."""
    for dataset in datasets:
        report.print_details(dataset)
    snapshot = reuse.Snapshot(datasets, record := results.record(p, datasets))
    with parallel.workers(p.jobs, p.scheduler):
        tables = results.input_tables(datasets)
    pages = [page for dataset in datasets for page in report.pages_of(dataset)]
    executed = report.run_pages(pages, p, snapshot)
    results.write_results(tables | report.gathered(pages, [each.tables for each in executed]), record, folder)
    front = report.front_page(pages, [report.findings_in(each.notebook) for each in executed])
    notebooks = {front.name: report.run_front_page(front, folder, snapshot).notebook}
    notebooks |= {page.name: each.notebook for page, each in zip(pages, executed, strict=True)}
    by_caption = [(report.caption_of(own), [page.name for page in pages if page.dataset is own]) for own in datasets]
    values = {page.name: page.values for page in (front, *pages)}
    return Site(notebooks, values, filled_in, rendering.report_parts(by_caption), snapshot.software)


def _render(site: Site, stage: Path) -> None:
    shown = {
        name: with_parameters(notebook, shown_parameters(site.values[name]), site.write_cell)
        for name, notebook in site.notebooks.items()
    }
    rendering.stage_site(stage / "source", shown, site.parts)
    rendering.render(stage / "source", stage / "html", site.software)
    for folder in ("notebooks", "figures"):
        (stage / folder).mkdir()
    for path in (stage / "html" / "_sources").rglob("*.ipynb"):  # these copies get the whole values, to be run again
        if cell := cell_of(notebook := nbformat.read(path, 4)):
            cell.source = site.write_cell(cell_of(site.notebooks[path.stem]).source, site.values[path.stem])
        nbformat.write(notebook, stage / "notebooks" / path.name)
    for path in (stage / "html" / "figures").glob("*.pdf"):
        shutil.copyfile(path, stage / "figures" / path.name)


def build(parameters: Parameters, faults: Faults, out: Path) -> Path:
    """Build the book or a report under `out`, and return its front page. `faults` are those found so far."""
    if parameters.asks_for_report:
        make = partial(_report, parameters, datasets_of(parameters, faults))
    else:
        make = partial(_book, Study(parameters, faults))
    tables = (f"results/{name}" for name in ("run.json", "alignment.csv", "classification.csv", "ranking.csv"))
    citing.repository()  # a wrong one should stop the build now
    publish.check_free(out, ["html/index.html", "notebooks/index.ipynb", *tables])
    with publish.staged(out) as stage:
        _render(make(stage / "results"), stage)
        publish.publish(stage, out)
    return out / "html" / "index.html"
