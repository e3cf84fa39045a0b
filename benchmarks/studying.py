"""Time what a student waits for outside a lesson: the start page, the drill and the notes.

The browser is left out. The student's own records are not touched.
"""

import asyncio
import os
import random
import shutil
import tempfile
from pathlib import Path
from unittest import mock

import nbformat

from autograder.build.lesson import lessons
from benchmarks.measuring import ROOT, seconds
from benchmarks.results import Figure, Results
from rlcourse import notes
from rlcourse.commands.start_page import FilesWithProgress
from rlcourse.commands.workspace import NOTEBOOKS, START_PAGE
from rlcourse.exams.drilling import Drill

PAGE_SECONDS, CLICK_SECONDS = 2, 0.2


def time_start_page(results: Results, folder: Path, quick: bool) -> None:
    shutil.copytree(NOTEBOOKS, folder)
    files = FilesWithProgress(root_dir=str(folder))

    def open_page(label: str, target: float | None = PAGE_SECONDS) -> None:
        took = seconds(lambda: asyncio.run(files.get(START_PAGE)))
        results.row(f"Open the start page, {label}", Figure(took, at_most=target))

    open_page("with every lesson blank")
    in_numpy = [one for one in lessons(ROOT / "solutions") if one.exercises and not one.needs_torch]
    *earlier, latest = in_numpy[: 2 if quick else None]
    for lesson in earlier:
        nbformat.write(lesson.master, folder / f"{lesson.name}.ipynb")
    open_page(f"with {len(earlier)} lessons solved since the last time", None)
    asyncio.run(files.get(START_PAGE))  # it waits for any check that is still running
    open_page("with none changed")
    nbformat.write(latest.master, folder / f"{latest.name}.ipynb")
    open_page("with one more solved")


def time_drill(results: Results, n_questions: int) -> None:
    """Each figure is the slowest of the questions. The history grows with every one."""
    drill, reading, marking, asking = Drill(rng=random.Random(0)), [], [], []
    for _ in range(n_questions):
        for box in drill.boxes.values():
            text = "V(A) = 1/4, V(B) = 0.9 × 10 = 9 because of the discount"
            reading.append(seconds(lambda box=box, text=text: box.input.set_trait("value", text)))
            box.input.value = ""
        drill.mark_button.click()  # it first warns of the blanks
        marking.append(seconds(drill.mark_button.click))
        asking.append(seconds(drill.next_button.click))
    for label, times in (("Read an answer", reading), ("Mark", marking), ("Ask the next", asking)):
        row = f"{label}, in a drill of {n_questions} questions"
        results.row(row, Figure(max(times), at_most=CLICK_SECONDS))


def time_notes(results: Results, folder: Path) -> None:
    longest = notes.Notes("<p>V(s) &lt; max Q</p>" * 4500, 10, "edited")
    took = seconds(lambda: notes.NotesFile(folder).save(longest))
    results.row("Save the longest notes that are allowed", Figure(took, at_most=CLICK_SECONDS))


def run(results: Results, quick: bool) -> None:
    results.table("Studying", "Time")
    with (
        tempfile.TemporaryDirectory() as folder,
        mock.patch.dict(os.environ, XDG_DATA_HOME=folder, XDG_CACHE_HOME=folder),
    ):
        time_start_page(results, Path(folder, "work"), quick)
        time_drill(results, 3 if quick else 300)
        time_notes(results, Path(folder, "work"))
