"""Edits of a solution: the endless ones, the pairs of mistakes, and the mutants."""

import shutil
from dataclasses import replace

import pytest
from click.testing import CliRunner

from autograder.build import Mistake
from autograder.build.answers import Answers
from autograder.build.edited_runs import EditedRuns
from autograder.build.suites import record
from autograder.mutants import survey
from rlcourse.checking import plain
from rlcourse.checking.exercise import Exercise
from tests.support.lessons import LESSONS

COUNT_UP = """# answer: count_up
def count_up(n):
    steps = 0
    while steps < n:
        steps += 1
    return steps"""
LINE = "# answer: line\ndef line(x):\n    return 2 * x + 3"
SLOPE = Mistake("slope", "2 *", "5 *", "a steeper line.", "How steep?")
HEIGHT = Mistake("height", "+ 3", "+ 7", "a higher line.", "How high?")
SQUARE = Mistake("square", "x +", "x**2 +", "a curve.", "Is it straight?")
POINTS = Exercise(cases=lambda rng: [dict(x=x) for x in rng.normal(size=5).tolist()])


def answers_of(source):
    return Answers([dict(cell_type="code", source=source, metadata={})])


@pytest.mark.parametrize(
    ("step", "ends"),
    [("1", [True] * 3), ("1 / 16", [True] * 3), ("1 / 64", [True, False]), ("0", [False])],
)
def test_an_edit_is_stopped_by_its_iterations_and_not_by_the_clock(step, ends):
    exercise = Exercise(cases=lambda rng: (), seconds=10**6)
    cases = [plain.encode(dict(n=n)) for n in (3, 5000, 4)]
    runs = EditedRuns("count_up", exercise, answers_of(COUNT_UP), cases)
    edit = runs.answer({"count_up": COUNT_UP.replace("+= 1", f"+= {step}")})
    assert ["value" in outcome for outcome in runs.outcomes(edit)] == ends


def pairs(mistakes, source=LINE, stock=None):
    suite = record("line", POINTS, answers_of(source), mistakes, seeds=[0, 1], stock=stock)
    return [mistake for mistake in suite.mistakes if "derived" in mistake]


@pytest.fixture
def stock():
    """Its pairs are marked, to tell them from those that are recorded afresh."""
    suite = record("line", POINTS, answers_of(LINE), [SLOPE, HEIGHT, SQUARE])
    marked = [m | {"marked": True} if "derived" in m else m for m in suite.mistakes]
    return replace(suite, mistakes=marked)


def test_the_stocks_pairs_are_taken_and_are_what_would_be_recorded(stock):
    mistakes = [SLOPE, HEIGHT, SQUARE]
    afresh = pairs(mistakes)
    assert len(afresh) == 3
    assert pairs(mistakes, stock=stock) == [pair | {"marked": True} for pair in afresh]


@pytest.mark.parametrize(
    ("mistakes", "source"),
    [
        ([SLOPE, HEIGHT], LINE),
        ([SLOPE, HEIGHT, replace(SQUARE, new="x**3 +")], LINE),
        ([SLOPE, HEIGHT, replace(SQUARE, matches="a parabola.")], LINE),
        ([SLOPE, HEIGHT, SQUARE, Mistake("sign", "return ", "return -", "a fall.", "Up?")], LINE),
        ([SLOPE, HEIGHT, SQUARE], f"{LINE}.5"),
    ],
    ids=["one fewer", "another edit", "other words", "one more", "another solution"],
)
def test_pairs_are_recorded_afresh_after_any_change(stock, mistakes, source):
    assert pairs(mistakes, source, stock) == pairs(mistakes, source) != []


def test_a_mutant_that_passes_fails_the_run_unless_it_is_listed(tmp_path, monkeypatch):
    folder = shutil.copytree(LESSONS["02_planning"].folder, tmp_path / "02_planning")
    monkeypatch.setattr(survey, "CHECKOUT_SOLUTIONS", tmp_path)
    counts, survivors = survey.try_exercise((folder, "value_iteration"), naming=False)
    assert counts["caught"] and counts["equivalent"] and not survivors
    (folder / "equivalent.toml").unlink()
    done = CliRunner().invoke(survey.main, ["value_iteration"])
    assert done.exit_code == 1 and done.output.count('= "why"') == counts["equivalent"]
