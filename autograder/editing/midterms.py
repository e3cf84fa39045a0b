"""Set a graded midterm or quiz: each form is an assignment, with a paper and a key to print."""

import pprint
import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict, astuple
from typing import NamedTuple

import nbformat

from autograder.build.master import make_master
from autograder.build.rubric import RubricItem, sentence
from autograder.course.folder import EXAM_NOTE, Course, remove, write_whole
from autograder.editing import quizzes
from autograder.editing.exam_sources import course_library
from autograder.errors import Problem
from autograder.exams import printing
from autograder.exams.practice_bank import practice_variants
from autograder.exams.templates import MAX_TRIES, Library
from rlcourse import cells
from rlcourse.cells import Cell, Notebook
from rlcourse.exams import bank, layout, markup, notebook, syllabus
from rlcourse.exams.forms import WRITTEN
from rlcourse.exams.questions import Part, Question

LETTERS = "abcd"
_CHECKS = "Nothing here says whether an answer is right."
_SETTING_UP = """# Run this cell first. Its long line says what each part asks for.
from rlcourse.exams import GradedForm

exam = GradedForm({forms!r})"""
_CLOSING = """## Hand it in

Run the next cell to see how each answer is read, and which are blank. Then save the notebook."""


class Exam(NamedTuple):
    """An exam that has been set."""

    forms: list[str]
    summary: str  # its length and its lessons


def draw_forms(
    library: Library, secret: str, n_forms: int, chosen: Sequence[str] = ()
) -> list[list[Question]]:
    """The same templates on every form. No question is on two forms, or in the practice bank."""
    if unknown := [name for name in chosen if name not in library.templates]:
        known = ", ".join(library.templates)
        raise Problem(f"There is no template {unknown[0]!r}. This course has: {known}.")
    if not chosen:
        templates = list(library.templates.values())
        chosen = [
            template.name for template in syllabus.whole_exam(templates, random.Random(secret))
        ]
    # After an upgrade, the bank may word a question differently from this course's templates.
    used = {
        question.asked
        for name in set(chosen)
        for question in [*bank.variants().get(name, ()), *practice_variants(library, name)]
    }

    def fresh(name: str, form: int, slot: int) -> Question:
        for attempt in range(MAX_TRIES):
            question = library.draw(name, f"{secret} {form} {slot} {attempt}", f"{secret} {slot}")
            if question.asked not in used:
                used.add(question.asked)
                return question
        raise Problem(f"The template {name} has no variant left that students have not seen.")

    return [
        [fresh(name, form, slot) for slot, name in enumerate(chosen)] for form in range(n_forms)
    ]


def set_midterm(
    course: Course,
    name: str,
    n_forms: int,
    chosen: Sequence[str] = (),
    quiz: quizzes.Quiz | None = None,
) -> Exam:
    """Write the forms of a midterm, or of a quiz. One that has been released is never replaced."""
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", name):
        raise Problem(
            f"Name the exam with small letters, digits and _, as in resit_2, not {name!r}."
        )
    library, secret = course_library(course), f"{course.seed} {name}"
    every = [f"{name}_{letter}" for letter in LETTERS]
    with course.change():
        for form in set(every) & set(course.assignments()):
            if form in course.released() or not (course.private(form) / printing.KEY).exists():
                raise Problem(f"{form} is in use. For a new exam, give another name with --name.")
        if quiz:
            chosen = quizzes.choose_templates(library, quiz, secret)
            quizzes.provide_category(course, name, every[:n_forms])
        forms = draw_forms(library, secret, n_forms, chosen)
        for form, questions in zip(every, forms):
            write_whole(course.private(form) / EXAM_NOTE, name)
            _write_form(course, form, questions)
        for form in set(every[n_forms:]) & set(course.assignments()):
            remove(course.source(form))
            remove(course.private(form))
    return Exam(every[:n_forms], _summary(forms[0]))


def _summary(questions: Sequence[Question]) -> str:
    topics = dict.fromkeys(question.topic for question in questions)
    lessons = ", ".join(syllabus.LESSONS.get(topic, topic) for topic in topics)
    minutes = syllabus.minutes_for(len(questions))
    return f"It has {layout.length(questions)}, for {minutes} minutes, on {lessons}."


def _write_form(course: Course, form: str, questions: Sequence[Question]) -> None:
    title = f"{form[:-2].replace('_', ' ').capitalize()}, form {form[-1].upper()}"
    keys = {
        answer_name(form, number, letter): part
        for number, question in enumerate(questions, 1)
        for letter, part in question.lettered()
        if part.kind != WRITTEN
    }
    module = f'"""The key that {form} is graded against."""\n\n'
    module += "from rlcourse.exams.questions import Part\n"
    for name, part in keys.items():
        module += f"\n{name} = Part(**{pprint.pformat(asdict(part), sort_dicts=False)})\n"
    private = course.private(form)
    write_whole(private / "exercises" / "__init__.py", module)
    for file, page in printing.pages(course.settings.title, title, questions).items():
        write_whole(private / file, page)
    master = _master(form, title, questions, keys)
    write_whole(course.source(form) / f"{form}.ipynb", nbformat.writes(master))


def answer_name(form: str, number: int, letter: str) -> str:
    """No two forms share a name, so the grader notices a notebook of the wrong form."""
    return f"{form}_{number}{letter}"


def _master(
    form: str, title: str, questions: Sequence[Question], keys: dict[str, Part]
) -> Notebook:
    master = make_master(form, list(_cells(form, title, questions, keys)), dict(keys))
    for cell in filter(cells.is_check, master["cells"]):
        name = cell["id"].removeprefix(cells.CHECK_PREFIX)
        cell["source"] = f"exam.validate({name!r})  # the grader puts this part's mark here"
        cells.marks(cell)["points"] = keys[name].points
    return master


def _cells(
    form: str, title: str, questions: Sequence[Question], keys: dict[str, Part]
) -> Iterator[Cell]:
    rules = layout.rules(questions)
    yield notebook.markdown(f"# {title}\n\n{rules}\n\n{notebook.HOW_TO_ANSWER} {_CHECKS}")
    forms = {name: astuple(part.form) for name, part in keys.items()}
    yield notebook.code(_SETTING_UP.format(forms=forms), tags=["given"])
    for number, question in enumerate(questions, 1):
        yield notebook.question_cell(number, question)
        for letter, part in question.lettered():
            name = answer_name(form, number, letter)
            yield notebook.markdown(layout.prompt(letter, part))
            if part.kind == WRITTEN:
                items = (RubricItem(points, markup.inline(text)) for points, text in part.rubric)
                key = f"{markup.html(part.why)}\n\n{sentence(items)}"
                model = f"### BEGIN SOLUTION\n{key}\n### END SOLUTION"
                yield notebook.markdown(f"<!-- answer: {name} -->\n{model}", points=part.points)
            else:
                yield notebook.code(notebook.answer_source(name, part, repr(part.shown_key())))
                yield notebook.code(f"check({name})")
    yield notebook.markdown(_CLOSING)
    yield notebook.code("exam.review()")
