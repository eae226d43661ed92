"""Wall-clock time of whole builds, on all cores, as the median of three runs.

    python -m tests.benchmarks.builds [usual] [kinds] [--beside OTHER/.venv/bin/frepbook]

`usual` is the default book and a small report. `kinds` is a report on each kind of input, small and ten times the usual
size, once each. `--beside` also times them with another installation, turn by turn.
"""

import argparse
import os
import shutil
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from helpers.paths import ROOT, download_folder
from tests.benchmarks import inputs

OURS = Path(sys.executable).with_name("frepbook")


def seconds(command, folder, **parameters):
    """Of a build whose cache and book are in `folder`."""
    options = [
        part for name, values in parameters.items() for value in str(values).split("+") for part in ("-p", name, value)
    ]
    places = {"FREPBOOK_CACHE": str(folder / "cache"), "FREPBOOK_DATA": str(download_folder())}
    start = time.perf_counter()
    run = subprocess.run(
        [command, "build", *options], cwd=folder, env=os.environ | places, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr[-2000:]
    return time.perf_counter() - start


def usual(commands):
    jobs = {
        "the default book, empty cache": {},
        "the same again": {},
        "folds changed": {"folds": 5},
        "a table of 12 vowels": {"vectors": ROOT / "tests" / "data" / "vowels.csv"},
    }
    times = defaultdict(lambda: defaultdict(list))
    for command in commands * 3:
        with TemporaryDirectory() as folder:
            for job, parameters in jobs.items():
                times[job][command].append(seconds(command, Path(folder), **parameters))
                print(command, job, f"{times[job][command][-1]:.1f} s", file=sys.stderr, flush=True)
    for job, by_command in times.items():
        ours, *others = map(median, by_command.values())
        print(f"{job}: {ours:.1f} s", *(f"against {other:.1f} s, ratio {other / ours:.2f}" for other in others))


def kinds(commands):
    with TemporaryDirectory() as name:
        folder = Path(name)
        for size in (1, 10):
            files = inputs.write_all(folder / str(size), size)
            builds = {
                "means": {"vectors": files["means"]},
                "two tables of means": {"vectors": f"{files['means']}+{files['other means']}"},
                "tokens in groups": {"vectors": files["tokens"], "by": "group"},
                **{kind: {kind: files[kind]} for kind in ("transcripts", "lexicon", "corpus")},
            }
            for kind, parameters in builds.items():
                times = []
                for number, command in enumerate(commands):
                    (own := folder / f"build {number}").mkdir(exist_ok=True)
                    shutil.rmtree(own / "cache" / "results", ignore_errors=True)  # the compiled code stays
                    times.append(f"{seconds(command, own, **parameters):.1f} s")
                print(f"{kind}, size {size}:", " against ".join(times), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("cases", nargs="*", default=["usual", "kinds"])
    parser.add_argument("--beside", nargs=1, default=[], type=lambda path: Path(path).absolute())
    arguments = parser.parse_args()
    for case in arguments.cases:
        globals()[case]([OURS, *arguments.beside])
