"""Give each hint and each folded answer a cell of its own.

A double-click on a Markdown cell opens its source, and so shows all that is folded in it.
"""

import re
from collections.abc import Iterator

from rlcourse import cells
from rlcourse.cells import Cell

_FOLD = re.compile(r"(^<details\b.*?</details>[ \t]*$)", re.M | re.S)


def with_hints_apart(written: list[Cell]) -> Iterator[Cell]:
    """A written answer and its question are left whole, since each is marked as one cell."""
    for cell, below in zip(written, [*written[1:], None]):
        if cell["cell_type"] != "markdown" or any(map(_is_written_answer, (cell, below))):
            yield cell
        else:
            yield from ({**cell, "source": piece} for piece in _pieces(cell["source"]))


def _is_written_answer(cell: Cell | None) -> bool:
    return bool(cell and cell["cell_type"] == "markdown" and cells.header_name(cell["source"]))


def _pieces(source: str) -> list[str]:
    pieces = [piece for piece in _FOLD.split(source) if piece.strip()]
    # A cut inside a code block, or inside a fold that holds another, would break it.
    cuts_are_clean = all(
        piece.count("```") % 2 == 0 and piece.count("<details") == piece.count("</details>")
        for piece in pieces
    )
    return pieces if pieces and cuts_are_clean else [source]
