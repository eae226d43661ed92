"""Fingerprints of values, of files and of our own source. They are the keys of the cache."""

import hashlib
import pickle
import sys
import time
import uuid
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from helpers.paths import DATA

_PACKAGE = Path(__file__).parent
_LIBRARIES = ("numba", "numpy", "pandas", "scikit-learn", "scipy", "soundfile", "soxr")  # those that compute
_CLOCK_TICK = 2  # seconds: the coarsest file system keeps no finer times


def fingerprint(*things: Any) -> str:
    """Return a hash that differs whenever the things differ in content, shape, labels or order.

    A function or a class counts only by its name. For what it does, add `source_fingerprint` to the things.
    """
    digest = hashlib.sha256()
    for part in _parts(things):
        digest.update(len(part).to_bytes(8) + part)
    return digest.hexdigest()


def _parts(thing: Any) -> Iterator[bytes]:
    """Yield the bytes that stand for a value, and for each value within it."""
    yield type(thing).__name__.encode()
    if isinstance(thing, np.ndarray) and thing.dtype != object:
        yield f"{thing.dtype.str}{thing.shape}".encode()
        yield thing.tobytes()
    elif (members := _members(thing)) is not None:
        yield str(len(members)).encode()
        for member in members:
            yield from _parts(member)
    else:
        yield pickle.dumps(thing)


def _members(thing: Any) -> list[Any] | None:
    """Return what a container holds, or None for a simple value."""
    if isinstance(thing, pd.DataFrame):
        alike = thing.dtypes.nunique() == 1
        return [thing.index, thing.columns, *([thing.to_numpy()] if alike else [c.array for _, c in thing.items()])]
    if isinstance(thing, pd.Series):
        return [thing.index, thing.name, thing.to_numpy()]
    if isinstance(thing, pd.MultiIndex):
        return [*thing.names, *thing.levels, *thing.codes]
    if isinstance(thing, pd.Categorical):
        return [thing.categories, thing.codes]
    if isinstance(thing, pd.Index | pd.api.extensions.ExtensionArray):
        return [getattr(thing, "name", None), thing.to_numpy()]
    if isinstance(thing, np.ndarray):  # of Python objects, which mostly repeat
        codes, distinct = pd.factorize(thing.ravel(), use_na_sentinel=False)
        return [codes.reshape(thing.shape), *distinct]
    if hasattr(thing, "cache_key"):  # a corpus
        return [thing.cache_key]
    if is_dataclass(thing) and not isinstance(thing, type):
        return [type(thing), *(getattr(thing, field.name) for field in fields(thing))]
    if isinstance(thing, Mapping):
        return list(thing.items())
    if isinstance(thing, set | frozenset):
        return sorted(map(fingerprint, thing))
    return list(thing) if isinstance(thing, list | tuple) else None


def checksum(path: Path) -> str:
    """Return the SHA-256 of a file."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def stamps(files: Iterable[Path]) -> list[str]:
    """Return a text for each file that changes when the file does: its size, and when it was last written.

    A file written a moment ago could change again within the same tick of the clock, so its content counts too.
    """
    found = []
    for path in files:
        status = path.stat()
        fresh = abs(time.time() - status.st_ctime) < _CLOCK_TICK
        content = checksum(path) if fresh else ""
        found.append(f"{path} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino} {content}")
    return found


def last_changes(files: Iterable[Path]) -> tuple[int, ...]:
    """Return when each of the files that still exist was last changed."""
    return tuple(max(path.stat().st_mtime_ns, path.stat().st_ctime_ns) for path in files if path.exists())


def _source_files() -> dict[str, Path]:
    """Return our code and data, by names such as ``measuring/pitch.py`` and ``data/registry.txt``."""
    code = {path.relative_to(_PACKAGE).as_posix(): path for path in _PACKAGE.rglob("*.py")}
    data = {f"data/{path.relative_to(DATA).as_posix()}": path for path in DATA.rglob("*") if path.is_file()}
    return {name: path for name, path in sorted((code | data).items()) if not name.startswith("_book/")}


_SOURCE_FILES = _source_files()
_CHANGES_AT_IMPORT = {name: last_changes([path]) for name, path in _SOURCE_FILES.items()}
_THIS_PROCESS = uuid.uuid4().hex


@cache
def _content_of(names: tuple[str, ...]) -> str:
    checksums = {name: checksum(_SOURCE_FILES[name]) for name in names}
    return fingerprint(checksums, sys.version_info[:2], list(map(version, _LIBRARIES)))


def source_fingerprint(*folders: str) -> str:
    """Return a hash of our code and data, or of these folders and files of them, and of the libraries' versions.

    If a file has been edited since this process imported us, nobody knows which version is running. The hash is then
    one that no other process has, so that it neither reads nor leaves a stale result.
    """
    names = tuple(name for name in _SOURCE_FILES if name.startswith(folders or ""))
    changes = [last_changes([_SOURCE_FILES[name]]) for name in names]
    if changes != [_CHANGES_AT_IMPORT[name] for name in names]:
        return fingerprint(_THIS_PROCESS, changes)
    return _content_of(names)
