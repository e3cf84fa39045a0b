"""The cell at the top of each notebook that installs rlcourse where it is missing, as in Colab.

It is added as a notebook is handed out, and `cells.read_notebook` leaves it out again. So no master
or grading spec holds it, and nothing that checks, grades or compares work ever sees it.
"""

import json
import re
from typing import Any

CELL_ID = "install-rlcourse"
# Stored notebooks are recognised by these lines. One with any other text is run as the student's
# own cell, which is harmless.
_DEFINITION = """# @title Run this first. It installs rlcourse if that is missing, as in Colab.
def install_rlcourse(address):
    import importlib.metadata, importlib.util, io, subprocess, sys, tempfile, urllib.request
    from pathlib import Path
    from zipfile import ZipFile, is_zipfile

    if getattr(importlib.util.find_spec("rlcourse"), "origin", None):
        return
    wanted = "your course's bundle.zip, or a wheel or a zip of rlcourse"
    patterns = ["rlcourse*.whl", "rlcourse*.zip", "bundle*.zip", "../rlcourse*.whl"]
    nearby = [path for pattern in patterns for path in Path().glob(pattern) if is_zipfile(path)]
    data = max(nearby, key=lambda path: path.stat().st_mtime).read_bytes() if nearby else b""
    if address and not data:
        try:
            data = urllib.request.urlopen(address, timeout=60).read()
        except OSError as error:
            print(f"{address} cannot be fetched: {error}")
        if data and not is_zipfile(io.BytesIO(data)):
            print(f"{address} is not a wheel or a zip. Does it ask for a login?")
            data = b""
    if not data and "google.colab" in sys.modules:
        print(f"Choose {wanted}.")
        data = next(iter(importlib.import_module("google.colab.files").upload().values()), b"")
    archive = ZipFile(io.BytesIO(data)) if is_zipfile(io.BytesIO(data)) else None
    names = archive.namelist() if archive else []
    if wheels := [name for name in names if Path(name).match("rlcourse-*.whl")]:
        data = archive.read(wheels[0])
        names = ZipFile(io.BytesIO(data)).namelist()
    if not any(Path(name).match("rlcourse/cells.py") for name in names):
        raise RuntimeError(f"rlcourse is missing. Put {wanted} here, and run this again.")

    def pip_install(*words):
        command = [sys.executable, "-m", "pip", "install", "--quiet", *words]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"pip could not install rlcourse:\\n{done.stderr}")
        importlib.invalidate_caches()

    print("Installing rlcourse...")
    # A browser may have renamed the file, and pip needs a wheel's proper name.
    records = [name for name in names if name.endswith(".dist-info/WHEEL")]
    name = records[0].replace(".dist-info/WHEEL", "-py3-none-any.whl") if records else "source.zip"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, Path(name).name).write_bytes(data)
        pip_install("--no-deps", *Path(folder).iterdir())
    # This notebook is open already, so it needs no JupyterLab. pip keeps what Colab has.
    required = importlib.metadata.requires("rlcourse")
    pip_install(*(line for line in required if "jupyterlab" not in line and "extra ==" not in line))
    print("Done. To hand in your work later, run:  import rlcourse; rlcourse.submit()")


"""
_CALL = re.compile(r'install_rlcourse\(address=("[^"\\\n]*")\)')


def add(notebook: dict[str, Any], address: str = "") -> dict[str, Any]:
    """A copy of a notebook that begins with the cell. `address` is where to fetch rlcourse from."""
    cell: dict[str, Any] = {
        "cell_type": "code",
        "execution_count": None,
        "metadata": {"cellView": "form", "jupyter": {"source_hidden": True}},  # Colab, JupyterLab
        "outputs": [],
        "source": f"{_DEFINITION}install_rlcourse(address={json.dumps(address)})",
    }
    if notebook.get("nbformat_minor", 0) >= 5:
        cell["id"] = CELL_ID
    return notebook | {"cells": [cell, *notebook["cells"]]}


def address_in(source: str) -> str | None:
    """The address in this cell, which may be empty. None if it is some other cell."""
    call = source.startswith(_DEFINITION) and _CALL.fullmatch(source[len(_DEFINITION) :].strip())
    return call[1][1:-1] if call else None
