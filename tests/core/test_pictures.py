import gc
import io
import weakref

import matplotlib.pyplot as plt
import numpy as np
import pytest

from rlcourse import experiments, plots, truth, widgets
from rlcourse.envs import grids, stories


@pytest.fixture(autouse=True)
def no_figures_left():
    yield
    plt.close("all")


def test_a_grid_writes_each_value_in_its_cell():
    mdp = grids.five_by_five()
    ax = plots.grid(mdp, truth.optimal_values(mdp))
    written = {text.get_position(): text.get_text() for text in ax.texts}
    assert [written[0, 1], written[1, 2], written[4, 4]] == ["5", "−5", "−2"]


def test_a_graph_has_a_label_for_each_outcome():
    labels = {text.get_text() for text in plots.graph(stories.delivery_robot()).texts}
    assert {"0.5: +4", "0.75: +4", "0.25: −8", "1: −1", "2\nflat"} <= labels


def test_seeds_are_drawn_as_a_mean_in_a_band():
    runs = experiments.over_seeds({"a": lambda rng: rng.random(4)}, 3)
    assert runs["a"][2].tolist() == np.random.default_rng(2).random(4).tolist()
    ax = plots.curves(runs, xlabel="x", ylabel="y", smooth=2)
    mean = runs["a"].mean(axis=0)
    assert ax.lines[0].get_ydata() == pytest.approx((mean[1:] + mean[:-1]) / 2)
    assert len(ax.collections) == 1


@pytest.mark.parametrize(("height", "levels"), [(2, []), (-2, [0]), ([-1, 5], [0])])
def test_bars_mark_zero_when_something_is_below_it(height, levels):
    ax = plots.bars({"a": 1, "b": height}, ylabel="y")
    assert [line.get_ydata()[0] for line in ax.lines] == levels


def test_a_log_axis_is_labelled_in_plain_numbers():
    ax = plots.curves({"a": [1, 1000]}, xlabel="x", ylabel="y", log="y")
    assert ax.yaxis.get_major_formatter()(100) == r"$\mathdefault{100}$"


def test_a_slider_draws_each_picture_once():
    drawn = []
    explorer = widgets.Explorer(lambda k: drawn.append(k) or plt.plot([0, k]), {"k": [1, -1]})
    first = explorer.image.value
    explorer.sliders["k"].value = -1
    assert explorer.image.value != first
    explorer.sliders["k"].value = 1
    assert (drawn, explorer.image.value, plt.get_fignums()) == ([1, -1], first, [])


def test_a_slider_frees_its_figures_and_keeps_margins_that_were_set():
    figures, lefts = [], []

    def draw(left):
        figures.append(weakref.ref(plt.gcf()))
        plt.subplots_adjust(left=left)
        plt.plot([0, 1])[0].axes.set_facecolor("black")

    explorer = widgets.Explorer(draw, {"left": [0.25, 0.5]})
    for index in (0, 1):
        explorer.sliders["left"].index = index
        row = plt.imread(io.BytesIO(explorer.image.value))[100, :, 0]
        lefts.append(1 - (row < 0.1).mean() - 0.1)  # the right margin is 0.1
    assert lefts == pytest.approx([0.25, 0.5], abs=0.03)
    assert [figure() for figure in figures] == [None, None] and gc.get_freeze_count() == 0


def test_a_slider_leaves_an_open_figure_alone():
    figure, ax = plt.subplots()
    widgets.Explorer(lambda k: plt.plot([0, k]), {"k": [1]})
    assert not ax.lines and plt.get_fignums() == [figure.number]
    plt.close(figure)


def test_a_slider_can_start_part_of_the_way_along(monkeypatch):
    shown, drawn = [], []
    monkeypatch.setattr(widgets, "display", shown.append)
    widgets.explore(lambda k, n: drawn.append((k, n)), k=[5, 6, 7], n=[1, 2], start={"k": 6})
    assert drawn == [(6, 1)] and shown[0].sliders["k"].index == 1


def test_watch_has_a_frame_for_each_state(monkeypatch):
    shown = []
    monkeypatch.setattr(widgets, "display", shown.append)
    widgets.watch(grids.five_by_five().replace(start=15).env(), lambda state: 0)
    assert len(shown[0].sliders["step"].options) == 4


def test_ordinary_matplotlib_code_still_works():
    for draw_first in (plt.figure, lambda: plots.bars({"a": 1}, ylabel="b")):
        draw_first()
        plt.imshow(np.eye(3))
        plt.colorbar()
        plt.tight_layout()
        plt.close("all")
    assert len(plt.rcParams["axes.prop_cycle"]) == len(plt.rcParamsDefault["axes.prop_cycle"])
    figure = plt.figure()
    figure.subplots_adjust(left=0.4)
    ax = figure.add_subplot()
    figure.canvas.draw()
    assert ax.get_position().x0 == pytest.approx(0.4)
