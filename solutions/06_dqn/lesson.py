# %% [markdown]
# # 6. Deep Q-learning: from a table to a network
#
# A pole stands on a cart. Fifty times a second, you must push the cart left or right to keep the pole up. You see four
# real numbers, so a state hardly ever comes twice, and a table of action values is no use. In lesson 5 we designed features
# by hand. Today a neural network finds its own, and the same code then learns a game from nothing but its pixels.
#
# The method is the **deep Q-network**, or **DQN**. By the end you will be able to
#
# - say why Q-learning with a network goes wrong, and how **experience replay** and a **target network** help;
# - write the whole agent, with **Double DQN** and a **dueling** head, and train it in seconds;
# - find a bug in an agent with **probe environments**, in place of staring at a learning curve.
#
# *About three hours. You need Q-learning (lesson 4) and the chain rule. You do not need to have used a neural network.*

# %% tags=["given"]
from collections.abc import Callable
from functools import partial

import gymnasium
import matplotlib.pyplot as plt
import numpy as np

from rlcourse import check, nn, plots, ready
from rlcourse.deep_q import Batch, DQNSettings
from rlcourse.envs.catch import Catch
from rlcourse.envs.probes import Probe, saboteurs
from rlcourse.experiments import over_seeds
from rlcourse.plots.screens import cart_and_pole, pixels
from rlcourse.spaces import network_sizes
from rlcourse.widgets import explore, watch

_ = nn.one_thread()  # our matrices are so small that more threads only slow them down

# %%
coin = np.random.default_rng(1)
watch(gymnasium.make("CartPole-v1"), lambda state: int(coin.integers(2)), cart_and_pole)

# %% [markdown]
# Press play to watch random pushes. The state is the cart's position and velocity, and the pole's angle and angular
# velocity. Each step pays 1. The episode **terminates** when the pole leans more than 12° or the cart crosses a dotted
# line, and is **truncated** after 500 steps. Random pushes last about 20 steps. We want 500.
#
# ## 6.1 A network in four lines
#
# A **layer** turns a row of numbers $x$ into another, $xW + b$, with a matrix $W$ and a row $b$. A **multilayer perceptron** (MLP) is a chain of
# layers. Between them, every negative number is replaced by 0, which is called a **ReLU**. Without that bend, the whole chain would
# still be linear. Its weights $w$, also called its **parameters**, are all the $W$ and $b$. Every layer but the last is **hidden**.
# Its outputs are learnt features, called **units**:
# `nn.MLP([1, 32, 32, 1])` has one input, two hidden layers of 32 units, and one output. With enough units, an MLP can come close
# to any continuous function on a closed, bounded region.
#
# We train it by gradient descent on a **loss** $L$. The chain rule splits the work in two. You say how the loss changes
# with the network's *outputs*. The **backward pass** turns that into how it changes with every *weight*.
# Each step learns from a **batch** of B examples, one to a row. Below, D is the number of inputs and A the number of outputs.
#
# | Code | Does |
# |---|---|
# | `network(inputs)` | maps one input (D,) to its outputs (A,), or a batch (B, D) to (B, A) |
# | `outputs, trace = network.forward(inputs)` | the same, and remembers what the backward pass needs |
# | `network.backward(trace, output_gradient)` | takes $\partial L / \partial\,\text{outputs}$, shaped like the outputs, and returns $\partial L / \partial w$ |
# | `optimizer.step(gradient)` | moves the weights downhill. Our **optimiser** is Adam, which scales the step size (here called the **learning rate**) for each weight |
# | `a.copy_from(b)` | overwrites network `a`'s weights with `b`'s |
#
# The library is a few pages of NumPy: run `nn??` in a cell to read it. Here it learns a sine wave from 4,000 points,
# 16 at a time. The loss is half the mean squared error, whose gradient at each output is the error divided by the batch size.
#
# **Predict.** We train twice on the same points: once shuffled, and once in order from left to right. Does the order matter?

# %%
xs = np.linspace(-5, 5, 4000)[:, None]


def fit_wave(batches: list[np.ndarray]) -> np.ndarray:
    """Take one step on each batch of x values. Return the network's outputs at xs."""
    network = nn.MLP([1, 32, 32, 1], rng=0)
    adam = nn.Adam(network, learning_rate=0.01)
    for x in batches:
        outputs, trace = network.forward(x)
        output_gradient = (outputs - np.sin(x)) / len(x)
        gradient = network.backward(trace, output_gradient)
        adam.step(gradient)
    return network(xs)[:, 0]


shuffled = np.random.default_rng(0).permutation(xs)
wave_fits = {
    "shuffled": fit_wave(np.split(shuffled, 250)),
    "in order": fit_wave(np.split(xs, 250)),
}


# %% tags=["folded"]
# Draw the two fits
def show_wave(fits: dict[str, np.ndarray]) -> None:
    ax = plots.curves(fits, x=xs[:, 0], xlabel="x", ylabel="the network's output")
    ax.plot(xs, np.sin(xs), ":", color="black", label="sin x")
    ax.set_ylim(-2.5, 2.5)
    ax.legend(loc="upper center", ncols=3)


show_wave(wave_fits)

# %% [markdown]
# **What you saw.** Shuffled, the network finds the wave's shape. In order, it fits the right-hand end, which it saw last, and has
# lost the rest. In a table, an update changes one entry. In a network, the inputs share the weights, so an update here
# can move the outputs everywhere. That is how it generalises, and also how it forgets.
#
# ## 6.2 Experience replay
#
# An agent's data comes in order. Each state is almost the same as the one before, so successive transitions are highly
# **correlated**. This is the first of two things that go wrong when Q-learning meets a network.
#
# The remedy is to shuffle. **Experience replay** keeps the latest transitions $(s, a, r, s', \text{terminated})$ in a
# **replay buffer**, and learns from a random batch of them. Each transition is also used many times, which saves data.
# Old transitions came from an older policy, but Q-learning is off-policy, so it can still learn from them.
#
# **Exercise (20 minutes).** Write `add` and `sample`. The arrays are made once, and used as a ring: when the last row is
# filled, writing starts again at row 0. A `Batch` is a named tuple of five arrays,
# `Batch(states, actions, rewards, next_states, terminated)`.


# %% points=3
# answer: ReplayBuffer
class ReplayBuffer:
    """Holds the latest `capacity` transitions. A state is an array of shape (state_size,)."""

    def __init__(self, capacity: int, state_size: int) -> None:
        self.capacity = capacity
        self.n_added = 0  # counts every call of add, even after the buffer is full
        self.states = np.zeros((capacity, state_size), np.float32)
        self.actions = np.zeros(capacity, int)
        self.rewards = np.zeros(capacity, np.float32)
        self.next_states = np.zeros((capacity, state_size), np.float32)
        self.terminated = np.zeros(capacity, bool)

    def __len__(self) -> int:
        return min(self.n_added, self.capacity)

    def add(
        self,
        state: np.ndarray,
        action: int,
        reward: float,
        next_state: np.ndarray,
        terminated: bool,
    ) -> None:
        """Store one transition. If the buffer is full, it replaces the oldest.

        Store the numbers, not the arrays themselves: the caller may write into those later.
        """
        ### BEGIN SOLUTION
        row = self.n_added % self.capacity
        self.states[row] = state
        self.actions[row] = action
        self.rewards[row] = reward
        self.next_states[row] = next_state
        self.terminated[row] = terminated
        self.n_added += 1
        ### END SOLUTION

    def sample(self, batch_size: int, rng: np.random.Generator) -> Batch:
        """Return a Batch of batch_size stored transitions, each drawn uniformly at random.

        batch_size is at most len(self). You may draw with replacement or without.
        Each field is a NumPy array with one row for each transition, and actions are integers.
        """
        ### BEGIN SOLUTION
        rows = rng.integers(len(self), size=batch_size)
        return Batch(
            self.states.take(rows, axis=0),  # the same as self.states[rows], and faster
            self.actions[rows],
            self.rewards[rows],
            self.next_states.take(rows, axis=0),
            self.terminated[rows],
        )
        ### END SOLUTION


# %%
check(ReplayBuffer)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# With a capacity of 3, the transitions go to rows 0, 1, 2, 0, 1, … Which operator turns `n_added` into that?
# </details>
# <details><summary>Hint 2</summary>
#
# `rng.integers(n, size=k)` draws `k` numbers from 0 to `n - 1`. Draw the rows once, among those that are filled, and index all
# five arrays with them.
# </details>

# %% [markdown]
# Now the wave's points arrive in order again, but pass through your buffer, and we learn from 8 batches after every 16 arrivals.
# Move the slider to change its capacity.

# %%
if ready(ReplayBuffer):

    def fit_with_replay(capacity: int) -> np.ndarray:
        memory, draws, batches = ReplayBuffer(capacity, 1), np.random.default_rng(0), []
        for arrivals in np.split(xs, 250):
            for x in arrivals:
                memory.add(x, 0, 0.0, x, False)  # only the state matters here
            batches += [memory.sample(16, draws).states for _ in range(8)]
        return fit_wave(batches)

    replay_fits = {size: fit_with_replay(size) for size in (16, 500, 1000, 2000, 4000)}

# %% tags=["folded"]
# Draw the fit, with a slider for the capacity
if ready(ReplayBuffer):

    def show_replay(capacity: int) -> None:
        show_wave({"with replay": replay_fits[capacity]})
        held = plt.axvspan(xs[-capacity, 0], 5, ymax=0.85, color="grey", alpha=0.2, linewidth=0)
        plots.describe_as(held, f"The buffer ends up holding x from {xs[-capacity, 0]:.2f} to 5.")

    explore(show_replay, capacity=replay_fits, start={"capacity": 1000})

# %% [markdown]
# **What you saw.** The shaded part is what the buffer holds at the end, and the network knows about that much of the wave. With room for all 4,000 points, it fits
# nearly all of it, although they came in order.
#
# ## 6.3 A target that stands still
#
# Our network takes a state and gives one output for each action, $\hat Q(s, a, w)$. The wave came with right answers. Q-learning has
# none, so it makes its own: the reward, plus the discounted value of the best next action.
#
# Here is the second thing that goes wrong. That target is computed with the weights that we are changing. Raising a value of $s$ tends to
# raise the values of the very similar state $s'$, which raises the target, which raises the value of $s$ again. The network chases a
# **moving target**.
#
# DQN keeps two networks. The **online network**, with weights $w$, acts and learns. The **target network** is a copy whose weights
# $w^-$ stand still. Every so often we **sync** it, by copying $w$ into $w^-$. The target is
#
# $$y = \begin{cases} r & \text{if terminated,} \\ r + \gamma \max_{a'} \hat Q(s', a', w^-) & \text{otherwise.} \end{cases}$$
#
# Between two syncs, this is ordinary regression, like the wave. The first case matters more than it did with a table: a network
# gives *some* value to every state, even one in which the pole has fallen. A step that was only truncated belongs to the
# second case, since the task would have gone on had we let it.
#
# **Exercise (10 minutes).** Compute the targets for a batch.


# %% points=2
# answer: dqn_targets
def dqn_targets(
    rewards: np.ndarray, next_q: np.ndarray, terminated: np.ndarray, gamma: float
) -> np.ndarray:
    """Return the target of each of B transitions, shape (B,).

    rewards is (B,). next_q is (B, A): the action values at each next state.
    terminated is (B,) booleans. Where it is True, next_q still holds numbers, which must not count.
    Do not change the arguments.
    """
    ### BEGIN SOLUTION
    best_values = next_q.max(axis=1)
    return rewards + gamma * np.where(terminated, 0, best_values)
    ### END SOLUTION


# %%
check(dqn_targets)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Each transition has its own row of `next_q`, and needs its own maximum. Which axis runs over the actions?
# </details>
# <details><summary>Hint 2</summary>
#
# `np.where(condition, a, b)` takes `a` where the condition holds and `b` elsewhere. Use it on the future value, not on the reward.
# </details>

# %% [markdown]
# **Predict.** A corridor has 8 states and one action, and only the last step pays: it pays 1 and terminates, and $\gamma = 0.9$. Suppose that the online
# network fits its targets perfectly before each sync. What does it know after three such rounds?

# %%
if ready(dqn_targets):
    is_last = np.arange(8) == 7
    after_round = [np.zeros(8)]
    for _ in range(8):
        frozen = np.roll(after_round[-1], -1)[:, None]  # the target network, at each next state
        after_round.append(dqn_targets(1.0 * is_last, frozen, is_last, 0.9))

# %% tags=["folded"]
# Draw the learnt values, with a slider for the rounds
if ready(dqn_targets):

    def show_round(rounds: int) -> None:
        heights = dict(zip("01234567", after_round[rounds]))
        plots.bars(heights, xlabel="state", ylabel="learnt value").set_ylim(0, 1.15)

    explore(show_round, rounds=range(1, 9), start={"rounds": 3})

# %% [markdown]
# **What you saw.** After three rounds, only the last three states know of the reward. Each round is one sweep of value iteration.
# So a still target has a price: the targets carry news back just one step for each sync. Sync too often and the target moves. Sync too
# rarely and learning crawls.
#
# ## 6.4 The loss and its gradient
#
# A transition tells us about the action that was taken, and nothing about the others. So for a batch of $B$ transitions, the loss is
#
# $$L = \frac{1}{2B} \sum_{i=1}^{B} \big(\hat Q(s_i, a_i, w) - y_i\big)^2.$$
#
# The half is only there to cancel the 2 of the derivative. The targets $y_i$ count as constants: no gradient flows through them.
#
# **Predict.** The network's outputs for the batch are a (B, A) array. How many of its entries can change $L$?
#
# **Exercise (10 minutes).** Differentiate $L$ with respect to each of those outputs.


# %% points=2
# answer: q_loss_gradient
def q_loss_gradient(q: np.ndarray, actions: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Return dL/dq, shape (B, A), where L is half the mean over the batch of the squared error.

    q is (B, A) floats, actions is (B,) integers and targets is (B,). Do not change them.
    """
    ### BEGIN SOLUTION
    rows = np.arange(len(q))
    gradient = np.zeros(q.shape)
    gradient[rows, actions] = (q[rows, actions] - targets) / len(q)
    return gradient
    ### END SOLUTION


# %%
check(q_loss_gradient)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Only one entry in each row appears in $L$. What is the derivative of $\frac{1}{2B}(q - y)^2$ with respect to $q$?
# </details>
# <details><summary>Hint 2</summary>
#
# Start from zeros. Indexing with two integer arrays, as in `q[[0, 1], [2, 0]]`, picks `q[0, 2]` and `q[1, 0]`, and you can assign
# in the same way. `q[:, actions]` is something else: it picks whole columns.
# </details>

# %% [markdown]
# Try it on one state with three actions, worth 1, −2 and 3. The data holds only actions 0 and 1, and their rewards are noisy.

# %%
if ready(q_loss_gradient):

    def learn_two_of_three(draws: np.random.Generator) -> np.ndarray:
        network, history = nn.MLP([1, 16, 3], draws), []
        adam = nn.Adam(network, 0.01)
        for _ in range(200):
            tried = draws.integers(2, size=32)
            paid = np.array([1.0, -2.0, 3.0])[tried] + draws.normal(size=32)
            outputs, trace = network.forward(np.ones((32, 1)))
            adam.step(network.backward(trace, q_loss_gradient(outputs, tried, paid)))
            history.append(outputs[0])
        return np.array(history)

    two_of_three = over_seeds({"values": learn_two_of_three}, 10)["values"]

# %% tags=["folded"]
# Draw the three action values
if ready(q_loss_gradient):
    labels = ["action 0", "action 1", "action 2, never tried"]
    by_action = dict(zip(labels, two_of_three.transpose(2, 0, 1)))
    ax = plots.curves(by_action, xlabel="updates", ylabel="action value, over 10 seeds")
    ax.set_ylim(-2.7, 2.2)
    ax.legend(loc="upper center", ncols=3)

# %% [markdown]
# **What you saw.** Only $B$ entries count, and the two tried actions settle on their mean rewards. The third gets no gradient of
# its own. Its value is an accident of the seed, and has nothing to do with 3. The agent will have to explore.
#
# ## 6.5 Double DQN
#
# A network's values are a little wrong, and the max in the target tends to pick out the errors that point upwards. You met this
# **maximisation bias** in lesson 4, and like many ideas in deep RL, the remedy began with tables. **Double Q-learning** countered it with two separately trained estimates: on each step, one of
# them is chosen at random to pick the action and be updated, and the other scores that action.
#
# **Double DQN** trains only one network, since we already have a second opinion to hand. The online network *picks*, and the
# target network *scores*:
#
# $$a^* = \arg\max_{a'} \hat Q(s', a', w), \qquad y = r + \gamma\, \hat Q(s', a^*, w^-),$$
#
# with $y = r$ after termination, as before.
#
# **Exercise (10 minutes).** Compute these targets.


# %% points=2
# answer: double_dqn_targets
def double_dqn_targets(
    rewards: np.ndarray,
    next_q_online: np.ndarray,
    next_q_target: np.ndarray,
    terminated: np.ndarray,
    gamma: float,
) -> np.ndarray:
    """Return the Double DQN target of each of B transitions, shape (B,).

    next_q_online and next_q_target are (B, A): each network's values at the next states.
    If actions tie, pick any one of them. The rest is as in dqn_targets.
    """
    ### BEGIN SOLUTION
    picks = next_q_online.argmax(axis=1)
    scores = next_q_target[np.arange(len(picks)), picks]
    return rewards + gamma * np.where(terminated, 0, scores)
    ### END SOLUTION


# %%
check(double_dqn_targets)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# From one array you need a place in each row, and from the other the value at that place.
# </details>
# <details><summary>Hint 2</summary>
#
# `argmax` gives the places. Read one entry from each row just as you did in `q_loss_gradient`.
# </details>

# %% [markdown]
# **Predict.** Every action is truly worth 0, and each network errs by about 1. What is the mean target when there are 10 actions? And what if
# the two networks tend to make the *same* errors?

# %%
if ready(dqn_targets, double_dqn_targets):

    def mean_targets(n_actions: int, correlation: float) -> tuple[float, float]:
        errors, others = np.random.default_rng(0).normal(size=(2, 2000, n_actions))
        similar = correlation * errors + np.sqrt(1 - correlation**2) * others
        nothing, never = np.zeros(2000), np.zeros(2000, bool)
        return (
            np.mean(dqn_targets(nothing, similar, never, 1.0)),
            np.mean(double_dqn_targets(nothing, errors, similar, never, 1.0)),
        )

    counts = [1, 2, 3, 5, 10, 18]
    biases = {c: np.array([mean_targets(n, c) for n in counts]) for c in (0.0, 0.5, 0.9, 1.0)}

# %% tags=["folded"]
# Draw the mean targets, with a slider for the correlation
if ready(dqn_targets, double_dqn_targets):

    def show_bias(correlation: float) -> None:
        plots.curves(
            dict(zip(["DQN", "Double DQN"], biases[correlation].T)),
            x=counts,
            xlabel="number of actions",
            ylabel="mean target",
            reference={"truth": 0},
        ).set(ylim=(-0.2, 2.1), xticks=counts)

    explore(show_bias, correlation=biases)

# %% [markdown]
# **What you saw.** With 10 actions, DQN's target is too high by about 1.5, and bootstrapping passes that on to earlier states. When the two
# networks err independently, Double DQN has no bias here. Drag the slider to make their errors alike, and the bias returns. At 1, as just after a sync,
# the two curves lie on top of each other. So Double DQN reduces the upward bias, but need not remove it. And where the actions differ in worth, it can err downwards, as double Q-learning can.
#
# ## 6.6 One update
#
# You now have every part of a learning step: make the targets from the next states, run the online network forward on the states,
# find the gradient of the loss at its outputs, go backward, and step.
#
# **Exercise (15 minutes).** Put them together, calling your earlier functions. If one of those returns a list, pass its result through
# `np.asarray`, since the next one expects an array. The check uses networks with no hidden layer, whose
# outputs are `states @ weights`, and looks at the gradient that you give to the optimiser.


# %% points=3
# answer: dqn_update
def dqn_update(
    online: nn.MLP, target: nn.MLP, optimizer: nn.Adam, batch: Batch, gamma: float, double: bool
) -> None:
    """Take one optimiser step on the online network, to lower the loss on this batch.

    batch has .states, .actions, .rewards, .next_states and .terminated.
    Use Double DQN's targets if double is True, and DQN's if not. Leave the target network as it is.
    """
    ### BEGIN SOLUTION
    states, actions, rewards, next_states, terminated = batch
    next_q = target(next_states)
    if double:
        targets = double_dqn_targets(rewards, online(next_states), next_q, terminated, gamma)
    else:
        targets = dqn_targets(rewards, next_q, terminated, gamma)
    q, trace = online.forward(states)
    optimizer.step(online.backward(trace, q_loss_gradient(q, actions, targets)))
    ### END SOLUTION


# %%
check(dqn_update)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# The targets need no gradient, so a plain call of a network will do for them. Everything in a target is about the *next* states.
# </details>
# <details><summary>Hint 2</summary>
#
# Once you have the targets, follow the four lines inside `fit_wave`, with `q_loss_gradient` as the second.
# </details>

# %% [markdown]
# **Predict.** One state leads back to itself for ever and pays 1, so with $\gamma = 0.8$ it is worth 5. We sync after every 100 updates.
# Sketch the value as it is learnt.

# %%
if ready(dqn_update):
    learner = nn.MLP([1, 16, 1], rng=0, output_scale=0.01)
    lagging, its_adam = learner.copy(), nn.Adam(learner, 0.01)
    here = np.ones((1, 1))
    same_step = Batch(here, np.array([0]), np.array([1.0]), here, np.array([False]))
    staircase = []
    for update in range(1, 1501):
        dqn_update(learner, lagging, its_adam, same_step, 0.8, False)
        staircase.append(learner(here).item())
        if update % 100 == 0:
            lagging.copy_from(learner)
    plots.curves(
        {"online": staircase}, xlabel="updates", ylabel="value", reference={"truth": 5}
    ).legend(loc="lower right")

# %% [markdown]
# **What you saw.** A staircase: 1, then $1 + 0.8 \cdot 1 = 1.8$, then 2.44, and on towards 5. The network overshoots each target, settles on it, and
# waits there for the next sync.
#
# ## 6.7 The training loop
#
# Here is the whole of DQN. Start an episode. Then, for each `step` from 1 to `n_steps`:
#
# 1. **Act.** With chance `epsilon(step)`, draw any action uniformly. Otherwise take the online network's best.
# 2. **Store** the transition, just as it happened.
# 3. **Move on** to the next state. If the episode is over, for either reason, note its total reward and start another.
# 4. **Learn.** If `step` has reached `warmup` and is a multiple of `update_every`, learn from a newly sampled batch.
# 5. **Sync** the target network if `step` is a multiple of `sync_every`.
#
# The warm-up lets the buffer fill before we draw from it. The chance ε starts near 1, when the network knows nothing, and falls.
# All these numbers are in `settings`. Your loop can ignore its other fields, which build the agent: `hidden` gives the sizes of the
# hidden layers, and `input_scale` multiplies the first weights of each input, to make up for one that is much smaller or larger than 1.

# %%
DQNSettings()._asdict()

# %% [markdown]
# **Exercise (30 minutes).** Write the loop. The check does not train an agent and hope for a good score. It hands you an environment,
# networks and a buffer that record what you do with them, and reads the record.


# %% points=5
# answer: train_dqn
def train_dqn(
    env: gymnasium.Env,
    online: nn.MLP,
    target: nn.MLP,
    buffer: ReplayBuffer,
    learn: Callable[[Batch], None],
    settings: DQNSettings,
    rng: np.random.Generator,
) -> list[float]:
    """Take settings.n_steps steps in env. Return the undiscounted total of each finished episode.

    env.reset() returns (state, info). The env is already seeded, so episodes need no seed.
    The actions are 0 to env.action_space.n - 1. If the best ones tie, take any of them.
    env.step(action) returns (next_state, reward, terminated, truncated, info).
    learn(batch) makes one update of the online network, using the target network that you were given.
    From settings you need n_steps, epsilon(step), warmup, update_every, batch_size and sync_every.
    Steps are counted over the whole run, not within an episode. Stop after the last one, even in
    mid-episode. Until then only the env ends an episode, however long it lasts.
    """
    ### BEGIN SOLUTION
    totals, total = [], 0.0
    state, _ = env.reset()
    for step in range(1, settings.n_steps + 1):
        if rng.random() < settings.epsilon(step):
            action = rng.integers(env.action_space.n)
        else:
            action = online(state).argmax()
        next_state, reward, terminated, truncated, _ = env.step(action)
        buffer.add(state, action, reward, next_state, terminated)
        state = next_state
        total += reward
        if terminated or truncated:
            totals.append(total)
            total = 0.0
            state, _ = env.reset()
        if step >= settings.warmup and step % settings.update_every == 0:
            learn(buffer.sample(settings.batch_size, rng))
        if step % settings.sync_every == 0:
            target.copy_from(online)
    return totals
    ### END SOLUTION


# %%
check(train_dqn)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Use one loop over steps, with no inner loop over an episode. Carry the current state, the running total and the list of totals.
# </details>
# <details><summary>Hint 2</summary>
#
# `rng.random()` is uniform between 0 and 1. Calling the online network on one state gives that state's action values.
# </details>
# <details><summary>Hint 3</summary>
#
# Both flags end an episode, but only one goes into the buffer. Store the transition before you change `state` or reset. To sync, use
# `copy_from`: assigning to the name `target` would not change the network that `learn` reads.
# </details>

# %% [markdown]
# This function builds the parts and hands them to your loop. The learning rate falls to zero over the run, so that the network settles.
# It works on any task whose observation is a vector and whose actions are numbered. For any other, `network_sizes` says which wrapper you need.


# %% tags=["given"]
def run_dqn(
    env: gymnasium.Env, settings: DQNSettings, seed: int, kind: type[nn.MLP] = nn.MLP
) -> tuple[nn.MLP, list[float]]:
    """Train a new agent. Return its online network, and the total reward of each episode."""
    rng = np.random.default_rng(seed)
    env.reset(seed=seed)
    n_inputs, n_actions = network_sizes(env)
    online = kind([n_inputs, *settings.hidden, n_actions], rng, input_scale=settings.input_scale)
    target = online.copy()
    n_updates = max(1, settings.count_updates())
    optimizer = nn.Adam(online, settings.learning_rate, decay_steps=n_updates)
    buffer = ReplayBuffer(settings.capacity, n_inputs)

    def learn(batch: Batch) -> None:
        dqn_update(online, target, optimizer, batch, settings.gamma, settings.double)

    return online, train_dqn(env, online, target, buffer, learn, settings, rng)


# %% [markdown]
# ### Test it on something tiny first
#
# Outside this course, nobody writes a check for you. A deep RL agent with a bug seldom crashes. It just learns a bit worse, and so does a
# correct agent on an unlucky seed. The way out is a **probe environment**: one so small that you know its values, and that tests one thing.
#
# | Probe | What happens | It tests |
# |---|---|---|
# | one step | The only step pays 1 and terminates. | the loss, the optimiser, and termination |
# | one step later | The first step pays 0. The second pays 1 and terminates. | the discount, and syncing |
# | choice later | The same, but with two actions. On the second step they pay −1 and 1. | the max over actions |
# | endless | Every step pays 1, and a time limit cuts in after each. | truncation |
#
# **Predict.** With $\gamma = 0.5$, what is the first state of each probe worth? We run your agent, and four copies that we have broken.

# %%
if ready(ReplayBuffer, dqn_update, train_dqn):
    probes = {
        "one step": Probe([[1]]),
        "one step later": Probe([[0], [1]]),
        "choice later": Probe([[0, 0], [-1, 1]]),
        "endless": Probe([[1]], endless=True),
    }
    tiny = DQNSettings(
        update_every=2,
        capacity=30_000,
        n_steps=800,
        warmup=50,
        sync_every=40,
        gamma=0.5,
        hidden=(16,),
        learning_rate=0.02,
    )
    probe_values = {}
    print(" " * 8, *(f"{name:>15}" for name in probes))
    for agent, tamper in {"yours": lambda *both: both, **saboteurs()}.items():
        networks = [run_dqn(*tamper(probe, tiny), seed=0)[0] for probe in probes.values()]
        probe_values[agent] = [n(p.states[0]).max() for n, p in zip(networks, probes.values())]
        print(f"{agent:<8}", *(f"{value:15.2f}" for value in probe_values[agent]))

# %% [markdown]
# **What you saw.** Your agent finds 1, 0.5, 0.5 and $1/(1 - \gamma) = 2$. Each broken one leaves its own fingerprint. Agent A thinks that a
# single reward of 1 is worth 2, which is just what bootstrapping past the end would give. You will diagnose another in the questions below.
#
# ## 6.8 Balancing the pole
#
# Now for the real thing. We also run an **ablation**: take out one part, and see what it was for. *No target network* syncs after every step. That also takes away
# Double DQN's second opinion, since the two networks are then the same. The other settings stay as they were tuned for the full agent. To save time, both agents learn on every second step.
# Each is trained on four seeds, or on fewer if your code is slow. We shall take out replay in the next game.
#
# **Predict.** With $\gamma = 0.995$, no state can be worth more than 200. Which of the two agents will claim more?

# %%
if ready(ReplayBuffer, dqn_update, train_dqn):
    recipe = DQNSettings(update_every=2, input_scale=(1, 2, 20, 2))  # the pole's angle is small
    variants = {"full": recipe, "no target network": recipe._replace(sync_every=1)}
    marks = np.arange(0, recipe.n_steps + 1, 250)

    def balance(name: str, draws: np.random.Generator) -> dict:
        network, lengths = run_dqn(
            gymnasium.make("CartPole-v1"), variants[name], int(draws.integers(999))
        )
        curve = np.interp(marks, np.cumsum(lengths), lengths)  # here a total is also a length
        return {"curve": curve, "network": network}

    trained = over_seeds({n: partial(balance, n) for n in variants}, n_seeds=4, seconds=25)
    pole_runs = {name: runs["curve"] for name, runs in trained.items()}
    agents = {name: runs["network"] for name, runs in trained.items()}
    upright = {n: [net(np.zeros(4)).max() for net in nets] for n, nets in agents.items()}

# %% tags=["folded"]
# Draw each agent's scores and its learnt value
if ready(ReplayBuffer, dqn_update, train_dqn):
    _, (left, right) = plt.subplots(1, 2, figsize=(10.5, 3.8), layout="constrained")
    plots.curves(pole_runs, x=marks, smooth=8, xlabel="steps", ylabel="episode length", ax=left)
    ceiling = {"the most that is possible": 1 / (1 - recipe.gamma)}
    plots.bars(upright, ylabel="learnt value of standing upright", reference=ceiling, ax=right)
    right.set(yscale="log", ylim=(10, None))

# %% [markdown]
# **What you saw.** On the left, each line is a mean and each band is the spread over seeds. The full agent climbs to 500, though
# not smoothly: DQN often gets worse for a while. CartPole is forgiving, and the other agent can balance the pole too. A few seeds cannot settle which scores
# better, and your curves depend on just how your code draws its random numbers.
#
# The right-hand plot has a log scale, and a dot for each seed. The ceiling is $1/(1 - \gamma) = 200$, yet even the full agent
# claims somewhat more, in spite of Double DQN. But its seeds roughly agree. Without a target network the values run higher, and on
# some seeds run away to many times the ceiling. Such an agent can still score 500, since acting needs only the *order* of two values. Its score
# alone would not have warned you, so plot an agent's values too.
#
# Neither remedy is a guarantee. DQN still has all of lesson 5's deadly triad (approximation, bootstrapping and off-policy updates), and need not converge.
# Even these tuned settings fall short of 500 on an occasional seed. Here is your first full agent, without exploration.

# %%
if ready(ReplayBuffer, dqn_update, train_dqn):
    balancer = agents["full"][0]
    watch(
        gymnasium.make("CartPole-v1"),
        lambda s: int(balancer(s).argmax()),
        cart_and_pole,
        max_steps=500,
    )

# %% [markdown]
# ## 6.9 A dueling head
#
# In many states it hardly matters what you do: all the actions are about equally good, or equally doomed. Yet in section 6.4, an action that was not
# tried learnt nothing of use. A **dueling network** shares what it learns. Its last layer gives one **value** $\hat V(s)$ for the state, and an
# **advantage** $\hat A(s, a)$ for each action: how much better it is than the rest. The network's final part, its **head**, combines them as
#
# $$\hat Q(s, a) = \hat V(s) + \hat A(s, a) - \frac{1}{A} \sum_{a'} \hat A(s, a'),$$
#
# where a bare $A$ is still the number of actions. Why subtract the mean? With plain $\hat V + \hat A$, adding 100 to the value and taking 100 from each advantage would change nothing, so
# the value could be anything. With the mean removed, the value is pinned down: $\hat V(s)$ is the mean of the state's action values.
#
# **Exercise (5 minutes).** Combine the two.


# %% points=1
# answer: dueling_q
def dueling_q(values: np.ndarray, advantages: np.ndarray) -> np.ndarray:
    """Given values (B,) and advantages (B, A), return action values (B, A). Change neither."""
    ### BEGIN SOLUTION
    centred = advantages - advantages.mean(axis=1, keepdims=True)
    return values[:, None] + centred
    ### END SOLUTION


# %%
check(dueling_q)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Each row is one state, and has its own value and its own mean.
# </details>
# <details><summary>Hint 2</summary>
#
# To add one number to each row of a (B, A) array, give those numbers the shape (B, 1). `x[:, None]` and `keepdims=True` both do that.
# </details>

# %% [markdown]
# To train through this head we need its backward pass. Suppose that we know $g_a = \partial L / \partial \hat Q(s, a)$ for each action. The chain rule says to add up
# every route by which an input reaches the loss:
#
# $$\begin{aligned}
# \frac{\partial L}{\partial \hat V(s)} &= \sum_a g_a \frac{\partial \hat Q(s, a)}{\partial \hat V(s)}, \\
# \frac{\partial L}{\partial \hat A(s, a')} &= \sum_a g_a \frac{\partial \hat Q(s, a)}{\partial \hat A(s, a')}.
# \end{aligned}$$
#
# **Exercise (15 minutes).** Work out those derivatives on paper, then code them.


# %% points=2
# answer: dueling_gradient
def dueling_gradient(q_gradient: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Given dL/dQ, shape (B, A), return dL/dvalues, shape (B,), and dL/dadvantages, shape (B, A).

    Any entry of q_gradient may be non-zero. Do not change it.
    """
    ### BEGIN SOLUTION
    value_gradient = q_gradient.sum(axis=1)
    advantage_gradient = q_gradient - q_gradient.mean(axis=1, keepdims=True)
    return value_gradient, advantage_gradient
    ### END SOLUTION


# %%
check(dueling_gradient)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Raise the value by 1. How much does each action value of that state rise? Now raise just one advantage by 1, and remember the mean.
# </details>
# <details><summary>Hint 2</summary>
#
# Raising one action's advantage by 1 raises its action value by 1, and then lowers every action value, that one included, by $1/A$.
# </details>

# %% tags=["folded"]
# Draw how one step moves each action's value
if ready(dueling_q, dueling_gradient):
    to_value, to_advantages = dueling_gradient(np.array([[-1.0, 0.0, 0.0]]))
    moved = dueling_q(-np.asarray(to_value), -np.asarray(to_advantages))[0]
    plots.bars(
        dict(zip(["action 0, taken", "action 1", "action 2"], moved)),
        ylabel="change in Q",
        title="One step of size 1, after action 0 beat its estimate by 1",
    )

# %% [markdown]
# **What you saw.** Good news about one action lifts all three, and it lifts that action most. A plain last layer would have had
# no gradient for the other two. The next section tests when that helps.
#
# ## 6.10 A game from its pixels
#
# In **Catch**, a ball falls down a screen of 10 by 7 pixels. The paddle at the bottom moves left, stays, or moves right. A catch pays +1 and a miss −1.
# The agent is given 70 numbers, and is not told which is the ball, which is the paddle, or even which pixels are neighbours.
#
# We change nothing in your agent but its settings, and try it with replay and without. To be fair to both, we tried the learning rates 0.0025, 0.005, 0.01 and 0.02 for each agent
# of this section, and kept the one that caught the most balls. The cells use other seeds than that search did.
#
# **Predict.** A random paddle catches one ball in seven. How many games will the agent need to catch nine in ten?

# %%
if ready(ReplayBuffer, dqn_update, train_dqn):
    game = DQNSettings(
        update_every=2,
        capacity=30_000,
        n_steps=6300,
        warmup=200,
        explore_steps=1500,
        sync_every=50,
        gamma=0.9,
        learning_rate=0.01,
        hidden=(64,),
        input_scale=3,
    )

    def compare_at_catch(players: dict[str, tuple], n_actions: int) -> dict[str, np.ndarray]:
        """Train each player on a few seeds. Plot and return whether it caught each ball."""

        def play(name: str, draws: np.random.Generator) -> np.ndarray:
            options, kind = players[name]
            env, seed = Catch(n_actions=n_actions), int(draws.integers(999))
            return np.array(run_dqn(env, options, seed, kind)[1]) > 0

        caught = over_seeds({n: partial(play, n) for n in players}, 5, seconds=20, at_least=2)
        plots.curves(
            caught,
            smooth=50,
            xlabel="games",
            ylabel="share of the last 50 balls caught",
            title=f"Catch with {n_actions} actions",
        ).set_ylim(0, 1.05)
        return caught

    replay_players = {
        "replay": (game._replace(learning_rate=0.005), nn.MLP),
        "no replay": (game._replace(capacity=32, warmup=32), nn.MLP),
    }
    replay_runs = compare_at_catch(replay_players, n_actions=3)

# %%
if ready(ReplayBuffer, dqn_update, train_dqn):
    catcher, _ = run_dqn(Catch(), replay_players["replay"][0], seed=0)
    watch(Catch(), lambda s: int(catcher(s).argmax()), lambda s: pixels(s, 7), seed=3)

# %% [markdown]
# **What you saw.** About 300 games are enough. Without replay, learning is far slower, on every seed. Change `seed` in the last line to drop the ball elsewhere.
#
# With only three actions, each is tried often, and a dueling head makes little difference. So let us hand the agent a controller with 120 buttons. Forty of them move left, forty stay and forty
# move right, and it is not told which. We put your dueling head on an MLP, and compare it with a plain last layer. Both have replay, and both did best with a learning rate of 0.01.
#
# **Predict.** The game itself is no harder. Will the extra buttons slow both agents down equally?


# %% tags=["given"]
class Dueling(nn.MLP):
    """An MLP with one more output. The first is the value, and the rest are the advantages."""

    def __init__(self, sizes: list[int], *others: object, **options: object) -> None:
        super().__init__([*sizes[:-1], sizes[-1] + 1], *others, **options)
        # Both of your functions are linear, so one call of each finds the matrix that it applies.
        units = np.eye(sizes[-1] + 1)
        self.to_q = np.float32(dueling_q(units[:, 0], units[:, 1:]))
        self.from_q = np.float32(np.column_stack(dueling_gradient(np.eye(sizes[-1]))))

    def __call__(self, inputs: np.ndarray) -> np.ndarray:
        return self.forward(inputs)[0]

    def forward(self, inputs: np.ndarray) -> tuple[np.ndarray, nn.Trace]:
        raw, trace = super().forward(inputs)
        return raw @ self.to_q, trace

    def backward(self, trace: nn.Trace, q_gradient: np.ndarray) -> np.ndarray:
        return super().backward(trace, np.float32(q_gradient) @ self.from_q)


# %%
if ready(ReplayBuffer, dqn_update, train_dqn, dueling_q, dueling_gradient):
    head_players = {"dueling": (game, Dueling), "plain": (game, nn.MLP)}
    head_runs = compare_at_catch(head_players, n_actions=120)

# %% [markdown]
# **What you saw.** Both are slower than before, but the plain network suffers more. Its last layer must learn what a screen is worth 120 times over, once for each button, and each
# transition teaches only one of them. The dueling head learns that once, as $\hat V(s)$, from every transition. Set `n_actions=3` and run the cell again to see its lead shrink.
#
# The DQN that became famous for playing Atari games had replay and a target network like yours; Double DQN and the dueling head came later. It used convolutional layers, which do know that pixels have
# neighbours. Its state was the last four frames, since one frame does not show which way a ball is moving. And it took millions of steps.
#
# ## 6.11 Take your agent with you
#
# Your agent knows nothing of poles or balls, so it can go to a task that it has never met. In a new cell, run
# `import rlcourse; rlcourse.export()`. That copies your passing answers into a package of your own, `my_rl`. Any script or notebook beside it can then do this:
#
# ```python
# import gymnasium
# from my_rl.dqn import run_dqn
# from rlcourse import nn
# from rlcourse.deep_q import DQNSettings
#
# network, totals = run_dqn(gymnasium.make("Acrobot-v1"), DQNSettings(), seed=0)
# network.save("acrobot.npz")
# network = nn.MLP.load("acrobot.npz")  # on another day
# ```
#
# For a longer or a shorter run, use `DQNSettings.for_budget(100_000)`, which fits the warm-up, the exploration and the buffer to that many steps.
#
# ## Check your understanding
#
# **1.** Look at the values that the probes printed in section 6.7. What is wrong with agent C? Answer with a letter in quotes.
#
# - **a.** It bootstraps past the end of an episode.
# - **b.** It does not discount.
# - **c.** It treats a time limit as termination.
# - **d.** It never syncs its target network.

# %%
# answer: bug_in_agent_c
bug_in_agent_c = "c"

# %%
check(bug_in_agent_c, "bug_in_agent_c")

# %% [markdown]
# **2.** Is each statement true? Answer with a list of five, each `"yes"` or `"no"`.
#
# 1. Replay makes the transitions in a batch less correlated.
# 2. The target network is trained by the gradient of the loss.
# 3. With replay and a target network, DQN is sure to converge.
# 4. Double DQN trains two networks separately.
# 5. SARSA could learn its current policy's values just as well from old stored $(s, a, r, s', a')$.

# %%
# answer: what_dqn_tricks_do
what_dqn_tricks_do = ["yes", "no", "no", "no", "no"]

# %%
check(what_dqn_tricks_do, "what_dqn_tricks_do")

# %% [markdown]
# **3.** A step pays 1 and does not terminate, and $\gamma = 0.9$. At the next state, the online network gives the values $(3, 5)$ and the
# target network gives $(6, 2)$. What is Double DQN's target?

# %%
# answer: double_target_by_hand
double_target_by_hand = 2.8

# %%
check(double_target_by_hand, "double_target_by_hand")

# %% [markdown]
# **4.** Every episode passes through five states in turn, and only the step from the fifth pays. Both networks start at zero, and
# do not generalise between states. How many syncs must happen before the first state's target can be anything but zero?

# %%
# answer: syncs_to_reach_the_start
syncs_to_reach_the_start = 4

# %%
check(syncs_to_reach_the_start, "syncs_to_reach_the_start")

# %% [markdown]
# **5.** In a dueling network, every advantage output of one state rises by 5. What happens to that state's action values?
#
# - **a.** Nothing.
# - **b.** They all rise by 5.
# - **c.** They all fall by 5.
# - **d.** Only the best one rises.

# %%
# answer: dueling_shift
dueling_shift = "a"

# %%
check(dueling_shift, "dueling_shift")

# %% [markdown]
# **6. In writing (3 points).** A friend's DQN plays a game that pays at most 1 a step, with $\gamma = 0.99$. Its score is rising, and its action values
# have reached 4,000. Explain how you know that something is wrong. Name one part of DQN whose absence could cause this, and say how. Then design
# a probe environment, unlike those of section 6.7, that would show whether the agent really learns the *mean* of a random reward. Give its true values. Double-click the next cell to write in it.
#
# <!-- rubric
# 1: the bound
# 1: a cause and how it works
# 1: a probe, with what a right and a wrong agent would learn
# -->

# %% [markdown] points=3
# <!-- answer: runaway_values_explained -->
# ### BEGIN SOLUTION
# No return can exceed $1 + \gamma + \gamma^2 + \dots = 1/(1 - \gamma) = 100$, so 4,000 is not the value of any policy. The score can still rise,
# because the greedy action depends only on the order of the values.
#
# The target network may be missing, or synced on every step. Then an update that raises a value of $s$ also raises the values of the similar
# state $s'$, and so raises its own target. The max adds an upward bias on each turn of this loop.
#
# Use one state and one action. The step terminates, and pays 10 one time in five and 0 otherwise. A right agent learns the mean, 2. One that
# minimises the absolute error learns the median, 0, and one that learns only from its latest step jumps about between 0 and 10.
# ### END SOLUTION

# %% [markdown]
# ## Challenge
#
# Here is a task with no recipe. It carries no points, and you may try it as often as you like.
#
# A goat is let out into a meadow of squares. Clover and thistles are scattered at random, each on one square in five, and the goat eats whatever it steps on. It sees only two squares
# in each direction, and every episode is in a new meadow. You get very few steps in which to teach it.
#
# | | The meadow |
# |---|---|
# | State | 25 numbers: the 5 by 5 squares centred on the goat, row by row from the top left. Clover is 1, a thistle is −1, and a bare square is 0. |
# | Actions | 0 moves up, 1 right, 2 down and 3 left. There are no fences. |
# | Reward | The number of the square that the goat steps on. That square is bare afterwards. |
# | Episode | Always 25 steps. The grazing goes on, so the last step is truncated. |
# | Budget | 2,000 steps |
# | Score | The mean total reward of the policy that you return, in 100 new episodes. What you earn while learning does not count. |
#
# There are three levels, at scores of 3, 8.5 and 11.2. The default settings reach only the first.
#
# **What to write.** `my_learner(env, budget, rng)` may call `env.step` at most `budget` times. It returns a **policy**: a function that takes a state and
# returns an action. Your DQN already counts steps, so a first try has this body:
#
# ```python
# settings = DQNSettings.for_budget(budget)  # it also takes any other setting, by name
# network, totals = run_dqn(env, settings, seed=int(rng.integers(2**31)))
# return lambda state: int(network(state).argmax())
# ```
#
# To change a part of the agent, start from a copy of `run_dqn`. In a loop of your own, `env.steps_left` says how many steps remain. `challenge.attempt` trains your learner afresh on
# each of 8 seeds, and reports the level of the mean score. To look around first, `challenge.make_env()` gives you a meadow with no budget.
#
# **What is fair.** Learn only through `env.reset` and `env.step`. You may use all that the story tells you. Wrappers are welcome, and so are changes to your algorithms: make those in a
# copy with a new name, so that your graded answers stay as they are. Do not read the simulator's code or variables, and do not write the policy by hand.

# %%
from rlcourse.challenges.meadow import challenge


def my_learner(env: gymnasium.Env, budget: int, rng: np.random.Generator) -> Callable:
    """Learn from at most `budget` steps in env. Return a function from a state to an action."""
    raise NotImplementedError


# %%
challenge.attempt(my_learner)

# %% [markdown]
# ## Summary
#
# - DQN is Q-learning with a network, trained by gradient descent on the squared gap to the target. No gradient flows through the target.
# - Successive transitions are correlated, so **experience replay** learns from a random mix of old ones.
# - The target moves with the weights, so a **target network** holds it still between syncs. Convergence is still not guaranteed.
# - **Double DQN** picks with one network and scores with the other. A **dueling** head splits $Q$ into a value and advantages.
# - Debug on **probe environments**, watch the values as well as the score, and compare over several seeds.
#
# Larger projects use a library, such as PyTorch, which lesson 18 teaches. Here is where to find what you wrote.
#
# | You wrote or used | In PyTorch |
# |---|---|
# | `nn.MLP` | `torch.nn.Sequential` of `Linear` and `ReLU` |
# | `ReplayBuffer` | still yours to write |
# | `dqn_targets` | the same sum, under `torch.no_grad()` |
# | `q_loss_gradient` and `backward` | `gather` the taken actions, form the loss, call `loss.backward()` |
# | `optimizer.step(gradient)` | `optimizer.step()`, with `zero_grad()` before each backward pass |
# | `copy_from` | `target.load_state_dict`, given `online.state_dict()` |
# | `train_dqn` | still yours to write |
# | `double_dqn_targets`, `dueling_q` | the same sums |
# | `dueling_gradient` | found for you, by automatic differentiation |
#
# | You wrote or used | In Stable-Baselines3's `DQN` |
# |---|---|
# | `nn.MLP` | `"MlpPolicy"`, with `net_arch` in `policy_kwargs` |
# | `ReplayBuffer` | `buffer_size`, `batch_size` |
# | `dqn_targets` | inside `train`; `gamma` |
# | `q_loss_gradient` and `backward` | inside `train`, with the Huber loss, which caps each error's gradient |
# | `optimizer.step(gradient)` | `learning_rate` |
# | `copy_from` | `target_update_interval` |
# | `train_dqn` | `learn`; `learning_starts`, `train_freq`, `exploration_fraction` |
# | `double_dqn_targets`, `dueling_q` | not included |
# | `dueling_gradient` | not needed |
#
# DQN needed the pole to fall about a hundred times. In the next lesson, an expert shows us what to do.
#
# ## Further reading
#
# - Sutton and Barto, *Reinforcement Learning: An Introduction*, 2nd edition: section 9.7 on neural networks, chapter 11 on why off-policy
#   learning can diverge, and section 16.5 on DQN and the Atari games.
# - The source of `rlcourse.nn`. Follow `backward` line by line for a network with one hidden layer.
# - Try `double=False`, or a `sync_every` of 1000, on CartPole. Decide first how many seeds would convince you of a difference.
