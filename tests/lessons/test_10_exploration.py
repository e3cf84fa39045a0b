"""Lesson 10's worlds against known answers, its methods' properties, and its claims."""

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from numpy.testing import assert_allclose
from scipy.stats import binom

from rlcourse import MDP, truth
from rlcourse.envs import bandits, river
from rlcourse.exercises.lesson_10_exploration import judges
from tests.support.lessons import reference, solutions, solved

S = solutions("10_exploration")


def test_river_swim():
    known, tolerance = reference("riverswim")
    mdp, plans = river.river_swim(0.95), solutions("02_planning")
    assert_allclose(truth.optimal_values(mdp), known["V_star_gamma_0_95"], atol=tolerance)
    assert plans["value_iteration"](mdp)[1].tolist() == known["policy_gamma_0_95"]
    best = plans["finite_horizon_plan"](river.river_swim(), 20)[0][0]
    assert best == pytest.approx(known["V_star_start_horizon_20"], abs=tolerance)
    long_run = np.linalg.matrix_power(mdp.P[:, river.RIGHT], 4096)[0, 5]
    assert long_run == pytest.approx(known["average_reward_always_right"], abs=tolerance)

    R = (mdp.P * mdp.R).sum(axis=2)
    _, earnings = river.try_every_policy(mdp.P, R)
    assert 0 <= best - earnings.max() < 0.001
    assert_allclose(earnings[[0, -1]], [0.1, 3.40], atol=0.005)
    assert list(map(river.plan(mdp.P, R), range(6))) == [river.RIGHT] * 6
    check_env(mdp.env(20), skip_render_check=True)


def test_bad_input_is_refused():
    rng = np.random.default_rng(0)
    with pytest.raises(ValueError, match="chances from 0 to 1"):
        bandits.coins([0.5, 2], rng)
    for arm in (-1, 2, 0.5, np.array([0, 1])):
        with pytest.raises(ValueError, match="from 0 to 1"):
            bandits.coins([0.5, 0.5], rng)(arm)
    with pytest.raises(ValueError, match="too many"):
        river.try_every_policy(np.zeros((20, 2, 20)), np.zeros((20, 2)))


def test_coins_reverse():
    pull = bandits.coins([1, 0], np.random.default_rng(0), reverse_after=2)
    assert [pull(0) for _ in range(4)] == [1, 1, 0, 0]


def test_chances_of_being_best_are_within_the_allowance():
    # Against n uniform variables, X is the largest with chance E[X ** n].
    for n in range(1, 6):
        a, b = np.array([91.0] + [1] * n), np.array([11.0] + [1] * n)
        exact = np.prod((91 + np.arange(n)) / (102 + np.arange(n)))
        assert abs(judges.chances_of_being_best(a, b)[0] - exact) < judges.GRID_ERROR / 10


def test_linucb_with_a_constant_feature():
    score = S["linucb_score"](np.ones((8, 1)), np.ones(8), np.ones(1), 2)
    assert score == pytest.approx(8 / 9 + 2 / 3)


def test_rmax_is_optimistic_where_its_estimates_are_exact():
    mdp, rng = river.river_swim(0.9), np.random.default_rng(0)
    for _ in range(5):
        known = rng.random((6, 2)) < 0.7
        counts = np.round(100 * mdp.P * known[..., None])
        P, R = S["rmax_model"](counts, (counts * mdp.R).sum(axis=2), 100, 2)
        V = truth.optimal_values(MDP(P, R, 0.9))
        assert (truth.optimal_values(mdp) <= V + 1e-6).all()
        assert_allclose(V[~known.all(axis=1)], 20)


def mean_regret(means, choose, n_rounds, n_runs=400):
    """The mean regret curve of many runs at once, by a loop that shares no code with the lesson.

    choose(estimates, counts, t, rng) picks an arm for each run, once every arm has been tried.
    """
    rng, runs, means = np.random.default_rng(0), np.arange(n_runs), np.array(means)
    wins, counts = np.zeros((2, n_runs, len(means)))
    losses = []
    for t in range(n_rounds):
        arms = np.full(n_runs, t) if t < len(means) else choose(wins / counts, counts, t, rng)
        wins[runs, arms] += rng.random(n_runs) < means[arms]
        counts[runs, arms] += 1
        losses.append(means.max() - means[arms].mean())
    return np.cumsum(losses)


def ucb1(estimates, counts, t, rng):
    return (estimates + np.sqrt(2 * np.log(t) / counts)).argmax(axis=1)


def epsilon_greedy(schedule):
    def choose(estimates, counts, t, rng):
        noise = rng.random(estimates.shape)
        explores = rng.random((len(estimates), 1)) < schedule(t + 1)
        return np.where(explores, noise, estimates + 1e-9 * noise).argmax(axis=1)

    return choose


def growth_per_doubling(regret):
    """What the last doubling of the rounds adds, over what the one before added.

    That is 2 ** p for a regret of T ** p, and 1 for a logarithm.
    """
    quarter, half, whole = (regret[len(regret) // part - 1] for part in (4, 2, 1))
    return (whole - half) / (half - quarter)


@pytest.mark.parametrize("means", [[0.2, 0.4, 0.7], [0.1, 0.9], [0.4, 0.6]])
def test_one_falling_epsilon_is_sublinear_whatever_the_gaps(means):
    regret = mean_regret(means, epsilon_greedy(lambda t: t ** (-1 / 3)), 8000)
    assert growth_per_doubling(regret) == pytest.approx(2 ** (2 / 3), abs=0.06)
    random_rounds = 1.5 * 8000 ** (2 / 3)
    assert regret[-1] == pytest.approx(random_rounds * (max(means) - np.mean(means)), rel=0.15)


def test_epsilon_of_c_over_t_is_logarithmic_only_if_c_suits_the_gap():
    def growth(C, gap):
        schedule = epsilon_greedy(lambda t: C / t)
        return growth_per_doubling(mean_regret([0.5 - gap / 2, 0.5 + gap / 2], schedule, 4000))

    assert growth(10, gap=0.8) == pytest.approx(1, abs=0.15)
    assert growth(10, gap=0.05) > 1.5
    assert growth(1000, gap=0.3) < 1.15 < 1.5 < growth(0.5, gap=0.3)


def test_the_bonus_of_ucb1_makes_an_accident_as_rare_as_the_text_derives():
    for t, n in ((3, 2), (10, 5), (10, 9), (200, 40), (200, 199)):
        bonus = S["ucb_scores"](np.zeros(2), np.array([n, t - n]), 2**0.5)[0]
        assert np.exp(-2 * n * bonus**2) == pytest.approx(t**-4.0, rel=1e-9, abs=0)
        wins = np.arange(n + 1)
        for mean in np.linspace(0.05, 0.95, 19):
            for error in (wins / n - mean, mean - wins / n):
                assert binom.pmf(wins, n, mean) @ (error >= bonus) <= t**-4.0
    t = np.arange(1.0, 1e6)
    assert (2 * t**2 * t**-4).sum() == pytest.approx(np.pi**2 / 3, abs=1e-5)
    assert (2 * t**2 * t**-3).sum() > 2 * np.log(1e6)


@pytest.mark.parametrize(("n_arms", "n_rounds"), [(2, 10**3), (5, 10**5), (50, 10**8)])
def test_the_best_threshold_gives_the_worst_case_bound(n_arms, n_rounds):
    thresholds = np.geomspace(1e-4, 1, 100_000)
    bounds = thresholds * n_rounds + 8 * n_arms * np.log(n_rounds) / thresholds
    assert bounds.min() == pytest.approx(np.sqrt(32 * n_arms * n_rounds * np.log(n_rounds)))
    best = np.sqrt(8 * n_arms * np.log(n_rounds) / n_rounds)
    assert thresholds[bounds.argmin()] == pytest.approx(best, rel=1e-3)


@pytest.fixture
def run():
    return solved("10_exploration")


@pytest.mark.slow
def test_greedy_and_dithering_have_linear_regret(run):
    assert 0.2 < np.mean(run["last_arms"] != 2) < 0.3
    greedy = run["regrets"]["greedy"][:, -1]
    assert (greedy < 10).mean() > 0.5 and ((greedy < 10) | (greedy > 2000)).all()
    assert greedy.max() > 2000
    assert_allclose(run["added"]["ε = 0.1"][:, -1] / 4000, 0.027, atol=0.005)
    added = run["added"]["ε = 0.1"].mean(axis=0)
    assert_allclose(added[1:] / added[:-1], 2, atol=0.2)


@pytest.mark.slow
def test_ucb_and_thompson_have_logarithmic_regret(run):
    mean = {name: runs.mean(axis=0) for name, runs in run["regrets"].items()}
    gaps = np.array([0.5, 0.3])
    bound = 8 * np.log(np.arange(1, 8001)) * (1 / gaps).sum() + (1 + np.pi**2 / 3) * gaps.sum()
    assert (mean["UCB1"] < bound).all() and round(bound[-1]) == 387
    assert 0.15 < mean["UCB1"][-1] / bound[-1] < 0.25
    assert mean["UCB1"][200] > mean["ε = 0.1"][200]
    assert 0.28 < mean["UCB1"][-1] / mean["ε = 0.1"][-1] < 0.38
    assert mean["Thompson"][-1] < mean["UCB1"][-1] / 4
    assert_allclose(run["added"]["UCB1"].mean(axis=0), 9.5, atol=2.5)
    assert_allclose(run["added"]["Thompson"].mean(axis=0), 1.2, atol=1)


@pytest.mark.slow
@pytest.mark.parametrize("n_seeds", range(4, 12))
def test_the_comparisons_hold_on_the_fewer_seeds_that_slow_code_gets(run, n_seeds):
    greedy = run["regrets"]["greedy"][:n_seeds, -1]
    assert (greedy < 10).mean() >= 0.5 and greedy.max() > 2000
    mean = {name: runs[:n_seeds].mean(axis=0) for name, runs in run["regrets"].items()}
    fixed, falling, ucb, thompson = (
        mean[name] for name in ("ε = 0.1", "falling ε", "UCB1", "Thompson")
    )
    assert falling[999] > fixed[999] and ucb[200] > fixed[200]
    assert_allclose([falling[-1], fixed[-1], ucb[-1]], [165, 220, 75], rtol=0.07)
    assert thompson[-1] < ucb[-1] / 4
    linear, *logarithmic = (runs[:n_seeds].mean(axis=0) for runs in run["added"].values())
    assert_allclose(linear[1:] / linear[:-1], 2, atol=0.5)
    assert all(added[-1] < 2.5 * added[0] for added in logarithmic)  # 16 times, if it were linear


@pytest.mark.slow
def test_a_falling_epsilon_starts_worse_and_ends_better(run):
    fixed, falling = (run["regrets"][name].mean(axis=0) for name in ("ε = 0.1", "falling ε"))
    assert falling[999] > fixed[999]
    assert_allclose([falling[-1], fixed[-1]], [165, 220], atol=3)
    assert growth_per_doubling(falling) == pytest.approx(2 ** (2 / 3), abs=0.1)


@pytest.mark.slow
def test_regret_is_logarithmic_at_one_gap_and_a_square_root_at_the_worst(run):
    gaps, lengths, shown = run["gap_sizes"], run["lengths"], run["by_gap"].mean(axis=0)
    curves = [mean_regret([0.5 - gap / 2, 0.5 + gap / 2], ucb1, 1600) for gap in gaps]
    expected = np.array(curves)[:, lengths - 1]
    assert_allclose(shown, expected, rtol=0.25)
    for regret in (shown, expected):
        tiny, middle, large = (regret[gaps.index(gap)] for gap in (0.01, 0.1, 0.8))
        assert middle[-1] > 1.8 * max(tiny[-1], large[-1])
        assert large[2] - large[1] == pytest.approx(large[1] - large[0], rel=0.2)
        peaks = regret.max(axis=0)
        assert_allclose(peaks[1:] / peaks[:-1], 2, atol=0.5)
        share_of_peak = regret[gaps.index(0.05)] / peaks
        assert share_of_peak[0] < 0.4 and share_of_peak[-1] > 0.75
        assert (peaks < np.sqrt(32 * 2 * lengths * np.log(lengths))).all()


@pytest.mark.slow
def test_thompson_gives_every_arm_a_chance(run):
    assert_allclose(np.bincount(run["picks"]) / 2000, [0.38, 0.125, 0.5], atol=0.03)


@pytest.mark.slow
def test_bandit_methods_fail(run):
    final = {c: runs[:, -1] for c, runs in run["by_bonus"].items()}
    assert final["0.1"].max() > 290 and final["5.0"].min() > 2 * final["1.41"].max()
    assert min(final, key=lambda c: final[c].mean()) == "0.5"
    half, whole = run["after_change"]["Thompson"][:, [1999, -1]].mean(axis=0)
    assert whole - half > 10 * half


@pytest.mark.slow
def test_linucb_needs_the_right_features(run):
    for audience, enough in (("straight", 1), ("curved", 2)):
        for i, runs in enumerate(run["served"][audience].values()):
            half, whole = runs[:, [399, -1]].mean(axis=0)
            assert whole - half < 6 if i >= enough else whole - half > 0.75 * half > 20


@pytest.mark.slow
def test_river_claims(run):
    regret = run["swims"] | run["sampled"]
    earned = {name: run["best_swim"] - np.diff(runs, prepend=0) for name, runs in regret.items()}
    assert earned["ε = 0.1"].max() < 0.11
    assert earned["R-max, m = 10"][:, 40:].mean() > 3.3
    assert (earned["R-max, m = 1"][:, 40:].mean(axis=1) < 0.2).sum() == 1
    assert np.median(earned["R-max, m = 1"][:, 25:].mean(axis=1)) > 3.1
    assert earned["R-max, m = 100"][:, :150].mean() < 0.5
    ratio = regret["PSRL, prior = 0.2"][:, -1].mean() / regret["R-max, m = 10"][:, -1].mean()
    assert 0.7 < ratio < 1.3
    assert earned["PSRL, prior = 200"].mean() < 0.2
