"""Concept questions: a choice, a number, or a table of yes and no. They carry no points."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from rlcourse.checking import typed
from rlcourse.checking.result import FAILED, NOT_ATTEMPTED, PASSED, Result


class Concept:
    """A question that is answered with a value. It takes the name of the variable that holds it."""

    why: str  # shown with the right answer

    def objection(self, answer: Any) -> str | None:
        """Say why an answer is wrong, or return None if it is right."""
        raise NotImplementedError

    def judge(self, name: str, answer: Any) -> Result:
        if typed.is_blank(answer):
            advice = (
                "Write your answer in its cell, in place of any dots. If it is there already, "
                "run that cell. Then check again."
            )
            return Result(name, NOT_ATTEMPTED, f"{name} is not answered yet.", explanation=advice)
        if objection := self.objection(answer):
            return Result(name, FAILED, f"{name} is not right yet.", explanation=objection)
        return Result(name, PASSED, f"{name} is right.", explanation=self.why)


@dataclass(frozen=True)
class Choice(Concept):
    """One option is right. `wrong` has the reason against each of the others."""

    right: str
    why: str
    wrong: Mapping[str, str]

    def option(self, answer: Any) -> str | None:
        """The option that an answer picks, if any."""
        for option in (self.right, *self.wrong):
            truth = typed.yes_or_no(option) if len(option) > 1 else None
            if typed.word(answer) == typed.word(option) or (
                truth is not None and truth == typed.yes_or_no(answer)
            ):
                return option
        return None

    def objection(self, answer: Any) -> str | None:
        if (picked := self.option(answer)) is not None:
            return self.wrong.get(picked)
        options = ", ".join(f'"{option}"' for option in sorted([self.right, *self.wrong]))
        return f"That is not one of the options. Answer with one of {options}."


@dataclass(frozen=True)
class Number(Concept):
    """A number to work out. `wrong` explains the usual wrong values; `nudge` meets the rest."""

    right: float
    why: str
    nudge: str
    wrong: Mapping[float, str] = field(default_factory=dict)
    tolerance: float = 0.005

    def objection(self, answer: Any) -> str | None:
        value = typed.number(answer)
        if value is None:
            return 'That is not a number. Write it as 0.25, 1/4 or "1/4".'
        for candidate, reason in {self.right: None, **self.wrong}.items():
            if abs(value - candidate) <= self.tolerance:
                return reason
        return self.nudge


@dataclass(frozen=True)
class Table(Concept):
    """Several yes-or-no rows, as {label: (truth, what to say if it is missed)}.

    The answer is a list in the rows' order, or a dict by label.
    """

    rows: Mapping[str, tuple[bool, str]]
    why: str

    def objection(self, answer: Any) -> str | None:
        if isinstance(answer, str):
            answer = re.findall(r"\w+", answer)
        if isinstance(answer, dict):
            by_label = {typed.word(str(label)): value for label, value in answer.items()}
            answer = [by_label.get(typed.word(label)) for label in self.rows]
        given = (
            [typed.yes_or_no(item) for item in answer] if isinstance(answer, list | tuple) else []
        )
        if len(given) != len(self.rows) or None in given:
            labels = "; ".join(self.rows)
            return f'Give a list of {len(self.rows)} answers, each "yes" or "no", for: {labels}.'
        missed = [
            f"{label}: {reason}"
            for (label, (truth, reason)), said in zip(self.rows.items(), given)
            if said != truth
        ]
        return "\n".join(missed) or None
