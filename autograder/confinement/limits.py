"""What one submission may use."""

import contextlib
import os
from pathlib import Path
from typing import NamedTuple

from rlcourse.checking.runner.supervision import CELL_SECONDS, MEMORY_MB

MAX_SCRATCH_FILES = 2000
MAX_OPEN_FILES = 128


class Limits(NamedTuple):
    confine: bool = True
    cell_seconds: float = CELL_SECONDS
    memory_mb: int = MEMORY_MB
    scratch_mb: int = 200
    growth_mb: int | None = None  # of memory beyond the imports', in a small container
    secrets: tuple[str, ...] = ()  # folders that student code must not read
    separate_user: bool = False  # even where there is Landlock
    user: int | None = None  # the one that `start_worker` reserved for this worker


def overfills(scratch: Path, pid: int, most_bytes: int, most_files: int) -> bool:
    """Whether a worker's files are too large or too many. The kernel only limits each file."""
    size = count = 0
    waiting = [str(scratch)]
    while waiting and count <= most_files:
        with contextlib.suppress(OSError), os.scandir(waiting.pop()) as entries:
            for entry in entries:
                count += 1
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(entry.path)
                else:
                    size += entry.stat(follow_symlinks=False).st_size
    with contextlib.suppress(OSError), os.scandir(f"/proc/{pid}/fd") as entries:
        size += sum(s.st_size for entry in entries if not (s := entry.stat()).st_nlink)  # deleted
    return size > most_bytes or count > most_files
