"""A process that loads the imports once, and forks a worker on each request.

It is started fresh, with no environment. Of the course it gets only the checks' code, which every
worker needs, so a fork of it holds no secret.
It outlives a grader that is killed, and then ends the workers and removes their folders.
"""

import contextlib
import gc
import json
import os
import pkgutil
import socket
import sys
import tempfile
from pathlib import Path

import psutil

from autograder.confinement import linux, users
from autograder.confinement.limits import Limits
from rlcourse import extras
from rlcourse.checking import copies
from rlcourse.checking.runner.shell import Shell
from rlcourse.checking.runner.supervision import ENVIRONMENT
from rlcourse.checking.runner.worker import serve


def main(
    control: socket.socket, temporary: str, imports: list[str], checks: list[tuple[str, str]]
) -> None:
    with tempfile.TemporaryDirectory(prefix="rlgrade-", dir=temporary) as folder:
        torch_mb = _load_torch(folder) if "torch" in imports else 0
        shell = _warm_shell(imports)
        with contextlib.suppress(Exception):  # a worker will say what is wrong with them
            copies.load(dict(checks))
        Path(folder).chmod(0o711)  # a worker with a user of its own can pass, but not list it
        try:
            control.send(os.fsencode(folder))
            _fork_on_request(control, shell, torch_mb)
        finally:
            for worker in psutil.Process().children():
                worker.kill()
                worker.wait()


def _load_torch(folder: str) -> int:
    """Return the MB of address space that PyTorch takes, which a submission is not charged for.

    A CUDA build maps more than the whole memory limit, and uses little of it.
    """
    os.environ["TORCHINDUCTOR_CACHE_DIR"] = folder  # or it leaves a folder of its own behind
    before = psutil.Process().memory_info().vms
    with contextlib.suppress(Exception):  # a worker that needs it will say what is wrong
        extras.require("torch")
    return (psutil.Process().memory_info().vms - before) >> 20


def _warm_shell(imports: list[str]) -> Shell:
    shell = Shell.start()
    for name in imports:  # a module, or a name that loads one, as `rlcourse.check` does
        with contextlib.suppress(Exception):  # some are files of the assignment
            pkgutil.resolve_name(name)
    shell.run("import math; math.pi", 60)
    if "matplotlib.pyplot" in sys.modules:
        shell.run("import matplotlib.pyplot as plt; plt.plot([0, 1])", 60)
    shell.reset()
    return shell


def _fork_on_request(control: socket.socket, shell: Shell, torch_mb: int) -> None:
    readable = linux.readable_paths()
    gc.freeze()
    while (order := socket.recv_fds(control, 65536, 2))[0]:
        scratch, fields = json.loads(order[0])
        limits = Limits(*fields)
        limits = limits._replace(memory_mb=limits.memory_mb + torch_mb)
        if pid := os.fork():
            control.send(str(pid).encode())
            for descriptor in order[1]:
                os.close(descriptor)
            while os.waitpid(-1, os.WNOHANG)[0] not in (0, pid):
                pass  # collect the workers that have ended
            continue
        try:
            control.close()
            _work(shell, Path(scratch), limits, readable, *order[1])
        finally:
            os._exit(0)


def _work(shell: Shell, scratch: Path, limits: Limits, readable: list[Path], *pipes: int) -> None:
    requests, replies = os.fdopen(pipes[0], "rb"), os.fdopen(pipes[1], "wb", buffering=1 << 16)
    try:
        os.setsid()
        os.chdir(scratch)
        os.environ.clear()
        os.environ.update(HOME=str(scratch), **ENVIRONMENT)
        tempfile.tempdir = str(scratch)
        if limits.user:
            users.become(limits.user)
        linux.limit_resources(limits)
        if limits.confine:
            linux.confine(scratch, readable, limits)
    except Exception as error:
        requests.readline()
        replies.write(
            json.dumps({"trouble": f"could not be confined ({error!r})."}).encode() + b"\n"
        )
        replies.flush()
    else:
        serve(shell, requests, replies)


if __name__ == "__main__":
    preload = json.load(sys.stdin)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    main(socket.socket(fileno=int(sys.argv[1])), sys.argv[2], *preload)
