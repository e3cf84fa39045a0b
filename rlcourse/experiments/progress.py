"""Show how far long work has got, in an ordinary output that is emptied when the work ends.

A widget would be simpler, but reads "model not found" once its kernel is gone.
"""

import base64
import contextvars
import io
import sys
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from html import escape
from typing import Any, Self

import numpy as np

REFRESH_SECONDS = 1.0
_open: list["Progress"] = []  # the outermost shows them all


def in_a_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return hasattr(ipython and ipython.get_ipython(), "kernel")


class Progress:
    """Use it in a `with` block, and add to `done`. It appears if the work takes over a second.

    `so_far()` gives the curves to draw: for each label, a list with a row or a number for each run.
    """

    def __init__(
        self, total: int, unit: str, so_far: Callable[[], Mapping[str, list]] = dict
    ) -> None:
        self.total, self.unit, self.done = total, unit, 0
        self._so_far, self._ended = so_far, threading.Event()
        self._thread: threading.Thread | None = None

    def __enter__(self) -> Self:
        _open.append(self)
        if len(_open) == 1 and (in_a_notebook() or (sys.stderr and sys.stderr.isatty())):
            show = self._show_in_notebook if in_a_notebook() else self._show_in_terminal
            in_this_cell = contextvars.copy_context().run
            self._thread = threading.Thread(target=in_this_cell, args=[show], daemon=True)
            self._thread.start()
        return self

    def __exit__(self, *error: Any) -> None:
        _open.remove(self)
        self._ended.set()
        if self._thread:
            self._thread.join()

    def _words(self, began: float) -> str:
        counts = (f"{one.done} of {one.total} {one.unit}" for one in _open if one.total > 1)
        return ", ".join([f"Running for {time.monotonic() - began:.0f} s", *counts])

    def _show_in_terminal(self) -> None:
        began, width = time.monotonic(), 0
        while not self._ended.wait(REFRESH_SECONDS):
            words = self._words(began).ljust(width)
            width = len(words)
            print(words, end="\r", file=sys.stderr, flush=True)
        if width:
            print(" " * width, end="\r", file=sys.stderr, flush=True)

    def _show_in_notebook(self) -> None:
        from IPython.display import display

        began, handle, picture, n_drawn = time.monotonic(), None, "", 0
        while not self._ended.wait(REFRESH_SECONDS):
            if self.done > n_drawn:
                n_drawn = self.done
                with suppress(TypeError, ValueError):  # not every result can be drawn
                    picture = _picture(self._so_far())
            words = self._words(began)
            bundle = {"text/plain": words, "text/html": f"<div>{escape(words)}</div>{picture}"}
            if handle:
                handle.update(bundle, raw=True)
            else:
                handle = display(bundle, raw=True, display_id=True)
        if handle:
            handle.update({}, raw=True)


def _picture(so_far: Mapping[str, list]) -> str:
    """An image of the runs so far, as HTML, or nothing if they are neither curves nor numbers."""
    from matplotlib.figure import Figure

    from rlcourse import plots

    series = {label: np.array(rows, float) for label, rows in so_far.items() if rows}
    dimensions = {runs.ndim for runs in series.values()}
    if dimensions not in ({1}, {2}):
        return ""
    figure = Figure((6.4, 2.8), dpi=80)  # pyplot does not know of it, so no cell ends by showing it
    ax, title = figure.subplots(), "The runs so far"
    if dimensions == {1}:
        plots.bars(series, ylabel="", title=title, ax=ax)
    else:
        shortest = min(runs.shape[1] for runs in series.values())
        plots.curves(series, xlabel="", ylabel="", title=title, smooth=1 + shortest // 100, ax=ax)
    png = io.BytesIO()
    figure.savefig(png, format="png", pil_kwargs={"compress_level": 1})
    source = f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
    return f'<img alt="{escape(title)}: {escape(", ".join(map(str, series)))}" src="{source}">'
