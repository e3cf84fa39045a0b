"""Say what to do about a `NameError`, if another cell of the notebook makes that name."""

import os
import sys
from pathlib import Path

from rlcourse import cells
from rlcourse.advice import card
from rlcourse.checking.runner.names import names


def explain_missing_name(name: str, source: str) -> None:
    on_colab = "google.colab" in sys.modules
    menu = "Runtime → Run before" if on_colab else "Run → Run All Above Selected Cell"
    how = (
        "A notebook keeps your code, but Python starts empty after a restart or on a new day. "
        f"Click this cell, choose {menu}, and then run this cell again."
    )
    above = _saved_cells_above(source)
    if above is None:
        card.show(f"Does a cell above make {name}? If so, run it first.", how)
    elif makers := [other for other in above if name in names(other).bound]:
        # An answer may not rely on a demo, so there the name is a slip of the student's.
        if cells.header_name(source) and all("ready" in names(other).read for other in makers):
            return
        card.show(
            f"This cell needs {name}. Run the cells above it first.",
            f"{how}\nIf you have done that, look at the cell that makes {name}. It may be waiting "
            "for an exercise, or have stopped at an error.",
            makers[-1],
        )


def _saved_cells_above(source: str) -> list[str] | None:
    """The code above this cell, or all of it if the cell is not saved. None if there is no file."""
    try:
        path = Path(os.environ["JPY_SESSION_NAME"])  # JupyterLab sets it
        notebook = cells.read_notebook(path.read_bytes())
    except (KeyError, OSError, cells.Unreadable):
        return None
    code = [cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "code"]
    *known, this = (cells.header_name(each) or each.strip() for each in (*code, source))
    return code[: known.index(this)] if this in known else code
