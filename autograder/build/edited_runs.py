"""Run edits of a solution on an exercise's cases, and stop the endless ones early.

A check gives an endless answer seconds of CPU time. An edit is stopped sooner, and at the same
point on every machine: when its `while` loops have gone round far more often than the solution's.
"""

import ast
import math
from collections.abc import Iterator, Sequence
from typing import Any

from autograder.build.answers import Answers, run_source
from rlcourse.checking.exercise import Exercise
from rlcourse.checking.probing import Outcome, probe
from rlcourse.checking.time_limit import Overrun

FREE_ITERATIONS = 1000  # any edit may take this many on a case
ITERATION_FACTOR = 20  # and this many more for each that the solution takes
COUNTER = "_count_iteration"


class EditedRuns:
    """The edits of one exercise, on these encoded cases."""

    def __init__(
        self, name: str, exercise: Exercise, answers: Answers, cases: Sequence[Any]
    ) -> None:
        self._name, self._exercise, self._answers, self._cases = name, exercise, answers, cases
        self._iterations, self._limit = 0, math.inf
        self._solutions_iterations: dict[int, int] = {}

    def answer(self, sources: dict[str, str]) -> Any:
        """What the answer would be if these cells held other sources."""
        return self._answers.edited(self._name, sources, self._run_counting)

    def outcomes(self, answer: Any, n_cases: int | None = None) -> Iterator[Outcome]:
        """Probe an answer, a case at a time. It stops after the first case that does not end."""
        for index in range(len(self._cases[:n_cases])):
            outcome = self._probe(answer, index, self._limit_on(index))
            if self._iterations > FREE_ITERATIONS and index not in self._solutions_iterations:
                self._probe(self.answer(self._answers.sources), index, math.inf)
                self._solutions_iterations[index] = self._iterations
                outcome = self._probe(answer, index, self._limit_on(index))
            yield outcome
            if "overrun" in outcome:
                return

    def _limit_on(self, index: int) -> int:
        """The solution's iterations are counted only once an edit has used up the free ones."""
        return FREE_ITERATIONS + ITERATION_FACTOR * self._solutions_iterations.get(index, 0)

    def _probe(self, answer: Any, index: int, limit: float) -> Outcome:
        self._iterations, self._limit = 0, limit
        try:
            return probe(self._exercise, answer, self._cases[index])
        finally:
            self._limit = math.inf

    def _run_counting(self, source: str, namespace: dict[str, Any]) -> None:
        """Run a cell with each `while test` changed to `while count() and test`."""
        if "while" not in source:
            return run_source(source, namespace)
        tree = ast.parse(source)
        for node in ast.walk(tree):
            if isinstance(node, ast.While):
                count = ast.Call(ast.Name(COUNTER, ast.Load()), [], [])
                node.test = ast.BoolOp(ast.And(), [count, node.test])
        namespace[COUNTER] = self._count_iteration
        run_source(source, namespace, ast.fix_missing_locations(tree))

    def _count_iteration(self) -> bool:
        self._iterations += 1
        if self._iterations > self._limit:
            raise Overrun
        return True
