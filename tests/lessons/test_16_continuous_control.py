"""Lesson 16: each formula against an independent answer, and each claim about an experiment."""

import runpy
import sys
from types import SimpleNamespace

import gymnasium
import numpy as np
import pytest
import scipy.linalg
import scipy.stats
from gymnasium.utils.env_checker import check_env
from numpy.testing import assert_allclose

from autograder.build.answers import run_source
from rlcourse import data, nn
from rlcourse.challenges.gantry import Gantry
from rlcourse.continuous import PlannerSettings, SACSettings, stretch, task_sizes
from rlcourse.deep_q import Batch
from rlcourse.envs import pendulum
from rlcourse.plots.screens import rod
from tests.support.lessons import LESSONS, solutions, solved

NAME = "16_continuous_control"
each_seed = pytest.mark.parametrize("seed", range(5))


@pytest.fixture(scope="module")
def lesson():
    return SimpleNamespace(**solutions(NAME))


@pytest.fixture(scope="module")
def demos():
    return SimpleNamespace(**solved(NAME))


def slopes_of(function, point, step=1e-5):
    nudges = step * np.eye(point.size).reshape(-1, *point.shape)
    differences = [function(point + h) - function(point - h) for h in nudges]
    return np.reshape(differences, point.shape) / (2 * step)


def random_regulator(rng):
    return rng.normal(0, 0.7, (3, 3)), rng.normal(size=(3, 2)), np.diag([1, 2, 3]), np.diag([2, 1])


# ---- LQR


@each_seed
def test_riccati_steps_reach_scipys_solution(lesson, seed):
    problem, M = random_regulator(np.random.default_rng(seed)), np.zeros((3, 3))
    for _ in range(300):
        _, M = lesson.riccati_step(*problem, M)
    assert_allclose(M, scipy.linalg.solve_discrete_are(*problem), rtol=1e-6)


@each_seed
def test_wind_adds_the_proofs_constant_and_leaves_the_best_gains(lesson, seed):
    rng = np.random.default_rng(seed)
    A, B, state_cost, action_cost = problem = random_regulator(rng)
    start, wind = rng.normal(size=3), np.cov(rng.normal(size=(3, 5)))
    M, constant, gains = np.zeros((3, 3)), 0.0, []
    for _ in range(4):
        constant += np.trace(M @ wind)
        K, M = lesson.riccati_step(*problem, M)
        gains.insert(0, K)

    def expected_cost(gains):
        """Forwards, by the state's second moment, with no value function."""
        moment, cost = np.outer(start, start), 0.0
        for K in gains:
            cost += np.sum(state_cost * moment) + np.sum(action_cost * (K @ moment @ K.T))
            moment = (A - B @ K) @ moment @ (A - B @ K).T + wind
        return cost

    assert expected_cost(gains) == pytest.approx(start @ M @ start + constant)
    assert_allclose(slopes_of(expected_cost, np.array(gains)), 0, atol=1e-5)


def test_the_numbers_to_work_by_hand(lesson):
    assert lesson.riccati_step(*np.ones((5, 1, 1)))[1].item() == pytest.approx(1.5)
    estimates = 2 * np.array(list(np.ndindex(2, 2, 2, 2))).reshape(-1, 2, 2) - 1
    assert estimates[:, 0].max(axis=1).mean() == 0.5
    assert estimates.min(axis=1).max(axis=1).mean() == lesson.best_of_the_lower_twins


# ---- Densities and gradients


@each_seed
def test_the_gaussian_score_is_the_slope_of_scipys_log_density(lesson, seed):
    mean, log_std, actions = np.random.default_rng(seed).normal(size=(3, 4, 2))
    log_densities, by_mean, by_log_std = lesson.gaussian_score(mean, log_std, actions)

    def true(mean, log_std):
        return scipy.stats.norm.logpdf(actions, mean, np.exp(log_std)).sum(axis=1)

    assert_allclose(log_densities, true(mean, log_std))
    assert_allclose(by_mean, slopes_of(lambda x: true(x, log_std).sum(), mean), atol=1e-5)
    assert_allclose(by_log_std, slopes_of(lambda x: true(mean, x).sum(), log_std), atol=1e-5)


@pytest.mark.parametrize(("mean", "std"), [(0, 1), (0.8, 0.3), (-1, 2)])
def test_the_squashed_density_is_the_slope_of_the_chance_of_a_lower_action(lesson, mean, std):
    noise = np.linspace(-2, 2, 9)[:, None]
    actions, log_densities = lesson.squashed_gaussian(
        0 * noise + mean, 0 * noise + np.log(std), noise
    )
    slopes = slopes_of(
        lambda a: scipy.stats.norm.cdf(np.arctanh(a), mean, std).sum(), actions, 1e-8
    )
    assert_allclose(np.exp(log_densities), slopes[:, 0], rtol=1e-4)


def test_squashed_actions_are_most_even_near_a_sigma_of_0_9(lesson):
    noise = scipy.stats.norm.ppf(np.linspace(0, 1, 2001)[1:-1])[:, None]
    entropy = {
        sigma: -lesson.squashed_gaussian(0 * noise + 0.3, 0 * noise + np.log(sigma), noise)[
            1
        ].mean()
        for sigma in (0.2, 0.4, 0.6, 0.9, 1.5, 3.0)
    }
    assert max(entropy, key=entropy.get) == 0.9
    assert entropy[3.0] < 0 < entropy[0.9] < np.log(2)


@each_seed
def test_the_actors_step_is_the_slope_of_its_loss(lesson, seed):
    rng = np.random.default_rng(seed)
    actor = nn.MLP([3, 5, 4], rng, "tanh", output_scale=0.5)
    critics = [nn.MLP([5, 6, 1], rng, "tanh") for _ in range(2)]
    states, noise = rng.normal(size=(8, 3)), rng.normal(size=(8, 2))

    def in_float64(network, parameters, inputs):
        (first, first_bias), (last, last_bias) = network.unflatten(parameters)
        return np.tanh(inputs @ first + first_bias) @ last + last_bias

    def loss(parameters):
        mean, log_std = np.hsplit(in_float64(actor, parameters, states), 2)
        u = mean + np.exp(log_std) * noise
        log_density = scipy.stats.norm.logpdf(u, mean, np.exp(log_std)) + 2 * np.log(np.cosh(u))
        inputs = np.hstack([states, np.tanh(u)])
        lower = np.minimum(*(in_float64(critic, critic.parameters, inputs) for critic in critics))
        return np.mean(0.3 * log_density.sum(axis=1) - lower[:, 0])

    steps = []
    lesson.soft_actor_update(actor, SimpleNamespace(step=steps.append), critics, states, noise, 0.3)
    assert_allclose(steps, [slopes_of(loss, actor.parameters.astype(float))], atol=1e-5)


def test_the_deterministic_gradient_is_the_slope_of_the_critic_at_the_actors_action():
    actor, critic, state = nn.MLP([2, 1], 0), nn.MLP([3, 4, 1], 1, "tanh"), [0.5, -1.0]
    action, trace = actor.forward(state)
    slope = critic.input_gradient(critic.forward([*state, *action])[1], [1])[2:]

    def value(parameters):
        return float(critic([*state, parameters @ [*state, 1]])[0])

    true = slopes_of(value, actor.parameters.astype(float), 1e-2)
    assert_allclose(actor.backward(trace, slope), true, atol=1e-3)


def test_a_soft_target_by_hand(lesson):
    actor, low, high = (nn.MLP(sizes, output_scale=0) for sizes in ([1, 2], [2, 1], [2, 1]))
    low.parameters, high.parameters = [0, 0, 4], [0, 0, 9]
    column = np.zeros((2, 1))
    batch = Batch(column, column, np.ones(2), column, np.array([False, True]))
    targets = lesson.soft_targets(actor, [high, low], batch, column, 0.5, 2.0)
    assert_allclose(targets, [1 + 0.5 * (4 - 2 * np.log(scipy.stats.norm.pdf(0))), 1], rtol=1e-6)


# ---- The tasks


def test_the_true_model_is_gymnasiums_pendulum():
    env, rng = gymnasium.make("Pendulum-v1"), np.random.default_rng(0)
    state, _ = env.reset(seed=0)
    for action in rng.uniform(-0.2, 1, (200, 1)):
        (predicted,), (paid,) = pendulum.true_model(state[None], action[None])
        state, reward, *_ = env.step(stretch(action, env.action_space))
        assert_allclose([*predicted, paid], [*state, reward], atol=1e-4)


def test_near_the_top_the_pendulum_is_the_lessons_regulator():
    A, B, state_cost, action_cost = pendulum.near_the_top()
    state, action = np.array([0.01, -0.2]), np.array([0.3])
    seen = np.array([[np.cos(0.01), np.sin(0.01), -0.2]])
    (after,), (reward,) = pendulum.true_model(seen, action[None])
    assert_allclose(pendulum.angle_and_spin(after), A @ state + B @ action, atol=1e-6)
    assert -reward == pytest.approx(state @ state_cost @ state + action @ action_cost @ action)


def test_an_upright_rod_is_drawn_above_its_pivot():
    assert_allclose(rod([1, 0, 3]).lines[-1].get_xydata(), [[0, 0], [0, 1]])


def test_the_crane_is_a_gymnasium_task_in_which_standing_still_scores_about_135():
    check_env(Gantry(), skip_render_check=True)
    env = Gantry()
    env.reset(seed=0)
    steps = [env.step([0, 0]) for _ in range(60)]
    assert sum(step[1] for step in steps) == pytest.approx(-135, abs=4)
    assert [step[3] for step in steps] == [False] * 59 + [True]
    for action in (0.5, [0, np.nan]):
        with pytest.raises(ValueError, match="two numbers"):
            env.step(action)


@pytest.mark.parametrize(
    ("task", "advice"), [("CartPole-v1", "use DQN or PPO"), ("Taxi-v4", "FlattenObservation")]
)
def test_a_task_that_does_not_fit_is_told_what_is_needed(task, advice):
    with pytest.raises(TypeError, match=advice):
        task_sizes(gymnasium.make(task))


def test_actions_with_no_limits_are_refused():
    env = Gantry()
    env.action_space = gymnasium.spaces.Box(0, np.inf, (2,))
    with pytest.raises(TypeError, match="finite limits"):
        task_sizes(env)


def test_both_agents_run_on_another_task(lesson):
    rng, short = np.random.default_rng(0), dict(n_steps=120, warmup=100)
    agent, sac_totals = lesson.run_sac(Gantry(), SACSettings(**short), rng)
    planner, planner_totals = lesson.run_model_based(Gantry(), PlannerSettings(**short), rng)
    assert len(sac_totals) == len(planner_totals) == 2
    env = Gantry()
    for policy in (planner, lesson.noiseless_policy(agent.actor, env.action_space)):
        assert policy(env.reset(seed=0)[0]) in env.action_space


def test_without_mujoco_the_hopper_section_says_what_to_install(capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "mujoco", None)
    cells = [cell for cell in LESSONS[NAME].master["cells"] if cell["cell_type"] == "code"]
    (source,) = [cell["source"] for cell in cells if "Hopper-v5" in cell["source"]]
    assert source.startswith("train_hopper = False")
    run_source(source.replace("False", "True"), solutions(NAME) | {"ready": lambda *answers: True})
    assert "gymnasium[mujoco]" in capsys.readouterr().out


# ---- The recorded runs


def test_the_recordings_differ_widely_in_steps_and_little_in_seconds():
    steps, seconds, step_costs = {}, [], []
    for agent, runs in data.pendulum_runs().items():
        means = runs.totals.mean(axis=0)
        assert len(runs.totals) == 10 and means[-1] > -250
        episode = np.argmax(means > -400)
        steps[agent] = 200 * (episode + 1)
        seconds.append(runs.seconds[:, episode].mean())
        step_costs.append(runs.seconds[:, -1].mean() / len(means))
    assert 2.5 <= steps["SAC"] / steps["model-based"] <= 3.5 < steps["PPO"] / steps["SAC"]
    assert 7000 < steps["PPO"] < 13_000 and 0.05 * steps["model-based"] < 60
    assert max(seconds) < 2 * min(seconds)
    assert step_costs == sorted(step_costs, reverse=True)


@pytest.mark.slow
def test_the_recording_script_still_gives_a_ppo_like_the_recorded_one():
    script = runpy.run_path(str(LESSONS[NAME].folder / "record_runs.py"))
    totals, seconds = script["timed_run"](script["run_ppo"], script["PPO"], 100)
    recorded = data.pendulum_runs()["PPO"].totals
    assert len(totals) == len(seconds) == recorded.shape[1]
    assert np.mean(totals[:10]) == pytest.approx(recorded[0, :10].mean(), abs=100)
    assert np.mean(totals[-40:]) > -450


# ---- The experiments


@pytest.mark.slow
def test_the_regulator_saves_the_rod_below_25_degrees(demos):
    for degrees in (2, 5, 10, 15, 20, 23):
        assert abs(pendulum.release(demos.regulator, degrees, 60)[-1]) < 1
    for degrees in (25, 30, 60, 90):
        assert abs(pendulum.release(demos.regulator, degrees, 60)).max() > 150
    A, B, *_ = demos.upright
    tenth_step = np.linalg.matrix_power(A - B @ demos.gain, 10)[0, 0]
    assert pendulum.release(demos.regulator, 2, 10)[-1] == pytest.approx(2 * tenth_step, rel=0.01)
    assert pendulum.release(demos.regulator, 15, 10)[-1] > 1.3 * 15 * tenth_step


@pytest.mark.slow
def test_sigma_grows_and_then_shrinks(demos):
    means, sigmas = demos.climbs.transpose(2, 0, 1)
    assert (sigmas.max(axis=1) > 1).all() and (sigmas[:, -1] < 0.3).all()
    assert_allclose(means[:, -1], 2.5, atol=0.1)


@pytest.mark.slow
def test_only_the_long_horizon_swings_up(demos):
    assert demos.swings["horizon 20"][-30:].min() > 0.9 and demos.swings["horizon 3"].max() < 0.5


@pytest.mark.slow
def test_the_slope_leads_to_the_critics_top_with_a_variance_of_4(demos):
    top = demos.action_grid[demos.critic_curve.argmax()]
    assert demos.walk[-1] == pytest.approx(top, abs=0.05) and abs(top - 0.2) < 0.08
    by_score, by_slope = map(np.array, demos.estimates.values())
    assert_allclose([by_score.mean(axis=1), by_slope.mean(axis=1)], 2, atol=0.25)
    assert_allclose(by_slope.var(axis=1), 4, rtol=0.05)
    assert_allclose(by_score.var(axis=1), 12 + 6 * np.array(demos.entry_counts), rtol=0.15)


@pytest.mark.slow
def test_a_cold_policy_is_a_peak_and_a_hot_one_is_even(demos):
    cold, hot = demos.toy_policies[0.01], demos.toy_policies[10.0]
    assert cold.max() > 4 and abs(cold.argmax() - demos.critic_curve.argmax()) <= 5
    assert_allclose(hot[10:-10], 0.5, atol=0.15)


@pytest.mark.slow
def test_the_model_learns_first_and_then_sac(demos):
    (model,), (sac,) = demos.model_runs.values(), demos.sac_runs.values()
    assert np.sum(model[:, 2:4].max(axis=1) > -500) >= 3
    assert model[:, 2:].mean() > -550
    for n in range(1, 5):  # slow code gets fewer seeds
        assert sac[:n, 2:6].mean() < -800 and sac[:n, -5:].mean() > -260
    assert demos.recorded["PPO"].totals[:, 12:20].mean() < -700


@pytest.mark.slow
def test_the_pendulum_that_is_watched_swings_up_and_stays(demos):
    env = demos.swing_env
    policy = demos.noiseless_policy(demos.swinger.actor, env.action_space)
    states = [env.reset(seed=4)[0]]
    for _ in range(200):
        states.append(env.step(policy(states[-1]))[0])
    assert states[0][0] < -0.9 and np.min(states[-80:], axis=0)[0] > 0.9


@pytest.mark.slow
def test_a_learnt_temperature_recovers_from_a_bad_guess(demos):
    for n in range(1, 4):  # slow code gets fewer seeds
        assert demos.hot_runs["learnt, from 100"][:n, -3:].mean() > -450
        assert demos.hot_runs["fixed at 100"][:n, -3:].mean() < -850
