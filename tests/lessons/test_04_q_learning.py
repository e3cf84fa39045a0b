"""Lesson 04's worlds and solutions against independently known answers, and its claims."""

from itertools import product

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from numpy.testing import assert_allclose

from rlcourse import MDP, truth
from rlcourse.envs import control
from rlcourse.envs.scripted import ScriptedEnv
from tests.support.lessons import reference, solutions, solved

S = solutions("04_q_learning")
TOP, MIDDLE = 0, 1
RIGHT = 3


@pytest.mark.parametrize(
    "make",
    [
        control.Casino,
        lambda: control.cliff().env(),
        lambda: control.windy().env(50),
        lambda: control.two_prizes().env(),
        lambda: ScriptedEnv(3, [1, -2], 2, [(4, "terminated"), (2, "truncated")]),
    ],
)
def test_environments_follow_the_gymnasium_api(make):
    check_env(make(), skip_render_check=True)


def test_cliff_values():
    known, tolerance = reference("sb-cliff-walking")
    cliff = control.cliff()
    assert cliff.start @ truth.optimal_values(cliff) == pytest.approx(known["V_star_start"])
    for epsilon, key in ((0, "route_values"), (0.1, "route_values_epsilon_0_1")):
        routes = [np.eye(4)[control.cliff_route(row)] for row in range(3)]
        policies = [[S["epsilon_greedy"](q, epsilon) for q in route] for route in routes]
        values = [cliff.start @ truth.policy_values(cliff, policy) for policy in policies]
        assert_allclose(values, known[key], atol=tolerance)


def test_windy_gridworld():
    known, tolerance = reference("sb-windy-gridworld")
    windy = control.windy()
    Q = S["q_learning"](windy.env(), 300, 1.0, 0.1, 1.0, np.random.default_rng(0))
    for V in (truth.optimal_values(windy), Q.max(axis=1)):
        assert windy.start @ V == pytest.approx(known["V_star_start"], abs=tolerance)


@pytest.mark.parametrize(
    ("entry", "world", "n_episodes", "epsilon"),
    [
        ("cliffwalking-v1", "CliffWalking-v1", 300, 0.1),
        pytest.param("taxi-v4", "Taxi-v4", 12_000, 0.3, marks=pytest.mark.slow),
    ],
)
def test_q_learning_solves_gymnasiums_own_worlds(entry, world, n_episodes, epsilon):
    known, tolerance = reference(entry)
    rng = np.random.default_rng(0)
    Q, _, _ = S["train"](
        S["q_learning"], gymnasium.make(world), n_episodes, 1.0, epsilon, 0.99, rng=rng
    )
    mdp = MDP.from_gymnasium(world, 0.99)
    value = mdp.start @ truth.policy_values(mdp, np.resize(Q.argmax(axis=1), mdp.n_states))
    assert value == pytest.approx(known["mean_V_star_start_gamma_0_99"], abs=tolerance)


@pytest.mark.slow
def test_exploration_wind_and_time_limits():
    lesson = solved("04_q_learning")
    assert S["epsilon_greedy"](np.arange(4), 0.2)[3] == pytest.approx(0.85)
    assert np.isclose(lesson["plan_values"]["ε = 0"], 1).mean() > 0.5
    assert_allclose(lesson["plan_values"]["ε = 0.8"], 8.1)
    steps = lesson["windy_steps"]["SARSA"]
    assert 400 < steps[:, 0].mean() < 1000 and 18 < steps[:, -30:].mean() < 23
    assert_allclose(list(lesson["fountain_values"].values()), [10, 3.5], atol=0.05)


def greedy_route(cliff, Q):
    route = [36]
    while not cliff.terminal[route[-1]] and len(route) < 50:
        route.append(cliff.P[route[-1], Q[route[-1]].argmax()].argmax())
    return route


def row_taken(cliff, Q):
    """The row in which the greedy route crosses the middle of the cliff, if it reaches the goal."""
    route = greedy_route(cliff, Q)
    rows = {state // 12 for state in route if 3 <= state % 12 <= 8}
    return rows.pop() if route[-1] == 47 and len(rows) == 1 else None


def best_epsilon_greedy(mdp, epsilon):
    """The action values and the start's value of the best ε-greedy policy, by value iteration."""
    V = np.zeros(mdp.n_states)
    for _ in range(1000):
        Q = (mdp.P * (mdp.R + V)).sum(axis=2) * ~mdp.terminal[:, None]
        V = (1 - epsilon) * Q.max(axis=1) + epsilon * Q.mean(axis=1)
    return Q, mdp.start @ V


def test_random_moves_cost_about_two_steps_in_the_wind():
    assert best_epsilon_greedy(control.windy(), 0.1)[1] == pytest.approx(-17, abs=0.1)


@pytest.mark.slow
def test_large_steps_drive_sarsa_to_the_top_even_from_the_exact_answer():
    cliff = control.cliff()
    exact, _ = best_epsilon_greedy(cliff, 0.1)
    assert row_taken(cliff, exact) == MIDDLE

    def carry_on(alpha, rng):
        Q, env = exact.copy(), cliff.env()
        for _ in range(500):
            (state, _), over = env.reset(), False
            action = S["choose"](Q[state], 0.1, rng)
            while not over:
                after, reward, over, _, _ = env.step(action)
                following = S["choose"](Q[after], 0.1, rng)
                Q[state, action] += alpha * (reward + Q[after, following] - Q[state, action])
                state, action = after, following
        return Q

    large, small = (
        np.mean([carry_on(alpha, np.random.default_rng(seed)) for seed in range(8)], axis=0)
        for alpha in (0.5, 0.02)
    )
    assert (row_taken(cliff, large), row_taken(cliff, small)) == (TOP, MIDDLE)
    knocked_down = (exact - large)[:, RIGHT].reshape(4, 12)[:, 2:10].mean(axis=1)
    assert knocked_down[MIDDLE] > 2 * knocked_down[TOP] > 2 * 1.2


@pytest.mark.slow
def test_less_noise_keeps_sarsa_in_the_middle_row():
    lesson = solved("04_q_learning")
    cliff = lesson["cliff"]
    assert row_taken(cliff, lesson["small_steps"]["Q"].mean(axis=0)) == MIDDLE
    assert lesson["small_step_total"] == pytest.approx(-23, abs=0.5)

    def tables(learner, n_episodes, alpha, seeds):
        rngs = map(np.random.default_rng, seeds)
        return [S[learner](cliff.env(), n_episodes, alpha, 0.1, 1.0, rng) for rng in rngs]

    other_seeds = range(100, 108)
    assert row_taken(cliff, np.mean(tables("sarsa", 500, 0.5, other_seeds), axis=0)) == TOP
    assert row_taken(cliff, np.mean(tables("sarsa", 500, 0.1, other_seeds), axis=0)) == MIDDLE
    assert {row_taken(cliff, Q) for Q in tables("expected_sarsa", 500, 0.5, range(8))} == {MIDDLE}
    assert {TOP, MIDDLE} <= {row_taken(cliff, Q) for Q in tables("sarsa", 2000, 0.1, range(8))}


def test_a_max_errs_upwards_and_a_second_opinion_downwards():
    worths = np.array([0, 1])
    estimates = [worths + errors for errors in product((-1, 1), repeat=2)]
    assert np.mean([first.argmax() == 0 for first in estimates]) == 0.25
    assert np.mean([first.max() for first in estimates]) == 1.25
    assert (
        np.mean([second[first.argmax()] for first, second in product(estimates, estimates)]) == 0.75
    )


@pytest.mark.slow
def test_the_cliff_has_the_textbooks_shape():
    lesson = solved("04_q_learning")
    late = {label: totals[:, 200:].mean() for label, totals in lesson["cliff_totals"].items()}
    assert late == pytest.approx({"SARSA": -28, "Q-learning": -50}, abs=2.5)
    cliff, tables = lesson["cliff"], lesson["cliff_tables"]
    assert all(greedy_route(cliff, Q) == [36, *range(24, 36), 47] for Q in tables["Q-learning"])
    assert row_taken(cliff, np.mean(tables["SARSA"], axis=0)) == TOP
    routes = lesson["route_values"]
    leaders = [max(routes[epsilon], key=routes[epsilon].get) for epsilon in (0, 0.005, 0.01)]
    assert leaders == ["along the edge", "along the edge", "middle row"]
    assert np.round(list(routes[0.1].values()), 1).tolist() == [-22.3, -21.1, -51.8]
    sampled, averaged = (totals.mean(axis=0) for totals in lesson["by_alpha"].values())
    assert (np.diff(sampled) < 0).all() and averaged[-1] > max(averaged[0], sampled.max())


@pytest.mark.slow
def test_step_sizes_the_casino_and_the_taxi():
    lesson = solved("04_q_learning")
    large, small = (errors.mean(axis=0) for errors in lesson["errors"].values())
    assert large[0] < small[0] / 2 and small[-1] < large[-1] / 3 and large[-1] > large[1] / 2
    single, double = (visits.mean(axis=0) for visits in lesson["visits"].values())
    assert 85 < single.max() < 95 and double.max() < 60 and (double < single).all()
    assert 5 < double[-5:].mean() < 9 < single[-5:].mean() < 20
    totals = lesson["taxi_totals"]["Q-learning"]
    assert totals[:, :20].mean() < -200 and totals[:, 400:].mean() < 0
    assert totals[:, 400:500].mean() == pytest.approx(totals[:, 700:].mean(), abs=5)
    assert (lesson["best_value"] - lesson["taxi_values"] < 0.1).all()
    assert lesson["draw"] < -0.5 and lesson["stick"] > 0
