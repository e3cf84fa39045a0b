# %% [markdown]
# # 0. Before you start: what reinforcement learning is, and what you need for it
#
# You are building a maths tutor. A pupil sits down, and your program must pick a puzzle. An easy one keeps them happy now. A hard one
# may teach them more by the exam, or may make them give up. Nobody can tell you the right choice, and you will never see what the other
# puzzle would have done.
#
# That is a **reinforcement learning** (RL) problem, and this course is about solving them. By the end of this lesson you will be able to
#
# - say what sets RL apart, and tell whether a problem calls for it;
# - name the choices that a designer makes, and the ways to judge the result;
# - read this course's checks, and know which parts of your background to review.
#
# You need basic probability, some machine learning, a little about decisions under uncertainty, and Python. An earlier course in
# machine learning, robotics or AI helps, but is optional. Sections 0.4 to 0.9 test the four basics, on pieces of the tutor.
#
# *About two hours. Run each cell with Shift+Enter, starting with the one below.
# Code that draws a picture is often folded to one line. Run it like any other cell, and click the line if you want to read it.*

# %% tags=["given"]
import matplotlib.pyplot as plt
import numpy as np

from rlcourse import check, plots, ready
from rlcourse.experiments import over_seeds
from rlcourse.widgets import explore

# %% [markdown]
# ## 0.1 What makes reinforcement learning different?
#
# An **agent** sees the **state** of the world and picks an **action**. The world, also called the **environment**, answers with a **reward**, which is one number, and a new state.

# %% tags=["folded"]
# Draw the loop between the agent and the world
_, ax = plt.subplots(figsize=(6.4, 2))
for x, name, colour in ((0.17, "agent\n(the tutor)", 0), (0.83, "world\n(the pupil)", 1)):
    box = dict(boxstyle="round,pad=0.8", fc="white", ec=plots.COLOURS[colour], lw=2)
    ax.text(x, 0.5, name, ha="center", va="center", bbox=box)
for start, end, height, words, above in (
    (0.29, 0.71, 0.6, "action: a puzzle", 0.07),
    (0.71, 0.29, 0.4, "reward: progress\nnext state: what they now know", -0.25),
):
    ax.annotate("", (end, height), (start, height), arrowprops=dict(arrowstyle="->", lw=2))
    ax.text(0.5, height + above, words, ha="center")
ax.set_axis_off()
plots.describe_as(
    ax,
    "A loop. The agent, a tutor, sends an action, a puzzle, to the world, a pupil. "
    "The world sends back a reward, progress, and the next state, what the pupil now knows.",
)

# %% [markdown]
# A **policy** is a rule for picking actions. RL means learning a policy that earns the most total reward in the long run, when the world is
# random and not known in advance.
#
# | Domain | State | Action | Reward |
# |---|---|---|---|
# | Tutoring | the pupil's answers so far | the next puzzle or hint | the score in the final test |
# | Robotics | joint angles and camera images | motor commands | the cup is lifted |
# | Atari games | the last few screens | a joystick move | points scored |
# | Health care | a patient's measurements | a treatment to suggest | recovery |
#
# RL has to do four things at once.
#
# - **Optimisation.** It looks for the best way to act.
# - **Delayed consequences.** Today's puzzle changes next week's score. Which of a hundred choices deserves the credit?
# - **Exploration.** It sees only the results of what it tries, so its choices decide its data.
# - **Generalisation.** No two pupils are alike, so it must act well in states that it has never seen.
#
# **Predict.** An image classifier learns from a fixed set of labelled examples, which is called supervised learning. Which of the four does it do without? And a planner that is given the rules of chess?
#
# <details><summary>Show the answer</summary>
#
# A classifier's guess changes neither the next image nor the labels that it is shown. A planner must think ahead, but has no need to try a move to find out what it does.
#
# | | Planning, with known rules | Supervised learning | RL |
# |---|---|---|---|
# | Optimisation | yes | yes | yes |
# | Delayed consequences | yes | no | yes |
# | Exploration | no | no | yes |
# | Generalisation | yes | yes | yes |
#
# </details>

# %% [markdown]
# Not every decision needs all four. Ask two questions. Do you have a **model**, which says what each action may lead to? And do your actions change the state?
#
# | | Actions leave the state unchanged | Actions change the state |
# |---|---|---|
# | **The model must be learnt** | multi-armed bandit | reinforcement learning |
# | **The model is given** | decision theory | Markov decision process (MDP) |
#
# Buying insurance at known odds is decision theory. A game of patience, whose rules you know, is an MDP. A bandit is named after a row of slot machines
# ("one-armed bandits"), whose odds you learn only by playing.
#
# Now yours: a news site shows each visitor one
# of five new headlines, and wants clicks. Each visitor comes only once. Which is it? Answer `"bandit"`, `"rl"`, `"decision theory"` or `"mdp"`.
# Put your answer, with its quotes, in place of the three dots. Run that cell, and then the check below it.

# %%
# answer: kind_of_problem
kind_of_problem = "bandit"

# %%
check(kind_of_problem, "kind_of_problem")

# %% [markdown]
# ## 0.2 What does the designer have to decide?
#
# No problem arrives with its states and rewards marked. **You choose** four things:
#
# 1. the **representation** of the world, the actions and the reward (if you reward correct answers, the tutor may set only easy puzzles);
# 2. the learning **algorithm**;
# 3. the **objective**, such as the average pupil's score or the weakest pupil's;
# 4. the method of **evaluation**, such as a simulator, old records or a trial in a school.
#
# Algorithms are classed by what they represent. A **model** predicts next states and rewards. A **value function** says how much reward to expect from
# a state, or from an action in it. A **policy** says what to do. A model is enough to work out values, and the values of actions are enough to get a policy. But
# neither step is necessary: you can learn values with no model, or a policy with no values. Some methods mix them. An **actor-critic** has a policy and a value function.
#
# Your choices meet **constraints**:
#
# - **Computing time** and the **data available**. A simulator gives a million games a night. A school gives 200 pupils a year.
# - **Limits on acting.** The policy may have to be simple enough to explain, and some actions may be forbidden in some states.
# - **Online or offline.** An online learner acts and gets new data. An offline learner has only a fixed set of records.
# - **Who picks the actions.** It may be the learner, an expert, or someone only partly expert. Learning about the policy that gathered the data is
#   **on-policy**. Learning about another is **off-policy**.
#
# And here is what you might want of the result.
#
# | Property | Meaning |
# |---|---|
# | Convergence | The estimates settle. |
# | Consistency | They settle on the *right* answer, as the data grows. |
# | Small generalisation error | It does well on cases that it has not seen. |
# | Small estimation error | Little is lost by having only finite data. |
# | Small approximation error | Little is lost by the choice of function class, such as straight lines. |
# | Fast learning | It has low **regret** (the reward lost against the optimal policy) and low **sample complexity** (the data needed to become near-optimal). |
# | Safety | It avoids very bad outcomes, even while it learns. |
#
# Algorithms are also judged by their **computational complexity**, the time and memory that they need, and by their **empirical performance** on real tasks.
#
# In a video game, data is cheap and mistakes are free. Real life adds three challenges, and each gets a lesson.
#
# 1. **Using old data to make future decisions** (lesson 9). A hospital has years of records, and cannot experiment freely.
# 2. **Learning to act well from very few samples** (lesson 10). Each of the tutor's bad tries wastes a real pupil's afternoon.
# 3. **Looking past the expected value**, to risk and safety (lesson 11). A treatment that is best on average may still be ruinous for a few.
#
# By the end of the course you should be able to say what sets RL apart; to decide whether a task needs it, state the task precisely and defend your choice of
# algorithm; to code the common algorithms, deep RL and imitation learning among them; and to judge them by the criteria above.
#
# ## 0.3 How the checks work
#
# Each exercise is a function to finish, followed by a check. Let us fail one on purpose. This function has a bug. Run both cells.


# %%
def average_score(scores: list[float]) -> float:
    """Return the mean of one or more scores."""
    total = 0
    for i in range(1, len(scores)):
        total += scores[i]
    return total / len(scores)


# %% tags=["private"]
# answer: average_score
def average_score(scores: list[float]) -> float:  # noqa: F811
    return sum(scores) / len(scores)


# %%
check(average_score)

# %% [markdown]
# The card gives an **input** small enough to work by hand, what was **expected** and what it **got**. If your results match a known slip on every input, it names the
# **likely mistake**, and asks a question to set you on the way. You can paste its last line into a new cell to rerun the failing call, with `print` added wherever you like.
#
# Now mend the function, run its cell again, and rerun the check. It should turn green. This one carries no marks.
#
# - In a real exercise, replace the line `raise NotImplementedError` with your code, and leave the `# answer:` line as it is.
# - Any correct code passes. Loops are as good as NumPy. Use only the function's arguments, and do not change them.
# - Hints are folded under each check. Each gives away more than the last.
# - An experiment that starts with `if ready(...)` waits until your function passes. Run it again then.
# - If things get confusing, restart the kernel and run all the cells. An unfinished exercise does not stop the rest.
#
# **The background check starts here.** Each section has a short reminder. If that is not enough, note the section and move on: section 0.10 says what to review.
#
# ## 0.4 What is a gamble worth?
#
# An easy puzzle always teaches a pupil 2 points' worth. A hard one loses 4 points half of the time, gains 4 three times in ten, and otherwise gains 16.

# %%
gains, odds = np.array([-4.0, 4.0, 16.0]), np.array([0.5, 0.3, 0.2])
plots.bars(dict(zip(["−4", "4", "16"], odds)), xlabel="gain from the hard puzzle", ylabel="chance")

# %% [markdown]
# **Predict.** Which puzzle is better on average?
#
# If $X$ takes the value $x_i$ with chance $p_i$, its **expectation** (or mean) and its **variance** are
#
# $$\mu = \mathbb{E}[X] = \sum_i p_i\, x_i, \qquad \mathrm{Var}[X] = \sum_i p_i\,(x_i - \mu)^2.$$
#
# **Exercise (5 minutes).** Compute both.


# %% points=1
# answer: mean_and_variance
def mean_and_variance(values: np.ndarray, chances: np.ndarray) -> tuple[float, float]:
    """Return (mean, variance) of a variable that is values[i] with probability chances[i].

    Both arrays have shape (n,), and the chances sum to 1.
    """
    ### BEGIN SOLUTION
    mean = chances @ values
    return mean, chances @ (values - mean) ** 2
    ### END SOLUTION


# %%
check(mean_and_variance)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Both are sums in which each term is weighted by its chance. `np.mean` and `np.var` weight every term equally, so they will not do.
# </details>
# <details><summary>Hint 2</summary>
#
# Find the mean first. The variance is then another expectation: that of the squared distance from the mean. In Python, a power is `**`.
# </details>

# %%
if ready(mean_and_variance):
    hard_mean, hard_variance = mean_and_variance(gains, odds)
    print(f"The hard puzzle has mean {hard_mean:.1f}, give or take {hard_variance**0.5:.1f}.")

# %% [markdown]
# **What you saw.** The hard puzzle wins on average, 2.4 to 2. But its **standard deviation**, the square root of the variance, is 7.6. That hides the small gap,
# so a learner will need many tries to see it. And half of all pupils are worse off, which the mean does not show.
#
# ## 0.5 What do the answers say about the pupil?
#
# The tutor cannot see a pupil's level. It starts with a **prior** belief, and knows the **likelihood** of each answer at each level.
#
# | Level | Prior | Chance of a wrong answer (0) | Chance of a right answer (1) |
# |---|---|---|---|
# | 0: beginner | 0.6 | 0.7 | 0.3 |
# | 1: improving | 0.3 | 0.4 | 0.6 |
# | 2: expert | 0.1 | 0.1 | 0.9 |
#
# **Predict.** A new pupil gets the first puzzle right. Which level is now the *least* likely?
#
# **Bayes' rule** gives the **posterior** belief in level $k$ after an answer $o$. Multiply the prior by the likelihood, and rescale so that the chances sum to 1:
#
# $$\Pr(k \mid o) = \frac{\Pr(k)\, \Pr(o \mid k)}{\sum_j \Pr(j)\, \Pr(o \mid j)}.$$
#
# Read $\Pr(k \mid o)$ as "the chance of $k$, given $o$". If the answers are independent given the level, the posterior after one answer is the prior for the next.
#
# **Exercise (10 minutes).** Update a belief on a list of answers.


# %% points=2
# answer: bayes_posterior
def bayes_posterior(prior: np.ndarray, likelihood: np.ndarray, answers: list[int]) -> np.ndarray:
    """Return the chance of each of K levels after all the answers, shape (K,).

    prior has shape (K,). likelihood has shape (K, M): likelihood[k, o] is the chance that a
    pupil of level k gives answer o. With no answers, the result equals the prior.
    """
    ### BEGIN SOLUTION
    belief = prior
    for answer in answers:
        belief = belief * likelihood[:, answer]
    return belief / belief.sum()
    ### END SOLUTION


# %%
check(bayes_posterior)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# For one answer you need its chance at every level. Is that a row of `likelihood`, or a column?
# </details>
# <details><summary>Hint 2</summary>
#
# Keep one array of K beliefs, and multiply it entry by entry for each answer. Beware: `*=` changes an array in place, and that may be the caller's prior.
# </details>

# %%
usual_levels = np.array([0.6, 0.3, 0.1])
answer_chances = np.array([[0.7, 0.3], [0.4, 0.6], [0.1, 0.9]])

if ready(bayes_posterior):
    seen = [1, 1, 1, 0, 1, 1, 1, 1, 1, 1]
    beliefs = {n: bayes_posterior(usual_levels, answer_chances, seen[:n]) for n in range(11)}

# %% tags=["folded"]
# Draw the belief after each answer, with a slider
if ready(bayes_posterior):

    def draw_belief(answers: int) -> None:
        title = "Answers so far: " + (" ".join("✗✓"[answer] for answer in seen[:answers]) or "none")
        heights = dict(zip(["beginner", "improving", "expert"], beliefs[answers]))
        plots.bars(heights, ylabel="belief in each level", title=title).set_ylim(0, 1)

    explore(draw_belief, answers=beliefs, start={"answers": 1})

# %% [markdown]
# **What you saw.** After one right answer, "expert" is still the least likely level, at 0.2. Experts nearly always get it right, but they are rare.
# Drag the slider. As the answers pile up they outweigh the prior, and after ten the belief in "expert" is 0.76.
#
# ## 0.6 Can you get the same answer by simulation?
#
# RL seldom has a formula for what it wants, so it draws samples and counts. Random numbers come from a generator, `rng = np.random.default_rng(seed)`. The call
# `rng.choice(3, p=[0.6, 0.3, 0.1])` draws 0, 1 or 2 with those chances.
#
# **Predict.** Simulate a large class, and keep only the pupils who answered correctly. What share of them will be experts?
#
# **Exercise (10 minutes).** Draw each pupil's level, and then their answer. The check looks only at how often things happen, so draw in any way you like.


# %% points=2
# answer: simulate_pupils
def simulate_pupils(
    prior: np.ndarray, likelihood: np.ndarray, n: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Draw n independent pupils. Return (levels, answers), two arrays of shape (n,).

    levels[i] is drawn from prior, shape (K,). answers[i] is drawn from that level's row of
    likelihood, shape (K, M). Both are numbered from 0.
    """
    ### BEGIN SOLUTION
    n_levels, n_answers = likelihood.shape
    levels = rng.choice(n_levels, size=n, p=prior)
    answers = [rng.choice(n_answers, p=likelihood[level]) for level in levels]
    return levels, np.array(answers)
    ### END SOLUTION


# %%
check(simulate_pupils)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Do one pupil first. That takes two draws, and the chances for the second depend on the result of the first.
# </details>
# <details><summary>Hint 2</summary>
#
# `likelihood.shape` gives the numbers of levels and of possible answers. Repeat the two draws `n` times, and collect the results in two lists.
# </details>

# %%
if ready(simulate_pupils):
    drawn = simulate_pupils(usual_levels, answer_chances, 10_000, np.random.default_rng(0))
    drawn_levels, drawn_answers = np.array(drawn)
    expert_share = np.mean(drawn_levels[drawn_answers == 1] == 2)
    print(f"Of the pupils who answered correctly, {expert_share:.1%} are experts.")

# %% [markdown]
# **What you saw.** About 20%, as Bayes' rule said. Conditioning on an event just means keeping the cases in which it happened.
#
# ## 0.7 Can you average without remembering?
#
# The tutor does not know the hard puzzle's mean. It must estimate it, one pupil at a time. It need not store them all, since the mean of the samples $x_1$ to $x_n$ is
#
# $$m_n = m_{n-1} + \frac{1}{n}\,(x_n - m_{n-1}).$$
#
# Read that as *new estimate = old estimate + step size × error*. Most of the learning rules in this course have this shape.
#
# **Predict.** After 100 pupils, can the tutor be sure that the hard puzzle (2.4) beats the easy one (2)?
#
# **Exercise (5 minutes).** Return every estimate along the way.


# %% points=1
# answer: running_means
def running_means(samples: np.ndarray) -> np.ndarray:
    """Given n >= 1 samples, return shape (n,): entry i is the mean of samples 0 to i inclusive."""
    ### BEGIN SOLUTION
    estimate, means = 0.0, []
    for n, sample in enumerate(samples, start=1):
        estimate += (sample - estimate) / n
        means.append(estimate)
    return np.array(means)
    ### END SOLUTION


# %%
check(running_means)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# With $n = 1$ the equation gives $m_1 = x_1$, whatever $m_0$ was. So you may start from 0.
# </details>
# <details><summary>Hint 2</summary>
#
# Python counts from 0, but $n$ counts from 1. Store each estimate after you have updated it.
# </details>

# %%
if ready(running_means):
    estimates = over_seeds(
        {"hard puzzle, estimated": lambda rng: running_means(rng.choice(gains, 600, p=odds))}, 200
    )

# %% tags=["folded"]
# Draw the estimate as more pupils arrive
if ready(running_means):
    ax = plots.curves(
        estimates,
        x=np.arange(1, 601),
        xlabel="pupils so far",
        ylabel="mean gain",
        reference={"hard puzzle, true": 2.4, "easy puzzle": 2},
    )
    ax.set_ylim(0, 5)

# %% [markdown]
# **What you saw.** We repeated the experiment with 200 **seeds**, that is, 200 different streams of random numbers. The line is their mean, and the band holds the middle 80%.
# You will see many such plots. After 100 pupils, about three tutors in ten still think that the hard puzzle is worse. The **standard error** of a mean is how far off it typically is.
# For independent samples it shrinks slowly, as $\sigma/\sqrt{n}$, where $\sigma$ is the standard deviation of one sample.
#
# An estimate from 100 pupils has a standard error of 0.76. How many pupils in all would halve it?

# %%
# answer: pupils_to_halve_the_error
pupils_to_halve_the_error = 400

# %%
check(pupils_to_halve_the_error, "pupils_to_halve_the_error")

# %% [markdown]
# ## 0.8 Can you learn from data?
#
# ### Tables, and broadcasting
#
# The simplest model is a table of frequencies. Suppose that `counts[s, s2]` says how often a pupil at level `s` was at level `s2` a week later. Dividing each row by its total gives chances.
#
# NumPy combines arrays of different shapes by **broadcasting**. It lines the shapes up *from the right*, and stretches any axis that has length 1 or is missing.
# Indexing with `None` adds an axis of length 1, so `pair[:, None]` is a column.
#
# **Predict.** What are the three results below?

# %%
ones, pair = np.ones((2, 2)), np.array([10, 20])
print("(2, 2) with (2,):", ones * pair, sep="\n")
print("(2, 2) with (2, 1):", ones * pair[:, None], sep="\n")
print("(2,) with (2, 1):", pair - pair[:, None], sep="\n")

# %% [markdown]
# The first uses one number of the pair for each column, and the second one for each row. The last makes a whole table, with no error, and is a classic silent bug. When in doubt, print `.shape`.
#
# **Exercise (10 minutes).** Turn counts into chances. Try to do it without a loop.


# %% points=2
# answer: row_frequencies
def row_frequencies(counts: np.ndarray) -> np.ndarray:
    """Given counts of shape (n, m), return a new (n, m) array with each row divided by its total.

    A row of all zeros has no data, and gets 1 / m in every place. counts may hold integers.
    """
    ### BEGIN SOLUTION
    totals = counts.sum(axis=1, keepdims=True)
    return np.where(totals > 0, counts / np.maximum(totals, 1), 1 / counts.shape[1])
    ### END SOLUTION


# %%
check(row_frequencies)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# You need one total for each row, in shape (n, 1). Look up the `axis` and `keepdims` arguments of `sum`.
# </details>
# <details><summary>Hint 2</summary>
#
# For the empty rows, look up `np.where`. Or pretend, in a copy, that such a row has seen every outcome once.
# </details>

# %%
if ready(row_frequencies):
    weekly = np.array(row_frequencies(np.array([[12, 8, 0], [1, 6, 3], [0, 0, 0]])))
    print(weekly.round(2))

# %% [markdown]
# **What you saw.** Each row is this week's level, and each column is next week's. Four beginners in ten move up within a week. The last row is a pure guess, as we have never followed an expert for a week. What to believe where there is no data will be a
# theme of lessons 9 and 10.
#
# ### Lines, and gradient descent
#
# A table cannot generalise, but a line can. Here are 30 invented pupils. What would you predict for one who practises for 2.5 hours?

# %%
noise = np.random.default_rng(0)
hours = noise.uniform(0, 3, 30)
marks = 2 + 2 * hours + noise.normal(0, 0.6, 30)
features = np.column_stack([np.ones(30), hours])  # the column of ones gives the line an intercept
plt.scatter(hours, marks)
plt.gca().set(xlabel="hours of practice", ylabel="mark in the test")

# %% [markdown]
# Describe example $i$ by a row $x_i$ of $F$ numbers, its **features**: here a 1 and the hours. A **linear model** with **weights** $w$ predicts $x_i \cdot w$, and the right
# answer is $y_i$. Stack the $n$ rows in a matrix $X$, and the predictions are $Xw$. The **loss** $L$ is half the mean squared error. Its **gradient** $\nabla L$ holds
# its slope along each weight, and points uphill:
#
# $$\begin{aligned}
# L(w) &= \frac{1}{2n} \sum_i (x_i \cdot w - y_i)^2, \\
# \nabla L(w) &= \frac{1}{n}\, X^\top (Xw - y).
# \end{aligned}$$
#
# One step of **gradient descent** goes a little way downhill: $w \leftarrow w - \alpha\, \nabla L(w)$, where $\alpha$ is the **step size**.
#
# **Exercise (10 minutes).** Take one step.


# %% points=2
# answer: least_squares_step
def least_squares_step(w: np.ndarray, X: np.ndarray, y: np.ndarray, alpha: float) -> np.ndarray:
    """Return the weights after one step on the loss above, as a new array of shape (F,).

    w has shape (F,), X has shape (n, F) and y has shape (n,).
    """
    ### BEGIN SOLUTION
    errors = X @ w - y
    return w - alpha * X.T @ errors / len(y)
    ### END SOLUTION


# %%
check(least_squares_step)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# In NumPy, `@` is the matrix product, `*` multiplies entry by entry, and `X.T` is the transpose.
# </details>
# <details><summary>Hint 2</summary>
#
# Follow the shapes. There are n errors, one for each example. The gradient has F entries, one for each weight.
# </details>

# %% [markdown]
# **Predict.** A larger step size learns faster. Is there any limit to that?

# %%
if ready(least_squares_step):
    descents = {}
    for step_size in (0.01, 0.03, 0.1, 0.3, 0.45, 0.5, 0.55):
        descents[step_size] = [np.zeros(2)]
        for _ in range(20):
            latest = descents[step_size][-1]
            descents[step_size].append(least_squares_step(latest, features, marks, step_size))

# %% tags=["folded"]
# Draw the fitted line, with a slider for the step size
if ready(least_squares_step):

    def draw_descent(alpha: float) -> None:
        lines = {
            f"after step {k}": [[1, 0], [1, 3]] @ np.array(descents[alpha][k]) for k in (1, 5, 20)
        }
        ax = plots.curves(lines, x=[0, 3], xlabel="hours of practice", ylabel="mark in the test")
        ax.scatter(hours, marks, s=12, color="grey")

    explore(draw_descent, alpha=descents)

# %% [markdown]
# **What you saw.** Drag the slider. At 0.01, twenty steps are far too few. At 0.1 and 0.3 the line settles among the points. At 0.55 each step overshoots by more than the last, and
# the line flies away: watch the vertical axis. Every step size in this course faces the same trade.
#
# Many algorithms repeat a step until nothing much changes. Here is your first whole one.
#
# **Exercise (10 minutes).** Descend until the weights settle.


# %% points=2
# answer: fit_by_descent
def fit_by_descent(X: np.ndarray, y: np.ndarray, alpha: float, tol: float) -> np.ndarray:
    """Start from zero weights and repeat least_squares_step. Return the weights, shape (F,).

    Stop at the first step that moves every weight by less than tol, up or down, and return
    the weights after that step. alpha is small enough for this to happen, but it may take
    thousands of steps.
    """
    ### BEGIN SOLUTION
    w = np.zeros(X.shape[1])
    while True:
        new_w = least_squares_step(w, X, y, alpha)
        if np.abs(new_w - w).max() < tol:
            return new_w
        w = new_w
    ### END SOLUTION


# %%
check(fit_by_descent)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# You do not know the number of steps in advance, so use `while`. There is one weight for each column of `X`.
# </details>
# <details><summary>Hint 2</summary>
#
# Keep the old and the new weights under two names until you have compared them. The test is on the largest change, ignoring its sign.
# </details>

# %%
if ready(fit_by_descent):
    intercept, slope = fit_by_descent(features, marks, 0.3, 1e-6)
    print(f"Your line:     mark = {intercept:.2f} + {slope:.2f} × hours")
    print("NumPy's line:  mark = {1:.2f} + {0:.2f} × hours".format(*np.polyfit(hours, marks, 1)))

# %% [markdown]
# **What you saw.** Descent finds the same line as NumPy's exact solver. The pupils were made from $2 + 2 \times \text{hours}$ plus noise, and the small gap from that is estimation error.
# For 2.5 hours of practice, the line predicts a mark of about 7.
#
# Now suppose that a model with 30 weights fits these 30 pupils perfectly, but predicts new pupils badly. What is the best remedy? Answer with a letter in quotes.
#
# - **a.** Add more weights.
# - **b.** Take more steps of descent.
# - **c.** Use more pupils, or fewer weights.
# - **d.** None is needed, as its training error is 0.

# %%
# answer: perfect_on_training_data
perfect_on_training_data = "c"

# %%
check(perfect_on_training_data, "perfect_on_training_data")

# %% [markdown]
# ## 0.9 Can you think more than one step ahead?
#
# The tutor has two options. An easy puzzle earns 6 for certain. A hard puzzle costs 2 to set, and then the pupil solves it with chance 0.8, which earns 10. If they fail, the
# tutor chooses again: it can give up, which earns 0, or give a hint, which earns 4. What total should the tutor expect, if it makes every choice as well as it can?

# %%
# answer: two_step_decision
two_step_decision = 6.8

# %%
check(two_step_decision, "two_step_decision")

# %% [markdown]
# You are paid 2 today and 2 on every day after that, for ever. A payment that is $t$ days away counts for only $0.9^t$ of its size. What is the whole stream worth today?

# %%
# answer: endless_payments
endless_payments = 20

# %%
check(endless_payments, "endless_payments")

# %% [markdown]
# ## 0.10 What to review
#
# A slip that you mended from the card is no cause for worry. But if you were stuck, or needed every hint, review that row before the lesson that relies on it. Any first textbook on
# the subject will have these topics. If most rows were hard, take a first course in probability or in Python before you go on.
#
# | If you missed | Review |
# |---|---|
# | `mean_and_variance`<br>(needed from lesson 1) | Probability: discrete random variables, expectation, variance. You are ready when you can show that a fair die has mean 3.5 and variance 35/12. |
# | `bayes_posterior`<br>(needed from lessons 1 and 10) | Probability: conditioning, independence, Bayes' rule. You are ready when you can get the 0.2 of section 0.5 by hand. |
# | `simulate_pupils`<br>(needed from lesson 1) | Probability: joint distributions. NumPy: `Generator.choice`. You are ready when you can estimate the chance that two dice sum to 7, and get about 1/6. |
# | `running_means`<br>(needed from lesson 3) | Algebra with sums. Python: `enumerate`. You are ready when you can derive the update from $n\,m_n = (n-1)\,m_{n-1} + x_n$. |
# | `pupils_to_halve_the_error`<br>(needed from lesson 3) | Statistics: the law of large numbers, the standard error of a mean. You are ready when you can show that a mean of $n$ independent samples has variance $\sigma^2/n$. |
# | `row_frequencies`<br>(needed from lesson 1) | NumPy: axes, indexing, broadcasting, copies and views. You are ready when you can say why shapes (3, 1) and (4,) add up to shape (3, 4). |
# | `least_squares_step`<br>(needed from lesson 5) | Matrix products, partial derivatives, linear regression. You are ready when you can derive the gradient in section 0.8. |
# | `fit_by_descent`<br>(needed from lesson 2) | Python: `while` loops, functions, two names for one array. You are ready when you can say what `b = a; b += 1` does to an array `a`. |
# | `perfect_on_training_data`<br>(needed from lesson 5) | Machine learning: overfitting, training and test sets. You are ready when you can explain why training error flatters a model. |
# | `two_step_decision`<br>(needed from lesson 2) | Decisions under uncertainty: decision trees. You are ready when you can solve a tree from its leaves, averaging at chance and maximising at choices. |
# | `endless_payments`<br>(needed from lesson 1) | Geometric series. You are ready when you can add up $1 + \gamma + \gamma^2 + \dots$ for $0 \le \gamma < 1$. |
#
# ## Check your understanding
#
# **1.** Which of these has to explore? Answer with a list of four, each `"yes"` or `"no"`, such as `["no", "no", "no", "no"]`.
#
# 1. A route planner with a complete and correct map.
# 2. A classifier trained on a fixed set of labelled photographs.
# 3. A tutor that learns from its own pupils which puzzles help.
# 4. The news site that is choosing among five new headlines.

# %%
# answer: who_must_explore
who_must_explore = ["no", "no", "yes", "yes"]

# %%
check(who_must_explore, "who_must_explore")

# %% [markdown]
# **2.** Marks really rise and then fall with hours of practice. You fit a straight line to endless data, and it still predicts badly. What kind of error is left?
# Answer `"approximation"`, `"estimation"` or `"convergence"`.

# %%
# answer: error_that_data_cannot_mend
error_that_data_cannot_mend = "approximation"

# %%
check(error_that_data_cannot_mend, "error_that_data_cannot_mend")

# %% [markdown]
# **3.** A hospital wants to learn a new treatment policy from ten years of its doctors' records, with no new trials. Answer with a list of four, each `"yes"` or `"no"`.
#
# 1. Is this offline learning?
# 2. Is it on-policy?
# 3. If the estimates converge, must they be right?
# 4. If the new policy has the best expected outcome, must it be safe?

# %%
# answer: learning_from_records
learning_from_records = ["yes", "no", "no", "no"]

# %%
check(learning_from_records, "learning_from_records")

# %% [markdown]
# **4. In writing (3 points).** Pick a task that you care about, other than those in this lesson. Give its states, actions and reward. Place it in the table of four kinds of problem, with your
# reasons. Then say which of the three real-life challenges would matter most, and why. Double-click the next cell to write in it.
#
# <!-- rubric
# 1: states, actions and a reward that fit together
# 1: answering both of the table's questions
# 1: a challenge that is tied to this task
# -->

# %% [markdown] points=3
# <!-- answer: my_own_rl_problem -->
# ### BEGIN SOLUTION
# One example is training for a marathon. The state is the runner's recent mileage, their soreness and the weeks that are left. The action is how far to run today.
# The reward comes on race day, and is higher for a faster time.
#
# Today's run changes tomorrow's legs, so actions change the state. Nobody knows exactly how this runner responds, so the model must be learnt. That makes it reinforcement learning.
#
# Learning from few samples matters most: there are only a few races a year, so each trial takes months.
# ### END SOLUTION

# %% [markdown]
# ## Summary
#
# - RL learns to act for long-run reward in a world that it does not know. It combines **optimisation**, **delayed consequences**, **exploration** and **generalisation**.
# - Two questions place a problem: is the model given, and do actions change the state?
# - The designer chooses the representation, the algorithm, the objective and the evaluation. A method may learn a **model**, a **value function**, a **policy** or a mix.
# - Real life adds three challenges: old data, few samples, and risk.
# - Three tools return again and again: an **expectation**, an estimate that moves by **step size × error**, and a loop that runs until it settles.
#
# The next lesson gives all of this a precise form, the Markov decision process.
#
# ## Further reading
#
# - Sutton and Barto, *Reinforcement Learning: An Introduction*, 2nd edition, chapter 1.
# - Russell and Norvig, *Artificial Intelligence: A Modern Approach*, on probability and on making decisions under uncertainty.
# - NumPy's user guide, on broadcasting.
