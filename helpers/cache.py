"""A cache on disk. A result is kept under a hash of its arguments and of our source, so that it cannot go stale.

An entry is a pickle behind its own checksum. It appears by renaming, so builds can share the folder. Where the folder
cannot be written, it is still read. Above its size bound, the entries that were used longest ago go.
"""

import hashlib
import math
import os
import pickle
import re
import tempfile
import uuid
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from filelock import FileLock

from helpers.errors import InputError
from helpers.fingerprints import fingerprint, source_fingerprint
from helpers.paths import cache_folder

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

KINDS = ("measurements", "results", "numba")  # the folders of entries, and that of compiled code
SPARE = "FREPBOOK_SPARE_CACHE"  # a build whose cache is read-only names a folder here, for what it computes
DEFAULT_GIGABYTES = 10
_MISSING: Any = object()


def size_bound() -> float:
    """Return how large the cache may grow, in bytes."""
    written = os.environ.get("FREPBOOK_CACHE_GB") or DEFAULT_GIGABYTES
    with suppress(ValueError):
        if 0 < float(written) < math.inf:
            return float(written) * 1e9
    raise InputError(f'FREPBOOK_CACHE_GB: "{written}" is not a size. Give gigabytes, as in 0.5 or 40.')


@dataclass(frozen=True)
class Entry:
    """One place in the cache. It carries its settings, since a worker may have other environment variables."""

    name: Path
    folders: list[Path]  # all are read, and the last is written
    bound: float

    @classmethod
    def of(cls, kind: str, *key: Any) -> "Entry":
        name, spare = fingerprint(*key), os.environ.get(SPARE)
        return cls(Path(kind, name[0], name), [cache_folder(), *([Path(spare)] if spare else [])], size_bound())

    def read(self, default: Any = None) -> Any:
        """Return the value, or `default` if the entry is missing or damaged."""
        for path in (folder / self.name for folder in self.folders):
            with suppress(OSError):
                content = memoryview(path.read_bytes())
                if hashlib.sha256(content[32:]).digest() == content[:32]:
                    with suppress(OSError):
                        os.utime(path)  # marks it as used
                    return pickle.loads(content[32:])
        return default

    def write(self, value: Any) -> None:
        """Keep the value, if the disk allows it."""
        content, path = pickle.dumps(value), self.folders[-1] / self.name
        partial = path.with_suffix(f".{uuid.uuid4().hex}")
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                partial.write_bytes(hashlib.sha256(content).digest() + content)
                partial.replace(path)
            finally:
                partial.unlink(missing_ok=True)
        # Listing the cache is slow, so it is done about once per fiftieth of the bound that is written. The name,
        # which is as good as random, decides when, so that processes need no shared counter.
        if int(path.name[:8], 16) / 16**8 < 50 * len(content) / self.bound:
            prune(self.folders[-1], self.bound)

    def value(self, compute: Callable[[], Result]) -> Result:
        """Return the value. If the entry is missing, compute it and keep it first."""
        if (found := self.read(_MISSING)) is _MISSING:
            self.write(found := compute())
        return found


def cached(function: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
    """Return the result of one of our pure functions, which is called only once for these arguments."""
    return once(lambda: function(*args, **kwargs), function, args, kwargs)


def once(compute: Callable[[], Result], *key: Any) -> Result:
    """Return the result that is kept under a key, or compute it. If another process is doing so, wait for it."""
    entry = Entry.of("results", source_fingerprint(), *key)
    if (found := entry.read(_MISSING)) is not _MISSING:
        return found
    with ExitStack() as held:
        with suppress(OSError):
            held.enter_context(FileLock((entry.folders[-1] / entry.name).with_suffix(".lock")))
        return entry.value(compute)


def is_writable(folder: Path) -> bool:
    """Return whether files can be written into the folder, which is made if need be."""
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder) as file:
            file.write(bytes(1_000_000))  # an empty file fits on a full disk
        return True
    return False


def prune(folder: Path, bound: float) -> None:
    """Keep the entries within nine tenths of the bound, which leaves room until the next look. Downloads stay."""
    entries = []
    for path in (path for kind in KINDS for path in (folder / kind).rglob("*")):
        with suppress(OSError):  # another process may be pruning too
            if re.fullmatch("[0-9a-f]{63,64}", path.stem) or path.suffix in (".nbi", ".nbc"):  # or numba's
                status = path.stat()
                entries.append((status.st_mtime_ns, status.st_size, path))
    kept = 0
    for _, size, path in sorted(entries, reverse=True):
        if (kept := kept + size) > 0.9 * bound:
            with suppress(OSError):
                path.unlink()
