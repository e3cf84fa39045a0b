"""Split typed text into the entries of a list, leaving whatever is in brackets whole."""

import re
from itertools import accumulate

# The ways in which people separate entries.
SEMICOLONS = r"[;\n]"
COMMAS = r",(?!0[0-9])|\n"  # 0,05 is one number
COMMAS_OR_AND = rf"{COMMAS}|\band\b|\bthen\b|&"
SPACED_COMMAS = r",\s|\band\b"  # so that 0,5, 1,5 is two numbers
SPACES = r"(?<![-+*/^·=:≈~,])(?<!\bor) (?![*/^·=:≈%]|[-+] |or\b)"
SLASHES = "[/|]"


def nesting(character: str) -> int:
    """How a character changes the depth of brackets."""
    return (character in "([{") - (character in ")]}")


def split(text: str, separator: str) -> list[str]:
    masked = "".join(
        "_" if depth > 0 else character for character, depth in zip(text, _depths(text))
    )
    cuts = [0, *(end for gap in re.finditer(separator, masked) for end in gap.span()), len(text)]
    pieces = (text[start:end].strip() for start, end in zip(cuts[::2], cuts[1::2]))
    return [piece for piece in pieces if piece]


def unwrapped(text: str) -> str:
    """Text without a pair of brackets that encloses it all."""
    text = text.strip()
    *inside, last = _depths(text) or [0]
    return text[1:-1].strip() if inside and min(inside) > 0 == last else text


def without_vector_signs(text: str) -> str:
    """The entries of `(1, 2)`, `<1, 2>`, `(1, 2)^T` or `np.array([1, 2])`."""
    text = re.sub(r"^<([^<>]*)>$", r"\1", re.sub(r"(?<=[)\]])(?:\^T|ᵀ)$", "", text))
    return unwrapped(re.sub(r"^(?:np\.)?array\((.*)\)$", r"\1", text))


def _depths(text: str) -> list[int]:
    return list(accumulate(map(nesting, text)))
