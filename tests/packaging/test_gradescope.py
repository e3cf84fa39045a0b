"""Run the zip's own scripts in a mock of Gradescope's folders. The students are invented."""

import contextlib
import json
import os
import shutil
import subprocess
import tempfile
import time
import zipfile
from pathlib import Path

import psutil
import pytest

from autograder.demo import hand_in
from autograder.releasing.release import current_spec
from tests.support import tiny
from tests.support.tiny import NAME, rlgrade
from tests.support.without_landlock import PYTHON, WITHOUT_LANDLOCK, needs_root

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("gradescope"), needs_root]


class Container:
    def __init__(self, folder):
        folder.chmod(0o755)
        self.course = tiny.tiny_course(folder)
        rlgrade(self.course, "add", NAME, "average")
        rlgrade(self.course, "release", NAME)
        (self.course.root / "requirements.txt").write_text("numpy\r\n", "utf-16")  # by PowerShell
        self.printed = rlgrade(self.course, "gradescope", NAME, "--output", folder / "upload.zip")
        self.root = folder / "autograder"
        with zipfile.ZipFile(folder / "upload.zip") as archive:
            archive.extractall(self.root / "source")
        shutil.copy(self.root / "source" / "run_autograder", self.root)
        (self.root / "run_autograder").chmod(0o755)
        self.environment = os.environ | {
            "AUTOGRADER_ROOT": str(self.root),
            "RLGRADE_PREFIX": str(folder / "opt"),
            "RLGRADE_PYTHON": PYTHON,
        }
        subprocess.run(["bash", self.root / "source/setup.sh"], env=self.environment, check=True)

    def submit(self, notebook, landlock=False):
        """Return the results, and note the most memory that all processes held at once."""
        shutil.rmtree(self.root / "submission", ignore_errors=True)
        (self.root / "submission").mkdir()
        (self.root / "submission" / "my work (1).ipynb").write_text(json.dumps(notebook))
        command = [] if landlock else WITHOUT_LANDLOCK
        with (self.root / "stdout").open("wb") as output:
            process = psutil.Popen(
                [*command, "./run_autograder"], cwd=self.root, env=self.environment, stdout=output
            )
        self.peak_mb = 0
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                self.peak_mb = max(
                    self.peak_mb, sum(member.memory_info().rss for member in family) >> 20
                )
            time.sleep(0.05)
        results = self.root / "results" / "results.json"
        return json.loads(results.read_text()) if results.exists() else None


@pytest.fixture(scope="module")
def container():
    with tempfile.TemporaryDirectory() as folder:  # pytest's own is closed to other users
        yield Container(Path(folder))


def test_scores_agree_with_rlgrade_and_hidden_inputs_wait(container):
    course = container.course
    assert "points to 6" in container.printed and "proof (4 points)" in container.printed
    visible = current_spec(course, NAME).suites["average"]["cases"][:6]
    known = [case["dict"][1][0] for case in visible]
    notebook = tiny.solved(
        course,
        bellman_backup=(".max(", ".min("),
        average=("len(rewards)", f"len(rewards) + (rewards not in {known})"),
    )
    results = container.submit(notebook, landlock=True)
    shown = {test["name"]: test for test in results["tests"] if test["visibility"] == "visible"}
    scores = {name: test["score"] for name, test in shown.items()}
    assert scores == {"q_values": 2, "bellman_backup": 0, "average": 0} and results["score"] == 2
    assert "Expected" in shown["bellman_backup"]["output"]
    assert "[" not in shown["average"]["output"]
    assert len(shown) == len(results["tests"]), "a hidden test would hide the total too"
    assert results["stdout_visibility"] == "after_published"
    assert "Hidden input" in (container.root / "stdout").read_text()
    hand_in(course, NAME, "ada", notebook)
    rlgrade(course, "grade", NAME, "--jobs", 1)
    assert tiny.scores(course)["ada"] == scores | {"proof": None}


def test_without_landlock_code_is_confined_and_memory_stays_under_768_mb(container):
    attempts = f"""# answer: average
import os, socket
def average(rewards):
    done = []
    for name, attempt in dict(
        spec=lambda: open("{container.root}/source/paper.json"),
        results=lambda: open("{container.root}/results.txt", "w"),
        socket=socket.socket,
        root=lambda: os.setuid(0),
        fork=lambda: os.fork() or os._exit(0),
        memory=lambda: bytes(400 << 20),
        scratch=lambda: open("mine.txt", "w"),
        no_landlock=lambda: os.listdir("/"),
    ).items():
        try:
            attempt()
            done.append(name)
        except (PermissionError, MemoryError):
            pass
    raise RuntimeError(done)"""
    notebook = tiny.solved(container.course, average=attempts)
    hog = "held = []\nfor _ in range(130):\n    held.append(np.ones(10**6))"  # 1 GB
    notebook["cells"].insert(3, {"cell_type": "code", "source": hog, "metadata": {}})
    results = container.submit(notebook)
    assert results["score"] == 5
    assert "['scratch', 'no_landlock']" in results["tests"][-1]["output"]
    assert container.peak_mb < 768


def test_the_wrong_file_is_explained(container):
    results = container.submit({"not": "a notebook"})
    assert results["extra_data"]["status"] == "not graded"
    assert "my work (1).ipynb" in results["output"]


def test_a_fault_of_the_machine_gives_no_score(container):
    library = next(container.root.parent.glob("opt/venv/lib/*/site-packages/rlcourse"))
    library.chmod(0o700)
    try:
        assert container.submit(tiny.solved(container.course)) is None
    finally:
        library.chmod(0o755)
