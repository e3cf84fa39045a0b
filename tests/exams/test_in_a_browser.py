"""A careless student sits an exam and a drill in JupyterLab. The tests share one browser."""

import json
import os
import re
import shutil

import nbformat
import pytest
from playwright.sync_api import expect

from rlcourse.exams import bank
from rlcourse.exams.notebook import drill_notebook, practice_notebook
from tests.exams.library import fill_in, questions_of, right_answers
from tests.exams.test_frozen import FROZEN
from tests.support import browser
from tests.support.accessibility import violations
from tests.support.lessons import ROOT

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("exams_in_a_browser")]


class Lab:
    def __init__(self, page, address, folder):
        self.page, self.address, self.folder = page, address, folder
        self.panel = page.locator(".jp-NotebookPanel:not(.lm-mod-hidden)")

    def open(self, name, notebook):
        (self.folder / f"{name}.ipynb").write_text(json.dumps(notebook))
        self.show(name)

    def show(self, name):
        if self.page.url != "about:blank":  # or JupyterLab would bring back the last notebook
            browser.command(self.page, "docmanager:save")
            self.page.evaluate("jupyterapp.shell.currentWidget.dispose()")
        browser.open_notebook(self.page, lambda path: f"{self.address(path)}&reset", name)

    def cell(self, text):
        """Select the code cell that holds this text."""
        index = self.page.evaluate(
            """text => { const notebook = jupyterapp.shell.currentWidget.content;
            return notebook.activeCellIndex = notebook.widgets.findLastIndex(cell =>
                cell.model.type == 'code' && cell.model.sharedModel.source.includes(text)) }""",
            text,
        )
        assert index >= 0, text
        return self.panel.locator(".jp-Cell").nth(index)

    def type(self, marker, line):
        """Type over the last line of a cell, without running it."""
        cell = self.cell(marker)
        cell.locator(".cm-content").click()
        for key in ("Control+End", "Shift+Home"):
            self.page.keyboard.press(key)
        self.page.keyboard.insert_text(line)
        return cell

    def run(self, marker, line=None):
        cell = self.type(marker, line) if line else self.cell(marker)
        browser.command(self.page, "notebook:run-cell")
        return cell

    def restart(self):
        self.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")

    def photograph(self, name, element):
        if folder := os.environ.get("SCREENSHOTS"):
            element.evaluate("it => it.scrollIntoView()")
            self.page.wait_for_timeout(700)
            self.page.screenshot(path=f"{folder}/{name}.png")


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    # An editable install may be older than the startup file, so the kernel is given today's.
    (startup := folder / "ipython/profile_default/startup").mkdir(parents=True)
    shutil.copy(ROOT / "rlcourse/advice/startup.py", startup)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("IPYTHONDIR", str(folder / "ipython"))
        patch.setenv("XDG_DATA_HOME", str(folder / "data"))
        with (
            browser.jupyter_server([browser.BIN / "jupyter-lab"], folder) as address,
            browser.chromium(width=900, height=1300) as page,
        ):
            yield Lab(page, address, folder)


def test_every_typed_answer_counts_and_ticks_mark_the_proof(lab):
    questions = [bank.variants()[name][0] for name in ("random_walk", "contraction_proof")]
    notebook = fill_in(practice_notebook("Exam", questions), {"q2c": "1½"})  # from yesterday
    proof = next(cell for cell in notebook["cells"] if "answer: q2a" in cell["source"])
    proof["source"] += "\nBy the triangle inequality, $|x| \\le \\gamma$ and a <b."
    lab.open("exam", notebook)
    lab.run("PracticeExam(")
    cell = lab.run("q1a =", "q1a = V(B)=1/2, V(A)=1/4, V(C)=¾")
    expect(cell).to_contain_text("read as V(A) = 0.25, V(B) = 0.5, V(C) = 0.75")
    expect(lab.run("q1b =", "q1b = 1·5")).to_contain_text("decimal point or a product")
    lab.photograph("readings", cell)
    last = lab.run("mark_exam(", "mark_exam(finished=True)")
    expect(last).to_contain_text("The key stays hidden")

    lab.restart()
    expect(lab.run("q1b =", "q1b = one")).to_contain_text("counts as you have typed it")
    lab.type("q1c =", "q1c = a^2")
    lab.run("mark_exam(")
    expect(last).to_contain_text("You scored 8 of 12.")
    rubric = last.locator(".rlcourse-rubric").first
    expect(rubric).to_contain_text("and a <b.")
    rubric.get_by_role("checkbox").first.press("Space")
    expect(last.locator("h2")).to_have_text("You scored 10 of 18.", use_inner_text=True)
    lab.photograph("report", last)
    assert violations(last.locator(".jp-OutputArea")) == []

    lab.restart()
    lab.run("mark_exam(")
    expect(rubric.get_by_role("checkbox").first).to_be_checked()
    expect(last).to_contain_text("You scored 10 of 18.")


def test_a_stored_exam_is_marked_as_it_is_on_screen(lab):
    notebook = nbformat.read(FROZEN / "second" / "practice_exam.ipynb", 4)
    typed = {"q1b": "x * 2", "q2b": "slow/fast", "q3e": "~7 sweeps"}
    lab.open("stored", fill_in(notebook, right_answers(questions_of(notebook)) | typed))
    shutil.copy(FROZEN / "second" / "practice_exam.ipynb", lab.folder / "a blank copy.ipynb")
    lab.run("PracticeExam(")
    expect(lab.run("q1b =", "x = 43\nq1b = x * 2")).to_contain_text("read as 86")
    last = lab.run("exam.mark(", "exam.mark(globals(), finished=True, q1a=5/5)")
    expect(last).to_contain_text("You scored 49 of 49.")


def test_a_graded_form_says_how_answers_on_screen_are_read(lab):
    form = nbformat.read(FROZEN / "third" / "released.ipynb", 4)
    lab.open("form", fill_in(form, {"quiz_a_1a": "1,5 -2", "quiz_a_1b": "~8 sweeps"}))
    lab.run("GradedForm(")
    last = lab.run("exam.review(")
    expect(last).to_contain_text(re.compile(r"1a\s*cannot be read.*1b\s*is read as 8", re.S))
    lab.photograph("form", last)


def test_the_drill_works_by_keyboard_and_leaves_a_view_behind(lab):
    missed = {"kind": "drill", "key": "1", "value": ["prediction", "random_walk", "", 0]}
    (lab.folder / "data" / "rlcourse").mkdir(parents=True, exist_ok=True)
    (lab.folder / "data" / "rlcourse" / "practice.jsonl").write_text(json.dumps(missed))
    lab.open("drill", drill_notebook())
    cell, keyboard = lab.run("drill()"), lab.page.keyboard
    drill = cell.locator(".rlcourse-live")
    expect(drill.get_by_role("img", name="States in a row")).to_be_visible()
    drill.get_by_label("Answer (a)").focus()
    for text in ("all 7.1", "7½", "7a", "7a", "7, 7"):  # the walk has any number of states
        keyboard.type(text)
        keyboard.press("Tab")
    lab.photograph("drill", cell)
    assert violations(drill) == []
    keyboard.press("Enter")
    expect(drill).to_contain_text("You scored 0 of 10.")
    lab.photograph("drill_marked", cell)
    assert violations(drill) == []
    assert drill.evaluate("it => it.scrollWidth <= it.clientWidth")
    keyboard.press("Tab")
    keyboard.press("Enter")
    expect(drill).to_contain_text("Question 2.")
    expect(drill.get_by_label("Answer (a)")).to_be_focused()
    drill.get_by_role("button", name="Skip this question").dblclick()
    drill.get_by_role("button", name="Mark my answers").click()
    expect(drill.locator(".rlcourse-status")).to_contain_text(re.compile("Still blank|taught in"))
    expect(drill).to_contain_text("Question 3.")

    lab.restart()
    lab.show("drill")
    expect(lab.panel.locator(".rlcourse-still")).to_be_visible()
    assert (
        "Question 3." in lab.panel.inner_text() and "model not found" not in lab.panel.inner_text()
    )
    lab.photograph("drill_reopened", lab.panel)
