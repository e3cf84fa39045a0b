"""The process that runs student code. Each request and each reply is one line of JSON."""

import json
import os
import random
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np

from rlcourse import cells, extras
from rlcourse.checking import catalogue, copies, inspection, plain, probing, shortcuts
from rlcourse.checking.runner.bare_words import quoted
from rlcourse.checking.runner.refusals import refuse_as_the_grader_does
from rlcourse.checking.runner.shell import Shell

Message = dict[str, Any]


def _redirect(*arguments: Any, **keywords: Any) -> Any:
    solution: Any = "solution"  # this constant is replaced by a function
    return solution(*arguments, **keywords)


_REDIRECT = _redirect.__code__


def _prepare_torch() -> Message:
    """Load PyTorch before any cell is timed, and seed it as `serve` seeds the others."""
    try:
        extras.require("torch")
        sys.modules["torch"].manual_seed(0)
    except Exception as error:
        return {"trouble": f"{type(error).__name__}: {error}"}
    return {"done": True}


class Kernel:
    """A notebook's variables, and what the runner may ask about them."""

    def __init__(self, shell: Shell) -> None:
        self._shell, self._variables = shell, shell.user_ns
        self._exercises: dict[str, Any] = {}
        self._passed: dict[str, Any] = {}  # each answer as it was when it passed
        self._lent: dict[str, Any] = {}  # solutions that stand in for the student's answers
        self._lent_variables: dict[str, Any] = {"__name__": "__main__"}

    def replies_to(self, request: Message) -> Iterable[Message]:
        """There is one reply to each request, or one for each of its cases."""
        return self._probe(request) if "cases" in request else [self._handle(request)]

    def _probe(self, request: Message) -> Iterator[Message]:
        exercise, cases = self._exercises[request["exercise"]], request["cases"]
        with self._using(self._passed if request["helpers_as_passed"] else {}):
            answer = self._variables.get(request["name"])
            outcomes = probing.probe_each(exercise, answer, cases, packed=True)
            for count, outcome in enumerate(outcomes, 1):
                yield outcome | {"more": count < len(cases) and "overrun" not in outcome}

    def _handle(self, request: Message) -> Message:
        match request:
            case {"want": "pid"}:
                return {"pid": os.getpid()}
            case {"want": "torch"}:
                return _prepare_torch()
            case {"cell": source, "seconds": seconds}:
                question = self._exercises.get(cells.header_name(source) or "")
                reply = self._shell.run(quoted(source, question, self._variables), seconds)
                self._put_lent_in_place()
                return reply
            case {"installed_lesson": lesson, "modules": modules}:
                self._exercises = catalogue.installed(lesson) | copies.load(modules)
                shortcuts.refuse_imports()
            case {"lend": names, "sources": sources}:
                self._lend(names, sources)
            case {"keep": name} if name in self._variables:
                self._passed[name] = self._variables[name]
            case {"name": name} if name not in self._variables:
                return {"missing": True}
            case {"name": name, "want": "value"}:
                return {"value": plain.encode(self._variables[name])}
            case {"name": name, "helpers_as_passed": as_passed}:
                with self._using(self._passed if as_passed else {}):
                    return self._read_code(self._variables[name])
        return {"done": True}

    def _read_code(self, answer: Any) -> Message:
        read = inspection.globals_read(answer)
        replaced = (read.get(name, kept) is not kept for name, kept in self._passed.items())
        return probing.code_facts(answer) | {
            "is_data": not callable(answer),
            "calls_replaced_answer": any(replaced),
        }

    def _lend(self, names: list[str], sources: list[str]) -> None:
        """The solutions get variables of their own, which nothing in the notebook can spoil."""
        for source in sources:
            exec(source, self._lent_variables)
        self._lent = {name: self._lent_variables[name] for name in names}
        self._variables.update(self._lent)

    def _put_lent_in_place(self) -> None:
        """The student's function may be held under other names by now, so it is redirected too."""
        for name, solution in self._lent.items():
            for function in inspection.functions_reached(self._variables.get(name)):
                is_theirs = function.__globals__ is not self._lent_variables
                if function.__name__ == name and is_theirs and not function.__closure__:
                    constants = (solution if c == "solution" else c for c in _REDIRECT.co_consts)
                    function.__code__ = _REDIRECT.replace(co_consts=tuple(constants))
        self._variables.update(self._lent)

    @contextmanager
    def _using(self, variables: dict[str, Any]) -> Iterator[None]:
        before = {name: self._variables[name] for name in variables.keys() & self._variables.keys()}
        self._variables.update(variables)
        yield
        self._variables.update(before)


def serve(shell: Shell, requests: IO[bytes], replies: IO[bytes]) -> None:
    sys.path.insert(0, "")  # as in a notebook, modules beside it can be imported
    random.seed(0)  # a rerun gives the same grade, even to code that seeds nothing
    np.random.seed(0)
    os.environ["RLCOURSE_CORES"] = "1"  # experiments may start no other process here
    kernel = Kernel(shell)
    dumps, loads = json.JSONEncoder().encode, json.JSONDecoder().decode  # a cell may patch json
    for line in requests:
        for reply in kernel.replies_to(loads(line.decode())):
            replies.write(dumps(reply).encode() + b"\n")
            replies.flush()


def main() -> None:
    """Serve on standard input and output, and give student code neither."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)
    shell = Shell.start()
    if "--as-if-confined" in sys.argv:
        refuse_as_the_grader_does(Path.cwd())
    serve(shell, requests, replies)


if __name__ == "__main__":
    main()
