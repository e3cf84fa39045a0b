"""What an exam notebook calls."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rlcourse import on_screen
from rlcourse.checking.result import FAILED, NOT_ATTEMPTED, Result
from rlcourse.checking.validating import fail_under_nbgrader
from rlcourse.exams import collecting, layout, writing
from rlcourse.exams.answer_sheet import SHEET, reading_card
from rlcourse.exams.collecting import Work
from rlcourse.exams.forms import WRITTEN, Form
from rlcourse.exams.marking import mark_parts, named_parts
from rlcourse.exams.report import Report
from rlcourse.exams.sealing import unseal
from rlcourse.exams.topics import topics_named
from rlcourse.exams.unreadable import Blank, Unreadable

NOT_MARKED = "Nothing is marked yet."
_HELD_BACK = (
    "The key stays hidden until these are settled. Then run this cell again. If an answer uses "
    "variables of yours, first run their cells and then its own."
)
_NOT_SEEN = (
    "This notebook was not saved in time, so answers that you have typed could be missed. Run this "
    "cell again, and save while it waits. If that fails too, run every cell, and then add "
    "`only_run=True` after `finished=True`."
)


class PracticeExam:
    """The questions and key that a practice notebook carries."""

    def __init__(self, sealed: str) -> None:
        self._questions = unseal(sealed)
        parts = {name: part for name, _, part in named_parts(self._questions)}
        self._prompts = {name: layout.prompt(name[-1], part) for name, part in parts.items()}
        self._forms = {name: part.form for name, part in parts.items() if part.kind != WRITTEN}
        SHEET.forms, SHEET.sealed = self._forms, sealed
        SHEET.start()

    def mark(
        self,
        answers: Mapping[str, Any],
        finished: bool = False,
        only_run: bool = False,
        **own_marks: float | str,
    ) -> Report | Result:
        """Like `mark_exam`. `answers` is the notebook's `globals()`, or any mapping of answers."""
        try:
            is_on_screen = answers is _variables() and not only_run
            notebook = on_screen.notebook() if is_on_screen else None
        except on_screen.NotSeen:
            return _not_seen()
        return self._mark(notebook, answers, finished, own_marks)

    def _mark(
        self,
        notebook: Mapping[str, Any] | None,
        variables: Mapping[str, Any],
        finished: bool,
        own_marks: Mapping[str, Any],
    ) -> Report | Result:
        work = _work(self._forms, self._prompts, notebook, variables)
        if not finished:
            return _review(self._forms, work, "To be marked, set `finished=True`.")
        if questions := list(_to_settle(self._forms, work)):
            result = Result("exam", FAILED, NOT_MARKED, questions, explanation=_HELD_BACK)
            return fail_under_nbgrader(result)
        try:
            marks = mark_parts(self._questions, work.answers, _as_typed(own_marks))
        except ValueError as reason:
            return Result("exam", FAILED, NOT_MARKED, explanation=str(reason))
        return Report(marks, {name: writing.html(found) for name, found in work.beside.items()})


def mark_exam(
    finished: bool = False, only_run: bool = False, **own_marks: float | str
) -> Report | Result:
    """Say how each answer in this notebook is read or, once finished, mark them all.

    Answers count as they are on screen. With `only_run`, they count as they were last run.
    In place of ticking a rubric, you may give a written part its points by name, as in `q2c=4`.
    """
    try:
        notebook = None if only_run else on_screen.notebook()
    except on_screen.NotSeen:
        return _not_seen()
    sources = "\n".join(cell["source"] for cell in notebook["cells"]) if notebook else ""
    found = re.search(r'PracticeExam\("(.*)"\)', sources)  # so that this works after a restart
    if not (sealed := found[1] if found else SHEET.sealed):
        advice = "Run every cell of the exam, from the top, and then this one."
        return Result("exam", FAILED, NOT_MARKED, explanation=advice)
    return PracticeExam(sealed)._mark(notebook, _variables(), finished, own_marks)


class GradedForm:
    """What each part of a graded form asks for, as the fields of a `Form`. This knows no key."""

    def __init__(self, forms: Mapping[str, Sequence[Any]]) -> None:
        SHEET.forms = self._forms = {name: Form(*fields) for name, fields in forms.items()}
        SHEET.start()

    def validate(self, name: str) -> None:
        """Fail under nbgrader's Validate button if an answer is blank or cannot be read."""
        card, is_read = reading_card(name, self._forms[name], _variables().get(name))
        if not is_read:
            fail_under_nbgrader(card)

    def review(self) -> Result:
        """Say how each answer on screen is read."""
        try:
            notebook = on_screen.notebook()
        except on_screen.NotSeen:
            notebook = None
        work = _work(self._forms, {}, notebook, _variables())
        return _review(self._forms, work, "The grader reads every answer, run or not, in this way.")


def drill(*topics: str | int) -> None:
    """Ask one question at a time, and come back to weak topics: `drill("planning", 6)`."""
    from IPython.display import display

    from rlcourse.exams.drilling import Drill  # ipywidgets is slow to import

    named = [
        one for topic in topics for one in ([topic] if isinstance(topic, str | int) else topic)
    ]
    try:
        chosen = topics_named(named)
    except LookupError as reason:
        display(Result("drill", FAILED, "The drill has not started.", explanation=str(reason)))
    else:
        display(Drill(chosen))


def read_as_typed() -> None:
    """Take answers as text. Older notebooks call this."""
    SHEET.start()


def readable(answer: Any, kind: str, count: int = 1, options: Sequence[str] = ()) -> Result:
    """Say how an answer on an older graded form is read."""
    card, is_read = reading_card("This", Form(kind, count, options), answer)
    return card if is_read else fail_under_nbgrader(card)


def _variables() -> Mapping[str, Any]:
    from IPython import get_ipython

    return get_ipython().user_ns if get_ipython() else {}


def _as_typed(own_marks: Mapping[str, Any]) -> dict[str, Any]:
    """Python has divided `q2a=5/6` before we get it, so take such marks from the running cell."""
    running = _variables().get("In", [""])[-1]
    code = re.sub("#.*", "", running)
    typed = dict(re.findall(r"(\w+) *= *([0-9.]+(?: */ *[0-9]+)?)\s*[,)]", code))
    return {name: typed.get(name, given) for name, given in own_marks.items()}


def _not_seen() -> Result:
    return Result("exam", FAILED, NOT_MARKED, explanation=_NOT_SEEN)


def _work(
    forms: Mapping[str, Form],
    prompts: Mapping[str, str],
    notebook: Mapping[str, Any] | None,
    variables: Mapping[str, Any],
) -> Work:
    if notebook:
        return collecting.from_cells(forms, prompts, notebook["cells"], variables)
    work = Work({name: variables[name] for name in forms if name in variables})
    if variables is _variables():
        unseen = (name for name in forms if name not in variables)
        work.doubts = dict.fromkeys(unseen, "has not been run. Run its cell, even if it is blank.")
    return work


def _to_settle(forms: Mapping[str, Form], work: Work) -> Iterator[tuple[str, str]]:
    """What must be asked before marking, or an answer that the student gave could be missed."""
    for name, form in forms.items():
        try:
            if name in work.doubts:
                yield name, work.doubts[name]
            else:
                form.read(work.answers.get(name))
        except Blank:
            pass
        except Unreadable as reason:
            yield name, f"cannot be read. {reason} Give {form.describe()}, or type skip."


def _review(forms: Mapping[str, Form], work: Work, advice: str) -> Result:
    questions = dict(_to_settle(forms, work))
    blank, readings = [], []
    for name in (name for name in forms if name not in questions):
        try:
            readings.append((name, f"is read as {forms[name].reading(work.answers.get(name))}"))
        except Blank:
            blank.append(name)
    rows = [("Blank", ", ".join(blank))] * bool(blank) + list(questions.items())
    headline = NOT_MARKED + " Every short answer can be read." * (not rows)
    result = Result("exam", NOT_ATTEMPTED, headline, rows + readings, explanation=advice)
    return fail_under_nbgrader(result) if rows else result
