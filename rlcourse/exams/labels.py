"""Put labelled entries, such as `V(B) = 2, V(A) = 1`, in the order that the question asks for."""

import re
from collections.abc import Sequence
from itertools import pairwise, permutations

from rlcourse.exams import spelling
from rlcourse.exams.unreadable import Ambiguous

MAX_LABELS = 6
_WORD = re.compile(r"[0-9]+(?:\.[0-9]+)?|[^\W0-9_]+|[,?]")
_BETWEEN_ITEMS = (",", "and", "?")


def order(labels: Sequence[str], prompt: str) -> list[int]:
    """The position of the label that belongs first, then of the second, and so on."""
    asked = _words(_asking(prompt))
    names = _own_words(labels)
    found = [next((word for word in words if word in asked), None) for words in names]
    if None not in found and len(labels) <= MAX_LABELS:
        orders = [
            list(positions)
            for positions in permutations(range(len(labels)))
            if _lists(asked, [found[position] for position in positions])
        ]
        if len(orders) == 1 and not _is_chance([found[position] for position in orders[0]]):
            return orders[0]
    elif _count_up(names):
        return list(range(len(labels)))
    raise Ambiguous(
        "It is not clear which label goes with which thing in the question. Leave the labels out, "
        "and keep to the question's order."
    )


def _asking(prompt: str) -> str:
    """The prompt from its first question on. What comes before only sets the scene."""
    sentences = re.split(r"(?<=[.?])\s+", prompt)
    first = next((i for i, sentence in enumerate(sentences) if sentence.endswith("?")), 0)
    return " ".join(sentences[first:])


def _words(text: str) -> list[str]:
    """In lower case, and without the article "a", which would pass for the state A."""
    text = re.sub(r"\ba (?!and\b)(?=[a-z])", "", spelling.plain(text))
    text = re.sub(r"\b([VQdvq])([A-E])\b", r"\1 \2", text)
    return _WORD.findall(text.casefold())


def _own_words(labels: Sequence[str]) -> list[list[str]]:
    """For each label, the words that no other label has."""
    every = [[word for word in _words(label) if word not in _BETWEEN_ITEMS] for label in labels]
    return [
        [word for word in words if sum(word in other for other in every) == 1] for words in every
    ]


def _lists(asked: Sequence[str], wanted: Sequence[str | None]) -> bool:
    """Whether the question has these words in this order, with a comma or "and" after each."""
    remaining = iter(asked)
    for position, word in enumerate(wanted):
        if position and not any(other in _BETWEEN_ITEMS for other in remaining):
            return False
        if word is None or word not in remaining:
            return False
    return True


def _is_chance(words: Sequence[str | None]) -> bool:
    """Whether numbers run backwards, as when the labels w1 and w2 meet a question's (2, 1)."""
    numbers = [float(word) for word in words if word and word[0] in "0123456789"]
    return numbers != sorted(numbers)


def _count_up(names: Sequence[Sequence[str]]) -> bool:
    """Whether labels only number their entries, as G0, G1, G2 or A, B, C do."""
    if not all(len(words) == 1 and len(words[0]) == 1 for words in names):
        return False
    steps = (ord(second) - ord(first) for (first,), (second,) in pairwise(names))
    return names[0][0] in "01a" and all(step == 1 for step in steps)
