"""Talk to one worker, and kill it when it goes past a limit."""

import atexit
import contextlib
import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

import psutil

POLL_SECONDS = 0.1
WALL_FACTOR = 30  # a request that takes this many times its limit is the machine's fault
START_SECONDS = 60
SYSTEM_REPORTS_SLEEP = psutil.LINUX  # Windows and macOS call a sleeping process running
CELL_SECONDS, MEMORY_MB = 30, 2048  # what the grader allows, unless a course says otherwise
MAX_REPLY = 40_000_000  # bytes
ENVIRONMENT = {
    "CUDA_VISIBLE_DEVICES": "",  # a confined worker could not open a GPU
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
}


class Died(Exception):
    """Student code ended the worker. The message completes the sentence "Your code ..."."""


class MachineFault(Exception):
    """Running failed for a reason that is not the student's doing."""


@dataclass
class _Budget:
    """The time that one request may take, and what it has been charged."""

    seconds: float
    spent: float = 0.0
    started: float = field(default_factory=time.monotonic)


class Worker:
    """A handle on a worker process, which sends it requests and kills it if it overruns.

    `reason_to_stop` is polled, and returns an exception if the worker has broken some other limit.
    """

    def __init__(
        self,
        process: psutil.Process,
        requests: IO[bytes],
        replies: IO[bytes],
        reason_to_stop: Callable[[], Died | MachineFault | None] = lambda: None,
        clean_up: Callable[[], Any] = lambda: None,
    ) -> None:
        self._process, self._requests, self._replies = process, requests, replies
        self._python = process
        self._reason_to_stop, self._clean_up = reason_to_stop, clean_up
        self._budget: _Budget | None = None
        self._cause: Exception | None = None
        self.spent = 0.0  # seconds charged to all requests so far
        self._closed = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()
        atexit.register(self._kill)  # after Ctrl+C, say
        try:
            greeting = self.ask({"want": "pid"}, START_SECONDS)
            if trouble := greeting.get("trouble"):
                raise Died(trouble)
        except (Died, MachineFault) as cause:
            self.close()
            if isinstance(cause, MachineFault):
                raise
            raise MachineFault(f"The worker did not start: it {cause}") from None
        # On Windows, a virtual environment's python.exe only starts the real one, and waits.
        self._python = psutil.Process(greeting["pid"])

    def ask(self, request: dict[str, Any] | None, seconds: float) -> dict[str, Any]:
        """Return the next reply. After one that says "more", there is no request to send."""
        self._budget = _Budget(seconds)
        try:
            if request:
                self._requests.write(json.dumps(request).encode() + b"\n")
                self._requests.flush()
            reply = json.loads(self._replies.readline(MAX_REPLY))
        except (OSError, ValueError, RecursionError):
            reply = None
        self._budget = None
        is_last = not (isinstance(reply, dict) and reply.get("more"))
        if is_last and (reason := self._reason_to_stop()):
            raise reason
        if not isinstance(reply, dict):
            raise self._cause or Died("crashed Python or made it exit")
        return reply

    def _watch(self) -> None:
        watched, before = None, 0.0
        with contextlib.suppress(psutil.Error):
            while not self._closed.wait(POLL_SECONDS):
                budget, times = self._budget, self._python.cpu_times()
                now = times.user + times.system
                if budget and budget is watched:
                    self._charge(budget, now - before)
                watched, before = budget, now
                if reason := self._reason_to_stop():
                    self._cause = reason
                if self._cause:
                    return self._kill()

    def _charge(self, budget: _Budget, cpu_seconds: float) -> None:
        """Charge CPU time and time asleep, but not time spent waiting for a busy machine."""
        if SYSTEM_REPORTS_SLEEP:
            is_asleep = self._python.status() in (psutil.STATUS_SLEEPING, psutil.STATUS_STOPPED)
        else:
            is_asleep = cpu_seconds < POLL_SECONDS / WALL_FACTOR
        charge = max(cpu_seconds, POLL_SECONDS if is_asleep else 0)
        budget.spent += charge
        self.spent += charge
        if budget.spent > budget.seconds:
            self._cause = Died("ran past its time limit and could not be interrupted")
        elif time.monotonic() - budget.started > WALL_FACTOR * budget.seconds:
            self._cause = MachineFault("The machine was too busy to run this in time.")

    def _kill(self) -> None:
        to_kill = [self._process]
        with contextlib.suppress(psutil.Error, OSError):
            if not hasattr(os, "killpg"):
                to_kill += self._process.children(recursive=True)
            elif self._process.is_running():
                os.killpg(self._process.pid, 9)  # a worker leads its own group
        for process in to_kill:
            with contextlib.suppress(psutil.Error):
                process.kill()

    def close(self) -> None:
        self._closed.set()
        atexit.unregister(self._kill)
        self._kill()
        for stream in (self._requests, self._replies):
            with contextlib.suppress(OSError):
                stream.close()
        self._clean_up()


def spawn(
    folder: Path, clean_up: Callable[[], Any] = lambda: None, as_if_confined: bool = False
) -> Worker:
    """Start a worker in a folder, as a fresh Python. This works on every system.

    With `as_if_confined`, it refuses what the grader would, and has the grader's usual memory.
    """
    command = [sys.executable, "-P", "-m", "rlcourse.checking.runner.worker"]
    process = psutil.Popen(
        command + ["--as-if-confined"] * as_if_confined,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        cwd=folder,
        env=os.environ | ENVIRONMENT,
        start_new_session=True,
    )

    def reason_to_stop() -> Died | None:
        with contextlib.suppress(psutil.Error):
            if as_if_confined and process.memory_info().rss > MEMORY_MB << 20:
                return Died("ran out of memory")
        return None

    streams = process.stdin, process.stdout
    return Worker(process, *streams, reason_to_stop, clean_up=lambda: (process.wait(), clean_up()))
