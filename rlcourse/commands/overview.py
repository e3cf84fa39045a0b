"""Where a student stands in each lesson of a folder. Only notebooks that have changed are run."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import click

from rlcourse.checking.result import NOT_ATTEMPTED, PASSED
from rlcourse.commands import progress, remembered
from rlcourse.commands.running import for_each, notebooks_in
from rlcourse.commands.saved_work import SavedWork


@dataclass
class Standing:
    """One notebook. With neither a result nor a problem, it is blank or is yet to be checked."""

    path: Path
    work: SavedWork | None = None  # None if the file cannot be read
    is_untouched: bool = False
    result: progress.Progress | None = None
    problem: str = ""

    @property
    def needs_checking(self) -> bool:
        return not (self.is_untouched or self.result or self.problem)

    @property
    def is_begun(self) -> bool:
        if self.result:
            return any(one["status"] != NOT_ATTEMPTED for one in self.result["exercises"])
        return not self.is_untouched

    @property
    def to_do(self) -> list[str]:
        """The exercises that are known not to pass."""
        exercises = self.result["exercises"] if self.result else []
        return [exercise["name"] for exercise in exercises if exercise["status"] != PASSED]

    @property
    def is_done(self) -> bool:
        return bool(self.result) and not self.to_do


def as_remembered(folder: Path) -> list[Standing]:
    """This runs nothing."""
    standings = []
    for path in notebooks_in(folder):
        try:
            work = SavedWork.read(path)
        except click.ClickException as problem:
            standings.append(Standing(path, problem=problem.message))
            continue
        if work.lesson and work.is_untouched():
            standings.append(Standing(path, work, is_untouched=True))
        elif work.lesson:
            standings.append(Standing(path, work, result=remembered.recall(work)))
    return standings


def up_to_date(folder: Path) -> list[Standing]:
    standings = as_remembered(folder)
    check_changed(standings)
    return standings


def check_changed(standings: Sequence[Standing]) -> None:
    """Fill in each missing result as soon as it is known, the latest work first."""
    changed = {one.path: one for one in standings if one.needs_checking}

    def check(work: SavedWork) -> None:
        changed[work.path].result = remembered.recall(work) or progress.check_one(work)

    lessons = [one.work for one in changed.values() if one.work]
    _, problems = for_each(check, sorted(lessons, key=lambda work: -(work.saved_at or 0)))
    for path, standing in changed.items():
        standing.problem = next((text for text in problems if text.startswith(str(path))), "")


def where_to_go_on(standings: Sequence[Standing]) -> Standing | None:
    """The lesson that was last worked on if it is unfinished, or else the next one that is."""
    lessons = [(one, one.work) for one in standings if one.work]
    done = {work.lesson for one, work in lessons if one.is_done}  # in any of its copies
    saved = [(work.saved_at or 0, i) for i, (one, work) in enumerate(lessons) if one.is_begun]
    latest = max(saved)[1] if saved else 0
    if saved and not lessons[latest][0].is_done:
        return lessons[latest][0]
    in_turn = lessons[latest:] + lessons[:latest]
    return next((one for one, work in in_turn if work.lesson not in done), None)
