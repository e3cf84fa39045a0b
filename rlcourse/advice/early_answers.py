"""Keep Python from running an exam's answer before the exam's first cell has been run."""

from rlcourse import cells
from rlcourse.advice import card
from rlcourse.exams import answer_cells
from rlcourse.exams.answer_sheet import SHEET


def hold_back(lines: list[str]) -> list[str]:
    name = cells.header_name("".join(lines)) or ""
    if SHEET.is_started or not answer_cells.NAME.fullmatch(name):
        return lines
    return [f"__import__('sys').modules[{__name__!r}].explain({name!r})\n"]


def explain(name: str) -> None:
    advice = "To see how it is read, run the cell under the exam's instructions, and then this one."
    card.show(f"{name} counts as you have typed it.", advice)
