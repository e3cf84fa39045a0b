"""`rlgrade marking`: write a page for each marker, with the answers that still wait."""

import re
from collections.abc import Sequence
from pathlib import Path

from autograder.course.folder import Course, remove, write_whole
from autograder.errors import Problem
from autograder.marking.answers import Answer
from autograder.marking.page import pages
from autograder.marking.record import FORMGRADER
from autograder.marking.scores import Marking
from autograder.marking.sharing import Job, jobs_for, share_out
from autograder.name_lists import counted, first_few
from autograder.term.known_students import everyone
from autograder.term.roster import safe_id
from autograder.term.standings import GRADED, NOT_GRADED, Standings

MAX_MARKERS = 100


def read_markers(listed: Sequence[str]) -> list[str]:
    """Names as people type them: with commas, in any letter case, and perhaps twice."""
    names = (" ".join(name.split()) for text in listed for name in re.split("[,;]", text))
    markers = list(dict.fromkeys(name.casefold() for name in names if name))
    for name in markers:
        if not re.fullmatch(r"\w[\w .'@-]{0,59}", name) or name == FORMGRADER:
            raise Problem(f"{name!r} cannot be a marker's name. Write them as --markers tia,uma.")
    if not 0 < len(markers) <= MAX_MARKERS:
        raise Problem(f"Name from 1 to {MAX_MARKERS} markers, as in --markers tia,uma.")
    return markers


def hand_out(course: Course, assignment: str, markers: list[str], student: str | None) -> list[str]:
    """Write the pages, and return what to tell the instructor.

    With `student`, they hold all of that student's answers, marked or not.
    """
    marking = Marking(Standings(course), assignment)
    if not marking.questions:
        raise Problem(f"{assignment} has no question that is marked by hand.")
    answers = _of_one(marking, student) if student else _waiting(marking)
    jobs = jobs_for(marking, answers)
    share_out(marking, jobs, markers)
    stem = assignment + (f"-regrade-{answers[0].student}" if student else "")
    lines = _adopt_rubrics(marking)
    with course.change():
        for marker in markers:
            if own := [job for job in jobs if marker in job.markers]:
                paths = _write(marking, f"{stem}-{safe_id(marker)}", marker, own)
                lines.append(
                    f"{marker}: {counted(len(own), 'answer')} in {', '.join(map(str, paths))}"
                )
            elif jobs and not student:
                lines.append(f"{marker}: no answers, since the other markers have all that wait")
        for job in jobs:
            for answer in job.answers:
                history = marking.history(answer)
                history.handed_out, history.handed_to = answer.digest, job.markers
        marking.save_record()
    return [
        *lines,
        *_summary(marking, answers, jobs),
        *([] if student else _not_handed_out(marking)),
    ]


def _adopt_rubrics(marking: Marking) -> list[str]:
    """Take each rubric from its notebook, until marks depend on it. Return any warnings."""
    record, warnings = marking.record, []
    for name, question in marking.questions.items():
        is_reworded = record.rubric(question).keys() != question.rubric.keys()
        if record.is_rubric_in_use(question):
            outcome = "Marks depend on the earlier one, so the markers keep that."
        else:
            record.set_rubric(question, question.rubric)
            outcome = "Markers must tick their answers again on the new pages."
        if is_reworded:
            warnings.append(f"The rubric of {name} has been edited. {outcome}")
    return warnings


def _waiting(marking: Marking) -> list[Answer]:
    return [answer for answer in marking.answers.values() if answer.is_waiting]


def _of_one(marking: Marking, student: str) -> list[Answer]:
    if len(found := everyone(marking.course).by_text(student)) != 1:
        either = f"could be {' or '.join(sorted(found))}" if found else "is not in the class"
        raise Problem(f"{student!r} {either}.")
    standing = marking.term.of(found.pop(), marking.assignment)
    answers = [answer for answer in marking.answers.values() if answer.student == standing.holder]
    if standing.status != GRADED or not answers:
        raise Problem(
            f"{standing.student} has no graded answers in {marking.assignment}. {standing.reason}"
        )
    return answers


def _write(marking: Marking, stem: str, marker: str, jobs: list[Job]) -> list[Path]:
    folder = marking.course.root / "marking"
    for earlier in folder.glob("*.part*.html"):
        if re.fullmatch(rf"{re.escape(stem)}\.part\d+\.html", earlier.name):
            remove(earlier)
    paths = []
    for number, page in enumerate(pages(marking, marker, jobs), 1):
        paths.append(folder / f"{stem}{f'.part{number}' * (number > 1)}.html")
        write_whole(paths[-1], page)
    return paths


def _summary(marking: Marking, answers: list[Answer], jobs: list[Job]) -> list[str]:
    if not jobs:
        return [f"No written answer in {marking.assignment} waits for a marker."]
    lines = []
    if repeats := len(answers) - len(jobs):
        lines.append(f"Identical to another, and marked with it: {counted(repeats, 'answer')}.")
    if twice := sum(len(job.markers) > 1 for job in jobs):
        lines.append(f"Given to two markers, to compare them: {counted(twice, 'answer')}.")
    if disputed := sum(map(marking.is_disputed, answers)):
        lines.append(f"To be settled, since their marks differ: {counted(disputed, 'answer')}.")
    return [
        *lines,
        "Markers open their pages in a browser. Take in their downloads with `rlgrade marks FILE`.",
    ]


def _not_handed_out(marking: Marking) -> list[str]:
    standings = marking.term.on(marking.assignment)
    ungraded = [standing.student for standing in standings if standing.status == NOT_GRADED]
    checks = [
        f"{standing.student} ({name})"
        for standing in standings
        for name, score in standing.scores.items()
        if score is None and name not in marking.questions
    ]
    lists = {
        f"Not handed out until `rlgrade grade {marking.assignment}` has graded them": ungraded,
        "Checks that a person must decide in formgrader": checks,
    }
    return [f"{title}: {first_few(names)}" for title, names in lists.items() if names]
