"""What `rlcourse.progress`, `submit`, `new_exam`, `export` and `blank_copy` do.

A notebook may keep a cell that calls one, so `rlcourse check` and the grader will run it. There it
does nothing, and each imports what it needs only once it is past that test.
"""

import os
import shutil
import sys
from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import ParamSpec

import click

from rlcourse.on_screen import is_colab

Arguments = ParamSpec("Arguments")
Place = str | os.PathLike[str]


class NotDone(Exception):
    """A call could not do its job. The message says why."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines in place of a traceback."""
        return str(self).splitlines()


def _is_being_graded() -> bool:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    is_worker = type(shell).__module__ == "rlcourse.checking.runner.shell"
    return is_worker or bool(os.environ.get("NBGRADER_EXECUTION"))


def _command(function: Callable[Arguments, None]) -> Callable[Arguments, None]:
    @wraps(function)
    def call(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> None:
        if _is_being_graded():
            return
        try:
            function(*arguments, **keywords)
        except click.ClickException as problem:
            raise NotDone(problem.message) from None

    return call


@_command
def progress(place: Place | None = None) -> None:
    """Check this notebook as the grader will. Or name another, or a folder of them, such as "."."""
    from rlcourse.commands import overview, overview_table, progress
    from rlcourse.commands.in_notebook import editors, showing
    from rlcourse.commands.workspace import START_PAGE

    path = None if place is None else _existing(place)
    if path and path.is_dir():
        editors.save()
        folder = path
    elif (work := editors.work_in(path)).assignment == Path(START_PAGE).stem:
        folder = work.path.parent
    else:
        showing.show_lines(progress.report_on(work))
        return
    if standings := overview.up_to_date(folder):
        showing.show(*overview_table.describe(standings, showing.address_of))
    elif is_colab():
        print("In Colab, each lesson is on its own. Run rlcourse.progress() in a new cell there.")
    else:
        print(f"There are no lessons in {folder.resolve()}.")


@_command
def submit(notebook: Place | None = None, collaborators: str | Sequence[str] | None = None) -> None:
    """Check this notebook, or the one named, and make the file to upload.

    It asks who you discussed the work with, unless `collaborators` says, as in "Ada Quill, Ben".
    """
    from rlcourse.commands import handing_in, progress
    from rlcourse.commands.in_notebook import editors, showing
    from rlcourse.commands.workspace import START_PAGE

    work = editors.work_in(None if notebook is None else _existing(notebook))
    if work.assignment == Path(START_PAGE).stem:
        raise NotDone('Name the notebook to hand in, as in rlcourse.submit("02_planning").')
    showing.show_lines(progress.report_on(work))
    if collaborators is None:
        known = handing_in.suggested_collaborators(work)
        collaborators = input(f"{handing_in.QUESTION} [{known}]: ").strip() or known
    names = collaborators if isinstance(collaborators, str) else ", ".join(collaborators)
    target, receipt = handing_in.hand_in(work, names)
    showing.show_lines(receipt)
    showing.offer_upload(target)


@_command
def new_exam(topics: str | int | Sequence[str | int] = (), seed: int | None = None) -> None:
    """Write a new practice midterm. Topics are names or lesson numbers, as in "planning, dqn"."""
    from rlcourse.commands.in_notebook import showing
    from rlcourse.commands.practising import write_exam

    if seed is not None and not (isinstance(seed, int) and 0 <= seed <= 10**18):
        raise NotDone(f"The seed must be a whole number, 0 or more, and not {seed!r}.")
    named = [topics] if isinstance(topics, str | int) else topics
    showing.offer_notebook(write_exam(Path.cwd(), seed, list(map(str, named))), "Your exam")


@_command
def export(folder: Place = ".") -> None:
    """Copy your passing answers into a package of your own, my_rl, in this folder."""
    from rlcourse.commands.exporting import command
    from rlcourse.commands.in_notebook import editors, showing
    from rlcourse.commands.needed_files import EXPORTED_PACKAGE

    editors.save()
    unsaved = [editors.open_notebook()] if is_colab() else []
    report, problems = command.export(Path(folder), [work for work in unsaved if work.lesson])
    showing.show_lines(report)
    package = Path(folder, EXPORTED_PACKAGE)
    if is_colab() and package.is_dir():
        archive = Path(shutil.make_archive(str(package), "zip", folder, EXPORTED_PACKAGE))
        showing.download(archive, f"Colab will not keep it, so {archive.name} is downloading.")
    if problems:
        raise NotDone("\n".join(problems))


@_command
def blank_copy(lesson: str | int) -> None:
    """Make a blank copy of a lesson, named by its number or its name. Yours stays as it is."""
    from rlcourse.commands import workspace
    from rlcourse.commands.in_notebook import showing

    showing.offer_notebook(workspace.copy_blank(str(lesson), Path.cwd()), "Your blank copy")


def _existing(place: Place) -> Path:
    """A file or a folder. A notebook's name may lack its ending."""
    path = Path(str(place)).expanduser()
    for candidate in (path, Path(f"{path}.ipynb")):
        if candidate.exists():
            return candidate
    raise NotDone(f"There is no notebook or folder called {path} in {Path.cwd()}.")
