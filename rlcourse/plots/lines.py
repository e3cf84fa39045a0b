"""Curves and bars, with their spread over seeds."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from rlcourse.plots import style
from rlcourse.plots.descriptions import describe_as
from rlcourse.plots.wording import number, plain, span


def curves(
    series: Mapping[str, ArrayLike],
    *,
    xlabel: str,
    ylabel: str,
    x: ArrayLike | None = None,
    title: str = "",
    smooth: int = 1,
    log: str = "",
    reference: Mapping[str, float] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw one labelled curve for each entry.

    Args:
        series: each is (T,), or (seeds, T). Several seeds are drawn as their mean, in a band from
            the 10th to the 90th percentile.
        smooth: average each point with those before it, this many in all.
        log: "x", "y" or "xy", for logarithmic axes.
        reference: labelled levels, drawn as dotted lines.
    """
    ax = style.axes(ax)
    for label, values in series.items():
        runs = sliding_window_view(np.atleast_2d(values), smooth, axis=1).mean(axis=2)
        steps = (np.arange(np.shape(values)[-1]) if x is None else np.asarray(x))[smooth - 1 :]
        (line,) = ax.plot(steps, runs.mean(axis=0), label=label)
        if len(runs) > 1:
            low, high = np.percentile(runs, [10, 90], axis=0)
            band = ax.fill_between(steps, low, high, color=line.get_color(), alpha=0.18, lw=0)
            ends = f"{number(low[-1])} to {number(high[-1])}"
            describe_as(band, f"It is the mean of {len(runs)} runs, whose band ends at {ends}.")
    for axis in log:
        ax.set(**{f"{axis}scale": "log"})
    return _finish(ax, reference, xlabel=xlabel, ylabel=ylabel, title=title)


def bars(
    heights: Mapping[str, ArrayLike],
    *,
    ylabel: str,
    xlabel: str = "",
    title: str = "",
    reference: Mapping[str, float] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw one bar for each entry. Several seeds are drawn as their mean, with a dot for each."""
    ax = style.axes(ax)
    runs = [np.atleast_1d(values) for values in heights.values()]
    drawn = ax.bar(list(heights), [run.mean() for run in runs], color=style.SKY, width=0.6)
    if any(run.min() < 0 for run in runs):
        describe_as(ax.axhline(0, color=style.INK, linewidth=0.8), "")
    if all(len(run) == 1 for run in runs):
        for label in ax.bar_label(drawn, fmt=style.short, padding=2):
            describe_as(label, "")
        ax.margins(y=0.12)
    for place, (name, run) in enumerate(zip(heights, runs)):
        if len(run) > 1:
            dots = ax.scatter(place + np.linspace(-0.2, 0.2, len(run)), run, s=10, color=style.INK)
            describe_as(dots, f"The {len(run)} runs of “{plain(name)}” give {span(run)}.")
    return _finish(ax, reference, xlabel=xlabel, ylabel=ylabel, title=title)


def _finish(ax: Axes, reference: Mapping[str, float] | None, **labels: str) -> Axes:
    for (label, level), dashes in zip((reference or {}).items(), [":", "--", "-."] * 3):
        ax.axhline(level, color=style.INK, linestyle=dashes, linewidth=1.2, label=label)
    ax.set(**labels)
    if ax.get_legend_handles_labels()[1]:
        ax.legend()
    return ax
