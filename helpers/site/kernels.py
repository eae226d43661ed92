"""Run notebooks with papermill, each in a kernel of its own that owes nothing to the user's settings."""

import logging
import os
import re
import signal
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import nbformat
import papermill
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager
from nbclient.exceptions import DeadKernelError

from helpers.errors import BuildError, InputError
from helpers.parameters import ONE_THREAD
from helpers.paths import cache_folder, download_folder
from helpers.site.style import STYLE

Result = TypeVar("Result")
_LONGEST_SOCKET = 95  # bytes in the path of its folder. The system allows no more
_running: set[KernelManager] = set()
logging.getLogger("papermill").setLevel(logging.CRITICAL)  # each of its errors is also raised, and we word it then


def _environment(folder: Path) -> dict[str, str]:
    """Return the variables for a kernel that imports what this process does, and has its settings in the folder."""
    unwanted = ("VIRTUAL_ENV", "PYTHONSTARTUP", "MPLBACKEND")
    environment = {name: value for name, value in os.environ.items() if name not in unwanted}
    return environment | {
        **ONE_THREAD,
        "PYTHONPATH": os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path),
        "IPYTHONDIR": str(folder),
        "MATPLOTLIBRC": str(STYLE),
        "FREPBOOK_CACHE": str(cache_folder()),  # these two may be relative, and the kernel has another folder
        "FREPBOOK_DATA": str(download_folder()),
    }


def _start_kernel(folder: Path, variables: Mapping[str, str]) -> KernelManager:
    """Start this same Python in an empty folder, where a relative path finds no file that could change unnoticed."""
    manager = KernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    manager.client_class = "jupyter_client.asynchronous.AsyncKernelClient"
    manager.connection_file = str(folder / "kernel.json")
    if sys.platform != "win32" and len(bytes(folder)) < _LONGEST_SOCKET:  # outputs can hold a user's data
        manager.transport, manager.ip = "ipc", str(folder / "k")
    environment = _environment(folder) | dict(variables)
    manager.start_kernel(env=environment, cwd=str(folder), extra_arguments=["--HistoryManager.enabled=False"])
    return manager


def execute(
    name: str, notebook: nbformat.NotebookNode, parameters: Mapping[str, Any], variables: Mapping[str, str]
) -> tuple[nbformat.NotebookNode, str]:
    """Return the notebook with its outputs, and its warnings. Neither those nor the injected cell are kept in it.

    `variables` are added to the kernel's environment.
    """
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        _running.add(manager := _start_kernel(Path(folder), variables))
        try:
            executed = papermill.execute_notebook(notebook, None, dict(parameters), progress_bar=False, km=manager)
        except papermill.PapermillExecutionError as error:
            if error.ename == InputError.__name__:
                raise InputError(error.evalue) from None
            trace = re.sub(r"\x1b\[[\d;]*m", "", "\n".join(error.traceback))
            raise BuildError(f'The page "{name}" failed:\n{trace}') from None
        except DeadKernelError:
            raise BuildError(f'The kernel of the page "{name}" died. If memory ran out, lower jobs.') from None
        finally:
            _running.remove(manager)
            manager.shutdown_kernel(now=True)
    del executed.metadata["papermill"]
    executed.cells = [cell for cell in executed.cells if "injected-parameters" not in cell.metadata.tags]
    warnings = ""
    for cell in executed.cells:
        cell.metadata = {"tags": cell.metadata.tags}
        if cell.cell_type == "code":
            warnings += "".join(output.text for output in cell.outputs if output.get("name") == "stderr")
            cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
    return executed, warnings


def side_by_side(tasks: Sequence[Callable[[], Result]], at_once: int) -> Iterator[Result]:
    """Yield the results of tasks that call `execute`, in order. A failure or an interruption ends all their kernels."""
    with ThreadPoolExecutor(at_once) as pool:
        try:
            yield from pool.map(lambda task: task(), tasks)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            for manager in list(_running):
                with suppress(OSError, RuntimeError):  # it may have ended just now
                    manager.signal_kernel(signal.SIGTERM)
