# %% [markdown]
# # 1. Markov decision processes: saying what the problem is
#
# You are building a tutoring app. At each turn it can give the pupil another lesson, which takes time, or
# set the final test, which they may fail. Test too early and they are discouraged. Teach too long and they are bored.
#
# No one can hand you a list of right answers to learn from, because what is right now depends on what it leads
# to later. Problems like this one have a common language, the **Markov decision process** (MDP). By the end of
# this lesson you will be able to
#
# - turn a story into states, actions, dynamics and rewards;
# - say what an agent is trying to maximise, and how its patience changes the best plan;
# - run a policy in an environment, and predict where it will go without running it;
# - tell when a state leaves out something that matters, and mend it.
#
# *About two hours. Run each cell with Shift+Enter. After each exercise, a check tells you how you did.*

# %% tags=["given"]
import gymnasium
import numpy as np

from rlcourse import MDP, Transition, check, plots, ready, truth
from rlcourse.envs import stories
from rlcourse.widgets import explore

# %% [markdown]
# ## 1.1 The five parts of an MDP
#
# An **agent** and its **environment** take turns. The agent sees a **state** $s$ and picks an **action** $a$. The
# environment answers with a **reward** $r$ and the next state $s'$. Then it all happens again.
#
# Start with a delivery robot. Its state is its battery. Each arrow is one thing that can happen, and reads *chance: reward*.

# %%
robot = stories.delivery_robot(gamma=0.9)
plots.graph(robot)

# %% [markdown]
# A delivery earns 4, but may drain the battery. On a low battery, one delivery in four strands the robot, which costs
# 8 and ends its day. That makes *flat* a **terminal state**, drawn with a double ring. One run from the start to the end is an **episode**.
#
# An MDP is the tuple $(\mathcal S, \mathcal A, P, R, \gamma)$, with a start state $s_0$:
#
# | Part | Meaning | In code |
# |---|---|---|
# | $\mathcal S$ | the $S$ states | `0` to `mdp.n_states - 1` |
# | $\mathcal A$ | the $A$ actions | `0` to `mdp.n_actions - 1` |
# | $P(s' \mid s, a)$ | the **dynamics**: the chance of each next state (some books write $T$) | `mdp.P[s, a, s2]` |
# | $R(s, a, s')$ | the reward for that step | `mdp.R[s, a, s2]` |
# | $\gamma$ | the **discount**, from 0 to 1: see section 1.2 | `mdp.gamma` |
# | $s_0$ | where an episode begins, which may be random | `mdp.start[s]`, the chance of starting in `s` |
#
# The whole course uses this notation. To look a symbol up later, use the table at the end of the start page, `START_HERE`.
# In code we write `s2` for $s'$. Together, $P$ and $R$ are called the **model**. Here is the part for delivering (action 0) on a low battery (state 1):

# %%
print("chance of full, low, flat:", robot.P[1, 0])
print("reward in each case:      ", robot.R[1, 0])

# %% [markdown]
# Rewards come in three forms. They can depend on the state alone, $R(s)$; on the action too, $R(s, a)$; or also on how things
# turn out, $R(s, a, s')$. `MDP` accepts all three and stores the last, which is the most general.
#
# **Predict.** On average, what does one delivery on a low battery earn?
#
# An agent that cares about averages needs only the **expected reward**,
#
# $$r(s, a) = \sum_{s'} P(s' \mid s, a)\, R(s, a, s').$$
#
# **Exercise (5 minutes).** Compute it for every state and action. Replace the two lines under the docstring with your code, run the
# cell, then run the check below it. Loops are fine, and so is NumPy.


# %% points=1
# answer: expected_rewards
def expected_rewards(mdp: MDP) -> np.ndarray:
    """Return r(s, a), shape (S, A)."""
    ### BEGIN SOLUTION
    return (mdp.P * mdp.R).sum(axis=2)
    ### END SOLUTION


# %%
check(expected_rewards)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# For one state and one action, you need a weighted average of `mdp.R[s, a]`. What are the weights?
# </details>
# <details><summary>Hint 2</summary>
#
# `P` and `R` have the same shape, so you can multiply them entry by entry. Then add up along the axis of the next state.
# </details>

# %%
if ready(expected_rewards):
    on_low = expected_rewards(robot)[1]
    plots.bars(dict(zip(robot.action_names, on_low)), ylabel="expected reward, battery low")

# %% [markdown]
# **What you saw.** Delivering earns $0.75 \cdot 4 - 0.25 \cdot 8 = 1$, and recharging loses 1. So should the robot deliver?
# Only if it cares little about tomorrow: a stranded robot never earns again.
#
# ## 1.2 What is the agent after?
#
# It is after the whole stream of rewards $r_0, r_1, r_2, \dots$, added up as the **return**:
#
# $$G = r_0 + \gamma\, r_1 + \gamma^2 r_2 + \dots = \sum_t \gamma^t r_t.$$
#
# A reward that is $t$ steps away counts $\gamma^t$ times as much as one now. With $\gamma = 0$ only the first counts. With $\gamma = 1$
# all count alike, which is safe if episodes end. If the rewards are bounded, any $\gamma < 1$ keeps even an endless sum finite. You can also read $\gamma$ as
# the chance that the world goes on for one more step.
#
# **Predict.** Which is worth more: 3 now, or 10 after four steps of nothing? At what $\gamma$ would you switch?
#
# **Exercise (5 minutes).** Compute a return.


# %% points=1
# answer: discounted_return
def discounted_return(rewards: list[float], gamma: float) -> float:
    """Return G for these rewards, in the order received. No rewards give 0."""
    ### BEGIN SOLUTION
    total = 0.0
    for k, reward in enumerate(rewards):
        total += gamma**k * reward
    return total
    ### END SOLUTION


# %%
check(discounted_return)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Work out `[1, 2, 8]` with $\gamma = 0.5$ by hand. You should get 4.
# </details>
# <details><summary>Hint 2</summary>
#
# Keep a running total. `enumerate` gives you each reward together with its position, starting from 0.
# </details>

# %%
if ready(discounted_return):
    gammas = np.linspace(0, 1, 101)
    offers = {"3 now": [3], "10 after four steps": [0, 0, 0, 0, 10]}
    worth = {name: [discounted_return(offer, g) for g in gammas] for name, offer in offers.items()}
    plots.curves(worth, x=gammas, xlabel="discount γ", ylabel="return")

# %% [markdown]
# **What you saw.** The lines cross at $\gamma = 0.74$. The discount is not a detail of the algorithm. It is part of the problem, and it decides which answer is right.
#
# Now one by hand. A reward of 1 arrives at every step for ever, starting now, and $\gamma = 0.9$. What is the return? Put your number in place of the dots.

# %%
# answer: worth_of_a_trickle
worth_of_a_trickle = 10

# %%
check(worth_of_a_trickle, "worth_of_a_trickle")

# %% [markdown]
# ## 1.3 From a story to an MDP
#
# Back to the tutor. To state any problem as an MDP, ask four questions. What can the agent *do*? What must it *know* to predict what
# happens next? How does that knowledge *change*? And what do we really *want*? Here are the answers for our pupil.
#
# - The pupil is **lost** (state 0), **shaky** (1), **fluent** (2) or **done** (3). Everyone starts lost, and done is terminal.
# - **Teaching** (action 0) costs 1, a reward of −1. With chance `learn` it moves a lost or shaky pupil up one level; otherwise nothing changes. A fluent pupil stays fluent.
# - **Testing** (action 1) has two outcomes. A pass pays +10, and the pupil is done. A fail pays −2 and leaves the pupil where they were.
# - A lost pupil always fails, a shaky one passes with chance `luck`, and a fluent one always passes.
#
# You build an MDP from two arrays. For example, here is a coin game with one action. Heads pays 1 and you play on; tails pays nothing and ends it.

# %%
coin_P = np.zeros((2, 1, 2))  # state, action, next state
coin_R = np.zeros((2, 1, 2))
coin_P[0, 0] = [0.5, 0.5]
coin_R[0, 0, 0] = 1
# A terminal state's rows are filled in for you.
coin_game = MDP(coin_P, coin_R, gamma=1.0, terminal=[1], start=0)
plots.graph(coin_game.replace(state_names=["playing", "over"], action_names=["toss"]))

# %% [markdown]
# **Predict.** A shaky pupil passes 30% of the time, and a lesson works half of the time. Would you test them now, or teach first?
#
# **Exercise (20 minutes).** Build the tutoring MDP. If some chances do not sum to 1, `MDP` will tell you where.


# %% points=3
# answer: tutoring_mdp
def tutoring_mdp(learn: float, luck: float, gamma: float) -> MDP:
    """Return the MDP of the story above, with its terminal state and its start."""
    lost, shaky, fluent, done = range(4)
    teach, test = range(2)
    ### BEGIN SOLUTION
    P, R = np.zeros((4, 2, 4)), np.zeros((4, 2, 4))
    for level in (lost, shaky):
        P[level, teach, [level + 1, level]] = learn, 1 - learn
    P[fluent, teach, fluent] = 1
    for level, passes in ((lost, 0), (shaky, luck), (fluent, 1)):
        P[level, test, [done, level]] = passes, 1 - passes
    R[:, teach] = -1
    R[:, test] = -2
    R[:, test, done] = 10
    return MDP(P, R, gamma, terminal=[done], start=lost)
    ### END SOLUTION


# %%
check(tutoring_mdp)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Start with two arrays of zeros, of shape (4, 2, 4). There are six pairs of a state and an action to fill in. Take them one sentence at a time.
# </details>
# <details><summary>Hint 2</summary>
#
# "Otherwise nothing changes" is an outcome too: it leads back to the same state, with the chance that is left over. It still costs 1.
# </details>

# %% [markdown]
# A **policy** $\pi$ is the agent's rule for acting. It may give one action for each state, or a chance $\pi(a \mid s)$ of each action.
# Its **value** $V^\pi(s)$ is the return to expect if you start in $s$ and follow $\pi$. The **action value** $Q^\pi(s, a)$ is the same,
# except that your first action is $a$. The agent's goal is a policy with the highest value.
#
# Only one choice in this story is hard: what to do with a shaky pupil. So there are two sensible policies. In the next lesson you will
# compute values yourself. For now we ask `truth`, the course's own exact solver.

# %%
if ready(tutoring_mdp):
    names = dict(state_names=["lost", "shaky", "fluent", "done"], action_names=["teach", "test"])
    tutor = tutoring_mdp(0.5, 0.3, 0.9).replace(**names)
    rules = {"test when shaky": [0, 1, 1, 0], "teach until fluent": [0, 0, 1, 0]}

# %% tags=["folded"]
# Draw the better rule, with a slider for γ
if ready(tutoring_mdp):

    def shaky_values(gamma: float) -> dict[str, float]:
        world = tutor.replace(gamma=gamma)
        return {name: truth.policy_values(world, rule)[1] for name, rule in rules.items()}

    def draw_best(gamma: float) -> None:
        values = shaky_values(gamma)
        best = max(values, key=lambda name: values[name])
        scores = " or ".join(f"{value:.2f} ({name})" for name, value in values.items())
        plots.graph(tutor, rules[best], title=f"Best: {best}\nA shaky pupil is worth {scores}")

    explore(draw_best, gamma=[0.1, 0.3, 0.5, 0.7, 0.9, 1.0])

# %% [markdown]
# **What you saw.** This is your MDP, with the better policy's arrows in full colour. Drag the slider, and **the discount changes the best plan**. An
# impatient tutor gambles on the test, which might pay at once. Somewhere between $\gamma = 0.5$ and $0.7$, it becomes worth paying for another lesson first.
#
# ## 1.4 Living in an MDP
#
# If you know $P$ and $R$, you can work out what to do before you act. That is **planning**. Usually you do not know them: no one can tell you a real
# pupil's `learn`. Then you must act, watch and improve, which is **learning**. A learner meets the world through an *environment*, which hides the
# model and offers two calls. We use those of **Gymnasium**, the usual Python library of RL environments.

# %%
env = robot.env(max_steps=20)
state, info = env.reset(seed=0)  # begin an episode
print("start in", state)
print("deliver:", env.step(0))  # next state, reward, terminated, truncated, info

# %% [markdown]
# There are two ways for an episode to be over, and they will matter all through the course.
#
# - `terminated`: the task itself has ended. No more reward can come.
# - `truncated`: we stopped watching, here after 20 steps. The task would have gone on.
#
# After either, you must call `reset` before you step again. We store each step as `Transition(state, action, reward, next_state, terminated)`,
# a tuple whose parts can also be read by name, as in `step.reward`.
#
# **Predict.** A reckless robot always delivers. A careful one recharges when it is low. Which has the higher average return? Does it win in *every* episode?
#
# **Exercise (15 minutes).** Write the loop at the heart of all RL. Running a policy and recording its steps is called a **rollout**.
# `rng.choice(n, p=chances)` draws one of `n` options, numbered from 0.


# %% points=3
# answer: rollout
def rollout(env: gymnasium.Env, policy: np.ndarray, rng: np.random.Generator) -> list[Transition]:
    """Reset env, follow the policy until the episode is over, and return its steps in order.

    policy[s, a] is the chance of action a in state s. An episode is over when it is terminated or
    truncated, but a Transition records only `terminated`. Call env.reset() with no seed.
    An episode may last for thousands of steps: set no limit of your own.
    """
    ### BEGIN SOLUTION
    episode = []
    state, _ = env.reset()
    while True:
        action = rng.choice(policy.shape[1], p=policy[state])
        next_state, reward, terminated, truncated, _ = env.step(action)
        episode.append(Transition(state, action, reward, next_state, terminated))
        if terminated or truncated:
            return episode
        state = next_state
    ### END SOLUTION


# %%
check(rollout)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Each pass of the loop does four things: draw an action, take it, store the step, and move on to the next state.
# </details>
# <details><summary>Hint 2</summary>
#
# The chances for the current state are one row of `policy`. The last step is part of the episode, so store it before you leave the loop.
# </details>

# %%
drivers = {  # for each state, the chances of delivering and of recharging
    "reckless": np.array([[1.0, 0.0], [1.0, 0.0], [1.0, 0.0]]),
    "careful": np.array([[1.0, 0.0], [0.0, 1.0], [1.0, 0.0]]),
}
if ready(rollout, discounted_return):
    long_day, dice = robot.env(max_steps=60), np.random.default_rng(0)
    long_day.reset(seed=0)
    returns = {}
    for name, driver in drivers.items():
        days = [rollout(long_day, driver, dice) for _ in range(200)]
        returns[name] = [discounted_return([step.reward for step in day], 0.9) for day in days]
        exact = truth.policy_values(robot, driver)[0]
        print(f"{name}: mean return {np.mean(returns[name]):.1f}, exact value {exact:.1f}")
    plots.bars(returns, ylabel="return (a dot for each episode)")

# %% [markdown]
# **What you saw.** Each dot is one episode, and each bar is the mean of 200. The exact values are 24.5 for the careful robot and 9.8
# for the reckless one, and the means are near them. Yet a lucky
# reckless day beats an ordinary careful one. One episode tells you little about a policy, and that noise is what makes learning hard.
#
# ## 1.5 Where will a policy take you?
#
# Once the policy is fixed, there are no decisions left. What remains is a **Markov chain**, which hops from state to state with chances
#
# $$P^\pi(s, s') = \sum_a \pi(a \mid s)\, P(s' \mid s, a).$$
#
# If a row vector $d$ holds the chance of being in each state now, then the matrix product $d\,P^\pi$ holds the chances one step later. With a model, you can see the
# future without sampling it.
#
# **Predict.** A robot starts full and delivers. Whenever its battery is low, it tosses a coin to decide. What is the chance that it is stranded within 30 steps: nearer 10%, 50% or 90%?
#
# **Exercise (10 minutes).** Build the chain.


# %% points=2
# answer: policy_chain
def policy_chain(mdp: MDP, policy: np.ndarray) -> np.ndarray:
    """Return the (S, S) matrix whose entry [s, s2] is the chance of a step from s to s2.

    policy[s, a] is the chance of action a in state s.
    """
    ### BEGIN SOLUTION
    return (policy[:, :, None] * mdp.P).sum(axis=1)
    ### END SOLUTION


# %%
check(policy_chain)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Row `s` of the result is a mixture of the rows `mdp.P[s, 0]`, `mdp.P[s, 1]`, and so on. It should sum to 1.
# </details>
# <details><summary>Hint 2</summary>
#
# With loops, add one term for each state and action. Without them, give `policy` a third axis of length 1 so that it lines up with `P`.
# </details>

# %%
if ready(policy_chain):
    futures = {}
    for risk in (0.5, 0.25, 0.1, 0.0):
        chain = np.array(policy_chain(robot, np.array([[1, 0], [risk, 1 - risk], [1, 0]])))
        futures[risk] = np.array(
            [robot.start @ np.linalg.matrix_power(chain, k) for k in range(31)]
        )

# %% tags=["folded"]
# Draw the chance of each state over time, with a slider for the risk
if ready(policy_chain):

    def draw_future(risk: float) -> None:
        title = f"On a low battery it delivers {risk:.0%} of the time"
        series = dict(zip(robot.state_names, futures[risk].T))
        plots.curves(series, xlabel="step", ylabel="chance of each state", title=title)

    explore(draw_future, risk=futures)

# %% [markdown]
# **What you saw.** With the coin, the chance of a flat battery reaches 83% by step 30. Drag the slider: a smaller risk only puts off the day. Only at a risk of 0 does the
# chain settle with the robot still working: full two thirds of the time, and low one third. Such a long-run share is called a **stationary distribution**.
#
# ## 1.6 What makes a state a state?
#
# We have leant on one assumption all along. A state has the **Markov property** if, given the present state and action, the next state and reward do not
# depend on anything earlier:
#
# $$\Pr(s_{t+1}, r_t \mid s_t, a_t) = \Pr(s_{t+1}, r_t \mid s_0, a_0, r_0, \dots, s_t, a_t).$$
#
# It matters for two reasons. To earn the highest expected return, a policy then needs to look only at the state (and at the clock, if there is a deadline), and not at the history. And a value can be worked out from the values one
# step later, which is the whole of the next lesson.
#
# It is a property of *your description*, not of the world. Watch a guard who patrols a corridor of five rooms.

# %%
patrol = [0, 1, 2, 3, 4, 3, 2, 1] * 4
ax = plots.curves({"the guard": patrol}, xlabel="step", ylabel="room")
ax.scatter(range(len(patrol)), patrol)
ax.set(yticks=range(5), ylim=(-0.3, 5))

# %% [markdown]
# **Predict.** The guard is in room 2. Where will she be next? What else would you need to know?
#
# <details><summary>Show the answer</summary>
#
# In room 1 or room 3. You need to know which way she is walking, and the room *before* this one tells you that. So the room alone is not Markov.
# </details>

# %% [markdown]
# What we see at each step, here the room, is called an **observation**. If an observation is not Markov, the cure is to put what is missing into the state. We will use the
# pair (previous observation, current observation). With $n$ possible observations, the pair can be stored as one number, $\text{previous} \cdot n + \text{current}$.
#
# **Exercise (10 minutes).** Turn a list of observations into a list of such states.


# %% points=2
# answer: remember_last_two
def remember_last_two(observations: list[int], n: int) -> np.ndarray:
    """Return one state for each observation, in order. Observations run from 0 to n - 1.

    There is at least one. The first has nothing before it, so it counts as its own previous one.
    """
    ### BEGIN SOLUTION
    current = np.array(observations)
    previous = np.array([observations[0], *observations[:-1]])
    return previous * n + current
    ### END SOLUTION


# %%
check(remember_last_two)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# For `[1, 2, 0]` the pairs are (1, 1), (1, 2) and (2, 0).
# </details>
# <details><summary>Hint 2</summary>
#
# Walk along the list, and keep the previous observation in a variable. Take care at the start: in Python, index −1 is the *last* item.
# </details>


# %%
def predictability(states: list[int], rooms: list[int]) -> float:
    """How often the best guess from the state alone gets the next room right."""
    counts = np.zeros((max(states) + 1, 5))
    np.add.at(counts, (states[:-1], rooms[1:]), 1)
    return counts.max(axis=1).sum() / counts.sum()


if ready(remember_last_two):
    pairs = [int(state) for state in remember_last_two(patrol, 5)]
    right = {
        "the room": predictability(patrol, patrol),
        "the last two rooms": predictability(pairs, patrol),
    }
    plots.bars(right, xlabel="what the state holds", ylabel="share of moves predicted")

# %% [markdown]
# **What you saw.** From the room alone, the guard looks like a coin toss everywhere but at the ends. With one step of memory she is perfectly predictable. The
# price is a larger state space, $n^2$ in place of $n$. Agents that play video games use the same trick, and stack their last few frames. It works only if all that matters happened that recently.
#
# Our tutor has a harder version of this problem. A real app cannot see "shaky". It sees answers, and has to make its state out of those.
#
# ## Check your understanding
#
# **1.** Which of these states have the Markov property? Answer with a list of four, each `"yes"` or `"no"`.
#
# 1. A thrown ball's position and velocity, in still air.
# 2. One photograph of that ball.
# 3. A patient's temperature today.
# 4. Everything that has been seen and done since the episode began.

# %%
# answer: which_states_are_markov
which_states_are_markov = ["yes", "no", "no", "yes"]

# %%
check(which_states_are_markov, "which_states_are_markov")

# %% [markdown]
# **2.** What sets planning apart from learning? Answer with a letter in quotes.
#
# - **a.** A planner maximises the return, and a learner the next reward.
# - **b.** Planning needs a world without chance.
# - **c.** A planner knows $P$ and $R$, and a learner has to use experience.
# - **d.** Only a learner discounts.

# %%
# answer: planner_or_learner
planner_or_learner = "c"

# %%
check(planner_or_learner, "planner_or_learner")

# %% [markdown]
# **3.** What is $Q^\pi(s, a)$?
#
# - **a.** The expected reward for taking $a$ in $s$.
# - **b.** The expected return if you take $a$ in $s$, and follow $\pi$ from then on.
# - **c.** The expected return if you start in $s$, and take $a$ at every step.
# - **d.** The expected return if you take $a$ in $s$, and act as well as possible from then on.

# %%
# answer: meaning_of_q
meaning_of_q = "b"

# %%
check(meaning_of_q, "meaning_of_q")

# %% [markdown]
# **4.** To reward "engagement", a colleague changes the reward for teaching from −1 to +1. With $\gamma = 0.99$, what does the best policy now do?
#
# - **a.** It teaches for ever and never tests.
# - **b.** It teaches a little longer, then tests.
# - **c.** The same as before, since rewards only matter relative to each other.

# %%
# answer: reward_for_surviving
reward_for_surviving = "a"

# %%
check(reward_for_surviving, "reward_for_surviving")

# %% [markdown]
# **5. In writing (4 points).** A greenhouse controller decides once an hour whether to water a bed of plants. Water costs money, and the crop is sold after
# 90 days. State this as an MDP. Then name one way in which your state may fail to be Markov, and mend it. Double-click the next cell to write in it.
#
# <!-- rubric
# 1: states and actions
# 1: dynamics that say what is random
# 1: a reward and a discount that match the real goal
# 1: the failure and its cure
# -->

# %% [markdown] points=4
# <!-- answer: greenhouse_mdp -->
# ### BEGIN SOLUTION
# The state holds the soil's moisture, the plants' size, the temperature and the hours left until the sale. The actions are to water or not.
# Watering raises the moisture, and heat dries it. Plants grow fastest at a middling moisture. The weather, and so the drying and the growth, are random.
# The reward is minus the cost of water each hour, plus the crop's price at the last step, after which the episode ends. So $\gamma = 1$ will do.
# Paying for moisture itself would reward the wrong thing.
#
# Roots that were waterlogged last week grow badly even if today's readings look fine, so the past matters beyond this state.
# Adding the number of recent hours spent too wet or too dry would mend that.
# ### END SOLUTION

# %% [markdown]
# ## Summary
#
# - An **MDP** is states, actions, dynamics $P$, rewards $R$ and a discount $\gamma$. The **model** is $P$ and $R$.
# - The **return** is the discounted sum of rewards. A **policy** picks actions, and its **value** is its expected return.
# - The rewards and the discount define what is best. Change them, and the best plan may change.
# - A **planner** knows the model. A **learner** has only episodes, which end by *termination* or by *truncation*.
# - A state is **Markov** if the past adds nothing to it. If yours is not, put what is missing into it.
#
# We compared two policies that we thought of ourselves. In the next lesson, your code will find the best of all.
#
# ## Further reading
#
# - Sutton and Barto, *Reinforcement Learning: An Introduction*, 2nd edition, chapter 3.
# - `help(MDP)` lists everything that an MDP accepts, and `help(gymnasium.Env)` describes the environment interface.
