# %% [markdown]
# # 5. Approximation: learning with too many states for a table
#
# A car is stuck in a valley, and its engine is too weak to climb out. It can push left, push right or coast, and every step costs 1 until it reaches the flag. Its
# state is two real numbers, a position and a velocity. It will hardly ever be in the same state twice, so a table would learn nothing that it could use again.
#
# We need to **generalise**: what we learn in one state should carry over to states like it. By the end of this lesson you will be able to
#
# - describe states by **features**, and measure how well a few **weights** fit a value function;
# - say where Monte Carlo and TD end up when no fit is perfect, and how far apart they can be;
# - make TD blow up, and name the three things that together allow it;
# - get the car out of the valley.
#
# *About three hours. Run each cell with Shift+Enter. The last experiment takes up to half a minute.*

# %% tags=["given"]
from collections.abc import Callable
from functools import lru_cache, partial

import gymnasium
import matplotlib.pyplot as plt
import numpy as np

from rlcourse import MDP, Transition, check, plots, ready, truth
from rlcourse.envs import approximation_tasks as tasks
from rlcourse.envs.experience import sample_episodes
from rlcourse.envs.prediction_tasks import random_walk
from rlcourse.experiments import over_seeds
from rlcourse.plots.mountain_car import draw_car, state_map
from rlcourse.widgets import explore, watch

# %%
_ = draw_car([-0.5, 0.02]).set_title("Mountain Car. The arrow shows the velocity.")


# %% [markdown]
# ## 5.1 Which states are alike?
#
# Describe each state by a vector of $F$ numbers, its **features** $x(s)$. A **linear** estimate of its value is a weighted sum of them:
#
# $$\hat V(s, w) = \sum_i w_i\, x_i(s) = x(s) \cdot w.$$
#
# As in section 3.5, the hat marks an estimate. This one is computed from the weights, and not looked up in a table. We learn the $F$
# weights, however many states there are. Changing a weight changes the value of every state that has that feature. So the features
# decide which states are alike.
#
# | Features | $x(s)$ | What carries over |
# |---|---|---|
# | One-hot | a 1 in place $s$, and 0 elsewhere | Nothing. This is a table. |
# | Groups | a 1 in the place of the state's group | Everything within a group, and nothing beyond it. |
# | Polynomial | $(1, s, s^2, \dots)$ | An update reaches nearly every state, however far away. |
#
# For the car, we could lay a grid over position and velocity, and make each **tile** a group. Big tiles learn fast but cannot see detail, and small tiles are the reverse. **Tile coding** gets both. It lays
# down several coarse grids, called **tilings**, each shifted by a fraction of a tile. A state switches on one tile in each.
#
# Scale the state to a point $(p_0, p_1)$, with each coordinate from 0 to 1. With $n$ tiles across and $m$ tilings, numbered from 0, the point's tile in tiling $k$ is
#
# $$i = \lfloor n\, p_0 + k/m \rfloor, \qquad j = \lfloor n\, p_1 + k/m \rfloor,$$
#
# where $\lfloor \cdot \rfloor$ rounds down. The shift can push an index up to $n$, so each tiling has $n + 1$ rows and columns. For example, with $n = m = 2$, the point $(0.3, 0.6)$ is in tile $(0, 1)$ of tiling 0 and tile $(1, 1)$ of tiling 1.

# %% tags=["folded"]
# Draw the two tilings
_, panels = plt.subplots(1, 2, figsize=(6.4, 3.2), layout="constrained")
for k, edges in enumerate([np.array([0, 0.5, 1]), np.array([0, 0.25, 0.75, 1])]):
    middles = (edges[:-1] + edges[1:]) / 2
    for i, j in np.ndindex(len(middles), len(middles)):
        panels[k].text(middles[i], middles[j], f"({i}, {j})", ha="center", va="center")
    panels[k].scatter(0.3, 0.6, s=60)
    panels[k].set(xticks=edges, yticks=edges, xlim=(0, 1), ylim=(0, 1), aspect="equal")
    panels[k].set(xlabel="$p_0$", ylabel="$p_1$", title=f"Tiling {k}")
    panels[k].grid(linewidth=1.5)
    plots.describe_as(
        panels[k],
        f"The unit square, cut along both axes at {' and '.join(map(str, edges[1:-1]))}. "
        f"The point (0.3, 0.6) is in tile ({k}, 1).",
    )

# %% [markdown]
# The dot is that point, and each tile shows its $(i, j)$. Tiling 1 is shifted by half a tile. In tiling 0, only a coordinate of exactly 1 gets the index 2.
#
# **Exercise (15 minutes).** Write the tile coder.


# %% points=2
# answer: tile_features
def tile_features(point: np.ndarray, n_tiles: int, n_tilings: int) -> np.ndarray:
    """Return the features of a point, whose two coordinates are each from 0 to 1.

    Take an array of zeros of shape (n_tilings, n_tiles + 1, n_tiles + 1). Put a 1 at [k, i, j] for
    the point's tile in each tiling k. Return it flattened, in NumPy's usual order.
    """
    ### BEGIN SOLUTION
    active = np.zeros((n_tilings, n_tiles + 1, n_tiles + 1))
    across, up = n_tiles * float(point[0]), n_tiles * float(point[1])
    for k in range(n_tilings):
        shift = k / n_tilings
        i, j = int(across + shift), int(up + shift)
        active[k, i, j] = 1
    return active.ravel()
    ### END SOLUTION


# %%
check(tile_features)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Loop over the tilings. Each pass works out one `i` and one `j`, and sets one entry.
# </details>
# <details><summary>Hint 2</summary>
#
# `int` rounds down a number that is not negative, and the result can be used as an index. An array's `ravel` method flattens it.
# </details>

# %% [markdown]
# **Predict.** We raise the value of one state by 1, sharing the change equally among its active weights. Which other states rise, and by how much, with one tiling? With eight?


# %%
def over_the_square(value: Callable, n: int = 48) -> np.ndarray:
    """Evaluate value(point) on an n by n grid in the unit square."""
    centres = (np.arange(n) + 0.5) / n
    return np.array([[value(np.array([a, b])) for b in centres] for a in centres])


# %% tags=["folded"]
# Draw how far one update spreads, with a slider for the tilings
if ready(tile_features):

    def spread_from(point: np.ndarray, n_tilings: int) -> np.ndarray:
        w = np.asarray(tile_features(point, 4, n_tilings)) / n_tilings
        return over_the_square(lambda other: np.dot(tile_features(other, 4, n_tilings), w))

    spreads = {m: spread_from(np.array([0.45, 0.55]), m) for m in (1, 2, 4, 8, 16)}

    def draw_spread(tilings: int) -> None:
        ax = state_map(spreads[tilings], label="rise in value", title="One update, at the cross")
        ax.scatter(-1.2 + 0.45 * 1.8, -0.07 + 0.55 * 0.14, marker="x", color="black")

    explore(draw_spread, tilings=spreads)

# %% [markdown]
# **What you saw.** With one tiling, the whole tile rises by 1, and a state just over its edge learns nothing. Drag the slider. With more tilings the rise fades with distance, as a state gains in
# proportion to the tiles that it shares. (The shape is lopsided, because we shift both coordinates alike.) The tiles are as wide as before, yet close states can now be told apart.
#
# ## 5.2 Which errors matter?
#
# We shall come back to the car. First take a problem small enough to know the truth. A help desk has a queue of 0 to 14 people. Each minute it grows by one with chance 0.35, and shrinks by one with chance 0.5.
# A minute with 8 or more waiting brings a complaint, which costs 1. The task never ends, and $\gamma = 0.9$.

# %%
desk = tasks.help_desk()
lengths = np.arange(desk.n_states)
desk_values = truth.policy_values(desk, [0] * desk.n_states)
plots.curves({"true value": desk_values}, xlabel="people waiting", ylabel="value")

# %% [markdown]
# The curve shows the true value of each length of queue. With the features $(1, s)$, our estimate is a straight line. No line fits every state, so we must say which states matter.
#
# A natural answer is to weight each state by the share of time that the policy spends there. Under a fixed policy, the states form a chain: lesson 1's $P^\pi$, which we shall just call $P$. Its **stationary distribution** $d$ is the one that a further step leaves unchanged:
#
# $$d(s') = \sum_s d(s)\, P(s, s'), \qquad \sum_s d(s) = 1.$$
#
# If every state can reach every other, there is just one such $d$, and it is the long-run share of time in each state. There are two ways to find it.
#
# - **Solve.** The equation on the left is $S$ linear equations, one for each $s'$. Any one of them follows from the rest, so replace one by the equation on the right.
# - **Iterate.** Start from any distribution, and apply $P$ until nothing changes. A **periodic** chain, such as one that alternates between odd and even states, can swing for ever. So use $(P + I)/2$, which dawdles but has the same $d$.
#
# **Exercise (15 minutes).** Find the stationary distribution.


# %% points=2
# answer: stationary_distribution
def stationary_distribution(P: np.ndarray) -> np.ndarray:
    """Return the long-run share of time in each state, shape (S,).

    P[s, s2] is the chance of a step from s to s2. Every state can reach every other, but the chain
    may be periodic. If you iterate, go on until no share changes by as much as 1e-10.
    """
    ### BEGIN SOLUTION
    n = len(P)
    equations, totals = P.T - np.eye(n), np.zeros(n)
    equations[-1], totals[-1] = 1, 1
    return np.linalg.solve(equations, totals)
    ### END SOLUTION


# %%
check(stationary_distribution)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# The sum runs over the *first* index of `P`. As a product, one step of the chain is `d @ P`.
# </details>
# <details><summary>Hint 2</summary>
#
# To solve, write the equations as $(P^\top - I)\,d = 0$. Then change one row of the matrix, and the same entry of the right-hand side, so that it says that the shares add up to 1.
# </details>

# %% [markdown]
# Now we can score any weights. The **mean squared value error** is
#
# $$\text{MSVE}(w) = \sum_s d(s)\,\big(V^\pi(s) - \hat V(s, w)\big)^2.$$
#
# When the states can be listed, we stack their features as the rows of a matrix `X`, of shape (S, F). So `X[s]` is $x(s)$.
#
# **Exercise (5 minutes).** Compute the MSVE.


# %% points=1
# answer: msve
def msve(w: np.ndarray, X: np.ndarray, V: np.ndarray, d: np.ndarray) -> float:
    """Return the mean squared value error of the weights w, shape (F,).

    X is (S, F). The true values V and the shares d are both (S,), and d adds up to 1.
    """
    ### BEGIN SOLUTION
    errors = V - X @ w
    return float(d @ errors**2)
    ### END SOLUTION


# %%
check(msve)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# One matrix product gives the estimates of all the states. Check that its shape is (S,).
# </details>
# <details><summary>Hint 2</summary>
#
# Square each error, then weight it, then add up. The weights have already done the averaging.
# </details>

# %% [markdown]
# **Predict.** Look back at the curve of true values. Where would you draw the line with the least MSVE? At which lengths of queue will it be furthest from the truth?


# %%
def best_weights(X: np.ndarray, V: np.ndarray, d: np.ndarray) -> np.ndarray:
    """The weights with the least MSVE, by least squares. This needs the true values."""
    return np.linalg.lstsq(np.sqrt(d)[:, None] * X, np.sqrt(d) * V)[0]


# %%
if ready(stationary_distribution, msve):
    desk_shares = np.real(stationary_distribution(desk.P[:, 0]))
    line = np.column_stack([np.ones(15), lengths])
    desk_fits = {
        "weighted by d": best_weights(line, desk_values, desk_shares),
        "weighted equally": best_weights(line, desk_values, np.full(15, 1 / 15)),
    }

# %% tags=["folded"]
# Draw the shares of time and the two fits
if ready(stationary_distribution, msve):
    labelled = {
        f"{label}: MSVE {msve(w, line, desk_values, desk_shares):.2f}": line @ w
        for label, w in desk_fits.items()
    }
    _, (left, right) = plt.subplots(
        1, 2, figsize=(9, 3.4), width_ratios=(2, 3), layout="constrained"
    )
    left.bar(lengths, desk_shares)
    left.set(xticks=lengths[::2], xlabel="people waiting", ylabel="share of time, d")
    plots.curves(
        {"true value": desk_values, **labelled}, xlabel="people waiting", ylabel="value", ax=right
    )

# %% [markdown]
# **What you saw.** For over 80% of the time, the queue is shorter than five. The line that is best under $d$ keeps close to those states, and is badly wrong about long queues, which are rare. Even its MSVE
# is not 0. What remains is the **approximation error** of these features, and no amount of data can remove it.
#
# ## 5.3 Monte Carlo walks downhill
#
# A learner knows neither $V^\pi$ nor $d$, yet it can still descend the MSVE. By following the policy, it meets states in proportion to $d$. And the return $G$ is an unbiased sample of $V^\pi(s)$. So take a small step down
# the gradient of $\frac12 (G - \hat V(s, w))^2$. The gradient of a linear estimate is just $x(s)$, which gives **gradient Monte Carlo**:
#
# $$w \leftarrow w + \alpha\,\big(G - x(s) \cdot w\big)\, x(s).$$
#
# Each weight moves in proportion to its feature. With one-hot features this is lesson 3's update of a table.
#
# **Predict.** Let $w = (1, 2)$, $x(s) = (2, 1)$, $G = 10$ and $\alpha = 0.1$. What is the *estimate* of $s$ after one update?

# %%
# answer: one_linear_update
one_linear_update = 7

# %%
check(one_linear_update, "one_linear_update")

# %% [markdown]
# The estimate moves by $\alpha\, (x \cdot x)$ times the error, not by $\alpha$ times it. Large or numerous features need a smaller $\alpha$.
#
# **Exercise (15 minutes).** Learn from one episode. As in lesson 3, it is a list of `Transition(state, action, reward, next_state, terminated)`, and $G_t = r_t + \gamma\, G_{t+1}$.


# %% points=2
# answer: gradient_mc
def gradient_mc(
    w: np.ndarray, X: np.ndarray, episode: list[Transition], alpha: float, gamma: float
) -> np.ndarray:
    """Return new weights, floats of shape (F,), after one update for every step, first to last.

    X[s] holds the features of state s. The episode terminates. Each update sees the ones before it.
    w may hold whole numbers. Do not change it.
    """
    ### BEGIN SOLUTION
    w = np.array(w, dtype=float)
    returns = [0.0] * (len(episode) + 1)
    for t in reversed(range(len(episode))):
        returns[t] = episode[t].reward + gamma * returns[t + 1]
    for step, G in zip(episode, returns):
        x = X[step.state]
        error = G - x @ w
        w += alpha * error * x
    return w
    ### END SOLUTION


# %%
check(gradient_mc)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Work on a copy, such as `w.astype(float)`. Find all the returns first, going backwards. Then go forwards to update.
# </details>
# <details><summary>Hint 2</summary>
#
# The error is one number, and the features are a vector. Their product changes all the weights at once.
# </details>

# %% [markdown]
# Monte Carlo needs episodes, so we return to the random walk. This one has 15 states, pays −1 on the left and +1 on the right, and has $\gamma = 1$. Our features put the states in five groups of three, so an estimate
# is a staircase. When episodes end, $d$ is the stationary distribution of the chain that starts again after each one.
#
# **Predict.** The true values of the last group are 0.625, 0.75 and 0.875. Will its stair settle at 0.75, above, or below?

# %%
walk = random_walk(15, left_reward=-1)
inner = slice(1, 16)  # states 0 and 16 are terminal
walk_values = truth.policy_values(walk, [0] * 17)[inner]
groups = np.zeros((17, 5))
groups[inner] = np.repeat(np.eye(5), 3, axis=0)
walk_P = walk.P[inner, 0, inner]
restarting = walk_P + np.outer(1 - walk_P.sum(axis=1), walk.start[inner])


def learn_the_walk(learn: Callable, first_alpha: float, rng: np.random.Generator) -> np.ndarray:
    """The weights at the start and after each of 1500 episodes, with a decaying step size."""
    weights = [np.zeros(5)]
    for k, episode in enumerate(sample_episodes(walk, 1500, rng)):
        alpha = first_alpha / (1 + k / 30)
        weights.append(np.asarray(learn(weights[-1], groups, episode, alpha, 1.0)))
    return np.array(weights)


# %% tags=["folded"]
# Define draw_stairs, which draws the estimates and their errors
def draw_stairs(runs: dict[str, np.ndarray], d: np.ndarray) -> None:
    """Draw the final estimates, and the error on the way there."""
    _, (left, right) = plt.subplots(1, 2, figsize=(9.5, 3.6), layout="constrained")
    X, states = groups[inner], np.arange(1, 16)
    best = best_weights(X, walk_values, d)
    left.plot(states, walk_values, color="grey", linewidth=1, label="true value")
    left.plot(states, X @ best, "k.", zorder=3, label="best fit")
    plots.curves(
        {label: w[:, -1] @ X.T for label, w in runs.items()},
        x=states,
        xlabel="state",
        ylabel="value",
        ax=left,
    )
    errors = {
        label: np.apply_along_axis(msve, 2, w[:, ::20], X, walk_values, d)
        for label, w in runs.items()
    }
    least = {"best fit": msve(best, X, walk_values, d)}
    plots.curves(
        errors, x=range(0, 1501, 20), reference=least, xlabel="episodes", ylabel="MSVE", ax=right
    ).set_ylim(bottom=0)


# %%
if ready(stationary_distribution, msve, gradient_mc):
    walk_shares = np.real(stationary_distribution(restarting))
    mc_runs = over_seeds({"gradient MC": partial(learn_the_walk, gradient_mc, 0.006)}, n_seeds=10)
    draw_stairs(mc_runs, walk_shares)

# %% [markdown]
# **What you saw.** Lines are means over ten runs, and bands hold the middle 80%. Monte Carlo closes in on the best fit. There the last stair is 0.71, below 0.75, because the walk spends more time in state 13 than in state 15.
#
# This is a theorem. Each update follows a noisy sample of the MSVE's gradient, which is called **stochastic gradient descent**. For
# linear features the MSVE is a bowl with no false bottoms. With decaying steps ($\sum \alpha = \infty$, $\sum \alpha^2 < \infty$), the
# weights settle at its lowest point, which we call $w_{MC}$:
#
# $$\text{MSVE}(w_{MC}) = \min_w \text{MSVE}(w).$$
#
# Nothing here depends on the number of states, so Monte Carlo works in huge problems too, provided that episodes end.
#
# ## 5.4 TD takes half a gradient
#
# To learn at every step, swap the return for TD's target, as we did with tables:
#
# $$\delta = r + \gamma\, x(s') \cdot w - x(s) \cdot w, \qquad w \leftarrow w + \alpha\, \delta\, x(s).$$
#
# If the step is terminated, the target is just $r$. This matters more than ever: a final state may share its features with others, so its estimate need not be 0.
#
# The target now depends on $w$ too, but we treat it as a fixed number. We want the present estimate to move towards the future one, not the reverse. So this is a **semi-gradient** method. It is not gradient descent on the MSVE, and the last theorem does not cover it.
#
# **Exercise (10 minutes).** Write semi-gradient TD(0).


# %% points=3
# answer: semi_gradient_td
def semi_gradient_td(
    w: np.ndarray, X: np.ndarray, transitions: list[Transition], alpha: float, gamma: float
) -> np.ndarray:
    """Return new weights, floats of shape (F,), after one update for each transition, in order.

    X[s] holds the features of state s. The transitions may come from several episodes.
    `terminated` belongs to the step: its next state may be reached without it too, and may have any
    features. A last step that is not terminated still bootstraps.
    w may hold whole numbers. Do not change it.
    """
    ### BEGIN SOLUTION
    w = np.array(w, dtype=float)
    for step in transitions:
        x = X[step.state]
        future = 0.0 if step.terminated else X[step.next_state] @ w
        error = step.reward + gamma * future - x @ w
        w += alpha * error * x
    return w
    ### END SOLUTION


# %%
check(semi_gradient_td)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Start from your `gradient_mc`. Only the target changes, and you no longer need the loop that goes backwards.
# </details>
# <details><summary>Hint 2</summary>
#
# Work out the error once for each step, before any weight moves. The next state's features appear in the target and nowhere else.
# </details>

# %% [markdown]
# **Predict.** With a table, MC and TD converge to the same values. Will they find the same staircase?

# %%
if ready(stationary_distribution, msve, gradient_mc, semi_gradient_td):
    td_runs = over_seeds(
        {"semi-gradient TD": partial(learn_the_walk, semi_gradient_td, 0.1)}, n_seeds=10
    )
    draw_stairs(mc_runs | td_runs, walk_shares)

# %% [markdown]
# **What you saw.** Here TD settles sooner and with less noise, even with a larger step size, but on the wrong staircase. It is about half as steep, and its error stays several times the best. Within a group, TD cannot tell how near the exit it is. As in lesson 3's
# exam hall, the features have lost the Markov property, and TD builds on its own blurred estimates.
#
# ## 5.5 Where does TD stop, and how bad can it be?
#
# If TD settles, it does so where its updates cancel on average. We can work out where, for all the states at once.
#
# - $Xw$ holds each state's estimate, and $PXw$ the mean estimate of the state after it.
# - If the vector $r$ holds each state's expected reward, the expected TD errors are $r + \gamma P X w - X w$.
# - Let $D$ be the matrix with $d$ on its diagonal. Then $X^\top D$ weights each error by $d$, multiplies it by its state's features, and adds up.
#
# So the expected update is $\alpha$ times
#
# $$\begin{aligned}
# \mathbb{E}[\delta\, x] &= X^\top D\, (r + \gamma P X w - X w) = b - M w, \\
# M &= X^\top D\,(X - \gamma P X), \\
# b &= X^\top D\, r.
# \end{aligned}$$
#
# It is zero at the **TD fixed point**, where $M\, w_{TD} = b$.
#
# **Exercise (10 minutes).** Solve for it.


# %% points=2
# answer: td_fixed_point
def td_fixed_point(
    X: np.ndarray, P: np.ndarray, r: np.ndarray, d: np.ndarray, gamma: float
) -> np.ndarray:
    """Return the weights at which the expected TD update is zero, shape (F,).

    X is (S, F), P is (S, S), and r and d are (S,). Use d as given: it need not be stationary.
    A row of P adds up to less than 1 if the episode can end there. There is exactly one solution.
    """
    ### BEGIN SOLUTION
    weighted = X.T * d
    M = weighted @ (X - gamma * P @ X)
    return np.linalg.solve(M, weighted @ r)
    ### END SOLUTION


# %%
check(td_fixed_point)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# `np.diag` makes $D$, and `@` is the matrix product. $M$ should come out as (F, F), and $b$ as (F,).
# </details>
# <details><summary>Hint 2</summary>
#
# `np.linalg.solve` takes the matrix and the right-hand side. Mind the order of the products, as $M$ is not symmetric.
# </details>

# %% [markdown]
# Tsitsiklis and Van Roy proved in 1997 that linear TD(0) does converge to this point, under these conditions:
#
# - it is **on-policy**: states are updated as often as the policy visits them;
# - $\gamma < 1$, and the chain is **ergodic**: every state can reach every other, and it is not periodic;
# - no feature is a linear combination of the others, and the steps decay as in section 5.3.
#
# The fixed point is then within a constant factor of the best:
#
# $$\begin{aligned}
# \text{MSVE}(w_{TD}) &\le \frac{1}{1 - \gamma^2}\, \min_w \text{MSVE}(w) \\
# &\le \frac{1}{1 - \gamma}\, \min_w \text{MSVE}(w).
# \end{aligned}$$
#
# You will often see only the second factor. It is true, but loose. On the *root* of the MSVE, the tight factor is $1/\sqrt{1 - \gamma^2}$.
#
# <details><summary>Why the bound holds</summary>
#
# Measure length by $\|U\|^2 = \sum_s d(s)\, U(s)^2$. Let $\Pi U$ be the best fit to $U$, and $BU = r + \gamma P U$ the backup. The fixed point says that TD's values are the best fit to their own backup: $\hat V = \Pi B \hat V$.
#
# Fitting never lengthens a vector. Nor does $P$, *because $d$ is stationary*. As $V^\pi = B V^\pi$, it follows that $\|\hat V - \Pi V^\pi\| = \|\Pi B \hat V - \Pi B V^\pi\| \le \gamma\, \|\hat V - V^\pi\|$.
#
# The error of a best fit is at right angles to everything that the features can express. So by Pythagoras,
# $\|\hat V - V^\pi\|^2 = \|\hat V - \Pi V^\pi\|^2 + \|\Pi V^\pi - V^\pi\|^2 \le \gamma^2 \|\hat V - V^\pi\|^2 + \min_w \text{MSVE}(w)$. Now rearrange.
# </details>

# %% [markdown]
# **Predict.** The best possible MSVE is 19, and $\gamma = 0.9$. What is the tightest guarantee that this gives for TD's MSVE?

# %%
# answer: worst_td_error
worst_td_error = 100

# %%
check(worst_td_error, "worst_td_error")

# %% [markdown]
# First we test your fixed point on the walk. Then we try to break the bound, with 1000 small random problems and one that was built to
# be bad: a ring of six states.

# %%
if ready(stationary_distribution, msve, td_fixed_point):
    walk_rewards = np.array([-0.5, *[0] * 13, 0.5])  # from an end state, half of the steps leave
    walk_shares = np.real(stationary_distribution(restarting))
    walk_fixed_point = td_fixed_point(groups[inner], walk_P, walk_rewards, walk_shares, 1.0)
    print("TD's staircase on the walk, with no sampling:", np.round(walk_fixed_point, 2) + 0.0)

    def td_over_best(chain: MDP, X: np.ndarray) -> float:
        P, r = chain.P[:, 0], chain.R[:, 0, 0]
        d, V = np.real(stationary_distribution(P)), truth.policy_values(chain, [0] * len(P))
        w_td, w_best = td_fixed_point(X, P, r, d, chain.gamma), best_weights(X, V, d)
        return msve(np.asarray(w_td), X, V, d) / msve(w_best, X, V, d)

    problem_rng, gammas = np.random.default_rng(0), np.linspace(0, 0.9, 1000)
    ratios = np.array([td_over_best(*tasks.noisy_cycle(problem_rng, gamma)) for gamma in gammas])
    worst_ratio = td_over_best(*tasks.six_cycle())

# %% tags=["folded"]
# Draw each problem's ratio beside the bounds
if ready(stationary_distribution, msve, td_fixed_point):
    ax = plots.curves(
        {"1 / (1 − γ²)": 1 / (1 - gammas**2), "1 / (1 − γ)": 1 / (1 - gammas)},
        x=gammas,
        xlabel="discount γ",
        ylabel="TD's MSVE / best MSVE",
    )
    ax.scatter(gammas, ratios, s=5, color="grey", label="random problems")
    ax.scatter(
        0.5, worst_ratio, s=140, marker="*", color="black", zorder=3, label="a ring of six states"
    )
    ax.set_ylim(0.8, 5.5)
    ax.legend(loc="upper left")

# %% [markdown]
# **What you saw.** The printed fixed point is the staircase that TD found by sampling. In the picture no problem is above the lower curve, and most are well below it. But the ring touches it, at $4/3$ for $\gamma = 0.5$, so the factor cannot be improved in general.
# (The ring is periodic, but the bound itself needs only that $d$ is stationary.)
# The guarantee weakens as $\gamma$ nears 1, and says nothing about our undiscounted walk.
#
# One case deserves a note. If the features *can* represent the true values, the best MSVE is 0, and the bound forces TD's to be 0 as well.
#
# ## 5.6 How to make TD explode
#
# Must the updates really be on-policy? Take one weight and two states, with features 1 and 2, so that their estimates are $w$ and $2w$. The first leads to the second, and pays 0.
#
# **Predict.** Let $w = 10$, $\gamma = 0.9$ and $\alpha = 0.1$. What is $w$ after a TD update on that step?

# %%
# answer: weight_after_one_bad_step
weight_after_one_bad_step = 10.8

# %%
check(weight_after_one_bad_step, "weight_after_one_bad_step")

# %% [markdown]
# The estimate chased its target, and pushed the target further away. On-policy, the next update would be in the second state, whose estimate must answer to what really follows it. If the episode just ends there, that pulls $w$ back down. But an **off-policy** learner, which learns about one policy
# from another's data, may update the first state again and again.
#
# **Baird's counterexample** makes a whole task of this. There are seven states and eight weights. States 0 to 5 have the estimates $2 w_s + w_7$, and state 6 has $w_6 + 2 w_7$. The policy that we evaluate always moves to state 6, and so
# it spends all its time there. Every reward is 0, and $\gamma = 0.99$. The true values are all 0, which $w = 0$ represents perfectly.
#
# But the data comes from another policy, which visits all seven states equally. To rule out bad luck, each sweep makes the *expected* update: the average of your TD updates from every state.
#
# **Predict.** There is no noise, and a perfect answer exists. Will the weights drift steadily, or grow ever faster?

# %%
if ready(semi_gradient_td):
    baird, baird_X, baird_start = tasks.baird()

    def sweep_baird(
        share: float, X: np.ndarray = baird_X, w: np.ndarray = baird_start, gamma: float = 0.99
    ) -> np.ndarray:
        """The weights over 1000 sweeps, when state 6 gets this share of the updates."""
        d, path = np.array([(1 - share) / 6] * 6 + [share]), [w]
        steps = [Transition(s, 0, 0.0, 6, False) for s in range(7)]
        for _ in range(1000):
            path.append(d @ [semi_gradient_td(path[-1], X, [step], 0.01, gamma) for step in steps])
        return np.array(path)

    baird_paths = {share: sweep_baird(share) for share in (1 / 7, 0.3, 0.5, 0.7, 0.9, 1.0)}

# %% tags=["folded"]
# Draw the weights, with a slider for the share of updates
if ready(semi_gradient_td):

    def draw_weights(share: float) -> None:
        w = baird_paths[share]
        title = f"State 6 gets {share:.0%} of the updates"
        plots.curves(
            {"w[0] to w[5]": w[:, 0], "w[6]": w[:, 6], "w[7]": w[:, 7]},
            xlabel="sweeps",
            ylabel="weight",
            title=title,
        )

    explore(draw_weights, share=baird_paths)

# %% [markdown]
# **What you saw.** The weights run away: $w_7$ reaches 335 in 1000 sweeps. A smaller step only slows this down. Now drag the slider towards 1, the share that state 6 has on-policy, and watch the scale. The growth
# slows, and at 1 it is gone. In fact it stops at a share of about 0.86: a little off-policy data does no lasting harm here.
#
# With linear features and small enough steps, the danger needs three things at once, known as the **deadly triad**: **approximation**, **bootstrapping** and **off-policy** updates. Together they *allow* divergence, and do not force it. Let us take away one at a time. (Every return here is 0, so Monte Carlo's target is the same as TD's with $\gamma = 0$.)

# %%
if ready(semi_gradient_td):
    triad = {
        "all three": baird_paths[1 / 7] @ baird_X.T,
        "a table": sweep_baird(1 / 7, X=np.eye(7), w=baird_X @ baird_start),
        "on-policy": baird_paths[1.0] @ baird_X.T,
        "no bootstrapping": sweep_baird(1 / 7, gamma=0.0) @ baird_X.T,
    }

# %% tags=["folded"]
# Draw the largest error of each variant
if ready(semi_gradient_td):
    ax = plots.curves(
        {label: abs(V).max(axis=1) for label, V in triad.items()},
        log="y",
        xlabel="sweeps",
        ylabel="largest error in any state",
    )
    ax.set_ylim(bottom=0.05)
    ax.legend(loc="lower left")

# %% [markdown]
# **What you saw.** With any one of the three gone, the error no longer grows. It falls, though for the table too slowly to see here.
#
# **Q-learning with features has all three.** Its target is the greedy policy's, whatever it really does. So it can diverge, even with linear features and endless data. And with a
# non-linear estimate, such as a neural network, even on-policy TD has no guarantee.
#
# ## 5.7 Out of the valley
#
# For control, then, we choose SARSA, which is on-policy. Give each action its own column of weights in a matrix $W$ of shape (F, A). The estimate $\hat Q(s, a)$ is $x(s)$ times column $a$. One step of **semi-gradient SARSA** is:
#
# 1. Take the action $a$, and see $r$ and $s'$.
# 2. Choose the next action $a'$, ε-greedily: with chance ε any action at random, and otherwise one with the highest $\hat Q(s', \cdot)$.
# 3. Find $\delta = r + \gamma\, \hat Q(s', a') - \hat Q(s, a)$, leaving out the middle term if the step terminated.
# 4. Add $\alpha\, \delta\, x(s)$ to column $a$. Then go on from $s'$, and really take $a'$.
#
# The policy changes as it learns, so the theorem of section 5.5 does not apply, and the weights may never quite settle. In practice it works well.
#
# The world is a Gymnasium environment, as in lesson 4. `state, info = env.reset()` starts an episode, `next_state, reward, terminated, truncated, info = env.step(action)` takes a step, and there are `env.action_space.n` actions.
#
# **Exercise (30 minutes).** Write the whole algorithm. The car will have hundreds of features, so use NumPy's `@` on them, not a Python loop.


# %% points=4
# answer: linear_sarsa
def linear_sarsa(
    env: gymnasium.Env,
    features: Callable,
    n_features: int,
    n_episodes: int,
    alpha: float,
    epsilon: float,
    gamma: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Start from zeros, play n_episodes ε-greedy episodes, and return W, shape (n_features, A).

    features(state) returns x(s), shape (n_features,). Break ties in any way. Update after every
    step, the last one too, with both action values read from W as it stands at that moment.
    An episode is over when a step is terminated or truncated. If it terminated, the target is the
    reward: the same state may also be reached without terminating. If it was only truncated, by a
    time limit, draw a next action just for the target. Keep alpha and epsilon fixed.
    """
    ### BEGIN SOLUTION
    W = np.zeros((n_features, env.action_space.n))

    def act(x: np.ndarray) -> int:
        return int(rng.integers(W.shape[1]) if rng.random() < epsilon else np.argmax(x @ W))

    for _ in range(n_episodes):
        x = features(env.reset()[0])
        action, over = act(x), False
        while not over:
            next_state, reward, terminated, truncated, _ = env.step(action)
            next_x = features(next_state)
            next_action = act(next_x)
            future = 0.0 if terminated else next_x @ W[:, next_action]
            error = reward + gamma * future - x @ W[:, action]
            W[:, action] += alpha * error * x
            x, action, over = next_x, next_action, terminated or truncated
    return W
    ### END SOLUTION


# %%
check(linear_sarsa)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Write a small inner function that takes a state's features and returns an ε-greedy action. `x @ W` gives all the action values, and `rng.random()` and `rng.integers(n)` do the drawing.
# </details>
# <details><summary>Hint 2</summary>
#
# Choose the first action before the inner loop. At the end of each pass, the next features and the next action become the current ones. That way you call `features` only once a step.
# </details>
# <details><summary>Hint 3</summary>
#
# Both flags end the loop, but only one of them changes the target. Make the update before you leave.
# </details>

# %% [markdown]
# We try two sets of about 290 features: eight coarse tilings with 5 tiles across, and one fine tiling with 16. With $m$ tilings $x \cdot x = m$, so we use $\alpha = 0.5/m$. An episode is cut off after 1000 steps.
#
# **Predict.** We set $\varepsilon = 0$, so the car never tries a random action. Every step pays −1, and the weights start at 0. Will it ever find the flag? Which features will learn faster?

# %%
if ready(tile_features, linear_sarsa):
    make_car = partial(gymnasium.make, "MountainCar-v0", max_episode_steps=1000)
    car = make_car()
    lowest, highest = car.observation_space.low, car.observation_space.high

    def car_features(state: np.ndarray, tiles: tuple[int, int] = (5, 8)) -> np.ndarray:
        point = (np.array(state) - lowest) / (highest - lowest)
        return np.asarray(tile_features(point, *tiles), dtype=float)

    def drive(tiles: tuple[int, int], n_episodes: int, rng: np.random.Generator) -> tuple:
        """Learn with (n_tiles, n_tilings). Return the weights and the length of each episode."""
        env = gymnasium.wrappers.RecordEpisodeStatistics(make_car(), buffer_length=n_episodes)
        env.reset(seed=int(rng.integers(2**31)))
        # A learner may ask about the same two states several times a step.
        remembered = lru_cache(maxsize=2)(car_features)

        def features(state: np.ndarray) -> np.ndarray:
            return remembered((state[0], state[1]), tiles).copy()

        n_features, alpha = len(features(lowest)), 0.5 / tiles[1]
        W = linear_sarsa(env, features, n_features, n_episodes, alpha, 0.0, 1.0, rng)
        return np.asarray(W), list(env.length_queue)

    drivers = {
        "one fine tiling": lambda rng: drive((16, 1), 60, rng)[1],
        "eight coarse tilings": lambda rng: drive((5, 8), 60, rng)[1],
    }
    car_steps = over_seeds(drivers, n_seeds=5, seconds=20)
    plots.curves(
        car_steps, smooth=5, xlabel="episode", ylabel="steps (mean of 5 episodes)"
    ).set_ylim(bottom=0)

# %% [markdown]
# **What you saw.** It finds the flag in every run. Zero is an **optimistic** start, as every true value is negative. Whatever the car has tried looks worse than what it has not, so it explores with no randomness at all. With the coarse tilings it is soon out in about 140 steps.
# The fine tiling is really a table, whose tiles must each learn alone. After 60 episodes it is still far behind.
#
# Here is what the car believes, as minus its best action value: the number of steps that it thinks are left. Below that, press play to watch it drive.

# %% tags=["folded"]
# Draw what the car believes, with a slider for the episodes
if ready(tile_features, linear_sarsa):
    car_weights = {n: drive((5, 8), n, np.random.default_rng(0))[0] for n in (1, 10, 40, 100)}
    steps_left = {
        n: over_the_square(lambda point, W=W: -np.dot(tile_features(point, 5, 8), W).max())
        for n, W in car_weights.items()
    }

    def draw_beliefs(episodes: int) -> None:
        state_map(
            steps_left[episodes], label="estimated steps left", title=f"After episode {episodes}"
        )

    explore(draw_beliefs, episodes=steps_left)

# %%
if ready(tile_features, linear_sarsa):

    def greedy_driver(state: np.ndarray) -> int:
        return int((car_features(state) @ car_weights[100]).argmax())

    watch(car, greedy_driver, draw_car, max_steps=300)

# %% [markdown]
# **What you saw.** After one episode, the map shows little more than where the car has spent its time: it swung to and fro, in wider and wider rings. Drag the slider, and watch the
# scale. By the end, the worst place to be is near the bottom and slow. The estimates are still too hopeful, but the car has learnt to climb *away* from the flag to gather speed. It did so with 864
# weights, for infinitely many states. The corners that are furthest from its path still say about 0.
#
# ## Check your understanding
#
# In all of these, the data is endless, the steps decay as in section 5.3, $\gamma < 1$, no feature is a linear combination of the others, and every state keeps being updated.
#
# **1.** Gradient MC and semi-gradient TD(0) evaluate one policy, on-policy, with the same linear features. No weights fit exactly. What happens? Answer with a letter in quotes.
#
# - **a.** Both converge to the weights with the least MSVE.
# - **b.** Both converge. MC has the least MSVE, and TD is within a constant factor of it.
# - **c.** Both converge. TD has the least MSVE, as it has less variance.
# - **d.** MC converges, but TD may diverge.

# %%
# answer: where_linear_learners_end
where_linear_learners_end = "b"

# %%
check(where_linear_learners_end, "where_linear_learners_end")

# %% [markdown]
# **2.** There are finitely many states, and some weights represent the true values *exactly*. Is each method sure to find those values? Answer with a list of four, each `"yes"` or `"no"`.
#
# 1. Linear TD(0), on-policy.
# 2. Linear TD(0), off-policy.
# 3. TD(0) with a neural network, on-policy.
# 4. Linear gradient MC, on-policy.

# %%
# answer: representable_is_enough
representable_is_enough = ["yes", "no", "no", "yes"]

# %%
check(representable_is_enough, "representable_is_enough")

# %% [markdown]
# **3.** Can the estimates of each of these grow without limit? Give a list of four, each `"yes"` or `"no"`.
#
# 1. Q-learning with a table.
# 2. Q-learning with linear features.
# 3. Linear gradient MC, when some states are updated far more often than the policy visits them.
# 4. Linear TD(0), on-policy.

# %%
# answer: which_can_diverge
which_can_diverge = ["no", "yes", "no", "no"]

# %%
check(which_can_diverge, "which_can_diverge")

# %% [markdown]
# **4. In writing (3 points).** Take the two states with estimates $w$ and $2w$. The first leads to the second, and the second leads back to the first. All rewards are 0. A share $p$ of the TD updates is made in the first state, and the rest in the second.
#
# Find the expected change of $w$ in one update. Show that with a small step, $w$ goes to 0 for every $\gamma < 1$ when the updates are on-policy. For $\gamma = 0.9$, which $p$ make it diverge? Double-click the next cell to write in it.
#
# <!-- rubric
# 1: the expected change
# 1: the on-policy case
# 1: the range of $p$
# -->

# %% [markdown] points=3
# <!-- answer: two_state_divergence -->
# ### BEGIN SOLUTION
# In the first state, $\delta = (2\gamma - 1)\,w$ and the feature is 1. In the second, $\delta = (\gamma - 2)\,w$ and the feature is 2. So the expected change is $\alpha c\, w$, where $c = p\,(2\gamma - 1) + 2\,(1 - p)(\gamma - 2)$.
#
# On-policy the states alternate, so $p = 1/2$ and $c = 2\gamma - 5/2$. That is negative for every $\gamma < 1$, so a small step shrinks $w$ towards 0, the true value.
#
# With $\gamma = 0.9$, $c = 0.8\,p - 2.2\,(1 - p) = 3p - 2.2$. It is positive when $p > 11/15$, about 0.73. Then any $w$ other than 0 grows without limit, however small $\alpha$ is.
# ### END SOLUTION

# %% [markdown]
# ## Challenge
#
# Here is a task with no recipe. It carries no points, and you may try it as often as you like.
#
# You work the spotlight in a theatre. An actor stands somewhere near the middle of the stage, in a new place for each speech, and your beam starts anywhere. The lamp is
# heavy: it gathers speed slowly, and swings on after you let go. Get the beam on to the actor, and hold it there.
#
# | | The spotlight |
# |---|---|
# | State | An array of three numbers, each from 0 to 1: the beam's position, the actor's position and the beam's velocity. A velocity of 0.5 is standing still. |
# | Actions | 0 pushes left, 1 lets go, and 2 pushes right. |
# | Reward | 0 with the beam right on the actor. It falls in a straight line to −1, at a distance of 0.3 or more. |
# | Episode | Always 50 steps. The speech goes on, so the last step is truncated. |
# | Budget | 5,000 steps |
# | Score | The mean total reward of the policy that you return, in 40 new episodes. What you earn while learning does not count. |
#
# There are three levels, at scores of −32, −16 and −8.5. The car's tiles and settings, on the first two numbers of the state, reach only the first.
#
# **What to write.** `my_learner(env, budget, rng)` may call `env.step` at most `budget` times. It returns a **policy**: a function that takes a state and
# returns an action. Your `linear_sarsa` counts episodes, not steps, but here every episode has 50. So a first try, with settings of your choice, has this body:
#
# ```python
# def features(state):
#     return tile_features(state[:2], n_tiles, n_tilings)
#
# n_features, n_episodes = len(features(np.zeros(3))), budget // 50
# W = linear_sarsa(env, features, n_features, n_episodes, alpha, epsilon, gamma, rng)
# return lambda state: int((features(state) @ W).argmax())
# ```
#
# In a loop of your own, `env.steps_left` says how many steps remain. `challenge.attempt` trains your learner afresh on each of 20 seeds, and reports the
# level of the mean score. To look around first, `challenge.make_env()` gives you a stage with no budget.
#
# **What is fair.** Learn only through `env.reset` and `env.step`. Any features and wrappers are welcome, and so are changes to your algorithms: make those in a copy with a
# new name, so that your graded answers stay as they are. Do not read the simulator's code or variables, and do not write the policy by hand.

# %%
from rlcourse.challenges.spotlight import challenge


def my_learner(env: gymnasium.Env, budget: int, rng: np.random.Generator) -> Callable:
    """Learn from at most `budget` steps in env. Return a function from a state to an action."""
    raise NotImplementedError


# %%
challenge.attempt(my_learner)

# %% [markdown]
# ## Summary
#
# - **Features** decide what carries over between states. A table is the one-hot case, and **tile coding** suits a few real numbers.
# - A fit is seldom perfect, so we weight the errors by the **stationary distribution**. That gives the **MSVE**.
# - **Gradient MC** is stochastic gradient descent on the MSVE. With decaying steps, it finds the best linear fit.
# - With decaying steps and $\gamma < 1$, on-policy linear **semi-gradient TD** converges to its **fixed point**, whose MSVE is at most $1/(1 - \gamma^2)$ times the best.
# - Approximation, bootstrapping and off-policy updates together can **diverge**, even when the true values can be represented.
#
# We designed the car's features by hand, and tiles multiply too fast to cover more than a few dimensions. In the next lesson a neural network learns its own features, and we must tame the deadly triad.
#
# ## Further reading
#
# - Sutton and Barto, *Reinforcement Learning: An Introduction*, 2nd edition: chapter 9 for prediction and features, 10 for control, and 11 for divergence. Baird's example is their Figures 11.1 and 11.2.
# - Tsitsiklis and Van Roy (1997) prove the convergence of linear TD, and bound its error.
# - Try ten tiles across in place of five, or $\varepsilon = 0.1$. Does the car learn sooner? Does it end up as good?
