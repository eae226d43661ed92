"""The ``frepbook`` command."""

import argparse
import io
import os
import signal
import sys
import textwrap
from pathlib import Path
from typing import Any

from helpers.errors import BuildError, Faults, InputError
from helpers.parameters import ONE_THREAD, REPEATABLE, declared_name, describe, read_parameter_file, resolved, validate

SOURCES = ("dunbar2015", "librispeech", "emodb", "ami", "wikipron")


def _parser() -> argparse.ArgumentParser:
    entries = (
        textwrap.fill(
            f"  {name:16}{text} ({kind}{default and '; default ' + default})", 100, subsequent_indent=" " * 18
        )
        for name, kind, default, text in describe()
    )
    layout: dict[str, Any] = {"formatter_class": argparse.RawDescriptionHelpFormatter}
    layout["epilog"] = "\n".join(["parameters of build (repeat -p for one or more):", *entries])
    parser = argparse.ArgumentParser("frepbook", description="Are phonological features found in speech?", **layout)
    commands = parser.add_subparsers(dest="command", required=True)
    build = commands.add_parser("build", help="render the book, or a report on your own data", **layout)
    build.add_argument("-p", nargs=2, action="append", default=[], metavar=("NAME", "VALUE"), help="set a parameter")
    build.add_argument("-f", type=Path, metavar="FILE", help="parameters in YAML, or a build's run.json; -p overrides")
    build.add_argument("--out", type=Path, default=Path("_build"), metavar="DIR", help="the output folder (_build)")
    build.add_argument("--force", action="store_true", help="run every notebook again, also those that are unchanged")
    download = commands.add_parser("download", help="fetch open data into FREPBOOK_DATA or the cache")
    download.add_argument("sources", nargs="*", metavar="SOURCE", help=f"any of {', '.join(SOURCES)}; by default all")
    return parser


def _build(arguments: argparse.Namespace) -> None:
    faults, given = Faults(), dict[str, Any]()
    for written, value in arguments.p:
        if (name := declared_name(written)) in REPEATABLE:
            given.setdefault(name, []).append(value)
        elif given.setdefault(name, value) != value:
            faults.append(f"{name}: is given twice, but takes one value. For several inputs, list them under datasets.")
    values = read_parameter_file(arguments.f) if arguments.f else {}
    parameters = validate(values | resolved(given, Path.cwd()), faults)
    os.environ.update(ONE_THREAD)  # before NumPy loads
    # A worker keeps the memory that it frees, where Linux would clear it again for each large array.
    os.environ.update(MALLOC_MMAP_THRESHOLD_=str(2**25), MALLOC_TRIM_THRESHOLD_=str(2**27))
    from helpers import parallel

    parallel.collect_garbage_seldom()
    from helpers.site.build import build, usable_cache

    with usable_cache():
        front_page = build(parameters, faults, arguments.out.expanduser().absolute(), force=arguments.force)
    print(f"The {'report' if parameters.asks_for_report else 'book'} is at {front_page}")


def _download(sources: list[str]) -> None:
    Faults(
        f"{name}: no such source. Choose from {', '.join(SOURCES)}." for name in sources if name not in SOURCES
    ).raise_any()
    from helpers.download import fetch
    from helpers.paths import download_folder

    for source in sources or SOURCES:
        print(f"{source}: {len(fetch(source))} files in {download_folder() / source}")


def main(argv: list[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # redirected on Windows, it cannot encode every path or phone
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = _parser().parse_args(argv)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        _build(arguments) if arguments.command == "build" else _download(arguments.sources)
    except (InputError, BuildError, OSError) as error:
        print(error, file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        print("Interrupted. Finished measurements are cached, and any earlier book is unchanged.", file=sys.stderr)
        return 130
    return 0
