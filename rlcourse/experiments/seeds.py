"""Run each of several experiments on each of several seeds."""

import math
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, TypeVar

import numpy as np

from rlcourse.experiments.budget import seeds_in_time
from rlcourse.experiments.jobs import Job
from rlcourse.experiments.progress import Progress
from rlcourse.experiments.sharing import do_all

T = TypeVar("T")
Run = Callable[[np.random.Generator], Any]


def over_seeds(
    runs: Mapping[str, Run], n_seeds: int, *, seconds: float = math.inf, at_least: int = 1
) -> dict[str, Any]:
    """Call each `run(rng)` once a seed, and stack its results into shape (n_seeds, ...).

    Every run meets the same seeds, 0 to n_seeds - 1. If a run returns a dict, each entry is
    stacked, and the first is drawn while you wait. `run_seeds` says how cores are used.

    With `seconds`, slow code gets fewer seeds: the first `at_least`, and then as many more as fit
    in that time. A printed line says so, and the results have fewer rows.
    """
    seeded = {label: partial(_with_generator, run) for label, run in runs.items()}
    results = run_seeds(seeded, range(n_seeds), _first_entry, seconds=seconds, at_least=at_least)
    return {label: _stacked(label, list(rows.values())) for label, rows in results.items()}


def run_seeds(
    runs: Mapping[str, Callable[[int], T]],
    seeds: Iterable[int],
    curve: Callable[[T], Any],
    *,
    seconds: float = math.inf,
    at_least: int = 1,
) -> dict[str, dict[int, T]]:
    """Return `run(seed)` by label and seed, and meanwhile draw `curve` of each result so far.

    Runs go side by side on the cores that there are, unless one changes something outside itself,
    such as a list or a shared environment. The results are the same either way. `seconds` and
    `at_least` are as in `over_seeds`.
    """
    seeds = list(seeds)
    heard: dict[tuple[str, int], T] = {}
    by_label: dict[str, dict[int, T]] = {label: {} for label in runs}

    def so_far() -> dict[str, list]:
        results = heard.copy().items()
        return {label: [curve(row) for (of, _), row in results if of == label] for label in runs}

    def on_result(job: Job, result: T) -> None:
        heard[job.label, job.seed] = result
        progress.done = len(heard)

    with Progress(len(runs) * len(seeds), "runs", so_far) as progress:
        for some in seeds_in_time(seeds, seconds, at_least):
            jobs = [Job(label, seed, run) for seed in some for label, run in runs.items()]
            for job, result in zip(jobs, do_all(jobs, on_result)):
                by_label[job.label][job.seed] = result
    return by_label


def _with_generator(run: Run, seed: int) -> Any:
    return run(np.random.default_rng(seed))


def _first_entry(result: Any) -> Any:
    return next(iter(result.values()), None) if isinstance(result, dict) else result


def _stacked(label: str, rows: list) -> Any:
    if rows and isinstance(rows[0], dict):
        return {key: _stacked(label, [row[key] for row in rows]) for key in rows[0]}
    if len(shapes := {np.shape(row) for row in rows}) > 1:
        raise ValueError(f"{label!r} must give one shape on every seed, not {sorted(shapes)}.")
    return np.array(rows)
