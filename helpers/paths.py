"""Where the book's sources, the downloads and the cache are."""

import os
from pathlib import Path

from platformdirs import user_cache_path

_PACKAGE = Path(__file__).parent
ROOT = _PACKAGE / "_book" if (_PACKAGE / "_book").is_dir() else _PACKAGE.parent  # a wheel, or a checkout
DATA = ROOT / "data"


def cache_folder() -> Path:
    return Path(os.environ.get("FREPBOOK_CACHE") or user_cache_path("frepbook")).expanduser().absolute()


def download_folder() -> Path:
    return Path(os.environ.get("FREPBOOK_DATA") or cache_folder() / "data").expanduser().absolute()
