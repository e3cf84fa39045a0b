"""What a student did in practice, kept on their computer from one day to the next.

Each line of the file is a record in JSON, and the last with a key counts. Lines are only ever
added, so two notebooks can write at once, and a damaged line costs only itself.
"""

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import platformdirs


def path() -> Path:
    return platformdirs.user_data_path("rlcourse", appauthor=False) / "practice.jsonl"


def digest(*texts: str) -> str:
    return hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:16]


def read(kind: str) -> dict[str, Any]:
    """The records of one kind by their keys, oldest first."""
    found = {}
    with suppress(OSError):
        for line in path().read_bytes().splitlines():
            with suppress(ValueError, TypeError, KeyError):
                if (record := json.loads(line))["kind"] == kind:
                    found[record["key"]] = record["value"]
    return found


def write(kind: str, key: str, value: Any) -> str:
    """Add a record. Returns a warning for the student if that fails, and otherwise nothing."""
    try:
        path().parent.mkdir(parents=True, exist_ok=True)
        with path().open("a", encoding="utf-8") as file:
            file.write("\n" + json.dumps({"kind": kind, "key": key, "value": value}))
    except OSError as error:
        return f"This is not remembered, as {path()} cannot be written: {error.strerror}."
    return ""
