"""Decide from a probe's report whether an answer is right and, if not, what went wrong."""

import hashlib
import marshal
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from rlcourse.checking import formatting, general, plain, rule_search
from rlcourse.checking.comparing import close, conform
from rlcourse.checking.diagnosis import diagnose
from rlcourse.checking.exercise import Exercise, Finding, Misuse
from rlcourse.checking.probing import Outcome, Report
from rlcourse.checking.result import FAILED, NOT_ATTEMPTED, PASSED, Result
from rlcourse.checking.suite import Suite
from rlcourse.checking.trials import Trial, try_case


class Judgement:
    """A report, judged. The verdict is known at once; finding the mistake is left until asked.

    Right answers in a class often give the very same outputs. `known_right` holds a digest of
    those that have passed this assignment's judges, and they are not judged again.
    """

    def __init__(
        self,
        exercise: Exercise,
        suite: Suite,
        report: Report,
        known_right: set[bytes] | None = None,
    ) -> None:
        self.exercise, self.suite, self.report = exercise, suite, report
        self._shortcut = general.shortcut(report, exercise.withhold_truth)
        known_right = set() if known_right is None else known_right
        digest = _digest(suite.name, report["outcomes"])
        if digest not in known_right and self._is_right():
            known_right.add(digest)
        self.passed = digest in known_right and not self._shortcut

    @cached_property
    def _trials(self) -> list[Trial]:
        outcomes = enumerate(self.report["outcomes"])
        return [try_case(self.exercise, self.suite, *item) for item in outcomes]

    def _is_right(self) -> bool:
        is_complete = len(self._trials) == len(self.suite.cases)
        return is_complete and not any(trial.finding for trial in self._trials)

    def result(self, is_failing: Callable[[str], bool] = lambda name: False) -> Result:
        """`is_failing` says whether a name is another exercise, with a fault of its own."""
        exercise, suite = self.exercise, self.suite
        if self.passed:
            headline = f"{suite.name} is right on all {len(suite.cases)} inputs."
            return Result(suite.name, PASSED, headline)
        trials = self._trials
        first = next((trial for trial in trials if trial.finding), trials[0])
        if broken := list(filter(is_failing, self.report["calls"])):
            return Result(
                suite.name,
                FAILED,
                f"{suite.name} is waiting for {formatting.listed(broken)}.",
                explanation=f"It calls {broken[0]}, which does not pass yet. Mend that one first.",
                waits_for=broken,
                make_case=lambda: exercise.arguments(plain.decode(suite.cases[first.index])),
            )
        if self._shortcut:
            return _failure(exercise, suite, first, self._shortcut)
        if all(_is_unwritten(trial.outcome) for trial in trials):
            return Result(
                suite.name,
                NOT_ATTEMPTED,
                f"{suite.name} is not written yet.",
                explanation="Replace the line `raise NotImplementedError` with your code, "
                "run that cell, and check again.",
            )
        with np.errstate(all="ignore"):
            if self._acts_as_the_starter():
                return Result(
                    suite.name,
                    NOT_ATTEMPTED,
                    f"{suite.name} is not mended yet.",
                    explanation="On every input tried, it behaves as the program that you were "
                    "given. Find the fault, mend it in that cell, run the cell, and check again.",
                )
            trial, finding = diagnose(exercise, suite, self.report, trials)
        return _failure(exercise, suite, trial, finding)

    def _acts_as_the_starter(self) -> bool:
        """Outputs decide, and not the text, so that a `print` or a new name is no attempt."""
        starters = (mistake for mistake in self.suite.mistakes if "starter" in mistake)
        return any(
            all(map(rule_search.recorded(self.exercise, starter).verdict, self._trials))
            for starter in starters
        )


def judge(exercise: Exercise, suite: Suite, report: Report) -> Result:
    return Judgement(exercise, suite, report).result()


def is_wrong(exercise: Exercise, suite: Suite, index: int, outcome: Outcome) -> bool:
    """The verdict on one case."""
    return try_case(exercise, suite, index, outcome).finding is not None


def _digest(name: str, outcomes: list[Outcome]) -> bytes:
    """Version 2 of `marshal` is quick, writes equal data alike, and tells 1 from 1.0 and True."""
    judged = [outcome | {"printed": ""} for outcome in outcomes]
    return hashlib.sha256(marshal.dumps((name, judged), 2)).digest()


def _is_unwritten(outcome: Outcome) -> bool:
    """A library may raise the same error, for a method that it lacks."""
    last_line = "".join(outcome.get("lines", ())[-1:])
    return outcome.get("error") == "NotImplementedError" and (
        "raise" in last_line or not ("(" in last_line or outcome["message"])
    )


def _conforms(got: Any, expected: Any) -> bool:
    try:
        conform(got, expected)
    except Misuse:
        return False
    return True


def _failure(exercise: Exercise, suite: Suite, trial: Trial, finding: Finding) -> Result:
    right, given = trial.expected, formatting.with_booleans(trial.got, trial.expected)
    if isinstance(right, dict) and isinstance(given, dict) and right.keys() == given.keys():
        # Of a probe's several parts, show those of the wrong form, or else those that differ.
        parts = [key for key in right if not _conforms(given[key], right[key])]
        parts = parts or [key for key in right if not close(given[key], right[key])] or list(right)
        right, given = ({key: whole[key] for key in parts} for whole in (right, given))
    expected, got = (
        formatting.output(value, exercise.returns) if text is None else text
        for text, value in ((finding.expected, right), (finding.got, given))
    )
    case = plain.decode(suite.cases[trial.index])
    hidden = trial.index >= suite.n_visible
    rows = [
        ("Hidden input" if hidden else "Input", formatting.call(suite.name, exercise, case)),
        ("Expected", expected if exercise.compares else finding.expected or ""),
        ("Got", got if exercise.compares or not trial.readable else finding.got or ""),
        ("Printed", trial.outcome.get("printed", "").rstrip()),
    ]
    return Result(
        suite.name,
        FAILED,
        f"{suite.name} is not right yet.",
        rows=[(label, text) for label, text in rows if text],
        mistake=finding.name,
        explanation=finding.explanation.strip(),
        nudge=finding.nudge,
        hidden=hidden,
        rerun_line="" if hidden else f"check({suite.name}, show=False).rerun()",
        make_case=lambda: exercise.arguments(plain.decode(suite.cases[trial.index])),
    )
