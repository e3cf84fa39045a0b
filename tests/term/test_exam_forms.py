"""A student sits one form of a real midterm. Ada and Cy sit form A, and Ben form B."""

import io
import json
import re
import shutil
import zipfile
from datetime import datetime

import pytest
from bs4 import BeautifulSoup

from tests.term import lms_files as lms
from tests.term.instructor import Instructor
from tests.term.invented_exam import exam_course, set_exam
from tests.term.lms_files import ADA, BEN, CY, DI, ZOE
from tests.term.lms_models import Canvas, MoodleAssignment

CLASS = [ADA, BEN, CY, DI, ZOE]
SETTINGS = """timezone = "UTC"
assignments.midterm_b.due = 2025-03-01
[assignments.midterm_a]
due = 2025-03-01
excused = ["dreed"]
"""


@pytest.fixture(scope="module")
def sat(tmp_path_factory):
    instructor = Instructor(exam_course(tmp_path_factory.mktemp("exam")).root)
    forms = set_exam(instructor)
    instructor.configure(SETTINGS)
    instructor.enrol(CLASS, **{"Midterm (5500)": 100})
    a, b = forms.values()
    work = {ADA: a.notebook(), BEN: b.notebook(), CY: a.notebook(blank=["1a", "2b"])}
    files = {
        lms.canvas_name(ADA, "exam.ipynb"): work[ADA],
        lms.canvas_name(BEN, "midterm_a.ipynb"): work[BEN],
        lms.canvas_name(CY, "exam.zip"): lms.zipped({"exam.ipynb": work[CY]}),
    }
    assert "midterm_b was sat by 1" in instructor.collect(files, assignment="midterm_a")
    for form in forms:
        assert "0 not graded" in instructor.run("grade", form, "--jobs", 1).output
    return instructor.root, forms, work, files


@pytest.fixture
def instructor(sat, tmp_path):
    instructor = Instructor(shutil.copytree(sat[0], tmp_path / "course"))
    _, instructor.forms, instructor.work, instructor.files = sat
    instructor.percent = 100 * instructor.forms["midterm_a"].worth(["1a", "2b"]) / 20
    return instructor


def totals(instructor, column="midterm %"):
    return {row["student"]: row[column] for row in instructor.export("totals")}


@pytest.mark.parametrize("again", [None, "midterm_a", "midterm_b", "midterm"])
def test_each_student_is_on_the_form_that_they_sent(instructor, again):
    if again:
        assert "0 new, 0 replaced, 3 unchanged" in instructor.collect(
            instructor.files, assignment=again
        )
    expected = {ADA.login: 100, BEN.login: 100, CY.login: instructor.percent, ZOE.login: 0}
    assert totals(instructor) == {who: f"{total:g}" for who, total in expected.items()} | {
        DI.login: ""
    }
    book = Canvas(CLASS, Midterm=100)
    said = instructor.upload(book, "--zeros")
    assert book.grades == {"Midterm": expected | {DI.login: "EX"}}
    assert set(re.findall(r"\(excused\): (.*)", said)) == {DI.login}
    assert totals(instructor, "midterm_a (20)")[BEN.login] == "other form"


def test_a_proof_goes_to_the_form_of_the_notebook(instructor):
    instructor.collect({lms.canvas_name(BEN, "proof.pdf", 990_000): ""}, assignment="midterm_a")
    assert (instructor.course.submitted(BEN.login, "midterm_b") / "proof.pdf").exists()
    assert not instructor.course.submitted(BEN.login, "midterm_a").exists()


def test_one_student_on_two_forms_holds_up_nobody_else(instructor):
    both = {lms.canvas_name(ADA, "exam.ipynb", 990_000): instructor.work[BEN]}
    instructor.collect(both, assignment="midterm_a")
    instructor.run("grade", "midterm_b", "--jobs", 1)
    book = Canvas(CLASS, Midterm=100)
    assert "sat two forms" in instructor.upload(book)
    assert book.grades["Midterm"].keys() == {BEN.login, CY.login, DI.login}
    instructor.configure(SETTINGS.replace('"dreed"', '"aquill"'))
    assert totals(instructor)[ADA.login] == "100"


def test_a_column_for_each_form_gets_only_those_who_sat_it(instructor):
    book = Canvas(CLASS, midterm_a=20, midterm_b=20)
    instructor.run("roster", instructor.file(book.download()))
    instructor.upload(book)
    assert book.grades["midterm_b"] == {BEN.login: 20, DI.login: "EX"}
    assert BEN.login not in book.grades["midterm_a"]


def test_one_moodle_worksheet_takes_back_both_forms(instructor):
    page = MoodleAssignment(dict.fromkeys(instructor.work, datetime(2025, 3, 1, 12)))
    files = {lms.moodle_name(who, "exam.ipynb"): work for who, work in instructor.work.items()}
    instructor.collect(
        files, "--times", instructor.file(page.download()), "--afresh", assignment="midterm"
    )
    for form in instructor.forms:
        instructor.run("grade", form, "--jobs", 1)
    done = instructor.run("export", "--format", "moodle-worksheet", "--assignment", "midterm_a")
    page.upload(done.stdout)
    assert page.grades == {ADA.login: 100, BEN.login: 100, CY.login: instructor.percent}


def test_the_report_misses_only_those_who_sat_no_form(instructor):
    instructor.run("report", "midterm_a")
    page = BeautifulSoup(
        (instructor.root / "reports/midterm_a.html").read_text("utf-8"), "html.parser"
    )
    assert "1 missing, 1 excused, 1 on another form" in page.select_one("#totals").text
    missing = [row.b.text for row in page.select("#attention .row") if "Nothing" in row.text]
    assert missing == [f"{ZOE.login} ({ZOE.name})"]


def all_feedback(instructor, *options):
    """Cy's page and zip, and Ada's page and notebook, as text."""
    instructor.run("feedback", "midterm_a", *options)
    with zipfile.ZipFile(instructor.root / "uploads/midterm_a-feedback-canvas.zip") as packed:
        notebook, inner = map(packed.read, sorted(packed.namelist(), reverse=True))
    pages = [instructor.page(who.login, "midterm_a") for who in (CY, ADA)]
    pages.append(zipfile.ZipFile(io.BytesIO(inner)).read("feedback.html").decode())
    texts = [BeautifulSoup(page, "html.parser").get_text(" ") for page in pages]
    return [*texts, json.dumps(json.loads(notebook)["cells"])]


def test_feedback_keeps_the_answers_back_until_everyone_has_sat(instructor):
    def are_shown(*options):
        signs = r"Answer|is right|is blank|midterm_a_|Question \d\([a-z]\)"
        (shown,) = {
            bool(re.search(signs, text.replace("Answers,", "")))
            for text in all_feedback(instructor, *options)
        }
        return shown

    assert not are_shown() and "Question 1. " in all_feedback(instructor)[0]
    assert are_shown("--answers") and are_shown() and not are_shown("--no-answers")
    instructor.run("marks", instructor.file("id,midterm_b\nz_nunez,12\n"), "--override")
    assert are_shown()
    assert "such as dreed" in instructor.run("feedback", "midterm_b").output  # excused only from A
    page = all_feedback(instructor)[0]
    assert "Question 2(b) is blank" in page and instructor.forms["midterm_a"].keys["2b"] in page
    instructor.configure(SETTINGS + "extensions.cmoss = 2150-01-01")
    assert not are_shown()


def test_no_form_is_bundled(instructor):
    instructor.run("bundle")
    with zipfile.ZipFile(instructor.root / "bundle.zip") as bundle:
        notebooks = [name for name in bundle.namelist() if "/notebooks/" in name]
    assert sorted(notebooks) == [
        f"rlcourse-bundle/notebooks/{name}"
        for name in ("notes_sheet.html", "notes_sheet.ipynb", "practice_drill.ipynb")
    ]


def test_no_zero_while_a_form_that_is_not_yet_released_is_still_to_come(instructor):
    instructor.run("midterm", "--name", "resit")
    instructor.run("release", "resit_a")
    dates = "assignments.resit_a.due = 2025-03-01\nassignments.resit_b.due = {}\n"
    instructor.collect({f"{ADA.login}/scan.pdf": ""}, assignment="resit_a")
    for due, final in (("2025-03-01", "0"), ("2099-01-01", "")):
        instructor.configure('timezone = "UTC"\n' + dates.format(due))
        assert instructor.finals("resit_a")[BEN.login] == final


def test_a_scan_that_came_first_follows_the_notebook_to_its_form(instructor):
    instructor.collect({lms.canvas_name(ZOE, "scan.pdf", 990_000): "scan"}, assignment="midterm_a")
    instructor.collect(
        {lms.canvas_name(ZOE, "b.ipynb", 995_000): instructor.work[BEN]}, assignment="midterm_a"
    )
    assert "midterm_b: 1 graded" in instructor.run("grade", "midterm", "--jobs", 1).output
    assert (instructor.course.submitted(ZOE.login, "midterm_b") / "scan.pdf").read_text() == "scan"
    assert totals(instructor, "midterm_a (20)")[ZOE.login] == "other form"
