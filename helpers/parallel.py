"""Work over recordings and folds. It goes through joblib, and so runs on one core, several, or a Dask cluster."""

import multiprocessing
import os
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

import joblib
from threadpoolctl import ThreadpoolController
from tqdm import tqdm

from helpers.errors import InputError

Result = TypeVar("Result")
_thread_pools = cache(ThreadpoolController)


def _on_one_thread(function: Callable[..., Result], arguments: tuple[Any, ...]) -> Result:
    """One thread per task avoids oversubscription, and makes sums independent of the number of cores."""
    with _thread_pools().limit(limits=1):
        return function(*arguments)


def run(function: Callable[..., Result], tasks: Iterable[tuple[Any, ...]], count: int, doing: str) -> Iterator[Result]:
    """The results of `count` tasks, in order and as they come. Long work shows a progress bar."""
    calls = (joblib.delayed(_on_one_thread)(function, arguments) for arguments in tasks)
    results = joblib.Parallel(return_as="generator")(calls)
    in_chapter = "FREPBOOK_FIGURES" in os.environ  # of a build, which shows its own progress
    is_silent = in_chapter or multiprocessing.parent_process() is not None  # or in a worker, as part of a larger task
    return iter(tqdm(results, doing, count, leave=False, delay=1, file=sys.stderr, disable=is_silent))


def processes(jobs: int | None) -> int:
    return jobs or min(joblib.cpu_count(), 8)


@contextmanager
def workers(jobs: int | None, scheduler: str | None = None) -> Iterator[None]:
    """Within this block, `run` uses `jobs` local processes, or the workers of a Dask scheduler."""
    if scheduler is None:
        with joblib.parallel_config(n_jobs=processes(jobs)), warnings.catch_warnings():
            # joblib takes a worker that loads a speech model for one that leaks, and restarts it. No work is lost.
            warnings.filterwarnings("ignore", "A worker stopped while some jobs")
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
