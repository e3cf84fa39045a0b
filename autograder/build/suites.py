"""Record an exercise's cases, with what its solution and its mistakes give on them."""

import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from autograder.build.answers import Answers
from autograder.build.blanking import starter_source
from autograder.build.mistakes import WrongAnswer
from autograder.build.wrong_outputs import wrong_outputs
from autograder.errors import Problem
from rlcourse.checking import plain
from rlcourse.checking.comparing import conform
from rlcourse.checking.exercise import Exercise
from rlcourse.checking.judging import judge
from rlcourse.checking.probing import observe
from rlcourse.checking.suite import Suite

VISIBLE_SEED = 0
MAX_DRAWS = 20


def draw_cases(name: str, exercise: Exercise, seeds: Sequence[int]) -> tuple[list[Any], int]:
    """Encode the cases of each seed, without repeats. Also say how many the first seed gave.

    A seed that happens to give only cases that are there already is drawn from again.
    """
    cases: dict[str, Any] = {}
    counts = []
    for seed in seeds:
        rng = np.random.default_rng([seed, zlib.crc32(name.encode())])
        n_before = len(cases)
        for _ in range(MAX_DRAWS):
            encoded = [plain.encode(case) for case in exercise.cases(rng)]
            cases |= {json.dumps(case): case for case in encoded}
            if len(cases) > n_before:
                break
        counts.append(len(cases))
    return list(cases.values()), counts[0]


def record(
    name: str,
    exercise: Exercise,
    answers: Answers,
    mistakes: Sequence[WrongAnswer] = (),
    points: float = 0,
    seeds: Sequence[int] = (VISIBLE_SEED,),
    of_helpers: Mapping[str, Sequence[WrongAnswer]] | None = None,
    stock: Suite | None = None,
) -> Suite:
    """Make a suite. The cases of the first seed are visible, and those of the others are hidden.

    `of_helpers` has the mistakes of the lesson's other exercises, which this one may call.
    `stock` is the installed suite of this name, whose pairs of mistakes need not be run again.
    """
    cases, n_visible = draw_cases(name, exercise, seeds)
    report = observe(exercise, answers[name], cases)
    if stuck := [outcome for outcome in report["outcomes"] if "value" not in outcome]:
        raise Problem(f"The solution in cell {name!r} fails on one of its cases: {stuck[0]}")
    values = [outcome["value"] for outcome in report["outcomes"]]
    suite = Suite(
        name,
        points,
        cases,
        expected=values
        if exercise.compares
        else [plain.encode(_form(plain.decode(v))) for v in values],
        n_visible=n_visible,
    )
    if not (result := judge(exercise, suite, report)).passed:
        _judge_openly(exercise, suite, values)
        raise Problem(f"The solution in cell {name!r} fails its own check.\n{result}")
    if starter := starter_source(answers.sources[name]):
        unmended = observe(exercise, answers.variant(name, starter), cases)
        if judge(exercise, suite, unmended).passed:
            raise Problem(f"The starter in cell {name!r} passes. Add a case that shows its fault.")
    outputs = wrong_outputs(exercise, suite, answers, {**(of_helpers or {}), name: mistakes}, stock)
    return replace(suite, mistakes=outputs)


def _judge_openly(exercise: Exercise, suite: Suite, outputs: list[Any]) -> None:
    """Let an error in the judge itself be seen. A check takes one for the answer's fault."""
    for case, output, expected in zip(*map(plain.decode, (suite.cases, outputs, suite.expected))):
        if exercise.judge:
            exercise.judge(case, conform(output, expected, exercise.returns), expected)


def _form(value: Any) -> Any:
    """Zeros in the shape of a value."""
    if isinstance(value, dict):
        return {key: _form(part) for key, part in value.items()}
    if isinstance(value, tuple):
        return tuple(map(_form, value))
    if isinstance(value, np.ndarray | int | float):
        return np.zeros(np.shape(value), dtype=int)
    return [] if isinstance(value, list) else value
