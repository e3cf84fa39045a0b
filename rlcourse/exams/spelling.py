"""Give one spelling to characters that keyboards, phones and typesetters write in several ways."""

import re
import unicodedata

from rlcourse.exams import latex

_SIGNS = {
    "-": "−‐‑‒—﹣",
    "*": "×✕∗",
    "/": "÷∕",
    "·": "⋅∙•",
    "~": "∼",
    "≈": "≃≅",
    "α": "⍺ɑ",
    " ": "\"'“”‘’`$€£\t\r",
    "...": "…",
    ",": "、",
    "(": "⟨",
    ")": "⟩",
    "↑": "⬆",
    "↓": "⬇",
    "←": "⬅",
    "→": "➡",
}
_TABLE = str.maketrans({sign: plain for plain, signs in _SIGNS.items() for sign in signs})
# Wide letters and digits, mathematical italics, and every kind of space.
_STYLED = re.compile(r"[\uff01-\uff5e\U0001d400-\U0001d7ff]|[^\S\n]")


def plain(text: str) -> str:
    """Text without quotation marks or styling, in which `^` is a power and `_` a subscript."""
    text = _STYLED.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    text = re.sub("[\u200b\ufeff\ufe0f]", "", latex.plain(text))
    text = re.sub(r"^\s*\*\*([^*]+)\*\*\s*$", r"\1", text)  # Markdown's bold
    text = re.sub("[⁻⁰¹²³⁴-⁹]+", lambda found: f"^{{{_unstyled(found[0])}}}", text)
    text = re.sub("[₀-₉]+", lambda found: f"_{_unstyled(found[0])}", text)
    text = re.sub(r"(?<![0-9])–|–(?![0-9])", "-", text)  # between digits, it may be a range
    return re.sub(" +", " ", text.translate(_TABLE).replace("**", "^")).strip()


def _unstyled(text: str) -> str:
    return unicodedata.normalize("NFKC", text)
