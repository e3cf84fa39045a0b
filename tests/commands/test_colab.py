"""The course on Colab's versions, in a real kernel. Only `google.colab` is a stand-in."""

import functools
import http.server
import json
import re
import shutil
import threading
import zipfile

import pytest

from autograder.demo import fill_in, model_answers
from rlcourse import cells, setup_cell
from rlcourse.checking.runner.names import names
from tests.exams import library
from tests.support import colab, tiny
from tests.support.courses import ROOT, run
from tests.support.lessons import LESSONS, skip_unless_it_runs
from tests.support.tiny import NAME, rlgrade

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("colab")]
DEMO_SECONDS = 3  # test_every_lesson.py runs each demo to its end, on the pinned versions


def opened(path):
    notebook = json.loads(path.read_bytes())
    for cell in notebook["cells"]:
        cell["source"] = cells.text(cell["source"])
    return notebook


def code_cells(notebook):
    return [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]


def statuses(ran):
    return re.findall(r'data-status="([^"]*)"', ran.shown)


SET_UP = opened(ROOT / "notebooks" / f"{NAME}.ipynb")["cells"][0]["source"]


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("colab")
    yield colab.make_environment(folder)
    shutil.rmtree(folder)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run("uv", "build", "--wheel", ROOT, "--out-dir", folder)
    return next(folder.glob("*.whl"))


@pytest.fixture
def bare(environment, tmp_path):
    """A new runtime, as a student finds it."""
    run("uv", "pip", "uninstall", "--python", environment, "rlcourse")
    with colab.runtime(environment, tmp_path) as runtime:
        yield runtime
    run("uv", "pip", "uninstall", "--python", environment, "rlcourse")


@pytest.fixture
def runtime(environment, wheel, tmp_path):
    """A runtime that has rlcourse."""
    run("uv", "pip", "install", "--python", environment, "--no-deps", wheel, "loky")
    with colab.runtime(environment, tmp_path) as runtime:
        yield runtime


@pytest.fixture
def website(tmp_path):
    """A folder, and the address at which it is served."""
    (folder := tmp_path / "website").mkdir()
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield folder, f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_an_uploaded_wheel_is_installed_and_nothing_is_replaced(environment, bare, wheel):
    before = colab.installed_versions(environment)
    assert "rlcourse is missing" in bare.run(SET_UP).error  # the student chose no file
    (bare.browser / "uploads" / "notes.txt").write_text("The wrong file.")
    assert "rlcourse is missing" in bare.run(SET_UP).error

    (bare.browser / "uploads" / "notes.txt").unlink()
    shutil.copy(wheel, bare.browser / "uploads" / wheel.name.replace(".whl", " (1).whl"))
    assert "Done." in bare.must(SET_UP).printed
    assert bare.must("from rlcourse import MDP; print(MDP.__name__)").printed == "MDP\n"
    after = colab.installed_versions(environment)
    assert after.items() >= before.items() and after.keys() - before.keys() <= {"loky", "rlcourse"}
    assert bare.must(SET_UP).printed == ""


def test_a_released_notebook_fetches_the_bundle_from_the_courses_address(bare, website, tmp_path):
    folder, address = website
    course = tiny.tiny_course(tmp_path)
    tiny.replace_in(course.root / "course.toml", "# install_from = ", "install_from = ")
    tiny.replace_in(course.root / "course.toml", "https://example.edu/rl", address)
    rlgrade(course, "release", NAME)
    first, *rest = code_cells(opened(course.release(NAME) / f"{NAME}.ipynb"))

    ran = bare.run(first["source"])
    assert "cannot be fetched" in ran.printed and "Choose your course's bundle" in ran.printed
    (folder / "bundle.zip").write_text("<html>Sign in</html>")
    assert "Does it ask for a login?" in bare.run(first["source"]).printed

    rlgrade(course, "bundle", "--output", folder / "bundle.zip")
    assert "Choose" not in bare.must(first["source"]).printed
    shown = {status for cell in rest for status in statuses(bare.must(cell["source"]))}
    assert shown == {"not attempted"}


def test_a_zip_of_the_source_beside_the_notebook_is_installed(bare):
    tracked = ["pyproject.toml", "README.md", "LICENSE", "rlcourse", "autograder", "notebooks"]
    with zipfile.ZipFile(bare.content / "rlcourse-main.zip", "w") as archive:
        for path in (
            path for name in tracked for path in [ROOT / name, *ROOT.glob(f"{name}/**/*")]
        ):
            if "__pycache__" not in path.parts:
                archive.write(path, f"rlcourse-main/{path.relative_to(ROOT)}")
    assert "Choose" not in bare.must(SET_UP).printed
    bare.must("from rlcourse import check")


@pytest.mark.parametrize("name", [name for name in LESSONS if name[0].isdigit()])
def test_a_lesson_runs_blank_and_then_solved(runtime, name):
    skip_unless_it_runs(LESSONS[name])
    blank = opened(ROOT / "notebooks" / f"{name}.ipynb")
    for cell in code_cells(blank):
        shown = statuses(runtime.must(cell["source"]))
        if cells.is_check(cell) or "ready(" in cell["source"]:
            assert set(shown) == {"not attempted"}, cell["source"]

    unfinished = set()  # the names that a stopped demo was to define
    for cell in code_cells(fill_in(blank, model_answers(LESSONS[name].master))):
        source = cell["source"]
        is_demo = not (cells.marks(cell) or cells.is_given(cell))
        ran = runtime.run(source, DEMO_SECONDS if is_demo else None)
        was_stopped = ran.error.startswith("KeyboardInterrupt")
        waits = unfinished & names(source).read and (ran.error or statuses(ran))
        if is_demo and (was_stopped or waits):
            unfinished |= names(source).bound
            continue
        assert not ran.error and not ran.warned and "Traceback" not in ran.shown, (source, ran)
        if cells.is_check(cell) or "ready(" in source:
            assert statuses(ran) == ["passed"] * cells.is_check(cell), source


def test_the_other_notebooks_run(runtime):
    for path in sorted(ROOT.glob("notebooks/[!0-9]*.ipynb")):
        runtime.open(notebook := opened(path))
        assert notebook["cells"][0]["id"] == setup_cell.CELL_ID
        for cell in code_cells(notebook):
            runtime.must(cell["source"])


def test_a_student_checks_hands_in_exports_and_gets_an_exam(runtime):
    downloads = runtime.browser / "downloads"
    assert "Colab did not send" in runtime.run("import rlcourse; rlcourse.submit()").error
    blank = opened(ROOT / "notebooks" / f"{NAME}.ipynb")
    runtime.open(blank)
    assert "0 of 12 checks pass" in runtime.must("rlcourse.progress()").printed

    solved = fill_in(blank, model_answers(LESSONS[NAME].master))
    calls = "import rlcourse; rlcourse.submit(collaborators='Ada'); rlcourse.export()"
    solved["cells"].append({"cell_type": "code", "source": calls, "metadata": {}})
    runtime.open(solved)
    printed = runtime.must(calls).printed
    assert "12 of 12 checks pass" in printed and not re.search(r"Warning|\bnote\b", printed)
    handed_in = cells.read_notebook((downloads / f"{NAME}.ipynb").read_bytes())
    assert cells.collaborators(handed_in) == ["Ada"] and handed_in["cells"][-1]["source"] == calls
    assert b"def value_iteration" in zipfile.ZipFile(downloads / "my_rl.zip").read(
        "my_rl/planning.py"
    )

    runtime.must("rlcourse.new_exam('planning', seed=1); rlcourse.blank_copy(1)")
    assert (downloads / "01_mdps.ipynb").exists()
    (exam,) = downloads.glob("practice_exam_1*")
    assert opened(exam)["cells"][0]["source"] == SET_UP


def test_an_exam_is_marked_as_it_is_on_screen_and_a_drill_marks_its_question(runtime):
    exam = opened(ROOT / "notebooks" / "practice_midterm_1.ipynb")
    right = library.right_answers(library.questions_of(exam))
    runtime.open(library.fill_in(exam, right))
    first, answer, *_, last = library.code_of(exam)
    runtime.must(f"import os; os.environ['XDG_DATA_HOME'] = {str(runtime.content)!r}")
    runtime.must(first)
    assert f"q1a is read as {right['q1a']}" in runtime.must(answer).shown
    marked = runtime.must(last.replace("False", "True")).shown
    assert re.search(r"You scored (\d+) of \1\.", marked) and "Tick what your answer has" in marked

    runtime.must("from rlcourse.exams.drilling import Drill; drill = Drill(); display(drill)")
    marked = runtime.must("drill.mark_button.click(); drill.mark_button.click()").shown
    assert "This is taught in" in marked and (runtime.content / "rlcourse/practice.jsonl").exists()
