"""Fold a cell of plotting code, so that a notebook shows only its first line and its output."""

import re

from rlcourse import cells
from rlcourse.cells import Cell

MAX_TITLE = 70  # characters


def fold(cell: Cell) -> None:
    """Mark the cell for JupyterLab, VS Code and Colab, which shows the words after `@title`."""
    source = cell["source"]
    if cell["cell_type"] != "code" or cells.header_name(source):
        raise ValueError("cannot be folded, since students must see text and answers")
    if not re.match(rf"# \S.{{0,{MAX_TITLE - 1}}}\n", source):
        raise ValueError(
            "is folded, so its first line must be a comment that says what it draws, "
            f"in at most {MAX_TITLE} characters"
        )
    cell["source"] = "# @title " + source.removeprefix("# ")
    cell["metadata"] |= {"jupyter": {"source_hidden": True}, "cellView": "form"}
