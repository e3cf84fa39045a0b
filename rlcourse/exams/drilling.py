"""The drill: one question at a time, marked at once."""

import random
import secrets
from collections.abc import Sequence
from contextlib import suppress
from html import escape
from typing import Any

import ipywidgets

from rlcourse.exams import history, layout, links, markup, report, schedule, syllabus, writing
from rlcourse.exams.answer_sheet import reading_card
from rlcourse.exams.forms import WRITTEN
from rlcourse.exams.marking import Mark, mark_parts, named_parts, tally
from rlcourse.exams.questions import BLANK, UNREADABLE, Part
from rlcourse.exams.rubrics import STYLE, Rubric
from rlcourse.exams.schedule import Attempt
from rlcourse.exams.topics import spoken
from rlcourse.live import Live, script

ATTEMPTS = "drill"
_FOCUS_FIRST_ANSWER = """setTimeout(() => {
  box.querySelector('input, textarea')?.focus({preventScroll: true});
  box.scrollIntoView();
}, 300)"""
# The second click would skip a question, or show the key in spite of a warning.
_IGNORE_DOUBLE_CLICKS = """box.addEventListener('click', event => {
  if (event.detail > 1 && event.target.closest('button')) event.stopPropagation();
}, true)"""


class AnswerBox(ipywidgets.VBox):
    """A part's prompt, a box to type in, and under that how it is read or how it was marked."""

    def __init__(self, letter: str, part: Part) -> None:
        self.part, self._prompt = part, layout.prompt(letter, part)
        # Text that is sent key by key can reach the kernel after the click that asks to mark it.
        self.input = (ipywidgets.Textarea if part.kind == WRITTEN else ipywidgets.Text)(
            description=f"Answer ({letter})",
            placeholder="Or use paper." if part.kind == WRITTEN else "",
            continuous_update=False,
            layout={"width": "96%", "max_width": "48em"},
        )
        # Its height is kept, so that a button does not move from under a click.
        self.note = ipywidgets.HTML(layout={"min_height": "3.2em"})
        self._asking = ipywidgets.HTML(layout.page(self._prompt))
        super().__init__([self._asking, self.input, self.note])
        if part.kind == WRITTEN:
            self.input.rows = 6
        else:
            self.input.observe(self._show_reading, "value")
            self._show_reading()

    def show_mark(self, mark: Mark, rubric: Rubric | None) -> None:
        self.input.disabled = True
        if rubric:
            self.note.value = layout.page(markup.html(f"**Model answer.** {self.part.why}"))
            self.children = (self._asking, rubric, self.note)
        else:
            self.note.value = layout.page(report.card(mark, in_report=False))

    def still(self) -> str:
        return self._prompt + writing.text_as_html(self.input.value) + self.note.value

    def _show_reading(self, change: Any = None) -> None:
        card, _ = reading_card("This", self.part.form, self.input.value)
        said = f"<b>{escape(card.headline)}</b> " * bool(self.input.value.strip())
        self.note.value = layout.page(f'<div role="status">{said}{escape(card.explanation)}</div>')


class Drill(Live):
    def __init__(self, topics: Sequence[str] = (), rng: random.Random | None = None) -> None:
        self._topics, self._rng = topics or syllabus.MIDTERM_TOPICS, rng or random.Random()
        self._past, self._turn = _remembered(), -1
        self._opening, self._parts = ipywidgets.HTML(), ipywidgets.VBox()
        self.status = ipywidgets.HTML().add_class("rlcourse-status")
        self._focus = ipywidgets.HTML(layout={"display": "none"})
        self.mark_button = ipywidgets.Button(description="Mark my answers")
        self.next_button = ipywidgets.Button()
        self.mark_button.on_click(self._mark)
        self.next_button.on_click(self._next)
        buttons = ipywidgets.HBox([self.mark_button, self.next_button])
        set_up = ipywidgets.HTML(STYLE + script(_IGNORE_DOUBLE_CLICKS))
        children = [set_up, self._opening, self._parts, buttons, self.status]
        super().__init__([*children, self._focus], "go on with the drill")
        self._ask()

    def _ask(self) -> None:
        self._turn += 1
        past = list(self._past.values())
        self.question = schedule.next_question(self._topics, past, self._turn, self._rng)
        self._key, self._is_warned = secrets.token_hex(8), False
        self._marks: list[Mark] = []
        heading = f"<h2>{layout.heading(self._turn + 1, self.question)}</h2>"
        topic = f"<p><i>Topic: {spoken(self.question.topic)}</i></p>"
        self._opening.value = layout.page(heading, topic, markup.html(self.question.text))
        self.boxes = {
            name: AnswerBox(name[-1], part) for name, _, part in named_parts([self.question])
        }
        for box in self.boxes.values():
            box.input.observe(lambda change: self._keep(), "value")
        self._parts.children = list(self.boxes.values())
        self.next_button.description = "Skip this question"
        self._say(self._weak_topics())

    def _mark(self, button: Any) -> None:
        if self._marks:
            return
        answers = {name: box.input.value for name, box in self.boxes.items()}
        marks = mark_parts([self.question], answers, {})
        if unread := _letters(marks, UNREADABLE):
            return self._say(
                f"Nothing is marked yet. Retype or clear what cannot be read: {unread}."
            )
        if (blank := _letters(marks, BLANK)) and not self._is_warned:
            self._is_warned = True
            return self._say(f"Still blank: {blank}. To be marked anyway, press the button again.")
        self._marks = marks
        for mark in marks:
            written = writing.text_as_html(answers[mark.name])
            rubric = Rubric(mark, written, self._record) if mark.earned is None else None
            self.boxes[mark.name].show_mark(mark, rubric)
        self.next_button.description = "Next question"
        self._record()

    def _record(self) -> None:
        earned, possible = tally(self._marks)
        attempt = Attempt.at(self.question, earned / possible if possible else None)
        self._past[self._key] = attempt
        warning = history.write(ATTEMPTS, self._key, attempt)
        score = f"<b>You scored {earned:g} of {possible}.</b> " * bool(possible)
        score += "Tick the rubric to mark your writing. " * (possible < self.question.points)
        sections = " · ".join(map(links.to_section, self.question.reread))
        self._say(f"{score}This is taught in: {sections}", self._weak_topics(), escape(warning))

    def _next(self, button: Any) -> None:
        self._past.setdefault(self._key, Attempt.at(self.question, None))
        self._ask()
        self._focus.value = script(_FOCUS_FIRST_ANSWER, turn=self._turn)

    def _weak_topics(self) -> str:
        weak = schedule.weak_topics(self._topics, list(self._past.values()))
        return f"The drill will come back to: {', '.join(map(spoken, weak))}." * bool(weak)

    def _say(self, *paragraphs: str) -> None:
        self.status.value = layout.page(*(f"<p>{text}</p>" for text in paragraphs if text))
        self._keep()

    def _keep(self) -> None:
        parts = (box.still() for box in self.boxes.values())
        html = layout.page(self._opening.value, *parts, self.status.value)
        self.keep({"text/plain": layout.heading(self._turn + 1, self.question), "text/html": html})


def _remembered() -> dict[str, Attempt]:
    found = {}
    for key, fields in history.read(ATTEMPTS).items():
        with suppress(TypeError):
            found[key] = Attempt(*fields)
    return found


def _letters(marks: Sequence[Mark], status: str) -> str:
    return ", ".join(f"({mark.name[-1]})" for mark in marks if mark.verdict.status == status)
