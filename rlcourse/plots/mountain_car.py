"""Pictures of Gymnasium's Mountain Car."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from rlcourse.plots import style
from rlcourse.plots.descriptions import describe_as
from rlcourse.plots.wording import number

LEFT, RIGHT, GOAL, TOP_SPEED = -1.2, 0.6, 0.5, 0.07


def draw_car(state: ArrayLike, ax: Axes | None = None) -> Axes:
    """Draw the valley, the flag, and the car with an arrow for its velocity."""
    position, velocity = np.asarray(state)
    ax = style.axes(ax, (6.4, 2.8))
    road = np.linspace(LEFT, RIGHT, 80)
    ax.fill_between(road, -1.15, np.sin(3 * road), color="#E8E8E8", edgecolor=style.GREY)
    summit = np.sin(3 * GOAL)
    ax.plot([GOAL, GOAL], [summit, summit + 0.45], color=style.INK, linewidth=1.5)
    ax.fill(GOAL + np.array([0, 0.08, 0]), summit + np.array([0.45, 0.35, 0.25]), color=style.GREEN)
    height = np.sin(3 * position) + 0.12
    ax.scatter(position, height, s=180, color=style.BLUE, zorder=3)
    ax.quiver(position, height + 0.25, velocity, 0, scale=0.5, width=0.006, color=style.INK)
    ax.set(xlim=(LEFT - 0.05, RIGHT + 0.05), ylim=(-1.15, 1.6), yticks=[])
    ax.set(xlabel="position", ylabel="height")
    describe_as(
        ax,
        f"A car in a valley, at position {number(position)} with velocity {number(velocity)}. "
        f"The valley's floor is at −0.52, and the flag is on the right hill, at {GOAL}.",
    )
    return ax


def state_map(values: ArrayLike, *, label: str, title: str = "", ax: Axes | None = None) -> Axes:
    """Colour the state space. `values[i, j]` is for the i-th position and the j-th velocity."""
    ax = style.axes(ax)
    extent = (LEFT, RIGHT, -TOP_SPEED, TOP_SPEED)
    image = ax.imshow(np.transpose(values), origin="lower", extent=extent, aspect="auto")
    ax.figure.colorbar(image, ax=ax, label=label)
    ax.set(xlabel="position", ylabel="velocity", title=title)
    return ax
