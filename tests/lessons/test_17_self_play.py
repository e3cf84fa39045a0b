"""Lesson 17's lemma and gradient, its answers against independent ones, and its claims."""

import re
from functools import cache
from itertools import count, pairwise

import gymnasium
import numpy as np
import pytest
from numpy.testing import assert_allclose

from autograder.build.answers import run_source
from rlcourse import nn
from rlcourse.envs import games, matches
from rlcourse.envs.games import board_of
from rlcourse.experiments import budget
from rlcourse.self_play import Examples, SearchNode, SelfPlaySettings
from tests.support.lessons import LESSONS, solutions, solved

S = solutions("17_self_play")
NOUGHTS, FOUR = games.InARow(), games.InARow(5, 4)


def value_within(game, state, depth):
    """The minimax value, where a game that lasts over `depth` more moves counts as a draw."""

    @cache
    def value(state, depth):
        if not game.moves(state):
            return game.result(state)
        following = (game.play(state, move) for move in game.moves(state))
        return max(-value(s, depth - 1) for s in following) if depth else 0

    return value(state, depth)


def test_the_gradient_is_that_of_the_loss():
    rng = np.random.default_rng(0)
    boards = rng.integers(-1, 2, (4, 3, 3))
    boards[:, 1, 1] = 0
    legal = boards.reshape(4, 9) == 0
    policies = rng.random((4, 9)) * legal
    batch = Examples(boards, policies / policies.sum(axis=1, keepdims=True), rng.uniform(-1, 1, 4))

    def loss(outputs):
        return np.mean(
            [
                (np.tanh(row[-1]) - value) ** 2 - policy[free] @ nn.log_softmax(row[:-1][free])
                for row, free, policy, value in zip(outputs, legal, *batch[1:])
            ]
        )

    outputs, nudges = rng.normal(size=(4, 10)), 1e-6 * np.eye(40).reshape(40, 4, 10)
    slopes = [(loss(outputs + nudge) - loss(outputs - nudge)) / 2e-6 for nudge in nudges]
    assert_allclose(S["policy_value_gradient"](outputs, batch).ravel(), slopes, atol=1e-7)


@pytest.mark.parametrize("seed", range(20))
def test_the_lemma_and_each_step_of_its_proof(seed):
    """Any visits have level scores for some Q, and every case of the lemma arises in this way."""
    rng = np.random.default_rng(seed)
    node, c, level = SearchNode("", "abcde", rng.dirichlet(np.ones(5))), rng.uniform(0.2, 3), 0.7
    node.visits = rng.integers(1, 50, 5).astype(float)
    Q = level - S["puct_scores"](node, c)
    node.totals = Q * node.visits
    assert_allclose(S["puct_scores"](node, c), level)

    K, Z, p = c * np.sqrt(1 + node.visits.sum()), (1 + node.visits).sum(), node.priors
    improved, f, f_of_mean = (1 + node.visits) / Z, K / Z / (level - Q), K / Z / (level - p @ Q)
    assert_allclose(improved, p * f)
    terms = p * (f - f_of_mean) * (Q - p @ Q)
    assert terms.min() >= 0 and terms.sum() == pytest.approx(improved @ Q - p @ Q)


def test_visits_level_the_scores_and_improve_on_the_prior():
    rng = np.random.default_rng(0)
    for _ in range(5):
        priors, Q = rng.dirichlet([3, 3, 3]), rng.uniform(-1, 1, 3)
        game = games.Tree(dict(zip("abc", -Q)))
        root = S["puct_search"](game, "", lambda state, priors=priors: (priors, 0), 2000, 1.5)
        assert np.ptp(S["puct_scores"](root, 1.5)) < 0.1 < np.ptp(Q)
        assert root.visits @ Q / 2000 > priors @ Q


def test_with_no_advice_the_search_finds_minimax_moves():
    rng = np.random.default_rng(0)
    evaluate = S["evaluator"](NOUGHTS, S["new_network"](NOUGHTS, (8,), rng))
    player = S["make_player"](NOUGHTS, evaluate, 600)
    for _ in range(12):
        state = matches.random_opening(NOUGHTS, 4, rng)
        after = NOUGHTS.play(state, player(state))
        assert -value_within(NOUGHTS, after, 9) == value_within(NOUGHTS, state, 9)


def test_the_playout_evaluator_speaks_for_the_player_to_move():
    evaluate = S["playout_evaluator"](NOUGHTS, np.random.default_rng(0))
    for state, value in (("XOXOXOOX.", 1), ("XOXOXO.X.", -1), ("XOXXOOOX.", 0)):
        assert evaluate(state)[1] == value


def test_symmetries_keep_the_rules_and_leave_six_first_moves():
    def copies(state):
        examples = Examples(board_of(state)[None], np.zeros((1, 25)), np.zeros(1))
        boards = S["all_symmetries"](examples).boards
        return frozenset("".join(".OX"[entry] for entry in board.ravel()) for board in boards)

    assert len({copies(FOUR.play(FOUR.start, move)) for move in range(25)}) == 6
    won = copies("XXXX." + "OOO.." + "." * 15)
    assert len(won) == 8 and all(FOUR.result(state) == -1 for state in won)


def test_with_unequal_stakes_only_fictitious_play_nears_the_equilibrium():
    stakes = np.array([[0, -1, 2], [1, 0, -1], [-2, 1, 0]])
    shares = np.bincount(S["fictitious_play"](stakes, 1000, 1000)) / 1000
    assert_allclose(shares, [0.25, 0.5, 0.25], atol=0.04)
    naive_shares = np.bincount(S["fictitious_play"](stakes, 999, 1)) / 999
    assert_allclose(stakes @ naive_shares, [1 / 3, 0, -1 / 3], atol=1e-12)


def test_the_agent_trains_on_another_board_and_refuses_other_tasks():
    settings = SelfPlaySettings(n_rounds=2, games_per_round=2, updates_per_round=3, hidden=(8,))
    checkpoints = S["run_self_play"](NOUGHTS, settings, np.random.default_rng(0))
    assert len(checkpoints) == 3
    assert all((a.parameters != b.parameters).any() for a, b in pairwise(checkpoints))
    for task in (gymnasium.make("CartPole-v1"), games.tightrope(1)):
        with pytest.raises(ValueError, match="square board"):
            S["run_self_play"](task, settings, np.random.default_rng(0))


@pytest.fixture
def run():
    return solved("17_self_play")


@pytest.mark.slow
def test_naive_self_play_cycles_and_fictitious_play_does_not(run):
    assert (run["latest"].argmax(axis=1) == np.arange(600) % 3).all()
    naive, fictitious = run["exploitability"].values()
    assert (naive == 1).all() and fictitious[200:].max() < 0.08


@pytest.mark.slow
def test_claims_about_the_puzzle_and_the_parts(run):
    puzzle = run["puzzle"]
    wins = [m for m in FOUR.moves(puzzle) if value_within(FOUR, FOUR.play(puzzle, m), 2) == -1]
    assert wins == [8]
    assert value_within(FOUR, FOUR.play(FOUR.play(puzzle, 0), 16), 2) == -1
    assert_allclose(run["advice"][0], [1 / 21, 0], atol=0.03)
    assert_allclose(run["advice"][-1], [1, 0.5], atol=0.03)
    assert run["visit_shares"][9][2] == 0 and run["visit_shares"][-1][2] > 0.8

    shares = {n: root.visits / n for n, root in run["blind_roots"].items()}
    assert shares[30].max() < 0.15 and shares[300].max() < 0.15
    assert shares[10_000][FOUR.moves(puzzle).index(8)] > 0.6
    assert run["puct_search"](FOUR, puzzle, run["no_advice"], 1000, 1.5).visits.max() < 200
    z, _, q = run["story_values"].values()
    assert run["story"][4].state == puzzle and z.tolist() == [1, -1, 1, -1, 1, -1, 1]
    assert abs(q[0]) < 0.3 and q[-1] > 0.7


@pytest.mark.slow
def test_the_trained_agent_solves_the_puzzle(run):
    evaluate = run["evaluator"](FOUR, run["checkpoints"][-1])
    root = run["puct_search"](FOUR, run["puzzle"], evaluate, 32, 1.5)
    assert root.moves[root.priors.argmax()] == 8 and root.visits[root.priors.argmax()] > 20
    assert evaluate(run["puzzle"])[1] > 0.6
    assert run["my_agent"]("XXX..OO" + "." * 18) == 3


@pytest.mark.slow
def test_claims_about_strength(run):
    ratings, table = dict(zip(run["stages"], run["ratings"])), run["table"]
    assert ratings[80] > 300 and ratings[10] / 10 > 2 * (ratings[80] - ratings[10]) / 70
    assert table[-1, :3].min() > 0.65 and table[-1].min() > 0.4
    untrained, no_search, equal, tenfold = run["contests"].values()
    assert untrained < 0.5 and no_search > 0.7 and equal > 0.85 and tenfold > 0.55
    assert run["duels"].mean() > 0.6 and run["duels"][:2].mean() > 0.6  # slow code gets two


@pytest.mark.slow
def test_claims_about_the_fewest_rounds_that_slow_code_gets(monkeypatch):
    monkeypatch.setattr(budget, "perf_counter", count(step=100).__next__)
    run = S | {"four_in_a_row": FOUR, "puzzle": "....." + ".XX.." + "....." + "..OO." + "....."}
    run |= {"ready": lambda *_: True, "explore": lambda *_, **__: None}
    for cell in LESSONS["17_self_play"].master["cells"]:
        if re.search(r"^ +(checkpoints|ratings|contests) = ", cell["source"], re.M):
            run_source(cell["source"], run)
    assert run["stages"] == [0, 2, 5, 10, 20]
    evaluate = run["evaluator"](FOUR, run["checkpoints"][-1])
    root = run["puct_search"](FOUR, run["puzzle"], evaluate, 32, 1.5)
    assert root.moves[root.priors.argmax()] == 8 and root.visits[root.priors.argmax()] > 16
    assert evaluate(run["puzzle"])[1] > 0.4
    assert run["ratings"][-1] > 200
    assert run["table"][-1, :3].min() > 0.6 and run["table"][-1].min() > 0.4
    untrained, no_search, equal, tenfold = run["contests"].values()
    assert untrained < 0.5 < no_search and equal > 0.75 and tenfold > 0.5
