"""Give a notebook that is handed out the cell that installs rlcourse."""

import json

from rlcourse import cells, setup_cell


def with_setup_cell(data: bytes, address: str) -> bytes:
    """The cell replaces any earlier one. An assignment that does not use rlcourse gets none."""
    notebook = cells.read_notebook(data)
    code = (cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "code")
    if not any("rlcourse" in source for source in code):
        return data
    return json.dumps(setup_cell.add(notebook, address), indent=1, ensure_ascii=False).encode()
