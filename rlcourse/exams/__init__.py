"""Midterms: questions as data, the bank of practice questions, marking and the drill.

Start at `questions`, then `notebook_api`, which is what an exam notebook calls. `answer_cells`
finds the text of an answer, and `forms` reads it. `bank` draws a practice exam, and `notebook`
writes it.

Saved notebooks call the names in `__all__`, so every later release must accept the same calls.
"""

from rlcourse.exams.notebook_api import (
    GradedForm,
    PracticeExam,
    drill,
    mark_exam,
    read_as_typed,
    readable,
)

__all__ = ["GradedForm", "PracticeExam", "drill", "mark_exam", "read_as_typed", "readable"]
