"""Lists of names and counts of things, as messages give them."""

from collections.abc import Sequence


def first_few(names: Sequence[str]) -> str:
    return ", ".join(names[:8]) + (f" and {len(names) - 8} more" if len(names) > 8 else "")


def counted(number: float, noun: str) -> str:
    """As in "1 day" and "2 days"."""
    return f"{number:g} {noun}{'s' * (number != 1)}"
