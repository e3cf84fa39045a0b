# %% [markdown]
# # 9. Old data: judging a policy that you may not try
#
# A hospital has years of records, and you have an idea for a better treatment. Nobody will let you try it
# on patients just to see what happens. Can the records say how well it *would* work? They show only what
# the doctors did, and never what would have followed from anything else.
#
# This is **off-policy evaluation**. The records are called a **log**. The **behaviour policy** $b$ made it, and the **target policy**
# $\pi$ is the one that we ask about. By the end of this lesson you will be able to
#
# - estimate a policy's value from another's log, by **importance sampling**, by **fitted Q evaluation**
#   and by the **doubly robust** blend of the two;
# - learn a better policy from a log alone, which is called **offline RL**;
# - recognise when a log cannot answer the question, however confident the estimate looks.
#
# *About three hours. You need returns, $V$ and $Q$ from lessons 1 and 2.*

# %% tags=["given"]
import matplotlib.pyplot as plt
import numpy as np

from rlcourse import Transition, check, data, plots, ready, truth
from rlcourse.envs import logged
from rlcourse.experiments import over_seeds
from rlcourse.widgets import explore

Episode = list[Transition]  # each step is (state, action, reward, next_state, terminated)

# %% [markdown]
# ## 9.1 What if we had shown something else?
#
# We start with one decision, and real data. For a week in 2019, the fashion site ZOZOTOWN let two policies
# choose which items to recommend. One picked at random. The other, Thompson sampling (lesson 10), favoured items that
# had been clicked before. The log records the item, whether it was clicked, and the chance that the policy
# had of showing it, called its **propensity**. (This is the Open Bandit Dataset, of Saito and others, 2020.)

# %%
shop = data.shop_log("thompson", "men")
plt.bar(range(shop.n_items), np.sort(np.bincount(shop.items))[::-1], label="Thompson sampling")
plt.axhline(len(shop.items) / shop.n_items, color="black", ls=":", label="expected at random")
plt.gca().set(xlabel="men's items, most shown first", ylabel="times shown, of 10,000")
plt.legend()

# %% [markdown]
# Thompson sampling spent most of its showings on a few items. We will use *its* log to estimate the click
# rate of the *random* policy. Then we can open the random policy's own log, and see how we did. There are three such pairs of logs, from campaigns for men's items, women's items and all items.
#
# **Predict.** An item was shown five times as often as the random policy would show it. How much should
# each of its clicks count?
#
# <details><summary>Show the answer</summary>
#
# One fifth. The item had five times as many chances to be clicked as the random policy would have given it.
# </details>

# %% [markdown]
# Give each logged reward the **weight** $\pi(a) / b(a)$, where $a$ is the action that
# was *logged*. This is **importance sampling** (IS). It needs **coverage**: $b(a) > 0$ for every action that $\pi$ might take. We assume that until section 9.6.
# If $r(a)$ is the mean reward of $a$, then a weighted reward is on average
#
# $$\sum_a b(a)\, \frac{\pi(a)}{b(a)}\, r(a) = \sum_a \pi(a)\, r(a),$$
#
# which is the target's value. So each of the $n$ weighted rewards $x_i$ is an **unbiased** estimate, and so is
# their mean $\bar x$. Its **standard error** says how far off it is likely to be:
#
# $$\begin{aligned}
# \bar x &= \frac1n \sum_i x_i, \\
# \text{SE} &= \frac{\hat\sigma}{\sqrt n}, \\
# \hat\sigma^2 &= \frac{1}{n - 1} \sum_i (x_i - \bar x)^2.
# \end{aligned}$$
#
# If $\bar x$ is close to normally distributed, $\bar x \pm 1.96\,\text{SE}$ contains the truth for 95% of logs.
#
# **Exercise (10 minutes).** Compute the estimate and its standard error.


# %% points=2
# answer: reweighted_mean
def reweighted_mean(
    rewards: np.ndarray, target_chances: np.ndarray, logged_chances: np.ndarray
) -> tuple[float, float]:
    """Return (estimate, standard_error) for the target policy's mean reward.

    All three arrays have shape (n,), with n >= 2. Entry i holds the reward of decision i, and the
    chance that each policy had of taking the action that was logged there.
    """
    ### BEGIN SOLUTION
    terms = rewards * target_chances / logged_chances
    return terms.mean(), terms.std(ddof=1) / np.sqrt(len(terms))
    ### END SOLUTION


# %%
check(reweighted_mean)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Make the array of the $x_i$ first. Both results come from it alone.
# </details>
# <details><summary>Hint 2</summary>
#
# `np.std` divides by $n$ unless you tell it otherwise. Look up its `ddof` argument.
# </details>

# %%
if ready(reweighted_mean):
    click_rates = {}
    for campaign in ("men", "all", "women"):
        old, tried = data.shop_log("thompson", campaign), data.shop_log("random", campaign)
        uniform = np.full(len(old.items), 1 / old.n_items)
        click_rates[campaign] = {
            "Thompson really earned": reweighted_mean(old.clicks, uniform, uniform),
            "your estimate for random": reweighted_mean(old.clicks, uniform, old.propensities),
            "random really earned": reweighted_mean(tried.clicks, uniform, uniform),
        }

# %% tags=["folded"]
# Draw the click rates with their intervals
if ready(reweighted_mean):
    for shift, marker, label in zip((-0.15, 0, 0.15), "osD", click_rates["men"]):
        rate, error = 100 * np.array([rates[label] for rates in click_rates.values()]).T
        plt.errorbar(np.arange(3) + shift, rate, 1.96 * error, fmt=marker, capsize=3, label=label)
    plt.xticks(range(3), list(click_rates))
    plt.gca().set(xlabel="campaign", ylabel="clicks per 100 showings, ± 1.96 SE")
    plt.legend(loc="upper left", frameon=True)

# %% [markdown]
# **What you saw.** For men's items, Thompson sampling earned 0.69 clicks per 100. From that same log you
# estimated that random choice would do worse, $0.30 \pm 0.15$. It did do worse: $0.46 \pm 0.13$. In each campaign your
# interval overlaps the measured one, but all are wide, as a log has only about 50 clicks. In the other two campaigns these logs
# cannot tell the policies apart. For women's items, a single click on a rarely shown item makes up half
# of your estimate. Large weights are the theme of this lesson.
#
# ## 9.2 Whole episodes
#
# Now let actions have consequences. In a school, a tutor sets a drill (action 0) or a puzzle (action 1) in each of two
# lessons. The reward is what the pupil learns, and $\gamma = 0.9$. A puzzle teaches more, but half of the pupils who start with one never come back.
# Each arrow reads *chance: reward*. The old tutor made the log, and we ask about the new one.

# %%
school = logged.two_lessons()
old_tutor = np.array([[0.5, 0.5], [0.75, 0.25], [0.5, 0.5]])  # [drill, puzzle] in each state
new_tutor = np.array([[0.2, 0.8], [0.4, 0.6], [0.5, 0.5]])
plots.graph(school)

# %% [markdown]
# **Predict.** In the old tutor's log, a pupil got a puzzle, stayed, and got another. How many times as likely
# is that episode under the new tutor?

# %%
# answer: weight_of_two_puzzles
weight_of_two_puzzles = 3.84

# %%
check(weight_of_two_puzzles, "weight_of_two_puzzles")

# %% [markdown]
# The chance of an episode is a product, with a factor for each action and a factor for each move of the world.
# The world is the same under both policies, so in the ratio **the dynamics cancel**. We need no model.
# The weight of steps 0 to $t$ is
#
# $$w_t = \rho_0\, \rho_1 \cdots \rho_t, \qquad \rho_t = \frac{\pi(a_t \mid s_t)}{b(a_t \mid s_t)}.$$
#
# **Exercise (5 minutes).** Compute the weight after each step.


# %% points=1
# answer: importance_weights
def importance_weights(episode: Episode, target: np.ndarray, behaviour: np.ndarray) -> np.ndarray:
    """Return w_0, ..., w_(T-1) for an episode of T >= 1 steps, shape (T,).

    target[s, a] and behaviour[s, a] are chances, shape (S, A). behaviour is above 0 for every
    logged action, but may be 0 for others. A step has fields such as step.state and step.action.
    """
    ### BEGIN SOLUTION
    ratios = [target[s, a] / behaviour[s, a] for s, a, *_ in episode]
    return np.cumprod(ratios)
    ### END SOLUTION


# %%
check(importance_weights)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Each step has one ratio. Look both chances up with that step's state and action.
# </details>
# <details><summary>Hint 2</summary>
#
# Keep a running product that starts at 1, or look up `np.cumprod`.
# </details>

# %% [markdown]
# Write $W$ for an episode's last weight, and $G = \sum_t \gamma^t r_t$ for its return, with $t$ counted from 0.
# **Ordinary importance sampling** averages $W G$ over the episodes. We will keep the terms apart, so that we can
# study their spread as well as their mean.
#
# **Exercise (10 minutes).** Compute each episode's term.


# %% points=2
# answer: ordinary_is
def ordinary_is(
    episodes: list[Episode], target: np.ndarray, behaviour: np.ndarray, gamma: float
) -> np.ndarray:
    """Return W * G for each of the n episodes, shape (n,). Their mean is the estimate.

    Episodes differ in length. G counts the logged rewards only, however the episode ended.
    """
    ### BEGIN SOLUTION
    terms = []
    for episode in episodes:
        G = sum(gamma**t * step.reward for t, step in enumerate(episode))
        terms.append(importance_weights(episode, target, behaviour)[-1] * G)
    return np.array(terms)
    ### END SOLUTION


# %%
check(ordinary_is)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Of an episode's weights you need only one. Which of them covers the whole episode?
# </details>
# <details><summary>Hint 2</summary>
#
# `enumerate(episode)` gives each step with its $t$. The first reward is not discounted.
# </details>

# %% [markdown]
# This school has only five possible episodes. So we can test for bias exactly, with no sampling.

# %%
possible, chances = data.every_episode(school, old_tutor, max_steps=2)
if ready(ordinary_is):
    school_terms = ordinary_is(possible, new_tutor, old_tutor, school.gamma)
    for story, chance, term in zip(possible, chances, school_terms):
        taken = ", ".join(school.action_names[step.action] for step in story)
        print(f"{taken:15} chance in the log {chance:.4f}   W × G = {term:6.3f}")
    print(f"Expected term:       {chances @ school_terms:.3f}")
    print(f"New tutor's value:   {truth.policy_values(school, new_tutor)[0]:.3f}")

# %% [markdown]
# **What you saw.** The expected term is the new tutor's value, 3.096, exactly. But look at the terms. One pupil in 16
# gives 21.5, although no pupil can learn more than 5.6. The estimate is right on average, and can be absurd on the day.
#
# ## 9.3 Taming the weights
#
# **Predict.** Every return in a log is exactly 10. Must ordinary importance sampling say 10?
#
# <details><summary>Show the answer</summary>
#
# No. It says 10 times the log's mean weight, which is 1 only on average.
# </details>

# %% [markdown]
# **Weighted importance sampling** divides by the
# total weight instead of by $n$. The weights also give a warning light, the **effective sample size**:
#
# $$\text{estimate} = \frac{\sum_i W_i\, G_i}{\sum_i W_i}, \qquad n_{\text{eff}} = \frac{\big(\sum_i W_i\big)^2}{\sum_i W_i^2}.$$
#
# The estimate is an average of logged returns, so it lies between the lowest and the highest of them. The price is bias: with one episode the weight cancels,
# and we get the *behaviour* policy's return. The bias fades as the log grows. As for $n_\text{eff}$, it is $n$ when the
# weights are equal, and near 1 when one episode has nearly all the weight.
#
# **Exercise (10 minutes).** Compute both.


# %% points=2
# answer: weighted_is
def weighted_is(
    episodes: list[Episode], target: np.ndarray, behaviour: np.ndarray, gamma: float
) -> tuple[float, float]:
    """Return (estimate, effective_size). If every episode's weight W is 0, return (0.0, 0.0).

    A weight that is not 0 counts, however small it gets along the way.
    """
    ### BEGIN SOLUTION
    W = np.array([importance_weights(episode, target, behaviour)[-1] for episode in episodes])
    if not W.any():
        return 0.0, 0.0
    estimate = ordinary_is(episodes, target, behaviour, gamma).sum() / W.sum()
    return estimate, W.sum() ** 2 / (W**2).sum()
    ### END SOLUTION


# %%
check(weighted_is)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Your `ordinary_is` already gives the terms on top of the first fraction.
# </details>
# <details><summary>Hint 2</summary>
#
# Collect each episode's last weight in an array. Deal with a total of 0 before you divide.
# </details>

# %% [markdown]
# Here is a second idea, which adds no bias. A reward cannot depend on actions that come after it, and whatever has happened so far, the ratios of those actions
# average to 1. So we can leave them out of that reward's weight. This is **per-decision importance sampling**, in which an episode's term is
#
# $$\sum_t \gamma^t\, w_t\, r_t.$$
#
# **Exercise (5 minutes).** Give each reward its own weight.


# %% points=2
# answer: per_decision_is
def per_decision_is(
    episodes: list[Episode], target: np.ndarray, behaviour: np.ndarray, gamma: float
) -> np.ndarray:
    """Return the per-decision term of each of the n episodes, shape (n,)."""
    ### BEGIN SOLUTION
    terms = []
    for episode in episodes:
        w = importance_weights(episode, target, behaviour)
        terms.append(sum(gamma**t * w[t] * step.reward for t, step in enumerate(episode)))
    return np.array(terms)
    ### END SOLUTION


# %%
check(per_decision_is)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Start from your `ordinary_is`, and move the weight inside the sum.
# </details>
# <details><summary>Hint 2</summary>
#
# The reward of step $t$ depends on the action of step $t$, so its weight includes that step's ratio.
# </details>

# %% [markdown]
# Does that cut the variance? Take two buttons, numbered 0 and 1. The behaviour policy tosses a coin, and the target picks button 1 with chance 0.9, so a step's ratio is 0.2 or 1.8.
# With two presses and $\gamma = 1$ there are four equally likely episodes, and we can find the variance exactly. We try two ways of paying.
#
# - **Button 1 pays 1**, and button 0 pays nothing.
# - **A loan:** the first press pays $+1$ and the second pays $-1$, whichever buttons they are.
#
# **Predict.** Will the per-decision term vary less than the ordinary one in both cases?

# %%
coin, keen = np.array([[0.5, 0.5]]), np.array([[0.1, 0.9]])
if ready(ordinary_is, per_decision_is):
    two_presses, _ = data.every_episode(logged.two_buttons(), coin, max_steps=2)
    loans = [
        [first._replace(reward=1), second._replace(reward=-1)] for first, second in two_presses
    ]
    press_variances = {}
    for payment, four_episodes in (("Button 1 pays 1", two_presses), ("A loan", loans)):
        whole = np.var(ordinary_is(four_episodes, keen, coin, 1.0))
        stepwise = np.var(per_decision_is(four_episodes, keen, coin, 1.0))
        press_variances[payment] = whole, stepwise
        print(f"{payment:16} variance: ordinary {whole:.2f}, per-decision {stepwise:.2f}")

# %% [markdown]
# **What you saw.** When button 1 pays, the variance falls from 7.32 to 3.95. With the loan it *rises*, from 0 to 1.05. There every return is 0, so $W G$ is always 0. But the per-decision term is
# $\rho_0 - \rho_0\, \rho_1$: the two rewards have different weights, and no longer cancel.
#
# What always holds is that each reward *on its own* varies no more with the weight $w_t$ than with $W$. The variance of a sum also depends on how its parts move together.
# So per-decision weights often help, above all when rewards come early in a long episode, but they can do harm (Liu, Bacon and Brunskill, 2020).
#
# Now a stress test, with long episodes in which button 1 pays 1. Over $H$ steps the target earns $0.9 H$. We make 40 logs of 100 episodes each.
#
# **Predict.** With $H = 40$, will a typical log's estimate be too high, too low or about right?

# %%
if ready(ordinary_is, weighted_is, per_decision_is):
    from scipy.stats import sem  # the standard error of a mean

    horizons = [1, 5, 10, 20, 40]

    def press_buttons(rng: np.random.Generator) -> list:
        full = data.log_episodes(logged.two_buttons(), coin, 100, rng, max_steps=40)
        rows = []
        for H in horizons:
            given = [episode[:H] for episode in full], keen, coin, 1.0
            shares = np.array(ordinary_is(*given)) / (0.9 * H)  # so the truth is 1
            covers = abs(shares.mean() - 1) <= 1.96 * sem(shares)
            weighted, size = weighted_is(*given)
            by_step = np.mean(per_decision_is(*given))
            rows.append([shares.mean(), by_step / (0.9 * H), weighted / (0.9 * H), size, covers])
        return rows

    presses = over_seeds({"buttons": press_buttons}, n_seeds=40)["buttons"]

# %% tags=["folded"]
# Draw each log's estimates, with a slider for the horizon
if ready(ordinary_is, weighted_is, per_decision_is):

    def draw_estimates(horizon: int) -> None:
        *estimates, size, covers = presses[:, horizons.index(horizon)].T
        for place, values in enumerate(estimates):
            plt.scatter(place + np.linspace(-0.25, 0.25, 40), np.minimum(values, 3), s=14)
        plt.axhline(1, color="black", ls=":")
        plt.xticks(range(3), ["ordinary", "per-decision", "weighted"])
        plt.gca().set(ylim=(-0.1, 3.1), ylabel="estimate ÷ truth (drawn at 3 if above)")
        plt.title(
            f"Median effective size {np.median(size):.0f} of 100\n"
            f"Ordinary 95% interval right in {covers.sum():.0f} of 40 logs"
        )

    explore(draw_estimates, horizon=horizons)

# %% [markdown]
# **What you saw.** Each dot is one log, and the dotted line is the truth. At $H = 1$ all is well. Now drag the slider. At $H = 40$, 100 episodes are
# worth one or two, and every ordinary estimate is far too *low*. It is still unbiased: the missing value sits in episodes so
# rare, with weights so huge, that hardly any log has one. The standard error cannot see them either, so the "95%" interval
# nearly always misses. Per-decision weights delay the collapse. The weighted estimate is steady, but biased: it has slid part of the way to the coin's value, which is 0.56 on this scale.
#
# This is the **curse of the horizon**. Here one step's ratio is 1.8 or 0.2, so its mean square is 1.64. Those multiply from step to step, and $W$ has a variance of $1.64^H - 1$.
#
# ## 9.4 Fit the values instead
#
# Weights treat each episode as one indivisible event. If the state is Markov, we can instead join a step from one episode
# to a step from another. **Fitted Q evaluation** (FQE) starts from $Q = 0$, and repeats a sweep of two stages:
#
# 1. Give every logged step a label: its reward, plus what the *target* policy would expect from the next state. (Earlier lessons
#    called this $y$ a target, but here that word names the policy.)
#
#    $$\begin{aligned}
#    y &= r + \gamma \sum_{a'} \pi(a' \mid s')\, Q(s', a'), \\
#    \text{or just } y &= r \text{ if the step terminated.}
#    \end{aligned}$$
#
# 2. Fit a new $Q$ to the labels by least squares. For a table, $Q(s, a)$ becomes the mean label of the steps that took $a$ in $s$.
#
# The estimate is $\sum_a \pi(a \mid s)\, Q(s, a)$, averaged over starting states. There are no weights, and $b$ need not be known.
# A pair that is not in the log has no labels, so we must make its value up. We leave it at 0.
#
# **Exercise (25 minutes).** Write the whole algorithm. The sum over $a'$ depends only on $s'$, so work it out for every state at the start of a sweep,
# and not again for each step. The logs to come have tens of thousands of steps.


# %% points=4
# answer: fitted_q_evaluation
def fitted_q_evaluation(
    transitions: list[Transition], target: np.ndarray, gamma: float, n_sweeps: int
) -> np.ndarray:
    """Return Q after n_sweeps >= 1 sweeps from zeros. Q and target both have shape (S, A).

    Every label in a sweep reads the Q of the sweep before. Pairs that are not in the log stay 0.
    The steps come in any order. `terminated` belongs to the step: the same next state may also be
    reached without it, and may have a value.
    """
    ### BEGIN SOLUTION
    s, a, r, next_s, ended = map(np.array, zip(*transitions))
    counts = np.zeros(target.shape)
    np.add.at(counts, (s, a), 1)
    Q = np.zeros(target.shape)
    for _ in range(n_sweeps):
        V = (target * Q).sum(axis=1)
        totals = np.zeros(target.shape)
        np.add.at(totals, (s, a), r + gamma * V[next_s] * ~ended)
        Q = totals / np.maximum(counts, 1)
    return Q
    ### END SOLUTION


# %%
check(fitted_q_evaluation)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# A mean needs a total and a count. Keep one of each for every pair.
# </details>
# <details><summary>Hint 2</summary>
#
# Start the totals afresh in each sweep, and do not divide by a count of 0.
# </details>
# <details><summary>Hint 3</summary>
#
# Loops pass, but arrays make the experiments much quicker. `zip(*transitions)` gives five columns. With arrays of indices,
# `table[i, j] += x` counts a repeated pair only once, whereas `np.add.at(table, (i, j), x)` counts them all.
# </details>

# %% [markdown]
# Now to the hospital. ICU-Sepsis (Choudhary, Gupta and Thomas, 2024) is an MDP estimated from real intensive-care records. It has 716
# states and 25 treatments. Survival pays 1 and $\gamma = 1$, so a policy's value is its survival rate. We simulate logs from the
# clinicians' policy, and can compare every estimate with the exact answer. **It is a benchmark, and no guide to real treatment.**
#
# Our target is a modest proposal: at each step, follow the clinicians 80% of the time, and otherwise take the best action.
#
# We run 30 sweeps, so FQE looks 30 steps ahead, by when most stays have ended.
#
# **Predict.** Unseen pairs are left at 0, which here means death. Which way will FQE err?

# %%
icu = data.sepsis()
proposal = 0.8 * icu.clinicians + 0.2 * icu.best
clinicians_rate, proposal_rate = icu.survival(icu.clinicians), icu.survival(proposal)
print(f"Exact survival: clinicians {clinicians_rate:.4f}, proposal {proposal_rate:.4f}")


def hospital_steps(n_patients: int, rng: np.random.Generator) -> list[Transition]:
    """Every step of a new log of the clinicians."""
    stays = data.log_episodes(icu.mdp, icu.clinicians, n_patients, rng)
    return [step for stay in stays for step in stay]


# %%
if ready(fitted_q_evaluation):
    log_sizes = [100, 300, 1000, 3000]

    def fit_each_size(rng: np.random.Generator) -> list:
        fits = [fitted_q_evaluation(hospital_steps(n, rng), proposal, 1.0, 30) for n in log_sizes]
        return [icu.mdp.start @ (proposal * fit).sum(axis=1) for fit in fits]

    fitted = over_seeds({"FQE, 3 logs of each size": fit_each_size}, n_seeds=3)

# %% tags=["folded"]
# Draw the estimate against the size of the log
if ready(fitted_q_evaluation):
    plots.curves(
        fitted,
        x=log_sizes,
        log="x",
        xlabel="patients in the log",
        ylabel="estimated survival",
        reference={"exact": proposal_rate},
    ).set_xticks(log_sizes, log_sizes)

# %% [markdown]
# **What you saw.** The three logs agree so closely that their band is hard to see, and all are wrong. Each time the proposal takes an action that the log has not seen
# in that state, our table writes the patient off. More data fills the gaps, but slowly: with 3,000 patients the estimate is still about 0.25 too low, and more sweeps would add less than 0.01. Another
# default, or a neural network, would fill the gaps with another guess. FQE trades variance for **bias**, and agreement between logs cannot reveal bias.
#
# ## 9.5 Use both
#
# Can we keep the steadiness of a fitted $Q$ and remove its bias? Start from its prediction, and use importance sampling only on its
# *errors*. This is the **doubly robust** estimator (DR; Jiang and Li, 2016). Let $V(s) = \sum_a \pi(a \mid s)\, Q(s, a)$. Start with $D = 0$, and go through an episode
# from its **last step to its first**:
#
# $$D \leftarrow V(s_t) + \rho_t\, \big[r_t + \gamma D - Q(s_t, a_t)\big].$$
#
# Note that $\rho_t$ is one step's ratio, not the product. The final $D$ is the episode's term.
#
# Why is it unbiased? Averaged over the logged action, $\rho_t\, Q(s_t, a_t)$ is exactly $V(s_t)$. So the two cancel on average, whatever
# $Q$ is, and per-decision importance sampling is left. The argument takes $Q$ as fixed, so fit it on *other* episodes. The better $Q$ predicts what followed, the smaller the bracket, and the less the weights have
# to magnify. And if $Q$ is exactly right, the bracket averages to 0 even with the wrong $b$. It has two chances to be right, hence its name.
#
# **Predict.** With a perfect $Q$, is the variance 0?
#
# **Exercise (15 minutes).** Write the estimator.


# %% points=3
# answer: doubly_robust
def doubly_robust(
    episodes: list[Episode], target: np.ndarray, behaviour: np.ndarray, Q: np.ndarray, gamma: float
) -> np.ndarray:
    """Return the final D of each of the n episodes, shape (n,). Q has shape (S, A).

    D starts at 0 after the last logged step, however the episode ended. Do not change the episodes.
    """
    ### BEGIN SOLUTION
    V = (target * Q).sum(axis=1)
    terms = []
    for episode in episodes:
        D = 0.0
        for s, a, r, *_ in reversed(episode):
            D = V[s] + target[s, a] / behaviour[s, a] * (r + gamma * D - Q[s, a])
        terms.append(D)
    return np.array(terms)
    ### END SOLUTION


# %%
check(doubly_robust)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Work out $V$ for all states first. With $Q = 0$, you should get the same as your `per_decision_is`.
# </details>
# <details><summary>Hint 2</summary>
#
# `reversed(episode)` walks backwards without changing the list. Each episode needs its own $D$.
# </details>

# %%
if ready(ordinary_is, per_decision_is, doubly_robust):
    tutors = possible, new_tutor, old_tutor
    guesses = {
        "rough Q": [[3, 2], [1, 5], [0, 0]],
        "perfect Q": [[3.16, 3.08], [0, 4], [0, 0]],
        "awful Q": [[-9, 9], [9, -9], [0, 0]],
    }
    by_method = {
        "ordinary": ordinary_is(*tutors, school.gamma),
        "per-decision": per_decision_is(*tutors, school.gamma),
    }
    for label, guess in guesses.items():
        by_method[f"DR, {label}"] = doubly_robust(*tutors, np.array(guess), school.gamma)

# %% tags=["folded"]
# Draw each method's mean and variance
if ready(ordinary_is, per_decision_is, doubly_robust):
    means = {label: chances @ terms for label, terms in by_method.items()}
    variances = {label: chances @ (by_method[label] - means[label]) ** 2 for label in means}
    plots.bars(
        {f"{label}\nmean {means[label]:.3f}": variances[label] for label in means},
        ylabel="exact variance of one episode's term",
    )

# %% [markdown]
# **What you saw.** Back in the school, all five estimators have exactly the right mean. A rough $Q$ cuts the variance to a tenth of ordinary
# importance sampling's. A perfect one leaves a little, because pupils still leave at random. An awful one is worse than none.
#
# In the hospital, we fit $Q$ once on 3,000 patients, and try each method on 20 fresh logs of 1,000.

# %%
if ready(ordinary_is, weighted_is, fitted_q_evaluation, doubly_robust):
    earlier = hospital_steps(3000, np.random.default_rng(100))
    hospital_fit = np.asarray(fitted_q_evaluation(earlier, proposal, 1.0, 30))

    def estimate_survival(rng: np.random.Generator) -> list:
        given = data.log_episodes(icu.mdp, icu.clinicians, 1000, rng), proposal, icu.clinicians
        return [
            np.mean(ordinary_is(*given, 1.0)),
            weighted_is(*given, 1.0)[0],
            icu.mdp.start @ (proposal * hospital_fit).sum(axis=1),
            np.mean(doubly_robust(*given, hospital_fit, 1.0)),
        ]

    survival = over_seeds({"hospital": estimate_survival}, n_seeds=20)["hospital"]

# %% tags=["folded"]
# Draw each method's estimates
if ready(ordinary_is, weighted_is, fitted_q_evaluation, doubly_robust):
    plots.bars(
        dict(zip(["ordinary", "weighted", "FQE (one fit)", "doubly robust"], survival.T)),
        ylabel="estimated survival (a dot is a log)",
        reference={"exact": proposal_rate},
    ).set_ylim(0, 1.05)

# %% [markdown]
# **What you saw.** FQE alone is far too low. The doubly robust estimate repairs that same $Q$, and centres near the truth. Ordinary importance sampling
# runs a little low on most logs, as it did with the buttons. Plain weighted importance sampling
# is the most accurate here, as our $Q$ is poor. (Per-decision weights would change nothing: the only reward comes last.)
# But the proposal beats the clinicians by only 0.016, and every method's typical error is larger than that. A thousand patients cannot settle the matter.
#
# ## 9.6 What no estimator can mend
#
# All of this rests on two assumptions about how the log was made. If one fails, the log alone cannot in general settle the value: worlds in which the target does well and badly can give the very same logs.
#
# - **Coverage.** Whatever the target might do, the behaviour policy sometimes does: $b(a \mid s) > 0$ wherever $\pi(a \mid s) > 0$.
# - **No hidden confounder.** Whatever swayed both the action and the outcome is recorded in the state.
#
# In a clinic, half of the patients are mildly ill and half severely. A drug helps both kinds.
#
# | Chance of recovery | Wait | Drug |
# |---|---|---|
# | Mild | 0.85 | 0.95 |
# | Severe | 0.30 | 0.50 |
#
# We evaluate "give everyone the drug" from three logs of 20,000 patients. In the first, doctors give it to 10% of mild cases and 90% of
# severe ones. In the second, they never give it to mild cases. The third is the first again, but nobody wrote down the severity,
# so all that we can see is a policy that gives the drug half of the time.
#
# **Predict.** According to the third log, does the drug help?

# %%
if ready(ordinary_is):
    from scipy.stats import sem

    clinic = logged.clinic()
    always, never, half = (np.tile(row, (4, 1)) for row in ([0, 1.0], [1.0, 0], [0.5, 0.5]))
    doctors, strict = half.copy(), half.copy()
    doctors[:2], strict[:2] = [[0.9, 0.1], [0.1, 0.9]], [[1, 0], [0.1, 0.9]]
    full_log = data.log_episodes(clinic, doctors, 20_000, np.random.default_rng(0))
    strict_log = data.log_episodes(clinic, strict, 20_000, np.random.default_rng(1))
    blind_log = [[step._replace(state=0) for step in episode] for episode in full_log]
    recovery = {
        "a sound log": np.array(ordinary_is(full_log, always, doctors, 1.0)),
        "no coverage": np.array(ordinary_is(strict_log, always, strict, 1.0)),
        "severity hidden": np.array(ordinary_is(blind_log, always, half, 1.0)),
    }

# %% tags=["folded"]
# Draw each log's estimate with its interval
if ready(ordinary_is):
    for label, terms in recovery.items():
        margin = 1.96 * sem(terms)
        plt.errorbar([label], terms.mean(), margin, fmt="o", markersize=4, capsize=8)
    for label, rule, dashes in (("all", always, ":"), ("none", never, "--")):
        exact = clinic.start @ truth.policy_values(clinic, rule)
        plt.axhline(exact, color="black", ls=dashes, lw=1, label=f"exact, drug for {label}")
    plt.gca().set(xlim=(-0.5, 2.5), ylabel="recovery with the drug for all, ± 1.96 SE")
    plt.legend(loc="lower left")

# %% [markdown]
# **What you saw.** The sound log gets close to the truth, 0.725. Without coverage, the mild patients all get a weight of 0, and their recoveries vanish.
# With severity hidden, the drug seems worse than nothing, because it went mostly to those who were sicker already.
#
# Both wrong answers come with *narrower* intervals than the right one. You can check coverage if you know $b$. No test on the log alone can rule
# out a confounder: you have to know how the decisions were made. That is why the fashion site's log, where a program chose at random
# and recorded its chances, is so valuable.
#
# ## 9.7 Learning a better policy
#
# To *improve* on the log, put a max in FQE's label, as value iteration does. That is **fitted Q iteration**.
#
# **Predict.** A treatment was tried once in some state, and the patient lived. The usual one was tried 400 times, and 85% lived. Which will the max choose?
#
# <details><summary>Show the answer</summary>
#
# The one that was tried once. Its mean label is 1, which beats 0.85, and the max takes no account of how few patients lie behind a number.
# </details>

# %% [markdown]
# The max hunts down every piece of luck in the log, so the policy exploits the errors of its own model. Online, it would try the action and learn better. Offline, nothing
# corrects it. The remedy is **pessimism**: charge each pair for how little we know of it. If the log has $N(s, a)$ steps for a pair, a sweep sets
#
# $$Q(s, a) = \max\Big(0,\ \text{mean label} - \frac{c}{\sqrt{N(s, a)}}\Big),$$
#
# where each step's label is now
#
# $$\begin{aligned}
# y &= r + \gamma \max_{a'} Q(s', a'), \\
# \text{or } y &= r \text{ if the step terminated.}
# \end{aligned}$$
#
# The charge shrinks like a standard error, and $c$ is the **penalty**. Rewards here are never negative, so 0 is the worst possible value. That is our floor: we never go below it, and unseen pairs stay there.
# This is a simple form of the lower-confidence-bound method studied by Rashidinejad and others (2021).
#
# **Exercise (20 minutes).** Write the whole algorithm. Your FQE is a good start. Again, find each state's value once a sweep.


# %% points=4
# answer: pessimistic_policy
def pessimistic_policy(
    transitions: list[Transition],
    n_states: int,
    n_actions: int,
    gamma: float,
    penalty: float,
    n_sweeps: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Return (Q, actions): Q after n_sweeps >= 1 sweeps from zeros, and a greedy action in it.

    The shapes are (S, A) and (S,). Break ties as you like. Rewards are at least 0. As before, a
    sweep reads the Q of the sweep before, unseen pairs stay 0, and `terminated` belongs to the step.
    """
    ### BEGIN SOLUTION
    s, a, r, next_s, ended = map(np.array, zip(*transitions))
    counts = np.zeros((n_states, n_actions))
    np.add.at(counts, (s, a), 1)
    n = np.maximum(counts, 1)
    Q = np.zeros(counts.shape)
    for _ in range(n_sweeps):
        totals = np.zeros(counts.shape)
        np.add.at(totals, (s, a), r + gamma * Q.max(axis=1)[next_s] * ~ended)
        Q = np.maximum(0, totals / n - penalty / np.sqrt(n))
    return Q, Q.argmax(axis=1)
    ### END SOLUTION


# %%
check(pessimistic_policy)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Three things change from FQE: the value of the next state, the charge, and the floor at 0.
# </details>
# <details><summary>Hint 2</summary>
#
# The charge and the floor belong inside every sweep, so that doubt about a later state reaches the states that lead to it.
# `np.maximum` compares entry by entry.
# </details>

# %%
if ready(pessimistic_policy):
    penalties = [0, 0.1, 0.3, 1]

    def learn_offline(rng: np.random.Generator) -> list:
        steps = hospital_steps(5000, rng)
        plans = [pessimistic_policy(steps, 716, 25, 1.0, c, 10) for c in penalties]
        return [[icu.mdp.start @ np.max(q, axis=1), icu.survival(acts)] for q, acts in plans]

    believed, achieved = over_seeds({"offline": learn_offline}, 3)["offline"].transpose(2, 0, 1)

# %% tags=["folded"]
# Draw the believed survival and the real one
if ready(pessimistic_policy):
    _, panels = plt.subplots(1, 2, figsize=(9, 3.6), layout="constrained")
    for panel, series, title in (
        (panels[0], {"really achieved": achieved, "its own estimate": believed}, "3 logs of 5,000"),
        (panels[1], {"really achieved": achieved}, "A closer look"),
    ):
        plots.curves(
            series,
            xlabel="penalty c (uneven steps)",
            ylabel="survival",
            title=title,
            reference={"clinicians": clinicians_rate},
            ax=panel,
        ).set_xticks(range(len(penalties)), penalties)
    panels[1].set_ylim(0.77, 0.81)

# %% [markdown]
# **What you saw.** With no penalty, the learner believes that over 95% will survive. No policy can do that: the best reaches 87.5%. What it really achieves is
# hardly above the clinicians' 78%. A moderate penalty gives a real gain, to about 80%, with a far more sober estimate. Too much drives the values
# down towards the floor, and most of the gain is lost again.
#
# We could pick $c$ only because we had the exact answer, which a real hospital does not. Lesson 11 shows how to test a learnt policy before trusting it.
#
# ## Check your understanding
#
# **1.** The behaviour policy tosses a fair coin between two actions. The target is deterministic, and episodes have 10 steps. On average,
# one episode in how many has a weight above 0?

# %%
# answer: chance_of_a_matching_log
chance_of_a_matching_log = 1024

# %%
check(chance_of_a_matching_log, "chance_of_a_matching_log")

# %% [markdown]
# **2.** There is coverage, no confounder, and $b$ is known. Is each estimate unbiased, for a log of any size? Answer with a list of five, each `"yes"` or `"no"`.
#
# 1. Ordinary importance sampling.
# 2. Weighted importance sampling.
# 3. Per-decision importance sampling.
# 4. Doubly robust, with a poor $Q$ that was fitted on other data.
# 5. Fitted Q evaluation.

# %%
# answer: unbiased_estimators
unbiased_estimators = ["yes", "no", "yes", "yes", "no"]

# %%
check(unbiased_estimators, "unbiased_estimators")

# %% [markdown]
# **3.** Would enough extra episodes, logged in the same way, mend each fault? Answer with a list of four, each `"yes"` or `"no"`.
#
# 1. Ordinary importance sampling varies wildly over a horizon of 20.
# 2. The target takes an action that the behaviour policy never takes.
# 3. The doctors acted on a symptom that is not in the records.
# 4. Weighted importance sampling is biased.

# %%
# answer: what_more_data_mends
what_more_data_mends = ["yes", "no", "no", "yes"]

# %%
check(what_more_data_mends, "what_more_data_mends")

# %% [markdown]
# **4.** An online learner does well to be optimistic about actions that it has rarely tried. Why should an offline learner be pessimistic? Answer with a letter in quotes.
#
# - **a.** Logged rewards are lower than online ones.
# - **b.** Pessimism makes its values unbiased.
# - **c.** It gets no new data, so an overrated action is never found out.
# - **d.** Pessimism finds the optimal policy from any log.

# %%
# answer: why_be_pessimistic
why_be_pessimistic = "c"

# %%
check(why_be_pessimistic, "why_be_pessimistic")

# %% [markdown]
# **5. In writing (3 points).** Prove that $W G$ has the target policy's value as its mean, for episodes of at most $H$ steps. Say where the proof uses coverage, and where it
# would break if there were a hidden confounder. Double-click the next cell to write in it.
#
# <!-- rubric
# 1: writing an episode's chance as a product and cancelling
# 1: the sum over episodes, with the place of coverage
# 1: the confounder
# -->

# %% [markdown] points=3
# <!-- answer: importance_sampling_proof -->
# ### BEGIN SOLUTION
# An episode $\tau$ has chance $P_b(\tau) = P(s_0) \prod_t b(a_t \mid s_t)\, P(s_{t+1} \mid s_t, a_t)$, and likewise for $\pi$. The start and the dynamics are common to both,
# so $P_b(\tau)\, W(\tau) = P_\pi(\tau)$ whenever $P_b(\tau) > 0$.
#
# So $\mathbb{E}_b[W G] = \sum P_\pi(\tau)\, G(\tau)$, summed over the episodes that $b$ can produce. By coverage these include all that $\pi$ can produce, so the sum is the value of $\pi$.
#
# With a hidden confounder, the logged action carries news of the hidden cause. The chance of $s_{t+1}$ given $s_t$ and $a_t$ is then not the same in the log as it
# would be under $\pi$, and those factors do not cancel.
# ### END SOLUTION

# %% [markdown]
# ## Summary
#
# | Method | Needs $b$? | Unbiased? | Fails when |
# |---|---|---|---|
# | Ordinary and per-decision IS | yes | yes | the horizon is long, or the policies differ much |
# | Weighted IS | yes | no, but the bias fades | a few episodes hold all the weight |
# | Fitted Q evaluation | no | no | the log has gaps, or the fit is poor |
# | Doubly robust | yes | yes | the weights are large, and $Q$ is poor or the outcomes are noisy |
#
# - Each of these estimators relies on **coverage** and **no hidden confounder**. A narrow interval is no evidence of either.
# - Look at the **effective sample size** before you believe a weighted estimate or its standard error.
# - A policy that is optimised on a log exploits the log's luck. **Pessimism** keeps it near what the log supports.
#
# Here we could not gather more data. In the next lesson we can, but every sample is dear, and optimism takes the place of pessimism.
#
# ## Further reading
#
# - Sutton and Barto, *Reinforcement Learning: An Introduction*, 2nd edition, chapter 5, on importance sampling.
# - Liu, Bacon and Brunskill (2020), *Understanding the curse of horizon in off-policy evaluation via conditional importance sampling*: when per-decision weights cut the variance.
# - Jiang and Li (2016), *Doubly robust off-policy value evaluation for reinforcement learning*.
# - Le, Voloshin and Yue (2019), *Batch policy learning under constraints*: fitted Q evaluation.
# - Rashidinejad, Zhu, Ma, Jiao and Russell (2021), *Bridging offline reinforcement learning and imitation learning: a tale of pessimism*.
# - Saito, Aihara, Matsutani and Narita (2020), *Open Bandit Dataset and Pipeline: towards realistic and reproducible off-policy evaluation*.
#   The credit and licences for both data sets are in the package, in `rlcourse/data`.
