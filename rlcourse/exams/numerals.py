"""Read one number as people write it: in digits or words, with a unit, or as a mixed number.

A word is passed over only if it is known not to change the number. Any other makes us ask.
"""

import re

from rlcourse.exams import expressions, lists, markup
from rlcourse.exams.unreadable import Ambiguous, NotUnderstood

TOLERANCE = 0.00501  # two decimal places, rounded either way

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WHOLE = {word: value for value, word in enumerate(_SMALL.split())}
_WHOLE |= {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
_WHOLE |= dict(nil=0, nought=0, once=1, twice=2)
_PARTS = dict(half=2, halve=2, third=3, quarter=4, fourth=4, fifth=5, sixth=6, eighth=8, tenth=10)
_SIGNS = {"minus": "-", "negative": "-", "plus": "+", "percent": "%", "per cent": "%"}
_SIGNS |= {"over": "/", "out of": "/", "divided by": "/", "times": "*"}
_UNITS = (
    "sweep|step|episode|policy|state|action|round|iteration|update|pull|time|sample|point|visit|"
    "trip|day|reward|transition|parameter|weight|node|move|simulation|playout|trial|unit|bit|nat|"
    "chance|probability|value|return|min"
)
_HEDGES = "about|approximately|approx|roughly|around|exactly|only|just"
_BEFORE = re.compile(
    rf"(?:[~≈] ?|(?:{_HEDGES}|after|in|at|on|the|it|takes|there|are)\b\.? ?)*"
    rf"(?:(?!point)(?:{_UNITS}) (?=[0-9]))?"  # "sweep 8", but "reward - 1" may be a sum
)
# Any plural is taken for a unit, but for those that are themselves amounts or operations.
_AMOUNTS = (
    rf"(?:{'|'.join([*_WHOLE, *_PARTS])}|[a-z]*th|sixe|hundred|thousand|[a-z]+illion|dozen|"
    r"(?:per)?cent|pair|square|cube|root|log|gamma|alpha|lambda|epsilon|beta|delta|sigma)s\b"
)
_AFTER = re.compile(
    rf"(?:(?: |(?<=[0-9]))(?:{_HEDGES}|{_UNITS}|in total|in all|each|deterministic|different|"
    r"possible|more(?= )|(?:are )?(?:needed|required)|to converge|or so|-?ish|"
    r"(?<= )\(?(?:to )?[0-9] ?(?:d\.?p\.?|decimal places)\)?|pts|"
    rf"(?!{_AMOUNTS})[a-z]{{2,}}[a-rtv-z]s))+$"
)


def number(text: str) -> float:
    typed, text = text, " ".join(lists.unwrapped(text).lower().split())
    if aside := re.fullmatch(r"(.*[^-+*/^·x( ]) \([~≈=]? ?([-0-9./%]+|[a-z ]+)\)", text):
        return _with_aside(*aside.groups())
    if re.search(r"\.[0-9]\.\.\.$", text):
        raise Ambiguous(f"{typed} could be a repeating decimal. Give two places, or a fraction.")
    text = _BEFORE.sub("", text.rstrip(".? "), count=1)
    text = re.sub(r"^([0-9/]+)(?:st|nd|rd|th)$", r"\1", _AFTER.sub("", text))
    try:
        return expressions.constant(_mixed_as_sum(_in_digits(text)))
    except NotUnderstood:
        raise NotUnderstood(typed) from None


def _with_aside(main: str, aside: str) -> float:
    """`1/2 (0.5)` says one thing twice, and `8 (sweeps)` has a unit. `2 (3)` may be a product."""
    if not re.search("[0-9]", aside):
        return number(f"{main} {aside}")
    value, other = number(main), number(aside)
    if abs(value - other) > TOLERANCE or main == aside:
        raise Ambiguous(
            f"It gives both {markup.numeral(value)} and {markup.numeral(other)}. Give one, or use "
            "* for a product."
        )
    return value


def _in_digits(text: str) -> str:
    """Turn `minus two and a half` into `- 2 1/2`."""
    text = re.sub(rf"\b({'|'.join(_SIGNS)})\b", lambda found: _SIGNS[found[0]], text)
    text = re.sub(
        rf"\b({'|'.join(_TENS.split())})[- ]({'|'.join(_SMALL.split()[1:10])})\b",
        lambda found: str(_WHOLE[found[1]] + _WHOLE[found[2]]),
        text,
    )
    text = re.sub(rf"\b({'|'.join(_WHOLE)})\b", lambda found: str(_WHOLE[found[0]]), text)
    text = re.sub(
        r"\b(a|[1-9]) hundred(?: (?:and )?([0-9]{1,2}))?$",
        lambda found: str(100 * int(found[1].replace("a", "1")) + int(found[2] or 0)),
        text,
    )
    text = re.sub(r" ?\bpoint((?: [0-9]\b)+)$", lambda found: "." + found[1].replace(" ", ""), text)
    text = re.sub(r"^(- ?)?half$", r"\1a half", text)
    return re.sub(
        rf"(?:and )?\b(a|1|[2-9](?=[- ][a-z]+s$))[- ]({'|'.join(_PARTS)})s?$",
        lambda found: f"{found[1].replace('a', '1')}/{_PARTS[found[2]]}",
        text,
    )


def _mixed_as_sum(text: str) -> str:
    mixed = re.fullmatch(r"([-+]?) ?([0-9]+) (?:and )?([0-9]+)[/⁄]([0-9]+)", text)
    if mixed and int(mixed[3]) < int(mixed[4]):
        return mixed.expand(r"\1(\2 + \3/\4)")
    if found := re.fullmatch(r"-?([1-9][0-9]*)-([0-9])/([0-9]+)", text):
        raise Ambiguous(
            f"{found[0]} could be a mixed number or a subtraction. Put spaces round a minus."
        )
    if (ends := re.fullmatch(r"([0-9.]+)-([0-9.]+)", text)) and number(ends[1]) < number(ends[2]):
        raise Ambiguous(f"{text} could be a range or a subtraction. Give one number.")
    return text
