"""The book: which chapters run with which parameters, and how the tables that they save are gathered.

A chapter that has the parameter ``results`` is a summary. It runs after the others, and reads their tables.
"""

import sys
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
import pandas as pd

from helpers import download
from helpers.errors import InputError
from helpers.fingerprints import fingerprint
from helpers.parameters import Parameters
from helpers.paths import ROOT
from helpers.site import rendering, results, reuse
from helpers.site.csv_files import read_result
from helpers.site.parameter_cells import declared_in
from helpers.site.runner import Executed, Job, Runner
from helpers.site.sources import read_notebook
from helpers.study.dataset import Dataset
from helpers.study.from_parameters import datasets_of
from helpers.study.inputs import CORPUS

_SLOWEST = "languages uncertainty controls words groups classification redundancy decodable held_out".split()
_ORDER_OF_ROWS = ("reproduction", "alignment", "words", "layers")  # in a file that several add to. The others follow


def _has_authors_tables(p: Parameters) -> bool:
    """Fetch the tables of Dunbar et al. if need be, and return whether they are there."""
    try:
        download.fetch("dunbar2015", download=p.download)
    except InputError:
        advice = "To get them: frepbook download dunbar2015"
        print(f"The authors' tables are absent, and the book says so. {advice}", file=sys.stderr)
        return False
    return True


def _measure(datasets: dict[str, Dataset], chapter: str) -> None:
    """Put the measures of audio that a chapter needs into the cache. With the usual settings, the book has them."""
    english, german = datasets["librispeech"], datasets["emodb"]
    tables = {"alignment": "filterbank", "uncertainty": "stops", "decodable": "sample"}
    if chapter in tables:
        english.table(tables[chapter])
    elif chapter == "groups":
        german.table("filterbank")
    elif chapter == "layers" and english.inputs.models:
        _ = english.layers


def jobs_for(p: Parameters, datasets: list[Dataset]) -> list[Job]:
    """Return a job for each chapter, with those of the changed parameters that its cell declares."""
    by_name, changed = {dataset.name: dataset for dataset in datasets}, p.as_json(only_changed=True)
    changed["results"] = results.BESIDE_THE_NOTEBOOKS
    if p.phones:  # in IPA, since no chapter takes an alphabet
        changed["phones"] = by_name["librispeech"].inventories[CORPUS].choices.phones
    inputs, jobs = fingerprint(list(map(reuse.inputs_of, datasets)), _has_authors_tables(p)), []
    for name in rendering.chapter_names():
        if name != "groups" or by_name["emodb"].by:
            source = read_notebook(name)
            values = {declared: changed[declared] for declared in declared_in(source) if declared in changed}
            measure = partial(_measure, by_name, name)
            jobs.append(Job(name, source, values, inputs, measure=measure, is_slow=name in _SLOWEST))
    return jobs


def gathered(chapters: list[Executed]) -> dict[str, pd.DataFrame]:
    """Return the tables that the chapters saved, by the name of their file."""
    places = {name: place for place, name in enumerate(_ORDER_OF_ROWS)}
    chapters = sorted(chapters, key=lambda each: places.get(each.job.name, len(places)))
    return results.joined((key[0], each.tables[key]) for each in chapters for key in sorted(each.tables))


def run(datasets: list[Dataset], runner: Runner, folder: Path, *, summaries: bool = True) -> list[Executed]:
    """Run the chapters and write their tables into the folder. Return the notebooks in the order of the contents."""
    jobs = jobs_for(runner.parameters, datasets)
    executed = runner.run([job for job in jobs if "results" not in job.values])
    results.write_tables(gathered(executed), folder)
    if summaries:
        executed += runner.run([replace(job, results=folder) for job in jobs if "results" in job.values])
        results.write_tables(gathered([each for each in executed if each.job.results]), folder)
    names = [job.name for job in jobs]
    return sorted(executed, key=lambda each: names.index(each.job.name))


def _run_default(folder: Path, *, summaries: bool) -> list[Executed]:
    datasets = datasets_of(p := Parameters())
    return run(datasets, Runner(p, reuse.Snapshot(datasets, results.record(p, datasets))), folder, summaries=summaries)


def load_results(folder: str | Path | None = None) -> dict[str, pd.DataFrame]:
    """Load the tables of a build, by the names of their files. The manual's page "What a build writes" has them all.

    Args:
        folder: The build's ``results`` folder. Without one, the chapters are run with their defaults, which takes a
            few minutes unless a build has left them in the cache.

    Example:
        >>> helpers.load_results("my-report/results")["alignment"].source.unique().tolist()
        ['user']
    """
    if folder is None:
        with TemporaryDirectory() as temporary:
            _run_default(Path(temporary), summaries=False)
            return load_results(temporary)
    if not (paths := sorted(Path(folder).expanduser().glob("*.csv"))):
        raise InputError(f"results: {folder} holds no tables. Give a build's results folder, or None for the book's.")
    return {path.stem: read_result(path) for path in paths}


@cache
def _default_chapters() -> dict[str, nbformat.NotebookNode]:
    """Return the executed chapters of the default book, by the text of their source."""
    with TemporaryDirectory() as folder:
        executed = _run_default(Path(folder), summaries=True)
    paths = (ROOT / "notebooks" / f"{each.job.name}.py" for each in executed)
    return {path.read_text(encoding="utf-8"): each.notebook for path, each in zip(paths, executed, strict=True)}


def executed_chapter(text: str, **_: Any) -> nbformat.NotebookNode:
    """Return the chapter that has this source, executed as in a build. ``jupyter-book build .`` reads it with this."""
    return _default_chapters()[text]
