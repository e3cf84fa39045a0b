"""Take down each answer as its cell is run, and show the student how it is read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from rlcourse.checking.result import FAILED, NOT_ATTEMPTED, Result
from rlcourse.exams import answer_cells, own_python
from rlcourse.exams.forms import Form
from rlcourse.exams.unreadable import Blank, Unreadable


class Recorded(NamedTuple):
    text: str
    value: Any  # what the answer's variable was set to


def reading_card(subject: str, form: Form, answer: Any) -> tuple[Result, bool]:
    """A card that says how an answer is read, and whether it could be. This knows no key."""
    advice = f"Give {form.describe()}."
    try:
        headline = f"{subject} is read as {form.reading(answer)}. It is not marked yet."
    except Blank:
        return Result(subject, NOT_ATTEMPTED, f"{subject} is blank.", explanation=advice), False
    except Unreadable as reason:
        headline = f"{subject} cannot be read."
        return Result(subject, FAILED, headline, explanation=f"{reason} {advice}"), False
    return Result(subject, NOT_ATTEMPTED, headline), True


@dataclass
class AnswerSheet:
    """The answers that have been run in this kernel."""

    forms: Mapping[str, Form] | None = None  # an older graded form does not say what they are
    sealed: str = ""  # the practice exam that these are answers to
    is_started: bool = False
    recorded: dict[str, Recorded] = field(default_factory=dict)

    def start(self) -> None:
        """From now on, hand each answer's text to `record` in place of running it."""
        from IPython import get_ipython

        shell = get_ipython()
        if shell is None or self.is_started:
            return
        self.is_started = True
        shell.input_transformers_cleanup.append(self._transform)
        earlier: dict[str, str] = {}  # which were run too early to be read
        for source in shell.history_manager.input_hist_raw:
            for name, text in answer_cells.answers(source, self.forms).items():
                if not answer_cells.is_computed(name, source):
                    earlier[name] = text
        for name, text in earlier.items():
            self.record(name, text)

    def show(self, name: str) -> None:
        from IPython import get_ipython
        from IPython.display import display

        if self.forms and name in self.forms:
            card, _ = reading_card(name, self.forms[name], get_ipython().user_ns.get(name))
            display(card.bundle(), raw=True)

    def record(self, name: str, text: str) -> None:
        from IPython import get_ipython

        variables = get_ipython().user_ns
        variables[name] = own_python.value(text, variables, (self.forms or {}).get(name))
        self.recorded[name] = Recorded(text, variables[name])

    def _transform(self, lines: list[str]) -> list[str]:
        found = answer_cells.pieces("".join(lines), self.forms)
        if not any(name for name, _ in found):
            return lines
        sheet = f"__import__('sys').modules[{__name__!r}].SHEET"
        code = [f"{sheet}.record({name!r}, {text!r})" if name else text for name, text in found]
        code += [f"{sheet}.show({name!r})" for name in dict(found) if name]
        return [f"{line}\n" for line in code]


SHEET = AnswerSheet()
