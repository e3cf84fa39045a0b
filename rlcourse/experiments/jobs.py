"""One run on one seed, under conditions that are the same in every process."""

import random
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple

import numpy as np

from rlcourse import nn


class Job(NamedTuple):
    label: str
    seed: int
    run: Callable[[int], Any]

    def do(self) -> Any:
        """Code that draws from a global generator, and not from its `rng`, is seeded too."""
        global_seed = int(np.random.SeedSequence(self.seed).generate_state(1)[0])
        random.seed(global_seed)
        np.random.seed(global_seed)
        if torch := sys.modules.get("torch"):
            torch.default_generator.manual_seed(global_seed)
        return self.run(self.seed)


@contextmanager
def same_conditions() -> Iterator[None]:
    """Compute on one thread, since rounding depends on their number. Then put everything back."""
    with ExitStack() as stack:
        stack.enter_context(nn.one_thread())
        stack.callback(random.setstate, random.getstate())
        stack.callback(np.random.set_state, np.random.get_state())
        if torch := sys.modules.get("torch"):
            stack.callback(torch.set_rng_state, torch.get_rng_state())
            stack.callback(torch.set_num_threads, torch.get_num_threads())
            torch.set_num_threads(1)
        yield
