"""The sheet of notes, as a student edits, keeps and prints it."""

import json
import shutil
import subprocess

import pytest
from playwright.sync_api import expect

from rlcourse.commands.workspace import NOTEBOOKS, copy_missing
from rlcourse.notes import SAVED, SHEET, NotesFile, edit_notes, read_notes
from tests.support import browser
from tests.support.accessibility import violations
from tests.support.courses import ROOT

TYPED = r"If a<b & c>d then $x_1^2$ </main> &amp; <script> \frac{1}{2}"
FIRST_SHEET = ROOT / "tests/exams/frozen" / SHEET  # students edited this one as text


def test_a_sheet_that_was_edited_as_text_is_taken_over_and_never_changed(tmp_path):
    own = '<p class="mine">γ<x and y<sub>1</sub></p><img src=x onerror=alert(1)>'
    edited = FIRST_SHEET.read_text("utf-8").replace("<p></p>", own)
    edited = edited.replace("10pt", "9.5pt").replace("</main>", "</main>below the frame")
    (tmp_path / SHEET).write_text(edited, "utf-8")
    copy_missing(tmp_path)
    file = NotesFile(tmp_path)
    assert "<p>γ&lt;x and y<sub>1</sub></p>&lt;img src=x onerror=alert(1)>" in file.notes.html
    assert file.notes.html.rstrip().endswith("below the frame") and file.notes.size == 9.5
    file.save(file.notes._replace(size=8.5, version="1"))
    assert NotesFile(tmp_path).notes == file.notes
    assert (tmp_path / SHEET).read_text("utf-8") == edited


def test_notes_that_were_saved_elsewhere_are_not_overwritten(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first, second = edit_notes().children, edit_notes().children
    for (from_page, *_), text in ((first, "earlier"), (second, "later")):
        from_page.value = json.dumps({"html": text, "size": "10", "version": text})
    assert read_notes(tmp_path / SAVED).html == "earlier"
    receipt = json.loads(second[1].value)
    assert receipt["failed"] and "changed elsewhere" in receipt["message"]


def test_a_file_of_that_name_with_no_notes_is_named_and_kept(tmp_path):
    (tmp_path / SAVED).write_text("My shopping")
    with pytest.raises(ValueError, match="my_notes.html holds no notes"):
        NotesFile(tmp_path)


@pytest.fixture(scope="module")
def page():
    with browser.chromium(1200, 1000) as page:
        yield page


def in_a_browser(test):
    return pytest.mark.slow(pytest.mark.xdist_group("notes")(test))


def type_at_the_end(sheet, text):
    sheet.locator("main p").last.click()
    sheet.locator("main").press("Control+End")
    sheet.locator("main").press_sequentially(text)


def printed(page, size):
    """The text on each page of a PDF, with no white space."""
    command = ["pdftotext", "-raw", "-", "-"]
    done = subprocess.run(command, input=page.pdf(format=size), capture_output=True, check=True)
    return ["".join(text.split()) for text in done.stdout.decode().split("\f")[:-1]]


def run_all(page):
    page.wait_for_function(
        """() => { const open = jupyterapp.shell.currentWidget?.sessionContext;
        return open?.path == 'notes_sheet.ipynb' && open.session?.kernel?.status == 'idle' }"""
    )
    browser.command(page, "notebook:run-all-cells")
    sheet = page.frame_locator("iframe[title='Your sheet of notes']")
    expect(sheet.get_by_role("button", name="Print")).to_be_visible()
    return sheet


@in_a_browser
def test_from_the_start_page_to_paper(page, tmp_path):
    copy_missing(tmp_path)
    with browser.jupyter_server([browser.BIN / "jupyter-lab"], tmp_path) as address:
        browser.open_notebook(page, address, "START_HERE")
        page.get_by_role("link", name="sheet", exact=True).click()
        sheet = run_all(page)
        type_at_the_end(sheet, TYPED)
        expect(sheet.locator("#saving")).to_have_text(f"Saved in {SAVED}.")
        sheet.locator("main").evaluate("() => { onbeforeprint = () => { top.printed = true } }")
        sheet.get_by_role("button", name="Print").click()
        page.wait_for_function("window.printed")

        browser.command(page, "docmanager:save")
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        type_at_the_end(sheet, " late")
        expect(sheet.locator("#saving")).to_contain_text("Not saved")
        expect(sheet.locator("#saving")).to_be_in_viewport()
        browser.open_notebook(page, address, "notes_sheet")  # which loads JupyterLab afresh
        sheet = run_all(page)
        expect(sheet.locator("main p").last).to_have_text(f"{TYPED} late")
        expect(sheet.locator("#saving")).to_have_text(f"Saved in {SAVED}.")
        expect(sheet.locator("#other-edits")).to_be_hidden()

        page.goto(address(f"files/{SAVED}"))  # a sandbox, where an edit would be lost
        expect(page.locator("#saving")).to_contain_text("notes_sheet.ipynb")
        assert not page.locator("main").evaluate("main => main.isContentEditable")
        (only_page,) = printed(page, "A4")
    assert f"{TYPED} late".replace(" ", "") in only_page and "Midtermnotes" not in only_page
    assert (tmp_path / SHEET).read_bytes() == (NOTEBOOKS / SHEET).read_bytes()


@in_a_browser
def test_from_disk_edits_outlive_the_page_and_go_into_a_copy(page, tmp_path):
    shutil.copy(NOTEBOOKS / SHEET, tmp_path)
    page.goto((tmp_path / SHEET).as_uri())
    assert violations(page) == []
    type_at_the_end(page, TYPED)
    page.get_by_role("button", name="γ").click()
    page.get_by_label("Text size").fill("9")
    page.reload()
    expect(page.locator("main p").last).to_have_text(f"{TYPED}γ")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download a copy").click()
    download.value.save_as(tmp_path / download.value.suggested_filename)
    assert NotesFile(tmp_path).notes.size == 9
    page.goto((tmp_path / SAVED).as_uri())
    expect(page.locator("main p").last).to_have_text(f"{TYPED}γ")
    expect(page.get_by_role("button", name="γ")).to_have_count(1)

    type_at_the_end(page, " in the browser")
    file = NotesFile(tmp_path)
    file.save(file.notes._replace(html="<p>In the notebook</p>", version="newer"))
    page.reload()
    expect(page.locator("main")).to_have_text("In the notebook")
    assert violations(page) == []
    with page.expect_download() as download:
        page.get_by_role("button", name="Download them").click()
    assert "γ in the browser" in read_notes(download.value.path()).html
    page.get_by_role("button", name="Discard them").click()
    page.reload()
    expect(page.locator("#other-edits")).to_be_hidden()


@in_a_browser
def test_it_fits_on_one_side_until_it_says_not_and_nothing_is_cut(page, tmp_path):
    shutil.copy(NOTEBOOKS / SHEET, tmp_path)
    page.goto((tmp_path / SHEET).as_uri())
    type_at_the_end(page, "W" * 80)  # wider than a column
    assert page.locator("#fit").inner_text().startswith("Fits")
    for _ in range(200):
        page.keyboard.insert_text("\nline")
        if page.locator("#fit").inner_text().startswith("Too long"):
            break
    assert violations(page) == []
    for _ in "\nline":
        page.keyboard.press("Backspace")
    assert page.locator("#fit").inner_text().startswith("Fits")
    assert [len(printed(page, size)) for size in ("A4", "Letter")] == [1, 1]

    page.keyboard.insert_text("".join(f"\nextra{number}." for number in range(60)))
    assert page.locator("#fit").inner_text().startswith("Too long")
    for size in ("A4", "Letter"):
        text = "".join(printed(page, size))
        assert "W" * 80 in text and all(f"extra{number}." in text for number in range(60))
