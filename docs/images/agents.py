"""Train four of the lessons' agents, and film them for the README.

python docs/images/agents.py
"""

from collections.abc import Callable
from pathlib import Path

import gymnasium
import matplotlib.pyplot as plt
import numpy as np
from PIL import Image

from autograder.build import Lesson
from rlcourse.boards import draw_board
from rlcourse.continuous import SACSettings
from rlcourse.deep_q import DQNSettings
from rlcourse.envs.bricks import VectorBricks
from rlcourse.envs.games import InARow
from rlcourse.envs.matches import random_player
from rlcourse.plots import screens
from rlcourse.self_play import SelfPlaySettings

HERE = Path(__file__).resolve().parent
N_FRAMES, MILLISECONDS = 150, 70


def solutions(lesson: str) -> dict:
    return Lesson(HERE.parents[1] / "solutions" / lesson).solutions()


def play(env: gymnasium.Env | gymnasium.vector.VectorEnv, policy: Callable, seed: int) -> list:
    states = [env.reset(seed=seed)[0]]
    while len(states) < N_FRAMES:
        states.append(np.copy(env.step(policy(states[-1]))[0]))
    return states


def cart_pole() -> list:
    env = gymnasium.make("CartPole-v1")
    network, _ = solutions("06_dqn")["run_dqn"](env, DQNSettings(), 0)
    return play(env, lambda state: int(network(state).argmax()), seed=0)


def pendulum() -> list:
    lesson, env = solutions("16_continuous_control"), gymnasium.make("Pendulum-v1")
    agent, _ = lesson["run_sac"](env, SACSettings(), np.random.default_rng(0))
    return play(env, lesson["noiseless_policy"](agent.actor, env.action_space), seed=4)


def four_in_a_row() -> list:
    """The agent plays both sides, after a random first move."""
    lesson, game, rng = solutions("17_self_play"), InARow(5, 4), np.random.default_rng(0)
    settings = SelfPlaySettings()
    evaluate = lesson["evaluator"](game, lesson["run_self_play"](game, settings, rng)[-1])
    agent = lesson["make_player"](game, evaluate, settings.n_simulations, settings.c)
    boards = [game.play(game.start, random_player(game, rng)(game.start))]
    while game.moves(boards[-1]):
        boards.append(game.play(boards[-1], agent(boards[-1])))
    return [boards[frame * len(boards) // N_FRAMES] for frame in range(N_FRAMES)]


def bricks() -> list:
    lesson = solutions("18_pytorch")
    stack = lesson["FrameStack"]
    network, _ = lesson["run_pqn"](stack(VectorBricks(128), 2), lesson["PQNSettings"](), 0)
    states = play(stack(VectorBricks(1), 2), lesson["greedy_policy"](network), seed=1)
    return [state[0, -1] for state in states]


def draw_cart(state: np.ndarray, ax: plt.Axes) -> None:
    screens.cart_and_pole(state, ax).set(xlim=(-0.9, 0.9), ylim=(-0.2, 1.6))


def main() -> None:
    panels = {
        "DQN balances a pole\nlesson 06": (cart_pole(), draw_cart),
        "SAC swings up a rod\nlesson 16": (pendulum(), screens.rod),
        "AlphaZero plays itself\nlesson 17": (four_in_a_row(), draw_board),
        "Q-learning from pixels\nlesson 18": (bricks(), screens.grey_screen),
    }
    figure, axes = plt.subplots(1, len(panels), figsize=(9, 2.6), dpi=90)
    figure.subplots_adjust(left=0.01, right=0.99, bottom=0.02, top=0.8, wspace=0.1)
    pictures = []
    for frame in range(N_FRAMES):
        for ax, (title, (states, draw)) in zip(axes, panels.items()):
            ax.clear()
            draw(states[frame], ax=ax)
            ax.set_axis_off()
            ax.set_title(title, fontsize=11)
        figure.canvas.draw()
        pictures.append(Image.fromarray(np.array(figure.canvas.buffer_rgba())).convert("RGB"))
    first, *rest = pictures
    first.save(
        HERE / "agents.gif", save_all=True, append_images=rest, duration=MILLISECONDS, loop=0
    )


if __name__ == "__main__":
    main()
