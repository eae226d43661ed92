"""What the hidden cells of a report's pages share. The pages themselves are in ``notebooks/report``."""

import atexit
import json
import os
import re
import zlib
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
from IPython import get_ipython

from helpers import parallel
from helpers.errors import InputError, some
from helpers.site import page, style
from helpers.site.parameter_cells import HEADING, assigned_names
from helpers.wording import figures

BUILD = "FREPBOOK_PAGE"  # in this variable, a build gives a page's kernel its ``folder``, ``jobs`` and ``scheduler``
_DURATIONS = ("duration", "closure_duration", "release_duration")
_FREQUENCIES = "centre_of_gravity|spectral_sd|F0|FFLpc.|lspFreq."
_settings = ExitStack()
atexit.register(_settings.close)


def prefix_of(source: str) -> str:
    """Return what stands before the names of a dataset's pages and figures. It is safe in a file's name."""
    if source == "user":
        return ""
    letters = "-".join(re.findall("[a-z0-9]+", source.lower()))[:30]
    return f"{source}-" if source == letters else f"{letters}-{zlib.crc32(source.encode()):08x}-".lstrip("-")


def _check_injected_names() -> None:
    """Raise an error if papermill was given a name that this page does not take. papermill itself only warns."""
    *earlier, _ = ["", "", *get_ipython().user_ns["In"]] if get_ipython() else ["", "", ""]
    declared, injected = earlier[-2:]
    if declared.startswith(HEADING) and injected.startswith(HEADING):
        names = assigned_names(declared)
        if unknown := [name for name in assigned_names(injected) if name not in names]:
            raise InputError(
                f"{some(unknown)}: this page takes only {some(names)}. Describe your data within dataset, as in: "
                '-y "dataset: {corpus: my-corpus, by: sex}"'
            )


def start(source: str) -> None:
    """Check the names of the page's parameters, and set up its figures and its worker processes."""
    _check_injected_names()
    _settings.close()
    build = json.loads(os.environ.get(BUILD, "{}"))
    _settings.enter_context(parallel.workers(build.get("jobs"), build.get("scheduler")))
    if build:
        parallel.collect_garbage_seldom()
        _settings.enter_context(parallel.without_progress())
    plt.style.use(["default", style.STYLE])
    page.number_anew(prefix_of(source))


def save(name: str, table: pd.DataFrame) -> None:
    """Hand a build some rows of ``results/NAME.csv``. Outside a build, nothing is written."""
    if folder := json.loads(os.environ.get(BUILD, "{}")).get("folder"):
        number = len(list(Path(folder).glob(f"{name}.*")))
        table.to_pickle(Path(folder, f"{name}.{number}.pickle"))


def by_input(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Return the tables as one, whose last column names the ``input`` of each row."""
    return pd.concat([table.assign(input=name) for name, table in tables.items()], ignore_index=True)


def place(input_name: str) -> str:
    """Return how a sentence names one input of a dataset, in Markdown."""
    is_table = input_name not in ("corpus", "transcripts", "lexicon")
    return f"the table *{page.plain(input_name)}*" if is_table else f"the {input_name}"


def measure_names(rows: pd.DataFrame, input_name: str) -> pd.DataFrame:
    """Return the rows with a warning in the ``name`` of our F0, whose mean tells of voicing as much as of pitch."""
    is_f0 = (rows.measure == "F0") & (input_name == "corpus")
    return rows.assign(name=rows.name.mask(is_f0, "F0 (0 where voiceless)"))


def phones_with(values: pd.Series, labels: pd.DataFrame) -> set[str]:
    """Return the phones that have a value of a measure. Only stops have a release, for example."""
    return set(labels.phone[values.notna()])


def amount(value: float, measure: str, input_name: str) -> str:
    """Return a measure's value, with its unit where it is one of ours."""
    if input_name == "corpus" and measure in _DURATIONS:
        return f"{figures(1000 * value)}\N{NO-BREAK SPACE}ms"
    is_frequency = input_name == "corpus" and re.fullmatch(_FREQUENCIES, measure)
    return figures(value) + ("\N{NO-BREAK SPACE}Hz" if is_frequency else "")


def with_sizes(names: Iterable[object], sizes: Iterable[float], form: str = "z.2f") -> list[str]:
    """Return each name with its size in brackets, for `page.listing`."""
    return [f"{name} ({size:{form}})".replace("(-", "(−") for name, size in zip(names, sizes, strict=True)]
