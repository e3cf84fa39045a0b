"""Lesson 12's board, clicked in real JupyterLab."""

import nbformat
import pytest
from playwright.sync_api import expect

from tests.support.browser import BIN, chromium, command, jupyter_server, open_notebook

AGAINST_THE_FIRST_FREE_CELL = """from rlcourse.boards import play_against
from rlcourse.envs.games import InARow

play_against(InARow(), lambda state: state.index("."))"""


@pytest.mark.slow
def test_a_game_is_won_by_clicking_and_the_agent_opens_the_next(tmp_path):
    notebook = nbformat.v4.new_notebook(
        cells=[nbformat.v4.new_code_cell(AGAINST_THE_FIRST_FREE_CELL)],
        metadata={"kernelspec": {"name": "python3", "display_name": "Python 3"}},
    )
    nbformat.write(notebook, tmp_path / "board.ipynb")
    with jupyter_server([BIN / "jupyter-lab"], tmp_path) as address, chromium() as page:
        open_notebook(page, address, "board")
        command(page, "notebook:run-all-cells")
        cells, status = page.locator(".widget-gridbox button"), page.locator(".rlcourse-status")

        def expect_board(state, message):
            expect(cells).to_have_text([mark.strip(".") for mark in state])
            expect(status).to_have_text(message)

        expect_board(".........", "Your move. Click a cell.")
        for cell, state, message in [
            (4, "O...X....", "Your move."),
            (2, "OOX.X....", "Your move."),
            (6, "OOX.X.X..", "You win."),
        ]:
            cells.nth(cell).click()
            expect_board(state, message)
        expect(cells.last).to_be_disabled()
        page.screenshot(path=tmp_path / "won.png")

        page.get_by_role("button", name="New game as O").click()
        expect_board("X........", "Your move.")
        expect(cells.last).to_be_enabled()
