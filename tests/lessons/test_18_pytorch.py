"""Lesson 18's solutions against independent answers, and the claims that its text makes."""

import gymnasium
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from gymnasium.wrappers import FrameStackObservation

from rlcourse import check
from rlcourse.envs.bricks import Bricks, VectorBricks
from tests.support.lessons import LESSONS, solutions, solved

torch = pytest.importorskip("torch", reason="this needs PyTorch")
LESSON = "18_pytorch"


@pytest.fixture(scope="module")
def lesson():
    return solutions(LESSON)


@pytest.fixture(scope="module")
def ran():
    return solved(LESSON)


@pytest.mark.parametrize("seed", range(5))
def test_autograd_gives_the_gradients_that_lessons_6_and_8_derive_by_hand(lesson, seed):
    dqn, ppo, rng = solutions("06_dqn"), solutions("08_policy_search"), np.random.default_rng(seed)
    outputs, next_q = rng.normal(size=(2, 20, 3))
    actions, ends = rng.integers(3, size=20), rng.random(20) < 0.3
    signal, old = rng.normal(size=20), np.log(rng.uniform(0.1, 0.6, 20))

    steps = list(map(torch.tensor, (next_q, actions, signal, ends)))
    found = lesson["autograd_gradient"](
        lambda q: lesson["q_learning_loss"](q, *steps, 0.9), outputs
    )
    targets = dqn["dqn_targets"](signal, next_q, ends, 0.9)
    assert found == pytest.approx(dqn["q_loss_gradient"](outputs, actions, targets))

    steps = list(map(torch.tensor, (actions, old, signal)))
    found = lesson["autograd_gradient"](
        lambda logits: lesson["ppo_policy_loss"](logits, *steps, 0.2, 0.0), outputs
    )
    assert found == pytest.approx(ppo["clipped_gradient"](outputs, actions, old, signal, 0.2))


@pytest.mark.parametrize("seed", range(5))
def test_a_lambda_return_is_the_value_plus_lesson_8s_advantage(lesson, seed):
    rng = np.random.default_rng(seed)
    rewards, values = rng.normal(size=(12, 3)), rng.normal(size=(13, 3))
    arrays = rewards, values[:-1], values[1:], *(rng.random((2, 12, 3)) < 0.2)
    lam = rng.random()
    targets = lesson["q_lambda_returns"](rewards, *arrays[2:], 0.9, lam)
    for game in range(3):
        advantages = solutions("08_policy_search")["gae"](*(a[:, game] for a in arrays), 0.9, lam)
        assert targets[:, game] == pytest.approx(values[:-1, game] + advantages)


def test_the_numbers_that_the_text_asks_for_or_states(lesson):
    never = np.zeros((2, 1), bool)
    targets = lesson["q_lambda_returns"](
        np.array([[0], [2]]), np.array([[4], [8]]), never, never, 0.5, 0.5
    )
    assert targets[0, 0] == lesson["lambda_target_by_hand"]

    def size(module):
        return sum(weights.numel() for weights in module.parameters())

    network = lesson["make_q_network"]((2, 10, 10), 3, 8, 64)
    assert (size(network[0]), size(network)) == (152, 33_307)
    assert size(torch.nn.Conv2d(4, 16, 3)) == lesson["parameters_of_a_convolution"]


def test_frame_stack_agrees_with_gymnasiums_wrapper_across_episodes(lesson):
    ours = lesson["FrameStack"](SyncVectorEnv([Bricks] * 3), 3)
    theirs = SyncVectorEnv([lambda: FrameStackObservation(Bricks(), 3)] * 3)
    assert ours.observation_space == theirs.observation_space
    assert np.array_equal(ours.reset(seed=0)[0], theirs.reset(seed=0)[0])
    for actions in np.random.default_rng(0).integers(3, size=(60, 3)):
        assert np.array_equal(ours.step(actions)[0], theirs.step(actions)[0])


def test_a_same_step_reset_is_as_the_text_says():
    envs = SyncVectorEnv([Bricks], autoreset_mode=AutoresetMode.SAME_STEP)
    envs.reset(seed=1)
    for _ in range(5):
        screens, _, terminated, _, info = envs.step([1])
    assert terminated[0] and screens[0, 4].max() == 1 and info["final_obs"][0][9].max() == 1


@pytest.mark.parametrize(
    ("make_envs", "message"),
    [
        (lambda: gymnasium.make_vec("Pendulum-v1"), "Discrete actions"),
        (lambda: gymnasium.make_vec("FrozenLake-v1"), "float32"),
        (lambda: VectorBricks(2), "FrameStack"),
        (
            lambda: SyncVectorEnv(
                [lambda: FrameStackObservation(Bricks(), 2)], autoreset_mode=AutoresetMode.SAME_STEP
            ),
            "NEXT_STEP",
        ),
    ],
)
def test_run_pqn_says_what_a_task_lacks(lesson, make_envs, message):
    with pytest.raises(ValueError, match=message):
        lesson["run_pqn"](make_envs(), lesson["PQNSettings"](), 0)


def test_a_layer_that_no_optimiser_would_find_is_named():
    def make_q_network(state_shape, n_actions, n_filters, n_hidden):
        class Forgetful(torch.nn.Module):
            def forward(self, states):
                return torch.nn.Linear(states[0].numel(), n_actions)(states.flatten(1))

        return Forgetful()

    assert check(make_q_network, show=False).mistake == "a layer is not part of the network"


@pytest.mark.slow
def test_one_coin_for_all_the_games_is_named():
    answers = LESSONS[LESSON].answers
    source = answers.sources["train_pqn"].replace("rng.random(envs.num_envs)", "rng.random()")
    result = check(answers.variant("train_pqn", source), show=False)
    assert result.mistake == "the games explore together"


@pytest.mark.slow
def test_the_agent_learns_one_of_gymnasiums_own_tasks(lesson):
    def dense(state_shape, n_actions):
        nn = torch.nn
        return nn.Sequential(nn.Linear(4, 64), nn.LayerNorm(64), nn.ReLU(), nn.Linear(64, 2))

    settings = lesson["PQNSettings"](n_rollouts=120)
    network, _ = lesson["run_pqn"](gymnasium.make_vec("CartPole-v1", 128), settings, 0, dense)
    tests = gymnasium.make_vec("CartPole-v1", 20)
    assert lesson["score_policy"](tests, lesson["greedy_policy"](network), 1) > 80  # random: 22


@pytest.mark.slow
class TestWhatTheTextSaysYouSaw:
    def test_the_four_slips(self, ran):
        assert ran["w"].grad == 36
        assert ran["difference"].square().mean() == 0.5
        assert ran["table_slopes"].tolist() == [[0, 0.5], [ran["q_slope_by_hand"], 0]]
        assert ran["lucky_values"]["your loss"][-1] == pytest.approx(1, abs=0.01)
        assert ran["lucky_values"]["no detach"][-1] == pytest.approx(0.75, abs=0.01)
        assert ran["best_chances"]["softmax once"][-1] > 0.98
        assert 0.55 < max(ran["best_chances"]["softmax twice"]) < 0.58

    def test_pasted_gradients_are_compared(self, ran):
        gaps = ran["gaps_from_autograd"](solutions("06_dqn") | solutions("08_policy_search"))
        assert len(gaps) == 2 and max(gaps.values()) < 1e-6
        wrong = {"q_loss_gradient": lambda q, actions, targets: np.zeros_like(q)}
        assert ran["gaps_from_autograd"](wrong)["q_loss_gradient"] > 0.1

    def test_each_line_fits_its_own_dots(self, ran):
        assert (ran["fits"][-1] - ran["true_values"]).abs().mean(dim=0).max() < 0.15

    def test_a_table_knows_few_new_screens(self, ran):
        assert ran["share_known"] < 1 / 50

    def test_the_fifth_call_ends_the_game_and_the_sixth_resets_it(self, ran):
        rows = [np.argwhere(screen == 1)[0, 0] for screen in ran["moments"].values()]
        assert rows == [8, 9, 4, 5]
        assert ["True" in title for title in ran["moments"]] == [False, True, False, False]

    def test_the_filter_finds_a_ball_that_moves_down_and_right_inside_the_border(self, ran):
        n_lit = 0
        for stack, feature_map in zip(ran["stacks_seen"], ran["feature_maps"]):
            older, newer = (np.argwhere(frame == 1)[0] for frame in stack)
            is_found = (newer - older == 1).all() and newer.max() < 9
            assert np.argwhere(feature_map).tolist() == [(newer - 1).tolist()] * int(is_found)
            n_lit += is_found
        assert 0 < n_lit < len(ran["stacks_seen"])

    def test_news_of_a_brick_travels_further_with_a_larger_lambda(self, ran):
        at_the_hit = [targets[3] for targets in ran["news"].values()]
        assert np.flatnonzero(ran["news"]["λ = 0"]).tolist() == [9]
        assert (np.diff(at_the_hit) > 0).all()

    def test_the_agent_beats_random_play_25_times_over(self, ran):
        assert 1 < ran["random_score"] < 1.5
        assert ran["player_score"] > 25 * ran["random_score"]

    def test_most_of_its_games_last_until_the_time_limit(self, ran):
        envs, policy = ran["FrameStack"](VectorBricks(50), 2), ran["greedy_policy"](ran["player"])
        states, missed = envs.reset(seed=5)[0], np.zeros(50, bool)
        for _ in range(500):
            states, _, terminated, _, _ = envs.step(policy(states))
            missed |= terminated
        assert missed.mean() < 0.5

    @pytest.mark.parametrize("n_seeds", [2, 3])  # slow code gets fewer
    def test_all_three_parts_matter(self, ran, n_seeds):
        final = {label: runs[:n_seeds, -10:].mean() for label, runs in ran["ablation"].items()}
        assert final["PQN"] > 1.3 * final["λ = 0"] > 4 * ran["random_score"]
        assert final["PQN"] > 2 * max(final["one frame"], final["no normalisation"])
