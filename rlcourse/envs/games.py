"""Games for two players who take turns, with no chance and nothing hidden.

A search must jump to any position, which a Gymnasium environment cannot do. So a game keeps no
state: it answers questions about the states that it is handed.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import isqrt
from operator import itemgetter
from typing import Any, Protocol

import numpy as np

__all__ = ["Game", "InARow", "Node", "Tree", "board_of", "tightrope"]

EMPTY = "."
# For each player, what the bytes of "X", "O" and EMPTY become. As an int8, 255 is -1.
_VIEWS = {
    "X": bytes.maketrans(b"XO.", bytes([1, 255, 0])),
    "O": bytes.maketrans(b"XO.", bytes([255, 1, 0])),
}


class Game(Protocol):
    start: str

    def moves(self, state: str) -> Sequence[Any]:
        """The legal moves. There are none once the game is over."""

    def play(self, state: str, move: Any) -> str:
        """The state after a move. It is then the other player's turn."""

    def result(self, state: str) -> float:
        """What a finished game pays the player whose turn it would be."""


def mark_to_move(state: str) -> str:
    """Whose turn it is on a board, "X" or "O"."""
    return "XO"[(len(state) - state.count(EMPTY)) % 2]


def empty_cells(state: str) -> tuple[int, ...]:
    return tuple([cell for cell, mark in enumerate(state) if mark == EMPTY])


def board_of(state: str) -> np.ndarray:
    """A board as a square array: 1 for the player to move, -1 for the opponent and 0 if empty."""
    cells = bytearray(state, "ascii").translate(_VIEWS[mark_to_move(state)])
    return np.frombuffer(cells, np.int8).reshape(isqrt(len(state)), -1)


class InARow:
    """Noughts and crosses on a square board. A state has one character a cell, and X starts."""

    def __init__(self, size: int = 3, to_win: int = 3) -> None:
        if not 2 <= to_win <= size:
            raise ValueError(f"to_win must be from 2 to the size, {size}, not {to_win}.")
        self.size, self.start = size, EMPTY * size**2
        self._wins = {"X" * to_win, "O" * to_win}
        reach = to_win - 1
        lines = [
            slice(first, first + reach * step + 1, step)
            for down, across in ((0, 1), (1, 0), (1, 1), (1, -1))
            for first in range(size**2)
            if first // size + reach * down < size and 0 <= first % size + reach * across < size
            for step in [down * size + across]
        ]
        self._read_lines = itemgetter(*lines)
        self._start_cache()

    def _start_cache(self) -> None:
        self._free_cells = lru_cache(maxsize=2**14)(self._find_free_cells)

    def __getstate__(self) -> dict:
        """A cache cannot be sent to another process, so a copy of the game starts its own."""
        return {name: value for name, value in vars(self).items() if name != "_free_cells"}

    def __setstate__(self, state: dict) -> None:
        vars(self).update(state)
        self._start_cache()

    def moves(self, state: str) -> tuple[int, ...]:
        return self._free_cells(state)

    def play(self, state: str, move: int) -> str:
        if move not in self._free_cells(state):
            raise ValueError(f"{move!r} is not one of the legal moves, {self.moves(state)}.")
        return state[:move] + mark_to_move(state) + state[move + 1 :]

    def result(self, state: str) -> float:
        if self.moves(state):
            raise ValueError("This game is not over, so it has no result yet.")
        return -1.0 if self._has_line(state) else 0.0

    def _has_line(self, state: str) -> bool:
        return not self._wins.isdisjoint(self._read_lines(state))

    def _find_free_cells(self, state: str) -> tuple[int, ...]:
        if len(state) != len(self.start) or state.strip("XO" + EMPTY):
            raise ValueError(f"A state has {len(self.start)} of X, O and '.', unlike {state!r}.")
        return () if self._has_line(state) else empty_cells(state)


class Tree:
    """A game written out in full, such as `{"a": {"c": 1, "d": -1}, "b": 0}`.

    A move is a letter, and a state is the moves so far. A number is a finished game's result.
    """

    start = ""

    def __init__(self, branches: dict | float) -> None:
        self._moves: dict[str, tuple[str, ...]] = {}
        self._results: dict[str, float] = {}
        waiting = [(self.start, branches)]
        for state, below in waiting:
            if isinstance(below, dict):
                self._moves[state] = tuple(below)
                waiting += [(state + move, branch) for move, branch in below.items()]
            else:
                self._moves[state], self._results[state] = (), float(below)

    def moves(self, state: str) -> tuple[str, ...]:
        return self._moves[state]

    def play(self, state: str, move: str) -> str:
        if move not in self._moves[state]:
            raise ValueError(f"{move!r} is not one of the legal moves, {self.moves(state)}.")
        return state + move

    def result(self, state: str) -> float:
        if state not in self._results:
            raise ValueError("This game is not over, so it has no result yet.")
        return self._results[state]


def tightrope(length: int) -> Tree:
    """Settle for a draw with "s", or go with "g". Then `length` more "g"s win; "l" or "r" loses.

    The opponent can only wait, with "w".
    """
    rope: dict | float = -1
    for _ in range(length):
        rope = {"w": {"l": 1, "r": 1, "g": rope}}
    return Tree({"s": 0, "g": rope})


class Node:
    """A position in a search tree. `total` sums results for the player to move in `state`."""

    def __init__(self, state: str, visits: int = 0, total: float = 0.0) -> None:
        self.state, self.visits, self.total = state, visits, total
        self.children: dict[Any, Node] = {}

    def __repr__(self) -> str:
        return f"Node({self.state!r}, visits={self.visits}, total={self.total:g})"
