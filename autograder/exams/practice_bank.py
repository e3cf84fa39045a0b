"""Record the practice bank and the ready-made practice notebooks."""

import json
import tomllib
from dataclasses import asdict

from autograder.exams.templates import Library
from rlcourse.cells import Notebook
from rlcourse.exams.notebook import DRILL, drill_notebook, practice_notebook
from rlcourse.exams.questions import Question

VARIANTS = 40  # of each template
Bank = dict[str, list[Question]]


def record_bank(library: Library) -> Bank:
    return {name: practice_variants(library, name) for name in library.templates}


def practice_variants(library: Library, name: str) -> list[Question]:
    """The first is the template's original, if it has one."""
    drawn = (library.draw(name, f"bank {i}", original=i == 0) for i in range(VARIANTS))
    return list({question.asked: question for question in drawn}.values())


def bank_text(bank: Bank) -> str:
    return json.dumps({name: list(map(asdict, variants)) for name, variants in bank.items()})


def ready_made(library: Library, bank: Bank) -> dict[str, Notebook]:
    listed = tomllib.loads((library.folder / "ready_made.toml").read_text("utf-8"))
    return {DRILL: drill_notebook()} | {
        name: practice_notebook(
            name.replace("_", " ").capitalize(), [bank[template][0] for template in names]
        )
        for name, names in listed.items()
    }
