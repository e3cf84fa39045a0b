"""What a student finds on coming back to a notebook, in a JupyterLab that we did not launch."""

import nbformat
import pytest
from nbconvert import HTMLExporter
from playwright.sync_api import expect

from tests.support.accessibility import violations
from tests.support.browser import BIN, chromium, command, jupyter_server, open_notebook

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("coming_back")]

SLIDER = """import matplotlib.pyplot as plt
from rlcourse.widgets import explore

def draw(slope):
    plt.plot([0, slope])
    plt.title(f"A slope of {slope}")

explore(draw, slope=[1, 2, -3])"""
BOARD = """import time
from rlcourse.boards import play_against
from rlcourse.envs.games import InARow

play_against(InARow(), lambda state: time.sleep(%s) or state.index("."))"""
BAR = """from rlcourse.experiments import over_seeds

naps = over_seeds({"nap": lambda rng: time.sleep(0.4) or 0}, 4)"""


class Lab:
    def __init__(self, page, address, folder):
        self.page, self.address, self.folder = page, address, folder

    def open(self, name, *cells):
        """Open a notebook in place of the last. With cells, it is written first."""
        if cells:
            made = [nbformat.v4.new_code_cell(c) if isinstance(c, str) else c for c in cells]
            kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
            notebook = nbformat.v4.new_notebook(cells=made, metadata=kernel)
            nbformat.write(notebook, self.folder / f"{name}.ipynb")
        if self.page.url == "about:blank":
            return open_notebook(self.page, self.address, name)
        self.close()
        command(self.page, "docmanager:open", path=f"{name}.ipynb")
        self.page.wait_for_function(
            "jupyterapp.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
        )

    def close(self):
        """Save the notebook, end its kernel and close it."""
        self.page.evaluate("""async () => { const panel = jupyterapp.shell.currentWidget;
            if (!panel?.context) return;
            await panel.context.save(); await panel.sessionContext.shutdown(); panel.dispose() }""")

    def kernel(self, action):
        self.page.evaluate(
            f"jupyterapp.shell.currentWidget.sessionContext.session.kernel.{action}()"
        )


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    with jupyter_server([BIN / "jupyter-lab"], folder) as address, chromium(height=1700) as page:
        yield Lab(page, address, folder)


def expect_last_views(page, picture):
    """The slider at its end and the board after one move, each once, and how to wake them."""
    shown = page.get_by_role("img", name="A slope of -3")
    expect(shown).to_have_count(1)
    assert shown.evaluate("image => image.naturalWidth") > 100
    assert shown.get_attribute("src").endswith(picture)
    expect(page.get_by_role("cell")).to_have_text([mark.strip(".") for mark in "O...X...."])
    for purpose in ("use the sliders", "play"):
        expect(page.get_by_text(f"this one to {purpose}.")).to_be_visible()
    text = page.locator("body").inner_text()
    assert "widget:" not in text and "Loading widget" not in text and "Running for" not in text


def test_the_last_view_outlives_the_kernel(lab):
    page = lab.page
    lab.open("views", SLIDER, BOARD % 0, BAR)
    command(page, "notebook:run-all-cells")
    handle = page.get_by_role("slider", name="slope")
    handle.focus()
    for slope in ("2", "-3"):  # the handle must keep the focus as the picture changes
        page.keyboard.press("ArrowRight")
        expect(page.get_by_role("img", name=f"A slope of {slope}")).to_have_count(1)
        expect(handle).to_have_attribute("aria-valuetext", slope)
    page.get_by_role("button", name="Row 2, column 2: empty").press("Enter")
    expect(page.get_by_text("Your move.", exact=True).locator("visible=true")).to_have_count(1)
    notes = page.get_by_text("Run the cells above").locator("visible=true")
    expect(notes).to_have_count(0)
    assert violations(page.locator(".rlcourse-live")) == []
    page.screenshot(path=lab.folder / "live.png")

    lab.kernel("restart")
    expect(notes).to_have_count(2)
    expect(page.get_by_role("img", name="A slope of -3")).to_have_count(1)
    page.screenshot(path=lab.folder / "restarted.png")

    lab.open("views")
    saved = nbformat.read(lab.folder / "views.ipynb", 4)
    picture = saved.cells[0].outputs[0].data["image/png"].strip()
    expect(page.get_by_text("model not found")).to_have_count(2)  # JupyterLab's, and hidden
    expect_last_views(page, picture)
    page.screenshot(path=lab.folder / "reopened.png")

    saved.cells[0].source += "\n# Changed elsewhere, so that nobody has signed it."
    lab.open("untrusted", *saved.cells)
    expect_last_views(page, picture)
    assert not page.locator(".jp-OutputArea style").count()
    page.screenshot(path=lab.folder / "untrusted.png")

    export = page.context.browser.new_page()
    export.route("**/*", lambda route: route.abort())
    export.set_content(HTMLExporter().from_notebook_node(saved)[0])
    expect_last_views(export, picture)
    export.screenshot(path=lab.folder / "exported.png", full_page=True)
    export.close()


def test_a_board_takes_one_move_at_a_time_and_survives_an_interrupt(lab):
    page = lab.page
    lab.open("board", BOARD % "1 if state.count('X') == 1 else 100")
    command(page, "notebook:run-all-cells")
    cells, status = page.locator(".widget-gridbox button"), page.locator(".widget-label:visible")
    expect(status).to_have_text("Your move. Click a cell.")
    cells.evaluate_all("buttons => { buttons[4].click(); buttons[8].click() }")
    expect(status).to_have_text("Your move.")
    cells.nth(2).click()  # had the second click counted, this one would come too early
    expect(cells).to_have_text([mark.strip(".") for mark in "O.X.X...."])
    lab.kernel("interrupt")
    expect(status).to_have_text("Interrupted, so your move was taken back. Your move.")
    expect(cells).to_have_text([mark.strip(".") for mark in "O...X...."])
