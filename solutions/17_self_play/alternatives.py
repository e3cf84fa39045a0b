"""Other right answers to lesson 17."""

import math
from collections import deque
from collections.abc import Callable
from typing import Any

import numpy as np

from rlcourse import nn
from rlcourse.envs.games import Game, board_of
from rlcourse.self_play import Examples, SearchNode, SelfPlaySettings


def fictitious_play__mixture_with_last_tie(
    payoffs: np.ndarray, n_versions: int, memory: int
) -> list:
    moves, recent = [0], deque([0], maxlen=memory)
    for _ in range(n_versions - 1):
        mixture = np.bincount(recent, minlength=len(payoffs)) / len(recent)
        earnings = payoffs @ mixture
        moves.append(int(np.flatnonzero(np.isclose(earnings, earnings.max()))[-1]))
        recent.append(moves[-1])
    return moves


def policy_value_gradient__row_by_row(outputs: np.ndarray, batch: Examples) -> np.ndarray:
    gradient = np.zeros_like(outputs)
    for i, (board, policy, target) in enumerate(zip(*batch)):
        legal = np.flatnonzero(board == 0)
        gradient[i, legal] = nn.softmax(outputs[i, legal]) - policy[legal]
        gradient[i, -1] = 2 * (math.tanh(outputs[i, -1]) - target) / math.cosh(outputs[i, -1]) ** 2
    return gradient / len(outputs)


def policy_value_gradient__renormalised_in_float32(
    outputs: np.ndarray, batch: Examples
) -> np.ndarray:
    outputs = outputs.astype(np.float32)
    p = nn.softmax(outputs[:, :-1]) * (batch.boards == 0).reshape(batch.policies.shape)
    p /= p.sum(axis=1, keepdims=True)
    v = np.tanh(outputs[:, -1:])
    return np.hstack([p - batch.policies, 2 * (v - batch.values[:, None]) * (1 - v * v)]) / len(v)


def puct_scores__move_by_move(node: SearchNode, c: float) -> list:
    scores = []
    for prior, n, total in zip(node.priors, node.visits, node.totals):
        scores.append((total / n if n else 0) + c * prior * (1 + sum(node.visits)) ** 0.5 / (n + 1))
    return scores


def puct_scores__with_a_guard(node: SearchNode, c: float) -> np.ndarray:
    bonus = node.priors * np.sqrt(node.visits.sum() + 1) / (node.visits + 1)
    return node.totals / (node.visits + 1e-8) + c * bonus


def puct_search__move_by_move_with_nodes_for_finished_games(
    game: Game, state: str, evaluate: Callable, n_simulations: int, c: float
) -> SearchNode:
    def make_node(position: str) -> SearchNode:
        moves = game.moves(position)
        return SearchNode(position, moves, evaluate(position)[0] if moves else [])

    def simulate(node: SearchNode) -> float:
        if not node.moves:
            return game.result(node.state)
        scores = puct_scores__move_by_move(node, c)
        i = max(reversed(range(len(scores))), key=scores.__getitem__)
        if node.moves[i] in node.children:
            outcome = -simulate(node.children[node.moves[i]])
        else:
            child = node.children[node.moves[i]] = make_node(game.play(node.state, node.moves[i]))
            outcome = -(evaluate(child.state)[1] if child.moves else game.result(child.state))
        node.visits[i] += 1
        node.totals[i] += outcome
        return outcome

    root = make_node(state)
    while root.visits.sum() < n_simulations:
        simulate(root)
    return root


def search_policy__softmax_of_logs(root: SearchNode, temperature: float) -> np.ndarray:
    logits = np.full(len(root.state), -np.inf)
    for move, n in zip(root.moves, root.visits):
        if temperature == 0:
            logits[move] = 0 if n == max(root.visits) else -np.inf
        elif n > 0:
            logits[move] = math.log(n) / temperature
    return nn.softmax(logits)


def search_policy__cell_by_cell(root: SearchNode, temperature: float) -> list:
    most, weights = max(root.visits), [0.0] * len(root.state)
    for move, n in zip(root.moves, root.visits):
        weights[move] = (n / most) ** (1 / temperature) if temperature else float(n == most)
    return [weight / sum(weights) for weight in weights]


def training_targets__backwards(roots: list[SearchNode], result: float, mix: float) -> Examples:
    rows, z = [], result
    for root in reversed(roots):
        z = -z
        policy = search_policy__softmax_of_logs(root, 1.0)
        q = np.average(root.totals / np.maximum(root.visits, 1), weights=root.visits)
        rows.insert(0, (board_of(root.state), policy, z + mix * (q - z)))
    return Examples(*(np.array(part, np.float32) for part in zip(*rows)))


def all_symmetries__one_example_at_a_time(examples: Examples) -> Examples:
    boards, policies, values = [], [], []
    for board, policy, value in zip(*examples):
        grid = policy.reshape(board.shape)
        for _ in range(4):
            board, grid = np.rot90(board), np.rot90(grid)
            boards += [board, np.fliplr(board)]
            policies += [grid.ravel(), np.fliplr(grid).ravel()]
            values += [value, value]
    return Examples(np.array(boards), np.array(policies, np.float32), np.array(values))


def all_symmetries__by_permuting_cells(examples: Examples) -> tuple:
    n = examples.boards.shape[1]
    cells = np.arange(n * n).reshape(n, n)
    orders = [grid[::a, ::b].ravel() for grid in (cells, cells.T) for a in (1, -1) for b in (1, -1)]
    boards = examples.boards.reshape(-1, n * n)[:, orders].reshape(-1, n, n)
    return boards, examples.policies[:, orders].reshape(-1, n * n), np.repeat(examples.values, 8)


def train_by_self_play__list_of_rows_without_replacement(
    game: Game, agent: Any, settings: SelfPlaySettings, rng: np.random.Generator
) -> None:
    memory = []
    for number in range(settings.n_rounds):
        for state in [agent.opening() for _ in range(settings.games_per_round)]:
            roots = []
            while len(game.moves(state)) > 0:
                root = agent.search(state)
                roots.append(root)
                chances = search_policy__softmax_of_logs(root, settings.temperature)
                state = game.play(state, int(rng.multinomial(1, chances).argmax()))
            examples = training_targets__backwards(roots, game.result(state), settings.mix)
            memory += [(number, row) for row in zip(*agent.augment(examples))]
        memory = [(made, row) for made, row in memory if made > number - settings.window]
        for _ in range(settings.updates_per_round):
            picked = sorted(rng.choice(len(memory), settings.batch_size, replace=False))
            agent.learn(Examples(*zip(*(memory[i][1] for i in picked))))


def train_by_self_play__keeps_every_game_and_slices(
    game: Game, agent: Any, settings: SelfPlaySettings, rng: np.random.Generator
) -> None:
    history = []
    for _ in range(settings.n_rounds):
        for _ in range(settings.games_per_round):
            state, roots = agent.opening(), []
            while game.moves(state):
                root = agent.search(state)
                roots.append(root)
                by_cell = search_policy__softmax_of_logs(root, settings.temperature)
                state = game.play(state, rng.choice(root.moves, p=by_cell[list(root.moves)]))
            examples = training_targets__backwards(roots, game.result(state), settings.mix)
            history.append(agent.augment(examples))
        recent = history[-settings.window * settings.games_per_round :]
        boards, policies, values = (np.concatenate(part) for part in zip(*recent))
        for _ in range(settings.updates_per_round):
            rows = rng.choice(len(values), settings.batch_size)
            agent.learn(Examples(boards[rows], policies[rows], values[rows]))
