"""Count the work that a function does."""

import cProfile
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def count_calls(work: Callable[[], T], helper: Callable) -> tuple[T, int]:
    """Return what `work()` returns, and how many times it called the function `helper`."""
    with cProfile.Profile(builtins=False) as profile:
        result = work()
    return result, sum(e.callcount for e in profile.getstats() if e.code is helper.__code__)
