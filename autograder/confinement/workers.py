"""Start a worker for a submission, in a scratch folder of its own."""

import atexit
import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import platformdirs
import psutil

from autograder.confinement.limits import MAX_SCRATCH_FILES, Limits, overfills
from autograder.errors import Problem
from rlcourse.checking.runner.supervision import ENVIRONMENT, Died, MachineFault, Worker, spawn

TO_START_PYTHON = ("LD_LIBRARY_PATH", "PYTHONPATH", "OPENBLAS_CORETYPE")
REFUSAL = """Student code cannot be confined here: {}.
With Docker, you can grade in a container. In your clone of rlcourse, run:
    docker compose run --rm --service-ports instructor
Or set `confine = false` in course.toml, if you would trust every submission with your files."""
MIN_FREE_MB = 16
FORK_SERVER_ENDED = "The process that starts workers has ended."


@cache
def why_cannot_confine(files: bool = True) -> str | None:
    """Why this system cannot confine student code's calls and `files`, or None if it can."""
    if sys.platform != "linux":
        return "that needs Linux"
    try:
        from autograder.confinement import linux
    except Exception as error:  # each binding has its own ways to fail
        return f"seccomp is not available ({error})"
    if files and not linux.has_landlock() and os.geteuid() != 0:
        return "this kernel has no Landlock, and only root can do without it"
    return None


def _needs_separate_user(limits: Limits) -> bool:
    from autograder.confinement.linux import has_landlock

    return limits.separate_user or not has_landlock()


def require_confinement(limits: Limits) -> None:
    """Refuse at once, with the cause, what each worker would refuse later."""
    if not limits.confine:
        return
    if reason := why_cannot_confine():
        raise Problem(REFUSAL.format(reason))
    from autograder.confinement.linux import readable_paths

    for library in readable_paths():
        if any(Path(secret).is_relative_to(library) for secret in limits.secrets):
            raise Problem(f"The course is inside {library}, which student code may read. Move it.")
    if _needs_separate_user(limits) and (obstacle := _try_separate_user(limits)):
        raise Problem(REFUSAL.format(f"without Landlock it runs as another user, but {obstacle}"))


def _try_separate_user(limits: Limits) -> str:
    from autograder.confinement.users import unused_user

    with unused_user() as user:
        trial = subprocess.run(
            [sys.executable, "-Pm", "autograder.confinement.trial", str(user), *limits.secrets],
            capture_output=True,
            text=True,
            errors="replace",
        )
    return (trial.stderr if trial.returncode else trial.stdout).strip()


class Preload(NamedTuple):
    """What every worker of an assignment needs, and so is loaded once for all of them."""

    imports: tuple[str, ...] = ()
    checks: tuple[tuple[str, str], ...] = ()  # the name and the text of each of their modules


class ForkServer:
    """A handle on a process that runs `fork_server`. That process ends when this one does."""

    def __init__(self, preload: Preload) -> None:
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        fonts = platformdirs.user_cache_path("rlcourse") / "matplotlib"
        environment = ENVIRONMENT | {"MALLOC_ARENA_MAX": "1", "MPLCONFIGDIR": str(fonts)}
        environment |= {name: os.environ[name] for name in TO_START_PYTHON if name in os.environ}
        command = [sys.executable, "-Pm", "autograder.confinement.fork_server"]
        with theirs, tempfile.TemporaryFile() as to_load:
            to_load.write(json.dumps(preload).encode())
            to_load.seek(0)
            self.process = subprocess.Popen(
                [*command, str(theirs.fileno()), tempfile.gettempdir()],
                pass_fds=[theirs.fileno()],
                env=environment,
                cwd="/",
                stdin=to_load,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
        if not (folder := self._control.recv(4096)):
            raise MachineFault(FORK_SERVER_ENDED)
        self.folder = Path(os.fsdecode(folder))  # for its workers' scratch folders

    def fork(self, scratch: Path, limits: Limits, *pipes: int) -> int:
        try:
            socket.send_fds(self._control, [json.dumps([str(scratch), limits]).encode()], pipes)
            return int(self._control.recv(32))
        except (OSError, ValueError):
            raise MachineFault(FORK_SERVER_ENDED) from None

    def close(self) -> None:
        self._control.close()
        self.process.wait()
        with contextlib.suppress(OSError):
            self.folder.rmdir()  # it is still there only if the server was killed


_fork_servers: dict[Preload, ForkServer] = {}
_forking = threading.Lock()


def _fork_server(preload: Preload) -> ForkServer:
    with _forking:
        if preload in _fork_servers and _fork_servers[preload].process.poll() is not None:
            _fork_servers.pop(preload).close()
        if preload not in _fork_servers:
            _fork_servers[preload] = ForkServer(preload)
        return _fork_servers[preload]


@atexit.register
def close_fork_servers() -> None:
    while _fork_servers:
        _fork_servers.popitem()[1].close()


def _full_disk(bytes_to_write: int = 0) -> MachineFault | None:
    """On a disk with no room, right code fails in ways that look like the student's doing."""
    folder = tempfile.gettempdir()
    if shutil.disk_usage(folder).free >= bytes_to_write + (MIN_FREE_MB << 20):
        return None
    return MachineFault(f"The disk of {folder} is nearly full. Free some of it, or set TMPDIR.")


def start_worker(files: Mapping[str, bytes], limits: Limits, preload: Preload) -> Worker:
    if limits.confine and (reason := why_cannot_confine()):
        raise MachineFault(REFUSAL.format(reason))
    if fault := _full_disk(sum(map(len, files.values()))):
        raise fault
    server = None if why_cannot_confine(files=False) else _fork_server(preload)
    with contextlib.ExitStack() as held:
        if limits.confine and _needs_separate_user(limits):
            from autograder.confinement.users import unused_user

            limits = limits._replace(user=held.enter_context(unused_user()))
        scratch = held.enter_context(_scratch_folder(files, limits.user, server))
        release = held.pop_all().close
    return (
        _fork_worker(server, scratch, files, limits, release) if server else spawn(scratch, release)
    )


@contextlib.contextmanager
def _scratch_folder(
    files: Mapping[str, bytes], owner: int | None, server: ForkServer | None
) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(
        prefix="rlgrade-", dir=server.folder if server else None, ignore_cleanup_errors=True
    ) as folder:
        scratch = Path(folder)
        for name, data in files.items():
            (scratch / name).parent.mkdir(parents=True, exist_ok=True)
            (scratch / name).write_bytes(data)
        if owner:
            for path in [*scratch.rglob("*"), scratch]:
                os.chown(path, owner, owner)
        yield scratch


def _fork_worker(
    server: ForkServer,
    scratch: Path,
    files: Mapping[str, bytes],
    limits: Limits,
    release: Callable[[], None],
) -> Worker:
    from autograder.confinement.users import shared_files

    (their_requests, requests), (replies, their_replies) = os.pipe(), os.pipe()
    streams = os.fdopen(requests, "wb"), os.fdopen(replies, "rb")
    try:
        with _forking:
            pid = server.fork(scratch, limits, their_requests, their_replies)
    finally:
        os.close(their_requests)
        os.close(their_replies)
    room = (limits.scratch_mb << 20) + sum(map(len, files.values()))

    def reason_to_stop() -> Died | MachineFault | None:
        if overfills(scratch, pid, room, MAX_SCRATCH_FILES + 2 * len(files)):
            return Died(f"wrote more than {limits.scratch_mb} MB or {MAX_SCRATCH_FILES} files")
        if limits.user and (outside := shared_files(limits.user)):
            return Died(f"wrote a file outside its own folder, in {Path(outside[0].path).parent}")
        return _full_disk()

    def clean_up() -> None:
        release()
        if server.process.poll() is not None:  # it took the worker with it
            raise MachineFault(FORK_SERVER_ENDED)

    return Worker(psutil.Process(pid), *streams, reason_to_stop, clean_up)
