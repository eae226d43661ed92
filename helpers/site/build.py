"""``frepbook build``: do the shared work, run the chapters, render them, and only then replace the earlier book."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory

import cloudpickle
import joblib
import nbformat
import yaml
from filelock import FileLock
from tqdm import tqdm

from helpers import parallel
from helpers.errors import BuildError
from helpers.paths import ROOT
from helpers.site import STUDY, chapters, publish
from helpers.site.results import write_results
from helpers.study import Study

# The work over recordings and folds, by what needs it. It is spread over the workers here, and handed to the chapters.
_SHARED_WORK = {
    "audio": ("sums", "stops"),
    "contrasts": ("example",),
    "classes": ("tokens", "classification", "held_out", "redundancy"),
    "decoding": ("decoding",),
    "layers": ("layer_totals",),
}


def _share_work(study: Study, jobs: int) -> None:
    model, scheduler = study.inputs.model, study.parameters.scheduler
    with parallel.workers(jobs, scheduler):
        for need in (need for need in _SHARED_WORK if need in study.has):
            one_gpu = need == "layers" and model and model.on_gpu and not scheduler
            with parallel.workers(1) if one_gpu else nullcontext():
                for name in _SHARED_WORK[need]:
                    getattr(study, name)


def _stage_sources(has: set[str], source: Path) -> list[Path]:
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
        if notebook := chapters.read_chapter(Path(file).name, has):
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


def _run_chapters(study: Study, notebooks: list[Path], jobs: int, env: dict[str, str]) -> None:
    parameters = study.parameters.model_dump(mode="json", exclude_defaults=True, exclude={"jobs", "scheduler"})
    pool = ThreadPoolExecutor(jobs)
    try:
        last_first = reversed(notebooks)  # the late chapters take longest
        running = {pool.submit(chapters.run_chapter, path, parameters, env): path.stem for path in last_first}
        for done in (progress := tqdm(as_completed(running), "Running the chapters", len(running), unit="chapter")):
            progress.set_postfix_str(running[done], refresh=False)
            if warnings := done.result():
                progress.write(f'Warnings from the chapter "{running[done]}":\n{warnings}', file=sys.stderr)
    finally:
        pool.shutdown(cancel_futures=True)


def _render(source: Path, env: dict[str, str]) -> None:
    print("Rendering the site", file=sys.stderr)
    command = [sys.executable, "-P", "-c", "from jupyter_book.cli.main import main; main()", "build", str(source)]
    command += ["--all", "-W", "-n", "--keep-going", "-q"]
    run = subprocess.run(command, env=env, capture_output=True, encoding="utf-8", errors="replace", check=False)
    if run.returncode:
        report = chapters.uncoloured(run.stderr).replace(f"{source}{os.sep}", "").splitlines()
        warnings = [line for line in report if "WARNING" in line or "ERROR" in line or "CRITICAL" in line]
        raise BuildError("\n".join(["The site did not render cleanly:", *(warnings or report)]))


def build(study: Study, out: Path) -> Path:
    """Build the book under `out`, and return its front page."""
    has, jobs = study.has, study.parameters.jobs or min(joblib.cpu_count(), 8)
    tables = (f"results/{name}" for name in ("run.json", "alignment.csv", "classification.csv", "ranking.csv"))
    publish.check_free(out, ["html/index.html", "notebooks/index.ipynb", *tables])
    out.mkdir(parents=True, exist_ok=True)
    if "default" in has and not study.authors:
        print("The authors' tables are absent, and the book says so. To get them: frepbook download dunbar2015")
    _share_work(study, jobs)
    with TemporaryDirectory(prefix=".frepbook-", dir=out, ignore_cleanup_errors=True) as folder:
        stage = Path(folder)
        notebooks, env = _stage_sources(has, stage / "source"), chapters.environment(stage)
        for name in ("figures", "notebooks"):
            (stage / name).mkdir()
        (stage / STUDY).write_bytes(cloudpickle.dumps(study))
        _run_chapters(study, notebooks, jobs, env)
        write_results(study, stage / "results")
        _render(stage / "source", env)
        (stage / "source" / "_build" / "html").rename(stage / "html")
        for path in notebooks:
            path.rename(stage / "notebooks" / path.name)
        with FileLock(out / ".frepbook-lock"):
            publish.publish(stage, out)
    return out / "html" / "index.html"
