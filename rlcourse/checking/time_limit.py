"""Stop code that runs too long, in this very thread, on any operating system."""

import ctypes
import sys
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from types import FrameType
from typing import Any, Self, TypeVar

from rlcourse.checking.inspection import is_students

T = TypeVar("T")
POLL_SECONDS = 0.05
WALL_FACTOR = 30  # the wall clock only backs up the CPU clock, for code that sleeps


class Overrun(BaseException):
    """The time ran out."""

    def __init__(self) -> None:
        # A bare `except:` would swallow this. Tracing raises it again on the handler's first line.
        super().__init__("the time limit was reached")
        for frame in _limited_frames(sys._getframe(1)):
            if is_students(frame.f_code.co_filename):
                frame.f_trace = _raise_again
                sys.settrace(lambda *_: None)


def _raise_again(frame: FrameType, event: str, argument: Any) -> Any:
    if event == "line":
        raise Overrun
    return _raise_again


def _limited_frames(frame: FrameType | None) -> Iterator[FrameType]:
    while frame is not None and frame.f_code is not Timekeeper.run.__code__:
        yield frame
        frame = frame.f_back


def _interrupt(thread: int) -> None:
    """Raise Overrun in a thread, at its next call or loop."""
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(Overrun))


def _collect_interrupt() -> None:
    """Calling this delivers an Overrun that is still on its way."""


def _is_importing(thread: int) -> bool:
    frames = _limited_frames(sys._current_frames().get(thread))
    return any(frame.f_code.co_name == "_load_unlocked" for frame in frames)


@dataclass
class _Allowance:
    """The CPU time that one piece of work has left, and when it must end by the wall clock."""

    seconds: float
    deadline: float


class Timekeeper:
    """Limits pieces of work that run one after another. One thread watches them all."""

    def __init__(self) -> None:
        self._thread = threading.get_ident()
        self._allowance: _Allowance | None = None
        self._lock, self._closed = threading.Lock(), threading.Event()

    def __enter__(self) -> Self:
        threading.Thread(target=self._watch, daemon=True).start()
        return self

    def __exit__(self, *error: object) -> None:
        self._closed.set()

    def run(self, work: Callable[[], T], seconds: float) -> T:
        """Return `work()`, or raise Overrun after `seconds` of CPU time. Imports are free."""
        tracer = sys.gettrace()
        try:
            self._allowance = _Allowance(seconds, time.monotonic() + WALL_FACTOR * seconds)
            return work()
        finally:
            while True:
                try:
                    with self._lock:
                        self._allowance = None
                    _collect_interrupt()
                    break
                except Overrun:
                    continue  # it came just as the work ended
            sys.settrace(tracer)

    def _watch(self) -> None:
        watched, cpu, wall = None, 0.0, 0.0
        while not self._closed.wait(POLL_SECONDS):
            cpu_before, wall_before = cpu, wall
            cpu, wall = time.process_time(), time.monotonic()
            with self._lock:
                allowance = self._allowance
                if allowance and allowance is watched and not _is_importing(self._thread):
                    # NumPy may use many cores.
                    allowance.seconds -= min(cpu - cpu_before, wall - wall_before)
                if allowance and (allowance.seconds < 0 or wall > allowance.deadline):
                    _interrupt(self._thread)
            watched = allowance


def run_limited(work: Callable[[], T], seconds: float) -> T:
    """Limit a single piece of work."""
    with Timekeeper() as timekeeper:
        return timekeeper.run(work, seconds)
