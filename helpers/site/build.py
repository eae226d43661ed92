"""``frepbook build``: compute the results, run the chapters, render them, and only then replace the earlier book.

The chapters get nothing but the parameters. They find the results in the cache, as they would for a reader.
"""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import yaml
from tqdm import tqdm

from helpers import cache, parallel
from helpers.errors import BuildError
from helpers.paths import ROOT, cache_folder
from helpers.site import chapters, publish
from helpers.site.parameter_cells import without_folders
from helpers.site.results import write_results
from helpers.study.study import Study


def _stage_sources(study: Study, source: Path) -> list[Path]:
    """Write the book that these inputs can feed, not yet executed. Returns its notebooks."""
    shutil.copytree(ROOT / "book", source / "book", copy_function=shutil.copyfile)
    (source / "notebooks").mkdir()
    config, toc = (yaml.safe_load((ROOT / name).read_bytes()) for name in ("_config.yml", "_toc.yml"))
    config["execute"]["execute_notebooks"] = "off"
    del config["sphinx"]["config"]["nb_custom_formats"]
    notebooks = []

    def staged(file: str) -> bool:
        if file.startswith("book/"):
            return True
        if notebook := chapters.chapter_for(Path(file).name, study):
            notebooks.append(source / f"{file}.ipynb")
            nbformat.write(notebook, notebooks[-1])
        return notebook is not None

    toc["root"] = Path(toc["root"]).name
    staged(toc["root"])
    for part in toc["parts"]:
        part["chapters"] = [chapter for chapter in part["chapters"] if staged(chapter["file"])]
    toc["parts"] = [part for part in toc["parts"] if part["chapters"]]
    for name, content in {"_config.yml": config, "_toc.yml": toc}.items():
        (source / name).write_text(yaml.safe_dump(content), encoding="utf-8")
    return notebooks


def _run_chapters(study: Study, notebooks: list[Path], kept: Path, env: dict[str, str]) -> None:
    """Execute them in place for the site, and put copies that can be run again in the folder `kept`."""
    parameters = study.parameters.as_json(only_changed=True)
    for name in ("jobs", "scheduler"):  # these belong to this one run, and change no result
        parameters.pop(name, None)
    pool = ThreadPoolExecutor(parallel.processes(study.parameters.jobs))
    try:
        last_first = reversed(notebooks)  # the late chapters take longest
        running = {
            pool.submit(chapters.run_chapter, path, parameters | {"jobs": 1}, env): path.stem for path in last_first
        }
        for done in (progress := tqdm(as_completed(running), "Running the chapters", len(running), unit="chapter")):
            progress.set_postfix_str(running[done], refresh=False)
            if warnings := done.result():
                progress.write(f'Warnings from the chapter "{running[done]}":\n{warnings}', file=sys.stderr)
    finally:
        pool.shutdown(cancel_futures=True)
    for path in notebooks:
        chapters.save_with_parameters(path, parameters, kept / path.name)
        chapters.save_with_parameters(path, without_folders(parameters), path)


def _render(source: Path, env: dict[str, str]) -> None:
    print("Rendering the site", file=sys.stderr)
    command = [sys.executable, "-P", "-c", "from jupyter_book.cli.main import main; main()", "build", str(source)]
    command += ["--all", "-W", "-n", "--keep-going", "-q"]
    run = subprocess.run(command, env=env, capture_output=True, encoding="utf-8", errors="replace", check=False)
    if run.returncode:
        report = chapters.uncoloured(run.stderr).replace(f"{source}{os.sep}", "").splitlines()
        warnings = [line for line in report if "WARNING" in line or "ERROR" in line or "CRITICAL" in line]
        raise BuildError("\n".join(["The site did not render cleanly:", *(warnings or report)]))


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


def build(study: Study, out: Path) -> Path:
    """Build the book under `out`, and return its front page."""
    tables = (f"results/{name}" for name in ("run.json", "alignment.csv", "classification.csv", "ranking.csv"))
    publish.check_free(out, ["html/index.html", "notebooks/index.ipynb", *tables])
    if study.is_default and not study.authors:
        print("The authors' tables are absent, and the book says so. To get them: frepbook download dunbar2015")
    with publish.staged(out) as stage:
        notebooks, env = _stage_sources(study, stage / "source"), chapters.environment(stage)
        for name in ("figures", "notebooks"):
            (stage / name).mkdir()
        with parallel.workers(study.parameters.jobs, study.parameters.scheduler):
            write_results(study, stage / "results")
        _run_chapters(study, notebooks, stage / "notebooks", env)
        _render(stage / "source", env)
        (stage / "source" / "_build" / "html").rename(stage / "html")
        publish.publish(stage, out)
    return out / "html" / "index.html"
