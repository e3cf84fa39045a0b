"""One marker's page: a single file with its script, its questions and its answers."""

import base64
import hashlib
import html
import json
from collections.abc import Callable, Iterator
from functools import partial
from importlib.resources import files
from typing import Any

from autograder import markup
from autograder.build.rubric import without_sentence
from autograder.digests import short_digest
from autograder.marking import content
from autograder.marking.answers import Answer
from autograder.marking.questions import Question
from autograder.marking.record import course_key
from autograder.marking.scores import Marking
from autograder.marking.sharing import Job
from autograder.reports.exam_feedback import rename_parts
from autograder.reports.pages import render
from autograder.term.known_students import everyone
from rlcourse.cells import Cell

MAX_BYTES = 40_000_000  # of answers; the rest go on a further page, so that each opens quickly
_FILES = files("autograder.marking") / "browser"
SCRIPTS = ("storage.js", "view.js", "actions.js")


def pages(marking: Marking, marker: str, jobs: list[Job]) -> Iterator[str]:
    """The bulky parts are kept as separate pieces, which the page reads only when it shows them."""
    people = everyone(marking.course).students
    names = {student: person.name for student, person in people.items()}
    listed: list[dict[str, Any]] = []
    pieces: dict[str, str] = {}
    size = 0
    for job in jobs:
        if size > MAX_BYTES:
            yield _page(marking, marker, listed, pieces)
            listed, pieces, size = [], {}, 0
        keys = []
        for key, make in _pieces(job.answers[0]).items():
            if key not in pieces:
                pieces[key] = _json(make())
                size += len(pieces[key])
            keys.append(key)
        listed.append(_job(marking, job, names) | {"pieces": keys})
    yield _page(marking, marker, listed, pieces)


def _pieces(answer: Answer) -> dict[str, Callable[[], dict[str, str]]]:
    """A function that makes each piece, by a key that is the same wherever it is shown again."""

    def key(kind: str, subject: str) -> str:
        return f"{kind}-{short_digest(f'{answer.student}/{subject}')}"

    def titled(title: str, shown: list[Cell]) -> Callable[[], dict[str, str]]:
        return lambda: {
            "title": title,
            "html": content.cells_html(shown),
            "typed": "\n\n".join(markup.as_typed(cell["source"]) for cell in shown),
        }

    name, notebook = answer.question.name, answer.question.item.notebook
    pieces = {key("answer", name): titled("", answer.written)}
    if answer.elsewhere:
        title = "Other cells that this student wrote or changed"
        pieces[key("elsewhere", name)] = titled(title, answer.elsewhere)
    for path, digest in answer.documents.items():
        pieces[f"file-{digest}"] = partial(content.document, path)
    if answer.work:
        pieces[key("work", notebook)] = titled("The notebook's code and figures", answer.work)
    return pieces


def _job(marking: Marking, job: Job, names: dict[str, str]) -> dict[str, Any]:
    first = job.answers[0]
    members = [member for answer in job.answers for member in answer.standing.team]
    return {
        "key": job.key,
        "question": first.question.name,
        "title": rename_parts(first.standing, first.question.name),
        "answer": first.digest,
        "students": [answer.student for answer in job.answers],
        "names": [f"{names[who]} ({who})" if names.get(who) else who for who in members],
        # Students sign their work. A name of one word is not hidden there, as it may be "Max".
        "fullNames": [names[who] for who in members if " " in names.get(who, "")],
        "earlier": [
            mark.model_dump(mode="json")
            | {"key": mark.key, "score": marking.score(mark, first.question)}
            for mark in marking.standing(first)
        ],
    }


def _question(marking: Marking, question: Question) -> dict[str, Any]:
    changes = (change for change in marking.record.changes if change.question == question.name)
    changed_at = {change.item: round(change.time.timestamp() * 1000) for change in changes}
    return {
        "points": question.item.points,
        "prompt": "".join(map(_instructors_cell, question.prompt)),
        "model": _instructors_cell(question.model) if question.model else "",
        "rubric": [
            {
                "text": text,
                "html": markup.instructor_html(text),
                "points": points,
                "changedAt": changed_at.get(text, 0),
            }
            for text, points in marking.record.rubric(question).items()
        ],
    }


def _instructors_cell(cell: Cell) -> str:
    if cell["cell_type"] == "code":
        return f'<pre class="code">{html.escape(cell["source"])}</pre>'
    return markup.instructor_html(without_sentence(cell["source"]), markup.pasted_pictures(cell))


def _page(marking: Marking, marker: str, jobs: list[dict[str, Any]], pieces: dict[str, str]) -> str:
    asked = dict.fromkeys(job["question"] for job in jobs)
    data = {
        "course": course_key(marking.course),
        "assignment": marking.assignment,
        "marker": marker,
        "questions": {name: _question(marking, marking.questions[name]) for name in asked},
        "jobs": jobs,
    }
    script = "\n".join((_FILES / name).read_text("utf-8") for name in SCRIPTS)
    return render(
        "marking.html",
        assignment=marking.assignment,
        marker=marker,
        pieces={"page": _json(data)} | pieces,
        style=(_FILES / "style.css").read_text("utf-8"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _json(value: Any) -> str:
    """With no "<" in it, so that nothing can end the element that holds it."""
    return json.dumps(value, ensure_ascii=False).replace("<", "\\u003c")
