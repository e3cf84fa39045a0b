"""Draw a board of noughts and crosses, or play on one."""

from collections.abc import Callable, Mapping
from functools import partial
from math import isqrt

import ipywidgets
import numpy as np
from IPython.display import display
from matplotlib.axes import Axes

from rlcourse.envs.games import EMPTY, InARow
from rlcourse.plots import style
from rlcourse.plots.descriptions import describe_as
from rlcourse.plots.wording import by_rows


def draw_board(
    state: str,
    numbers: Mapping[int, float] | None = None,
    *,
    title: str = "",
    limit: float = 1.0,
    ax: Axes | None = None,
) -> None:
    """Draw a position, with a number for each move. `limit` gets the strongest colour."""
    ax, size, numbers = style.axes(ax, (3, 3)), isqrt(len(state)), numbers or {}
    shades = np.reshape([numbers.get(cell, 0) for cell in range(len(state))], (size, size))
    ax.pcolormesh(shades, cmap=style.VALUE_COLOURS, vmin=-limit, vmax=limit, edgecolors=style.GREY)
    for cell, mark in enumerate(state):
        x, y = cell % size + 0.5, cell // size + 0.5
        if mark != EMPTY:
            ax.text(x, y, mark, ha="center", va="center", fontsize=24)
        elif cell in numbers:
            ax.text(x, y, style.short(numbers[cell]), ha="center", va="center")
    ax.set(title=title, aspect="equal", xlim=(-0.02, size + 0.02), ylim=(size + 0.02, -0.02))
    ax.set_axis_off()
    empty = {cell: f"empty, {style.short(value)}" for cell, value in numbers.items()}
    words = [empty.get(cell, "empty") if mark == EMPTY else mark for cell, mark in enumerate(state)]
    describe_as(ax, f"A board, from the top left. {by_rows(np.reshape(words, (size, size)))}")


class Match(ipywidgets.VBox):
    """A board of buttons. You click a cell, and `agent(state)` picks the reply."""

    def __init__(self, game: InARow, agent: Callable[[str], int]) -> None:
        self.game, self.agent, self.state = game, agent, game.start
        self.status = ipywidgets.Label()
        looks = {"layout": {"width": "56px", "height": "56px"}, "style": {"font_size": "24px"}}
        self.cells = [ipywidgets.Button(**looks) for _ in game.start]
        for cell, button in enumerate(self.cells):
            button.on_click(partial(self._clicked, cell))
        self.restarts = [ipywidgets.Button(description=f"New game as {mark}") for mark in "XO"]
        for agent_starts, button in enumerate(self.restarts):
            button.on_click(partial(self._restart, bool(agent_starts)))
        columns = {"grid_template_columns": f"repeat({game.size}, 60px)"}
        board = ipywidgets.GridBox(self.cells, layout=columns)
        super().__init__([board, self.status, ipywidgets.HBox(self.restarts)])
        self._restart(False)

    def _restart(self, agent_starts: bool, button: object = None) -> None:
        self.state = self.game.start
        if agent_starts:
            self._reply()
        else:
            self._show("Your move. Click a cell.", your_turn=True)

    def _clicked(self, cell: int, button: object) -> None:
        if cell not in self.game.moves(self.state):
            return
        self.state = self.game.play(self.state, cell)
        if self.game.moves(self.state):
            self._reply()
        else:
            self._show("You win." if self.game.result(self.state) else "A draw.")

    def _reply(self) -> None:
        self._show("Thinking...")
        try:
            move = self.agent(self.state)
            self.state = self.game.play(self.state, move)
        except Exception as error:  # a button's errors would otherwise go to a hidden log
            self._show(f"Your agent failed: {error!r}")
            return
        if self.game.moves(self.state):
            self._show("Your move.", your_turn=True)
        else:
            self._show("Your agent wins." if self.game.result(self.state) else "A draw.")
        self.cells[move].button_style = "info"  # so that you can see the reply at a glance

    def _show(self, message: str, your_turn: bool = False) -> None:
        self.status.value = message
        for button, mark in zip(self.cells, self.state):
            button.description = mark.replace(EMPTY, " ")
            button.disabled, button.button_style = not your_turn, ""


def play_against(game: InARow, agent: Callable[[str], int]) -> None:
    """Show a board on which you play against `agent(state)`, which returns a move."""
    display(Match(game, agent))
