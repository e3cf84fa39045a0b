"""Mark the parts of a practice question or exam."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rlcourse.checking import typed
from rlcourse.exams import layout
from rlcourse.exams.forms import WRITTEN
from rlcourse.exams.questions import RIGHT, Part, Question, Verdict

WEAK = 0.7  # a topic with a smaller share of its points is worth drilling


@dataclass
class Mark:
    name: str
    question: Question
    part: Part
    verdict: Verdict
    earned: float | None  # None until the student has marked their own writing


def answer_name(number: int, letter: str) -> str:
    return f"q{number}{letter}"


def named_parts(questions: Sequence[Question]) -> Iterator[tuple[str, Question, Part]]:
    for number, question in enumerate(questions, 1):
        for letter, part in question.lettered():
            yield answer_name(number, letter), question, part


def mark_parts(
    questions: Sequence[Question], answers: Mapping[str, Any], own: Mapping[str, Any]
) -> list[Mark]:
    """`own` has the points that students give themselves for written parts."""
    marks = []
    for name, question, part in named_parts(questions):
        if part.kind == WRITTEN:
            earned = _own_mark(name, own[name], part.points) if name in own else None
            marks.append(Mark(name, question, part, Verdict(WRITTEN), earned))
        else:
            verdict = part.verdict(answers.get(name))
            earned = part.points * (verdict.status == RIGHT)
            marks.append(Mark(name, question, part, verdict, earned))
    written = [mark.name for mark in marks if mark.part.kind == WRITTEN]
    if unknown := [name for name in own if name not in written]:
        listed = ", ".join(written) or "none"
        raise ValueError(f"{unknown[0]} is not a written part. This exam has: {listed}.")
    return marks


def _own_mark(name: str, given: Any, most: int) -> float:
    """The text "5/6" is 5 points of 6. A float such as 0.5 may be what Python made of 3/6."""
    if isinstance(given, str):
        points = re.sub(rf"(/|out of|of)\s*{most}\s*$", "", given)
        earned, is_share = typed.number(points), "/" in points or "%" in points
    else:
        earned = typed.number(given)
        is_share = isinstance(given, float) and 0 < given <= 1
    if earned is None or not 0 <= earned <= most:
        raise ValueError(f"{name} earns from 0 to {most} points, not {given!r}.")
    if is_share or round(earned, 2) != earned:
        raise ValueError(
            f"{name} comes to {layout.points(round(earned, 2))}, which looks like a share of the "
            f"part's {most}. Give the points alone, as in {name}={most - 1}."
        )
    return earned


def tally(marks: Iterable[Mark]) -> tuple[float, int]:
    """The points earned, and the points that have been marked."""
    marked = [mark for mark in marks if mark.earned is not None]
    return sum(mark.earned or 0 for mark in marked), sum(mark.part.points for mark in marked)
