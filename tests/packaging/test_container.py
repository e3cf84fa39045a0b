"""What can be tested of the instructor's container without a Docker engine."""

import os
import re
import signal
import time

import pytest

from autograder.confinement.workers import REFUSAL
from tests.support.courses import ROOT
from tests.support.without_landlock import needs_root

INSTRUCTOR, ASSISTANT = 1501, 1502


def test_the_refusal_gives_the_command_of_the_manual_and_of_the_recipe():
    (command,) = re.findall(r"docker compose .*", REFUSAL)
    recipe = (ROOT / "compose.yaml").read_text("utf-8")
    assert command in recipe and f"\n  {command.split()[-1]}:\n" in recipe
    assert command in (ROOT / "docs/instructor.md").read_text("utf-8")


def test_the_image_is_given_all_that_the_package_is_built_from():
    dockerfile = re.search(r"dockerfile: (.*)", (ROOT / "compose.yaml").read_text("utf-8"))[1]
    lines = re.findall(r"^COPY (.*) \S+$", (ROOT / dockerfile).read_text("utf-8"), re.M)
    copied = set(" ".join(lines).split())
    assert copied >= {"pyproject.toml", "README.md", "rlcourse", "autograder", "notebooks"}
    assert [name for name in copied if not (ROOT / name).exists()] == []


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Run a shell command as the container would, with its folders all under `tmp_path`."""
    from autograder.packaging.container import entry

    for name in ("home", "shared"):
        (tmp_path / name).mkdir()
    (tmp_path / "shared").chmod(0o1777)
    (tmp_path / "compose.yaml").touch()
    os.chown(tmp_path / "compose.yaml", INSTRUCTOR, INSTRUCTOR)
    monkeypatch.setattr(entry, "INSTRUCTORS_FILE", tmp_path / "compose.yaml")
    monkeypatch.setattr(entry, "SHARED_FOLDERS", [tmp_path / "shared"])
    monkeypatch.setattr(signal, "signal", lambda *arguments: None)  # pytest keeps its own
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path / "home")
    return lambda line: entry.main(["sh", "-c", line])


@needs_root
def test_new_files_go_to_the_instructor_and_no_others_change(start, tmp_path):
    home = tmp_path / "home"
    for path in (home / "roots", home / "assistants", tmp_path / "outside"):
        path.touch()
    os.chown(home / "assistants", ASSISTANT, ASSISTANT)
    time.sleep(0.05)  # a file's times are coarse
    line = "mkdir -m 700 private; touch private/seed assistants; ln -s .. link; exit 3"
    assert start(line) == 3
    (home / "left_by_a_kill").touch()
    assert start("true") == 0
    new = (".", "private", "private/seed", "link", "left_by_a_kill")
    owners = dict.fromkeys(new, INSTRUCTOR) | {"roots": 0, "assistants": ASSISTANT, "../outside": 0}
    assert {name: (home / name).lstat().st_uid for name in owners} == owners
    assert (home / "private").stat().st_mode & 0o777 == 0o700
    assert not (tmp_path / "shared").stat().st_mode & 0o002
