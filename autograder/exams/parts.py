"""The kinds of part that a template can ask. Each refuses a key that is awkward or ambiguous."""

from collections.abc import Callable, Mapping, Sequence
from string import ascii_uppercase
from typing import Any, NamedTuple

import numpy as np

from autograder.exams.templates import POINTS, Body, Draw, require
from rlcourse.exams import expressions
from rlcourse.exams.forms import CHOICE, EXPRESSION, NUMBER, WRITTEN, YES_NO
from rlcourse.exams.markup import exact
from rlcourse.exams.numerals import TOLERANCE
from rlcourse.exams.questions import Part

__all__ = ["Claim", "best", "choice", "claims", "expression", "number", "written", "yes_no"]

Mistakes = Mapping[str, Any]  # what the student did, and the answer that it gives


def is_easy_by_hand(value: float) -> bool:
    """Whether a value is a short decimal or a simple fraction, and cannot be rounded to 0."""
    fraction = exact(value)
    is_simple = fraction.denominator <= 32 or 1000 % fraction.denominator == 0
    return abs(fraction - value) < 1e-6 and is_simple and not 0 < abs(fraction) < 0.02


def number(prompt: str, points: int, key: Any, why: str, wrong: Mistakes | None = None) -> Part:
    """A number, or a list of them."""
    require(all(map(is_easy_by_hand, np.ravel(key).tolist())))

    def entries(value: Any) -> list[float]:
        return [float(exact(entry)) for entry in np.ravel(value)]

    def near(one: list[float], other: list[float]) -> bool:
        return all(abs(a - b) <= 2 * TOLERANCE for a, b in zip(one, other, strict=True))

    mistakes = {name: entries(value) for name, value in (wrong or {}).items()}
    return Part(
        NUMBER, prompt, points, entries(key), why, _unambiguous(entries(key), mistakes, near)
    )


def expression(prompt: str, points: int, key: Any, why: str, wrong: Mistakes) -> Part:
    """An expression in α, or a list of them."""

    def entries(value: Any) -> list[str]:
        return np.ravel(value).tolist()

    def near(one: list[str], other: list[str]) -> bool:
        return all(map(expressions.same, one, other))

    mistakes = {name: entries(value) for name, value in wrong.items()}
    named = _unambiguous(entries(key), mistakes, near)
    return Part(EXPRESSION, prompt, points, entries(key), why, named)


def yes_no(prompt: str, points: int, key: Any, why: str, *reread: str) -> Part:
    """True or false, or a list of them."""
    return Part(
        YES_NO, prompt, points, [bool(entry) for entry in np.ravel(key)], why, reread=reread
    )


def best(
    prompt: str,
    points: int,
    options: Sequence[str],
    scores: Any,
    why: str,
    wrong: Mistakes | None = None,
) -> Part:
    """The option with the highest score, for each row of scores. Any of a tie is right."""

    def best_options(table: Any) -> list[list[str]]:
        rows = np.atleast_2d(table)
        return [[option for option, s in zip(options, row) if s > row.max() - 1e-6] for row in rows]

    def near(one: list[list[str]], other: list[list[str]]) -> bool:
        return all(set(a) & set(b) for a, b in zip(one, other))

    key = best_options(scores)
    require(all(len(tied) < len(options) for tied in key))
    mistakes = {name: best_options(table) for name, table in (wrong or {}).items()}
    return Part(CHOICE, prompt, points, key, why, _unambiguous(key, mistakes, near), options)


def choice(
    draw: Draw, prompt: str, points: int, right: str, why: str, wrong: Mapping[str, str]
) -> Part:
    """Lettered options, in a fresh order. `wrong` has the reason against each of the others."""
    letters = dict(zip(draw.shuffled([right, *wrong]), ascii_uppercase))
    listed = "\n".join(f"**{letter}.** {option}" for option, letter in letters.items())
    mistakes = [(reason, [[letters[option]]]) for option, reason in wrong.items()]
    key, options = [[letters[right]]], list(letters.values())
    return Part(CHOICE, f"{prompt}\n\n{listed}", points, key, why, mistakes, options)


def written(prompt: str, model: str, *rubric: tuple[int, str]) -> Part:
    return Part(WRITTEN, prompt, sum(points for points, _ in rubric), [], model, rubric=rubric)


class Claim(NamedTuple):
    """One idea, put in a true way and in a false way."""

    true: str
    false: str
    why: str
    reread: str  # the heading of the section that teaches it


def claims(draw: Draw, setting: str, pool: Sequence[Claim], count: int = 5) -> Body:
    """Every form of an exam asks about the same ideas, but not in the same words or order."""
    parts = []
    for claim in draw.shuffled(draw.shared.sample(pool, count)):
        holds = draw.pick(True, False)
        statement = claim.true if holds else claim.false
        parts.append(yes_no(statement, POINTS // count, holds, claim.why, claim.reread))
    return Body(f"Is each statement true or false? {setting}", parts, {})


def _unambiguous(
    key: list[Any], mistakes: dict[str, list[Any]], near: Callable[[Any, Any], bool]
) -> list[tuple[str, list[Any]]]:
    """Keep the mistakes whose answer is neither the right one nor that of another mistake."""
    answers = [key, *mistakes.values()]
    return [
        mistake
        for mistake in mistakes.items()
        if sum(near(mistake[1], other) for other in answers) == 1
    ]
