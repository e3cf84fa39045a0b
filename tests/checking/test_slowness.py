"""The note on a right answer that is far slower than it need be."""

import itertools
import sys

import numpy as np
import pytest

from autograder.build.answers import run_source
from rlcourse import check
from rlcourse.checking import catalogue, slowness
from tests.support.lessons import LESSONS

RECOUNTING = """
import numpy as np
def play_bandit(pull, choose, n_arms, n_rounds):
    arms, rewards = [], []
    for _ in range(n_rounds):
        totals, counts = np.zeros(n_arms), np.zeros(n_arms, int)
        recount(totals, counts, arms, rewards)
        arms.append(choose(totals, counts))
        rewards.append(pull(arms[-1]))
    return arms
def recount(totals, counts, arms, rewards):
    for arm, reward in zip(arms, rewards): totals[arm] += reward; counts[arm] += 1
"""


def answer_in(source):
    run_source(source, variables := {"__name__": "__main__"})
    return variables["play_bandit"]


@pytest.fixture
def takes(monkeypatch):
    """Say how many times the solution's time each timing finds. It returns the timings not used."""

    def say(*times, finished=True):
        needs = slowness.workloads()["play_bandit"].needs
        waiting = [(factor * needs, finished) for factor in times]
        monkeypatch.setattr(slowness, "seconds_on_our_machine", lambda work: waiting.pop(0))
        return waiting

    return say


@pytest.mark.parametrize(("finished", "words"), [(True, "about 40"), (False, "more than 40")])
def test_a_very_slow_answer_passes_with_a_note(takes, finished, words):
    takes(43, 43, finished=finished)
    result = check(answer_in(RECOUNTING))
    assert result.passed and f"{words} times as long" in result.explanation
    assert "Slowest line" in dict(result.rows) and "earlier steps" in result.nudge


@pytest.mark.parametrize("times", [(1,), (5,), (100, 1)])
def test_a_fair_answer_gets_no_note_even_after_one_unlucky_timing(takes, times):
    takes(*times)
    assert "slow" not in str(check(answer_in(RECOUNTING)))


def test_an_answer_that_costs_the_demos_little_is_not_slow():
    workload = slowness.Workload(print, needs=0.001, repeats=50, nudge="")
    assert not workload.is_slow(0.1) and workload.is_slow(1)


def test_nothing_is_timed_for_a_wrong_answer_a_hidden_check_or_a_grader(takes, monkeypatch):
    unused = takes(100)
    assert not check(answer_in(RECOUNTING.replace("+= 1", "+= 2")))
    assert check(answer_in(RECOUNTING), show=False)
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    assert check(answer_in(RECOUNTING)) and unused


@pytest.mark.parametrize("trouble", ["raise MemoryError", "raise SystemExit", "print('chatter')"])
def test_trouble_on_the_large_input_leaves_a_quiet_pass(trouble, capsys):
    header = "n_rounds):\n    arms"
    source = RECOUNTING.replace(header, f"n_rounds):\n    if n_rounds == 2000: {trouble}\n    arms")
    assert check(answer_in(source)).passed and "chatter" not in capsys.readouterr().out
    assert sys.gettrace() is None


def test_an_answer_that_never_ends_on_the_large_input_is_stopped_and_shown():
    stuck = "n_rounds):\n    while n_rounds == 2000: int()\n    arms"
    result = check(answer_in(RECOUNTING.replace("n_rounds):\n    arms", stuck)))
    assert result.passed and "while n_rounds == 2000" in dict(result.rows)["Slowest line"]


def test_the_slowest_line_is_found_in_a_helper():
    answer, workload = answer_in(RECOUNTING), slowness.workloads()["play_bandit"]
    a_tick_a_line = itertools.count().__next__
    line = slowness.slowest_line(workload.prepare(answer, None), a_tick_a_line)
    assert line.startswith("line 12, in recount:  for arm, reward")


@pytest.mark.parametrize("name", slowness.workloads())
def test_each_workload_suits_its_exercise(name):
    """A check hides the errors of a workload, so a broken one would only lose its note."""
    solution = LESSONS[catalogue.index()[name]].answers[name]
    slowness.workloads()[name].prepare(solution, np.random.default_rng(0))()
