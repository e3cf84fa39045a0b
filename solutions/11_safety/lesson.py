# %% [markdown]
# # 11. Safety: when the average is not enough
#
# A skipper can fish close to the shore for a small, sure catch, or go far out for a large one and risk a storm.
# Every algorithm so far would pick whatever pays more on average. But the skipper has a loan to repay, and one terrible
# week would cost her the boat.
#
# "Safe" can mean three different things, and by the end of this lesson you will be able to deliver each:
#
# - **Avoid bad outcomes.** Measure the tail of the returns with **CVaR**, and plan to make it as good as it can be.
# - **Keep to a limit.** Earn all that you can within a budget for harm, in a **constrained MDP**.
# - **Do not make things worse.** Replace a working policy only when the data shows, with **high confidence**, that the new one is no worse.
#
# *About three hours. You need the backups of lesson 2, and the idea of importance sampling from lesson 9.*

# %% tags=["given"]
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from scipy.optimize import linprog

from rlcourse import MDP, check, data, plots, ready
from rlcourse.envs import risky
from rlcourse.experiments import over_seeds
from rlcourse.widgets import explore

# %% [markdown]
# ## 11.1 Same mean, different tails
#
# Here are 10,000 weeks of earnings from each of three boats. All three have a mean of 10. The last two also have the same standard deviation.

# %%
draws = np.random.default_rng(0)
rare = np.arange(10_000) < 400  # 4% of weeks
surprise = np.where(rare, 24, -1)
boats = {
    "steady": 10 + draws.normal(size=10_000),
    "rare windfall": 10 + draws.normal(size=10_000) + surprise,
    "rare wreck": 10 + draws.normal(size=10_000) - surprise,
}

# %% tags=["folded"]
# Draw each boat's earnings
_, panels = plt.subplots(1, 3, figsize=(9, 2.8), sharex=True, sharey=True, layout="constrained")
for panel, colour, (boat, weeks) in zip(panels, plots.COLOURS, boats.items()):
    panel.hist(weeks, bins=np.arange(-20, 41), color=colour)
    panel.set(title=boat, xlabel="a week's earnings", ylabel="weeks")
    panel.label_outer()

# %% [markdown]
# Nobody would fear the windfall, so the variance is a poor measure of risk. We want to look at the bad end only, the **tail**. The
# **conditional value at risk**, $\text{CVaR}_\alpha$, is **the mean of the worst $\alpha$ share of the returns**. With $\alpha = 1$ it is the ordinary
# mean, and as $\alpha$ shrinks it approaches the worst case. Higher is better. (Many books measure losses instead, and so flip the sign and the tail.
# Here $\alpha$ is always a share, never a step size.)
#
# Of $n$ returns, the tail holds $\alpha n$. If that is not a whole number, the return at the boundary counts in part.
#
# **Predict.** Five weeks earned 3, −10, 8, 0 and 14. What is $\text{CVaR}_{0.25}$?

# %%
# answer: worst_quarter
worst_quarter = -8

# %%
check(worst_quarter, "worst_quarter")

# %% [markdown]
# In general, sort the returns so that $G_1 \le G_2 \le \dots \le G_n$, and let $k$ be $\alpha n$ rounded down. Then
#
# $$\text{CVaR}_\alpha = \frac{G_1 + \dots + G_k + (\alpha n - k)\, G_{k+1}}{\alpha n}.$$
#
# **Exercise (10 minutes).** Compute it from a sample.


# %% points=2
# answer: cvar
def cvar(returns: np.ndarray, alpha: float) -> float:
    """Return the mean of the lowest `alpha` share of the returns, splitting the one at the boundary.

    returns has shape (n,) with n >= 1, and is in no order. Do not change it. 0 < alpha <= 1.
    """
    ### BEGIN SOLUTION
    size = alpha * len(returns)
    inside = np.clip(size - np.arange(len(returns)), 0, 1)
    return inside @ np.sort(returns) / size
    ### END SOLUTION


# %%
check(cvar)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# `np.sort` returns a sorted copy. Try your plan on two extremes: a tail smaller than one return, and `alpha = 1`.
# </details>
# <details><summary>Hint 2</summary>
#
# Think of the tail as a jug that holds $\alpha n$. Go up through the returns, and pour in 1 of each, or as much as still fits.
# </details>

# %%
if ready(cvar):
    shares = np.arange(1, 101) / 100
    tails = {boat: [cvar(weeks, share) for share in shares] for boat, weeks in boats.items()}
    plots.curves(tails, x=shares, xlabel="share α", ylabel="CVaR of a week's earnings")
    glimpses = draws.choice(boats["rare wreck"], (1000, 20))
    from_twenty = np.array([cvar(weeks, 0.05) for weeks in glimpses])
    print(f"Rare wreck, CVaR at 5%, from all the weeks: {tails['rare wreck'][4]:.1f}")
    print(f"From 20 weeks at a time: {from_twenty.mean():.1f} on average,", end=" ")
    print(f"and above 0 in {np.mean(from_twenty > 0):.0%} of samples")

# %% [markdown]
# **What you saw.** The curves meet at $\alpha = 1$, and part as we look further into the tail. The windfall costs little, and the wreck stands out.
#
# But tails are hard to measure. More than four in ten samples of 20 weeks hold no wreck at all, and make that boat look safe. A small sample's CVaR
# tends to be too *hopeful*, and on average it is never too low. If we have a model, we can do without samples.
#
# ## 11.2 The whole distribution of the return
#
# Here is the skipper's world. The state is the morning's weather. Fishing inshore always pays 2. Offshore pays 6 if the day ends calm, and −6 if it ends in a storm.
# A week has five days and starts calm. There is no discount. Each arrow reads *chance: reward*.

# %%
sea = risky.fishing()
rules = {
    "always inshore": np.array([[1, 0], [1, 0]]),
    "offshore when calm": np.array([[0, 1], [1, 0]]),
    "always offshore": np.array([[0, 1], [0, 1]]),
}
plots.graph(sea)

# %% [markdown]
# **Predict.** Going offshore on calm mornings has the best mean. How often does it end the week below the sure 10 of staying inshore?
#
# A value function keeps only the mean. To keep everything, follow the chance $p_t(s, g)$ of being in state $s$ after $t$ steps **with a total of $g$ so far**.
# At first the total is 0, and $p_0(s, 0)$ is the chance of starting in $s$. In one step, each pair $(s, g)$ passes
#
# $$\begin{gathered}
# p_t(s, g)\; \pi(a \mid s)\; P(s' \mid s, a) \\
# \text{to the pair} \quad \big(s',\; g + R(s, a, s')\big),
# \end{gathered}$$
#
# for every $a$ and $s'$. Chances that arrive at the same pair add up. At the end, forget the state.
#
# **Exercise (20 minutes).** Compute the distribution. A `defaultdict(float)` is a dict in which a missing entry starts at 0.


# %% points=3
# answer: return_distribution
def return_distribution(mdp: MDP, policy: np.ndarray, horizon: int) -> dict[float, float]:
    """Return {total reward: its chance} after `horizon` >= 1 steps. Chances of 0 may be left out.

    policy[s, a] is the chance of action a in state s, and mdp.start[s] that of starting in s.
    mdp.P and mdp.R have shape (S, A, S). Rewards are whole numbers, and there is no discount.
    A terminal state leads to itself and pays 0, so it needs no special care.
    """
    ### BEGIN SOLUTION
    pairs = {(s, 0.0): chance for s, chance in enumerate(mdp.start) if chance > 0}
    for _ in range(horizon):
        later = defaultdict(float)
        for (s, total), chance in pairs.items():
            moves = policy[s, :, None] * mdp.P[s]
            for a, t in np.argwhere(moves):
                later[t, total + mdp.R[s, a, t]] += chance * moves[a, t]
        pairs = later
    by_total = defaultdict(float)
    for (_, total), chance in pairs.items():
        by_total[total] += chance
    return dict(by_total)
    ### END SOLUTION


# %%
check(return_distribution)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Keep a dict whose keys are pairs `(state, total)`. Build a new one for each step, from the old one.
# </details>
# <details><summary>Hint 2</summary>
#
# Inside a step there are three loops: over the old pairs, the actions and the next states. After every step, the chances should add up to 1.
# </details>

# %% [markdown]
# Now we need the tail of a distribution whose returns are not equally likely. The **value at risk**, $\text{VaR}_\alpha$, is where the tail ends:
# the smallest return $g$ with $\Pr(G \le g) \ge \alpha$. CVaR takes all of the chance below that, and just enough of the chance at VaR itself to make up $\alpha$:
#
# $$\begin{aligned}
# \text{CVaR}_\alpha = \frac{1}{\alpha} \Big[ & \sum_{g < \text{VaR}_\alpha} \Pr(G = g)\, g \\
# & + \big(\alpha - \Pr(G < \text{VaR}_\alpha)\big)\, \text{VaR}_\alpha \Big].
# \end{aligned}$$
#
# **Exercise (10 minutes).** Compute both.


# %% points=2
# answer: tail_risk
def tail_risk(distribution: dict[float, float], alpha: float) -> tuple[float, float]:
    """Return (VaR, CVaR) of {return: its chance}, whose keys are in no order. 0 < alpha <= 1.

    Some chances may be 0. You need not allow for rounding: the check's chances add up exactly.
    """
    ### BEGIN SOLUTION
    room, total = alpha, 0.0
    for G, chance in sorted(distribution.items()):
        total += min(chance, room) * G
        room -= chance
        if room <= 1e-12:
            break
    return G, total / alpha
    ### END SOLUTION


# %%
check(tail_risk)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# `sorted(distribution.items())` goes from the worst return to the best.
# </details>
# <details><summary>Hint 2</summary>
#
# Keep track of how much of $\alpha$ is still to be filled. The return that fills it, even exactly, is VaR.
# </details>

# %%
if ready(return_distribution, tail_risk):
    outcomes = {rule: return_distribution(sea, table, 5) for rule, table in rules.items()}
    bold = {total: chance for total, chance in outcomes["offshore when calm"].items() if chance > 0}

# %% tags=["folded"]
# Draw the worst outcomes, with a slider for α
if ready(return_distribution, tail_risk):

    def draw_tail(alpha: float) -> None:
        edge, tail_mean = tail_risk(bold, alpha)
        totals, heights = np.array(sorted(bold.items())).T
        in_tail = np.diff(np.minimum(heights.cumsum(), alpha), prepend=0)
        plt.bar(totals, heights, width=2.5, color=plots.COLOURS[5])
        plt.bar(totals, in_tail, width=2.5, color=plots.COLOURS[3], label=f"the worst {alpha:.0%}")
        plt.axvline(tail_mean, color="black", ls=":", label=f"CVaR = {tail_mean:.1f}")
        plt.gca().set(xlabel="a week's earnings", ylabel="chance")
        plt.title(f"Offshore when calm. VaR = {edge:g}")
        plt.legend(loc="upper left")

    explore(draw_tail, alpha=[0.1, 0.2, 0.3, 0.5, 0.7, 0.9])

# %% [markdown]
# **What you saw.** This rule has a mean of 16.4, yet one week in five ends below 10. Drag the slider: VaR jumps from bar to bar, and says nothing of how bad things are
# to its left. CVaR feels every loss in the tail.
#
# ## 11.3 Planning for the tail
#
# Which policy has the best CVaR? We cannot just put CVaR in place of the mean in the Bellman backup. That would take the worst share of *every day* in turn,
# which is a different aim from the worst share of *weeks*. For the rule above and $\alpha = 0.25$, it gives −7.4, although the worst quarter of weeks have a mean of 2.5. In other problems it errs on the hopeful side.
#
# Rockafellar and Uryasev (2002) give a way round. Choose a **goal** $z$, and call $\max(z - G, 0)$ the **shortfall**. Then
#
# $$\text{CVaR}_\alpha = \max_z \Big( z - \frac{1}{\alpha}\, \mathbb{E}\big[\max(z - G,\, 0)\big] \Big).$$
#
# To see why, raise $z$ a little. The first term gains at a rate of 1, and the second loses at a rate of $\Pr(G \le z)/\alpha$. They
# balance when that chance reaches $\alpha$, so the best $z$ is VaR. At that goal, the bracket is VaR minus the mean distance by which
# the tail lies below VaR. That is just the tail's mean.
#
# For a fixed goal, the expected shortfall is an ordinary mean, and we know how to plan for those. We only have to add to the state **how much we still need** (Bäuerle and Ott, 2011).
# Let $L_k(s, z)$ be the least expected shortfall from $s$, with $k$ steps left and $z$ still needed:
#
# $$L_0(s, z) = \max(z, 0), \qquad L_k(s, z) = \min_a L_k(s, z, a),$$
#
# $$L_k(s, z, a) = \sum_{s'} P(s' \mid s, a)\; L_{k-1}\big(s',\; z - R(s, a, s')\big).$$
#
# To find the best CVaR, plan like this for every goal, and keep the goal that makes the bracket largest.
#
# **Predict.** It is a calm morning, and the last day. Does a cautious skipper go offshore after a good week, or after a bad one?
#
# **Exercise (25 minutes).** Write the planner.


# %% points=4
# answer: least_shortfall
def least_shortfall(mdp: MDP, horizon: int, goal: float) -> np.ndarray:
    """Return L_horizon(s, goal, a) for every state s and first action a, shape (S, A).

    horizon >= 1, and is small. Rewards and the goal are whole numbers, of either sign.
    There is no discount. Terminal states need no special care.
    """

    ### BEGIN SOLUTION
    @cache
    def by_action(steps: int, s: int, need: float) -> np.ndarray:
        if steps == 0:
            return np.array([max(need, 0)])
        L = np.zeros(mdp.n_actions)
        for a, t in np.argwhere(mdp.P[s]):
            L[a] += mdp.P[s, a, t] * by_action(steps - 1, t, need - mdp.R[s, a, t]).min()
        return L

    return np.array([by_action(horizon, s, goal) for s in range(mdp.n_states)])
    ### END SOLUTION


# %%
check(least_shortfall)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Write the equations as a recursive function of $k$, $s$ and $z$, inside this one. It stops at $k = 0$.
# </details>
# <details><summary>Hint 2</summary>
#
# Let $z$ go below 0 on the way: a cushion can be lost again. Only at the very end is a negative need worth 0.
# </details>
# <details><summary>Hint 3</summary>
#
# Many paths reach the same $(k, s, z)$. Put `@cache` on the line above your inner function, and each is worked out only once.
# </details>

# %%
if ready(return_distribution, tail_risk, least_shortfall):
    goals = np.arange(-30, 31, 2)  # every total that a week could have
    shortfalls = np.array([np.min(least_shortfall(sea, 5, int(z))[0]) for z in goals])
    alphas = np.arange(1, 20) / 20
    frontier = {rule: [tail_risk(outcomes[rule], a)[1] for a in alphas] for rule in list(rules)[:2]}
    frontier["your plan for that α"] = [np.max(goals - shortfalls / a) for a in alphas]
    best_goal = int(goals[np.argmax(goals - shortfalls / 0.5)])
    earned = np.arange(0, 25, 4)
    last_day = np.array([least_shortfall(sea, 1, best_goal - int(g))[0] for g in earned])

# %% tags=["folded"]
# Draw each plan's CVaR, and the choice on the last day
if ready(return_distribution, tail_risk, least_shortfall):
    _, panels = plt.subplots(1, 2, figsize=(9, 3.6), layout="constrained")
    plots.curves(frontier, x=alphas, xlabel="share α", ylabel="CVaR of the week", ax=panels[0])
    panels[0].legend(loc="lower right")
    plots.curves(
        dict(zip(sea.action_names, last_day.T)),
        x=earned,
        xlabel="earned in the first four days",
        ylabel="expected shortfall (lower is better)",
        title=f"A calm last day. For α = 0.5 the goal is {best_goal}",
        ax=panels[1],
    )

# %% [markdown]
# **What you saw.** For a small $\alpha$ the best plan is to stay inshore, and for a large one it is to go out when calm. In between, your plan beats both rules. The right-hand picture shows
# how. A skipper who is close to her goal stays inshore and makes sure of it. One who is far behind goes *out*: her week is in the tail already, and there only the mean counts.
#
# So the same weather on the same day calls for different actions. A policy that is best for CVaR may need **memory** of the rewards so far.
#
# ## 11.4 A budget for harm
#
# Some harms do not belong in the reward at all. A robot must cross a floor from S to G, and each step pays −1. People work on the squares marked P. Each step taken
# from one of those has a **cost** of 1, and the safety officer sets a **budget** for the expected cost of a trip. The discount is 0.99, so on trips this short it hardly matters.

# %%
floor, crowding = risky.busy_floor()
plots.grid(floor, title="The short way is through the people")

# %% [markdown]
# **Predict.** The bottom route takes 4 steps and costs 3. The middle one takes 6 and costs 1. What should the robot do with a budget of 2?
#
# This is a **constrained MDP**: maximise the expected discounted reward, while the expected discounted cost stays within the budget. A greedy backup cannot do that, as spending here leaves less to spend elsewhere.
#
# So change the unknowns. Let $x(s, a)$ be the expected discounted number of times that the policy takes $a$ in $s$, called its **occupancy**. Both totals are linear in $x$. With $c(s, a)$ for the cost and $r(s, a) = \sum_{s'} P(s' \mid s, a)\, R(s, a, s')$,
#
# $$\begin{aligned}
# \text{maximise} \quad & \sum_{s, a} x(s, a)\, r(s, a) \\
# \text{subject to} \quad & \sum_{s, a} x(s, a)\, c(s, a) \le \text{budget}, \qquad x \ge 0, \\
# & \sum_a x(s', a) - \gamma \sum_{s, a} P(s' \mid s, a)\, x(s, a) \\
# & \qquad = \text{start}(s') \quad \text{for every } s'.
# \end{aligned}$$
#
# The last constraint is a balance of **flow**: each visit to a state is either a start or an arrival. Any $x$ that obeys it is the occupancy of the policy
# $\pi(a \mid s) = x(s, a) / \sum_{a'} x(s, a')$. A linear aim with linear constraints is called a **linear programme**, and SciPy solves those. This one is from Altman (1999).
#
# As a small example, the next cell maximises $x_0 + 3 x_1$, with $x_1 \le 0.5$ and $x_0 + x_1 = 2$:

# %%
# linprog MINIMISES its first argument times x, with A_ub @ x <= b_ub, A_eq @ x == b_eq and x >= 0.
linprog([-1, -3], A_ub=[[0, 1]], b_ub=[0.5], A_eq=[[1, 1]], b_eq=[2]).x

# %% [markdown]
# **Exercise (25 minutes).** Solve a constrained MDP.


# %% points=4
# answer: constrained_policy
def constrained_policy(mdp: MDP, costs: np.ndarray, budget: float) -> np.ndarray:
    """Return a best policy within the budget, as probabilities of shape (S, A).

    costs has shape (S, A). Reward and cost are both discounted by mdp.gamma < 1, and averaged over
    mdp.start. The budget can always be met. In a state that is never visited, any probabilities
    that add up to 1 will do. Terminal states need no special care.
    """
    ### BEGIN SOLUTION
    S, A = costs.shape
    rewards = (mdp.P * mdp.R).sum(axis=2)
    flow = np.repeat(np.eye(S), A, axis=1) - mdp.gamma * mdp.P.reshape(S * A, S).T
    found = linprog(-rewards.ravel(), [costs.ravel()], [budget], flow, mdp.start)
    x = found.x.reshape(S, A) + 1e-12
    return x / x.sum(axis=1, keepdims=True)
    ### END SOLUTION


# %%
check(constrained_policy)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# `linprog` wants the unknowns in one row. Put $x(s, a)$ at place `s * A + a`, which is the order that `ravel` and `reshape` use.
# </details>
# <details><summary>Hint 2</summary>
#
# `A_eq` has a row for each state $s'$ and a column for each pair $(s, a)$. Fill it with loops: what multiplies $x(s, a)$ in the equation of $s'$? There is an extra 1 when $s = s'$.
# </details>
# <details><summary>Hint 3</summary>
#
# To test your flow, add up the solution: it should come to $1/(1-\gamma)$. When you turn it into a policy, some rows may be all zeros.
# If `.x` is `None`, `linprog` found no solution, and its `.message` says why.
# </details>

# %%
if ready(constrained_policy):
    trips = {}
    for allowance in (0.0, 0.5, 1.0, 1.5, 2.0, 2.5, 3.0):
        route = np.maximum(constrained_policy(floor, crowding, allowance), 0)
        route = route / route.sum(axis=1, keepdims=True)  # tidy away any rounding
        walks = data.log_episodes(floor, route, 2000, np.random.default_rng(0))
        trips[allowance] = np.array(
            [np.bincount([step.state for step in walk], minlength=floor.n_states) for walk in walks]
        )

# %% tags=["folded"]
# Draw the visits to each cell, with a slider for the budget
if ready(constrained_policy):

    def draw_trips(budget: float) -> None:
        visits = trips[budget]
        spent = visits @ crowding[:, 0]
        title = f"Visits per trip. Mean steps {visits.sum(axis=1).mean():.1f}, mean cost {spent.mean():.1f}"
        title += f"\n{np.mean(spent > budget):.0%} of trips cost more than {budget:g}"
        plots.grid(floor, visits.mean(axis=0), limit=1, title=title)

    explore(draw_trips, budget=trips)

# %% [markdown]
# **What you saw.** Each square shows its mean number of visits in a trip. Drag the slider. With a budget of 0 the robot takes the top route, of 8 steps. With a budget of 2 it **tosses a coin** between the middle and the bottom, for a mean of about 5 steps. The best deterministic
# policy within that budget takes 6. So a constrained MDP may need a random policy, which an ordinary MDP never does.
#
# Now read the second line of the picture's title. With a budget of 2, about half of the trips cost 3. The constraint binds the *mean*,
# and promises nothing about any one trip. If something must never happen, give it
# a budget of 0, or take the action away.
#
# ## 11.5 How sure can you be?
#
# So far we knew the model. Now suppose that we have only samples of a policy's return, and must vouch for its mean. We want a **lower confidence bound**: a number, computed from the samples, that
# is above the true mean with a chance of at most $\delta$. The usual one for $\delta = 0.05$ is the sample mean minus 1.645 standard
# errors. It assumes that the mean is normally distributed.
#
# **Predict.** A policy earns 1 in 98% of episodes and 0 in the rest. With 20 episodes, how often is the usual bound too high?
#
# A real guarantee must allow for what the sample has not shown. So it must assume something about the unseen outcomes, or a rare and huge loss could always be hiding among them. We will assume a limited range. For $n$ independent samples between 0 and $c$, with mean $\bar x$ and variance
# $\hat\sigma^2 = \sum_i (x_i - \bar x)^2 / (n - 1)$, the **empirical Bernstein bound** (Maurer and Pontil, 2009) is
#
# $$\bar x \;-\; \sqrt{\frac{2\, \hat\sigma^2 \log(2/\delta)}{n}} \;-\; \frac{7\, c \log(2/\delta)}{3\,(n - 1)}.$$
#
# It holds for every distribution on that range and every $n \ge 2$. The first charge is for the spread that we saw, and the second for what we may have missed.
#
# Importance weights can make the range huge. So first **cap** the samples: replace any above $c$ by $c$. That can only lower the true mean, so the bound is still a lower bound.
# Choose the cap before you look at the samples.
#
# **Exercise (10 minutes).** Compute the bound.


# %% points=2
# answer: bernstein_bound
def bernstein_bound(samples: np.ndarray, cap: float, delta: float) -> float:
    """Cap the samples, and return the bound above. It may be negative: return it as it is.

    samples has shape (n,), with n >= 2 and no entry below 0. Do not change it. 0 < delta < 1.
    """
    ### BEGIN SOLUTION
    x = np.minimum(samples, cap)
    n, log = len(x), np.log(2 / delta)
    return x.mean() - np.sqrt(2 * x.var(ddof=1) * log / n) - 7 * cap * log / (3 * (n - 1))
    ### END SOLUTION


# %%
check(bernstein_bound)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# The mean and the variance are both those of the capped samples. `np.minimum` caps entry by entry.
# </details>
# <details><summary>Hint 2</summary>
#
# `np.log` is the natural logarithm. `np.var` divides by $n$ unless you set `ddof`.
# </details>

# %%
if ready(bernstein_bound):
    sample_sizes = [20, 50, 100, 300, 1000, 3000]

    def both_bounds(rng: np.random.Generator) -> list:
        batches = [1.0 * (rng.random(n) < 0.98) for n in sample_sizes]
        means = np.array([x.mean() for x in batches])
        errors = np.sqrt(means * (1 - means) / np.subtract(sample_sizes, 1))  # for 0s and 1s
        return [
            means - 1.645 * errors,
            [bernstein_bound(x, 1.0, 0.05) for x in batches],
        ]

    repeats = over_seeds({"bounds": both_bounds}, n_seeds=1000)["bounds"]

# %% tags=["folded"]
# Draw the two bounds, and how often each is too high
if ready(bernstein_bound):
    lower = {"usual": repeats[:, 0], "Bernstein": repeats[:, 1]}
    too_high = {label: (bound > 0.98).mean(axis=0) for label, bound in lower.items()}
    _, panels = plt.subplots(1, 2, figsize=(9, 3.6), layout="constrained")
    looks = dict(x=sample_sizes, log="x", xlabel="episodes")
    plots.curves(
        too_high,
        ylabel="share of 1,000 tries too high",
        reference={"δ": 0.05},
        ax=panels[0],
        **looks,
    )
    plots.curves(lower, ylabel="the bound", reference={"true mean": 0.98}, ax=panels[1], **looks)
    for panel in panels:
        panel.set_xticks(sample_sizes, sample_sizes)

# %% [markdown]
# **What you saw.** The left picture shows how often each bound is too high, and the right where it lies. With 20 episodes, two tries in three hold no failure at all. Their standard error is 0, so the usual "95%" bound says 1, and is wrong. Even with 3,000 episodes it is wrong more often than it claims.
# Your bound was never too high. It pays for that by being far too low when the sample is small.
#
# ## 11.6 Improving with confidence
#
# We have a log of a policy that works, and whose value is the **baseline**. Here that word means the standard to beat, and not the
# baseline of lesson 8. We would like to do better, and must not do worse. The way out is to let the method answer **"I cannot tell"**:
#
# 1. Split the log in two.
# 2. From the first half, learn $k$ candidate policies, in any way at all.
# 3. For each candidate, turn every episode of the second half into an unbiased estimate of its value, by importance sampling. Compute the lower bound of those, with $\delta / k$ in place of $\delta$.
# 4. Take the candidate with the highest bound. Deploy it if that bound is at least the baseline. Otherwise return `None`, and keep the old policy.
#
# A candidate was chosen because it looked good on the first half, so only the second can test it fairly. And each of the $k$ bounds could fail, so they share $\delta$ between them.
# The result is a guarantee: **the chance of deploying a policy that is worse than the baseline is at most $\delta$**, however bad the learner in step 2 may be.
#
# **Exercise (20 minutes).** Write the whole method. The learner and the importance sampling are handed to you as functions.


# %% points=4
# answer: safe_improvement
def safe_improvement(
    episodes: Sequence,
    propose: Callable[[Sequence], list],
    score: Callable[[Any, Sequence], np.ndarray],
    baseline: float,
    cap: float,
    delta: float,
) -> tuple[Any, float]:
    """Return (policy, bound): the candidate to deploy or None, and the highest bound either way.

    Of the n >= 4 episodes, the first n // 2 are for proposing and all the rest are for testing.
    propose(some_episodes) returns a list of one or more candidates.
    score(candidate, some_episodes) returns an array with one estimate, at least 0, for each episode.
    """
    ### BEGIN SOLUTION
    half = len(episodes) // 2
    candidates = propose(episodes[:half])
    share = delta / len(candidates)
    bounds = [bernstein_bound(score(one, episodes[half:]), cap, share) for one in candidates]
    best = np.argmax(bounds)
    return candidates[best] if bounds[best] >= baseline else None, bounds[best]
    ### END SOLUTION


# %%
check(safe_improvement)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# You never look inside an episode or a candidate. Slice the episodes, and pass things on. (In the check, episodes are just numbers and candidates are letters. Its `terms` hold each candidate's score on each episode.)
# </details>
# <details><summary>Hint 2</summary>
#
# Call `propose` once, and `score` and your `bernstein_bound` once for each candidate. Bounds can be negative, so do not start a search for the best at 0.
# </details>

# %% [markdown]
# A clinic has five treatments. It gives the standard one, which cures 70%, to six patients in ten, and tries each of the others on one in ten. One of those cures 90%, and three cure only 50%. Its
# baseline is thus 66%. Our learner finds the treatment that looks best, and proposes moving either halfway or all the way to it.
#
# **Predict.** With 20 patients, how often does simply trusting the learner make things worse? And how many patients will your method need before it says yes?

# %%
cure_rates, habit = np.array([0.7, 0.9, 0.5, 0.5, 0.5]), np.array([0.6, 0.1, 0.1, 0.1, 0.1])
usual_rate = habit @ cure_rates


def clinic_log(n_patients: int, rng: np.random.Generator) -> np.ndarray:
    """One row for each patient: the treatment, and 1 for a cure."""
    treatments = rng.choice(5, n_patients, p=habit)
    return np.column_stack([treatments, rng.random(n_patients) < cure_rates[treatments]])


def favour_the_leader(patients: np.ndarray) -> list[np.ndarray]:
    treatments, cured = np.transpose(patients)
    tries = np.bincount(treatments, minlength=5)
    leader = np.eye(5)[np.argmax(np.bincount(treatments, cured, 5) / np.maximum(tries, 1))]
    return [(habit + leader) / 2, leader]


def weighted_cures(candidate: np.ndarray, patients: np.ndarray) -> np.ndarray:
    treatments, cured = np.transpose(patients)
    return cured * (candidate / habit)[treatments]


# %%
if ready(bernstein_bound, safe_improvement):
    clinic_sizes = [20, 60, 200, 600, 2000, 6000, 20_000]

    def gains(rng: np.random.Generator) -> np.ndarray:
        deployed = []
        for n in clinic_sizes:
            patients = clinic_log(n, rng)
            tested, _ = safe_improvement(
                patients, favour_the_leader, weighted_cures, usual_rate, 10.0, 0.05
            )
            deployed.append([favour_the_leader(patients)[1], habit if tested is None else tested])
        return np.array(deployed) @ cure_rates - usual_rate

    gained = over_seeds({"clinic": gains}, n_seeds=200)["clinic"]

# %% tags=["folded"]
# Draw how often each method makes things worse or better
if ready(bernstein_bound, safe_improvement):
    _, panels = plt.subplots(1, 2, figsize=(9, 3.6), layout="constrained")
    for panel, title, happened in zip(
        panels, ["Made things worse", "Made things better"], [gained < -1e-9, gained > 1e-9]
    ):
        plots.curves(
            dict(zip(["trust the learner", "your safe method"], happened.mean(axis=0).T)),
            x=clinic_sizes,
            log="x",
            xlabel="patients in the log",
            ylabel="share of 200 logs",
            title=title,
            reference={"δ": 0.05} if panel is panels[0] else None,
            ax=panel,
        ).set_xticks(clinic_sizes[::2], clinic_sizes[::2])

# %% [markdown]
# **What you saw.** With 20 patients, trusting the learner makes things worse nearly one time in five. Your method never did, at any size. The price is on the right: it needs several thousand patients to approve what the learner had
# nearly always found with a few hundred.
#
# That gain was large, from 66% to 90%. Real gains are smaller. In lesson 9's sepsis benchmark (which is no guide to real treatment), a proposal raised survival from 78.2% to 79.7%. Suppose that we could even *try* it on patients,
# so that no importance weights were needed. How many would it take to vouch for it?

# %%
if ready(bernstein_bound):
    icu = data.sepsis()
    old_rate = icu.survival(icu.clinicians)
    new_rate = icu.survival(0.8 * icu.clinicians + 0.2 * icu.best)
    trial_sizes = [300, 1000, 3000, 10_000, 30_000]

    def run_trials(rng: np.random.Generator) -> list:
        return [bernstein_bound(1.0 * (rng.random(n) < new_rate), 1.0, 0.05) for n in trial_sizes]

    vouched = over_seeds({"your bound, 100 trials": run_trials}, n_seeds=100)

# %% tags=["folded"]
# Draw the bound against the size of the trial
if ready(bernstein_bound):
    plots.curves(
        vouched,
        x=trial_sizes,
        log="x",
        xlabel="patients in the trial",
        ylabel="survival",
        reference={"the proposal, exactly": new_rate, "the clinicians": old_rate},
    ).set_xticks(trial_sizes, trial_sizes)

# %% [markdown]
# **What you saw.** The bound seldom clears the clinicians with 3,000 patients, and mostly does with 10,000. An even chance takes about 6,000. Halve the gain, and you need about four times as many. Often the honest answer is that the data cannot tell.
#
# Remember also what the guarantee assumes: independent episodes, a known baseline, a world that stays the same, and scores that are unbiased and never negative. With lesson 9's hidden confounder the scores are biased, and enough data can
# approve a harmful policy with great confidence. Nor may you run the test again and again until it passes: each try spends another $\delta$.
#
# ## Check your understanding
#
# **1.** A policy's worst outcome has a chance of 1%. That outcome becomes ten times as bad, and nothing else changes. What moves, at $\alpha = 0.05$? Answer with a letter in quotes.
#
# - **a.** Both VaR and CVaR.
# - **b.** CVaR only.
# - **c.** VaR only.
# - **d.** Neither.

# %%
# answer: what_var_misses
what_var_misses = "b"

# %%
check(what_var_misses, "what_var_misses")

# %% [markdown]
# **2.** Call a policy *plain* if it is deterministic and looks only at the state and the time. In a finite MDP, is there always a plain policy that is best for each aim? Answer with a list of three, each `"yes"` or `"no"`.
#
# 1. The highest mean return.
# 2. The highest CVaR of the return.
# 3. The highest mean return within a budget for the mean cost.

# %%
# answer: plain_policy_is_enough
plain_policy_is_enough = ["yes", "no", "no"]

# %%
check(plain_policy_is_enough, "plain_policy_is_enough")

# %% [markdown]
# **3.** You test 20 candidates, and the chance of deploying a bad one must be at most 0.05. What $\delta$ does the method above give to each bound?

# %%
# answer: share_of_delta
share_of_delta = 0.0025

# %%
check(share_of_delta, "share_of_delta")

# %% [markdown]
# **4.** What does `safe_improvement` promise, with $\delta = 0.05$?
#
# - **a.** A deployed policy beats the baseline in 95% of its episodes.
# - **b.** It finds a better policy on 95% of logs.
# - **c.** On at most 5% of logs does it deploy a policy whose value is below the baseline.
# - **d.** Of the policies that it deploys, at most 5% have a value below the baseline.

# %%
# answer: what_the_test_promises
what_the_test_promises = "c"

# %%
check(what_the_test_promises, "what_the_test_promises")

# %% [markdown]
# **5. In writing (3 points).** Prove the guarantee of `safe_improvement`, taking the Bernstein bound as given. Then say which step of your proof fails if `propose` is shown the whole log. Double-click the next cell to write in it.
#
# <!-- rubric
# 1: why each bound is valid, capping included
# 1: combining the $k$ bounds and linking them to what is deployed
# 1: the step that fails
# -->

# %% [markdown] points=3
# <!-- answer: safe_improvement_proof -->
# ### BEGIN SOLUTION
# Fix the first half, and with it the candidates. The second half is independent of it, so a candidate's scores are independent samples whose mean is its true value. Capping can only lower that mean.
# So each bound is above its candidate's value with a chance of at most $\delta / k$.
#
# The chance that at least one of the $k$ is too high is at most the sum, $\delta$. If none is, a deployed policy has value $\ge$ bound $\ge$ baseline. This holds for every first half, so it holds overall.
#
# If `propose` sees the whole log, the candidates depend on the test episodes. Their scores are then no longer independent and unbiased: a candidate may have been chosen for its luck on those very episodes.
# ### END SOLUTION

# %% [markdown]
# ## Summary
#
# - **CVaR** is the mean of the worst $\alpha$ share of returns. Unlike the variance it ignores windfalls, and unlike VaR it feels how bad the tail is. Small samples flatter it.
# - To plan for CVaR, add to the state how much is still needed, and minimise the expected **shortfall**. The best policy may need memory.
# - A **constrained MDP** is a linear programme in the occupancies. The best policy may be random, and the budget binds only the mean.
# - A **confidence bound** that holds at every sample size must assume something about unseen outcomes, such as a limited range. Proving a small gain takes much data.
# - **Safe improvement** learns on one half of a log, tests on the other, and may answer "I cannot tell".
#
# That completes the three real-life challenges of lesson 0. The next two lessons turn to ideas behind today's game programs and language models.
#
# ## Further reading
#
# - Rockafellar and Uryasev (2002), *Conditional value-at-risk for general loss distributions*.
# - Bäuerle and Ott (2011), *Markov decision processes with average-value-at-risk criteria*. That is another name for CVaR.
# - Altman (1999), *Constrained Markov Decision Processes*, chapter 3.
# - Maurer and Pontil (2009), *Empirical Bernstein bounds and sample variance penalization*.
# - Thomas, Theocharous and Ghavamzadeh (2015), *High-confidence off-policy evaluation*: lower bounds from importance-weighted returns.
