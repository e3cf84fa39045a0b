"""Do less of a long demo when the code that it runs is slow, and say so."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter

from rlcourse.experiments.progress import Progress


def seeds_in_time(seeds: list[int], seconds: float, at_least: int) -> Iterator[list[int]]:
    """Yield the first few seeds and, once those have run, as many more as fit at their pace."""
    _refuse_nonsense(seconds, at_least)
    began, n_done = perf_counter(), 0
    n_wanted = len(seeds) if seconds == math.inf else min(at_least, len(seeds))
    while n_wanted > n_done:
        yield seeds[n_done:n_wanted]
        n_done = n_wanted
        pace = (perf_counter() - began) / n_done
        n_wanted = len(seeds) if pace * len(seeds) <= seconds else int(seconds / pace)
    if n_done < len(seeds):
        _say_how_many(f"{n_done} of the {len(seeds)} seeds", seconds)


class _TimeIsUp(BaseException):
    """Ends a training loop from inside one of the functions that it calls."""


@contextmanager
def rounds_in_time(n_rounds: int, seconds: float, at_least: int) -> Iterator[Callable[[], None]]:
    """Yield a function to call after each round of one long run. It shows the progress.

    Once `seconds` have passed and `at_least` rounds are done, that call ends the `with` block.
    """
    _refuse_nonsense(seconds, at_least)
    began, progress = perf_counter(), Progress(n_rounds, "rounds")

    def count_round() -> None:
        progress.done += 1
        if at_least <= progress.done < n_rounds and perf_counter() - began >= seconds:
            raise _TimeIsUp

    try:
        with progress:
            yield count_round
    except _TimeIsUp:
        _say_how_many(f"{progress.done} of the {n_rounds} rounds", seconds)


def _refuse_nonsense(seconds: float, at_least: int) -> None:
    if not (seconds >= 0 and at_least >= 1):
        raise ValueError(
            f"seconds must be 0 or more and at_least 1 or more, not {seconds} and {at_least}."
        )


def _say_how_many(how_many: str, seconds: float) -> None:
    print(
        f"To save time, this ran {how_many}. "
        f"For all of them, delete seconds={seconds} and run it again."
    )
