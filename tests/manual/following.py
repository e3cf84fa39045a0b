"""How to take each kind of step in the manual, and what the page says will come of it.

A command that no pattern here fits fails the tests, so nothing new is passed over.
"""

import json
import re
import shlex
import urllib.request
import zipfile
from pathlib import Path

from autograder.course.folder import Course
from rlcourse import extras
from tests.manual.computer import solved, write
from tests.marking.invented import download
from tests.support.courses import BIN
from tests.term.lms_files import read

# What cannot be run from inside the tests, why not, and what covers it.
NOT_RUN = {
    r"make (test|test-slow|lint|mutants)$|ruff |\.ci/run": "CI is .ci/run, and runs each of them.",
    r"rlgrade build$": "It takes minutes, and test_every_lesson.py builds each lesson.",
    r"make constraints": "Its result changes by the day. `make setup` installs what it wrote.",
    r"(make|python( -m)?) bench": "They take many minutes. tests/benchmarks tries some briefly.",
    r"python -m pip install torch ": "It needs PyTorch's own index. .ci/run installs that build.",
    r'pip install -e ".\[torch': "It may take several GB. tests/extras checks the extra's pin.",
    r"conda ": "It needs conda. test_installing.py holds environment.yml to pyproject.toml.",
    r"docker compose ": "It needs a Docker engine. test_container.py tests what it starts.",
    r"py -m venv ": "It needs Windows. The same lines for Linux and macOS are run.",
    r'import os\s+c\.Exchange|{"disabled|def config_path': "test_jupyterhub.py runs a hub on them.",
}
_FOLLOWERS = {}


def follower(step):
    """The function that takes a step on a computer, or None if the step is listed as not run."""
    if any(re.match(pattern, step.text) for pattern in NOT_RUN):
        return None
    line = step.text.removeprefix(".venv/bin/")
    for (kind, pattern), follow in _FOLLOWERS.items():
        if kind == step.kind and re.match(pattern, line, re.S):
            return follow
    raise LookupError(f"Say in {Path(__file__).name} what should come of this:\n{step.text}")


def follows(pattern, kind="sh"):
    """Register a follower. The first whose pattern fits is used."""
    return lambda follow: _FOLLOWERS.setdefault((kind, pattern), follow)


def expect(pattern, says="", leaves=None):
    """Register a command that succeeds, prints what matches `says` and leaves such a file here."""

    @follows(pattern)
    def follow(computer, line):
        printed = computer.must(line)
        assert re.search(says, printed), printed
        assert not leaves or list(computer.folder.glob(leaves)), leaves


def last_path(computer, line):
    return computer.folder / shlex.split(line)[-1].replace("~", str(computer.home))


# Installing and starting


@follows(r"make setup$|python3 -m venv |pip install |source ")
def install(computer, line):
    assert computer.installs, "This would change the tests' own environment. See INSTALLING."
    computer.must(line)


@follows(r"make lab$|rlcourse lab|jupyter lab$")
def open_jupyterlab(computer, line):
    if line.startswith("make"):
        install(computer, "make .venv/installed-for-students")  # a server has only so long to start
    with computer.serve(line) as address:
        listing = json.load(urllib.request.urlopen(address("api/contents")))
        page = urllib.request.urlopen(address("lab")).read()
    names = {entry["name"] for entry in listing["content"]}
    if line.startswith("jupyter"):
        assert "course.toml" in names and b"nbgrader" in page
    else:
        folder = re.search(r"~/(\S+)|$", line)[1] or "rlcourse-work"
        assert (
            "START_HERE.ipynb" in names and (computer.home / folder / "02_planning.ipynb").exists()
        )


expect(r"cd ")
expect(r"(rlcourse|rlgrade).* --help", says="Usage:")


# The student


@follows(r"rlcourse check (~|\.)")
def report_progress(computer, line):
    folder = last_path(computer, line)
    for lesson in list(folder.glob("[01]*.ipynb")):
        if not lesson.name.startswith("01"):
            lesson.unlink()  # two are enough, and quicker
    write(folder / "02_planning.ipynb", solved())
    done = computer.type(line)
    assert done.returncode == 1, done.stdout
    assert re.search(r"01_mdps.ipynb: 0 of .*\n.*02_planning.ipynb: (\d+) of \1 ", done.stdout)


expect(r"rlcourse check", says=r"(\d+) of \1 checks pass")
expect(r"rlcourse blank", says="02_planning", leaves="02_planning-2.ipynb")
expect(r"rlcourse export", says="value_iteration", leaves="my_rl/planning.py")
expect(r"rlcourse submit", says="Upload this file", leaves="to-upload/02_planning.ipynb")


@follows(r"rlcourse (?:exam|drill)")
def write_an_exam(computer, line):
    path = Path(computer.must(line).splitlines()[0])
    assert path.parent == computer.folder and json.loads(path.read_bytes())["cells"]


# The instructor


@follows(r"rlgrade init")
def make_a_course(computer, line):
    root = Path(re.search(r"Made a course in (.*?), with", computer.must(line))[1])
    chosen = re.search(r"--lessons (\S+)", line)
    numbers = [int(name[:2]) for name in Course(root).assignments() if name[0].isdigit()]
    assert numbers == (list(map(int, chosen[1].split(","))) if chosen else list(range(20)))


@follows(r"rlgrade demo")
def grade_an_invented_class(computer, line):
    pages = re.findall(r"^ *(/.*\.html)$", computer.must(line), re.M)
    assert pages and all(Path(page).exists() for page in pages)


expect(r"rlgrade release .*--withdraw", says="no longer released")


@follows(r"rlgrade release")
def release(computer, line):
    folder = Path(re.search(r"Hand out what is in (.*)", computer.must(line))[1])
    (notebook,) = folder.glob("*.ipynb")
    assert folder.name in line and b"BEGIN SOLUTION" not in notebook.read_bytes()


@follows(r"rlgrade grade .*--scheduler")
def grade_on_a_cluster(computer, line):
    from distributed import LocalCluster

    write(computer.folder / "submitted/cmoss/02_planning/02_planning.ipynb", solved())
    options = dict(n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with LocalCluster(**options) as cluster:
        assert "1 graded" in computer.must(f"SCHEDULER={cluster.scheduler_address}; {line}")


@follows(r"rlgrade export --format canvas .*--output")
def export_for_canvas(computer, line):
    computer.must(line)
    rows = read(last_path(computer, line).read_text("utf-8"))
    grades = {row["SIS Login ID"]: row["Homework 2 (501)"] for row in rows}
    assert 100 > float(grades["aquill"]) > float(grades["b.fern"]) > 0
    assert grades["cmoss"] == "EX"


@follows(r"rlgrade export --format totals .*--output")
def export_totals(computer, line):
    computer.must(line)
    ada = next(
        row
        for row in read(last_path(computer, line).read_text("utf-8-sig"))
        if "aquill" in row.values()
    )
    assert {"60", "75"} <= set(ada.values()), ada  # her midterm mark, and as a percentage of 80


@follows(r"rlgrade marks .*json")
def take_a_markers_download(computer, line):
    computer.must("rlgrade marking 02_planning --markers tia --student aquill")
    saved = download(Course(computer.folder), "regrade-aquill-tia", {"aquill": []})
    saved.rename(last_path(computer, line))
    assert "1 marks taken" in computer.must(line)


@follows(r"rlgrade bundle")
def bundle(computer, line):
    computer.must(line)
    names = " ".join(zipfile.ZipFile(computer.folder / "bundle.zip").namelist())
    assert ".whl" in names and "02_planning.ipynb" in names and "midterm_a" not in names


expect(r"rlgrade roster", says="3 students")
expect(r"rlgrade groups", says="1 group of 2 students")
expect(r"rlgrade collect", says="From Canvas", leaves="submitted/aquill/02_planning/*.ipynb")
expect(r"rlgrade grade ", says="(2 graded, 0|0 graded, 2) unchanged, 0 not graded")
expect(r"rlgrade report", leaves="reports/02_planning.html")
expect(r"rlgrade feedback", says="Upload .*zip", leaves="feedback/aquill/02_planning/*.html")
expect(r"rlgrade export", says="aquill")
expect(r"rlgrade marking .*--student", says="tia: 1 answer in .*regrade-aquill-tia.html")
expect(r"rlgrade marking", says="No written answer|: 1 answer in")
expect(r"rlgrade marks", says="participation: marks for 2 students")
expect(
    r"rlgrade midterm .*--questions 2 --lessons 9,10",
    says=r"2 questions, .* 30 minutes, on 09_old_data, 10_exploration\.\nIts category, quiz, ",
    leaves="private/quiz_1_b/key.html",
)
expect(r"rlgrade templates --update", says="up to date")
expect(r"rlgrade templates", says=r"09_old_data .*\n +importance_sampling")
expect(r"rlgrade midterm", says="midterm_b", leaves="private/midterm_b/key.html")
expect(r"rlgrade gradescope", says="points", leaves="private/02_planning/gradescope.zip")
expect(r"rlgrade update 02", says="is up to date")
expect(r"rlgrade update", says="Added")
expect(r"rlgrade add .* average", leaves="private/02_planning/exercises/own_average.py")
expect(r"rlgrade (drop|add) ", says="Changed 02_planning")
expect(r"rlgrade points", says=r"aquill: \S+ -> ")
expect(r"nbgrader autograde", leaves="autograded/aquill/02_planning/*.ipynb")
expect(r"nbgrader generate_feedback", leaves="feedback/aquill/02_planning/*.html")


@follows(r"", kind="toml")
def edit_the_settings(computer, block):
    path = computer.folder / "course.toml"
    text = path.read_text("utf-8").replace("# timezone", "timezone")
    write(path, f"{text}\n{block}")
    assert set(re.findall(r"\[assignments\.(\w+)", block)) <= set(
        Course(computer.folder).settings.assignments
    )


# The lesson author


def save_sources(computer, step):
    """Write an example that belongs in a file. The commands that use it may come before it."""
    if step.text.startswith("# lesson.py"):
        _, *parts = re.split(r"^# (\S+\.py)\n", step.text, flags=re.M)
        for name, text in zip(parts[::2], parts[1::2]):
            write(computer.clone / ("" if "/" in name else "solutions/99_topic") / name, text)
        for test in list((computer.clone / "tests/lessons").glob("*.py")):
            if test.name != "test_every_exercise.py":
                test.unlink()  # one exercise is not a whole lesson
    elif step.text.startswith("@template"):
        with (computer.clone / "solutions/exams/mdps.py").open("a", encoding="utf-8") as file:
            file.write(f"\n\n{step.text}")


@follows(r"# lesson\.py", kind="python")
def find_the_new_lesson(computer, block):
    name = re.search(r"# answer: (\w+)", block)[1]
    assert f"check({name})" in (computer.clone / "notebooks/99_topic.ipynb").read_text("utf-8")


@follows(r"# %%.*extras\.require", kind="python")
def require_torch(computer, block):
    write(computer.home / "example.py", block)
    done = computer.type("python ~/example.py")
    assert done.returncode == 0 if extras.has_torch() else extras.PIP_INSTALL in done.stdout


@follows(r"@template", kind="python")
def find_the_new_template(computer, block):
    name = re.search(r"def (\w+)", block)[1]
    assert name in computer.must(
        "gzip -dc " + shlex.quote(str(computer.clone / "rlcourse/exams/bank.json.gz"))
    )


@follows(r"make mutants")
def mutate(computer, line):
    printed = computer.must(f"{line} --old-file=setup BIN={shlex.quote(str(BIN))}")
    assert "100.0% caught" in printed


@follows(r"python -m tests.support.browser")
def photograph(computer, line):
    assert Path(computer.must(line).splitlines()[-1]).read_bytes().startswith(b"\x89PNG")


expect(r"nbgrader export", leaves="grades.csv")
expect(r"rlgrade build", says="Updated|up to date")
expect(r"pytest ", says=r"\d+ passed")


# Python, as in a notebook in which value_iteration is not right yet

NOTEBOOK = """import numpy as np
from rlcourse import check

def value_iteration(mdp, tol=1e-8):
    return np.zeros(mdp.n_states), np.zeros(mdp.n_states, dtype=int)

"""


@follows(r"", kind="python")
def run_python(computer, block):
    write(computer.home / "example.py", NOTEBOOK + block)
    computer.must("python ~/example.py")
