"""A real kernel with the versions that Colab has, and a stand-in for `google.colab`."""

import contextlib
import json
import os
import shutil
import sys
import time
from importlib.util import find_spec
from pathlib import Path
from queue import Empty
from typing import NamedTuple

import psutil
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import KernelManager

from tests.support.courses import run

# From pip-freeze.txt in github.com/googlecolab/backend-info, at commit 003ff57.
VERSIONS = {
    "click": "8.5.0",
    "cloudpickle": "3.1.2",
    "gymnasium": "1.4.0",
    "ipykernel": "6.17.1",
    "ipython": "7.34.0",
    "ipywidgets": "7.7.1",
    "jinja2": "3.1.6",
    "jupyter-client": "7.4.9",
    "jupyter-core": "5.9.1",
    "jupyter-server": "2.20.0",
    "matplotlib": "3.10.0",
    "matplotlib-inline": "0.2.2",
    "nbformat": "5.11.1",
    "notebook": "6.5.7",
    "numpy": "2.1.3",
    "packaging": "26.3",
    "pillow": "11.3.0",
    "platformdirs": "4.13.6",
    "psutil": "5.9.5",
    "pyzmq": "27.0.2",
    "scipy": "1.16.3",
    "setuptools": "80.10.2",
    "threadpoolctl": "3.7.0",
    "tornado": "6.6",
    "tqdm": "4.67.3",
    "traitlets": "5.7.1",
    "widgetsnbextension": "3.6.10",
}
# Colab's own PyTorch is a download of several GB from PyPI, so the tests lend theirs.
TORCH_PACKAGES = ("torch", "torchgen", "functorch", "filelock", "fsspec", "mpmath", "sympy")


def make_environment(folder):
    """Return its Python. It does not have rlcourse."""
    run("uv", "venv", "--python", sys.executable, folder)
    pins = (f"{name}=={version}" for name, version in VERSIONS.items())
    run("uv", "pip", "install", "--python", folder, "pip", "networkx", *pins)
    (packages,) = folder.glob("lib/*/site-packages")
    shutil.copytree(Path(__file__).with_name("colab_stand_in"), packages / "google" / "colab")
    for found in filter(None, map(find_spec, TORCH_PACKAGES)):
        (packages / found.name).symlink_to(Path(found.origin).parent)
    return folder / "bin" / "python"


def installed_versions(python):
    listed = json.loads(run("uv", "pip", "list", "--python", python, "--format", "json").stdout)
    return {line["name"]: line["version"] for line in listed}


class Ran(NamedTuple):
    """What came of one cell."""

    error: str  # its name and message, or nothing
    printed: str
    warned: str
    shown: str  # every display, and every widget's state


class Runtime:
    """A running kernel, whose folder is `content` and whose student's browser is `browser`."""

    def __init__(self, manager, content, browser):
        self.content, self.browser = content, browser
        self._manager, self._client = manager, manager.client()
        self._process = psutil.Process(manager.provisioner.pid)
        self._client.start_channels()
        self._client.wait_for_ready(timeout=300)

    def open(self, notebook):
        (self.browser / "open.ipynb").write_text(json.dumps(notebook))

    def run(self, source, cpu_seconds=None):
        """Run a cell. If it goes past `cpu_seconds`, press Stop."""
        request = self._client.execute(source, stop_on_error=False)
        began, found = self._cpu_seconds(), dict.fromkeys(Ran._fields, "")
        deadline = time.monotonic() + 800
        while time.monotonic() < deadline and self._manager.is_alive():
            if cpu_seconds and self._cpu_seconds() - began > cpu_seconds:
                self._manager.interrupt_kernel()
                cpu_seconds = None
            with contextlib.suppress(Empty):
                message = self._client.get_iopub_msg(timeout=0.2)
                if message["parent_header"].get("msg_id") != request:
                    continue
                match message["content"]:
                    case {"execution_state": "idle"}:
                        return Ran(**found)
                    case {"ename": name, "evalue": value}:
                        found["error"] = f"{name}: {value}"
                    case {"name": stream, "text": text}:
                        found["printed" if stream == "stdout" else "warned"] += text
                    case {"data": data}:
                        found["shown"] += "\n".join(map(str, data.values()))
        raise RuntimeError(f"The kernel died or hung in this cell:\n{source}")

    def must(self, source):
        ran = self.run(source)
        assert not ran.error and not ran.warned, (source[:200], ran)
        return ran

    def close(self):
        self._client.stop_channels()
        self._manager.shutdown_kernel(now=True)

    def _cpu_seconds(self):
        return sum(self._process.cpu_times()[:2])


@contextlib.contextmanager
def runtime(python, folder):
    content, browser = folder / "content", folder / "browser"
    for made in (content, browser / "uploads", browser / "downloads"):
        made.mkdir(parents=True, exist_ok=True)
    unwanted = ("PYTHONPATH", "MPLBACKEND")
    environment = {name: value for name, value in os.environ.items() if name not in unwanted}
    environment |= {"STAND_IN_BROWSER": str(browser), "IPYTHONDIR": str(folder / "ipython")}
    manager = KernelManager()
    command = [str(python), "-m", "ipykernel_launcher", "--ext=google.colab"]
    manager._kernel_spec = KernelSpec(argv=[*command, "-f", "{connection_file}"])
    manager.start_kernel(cwd=str(content), env=environment)
    with contextlib.closing(Runtime(manager, content, browser)) as started:
        yield started
