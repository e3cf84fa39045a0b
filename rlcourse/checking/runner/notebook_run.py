"""Run a repaired notebook and judge its answers, for `rlcourse check` and for the grader alike."""

from collections.abc import Callable, Collection, Mapping
from contextlib import closing
from dataclasses import dataclass, field

from rlcourse import cells, extras
from rlcourse.cells import Cell, Notebook
from rlcourse.checking.catalogue import Entry
from rlcourse.checking.exercise import Exercise
from rlcourse.checking.result import FAILED, Result
from rlcourse.checking.runner import demos
from rlcourse.checking.runner.attempts import Attempts
from rlcourse.checking.runner.cell_runner import CellRunner, Failure
from rlcourse.checking.runner.session import CheckCode, Reply, Session
from rlcourse.checking.runner.supervision import MachineFault, Worker

# nbgrader sets this. Without it, an ordinary test that calls `check` passes whatever the answer is.
AS_UNDER_NBGRADER = "__import__('os').environ['NBGRADER_EXECUTION'] = 'autograde'"
# After this, a function is defined even if a type that it is annotated with is not. An ordinary
# test may look at annotations, so there it comes only before the second try.
LAZY_ANNOTATIONS = "from __future__ import annotations"


@dataclass
class Run:
    """What happened to a notebook's cells, by their positions, and to its exercises, by name."""

    replies: dict[int, Reply]  # none for a cell that was skipped
    failures: list[Failure]
    results: dict[str, Result] = field(default_factory=dict)
    judged_at: dict[str, int] = field(default_factory=dict)  # the place of the try that counts
    calls: dict[str, list[str]] = field(default_factory=dict)  # the earlier exercises that it uses
    behaviours: dict[str, str | None] = field(default_factory=dict)  # of mistakes with no name


@dataclass(frozen=True)
class Runner:
    """Runs notebooks that began as `blank`. An ordinary nbgrader assignment has no entries."""

    blank: Notebook
    entries: Mapping[str, Entry]
    checks: CheckCode
    start_worker: Callable[[], Worker]
    cell_seconds: float
    known_right: set[bytes] = field(default_factory=set)  # see `Judgement`

    def run(self, notebook: list[Cell]) -> Run:
        with closing(self.session()) as session:
            runner, attempts = self.run_in(session, notebook, self.entries)
        run = Run(runner.replies, runner.failures)

        def is_failing(name: str) -> bool:
            result = run.results.get(name)
            return result is not None and not (result.passed or result.waits_for)

        for name in self.entries:
            used = {other for attempt in attempts.made[name] for other in attempt.uses}
            counted = attempts.counted(name, is_failing)
            run.calls[name] = [other for other in run.results if other in used]
            run.judged_at[name] = counted.position if counted else len(notebook)
            run.results[name] = result = attempts.result(name, is_failing)
            if counted and result.status == FAILED and not (result.mistake or result.waits_for):
                run.behaviours[name] = counted.behaviour()
        return run

    def session(self) -> Session:
        session = Session(self.start_worker, self.checks if needs_checks(self.entries) else None)
        if extras.needs_torch(self.blank["cells"]):
            session.load_torch()
        return session

    def run_in(
        self,
        session: Session,
        notebook: list[Cell],
        entries: Mapping[str, Entry],
        optional: Collection[int] = (),
    ) -> tuple[CellRunner, Attempts]:
        """Run the cells and try these answers. Optional cells run only if an answer needs them."""
        handed_out = {cell["source"] for cell in self.blank["cells"]}
        runner = CellRunner(session, notebook, handed_out, self.cell_seconds)
        attempts = Attempts(session, runner, entries, self.known_right)
        skipped: set[int] = set()
        if self.entries:
            skipped = demos.unedited_demos(notebook, self.blank).union(optional)
            skipped |= demos.challenge_work(notebook)
            skipped -= demos.needed_by_answers(notebook, self.blank, self.entries)
        session.run_cell(LAZY_ANNOTATIONS if self.entries else AS_UNDER_NBGRADER, self.cell_seconds)
        for position, cell in enumerate(notebook):
            if cell["cell_type"] != "code" or not cell["source"].strip():
                continue
            if (name := _checked_by(cell)) in entries:
                attempts.at_check(name, position)
            elif name not in self.entries and position not in skipped:
                runner.run(position)
        if not self.entries or attempts.missing_names():
            session.run_cell(LAZY_ANNOTATIONS, self.cell_seconds)
            runner.retry_missing_names()
        attempts.at_end(len(notebook))
        for cause in filter(None, map(runner.cause_of_missing, attempts.missing_names())):
            ran_before = (notebook[i] for i in runner.replies if i <= cause.position)
            if all(cells.is_given(cell) and cell["source"] in handed_out for cell in ran_before):
                raise MachineFault(f"The lesson's own code fails here, at {cause}")
        return runner, attempts


def needs_checks(entries: Mapping[str, Entry]) -> bool:
    """Whether a worker has code to probe. If not, it gets no checks: an exam's hold its key."""
    return any(isinstance(entry.definition, Exercise) for entry in entries.values())


def _checked_by(cell: Cell) -> str:
    if cells.is_check(cell):
        return cells.grade_id(cell).removeprefix(cells.CHECK_PREFIX)
    return cells.checked_name(cell["source"]) or ""
