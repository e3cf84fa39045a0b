"""The `rlcourse` command. Each command imports what it needs when it runs, to keep --help fast."""

import atexit
import gc
import io
import json
import sys
from pathlib import Path

import click


def print_in_utf8() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # on Windows, a pipe's own encoding has no γ
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")


def collect_garbage_rarely() -> None:
    """Most of a command's objects come from its imports, and searching them for garbage is slow."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)  # or Python searches them all again as it exits


@click.group()
def main() -> None:
    """Learn reinforcement learning by doing it."""
    print_in_utf8()
    collect_garbage_rarely()


@main.command(context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED, metavar="[DIR] [JUPYTER OPTIONS]")
def lab(arguments: tuple[str, ...]) -> None:
    """Open your copy of the course in JupyterLab.

    Notebooks that are absent from DIR (default: ~/rlcourse-work) are copied there first. Yours are
    never changed. Options such as --no-browser or --port=8900 go to JupyterLab.
    """
    from rlcourse.commands.launching import open_lab

    open_lab(arguments)


@main.command()
@click.argument("lesson")
def blank(lesson: str) -> None:
    """Write a blank copy of a lesson, given by its number or name, and print its path.

    Your own notebook stays as it is.
    """
    from rlcourse.commands.workspace import copy_blank

    click.echo(copy_blank(lesson, Path.cwd()))


@main.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print the results as JSON.")
def check(paths: tuple[Path, ...], as_json: bool) -> None:
    """Check notebooks, or report your progress in a folder. Exits 0 only if all pass."""
    from rlcourse.commands import progress

    found, problems = progress.check_paths(paths)
    for line in [json.dumps(found, indent=1)] if as_json else progress.describe(found):
        click.echo(line)
    if problems:
        raise click.ClickException("\n".join(problems))
    sys.exit(0 if progress.all_passed(found) else 1)


@main.command()
@click.argument("path", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--collaborators", help="Names, separated by commas. Asked for if left out.")
def submit(path: Path, collaborators: str | None) -> None:
    """Check a notebook, record your collaborators, and write the file to upload.

    If the notebook needs files of yours, such as a module that it imports, that file is a zip.
    """
    from rlcourse.commands import handing_in, progress
    from rlcourse.commands.saved_work import SavedWork

    work = SavedWork.read(path)
    for line in progress.report_on(work):  # nothing here stops a hand-in
        click.echo(line)
    if collaborators is None:
        known = handing_in.suggested_collaborators(work)
        collaborators = click.prompt(f"\n{handing_in.QUESTION}", default=known)
    target, receipt = handing_in.hand_in(work, str(collaborators))
    for line in receipt:
        click.echo(line)
    click.echo(f"Upload this file: {target.resolve()}")


@main.command()
@click.argument("folder", default=".", type=click.Path(file_okay=False, path_type=Path))
def export(folder: Path) -> None:
    """Copy your passing answers into a package of your own, FOLDER/my_rl.

    The notebooks are those in FOLDER, or in the current folder if it has none. A module that you
    have edited is never replaced.
    """
    from rlcourse.commands.exporting.command import export

    report, problems = export(folder)
    for line in report:
        click.echo(line)
    if problems:
        raise click.ClickException("\n".join(problems))


@main.command()
@click.option("--seed", type=click.IntRange(0, 10**18), help="The same seed gives the same exam.")
@click.option("--topics", multiple=True, help="Ask only about these, by name or by lesson number.")
@click.argument("more_topics", nargs=-1, metavar="")
def exam(seed: int | None, topics: tuple[str, ...], more_topics: tuple[str, ...]) -> None:
    """Write a new practice midterm to this folder, and print its path.

    A midterm is on lessons 0 to 8: framing, mdps, planning, prediction, control, approximation,
    dqn, imitation and policy_search. --topics also takes lessons 9 to 13: old_data, exploration,
    safety, tree_search and preferences. For example: rlcourse exam --topics planning,dqn
    """
    from rlcourse.commands.practising import write_exam

    click.echo(write_exam(Path.cwd(), seed, topics + more_topics))


@main.command()
@click.option("--topics", multiple=True, help="Ask only about these, by name or by lesson number.")
@click.argument("more_topics", nargs=-1, metavar="")
def drill(topics: tuple[str, ...], more_topics: tuple[str, ...]) -> None:
    """Write a drill to this folder, and print its path.

    A drill is a notebook that asks one question at a time, marks it at once, and comes back to
    your weak topics. It takes the same topics as `rlcourse exam`.
    """
    from rlcourse.commands.practising import write_drill

    click.echo(write_drill(Path.cwd(), topics + more_topics))
