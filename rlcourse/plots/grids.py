"""A gridworld, with its values and a policy."""

from itertools import cycle, groupby

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from rlcourse.envs.grids import STEPS
from rlcourse.mdp import MDP
from rlcourse.plots import style
from rlcourse.plots.descriptions import describe_as
from rlcourse.plots.wording import by_rows, counted
from rlcourse.truth import as_probabilities

OUTLINES = {"G": style.GREEN, "R": style.RED, "H": style.RED, "C": style.RED, "S": style.GREY}
DIRECTIONS = {"U": "up", "D": "down", "L": "left", "R": "right"}


def grid(
    mdp: MDP,
    values: ArrayLike | None = None,
    policy: ArrayLike | None = None,
    *,
    title: str = "",
    limit: float | None = None,
    numbered: bool = False,
    ax: Axes | None = None,
) -> Axes:
    """Draw a gridworld.

    Args:
        values: one number a state, written in its cell: blue above zero, orange below.
        policy: (S,) actions or (S, A) probabilities, drawn as arrows.
        limit: the value that gets the strongest colour. Fix it to compare pictures.
        numbered: whether to write each cell's state number.
    """
    if mdp.layout is None:
        raise ValueError("This MDP has no map to draw. plots.graph draws any small MDP.")
    cells = "".join(mdp.layout.rows)
    height, width = len(mdp.layout.rows), len(mdp.layout.rows[0])
    inches = min(0.75, 9 / width, 4.6 / height)
    ax = style.axes(ax, (width * inches + 0.3, height * inches + 0.5))
    shown = np.zeros(mdp.n_states) if values is None else np.asarray(values, dtype=float)
    if shown.shape != (mdp.n_states,):
        raise ValueError(f"values must have shape ({mdp.n_states},), not {shown.shape}.")
    limit = limit or abs(shown[np.isfinite(shown)]).max(initial=0) or 1
    ax.pcolormesh(
        np.arange(width + 1) - 0.5,
        np.arange(height + 1) - 0.5,
        shown[: len(cells)].reshape(height, width),
        cmap=style.VALUE_COLOURS,
        vmin=-limit,
        vmax=limit,
        edgecolors="#CCCCCC",
        linewidth=0.5,
    )
    size = 10 if max(height, width) <= 6 else 8
    others = sorted(set(cells) - {*OUTLINES, *".#"})
    outlines = OUTLINES | dict(zip(others, cycle([style.PINK, style.BLUE, style.ORANGE])))
    words: list[list[str]] = [[] for _ in cells]  # what is in each cell
    for state, cell in enumerate(cells):
        y, x = divmod(state, width)
        if cell == "#":
            ax.add_artist(Rectangle((x - 0.5, y - 0.5), 1, 1, color="#555555"))
            words[state].append("wall")
            continue
        if cell != ".":
            colour = outlines[cell]
            ax.add_artist(Rectangle((x - 0.47, y - 0.47), 0.94, 0.94, fill=False, ec=colour, lw=2))
            _write(ax, x - 0.31, y - 0.29, cell, size=size - 1, weight="bold")
            words[state].append(cell)
        if values is not None and not mdp.terminal[state]:
            _write(ax, x, y, style.short(shown[state]), size=size)
            words[state].append(style.short(shown[state]))
        elif numbered:
            _write(ax, x, y, str(state), size=size, color="#555555")
            words[state].append(f"state {state}")
    if policy is not None:
        arrows = _arrows(mdp, as_probabilities(mdp, policy))
        _draw_arrows(ax, mdp, arrows, beside_text=values is not None)
        for said, chances in zip(words, arrows):
            said.append(_arrows_in_words(mdp, chances))
    ax.set(xlim=(-0.52, width - 0.48), ylim=(height - 0.48, -0.52), aspect="equal", title=title)
    ax.set_axis_off()
    describe_as(ax, _in_words([" ".join(said).strip() or "empty" for said in words], width))
    return ax


def _in_words(cells: list[str], width: int) -> str:
    rows = [cells[start : start + width] for start in range(0, len(cells), width)]
    size = f"{counted(len(rows), 'row')} and {counted(width, 'column')}"
    return f"A grid of {size}, from the top left. {by_rows(map(_without_repeats, rows))}"


def _without_repeats(row: list[str]) -> list[str]:
    runs = [(cell, len(list(same))) for cell, same in groupby(row)]
    return [cell if count == 1 else f"{cell} ({count} cells)" for cell, count in runs]


def _arrows(mdp: MDP, policy: np.ndarray) -> np.ndarray:
    """The policy, with zeros in the states where every action does the same."""
    no_choice = ((mdp.P[:, :1] == mdp.P) & (mdp.R[:, :1] == mdp.R)).all(axis=(1, 2))
    return policy * ~no_choice[:, None]


def _arrows_in_words(mdp: MDP, chances: np.ndarray) -> str:
    assert mdp.layout
    taken = {DIRECTIONS[move]: chance for move, chance in zip(mdp.layout.moves, chances) if chance}
    if len(set(taken.values())) <= 1:
        return " or ".join(taken)
    return " or ".join(f"{direction} {chance:.0%}" for direction, chance in taken.items())


def _write(ax: Axes, x: float, y: float, text: str, **looks: object) -> None:
    ax.text(x, y, text, ha="center", va="center", in_layout=False, **looks)  # type: ignore[arg-type]


def _draw_arrows(ax: Axes, mdp: MDP, policy: np.ndarray, beside_text: bool) -> None:
    """One arrowhead for each action that the policy takes, fainter if it is taken less often."""
    assert mdp.layout
    width = len(mdp.layout.rows[0])
    for action, move in enumerate(mdp.layout.moves):
        states = np.flatnonzero(policy[:, action] > 0)
        if states.size:
            dy, dx = np.multiply(STEPS[move], 0.37 if beside_text else 0.16)
            ax.scatter(
                states % width + dx,
                states // width + dy,
                marker={"U": "^", "D": "v", "L": "<", "R": ">"}[move],
                s=(30 if beside_text else 70) * min(1, 6 / width),
                color=style.INK,
                alpha=policy[states, action] / policy[states].max(axis=1),
                linewidths=0,
            )
