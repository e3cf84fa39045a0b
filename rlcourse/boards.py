"""Draw a board of noughts and crosses, or play on one."""

from collections.abc import Callable, Mapping
from functools import partial
from html import escape
from math import isqrt

import ipywidgets
import numpy as np
from IPython.display import display
from matplotlib.axes import Axes

from rlcourse.envs.games import EMPTY, InARow
from rlcourse.live import Live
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


class Match(Live):
    """A board of buttons. You click a cell, and `agent(state)` picks the reply."""

    def __init__(self, game: InARow, agent: Callable[[str], int]) -> None:
        self.game, self.agent, self.state = game, agent, game.start
        self.status = ipywidgets.Label().add_class("rlcourse-status")
        looks = {"layout": {"width": "56px", "height": "56px"}, "style": {"font_size": "24px"}}
        self.cells = [ipywidgets.Button(**looks) for _ in game.start]
        for cell, button in enumerate(self.cells):
            button.on_click(partial(self._clicked, cell))
        self.restarts = [ipywidgets.Button(description=f"New game as {mark}") for mark in "XO"]
        for agent_starts, button in enumerate(self.restarts):
            button.on_click(partial(self._restart, bool(agent_starts)))
        columns = {"grid_template_columns": f"repeat({game.size}, 60px)"}
        board = ipywidgets.GridBox(self.cells, layout=columns)

        # A click made while the agent thinks waits in a queue, and arrives after the reply. To tell
        # it from a move, we number what we show, and the browser sends back the last number it saw.
        self.shown, self.seen = ipywidgets.IntText(), ipywidgets.IntText()
        ipywidgets.jsdlink((self.shown, "value"), (self.seen, "value"))

        super().__init__([board, self.status, ipywidgets.HBox(self.restarts)], "play")
        self._restart(False)

    def _click_is_early(self) -> bool:
        return 0 < self.seen.value < self.shown.value  # it stays 0 if no browser answers

    def _restart(self, agent_starts: bool, button: object = None) -> None:
        self.state = self.game.start
        if agent_starts:
            self._reply(before=None)
        else:
            self._show("Your move. Click a cell.")

    def _clicked(self, cell: int, button: object) -> None:
        if self._click_is_early() or cell not in self.game.moves(self.state):
            return
        before, self.state = self.state, self.game.play(self.state, cell)
        if verdict := self._verdict("You win."):
            self._show(verdict)
        else:
            self._reply(before)

    def _reply(self, before: str | None) -> None:
        """Let the agent move. `before` is the position before your move, if you made one."""
        try:
            self._show("Thinking...")
            move = self.agent(self.state)
            self.state = self.game.play(self.state, move)
        except KeyboardInterrupt:
            if before is None:
                self._show("Interrupted. Start a new game.", playing=False)
            else:
                self.state = before
                self._show("Interrupted, so your move was taken back. Your move.")
        except Exception as error:  # a button's errors would otherwise go to a hidden log
            self._show(f"Your agent failed: {error!r}", playing=False)
        else:
            self._show(self._verdict("Your agent wins.") or "Your move.", reply=move)

    def _verdict(self, if_won: str) -> str | None:
        """How the last move ended the game, if it did."""
        if self.game.moves(self.state):
            return None
        return if_won if self.game.result(self.state) else "A draw."

    def _show(self, message: str, playing: bool = True, reply: int | None = None) -> None:
        """Show the position. The buttons stay enabled in a game, to keep the keyboard's focus."""
        size, is_over = self.game.size, not (playing and self.game.moves(self.state))
        for cell, (button, mark) in enumerate(zip(self.cells, self.state)):
            place = f"Row {cell // size + 1}, column {cell % size + 1}"
            with button.hold_sync():
                button.description = mark.replace(EMPTY, " ")
                button.tooltip = f"{place}: {mark.replace(EMPTY, 'empty')}"
                button.disabled = is_over
                button.button_style = "primary" if cell == reply else ""
        self.status.value = message
        rows = [self.state[start : start + size] for start in range(0, len(self.state), size)]
        text, html = "\n".join([*rows, message]), _table(rows) + escape(message)
        self.keep({"text/plain": text, "text/html": html})
        self.shown.value += 1


def _table(rows: list[str]) -> str:
    looks = (
        "width:48px;height:48px;padding:0;border:1px solid gray;text-align:center;font-size:24px"
    )
    cells = (
        "".join(f'<td style="{looks}">{mark.replace(EMPTY, "")}</td>' for mark in row)
        for row in rows
    )
    body = "".join(f"<tr>{row}</tr>" for row in cells)
    return f'<table style="margin:0 0 8px">{body}</table>'


def play_against(game: InARow, agent: Callable[[str], int]) -> None:
    """Show a board on which you play against `agent(state)`, which returns a move."""
    display(Match(game, agent))
