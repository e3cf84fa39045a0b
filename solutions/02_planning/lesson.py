# %% [markdown]
# # 2. Planning: the best policy when you know the rules
#
# A robot stands somewhere on a warehouse floor of 25 squares. Docking on the green square, G, earns 5.
# The red square, R, is a spill, which costs 5. Every other move costs 1. What should it do?
#
# You could try every policy, but with 4 moves in each of 25 squares there are $4^{25}$, about
# $10^{15}$. By the end of this lesson your code will find the best one in a millisecond. You will
# be able to
#
# - work out what any policy is worth, with the **Bellman equation**;
# - find the best plan, with or without a deadline, by **value iteration** and **policy iteration**;
# - prove that value iteration converges, and say how far from the truth it is when you stop it.
#
# This is *planning*: we know the dynamics and the rewards, so no trial and error is needed. Nearly
# every learning algorithm in the course is one of today's equations, estimated from samples.
#
# *About three hours. Run each cell with Shift+Enter. After each exercise, a check tells you how you did.*

# %% tags=["given"]
import numpy as np

from rlcourse import MDP, check, plots, ready, truth
from rlcourse.envs import grids, stories
from rlcourse.widgets import explore

# %%
warehouse = grids.five_by_five()
plots.grid(warehouse, numbered=True, title="The warehouse, with its state numbers")
# %% [markdown]
# The actions 0 to 3 are up, down, left and right, and a move into the outer wall stays put. Any
# action **taken in** green (state 5) pays +5 and ends the episode; any action taken in red
# (state 11) pays −5 and ends it. Moving *into* either costs 1, like every other move. There is no
# discount: $\gamma = 1$. The end of the episode is a 26th state, which is not drawn.
#
# Here is all that you need of an `MDP` with $S$ states and $A$ actions:
#
# | Code | Shape | Meaning |
# |---|---|---|
# | `mdp.P[s, a, s2]` | (S, A, S) | $P(s' \mid s, a)$, the chance that action `a` in state `s` leads to state `s2` |
# | `mdp.R[s, a, s2]` | (S, A, S) | $R(s, a, s')$, the reward for that step |
# | `mdp.gamma` | | the discount $\gamma$ |
# | `mdp.n_states`, `mdp.n_actions` | | $S$ and $A$ |
#
# A terminal state leads only to itself and pays 0, so your code never has to treat it specially.
#
# ## 2.1 Is this a good move?
#
# Suppose that a friend has already told you what each state is worth: a number $V(s)$, the total
# discounted reward to expect from there on. How would you judge an action? Take lesson 1's delivery robot,
# whose battery is full, low or flat. Each arrow reads *chance: reward*.

# %%
robot = stories.delivery_robot(gamma=0.9)
plots.graph(robot)

# %% [markdown]
# **Predict.** Your friend says that a full battery is worth 20, a low one 10 and a flat one 0. The
# battery is low. Is it better to deliver or to recharge? Write down a number for each.
#
# An action is worth the reward it brings now, plus the discounted value of where it lands,
# averaged over where that may be. This **one-step lookahead** gives the **action value**
#
# $$Q(s, a) = \sum_{s'} P(s' \mid s, a)\,\big[R(s, a, s') + \gamma\, V(s')\big].$$
#
# **Exercise (10 minutes).** Compute it for every state and action. Loops are fine, and so is NumPy.


# %% points=2
# answer: q_values
def q_values(mdp: MDP, V: np.ndarray) -> np.ndarray:
    """Given state values V of shape (S,), return the action values, shape (S, A).

    V is 0 at terminal states. Do not change it.
    """
    ### BEGIN SOLUTION
    targets = mdp.R + mdp.gamma * V
    return (mdp.P * targets).sum(axis=2)
    ### END SOLUTION


# %%
check(q_values)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Fix one state and one action. The sum runs over every next state, and each term is a chance times a bracket.
# </details>
# <details><summary>Hint 2</summary>
#
# With loops, start from an (S, A) array of zeros and add one term for each `s`, `a` and `s2`. Without
# loops, note that adding a (S,) array to a (S, A, S) array lines it up with the last axis, the next state.
# </details>

# %%
if ready(q_values):
    low_battery = q_values(robot, np.array([20.0, 10.0, 0.0]))[1]
    plots.bars(dict(zip(robot.action_names, low_battery)), ylabel="action value, battery low")

# %% [markdown]
# **What you saw.** Delivering is worth $0.75\,(4 + 0.9 \cdot 10) + 0.25\,(-8 + 0) = 7.75$.
# Recharging costs 1 now, yet is worth $-1 + 0.9 \cdot 20 = 17$. Given good values, looking one step
# ahead is enough to act well for the long run. But where did your friend get those values?
#
# ## 2.2 What is a policy worth?
#
# A policy $\pi$ takes action $a$ in state $s$ with chance $\pi(a \mid s)$. Its value $V^\pi(s)$ is the
# expected return from $s$. A return is the first reward plus $\gamma$ times the return from the next
# state, and by the Markov property that later return depends only on where we land. So the values
# must agree with their own lookahead:
#
# $$\begin{aligned}
# V^\pi(s) &= \sum_a \pi(a \mid s)\, Q^\pi(s, a), \\
# Q^\pi(s, a) &= \sum_{s'} P(s' \mid s, a)\,\big[R(s, a, s') + \gamma\, V^\pi(s')\big].
# \end{aligned}$$
#
# This is the **Bellman equation** for $\pi$: one linear equation for each state. For example, if a
# state pays 1 and always leads back to itself, then $V = 1 + \gamma V$, so $V = 1/(1-\gamma)$.
#
# If $\gamma < 1$, it has exactly one solution. There are two ways to find it, and you may use either.
#
# - **Iterate.** Start from zeros, replace $V$ by the right-hand side, and repeat until it stops
#   changing. One pass over all the states is called a **sweep**.
# - **Solve.** Write it as $V = r^\pi + \gamma P^\pi V$, where $r^\pi(s)$ is the expected reward of one step
#   under $\pi$, and $P^\pi(s, s')$ is the chance that this step leads to $s'$. Then $(I - \gamma P^\pi)\,V = r^\pi$, where $I$ is the identity matrix.
#
# **Predict.** The warehouse robot moves at random, with $\gamma = 0.9$. Apart from green itself, is
# any square worth more than zero?
#
# **Exercise (20 minutes).** Evaluate a policy.


# %% points=3
# answer: evaluate_policy
def evaluate_policy(mdp: MDP, policy: np.ndarray) -> np.ndarray:
    """Return the value of each state under the policy, shape (S,).

    policy[s, a] is the chance of action a in state s, and mdp.gamma < 1.
    If you iterate, go on until no value changes by as much as 1e-8 in a sweep, however many
    sweeps that takes.
    """
    ### BEGIN SOLUTION
    step_chances = policy[:, :, None] * mdp.P
    chain = step_chances.sum(axis=1)
    rewards = (step_chances * mdp.R).sum(axis=(1, 2))
    return np.linalg.solve(np.eye(mdp.n_states) - mdp.gamma * chain, rewards)
    ### END SOLUTION


# %%
check(evaluate_policy)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# If you iterate, your `q_values` does most of a sweep. What turns its (S, A) result into (S,) new values?
# </details>
# <details><summary>Hint 2</summary>
#
# Weight each action value by the policy's chance of that action, and add up along each row. Compare
# the new values with the old ones *before* you overwrite them. Values can fall as well as rise.
# </details>
# <details><summary>Hint 3</summary>
#
# To solve instead, build the (S, S) matrix $P^\pi$ and the (S,) vector $r^\pi$, and look up `np.linalg.solve`.
# </details>

# %%
if ready(evaluate_policy):
    discounted = warehouse.replace(gamma=0.9)
    at_random = np.full((discounted.n_states, 4), 0.25)
    random_walk_values = evaluate_policy(discounted, at_random)
    plots.grid(discounted, random_walk_values, title="Moving at random, γ = 0.9")

# %% [markdown]
# **What you saw.** Each square shows its value, blue above zero and orange below. Only green is above. Even in the corner next to it
# the value is −1.8, as only one move in four steps in. Far away the values approach $-1/(1 - 0.9) = -10$, the price of wandering for
# ever. We can do much better than chance.
#
# ## 2.3 The best you can do, one step at a time
#
# The **optimal value** $V^*(s)$ is the most that any policy can expect from $s$. An agent that acts
# optimally does not average over its actions: it takes the best. That gives the **Bellman optimality equation**,
#
# $$\begin{aligned}
# V^*(s) &= \max_a Q^*(s, a), \\
# Q^*(s, a) &= \sum_{s'} P(s' \mid s, a)\,\big[R(s, a, s') + \gamma\, V^*(s')\big],
# \end{aligned}$$
#
# and if $\gamma < 1$, any policy that picks an action with the highest $Q^*(s, a)$ is optimal. (That holds in the warehouse too. Section 2.6 shows how it can fail when $\gamma = 1$.) Picking the highest action value is called
# acting **greedily**. Note that the reward inside the max belongs to the action $a$ being tried, not to some policy's action.
#
# The max makes the equation non-linear, so we cannot hand it to a linear solver. But we can still
# apply its right-hand side to *any* guess $V$. That is the **Bellman backup** $B$:
#
# $$(BV)(s) = \max_a \sum_{s'} P(s' \mid s, a)\,\big[R(s, a, s') + \gamma\, V(s')\big].$$
#
# In these terms, the optimality equation says $V^* = BV^*$. Our backup is **synchronous**: every state
# reads the old $V$, never a value from the same sweep.
#
# **Predict.** In the warehouse, start from $V_0 = 0$ and back up twice. What is state 0, the top left
# corner, then worth? Work it by hand, and put the number in place of the dots.

# %%
# answer: corner_after_two_sweeps
corner_after_two_sweeps = 4

# %%
check(corner_after_two_sweeps, "corner_after_two_sweeps")

# %% [markdown]
# **Exercise (5 minutes).** Write the backup.


# %% points=1
# answer: bellman_backup
def bellman_backup(mdp: MDP, V: np.ndarray) -> np.ndarray:
    """Return BV as a new array of shape (S,). Every state reads the V that was passed in."""
    ### BEGIN SOLUTION
    return q_values(mdp, V).max(axis=1)
    ### END SOLUTION


# %%
check(bellman_backup)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# You have already written everything to the right of the max.
# </details>
# <details><summary>Hint 2</summary>
#
# The action values have a row for each state and a column for each action. You want one number from each row.
# </details>

# %%
if ready(q_values, bellman_backup):
    sweeps = [np.zeros(warehouse.n_states)]
    for _ in range(10):
        sweeps.append(np.array(bellman_backup(warehouse, sweeps[-1])))

# %% tags=["folded"]
# Draw the values after each sweep, with a slider
if ready(q_values, bellman_backup):

    def draw_sweep(sweep: int) -> None:
        Q = q_values(warehouse, sweeps[sweep - 1])
        ties = np.isclose(Q, sweeps[sweep][:, None])
        arrows = ties / ties.sum(axis=1, keepdims=True)
        plots.grid(warehouse, sweeps[sweep], arrows, limit=7, title=f"After sweep {sweep}")

    explore(draw_sweep, sweep=range(1, 11), start={"sweep": 2})

# %% [markdown]
# **What you saw.** Drag the slider. The arrows mark every action that achieved the max. News of the dock
# spreads by one square a sweep, and until it arrives a square only counts its costs. The far
# corner is seven moves from green, and
# docking is an eighth action, so $V^*$ first appears at **sweep 8**. Sweep 9 is the first to change nothing.
#
# In the end each square but red is worth 5 minus the length of its shortest safe path to green. Many squares
# keep two arrows: the optimal values are unique, but the optimal policy is not.
#
# ## 2.4 Planning with a deadline
#
# The early sweeps are not just bad guesses. $V_0 = 0$ is exactly what you can earn with no steps left. So
# $V_1 = BV_0$ is the best you can do with one step left, and by the same argument
#
# $$V_k = B\,V_{k-1}$$
#
# is the best you can do with $k$ steps left. The action $\pi_k(s)$ that achieves the max *in that backup* is the
# one to take then. A problem with a **horizon** of $H$ steps thus takes exactly $H$ sweeps from zero, and it needs no discount.
#
# Here is a forest. Waiting lets it grow, unless a fire takes it. Left standing, an old forest earns 4 a year from visitors.
# Cutting earns 1 from a grown forest and 2 from an old one, and then it starts again.

# %%
forest = stories.forest(gamma=1.0)
plots.graph(forest)

# %% [markdown]
# **Predict.** The forest is grown, and your lease ends in one year. Do you cut it? What if you have two years?
#
# **Exercise (10 minutes).** Plan for a deadline.


# %% points=2
# answer: finite_horizon_plan
def finite_horizon_plan(mdp: MDP, horizon: int) -> tuple[np.ndarray, np.ndarray]:
    """Return (V, actions), both of shape (S,), for when `horizon` >= 1 steps are left.

    V[s] is the best expected return in those steps, discounted by mdp.gamma, and actions[s] is a
    best action to take now. Break ties as you like.
    """
    ### BEGIN SOLUTION
    V = np.zeros(mdp.n_states)
    for _ in range(horizon):
        Q = q_values(mdp, V)
        V = Q.max(axis=1)
    return V, Q.argmax(axis=1)
    ### END SOLUTION


# %%
check(finite_horizon_plan)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Try `horizon = 1` by hand. How many backups is that, and which values do they look ahead to?
# </details>
# <details><summary>Hint 2</summary>
#
# The values and the actions come from the same table of action values, that of the last sweep.
# `argmax` says where a maximum is.
# </details>

# %%
if ready(finite_horizon_plan):
    for years in range(1, 5):
        worth, choices = finite_horizon_plan(forest, years)
        choice = forest.action_names[int(choices[1])]
        print(f"Years left: {years}. A grown forest is worth {worth[1]:5.2f}: {choice}")

# %% [markdown]
# **What you saw.** With one year left you cut, for 1. With two you wait: nine times in ten the forest grows
# old and pays 4, which makes 3.6. With a deadline, the best action can depend on the time left as well as on the
# state. Without one, the future looks the same from every step, and for $\gamma < 1$ one fixed policy is optimal.
#
# ## 2.5 No deadline: value iteration
#
# For an infinite horizon, keep backing up while the values have **not** converged, that is, until they settle. That is **value iteration**:
#
# 1. Start from $V = 0$.
# 2. Compute $BV$, and the largest change $\max_s |(BV)(s) - V(s)|$.
# 3. Replace $V$ by $BV$. If that change was below a tolerance, stop; otherwise go back to step 2.
#
# Then act greedily. Here you may also sweep *in place*, using each new value at once. The sweeps then differ
# from those above (the warehouse takes only two), but under the conditions of section 2.6 they end at the same values.
#
# **Predict.** The floor gets slippery, so that a move sometimes goes sideways. Could it ever be right to walk
# into the spill on purpose?
#
# **Exercise (15 minutes).** Write the whole algorithm.


# %% points=4
# answer: value_iteration
def value_iteration(mdp: MDP, tol: float = 1e-8) -> tuple[np.ndarray, np.ndarray]:
    """Return (V, actions): the optimal values and an optimal action for each state, both (S,).

    Stop when a sweep changes no value by as much as tol, however many sweeps that takes.
    mdp.gamma may be 1, but then some policy ends, and any that does not loses without bound.
    Break ties as you like.
    """
    ### BEGIN SOLUTION
    V = np.zeros(mdp.n_states)
    while True:
        Q = q_values(mdp, V)
        new_V = Q.max(axis=1)
        if np.abs(new_V - V).max() < tol:
            return new_V, Q.argmax(axis=1)
        V = new_V
    ### END SOLUTION


# %%
check(value_iteration)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# It is your finite-horizon plan with another way to stop. You cannot know the number of sweeps in advance:
# with $\gamma = 0.99$ it can be over a thousand.
# </details>
# <details><summary>Hint 2</summary>
#
# Keep the old and the new values in two arrays until you have compared them. A fall is a change too.
# </details>

# %%
if ready(value_iteration):
    floors = {slip: grids.five_by_five(slip=slip) for slip in (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6)}
    plans = {slip: value_iteration(floor) for slip, floor in floors.items()}

    def draw_plan(slip: float) -> None:
        plots.grid(floors[slip], *plans[slip], limit=14, title=f"Chance of slipping: {slip:.0%}")

    explore(draw_plan, slip=floors, start={"slip": 0.2})

# %% [markdown]
# **What you saw.** Drag the slider. The more the floor slips, the longer the way home takes, and every ordinary square loses value.
# At 60%, the square to the right of the spill gives up: it heads left, because paying 5 to end the episode is cheaper
# than the long slide to the dock. The planner maximises the rewards that you wrote down, whatever you had in mind.
#
# Your function works on any MDP. FrozenLake is one of Gymnasium's tasks.
# Reaching the goal G pays 1 and a hole H ends the episode. The ice is so slippery that a move goes as intended
# only a third of the time, and otherwise to one side or the other.

# %%
lake = MDP.from_gymnasium("FrozenLake-v1", gamma=0.99)
if ready(value_iteration):
    lake_values, lake_actions = value_iteration(lake)
    plots.grid(lake, lake_values, lake_actions, title="FrozenLake, γ = 0.99")

# %% [markdown]
# **What you saw.** The start, S, is worth 0.54. The arrows look absurd until you see the trick: a move never goes *backwards*, so
# pointing away from a hole is the one sure way not to fall in. Only the square between two holes has no safe move.
#
# ## 2.6 Why does it converge?
#
# Two people run value iteration on the same MDP, with $\gamma < 1$, one from zeros and one from wild guesses. They will
# end up with the same answer, and this section shows why.
#
# Measure the distance between two value functions by their worst disagreement,
# $\|V - U\| = \max_s |V(s) - U(s)|$. We will show that a backup shrinks every such distance:
#
# $$\|BV - BU\| \le \gamma\, \|V - U\|.$$
#
# When $\gamma < 1$, that makes $B$ a **contraction**.
#
# **A lemma.** For any two functions of the action, $|\max_a f(a) - \max_a g(a)| \le \max_a |f(a) - g(a)|$.
# To see it, suppose that $f$ has the larger maximum, at action $b$. The maximum of $g$ is at least $g(b)$, so
# the gap between the maxima is at most $f(b) - g(b)$. If $g$ has the larger one, swap the names. (The absolute
# value has to be *inside* the max on the right: try $f = (0, 0)$ and $g = (0, 1)$.)
#
# **The proof.** Write $r(s, a)$ for the expected reward, as in lesson 1, and $P$ for $P(s' \mid s, a)$. In any state $s$,
#
# $$\begin{aligned}
# &|(BV)(s) - (BU)(s)| \\
# &\le \max_a \Big| r(s, a) + \gamma \sum_{s'} P\, V(s') \\
# &\qquad - r(s, a) - \gamma \sum_{s'} P\, U(s') \Big| \\
# &= \gamma \max_a \Big| \sum_{s'} P\, \big(V(s') - U(s')\big) \Big| \\
# &\le \gamma \max_a \sum_{s'} P\, \big|V(s') - U(s')\big| \\
# &\le \gamma\, \|V - U\|.
# \end{aligned}$$
#
# The first step is the lemma. In the second the rewards cancel, the third is the triangle inequality, and the last holds because the chances sum to 1.
# The result holds in every state, so it holds in the worst one. $\blacksquare$
#
# Two things follow when $\gamma < 1$. First, there is **only one** solution of $V = BV$, called the **fixed point**. If there were
# two, a backup would have to bring them closer together, and yet it moves neither. Second, put $U = V^*$, which a backup leaves alone. Each sweep then cuts
# the error by a factor of $\gamma$ or better, from any start:
#
# $$\|V_k - V^*\| \le \gamma^k\, \|V_0 - V^*\|.$$
#
# That is comforting, but it does not tell you when to stop, because you do not know $V^*$. This does:
#
# $$\|V - V^*\| \le \frac{\|BV - V\|}{1 - \gamma}.$$
#
# If one more backup would hardly move $V$, then $V$ is nearly right. You will prove it at the end of the lesson.
#
# **Exercise (5 minutes).** Compute that guarantee.


# %% points=1
# answer: error_bound
def error_bound(mdp: MDP, V: np.ndarray) -> float:
    """Return the bound above on how far V can be from the optimal values. mdp.gamma < 1."""
    ### BEGIN SOLUTION
    residual = np.abs(bellman_backup(mdp, V) - V).max()
    return residual / (1 - mdp.gamma)
    ### END SOLUTION


# %%
check(error_bound)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# You need one backup, and no optimal values.
# </details>
# <details><summary>Hint 2</summary>
#
# The double bars mean the largest absolute entry. That is not what `np.linalg.norm` gives by default.
# </details>

# %% tags=["folded"]
# Measure the error after each sweep and draw it, with a slider for γ
if ready(bellman_backup, error_bound):
    errors = {}
    for discount in (0.5, 0.8, 0.9, 0.95, 0.99):
        world = lake.replace(gamma=discount)
        exact = truth.optimal_values(world)  # by linear programming
        guesses = [np.zeros(world.n_states)]
        for _ in range(25):
            guesses.append(np.array(bellman_backup(world, guesses[-1])))
        true_error = np.abs(np.array(guesses) - exact).max(axis=1)
        errors[discount] = {
            "true error": true_error,
            "$γ^k$ × the first error": true_error[0] * discount ** np.arange(26),
            "your bound": [error_bound(world, guess) for guess in guesses],
        }

    def draw_errors(gamma: float) -> None:
        series = {label: np.log10(error) for label, error in errors[gamma].items()}
        plots.curves(series, xlabel="sweep k", ylabel="log₁₀ of the error, on FrozenLake")

    explore(draw_errors, gamma=errors, start={"gamma": 0.9})

# %% [markdown]
# **What you saw.** The true error stays under both bounds. The scale is logarithmic: −3 means an error of 0.001, and a straight line means that the same
# *fraction* of the error goes in every sweep. Drag the slider, and watch the vertical axis: at 0.5, 25 sweeps give
# nine digits, and your bound is so tight that it hides the true error. At 0.99 they give not even one. A far-sighted agent can need many sweeps: at worst, roughly in proportion to $1/(1-\gamma)$.
#
# **What if $\gamma = 1$?** Then the proof promises nothing, even if there is a terminal state, and a loop that pays +1
# makes the values grow for ever. If terminal states start at 0, value iteration is still sure to reach $V^*$ in two cases:
#
# - *every* policy ends the episode with probability 1; or
# - at least one does, and every policy that does not is worth $-\infty$ in some state.
#
# The warehouse is of the second kind: walking into a wall for ever costs 1 every time.
#
# Outside those cases, even the right values may not give a right policy. Suppose that you can leave and collect 1, or wait where you are for free. Both actions have $Q^* = 1$, as you can still leave after waiting.
# So "always wait" is greedy, and it earns 0.
#
# ## 2.7 Policy iteration
#
# The best *action* is often clear long before the values have settled to eight digits. So why not work on the policy
# directly? **Policy iteration** starts from any policy, and repeats two steps:
#
# 1. **Evaluate.** Find $V^\pi$, the full infinite-horizon value of the current policy.
# 2. **Improve.** Look ahead from $V^\pi$ to get $Q^\pi$, and in each state switch to a greedy action.
#
# It stops when no state switches. **On a tie, keep the current action**, or the loop may swap equally good actions for ever.
#
# Why does switching help? Taking the greedy action once and then following $\pi$ is at least as good as following $\pi$
# from the start. By the same argument so is taking it twice, or always. So the new policy is no worse in any state, and strictly
# better wherever it switched. And when nothing switches, $V^\pi = BV^\pi$, whose only solution is $V^*$.
#
# **Predict.** On FrozenLake, value iteration takes hundreds of sweeps. How many rounds will this take?
#
# **Exercise (25 minutes).** Write the whole algorithm, using your `evaluate_policy`.


# %% points=4
# answer: policy_iteration
def policy_iteration(mdp: MDP) -> tuple[np.ndarray, np.ndarray]:
    """Return (V, actions): the optimal values and an optimal action for each state, both (S,).

    mdp.gamma < 1. Start from any policy. Rounding can make a tie look like a tiny gain, so it is
    safest to switch only to an action that is better by more than 1e-6 or so.
    """
    ### BEGIN SOLUTION
    states = np.arange(mdp.n_states)
    actions = np.zeros(mdp.n_states, dtype=int)
    while True:
        V = evaluate_policy(mdp, np.eye(mdp.n_actions)[actions])
        Q = q_values(mdp, V)
        better = Q.max(axis=1) > Q[states, actions] + 1e-6
        if not better.any():
            return V, actions
        actions = np.where(better, Q.argmax(axis=1), actions)
    ### END SOLUTION


# %%
check(policy_iteration)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Keep the policy as one action for each state. `evaluate_policy` wants an (S, A) table of chances. What does
# the row of a state look like when one action is certain?
# </details>
# <details><summary>Hint 2</summary>
#
# In each round, go through the states and compare the best action's value with the current action's value. Note
# whether anything switched. Only a round with no switch at all ends the loop.
# </details>

# %% [markdown]
# To count the work, we watch your two functions run, and note each time that they call one of your helpers.

# %%
if ready(value_iteration, policy_iteration):
    from rlcourse.experiments import count_calls

    (by_values, _), n_sweeps = count_calls(lambda: value_iteration(lake), q_values)
    (by_policies, route), n_rounds = count_calls(lambda: policy_iteration(lake), evaluate_policy)
    print(f"Value iteration called q_values {n_sweeps} times.")
    print(f"Policy iteration called evaluate_policy {n_rounds} times.")
    gap = np.abs(np.subtract(by_values, by_policies)).max()
    print(f"Their values differ by at most {gap:.0e}.")
    plots.grid(lake, by_policies, route, title="FrozenLake, by policy iteration")

# %% [markdown]
# **What you saw.** A handful of rounds do the work of hundreds of sweeps, and reach the same values. (A count of 0 or 1
# only means that your loop does without that helper.) But a round is dearer than a sweep: it solves $S$ linear
# equations or, if your `evaluate_policy` iterates, takes hundreds of sweeps of its own.
#
# Both methods build each value from the values one step later, which is called **dynamic programming**.
#
# | | Value iteration | Policy iteration |
# |---|---|---|
# | After $k$ sweeps or rounds it holds | the optimal values for a horizon of $k$ | the infinite-horizon values of its $k$-th policy |
# | One sweep or round costs about | $S^2 A$ | $S^3 + S^2 A$, with a linear solver |
# | It ends | when the values are close enough | exactly, as no policy can come up twice |
# | Later in the course | Q-learning, DQN | SARSA, policy gradients |
#
# Policy gradients, in lesson 8, are close kin to policy iteration. They too evaluate a policy and then improve it, but by a small step
# in place of a jump to the greedy one.
#
# We asked for $\gamma < 1$ for a reason. In the undiscounted warehouse, a policy that walks into a wall is worth $-\infty$, and
# evaluating it fails. Policy iteration works there only from a first policy that always ends.
#
# ## Check your understanding
#
# Unless a question says otherwise, states and actions are finite, $\gamma < 1$ and the horizon is infinite.
#
# **1.** You start value iteration from random values instead of zeros. What can change? Answer with a letter in quotes.
#
# - **a.** The values that it converges to.
# - **b.** The number of sweeps, but not the values that it converges to.
# - **c.** It may fail to converge, if the start is too high.
# - **d.** Nothing at all.

# %%
# answer: starting_values
starting_values = "b"

# %%
check(starting_values, "starting_values")

# %% [markdown]
# **2.** Value iteration and policy iteration both run to convergence on one MDP. What must they agree on?
#
# - **a.** The values and the policy.
# - **b.** The policy, but not always the values.
# - **c.** The values, but not always the policy.
# - **d.** Neither, as policy iteration can be stuck at a local optimum.

# %%
# answer: same_solution
same_solution = "c"

# %%
check(same_solution, "same_solution")

# %% [markdown]
# **3.** An MDP has 4 states and 3 actions. Policy iteration evaluates exactly, and keeps its action on a tie. Just by
# counting policies, what bound can you put on its number of rounds?

# %%
# answer: most_policies_tried
most_policies_tried = 81

# %%
check(most_policies_tried, "most_policies_tried")

# %% [markdown]
# **4.** Is value iteration sure to converge in each case? Answer with a list of four, each `"yes"` or `"no"`.
#
# 1. $\gamma = 0.999$, and there is no terminal state.
# 2. $\gamma = 1$, and every policy ends the episode with probability 1.
# 3. $\gamma = 1$, and a terminal state can be reached from every state.
# 4. $\gamma = 1$, a terminal state can be reached from every state, and every step costs 1.

# %%
# answer: sure_to_converge
sure_to_converge = ["yes", "yes", "no", "yes"]

# %%
check(sure_to_converge, "sure_to_converge")

# %% [markdown]
# **5. In writing (3 points).** Prove the bound that you coded: $\|V - V^*\| \le \|BV - V\| / (1 - \gamma)$ for any $V$.
# Then say what it guarantees when $\gamma = 0.99$ and a backup changes no value of $V$ by more than 0.01.
# Double-click the next cell to write in it.
#
# <!-- rubric
# 2: a complete proof that says where it uses the contraction
# 1: the number and what it means
# -->

# %% [markdown] points=3
# <!-- answer: error_bound_proof -->
# ### BEGIN SOLUTION
# By the triangle inequality, $\|V - V^*\| \le \|V - BV\| + \|BV - V^*\|$.
# Since $V^* = BV^*$ and $B$ is a contraction, the last term is $\|BV - BV^*\| \le \gamma \|V - V^*\|$.
# Moving it to the left gives $(1 - \gamma)\|V - V^*\| \le \|BV - V\|$, and we divide by $1 - \gamma > 0$.
#
# With those numbers, every value is within $0.01 / 0.01 = 1$ of optimal: the error can be a hundred times the last change.
# ### END SOLUTION

# %% [markdown]
# ## Summary
#
# - A **one-step lookahead** turns state values into action values. For $\gamma < 1$, acting greedily on $Q^*$ is optimal.
# - A policy's values solve a linear **Bellman equation**. The optimal values solve $V = BV$, which has a max in it.
# - $H$ backups from zero solve a problem with $H$ steps left. **Value iteration** keeps going until the values settle.
# - For $\gamma < 1$ the backup is a **contraction**, so there is one solution, and the error shrinks at least as fast as $\gamma^k$ from any start.
# - **Policy iteration** evaluates and improves in turn. Its rounds are dearer than sweeps, but it usually takes fewer, and never more than $A^S$.
#
# All of this needed $P$ and $R$. In the next lesson we lose them, and have only experience.
#
# ## Further reading
#
# - Sutton and Barto, *Reinforcement Learning: An Introduction*, 2nd edition, chapters 3 and 4. Their examples are ready for
#   your code: `grids.teleports()`, `grids.two_corners()` and `stories.gambler()`.
# - Russell and Norvig, *Artificial Intelligence: A Modern Approach*, on making complex decisions. Their world is
#   `grids.four_by_three()`. Change its `step_reward`, and watch the plan turn reckless.
