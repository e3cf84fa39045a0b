"""Run every lesson with its answers written in plain loops, as many students write them."""

import re

from nbclient.exceptions import CellTimeoutError

from autograder.build.lesson import Lesson, lessons, runnable
from autograder.demo import another_way, fill_in
from benchmarks.measuring import ROOT
from benchmarks.notebooks import cell_limit, run_all
from benchmarks.results import Figure, Results

SECONDS, CELL_SECONDS = 120, 30
IN_LOOPS = re.compile(r"loops|at_a_time|_(\w+)_by_\1")  # such as gae__in_loops, or ..._row_by_row


def plain_loop_answers(lesson: Lesson) -> dict[str, str]:
    """An answer cell for each exercise that has a catalogued answer in plain loops."""
    return {
        name: another_way(lesson, name, way)
        for name, ways in lesson.alternatives.items()
        if (way := next(filter(IN_LOOPS.search, ways), None)) and not lesson.exercises[name].example
    }


def in_plain_loops(lesson: Lesson) -> tuple[Figure | None, Figure | None]:
    """The times of the whole lesson and of its slowest cell, with its answers in plain loops."""
    if not (sources := plain_loop_answers(lesson)):
        return None, None
    try:
        ran = run_all(fill_in(lesson.master, sources))
    except CellTimeoutError:
        return None, Figure(cell_limit(lesson.master), " s or more", at_most=CELL_SECONDS)
    whole = Figure(ran.whole, at_most=SECONDS)
    return whole, Figure(ran.slowest_cell, at_most=CELL_SECONDS)


def run(results: Results, quick: bool) -> None:
    results.table("In plain loops", "The lesson", "Slowest cell")
    for lesson in runnable(lessons(ROOT / "solutions"))[: 1 if quick else None]:
        results.row(lesson.name, *in_plain_loops(lesson))
