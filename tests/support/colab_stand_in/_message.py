import json

from . import BROWSER


def blocking_request(request_type, request="", timeout_sec=5, parent=None):
    """The browser's reply, or None if none came in time."""
    assert request_type == "get_ipynb"
    if not (BROWSER / "open.ipynb").exists():
        return None
    notebook = json.loads((BROWSER / "open.ipynb").read_bytes())
    for cell in notebook["cells"]:  # Colab keeps an id in the metadata, and a source as lines
        cell["metadata"]["id"] = cell.pop("id", "added")
        cell["source"] = "".join(cell["source"]).splitlines(keepends=True)
    return {"ipynb": notebook | {"nbformat_minor": 0}}
