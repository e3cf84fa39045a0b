"""The package works away from its checkout, and its parts import one way."""

import re
import shutil
import subprocess
import sys
import tomllib
import urllib.request

import pytest
import yaml

from tests.support.browser import jupyter_server
from tests.support.courses import ROOT, run, two_lessons


def test_conda_and_pip_have_the_same_dependencies():
    listed = yaml.safe_load((ROOT / "environment.yml").read_text())["dependencies"][1:-2]
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    wanted = [
        requirement
        for requirement in project["dependencies"]
        if not requirement.startswith("gymnasium")
    ]
    assert [
        requirement.replace("matplotlib-base", "matplotlib") for requirement in listed
    ] == wanted


@pytest.mark.parametrize(
    ("files", "forbidden"),
    [
        ("rlcourse/**/*.py", "autograder|solutions|nbgrader|resource|fcntl"),
        ("autograder/**/*.py", "solutions|tests"),
        ("rlcourse/mdp.py", r"rlcourse\.(plots|checking)"),
        ("rlcourse/truth.py", r"rlcourse\.(plots|checking)"),
        ("rlcourse/envs/*.py", r"rlcourse\.(plots|checking)"),
    ],
)
def test_imports_run_one_way(files, forbidden):
    pattern = re.compile(rf"^\s*(from|import) ({forbidden})\b", re.M)
    assert [path for path in ROOT.glob(files) if pattern.search(path.read_text("utf-8"))] == []


def test_the_students_side_uses_only_the_signals_that_windows_has():
    source = "\n".join(path.read_text("utf-8") for path in ROOT.glob("rlcourse/**/*.py"))
    assert "from signal import" not in source
    assert set(re.findall(r"\bsignal\.(\w+)", source)) <= {"signal", "SIGINT", "SIG_IGN"}


@pytest.mark.slow
@pytest.mark.parametrize("route", ["wheel", "git"])
def test_installed_outside_the_checkout(route, tmp_path):
    clone, venv = tmp_path / "clone", tmp_path / "an environment"
    shutil.copytree(ROOT, clone, ignore=shutil.ignore_patterns(".*", "__pycache__"))
    if route == "wheel":
        run("uv", "build", "--wheel", clone, "--out-dir", tmp_path)
        source = next(tmp_path.glob("*.whl")).as_uri()
    else:
        git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org"]
        for step in (["init"], ["add", "."], ["commit", "-m", "Copy"]):
            subprocess.run([*git, *step], cwd=clone, check=True, capture_output=True)
        source = f"git+{clone.as_uri()}"
    run("uv", "venv", "--python", sys.executable, venv)
    install = ["uv", "pip", "install", "--python", venv, "--constraint", ROOT / "constraints.txt"]
    run(*install, f"rlcourse @ {source}")
    assert not list(venv.glob("lib/*/site-packages/solutions"))

    work, scripts = tmp_path / "work", venv / "bin"
    with jupyter_server([scripts / "rlcourse", "lab", work], tmp_path) as address:
        listing = urllib.request.urlopen(address("api/contents")).read()
    assert b"02_planning.ipynb" in listing
    blank = run(
        scripts / "rlcourse", "check", work / "02_planning.ipynb", cwd=tmp_path, check=False
    )
    assert blank.returncode == 1 and "0 of 12 checks pass" in blank.stdout
    assert "instructor" in run(scripts / "rlgrade", "init", "x", cwd=tmp_path, check=False).stderr

    run(*install, f"rlcourse[instructor] @ {source}")
    assert "--solutions" in run(scripts / "rlgrade", "init", "x", cwd=tmp_path, check=False).stderr
    solutions = two_lessons(tmp_path / "solutions")
    run(scripts / "rlgrade", "init", "course", "--solutions", solutions, cwd=tmp_path)
    shutil.rmtree(solutions)
    course = tmp_path / "course"
    run(scripts / "rlgrade", "release", "01_mdps", cwd=course)
    shutil.copytree(course / "source/01_mdps", course / "submitted/ada/01_mdps")
    run(scripts / "rlgrade", "grade", "01_mdps", cwd=course)
    assert "ada,01_mdps,graded,12,4,16" in run(scripts / "rlgrade", "export", cwd=course).stdout
