"""Do a list of jobs on several cores, with the results and effects of doing them in order.

This process works from the front of the list, so a short list waits for no other process to start.
Helpers work on copies from the back. Their results are used only if no job changed anything. A job
that fails in a helper is left to this process, where its error has the student's own lines.
"""

import math
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import Any, Self

from rlcourse.checking.time_limit import Overrun, run_limited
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


def do_all(
    jobs: list[Job], on_result: Callable[[Job, Any], None], seconds: float = math.inf
) -> dict[int, Any]:
    """Return each job's result by its index, leaving out those not done within `seconds`.

    `on_result` hears of each as soon as there is one, from any thread, and perhaps twice.
    Time that the machine gives to other programs is not counted.
    """
    results: dict[int, Any] = {}
    deadline = time.process_time() + seconds
    with same_conditions(), Helpers(jobs, on_result) as helpers:
        for index, job in enumerate(jobs):
            left = deadline - time.process_time()
            if helpers.has_taken(index):
                deadline -= helpers.wait(left)
                if helpers.did_the_rest(index) or time.process_time() >= deadline:
                    break
                helpers.dismiss()
            try:
                results[index] = job.do() if seconds == math.inf else run_limited(job.do, left)
            except Overrun:
                if seconds == math.inf:
                    raise  # it is a check's time limit, and not ours
                break
            on_result(job, results[index])
            if time.process_time() >= deadline:
                break
        return results | helpers.results()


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

    def wait(self, seconds: float) -> float:
        """Wait for the jobs that are taken, for at most this long. Return the time that passed."""
        began = time.monotonic()
        while wait(self._taken.values(), POLL_SECONDS).not_done:
            if time.monotonic() - began >= seconds:
                break
        return time.monotonic() - began

    def did_the_rest(self, index: int) -> bool:
        return len(self._usable()) == len(self._jobs) - index

    def results(self) -> dict[int, Any]:
        return {index: done.replay() for index, done in sorted(self._usable().items())}

    def dismiss(self) -> None:
        """End the helpers at once, and forget what they did."""
        with self._lock:
            self._stopped.set()
            self._taken = {}
        while self._pools:
            self._pools.pop().shutdown(kill_workers=True)

    def _usable(self) -> dict[int, Any]:
        with self._lock:
            finished = {index: future for index, future in self._taken.items() if future.done()}
        if not finished:
            return {}
        from rlcourse.experiments.helper_process import pack

        if pack(self._jobs) != self._packed:
            return {}
        return {index: one.result() for index, one in finished.items() if not one.exception()}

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
