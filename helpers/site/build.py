"""``frepbook build``: run the notebooks, render them, and only then replace the earlier site.

With files of a user's, the notebooks are the pages of a report. Otherwise they are the book's chapters.
"""

import json
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from helpers import cache
from helpers.errors import Faults
from helpers.parameters import Parameters
from helpers.paths import cache_folder
from helpers.site import book, citing, publish, rendering, report, results, reuse
from helpers.site.parameter_cells import cell_of, filled_in, with_parameters
from helpers.site.privacy import HIDDEN, shown_parameters
from helpers.site.runner import Executed, Runner
from helpers.study.from_parameters import datasets_of


@contextmanager
def usable_cache() -> Iterator[None]:
    """Within this block, the notebooks can share results. If the cache is read-only or full, a spare one takes them."""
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


def _as_published(executed: Executed) -> nbformat.NotebookNode:
    """Return the notebook with those of its values in its parameters cell that a public site may show."""
    values = shown_parameters(executed.job.values)
    remark = f"{HIDDEN} hides what could name a speaker. The build's notebooks folder has it all."
    return with_parameters(executed.notebook, values, remark if HIDDEN in str(values.get("dataset")) else "")


def _copy_downloads(notebooks: list[Executed], stage: Path) -> None:
    """Fill the folders ``notebooks`` and ``figures`` from the site. These notebooks get their whole values."""
    for folder in ("notebooks", "figures"):
        (stage / folder).mkdir()
    jobs = {each.job.name: each.job for each in notebooks}
    for path in (stage / "html" / "_sources").rglob("*.ipynb"):
        if cell := cell_of(notebook := nbformat.read(path, 4)):
            cell.source = filled_in(cell_of(jobs[path.stem].source).source, jobs[path.stem].values)
        nbformat.write(notebook, stage / "notebooks" / path.name)
    for path in (stage / "html" / "figures").glob("*.pdf"):
        shutil.copyfile(path, stage / "figures" / path.name)


def build(parameters: Parameters, faults: Faults, out: Path, *, force: bool = False) -> Path:
    """Build the book or a report under `out`, and return its front page.

    `faults` are those found so far. With `force`, no notebook and no site is taken from the cache.
    """
    datasets = datasets_of(parameters, faults)
    tables = (f"results/{name}" for name in ("run.json", "alignment.csv", "classification.csv", "ranking.csv"))
    citing.repository()  # a wrong one should stop the build now
    publish.check_free(out, ["html/index.html", "notebooks/index.ipynb", *tables])
    record = results.record(parameters, datasets)
    runner = Runner(parameters, reuse.Snapshot(datasets, record), force)
    with publish.staged(out) as stage:
        if parameters.asks_for_report:
            notebooks, contents = report.run(datasets, runner, stage / "results")
            parts = rendering.report_parts(contents)
        else:
            notebooks = book.run(datasets, runner, stage / "results")
            parts = rendering.book_parts([each.job.name for each in notebooks])
        (stage / "results" / "run.json").write_text(json.dumps(record, indent=1, ensure_ascii=False), encoding="utf-8")
        rendering.stage_site(stage / "source", {each.job.name: _as_published(each) for each in notebooks}, parts)
        rendering.render(stage / "source", stage / "html", runner.snapshot.software, force=force)
        _copy_downloads(notebooks, stage)
        publish.publish(stage, out)
    return out / "html" / "index.html"
