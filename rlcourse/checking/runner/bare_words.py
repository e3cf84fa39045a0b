"""Let a concept question be answered without quotes, as in `starting_values = b`."""

import re
from collections.abc import Container

from rlcourse import cells
from rlcourse.checking import typed
from rlcourse.checking.concepts import Choice, Number, Table
from rlcourse.checking.runner.names import names

_CODE = re.compile(r"""["'=]|\w[(\[]|[^\W\d]\.\w""")  # a string, a call, an index or an attribute


def quoted(source: str, question: object, variables: Container[str]) -> str:
    """An answer cell, with its answer in quotes if that is text which Python cannot work out.

    An answer that looks like code is left alone, since its own error says more.
    """
    if not isinstance(question, Choice | Number | Table):
        return source
    assignment = re.search(rf"^{cells.header_name(source)} *= *(.*)", source, re.M | re.S)
    if not assignment or _CODE.search(text := " ".join(re.sub("#.*", "", assignment[1]).split())):
        return source
    before, answer = source[: assignment.start(1)], names(f"_ = {assignment[1]}")
    words = answer.read - names(f"{before}0").bound
    is_text = any(word not in variables or _is_option(word, question) for word in words)
    return f"{before}{text!r}\n" if is_text or not answer.parses else source


def _is_option(word: str, question: Choice | Number | Table) -> bool:
    """If so, b or y is meant as the word, even where a demo has left a variable of that name."""
    if isinstance(question, Choice):
        return question.option(word) is not None
    return isinstance(question, Table) and typed.yes_or_no(word) is not None
