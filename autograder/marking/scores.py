"""Keep the record of marks and nbgrader's gradebook in step."""

from datetime import UTC, datetime

import sqlalchemy as sql

from autograder.course import gradebook as tables
from autograder.marking.answers import Answer, read_answers
from autograder.marking.comments import comment_text, merged_comment
from autograder.marking.questions import Question, questions_of
from autograder.marking.record import FORMGRADER, History, Mark, load_record, save_record
from autograder.term.scores import by_cell
from autograder.term.standings import Standings


class Marking:
    """An assignment's written answers and their marks, with any that formgrader has added."""

    def __init__(self, term: Standings, assignment: str) -> None:
        course = term.course
        course.require(assignment)
        self.course, self.term, self.assignment = course, term, assignment
        self.questions = questions_of(course, assignment)
        self.answers = read_answers(term, assignment, self.questions)
        self.record = load_record(course, assignment)
        self.now = datetime.now(UTC)
        with tables.open_gradebook(course) as gradebook, gradebook.engine.connect() as db:
            columns = "id", "manual_score", "needs_manual_grade"
            self._grades = by_cell(db, assignment, tables.GRADES, *columns)
            self._comments = by_cell(db, assignment, tables.COMMENTS, "id", "manual_comment")
        for answer in self.answers.values():
            self._keep_version(answer)
            self._note_formgraders_mark(answer)

    def history(self, answer: Answer) -> History:
        return self.record.history(answer.student, answer.question.name)

    def standing(self, answer: Answer) -> list[Mark]:
        return self.history(answer).standing(answer.digest)

    def score(self, mark: Mark, question: Question) -> float:
        return mark.score(self.record.rubric(question), question.item.points)

    def is_disputed(self, answer: Answer) -> bool:
        return len({self.score(mark, answer.question) for mark in self.standing(answer)}) > 1

    def describe_marks(self, answer: Answer) -> str:
        marks = self.standing(answer)
        return ", ".join(
            f"{mark.marker} gave {self.score(mark, answer.question):g}" for mark in marks
        )

    def _keep_version(self, answer: Answer) -> None:
        """Only a new hand-in changes an answer.

        A new release can change its digest too: the answer to a dropped exercise, for one, then
        looks like a cell of the student's own.
        """
        history = self.history(answer)
        if history.hand_in != answer.hand_in:
            history.hand_in, history.version = answer.hand_in, answer.digest
        answer.digest = history.version

    def _note_formgraders_mark(self, answer: Answer) -> None:
        """Whoever saves a score there sees the present one, so theirs overrules all others."""
        _, score, is_waiting = self._grades[answer.student][answer.question.item[:2]]
        history, standing = self.history(answer), self.standing(answer)
        is_changed = score != history.written_score
        is_confirmed = not is_waiting and (not standing or self.is_disputed(answer))
        if score is None and is_changed:  # it was cleared, so the answer waits again
            history.overrule(mark.key for mark in standing)
            history.written_score = None
        elif score is not None and (is_confirmed or (is_changed and not is_waiting)):
            comment = self._comments[answer.student][answer.question.item[:2]][1]
            mark = Mark(
                marker=FORMGRADER,
                time=self.now,
                answer=answer.digest,
                points=score,
                comment=comment or "",
            )
            history.add(mark, overrules=[mark.key for mark in standing])
            history.written_score, history.written_comment = score, comment

    def save_record(self) -> None:
        save_record(self.course, self.assignment, self.record)

    def save_with_gradebook(self) -> list[tuple[Answer, float, float]]:
        """Also write each mark to the gradebook. Return each score that moved, from and to.

        An answer on which markers disagree keeps the score that it had, and waits.
        """
        grades, comments, moved = [], [], []
        for answer in self.answers.values():
            if not (standing := self.standing(answer)):
                continue
            history, cell = self.history(answer), answer.question.item[:2]
            grade_id, old_score, was_waiting = self._grades[answer.student][cell]
            comment_id, old_comment = self._comments[answer.student][cell]
            is_disputed = self.is_disputed(answer)
            score = old_score if is_disputed else self.score(standing[0], answer.question)
            if (score, is_disputed) != (old_score, was_waiting):
                grades.append(
                    {"row": grade_id, "manual_score": score, "needs_manual_grade": is_disputed}
                )
                moved += [(answer, old_score, score)] if old_score not in (None, score) else []
            history.written_score = score
            text = comment_text(standing, self.record.rubric(answer.question))
            if not is_disputed and text != history.written_comment:
                merged = merged_comment(text, history.written_comment, old_comment)
                comments.append({"row": comment_id, "manual_comment": merged})
                history.written_comment = text

        def write(db: sql.Connection) -> None:
            for table, rows in ((tables.GRADES, grades), (tables.COMMENTS, comments)):
                if rows:
                    db.execute(table.update().filter_by(id=sql.bindparam("row")), rows)

        with self.course.change() as change:
            self.save_record()
            change.write_gradebook(write)
        return moved
