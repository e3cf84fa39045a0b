"""Give one spelling to characters that keyboards, phones and typesetters write in several ways."""

import re
import unicodedata

_SIGNS = {
    "-": "−‐‑‒—﹣",
    "*": "×✕∗",
    "/": "÷∕",
    "·": "⋅∙•",
    "~": "∼",
    "≈": "≃≅",
    "α": "⍺ɑ",
    " ": "\"'“”‘’`$\t\r",
    "...": "…",
}
_TABLE = str.maketrans({sign: plain for plain, signs in _SIGNS.items() for sign in signs})
# Wide letters and digits, mathematical italics, and every kind of space.
_STYLED = re.compile(r"[\uff01-\uff5e\U0001d400-\U0001d7ff]|[^\S\n]")
_LATEX = {"alpha": "α", "cdot": " * ", "times": " * ", "approx": "≈", "%": "%"}


def plain(text: str) -> str:
    """Text without quotation marks or styling, in which `^` is a power and `_` a subscript."""
    text = _STYLED.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    text = re.sub("[\u200b\ufeff]", "", text)
    text = re.sub("[⁻⁰¹²³⁴-⁹]+", lambda found: f"^{{{_unstyled(found[0])}}}", text)
    text = re.sub("[₀-₉]+", lambda found: f"_{_unstyled(found[0])}", text)
    text = re.sub(r"(?<![0-9])–|–(?![0-9])", "-", text)  # between digits, it may be a range
    text = re.sub(r"\\(alpha|cdot|times|approx|%)", lambda found: _LATEX[found[1]], text)
    text = re.sub(r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}", r"\\frac((\1)/(\2))", text)
    text = re.sub(r"(?<![0-9])(?<![0-9] )\\frac(?=\()|\\left|\\right", "", text)
    return re.sub(" +", " ", text.translate(_TABLE).replace("**", "^")).strip()


def _unstyled(text: str) -> str:
    return unicodedata.normalize("NFKC", text)
