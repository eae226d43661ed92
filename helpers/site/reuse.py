"""When a notebook of an earlier build can stand for a new run of it.

It can if its cells, its own parameters, our code and data, the style, the libraries and the input files are the same.
"""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from helpers.download import unregistered_files
from helpers.fingerprints import checksum, fingerprint, last_changes, source_fingerprint, stamps
from helpers.site.style import STYLE
from helpers.study.dataset import Dataset


class Snapshot:
    """Our code and data, the libraries and the input files, as a build found them. `record` is its ``run.json``."""

    def __init__(self, datasets: Iterable[Dataset], record: Mapping[str, Any]) -> None:
        self._files = [STYLE, *(path for each in datasets for path in _unpacked(each)), *map(Path, record["inputs"])]
        self._changes, self._source = last_changes(self._files), source_fingerprint()
        self.software = fingerprint(self._source, checksum(STYLE), record["versions"])

    def files_are_unchanged(self) -> bool:
        """Return whether no file was edited during this build. Otherwise nobody knows which version a notebook saw."""
        return last_changes(self._files) == self._changes and source_fingerprint() == self._source


def _unpacked(dataset: Dataset) -> list[Path]:
    """Return the files of an open corpus that a user has unpacked among the downloads."""
    return unregistered_files(dataset.name) if dataset.committed else []


def inputs_of(dataset: Dataset) -> str:
    """Return a fingerprint of a dataset's files. Its reports count too, since they name those that were left out."""
    return fingerprint(dataset.checksums, dataset.inputs.reports, stamps(_unpacked(dataset)))
