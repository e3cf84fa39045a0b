"""Turn the LaTeX that students type into plain text. A command that is not known here stays."""

import re

_COMMANDS = {
    "α": "alpha",
    "γ": "gamma",
    "π": "pi",
    " * ": "cdot times",
    "/": "div",
    "≈": "approx",
    "~": "sim",
    "√": "sqrt",
    "↑": "uparrow",
    "↓": "downarrow",
    "←": "leftarrow",
    "→": "rightarrow to",
    " ": "quad qquad",
    "": "left right displaystyle",
}
_PLAIN = {name: plain for plain, names in _COMMANDS.items() for name in names.split()}
_ARGUMENT = r" *(\{[^{}]*\}|[0-9α])"
_STYLED = re.compile(r"\\(?:text(?:bf|it)?|math(?:bf|rm|it)|boxed) *\{([^{}]*)\}")
_FRACTION = re.compile(rf"\\[dt]?frac{_ARGUMENT}{_ARGUMENT}")
_MIXED = re.compile(r"(?<![0-9.,^])([0-9]+) *\\[dt]?frac *(\{[0-9]+\}|[0-9]) *(\{[0-9]+\}|[0-9])")
_MATRIX = re.compile(r"\\begin\{[pb]matrix\}(.*)\\end\{[pb]matrix\}", re.S)


def plain(text: str) -> str:
    text = _MATRIX.sub(lambda found: "(" + re.sub(r"\\\\|&", "; ", found[1]) + ")", text)
    text = re.sub(r"\\[,;:! ()\[\]]", " ", text.replace("{,}", ","))
    text = re.sub(r"\\([%{}])", r"\1", text)
    text = re.sub(r"\\([a-z]+)", lambda found: _PLAIN.get(found[1], found[0]), text)
    text = re.sub(r"([_^])\{([^{}]*)\}", lambda found: found[1] + _bracketed(found[2]), text)
    text = _MIXED.sub(lambda found: "{} {}/{}".format(*_unbraced(found)), text)
    while True:  # from the innermost braces outwards
        simpler = _FRACTION.sub(_quotient, _STYLED.sub(r" \1 ", text))
        if simpler == text:
            return text
        text = simpler


def _quotient(fraction: re.Match[str]) -> str:
    return "({}/{})".format(*map(_bracketed, _unbraced(fraction)))


def _unbraced(found: re.Match[str]) -> list[str]:
    return [group.strip("{} ") for group in found.groups()]


def _bracketed(text: str) -> str:
    return text if len(text) == 1 else f"({text})"
