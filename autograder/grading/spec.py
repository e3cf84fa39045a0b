"""Everything that an assignment is graded against, as plain data that can go to another machine."""

import hashlib
import json
import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Self

from autograder.errors import Problem
from rlcourse import cells, extras
from rlcourse.cells import Notebook
from rlcourse.checking import catalogue, copies, course_checks
from rlcourse.checking.suite import Suite

FORMAT = 1
STORED = ("assignment", "made_from", "notebooks", "tests", "modules", "suites")


@dataclass(frozen=True)
class GradingSpec:
    """One release of an assignment, with its hidden cases. Students never get it."""

    assignment: str
    made_from: str  # a digest of the files that define its checks
    notebooks: dict[str, Notebook]  # as released
    tests: dict[str, dict[str, str]]  # each locked cell's source, hidden tests included
    modules: dict[str, str]  # the exercise modules; none in an ordinary assignment
    suites: dict[str, dict]
    files: dict[str, bytes] = field(default_factory=dict)  # handed out beside the notebooks
    # The master's given cells and answers, in order, which `follow_through` lends out. The suites
    # were recorded from them, so they are no part of the digest.
    solutions: list[str] = field(default_factory=list)

    @classmethod
    def read(cls, path: Path, files: dict[str, bytes]) -> Self:
        try:
            stored = json.loads(path.read_bytes())
            if stored["format"] > FORMAT:
                raise Problem(f"{path} was written by a newer rlcourse. Upgrade to read it.")
            fields = {name: stored[name] for name in STORED}
            return cls(**fields, files=files, solutions=stored.get("solutions", []))
        except (ValueError, TypeError, KeyError):
            raise Problem(f"{path} is damaged. Release its assignment again.") from None

    def to_json(self) -> str:
        """All but `files`, which stay files."""
        fields = {name: getattr(self, name) for name in (*STORED, "solutions")}
        return json.dumps({"format": FORMAT} | fields)

    @cached_property
    def digest(self) -> str:
        content = json.dumps(
            [self.notebooks, self.tests, self.modules, self.suites], sort_keys=True
        )
        return digest_files(self.files | {"": content.encode()})

    def entries(self, notebook: str) -> dict[str, catalogue.Entry]:
        """The exercises that are judged outside the student's process."""
        if not self.suites or notebook != self.assignment:
            return {}
        definitions = copies.load(self.modules)
        return {
            name: catalogue.Entry(definitions[name], Suite(**suite))
            for name, suite in self.suites.items()
        }

    @cached_property
    def known_right(self) -> set[bytes]:
        """Digests of the outputs that this process has seen pass. It grows as a class is graded."""
        return set()

    @cached_property
    def needs_torch(self) -> bool:
        return any(extras.needs_torch(notebook["cells"]) for notebook in self.notebooks.values())

    @cached_property
    def imports(self) -> tuple[str, ...]:
        """The modules that every submission will import, and which are worth loading once."""
        code = [
            c["source"]
            for nb in self.notebooks.values()
            for c in nb["cells"]
            if c["cell_type"] == "code"
        ]
        text = "\n".join([*code, *self.modules.values()])
        found = re.findall(r"^\s*import ([\w.]+)", text, re.M) + ["torch"] * self.needs_torch
        for package, members in re.findall(r"^\s*from ([\w.]+) import ([\w, ]*)", text, re.M):
            found += [
                package,
                *(f"{package}.{m.split()[0]}" for m in members.split(",") if m.strip()),
            ]
        return tuple(
            sorted({name for name in found if not name.startswith((".", catalogue.PACKAGE))})
        )


def solutions_in(master: Notebook) -> list[str]:
    """The sources of a master's given cells and of its answers in code."""
    return [
        cell["source"]
        for cell in master["cells"]
        if cell["cell_type"] == "code"
        and cell.get("id") != course_checks.CELL_ID
        and (cells.is_given(cell) or cells.header_name(cell["source"]))
    ]


def digest_files(files: dict[str, bytes]) -> str:
    """Courses store these digests, so the recipe must never change."""
    digest = hashlib.sha256()
    for name, data in sorted(files.items()):
        digest.update(f"{name!a}:{len(data)}:".encode())
        digest.update(data)
    return digest.hexdigest()
