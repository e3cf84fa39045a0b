"""Tell a student whose answer is right when it is far slower than it need be, and where.

All times are the CPU time of this thread, which other programs on a busy machine do not add to.
"""

import dataclasses
import sys
import time
from collections import Counter
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass
from importlib import import_module
from types import CodeType, FrameType
from typing import Any

import numpy as np

from rlcourse.checking import catalogue, inspection, probing
from rlcourse.checking.result import Result
from rlcourse.checking.time_limit import Overrun, run_limited

TIMES_SLOWER, SECONDS_ADDED = 6, 10  # an answer gets a note only if it passes both
LONG_ENOUGH = 0.03  # seconds. Windows counts CPU time in steps of 0.016.
TIMING_LIMIT, TRACING_LIMIT = 0.15, 0.05
YARDSTICK_SECONDS = 0.00029  # what `_yardstick` took when the workloads were timed

Work = Callable[[], object]


@dataclass(frozen=True)
class Workload:
    """A use of an answer that is as large as in the demos. A check's own cases are too small.

    Attributes:
        prepare: `prepare(answer, rng)` makes the input, and returns a call of the answer on it.
        needs: the seconds that the solution takes for it, on our machine.
        repeats: how many times over the lesson's demos do this much work.
        nudge: a question that leads to a quicker way.
    """

    prepare: Callable[[Any, np.random.Generator], Work]
    needs: float
    repeats: int
    nudge: str

    def is_slow(self, seconds: float) -> bool:
        added = (seconds - self.needs) * self.repeats
        return seconds >= TIMES_SLOWER * self.needs and added >= SECONDS_ADDED


def workloads() -> dict[str, Workload]:
    return import_module(f"{catalogue.PACKAGE}.workloads").WORKLOADS


def with_note_if_slow(result: Result, answer: Any) -> Result:
    """The same result, with a note added if it is a pass by a very slow answer."""
    workload = workloads().get(result.name)
    if not (workload and result.passed) or sys.gettrace():  # a debugger slows everything
        return result
    printed: Any = probing.Printed()
    with (
        suppress(Exception, SystemExit),  # whatever it does with a larger input, it has passed
        probing.quietly(),
        redirect_stdout(printed),
        redirect_stderr(printed),
    ):
        return _examined(result, answer, workload)
    return result


def _examined(result: Result, answer: Any, workload: Workload) -> Result:
    work = workload.prepare(answer, np.random.default_rng(0))
    for _ in range(2):  # the first time may have been bad luck, or may have filled a cache
        seconds, finished = seconds_on_our_machine(work)
        if not workload.is_slow(seconds):
            return result
    times = float(f"{seconds / workload.needs:.1g}")  # a timing is good for one figure
    note = (
        "On an input as large as the demos use, it takes "
        f"{'about' if finished else 'more than'} {times:,.0f} times as long as it needs to. "
        "You lose no points for this, but the demos will take longer or run fewer seeds."
    )
    line = slowest_line(work)
    return dataclasses.replace(
        result,
        headline=f"{result.headline} It is slow, though.",
        rows=[*result.rows, *([("Slowest line", line)] if line else [])],
        explanation=f"{result.explanation}\n{note}".strip(),
        nudge=workload.nudge,
    )


def seconds_on_our_machine(work: Work) -> tuple[float, bool]:
    """What the work would take where `needs` was measured, and whether it finished in time."""
    speed = YARDSTICK_SECONDS / _cpu_seconds(_yardstick)
    began = time.thread_time()
    try:
        return speed * run_limited(lambda: _cpu_seconds(work), TIMING_LIMIT), True
    except Overrun:
        return speed * (time.thread_time() - began - LONG_ENOUGH), False


def _cpu_seconds(work: Work) -> float:
    began, n_calls = time.thread_time(), 0
    while (spent := time.thread_time() - began) < LONG_ENOUGH:
        work()
        n_calls += 1
    return spent / n_calls


def _yardstick() -> None:
    """Work like that of the lessons, small arrays in a loop, to tell how fast this machine is."""
    weights, signal = np.full((32, 32), 1 / 32), np.ones((16, 32))
    for _ in range(40):
        signal = np.maximum(signal @ weights, 0) + 0.1
        sum(number * number for number in range(30))


def slowest_line(work: Work, clock: Callable[[], float] = time.thread_time) -> str | None:
    """The student's line that takes longest, counting the library's code that it calls."""
    spent: Counter[tuple[CodeType, int]] = Counter()
    running: list[tuple[CodeType, int]] = []  # the current line of each of the student's frames
    since = clock()

    def trace(frame: FrameType, event: str, argument: Any) -> Any:
        nonlocal since
        code = frame.f_code
        # A comprehension is left alone, so it counts as part of the line that runs it.
        if code.co_name.startswith("<") or not inspection.is_students(code.co_filename):
            return None
        if running:
            spent[running[-1]] += clock() - since  # type: ignore[assignment]
        if event != "call":
            running.pop()
        if event != "return":
            running.append((code, frame.f_lineno))
        since = clock()
        return trace

    def work_until_stopped() -> None:
        sys.settrace(trace)  # `run_limited` takes it away again
        while True:
            work()

    with suppress(Overrun):
        run_limited(work_until_stopped, TRACING_LIMIT)
    return inspection.quote(*spent.most_common(1)[0][0]) if spent else None
