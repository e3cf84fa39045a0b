"""Run an experiment on many seeds. `plots.curves` and `plots.bars` draw what comes back.

Start at `seeds`. It hands a list of jobs to `sharing`, which spreads them over this process and
the spare ones of `helper_process`. `progress` shows how far they have got, and `budget`
cuts a demo short when the code that it runs is slow.
"""

from rlcourse.experiments.budget import rounds_in_time
from rlcourse.experiments.counting import count_calls
from rlcourse.experiments.progress import Progress
from rlcourse.experiments.seeds import over_seeds, run_seeds

__all__ = ["Progress", "count_calls", "over_seeds", "rounds_in_time", "run_seeds"]
