"""How many processes an experiment may use."""

import os
import re
import sys
from contextlib import suppress

import psutil

SETTING = "RLCOURSE_CORES"
MOST = 8
MEGABYTES, TORCH_MEGABYTES = 250, 600  # the room that one more process is given


def usable_cores() -> int:
    """The cores that are ours, within any quota, and for which there is memory to spare."""
    setting = os.environ.get(SETTING) or str(MOST)
    if not re.fullmatch(r"[1-9][0-9]*", setting):
        raise ValueError(f"{SETTING} must be a whole number of 1 or more, not {setting!r}.")
    if setting == "1":
        return 1  # the grader's worker says this, and may not read facts about the machine
    import loky

    free = psutil.virtual_memory().available
    if (limit := os.environ.get("MEM_LIMIT", "")).isdecimal():  # JupyterHub sets this
        free = min(free, int(limit) - _used_by_the_server_and_its_kernels())
    each = 1e6 * (TORCH_MEGABYTES if "torch" in sys.modules else MEGABYTES)
    return max(1, min(int(setting), loky.cpu_count(), 1 + int(free / each)))


def _used_by_the_server_and_its_kernels() -> int:
    server, used = psutil.Process().parent() or psutil.Process(), 0
    for process in (server, *server.children(recursive=True)):
        with suppress(psutil.Error):  # it has just ended
            used += process.memory_info().rss
    return used
