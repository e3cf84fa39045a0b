"""Questions are written in a little markup that needs no typesetter, so they print anywhere.

A blank line starts a paragraph. V_k and V_[k+1] are subscripts, γ^k and γ^[k+1] are superscripts,
and **this** is bold. A paragraph that starts with a tag is HTML already.
"""

import re
from fractions import Fraction
from functools import lru_cache


def inline(text: str) -> str:
    text = re.sub(r"<(?![a-z/])", "&lt;", text)
    text = re.sub(r"\*\*(\w.*?)\*\*", r"<b>\1</b>", text)
    text = re.sub("(?<=[αγελ]) = ", "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}", text)
    for mark, tag in (("_", "sub"), (r"\^", "sup")):
        text = re.sub(rf"{mark}(?:\[(.*?)\]|(\d+|\w))", rf"<{tag}>\1\2</{tag}>", text)
    return text.replace("*", "&#42;").replace("\n", "<br>")


def html(text: str) -> str:
    """One line of HTML, which Markdown leaves alone."""
    blocks = [inline(block.strip()) for block in text.split("\n\n") if block.strip()]
    return "".join(
        block if block.startswith(("<table", "<div")) else f"<p>{block}</p>" for block in blocks
    )


def exact(value: float) -> Fraction:
    """The simple fraction that a computed value stands for."""
    return _nearest_fraction(float(value))


@lru_cache(maxsize=4096)
def _nearest_fraction(value: float) -> Fraction:
    return Fraction(value).limit_denominator(100_000)


def numeral(value: float) -> str:
    """A decimal, unless that would be long and a simple fraction is exact."""
    fraction = exact(value)
    is_decimal = 10_000 % fraction.denominator == 0 or fraction.denominator > 1000
    return (f"{float(fraction):.10g}" if is_decimal else str(fraction)).replace("-", "−")
