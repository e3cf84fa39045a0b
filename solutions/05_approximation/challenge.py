"""Reference learners for the spotlight. All three are the lesson's SARSA, on different features."""

from collections.abc import Callable
from pathlib import Path

import gymnasium
import numpy as np

from autograder.build import Lesson
from rlcourse.challenges.spotlight import Spotlight, challenge
from rlcourse.project.comparing import Policy, random_learner

__all__ = ["challenge", "first_level", "random_play", "second_level", "third_level"]

answers = Lesson(Path(__file__).parent).solutions()
tile_features, linear_sarsa = answers["tile_features"], answers["linear_sarsa"]

random_play = random_learner


def sarsa_on_tiles(
    env: gymnasium.Env,
    budget: int,
    rng: np.random.Generator,
    features: Callable[[np.ndarray], np.ndarray],
    step_size: float,
    gamma: float,
) -> Policy:
    """Move each estimate `step_size` of the way to its target. Zero is optimistic, so ε is 0."""
    x = features(np.zeros(3))
    n_episodes, alpha = budget // Spotlight.STEPS, step_size / (x @ x)
    W = linear_sarsa(env, features, len(x), n_episodes, alpha, 0.0, gamma, rng)
    return lambda state: int((features(state) @ W).argmax())


def first_level(env: gymnasium.Env, budget: int, rng: np.random.Generator) -> Policy:
    """The car's tiles and settings, on the two positions."""

    def features(state: np.ndarray) -> np.ndarray:
        return tile_features(state[:2], 5, 8)

    return sarsa_on_tiles(env, budget, rng, features, step_size=0.5, gamma=1.0)


def second_level(env: gymnasium.Env, budget: int, rng: np.random.Generator) -> Policy:
    """Discount, and generalise further.

    Unlike the car's task, this one never terminates, so with γ = 1 the values sink without end. A
    push matters for only a few steps, which suits a small γ. Wide tiles make the data go further.
    """

    def features(state: np.ndarray) -> np.ndarray:
        return tile_features(state[:2], 4, 8)

    return sarsa_on_tiles(env, budget, rng, features, step_size=0.3, gamma=0.8)


def third_level(env: gymnasium.Env, budget: int, rng: np.random.Generator) -> Policy:
    """Tile the gap between the beam and the actor, and the velocity.

    States with the same gap are alike, wherever the actor stands. So every episode teaches about
    every actor, and the second coordinate is free for the velocity, which says when to brake.
    A good policy spends its time at small gaps, so errors matter most there. Taking the square root
    of the gap makes the tiles narrow near 0, and wide far from it.
    """

    def features(state: np.ndarray) -> np.ndarray:
        beam, actor, velocity = state
        stretched_gap = np.sign(beam - actor) * np.sqrt(abs(beam - actor))
        return tile_features(np.array([(1 + stretched_gap) / 2, velocity]), 3, 16)

    return sarsa_on_tiles(env, budget, rng, features, step_size=0.2, gamma=0.8)
