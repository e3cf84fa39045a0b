"""The commands that set a graded midterm or quiz, and list the templates of its questions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from autograder.commands import options

if TYPE_CHECKING:
    from autograder.course.folder import Course
    from autograder.course.settings import Settings


@click.command()
@click.option("--forms", type=click.IntRange(2, 4), default=2, show_default=True)
@click.option("--name", help="Another name, another exam (default: midterm, or quiz).")
@click.option(
    "--questions",
    type=click.IntRange(min=1),
    metavar="N",
    help="Make a quiz of N questions (default: one for each lesson, and at least two).",
)
@click.option(
    "--lessons",
    multiple=True,
    metavar="A,B",
    help="Make a quiz on these lessons, by number or topic (default: 0 to 8).",
)
@click.option("--templates", default="", help="Your own choice of questions, separated by commas.")
@options.course
def midterm(
    forms: int,
    name: str | None,
    questions: int | None,
    lessons: tuple[str, ...],
    templates: str,
    course: Course,
) -> None:
    """Set a graded midterm or a short quiz, in several forms with papers and keys to print.

    A midterm has six questions on lessons 0 to 8. For a quiz, give --questions, --lessons or both:

    rlgrade midterm --name quiz_1 --questions 2 --lessons 9,10
    """
    from autograder.editing import midterms, quizzes
    from autograder.exams import printing

    quiz = quizzes.Quiz(questions, _topics(lessons)) if questions or lessons else None
    if quiz and templates:
        raise click.UsageError("--templates names every question, so give it alone.")
    if name is None:
        name = quizzes.CATEGORY if quiz else "midterm"
    exam = midterms.set_midterm(course, name, forms, templates.replace(",", " ").split(), quiz)
    for form in exam.forms:
        click.echo(f"{form}: print {course.private(form) / printing.PAPER} and {printing.KEY}")
    click.echo(exam.summary)
    click.echo("\n".join(_how_it_counts(course.settings, exam.forms)))
    click.echo(f"Each form is an assignment. To hand one out: rlgrade release {exam.forms[0]}")


def _topics(lessons: Sequence[str]) -> list[str]:
    from rlcourse.exams.topics import topics_named

    try:
        topics = topics_named(lessons)
    except LookupError as error:
        raise click.BadParameter(str(error), param_hint="--lessons") from None
    if lessons and not topics:
        raise click.BadParameter("Name at least one, as in 9,10.", param_hint="--lessons")
    return topics


def _how_it_counts(settings: Settings, forms: Sequence[str]) -> Iterator[str]:
    for category in dict.fromkeys(map(settings.category, forms)):
        has_free_days = settings.late.free_days and category in settings.late.free_days_for
        late = f"Free late days {'apply' if has_free_days else 'do not apply'}."
        if weight := settings.weights.get(category):
            yield f"It counts in the category {category}, which is {weight:g}% of the total. {late}"
        else:
            yield (
                f"Its category, {category}, has no weight, so it changes no total. To make it "
                f"count, edit [weights] in course.toml. {late}"
            )


@click.command("templates")
@click.option("--update", is_flag=True, help="Add the stock files that the course lacks.")
@options.course
@options.solutions
def list_templates(update: bool, course: Course, solutions: Path | None) -> None:
    """List the course's exam templates, or add new ones. Your edits are never overwritten."""
    from autograder.editing import exam_sources
    from autograder.editing.creating import CHECKOUT_SOLUTIONS
    from rlcourse.exams import syllabus

    if update:
        lines = exam_sources.add_new_templates(course, solutions or CHECKOUT_SOLUTIONS)
        return click.echo("\n".join(lines))
    templates = exam_sources.course_library(course).templates.values()
    for topic in dict.fromkeys([*syllabus.LESSONS, *(template.topic for template in templates)]):
        click.echo(f"{syllabus.LESSONS.get(topic, 'Your own topic')} ({topic})")
        lines = [
            f"  {template.name:28}{template.style:13}{template.title}"
            for template in templates
            if template.topic == topic
        ]
        click.echo("\n".join(lines) or "  None. `rlgrade templates --update` adds the stock ones.")


COMMANDS = [midterm, list_templates]
