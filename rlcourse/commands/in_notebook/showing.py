"""Show a command's result in a notebook."""

import os
from collections.abc import Iterable
from html import escape
from importlib import import_module
from pathlib import Path
from urllib.parse import quote

from IPython import get_ipython
from IPython.display import display

from rlcourse.on_screen import is_colab


def show(text: str, html: str) -> None:
    if get_ipython():
        display({"text/plain": text, "text/html": html}, raw=True)
    else:
        print(text)


def show_lines(lines: Iterable[str]) -> None:
    if text := "\n".join(lines):
        print(text, flush=True)


def offer_notebook(path: Path, what: str) -> None:
    """Link to a new notebook. Colab opens none from its own disk, so there it is downloaded."""
    if is_colab():
        download(path, f"{what} is downloading as {path.name}. Open it by File > Upload notebook.")
    else:
        show(f"{what} is {path.resolve()}", f"<p>{escape(what)} is {_link(path)}.</p>")


def offer_upload(path: Path) -> None:
    if is_colab():
        download(path, f"{path.name} is downloading. Upload that file to your course.")
    else:
        html = (
            f"<p><b>Upload this file to your course:</b> {_link(path, to_download=True)}<br>"
            f"Click to download it, or find it at <code>{escape(str(path.resolve()))}</code></p>"
        )
        show(f"Upload this file: {path.resolve()}", html)


def download(path: Path, message: str) -> None:
    print(message, flush=True)
    import_module("google.colab.files").download(str(path))


def _link(path: Path, to_download: bool = False) -> str:
    attribute = f' download="{escape(path.name)}"' if to_download else ""
    return f'<a href="{address_of(path)}"{attribute}>{escape(path.name)}</a>'


def address_of(path: Path) -> str:
    """The way to a file from the notebook, which is in the folder where the kernel started."""
    visited = getattr(get_ipython(), "user_ns", {}).get("_dh") or [Path()]
    try:
        return quote(Path(os.path.relpath(path, visited[0])).as_posix())
    except ValueError:  # on Windows, it is on another drive
        return path.resolve().as_uri()
