"""The stock start page, cut down to the notebooks that a bundle holds."""

import json
import re
from collections.abc import Collection
from urllib.parse import quote

from autograder.course.masters import read_notebook
from rlcourse.commands.workspace import NOTEBOOKS, START_PAGE

_LINK = re.compile(r"\]\(([^():#]+)\)")  # to a file, not to the web or a heading
# `rlcourse lab` replaces no file, so a student keeps the page of their first bundle.
LATER = "Notebooks that are handed out later appear in the file list on the left."


def start_page(files: Collection[str]) -> bytes:
    page = read_notebook(NOTEBOOKS / START_PAGE)
    linked = {link for cell in page["cells"] for link in _LINK.findall(cell["source"])}
    own = sorted(name for name in files if name.endswith(".ipynb") and name not in linked)
    for cell in page["cells"]:
        blocks = (_cut_down(block, files, own) for block in cell["source"].split("\n\n"))
        cell["source"] = "\n\n".join(filter(None, blocks))
    return json.dumps(page, indent=1).encode()


def _cut_down(block: str, files: Collection[str], own: list[str]) -> str:
    """Drop a paragraph or a row that links what is absent. The course's own join the table."""

    def resolves(text: str) -> bool:
        return all(link in files for link in _LINK.findall(text))

    if not (block.startswith("|") and _LINK.search(block)):
        return block if resolves(block) else ""
    rows = [f"| [{name.removesuffix('.ipynb')}]({quote(name)}) |" for name in own]
    return "\n".join([*filter(resolves, block.splitlines()), *rows, "", LATER])
