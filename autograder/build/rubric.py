"""A written question's rubric: its items, and the sentence in which students read them.

An author lists the items in the question's cell, and the build turns the list into the sentence.
A course stores only the sentence, so an instructor who edits it changes what the markers tick.

    <!-- rubric
    2: a complete proof
    1: the number, and what it means
    -->
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from autograder.name_lists import counted

_NUMBER = r"\d+(?:[.,]\d+)?"
_LIST = re.compile(r"<!-- *rubric *\n(.*?)\s*-->", re.S)
_SENTENCE = re.compile(r"\bRubric[*_]*:[*_]*\s*(.+?)\.?[*_]*(?:\n\s*\n|\s*$)", re.S | re.I)
_ITEM_START = re.compile(rf"(?:^|;\s*)({_NUMBER}) (?:(?:points?|marks?|pts?) )?for ")


class RubricItem(NamedTuple):
    points: float
    text: str  # it completes "1 point for ..."


def sentence(items: Iterable[RubricItem]) -> str:
    first, *rest = items
    opening = f"{counted(first.points, 'point')} for {first.text}"
    others = [f"{item.points:g} for {item.text}" for item in rest]
    return f"*Rubric: {'; '.join([opening, *others])}.*"


def items_in(text: str) -> list[RubricItem]:
    """Undo `sentence`, wherever in a cell it stands. There are no items if it has another form."""
    found = _SENTENCE.search(text)
    before, *parts = _ITEM_START.split(" ".join(found[1].split())) if found else [""]
    pairs = zip(parts[::2], parts[1::2])
    return [] if before else [RubricItem(float(n.replace(",", ".")), words) for n, words in pairs]


def without_sentence(text: str) -> str:
    return re.sub(r"\*Rubric:.*\*\s*$", "", text, flags=re.S) if items_in(text) else text


def with_sentence(source: str, points: float) -> str:
    """Replace a cell's list of items by their sentence. A ValueError says what is wrong."""
    if not (listed := _LIST.search(source)):
        return source
    items = []
    for line in listed[1].splitlines():
        if not (item := re.fullmatch(rf"\s*({_NUMBER}): (.+)", line)):
            raise ValueError(f"has the rubric line {line!r}. Write it as `2: what earns them`")
        items.append(RubricItem(float(item[1].replace(",", ".")), item[2].strip()))
    if (total := sum(item.points for item in items)) != points:
        raise ValueError(f"has a rubric of {total:g} points, for an answer of {points:g}")
    return source[: listed.start()] + sentence(items) + source[listed.end() :]
