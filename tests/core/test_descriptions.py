"""A figure's text alternative says what the figure shows."""

import base64
import io

import matplotlib.pyplot as plt
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from rlcourse import MDP, boards, plots
from rlcourse.envs.grids import four_by_three
from rlcourse.plots import screens, taxi
from rlcourse.plots.showing import picture_bundle


@pytest.fixture(autouse=True)
def closed_figures():
    yield
    plt.close("all")


def words():
    return plots.describe(plt.gcf())


def test_a_curve_has_its_labels_its_ends_and_its_peak():
    heights = np.arange(101.0)
    heights[10] = 500
    plots.curves({"TD": heights}, xlabel="step", ylabel="error", title="T", reference={"best": 3})
    assert words() == (
        "Line chart “T”. x: step. y: error. Line “TD” starts with 0 at 0, passes 25 at 25, "
        "50 at 50, 75 at 75, and ends with 100 at 100; highest 500 at 10. "
        "Horizontal line “best” at 3."
    )


def test_bars_have_their_names_and_values():
    plots.bars({"a": [1, 3], "b": -0.5}, ylabel="score")
    assert words() == "Bar chart. y: score. 2 bars. a: 2; b: −0.5. The 2 runs of “a” give 1 to 3."


def test_a_grid_has_its_walls_values_and_arrows():
    mdp = four_by_three()
    policy = np.full(mdp.n_states, mdp.layout.moves.index("U"))
    plots.grid(mdp, np.arange(mdp.n_states), policy)
    assert "3 rows and 4 columns" in words()
    assert "Row 1: 4 up; wall; 6 up;" in words()


def test_a_graph_has_its_edges():
    P = np.array([[[0.25, 0.75]], [[0, 1]]])
    plots.graph(MDP(P, np.array([[[0, 2]], [[0, 0]]]), 0.9))
    assert "to state 1 with chance 0.75 and reward 2." in words()


def test_a_board_has_its_marks_and_numbers():
    boards.draw_board("X...O....", {1: 0.5})
    assert "Row 0: X; empty, 0.5; empty. Row 1: empty; O; empty." in words()


@pytest.mark.parametrize(
    "draw, said",
    [
        (lambda: plt.barh(["a", "b"], [1, 2]), "a: 1; b: 2."),
        (lambda: plt.hist([0, 0, 3], bins=[0, 2, 4]), "0 to 2: 2; 2 to 4: 1."),
        (lambda: plt.bar(np.arange(2) - 0.2, [5, 6], 0.4), "0: 5; 1: 6."),
        (lambda: plt.errorbar(["a"], [2], [1]), "Values: 2, with error bars 1 to 3 at a."),
        (lambda: plt.scatter(range(20), -np.arange(20)), "correlation −1."),
        (lambda: plt.imshow([[1, 2], [3, 4]]), "Row 0: 1; 2. Row 1: 3; 4."),
        (lambda: plt.imshow(np.arange(200).reshape(10, 20)), "highest at (19, 9)"),
        (lambda: plt.pcolormesh(np.arange(200).reshape(10, 20)), "highest at (19.5, 9.5)"),
        (lambda: plt.plot([0, 1, 0], [0, 1, 2]), "Path from (0, 0) to (0, 2)"),
        (lambda: plt.plot([1, np.nan, np.inf]), "It lacks 2 values"),
        (lambda: plt.fill_between([1, 2], 3, 4), "over x 1 to 2 and y 3 to 4."),
        (lambda: plt.axvspan(2, 5), "over x 2 to 5"),
        (lambda: plt.axvline(2), "Vertical line at 2."),
        (lambda: plt.pie([1, 3]), "75%"),
        (lambda: plt.stairs([4, 7]), "4 at 0, 7 at 1"),
        (lambda: plt.contour([[0, 1], [1, 2]], levels=[1]), "Contours at 1."),
        (lambda: plt.boxplot([1, 2, 9]), "9 at 1"),
        (lambda: plt.subplots(1, 2), "Panel 2: Chart. Nothing is drawn on it."),
        (lambda: screens.cart_and_pole([1, 0, -np.pi / 6, 0]), "30 degrees to the left"),
        (lambda: screens.rod([0, 1, 0]), "90 degrees to the left"),
        (lambda: screens.pixels([0, 0, 0, 0, 1, 1], 3), "in row 1, column 1 to 2."),
        (lambda: taxi.draw_taxi(((1 * 5 + 2) * 5 + 4) * 4), "column 2. The passenger is in the"),
    ],
)
def test_other_kinds_of_picture(draw, said):
    draw()
    assert said in words()


def test_given_words_stand_for_what_was_drawn_before_them():
    plt.plot([1, 2], label="earlier")
    plots.describe_as(plt.gca(), "A loop.")
    plt.axhline(4)
    plt.title("Later")
    assert words() == "“Later”. A loop. Horizontal line at 4."


def test_a_crowded_figure_gets_a_text_of_bounded_length():
    plt.plot(np.random.default_rng(0).random((50, 200)))
    assert "170 more marks" in words() and len(words()) < 6000


@given(st.lists(st.floats(-1e100, 1e100) | st.sampled_from([np.nan, np.inf]), max_size=40))
def test_any_values_can_be_put_into_words(values):
    plt.close("all")
    plt.plot(values)
    plt.scatter(values, values)
    assert "nan" not in words()


def test_both_copies_of_a_picture_are_smaller_than_it_and_look_the_same():
    runs = np.random.default_rng(0).random((3, 5, 100)).cumsum(axis=2)
    original = io.BytesIO()
    plots.curves(dict(zip("abc", runs)), xlabel="x", ylabel="y").figure.savefig(original)
    bundle = picture_bundle(Image.open(original), '"><script>')
    assert "<script" not in bundle["text/html"]
    assert sum(map(len, bundle.values())) < len(base64.b64encode(original.getvalue()))
    copy = io.BytesIO(base64.b64decode(bundle["image/png"]))
    before, after = (np.array(Image.open(png).convert("RGB"), int) for png in (original, copy))
    assert abs(before - after).max() <= 16  # of 255, which the eye does not notice
