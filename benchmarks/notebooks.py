"""Run every notebook in a new Jupyter kernel, as Run All would, and then move its sliders."""

import ast
import copy
import tempfile
import time
from datetime import datetime
from typing import NamedTuple

import nbformat
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell
from traitlets.config import Config

from autograder.build.lesson import lessons, runnable
from autograder.demo import fill_in
from benchmarks.measuring import ROOT, machine
from benchmarks.results import Figure, Results, megabytes
from rlcourse import cells, extras
from rlcourse.cells import Notebook

SECONDS, SHORTER = 60, {"01_mdps": 20, "02_planning": 20}
CHECK_SECONDS, MOVE_SECONDS, MEGABYTES = 1, 0.2, 1000
TORCH_SECONDS, TORCH_CHECK_SECONDS, TORCH_MEGABYTES = 180, 2, 1500

# Move each slider to each of its first twelve places, none of which has been drawn yet.
MOVE_SLIDERS = """
import gc, time
from benchmarks.measuring import own_peak_megabytes
from rlcourse.widgets import Explorer
moves = []
for explorer in [it for it in gc.get_objects() if type(it) is Explorer]:
    for slider in explorer.sliders.values():
        for index in range(1, min(len(slider.options), 13)):
            began = time.perf_counter()
            slider.index = index
            moves.append(time.perf_counter() - began)
max(moves, default=0), own_peak_megabytes()
"""


class Run(NamedTuple):
    whole: float
    slowest_cell: float
    slowest_check: float
    slowest_move: float
    megabytes: float


def cell_seconds(cell: dict) -> float:
    stamps = cell["metadata"]["execution"]
    began, ended = (stamps[f"iopub.status.{state}"] for state in ("busy", "idle"))
    return (datetime.fromisoformat(ended) - datetime.fromisoformat(began)).total_seconds()


def cell_limit(notebook: Notebook) -> int:
    return TORCH_SECONDS if extras.needs_torch(notebook["cells"]) else SECONDS


def run_all(notebook: Notebook, cold: bool = False) -> Run:
    notebook = nbformat.from_dict(copy.deepcopy(notebook))
    notebook["cells"].append(new_code_cell(MOVE_SLIDERS))
    with tempfile.TemporaryDirectory() as folder, machine(cold) as environment:
        sockets = Config(KernelManager={"transport": "ipc", "ip": f"{folder}/kernel"})
        client = NotebookClient(
            notebook, timeout=cell_limit(notebook), config=sockets, shutdown_kernel="immediate"
        )
        began = time.perf_counter()
        *ran, sliders = client.execute(cwd=folder, env=environment).cells
        whole = time.perf_counter() - began - cell_seconds(sliders)
    slowest_check = max(map(cell_seconds, filter(cells.is_check, ran)), default=0)
    slowest_cell = max(cell_seconds(cell) for cell in ran if "execution" in cell["metadata"])
    slowest_move, memory = ast.literal_eval(sliders.outputs[-1].data["text/plain"])
    return Run(whole, slowest_cell, slowest_check, slowest_move, memory)


def run(results: Results, quick: bool) -> None:
    results.table(
        "Notebook",
        "Blank",
        "Solved, cold",
        "Solved, warm",
        "Slowest check",
        "Slowest slider move",
        "Peak memory",
    )
    by_name = {lesson.name: lesson for lesson in lessons(ROOT / "solutions")}
    for path in sorted(ROOT.glob("notebooks/*.ipynb"))[: 1 if quick else None]:
        blank, lesson = nbformat.read(path, 4), by_name.get(path.stem)
        if not any(cell["cell_type"] == "code" for cell in blank["cells"]):
            continue
        if lesson and not runnable([lesson]):
            continue
        solved = lesson.master if lesson else as_marked(blank)
        cold, warm = run_all(solved, cold=not quick), run_all(solved)
        _, _, checking, moving, memory = map(max, cold, warm)
        limit, check_limit, memory_limit = (
            (TORCH_SECONDS, TORCH_CHECK_SECONDS, TORCH_MEGABYTES)
            if extras.needs_torch(blank["cells"])
            else (SHORTER.get(path.stem, SECONDS), CHECK_SECONDS, MEGABYTES)
        )
        results.row(
            path.stem,
            Figure(run_all(blank).whole, at_most=limit),
            Figure(cold.whole, at_most=limit),
            Figure(warm.whole, at_most=limit),
            Figure(checking, at_most=check_limit) if checking else None,
            Figure(moving, at_most=MOVE_SECONDS) if moving else None,
            megabytes(memory, memory_limit),
        )


def as_marked(exam: Notebook) -> Notebook:
    """A practice midterm whose last cell asks for the marks and the worked solutions."""
    asked = {
        cell["id"]: cell["source"].replace("finished=False", "finished=True")
        for cell in exam["cells"]
    }
    return fill_in(exam, asked)
