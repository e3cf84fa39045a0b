"""Time every check, widget, notebook and command, and compare each figure with its target."""

import sys
from importlib import import_module

import click

from benchmarks.results import Results

PARTS = (
    "checks",
    "widgets",
    "notebooks",
    "plain_loops",
    "slowness",
    "student_commands",
    "studying",
    "course_commands",
    "lesson_grading",
    "grading",
    "marking",
    "env_steps",
    "deep_rl",
    "self_play",
    "arcade",
    "language_model",
    "challenges",
)


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--quick", is_flag=True, help="Try each part on a little input, with no targets.")
def main(parts: tuple[str, ...], quick: bool) -> None:
    """Print tables in Markdown, then the figures nearest to their targets. Exit 1 on a miss."""
    results = Results()
    for part in parts or PARTS:
        import_module(f"benchmarks.{part}").run(results, quick)
    if not quick:
        results.print_worst_gaps()
        sys.exit(results.any_missed())


if __name__ == "__main__":
    main()
