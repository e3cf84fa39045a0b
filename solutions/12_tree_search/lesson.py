# %% [markdown]
# # 12. Tree search: thinking before you act
#
# It is your move in a board game. You know the rules perfectly, so in principle lesson 2 has solved
# your problem. But value iteration visits every state, and a board of only 5 by 5 squares can be filled
# in $3^{25}$ ways, nearly a million million. You have one second. What should you think about?
#
# This lesson is about planning with a model that you can only *sample*: a simulator, or a memory of what
# happened. By the end you will be able to
#
# - learn a model and practise in it, with **Dyna-Q**;
# - solve a small game exactly by **minimax**, and judge a move cheaply by **rollouts**;
# - build **Monte Carlo tree search**, measure it against perfect play, and play against it yourself.
#
# *About three hours. You need Q-learning (lesson 4). The upper confidence bounds of lesson 10 help, but we restate them.*

# %% tags=["given"]
from collections.abc import Callable

import gymnasium
import matplotlib.pyplot as plt
import numpy as np

from rlcourse import MDP, check, plots, ready
from rlcourse.boards import draw_board, play_against
from rlcourse.envs import games, grids
from rlcourse.envs.games import Game, Node
from rlcourse.experiments import over_seeds
from rlcourse.widgets import explore

# %% [markdown]
# ## 12.1 Why use each step only once?
#
# Start with a world whose rules you do *not* know. Reaching G pays 1, every other move pays 0, and $\gamma = 0.95$. The shortest route takes 14 moves.

# %%
maze = grids.gridworld(
    """
    . . . . . . . # G
    . . # . . . . # .
    S . # . . . . # .
    . . # . . . . . .
    . . . . . # . . .
    . . . . . . . . .
    """,
    gamma=0.95,
    step_reward=0,
    goals={"G": 1},
)
plots.grid(maze, title="A maze, from Sutton and Barto")

# %% [markdown]
# **Predict.** Q-learning starts from zeros and wanders for hundreds of steps until it finds G. How many entries of its table are then above zero?
#
# <details><summary>Show the answer</summary>
#
# Just one, for the last step. Every earlier update had a reward of 0, and looked ahead to values of 0.
# </details>

# %% [markdown]
# On that walk the agent sees most of the maze, but Q-learning uses each step once and forgets it. **Dyna-Q** keeps what it saw, as a **model**: for each pair $(s, a)$ that it has tried, the latest
# reward, next state and `terminated` flag. After every real step it also takes some imagined ones. Both kinds use Q-learning's update,
#
# $$Q(s, a) \leftarrow Q(s, a) + \alpha\,\big[r + \gamma \max_{a'} Q(s', a') - Q(s, a)\big],$$
#
# with the max term left out if that step terminated. One turn of the loop is:
#
# 1. **Act.** Choose an action from the current state's values, and take it.
# 2. **Learn.** Update $Q$ from that step.
# 3. **Remember.** Store its outcome in the model, in place of any older one for that pair.
# 4. **Plan.** Repeat `n_planning` times: pick a pair that has been tried, look up its outcome, and update $Q$ from that.
#
# The two random choices are handed to you as functions, `act` and `recall`. As before, `env.reset()` returns `(state, info)`, and `env.step(action)` returns
# `(next_state, reward, terminated, truncated, info)`. The sizes $S$ and $A$ are `env.observation_space.n` and `env.action_space.n`.
#
# **Exercise (25 minutes).** Write the whole algorithm.


# %% points=4
# answer: dyna_q
def dyna_q(
    env: gymnasium.Env,
    n_episodes: int,
    n_planning: int,
    alpha: float,
    gamma: float,
    act: Callable,
    recall: Callable,
) -> np.ndarray:
    """Return Q, shape (S, A), starting from zeros. Do the four steps above in that order.

    act(values) returns an action, given the current state's row of Q.
    recall(pairs) picks one (state, action) from a list that has each pair tried so far, once.
    Call it once for each planning update. The model lasts for the whole run.
    An episode ends when terminated or truncated, and its last step is followed by planning too.
    It may last for thousands of steps: set no limit of your own.
    Only terminated drops the max term. Remember it for the step, not for the next state: in the
    check, one step into a state may terminate while another does not.
    """
    ### BEGIN SOLUTION
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    model = {}

    def update(s: int, a: int, r: float, after: int, ended: bool) -> None:
        target = r if ended else r + gamma * Q[after].max()
        Q[s, a] += alpha * (target - Q[s, a])

    for _ in range(n_episodes):
        state, done = env.reset()[0], False
        while not done:
            action = act(Q[state])
            next_state, reward, terminated, truncated, _ = env.step(action)
            update(state, action, reward, next_state, terminated)
            model[state, action] = reward, next_state, terminated
            for _ in range(n_planning):
                pair = recall(list(model))
                update(*pair, *model[pair])
            state, done = next_state, terminated or truncated
    return Q
    ### END SOLUTION


# %%
check(dyna_q)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# With `n_planning = 0` this is Q-learning. Write that first, with the update in a small inner function, as you will need it twice.
# </details>
# <details><summary>Hint 2</summary>
#
# A dictionary whose keys are `(state, action)` makes a good model: storing replaces the old outcome, and its keys are the pairs tried.
# </details>
# <details><summary>Hint 3</summary>
#
# Give the imagined step its own variable names. If it overwrites `state` or `terminated`, the real episode goes on from the wrong place.
# </details>


# %%
def practise(world: MDP, n_episodes: int, n_planning: int, rng: np.random.Generator) -> tuple:
    """Run your Dyna-Q with ε = 0.1 and α = 0.1. Return Q, and each episode's length and reward."""

    def act(values: np.ndarray) -> int:
        noise = rng.random(len(values))  # it also breaks ties
        return np.argmax(noise if rng.random() < 0.1 else values + 1e-30 * noise)

    def recall(pairs: list) -> tuple:
        return list(pairs)[int(rng.random() * len(pairs))]

    env = gymnasium.wrappers.RecordEpisodeStatistics(world.env(), buffer_length=n_episodes)
    env.reset(seed=int(rng.integers(2**31)))
    Q = dyna_q(env, n_episodes, n_planning, 0.1, world.gamma, act, recall)
    return Q, np.array(env.length_queue), np.array(env.return_queue)


if ready(dyna_q):
    lengths = over_seeds(
        {f"n_planning = {n}": lambda g, n=n: practise(maze, 30, n, g)[1][1:] for n in (0, 5, 30)},
        n_seeds=6,
    )

# %% tags=["folded"]
# Draw the length of each episode
if ready(dyna_q):
    plots.curves(
        lengths,
        x=range(2, 31),
        xlabel="episode",
        ylabel="steps to the goal",
        reference={"best": 14},
    )

# %% [markdown]
# **What you saw.** Each curve is the mean of 6 runs, in a band from the 10th to the 90th percentile. The first episode is left out, as it is a random walk for everyone. With 30 planning updates, the route is short by the
# fifth episode. Plain Q-learning is still wandering at the tenth. Planning spends computing to save experience, as DQN's replay buffer does.
#
# **When it fails.** Our model believes that what happened last time always happens. Here is a world of one choice: take 1 for sure, or a gamble that pays 10 three times in ten, which is worth 3.

# %%
gamble = MDP(
    P=[[[0, 1, 0], [0, 0.7, 0.3]], [[0, 1, 0]] * 2, [[0, 0, 1]] * 2],
    R=[[[0, 1, 0], [0, 0, 10]], [[0, 0, 0]] * 2, [[0, 0, 0]] * 2],
    gamma=1,
    terminal=[1, 2],
)
if ready(dyna_q):
    winnings = over_seeds(
        {str(n): lambda g, n=n: practise(gamble, 1000, n, g)[2][500:].mean() for n in (0, 5, 30)},
        n_seeds=6,
    )
    plots.bars(winnings, xlabel="n_planning", ylabel="mean reward, episodes 501 to 1000")

# %% [markdown]
# **What you saw.** Now planning does harm (each dot is a run). After one lost gamble, the agent rehearses that loss until it is sure that the gamble is worthless. More planning makes you more faithful to the model, not to the world. One cure
# is a model that keeps the *frequencies* of outcomes, as in lesson 10.
#
# ## 12.2 What would a perfect player do?
#
# Dyna-Q plans in the background, for all states alike. From here on we have a perfect simulator, and we plan **at decision time**, for the one state that we are in. Our simulator is a game for two players who take turns.
# One's gain is the other's loss.
#
# | Code | Meaning |
# |---|---|
# | `game.start` | the first state |
# | `game.moves(state)` | a tuple of the legal moves, which is empty when the game is over |
# | `game.play(state, move)` | the next state, in which it is the other player's turn |
# | `game.result(state)` | what a finished game pays **the player whose turn it would be** |
#
# One rule will keep all our signs straight: **a state's value is always for the player to move in that state.** In noughts and
# crosses (tic-tac-toe), whoever completes a line has just moved. So a finished game's result is −1, or 0 for a draw, and never +1.
#
# Here is a position with X to move. Each free cell shows its number, which is the move that takes it.

# %%
noughts = games.InARow()  # a state is a string of 9 cells, and a move is a cell's number
won = noughts.play("XX.OO....", 2)
print(f"After X plays 2: {won!r}, with moves {noughts.moves(won)} and result {noughts.result(won)}")
draw_board("XX.OO....", {cell: cell for cell in (2, 5, 6, 7, 8)}, limit=1e9, title="X's five moves")

# %% [markdown]
# The checks use tiny games that are written out in full, such as `{"a": {"c": 1, "d": -1}, "b": 0}`. A move is a letter, a state is the string of moves so far, and a number is `game.result` there.
# In this one, your move `b` ends the game in a draw. After `a`, your opponent picks `c` or `d`. Then it would be your turn again, so the 1 and the −1 are yours.
#
# **Predict.** What is that game worth to you, against a perfect opponent?

# %%
# answer: small_game_value
small_game_value = 0

# %%
check(small_game_value, "small_game_value")

# %% [markdown]
# After your move, the position is worth some $V(s')$ to your opponent, and so $-V(s')$ to you. In a game, an action is called a move,
# and we write it $m$. You pick the move that makes this largest:
#
# $$V(s) = \begin{cases} \text{result}(s) & \text{if } s \text{ is final,} \\ \max_{m}\, \big[-V(\text{play}(s, m))\big] & \text{otherwise.} \end{cases}$$
#
# This is the **minimax** value. It is the Bellman optimality equation with $\gamma = -1$.
#
# **Exercise (10 minutes).** Solve a game.


# %% points=2
# answer: minimax_value
def minimax_value(game: Game, state: str) -> float:
    """Return the value of the state for the player to move, if both play perfectly.

    The game may be over already. Results may be any numbers from -1 to 1.
    """
    ### BEGIN SOLUTION
    moves = game.moves(state)
    if not moves:
        return game.result(state)
    return max(-minimax_value(game, game.play(state, move)) for move in moves)
    ### END SOLUTION


# %%
check(minimax_value)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# The equation uses $V$ on both sides, so let the function call itself. Deal with a finished game first.
# </details>
# <details><summary>Hint 2</summary>
#
# You never need to know who is X. Each call thinks only of the player to move, and one minus sign changes sides.
# </details>


# %%
def exact_values(state: str) -> dict:
    """What each move is really worth to the player who makes it."""
    return {m: -minimax_value(noughts, noughts.play(state, m)) for m in noughts.moves(state)}


if ready(minimax_value):
    openings = {"centre": "....X....", "corner": "X........", "edge": ".X......."}
    replies = {name: exact_values(state) for name, state in openings.items()}
    for panel, name in zip(plt.subplots(1, 3, figsize=(8, 3), layout="constrained")[1], openings):
        draw_board(openings[name], replies[name], title=f"O's replies to the {name}", ax=panel)

# %% [markdown]
# **What you saw.** O can hold every opening to a draw (0), but many replies lose (−1). Against a corner, only the centre will do.
#
# **When it fails.** With $b$ moves a turn and $d$ turns to go, minimax visits about $b^d$ states. The whole tree of this little game has 549,946. Skipping moves that cannot matter and remembering positions save a lot, but in games like this one the cost still grows exponentially with the board.
# We will keep minimax as the judge of cheaper methods.
#
# ## 12.3 Can random play tell you anything?
#
# Here is a cheap guess at a position's value: let both sides play at random to the end, and see who wins. That is a rollout of the random policy, which in games is called a **playout**. It costs $d$ steps, not $b^d$, and needs no knowledge of the game beyond its rules.
#
# If it ends in state $s_k$ after $k$ moves, the turn has changed hands $k$ times. So for the player who began it, the outcome is
#
# $$G = (-1)^k\, \text{result}(s_k).$$
#
# **Predict.** Perfect play from the empty board is a draw. Is random play also even, on average?
#
# **Exercise (10 minutes).** Play one game out.


# %% points=2
# answer: random_playout
def random_playout(game: Game, state: str, rng: np.random.Generator) -> float:
    """Play uniformly random legal moves to the end. The game may be over already.

    Return the outcome for the player to move in the state that was passed in.
    """
    ### BEGIN SOLUTION
    sign = 1
    while moves := game.moves(state):
        state = game.play(state, moves[rng.integers(len(moves))])
        sign = -sign
    return sign * game.result(state)
    ### END SOLUTION


# %%
check(random_playout)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Ask for the legal moves again after every move. Drawing an index with `rng.integers` is several times faster than `rng.choice`, which you will notice later.
# </details>
# <details><summary>Hint 2</summary>
#
# Count the moves, or keep a sign that flips with each one. With no moves at all, the result is yours as it stands.
# </details>

# %%
if ready(random_playout):
    dice = np.random.default_rng(0)
    outcomes = np.array([random_playout(noughts, noughts.start, dice) for _ in range(4000)])
    shares = {"X wins": outcomes == 1, "draw": outcomes == 0, "O wins": outcomes == -1}
    plots.bars({name: hit.mean() for name, hit in shares.items()}, ylabel="share of random games")

# %% [markdown]
# **What you saw.** X wins about twice as often as O. So the mean of many playouts is about 0.3, where the minimax value is 0. Playouts estimate the value of the *random* policy.
#
# That can still guide a choice. A **rollout player** tries each legal move, runs $n$ playouts from the position after it, and takes the move with the best mean:
#
# $$\begin{gathered}
# \hat Q(s, m) = -\frac1n \sum_{i=1}^{n} G_i, \\
# \text{each } G_i \text{ a playout from } \text{play}(s, m).
# \end{gathered}$$
#
# This is one step of policy improvement on the random policy, done only for the state at hand.
#
# **Predict.** With a million playouts for each move, would it play perfectly?
#
# **Exercise (10 minutes).** Score the moves. The playout is an argument, so that you could swap in a cleverer one.


# %% points=2
# answer: rollout_values
def rollout_values(game: Game, state: str, n_each: int, playout: Callable) -> dict:
    """Return {move: its mean outcome for the player who makes it}, for every legal move.

    playout(game, some_state) gives one outcome for the player to move in some_state.
    Use n_each >= 1 playouts for each move. The game is not over yet.
    """
    ### BEGIN SOLUTION
    values = {}
    for move in game.moves(state):
        after = game.play(state, move)
        values[move] = -sum(playout(game, after) for _ in range(n_each)) / n_each
    return values
    ### END SOLUTION


# %%
check(rollout_values)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Make the move first, and play out from there. Every move starts from the same `state`, so do not overwrite it.
# </details>
# <details><summary>Hint 2</summary>
#
# After your move, whose turn is it? Then whose outcome does the playout report?
# </details>


# %%
def playouts_with(rng: np.random.Generator) -> Callable:
    return lambda game, state: random_playout(game, state, rng)


trap = "O..XX...."
if ready(minimax_value, random_playout, rollout_values):
    guessed = rollout_values(noughts, trap, 2000, playouts_with(np.random.default_rng(0)))
    _, (left, right) = plt.subplots(1, 2, figsize=(6, 3), layout="constrained")
    draw_board(trap, guessed, title="O to move: 2,000 playouts each", ax=left)
    draw_board(trap, exact_values(trap), title="Minimax", ax=right)

# %% [markdown]
# **What you saw.** X threatens to complete the middle row, so O must block. Every other move loses at once. Yet the playouts prefer the top right corner, and more of them would only make that
# verdict firmer. A random X takes that win on its next move just one time in five, so the threat looks mild. **Sampling cures noise, not bias.**
#
# ## 12.4 Which move deserves the next playout?
#
# The rollout player has two faults. It spends as long on hopeless moves as on good ones. And its imagined opponent never learns. **Monte Carlo tree search** mends both, by growing a tree of positions, called **nodes**. Its **root** is the position that you face.
# Each **simulation** is one imagined game from the root. The search treats *every node as a bandit*, whose arms are its moves, so both players get better as it goes on.
#
# A `Node` has four fields. `Node(state)` makes one with no visits and no children.
#
# | Field | Meaning |
# |---|---|
# | `node.state` | the position |
# | `node.visits` | $N$, the number of simulations that have passed through it or stopped at it |
# | `node.total` | $W$, the sum of their outcomes, **for the player to move in this node** |
# | `node.children` | a dictionary from each move to the `Node` that it leads to |
#
# **UCT**, short for upper confidence bounds for trees (Kocsis and Szepesvári, 2006), picks the move with the highest score: its mean outcome, plus a bonus that is large if it has seldom been tried.
# The number $c$ sets the weight of the bonus.
#
# $$\text{score}(m) = -\frac{W_{\text{child}}}{N_{\text{child}}} + c\,\sqrt{\frac{\log N_{\text{node}}}{N_{\text{child}}}} .$$
#
# The minus sign is there because the child's total is the opponent's. A child with no visits scores infinity, so every move is tried once before any is tried twice.
#
# **Predict.** One move has a mean of 0.5 from 90 visits, and another of 0 from 9. With $c = 1$, which is tried next?
#
# **Exercise (10 minutes).** Score a node's moves.


# %% points=2
# answer: uct_scores
def uct_scores(node: Node, c: float) -> dict:
    """Return {move: score} for each of node.children. The node itself has at least one visit.

    A child with no visits scores np.inf, even if c = 0.
    """
    ### BEGIN SOLUTION
    scores = dict.fromkeys(node.children, np.inf)
    log_visits = np.log(node.visits)
    for move, child in node.children.items():
        if child.visits > 0:
            scores[move] = -child.total / child.visits + c * (log_visits / child.visits) ** 0.5
    return scores
    ### END SOLUTION


# %%
check(uct_scores)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# `node.children.items()` gives each move with its child. Deal with an unvisited child before you divide.
# </details>
# <details><summary>Hint 2</summary>
#
# The node's own visits appear once, in the logarithm. Its own total does not appear at all.
# </details>

# %%
if ready(uct_scores):
    fork = Node("", visits=100)
    fork.children = {"0.5 from 90 visits": Node("a", 90, -45.0), "0 from 9 visits": Node("b", 9)}
    weights = np.linspace(0, 2, 21)
    by_weight = {move: [uct_scores(fork, c)[move] for c in weights] for move in fork.children}
    plots.curves(by_weight, x=weights, xlabel="weight c of the bonus", ylabel="score")

# %% [markdown]
# **What you saw.** At $c = 1$ the favourite wins by a hair, 0.73 to 0.72. Any more curiosity, and the neglected move gets its turn.
#
# ## 12.5 Who gets the credit?
#
# A simulation walks down the tree along a **path** of nodes, and runs a playout from the last one, the **leaf**. The outcome $G$ is
# for the player to move at the leaf. The **backup** passes it to every node on the path. (Unlike lesson 2's Bellman backup, it takes
# no max.) A node that is $k$ moves above the leaf gets
#
# $$N \leftarrow N + 1, \qquad W \leftarrow W + (-1)^k\, G .$$
#
# **Predict.** The path has four nodes, and the playout returns +1. Is that good news for the player at the root?
#
# **Exercise (10 minutes).** Write the backup.


# %% points=2
# answer: uct_backup
def uct_backup(path: list[Node], value: float) -> None:
    """Add one simulation to every node of the path, which runs from the root to the leaf.

    value is the outcome for the player to move at the leaf. Change the nodes in place.
    """
    ### BEGIN SOLUTION
    for node in reversed(path):
        node.visits += 1
        node.total += value
        value = -value
    ### END SOLUTION


# %%
check(uct_backup)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# You know the sign at one end of the path. Start from that end.
# </details>
# <details><summary>Hint 2</summary>
#
# The leaf takes the value as it is. Each step towards the root changes sides.
# </details>

# %%
if ready(uct_backup):
    line = [Node(state) for state in ("", "a", "ab", "abc")]
    uct_backup(line, 1.0)
    print(*line, sep="\n")

# %% [markdown]
# **What you saw.** It is bad news: the root is three moves above the leaf, so the leaf's player is the opponent.
#
# ## 12.6 The whole search
#
# Make a root for the current state. Then repeat these steps for each simulation, starting at the root.
#
# 1. **Select.** While the current node has been visited before and its game is not over, move to a child with the highest score.
# 2. **Expand.** If a node that you must select from has no children yet, first give it a new `Node` for each legal move.
# 3. **Simulate.** The walk stops at a node with no visits, or at a finished game. Run one playout from there.
# 4. **Back up** the outcome along the path.
#
# So the first simulation stops at the root itself, and each later one reaches at most one new node. When time is up, play the root's **most visited** move: a high mean may rest on one lucky playout, while a move earns a high count by going on looking good.
#
# **Predict.** In the position that fooled the rollout player, where will the visits go at first? And later?
#
# **Exercise (25 minutes).** Write the whole algorithm, using your `uct_scores` and `uct_backup`.


# %% points=4
# answer: uct_search
def uct_search(game: Game, state: str, n_simulations: int, c: float, playout: Callable) -> Node:
    """Grow a tree from the state with n_simulations >= 1 simulations, and return its root.

    playout(game, some_state) gives one outcome for the player to move in some_state. Call it
    exactly once in every simulation, even at a finished game. Break ties as you like.
    A walk stops at the first node with no visits, so the first playout is from the root itself.
    """
    ### BEGIN SOLUTION
    root = Node(state)
    for _ in range(n_simulations):
        node, path = root, [root]
        while node.visits > 0 and (moves := game.moves(node.state)):
            if not node.children:
                node.children = {move: Node(game.play(node.state, move)) for move in moves}
            scores = uct_scores(node, c)
            node = node.children[max(scores, key=scores.get)]
            path.append(node)
        uct_backup(path, playout(game, node.state))
    return root
    ### END SOLUTION


# %%
check(uct_search)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# There are two loops: one over simulations, and one that walks down. The root is made once. The path starts afresh each time, with the root in it.
# </details>
# <details><summary>Hint 2</summary>
#
# Make a node's children only once, or they lose their statistics. To find the key with the largest value in a dictionary, look up the `key` argument of `max`.
# </details>
# <details><summary>Hint 3</summary>
#
# No minus sign belongs in this function. The playout already speaks for the leaf's player, and your two helpers do the rest.
# </details>


# %%
def visits(root: Node) -> dict:
    return {move: child.visits for move, child in root.children.items()}


def favourite(numbers: dict) -> int:
    return max(numbers, key=numbers.get)


if ready(random_playout, uct_scores, uct_backup, uct_search):
    roots = {
        n: uct_search(noughts, trap, n, 1.4, playouts_with(np.random.default_rng(0)))
        for n in (10, 30, 100, 300, 1000, 3000, 10000)
    }

# %% tags=["folded"]
# Draw the root's visits and means, with a slider for the simulations
if ready(random_playout, uct_scores, uct_backup, uct_search):

    def draw_search(simulations: int) -> None:
        root = roots[simulations]
        means = {m: -child.total / child.visits for m, child in root.children.items()}
        _, (left, right) = plt.subplots(1, 2, figsize=(6, 3), layout="constrained")
        draw_board(trap, visits(root), limit=simulations / 2, title="Visits", ax=left)
        draw_board(trap, means, title="Mean outcome for O", ax=right)

    explore(draw_search, simulations=roots)

# %% [markdown]
# **What you saw.** Drag the slider. At first the means are noisy playout averages. Then the imagined X finds the winning replies, the losing moves' means sink, and the visits drain away from them. The
# mean of the move that it settles on nears 0, its minimax value.
#
# **The guarantee.** Kocsis and Szepesvári's result is that UCT is *consistent*: in a problem with a finite horizon, and with a large enough $c$, its estimate at the root tends to the optimal value as the simulations go on.
# (Shah, Xie and Xu later found a gap in the proof, and proved such a result for a bonus that grows like a power of $N$, not like its logarithm.)
#
# Let us measure how it does. We take 60 positions from random games, in each of which
# a mistake is possible, and count how often each player picks a move that minimax says is worse than the best. Both get the same budget of playouts. The rollout player shares it equally among the moves, rounding down.

# %%
if ready(minimax_value, random_playout, rollout_values, uct_scores, uct_backup, uct_search):
    dice, puzzles = np.random.default_rng(0), {}
    while len(puzzles) < 60:
        position = noughts.start
        for cell in dice.permutation(9)[: dice.integers(2, 5)]:
            position = noughts.play(position, cell)
        worth = exact_values(position)
        if min(worth.values()) < max(worth.values()):
            puzzles[position] = [move for move in worth if worth[move] == max(worth.values())]

    def by_rollouts(state: str, budget: int, playout: Callable) -> dict:
        return rollout_values(noughts, state, budget // len(noughts.moves(state)), playout)

    def by_search(state: str, budget: int, playout: Callable) -> dict:
        return visits(uct_search(noughts, state, budget, 1.4, playout))

    def blunder_rates(rate: Callable, rng: np.random.Generator) -> list:
        playout = playouts_with(rng)
        return [
            np.mean([favourite(rate(s, n, playout)) not in best for s, best in puzzles.items()])
            for n in budgets
        ]

    budgets = [16, 64, 256, 1024]
    blunders = over_seeds(
        {
            "rollout player": lambda rng: blunder_rates(by_rollouts, rng),
            "UCT": lambda rng: blunder_rates(by_search, rng),
        },
        n_seeds=3,
    )
    axes = plots.curves(blunders, xlabel="playouts for one decision", ylabel="share of mistakes")
    axes.set_xticks(range(4), budgets)

# %% [markdown]
# **What you saw.** Both improve with more playouts. But the rollout player still errs in over a tenth of the positions at 1,024, as some of them are traps like the one above. UCT is ahead at every budget, and ends with almost no mistakes.
#
# **When it fails.** That limit can be a long way off. In the tightrope game you may settle for a draw at once, or step on to a rope. On the rope, one move in three goes on and the other two lose. Reaching the far end wins. The opponent only watches.

# %%
if ready(minimax_value, random_playout, uct_scores, uct_backup, uct_search):

    def dares(length: int, rng: np.random.Generator) -> bool:
        root = uct_search(games.tightrope(length), "", 2000, 1.4, playouts_with(rng))
        return favourite(visits(root)) == "g"  # "g" goes on to the rope

    crossings = over_seeds({str(n): lambda g, n=n: dares(n, g) for n in range(1, 7)}, n_seeds=10)
    print("Minimax values:", [minimax_value(games.tightrope(n), "") for n in range(1, 7)])

# %% tags=["folded"]
# Draw how often the search finds the win
if ready(minimax_value, random_playout, uct_scores, uct_backup, uct_search):
    plots.bars(
        {length: runs.mean() for length, runs in crossings.items()},
        xlabel="length of the rope",
        ylabel="share of searches that find the win",
    )

# %% [markdown]
# **What you saw.** The longest of these games has just 27 states, and minimax solves it at once. Yet from a length of 3 on, 2,000 simulations nearly always miss the win. Nearly every playout falls off, so the rope looks bad, and a move that looks bad gets only about $\log N$ of $N$ visits. Each further visit
# that the rope needs thus *multiplies* the search. Coquelin and Munos (2007) build trees on which UCT is far slower than trying everything. It shines when good positions also look good under random play.
#
# ## 12.7 Play your agent
#
# Nothing in your search knows the rules of any one game. Here it plays four in a row on a 5 by 5 board, which is far beyond your minimax. You are X: click a cell. Then try it with 30 simulations in place of 3,000, or on `games.InARow(3, 3)`.

# %%
if ready(random_playout, uct_scores, uct_backup, uct_search):
    big_game, thinking = games.InARow(size=5, to_win=4), playouts_with(np.random.default_rng())

    def my_agent(state: str) -> int:
        return favourite(visits(uct_search(big_game, state, 3000, 1.4, thinking)))

    play_against(big_game, my_agent)

# %% [markdown]
# Programs such as AlphaZero keep this loop and add learning. A value network takes the place of the random playout, which is why yours
# is an argument. A policy network steers the bonus towards likely moves. Both are trained on games that the search plays against
# itself. You will build one in lesson 17.
#
# ## Check your understanding
#
# **1.** The rollout player gets more and more playouts for each move. What do its estimates tend to? Answer with a letter in quotes.
#
# - **a.** The minimax value of each move.
# - **b.** The value of each move if both sides play at random afterwards.
# - **c.** Nothing: they keep fluctuating by the same amount.
# - **d.** Zero, as both sides are equally good.

# %%
# answer: endless_rollouts
endless_rollouts = "b"

# %%
check(endless_rollouts, "endless_rollouts")

# %% [markdown]
# **2.** Your `uct_search` runs 100 simulations from the empty board. What do the visits of the root's children add up to?

# %%
# answer: visits_below_the_root
visits_below_the_root = 99

# %%
check(visits_below_the_root, "visits_below_the_root")

# %% [markdown]
# **3.** Is each statement true? Answer with a list of four, each `"yes"` or `"no"`.
#
# 1. Dyna-Q must be given the world's rules.
# 2. More planning can make our Dyna-Q act worse.
# 3. UCT needs a table of all the transition probabilities.
# 4. UCT is sure to find a best move once it has run more simulations than the game has states.

# %%
# answer: what_planners_need
what_planners_need = ["no", "yes", "no", "no"]

# %%
check(what_planners_need, "what_planners_need")

# %% [markdown]
# **4. In writing (3 points).** A move of yours has ten replies. Nine of them lose at once for your opponent, and the tenth wins at once. Give the move's minimax value, and the value that the rollout player's estimate tends to.
# Then explain how UCT's estimate gets from one to the other, although it only ever averages. Double-click the next cell to write in it.
#
# <!-- rubric
# 1: both values
# 1: how the opponent's node shares out its visits
# 1: why the average then tends to the minimax value
# -->

# %% [markdown] points=3
# <!-- answer: averages_become_minimax -->
# ### BEGIN SOLUTION
# The minimax value is −1, as the opponent picks the winning reply. Random replies give $0.9 \cdot 1 + 0.1 \cdot (-1) = 0.8$.
#
# In UCT the opponent's node is a bandit. It tries each reply once, so the estimate starts near 0.8. After that the winning reply has the best mean, and each other reply is chosen only when its bonus covers the gap, about $\log N$ times in $N$ visits.
#
# The move's estimate is the average over those visits. The share that went to bad replies is of order $\log N / N$, which tends to 0, so the average tends to −1. That needs the move itself to be visited without end, which the bonus at the root ensures.
# ### END SOLUTION

# %% [markdown]
# ## Summary
#
# - **Dyna-Q** learns a model and replays it, which saves real steps. Its plans are only as good as that model.
# - **Minimax** is exact, but if every turn offers several moves that keep the game going, its time is exponential in the game's length.
# - **Rollouts** are cheap, but estimate the value of random play, however many you run.
# - **UCT** runs a bandit at every node: select, expand, simulate, back up. It tends to minimax, but slowly if the good line is narrow.
# - Keep every value for the player to move, and change the sign at every move.
#
# A game tells you who won. In the next lesson nobody can write the reward down, and we learn it from people's choices.
#
# ## Further reading
#
# - Sutton and Barto, *Reinforcement Learning: An Introduction*, 2nd edition, chapter 8: Dyna-Q and its maze, rollouts and tree search.
# - Kocsis and Szepesvári (2006), *Bandit based Monte-Carlo planning*: UCT.
# - Shah, Xie and Xu, *Non-asymptotic analysis of Monte Carlo tree search*: what can be proved about it.
# - Coquelin and Munos (2007), *Bandit algorithms for tree search*: its worst cases.
# - James, Konidaris and Rosman (2017), *An analysis of Monte Carlo tree search*: when random playouts rank moves correctly.
