import shutil
from pathlib import Path

from . import BROWSER


def upload():
    """Save the chosen files in the current folder, and return their contents by name."""
    chosen = {path.name: path.read_bytes() for path in (BROWSER / "uploads").iterdir()}
    for name, data in chosen.items():
        Path(name).write_bytes(data)
    return chosen


def download(filename):
    shutil.copy(filename, BROWSER / "downloads")
