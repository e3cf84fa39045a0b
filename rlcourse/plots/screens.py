"""One moment of CartPole, of Pendulum or of a pixel game."""

from collections.abc import Mapping

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike
from scipy import ndimage

from rlcourse.plots import style
from rlcourse.plots.descriptions import describe_as
from rlcourse.plots.wording import counted, listed, number, span


def cart_and_pole(state: ArrayLike, ax: Axes | None = None) -> Axes:
    """Draw a state of CartPole: position, velocity, angle and angular velocity."""
    position, _, angle, _ = np.asarray(state)
    ax = style.axes(ax, size=(6.4, 2.4))
    ax.add_patch(Rectangle((position - 0.25, 0), 0.5, 0.25, color=style.BLUE))
    ax.plot([position, position + np.sin(angle)], [0.2, 0.2 + np.cos(angle)], style.ORANGE, lw=5)
    ax.vlines([-2.4, 2.4], 0, 0.5, color=style.GREY, linestyle=":")
    ax.set(xlim=(-2.8, 2.8), ylim=(0, 1.35), yticks=[], aspect="equal", xlabel="position")
    ax.spines["left"].set_visible(False)
    describe_as(
        ax,
        f"A cart at position {number(position)}, on a track from −2.4 to 2.4. "
        f"Its pole is {_leaning(angle)}.",
    )
    return ax


def rod(state: ArrayLike, ax: Axes | None = None) -> Axes:
    """Draw an observation of Pendulum: the cosine and sine of its angle from upright, and spin."""
    cos, sin, _ = np.asarray(state)
    ax = style.axes(ax, size=(3.6, 3.4))
    ax.plot([0, 0], [0, 1.15], color=style.GREY, linestyle=":")
    ax.plot([0, -sin], [0, cos], style.ORANGE, lw=8, solid_capstyle="round")
    ax.scatter(0, 0, s=90, color=style.BLUE, zorder=3)
    ax.set(xlim=(-1.2, 1.2), ylim=(-1.2, 1.2), aspect="equal")
    ax.set_axis_off()
    describe_as(ax, f"A rod on a pivot, {_leaning(np.arctan2(-sin, cos))}.")
    return ax


def _leaning(clockwise: float) -> str:
    side = "right" if clockwise > 0 else "left"
    return f"{number(abs(np.degrees(clockwise)))} degrees to the {side} of upright"


def _screen_in_words(screen: np.ndarray) -> str:
    """Where each patch of lit pixels is."""
    patches = []
    for shade in np.unique(screen[screen > 0])[::-1]:
        for rows, columns in ndimage.find_objects(ndimage.label(screen == shade)[0]):
            down, across = span(np.r_[rows]), span(np.r_[columns])
            patches.append(f"brightness {number(shade)} in row {down}, column {across}")
    size = f"{counted(screen.shape[0], 'row')} and {counted(screen.shape[1], 'column')}"
    return f"A dark screen of {size}, from the top left. Lit: {listed(patches) or 'nothing'}."


def pixels(screen: ArrayLike, columns: int, ax: Axes | None = None) -> Axes:
    """Draw a screen that was flattened row by row."""
    ax = style.axes(ax, size=(3.2, 3.4))
    ax.imshow(np.reshape(screen, (-1, columns)), vmin=0, vmax=1)
    ax.set(xlabel="column", ylabel="row")
    describe_as(ax, _screen_in_words(np.reshape(screen, (-1, columns))))
    return ax


def grey_screen(screen: ArrayLike, ax: Axes | None = None) -> Axes:
    """Draw a screen of shape (rows, columns), on which 0 is black and 1 is white."""
    ax = style.axes(ax, size=(3.4, 3.4))
    ax.imshow(screen, cmap="grey", vmin=0, vmax=1)
    ax.set(xticks=[], yticks=[])
    describe_as(ax, _screen_in_words(np.asarray(screen, dtype=float)))
    return ax


def grey_screens(screens: Mapping[str, ArrayLike]) -> None:
    """Draw several such screens side by side, each under its title."""
    size = (2.2 * len(screens), 2.7)
    _, axes = plt.subplots(1, len(screens), figsize=size, layout="tight", squeeze=False)
    for ax, (title, screen) in zip(axes[0], screens.items()):
        grey_screen(screen, ax).set_title(title)
