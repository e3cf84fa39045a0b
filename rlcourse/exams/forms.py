"""The forms that an answer takes, and how each is read from the text that a person typed.

Text is read only if it has one meaning as the thing asked for. Otherwise the student is asked.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from rlcourse.checking import typed
from rlcourse.exams import expressions, labels, lists, markup, numerals, options, remarks, spelling
from rlcourse.exams.unreadable import Ambiguous, Blank, NotUnderstood, Unreadable

NUMBER, YES_NO, CHOICE, EXPRESSION, WRITTEN = "number", "yes/no", "choice", "expression", "written"
MAX_LENGTH = 1000
_SKIPPED = re.compile(r"None|(?i:skip(ped)?|pass|idk|no idea|(i )?don ?t know|n/a|\?+|-+)")
_EQUALS = r"=>|->|(?<=[\w)]) ?→ ?(?=[-0-9.])|~?=+|≈|:=?|\b(?:is|equals)\b"
_LABELLED_IN_WORDS = (
    r"(?P<value>.+) (?:in|for|at) (?P<label>[^\W0-9].*)",
    r"(?P<value>.+)",
    r"(?P<value>.+) \((?P<label>[^\W0-9]\w*)\)",
    r"(?P<label>state [0-9]+|(?!and |then )[^\W0-9]\w*(?:\([^()]*\))?) (?P<value>(?!- ).+)",
)


class Entry(NamedTuple):
    label: str
    value: Any


@dataclass(frozen=True)
class Form:
    """What an answer looks like. It says nothing of which answer is right."""

    kind: str
    count: int = 1
    options: Sequence[str] = ()
    prompt: str | None = None  # gives the order of labelled entries; without it they are only shown

    def describe(self) -> str:
        listed = " or ".join([", ".join(self.options[:-1]), *self.options[-1:]])
        one, several = {
            NUMBER: ("a number, such as 0.25 or 1/4", "numbers"),
            YES_NO: ("true or false", "answers (yes or no)"),
            CHOICE: (listed, f"answers ({listed})"),
            EXPRESSION: (
                "an expression in alpha, such as 2alpha - alpha^2",
                "expressions in alpha",
            ),
        }[self.kind]
        return one if self.count == 1 else f"{self.count} {several}, with commas between them"

    def read(self, answer: Any) -> list[Entry]:
        """One entry for each thing asked for. A choice's value lists the options that it names."""
        text = _as_text(answer)
        if len(text) > MAX_LENGTH:
            raise Unreadable(f"It has more than {MAX_LENGTH} characters.")
        text = spelling.plain(text)
        if not text.strip("()[].,; \n") or _SKIPPED.fullmatch(text):
            raise Blank
        text = re.sub(r"^\.\.\.\s*", "", text)  # the dots that the cell came with
        text = re.sub(r"(?<=[-+*/^=])\s*\n|\n\s*(?=[+*/^=]|- )", " ", text).strip(",; \n")
        text = remarks.removed(text)
        if self.count == 1:
            return [self._only_entry(text)]
        if shared := remarks.for_every_entry(text, self.count):
            return [Entry("", self._value(shared))] * self.count
        return self._in_order(self._entries(text))

    def can_read(self, answer: Any) -> bool:
        with suppress(Unreadable):
            return bool(self.read(answer))
        return False

    def reading(self, answer: Any) -> str:
        """An answer as it is understood, to show to the student."""
        return self.as_understood(self.read(answer))

    def as_understood(self, entries: Sequence[Entry]) -> str:
        shown = [
            f"{label} = " * bool(label and self.count > 1) + self.show([value])
            for label, value in entries
        ]
        return self._joined(shown)

    def show(self, values: Sequence[Any]) -> str:
        def one(value: Any) -> str:
            if self.kind == YES_NO:
                return ("false", "true")[value] if self.count == 1 else ("no", "yes")[value]
            if self.kind == NUMBER:
                return markup.numeral(value)
            return " or ".join(value) if self.kind == CHOICE else value

        return self._joined(list(map(one, values)))

    def _joined(self, shown: Sequence[str]) -> str:
        return ("; " if self.kind == CHOICE else ", ").join(shown)

    def _only_entry(self, text: str) -> Entry:
        if self.kind in (YES_NO, CHOICE):
            text = options.without_explanation(text, self.options)
        if self.kind == CHOICE:
            return self._entry(text)  # several options are a tie
        inner = lists.unwrapped(text)
        # A bare 1,5 has a decimal comma, but (1,5) is a pair.
        separator = r"[;\n]|,\s" if inner == text else "[;,\n]"
        if (found := len(lists.split(inner, separator))) > 1:
            raise self._miscounted(found)
        return self._entry(inner)

    def _entries(self, text: str) -> list[Entry]:
        """Try each way of separating entries. Two that give different numbers are ambiguous."""
        names, text = self._labels_in_front(lists.without_vector_signs(text.removesuffix(".")))
        readings: list[list[Entry]] = []
        reasons: list[Unreadable] = []
        for pieces in self._splits(text):
            try:
                readings.append(list(map(self._entry, pieces)))
            except Ambiguous:
                raise
            except Unreadable as reason:
                reasons.append(reason)
            if readings and self.kind == CHOICE:
                break  # weaker separators join tied options
        if not readings:
            ways = (lists.split(text, way) for way in (lists.SEMICOLONS, lists.COMMAS_OR_AND))
            raise reasons[0] if reasons else self._miscounted(max(map(len, ways)))
        shown = dict.fromkeys(self.show([value for _, value in entries]) for entries in readings)
        if len(shown) > 1:
            raise Ambiguous(
                f"It could be {' or '.join(f'({one})' for one in shown)}. Write decimals with a "
                "point, and put a comma and a space between entries."
            )
        if names:
            return [Entry(name, value) for name, (_, value) in zip(names, readings[0])]
        return readings[0]

    def _labels_in_front(self, text: str) -> tuple[list[str], str]:
        """Take the left side off `w = (1, 2)` or `V(A), V(B) = 1, 2`, and keep its labels."""
        *before, last = lists.split(text, _EQUALS) or [text]
        inner = lists.unwrapped(last)
        if not before or not any(self._splits(inner)):
            return [], text
        names = lists.split(lists.unwrapped(before[0]), lists.COMMAS_OR_AND)
        if len(before) == 1 and len(names) == self.count and not re.search("^[-0-9]", names[0]):
            return names, inner
        is_one_name = len(before) == 1 and re.fullmatch(r"[^\W0-9_A-E]+", before[0])
        is_whole_list = inner != last and len(lists.split(text, "[,;\n]")) == 1
        has_no_labels = len(names) == 1 or re.search("^[-0-9]", names[0])
        return ([], inner) if is_one_name or (is_whole_list and has_no_labels) else ([], text)

    def _splits(self, text: str) -> Iterator[tuple[str, ...]]:
        """Each way of cutting the text into as many entries as are asked for."""
        ways = [lists.SEMICOLONS, lists.COMMAS, lists.COMMAS_OR_AND, lists.SPACED_COMMAS]
        ways.append(lists.SPACES)
        if self.kind == YES_NO or len(self.options) == 2:  # with more options, a slash is a tie
            ways.append(lists.SLASHES)
        splits = [lists.split(text, way) for way in ways]
        if self.kind == YES_NO and re.fullmatch("(?i)[yntf]+", text):
            splits.append(list(text))
        different = dict.fromkeys(map(tuple, splits))
        return (pieces for pieces in different if len(pieces) == self.count)

    def _entry(self, text: str) -> Entry:
        """A value, after any label and working: `V(A) = 0.9 × 10 = 9`, or `slow in A`."""
        text = text.strip(", ")
        *before, last = lists.split(text, _EQUALS) or [text]
        if (
            re.search(r"[<>≤≥≠!]=|[=:]$", text)
            or re.fullmatch(r"[0-9.]+: ?[0-9.]+", text)
            and (self.count == 1 or " " not in text)
        ):
            raise NotUnderstood(text)
        if self.count > 1 and not before:
            return self._labelled_in_words(last)
        if before and self._starts_with_an_answer(before[0]):
            raise Ambiguous("It is not clear which part of it is your answer. Leave only that.")
        value = self._value(last)
        label, colon, _ = text.partition(":")
        working = before[len(lists.split(label, _EQUALS)) :] if colon else before
        if not colon:
            label = before[0] if before and not self._is_working(before[0]) else ""
        for step in filter(self._is_working, working):
            if not self.agree(self._value(step), value):
                raise Ambiguous(
                    f"{step} is not equal to {last}. Leave only the one that is your answer."
                )
        return Entry(label.strip(), value)

    def _labelled_in_words(self, text: str) -> Entry:
        """A value, which may have a label but no equals sign: `slow in A`, `2 (A)` or `A 2`."""
        for pattern in _LABELLED_IN_WORDS:
            if found := re.fullmatch(pattern, text):
                with suppress(NotUnderstood):
                    return Entry(found.groupdict().get("label", ""), self._value(found["value"]))
        raise NotUnderstood(text)

    def _starts_with_an_answer(self, label: str) -> bool:
        """In `8 if γ = 0.9` and `up = left`, the answer is not what follows the equals sign."""
        if self.kind in (YES_NO, CHOICE):
            return self.count == 1 and self.can_read(label.split()[0])
        starts = (label[: gap.start()] for gap in re.finditer(r"[ ,]+(?!x )[^\W0-9_]", label))
        return any(map(self._is_working, starts)) and not self._is_working(label)

    def _is_working(self, text: str) -> bool:
        """Whether what stands before an equals sign has a value. If not, it is a label."""
        with suppress(Unreadable):
            self._value(text)
            return self.kind in (NUMBER, EXPRESSION) and not re.fullmatch(r"A|[a-z]+ [0-9]+", text)
        return False

    def _value(self, text: str) -> Any:
        if self.kind == NUMBER:
            return numerals.number(text)
        if self.kind == EXPRESSION:
            with suppress(Unreadable):
                return markup.numeral(numerals.number(text))
            return expressions.tidied(text.rstrip(". "))
        return options.truth(text) if self.kind == YES_NO else options.named(text, self.options)

    def agree(self, given: Any, wanted: Any) -> bool:
        """Whether one value stands for another. Any of several tied options will do."""
        if self.kind == NUMBER:
            return abs(given - wanted) <= numerals.TOLERANCE
        if self.kind == EXPRESSION:
            return expressions.same(given, wanted)
        return set(given) <= set(wanted) if self.kind == CHOICE else given == wanted

    def _in_order(self, entries: list[Entry]) -> list[Entry]:
        names = [entry.label for entry in entries]
        if any(names) and not all(names):
            raise Ambiguous("Only some entries have a label. Label all of them, or none.")
        if not any(names) or self.prompt is None:
            return entries
        return [entries[position] for position in labels.order(names, self.prompt)]

    def _miscounted(self, found: int) -> Unreadable:
        has_commas_to_spare = self.kind == NUMBER and found > self.count
        return Unreadable(
            f"It has {found} {'entry' if found == 1 else 'entries'}."
            + " Write decimals with a point, and thousands with no comma." * has_commas_to_spare
        )


def _as_text(answer: Any) -> str:
    """Stored exams may compute an answer in Python. Its value is read as if it had been typed."""
    if isinstance(answer, str):
        return answer
    if isinstance(answer, np.ndarray):
        answer = answer.ravel().tolist()
    if typed.is_blank(answer):
        return ""
    if isinstance(answer, list | tuple):
        return f"[{'; '.join(_as_text(item) or '?' for item in answer)}]"
    if isinstance(answer, set | frozenset):
        return " or ".join(map(_as_text, answer))
    if isinstance(answer, bool | np.bool_):
        return str(answer)
    if isinstance(answer, Real) and (value := typed.number(answer)) is not None:
        return f"{value:.15g}"
    raise Unreadable("Its value is not a number, a word or a list of them.")
