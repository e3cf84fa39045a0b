"""Race a lesson's agent against Stable-Baselines3, the peer, which lives in `.venv-peer`."""

import json
import subprocess
import sys
import venv
from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path
from statistics import median
from typing import Any

import click
import numpy as np

from autograder.build import Lesson
from benchmarks.results import Figure, Results
from rlcourse import nn

ROOT = Path(__file__).resolve().parents[1]
PEER = ROOT / ".venv-peer"
PEER_PYTHON = PEER / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
# On Linux, plain torch may bring several gigabytes of CUDA, so ask for the CPU build by name.
TORCH = "torch==2.13.0+cpu" if sys.platform == "linux" else "torch==2.13.0"

SEEDS = range(7000, 7020)  # tune the lessons on seeds below 1000, never on these


def say(message: str) -> None:
    click.echo(message, err=True)


def lesson(name: str) -> dict[str, Any]:
    return Lesson(ROOT / "solutions" / name).solutions()


def install_peer() -> None:
    # Both sides must step the same environments.
    requirements = [TORCH, "stable-baselines3==2.9.2"]
    requirements += [f"{name}=={version(name)}" for name in ("gymnasium", "numpy")]
    stamp = PEER / "installed.txt"
    if stamp.exists() and stamp.read_text().split() == requirements:
        return
    say(f"Installing Stable-Baselines3 in {PEER}")
    if not PEER_PYTHON.exists():
        venv.create(PEER, with_pip=True, symlinks=sys.platform != "win32")
    command = [str(PEER_PYTHON), "-m", "pip", "install", "-q", *requirements]
    if subprocess.run(command, stdout=sys.stderr).returncode:
        raise click.ClickException(
            f"Could not install the peer. If pip found no {TORCH}, run this again with "
            "PIP_EXTRA_INDEX_URL=https://download.pytorch.org/whl/cpu."
        )
    stamp.write_text("\n".join(requirements))


def run_peer(job: dict, seeds: Sequence[int]) -> list[dict]:
    script = Path(__file__).with_name("deep_rl_peer.py")
    command = [str(PEER_PYTHON), str(script), json.dumps([job | {"seed": seed} for seed in seeds])]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def race(name: str, train: Callable[[int], tuple[nn.MLP, float]], job: dict, repeats: int) -> dict:
    """Give both sides the same work, in turn. `train(seed)` gives our network and CPU seconds."""
    ours, peers = [], []
    for seed in SEEDS[:repeats]:
        network, seconds = train(seed)
        shape = {"hidden": network.sizes[1:-1], "activation": network.activation}
        (peer,) = run_peer(job | shape, [seed])
        ours.append(job["n_steps"] / seconds)
        peers.append(peer["steps"] / peer["seconds"])
        say(f"{name}: {ours[-1]:,.0f} steps a second, against {peers[-1]:,.0f}")
    return {
        "ratio": median(np.divide(ours, peers)),
        "peer": peer["versions"],
        "steps": job["n_steps"],
        "steps_per_second": [round(rate) for rate in ours],
        "peer_steps_per_second": [round(rate) for rate in peers],
    }


def race_figures(result: dict) -> list[Figure]:
    """Our steps a second in a race, and the peer's."""
    return [Figure(median(result[f"{side}steps_per_second"]), "") for side in ("", "peer_")]


def print_table(
    results: Results, targets: dict[str, tuple[str, int]], figures: dict, sides: dict[str, list]
) -> None:
    """A row for each target. Those in `sides` are ratios, and the others are counts of seeds."""
    results.table("Work", "Ours", "Stable-Baselines3", "Result")
    for name, (label, target) in targets.items():
        unit = "×" if name in sides else f" of {len(SEEDS)}"
        result = Figure(figures[name], unit, at_least=target)
        results.row(label, *sides.get(name, (None, None)), result)
