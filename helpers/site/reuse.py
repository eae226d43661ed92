"""When a chapter of an earlier build can stand for a new run of it.

It can if its cells, our code and data, the libraries, the input files and every parameter that it read are the same.
Which parameters those are is noted while it runs, so nobody has to keep a list.
"""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

import nbformat

import helpers
from helpers.cache import Entry
from helpers.download import unregistered_files
from helpers.fingerprints import checksum, fingerprint, stamps
from helpers.parameters import Parameters
from helpers.paths import DATA, ROOT
from helpers.study.dataset import Dataset
from helpers.study.study import Study

_NAMES = frozenset(Parameters.model_fields)
_readings: list[set[str]] = [set()]  # the last one takes the names that are read


@contextmanager
def reading() -> Iterator[set[str]]:
    """The names that are read from any `Watched` parameters within this block. An outer block does not get them."""
    _readings.append(set())
    try:
        yield _readings[-1]
    finally:
        _readings.pop()


class Watched(Parameters):
    """Parameters that note what is read. Any use of the whole, such as printing or pickling, reads them all."""

    def __getattribute__(self, name: str) -> Any:
        _readings[-1].update(_NAMES if name == "__dict__" else _NAMES & {name})
        return super().__getattribute__(name)

    @classmethod
    def of(cls, parameters: Parameters) -> Self:
        with reading():
            return cls.model_construct(**dict(parameters))

    def model_dump(self, **options: Any) -> dict[str, Any]:
        _readings[-1].update(options.get("include") or _NAMES)
        with reading():
            return super().model_dump(**options)

    def model_copy(self, **options: Any) -> Self:
        with reading():  # the copy is watched too
            return super().model_copy(**options)


def named_in(notebook: nbformat.NotebookNode) -> set[str]:
    """The parameters that its code uses as variables, also within a query."""
    cells = (cell for cell in notebook.cells if cell.cell_type == "code")
    code = "\n".join(cell.source for cell in cells if "parameters" not in cell.metadata.get("tags", []))
    variables = {node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)}
    return {*variables, *re.findall(r"@(\w+)", code)} & _NAMES


def _our_files() -> list[Path]:
    code = (path for path in Path(helpers.__file__).parent.rglob("*.py") if "_book" not in path.parts[-3:])
    return sorted([*code, *filter(Path.is_file, DATA.rglob("*")), ROOT / "book" / "frepbook.mplstyle"])


def _last_changes(files: list[Path]) -> list[int]:
    return [max(path.stat().st_mtime_ns, path.stat().st_ctime_ns) for path in files if path.exists()]


class Snapshot:
    """Our code and data, the libraries and the input files, as a build found them. `record` is its ``run.json``."""

    def __init__(self, datasets: Iterable[Dataset], record: Mapping[str, Any]) -> None:
        ours = _our_files()
        self._files = [*ours, *(path for each in datasets for path in _unpacked(each)), *map(Path, record["inputs"])]
        self._changes = _last_changes(self._files)
        self.software = fingerprint([(path.name, checksum(path)) for path in ours], record["versions"])

    def files_are_unchanged(self) -> bool:
        """If one was edited during this build, nobody knows which version a notebook saw."""
        return _last_changes(self._files) == self._changes


def _unpacked(dataset: Dataset) -> list[Path]:
    return unregistered_files(dataset.name) if dataset.committed else []


def inputs_of(dataset: Dataset) -> str:
    """Return a fingerprint of a dataset's files. Its reports count too, since they name those that were left out."""
    return fingerprint(dataset.checksums, dataset.inputs.reports, stamps(_unpacked(dataset)))


def cells_of(source: nbformat.NotebookNode) -> list[tuple[Any, ...]]:
    return [(cell.cell_type, cell.source, cell.metadata.get("tags")) for cell in source.cells]


class EarlierChapters:
    """Those in the cache that were made from the same code, libraries and inputs."""

    def __init__(self, study: Study, snapshot: Snapshot) -> None:
        self._values = study.parameters.as_json() | {"jobs": 1, "scheduler": None}
        self._key = snapshot.software, list(map(inputs_of, study.datasets)), bool(study.authors)

    def _entry(self, source: nbformat.NotebookNode, *key: Any) -> Entry:
        return Entry.of("results", self._key, cells_of(source), *key)

    def _entry_after(self, source: nbformat.NotebookNode, read: set[str]) -> Entry:
        return self._entry(source, [(name, repr(self._values[name])) for name in sorted(read)])

    def find(self, source: nbformat.NotebookNode) -> Any:
        """What `keep` was given for this chapter, or None."""
        read = self._entry(source).read()
        return None if read is None else self._entry_after(source, read).read()

    def keep(self, source: nbformat.NotebookNode, read: set[str], outcome: Any) -> None:
        self._entry(source).write(read)
        self._entry_after(source, read).write(outcome)
