"""Grade an ordinary nbgrader assignment with rlgrade and with stock nbgrader, in one run."""

import shutil
import tempfile
from pathlib import Path

from autograder.course.nbgrader_import import api
from benchmarks.invented_classes import ordinary_course
from benchmarks.measuring import Cost, cost
from benchmarks.results import Figure, Results, megabytes

FASTER, LESS_CPU, GROWTH = 15, 5, 11


def scores(root: Path) -> dict[str, float]:
    with api.Gradebook(f"sqlite:///{root / 'gradebook.db'}") as gradebook:
        return {
            submission.student_id: submission.score
            for submission in gradebook.assignment_submissions("ps")
        }


def run(results: Results, quick: bool) -> None:
    def timed(root: Path, command: str, note: object, cold: bool = False) -> Cost:
        taken = cost(root, *command.split(), cold=cold and not quick)
        label = f"{command}, {note}"
        results.row(label, Figure(taken.wall), Figure(taken.cpu), megabytes(taken.megabytes))
        return taken

    size = 2 if quick else 100
    results.table("Command, students", "Wall", "CPU", "Peak memory")
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        course = ordinary_course(folder / "ours", size)
        stock, first = (
            shutil.copytree(course.root, folder / grader) for grader in ("stock", "first")
        )
        (stock / "nbgrader_config.py").unlink()
        timed(first, "rlgrade grade ps", f"{size}, cold", cold=True)
        theirs = timed(stock, "nbgrader autograde ps", size)
        ours = timed(course.root, "rlgrade grade ps", size)
        if scores(course.root) != scores(stock):
            raise RuntimeError("Our scores differ from stock nbgrader's.")
        timed(course.root, "rlgrade grade ps", f"{size}, nothing new")
        large = ordinary_course(folder / "large", 10 * size)
        tenfold = timed(large.root, "rlgrade grade ps", f"{10 * size:,}")
        their_pages = timed(stock, "nbgrader generate_feedback ps", size)
        our_pages = timed(course.root, "rlgrade feedback ps", size)
        timed(large.root, "rlgrade feedback ps", f"{10 * size:,}")

    results.table("Ratio", "Wall", "CPU")
    results.row(
        "Stock nbgrader's grading over ours",
        Figure(theirs.wall / ours.wall, "×", at_least=FASTER),
        Figure(theirs.cpu / ours.cpu, "×", at_least=LESS_CPU),
    )
    results.row(
        "Stock nbgrader's feedback over ours",
        Figure(their_pages.wall / our_pages.wall, "×", at_least=1),
        Figure(their_pages.cpu / our_pages.cpu, "×"),
    )
    results.row(
        "Ten times the class over the class",
        Figure(tenfold.wall / ours.wall, "×", at_most=GROWTH),
        Figure(tenfold.cpu / ours.cpu, "×"),
    )
