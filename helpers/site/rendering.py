"""Render executed notebooks as a site, with Jupyter Book."""

import io
import os
import re
import shutil
import sys
from collections.abc import Collection, Mapping
from contextlib import redirect_stderr
from pathlib import Path
from typing import Any

import nbformat
import yaml

from helpers.cache import Entry
from helpers.errors import BuildError
from helpers.fingerprints import checksum
from helpers.paths import ROOT
from helpers.site.citing import repository

Part = dict[str, Any]  # of a table of contents


def _contents() -> dict[str, Any]:
    return yaml.safe_load((ROOT / "_toc.yml").read_bytes())


def chapter_names() -> list[str]:
    """Return the names of the book's pages that are notebooks, with the front page first."""
    toc = _contents()
    files = [toc["root"], *(chapter["file"] for part in toc["parts"] for chapter in part["chapters"])]
    return [Path(file).name for file in files if not file.startswith("book/")]


def book_parts(chapters: Collection[str]) -> list[Part]:
    """Return the parts of the book's table of contents, with only these of its chapters."""
    parts = _contents()["parts"]
    for part in parts:
        files = (chapter["file"] for chapter in part["chapters"])
        part["chapters"] = [{"file": file} for file in files if file.startswith("book/") or Path(file).name in chapters]
    return [part for part in parts if part["chapters"]]


def report_parts(pages: list[tuple[str, list[str]]]) -> list[Part]:
    """Return the parts of a report's table of contents: one for each caption and its pages, and then the reference."""
    parts = [
        {"caption": caption, "numbered": 1, "chapters": [{"file": f"notebooks/{name}"} for name in names]}
        for caption, names in pages
    ]
    reference = [{"file": f"book/{name}"} for name in ("glossary", "bibliography", "citing")]
    return [*parts, {"caption": "Reference", "chapters": reference}]


def stage_site(source: Path, notebooks: Mapping[str, nbformat.NotebookNode], parts: list[Part]) -> None:
    """Write all that Jupyter Book needs for a site of these parts. The first notebook is its front page."""
    shutil.copytree(ROOT / "book", source / "book", copy_function=shutil.copyfile)
    (source / "notebooks").mkdir()
    config, front = yaml.safe_load((ROOT / "_config.yml").read_bytes()), next(iter(notebooks))
    del config["sphinx"]["config"]["nb_custom_formats"]
    toc = {"format": "jb-book", "root": front, "parts": parts}
    for name, content in {"_config.yml": config, "_toc.yml": toc}.items():
        (source / name).write_text(yaml.safe_dump(content), encoding="utf-8")
    for name, notebook in notebooks.items():
        nbformat.write(notebook, source / ("" if name == front else "notebooks") / f"{name}.ipynb")


def _files(folder: Path) -> dict[str, Path]:
    return {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*")) if path.is_file()}


def _run_sphinx(source: Path, html: Path) -> None:
    """Render every page. Sphinx would keep stale figure numbers on any that it took for unchanged."""
    from jupyter_book.sphinx import build_sphinx  # slow to import, and not needed for a site that is in the cache

    print("Rendering the site", file=sys.stderr)
    settings = {"nitpicky": True, "external_toc_path": (source / "_toc.yml").as_posix(), "latex_individualpages": False}
    strict = {"warningiserror": True, "keep_going": True}
    with redirect_stderr(io.StringIO()) as report:
        failed = build_sphinx(
            source,
            html,
            noconfig=True,
            path_config=source / "_config.yml",
            confoverrides=settings,
            quiet=True,
            **strict,
        )
    if isinstance(failed, KeyboardInterrupt):
        raise failed
    if failed:
        lines = re.sub(r"\x1b\[[\d;]*m", "", report.getvalue()).replace(f"{source}{os.sep}", "").splitlines()
        warnings = [line for line in lines if re.search("WARNING|ERROR|CRITICAL", line)]
        raise BuildError("\n".join(["The site did not render cleanly:", *(warnings or lines)]))


def render(source: Path, html: Path, software: str, *, force: bool = False) -> None:
    """Write the site into the folder `html`. One with the same sources and `software` comes from the cache."""
    entry = Entry.of("results", software, repository(), {name: checksum(path) for name, path in _files(source).items()})
    if force or (earlier := entry.read()) is None:
        _run_sphinx(source, html)
        entry.write({name: path.read_bytes() for name, path in _files(html).items()})
        return
    for name, content in earlier.items():
        (html / name).parent.mkdir(parents=True, exist_ok=True)
        (html / name).write_bytes(content)
