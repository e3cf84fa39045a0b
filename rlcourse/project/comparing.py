"""Train several learners on equal terms, and test them on episodes that they have not seen."""

import copy
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from functools import partial
from typing import Any

import gymnasium
import numpy as np

from rlcourse.experiments import run_seeds

Policy = Callable[[Any], Any]
Learner = Callable[[gymnasium.Env, int, np.random.Generator], Policy]
MAX_STEPS = 100_000  # in one episode


def random_learner(env: gymnasium.Env, budget: int, rng: np.random.Generator) -> Policy:
    """The baseline that learns nothing, and acts at random."""
    actions = copy.deepcopy(env.action_space)
    actions.seed(int(rng.integers(2**32)))
    return lambda observation: actions.sample()


def episode_totals(env: gymnasium.Env, policy: Policy, n_episodes: int) -> np.ndarray:
    """Return each episode's total reward, with no discount. `policy(observation)` is an action."""
    totals = np.zeros(n_episodes)
    for episode in range(n_episodes):
        observation, total = env.reset()[0], 0.0
        for _ in range(MAX_STEPS):
            observation, reward, terminated, truncated, _info = env.step(policy(observation))
            total += float(reward)
            if terminated or truncated:
                break
        else:
            raise ValueError(f"An episode passed {MAX_STEPS:,} steps. Give it a time limit.")
        totals[episode] = total
    return totals


def compare(
    make_env: Callable[[], gymnasium.Env],
    learners: Mapping[str, Learner],
    budgets: Sequence[int],
    n_seeds: int = 10,
    n_tests: int = 20,
    measure: Callable[[np.ndarray], Any] = np.mean,
    first_seed: int = 0,
) -> dict[str, np.ndarray]:
    """Return each learner's scores, shape (n_seeds, len(budgets)).

    For each seed and budget, `learner(env, budget, rng)` starts afresh and returns a policy. That
    plays `n_tests` episodes in another copy of the environment, and its score is the `measure` of
    their totals. Both copies come seeded, and every learner meets the same seeds, which count up
    from `first_seed`.
    """
    if min(len(budgets), n_seeds, n_tests) < 1:
        raise ValueError("There must be at least one budget, one seed and one test episode.")

    def run(label: str, seed: int) -> list[float]:
        training_seed, test_seed, learner_seed = draw_seeds(seed)
        scores = []
        for budget in budgets:
            with closing(make_env()) as training:
                training.reset(seed=training_seed)
                policy = learners[label](training, budget, np.random.default_rng(learner_seed))
                totals = totals_in_new_episodes(make_env, policy, n_tests, test_seed, repr(label))
            scores.append(float(measure(totals)))
        return scores

    runs = {label: partial(run, label) for label in learners}
    scores = run_seeds(runs, range(first_seed, first_seed + n_seeds), lambda row: row[-1])
    return {label: np.array(list(rows.values())) for label, rows in scores.items()}


def draw_seeds(seed: int) -> list[int]:
    """Unrelated seeds for one run's training environment, its test environment and its learner."""
    return np.random.default_rng(seed).integers(2**32, size=3).tolist()


def totals_in_new_episodes(
    make_env: Callable[[], gymnasium.Env], policy: Policy, n_episodes: int, seed: int, learner: str
) -> np.ndarray:
    """Test what the named learner returned, in a copy of the environment that it has not seen."""
    if not callable(policy):
        raise TypeError(
            f"{learner} must return a function from an observation to an action, "
            f"but returned {type(policy).__name__}."
        )
    with closing(make_env()) as env:
        env.reset(seed=seed)
        return episode_totals(env, _legal(policy, env), n_episodes)


def _legal(policy: Policy, env: gymnasium.Env) -> Policy:
    """A score means nothing if it was earned by a choice that is not on offer."""
    if not isinstance(space := env.action_space, gymnasium.spaces.Discrete):
        return policy
    offered = range(int(space.start), int(space.start + space.n))

    def act(observation: Any) -> Any:
        action = policy(observation)
        if np.ndim(action) or action not in offered:
            raise ValueError(f"A policy chose {action!r}, which is not in {space}.")
        return action

    return act
