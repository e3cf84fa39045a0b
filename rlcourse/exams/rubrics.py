"""A student's writing beside its rubric. Each item that they tick earns its points."""

from collections.abc import Callable, Mapping, Sequence
from html import escape
from typing import Any

import ipywidgets

from rlcourse.exams import history, layout, markup
from rlcourse.exams.marking import Mark
from rlcourse.live import Live

TICKS = "ticks"
# A checkbox's label is otherwise cut off after one line.
STYLE = """<style>
.rlcourse-rubric .widget-checkbox, .rlcourse-rubric .widget-label-basic
{height: auto; width: auto; white-space: normal; line-height: 1.45; overflow: visible}
.rlcourse-rubric .widget-label-basic {display: flex; align-items: baseline; padding: 3px 0}
.rlcourse-rubric input {flex: none}
.rlcourse-rubric .widget-htmlmath-content, .rlcourse-exam p {line-height: 1.45}
.rlcourse-exam p {margin: 6px 0}
.rlcourse-exam summary {display: list-item; cursor: pointer}</style>"""
_ON_PAPER = "<i>Nothing is typed here. If you worked on paper, mark that.</i>"


class Rubric(ipywidgets.VBox):
    """Sets a written part's mark as its items are ticked, and then calls `on_change`."""

    def __init__(self, mark: Mark, writing: str, on_change: Callable[[], None]) -> None:
        self._mark, self._on_change = mark, on_change
        self._writing = f"<b>Your answer</b><br>{writing or _ON_PAPER}"
        self.boxes = [_checkbox(_item(*item)) for item in mark.part.rubric]
        # With this, a student whose answer earns nothing can say so.
        self.nothing = _checkbox("My answer has none of these.")
        self._score = ipywidgets.HTML()
        half = {"flex": "1 1 280px", "min_width": "0", "margin": "0 12px 0 0"}
        heading = ipywidgets.HTML("<b>Tick what your answer has</b>")
        items = ipywidgets.VBox([heading, *self.boxes, self.nothing, self._score], layout=half)
        answer = ipywidgets.HTMLMath(self._writing, layout=half)
        super().__init__([ipywidgets.Box([answer, items], layout={"flex_flow": "row wrap"})])
        self.add_class("rlcourse-rubric")
        for box in (*self.boxes, self.nothing):
            box.observe(self._ticked, "value")

    @property
    def ticks(self) -> list[bool]:
        return [box.value for box in (*self.boxes, self.nothing)]

    @ticks.setter
    def ticks(self, ticks: Sequence[bool]) -> None:
        for box, tick in zip((*self.boxes, self.nothing), ticks):
            box.value = bool(tick)

    def still(self) -> str:
        """The same as plain HTML, for a saved notebook."""
        lines = (f"{'☑' if box.value else '☐'} {box.description}" for box in self.boxes)
        return f"{self._writing}<p>{'<br>'.join(lines)}</p>"

    def _ticked(self, change: Any) -> None:
        if change.new:
            for box in self.boxes if change.owner is self.nothing else [self.nothing]:
                box.value = False
        part = self._mark.part
        earned = sum(points for (points, _), box in zip(part.rubric, self.boxes) if box.value)
        self._mark.earned = earned if any(self.ticks) else None
        self._score.value = f"<b>{earned} of {part.points}</b>" * any(self.ticks)
        self._on_change()


class Rubrics(Live):
    """The written parts of an exam. Ticks are remembered for as long as the writing is the same."""

    def __init__(
        self, marks: Sequence[Mark], writing: Mapping[str, str], on_change: Callable[[], None]
    ) -> None:
        self._on_change = on_change
        self._warning = ipywidgets.HTML()
        self._parts: dict[str, tuple[str, Rubric]] = {}
        children = [ipywidgets.HTML(STYLE)]
        for mark in marks:
            written = writing.get(mark.name, "")
            key = history.digest(mark.name, *mark.question.asked, written)
            self._parts[key] = _introduction(mark), Rubric(mark, written, self._changed)
            children += [ipywidgets.HTML(self._parts[key][0]), self._parts[key][1]]
        super().__init__([*children, self._warning], "tick the rubric")
        self._saved = history.read(TICKS)
        self._is_restoring = True
        for key, (_, rubric) in self._parts.items():
            rubric.ticks = self._saved.setdefault(key, rubric.ticks)
        self._is_restoring = False
        self._keep()

    def _changed(self) -> None:
        if self._is_restoring:
            return
        for key, (_, rubric) in self._parts.items():
            if self._saved[key] != rubric.ticks:
                self._saved[key] = rubric.ticks
                self._warning.value = escape(history.write(TICKS, key, rubric.ticks))
        self._keep()
        self._on_change()

    def _keep(self) -> None:
        pieces = (introduction + rubric.still() for introduction, rubric in self._parts.values())
        self.keep(
            {"text/plain": "Your writing, with its rubric.", "text/html": layout.page(*pieces)}
        )


def _introduction(mark: Mark) -> str:
    model = f"<details><summary>The model answer</summary>{markup.html(mark.part.why)}</details>"
    heading = f"<h3>Mark your writing: {mark.name}, {escape(mark.question.title)}</h3>"
    return layout.page(heading, markup.html(mark.part.prompt), model)


def _item(points: int, text: str) -> str:
    return f"<b>{layout.points(points)}:</b> {markup.inline(text)}"


def _checkbox(label: str) -> ipywidgets.Checkbox:
    box = ipywidgets.Checkbox(description=label, indent=False)
    box.description_allow_html = True  # ipywidgets 7 always does, and refuses it as an argument
    return box
