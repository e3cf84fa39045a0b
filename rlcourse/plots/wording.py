"""Numbers, lists and places on an axis, as a figure's text alternative says them."""

import math
from collections.abc import Iterable

import numpy as np
from matplotlib.axis import Axis
from matplotlib.category import StrCategoryLocator
from matplotlib.ticker import FixedLocator

MAX_LISTED = 30


def number(value: float) -> str:
    """Three significant digits, or every digit before the point."""
    digits = f"{value:.0f}" if 1000 <= abs(value) < 1e9 else f"{value + 0.0:.3g}"
    return digits.replace("-", "−")


def span(values: np.ndarray) -> str:
    """The lowest and the highest value, or the only one."""
    low, high = number(values.min()), number(values.max())
    return low if low == high else f"{low} to {high}"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def listed(items: Iterable[str], separator: str = "; ") -> str:
    """The items in a row. Those past `MAX_LISTED` are only counted."""
    items = list(items)
    if len(items) > MAX_LISTED:
        items[MAX_LISTED:] = [f"and {len(items) - MAX_LISTED} more"]
    return separator.join(items)


def plain(text: object) -> str:
    """A label on one line."""
    return " ".join(str(text).split())


def by_rows(cells: Iterable[Iterable[str]]) -> str:
    """A table, read a row at a time."""
    return listed((f"Row {row}: {listed(line)}." for row, line in enumerate(cells)), " ")


class Scale:
    """One axis, which says a place by the name of its tick if the ticks were given names."""

    def __init__(self, axis: Axis) -> None:
        self.names: dict[float, str] = {}
        if isinstance(axis.get_major_locator(), FixedLocator | StrCategoryLocator):
            ticks = list(axis.get_majorticklocs())
            labels = axis.get_major_formatter().format_ticks(ticks)
            self.names = {tick: plain(label) for tick, label in zip(ticks, labels) if label}
        self.has_categories = bool(self.names) and np.array_equal(
            list(self.names), range(len(self.names))
        )

    def __call__(self, place: float) -> str:
        return self.names.get(place) or number(place)

    def category(self, place: float) -> str:
        """The same, for a bar or a point that may stand a little to one side of its tick."""
        is_named = self.has_categories and math.isfinite(place) and round(place) in self.names
        return self(round(place) if is_named else place)
