"""Compile inner loops with numba, and keep the machine code in our cache.

numba notices only changes to a function's own file, and would keep the old constants and functions of other files.
So each version of our source gets a folder of its own.
"""

import functools
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba

from helpers import cache
from helpers.fingerprints import source_fingerprint
from helpers.paths import cache_folder


@functools.cache
def _folder() -> str:
    """Return the folder for machine code, or an empty string if it cannot be written."""
    source = source_fingerprint("analysis/", "measuring/", "reading/", "compiling.py")
    folder = Path(os.environ.get(cache.SPARE) or cache_folder(), "numba", source)
    return str(folder) if cache.is_writable(folder) else ""


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """Return a decorator like ``numba.njit`` with these options."""

    def decorate(function: Callable[..., Any]) -> Any:
        usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, _folder()
        try:
            return numba.njit(nogil=True, error_model="numpy", cache=bool(_folder()), **options)(function)
        finally:
            numba.config.CACHE_DIR = usual  # for other libraries

    return decorate
