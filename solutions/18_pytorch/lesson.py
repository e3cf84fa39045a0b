# %% [markdown]
# # 18. PyTorch: an arcade game from its pixels
#
# A ball bounces between a paddle and a wall of bricks. Your agent sees only the screen, and is paid 1 for each brick that breaks. Nobody tells it which pixel is the ball,
# or that the paddle is what it moves. There are billions of screens, so it will hardly ever see the same one in two games.
#
# This calls for a new kind of network, and for about a million steps of play. So far you have worked out every gradient by hand, which does not scale. Now you move to
# **PyTorch**, a library that does it for you, and in which much of today's RL is written. You will be able to
#
# - get any gradient by **automatic differentiation**, and check it against those that you derived;
# - write the losses of lessons 6 and 8 in a few lines, and know the slips that raise no error;
# - play many games at once, and read their screens with a **convolutional network**;
# - write **PQN**, a modern form of Q-learning, and watch it learn the game in under a minute;
# - find your way around CleanRL and Stable-Baselines3.
#
# *About three and a half hours. It builds on lessons 6 and 8. It needs PyTorch but no GPU, and the next cell says what to install if PyTorch is missing.*

# %% tags=["given"]
from rlcourse import extras

extras.require("torch")

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import gymnasium
import matplotlib.pyplot as plt
import numpy as np
import torch
from gymnasium.vector import AutoresetMode, VectorEnv, VectorWrapper
from gymnasium.vector.utils import batch_space
from torch import Tensor, nn  # in this lesson nn is PyTorch's, not the course's
from torch.distributions import Categorical

from rlcourse import check, plots, ready
from rlcourse.envs.bricks import Bricks, VectorBricks
from rlcourse.experiments import Progress, over_seeds
from rlcourse.plots.screens import grey_screen, grey_screens
from rlcourse.widgets import explore, watch

torch.set_num_threads(1)  # networks this small gain little from more

# %% [markdown]
# Here is the game, which we call Bricks. The ball is white, the paddle is grey and the bricks are darker. Actions 0, 1 and 2 move the paddle left, nowhere and right. The
# paddle's ends send the ball off to their own side. An episode terminates at the first miss, and is truncated after 500 steps. Every wall has its own random gaps, and a new one
# comes when it is nearly gone. Press play to watch random actions, in a game in which they get lucky.

# %%
dice = np.random.default_rng(0)
watch(Bricks(), lambda screen: int(dice.integers(3)), grey_screen, seed=0)

# %% [markdown]
# We come back to the game in section 18.5. First you need the tools.
#
# ## 18.1 Gradients without the algebra
#
# PyTorch's array is called a **tensor**. It has a shape, and it is indexed and broadcast as in NumPy. These are the differences that you will meet first.
#
# | In NumPy | In PyTorch |
# |---|---|
# | `np.array(data, dtype=float)` | `torch.tensor(data, dtype=torch.float32)`, which makes a copy. `torch.as_tensor` avoids the copy if it can. |
# | 64-bit floats by default | 32-bit floats by default. A network refuses 64-bit inputs. |
# | `x.sum(axis=1)` | `x.sum(dim=1)` |
# | `x.max(axis=1)` | `x.max(dim=1).values`, as `max` returns the positions too |
# | `np.exp`, `np.where`, `np.minimum`, `np.clip` | `torch.exp`, `torch.where`, `torch.minimum`, `torch.clamp` |
# | back to NumPy, or to a Python number | `x.numpy()`, `x.item()`. NumPy cannot take a tensor that is part of a graph (see below). |
#
# What is new is that a tensor can remember how it was computed. Make one with `requires_grad=True`, and PyTorch records every operation that depends on it. The record is
# called the **graph**. Here is the graph of $L = (3w - 1)^2$ at $w = 1$:
#
# $$\underset{1}{w} \;\xrightarrow{\ \times 3\ }\; \underset{3}{u} \;\xrightarrow{\ -1\ }\; \underset{2}{v} \;\xrightarrow{\ \text{square}\ }\; \underset{4}{L}$$
#
# Each operation knows its own slope: 3, then 1, then $2v = 4$. `backward()` walks the graph from the end, multiplies the slopes by the chain rule, and leaves
# $\partial L / \partial w = 4 \cdot 1 \cdot 3 = 12$ in `w.grad`. This is **automatic differentiation**, or *autograd*. It is exact up to rounding, and one backward pass gives the
# slope for every input at once, whether there is one or a million.
#
# **Predict.** The next cell computes $L$ and calls `backward` three times over, and never changes $w$. What will it print?

# %%
w = torch.tensor(1.0, requires_grad=True)
for _ in range(3):
    squared_miss = (3 * w - 1) ** 2
    squared_miss.backward()
    print("w.grad =", w.grad)

# %% [markdown]
# **What you saw.** 12, 24 and 36. `backward` **adds** to `.grad`, and never clears it. That lets you sum the gradients of several losses, but it means that a training loop must
# clear the old gradient before each new one. To forget that is the first of four classic slips. None of them raises an error.
#
# **Exercise (5 minutes).** Write a tool that differentiates any function. We shall use it to look at the gradients of your losses.


# %% points=1
# answer: autograd_gradient
def autograd_gradient(function: Callable[[Tensor], Tensor], x: np.ndarray) -> np.ndarray:
    """Return the gradient of function at x, as a NumPy array with the shape of x.

    function takes a tensor of floats with that shape, and returns a tensor that holds one number.
    x is a NumPy array, and may hold integers.
    """
    ### BEGIN SOLUTION
    point = torch.tensor(x, dtype=torch.float64, requires_grad=True)
    function(point).backward()
    return point.grad.numpy()
    ### END SOLUTION


# %%
check(autograd_gradient)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# The gradient is left on the tensor that went *into* the function, not on the one that came out.
# </details>
# <details><summary>Hint 2</summary>
#
# Only floats can have a gradient, so choose the type at the moment that you make the tensor. A converted copy, such as `t.float()`, is one more step of the graph, and gets no `.grad` of its own.
# </details>

# %% [markdown]
# ## 18.2 The loss of Q-learning: `gather` and `detach`
#
# In lesson 6 the loss on a batch of $B$ steps was
#
# $$L = \frac{1}{B} \sum_i \tfrac12 \big(\hat Q(s_i, a_i) - y_i\big)^2,$$
#
# with the target $y_i = r_i + \gamma \max_{a'} \hat Q(s'_i, a')$, or just $r_i$ if the step terminated its episode. You treated the target as a fixed number, and derived the
# gradient at the network's outputs. Do that once more, so that we have something to hold autograd to. Here $\gamma = 0.5$.
#
# | Row | $\hat Q(s, \cdot)$ | Action | Reward | $\hat Q(s', \cdot)$ | Terminated |
# |---|---|---|---|---|---|
# | 0 | 1, 3 | 1 | 1 | 0, 2 | no |
# | 1 | 2, 0 | 0 | 0 | 4, 1 | yes |
#
# **By hand.** Work out the slope of $L$ for each of the four numbers under $\hat Q(s, \cdot)$. What is it for the 2 in row 1?

# %%
# answer: q_slope_by_hand
q_slope_by_hand = 1

# %%
check(q_slope_by_hand, "q_slope_by_hand")

# %% [markdown]
# In PyTorch you write only the loss. That takes two new tools.
#
# **`gather` picks one entry from each row.** Say that there are B rows and A actions. If `table` is (B, A) and `columns` is (B, 1), then `table.gather(1, columns)` holds `table[i, columns[i, 0]]` for each row $i$.
# Its shape is **(B, 1)**. `x.unsqueeze(1)` turns (B,) into (B, 1), and `x.squeeze(1)` turns it back.
#
# **Predict.** Below, each picked entry equals its target. What is the mean squared difference?

# %%
picked = torch.tensor([[1.0, 3.0], [2.0, 0.0]]).gather(1, torch.tensor([[1], [0]]))
difference = picked - torch.tensor([3.0, 2.0])
print(picked, difference, difference.square().mean(), sep="\n")

# %% [markdown]
# **What you saw.** It should be 0, and it is 0.5. Shape (B, 1) minus shape (B,) broadcasts to (B, B), so every prediction is compared with every target. The mean hides the wrong shape, and
# a network trained like this learns to predict the *average* target everywhere. That is the second classic slip.
#
# **`detach` cuts the graph.** `x.detach()` has the same numbers as `x`, but no gradient flows back through it. And nothing that is computed inside a block `with torch.no_grad():` is
# recorded at all. You need one or the other for the target. By hand, you simply did not differentiate it. Autograd differentiates all that it can reach, and the target came from a network too.
# To hand NumPy a tensor that is part of a graph, write `x.detach().numpy()`.
#
# **Exercise (15 minutes).** Write the loss. The check calls `backward` on it, and looks at the gradients as well as the value.


# %% points=2
# answer: q_learning_loss
def q_learning_loss(
    q: Tensor, next_q: Tensor, actions: Tensor, rewards: Tensor, terminated: Tensor, gamma: float
) -> Tensor:
    """Return the loss L above, as a tensor that holds one number. Do not change the arguments.

    q and next_q are (B, A): the action values at the states and at the next states. Both come
    straight from a network, so both are part of a graph. The gradient must reach q alone.
    actions (integers), rewards (floats) and terminated (booleans) are (B,).
    """
    ### BEGIN SOLUTION
    best_next = next_q.max(dim=1).values.detach()
    targets = rewards + gamma * torch.where(terminated, 0.0, best_next)
    taken = q.gather(1, actions.unsqueeze(1)).squeeze(1)
    return 0.5 * (taken - targets).square().mean()
    ### END SOLUTION


# %%
check(q_learning_loss)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Make two tensors of shape (B,): the values of the actions taken, and the targets. Print both shapes before you subtract.
# </details>
# <details><summary>Hint 2</summary>
#
# PyTorch refuses `1 - terminated` for booleans, but `~terminated` and `torch.where` both work. Of your two tensors, which should be cut from the graph?
# </details>

# %%
if ready(autograd_gradient, q_learning_loss):

    def loss_of_the_table(q: Tensor) -> Tensor:
        next_q, rewards = torch.tensor([[0.0, 2.0], [4.0, 1.0]]), torch.tensor([1.0, 0.0])
        actions, terminated = torch.tensor([1, 0]), torch.tensor([False, True])
        return q_learning_loss(q.float(), next_q, actions, rewards, terminated, 0.5)

    table_slopes = autograd_gradient(loss_of_the_table, np.array([[1.0, 3.0], [2.0, 0.0]]))
    print(table_slopes)

# %% [markdown]
# Those should be your four slopes: 0.5 and 1 for the actions taken, and 0 for the others.
#
# Does `detach` really matter? Take a task with one action and $\gamma = 1$. From the start, a coin sends you to a lucky state or an unlucky one, with no reward. The lucky state then
# pays 1 and the unlucky one pays 0, and the episode ends. So the true values are 0.5, 1 and 0. We run gradient descent on the four possible steps, with your loss and with one that has no `detach`.
#
# **Predict.** Without `detach`, will the lucky state's value get to 1 more slowly, more quickly, or never?

# %%
if ready(autograd_gradient, q_learning_loss):

    def detached(values: Tensor) -> Tensor:
        table = values.float().unsqueeze(1)  # the rows are start, lucky and unlucky
        rewards, ends = torch.tensor([0.0, 0.0, 1.0, 0.0]), torch.tensor([False, False, True, True])
        actions = torch.zeros(4, dtype=torch.int64)
        return q_learning_loss(
            table[[0, 0, 1, 2]], table[[1, 2, 1, 2]], actions, rewards, ends, 1.0
        )

    def attached(values: Tensor) -> Tensor:
        start, lucky, unlucky = values
        return ((start - lucky) ** 2 + (start - unlucky) ** 2 + (lucky - 1) ** 2 + unlucky**2) / 8

    def descend(loss: Callable[[Tensor], Tensor], start: np.ndarray) -> np.ndarray:
        """Take 60 steps downhill, and return every point on the way."""
        path = [start]
        for _ in range(60):
            slope = np.asarray(autograd_gradient(loss, path[-1]))
            path.append(path[-1] - slope)
        return np.array(path)

    lucky_values = {
        "your loss": descend(detached, np.zeros(3))[:, 1],
        "no detach": descend(attached, np.zeros(3))[:, 1],
    }
    plots.curves(
        lucky_values, xlabel="step", ylabel="value of the lucky state", reference={"true value": 1}
    )

# %% [markdown]
# **What you saw.** Never: it settles at 0.75. Without `detach`, an error can be shrunk from either end, so the lucky state's value is dragged towards that of the state *before* it. But a value should depend
# only on what comes after. (It is the coin that makes this show: without it, all the errors could be 0 at once.) That is the third classic slip.
# The two losses are the same number at every point, and only their gradients differ, so no test of the loss's value could find it.
#
# ## 18.3 The loss of a policy: distributions
#
# A policy network gives a logit for each action. PyTorch's `Categorical` takes their softmax, and makes a distribution of each row.
#
# | Code | Gives, for logits `z` of shape (B, A) |
# |---|---|
# | `pi = Categorical(logits=z)` | B distributions. Do write `logits=`, as the first argument is `probs`. |
# | `pi.sample()` | an action for each row, (B,). No gradient flows through a draw. |
# | `pi.log_prob(actions)` | $\log \pi(a \mid s)$ for each row's action, (B,). Its gradient is lesson 8's score. |
# | `pi.entropy()` | $H = -\sum_a \pi(a \mid s) \log \pi(a \mid s)$ for each row, (B,) |
#
# The **entropy** $H$, which here is not a horizon, is 0 for a policy that is sure, and highest for one that is uniform. For continuous
# actions, `Normal(mean, std)` has the same three methods.
# It treats each number of an action separately, so you sum its `log_prob` over them.
#
# Recall PPO from lesson 8. The ratio $\rho = \exp(\log \pi_\theta - \log \pi_\text{old})$ says how much likelier an action is now than when it was taken, and $\hat A$ is its advantage.
# Most versions add a small bonus for entropy, with a weight $\beta$, so that the policy keeps exploring. By hand, that would be one more gradient to derive. Now it is one more term:
#
# $$\begin{aligned}
# L = &- \text{mean of } \min\big(\rho \hat A,\ \operatorname{clip}(\rho,\, 1 - c,\, 1 + c)\, \hat A\big) \\
# &- \beta \cdot \text{mean of } H.
# \end{aligned}$$
#
# **Exercise (15 minutes).** Write this loss. Think about which of its inputs the optimiser should be allowed to change.


# %% points=2
# answer: ppo_policy_loss
def ppo_policy_loss(
    logits: Tensor,
    actions: Tensor,
    old_log_probs: Tensor,
    advantages: Tensor,
    clip: float,
    entropy_weight: float,
) -> Tensor:
    """Return the loss L above, as a tensor that holds one number. Do not change the arguments.

    logits are (B, A), and the other three tensors are (B,). clip is c, and entropy_weight is beta.
    Any tensor of floats may be part of a graph, but the gradient must reach logits alone.
    Do not standardise the advantages.
    """
    ### BEGIN SOLUTION
    policy = Categorical(logits=logits)
    ratios = torch.exp(policy.log_prob(actions) - old_log_probs.detach())
    fixed = advantages.detach()
    objective = torch.minimum(ratios * fixed, ratios.clamp(1 - clip, 1 + clip) * fixed)
    return -objective.mean() - entropy_weight * policy.entropy().mean()
    ### END SOLUTION


# %%
check(ppo_policy_loss)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Write the formula as it stands. In lesson 8 you had to find the rows in which the clip makes the gradient 0. Now autograd finds them.
# </details>
# <details><summary>Hint 2</summary>
#
# The advantages come from a critic. If the gradient reached them, the critic could lower this loss just by calling every action good. One more input is a record of the past.
# </details>

# %% [markdown]
# The fourth classic slip is a **softmax taken twice**: the network ends in a softmax, and its outputs are then passed on as if they were logits. Let us try it with one state and three actions, of which
# the first has an advantage of $+2$ and the others $-1$. Each step of descent uses your loss on a fresh batch, with one row for each action.
#
# **Predict.** With the softmax taken twice, how likely can the best action become?

# %%
if ready(autograd_gradient, q_learning_loss, ppo_policy_loss):

    def best_action_chances(last_layer: Callable[[Tensor], Tensor]) -> list[float]:
        def loss(outputs: Tensor) -> Tensor:
            logits = last_layer(outputs.float())
            old_log_probs, advantages = logits.log_softmax(0), torch.tensor([2.0, -1.0, -1.0])
            return ppo_policy_loss(
                logits.repeat(3, 1), torch.arange(3), old_log_probs, advantages, 0.2, 0.0
            )

        path = torch.tensor(descend(loss, np.zeros(3)))
        return [last_layer(outputs).softmax(0)[0].item() for outputs in path]

    best_chances = {
        "softmax once": best_action_chances(nn.Identity()),
        "softmax twice": best_action_chances(nn.Softmax(dim=0)),
    }
    plots.curves(best_chances, xlabel="step", ylabel="chance of the best action").set_ylim(0, 1.05)

# %% [markdown]
# **What you saw.** It sticks below 0.58. The first softmax gives numbers from 0 to 1, so the best that the second can do is $e^1 / (e^1 + e^0 + e^0) \approx 0.58$. Such an agent learns a little and then stalls, which is
# easy to blame on the settings.
#
# **Against your own gradients.** If you have done lessons 6 and 8, paste your `q_loss_gradient` and `clipped_gradient` into the next
# cell, with the `score_function` and `log_probability` that they call. Those use the course's own `nn`, but in this lesson that name
# means PyTorch's. So add `from rlcourse import nn as numpy_nn`, and write that name in its place. The cell after that compares them
# with autograd on a random batch. This is optional, and has no points.

# %%
# Paste your functions from lessons 6 and 8 here.

# %%
if ready(autograd_gradient, q_learning_loss, ppo_policy_loss):

    def gaps_from_autograd(by_hand: dict[str, Callable]) -> dict[str, float]:
        """The distance from autograd's gradient, for each of the two functions that is there."""
        rng = np.random.default_rng(0)
        outputs, actions = rng.normal(size=(32, 3)), rng.integers(3, size=32)
        signal, old = rng.normal(size=32), np.log(rng.uniform(0.1, 0.6, 32))
        a, y, log_p = torch.tensor(actions), torch.tensor(signal).float(), torch.tensor(old).float()
        ends = torch.ones(32, dtype=torch.bool)  # so that each target is just its reward
        losses = {
            "q_loss_gradient": lambda q: q_learning_loss(q.float(), q.float(), a, y, ends, 1.0),
            "clipped_gradient": lambda z: ppo_policy_loss(z.float(), a, log_p, y, 0.2, 0.0),
        }
        arguments = {"q_loss_gradient": (signal,), "clipped_gradient": (old, signal, 0.2)}
        gaps = {}
        for name in sorted(losses.keys() & by_hand.keys()):
            automatic = np.asarray(autograd_gradient(losses[name], outputs))
            derived = by_hand[name](outputs, actions, *arguments[name])
            gaps[name] = float(np.linalg.norm(automatic - derived))
        return gaps

    print(gaps_from_autograd(globals()) or "Nothing has been pasted yet.")

# %% [markdown]
# A gap below `1e-6` is only rounding. Autograd does just what you did.
#
# ## 18.4 Networks and optimisers
#
# A network, or any layer of one, is a **module**. You call it on a batch. Its weights, called its **parameters**, are tensors that already have `requires_grad=True`. An **optimiser** is given those tensors once, and from then on reads their `.grad`.
#
# | Code | Does |
# |---|---|
# | `nn.Linear(n_in, n_out)` | makes a layer of weights and biases, from (B, n_in) to (B, n_out). It is called *dense*, as every input reaches every output. |
# | `nn.Sequential(first, nn.ReLU(), second)` | makes a module that runs these modules in turn |
# | `optimizer = torch.optim.Adam(network.parameters(), lr=0.01)` | makes an optimiser, with that learning rate |
# | `loss.backward()` | adds the loss's gradient to each parameter's `.grad`, and then frees the graph |
# | `optimizer.step()` | moves each parameter downhill, by whatever is in its `.grad` |
# | `optimizer.zero_grad()` | clears each `.grad` |
#
# Our agent will gather a few thousand steps, work out a target for each, and then fit its network to those targets. The loss is that of section 18.2, but the targets are now given.
# As in PPO, it makes one or more passes over the rows, called **epochs**, in small shuffled groups, the **minibatches**.
#
# **Exercise (20 minutes).** Write the fitting. The check hands you a network that is a small table, and an optimiser that notes the gradient at each step.


# %% points=3
# answer: fit_q_values
def fit_q_values(
    network: nn.Module,
    optimizer: torch.optim.Optimizer,
    states: Tensor,
    actions: Tensor,
    targets: Tensor,
    epochs: int,
    batch_size: int,
    rng: np.random.Generator,
) -> None:
    """Move the network's value of each row's action towards that row's target.

    states are (M, ...), and actions (integers) and targets are (M,). All three are fixed data.
    The network maps a batch of B states to action values, (B, A).
    Each epoch draws a new order, and uses every row exactly once, in minibatches of batch_size rows.
    The last minibatch is smaller if batch_size does not divide M. For each minibatch, take one step
    of the optimiser on the mean of half the squared errors. Do not clip the gradient.
    """
    ### BEGIN SOLUTION
    for _ in range(epochs):
        order = torch.as_tensor(rng.permutation(len(states)))
        for rows in order.split(batch_size):
            q = network(states[rows])
            predictions = q.gather(1, actions[rows].unsqueeze(1)).squeeze(1)
            loss = 0.5 * (predictions - targets[rows]).square().mean()
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
    ### END SOLUTION


# %%
check(fit_q_values)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# A tensor can be indexed by an array of row numbers, from NumPy or from PyTorch. Use the same piece of a shuffled order for the states, the actions and the targets.
# </details>
# <details><summary>Hint 2</summary>
#
# Each minibatch needs its own call of the network, and then the last three rows of the table above. In which order must they come, if a step is to see this minibatch's gradient and no other?
# </details>

# %% [markdown]
# Try it on made-up data. A state is one number, and there are two actions. Each row has a noisy target for just one of them.

# %%
if ready(fit_q_values):
    torch.manual_seed(0)  # PyTorch has its own random numbers, which choose the first weights
    spots, choices = torch.linspace(-3, 3, 200).unsqueeze(1), torch.arange(200) % 2
    true_values = torch.cat([spots.sin(), 1 - spots.abs()], dim=1)
    noisy = true_values[torch.arange(200), choices] + 0.1 * torch.randn(200)

    small = nn.Sequential(nn.Linear(1, 32), nn.ReLU(), nn.Linear(32, 2))
    adam = torch.optim.Adam(small.parameters(), lr=0.01)
    fits = [small(spots).detach()]
    for epoch in range(40):
        fit_q_values(small, adam, spots, choices, noisy, 1, 20, np.random.default_rng(epoch))
        fits.append(small(spots).detach())

# %% tags=["folded"]
# Draw the fit, with a slider for the epochs
if ready(fit_q_values):

    def draw_fit(epochs: int) -> None:
        lines = {f"action {action}": fits[epochs][:, action].numpy() for action in (0, 1)}
        ax = plots.curves(lines, x=spots[:, 0].numpy(), xlabel="state", ylabel="value")
        ax.scatter(spots[:, 0], noisy, s=8, color=[plots.COLOURS[a] for a in choices])
        ax.set_ylim(-2.4, 1.5)

    explore(draw_fit, epochs=range(41), start={"epochs": 3})

# %% [markdown]
# **What you saw.** Drag the slider. Each line bends towards the dots of its own action and ignores the others, because `gather` lets the gradient reach only the output that it picked.
#
# ## 18.5 Many games at once
#
# Back to Bricks. One call of a network on a hundred screens is far quicker than a hundred calls on one screen each. So we play many games side by side, and choose all
# their actions together. Gymnasium calls this a **vector environment**. It has the usual `reset` and `step`, but all that goes in or out has one row for each of its $N$ games.
#
# | Code | Gives |
# |---|---|
# | `envs = VectorBricks(128)` | 128 games, which move in the same few NumPy calls |
# | `gymnasium.make_vec("Acrobot-v1", num_envs=8)` | the same interface, for any of Gymnasium's tasks |
# | `envs.num_envs`, `envs.single_action_space.n` | $N$, and the number of actions in one game |
# | `states, info = envs.reset()` | the first state of every game, (N, ...) |
# | `envs.step(actions)`, with a NumPy array (N,) | the next states, (N, ...); the rewards, `terminated` and `truncated`, each (N,); and an `info` |
#
# With this speed, could a table do after all? We note every screen in 200,000 steps of random play. Then we play 20,000 steps of new games.
#
# **Predict.** What share of the new screens will be in our table already?


# %%
def random_screens(n_calls: int, seed: int) -> list[bytes]:
    games, rng = VectorBricks(200), np.random.default_rng(seed)
    games.reset(seed=seed)
    batches = (games.step(rng.integers(3, size=200))[0] for _ in range(n_calls))
    return [screen.tobytes() for batch in batches for screen in batch]


known = set(random_screens(1000, seed=0))
share_known = np.mean([screen in known for screen in random_screens(100, seed=1)])
print(f"The table has {len(known):,} screens, and {share_known:.1%} of the new ones are in it.")
del known

# %% [markdown]
# **What you saw.** Fewer than 1 in 50. A wall has 30 places, so there are $2^{30}$ walls, about a billion, before we even place the ball and the paddle. The agent has to generalise.
#
# The games end at different times, and one cannot wait for the others. So a vector environment resets each game by itself, which is called **autoreset**. Watch one game closely as it ends. Its paddle stays still, and misses.

# %%
one_game = VectorBricks(1)
one_game.reset(seed=1)
moments = {}
for call in range(1, 8):
    after, _, missed, _, _ = one_game.step(np.array([1]))
    if call >= 4:
        moments[f"after call {call}\nterminated = {missed[0]}"] = after[0]
grey_screens(moments)

# %% [markdown]
# Call 5 ends the episode, and returns its last screen. Call 6 then ignores its action, pays 0, sets neither flag, and returns the first screen of a new game. We shall call that a **reset step**. It looks like a
# step from the old game's last screen to the new game's first, but no action caused it, and **an agent must not learn from it**.
#
# Gymnasium has three ways to reset, and `envs.metadata["autoreset_mode"]` says which one an environment uses. Code that is written for one goes silently wrong with another, so always look.
#
# | `AutoresetMode` | The call that ends an episode returns | The game is reset |
# |---|---|---|
# | `NEXT_STEP`, the default and ours | the last state | by the next call, a reset step |
# | `SAME_STEP` | the *new* episode's first state. The last is in `info["final_obs"]`. | in that same call |
# | `DISABLED` | the last state | when you ask, through the options of `reset` |
#
# ## 18.6 Frames as state
#
# Look at the last of those four screens on its own. Is the ball rising or falling, and to which side? You cannot tell, and nor can the agent. One screen, or **frame**, is not a Markov state. As in lesson 1, the cure is a short
# memory: the state is a **stack** of the last few frames. Two frames show a direction.
#
# For a single game, Gymnasium has the wrapper `FrameStackObservation`. For many games, we need our own. When a game starts afresh, its stack must forget the old game, so we fill it with copies of the first frame.
#
# **Exercise (10 minutes).** Add one frame to each game's stack.


# %% points=1
# answer: push_frames
def push_frames(stacks: np.ndarray, frames: np.ndarray, starting: np.ndarray) -> np.ndarray:
    """Return the new stacks, (N, K, H, W). Do not change the arguments: the agent keeps old states.

    stacks (N, K, H, W) holds the last K frames of each of N games, oldest first. K may be 1.
    frames (N, H, W) holds each game's new frame, which pushes out its oldest.
    Where starting (N,) is True, the frame begins a new episode, and it fills all K places.
    """
    ### BEGIN SOLUTION
    newest = frames[:, None]
    pushed = np.concatenate([stacks[:, 1:], newest], axis=1)
    pushed[starting] = newest[starting]
    return pushed
    ### END SOLUTION


# %%
check(push_frames)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# First treat every game as if it went on. Which axis counts the frames, and which of them are kept?
# </details>
# <details><summary>Hint 2</summary>
#
# Then mend the games that are starting. An array of booleans picks out their rows, and an axis of length 1 broadcasts to length K.
# </details>

# %% [markdown]
# The next cell makes your function into a **wrapper**: an environment that passes each call on to another, and changes what comes back. Note how it finds the games that are starting.


# %% tags=["given"]
class FrameStack(VectorWrapper):
    """Show each game's last n_frames screens, of shape (H, W), as one state (n_frames, H, W)."""

    def __init__(self, envs: VectorEnv, n_frames: int) -> None:
        super().__init__(envs)
        self.single_observation_space = batch_space(envs.single_observation_space, n_frames)
        self.observation_space = batch_space(self.single_observation_space, envs.num_envs)

    def reset(self, *, seed: int | None = None, options: dict | None = None) -> tuple:
        frames, info = self.env.reset(seed=seed, options=options)
        self.stacks = np.zeros(self.observation_space.shape, frames.dtype)
        self._push(frames, starting=np.ones(self.num_envs, bool))
        self.ended = np.zeros(self.num_envs, bool)
        return self.stacks, info

    def step(self, actions: np.ndarray) -> tuple:
        frames, rewards, terminated, truncated, info = self.env.step(actions)
        self._push(frames, starting=self.ended)  # the games that ended on the call before
        self.ended = terminated | truncated
        return self.stacks, rewards, terminated, truncated, info

    def _push(self, frames: np.ndarray, starting: np.ndarray) -> None:
        self.stacks = np.asarray(push_frames(self.stacks, frames, starting), frames.dtype)


# %% [markdown]
# ## 18.7 Convolutions
#
# A dense layer has a separate weight for every pixel. What it learns about a ball in one place tells it nothing about a ball one pixel to the left. A **convolution** uses the same few weights everywhere. Its **filter** is a
# window of 3 × 3 weights for each frame, with one bias. Put the window on the screen, multiply each pixel by its weight, and add up. Then slide the window to every place where it fits:
#
# $$\text{out}[i, j] = b + \sum_{k,\, u,\, v} w[k, u, v]\; x[k,\, i + u,\, j + v].$$
#
# Here $k$ counts the frames, and $u$ and $v$ run from 0 to 2. The result is a new, slightly smaller picture, called a **feature map**. A layer has several filters, and so makes several maps. The pictures that go in or come out are its **channels**.
#
# Here is a filter that we set by hand. It has a weight of 1 at the top left of the older frame, a weight of 1 in the middle of the newer frame, and a bias of $-1.5$. A ReLU follows it. The ball's pixel is 1, and no other is above 0.5.
#
# **Predict.** When will anything show in the feature map?

# %%
if ready(push_frames):
    detector = nn.Conv2d(in_channels=2, out_channels=1, kernel_size=3).requires_grad_(False)
    detector.weight[:] = 0
    detector.weight[0, 0, 0, 0] = detector.weight[0, 1, 1, 1] = 1  # [filter, frame, row, column]
    detector.bias[:] = -1.5

    rally = FrameStack(VectorBricks(1), n_frames=2)
    rally.reset(seed=4)
    stacks_seen = np.concatenate([rally.step(np.array([1]))[0] for _ in range(12)])
    feature_maps = detector(torch.tensor(stacks_seen)).relu()[:, 0].numpy()

# %% tags=["folded"]
# Draw the frames and the feature map, with a slider for the step
if ready(push_frames):

    def draw_detector(step: int) -> None:
        older, newer = stacks_seen[step]
        grey_screens(
            {"older frame": older, "newer frame": newer, "feature map": feature_maps[step]}
        )

    explore(draw_detector, step=range(12))

# %% [markdown]
# **What you saw.** The map lights up when the ball moves down and to the right, and it shows where. (The window does not fit around the screen's outermost pixels, so it misses a ball that arrives there.) Nineteen numbers detect that motion all over the
# screen. Our agent will learn its own filters. Its network is:
#
# | Layer | In PyTorch | Makes |
# |---|---|---|
# | A 3 × 3 convolution, then a ReLU | `nn.Conv2d(in_channels, out_channels, kernel_size)` | `n_filters` feature maps |
# | Flatten | `nn.Flatten()` | one long row for each state |
# | A dense layer | `nn.Linear(n_in, n_out)` | `n_hidden` numbers |
# | Layer normalisation, then a ReLU | `nn.LayerNorm(n_hidden)` | as many again |
# | A dense layer | `nn.Linear(n_in, n_out)` | a value for each action |
#
# **Layer normalisation** shifts and scales one state's hidden numbers to a mean of 0 and a standard deviation of 1. Then it gives each a learnt scale and offset. However large the earlier weights grow, the last layer's inputs
# stay about the same size. In practice, that helps to keep the values from feeding on their own targets and blowing up. It is no guarantee: the last layer's own weights can still grow, as those of
# lesson 5 did with fixed features.
#
# **Exercise (15 minutes).** Build the network, for screens of any size.


# %% points=3
# answer: make_q_network
def make_q_network(
    state_shape: tuple[int, int, int], n_actions: int, n_filters: int, n_hidden: int
) -> nn.Module:
    """Return a new network with the layers above, which maps (B, K, H, W) to (B, n_actions).

    state_shape is (K, H, W): frames, height and width. The height and width may differ.
    Use PyTorch's modules for the layers that have weights, and leave their options at the defaults:
    the window moves one pixel at a time, and never sticks out over the edge.
    """
    ### BEGIN SOLUTION
    n_frames, height, width = state_shape
    n_features = n_filters * (height - 2) * (width - 2)
    return nn.Sequential(
        nn.Conv2d(n_frames, n_filters, kernel_size=3),
        nn.ReLU(),
        nn.Flatten(),
        nn.Linear(n_features, n_hidden),
        nn.LayerNorm(n_hidden),
        nn.ReLU(),
        nn.Linear(n_hidden, n_actions),
    )
    ### END SOLUTION


# %%
check(make_q_network)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# The only hard number is the input size of the first dense layer. In how many places does a window 3 pixels wide fit, on a row of W pixels?
# </details>
# <details><summary>Hint 2</summary>
#
# You can ask PyTorch: pass `torch.zeros(1, *state_shape)` through the first few layers, and look at the shape. Action values may be negative, so nothing follows the last layer.
# </details>

# %%
if ready(make_q_network):
    untrained = make_q_network((2, 10, 10), n_actions=3, n_filters=8, n_hidden=64)
    untrained(torch.zeros(1, 2, 10, 10))
    for label, weights in untrained.named_parameters():
        print(f"{label:<16} {tuple(weights.shape)!s:<14} {weights.numel():>7,} numbers")

# %% [markdown]
# The convolution has 152 of the network's 33,307 parameters. A dense layer with the same inputs and outputs would have over 100,000.
#
# ## 18.8 Targets that look further ahead
#
# When the paddle misses, the actions to blame lie several steps back, and a brick breaks six steps or more after the hit that earned it. A one-step target carries such news back by only one step for each update.
# Our agent will learn from a **rollout** of $T$ steps in a row from each game, so it can do better.
#
# Write $V_{t+1} = \max_a \hat Q(s_{t+1}, a)$ for the network's value of the next state. After $r_t$, we have two estimates of the rest: that value, and the next step's own target, which knows what really happened. Mix them, with the dial $\lambda$:
#
# $$y_t = r_t + \gamma\, \big[(1 - \lambda)\, V_{t+1} + \lambda\, y_{t+1}\big].$$
#
# At $\lambda = 0$ this is the target of Q-learning. At $\lambda = 1$ it is the sum of the discounted rewards, as far as the rollout goes, plus the discounted value of the state where it stops.
# Put the equation into itself again and again, and you get lesson 3's **λ-return**, a weighted average of all the $n$-step returns.
# It has a price. The later rewards came from an ε-greedy agent, so with $\lambda > 0$ the target includes the cost of its random moves, and is no longer purely about the greedy policy. That bias fades as ε falls.
#
# The equation needs a next step in the same episode. Sometimes there is none:
#
# | Step $t$ | What follows $r_t$ |
# |---|---|
# | **terminated** its episode | Nothing. |
# | was **truncated**, and did not terminate | The future exists, but we did not see it. Only $V_{t+1}$ can stand for it, with all the weight. |
# | is the last of the rollout, in mid-episode | The same. |
#
# **By hand.** A rollout has two steps, in mid-episode, with rewards 0 and then 2. The values of their next states are 4 and 8. With $\gamma = \lambda = 0.5$, what is the first step's target?

# %%
# answer: lambda_target_by_hand
lambda_target_by_hand = 2.5

# %%
check(lambda_target_by_hand, "lambda_target_by_hand")

# %% [markdown]
# **Exercise (20 minutes).** Find the targets of all the games together. No gradient is wanted here, so this is plain NumPy.


# %% points=3
# answer: q_lambda_returns
def q_lambda_returns(
    rewards: np.ndarray,
    next_values: np.ndarray,
    terminated: np.ndarray,
    truncated: np.ndarray,
    gamma: float,
    lam: float,
) -> np.ndarray:
    """Return the targets y, as floats of shape (T, N). Do not change the arguments.

    Every array is (T, N): row t is one call of step, and each column is one game.
    next_values[t] is V of the states that call t returned. It need not be 0 where terminated is set.
    The flags are booleans, and both may be set. Rewards and values may be arrays of integers.
    Treat a reset step like any other. The agent will throw its target away.
    """
    ### BEGIN SOLUTION
    targets = np.zeros(rewards.shape)
    following = next_values[-1]
    for t in reversed(range(len(rewards))):
        mixed = (1 - lam) * next_values[t] + lam * following
        future = np.where(truncated[t], next_values[t], mixed)
        targets[t] = rewards[t] + gamma * np.where(terminated[t], 0, future)
        following = targets[t]
    return targets
    ### END SOLUTION


# %%
check(q_lambda_returns)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Each row needs the row after it, so start from the last. You need no loop over the games: `np.where` can choose for each column.
# </details>
# <details><summary>Hint 2</summary>
#
# For each row, first work out what the square bracket should be in each game. There are three possibilities. If both flags are set, which of them wins?
# </details>

# %% [markdown]
# In the rollout below, one brick breaks, at step 9. The network still values everything at 0.
#
# **Predict.** With $\lambda = 0$, which steps get a target above 0? And with $\lambda = 0.8$?

# %%
if ready(q_lambda_returns):
    one_brick, never = np.eye(12)[:, [9]], np.zeros((12, 1), bool)
    news = {
        f"λ = {lam}": np.ravel(q_lambda_returns(one_brick, 0 * one_brick, never, never, 0.99, lam))
        for lam in (0, 0.5, 0.8, 1)
    }
    plots.curves(news, xlabel="step t of the rollout", ylabel="target")

# %% [markdown]
# **What you saw.** With $\lambda = 0$, only step 9 hears of the brick. With a larger $\lambda$ the news reaches the hit that earned it, and so does more of the luck of the steps in between.
#
# ## 18.9 The whole agent
#
# DQN needed two devices. A replay buffer broke up runs of similar steps, and a target network kept the values from chasing themselves. The **parallelised Q-network**, or **PQN**, does without both. A hundred separate games give varied
# data already. And the targets are worked out once for each rollout, by a network that layer normalisation keeps steady. What is left is short:
#
# > Play ε-greedily in every game for $T$ steps. Find the λ-returns. Fit the network to them. Throw the data away, and go on playing.
#
# Since the games are never stopped, most episodes span several rollouts. Here are two games, and two rollouts of four steps:
#
# | Call of `step` | 1 | 2 | 3 | 4 | | 5 | 6 | 7 | 8 |
# |---|---|---|---|---|---|---|---|---|---|
# | Game 0 | step | ends | *reset* | step | | step | step | step | ends |
# | Game 1 | step | step | step | ends | | *reset* | step | step | step |
#
# Each of these rollouts has seven rows to learn from. Note that game 1's reset step falls in the rollout *after* its ending.
#
# **Exercise (35 minutes).** Write the agent's loop. It takes the fitting as an argument, so that the check can see what you would learn from.


# %% points=5
# answer: train_pqn
def train_pqn(
    envs: VectorEnv,
    network: nn.Module,
    learn: Callable[[np.ndarray, np.ndarray, np.ndarray], None],
    epsilons: Sequence[float],
    rollout_steps: int,
    gamma: float,
    lam: float,
    rng: np.random.Generator,
) -> None:
    """For each epsilon in turn, play one rollout and then call learn(states, actions, targets).

    Reset envs once, at the start. It is already seeded, and its autoreset mode is NEXT_STEP.
    A rollout is rollout_steps calls of envs.step. At each, every game explores with chance epsilon,
    independently of the others: it draws uniformly from all the actions. Otherwise it is greedy.
    envs gives NumPy arrays of float32 states. The network maps a tensor (B, ...) of them to (B, A).

    learn takes three NumPy arrays, (M, ...), (M,) and (M,), with one row for each step of each game
    in this rollout, in any order, but none for a reset step. A row holds the state acted in, the
    action taken and its lambda-return. learn changes the network.
    """

    ### BEGIN SOLUTION
    @torch.no_grad()
    def action_values(states: np.ndarray) -> np.ndarray:
        return network(torch.as_tensor(states)).numpy()

    states, _ = envs.reset()
    resetting = np.zeros(envs.num_envs, dtype=bool)
    for epsilon in epsilons:
        played, outcomes = [], []
        q = action_values(states)
        for _ in range(rollout_steps):
            exploring = rng.random(envs.num_envs) < epsilon
            random_actions = rng.integers(envs.single_action_space.n, size=envs.num_envs)
            actions = np.where(exploring, random_actions, q.argmax(axis=1))
            played.append((states, actions, ~resetting))
            states, rewards, terminated, truncated, _ = envs.step(actions)
            q = action_values(states)
            outcomes.append((rewards, q.max(axis=1), terminated, truncated))
            resetting = terminated | truncated
        seen, taken, real = map(np.array, zip(*played))
        targets = q_lambda_returns(*map(np.array, zip(*outcomes)), gamma, lam)
        learn(seen[real], taken[real], targets[real])
    ### END SOLUTION


# %%
check(train_pqn)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# List what `q_lambda_returns` and `learn` need, and store a row of each at every step. Two things outlive a rollout: the current states, and which games have just ended.
# </details>
# <details><summary>Hint 2</summary>
#
# Acting needs no gradient, so call the network under `torch.no_grad()`, and turn its output back into NumPy. The values of the next states give this step's $V_{t+1}$ and also the next step's greedy actions, until `learn` changes the network.
# </details>
# <details><summary>Hint 3</summary>
#
# Find the targets while the arrays are still (T, N), and only then drop the reset steps. Indexing an array of shape (T, N, ...) by booleans of shape (T, N) gives (M, ...).
# </details>

# %% [markdown]
# The next cell joins your pieces together. Over the run, ε falls from 1 to nearly 0, and the learning rate falls to 0. Gymnasium's wrapper `RecordEpisodeStatistics` keeps the scores.
# Two things from PyTorch are new. `LinearLR` lowers the optimiser's learning rate a little at each `schedule.step()`, and `fused=True` asks for a faster version of the same Adam.


# %% tags=["given"]
class PQNSettings(NamedTuple):
    """The defaults are tuned for 128 games of Bricks."""

    n_rollouts: int = 500
    rollout_steps: int = 16
    epochs: int = 1
    batch_size: int = 256
    learning_rate: float = 0.01  # at first
    gamma: float = 0.99
    lam: float = 0.8
    explore_share: float = 0.15  # the share of the run over which epsilon falls
    final_epsilon: float = 0.005


def run_pqn(
    envs: VectorEnv, settings: PQNSettings, seed: int, build: Callable | None = None
) -> tuple[nn.Module, list[float]]:
    """Train a new agent. Return its network, and its recent mean score after each rollout.

    build(state_shape, n_actions) makes the network. By default it is your convolutional one.
    """
    space, moves = envs.single_observation_space, envs.single_action_space
    if not isinstance(moves, gymnasium.spaces.Discrete) or moves.start != 0:
        raise ValueError(f"PQN needs Discrete actions that count from 0, not {moves}.")
    if space.dtype != np.float32:
        raise ValueError(f"The states must be arrays of float32, not {space}. Add a wrapper.")
    if build is None and len(space.shape) != 3:
        raise ValueError(
            f"The default network needs states of shape (frames, height, width), not {space.shape}. "
            "Wrap screens in FrameStack, or pass build= for a network of your own."
        )
    if envs.metadata.get("autoreset_mode") != AutoresetMode.NEXT_STEP:
        raise ValueError("train_pqn needs an environment whose autoreset mode is NEXT_STEP.")

    rng = np.random.default_rng(seed)
    torch.manual_seed(seed)
    envs = gymnasium.wrappers.vector.RecordEpisodeStatistics(envs)
    envs.reset(seed=seed)
    build = build or partial(make_q_network, n_filters=8, n_hidden=64)
    network = build(space.shape, int(moves.n))
    optimizer = torch.optim.Adam(network.parameters(), settings.learning_rate, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, settings.n_rollouts)
    progress = np.arange(settings.n_rollouts) / settings.n_rollouts
    epsilons = np.interp(progress, [0, settings.explore_share], [1, settings.final_epsilon])
    scores = []

    def learn(states: np.ndarray, actions: np.ndarray, targets: np.ndarray) -> None:
        rows = (
            torch.as_tensor(states, dtype=torch.float32),
            torch.as_tensor(actions, dtype=torch.int64),
            torch.as_tensor(targets, dtype=torch.float32),
        )
        fit_q_values(network, optimizer, *rows, settings.epochs, settings.batch_size, rng)
        schedule.step()
        scores.append(float(np.mean(envs.return_queue or np.nan)))  # the last 100 episodes
        shown.done += 1

    with Progress(settings.n_rollouts, "rollouts") as shown:
        steps, gamma, lam = settings.rollout_steps, settings.gamma, settings.lam
        train_pqn(envs, network, learn, epsilons.tolist(), steps, gamma, lam, rng)
    return network, scores


def greedy_policy(network: nn.Module) -> Callable[[np.ndarray], np.ndarray]:
    """Return a function from a batch of states to the network's best action in each."""
    return lambda states: network(torch.as_tensor(states)).argmax(dim=1).numpy()


def score_policy(envs: VectorEnv, policy: Callable[[np.ndarray], np.ndarray], seed: int) -> float:
    """Play one episode in each game, and return the mean of their total rewards."""
    seen, _ = envs.reset(seed=seed)
    totals, playing = np.zeros(envs.num_envs), np.ones(envs.num_envs, bool)
    while playing.any():
        seen, paid, over, cut_off, _ = envs.step(policy(seen))
        totals[playing] += paid[playing]
        playing[over | cut_off] = False
    return float(totals.mean())


# %% [markdown]
# Now play. The run is 500 rollouts of 16 steps in 128 games, or about a million steps. Afterwards we test the greedy policy on 200 new games.
#
# **Predict.** Random play breaks a little over one brick a game: it usually misses the first ball, but a lucky hit can rattle around in the wall. How many will your agent break? (This takes 15 to 40 seconds.)

# %%
if ready(fit_q_values, push_frames, make_q_network, q_lambda_returns, train_pqn):
    player, player_curve = run_pqn(FrameStack(VectorBricks(128), 2), PQNSettings(), seed=0)
    player_score = score_policy(FrameStack(VectorBricks(200), 2), greedy_policy(player), seed=999)
    random_score = score_policy(VectorBricks(5000), lambda s: dice.integers(3, size=len(s)), 999)

# %% tags=["folded"]
# Print the scores, and draw the learning curve
if ready(fit_q_values, push_frames, make_q_network, q_lambda_returns, train_pqn):
    print(
        f"Your agent breaks {player_score:.1f} bricks a game, and random play {random_score:.1f}."
    )
    plots.curves(
        {"your agent, one seed": player_curve},
        x=np.arange(1, 501) * 16 * 128 / 1000,
        xlabel="thousands of steps",
        ylabel="bricks in a game, while learning",
        reference={"random play": random_score},
    )

# %%
if ready(fit_q_values, push_frames, make_q_network, q_lambda_returns, train_pqn):
    watch(
        gymnasium.wrappers.FrameStackObservation(Bricks(), 2),
        lambda stack: int(greedy_policy(player)(stack[None])[0]),
        lambda stack: grey_screen(stack[-1]),
        max_steps=98,
    )

# %% [markdown]
# **What you saw.** It breaks more than 25 times as many bricks as random play, on walls that it has never seen. Press play to watch the start of a game. Most of its games now last until the time limit, so what is left to learn is
# aim: a greedy policy can fall into a safe loop that breaks nothing.
#
# ## 18.10 Which parts matter?
#
# We take away one part at a time: the second frame, the λ-returns, or the layer normalisation. To save time, each agent gets a quarter of the steps. They all keep the learning rate of 0.01. We also tried 0.003 and 0.03 for each, on other seeds, and neither was reliably better.
#
# **Predict.** Which part will be missed most? (The runs take about half a minute.)

# %%
if ready(fit_q_values, push_frames, make_q_network, q_lambda_returns, train_pqn):

    def without_normalisation(state_shape: tuple[int, int, int], n_actions: int) -> nn.Module:
        network = make_q_network(state_shape, n_actions, 8, 64)
        for name, layer in list(network.named_modules()):
            if isinstance(layer, nn.LayerNorm):
                network.set_submodule(name, nn.Identity())
        return network

    def short_run(
        rng: np.random.Generator, n_frames: int = 2, build: Callable | None = None, **changes: float
    ) -> list[float]:
        games = FrameStack(VectorBricks(128), n_frames)
        settings = PQNSettings(n_rollouts=125)._replace(**changes)
        return run_pqn(games, settings, int(rng.integers(100, 1000)), build)[1]

    variants = {
        "PQN": short_run,
        "one frame": partial(short_run, n_frames=1),
        "λ = 0": partial(short_run, lam=0.0),
        "no normalisation": partial(short_run, build=without_normalisation),
    }
    ablation = over_seeds(variants, n_seeds=3, seconds=30, at_least=2)

# %% tags=["folded"]
# Draw each variant's learning curve
if ready(fit_q_values, push_frames, make_q_network, q_lambda_returns, train_pqn):
    plots.curves(
        ablation,
        x=np.arange(1, 126) * 16 * 128 / 1000,
        xlabel="thousands of steps",
        ylabel="bricks in a game, while learning",
    )

# %% [markdown]
# **What you saw.** All three matter here. (A band shows the spread over seeds.) With one frame, the agent has to guess where the ball is heading. With $\lambda = 0$ it does learn, but more slowly, as the news of a miss
# creeps back a step at a time. Without normalisation it is far behind on average, though a lucky seed can keep up. Two or three seeds are too few to rank the three parts. And this is a short run:
# given more steps, the last two may catch up, but no amount of play can show motion in one frame.
#
# ## 18.11 Reading other people's code
#
# You can now read the two libraries that you are likeliest to meet. They hold the same pieces as your agent, arranged in opposite ways.
#
# **CleanRL** puts each algorithm in one script, which you copy and edit. Its `pqn_atari_envpool.py` is PQN for Atari. **Stable-Baselines3** is a library of classes, which you import and configure. It has no PQN, but its PPO
# alternates between playing and fitting just as you do. Here are the three in outline.
#
# ```text
# Yours                CleanRL
#
# run_pqn              class Args
#   make_q_network     class QNetwork
#   train_pqn          for iteration ...:
#     play a rollout     for step ...:
#     q_lambda_returns   for t in reversed ...:
#     fit_q_values       for epoch ...:
#
# Stable-Baselines3
#
# model = PPO("CnnPolicy", envs)
# model.learn(total_timesteps)
#   until the steps are spent:
#     collect_rollouts()
#       compute_returns_and_advantage()
#     train()
# ```
#
# | Yours | In CleanRL's script | In Stable-Baselines3 |
# |---|---|---|
# | `PQNSettings` | `Args`, read from the command line | the arguments of `PPO(...)` |
# | `rollout_steps`, `lam` | `num_steps`, `q_lambda` | `n_steps`, `gae_lambda` |
# | `batch_size` | `minibatch_size`. Its `batch_size` counts the whole rollout. | `batch_size` |
# | `VectorBricks`, `FrameStack` | `envpool.make`, whose games stack their own frames | its own `VecEnv`, and `VecFrameStack` |
# | `make_q_network` | `QNetwork` | `NatureCNN`, inside `"CnnPolicy"` |
# | the stored rollout | tensors of shape (T, N, ...), made once and overwritten | a `RolloutBuffer` |
# | `terminated` and `truncated` | one flag, so a time limit counts as a real end | one flag, but at a time limit it adds $\gamma$ times the last state's value to the reward |
#
# Both write a network as a class that inherits from `nn.Module`. Its `__init__` calls `super().__init__()` and keeps the layers as attributes, which is how `parameters()` finds them. Its method `forward`
# says what to do with a batch, and runs when you call the network.
#
# Before you trust a loop that you did not write, ask what it does at the end of an episode. A `VecEnv`, for one, is not a Gymnasium vector environment. It resets in the same step, and puts the last state in `"terminal_observation"` in that game's info.
#
# ### What changes for Atari
#
# The algorithm stays as it is. The screens, the network and the running time all grow. The right column has the usual choices, as in
# CleanRL's script and Gymnasium's wrapper `AtariPreprocessing`.
#
# | | Bricks | Atari |
# |---|---|---|
# | A frame | 10 × 10, grey | in colour and 210 pixels high; made grey and shrunk to 84 × 84 |
# | A pixel | a float from 0 to 1 | a byte, to save memory. The network divides by 255. |
# | A step | one frame | the action is repeated for 4 frames. Objects flicker, so each pixel is the brighter of the last two. |
# | A state | 2 frames | 4 frames |
# | The start | a random wall and ball | up to 30 steps of doing nothing, so that games differ |
# | Rewards | 0 or 1 | clipped to between −1 and 1 for training, so that one setting suits many games |
# | The network | one convolution; 33,000 parameters | three, of which two move several pixels at a time; 1.7 million parameters |
# | The run | a million steps, at a learning rate of 0.01 | ten million steps, at 0.00025 |
#
# At that size you will want a GPU. `network.to("cuda")` moves the parameters there. Each batch must follow, with `torch.as_tensor(states, device="cuda")`, and results come back with `.cpu().numpy()`. To keep a trained agent, use
# `torch.save(network.state_dict(), path)`, and later `network.load_state_dict(torch.load(path))`.

# %% [markdown]
# ## Check your understanding
#
# **1.** Each of these agents runs with no error. Would a test that looks only at the *value* of the loss, on one batch, be able to find its slip? Answer with a list of four, each `"yes"` or `"no"`.
#
# 1. The target is not detached.
# 2. Predictions of shape (B, 1) meet targets of shape (B,).
# 3. The loop never calls `zero_grad`.
# 4. The softmax is taken twice.

# %%
# answer: slips_that_change_the_loss
slips_that_change_the_loss = ["no", "yes", "no", "yes"]

# %%
check(slips_that_change_the_loss, "slips_that_change_the_loss")

# %% [markdown]
# **2.** A convolution has 16 filters of 3 × 3, and reads stacks of 4 frames of 84 × 84 pixels. How many parameters does it have, with the biases?

# %%
# answer: parameters_of_a_convolution
parameters_of_a_convolution = 592

# %%
check(parameters_of_a_convolution, "parameters_of_a_convolution")

# %% [markdown]
# **3.** You run your `train_pqn`, unchanged, on an environment whose autoreset mode is `SAME_STEP`. What happens?
#
# - **a.** Nothing changes, as the two modes give the same data.
# - **b.** It raises an error at the end of the first episode.
# - **c.** It drops each new episode's first step, and at a time limit it takes the value of the wrong state.
# - **d.** When an episode terminates, its last target includes the value of the next episode's first state.

# %%
# answer: pqn_with_same_step_resets
pqn_with_same_step_resets = "c"

# %%
check(pqn_with_same_step_resets, "pqn_with_same_step_resets")

# %% [markdown]
# **4. In writing (3 points).** A friend has a robot arm, on which every step takes a second. They plan to use your PQN with a single environment, since it learnt Bricks so quickly. Say what does the work of DQN's replay buffer in PQN, and
# what does the work of its target network. Then say what you would advise, and why. Double-click the next cell to write in it.
#
# <!-- rubric
# 1: what replaces the buffer
# 1: what replaces the target network
# 1: advice that weighs how many steps PQN needs, and what a step costs
# -->

# %% [markdown] points=3
# <!-- answer: pqn_on_one_robot -->
# ### BEGIN SOLUTION
# The buffer gave DQN batches of unrelated steps. PQN gets those from many games that run side by side. The target network kept the values from chasing themselves. PQN works out its targets once for each rollout, leans less on its own values by using λ-returns, and keeps them steady with layer normalisation.
#
# PQN was quick in seconds because steps of Bricks are nearly free. It used a million of them, each only once, which would take the arm over eleven days. And with one environment, a rollout is a run of very similar steps. When steps are dear, keep them all and reuse them, with a replay buffer. Or train in a simulator, of which many copies can run at once.
# ### END SOLUTION

# %% [markdown]
# ## Challenge
#
# Here is a task with no recipe. It carries no points, and you may try it as often as you like.
#
# Apples and stones fall through an orchard, one row a step, and you hold a basket at the bottom. A hedge stands behind the lowest three rows. Apples show up against it, but stones do not.
#
# | | The orchard |
# |---|---|
# | State | A picture of shape (3, 5, 9). Its three channels show the stones, the apples and the basket, as 1s among 0s. |
# | Actions | Move the basket left, nowhere or right. If it leaves by one side, it comes back by the other. |
# | Reward | 1 for an apple that lands in the basket, and −1 for a stone |
# | Episode | Always 50 steps. The last is truncated. |
# | Budget | 128,000 steps, in 32 games at once. Each call of `step` uses 32, even for reset steps. |
# | Score | The mean total reward of the policy that you return, in 200 new games |
#
# Random play scores −10. There are three levels, at scores of −3, 12 and 20. The settings that we used for Bricks reach only the first.
# Steps are scarce here, so even a sound idea can lower the score if it leaves the network more to learn.
#
# **What to write.** `my_learner(envs, budget, rng)` gets a vector environment. It returns a **policy**: a function from a batch of states to their actions. In the test, that is called 50 times, on the same 200 games from start to end. A first try has this body:
#
# ```python
# settings = PQNSettings(n_rollouts=budget // (32 * 16))
# network, _ = run_pqn(envs, settings, seed=int(rng.integers(1000)))
# return greedy_policy(network)
# ```
#
# `challenge.attempt` trains your learner afresh on each of 3 seeds, and reports the level of the mean score. To look around first, `challenge.make_env()` gives you games with no budget, as in the next cell. It draws stones grey, apples orange and the basket blue.
#
# **What is fair.** Learn only through `envs.reset` and `envs.step`. Wrappers and other networks are welcome, and so are changes to your algorithms: make those in a copy with a
# new name, so that your graded answers stay as they are. Do not read the simulator's code or variables, and do not write the policy by hand.

# %%
from rlcourse.challenges.orchard import challenge

orchards = challenge.make_env()
orchards.reset(seed=0)
colours = np.array([[0.5, 0.5, 0.5], [0.9, 0.6, 0.0], [0.0, 0.4, 0.7]])
_, panels = plt.subplots(1, 3, figsize=(8, 2), layout="tight")
for number, panel in enumerate(panels, 1):
    pictures, *_ = orchards.step(np.ones(32, int))
    panel.imshow(pictures[0].transpose(1, 2, 0) @ colours)
    panel.set(title=f"after step {number}", xticks=[], yticks=[])
    stones, apples, basket = (np.argwhere(layer).tolist() for layer in pictures[0])
    plots.describe_as(
        panel, f"As [row, column]: stones {stones}, apples {apples}, basket {basket}."
    )


# %%
def my_learner(envs: VectorEnv, budget: int, rng: np.random.Generator) -> Callable:
    """Learn from at most `budget` steps. Return a function from a batch of states to actions."""
    raise NotImplementedError


# %%
challenge.attempt(my_learner)

# %% [markdown]
# ## Summary
#
# - **Automatic differentiation** records a computation and applies the chain rule to it. You write the loss, and say with `detach` or `no_grad` what counts as fixed.
# - Four slips raise no error: a missing `zero_grad`, (B, 1) against (B,), a target that is not detached, and a softmax taken twice. Test gradients as well as values.
# - A **vector environment** plays many games at once, and resets each by itself. Know its autoreset mode.
# - A **stack of frames** shows motion, and a **convolution** looks for the same pattern all over the screen.
# - **PQN** is Q-learning on **λ-returns** from many games, with layer normalisation, and with no replay buffer or target network. It suits tasks whose steps are cheap.
#
# The next lesson uses the same tools to train a language model.
#
# ## Further reading
#
# - Gallici and others, *Simplifying Deep Temporal Difference Learning* (2024), introduced PQN.
# - CleanRL's `pqn_atari_envpool.py`, and Stable-Baselines3's `common/on_policy_algorithm.py`. Read each beside your `train_pqn`.
# - The `step` method of Gymnasium's `SyncVectorEnv`, which has all three autoreset modes on one page.
