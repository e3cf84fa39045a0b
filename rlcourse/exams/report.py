"""Show a marked practice exam: the score by topic, what to reread, and the worked solutions."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from html import escape
from itertools import groupby

from rlcourse.exams import layout, links, markup
from rlcourse.exams.forms import WRITTEN
from rlcourse.exams.marking import WEAK, Mark, tally
from rlcourse.exams.questions import BLANK, RIGHT, UNREADABLE, WRONG
from rlcourse.exams.topics import spoken

_GREY, _RED = "128,128,128", "213,94,0"
_LOOKS = {
    RIGHT: ("✓", "0,158,115"),
    WRONG: ("✗", _RED),
    UNREADABLE: ("?", _RED),
    BLANK: ("○", _GREY),
    WRITTEN: ("✎", _GREY),
}


@dataclass(frozen=True, repr=False)
class Report:
    """A marked exam, which shows itself in a notebook."""

    marks: list[Mark]
    writing: Mapping[str, str] = field(default_factory=dict)  # HTML, for each written part

    def by_topic(self) -> dict[str, tuple[float, int]]:
        topics = dict.fromkeys(mark.question.topic for mark in self.marks)
        return {
            topic: tally(m for m in self.marks if m.question.topic == topic) for topic in topics
        }

    def __repr__(self) -> str:
        return "You scored {:g} of {}.".format(*tally(self.marks))

    def _repr_html_(self) -> str:
        return layout.page(*self._summary(), *self._solutions())

    def _ipython_display_(self) -> None:
        """The score, then the writing to tick, then the solutions. A tick updates the score."""
        from IPython.display import DisplayHandle, display

        from rlcourse.exams.rubrics import Rubrics  # ipywidgets is slow to import

        def score() -> dict[str, str]:
            return {"text/plain": repr(self), "text/html": layout.page(*self._summary())}

        def show_score() -> None:
            shown.update(score(), raw=True)

        to_tick = [mark for mark in self.marks if mark.earned is None]
        rubrics = Rubrics(to_tick, self.writing, show_score) if to_tick else None
        shown = DisplayHandle()
        shown.display(score(), raw=True)
        if rubrics:
            display(rubrics)
        display({"text/plain": "", "text/html": layout.page(*self._solutions())}, raw=True)

    def _summary(self) -> Iterator[str]:
        yield f"<h2>{self!r}</h2>"
        if waiting := [mark for mark in self.marks if mark.earned is None]:
            total = layout.points(sum(mark.part.points for mark in waiting))
            yield f"<p>Your writing is worth another {total}. Tick it against the rubric below.</p>"
        rows = [["<b>Topic</b>", "<b>Score</b>", "<b>Reread</b>"]]
        for topic, (earned, possible) in self.by_topic().items():
            missed = {
                heading
                for mark in self.marks
                if mark.question.topic == topic and mark.earned not in (None, mark.part.points)
                for heading in mark.part.reread or mark.question.reread
            }
            sections = "<br>".join(map(links.to_section, sorted(missed)))
            rows.append([spoken(topic), f"{earned:g} of {possible}", sections])
        cell = '<td style="text-align:left;vertical-align:top">{}</td>'.format
        lines = "".join(f"<tr>{''.join(map(cell, row))}</tr>" for row in rows)
        yield f'<table style="margin-left:0;font-size:1em">{lines}</table>'
        if weak := [topic for topic, (got, of) in self.by_topic().items() if got < WEAK * of]:
            line = f'from rlcourse.exams import drill; drill("{", ".join(weak)}")'
            yield f"<p>To drill your weak spots, run this in a new cell: <code>{line}</code></p>"

    def _solutions(self) -> Iterator[str]:
        questions = groupby(self.marks, lambda mark: mark.question)
        for number, (question, marks) in enumerate(questions, 1):
            yield f"<h3>{layout.heading(number, question)}</h3>"
            yield f"<details><summary>The question</summary>{markup.html(question.text)}</details>"
            yield from map(card, marks)
            yield f"<p>This is taught in: {' · '.join(map(links.to_section, question.reread))}</p>"


def card(mark: Mark, in_report: bool = True) -> str:
    """A part's mark, over its worked solution. The drill has the prompt on screen already."""
    part, (status, reading, mistake) = mark.part, mark.verdict
    sign, colour = _LOOKS[status]
    said = {
        RIGHT: f"You gave {escape(reading)}, which is right.",
        WRONG: f"You gave {escape(reading)}.",
        UNREADABLE: f"This could not be read. {escape(reading)}",
        BLANK: "You left this blank.",
        WRITTEN: "You mark this one yourself.",
    }[status]
    if mistake:
        said += f" <b>Likely mistake:</b> {markup.inline(mistake)}."
    name = mark.name if in_report else f"({mark.name[-1]})"
    score = "" if status == WRITTEN else f" {mark.earned:g} of {part.points}."
    return (
        f'<details {"open " * (status != RIGHT or not in_report)}data-status="{status}" '
        f'style="border-left:5px solid rgb({colour});background:rgba({colour},0.1);'
        'padding:8px 14px;margin:8px 0;border-radius:4px;line-height:1.45">'
        f"<summary><b>{sign} {name}:{score}</b> {said}</summary>"
        f'<div style="margin-top:8px">{markup.html(part.prompt) * in_report}</div>'
        f"{layout.solution(part)}</details>"
    )
