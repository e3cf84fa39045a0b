"""An answer may be Python that uses the student's own variables. It is run just as it was typed."""

import ast
import re
import warnings
from contextlib import suppress
from typing import Any

import numpy as np

from rlcourse.checking import typed
from rlcourse.exams.forms import MAX_LENGTH, NUMBER, Form
from rlcourse.exams.unreadable import Unreadable

# Python would misread a power with ^, tied actions joined by `or`, and ~ for "about".
_NOT_PYTHON = ast.BitXor, ast.BoolOp, ast.Invert
_ONLY_PYTHON = ast.Name, ast.FloorDiv, ast.Compare, ast.Subscript


def value(text: str, variables: dict[str, Any], form: Form | None = None) -> Any:
    """What an answer's variable is set to. Older graded forms do not say what they ask for."""
    with warnings.catch_warnings(action="ignore"), suppress(Exception):  # it may raise anything
        if len(text) <= MAX_LENGTH:
            tree = ast.parse(text.rstrip(";"), mode="eval")
            if not (_is_python(tree) or (form is None and _is_subtraction(text))):
                return _plain_value(text, tree.body)
            found = eval(compile(tree, "<answer>", "eval"), variables)
            if not (_has_only_numbers(found) and _is_words(text, tree, form)):
                return found if form is None or form.can_read(found) else text
    return text


def _is_python(tree: ast.Expression) -> bool:
    nodes = list(ast.walk(tree))
    sides = ast.iter_child_nodes(tree.body) if isinstance(tree.body, ast.BinOp) else ()
    is_repeated_list = any(isinstance(side, ast.List) for side in sides)
    if any(isinstance(node, _NOT_PYTHON) for node in nodes):
        return False
    return is_repeated_list or any(isinstance(node, _ONLY_PYTHON) for node in nodes)


def _is_subtraction(text: str) -> bool:
    """An older graded form never asked whether `3-5` is a range, and it is too late to ask now."""
    is_plain = re.fullmatch(r"(?:[-0-9./()\[\]]|, )+", text)
    return bool(is_plain and re.search("[0-9]-", text))


def _has_only_numbers(found: Any) -> bool:
    entries = np.asarray(found, dtype=object).flat
    return not any(isinstance(entry, str | bool | np.bool_) for entry in entries)


def _is_words(text: str, tree: ast.Expression, form: Form | None) -> bool:
    """Whether a name is a word, as `n` is for no, even though it is also a number's variable."""
    if form:
        return form.kind != NUMBER and form.can_read(text)
    nodes = list(ast.walk(tree))
    names = {node.id.casefold() for node in nodes if isinstance(node, ast.Name)}
    are_words = all(typed.yes_or_no(name) is not None for name in names)
    is_sum = any(isinstance(node, ast.BinOp) for node in nodes)
    return bool(names & {"alpha", "α"}) or (bool(names) and are_words and not is_sum)


def _plain_value(text: str, node: ast.expr) -> Any:
    """Later working may use an earlier answer, so what is plainly a number becomes one."""
    if isinstance(node, ast.Constant) and isinstance(node.value, bool):
        return node.value
    count = len(node.elts) if isinstance(node, ast.List | ast.Tuple) else 1
    spaced = text.count(", ")
    if spaced == text.count(",") or (isinstance(node, ast.List) and not spaced):  # or 1,5 is 1.5
        with suppress(Unreadable):
            numbers = [entry.value for entry in Form(NUMBER, count).read(text)]
            numbers = [int(number) if number.is_integer() else number for number in numbers]
            return numbers if count > 1 else numbers[0]
    return text
