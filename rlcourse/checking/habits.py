"""Habits from other courses and older libraries, which can be seen in any exercise as it runs."""

import ast
import linecache
import re
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any

from rlcourse.checking import inspection
from rlcourse.checking.exercise import Finding

MAX_FRAMES = 20  # an endless recursion has a thousand
MAX_LOOKS = 50  # at the operands of `~`, in one case
Inversions = dict[tuple[str, int], list[CodeType]]  # the operands of `~`, by file and line
_GYMNASIUM = (
    "In Gymnasium, `env.reset()` returns (state, info), and `env.step(action)` returns "
    "(next_state, reward, terminated, truncated, info). Older tutorials use Gym, where both "
    "returned less."
)


def old_gym(error: BaseException) -> tuple[Finding, list[str]] | None:
    """If an error comes of the old Gym interface, the finding and the line that is to blame."""
    steps = list(traceback.walk_tb(error.__traceback__))[-MAX_FRAMES:]
    frames = [step for step in steps if inspection.is_students(step[0].f_code.co_filename)]
    resets = [quoted for frame, _ in frames for quoted in _resets(frame.f_code)]
    for frame, number in frames:
        line = linecache.getline(frame.f_code.co_filename, number)
        if ".step(" in line and "too many values to unpack" in str(error):
            nudge = "Which two flags take the place of `done`? Do they mean the same?"
            finding = Finding("step returns five things", _GYMNASIUM, nudge)
            return finding, [inspection.quote(frame.f_code, number)]
        used = (frame.f_locals.get(word) for word in re.findall(r"\w+\b(?!\[0\])", line))
        passes_it_on = re.search(r"[(\[]\s*[\w.]+\.reset\([^)]*\)(?!\[)", line)
        if resets and (passes_it_on or any(map(_is_from_reset, used))):
            finding = Finding("reset returns a pair", _GYMNASIUM, "Which of the two is the state?")
            return finding, resets[:2]
    return None


def _is_from_reset(value: Any) -> bool:
    return isinstance(value, tuple) and len(value) == 2 and isinstance(value[1], dict)


@lru_cache(maxsize=256)
def _resets(code: CodeType) -> list[str]:
    """The lines that call `reset`, and do not take its result apart."""
    numbers = sorted({number for *_, number in code.co_lines() if number})
    lines = {number: linecache.getline(code.co_filename, number) for number in numbers}
    return [
        inspection.quote(code, number)
        for number, line in lines.items()
        if re.search(r"\.reset\([^)]*\)(?!\[)", line)
        and not re.search(r",.*= *[\w.]+\.reset", line)
    ]


def inverted_bool(lines: list[str]) -> Finding:
    return Finding(
        "~ on a Python bool",
        "`~` flips NumPy's booleans, but it treats Python's as whole numbers: `~False` is -1 and "
        "`~True` is -2.\n" + "\n".join(lines),
        "Print that value. Which Python word turns True into False?",
    )


@lru_cache(maxsize=256)
def _inversions(code: CodeType) -> dict[int, list[CodeType]]:
    """If a function uses `~`: the harmless operands of each one in its cell or file, by line."""
    operands: dict[int, list[CodeType]] = {}
    if any(step.opname == "UNARY_INVERT" for step in inspection.instructions(code)):
        with suppress(SyntaxError):
            for node in ast.walk(ast.parse("".join(linecache.getlines(code.co_filename)))):
                match node:
                    case ast.UnaryOp(ast.Invert(), operand) if "Call(" not in ast.dump(operand):
                        expression = compile(ast.Expression(operand), "<operand>", "eval")
                        operands.setdefault(node.lineno, []).append(expression)
    return operands


def inversions_in(answer: Any) -> Inversions:
    return {
        (function.__code__.co_filename, number): operands
        for function in inspection.functions_reached(answer)
        for number, operands in _inversions(function.__code__).items()
    }


@contextmanager
def noting_inverted_bools(watched: Inversions) -> Iterator[list[str]]:
    """Yield a list, which gets the line if one of these `~` is applied to True or False."""
    found: list[str] = []
    looks, earlier = 0, sys.gettrace()

    def trace(frame: FrameType, event: str, argument: Any) -> Callable | None:
        nonlocal looks
        if found or looks >= MAX_LOOKS or not inspection.is_students(frame.f_code.co_filename):
            return None
        for operand in watched.get((frame.f_code.co_filename, frame.f_lineno), ()):
            looks += 1
            with suppress(Exception):
                if type(eval(operand, frame.f_globals, frame.f_locals)) is bool:
                    found.append(inspection.quote(frame.f_code, frame.f_lineno))
        return trace

    if watched:
        sys.settrace(trace)
    try:
        yield found
    finally:
        if watched:
            sys.settrace(earlier)
