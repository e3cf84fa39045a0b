# %% [markdown]
# # 7. Imitation: learning from someone who knows how
#
# You want a car to drive well. What is the reward? How many points is a smooth corner worth, against a minute saved? Nobody
# can say, and you would not want the car to find out by crashing. But good drivers are easy to find. Why not copy one?
#
# In this lesson there is no reward signal, only an **expert**. You will be able to
#
# - copy an expert by **behavioural cloning**, and say why its errors compound;
# - mend that with **DAgger**;
# - explain why infinitely many rewards fit the same behaviour;
# - recover a reward from demonstrations, by **maximum-entropy inverse RL**.
#
# *About two and a half hours. Run each cell with Shift+Enter. After each exercise, a check tells you how you did.*

# %% tags=["given"]
from collections.abc import Callable

import gymnasium
import matplotlib.pyplot as plt
import numpy as np
from scipy.special import logsumexp

from rlcourse import MDP, check, nn, plots, ready, truth
from rlcourse.envs import grids, imitation_tasks
from rlcourse.envs.experience import sample_steps
from rlcourse.experiments import over_seeds
from rlcourse.widgets import explore

# %% [markdown]
# ## 7.1 Copy what the expert does
#
# Our road has nine positions across it, from 0 on the left to 8 on the right. The car starts in the centre, at 4. The actions 0, 1 and 2 steer
# one position left, straight on, and one position right. The road slopes away on both sides: a car that is off the centre also slides one
# position outwards, half the time.
#
# The expert is a driving instructor, who always steers towards the centre. We will count the steps that a car spends off the centre, but only to
# judge its driving. The learner never sees that cost. Here is the instructor at work, beside a driver who steers at random.

# %%
road, instructor = imitation_tasks.road(), imitation_tasks.instructor
instructor_policy = np.eye(3)[[instructor(position) for position in range(9)]]


def drive(policy: np.ndarray, n_steps: int, seed: int = 0) -> tuple[list[int], list[int]]:
    """Return the positions and the actions of one drive."""
    steps = sample_steps(road, n_steps, np.random.default_rng(seed), policy)
    return [step.state for step in steps], [step.action for step in steps]


drivers = {"the instructor": instructor_policy, "at random": np.full((9, 3), 1 / 3)}
tracks = {label: drive(policy, 100)[0] for label, policy in drivers.items()}
plots.curves(tracks, xlabel="step", ylabel="position on the road").set_ylim(-0.3, 8.3)

# %% [markdown]
# **Behavioural cloning** treats imitation as supervised learning: the expert's states are the inputs, and the expert's actions are the labels. It needs no
# reward and no model. With camera images you would train a classifier. With nine states, we can count. If the expert took action $a$ in state $s$ a total of $N(s, a)$ times,
#
# $$\pi(a \mid s) = \frac{N(s, a) + k}{\sum_{a'} \big(N(s, a') + k\big)}.$$
#
# The **prior** $k$ is an imaginary count that every action starts with. It keeps the learner from being certain after one example. So, like any real classifier, our clone
# will sometimes be wrong. With $k = 1$, counts of $(0, 7, 0)$ give chances of $(0.1, 0.8, 0.1)$.
#
# **Predict.** You record 200 steps of the instructor. What will the clone do at position 7?
#
# **Exercise (10 minutes).** Clone a policy.


# %% points=2
# answer: clone_policy
def clone_policy(
    states: list[int], actions: list[int], n_states: int, n_actions: int, prior: float
) -> np.ndarray:
    """Return the chance of each action in each state, shape (n_states, n_actions).

    The expert took actions[i] in states[i]. prior is k, and may be 0.
    In a state with no counts at all, every action is equally likely.
    """
    ### BEGIN SOLUTION
    counts = np.full((n_states, n_actions), float(prior))
    np.add.at(counts, (states, actions), 1)
    counts[counts.sum(axis=1) == 0] = 1
    return counts / counts.sum(axis=1, keepdims=True)
    ### END SOLUTION


# %%
check(clone_policy)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Start from a table that is filled with the prior, and go through the pairs, adding 1 for each.
# </details>
# <details><summary>Hint 2</summary>
#
# Divide each row by its own total. When can a total be 0, and what should that row be?
# </details>


# %%
def fit_driver(states: list[int], actions: list[int]) -> np.ndarray:
    return np.asarray(clone_policy(states, actions, 9, 3, 1.0))


if ready(clone_policy):
    clone = fit_driver(*drive(instructor_policy, 200))
    print("In the centre:", clone[4].round(3), "  At position 7:", clone[7].round(3))
    clone_tracks = np.array([drive(clone, 200, seed)[0] for seed in range(6)])
    plt.plot(clone_tracks.T, linewidth=1.2)
    plt.gca().set(xlabel="step", ylabel="position on the road", title="Six drives by the clone")

# %% [markdown]
# **What you saw.** In the centre, the clone agrees with the instructor 99% of the time. As supervised learning, that is a success. But sooner or later it slips.
# Then it is in a state that the instructor never showed it, because the instructor is too good to get there. It can only guess, and it usually slides to the edge for a long stay.
#
# ## 7.2 Errors compound
#
# Supervised learning assumes that test inputs are drawn like training inputs. Here they are not: the learner's own actions choose its next inputs.
#
# Suppose that the learner errs with chance $\varepsilon$ in the expert's states, and that each bad step costs at
# most 1. (This $\varepsilon$ has nothing to do with exploring.) If the expert took over after every error, $T$ steps would cost
# about $\varepsilon T$. But nobody takes over. In the worst case, a first error at step $t$ spoils all the $T - t$ steps that are left, and the cost is about
#
# $$\varepsilon\, T + \varepsilon\,(T - 1) + \dots + \varepsilon \approx \tfrac12\, \varepsilon\, T^2.$$
#
# That holds while $\varepsilon T$ is small. On longer drives an early error is almost certain, and the cost nears its ceiling of $T$.
#
# **Predict.** In that worst case, with a tiny $\varepsilon$, you make a long drive twice as long. By what factor does the expected cost grow?

# %%
# answer: cost_when_errors_compound
cost_when_errors_compound = 4

# %%
check(cost_when_errors_compound, "cost_when_errors_compound")

# %% [markdown]
# We can measure this exactly, as we know the road's dynamics. Let $d_t(s)$ be the chance of being in state $s$ at step $t$. Then $d_0$ is the distribution of the start, and
#
# $$d_{t+1}(s') = \sum_s d_t(s) \sum_a \pi(a \mid s)\, P(s' \mid s, a).$$
#
# Where planning passes values backwards in time, this passes chances forwards. Here is all that you need of an `MDP` in this lesson:
#
# | Code | Shape | Meaning |
# |---|---|---|
# | `mdp.P[s, a, s2]`, `mdp.R[s, a, s2]` | (S,&nbsp;A,&nbsp;S) | the chance that action `a` in state `s` leads to state `s2`, and the reward for that step |
# | `mdp.start` | (S,) | the chance of starting in each state |
# | `mdp.terminal` | (S,) | whether each state is terminal; such a state leads only to itself |
# | `mdp.gamma`, `mdp.n_states`, `mdp.n_actions` | | $\gamma$, $S$ and $A$ |
# | `mdp.replace(R=rewards)` | | a copy with other rewards, which may have shape (S,) or (S, A, S) |
#
# **Exercise (15 minutes).** Work out where a policy goes. Section 7.7 calls this hundreds of times. Nested Python loops pass, but take half a minute there.


# %% points=2
# answer: state_chances
def state_chances(mdp: MDP, policy: np.ndarray, horizon: int) -> np.ndarray:
    """Return d_0 to d_(horizon - 1) as the rows of an array of shape (horizon, S).

    policy[s, a] is the chance of action a in state s, and horizon >= 1. Nothing is discounted.
    An agent that reaches a terminal state stays there, as mdp.P says.
    """
    ### BEGIN SOLUTION
    chain = np.einsum("sa,sat->st", policy, mdp.P)
    chances = np.zeros((horizon, mdp.n_states))
    chances[0] = mdp.start
    for t in range(1, horizon):
        chances[t] = chances[t - 1] @ chain
    return chances
    ### END SOLUTION


# %%
check(state_chances)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Finish one row before you begin the next, so the loop over time is the outermost. Every row should sum to 1.
# </details>
# <details><summary>Hint 2</summary>
#
# The inner sum does not depend on time. Work it out once, as an (S, S) matrix: it is lesson 1's $P^\pi$. Each step is then a row vector times that matrix.
# </details>


# %%
def steps_off_centre(policy: np.ndarray, horizon: int) -> np.ndarray:
    """The expected cost of a drive of 1, 2, ..., horizon steps."""
    return np.cumsum(1 - np.asarray(state_chances(road, policy, horizon))[:, 4])


if ready(clone_policy, state_chances):
    costs = {}
    for n_labels in (2000, 1000, 500, 200):
        copied = fit_driver(*drive(instructor_policy, n_labels))
        rescued = instructor_policy.copy()
        rescued[4] = copied[4]  # the same slips in the centre, but it knows the way back
        costs[n_labels] = {
            "the clone": steps_off_centre(copied, 100),
            "the same slips, but it recovers": steps_off_centre(rescued, 100),
        }

# %% tags=["folded"]
# Draw the costs, with a slider for the number of labels
if ready(clone_policy, state_chances):

    def draw_costs(labels: int) -> None:
        plots.curves(
            costs[labels],
            x=range(1, 101),
            xlabel="length T of the drive",
            ylabel="expected steps off the centre",
        )

    explore(draw_costs, labels=costs)

# %% [markdown]
# **What you saw.** Both drivers slip equally often in the centre, but one has been told the way back. It pays in proportion to $T$. The clone's curve bends upwards: with 2,000 labels, 100 steps
# cost over three times as much as 50. (It is not quite four, as a random driver sometimes finds the way back, and a car that is lost cannot get lost again.) Move the slider and watch the vertical axis. More labels shrink $\varepsilon$,
# but the bend stays, because they are all labels for the same state.
#
# ## 7.3 Ask about your own mistakes
#
# The clone needs labels for the states that *it* reaches. **DAgger**, short for dataset aggregation, goes and gets them:
#
# 1. Fit a policy to the demonstrations.
# 2. Let **the learner** drive for a few episodes.
# 3. Ask **the expert** what it would have done in each state that the learner acted in.
# 4. Add those pairs to **all** the earlier data, fit again, and go back to step 2.
#
# The training states come to match the states that the learner meets. Suppose that its chance of error falls to $\varepsilon$ on *those* states, and that the expert can recover from an error at a bounded cost. Then the total grows like $\varepsilon T$ again.
#
# Recall Gymnasium's two calls: `state, info = env.reset()` starts an episode, and `env.step(action)` returns the next state, a reward (which we ignore),
# `terminated`, `truncated` and an `info`.
#
# **Predict.** Cloning and DAgger each get 2,000 labels from the same instructor. DAgger's are gathered by a worse driver. Which ends up better?
#
# **Exercise (25 minutes).** Write the whole algorithm.


# %% points=4
# answer: dagger
def dagger(
    env: gymnasium.Env,
    expert: Callable[[int], int],
    fit: Callable[[list[int], list[int]], np.ndarray],
    states: list[int],
    actions: list[int],
    n_rounds: int,
    n_episodes: int,
    rng: np.random.Generator,
) -> np.ndarray:
    """Return the policy of the last fit, after n_rounds >= 0 rounds of n_episodes each.

    states and actions are the demonstrations. Do not change those lists. expert(state) gives a
    label. fit(states, actions) gives (S, A) probabilities: call it once at the start, and once
    after each round. Draw the learner's actions from the latest policy. An episode is over when it
    terminates or is truncated, however long that takes. Add one pair for each step, for the state
    that was acted in.
    """
    ### BEGIN SOLUTION
    states, actions = list(states), list(actions)
    policy = fit(states, actions)
    for _ in range(n_rounds):
        for _ in range(n_episodes):
            (state, _), over = env.reset(), False
            while not over:
                states.append(state)
                actions.append(expert(state))
                action = rng.choice(len(policy[state]), p=policy[state])
                state, _, terminated, truncated, _ = env.step(action)
                over = terminated or truncated
        policy = fit(states, actions)
    return policy
    ### END SOLUTION


# %%
check(dagger)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# There are three loops: rounds, episodes and steps. Each step has two actions. One goes to the environment, and the other goes into the data.
# </details>
# <details><summary>Hint 2</summary>
#
# Copy the two lists before the loops, and only ever add to the copies. `rng.choice(n, p=chances)` draws a number below `n` with those chances.
# </details>

# %%
if ready(clone_policy, state_chances, dagger):

    def by_dagger(rng: np.random.Generator) -> np.ndarray:
        env = road.env(max_steps=55)
        env.reset(seed=int(rng.integers(1_000_000)))
        # 20 labels to begin with, and then 9 rounds of four 55-step drives.
        learnt = dagger(env, instructor, fit_driver, *drive(instructor_policy, 20), 9, 4, rng)
        return steps_off_centre(np.asarray(learnt), 200)

    driving_costs = {
        "cloning, 2,000 labels": steps_off_centre(fit_driver(*drive(instructor_policy, 2000)), 200),
        **over_seeds({"DAgger, 2,000 labels, twenty seeds": by_dagger}, n_seeds=20),
    }

# %% tags=["folded"]
# Draw the costs of cloning and of DAgger
if ready(clone_policy, state_chances, dagger):
    plots.curves(
        driving_costs,
        x=range(1, 201),
        xlabel="length T of the drive",
        ylabel="expected steps off the centre",
    )

# %% [markdown]
# **What you saw.** With the same number of labels, DAgger beats the clone on every seed. On most seeds, its cost grows in a nearly
# straight line, and after 200 steps is under a tenth of the clone's.
# (The line is the mean over seeds, and the band leaves out the best and worst tenths.) It still slips, but it has learnt the way back.
#
# The price is an expert who stays on call, and a learner that is allowed to make its errors for real. And neither method knows *why* the expert acts as it does.
# On a different road, their tables may be useless. Could we learn what the expert wants instead?
#
# ## 7.4 Which reward? Too many
#
# **Inverse RL** turns planning around. We are given the states, the actions, usually the dynamics, and demonstrations. We must find a reward under which the expert is optimal.
#
# **Predict.** An expert is optimal for some reward $R$, and you may watch it for ever, in every state. Can you think of two other rewards that you could never rule out?
#
# <details><summary>Show the answer</summary>
#
# - **Zero.** If nothing pays, every policy is optimal, the expert's too.
# - **Any positive multiple** of $R$, which keeps the policies in the same order.
#
# So **infinitely many** rewards fit.
# </details>

# %% [markdown]
# Here is a less obvious way to make another, called **shaping**. Give each state any number $\Phi(s)$, its **potential**, with 0 for terminal states. Then pay
#
# $$R'(s, a, s') = R(s, a, s') + \gamma\, \Phi(s') - \Phi(s).$$
#
# Whatever you are paid for entering a state, you pay back on leaving it. So if no time limit cuts in, and $\gamma < 1$ or every episode terminates, no route gains on any other, and the optimal policies stay the same. You will prove it at the end of the lesson.
#
# **Exercise (10 minutes).** Shape a reward.


# %% points=2
# answer: shaped_rewards
def shaped_rewards(mdp: MDP, potential: np.ndarray) -> np.ndarray:
    """Return R' as a new array of shape (S, A, S), with every entry filled in by the formula.

    potential has shape (S,). Do not change it. Use 0 in its place at terminal states.
    """
    ### BEGIN SOLUTION
    phi = np.where(mdp.terminal, 0, potential)
    return mdp.R + mdp.gamma * phi - phi[:, None, None]
    ### END SOLUTION


# %%
check(shaped_rewards)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# First make a new potential that is 0 wherever `mdp.terminal` is true. Use it in both terms.
# </details>
# <details><summary>Hint 2</summary>
#
# Three loops will do. Without them, note that an (S,) array lines up with the *last* axis. To line it up with the first, give it the shape (S, 1, 1).
# </details>

# %% [markdown]
# In this small world every move costs 1, and the expert heads for the nearest corner G. We try five rewards. The last two both favour the four middle squares:
# one by shaping, and one by a plain bonus for entering them.

# %%
if ready(shaped_rewards):
    corners = grids.two_corners(gamma=0.9)
    to_a_corner = np.array([0, 2, 2, 2, 0, 0, 0, 1, 0, 0, 1, 1, 0, 3, 3, 0])
    middle = 3.0 * np.isin(np.arange(16), [5, 6, 9, 10])
    candidates = {
        "original": corners.R,
        "zero": 0 * corners.R,
        "tripled": 3 * corners.R,
        "shaped": shaped_rewards(corners, middle),
        "plain bonus": corners.R + middle,
    }

# %% tags=["folded"]
# Draw the optimal values, with a slider for the reward
if ready(shaped_rewards):
    best_values, shortfall = {}, {}
    for label, candidate in candidates.items():
        world = corners.replace(R=candidate)
        best_values[label] = truth.optimal_values(world)
        shortfall[label] = abs(best_values[label] - truth.policy_values(world, to_a_corner)).max()

    def draw_candidate(reward: str) -> None:
        verdict = "optimal" if shortfall[reward] < 1e-6 else "NOT optimal"
        plots.grid(
            corners, best_values[reward], to_a_corner, limit=8, title=f"The expert is {verdict}"
        )

    explore(draw_candidate, reward=candidates)

# %% [markdown]
# **What you saw.** The numbers are the optimal values, and the arrows are the expert. Four different rewards give four different tables, and the same expert is optimal for all of them. Shaping
# only lowers each value by that state's potential. The plain bonus is another matter: now it pays to circle in the middle for ever. Remember that when you add a "helpful" bonus to a task of your own.
#
# So demonstrations alone cannot choose a reward. We need to narrow the search, and we need an extra principle.
#
# ## 7.5 Matching features
#
# Here is a park, with paving, lawn (L), mud (M) and a garden (G). People start anywhere, and step up, down, left or right; a step into the fence stays put. The numbers name the squares. We see their paths, and want to know what they like.

# %%
park, ground = imitation_tasks.park()
ground_names = list(imitation_tasks.GROUNDS.values())
plots.grid(park, numbered=True, title="The park")
print(f"The features are {ground_names}. Square 6 has {ground[6]}.")

# %% [markdown]
# As in lesson 5, describe each state by $F$ **features** $x(s)$, and suppose that the reward for acting in it is linear in them: $R(s) = w \cdot x(s)$. Here $w$ has one number for each kind of ground. The value of a policy, from the start, is then
#
# $$\begin{aligned}
# \mathbb{E}\Big[\sum_t \gamma^t\, w \cdot x(s_t)\Big] &= w \cdot \mu(\pi), \\
# \text{where} \quad \mu(\pi) &= \mathbb{E}\Big[\sum_{t \ge 0} \gamma^t\, x(s_t)\Big].
# \end{aligned}$$
#
# The **feature expectations** $\mu$ say how much discounted time the policy spends on each kind of ground. They do not involve $w$. So a policy that matches the expert's $\mu$ matches the expert's
# value, **whatever the true $w$ is**. And we can estimate the expert's $\mu$ by averaging over paths.
#
# **Predict.** Two walkers go from square 20 to the garden and stay there. One goes round by the paving, and one cuts through the mud. Which entries of $\mu$ differ?
#
# **Exercise (10 minutes).** Estimate $\mu$ from paths.


# %% points=2
# answer: feature_expectations
def feature_expectations(paths: list[list[int]], features: np.ndarray, gamma: float) -> np.ndarray:
    """Return the mean, over the paths, of each one's discounted sum of features. Shape (F,).

    A path lists the states s_0, s_1, ... Lengths may differ. features[s] is x(s), shape (S, F).
    """
    ### BEGIN SOLUTION
    sums = [gamma ** np.arange(len(path)) @ features[path] for path in paths]
    return np.mean(sums, axis=0)
    ### END SOLUTION


# %%
check(feature_expectations)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# For one path, this is a discounted return with a vector in place of each reward. Time starts again from 0 on each path.
# </details>
# <details><summary>Hint 2</summary>
#
# Add $\gamma^t$ times each state's row of features to a total of F floats. At the end, divide by the number of paths.
# </details>

# %%
if ready(feature_expectations):
    routes = {
        "round by the paving": [20, 21, 22, 23, 24, 19, 14, 9] + [4] * 32,
        "through the mud": [20, 15, 16, 17, 12, 7, 8, 3] + [4] * 32,
    }
    route_features = {
        label: feature_expectations([route], ground, 0.9) for label, route in routes.items()
    }
    _, panels = plt.subplots(1, 2, figsize=(8, 3), sharey=True, layout="constrained")
    for panel, (label, mu) in zip(panels, route_features.items()):
        plots.bars(dict(zip(ground_names, mu)), ylabel="discounted time", title=label, ax=panel)

# %% [markdown]
# **What you saw.** The routes are equally long, so they get the same share of the garden. They differ in paving, lawn and mud. A walker who takes the first when the second is on offer
# tells us something about $w$.
#
# ## 7.6 An expert who is only roughly right
#
# Many rewards and many policies match the same $\mu$, so we still need a principle. **Maximum margin** picks, among weights of a fixed length, those under which the expert beats other policies by the most. **Maximum entropy**
# picks, of all the policies that match, the most random: it assumes nothing that the features do not
# force. (**Entropy**, $-\sum_a \pi(a \mid s) \log \pi(a \mid s)$, measures how random a choice is. In this course, $\log$ is always
# the natural logarithm.) We take the second, as it also allows for experts who make slips.
#
# That most random policy turns out to come from value iteration with a **soft maximum**, for a reward that the next section will find. Start from $V = 0$, and repeat
#
# $$\begin{aligned}
# Q(s, a) &= \sum_{s'} P(s' \mid s, a)\,\big[R(s, a, s') + \gamma\, V(s')\big], \\
# V(s) &= \log \sum_a e^{Q(s, a)}.
# \end{aligned}$$
#
# The soft maximum of 0 and 10 is almost exactly 10, but that of 0 and 0 is $\log 2$: having a choice is worth something.
#
# Then turn the last $Q$ into a policy, with a **softmax**. Despite its name, this gives a chance for every action, not one number:
#
# $$\pi(a \mid s) = \frac{e^{Q(s, a)}}{\sum_{a'} e^{Q(s, a')}}.$$
#
# Better actions are exponentially more likely, and none is ruled out.
#
# **Predict.** Scaling a reward does not change the optimal policy. Does it change this one? What does the zero reward give?
#
# **Exercise (15 minutes).** Plan softly. `logsumexp(Q, axis=1)` is each row's soft maximum, and `nn.softmax(Q)` its softmax. Neither overflows. This too will be called hundreds of times, so NumPy's sums will save you a wait.


# %% points=2
# answer: soft_policy
def soft_policy(mdp: MDP, horizon: int) -> np.ndarray:
    """Return the softmax of the last Q, shape (S, A), after `horizon` >= 1 sweeps from V = 0.

    A sweep computes all of Q from the old V, and then the new V. Rewards may be large.
    The MDP has no terminal states.
    """
    ### BEGIN SOLUTION
    rewards = np.einsum("sat,sat->sa", mdp.P, mdp.R)
    V = np.zeros(mdp.n_states)
    for _ in range(horizon):
        Q = rewards + mdp.gamma * (mdp.P @ V)
        V = logsumexp(Q, axis=1)
    return nn.softmax(Q)
    ### END SOLUTION


# %%
check(soft_policy)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# It is the finite-horizon planner of lesson 2, with two changes: one where that takes a max, and one where it takes an argmax.
# </details>
# <details><summary>Hint 2</summary>
#
# An (S,) array of values lines up with the last axis of `mdp.P` and `mdp.R`.
# </details>

# %%
tastes = np.array([0.0, -1.0, -2.0, 1.0])  # the true w: paving, lawn, mud, garden
if ready(soft_policy):
    scaled = {
        scale: np.asarray(soft_policy(park.replace(R=scale * ground @ tastes), 40))
        for scale in (1, 0, 0.1, 0.3, 3, 10)
    }

# %% tags=["folded"]
# Draw the soft policy, with a slider for the scale
if ready(soft_policy):

    def draw_walker(scale: float) -> None:
        plots.grid(
            park,
            scale * ground @ tastes,
            scaled[scale],
            limit=3,
            title="Rewards, and the soft policy",
        )

    explore(draw_walker, scale=sorted(scaled))

# %% [markdown]
# **What you saw.** The numbers are the rewards, and fainter arrows are less likely moves. With the zero reward, the walker moves at random. Drag the slider: as the scale grows, it sharpens towards an optimal policy. So this model tells apart rewards that
# optimality could not: zero no longer explains a purposeful walker, and the scale says how reliable the walker is.
#
# ## 7.7 Maximum-entropy inverse RL
#
# Each $w$ gives a soft policy $\pi_w$, with soft values $Q_w$ and $V_w$. Which $w$ explains the expert best? We choose the one under
# which the expert's actions are most likely. So our objective is their discounted **log-likelihood**, averaged over the expert's
# paths. Unlike a loss, this $L$ is to be made large:
#
# $$L(w) = \mathbb{E}_\text{expert}\Big[\sum_t \gamma^t \log \pi_w(a_t \mid s_t)\Big].$$
#
# This turns out to need only the expert's features, and its gradient is the gap between two feature expectations:
#
# $$\begin{aligned}
# L(w) &= w \cdot \mu_\text{expert} - \mathbb{E}\big[V_w(s_0)\big], \\
# \nabla L &= \mu_\text{expert} - \mu(\pi_w).
# \end{aligned}$$
#
# <details><summary>Where those come from</summary>
#
# The softmax gives $\log \pi_w(a \mid s) = Q_w(s, a) - V_w(s)$. Averaged over the next state, that is $w \cdot x(s) + \gamma\, V_w(s') - V_w(s)$: the reward, shaped by the potential $V_w$.
# In the discounted sum along a path, each $V_w$ that one step adds, the next takes away. That leaves $w \cdot \sum_t \gamma^t x(s_t) - V_w(s_0)$, whose mean is the first formula.
#
# The derivative of a soft maximum is the softmax, so $\nabla V_w(s) = \sum_a \pi_w(a \mid s)\, \nabla Q_w(s, a) = x(s) + \gamma\, \mathbb{E}_{\pi_w}\big[\nabla V_w(s')\big]$.
# This is the Bellman equation of $\pi_w$, with features in place of rewards. So $\mathbb{E}[\nabla V_w(s_0)] = \mu(\pi_w)$, which gives the second.
# </details>

# %% [markdown]
# The gradient is zero just where the features match. So the likeliest soft policy is also the maximum-entropy policy of the last section. And $L$ is concave, so it has no false peaks. We climb it by gradient ascent, with a small step size $\alpha$:
#
# $$w \leftarrow w + \alpha\, \big(\mu_\text{expert} - \mu(\pi_w)\big).$$
#
# If the expert spends more time in the garden than our policy does, raise the garden's reward. If less in the mud, lower the mud's. You have all the parts:
#
# 1. Estimate $\mu_\text{expert}$ from the paths, which all have $H$ states, our horizon. Start from $w = 0$.
# 2. Plan: find the soft policy for the rewards $R(s) = w \cdot x(s)$, with $H$ sweeps.
# 3. See where it goes: $\mu(\pi_w) = \sum_{t=0}^{H-1} \gamma^t \sum_s d_t(s)\, x(s)$.
# 4. Take the step above, and go back to step 2.
#
# Stopping at $H$ is an approximation, and a good one when $\gamma^H$ is small. And an exact match may not exist. If no path ever touches the mud, the mud's weight falls for ever, since a soft policy rules nothing out. So we stop after a fixed number of steps.
#
# **Predict.** The true weights are 0, −1, −2 and 1. Can we recover all four numbers, or is something still hidden?
#
# **Exercise (25 minutes).** Write the whole algorithm.


# %% points=4
# answer: maxent_irl
def maxent_irl(
    mdp: MDP, features: np.ndarray, paths: list[list[int]], learning_rate: float, n_steps: int
) -> np.ndarray:
    """Return w, shape (F,), after n_steps steps from zero. features has shape (S, F).

    learning_rate is the step size alpha. Every path has the same length H. Use the MDP's
    dynamics, start and gamma, but not its rewards. It has no terminal states.
    """
    ### BEGIN SOLUTION
    horizon = len(paths[0])
    expert = feature_expectations(paths, features, mdp.gamma)
    discounts = mdp.gamma ** np.arange(horizon)
    weights = np.zeros(features.shape[1])
    for _ in range(n_steps):
        policy = soft_policy(mdp.replace(R=features @ weights), horizon)
        learner = discounts @ state_chances(mdp, policy, horizon) @ features
        weights += learning_rate * (expert - learner)
    return weights
    ### END SOLUTION


# %%
check(maxent_irl)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Steps 1 to 3 each call one of your functions. `mdp.replace(R=...)` takes one reward for each state.
# </details>
# <details><summary>Hint 2</summary>
#
# For step 3, follow the shapes: (H,) discounts and (H, S) chances give (S,) discounted visits. Those and the (S, F) features give (F,).
# </details>

# %% [markdown]
# Our expert is your soft policy for the true weights. Your learner sees only 1,000 of its paths.

# %%
if ready(state_chances, feature_expectations, soft_policy, maxent_irl):

    def watch_walkers(rng: np.random.Generator) -> list[list]:
        return [sample_steps(park, 25, rng, scaled[1]) for _ in range(1000)]

    def infer_tastes(rng: np.random.Generator) -> np.ndarray:
        seen = [[step.state for step in walk] for walk in watch_walkers(rng)]
        return maxent_irl(park, ground, seen, 0.25, 64)

    inferred = over_seeds({"weights": infer_tastes}, n_seeds=5)["weights"]

# %% tags=["folded"]
# Draw the true rewards and the recovered ones
if ready(state_chances, feature_expectations, soft_policy, maxent_irl):
    _, (left, right) = plt.subplots(1, 2, figsize=(8, 3.4), sharey=True, layout="constrained")
    plots.bars(dict(zip(ground_names, tastes)), ylabel="reward", title="True", ax=left)
    plots.bars(
        dict(zip(ground_names, inferred.T)),
        ylabel="",
        title="Recovered, with a dot for each seed",
        ax=right,
    )

# %% [markdown]
# **What you saw.** The *differences* between the weights come back, but all four are about 0.5 too high. A walk never ends, so a constant added to every reward changes no choice, and no amount of
# watching could reveal it. (It is a shaping, with the same potential everywhere.) Our steps never change the sum of the weights, so it stays at 0, where the true weights sum to −2.
#
# Why go to this trouble, when cloning is so much simpler? Take both learners to a park that neither has seen.

# %%
if ready(clone_policy, state_chances, feature_expectations, soft_policy, maxent_irl):
    watched = [step for walk in watch_walkers(np.random.default_rng(0)) for step in walk]
    cloned_walker = clone_policy(
        [step.state for step in watched], [step.action for step in watched], 25, 4, 1.0
    )
    new_park, new_ground = imitation_tasks.park(imitation_tasks.OTHER_PARK)
    true_park = new_park.replace(R=new_ground @ tastes)
    visitors = {
        "expert": soft_policy(true_park, 40),
        "inverse RL": soft_policy(new_park.replace(R=new_ground @ inferred[0]), 40),
        "clone": cloned_walker,
    }

# %% tags=["folded"]
# Draw the two plans, and what each visitor earns
if ready(clone_policy, state_chances, feature_expectations, soft_policy, maxent_irl):
    worth = {
        label: new_park.start @ truth.policy_values(true_park, visitor)
        for label, visitor in visitors.items()
    }
    _, (left, centre, right) = plt.subplots(1, 3, figsize=(9.5, 3.4), layout="constrained")
    plots.grid(new_park, policy=visitors["inverse RL"], title="Inverse RL's new plan", ax=left)
    plots.grid(new_park, policy=visitors["clone"], title="The clone", ax=centre)
    plots.bars(worth, ylabel="true expected return", ax=right)

# %% [markdown]
# **What you saw.** The clone heads for the top right corner, where the garden used to be. The recovered reward, with a new plan, does about as well as the expert. (It can even edge ahead, as this expert makes slips.) A reward can travel where a table of actions cannot.
#
# This was a kind test: we had the dynamics and the right features, and the expert was just the sort that our model assumes. With people, none of that is sure. And every step of inverse RL solves a whole planning problem.
#
# | | Cloning | DAgger | Inverse RL |
# |---|---|---|---|
# | Needs from the expert | a recording | answers to new questions | a recording |
# | Needs from the world | nothing | to act in it | the dynamics, or a simulator |
# | Learns | a policy | a policy | a reward, and then a policy |
# | Weak point | errors compound | the expert's time | many rewards fit, and it is slow |
#
# ## Check your understanding
#
# **1.** Does behavioural cloning need each of these? Answer with a list of four, each `"yes"` or `"no"`.
#
# 1. The expert's states, with the action taken in each.
# 2. Rewards.
# 3. A model of the dynamics.
# 4. An expert who answers questions during training.

# %%
# answer: what_cloning_needs
what_cloning_needs = ["yes", "no", "no", "no"]

# %%
check(what_cloning_needs, "what_cloning_needs")

# %% [markdown]
# **2.** Why does DAgger beat cloning on long drives? Answer with a letter in quotes.
#
# - **a.** It has more labels.
# - **b.** Its labels are for the states that the learner reaches.
# - **c.** It learns from the cost of its errors.
# - **d.** The expert takes the wheel whenever the learner slips.

# %%
# answer: why_dagger_helps
why_dagger_helps = "b"

# %%
check(why_dagger_helps, "why_dagger_helps")

# %% [markdown]
# **3.** You know the dynamics, and an optimal expert's action in every state. How many rewards make that expert optimal?
#
# - **a.** Exactly one.
# - **b.** One, apart from its scale.
# - **c.** At most one for each deterministic policy.
# - **d.** Infinitely many, even apart from their scale.

# %%
# answer: rewards_that_fit
rewards_that_fit = "d"

# %%
check(rewards_that_fit, "rewards_that_fit")

# %% [markdown]
# **4.** An MDP has $\gamma < 1$, and some of its states are terminal. Is an optimal policy sure to stay optimal after each change? Give a list of four, each `"yes"` or `"no"`.
#
# 1. Multiply every reward by 5.
# 2. Multiply every reward by −1.
# 3. Add $\gamma \Phi(s') - \Phi(s)$, where $\Phi$ is drawn at random but is 0 at terminal states.
# 4. Add 1 to the reward of every step until the episode ends.

# %%
# answer: keeps_the_expert_optimal
keeps_the_expert_optimal = ["yes", "no", "yes", "no"]

# %%
check(keeps_the_expert_optimal, "keeps_the_expert_optimal")

# %% [markdown]
# **5. In writing (3 points).** Take a finite MDP with $\gamma < 1$. Prove that shaping with a potential $\Phi$ leaves the optimal policies unchanged. Then say what this means for someone who claims to have found
# "the" reward of an expert. Double-click the next cell to write in it.
#
# <!-- rubric
# 1: summing the extra terms along a path, with the last one dealt with
# 1: going from returns to optimal policies
# 1: the consequence
# -->

# %% [markdown] points=3
# <!-- answer: shaping_proof -->
# ### BEGIN SOLUTION
# Over $T$ steps, shaping adds $\sum_{t=0}^{T-1} \gamma^t \big(\gamma \Phi(s_{t+1}) - \Phi(s_t)\big) = \gamma^T \Phi(s_T) - \Phi(s_0)$ to the return, as the terms in between cancel.
# The first term is 0 if the episode has terminated, and otherwise tends to 0, since $\Phi$ is bounded and $\gamma < 1$.
#
# So every return from $s$ falls by $\Phi(s)$, and $V'^\pi(s) = V^\pi(s) - \Phi(s)$ for every policy. That change does not depend on $\pi$, so the policies keep their order in every state, and the same ones are optimal.
#
# Every potential gives another reward that explains the expert equally well. Behaviour in this MDP cannot tell them apart, so the claim must rest on a further assumption, such as the choice of features.
# ### END SOLUTION

# %% [markdown]
# ## Summary
#
# - **Behavioural cloning** is supervised learning on the expert's states and actions. One slip leads to states that it never saw, so its cost can grow like $\varepsilon T^2$.
# - **DAgger** lets the learner act and the expert label, and keeps all the data. That teaches recovery.
# - **Inverse RL** looks for a reward. Infinitely many fit: zero, multiples, and **shapings** by a potential.
# - With a linear reward, matching the expert's **feature expectations** matches its value. **Maximum entropy** picks one way to match them.
#
# A copy is rarely better than its original. The next lesson improves a policy directly, from rewards, and a clone is often where that search starts.
#
# ## Further reading
#
# - Ross, Gordon and Bagnell (2011), *A reduction of imitation learning and structured prediction to no-regret online learning*: DAgger.
# - Ng, Harada and Russell (1999), *Policy invariance under reward transformations*: shaping by potentials.
# - Ziebart and others (2008), *Maximum entropy inverse reinforcement learning*. We used the *causal* form from Ziebart (2010), *Modeling purposeful adaptive behavior with the principle of maximum causal entropy*.
