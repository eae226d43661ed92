"""The report on a user's data: which pages each dataset gets, and how they are run and gathered."""

import json
import sys
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import nbformat
import pandas as pd

from helpers import parallel
from helpers.cache import Entry
from helpers.errors import some
from helpers.fingerprints import checksum
from helpers.parameters import DATASET_SETTINGS, Parameters
from helpers.site import chapters, page, parameter_cells, reuse
from helpers.site.report_page import BUILD, PAGES, prefix_of
from helpers.study.dataset import Dataset
from helpers.study.from_parameters import USER
from helpers.totals import count_known

_CLASSIFYING = ("classification", "redundancy")  # these take longest, and can spread their folds over workers
_MANY_TOKENS = 20_000  # with fewer, starting workers within a kernel takes longer than it saves


class Page(NamedTuple):
    dataset: Dataset | None  # the front page has none
    kind: str
    source: nbformat.NotebookNode
    values: dict[str, Any]  # for its parameters cell

    @property
    def name(self) -> str:
        return (prefix_of(self.dataset.name) if self.dataset else "") + self.kind


class Executed(NamedTuple):
    notebook: nbformat.NotebookNode
    warnings: str
    tables: dict[tuple[str, int], pd.DataFrame]  # by the name of their file, and their place among its parts


def caption_of(dataset: Dataset) -> str:
    return "Your data" if dataset.name == USER else dataset.title


def _described(p: Parameters, kind: str) -> dict[str, Any]:
    """Return what one page passes to `helpers.read_dataset`. A setting that cannot change the page is left out."""
    only_for = {"seed": [], "model": ["layers"], "folds": ["data", "classification"]}  # a page passes its own seed
    only_for |= {} if p.vectors else {"by": ["groups"]}  # in a table, that column is then no measure
    changed = p.as_json(only_changed=True).items()
    return {name: value for name, value in changed if name in DATASET_SETTINGS and kind in only_for.get(name, PAGES)}


def pages_of(dataset: Dataset) -> list[Page]:
    """Return the pages that a dataset can feed, each with the parameters that its cell declares."""
    p, pages = dataset.parameters, []
    for kind in (kind for kind, (_, is_fed) in PAGES.items() if is_fed(dataset)):
        source = chapters.read_chapter(f"report/{kind}")
        heading, rest = source.cells[0].source.split("\n", 1)
        heading += "" if dataset.name == USER else f" ({page.plain(dataset.title)})"
        source.cells[0].source = f"({prefix_of(dataset.name)}{kind})=\n{heading}\n{rest}"
        values = p.as_json() | {"source": dataset.name, "dataset": _described(p, kind)}
        pages.append(Page(dataset, kind, source, {name: values[name] for name in parameter_cells.declared_in(source)}))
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


def _measure(dataset: Dataset, kind: str) -> None:
    """Put a page's measurements into the cache. Here that shows its progress, and has all the workers."""
    if kind == "alignment":
        _ = [each.vectors for each in dataset.representations.values()], dataset.stops
    elif kind == "layers":
        _ = dataset.layers, dataset.pooled_mel.vectors
    elif kind in ("time", "decoding"):
        dataset.tokens("time" if kind == "time" else "sample")


def _run(own: Page, jobs: int, scheduler: str | None) -> Executed:
    from helpers.site import real_kernel  # slow to import, and not needed if all pages are in the cache

    is_large = own.dataset and sum(len(each.labels) for each in own.dataset.token_sets) >= _MANY_TOKENS
    with TemporaryDirectory() as folder:
        build = {"folder": folder, "jobs": jobs if is_large and own.kind in _CLASSIFYING else 1, "scheduler": scheduler}
        notebook, warnings = real_kernel.execute(own.name, own.source, own.values, {BUILD: json.dumps(build)})
        parts = {tuple(path.stem.split(".")): pd.read_pickle(path) for path in Path(folder).iterdir()}
    return Executed(notebook, warnings, {(name, int(number)): table for (name, number), table in parts.items()})


def _entry(own: Page, snapshot: reuse.Snapshot, inputs: Any) -> Entry:
    return Entry.of("results", snapshot.software, inputs, reuse.cells_of(own.source), json.dumps(own.values))


def run_pages(pages: list[Page], p: Parameters, snapshot: reuse.Snapshot) -> list[Executed]:
    """Return the executed pages. One comes from the cache if its cells, values, inputs and software are the same."""
    inputs = {dataset: reuse.inputs_of(dataset) for dataset in {own.dataset for own in pages} if dataset}
    entries = [_entry(own, snapshot, inputs[own.dataset]) for own in pages if own.dataset]
    found = [entry.read() for entry in entries]
    to_run = [number for number, executed in enumerate(found) if not executed]
    to_run.sort(key=lambda number: pages[number].kind not in _CLASSIFYING)
    if len(to_run) < len(pages):
        print(f"Unchanged: {len(pages) - len(to_run)} of {len(pages)} pages", file=sys.stderr)
    if to_run:
        from helpers.site.real_kernel import side_by_side

        with parallel.workers(p.jobs, p.scheduler):
            for own in (pages[number] for number in to_run):
                assert own.dataset
                _measure(own.dataset, own.kind)
        jobs = parallel.processes(p.jobs)
        finished = side_by_side([partial(_run, pages[number], jobs, p.scheduler) for number in to_run], jobs)
        for executed, number in zip(parallel.progress(finished, "Running the pages", len(to_run)), to_run, strict=True):
            found[number] = executed
            if snapshot.files_are_unchanged():
                entries[number].write(executed)
    for own, executed in zip(pages, found, strict=True):
        if executed.warnings:
            print(f'Warnings from the page "{own.name}":\n{executed.warnings}', file=sys.stderr)
    return found


def gathered(pages: list[Page], saved: Sequence[Mapping[tuple[str, int], pd.DataFrame]]) -> dict[str, pd.DataFrame]:
    """Return the tables that the pages saved, by the name of their file. ``source`` names each row's dataset."""
    parts = defaultdict(list)
    for own, tables in zip(pages, saved, strict=True):
        assert own.dataset
        for (name, number), table in tables.items():
            table = table.assign(source=own.dataset.name)[["source", *table.columns]]
            parts[name].append(((list(PAGES).index(own.kind), number), table))
    in_order = {name: sorted(own, key=lambda part: part[0]) for name, own in parts.items()}
    return {name: pd.concat([table for _, table in own], ignore_index=True) for name, own in in_order.items()}


def findings_in(notebook: nbformat.NotebookNode) -> str:
    """Return what an executed page says in its cells tagged ``finding``, as Markdown."""
    cells = (cell for cell in notebook.cells if "finding" in cell.metadata.tags)
    return "\n\n".join(output.data["text/markdown"] for cell in cells for output in cell.outputs)


def front_page(pages: list[Page], texts: Sequence[str]) -> Page:
    """Return the front page, which sets the findings of the other pages side by side."""
    findings, titles = [], {}
    for own, text in zip(pages, texts, strict=True):
        assert own.dataset
        titles[own.dataset.name] = caption_of(own.dataset)
        findings.append({"source": own.dataset.name, "kind": own.kind, "page": own.name, "text": text})
    values = {"results": "../results", "titles": titles, "findings": findings}
    return Page(None, "index", chapters.read_chapter("report/index"), values)


def run_front_page(front: Page, results: Path, snapshot: reuse.Snapshot) -> Executed:
    """Return the front page, executed on the result files in a folder."""
    entry = _entry(front, snapshot, [checksum(path) for path in sorted(results.glob("*.csv"))])
    if not (executed := entry.read()):
        executed = _run(front._replace(values=front.values | {"results": str(results)}), 1, None)
        if snapshot.files_are_unchanged():
            entry.write(executed)
    return executed
