"""Read a yes or a no, or the options that an answer names."""

import re
from collections.abc import Sequence

from rlcourse.checking import typed
from rlcourse.exams.unreadable import NotUnderstood

_TRUTHS = dict.fromkeys(["1", "✓", "✔", "✅", "yeah", "yep", "correct", "right"], True)
_TRUTHS |= dict.fromkeys(["0", "✗", "✘", "❌", "nope", "incorrect", "wrong", "not true"], False)
_ARROWS = str.maketrans({"↑": " up ", "↓": " down ", "←": " left ", "→": " right "})
_JOINING = {"or", "and", "either", "both", "tie", "go", "the", "option", "action", "arm", "move"}
_JOINING |= {"between", "tied", "route"}
_DOUBTING = {"or", "and", "but", "if", "unless", "only", "except", "wait", "actually", "also"}


def without_explanation(text: str, options: Sequence[str]) -> str:
    """`False - it is biased` is false. Words that could change the answer stay."""
    found = re.fullmatch(r"(\(?\w+\)?)(?: - |[:.,] | \(| (?=it ))(\w+ .*)", text, re.S)
    if not found:
        return text
    first, words = found[1].strip("()").casefold(), re.findall(r"\w+", found[2].casefold())
    answers = {option.casefold() for option in options} or {"true", "false", "yes", "no"}
    return found[1] if first in answers and (answers | _DOUBTING).isdisjoint(words) else text


def truth(text: str) -> bool:
    word = typed.word(text.strip("!? ")) or ""
    if (found := _TRUTHS.get(word, typed.yes_or_no(word))) is None:
        raise NotUnderstood(text)
    return found


def named(text: str, options: Sequence[str]) -> list[str]:
    """Tied options may be given together: `up or left`, `up/left`, `UL`."""
    known = {option.casefold(): option for option in options}
    initials = {name[0]: option for name, option in known.items()}
    are_words = initials != known and len(initials) == len(known)
    if are_words:
        known |= initials
    words = re.findall(r"[^\s,;:/|&()\[\]{}.?]+", text.translate(_ARROWS).casefold())
    words = [word for word in words if word in known or word not in _JOINING]
    if are_words and len(words) == 1 and words[0] not in known:
        words = list(words[0]) if len(set(words[0])) == len(words[0]) else words
    if not words or not known.keys() >= set(words):
        raise NotUnderstood(text)
    return [option for option in options if option in map(known.get, words)]
