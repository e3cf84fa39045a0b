"""Keep student code from files without Landlock: each worker runs as a user that owns nothing.

That takes root, and holds only if the course is closed to other users. Modes can mislead, as on a
folder that is shared from a Mac, so such a user tries the folders for real.
"""

import contextlib
import errno
import itertools
import os
import pwd
import shlex
import shutil
import socket
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import rlcourse

# Debian and systemd give these to nobody, and a rootless container has them too.
USERS = range(60_706, 61_184)
CHECKOUT = Path(rlcourse.__file__).parents[1]
WITH_SOLUTIONS = ("solutions", ".git", "tests", "benchmarks")
SHARED_FOLDERS = ("/tmp", "/var/tmp", "/dev/shm", "/dev/mqueue", "/run/lock")  # anyone may write


@contextlib.contextmanager
def unused_user() -> Iterator[int]:
    """Reserve a user that no other worker on this machine has, and clear up after it."""
    for user in itertools.filterfalse(_has_account, USERS):
        with socket.socket(socket.AF_UNIX) as reservation:
            try:
                reservation.bind(f"\0rlgrade-user-{user}")  # no file, so a kill leaves no lock
            except OSError as error:
                if error.errno == errno.EADDRINUSE:
                    continue
                raise
            _remove_shared_files(user)  # of a grader that was killed
            try:
                yield user
            finally:
                _remove_shared_files(user)
            return
    raise OSError(f"more than {len(USERS)} workers are running at once")


def _has_account(user: int) -> bool:
    try:
        return bool(pwd.getpwuid(user))
    except KeyError:
        return False


def shared_files(user: int) -> list[os.DirEntry[str]]:
    """What a separate user has put in the folders that only Landlock would keep it out of."""
    found = []
    for folder in {*SHARED_FOLDERS, tempfile.gettempdir()}:
        with contextlib.suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                with contextlib.suppress(OSError):  # it may be gone already
                    if entry.stat(follow_symlinks=False).st_uid == user:
                        found.append(entry)
    return found


def _remove_shared_files(user: int) -> None:
    for entry in shared_files(user):
        if entry.is_dir(follow_symlinks=False):
            shutil.rmtree(entry.path, ignore_errors=True)
        else:
            Path(entry.path).unlink(missing_ok=True)


def become(user: int) -> None:
    """Give up root for good. This comes first, because it undoes PR_SET_PDEATHSIG."""
    with contextlib.suppress(OSError):  # if memory runs out, the worker goes and not the grader
        Path("/proc/self/oom_score_adj").write_text("1000")
    os.setgroups([])
    os.setresgid(user, user, user)
    os.setresuid(user, user, user)


def obstacle(secrets: Sequence[str], libraries: Sequence[Path], temporary: Path) -> str | None:
    """Why student code must not run as the user that this process has become, if it must not."""
    for folder in libraries:
        if not os.access(folder, os.R_OK | os.X_OK):  # a right answer could fail on an import
            return f"that user cannot read {folder}. Install Python and rlcourse in an open folder"
    for folder in (*libraries, CHECKOUT):
        if os.access(folder, os.W_OK):
            return f"that user could change the code in {folder}. Close it to writing by others"
    if not os.access(temporary, os.X_OK):
        return f"that user cannot enter {temporary}. Set TMPDIR to an open folder"
    hidden = [*secrets, *(str(CHECKOUT / name) for name in WITH_SOLUTIONS)]
    if exposed := list(filter(_is_open, hidden)):
        return (
            f"that user could read {', '.join(exposed)}. Run `chmod o-rwx {shlex.join(exposed)}`. "
            "If the disk ignores modes, mount it inside a folder that only root can enter"
        )
    return None


def _is_open(path: str) -> bool:
    """Whether this process can read a file or folder, or reach a file whose name it knows in it."""
    with contextlib.suppress(PermissionError, FileNotFoundError):
        os.close(os.open(path, os.O_RDONLY | os.O_NONBLOCK))
        return True
    with contextlib.suppress(PermissionError, FileNotFoundError, NotADirectoryError):
        os.lstat(f"{path}/.")
        return True
    return False
