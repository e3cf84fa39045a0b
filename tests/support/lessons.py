"""The course's lessons, for tests."""

import json
import warnings
from functools import cache
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import pytest

from autograder.build import Lesson, lessons
from autograder.build.answers import run_source
from rlcourse.checking.judging import judge
from rlcourse.checking.probing import observe

ROOT = Path(__file__).parents[2]


def skip_unless_it_runs(lesson):
    """Skip this test, or this whole file, if the lesson needs PyTorch and that is not installed."""
    if lesson.lacks_torch:
        pytest.skip(f"{lesson.name} needs PyTorch", allow_module_level=True)


class SkippingLesson(Lesson):
    """A test that asks for its answers is skipped if they cannot be run here."""

    @property
    def answers(self):
        skip_unless_it_runs(self)
        return super().answers

    @property
    def alternatives(self):
        skip_unless_it_runs(self)
        return super().alternatives


LESSONS = {lesson.name: SkippingLesson(lesson.folder) for lesson in lessons(ROOT / "solutions")}


def solutions(name):
    """A lesson's given and answer definitions, by name."""
    return LESSONS[name].solutions()


class SolvedRun(NamedTuple):
    variables: dict
    cards: dict  # the status of each card that a cell showed, by the cell's id
    warnings: list


@cache
def run_solved(name):
    """Run every cell of a solved lesson in this process, and draw its figures. This is slow."""
    import matplotlib.pyplot as plt

    skip_unless_it_runs(LESSONS[name])
    variables, cards = {"__name__": "__main__"}, {}
    time_stands_still = mock.patch("rlcourse.experiments.budget.perf_counter", lambda: 0.0)
    with time_stands_still, warnings.catch_warnings(record=True) as warned:
        for hidden_in_a_notebook in (DeprecationWarning, ResourceWarning):
            warnings.simplefilter("ignore", hidden_in_a_notebook)
        warnings.filterwarnings("ignore", "FigureCanvasAgg is non-interactive")
        for cell in LESSONS[name].master["cells"]:
            if cell["cell_type"] == "code":
                with mock.patch("rlcourse.checking.notebook_api._show") as show:
                    run_source(cell["source"], variables)
                cards[cell["id"]] = [call.args[0].status for call in show.call_args_list]
                for number in plt.get_fignums():
                    plt.figure(number).draw_without_rendering()
                plt.close("all")
    return SolvedRun(variables, cards, [str(warning.message) for warning in warned])


def solved(name):
    """Every variable of a solved lesson after all its cells have run, demos too."""
    return run_solved(name).variables


def verdict(exercise, suite, answer):
    return judge(exercise, suite, observe(exercise, answer, suite.cases))


def reference(entry):
    """The values and the tolerance of an entry in the table of independently known answers."""
    entries = json.loads((ROOT / "tests" / "reference_values.json").read_bytes())
    return next((e["values"], e["tolerance"]) for e in entries if e["id"] == entry)
