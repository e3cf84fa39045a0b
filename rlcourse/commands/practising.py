"""Write a new practice midterm or drill."""

import itertools
import json
import random
from collections.abc import Sequence
from pathlib import Path

import click

from rlcourse.cells import Notebook
from rlcourse.exams import bank, links
from rlcourse.exams.notebook import DRILL, NOTES, drill_notebook, practice_notebook
from rlcourse.exams.topics import topics_named


def write_exam(folder: Path, seed: int | None, named: Sequence[str]) -> Path:
    topics = _topics(named)
    seed = random.randrange(100_000) if seed is None else seed
    title = f"Practice midterm, seed {seed}" + f": {', '.join(topics)}" * bool(topics)
    notebook = practice_notebook(title, bank.draw(seed, topics), links.address(NOTES, folder))
    return _write_new(folder, "_".join(["practice_exam", str(seed), *topics]), notebook)


def write_drill(folder: Path, named: Sequence[str]) -> Path:
    topics = _topics(named)
    return _write_new(folder, "_".join([DRILL, *topics]), drill_notebook(topics))


def _topics(named: Sequence[str]) -> list[str]:
    try:
        return topics_named(named)
    except LookupError as error:
        raise click.UsageError(str(error)) from None


def _write_new(folder: Path, stem: str, notebook: Notebook) -> Path:
    """Write under a name that no file has, so that nobody's answers are lost."""
    names = itertools.chain([stem], (f"{stem}-{copy}" for copy in itertools.count(2)))
    path = next(
        candidate
        for candidate in (folder / f"{name}.ipynb" for name in names)
        if not candidate.exists()
    )
    try:
        with path.open("x", encoding="utf-8") as file:
            json.dump(notebook, file, indent=1)
    except OSError as error:
        raise click.ClickException(f"Cannot write {path}: {error.strerror}.") from None
    return path
