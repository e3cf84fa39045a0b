# %% [markdown]
# # 17. Self-play: a search that learns
#
# Lesson 12's search plays four in a row on a 5 by 5 board, and needs thousands of simulations to play it well. Then it forgets them all.
# In its millionth game it will consider every silly move as seriously as in its first. A person who had played so often would glance at the board, see two or three moves
# worth a thought, and know roughly who is ahead. Can a program learn that, with no teacher and no opponent but itself?
#
# **AlphaZero** did so for Go, chess and shogi. In this lesson you build it, and train it in less than a minute. By the end you will be able to
#
# - say why playing against yourself can go round in circles, and mend that;
# - guide a search with a **policy-and-value network**, and prove when the search improves on the network;
# - write the whole **self-play** loop, measure its progress in **Elo** ratings, and play against the result.
#
# *About three and a half hours. You need tree search (lesson 12), networks (lesson 6) and softmax policies (lesson 8), but none of your code from them.*

# %% tags=["given"]
import math
from collections import deque
from collections.abc import Callable
from functools import cache

import matplotlib.pyplot as plt
import numpy as np

from rlcourse import check, nn, plots, ready
from rlcourse.boards import draw_board, play_against
from rlcourse.envs import games, matches
from rlcourse.envs.games import Game, board_of
from rlcourse.experiments import over_seeds, rounds_in_time
from rlcourse.self_play import Examples, SearchNode, SelfPlaySettings
from rlcourse.widgets import explore

# %% [markdown]
# ## 17.1 Is beating yourself progress?
#
# With one agent in a fixed world, a policy that earns more is better. In a game, what you earn depends on whom you play. The obvious plan is to find
# a policy that beats your present one, adopt it, and repeat. Try that on the smallest game there is. Both players move at once, and the table $M$ says what you get.

# %%
throws = ["rock", "paper", "scissors"]
rock_paper_scissors = np.array([[0, -1, 1], [1, 0, -1], [-1, 1, 0]])
print(f"{'you, against':14}", *(f"{throw:>9}" for throw in throws))
for throw, row in zip(throws, rock_paper_scissors):
    print(f"{throw:14}", *(f"{payoff:9}" for payoff in row))

# %% [markdown]
# **Predict.** You begin by always playing rock. Each new version of you plays the move that does best against the version before. How good is version 100?
#
# To answer, we need a measure of "good" that depends on no particular opponent. A **strategy** $x$ gives each move a chance. Against it, move $a$ earns $(Mx)_a = \sum_b M_{ab}\, x_b$ on average, and a move that earns the most is a **best response**.
# What a best response wins from you is your **exploitability**:
#
# $$\text{exploitability}(x) = \max_a\, (Mx)_a .$$
#
# "Always rock" has exploitability 1. Playing each move a third of the time has 0, so nobody can beat it on average. If both players use it, neither gains by changing, which is called a **Nash equilibrium**.
#
# **Naive self-play** responds to the latest version alone. **Fictitious play** responds to all the earlier versions at once, as if one of them were picked at random to be the opponent. One function can do both, if we say how far back it remembers.
#
# **Exercise (10 minutes).** Write it.


# %% points=2
# answer: fictitious_play
def fictitious_play(payoffs: np.ndarray, n_versions: int, memory: int) -> np.ndarray:
    """Return the move of each of n_versions >= 1 versions, shape (n_versions,).

    payoffs[a, b] is what move a earns against move b. The first version plays move 0.
    Each later one plays a best response to an equal mixture of the latest memory >= 1 versions,
    or of all of them while there are fewer. Break ties as you like.
    """
    ### BEGIN SOLUTION
    history = [0]
    while len(history) < n_versions:
        opponents = history[-memory:]
        earnings = payoffs[:, opponents].sum(axis=1)
        history.append(earnings.argmax())
    return np.array(history)
    ### END SOLUTION


# %%
check(fictitious_play)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Keep a list of the moves so far. Which of its entries are the next version's opponents? A move that is there twice is twice as likely to be met.
# </details>
# <details><summary>Hint 2</summary>
#
# Column $b$ of the table says what each of your moves earns against $b$. You need those columns for all the opponents, added up.
# </details>

# %%
if ready(fictitious_play):
    versions = np.arange(1, 601)
    latest = np.eye(3)[np.array(fictitious_play(rock_paper_scissors, 600, 1), int)]
    responses = np.eye(3)[np.array(fictitious_play(rock_paper_scissors, 600, 600), int)]
    mixture = responses.cumsum(axis=0) / versions[:, None]
    strategies = {"naive self-play: latest version": latest, "fictitious play: mixture": mixture}
    exploitability = {
        name: (x @ rock_paper_scissors.T).max(axis=1) for name, x in strategies.items()
    }
    print("Naive self-play:", *(throws[move] for move in latest.argmax(axis=1)[:9]), "...")

# %% tags=["folded"]
# Draw the mixture, and what a best response wins
if ready(fictitious_play):
    _, (left, right) = plt.subplots(1, 2, figsize=(9, 3.4), layout="constrained")
    shares = dict(zip(throws, mixture.T))
    plots.curves(shares, x=versions, xlabel="version", ylabel="share of the mixture", ax=left)
    plots.curves(exploitability, x=versions, xlabel="version", ylabel="exploitability", ax=right)
    left.set(title="Fictitious play", xscale="log")
    right.set(title="What a best response wins", xscale="log")

# %% [markdown]
# **What you saw.** Naive self-play goes rock, paper, scissors, rock, for ever. Every version beats the one before in every game, and version 100 is version 1 again. **Beating your last self is no proof of progress.**
#
# In fictitious play the mixture of all the versions swings ever less widely around a third each, and its exploitability falls below 0.1. Robinson (1951) proved that if both players learn in this way, their mixtures approach an equilibrium, in every finite game for two that is **zero-sum**, meaning that one's gain is the other's loss.
#
# The mend has two parts: train against the whole past, and *play* the mixture. Each single version is still one move, with exploitability 1.
# Would it do to mix the naive versions? Here it would, but by luck. If rock won 2 from scissors, they would go round the same circle, and always playing rock would win 1/3 a game from their mixture. Fictitious play would still find the equilibrium.
#
# In this game you cannot see your opponent's move, so the best strategy must be random. On a board you take turns and see everything. Then there is a best move in each position, the minimax move, which is safe against every opponent.
# So there is no need for a mixture, and AlphaZero plays only its latest self. That does not rule out circles: a network can forget how to answer a move that it no longer meets. We will keep old games for a while, and test against *all* of our old versions.
#
# ## 17.2 What should the network know?
#
# Here is lesson 12's game again. A state is a string of 25 cells, and a move is the number of an empty cell, counted row by row from 0.
#
# | Code | Meaning |
# |---|---|
# | `game.start` | the first state |
# | `game.moves(state)` | a tuple of the legal moves, which is empty when the game is over |
# | `game.play(state, move)` | the next state, in which it is the other player's turn |
# | `game.result(state)` | what a finished game pays **the player whose turn it would be**: here −1, or 0 for a draw |
#
# As before, **a state's value is always for the player to move.** The network sees the board in the same way. `board_of(state)` has 1 for the marks of the player to move and −1 for the opponent's, so one network can play both sides.

# %%
four_in_a_row = games.InARow(size=5, to_win=4)
puzzle = "....." + ".XX.." + "....." + "..OO." + "....."
print(board_of(puzzle))
cell_numbers = {cell: cell for cell in four_in_a_row.moves(puzzle)}
draw_board(puzzle, cell_numbers, limit=1e9, title="X to move, and win")

# %% [markdown]
# **Predict.** One move lets X win two turns later, whatever O does. Which? Notice how few of the 21 you think about.
#
# <details><summary>Show the answer</summary>
#
# Cell 8 makes three in a row with both ends free, and O can block only one of them. After an idle move such as cell 0, O would do the same at cell 16.
# </details>

# %% [markdown]
# A search needs two kinds of advice: which moves deserve a look, and who is ahead where it stops looking. So our network has 26
# outputs. The first 25 are **logits**, one for each cell, and the last is a number $u$. We write the logits $\ell$, because section 17.6 needs the letter $z$.
# These outputs give a policy $p$, called the **prior** because it comes before any search, and a value $v$ between −1 and 1:
#
# $$p_a = \frac{e^{\ell_a}}{\sum_{b \text{ legal}} e^{\ell_b}} \ \text{ for legal } a, \qquad v = \tanh u .$$
#
# An occupied cell has $p_a = 0$, whatever its logit. The next cell turns a network into a function `evaluate(state)`, which is all that the search will see of it.


# %% tags=["given"]
CELL_INPUTS = np.array([[0, 0], [1, 0], [0, 1]], np.float32)  # for a cell of 0, of 1 and of -1


def network_inputs(boards: np.ndarray) -> np.ndarray:
    """Give each cell of one board, or of many, two inputs: is it mine, and is it my opponent's?"""
    inputs = CELL_INPUTS.take(np.asarray(boards, int), axis=0)
    return inputs.reshape(*inputs.shape[:-3], -1)


def new_network(game: Game, hidden: tuple, rng: np.random.Generator) -> nn.MLP:
    """An untrained network for a game on a square board, in which a move takes any empty cell."""
    n_cells = len(game.start)
    return nn.MLP([2 * n_cells, *hidden, n_cells + 1], rng, output_scale=0.1)


def consult(game: Game, network: nn.MLP, state: str) -> tuple[np.ndarray, float]:
    """Return the priors of game.moves(state), in that order, and the state's value."""
    outputs = network(network_inputs(board_of(state)))
    legal_logits = outputs.take(game.moves(state))
    weights = np.exp(legal_logits - legal_logits[legal_logits.argmax()])  # a quick softmax
    return weights / weights.sum(), math.tanh(outputs[-1])


def evaluator(game: Game, network: nn.MLP) -> Callable:
    """Return evaluate(state), which remembers its answers. Make a new one if the network learns."""
    return cache(lambda state: consult(game, network, state))


# %% [markdown]
# The network learns from **examples**: a board, a target policy $\pi$ and a target value $y$. Where those come from is the rest of this lesson. An `Examples` is a named tuple that holds $B$ of them:
#
# | Field | Shape | Meaning |
# |---|---|---|
# | `boards` | $(B, n, n)$ | as `board_of` gives them, so a cell is legal where its entry is 0 |
# | `policies` | $(B, n^2)$ | $\pi$: a chance for each cell, row by row, which is 0 for an occupied one |
# | `values` | $(B,)$ | $y$, for the player to move |
#
# An example's loss has two parts. The squared error is least when $v = y$, and the **cross-entropy** is least when $p = \pi$:
#
# $$L = (v - y)^2 \;-\; \sum_{a \text{ legal}} \pi_a \log p_a .$$
#
# To differentiate it you need two facts. The slope of $\tanh u$ is $1 - v^2$. And for legal moves $a$ and $b$, $\partial \log p_a / \partial \ell_b$ is $1 - p_b$ if $a = b$, and $-p_b$ otherwise.
#
# **Exercise (20 minutes).** Work out the gradient on paper, and then write it. Training calls it ten thousand times, so use whole arrays if you can. `nn.softmax` works on each row of an array.


# %% points=3
# answer: policy_value_gradient
def policy_value_gradient(outputs: np.ndarray, batch: Examples) -> np.ndarray:
    """Return the gradient of the batch's mean loss with respect to the network's outputs.

    outputs has shape (B, n * n + 1), and so has the result. Row i has the logits for
    batch.boards[i], and then u. Every board has an empty cell.
    """
    ### BEGIN SOLUTION
    is_legal = batch.boards.reshape(len(outputs), -1) == 0
    priors = nn.softmax(np.where(is_legal, outputs[:, :-1], -np.inf))
    predicted = np.tanh(outputs[:, -1])
    value_part = 2 * (predicted - batch.values) * (1 - predicted**2)
    return np.column_stack([priors - batch.policies, value_part]) / len(outputs)
    ### END SOLUTION


# %%
check(policy_value_gradient)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# The logits appear only in the cross-entropy, and $u$ only in the squared error. For the logits, put the second fact into the sum, and use that the $\pi_a$ add up to 1. Very little is left.
# </details>
# <details><summary>Hint 2</summary>
#
# The loss does not depend on an occupied cell's logit. Which logit would get a chance of exactly 0 from a softmax? Put that in its place, in a new array.
# </details>

# %%
if ready(policy_value_gradient):
    one_example = Examples(board_of(puzzle)[None], np.eye(25)[[8]], np.array([0.5]))
    pupil = new_network(four_in_a_row, (64,), np.random.default_rng(0))
    pupil_optimizer, advice = nn.Adam(pupil, 0.003), []
    for _ in range(200):
        pupil_priors, pupil_value = consult(four_in_a_row, pupil, puzzle)
        advice.append([pupil_priors[four_in_a_row.moves(puzzle).index(8)], pupil_value])
        said, pupil_trace = pupil.forward(network_inputs(one_example.boards))
        pupil_optimizer.step(pupil.backward(pupil_trace, policy_value_gradient(said, one_example)))
    heads = dict(zip(["prior of cell 8 (target 1)", "value (target 0.5)"], np.transpose(advice)))
    plots.curves(heads, xlabel="updates on one example", ylabel="the network's output")

# %% [markdown]
# **What you saw.** An untrained network has no opinion: each move gets about 1/21, and the value is near 0. Given an example, both outputs move to their targets. But we wrote that example ourselves. The search will have to write the others.
#
# ## 17.3 How does advice steer a search?
#
# Lesson 12's UCT tries every move once before it tries any twice. With 32 simulations and 21 moves, that is most of its budget. A good prior should let us skip most moves, yet a bad prior must not hide a good move for ever.
#
# This time a node keeps the statistics of *its moves*, in arrays. `SearchNode(state, moves, priors)` makes one with no visits and no children.
#
# | Field | Meaning |
# |---|---|
# | `node.state`, `node.moves` | the position, and its legal moves |
# | `node.priors[i]` | $p_a$, the prior of the move $a$ = `node.moves[i]` |
# | `node.visits[i]` | $N_a$, the number of simulations that have taken that move |
# | `node.totals[i]` | $W_a$, the sum of their outcomes, **for the player who makes the move** |
# | `node.children` | a dictionary from a move (not from `i`) to the node that it leads to |
#
# A move's mean outcome is $Q_a = W_a / N_a$. For an untried move we take $Q_a = 0$, as for a draw. The rule **PUCT**, for "predictor and UCT", adds a bonus and picks the highest score:
#
# $$\text{score}(a) = Q_a + c\, p_a\, \frac{\sqrt{1 + \sum_b N_b}}{1 + N_a} .$$
#
# UCT's score had a minus sign. This one needs none, since these totals belong to the player who makes the move. As in UCT, the constant $c$
# sets the weight of the bonus, and we use 1.5. The bonus is in proportion to the prior, and shrinks as the move is tried. The square
# root keeps growing, so a neglected move with $p_a > 0$ gets its turn in the end.
# The 1 under the root makes the very first choice follow the prior.
# No score is infinite, so a move with a tiny prior may never be tried within the budget. That is the saving, and the risk.
#
# **Predict.** Three moves have priors 0.7, 0.25 and 0.05, but always give outcomes of −0.2, 0 and 0.5. Which has the most visits after 10 simulations? After 300?
#
# **Exercise (10 minutes).** Score a node's moves. Training calls this a million times, so whole arrays will save you a wait.


# %% points=1
# answer: puct_scores
def puct_scores(node: SearchNode, c: float) -> np.ndarray:
    """Return the score of each of node.moves, in that order. Do not change the node."""
    ### BEGIN SOLUTION
    means = node.totals / np.maximum(node.visits, 1)
    weight = c * math.sqrt(1 + node.visits.sum())
    return means + weight * node.priors / (1 + node.visits)
    ### END SOLUTION


# %%
check(puct_scores)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# The totals already belong to the player who is choosing, so there is no minus sign, unlike in lesson 12.
# </details>
# <details><summary>Hint 2</summary>
#
# An untried move has a total of 0. What could you divide that by in place of 0, while leaving the other moves' divisors alone?
# </details>

# %%
if ready(puct_scores):
    fork, outcomes = SearchNode("", "abc", [0.7, 0.25, 0.05]), np.array([-0.2, 0.0, 0.5])
    visit_shares = []
    for simulation in range(1, 301):
        chosen = np.argmax(puct_scores(fork, 1.5))
        fork.visits[chosen] += 1
        fork.totals[chosen] += outcomes[chosen]
        visit_shares.append(fork.visits / simulation)
    labels = [f"prior {p:g}, outcome {q:g}" for p, q in zip(fork.priors, outcomes)]
    by_move = dict(zip(labels, np.transpose(visit_shares)))
    plots.curves(by_move, x=range(1, 301), xlabel="simulations", ylabel="share of visits", log="x")

# %% [markdown]
# **What you saw.** The prior rules at first, and the evidence later. The best move is not even tried in the first 10 simulations. By 300 it has over three quarters of the visits.
#
# ## 17.4 The search
#
# The network also replaces lesson 12's random playouts. Where a walk down the tree meets a new position, we ask `evaluate` once, and get both a value to back up and the priors for a new node.
#
# Make the root first, with its priors from `evaluate`. That does not count as a simulation. Each **simulation** then walks down from the root, always by the move with the highest score, until a move leads to one of two things:
#
# - **A finished game.** Its value is `game.result`. The rules know better than the network, so do not ask it.
# - **A position that has no node yet.** It gets one, and its value is the one from `evaluate`.
#
# Every move of the walk then gains one visit, and adds that value to its total, *as seen by the player who made that move*.
#
# **Predict.** A walk has just one move, and `evaluate` says that the new position is worth 0.6. What is added to that move's total?

# %%
# answer: total_after_one_move
total_after_one_move = -0.6

# %%
check(total_after_one_move, "total_after_one_move")

# %% [markdown]
# The check uses tiny games that are written out in full, such as `{"a": {"c": 1, "d": -1}, "b": 0}`. There a move is a letter, a state is the string of moves so far, and a number is `game.result`.
#
# **Exercise (30 minutes).** Write the search, using your `puct_scores`.


# %% points=4
# answer: puct_search
def puct_search(
    game: Game, state: str, evaluate: Callable, n_simulations: int, c: float
) -> SearchNode:
    """Grow a tree from a state whose game is not over, and return its root.

    evaluate(some_state) returns (priors, value): an array with a prior for each of
    game.moves(some_state), and the value for the player to move there. Never give it a finished
    game. The root's visits add up to n_simulations >= 1. Break ties as you like.
    """
    ### BEGIN SOLUTION
    root = SearchNode(state, game.moves(state), evaluate(state)[0])
    for _ in range(n_simulations):
        node, walk = root, []
        while node is not None:
            parent, index = node, puct_scores(node, c).argmax()
            walk.append((parent, index))
            move = parent.moves[index]
            node = parent.children.get(move)

        leaf = game.play(parent.state, move)
        if replies := game.moves(leaf):
            priors, value = evaluate(leaf)
            parent.children[move] = SearchNode(leaf, replies, priors)
        else:
            value = game.result(leaf)

        for node, index in reversed(walk):
            value = -value
            node.visits[index] += 1
            node.totals[index] += value
    return root
    ### END SOLUTION


# %%
check(puct_search)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# A simulation has three parts: walk down, find the value, and back it up. To back up you must remember each node of the walk, and which entry of its arrays you chose there.
# </details>
# <details><summary>Hint 2</summary>
#
# An entry's index is not its move: `node.moves` turns one into the other. Make a child only when a walk first reaches it. A finished game needs no node, so a walk can simply stop at any move that has no child.
# </details>
# <details><summary>Hint 3</summary>
#
# The value is for the player to move *after* the walk's last move. Whose total gets it first, and with which sign? What about the move before?
# </details>

# %% [markdown]
# Your search takes any `evaluate`. With equal priors, and the outcome of one random game as the value, it is much like lesson 12's, and knows nothing but the rules. That **playout search** will be the opponent to beat.
# A **player** is a function from a state to a move. One that searches plays the most visited move.


# %% tags=["given"]
def playout_evaluator(game: Game, rng: np.random.Generator) -> Callable:
    """Return an evaluate(state) with equal priors, whose value is that of one random game."""
    novices = dict.fromkeys("XO", matches.random_player(game, rng))

    def evaluate(state: str) -> tuple[np.ndarray, float]:
        n_moves = len(game.moves(state))
        score = matches.scores_of_game(game, state, novices)[games.mark_to_move(state)]
        return np.full(n_moves, 1 / n_moves), 2 * score - 1

    return evaluate


def make_player(game: Game, evaluate: Callable, n_simulations: int, c: float = 1.5) -> Callable:
    """Return a function from a state to a move. With no simulations, it follows the prior."""

    def player(state: str) -> int:
        if n_simulations == 0:
            return game.moves(state)[np.argmax(evaluate(state)[0])]
        root = puct_search(game, state, evaluate, n_simulations, c)
        return root.moves[np.argmax(root.visits)]

    return player


# %% [markdown]
# **Predict.** Give the search an untrained network, whose advice is worthless. How many simulations will it need to find the winning move in the puzzle: 30, 300 or more?

# %%
if ready(puct_scores, puct_search):
    blank_network = new_network(four_in_a_row, (64,), np.random.default_rng(0))
    no_advice = evaluator(four_in_a_row, blank_network)
    blind_roots = {
        n: puct_search(four_in_a_row, puzzle, no_advice, n, 1.5) for n in (30, 300, 10_000)
    }
    panels = plt.subplots(1, 3, figsize=(9, 3.3), layout="constrained")[1]
    for panel, (n, tree) in zip(panels, blind_roots.items()):
        percent = dict(zip(tree.moves, np.round(100 * tree.visits / n)))
        draw_board(puzzle, percent, limit=100, title=f"% of {n:,} visits", ax=panel)

# %% [markdown]
# **What you saw.** With 30 or 300 simulations the visits are spread thinly. It takes thousands to see that every reply to cell 8 loses. But the search does get there, because finished games tell the truth.
# So even with a useless network, it knows a little more than the network does, above all near the end of a game. That small surplus is what we will learn from.
#
# ## 17.5 Is the search a better policy?
#
# The root's visits make a new policy, the **search's policy**. A **temperature** $\tau > 0$ sets how sharp it is:
#
# $$\pi_a = \frac{N_a^{1/\tau}}{\sum_b N_b^{1/\tau}} .$$
#
# At $\tau = 1$ these are the shares of the visits. As $\tau$ falls to 0, the most visited move takes everything.
#
# **Predict.** Two moves have 30 and 10 visits. What are their chances at $\tau = 0.5$?
#
# **Exercise (15 minutes).** Write it, for a board. The network has an output for every cell, so this policy needs an entry for every cell too.


# %% points=2
# answer: search_policy
def search_policy(root: SearchNode, temperature: float) -> np.ndarray:
    """Return a chance for each cell of the board, shape (len(root.state),).

    The root has at least one visit. A cell that is not in root.moves has chance 0.
    At temperature 0, the most visited moves share the chance equally.
    It must also work at a temperature such as 0.001, where 30 ** (1 / temperature) overflows.
    """
    ### BEGIN SOLUTION
    relative = root.visits / root.visits.max()
    weights = relative == 1 if temperature == 0 else relative ** (1 / temperature)
    policy = np.zeros(len(root.state))
    policy[list(root.moves)] = weights / weights.sum()
    return policy
    ### END SOLUTION


# %%
check(search_policy)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Work out the chances of the legal moves first, and then put each in its cell. NumPy reads a *tuple* of indices as one index for each axis, so make it a list.
# </details>
# <details><summary>Hint 2</summary>
#
# Dividing all the visits by one number leaves the chances as they are. Which number makes sure that no power of them is above 1, and that they do not all vanish?
# </details>

# %%
if ready(search_policy):
    small_root = SearchNode("X...", (1, 2, 3), [1 / 3] * 3)
    small_root.visits[:] = 30, 10, 0
    for tau in (2, 1, 0.5, 0):
        print(f"temperature {tau:3}:", np.round(search_policy(small_root, tau), 2))

# %% [markdown]
# **What you saw.** At $\tau = 0.5$ the visits are squared, so 3 to 1 becomes 9 to 1. Cell 0 is occupied and cell 3 was never visited, so neither has a chance at any temperature.
#
# Policy iteration (lesson 2) evaluates a policy, improves it, and repeats. AlphaZero's plan is to let **the search be the improvement step**: it starts from the prior $p$ and returns $\pi$. Why should $\pi$ be better?
#
# PUCT always visits the move with the highest score, and the visit shrinks that move's bonus. So the visits tend to level the scores. Suppose that they are exactly level, and count the visits from 1, as the bonus does.
#
# > **Lemma.** Let $c > 0$, let every $p_a > 0$, and let all the moves have the same PUCT score. Let $\tilde\pi_a$ be in proportion to $1 + N_a$, and add up to 1. Then
# >
# > $$\sum_a \tilde\pi_a Q_a \;\ge\; \sum_a p_a Q_a .$$
#
# **In writing (4 points).** Prove the lemma. First show that $\tilde\pi_a = p_a f(Q_a)$ for an increasing function $f$. Then it helps to compare each $Q_a$ with $\bar Q = \sum_a p_a Q_a$.
# Last, say why the lemma does not promise that the search really plays better than the prior. Double-click the next cell to write in it.
#
# <!-- rubric
# 1: the form of $\tilde\pi$
# 1: why $f$ is increasing, and is defined wherever you use it
# 1: the inequality
# 1: what the lemma does not promise
# -->

# %% [markdown] points=4
# <!-- answer: search_improves_the_prior -->
# ### BEGIN SOLUTION
# Call the common score $S$, and let $K = c\sqrt{1 + \sum_b N_b}$. Then $Q_a + K p_a / (1 + N_a) = S$ for every move. The bonus is positive, so every $Q_a < S$, and $1 + N_a = K p_a / (S - Q_a)$. Dividing by the total $Z = \sum_b (1 + N_b)$ gives
#
# $$\tilde\pi_a = p_a f(Q_a), \qquad f(q) = \frac{K}{Z\,(S - q)} .$$
#
# For $q < S$ the divisor is positive and falls as $q$ rises, so $f$ is increasing there. $\bar Q$ is a mean of numbers below $S$, so $f(\bar Q)$ is defined too.
#
# The $\tilde\pi_a$ add up to 1, and $\sum_a p_a (Q_a - \bar Q) = 0$, so any multiple of that sum may be taken away:
#
# $$\begin{aligned} \sum_a \tilde\pi_a Q_a - \bar Q &= \sum_a p_a f(Q_a)\,(Q_a - \bar Q) \\ &= \sum_a p_a \big(f(Q_a) - f(\bar Q)\big)(Q_a - \bar Q). \end{aligned}$$
#
# As $f$ is increasing, the two brackets of each term have the same sign. So no term is negative, which proves the lemma.
#
# The $Q_a$ are the search's own estimates, which rest on the network's values. If those rank the moves wrongly, the search shifts its visits towards worse moves. Also, visits come in whole numbers, so after a few simulations the scores are not level, and a good move with a small prior may not have been tried at all.
# ### END SOLUTION

# %% [markdown]
# ## 17.6 What does one game teach?
#
# Let the search play both sides of a game. At each step $t = 0, \dots, T - 1$ it leaves a root, and each root becomes an example.
#
# The **target policy** is the search's policy at $\tau = 1$, so that the network learns to guess at a glance what the search found by thinking. The next search then starts from that better guess, and improves on it again.
#
# For the **target value** there are two candidates, both for the player to move at step $t$:
#
# - $z_t$, how the game really ended for that player. It is a Monte Carlo return, and noisy: one later blunder turns a won position into a loss.
# - $q_t$, the mean outcome of all the root's simulations. It is steadier, but like a TD target it inherits the network's errors.
#
# AlphaZero uses $z_t$ alone. We have far fewer games over which to average its noise, so we mix them, with a weight $m$:
#
# $$y_t = (1 - m)\, z_t + m\, q_t .$$
#
# **Predict.** A game has seven moves, and `game.result` of its last state is −1. What is $z_0$?
#
# **Exercise (20 minutes).** Turn a game into examples.


# %% points=3
# answer: training_targets
def training_targets(roots: list[SearchNode], result: float, mix: float) -> Examples:
    """Return Examples(boards, policies, values), as arrays with a row for each root, in order.

    roots has the search's root for each move of one game. Either player may have moved first.
    result is game.result of the finished game, which is one move after the last root.
    mix is the weight m.
    """
    ### BEGIN SOLUTION
    boards, policies, values = [], [], []
    for step, root in enumerate(roots):
        outcome = result * (-1) ** (len(roots) - step)
        search_value = root.totals.sum() / root.visits.sum()
        boards.append(board_of(root.state))
        policies.append(search_policy(root, 1))
        values.append((1 - mix) * outcome + mix * search_value)
    return Examples(np.array(boards), np.array(policies), np.array(values))
    ### END SOLUTION


# %%
check(training_targets)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# `board_of` and your `search_policy` give two of the three parts. For $z_t$, start at the end: `result` is for the player who did *not* make the last move.
# </details>
# <details><summary>Hint 2</summary>
#
# Each simulation added one outcome to one of the root's totals, already with the right sign. In $q_t$ every simulation counts once, so a move with many visits counts for more than one with few.
# </details>

# %%
if ready(puct_scores, puct_search, search_policy, training_targets):
    by_playouts = playout_evaluator(four_in_a_row, np.random.default_rng(0))
    story, position = [], four_in_a_row.start
    for cell in (6, 17, 7, 18, 8, 5, 9):  # a game that passes through the puzzle
        story.append(puct_search(four_in_a_row, position, by_playouts, 300, 1.5))
        position = four_in_a_row.play(position, cell)
    ending = four_in_a_row.result(position)
    mixes = {"outcome z (m = 0)": 0, "target (m = 0.5)": 0.5, "search's value q (m = 1)": 1}
    story_values = {name: training_targets(story, ending, m)[2] for name, m in mixes.items()}
    axes = plots.curves(story_values, xlabel="step t (X moves first)", ylabel="value for the mover")
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))

# %% [markdown]
# **What you saw.** X made the first and the last move and won, so $z$ zigzags from +1. It calls the empty board a sure win, on the evidence of one game. The search's value starts near 0, and is sure only at the end.
#
# ## 17.7 Eight examples for the price of one
#
# Turn the board a quarter turn, or look at it in a mirror, and it is the same position: the value is unchanged, and the good moves turn with the board. Our network does not know that. To it, the four corners are unrelated inputs.
#
# A square has eight **symmetries**: four turns, each with or without a reflection. A search is costly and a copy is nearly free, so we add all eight to the data. This is called **data augmentation**.
#
# **Predict.** How many *different* first moves does the 5 by 5 board have, if symmetric ones count as the same?

# %%
# answer: different_first_moves
different_first_moves = 6

# %%
check(different_first_moves, "different_first_moves")

# %% [markdown]
# **Exercise (20 minutes).** Make the copies.


# %% points=3
# answer: all_symmetries
def all_symmetries(examples: Examples) -> Examples:
    """Given B examples, return 8 * B: each one under each symmetry of the square, in any order.

    The example as it stands is one of the eight. Keep copies that happen to be equal.
    The board may have any size n, and the policies stay flat, with shape (8 * B, n * n).
    """

    ### BEGIN SOLUTION
    def eight_ways(grids: np.ndarray) -> np.ndarray:
        sides = grids, grids.swapaxes(1, 2)
        turned = [np.rot90(side, turns, axes=(1, 2)) for side in sides for turns in range(4)]
        return np.concatenate(turned)

    boards, policies, values = examples
    policy_grids = eight_ways(policies.reshape(boards.shape))
    flat_policies = policy_grids.reshape(len(policy_grids), -1)
    return Examples(eight_ways(boards), flat_policies, np.tile(values, 8))
    ### END SOLUTION


# %%
check(all_symmetries)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# A policy is a picture of the board too. Give it the board's shape, do to it just what you do to the board, and flatten it again.
# </details>
# <details><summary>Hint 2</summary>
#
# Look up `np.rot90` and `np.flip`, and which axes they work on: axis 0 counts the examples. Make sure that each value ends up in the same row as its board.
# </details>

# %%
if ready(all_symmetries):
    copies = all_symmetries(Examples(board_of(puzzle)[None], np.eye(25)[[8]], np.ones(1)))
    panels = plt.subplots(2, 4, figsize=(9, 4.6), layout="constrained")[1]
    for panel, copied_board, copied_policy, _ in zip(panels.flat, *copies):
        marks = "".join(".XO"[int(entry)] for entry in np.ravel(copied_board))
        draw_board(marks, {int(np.argmax(copied_policy)): 1}, ax=panel)

# %% [markdown]
# **What you saw.** The puzzle in eight guises. In each, the target policy's move still makes three in a row with both ends free.
#
# ## 17.8 The whole loop
#
# Learning goes in **rounds**. In each, the agent plays some games against itself, and then trains on random batches from the games of the latest rounds. That **window** is a replay buffer, as in lesson 6. It must not be too long, since old targets came from a weaker search.
#
# One danger is left. An agent that always plays its favourite moves meets the same few positions, and is lost as soon as a real opponent plays something odd. So self-play explores in three ways:
#
# - Each game begins with a few random moves, which are not learnt from.
# - Moves are *drawn* from the search's policy, at a temperature above 0.
# - Random noise is mixed into the root's priors, so that a move which the network has written off still gets a look now and then. A **Dirichlet** draw is a random list of chances that add up to 1.
#
# The class below joins your pieces to a network. Your loop will call four of its methods: `opening`, `search`, `augment` and `learn`.


# %% tags=["given"]
class SelfPlayAgent:
    """A network, with the ways in which self-play uses it."""

    def __init__(self, game: Game, settings: SelfPlaySettings, rng: np.random.Generator) -> None:
        self.game, self.settings, self.rng = game, settings, rng
        self.network = new_network(game, settings.hidden, rng)
        self.n_updates = settings.n_rounds * settings.updates_per_round
        self.optimizer = nn.Adam(self.network, settings.learning_rate, decay_steps=self.n_updates)
        self.evaluate = evaluator(game, self.network)
        self.checkpoints = [self.network.copy()]  # the network at first, and after each round

    def opening(self) -> str:
        """Return a state from which to begin a game. It is never a finished one."""
        n_moves = self.rng.integers(self.settings.opening_moves + 1)
        return matches.random_opening(self.game, n_moves, self.rng)

    def search(self, state: str) -> SearchNode:
        """Search from the state, with noise in its priors, and return the root."""
        priors, value = self.evaluate(state)
        noise = self.rng.dirichlet(np.full(len(priors), 0.5))
        noisy_priors = priors + self.settings.noise * (noise - priors)

        def evaluate(position: str) -> tuple[np.ndarray, float]:
            return (noisy_priors, value) if position == state else self.evaluate(position)

        return puct_search(self.game, state, evaluate, self.settings.n_simulations, self.settings.c)

    def augment(self, examples: Examples) -> Examples:
        """Return the examples together with all the copies that the game's symmetries allow."""
        return all_symmetries(examples)

    def learn(self, batch: Examples) -> None:
        """Take one step downhill on the batch's loss."""
        batch = Examples(*map(np.asarray, batch))
        outputs, trace = self.network.forward(network_inputs(batch.boards))
        self.optimizer.step(self.network.backward(trace, policy_value_gradient(outputs, batch)))
        self.evaluate.cache_clear()
        if self.optimizer.steps % self.settings.updates_per_round == 0:
            self.end_round()

    def end_round(self) -> None:
        self.checkpoints.append(self.network.copy())


# %%
for setting, default in SelfPlaySettings()._asdict().items():
    print(f"{setting:18} {default}")

# %% [markdown]
# **Exercise (35 minutes).** Write the loop. It needs the first seven of those settings, and the agent uses the others.


# %% points=5
# answer: train_by_self_play
def train_by_self_play(
    game: Game, agent: SelfPlayAgent, settings: SelfPlaySettings, rng: np.random.Generator
) -> None:
    """Train the agent for settings.n_rounds rounds. Use only its four methods named here.

    A round first plays settings.games_per_round games, one after another. Each runs from a new
    agent.opening() to its end. For each move, call agent.search(state) once, and draw the move
    from that root's policy at settings.temperature. A game's examples are its training targets,
    with settings.mix, as agent.augment(examples) returns them.

    The round then calls agent.learn(batch) settings.updates_per_round times. Each batch is a new
    Examples of settings.batch_size rows. They are drawn uniformly, with replacement, from all the
    examples of the latest settings.window rounds, of which this round is one.
    """

    ### BEGIN SOLUTION
    def play_one_game() -> Examples:
        state, roots = agent.opening(), []
        while game.moves(state):
            roots.append(agent.search(state))
            chances = search_policy(roots[-1], settings.temperature)
            state = game.play(state, rng.choice(len(chances), p=chances))
        return training_targets(roots, game.result(state), settings.mix)

    def join(pieces: list[Examples]) -> Examples:
        return Examples(*map(np.concatenate, zip(*pieces)))

    recent_rounds = deque(maxlen=settings.window)
    for _ in range(settings.n_rounds):
        played = [play_one_game() for _ in range(settings.games_per_round)]
        recent_rounds.append(agent.augment(join(played)))
        kept = join(recent_rounds)
        for _ in range(settings.updates_per_round):
            rows = rng.integers(len(kept.values), size=settings.batch_size)
            agent.learn(Examples(*(field[rows] for field in kept)))
    ### END SOLUTION


# %%
check(train_by_self_play)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Begin with a helper that plays one game and returns its examples. They can be made only when the game is over, so collect the roots as you go. `search_policy` has a chance for every cell, so draw among the cells, not among `root.moves`.
# </details>
# <details><summary>Hint 2</summary>
#
# The window counts rounds, not games or rows. A `deque` with a `maxlen` drops its oldest item by itself. What should one item be?
# </details>
# <details><summary>Hint 3</summary>
#
# Join the window into three long arrays once a round, not once a batch, which would be slow. One draw of row numbers must serve all three, or boards will get other boards' targets.
# </details>

# %% [markdown]
# **Predict.** The agent is about to play 1,600 games, with 32 simulations a move. Will it then solve the puzzle with no search at all? Training takes about 20 seconds. If your code is slow, it stops after fewer rounds and says so.


# %% tags=["given"]
def run_self_play(
    game: Game, settings: SelfPlaySettings, rng: np.random.Generator, seconds: float = math.inf
) -> list[nn.MLP]:
    """Train a new agent. Return its network as it was at first, and after each round.

    It stops early once `seconds` have passed, but not before round 20.
    """
    board = game.start if isinstance(getattr(game, "start", None), str) else ""
    if not board or math.isqrt(len(board)) ** 2 != len(board):
        raise ValueError("This needs a game on a square board, such as games.InARow(5, 4).")

    class WatchedAgent(SelfPlayAgent):
        def end_round(self) -> None:
            super().end_round()
            count_round()

    agent = WatchedAgent(game, settings, rng)
    with nn.one_thread(), rounds_in_time(settings.n_rounds, seconds, at_least=20) as count_round:
        train_by_self_play(game, agent, settings, rng)
    return agent.checkpoints


# %%
all_parts = (policy_value_gradient, puct_scores, puct_search, search_policy)
all_parts += (training_targets, all_symmetries, train_by_self_play)
if ready(*all_parts):
    checkpoints = run_self_play(
        four_in_a_row, SelfPlaySettings(), np.random.default_rng(0), seconds=27
    )
    last_round = len(checkpoints) - 1
    stages = [rounds for rounds in (0, 2, 5, 10, 20, 40) if rounds < last_round] + [last_round]

# %% tags=["folded"]
# Draw the priors and the visits, with a slider for the rounds
if ready(*all_parts):

    def draw_opinion(rounds: int) -> None:
        evaluate = evaluator(four_in_a_row, checkpoints[rounds])
        root = puct_search(four_in_a_row, puzzle, evaluate, 32, 1.5)
        percent = dict(zip(root.moves, np.round(100 * root.priors)))
        title = f"Priors in %, and value {evaluate(puzzle)[1]:.2f}"
        _, (left, right) = plt.subplots(1, 2, figsize=(7, 3.5), layout="constrained")
        draw_board(puzzle, percent, limit=100, title=title, ax=left)
        draw_board(puzzle, dict(zip(root.moves, root.visits)), limit=32, title="Visits", ax=right)

    explore(draw_opinion, rounds=stages, start={"rounds": last_round})

# %% [markdown]
# **What you saw.** A **checkpoint** is a saved copy of the network. Drag the slider to go through them. The first has no opinion, and its 32 visits are scattered. The last puts its highest prior on the winning move and thinks that X is well ahead,
# and its search spends most of its visits there. Nobody told it about three in a row with free ends. What took thousands of simulations has become a glance.
#
# ## 17.9 How strong has it become?
#
# In self-play the agent wins exactly as often as it loses, so there is no reward curve to watch. And section 17.1 warned us against comparing each version only with the last. So we hold a tournament, in which several checkpoints all play each other.
# A player's **score** is the mean of 1 for a win, ½ for a draw and 0 for a loss. Each match begins from random openings, and each opening is played from both sides.
#
# **Elo ratings** sum up such a table with one number $R$ for each player. They are chosen so that the scores fit
#
# $$\text{score of } i \text{ against } j \;\approx\; \frac{1}{1 + 10^{(R_j - R_i)/400}} .$$
#
# If you have done lesson 13, this is its Bradley–Terry model in other units. A lead of 200 points means a score of 0.76, and one
# of 400 means 0.91. Only differences matter, so we rate the untrained network 0.
#
# **Predict.** Will the table hold a circle like rock, paper and scissors? Where will the ratings rise fastest?

# %%
if ready(*all_parts):
    dice = np.random.default_rng(0)
    openings = [matches.random_opening(four_in_a_row, 2, dice) for _ in range(20)]
    evaluators = [evaluator(four_in_a_row, checkpoints[rounds]) for rounds in stages]
    field = [make_player(four_in_a_row, evaluate, 16) for evaluate in evaluators]
    table = matches.round_robin(four_in_a_row, field, openings)
    ratings = matches.elo_ratings(table, n_games=2 * len(openings))

# %% tags=["folded"]
# Draw the table of scores and the ratings
if ready(*all_parts):
    _, (left, right) = plt.subplots(1, 2, figsize=(9, 3.8), layout="constrained")
    left.imshow(table, cmap=plots.style.VALUE_COLOURS, vmin=0, vmax=1)
    for (i, j), score in np.ndenumerate(table):
        left.text(j, i, f"{score:.2f}", ha="center", va="center", fontsize=8)
    left.set_xticks(range(len(stages)), stages)
    left.set_yticks(range(len(stages)), stages)
    left.set(xlabel="opponent's rounds", ylabel="player's rounds", title="Scores in 40 games")
    left.grid(False)
    lines = (f"{n} rounds: {', '.join(f'{x:.2f}' for x in row)}." for n, row in zip(stages, table))
    plots.describe_as(left, f"Each player's scores against rounds {stages}. {' '.join(lines)}")
    right.plot(stages, ratings, marker="o")
    right.set(xlabel="rounds of self-play", ylabel="Elo rating", title="With 16 simulations a move")

# %% [markdown]
# **What you saw.** The ratings rise by hundreds of points. If you trained for all 80 rounds, you will see the rise slow down. The last checkpoint beats the early ones, and holds its own against the recent ones, so this is progress and not a circle.
# This is one run, and a score from 40 games can be off by 0.15, so do not read much into neighbours that swap places.
#
# Always look at the table as well as the ratings. Rock, paper and scissors would get three equal ratings, which predict scores of ½ where the truth is 0 or 1. And ratings earned within one family say nothing about strangers. So here is a stranger: the playout search.
#
# **Predict.** Our agent gets 32 simulations a move. Can it beat a playout search that gets ten times as many?

# %%
if ready(*all_parts):

    def against_playouts(evaluate: Callable, ours: int, theirs: int, n_games: int) -> float:
        playouts = playout_evaluator(four_in_a_row, np.random.default_rng(0))
        stranger = make_player(four_in_a_row, playouts, theirs)
        player = make_player(four_in_a_row, evaluate, ours)
        starts = [four_in_a_row.start] * (n_games // 2)
        return matches.match_score(four_in_a_row, player, stranger, starts)

    untrained, trained = evaluators[0], evaluators[-1]
    contests = {
        "untrained\n32 against 32": against_playouts(untrained, 32, 32, 40),
        "trained\n0 against 32": against_playouts(trained, 0, 32, 40),
        "trained\n32 against 32": against_playouts(trained, 32, 32, 40),
        "trained\n32 against 320": against_playouts(trained, 32, 320, 20),
    }
    axis = "simulations a move: ours against the playout search's"
    axes = plots.bars(contests, xlabel=axis, ylabel="our score", reference={"an even match": 0.5})
    axes.legend(loc="upper left")

# %% [markdown]
# **What you saw.** Training has turned a search that was no better than the playout search into one that wins most of their games, and that is ahead even against ten times the simulations. The network alone, with no search at all, beats 32 simulations of playouts.
#
# **Predict.** How much of that do we owe to the symmetries? We train three pairs of agents for just 6 rounds, with the same numbers of games and updates. One of each pair gets no copies. Then the two play each other.

# %%
if ready(*all_parts):

    class AgentWithoutCopies(SelfPlayAgent):
        def augment(self, examples: Examples) -> Examples:
            return examples

    def duel(rng: np.random.Generator) -> float:
        short, rivals = SelfPlaySettings(n_rounds=6), []
        for kind in (SelfPlayAgent, AgentWithoutCopies):
            agent = kind(four_in_a_row, short, rng)
            with nn.one_thread():
                train_by_self_play(four_in_a_row, agent, short, rng)
            rivals.append(make_player(four_in_a_row, agent.evaluate, 16))
        starts = [matches.random_opening(four_in_a_row, 2, rng) for _ in range(40)]
        return matches.match_score(four_in_a_row, *rivals, starts)

    duels = over_seeds({"with symmetries": duel}, n_seeds=3, seconds=20, at_least=2)[
        "with symmetries"
    ]
    print("Score with the copies against without, on each seed:", duels.round(2))
    print(f"Mean: {duels.mean():.2f}")

# %% [markdown]
# **What you saw.** On average the agents with the copies are clearly ahead, though after so little training a single pair can end nearly level. That is a gain from what *we* know about this game. On a game that lacks these symmetries, the same copies would teach falsehoods.
#
# ## 17.10 Play your agent
#
# You are X: click a cell. The agent gets 200 simulations a move. If you cannot beat it, try 0 simulations, or an early checkpoint. To keep your agent, call `checkpoints[-1].save("agent.npz")`; `nn.MLP.load` reads it back.

# %%
if ready(*all_parts):
    my_agent = make_player(four_in_a_row, evaluator(four_in_a_row, checkpoints[-1]), 200)
    play_against(four_in_a_row, my_agent)

# %% [markdown]
# The real AlphaZero has much the same loop, with a deep convolutional network, 800 simulations a move and millions of games. It makes no copies, because chess and shogi lack the symmetries of Go.
# It needs what we needed: a perfect simulator, and a game with nothing hidden.
# MuZero drops the first need by learning its model. Games such as poker break the second, and call for the ideas of section 17.1.
#
# ## Check your understanding
#
# **1.** In some game, each of your agent's 50 versions beats the one before it in nine games out of ten. What follows? Answer with a letter in quotes.
#
# - **a.** Version 50 beats version 1.
# - **b.** Version 50 is less exploitable than version 1.
# - **c.** Version 50 is close to a Nash equilibrium.
# - **d.** None of these.

# %%
# answer: beating_the_last_version
beating_the_last_version = "d"

# %%
check(beating_the_last_version, "beating_the_last_version")

# %% [markdown]
# **2.** Ada is rated 400 points above Ben, and Ben 400 above Cy. What score do the ratings predict for Ada against Cy? Give two decimal places.

# %%
# answer: score_across_two_gaps
score_across_two_gaps = 0.99

# %%
check(score_across_two_gaps, "score_across_two_gaps")

# %% [markdown]
# **3.** Is each statement true? Answer with a list of four, each `"yes"` or `"no"`.
#
# 1. PUCT tries every move once before it tries any twice.
# 2. The target policy for a position is the move that was played there.
# 3. Our agent needs a simulator of the game.
# 4. If pieces fell to the bottom of their column, only two of the eight symmetries would give true examples.

# %%
# answer: what_self_play_needs
what_self_play_needs = ["no", "no", "yes", "yes"]

# %%
check(what_self_play_needs, "what_self_play_needs")

# %% [markdown]
# ## Challenge
#
# Here is a task with no recipe. It carries no points, and you may try it as often as you like. **Hex** is played here on 4 by 4 cells,
# with the same kind of states and moves as before. X wins by joining the top row to the bottom row with a chain of touching cells, and
# O by joining the left column to the right.
# A cell touches six others: those beside, above and below it, and those to its upper right and lower left. There are no draws.

# %%
x_wins = "...X" + "O.X." + "OOX." + ".X.."
draw_board(x_wins, title="X has joined top to bottom")

# %% [markdown]
# Your learner gets the game as `env`, and a budget of **40,000 moves**. Every call of `env.play` counts, inside a search too, and so does asking about a position that you made in some other way. `env.moves_left` says how many remain, and one more raises `BudgetSpent`, which you may import from `rlcourse.challenges.step_budget` and catch.
#
# Return a player that **does not search**, such as `make_player(env, agent.evaluate, 0)`. Its score is its share of 200 games, from random openings, against an opponent that mostly works on its shortest chain. Learn from `env` alone, without writing the rules into your own code.
# To see a learning curve, call `env.record(player)` now and then, for example in `end_round`. That costs no moves.
#
# This lesson's agent and settings, stopped when the budget runs out, reach level 1. You can change the settings, and write a subclass of `SelfPlayAgent` with other methods, or with its own cached `evaluate`.
# `help(SelfPlaySettings)` says what each setting does. Which of our choices were really about four in a row?


# %%
from rlcourse.challenges.hex import challenge


def my_learner(env: Game, budget: int, rng: np.random.Generator) -> Callable:
    """Learn within the budget, and return a function from a state to a move."""
    raise NotImplementedError


# %%
challenge.attempt(my_learner)

# %% [markdown]
# ## Summary
#
# - Responding only to your latest self can **cycle**. **Fictitious play** responds to the whole past, and in a zero-sum game for two its mixture approaches a Nash equilibrium.
# - A **policy-and-value network** tells a search where to look, and who is ahead where it stops. **PUCT** follows the prior at first and the evidence later.
# - The search's visits are an **improved policy**, as far as its values are right. Training the network on them, and on who won, is a form of policy iteration.
# - Self-play must **explore**, and a game's **symmetries** multiply its data.
# - Measure progress against old checkpoints and against strangers. **Elo** ratings sum up a tournament, but cannot show a cycle.
#
# You have worked out every gradient so far by hand. In the next lesson, PyTorch does that for you.
#
# ## Further reading
#
# - Silver and others (2018), *A general reinforcement learning algorithm that masters chess, shogi and Go through self-play*: AlphaZero.
# - Grill and others (2020), *Monte-Carlo tree search as regularized policy optimization*: the problem that PUCT's visits nearly solve.
# - Danihelka and others (2022), *Policy improvement by planning with Gumbel*: a search made for very few simulations.
# - Daskalakis and Pan (2014), *A counter-example to Karlin's strong conjecture for fictitious play*: how slowly it can converge.
