"""Run every mutant through its check: `make mutants`."""

import json
import multiprocessing
import sys
import tomllib
from collections import Counter
from functools import cache, partial
from pathlib import Path
from typing import Any

import click

from autograder.build.edited_runs import EditedRuns
from autograder.build.lesson import Lesson, lessons, runnable
from autograder.editing.creating import CHECKOUT_SOLUTIONS
from autograder.mutants.edits import mutants
from rlcourse.checking import catalogue
from rlcourse.checking.exercise import Exercise
from rlcourse.checking.judging import is_wrong, judge
from rlcourse.checking.probing import observe
from rlcourse.checking.suite import Suite

_lesson = cache(Lesson)


def try_exercise(job: tuple[Path, str], naming: bool) -> tuple[Counter[str], list[str]]:
    """Count how an exercise's mutants fare, and describe those that pass unexplained."""
    lesson, name = _lesson(job[0]), job[1]
    listed = lesson.folder / "equivalent.toml"
    equivalent = tomllib.loads(listed.read_text("utf-8")).get(name, {}) if listed.exists() else {}
    exercise, suite = lesson.exercises[name], catalogue.find(name).suite
    runs = EditedRuns(name, exercise, lesson.answers, suite.cases)
    counts: Counter[str] = Counter()
    survivors = []
    for change, source in mutants(lesson.answers.sources[name]):
        outcomes = enumerate(runs.outcomes(runs.answer({name: source})))
        if any(is_wrong(exercise, suite, index, outcome) for index, outcome in outcomes):
            counts.update(caught=1)
            if naming:
                counts += _count_card(exercise, suite, lesson.answers.variant(name, source))
        elif change in equivalent:
            counts.update(equivalent=1)
        else:
            counts.update(survived=1)
            survivors.append(f'    {json.dumps(change, ensure_ascii=False)} = "why"')
    heading = (
        f"These edits of {name} pass its check. Add a case that fails each. If one changes no "
        f"result, copy its line to {lesson.name}/equivalent.toml, under [{name}], and say why."
    )
    return counts, [heading, *survivors] if survivors else []


def _count_card(exercise: Exercise, suite: Suite, answer: Any) -> Counter[str]:
    """Whether a student with this wrong answer is told its name, and whether it raises no error."""
    report = observe(exercise, answer, suite.cases)
    is_named = bool(judge(exercise, suite, report).mistake)
    is_silent = not any("error" in outcome for outcome in report["outcomes"])
    return Counter(named=is_named, silent=is_silent, silent_named=is_silent and is_named)


@click.command()
@click.argument("names", nargs=-1)
@click.option("--jobs", default=1, help="How many exercises to try at once.")
@click.option("--naming", is_flag=True, help="Also count the mistakes that are named. It is slow.")
def main(names: tuple[str, ...], jobs: int, naming: bool) -> None:
    """Mutate the solutions of these lessons or exercises (default: all), and check each mutant.

    A mutant that passes needs a stronger case, or a line in its lesson's equivalent.toml.
    """
    wanted = [
        (lesson, name)
        for lesson in lessons(CHECKOUT_SOLUTIONS)
        if not names or lesson.name in names or not any(name[0].isdigit() for name in names)
        for name, exercise in lesson.exercises.items()
        if not exercise.example and (not names or lesson.name in names or name in names)
    ]
    if not wanted:
        raise click.UsageError("No lesson or exercise has that name.")
    can_run = runnable(dict.fromkeys(lesson for lesson, _ in wanted))
    if not (work := [(lesson.folder, name) for lesson, name in wanted if lesson in can_run]):
        raise click.ClickException("No mutant was tried.")
    total: Counter[str] = Counter()
    with multiprocessing.get_context("spawn").Pool(jobs) as pool:
        for counts, survivors in pool.imap(partial(try_exercise, naming=naming), work):
            total += counts
            for line in survivors:
                click.echo(line)
    different = total["caught"] + total["survived"]
    click.echo(
        f"{different} mutants, besides {total['equivalent']} equivalent ones: "
        f"{total['caught'] / different:.1%} caught"
    )
    if naming:
        click.echo(
            f"{total['named'] / different:.1%} are given a name on their card "
            f"({total['silent_named'] / max(total['silent'], 1):.1%} of those that raise no error)"
        )
    sys.exit(total["survived"] > 0)
