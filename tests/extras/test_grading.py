"""A lesson that needs PyTorch, from release to grades. The students are invented."""

import json
import os
import subprocess
import zipfile

import psutil
import pytest

from autograder.confinement import workers
from autograder.confinement.limits import Limits
from autograder.demo import hand_in
from autograder.editing.creating import create_course
from autograder.grading.grade import grade
from autograder.releasing.release import current_spec, release
from rlcourse import extras
from tests.support import tiny
from tests.support.courses import BIN, by_student
from tests.support.pytorch import hide_torch, python_without_torch, with_torch, write_solutions
from tests.support.tiny import NAME, rlgrade


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    folder = tmp_path_factory.mktemp("torch")
    course = create_course(folder / "course", write_solutions(folder / "solutions"))
    release(course, NAME)
    return course


@pytest.fixture
def course(released, tmp_path):
    return tiny.copy_of(released, tmp_path)


def graded(course, **edits):
    files = {f"{NAME}.ipynb": json.dumps(tiny.solved(course, **edits)).encode()}
    return grade(current_spec(course, NAME), files, Limits())


def card(outcome, name):
    (cell,) = [cell for cell in outcome.notebooks[NAME]["cells"] if cell["id"] == f"check_{name}"]
    return cell["outputs"][0]["data"]["text/plain"]


def backup_that_raises(expression, before=""):
    return f"{before}\ndef bellman_backup(mdp, V):\n    raise RuntimeError({expression})"


def test_a_course_is_made_without_torch_and_says_so_at_release(tmp_path):
    def command(*words):
        return python_without_torch(tmp_path, BIN / "rlgrade", *words)

    solutions = write_solutions(tmp_path / "solutions")
    assert "Made a course" in command("init", "course", "--solutions", solutions).stdout
    refused = command("release", NAME, "--course", "course")
    assert refused.returncode == 1 and not (tmp_path / "course" / "release" / NAME).exists()
    assert refused.stderr.startswith(f"Error: {NAME} needs PyTorch")
    assert extras.PIP_INSTALL in refused.stderr


@with_torch
@pytest.mark.xdist_group("torch")
class TestOnceReleased:
    def test_without_torch_work_is_not_graded_and_is_tried_again(self, course, tmp_path):
        hand_in(course, NAME, "ada", tiny.solved(course))
        words = ("grade", NAME, "--jobs", 1, "--course", course.root)
        done = python_without_torch(tmp_path, BIN / "rlgrade", *words)
        assert "1 not graded" in done.stdout and "lacks PyTorch" in done.stdout
        assert f"ada,{NAME},not graded,," in rlgrade(course, "export")
        assert "1 graded" in rlgrade(course, "grade", NAME, "--jobs", 1)
        scores = by_student(course, NAME)["ada"].scores
        assert scores == {"q_values": 2, "bellman_backup": 3, "proof": None}

    def test_a_broken_torch_gives_no_zeros(self, course, tmp_path, monkeypatch):
        (tmp_path / "torch.py").write_text("raise OSError('libtorch_cpu.so is damaged')")
        search = [str(tmp_path), *os.environ.get("PYTHONPATH", "").split(os.pathsep)]
        monkeypatch.setenv("PYTHONPATH", os.pathsep.join(filter(None, search)))
        monkeypatch.setattr(workers, "_fork_servers", {})
        try:
            outcome = graded(course)
        finally:
            workers.close_fork_servers()
        assert outcome.reason.startswith("PyTorch could not be loaded.") and outcome.worth_retrying

    def test_it_is_confined_with_one_thread_and_the_usual_memory(self, course):
        attempts = f"""
import os, socket
done = [torch.get_num_threads()]
for name, attempt in dict(
    seed=lambda: torch.from_file("{course.root}/private/seed", size=1, dtype=torch.uint8),
    outside=lambda: torch.save(torch.ones(1), "{course.root}/weights.pt"),
    socket=socket.socket,
    fork=lambda: os.fork() or os._exit(0),
    too_much=lambda: torch.empty(2048 << 20, dtype=torch.uint8),
    memory=lambda: torch.empty(1500 << 20, dtype=torch.uint8),
    scratch=lambda: (torch.save(torch.ones(1), "mine.pt"), torch.load("mine.pt")),
).items():
    try:
        attempt()
        done.append(name)
    except (PermissionError, RuntimeError):
        pass"""
        outcome = graded(course, bellman_backup=backup_that_raises("done", attempts))
        assert "[1, 'memory', 'scratch']" in card(outcome, "bellman_backup")
        assert outcome.exercises["q_values"]["status"] == "passed"

    def test_random_numbers_are_the_same_on_a_rerun(self, course):
        edit = backup_that_raises("torch.initial_seed()")
        assert "RuntimeError: 0\n" in card(graded(course, bellman_backup=edit), "bellman_backup")

    def test_it_uses_the_processor_as_it_does_outside(self, course):
        import torch

        edit = backup_that_raises("torch.backends.cpu.get_cpu_capability()")
        shown = card(graded(course, bellman_backup=edit), "bellman_backup")
        assert f"RuntimeError: {torch.backends.cpu.get_cpu_capability()}\n" in shown

    def test_a_slip_is_charged_once_with_a_decorated_helper(self, course):
        master = course.source(NAME) / f"{NAME}.ipynb"
        tiny.replace_in(master, "def q_values", "@torch.enable_grad()\ndef q_values")
        release(course, NAME)
        outcome = graded(course, q_values=("mdp.gamma * V", "V"))
        statuses = {name: result["status"] for name, result in outcome.exercises.items()}
        assert statuses == {"q_values": "failed", "bellman_backup": "passed"}

    def test_torch_is_loaded_before_the_fork_and_only_where_it_is_needed(self, course, tmp_path):
        plain = tiny.tiny_course(tmp_path / "plain")
        for one, expected in ((course, True), (plain, False)):
            server = workers._fork_server(workers.Preload(release(one, NAME).imports))
            mapped = psutil.Process(server.process.pid).memory_maps()
            assert any("libtorch" in region.path for region in mapped) == expected
            assert list(server.folder.iterdir()) == []

    def test_the_bundle_says_how_to_install_it(self, course, tmp_path, monkeypatch):
        hide_torch(monkeypatch)
        rlgrade(course, "bundle", "--output", tmp_path / "bundle.zip")
        readme = zipfile.Path(tmp_path / "bundle.zip", "rlcourse-bundle/README.txt").read_text()
        assert f"PyTorch is needed for {NAME}" in readme
        assert f"~/rlcourse-python/bin/{extras.PIP_INSTALL}\n" in readme

    def test_a_gradescope_zip_is_not_written_without_it(self, course, tmp_path, monkeypatch):
        hide_torch(monkeypatch)
        printed = rlgrade(course, "gradescope", NAME, "--output", tmp_path / "a.zip", fails=True)
        assert f"{NAME} needs PyTorch" in printed and not (tmp_path / "a.zip").exists()

    def test_gradescopes_setup_asks_for_the_cpu_build_only_if_it_is_needed(self, course, tmp_path):
        first, second = installs_of_setup(course, tmp_path / "with")
        assert first.endswith(f"torch-requirements.txt --index {extras.CPU_INDEX}")
        pin = (tmp_path / "with" / "source" / "torch-requirements.txt").read_text()
        assert pin.startswith("torch==2.") and pin.endswith("+cpu\n") and pin.count("+") == 1
        release(plain := tiny.tiny_course(tmp_path / "plain"), NAME)
        (only,) = installs_of_setup(plain, tmp_path / "without")
        assert "torch" not in only.rpartition("/")[2] + second.rpartition("/")[2]


def installs_of_setup(course, root):
    """The `uv pip install` lines that a zip's setup.sh runs, with mocks for uv and Python."""
    rlgrade(course, "gradescope", NAME, "--output", root / "upload.zip")
    zipfile.ZipFile(root / "upload.zip").extractall(root / "source")
    for mock in (root / "python3", root / "tools/bin/uv", root / "venv/bin/python"):
        mock.parent.mkdir(parents=True, exist_ok=True)
        mock.write_text('#!/bin/sh\necho "$@"\n')
        mock.chmod(0o755)
    places = dict(AUTOGRADER_ROOT=root, RLGRADE_PREFIX=root, PATH=f"{root}:{os.defpath}")
    printed = subprocess.check_output(["bash", root / "source/setup.sh"], env=places, text=True)
    return [line for line in printed.splitlines() if line.startswith("pip install")]
