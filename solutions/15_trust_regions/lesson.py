# %% [markdown]
# # 15. Trust regions: how far should a policy move?
#
# Lesson 8's robot is back in its corridor. It chooses right one time in five, and its experience says, correctly, that it should choose right more often.
# How much more? If it changes a little, it will need many more trips to learn. If it goes all the way, and always chooses right, it will never reach the goal again.
#
# A gradient gives a direction, but no distance. In supervised learning, a step that is too long is soon mended, because the data stays the same.
# Here a spoilt policy gathers the next data, and may never recover. This lesson works out how far it is safe to go. You will be able to
#
# - say **exactly** how much better one policy is than another, and what goes wrong when we estimate that from old data;
# - prove a **bound** under which no update makes the policy worse, and see why nobody obeys it;
# - explain why a plain gradient can stall, and why the **natural gradient** does not stall there;
# - write **trust region policy optimisation** (TRPO) from end to end, and see PPO as its cheap version.
#
# *About three and a half hours. You need the policy gradient and PPO, from lesson 8. Run each cell with Shift+Enter. After each
# exercise, a check tells you how you did.*

# %% tags=["given"]
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import gymnasium
import matplotlib.pyplot as plt
import numpy as np

from rlcourse import MDP, check, nn, plots, ready, truth
from rlcourse.envs import short_corridor
from rlcourse.envs.river import river_swim
from rlcourse.experiments import over_seeds
from rlcourse.widgets import explore

_ = nn.one_thread()  # small matrices are faster on one thread

# %% [markdown]
# ## 15.1 How much better is the new policy?
#
# Each arrow below reads *chance: reward*. In the middle square the controls are swapped, and every step costs 1. The robot cannot tell the squares apart, so its policy is one number: the chance $p$ of choosing right.
# We discount with $\gamma = 0.9$, so a robot that never arrives gets $-10$. Write $J(\pi)$ for a policy's expected return from the start.

# %%
corridor = short_corridor.mdp().replace(gamma=0.9)
plots.graph(corridor)


# %%
def coin(p: float) -> np.ndarray:
    """The policy that chooses right with chance p in every square, shape (S, A)."""
    return np.tile([1 - p, p], (4, 1))


def true_return(mdp: MDP, policy: np.ndarray) -> float:
    return mdp.start @ truth.policy_values(mdp, policy)


new_chances = np.linspace(0, 1, 21)
corridor_returns = np.array([true_return(corridor, coin(p)) for p in new_chances])

# %% tags=["folded"]
# Draw the return against p
plots.curves(
    {"J": corridor_returns},
    x=new_chances,
    xlabel="chance p of choosing right",
    ylabel="expected return from the start",
    reference={"the old policy, p = 0.2": true_return(corridor, coin(0.2))},
)

# %% [markdown]
# Call the old policy $\pi$ and a new one $\pi'$. We want $J(\pi') - J(\pi)$, in terms of things that a learner could measure. We need two.
#
# The **advantage** $A^\pi(s, a) = Q^\pi(s, a) - V^\pi(s)$ is what you gain by taking $a$ once, and following $\pi$ afterwards.
#
# The **discounted visits** $d^\pi(s)$ are the share of its time that $\pi$ spends in $s$, when step $t$ counts for $\gamma^t$:
#
# $$d^\pi(s) = (1 - \gamma) \sum_{t=0}^{\infty} \gamma^t \Pr(s_t = s).$$
#
# The factor $1 - \gamma$ makes the shares add up to 1. (An agent that reaches a terminal state stays there, so that state has its share too.)
#
# **The performance-difference lemma.** For any two policies, and $\gamma < 1$,
#
# $$J(\pi') - J(\pi) = \frac{1}{1 - \gamma} \sum_s d^{\pi'}(s)\, \bar A(s),$$
#
# where $\bar A(s) = \sum_a \pi'(a \mid s)\, A^\pi(s, a)$ is the mean advantage of the new policy's choices in $s$. In words: go where the **new** policy goes, do what it does, and add up the **old** policy's advantages.
#
# *Proof.* Let $\pi'$ play for ever. Given $s_t$ and $a_t$, the mean of $r_t + \gamma V^\pi(s_{t+1})$ is $Q^\pi(s_t, a_t)$, whoever chose the action. So
#
# $$\begin{aligned}
# &\mathbb{E} \sum_t \gamma^t A^\pi(s_t, a_t) \\
# &\quad = \mathbb{E} \sum_t \gamma^t \big(r_t + \gamma V^\pi(s_{t+1}) - V^\pi(s_t)\big) \\
# &\quad = \mathbb{E} \sum_t \gamma^t r_t \; - \; \mathbb{E}\, V^\pi(s_0) \\
# &\quad = J(\pi') - J(\pi).
# \end{aligned}$$
#
# The values cancel because step $t$ adds $\gamma^{t+1} V^\pi(s_{t+1})$, and step $t + 1$ takes it away. Only the first is left, since $\gamma^t V^\pi(s_t)$ tends to 0.
# Now gather the terms of the first line by state. State $s$ contributes $\bar A(s)$ with the total weight $\sum_t \gamma^t \Pr(s_t = s)$, which is $d^{\pi'}(s) / (1 - \gamma)$. $\blacksquare$
#
# **Predict.** The proof never assumed that $\pi'$ is near $\pi$. Will the lemma hold even for $p = 1$, which never reaches the goal?
#
# **Exercise (20 minutes).** Compute both ingredients from the model. Recall that `mdp.P[s, a, s2]` and `mdp.R[s, a, s2]` are the chance and the reward of a step,
# `mdp.start` has the chance of starting in each state, and `mdp.gamma` is $\gamma$. You may solve linear equations, or iterate until nothing changes.


# %% points=3
# answer: visits_and_advantages
def visits_and_advantages(mdp: MDP, policy: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return (d, A): the policy's discounted visits, shape (S,), and advantages, shape (S, A).

    policy[s, a] is the chance of action a in state s, and mdp.gamma is at most 0.95. Be right to
    six digits or so. Terminal states need no special care: mdp.P keeps the agent there, for no
    reward. Do not use rlcourse.truth, against which we shall test the lemma.
    """
    ### BEGIN SOLUTION
    moves = (policy[:, :, None] * mdp.P).sum(axis=1)
    # future[s, s2] is the discounted count of visits to s2, starting from s.
    future = np.linalg.inv(np.eye(mdp.n_states) - mdp.gamma * moves)
    payoffs = np.einsum("sat,sat->sa", mdp.P, mdp.R)
    values = future @ np.vecdot(policy, payoffs)
    visits = (1 - mdp.gamma) * mdp.start @ future
    return visits, payoffs + mdp.gamma * mdp.P @ values - values[:, None]
    ### END SOLUTION


# %%
check(visits_and_advantages)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Both parts need the (S, S) matrix of chances that the policy moves from one state to another. Values look ahead along it, and visits are carried forward by it, so one of them uses its transpose.
# </details>
# <details><summary>Hint 2</summary>
#
# Split the sum for $d^\pi$ into its first term and the rest. A visit is either the start, with weight $1 - \gamma$, or one step on from another visit, with weight $\gamma$. That is a linear equation, much like Bellman's.
# </details>


# %%
def gain_along(visits: np.ndarray, policy: np.ndarray, A: np.ndarray, gamma: float) -> float:
    """The right side of the lemma, with these visits, this new policy and these advantages."""
    return np.einsum("s,sa,sa", visits, policy, A) / (1 - gamma)


if ready(visits_and_advantages):
    old_visits, old_advantages = visits_and_advantages(corridor, coin(0.2))
    new_visits = [visits_and_advantages(corridor, coin(p))[0] for p in new_chances]
    true_gains = corridor_returns - true_return(corridor, coin(0.2))
    by_lemma = [
        gain_along(d, coin(p), old_advantages, 0.9) for d, p in zip(new_visits, new_chances)
    ]
    plots.curves({"the truth": true_gains}, x=new_chances, xlabel="new p", ylabel="gain in J")
    plt.scatter(new_chances, by_lemma, color=plots.COLOURS[1], label="the lemma")
    plt.legend()
    print(f"The largest difference is {abs(true_gains - by_lemma).max():.0e}.")

# %% [markdown]
# **What you saw.** The dots lie on the curve, however far the new policy is from the old. The lemma is exact, and not an approximation.
#
# It also explains lesson 2's policy iteration. A greedy policy has $\bar A(s) \ge 0$ in *every* state, so the sum cannot be negative, wherever that policy goes.
# Our robot cannot be greedy in every square, since one $p$ must serve them all. Nor, in general, can a network. Some states gain and others lose, and then it matters which are visited.
#
# ## 15.2 The surrogate
#
# The lemma has a catch. It needs the visits of the new policy, which we have not run yet. So use the visits of the old one, and hope
# that they are similar. The result is called the **surrogate**, as it stands in for the true gain. Unlike a loss, this $L$ is to be made large:
#
# $$L(\pi') = \frac{1}{1 - \gamma} \sum_s d^{\pi}(s)\, \bar A(s).$$
#
# **Predict.** The robot's old policy is $p = 0.2$. Which new $p$ has the highest surrogate? Answer with a letter in quotes.
#
# - **a.** About 0.6, where $J$ is highest.
# - **b.** A little above 0.2.
# - **c.** 1.

# %%
# answer: surrogate_favourite
surrogate_favourite = "c"

# %%
check(surrogate_favourite, "surrogate_favourite")

# %%
if ready(visits_and_advantages):
    surrogates = np.array(
        [gain_along(old_visits, coin(p), old_advantages, 0.9) for p in new_chances]
    )

# %% tags=["folded"]
# Draw the surrogate and the visits, with a slider for the new p
if ready(visits_and_advantages):

    def draw_shift(new_p: float) -> None:
        _, (left, right) = plt.subplots(1, 2, figsize=(9, 3.4), layout="constrained")
        gains = {"the truth": true_gains, "the surrogate": surrogates}
        plots.curves(gains, x=new_chances, xlabel="new p", ylabel="gain in J", ax=left)
        left.axvline(new_p, color="grey", linestyle=":")
        shifted = new_visits[list(new_chances).index(new_p)]
        right.bar(np.arange(4) - 0.2, old_visits, 0.4, label="old policy")
        right.bar(np.arange(4) + 0.2, shifted, 0.4, label="new policy")
        right.set_xticks(range(4), corridor.state_names)
        right.set(ylabel="discounted visits", ylim=(0, 1.05))
        right.legend()

    explore(draw_shift, new_p=new_chances, start={"new_p": new_chances[19]})

# %% [markdown]
# **What you saw.** The surrogate promises most at $p = 1$, where the truth is a loss. Drag the slider to see why. The old robot spends far more time at the start, where right is a good idea, than in the swapped square, where it is a bad one.
# A robot that nearly always chooses right spends twice as long in the swapped square, and hardly sees the last one. The surrogate ignores this **shift in the states**.
#
# But near $p = 0.2$ the two curves agree, in height and in slope. That is always so. The error is the sum of $(d^{\pi'} - d^\pi)\, \bar A / (1 - \gamma)$, and *both* factors are 0 at $\pi' = \pi$ and grow smoothly from there.
# So **at the old policy, the surrogate's gradient is the policy gradient**.
#
# ### From samples
#
# The surrogate's merit is that old data can estimate it. The states already come from $\pi$. So do the actions, and we correct for that by the ratio $\rho = \pi'(a \mid s) / \pi(a \mid s)$, because
# $\bar A(s) = \sum_a \pi(a \mid s)\, \rho\, A^\pi(s, a)$. With a batch of $B$ steps, and estimates $\hat A_i$ of their advantages,
#
# $$\hat L = \frac1B \sum_i \rho_i\, \hat A_i.$$
#
# This drops the constant $1 / (1 - \gamma)$, which will not matter. Like most implementations, it also counts late steps as much as early ones, which is a bias.
#
# As in lesson 8, a network called the **actor** gives each action a number $z_a$, its **logit**, and the policy is their softmax. So $\log \pi'(a) = z_a - \log \sum_{a'} e^{z_{a'}}$. The next cell gives you two helpers,
# and `nn.softmax(logits)` turns each row of logits into chances.


# %% tags=["given"]
def log_probability(logits: np.ndarray, actions: np.ndarray) -> np.ndarray:
    """Return the log of the chance of each row's action, shape (B,), from logits (B, A)."""
    return nn.log_softmax(logits)[np.arange(len(actions)), actions]


def sample_action(logits: np.ndarray, rng: np.random.Generator) -> int:
    """Draw one action from the softmax of logits (A,)."""
    # A quick way to do it: add Gumbel noise to each logit, and take the largest.
    return int((logits + rng.gumbel(size=len(logits))).argmax())


# %% [markdown]
# **Predict.** With plenty of old data, will $\hat L$ come to follow the truth?
#
# **Exercise (15 minutes).** Compute $\hat L$, and work out its gradient with respect to the new policy's logits.


# %% points=2
# answer: sampled_surrogate
def sampled_surrogate(
    logits: np.ndarray, actions: np.ndarray, old_log_probs: np.ndarray, advantages: np.ndarray
) -> tuple[float, np.ndarray]:
    """Return (value, gradient): the surrogate, and its gradient at the logits, shape (B, A).

    logits (B, A) come from the new policy, and may be large. actions, old_log_probs and advantages
    are (B,). old_log_probs[i] is the log of the chance that the old policy gave to actions[i].
    The surrogate is a gain, not a loss: its gradient points uphill.
    """
    ### BEGIN SOLUTION
    terms = advantages * np.exp(log_probability(logits, actions) - old_log_probs)
    scores = np.eye(logits.shape[1])[actions] - nn.softmax(logits)
    return terms.mean(), terms[:, None] * scores / len(terms)
    ### END SOLUTION


# %%
check(sampled_surrogate)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# A ratio is the exponential of a difference of logs. Only the new log depends on the logits, so $\nabla \rho = \rho\, \nabla \log \pi'$.
# </details>
# <details><summary>Hint 2</summary>
#
# Differentiate $\log \pi'(a)$, above, with respect to one logit. The first term matters only for the action that was taken, and the second gives a chance. Each row of your gradient should add up to 0.
# </details>

# %%
if ready(visits_and_advantages, sampled_surrogate):

    def estimate_surrogates(rng: np.random.Generator) -> list[float]:
        squares = rng.choice(4, 2000, p=old_visits / np.sum(old_visits))
        moves = (rng.random(2000) < 0.2).astype(int)
        batch = moves, np.log([0.8, 0.2])[moves], old_advantages[squares, moves]
        tables = (np.log(coin(p)[squares]) for p in new_chances[1:-1])
        return [sampled_surrogate(logits, *batch)[0] / (1 - 0.9) for logits in tables]

    estimates = over_seeds({"from 2,000 old steps, 20 seeds": estimate_surrogates}, n_seeds=20)

# %% tags=["folded"]
# Draw the sampled surrogate and the exact one
if ready(visits_and_advantages, sampled_surrogate):
    plots.curves(
        estimates | {"the exact surrogate": surrogates[1:-1], "the truth": true_gains[1:-1]},
        x=new_chances[1:-1],
        xlabel="new p",
        ylabel="gain in J",
    )

# %% [markdown]
# **What you saw.** The samples follow the surrogate, and not the truth. More data would narrow the band, but would not bend the line. To be safe, we have to stay near the old policy.
#
# ## 15.3 A bound that never lets the policy get worse
#
# How near? Measure the distance between two policies by the most probability that has moved in any one state:
#
# $$D = \max_s \tfrac12 \sum_a \big|\pi'(a \mid s) - \pi(a \mid s)\big|.$$
#
# This is called the **total variation** distance. In the corridor it is just the change in $p$. It limits both factors of the surrogate's error.
#
# **The visits shift little.** Run both policies side by side, on the same random numbers. In any one state, we can arrange that they choose the same action with chance at least $1 - D$. So by step $t$ they have parted with chance at most $tD$.
# Each bit of probability that has moved is missing from one state and extra in another, so the chances of the states at step $t$ differ by at most $2tD$ in all. Weight the steps by $(1 - \gamma) \gamma^t$, and use $\sum_t t \gamma^t = \gamma / (1 - \gamma)^2$:
#
# $$\sum_s \big|d^{\pi'}(s) - d^\pi(s)\big| \le \frac{2 \gamma D}{1 - \gamma}.$$
#
# **The mean advantages are small.** If $A_{\max}$ is the largest $|A^\pi(s, a)|$, then $|\bar A(s)| \le 2 D A_{\max}$ in every state.
#
# Together they give the **monotonic improvement bound**:
#
# $$J(\pi') - J(\pi) \;\ge\; L(\pi') - \frac{4 \gamma A_{\max}}{(1 - \gamma)^2}\, D^2.$$
#
# "Monotonic" means that if each update maximises the right side, then $J$ never falls.
#
# **In writing (4 points).** Finish the proof. You may use the performance-difference lemma, and the limit on the shift in visits.
#
# 1. Show that $\sum_a \pi(a \mid s)\, A^\pi(s, a) = 0$, and from it that $|\bar A(s)| \le 2 D A_{\max}$.
# 2. Derive the bound.
# 3. Show that a policy that maximises the bound's right side, among a set of policies that includes $\pi$, is at least as good as $\pi$.
#
# Double-click the next cell to write in it.
#
# <!-- rubric
# 1: showing that the old policy's advantages average 0
# 1: the limit on the mean advantage
# 1: writing the surrogate's error as one sum over states, and bounding it with the right constant
# 1: the last part, by comparing with the choice of the old policy
# -->

# %% [markdown] points=4
# <!-- answer: monotonic_bound_proof -->
# ### BEGIN SOLUTION
# **1.** Since $V^\pi(s) = \sum_a \pi(a \mid s)\, Q^\pi(s, a)$ and the chances add up to 1, $\sum_a \pi(a \mid s)\, A^\pi(s, a) = V^\pi(s) - V^\pi(s) = 0$. Subtract this zero from $\bar A(s)$:
#
# $$\begin{aligned}
# |\bar A(s)| &= \Big|\sum_a \big(\pi'(a \mid s) - \pi(a \mid s)\big) A^\pi(s, a)\Big| \\
# &\le 2 D A_{\max},
# \end{aligned}$$
#
# by the triangle inequality, as the sizes of the differences add up to at most $2D$.
#
# **2.** By the lemma, the true gain and the surrogate differ only in their visits. So
#
# $$\begin{aligned}
# &\big|J(\pi') - J(\pi) - L(\pi')\big| \\
# &\quad \le \frac{1}{1 - \gamma} \sum_s \big|d^{\pi'}(s) - d^\pi(s)\big|\, |\bar A(s)| \\
# &\quad \le \frac{1}{1 - \gamma} \cdot \frac{2 \gamma D}{1 - \gamma} \cdot 2 D A_{\max}.
# \end{aligned}$$
#
# That is $4 \gamma A_{\max} D^2 / (1 - \gamma)^2$, and the true gain is at most this far below the surrogate.
#
# **3.** For the choice $\pi' = \pi$, the distance is 0, and by part 1 so is the surrogate. The right side is then 0, so its maximum over the set is at least 0. The true gain of the maximiser is at least that maximum, so $J(\pi') \ge J(\pi)$.
# ### END SOLUTION

# %% [markdown]
# **Predict.** The best move is from $p = 0.2$ to about 0.6. How far will the bound let the robot go in one update: about 0.3, 0.03 or 0.003?

# %%
if ready(visits_and_advantages):

    def slope_and_penalty(p: float) -> tuple[float, float]:
        """If p rises by D, the bound is slope * D - penalty * D ** 2."""
        d, A = visits_and_advantages(corridor, coin(p))
        slope = gain_along(d, coin(1), A, 0.9) - gain_along(d, coin(0), A, 0.9)
        return slope, 4 * 0.9 * np.abs(A).max() / 0.1**2

    cautious = [0.2]
    for _ in range(400):
        slope, penalty = slope_and_penalty(cautious[-1])
        cautious.append(cautious[-1] + slope / (2 * penalty))  # the top of the parabola
    cautious_returns = [true_return(corridor, coin(p)) for p in cautious[::10]]

# %% tags=["folded"]
# Draw the bound, and the progress that it allows
if ready(visits_and_advantages):
    shifts = np.linspace(-0.005, 0.015, 41)
    slope, penalty = slope_and_penalty(0.2)
    near = {
        "the truth": [true_return(corridor, coin(0.2 + D)) - cautious_returns[0] for D in shifts],
        "the bound": slope * shifts - penalty * shifts**2,
    }
    _, (left, right) = plt.subplots(1, 2, figsize=(9, 3.4), layout="constrained")
    plots.curves(near, x=0.2 + shifts, xlabel="new p", ylabel="gain in J", ax=left)
    left.locator_params(axis="x", nbins=5)
    plots.curves(
        {"maximising the bound": cautious_returns},
        x=range(0, 401, 10),
        xlabel="updates",
        ylabel="J",
        reference={"the best p": corridor_returns.max()},
        ax=right,
    )
    print(f"The first update moves p from 0.2 to {cautious[1]:.4f}.")

# %% [markdown]
# **What you saw.** On the left, magnified fifty times, the bound touches the truth at the old policy and lies below it elsewhere. On the right it keeps its promise, and $J$ never falls.
# But it takes hundreds of updates to go where one good step would have gone. It allows for the worst MDP there could be, and at $\gamma = 0.99$ its factor $\gamma / (1 - \gamma)^2$ is 110 times larger still.
#
# So we keep the idea, and give up the guarantee. We choose a region around the old policy in which we trust the surrogate, a **trust region**, and go to the best policy in it. What shape should it have?
#
# ## 15.4 A gradient that stalls
#
# Plain gradient ascent, $\theta \leftarrow \theta + \alpha\, g$ with $g = \nabla J$, has a trust region too. It goes to the best point of a small ball around the *parameters* $\theta$, as judged by the slope. Here is a task on which that is a poor shape.
#
# A swimmer starts at the left end of a river. Going left, with the current, is resting, and at the left end it pays 0.005 a step. Swimming right is hard and often fails, but at the right end it pays 1. The policy is a table, with a logit for each state and action, and at first it swims right with chance 0.3.

# %%
river = river_swim(gamma=0.95)
plots.graph(river)

# %% [markdown]
# For a table, differentiating the surrogate gives the entry of the gradient for each logit:
#
# $$g(s, a) = \frac{1}{1 - \gamma}\, d^\pi(s)\, \pi(a \mid s)\, A^\pi(s, a).$$
#
# **Predict.** We use this *exact* gradient, with no noise, for 100 updates, and try step sizes from 1 to 10,000. Will any of them learn to swim upstream?


# %%
def climb_river(direction: Callable, alpha: float) -> list[float]:
    """Move the logits along direction(d, policy, A). Return J after each count of updates."""
    logits, returns = np.log(np.tile([0.7, 0.3], (6, 1))), []
    for update in range(1, 101):
        d, A = visits_and_advantages(river, nn.softmax(logits))
        logits = logits + alpha * direction(d, nn.softmax(logits), A) / (1 - river.gamma)
        if update in update_counts:
            returns.append(true_return(river, nn.softmax(logits)))
    return returns


def plain_direction(d: np.ndarray, policy: np.ndarray, A: np.ndarray) -> np.ndarray:
    return np.einsum("s,sa,sa->sa", d, policy, A)


update_counts = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 50, 100]
best_swim = {"the best policy": truth.optimal_values(river)[0]}

# %% tags=["folded"]
# Climb with four step sizes, and draw the returns and the visits
draw_climbs = partial(
    plots.curves, x=update_counts, xlabel="updates", ylabel="J", log="xy", reference=best_swim
)
if ready(visits_and_advantages):
    plain_climbs = {f"α = {a:g}": climb_river(plain_direction, a) for a in (1, 10, 100, 10000)}
    _, (left, right) = plt.subplots(1, 2, figsize=(9, 3.6), layout="constrained")
    draw_climbs(plain_climbs, ax=left)
    river_visits, _ = visits_and_advantages(river, np.tile([0.7, 0.3], (6, 1)))
    right.bar(range(6), river_visits)
    right.set(xlabel="state", ylabel="discounted visits, at first", yscale="log")

# %% [markdown]
# **What you saw.** Every step size stalls at or below 0.1, the value of resting for ever, while the best policy is worth 4.67. The two largest get there in one update, so their lines coincide. (Both panels have logarithmic axes.)
#
# The formula says why. The swimmer is hardly ever upstream, so $d^\pi(s)$ is tiny there, and those states hardly learn. While they swim badly, resting really is the better choice at the start. So the start learns to rest, and the visits
# upstream become rarer still. In the upper half of the river, the advantages were pointing the right way from the first. The gradient multiplied them by almost nothing.
# A huge step is no way out. It makes the start so sure of resting that the other factor, $\pi(a \mid s)$, is almost 0 for swimming.
#
# A stall needs an unlucky start: from even chances, a well-chosen step size does get upstream. But we seldom know whether our start is lucky.
#
# ## 15.5 Measuring a step by what it does
#
# The length of a step in $\theta$ says little about its effect. Adding 1 to a logit turns a chance of 0.5 into 0.73, but a chance of 0.999 into 0.9996. We should measure the change in the *policy*. The usual measure is the **KL divergence**,
#
# $$\mathrm{KL}(\pi \,\|\, \pi') = \sum_a \pi(a \mid s) \log \frac{\pi(a \mid s)}{\pi'(a \mid s)}.$$
#
# It is 0 if the policies agree in $s$, and positive otherwise. Unlike total variation it is smooth. And a small KL keeps the total variation small too: in each state, the total variation is at most $\sqrt{\mathrm{KL} / 2}$, which is known as Pinsker's inequality.
# The bound asked for the largest distance in any state. We settle for the *mean* over the states in our batch, which we can measure.


# %% tags=["given"]
def mean_kl(old_logits: np.ndarray, new_logits: np.ndarray) -> float:
    """Return KL(old policy || new policy), averaged over the rows of two (B, A) arrays."""
    old, new = nn.log_softmax(np.array([old_logits, new_logits], dtype=float))
    return float(np.vecdot(np.exp(old), old - new).mean())


# %% [markdown]
# What does the KL look like for a small step? Take one state, and change its logits by $u$. From the formula for the log of a softmax,
#
# $$\mathrm{KL} = \log \sum_a \pi(a)\, e^{u_a} - \sum_a \pi(a)\, u_a.$$
#
# Expand the exponential and the log to second order. The terms of first order cancel, and what is left is half the *variance* of $u$ under the policy:
#
# $$\mathrm{KL} \approx \tfrac12 \Big(\sum_a \pi(a)\, u_a^2 - \big(\sum_a \pi(a)\, u_a\big)^2\Big) = \tfrac12\, u^\top C u.$$
#
# The matrix is $C = \operatorname{diag}(\pi) - \pi \pi^\top$, where $\pi$ is the column of chances. As you would hope, adding the same number to every logit costs nothing.
#
# A small step $v$ in the parameters changes the logits of state $i$ by $u = M_i v$, where $M_i$ holds the derivative of each logit with respect to each parameter. So the mean KL is about $\tfrac12 v^\top F v$, with
#
# $$F = \frac1B \sum_i M_i^\top C_i\, M_i.$$
#
# This $F$ is the **Fisher matrix**. (Statistics books define it as the mean of $\nabla \log \pi\, \nabla \log \pi^\top$ over actions
# drawn from the policy, which comes to the same.) It has a row and a column for each parameter, so for a million parameters it would
# have $10^{12}$ entries. Luckily we shall only need its product with a vector, and a network can multiply by $M$ and by $M^\top$ at about the cost of one pass.
#
# | Code | Gives |
# |---|---|
# | `actor.forward(states)` | two things: the logits, shape (B, A), and a trace for the two calls below |
# | `actor.output_change(trace, v)` | shape (B, A), in which row $i$ is $M_i v$ |
# | `actor.backward(trace, w)` | $\sum_i M_i^\top w_i$, for `w` of shape (B, A). If `w` is a gradient at the logits, this is the gradient at the parameters. |
# | `actor.parameters` | $\theta$: all $N$ weights and biases, as one vector |
#
# **Predict.** A policy has two parameters: its logit for action 1 is a weight times the state, plus a bias. If the states are large numbers, which parameter can move further for the same KL?
#
# **Exercise (20 minutes).** Multiply by $F$. The agent will do this hundreds of times, so do it without building $F$.


# %% points=3
# answer: fisher_vector_product
def fisher_vector_product(actor: nn.MLP, states: np.ndarray, vector: np.ndarray) -> np.ndarray:
    """Return F @ vector, shape (N,), for the actor's policy in these states, shape (B, n_inputs).

    vector has shape (N,), like actor.parameters. Leave the actor as it is, and add nothing to F.
    """
    ### BEGIN SOLUTION
    logits, trace = actor.forward(states)
    chances = nn.softmax(logits)
    change = actor.output_change(trace, vector)
    centred = change - np.vecdot(chances, change)[:, None]
    return actor.backward(trace, chances * centred) / len(states)
    ### END SOLUTION


# %%
check(fisher_vector_product)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Read $M_i^\top C_i M_i v$ from right to left. There are three multiplications, and the network does two of them.
# </details>
# <details><summary>Hint 2</summary>
#
# For one state, $\pi^\top u$ is a single number: the mean of $u$ under the policy. Write out entry $a$ of $Cu$ with it. Each state has its own such mean.
# </details>

# %%
if ready(fisher_vector_product):
    line_actor = nn.MLP([1, 2], output_scale=0)
    two_moves = np.eye(4)[[1, 3]]  # the weight and the bias of action 1's logit
    circle = np.array([[np.cos(t), np.sin(t)] for t in np.linspace(0, 2 * np.pi, 200)])

    def region_edge(states: np.ndarray) -> np.ndarray:
        """The steps in those two parameters at which v F v / 2 is 0.01."""
        F = np.array([fisher_vector_product(line_actor, states, v) for v in two_moves])[:, [1, 3]]
        return circle * np.sqrt(0.02 / np.einsum("ki,ij,kj->k", circle, F, circle))[:, None]


# %% tags=["folded"]
# Draw the trust region, with a slider for the largest state
if ready(fisher_vector_product):

    def draw_region(largest_state: float) -> None:
        states = np.linspace(0, largest_state, 9)[:, None]
        edge = region_edge(states)
        kls = [mean_kl(np.zeros((9, 2)), (w * states + b) * [0, 1]) for w, b in edge]
        plt.fill(*edge.T, alpha=0.4, label="v F v / 2 is at most 0.01")
        plt.plot(*0.3 * circle.T, "--", color=plots.COLOURS[1], label="steps of length 0.3")
        plt.gca().set(xlim=(-1.2, 1.2), ylim=(-0.7, 0.9), aspect="equal")
        plt.gca().set(xlabel="change in the weight", ylabel="change in the bias")
        plt.title(f"true KL on the region's edge: {min(kls):.4f} to {max(kls):.4f}")
        plt.legend(loc="upper right")

    explore(draw_region, largest_state=[1, 2, 4, 8, 16], start={"largest_state": 4})

# %% [markdown]
# **What you saw.** The trust region is an ellipse, and the true KL on its edge is very near 0.01. With large states it is narrow along the weight, where a small change does a lot. It is tilted, because raising the bias and lowering the weight partly cancel.
# Steps of one length, on the dashed circle, are too bold in some directions and too timid in others.
#
# ### The natural gradient
#
# Now find the best step in the ellipse. For a small step $v$, the surrogate gains about $g^\top v$. Write $\delta$ for the most KL
# that we allow (in this lesson it is not a TD error):
#
# $$\text{maximise } g^\top v \quad \text{subject to} \quad \tfrac12 v^\top F v \le \delta.$$
#
# At the best point of the edge, no move along the edge gains anything. So $g$ is perpendicular to the edge there, and is a multiple of the constraint's own gradient, $Fv$. The step is therefore along the $x$ that solves
#
# $$F x = g,$$
#
# which is called the **natural gradient**. To first order, its effect on the policy does not depend on how we happened to parameterise that policy.
#
# For a table we can solve this by hand. Each parameter is a logit, so $F$ just applies each state's $C$, weighted by that state's visits. With $\bar x(s)$ for the mean of $x(s, a)$ under the policy, $Fx = g$ reads
#
# $$\begin{aligned}
# &d^\pi(s)\, \pi(a \mid s)\, \big(x(s, a) - \bar x(s)\big) \\
# &\quad = d^\pi(s)\, \pi(a \mid s)\, \frac{A^\pi(s, a)}{1 - \gamma}.
# \end{aligned}$$
#
# The two factors that stalled the swimmer **cancel**, so long as neither is exactly 0. Advantages average 0, so $x = A^\pi / (1 - \gamma)$ is a solution. (The others add a constant to a state's logits, which changes nothing.) A step of size $\alpha$ gives
#
# $$\pi'(a \mid s) \;\propto\; \pi(a \mid s)\, \exp\Big(\frac{\alpha\, A^\pi(s, a)}{1 - \gamma}\Big).$$
#
# This is **soft policy iteration**. In every state it moves probability towards the better actions, and as $\alpha$ grows it becomes lesson 2's greedy step. That lifts $\bar A(s)$ from the old policy's 0, or leaves it there, so by the lemma $J$ never falls, whatever the step size.
#
# **Predict.** Which step sizes will get the swimmer upstream now?

# %%
if ready(visits_and_advantages):
    natural_climbs = {f"α = {a:g}": climb_river(lambda d, policy, A: A, a) for a in (0.1, 1, 10)}
    draw_climbs(natural_climbs | {"plain gradient, α = 100": plain_climbs["α = 100"]})

# %% [markdown]
# **What you saw.** All three reach the best policy, and the larger two need only a few updates. The states upstream learn although they are hardly visited, and soon the swim is worth making.
#
# This took exact advantages in every state. From samples, a state that is never visited has no estimate at all. The natural gradient mends the scaling of a step, and is no cure for poor exploration.
#
# ## 15.6 Conjugate gradients
#
# For a network we must solve $Fx = g$ numerically, using only products with $F$. To solve it is to climb to the top of the hill
#
# $$h(x) = g^\top x - \tfrac12 x^\top F x,$$
#
# because the slope of $h$ is the **residual** $r = g - Fx$, which is 0 just where $Fx = g$. Start at $x = 0$, choose a direction $p$,
# and go to the highest point on that line. (In this section $r$ and $p$ are vectors, and not a reward and a chance.) Setting the slope
# along the line to 0 shows that this is at
#
# $$x + \frac{p^\top r}{p^\top F p}\, p.$$
#
# The obvious direction is uphill, $p = r$. But on a long, narrow hill that zigzags, as each move spoils what the one before achieved. A move along $p_\text{new}$ changes the slope by a multiple of $F p_\text{new}$. So the slope along the previous direction stays at 0 if
#
# $$p^\top F\, p_\text{new} = 0.$$
#
# Two such directions are called **conjugate**. The method of **conjugate gradients** goes uphill first. Each later direction is the new residual, plus whatever multiple of the previous direction makes the two conjugate.
# Remarkably, it is then conjugate to *all* the earlier ones, which we shall not prove. So no work is ever undone, and but for rounding, $N$ moves solve $N$ equations exactly.
#
# The hill must have a top. That needs a symmetric matrix with $p^\top F p > 0$ for every $p \ne 0$, which is called **positive definite**. Our $F$ falls just short, as some steps do not change the policy at all. So we use $F + \lambda I$, where the small number $\lambda$ is called the **damping**.
# It also keeps us from taking huge steps in directions about which the batch says almost nothing. It has a price: $\lambda I$ measures a step by its length in $\theta$, so the step depends again on how we parameterised the policy.
#
# **Predict.** We shall solve for a network with 1,315 parameters. How many moves will give a step that gains 99% as much as the exact natural gradient: about 10, 100 or 1,000?
#
# **Exercise (25 minutes).** Turn the idea into an algorithm. One product for each move is enough.


# %% points=3
# answer: conjugate_gradient
def conjugate_gradient(
    multiply: Callable[[np.ndarray], np.ndarray], g: np.ndarray, n_moves: int
) -> np.ndarray:
    """Return x, shape (N,), after n_moves moves of conjugate gradients on F x = g, from x = 0.

    multiply(v) returns F @ v, and F is positive definite. g holds floats: do not change it.
    Stop early if the residual r has r @ r < 1e-12, as it may have even at the start.
    """
    ### BEGIN SOLUTION
    x = np.zeros(len(g))
    residual = direction = g
    for _ in range(n_moves):
        if residual @ residual < 1e-12:
            break
        product = multiply(direction)
        curvature = direction @ product
        distance = direction @ residual / curvature
        x = x + distance * direction
        residual = residual - distance * product
        direction = residual - (residual @ product) / curvature * direction
    return x
    ### END SOLUTION


# %%
check(conjugate_gradient)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Keep three vectors: $x$, the residual and the direction. What is each at the start? When $x$ moves along $p$, how does $g - Fx$ change?
# </details>
# <details><summary>Hint 2</summary>
#
# Put $p_\text{new} = r_\text{new} + \beta p$ into the condition for being conjugate, and solve for the number $\beta$. Since $F$ is symmetric, $p^\top F r = (Fp)^\top r$, and you have $Fp$ already.
# </details>
# <details><summary>Hint 3</summary>
#
# After `r = g`, both names are one array, and `r -= ...` changes both. Copy it, or make a new array at each move.
# </details>

# %%
if ready(sampled_surrogate, fisher_vector_product, conjugate_gradient):
    rng = np.random.default_rng(0)
    trial_actor = nn.MLP([4, 32, 32, 3], rng, "tanh")
    seen, done = rng.normal(size=(300, 4)) * [3, 1, 0.3, 0.1], rng.integers(3, size=300)
    outputs, path = trial_actor.forward(seen)
    made_up = done, log_probability(outputs, done), seen[:, 2] * (done - 1)
    uphill = trial_actor.backward(path, sampled_surrogate(outputs, *made_up)[1]).astype(float)

    def damped(v: np.ndarray) -> np.ndarray:
        return fisher_vector_product(trial_actor, seen, v) + 0.01 * v

    def worth(x: np.ndarray) -> float:
        """What a step along x gains, for a fixed KL."""
        return uphill @ x / np.sqrt(x @ damped(x))

    zigzag = [np.zeros(len(uphill))]
    for _ in range(15):
        zigzag.append(zigzag[-1] + conjugate_gradient(damped, uphill - damped(zigzag[-1]), 1))
    most = worth(conjugate_gradient(damped, uphill, 200))
    conjugate = [conjugate_gradient(damped, uphill, k) for k in range(1, 16)]
    missed = {
        "conjugate": [100 * (1 - worth(x) / most) for x in conjugate],
        "always uphill": [100 * (1 - worth(x) / most) for x in zigzag[1:]],
    }
    plots.curves(missed, x=range(1, 16), xlabel="moves", ylabel="gain missed (%)", log="y")

# %% [markdown]
# **What you saw.** The first move is along the plain gradient. On this made-up batch, that misses half of what the same KL could gain. Ten conjugate moves miss less than 1%, with no need for the other 1,305. Going uphill every time zigzags, and by then misses over ten times as much.
#
# ## 15.7 Look before you step
#
# We now have a direction, and can scale it to the edge of the ellipse. But we took the surrogate for a straight line and the KL for a parabola, and a full step may be too long for either to hold.
#
# Both are cheap to measure on the batch that we have. So TRPO tries the step before it keeps it. If the surrogate has not risen, or the true mean KL is over the limit, it tries half the step, and so on. This is a **backtracking line search**.
#
# **Predict.** A good action has a chance of only 0.01, and we raise its logit. Will the parabola overestimate the KL, or underestimate it?
#
# **Exercise (10 minutes).** Write the search.


# %% points=2
# answer: line_search
def line_search(
    measure: Callable[[np.ndarray], tuple[float, float]],
    full_step: np.ndarray,
    max_kl: float,
    n_tries: int,
) -> np.ndarray:
    """Return the first acceptable one of full_step, half of it, a quarter..., n_tries in all.

    measure(step) returns (gain, kl): how much that step raises the surrogate, and its mean KL.
    A step is acceptable if its gain is above 0 and its KL is at most max_kl. Either may be nan
    after a wild step, which is then not acceptable. If no step is, return a step of zeros.
    Do not change full_step.
    """
    ### BEGIN SOLUTION
    for halvings in range(n_tries):
        step = full_step / 2**halvings
        gain, kl = measure(step)
        if gain > 0 and kl <= max_kl:
            return step
    return np.zeros_like(full_step)
    ### END SOLUTION


# %%
check(line_search)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# There are two ways out: with a step that passed both tests, or with none. The last step that you tried is not acceptable merely for being last.
# </details>
# <details><summary>Hint 2</summary>
#
# Every comparison with `nan` is false. So asking whether a step is good differs from asking whether it is bad.
# </details>

# %%
if ready(line_search):
    unlikely = np.log([[0.99, 0.01]])

    def gain_and_kl(step: np.ndarray) -> tuple[float, float]:
        return nn.softmax(unlikely + step)[0, 1] - 0.01, mean_kl(unlikely, unlikely + step)

    to_the_edge = np.array([0, np.sqrt(0.02 / 0.0099)])  # where the parabola reaches 0.01
    kept = line_search(gain_and_kl, to_the_edge, 0.01, 10)

# %% tags=["folded"]
# Draw the KL along the step
if ready(line_search):
    rises = np.linspace(0, 1.6, 33)
    plots.curves(
        {"true KL": [gain_and_kl([0, u])[1] for u in rises], "the parabola": 0.00495 * rises**2},
        x=rises,
        xlabel="rise in the good action's logit",
        ylabel="KL",
        reference={"the limit": 0.01},
    )
    for label, tried in (("full step", to_the_edge), ("step kept", kept)):
        plt.plot(tried[1], gain_and_kl(tried)[1], "ko")
        plt.text(tried[1] - 0.03, gain_and_kl(tried)[1] + 0.0004, label, ha="right")

# %% [markdown]
# **What you saw.** The parabola underestimates. The Fisher matrix describes the old policy, for which this logit hardly matters, but it matters more as it rises. The full step breaks the limit by two thirds, and your search halves it.
#
# ## 15.8 The TRPO step
#
# You have all the parts. One step of **TRPO** finds the surrogate's gradient $g$ with respect to the parameters, and solves $(F + \lambda I)\, x = g$ by conjugate gradients. Its full step $v$ is the multiple of $x$ that goes uphill and has
#
# $$\tfrac12 v^\top (F + \lambda I)\, v = \delta.$$
#
# The line search then decides how much of $v$ to keep. There is no learning rate.
#
# To move the actor, assign to it: `actor.parameters = ...` copies your numbers in. Beware that `actor.parameters` is the live vector, and changes when the actor does. `actor.copy()` makes a separate network.
#
# **Predict.** If you multiply every advantage by 100, what happens to the step?
#
# **Exercise (30 minutes).** Put it together, from your last four answers and `mean_kl`.


# %% points=4
# answer: trpo_step
def trpo_step(
    actor: nn.MLP,
    states: np.ndarray,
    actions: np.ndarray,
    advantages: np.ndarray,
    max_kl: float,
    damping: float,
    n_moves: int,
) -> None:
    """Move the actor by one step of TRPO, on a batch that its present policy gathered.

    states is (B, n_inputs), and actions and advantages are (B,). Use the advantages as they are.
    max_kl is delta and damping is lambda. Conjugate gradients gets n_moves moves, and the line
    search gets 10 tries. If the gradient is 0, or no try is acceptable, the actor ends as it began.
    """
    ### BEGIN SOLUTION
    old_logits, trace = actor.forward(states)
    batch = actions, log_probability(old_logits, actions), advantages
    old_surrogate, logit_slopes = sampled_surrogate(old_logits, *batch)

    def multiply(vector: np.ndarray) -> np.ndarray:
        return fisher_vector_product(actor, states, vector) + damping * vector

    natural = conjugate_gradient(multiply, actor.backward(trace, logit_slopes), n_moves)
    if not np.any(natural):
        return
    full_step = natural * np.sqrt(2 * max_kl / (natural @ multiply(natural)))
    candidate = actor.copy()

    def measure(step: np.ndarray) -> tuple[float, float]:
        candidate.parameters = actor.parameters + step
        logits = candidate(states)
        return sampled_surrogate(logits, *batch)[0] - old_surrogate, mean_kl(old_logits, logits)

    actor.parameters += line_search(measure, full_step, max_kl, 10)
    ### END SOLUTION


# %%
check(trpo_step)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# `conjugate_gradient` and `line_search` each take a function. Define both inside `trpo_step`, where they can see the batch. Whatever describes the old policy must be worked out before anything moves.
# </details>
# <details><summary>Hint 2</summary>
#
# Put $v = c\,x$ into the equation for the full step, and solve for the number $c$. What would you divide by if $x$ were 0?
# </details>
# <details><summary>Hint 3</summary>
#
# Every try starts from the old parameters, and not from the try before. A gain is the new surrogate minus the old one, which on a sample need not be 0.
# </details>

# %% [markdown]
# Back to the corridor. We give the robot batches in just the right proportions, with exact advantages, so that nothing can go wrong except the shift in states.

# %%
trpo_parts = sampled_surrogate, fisher_vector_product, conjugate_gradient, line_search, trpo_step
if ready(visits_and_advantages, *trpo_parts):

    def trpo_in_corridor(max_kl: float) -> list[float]:
        robot, returns = nn.MLP([1, 2], output_scale=0), []  # every square looks like a 1
        robot.layers[0][1][:] = np.log([0.8, 0.2])
        for _ in range(13):
            policy = coin(float(nn.softmax(robot([1.0]))[1]))
            returns.append(true_return(corridor, policy))
            d, A = visits_and_advantages(corridor, policy)
            counts = np.rint(5000 * np.einsum("s,sa->sa", d, policy)).astype(int)
            squares, moves = np.divmod(np.repeat(np.arange(8), counts.ravel()), 2)
            trpo_step(robot, np.ones((len(moves), 1)), moves, A[squares, moves], max_kl, 1e-3, 10)
        return returns

    by_region = {f"δ = {limit:g}": trpo_in_corridor(limit) for limit in (0.0001, 0.01, 10)}
    plots.curves(
        by_region, xlabel="updates", ylabel="J", reference={"the best p": corridor_returns.max()}
    ).legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=4)

# %% [markdown]
# **What you saw.** With $\delta = 0.01$ the robot is near the top in ten updates, where the bound took hundreds. A tiny region is slow. A huge one lets the robot do as the surrogate advises, and leap to almost always choosing right. That is a **collapse**: it no longer tries left, so its batches cannot show it the way back.
# The line search checks the surrogate and never $J$, so it is $\delta$ that keeps us safe.
#
# We have traded one setting for another, but $\delta$ is easier to choose than a learning rate. It is measured on the policy, whatever the scale of the rewards: multiply every advantage by 100, and the step is the same.
#
# ## 15.9 PPO, the cheap version
#
# TRPO needs a second kind of pass through the network, and a solver. **Proximal policy optimisation** (PPO) aims at the same thing with an ordinary optimiser. It climbs the surrogate for several steps, and has two cheap ways to stay near the old policy.
#
# - **The clip**, which you met in lesson 8. Each term $\rho \hat A$ becomes $\min(\rho \hat A,\ \operatorname{clip}(\rho, 1 - c, 1 + c)\, \hat A)$, where "clip" moves $\rho$ to the nearest point of that range.
#   Like the monotonic bound, this equals the surrogate at the old policy and is never above it. Unlike that bound, it promises nothing about $J$.
# - **Stopping early.** The clip removes the reward for moving a ratio far, but other rows can still drag it along. So many implementations watch the KL, and stop once it has passed a limit.
#
# **Predict.** TRPO's updates never exceed their limit on the KL. Can PPO's?
#
# **Exercise (20 minutes).** Write PPO's step for the actor. `optimizer.step(gradient)` moves the actor *downhill*, given a gradient from `actor.backward`. In the check, the actor is a table, and its optimiser moves each entry by 0.125.


# %% points=3
# answer: proximal_step
def proximal_step(
    actor: nn.MLP,
    optimizer: nn.Adam,
    states: np.ndarray,
    actions: np.ndarray,
    advantages: np.ndarray,
    clip: float,
    max_kl: float,
    n_steps: int,
) -> None:
    """Climb the mean of the clipped terms, with up to n_steps steps of the optimiser.

    The batch is as for trpo_step, and every step uses all of it. clip is c. The old policy is the
    actor as it is at the start. Once the mean KL from the old policy is above max_kl, take no more
    steps, but keep those that you took. Nothing else stops you early.
    """
    ### BEGIN SOLUTION
    old_logits = actor(states)
    old_logs = log_probability(old_logits, actions)
    for _ in range(n_steps):
        logits, trace = actor.forward(states)
        if mean_kl(old_logits, logits) > max_kl:
            break
        ratios = np.exp(log_probability(logits, actions) - old_logs)
        counted = ratios * advantages <= ratios.clip(1 - clip, 1 + clip) * advantages
        _, logit_slopes = sampled_surrogate(logits, actions, old_logs, counted * advantages)
        optimizer.step(actor.backward(trace, -logit_slopes))
    ### END SOLUTION


# %%
check(proximal_step)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# In each row, the min picks either the surrogate's own term or a constant. Which rows get the constant, and what is its gradient?
# </details>
# <details><summary>Hint 2</summary>
#
# `sampled_surrogate` can do the differentiating, if you find a way to silence some rows without changing $B$. Which rows those are changes from step to step, but the old policy does not.
# </details>

# %% [markdown]
# ## 15.10 The whole agent
#
# A real agent has no model, so it must gather its batches and estimate their advantages. We estimate each as $\hat A_t = G_t - \hat V(s_t)$. Here $G_t = r_t + \gamma\, r_{t+1} + \dots$ is the return from step $t$, and $\hat V$ is a **critic**, which was fitted to the returns of the previous batch.
#
# A batch has a fixed number of steps, so it may hold several episodes, and parts of episodes. If an episode **terminated**, there is nothing more to add to its returns. But if we only stopped watching, because the episode was **truncated** or the batch was full,
# the critic's value of the state that we had reached stands in for the rewards that we did not see. If the last step that we saw is $t + 1$, for instance, then $G_t = r_t + \gamma\, r_{t+1} + \gamma^2 \hat V(s_{t+2})$.
#
# Our critic is kept simple, so that it needs no learning rate either.


# %% tags=["given"]
class Critic:
    """Estimates values as a weighted sum of 32 fixed, random features of the state."""

    def __init__(self, n_inputs: int, rng: np.random.Generator) -> None:
        self.network = nn.MLP([n_inputs, 32, 32], rng, "tanh")
        self.network.layers[0][1][:] = rng.normal(size=32)  # biases, so that features are varied
        self.weights = np.zeros(33)

    def features(self, states: np.ndarray) -> np.ndarray:
        return np.insert(np.tanh(self.network(states), dtype=float), 0, 1.0, axis=-1)

    def __call__(self, states: np.ndarray) -> np.ndarray:
        """Map one state (n_inputs,) to a number, or a batch (B, n_inputs) to shape (B,)."""
        return self.features(states) @ self.weights

    def fit(self, states: np.ndarray, returns: np.ndarray) -> None:
        """Choose the weights by least squares, with a small penalty on large ones."""
        rows = np.vstack([self.features(states), 0.1 * np.eye(33)])
        self.weights = np.linalg.lstsq(rows, np.append(returns, np.zeros(33)))[0]


# %% [markdown]
# **Exercise (35 minutes).** Write the agent's loop. Recall that `state, info = env.reset()` starts an episode, and that `env.step(action)` returns the next state, the reward, `terminated`, `truncated` and an `info` that you can ignore.
# The loop takes the policy's update as an argument, so that we can compare several.


# %% points=5
# answer: train_trpo
def train_trpo(
    env: gymnasium.Env,
    actor: nn.MLP,
    critic: Critic,
    improve: Callable[[np.ndarray, np.ndarray, np.ndarray], None],
    n_batches: int,
    batch_steps: int,
    gamma: float,
    rng: np.random.Generator,
) -> list[float]:
    """Learn from n_batches batches, each of exactly batch_steps new steps.

    Draw each action with sample_action, from the logits actor(state). Reset at the start, and when
    an episode terminates or is truncated. Otherwise the episode carries on into the next batch.
    An episode that does both at once has terminated.

    For each batch, call each of these once, with NumPy arrays whose row t belongs to step t:
        improve(states, actions, advantages), which changes the actor;
        critic.fit(states, returns), which changes the critic.
    The returns and the advantages use the critic as it was before this fit. Standardise the
    advantages over the batch: subtract their mean, and divide by their np.std plus 1e-8.

    Return the undiscounted total reward of each episode that finished, in order.
    """
    ### BEGIN SOLUTION
    totals, total = [], 0.0
    state, _ = env.reset()
    for _ in range(n_batches):
        steps, unseen = [], {}  # unseen[t] is the value of what follows, where a return is cut off
        for t in range(batch_steps):
            action = sample_action(actor(state), rng)
            reached, reward, terminated, truncated, _ = env.step(action)
            steps.append((state, action, reward))
            if terminated or truncated or t == batch_steps - 1:
                unseen[t] = 0.0 if terminated else critic(reached)
            state = reached
            total += reward
            if terminated or truncated:
                totals.append(total)
                total = 0.0
                state, _ = env.reset()
        states, actions, rewards = map(np.array, zip(*steps))
        returns = np.empty(batch_steps)
        for t in reversed(range(batch_steps)):
            returns[t] = rewards[t] + gamma * (unseen[t] if t in unseen else returns[t + 1])
        surprises = returns - critic(states)
        improve(states, actions, (surprises - surprises.mean()) / (surprises.std() + 1e-8))
        critic.fit(states, returns)
    return totals
    ### END SOLUTION


# %%
check(train_trpo)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Some things outlive a batch: the current state, and the episode's running total. Within a batch, first gather the steps and then work out the returns. What must you note about each step to be able to do that?
# </details>
# <details><summary>Hint 2</summary>
#
# Go backwards. A step's return is its reward plus $\gamma$ times one of three things: 0, the critic's value of the state that the step led to, or the next step's return. After a truncation, the state that the step led to is not the one that `reset` gives.
# </details>

# %% [markdown]
# The next cell joins your pieces together. It will train on any Gymnasium task that has a vector for its observation, and a few actions to choose from.


# %% tags=["given"]
class TRPOSettings(NamedTuple):
    """The defaults are tuned for CartPole."""

    n_batches: int = 24
    batch_steps: int = 500
    gamma: float = 0.98
    max_kl: float = 0.01
    damping: float = 0.01
    n_moves: int = 10  # of conjugate gradients
    hidden: tuple[int, ...] = (32,)  # the sizes of the actor's hidden layers


def make_actor_and_critic(
    env: gymnasium.Env, hidden: tuple[int, ...], rng: np.random.Generator
) -> tuple[nn.MLP, Critic]:
    """Make an actor that starts near uniform, and a critic, to fit the environment."""
    observations, choices = env.observation_space, env.action_space
    if not isinstance(observations, gymnasium.spaces.Box) or len(observations.shape) != 1:
        raise ValueError(
            f"This agent needs each observation to be a vector, not one of {observations}. "
            "Wrap the environment in gymnasium.wrappers.FlattenObservation."
        )
    if not isinstance(choices, gymnasium.spaces.Discrete) or choices.start != 0:
        raise ValueError(f"This agent needs Discrete actions, numbered from 0, not {choices}.")
    actor = nn.MLP([*observations.shape, *hidden, choices.n], rng, "tanh", output_scale=0.01)
    return actor, Critic(observations.shape[0], rng)


def run_trpo(env: gymnasium.Env, settings: TRPOSettings, seed: int) -> tuple[nn.MLP, list[float]]:
    """Train a new agent. Return its actor, and the total reward of each episode."""
    rng = np.random.default_rng(seed)
    env.reset(seed=seed)
    actor, critic = make_actor_and_critic(env, settings.hidden, rng)

    def improve(*batch: np.ndarray) -> None:
        trpo_step(actor, *batch, settings.max_kl, settings.damping, settings.n_moves)

    lengths = settings.n_batches, settings.batch_steps
    return actor, train_trpo(env, actor, critic, improve, *lengths, settings.gamma, rng)


# %% [markdown]
# Now for CartPole, where each step that the pole stays up pays 1, to a limit of 500. Six agents share your loop, with 24 batches of 500 steps, and differ only in how they update the actor.
#
# | Agent | For each batch | Setting |
# |---|---|---|
# | small step | one step of plain gradient ascent | $\alpha = 0.1$, too small on purpose |
# | tuned step | the same | $\alpha = 3$ |
# | large step | the same | $\alpha = 100$, too large on purpose |
# | Adam | one step of Adam, which scales each parameter's step by the size of its recent gradients | learning rate 0.03 |
# | TRPO | your `trpo_step` | $\delta = 0.01$ |
# | PPO | your `proximal_step`, with up to 10 steps, $c = 0.2$ and a KL limit of 0.02 | learning rate 0.03 |
#
# For the tuned step, Adam, TRPO and PPO we tried five settings each, about three times apart, and kept the one with the best mean over the last six batches. That used ten seeds, and the cell below uses eight *other* seeds.
#
# **Predict.** The plain gradient has one step size throughout. Will its updates all change the policy by about the same KL? (The runs take ten to twenty seconds.)


# %%
def compare_on_cartpole(kind: str, setting: float, rng: np.random.Generator) -> np.ndarray:
    """Train one agent. Return its score and the KL of its update at each batch, shape (2, 24)."""
    env = gymnasium.make("CartPole-v1")
    env.reset(seed=int(rng.integers(10**6)))
    actor, critic = make_actor_and_critic(env, (32,), rng)
    adam, kls = nn.Adam(actor, setting), []

    def improve(states: np.ndarray, actions: np.ndarray, advantages: np.ndarray) -> None:
        before, path = actor.forward(states)
        slopes = sampled_surrogate(before, actions, log_probability(before, actions), advantages)[1]
        if kind == "plain":
            actor.parameters += setting * actor.backward(path, slopes)
        elif kind == "Adam":
            adam.step(-actor.backward(path, slopes))
        elif kind == "TRPO":
            trpo_step(actor, states, actions, advantages, setting, 0.01, 10)
        else:
            proximal_step(actor, adam, states, actions, advantages, 0.2, 0.02, 10)
        kls.append(mean_kl(before, actor(states)))

    scores = train_trpo(env, actor, critic, improve, 24, 500, 0.98, rng)
    # An episode's total is its length, so the running sum says when it ended.
    return np.array([np.interp(batch_ends, np.cumsum(scores), scores), kls])


batch_ends = np.arange(500, 12001, 500)
agents = {
    "small step": ("plain", 0.1),
    "tuned step": ("plain", 3),
    "large step": ("plain", 100),
    "Adam": ("Adam", 0.03),
    "TRPO": ("TRPO", 0.01),
    "PPO": ("PPO", 0.03),
}
if ready(*trpo_parts, proximal_step, train_trpo):
    cartpole_runs = over_seeds(
        {label: partial(compare_on_cartpole, *how) for label, how in agents.items()}, n_seeds=8
    )
    final_scores = {label: runs[:, 0, -6:].mean(axis=1) for label, runs in cartpole_runs.items()}
    plots.bars(final_scores, ylabel="mean score over the last six batches")

# %% tags=["folded"]
# Draw each run's scores and KL, with a slider for the agent
if ready(*trpo_parts, proximal_step, train_trpo):

    def draw_runs(agent: str) -> None:
        scores, kls = cartpole_runs[agent].transpose(1, 2, 0)
        figure, (left, right) = plt.subplots(1, 2, figsize=(9, 3.4), layout="none")
        figure.subplots_adjust(0.08, 0.16, 0.98, 0.96, wspace=0.3)
        left.plot(batch_ends, scores, linewidth=1)
        left.set(xlabel="steps", ylabel="total reward of an episode", ylim=(0, 520))
        right.plot(batch_ends, np.log10(kls.clip(1e-6, 100)), ".")
        right.set_yticks([-6, -4, -2, 0, 2], ["0.000001", "0.0001", "0.01", "1", "100"])
        right.set(xlabel="steps", ylabel="KL of the update", ylim=(-6.3, 2.3))
        ends = ", ".join(f"{score:.0f}" for score in np.sort(scores[-1]))
        plots.describe_as(left, f"A line for each run's total reward. They end at {ends}.")
        spread = f"from {kls.min():.2g} to {kls.max():.2g}, with median {np.median(kls):.2g}"
        plots.describe_as(right, f"A dot for the KL of each update, {spread}.")

    explore(draw_runs, agent=list(agents), start={"agent": "large step"})

# %% [markdown]
# **What you saw.** Each dot over a bar is one seed, and so is each line under the slider. Your own numbers will depend on how your code draws at random.
#
# - The **small step** crawls. Its updates hardly change the policy.
# - The **large step** collapses. A single update can have a KL above 1, and many runs fall to about 10, which is worse than random play. Look at the KL of those runs afterwards: it is almost 0. The policy has become sure of itself, so it tries nothing else, and its gradient vanishes.
# - Even the **tuned step** moves the policy by very uneven amounts. In a typical run, its largest KL is over thirty times its smallest. For TRPO the factor is under ten.
# - **TRPO** never exceeds its limit, and **PPO** overshoots its own, since it stops only afterwards. On average both end above the tuned step, and no run of theirs collapses.
# - **Adam**, once tuned, does about as well as they do on so easy a task. It too rescales the gradient, one parameter at a time. But only the choice of its learning rate keeps its KL small. Try a rate of 0.3, and watch the KL.
#
# A trust region does not promise the best score. It gives you updates of a size that you chose, in units that mean the same on every task.
#
# ## Check your understanding
#
# **1.** In the performance-difference lemma, does each of these belong to the **new** policy? Answer with a list of three, each `"yes"` or `"no"`.
#
# 1. The visits to states.
# 2. The chances of the actions.
# 3. The advantages.

# %%
# answer: lemma_uses_new_policy
lemma_uses_new_policy = ["yes", "yes", "no"]

# %%
check(lemma_uses_new_policy, "lemma_uses_new_policy")

# %% [markdown]
# **2.** With no damping, a policy has $F = \begin{pmatrix} 4 & 0 \\ 0 & 1 \end{pmatrix}$ and $g = (8, 3)$. The limit is $\delta = 0.125$. How far does TRPO's full step move the *first* parameter?

# %%
# answer: full_step_by_hand
full_step_by_hand = 0.2

# %%
check(full_step_by_hand, "full_step_by_hand")

# %% [markdown]
# **3.** Is $J$ sure not to fall in each of these updates? Give a list of four, each `"yes"` or `"no"`.
#
# 1. Maximising the monotonic improvement bound, with exact visits and advantages.
# 2. A very long natural gradient step, for a softmax table with exact advantages.
# 3. A TRPO step that its line search accepted.
# 4. Maximising the exact surrogate over a network's parameters.

# %%
# answer: sure_not_to_fall
sure_not_to_fall = ["yes", "yes", "no", "no"]

# %%
check(sure_not_to_fall, "sure_not_to_fall")

# %% [markdown]
# **4.** You make TRPO's damping $\lambda$ enormous. What does its step become?
#
# - **a.** The exact natural gradient.
# - **b.** A short step along the plain gradient.
# - **c.** The greedy step of policy iteration.

# %%
# answer: enormous_damping
enormous_damping = "b"

# %%
check(enormous_damping, "enormous_damping")

# %% [markdown]
# ## Challenge
#
# Here is a task with no recipe. It carries no points, and you may try it as often as you like.
#
# A crane's trolley runs on a rail, with a load swinging below it on a long rope. Bring the trolley to a mark, and the load to rest.
#
# - The three actions push left, coast and push right.
# - The observation is the trolley's distance to the right of the mark (in metres), its speed, the rope's angle (in radians) and its spin.
# - A step pays up to 1: more near the mark, and less while the load swings. An episode is truncated after 50 steps.
#
# You have **4,000 steps** to learn from. Return a policy, which is a function from an observation to an action. It is scored on new episodes, and the whole trial is repeated on 20 seeds.
# Your `run_trpo` with `TRPOSettings(n_batches=8)` should reach level 1. `challenge.make_env()` gives you a crane to look at.

# %%
from rlcourse.challenges.crane import challenge


def my_learner(env: gymnasium.Env, budget: int, rng: np.random.Generator) -> Callable:
    """Learn from at most `budget` steps of env. Return a function from observation to action."""
    raise NotImplementedError


# %%
challenge.attempt(my_learner)

# %% [markdown]
# ## Summary
#
# - By the **performance-difference lemma**, a new policy's gain is the sum of the old policy's advantages along the new policy's path.
# - The **surrogate** uses the old policy's states, so old data can estimate it. It is right to first order, and ignores the shift in states.
# - The surrogate minus a penalty on distance is a **lower bound** on the gain. With exact visits and advantages, maximising it never does harm, but is very slow.
# - The **Fisher matrix** measures a small step by its KL, and the **natural gradient** is the best direction for a given KL. For a softmax table it is soft policy iteration.
# - **TRPO** finds that direction by **conjugate gradients**, and checks its step with a **line search**. **PPO** gets a similar effect
#   from a clip and an ordinary optimiser. Neither keeps the bound's guarantee.
#
# So far, a policy has picked from a list of actions. In the next lesson an action is a real number.
#
# ## Further reading
#
# - Kakade and Langford, *Approximately Optimal Approximate Reinforcement Learning* (2002), is the usual source for the lemma.
# - Schulman and others, *Trust Region Policy Optimization* (2015), has the bound and the algorithm.
# - Agarwal, Kakade, Lee and Mahajan, *On the Theory of Policy Gradient Methods: Optimality, Approximation, and Distribution Shift* (2021), studies when such methods reach the best policy, and how fast.
# - OpenAI's *Spinning Up* has a page on TRPO, and an implementation in TensorFlow. The page writes the KL with the new policy first, which gives the same Fisher matrix.
