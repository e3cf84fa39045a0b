"""A small MDP as a graph."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, FancyArrowPatch
from matplotlib.path import Path
from numpy.typing import ArrayLike

from rlcourse.mdp import MDP
from rlcourse.plots import style
from rlcourse.plots.descriptions import describe_as
from rlcourse.plots.wording import counted, number
from rlcourse.truth import as_probabilities

MAX_STATES = 8
RADIUS = 0.2  # states stand one unit apart
DASHES = ("-", "--", "-.", ":")


def graph(
    mdp: MDP, policy: ArrayLike | None = None, *, title: str = "", ax: Axes | None = None
) -> Axes:
    """Draw states in a row, with an arrow labelled "chance: reward" for each outcome.

    Arrows that lead right or stay put are above the row, and those that lead left are below.
    Given a policy, the actions that it never takes are faded.
    """
    if mdp.n_states > MAX_STATES:
        raise ValueError(f"A graph is readable up to {MAX_STATES} states, not {mdp.n_states}.")
    taken = np.ones(mdp.P.shape[:2]) if policy is None else as_probabilities(mdp, policy)
    ax = style.axes(ax, (min(2.4 * mdp.n_states, 10), 3.6))
    heights = [RADIUS, -RADIUS]
    for s in range(mdp.n_states):
        _draw_state(ax, mdp, s)
        for t in range(0 if mdp.terminal[s] else mdp.n_states):
            for rank, a in enumerate(np.flatnonzero(mdp.P[s, :, t]).tolist()):
                label = f"{mdp.P[s, a, t]:.2g}: {mdp.R[s, a, t] + 0.0:+.3g}".replace("+0", "0")
                curve = _curve(s, t, rank)
                heights.append(_draw_arrow(ax, curve, label, a, faded=not taken[s, a]))
    handles = [Line2D([], [], **_look(a)) for a in range(mdp.n_actions)]
    ax.legend(handles, mdp.action_names, loc="upper center", bbox_to_anchor=(0.5, 0.04), ncols=4)
    ax.set(xlim=(-0.5, mdp.n_states - 0.5), ylim=(min(heights) - 0.14, max(heights) + 0.1))
    ax.set(aspect="equal", title=title)
    ax.set_axis_off()
    describe_as(ax, _in_words(mdp, taken))
    return ax


def _in_words(mdp: MDP, taken: np.ndarray) -> str:
    names = [name if name != str(s) else f"state {s}" for s, name in enumerate(mdp.state_names)]
    sentences = [f"A graph of {counted(mdp.n_states, 'state')}: {', '.join(names)}."]
    for s, name in enumerate(names):
        if mdp.terminal[s]:
            sentences.append(f"The episode ends in {name}.")
            continue
        for a, action in enumerate(mdp.action_names):
            outcomes = ", or ".join(
                f"to {names[t]} with chance {number(mdp.P[s, a, t])} "
                f"and reward {number(mdp.R[s, a, t])}"
                for t in np.flatnonzero(mdp.P[s, a])
            )
            unused = "" if taken[s, a] else ", which the policy never takes,"
            sentences.append(f"From {name}, action “{action}”{unused} leads {outcomes}.")
    return " ".join(sentences)


def _look(action: int) -> dict:
    return {"color": style.COLOURS[action % 7], "linestyle": DASHES[action % 4]}


def _draw_state(ax: Axes, mdp: MDP, state: int) -> None:
    ax.add_artist(Circle((state, 0), RADIUS, fc="#F2F2F2", ec=style.INK))
    if mdp.terminal[state]:
        ax.add_artist(Circle((state, 0), RADIUS * 0.88, fill=False, ec=style.INK))
    name = mdp.state_names[state]
    text = name if name == str(state) else f"{state}\n{name}"
    crowded = mdp.n_states > 5 and name != str(state)
    ax.text(state, 0, text, ha="center", va="center", size=7 if crowded else 9)


def _curve(s: int, t: int, rank: int) -> np.ndarray:
    """The four control points of an arrow. `rank` keeps arrows between the same states apart."""
    if s == t:
        spread, rise, angle = 0.2 + 0.17 * rank, 0.45 + 0.19 * rank, 1.35 - 0.17 * rank
        x, y = RADIUS * np.cos(angle), RADIUS * np.sin(angle)
        return np.array([(s - x, y), (s - spread, rise), (s + spread, rise), (s + x, y)])
    side, level = np.sign(t - s), 2 * (abs(t - s) - 1) + rank
    angle = min(0.3 + 0.3 * level, 1.2)
    x, y = side * RADIUS * np.cos(angle), side * RADIUS * np.sin(angle)
    rise = side * (0.14 + 0.17 * level + 0.4 * (t - s > 1))  # clear of the loops in between
    third = (t - s) / 3
    return np.array([(s + x, y), (s + third, rise), (t - third, rise), (t - x, y)])


def _draw_arrow(ax: Axes, curve: np.ndarray, label: str, action: int, faded: bool) -> float:
    """Draw one outcome, and return the height of its label."""
    alpha = 0.35 if faded else 1
    path = Path(curve, [Path.MOVETO, Path.CURVE4, Path.CURVE4, Path.CURVE4])
    ax.add_artist(
        FancyArrowPatch(
            path=path, arrowstyle="-|>", mutation_scale=13, lw=1.6, alpha=alpha, **_look(action)
        )
    )
    x, y = np.array([1, 3, 3, 1]) @ curve / 8
    box = {"fc": "white", "ec": "none", "pad": 1}
    ink = style.GREY if faded else style.INK
    ax.text(x, y, label.replace("-", "−"), ha="center", va="center", size=9, color=ink, bbox=box)
    return y
