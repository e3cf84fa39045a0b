"""The start page agrees with the course, and is the first thing that a new student sees."""

import re

import pytest
from click.testing import CliRunner

from rlcourse.cli import main
from rlcourse.commands.launching import OPEN_FOLDER
from tests.support.lessons import LESSONS, ROOT

PAGE = "\n".join(cell["source"] for cell in LESSONS["START_HERE"].student["cells"])
LINKS = set(re.findall(r"\]\((.*?)\)", PAGE))
TEXTS = {
    int(name[:2]): "\n".join(cell["source"] for cell in lesson.student["cells"])
    for name, lesson in LESSONS.items()
    if name[0].isdigit()
}


@pytest.mark.parametrize("link", sorted(LINKS))
def test_link_resolves(link):
    assert (ROOT / "notebooks" / link).is_file()


def test_every_notebook_is_linked():
    assert {path.name for path in (ROOT / "notebooks").glob("*.ipynb")} - LINKS == {
        "START_HERE.ipynb"
    }


def test_times_are_those_that_the_lessons_give():
    words = {
        "2": "two",
        "2½": "two and a half",
        "3": "three",
        "3½": "three and a half",
        "4": "four",
    }
    rows = re.findall(r"^\| \[(\d+)\..* (\S+) hours \|$", PAGE, re.M)
    assert [int(number) for number, _ in rows] == list(TEXTS)
    for number, hours in rows:
        assert f"About {words[hours]} hours" in TEXTS[int(number)], number


def hours(text):
    return float(text.replace("½", ".5"))


def needed_by(number):
    """The lessons that a lesson's opening says it needs. Lessons 0 to 8 are taken in order."""
    opening = LESSONS[next(n for n in LESSONS if n.startswith(f"{number:02}"))].student["cells"][0]
    last_lines = " ".join(opening["source"].split("\n\n")[-2:])
    needed = set(range(number)) if number <= 8 else set()
    for first, word, last in re.findall(r"lessons? (\d+)(?: (and|to) (\d+))?", last_lines):
        needed |= {int(first), int(last or first)}
        needed |= set(range(int(first), int(last))) if word == "to" else set()
    return needed


@pytest.mark.parametrize(("column", "weeks", "last_lesson"), [(0, 10, 14), (2, 15, 19)])
def test_a_path_through_a_term_keeps_to_prerequisites_and_hours(column, weeks, last_lesson):
    lengths = dict(re.findall(r"^\| \[(\d+)\..* (\S+) hours \|$", PAGE, re.M))
    manual = (ROOT / "docs" / "instructor.md").read_text("utf-8")
    rows = [row.split("|")[column:] for row in re.findall(r"^\| \d+ \|(.*)", manual, re.M)]
    rows = [(work.lower(), total) for work, total, *_ in rows if work.strip()]
    taken, on_project = [], 0
    for work, total in rows:
        lessons = re.findall(r"\d+", "".join(re.findall(r"lessons? ([\d, ]+)", work)))
        for number in map(int, lessons):
            assert needed_by(number) <= set(taken), number
            taken.append(number)
        project = sum(map(int, re.findall(r"project, (\d+)", work)))
        midterms = 3 * 80 / 60 * ("three practice midterms" in work)
        assert not (project or midterms) or set(range(9)) <= set(taken)
        assert sum(hours(lengths[n]) for n in lessons) + project + midterms == hours(total), work
        on_project += project
    assert needed_by(19) == {8, 13, 18}  # the search works
    assert (len(rows), sorted(taken), on_project) == (weeks, list(range(last_lesson + 1)), 25)


def test_notation_is_that_of_the_lesson_named():
    rows = re.findall(r"^\| (\$.*?) \| .* \|(.*)\| (\d+) \|$", PAGE, re.M)
    assert len(rows) > 20
    for symbols, code, number in rows:
        for used in re.findall(r"\$(.*?)\$", symbols) + re.findall("`(.*?)`", code):
            assert used in TEXTS[int(number)], (used, number)


def test_lab_opens_it_unless_another_page_is_asked_for(tmp_path, monkeypatch):
    launches = []
    monkeypatch.setattr("jupyterlab.labapp.LabApp.launch_instance", launches.append)
    monkeypatch.setenv("PATH", "")  # these two are put back afterwards
    monkeypatch.chdir(tmp_path)
    for folder, *options in (["a"], ["a"], ["b", "--LabApp.default_url=/doc"]):
        monkeypatch.setenv(OPEN_FOLDER, "")
        assert CliRunner().invoke(main, ["lab", str(tmp_path / folder), *options]).exit_code == 0
    assert ["START_HERE.ipynb" in " ".join(launch) for launch in launches] == [True, True, False]
    assert launches[0][0] == str((tmp_path / "a").resolve())
