# %% [markdown]
# # 10. Exploration: learning from few samples
#
# You run a news site, and have three headlines for today's story. Each visitor sees one, and
# clicks or does not. Showing the headline that has done best so far earns clicks now. Showing another
# may teach you that it is better. Every test is paid for with a real visitor, as it would be
# with a real pupil or patient. How do you learn without wasting them?
#
# So far we have explored by acting at random now and then. By the end of this lesson you will be able to
#
# - measure the price of learning, as **regret**;
# - explore on purpose, by **optimism** (UCB, LinUCB, R-max) or by **posterior sampling** (Thompson, PSRL);
# - say what each method guarantees, and recognise a problem on which it fails.
#
# *About three hours. You need MDPs and the idea of planning (lessons 1 and 2), ε-greedy actions (lesson 4), and Bayes' rule.*

# %% tags=["given"]
from collections.abc import Callable

import gymnasium
import matplotlib.pyplot as plt
import numpy as np

from rlcourse import check, plots, ready
from rlcourse.envs import bandits, river
from rlcourse.experiments import over_seeds
from rlcourse.widgets import explore

# %% [markdown]
# ## 10.1 Why not take the best so far?
#
# This is a **multi-armed bandit**, named after a row of slot machines. In each round you pull one of $A$
# **arms**, which are the actions, and get a random reward with that arm's unknown mean $\mu_a$. You never see what the other arms
# would have paid. It is RL in which actions do not change the state, so exploration is the only difficulty left.
#
# Our arms are the three headlines, and a click pays 1. Here are their means.

# %%
click_rates = np.array([0.2, 0.4, 0.7])
plots.bars(
    dict(zip(["arm 0", "arm 1", "arm 2"], click_rates)),
    ylabel="chance of a click",
    title="The truth, which the learner never sees",
)

# %% [markdown]
# All our strategies will work from two tallies: each arm's **total** reward, and its **count** of pulls, $N_a$.
# Their ratio $\hat\mu_a$ estimates the mean. The **greedy** strategy tries each arm once, and from then on
# pulls the arm with the highest estimate.
#
# **Predict.** Greedy plays 200 rounds on these headlines. In what share of such runs does it end up on the best one?
#
# **Exercise (10 minutes).** Write the loop that every strategy will share. Runs will have thousands of rounds, so update the tallies as you go.


# %% points=2
# answer: play_bandit
def play_bandit(pull: Callable, choose: Callable, n_arms: int, n_rounds: int) -> np.ndarray:
    """Play n_rounds rounds. Return the arms that were pulled, in order: n_rounds whole numbers.

    In each round, call choose(totals, counts) once to get an arm, then pull(arm) once to get
    its reward, which may be any real number. totals and counts are NumPy arrays, shape (n_arms,):
    each arm's summed reward and number of pulls in the earlier rounds.
    """
    ### BEGIN SOLUTION
    totals, counts = np.zeros(n_arms), np.zeros(n_arms, dtype=int)
    arms = []
    for _ in range(n_rounds):
        arm = choose(totals, counts)
        totals[arm] += pull(arm)
        counts[arm] += 1
        arms.append(arm)
    return np.array(arms)
    ### END SOLUTION


# %%
check(play_bandit)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# `pull` and `choose` are functions that the caller hands you. Your job is only to keep the books.
# </details>
# <details><summary>Hint 2</summary>
#
# Start both tallies at zero, before the loop. A round changes one entry of each. The totals must be able to hold fractions.
# </details>


# %%
def dithering(epsilon: float, rng: np.random.Generator) -> Callable:
    """The epsilon-greedy strategy. With epsilon = 0 it is greedy."""

    def choose(totals: np.ndarray, counts: np.ndarray) -> int:
        if not counts.all():
            return counts.argmin()
        if rng.random() < epsilon:
            return rng.integers(len(counts))
        return (totals / counts + 1e-9 * rng.random(len(counts))).argmax()  # ties at random

    return choose


# %% tags=["folded"]
# Run greedy 200 times, and draw which arm it ends on
if ready(play_bandit):
    last_arms = over_seeds(
        {"greedy": lambda g: play_bandit(bandits.coins(click_rates, g), dithering(0, g), 3, 200)},
        n_seeds=200,
    )["greedy"][:, -1]
    plots.bars(
        {f"arm {arm}": np.mean(last_arms == arm) for arm in range(3)},
        ylabel="share of 200 runs",
        title="The arm that greedy pulls in round 200",
    )

# %% [markdown]
# **What you saw.** About one run in four ends on a worse headline. If the best arm fails on its first pull, its
# estimate is 0. Once another arm has paid, greedy never goes back, so the error is never corrected. A wrong
# estimate that is too *high* mends itself, because you keep pulling that arm. One that is too *low* does not.
#
# ## 10.2 What does learning cost?
#
# Compare yourself with someone who knew the best mean $\mu^*$ all along. Pulling arm $a$ costs you its **gap**,
# $\Delta_a = \mu^* - \mu_a$, on average. The **regret** after $T$ rounds is the sum of the gaps of the arms $a_1, \dots, a_T$ that you pulled:
#
# $$L_T = \sum_{t=1}^{T} \big(\mu^* - \mu_{a_t}\big).$$
#
# It uses the true means, not the rewards that happened to come, so a lucky click does not excuse a bad choice. (Some
# books call this the *pseudo-regret*.) The learner cannot compute it. We can, because we built the world.
#
# **Predict.** Two arms have means 0.9 and 0.1. An ε-greedy agent has already found the better one. With chance ε = 0.1 it still
# picks one of the two at random. How much regret do you expect it to add in the next 1,000 rounds?

# %%
# answer: price_of_dithering
price_of_dithering = 40

# %%
check(price_of_dithering, "price_of_dithering")

# %% [markdown]
# **Exercise (5 minutes).** Compute the whole regret curve. Get each entry from the one before, rather than adding up from the start each time.


# %% points=1
# answer: bandit_regret
def bandit_regret(means: np.ndarray, arms: np.ndarray) -> np.ndarray:
    """Given the true means, shape (A,), and the arms pulled, shape (T,), return L_1, ..., L_T."""
    ### BEGIN SOLUTION
    gaps = means.max() - means[arms]
    return np.cumsum(gaps)
    ### END SOLUTION


# %%
check(bandit_regret)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# First find the cost of each single round. The best arm counts as the best even if it was never pulled.
# </details>
# <details><summary>Hint 2</summary>
#
# Indexing an array with an array of arms gives one entry for each round. Then you need a running total.
# </details>


# %%
def regret_curve(means: np.ndarray, arms: np.ndarray) -> np.ndarray:
    """Your bandit_regret of a long run. It gets 100 rounds at a time, in case it is slow on more."""
    curve = [0.0]
    for piece in np.split(np.asarray(arms), range(100, len(arms), 100)):
        curve.extend(curve[-1] + np.asarray(bandit_regret(means, piece)))
    return np.array(curve[1:])


def regret_run(strategy: Callable, n_rounds: int = 8000) -> Callable:
    """An experiment for over_seeds. strategy(rng) makes the function that chooses."""

    def run(rng: np.random.Generator) -> np.ndarray:
        arms = play_bandit(bandits.coins(click_rates, rng), strategy(rng), 3, n_rounds)
        return regret_curve(click_rates, arms)

    return run


if ready(play_bandit, bandit_regret):
    regrets = over_seeds(
        {
            "ε = 0.1": regret_run(lambda rng: dithering(0.1, rng)),
            "greedy": regret_run(lambda rng: dithering(0, rng)),
        },
        n_seeds=12,
        seconds=20,
        at_least=4,
    )
    plots.curves(regrets, xlabel="round", ylabel="regret")

# %% [markdown]
# **What you saw.** Each curve is the mean of 12 runs, or of fewer if your code is slow, in a band from the 10th to the 90th percentile. Both grow in a straight
# line: the regret is **linear**. Greedy loses almost nothing in many runs, and loses for ever in the rest, hence its wide band. ε-greedy finds the best
# arm in the end, but goes on paying $0.1 \times (0.5 + 0.3 + 0)/3 \approx 0.027$ a round to test arms that it knows are bad.
#
# We want **sublinear** regret, $L_T / T \to 0$. One way is to let ε fall, slowly enough that every arm is still tried without end. In round $t$, take $\varepsilon = t^{-1/3}$.
# The first $T$ rounds then hold about $1.5\, T^{2/3}$ random ones. Their number grows without limit, so every estimate settles on its mean, and the greedy choice becomes right.
# But their *share* tends to 0. So the regret is sublinear on every bandit with bounded rewards, and we needed to know nothing of the gaps.
#
# **Predict.** This ε is above 0.1 for the first 1,000 rounds. By round 8,000, will its regret be above or below that of ε = 0.1?


# %%
def falling_epsilon(rng: np.random.Generator) -> Callable:
    def choose(totals: np.ndarray, counts: np.ndarray) -> int:
        t = counts.sum() + 1
        return dithering(t ** (-1 / 3), rng)(totals, counts)

    return choose


if ready(play_bandit, bandit_regret):
    regrets |= over_seeds({"falling ε": regret_run(falling_epsilon)}, 12, seconds=12, at_least=4)
    shown = {name: regrets[name] for name in ("ε = 0.1", "falling ε")}
    plots.curves(shown, xlabel="round", ylabel="regret")

# %% [markdown]
# **What you saw.** The falling ε starts worse, but its curve bends, and it ends lower: about 165 against 220. Its regret grows like $T^{2/3}$.
#
# Could ε fall faster? With $\varepsilon = C/t$ there are only about $C \log T$ random rounds. But if $C$ is too small for the gaps, those are too few to tell the arms apart, and some runs stay
# on a worse arm for a very long time. So for *logarithmic* regret, this schedule must be tuned to the smallest gap, which you do not know. It is better to let the data say where doubt remains.
#
# ## 10.3 Optimism in the face of uncertainty
#
# Errors that are too high mend themselves. So make your errors on that side: give each arm the highest mean that is still
# plausible, and pull the arm with the highest such score. Either it really is good, or you learn that it is not.
#
# How high is plausible? For a fixed number $N$ of independent rewards between 0 and 1, Hoeffding's inequality says that the true mean exceeds
# $\hat\mu + u$ with chance at most $e^{-2Nu^2}$. The same goes for its being below $\hat\mu - u$. We give each arm the $u$ that makes
# this bound equal to some small chance $\delta$. (In this lesson, $\delta$ is not a TD error.) Here is how to choose $\delta$ after $t$ pulls in all.
#
# 1. Two accidents can favour a worse arm over the best: the best arm's estimate is too low by more than its $u$, or the worse arm's is too high by more than its own. Together they have a chance of at most $2\delta$.
# 2. The two arms' counts are not fixed, as they depend on the rewards. So we allow for every pair of counts that they could have. There are at most $t^2$ pairs, so the chance of an accident in this round is at most $2\, t^2 \delta$.
# 3. The expected number of rounds with an accident is then at most $\sum_t 2\, t^2 \delta$. We want that to be finite, however long we play. With $\delta = t^{-3}$ it is $\sum_t 2/t$, which is infinite. The next whole power, $\delta = t^{-4}$, gives
#
# $$\sum_{t=1}^{\infty} 2\, t^2 \cdot t^{-4} = 2 \sum_{t=1}^{\infty} \frac{1}{t^2} = \frac{\pi^2}{3} \approx 3.3 .$$
#
# (This $\pi$ is 3.14, not a policy.) Now solve $e^{-2Nu^2} = t^{-4}$. Taking logarithms gives $2Nu^2 = 4 \log t$, so $u = \sqrt{2 (\log t) / N}$.
# That gives the **upper confidence bound**
#
# $$\text{UCB}_a = \hat\mu_a + c\,\sqrt{\frac{\log t}{N_a}}, \qquad t = \sum_{a'} N_{a'} .$$
#
# With $c = \sqrt 2$ this is **UCB1** (Auer, Cesa-Bianchi and Fischer, 2002). The second term is the **bonus**. An arm that has never been
# pulled scores infinity. Since $t$ is in every bonus, every arm's score changes in every round.
#
# **Predict.** Will UCB1 ever stop pulling the worst headline?
#
# **Exercise (10 minutes).** Score the arms.


# %% points=2
# answer: ucb_scores
def ucb_scores(totals: np.ndarray, counts: np.ndarray, c: float) -> np.ndarray:
    """Return every arm's upper confidence bound, shape (A,), from the tallies, both (A,).

    An arm that has never been pulled scores np.inf, even if c = 0. At first that is every arm.
    """
    ### BEGIN SOLUTION
    scores = np.full(len(counts), np.inf)
    tried = counts > 0
    if tried.any():
        n = counts[tried]
        scores[tried] = totals[tried] / n + c * np.sqrt(np.log(counts.sum()) / n)
    return scores
    ### END SOLUTION


# %%
check(ucb_scores)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# There are two kinds of count in the formula. Which one is the same for all the arms? Our logarithms are natural ones, like `np.log`.
# </details>
# <details><summary>Hint 2</summary>
#
# Start with every score infinite, and fill in only the arms that have been pulled. Then you never divide by zero.
# </details>


# %%
def optimist(c: float) -> Callable:
    return lambda rng: lambda totals, counts: np.argmax(ucb_scores(totals, counts, c))


if ready(play_bandit, bandit_regret, ucb_scores):
    regrets |= over_seeds({"UCB1": regret_run(optimist(2**0.5))}, 12, seconds=12, at_least=4)
    shown = {name: regrets[name] for name in ("ε = 0.1", "UCB1")}
    plots.curves(shown, xlabel="round", ylabel="regret")

# %% [markdown]
# **What you saw.** UCB1 starts worse than ε-greedy, but its curve bends, and it ends with a third of the regret. It never quite gives up
# on an arm, as $\log t$ keeps growing. It just returns more and more rarely.
#
# **The guarantee** (Theorem 1 of Auer and others). If each arm's rewards are independent draws from a fixed distribution on $[0, 1]$, then for every $T$,
#
# $$\mathbb{E}[L_T] \le 8 \sum_{a:\,\Delta_a > 0} \frac{\log T}{\Delta_a} + \Big(1 + \frac{\pi^2}{3}\Big) \sum_a \Delta_a .$$
#
# Here is the idea. In a round with no accident, the best arm scores at least $\mu^*$, and arm $a$ at most $\mu_a$ plus twice its bonus. So $a$ can
# win only while twice its bonus exceeds $\Delta_a$, which means $N_a < 8 \log T / \Delta_a^2$. Each of those pulls costs $\Delta_a$. In the last term, the 1 rounds that count up, and the $\pi^2/3$
# pays for the accidents that we added up above. For our headlines the promise is 387 at $T = 8000$. The measured regret is about a fifth of that.
#
# **When it fails.** The bonus has to match the scale of the noise. Drag $c$, and look at the worst runs as well as the typical one.

# %%
if ready(play_bandit, bandit_regret, ucb_scores):
    bonuses = (0.0, 0.1, 0.5, 1.41, 5.0)
    by_bonus = over_seeds({str(c): regret_run(optimist(c), 1000) for c in bonuses}, n_seeds=20)

# %% tags=["folded"]
# Draw every run's regret, with a slider for c
if ready(play_bandit, bandit_regret, ucb_scores):

    def draw_runs(c: float) -> None:
        plt.plot(by_bonus[str(c)].T, color=plots.COLOURS[0], linewidth=1, alpha=0.6)
        plt.gca().set(xlabel="round", ylabel="regret", ylim=(0, 520), title=f"20 runs, c = {c}")
        ends = ", ".join(f"{regret:.0f}" for regret in np.sort(by_bonus[str(c)][:, -1]))
        plots.describe_as(plt.gca(), f"A line of regret for each run. At round 1000: {ends}.")

    explore(draw_runs, c=bonuses)

# %% [markdown]
# **What you saw.** With $c = 0.1$, some runs lock on to a wrong arm just as greedy does. UCB1 would do the same if you counted each click as 14 points, which makes its
# bonus 14 times too small. With $c = 5$, every run wastes pulls. Of these values $c = 0.5$ is best here: the constant that makes the proof work is a cautious one.
#
# ## 10.4 Thompson sampling
#
# Instead of one bound, keep a whole distribution over each arm's mean. Before any data, let every click rate from 0 to 1 be equally likely: that is the **prior**.
# After some wins and failures, Bayes' rule makes the density of $\mu$ proportional to $\mu^\text{wins} (1-\mu)^\text{failures}$. This **posterior** is the
# $\text{Beta}(1 + \text{wins},\, 1 + \text{failures})$ distribution.

# %% tags=["folded"]
# Draw three Beta distributions
rates = np.linspace(0, 1, 201)
beliefs = {
    f"wins {w}, failures {f}": rates**w * (1 - rates) ** f for w, f in ((0, 0), (1, 2), (30, 20))
}
plots.curves(
    {label: height / height.mean() for label, height in beliefs.items()},
    x=rates,
    xlabel="click rate μ",
    ylabel="posterior density",
)

# %% [markdown]
# More data makes a narrower belief. **Thompson sampling** draws one number from each arm's posterior, and pulls the arm with the largest draw:
#
# $$\begin{gathered}
# \tilde\mu_a \sim \text{Beta}(1 + \text{wins}_a,\, 1 + \text{failures}_a), \\
# \text{pull } \arg\max_a \tilde\mu_a .
# \end{gathered}$$
#
# So each arm is pulled with exactly the probability that it is the best, given what you have seen.
#
# **Predict.** Of the three arms in the picture, which will be picked most often? Will the one with 1 win and 2 failures ever be picked?
#
# **Exercise (10 minutes).** Pick an arm. `rng.beta(a, b)` draws from Beta(a, b).


# %% points=2
# answer: thompson_arm
def thompson_arm(totals: np.ndarray, counts: np.ndarray, rng: np.random.Generator) -> int:
    """Return the arm that Thompson sampling picks, with new draws on every call.

    Rewards are 0 or 1, so totals[a] is the number of wins in arm a's counts[a] pulls.
    """
    ### BEGIN SOLUTION
    draws = rng.beta(1 + totals, 1 + counts - totals)
    return int(draws.argmax())
    ### END SOLUTION


# %%
check(thompson_arm)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# You are given wins and pulls. The posterior wants wins and failures.
# </details>
# <details><summary>Hint 2</summary>
#
# Given two arrays, `rng.beta` makes one draw for each pair of entries. Return the place of the largest, not its value.
# </details>


# %%
if ready(thompson_arm):
    dice = np.random.default_rng(0)
    picks = [thompson_arm(np.array([0.0, 1, 30]), np.array([0, 3, 50]), dice) for _ in range(2000)]
    plots.bars(dict(zip(beliefs, np.bincount(picks, minlength=3) / 2000)), ylabel="share of picks")

# %% [markdown]
# **What you saw.** The proven arm leads, but the untried one is close behind, and even the doubtful one gets about one pick in eight. Now let it learn.


# %%
def sampler(rng: np.random.Generator) -> Callable:
    return lambda totals, counts: thompson_arm(totals, counts.astype(int), rng)


if ready(play_bandit, bandit_regret, ucb_scores, thompson_arm):
    regrets |= over_seeds({"Thompson": regret_run(sampler)}, 12, seconds=12, at_least=4)

# %% tags=["folded"]
# Draw the regret, and how much each doubling adds
if ready(play_bandit, bandit_regret, ucb_scores, thompson_arm):
    doublings = np.array([250, 500, 1000, 2000, 4000, 8000])
    added = {
        name: np.diff(regrets[name][:, doublings - 1]) for name in ("ε = 0.1", "UCB1", "Thompson")
    }
    _, (left, right) = plt.subplots(1, 2, figsize=(9, 3.6), layout="constrained")
    plots.curves({name: regrets[name] for name in added}, xlabel="round", ylabel="regret", ax=left)
    plots.curves(added, xlabel="doubling of the rounds", ylabel="regret added", ax=right)
    right.set_xticks(range(5), [f"to {rounds}" for rounds in doublings[1:]])

# %% [markdown]
# **What you saw.** Thompson sampling has far the least regret. The right panel measures *how* regret grows. If it is linear, each doubling of the rounds adds twice as
# much as the one before, as it does for a fixed ε. If it is logarithmic, each doubling adds about the same amount, as it does for the other two.
#
# Could any method do better? On one bandit, yes: "always pull arm 2" has no regret on our headlines, but it has linear regret on others. So take a method whose regret grows more slowly than any positive power of $T$, on *every* bandit with rewards of 0 and 1.
# Lai and Robbins (1985) showed that in the long run it must pull each worse arm at least
# $\log T / \mathrm{KL}(\mu_a, \mu^*)$ times on average. Here KL is the Kullback–Leibler divergence, which measures how easily coins
# with those two chances are told apart. Thompson sampling
# meets that limit as $T$ grows, constant and all (Kaufmann, Korda and Munos, 2012).
#
# ### One bandit, or the worst bandit?
#
# These logarithms are **gap-dependent**: they fix one bandit, and let $T$ grow. The factor in front depends on the gaps. In UCB1's bound it holds $1/\Delta_a$, which is huge for a tiny gap.
# The **worst-case** regret asks the question the other way round. Fix $T$ first. How large is the expected regret on the bandit that is hardest *for that $T$*?
#
# **Predict.** UCB1 plays 1,600 rounds on two arms. Which gap costs it most: 0.01, 0.1 or 0.8?

# %%
if ready(play_bandit, bandit_regret, ucb_scores):
    gap_sizes, lengths = [0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8], np.array([100, 400, 1600])

    def regret_at_each_gap(rng: np.random.Generator) -> list:
        rows = []
        for gap in gap_sizes:
            means = 0.5 + np.array([-gap, gap]) / 2
            arms = play_bandit(bandits.coins(means, rng), optimist(2**0.5)(rng), 2, 1600)
            rows.append(regret_curve(means, arms)[lengths - 1])
        return rows

    by_gap = over_seeds({"UCB1": regret_at_each_gap}, n_seeds=8)["UCB1"]

# %% tags=["folded"]
# Draw the regret against the gap
if ready(play_bandit, bandit_regret, ucb_scores):
    plots.curves(
        {f"T = {T:,}": by_gap[:, :, place] for place, T in enumerate(lengths)},
        x=gap_sizes,
        log="x",
        xlabel="gap between the two arms",
        ylabel="UCB1's regret after T rounds",
    ).set_xticks(gap_sizes, gap_sizes)

# %% [markdown]
# **What you saw.** Of those three, 0.1 costs most. A large gap is soon found out, and a tiny one is cheap to get wrong. Now compare the curves, each of which has four times the rounds of the one below.
# At the gap of 0.8, each *adds* about the same regret: that is the logarithm. But the height of the peak about *doubles*: that is a square root.
# The hard gaps also shrink. A gap of 0.05 is among the cheaper ones at $T = 100$, and among the dearest at $T = 1600$.
#
# Here is why. It takes about $1/\Delta^2$ pulls of an arm to notice a gap of $\Delta$. With $A$ arms and $T \ge A$ rounds, some arm gets at most $T/A$ pulls, so that arm could be the best by about $\sqrt{A/T}$ and go unnoticed.
# Losing that much in most of the $T$ rounds costs about $\sqrt{AT}$. Made precise, this argument shows that **every method has a worst-case regret of order $\sqrt{AT}$ or more**.
# UCB1's is at most of order $\sqrt{AT \log T}$, which is nearly as good as can be.
#
# <details><summary>From UCB1's gap-dependent bound to its worst case</summary>
#
# Pick any threshold $d > 0$. Arms with gaps below $d$ cost at most $d$ a round, so at most $dT$ in all. The bound of section 10.3 holds arm by arm, so each other arm costs at most $8 (\log T) / d + 1 + \pi^2/3$. Hence
#
# $$\mathbb{E}[L_T] \le d\,T + \frac{8 A \log T}{d} + \Big(1 + \frac{\pi^2}{3}\Big) A .$$
#
# The best threshold makes the first two terms equal: $d = \sqrt{8 A (\log T) / T}$. They then add up to $\sqrt{32\, A T \log T}$, in which no gap appears.
# </details>

# %% [markdown]
# So $\log T$ and $\sqrt{T}$ can both be true of one method. Before you compare two bounds, check that they answer the same question.
#
# ### When the world changes
#
# All these guarantees assume that the world stands still. Suppose that tastes change after 2,000 visitors, and the best and worst headlines swap their rates.

# %%
if ready(play_bandit, bandit_regret, thompson_arm):

    def changing_tastes(rng: np.random.Generator) -> np.ndarray:
        pull = bandits.coins(click_rates, rng, reverse_after=2000)
        arms = np.asarray(play_bandit(pull, sampler(rng), 3, 4000))
        before = regret_curve(click_rates, arms[:2000])
        return np.append(before, before[-1] + regret_curve(click_rates[::-1], arms[2000:]))

    after_change = over_seeds({"Thompson": changing_tastes}, n_seeds=10)
    plots.curves(after_change, xlabel="round", ylabel="regret", title="Tastes change at round 2000")

# %% [markdown]
# **What you saw.** The second half costs over ten times as much as the first. Starting again from nothing would have been far cheaper: two thousand old visits
# keep the posterior confident and wrong. In a world that drifts, old data must be forgotten.
#
# ## 10.5 Different visitors, different answers
#
# Perhaps no headline is best for everyone. In a **contextual bandit** you see a vector of features $x$, the **context**, before you choose. Your action still has no effect on
# the next context. Here a visitor is described by one number, their taste, and $x = (1, \text{taste})$.
#
# Here are two audiences. For each visitor, the best headline is the highest curve at their taste.


# %%
def straight(taste: np.ndarray) -> np.ndarray:
    return np.array([0.5 - 0.4 * taste, 0.55 + 0 * taste, 0.5 + 0.4 * taste])


def curved(taste: np.ndarray) -> np.ndarray:
    return np.array([0.1 + 0.8 * taste**2, 0.3 + 0 * taste, 0.9 - 0.8 * taste**2])


# %% tags=["folded"]
# Draw the two audiences
tastes = np.linspace(-1, 1, 50)
_, panels = plt.subplots(1, 2, figsize=(9, 3.4), sharey=True, layout="constrained")
for panel, audience in zip(panels, (straight, curved)):
    lines = {f"arm {arm}": chances for arm, chances in enumerate(audience(tastes))}
    plots.curves(lines, x=tastes, xlabel="taste", ylabel="chance of a click", ax=panel)
    panel.set(title=f"The {audience.__name__} audience", ylim=(0, 1.25), xticks=[-1, 0, 1])
    panel.set_yticks([0, 0.5, 1])
    panel.legend(ncols=3, loc="upper center")

# %% [markdown]
# No two visitors are the same, so we must generalise. **LinUCB** (Li, Chu, Langford and Schapire, 2010) assumes that each arm's mean is linear in the context, $x \cdot w$, with its own weights $w$.
# Take one arm. Let the rows of $X$ be the contexts in which it was pulled, and $y$ the rewards that it paid. Fit $w$ by ridge regression, which is least squares with
# a pull towards zero, and add a bonus:
#
# $$\begin{aligned}
# M &= I + X^\top X, \\
# w &= M^{-1} X^\top y, \\
# \text{score} &= x \cdot w + c\,\sqrt{x^\top M^{-1} x}.
# \end{aligned}$$
#
# Here $I$ is the identity matrix, and $M$ plays the part of the count. If the only feature is the constant 1, then $M = 1 + N$, and the bonus is $c/\sqrt{1 + N}$. In general the bonus is large for
# a visitor unlike those who have seen this arm before.
#
# **Predict.** For which of the two audiences will LinUCB's regret level off?
#
# **Exercise (15 minutes).** Score one arm for one visitor.


# %% points=2
# answer: linucb_score
def linucb_score(X: np.ndarray, y: np.ndarray, x: np.ndarray, c: float) -> float:
    """Return one arm's score in the context x, shape (F,).

    X, shape (n, F), and y, shape (n,), are that arm's past contexts and rewards. n may be 0.
    """
    ### BEGIN SOLUTION
    inverse = np.linalg.inv(np.eye(len(x)) + X.T @ X)
    theta = inverse @ X.T @ y
    return x @ theta + c * np.sqrt(x @ inverse @ x)
    ### END SOLUTION


# %%
check(linucb_score)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# $M$ has shape (F, F), however many rows $X$ has. With no rows, NumPy makes $X^\top X$ all zeros, which is what you want.
# </details>
# <details><summary>Hint 2</summary>
#
# `@` is the matrix product, and `np.eye`, `np.linalg.inv` and `.T` do the rest. The same inverse appears twice.
# </details>

# %%
if ready(bandit_regret, linucb_score):

    def serve(audience: Callable, n_features: int) -> Callable:
        """LinUCB on the first n_features of (1, taste, taste squared)."""

        def run(rng: np.random.Generator) -> np.ndarray:
            taste = rng.uniform(-1, 1, 800)
            contexts, chances = taste[:, None] ** np.arange(n_features), audience(taste)
            pasts = [np.zeros((0, n_features + 1))] * 3  # each arm's X, with y as a last column
            lost = []
            for x, means in zip(contexts, chances.T):
                scores = [linucb_score(past[:, :-1], past[:, -1], x, 1.0) for past in pasts]
                arm = np.argmax(np.round(scores, 9))  # so that rounding errors break no ties
                rows = np.vstack([pasts[arm], [*x, rng.random() < means[arm]]])
                # For speed, a QR factorisation boils the rows down to a few with the same scores.
                pasts[arm] = np.linalg.qr(rows, mode="r")
                lost.append(bandit_regret(means, np.array([arm]))[0])
            return np.cumsum(lost)

        return run

    features = {"x = (1)": 1, "x = (1, taste)": 2, "x = (1, taste, taste²)": 3}

# %% tags=["folded"]
# Serve both audiences, and draw the regret
if ready(bandit_regret, linucb_score):
    served = {}
    _, panels = plt.subplots(1, 2, figsize=(9, 3.6), sharey=True, layout="constrained")
    for panel, audience in zip(panels, (straight, curved)):
        name = audience.__name__
        served[name] = over_seeds({x: serve(audience, n) for x, n in features.items()}, n_seeds=4)
        title = f"The {name} audience"
        plots.curves(served[name], xlabel="visitor", ylabel="regret", title=title, ax=panel)

# %% [markdown]
# **What you saw.** Regret is now measured against the best arm *for each visitor*. Ignoring the taste gives linear regret on both audiences. With it, LinUCB soon serves the straight
# audience well. On the curved one **it fails**: no straight line fits, and the bonus shrinks all the same. This bonus measures a lack of data, and cannot tell that the model is wrong. Adding the
# missing feature mends it.
#
# ## 10.6 When the unknown is far away
#
# In an MDP, you may need many well-chosen steps in a row just to reach the place where there is something to learn. This is **RiverSwim**. You start in state 0, and an episode lasts 20 steps. Swimming left
# always works, and on the left bank it pays 0.005. Swimming right, against the current, usually fails in midstream. But in state 5 it pays 1. Each arrow reads *chance: reward*.

# %%
swim = river.river_swim()
plots.graph(swim)


# %% [markdown]
# Always swimming right earns 3.40 an episode, on average. Staying on the left bank earns 0.1.
#
# **Predict.** An ε-greedy agent with ε = 0.1 has found the 0.005. In 300 episodes, how often will it collect the big prize?
#
# We will learn a model, and plan in it. The tallies are now `counts[s, a, s2]`, how often action `a` in state `s` led to state `s2`, and `reward_sums[s, a]`. The number of tries $N(s, a)$ is the sum of
# `counts[s, a]`. The plain estimates are
#
# $$\begin{aligned}
# \hat P(s' \mid s, a) &= \frac{\text{counts}[s, a, s']}{N(s, a)}, \\
# \hat R(s, a) &= \frac{\text{reward sums}[s, a]}{N(s, a)} .
# \end{aligned}$$
#
# **R-max** (Brafman and Tennenholtz, 2002) puts optimism into this model. A pair $(s, a)$ is **known** once it has been tried at least $m$ times, and then it gets the plain estimates. An unknown pair
# is imagined to be paradise: it pays the largest possible reward $r_{\max}$, and stays in $s$, so that you can take it again for ever. A planner will cross the whole river to get there.
#
# **Exercise (15 minutes).** Build that model.


# %% points=2
# answer: rmax_model
def rmax_model(
    counts: np.ndarray, reward_sums: np.ndarray, m: int, r_max: float
) -> tuple[np.ndarray, np.ndarray]:
    """Return (P, R), of shapes (S, A, S) and (S, A) like counts and reward_sums.

    A pair with at least m >= 1 tries gets the plain estimates, from all its tries.
    Any other pair stays where it is with chance 1, and pays r_max.
    """
    ### BEGIN SOLUTION
    P, R = np.zeros(counts.shape), np.zeros(reward_sums.shape)
    for s, a in np.ndindex(R.shape):
        tries = counts[s, a].sum()
        if tries >= m:
            P[s, a], R[s, a] = counts[s, a] / tries, reward_sums[s, a] / tries
        else:
            P[s, a, s], R[s, a] = 1, r_max
    return P, R
    ### END SOLUTION


# %%
check(rmax_model)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Treat each pair on its own: find its number of tries, and then take one of two branches.
# </details>
# <details><summary>Hint 2</summary>
#
# Start from new arrays of zeros that can hold fractions. For an unknown pair, just one entry of `P[s, a]` is not zero. Which?
# </details>

# %% [markdown]
# Now the agent. Before each episode it **imagines** a model from its tallies, and **plans** in that model. Then it **acts** on the plan for the whole episode, adding each step to the tallies.
#
# Recall that `env.reset()` returns `(state, info)`, and `env.step(action)` returns `(next_state, reward, terminated, truncated, info)`. The sizes $S$ and $A$ are
# `env.observation_space.n` and `env.action_space.n`.
#
# **Exercise (20 minutes).** Write the whole agent.


# %% points=4
# answer: learn_by_planning
def learn_by_planning(
    env: gymnasium.Env, n_episodes: int, imagine: Callable, plan: Callable
) -> np.ndarray:
    """Run n_episodes episodes. Return the plain sum of each one's rewards, shape (n_episodes,).

    Before each episode, imagine(counts, reward_sums) gives a model (P, R), and plan(P, R) gives
    a function act. In every step of that episode, call act(state) to get the action.
    counts, shape (S, A, S), and reward_sums, shape (S, A), are NumPy arrays that tally every step
    of all the earlier episodes. An episode ends when it is terminated or truncated, and its last
    step counts too. It may last for thousands of steps: set no limit of your own.
    """
    ### BEGIN SOLUTION
    S, A = env.observation_space.n, env.action_space.n
    counts, reward_sums = np.zeros((S, A, S), dtype=int), np.zeros((S, A))
    earned = np.zeros(n_episodes)
    for episode in range(n_episodes):
        act = plan(*imagine(counts, reward_sums))
        state, done = env.reset()[0], False
        while not done:
            action = act(state)
            next_state, reward, terminated, truncated, _ = env.step(action)
            counts[state, action, next_state] += 1
            reward_sums[state, action] += reward
            earned[episode] += reward
            state, done = next_state, terminated or truncated
    return earned
    ### END SOLUTION


# %%
check(learn_by_planning)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# It is `play_bandit` with a loop over steps inside the loop over episodes. What is made once, what once an episode, and what once a step?
# </details>
# <details><summary>Hint 2</summary>
#
# The tallies last for the whole run. Add a step to them before you move on to the next state, and before you leave the inner loop.
# </details>

# %% [markdown]
# Lesson 2's finite-horizon planner would do. But the river has only $2^6 = 64$ ways to give each state an action, so `river.plan` just tries them all for 20 steps. (A plan that also watched the clock
# would earn under 0.001 more.) With $m = 1$ and $r_{\max} = 0$, your model has no optimism at all, which gives us ε-greedy to compare with. The regret of an episode is the best policy's 3.40 minus what was earned,
# so a lucky episode can make the curve dip.

# %%
best_swim = river.try_every_policy(swim.P, swim.R[:, :, 0])[1].max()  # R ignores the next state


def swimmer(imagine: Callable, epsilon: float = 0.0) -> Callable:
    """An experiment for over_seeds. imagine(counts, reward_sums, rng) makes the model."""

    def run(rng: np.random.Generator) -> np.ndarray:
        def plan(P: np.ndarray, R: np.ndarray) -> Callable:
            act = river.plan(P, R)
            return lambda state: rng.integers(2) if rng.random() < epsilon else act(state)

        env = swim.env(max_steps=20)
        env.reset(seed=int(rng.integers(2**31)))
        earned = learn_by_planning(env, 300, lambda n, sums: imagine(n, sums, rng), plan)
        return np.cumsum(best_swim - np.asarray(earned))

    return run


if ready(rmax_model, learn_by_planning):
    swims = over_seeds(
        {
            "ε = 0.1": swimmer(lambda n, sums, rng: rmax_model(n, sums, 1, 0), epsilon=0.1),
            "R-max, m = 1": swimmer(lambda n, sums, rng: rmax_model(n, sums, 1, 1)),
            "R-max, m = 10": swimmer(lambda n, sums, rng: rmax_model(n, sums, 10, 1)),
            "R-max, m = 100": swimmer(lambda n, sums, rng: rmax_model(n, sums, 100, 1)),
        },
        n_seeds=8,
    )
    plots.curves(swims, xlabel="episode", ylabel="regret on RiverSwim")

# %% [markdown]
# **What you saw.** ε-greedy never collects the prize, in any run. It would have to choose right many times against its own judgement, and the chance of that shrinks exponentially with the length of the river.
# R-max with $m = 10$ crosses on purpose, and its regret levels off within a few dozen episodes. This is called **deep exploration**.
#
# **When it fails.** With $m = 1$, most runs are quick, but a few unlucky tries can convince it that the current cannot be beaten. One of these eight runs is then as stuck as greedy was, which keeps the mean
# rising. With $m = 100$ it spends over half of the episodes testing what is already clear.
#
# **The guarantee** is of a new kind. The **sample complexity** of an algorithm is the number of steps at which its policy is more than a tolerance worse than optimal. An algorithm is **PAC-MDP** (probably approximately correct) if, with
# chance at least $1 - \delta$, that number is bounded by a polynomial in $S$, $A$, $1/(1-\gamma)$, the reciprocal of the tolerance,
# and $1/\delta$. R-max is PAC-MDP if $m$ is large enough (Strehl, Li and Littman, 2009).
#
# Here is the idea. A plan either is nearly optimal or has a fair chance of meeting an unknown pair, and such meetings can happen only $mSA$ times. The proof is for discounted rewards, not episodes of 20 steps like ours,
# and it needs a far larger $m$ than the one that works best.
#
# ## 10.7 Posterior sampling for RL
#
# Thompson's idea also carries over, and needs no threshold. Keep a posterior over *MDPs*. Before each episode, draw one MDP from it, and follow that MDP's best policy to the end. This is **PSRL**
# (Osband, Russo and Van Roy, 2013).
#
# A next state is the roll of a die with $S$ faces. The **Dirichlet** distribution is to a die what the Beta is to a coin: a draw from it is a whole vector of chances that sum to 1. Start each face with an imaginary count, `prior`, and add the real ones:
#
# $$\begin{aligned}
# P(\cdot \mid s, a) &\sim \text{Dirichlet}\big(\text{prior} + \text{counts}[s, a, \cdot\,]\big), \\
# R(s, a) &\sim \text{Beta}\big(1 + \text{wins},\; 1 + N(s, a) - \text{wins}\big),
# \end{aligned}$$
#
# where the wins are `reward_sums[s, a]`. The Beta is exact for rewards of 0 and 1. For a reward in between it is a handy approximation, which counts 0.005 as that fraction of a win.
#
# **Predict.** A pair has never been tried. What rewards will PSRL imagine for it? Is that optimistic, on this river?
#
# **Exercise (15 minutes).** Draw a model. `rng.dirichlet(weights)` takes one vector of weights.


# %% points=2
# answer: sample_model
def sample_model(
    counts: np.ndarray, reward_sums: np.ndarray, prior: float, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Return a new draw of (P, R), of shapes (S, A, S) and (S, A) like counts and reward_sums.

    Every pair is drawn independently. prior > 0 is for P only. Rewards lie between 0 and 1.
    """
    ### BEGIN SOLUTION
    P = np.array([[rng.dirichlet(prior + row) for row in rows] for rows in counts])
    tries = counts.sum(axis=2)
    return P, rng.beta(1 + reward_sums, 1 + tries - reward_sums)
    ### END SOLUTION


# %%
check(sample_model)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Each pair $(s, a)$ is a little bandit arm of its own, with one die for the next state and one coin for the reward.
# </details>
# <details><summary>Hint 2</summary>
#
# Loop over the pairs as in `rmax_model`. One Dirichlet draw fills all of `P[s, a]`, and one Beta draw fills `R[s, a]`.
# </details>

# %%
if ready(rmax_model, learn_by_planning, sample_model):
    sampled = over_seeds(
        {
            "PSRL, prior = 0.2": swimmer(lambda n, sums, rng: sample_model(n, sums, 0.2, rng)),
            "PSRL, prior = 200": swimmer(lambda n, sums, rng: sample_model(n, sums, 200, rng)),
        },
        n_seeds=8,
    )
    shown = {"R-max, m = 10": swims["R-max, m = 10"]} | sampled
    plots.curves(shown, xlabel="episode", ylabel="regret on RiverSwim")

# %% [markdown]
# **What you saw.** With a light prior, PSRL does about as well as the best R-max. An untried pair is imagined to pay anything from 0 to 1, which is usually far more than 0.005, so some draw soon sends the agent upstream.
#
# **The guarantee.** Over $T$ steps in episodes of length $H$, PSRL's expected regret is at most of order $H S \sqrt{A T}$, apart from logarithms. No gap appears in it, so compare it with the $\sqrt{AT}$ of section 10.4, and not with the $\log T$.
# But it is not a worst case either. It is a **Bayesian regret**: it averages
# over the true MDP, *drawn from the prior*. So it promises little about a world that the prior finds very unlikely.
#
# **When it fails.** A heavy prior of 200 insists that every action leads anywhere with equal chance. The river is no such world, but 6,000 steps do not outweigh that belief, and the agent does hardly better than staying on the bank.
#
# ## 10.8 Which algorithm is better?
#
# That depends on what you are short of. Here are five ways to judge a learner.
#
# | Criterion | It asks | It does not say |
# |---|---|---|
# | Convergence | Does it reach the optimum, given endless data? | how long that takes |
# | Regret | How much reward is lost while learning? | whether that is many small errors or a few disasters |
# | Sample complexity | On how many steps is it clearly worse than optimal? | how bad those steps are, or when they come |
# | Computational complexity | How much time and memory does a step take? | anything about the data |
# | Empirical performance | How well did it do on these problems? | how it will do on yours |
#
# Given a discount and decaying step sizes, Q-learning with ε-greedy actions converges on RiverSwim in the limit, and a step costs
# about $A$ operations and a table of $SA$ numbers. R-max and PSRL store $S^2 A$ numbers, and solve an MDP again and again. If samples come from a
# fast simulator, cheap steps may win. If each sample is a person, spend the computing.
#
# ## Check your understanding
#
# **1.** UCB1 has pulled an arm a few times, and now leaves it alone for many rounds. What happens to that arm's score? Answer with a letter in quotes.
#
# - **a.** It stays the same.
# - **b.** It falls slowly.
# - **c.** It rises slowly.
# - **d.** It becomes infinite at once.

# %%
# answer: idle_arm_score
idle_arm_score = "c"

# %%
check(idle_arm_score, "idle_arm_score")

# %% [markdown]
# **2.** R-max plans with $\gamma = 0.9$, no time limit and $r_{\max} = 2$. In its model, what is the optimal action value of an unknown pair?

# %%
# answer: unknown_pair_value
unknown_pair_value = 20

# %%
check(unknown_pair_value, "unknown_pair_value")

# %% [markdown]
# **3.** Why does PSRL keep one drawn model for a whole episode, instead of drawing again at every step?
#
# - **a.** Only to save computing.
# - **b.** A new guess at each step would keep changing where it is heading, so it would seldom get far.
# - **c.** The posterior is not valid in the middle of an episode.
# - **d.** Drawing more often would bias the posterior.

# %%
# answer: one_sample_an_episode
one_sample_an_episode = "b"

# %%
check(one_sample_an_episode, "one_sample_an_episode")

# %% [markdown]
# **4.** Is each statement true? Answer with a list of four, each `"yes"` or `"no"`.
#
# 1. If an agent's value estimates converge to the truth, its regret is sublinear.
# 2. A sample complexity of 1,000 means that every step after the first 1,000 is nearly optimal.
# 3. If regret grows like $\log T$, the average reward per round tends to the best possible.
# 4. An algorithm that needs fewer samples also needs less computing.

# %%
# answer: what_guarantees_say
what_guarantees_say = ["no", "no", "yes", "no"]

# %%
check(what_guarantees_say, "what_guarantees_say")

# %% [markdown]
# **5. In writing (3 points).** A tutoring site can give each pupil one of five explanations of fractions, and then sees whether they pass a quiz. It knows each pupil's earlier marks, and gets 300 pupils a term.
# Say what kind of problem this is, and choose a method. Which criterion matters most, and why? Name an assumption of your method that could fail here, and what would then go wrong. Double-click the next cell to write in it.
#
# <!-- rubric
# 1: the kind of problem and a method that suits it
# 1: a criterion, argued from the setting
# 1: an assumption and the effect of its failure
# -->

# %% [markdown] points=3
# <!-- answer: tutoring_exploration_plan -->
# ### BEGIN SOLUTION
# It is a contextual bandit: the marks are the context, the explanations are the arms, and one pupil's lesson does not affect who comes next. LinUCB with a few features suits it, as 300 pupils are too few to learn about each kind of pupil separately.
#
# Regret matters most. Every pupil taught during learning is real, so the passes lost on the way count, and computing is cheap by comparison. Convergence says nothing about the first 300.
#
# LinUCB assumes that the chance of passing is linear in the features. If an explanation suits only middling pupils, no line fits. The bonus would shrink anyway, and the site would go on giving some pupils the wrong explanation, with linear regret.
# (Also good: the pupils change from term to term, or one lesson affects later ones, which makes it an MDP.)
# ### END SOLUTION

# %% [markdown]
# ## Challenge
#
# Here is a task with no recipe. It carries no points, and you may try it as often as you like.
#
# You have a lemonade stall for one day, and no price list. Each customer has a private limit, and buys a glass if your price is no higher. You can tell twelve kinds of
# customer apart at a glance, and people of one kind have similar limits. But you do not know which kinds will pay most, and that differs from seed to seed.
#
# | | The lemonade stall |
# |---|---|
# | State | The customer's kind, from 0 to 11, drawn at random. The numbers are only labels. |
# | Actions | 20 prices, from 5 cents to a dollar. Action `a` asks `(a + 1) / 20` dollars. |
# | Reward | The price if the customer buys, and 0 if not |
# | Episode | One customer: `env.reset()` brings them, and one `env.step` serves them. |
# | Budget | 720 customers |
# | Score | Your mean reward over all 720. **What you earn while learning is all that counts**, so a high score is a low regret. |
#
# There are three levels, at scores of 0.23, 0.3 and 0.355. Thompson sampling, as we used it on the headlines, reaches only the first.
#
# **What to write.** `my_learner(env, budget, rng)` must serve all `budget` customers, and `env.steps_left` says how many remain. There is no test afterwards, so it need
# not return a policy. A step is a round of a bandit, so a first try, with a `choose(totals, counts)` of your own, has this body:
#
# ```python
# def pull(arm):
#     kind, info = env.reset()
#     _, reward, terminated, truncated, info = env.step(arm)
#     return reward
#
# play_bandit(pull, choose, 20, budget)
# ```
#
# Give `env.reset` no seed, as that would deal out new limits to the kinds. `challenge.attempt` runs your learner afresh on each of 40 seeds, and reports the
# level of the mean score. To look around first, `challenge.make_env()` gives you a stall with no budget.
#
# **What is fair.** Learn only through `env.reset` and `env.step`. You may use all that the story tells you. Wrappers are welcome, and so are changes to your algorithms: make those in a
# copy with a new name, so that your graded answers stay as they are. Do not read the simulator's code or variables, and do not set the prices by hand.

# %%
from rlcourse.challenges.lemonade import challenge


def my_learner(env: gymnasium.Env, budget: int, rng: np.random.Generator) -> None:
    """Serve `budget` customers in env, and earn as much as you can while you learn."""
    raise NotImplementedError


# %%
challenge.attempt(my_learner)

# %% [markdown]
# ## Summary
#
# - **Regret** is the reward lost while learning. Greedy can have linear regret, and a fixed ε pays for exploring for ever. A slowly falling ε makes the regret sublinear.
# - On any one bandit, the regret of UCB1 grows like $\log T$, with a factor that depends on the gaps. On the worst bandit for a given $T$, no method beats the order $\sqrt{AT}$.
# - **Optimism** acts as if the world were as good as it plausibly could be: UCB for arms, LinUCB for contexts, R-max for MDPs.
# - **Posterior sampling** acts as if one plausible world were true: Thompson sampling for arms, PSRL for MDPs.
# - In an MDP, exploring takes a plan. Random actions can need exponentially long to find a distant reward.
# - Every guarantee has assumptions: bounded rewards, a world that stands still, a model that fits, a fair prior.
#
# Regret counts only the average loss. The next lesson asks what to do when some outcomes must be avoided.
#
# ## Further reading
#
# - Auer, Cesa-Bianchi and Fischer (2002), *Finite-time analysis of the multiarmed bandit problem*: UCB1.
# - *Instance dependent lower bounds* (2016), at banditalgs.com: how the worst case and the gap-dependent limit differ.
# - Kaufmann, Korda and Munos (2012), *Thompson sampling: an asymptotically optimal finite time analysis*, which meets the lower bound of Lai and Robbins.
# - Li, Chu, Langford and Schapire (2010), *A contextual-bandit approach to personalized news article recommendation*: LinUCB on a real front page.
# - Strehl, Li and Littman (2009), *Reinforcement learning in finite MDPs: PAC analysis*, which covers the R-max of Brafman and Tennenholtz.
# - Osband, Russo and Van Roy (2013), *(More) efficient reinforcement learning via posterior sampling*: PSRL, and this form of RiverSwim.
