"""Put a finished build in the output folder, replacing or removing only the files that an earlier build made."""

import json
import signal
from collections.abc import Iterable
from pathlib import Path

from helpers.errors import InputError, some

FOLDERS = ("html", "notebooks", "figures", "results")
MANIFEST = ".frepbook-files.json"


def _made_earlier(out: Path) -> set[str]:
    try:
        names = json.loads((out / MANIFEST).read_text(encoding="utf-8"))
    except (FileNotFoundError, ValueError):
        return set()
    return {name for name in names if name.split("/")[0] in FOLDERS and ".." not in Path(name).parts}


def check_free(out: Path, names: Iterable[str]) -> None:
    """Refuse to overwrite a file of the user's. The site from a plain ``jupyter-book build`` is this same book."""
    ours, plain_site = _made_earlier(out), (out / "html" / "_static" / "frepbook.css").exists()
    taken = [name for name in names if (out / name).exists() and name not in ours]
    taken = [name for name in taken if not (plain_site and name.startswith("html/"))]
    taken += [name for name in FOLDERS if (out / name).is_file()]
    if taken:
        raise InputError(f"{out}: holds {some(taken)}, which no build made. Move that, or choose another --out.")


def publish(stage: Path, out: Path) -> None:
    files = (path for folder in FOLDERS for path in (stage / folder).rglob("*") if path.is_file())
    new, old = sorted(path.relative_to(stage).as_posix() for path in files), _made_earlier(out)
    check_free(out, new)
    handlers = {number: signal.signal(number, signal.SIG_IGN) for number in (signal.SIGINT, signal.SIGTERM)}
    try:  # only renames from here on, which take a moment, and are not to be stopped halfway
        (out / MANIFEST).write_text(json.dumps(sorted({*new, *old})), encoding="utf-8")
        for name in new:
            (out / name).parent.mkdir(parents=True, exist_ok=True)
            (stage / name).replace(out / name)
        for name in old.difference(new):
            (out / name).unlink(missing_ok=True)
        (out / MANIFEST).write_text(json.dumps(new), encoding="utf-8")
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
