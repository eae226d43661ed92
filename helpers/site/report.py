"""The report on a user's data: which pages each dataset gets, and how their findings reach the front page."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import nbformat
import pandas as pd

from helpers import parallel
from helpers.errors import some
from helpers.parameters import DATASET_SETTINGS, Parameters
from helpers.site import page, parameter_cells, results, reuse
from helpers.site.report_page import PAGES, prefix_of
from helpers.site.runner import Executed, Job, Runner
from helpers.site.sources import read_notebook
from helpers.study.dataset import Dataset
from helpers.study.from_parameters import USER
from helpers.totals import count_known

_CLASSIFYING = ("classification", "redundancy")  # these take longest, and can spread their folds over workers
_MANY_TOKENS = 20_000  # with fewer, starting workers within a kernel takes longer than it saves


class Page(NamedTuple):
    dataset: Dataset
    kind: str  # one of `PAGES`
    job: Job


def caption_of(dataset: Dataset) -> str:
    """Return the dataset's heading in the table of contents."""
    return "Your data" if dataset.name == USER else dataset.title


def _described(p: Parameters, kind: str) -> dict[str, Any]:
    """Return what one page passes to `helpers.read_dataset`. A setting that cannot change the page is left out."""
    only_for = {"seed": [], "model": ["layers"], "folds": ["data", "classification"]}  # a page passes its own seed
    only_for |= {} if p.vectors else {"by": ["groups"]}  # in a table, that column is then no measure
    changed = p.as_json(only_changed=True).items()
    return {name: value for name, value in changed if name in DATASET_SETTINGS and kind in only_for.get(name, PAGES)}


def _measure(dataset: Dataset, kind: str) -> None:
    """Put the measures of audio that a page needs into the cache."""
    if kind == "alignment":
        _ = [each.vectors for each in dataset.representations.values()], dataset.stops
    elif kind == "layers":
        _ = dataset.layers, dataset.pooled_mel.vectors
    elif kind in ("time", "decoding"):
        dataset.tokens("time" if kind == "time" else "sample")


def pages_of(dataset: Dataset) -> list[Page]:
    """Return the pages that a dataset can feed, each with the parameters that its cell declares."""
    p, inputs, pages = dataset.parameters, reuse.inputs_of(dataset), []
    is_large = sum(len(each.labels) for each in dataset.token_sets) >= _MANY_TOKENS
    for kind in (kind for kind, (_, is_fed) in PAGES.items() if is_fed(dataset)):
        name, source = prefix_of(dataset.name) + kind, read_notebook(f"report/{kind}")
        heading, rest = source.cells[0].source.split("\n", 1)
        heading += "" if dataset.name == USER else f" ({page.plain(dataset.title)})"
        source.cells[0].source = f"({name})=\n{heading}\n{rest}"
        given = p.as_json() | {"source": dataset.name, "dataset": _described(p, kind)}
        values = {declared: given[declared] for declared in parameter_cells.declared_in(source)}
        job = Job(name, source, values, inputs, measure=partial(_measure, dataset, kind))
        if kind in _CLASSIFYING:
            job = replace(job, is_slow=True, has_workers=is_large)
        pages.append(Page(dataset, kind, job))
    return pages


def print_details(dataset: Dataset) -> None:
    """Say on the terminal what the site must not show: who speaks, and which labels and files were left out."""
    speakers = {name: totals.sums for name, totals in dataset.vectors.items()}
    if dataset.inputs.corpus and not dataset.committed:
        speakers["corpus"] = dataset.speaker_counts
    lines = [
        f"{name}: the speakers are {some(table.index.unique('speaker'), 60)}"
        for name, table in speakers.items()
        if count_known(table)
    ]
    for (name, reason), rows in dataset.skipped.groupby(["input", "reason"], sort=False):
        items = some(f'"{row.item}" ({row.count:,})' for row in rows.itertuples() if row.item)
        lines.append(f"{name}: left out {rows['count'].sum():,} × {reason}" + (items and f": {items}"))
    for line in lines:
        print(line if dataset.name == USER else f"{dataset.name}: {line}", file=sys.stderr)


def gathered(pages: list[Page], saved: Sequence[Mapping[tuple[str, int], pd.DataFrame]]) -> dict[str, pd.DataFrame]:
    """Return the tables that the pages saved, by the name of their file. ``source`` names each row's dataset."""
    parts = [
        ((list(PAGES).index(own.kind), place), name, table.assign(source=own.dataset.name))
        for own, tables in zip(pages, saved, strict=True)
        for (name, place), table in tables.items()
    ]
    return results.joined((name, table) for _, name, table in sorted(parts, key=lambda part: part[0]))


def _findings_in(notebook: nbformat.NotebookNode) -> str:
    """Return what an executed page says in its cells tagged ``finding``, as Markdown."""
    cells = (cell for cell in notebook.cells if "finding" in cell.metadata.tags)
    return "\n\n".join(output.data["text/markdown"] for cell in cells for output in cell.outputs)


def front_page(pages: list[Page], texts: Sequence[str], folder: Path) -> Job:
    """Return the front page, which sets side by side the findings of the other pages and the tables in the folder."""
    titles = {own.dataset.name: caption_of(own.dataset) for own in pages}
    findings = [
        {"source": own.dataset.name, "kind": own.kind, "page": own.job.name, "text": text}
        for own, text in zip(pages, texts, strict=True)
    ]
    values = {"results": results.BESIDE_THE_NOTEBOOKS, "titles": titles, "findings": findings}
    return Job("index", read_notebook("report/index"), values, results=folder)


def run(datasets: list[Dataset], runner: Runner, folder: Path) -> tuple[list[Executed], list[tuple[str, list[str]]]]:
    """Run a report, and write its tables into the folder.

    Return its notebooks with the front page first, and each dataset's caption with the names of its pages.
    """
    for dataset in datasets:
        print_details(dataset)
    with parallel.workers(runner.parameters.jobs, runner.parameters.scheduler):
        tables = results.input_tables(datasets)
        results.write_tokens(datasets, folder)
    pages = [page for dataset in datasets for page in pages_of(dataset)]
    executed = runner.run([own.job for own in pages])
    results.write_tables(tables | gathered(pages, [each.tables for each in executed]), folder)
    front = front_page(pages, [_findings_in(each.notebook) for each in executed], folder)
    contents = [(caption_of(each), [own.job.name for own in pages if own.dataset is each]) for each in datasets]
    return [*runner.run([front]), *executed], contents
