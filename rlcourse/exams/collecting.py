"""Gather an exam's answers from its notebook, whether or not their cells have been run."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from rlcourse import cells
from rlcourse.cells import Cell
from rlcourse.checking import typed
from rlcourse.exams import answer_cells
from rlcourse.exams.answer_sheet import SHEET

_HEADING = re.compile(r"## (Question \d+\.|Hand it in)")


@dataclass
class Work:
    """All that a student has typed, by the names of the parts."""

    answers: dict[str, Any] = field(default_factory=dict)
    beside: dict[str, list[Cell]] = field(default_factory=dict)  # other cells under its prompt
    doubts: dict[str, str] = field(default_factory=dict)  # what to ask before marking it


def from_cells(
    names: Collection[str],
    prompts: Mapping[str, str],
    notebook: Sequence[Cell],
    variables: Mapping[str, Any],
) -> Work:
    """`names` are the short answers, and `prompts` has the cell that asks each part."""
    versions: dict[str, list[str]] = {name: [] for name in names}
    computed = set()
    for cell in notebook:
        source = cell["source"]
        if (own := cells.grade_id(cell)) in names:
            source = answer_cells.with_header(own, source)
        for name, text in answer_cells.answers(source, names).items():
            versions[name].append(text)
        computed |= {
            name for name in names if name in source and answer_cells.is_computed(name, source)
        }
    work = Work(beside=_under_prompts(prompts, notebook, names))
    for name, texts in versions.items():
        if not texts and work.beside.get(name):  # its whole cell has been typed over
            source = answer_cells.with_header(name, work.beside[name].pop(0)["source"])
            texts = [answer_cells.answers(source).get(name, "")]
        given = list(dict.fromkeys(text for text in texts if text.strip(". ")))
        work.answers[name] = _value(name, given[-1] if given else "", variables)
        if len(given) > 1:
            work.doubts[name] = f"is answered more than once: {' and '.join(given)}. Keep one."
        elif name in computed and not _has_been_run(name, given, variables):
            work.doubts[name] = "is worked out by your own Python. Run the cells that do so."
        elif typed.is_blank(work.answers[name]) and (
            work.beside.get(name) or _has_stray_text(name, notebook)
        ):
            work.doubts[name] = (
                f"is blank, but you have typed something for it elsewhere. Put your answer after "
                f"{name} =, or type skip there."
            )
    return work


def _has_been_run(name: str, given: Sequence[str], variables: Mapping[str, Any]) -> bool:
    recorded = SHEET.recorded.get(name)
    return name in variables and (not given or bool(recorded and recorded.text == given[-1]))


def _has_stray_text(name: str, notebook: Sequence[Cell]) -> bool:
    """Whether an answer's cell has more than it came with, or another cell sets the answer."""
    came_with = re.compile(rf"# answer: {name}|# Give .*\.|{name} *=[. ]*|")
    naming = re.compile(rf"^# answer: {name}$|^[\w, ]*\b{name}\b[\w, ]*[=:]", re.I | re.M)
    sources = (cell["source"] for cell in notebook if naming.search(cell["source"]))
    lines = (line.strip() for source in sources for line in source.split("\n"))
    return not all(map(came_with.fullmatch, lines))


def _value(name: str, text: str, variables: Mapping[str, Any]) -> Any:
    """The text on screen. The student's own Python may have given it a value."""
    recorded = SHEET.recorded.get(name)
    if recorded and text and recorded.text == text:
        return variables.get(name, text)
    is_set_by_other_code = name in variables and not (
        recorded and recorded.value is variables[name]
    )
    return variables[name] if is_set_by_other_code and not text else text


def _under_prompts(
    prompts: Mapping[str, str], notebook: Sequence[Cell], names: Collection[str]
) -> dict[str, list[Cell]]:
    """The cells between each prompt and the next, but for empty ones and short answers."""
    found: dict[str, list[Cell]] = {}
    current = None
    for cell in notebook:
        source = cell["source"].strip()
        asked = (name for name in prompts if name not in found and prompts[name].strip() == source)
        header = cells.header_name(source)
        owner = header if header in prompts else current
        if name := next(asked, None):
            current, found[name] = name, []
        elif _HEADING.match(source):
            current = None
        elif owner and source and not answer_cells.answers(source, names):
            found.setdefault(owner, []).append(cell)
    return found
