"""Keep what an interrupted demo had half built away from the demos that use it.

They would fail, or draw three runs as if they were ten. A student's own cells are left alone, so
partial results can still be looked at.
"""

from functools import cache

from rlcourse import cells
from rlcourse.advice import card
from rlcourse.checking.runner.names import names
from rlcourse.commands.workspace import NOTEBOOKS


class Interruptions:
    """The demos of one kernel that were interrupted, and have not been run again."""

    def __init__(self) -> None:
        self._unfinished: dict[str, str] = {}  # each name, and the interrupted demo it depends on

    def hold_back(self, lines: list[str]) -> list[str]:
        """The lines to run: none, for a demo that needs what another did not finish."""
        return [] if self._waits_for("".join(lines)) else lines

    def after_cell(self, source: str, error: BaseException | None) -> None:
        bound = names(source).bound
        if demo := self._waits_for(source):
            card.show(
                "This cell is waiting for one that was interrupted.",
                "Run that cell again and let it finish. Then run the cells from there to here.",
                demo,
            )
            self._unfinished |= dict.fromkeys(bound, demo)
        elif isinstance(error, KeyboardInterrupt) and _is_demo(source):
            card.show("This cell was interrupted.", "Demos that need its results will wait for it.")
            self._unfinished |= dict.fromkeys(bound, source)
        elif error is None:
            self._unfinished = {
                name: demo
                for name, demo in self._unfinished.items()
                if name not in bound and not _is_rerun(source, demo)
            }

    def _waits_for(self, source: str) -> str | None:
        needed = [demo for name, demo in self._unfinished.items() if name in names(source).read]
        others = [demo for demo in needed if not _is_rerun(source, demo)]
        return others[0] if others and _is_demo(source) else None


def _is_rerun(source: str, demo: str) -> bool:
    """Whether a cell is that demo again, though perhaps with fewer seeds or steps."""
    return names(source).bound == names(demo).bound


def _is_demo(source: str) -> bool:
    if cells.header_name(source) or cells.checked_name(source):
        return False
    return "ready" in names(source).read or source.strip() in _handed_out()


@cache
def _handed_out() -> set[str]:
    notebooks = (cells.read_notebook(path.read_bytes()) for path in NOTEBOOKS.glob("*.ipynb"))
    return {cell["source"].strip() for notebook in notebooks for cell in notebook["cells"]}
