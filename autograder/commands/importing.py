"""Commands that take in a class list, groups and submissions."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from autograder import lms
from autograder.commands import options
from autograder.errors import Problem
from autograder.name_lists import counted, first_few

if TYPE_CHECKING:
    from autograder.course.folder import Course

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
SYSTEMS = [*lms.NAMES, "folder"]
SHEET = click.option(
    "--sheet", help="Which sheet of a workbook to read, if several could be meant."
)


@click.command()
@click.argument("file", type=FILE)
@options.course
@SHEET
@click.option("--add", is_flag=True, help="Keep the students whom this file does not list.")
@click.option("--same", multiple=True, metavar="OLD=NEW", help="An id whose address has changed.")
def roster(file: Path, course: Course, sheet: str | None, add: bool, same: tuple[str, ...]) -> None:
    """Take in a class list: an LMS's gradebook export, or any CSV or .xlsx file with ids."""
    from autograder.inputs.tables import Source
    from autograder.term.roster_import import enrol

    pairs = _pairs(same, "Write --same OLD=NEW, or --same OLD= if that student has left.")
    found = enrol(course, Source(file, sheet), add, pairs)
    click.echo(f"{len(found.listed)} students, {len(found.added)} of them new. Their ids:")
    _list([f"{person.id}  {person.name}" for person in found.listed], 5)
    _tell(found.notes)
    if found.dropped:
        click.echo(f"No longer listed, and left out of uploads: {first_few(found.dropped)}")


@click.command()
@click.argument("file", type=FILE)
@options.course
@click.option("--assignment", help="Only for this one. Otherwise for all but exams.")
@click.option("--set", "chosen", help="Which set of groups to take, if the file has several.")
@SHEET
def groups(
    file: Path, course: Course, assignment: str | None, chosen: str | None, sheet: str | None
) -> None:
    """Take in groups: a table with the columns id and group, or an LMS's export of its groups."""
    from autograder.inputs.tables import Source
    from autograder.term.group_import import declare_groups

    found = declare_groups(course, Source(file, sheet), assignment, chosen)
    count, scope = len(set(found.membership.values())), assignment or "the course"
    click.echo(f"{counted(count, 'group')} of {len(found.membership)} students, for {scope}.")
    if count and found.alone:
        click.echo(f"In no group: {first_few(found.alone)}")
    _tell(found.notes)
    for name in found.changed:
        click.echo(f"Work has moved. Run `rlgrade grade {name}`.")


@click.command()
@options.assignment
@click.argument("download", type=click.Path(exists=True, path_type=Path), required=False)
@options.course
@click.option("--times", type=FILE, help="Moodle's grading worksheet, or a table of times.")
@SHEET
@click.option("--date-order", type=click.Choice(["DMY", "MDY"], False), help="For 03/01/2027.")
@click.option("--assign", multiple=True, metavar="SENDER=ID", help="Say whose files these are.")
@click.option("--from", "system", type=click.Choice(SYSTEMS, False), help="If it is misjudged.")
@click.option("--afresh", is_flag=True, help="Set aside all that was collected for it before.")
def collect(
    assignment: str,
    download: Path | None,
    course: Course,
    times: Path | None,
    sheet: str | None,
    date_order: str | None,
    assign: tuple[str, ...],
    system: str | None,
    afresh: bool,
) -> None:
    """Take in submissions: a zip from an LMS, or a folder."""
    from autograder.inputs.tables import Source
    from autograder.lms.submission_times import read_times
    from autograder.reports.collection import doubts, keep_log, summary
    from autograder.term import collecting

    if not download and (afresh or not (times or assign)):
        raise click.UsageError("Give the zip or folder that you downloaded, or --times FILE.")
    decisions = _pairs(assign, "Write --assign SENDER=ID, or --assign SENDER= for nobody.")
    settings, timed = course.settings, None
    if times:
        titles = assignment, settings.assignment(assignment).lms_column or assignment
        timed = read_times(Source(times, sheet), titles, settings.timezone, date_order)
    with course.change():
        report = collecting.collect(course, assignment, download, timed, decisions, system, afresh)
        log = keep_log(course, report) if download else None
        lists = doubts(course, report)
    if timed:
        click.echo(f"Read times for {sum(bool(row.time) for row in timed.rows)} submissions.")
        _tell(timed.table.notes)
    _tell(summary(report, log, lists))
    if not (assign or any(map(course.submitters, report.forms))):
        raise Problem("No submission was collected.")


def _pairs(values: tuple[str, ...], advice: str) -> dict[str, str]:
    if any("=" not in value for value in values):
        raise Problem(advice)
    return {value.rpartition("=")[0]: value.rpartition("=")[2] for value in values}


def _tell(notes: list[str]) -> None:
    for note in notes:
        click.echo(note)


def _list(lines: list[str], limit: int) -> None:
    for line in lines[:limit]:
        click.echo(f"  {line}")
    if len(lines) > limit:
        click.echo(f"  and {len(lines) - limit} more")


COMMANDS = [roster, groups, collect]
