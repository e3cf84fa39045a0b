"""Score ticked answers again when a release changes what their question is worth."""

from functools import partial
from typing import NamedTuple

import sqlalchemy as sql

from autograder.course import gradebook as tables
from autograder.course.folder import Course
from autograder.marking.comments import comment_text, merged_comment
from autograder.marking.questions import Question, questions_of
from autograder.marking.record import History, MarkingRecord, load_record, save_record
from autograder.term.scores import by_cell


class _Rescored(NamedTuple):
    """One answer's history, before and after it was scored again."""

    student: str
    question: Question
    before: History
    after: History
    is_disputed: bool  # its ticks used to agree with a plain score, and no longer do


def rescore_ticks(course: Course, assignment: str) -> None:
    """Call this after a release, in the same change.

    The new grades are not in the gradebook until that change ends, so this reads only the record.
    """
    record = load_record(course, assignment)
    if not record.rubrics:
        return
    rescored = [
        one
        for name, question in questions_of(course, assignment).items()
        if name in record.rubrics and record.rubrics[name].maximum != question.item.points
        for one in _rescore(record, question)
    ]
    if rescored:
        with course.change() as change:
            save_record(course, assignment, record)
            change.write_gradebook(partial(_write, assignment, rescored))


def _rescore(record: MarkingRecord, question: Question) -> list[_Rescored]:
    """Bring one question's part of the record up to date. Marks that differed are left to wait."""
    old, rubric, rescored = record.rubrics[question.name], record.rubric(question), []
    record.set_rubric(question, rubric)
    for student, history in record.answers.get(question.name, {}).items():
        marks = history.standing(history.version)
        old_scores = {mark.score(old.items, old.maximum) for mark in marks}
        if len(old_scores) != 1 or all(mark.ticked is None for mark in marks):
            continue
        before = history.model_copy()
        score, *others = {mark.score(rubric, question.item.points) for mark in marks}
        if not others:
            history.written_score, history.written_comment = score, comment_text(marks, rubric)
        rescored.append(_Rescored(student, question, before, history, bool(others)))
    return rescored


def _write(assignment: str, rescored: list[_Rescored], db: sql.Connection) -> None:
    """A score that formgrader has changed since we wrote it stays as it is."""
    grades = by_cell(db, assignment, tables.GRADES, "id", "manual_score")
    comments = by_cell(db, assignment, tables.COMMENTS, "id", "manual_comment")
    for student, question, before, after, is_disputed in rescored:
        cell = question.item[:2]
        grade_id, score = grades[student].get(cell, (None, None))
        if score is None or score != before.written_score:
            continue
        grade = tables.GRADES.update().filter_by(id=grade_id)
        if is_disputed:
            db.execute(grade.values(needs_manual_grade=True))
            continue
        comment_id, comment = comments[student][cell]
        comment = merged_comment(after.written_comment, before.written_comment, comment)
        db.execute(grade.values(manual_score=after.written_score))
        db.execute(tables.COMMENTS.update().filter_by(id=comment_id).values(manual_comment=comment))
