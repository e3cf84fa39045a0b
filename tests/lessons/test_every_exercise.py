"""What every exercise of the course must do. A new exercise is picked up by itself."""

import ast
import inspect
import textwrap

import numpy as np
import pytest

from autograder.build import Mistake
from autograder.build.blanking import blank_source
from autograder.build.suites import draw_cases, record
from rlcourse import check
from rlcourse.checking import catalogue, inspection, plain
from rlcourse.checking.judging import is_wrong
from rlcourse.checking.probing import probe
from rlcourse.checking.trials import try_case
from tests.support.both_ways import spec_of
from tests.support.lessons import LESSONS, verdict

EXERCISES = [
    pytest.param(lesson, name, id=f"{lesson.name}-{name}")
    for lesson in LESSONS.values()
    for name, exercise in lesson.exercises.items()
    if not exercise.example
]
each_exercise = pytest.mark.parametrize(("lesson", "name"), EXERCISES)


def right_answers(lesson, name):
    return {"the solution": lesson.answers[name]} | lesson.alternatives[name]


def wrong_answers(lesson, name):
    source = lesson.answers.sources[name]
    return [(m, lesson.answers.variant(name, m.apply(source))) for m in lesson.mistakes[name]]


def fails_a_case(exercise, suite, answer):
    """This stops at the first such case, and does not look for the mistake's name."""
    outcomes = (probe(exercise, answer, case) for case in suite.cases)
    return any(is_wrong(exercise, suite, *item) for item in enumerate(outcomes))


def has_a_loop(answer):
    """Whether its code, or that of a helper in its file, has a `for` or a `while`."""
    functions = inspection.functions_reached(answer)
    trees = (ast.parse(textwrap.dedent(inspect.getsource(function))) for function in functions)
    loop = ast.For | ast.While | ast.comprehension
    return any(isinstance(node, loop) for tree in trees for node in ast.walk(tree))


def test_a_loop_is_known_by_its_code_and_not_by_its_name():
    def total__in_loops(rewards):
        return sum(rewards)

    def total__somehow(rewards):
        while len(rewards) > 1:
            rewards = [rewards[0] + rewards[1], *rewards[2:]]
        return rewards[0]

    assert has_a_loop(total__somehow) and not has_a_loop(total__in_loops)


@each_exercise
def test_has_three_mistakes_and_an_alternative_in_loops(lesson, name):
    assert len({mistake.name for mistake in lesson.mistakes.get(name, ())}) >= 3
    assert any(map(has_a_loop, lesson.alternatives[name].values()))


@each_exercise
def test_each_mistake_has_its_words(lesson, name):
    for mistake in lesson.mistakes[name]:
        if isinstance(mistake, Mistake):
            assert mistake.matches and mistake.nudge, "an edit with no words is a WrongAnswer"
            assert lesson.exercises[name].compares, "its outputs are random, so use a WrongRule"


@each_exercise
def test_no_wrong_rule_or_clue_raises_an_error_on_the_first_case(lesson, name):
    """A check hides such errors, since a student's output may cause them."""
    exercise, suite = lesson.exercises[name], catalogue.find(name).suite
    trial = try_case(exercise, suite, 0, probe(exercise, lesson.answers[name], suite.cases[0]))
    assert trial.readable
    with np.errstate(all="ignore"):
        for suspect in (*exercise.suspects, *exercise.clues):
            suspect.fits(trial.case, trial.got, trial.expected)


@each_exercise
def test_the_legend_explains_each_part_of_a_case_that_is_not_an_argument(lesson, name):
    exercise = lesson.exercises[name]
    parameters = inspect.signature(lesson.answers[name]).parameters
    for case in map(plain.decode, catalogue.find(name).suite.cases):
        arguments = exercise.arguments(case)
        for key in case.keys() - {"seed"}:
            is_passed_as_it_is = key in parameters and arguments.get(key) is case[key]
            assert is_passed_as_it_is or key in exercise.legend, key


@each_exercise
def test_every_seed_hides_some_cases(lesson, name):
    for seed in (1, 2, 20270102):
        cases, n_visible = draw_cases(name, lesson.exercises[name], [0, seed])
        assert len(cases) > n_visible


@each_exercise
def test_right_answers_pass(lesson, name):
    for label, answer in right_answers(lesson, name).items():
        result = check(answer, name, show=False)
        assert result.passed, f"{label}: {result}"


@each_exercise
def test_blank_is_not_attempted(lesson, name):
    (cell,) = [cell for cell in lesson.master["cells"] if cell["id"] == name]
    blank = lesson.answers.variant(name, blank_source(cell))
    assert check(blank, name, show=False).status == "not attempted"


@each_exercise
def test_each_mistake_is_named(lesson, name):
    entry = catalogue.find(name)
    for mistake, answer in wrong_answers(lesson, name):
        result = verdict(entry.definition, entry.suite, answer)
        assert (result.status, result.mistake) == ("failed", mistake.name), f"{mistake}\n{result}"


@pytest.mark.slow
@each_exercise
def test_with_hidden_cases(lesson, name):
    exercise = lesson.exercises[name]
    another_course = record(name, exercise, lesson.answers, seeds=[2])
    released = spec_of(lesson.name).entries(lesson.name)[name].suite
    assert len(released.cases) > released.n_visible, "a graded exercise needs inputs that vary"
    for suite in (released, another_course):
        for label, answer in lesson.alternatives[name].items():
            result = verdict(exercise, suite, answer)
            assert result.passed, f"{label}: {result}"
    for mistake, answer in wrong_answers(lesson, name):
        result = verdict(exercise, released, answer)
        assert result.mistake == mistake.name, f"{mistake}\n{result}"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lesson", "name"), [p for p in EXERCISES if p.values[0].exercises[p.values[1]].random]
)
def test_chance_neither_fails_right_answers_nor_passes_wrong_ones(lesson, name):
    exercise = lesson.exercises[name]
    for seed in range(100, 108):
        suite = record(name, exercise, lesson.answers, seeds=[seed])  # judges the solution too
        for label, answer in lesson.alternatives[name].items():
            result = verdict(exercise, suite, answer)
            assert result.passed, f"{label}, seed {seed}: {result}"
        for mistake, answer in wrong_answers(lesson, name) if seed < 102 else []:
            assert fails_a_case(exercise, suite, answer), f"{mistake}, seed {seed}"
