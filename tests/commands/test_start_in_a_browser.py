"""The start page, the terminal and the calls that replace it, in one JupyterLab."""

import json
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from autograder.course.masters import read_notebook
from autograder.demo import model_answers
from rlcourse import cells
from tests.support.browser import BIN, chromium, command, jupyter_server
from tests.support.lessons import LESSONS

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("start page")]
NAME = "01_mdps"


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """Its output is redirected, and a login shell would lose the PATH."""
    home = tmp_path_factory.mktemp("start")
    (home / ".bash_profile").write_text("PATH=/usr/bin:/bin\n")
    variables = [f"HOME={home}", f"XDG_CACHE_HOME={home}/.cache", "SHELL=/bin/bash"]
    redirected = ["sh", "-c", 'exec "$@" > lab.log', "-"]
    start = ["env", *variables, *redirected, BIN / "rlcourse", "lab", home / "my work"]
    with jupyter_server(start, home) as address, chromium(1280, 650) as page:
        page.goto(address(""))
        yield SimpleNamespace(page=page, address=address, home=home, folder=home / "my work")


def open_file(page, name):
    page.wait_for_function("window.jupyterapp?.restored.then(() => true)")
    command(page, "docmanager:open", path=name)
    page.wait_for_function(
        """name => { const panel = jupyterapp.shell.currentWidget;
        const isIdle = panel.sessionContext?.kernelDisplayStatus == "idle";
        return isIdle && panel.context.path == name }""",
        arg=name,
    )


def run_new_cell(page, source):
    page.evaluate("""() => { const notebook = jupyterapp.shell.currentWidget.content;
        notebook.activeCellIndex = notebook.widgets.length - 1 }""")
    command(page, "notebook:insert-cell-below")
    page.wait_for_function("""() => { const notebook = jupyterapp.shell.currentWidget.content;
        notebook.scrollToItem(notebook.activeCellIndex);
        return notebook.activeCell.node.isConnected && !notebook.activeCell.isPlaceholder() }""")
    page.evaluate(
        """source => { const cell = jupyterapp.shell.currentWidget.content.activeCell;
        cell.model.sharedModel.setSource(source);
        jupyterapp.commands.execute("notebook:run-cell") }""",
        source,
    )
    return page.locator(".jp-NotebookPanel:visible .jp-CodeCell").last


def test_a_new_student_lands_on_the_start_page_and_is_told_where_to_begin(lab):
    page = lab.page
    expect(page.get_by_role("heading", name="Start here")).to_be_visible()
    expect(page.locator(".rlcourse-progress")).to_contain_text("Begin with 00_background.")
    expect(page.locator(".rlcourse-progress")).to_be_in_viewport()  # of a small laptop
    page.screenshot(path=lab.home / "new.png")
    page.locator(".rlcourse-progress").get_by_role("link").click()
    expect(page.get_by_role("heading", name="Before you start")).to_be_visible()


def test_unsaved_work_is_handed_in_and_the_start_page_then_shows_it(lab):
    page = lab.page
    open_file(page, f"{NAME}.ipynb")
    page.evaluate("jupyterapp.shell.currentWidget.context.rename('my copy.ipynb')")
    answer = model_answers(LESSONS[NAME].master)["discounted_return"]
    page.evaluate(
        """source => { for (const cell of jupyterapp.shell.currentWidget.model.cells)
            if (cell.id == "discounted_return") cell.sharedModel.setSource(source) }""",
        answer,
    )
    cell = run_new_cell(page, "import rlcourse\nrlcourse.submit()")
    outputs = page.evaluate_handle(
        "jupyterapp.shell.currentWidget.content.activeCell.model.outputs"
    )
    command(page, "docmanager:open", path="START_HERE.ipynb")  # so the first save misses it
    page.wait_for_function("outputs => outputs.length > 0", arg=outputs)
    command(page, "docmanager:open", path="my copy.ipynb")
    cell.locator(".jp-Stdin-input").fill("Ada Quill")
    cell.locator(".jp-Stdin-input").press("Enter")
    expect(cell).to_contain_text("my copy.ipynb: 1 of ")
    with page.expect_download() as download:
        cell.get_by_role("link", name=f"{NAME}.ipynb").click()
    page.screenshot(path=lab.home / "submit.png")
    expect(cell).not_to_contain_text("Reading your answers")
    handed_in = read_notebook(download.value.path())
    assert cells.collaborators(handed_in) == ["Ada Quill"]
    assert answer in [cell["source"] for cell in handed_in["cells"]]

    cell = run_new_cell(page, "rlcourse.new_exam(seed=7)")
    expect(cell.get_by_role("link", name="practice_exam_7.ipynb")).to_be_visible()
    command(page, "docmanager:save-all")
    expect(page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)
    command(page, "application:close-all")
    stored = (lab.folder / "START_HERE.ipynb").read_bytes()
    open_file(page, "START_HERE.ipynb")
    shown = page.locator(".rlcourse-progress")
    expect(shown).to_contain_text("Go on with my copy, at ")
    expect(shown.get_by_role("row").last).to_contain_text("1 of ")
    page.screenshot(path=lab.home / "morning.png")
    assert (lab.folder / "START_HERE.ipynb").read_bytes() == stored
    shown.get_by_role("link").first.click()
    expect(page.locator(".jp-NotebookPanel:visible h1")).not_to_be_in_viewport()


def test_an_older_start_page_shows_progress_too(lab):
    old = {"cells": [], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    (lab.folder / "old").mkdir()
    (lab.folder / "old" / "START_HERE.ipynb").write_text(json.dumps(old))
    (lab.folder / "old" / "a.ipynb").write_bytes((lab.folder / "02_planning.ipynb").read_bytes())
    served = lab.page.request.get(lab.address("api/contents/old/START_HERE.ipynb")).json()
    assert "Begin with a." in served["content"]["cells"][0]["outputs"][0]["data"]["text/plain"]


def test_the_terminal_finds_rlcourse_and_starts_no_second_server(lab):
    page = lab.page
    open_file(page, "START_HERE.ipynb")
    command(page, "terminal:create-new", cwd="")
    page.wait_for_function(
        "jupyterapp.shell.currentWidget?.content.session?.connectionStatus == 'connected'"
    )
    (lab.folder / "03_prediction.ipynb").unlink()
    page.evaluate(
        "line => jupyterapp.shell.currentWidget.content.session.send("
        "{type: 'stdin', content: [line]})",
        "rlcourse lab > ~/partial 2>&1; mv ~/partial ~/said\n",
    )
    for _ in range(600):
        if not (lab.home / "said").exists():
            page.wait_for_timeout(200)
    assert "has it open already" in (lab.home / "said").read_text()
    assert (lab.folder / "03_prediction.ipynb").exists()
