"""Run a command in the container, as root, and give the files that it writes to the instructor."""

import contextlib
import os
import signal
import subprocess
import sys
from pathlib import Path

from autograder.confinement.users import SHARED_FOLDERS

INSTRUCTORS_FILE = Path("/host/instructors-file")
FIRST_USE = ".rlgrade-container"  # files of root's that are older than this one are not ours
HAND_OVER_SECONDS = 3


def main(command: list[str]) -> int:
    for folder in SHARED_FOLDERS:
        with contextlib.suppress(OSError):
            Path(folder).chmod(0o755)  # only root needs them here
    home, instructor = Path.home(), INSTRUCTORS_FILE.stat()
    if not (home / FIRST_USE).exists():
        (home / FIRST_USE).touch()
    since = (home / FIRST_USE).stat().st_mtime_ns
    try:
        process = subprocess.Popen(command)
    except OSError as error:
        sys.exit(f"{command[0]}: {error.strerror}. Give a whole command, such as `rlgrade --help`.")
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the terminal sends Ctrl+C to the command too
    signal.signal(signal.SIGTERM, lambda *_: process.terminate())
    while process.returncode is None:
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(HAND_OVER_SECONDS)
        if instructor.st_uid != 0:  # or else Docker maps the owners itself, as on a Mac
            hand_over(home, since, instructor)
    return process.returncode if process.returncode >= 0 else 128 - process.returncode


def hand_over(home: Path, since: int, instructor: os.stat_result) -> None:
    """Give away what root has written, also in an earlier container that was killed."""
    below = (Path(top, name) for top, folders, files in os.walk(home) for name in folders + files)
    for path in (home, *below):
        with contextlib.suppress(OSError):  # a command may be moving it
            status = path.lstat()
            if status.st_uid == 0 and status.st_ctime_ns >= since:
                os.lchown(path, instructor.st_uid, instructor.st_gid)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
