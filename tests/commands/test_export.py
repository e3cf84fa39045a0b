"""`rlcourse export` on notebooks as students leave them, and the package in use."""

import json
import runpy
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from nbformat.v4 import new_code_cell

from autograder.build.lesson import runnable
from rlcourse import check, truth
from rlcourse.commands.exporting import package
from rlcourse.envs import control
from tests.support.both_ways import blank_cell, rlcourse, save, solved
from tests.support.lessons import LESSONS

EXERCISES = list(LESSONS["02_planning"].exercises)


def with_cells(notebook, before, *sources):
    """Add the student's own cells before the cell with this id, or at the end."""
    ids = [cell["id"] for cell in notebook["cells"]]
    place = ids.index(before) if before else len(ids)
    notebook["cells"][place:place] = map(new_code_cell, sources)
    return notebook


def exported(folder, notebook, files=None):
    save(folder, notebook, files)
    done = rlcourse("export", folder)
    assert done.exit_code == 0, done.output
    return done.output, folder / "my_rl" / "planning.py"


def in_a_script(folder, code):
    done = subprocess.run([sys.executable, "-c", code], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_an_untidy_notebook_gives_a_tidy_module_that_runs_no_demo(tmp_path, capsys):
    notebook = solved(
        finite_horizon_plan=(
            LESSONS["02_planning"].answers.sources["finite_horizon_plan"].partition("\n")[2]
        ).replace("def finite_horizon_plan", "def helper")
        + "\ndef finite_horizon_plan(mdp, horizon):\n"
        + "    return helper(mdp, horizon * SCALE['one'])\nprint('hi')",
        error_bound=(
            "# The largest change.\n"
            "def helper(gaps):\n    # YOUR CODE HERE\n    return amax(abs(gaps))  # with no γ\n\n"
            "def error_bound(mdp, V):\n"
            "    γ = mdp.gamma; return helper(bellman_backup(mdp, V) - V) / (1 - γ)"
        ),
    )
    own = "%time x = 1\nimport numpy as np\nfrom numpy import *\nimport copy\n"
    own += "SCALE = {}\nSCALE['one'] = copy.copy(1)"
    with_cells(notebook, "q_values", own, "import a_missing_package")
    with_cells(notebook, None, "SCALE = 'reused'", "def evaluate_policy(mdp, policy):\n    pass")
    report, path = exported(tmp_path, notebook)
    text, module = path.read_text("utf-8"), runpy.run_path(str(path))

    assert "left out" not in report and sorted(module["__all__"]) == sorted(EXERCISES)
    assert capsys.readouterr().out == ""
    for name in EXERCISES:
        assert check(module[name], name, show=False).passed, name
    assert "# The largest change.\ndef helper_2(gaps):" in text and "# with no γ" in text
    assert text.count("import numpy") == 1
    for unwanted in ("print(", "matplotlib", "check(", "YOUR CODE", "reused", "# answer"):
        assert unwanted not in text


def test_it_says_what_it_left_out_and_why(tmp_path):
    notebook = solved(
        evaluate_policy=blank_cell("evaluate_policy"),
        finite_horizon_plan=("def finite_horizon_plan(", "def plan("),
        error_bound="def error_bound(mdp, V):\n    return -1.0",
        value_iteration=("def value_iteration(", "def solve("),
    )
    with_cells(
        notebook,
        "check_value_iteration",
        "exec('hidden = solve')\ndef value_iteration(mdp, tol):\n    return hidden(mdp, tol)",
    )
    with_cells(
        notebook,
        "check_finite_horizon_plan",
        "from rlcourse.envs.control import cliff\nTRIED = q_values(cliff(), np.zeros(48))",
        "def finite_horizon_plan(mdp, horizon):\n    return plan(mdp, horizon + 0 * len(TRIED))",
    )
    report, path = exported(tmp_path, notebook)
    assert runpy.run_path(str(path))["__all__"] == ["q_values", "bellman_backup"]
    for line in (
        "evaluate_policy: it is not done yet",
        "error_bound: it fails its check",
        "policy_iteration: it needs evaluate_policy",
        "finite_horizon_plan: it relies on an experiment, `TRIED = ",
        "value_iteration: it fails outside the notebook",
    ):
        assert f"left out  {line}" in report


def test_the_fuller_of_two_copies_is_used_and_a_damaged_file_stops_nothing(tmp_path, monkeypatch):
    (tmp_path / "02_planning-Copy1.ipynb").write_text(json.dumps(solved()))
    (tmp_path / "02_planning.ipynb").write_text(json.dumps(LESSONS["02_planning"].student))
    (tmp_path / "damaged.ipynb").write_text('{"cells": [')
    monkeypatch.chdir(tmp_path)
    done = rlcourse("export", "else where/my_rl")
    assert done.exit_code == 1 and "damaged.ipynb is cut short" in done.output
    assert "02_planning.ipynb was not used" in done.output
    module = runpy.run_path("else where/my_rl/planning.py")
    mdp = control.cliff(0.9)
    assert np.allclose(module["value_iteration"](mdp, 1e-8)[0], truth.optimal_values(mdp))


def test_a_folder_with_no_lessons_is_refused_and_left_alone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    done = rlcourse("export")
    assert done.exit_code == 1 and "holds none of the lessons' exercises" in done.output
    assert list(tmp_path.iterdir()) == []


def version(*names, body=""):
    return "__all__ = [" + "".join(f'"{name}", ' for name in names) + f"]\n{body}"


@pytest.mark.parametrize(
    "edit", [lambda text: "# mine\n" + text, lambda text: text + "x = 1\n", lambda text: ""]
)
def test_an_edit_is_never_overwritten(tmp_path, edit):
    path, spare = tmp_path / "dqn.py", tmp_path / "dqn.py.new"
    package.store(path, version("f"))
    (tmp_path / "__init__.py").write_text("mine")
    path.write_text(mine := edit(path.read_text()))
    assert package.store(path, version("f", "g")) == (spare, "you have edited it")
    assert path.read_text() == mine and '"g"' in spare.read_text()
    spare.write_text("also mine")
    assert package.store(path, version("f", "g", "h")).path is None
    assert spare.read_text() == "also mine" and (tmp_path / "__init__.py").read_text() == "mine"


def test_an_unedited_module_is_replaced_unless_an_answer_would_be_lost(tmp_path):
    path = tmp_path / "dqn.py"
    package.store(path, version("f", "g"))
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))  # as git does on Windows
    assert package.store(path, version("f")).obstacle == "it has g, which would be lost"
    assert package.store(path, version("f", "g", body="better")) == (path, "")
    assert "better" in path.read_text() and not path.with_suffix(".py.new").exists()


@pytest.mark.parametrize(
    ("lesson", "name"), [("04_q_learning", "q_learning"), ("Week-3", "week_3"), ("7", "lesson_7")]
)
def test_module_names(lesson, name):
    assert package.module_name(lesson) == name


def test_submit_packs_the_package_with_the_project(tmp_path):
    package.store(tmp_path / "my_rl" / "dqn.py", version("run_dqn"))
    assert package.store(tmp_path / "my_rl" / "dqn.py", version("other")).path.suffix == ".new"
    done = rlcourse("submit", save(tmp_path, LESSONS["project"].student), "--collaborators", "")
    assert done.exit_code == 0 and "does not install" not in done.output
    packed = zipfile.ZipFile(tmp_path / "to-upload" / "project.zip").namelist()
    assert sorted(packed) == ["my_rl/__init__.py", "my_rl/dqn.py", "project.ipynb"]


@pytest.mark.slow
def test_every_solved_lesson_is_exported_whole_and_its_agents_learn_elsewhere(tmp_path):
    lessons = [lesson.name for lesson in runnable(LESSONS.values()) if lesson.exercises]
    for name in lessons:
        (tmp_path / f"{name}.ipynb").write_text(json.dumps(solved(name)))
    done = rlcourse("export", tmp_path)
    assert done.exit_code == 0 and done.output.count(".py, from ") == len(lessons), done.output
    assert "left out" not in done.output.replace("left out  average_score", ""), done.output

    project = [cell["source"] for cell in LESSONS["project"].student["cells"]]
    wanted = ("from collections", "class MilkShop", "def my_q_learning")
    script = "\n".join(source for source in project if source.startswith(wanted))
    script += """
from my_rl.dqn import run_dqn
from my_rl.policy_search import run_ppo
from rlcourse import nn

for learner in (my_q_learning, my_dqn, my_ppo):
    print(project.compare(MilkShop, {"mine": learner}, [600], n_seeds=1)["mine"].item())
for run, settings in ((run_dqn, DQNSettings()), (run_ppo, PPOSettings())):
    env = gymnasium.make("Acrobot-v1")
    run(env, settings, seed=0)[0].save("agent.npz")
    network = nn.MLP.load("agent.npz")
    print(np.median(project.episode_totals(env, lambda seen: int(network(seen).argmax()), 9)))
"""
    *in_the_shop, dqn, ppo = map(float, in_a_script(tmp_path, script).split())
    assert min(in_the_shop) > 20  # random orders lose money, and the owner's rule earns 50
    assert min(dqn, ppo) > -200  # random play scores nearly -500
