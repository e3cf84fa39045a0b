"""Read a short answer as a person would type it. Each reader returns None if it cannot."""

import math
import re
from fractions import Fraction
from numbers import Real
from typing import Any

import numpy as np

_YES_NO = dict.fromkeys(["yes", "y", "true", "t"], True) | dict.fromkeys(
    ["no", "n", "false", "f"], False
)
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,3})?"
_DECIMAL_COMMA = r"(?![-+]?[1-9]\d{0,2},\d{3}$)([-+]?\d+),(\d+)"  # 1,024 could mean two things


def is_blank(answer: Any) -> bool:
    if isinstance(answer, dict | list | tuple):
        return all(map(is_blank, answer.values() if isinstance(answer, dict) else answer))
    if isinstance(answer, str):
        return not answer.strip("()[].,… \t\n")
    return answer is None or (not isinstance(answer, Real) and repr(answer) == "Ellipsis")


def word(answer: Any) -> str | None:
    """Text without its case, spacing, brackets or full stop: "(B)." reads as "b"."""
    if not isinstance(answer, str):
        return None
    return " ".join(answer.casefold().strip("()[].“”‘’` \t\n").split())


def yes_or_no(answer: Any) -> bool | None:
    return bool(answer) if isinstance(answer, bool | np.bool_) else _YES_NO.get(word(answer) or "")


def number(answer: Any) -> float | None:
    """A number, or text such as "0.25", "0,25", "1/4" or "25%"."""
    if isinstance(answer, Real) and not isinstance(answer, bool):
        try:
            return float(answer) if math.isfinite(answer) else None
        except OverflowError:
            return None
    if not isinstance(answer, str) or len(answer) > 100:
        return None
    text = answer.casefold().replace("−", "-").strip()
    if pieces := re.fullmatch(_DECIMAL_COMMA, text):
        text = ".".join(pieces.groups())
    parts = re.fullmatch(rf"({_NUMBER})\s*(?:/\s*({_NUMBER}))?\s*(%?)", text)
    if not parts:
        return None
    try:
        return float(Fraction(parts[1]) / Fraction(parts[2] or 1) / (100 if parts[3] else 1))
    except (ZeroDivisionError, OverflowError):
        return None
