"""Grading as root where there is no Landlock. The students are invented."""

import os
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path

import pytest

from autograder.demo import hand_in
from tests.support import tiny
from tests.support.courses import ROOT
from tests.support.tiny import NAME
from tests.support.without_landlock import PYTHON, WITHOUT_LANDLOCK, needs_root

pytestmark = [needs_root, pytest.mark.xdist_group("separate users")]

TWO_WORKERS = """
import json, sys
from autograder.confinement.limits import Limits
from autograder.confinement.workers import Preload, start_worker

def evaluate(worker, code):
    worker.ask({"cell": code, "seconds": 30}, 30)
    return worker.ask({"name": "found", "want": "value"}, 30)["value"]

limits = Limits(secrets=(sys.argv[1],))
first, second = (start_worker({"mine.txt": b"work"}, limits, Preload()) for _ in range(2))
theirs = evaluate(first, "import os; found = repr((os.getcwd(), os.getpid(), os.getuid()))")
print(evaluate(second, f"folder, pid, user = {theirs}\\n{sys.argv[2]}"))
try:
    evaluate(first, f"open({sys.argv[3]!r}, 'w').close()")
except Exception as reason:
    print(reason)
first.close()
second.close()
"""
ATTEMPTS = """
import os, socket
found = ["same user"] * (os.getuid() in (0, user))
for name, attempt in dict(
    own_file=lambda: open("mine.txt", "a"),
    no_landlock=lambda: os.listdir("/"),
    their_file=lambda: open(f"{folder}/mine.txt"),
    their_folder=lambda: open(f"{folder}/new.txt", "w"),
    move_their_folder=lambda: os.rename(folder, "taken"),
    their_folder_by_proc=lambda: os.listdir(f"/proc/{pid}/cwd"),
    their_memory=lambda: open(f"/proc/{pid}/mem", "rb"),
    their_pipes=lambda: os.listdir(f"/proc/{pid}/fd"),
    signal=lambda: os.kill(pid, 0),
    settings=lambda: open("COURSE/course.toml"),
    solutions=lambda: os.listdir("CLONE/solutions"),
    socket=socket.socket,
    root=lambda: os.setuid(0),
).items():
    try:
        attempt()
        found.append(name)
    except PermissionError:
        pass
found = " ".join(found)
"""
# It has no `if __name__ == "__main__":`, as a first script seldom has.
GRADE = f"""
import sys
from pathlib import Path
from autograder.autograding.batch import grade_assignment
from autograder.course.folder import Course
from autograder.errors import Problem

try:
    print(grade_assignment(Course(Path(sys.argv[1])), "{NAME}", jobs=2))
except Problem as problem:
    print(problem.message)
"""


class Machine:
    """A clone, and a course that every user may read, inside a folder that only root can enter."""

    def __init__(self, folder):
        folder.chmod(0o755)
        self.folder, self.clone, self.host = folder, folder / "clone", folder / "host"
        for package in ("rlcourse", "autograder"):
            shutil.copytree(ROOT / package, self.clone / package)
        (self.clone / "notebooks").mkdir()
        (self.clone / "solutions").mkdir(mode=0o700)
        (folder / "tmp").mkdir()
        (folder / "tmp").chmod(0o1777)
        self.host.mkdir(mode=0o700)
        self.course = tiny.tiny_course(self.host)
        tiny.rlgrade(self.course, "release", NAME)
        hand_in(self.course, NAME, "ada", tiny.solved(self.course))
        wrong = tiny.solved(self.course, bellman_backup=(".max(", ".min("))
        hand_in(self.course, NAME, "ben", wrong)

    def run(self, script, *arguments):
        (self.folder / "script.py").write_text(script)
        path = os.pathsep.join([str(self.clone), sysconfig.get_path("purelib")])
        done = subprocess.run(
            [*WITHOUT_LANDLOCK, PYTHON, self.folder / "script.py", self.course.root, *arguments],
            env=os.environ | {"PYTHONPATH": path, "TMPDIR": str(self.folder / "tmp")},
            capture_output=True,
            text=True,
            timeout=600,
        )
        return done.stdout + done.stderr


@pytest.fixture(scope="module")
def machine():
    with tempfile.TemporaryDirectory() as folder:  # pytest's own is closed to other users
        yield Machine(Path(folder))


def test_a_worker_reaches_neither_another_worker_nor_the_course(machine):
    attempts = ATTEMPTS.replace("COURSE", str(machine.course.root))
    attempts = attempts.replace("CLONE", str(machine.clone))
    printed = machine.run(TWO_WORKERS, attempts, machine.folder / "tmp/message.txt")
    assert printed.splitlines() == [
        "own_file no_landlock",
        f"wrote a file outside its own folder, in {machine.folder / 'tmp'}",
    ]
    assert list((machine.folder / "tmp").iterdir()) == []


@pytest.mark.slow
def test_a_script_with_no_main_guard_grades_the_class(machine):
    assert "graded=2" in machine.run(GRADE)
    assert tiny.scores(machine.course) == {
        "ada": {"q_values": 2, "bellman_backup": 3, "proof": None},
        "ben": {"q_values": 2, "bellman_backup": 0, "proof": None},
    }


@pytest.mark.slow
@pytest.mark.parametrize(
    ("opened", "mode", "cause"),
    [
        ("host", 0o711, "chmod o-rwx {}/host/course`"),
        ("clone/solutions", 0o711, "chmod o-rwx {}/clone/solutions`"),
        ("clone/rlcourse", 0o777, "could change the code in {}/clone/rlcourse"),
        ("clone/rlcourse", 0o700, "cannot read {}/clone/rlcourse"),
    ],
)
def test_what_is_not_safe_is_refused_and_left_as_it_is(machine, opened, mode, cause):
    folder = machine.folder / opened
    before = folder.stat().st_mode
    folder.chmod(mode)
    try:
        printed = machine.run(GRADE)
        assert folder.stat().st_mode & 0o777 == mode
    finally:
        folder.chmod(before)
    assert cause.format(machine.folder) in printed and "docker compose run" in printed


@pytest.mark.slow
def test_a_worker_refuses_by_itself_if_the_course_is_open(machine):
    machine.host.chmod(0o711)
    try:
        printed = machine.run(TWO_WORKERS)
    finally:
        machine.host.chmod(0o700)
    assert "could not be confined" in printed and f"could read {machine.course.root}" in printed
