"""The `rlgrade` command. Each command imports what it needs when it runs, to keep --help fast."""

import click

from autograder.commands import (
    authoring,
    editing,
    grading,
    importing,
    insight,
    marking,
    midterms,
    packaging,
    reporting,
    setting_up,
)
from autograder.errors import explaining_storage_faults
from rlcourse.cli import collect_garbage_rarely, print_in_utf8

_GROUPS = (
    setting_up,
    editing,
    packaging,
    importing,
    grading,
    marking,
    reporting,
    insight,
    midterms,
    authoring,
)


class Commands(click.Group):
    def invoke(self, context: click.Context) -> object:
        try:
            with explaining_storage_faults():
                return super().invoke(context)
        except ModuleNotFoundError as error:
            raise click.ClickException(
                f"{error}. rlgrade needs the instructor extra: in a clone, run "
                '`pip install ".[instructor]"`.'
            ) from error


@click.group(cls=Commands, commands=[command for group in _GROUPS for command in group.COMMANDS])
def main() -> None:
    """Run a course: release lessons, grade them, and send back grades and feedback."""
    print_in_utf8()
    collect_garbage_rarely()
