"""Time each `rlcourse` command as a whole process."""

import copy
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import nbformat

from autograder.build.lesson import Lesson, lessons, runnable
from benchmarks.measuring import BIN, ROOT, Cost, cost, machine, peak_of_children
from benchmarks.results import Figure, Results, megabytes

# The command, the same on ten times the input, and the target in seconds.
COMMANDS = [
    ("--help", None, 0.3),
    ("check solved.ipynb", "check long.ipynb", None),
    ("check course", None, None),
    ("submit solved.ipynb --collaborators Ada", "submit long.ipynb --collaborators Ada", None),
    ("export course", None, None),
    ("exam", None, 2),
    ("exam --topics planning", None, 2),
    ("drill --topics planning", None, 2),
    ("blank 2", None, 2),
]


def write_notebooks(folder: Path, quick: bool) -> None:
    solved = Lesson(ROOT / "solutions/02_planning").master
    nbformat.write(solved, folder / "solved.ipynb")
    long = copy.deepcopy(solved)
    for number in range(9 * len(solved.cells)):
        long.cells.append(nbformat.v4.new_code_cell(f"tried = np.arange({number}).sum()\ntried"))
    nbformat.write(long, folder / "long.ipynb")
    (folder / "course").mkdir()
    with_exercises = [lesson for lesson in lessons(ROOT / "solutions") if lesson.exercises]
    for lesson in runnable(with_exercises[: 1 if quick else None]):
        nbformat.write(lesson.master, folder / "course" / f"{lesson.name}.ipynb")


def start_lab(folder: Path, cold: bool) -> Cost:
    """Copy the notebooks to a new folder, and wait until JupyterLab says that it is ready."""
    shutil.rmtree(folder / "work", ignore_errors=True)
    command = [BIN / "rlcourse", "lab", "work", "--no-browser", "--ip=127.0.0.1"]
    with machine(cold) as environment, peak_of_children() as peak:
        began = time.perf_counter()
        with subprocess.Popen(
            command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        ) as server:
            if not any(b"is running at" in line for line in server.stdout or ()):
                raise RuntimeError("JupyterLab did not start.")
            wall = time.perf_counter() - began
            server.kill()  # it can miss a polite signal that comes as it starts
            server.communicate()
    return Cost(wall, 0, peak[0], "")


def run(results: Results, quick: bool) -> None:
    results.table("Command", "Cold", "Warm", "10× the cells", "Peak memory")
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        write_notebooks(folder, quick)
        for words, larger, limit in COMMANDS:
            cold = cost(folder, "rlcourse", *words.split(), cold=not quick)
            warm = cost(folder, "rlcourse", *words.split())
            large = cost(folder, "rlcourse", *larger.split()) if larger else None
            results.row(
                f"rlcourse {words.removesuffix(' --collaborators Ada')}",
                Figure(cold.wall),
                Figure(warm.wall, at_most=limit),
                Figure(large.wall, at_most=12 * warm.wall) if large else None,
                megabytes(max(timing.megabytes for timing in (cold, warm, large) if timing)),
            )
        cold, warm = start_lab(folder, cold=not quick), start_lab(folder, cold=False)
        results.row(
            "rlcourse lab", Figure(cold.wall), Figure(warm.wall), None, megabytes(warm.megabytes)
        )
