"""How a chapter starts, alike in a build, under plain papermill and in Jupyter."""

import atexit
import sys
from contextlib import ExitStack
from itertools import takewhile
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from IPython import get_ipython

from helpers import parallel
from helpers.errors import Faults, InputError
from helpers.parameters import Parameters, resolved, validate
from helpers.site import page, reuse, style
from helpers.site.parameter_cells import HEADING, assigned_names
from helpers.study.study import Study

_workers = ExitStack()


def assigned_parameters(variables: dict[str, Any], earlier_cells: list[str]) -> dict[str, Any]:
    """The declared parameters that have a value, and all that the parameter cells just run assign, misspelt or not."""
    cells = takewhile(lambda cell: cell.startswith(HEADING), reversed(earlier_cells))
    names = [*Parameters.model_fields, *(name for cell in cells for name in assigned_names(cell))]
    return {name: variables[name] for name in names if name in variables}


@atexit.register
def finish() -> None:
    """Forget the last chapter, so that nothing of it reaches the next one in this process."""
    _workers.close()
    page.number_anew()


def start(chapter: str) -> Study:
    """Return the study for a chapter's parameters."""
    finish()
    shell = get_ipython()
    variables = shell.user_ns if shell else vars(sys.modules["__main__"])
    given, faults = assigned_parameters(variables, variables.get("In", [])[:-1]), Faults()
    parameters = validate(resolved(given, Path.cwd()), faults)
    study = Study(reuse.Watched.of(parameters), faults)
    checked = parameters.model_dump(include=set(given))
    variables.update({name: value for name, value in checked.items() if isinstance(value, int | float | str)})

    if chapter == "groups" and not study.having("groups"):
        raise InputError("by: under these settings, EmoDB's groups are compared only if you ask. Set by to emotion.")

    _workers.enter_context(parallel.workers(parameters.jobs, parameters.scheduler))
    plt.style.use(style.STYLE)
    pd.set_option("display.precision", 2, "display.max_columns", 10, "display.max_rows", 20)
    return study
