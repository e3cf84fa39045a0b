"""Run a master's solutions, or edits of them, outside a notebook."""

import ast
import itertools
import linecache
from collections.abc import Callable, Iterable
from typing import Any

from autograder.build.master import describe
from autograder.errors import Problem
from rlcourse import cells, extras
from rlcourse.cells import Cell

_runs = itertools.count()


def run_source(source: str, namespace: dict[str, Any], tree: ast.Module | None = None) -> None:
    """Run code, or a `tree` made from it, so that tracebacks quote its lines as in a notebook."""
    filename = f"<cell {next(_runs)}>"
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    exec(compile(tree or source, filename, "exec"), namespace)


class Answers:
    """The given cells and the answer cells of a lesson, run in order. Demos are left out."""

    def __init__(self, lesson_cells: Iterable[Cell]) -> None:
        self.namespace: dict[str, Any] = {"__name__": "__main__"}
        self.sources: dict[str, str] = {}
        for cell in lesson_cells:
            name = cells.header_name(cell["source"])
            if cell["cell_type"] != "code" or not (name or cells.is_given(cell)):
                continue
            try:
                run_source(cell["source"], self.namespace)
            except extras.MissingExtra:
                raise Problem(extras.how_to_install("This lesson")) from None
            except Exception as error:
                raise Problem(f"{describe(cell)} raises {error!r}.") from error
            if name:
                self.sources[name] = cell["source"]
                if name not in self.namespace:
                    raise Problem(f"{describe(cell)} does not define {name}.")

    def __getitem__(self, name: str) -> Any:
        return self.namespace[name]

    def variant(self, name: str, source: str) -> Any:
        """What `name` would be if its cell held `source`."""
        return self.edited(name, {name: source})

    def edited(
        self, name: str, sources: dict[str, str], run: Callable[[str, dict], None] = run_source
    ) -> Any:
        """What `name` would be if these answer cells held other sources. `run` runs each cell."""
        namespace, order = dict(self.namespace), list(self.sources)
        for cell in order[min(map(order.index, sources)) : order.index(name) + 1]:
            run(sources.get(cell, self.sources[cell]), namespace)
        return namespace[name]
