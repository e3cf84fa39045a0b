import shutil

import pytest

from autograder.confinement.workers import why_cannot_confine
from autograder.editing.creating import create_course
from tests.support.lessons import ROOT


@pytest.fixture(autouse=True)
def no_practice_so_far(tmp_path, monkeypatch):
    monkeypatch.setattr("rlcourse.exams.history.path", lambda: tmp_path / "practice.jsonl")


@pytest.fixture
def course(tmp_path):
    """A course whose solutions folder has gone."""
    shutil.copytree(ROOT / "solutions", tmp_path / "solutions")
    course = create_course(tmp_path / "course", tmp_path / "solutions", only=["01"])
    shutil.rmtree(tmp_path / "solutions")
    (course.root / "private" / "seed").write_text("1\n")
    if why_cannot_confine():
        settings = course.root / "course.toml"
        settings.write_text(settings.read_text().replace("confine = true", "confine = false"))
    return course
