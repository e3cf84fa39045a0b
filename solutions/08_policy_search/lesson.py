# %% [markdown]
# # 8. Policy search: improving the policy directly
#
# A robot is lost in a short corridor. Its three squares look exactly alike, and in the middle one the
# controls are swapped: left goes right, and right goes left. Every step costs 1 until it reaches the goal.
# It has no memory, so it must act in the same way in every square. What should it do?
#
# So far we have learnt values, and read a policy off them. Now we give the policy its own parameters,
# and adjust those. You will be able to
#
# - say when a **stochastic policy** is better than every deterministic one;
# - search for a policy with no gradients at all, by the **cross-entropy method**;
# - derive the **policy gradient**, and cut its variance in three ways;
# - write **PPO** from end to end, and watch it learn to balance a pole in a few seconds.
#
# *About three hours. Run each cell with Shift+Enter. After each exercise, a check tells you how you did.*

# %% tags=["given"]
from collections.abc import Callable
from functools import partial

import gymnasium
import matplotlib.pyplot as plt
import numpy as np

from rlcourse import check, nn, plots, ready, truth
from rlcourse.envs import short_corridor
from rlcourse.experiments import over_seeds
from rlcourse.plots.screens import cart_and_pole
from rlcourse.rollouts import PPOSettings, Rollout
from rlcourse.spaces import network_sizes
from rlcourse.widgets import explore, watch

_ = nn.one_thread()  # small matrices are faster on one thread

# %% [markdown]
# ## 8.1 Why toss a coin?
#
# Here is the corridor. Each arrow reads *chance: reward*. The robot cannot tell which square it is in, so
# its whole policy is one number: the chance $p$ of choosing right. (With a memory of its own moves, it could be out in three steps.)

# %%
corridor = short_corridor.mdp()
plots.graph(corridor)

# %% [markdown]
# **Predict.** Which deterministic policy reaches the goal? Answer with a letter in quotes. Then guess the best $p$.
#
# - **a.** Always right.
# - **b.** Always left.
# - **c.** Neither.

# %%
# answer: corridor_always_right
corridor_always_right = "c"

# %%
check(corridor_always_right, "corridor_always_right")


# %%
def corridor_values(p: float) -> np.ndarray:
    """The exact value of each square, when right is chosen with chance p."""
    return truth.policy_values(corridor, np.tile([1 - p, p], (4, 1)))


chances = np.linspace(0.05, 0.95, 46)
start_values = [corridor_values(p)[0] for p in chances]

# %% tags=["folded"]
# Draw the value against p
plots.curves(
    {"exact value": start_values},
    x=chances,
    xlabel="chance p of choosing right",
    ylabel="expected return from the start",
)

# %% [markdown]
# **What you saw.** The best policy chooses right with chance $2 - \sqrt 2 \approx 0.59$, and is worth $-11.66$.
# An ε-greedy agent with $\varepsilon = 0.1$ has $p = 0.95$ or $p = 0.05$. So it sits at one end of this curve, at $-44$ or $-82$.
#
# A fully observed finite MDP with $\gamma < 1$ always has a deterministic optimal policy. Still, there are four reasons to want a stochastic one:
#
# - **States may look alike**, as here, or whenever features leave something out.
# - **An opponent may adapt.** In rock, paper, scissors, any fixed choice is soon beaten.
# - **It explores**, and can become surer as it learns.
# - **It is smooth.** A small change of parameters makes a small change of value, where a greedy choice would jump.
#
# So write the policy as $\pi_\theta(a \mid s)$, with parameters $\theta$ (theta), such as a network's weights. **Policy search** looks
# for the $\theta$ that maximises
# the expected return from the start, $J(\theta) = \mathbb{E}[G_0]$. The curve above is $J$. Usually we cannot draw it: we can only play episodes.
#
# ## 8.2 Search without gradients
#
# In CartPole, from lesson 6, you push a cart left or right to keep a pole upright. The state is four numbers: the cart's position and
# velocity, and the pole's angle and its angular velocity, or spin. Every step pays 1, until the pole falls or 500 steps have passed. Try a policy with
# four weights: push right if $\theta \cdot s > 0$.
#
# Treat $J$ as a black box: weights go in, and one episode's total comes out. *Hill climbing* tries a random change and keeps it if it
# scores better. *Evolutionary methods* keep a whole population, and breed from the best. The **cross-entropy method** is among the simplest of those:
#
# 1. Draw a population of candidates. Each parameter is an independent normal draw, with its own mean and standard deviation.
# 2. Score each candidate. The few with the highest scores are the **elite**.
# 3. Set each parameter's mean and standard deviation to those of the elite, and go back to step 1.
#
# **Predict.** With 25 candidates a round, how many rounds will it take to balance the pole? Five, fifty or five hundred?
#
# **Exercise (15 minutes).** Write the whole algorithm.


# %% points=3
# answer: cross_entropy_method
def cross_entropy_method(
    evaluate: Callable[[np.ndarray], float],
    mean: np.ndarray,
    std: np.ndarray,
    n_rounds: int,
    population: int,
    n_elite: int,
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """Return (mean, std) of the last round's elite, both of shape (D,).

    The first round draws from the given mean and std, both (D,). Do not change those arrays.
    evaluate(candidate) scores one (D,) vector, and higher is better. Call it exactly once for each
    of the `population` candidates of each round. The elite are that round's best n_elite.
    Each parameter is an independent normal draw, in every round.
    Their standard deviation may divide by n_elite, as np.std does, or by n_elite - 1.
    """
    ### BEGIN SOLUTION
    for _ in range(n_rounds):
        candidates = rng.normal(mean, std, (population, len(mean)))
        scores = [evaluate(candidate) for candidate in candidates]
        elite = candidates[np.argsort(scores)[-n_elite:]]
        mean, std = elite.mean(axis=0), elite.std(axis=0)
    return mean, std
    ### END SOLUTION


# %%
check(cross_entropy_method)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Keep a round's candidates in one array with a row for each. `rng.normal` takes arrays for its mean and its standard deviation, and a shape.
# </details>
# <details><summary>Hint 2</summary>
#
# `np.argsort` gives row numbers from the lowest score to the highest. Pick out the elite rows, and summarise each *column*.
# </details>

# %%
if ready(cross_entropy_method):

    def search(rng: np.random.Generator) -> np.ndarray:
        """Return each candidate's four weights and its score, shape (rounds, population, 5)."""
        cart, tried = gymnasium.make("CartPole-v1").unwrapped, []

        def steps_upright(weights: np.ndarray) -> float:
            seen, _ = cart.reset(seed=int(rng.integers(1_000_000)))
            steps, fallen = 0, False
            while steps < 500 and not fallen:
                seen, _, fallen, _, _ = cart.step(int(weights @ seen > 0))
                steps += 1
            tried.append([*weights, steps])
            return steps

        cross_entropy_method(steps_upright, np.zeros(4), np.ones(4), 7, 25, 6, rng)
        return np.reshape(tried, (7, 25, 5))

    searches = over_seeds({"search": search}, n_seeds=5)["search"]

# %% tags=["folded"]
# Draw the population's score in each round
if ready(cross_entropy_method):
    plots.curves(
        {"five seeds": searches[..., 4].mean(axis=2)},
        x=range(1, 8),
        xlabel="round",
        ylabel="mean score of the population",
        reference={"the most possible": 500},
    )

# %% tags=["folded"]
# Draw the population, with a slider for the round
if ready(cross_entropy_method):

    def draw_population(round_number: int) -> None:
        *_, on_angle, on_spin, score = searches[0, round_number - 1].T
        plt.scatter(on_angle, on_spin, c=score, vmin=0, vmax=500, edgecolors="black")
        plt.colorbar(label="score")
        plt.gca().set(
            xlim=(-3, 3),
            ylim=(-3, 3),
            xlabel="weight on the pole's angle",
            ylabel="weight on the pole's spin",
        )

    explore(draw_population, round_number=range(1, 8))

# %% [markdown]
# **What you saw.** After about five rounds most candidates balance the pole for most of the episode. (A band shows the spread over seeds.) Drag the
# slider: each dot is a candidate, and the cloud shrinks towards positive weights, which push the cart the way the pole is falling. It can also shrink too soon, around a mediocre
# policy, so people often add a little to the spread.
#
# The method asks almost nothing: the policy need not be differentiable, and the candidates can be scored in parallel. But it boils each
# episode down to one number. That is enough to steer four weights, but tends to be slow for a network with thousands. Can we use what happened at each *step*?
#
# ## 8.3 The policy gradient
#
# We would like to climb $J$ by gradient ascent. But $J$ depends on $\theta$ through the states that we visit, and so through dynamics that we do not know.
# We need a way round that.
#
# Write $\tau$ (tau) for a whole episode, $P_\theta(\tau)$ for its probability and $G_0(\tau)$ for its return.
# Then $J = \sum_\tau P_\theta(\tau)\, G_0(\tau)$, in which only the probabilities depend on $\theta$.
# The chain rule gives $\nabla \log P = \nabla P / P$, and so
#
# $$\nabla J = \sum_\tau \nabla P_\theta(\tau)\, G_0(\tau) = \sum_\tau P_\theta(\tau)\, \nabla \log P_\theta(\tau)\, G_0(\tau).$$
#
# This is the **likelihood-ratio** trick. The right side is an expectation, so we can sample it. Next, an episode's probability is a product, and its log is a sum:
#
# $$\begin{aligned}
# \log P_\theta(\tau) = \log P(s_0) &+ \sum_t \log \pi_\theta(a_t \mid s_t) \\
# &+ \sum_t \log P(s_{t+1} \mid s_t, a_t).
# \end{aligned}$$
#
# Only the middle term depends on $\theta$. **The dynamics drop out** of the gradient, which leaves
#
# $$\nabla J = \mathbb{E}\Big[\, G_0 \sum_t \nabla \log \pi_\theta(a_t \mid s_t) \Big].$$
#
# In words: make every action of an episode more likely, in proportion to how well the episode went. We need only a policy that is differentiable in $\theta$.
#
# The vector $\nabla \log \pi_\theta(a \mid s)$ is called the **score**, a name from statistics that has nothing to do with points won. Our policies give each action a number $z_a$, its **logit**, and take the
# softmax: $\pi(a) = e^{z_a} / \sum_{a'} e^{z_{a'}}$. Then $\log \pi(a) = z_a - \log \sum_{a'} e^{z_{a'}}$, and so
#
# $$\frac{\partial \log \pi(a)}{\partial z_{a'}} = \mathbf{1}[a' = a] - \pi(a'),$$
#
# where $\mathbf{1}[\cdot]$ is 1 if its condition holds, and 0 if not. With two equally likely actions, the score of the second is $(-0.5, +0.5)$. If a network makes the logits, its backward pass does the rest.
#
# **Exercise (5 minutes).** Compute the score for a batch. `nn.softmax(logits)` turns each row into probabilities, without overflow.


# %% points=1
# answer: score_function
def score_function(logits: np.ndarray, actions: np.ndarray) -> np.ndarray:
    """Given logits (B, A) and whole-number actions (B,), return the scores, shape (B, A).

    Row i is the gradient of log pi(actions[i]) with respect to logits[i]. Logits may be large.
    """
    ### BEGIN SOLUTION
    score = -nn.softmax(logits)
    score[np.arange(len(actions)), actions] += 1
    return score
    ### END SOLUTION


# %%
check(score_function)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Every entry has the $-\pi(a')$ term. One entry in each row has a 1 as well. Each row should sum to 0.
# </details>
# <details><summary>Hint 2</summary>
#
# `table[rows, columns]`, with two arrays of equal length, picks one entry for each pair. A loop over the rows is fine too.
# </details>

# %% [markdown]
# Does it work? In the corridor, let $\theta$ be the logit of right. We compare the formula, averaged over episodes, with the true slope of $J$.
# Every step pays $-1$ and $\gamma = 1$, so $G_0$ is minus the episode's length.
#
# **Predict.** Each estimate averages 200 episodes. At $p = 0.4$ the true slope is about 5. Will an estimate typically miss it by about 0.03, 0.3 or 3?


# %%
def true_slope(p: float) -> float:
    """dJ/d theta in the corridor, from exact values. The chain rule gives the p (1 - p)."""
    return (corridor_values(p + 1e-4)[0] - corridor_values(p - 1e-4)[0]) / 2e-4 * p * (1 - p)


def scored_walks(p: float, n: int, rng: np.random.Generator) -> list[tuple[np.ndarray, np.ndarray]]:
    """Play n episodes. Return each one's squares, and the score of each step for theta."""
    score_of = np.asarray(score_function(np.log([[1 - p, p]] * 2), np.arange(2)))[:, 1]
    walks = (short_corridor.walk(p, rng) for _ in range(n))
    return [(squares, score_of[moves]) for squares, moves in walks]


if ready(score_function):
    tried_chances = np.linspace(0.2, 0.8, 7)

    def estimate_slopes(rng: np.random.Generator) -> list[float]:
        return [
            np.mean([-len(s) * s.sum() for _, s in scored_walks(p, 200, rng)])
            for p in tried_chances
        ]

    slopes = over_seeds({"from 200 episodes, ten seeds": estimate_slopes}, n_seeds=10)
    slopes["true slope"] = np.array([true_slope(p) for p in tried_chances])

# %% tags=["folded"]
# Draw the estimated slope and the true one
if ready(score_function):
    plots.curves(
        slopes,
        x=tried_chances,
        xlabel="chance p of choosing right",
        ylabel="slope of J",
        reference={"flat": 0},
    )

# %% [markdown]
# **What you saw.** The estimate follows the true slope, which crosses zero near 0.59, and it knows nothing of the swapped square. It is unbiased.
# But look at the band: an estimate still misses by about 3, after averaging **200 episodes** for one parameter. The rest of this lesson is a fight against that noise.
#
# ## 8.4 Two free ways to cut the variance
#
# Both rest on one fact. In any state, the score averages zero:
#
# $$\begin{aligned}
# \sum_a \pi_\theta(a \mid s)\, \nabla \log \pi_\theta(a \mid s) &= \nabla \sum_a \pi_\theta(a \mid s) \\
# &= \nabla 1 = 0.
# \end{aligned}$$
#
# So anything that is settled *before the action is drawn*, multiplied by that action's score, averages zero too. We may add it or remove it without bias.
#
# 1. **Use the order of time.** The rewards before step $t$ are settled, so drop them. What remains of $G_0$ is $\gamma^t G_t$, where
#    $G_t = r_t + \gamma\, r_{t+1} + \gamma^2 r_{t+2} + \dots$ is the return from step $t$, here called the **reward to go**.
# 2. **Subtract a baseline** $b(s_t)$, which may be any function of the state but must not depend on the action. The usual choice is $V^\pi(s_t)$. Then $G_t - V^\pi(s_t)$
#    estimates the **advantage** $Q^\pi(s_t, a_t) - V^\pi(s_t)$: how much better the action is than usual.
#
# $$\nabla J = \mathbb{E}\Big[ \sum_t \gamma^t\, \big(G_t - b(s_t)\big)\, \nabla \log \pi_\theta(a_t \mid s_t) \Big].$$
#
# This is a gentle form of lesson 2's policy iteration. Policy iteration jumped to the action with the highest advantage, and the
# gradient takes a small step towards it.
#
# Both changes are free in that they add no bias. They usually cut the variance too, but that is no theorem, so we shall measure it.
#
# **Predict.** In the corridor every return is negative. With no baseline, what does the gradient do to an action that was taken, even a good one?
#
# **Exercise (10 minutes).** Compute the reward to go from every step.


# %% points=1
# answer: rewards_to_go
def rewards_to_go(rewards: np.ndarray, gamma: float) -> np.ndarray:
    """Given one episode's rewards (T,), return G_t for each step, as floats of shape (T,).

    G_t starts with rewards[t], undiscounted. The rewards may be an array of integers.
    """
    ### BEGIN SOLUTION
    returns = np.zeros(len(rewards))
    later = 0.0
    for t in reversed(range(len(rewards))):
        later = rewards[t] + gamma * later
        returns[t] = later
    return returns
    ### END SOLUTION


# %%
check(rewards_to_go)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Which step's reward to go is the easiest? How does $G_t$ follow from $G_{t+1}$?
# </details>
# <details><summary>Hint 2</summary>
#
# Go backwards through the episode with one running total. Write into an array of floats, as the rewards may be whole numbers.
# </details>

# %%
if ready(score_function, rewards_to_go):
    sample = scored_walks(0.4, 10_000, np.random.default_rng(0))
    exact_values = corridor_values(0.4)
    estimates = {"whole return": [], "reward to go": [], "to go, minus V": []}
    for squares, step_scores in sample:
        to_go = np.asarray(rewards_to_go(np.full(len(squares), -1.0), 1.0))
        for label, credit in zip(estimates, (to_go[0], to_go, to_go - exact_values[squares])):
            estimates[label].append(np.sum(credit * step_scores))

# %% tags=["folded"]
# Draw each estimate's mean and variance
if ready(score_function, rewards_to_go):
    _, (left, right) = plt.subplots(1, 2, figsize=(9, 3.4), layout="constrained")
    plots.bars(
        {label: np.mean(e) for label, e in estimates.items()},
        ylabel="mean estimate, at p = 0.4",
        reference={"true slope": true_slope(0.4)},
        ax=left,
    )
    left.set_ylim(0, 6.5)
    plots.bars(
        {label: np.var(e) for label, e in estimates.items()},
        ylabel="variance of one episode's estimate",
        ax=right,
    )

# %% [markdown]
# **What you saw.** All three agree with the true slope, up to noise. Here the order of time removes about 60% of the variance, and the baseline about 60% of
# what is left. A sixth of the variance means a sixth as many episodes for the same accuracy. Without a baseline, every action taken is pushed *down*, and good ones
# win only by being pushed less.
#
# **When it goes the other way.** A term that averages zero can still be useful, if its noise cancels the noise of another term. Take an episode of two steps, with
# $\gamma = 1$. The first step has no choice, and pays $+1$. At the second, a fair coin picks one of two actions, so the score is $\pm 0.5$. Both actions pay $-1$.
#
# | The score is multiplied by | which is | Estimate | Mean | Variance |
# |---|---|---|---|---|
# | the whole return | $0$ | $0$ | $0$ | $0$ |
# | the reward to go | $-1$ | $\pm 0.5$ | $0$ | $0.25$ |
# | the reward to go, minus $V^\pi = -1$ | $0$ | $0$ | $0$ | $0$ |
# | the reward to go, minus a poor baseline of 9 | $-10$ | $\pm 5$ | $0$ | $25$ |
#
# The earlier reward happened to be a perfect baseline, so dropping it *raised* the variance. In most tasks the earlier rewards are no such help, and a long episode has many of them.
#
# <details><summary>Can even the true value be a bad baseline?</summary>
#
# Yes. In a task of one step, let action 1 have chance 0.9 and pay 1, and let action 0 pay 0. For the logit of action 1, their scores are $0.1$ and $-0.9$.
# With no baseline the estimate is $0.1$ or $0$, and its variance is 0.0009. With $b = V^\pi = 0.9$ it is $0.01$ or $0.81$, and its variance is 0.0576. Both have the mean 0.09.
#
# In such a task, the best baseline weights each action's reward by its chance *times its squared score*. $V^\pi$ weights by the chance alone. We use it because it is easy to learn, and usually helps.
# </details>
#
# ## 8.5 REINFORCE with a baseline
#
# We do not know $V^\pi$, so we learn it. That makes two networks: the **actor** maps a state to logits, and the **critic** maps it to one value, $\hat V(s)$. **REINFORCE** plays an
# episode, works out $\hat A_t = G_t - \hat V(s_t)$, and takes one step on each of two losses:
#
# $$\begin{aligned}
# L_\text{actor} &= -\sum_t \gamma^t\, \hat A_t \log \pi_\theta(a_t \mid s_t), \\
# L_\text{critic} &= \tfrac12 \sum_t \big(\hat V(s_t) - G_t\big)^2.
# \end{aligned}$$
#
# The minus sign is there because optimisers go *downhill*. In the actor's loss, $\hat A_t$ is a fixed number. And these are sums: to divide by the episode's length
# would count long episodes for less, which is a bias.
#
# Here is all that you need of `rlcourse.nn`. Your part is the gradient of the loss with respect to the network's *outputs*.
#
# | Code | Does |
# |---|---|
# | `network(states)` | gives the outputs: (B, A) logits from the actor, or **(B, 1)** values from the critic |
# | `outputs, trace = network.forward(states)` | the same, with a trace for the backward pass |
# | `actor(state)` | gives the logits of one state, shape (A,) |
# | `gradient = network.backward(trace, output_gradient)` | takes $\partial L / \partial\,\text{outputs}$, shaped like the outputs, and returns $\partial L / \partial\,\text{parameters}$ |
# | `optimizer.step(gradient)` | moves that network's parameters downhill |
#
# **Predict.** The robot starts with $p = 0.1$. Will it end at $p = 0$ or $p = 1$, as a greedy learner must?
#
# **Exercise (20 minutes).** Learn from one episode. The check hands you networks that are small tables, with the
# `logits` and `values` that it shows, and looks at the gradient of your loss at each step's outputs.


# %% points=3
# answer: reinforce_update
def reinforce_update(
    actor: nn.MLP,
    critic: nn.MLP,
    actor_optimizer: nn.Adam,
    critic_optimizer: nn.Adam,
    states: np.ndarray,
    actions: np.ndarray,
    rewards: np.ndarray,
    gamma: float,
) -> None:
    """Take one step with each optimiser, on the two losses above.

    states (T, n_inputs), actions (T,) and rewards (T,) are one whole episode. The baseline is the
    critic as it was before its step. Do not rescale the returns or the advantages.
    """
    ### BEGIN SOLUTION
    values, critic_trace = critic.forward(states)
    advantages = rewards_to_go(rewards, gamma) - values[:, 0]
    logits, actor_trace = actor.forward(states)
    weights = gamma ** np.arange(len(states)) * advantages
    logit_gradient = -weights[:, None] * score_function(logits, actions)
    actor_optimizer.step(actor.backward(actor_trace, logit_gradient))
    critic_optimizer.step(critic.backward(critic_trace, -advantages[:, None]))
    ### END SOLUTION


# %%
check(reinforce_update)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Differentiate each loss for one step. The actor's gives that step's score times one number. The critic's gives $\hat V(s_t) - G_t$.
# </details>
# <details><summary>Hint 2</summary>
#
# Watch the shapes: (T,) minus (T, 1) is (T, T). `values[:, 0]` drops the extra axis, and `x[:, None]` adds one, so that a number for each step can multiply a row for each step.
# </details>

# %%
if ready(score_function, rewards_to_go, reinforce_update):

    def learn_corridor(rng: np.random.Generator, critic_rate: float) -> list[float]:
        # Every square looks the same, so each network sees only a 1. Both start from 0 weights.
        actor, critic = nn.MLP([1, 2], output_scale=0), nn.MLP([1, 1], output_scale=0)
        actor.layers[0][1][:] = np.log([0.9, 0.1])
        optimizers = nn.Adam(actor, 0.01), nn.Adam(critic, critic_rate)
        history = []
        for _ in range(1000):
            history.append(float(nn.softmax(actor([1.0]))[1]))
            _, moves = short_corridor.walk(history[-1], rng)
            reinforce_update(
                actor,
                critic,
                *optimizers,
                np.ones((len(moves), 1)),
                moves,
                -np.ones(len(moves)),
                1.0,
            )
        return history

    learners = {
        "with a baseline": lambda rng: learn_corridor(rng, critic_rate=0.3),
        "no baseline": lambda rng: learn_corridor(rng, critic_rate=0.0),
    }
    corridor_runs = over_seeds(learners, n_seeds=15)

# %% tags=["folded"]
# Draw the chance of choosing right as it is learnt
if ready(score_function, rewards_to_go, reinforce_update):
    plots.curves(
        corridor_runs,
        xlabel="episode",
        ylabel="chance p of choosing right",
        reference={"best": 2 - np.sqrt(2)},
    )

# %% [markdown]
# **What you saw.** REINFORCE learns to toss a slightly bent coin, which no greedy learner could. With the same step size, it gets there a little sooner with a baseline. Steps of a fixed size leave
# it wandering around the best $p$, where $J$ is nearly flat. Here $J$ has one peak. Where it has several, gradient ascent may stop at a **local** optimum.
#
# ## 8.6 Trading variance for bias
#
# $G_t$ still holds the luck of every later step. The critic can stand in for those steps, as in TD learning. The **TD error**
#
# $$\delta_t = r_t + \gamma\, \hat V(s_{t+1}) - \hat V(s_t)$$
#
# estimates the advantage with only one step of luck. The name **actor-critic** is usually kept for a method whose critic is used to
# bootstrap like this. The price is that the critic's errors can bias the gradient.
# **Generalised advantage estimation** (GAE) puts a dial $\lambda$ between the two, just as TD(λ) did in lesson 3:
#
# $$\hat A_t = \delta_t + \gamma\lambda\, \delta_{t+1} + (\gamma\lambda)^2\, \delta_{t+2} + \dots$$
#
# At $\lambda = 0$ it is the TD error. To see what it is at $\lambda = 1$, write out the terms for an episode that terminates after three steps:
#
# $$\begin{array}{rclll}
# \delta_0 & = & r_0 & +\ \gamma\, \hat V(s_1) & -\ \hat V(s_0) \\
# \gamma\, \delta_1 & = & \gamma\, r_1 & +\ \gamma^2\, \hat V(s_2) & -\ \gamma\, \hat V(s_1) \\
# \gamma^2\, \delta_2 & = & \gamma^2\, r_2 & & -\ \gamma^2\, \hat V(s_2)
# \end{array}$$
#
# Each value that one line adds, the next line takes away. The last line adds none, as nothing follows the end. So the three lines sum to
# $r_0 + \gamma\, r_1 + \gamma^2 r_2 - \hat V(s_0) = G_0 - \hat V(s_0)$. In general, $n$ terms give
#
# $$\sum_{k=0}^{n-1} \gamma^k\, \delta_{t+k} = \sum_{k=0}^{n-1} \gamma^k\, r_{t+k} + \gamma^n\, \hat V(s_{t+n}) - \hat V(s_t).$$
#
# If the sum runs until the episode terminates, $\hat V(s_{t+n})$ counts as 0, and we have REINFORCE's $G_t - \hat V(s_t)$. The critic is then only a baseline, and adds no bias. If the sum
# is cut short, that value stays, and so does its error. With $\lambda < 1$, the next line takes away only a share $\lambda$ of each value, so we lean on the critic at every step.
#
# We no longer have to wait for an episode to end, so our data will be a stream of steps, with one episode after another. Take care at the joins:
#
# | Step $t$ | Is $\hat V(s_{t+1})$ in $\delta_t$? | Does the sum go on to $\delta_{t+1}$? |
# |---|---|---|
# | is an ordinary step | yes | yes |
# | **terminated** the episode | no: there is no future | no: that is another episode |
# | was **truncated** by a time limit, and did not terminate | yes: the future exists, but we did not see it | no |
# | is the last of the stream, in mid-episode | yes | no: there is none |
#
# **Predict.** The corridor's critic cannot tell the squares apart either. At $p = 0.8$ the true slope is negative. Will $\lambda = 0$ at least get that sign right?
#
# **Exercise (20 minutes).** Compute GAE over a stream.


# %% points=3
# answer: gae
def gae(
    rewards: np.ndarray,
    values: np.ndarray,
    next_values: np.ndarray,
    terminated: np.ndarray,
    truncated: np.ndarray,
    gamma: float,
    lam: float,
) -> np.ndarray:
    """Return the advantage estimates, as floats of shape (T,). Every array has shape (T,).

    values[t] is V of the state acted in, and next_values[t] is V of the state that the step led to.
    The flags are booleans, and both may be set. They belong to the step: the same state may also be
    reached without terminating, so next_values[t] need not be 0 where terminated[t] is set.
    lam may be anything from 0 to 1. Rewards and values may be arrays of integers.
    """
    ### BEGIN SOLUTION
    errors = rewards + gamma * np.where(terminated, 0, next_values) - values
    carry = np.where(terminated | truncated, 0, gamma * lam)
    advantages = np.zeros(len(rewards))
    later = 0.0
    for t in reversed(range(len(rewards))):
        later = errors[t] + carry[t] * later
        advantages[t] = later
    return advantages
    ### END SOLUTION


# %%
check(gae)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# First find every TD error. Only one of the two flags matters for that.
# </details>
# <details><summary>Hint 2</summary>
#
# Then it is a reward to go, with TD errors for rewards and $\gamma\lambda$ for the discount. Going backwards, a step with either flag set must not inherit the running total.
# </details>

# %%
if ready(score_function, gae):
    walks = scored_walks(0.8, 4000, np.random.default_rng(0))
    stream_scores = np.concatenate([s for _, s in walks])
    lengths = np.array([len(s) for _, s in walks])
    ends = np.isin(np.arange(lengths.sum()), lengths.cumsum() - 1)
    blind_critic = np.full(len(ends), corridor_values(0.8)[0])  # one value for every square
    lambdas = np.array([0, 0.2, 0.4, 0.6, 0.7, 0.8, 0.9, 0.95, 1])
    by_lambda = []
    for dial in lambdas:
        credit = gae(
            -np.ones(len(ends)), blind_critic, blind_critic, ends, np.zeros_like(ends), 1.0, dial
        )
        by_lambda.append(np.add.reduceat(credit * stream_scores, lengths.cumsum() - lengths))

# %% tags=["folded"]
# Draw the estimate's mean and spread against λ
if ready(score_function, gae):
    _, (left, right) = plt.subplots(1, 2, figsize=(9, 3.4), layout="constrained")
    plots.curves(
        {"GAE": np.mean(by_lambda, axis=1)},
        x=lambdas,
        xlabel="λ",
        ylabel="mean estimate, at p = 0.8",
        reference={"true slope": true_slope(0.8)},
        ax=left,
    )
    plots.curves(
        {"GAE": np.std(by_lambda, axis=1)},
        x=lambdas,
        xlabel="λ",
        ylabel="one episode's standard deviation",
        ax=right,
    )

# %% [markdown]
# **What you saw.** These episodes all terminate, so at $\lambda = 1$ the estimate is unbiased. But it is so noisy that even this mean of 4,000 episodes is a little off. At $\lambda = 0$ it is over ten times steadier, and has the **wrong sign**.
# This critic notices only that the last step, always a right, ends the costs. So it asks for more rights when there are already too many. The better the critic, the
# lower you can afford to set $\lambda$. A common choice is 0.95.
#
# ## 8.7 Using the data more than once
#
# The policy gradient is **on-policy**: it holds for episodes from the current policy. After one step of the optimiser, the data is out of date. To throw it away
# is wasteful. But many steps on old data can carry the policy far from where the data says anything, and a bad policy then gathers bad data.
#
# **Proximal policy optimisation** (PPO) takes many steps, but removes the incentive to go far. Write $\pi_\text{old}$ for the policy
# that gathered the data, and let the ratio
#
# $$\rho = \frac{\pi_\theta(a \mid s)}{\pi_\text{old}(a \mid s)} = \exp\big(\log \pi_\theta(a \mid s) - \log \pi_\text{old}(a \mid s)\big)$$
#
# be how much likelier an action is now than when it was taken. Since $\nabla \rho = \rho\, \nabla \log \pi_\theta$, and $\rho$ starts at 1, climbing $\rho \hat A$ begins
# as the policy gradient. (Like most implementations, we drop the factor $\gamma^t$ from here on. That is a bias, but it lets late steps count as much as early ones.)
# PPO climbs the **clipped objective** instead:
#
# $$\begin{gathered}
# \min\big(\rho \hat A,\ \operatorname{clip}(\rho,\, 1 - c,\, 1 + c)\, \hat A\big), \\
# \text{with } c = 0.2 \text{ or so.}
# \end{gathered}$$
#
# Here "clip" moves $\rho$ to the nearest point of the range from $1 - c$ to $1 + c$, as `np.clip` does.
#
# **Predict.** A bad action, with $\hat A = -2$, has become *more* likely: $\rho = 1.5$. With $c = 0.2$, what is the objective?

# %%
# answer: clipped_objective_value
clipped_objective_value = -3

# %%
check(clipped_objective_value, "clipped_objective_value")

# %% [markdown]
# Where the clipped term is strictly the smaller, the objective is flat, and its gradient is 0. Everywhere else the objective is $\rho \hat A$, whose gradient is
# $\rho \hat A$ times the score. The next cell gives you two helpers.


# %% tags=["given"]
def log_probability(logits: np.ndarray, actions: np.ndarray) -> np.ndarray:
    """Return the log of the chance of each row's action, shape (B,), from logits (B, A)."""
    return nn.log_softmax(logits)[np.arange(len(actions)), actions]


def sample_action(logits: np.ndarray, rng: np.random.Generator) -> int:
    """Draw one action from the softmax of logits (A,)."""
    # A quick way to do it: add Gumbel noise to each logit, and take the largest.
    return int((logits + rng.gumbel(size=len(logits))).argmax())


# %% [markdown]
# **Exercise (15 minutes).** Differentiate PPO's loss: *minus* the *mean* of the clipped objective over a batch.


# %% points=3
# answer: clipped_gradient
def clipped_gradient(
    logits: np.ndarray,
    actions: np.ndarray,
    old_log_probs: np.ndarray,
    advantages: np.ndarray,
    clip: float,
) -> np.ndarray:
    """Return d loss / d logits, shape (B, A), where loss = -mean(clipped objective).

    logits (B, A) come from the current policy. actions, old_log_probs and advantages are (B,).
    clip is c. Exactly on the edge of the range, either side's gradient will do.
    """
    ### BEGIN SOLUTION
    ratio = np.exp(log_probability(logits, actions) - old_log_probs)
    flat = np.where(advantages > 0, ratio > 1 + clip, ratio < 1 - clip)
    weights = np.where(flat, 0, ratio * advantages) / -len(actions)
    return weights[:, None] * score_function(logits, actions)
    ### END SOLUTION


# %%
check(clipped_gradient)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Each row of the result is that row's score times one number. Find the ratios first.
# </details>
# <details><summary>Hint 2</summary>
#
# Compute both terms of the min, and give weight 0 to the rows where the clipped one is strictly smaller. Then remember the minus and the mean.
# </details>

# %% tags=["folded"]
# Draw the push on an action, with a slider for the clip
if ready(score_function, clipped_gradient):
    ratios = np.linspace(0.4, 1.6, 120)

    def draw_push(clip: float) -> None:
        even, first = np.zeros((len(ratios), 2)), np.zeros(len(ratios), dtype=int)
        pushes = {}
        for label, sign in (("good action, advantage +1", 1.0), ("bad action, advantage −1", -1.0)):
            slope = clipped_gradient(
                even, first, np.log(0.5 / ratios), np.full(len(ratios), sign), clip
            )
            pushes[label] = -len(ratios) * np.asarray(slope)[:, 0]
        plots.curves(
            pushes,
            x=ratios,
            xlabel="ratio of the new chance to the old",
            ylabel="push on the action's logit",
        ).set_ylim(-0.9, 0.9)
        plt.legend(loc="upper left")

    explore(draw_push, clip=[0.1, 0.2, 0.3, 0.4, 0.5])

# %% [markdown]
# **What you saw.** A good action is pushed up until its ratio reaches $1 + c$, and then left alone. A bad one is pushed down until $1 - c$. The clip is one-sided:
# an action that has moved the *wrong* way is always pushed back. That is what the min is for.
#
# ## 8.8 The PPO update
#
# Lesson 1's **rollout** was one episode. PPO's is a stream of $T$ steps from the current policy, which may span several. `Rollout` is a named tuple of six arrays, with one row a step:
# `states`, `actions`, `rewards`, `next_states`, `terminated` and `truncated`. PPO learns from one like this.
#
# **Once, before either network changes:**
#
# 1. Find the log-probability of each action taken. These are the *old* log-probabilities.
# 2. Find the advantages $\hat A_t$ by GAE. The critic's **targets** are $\hat V(s_t) + \hat A_t$.
# 3. Then standardise the advantages, over the whole rollout: subtract their mean, and divide by their `np.std` plus `1e-8`. This gives them the same spread, whatever the scale of the rewards.
#
# **Then make several passes over the rollout, called epochs.** In each, shuffle the rows and split them into small groups, the **minibatches**. For each minibatch:
#
# 4. Take one step for the actor, on the clipped loss.
# 5. Take one step for the critic, on the mean of $\tfrac12 (\hat V(s_t) - \text{target}_t)^2$.
#
# **Predict.** Suppose that you did step 1 afresh for each minibatch. What would every ratio be, and when would the clip act?
#
# **Exercise (25 minutes).** Write the update. The check's networks are tables again, and its optimisers move each entry by 0.125.
# It compares your gradients epoch by epoch.


# %% points=4
# answer: ppo_update
def ppo_update(
    actor: nn.MLP,
    critic: nn.MLP,
    actor_optimizer: nn.Adam,
    critic_optimizer: nn.Adam,
    rollout: Rollout,
    settings: PPOSettings,
    rng: np.random.Generator,
) -> None:
    """Improve both networks on one rollout, by steps 1 to 5 above. Do not change the rollout.

    Use settings.gamma, .lam, .clip, .epochs and .batch_size, which divides the rollout's length.
    Every epoch draws a new order, and uses each row exactly once. Add nothing to the two losses,
    and do not clip their gradients. To standardise, use np.std, which divides by T.
    """
    ### BEGIN SOLUTION
    states, actions, rewards, next_states, terminated, truncated = rollout
    old_log_probs = log_probability(actor(states), actions)
    values, next_values = critic(states)[:, 0], critic(next_states)[:, 0]
    raw = gae(rewards, values, next_values, terminated, truncated, settings.gamma, settings.lam)
    targets = (values + raw)[:, None]
    advantages = (raw - np.mean(raw)) / (np.std(raw) + 1e-8)
    for _ in range(settings.epochs):
        for rows in rng.permutation(len(states)).reshape(-1, settings.batch_size):
            batch = states[rows]
            logits, trace = actor.forward(batch)
            gradient = clipped_gradient(
                logits, actions[rows], old_log_probs[rows], advantages[rows], settings.clip
            )
            actor_optimizer.step(actor.backward(trace, gradient))
            predictions, trace = critic.forward(batch)
            critic_optimizer.step(critic.backward(trace, (predictions - targets[rows]) / len(rows)))
    ### END SOLUTION


# %%
check(ppo_update)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Steps 1 to 3 come before both loops, and give three arrays with an entry for each row. The critic's outputs have shape (T, 1), but `gae` wants (T,).
# </details>
# <details><summary>Hint 2</summary>
#
# `rng.permutation(T)` is a shuffled array of row numbers. Cut it into pieces, and use one piece to index the states, the actions and your three arrays alike.
# </details>
# <details><summary>Hint 3</summary>
#
# Each minibatch needs a fresh `forward` of each network. `clipped_gradient` already has its minus sign and its mean. The critic's output gradient has shape (B, 1), and needs its own division by B.
# </details>

# %% [markdown]
# Try it on one rollout from the simplest task there is. There is one state, and each episode is one step. The policy took each of two actions
# half the time, and only action 1 paid. How far does a single update go?

# %%
if ready(score_function, gae, clipped_gradient, ppo_update):
    same, pulls, over = np.ones((64, 1)), np.arange(64) % 2, np.ones(64, dtype=bool)
    one_rollout = Rollout(same, pulls, 1.0 * pulls, same, over, ~over)

    def chance_after(epochs: int, clip: float) -> float:
        nets = nn.MLP([1, 2], output_scale=0), nn.MLP([1, 1], output_scale=0)
        optimizers = [nn.Adam(net, 0.002) for net in nets]
        settings = PPOSettings(epochs=epochs, batch_size=16, clip=clip)
        ppo_update(*nets, *optimizers, one_rollout, settings, np.random.default_rng(0))
        return nn.softmax(nets[0]([1.0]))[1]

    epoch_counts = range(1, 62, 4)
    one_update = {
        label: [chance_after(epochs, c) for epochs in epoch_counts]
        for label, c in (("c = 0.2", 0.2), ("no clip", np.inf))
    }

# %% tags=["folded"]
# Draw how far one update goes
if ready(score_function, gae, clipped_gradient, ppo_update):
    plots.curves(
        one_update,
        x=epoch_counts,
        xlabel="epochs on the same rollout",
        ylabel="chance of action 1 afterwards",
        reference={"a ratio of 1.2": 0.6},
    )

# %% [markdown]
# **What you saw.** With no clip, the policy keeps growing surer on the same 64 steps. With it, the push ends at $0.5 \times 1.2 = 0.6$. Adam steps along an average of its
# recent gradients, so it coasts a little further. The clip removes an incentive; it is not a wall.
#
# Had you recomputed the old log-probabilities, every ratio would be 1 and the clip would never act. Nothing would crash, and the agent might even learn. That is why
# these checks watch what your code does, and not what it scores.
#
# ## 8.9 The whole agent
#
# All that is left is to gather the rollouts. Recall Gymnasium's two calls: `state, info = env.reset()` starts an episode, and
# `env.step(action)` returns the next state, the reward, `terminated`, `truncated` and an `info` that you can ignore.
#
# **Exercise (20 minutes).** Write the training loop. It takes the update as an argument, so it would serve any on-policy learner.


# %% points=3
# answer: train_on_policy
def train_on_policy(
    env: gymnasium.Env,
    actor: nn.MLP,
    learn: Callable[[Rollout], None],
    n_rollouts: int,
    rollout_steps: int,
    rng: np.random.Generator,
) -> list[float]:
    """Act for rollout_steps steps, then call learn(rollout). Do that n_rollouts times.

    Draw each action from the actor's current logits, with sample_action. learn changes the actor.
    Each Rollout holds only the new steps, as NumPy arrays: whole-number actions, boolean flags, and
    next_states as env.step returned them. Reset at the start, and whenever an episode terminates
    or is truncated. Otherwise an episode carries on, however long it is, even into the next rollout.
    Return the undiscounted total reward of each episode that finished, in order.
    """
    ### BEGIN SOLUTION
    totals, total = [], 0.0
    state, _ = env.reset()
    for _ in range(n_rollouts):
        steps = []
        for _ in range(rollout_steps):
            action = sample_action(actor(state), rng)
            next_state, reward, terminated, truncated, _ = env.step(action)
            steps.append((state, action, reward, next_state, terminated, truncated))
            state, total = next_state, total + reward
            if terminated or truncated:
                totals.append(total)
                (state, _), total = env.reset(), 0.0
        learn(Rollout(*map(np.array, zip(*steps))))
    return totals
    ### END SOLUTION


# %%
check(train_on_policy)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# The current state and the running total outlive a rollout, so they start outside both loops. The stored steps do not.
# </details>
# <details><summary>Hint 2</summary>
#
# Keep six lists, and add to each straight after `env.step`, before any reset. At the end of a rollout, turn each into an array and build the `Rollout`.
# </details>

# %% [markdown]
# The next cell joins your pieces together. Each network has two hidden layers of 64 units, and the learning rate falls to 0 over the run.


# %% tags=["given"]
def run_ppo(env: gymnasium.Env, settings: PPOSettings, seed: int) -> tuple[nn.MLP, list[float]]:
    """Train a new agent. Return its actor, and the total reward of each episode."""
    rng = np.random.default_rng(seed)
    env.reset(seed=seed)
    n_inputs, n_actions = network_sizes(env)
    actor = nn.MLP([n_inputs, 64, 64, n_actions], rng, output_scale=0.01)  # starts near uniform
    critic = nn.MLP([n_inputs, 64, 64, 1], rng)
    n_updates = max(1, settings.count_updates())
    optimizers = [
        nn.Adam(net, settings.learning_rate, decay_steps=n_updates) for net in (actor, critic)
    ]

    def learn(rollout: Rollout) -> None:
        ppo_update(actor, critic, *optimizers, rollout, settings, rng)

    return actor, train_on_policy(
        env, actor, learn, settings.n_rollouts, settings.rollout_steps, rng
    )


# %% [markdown]
# Do we need both the reuse and the clip? We give three agents the same small budget, 16 rollouts of 512 steps:
#
# | Agent | Gradient steps a rollout | Learning rate |
# |---|---|---|
# | PPO | 80 | 0.01 |
# | PPO with no clip | 80 | 0.003 |
# | A plain actor-critic, which uses each rollout once | 1 | 0.03 |
#
# One learning rate for all three would be unfair, since an agent that takes fewer steps needs larger ones. So we tried 0.001, 0.003, 0.01, 0.03 and 0.1 for each, on ten seeds,
# and kept the rate with the best mean over the last four rollouts. The cell below uses ten *other* seeds, so that luck in the tuning cannot flatter anyone.
#
# **Predict.** In what order will they finish? (The runs take under half a minute. If your code is slow, they use fewer seeds and say so.)

# %%
if ready(score_function, gae, clipped_gradient, ppo_update, train_on_policy):
    short = PPOSettings(n_rollouts=16, rollout_steps=512, epochs=10, batch_size=64)
    agents = {
        "PPO": short._replace(learning_rate=0.01),
        "no clip": short._replace(learning_rate=0.003, clip=np.inf),
        "one step a rollout": short._replace(learning_rate=0.03, epochs=1, batch_size=512),
    }
    checkpoints = np.arange(1, short.n_rollouts + 1) * short.rollout_steps

    def learning_curve(settings: PPOSettings, rng: np.random.Generator) -> np.ndarray:
        _, scores = run_ppo(gymnasium.make("CartPole-v1"), settings, int(rng.integers(1000)))
        # An episode's total is its length, so the running sum says when it ended.
        return np.interp(checkpoints, np.cumsum(scores), scores)

    cartpole_runs = over_seeds(
        {label: partial(learning_curve, settings) for label, settings in agents.items()},
        n_seeds=10,
        seconds=25,
        at_least=2,
    )

# %% tags=["folded"]
# Draw the learning curves and the final scores
if ready(score_function, gae, clipped_gradient, ppo_update, train_on_policy):
    final_scores = {label: runs[:, -4:].mean(axis=1) for label, runs in cartpole_runs.items()}
    _, (left, right) = plt.subplots(1, 2, figsize=(10, 3.8), layout="constrained")
    plots.curves(
        cartpole_runs,
        x=checkpoints,
        xlabel="steps of experience",
        ylabel="total reward of an episode",
        ax=left,
    ).legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3)
    plots.bars(final_scores, ylabel="mean over the last four rollouts", ax=right)

# %% [markdown]
# **What you saw.** On the right, each dot is one seed. PPO ends above 400 on average, and the other two well below it: over all ten seeds, at about half of that or less. With no clip, the agent starts as fast, but it is erratic: what it
# gains it can lose again. One step a rollout learns more slowly. PPO gets both the reuse and the steadiness.
#
# The seeds differ widely, so one run of each could have misled you, and your own numbers will depend on how your code draws at random. Nor is the clip the only way to balance a pole: some runs reach 500 without it. What the clip buys
# here is more from the same data, and fewer bad runs.
#
# Now give PPO three times the data, and otherwise the default settings. Press play to watch it take its likeliest actions.

# %%
if ready(score_function, gae, clipped_gradient, ppo_update, train_on_policy):
    longer = PPOSettings(n_rollouts=24)
    print(*(f"{name} = {value}" for name, value in longer._asdict().items()), sep="\n")
    balancer, balancer_scores = run_ppo(gymnasium.make("CartPole-v1"), longer, seed=0)
    print("The last five episodes of training scored", balancer_scores[-5:])
    watch(gymnasium.make("CartPole-v1"), lambda seen: int(balancer(seen).argmax()), cart_and_pole)

# %% [markdown]
# Like your DQN, this agent works on any task whose observation is a vector and whose actions are numbered. After `rlcourse.export()` (section 6.11),
# a script can import `run_ppo` from `my_rl.policy_search`. `PPOSettings.for_budget(100_000)` fits the rollouts to a number of steps, and
# `actor.save("actor.npz")` keeps the result. When it learns badly and you cannot see why, go to lesson 14, on debugging.
#
# ## Check your understanding
#
# **1.** Can a stochastic policy be *strictly* better than every deterministic one? Answer with a list of three, each `"yes"` or `"no"`.
#
# 1. In a finite MDP whose state the agent sees in full.
# 2. When different states give the same observation.
# 3. In rock, paper, scissors, against an opponent who learns your habits.

# %%
# answer: when_randomness_helps
when_randomness_helps = ["no", "yes", "yes"]

# %%
check(when_randomness_helps, "when_randomness_helps")

# %% [markdown]
# **2.** Which is true of policy search?
#
# - **a.** Every method of policy search follows a gradient.
# - **b.** Policy gradients always reach the best policy that the network can express.
# - **c.** The cross-entropy method is always better, as it needs no gradient.
# - **d.** There are methods with and without gradients, and neither kind wins everywhere.

# %%
# answer: kinds_of_policy_search
kinds_of_policy_search = "d"

# %%
check(kinds_of_policy_search, "kinds_of_policy_search")

# %% [markdown]
# **3.** Does the likelihood-ratio gradient of section 8.3 need each of these? Give a list of four, each `"yes"` or `"no"`.
#
# 1. A model of the dynamics.
# 2. A policy that is differentiable in its parameters.
# 3. A differentiable reward.
# 4. Episodes drawn from the current policy.

# %%
# answer: likelihood_ratio_needs
likelihood_ratio_needs = ["no", "yes", "no", "yes"]

# %%
check(likelihood_ratio_needs, "likelihood_ratio_needs")

# %% [markdown]
# **4.** Is the gradient sure to stay unbiased after each change? Give a list of four, each `"yes"` or `"no"`.
#
# 1. Credit each action only with the rewards from its own step onwards.
# 2. Subtract a fixed, badly wrong estimate of $V^\pi(s_t)$ from $G_t$.
# 3. Subtract $Q^\pi(s_t, a_t)$ from $G_t$.
# 4. Replace $G_t$ by $r_t + \gamma \hat V(s_{t+1})$, with a learnt $\hat V$.

# %%
# answer: keeps_gradient_unbiased
keeps_gradient_unbiased = ["yes", "yes", "no", "no"]

# %%
check(keeps_gradient_unbiased, "keeps_gradient_unbiased")

# %% [markdown]
# **5. In writing (3 points).** A task has one state and lasts one step. Action 1 pays 101 and action 0 pays 99. The policy takes each half the time, and $\theta$ is the
# logit of action 1. Find the mean and the variance of the one-episode gradient estimate, first with no baseline and then with $b = 100$. Explain why the mean is the same for any baseline that does not depend on the action.
# Double-click the next cell to write in it.
#
# <!-- rubric
# 1: the mean and the variance with no baseline
# 1: both with the baseline
# 1: an argument that holds for any baseline
# -->

# %% [markdown] points=3
# <!-- answer: baseline_by_hand -->
# ### BEGIN SOLUTION
# The score is $+0.5$ for action 1 and $-0.5$ for action 0. With no baseline the estimate is $50.5$ or $-49.5$, each half the time. Its mean is $0.5$ and its variance is $50^2 = 2500$.
#
# With $b = 100$ it is $1 \cdot 0.5$ or $(-1)(-0.5)$, so always $0.5$. The mean is the same and the variance is 0.
#
# A baseline changes the mean by $-b \sum_a \pi(a) \nabla \log \pi(a) = -b\, \nabla \sum_a \pi(a) = -b\, \nabla 1 = 0$. Taking $b$ out of the sum is allowed because it does not depend on the action.
# ### END SOLUTION

# %% [markdown]
# ## Challenge
#
# Here is a task with no recipe. It carries no points, and you may try it as often as you like.
#
# You deal in old vases. Each morning you are offered ten, one at a time, at 1 coin each. You can measure six things about a vase, but nobody has told you which of them matter.
# In the afternoon the same ten come up at an auction, in the same order, and you are paid for those that you bought. Many fetch nothing, many a fair profit, and a few a great deal.
#
# | | The auction |
# |---|---|
# | State | Seven numbers. The first six, each from −1 to 1, are the measurements of the vase on offer, or zeros in the afternoon. The last is the share of the day that has gone. |
# | Actions | 0 passes and 1 buys. In the afternoon neither does anything. |
# | Reward | In the morning, −1 for buying. In the afternoon, what that step's vase fetches, if it is yours. Otherwise 0. |
# | Episode | One day, which is always 20 steps: ten offers, and then ten sales. The last step terminates. |
# | Budget | 16,000 steps |
# | Score | The mean total reward of the policy that you return, in 300 new episodes. What you earn while learning does not count. |
#
# There are three levels, at scores of 0.7, 2.6 and 3.85. PPO's default settings reach only the first.
#
# **What to write.** `my_learner(env, budget, rng)` may call `env.step` at most `budget` times. It returns a **policy**: a function that takes a state and
# returns an action. PPO takes `n_rollouts * rollout_steps` steps, and `for_budget` makes that fit. So a first try has this body:
#
# ```python
# settings = PPOSettings.for_budget(budget)  # it also takes any other setting, by name
# actor, totals = run_ppo(env, settings, seed=int(rng.integers(2**31)))
# return lambda state: int(actor(state).argmax())
# ```
#
# To change a part of the agent, start from a copy of `run_ppo`. In a loop of your own, `env.steps_left` says how many steps remain. `challenge.attempt` trains your learner afresh on
# each of 8 seeds, and reports the level of the mean score. To look around first, `challenge.make_env()` gives you a market with no budget.
#
# **What is fair.** Learn only through `env.reset` and `env.step`. You may use all that the story tells you. Wrappers are welcome, and so are changes to your algorithms: make those in a
# copy with a new name, so that your graded answers stay as they are. Do not read the simulator's code or variables, and do not write the policy by hand.

# %%
from rlcourse.challenges.auction import challenge


def my_learner(env: gymnasium.Env, budget: int, rng: np.random.Generator) -> Callable:
    """Learn from at most `budget` steps in env. Return a function from a state to an action."""
    raise NotImplementedError


# %%
challenge.attempt(my_learner)

# %% [markdown]
# ## Summary
#
# - **Policy search** adjusts a policy's own parameters. A stochastic policy explores, is smooth, and can be the best there is when states look alike.
# - The **cross-entropy method** needs only each episode's total. The **policy gradient** needs a differentiable policy, and no model. Neither is sure to find the best policy.
# - **Rewards to go** and a **baseline** add no bias, and usually cut the variance. Bootstrapping from a critic can cut more, at the price of bias, and **GAE**'s $\lambda$ sets that trade.
# - **PPO** takes many steps on each rollout, and its clip removes the incentive to move far from the policy that gathered it.
#
# PPO's ratio let us learn from slightly old data. The next lesson asks what we can do when old data is all that we have.
#
# ## Further reading
#
# - Sutton and Barto, *Reinforcement Learning: An Introduction*, 2nd edition, chapter 13. The corridor is their Example 13.1.
# - CleanRL's `ppo.py` is PPO in one PyTorch file. You will recognise most of it. It adds a bonus for entropy, to keep the policy exploring, and runs several environments at once.
