"""Find the topics that a person names, however they spell them."""

import difflib
import re
from collections.abc import Iterable

from rlcourse.exams.syllabus import LESSONS

# Each lesson's title, in the lessons' order. Either side of its colon names it too.
TITLES = (
    "Before you start: what reinforcement learning is, and what you need for it",
    "Markov decision processes: saying what the problem is",
    "Planning: the best policy when you know the rules",
    "Prediction: learning what a policy is worth from experience",
    "Q-learning: finding the best policy by trial and error",
    "Approximation: learning with too many states for a table",
    "Deep Q-learning: from a table to a network",
    "Imitation: learning from someone who knows how",
    "Policy search: improving the policy directly",
    "Old data: judging a policy that you may not try",
    "Exploration: learning from few samples",
    "Safety: when the average is not enough",
    "Tree search: thinking before you act",
    "Preferences: learning from comparisons",
)
_OTHER_NAMES = {
    "prediction": ("Monte Carlo and TD", "Monte Carlo", "TD"),
    "approximation": ("Function approximation",),
}
MAX_LENGTH = 2000
_IGNORED = {"and", "lesson", "lessons", "notebooks", "ipynb"}


def spoken(topic: str) -> str:
    return topic.replace("_", " ")


def topics_named(named: Iterable[str | int]) -> list[str]:
    """The topics in texts such as "9, Policy search" or "2-4", each once."""
    text = " ".join(map(str, named)).casefold()
    if len(text) > MAX_LENGTH:
        raise LookupError(f"A list of topics may have up to {MAX_LENGTH} characters.")
    text = re.sub(r"\b([0-9]{1,2})(?:[-–]| to )([0-9]{1,2})\b", _each_in_range, text)
    words, known, found = _words(text), _names(), []
    while words:
        # The longest name wins, so "deep q learning" is not taken for "q learning".
        starts = (n for n in range(min(len(words), 20), 0, -1) if _key(words[:n]) in known)
        if length := next(starts, 0):
            found.append(known[_key(words[:length])])
        elif words[0] not in _IGNORED:
            raise _unknown(words, known)
        words = words[length or 1 :]
    return list(dict.fromkeys(found))


def _each_in_range(ends: re.Match[str]) -> str:
    first, last = sorted(map(int, ends.groups()))
    return " ".join(map(str, range(first, last + 1)))


def _words(text: str) -> list[str]:
    return re.findall(r"[0-9]+(?:\.[0-9]+)?|[^\W0-9_]+", text.casefold())


def _key(words: list[str]) -> str:
    """Words joined without spaces or a final s. Numbers stay apart, so "1 2" is not lesson 12."""
    joined = "".join(f"<{word.lstrip('0')}>" if word.isdigit() else word for word in words)
    return joined.rstrip("s")


def _names() -> dict[str, str]:
    return {
        _key(_words(name)): topic
        for number, ((topic, lesson), title) in enumerate(zip(LESSONS.items(), TITLES, strict=True))
        for name in (
            topic,
            str(number),
            lesson[3:],
            title,
            *title.split(":"),
            *_OTHER_NAMES.get(topic, ()),
        )
    }


def _unknown(words: list[str], known: dict[str, str]) -> LookupError:
    guess = ""
    if not words[0][0].isdigit():
        for key in _key(words[:2]), _key(words[:1]):
            near = [name for name in known if name.startswith(key) and len(key) > 2]
            if near := near or difflib.get_close_matches(key, known, n=1, cutoff=0.7):
                guess = f" Did you mean {spoken(known[near[0]])}?"
                break
    return LookupError(
        f"There are no exam questions on {words[0]!r}.{guess} Give a lesson's number, from 0 to "
        f"{len(LESSONS) - 1}, or choose from: {', '.join(LESSONS)}."
    )
