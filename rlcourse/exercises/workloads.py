"""The answers on which the demos spend their time, each with an input of the demos' size.

`checking.slowness` times a right answer on these. `python -m benchmarks slowness` prints what the
solutions need for them. An answer that these call, such as a loss's gradient, needs no entry.
"""

from collections.abc import Callable
from functools import partial

import gymnasium
import numpy as np
from numpy.random import Generator

from rlcourse import nn
from rlcourse.checking.slowness import Work, Workload
from rlcourse.deep_q import Batch
from rlcourse.mdp import Transition
from rlcourse.rollouts import PPOSettings, Rollout
from rlcourse.self_play import Examples, SearchNode

WORKLOADS: dict[str, Workload] = {}
WHOLE_ARRAYS = "could NumPy do that line for all the entries at once, with no Python loop?"
WHOLE_BATCH = "a network takes a whole batch in one call. Could each pass do all the rows at once?"
FROM_THE_LAST = "does each step redo the work of earlier steps? What could it take over from them?"


def workload(microseconds: float, repeats: int, nudge: str) -> Callable:
    """List a function that is named after an exercise. The numbers are those of a `Workload`."""

    def add(prepare: Callable) -> Callable:
        WORKLOADS[prepare.__name__] = Workload(prepare, microseconds / 1e6, repeats, nudge)
        return prepare

    return add


def _batch(n_rows: int, n_inputs: int, actions: np.ndarray, rng: Generator) -> Batch:
    states, next_states = rng.normal(size=(2, n_rows, n_inputs)).astype(np.float32)
    return Batch(states, actions, rng.random(n_rows), next_states, np.zeros(n_rows, bool))


def _actor_critic_and_optimizers(sizes: list[int], rng: Generator) -> list:
    networks = [nn.MLP([*sizes, n_outputs], rng) for n_outputs in (2, 1)]
    return [*networks, *map(nn.Adam, networks)]


@workload(5, 390_000, "only one tile of each tiling is on. Must you visit the others?")
def tile_features(answer: Callable, rng: Generator) -> Work:
    return partial(answer, rng.random(2), 5, 8)


@workload(3600, 3_800, WHOLE_ARRAYS)
def linear_sarsa(answer: Callable, rng: Generator) -> Work:
    car, features = gymnasium.make("MountainCar-v0", max_episode_steps=100), rng.random(288) < 0.01
    return partial(answer, car, lambda state: 1.0 * features, 288, 1, 0.05, 0.0, 1.0, rng)


@workload(350, 7_500, FROM_THE_LAST)
def gradient_mc(answer: Callable, rng: Generator) -> Work:
    episode = [Transition(t % 5, 0, 0.0, (t + 1) % 5, t == 127) for t in range(128)]
    return partial(answer, np.zeros(5), np.eye(5), episode, 0.01, 1.0)


@workload(3000, 200, "does each call copy or visit the whole buffer? Which rows does it need?")
def ReplayBuffer(answer: Callable, rng: Generator) -> Work:
    def fill_and_sample() -> None:
        buffer, state = answer(24_000, 4), np.zeros(4, np.float32)
        for _ in range(2000):
            buffer.add(state, 0, 1.0, state, False)
        for _ in range(100):
            buffer.sample(32, rng)

    return fill_and_sample


@workload(130, 150_000, WHOLE_BATCH)
def dqn_update(answer: Callable, rng: Generator) -> Work:
    online, batch = nn.MLP([4, 64, 64, 2], rng), _batch(32, 4, rng.integers(2, size=32), rng)
    return partial(answer, online, online.copy(), nn.Adam(online), batch, 0.99, True)


@workload(85, 15_000, WHOLE_BATCH)
def reinforce_update(answer: Callable, rng: Generator) -> Work:
    episode = np.ones((24, 1)), rng.integers(2, size=24), -np.ones(24)
    return partial(answer, *_actor_critic_and_optimizers([1], rng), *episode, 1.0)


@workload(130, 600, FROM_THE_LAST)
def gae(answer: Callable, rng: Generator) -> Work:
    ends = np.arange(512) % 256 == 255
    return partial(answer, *rng.random((3, 512)), ends, np.zeros(512, bool), 0.99, 0.95)


@workload(2800, 3_000, WHOLE_BATCH)
def ppo_update(answer: Callable, rng: Generator) -> Work:
    rollout = Rollout(*_batch(64, 4, rng.integers(2, size=64), rng), np.arange(64) % 16 == 15)
    learners = _actor_critic_and_optimizers([4, 64, 64], rng)
    return partial(answer, *learners, rollout, PPOSettings(), rng)


@workload(4300, 400, FROM_THE_LAST)
def play_bandit(answer: Callable, rng: Generator) -> Work:
    return partial(answer, lambda arm: 1.0, lambda totals, counts: np.argmin(counts), 3, 2000)


@workload(140, 6_000, WHOLE_ARRAYS)
def sampled_surrogate(answer: Callable, rng: Generator) -> Work:
    logits, actions = rng.normal(size=(500, 2)), rng.integers(2, size=500)
    return partial(answer, logits, actions, np.full(500, -0.7), rng.normal(size=500))


@workload(200, 2_000, WHOLE_BATCH)
def fisher_vector_product(answer: Callable, rng: Generator) -> Work:
    actor = nn.MLP([4, 32, 2], rng)
    return partial(answer, actor, rng.normal(size=(500, 4)), rng.normal(size=len(actor.parameters)))


@workload(90, 30_000, WHOLE_BATCH)
def soft_targets(answer: Callable, rng: Generator) -> Work:
    actor, critics = nn.MLP([3, 32, 32, 2], rng), [nn.MLP([4, 32, 32, 1], rng) for _ in range(2)]
    batch = _batch(64, 3, rng.uniform(-1, 1, (64, 1)), rng)
    return partial(answer, actor, critics, batch, rng.normal(size=(64, 1)), 0.98, 0.2)


@workload(180, 30_000, WHOLE_BATCH)
def soft_actor_update(answer: Callable, rng: Generator) -> Work:
    actor, critics = nn.MLP([3, 32, 32, 2], rng), [nn.MLP([4, 32, 32, 1], rng) for _ in range(2)]
    states, noise = rng.normal(size=(64, 3)), rng.normal(size=(64, 1))
    return partial(answer, actor, nn.Adam(actor), critics, states, noise, 0.2)


@workload(70, 14_000, WHOLE_ARRAYS)
def policy_value_gradient(answer: Callable, rng: Generator) -> Work:
    batch = Examples(np.zeros((128, 5, 5)), np.full((128, 25), 0.04), rng.uniform(-1, 1, 128))
    return partial(answer, rng.normal(size=(128, 26)), batch)


@workload(7.5, 2_000_000, WHOLE_ARRAYS)
def puct_scores(answer: Callable, rng: Generator) -> Work:
    node = SearchNode("." * 25, tuple(range(25)), np.full(25, 0.04))
    node.visits += rng.integers(3, size=25)
    return partial(answer, node, 1.5)


@workload(140, 2_000, WHOLE_ARRAYS)
def q_lambda_returns(answer: Callable, rng: Generator) -> Work:
    return partial(answer, *rng.random((2, 16, 128)), *(rng.random((2, 16, 128)) < 0.02), 0.99, 0.7)
