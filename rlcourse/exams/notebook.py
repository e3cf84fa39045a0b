"""Write an exam as a notebook. This is plain JSON, since nbformat is slow to import."""

from collections.abc import Iterator, Sequence
from typing import Any

from rlcourse.cells import Cell, Notebook
from rlcourse.exams import layout, markup
from rlcourse.exams.forms import WRITTEN
from rlcourse.exams.marking import answer_name
from rlcourse.exams.questions import Part, Question
from rlcourse.exams.sealing import seal

NOTES = "notes_sheet.ipynb"
DRILL = "practice_drill"
UNWRITTEN = "YOUR ANSWER HERE"
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
HOW_TO_ANSWER = (
    "Run the cell below, and again after any restart. Then replace each `...` with your answer, as "
    "you would write it: `up`, `0.5, -1/4` or `alpha - alpha^2`. Run an answer's cell to see how "
    "it is read. What you have typed counts even if you do not run it."
)
_OPENING = """# {title}

{rules}

{how} For a written answer, double-click its cell, or use paper.

Nothing is marked or revealed until you ask, in the last cell. {notes}"""
_SETTING_UP = """# Run this cell first. Its long line is the sealed key, so leave that as it is.
from rlcourse.exams import PracticeExam

exam = PracticeExam("{sealed}")"""
_CLOSING = """## Hand it in

Run the next cell as it stands to see how each answer is read, and which are blank. When you have
finished, change `False` to `True` for your score, the worked solutions and what to reread."""
_MARKING = """from rlcourse.exams import mark_exam

mark_exam(finished=False)"""
_DRILL = """# Practice drill

The drill asks one question at a time, marks it at once, and shows the worked solution. It remembers
how you did, and comes back to the topics that you find hard, with new numbers.

Run the cell below to start. It asks about lessons 0 to 8, unless you name topics or lessons, as in
`drill("planning, policy search")` or `drill(9, 10)`."""


def markdown(source: str, **metadata: Any) -> Cell:
    return {"cell_type": "markdown", "metadata": metadata, "source": source}


def code(source: str, **metadata: Any) -> Cell:
    blank: Cell = {"cell_type": "code", "execution_count": None, "outputs": []}
    return blank | {"metadata": metadata, "source": source}


def question_cell(number: int, question: Question) -> Cell:
    return markdown(f"## {layout.heading(number, question)}\n\n{markup.html(question.text)}")


def answer_source(name: str, part: Part, value: str = "...") -> str:
    return f"# answer: {name}\n# Give {part.form.describe()}.\n{name} = {value}"


def practice_notebook(
    title: str, questions: Sequence[Question], notes_address: str | None = NOTES
) -> Notebook:
    notes = (
        f"You can edit and print [this sheet of notes]({notes_address})."
        if notes_address
        else f"`rlcourse lab` puts a sheet of notes, `{NOTES}`, beside the lessons."
    )
    rules = layout.rules(questions)
    cells = [
        markdown(_OPENING.format(title=title, rules=rules, how=HOW_TO_ANSWER, notes=notes)),
        code(_SETTING_UP.format(sealed=seal(questions)), editable=False, deletable=False),
        *_question_cells(questions),
        markdown(_CLOSING),
        code(_MARKING, nbgrader=_nbgrader_marks("hand_in")),
    ]
    return _notebook(title, cells)


def drill_notebook(topics: Sequence[str] = ()) -> Notebook:
    named = f'"{", ".join(topics)}"' if topics else ""
    start = code(f"from rlcourse.exams import drill\n\ndrill({named})")
    return _notebook("Practice drill", [markdown(_DRILL), start])


def _notebook(title: str, cells: Sequence[Cell]) -> Notebook:
    return {
        "cells": [cell | {"id": f"exam-{index}"} for index, cell in enumerate(cells)],
        "metadata": {"kernelspec": KERNEL, "rlcourse": {"exam": title}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }


def _nbgrader_marks(name: str, solution: bool = False) -> dict[str, Any]:
    """Validate looks only at graded cells, and refuses a written answer that is not one."""
    flags = {"grade": True, "solution": solution, "locked": False, "task": False}
    return {"schema_version": 3, "grade_id": name, "points": 0} | flags


def _question_cells(questions: Sequence[Question]) -> Iterator[Cell]:
    for number, question in enumerate(questions, 1):
        yield question_cell(number, question)
        for letter, part in question.lettered():
            name = answer_name(number, letter)
            yield markdown(layout.prompt(letter, part))
            if part.kind == WRITTEN:
                # Marked as an answer, so that a build sees when someone has written in it.
                marks = _nbgrader_marks(name, solution=True)
                yield markdown(f"<!-- answer: {name} -->\n{UNWRITTEN}", nbgrader=marks)
            else:
                yield code(answer_source(name, part))
