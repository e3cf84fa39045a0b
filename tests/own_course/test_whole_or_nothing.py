"""Each command that changes a course is broken at many points. The class is invented."""

import csv
import io
import json
import random
import re
import shutil
from concurrent.futures import Future
from contextlib import contextmanager
from functools import partial
from types import SimpleNamespace

import pytest
import sqlalchemy as sql
from click.testing import CliRunner
from traitlets.config.loader import PyFileConfigLoader

from autograder.autograding.pools import Pool
from autograder.cli import main
from autograder.course import changes
from autograder.course.folder import Course, write_whole
from autograder.course.masters import master_path
from autograder.demo import InventedStudent
from autograder.editing.creating import create_course
from autograder.grading.grade import grade
from autograder.grading.spec import digest_files
from tests.own_course import faults
from tests.support import tiny
from tests.support.courses import ROOT, two_lessons
from tests.support.tiny import LESSON, NAME, press_generate, rlgrade

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("whole_or_nothing")]

SETTINGS = f"""timezone = "UTC"
[assignments.participation]
points = 10
[assignments.{NAME}]
due = 2020-03-01 23:59:00
"""
FAULTS = (faults.kill, faults.fill_disk, faults.kill, faults.interrupt, faults.fail_once)
POINTS_TRIED = 5  # of each command's steps


@pytest.fixture(scope="module", autouse=True)
def grading_each_notebook_once():
    """The forks reuse the real grader's results, which a first run in this process makes."""
    results = {}

    @contextmanager
    def pool(spec, limits, jobs):
        def submit(files):
            if (key := (spec.digest, digest_files(files))) not in results:
                results[key] = grade(spec, files, limits)
            (future := Future()).set_result(results[key])
            return future

        yield Pool(submit, 1)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("autograder.autograding.batch.local_pool", pool)
        for module in ("autograding.batch", "editing.revising"):
            patch.setattr(f"autograder.{module}.require_confinement", lambda *arguments: None)
        yield


@pytest.fixture(scope="module")
def stages(tmp_path_factory):
    """One course at several moments of a term, and the files that its instructor has."""
    folder = tmp_path_factory.mktemp("stages")
    course = tiny.tiny_course(folder)

    def keep(stage):
        shutil.copytree(course.root, folder / stage / "course")

    write_whole(course.root / "course.toml", SETTINGS)
    write_whole(course.source(NAME) / "maps" / "small.txt", "S..G")
    write_whole(folder / "roster.csv", "id,name\nada,Ada Quill\nben,Ben Fern\ncy,Cy Moss\n")
    write_whole(folder / "later.csv", "id,name\nada,Ada Fern\nben,Ben Fern\ndi,Di Reed\n")
    write_whole(folder / "marks.csv", "id,participation\nada,9\nben,4\n")
    write_whole(folder / "written.csv", f"id,assignment,question,score\nben,{NAME},proof,2\n")
    write_whole(folder / "groups.csv", "id,group\nben,one\ncy,one\n")
    newer = LESSON.replace("points=2", "points=5").replace("A short", "A better")
    tiny.write_solutions(folder / "newer", newer)
    shutil.copytree(ROOT / "solutions" / "01_mdps", folder / "newer" / "01_mdps")
    (folder / "nothing").mkdir()
    keep("made")
    rlgrade(course, "roster", folder / "roster.csv")
    rlgrade(course, "release", NAME)
    keep("released")
    right, wrong = tiny.solved(course), tiny.solved(course, bellman_backup=(".max(", ".min("))
    for download, work in dict(first=(right, wrong), second=(wrong, right)).items():
        for student, notebook in zip(("ada", "ben"), work):
            write_whole(folder / download / student / f"{NAME}.ipynb", json.dumps(notebook))
    rlgrade(course, "collect", NAME, folder / "first")
    keep("collected")
    rlgrade(course, "grade", NAME)
    tiny.mark(course, "ada", 3.5, "Nearly.")
    tiny.mark(course, "ben", 1, "Why?")
    rlgrade(course, "feedback", NAME)
    keep("graded")
    resubmitted = tiny.copy_of(course, folder / "resubmitted")
    rlgrade(resubmitted, "collect", NAME, folder / "second")
    master = master_path(course, NAME)
    master.write_text(master.read_text().replace('"points": 3', '"points": 6'))
    keep("edited")
    return folder


def restore(stages, stage, folder):
    shutil.rmtree(folder, ignore_errors=True)
    return shutil.copytree(stages / stage, folder) / "course"


def arguments(line, stages, root):
    if line == "Generate":
        return partial(press_generate, root)
    words = line.format(name=NAME, files=stages, root=root).split()
    return words if "{root}" in line and "export" not in line else [*words, "--course", root]


def outcome(root):
    """What a finished command leaves: the files' names, and the grades. Times and ids vary."""
    names = {re.sub(r"\d{4}-.*?Z|-\d+(?=\.csv)", "", name) for name in faults.contents(root)}
    rows = json.loads(rlgrade(Course(root), "export", "--format", "json"))
    graded = {row["student"]: row["exercises"] for row in rows if row["status"] == "graded"}
    return SimpleNamespace(names=names, rows=rows, scores=graded, finals=finals(root))


def finals(root):
    rows = csv.DictReader(io.StringIO(rlgrade(Course(root), "export", "--format", "csv")))
    return {
        row["student"]: (row["final"], row["max_score"])
        for row in rows
        if row["assignment"] == NAME and row["final"]
    }


def places(steps, count=POINTS_TRIED):
    """Each of the last steps, around the commit, and a spread of the others."""
    last, others = range(max(steps - 3, 0), steps), range(max(steps - 3, 0))
    spread = random.Random(0).sample(others, min(count, len(others)))
    tries = [(fault, at) for at in last for fault in dict.fromkeys(FAULTS)]
    return tries + [(FAULTS[index % len(FAULTS)], at) for index, at in enumerate(sorted(spread))]


def require_a_message(run, fault):
    assert not run.crash, run.crash
    assert (run.status is None) == (fault is faults.kill)
    if fault is faults.fill_disk and run.status:
        assert re.search("No space left on device|disk is full", run.output), run.output


@pytest.mark.parametrize(
    ("stage", "line"),
    [
        ("nothing", "init {root} --solutions {files}/solutions"),
        ("made", "release {name}"),
        ("made", "roster {files}/roster.csv"),
        ("made", "points {name} q_values 10"),
        ("made", "update 01_mdps --solutions {files}/newer"),
        ("released", "release {name} --withdraw"),
        ("released", "collect {name} {files}/first"),
        ("graded", "collect {name} {files}/second"),
        ("graded", "collect {name} {files}/second --afresh"),
        ("graded", "points {name} q_values 10"),
        ("graded", "drop {name} proof"),
        ("graded", "add {name} average"),
        ("graded", "update {name} --solutions {files}/newer"),
        ("graded", "roster {files}/later.csv"),
        ("graded", "marks {files}/marks.csv"),
        ("graded", "marks {files}/written.csv --override"),
        ("graded", "marking {name} --markers tia --student ada"),
        ("graded", "groups {files}/groups.csv"),
        ("collected", "feedback {name}"),
        ("graded", "report {name}"),
        ("graded", "export --format totals --output {root}/totals.csv"),
        ("edited", "release {name}"),
        ("edited", "Generate"),
    ],
)
def test_a_command_finishes_or_changes_nothing(stages, tmp_path, stage, line):
    break_everywhere(stages, tmp_path / "workspace", stage, line)


def break_everywhere(stages, workspace, stage, line, count=POINTS_TRIED):
    root = restore(stages, stage, workspace)
    command, before = arguments(line, stages, root), faults.contents(workspace)
    run_here(command)
    after = outcome(root)
    restore(stages, stage, workspace)
    steps, undone = faults.run(command, workspace).steps, 0
    for number, (fault, at) in enumerate(places(steps, count)):
        restore(stages, stage, workspace)
        run = faults.run(command, workspace, fault, at)
        require_a_message(run, fault)
        changes.recover(root)
        left = faults.contents(workspace)
        if stage == "nothing" and fault is faults.kill:  # it may leave its folder, with no file
            left = {name: left[name] for name in left.keys() - {"course", "course/private"}}
        if left == before:
            assert run.status != 0
            undone += 1
            if number % 4:
                continue
            assert faults.run(command, workspace).status == 0
        assert outcome(root) == after, f"{fault.__name__} at step {at} of {steps}"
    assert undone


def run_here(command):
    if callable(command):
        return command()
    done = CliRunner().invoke(main, list(map(str, command)), catch_exceptions=False)
    assert done.exit_code == 0, done.output


def test_a_midterm_is_set_whole_or_not_at_all(tmp_path):
    course = create_course(tmp_path / "stages" / "set" / "course", only=["2"])
    line = "midterm --templates returns --forms"
    rlgrade(course, *line.split(), 3)
    break_everywhere(tmp_path / "stages", tmp_path / "workspace", "set", f"{line} 2", count=4)


@pytest.mark.parametrize("line", ["midterm --lessons 1 --questions 1", "templates --update"])
def test_a_quiz_and_new_templates_come_whole_or_not_at_all(tmp_path, line):
    course = create_course(tmp_path / "stages" / "set" / "course", only=["2"])
    for name in ("exams/safety.py", "11_safety/lesson.py"):
        (course.root / "private" / "exam-sources" / name).unlink()
    break_everywhere(tmp_path / "stages", tmp_path / "workspace", "set", line, count=3)


def test_a_demo_that_dies_can_be_run_again(tmp_path, monkeypatch):
    monkeypatch.setattr("autograder.demo.share_an_answer", lambda *pair: None)
    root, solutions = tmp_path / "workspace" / "demo", two_lessons(tmp_path / "solutions")
    monkeypatch.setattr(
        "autograder.demo.invent_class",
        lambda lesson, blank, size: [InventedStudent("invented01", blank, {})] * 24,
    )
    command = ["demo", root, "--solutions", solutions]
    run_here(command)
    after = outcome(root)
    shutil.rmtree(root)
    steps = faults.run(command, root).steps
    shutil.rmtree(root)
    require_a_message(faults.run(command, root, faults.fill_disk, steps // 2), faults.fill_disk)
    assert not root.exists()
    assert faults.run(command, root, faults.kill, steps - 5).status is None
    run_here(command)
    assert outcome(root) == after


@pytest.mark.parametrize("stage", ["collected", "resubmitted"])
def test_grading_that_dies_exports_no_half_grade(stages, tmp_path, stage):
    workspace = tmp_path / "workspace"
    command = ["grade", NAME, "--course", root := restore(stages, stage, workspace)]
    run_here(command)
    after = outcome(root)
    restore(stages, stage, workspace)
    for fault, at in places(faults.run(command, workspace).steps):
        restore(stages, stage, workspace)
        require_a_message(faults.run(command, workspace, fault, at), fault)
        left = outcome(root)
        assert left.finals.items() <= after.finals.items()
        assert left.scores.items() <= after.scores.items()
        run_here(command)
        assert outcome(root) == after


def killed_at_the_last_file(stages, workspace, stage, line):
    """The course's root after a kill that came once the command had changed most of its files."""
    command = arguments(line, stages, root := restore(stages, stage, workspace))
    run_here(command)
    restore(stages, stage, workspace)
    steps = faults.run(command, workspace).steps
    for at in range(steps * 2 // 3, 0, -1):
        restore(stages, stage, workspace)
        assert faults.run(command, workspace, faults.kill, at).status is None
        if (root / "private" / ".journal" / "log").exists():
            return root


def test_a_killed_points_never_exports_old_scores_out_of_the_new_maximum(stages, tmp_path):
    root = killed_at_the_last_file(
        stages, tmp_path / "workspace", "graded", "points {name} q_values 10"
    )
    assert '"points": 10' in (root / "release" / NAME / f"{NAME}.ipynb").read_text()
    assert finals(root) == {"ada": ("8.5", "9"), "ben": ("3", "9"), "cy": ("0", "9")}
    rlgrade(Course(root), "points", NAME, "q_values", 10)
    assert finals(root) == {"ada": ("16.5", "17"), "ben": ("11", "17"), "cy": ("0", "17")}


def test_a_killed_update_is_completed_by_a_rerun(stages, tmp_path):
    line = "update {name} --solutions {files}/newer"
    root = killed_at_the_last_file(stages, tmp_path / "workspace", "graded", line)
    output = rlgrade(Course(root), *line.format(name=NAME, files=stages).split())
    assert tiny.moves(output) == {"ada": (8.5, 11.5), "ben": (3, 6)}


def test_a_first_collect_that_dies_exports_no_zero(stages, tmp_path):
    line = "collect {name} {files}/first"
    root = killed_at_the_last_file(stages, tmp_path / "workspace", "released", line)
    assert (root / "submitted" / "ada").exists()
    assert finals(root) == {}


def test_what_is_saved_between_a_kill_and_the_recovery_is_kept(stages, tmp_path, capsys):
    root = killed_at_the_last_file(
        stages, tmp_path / "workspace", "graded", "points {name} q_values 10"
    )
    tiny.mark(SimpleNamespace(db_url=changes.gradebook_url(root)), "ben", 4, "Now I see.")
    tiny.replace_in(root / "source" / NAME / f"{NAME}.ipynb", "A short lesson", "An hour's work")
    assert finals(root)["ben"] == ("6", "9")
    (kept,) = root.glob(f"private/.history/*/{NAME}.ipynb")
    assert "An hour's work" in kept.read_text() and str(kept.parent) in capsys.readouterr().err


def test_nbgrader_recovers_a_course_too(stages, tmp_path):
    root = killed_at_the_last_file(stages, tmp_path / "workspace", "graded", "drop {name} proof")
    PyFileConfigLoader(str(root / "nbgrader_config.py")).load_config()
    assert faults.contents(root) == faults.contents(stages / "graded" / "course")


def test_sqlites_own_full_disk_gets_a_message(stages, tmp_path):
    def allow_no_growth(connection, record):
        connection.execute("PRAGMA max_page_count = 1")

    course = Course(restore(stages, "graded", tmp_path / "workspace"))
    before = faults.contents(course.root)
    sql.event.listen(sql.pool.Pool, "connect", allow_no_growth)
    try:
        output = rlgrade(course, "drop", NAME, "proof", fails=True)
    finally:
        sql.event.remove(sql.pool.Pool, "connect", allow_no_growth)
    assert "gradebook.db: database or disk is full" in output
    assert faults.contents(course.root) == before
