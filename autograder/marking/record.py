"""Who marked what, and when: `records/ASSIGNMENT/marking.json`. No mark is ever taken out of it."""

from collections.abc import Iterable, Mapping
from datetime import datetime

from pydantic import AwareDatetime, BaseModel, FiniteFloat

from autograder.course.folder import Course
from autograder.digests import short_digest
from autograder.marking.questions import Question
from autograder.term import records

FORMGRADER = "formgrader"  # the marker of what was saved there, since it does not say who did


class Mark(BaseModel):
    """One marker's judgement of one answer."""

    marker: str
    time: AwareDatetime
    answer: str  # the digest of what they read
    ticked: list[str] | None = None  # the rubric items' texts, or None for a plain score
    points: FiniteFloat = 0  # on top of those of the ticked items
    comment: str = ""

    @property
    def key(self) -> str:
        return short_digest(f"{self.marker} {self.time.timestamp()}", 10)

    def score(self, rubric: Mapping[str, float], maximum: float) -> float:
        if self.ticked is None:
            return self.points
        total = self.points + sum(rubric.get(text, 0) for text in self.ticked)
        return round(min(max(total, 0), maximum), 4)


class History(BaseModel):
    """All that has happened to one student's answer to one question."""

    hand_in: str = ""  # a digest of the student's latest files
    version: str = ""  # the digest that their answer had when those were first read
    handed_out: str = ""  # the digest of the answer on the latest pages
    handed_to: list[str] = []
    marks: list[Mark] = []
    overruled: list[str] = []  # the keys of marks that a later marker saw, and replaced
    written_score: float | None = None  # what we last put in the gradebook
    written_comment: str | None = None

    def add(self, mark: Mark, overrules: Iterable[str] = ()) -> None:
        self.marks.append(mark)
        self.overrule(overrules)

    def overrule(self, keys: Iterable[str]) -> None:
        self.overruled += [key for key in keys if key not in self.overruled]

    def latest(self, answer: str) -> list[Mark]:
        """Each marker's latest mark on this version of the answer, the oldest first."""
        marks = sorted((mark for mark in self.marks if mark.answer == answer), key=_time)
        return sorted({mark.marker: mark for mark in marks}.values(), key=_time)

    def standing(self, answer: str) -> list[Mark]:
        """Those of them that count."""
        return [mark for mark in self.latest(answer) if mark.key not in self.overruled]


class PointsChange(BaseModel):
    """A marker gave a rubric item other points."""

    question: str
    item: str
    was: FiniteFloat
    now: FiniteFloat
    marker: str
    time: AwareDatetime


class Rubric(BaseModel):
    """The items that a question's markers tick, whatever its notebook says later."""

    items: dict[str, FiniteFloat]  # the points of each, by its text
    maximum: FiniteFloat  # what the question was worth when the items got these points

    def out_of(self, maximum: float) -> dict[str, float]:
        """If the question's points have been changed since, its items keep their shares."""
        scale = maximum / self.maximum if self.maximum else 0
        return {text: round(points * scale, 6) for text, points in self.items.items()}


class MarkingRecord(BaseModel):
    answers: dict[str, dict[str, History]] = {}  # by question and student
    rubrics: dict[str, Rubric] = {}  # by question, from when it is first handed out
    changes: list[PointsChange] = []

    def history(self, student: str, question: str) -> History:
        return self.answers.setdefault(question, {}).setdefault(student, History())

    def rubric(self, question: Question) -> dict[str, float]:
        """The points that each item has now, by its text."""
        stored = self.rubrics.get(question.name)
        return stored.out_of(question.item.points) if stored else question.rubric

    def set_rubric(self, question: Question, items: dict[str, float]) -> None:
        self.rubrics[question.name] = Rubric(items=items, maximum=question.item.points)

    def is_rubric_in_use(self, question: Question) -> bool:
        histories = self.answers.get(question.name, {}).values()
        is_ticked = any(mark.ticked is not None for one in histories for mark in one.marks)
        return is_ticked or any(change.question == question.name for change in self.changes)


def course_key(course: Course) -> str:
    """Tells a course's pages and downloads from another's, and gives nothing of its seed away."""
    return short_digest(f"marking {course.seed}")


def load_record(course: Course, assignment: str) -> MarkingRecord:
    return records.load(course, f"{assignment}/marking", MarkingRecord)


def save_record(course: Course, assignment: str, record: MarkingRecord) -> None:
    records.save(course, f"{assignment}/marking", record)


def _time(mark: Mark) -> datetime:
    return mark.time
