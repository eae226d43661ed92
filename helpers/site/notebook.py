"""What a notebook's hidden cells call in its kernel: `start` after the parameters cell, and `save` for each result."""

import atexit
import json
import os
from collections.abc import Mapping
from contextlib import ExitStack
from itertools import takewhile
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from IPython import get_ipython

from helpers import parallel
from helpers.errors import Faults, InputError, some
from helpers.parameters import BUILD, Parameters, checked_parameters
from helpers.site import page, style
from helpers.site.parameter_cells import HEADING, assigned_names

_settings = ExitStack()
atexit.register(_settings.close)


def build_settings() -> dict[str, Any]:
    """Return what the build has told this kernel. It is empty in Jupyter and under plain papermill."""
    return json.loads(os.environ.get(BUILD, "{}"))


def _check_names(taken: Mapping[str, Any]) -> None:
    """Raise an error if the cells just run set a parameter that the notebook does not take. papermill only warns."""
    earlier_cells = get_ipython().user_ns["In"][:-1] if get_ipython() else []
    cells = takewhile(lambda cell: cell.startswith(HEADING), reversed(earlier_cells))
    if unknown := [name for cell in cells for name in assigned_names(cell) if name not in taken]:
        raise InputError(
            f"{some(unknown)}: this notebook takes only {some(taken, 30) or 'its defaults'}. Files of yours go to "
            'frepbook build, or to a notebook in notebooks/report, as in: -y "dataset: {corpus: my-corpus, by: sex}"'
        )


def _check_values(parameters: Mapping[str, Any]) -> None:
    """Raise an error for each value that a build would refuse, or would first have to convert.

    The cells use a value just as it is, and papermill passes ``-p download false`` as text, which counts as true.
    """
    declared = {name: field for name, field in Parameters.model_fields.items() if name in parameters}
    faults = Faults(
        f'{name}: "None" is not {field.title}.'
        for name, field in declared.items()
        if parameters[name] is None and field.default is not None
    )
    with faults.collect():
        checked = checked_parameters({name: parameters[name] for name in declared})
        for name in declared:
            given, meant = parameters[name], getattr(checked, name)
            if isinstance(meant, bool | int | float | str) and given not in (meant, None):
                faults.append(f'{name}: write {meant} in place of "{given}".')
    faults.raise_any()


def start(**parameters: Any) -> None:
    """Check a notebook's parameters, and set up its figures and its worker processes. Pass every one that it takes."""
    _check_names(parameters)
    _check_values(parameters)
    _settings.close()
    build = build_settings()
    _settings.enter_context(parallel.workers(build.get("jobs"), build.get("scheduler")))
    if build:
        parallel.collect_garbage_seldom()
        _settings.enter_context(parallel.without_progress())
    plt.style.use(["default", style.STYLE])
    pd.set_option("display.precision", 2, "display.max_columns", 10, "display.max_rows", 20)
    page.number_anew()


def save(name: str, table: pd.DataFrame, **labels: str) -> None:
    """Hand a build some rows of ``results/NAME.csv``. Outside a build, nothing is written.

    The `labels`, such as ``source="emodb"``, become further columns.
    """
    if folder := build_settings().get("folder"):
        number = len(list(Path(folder).glob(f"{name}.*")))
        table.assign(**labels).to_pickle(Path(folder, f"{name}.{number}.pickle"))
