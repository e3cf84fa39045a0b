"""Lesson 08's solutions against independently known answers, and its claims."""

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from numpy.testing import assert_allclose

from rlcourse import nn, truth
from rlcourse.envs import short_corridor
from rlcourse.exercises.lesson_08_policy_search.probes import Ring
from tests.support.lessons import reference, solutions, solved

S = solutions("08_policy_search")


def start_value(p):
    return truth.policy_values(short_corridor.mdp(), np.tile([1 - p, p], (4, 1)))[0]


def test_short_corridor():
    known, tolerance = reference("sb-short-corridor")
    best = known["best_p"]
    for p, key in ((0.5, "value_p_0_5"), (0.95, "value_p_0_95"), (0.05, "value_p_0_05")):
        assert start_value(p) == pytest.approx(known[key], abs=tolerance)
    assert start_value(best) == pytest.approx(known["best_value"], abs=tolerance)
    assert start_value(best) > max(start_value(best - 1e-3), start_value(best + 1e-3))


def test_walks_follow_the_mdp():
    rng, P = np.random.default_rng(0), short_corridor.mdp().P
    walks = [short_corridor.walk(0.7, rng) for _ in range(3000)]
    assert all(P[s, a, [*s[1:], short_corridor.GOAL]].all() for s, a in walks)
    assert np.mean([len(s) for s, _ in walks]) == pytest.approx(-start_value(0.7), rel=0.05)


@pytest.mark.parametrize("p", [0, 1])
def test_no_deterministic_policy_reaches_the_goal(p):
    assert len(short_corridor.walk(p, np.random.default_rng(0), max_steps=50)[0]) == 50


def test_walk_refuses_a_bad_chance():
    with pytest.raises(ValueError, match="probability"):
        short_corridor.walk(1.5, np.random.default_rng(0))


@pytest.mark.parametrize("env", [short_corridor.mdp().env(), Ring([3, 4])])
def test_environments_follow_the_api(env):
    check_env(env, skip_render_check=True)


def test_gae_runs_from_the_td_error_to_the_return():
    rewards, values = np.random.default_rng(0).normal(size=(2, 6))
    next_values, ends = np.append(values[1:], 0), np.arange(6) == 5
    td, monte_carlo = (
        S["gae"](rewards, values, next_values, ends, ends & False, 0.9, lam) for lam in (0, 1)
    )
    assert_allclose(td, rewards + 0.9 * next_values - values)
    assert_allclose(monte_carlo, S["rewards_to_go"](rewards, 0.9) - values)


def test_the_values_between_the_ends_of_a_cut_stream_cancel():
    rewards, values = np.random.default_rng(0).normal(size=(2, 6))
    never = np.zeros(5, dtype=bool)
    first = S["gae"](rewards[:5], values[:5], values[1:], never, never, 0.9, 1)[0]
    assert first == pytest.approx(
        0.9 ** np.arange(5) @ rewards[:5] + 0.9**5 * values[5] - values[0]
    )


def mean_and_variance(chances, credits):
    """Of the estimate for action 1's logit, when each action's score gets this credit."""
    estimates = credits * S["score_function"](np.log([chances] * 2), np.arange(2))[:, 1]
    mean = np.dot(chances, estimates)
    return mean, np.dot(chances, (estimates - mean) ** 2)


def test_dropping_an_earlier_reward_can_raise_the_variance():
    whole, to_go = S["rewards_to_go"](np.array([1.0, -1.0]), 1.0)
    credits = whole, to_go, to_go - (-1), to_go - 9
    found = [mean_and_variance([0.5, 0.5], credit) for credit in credits]
    assert_allclose(found, [(0, 0), (0, 0.25), (0, 0), (0, 25)], atol=1e-12)


def test_the_true_value_can_be_a_worse_baseline_than_none():
    chances, rewards = np.array([0.1, 0.9]), np.array([0, 1])
    assert_allclose(mean_and_variance(chances, rewards), (0.09, 0.0009))
    assert_allclose(mean_and_variance(chances, rewards - chances @ rewards), (0.09, 0.0576))
    best = np.average(rewards, weights=chances * np.array([-0.9, 0.1]) ** 2)
    assert_allclose(mean_and_variance(chances, rewards - best), (0.09, 0), atol=1e-12)


def test_with_a_memory_the_corridor_takes_three_steps():
    corridor = short_corridor.mdp()
    assert corridor.start @ truth.optimal_values(corridor) == pytest.approx(-3)


def test_sample_action_draws_from_the_softmax():
    rng, chances = np.random.default_rng(0), np.array([0.1, 0.6, 0.3])
    draws = [S["sample_action"](np.log(chances) + 3, rng) for _ in range(10_000)]
    assert_allclose(np.bincount(draws) / 10_000, chances, atol=0.02)


def test_the_written_answer():
    scores = S["score_function"](np.zeros((2, 2)), np.arange(2))[:, 1]
    plain, with_baseline = (scores * (np.array([99, 101]) - b) for b in (0, 100))
    assert (plain.mean(), plain.var()) == (0.5, 2500)
    assert (with_baseline.mean(), with_baseline.var()) == (0.5, 0)


@pytest.fixture
def ran():
    return solved("08_policy_search")


@pytest.mark.slow
def test_cross_entropy_balances_in_about_five_rounds(ran):
    scores, weights = ran["searches"][..., 4], ran["searches"][0, :, :, 2:4]
    assert scores[:, 0].mean() < 100
    assert (np.median(scores[:, 4], axis=1) > 400).all()
    assert (weights[-1].mean(axis=0) > 0.5).all()
    assert (weights[-1].std(axis=0) < weights[0].std(axis=0)).all()


@pytest.mark.slow
def test_the_estimate_follows_the_true_slope_noisily(ran):
    estimates, true = ran["slopes"].values()
    assert (abs(estimates.mean(axis=0) - true) < 3 * estimates.std(axis=0) / np.sqrt(10)).all()
    assert estimates.std(axis=0).min() > 2
    assert round(true[2]) == 5 and 2 < abs(estimates - true)[:, 2].mean() < 4  # at p = 0.4
    assert ran["true_slope"](0.58) > 0 > ran["true_slope"](0.59)


@pytest.mark.slow
def test_time_and_baseline_cut_variance_without_bias(ran):
    estimates = np.array(list(ran["estimates"].values()))
    variances = estimates.var(axis=1)
    assert_allclose(estimates.mean(axis=1), ran["true_slope"](0.4), atol=0.3)
    assert_allclose(variances[1:] / variances[:-1], 0.4, atol=0.04)
    assert variances[2] / variances[0] == pytest.approx(1 / 6, abs=0.02)


@pytest.mark.slow
def test_reinforce_finds_the_bent_coin_sooner_with_a_baseline(ran):
    with_baseline, without = ran["corridor_runs"].values()
    assert with_baseline[:, -200:].mean() == pytest.approx(2 - np.sqrt(2), abs=0.02)
    assert with_baseline[:, -1].std() > 0.02
    assert (with_baseline.mean(axis=0) > without.mean(axis=0))[150:500].all()


@pytest.mark.slow
def test_lambda_trades_variance_for_bias(ran):
    means, spreads = np.mean(ran["by_lambda"], axis=1), np.std(ran["by_lambda"], axis=1)
    assert means[-1] == pytest.approx(ran["true_slope"](0.8), abs=1)
    assert means[0] > 0 > ran["true_slope"](0.8)
    assert spreads[-1] > 10 * spreads[0]


@pytest.mark.slow
def test_the_clip_halts_one_update_a_little_past_its_edge(ran):
    clipped, free = ran["one_update"].values()
    assert 0.6 < clipped[-1] < 0.63
    assert clipped[-1] == pytest.approx(clipped[-4], abs=1e-3)
    assert (np.diff(free) > 0).all() and free[-1] > 0.8


@pytest.mark.slow
def test_ppo_needs_both_reuse_and_the_clip(ran):
    ppo, no_clip, one_step = ran["cartpole_runs"].values()

    def ground_lost(runs):
        return (np.maximum.accumulate(runs, axis=1) - runs).mean()

    final = ran["final_scores"]
    assert final["PPO"].mean() > 400
    assert all(final[other].mean() < 0.65 * final["PPO"].mean() for other in list(final)[1:])
    assert no_clip[:, :6].mean() > 0.9 * ppo[:, :6].mean() > one_step[:, :6].mean()
    for n in range(2, 11):  # slow code gets fewer seeds
        best, *others = (scores[:n].mean() for scores in final.values())
        assert best > 400 and max(others) < 0.8 * best
        assert no_clip[:n, :6].mean() > 0.9 * ppo[:n, :6].mean()
        assert one_step[:n].mean() < 0.7 * ppo[:n].mean()
        assert ground_lost(no_clip[:n]) > 2 * ground_lost(ppo[:n])
    assert no_clip.max() == 500 and np.ptp(final["no clip"]) > 250
    assert (final["no clip"] < 250).sum() > (final["PPO"] < 250).sum()
    steps = [each.epochs * each.rollout_steps // each.batch_size for each in ran["agents"].values()]
    assert steps == [80, 80, 1]
    assert np.mean(ran["balancer_scores"][-5:]) >= 475


@pytest.mark.slow
def test_each_agent_has_its_best_learning_rate(ran):
    def final_score(settings):
        """The mean over the seeds that chose the learning rates, which the lesson does not show."""
        runs = [
            S["run_ppo"](gym.make("CartPole-v1"), settings, seed)[1] for seed in range(100, 110)
        ]
        return np.mean([np.interp(ran["checkpoints"][-4:], np.cumsum(run), run) for run in runs])

    best = {}
    for label, settings in ran["agents"].items():
        scores = {
            rate: final_score(settings._replace(learning_rate=rate))
            for rate in (0.001, 0.003, 0.01, 0.03, 0.1)
        }
        best[label] = max(scores.values())
        # Rounding differs between machines, and can reorder rates that are nearly as good.
        assert scores[settings.learning_rate] > 0.75 * best[label], (label, scores)
    assert best["PPO"] > 1.25 * max(best["no clip"], best["one step a rollout"])


@pytest.mark.slow
def test_ppo_solves_cartpole_on_unseen_seeds():
    env = gym.make("CartPole-v1")

    def total(actor):
        (state, _), steps, over = env.reset(), 0, False
        while not over:
            state, _, terminated, truncated, _ = env.step(int(actor(state).argmax()))
            steps, over = steps + 1, terminated or truncated
        return steps

    with nn.one_thread():
        actors = [S["run_ppo"](env, S["PPOSettings"](), seed)[0] for seed in range(8000, 8008)]
    assert sum(np.mean([total(actor) for _ in range(10)]) >= 475 for actor in actors) >= 7
