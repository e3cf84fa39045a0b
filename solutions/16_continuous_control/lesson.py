# %% [markdown]
# # 16. Continuous control: when an action is a real number
#
# A rod hangs from a motor. You want it to stand upright, but the motor is too weak to lift it straight there. Twenty times a second
# you choose a **torque**, a turning force, which may be any number between two limits. How do you learn to swing the rod up and hold it?
#
# Until now we could list the actions. Q-learning took a max over the list, and a softmax gave each entry a chance. We could cut the torque into
# ten levels, but a robot with twelve motors would then have $10^{12}$ actions. This lesson does without the list. You will be able to
#
# - solve the one case that has an exact answer, the **linear-quadratic regulator**;
# - give PPO a **Gaussian policy**;
# - learn a **model** of the world, and plan in it;
# - train an actor with the slope of its critic, and write **soft actor-critic** from end to end;
# - say which of these learns quickly, in steps and in seconds.
#
# You need the ideas of lessons 6 and 8, but none of your answers from them.
#
# *About four hours, with a good place for a break after section 16.4. Run each cell with Shift+Enter. After each exercise, a check tells you how you did.*

# %% tags=["given"]
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec

import gymnasium
import matplotlib.pyplot as plt
import numpy as np

from rlcourse import check, data, nn, plots, ready
from rlcourse.continuous import PlannerSettings, SACAgent, SACSettings, stretch, task_sizes
from rlcourse.deep_q import Batch
from rlcourse.envs import pendulum
from rlcourse.experiments import over_seeds
from rlcourse.plots.screens import rod
from rlcourse.widgets import explore, watch

_ = nn.one_thread()  # small matrices are faster on one thread

# %% [markdown]
# The task is Gymnasium's `Pendulum-v1`. The rod's **angle** is measured in radians from upright, and its **spin** is the angle's rate of change. The agent sees three numbers:
# the angle's cosine, its sine, and the spin. We write every action $a$ on a scale from $-1$ to $1$, where 1 is the motor's full torque. A step pays
#
# $$r = -\big(\text{angle}^2 + 0.1\, \text{spin}^2 + 0.004\, a^2\big).$$
#
# An episode starts at a random angle, and is truncated after 200 steps. Random play totals about $-1200$. A good agent averages about $-150$, since even it pays while it swings up.
#
# Press play to see what full torque does, held all the time. (In Gymnasium's own units, the full torque is 2.)

# %%
watch(gymnasium.make("Pendulum-v1"), lambda seen: [2.0], rod, seed=4, max_steps=80)

# %% [markdown]
# ## 16.1 The case with an exact answer
#
# Start with an easier job: the rod is almost upright, and must be kept there. Let the state $s$ be the vector (angle, spin). Gravity's pull is proportional to the sine of the
# angle, and the sine of a small angle is almost the angle itself. So near the top, the next state is a *linear* function of the state and the action. And the **cost**, which
# is minus the reward, is *quadratic*:
#
# $$s' = A s + B a, \qquad -r = s^\top C_s\, s + a^\top C_a\, a.$$
#
# A problem of this form, with no limit on its actions, is a **linear-quadratic regulator** (LQR). In this section $A$ and $B$ are
# matrices, and not the number of actions and the size of a batch. So are the costs $C_s$ and $C_a$, which control books call $Q$ and $R$.
# Both costs are symmetric. No state has a negative cost, and every action but 0 has a positive one. There is no discount.

# %%
upright = pendulum.near_the_top()
for label, matrix in zip(["A", "B", "state cost", "action cost"], upright):
    print(label, matrix, sep="\n")

# %% [markdown]
# Value iteration, from lesson 2, kept a table of values. With infinitely many states we need a formula instead. With no steps left the value is 0. Suppose that with $k$ steps left it is
# $V_k(s) = -s^\top M s$, for some symmetric matrix $M$. With one more step to go, the cost of taking action $a$ and then acting well is
#
# $$s^\top C_s\, s + a^\top C_a\, a + (As + Ba)^\top M\, (As + Ba).$$
#
# No cost is negative, and the action's own cost grows in every direction. So as a function of $a$ this is a bowl, whose lowest point is where its gradient is zero.
# For a symmetric $M$, the gradient of $x^\top M x$ is $2 M x$. Here $x = As + Ba$, so the chain rule puts $B^\top$ in front:
#
# $$2\, C_a\, a + 2\, B^\top M\, (As + Ba) = 0.$$
#
# That replaces the max over a list. Solve it for $a$, and the best action turns out to be a matrix times the state: $a = -K s$. The matrix $K$ is called the **gain**.
# Put that action back into the cost, and every term has $s^\top$ on its left and $s$ on its right. So $V_{k+1}(s) = -s^\top M' s$ for a new matrix $M'$, and we can go round again.
# The step from $M$ to $M'$ is the **Riccati step**. It is a Bellman backup of every state at once.
#
# **Try it with plain numbers.** Let $A = B = C_s = C_a = M = 1$. What is $M'$?

# %%
# answer: riccati_by_hand
riccati_by_hand = 1.5

# %%
check(riccati_by_hand, "riccati_by_hand")

# %% [markdown]
# **Exercise (15 minutes).** Finish the derivation on paper, with matrices, and write the step.


# %% points=2
# answer: riccati_step
def riccati_step(
    A: np.ndarray, B: np.ndarray, state_cost: np.ndarray, action_cost: np.ndarray, M: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return (K, new M): the best action is -K @ s, and the new value is -s @ new_M @ s.

    A state has D numbers and an action has n. A, state_cost and M are (D, D), B is (D, n), and
    action_cost is (n, n). K is (n, D), and the new M is (D, D) and symmetric.
    """
    ### BEGIN SOLUTION
    K = np.linalg.solve(action_cost + B.T @ M @ B, B.T @ M @ A)
    closed_loop = A - B @ K
    return K, state_cost + K.T @ action_cost @ K + closed_loop.T @ M @ closed_loop
    ### END SOLUTION


# %%
check(riccati_step)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Gather the terms in $a$ on one side and those in $s$ on the other. `np.linalg.solve(X, Y)` gives $X^{-1} Y$. The order of a product of matrices matters, and `*` is not `@`.
# </details>
# <details><summary>Hint 2</summary>
#
# With $a = -Ks$, the next state is one matrix times $s$. Use $(Xs)^\top = s^\top X^\top$ in each of the cost's three terms, and read off what stands between $s^\top$ and $s$.
# </details>

# %% [markdown]
# Repeat the step from $M = 0$, and the gain soon stops changing. We try that gain on the real pendulum, whose motor does have a limit.
#
# **Predict.** We let go of the rod at rest. Up to what angle will the controller save it: about 5°, 25° or 90°?

# %%
if ready(riccati_step):
    cost_to_go = np.zeros((2, 2))
    for _ in range(200):
        gain, cost_to_go = map(np.asarray, riccati_step(*upright, cost_to_go))
    print("gain:", gain.round(2))

    def regulator(seen: np.ndarray) -> np.ndarray:
        return -gain @ pendulum.angle_and_spin(seen)


# %% tags=["folded"]
# Draw the rod's angle, with a slider for where it starts
if ready(riccati_step):

    def draw_release(degrees: int) -> None:
        ideal = [np.array([degrees, 0.0])]
        for _ in range(60):
            ideal.append(upright[0] @ ideal[-1] - upright[1] @ gain @ ideal[-1])
        real = pendulum.release(regulator, degrees, 60)
        angles = {"the linear model": np.array(ideal)[:, 0], "the real pendulum": real}
        plots.curves(angles, xlabel="step", ylabel="angle, in degrees", reference={"upright": 0})

    explore(draw_release, degrees=[2, 5, 10, 15, 20, 23, 25, 30, 60, 90], start={"degrees": 15})

# %% [markdown]
# **What you saw.** From a few degrees, the two curves agree, and the rod comes straight back. From 15° the motor is at its limit for a while, so the real rod is slower. From 25° it falls, because
# gravity is then stronger than the motor. The linear model knows nothing of that, and promises success from any angle.
#
# So LQR is exact and takes no experience at all, but only where we know the dynamics and they are nearly linear. To swing up from below, we need to learn.
#
# **A proof, in writing (3 points).** Now a wind blows: $s' = As + Ba + w$. At each step $w$ is drawn afresh, whatever the state and the action, with mean 0 and covariance $\Sigma = \mathbb{E}[w w^\top]$.
# Prove that with $k$ steps left the optimal value is $V_k(s) = -s^\top M_k\, s - c_k$, where $M_k$ is the same matrix as with no wind and $c_k$ does not depend on $s$. Give $c_{k+1}$ in terms of $c_k$, and
# show that the best gain is the same as with no wind. You may use all that is derived above. Double-click the next cell to write in it.
#
# <!-- rubric
# 1: an induction with its base case and the Bellman backup
# 1: the expectation over $w$, with a reason for each term that vanishes
# 1: $c_{k+1}$, and why the best action is unchanged
# -->

# %% [markdown] points=3
# <!-- answer: wind_leaves_the_gain -->
# ### BEGIN SOLUTION
# With no steps left the value is 0, so the claim holds with $M_0 = 0$ and $c_0 = 0$. Suppose that it holds for $k$, and write $x = As + Ba$. The Bellman backup gives
#
# $$\begin{aligned} -V_{k+1}(s) = \min_a \big( & s^\top C_s s + a^\top C_a a + c_k \\ & + \mathbb{E}[(x + w)^\top M_k (x + w)] \big). \end{aligned}$$
#
# As $M_k$ is symmetric, the expectation is $x^\top M_k x + 2\, x^\top M_k\, \mathbb{E}[w] + \mathbb{E}[w^\top M_k w]$. We may take $x$ outside because $w$ is independent of $s$ and $a$. The middle term vanishes because
# $w$ has mean 0. The last is $\sum_{ij} (M_k)_{ij} \Sigma_{ij} = \operatorname{tr}(M_k \Sigma)$, which holds neither $s$ nor $a$.
#
# So the quantity to minimise is the one with no wind, plus a constant. A constant does not move the lowest point, so the best action is $-Ks$ with the same gain, and the rest of the minimum is $s^\top M_{k+1} s$ with the
# same $M_{k+1}$. The claim therefore holds for $k + 1$, with $c_{k+1} = c_k + \operatorname{tr}(M_k \Sigma)$.
# ### END SOLUTION

# %% [markdown]
# As in section 3.5, to plan as if there were no uncertainty is called **certainty equivalence**. In an LQR you may plan as if the
# noise were always at its mean. In most other tasks you may not. Think of walking beside a cliff in the same wind.
#
# ## 16.2 Gaussian policies
#
# Lesson 8's policy gradient never took a max. It made an action more likely in proportion to its advantage $\hat A$, by a step along $\hat A\, \nabla \log \pi(a \mid s)$. So all that it needs is
# a policy that we can draw from, and whose **score**, $\nabla \log \pi$, we can work out.
#
# Let an action have $n$ entries. In a **Gaussian policy** the actor gives a mean $\mu$ and a standard deviation $\sigma$ for each entry, and each is an independent normal draw. The network's output
# is $\log \sigma$ and not $\sigma$, so that any output is allowed. Any one real number has no chance of being drawn, so $\pi$ is now a **density**: a chance per unit of length, which may be above 1. For one entry, it is
#
# $$\frac{1}{\sigma \sqrt{2 \pi}} \exp\Big(-\frac{(a - \mu)^2}{2 \sigma^2}\Big),$$
#
# where the $\pi$ under the root is 3.14. The density of a whole action is the product of those of its entries.
#
# **Exercise (15 minutes).** Take the log, and differentiate it with respect to $\mu$ and to $\log \sigma$.


# %% points=2
# answer: gaussian_score
def gaussian_score(
    mean: np.ndarray, log_std: np.ndarray, actions: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return (log densities, their gradients by mean, their gradients by log_std).

    Each argument is (B, n): a batch of B actions, one to a row. The log densities are (B,), and
    each gradient is (B, n). A log density must be right even where the density rounds to 0.
    """
    ### BEGIN SOLUTION
    std = np.exp(log_std)
    z = (actions - mean) / std
    log_densities = np.sum(-0.5 * z**2 - log_std - 0.5 * np.log(2 * np.pi), axis=1)
    return log_densities, z / std, z**2 - 1
    ### END SOLUTION


# %%
check(gaussian_score)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Take the log on paper, where it cancels the exp. One entry then gives three terms, and the product over entries becomes a sum.
# </details>
# <details><summary>Hint 2</summary>
#
# Write $\ell = \log \sigma$, so that $1 / \sigma^2 = e^{-2\ell}$. Two of the three terms hold $\ell$. As a test, a small step along your gradient should widen the Gaussian if the action is far out, and narrow it if the action is at the mean.
# </details>

# %% [markdown]
# Try it on a task of one step, whose reward is a hill around $a = 2.5$. The policy starts at $\mu = 0$ and $\sigma = 0.7$. Each update draws 500 actions, and steps along the mean of advantage times score.
#
# **Predict.** Will $\sigma$ shrink from the start?

# %%
if ready(gaussian_score):

    def climb_the_hill(rng: np.random.Generator) -> np.ndarray:
        centre, log_width, history = 0.0, np.log(0.7), []
        for _ in range(100):
            history.append([centre, np.exp(log_width)])
            tried = rng.normal(*history[-1], (500, 1))
            paid = np.exp(-np.square(tried - 2.5))
            _, *scores = gaussian_score(
                np.full((500, 1), centre), np.full((500, 1), log_width), tried
            )
            moves = [np.mean((paid - paid.mean()) * np.asarray(score)) for score in scores]
            centre, log_width = centre + 0.5 * moves[0], log_width + 0.5 * moves[1]
        return np.array(history)

    climbs = over_seeds({"climb": climb_the_hill}, n_seeds=5)["climb"]

# %% tags=["folded"]
# Draw the mean and the standard deviation
if ready(gaussian_score):
    plots.curves(
        {"mean μ": climbs[..., 0], "standard deviation σ": climbs[..., 1]},
        xlabel="update",
        ylabel="action",
        reference={"top of the hill": 2.5},
    )

# %% [markdown]
# **What you saw.** At first the best actions are the far ones, so $\sigma$ *grows*, and the policy explores more. Once the mean is near the top, the best actions are the close ones, and $\sigma$ shrinks. Nobody had to write a schedule, as we did for $\varepsilon$.
#
# **PPO with a Gaussian policy.** Only three things in lesson 8's PPO knew that the policy was a softmax: the draw of an action, its log-probability, and its score. Replace those, and the rest stands. The ratio $\rho$ is now a ratio of
# densities. A draw may fall outside the motor's limits. We then let the environment cut it off, but keep the action *as drawn* for learning, since that is the one whose density we know.
#
# The curve below is **a recording, and not a run of your code**, because PPO's other parts are graded exercises of lesson 8. We made it with our answers to those and to `gaussian_score`. If you have done lesson 8, you can make the same three changes to your own.

# %% tags=["folded"]
# Draw the recorded runs of PPO
EPISODE = 200  # steps
recorded = data.pendulum_runs()
plots.curves(
    {"PPO, ten recorded seeds": recorded["PPO"].totals},
    x=EPISODE * np.arange(1, 201),
    smooth=5,
    xlabel="steps of experience",
    ylabel="total reward of an episode",
)

# %% [markdown]
# **What you saw.** It works, but it takes about 10,000 steps to become good. (A band shows the spread over seeds.) PPO is **on-policy**: it learns from its latest steps, and then throws them away. On a real robot every step costs time and wear.
# Can we get more from each?
#
# ## 16.3 Planning with a model
#
# A **model** takes a state and an action, and predicts the next state and the reward. From here on, the pendulum's state is the three numbers that the agent sees. For now, suppose that we have the true model. It is not linear, so there is no formula for the best action, but we can still try actions out in it.
#
# A **plan** is a list of actions for the next $H$ steps, and $H$ is its **horizon**. The simplest planner is **random shooting**: make up many plans, play each one in the model, and keep the one with the highest total reward.
# Then take only that plan's *first* action, see where the world really goes, and plan again. Planning again at every step is called **model-predictive control**. It stops the model's errors from piling up.
#
# A few dozen random plans are unlikely to include a good one. But we made a good plan one step ago, and most of it is still ahead of us. So we search around what is left of it, and the plan improves from step to step.
#
# **Exercise (25 minutes).** Write the planner. It runs at every step, so it has to ask the model about all its plans at once.


# %% points=4
# answer: plan_ahead
def plan_ahead(
    model: Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]],
    state: np.ndarray,
    old_plan: np.ndarray,
    n_candidates: int,
    spread: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Return the candidate plan, shape (H, n), with the highest total reward from state (D,).

    old_plan (H, n) was made one step ago, and its first action has been taken. Do not change it.
    The guess is the rest of it, followed by an action of zeros. Try n_candidates plans in all.
    One is the guess itself. Each other one is the guess plus independent normal noise on every
    entry, with standard deviation `spread`, and is then cut off at -1 and 1.

    model(states, actions) takes (N, D) and (N, n), and returns next states (N, D) and rewards (N,).
    Call it H times, with a row for each candidate, always in the same order. Do not discount.
    """
    ### BEGIN SOLUTION
    guess = np.zeros(old_plan.shape)
    guess[:-1] = old_plan[1:]
    plans = np.clip(rng.normal(guess, spread, (n_candidates, *guess.shape)), -1, 1)
    plans[0] = guess
    states, scores = np.tile(state, (n_candidates, 1)), np.zeros(n_candidates)
    for step in range(len(guess)):
        states, rewards = model(states, plans[:, step])
        scores += rewards
    return plans[scores.argmax()]
    ### END SOLUTION


# %%
check(plan_ahead)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Keep all the candidates in one array with three axes: candidate, step, and entry of the action. Which of those must be a loop, because each turn needs the result of the one before?
# </details>
# <details><summary>Hint 2</summary>
#
# Every candidate starts in the same state, and `np.tile` can make a row for each. After the first call, each is in a state of its own, and has a running total of its own.
# </details>


# %% tags=["given"]
def planning_policy(
    model: Callable, action_size: int, settings: PlannerSettings, rng: np.random.Generator
) -> Callable[[np.ndarray], np.ndarray]:
    """Return a function that plans from a state, and gives the first action of its plan."""
    plan = np.zeros((settings.horizon, action_size))

    def act(state: np.ndarray) -> np.ndarray:
        plan[:] = plan_ahead(model, state, plan, settings.n_candidates, settings.spread, rng)
        return plan[0].copy()

    return act


# %% [markdown]
# **Predict.** The rod hangs straight down, and the model is perfect. Is a horizon of 3 steps enough to swing it up?

# %%
if ready(plan_ahead):
    swings = {}
    for horizon in (3, 20):
        planner = planning_policy(
            pendulum.true_model, 1, PlannerSettings(horizon=horizon), np.random.default_rng(0)
        )
        angles = pendulum.release(planner, 180, 150)
        swings[f"horizon {horizon}"] = np.cos(np.radians(angles))
    plots.curves(swings, xlabel="step", ylabel="height of the rod's tip", reference={"upright": 1})

# %% [markdown]
# **What you saw.** With a horizon of 20, the planner rocks the rod back and forth, higher each time, and catches it at the top. Nobody told it to. With a horizon of 3 the rod never gets near. Gathering speed costs reward now and pays only later, and
# a planner gives no weight to anything beyond its horizon.
#
# ## 16.4 Learning the model
#
# Usually nobody gives us the model. But every step of experience is an example of it: from this state and action came that next state and reward. So we can fit a network to those examples by plain regression, as in the cell after this exercise.
#
# A step is a true example whichever policy took it. So this learner is **off-policy**: it can keep every step in a **memory**, like
# lesson 6's replay buffer, and learn from it again and again. It must also keep gathering. A model is good only near its data, and
# a planner is drawn to any place where the model is wrongly hopeful. Going there gathers just the data that corrects it.
#
# At first there is nothing to learn from, so the agent starts with a **warm-up** of random actions. The same loop will serve soft actor-critic too, so it takes `act` and `learn` as arguments. Here is what you need.
#
# | Code | Gives |
# |---|---|
# | `env.reset()` | the first state, and an `info` that you can ignore |
# | `env.step(action)` | the next state, the reward, `terminated`, `truncated` and an `info` |
# | `task_sizes(env)` | $D$ and $n$: how many numbers are in a state, and in an action |
# | `stretch(action, env.action_space)` | an action on our scale of $-1$ to $1$, mapped to the task's own limits. Pendulum's are $-2$ and $2$. |
# | `Batch(states, actions, rewards, next_states, terminated)` | a named tuple of arrays, with shapes (B, D), (B, n), (B,), (B, D) and (B,). The last holds booleans. |
#
# **Exercise (30 minutes).** Write the agent's whole loop. How it remembers its steps is up to you. It will draw thousands of batches, so do not copy the whole memory for each.


# %% points=4
# answer: train_off_policy
def train_off_policy(
    env: gymnasium.Env,
    act: Callable[[np.ndarray], np.ndarray],
    learn: Callable[[Batch], None],
    n_steps: int,
    warmup: int,
    updates_per_step: int,
    batch_size: int,
    rng: np.random.Generator,
) -> list[float]:
    """Take n_steps steps in env. Return the undiscounted total reward of each finished episode.

    In the first `warmup` steps, draw each entry of the action uniformly from -1 to 1, and do not
    learn. In each later step, act(state) gives the action, shape (n,). After each such step, call
    learn(batch) updates_per_step times, each with a new Batch of batch_size steps. Draw those
    uniformly from all the steps so far, with or without replacement. The very newest step may be
    left out. warmup is at least batch_size.

    act and learn know only the scale of -1 to 1, and env knows only its own limits. A batch has
    next_states as env.step returned them, and a time limit does not count as terminated.
    The env is already seeded. Reset it at the start, and whenever an episode ends.
    """
    ### BEGIN SOLUTION
    D, n = task_sizes(env)
    states, next_states = np.empty((2, n_steps, D), np.float32)
    actions = np.empty((n_steps, n), np.float32)
    rewards, ended = np.empty(n_steps, np.float32), np.empty(n_steps, bool)
    memory = states, actions, rewards, next_states, ended

    totals, total = [], 0.0
    state, _ = env.reset()
    for t in range(n_steps):
        action = rng.uniform(-1, 1, n) if t < warmup else act(state)
        next_state, reward, terminated, truncated, _ = env.step(stretch(action, env.action_space))
        states[t], actions[t], rewards[t] = state, action, reward
        next_states[t], ended[t] = next_state, terminated
        state, total = next_state, total + reward
        if terminated or truncated:
            totals.append(total)
            (state, _), total = env.reset(), 0.0
        if t >= warmup:
            for _ in range(updates_per_step):
                rows = rng.integers(t + 1, size=batch_size)
                learn(Batch(*[field.take(rows, axis=0) for field in memory]))
    return totals
    ### END SOLUTION


# %%
check(train_off_policy)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# You know how many steps there will be, so you can make an array for each field of a batch at the start, and fill one row a step. A batch is then the same random rows of each array.
# </details>
# <details><summary>Hint 2</summary>
#
# Each action has two forms. Which one goes to the environment, and which into the memory? Store a step before any reset, and draw only from the rows that you have filled.
# </details>

# %% [markdown]
# The next cell joins your planner and your loop. Its network predicts the reward, and the *change* of state, which is small and so easier to learn than the next state itself. You will use the first two helpers again.


# %% tags=["given"]
def join(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Put two batches side by side: (B, D) and (B, n) give (B, D + n)."""
    return np.concatenate((left, right), axis=-1)


def regress(optimizer: nn.Adam, inputs: np.ndarray, targets: np.ndarray) -> None:
    """Take one step that brings the outputs of the optimiser's network nearer to the targets.

    The loss is half the squared error, averaged over the rows. targets has the outputs' shape.
    """
    outputs, trace = optimizer.network.forward(inputs)
    if np.shape(targets) != outputs.shape:
        raise ValueError(f"The targets must have shape {outputs.shape}, not {np.shape(targets)}.")
    errors = outputs - targets
    optimizer.step(optimizer.network.backward(trace, errors / len(inputs)))


def run_model_based(
    env: gymnasium.Env, settings: PlannerSettings, rng: np.random.Generator
) -> tuple[Callable[[np.ndarray], np.ndarray], list[float]]:
    """Train a new agent. Return its policy, in the task's own units, and each episode's total.

    The model does not predict termination, so it suits tasks that end only at a time limit.
    """
    state_size, action_size = task_sizes(env)
    env.reset(seed=int(rng.integers(1_000_000)))
    sizes = [state_size + action_size, *settings.hidden, state_size + 1]
    network = nn.MLP(sizes, rng, output_scale=0.1)
    optimizer = nn.Adam(network, settings.learning_rate)

    def model(states: np.ndarray, actions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        predictions = network(join(states, actions))
        return states + predictions[:, :-1], predictions[:, -1]

    def learn(batch: Batch) -> None:
        outcomes = join(batch.next_states - batch.states, batch.rewards[:, None])
        regress(optimizer, join(batch.states, batch.actions), outcomes)

    act = planning_policy(model, action_size, settings, rng)
    schedule = settings.n_steps, settings.warmup, settings.updates_per_step, settings.batch_size
    totals = train_off_policy(env, act, learn, *schedule, rng)
    return lambda state: stretch(act(state), env.action_space), totals


# %% [markdown]
# **Predict.** The first episode is random. PPO needed about 50 episodes to become good. How many will this agent need: 4, 15 or 40?


# %%
def pendulum_totals(
    run: Callable, settings: PlannerSettings | SACSettings, rng: np.random.Generator
) -> list[float]:
    return run(gymnasium.make("Pendulum-v1"), settings, rng)[1]


if ready(plan_ahead, train_off_policy):
    learner = partial(pendulum_totals, run_model_based, PlannerSettings())
    model_runs = over_seeds({"your model-based agent": learner}, n_seeds=5)
    plots.curves(model_runs, x=range(1, 7), xlabel="episode", ylabel="total reward of an episode")

# %% [markdown]
# **What you saw.** Most seeds swing the rod up by their third or fourth episode, after about half a minute of the pendulum's own time. A step told PPO one noisy number, its advantage. It tells the model every entry of the next state, and the reward.
#
# The price is paid in computing: each action takes $64 \times 20$ predictions, for as long as the agent lives. And the model has to be good for twenty steps in a row, which is much harder for a robot that bumps into things. Can we keep every step,
# and still end with a policy that acts in one pass of a network?
#
# ## 16.5 Following the critic's slope
#
# DQN, in lesson 6, kept every step and needed no model. It learnt $\hat Q(s, a)$, and took the max over $a$. We can still learn $\hat Q$, with a **critic** that takes the state and the action side by side, and gives one number. For the max, we
# use the critic's slope with respect to its *input* $a$, and walk uphill.
#
# | Code | Gives |
# |---|---|
# | `outputs, trace = network.forward(inputs)` | the outputs, and a trace for either of the next two |
# | `network.backward(trace, output_gradient)` | $\partial L / \partial\,\text{parameters}$, for `optimizer.step`, from $\partial L / \partial\,\text{outputs}$ |
# | `network.input_gradient(trace, output_gradient)` | $\partial L / \partial\,\text{inputs}$, shaped like the inputs. With ones for `output_gradient`, a critic gives its slopes. |
#
# Here is a task with one state. We fit a critic to 60 noisy rewards, start at $a = -0.8$, and follow the slope.

# %%
toy_rng = np.random.default_rng(0)
the_state = np.ones((60, 1))
toy_actions = toy_rng.uniform(-1, 1, (60, 1))
toy_rewards = toy_rng.normal(-np.square(toy_actions - 0.4), 0.15)
toy_critic = nn.MLP([2, 16, 1], toy_rng, "tanh")
toy_optimizer = nn.Adam(toy_critic, 0.03, decay_steps=600)
for _ in range(600):
    regress(toy_optimizer, join(the_state, toy_actions), toy_rewards)

walk = [-0.8]
for _ in range(25):
    _, toy_trace = toy_critic.forward([1.0, walk[-1]])
    walk.append(walk[-1] + 0.1 * toy_critic.input_gradient(toy_trace, [1.0])[-1])

# %% tags=["folded"]
# Draw the critic, and the steps up its slope
action_grid = np.linspace(-0.99, 0.99, 199)
critic_curve = toy_critic([[1.0, a] for a in action_grid])[:, 0]
ax = plots.curves({"the critic": critic_curve}, x=action_grid, xlabel="action", ylabel="value")
ax.plot(action_grid, -np.square(action_grid - 0.4), ":", color="black", label="the true value")
ax.scatter(toy_actions, toy_rewards, s=10, color="grey", label="rewards seen")
ax.plot(walk, np.interp(walk, action_grid, critic_curve), "o", label="steps up the slope")
ax.legend()

# %% [markdown]
# The steps climb to the top of the critic's hill, with no list of actions and no new experience. But they inherit the critic's error: they stop near 0.2, and the truly best action is 0.4.
#
# To climb afresh in every state would be slow, so we train an **actor** $\mu_\theta(s)$ to give the top of the hill. By the chain rule,
#
# $$\nabla_\theta\, \hat Q\big(s, \mu_\theta(s)\big) = \nabla_\theta\, \mu_\theta(s)\; \nabla_a \hat Q(s, a)\big|_{a = \mu_\theta(s)}.$$
#
# Averaged over states, this is the **deterministic policy gradient**. In code, the critic's input gradient becomes the actor's output
# gradient. DQN with such an actor in place of its max is called **DDPG**, for deep deterministic policy gradient.
#
# A deterministic actor does not explore, so DDPG adds noise to its actions, of a size that we must choose. A Gaussian actor learns
# that size. Can it use the slope too? A random draw has no derivative, but we can move the randomness out of the way. Draw standard
# normal **noise** $\xi$ (xi) first, and then let
#
# $$a = \mu + \sigma\, \xi.$$
#
# The action has the same distribution as before. But with $\xi$ held fixed it is a plain function of $\mu$ and $\sigma$, and the chain rule goes through it. The result is the **reparameterised gradient**:
#
# $$\begin{aligned}
# \frac{\partial}{\partial \mu}\, \mathbb{E}[\hat Q] &= \mathbb{E}\Big[\frac{\partial \hat Q}{\partial a}\Big], \\
# \frac{\partial}{\partial \log \sigma}\, \mathbb{E}[\hat Q] &= \mathbb{E}\Big[\frac{\partial \hat Q}{\partial a}\, \sigma\, \xi\Big].
# \end{aligned}$$
#
# We now have two estimates of one gradient: this one, and advantage times score. We compare them on $Q = -\sum_i (a_i - 1)^2$, with $\mu = 0$, $\sigma = 1$ and an exact baseline. The true gradient for each entry of $\mu$ is 2.
#
# **Predict.** We look only at the gradient for the *first* entry. Which estimate gets noisier as the action gains other entries?

# %%
if ready(gaussian_score):
    entry_counts, estimates = [1, 2, 4, 8, 16], {"advantage times score": [], "reparameterised": []}
    for n_entries in entry_counts:
        drawn = np.random.default_rng(0).normal(size=(20_000, n_entries))
        worth = -np.square(drawn - 1).sum(axis=1)
        _, by_centre, _ = gaussian_score(np.zeros_like(drawn), np.zeros_like(drawn), drawn)
        advantage = worth + 2 * n_entries  # the mean of Q is -2 for each entry
        estimates["advantage times score"].append(advantage * np.asarray(by_centre)[:, 0])
        estimates["reparameterised"].append(2 - 2 * drawn[:, 0])

# %% tags=["folded"]
# Print each estimate's mean, and draw its variance
if ready(gaussian_score):
    for label, samples in estimates.items():
        print(f"{label}: the mean estimates are", np.mean(samples, axis=1).round(1))
    plots.curves(
        {label: np.var(samples, axis=1) for label, samples in estimates.items()},
        x=entry_counts,
        xlabel="entries in an action",
        ylabel="variance of one sample's estimate",
    )

# %% [markdown]
# **What you saw.** Both average about 2. But the score's estimate sees only how good the whole action was, so each entry gets the blame for all the others, and the variance grows with their number. The slope says what each entry did, and its variance stays at 4.
# The catch is that we must have a smooth critic, and trust its slope. Where the critic is wrong, so is the gradient.
#
# **Twin critics.** An actor that climbs a critic climbs its errors too, and settles where the critic is too hopeful. That value goes into the next targets, and the error feeds on itself. It is lesson 4's maximisation bias again. The usual cure is to train
# two critics, from different first weights, and always to believe the *lower* of the two. DDPG with such twins in its targets, and two
# other changes, is called **TD3**, for twin delayed DDPG.
#
# **Work it out.** Two actions are both truly worth 0. A critic's estimate of each is $+1$ or $-1$, by a fair coin, so the best estimate is $+0.5$ on average. Now take two independent critics, and give each action the lower of its two estimates. What is the best of those, on average?

# %%
# answer: best_of_the_lower_twins
best_of_the_lower_twins = -0.125

# %%
check(best_of_the_lower_twins, "best_of_the_lower_twins")

# %% [markdown]
# Real twins learn from the same data, so their errors are partly shared, and the cure is only partial.
#
# ## 16.6 A Gaussian that keeps within limits
#
# A Gaussian draw can pass the motor's limits. To cut it off would leave no slope to follow out there. Instead we **squash** it, with a smooth function that maps every number into the range from $-1$ to $1$:
#
# $$u = \mu + \sigma\, \xi, \qquad a = \tanh u, \qquad \frac{da}{du} = 1 - a^2.$$
#
# We shall need the density of $a$, and it is not that of $u$. A short interval of length $du$ is mapped to one of length $da = (1 - a^2)\, du$, and the same chance is now packed into that shorter interval. So the density is *divided* by the slope. In logs, and with an entry $i$ for each motor,
#
# $$\log \pi(a \mid s) = \sum_i \big[\log p(u_i) - \log(1 - a_i^2)\big],$$
#
# where $p$ is that entry's Gaussian density. The second term is the **tanh correction**.
#
# There is a trap. For $u = 20$, the computer rounds $\tanh u$ to exactly 1, and the log of 0 ruins the run. Many programs add $10^{-6}$ inside the log, and the check accepts that. An exact way is to use
# $1 - \tanh^2 u = 4 / (e^u + e^{-u})^2$, with `np.logaddexp(x, y)`, which gives $\log(e^x + e^y)$ without overflow.
#
# **Exercise (15 minutes).** Write the squashed Gaussian. The noise is an argument, so the function itself draws nothing. From here on your functions run thousands of times, so work on whole arrays, and not row by row.


# %% points=2
# answer: squashed_gaussian
def squashed_gaussian(
    mean: np.ndarray, log_std: np.ndarray, noise: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return (actions, their log densities), shapes (B, n) and (B,). Each argument is (B, n).

    noise holds the standard normal draws. The results must be finite, however large u is.
    """
    ### BEGIN SOLUTION
    unsquashed = mean + np.exp(log_std) * noise
    log_gaussian = -0.5 * noise**2 - log_std - 0.5 * np.log(2 * np.pi)
    log_slope = np.log(4) - 2 * np.logaddexp(unsquashed, -unsquashed)
    return np.tanh(unsquashed), (log_gaussian - log_slope).sum(axis=1)
    ### END SOLUTION


# %%
check(squashed_gaussian)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# The Gaussian's density is taken at $u$, before the squash. You may call `gaussian_score` for it, or notice what $(u - \mu) / \sigma$ is.
# </details>
# <details><summary>Hint 2</summary>
#
# The slope of tanh is at most 1, so the correction can only raise the log density. Each entry has a correction of its own.
# </details>

# %% [markdown]
# **Predict.** With $\mu = 0.3$ and a very large $\sigma$, are the squashed actions spread evenly from $-1$ to $1$?

# %%
if ready(squashed_gaussian):

    def squashed_density(mean: float, log_std: float) -> np.ndarray:
        """The density that your function gives to each action of the grid."""
        noise = (np.arctanh(action_grid[:, None]) - mean) / np.exp(log_std)
        same = np.ones_like(noise)
        return np.exp(squashed_gaussian(mean * same, log_std * same, noise)[1])


# %% tags=["folded"]
# Draw the density, with a slider for σ
if ready(squashed_gaussian):

    def draw_squashed(sigma: float) -> None:
        density = squashed_density(0.3, np.log(sigma))
        lines = {"your density": density, "with no correction": density * (1 - action_grid**2)}
        ax = plots.curves(lines, x=action_grid, xlabel="action", ylabel="density")
        draws = np.tanh(np.random.default_rng(0).normal(0.3, sigma, 50_000))
        ax.hist(
            draws, 50, density=True, histtype="stepfilled", color="grey", alpha=0.3, label="draws"
        )
        ax.legend(loc="upper center")
        ax.set_ylim(0, 3)

    explore(draw_squashed, sigma=[0.2, 0.4, 0.6, 0.9, 1.5, 3.0], start={"sigma": 0.6})

# %% [markdown]
# **What you saw.** Your density follows the grey histogram of real draws, and the uncorrected one does not. The actions are most even near $\sigma = 0.9$. With a larger $\sigma$ they pile up at the two limits, so a wider Gaussian makes a *less* varied policy. Only the correction knows that.
#
# ## 16.7 Soft actor-critic: the two losses
#
# A policy's **entropy** in a state, $\mathbb{E}[-\log \pi(a \mid s)]$, measures how varied its actions are. Uniform draws from $-1$ to $1$ have the most possible, $\log 2 \approx 0.69$ for each entry. A very narrow policy draws its actions where the density is above 1, and so has a negative entropy.
#
# An actor that only climbs its critic soon stops exploring, and then the critic never learns that it was wrong. **Soft actor-critic** (SAC) pays the agent for entropy, as well as for reward:
#
# $$J = \mathbb{E}\Big[\sum_t \gamma^t \big(r_t - \beta \log \pi(a_t \mid s_t)\big)\Big].$$
#
# The price $\beta$ is the **temperature**. (Papers call it $\alpha$, which is our step size.) "Soft" means that a value includes these payments. The soft $Q(s, a)$ counts them from the *next* step on, since the first action is already chosen. So a step's target is
#
# $$y = r + \gamma\, \Big(\min_{j = 1, 2} \hat Q^-_j(s', a') - \beta \log \pi(a' \mid s')\Big),$$
#
# or just $r$ if the step terminated. The $\hat Q^-_j$ are **target critics**: slow copies of the twins, which hold the targets steady as in lesson 6. The action $a'$ is a new draw from the *current* actor. That is why old steps stay useful: the memory supplies only what the world did.
#
# Our actor has $2n$ outputs: the means, and then the logs of the standard deviations.


# %% tags=["given"]
def mean_and_log_std(outputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Split an actor's outputs, (B, 2n) or (2n,), into their two halves."""
    half = outputs.shape[-1] // 2
    return outputs[..., :half], outputs[..., half:]


# %% [markdown]
# **Exercise (15 minutes).** Compute the targets. In the checks, the networks are small tables, which a failing check shows you.


# %% points=2
# answer: soft_targets
def soft_targets(
    actor: nn.MLP,
    target_critics: list[nn.MLP],
    batch: Batch,
    noise: np.ndarray,
    gamma: float,
    temperature: float,
) -> np.ndarray:
    """Return the target y of each step in the batch, shape (B,).

    actor(states) is (B, 2n). Each of the two critics maps join(states, actions) to (B, 1).
    noise (B, n) holds the standard normal draws for the next actions.
    """
    ### BEGIN SOLUTION
    mean, log_std = mean_and_log_std(actor(batch.next_states))
    next_actions, log_densities = squashed_gaussian(mean, log_std, noise)
    inputs = join(batch.next_states, next_actions)
    first, second = (critic(inputs)[:, 0] for critic in target_critics)
    soft_values = np.minimum(first, second) - temperature * log_densities
    return batch.rewards + gamma * np.where(batch.terminated, 0, soft_values)
    ### END SOLUTION


# %%
check(soft_targets)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Every network here is asked about the next state. Which two fields of the batch do you not need at all?
# </details>
# <details><summary>Hint 2</summary>
#
# The lower critic may differ from row to row. A critic gives a column, and (B, 1) minus (B,) is (B, B). After a terminated step there is no next action, and so no payment for its entropy.
# </details>

# %% [markdown]
# The actor wants a high value and a high entropy. It draws a new action $a$ in each state of the batch, and goes down the loss
#
# $$L = \operatorname{mean}\Big[\beta \log \pi(a \mid s) - \min_{j = 1, 2} \hat Q_j(s, a)\Big],$$
#
# by the reparameterised gradient. So hold the noise fixed, and follow every path from the actor's outputs to the loss:
#
# - $\mu$ and $\log \sigma$ both move $u$, and $u$ moves $a$.
# - $a$ moves the critics. The slope of a min is the slope of whichever is lower.
# - $a$ also moves the tanh correction.
# - The Gaussian's own log density at $u = \mu + \sigma \xi$ is $-\tfrac12 \xi^2 - \log \sigma$, plus a constant. This is not the score of section 16.2, which held the *action* fixed.
#
# **Exercise (35 minutes).** Work out the gradient of $L$ with respect to the actor's outputs, and take a step. This is the hardest exercise of the lesson. Do it on paper first, for an action with one entry.


# %% points=4
# answer: soft_actor_update
def soft_actor_update(
    actor: nn.MLP,
    optimizer: nn.Adam,
    critics: list[nn.MLP],
    states: np.ndarray,
    noise: np.ndarray,
    temperature: float,
) -> np.ndarray:
    """Take one step of the actor's optimiser on the loss L. Do not change the two critics.

    states is (B, D), and noise (B, n) holds the standard normal draws for the actions.
    Return those actions' log densities, shape (B,), as they were before the step.
    """
    ### BEGIN SOLUTION
    outputs, trace = actor.forward(states)
    mean, log_std = mean_and_log_std(outputs)
    actions, log_densities = squashed_gaussian(mean, log_std, noise)

    inputs = join(states, actions)
    (first, first_trace), (second, second_trace) = (critic.forward(inputs) for critic in critics)
    first_is_lower = first <= second
    slopes = critics[0].input_gradient(first_trace, first_is_lower)
    slopes += critics[1].input_gradient(second_trace, ~first_is_lower)
    action_slopes = slopes[:, states.shape[1] :]

    by_u = 2 * temperature * actions - action_slopes * (1 - actions**2)
    by_log_std = by_u * np.exp(log_std) * noise - temperature
    optimizer.step(actor.backward(trace, join(by_u, by_log_std) / len(states)))
    return log_densities
    ### END SOLUTION


# %%
check(soft_actor_update)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Start with a temperature of 0. A critic's input gradient has a column for each entry of the state, and then those of the action. Choose the lower critic for each row, and carry its slope back through tanh to $u$.
# </details>
# <details><summary>Hint 2</summary>
#
# Find $\partial L / \partial u$ first. It has one term from the critic, and one from the correction, in which the $1 - a^2$ cancels. Then ask how far $u$ moves when $\mu$ does, and when $\log \sigma$ does.
# </details>
# <details><summary>Hint 3</summary>
#
# $\log \sigma$ has one more path to the loss, which does not go through $u$. The output gradient is (B, 2n), in the order of the outputs, and the loss is a mean over the rows. To find a slip, nudge one output by 0.001 and see how much $L$ changes.
# </details>

# %% [markdown]
# Let your update climb the critic of section 16.5, which plays both twins. Of all densities, the one with the lowest loss is proportional to $\exp(\hat Q / \beta)$: a softmax over the real numbers. A squashed Gaussian can only come near it.
#
# **Predict.** What will the policy look like at a very high temperature? At a very low one?

# %%
if ready(squashed_gaussian, soft_actor_update):
    toy_policies = {}
    for heat in (0.01, 0.03, 0.1, 0.3, 1.0, 10.0):
        toy_actor = nn.MLP([1, 2], output_scale=0)
        climber = nn.Adam(toy_actor, 0.05, decay_steps=300)
        for draws in np.random.default_rng(0).normal(size=(300, 60, 1)):
            soft_actor_update(toy_actor, climber, [toy_critic] * 2, the_state, draws, heat)
        toy_policies[heat] = squashed_density(*toy_actor([1.0]))

# %% tags=["folded"]
# Draw the policy, with a slider for the temperature
if ready(squashed_gaussian, soft_actor_update):

    def draw_policy(temperature: float) -> None:
        best = nn.softmax(critic_curve / temperature) / 0.01  # the grid's spacing is 0.01
        lines = {"your actor": toy_policies[temperature], "the best of all densities": best}
        plots.curves(lines, x=action_grid, xlabel="action", ylabel="density").set_ylim(0, 7)

    explore(draw_policy, temperature=toy_policies, start={"temperature": 0.1})

# %% [markdown]
# **What you saw.** When it is cold, the policy is a narrow peak on the critic's best action, much like DDPG's. When it is hot, the policy ignores the critic, and is as even as it can be. What counts is the temperature *compared with the differences in value*. So a good
# temperature for one task may be useless for another, or for the same task with its rewards in other units.
#
# ## 16.8 Soft actor-critic: the whole update
#
# An entropy is easier to choose than a temperature, since it does not depend on the rewards' units. So we set a **target entropy**, usually $-1$ for each entry of the action, and *learn* the temperature, like a thermostat. If the policy's entropy is below the target, we pay more for it:
#
# $$\log \beta \leftarrow \log \beta + \text{rate} \times (\text{target} - \text{entropy}).$$
#
# Working with the log keeps $\beta$ positive. We estimate the entropy from the log densities of a batch of actions.
#
# One part is left. DQN copied its network into its target network now and then. SAC moves each target critic's parameters a small share $\tau$ of the way to its own critic's, after every update. This is called **Polyak averaging**. A network's `parameters` is one vector, which you can read and assign to.
#
# An `SACAgent` holds all that is learnt: `actor`, `actor_optimizer` and `temperature`, and the lists `critics`, `critic_optimizers` and `target_critics`, of two each.
#
# **Exercise (25 minutes).** Put the parts together.


# %% points=3
# answer: sac_update
def sac_update(
    agent: SACAgent, batch: Batch, noise: np.ndarray, next_noise: np.ndarray, settings: SACSettings
) -> None:
    """Update both critics, the actor, the temperature and both target critics, once each.

    Both critics `regress` towards the same soft targets, which come from the agent as it was when
    you were called. The actor climbs the updated critics, at the old temperature. The entropy is
    estimated from the actions of the actor's update. The target critics follow the updated critics.

    noise (B, n) is for new actions in batch.states, and next_noise for those in batch.next_states.
    Use settings.gamma, .tau, .temperature_rate and .entropy_per_action. The target entropy is
    n times the last of those.
    """
    ### BEGIN SOLUTION
    targets = soft_targets(
        agent.actor, agent.target_critics, batch, next_noise, settings.gamma, agent.temperature
    )
    inputs = join(batch.states, batch.actions)
    for optimizer in agent.critic_optimizers:
        regress(optimizer, inputs, targets[:, None])

    log_densities = soft_actor_update(
        agent.actor, agent.actor_optimizer, agent.critics, batch.states, noise, agent.temperature
    )
    entropy = -log_densities.mean()
    shortfall = settings.entropy_per_action * noise.shape[1] - entropy
    agent.temperature *= float(np.exp(settings.temperature_rate * shortfall))

    for target, critic in zip(agent.target_critics, agent.critics):
        target.parameters += settings.tau * (critic.parameters - target.parameters)
    ### END SOLUTION


# %%
check(sac_update)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# For each part, ask what it reads, and whether the docstring wants that from before or after a change. That settles the order. A target is about the action that was really taken, so which actions do the critics learn from?
# </details>
# <details><summary>Hint 2</summary>
#
# `regress` wants its targets as a column. The agent stores $\beta$ itself, and not its log. For the target critics, test your line with $\tau = 0$, when nothing should move, and with $\tau = 1$.
# </details>

# %% [markdown]
# The next cell builds the networks, and hands your update to your loop. Once an agent is trained, we usually test it with its noise set to 0.


# %% tags=["given"]
def run_sac(
    env: gymnasium.Env, settings: SACSettings, rng: np.random.Generator
) -> tuple[SACAgent, list[float]]:
    """Train a new agent. Return it, and the total reward of each episode."""
    state_size, action_size = task_sizes(env)
    env.reset(seed=int(rng.integers(1_000_000)))
    actor = nn.MLP([state_size, *settings.hidden, 2 * action_size], rng, output_scale=0.1)
    critics = [nn.MLP([state_size + action_size, *settings.hidden, 1], rng) for _ in range(2)]
    agent = SACAgent(
        actor=actor,
        critics=critics,
        target_critics=[critic.copy() for critic in critics],
        actor_optimizer=nn.Adam(actor, settings.learning_rate),
        critic_optimizers=[nn.Adam(critic, settings.learning_rate) for critic in critics],
        temperature=settings.first_temperature,
    )

    def act(state: np.ndarray) -> np.ndarray:
        mean, log_std = mean_and_log_std(actor(state))
        actions, _ = squashed_gaussian(mean[None], log_std[None], rng.normal(size=(1, action_size)))
        return actions[0]

    def learn(batch: Batch) -> None:
        noise, next_noise = rng.standard_normal((2, *batch.actions.shape), np.float32)
        sac_update(agent, batch, noise, next_noise, settings)

    schedule = settings.n_steps, settings.warmup, settings.updates_per_step, settings.batch_size
    return agent, train_off_policy(env, act, learn, *schedule, rng)


def noiseless_policy(
    actor: nn.MLP, space: gymnasium.spaces.Box
) -> Callable[[np.ndarray], np.ndarray]:
    """Return a function from a state to the actor's action with no noise, in the task's units."""
    return lambda state: stretch(np.tanh(mean_and_log_std(actor(state))[0]), space)


# %% [markdown]
# Train it for 15 episodes. Then press play, and watch your pendulum swing up from the same start as at the top of this lesson.

# %%
if ready(train_off_policy, squashed_gaussian, soft_targets, soft_actor_update, sac_update):
    swing_env = gymnasium.make("Pendulum-v1")
    brief = SACSettings(n_steps=3000)
    swinger, swinger_totals = run_sac(swing_env, brief, np.random.default_rng(0))
    print("Episode totals:", np.round(swinger_totals).astype(int), sep="\n")
    watch(swing_env, noiseless_policy(swinger.actor, swing_env.action_space), rod, seed=4)

# %% [markdown]
# Does the thermostat earn its place? That run began with a temperature of 0.2. Suppose that we had guessed 100.
#
# **Predict.** How will the agent do if the temperature stays at 100? And if it is learnt from there?

# %%
if ready(train_off_policy, squashed_gaussian, soft_targets, soft_actor_update, sac_update):
    too_hot = SACSettings(n_steps=3000, first_temperature=100.0)
    hot_agents = {
        "learnt, from 100": partial(pendulum_totals, run_sac, too_hot),
        "fixed at 100": partial(pendulum_totals, run_sac, too_hot._replace(temperature_rate=0.0)),
    }
    hot_runs = over_seeds(hot_agents, n_seeds=3, seconds=20)
    plots.curves(hot_runs, x=range(1, 16), xlabel="episode", ylabel="total reward of an episode")

# %% [markdown]
# **What you saw.** At a fixed temperature of 100, entropy pays better than balancing does, and the agent stays close to random. The learnt temperature cools, and the agent recovers from a guess that was 500 times too high. A well-chosen fixed temperature would work too,
# but you would have to find one for each task.
#
# ## 16.9 Which learns quickly?
#
# As in lesson 10, "quickly" can mean two things: with little experience, and with little computing. We now have three agents for one task.
#
# | Agent | Learns | Keeps old steps | Work for each step |
# |---|---|---|---|
# | Model-based | what the world does | yes | 4 updates, and 20 passes of the model to plan |
# | SAC, off-policy | values and a policy | yes | 1 update of each of three networks |
# | PPO, on-policy | values and a policy | no | a tenth of an update of each of two networks |
#
# On the left are your own two agents, beside the recording of PPO. Seconds can be compared only on one computer, so on the right **all three are recordings** of our answers, on ten seeds. Each agent has the best of a few settings that we tried on other seeds.
#
# **Predict.** Put the three in order by the steps that they need. Will the gaps be as wide in seconds?

# %%
if ready(
    plan_ahead, train_off_policy, squashed_gaussian, soft_targets, soft_actor_update, sac_update
):
    your_sac = partial(pendulum_totals, run_sac, SACSettings(n_steps=3000))
    sac_runs = over_seeds({"your SAC": your_sac}, n_seeds=4, seconds=20)

# %% tags=["folded"]
# Draw the three agents' totals against steps and against seconds
if ready(
    plan_ahead, train_off_policy, squashed_gaussian, soft_targets, soft_actor_update, sac_update
):
    by_steps = model_runs | sac_runs | {"PPO, recorded": recorded["PPO"].totals}
    _, (left, right) = plt.subplots(1, 2, figsize=(10, 3.9), sharey=True, layout="constrained")
    for label, runs in by_steps.items():
        steps = EPISODE * np.arange(1, runs.shape[1] + 1)
        words = dict(xlabel="steps of experience", ylabel="total reward of an episode")
        plots.curves(
            {label: runs}, x=steps, log="x", smooth=5 if "PPO" in label else 1, ax=left, **words
        )
    for label, runs in recorded.items():
        seconds = runs.seconds.mean(axis=0)
        words = dict(xlabel="seconds of computing", ylabel="")
        plots.curves(
            {f"{label}, recorded": runs.totals},
            x=seconds,
            smooth=5 if label == "PPO" else 1,
            ax=right,
            **words,
        )

# %%
for label, runs in recorded.items():
    first_good = np.argmax(runs.totals.mean(axis=0) > -400)
    print(
        f"{label:>11}: the mean of the recorded seeds passes −400 after",
        f"{EPISODE * (first_good + 1):6,} steps and {runs.seconds[:, first_good].mean():.2f} s",
    )

# %% [markdown]
# **What you saw.** The axis of steps is logarithmic, and PPO's many episodes are averaged in fives. Counting their warm-ups, of 200 and 500 steps, the model-based agent needs about a third of the steps that SAC does, and PPO needs several times more than either. But the order of the work for each step is the reverse, and in seconds the three finish within a factor of two of each other.
#
# So ask what a step costs. This simulator takes microseconds, and PPO's waste is almost free. On a real pendulum a step takes 0.05 s: PPO would need minutes of swinging, and the model-based agent under one. These are numbers for one small task, whose smooth dynamics suit a model well.
# The trade between experience and computing is common, but its size varies a great deal.
#
# ## 16.10 Optional: a robot that hops
#
# Nothing in your SAC knows about pendulums. `Hopper-v5` is a one-legged robot with 11 numbers in its state and 3 motors. It is paid for staying up and moving forward, and an episode terminates when it falls. Random play totals about 20, and merely staying up until the time limit would earn about 1,000.
#
# It needs the MuJoCo physics simulator, which the course does not install. To train it, set `train_hopper = True`. That takes a minute or two. In our one run, the totals rose to about 350, and the best episode passed 1,000. So expect a robot that has begun to learn but still falls, and raise `n_steps` if you can wait.

# %%
train_hopper = False

if ready(train_off_policy, squashed_gaussian, soft_targets, soft_actor_update, sac_update):
    if not find_spec("mujoco"):
        print('Hopper needs MuJoCo. Run  %pip install "gymnasium[mujoco]"  and restart the kernel.')
    elif not train_hopper:
        print("MuJoCo is installed. Set train_hopper = True, and run this cell again.")
    else:
        hopper_settings = SACSettings(
            n_steps=80_000,
            warmup=2000,
            batch_size=128,
            learning_rate=0.001,
            hidden=(64, 64),
            gamma=0.99,
            tau=0.01,
            temperature_rate=0.001,
        )
        hopper, hops = run_sac(
            gymnasium.make("Hopper-v5"), hopper_settings, np.random.default_rng(0)
        )
        plots.curves(
            {"your SAC": hops}, smooth=10, xlabel="episode", ylabel="total reward of an episode"
        )

# %% [markdown]
# ## Check your understanding
#
# **1.** Does each of these hold for an LQR? Answer with a list of three, each `"yes"` or `"no"`.
#
# 1. If you double the state, the best action doubles.
# 2. If you double the state, its optimal value doubles.
# 3. If you double both cost matrices, the best action stays the same.

# %%
# answer: what_scales_in_lqr
what_scales_in_lqr = ["yes", "no", "yes"]

# %%
check(what_scales_in_lqr, "what_scales_in_lqr")

# %% [markdown]
# **2.** You leave the tanh correction out of SAC, with a high, fixed temperature. What does the actor do?
#
# - **a.** The same as before, since the correction is a constant.
# - **b.** It makes $\sigma$ ever larger, and its actions pile up at the limits.
# - **c.** It makes $\sigma$ ever smaller, and stops exploring.

# %%
# answer: without_the_tanh_correction
without_the_tanh_correction = "b"

# %%
check(without_the_tanh_correction, "without_the_tanh_correction")

# %% [markdown]
# **3.** Does SAC's update need each of these? Give a list of four, each `"yes"` or `"no"`.
#
# 1. The slope of the true dynamics with respect to the action.
# 2. The slope of the critic with respect to the action.
# 3. Steps that were taken by the current policy.
# 4. The density of actions under the current policy.

# %%
# answer: what_sac_needs
what_sac_needs = ["no", "yes", "no", "yes"]

# %%
check(what_sac_needs, "what_sac_needs")

# %% [markdown]
# **4.** A planner's plans earn far more in its learnt model than in the world, although the model fits the steps in its memory well. What is the likeliest cause?
#
# - **a.** It tries too few candidates.
# - **b.** The steps in its memory came from older policies, so they are no longer true.
# - **c.** The search favours plans that go where the model is wrongly hopeful.

# %%
# answer: why_plans_disappoint
why_plans_disappoint = "c"

# %%
check(why_plans_disappoint, "why_plans_disappoint")

# %% [markdown]
# ## Challenge
#
# Here is a task with no recipe. It carries no points, and you may try it as often as you like.
#
# A gantry crane's trolley moves east and north under a roof, with a load swinging from it on a rope. Bring it to its mark, 1.5 metres away, without setting the load swinging. You have **1,500 steps** of practice, which is 25 episodes.
#
# - An action is a push in each of the two directions, from $-1$ to $1$.
# - A state is four pairs, each with an entry for each direction: the trolley's position, its velocity, the rope's angle, and its spin. The mark is at position 0.
# - A step pays $-(\text{position}^2 + 30\, \text{angle}^2 + \text{push}^2)$, summed over the two directions.
#
# Return a policy: a function from a state to an action. It is scored in new episodes, on five seeds. Standing still scores about $-135$. The lesson's SAC, with `n_steps=budget`, reaches level 1. Level 2 takes some thought about how to get more from each step. For level 3, look hard at what kind of problem this is.

# %%
from rlcourse.challenges.gantry import challenge


def my_learner(env: gymnasium.Env, budget: int, rng: np.random.Generator) -> Callable:
    """Take at most `budget` steps in env, and return a function from a state to an action."""
    raise NotImplementedError


# %%
challenge.attempt(my_learner)

# %% [markdown]
# ## Summary
#
# - With real-valued actions, the hard part is the max. **LQR** finds it by a formula, a **planner** by search, and an **actor** by following the critic's slope. A policy gradient needs no max.
# - In an LQR the value is quadratic and the best policy is linear. The **Riccati step** is its Bellman backup, and added noise with mean 0 does not change the gain.
# - A **Gaussian policy** gives PPO real-valued actions. Squashing it keeps within limits, and needs the **tanh correction**.
# - The **reparameterised gradient** is often far less noisy than the score's, but is only as good as the critic. **Twin critics** guard against hopeful errors.
# - **SAC** learns from all its old steps, pays for **entropy**, and learns the **temperature** that holds the entropy at a target.
# - On the pendulum, a learnt model needed the fewest steps and PPO the most. In seconds they were close.
#
# Here a planner searched with a model, and a network learnt a policy. The next lesson joins the two, to play a board game.
#
# ## Further reading
#
# - Haarnoja, Zhou, Abbeel and Levine, *Soft Actor-Critic: Off-Policy Maximum Entropy Deep Reinforcement Learning with a Stochastic Actor*, arXiv 1801.01290. It introduced SAC.
# - OpenAI's *Spinning Up in Deep RL* has a page on SAC, which follows its page on TD3 and compares the two.
# - Stable-Baselines3's documentation of SAC has notes on how a much-used program learns the temperature.
