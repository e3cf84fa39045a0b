"""Run a learner on several seeds, and show how it compares with random play and three levels."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from rlcourse import plots
from rlcourse.experiments import run_seeds
from rlcourse.project.intervals import Interval, mean_interval

CURVE_POINTS = 25


class Run(NamedTuple):
    """What a learner achieved on one seed."""

    score: float
    steps: ArrayLike  # how much of the budget it had used at each point of its curve, in order
    curve: ArrayLike  # how well it was doing at each of those points, in the units of the score


@dataclass(frozen=True)
class Challenge:
    """An open task. Call `attempt(learner)` to try it, and `make_env()` to look around in it.

    Attributes:
        make_env: makes what the learner is given first, which is usually a Gymnasium environment.
        run: `run(challenge, learner, seed)` trains and scores the learner on one seed.
        random_score: the measured score of random play.
        levels: three rising scores, each a little under that of a measured reference agent.
        measure: what a score is, in words for an axis.
        budget_unit: what the budget counts.
    """

    title: str
    make_env: Callable[[], Any]
    budget: int
    run: Callable[["Challenge", Callable, int], Run]
    random_score: float
    levels: tuple[float, float, float]
    measure: str = "total reward in an episode"
    budget_unit: str = "steps"
    n_seeds: int = 5

    def attempt(self, learner: Callable, first_seed: int = 0) -> None:
        """Train `learner(env, budget, rng)` afresh on each seed, and show what it achieved.

        Once you have tuned on the first seeds, try `first_seed=100` to see if the level holds.
        """
        try:
            report = self.evaluate(learner, first_seed)
        except NotImplementedError:
            print("This challenge is waiting for your learner, and for the answers that it uses.")
            return
        report.plot()
        plt.show()
        print(report)

    def evaluate(self, learner: Callable, first_seed: int = 0) -> "Report":
        """Do the runs of `attempt`, and return their numbers without showing them."""
        seeds = range(first_seed, first_seed + self.n_seeds)
        learners = {"your learner": partial(self.run, self, learner)}
        (runs,) = run_seeds(learners, seeds, partial(_averaged, steps=self.curve_steps)).values()
        return Report(self, list(runs.values()))

    @property
    def curve_steps(self) -> np.ndarray:
        """How much of the budget is used at each point of a learning curve."""
        return np.linspace(0, self.budget, CURVE_POINTS + 1)[1:]


@dataclass(frozen=True)
class Report:
    """The runs of one attempt."""

    challenge: Challenge
    runs: list[Run]

    @property
    def scores(self) -> np.ndarray:
        return np.array([run.score for run in self.runs])

    @property
    def interval(self) -> Interval:
        return mean_interval(self.scores)

    @property
    def level(self) -> int:
        """How many levels the mean score reaches, from 0 to 3."""
        return sum(self.interval.estimate >= level for level in self.challenge.levels)

    def __str__(self) -> str:
        challenge, interval, level = self.challenge, self.interval, self.level
        reached = f"level {level} of 3" if level else "no level yet"
        lines = [
            f"{challenge.title}: {reached}.",
            f"Your mean score over {len(self.runs)} seeds, with its 95% interval: {interval}.",
            f"Random play scores {challenge.random_score:g}.",
        ]
        if level < len(challenge.levels):
            lines[-1] += f" Level {level + 1} needs {challenge.levels[level]:g}."
        if level and interval.low < challenge.levels[level - 1]:
            lines.append(
                f"The interval reaches below level {level}, so luck may have helped. "
                "Try other seeds, as with first_seed=100."
            )
        return "\n".join(lines)

    def plot(self) -> Figure:
        """Draw the learning curves, and beside them the scores against the levels."""
        challenge, interval = self.challenge, self.interval
        figure, (learning, final) = plt.subplots(
            1, 2, figsize=(8.5, 3.6), sharey=True, width_ratios=(3, 1), layout="constrained"
        )
        steps = challenge.curve_steps
        curves = np.array([_averaged(run, steps) for run in self.runs])
        plots.curves(
            {"your learner": curves},
            x=steps,
            xlabel=challenge.budget_unit,
            ylabel=challenge.measure,
            title="While it learns, exploration included",
            ax=learning,
        )
        learning.set_xlim(0, challenge.budget)
        learning.legend().remove()

        margin = interval.high - interval.estimate
        final.errorbar(0, interval.estimate, margin, fmt="o", capsize=5, color=plots.COLOURS[0])
        final.scatter(np.linspace(0.2, 0.5, len(self.runs)), self.scores, s=12, color="grey")
        final.set(title="Its score", xlim=(-0.3, 0.7))
        final.set_xticks([0, 0.35], ["mean", "seeds"])

        marks = {"random": challenge.random_score}
        marks |= {f"level {number}": level for number, level in enumerate(challenge.levels, 1)}
        for height in marks.values():
            for ax in (learning, final):
                ax.axhline(height, color="grey", linestyle=":", linewidth=1.2)
        final.secondary_yaxis("right").set_ticks(list(marks.values()), list(marks))
        return figure


def _averaged(run: Run, steps: np.ndarray) -> np.ndarray:
    """The curve's mean over the stretch that ends at each of `steps`, or NaN outside the curve."""
    stretch, curve = np.searchsorted(steps, run.steps), np.asarray(run.curve, float)
    filled = np.unique(stretch)
    if not filled.size:
        return np.full(len(steps), np.nan)
    means = [curve[stretch == index].mean() for index in filled]
    return np.interp(np.arange(len(steps)), filled, means, left=np.nan, right=np.nan)
