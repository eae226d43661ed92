"""The output folder. A build is staged inside it, and then replaces or removes only what an earlier build made."""

import errno
import json
import re
import shutil
import signal
import sys
import time
import uuid
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from helpers.errors import BuildError, InputError, some
from helpers.fingerprints import checksum

FOLDERS = ("html", "notebooks", "figures", "results")
MANIFEST = ".frepbook-files.json"  # each file that the last build made, with its checksum
EDITED = "edited"
_FULL = 1_000_000  # bytes free


def _lock(out: Path) -> FileLock:
    return FileLock(out / ".frepbook-lock")


def _clear_abandoned(out: Path) -> None:
    """Remove the stages of builds that were killed. A build that still runs holds the lock in its own."""
    for stage in out.iterdir():
        if re.fullmatch(r"\.frepbook-\w{8}", stage.name) and stage.is_dir():
            with suppress(Timeout):
                FileLock(stage / "lock", timeout=0).acquire().lock.release()
                shutil.rmtree(stage, ignore_errors=True)


@contextmanager
def staged(out: Path) -> Iterator[Path]:
    """Yield a folder to build in. It is no temporary one, whose strict permissions Windows would pass to its files."""
    stage = out / f".frepbook-{uuid.uuid4().hex[:8]}"
    out.mkdir(parents=True, exist_ok=True)
    try:
        with ExitStack() as in_use:
            with _lock(out):
                _clear_abandoned(out)
                stage.mkdir()
                in_use.enter_context(FileLock(stage / "lock"))
            yield stage
    except Exception as error:  # a full disk shows as many other faults, such as a notebook that is cut off
        is_ours = getattr(error, "errno", None) == errno.ENOSPC and str(out) in str(error)
        if is_ours or shutil.disk_usage(out).free < _FULL:
            raise BuildError(f"The disk that holds {out} is full. Make room, or choose another --out.") from None
        raise
    finally:
        shutil.rmtree(stage, ignore_errors=True)


def _made_earlier(out: Path) -> dict[str, str]:
    """Return the files of the last build, with their checksums."""
    try:
        made = dict(json.loads((out / MANIFEST).read_text(encoding="utf-8")))
    except (FileNotFoundError, ValueError):
        return {}
    return {name: made[name] for name in made if name.split("/")[0] in FOLDERS and ".." not in Path(name).parts}


def check_free(out: Path, names: Iterable[str]) -> None:
    """Refuse to overwrite a file of the user's. The site from a plain ``jupyter-book build`` is this same book."""
    ours, plain_site = _made_earlier(out), (out / "html" / "_static" / "frepbook.css").exists()
    taken = [name for name in names if (out / name).exists() and name not in ours]
    taken = [name for name in taken if not (plain_site and name.startswith("html/"))]
    taken += [name for name in FOLDERS if (out / name).is_file()]
    if taken:
        raise InputError(f"{out}: holds {some(taken)}, which no build made. Move that, or choose another --out.")


def _copy(names: Iterable[str], source: Path, target: Path) -> None:
    for name in names:
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(source / name, target / name)


def _move(name: str, source: Path, out: Path) -> None:
    """Put the source's file of this name into the output folder. If the source has none, remove the one there."""
    if (source / name).exists():
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        (source / name).replace(out / name)
    else:
        (out / name).unlink(missing_ok=True)


def _record(made: dict[str, str], stage: Path, out: Path) -> None:
    (stage / MANIFEST).write_text(json.dumps(made), encoding="utf-8")
    (stage / MANIFEST).replace(out / MANIFEST)


def publish(stage: Path, out: Path) -> None:
    """Move a finished build from its stage into the output folder. If one file cannot be replaced, none is."""
    files = sorted(path for folder in FOLDERS for path in (stage / folder).rglob("*") if path.is_file())
    new = {path.relative_to(stage).as_posix(): checksum(path) for path in files}
    earlier, kept = stage / "earlier", out / EDITED / f"{time.strftime('%Y-%m-%d-%H%M%S')}-{uuid.uuid4().hex[:4]}"
    with _lock(out), ExitStack() as uninterrupted:
        old, differing, moved = _made_earlier(out), list[str](), list[str]()
        check_free(out, new)
        for number in (signal.SIGINT, signal.SIGTERM):  # what follows takes only a moment
            uninterrupted.callback(signal.signal, number, signal.signal(number, signal.SIG_IGN))
        try:
            present = {name: checksum(out / name) for name in new | old if (out / name).is_file()}
            differing = [name for name in new | old if present.get(name) != new.get(name)]
            edited = [name for name in old if name in present and present[name] != old[name]]
            _copy((name for name in differing if name in present), out, earlier)
            _copy(edited, out, kept)
            _record(new | old, stage, out)
            for name in new | old:
                _move(name, stage, out)
                moved.append(name)
        except OSError as error:
            for name in {*moved} & {*differing}:
                _move(name, earlier, out)
            _record(old, stage, out)
            shutil.rmtree(kept, ignore_errors=True)
            if not isinstance(error, PermissionError):
                raise
            raise BuildError(
                f"{error.filename2 or error.filename}: cannot be replaced, so the earlier build is unchanged. "
                "Close the file if it is open, as in Excel, and build again."
            ) from None
        _record(new, stage, out)
    if edited:
        print(f"You had changed {some(edited)}. Your version is kept in {kept}", file=sys.stderr)
