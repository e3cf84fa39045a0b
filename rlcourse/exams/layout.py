"""How a question and its solution look, in a notebook and on paper alike."""

from collections.abc import Sequence

from rlcourse.exams import markup, syllabus
from rlcourse.exams.forms import WRITTEN
from rlcourse.exams.questions import Part, Question

_RULES = (
    "Work by hand, with one side of one page of notes. Give each number exactly, or to two decimal "
    "places, and round only at the end. Where actions tie, any of the best will do. A part that "
    "asks for several things earns its points only if all are right."
)


def is_short(questions: Sequence[Question]) -> bool:
    """Whether an exam has fewer questions than a midterm."""
    return len(questions) < len(syllabus.SLOTS)


def length(questions: Sequence[Question]) -> str:
    worth = points(sum(question.points for question in questions))
    return f"{len(questions)} question{'s' * (len(questions) != 1)}, worth {worth}"


def rules(questions: Sequence[Question]) -> str:
    time = f"Allow {syllabus.minutes_for(len(questions))} minutes"
    if is_short(questions):
        time += f" for {length(questions)}"
    if any(part.kind == WRITTEN for question in questions for part in question.parts):
        return f"{time}. {_RULES} Only written answers can earn partial credit."
    return f"{time}. {_RULES} No part earns partial credit."


def points(count: float) -> str:
    return f"{count:g} point{'s' * (count != 1)}"


def heading(number: int, question: Question) -> str:
    return f"Question {number}. {question.title} ({points(question.points)})"


def prompt(letter: str, part: Part) -> str:
    return markup.html(f"<b>({letter})</b> <i>[{points(part.points)}]</i> {part.prompt}")


def solution(part: Part) -> str:
    if part.kind != WRITTEN:
        return markup.html(f"<b>Answer: {part.shown_key()}</b>\n\n{part.why}")
    rubric = "\n".join(f"{points(worth)}: {line}" for worth, line in part.rubric)
    return markup.html(f"**Model answer.** {part.why}\n\n**Rubric**\n{rubric}")


def page(*pieces: str) -> str:
    style = "max-width:62em;line-height:1.45"
    return f'<div class="rlcourse-exam mathjax_ignore" style="{style}">{"".join(pieces)}</div>'
