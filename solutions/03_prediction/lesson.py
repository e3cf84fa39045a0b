# %% [markdown]
# # 3. Prediction: learning what a policy is worth from experience
#
# In blackjack you take cards, and try to get nearer to 21 than the dealer does, without going over. You are dealt
# an ace and a two, and the dealer shows a two. Your plan is to take cards until
# you have 20 or 21. How much will you win, on average? Lesson 2 could tell you, if you first worked out the
# chance of every way that the dealer's hand might go. It is far easier to play the hand many times and keep score.
#
# That is **model-free policy evaluation**, or **prediction**. The policy is fixed, $P$ and $R$ are unknown, and
# all that we have is experience. By the end of this lesson you will be able to
#
# - estimate values by averaging returns (**Monte Carlo**), or by learning one guess from the next (**temporal differences**);
# - move smoothly between the two, with **$n$-step returns** and **eligibility traces**;
# - choose among them by bias, variance, data and computation, and say when each one fails.
#
# *About three hours. Run each cell with Shift+Enter. After each exercise, a check tells you how you did.*

# %% tags=["given"]
from collections.abc import Callable
from functools import partial

import matplotlib.pyplot as plt
import numpy as np

from rlcourse import Transition, check, plots, ready, truth
from rlcourse.envs import prediction_tasks as tasks
from rlcourse.envs.experience import sample_episodes
from rlcourse.experiments import over_seeds
from rlcourse.widgets import explore

Episode = list[Transition]

# %% [markdown]
# ## 3.1 Play it out and take the average
#
# We start smaller than blackjack, with three states in a row: A, B and C. A walker sets off from B and steps left or right on the toss of a coin.
# Leaving on the right pays 1, all else pays 0, and $\gamma = 1$. Each arrow reads *chance: reward*.

# %%
short_walk = tasks.random_walk(3)
plots.graph(short_walk)
# %% [markdown]
# **Predict.** What is the true value of C? Start with B, where symmetry helps.

# %%
# answer: walk_value_of_c
walk_value_of_c = 3 / 4

# %%
check(walk_value_of_c, "walk_value_of_c")

# %% [markdown]
# Each value is the chance of leaving on the right. Now forget the picture. A learner sees
# only **episodes**: it acts until the task ends, or for a horizon of $H$ steps, and is then put back in a state drawn from the start distribution. An episode is a list of steps, and
# each step is a `Transition`. Here is the walk B, C, B, C, right.

# %%
A, B, C, RIGHT = 1, 2, 3, 4
one_walk = [
    Transition(state=B, action=0, reward=0.0, next_state=C, terminated=False),
    Transition(state=C, action=0, reward=0.0, next_state=B, terminated=False),
    Transition(state=B, action=0, reward=0.0, next_state=C, terminated=False),
    Transition(state=C, action=0, reward=1.0, next_state=RIGHT, terminated=True),
]
print("The last step leaves state", one_walk[-1].state, "and pays", one_walk[-1].reward)

# %% [markdown]
# The policy is fixed, so we never need `action` today. The **return** from step $t$ is that step's reward and all the later ones, discounted:
#
# $$G_t = r_t + \gamma\, r_{t+1} + \gamma^2 r_{t+2} + \dots = r_t + \gamma\, G_{t+1},$$
#
# with $G = 0$ after the last step. A value is an expected return, and an average estimates an expectation. So **first-visit
# Monte Carlo** (MC) takes, from each episode that visits $s$, the return from its *first* step out of $s$. The estimate $V(s)$ is the mean of those returns.
# (A bare $V$ is our table of estimates. The truth is $V^\pi$.)
#
# **Predict.** Given only the episode above, what is its estimate $V(B)$?

# %%
# answer: first_visit_estimate_of_b
first_visit_estimate_of_b = 1

# %%
check(first_visit_estimate_of_b, "first_visit_estimate_of_b")

# %% [markdown]
# **Exercise (20 minutes).** Write first-visit Monte Carlo.


# %% points=3
# answer: mc_first_visit
def mc_first_visit(episodes: list[Episode], n_states: int, gamma: float) -> np.ndarray:
    """Return each state's mean return from its first visit in each episode, shape (n_states,).

    A step visits its `state`, not its `next_state`. Every episode ends with a terminated step.
    A state that no episode visits gets 0.
    """
    ### BEGIN SOLUTION
    totals, counts = np.zeros(n_states), np.zeros(n_states)
    for episode in episodes:
        G = 0.0
        first_returns = {}
        for step in reversed(episode):
            G = step.reward + gamma * G
            first_returns[step.state] = G  # an earlier visit overwrites a later one
        for state, first_return in first_returns.items():
            totals[state] += first_return
            counts[state] += 1
    return totals / np.maximum(counts, 1)
    ### END SOLUTION


# %%
check(mc_first_visit)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Keep a total and a count for each state, and divide at the very end. What should happen where the count is 0?
# </details>
# <details><summary>Hint 2</summary>
#
# Going through an episode backwards gives each return from the one after it. But then the first visit is the *last* that you meet.
# </details>
# <details><summary>Hint 3</summary>
#
# For each episode, fill a fresh dictionary from state to return as you go backwards. Which visit is left in it at the end?
# </details>

# %% [markdown]
# Now for that hand of blackjack. A win pays 1, a draw 0 and a loss −1. **Predict.** Do you expect to win or lose? And how many
# hands will it take to be fairly sure?

# %%
if ready(mc_first_visit):
    table = tasks.blackjack(dealer_card=2, total=13, usable_ace=True)
    plan, deal = tasks.stick_on(20), tasks.blackjack_state(13, usable_ace=True)
    hand_counts = [10, 30, 100, 300, 1000, 3000, 10000]

    def play_hands(rng: np.random.Generator) -> list[float]:
        hands = sample_episodes(table, hand_counts[-1], rng, plan)
        return [mc_first_visit(hands[:n], table.n_states, 1.0)[deal] for n in hand_counts]

    winnings = over_seeds({"first-visit MC": play_hands}, n_seeds=20)

# %% tags=["folded"]
# Draw the estimate against the number of hands
if ready(mc_first_visit):
    exact = {"exact value": truth.policy_values(table, plan)[deal]}
    plots.curves(
        winnings,
        x=hand_counts,
        log="x",
        reference=exact,
        xlabel="hands played",
        ylabel="estimated value of the deal",
    )

# %% [markdown]
# **What you saw.** The line is the mean of 20 separate runs, and the band holds the middle 80% of them. The plan is a poor one: it
# loses about 0.277 a hand. After 10 hands you could still believe that it wins. The error of an average falls like $1/\sqrt{n}$, so each further
# digit costs a hundred times the data. But your code knew no rules, and needed no other state's value to find this one.
#
# ## 3.2 Why throw the other visits away?
#
# Our walk visited B twice, and we used one return. **Every-visit Monte Carlo** averages the returns from all the visits. More data for free?
#
# To compare estimators we need three words. Imagine drawing the data again and again. The **bias** is the gap between the mean of all those
# estimates and the truth. The **variance** is how much they vary from one draw to another. The mean squared error is bias² + variance. And an estimator is **consistent** if it
# settles on the truth as the data grows.
#
# **Exercise (5 minutes).** Write the every-visit version.


# %% points=1
# answer: mc_every_visit
def mc_every_visit(episodes: list[Episode], n_states: int, gamma: float) -> np.ndarray:
    """Return each state's mean return over all its visits, shape (n_states,), or 0 if it has none.

    Every visit has the same weight, whichever episode it is in. Every episode terminates.
    """
    ### BEGIN SOLUTION
    totals, counts = np.zeros(n_states), np.zeros(n_states)
    for episode in episodes:
        G = 0.0
        for step in reversed(episode):
            G = step.reward + gamma * G
            totals[step.state] += G
            counts[step.state] += 1
    return totals / np.maximum(counts, 1)
    ### END SOLUTION


# %%
check(mc_every_visit)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Start from your first-visit code. This version is shorter.
# </details>
# <details><summary>Hint 2</summary>
#
# Add each return to its state's total as soon as you have it, and count it. Divide once, after all the episodes.
# </details>

# %% [markdown]
# Here is a game with one state. Each round pays 1, and then a coin decides whether you play again. It lasts two rounds on average, so it is worth 2.
#
# **Predict.** A game of three rounds has returns 3, 2 and 1. If you estimate the value from a single game, is each method right on average?

# %%
if ready(mc_first_visit, mc_every_visit):
    game_counts = [1, 2, 4, 8, 16, 32, 64]
    games = sample_episodes(tasks.coin_game(), 4000 * 64, np.random.default_rng(0))

    def estimates_by(method: Callable) -> np.ndarray:
        """One row for each of 4000 separate experiments, and one column for each amount of data."""
        starts = range(0, len(games), 64)
        return np.array(
            [[method(games[i : i + n], 2, 1.0)[0] for n in game_counts] for i in starts]
        )

    coin_estimates = {
        "first visit": estimates_by(mc_first_visit),
        "every visit": estimates_by(mc_every_visit),
    }

# %% tags=["folded"]
# Draw each method's mean and its squared error
if ready(mc_first_visit, mc_every_visit):
    _, (left, right) = plt.subplots(1, 2, figsize=(9, 3.4), layout="constrained")
    means = {label: runs.mean(axis=0) for label, runs in coin_estimates.items()}
    squared = {label: ((runs - 2) ** 2).mean(axis=0) for label, runs in coin_estimates.items()}
    plots.curves(
        means,
        x=game_counts,
        log="x",
        reference={"true value": 2},
        xlabel="games",
        ylabel="mean of 4000 estimates",
        ax=left,
    )
    plots.curves(
        squared, x=game_counts, log="x", xlabel="games", ylabel="mean squared error", ax=right
    )

# %% [markdown]
# **What you saw.** First-visit MC is **unbiased**: on average it gives 2, however few the games. (That holds for any state, provided that some episode visits it.) Every-visit MC is **biased** here. A game of $T$ rounds
# gives it $(T + 1)/2$, which is 1.5 on average. The returns within a game overlap, and the number that we divide by depends on them. But the bias
# fades, so it is still **consistent**. And from one game it has the smaller squared error, as it varies less. Unbiased does not always mean better.
#
# ## 3.3 Learning as you go
#
# Must we keep every episode? No. When the $N$-th return $G$ arrives, the mean moves by $(G - V)/N$. Put any **step size** $\alpha$ in place of $1/N$, and you have
# **incremental Monte Carlo**:
#
# $$V(s) \leftarrow V(s) + \alpha\,\big(G - V(s)\big).$$
#
# Read it as *move a fraction $\alpha$ of the way to a **target***. Almost every algorithm from here on has this shape, and only the target changes.
#
# A constant $\alpha$ weights recent returns most, so it can follow a world that changes. The price is that it never settles if the returns are random, and that it keeps a weight
# of $(1 - \alpha)^N$ on its first guess, which is a bias. The estimate is sure to converge if the state gets endless visits, and its
# step sizes shrink at the right pace. We call those **decaying steps**. With $\alpha_k$ for its $k$-th step size, the right pace is
#
# $$\begin{aligned}
# \sum_k \alpha_k &= \infty && \text{(they can travel any distance)}, \\
# \sum_k \alpha_k^2 &< \infty && \text{(the noise dies away)}.
# \end{aligned}$$
#
# The sum of $1/k^p$ is infinite just when $p \le 1$, so the plain average, $\alpha_k = 1/k$, meets both. The two conditions are enough, but some steps that miss the second, such as $1/\sqrt{k}$, also converge when the returns are bounded.
#
# **Exercise (10 minutes).** Learn from one episode, with a constant step size.


# %% points=2
# answer: mc_incremental
def mc_incremental(V: np.ndarray, episode: Episode, alpha: float, gamma: float) -> np.ndarray:
    """Return a new table of floats, shape (S,), after one update for every step of the episode.

    Make the updates in order, from the first step to the last. The episode terminates.
    V may hold whole numbers. Do not change it.
    """
    ### BEGIN SOLUTION
    V = np.array(V, dtype=float)
    returns = [0.0] * (len(episode) + 1)
    for t in reversed(range(len(episode))):
        returns[t] = episode[t].reward + gamma * returns[t + 1]
    for step, G in zip(episode, returns):
        V[step.state] += alpha * (G - V[step.state])
    return V
    ### END SOLUTION


# %%
check(mc_incremental)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Work on a copy. `V.astype(float)` makes one that can hold fractions.
# </details>
# <details><summary>Hint 2</summary>
#
# Use two loops. The first goes backwards and stores each step's return. The second goes forwards and makes the updates.
# </details>

# %% [markdown]
# **Predict.** In the coin game, starting from 0, which does better: $\alpha = 0.01$ or $\alpha = 0.2$?

# %%
if ready(mc_incremental):

    def follow_coin_game(alpha: float, rng: np.random.Generator) -> list[float]:
        tables = [np.zeros(2)]
        for game in sample_episodes(tasks.coin_game(), 300, rng):
            tables.append(np.asarray(mc_incremental(tables[-1], game, alpha, 1.0)))
        return [V[0] for V in tables]

    tracking = over_seeds(
        {f"α = {a}": partial(follow_coin_game, a) for a in (0.01, 0.2)}, n_seeds=50
    )
    plots.curves(tracking, reference={"true value": 2}, xlabel="games", ylabel="estimate")

# %% [markdown]
# **What you saw.** The large step leaves 0 within a few games, and then jitters for ever. It also sits too low, because it leans on the latest
# return, and the last return of a game is always 1. The small step takes some 200 games to forget its start, but ends far closer. Decaying steps get the best of both.
#
# ## 3.4 Learning a guess from a guess
#
# Monte Carlo learns nothing until the episode ends, and some tasks never end. Yet if you meet a traffic jam on the way home, you know at once
# that you will be late. You need not arrive first.
#
# Lesson 2's **dynamic programming** (DP) did not wait either. It replaced the rest of the return by the current estimate, which is called **bootstrapping**:
# $V(s) \leftarrow \mathbb{E}_\pi[r + \gamma V(s')]$. That expectation needs a model. **Temporal-difference learning**, or TD(0), uses
# the one step that really happened:
#
# $$V(s) \leftarrow V(s) + \alpha\,\delta, \qquad \delta = {\underbrace{r + \gamma\, V(s')}_{\text{target}}} - V(s).$$
#
# The surprise $\delta$ is the **TD error**. So DP bootstraps, MC samples, and TD does both. (Section 3.7 explains the 0 in its name.)
#
# If the step is `terminated`, nothing follows it, and **the target is just $r$**. Trust the flag, not the table: a learner does not know which states are
# final, and one state may end an episode now and be passed through later. If the data merely stops, say at a time limit, the step is not terminated, and we bootstrap as usual.
#
# **Predict.** On the short walk, start with $V = 0$ and $\alpha = 0.5$. Make three updates in this order, each written (state, next state, reward):
# (C, right, 1), then (B, C, 0), then (C, B, 0). What is $V(C)$ now?

# %%
# answer: td_backwards_value_of_c
td_backwards_value_of_c = 0.375

# %%
check(td_backwards_value_of_c, "td_backwards_value_of_c")

# %% [markdown]
# **Predict.** Start again from zeros, and make the same three updates in the reverse order. Answer with a letter in quotes.
#
# - **a.** The result is the same: order makes no difference.
# - **b.** $V(B) = 0$ and $V(C) = 0.5$.
# - **c.** $V(B) = 0.5$ and $V(C) = 0.5$.
# - **d.** Every value is still 0.

# %%
# answer: td_forwards_result
td_forwards_result = "b"

# %%
check(td_forwards_result, "td_forwards_result")

# %% [markdown]
# **Exercise (10 minutes).** Write TD(0).


# %% points=3
# answer: td_zero
def td_zero(V: np.ndarray, transitions: list[Transition], alpha: float, gamma: float) -> np.ndarray:
    """Return a new table of floats, shape (S,), after one update for each transition, in order.

    Each update sees the ones before it. The transitions may come from several episodes.
    `terminated` belongs to the step: its next state may be reached without it too, and may have
    any value in V. V may hold whole numbers. Do not change it.
    """
    ### BEGIN SOLUTION
    V = np.array(V, dtype=float)
    for step in transitions:
        target = step.reward + (0.0 if step.terminated else gamma * V[step.next_state])
        V[step.state] += alpha * (target - V[step.state])
    return V
    ### END SOLUTION


# %%
check(td_zero)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Copy the table once, before the loop. From then on, read and write only the copy.
# </details>
# <details><summary>Hint 2</summary>
#
# For each step, first work out the target, which has two cases. Then move the value of the state that the step *leaves*.
# </details>

# %%
if ready(td_zero):
    last_three = one_walk[1:]
    by_order = {
        "Last step first": td_zero(np.zeros(5), last_three[::-1], 0.5, 1.0),
        "In order of time": td_zero(np.zeros(5), last_three, 0.5, 1.0),
    }
    _, panels = plt.subplots(1, 2, figsize=(8, 2.8), sharey=True, layout="constrained")
    for ax, order in zip(panels, by_order):
        heights = dict(zip("ABC", by_order[order][1:4]))
        plots.bars(heights, xlabel="state", ylabel="estimate", title=order, ax=ax)

# %% [markdown]
# **What you saw.** The same data gives two answers. TD passes news back by one step for each update. Going backwards in time, C has heard of the reward
# before B asks. Going forwards, B asks too early. The whole four-step episode, run forwards, also leaves B at 0, where MC said 1.
#
# That looks bad for TD. So let us race them on a walk with five states, whose true values are 1/6 to 5/6. Every estimate starts at 0.5, and we measure the
# root-mean-square (RMS) error over the states. **Predict.** Which is ahead after 50 episodes?

# %%
walk = tasks.random_walk(5)
walk_values = truth.policy_values(walk, [0] * 7)


def rms_error(estimates: np.ndarray, true_values: np.ndarray) -> np.ndarray:
    """The error of one table, or of each of many, leaving out a walk's two terminal states."""
    return np.sqrt(((estimates - true_values)[..., 1:-1] ** 2).mean(axis=-1))


def history(learn: Callable, start: np.ndarray, episodes: list[Episode]) -> np.ndarray:
    """The table at the start, and after learn(V, episode) has seen each episode."""
    tables = [start]
    for episode in episodes:
        tables.append(np.asarray(learn(tables[-1], episode)))
    return np.array(tables)


# %%
if ready(mc_incremental, td_zero):
    racers = {
        "TD, α = 0.05": (td_zero, 0.05),
        "TD, α = 0.15": (td_zero, 0.15),
        "MC, α = 0.01": (mc_incremental, 0.01),
        "MC, α = 0.04": (mc_incremental, 0.04),
    }

    def race(label: str, rng: np.random.Generator) -> np.ndarray:
        learn, alpha = racers[label]
        return history(
            lambda V, episode: learn(V, episode, alpha, 1.0),
            np.full(7, 0.5),
            sample_episodes(walk, 100, rng),
        )

    race_tables = over_seeds({label: partial(race, label) for label in racers}, n_seeds=100)
    race_errors = {label: rms_error(tables, walk_values) for label, tables in race_tables.items()}

# %% tags=["folded"]
# Draw the errors of TD and of Monte Carlo
if ready(mc_incremental, td_zero):
    _, panels = plt.subplots(1, 2, figsize=(9, 3.4), sharey=True, layout="constrained")
    for ax, method in zip(panels, ("TD", "MC")):
        own = {label: errors for label, errors in race_errors.items() if label.startswith(method)}
        plots.curves(own, xlabel="episodes", ylabel="RMS error", ax=ax).grid(axis="y", alpha=0.4)
        ax.legend(loc="upper right")
        ax.set_ylim(0, 0.3)

# %% tags=["folded"]
# Draw both methods' estimates, with a slider for the episodes
if ready(mc_incremental, td_zero):

    def draw_estimates(episodes: int) -> None:
        shown = {
            label: race_tables[label][:, episodes, 1:-1]
            for label in ("TD, α = 0.05", "MC, α = 0.04")
        }
        ax = plots.curves(
            shown, xlabel="state", ylabel="estimate", title=f"After {episodes} episodes"
        )
        ax.plot(walk_values[1:-1], "k:", label="true values")
        ax.set(xticks=range(5), xticklabels=list("ABCDE"), ylim=(0, 1))
        ax.legend(loc="upper left")

    explore(draw_estimates, episodes=[2, 5, 10, 20, 30, 50, 75, 100], start={"episodes": 50})

# %% [markdown]
# **What you saw.** TD is ahead at 50 episodes, with either step size. Its larger step is faster at first and worse in the end. The picture with the slider shows why TD wins: its band over
# the 100 runs stays much narrower. From the middle state, MC's target is 0 or 1, the result of many coin tosses, with variance 1/4. TD's target depends on
# one toss, and with good estimates it is 1/3 or 2/3, with variance 1/36.
#
# TD pays with **bias**: its target holds an estimate, so it can be wrong on average for as long as the table is. Drag the slider to the left: early on, its mean stays too close to the first guess of 0.5. (So does MC's here, as a constant step keeps some weight on that guess.)
# In an MDP, with a table, endless visits to every state and decaying steps, both methods converge to the true values.
#
# ## 3.5 Getting the most from a little data
#
# If experience is dear, we can replay it. In **batch** learning we add up the updates that all the data asks for, apply them with a small step, and repeat until
# nothing changes. Here are eight episodes, with $\gamma = 1$:
#
# | Episode | How many |
# |---|---|
# | A pays 0 and leads to B, which pays 0 and ends | 1 |
# | B pays 1 and ends | 6 |
# | B pays 0 and ends | 1 |
#
# **Predict.** Surely $V(B) = 6/8$. What would *you* say that $V(A)$ is?
#
# One answer is to build the model that fits the data best, and then plan as if it were certainly right. This is **certainty equivalence**. If $N(s)$ steps leave $s$, then
#
# $$\begin{aligned}
# \hat r(s) &= \frac{\text{total reward of those steps}}{N(s)}, \\
# \hat P(s, s') &= \frac{\text{how many reach } s' \text{ and are not terminated}}{N(s)},
# \end{aligned}$$
#
# in place of lesson 2's $r^\pi$ and $P^\pi$. The hat marks an estimate. The values solve the Bellman
# equation $V = \hat r + \gamma \hat P V$. A row of $\hat P$ may add up to less than 1. What is missing is the chance that the episode ends.
#
# **Exercise (20 minutes).** Build the model and solve it.


# %% points=3
# answer: certainty_equivalence
def certainty_equivalence(transitions: list[Transition], n_states: int, gamma: float) -> np.ndarray:
    """Return the values of the model that the transitions suggest, shape (n_states,).

    A state that no step leaves is worth 0. `terminated` belongs to the step, not to its next state.
    If gamma is 1, the data is whole episodes, so the equation still has one solution.
    If you iterate, go on until no value changes by as much as 1e-8 in a sweep, however many
    sweeps that takes.
    """
    ### BEGIN SOLUTION
    visits, rewards = np.zeros(n_states), np.zeros(n_states)
    moves = np.zeros((n_states, n_states))
    for step in transitions:
        visits[step.state] += 1
        rewards[step.state] += step.reward
        if not step.terminated:
            moves[step.state, step.next_state] += 1
    visits = np.maximum(visits, 1)
    chain = moves / visits[:, None]
    return np.linalg.solve(np.eye(n_states) - gamma * chain, rewards / visits)
    ### END SOLUTION


# %%
check(certainty_equivalence)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# One pass over the data can fill three arrays: the steps from each state, their total reward, and the moves from each state to each other.
# </details>
# <details><summary>Hint 2</summary>
#
# Divide each *row* of the moves by that state's count. If the count is 0, the row and the reward should stay 0.
# </details>
# <details><summary>Hint 3</summary>
#
# The equation is $(I - \gamma \hat P)\,V = \hat r$. Look up `np.linalg.solve`.
# </details>

# %%
if ready(mc_every_visit, td_zero, certainty_equivalence):
    eight = [[Transition(0, 0, 0.0, 1, False), Transition(1, 0, 0.0, 2, True)]]  # A is 0, B is 1
    eight += [[Transition(1, 0, reward, 2, True)] for reward in [1.0] * 6 + [0.0]]
    batch_td = np.zeros(3)
    for _ in range(400):
        batch_td = batch_td + sum(
            td_zero(batch_td, [step], 0.05, 1.0) - batch_td for step in sum(eight, [])
        )
    from_eight = {
        "batch MC": mc_every_visit(eight, 3, 1.0),
        "batch TD": batch_td,
        "model": certainty_equivalence(sum(eight, []), 3, 1.0),
    }

    walk_counts = [5, 10, 20, 35, 50, 75, 100]

    def batch_errors(fit: Callable, rng: np.random.Generator) -> list:
        episodes = sample_episodes(walk, 100, rng)
        return [rms_error(fit(episodes[:n]), walk_values) for n in walk_counts]

    fits = {
        "batch TD (the model)": lambda data: certainty_equivalence(sum(data, []), 7, 1.0),
        "batch MC": lambda data: mc_every_visit(data, 7, 1.0),
    }
    batch_curves = over_seeds(
        {label: partial(batch_errors, fit) for label, fit in fits.items()}, n_seeds=100
    )

# %% tags=["folded"]
# Draw the batch estimates, and their errors on the walk
if ready(mc_every_visit, td_zero, certainty_equivalence):
    _, (left, right) = plt.subplots(
        1, 2, figsize=(9, 3.4), width_ratios=(2, 3), layout="constrained"
    )
    plots.bars(
        {label: V[0] for label, V in from_eight.items()},
        ylabel="estimate of V(A)",
        title="The eight episodes",
        ax=left,
    )
    plots.curves(
        batch_curves,
        x=walk_counts,
        xlabel="episodes",
        ylabel="RMS error",
        title="The five-state walk",
        ax=right,
    )

# %% [markdown]
# **What you saw.** Batch MC settles on the mean return, and says $V(A) = 0$: the only return ever seen from A was 0. No other answer has a smaller squared error on this data.
# Batch TD says 3/4: A always led to B, and B is worth 3/4. That is the model's answer, and it is no accident. With a small enough step, **batch TD(0) converges to the certainty-equivalence
# values**, without ever building the model.
#
# So TD lets A learn from seven episodes that A was not in. On the walk, this gives a smaller mean error from the same data, at every size shown. Solving the model gets
# there in one go, but takes about $S^2$ memory and $S^3$ time, where a TD update takes constant time.
#
# ## 3.6 Between one step and all of them
#
# TD trusts the table after one reward, and MC never does. Why not after $n$? The **$n$-step return** is
#
# $$G_t^{(n)} = r_t + \gamma\, r_{t+1} + \dots + \gamma^{n-1} r_{t+n-1} + \gamma^n\, V(s_{t+n}).$$
#
# Near the end of the data only $m < n$ steps are left, so use $m$ in place of $n$. And if the last step used is terminated, drop the $V$ term. With $n = 1$ this is TD(0).
# With $n$ as long as an episode that terminates, it is MC.
#
# **Exercise (20 minutes).** Move each state of an episode towards its $n$-step return.


# %% points=3
# answer: n_step_td
def n_step_td(V: np.ndarray, episode: Episode, n: int, alpha: float, gamma: float) -> np.ndarray:
    """Return a new table of floats, shape (S,), after one update for every step, first to last.

    Each target reads the table as the earlier updates left it. n >= 1. The last step is either
    terminated, or was cut off by a time limit: then its next state's value still counts.
    V may hold whole numbers. Do not change it.
    """
    ### BEGIN SOLUTION
    V = np.array(V, dtype=float)
    for t, step in enumerate(episode):
        ahead = episode[t : t + n]
        target = sum(gamma**k * later.reward for k, later in enumerate(ahead))
        if not ahead[-1].terminated:
            target += gamma ** len(ahead) * V[ahead[-1].next_state]
        V[step.state] += alpha * (target - V[step.state])
    return V
    ### END SOLUTION


# %%
check(n_step_td)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# A slice of a list stops quietly at the list's end. Which slice holds the steps whose rewards are in the target for step `t`?
# </details>
# <details><summary>Hint 2</summary>
#
# The last step of that slice tells you whether to add an estimate, and of which state. The slice's length tells you how much to discount it.
# </details>

# %% [markdown]
# We need more room to see a difference. This walk has 19 states, and pays −1 on the left and +1 on the right. We start from zeros, and average the error over the first ten episodes.
#
# **Predict.** If each $n$ may use its best step size, which wins: 1, 4 or 64?

# %%
long_walk = tasks.random_walk(19, left_reward=-1)
long_values = truth.policy_values(long_walk, [0] * 21)
alphas = [0.0, 0.025, 0.05, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8, 1.0]


def early_errors(learn: Callable, setting: float, rng: np.random.Generator) -> list[float]:
    """For each step size, the mean error of learn(V, episode, alpha, setting) over ten episodes."""
    episodes = sample_episodes(long_walk, 10, rng)
    with np.errstate(all="ignore"):  # some step sizes blow up, so an error is capped at 1
        runs = [
            history(lambda V, e, a=a: learn(V, e, a, setting), np.zeros(21), episodes)
            for a in alphas
        ]
        return [np.fmin(rms_error(tables[1:], long_values).mean(), 1) for tables in runs]


# %%
if ready(n_step_td):

    def with_n(V: np.ndarray, episode: Episode, alpha: float, n: int) -> np.ndarray:
        return n_step_td(V, episode, n, alpha, 1.0)

    by_n = over_seeds(
        {f"n = {n}": partial(early_errors, with_n, n) for n in (1, 4, 64)}, n_seeds=15
    )
    plots.curves(by_n, x=alphas, xlabel="step size α", ylabel="RMS error, first ten episodes")

# %% [markdown]
# **What you saw.** Compare the lowest points of the three curves. The middle wins. With $n = 1$, news of the exits creeps inwards too slowly. With $n = 64$ it arrives at once, but so does the luck of the
# whole walk, and only a small step can average that out. That is the usual pattern: a larger $n$ has less bias, more variance, and a smaller best $\alpha$.
# It is not a law. If every return is the same but the table is wrong, the full return has no variance at all, while a one-step target may have plenty.
#
# ## 3.7 Sharing the credit: TD(λ)
#
# An $n$-step learner must store $n$ steps and wait for them. There is a neater way to get the middle ground. Keep an **eligibility trace** $z(s)$ for each state: a fading memory of
# its visits. When a surprise comes, every state takes a share in proportion to its trace. A number $\lambda$ (lambda), from 0 to 1, sets how long the memory lasts. The traces start each episode at 0, and each step from $s$ to $s'$ does this:
#
# 1. Find the TD error $\delta$, just as in TD(0).
# 2. Fade every trace, $z \leftarrow \gamma \lambda\, z$. Then add 1 to $z(s)$.
# 3. Update every state at once, $V \leftarrow V + \alpha\,\delta\, z$.
#
# With $\lambda = 0$ only $s$ has a trace, and this is TD(0). With $\lambda = 1$ it is like MC. To see why, hold the table still, and add up the shares that a visit at step $t$
# takes of all the later errors. In an episode that terminates, the estimates in between cancel:
#
# $$\delta_t + \gamma\,\delta_{t+1} + \gamma^2 \delta_{t+2} + \dots = G_t - V(s_t).$$
#
# For other $\lambda$, the place of $G_t$ is taken by the **λ-return**, $(1 - \lambda) \sum_n \lambda^{n-1} G_t^{(n)}$, an average of
# all the $n$-step returns. Our table does move during the episode, so the match is close only for small $\alpha$.
#
# **Exercise (15 minutes).** Write the whole algorithm.


# %% points=3
# answer: td_lambda
def td_lambda(
    V: np.ndarray, episode: Episode, alpha: float, gamma: float, lam: float
) -> np.ndarray:
    """Return a new table of floats, shape (S,), after TD(lambda) on one episode.

    Update the table at every step. A repeat visit adds 1 to what is left of the state's trace.
    The last step is either terminated, or was cut off: then its next state's value still counts.
    V may hold whole numbers. Do not change it.
    """
    ### BEGIN SOLUTION
    V = np.array(V, dtype=float)
    traces = np.zeros(len(V))
    for step in episode:
        target = step.reward + (0.0 if step.terminated else gamma * V[step.next_state])
        error = target - V[step.state]
        traces *= gamma * lam
        traces[step.state] += 1
        V += alpha * error * traces
    return V
    ### END SOLUTION


# %%
check(td_lambda)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Start from your `td_zero`. You need one more array, as long as the table, made before the loop.
# </details>
# <details><summary>Hint 2</summary>
#
# The error is a single number for each step. Work it out before any value changes, and multiply the whole array of traces by it.
# </details>

# %% [markdown]
# **Predict.** On the long walk, will the best $\lambda$ be 0, 1 or in between?

# %%
if ready(td_lambda):

    def with_lam(V: np.ndarray, episode: Episode, alpha: float, lam: float) -> np.ndarray:
        return td_lambda(V, episode, alpha, 1.0, lam)

    by_lam = over_seeds(
        {f"λ = {lam}": partial(early_errors, with_lam, lam) for lam in (0, 0.8, 1)}, n_seeds=15
    )
    plots.curves(by_lam, x=alphas, xlabel="step size α", ylabel="RMS error (capped at 1)")

# %% [markdown]
# **What you saw.** Again the middle wins, and $\lambda = 0.8$ does about as well as $n = 4$. Traces pile up on states that are visited often, so a large $\lambda$ with a large $\alpha$ overshoots and blows up.
#
# ## 3.8 When the state leaves something out
#
# TD's gains came from one assumption: that $V(s')$ sums up the future, however we reached $s'$. That is the Markov property. What if it is false?
#
# On the eve of an exam, half the students revise and half go to a party. Next day all are in the exam hall, and our records cannot tell them apart there. A pass pays 1.
# Those who revised pass nine times in ten, and the others once in ten.
#
# **Predict.** With plenty of data, what will TD(0) say that revising is worth?

# %%
if ready(mc_first_visit, td_lambda):

    def as_recorded(step: Transition) -> Transition:
        """States 2 and 3, ready and unready in the hall, look the same."""
        looks = [0, 1, 2, 2, 4, 5]
        return step._replace(state=looks[step.state], next_state=looks[step.next_state])

    students = [
        list(map(as_recorded, e))
        for e in sample_episodes(tasks.exam_day(), 4000, np.random.default_rng(0))
    ]
    exam_mc = mc_first_visit(students, 6, 1.0)

    def settled_values(lam: float) -> np.ndarray:
        tables = history(lambda V, e: td_lambda(V, e, 0.01, 1.0, lam), np.zeros(6), students)
        return tables[1000:].mean(axis=0)  # the mean smooths out the jitter of a constant step

    exam_td = {lam: settled_values(lam) for lam in (0.0, 0.25, 0.5, 0.75, 1.0)}

# %% tags=["folded"]
# Draw the estimates of TD(λ), with a slider for λ
if ready(mc_first_visit, td_lambda):

    def draw_exam(lam: float) -> None:
        levels = {"MC, revised": exam_mc[0], "MC, partied": exam_mc[1]}
        heights = dict(zip(["revised", "partied", "in the hall"], exam_td[lam]))
        ax = plots.bars(
            heights,
            reference=levels,
            ylabel="estimated chance of a pass",
            title=f"TD(λ) with λ = {lam:g}",
        )
        ax.set_ylim(0, 1.05)
        ax.legend(loc=(0.7, 0.62))

    explore(draw_exam, lam=exam_td)

# %% [markdown]
# **What you saw.** The bars are TD's estimates, and the lines are MC's. TD(0) says that revising makes no difference: both evenings lead to the hall, and the hall is worth about 0.5. More data will never mend that, and a model built on these states
# would say the same. MC gets about 0.9 and 0.1, since it looks only at what really followed. Drag $\lambda$ towards 1, and the truth comes back.
#
# Here are the three methods side by side.
#
# | | DP | MC | TD(0) |
# |---|---|---|---|
# | Target | the expectation of $r + \gamma V(s')$ | a sampled return $G$ | a sampled $r + \gamma V(s')$ |
# | Variance | none: it takes no samples | high | usually lower |
# | Use of data | needs the model instead | each state learns alone | usually better, if the state is Markov |
# | Computation | a sum over next states for each update | constant for each step, but it stores the episode and waits | constant for each step, at once |
#
# ## Check your understanding
#
# Here is a checklist for a method that keeps a table of values. The first three questions below apply it to DP, MC and TD. Answer each with a list of `"yes"` and `"no"`, in the checklist's order.
#
# 1. Does it work without a model?
# 2. Does it work on a task that never ends, with $\gamma < 1$?
# 3. Does it still find the expected returns when the state is not Markov?
# 4. Does it converge to the true values in an MDP? (Give a learner endless visits and decaying steps.)
# 5. Is its estimate unbiased?
#
# **1.** Answer the first four for **dynamic programming**. The fifth does not apply, as it takes no samples.

# %%
# answer: dp_properties
dp_properties = ["no", "yes", "no", "yes"]

# %%
check(dp_properties, "dp_properties")

# %% [markdown]
# **2.** Give six answers for **Monte Carlo**, as a plain average of returns. Answer the first four items, and then the fifth twice: for first-visit MC, and for every-visit MC.

# %%
# answer: mc_properties
mc_properties = ["yes", "no", "yes", "yes", "yes", "no"]

# %%
check(mc_properties, "mc_properties")

# %% [markdown]
# **3.** Answer all five for **TD(0)**.

# %%
# answer: td_properties
td_properties = ["yes", "yes", "no", "yes", "no"]

# %%
check(td_properties, "td_properties")

# %% [markdown]
# **4.** A state's $k$-th update uses the step size $\alpha_k$. Does each of these meet both conditions for convergence? Give a list of four, each `"yes"` or `"no"`.
#
# 1. $\alpha_k = 0.01$
# 2. $\alpha_k = 1/k$
# 3. $\alpha_k = 1/k^2$
# 4. $\alpha_k = 1/k^{0.7}$

# %%
# answer: steps_that_converge
steps_that_converge = ["no", "yes", "no", "yes"]

# %%
check(steps_that_converge, "steps_that_converge")

# %% [markdown]
# **5.** A game has $10^{20}$ states, and every episode ends. You want the value of its opening position under a fixed policy. Can Monte Carlo give it?
#
# - **a.** No: it must first visit every state.
# - **b.** Yes, but the number of episodes needed grows in proportion to the number of states.
# - **c.** Yes, and the number of episodes needed depends on the variance of the return.
# - **d.** Only if the transition probabilities are known.

# %%
# answer: mc_with_many_states
mc_with_many_states = "c"

# %%
check(mc_with_many_states, "mc_with_many_states")

# %% [markdown]
# **6. In writing (3 points).** Go back to the three updates (C, right, 1), (B, C, 0), (C, B, 0), starting from $V = 0$. For any $\alpha$ and $\gamma$, find $V(A)$, $V(B)$ and $V(C)$ after them, in that
# order and in the reverse order. Then say in which order you would replay a stored episode whose only reward is at its end, and why. Double-click the next cell to write in it.
#
# <!-- rubric
# 1: the given order
# 1: the reverse order
# 1: the choice and its reason
# -->

# %% [markdown] points=3
# <!-- answer: td_order_in_writing -->
# ### BEGIN SOLUTION
# In the given order, $V(C) = \alpha$, then $V(B) = \gamma\alpha^2$, then $V(C) = \alpha + \alpha(\gamma^2\alpha^2 - \alpha) = \alpha - \alpha^2 + \gamma^2\alpha^3$.
#
# In the reverse order the first two targets are 0, so $V(B) = 0$ and $V(C) = \alpha$. No step leaves A, so $V(A) = 0$ in both.
#
# Replay it backwards in time. Each update then reads a value that has just been updated, so one pass carries the reward to every state of the episode. Forwards, it moves back one step a pass, if no state repeats.
# ### END SOLUTION

# %% [markdown]
# ## Summary
#
# - Every learner here moves a value towards a **target**. In an MDP, endless visits and **decaying steps** are enough for it to converge.
# - **Monte Carlo**'s target is the return. It needs episodes that end, but not the Markov property. First-visit averages are unbiased; every-visit averages can be biased, but are consistent.
# - **TD(0)** bootstraps from $r + \gamma V(s')$, or just $r$ when the step is terminated. It is biased, usually varies less, learns at once, and depends on the order of its data.
# - On a fixed batch, MC fits the returns, while TD finds the values of the **certainty-equivalence** model.
# - **$n$-step returns** and **TD(λ)** trade bias against variance, and the best setting is often in the middle.
#
# So far we have only judged a policy. In the next lesson the same updates learn action values, and the policy improves as it goes.
#
# ## Further reading
#
# - Sutton and Barto, *Reinforcement Learning: An Introduction*, 2nd edition: chapter 5 for Monte Carlo, 6 for TD, 7 for $n$-step methods and 12 for traces. The blackjack hand is
#   their Example 5.4, the five-state walk is Example 6.2, and the eight episodes are Example 6.4.
# - Try `tasks.stick_on(18)` in the blackjack experiment. How many hands do you need to be sure that it is the better plan?
