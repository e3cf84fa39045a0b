"""Find the answers in a cell. An answer is the text after `q1a =`, whatever that text is.

A running notebook, the marking of a practice exam and the grader all find answers in this way.
"""

import re
from collections.abc import Container
from typing import NamedTuple

from rlcourse import cells
from rlcourse.exams import lists

# An answer is called q1a in practice, and midterm_b_1a on a graded form.
NAME = re.compile(r"(?:q|\w{1,60}_[a-d]_)[0-9]+[a-z]")
_START = re.compile(rf"({NAME.pattern})\s*=(?!=)")
_STATEMENT = re.compile(
    rf"[A-Za-z_][\w.]*((, *\w+)*\s*[-+*/]?=(?!=)|\()|"
    rf"(import|from|def|for|if|while) |{NAME.pattern}$"
)


class Piece(NamedTuple):
    """An answer with its name, or a line of the student's own Python, which has none."""

    name: str
    text: str


def pieces(source: str, names: Container[str] | None = None) -> list[Piece]:
    """A cell's answers and other lines, in order. Without `names`, any answer's name counts."""

    def is_wanted(name: str) -> bool:
        return bool(NAME.fullmatch(name)) and (names is None or name in names)

    header = cells.header_name(source) or ""
    is_answer_cell = is_wanted(header)
    one_to_a_line = re.sub(
        rf"(#.*)|; *(?={_START.pattern})", lambda match: match[1] or "\n", source
    )
    found: list[Piece] = []
    is_in_block = False
    for line in one_to_a_line.split("\n"):
        text = line.partition("#")[0].strip()
        is_in_block = is_in_block or bool(re.match(r"(for|if|while|def) .*:$", text))
        start = _START.match(text if is_answer_cell and not is_in_block else line)
        if start and is_wanted(start[1]):
            found.append(Piece(start[1], text[start.end() :].strip()))
        elif found and found[-1].name and _continues(found[-1].text, text, is_answer_cell):
            found[-1] = found[-1]._replace(text=f"{found[-1].text}\n{text}".strip())
        else:
            found.append(Piece("", line))
    is_named = any(piece.name or _sets(header, piece.text) for piece in found)
    if is_answer_cell and not is_named:  # `q1a =` has been typed over
        lines = (line.partition("#")[0].strip() for line in source.split("\n"))
        return [Piece(header, "\n".join(filter(None, lines)))]
    return found


def answers(source: str, names: Container[str] | None = None) -> dict[str, str]:
    return {name: text for name, text in pieces(source, names) if name}


def is_computed(name: str, source: str) -> bool:
    """Whether the student's own Python sets an answer, as `q1a += reward` does in a loop."""
    return any(_sets(name, text) for owner, text in pieces(source) if not owner)


def with_header(name: str, source: str) -> str:
    """The source of an answer's own cell, named again if everything in it has been typed over."""
    return source if answers(source) else f"# answer: {name}\n{source}"


def _sets(name: str, line: str) -> bool:
    return bool(re.match(rf"[\w, \t]*\b{name}\b[\w, ]*[-+*/]?=(?!=)", line))


def _continues(answer: str, line: str, is_answer_cell: bool) -> bool:
    """In its own cell, an answer runs on as far as a line that is plainly Python."""
    if sum(map(lists.nesting, answer)) > 0:
        return True
    is_unfinished = not answer.strip(". ") or answer.endswith(",")
    return is_answer_cell and (is_unfinished or not _STATEMENT.match(line))
