"""Run an answer on cases and report what happened, as plain data. Nothing here judges."""

import io
import sys
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import (
    AbstractContextManager,
    ExitStack,
    contextmanager,
    nullcontext,
    redirect_stderr,
    redirect_stdout,
)
from dataclasses import asdict
from types import ModuleType
from typing import Any

import numpy as np

from rlcourse.checking import habits, inspection, plain, shortcuts
from rlcourse.checking.exercise import Exercise, Misuse
from rlcourse.checking.time_limit import Overrun, Timekeeper
from rlcourse.mdp import MDP

PRINT_LIMIT = 1500
LINES_SHOWN = 8

# One case's outcome has "printed" and one of: "value" (with "changed"), "error", "misuse",
# "overrun", "died". It may also have "inverts_a_bool", and the names of the "arguments".
# A report has "outcomes", and the facts read from the answer's code.
Outcome = dict[str, Any]
Report = dict[str, Any]


class Printed(io.TextIOBase):
    """Keeps the start of what is printed, so a chatty loop costs no memory."""

    def __init__(self, limit: int = PRINT_LIMIT) -> None:
        self.text, self.limit = "", limit

    def write(self, text: str) -> int:
        if len(self.text) <= self.limit:
            self.text += text
            if len(self.text) > self.limit:
                self.text = self.text[: self.limit] + "\n..."
        return len(text)


def observe(exercise: Exercise, answer: Any, cases: Sequence[Any]) -> Report:
    """Probe an answer on encoded cases, and read its code."""
    return {"outcomes": list(probe_each(exercise, answer, cases))} | code_facts(answer)


def code_facts(answer: Any) -> Report:
    read = inspection.globals_read(answer)
    calls, reads = [], {}
    for name, value in read.items():
        if callable(value) or value is inspection.UNDEFINED:
            calls += [name] if value is not answer else []
        elif not isinstance(value, ModuleType):
            reads[name] = "MDP" if isinstance(value, MDP) else "data"
    return {
        "calls": calls,
        "reads": reads,
        "unused": inspection.unused_parameters(answer),
        "course_modules": shortcuts.course_modules_used(answer),
    }


def probe_each(
    exercise: Exercise, answer: Any, cases: Iterable[Any], packed: bool = False
) -> Iterator[Outcome]:
    """Yield each case's outcome as it comes. It stops at the first that runs out of time.

    `packed` says how values are encoded: see `plain.encode`.
    """
    inversions = habits.inversions_in(answer)
    with quietly(), Timekeeper() as timekeeper:
        for case in cases:
            with (
                _with_gradients(),
                shortcuts.solvers_withheld(exercise.withhold_truth),
                habits.noting_inverted_bools(inversions) as lines,
            ):
                outcome = _probe(exercise, answer, case, timekeeper, packed)
            yield outcome | ({"inverts_a_bool": lines} if lines else {})
            if "overrun" in outcome:
                break


def probe(exercise: Exercise, answer: Any, encoded: Any) -> Outcome:
    (outcome,) = probe_each(exercise, answer, [encoded])
    return outcome


def probe_openly(exercise: Exercise, answer: Any, arguments: dict[str, Any]) -> Any:
    """Probe one case for a student who wants to watch: output shows, and errors are raised."""
    with _with_gradients(), shortcuts.solvers_withheld(exercise.withhold_truth):
        return exercise.probe(answer, **arguments)


def _probe(
    exercise: Exercise, answer: Any, encoded: Any, timekeeper: Timekeeper, packed: bool
) -> Outcome:
    case = plain.decode(encoded)
    arguments = exercise.arguments(case)
    printed = Printed()
    outcome: Outcome
    try:
        with redirect_stdout(printed), redirect_stderr(printed):  # type: ignore[type-var]
            value = timekeeper.run(
                lambda: plain.encode(exercise.probe(answer, **arguments), packed), exercise.seconds
            )
        changed = [
            name
            for name, before in zip(*encoded["dict"])
            if not isinstance(case[name], MDP) and plain.encode(case[name]) != before
        ]
        outcome = {"value": value, "changed": changed}
    except KeyboardInterrupt:
        raise
    except Overrun as error:
        outcome = {"overrun": inspection.student_lines(error)}
    except Misuse as error:
        outcome = {"misuse": asdict(error.finding), "lines": inspection.student_lines(error)}
    except BaseException as error:  # exit() too
        outcome = describe_error(error)
        if habit := habits.old_gym(error):
            outcome = {"misuse": asdict(habit[0]), "lines": habit[1]}
    lines = printed.text.splitlines()
    shown = lines if len(lines) <= LINES_SHOWN else [*lines[:LINES_SHOWN], "..."]
    return outcome | {"printed": "\n".join(shown), "arguments": list(arguments)}


def describe_error(error: BaseException) -> Outcome:
    number = error.errno if isinstance(error, OSError) else None
    return {
        "error": type(error).__name__,
        "message": str(error)[:500],
        "lines": inspection.student_lines(error),
        "errno": number if isinstance(number, int) else None,
    }


def _with_gradients() -> AbstractContextManager:
    """If PyTorch is loaded, switch its gradients on for one case, and then put them as they were.

    Code that is stopped inside `torch.no_grad()` leaves them off, which would fail later answers.
    """
    return getattr(sys.modules.get("torch"), "enable_grad", nullcontext)()


@contextmanager
def quietly() -> Iterator[None]:
    """Hide warnings, displays and figures, which an answer would repeat for every case."""
    with ExitStack() as stack:
        stack.enter_context(warnings.catch_warnings(action="ignore"))
        stack.enter_context(np.errstate(all="ignore"))
        if "IPython" in sys.modules:
            from IPython.utils.capture import capture_output

            stack.enter_context(capture_output(stdout=False, stderr=False))
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            earlier = set(pyplot.get_fignums())

            def discard(*args: Any, **kwargs: Any) -> None:
                for number in set(pyplot.get_fignums()) - earlier:
                    pyplot.close(number)

            stack.callback(vars(pyplot).update, show=pyplot.show)
            stack.callback(discard)
            vars(pyplot).update(show=discard)
        yield
