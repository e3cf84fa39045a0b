"""Judge one case: is the answer's outcome right and, if not, what does this case alone show?"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rlcourse.checking import general, plain
from rlcourse.checking.comparing import close, conform
from rlcourse.checking.exercise import Case, Exercise, Finding, Misuse
from rlcourse.checking.probing import Outcome
from rlcourse.checking.suite import Suite

# What a judge raises when it is handed a list whose items make no sense.
UNREADABLE = (TypeError, ValueError, LookupError, AttributeError, OverflowError)


@dataclass
class Trial:
    """One case, judged."""

    index: int
    case: Case
    expected: Any
    outcome: Outcome
    got: Any = None
    readable: bool = False  # whether `got` has the right form
    finding: Finding | None = None
    output_is_right: bool = False  # and the only fault is a changed argument

    @property
    def output_is_wrong(self) -> bool:
        return self.finding is not None and not self.output_is_right


@np.errstate(all="ignore")
def try_case(exercise: Exercise, suite: Suite, index: int, outcome: Outcome) -> Trial:
    case, expected = plain.decode(suite.cases[index]), plain.decode(suite.expected[index])
    trial = Trial(index, case, expected, outcome)
    if "overrun" in outcome:
        where = "\n".join(["It was stopped at", *outcome["overrun"]] if outcome["overrun"] else [])
        finding = general.endless_loop(exercise.seconds)
        trial.finding = replace(finding, explanation=f"{finding.explanation}\n{where}", got="")
    elif "died" in outcome:
        trial.finding = general.stopped(outcome["died"])
    elif "misuse" in outcome:
        finding = Finding(**outcome["misuse"])
        explanation = "\n".join([finding.explanation, *outcome["lines"]])
        trial.finding = replace(finding, explanation=explanation, expected="", got="")
    elif "error" in outcome:
        trial.finding = general.from_error(outcome)
    else:
        try:
            trial.got = plain.decode(outcome["value"])
            trial.got = conform(trial.got, expected, exercise.returns)
            trial.finding = (exercise.judge or _same_numbers)(case, trial.got, expected)
            trial.readable = True
        except Misuse as error:
            trial.finding = error.finding
        except UNREADABLE:
            trial.finding = Finding(
                explanation="The check cannot read this result.",
                nudge="What does the docstring ask you to return?",
            )
        if outcome["changed"] and not trial.finding:
            trial.finding = general.changed_argument(outcome["changed"])
            trial.output_is_right = True
    return trial


def _same_numbers(case: Case, got: Any, expected: Any) -> Finding | None:
    return None if close(got, expected) else Finding()
