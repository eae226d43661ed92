"""Run the notebooks of a build side by side, or take them from the cache, and collect the tables that they saved."""

import json
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import nbformat
import pandas as pd

from helpers import parallel
from helpers.cache import Entry
from helpers.fingerprints import checksum
from helpers.parameters import BUILD, Parameters
from helpers.site.reuse import Snapshot


@dataclass(frozen=True)
class Job:
    """One notebook to run."""

    name: str  # of its page
    source: nbformat.NotebookNode
    values: dict[str, Any]  # for its parameters cell
    inputs: str = ""  # a fingerprint of the files that it reads, beyond our own
    results: Path | None = None  # for a summary: where the other notebooks' tables are while the build runs
    measure: Callable[[], object] | None = None  # caches its audio's measures first, with progress and all the workers
    is_slow: bool = False  # then it starts early, so that no core ends up idle
    has_workers: bool = False  # whether its kernel may start processes of its own


class Executed(NamedTuple):
    job: Job
    notebook: nbformat.NotebookNode
    warnings: str
    tables: dict[tuple[str, int], pd.DataFrame]  # by the name of their file, and their place among its parts


@dataclass(frozen=True)
class Runner:
    """Runs the jobs of one build."""

    parameters: Parameters
    snapshot: Snapshot
    force: bool = False  # whether to run a notebook even if the cache has it

    def _entry(self, job: Job) -> Entry:
        cells = [(cell.cell_type, cell.source, cell.metadata.get("tags")) for cell in job.source.cells]
        tables = {path.name: checksum(path) for path in sorted(job.results.glob("*.csv"))} if job.results else {}
        return Entry.of("results", self.snapshot.software, cells, json.dumps(job.values), job.inputs, tables)

    def _execute(self, job: Job) -> Executed:
        from helpers.site import kernels  # slow to import, and not needed if all notebooks are in the cache

        values = job.values | ({"results": str(job.results)} if job.results else {})
        with TemporaryDirectory() as folder:
            jobs = self.parameters.jobs if job.has_workers else 1
            settings = {"folder": folder, "jobs": jobs, "scheduler": self.parameters.scheduler}
            notebook, warnings = kernels.execute(job.name, job.source, values, {BUILD: json.dumps(settings)})
            parts = {tuple(path.stem.split(".")): pd.read_pickle(path) for path in Path(folder).iterdir()}
        return Executed(job, notebook, warnings, {(name, int(place)): part for (name, place), part in parts.items()})

    def _execute_all(self, jobs: list[Job], entries: dict[str, Entry]) -> dict[str, Executed]:
        from helpers.site import kernels

        with parallel.workers(self.parameters.jobs, self.parameters.scheduler):
            for job in jobs:
                if job.measure:
                    job.measure()
        tasks = [partial(self._execute, job) for job in sorted(jobs, key=lambda job: not job.is_slow)]
        finished, found = kernels.side_by_side(tasks, parallel.processes(self.parameters.jobs)), {}
        for executed in parallel.progress(finished, "Running the notebooks", len(jobs)):
            found[executed.job.name] = executed
            if self.snapshot.files_are_unchanged():
                entries[executed.job.name].write(executed[1:])
        return found

    def run(self, jobs: list[Job]) -> list[Executed]:
        """Return the executed notebooks, in the order of the jobs, and print their warnings."""
        entries = {job.name: self._entry(job) for job in jobs}
        earlier = {} if self.force else {job.name: entries[job.name].read() for job in jobs}
        found = {job.name: Executed(job, *kept) for job in jobs if (kept := earlier.get(job.name))}
        if found and not jobs[0].results:
            print(f"Unchanged: {len(found)} of {len(jobs)} notebooks", file=sys.stderr)
        if to_run := [job for job in jobs if job.name not in found]:
            found |= self._execute_all(to_run, entries)
        for name, executed in found.items():
            if executed.warnings:
                print(f'Warnings from the page "{name}":\n{executed.warnings}', file=sys.stderr)
        return [found[job.name] for job in jobs]
