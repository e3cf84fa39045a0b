"""One notebook's run. If the worker dies, a new one replays the cells that finished."""

import errno
import os
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from rlcourse.checking.exercise import Exercise
from rlcourse.checking.judging import is_wrong
from rlcourse.checking.probing import Report
from rlcourse.checking.runner.supervision import Died, MachineFault, Worker
from rlcourse.checking.suite import Suite

GRACE_SECONDS = 5  # between the worker's own interrupt and being killed; imports fit in it
LOADING_SECONDS = 30  # for the exercises' modules, and again for PyTorch
Reply = dict[str, Any]
# Errors that say nothing of the code that met them: a full or broken disk, a busy system.
MACHINE_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EIO, errno.ENFILE)

# The fields that a reply may have, by the field that says what kind of reply it is.
_TEXTS = "a list of strings"
_FORMS: dict[str, dict[str, Any]] = {
    "died": {"died": str},
    "overrun": {"overrun": _TEXTS},
    "misuse": {"misuse": dict, "lines": _TEXTS},
    "error": {"error": str, "message": str, "lines": _TEXTS},
    "changed": {"changed": _TEXTS, "value": object},
    "inverts_a_bool": {"inverts_a_bool": _TEXTS},
    "arguments": {"arguments": _TEXTS},
    "printed": {"printed": str},
    "displays": {"displays": list, "printed": str, "result": dict | None},
    "calls": {"calls": _TEXTS, "reads": dict, "unused": list, "course_modules": _TEXTS},
}
_NO_FACTS: Report = {"calls": [], "reads": {}, "unused": [], "course_modules": []}


def _is_well_formed(reply: dict[str, Any]) -> bool:
    """Student code can write to the pipe too, so nothing that comes back is taken on trust."""

    def fits(value: Any, form: Any) -> bool:
        if form is _TEXTS:
            return isinstance(value, list) and all(isinstance(item, str) for item in value)
        return isinstance(value, form)

    forms = [form for kind, form in _FORMS.items() if kind in reply]
    if not all(
        key in reply and fits(reply[key], kind) for form in forms for key, kind in form.items()
    ):
        return False
    misuse = reply.get("misuse", {})
    return (
        all(isinstance(position, int) and position >= 0 for position in reply.get("unused", ()))
        and isinstance(reply.get("line"), int | None)
        and misuse.keys() <= {"name", "explanation", "nudge", "expected", "got"}
        and all(isinstance(misuse.get(key, ""), str) for key in ("explanation", "nudge"))
        and isinstance(misuse.get("name"), str | None)
    )


class CheckCode(NamedTuple):
    """Where a worker finds the exercises: in a course's copy, or else in an installed lesson."""

    modules: dict[str, str]
    installed_lesson: str = ""


class Session:
    """A worker that is started again if it dies. It needs `checks` only to probe answers."""

    def __init__(self, start_worker: Callable[[], Worker], checks: CheckCode | None = None) -> None:
        self._start_worker = start_worker
        self._worker: Worker | None = None
        self._set_up: list[dict[str, Any]] = [checks._asdict()] if checks else []
        self._finished: list[dict[str, Any]] = []
        self.last_spent = 0.0  # seconds charged to the latest request that was answered

    def load_torch(self) -> None:
        """Before any cell runs: each worker will load PyTorch, at no cost to a cell's time."""
        self._set_up.insert(0, {"want": "torch"})

    def lend(self, names: Sequence[str], sources: Sequence[str]) -> None:
        """Before any cell runs: these names will keep the values that `sources` give them."""
        self._set_up.append({"lend": names, "sources": sources})

    def close(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            worker.close()

    def _running_worker(self) -> Worker:
        """A new worker first replays the finished cells, less any that kills it this time."""
        while not self._worker:
            self._worker = self._start_worker()
            for request in self._set_up:
                reply = self._ask(request, LOADING_SECONDS, "done", "trouble")
                if reason := reply.get("died"):
                    raise MachineFault(f"The checks could not be loaded: their process {reason}.")
                if trouble := reply.get("trouble"):
                    raise MachineFault(f"PyTorch could not be loaded. {trouble}")
            for earlier in self._finished:
                self._ask(earlier, earlier.get("seconds", 1), "displays", "done")
                if not self._worker:
                    self._finished.remove(earlier)
                    break
        return self._worker

    def _ask(self, request: dict[str, Any] | None, seconds: float, *kinds: str) -> Reply:
        """Return a reply of one of these kinds, or {"died": why}."""
        worker = self._running_worker()
        try:
            before = worker.spent
            reply = worker.ask(request, seconds + GRACE_SECONDS)
            self.last_spent = worker.spent - before
            if not (reply.keys() & set(kinds) and _is_well_formed(reply)):
                raise Died("interfered with the process that was running it")
            if reply.get("error") == "MemoryError":  # what it took may still be held
                raise Died("ran out of memory")
            if reply.get("errno") in MACHINE_ERRORS:
                raise MachineFault(f"The machine failed: {os.strerror(int(reply['errno']))}.")
            return reply
        except Died as death:
            self.close()
            return {"died": str(death)}

    def run_cell(self, source: str, seconds: float) -> Reply:
        request = {"cell": source, "seconds": seconds}
        reply = self._ask(request, seconds, "displays")
        if "died" not in reply:
            # An endless loop is replayed briefly, for the sake of what the cell defined before it.
            overran = reply.get("error") == "Overrun"
            self._finished.append(request | {"seconds": min(seconds, 1)} if overran else request)
        return reply

    def keep(self, name: str) -> None:
        """Remember an answer that has passed, in case a later cell replaces it."""
        self._ask({"keep": name}, 1, "done")
        self._finished.append({"keep": name})

    def value(self, name: str) -> Reply:
        return self._ask({"name": name, "want": "value"}, 1, "value", "missing")

    def observe(
        self,
        name: str,
        exercise: Exercise,
        suite: Suite,
        helpers_as_passed: bool = False,
        needs_only_verdict: Callable[[Report], bool] = lambda facts: False,
    ) -> Report | None:
        """Probe the function of this name on each case. None means that there is no such name.

        With `helpers_as_passed`, the answers that it calls are those that were kept. If the facts
        of its code show that only a verdict is needed, it stops at the first wrong result.
        """
        about = {"name": name, "helpers_as_passed": helpers_as_passed}
        facts = _NO_FACTS | self._ask(about, 1, "calls", "missing")
        if "missing" in facts:
            return None
        outcomes, stops_early, more_is_coming = [], needs_only_verdict(facts), False
        for index in range(len(suite.cases)):
            cases = suite.cases[index : index + 1 if stops_early else None]
            request = None if more_is_coming else about | {"exercise": suite.name, "cases": cases}
            outcome = self._ask(request, exercise.seconds, "changed", "error", "misuse", "overrun")
            more_is_coming = outcome.pop("more", False)
            outcomes.append(outcome)
            if outcome.keys() & {"overrun", "died"}:
                break
            if stops_early and is_wrong(exercise, suite, index, outcome):
                break
        return facts | {"outcomes": outcomes}
