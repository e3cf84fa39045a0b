"""The benchmarks still run, and cover every command. No time is asserted."""

import inspect
import re
from importlib import import_module

import pytest

from autograder.cli import main as rlgrade
from benchmarks.__main__ import PARTS
from benchmarks.results import Figure, Results
from rlcourse.cli import main as rlcourse
from tests.support.courses import ROOT, run
from tests.term import invented_term


def test_misses_are_marked_counted_and_ranked(capsys):
    results = Results()
    results.table("Work", "Time", "Ratio")
    results.row("easy", Figure(0.5, at_most=1), Figure(30.0, "×", at_least=15))
    assert not results.any_missed()
    results.row("hard", Figure(1.5, at_most=1), Figure(5.0, "×", at_least=15))
    results.row("free", Figure(99.0), None)
    assert results.any_missed()
    results.print_worst_gaps()
    printed = capsys.readouterr().out
    assert "| hard | **1.50 s** | **5.0×** |\n| free | 99.0 s |  |" in printed
    assert "2 of 4 figures miss" in printed
    assert re.findall(r"^- (.*): .*", printed, re.M)[:2] == ["hard: Ratio", "hard: Time"]


def test_every_part_loads_and_every_command_has_a_benchmark():
    sources = [inspect.getsource(import_module(f"benchmarks.{part}")) for part in PARTS]
    sources.append(inspect.getsource(invented_term))  # it lists the commands of a term
    timed = set(re.findall(r'"(?:rlcourse |rlgrade )?([a-z]+)[ ",]', "\n".join(sources)))
    assert {*rlcourse.commands, *rlgrade.commands} <= timed


@pytest.mark.slow
def test_a_quick_run_of_the_cheap_parts():
    """The others take minutes even so. `make benchmarks ARGS=--quick` tries them all."""
    parts = "checks", "widgets", "notebooks", "plain_loops", "slowness", "env_steps"
    printed = run("python", "-m", "benchmarks", "--quick", *parts, cwd=ROOT).stdout
    assert printed.count("|---|") >= len(parts)
