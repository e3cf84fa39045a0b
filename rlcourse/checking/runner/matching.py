"""Work out which of a student's cells is which of the master's, however they were edited."""

import ast
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from rlcourse import cells
from rlcourse.cells import Cell, grade_id
from rlcourse.checking.runner.names import MAX_LENGTH, names, parse

MAX_JOINED = 20_000  # characters: an answer is parsed again for each part that is joined to it


@dataclass(eq=False)
class MatchedCell:
    """A cell of a student's notebook, matched to a cell of the master if it is a copy of one.

    `kind` is its cell type, and `origin` is the index of that master cell.
    """

    kind: str
    source: str
    origin: int | None = None
    saved: Any = None  # the student's cell, for its outputs and attachments
    lost: bool = False  # stands in for an answer that was not found
    repeats: int | None = None  # the master's check that it runs once more; it is never shown

    def absorb(self, following: "MatchedCell") -> None:
        """Add the text of the next cell, and its pasted pictures, whose names may be taken."""
        source, pictures = following.source, _pictures(self.saved)
        for name, picture in _pictures(following.saved).items():
            new_name = f"{len(pictures)}-{name}" if name in pictures else name
            source = source.replace(f"attachment:{name}", f"attachment:{new_name}")
            pictures[new_name] = picture
            self.saved = {**self.saved, "attachments": pictures}
        self.source += "\n" * (1 if following.kind == "code" else 2) + source


def _pictures(cell: Cell | None) -> dict[str, Any]:
    attached = (cell or {}).get("attachments")
    return dict(attached) if isinstance(attached, dict) else {}


def _normalised(source: str, kind: str, name: str) -> str:
    """A cell without its spacing, the header with this name and, if it is code, its comments."""
    has_header = (cells.header_name(source) or "").casefold() == name.casefold() != ""
    lines = source.strip().splitlines()[has_header:]
    kept = (line for line in lines if kind != "code" or not line.lstrip().startswith("#"))
    return "".join("".join(kept).split())


def is_blank(source: str, stub: Cell) -> bool:
    """Whether an answer is empty, or still the stub that was handed out.

    Comments in code count as an answer only in a cell that is marked by hand.
    """
    kind = "markdown" if cells.marks(stub).get("grade") else stub["cell_type"]
    name = cells.header_name(stub["source"]) or ""  # "# Answer: 42" is an answer, and no header
    is_unchanged = _normalised(source, kind, name) in ("", _normalised(stub["source"], kind, name))
    return is_unchanged or (kind == "code" and _is_some_stub(source))


def _is_some_stub(source: str) -> bool:
    """Whether code has nothing but definitions that raise NotImplementedError, and docstrings."""

    def is_empty(node: ast.stmt) -> bool:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            return all(map(is_empty, node.body))
        is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        return is_docstring or (
            isinstance(node, ast.Raise) and "NotImplementedError" in ast.unparse(node)
        )

    tree = parse(source) if len(source) < MAX_LENGTH and "NotImplementedError" in source else None
    return tree is not None and all(map(is_empty, tree.body))


def wanted_names(stub: Cell) -> frozenset[str]:
    """What an answer cell is there to define."""
    defined = names(stub["source"]).defined if stub["cell_type"] == "code" else frozenset()
    return frozenset({grade_id(stub)} & defined) or defined


def match(student: list[Cell], master: list[Cell]) -> list[MatchedCell]:
    """Match each of a student's cells to the master cell that it is a copy of, if any.

    Several may match the same one. The halves of an answer that was split are joined.
    """
    by_grade_id = {grade_id(cell): i for i, cell in enumerate(master) if grade_id(cell)}
    by_id = {cell["id"]: i for i, cell in enumerate(master) if "id" in cell}
    by_source: dict[str, list[int]] = defaultdict(list)
    for i, cell in enumerate(master):
        by_source[cells.without_reminder(cell["source"])].append(i)

    matched_cells: list[MatchedCell] = []
    latest = -1
    for cell in student:
        source = cell["source"]
        alike = by_source.get(cells.without_reminder(source), [])
        headed = by_grade_id.get(cells.header_name(source) or "")
        claims = [
            by_grade_id.get(grade_id(cell)),
            by_id.get(str(cell.get("id"))),
            by_id.get(str(cell["metadata"].get("id"))),  # where Colab keeps it
            headed,
            next((i for i in alike if i > latest), alike[-1] if alike else None),
        ]
        origin = next((claim for claim in claims if claim is not None), None)
        if origin is not None and headed not in (None, origin):
            # A copy of one cell, filled with another answer.
            origin = origin if wanted_names(master[origin]) & names(source).defined else headed
        matched = MatchedCell(cell["cell_type"], source, origin, cell)
        if matched_cells and _continues(matched_cells[-1], matched, master):
            matched_cells[-1].absorb(matched)
            continue
        latest = latest if origin is None else origin
        matched_cells.append(matched)
    return matched_cells


def _continues(first: MatchedCell, second: MatchedCell, master: list[Cell]) -> bool:
    """Whether two neighbours are the halves of an answer that was split."""
    if first.origin is None or not cells.is_answer(master[first.origin]):
        return False
    if second.origin not in (None, first.origin) or first.kind != second.kind:
        return False
    if first.kind != "code":
        is_a_copy = cells.header_name(second.source) or first.source == second.source
        return second.origin is not None and not is_a_copy
    if len(first.source) > MAX_JOINED:
        return False
    is_continuation = (
        second.source.lstrip("\n")[:1] in (" ", "\t") or not names(first.source).parses
    )
    return is_continuation and names(f"{first.source}\n{second.source}").parses


def is_this_notebook(matched_cells: list[MatchedCell], master: list[Cell]) -> bool:
    """Whether these cells began as this master, or at least define what it asks for."""
    answers = {i for i, cell in enumerate(master) if cells.is_answer(cell)}
    found = {matched.origin for matched in matched_cells} - {None}
    recognised = {
        matched.origin
        for matched in matched_cells
        if matched.origin in answers
        and (
            grade_id(matched.saved)
            or cells.header_name(matched.source)
            or "id" in master[matched.origin]
        )
        and (
            cells.header_name(matched.source)
            or not is_blank(matched.source, master[matched.origin])
        )
    }
    wanted = frozenset().union(*(wanted_names(master[i]) for i in answers))
    defines = any(
        wanted & names(matched.source).defined
        for matched in matched_cells
        if matched.kind == "code"
    )
    return bool(recognised) or defines or 2 * len(found) > len(master)
