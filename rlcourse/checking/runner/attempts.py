"""Try each answer at its check cells and at the end of the notebook. One pass is enough."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Any

from rlcourse.checking import formatting, general, plain
from rlcourse.checking.catalogue import Entry
from rlcourse.checking.concepts import Concept
from rlcourse.checking.exercise import Exercise
from rlcourse.checking.judging import Judgement
from rlcourse.checking.probing import Report
from rlcourse.checking.result import FAILED, NOT_ATTEMPTED, Result
from rlcourse.checking.runner.cell_runner import CellRunner, Failure, missing_name
from rlcourse.checking.runner.session import Session

MAX_ATTEMPTS = 8  # at the check cells of one exercise; the end of the notebook comes on top
TWO_ANSWERS = (
    "It is right at its check, and a later cell changes it. A marker decides which counts."
)


@dataclass
class Attempt:
    """An answer as it stood at one place in the notebook."""

    position: int  # of the check cell, or the number of cells for the end
    n_run: int  # how many pieces of code had run by then
    verdict: Judgement | Result  # a Result if the answer is a value
    uses: list[str] = field(default_factory=list)  # the global names that it reads

    @property
    def missing(self) -> list[str]:
        """The names that it needed, and that were not defined."""
        outcomes = self.verdict.report["outcomes"] if isinstance(self.verdict, Judgement) else ()
        return list(filter(None, map(missing_name, outcomes)))

    def behaviour(self) -> str | None:
        """A digest that is equal for two wrong answers that act alike on the visible cases."""
        if not isinstance(self.verdict, Judgement):
            return None
        outcomes = self.verdict.report["outcomes"][: self.verdict.suite.n_visible]
        seen = [
            outcome.get("error") or formatting.show(plain.encode(_decoded(outcome.get("value"))))
            for outcome in outcomes
        ]
        return hashlib.sha256(repr(seen).encode(errors="replace")).hexdigest()[:12]


class Attempts:
    """Tries each answer as the notebook runs, and decides which attempt counts."""

    def __init__(
        self,
        session: Session,
        runner: CellRunner,
        entries: Mapping[str, Entry],
        known_right: set[bytes],
    ) -> None:
        self._session, self._runner, self._entries = session, runner, entries
        self._known_right = known_right
        self.made: dict[str, list[Attempt]] = {name: [] for name in entries}  # none while undefined

    def at_check(self, name: str, position: int) -> None:
        if len(self.made[name]) < MAX_ATTEMPTS and self._is_worth_trying(name):
            self._try(name, position)

    def at_end(self, position: int) -> None:
        for name in filter(self._is_worth_trying, self._entries):
            self._try(name, position)

    def passed(self, name: str) -> bool:
        return any(attempt.verdict.passed for attempt in self.made[name][-1:])

    def missing_names(self) -> list[str]:
        """The answers that are undefined so far, and the undefined names that the others need."""
        lacking = (made[-1].missing if made else [name] for name, made in self.made.items())
        return list(dict.fromkeys(name for names in lacking for name in names))

    def _is_worth_trying(self, name: str) -> bool:
        """Whether an answer has not passed yet, and something has run that could change that.

        A value that carries points, as in an exam, is always tried again. Its last version counts,
        or a student could make several guesses.
        """
        entry = self._entries[name]
        if not self.made[name] or (isinstance(entry.definition, Concept) and entry.suite.points):
            return True
        latest = self.made[name][-1]
        relevant = {name, *latest.uses, "*"}
        is_changed = any(changed & relevant for changed in self._runner.changed[latest.n_run :])
        return not latest.verdict.passed and (is_changed or bool(latest.missing))

    def _try(self, name: str, position: int) -> None:
        entry, n_run = self._entries[name], len(self._runner.changed)
        if isinstance(entry.definition, Concept):
            if "value" in (reply := self._session.value(name)):
                verdict = entry.definition.judge(name, _decoded(reply["value"]))
                self.made[name].append(Attempt(position, n_run, verdict))
        elif judgement := self._judge_function(name, entry.definition):
            uses = [*judgement.report["calls"], *judgement.report["reads"]]
            self.made[name].append(Attempt(position, n_run, judgement, uses))

    def _judge_function(self, name: str, exercise: Exercise) -> Judgement | None:
        """None if the name is undefined, or has since been reused for a result."""
        suite = self._entries[name].suite
        earlier = set(takewhile(name.__ne__, self._entries))

        def must_wait(facts: Report) -> bool:
            """Its own mistake will not be named, and with a wrong helper it may well never end."""
            return not all(map(self.passed, earlier.intersection(facts["calls"])))

        for helpers_as_passed in (False, True):
            report = self._session.observe(name, exercise, suite, helpers_as_passed, must_wait)
            if not report or (report.get("is_data") and self.made[name]):
                return None
            judgement = Judgement(exercise, suite, report, self._known_right)
            if judgement.passed:
                self._session.keep(name)
            if judgement.passed or not report.get("calls_replaced_answer"):
                break
        return judgement

    def counted(self, name: str, is_failing: Callable[[str], bool]) -> Attempt | None:
        """The attempt that decides an answer's result, or None if it was never defined.

        One that passed is preferred, then one that calls a failing helper, and then the latest.
        """

        def priority(attempt: Attempt) -> tuple[bool, bool]:
            if not isinstance(attempt.verdict, Judgement):
                return False, False
            return attempt.verdict.passed, any(map(is_failing, attempt.verdict.report["calls"]))

        return max(reversed(self.made[name]), key=priority, default=None)

    def result(self, name: str, is_failing: Callable[[str], bool]) -> Result:
        """What to tell the student. A line that failed is named if the answer needed it."""
        if not (attempt := self.counted(name, is_failing)):
            if cause := self._runner.cause_of_missing(name):
                return _blaming_line(name, name, cause)
            advice = "Keep the name that the lesson gave it."
            headline = f"The notebook does not define {name}."
            return Result(name, NOT_ATTEMPTED, headline, explanation=advice)
        if isinstance(attempt.verdict, Result):
            if attempt.verdict.passed or not any(made.verdict.passed for made in self.made[name]):
                return attempt.verdict
            return Result(
                name, FAILED, f"{name} has two answers.", explanation=TWO_ANSWERS, for_marker=True
            )
        result = attempt.verdict.result(is_failing)
        for missing in attempt.missing if result.mistake else ():
            if cause := self._runner.cause_of_missing(missing):
                return replace(_blaming_line(name, missing, cause), make_case=result.make_case)
        return result


def _decoded(value: Any) -> Any:
    try:
        return plain.decode(value)
    except (TypeError, ValueError, OverflowError, RecursionError):
        return plain.Opaque("an unreadable value")


def _blaming_line(name: str, missing: str, cause: Failure) -> Result:
    line, _, error = str(cause).partition("\n")
    consequence = "is never defined" if missing == name else f"lacks `{missing}`"
    is_shortcut = cause.reply.get("error") == "WithheldError"
    return Result(
        name,
        FAILED,
        f"{name} needs a line that does not run.",
        rows=[("Cell", cause.cell_start), ("At", line), ("Error", error)],
        mistake=general.BORROWS if is_shortcut else "a line that it needs fails",
        explanation=f"Because that line fails, {name} {consequence}.",
    )
