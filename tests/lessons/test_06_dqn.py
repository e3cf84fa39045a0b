"""Lesson 06: its environments, known answers, and what its text says of each experiment."""

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from numpy.testing import assert_allclose

from rlcourse import nn
from rlcourse.deep_q import DQNSettings
from rlcourse.envs.catch import Catch
from rlcourse.envs.probes import NoisyWalk, Probe
from tests.support.lessons import solutions, solved


@pytest.fixture(scope="module")
def answers():
    return solutions("06_dqn")


@pytest.fixture
def lesson():
    return solved("06_dqn")


def play(env, act, seed):
    """The rewards of one episode."""
    (state, _), rewards, over = env.reset(seed=seed), [], False
    while not over:
        state, reward, terminated, truncated, _ = env.step(act(state))
        rewards.append(reward)
        over = terminated or truncated
    return rewards


@pytest.mark.parametrize(
    "env",
    [
        Catch(),
        Catch(n_actions=6),
        Probe([[0, 0], [-1, 1]]),
        NoisyWalk(2, 3, [(3, True), (2, False)]),
    ],
    ids=str,
)
def test_environments_follow_the_api(env):
    check_env(env, skip_render_check=True)


def test_catch_can_always_be_won_and_is_seldom_won_by_luck():
    def chase(state):
        screen = state.reshape(10, 7)
        return 1 + int(np.sign(screen[:-1].sum(axis=0).argmax() - screen[-1].argmax()))

    assert all(play(Catch(), chase, seed) == [0] * 8 + [1] for seed in range(40))
    rng = np.random.default_rng(0)
    caught = [play(Catch(), lambda state: rng.integers(3), seed)[-1] > 0 for seed in range(1000)]
    assert np.mean(caught) == pytest.approx(1 / 7, abs=0.04)


def test_catch_refuses_bad_input():
    with pytest.raises(ValueError, match="tall enough"):
        Catch(rows=3, columns=9)
    with pytest.raises(ValueError, match="0 to 2"):
        play(Catch(), lambda state: 3, 0)
    for n_actions in (0, 4):
        with pytest.raises(ValueError, match="multiple of 3"):
            Catch(n_actions=n_actions)


def test_extra_actions_repeat_the_three_moves():
    few, many = Catch(), Catch(n_actions=120)
    for action in range(120):
        few.reset(seed=action)
        many.reset(seed=action)
        assert_allclose(many.step(action)[0], few.step(action % 3)[0])


def test_random_pushes_last_about_twenty_steps():
    env, rng = gym.make("CartPole-v1"), np.random.default_rng(0)
    assert 18 < np.mean([sum(play(env, lambda s: rng.integers(2), i)) for i in range(200)]) < 26


def test_both_gradients_match_finite_differences(answers):
    rng = np.random.default_rng(0)
    raw, actions, targets = rng.normal(size=(4, 4)), np.array([2, 0, 2, 1]), rng.normal(size=4)

    def q(raw):
        return answers["dueling_q"](raw[:, 0], raw[:, 1:])

    def loss(raw):
        return np.mean((q(raw)[range(4), actions] - targets) ** 2) / 2

    parts = answers["dueling_gradient"](answers["q_loss_gradient"](q(raw), actions, targets))
    nudges = 1e-6 * np.eye(16).reshape(16, 4, 4)
    differences = [(loss(raw + h) - loss(raw - h)) / 2e-6 for h in nudges]
    assert_allclose(np.column_stack(parts).ravel(), differences, atol=1e-7)


def test_the_double_target_of_the_concept_question(answers):
    online, target = np.array([[3.0, 5.0]]), np.array([[6.0, 2.0]])
    result = answers["double_dqn_targets"](np.ones(1), online, target, np.array([False]), 0.9)
    assert_allclose(result, [answers["double_target_by_hand"]])


@pytest.mark.slow
def test_order_makes_a_network_forget_and_replay_mends_it(lesson):
    x = lesson["xs"][:, 0]

    def error(fit, where=slice(None)):
        return np.abs(fit - np.sin(x))[where].mean()

    shuffled, in_order = lesson["wave_fits"].values()
    assert error(shuffled) < 0.25 and error(in_order) > 0.6
    assert error(in_order, x > 4.5) < 0.2
    fits = lesson["replay_fits"]
    assert error(fits[4000]) < 0.15 < error(fits[2000]) < error(fits[16])
    assert all(error(fit, slice(-size, None)) < 0.2 for size, fit in fits.items())


@pytest.mark.slow
def test_news_travels_one_step_for_each_sync(lesson):
    assert_allclose(lesson["after_round"][3], [0, 0, 0, 0, 0, 0.81, 0.9, 1])
    assert_allclose(lesson["staircase"][99:300:100], [1, 1.8, 2.44], atol=0.03)
    assert 4.7 < lesson["staircase"][-1] < 5
    stairs = np.reshape(lesson["staircase"], (-1, 100))
    assert (stairs.max(axis=1) > stairs[:, -1] + 0.01).all()


@pytest.mark.slow
def test_only_tried_actions_are_learnt(lesson):
    final = lesson["two_of_three"][:, -1]
    assert np.abs(final[:, :2] - [1, -2]).max() < 0.3
    assert final[:, 2].std() > 0.3 and abs(final[:, 2].mean()) < 1


@pytest.mark.slow
def test_double_targets_are_less_biased(lesson):
    ten = {c: rows[lesson["counts"].index(10)] for c, rows in lesson["biases"].items()}
    assert_allclose(ten[0.0], [1.54, 0], atol=0.07)
    assert ten[0.0][1] < ten[0.5][1] < ten[0.9][1] < ten[1.0][1] == ten[1.0][0]


@pytest.mark.slow
def test_each_bug_has_its_own_fingerprint(lesson):
    values = lesson["probe_values"]
    assert_allclose(values["yours"], [1, 0.5, 0.5, 2], atol=0.01)
    assert_allclose(values["agent A"][0], 2, atol=0.01)
    assert_allclose(values["agent C"], [1, 0.5, 0.5, 1], atol=0.01)
    assert len({tuple(np.round(row, 1)) for row in values.values()}) == 5


@pytest.mark.slow
def test_the_cartpole_ablation(lesson):
    full_curves, unsteady_curves = lesson["pole_runs"].values()
    full, unsteady = map(np.array, lesson["upright"].values())
    assert full_curves[:, -12:].mean() > 420 and (full_curves.max(axis=1) > 475).all()
    assert min(full) > 200 and max(full) < 400
    for n in range(1, 5):  # slow code gets fewer seeds
        assert np.median(unsteady[:n]) > np.median(full[:n])
        assert unsteady_curves[:n][unsteady[:n] > 600].max() == 500


@pytest.mark.slow
def test_catch_is_learnt_from_pixels_and_sooner_with_replay(lesson):
    replay, no_replay = lesson["replay_runs"].values()
    for n in range(2, 6):  # slow code gets fewer seeds
        assert replay[:n, 150:200].mean() < 0.85 < replay[:n, 275:325].mean()
        assert replay[:n, 300:].mean() > 0.9
    assert play(Catch(), lambda state: int(lesson["catcher"](state).argmax()), seed=3)[-1] == 1
    assert no_replay.mean(axis=1).max() < replay.mean(axis=1).min() - 0.05


def test_the_dueling_network_computes_what_the_two_answers_do(answers):
    rng = np.random.default_rng(0)
    network = answers["Dueling"]([3, 8, 5], rng)
    states, q_gradient = rng.normal(size=(4, 3)), rng.normal(size=(4, 5))
    raw, trace = nn.MLP.forward(network, states)
    assert_allclose(network(states), answers["dueling_q"](raw[:, 0], raw[:, 1:]), atol=1e-5)
    assert_allclose(network(states[0]), network(states)[0], atol=1e-5)
    at_outputs = np.column_stack(answers["dueling_gradient"](q_gradient))
    expected = nn.MLP.backward(network, trace, at_outputs)
    assert_allclose(network.backward(trace, q_gradient), expected, atol=1e-5)


def share_caught(lesson, n_actions, settings, kind):
    """The mean over the seeds that chose the learning rates, which the lesson does not show."""
    runs = [
        lesson["run_dqn"](Catch(n_actions=n_actions), settings, seed, kind)
        for seed in range(100, 104)
    ]
    return np.mean([np.array(totals) > 0 for _, totals in runs])


@pytest.mark.slow
def test_a_dueling_head_helps_with_many_actions_and_little_with_three(lesson):
    assert_allclose(lesson["moved"], [5 / 3, 2 / 3, 2 / 3])
    dueling, plain = (runs.mean(axis=1) for runs in lesson["head_runs"].values())
    assert dueling.min() > plain.max()
    assert all(dueling[:n].mean() > plain[:n].mean() + 0.1 for n in range(2, 6))
    with_three = [share_caught(lesson, 3, *player) for player in lesson["head_players"].values()]
    assert abs(with_three[0] - with_three[1]) < 0.07 and min(with_three) > dueling.mean()


@pytest.mark.slow
@pytest.mark.parametrize(("players", "n_actions"), [("replay_players", 3), ("head_players", 120)])
def test_each_player_of_catch_has_its_best_learning_rate(lesson, players, n_actions):
    best = []
    for settings, kind in lesson[players].values():
        shares = {
            rate: share_caught(lesson, n_actions, settings._replace(learning_rate=rate), kind)
            for rate in (0.0025, 0.005, 0.01, 0.02)
        }
        best.append(max(shares.values()))
        # Rounding differs between machines, and can reorder rates that are nearly as good.
        assert shares[settings.learning_rate] > best[-1] - 0.08, shares
    assert best[0] > best[1] + 0.1


@pytest.mark.slow
def test_the_recipe_balances_the_pole_on_other_seeds(answers):
    scores, falls = [], []
    for seed in range(2000, 2008):
        env = gym.make("CartPole-v1")
        network, totals = answers["run_dqn"](env, DQNSettings(), seed)
        falls.append(sum(total < 500 for total in totals))
        episodes = [play(env, lambda s, q=network: int(q(s).argmax()), i) for i in range(10)]
        scores.append(np.mean([sum(rewards) for rewards in episodes]))
    # Rounding differs between machines, and training magnifies it, so allow for two bad runs.
    assert sum(score >= 475 for score in scores) >= 6, scores
    assert 70 < np.median(falls) < 150
