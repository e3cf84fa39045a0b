# %% [markdown]
# # 14. Debugging: when it runs, and learns badly
#
# You start a run in the evening. In the morning there is no error, and a learning curve that rises a little and then stops. Is the task hard?
# Is the learning rate wrong? Was the seed unlucky? Or is there a bug?
#
# In most programs a bug stops the program. A learner adapts to its bugs, and merely gets worse. So you need evidence of a better kind than the score. You will be able to
#
# - test one part of an agent at a time, with **probe environments** and **gradient checks**;
# - compute an agent's **signs of health**, and read a sick run from them;
# - find and mend the bug in each of six programs, starting from its symptoms;
# - design an experiment that shows whether a change really helped.
#
# *About three hours. You need lessons 0 to 8. Run each cell with Shift+Enter.*

# %% tags=["given"]
from collections.abc import Callable
from functools import partial
from typing import Any

import gymnasium
import matplotlib.pyplot as plt
import numpy as np
from gymnasium.vector import SyncVectorEnv
from gymnasium.wrappers import NormalizeObservation, RecordEpisodeStatistics, TransformReward

from rlcourse import check, nn, plots, ready
from rlcourse.data.bug_notes import what_it_was
from rlcourse.data.ppo_runs import ppo_runs
from rlcourse.envs.heater import Heater
from rlcourse.envs.probes import Probe
from rlcourse.experiments import over_seeds
from rlcourse.project import compare, episode_totals, mean_interval, results_table
from rlcourse.widgets import explore

_ = nn.one_thread()  # small matrices are faster on one thread

# %% [markdown]
# Here are four real runs of lesson 8's PPO on CartPole. One is healthy. In each of the others we broke something different.

# %%
recorded = ppo_runs()
plots.curves(
    {name: run.scores for name, run in recorded.items()},
    xlabel="rollouts of 512 steps",
    ylabel="total reward of an episode",
    smooth=3,
)

# %% [markdown]
# The scores say that A, B and C are sick, but they cannot settle why. By section 14.3 you will be able to tell.
#
# ## 14.1 A method, and its first tool
#
# The tempting thing is to change a setting and run again. That is slow, and if the score rises you may only have hidden the bug. Do this instead.
#
# 1. **Say what you expected**, as a number, and how the result differs. That difference is the **symptom**.
# 2. **Shrink the problem** until a run takes a second and you know the right answer.
# 3. **Make a guess that explains every symptom**, and a test that could prove the guess wrong.
# 4. **Mend the cause**, and change nothing else.
# 5. **Run the test again**, and keep it.
#
# For step 2, recall lesson 6's **probe environments**: tasks so small that you know their values. `Probe(rewards)` walks through states 0, 1, … in order, and
# action `a` in state `s` pays `rewards[s][a]`. After the last state the episode terminates. With `endless=True` the walk is a loop that never ends, and we only stop watching after each lap.
#
# We need a learner to test. This one is quick, and has no settings to blame. If nothing is random, every step obeys $V(s) - \gamma V(s') = r$ exactly, or $V(s) = r$ if it terminates. That is
# one linear equation a step, and the learner solves them all at once.


# %% tags=["given"]
def fit_values(env: gymnasium.Env, gamma: float, n_steps: int = 200) -> np.ndarray:
    """Return each state's value under action 0, for a deterministic env with one-hot states."""
    equations, rewards = [], []
    state, _ = env.reset()
    for _ in range(n_steps):
        next_state, reward, terminated, truncated, _ = env.step(0)
        equations.append(state if terminated else state - gamma * next_state)
        rewards.append(reward)
        state = env.reset()[0] if terminated or truncated else next_state
    return np.linalg.lstsq(np.array(equations, float), np.array(rewards), rcond=None)[0]


# %% [markdown]
# **Predict.** A probe is useful only if you work out its answer first. `Probe([[1]], endless=True)` has one state, which pays 1 at every step. What is its value, with $\gamma = 0.9$?

# %%
# answer: endless_probe_value
endless_probe_value = 10

# %%
check(endless_probe_value, "endless_probe_value")

# %% [markdown]
# Now a worked example. A colleague's agent does well in one game, and in a second it ignores the big prizes. She passes each environment through her function `prepare`, which
# she copied from an old project. We try it on four probes, each of which adds one thing to the first.


# %%
def prepare(env: gymnasium.Env) -> gymnasium.Env:
    return TransformReward(RecordEpisodeStatistics(env), np.sign)


probes = {
    "pays 1": Probe([[1]]),
    "pays 1 a step later": Probe([[0], [1]]),
    "pays 1 for ever": Probe([[1]], endless=True),
    "pays 5": Probe([[5]]),
}
probe_values = {
    name: (fit_values(probe, 0.9)[0], fit_values(prepare(probe), 0.9)[0])
    for name, probe in probes.items()
}
print(f"{'value of state 0':<20}{'bare':>8}{'prepared':>10}")
for name, (bare, prepared) in probe_values.items():
    print(f"{name:<20}{bare:8.2f}{prepared:10.2f}")

# %% [markdown]
# **What you saw.** The bare column is right, which clears the learner. In the prepared column the first three are right, which clears the discount and the ends of episodes. Only the size of a reward is lost.
# So we guess that something squashes the rewards, and there it is: `np.sign`. Notice that the probes which *passed* did most of the work.
#
# ## 14.2 Is the gradient right?
#
# A wrong gradient often still points roughly downhill, so the loss falls and all looks well. To test one, compute it again in a way that needs no calculus. Move one parameter a small step $h$ each way, and see how the loss changes:
#
# $$\frac{\partial L}{\partial w_i} \approx \frac{L(w + h\,e_i) - L(w - h\,e_i)}{2h}.$$
#
# Here $e_i$ is 1 in entry $i$ and 0 elsewhere. This is a **central difference**. Why step both ways? By Taylor's theorem, $L(w \pm h\,e_i) = L \pm h L' + \tfrac12 h^2 L'' \pm \tfrac16 h^3 L''' + \dots$, where the primes are derivatives with respect to $w_i$.
# Subtracting cancels the $h^2$ term, and dividing by $2h$ leaves $L' + \tfrac16 h^2 L''' + \dots$. So the error shrinks as $h^2$, where a step one way would leave an error that shrinks only as $h$. The method takes two losses for each parameter, so it is for tests and not for training.
#
# **Exercise (10 minutes).** Write it, for parameters of any shape.


# %% points=2
# answer: numerical_gradient
def numerical_gradient(
    loss: Callable[[np.ndarray], float], parameters: np.ndarray, step: float
) -> np.ndarray:
    """Return the central difference of loss for each entry of parameters, in the same shape.

    loss takes an array of that shape. step is h. parameters may hold whole numbers, and
    must be unchanged afterwards.
    """
    ### BEGIN SOLUTION
    slopes = np.zeros(parameters.shape)
    for index in np.ndindex(parameters.shape):
        shift = np.zeros(parameters.shape)
        shift[index] = step
        slopes[index] = (loss(parameters + shift) - loss(parameters - shift)) / (2 * step)
    return slopes
    ### END SOLUTION


# %%
check(numerical_gradient)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# `np.ndindex(shape)` yields every index of an array of that shape. Each entry needs its own two calls of `loss`, with all the other entries as they were given.
# </details>
# <details><summary>Hint 2</summary>
#
# A copy of a whole-number array cannot hold 2.001. Make sure that what you move, and what you return, are arrays of floats.
# </details>

# %% [markdown]
# A **gradient check** compares the two gradients by their **relative error**: the length of their difference, over the sum of their lengths. It lies between 0 and 1, whatever the scale of the loss.
# The second helper does the whole check for a network.


# %% tags=["given"]
def relative_error(first: np.ndarray, second: np.ndarray) -> float:
    """Return 0 for equal gradients, and 1 for opposite ones."""
    lengths = np.linalg.norm(first) + np.linalg.norm(second)
    return float(np.linalg.norm(first - second) / lengths) if lengths else 0.0


def network_gradient_error(
    network: nn.MLP, loss_and_gradient: Callable[[nn.MLP], tuple[float, np.ndarray]]
) -> float:
    """Check a function from a network to its loss and the gradient for its parameters."""
    moved = network.copy()

    def loss_at(parameters: np.ndarray) -> float:
        moved.parameters = parameters
        return loss_and_gradient(moved)[0]

    measured = numerical_gradient(loss_at, network.parameters.copy(), 0.01)
    return relative_error(measured, loss_and_gradient(network)[1])


# %% [markdown]
# **Predict.** We check the gradient of $L = \sum_i \tanh^2 w_i$, and a wrong one that forgets the chain rule. Is a smaller $h$ always better?

# %%
if ready(numerical_gradient):
    point, step_sizes = np.linspace(-1, 1.3, 7), np.logspace(-9, 0, 19)
    forgetful = 2 * np.tanh(point)
    exact = forgetful / np.cosh(point) ** 2

    def errors_of(gradient: np.ndarray, precision: type) -> list[float]:
        def loss(w: np.ndarray) -> float:
            return float(np.sum(np.tanh(w.astype(precision)) ** 2))

        return [relative_error(numerical_gradient(loss, point, h), gradient) for h in step_sizes]

    check_errors = {
        "right gradient, 64-bit loss": errors_of(exact, np.float64),
        "right gradient, 32-bit loss": errors_of(exact, np.float32),
        "wrong gradient": errors_of(forgetful, np.float64),
    }
    plots.curves(check_errors, x=step_sizes, xlabel="step h", ylabel="relative error", log="xy")

# %% [markdown]
# **What you saw.** A large step measures the mean slope over a wide stretch, and not the slope at the point. A tiny one subtracts two
# nearly equal numbers, and leaves mostly rounding error. With 32-bit floats, which our networks use, and parameters of size about 1, the best $h$
# is near 0.01, and a right gradient has an error below about $10^{-3}$. The wrong gradient is far off at every $h$.
#
# Two cautions. Fix the batch and every random draw, or you will measure noise. And for the check, use `"tanh"` networks, which bend
# smoothly between their layers. A ReLU has a corner at 0, and a step across that gives a false alarm.
#
# ## 14.3 Signs of health
#
# Probes and gradient checks come before a run. During it, log five numbers at each update. Each is computed over a batch of $B$ steps. Here $\pi_\text{old}$ and $\pi$ are the policy before and after the update, and $\log$ is the natural logarithm.
#
# **Is the policy still exploring?** Its **entropy** in a state is
#
# $$-\sum_a \pi(a \mid s) \log \pi(a \mid s).$$
#
# That is $\log A$ when all $A$ actions are equally likely, and 0 when one is certain. We take the mean over the batch's states.
#
# **How far did the update move it?** The **KL divergence** from the old policy to the new is
#
# $$\sum_a \pi_\text{old}(a \mid s) \log \frac{\pi_\text{old}(a \mid s)}{\pi(a \mid s)}.$$
#
# It is 0 if they agree, and positive otherwise. Again we take the mean over states. The **clip fraction** is the share of steps whose ratio $\rho = \pi(a_t \mid s_t) / \pi_\text{old}(a_t \mid s_t)$, for the action that was taken, lies outside the range from $1 - c$ to $1 + c$.
#
# **Does the critic tell good states from bad?** With its values $\hat V$ and the returns $G$ that followed, the **explained variance** is
#
# $$1 - \frac{\operatorname{Var}(G - \hat V)}{\operatorname{Var}(G)}.$$
#
# It is 1 if the values match every return, 0 if every state gets the same value, and negative for a critic that is worse than that.
# Luck in the returns cannot be predicted, so in a noisy task even the true values score well below 1.
#
# **Are its values the right size?** We call the mean of $|\hat V|$, divided by the mean of $|G|$, the **value scale**. It should be near 1, unless luck often changes the sign of a return.
#
# **Predict.** Why do we need both of the last two? A critic's value is always the return plus 100. What is its explained variance?

# %%
# answer: shifted_critic_variance
shifted_critic_variance = 1

# %%
check(shifted_critic_variance, "shifted_critic_variance")

# %% [markdown]
# **Exercise (20 minutes).** Compute all five. They must keep working when a run goes badly wrong, which is when you need them.


# %% points=3
# answer: health_signs
def health_signs(
    old_logits: np.ndarray,
    new_logits: np.ndarray,
    actions: np.ndarray,
    values: np.ndarray,
    returns: np.ndarray,
    clip: float,
) -> tuple[float, float, float, float, float]:
    """Return (entropy of the new policy, KL, clip fraction, explained variance, value scale).

    The logits are (B, A), and may be so far apart that a chance rounds to 0. actions, values and
    returns are (B,), and the returns are not all equal. clip is c.
    """
    ### BEGIN SOLUTION
    before, after = nn.log_softmax(old_logits), nn.log_softmax(new_logits)
    entropies = -np.einsum("ba,ba->b", np.exp(after), after)
    divergences = np.einsum("ba,ba->b", np.exp(before), before - after)
    log_changes = np.take_along_axis(after - before, actions[:, None], axis=1)
    is_outside = np.abs(np.expm1(log_changes)) > clip
    unexplained = np.var(returns - values) / np.var(returns)
    scale = np.abs(values).mean() / np.abs(returns).mean()
    return entropies.mean(), divergences.mean(), is_outside.mean(), 1 - unexplained, scale
    ### END SOLUTION


# %%
check(health_signs)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# The entropy and the KL use every action's chance, with a sum over actions and then a mean over states. The clip fraction uses one entry of each row.
# </details>
# <details><summary>Hint 2</summary>
#
# If a chance rounds to 0, its log is minus infinity. `nn.log_softmax` gives the logs directly, and they stay finite. Get the chances from the logs, and not the other way round.
# </details>

# %% [markdown]
# We kept 128 steps from each rollout of the four runs. **Predict** which signs would change if the critic stopped learning. Then move the slider to lay each sick run over the healthy one.

# %%
if ready(health_signs):
    sign_names = ["entropy", "KL", "clip fraction", "explained variance", "value scale"]
    signs = {}
    for name, run in recorded.items():
        batches = zip(run.old_logits, run.new_logits, run.actions, run.values, run.returns)
        rows = np.array([health_signs(*batch, 0.2) for batch in batches])
        signs[name] = {"score": run.scores} | dict(zip(sign_names, rows.T))

# %% tags=["folded"]
# Draw the signs of health, with a slider for the run
if ready(health_signs):

    def draw_signs(run: str) -> None:
        _, panels = plt.subplots(2, 3, figsize=(9, 4.6), sharex=True)
        for ax, sign in zip(panels.flat, signs[run]):
            ax.plot(signs["healthy"][sign], label="healthy")
            ax.plot(signs[run][sign], label=f"run {run}")
            ax.set_title(sign, y=1)  # a fixed place and few ticks are quicker to draw
            ax.locator_params(nbins=3)
        panels[0, 1].legend(loc="center left")
        panels[0, 1].set_ylim(-0.03, 0.75)
        panels[0, 2].set_yscale("symlog", linthresh=0.001)
        panels[0, 2].set(ylim=(-0.0003, 100), yticks=[0, 0.01, 1, 100])
        panels[0, 2].minorticks_off()
        panels[1, 1].set(xlabel="update", ylim=(-1, 1.1))
        plt.subplots_adjust(0.06, 0.11, 0.98, 0.93, wspace=0.3, hspace=0.3)

    explore(draw_signs, run=["A", "B", "C"])

# %% [markdown]
# **Diagnose.** In which run are the actor's steps far too large? In which are they far too small? In which is the critic not learning? Answer with the three letters in that order, in one string.
#
# Choose from `"ABC"`, `"ACB"`, `"BAC"`, `"BCA"`, `"CAB"` and `"CBA"`.

# %%
# answer: sick_runs
sick_runs = "BCA"

# %%
check(sick_runs, "sick_runs")

# %% [markdown]
# **What you saw.** In the healthy run the entropy falls slowly, the KL stays near 0.01, and the clip fraction is mostly between 0.05 and 0.3. The explained variance climbs, and the value scale settles near 1.
# These numbers suit PPO on this task, so on a new one, keep a good run to compare with. Even a healthy run has odd moments: once the pole never falls, all returns are nearly equal, and there is little variance left to explain.
# And a sick run can look calm. One of these ends with a KL of 0 and an almost perfect critic, because its policy is sure of itself and always fails in the same way. So read the signs together, and from the start.
#
# | If you see | Look first at |
# |---|---|
# | A large KL, and entropy that drops to 0 early | The size of the actor's steps: its learning rate, the clip, the scale of the advantages |
# | KL and clip fraction near 0 from the start | Whether any gradient reaches the actor, and its learning rate |
# | Explained variance near 0 throughout | The critic's inputs, loss and learning rate |
# | A value scale far from 1 | The critic's learning rate, the scale of the rewards, the discount, the ends of episodes |
# | Healthy signs, and a poor result | What surrounds the learner: the environment, the data and the evaluation |
#
# ## 14.4 Six programs to mend
#
# Each answer cell below holds a program that runs with no error, and has **one** bug. Its docstring is true to what its author meant. Several of its lines may look odd and be right. For each program:
#
# 1. Run its cell, and then the cell of symptoms. That cell has no bug.
# 2. Write down a guess. Add a cell of your own, and test the guess there *before* you edit.
# 3. Mend the program, and run both cells again. The symptoms should be gone.
# 4. Run the check. It judges only behaviour, so you may rewrite as much as you like. It will not tell you where the bug is.
# 5. Once it passes, run the cell below the hints, to read what the bug was and how to guard against its kind.
#
# To compare before and after, make a copy of the cell of symptoms first. Allow about 15 minutes for each program.
#
# ### Program 1: a critic's loss
#
# A few huge returns can swamp a squared error. So this critic uses a loss that is like the squared error near 0 and like the absolute error far from it. A small **weight decay**, a penalty on large parameters, keeps the network smooth.


# %% points=2
# answer: robust_critic_loss
def robust_critic_loss(
    critic: nn.MLP, states: np.ndarray, returns: np.ndarray, width: float, decay: float
) -> tuple[float, np.ndarray]:
    """Return the loss, and its gradient for the critic's parameters.

    states is (B, n_inputs), returns is (B,), and the critic has one output. A state whose value
    is off by e costs sqrt(width² + e²) - width. The loss is the mean cost, plus decay / 2 times
    the sum of the squares of the parameters.
    """
    values, trace = critic.forward(states)
    ### BEGIN SOLUTION
    errors = values - returns[:, None]
    ### STARTS AS
    # errors = values - returns
    ### END SOLUTION
    softened = np.hypot(width, errors)
    penalty = decay / 2 * np.sum(critic.parameters**2)
    loss = np.mean(softened - width) + penalty

    slopes = np.mean(errors / softened, axis=-1, keepdims=True)
    gradient = critic.backward(trace, slopes / len(states))
    return float(loss), gradient + decay * critic.parameters


# %% [markdown]
# **Symptoms.** We fit 64 states whose returns are a smooth function of the state, with a little noise. A network of this size should fit them closely.

# %%
rng = np.random.default_rng(0)
seen_states = rng.uniform(-1, 1, (64, 2))
seen_returns = 3 + 2 * seen_states[:, 0] - seen_states[:, 1] ** 2 + rng.normal(0, 0.1, 64)
fitted_critic = nn.MLP([2, 16, 1], rng, "tanh")
optimizer, critic_losses = nn.Adam(fitted_critic, 0.03), []
for _ in range(300):
    batch_loss, batch_gradient = robust_critic_loss(
        fitted_critic, seen_states, seen_returns, 1.0, 1e-4
    )
    optimizer.step(batch_gradient)
    critic_losses.append(batch_loss)
fitted_values = fitted_critic(seen_states).ravel()

_, (left, right) = plt.subplots(1, 2, figsize=(9, 3.4), layout="constrained")
plots.curves({"loss": critic_losses}, xlabel="update", ylabel="loss", ax=left).set_ylim(0)
right.axline((3, 3), slope=1, color="grey", linestyle=":", label="a perfect critic")
right.scatter(seen_returns, fitted_values, s=12, label="one state")
right.set(xlabel="return", ylabel="the critic's value", ylim=(0, 5.5))
_ = right.legend(frameon=True)

# %% [markdown]
# The obvious suspect is the gradient, so here is your gradient check, on a fresh network.

# %%
if ready(numerical_gradient):
    critic_gradient_error = network_gradient_error(
        nn.MLP([2, 4, 1], 0, "tanh"),
        lambda critic: robust_critic_loss(critic, seen_states, seen_returns, 1.0, 0.1),
    )
    print(f"Relative error of the gradient: {critic_gradient_error:.1e}")

# %%
check(robust_critic_loss)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# The gradient check passes. What does that prove, and what does it leave open? What explained variance and value scale does the plot show?
# </details>
# <details><summary>Hint 2</summary>
#
# Shrink it. If you pass the critic's own values as the returns, with no decay, the loss must be 0. Try that with one state, and then with two.
# </details>
# <details><summary>Hint 3</summary>
#
# Write down the shape that each array should have. Then print the shapes that they do have.
# </details>

# %%
if ready(robust_critic_loss):
    what_it_was("robust_critic_loss")

# %% [markdown]
# ### Program 2: a wrapper
#
# An agent need not decide at every step. This wrapper holds each action for several steps, scales the rewards, and keeps episodes short. A `gymnasium.Wrapper` keeps the environment that it wraps as `self.env`.


# %% points=2
# answer: HoldActions
class HoldActions(gymnasium.Wrapper):
    """Make one step out of n_held steps of env, or fewer if the episode is over sooner.

    Its reward is their undiscounted sum, times scale. No episode runs for more than max_steps
    steps of env. In every other way, the task is the same as before.
    """

    def __init__(self, env: gymnasium.Env, n_held: int, scale: float, max_steps: int) -> None:
        super().__init__(env)
        self.n_held, self.scale, self.max_steps = n_held, scale, max_steps
        self.clock = 0

    def reset(self, *, seed: int | None = None, options: dict | None = None) -> tuple[Any, dict]:
        self.clock = 0
        return self.env.reset(seed=seed, options=options)

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict]:
        earned = 0.0
        for _ in range(self.n_held):
            state, reward, terminated, truncated, info = self.env.step(action)
            earned += reward
            self.clock += 1
            truncated = truncated or self.clock >= self.max_steps
            done = terminated or truncated
            if done:
                break
        ### BEGIN SOLUTION
        return state, self.scale * earned, terminated, truncated, info
        ### STARTS AS
        # return state, self.scale * earned, done, truncated, info
        ### END SOLUTION


# %% [markdown]
# **Symptoms.** A guard walks a round of 24 posts, and is paid at each. We hold each action for two steps and halve the rewards, so the wrapped task should be just like a round of 12 posts that pay
# the mean of each pair. We build that round too, and learn the values of both. The second curve has a hundred times as much data.

# %%
pay = 1 + np.sin(np.arange(24.0))[:, None]
short_round = Probe(pay.reshape(12, 2).mean(axis=1, keepdims=True), endless=True)
long_round = HoldActions(Probe(pay, endless=True), n_held=2, scale=0.5, max_steps=100)
round_values = {
    "wrapped, 24 steps of data": fit_values(long_round, 0.8, n_steps=24)[::2],
    "wrapped, 2,400 steps of data": fit_values(long_round, 0.8, n_steps=2400)[::2],
    "the round of 12 posts": fit_values(short_round, 0.8),
}
ax = plots.curves(round_values, xlabel="pair of posts", ylabel="learnt value")
for line, marker in zip(ax.lines, "ox+"):
    line.set(marker=marker, markersize=9, fillstyle="none", linewidth=1)
ax.set_ylim(0, 6.5)
ax.legend()

# %%
check(HoldActions)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# More data changes nothing, so this is no matter of noise. Would a wrong scale, or a missing reward, give an error of this shape?
# </details>
# <details><summary>Hint 2</summary>
#
# Make the wrapper do nothing, with `n_held=1` and `scale=1`, and put the four probes of section 14.1 through it. Which fails, and what does only that one test?
# </details>
# <details><summary>Hint 3</summary>
#
# Step the failing probe by hand, bare and wrapped, and compare all that `step` returns.
# </details>

# %%
if ready(HoldActions):
    what_it_was("HoldActions")

# %% [markdown]
# ### Program 3: gathering data
#
# A **vector environment** runs several copies of a task side by side. Its `step` takes an array with an action for each copy, and returns arrays with a row for each. When a copy's episode is over, it starts
# another without being asked. This program uses Gymnasium's `SyncVectorEnv` to gather data, from which to learn a model of the dynamics.


# %% points=3
# answer: gather_steps
def gather_steps(
    make_env: Callable[[], gymnasium.Env], n_copies: int, n_rounds: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Play one whole episode after another, at random, in each of n_copies of a task.

    Stop after about n_rounds steps in each. Return (states, actions, next_states), with one row
    for each step that was played, in any order. Actions are discrete, and states are vectors.
    """
    envs = SyncVectorEnv([make_env] * n_copies)
    n_actions = envs.single_action_space.n
    states, _ = envs.reset(seed=int(rng.integers(2**31)))
    actions = rng.integers(n_actions, size=n_copies)
    ### BEGIN SOLUTION
    rows, restarting = [], np.zeros(n_copies, bool)
    ### STARTS AS
    # rows = []
    ### END SOLUTION
    for _ in range(n_rounds):
        # Keeping an action for a while reaches more states than a new one at every step.
        keeps = rng.random(n_copies) < 0.5
        actions = np.where(keeps, actions, rng.integers(n_actions, size=n_copies))
        ### BEGIN SOLUTION
        next_states, _, terminated, truncated, _ = envs.step(actions)
        rows += zip(states[~restarting], actions[~restarting], next_states[~restarting])
        restarting = terminated | truncated
        ### STARTS AS
        # next_states, *_ = envs.step(actions)
        # rows += zip(states, actions, next_states)
        ### END SOLUTION
        states = next_states
    envs.close()
    return tuple(np.array(column) for column in zip(*rows))


# %% [markdown]
# **Symptoms.** While CartPole's pole is near upright, its next state is almost exactly a linear function of the state and the action. So a linear model should predict every step with an error below about 0.02. We fit one by least squares. The dotted line marks 0.02.

# %%
starts, pushes, ends = gather_steps(
    partial(gymnasium.make, "CartPole-v1"), 4, 250, np.random.default_rng(0)
)
model_inputs = np.column_stack([starts, pushes, np.ones(len(pushes))])
linear_model = np.linalg.lstsq(model_inputs, ends, rcond=None)[0]
model_errors = np.linalg.norm(model_inputs @ linear_model - ends, axis=1)

_, ax = plt.subplots(figsize=(7.5, 3.4))
ax.scatter(range(len(model_errors)), model_errors, s=6)
ax.axhline(0.02, color="black", linestyle=":")
ax.set(xlabel="row of the data", ylabel="error of the prediction", yscale="log", ylim=(1e-5, 10))
ax.set_title(f"The median error is {np.median(model_errors):.2g}")

# %%
check(gather_steps)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# A few wrong rows can spoil a least-squares fit for all the others. Print the rows with the largest errors. What do their states have in common? And their next states?
# </details>
# <details><summary>Hint 2</summary>
#
# Shrink it: make `SyncVectorEnv([lambda: Probe([[1], [2], [3]])])`, step it eight times, and print all that it returns. Compare that with what the probe's rules allow.
# </details>
# <details><summary>Hint 3</summary>
#
# Read about `autoreset_mode` in `help(SyncVectorEnv)`, and look at `gymnasium.vector.AutoresetMode`. There is more than one good mend. Take care to lose no real step.
# </details>

# %%
if ready(gather_steps):
    what_it_was("gather_steps")

# %% [markdown]
# ### Program 4: training, then testing
#
# The next task is `Heater`: switch a heater on and off to hold a room at 21 °C for 30 steps. Each step costs the distance from 21, and the agent observes the temperature. A good policy scores about −40, and leaving the heater on scores about −215.
#
# Its learner is **hill climbing**, which has no bug. It plays an episode with its best policy so far and one with a random variation of it, and keeps whichever earned more.


# %% tags=["given"]
def linear_policy(weights: np.ndarray) -> Callable[[np.ndarray], int]:
    """Score each action by its row of weights, whose first entry is a bias, and take the best."""
    return lambda observation: int(np.argmax(weights[:, 1:] @ observation + weights[:, 0]))


def hill_climb(
    env: gymnasium.Env, budget: int, rng: np.random.Generator
) -> Callable[[np.ndarray], int]:
    """Return a policy after `budget` episodes, for vector observations and discrete actions."""
    best = np.zeros((env.action_space.n, 1 + env.observation_space.shape[0]))
    for _ in range(budget // 2):
        variation = rng.normal(best, 1.0)
        old, new = (episode_totals(env, linear_policy(w), 1)[0] for w in (best, variation))
        if new > old:
            best = variation
    return linear_policy(best)


# %% [markdown]
# Most learners do better when their inputs are near 0 and of size about 1. Gymnasium's `NormalizeObservation` sees to that: it subtracts a running mean from each observation, and divides by a running standard deviation.
# `episode_totals(env, policy, n)` plays `n` episodes, and returns the total reward of each.


# %% points=3
# answer: train_and_test
def train_and_test(
    make_env: Callable[[], gymnasium.Env],
    learner: Callable,
    budget: int,
    n_tests: int,
    rng: np.random.Generator,
) -> np.ndarray:
    """Train an agent on standardised observations, and return its totals in n_tests new episodes.

    learner(env, budget, rng) returns a policy. The totals are in the task's own units of reward.
    They measure the agent as it was when training ended: nothing learns during the test.
    """
    training_seed, test_seed = rng.integers(2**31, size=2).tolist()

    standardised = NormalizeObservation(make_env())
    training_env = TransformReward(standardised, lambda reward: reward / 10)
    training_env.reset(seed=training_seed)
    policy = learner(training_env, budget, rng)
    training_env.close()

    test_env = NormalizeObservation(make_env())
    ### BEGIN SOLUTION
    test_env.obs_rms = standardised.obs_rms
    test_env.update_running_mean = False
    ### STARTS AS
    ### END SOLUTION
    test_env.reset(seed=test_seed)
    totals = episode_totals(test_env, policy, n_tests)
    test_env.close()
    return totals


# %% [markdown]
# **Symptoms.** We train five agents. At the end of its training, each finished policy plays three more episodes, which we record in the task's own units. Then comes the program's test. (Gymnasium's `RecordEpisodeStatistics` only keeps a list of the episodes' totals.)

# %%
heater_scores = {"at the end of training": []}


def watched_learner(env: gymnasium.Env, budget: int, rng: np.random.Generator) -> Callable:
    policy = hill_climb(env, budget, rng)
    episode_totals(env, policy, 3)
    recent = list(env.get_wrapper_attr("return_queue"))[-3:]
    heater_scores["at the end of training"].append(np.mean(recent))
    return policy


def tested_score(rng: np.random.Generator) -> float:
    totals = train_and_test(lambda: RecordEpisodeStatistics(Heater()), watched_learner, 160, 5, rng)
    return np.mean(totals)


heater_scores |= over_seeds({"in the test": tested_score}, n_seeds=5)
plots.bars(heater_scores, ylabel="total reward of an episode", title="Each dot is one agent")

# %%
check(train_and_test)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# The policy is the same in both bars, and so is the task. List all that differs between the two settings. Which of those differences could change what the policy *does*?
# </details>
# <details><summary>Hint 2</summary>
#
# Write a learner whose policy prints its input. Every episode starts at about 12 °C. What is the policy's first input in a late episode of training, and in the test?
# </details>
# <details><summary>Hint 3</summary>
#
# `vars(wrapper)` shows what a wrapper remembers, and `help(NormalizeObservation)` says how to stop that from changing.
# </details>

# %%
if ready(train_and_test):
    what_it_was("train_and_test")

# %% [markdown]
# ### Program 5: a search without gradients
#
# An archer reads eight gauges, such as the wind and the distance, and aims at a weighted sum of the readings. An episode is one shot, in new conditions, and costs the square of the miss. The best weights score 0.


# %% tags=["given"]
BEST_AIM = np.array([1.0, -0.5, 0.8, 0.3, -1.0, 0.6, -0.2, 0.9])


def shoot(weights: np.ndarray, seed: int) -> float:
    """Play one episode, whose conditions come from the seed, and return its total reward."""
    gauges = np.random.default_rng(seed).normal(size=len(BEST_AIM))
    return -(float(gauges @ (weights - BEST_AIM)) ** 2)


# %% [markdown]
# An **evolution strategy** is a central difference along random directions. In each round it draws a few directions $d$, whose entries are independent standard normals, and plays a pair of episodes for each, with the weights $w + \sigma d$ and $w - \sigma d$. If they earn $G_+$ and $G_-$, then
#
# $$\frac{G_+ - G_-}{2\sigma}\, d$$
#
# estimates the gradient of the expected total reward. The weights move by the step size times the mean of these estimates.


# %% points=2
# answer: evolve_weights
def evolve_weights(
    play: Callable[[np.ndarray, int], float],
    start: np.ndarray,
    n_rounds: int,
    n_pairs: int,
    sigma: float,
    step_size: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Climb the task's expected total reward from the weights `start`, and return the last weights.

    play(weights, seed) returns the total reward of one episode. Each round plays n_pairs pairs.
    The two episodes of a pair meet the same conditions, so that only the weights differ.
    """
    weights = np.array(start, float)
    first_seed = int(rng.integers(2**30))
    for _ in range(n_rounds):
        directions = rng.normal(size=(n_pairs, len(weights)))
        ### BEGIN SOLUTION
        first_seed += n_pairs
        ### STARTS AS
        ### END SOLUTION
        gains = np.zeros(n_pairs)
        for pair, direction in enumerate(directions):
            seed = first_seed + pair
            ahead = play(weights + sigma * direction, seed)
            behind = play(weights - sigma * direction, seed)
            gains[pair] = ahead - behind
        weights += step_size * (gains @ directions) / (2 * sigma * n_pairs)
    return weights


# %% [markdown]
# **Symptoms.** We log each shot of training. For comparison, we also work out what the same weights would earn on average, which for this task has a formula.

# %%
archery = {"shots in training": [], "expected reward of the same weights": []}


def logged_shot(weights: np.ndarray, seed: int) -> float:
    archery["shots in training"].append(shoot(weights, seed))
    archery["expected reward of the same weights"].append(-np.sum((weights - BEST_AIM) ** 2))
    return archery["shots in training"][-1]


evolve_weights(logged_shot, np.zeros(8), 300, 3, 0.05, 0.01, np.random.default_rng(0))
plots.curves(archery, xlabel="episode", ylabel="total reward", smooth=60)

# %%
check(evolve_weights)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# The search reaches almost 0 on its own shots, so it does climb. Would a wrong step size, or a wrong sign, open a gap between the two curves?
# </details>
# <details><summary>Hint 2</summary>
#
# In supervised learning, such a gap means too little data. How much data does this search have? Try ten times as many rounds, and then `n_pairs=20`.
# </details>
# <details><summary>Hint 3</summary>
#
# Pass in a `play` that prints its arguments, and run three rounds. Some of what repeats is meant to.
# </details>

# %%
if ready(evolve_weights):
    what_it_was("evolve_weights")

# %% [markdown]
# ### Program 6: choosing an agent
#
# You have trained many agents, and must hand one over, with a figure for how good it is. Episodes are costly, so this program spends most of them on the agents that look promising.


# %% points=2
# answer: choose_agent
def choose_agent(play: Callable[[int], float], n_agents: int, n_episodes: int) -> tuple[int, float]:
    """Return the number of the agent that seems best, and what it can be expected to earn.

    play(agent) returns that agent's total reward in a new episode. There are four agents or more.
    The figure is a mean of n_episodes episodes or more.
    """

    def mean_total(agent: int, count: int) -> float:
        return sum(play(agent) for _ in range(count)) / count

    # A quick look is enough to rule most of them out.
    first_look = [mean_total(agent, max(1, n_episodes // 2)) for agent in range(n_agents)]
    finalists = np.argsort(first_look)[-4:]

    # The finalists start level: what they earned so far is thrown away.
    finals = [mean_total(agent, n_episodes) for agent in finalists]
    place = np.argmax(finals)
    winner = int(finalists[place])
    ### BEGIN SOLUTION
    return winner, mean_total(winner, n_episodes)
    ### STARTS AS
    # return winner, finals[place]
    ### END SOLUTION


# %% [markdown]
# **Symptoms.** Two hundred teams each have ten agents, whose expected totals are near 100. A single episode differs from that by about 30. Each team runs the program, and we compare its figure with what its agent goes on to earn in the long run.

# %%
rng = np.random.default_rng(0)
promised, delivered = np.zeros((2, 200))
for team in range(200):
    abilities = rng.normal(100, 5, size=10)
    chosen, promised[team] = choose_agent(
        lambda agent, means=abilities: rng.normal(means[agent], 30), 10, 6
    )
    delivered[team] = abilities[chosen]

_, ax = plt.subplots(figsize=(7.5, 3.4))
ax.hist(promised - delivered, bins=np.arange(-45, 50, 5))
ax.axvline(0, color="black", linestyle=":")
ax.set(xlabel="the program's figure, minus the agent's long-run mean", ylabel="teams")
ax.set_title(f"Mean, with its 95% interval: {mean_interval(promised - delivered)}")

# %%
check(choose_agent)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# A mean of six episodes is bound to be noisy. Would noise alone put the histogram where it is?
# </details>
# <details><summary>Hint 2</summary>
#
# Make a probe: agents that are all alike, with `play = lambda agent: rng.normal()`. What should the figure be on average, and what is it? Then try a `play` with no noise, to clear the indexing.
# </details>

# %%
if ready(choose_agent):
    what_it_was("choose_agent")

# %% [markdown]
# ## 14.5 Did it help? An experiment of your own
#
# Programs 5 and 6 were faults of method as much as of code. The same care is needed whenever you claim that one agent beats another.
#
# - **Decide first** on the question, the measure, the budget and the number of seeds. If you add seeds until you like the result, you are choosing by luck again.
# - **One training run is one observation.** A hundred test episodes of one agent say nothing about how the next run will turn out.
# - **Change one thing**, and tune both sides equally hard. Then report on seeds that you did not tune on.
# - **Give an interval for the difference.** A **95% confidence interval** is made by a rule that covers the true mean in 95% of experiments. If it includes 0, you cannot tell which is better, and that is not the same as showing them equal.
#
# `compare(make_env, learners, budgets, n_seeds, n_tests, first_seed=0)` trains each `learner(env, budget, rng)` afresh for each seed and budget, and tests the policy that it returns on new episodes.
#
# **Predict.** A good first experiment is a probe of the experiment itself. Below, the two learners are both plain `hill_climb` on `Heater`, with different random draws. How far apart can two single runs be?


# %%
def same_again(env: gymnasium.Env, budget: int, rng: np.random.Generator) -> Callable:
    return hill_climb(env, budget, rng.spawn(1)[0])


twin_learners = {"hill climbing": hill_climb, "the same again": same_again}
twins = compare(Heater, twin_learners, budgets=[100], n_seeds=10, n_tests=5)
plots.bars(
    {name: scores[:, 0] for name, scores in twins.items()},
    ylabel="total reward in the test",
    title="Each dot is one seed",
)
print(results_table(twins, baseline="hill climbing"))

# %% [markdown]
# **What you saw.** A few runs find a good policy, and most get stuck. Two runs of one algorithm can differ by more than 100, so one run of each could have "shown" a large gain. The interval for the gain includes 0, as it should. It also shows how large a gain these ten seeds could miss.
#
# **Your experiment (30 minutes).** Ask a question of your own, and answer it in the next cell. For example: does hill climbing on `Heater` need standardised observations? Should its variations shrink as it goes on? Does it help to play several episodes with each variation, when they all count against the budget?

# %%
# Your experiment goes here.

# %% [markdown]
# **In writing (4 points).** Report your experiment. Double-click the next cell to write in it.
#
# <!-- rubric
# 1: a question and a prediction, with the measure, the budget and the seeds fixed in advance
# 1: a fair comparison, with one change, equal budgets and a word on tuning
# 1: the difference with its interval, over ten or more training seeds that were not used for tuning
# 1: a conclusion that claims no more than the interval shows. "I cannot tell" can earn full marks
# -->

# %% [markdown] points=4
# <!-- answer: own_experiment -->
# ### BEGIN SOLUTION
# One good answer follows.
#
# Question: does hill climbing on `Heater` gain from a fixed rescaling of its observation, to (temperature − 20) / 5? I predicted that it would, since few random lines through raw temperatures cross 0 near 21.
#
# I fixed the plan first: 100 episodes of training, the mean of 5 test episodes, and the 20 seeds from 100 to 119. The rescaling is the only change, and is the same in training and in the test. Neither side was tuned. `hill_climb` has no setting to tune.
#
# The gain from rescaling was 133, with a 95% interval from 104 to 163.
#
# The interval is well above 0, so rescaling helps this learner on this task at this budget. That says nothing of larger budgets, at which the raw learner may catch up.
# ### END SOLUTION

# %% [markdown]
# ## Check your understanding
#
# **1.** A gradient check passes. What have you learnt?
#
# - **a.** The loss is the one that you meant to write.
# - **b.** At that point, the gradient belongs to the loss as you wrote it.
# - **c.** Training will reach a low loss.
# - **d.** The arrays in the loss have the right shapes.

# %%
# answer: gradient_check_shows
gradient_check_shows = "b"

# %%
check(gradient_check_shows, "gradient_check_shows")

# %% [markdown]
# **2.** Every reward lies between 0 and 1, $\gamma = 0.99$, and the advantages are standardised. Is each of these a sign of trouble? Give a list of four, each `"yes"` or `"no"`.
#
# 1. The critic's values are near 400.
# 2. The actor's loss does not fall from one rollout to the next, while the score rises.
# 3. Before the first gradient step on a new rollout, some ratios are far from 1.
# 4. The entropy falls slowly, while the score rises.

# %%
# answer: signs_of_trouble
signs_of_trouble = ["yes", "no", "yes", "no"]

# %%
check(signs_of_trouble, "signs_of_trouble")

# %% [markdown]
# **3.** Over ten seeds, your change gains 12 on average, with a 95% interval from −5 to 29. What should you report?
#
# - **a.** The change helps.
# - **b.** The change makes no difference.
# - **c.** These runs cannot tell. It may hurt a little, or help a good deal.
# - **d.** The gain on the best five seeds.

# %%
# answer: interval_includes_zero
interval_includes_zero = "c"

# %%
check(interval_includes_zero, "interval_includes_zero")

# %% [markdown]
# ## Challenge
#
# Here is a task with no recipe. It carries no points, and you may try it as often as you like.
#
# You have inherited an incubator, and nobody who built it is left to ask. Its manual says:
#
# > An episode lasts 50 steps. Action 1 runs the heater for a step, and action 0 does not. An observation is the thermometer's reading, the target temperature in °C, and the number of steps so far. Each step costs the distance between the true temperature and the target.
#
# All of that is true, but the equipment has **more than one fault**. `challenge.make_env()` gives you an incubator with no budget. Look at what it really does, and find the faults by experiment.
#
# The score is the mean total reward of your policy in 20 new episodes. There are three levels, at scores of −450, −125 and −60. Hill
# climbing usually reaches the first, and tuning it will not get you far.
#
# **What to write.** `my_learner(env, budget, rng)` may call `env.step` at most `budget` times, which is 10,000. It returns a policy. `hill_climb` counts episodes, not steps, so a first try has this body:
#
# ```python
# return hill_climb(env, budget // 50, rng)
# ```
#
# `challenge.attempt` trains your learner afresh on each of 5 seeds. The test uses a new incubator with none of your wrappers, so the policy itself must repeat whatever they do to an observation.
# It may keep a memory from one call to the next. A step count of 0 tells it that a new episode has begun.
#
# **What is fair.** Use all that your experiments show, and write as much of the policy by hand as you like. Do not read the simulator's code or variables.

# %%
from rlcourse.challenges.incubator import challenge


def my_learner(env: gymnasium.Env, budget: int, rng: np.random.Generator) -> Callable:
    """Use at most `budget` steps of env, and return a function from an observation to an action."""
    raise NotImplementedError


# %%
challenge.attempt(my_learner)

# %% [markdown]
# ## Summary
#
# - A score tells you that something is wrong, and seldom what. Say what you expected, shrink the problem, and test a guess before you edit.
# - **Probe environments** have known answers, and each tests one thing. Those that pass narrow the search as much as those that fail.
# - A **gradient check** shows that a gradient belongs to its loss. Only a batch with a known answer shows that the loss is right.
# - **Entropy**, **KL** and the **clip fraction** watch the actor. **Explained variance** and the **value scale** watch the critic.
# - Many bugs lie outside the learning rule, in the code that feeds it and the code that measures it.
# - A claim needs several training seeds, an interval, and runs that played no part in your choices.
#
# Steps that were too large made one of our runs sick. The next lesson works out how far a policy may safely move.
#
# ## Further reading
#
# - Gymnasium's `SyncVectorEnv.step`, in `gymnasium/vector/sync_vector_env.py`, is one page long, and settles what each mode does at the end of an episode.
# - CleanRL's `ppo.py` logs the entropy, an estimate of the KL, the clip fraction and the explained variance. Find where each is computed.
# - Spinning Up's Exercise 2.2 traces a silent bug in another algorithm, from its learning curve to its cause.
