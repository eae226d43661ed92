"""Spread work over recordings and folds. Through joblib it runs on one core, several, or a Dask cluster."""

import gc
import multiprocessing
import sys
import warnings
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any, TypeVar

import joblib
from threadpoolctl import ThreadpoolController
from tqdm import tqdm

from helpers.errors import InputError

Result = TypeVar("Result")
_is_silent = ContextVar("is_silent", default=False)
_cores = cache(joblib.cpu_count)
_thread_pools = cache(ThreadpoolController)


def _on_one_thread(function: Callable[..., Result], arguments: tuple[Any, ...]) -> Result:
    """Call the function on one thread, so that its sums do not depend on the number of cores."""
    with _thread_pools().limit(limits=1):
        return function(*arguments)


def progress(steps: Iterable[Result], doing: str, count: int | None = None) -> Iterator[Result]:
    """Yield the steps, with a progress bar if they take over a second. A worker process shows none."""
    is_silent = _is_silent.get() or multiprocessing.parent_process() is not None
    return iter(steps if is_silent else tqdm(steps, doing, count, leave=False, delay=1, file=sys.stderr))


@contextmanager
def without_progress() -> Iterator[None]:
    before = _is_silent.set(True)
    try:
        yield
    finally:
        _is_silent.reset(before)


def run(function: Callable[..., Result], tasks: Iterable[tuple[Any, ...]], count: int, doing: str) -> Iterator[Result]:
    """Yield the results of `count` tasks, in order and as they come. Each task is a tuple of arguments."""
    calls = (joblib.delayed(_on_one_thread)(function, arguments) for arguments in tasks)
    return progress(joblib.Parallel(return_as="generator")(calls), doing, count)


def on_threads(function: Callable[[Any], Result], items: Collection[Any], doing: str) -> list[Result]:
    """Return the function of each item. Threads suit NumPy and compiled code, and need no copies of the data."""
    threads = min(joblib.effective_n_jobs(None), len(items))
    if threads < 2:
        return list(progress(map(function, items), doing, len(items)))
    with ThreadPoolExecutor(min(threads, _cores())) as pool:
        return list(progress(pool.map(function, items), doing, len(items)))


def collect_garbage_seldom() -> None:
    """Raise the threshold for collecting garbage, which otherwise takes a fifth of the time of our imports."""
    gc.set_threshold(50_000)


def processes(jobs: int | None) -> int:
    """Return how many processes the parameter ``jobs`` asks for."""
    return jobs or min(_cores(), 8)


@contextmanager
def workers(jobs: int | None, scheduler: str | None = None) -> Iterator[None]:
    """Within this block, make `run` use `jobs` local processes, or the workers of a Dask scheduler."""
    if scheduler is None:
        # joblib takes a worker that loads a speech model for one that leaks, and restarts it. No result is lost.
        warnings.filterwarnings("ignore", "A worker stopped while some jobs were given", module="joblib")
        with joblib.parallel_config("loky", n_jobs=processes(jobs), initializer=collect_garbage_seldom):
            yield
        return
    try:
        from distributed import Client
    except ImportError:
        raise InputError('scheduler: needs Dask. In the frepbook folder, run: pip install ".[cluster]"') from None
    try:
        client = Client(scheduler, timeout=10)
    except (OSError, ValueError):
        raise InputError(f"scheduler: no Dask scheduler answers at {scheduler}. Check the address.") from None
    with client, joblib.parallel_config(backend="dask", n_jobs=-1):
        yield
