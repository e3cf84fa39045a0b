"""Lesson 05's solutions against independently known answers, its messages, and its claims."""

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from numpy.testing import assert_allclose

from rlcourse import Transition, check, truth
from rlcourse.envs import approximation_tasks as tasks
from rlcourse.envs.experience import sample_episodes, sample_steps
from rlcourse.envs.prediction_tasks import random_walk
from rlcourse.exercises.random_cases import path
from tests.support.lessons import LESSONS, reference, solutions, solved

S = solutions("05_approximation")


def test_baird():
    known, tolerance = reference("sb-baird")
    mdp, X, w = tasks.baird()
    assert_allclose(truth.policy_values(mdp, [0] * 7), 0)
    steps = [Transition(s, 0, 0, int(mdp.P[s, 0].argmax()), False) for s in range(7)]
    for sweep in range(1, 1001):
        w = np.mean(
            [S["semi_gradient_td"](w, X, [step], 0.01, mdp.gamma) for step in steps], axis=0
        )
        if sweep in (1, 1000):
            assert_allclose(w, known[f"w_sweep_{sweep}"], atol=tolerance)


def test_bairds_weights_stop_growing_before_the_updates_are_on_policy():
    mdp, X, _ = tasks.baird()

    def growth_rate(share):
        d = np.array([(1 - share) / 6] * 6 + [share])
        return np.linalg.eigvals(X.T @ np.diag(d) @ (mdp.gamma * mdp.P[:, 0] @ X - X)).real.max()

    rates = [growth_rate(share) for share in (1 / 7, 0.3, 0.5, 0.7, 0.855)]
    assert rates == sorted(rates, reverse=True) and rates[-1] > 1e-4
    assert all(growth_rate(share) < 1e-9 for share in (0.865, 0.9, 1))


def test_the_bound_is_attained():
    known, tolerance = reference("linear-td-bound")
    mdp, X = tasks.six_cycle()
    P, V = mdp.P[:, 0], truth.policy_values(mdp, [0] * 6)
    d = S["stationary_distribution"](P)
    w_mc = np.linalg.lstsq(X, V)[0]
    w_td = S["td_fixed_point"](X, P, mdp.R[:, 0, 0], d, mdp.gamma)
    mc, td = (S["msve"](w, X, V, d) for w in (w_mc, w_td))
    found = dict(V=V, w_mc=w_mc, w_td=w_td, msve_mc=mc, msve_td=td, ratio=td / mc)
    for key, value in known.items():
        assert_allclose(found[key], value, atol=tolerance, err_msg=key)
    steps = sample_steps(mdp, 12_000, np.random.default_rng(0))
    learnt = S["semi_gradient_td"](np.zeros(1), X, steps, 0.001, mdp.gamma)
    assert_allclose(learnt, known["w_td"], atol=0.005)


def test_one_hot_features_are_a_table():
    tabular, rng = solutions("03_prediction"), np.random.default_rng(0)
    V, (episode,) = rng.normal(size=7), sample_episodes(random_walk(5), 1, rng)
    for linear, table in (("gradient_mc", "mc_incremental"), ("semi_gradient_td", "td_zero")):
        expected = tabular[table](V, episode, 0.3, 0.9)
        assert_allclose(S[linear](V, np.eye(7), episode, 0.3, 0.9), expected)


def test_the_examples_worked_by_hand():
    tiles = S["tile_features"](np.array([0.3, 0.6]), 2, 2).reshape(2, 3, 3)
    assert np.argwhere(tiles).tolist() == [[0, 0, 1], [1, 1, 1]]
    X = np.array([[2, 1]])
    w = S["gradient_mc"]([1, 2], X, path([0, 0], [10]), 0.1, 1)
    assert X[0] @ w == pytest.approx(S["one_linear_update"])
    X = np.array([[1], [2]])
    up, down = (
        S["semi_gradient_td"]([10], X, [s], 0.1, 0.9)[0] for s in path([0, 1, 0], [0, 0], False)
    )
    assert up == pytest.approx(S["weight_after_one_bad_step"])
    assert S["semi_gradient_td"]([10], X, path([0, 1, 0], [0, 0]), 0.1, 0.9)[0] < 10
    assert 11 / 15 * up + 4 / 15 * down == pytest.approx(10)


def test_tasks_are_gymnasium_environments():
    noisy, _ = tasks.noisy_cycle(np.random.default_rng(0), 0.5)
    for mdp in (tasks.help_desk(), tasks.six_cycle()[0], tasks.baird()[0], noisy):
        check_env(mdp.env(), skip_render_check=True)


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("gradient_mc", "So w gains 0.1 × (6 - 4) × [2, 1], and is [1.4, 2.2]"),
        ("semi_gradient_td", "Its target is 7 + 0.5 × (-2) = 6"),
        ("linear_sarsa", "Your last step took action"),
    ],
)
def test_an_unlisted_mistake_gets_a_walk_through(name, line):
    answers = LESSONS["05_approximation"].answers
    source = answers.sources[name].replace("error * x", "error * x**3")
    result = check(answers.variant(name, source), name, show=False)
    assert (result.status, result.mistake) == ("failed", "right only for one-hot features")
    assert line in str(result)


def test_an_eigenvector_may_keep_its_complex_dtype():
    def answer(P):
        values, vectors = np.linalg.eig(P.T)
        vector = vectors[:, abs(values - 1).argmin()].astype(complex)
        return vector / vector.sum()

    assert check(answer, "stationary_distribution", show=False).passed


@pytest.mark.slow
def test_what_the_text_says_of_fits():
    lesson = solved("05_approximation")
    assert set(lesson["spreads"][1].flat) == {0, 1}
    spread = lesson["spreads"][16]
    assert abs(spread[21 + 5, 26 + 5] - spread[21 + 5, 26 - 5]) > 0.2
    assert spread[21, 26] > spread[24, 26] > spread[28, 26] > spread[35, 26] == 0
    assert lesson["desk_shares"][:5].sum() > 0.8
    errors = abs(lesson["line"] @ lesson["desk_fits"]["weighted by d"] - lesson["desk_values"])
    assert errors[:5].max() < 1.2 and errors[10:].min() > 2.5

    X, V, d = lesson["groups"][1:-1], lesson["walk_values"], lesson["walk_shares"]
    best = lesson["best_weights"](X, V, d)
    assert_allclose(V[-3:], [0.625, 0.75, 0.875])
    assert round(best[-1], 2) == 0.71
    (mc,), (td,) = lesson["mc_runs"].values(), lesson["td_runs"].values()
    assert_allclose(mc[:, -1].mean(axis=0), best, atol=0.04)
    assert_allclose(td[:, -1].mean(axis=0), lesson["walk_fixed_point"], atol=0.02)
    assert lesson["walk_fixed_point"][-1] / best[-1] == pytest.approx(0.5, abs=0.05)
    assert td[:, -1, 2].std() < mc[:, -1, 2].std() / 2
    mc_error, td_error = (np.mean([S["msve"](w, X, V, d) for w in ws[:, -1]]) for ws in (mc, td))
    assert mc_error < 2 * S["msve"](best, X, V, d) < td_error / 2


@pytest.mark.slow
def test_what_the_text_says_of_the_bound_and_the_triad():
    lesson = solved("05_approximation")
    ratios, bounds = lesson["ratios"], 1 / (1 - lesson["gammas"] ** 2)
    assert (ratios > 1 - 1e-6).all() and (ratios < bounds + 1e-6).all()
    assert np.mean(ratios - 1 < (bounds - 1) / 2) > 0.5
    assert lesson["worst_ratio"] == pytest.approx(4 / 3)
    last = [weights[-1, 7] for weights in lesson["baird_paths"].values()]
    assert round(last[0]) == 335 and last == sorted(last, reverse=True) and abs(last[-1]) < 1
    for label, V in lesson["triad"].items():
        changes = np.diff(abs(V).max(axis=1))
        assert (changes[100:] > 0).all() if label == "all three" else (changes < 0).all()


@pytest.mark.slow
def test_what_the_text_says_of_the_car():
    lesson = solved("05_approximation")
    fine, coarse = lesson["car_steps"].values()
    assert (fine.min(axis=1) < 1000).all() and (coarse.min(axis=1) < 1000).all()
    for n in range(1, 6):  # slow code gets fewer seeds
        assert 120 < coarse[:n, -30:].mean() < 160
        assert fine[:n, -10:].mean() > 2 * coarse[:n, -10:].mean()
    assert lesson["car_weights"][100].size == 864
    for episodes in (1, 100):
        beliefs = lesson["steps_left"][episodes]
        position, velocity = np.unravel_index(beliefs.argmax(), beliefs.shape)
        assert abs(position - 18) < 9 and abs(velocity - 24) < 6  # the floor, at rest
        assert abs(beliefs[0, -1]) < 1 and abs(beliefs[-1, 0]) < 1
    state, _ = lesson["car"].reset(seed=0)
    believed_steps = -(lesson["car_features"](state) @ lesson["car_weights"][100]).max()
    leftmost, terminated, n_steps = 0, False, 0
    while n_steps < 300 and not terminated:
        state, _, terminated, _, _ = lesson["car"].step(lesson["greedy_driver"](state))
        leftmost, n_steps = min(leftmost, state[0]), n_steps + 1
    assert terminated and leftmost < -0.8 and believed_steps < n_steps
