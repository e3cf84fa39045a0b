"""Confine this process for good: Landlock for files, seccomp for all else. Neither needs root."""

import contextlib
import ctypes
import errno
import os
import resource
import signal
import socket
import sys
import sysconfig
import termios
from collections.abc import Callable
from pathlib import Path

import landlock
import pyseccomp as seccomp

import rlcourse
from autograder.confinement import users
from autograder.confinement.limits import MAX_OPEN_FILES, Limits

# Whatever is not listed fails with EPERM: sockets, new processes, chmod, ptrace, mounts and so on.
ALLOWED = """
    read write readv writev pread64 pwrite64 lseek close close_range dup dup2 dup3 pipe pipe2
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat
    renameat2 ftruncate fsync fdatasync umask sendfile copy_file_range fadvise64
    brk mmap munmap mremap mprotect madvise msync mbind membarrier
    futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity sched_getparam
    sched_getscheduler getcpu exit exit_group wait4 restart_syscall
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigtimedwait sigaltstack alarm setitimer getitimer
    nanosleep clock_nanosleep pause clock_gettime clock_getres gettimeofday time times getrusage
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    recvfrom sendto getsockname getsockopt
    getpid gettid getppid getuid geteuid getgid getegid getgroups getpgrp getrlimit
    uname sysinfo getrandom
"""
CLONE_THREAD, PR_SET_PDEATHSIG = 0x10000, 1
SAFE_FCNTLS = (0, 1, 2, 3, 4, 5, 6, 7, 1030)  # duplicating, flags and locks; not F_SETOWN
SAFE_IOCTLS = ("TCGETS", "TIOCGWINSZ", "FIONREAD", "FIONBIO", "FIOCLEX", "FIONCLEX")


def readable_paths() -> list[Path]:
    """Python, its libraries and `rlcourse`. Never all of sys.path, which may hold a checkout."""
    paths: list[str | Path] = [
        *(sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")),
        *(path for path in sys.path if Path(path).name in ("site-packages", "dist-packages")),
        *(Path(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix)),
        *("/usr/lib", "/usr/lib64", "/lib", "/lib64", "/usr/share/fonts", "/usr/share/zoneinfo"),
        Path(rlcourse.__file__).parent,
    ]
    return sorted({Path(path).resolve() for path in paths if Path(path).is_dir()})


def limit_resources(limits: Limits) -> None:
    """These hold even when `confine` is off. The worker also dies with its parent."""
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    memory = limits.memory_mb << 20
    if limits.growth_mb:
        pages = int(Path("/proc/self/statm").read_text().split()[0])
        memory = min(memory, pages * resource.getpagesize() + (limits.growth_mb << 20))
    for kind, most in (
        (resource.RLIMIT_AS, memory),
        (resource.RLIMIT_FSIZE, (limits.scratch_mb + 64) << 20),
        (resource.RLIMIT_NOFILE, MAX_OPEN_FILES),
        (resource.RLIMIT_CORE, 0),
    ):
        hard = resource.getrlimit(kind)[1]
        most = most if hard == resource.RLIM_INFINITY else min(most, hard)
        resource.setrlimit(kind, (most, most))


def restrict_files(scratch: Path, readable: list[Path]) -> None:
    access = landlock.FSAccess
    rules = landlock.Ruleset()
    rules.allow(*readable, rules=access.READ_FILE | access.READ_DIR)
    rules.allow(os.devnull, rules=access.READ_FILE | access.WRITE_FILE)
    rules.allow("/dev/urandom", rules=access.READ_FILE)
    rules.allow(scratch, rules=rules.restrict_rules & ~access.EXECUTE)
    rules.apply()


def restrict_calls() -> None:
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(call: str, *conditions: seccomp.Arg) -> None:
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, call) >= 0:  # processors differ
            rules.add_rule(seccomp.ALLOW, call, *conditions)

    for call in ALLOWED.split():
        allow(call)
    for call, flags in (("open", 1), ("openat", 2)):
        # Before Linux 6.2, Landlock lets a read-only open truncate a file.
        allow(call, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            allow(call, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_TRUNC | 3, os.O_TRUNC | mode))
    for call in ("kill", "tgkill"):
        allow(call, seccomp.Arg(0, seccomp.EQ, os.getpid()))
    for command in SAFE_FCNTLS:
        allow("fcntl", seccomp.Arg(1, seccomp.EQ, command))
    for name in SAFE_IOCTLS:
        allow("ioctl", seccomp.Arg(1, seccomp.EQ, getattr(termios, name)))
    allow("prlimit64", seccomp.Arg(0, seccomp.EQ, 0), seccomp.Arg(2, seccomp.EQ, 0))  # to read
    allow("socketpair", seccomp.Arg(1, seccomp.MASKED_EQ, 0xF, socket.SOCK_STREAM))  # for asyncio
    allow("clone", seccomp.Arg(0, seccomp.MASKED_EQ, CLONE_THREAD, CLONE_THREAD))
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")  # threads then fall back on clone
    rules.load()


def has_landlock() -> bool:
    try:
        return landlock.landlock_abi_version() > 0
    except Exception:
        return False


def confine(scratch: Path, readable: list[Path], limits: Limits) -> None:
    """Confine this process, then test that forbidden calls really fail.

    If it has become a separate user, it can do without Landlock.
    """
    if limits.user and (obstacle := users.obstacle(limits.secrets, readable, scratch)):
        raise RuntimeError(obstacle)
    if not limits.user or has_landlock():
        restrict_files(scratch, readable)
    restrict_calls()
    attempts: dict[str, Callable[[], object]] = {
        "list outside files": lambda: list(scratch.parent.iterdir()),
        "open a socket": socket.socket,
        "signal its parent": lambda: os.kill(os.getppid(), 0),
    }
    for name, attempt in attempts.items():
        with contextlib.suppress(PermissionError):
            attempt()
            raise RuntimeError(f"a confined process could still {name}")
