"""Do a list of jobs on several cores, with the results and effects of doing them in order.

This process works from the front of the list, so a short list waits for no other process to start.
Helpers work on copies from the back. Their results are used only if no job changed anything. A job
that fails in a helper is left to this process, where its error has the student's own lines.
"""

import os
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import Any, Self

from rlcourse.experiments.cores import usable_cores
from rlcourse.experiments.jobs import Job, same_conditions

HEAD_START = 0.5  # seconds before any helper is started
POLL_SECONDS = 0.1  # on Windows, a longer wait could not be interrupted
HELPER_ENVIRONMENT = {
    "RLCOURSE_CORES": "1",
    "MPLBACKEND": "agg",
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"),
}
_sharing = threading.Lock()  # an experiment inside another one gets no helpers of its own


def do_all(jobs: list[Job], on_result: Callable[[Job, Any], None]) -> list[Any]:
    """Return each job's result, in order.

    `on_result` hears of each as soon as there is one, from any thread, and perhaps twice.
    """
    results: list[Any] = []
    with same_conditions(), Helpers(jobs, on_result) as helpers:
        for index, job in enumerate(jobs):
            if helpers.has_taken(index):
                if (the_rest := helpers.results()) is not None:
                    return results + the_rest
                helpers.dismiss()
            results.append(job.do())
            on_result(job, results[-1])
    return results


class Helpers:
    """Spare processes that take jobs from the back of the list. They all end with the block."""

    def __init__(self, jobs: list[Job], on_result: Callable[[Job, Any], None]) -> None:
        self._jobs, self._on_result = jobs, on_result
        self._front, self._back = 1, len(jobs)  # nobody has taken the jobs between these
        self._taken: dict[int, Future] = {}
        self._pools: list[Any] = []
        self._packed: bytes | None = None
        self._lock, self._stopped = threading.Lock(), threading.Event()
        self._is_outermost = False

    def __enter__(self) -> Self:
        count = min(usable_cores(), len(self._jobs)) - 1
        self._is_outermost = count > 0 and _sharing.acquire(blocking=False)
        if self._is_outermost:
            try:
                self._start(count)
            except BaseException:
                self.__exit__()
                raise
        return self

    def __exit__(self, *error: Any) -> None:
        try:
            self.dismiss()
        finally:
            if self._is_outermost:
                _sharing.release()

    def has_taken(self, index: int) -> bool:
        """Whether a helper has this job. If not, none will take it."""
        with self._lock:
            self._front = index + 1
            return index in self._taken

    def results(self) -> list[Any] | None:
        """Wait for the jobs that are taken. Return their results, or None if any is unusable."""
        from rlcourse.experiments.helper_process import pack

        futures = [future for _, future in sorted(self._taken.items())]
        while wait(futures, POLL_SECONDS).not_done:
            pass
        if any(future.exception() for future in futures) or pack(self._jobs) != self._packed:
            return None
        return [future.result().replay() for future in futures]

    def dismiss(self) -> None:
        """End the helpers at once, and forget what they did."""
        with self._lock:
            self._stopped.set()
            self._taken = {}
        while self._pools:
            self._pools.pop().shutdown(kill_workers=True)

    def _start(self, count: int) -> None:
        from rlcourse.experiments import helper_process

        self._packed = helper_process.pack(self._jobs)
        for _ in range(count if self._packed else 0):
            threading.Thread(
                target=self._keep_one_busy, args=[helper_process.Settings.here()], daemon=True
            ).start()

    def _keep_one_busy(self, settings: Any) -> None:
        """Whatever goes wrong here, from a refused process on, only leaves more for the front."""
        from loky import ProcessPoolExecutor

        from rlcourse.experiments.helper_process import do, prepare, start

        self._stopped.wait(HEAD_START)
        with suppress(BaseException):
            with self._lock:
                if self._stopped.is_set() or self._front >= self._back:
                    return
                pool = ProcessPoolExecutor(
                    1, initializer=start, initargs=(os.getpid(),), env=HELPER_ENVIRONMENT
                )
                self._pools.append(pool)
                prepared = pool.submit(prepare, self._packed, settings)
            prepared.result()
            while True:
                with self._lock:
                    if self._stopped.is_set() or self._front >= self._back:
                        return
                    self._back = index = self._back - 1
                    future = self._taken[index] = pool.submit(do, self._packed, index)
                self._on_result(self._jobs[index], future.result().result)
