"""A progress bar that is text and no widget, so that a saved notebook has nothing to lose."""

import io
from collections.abc import Iterable
from typing import Any

from IPython import get_ipython
from IPython.display import DisplayHandle
from tqdm import tqdm


class _OutputLine(io.TextIOBase):
    """A file for tqdm to write to. Each line takes the place of the last, in one output."""

    encoding = "utf-8"
    handle: DisplayHandle | None = None

    def write(self, text: str) -> int:
        if text.strip("\r"):
            line = {"text/plain": text.strip()}
            if self.handle:
                self.handle.update(line, raw=True)
            else:
                self.handle = DisplayHandle()
                self.handle.display(line, raw=True)
        return len(text)


def progress_bar(
    items: Iterable[Any] | None = None, *, total: int | None = None, unit: str
) -> tqdm:
    """A tqdm bar that appears if the work takes a while, and is wiped when the work ends."""
    in_notebook = hasattr(get_ipython(), "kernel")
    where = {"file": _OutputLine(), "ncols": 80, "position": 0} if in_notebook else {}
    return tqdm(items, total=total, unit=unit, delay=0.5, leave=False, **where)
