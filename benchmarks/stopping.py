"""Stop a training run once its agent is good enough. Both sides of a race use this same code.

It imports nothing of the course, because the peer's environment does not have it.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import gymnasium
import numpy as np

EPISODES = 100
TEST_EVERY = 500  # steps of training

Policy = Callable[[np.ndarray], np.ndarray]  # from a batch of states to their best actions


def mean_total(env_id: str, policy: Policy, seed: int) -> float:
    """The mean total reward of episodes that are played side by side."""
    envs = gymnasium.make_vec(env_id, EPISODES)
    states, _ = envs.reset(seed=seed)
    totals, playing = np.zeros(EPISODES), np.ones(EPISODES, bool)
    while playing.any():
        states, rewards, terminated, truncated, _ = envs.step(policy(states))
        totals += rewards * playing
        playing &= ~(terminated | truncated)
    return float(totals.mean())


class _Reached(Exception):
    pass


class StopAtScore(gymnasium.Wrapper):
    """An environment that tests the agent now and then, with the clock stopped."""

    def __init__(self, env_id: str, score: float, seed: int) -> None:
        super().__init__(gymnasium.make(env_id))
        self.env_id, self.score, self.test_seed = env_id, score, seed + 1_000_000
        self.steps, self.seconds_testing, self.reached = 0, 0.0, False

    def step(self, action: Any) -> Any:
        self.steps += 1
        if self.steps % TEST_EVERY == 0:
            start = time.process_time()
            self.reached = mean_total(self.env_id, self.policy, self.test_seed) >= self.score
            self.seconds_testing += time.process_time() - start
            if self.reached:
                raise _Reached
        return self.env.step(action)

    def time(self, train: Callable[[], object], policy: Policy) -> dict:
        """Run `train`, which must step this environment. The score is from further episodes."""
        self.policy, start = policy, time.process_time()
        with suppress(_Reached):
            train()
        return {
            "seconds": time.process_time() - start - self.seconds_testing,
            "steps": self.steps,
            "reached": self.reached,
            "score": mean_total(self.env_id, policy, self.test_seed + 1_000_000),
        }
