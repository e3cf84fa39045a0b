# %% [markdown]
# # Final project: a problem of your own
#
# Until now, someone else chose the problem, wrote the environment and knew the answer. This time you do it all. You will
#
# - decide whether a problem calls for RL, state it as an MDP, and defend a choice of algorithm;
# - build it as a Gymnasium environment, and train an agent in it;
# - find out whether the agent beats simple **baselines**, and say how sure you are.
#
# Part A is a small project, worked from start to finish. Part B has six ideas. Parts C to E are yours: the **proposal**, the **work** and
# the **report**. A person marks them, out of 100, by the rubric under each question. No points depend on your agent winning. A fair
# experiment in which it loses, with a good account of why, can earn them all.
#
# *About 25 hours, over several weeks. Part A takes one hour. You need lessons 1 to 4, and whichever later one your idea rests on.*

# %% tags=["given"]
from collections.abc import Callable
from functools import partial

import gymnasium
import numpy as np
from gymnasium import spaces

from rlcourse import plots, project
from rlcourse.deep_q import DQNSettings
from rlcourse.rollouts import PPOSettings
from rlcourse.spaces import NumberedStates

# %% [markdown]
# ## A. A worked example: how much milk?
#
# Each morning, a corner shop orders crates of milk for the next day. Order too few, and customers leave with nothing. Order too many, and the
# milk goes off. The owner orders three crates every day. Could a learner do better, and how long would it need?
#
# ### A.1 The proposal
#
# **Is it an RL problem?** Today's order changes tomorrow's stock, so it is not a bandit. Nobody can tell us the right order, so it is not
# supervised learning. The owner does not know the demand, so she cannot simply plan. Our simulator knows it, but the agent may not look.
#
# | Part | In the shop |
# |---|---|
# | State | The day of the week, and the crates in stock (0 to 12). It is Markov if old milk is no likelier to go off than new. |
# | Actions | Order 0 to 10 crates, which arrive the next morning. |
# | Dynamics | Demand is random, with a mean of 2 crates from Monday to Thursday and 7 from Friday to Sunday. Each unsold crate goes off overnight with chance 0.3. |
# | Reward | 3 for each crate sold, minus 2 for each crate ordered. |
# | Episodes | The shop never closes for good. We cut it off after 28 days, and add up the profit with no discount. |
# | Constraints | The fridge holds 12 crates, and any more are thrown away. Trials cost real money, so there must be few. |
#
# **Which algorithm, and why?** The challenge here is *few samples*. A table of action values has $7 \times 13 \times 11 = 1001$ entries to learn.
# But shopkeepers know the form of a good rule: top the stock up to some level. With one level for each day, that is just 7 numbers. So we
# search among those policies directly, in the simplest way: change a level, and keep the change if it does better.
#
# **The question.** After how many four-week trials does that beat the owner's rule, in profit over four weeks?
#
# ### A.2 The environment
#
# An environment needs two spaces, a `reset` and a `step`. All its chance comes from `self.np_random`, so that a seed can repeat a run.


# %%
class MilkShop(gymnasium.Env):
    """An observation is (day of the week, crates in stock). Monday is day 0."""

    DEMAND = (2, 2, 2, 2, 7, 7, 7)
    FRIDGE, DAYS = 12, 28

    def __init__(self) -> None:
        self.observation_space = spaces.MultiDiscrete([7, self.FRIDGE + 1])
        self.action_space = spaces.Discrete(11)

    def reset(self, *, seed: int | None = None, options: dict | None = None) -> tuple:
        super().reset(seed=seed)
        self.day, self.stock = 0, 2
        return np.array([0, self.stock]), {}

    def step(self, action: int) -> tuple:
        sold = min(self.stock, self.np_random.poisson(self.DEMAND[self.day % 7]))
        still_fresh = (self.np_random.random(self.FRIDGE)[: self.stock - sold] > 0.3).sum()
        self.stock = min(still_fresh + action, self.FRIDGE)
        self.day += 1
        profit = float(3 * sold - 2 * action)
        out_of_time = self.day == self.DAYS  # the shop goes on, so this is not `terminated`
        return np.array([self.day % 7, self.stock]), profit, False, out_of_time, {}


project.check_environment(MilkShop)

# %% [markdown]
# The check plays a few thousand random steps. It looks at every value that comes back, and at whether a seed repeats a run. It also looks for a time limit that is
# missing or is reported as `terminated`, though it cannot reach a limit that only skilled play meets. Here is what it
# says when we spoil the shop, by declaring a space that forgets that a stock of 0 to 12 has 13 values.


# %%
class CrampedShop(MilkShop):
    def __init__(self) -> None:
        super().__init__()
        self.observation_space = spaces.MultiDiscrete([7, self.FRIDGE])


project.check_environment(CrampedShop)

# %% [markdown]
# The check cannot know what you *meant*. For that, work out a case by hand. With no orders, the shop can sell only the two crates that it
# starts with, so it must earn 0, 3 or 6.

# %%
shop = MilkShop()
shop.reset(seed=0)
print(np.unique(project.episode_totals(shop, lambda observation: 0, n_episodes=200)))

# %% [markdown]
# ### A.3 The baselines and the agent
#
# A score alone means nothing. Compare it with **random actions**, which any learner should beat, and with **the best simple rule** that a
# sensible person would use. The second is the one that matters.
#
# Baselines and agents take the same form. A **learner** is a function `learner(env, budget, rng)` that returns a policy, and a policy is a function
# from an observation to an action. Here the budget counts episodes. A baseline just ignores it.


# %%
def owners_rule(env: gymnasium.Env, budget: int, rng: np.random.Generator) -> Callable:
    return lambda observation: 3


def top_up_to(levels: np.ndarray) -> Callable:
    """The policy that orders the gap between today's level and the stock."""
    return lambda observation: min(max(levels[observation[0]] - observation[1], 0), 10)


def hill_climbing(
    env: gymnasium.Env, budget: int, rng: np.random.Generator, same_luck: bool = False
) -> Callable:
    """Give the levels and a changed copy one episode each, and keep the winner."""

    def trial(levels: np.ndarray, seed: int) -> float:
        if same_luck:  # for the second experiment
            env.reset(seed=seed)
        return project.episode_totals(env, top_up_to(levels), n_episodes=1)[0]

    levels = np.full(7, 8)
    for _ in range(budget // 2):
        changed = levels.copy()
        changed[rng.integers(7)] += rng.choice([-3, 3])
        seed = int(rng.integers(2**32))
        if trial(changed, seed) > trial(levels, seed):
            levels = changed
    return top_up_to(levels)


# %% [markdown]
# ### A.4 The experiment
#
# One run proves little, because a learner can be lucky. `project.compare` trains each learner afresh for each seed and budget. Then it scores
# the policy on *new* episodes, since the ones that it trained on would flatter it.
#
# **Predict.** How many trials will it need to beat the owner? Thirteen make a year.

# %%
shop_budgets = [0, 26, 100, 200]
shop_learners = {
    "owner's rule": owners_rule,
    "hill climbing": hill_climbing,
    "random": project.random_learner,
}
shop_results = project.compare(MilkShop, shop_learners, shop_budgets, n_seeds=10)

project.plot_results(
    shop_results, shop_budgets, xlabel="four-week trials", ylabel="profit in four weeks"
)
print(project.results_table(shop_results, baseline="owner's rule"))

# %% [markdown]
# **What you saw.** It beats random orders, but so did the levels that it began with. After 200 trials, which is 15 years of trading, it
# is still behind the owner's rule, and the seeds have spread far apart. The brackets are confidence intervals, which A.5 explains.
#
# A result like this calls for a second experiment, to find the cause. Either no rule of this form is any good, or the search cannot find one,
# because a lucky month hides a bad change. A simulator can tell these apart. Let both trials of each pair meet *the same customers*.

# %%
with_same_luck = {"with the same luck": partial(hill_climbing, same_luck=True)}
second_results = shop_results | project.compare(MilkShop, with_same_luck, shop_budgets, n_seeds=10)
del second_results["random"]

project.plot_results(
    second_results, shop_budgets, xlabel="four-week trials", ylabel="profit in four weeks"
)
print(project.results_table(second_results, baseline="owner's rule"))

# %% [markdown]
# **What you saw.** With the luck taken out, the same search beats the owner. So good rules exist, and noise was what hid them.
#
# ### A.5 How sure can we be?
#
# With $n$ seeds whose scores have mean $m$ and standard deviation $\hat\sigma$, the 95% **confidence interval** for the true mean is
#
# $$m \pm c\, \frac{\hat\sigma}{\sqrt n},$$
#
# where $c$ comes from Student's t distribution: 4.30 for 3 seeds, 2.26 for 10, and 1.96 in the limit. The promise is about the recipe: of many
# intervals made in this way, 95% hold the true mean. It is not where 95% of the runs fall, and it shrinks as you add seeds. (The bands of
# `plots.curves` in the lessons show the spread of the runs, which does not shrink.)
#
# **Predict.** Suppose that an agent scores about 100, but on one seed in ten it collapses and scores about 0. How often will an interval from
# five seeds hold its true mean, which is 90?

# %%
luck, seed_counts = np.random.default_rng(0), [3, 5, 10, 20, 40]
coverage = {"bell-shaped scores": [], "one run in ten collapses": []}
for n in seed_counts:
    noise = luck.normal(0, 5, (400, n))
    for label, studies in zip(coverage, (90 + noise, 100 * (luck.random((400, n)) > 0.1) + noise)):
        intervals = map(project.mean_interval, studies)
        coverage[label].append(
            100 * np.mean([interval.low <= 90 <= interval.high for interval in intervals])
        )

# %% tags=["folded"]
# Draw how often the intervals hold the truth
plots.curves(
    coverage,
    x=seed_counts,
    xlabel="seeds in each study",
    ylabel="% of 400 intervals that hold the truth",
    reference={"promised": 95},
)

# %% [markdown]
# **What you saw.** For bell-shaped scores the promise holds even with three seeds. With rare collapses, five seeds get it right only about
# half of the time: most such studies never meet a collapse, and so report a narrow interval in the wrong place. (Three seeds do better
# only because their intervals are so wide.) Hence five rules.
#
# 1. **Use ten seeds or more, and look at the dots.** If some lie far from the rest, use 40 if you can, and report the share that fail.
#    `project.share_interval(scores < 50)` gives an interval for that, which holds however rare failure is.
# 2. **One seed gives one number.** A thousand test episodes of one trained agent say nothing about the next agent that you train.
# 3. **To compare two methods, use the interval of their difference**, as the table does. If it includes 0, you cannot tell which is better.
#    That does not show that they are equal.
# 4. **Fix the number of seeds and the budget beforehand.** If you keep looking until something wins, luck will oblige.
# 5. **Tune on other seeds than those you report**, and tune the baseline as hard as your agent. Tune with `first_seed=1000`, say.
#
# ### A.6 The report
#
# **Results.** Hill climbing did not beat the owner at any budget that we tried. After 200 trials it earned about 41 in four weeks, against her
# 50. When each pair of trials met the same customers, it earned about 67, a gain over the owner of 17 (95% interval 14 to 21, ten seeds).
# So the fault lies in judging a change by one noisy month, and not in the form of the rule.
#
# **Discussion.** We would not use this learner in a shop. A real shop cannot replay a month, and nobody can wait 15 years. Our demand is
# invented, and has no holidays. The reward ignores the customers who find no milk and never come back, so the agent is free to let them down.
# Our baseline was the best fixed order, but an owner who allowed for the weekend would be a harder rival. The second experiment suggests the
# next step: estimate the demand from a few weeks of sales, and do the search in that *model*, where months can be replayed for nothing.
#
# Your own report should be fuller, at one or two pages. Like this one, it should claim only what the experiments show.
#
# ### A.7 Your own agents in the shop
#
# You need not write your algorithms again. In a new cell, run `import rlcourse; rlcourse.export()`. It copies every answer that passes into a
# package beside this notebook, `my_rl`, with a module for each lesson. The files are plain Python, and yours to edit. After you export again or edit one, restart the kernel.
# In Colab, first upload your finished lessons to its Files pane.
#
# Each function below makes one of your agents into a learner. The table needs a wrapper that numbers the states (section 4.9). The networks
# take the observation as it is, and count their budget in steps. Copy whichever you need in part D.


# %%
def my_q_learning(env: gymnasium.Env, budget: int, rng: np.random.Generator) -> Callable:
    from my_rl.q_learning import q_learning

    numbered = NumberedStates(env)
    Q = q_learning(numbered, budget, 0.2, 0.2, 0.9, rng)  # alpha, epsilon and gamma
    return lambda observation: int(np.argmax(Q[numbered.observation(observation)]))


def my_dqn(env: gymnasium.Env, budget: int, rng: np.random.Generator) -> Callable:
    from my_rl.dqn import run_dqn

    settings = DQNSettings.for_budget(budget * MilkShop.DAYS)
    network, _ = run_dqn(env, settings, seed=int(rng.integers(2**31)))
    return lambda observation: int(network(observation).argmax())


def my_ppo(env: gymnasium.Env, budget: int, rng: np.random.Generator) -> Callable:
    from my_rl.policy_search import run_ppo

    settings = PPOSettings.for_budget(budget * MilkShop.DAYS)
    actor, _ = run_ppo(env, settings, seed=int(rng.integers(2**31)))
    return lambda observation: int(actor(observation).argmax())


# %%
own_results = {"owner's rule": shop_results["owner's rule"][:5, -1:]}
for label, learner in {"Q-learning": my_q_learning, "DQN": my_dqn, "PPO": my_ppo}.items():
    try:
        own_results |= project.compare(MilkShop, {label: learner}, budgets=[200], n_seeds=5)
    except ImportError:
        print(f"{label} is not in my_rl yet. Finish its lesson, then run rlcourse.export().")
if len(own_results) > 1:
    print(project.results_table(own_results, baseline="owner's rule"))

# %% [markdown]
# None of these settings was tuned for the shop, and five seeds are only a first look. Can you make one of them beat the owner with fewer trials?
#
# ## B. Six ideas
#
# There are two for each of the real-life challenges of lesson 0. Take one, change one, or bring your own. Start with a version so small that
# you can work out the best policy, by hand or with `rlcourse.truth`. A training run should take seconds, since you will do hundreds.
#
# **Using old data (lesson 9)**
#
# 1. **How much history does a tutor need?** Simulate pupils who learn and forget three skills, and log a teacher who mostly follows a fixed
#    syllabus. Learn a policy from the log alone, with and without pessimism. Vary the size of the log, and how often the teacher strays.
#    *Baselines:* the teacher, and a clone of the teacher. *Beware:* your learner must not touch the simulator once the log is made.
# 2. **Which estimator picks the best treatment?** Wrap the `data.sepsis()` benchmark as an environment, and log its clinicians. Rank ten
#    candidate policies by each estimator of lesson 9, and score the true value of the one that it picks. Then hide part of the state from the log.
#    *Baselines:* a random pick, and the clinicians. *Beware:* this is a benchmark, and no guide to treatment.
#
# **Learning from few samples (lessons 10 and 12)**
#
# 3. **Reminders that wear off.** A fitness app may send one of three messages each day, or none. Each message makes the user a little more
#    tired of them. You have 90 days with each user. Does posterior sampling over an MDP earn its keep against a bandit that ignores tiredness?
#    *Baselines:* never send, always send, and Thompson sampling. *Beware:* count the reward lost *while* learning.
# 4. **A lift that learns in a day.** One lift serves four floors, and the traffic turns round at noon. How many real steps does planning in
#    a learnt model save, and what happens when the model goes out of date?
#    *Baselines:* go to the nearest call, and Q-learning. *Beware:* report computing time too, since that is what you pay with.
#
# **Looking past the average (lesson 11)**
#
# 5. **A reservoir in a dry year.** Each month, choose how much water to sell. Rain is random, and an empty reservoir is a disaster for the
#    town. How much mean income must you give up to improve the worst 5% of years?
#    *Baselines:* sell a fixed share, and the policy with the best mean. *Beware:* 100 test episodes put only five in that tail.
# 6. **A delivery drone with a budget for risk.** Short cuts pass over crowds, and the wind is random. Deliver as fast as you can while the
#    expected time over people stays under a limit. Learn the wind from data. How often does the policy break the limit in the true world?
#    *Baselines:* the long way round, and a fixed penalty in the reward. *Beware:* give an interval for the share of runs that break it.
#
# `project.compare` scores the mean of the test episodes, and its `measure` argument takes any other function of their totals, such as
# `partial(cvar, alpha=0.05)` with your own `cvar`. For a score that is not earned in test episodes, such as regret, use `rlcourse.experiments.over_seeds` and `project.mean_interval`.
#
# ## C. Your proposal
#
# Write this first, and show it to someone before you write any code. Double-click an answer cell to write in it. Answer every question in
# words, even where your code speaks for itself, since an empty answer scores 0.
#
# **1. Is it an RL problem? (10 points)** Describe the problem for someone who has never met it. Say why it calls for RL, and which of the
# three challenges matters most.
#
# <!-- rubric
# 3: who decides what, and why it matters
# 4: why supervised learning, a bandit or planning alone would or would not do
# 3: a challenge that is tied to this task
# -->

# %% [markdown] points=10
# <!-- answer: project_problem -->
# ### BEGIN SOLUTION
# For the marker: a full answer names the decision maker and the stakes, and takes the three simpler framings in turn. Give 2 of those 4
# points for saying whether actions change later states, and 1 each for the lack of labels and of a known model. A well-argued bandit is fine.
# A challenge that is only named earns 1 of its 3.
# ### END SOLUTION

# %% [markdown]
# **2. State it as an MDP. (15 points)** A table like the one in A.1 will do. Say what the state leaves out, and how an agent might earn a
# high reward while doing something that you do not want.
#
# <!-- rubric
# 4: states and actions, with whether the state is Markov
# 3: the dynamics, and where their numbers come from
# 4: a reward that matches the aim, and how it might be gamed
# 2: how episodes end, and the discount
# 2: the constraints
# -->

# %% [markdown] points=15
# <!-- answer: project_mdp -->
# ### BEGIN SOLUTION
# For the marker: could you write the environment from this answer alone? Invented numbers are fine if they are called invented. Take 2 off
# if the Markov property is claimed with no reason, 2 if no way to game the reward is considered, and 1 if a time limit is treated as a true end.
# ### END SOLUTION

# %% [markdown]
# **3. Which algorithm, and why? (10 points)** Choose one, and name another that you turned down. Then state one question that an experiment
# can settle, with the baselines and the measure that you will use.
#
# <!-- rubric
# 4: a choice that is argued from the problem (its size, its data, its risks)
# 2: the one turned down, and why
# 4: a question with a measure and baselines
# -->

# %% [markdown] points=10
# <!-- answer: project_plan -->
# ### BEGIN SOLUTION
# For the marker: the reasons must be facts about this problem, weighed by the course's criteria (regret, samples, computation, convergence,
# performance in practice). Popularity is no reason. The question earns its 4 points if some possible result would answer it with a no.
# ### END SOLUTION

# %% [markdown]
# ## D. Your work
#
# Add as many cells as you like. Import your answers to the lessons from `my_rl`, as in A.7. Keep your new code in this notebook, where your marker will read it.
#
# ### D.1 The environment


# %%
class MyEnv(gymnasium.Env):
    """Say here what an observation and an action mean."""

    def __init__(self) -> None:
        # Set self.observation_space and self.action_space.
        raise NotImplementedError

    def reset(self, *, seed: int | None = None, options: dict | None = None) -> tuple:
        super().reset(seed=seed)
        # Return observation, {}.
        raise NotImplementedError

    def step(self, action: int) -> tuple:
        # Return observation, reward, terminated, truncated, {}.
        raise NotImplementedError


# %%
my_check = project.check_environment(MyEnv)
my_check

# %%
# Test your environment here, on two cases that you have worked out by hand.

# %% [markdown]
# **4. Why should we trust your environment? (15 points)** Explain your two tests. Answer any doubt that the check raised, and say what has
# changed since the proposal.
#
# <!-- rubric
# 4: passing the check, with its doubts answered
# 5: readable code that does what the proposal says
# 6: two tests whose results were worked out by hand
# -->

# %% [markdown] points=15
# <!-- answer: project_environment -->
# ### BEGIN SOLUTION
# For the marker: read the check's output above, and compare `step` with answer 2. A change of plan costs nothing if it is declared.
# Each test earns 3 points if its expected result comes from reasoning, and 1 if it only shows that the code runs.
# ### END SOLUTION

# %% [markdown]
# ### D.2 The baselines and the agent
#
# The budget may count episodes, steps or logged records, so long as it means the same for every learner. Section A.7 shows how a table
# or a network becomes a policy.


# %%
def my_rule(env: gymnasium.Env, budget: int, rng: np.random.Generator) -> Callable:
    """Return the best simple policy that you can think of."""
    raise NotImplementedError


def my_agent(env: gymnasium.Env, budget: int, rng: np.random.Generator) -> Callable:
    """Learn from `env`, within the budget, and return a policy."""
    raise NotImplementedError


# %% [markdown]
# **5. How does your agent work? (15 points)** Give its settings, and say how you chose them. Show that it finds the answer to a tiny problem
# whose answer you know. Say why your simple rule is a fair rival, and credit any code that is not yours.
#
# <!-- rubric
# 6: a correct agent, clearly explained
# 3: the test on a tiny problem
# 3: the settings and how they were chosen
# 3: a baseline that a sensible person would use
# -->

# %% [markdown] points=15
# <!-- answer: project_agent -->
# ### BEGIN SOLUTION
# For the marker: look for the usual slips, such as bootstrapping past a true end, or an agent that reads the simulator's hidden numbers.
# Settings tuned on the reported seeds earn 1 of their 3 points. Random actions as the only baseline earn 1 of its 3.
# ### END SOLUTION

# %% [markdown]
# ### D.3 The experiment
#
# Run the main comparison. Then add a second experiment that explains the first: take away one part of your agent, or change one thing in the
# environment, and see what happens.

# %%
my_budgets = [10, 30, 100]
my_learners = {"random": project.random_learner, "simple rule": my_rule, "my agent": my_agent}

if not my_check.passed:
    print("This experiment is waiting for MyEnv to pass its check.")
else:
    try:
        my_results = project.compare(MyEnv, my_learners, my_budgets, n_seeds=10)
    except NotImplementedError:
        print("This experiment is waiting for my_rule and my_agent.")
    else:
        project.plot_results(my_results, my_budgets, xlabel="budget", ylabel="total reward")
        print(project.results_table(my_results, baseline="simple rule"))

# %%
# Your second experiment goes here.

# %% [markdown]
# ## E. Your report
#
# **6. What did you find? (20 points)** Answer the question of your proposal, with numbers. Say what each figure shows.
#
# <!-- rubric
# 5: a fair comparison (equal budgets, new test episodes, both baselines)
# 5: ten seeds or more, or a reason for fewer, with intervals that are read correctly
# 4: labelled figures and an answer that they support
# 6: a second experiment that explains the first
# -->

# %% [markdown] points=20
# <!-- answer: project_results -->
# ### BEGIN SOLUTION
# For the marker: a loss or a "cannot tell" earns as much as a win. Take 3 off for intervals over episodes in place of seeds, and 2 for a win
# claimed from a difference whose interval includes 0. Where a cell did not finish in the grader, mark the outputs that were saved with it.
# ### END SOLUTION

# %% [markdown]
# **7. What does it mean? (15 points)** Would you use this agent for real? Say where it fails, what your simulator leaves out, who could be
# harmed, and what you would try next.
#
# <!-- rubric
# 5: a failure or a surprise, with its likely cause
# 4: the limits of the simulator and of the experiment
# 3: the risks of real use
# 3: a next step that follows from the results
# -->

# %% [markdown] points=15
# <!-- answer: project_discussion -->
# ### BEGIN SOLUTION
# For the marker: reward what is particular to this project. A remark that would fit any project, such as a wish for more training, earns
# at most 1 point under its heading. The conclusion must claim no more than answer 6 has shown.
# ### END SOLUTION

# %% [markdown]
# ## Handing it in
#
# 1. Choose **Kernel → Restart Kernel and Run All Cells**, wait for the end, and **save**.
# 2. In a new cell, run `import rlcourse; rlcourse.submit()`. It lists any question that you have not answered, and gives you the file to upload. That is a zip if
#    it must hold `my_rl` or other files of yours.
#
# The grader runs your notebook again, with no network, and by default gives each cell 30 seconds. A slower experiment costs you nothing:
# your marker sees the pictures and text that you saved with it. So do not clear the outputs. Sliders and animations do not reach the marker.
