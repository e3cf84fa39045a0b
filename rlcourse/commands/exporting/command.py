"""Export each lesson of a folder, and say what went into the package and what did not."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import click

from rlcourse import cells
from rlcourse.checking import formatting
from rlcourse.checking.exercise import Exercise
from rlcourse.checking.result import NOT_ATTEMPTED, Result
from rlcourse.checking.runner.names import functions_defined
from rlcourse.commands import running
from rlcourse.commands.exporting import package
from rlcourse.commands.exporting.pieces import Piece, pieces_of
from rlcourse.commands.exporting.rendering import render
from rlcourse.commands.exporting.selecting import NotExportable, Selection, Selector, Variable
from rlcourse.commands.needed_files import EXPORTED_PACKAGE
from rlcourse.commands.saved_work import SavedWork

NOT_DONE = "it is not done yet"


@dataclass
class Module:
    """What one notebook has to export."""

    work: SavedWork
    pieces: list[Piece]
    needs: dict[Variable, Selection] = field(default_factory=dict)  # for each name that it exports
    left_out: dict[str, str] = field(default_factory=dict)  # each other name, with the reason

    @property
    def names(self) -> list[str]:
        return [variable.name for variable in self.needs]

    def source(self) -> str:
        selection: Selection = {}
        for needed in self.needs.values():
            for piece, meanings in needed.items():
                selection[piece] = meanings | selection.get(piece, {})
        lesson = re.sub(r"[^\w .-]", "_", self.work.assignment)
        docstring = f"My answers from the lesson {lesson}, and the helpers that go with them."
        return render(docstring, self.pieces, selection, self.needs)


def export(folder: Path, in_editor: Sequence[SavedWork] = ()) -> tuple[list[str], list[str]]:
    """Write the package in `folder`. Return the report, and what went wrong with any file.

    The notebooks are those of `folder`, or of the current folder if it has none, and any that
    are `in_editor` and in no file.
    """
    folder = folder.resolve().parent if folder.resolve().name == EXPORTED_PACKAGE else folder
    home = folder if running.notebooks_in(folder) else Path.cwd()
    has_no_files = in_editor and not running.notebooks_in(home)
    lessons, problems = running.read_lessons([] if has_no_files else [home])
    modules, faults = running.for_each(_extract, [*lessons, *in_editor])
    by_name: dict[str, list[Module]] = {}
    for module in modules:
        by_name.setdefault(package.module_name(module.work.assignment), []).append(module)

    report: list[str] = []
    not_begun = []
    for name, copies in by_name.items():
        best = max(copies, key=lambda copy: (len(copy.needs), copy.work.saved_at or math.inf))
        if not best.needs and set(best.left_out.values()) == {NOT_DONE}:
            not_begun.append(best.work.assignment)
            continue
        report += _store(best, folder / EXPORTED_PACKAGE / f"{name}.py")
        report += [
            f"  {copy.work.path.name} was not used: {best.work.path.name} has more, or is newer."
            for copy in copies
            if copy is not best
        ]
    if not_begun:
        report.append(f"Not begun: {formatting.listed(not_begun)}.")
    if example := next((module for module in reversed(modules) if module.needs), None):
        name = package.module_name(example.work.assignment)
        line = f"from {EXPORTED_PACKAGE}.{name} import {example.names[-1]}"
        report.append(f"\nA script or a notebook in {folder.resolve()} can now say: {line}")
    return report, problems + faults


def _extract(work: SavedWork) -> Module:
    if work.is_untouched():  # most lessons are, and each would take a second to run
        return Module(work, [], left_out=dict.fromkeys(work.entries, NOT_DONE))
    notebook = work.cells_to_run()
    run = running.run_cells(work, notebook)
    exercises = [
        name for name, entry in work.entries.items() if isinstance(entry.definition, Exercise)
    ]
    passed_at = {name: run.judged_at[name] for name in exercises if run.results[name].passed}
    module = Module(work, pieces_of(notebook, run))
    destination = f"{EXPORTED_PACKAGE}.{package.module_name(work.assignment)}"
    selector = Selector(module.pieces, exercises, passed_at, destination)
    for name in [*exercises, *(_given_helpers(work) if passed_at else ())]:
        try:
            if name in exercises and name not in passed_at:
                raise NotExportable(_why_not_passed(run.results[name]))
            variable, selection = selector.needed_by(name)
            module.needs[variable] = selection
        except NotExportable as reason:
            module.left_out[name] = str(reason)
    _drop_what_fails_alone(module)
    return module


def _given_helpers(work: SavedWork) -> list[str]:
    """The lesson's own functions and classes, such as `run_dqn`."""
    given = filter(cells.is_given, work.blank["cells"])
    return [name for cell in given for name in sorted(functions_defined(cell["source"]))]


def _why_not_passed(result: Result) -> str:
    if result.waits_for:
        return f"it needs {formatting.listed(result.waits_for)}, to be mended first"
    if result.status == NOT_ATTEMPTED:
        return NOT_DONE
    return "it fails its check" + (f" ({result.mistake})" if result.mistake else "")


def _drop_what_fails_alone(module: Module) -> None:
    """Check the answers again in the finished module, so that none goes out broken."""
    if not (answers := [name for name in module.names if name in module.work.entries]):
        return
    cell = {"cell_type": "code", "source": module.source(), "metadata": {}}
    results = running.run_cells(module.work, [cell], answers).results
    failing = {name for name in answers if not results[name].passed}
    for variable, selection in list(module.needs.items()):
        used = {name for meanings in selection.values() for name in meanings}
        if variable.name in failing:
            reason = "it fails outside the notebook. Does it rely on a % line, or on exec?"
        elif used & failing:
            reason = f"it needs {formatting.listed(sorted(used & failing))}, which is left out"
        else:
            continue
        module.left_out[variable.name] = reason
        del module.needs[variable]


def _store(module: Module, path: Path) -> Iterator[str]:
    notebook = module.work.path.name
    if not module.needs:
        yield f"{notebook} has nothing to export yet."
    else:
        try:
            stored = package.store(path, module.source())
        except OSError as error:
            raise click.ClickException(f"Cannot write {path}: {error.strerror}.") from None
        if not stored.obstacle:
            yield f"{path}, from {notebook}: {', '.join(module.names)}"
        else:
            yield f"{path} is kept as it was, because {stored.obstacle}."
            if stored.path is None:
                yield f"  So is {path.name}.new. Move or delete that to get the notebook's version."
            elif stored.path != path:
                yield f"  The notebook's version is beside it, as {stored.path.name}."
    for name, reason in module.left_out.items():
        yield f"  left out  {name}: {reason}"
