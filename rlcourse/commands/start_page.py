"""Put the student's progress on the start page as JupyterLab opens it, so that no cell need run."""

import asyncio
import threading
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager
from nbformat.v4 import new_code_cell, new_output

from rlcourse.commands.workspace import START_PAGE

CALL = 'rlcourse.progress(".")'
WAIT_SECONDS = 8  # for lessons that have changed. Any that take longer are shown as unknown.
_checking = threading.Lock()


class FilesWithProgress(AsyncLargeFileManager):
    """Serves files as usual, and gives the start page's progress cell a fresh output."""

    async def get(self, path: str, *arguments: Any, **keywords: Any) -> Any:
        model = await super().get(path, *arguments, **keywords)
        if model["name"] == START_PAGE and model["type"] == "notebook" and model["content"]:
            folder = Path(self.root_dir, model["path"]).parent
            try:
                _show(model["content"], await asyncio.to_thread(_output_for, folder))
            except Exception:  # the page must still open, and running its cell shows the error
                self.log.exception("The start page cannot show progress.")
        return model


def _show(page: Any, output: Any) -> None:
    """A start page from before there was such a cell gets one at its top."""
    cell = next((c for c in page.cells if c.cell_type == "code" and CALL in c.source), None)
    if cell is None:
        page.cells.insert(0, cell := new_code_cell(f"import rlcourse\n\n{CALL}"))
    cell.outputs, cell.metadata["trusted"] = [output], True


def _output_for(folder: Path) -> Any:
    from rlcourse.commands import overview, overview_table  # they load NumPy, which can wait

    def check() -> None:
        with _checking:
            overview.check_changed(standings)

    standings = overview.as_remembered(folder)
    checking = threading.Thread(target=check, daemon=True)
    checking.start()
    checking.join(WAIT_SECONDS)
    text, html = overview_table.describe(standings, lambda path: quote(path.name))
    return new_output("display_data", {"text/plain": text, "text/html": html})
