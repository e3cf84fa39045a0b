"""The course's pictures. Importing this gives every figure our look and a text alternative.

Start at `lines`, for curves and bars. `grids` and `graphs` draw an MDP, `style` sets the look, and
`descriptions` puts a figure into words. Most other modules draw Gymnasium's tasks.
"""

from rlcourse.plots.descriptions import describe, describe_as
from rlcourse.plots.graphs import graph
from rlcourse.plots.grids import grid
from rlcourse.plots.lines import bars, curves
from rlcourse.plots.showing import describe_shown_figures
from rlcourse.plots.style import COLOURS

__all__ = ["COLOURS", "bars", "curves", "describe", "describe_as", "graph", "grid"]

describe_shown_figures()
