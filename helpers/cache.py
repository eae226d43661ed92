"""A cache on disk whose keys are made from content, so that a changed file or setting is never served from it.

Entries appear by renaming, so a killed build leaves none half written and builds can share the folder.
"""

import hashlib
import os
import pickle
import uuid
from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

import numpy as np
import pandas as pd
from filelock import FileLock

from helpers.paths import cache_folder

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


@cache
def _code() -> bytes:
    """Changes with the code and the libraries that compute, but not with those that only draw."""
    package = Path(__file__).parent
    sources = [
        path.read_bytes() for path in sorted(package.rglob("*.py")) if path.parent.name not in ("site", "notebooks")
    ]
    versions = [version(name).encode() for name in ("numpy", "scipy", "pandas", "scikit-learn", "soxr", "soundfile")]
    return hashlib.sha256(b"".join(sources + versions)).digest()


def fingerprint(*things: Any) -> str:
    digest = hashlib.sha256(_code())
    for thing in things:
        if isinstance(thing, pd.DataFrame | pd.Series):
            thing = (list(pd.DataFrame(thing).columns), pd.util.hash_pandas_object(thing).to_numpy())
        if isinstance(thing, np.ndarray):
            digest.update(thing.tobytes())
        elif isinstance(thing, dict | list | tuple):
            digest.update(fingerprint(*(thing.items() if isinstance(thing, dict) else thing)).encode())
        else:
            digest.update(repr(thing).encode() + b"\0")
    return digest.hexdigest()


def stored(path: Path, compute: Callable[[], Result]) -> Result:
    """The cache entry at `path`, computed if it is missing or damaged."""
    try:
        return pickle.loads(path.read_bytes())
    except (FileNotFoundError, EOFError, pickle.UnpicklingError):
        result = compute()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{uuid.uuid4().hex}.partial")
    partial.write_bytes(pickle.dumps(result))
    partial.replace(path)
    return result


def cached(function: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
    """Call a pure function once for these arguments, across chapters and builds."""
    path = cache_folder() / "results" / fingerprint(function.__module__, function.__name__, args, kwargs)
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        return stored(path, lambda: function(*args, **kwargs))


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """Compile a function with numba, and keep the machine code in our cache folder, not beside the source."""
    os.environ.setdefault("NUMBA_CACHE_DIR", str(cache_folder() / "numba"))
    import numba

    numba.config.CACHE_DIR = os.environ["NUMBA_CACHE_DIR"]
    return numba.njit(cache=True, nogil=True, error_model="numpy", **options)
