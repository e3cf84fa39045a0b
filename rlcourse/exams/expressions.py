"""Read arithmetic, with or without α. It is worked out token by token, and never run as code."""

import math
import re
import unicodedata
from collections.abc import Sequence

from rlcourse.exams import markup, spelling
from rlcourse.exams.unreadable import Ambiguous, NotUnderstood, Unreadable

# Expressions are the same if they agree here. The points above 1 show up high powers.
POINTS = (0.137, 0.391, 0.613, 0.877, 1.319, 1.783, 2.411)
MAX_TOKENS = 120

Token = float | str
_TOKEN = re.compile(
    r""" \ *(?:
        (?: (?P<whole>[0-9]+)\ ? )? (?P<fraction>[¼-¾⅐-⅞])
      | (?P<number> (?: [0-9]+[.,][0-9]+ | [0-9]+ | \.[0-9]+ ) (?: e[-+]?[0-9]{1,3} )? )
      | (?P<symbol> alpha | sqrt | [-+*/^%()\[\]{}·⁄√xaα] )
    )""",
    re.VERBOSE,
)
_SYMBOLS = dict(zip("[{]}·x⁄a", "(())**/α")) | {"alpha": "α", "sqrt": "√"}
_POWERS = {"squared": "^2", "cubed": "^3"}
_SHOWN = {"+": " + ", "-": " − ", "*": " × "}
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
# What people write for two different things, and the question that each raises.
_AMBIGUOUS = {
    r"(?<![0-9.,])[1-9][0-9]{0,2},[0-9]{3}(?![0-9])": (
        "The comma in {} could mark thousands or decimals. Write decimals with a point, and "
        "thousands with no comma."
    ),
    r"(?<![0-9.])[0-9]+·[0-9]+(?![0-9.])": (
        "The dot in {} could be a decimal point or a product. Write it with . or with *."
    ),
    r"^[^aα*+(^]*[0-9.%¼-¾⅐-⅞] -[0-9.¼-¾⅐-⅞][^aα*+(^]*$": (
        "{} could be two numbers or a subtraction. Put commas between numbers, and write decimals "
        "with a point. To subtract, put a space on both sides of the minus."
    ),
    r"[0-9]+–[0-9]+": "{} could be a range or a subtraction. Give one number.",
    r"^\+-.*": "{} could be positive or negative. Give one number.",
    r"^50/50$": "{} could be an even chance or 1. Give one number.",
    r"^-?[0-9]*\.[0-9]*\([0-9]+\)$": (
        "{} could be a repeating decimal or a product. Write a fraction, or use *."
    ),
    r"\^\{[0-9]+\}⁄|[0-9]{2}⁄": "Write a fraction with plain digits and a slash, as in 3/2.",
}


def values(text: str) -> list[float]:
    """An expression's value at each of POINTS."""
    tokens = _tokens(text)
    return [_worked_out(text, tokens, point) for point in POINTS]


def constant(text: str) -> float:
    """The value of arithmetic with no α in it."""
    if "α" in (tokens := _tokens(text)):
        raise NotUnderstood(text)
    return _worked_out(text, tokens, 0)


def same(first: str, second: str) -> bool:
    """Whether two readable expressions are equal for every α."""
    pairs = zip(values(spelling.plain(first)), values(spelling.plain(second)))
    return all(math.isclose(one, other, rel_tol=1e-6, abs_tol=1e-9) for one, other in pairs)


def tidied(text: str) -> str:
    """An expression as it was understood: `2*a-a^2` is 2 × α − α²."""
    values(text)
    shown = "".join(map(_shown, _tokens(text)))
    shown = re.sub(r"(^|[(^/]|[×+−] ) ([−+]) ", r"\1\2", shown)  # a sign is not an operator
    whole_power = r"\^(?:\(([0-9]+)\)|([0-9]+)(?![0-9.]))(?!\^)"
    return re.sub(whole_power, lambda found: (found[1] or found[2]).translate(_RAISED), shown)


def _shown(token: Token) -> str:
    if isinstance(token, str):
        return _SHOWN.get(token, token)
    return f"{token:.12g}" if round(token, 9) == token else f"({markup.numeral(token)})"


def _tokens(text: str) -> list[Token]:
    text = text.strip().lower()
    text = re.sub(r"(?<=[aα)]) (squared|cubed)\b", lambda found: _POWERS[found[1]], text)
    for pattern, question in _AMBIGUOUS.items():
        if found := re.search(pattern, text):
            raise Ambiguous(question.format(found[0]))
    tokens: list[Token] = []
    position = 0
    while position < len(text):
        if not (found := _TOKEN.match(text, position)):
            raise NotUnderstood(text)
        position = found.end()
        if found["fraction"]:
            tokens.append(float(found["whole"] or 0) + unicodedata.numeric(found["fraction"]))
        elif found["number"]:
            tokens.append(float(found["number"].replace(",", ".")))
        else:
            tokens.append(_SYMBOLS.get(found["symbol"], found["symbol"]))
    if len(tokens) > MAX_TOKENS:
        raise Unreadable("It is too long. Work it out, and give the result.")
    return tokens


def _worked_out(text: str, tokens: Sequence[Token], alpha: float) -> float:
    calculation = _Calculation(tokens, alpha)
    try:
        value = calculation.sum()
    except SyntaxError:
        raise NotUnderstood(text) from None
    except Ambiguous:
        raise
    except (ArithmeticError, ValueError):
        value = math.nan
    else:
        if calculation.waiting:
            raise NotUnderstood(text)
    if not math.isfinite(value):
        raise Unreadable("It does not work out to a finite number.")
    return value


class _Calculation:
    """A recursive descent parser, with a method for each level of precedence."""

    def __init__(self, tokens: Sequence[Token], alpha: float) -> None:
        self.waiting = list(reversed(tokens))
        self._alpha = alpha

    def sum(self) -> float:
        value = self._product()
        while sign := self._take("+", "-"):
            value += self._product() * (1 if sign == "+" else -1)
        return value

    def _product(self) -> float:
        value, operator = self._signed(), None
        while True:
            if self.waiting[-1:] in (["("], ["α"], ["√"]):  # as in 2α(1 - α)
                if operator == "/":
                    raise Ambiguous("It is not clear where the division ends. Add brackets.")
                value *= self._power()
            elif operator := self._take("*", "/"):
                value = value * self._signed() if operator == "*" else value / self._signed()
            else:
                return value

    def _signed(self) -> float:
        if sign := self._take("+", "-"):
            return self._signed() * (1 if sign == "+" else -1)
        return self._power()

    def _power(self) -> float:
        value = self._term() / (100 if self._take("%") else 1)
        return math.pow(value, self._signed()) if self._take("^") else value

    def _term(self) -> float:
        token = self.waiting.pop() if self.waiting else None
        if isinstance(token, float):
            return token
        if token == "α":
            return self._alpha
        if token == "√":
            return math.sqrt(self._term())
        if token == "(":
            value = self.sum()
            if self._take(")"):
                return value
        raise SyntaxError

    def _take(self, *wanted: str) -> Token | None:
        return self.waiting.pop() if self.waiting and self.waiting[-1] in wanted else None
