"""Where submissions are graded: in processes here, or on a Dask cluster."""

import gc
import multiprocessing
import os
import queue
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing.context import SpawnContext, SpawnProcess
from types import ModuleType
from typing import Any, NamedTuple, TypeVar

from autograder.confinement.limits import Limits
from autograder.errors import Problem
from autograder.grading.grade import Graded, grade
from autograder.grading.spec import GradingSpec
from autograder.grading.submission import Files

Key = TypeVar("Key")
_spec_and_limits: tuple[
    GradingSpec, Limits
]  # in a local process: sent once, not with every submission


class Pool(NamedTuple):
    """Somewhere to grade submissions, `width` at a time."""

    submit: Callable[[Files], Any]  # returns a future
    width: int

    def grade_all(self, jobs: Iterable[tuple[Key, Files]]) -> Iterator[tuple[Key, Graded]]:
        """Yield results as they finish. Only a few submissions are in memory at a time."""
        done: queue.SimpleQueue[Any] = queue.SimpleQueue()
        running: dict[Any, Key] = {}

        def finish_one() -> tuple[Key, Graded]:
            future = done.get()
            key = running.pop(future)
            try:
                return key, future.result()
            except Exception as error:
                return key, Graded(
                    f"The grading process was lost ({error!r}).", worth_retrying=True
                )

        for key, files in jobs:
            future = self.submit(files)
            running[future] = key
            future.add_done_callback(done.put)
            if len(running) >= 2 * self.width:
                yield finish_one()
        while running:
            yield finish_one()


class _Process(SpawnProcess):
    """A fresh Python that does not run the caller's script again, as `spawn` would have it do.

    A script with no `__main__` guard would wait there for ever, for the lock that it holds here.
    """

    def start(self) -> None:
        script, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
        try:
            super().start()
        finally:
            sys.modules["__main__"] = script


class _Context(SpawnContext):
    Process = _Process


def _start_process(spec: GradingSpec, limits: Limits) -> None:
    global _spec_and_limits
    _spec_and_limits = spec, limits
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    gc.set_threshold(50_000)  # outputs are many small lists, and each collection looks at them all

    def leave_with_parent() -> None:
        multiprocessing.parent_process().join()  # type: ignore[union-attr]
        os._exit(1)

    threading.Thread(target=leave_with_parent, daemon=True).start()


def _grade_here(files: Files) -> Graded:
    return grade(_spec_and_limits[0], files, _spec_and_limits[1])


@contextmanager
def local_pool(spec: GradingSpec, limits: Limits, jobs: int) -> Iterator[Pool]:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the processes already fill the cores
    context = _Context()
    pools = [ProcessPoolExecutor(jobs, context, _start_process, (spec, limits))]

    def submit(files: Files) -> Any:
        try:
            return pools[-1].submit(_grade_here, files)
        except BrokenExecutor:  # a process was killed from outside; the batch goes on
            pools.append(ProcessPoolExecutor(jobs, context, _start_process, (spec, limits)))
            return pools[-1].submit(_grade_here, files)

    try:
        yield Pool(submit, jobs)
    finally:
        pools[-1].shutdown(cancel_futures=True)


@contextmanager
def cluster_pool(spec: GradingSpec, limits: Limits, address: str) -> Iterator[Pool]:
    try:
        from distributed import Client

        client = Client(address, set_as_default=False)
    except ImportError:
        raise Problem(
            "--scheduler needs Dask. Install rlcourse with its `cluster` extra."
        ) from None
    except (OSError, ValueError) as error:
        raise Problem(f"There is no Dask scheduler at {address}: {error}") from None
    with client:
        # A task, unlike scattered data, is redone if the worker that holds it is lost.
        shared = client.submit(_same, spec, pure=False)
        width = max(2, sum(client.nthreads().values()))
        yield Pool(lambda files: client.submit(grade, shared, files, limits, pure=False), width)


def _same(spec: GradingSpec) -> GradingSpec:
    """Return the spec. Submitting this as a task puts the spec on the cluster once."""
    return spec
