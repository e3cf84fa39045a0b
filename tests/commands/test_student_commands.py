import contextlib
import errno
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from click.testing import CliRunner

from rlcourse import cells
from rlcourse.checking.runner.supervision import MachineFault
from rlcourse.cli import main
from rlcourse.commands import running
from rlcourse.commands.launching import OPEN_FOLDER
from rlcourse.commands.recognising import lesson_of
from rlcourse.commands.workspace import copy_missing
from rlcourse.commands.writing import write_whole
from tests.support.awkward import HEAD, LESSON, NAME, RIGHT, WRONG, code, stripped, text
from tests.support.courses import BIN, answer, run
from tests.support.lessons import LESSONS


def save(path, notebook):
    path.write_text(json.dumps(notebook))
    return path


def test_lab_copies_only_what_is_absent(tmp_path):
    (tmp_path / "01_mdps.ipynb").write_text("my work")
    copied = copy_missing(tmp_path)
    assert "02_planning.ipynb" in copied and "01_mdps.ipynb" not in copied
    assert (tmp_path / "01_mdps.ipynb").read_text() == "my work"
    assert copy_missing(tmp_path) == []


def test_a_full_disk_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    def fill_the_disk(path, data):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    (old := tmp_path / "upload.zip").write_text("whole")
    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        write_whole(old, b"newer")
    assert list(tmp_path.iterdir()) == [old] and old.read_text() == "whole"


def test_check_reports_a_folder(tmp_path):
    blank = LESSONS[LESSON].student
    crash = "def rollout(*args):\n    import os; os._exit(1)"
    right = save(tmp_path / "a.ipynb", stripped(answer(blank, **RIGHT)))
    save(
        tmp_path / "b.ipynb",
        answer(blank, **{NAME: WRONG, "rollout": crash}, policy_chain=RIGHT["policy_chain"]),
    )
    save(tmp_path / "scratch.ipynb", {"cells": []})
    assert "11 of 11 checks pass" in run("rlcourse", "check", right).stdout
    done = run("rlcourse", "check", tmp_path, "--json", check=False)
    first, second = json.loads(done.stdout)
    assert done.returncode == 1 and {exercise["status"] for exercise in first["exercises"]} == {
        "passed"
    }
    found = {exercise["name"]: exercise for exercise in second["exercises"]}
    assert list(found[NAME]) == [
        "name",
        "kind",
        "status",
        "points",
        "mistake",
        "message",
        "waits_for",
    ]
    statuses = [found[name]["status"] for name in (NAME, "rollout", "policy_chain", "meaning_of_q")]
    assert statuses == ["failed", "failed", "passed", "not attempted"]


def test_submit_records_collaborators_in_a_copy(tmp_path):
    path = save(tmp_path / "mine.ipynb", LESSONS[LESSON].student)
    before = path.read_bytes()
    output = CliRunner().invoke(main, ["submit", str(path)], input="Zoë Quill, Bo\n").output
    copy = tmp_path / "to-upload" / f"{LESSON}.ipynb"
    assert str(copy) in output and "greenhouse_mdp (in writing)" in output
    assert cells.collaborators(cells.read_notebook(copy.read_bytes())) == ["Zoë Quill", "Bo"]
    assert path.read_bytes() == before


@pytest.mark.parametrize(("content", "reason"), [("", "is empty"), ("hello", "not a notebook")])
def test_check_names_what_is_wrong_with_a_file(tmp_path, content, reason):
    (tmp_path / "x.ipynb").write_text(content)
    result = CliRunner().invoke(main, ["check", str(tmp_path / "x.ipynb")])
    assert result.exit_code == 1 and reason in result.output


def test_help_loads_no_heavy_library():
    script = "import sys, rlcourse.cli, autograder.cli; assert 'numpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)


def rlcourse(*arguments, **options):
    return CliRunner().invoke(main, list(map(str, arguments)), **options)


@pytest.fixture
def launches(monkeypatch, tmp_path):
    """What JupyterLab would have been started with."""
    found = []
    monkeypatch.setattr("jupyterlab.labapp.LabApp.launch_instance", found.append)
    monkeypatch.setenv("PATH", os.defpath)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv(OPEN_FOLDER, "")
    monkeypatch.chdir(tmp_path)
    return found


@pytest.mark.parametrize(
    ("typed", "folder"),
    [
        ("--port 8900", "rlcourse-work"),
        ("mine --port 8900", "mine"),
        ("--port 8900 mine", "mine"),
        ("--port=8900 mine", "mine"),
        ("--no-browser mine", "mine"),
    ],
)
def test_lab_tells_the_folder_from_options(launches, tmp_path, typed, folder):
    rlcourse("lab", *typed.split())
    options = [word for word in typed.split() if word != "mine"]
    assert launches[0][0] == str(tmp_path / folder) and launches[0][-len(options) :] == options
    assert list(tmp_path.iterdir()) == [tmp_path / folder]


@pytest.mark.parametrize(("typed", "advice"), [("my work", "quotes"), ("a.ipynb", "a folder")])
def test_lab_makes_no_folder_that_was_not_meant(launches, tmp_path, typed, advice):
    assert advice in rlcourse("lab", *typed.split()).output
    assert launches == list(tmp_path.iterdir()) == []


def test_labs_terminal_finds_the_command_and_the_notebooks(launches):
    rlcourse("lab")
    assert shutil.which("rlcourse") == str(BIN / "rlcourse")
    assert Path("01_mdps.ipynb").exists()


def test_a_bad_file_does_not_hide_the_rest_of_a_folder(tmp_path):
    save(tmp_path / "good.ipynb", answer(LESSONS[LESSON].student, **RIGHT))
    (tmp_path / "._good.ipynb").write_bytes(b"\0\5\26\7")
    (tmp_path / "cut.ipynb").write_text('{"cells": [')
    (tmp_path / "folder.ipynb").mkdir()
    result = rlcourse("check", tmp_path)
    assert result.exit_code == 1 and "11 of 11 checks pass" in result.output
    assert "cut.ipynb is cut short" in result.output and "._good" not in result.output
    assert "folder.ipynb cannot be read" in result.output


@pytest.mark.parametrize(
    ("sources", "lesson"),
    [
        (["def q_values(): ..."], "02_planning"),
        (["# answer: q1a\nq1a = 3", "def q_values(): ..."], None),
        (["# answer: rollout", "def q_values(): ...", "def value_iteration(): ..."], "01_mdps"),
    ],
)
def test_a_helper_does_not_change_which_assignment_it_is(sources, lesson):
    assert lesson_of({"cells": list(map(code, sources))}) == lesson


def test_submit_goes_on_if_the_check_cannot_run(tmp_path, monkeypatch):
    def refuse(*arguments, **options):
        raise MachineFault("No worker.")

    monkeypatch.setattr(running, "spawn", refuse)
    path = save(tmp_path / "mine.ipynb", LESSONS[LESSON].student)
    assert "No worker." in rlcourse("submit", path, "--collaborators", "").output
    assert (tmp_path / "to-upload" / f"{LESSON}.ipynb").exists()


def test_enter_keeps_the_collaborators_already_declared(tmp_path):
    path = save(tmp_path / "essay.ipynb", {"cells": [text("**Collaborators:** Bo; Cy")]})
    rlcourse("submit", path, input="\n")
    copy = cells.read_notebook((tmp_path / "to-upload" / "essay.ipynb").read_bytes())
    assert cells.collaborators(copy) == ["Bo", "Cy"]


def test_submit_says_why_it_cannot_write(tmp_path):
    (tmp_path / "to-upload").touch()
    result = rlcourse("submit", save(tmp_path / "essay.ipynb", {"cells": []}), input="\n")
    assert result.exit_code == 1 and "Cannot write" in result.output


@pytest.mark.slow
def test_ctrl_c_stops_a_check_and_its_worker(tmp_path):
    stuck = """    import os, pathlib
    pathlib.Path("pid").write_text(str(os.getpid()))
    return sum(range(10**11))"""
    path = save(tmp_path / "a.ipynb", answer(LESSONS[LESSON].student, **{NAME: HEAD + stuck}))
    checking = subprocess.Popen(
        [BIN / "rlcourse", "check", path],
        stderr=subprocess.PIPE,
        env=os.environ | {"TMPDIR": str(tmp_path)},  # where the worker's folder goes
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a shell's & ignores it
    )
    while not (pid := "".join(found.read_text() for found in tmp_path.glob("*/pid"))):
        assert checking.poll() is None
        time.sleep(0.05)
    worker = psutil.Process(int(pid))
    checking.send_signal(signal.SIGINT)
    assert checking.communicate()[1].strip() == b"Aborted!"
    with contextlib.suppress(psutil.NoSuchProcess):
        while worker.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.05)
