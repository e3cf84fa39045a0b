"""How long does each side's DQN take to score 475 on CartPole, on its own best settings?

    python -m benchmarks.time_to_score

This command is the search for those settings, and `deep_rl.py` runs the race. Both sides try every
candidate on the same seeds, and none of these is a seed of the race. Ours is Double DQN, which the
peer does not have. A run that never reaches the score counts as endless.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from statistics import median
from typing import Any

import numpy as np

from benchmarks.racing import SEEDS, install_peer, lesson, run_peer, say
from benchmarks.results import Figure, Results
from benchmarks.stopping import StopAtScore
from rlcourse import nn
from rlcourse.deep_q import DQNSettings

ENV, SOLVED = "CartPole-v1", 475
SEARCH_SEEDS = range(5)

LESSON = DQNSettings()
QUICKER = LESSON._replace(sync_every=32, learning_rate=0.01)
CANDIDATES = {  # named by the size of a batch, and the steps between updates
    "The lesson's": LESSON,
    "32 every 2": LESSON._replace(update_every=2, sync_every=32),
    "32 every 4": QUICKER._replace(update_every=4),
    "64 every 2": LESSON._replace(batch_size=64, update_every=2),
    "64 every 4": QUICKER._replace(batch_size=64, update_every=4),
    "64 every 4, 32×32": QUICKER._replace(batch_size=64, update_every=4, hidden=(32, 32)),
    "128 every 4": QUICKER._replace(batch_size=128, update_every=4),
}
OUR_BEST, PEER_BEST = "64 every 4", "32 every 2"

# The CartPole-v1 entry of hyperparams/dqn.yml in RL Baselines3 Zoo: the peer tries this too.
ZOO = {
    "env": ENV,
    "algorithm": "DQN",
    "n_steps": 50_000,
    "hidden": [256, 256],
    "activation": "relu",
    "options": {
        "learning_rate": 2.3e-3,
        "batch_size": 64,
        "buffer_size": 100_000,
        "learning_starts": 1000,
        "gamma": 0.99,
        "target_update_interval": 10,
        "train_freq": 256,
        "gradient_steps": 128,
        "exploration_fraction": 0.16,
        "exploration_final_eps": 0.04,
    },
}


def dqn_job(settings: DQNSettings) -> dict:
    """Our settings, as the peer takes them."""
    return {
        "env": ENV,
        "algorithm": "DQN",
        "n_steps": settings.n_steps,
        "hidden": settings.hidden,
        "activation": "relu",
        "rate_falls_to_0": True,
        "options": {
            "learning_rate": settings.learning_rate,
            "batch_size": settings.batch_size,
            "buffer_size": settings.capacity,
            "learning_starts": settings.warmup,
            "gamma": settings.gamma,
            "target_update_interval": settings.sync_every,
            "train_freq": settings.update_every,
            "gradient_steps": 1,
            "exploration_fraction": settings.explore_steps / settings.n_steps,
            "exploration_final_eps": settings.final_epsilon,
        },
    }


PEER_CANDIDATES = {name: dqn_job(settings) for name, settings in CANDIDATES.items()} | {
    "The Zoo's": ZOO,
    "The Zoo's, 128×128": ZOO | {"hidden": [128, 128]},
    "The Zoo's, 64×64": ZOO | {"hidden": [64, 64]},
}


def run_ours(run_dqn: Callable, settings: DQNSettings, seed: int) -> dict:
    networks = []

    def keep_network(*arguments: Any, **options: Any) -> nn.MLP:
        networks.append(nn.MLP(*arguments, **options))
        return networks[0]

    def best_actions(states: np.ndarray) -> np.ndarray:
        return networks[0](states).argmax(axis=1)

    env = StopAtScore(ENV, SOLVED, seed)
    return env.time(partial(run_dqn, env, settings, seed, keep_network), best_actions)


def summary(runs: Sequence[dict]) -> dict:
    return {
        "seconds": median(run["seconds"] if run["reached"] else math.inf for run in runs),
        "reached": sum(run["reached"] for run in runs),
        "steps": [run["steps"] for run in runs],
        "scores": [run["score"] for run in runs],
    }


def our_side(name: str, seeds: Sequence[int]) -> dict:
    run_dqn = lesson("06_dqn")["run_dqn"]
    return summary([run_ours(run_dqn, CANDIDATES[name], seed) for seed in seeds])


def peers_side(name: str, seeds: Sequence[int]) -> dict:
    return summary(run_peer(PEER_CANDIDATES[name] | {"score": SOLVED}, seeds))


def measure(quick: bool) -> dict:
    seeds = SEEDS[:3] if quick else SEEDS
    sides = {"ours": our_side(OUR_BEST, seeds), "peer": peers_side(PEER_BEST, seeds)}
    for name, side in sides.items():
        say(f"{name}: {side['reached']} runs reached {SOLVED}, in {side['seconds']:.2f} s")
    return sides


def search() -> None:
    install_peer()
    results = Results()
    results.table(f"Median time to {SOLVED}", "Ours", "Stable-Baselines3")
    for name in PEER_CANDIDATES:
        ours = Figure(our_side(name, SEARCH_SEEDS)["seconds"]) if name in CANDIDATES else None
        results.row(name, ours, Figure(peers_side(name, SEARCH_SEEDS)["seconds"]))


if __name__ == "__main__":
    with nn.one_thread():
        search()
