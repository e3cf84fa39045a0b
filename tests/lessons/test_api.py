"""Lessons use only declared names, as do stored copies once migrated. One page lists them all."""

import ast
import pkgutil
import re
import tarfile
from importlib import import_module
from types import ModuleType

import pytest

from rlcourse.checking import catalogue
from rlcourse.checking.migration import migrate
from tests.support.lessons import LESSONS, ROOT, skip_unless_it_runs

PAGE = (ROOT / "docs" / "lesson-api.md").read_text("utf-8")
MODULES = re.findall(r"^### `([\w.]+)`$", PAGE, re.M)
DECLARED = {f"{module}.{name}" for module in MODULES for name in import_module(module).__all__}
FILES = {"__init__.py", "cases.py", "probes.py", "judges.py", "wrong_rules.py"}
FOR_NOTEBOOKS = """MDP Transition check continuous ready extras self_play transformer
boards challenges data deep_q envs experiments mdp nn plots project rollouts spaces truth widgets
live notes progress"""
each_lesson = pytest.mark.parametrize("lesson", sorted(set(catalogue.index().values())))


def names_used(source):
    """The full name of all that a module takes from the project, other than from its package."""
    nodes, imported = list(ast.walk(ast.parse(source))), {}
    for node in nodes:
        if isinstance(node, ast.Import):
            imported |= {alias.asname or alias.name: alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and not node.level:
            imported |= {a.asname or a.name: f"{node.module}.{a.name}" for a in node.names}
    ours = {key: name for key, name in imported.items() if name.startswith(("rlcourse", "autog"))}
    modules = {key for key in ours if isinstance(pkgutil.resolve_name(ours[key]), ModuleType)}
    members = {
        f"{ours[node.value.id]}.{node.attr}"
        for node in nodes
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) in modules
    }
    return members | {
        name for key, name in ours.items() if key not in modules or name not in MODULES
    }


def test_a_private_name_is_noticed_however_it_is_reached():
    for source in (
        "from rlcourse.checking.judging import judge",
        "from rlcourse.checking import plain",
        "from rlcourse.exercises import clues as c; c.replace",
        "from rlcourse.exercises.lesson_02_planning.cases import corridor",
    ):
        assert names_used(source) - DECLARED, source


@each_lesson
def test_a_lesson_has_the_usual_files_and_uses_only_declared_names(lesson):
    paths = list(catalogue.package_folder(lesson).glob("*.py"))
    assert {path.name for path in paths} <= FILES
    for path in (*paths, ROOT / "solutions" / lesson / "mistakes.py"):
        source = path.read_text("utf-8")
        assert names_used(source) - DECLARED == set(), path
        assert not re.search(r"^\s*from \.\.", source, re.M), "no lesson imports another"


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=str)
def test_a_notebook_uses_only_the_students_library(lesson):
    skip_unless_it_runs(lesson)  # this imports what the notebook does
    code = "\n".join(cell["source"] for cell in lesson.written if cell["cell_type"] == "code")
    for name in names_used(code) - {"rlcourse"}:
        assert name.split(".")[1] in FOR_NOTEBOOKS.split() and "._" not in name, name


def test_every_module_of_the_stored_course_migrates_to_declared_names():
    copies = {}
    with tarfile.open(ROOT / "tests" / "stored" / "whole_course_1.tar.xz") as archive:
        for member in archive:
            if found := re.search(r"private/(\d\d_\w+)/(?:exercises/)?(\w+)\.py$", member.name):
                text = archive.extractfile(member).read().decode()
                copies.setdefault(found[1], {})[found[2]] = text
    assert len(copies) == 14
    for modules in copies.values():
        for name, text in modules.items():
            migrated = migrate(text, modules)
            assert names_used(migrated) - DECLARED == set(), name
            assert migrated.count("\n") == text.count("\n")


@pytest.mark.parametrize("module", MODULES)
def test_the_page_lists_just_the_declared_names(module):
    section = PAGE.split(f"\n### `{module}`\n")[1].split("\n#")[0]
    first_cells = " ".join(re.findall(r"^\| (`.+?) \|", section, re.M))
    assert sorted(re.findall(r"`(\w+)[^`]*`", first_cells)) == sorted(import_module(module).__all__)


@pytest.mark.parametrize(
    "name",
    [
        "rlcourse.checking.exercise.Exercise",
        "rlcourse.checking.recording.RecordingEnv",
        "rlcourse.checking.chance.implausible",
        "rlcourse.exercises.clues.invariant",
        "rlcourse.exercises.learners.learner_exercise",
        "autograder.build.Mistake",
    ],
)
def test_names_that_the_first_manual_showed_are_where_it_said(name):
    assert callable(pkgutil.resolve_name(name))
