"""Keep the result of each notebook's last check, for as long as it would come out the same."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import platformdirs

from rlcourse import extras
from rlcourse.checking import catalogue
from rlcourse.commands.saved_work import SavedWork


def store(work: SavedWork, result: dict[str, Any]) -> None:
    with suppress(OSError):  # it can be worked out again
        _file(work).parent.mkdir(parents=True, exist_ok=True)
        _file(work).write_text(json.dumps({"of": _fingerprint(work), "result": result}), "utf-8")


def recall(work: SavedWork) -> dict[str, Any] | None:
    with suppress(OSError, ValueError, KeyError, TypeError):
        stored = json.loads(_file(work).read_bytes())
        if stored["of"] == _fingerprint(work):
            return stored["result"]
    return None


def _file(work: SavedWork) -> Path:
    name = hashlib.sha256(bytes(work.path.resolve())).hexdigest()[:32]
    return platformdirs.user_cache_path("rlcourse") / "progress" / f"{name}.json"


def _fingerprint(work: SavedWork) -> str:
    """A digest of the cells without their outputs, the files that they need, and the checks."""
    checks = sorted(catalogue.package_folder(str(work.lesson)).rglob("*"))
    facts = [
        [
            (cell["cell_type"], cell["source"], bool(cell.get("attachments")))
            for cell in (*work.notebook["cells"], *work.installed_blank["cells"])
        ],
        {name: hashlib.sha256(data).hexdigest() for name, data in work.needs.files.items()},
        [path.stat().st_mtime for path in checks if path.suffix in (".py", ".json")],
        extras.lacks_torch(work.installed_blank["cells"]),
    ]
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()
