# %% [markdown]
# # 4. Q-learning: finding the best policy by trial and error
#
# A taxi is set down in a town that it has never seen. It has six buttons, and nobody says what they do.
# After each press it is told a state number and a reward. Can it learn to fetch a passenger and drop them
# at the right place, by the shortest way?
#
# Lesson 2 found the best policy from a model. Lesson 3 found a given policy's values without one. Now we
# want the best policy *and* have no model. This is **model-free control**. You will be able to
#
# - write five learners: **Monte Carlo control**, **SARSA**, **Q-learning**, **Expected SARSA** and **double Q-learning**;
# - say what **on-policy** and **off-policy** mean, and predict when the difference matters;
# - tell a true end from a time limit, and state when Q-learning is sure to converge.
#
# *About three hours. Run each cell with Shift+Enter. Some experiments take a few seconds.*

# %% tags=["given"]
from collections.abc import Callable
from functools import partial

import gymnasium
import matplotlib.pyplot as plt
import numpy as np

from rlcourse import MDP, check, plots, ready, truth
from rlcourse.envs import control, stories
from rlcourse.experiments import over_seeds
from rlcourse.plots.taxi import draw_taxi
from rlcourse.spaces import NumberedStates, table_shape
from rlcourse.widgets import explore, watch

# %% [markdown]
# As in lesson 1, a learner meets its world through a Gymnasium environment. Here is all that you need of one:
#
# | Code | Meaning |
# |---|---|
# | `env.observation_space.n`, `env.action_space.n` | $S$ and $A$. States and actions are numbered from 0. |
# | `state, info = env.reset()` | Start an episode. We never need `info`. |
# | `next_state, reward, terminated, truncated, info = env.step(action)` | Take one action. |
# | `terminated` | The task itself has ended. Nothing more can be earned. |
# | `truncated` | A time limit has cut the episode short. |
#
# After either flag, the episode is over and you must reset.
#
# ## 4.1 Should you always do what looks best?
#
# Without a model, state values $V(s)$ cannot tell you what to do, because you do not know where each action leads.
# So we learn a table of **action values** $Q(s, a)$: the return to expect after taking $a$ in $s$. Acting greedily is
# then a matter of reading one row.
#
# But there is a catch. You learn only about the actions that you take. In this corridor the small prize g pays 1 and
# the big prize G pays 10. Either ends the episode, other moves pay 0, and $\gamma = 0.9$.

# %%
corridor = control.two_prizes()
plots.grid(corridor, title="Start at S. The actions are up, down, left and right.")

# %% [markdown]
# Suppose that you stumble on the small prize first. Going left now looks better than anything else, so a greedy
# learner goes left for ever. To find out more it must **explore**: sometimes take an action that looks worse.
#
# The simplest way is **ε-greedy**. With chance $\varepsilon$ (epsilon), pick among *all* the actions at random. Otherwise take the best.
#
# **Predict.** With four actions and $\varepsilon = 0.2$, how often is the best one taken?
#
# With $A$ actions, the chance of each is
#
# $$\pi(a \mid s) = \frac{\varepsilon}{A} + (1 - \varepsilon)\, g(a),$$
#
# where $g(a)$ is 1 for the action with the highest value and 0 for the rest. If several tie for the lead, they share that 1.
#
# **Exercise (5 minutes).** Turn the equation into a function.


# %% points=1
# answer: epsilon_greedy
def epsilon_greedy(q: np.ndarray, epsilon: float) -> np.ndarray:
    """Given one state's action values q, shape (A,), return each action's probability, shape (A,).

    Tied best actions may share in any way, but equal shares explore best. The lesson describes
    its experiments as they run with equal shares.
    """
    ### BEGIN SOLUTION
    best = q == q.max()
    return epsilon / len(q) + best * ((1 - epsilon) / np.count_nonzero(best))
    ### END SOLUTION


# %%
check(epsilon_greedy)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Every action gets the same share of $\varepsilon$, and the best action is no exception. What is left to hand out?
# </details>
# <details><summary>Hint 2</summary>
#
# Comparing an array with its own maximum marks all the leaders. Count them, and divide what is left between them.
# </details>

# %% tags=["folded"]
# Draw your policy's chances, with a slider for ε
if ready(epsilon_greedy):

    def draw_policy(epsilon: float) -> None:
        chances = epsilon_greedy(np.array([0.0, 0.5, 1.0, -2.0]), epsilon)
        labels = ["up (0)", "down (0.5)", "left (1)", "right (−2)"]
        ax = plots.bars(dict(zip(labels, chances)), xlabel="action (its value)", ylabel="chance")
        ax.set_ylim(0, 1.1)

    explore(draw_policy, epsilon=[0.2, 0.4, 0.6, 0.8, 1.0])

# %% [markdown]
# **What you saw.** At $\varepsilon = 0.2$ the best action gets 0.85, not 0.8, since a random pick can land on it too. The others
# get equal chances, however bad they look. That is crude, and lesson 10 does better, but it does keep trying everything.
#
# Here are two helpers. Your learners can call `choose` to draw an action from your policy. Our experiments call `train`, which
# hands its settings (such as $\alpha$, $\varepsilon$ and $\gamma$) on to your learner in order.


# %% tags=["given"]
def choose(q: np.ndarray, epsilon: float, rng: np.random.Generator) -> int:
    """Draw an ε-greedy action, given one state's action values. It is a faster rng.choice."""
    totals = np.asarray(epsilon_greedy(q, epsilon)).cumsum()
    return int(totals.searchsorted(rng.random() * totals[-1], side="right"))


def train(
    learner: Callable,
    env: gymnasium.Env,
    n_episodes: int,
    *settings: float,
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Run a learner. Return its result, and each episode's total reward and length."""
    table_shape(env)  # if the task does not fit a table, this says which wrapper it needs
    env = gymnasium.wrappers.RecordEpisodeStatistics(env, buffer_length=n_episodes)
    env.reset(seed=int(rng.integers(2**31)))
    learnt = learner(env, n_episodes, *settings, rng)
    return np.array(learnt), np.array(env.return_queue), np.array(env.length_queue)


# %% [markdown]
# ## 4.2 Play, average, repeat
#
# Policy iteration evaluated a policy and then made it greedy. We can do both from experience, and need not finish one
# before starting the other. **Monte Carlo control** repeats:
#
# 1. Play a whole episode, ε-greedily for the current $Q$.
# 2. For each step $t$, work out the return that followed: $G_t = r_t + \gamma\, G_{t+1}$, with $G = 0$ after the last step.
# 3. If step $t$ is the episode's **first visit** to the *pair* $(s_t, a_t)$, add 1 to that pair's count $N$ and update its mean:
#
# $$Q(s_t, a_t) \leftarrow Q(s_t, a_t) + \frac{1}{N(s_t, a_t)}\,\big(G_t - Q(s_t, a_t)\big).$$
#
# There is no separate step to improve the policy. It reads $Q$, so it changes as soon as $Q$ does.
#
# Monte Carlo needs episodes that end. If a time limit cuts one short, we make do with the rewards seen so far. That biases
# the return, most for pairs first met just before the limit. With discounting, those met long before it lose little.
#
# **Predict.** In the corridor, we run 20 learners with $\varepsilon = 0$. How many end up going for the big prize?
#
# **Exercise (25 minutes).** Write the whole algorithm. The check does not compare your random numbers with ours. It records
# the steps that your code takes and replays them, so any way of drawing actions passes.


# %% points=3
# answer: mc_control
def mc_control(
    env: gymnasium.Env, n_episodes: int, epsilon: float, gamma: float, rng: np.random.Generator
) -> np.ndarray:
    """Play n_episodes ε-greedy episodes, and return Q, shape (S, A).

    Q[s, a] is the mean of that pair's first-visit returns so far, or 0 if it has none.
    Update Q after each episode. A truncated episode counts too, with the rewards that it had.
    Keep epsilon fixed, and play each episode until env ends it, however long that is.
    """
    ### BEGIN SOLUTION
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    counts = np.zeros_like(Q)
    for _ in range(n_episodes):
        state, _ = env.reset()
        pairs, rewards, over = [], [], False
        while not over:
            action = choose(Q[state], epsilon, rng)
            pairs.append((state, action))
            state, reward, terminated, truncated, _ = env.step(action)
            rewards.append(reward)
            over = terminated or truncated
        G, first_returns = 0.0, {}
        for pair, reward in zip(pairs[::-1], rewards[::-1]):
            G = reward + gamma * G
            first_returns[pair] = G  # an earlier visit overwrites a later one
        for pair, G in first_returns.items():
            counts[pair] += 1
            Q[pair] += (G - Q[pair]) / counts[pair]
    return Q
    ### END SOLUTION


# %%
check(mc_control)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# You need two (S, A) tables that last for the whole run: the means and the counts. In each episode, first only play,
# and keep a list of the states, actions and rewards. `choose` takes the current state's row of the table.
# </details>
# <details><summary>Hint 2</summary>
#
# Returns are easiest from the last step backwards. But then the first visit that you meet is the *last* in time.
# Step `t` is a first visit if its pair is not among the pairs before `t`.
# </details>

# %%
if ready(epsilon_greedy, mc_control):

    def corridor_plan_value(epsilon: float, rng: np.random.Generator) -> float:
        Q, _, _ = train(mc_control, corridor.env(max_steps=30), 200, epsilon, 0.9, rng=rng)
        return corridor.start @ truth.policy_values(corridor, Q.argmax(axis=1))

    runs = {f"ε = {epsilon}": partial(corridor_plan_value, epsilon) for epsilon in (0, 0.3, 0.8)}
    plan_values = over_seeds(runs, n_seeds=20)
    plots.bars(plan_values, ylabel="true value of the greedy policy", title="After 200 episodes")

# %% [markdown]
# **What you saw.** Each dot is one learner, and the bar is their mean. Heading straight for the big prize is worth
# $0.9^2 \cdot 10 = 8.1$. Without exploration, most learners keep the first thing that worked: the small prize, worth 1.
# With $\varepsilon = 0.8$, all twenty find the best plan. (If your ties always go to the first action, a learner with
# $\varepsilon = 0$ does worse still. It walks up into the wall for ever, and earns 0.)
#
# ## 4.3 Learning at every step: SARSA
#
# Monte Carlo learns nothing until the episode ends. In this world that is a long wait. Every step from S to G costs 1, and a wind
# blows you upwards by the number of squares shown under the column that you leave.

# %% tags=["folded"]
# Make the windy gridworld, and draw it
windy = control.windy()
ax = plots.grid(windy, title="The windy gridworld")
for column, strength in enumerate(control.WIND):
    label = ax.text(column, 6.9, f"↑{strength}" if strength else "0", ha="center")
    plots.describe_as(label, f"Wind in column {column}: {strength}.")

# %% [markdown]
# **Predict.** The best route takes 15 steps. About how many will a new learner's first episode take?
#
# As in TD(0), we can **bootstrap**: replace the rest of the return by our own estimate of it. Take action $a$ in $s$, see $r$ and $s'$,
# and draw the next action $a'$ from the policy. Then move a fraction $\alpha$, the **step size**, of the way to a target $y$:
#
# $$\begin{gathered}
# Q(s, a) \leftarrow Q(s, a) + \alpha\,\big(y - Q(s, a)\big), \\
# y = \begin{cases} r & \text{if the step terminated,} \\ r + \gamma\, Q(s', a') & \text{otherwise.} \end{cases}
# \end{gathered}$$
#
# The update uses $s, a, r, s', a'$, hence the name **SARSA**. Two details matter.
#
# - **Draw $a'$ once.** The action in the target is the very one that you take next.
# - **A time limit is not an end.** If the step was only *truncated*, $s'$ still has a future, which we just do not get to see.
#   So draw $a'$ and bootstrap as usual, and then reset without taking it. If both flags are true, the step terminated.
#
# **Exercise (20 minutes).** Write SARSA.


# %% points=3
# answer: sarsa
def sarsa(
    env: gymnasium.Env,
    n_episodes: int,
    alpha: float,
    epsilon: float,
    gamma: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Start from zeros, play n_episodes ε-greedy episodes, and return Q, shape (S, A).

    Update after every step, the last one too. If the step terminated, the target is the reward:
    the same state may also be reached without terminating, so its row need not be 0.
    If the step was only truncated, draw a next action just for the target.
    Keep alpha and epsilon fixed, and play each episode until env ends it, however long that is.
    """
    ### BEGIN SOLUTION
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    for _ in range(n_episodes):
        state, _ = env.reset()
        action, over = choose(Q[state], epsilon, rng), False
        while not over:
            next_state, reward, terminated, truncated, _ = env.step(action)
            next_action = choose(Q[next_state], epsilon, rng)
            future = 0.0 if terminated else Q[next_state, next_action]
            Q[state, action] += alpha * (reward + gamma * future - Q[state, action])
            state, action, over = next_state, next_action, terminated or truncated
    return Q
    ### END SOLUTION


# %%
check(sarsa)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Choose an episode's first action before the inner loop. Each pass then goes: step, choose the next action, update.
# </details>
# <details><summary>Hint 2</summary>
#
# At the end of a pass, carry over both the next state and the next action. Either flag ends the loop, but only
# one of them changes the target.
# </details>

# %%
if ready(epsilon_greedy, sarsa):
    windy_steps = over_seeds(
        {"SARSA": lambda rng: train(sarsa, windy.env(), 200, 0.5, 0.1, 1.0, rng=rng)[2]}, n_seeds=5
    )
    plots.curves(
        windy_steps, xlabel="episode", ylabel="steps to the goal", log="y", reference={"best": 15}
    ).set_ylim(9, 1100)

# %% [markdown]
# **What you saw.** The line is the mean of five learners, with $\alpha = 0.5$ and $\varepsilon = 0.1$, and the band shows their spread. The first episode takes many hundreds of
# steps, and the last ones take about 20. SARSA is learning even in that first episode: whatever it has tried has cost something,
# so what it has not tried looks better. It cannot average 15 while one action in ten is random: the best that such a walker can do is about 17.
#
# Does the time limit really matter? Take one state that pays 1 at every step, for ever, with $\gamma = 0.9$. It is worth 10. We cut
# its episodes after five steps, and then spoil the environment so that it reports the cut as `terminated`.

# %%
if ready(epsilon_greedy, sarsa):
    fountain = MDP([[[1.0]]], [1.0], gamma=0.9)
    envs = {
        "reported as truncated": fountain.env(max_steps=5),
        "reported as terminated": control.TimeLimitAsEnd(fountain.env(max_steps=5)),
    }
    fountain_values = {
        label: train(sarsa, env, 400, 0.05, 0.1, 0.9, rng=np.random.default_rng(0))[0].item()
        for label, env in envs.items()
    }
    plots.bars(fountain_values, title="The time limit is…", ylabel="learnt value (the truth is 10)")

# %% [markdown]
# **What you saw.** The spoilt learner believes that the world ends on one step in five, and learns about 3.5. Nothing crashes, which
# is why this bug is so common. (If a deadline really is part of the task, put the time left into the state, and terminate.)
#
# ## 4.4 Learning about one policy while following another: Q-learning
#
# SARSA is **on-policy**: it learns the values of the policy that it follows, random moves and all. What if we want the values of the
# *best* policy? The Bellman optimality equation has a max where SARSA has the next action. So put one in the target:
#
# $$y = \begin{cases} r & \text{if the step terminated,} \\ r + \gamma\, \max_{a'} Q(s', a') & \text{otherwise.} \end{cases}$$
#
# This is **Q-learning**. The update is as before, and can also be written $Q(s, a) \leftarrow (1 - \alpha)\,Q(s, a) + \alpha\, y$. The target does
# not care what you do next. So Q-learning is **off-policy**: it follows one policy, the *behaviour*, while it learns about another, the greedy one.
#
# Try one by hand. $Q(s, a) = 2$, and the step pays $-1$. The next state's action values are 4 and 12, and the behaviour would pick the
# one worth 4. The step is truncated, but not terminated. With $\alpha = \gamma = 0.5$, what is the new $Q(s, a)$?

# %%
# answer: one_q_update
one_q_update = 3.5

# %%
check(one_q_update, "one_q_update")

# %% [markdown]
# **Exercise (10 minutes).** Write Q-learning.


# %% points=4
# answer: q_learning
def q_learning(
    env: gymnasium.Env,
    n_episodes: int,
    alpha: float,
    epsilon: float,
    gamma: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Start from zeros, play n_episodes ε-greedy episodes, and return Q, shape (S, A).

    Update after every step, the last one too. If the step terminated, the target is the reward:
    the same state may also be reached without terminating, so its row need not be 0.
    If the step was only truncated, bootstrap as usual.
    Keep alpha and epsilon fixed, and play each episode until env ends it, however long that is.
    """
    ### BEGIN SOLUTION
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    for _ in range(n_episodes):
        state, _ = env.reset()
        over = False
        while not over:
            action = choose(Q[state], epsilon, rng)
            next_state, reward, terminated, truncated, _ = env.step(action)
            future = 0.0 if terminated else Q[next_state].max()
            Q[state, action] += alpha * (reward + gamma * future - Q[state, action])
            state, over = next_state, terminated or truncated
    return Q
    ### END SOLUTION


# %%
check(q_learning)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# It is simpler than SARSA, as no action has to be carried from one pass to the next. Each pass goes: choose, step, update.
# </details>
# <details><summary>Hint 2</summary>
#
# The target needs the largest *value* in the next state's row, not where it is. Remember to move on to the next state.
# </details>

# %% [markdown]
# Here is a world that tells the two apart. Every step costs 1. Stepping on to the cliff C costs 100, and sends you back to the start.

# %%
cliff = control.cliff()
plots.grid(cliff, title="The cliff")

# %% [markdown]
# **Predict.** We run 15 learners of each kind, with $\varepsilon = 0.1$ and $\alpha = 0.5$. Which will find the shortest route? Which will earn more while it learns?


# %%
if ready(epsilon_greedy, sarsa, q_learning):
    cliff_tables = {"SARSA": [], "Q-learning": []}

    def on_the_cliff(label: str, learner: Callable, rng: np.random.Generator) -> np.ndarray:
        Q, totals, _ = train(learner, cliff.env(), 500, 0.5, 0.1, 1.0, rng=rng)
        cliff_tables[label].append(Q)
        return totals

    learners = {"SARSA": sarsa, "Q-learning": q_learning}
    runs = {label: partial(on_the_cliff, label, learner) for label, learner in learners.items()}
    cliff_totals = over_seeds(runs, n_seeds=15)


# %% tags=["folded"]
# Draw the learning curves and the greedy routes
def draw_greedy_route(
    label: str, tables: list[np.ndarray], colour: str, ax: plt.Axes | None = None
) -> None:
    """Average several learners' tables, and draw the greedy route across the cliff."""
    greedy, state, route = np.mean(tables, axis=0).argmax(axis=1), 36, [36]
    while not cliff.terminal[state] and len(route) < 50:
        state = cliff.P[state, greedy[state]].argmax()
        route.append(state)
    ax = plots.grid(cliff, title=f"{label}: greedy route of the mean table", ax=ax)
    rows, columns = np.divmod(route, 12)
    (line,) = ax.plot(columns, rows, "o-", color=colour, markersize=4)
    cells = ", ".join(f"({row}, {column})" for row, column in zip(rows, columns))
    plots.describe_as(line, f"The route, as (row, column): {cells}.")


if ready(epsilon_greedy, sarsa, q_learning):
    ax = plots.curves(
        cliff_totals, xlabel="episode", ylabel="total reward (mean of 20 episodes)", smooth=20
    )
    ax.set_ylim(-100, 0)

    _, axes = plt.subplots(2, figsize=(6.4, 5.2), layout="constrained")
    for ax, colour, (label, tables) in zip(axes, plots.COLOURS, cliff_tables.items()):
        draw_greedy_route(label, tables, colour, ax)

# %% [markdown]
# **What you saw.** Q-learning finds the shortest route, 13 steps along the edge. Yet it earns about −50 an episode, because its random
# moves keep throwing it over. SARSA's values include those accidents, so it keeps away from the edge, along the top row, and earns about −28.
#
# Neither is wrong: they answer different questions. We have the model, so we can work out exactly what each route is worth to a walker
# who makes random moves. Drag the slider. When does the edge stop being best?

# %%
route_values = {}
for epsilon in (0.0, 0.002, 0.005, 0.01, 0.05, 0.1, 0.2, 0.3):
    route_values[epsilon] = {}
    for row, label in enumerate(["top row", "middle row", "along the edge"]):
        wobbly = epsilon / 4 + (1 - epsilon) * np.eye(4)[control.cliff_route(row)]
        route_values[epsilon][label] = cliff.start @ truth.policy_values(cliff, wobbly)


def draw_routes(epsilon: float) -> None:
    plots.bars(route_values[epsilon], ylabel="expected total reward", title="Three routes")


explore(draw_routes, epsilon=route_values)

# %% [markdown]
# **What you saw.** With no random moves the edge is best, at −13. By $\varepsilon = 0.01$ it has lost its lead, and at 0.1 it is worth −51.8,
# against −21.1 for the middle row and −22.3 for the top. If you train in a simulator and then act greedily, you want Q-learning's answer. If the falls are
# real, you may prefer SARSA's.
#
# But at $\varepsilon = 0.1$ the middle row is best, and SARSA took the top. Why? The two differ by only 1.2, and SARSA's entries are much noisier than that. Now and then its $a'$ is a
# random step towards the cliff, which gives a very low target, and with $\alpha = 0.5$ the entry jumps half way there. The action then looks bad and is seldom
# chosen, so its entry is slow to recover. These drops are larger near the cliff, so they drive SARSA further out than the true risk warrants.
#
# **Predict.** If that is the reason, what should a smaller step size do to the route?

# %%
if ready(epsilon_greedy, sarsa):

    def with_small_steps(rng: np.random.Generator) -> dict:
        Q, totals, _ = train(sarsa, cliff.env(), 500, 0.1, 0.1, 1.0, rng=rng)
        return {"totals": totals, "Q": Q}

    small_steps = over_seeds({"α = 0.1": with_small_steps}, n_seeds=8)["α = 0.1"]
    draw_greedy_route("SARSA with α = 0.1", small_steps["Q"], plots.COLOURS[0])
    small_step_total = small_steps["totals"][:, -200:].mean()
    print(f"Over their last 200 episodes, eight learners earn {small_step_total:.1f} on average.")

# %% [markdown]
# **What you saw.** With smaller steps, SARSA takes the middle row, and earns about −23 in place of −28. So leaving the edge comes from being on-policy, but going all the
# way to the top came from noise. A smaller step only dampens that noise: train for four times as long, and some of these learners drift to the top too.
#
# ## 4.5 Why sample what you can compute? Expected SARSA
#
# SARSA's target is noisy, since one unlucky $a'$ can drag a good entry down. But we know the policy, so we can average over $a'$ exactly:
#
# $$y = \begin{cases} r & \text{if terminated,} \\ r + \gamma \sum_{a'} \pi(a' \mid s')\, Q(s', a') & \text{otherwise.} \end{cases}$$
#
# This is **Expected SARSA**. Its target has the same mean as SARSA's, without the variance that comes from drawing $a'$. If $\pi$ in that sum were the greedy policy, it would be Q-learning.
#
# **Predict.** With $\alpha = 1$, each target replaces the old value outright. On the cliff, which of the two will cope with that?
#
# **Exercise (10 minutes).** Write it.


# %% points=2
# answer: expected_sarsa
def expected_sarsa(
    env: gymnasium.Env,
    n_episodes: int,
    alpha: float,
    epsilon: float,
    gamma: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Start from zeros, play n_episodes ε-greedy episodes, and return Q, shape (S, A).

    The target averages the next state's values under the same ε-greedy policy.
    As in q_learning, bootstrap unless the step terminated, whichever state it reached.
    Keep alpha and epsilon fixed, and play each episode until env ends it, however long that is.
    """
    ### BEGIN SOLUTION
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    for _ in range(n_episodes):
        state, _ = env.reset()
        over = False
        while not over:
            action = choose(Q[state], epsilon, rng)
            next_state, reward, terminated, truncated, _ = env.step(action)
            chances = epsilon_greedy(Q[next_state], epsilon)
            future = 0.0 if terminated else chances @ Q[next_state]
            Q[state, action] += alpha * (reward + gamma * future - Q[state, action])
            state, over = next_state, terminated or truncated
    return Q
    ### END SOLUTION


# %%
check(expected_sarsa)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Start from a copy of your Q-learning. Only the value of the next state changes.
# </details>
# <details><summary>Hint 2</summary>
#
# Your `epsilon_greedy` gives the weights. Which state's row should it be given?
# </details>

# %%
if ready(epsilon_greedy, sarsa, expected_sarsa):
    alphas = [0.4, 0.7, 1.0]

    def by_step_size(learner: Callable, rng: np.random.Generator) -> list[float]:
        results = [train(learner, cliff.env(200), 100, a, 0.1, 1.0, rng=rng) for a in alphas]
        return [totals[50:].mean() for _, totals, _ in results]

    learners = {"SARSA": sarsa, "Expected SARSA": expected_sarsa}
    runs = {label: partial(by_step_size, learner) for label, learner in learners.items()}
    by_alpha = over_seeds(runs, n_seeds=10)
    plots.curves(by_alpha, x=alphas, xlabel="step size α", ylabel="mean total, episodes 51 to 100")

# %% [markdown]
# **What you saw.** Over this range, SARSA gets worse as $\alpha$ grows, since it believes each unlucky draw more. Expected SARSA gets better. The cliff's moves
# are deterministic, so the next action was the only noise in the target, and we have averaged it away. Given the 500 episodes and the $\alpha = 0.5$ that sent SARSA
# along the top row, Expected SARSA takes the middle one.
#
# ## 4.6 When does Q-learning converge?
#
# Most worlds have noise of their own. Here a delivery robot's battery runs down at random, and its episodes are cut after ten steps.
# We set $\varepsilon = 1$, so that it never once uses what it has learnt.
#
# **Predict.** Can it learn the *optimal* values from purely random actions? Is a large or a small step size better?

# %%
if ready(epsilon_greedy, q_learning):
    robot = stories.delivery_robot(gamma=0.7)
    exact, budgets = truth.optimal_values(robot), [4, 16, 64, 256, 1024]

    def robot_errors(alpha: float, rng: np.random.Generator) -> list[float]:
        tables = [train(q_learning, robot.env(10), n, alpha, 1.0, 0.7, rng=rng)[0] for n in budgets]
        return [np.abs(Q.max(axis=1) - exact).max() for Q in tables]

    errors = over_seeds({f"α = {a}": partial(robot_errors, a) for a in (0.5, 0.02)}, n_seeds=12)
    plots.curves(errors, x=budgets, xlabel="episodes", ylabel="largest gap to V*", log="xy")

# %% [markdown]
# **What you saw.** Random actions are enough to get close: that is what off-policy means. The large step starts faster and then stalls,
# because its estimate keeps chasing the last few samples. The small step starts slowly and ends much closer, though in time it would stall too.
# To get all the way, the step has to shrink.
#
# **The guarantee.** Q-learning converges to $Q^*$ with probability 1 if
#
# 1. the MDP is finite, the rewards are bounded, and $Q$ is a lookup table;
# 2. $\gamma < 1$, or every policy ends the episode with probability 1;
# 3. every state-action pair is visited endlessly often, so every state must stay reachable; and
# 4. each pair's step sizes are between 0 and 1, and **decay** at the right pace: $\sum_k \alpha_k = \infty$ and $\sum_k \alpha_k^2 < \infty$, as with $\alpha_k = 1/k$ on its $k$-th visit.
#
# The first sum lets the steps undo any bad start. The second makes the noise die out.
#
# Once $Q = Q^*$, the *greedy* policy is optimal. The ε-greedy *behaviour* in general is not, as the cliff showed. To make it optimal too, let $\varepsilon$ fall
# to 0, slowly enough that every pair is still tried endlessly often. This is called **GLIE**: greedy in the limit, with infinite exploration.
# SARSA and Monte Carlo control learn about their own behaviour, so with a fixed $\varepsilon$ their values include the cost of exploring. With GLIE and the four conditions above, SARSA reaches $Q^*$ too.
#
# ## 4.7 Fooled by luck: double Q-learning
#
# You pass a casino on the way home. Walking on pays 0. Inside are eight machines, of which you play one and leave. Each pays −0.1 on average,
# give or take 1. Going in is plainly a mistake. But after a few visits some machine will have been lucky, and Q-learning's target takes the *max*.
# (Every state must have the same eight actions, so in the street four go in and four walk on.)
#
# **Predict.** Two actions are both worth 0. Each has an estimate that is +1 or −1, by its own fair coin. What is the larger estimate, on average?

# %%
# answer: max_of_two_coins
max_of_two_coins = 0.5

# %%
check(max_of_two_coins, "max_of_two_coins")

# %% [markdown]
# On average, the max of unbiased estimates is at least the best true value, and it is higher whenever noise can change which one leads. This **maximisation bias** arises because the same noise both picks the winner and scores it.
# The remedy is a second opinion. **Double Q-learning** keeps two tables, which learn from different steps. At each step, toss a fair coin. On heads,
# $Q_1$ picks the next action $a^*$ for the target, $Q_2$ scores it, and only $Q_1$ learns:
#
# $$\begin{aligned}
# a^* &= \arg\max_{a'} Q_1(s', a'), \\
# y &= r + \gamma\, Q_2(s', a^*), \\
# Q_1(s, a) &\leftarrow Q_1(s, a) + \alpha\,\big(y - Q_1(s, a)\big).
# \end{aligned}$$
#
# Here $\arg\max$ means the action at which the max is reached. On tails the tables swap roles. As ever, $y = r$ if the step terminated. The behaviour is ε-greedy for the sum $Q_1 + Q_2$.
#
# **Exercise (15 minutes).** Write it.


# %% points=3
# answer: double_q_learning
def double_q_learning(
    env: gymnasium.Env,
    n_episodes: int,
    alpha: float,
    epsilon: float,
    gamma: float,
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """Start from zeros, play n_episodes episodes, and return (Q1, Q2), each of shape (S, A).

    Act ε-greedily for Q1 + Q2. At every step a fair coin picks the one table to update.
    Break ties as you like. As in q_learning, bootstrap unless the step terminated.
    Keep alpha and epsilon fixed, and play each episode until env ends it, however long that is.
    """
    ### BEGIN SOLUTION
    Q1, Q2 = np.zeros((2, env.observation_space.n, env.action_space.n))
    for _ in range(n_episodes):
        state, _ = env.reset()
        over = False
        while not over:
            action = choose(Q1[state] + Q2[state], epsilon, rng)
            next_state, reward, terminated, truncated, _ = env.step(action)
            Q, other = (Q1, Q2) if rng.random() < 0.5 else (Q2, Q1)
            future = 0.0 if terminated else other[next_state, Q[next_state].argmax()]
            Q[state, action] += alpha * (reward + gamma * future - Q[state, action])
            state, over = next_state, terminated or truncated
    return Q1, Q2
    ### END SOLUTION


# %%
check(double_q_learning)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Make two separate arrays: `Q1 = Q2 = ...` makes only one. `rng.random()` is uniform between 0 and 1, which gives you a coin.
# </details>
# <details><summary>Hint 2</summary>
#
# After the toss, give the two tables new names, such as the learner and the scorer. Then one update serves for both heads and tails.
# The learner supplies the `argmax` and the old value. The scorer supplies just one number.
# </details>

# %%
if ready(epsilon_greedy, q_learning, double_q_learning):

    def goes_in(learner: Callable, rng: np.random.Generator) -> np.ndarray:
        _, _, lengths = train(learner, control.Casino(), 300, 0.1, 0.1, 1.0, rng=rng)
        return 100 * (lengths == 2).reshape(-1, 10).mean(axis=1)  # a visit takes a second step

    learners = {"Q-learning": q_learning, "double Q-learning": double_q_learning}
    runs = {label: partial(goes_in, learner) for label, learner in learners.items()}
    visits = over_seeds(runs, n_seeds=300)

# %% tags=["folded"]
# Draw how often each learner goes in
if ready(epsilon_greedy, q_learning, double_q_learning):
    plots.curves(
        {label: rows.reshape(10, 30, -1).mean(axis=1) for label, rows in visits.items()},
        x=np.arange(5, 300, 10),
        xlabel="episode",
        ylabel="% of episodes that go in",
        reference={"the least that ε = 0.1 allows": 5},
    )

# %% [markdown]
# **What you saw.** A new learner that shares its ties goes in half of the time, and each point is the mean of ten episodes. Q-learning at once talks itself into the casino, and
# goes in about nine times in ten before it slowly learns better. Double Q-learning is hardly fooled. (The bands show the spread over
# ten groups of 30 learners.)
#
# That does not make it unbiased. When noise picks a worse action, the second table scores that worse action, so the target errs *downwards*. Say that two actions are worth 0 and 1, and every
# estimate is off by $\pm 1$, by its own fair coin. The worse action is picked one time in four, so the second opinion averages 0.75, where the max averages 1.25. The same idea returns in lesson 6, as Double DQN.
#
# ## 4.8 The taxi
#
# Back to where we began. Gymnasium's Taxi has 500 states and 6 actions. A step costs 1, a delivery pays 20, and a pick-up or drop-off in the wrong
# place costs 10. Your `q_learning` knows none of this, and needs no change.

# %%
if ready(epsilon_greedy, q_learning):
    taxi_tables = []

    def in_the_town(rng: np.random.Generator) -> np.ndarray:
        Q, totals, _ = train(q_learning, gymnasium.make("Taxi-v4"), 4000, 1.0, 0.2, 0.99, rng=rng)
        taxi_tables.append(Q)
        return totals[:800]

    taxi_totals = over_seeds({"Q-learning": in_the_town}, n_seeds=3)
    plots.curves(taxi_totals, xlabel="episode", ylabel="total reward (mean of 20)", smooth=20)

    town = MDP.from_gymnasium("Taxi-v4", gamma=0.99)  # the model, used only to mark the result
    plans = [np.resize(Q.argmax(axis=1), town.n_states) for Q in taxi_tables]
    taxi_values = np.array([town.start @ truth.policy_values(town, plan) for plan in plans])
    best_value = town.start @ truth.optimal_values(town)
    worths = ", ".join(f"{value:.2f}" for value in taxi_values)
    print(f"After 4000 episodes, your three greedy policies are worth {worths}.")
    print(f"The best possible is {best_value:.2f}.")

# %%
if ready(epsilon_greedy, q_learning):
    watch(gymnasium.make("Taxi-v4"), lambda state: plans[0][state], draw_taxi)

# %% [markdown]
# **What you saw.** The curve shows the first 800 episodes. The early ones lose hundreds, and after about 400 it levels off. It stays below 0,
# because one action in five is still random. Rare states take longer, but in the
# end each greedy policy is within 0.1 of the best possible. Press play to watch one
# drive. (The town is deterministic, so $\alpha = 1$ is safe.) It took a great many trips to learn one tiny town, since nothing
# carries over from one state to a similar one.
#
# ## 4.9 When the states have no numbers
#
# Your learners use a state as a row of a table, so they need states that are numbered from 0. Many tasks give something else. In Gymnasium's
# Blackjack an observation is three numbers: the total of your cards, the dealer's card, and whether you hold an ace that can count as 11.
#
# Do not rewrite the learner. Change how the task *looks*, with a **wrapper**: an environment that holds another, and alters what passes in or out.
#
# - For observations made of several whole numbers, use `rlcourse.spaces.NumberedStates(env)`.
# - For actions made of several whole numbers, use `rlcourse.spaces.NumberedActions(env)`.
# - For a few continuous observations, with bounds, use `gymnasium.wrappers.DiscretizeObservation(env, bins=10)`.
# - For continuous actions, use `gymnasium.wrappers.DiscretizeAction(env, bins=5)`.
# - For episodes that may never end, use `gymnasium.wrappers.TimeLimit(env, 200)`.
#
# If you are unsure, call `table_shape(env)`. It gives the table's size, or says which wrapper you need.

# %%
if ready(epsilon_greedy, q_learning):
    cards = NumberedStates(gymnasium.make("Blackjack-v1"))
    print(f"{cards.env.observation_space} becomes {cards.observation_space}.")
    card_values, _, _ = train(q_learning, cards, 10_000, 0.1, 0.5, 1, rng=np.random.default_rng(0))
    stick, draw = card_values[cards.observation((20, 10, 0))]
    print(f"With 20 against a 10, sticking is worth {stick:.2f}, and drawing a card {draw:.2f}.")

# %% [markdown]
# **What you saw.** The same `q_learning` has learnt not to draw a card on 20. The policy that it learnt needs numbers too, so play it in the
# wrapped task, or translate an observation with `cards.observation`, as we did here.
#
# ## Check your understanding
#
# **1.** Q-learning with a table acts ε-greedily in a finite MDP, with $\varepsilon$ fixed at 0.1 and $\gamma < 1$. Every state stays reachable, and the step sizes decay
# properly. With infinite data, does it reach the optimal policy? Answer with a letter in quotes.
#
# - **a.** Yes: both the greedy policy and the behaviour become optimal.
# - **b.** The greedy policy becomes optimal, but in general the behaviour does not.
# - **c.** No: $Q$ converges only if $\varepsilon$ falls to 0.
# - **d.** No: $Q$ converges to the values of the ε-greedy policy.

# %%
# answer: epsilon_greedy_in_the_limit
epsilon_greedy_in_the_limit = "b"

# %%
check(epsilon_greedy_in_the_limit, "epsilon_greedy_in_the_limit")

# %% [markdown]
# **2.** A finite MDP has random, bounded rewards and $\gamma = 0.9$. Every state stays reachable. Is Q-learning sure to converge to $Q^*$ in each case?
# Here $k$ counts the visits to the pair. Answer with a list of four, each `"yes"` or `"no"`.
#
# 1. Uniformly random actions, and $\alpha = 1/k$.
# 2. Uniformly random actions, and $\alpha = 0.1$.
# 3. ε-greedy actions with $\varepsilon = 0.1$, and $\alpha = 1/k^2$.
# 4. Greedy actions, and $\alpha = 1/k$.

# %%
# answer: q_learning_converges
q_learning_converges = ["yes", "no", "no", "no"]

# %%
check(q_learning_converges, "q_learning_converges")

# %% [markdown]
# **3.** Look back to lesson 3. Someone says that Monte Carlo estimation cannot be used when the state space is large. Is that `"true"` or `"false"`?

# %%
# answer: mc_needs_few_states
mc_needs_few_states = "false"

# %%
check(mc_needs_few_states, "mc_needs_few_states")

# %% [markdown]
# **4. In writing (3 points).** A colleague sees the cliff's learning curves and says: "SARSA earns more, so it has learnt the better policy, and Q-learning
# has failed to converge." Reply to them. Say what each algorithm's values describe, which greedy policy you would deploy if exploration were then switched
# off, and what would happen to the two if $\varepsilon$ fell slowly to 0, and under what conditions. Double-click the next cell to write in it.
#
# <!-- rubric
# 1: what each one estimates
# 1: the choice, with the reason that the curves mislead
# 1: the limit and its conditions
# -->

# %% [markdown] points=3
# <!-- answer: cliff_reply -->
# ### BEGIN SOLUTION
# SARSA estimates the values of the ε-greedy policy that it follows, so its values include the falls that random moves cause.
# Q-learning estimates the optimal values, which assume that every later action is greedy.
#
# The curves show the reward earned while exploring, not the worth of the greedy policy. With exploration off, Q-learning's route
# earns −13 and SARSA's longer one −15 or less, so I would deploy Q-learning's.
#
# If ε fell to 0 slowly enough that every pair was still tried endlessly often (GLIE), and the step sizes decayed properly,
# both would converge to the optimal values, and both would walk along the edge.
# ### END SOLUTION

# %% [markdown]
# ## Challenge
#
# Here is a task with no recipe. It carries no points, and you may try it as often as you like.
#
# You own the only three fishing boats on a lake. Each week you decide how many go out. Fish are easier to find when there are many, and those that you
# leave in the water breed. The price goes up and down. How much can you earn?
#
# | | The fishery |
# |---|---|
# | State | One of 36 numbers: 3 × the shoals in the lake (0 to 11), plus 0, 1 or 2 for a low, middling or high price. Each episode starts in a random one. |
# | Actions | Send out 0, 1, 2 or 3 boats. Each lands at most one shoal. |
# | Reward | 3, 5 or 8 for each shoal landed, according to the price, minus 2 for each boat sent out |
# | Episode | Always 40 weeks. The lake goes on, so the last step is truncated. |
# | Budget | 4,000 steps |
# | Score | The mean total reward of the policy that you return, in 100 new episodes. What you earn while learning does not count. |
#
# There are three levels, at scores of 35, 80 and 107. The settings that we used on the cliff reach only the first.
#
# **What to write.** `my_learner(env, budget, rng)` may call `env.step` at most `budget` times. It returns a **policy**: a function that takes a state and
# returns an action. Your answers count episodes, not steps, but here every episode has 40. So a first try, with settings of your choice, has this body:
#
# ```python
# n_episodes = budget // 40
# Q = q_learning(env, n_episodes, alpha, epsilon, gamma, rng)
# return lambda state: int(Q[state].argmax())
# ```
#
# In a loop of your own, `env.steps_left` says how many steps remain. `challenge.attempt` trains your learner afresh on each of 20 seeds, and reports the
# level of the mean score. To look around first, `challenge.make_env()` gives you a lake with no budget.
#
# **What is fair.** Learn only through `env.reset` and `env.step`. Wrappers are welcome, and so are changes to your algorithms: make those in a copy with a
# new name, so that your graded answers stay as they are. Do not read the simulator's code or variables, and do not write the policy by hand.

# %%
from rlcourse.challenges.fishery import challenge


def my_learner(env: gymnasium.Env, budget: int, rng: np.random.Generator) -> Callable:
    """Learn from at most `budget` steps in env. Return a function from a state to an action."""
    raise NotImplementedError


# %%
challenge.attempt(my_learner)

# %% [markdown]
# ## Summary
#
# Each learner moves $Q(s, a)$ towards a target, and explores with an **ε-greedy** policy.
#
# | Learner | Target | Learns about |
# |---|---|---|
# | Monte Carlo control | the return $G$ | its own behaviour |
# | SARSA | $r + \gamma\, Q(s', a')$ | its own behaviour |
# | Expected SARSA | $r + \gamma \sum_{a'} \pi(a' \mid s')\, Q(s', a')$ | its own behaviour, with less noise |
# | Q-learning | $r + \gamma \max_{a'} Q(s', a')$ | the greedy policy |
# | Double Q-learning | $r + \gamma\, Q_2(s', \arg\max_{a'} Q_1(s', a'))$ | the greedy policy; it tends to err low, not high |
#
# - Drop the next value only when a step **terminated**. After a time limit, bootstrap.
# - With a table and $\gamma < 1$, Q-learning reaches $Q^*$ under any behaviour that keeps visiting every pair, provided that its **step sizes decay** at the right pace.
# - The reward earned while learning and the worth of the policy learnt are two different measures.
#
# Every entry of these tables had to be learnt on its own. The next lesson lets states share what they learn.
#
# ## Further reading
#
# - Sutton and Barto, *Reinforcement Learning: An Introduction*, 2nd edition, chapters 5 and 6. The windy gridworld and the cliff are their
#   Examples 6.5 and 6.6, and the casino is adapted from their example of maximisation bias.
# - Gymnasium has a cliff of its own. Try your learners on `gymnasium.make("CliffWalking-v1")`, and then on the slippery `"FrozenLake-v1"`.
#   Why does the lake need a much smaller step size than the taxi?
