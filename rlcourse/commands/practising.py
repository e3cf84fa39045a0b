"""Write a new practice midterm or drill."""

import random
from collections.abc import Sequence
from pathlib import Path

import click

from rlcourse.commands.workspace import write_notebook
from rlcourse.exams import bank, links
from rlcourse.exams.notebook import DRILL, NOTES, drill_notebook, practice_notebook
from rlcourse.exams.topics import topics_named


def write_exam(folder: Path, seed: int | None, named: Sequence[str]) -> Path:
    topics = _topics(named)
    seed = random.randrange(100_000) if seed is None else seed
    title = f"Practice midterm, seed {seed}" + f": {', '.join(topics)}" * bool(topics)
    notebook = practice_notebook(title, bank.draw(seed, topics), links.address(NOTES, folder))
    return write_notebook(folder, "_".join(["practice_exam", str(seed), *topics]), notebook)


def write_drill(folder: Path, named: Sequence[str]) -> Path:
    topics = _topics(named)
    return write_notebook(folder, "_".join([DRILL, *topics]), drill_notebook(topics))


def _topics(named: Sequence[str]) -> list[str]:
    try:
        return topics_named(named)
    except LookupError as error:
        raise click.UsageError(str(error)) from None
