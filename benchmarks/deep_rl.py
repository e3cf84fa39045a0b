"""Time the solutions of lessons 06, 08 and 16 beside Stable-Baselines3. DQN and PPO play CartPole.

    python benchmarks/deep_rl.py [--quick] [--json]

Each side gets one thread, and is timed in CPU seconds, without imports or evaluation.

dqn_64, dqn_256, ppo
    The peer's time for a run divided by ours, the median of alternating runs. Both sides use the
    lesson's layer sizes, activation, batch size, updates per step and exploration schedule.
    The peer has no Double DQN, so both run plain DQN here.
dqn_time_to_solve
    The peer's median time to a score of 475 divided by ours, each on its best settings. Training
    stops at that score. See `time_to_score.py`.
dqn_seeds_solved, ppo_seeds_solved
    Of 20 seeds that played no part in tuning, how many give a final network whose best actions
    score at least 475 over 100 new episodes.
sac, sac_seeds_solved
    See `sac.py`, which also runs alone.

The first run installs the peer in `.venv-peer`.
"""

import json
import platform
import time
from collections.abc import Callable
from functools import partial
from statistics import median
from typing import Any

import click
import gymnasium
import numpy as np

from benchmarks import sac, time_to_score
from benchmarks.racing import (
    SEEDS,
    install_peer,
    lesson,
    print_table,
    race,
    race_figures,
    say,
)
from benchmarks.results import Figure, Results
from benchmarks.stopping import mean_total
from benchmarks.time_to_score import ENV, SOLVED, dqn_job
from rlcourse import nn

TARGETS = {
    "dqn_64": ("DQN, 64×64, steps a second", 12),
    "dqn_256": ("DQN, 256×256, steps a second", 3),
    "ppo": ("PPO, steps a second", 10),
    "dqn_time_to_solve": ("DQN, time to a score of 475, each on its best settings", 10),
    "dqn_seeds_solved": ("Seeds on which DQN ends at 475 or more", 18),
    "ppo_seeds_solved": ("Seeds on which PPO ends at 475 or more", 18),
    **sac.TARGETS,
}


def run_ours(train: Callable, settings: Any, seed: int) -> tuple[nn.MLP, float]:
    env = gymnasium.make(ENV)
    start = time.process_time()
    network = train(env, settings, seed)[0]
    return network, time.process_time() - start


def score(network: nn.MLP, seed: int) -> float:
    return mean_total(ENV, lambda states: network(states).argmax(axis=1), seed + 1_000_000)


def ppo_job(settings: Any) -> dict:
    options = {
        "learning_rate": settings.learning_rate,
        "n_steps": settings.rollout_steps,
        "n_epochs": settings.epochs,
        "batch_size": settings.batch_size,
        "gamma": settings.gamma,
        "gae_lambda": settings.lam,
        "clip_range": settings.clip,
    }
    n_steps = settings.n_rollouts * settings.rollout_steps
    return {"env": ENV, "algorithm": "PPO", "n_steps": n_steps, "options": options}


def train_on_every_seed(name: str, train: Callable, settings: Any) -> dict:
    times, scores = [], []
    for seed in SEEDS:
        network, seconds = run_ours(train, settings, seed)
        times.append(seconds)
        scores.append(score(network, seed))
        say(f"{name}, seed {seed}: scored {scores[-1]:.0f} after {seconds:.2f} s")
    return {"seconds": median(times), "scores": scores}


def measure(quick: bool) -> dict:
    install_peer()
    dqn, ppo = lesson("06_dqn"), lesson("08_policy_search")
    run_dqn, dqn_recipe = dqn["run_dqn"], dqn["DQNSettings"]()
    run_ppo, ppo_recipe = ppo["run_ppo"], ppo["PPOSettings"]()
    repeats = 1 if quick else 3

    races = {}
    for width in (64, 256):
        settings = dqn_recipe._replace(hidden=(width, width), double=False)
        if quick:
            settings = settings._replace(n_steps=15_000)
        name = f"dqn_{width}"
        races[name] = race(name, partial(run_ours, run_dqn, settings), dqn_job(settings), repeats)
    races["ppo"] = race("ppo", partial(run_ours, run_ppo, ppo_recipe), ppo_job(ppo_recipe), repeats)

    recipes = {
        "dqn": train_on_every_seed("dqn", run_dqn, dqn_recipe),
        "ppo": train_on_every_seed("ppo", run_ppo, ppo_recipe),
    }
    to_score = time_to_score.measure(quick)
    continuous = sac.measure(quick)

    return {
        **{name: round(result["ratio"], 2) for name, result in races.items()},
        "dqn_time_to_solve": round(to_score["peer"]["seconds"] / to_score["ours"]["seconds"], 2),
        **{
            f"{name}_seeds_solved": sum(mean >= SOLVED for mean in result["scores"])
            for name, result in recipes.items()
        },
        **{name: continuous[name] for name in sac.TARGETS},
        "details": {
            "races": races | continuous["details"]["races"],
            "recipes": recipes | continuous["details"]["recipes"],
            "tuned_dqn": to_score["ours"],
            "peer_tuned_dqn": to_score["peer"],
            "peer": races["ppo"]["peer"],
            "platform": f"{platform.platform()}, NumPy {np.__version__}",
        },
    }


def run(results: Results, quick: bool) -> None:
    with nn.one_thread():
        figures = measure(quick)
    details = figures["details"]
    sides = {name: race_figures(result) for name, result in details["races"].items()}
    trained = details["tuned_dqn"], details["peer_tuned_dqn"]
    sides["dqn_time_to_solve"] = [Figure(run["seconds"]) for run in trained]
    print_table(results, TARGETS, figures, sides)
    results.table("The DQN runs that stop at 475", "Ours", "Stable-Baselines3")
    results.row("Runs that got there", *(Figure(run["reached"], "") for run in trained))
    for label, key in (("Median steps", "steps"), ("Median score on new episodes", "scores")):
        results.row(label, *(Figure(median(run[key]), "") for run in trained))


@click.command(help="\b\n" + (__doc__ or "").replace("\n\n", "\n\n\b\n"))
@click.option("--quick", is_flag=True, help="Time the peer once, and shorten the DQN races.")
@click.option("--json", "as_json", is_flag=True, help="Print every figure as JSON.")
def main(quick: bool, as_json: bool) -> None:
    if as_json:
        with nn.one_thread():
            click.echo(json.dumps(measure(quick), indent=2))
    else:
        run(Results(), quick)


if __name__ == "__main__":
    main()
