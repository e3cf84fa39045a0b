"""What a student finds on coming back to a notebook, in a JupyterLab that we did not launch."""

import copy
import shutil

import nbformat
import pytest
from nbconvert import HTMLExporter
from playwright.sync_api import expect

from tests.support.accessibility import violations
from tests.support.browser import BIN, chromium, command, jupyter_server, open_notebook
from tests.support.lessons import LESSONS, ROOT

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("coming_back")]

PLANNING = LESSONS["02_planning"]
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
PLAYER = """import gymnasium
import matplotlib.pyplot as plt
from rlcourse.widgets import watch

watch(gymnasium.make("Pendulum-v1"), lambda seen: [0.0], plt.plot, max_steps=101)"""
SLOW_DEMO = """import time

if ready():
    runs = []
    for seed in range(1000):
        runs.append(seed)
        print("running", flush=True)
        time.sleep(100)"""
NEXT_DEMO = "if ready():\n    print(runs[5])"


class Lab:
    def __init__(self, page, address, folder):
        self.page, self.address, self.folder = page, address, folder

    def open(self, name, *cells):
        """Open a notebook in place of the last. With cells, it is written first."""
        if cells:
            made = [nbformat.v4.new_code_cell(c) if isinstance(c, str) else c for c in cells]
            notebook = nbformat.v4.new_notebook(cells=made, metadata=PLANNING.student.metadata)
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

    def run(self, index):
        """Start a cell, and return it."""
        self.page.evaluate(
            """index => { jupyterapp.shell.currentWidget.content.activeCellIndex = index;
            jupyterapp.commands.execute("notebook:run-cell") }""",
            index,
        )
        return self.page.locator(".jp-Notebook .jp-Cell").nth(index)

    def kernel(self, action):
        self.page.evaluate(
            f"jupyterapp.shell.currentWidget.sessionContext.session.kernel.{action}()"
        )


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    # An editable install may be older than the startup file, so the kernel is given today's.
    startup = folder / "ipython/profile_default/startup"
    startup.mkdir(parents=True)
    shutil.copy(ROOT / "rlcourse/advice/startup.py", startup)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("IPYTHONDIR", str(folder / "ipython"))
        with jupyter_server([BIN / "jupyter-lab"], folder) as address, chromium(900, 1700) as page:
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


def test_a_player_that_skips_frames_still_ends_on_the_last(lab):
    page = lab.page
    lab.open("player", PLAYER)
    lab.run(0)
    page.get_by_role("slider", name="step").press("End")
    expect(page.get_by_role("img", name="step 101,")).to_have_count(1)
    for step in (100, 99, 98):
        page.keyboard.press("ArrowLeft")
        expect(page.get_by_role("img", name=f"step {step},")).to_have_count(1)
    page.get_by_role("button", name="Play or pause").press("Enter")
    expect(page.get_by_role("img", name="step 101,")).to_have_count(1)
    assert violations(page.locator(".rlcourse-live")) == []
    lab.close()
    still = nbformat.read(lab.folder / "player.ipynb", 4).cells[0].outputs[0].data["text/html"]
    assert "step 101," in still and "this one to play the episode." in still


def test_a_lesson_says_what_to_do_and_a_double_click_opens_one_hint(lab):
    page, lesson = lab.page, PLANNING.student["cells"]
    imports = next(cell for cell in lesson if cell["cell_type"] == "code")
    ids = [cell["id"] for cell in lesson]
    exercise = lesson[ids.index("q_values") :][:4]  # with its check and two hints
    choice, its_check = copy.deepcopy(lesson[ids.index("starting_values") :][:2])
    choice["source"] = choice["source"].replace("...", "b")
    lab.open("lesson", imports, *exercise, SLOW_DEMO, NEXT_DEMO, choice, its_check)
    for index, name in [(1, "MDP"), (2, "check")]:
        card = lab.run(index).locator(".rlcourse-card")
        expect(card).to_contain_text(f"This cell needs {name}. Run the cells above it first.")

    page.get_by_text("Hint 1", exact=True).dblclick()
    expect(page.locator(".cm-line:visible", has_text="Fix one state and one")).to_have_count(1)
    assert "With loops" in exercise[3]["source"]
    assert "With loops" not in page.locator(".jp-Notebook").inner_text()
    page.screenshot(path=lab.folder / "too_early.png")

    lab.run(0)
    expect(lab.run(5).locator(".jp-OutputArea")).to_contain_text("running")
    lab.kernel("interrupt")
    expect(page.get_by_text("This cell was interrupted")).to_be_visible()
    waiting = lab.run(6).locator(".jp-OutputArea")
    expect(waiting).to_contain_text("This cell is waiting for one that was interrupted")
    assert "Error" not in waiting.inner_text()

    lab.run(7)
    expect(lab.run(8)).to_contain_text("starting_values is right.")
    page.screenshot(path=lab.folder / "interrupted.png")
