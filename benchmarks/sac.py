"""Time lesson 16's SAC beside Stable-Baselines3, on Pendulum-v1. `deep_rl.py` includes this.

    python -m benchmarks.sac [--quick] [--json]

Each side gets one thread, and is timed in CPU seconds, without imports or evaluation.

sac
    Our steps a second divided by the peer's, the median of alternating runs. Both sides use the
    lesson's layer sizes, batch size, warm-up and updates per step, and learn their temperature.
sac_seeds_solved
    Of 20 seeds that played no part in tuning, how many finish the lesson's whole run in under 2
    seconds, with a final actor that scores over -200 on 100 new episodes, with no noise.

The first run installs the peer in `.venv-peer`.
"""

import json
import time
from collections.abc import Callable
from functools import partial
from statistics import median

import click
import gymnasium
import numpy as np

from benchmarks.racing import (
    SEEDS,
    install_peer,
    lesson,
    print_table,
    race,
    race_figures,
    say,
)
from benchmarks.results import Results
from benchmarks.stopping import EPISODES
from rlcourse import nn
from rlcourse.continuous import SACSettings
from rlcourse.project.comparing import episode_totals

ENV = "Pendulum-v1"
SOLVED, MOST_SECONDS = -200, 2
SETTINGS = SACSettings()
TARGETS = {
    "sac": ("SAC, steps a second", 10),
    "sac_seeds_solved": ("Seeds on which SAC passes −200 in under 2 s", 18),
}
PEER_JOB = {
    "env": ENV,
    "algorithm": "SAC",
    "n_steps": SETTINGS.n_steps,
    "options": {
        "learning_rate": SETTINGS.learning_rate,
        "batch_size": SETTINGS.batch_size,
        "buffer_size": SETTINGS.n_steps,
        "learning_starts": SETTINGS.warmup,
        "gamma": SETTINGS.gamma,
        "tau": SETTINGS.tau,
        "train_freq": 1,
        "gradient_steps": SETTINGS.updates_per_step,
        "ent_coef": f"auto_{SETTINGS.first_temperature}",
    },
}


def run_ours(run_sac: Callable, seed: int) -> tuple[nn.MLP, float]:
    env = gymnasium.make(ENV)
    start = time.process_time()
    agent, _ = run_sac(env, SETTINGS, np.random.default_rng(seed))
    return agent.actor, time.process_time() - start


def score(policy: Callable, seed: int) -> float:
    env = gymnasium.make(ENV)
    env.reset(seed=seed + 1_000_000)
    return float(episode_totals(env, policy, EPISODES).mean())


def measure(quick: bool) -> dict:
    install_peer()
    answers = lesson("16_continuous_control")
    train = partial(run_ours, answers["run_sac"])
    speed = race("sac", train, PEER_JOB, repeats=1 if quick else 3)

    space, times, scores = gymnasium.make(ENV).action_space, [], []
    for seed in SEEDS:
        actor, seconds = train(seed)
        times.append(seconds)
        scores.append(score(answers["noiseless_policy"](actor, space), seed))
        say(f"sac, seed {seed}: scored {scores[-1]:.0f} after {seconds:.2f} s")
    solved = [mean > SOLVED and seconds < MOST_SECONDS for mean, seconds in zip(scores, times)]
    return {
        "sac": round(speed["ratio"], 2),
        "sac_seeds_solved": sum(solved),
        "details": {
            "races": {"sac": speed},
            "recipes": {"sac": {"seconds": median(times), "slowest": max(times), "scores": scores}},
        },
    }


@click.command(help="\b\n" + (__doc__ or "").replace("\n\n", "\n\n\b\n"))
@click.option("--quick", is_flag=True, help="Time the peer once.")
@click.option("--json", "as_json", is_flag=True, help="Print every figure as JSON.")
def main(quick: bool, as_json: bool) -> None:
    with nn.one_thread():
        figures = measure(quick)
    if as_json:
        click.echo(json.dumps(figures, indent=2))
    else:
        print_table(
            Results(), TARGETS, figures, {"sac": race_figures(figures["details"]["races"]["sac"])}
        )


if __name__ == "__main__":
    main()
