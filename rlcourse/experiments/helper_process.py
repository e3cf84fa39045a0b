"""Do jobs in another process, on a copy of them and of everything that they use."""

import io
import os
import pickle
import signal
import sys
import threading
import warnings
from contextlib import redirect_stderr, redirect_stdout
from functools import lru_cache
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

import cloudpickle
import numpy as np
import psutil

from rlcourse import extras
from rlcourse.checking.inspection import is_students
from rlcourse.experiments.jobs import Job, same_conditions

MAX_BYTES = 50_000_000  # of a copy of the jobs


class Done(NamedTuple):
    """What a job returned, printed and warned of."""

    result: Any
    stdout: str
    stderr: str
    warned: list[tuple[str, type[Warning], str, int]]

    def replay(self) -> Any:
        """Print and warn as the job did, and return its result."""
        sys.stdout.write(self.stdout)
        sys.stderr.write(self.stderr)
        for warning in self.warned:
            warnings.warn_explicit(*warning)
        return self.result


class _LimitedBytes(io.BytesIO):
    def write(self, data: Any) -> int:
        if self.tell() + memoryview(data).nbytes > MAX_BYTES:
            raise pickle.PicklingError("The jobs are too large to copy.")
        return super().write(data)


class _Pickler(cloudpickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        """Copy the student's modules as they are now, which their files may not show."""
        if isinstance(value, FunctionType | type | ModuleType):
            module = value if isinstance(value, ModuleType) else sys.modules.get(value.__module__)
            if getattr(module, "__name__", "").startswith(("IPython", "ipywidgets")):
                raise pickle.PicklingError("Only the notebook's own process can show things.")
            path = getattr(module, "__file__", None)
            if path and is_students(path):
                cloudpickle.register_pickle_by_value(module)
        if isinstance(value, type) and "__slotnames__" in vars(value):
            # Python caches this on copying, which is no side effect of the job.
            delattr(value, "__slotnames__")
        return super().reducer_override(value)


def pack(jobs: list[Job]) -> bytes | None:
    """The jobs and all that they use, or None if something cannot be copied.

    The bytes change if a job changes anything, such as a list that it appends to.
    """
    packed = _LimitedBytes()
    try:
        with warnings.catch_warnings(action="ignore"):
            _Pickler(packed).dump(jobs)
    except Exception:
        return None
    return packed.getvalue()


class Settings(NamedTuple):
    """What a helper must be told, to compute as the notebook's process does."""

    numpy_errors: Any
    torch_dtype: str | None

    @classmethod
    def here(cls) -> "Settings":
        torch = sys.modules.get("torch")
        dtype = str(torch.get_default_dtype()).removeprefix("torch.") if torch else None
        return cls(np.geterr(), dtype)


def start(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent is interrupted too, and ends us
    threading.Thread(target=_end_with, args=[parent], daemon=True).start()


def _end_with(parent: int) -> None:
    """A kernel that is restarted has no chance to stop its helpers."""
    try:
        psutil.Process(parent).wait()
    finally:
        os._exit(0)


@lru_cache(maxsize=1)
def _unpack(packed: bytes) -> list[Job]:
    return pickle.loads(packed)


def prepare(packed: bytes, settings: Settings) -> None:
    """Import what the jobs need, and from then on let nothing write to a file."""
    sys.dont_write_bytecode = True
    _unpack(packed)
    np.seterr(**settings.numpy_errors)
    if settings.torch_dtype and ("torch" in sys.modules or b"torch" in packed):
        extras.require("torch")
        torch = sys.modules["torch"]
        torch.set_default_dtype(getattr(torch, settings.torch_dtype))
    sys.addaudithook(_refuse_writing)


def _refuse_writing(event: str, arguments: tuple) -> None:
    if event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR):
        raise _SideEffect


class _SideEffect(BaseException):
    """The job does something that has to happen in the notebook's own process, and in order."""


def do(packed: bytes, index: int) -> Done:
    """Do one job. Raise an error if it fails, or does more than return, print and warn."""
    jobs, stdout, stderr = _unpack(packed), io.StringIO(), io.StringIO()
    before = pack(jobs)
    with (
        same_conditions(),
        redirect_stdout(stdout),
        redirect_stderr(stderr),
        warnings.catch_warnings(record=True, action="default") as caught,
    ):
        result = jobs[index].do()
    # This fails on an object of a notebook's class. Sent back, it would overwrite that class.
    pickle.dumps(result)
    pyplot = sys.modules.get("matplotlib.pyplot")
    if pack(jobs) != before or (pyplot and pyplot.get_fignums()):
        raise _SideEffect
    warned = [(str(one.message), one.category, one.filename, one.lineno) for one in caught or ()]
    return Done(result, stdout.getvalue(), stderr.getvalue(), warned)
