"""A question and its parts, as plain data. A part judges an answer to itself.

Practice notebooks and the keys of graded forms store these fields. None may be renamed or removed,
and a new one needs a default. A key also imports `Part` from this module, so it cannot move.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from string import ascii_lowercase
from typing import Any, NamedTuple

from rlcourse.checking.concepts import Concept
from rlcourse.checking.result import FAILED, NOT_ATTEMPTED, PASSED, Result
from rlcourse.exams.forms import Form
from rlcourse.exams.unreadable import Blank, Unreadable

__all__ = ["Part"]

RIGHT, WRONG, BLANK, UNREADABLE = "right", "wrong", "blank", "unreadable"


class Verdict(NamedTuple):
    status: str
    reading: str = ""  # the answer as it was understood, or why it was not
    mistake: str | None = None  # the usual mistake that gives it


@dataclass(frozen=True)
class Part(Concept):
    """`key` has an entry for each thing asked for. A choice's entry lists all its right options."""

    kind: str
    prompt: str
    points: int
    key: Sequence[Any]
    why: str  # the worked solution
    wrong: Sequence[tuple[str, Sequence[Any]]] = ()  # each usual mistake, and what it gives
    options: Sequence[str] = ()
    rubric: Sequence[tuple[int, str]] = ()
    reread: Sequence[str] = ()  # the sections that teach it, if not those of its question

    @property
    def form(self) -> Form:
        return Form(self.kind, len(self.key), self.options, self.prompt)

    def verdict(self, answer: Any) -> Verdict:
        try:
            entries = self.form.read(answer)
        except Blank:
            return Verdict(BLANK)
        except Unreadable as reason:
            return Verdict(UNREADABLE, f"{reason} Give {self.form.describe()}.")
        given, reading = [entry.value for entry in entries], self.form.as_understood(entries)
        if self._agrees(given, self.key):
            return Verdict(RIGHT, reading)
        mistake = next((name for name, gives in self.wrong if self._agrees(given, gives)), None)
        return Verdict(WRONG, reading, mistake)

    def judge(self, name: str, answer: Any) -> Result:
        """The card on a graded exam, where the student can no longer be asked what they meant."""
        status, reading, mistake = self.verdict(answer)
        headline, rows = f"{name} is {status}.", [("Answer", self.shown_key())]
        if status == RIGHT:
            return Result(name, PASSED, headline)
        if status == WRONG:
            return Result(name, FAILED, headline, [("Read as", reading), *rows], mistake)
        if status == BLANK:
            return Result(name, NOT_ATTEMPTED, headline, rows)
        explanation = f"{reading} A marker decides what it earns."
        return Result(name, FAILED, headline, rows, explanation=explanation, for_marker=True)

    def shown_key(self) -> str:
        return self.form.show(self.key)

    def _agrees(self, given: list[Any], key: Sequence[Any]) -> bool:
        return all(map(self.form.agree, given, key))


@dataclass(frozen=True)
class Question:
    template: str
    title: str
    topic: str
    style: str  # calculation, concepts or proof
    reread: Sequence[str]  # headings of lesson sections
    text: str
    parts: Sequence[Part]

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Question":
        fields: dict[str, Any] = data | {"parts": [Part(**part) for part in data["parts"]]}
        return cls(**fields)

    @property
    def points(self) -> int:
        return sum(part.points for part in self.parts)

    @property
    def asked(self) -> tuple[str, ...]:
        """All that a student is shown. Two variants are the same question if this is equal."""
        return self.text, *(part.prompt for part in self.parts)

    def lettered(self) -> Iterator[tuple[str, Part]]:
        return zip(ascii_lowercase, self.parts)
