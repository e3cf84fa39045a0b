"""The notebooks in a narrow window with the file browser open, and to a screen reader."""

import nbformat
import pytest
from playwright.sync_api import expect

from autograder.packaging.start_page import start_page
from rlcourse.exams import bank, layout, markup
from tests.support.accessibility import violations
from tests.support.browser import BIN, chromium, command, jupyter_server
from tests.support.lessons import ROOT
from tests.support.page_width import WINDOW, too_wide

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("reading")]

CARDS = """from rlcourse import check, ready

def discounted_return(rewards, gamma):
    raise NotImplementedError

check(discounted_return)
ready(discounted_return)
for first in (1, 0):
    def discounted_return(rewards, gamma):
        return sum(gamma**k * reward for k, reward in enumerate(rewards, first))
    check(discounted_return)"""
FIGURE = """import matplotlib.pyplot as plt
from rlcourse import plots

plt.figure(figsize=(12, 3))
plt.plot([0, 2])
plt.title('Wide & "steep"');"""
WIDGETS = """from rlcourse.boards import play_against
from rlcourse.envs.control import cliff
from rlcourse.envs.games import InARow
from rlcourse.widgets import explore, watch

explore(lambda slope: plt.figure(figsize=(12, 3)).gca().set_title(f"Slope {slope}"), slope=[1, 2])
watch(cliff().env(), lambda state: 0, max_steps=3)
play_against(InARow(5, 4), lambda state: state.index("."))"""
MARKED_EXAM = """from rlcourse.exams import bank, marking, report

questions = [bank.variants()[name][0] for name in ("gridworld_sweeps", "contraction_proof")]
report.Report(marking.mark_parts(questions, {"q1a": "7, 7, 7"}, {}))"""
# A box that is narrower than what it holds gets a scroll bar, or cuts the rest off.
OVERFLOWING = """all => all.filter(box => box.scrollWidth > box.clientWidth + 1)
    .map(box => box.className)"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("reading")


@pytest.fixture(scope="module")
def page(folder):
    with jupyter_server([BIN / "jupyter-lab"], folder) as address, chromium(WINDOW) as page:
        page.goto(address("lab"))
        expect(page.locator("#filebrowser")).to_be_visible()
        page.evaluate("async () => { await jupyterapp.restored }")
        yield page


def text_of(notebook):
    """All its Markdown as one cell, which is much quicker to show than many."""
    return "\n\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")


def test_what_does_not_fit_is_found(page, folder):
    equation, table = "$$" + "x + " * 30 + "y$$", "| a " * 40 + "\n" + "|---" * 40
    found = too_wide(page, folder, "wide", [equation, table, "Fine: $$x + y$$"])
    assert [line.partition(",")[0] for line in found] == ["mjx-math", "table"]


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_fits(page, folder, path):
    assert too_wide(page, folder, path.stem, [text_of(nbformat.read(path, 4))]) == []


def test_each_kind_of_exam_question_fits_with_its_worked_solution(page, folder):
    texts = [
        markup.html(question.text)
        + "".join(markup.html(part.prompt) + layout.solution(part) for part in question.parts)
        for question, *_ in bank.variants().values()
    ]
    assert too_wide(page, folder, "questions", ["\n\n".join(texts)]) == []


def test_a_bundles_start_page_fits_and_is_accessible(page, folder):
    start = nbformat.reads(start_page(["02_planning.ipynb", "our_own.ipynb"]).decode(), 4)
    assert too_wide(page, folder, "bundle", [text_of(start)]) == []
    assert violations(page.locator(".jp-RenderedMarkdown")) == []


def test_what_cells_show_fits_and_is_accessible_in_both_themes(page, folder):
    made = [nbformat.v4.new_code_cell(source) for source in (CARDS, FIGURE, WIDGETS, MARKED_EXAM)]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=made, metadata=kernel), folder / "cards.ipynb")
    command(page, "docmanager:open", path="cards.ipynb")
    page.wait_for_function(
        "jupyterapp.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
    )
    page.set_viewport_size({"width": WINDOW, "height": 4000})
    command(page, "notebook:run-all-cells")
    for words in ('Wide & "steep"', "Slope 1", "step 0, reward so far 0"):
        expect(page.locator(".jp-Notebook").get_by_role("img", name=words)).to_be_visible()
    expect(page.get_by_role("button", name="Row 5, column 5: empty")).to_be_visible()
    expect(page.get_by_text("This is taught in").last).to_be_visible()
    page.locator("details").evaluate_all("all => all.forEach(it => it.open = true)")
    page.screenshot(path=folder / "light.png")
    statuses = page.locator(".rlcourse-card").evaluate_all("all => all.map(c => c.dataset.status)")
    assert set(statuses) == {"not attempted", "failed", "passed"}
    outputs = page.locator(".jp-OutputArea-output")
    assert outputs.or_(page.locator(".widget-box")).evaluate_all(OVERFLOWING) == []
    assert violations(outputs) == []
    command(page, "apputils:change-theme", theme="JupyterLab Dark")
    expect(page.locator("body")).to_have_attribute("data-jp-theme-light", "false")
    expect(page.locator("#jupyterlab-splash")).to_have_count(0)
    page.screenshot(path=folder / "dark.png")
    assert violations(outputs) == []
