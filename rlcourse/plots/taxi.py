"""One state of Gymnasium's Taxi, for `widgets.watch`."""

import numpy as np

from rlcourse.plots import style
from rlcourse.plots.descriptions import describe_as

STANDS = ((0, 0), (0, 4), (4, 0), (4, 3))  # (row, column)


def draw_taxi(state: int) -> None:
    """Draw the streets, the taxi, the passenger and where the passenger wants to go."""
    row, column, passenger, destination = np.unravel_index(state, (5, 5, 5, 4))
    ax = style.axes(None, (4.8, 3.2))
    lines = np.arange(6) - 0.5
    ax.hlines(lines, -0.5, 4.5, color="#CCCCCC", linewidth=0.5)
    ax.vlines(lines, -0.5, 4.5, color="#CCCCCC", linewidth=0.5)
    ax.vlines([1.5, 0.5, 2.5], [-0.5, 2.5, 2.5], [1.5, 4.5, 4.5], color=style.INK, linewidth=3)
    for label, (y, x), marker, size, colour in (
        ("taxi", (row, column), "s", 26, style.ORANGE),
        ("destination", STANDS[destination], "*", 22, style.GREEN),
        ("passenger", (*STANDS, (row, column))[passenger], "o", 11, style.BLUE),
    ):
        ax.plot(x, y, marker, markersize=size, color=colour, label=label)
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), markerscale=0.6, labelspacing=1)
    ax.set(xlim=(-0.52, 4.52), ylim=(4.52, -0.52), aspect="equal")
    ax.set_axis_off()
    stands = [f"at row {y}, column {x}" for y, x in STANDS]
    describe_as(
        ax,
        f"Streets of 5 rows and 5 columns. The taxi is at row {row}, column {column}. "
        f"The passenger is {(*stands, 'in the taxi')[passenger]}, "
        f"and the destination is {stands[destination]}.",
    )
