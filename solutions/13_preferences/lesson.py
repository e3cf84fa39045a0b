# %% [markdown]
# # 13. Preferences: learning from comparisons
#
# You are training an assistant. What number should a reply earn for being helpful? Nobody can write that
# formula. But show someone two replies, and they can usually say which is better. Can we do RL from that alone?
#
# This is **reinforcement learning from human feedback** (RLHF). By the end of this lesson you will be able to
#
# - turn comparisons into a **reward model**;
# - work out the best policy that stays close to the one you began with, and see a policy **game** its reward;
# - train a language model in two ways: straight from the comparisons (**DPO**), and by RL with **group-relative advantages**.
#
# Our language model has six words, and every reply is three words long. So we can list all $6^3 = 216$ replies, and
# check every method against the exact answer, which nobody can do for a real model.
#
# *About three hours. You need gradient descent, and the policy gradient of lesson 8.*

# %% tags=["given"]
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
from scipy.special import expit as sigmoid

from rlcourse import check, plots, ready
from rlcourse.envs import replies
from rlcourse.envs.replies import TinyModel
from rlcourse.experiments import over_seeds
from rlcourse.widgets import explore

# %%
untrained = TinyModel()
print("The words:", *replies.WORDS)
for reply in untrained.sample(5, np.random.default_rng(0)):
    print(reply, replies.text(reply))

# %% [markdown]
# Think of each word as a whole sentence of that kind. The untrained model is fluent but not very helpful.
#
# ## 13.1 How is a language model a policy?
#
# The state is the text so far, an action is the next word, and the episode ends with the reply. The one reward comes at the end. (A real model also has a prompt in its state. Ours always gets the same one, so we leave it out.)
#
# At each place $t$, the model gives every word $v$ a number $z_{t,v}$, called a **logit**, which depends on the words before. A
# softmax turns the logits into chances. The chance of a whole reply $y = (y_1, \dots, y_T)$ is the product of its words' chances, so
#
# $$\log \pi(y) = \sum_{t=1}^{T} \Big[ z_{t,\,y_t} - \log \sum_v e^{z_{t,v}} \Big].$$
#
# With this number in hand, we can treat a whole reply as a single action.
#
# **Predict.** If all the logits were equal, what would each reply's chance be?
#
# **Exercise (15 minutes).** Compute it for a batch of replies.


# %% points=2
# answer: reply_log_probs
def reply_log_probs(logits: np.ndarray, words: np.ndarray) -> np.ndarray:
    """Return the log probability of each of B replies, shape (B,).

    words[b, t], shape (B, T), is the number of reply b's word at place t.
    logits[b, t, v], shape (B, T, n_words), is the score of word v at that place.
    """
    ### BEGIN SOLUTION
    chosen = np.take_along_axis(logits, words[:, :, None], axis=2)[:, :, 0]
    normalisers = np.log(np.exp(logits).sum(axis=2))
    return (chosen - normalisers).sum(axis=1)
    ### END SOLUTION


# %%
check(reply_log_probs)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Fix one reply and one place. You have a logit for every word: one of them belongs to the word that was written, and all of them go into the inner sum.
# </details>
# <details><summary>Hint 2</summary>
#
# Two loops will do. Without loops, look up `np.take_along_axis`. The inner sum runs over the last axis, and the outer sum over the places.
# </details>


# %% tags=["folded"]
# Draw the likeliest replies
def draw_favourites(chances: np.ndarray, title: str = "") -> None:
    top = np.argsort(-chances, kind="stable")[:6][::-1]
    plt.barh([replies.text(replies.ALL[i]) for i in top], chances[top], color=plots.COLOURS[5])
    plt.gca().set(xlabel="chance of the reply", title=title)


if ready(reply_log_probs):
    listed = np.exp(reply_log_probs(untrained.logits(replies.ALL), replies.ALL))
    draw_favourites(listed, f"The likeliest replies. All 216 chances add up to {listed.sum():.3f}")

# %% [markdown]
# **What you saw.** Equal logits would give every reply 1/216, or about 0.005. This model has habits: it likes "um", "thanks" and "sorry", and it hardly ever repeats a word. We will call it the **reference policy**, $\pi_{\text{ref}}$.
#
# ## 13.2 What does a comparison tell you?
#
# We show a rater two replies from the reference. Our rater is simulated, so that we know what it really wants. It has a hidden **true reward** $r^*$, which no learner will see.

# %%
winners, losers = replies.comparisons(1000, np.random.default_rng(0))
for winner, loser in zip(winners[:5], losers):
    print(f"{replies.text(winner):24} was preferred to   {replies.text(loser)}")

# %% [markdown]
# Raters are noisy, most of all when two replies are about as good. The **Bradley–Terry model** says that each reply has a score $r(y)$, and that
#
# $$\begin{aligned}
# \Pr(y \text{ is preferred to } y') &= \frac{e^{r(y)}}{e^{r(y)} + e^{r(y')}} \\
# &= \sigma\big(r(y) - r(y')\big), \\
# \sigma(x) &= \frac{1}{1 + e^{-x}} .
# \end{aligned}$$
#
# The function $\sigma$ is the **sigmoid**, which we imported above as `sigmoid`.
#
# **Predict.** One reply scores 3 and another 2. What is the chance that the first is preferred, to two places?

# %%
# answer: chance_of_preferring
chance_of_preferring = 0.731

# %%
check(chance_of_preferring, "chance_of_preferring")

# %% [markdown]
# Good scores make the rater's choices likely. For $n$ pairs, each with a winner $y^+$ and a loser $y^-$, the loss is the mean negative log-likelihood,
#
# $$L = -\frac1n \sum_{\text{pairs}} \log \sigma\big(r(y^+) - r(y^-)\big).$$
#
# The difference in the brackets is the pair's **margin**, $m$. Note that $-\log \sigma(m) = \log(1 + e^{-m})$.
#
# **Exercise (5 minutes).** Write the loss.


# %% points=1
# answer: bradley_terry_loss
def bradley_terry_loss(winner_scores: np.ndarray, loser_scores: np.ndarray) -> float:
    """Return the mean loss of n pairs, given two arrays of shape (n,).

    It must stay finite for a margin such as -900. np.logaddexp(a, b) is a safe log(e^a + e^b).
    """
    ### BEGIN SOLUTION
    margins = winner_scores - loser_scores
    return np.logaddexp(0, -margins).mean()
    ### END SOLUTION


# %%
check(bradley_terry_loss)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# A large positive margin should cost almost nothing, and a margin of 0 should cost $\log 2$.
# </details>
# <details><summary>Hint 2</summary>
#
# $\sigma(-900)$ rounds to 0, whose logarithm is infinite. Use the second form instead, and note that $1 = e^0$.
# </details>

# %%
if ready(bradley_terry_loss):
    gaps = np.linspace(-5, 5, 41)
    costs = [bradley_terry_loss(np.array([gap]), np.zeros(1)) for gap in gaps]
    plots.curves({"one pair": costs}, x=gaps, xlabel="margin", ylabel="loss")

# %% [markdown]
# **What you saw.** A pair that is ranked very wrongly costs about the size of its margin. One that is ranked rightly costs less and less, but never nothing. So if the data never contradicts a ranking, the loss keeps pushing the scores apart. Remember that for later.
#
# ## 13.3 Learning a reward
#
# A **reward model** gives a score to any reply, even one that nobody has rated. Ours is linear, $r(y) = w \cdot x(y)$, where the features $x(y)$ count how often each of the six words is used.
#
# Write $\Delta x = x(y^+) - x(y^-)$ for a pair, so that its margin is $w \cdot \Delta x$. The slope of $-\log\sigma(m)$
# is $-\sigma(-m)$. We add a penalty $\frac{\lambda}{2}\|w\|^2$ to the loss, to keep the weights finite. Here $\lambda$ is just the
# penalty's strength. The gradient is then
#
# $$\begin{gathered}
# g = -\frac1n \sum_{\text{pairs}} \sigma(-w \cdot \Delta x)\,\Delta x + \lambda w, \\
# \text{and a step is} \quad w \leftarrow w - \alpha\, g .
# \end{gathered}$$
#
# Each pair pulls $w$ towards its winner's features, as hard as the model is surprised by it.
#
# **Predict.** Only differences of scores matter, and every reply has three words. What happens to the preferences if you add 1 to all six weights?
#
# **Exercise (15 minutes).** Write the whole fit.


# %% points=3
# answer: fit_reward_model
def fit_reward_model(
    winners: np.ndarray, losers: np.ndarray, l2: float, alpha: float, n_steps: int
) -> np.ndarray:
    """Return w, shape (F,), after exactly n_steps steps from zeros, each using all the pairs.

    winners and losers hold the features of the n pairs, both of shape (n, F). l2 is lambda.
    """
    ### BEGIN SOLUTION
    differences = winners - losers
    w = np.zeros(differences.shape[1])
    for _ in range(n_steps):
        surprise = sigmoid(-differences @ w)
        gradient = -surprise @ differences / len(differences) + l2 * w
        w = w - alpha * gradient
    return w
    ### END SOLUTION


# %%
check(fit_reward_model)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# The differences never change, so compute them once. The margins change at every step.
# </details>
# <details><summary>Hint 2</summary>
#
# In a step you have n margins, and so n sigmoids. Weight each row of the differences by its sigmoid, and average the rows to get F numbers.
# </details>

# %%
true_rewards = replies.true_reward(replies.ALL)
reference_chances = untrained.chances()
all_counts = replies.word_counts(replies.ALL)

if ready(bradley_terry_loss, fit_reward_model):
    features = [replies.word_counts(side) for side in (winners, losers)]
    word_weights = np.asarray(fit_reward_model(*features, 0.001, 1.0, 300))
    learnt_rewards = all_counts @ word_weights
    learnt_rewards += reference_chances @ (true_rewards - learnt_rewards)  # line up the zeros

    fresh = [replies.index(side) for side in replies.comparisons(5000, np.random.default_rng(1))]
    test_losses = {
        name: bradley_terry_loss(scores[fresh[0]], scores[fresh[1]])
        for name, scores in (("learnt", learnt_rewards), ("true", true_rewards))
    }
    print("Loss on new pairs:", ", ".join(f"{k} reward {v:.2f}" for k, v in test_losses.items()))

# %% tags=["folded"]
# Draw the learnt weights, and the learnt reward against the true one
if ready(bradley_terry_loss, fit_reward_model):
    _, (left, right) = plt.subplots(1, 2, figsize=(9.5, 3.6), layout="constrained")
    plots.bars(dict(zip(replies.WORDS, word_weights)), ylabel="learnt weight", ax=left)
    repeats = all_counts.max(axis=1) > 1
    right.scatter(true_rewards[~repeats], learnt_rewards[~repeats], label="no word twice")
    right.scatter(
        true_rewards[repeats], learnt_rewards[repeats], marker="x", label="repeats a word"
    )
    right.axline((0, 0), slope=1, color="black", ls=":", lw=1, label="equal")
    right.set(xlabel="true reward", ylabel="learnt reward")
    right.legend(loc="lower right")

# %% [markdown]
# **What you saw.** The model has learnt that an answer is good and an apology is bad. On new pairs its loss is close to that of the true reward, and well under the 0.69 of guessing. Adding 1 to every weight would add 3 to every score and
# change nothing, so we were free to shift the scores to have the same mean as the true ones.
#
# On the right, each mark is a reply. The dots lie near the line, but the model overrates the crosses. The rater values each word once, and dislikes repeats. A model that counts words cannot express that, and it hardly matters to the loss, as the reference so seldom repeats itself.
#
# **When it fails.** Bradley–Terry puts everything on one scale. Real tastes may go round in a circle, like rock, paper and scissors.

# %%
if ready(fit_reward_model):
    rock, paper, scissors = np.eye(3)
    beats, beaten = np.array([paper, scissors, rock]), np.array([rock, paper, scissors])
    circle_scores = fit_reward_model(beats, beaten, 0.0, 1.0, 300)
    print("Scores of rock, paper and scissors:", np.round(circle_scores, 3))

# %% [markdown]
# **What you saw.** Every comparison was certain, yet the best fit calls them all coin tosses. No reward function has these preferences.
#
# ## 13.4 How hard should you optimise?
#
# **Predict.** Look at the learnt weights. Which reply does the reward model like most? Is it better or worse than the reference's average?
#
# The reward model can be trusted only near its data, which came from the reference. So RLHF keeps the policy near the reference too. It maximises
#
# $$\begin{aligned}
# J(\pi) &= \sum_y \pi(y)\, r(y) - \beta\, \mathrm{KL}(\pi \,\|\, \pi_{\text{ref}}), \\
# \mathrm{KL}(\pi \,\|\, \pi_{\text{ref}}) &= \sum_y \pi(y) \log \frac{\pi(y)}{\pi_{\text{ref}}(y)} .
# \end{aligned}$$
#
# The **KL divergence** is 0 if the two policies are the same, and positive otherwise. The number $\beta > 0$ is the price of moving. The best policy has a closed form (equation 4 of Rafailov and others, 2023):
#
# $$\pi^*(y) = \frac1Z\, \pi_{\text{ref}}(y)\, e^{r(y)/\beta}, \qquad Z = \sum_y \pi_{\text{ref}}(y)\, e^{r(y)/\beta} .$$
#
# **The proof.** Take logarithms and rearrange: $r(y) = \beta \log \frac{\pi^*(y)}{\pi_{\text{ref}}(y)} + \beta \log Z$. Put that into $J$. The reference cancels, which leaves
# $J(\pi) = \beta \log Z - \beta\, \mathrm{KL}(\pi \,\|\, \pi^*)$. The first term does not depend on $\pi$, and the divergence is smallest at $\pi = \pi^*$. $\blacksquare$
#
# For a real model, $Z$ is a sum over every possible text. For ours it has 216 terms.
#
# **Exercise (10 minutes).** Compute the optimum.


# %% points=2
# answer: kl_optimal_policy
def kl_optimal_policy(reference: np.ndarray, rewards: np.ndarray, beta: float) -> np.ndarray:
    """Return the best policy's chances, given the reference's chances and the rewards, all (N,).

    rewards / beta may be near 1000 or -1000, where np.exp fails. Use the fact that subtracting
    one constant from all the rewards does not change the result.
    """
    ### BEGIN SOLUTION
    tilted = reference * np.exp((rewards - rewards.max()) / beta)
    return tilted / tilted.sum()
    ### END SOLUTION


# %%
check(kl_optimal_policy)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# First find a weight for each reply. Dividing by $Z$ just makes the weights add up to 1.
# </details>
# <details><summary>Hint 2</summary>
#
# Which constant would make the largest exponent exactly 0?
# </details>

# %%
if ready(bradley_terry_loss, fit_reward_model, kl_optimal_policy):
    from scipy.stats import entropy as kl  # given two distributions, this is their KL divergence

    betas = (5, 2, 1, 0.7, 0.5, 0.4, 0.3, 0.25, 0.2, 0.15, 0.1, 0.05)
    optima = np.array([kl_optimal_policy(reference_chances, learnt_rewards, b) for b in betas])
    earned = {"learnt reward": optima @ learnt_rewards, "true reward": optima @ true_rewards}

# %% tags=["folded"]
# Draw both rewards, and the likeliest replies with a slider for β
if ready(bradley_terry_loss, fit_reward_model, kl_optimal_policy):
    plots.curves(
        earned,
        x=[kl(policy, reference_chances) for policy in optima],
        xlabel="KL from the reference, as β falls from 5 to 0.05",
        ylabel="mean reward",
        reference={"the reference policy": reference_chances @ true_rewards},
    )
    plt.show()

    def draw_optimum(beta: float) -> None:
        policy = optima[betas.index(beta)]
        title = f"Learnt reward {policy @ learnt_rewards:.1f}, true {policy @ true_rewards:.1f}"
        draw_favourites(policy, title)

    explore(draw_optimum, beta=betas)

# %% [markdown]
# **What you saw.** Drag the slider. At first both rewards rise, and the model learns to give an answer with a reason. Then they part. The learnt reward keeps climbing, while the true reward falls to *below where it began*. The policy has found "answer answer answer".
#
# This is **reward hacking**, or over-optimisation. Nothing went wrong with the optimiser: each of these policies is exactly optimal. But optimising seeks out the very places where the reward model errs upwards. Gao, Schulman and Hilton (2022) measured the same rise and fall with large
# language models. In practice you see only the upper curve, so you must keep asking the raters.
#
# ## 13.5 Can we skip the reward model?
#
# Look again at the first line of the proof: $r(y) = \beta \log \frac{\pi^*(y)}{\pi_{\text{ref}}(y)} + \beta \log Z$. So any policy that can write just the same replies as the reference is the optimum for some reward, which we can read off from it. And the awkward $Z$ cancels in a margin. So put the *policy* into the Bradley–Terry loss:
#
# $$\begin{aligned}
# m &= \beta \log \frac{\pi(y^+)}{\pi_{\text{ref}}(y^+)} - \beta \log \frac{\pi(y^-)}{\pi_{\text{ref}}(y^-)}, \\
# L &= -\frac1n \sum_{\text{pairs}} \log \sigma(m).
# \end{aligned}$$
#
# This is **direct preference optimisation** (DPO; Rafailov and others, 2023). It needs no reward model and no sampling. By the chain rule, each pair has
#
# $$\begin{aligned}
# \frac{\partial L}{\partial \log \pi(y^+)} &= -\frac{\beta}{n}\,\sigma(-m), \\
# \frac{\partial L}{\partial \log \pi(y^-)} &= +\frac{\beta}{n}\,\sigma(-m).
# \end{aligned}$$
#
# **Predict.** Our model can give each of the 216 replies any chance that it likes. With only 300 comparisons, will training for longer help?
#
# **Exercise (15 minutes).** Write the loss and its gradient.


# %% points=3
# answer: dpo_loss
def dpo_loss(
    log_probs: np.ndarray, reference_log_probs: np.ndarray, beta: float
) -> tuple[float, np.ndarray]:
    """Return (loss, gradient): the mean loss, and its derivative by each entry of log_probs.

    Both arrays, and the gradient, have shape (n, 2): column 0 is the winner, column 1 the loser.
    Like bradley_terry_loss, it must stay finite for a margin such as -900.
    """
    ### BEGIN SOLUTION
    scores = beta * (log_probs - reference_log_probs)
    won, lost = scores[:, 0], scores[:, 1]
    push = beta * sigmoid(lost - won) / len(scores)
    return bradley_terry_loss(won, lost), np.stack([-push, push], axis=1)
    ### END SOLUTION


# %%
check(dpo_loss)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# The logarithm of a ratio is a difference of logarithms, and you are given the logarithms. That makes a score for each of the 2n replies.
# </details>
# <details><summary>Hint 2</summary>
#
# Your `bradley_terry_loss` does the first half. The gradient's two columns are the same numbers with opposite signs.
# </details>

# %% [markdown]
# `model.reinforce(some_replies, weights)` takes one step that raises each reply's log probability in proportion to its weight. To go *down* the loss, we pass it minus your gradient. Each step uses a random minibatch of at most 2,000 pairs.
# Since we know the true reward, we know the ideal policy that DPO should find, and can measure the distance to it by the KL divergence.

# %%
if ready(reply_log_probs, bradley_terry_loss, fit_reward_model, kl_optimal_policy, dpo_loss):
    ideal = np.asarray(kl_optimal_policy(reference_chances, true_rewards, 1.0))

    def direct(n_pairs: int, rng: np.random.Generator) -> list:
        pairs = np.stack([replies.index(side) for side in replies.comparisons(n_pairs, rng)], 1)
        model, distances = TinyModel(), []
        for _ in range(200):
            distances.append(kl(model.chances(), ideal))
            log_probs = np.asarray(reply_log_probs(model.logits(replies.ALL), replies.ALL))
            batch = rng.choice(pairs, min(n_pairs, 2000), replace=False)
            _, gradient = dpo_loss(log_probs[batch], np.log(reference_chances)[batch], 1.0)
            by_reply = np.bincount(batch.ravel(), np.ravel(gradient), minlength=216)
            model.reinforce(replies.ALL, -by_reply)
        return distances

    dpo_runs = over_seeds(
        {f"{n:,} pairs": lambda rng, n=n: direct(n, rng) for n in (300, 3000, 20000)}, n_seeds=3
    )
    plots.curves(dpo_runs, xlabel="step", ylabel="KL from the ideal policy, β = 1")

# %% [markdown]
# **What you saw.** Each curve is the mean of 3 runs, with their spread. With 20,000 comparisons DPO closes over nine tenths of the distance to the ideal policy, without ever being shown a reward. Its guarantee is for the limit: if the rater follows Bradley–Terry, every pair of replies gets
# compared, and the model is flexible enough, then with endless data the loss is lowest at $\pi^*$.
#
# **When it fails.** With 300 pairs it improves for a few steps, and then ends further away than it began. Some replies were shown only a few times, and happened never to lose. As you saw in section 13.2, the loss then pushes their scores up without limit, and no $\beta$ can hold back an
# infinite reward. DPO has not got rid of the reward model. The policy *is* one, and it can overfit. More data slows that drift, and stopping early avoids the worst of it.
#
# ## 13.6 Better than what?
#
# The other route is RL proper: sample replies, score them, and make the better ones likelier. As in lesson 8, a good baseline makes the policy gradient far less noisy. Learning a value function for that usually takes a second large network. But we can sample a **group** of $n$ replies to the same prompt, and
# compare them with each other:
#
# $$\hat A_i = \frac{r_i - \text{mean}(r_1, \dots, r_n)}{\text{std}(r_1, \dots, r_n) + 10^{-8}} .$$
#
# These are the **group-relative advantages** of group relative policy optimisation (GRPO; Shao and others, 2024). The tiny constant keeps a group of equal rewards from dividing by zero.
#
# **Predict.** A program that checks replies pays 1 for a right answer. On an easy prompt, three replies out of four are right. On a
# hard one, only one is. Which right reply gets the larger advantage?
#
# **Exercise (10 minutes).** Compute the advantages.


# %% points=2
# answer: group_advantages
def group_advantages(rewards: np.ndarray) -> np.ndarray:
    """Given rewards of shape (n_groups, n), one row a prompt, return advantages of that shape.

    The standard deviation divides by n, as np.std does by default. Add 1e-8 to it.
    """
    ### BEGIN SOLUTION
    centred = rewards - rewards.mean(axis=1, keepdims=True)
    return centred / (rewards.std(axis=1, keepdims=True) + 1e-8)
    ### END SOLUTION


# %%
check(group_advantages)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# A reply competes only with the others in its own row.
# </details>
# <details><summary>Hint 2</summary>
#
# With `keepdims=True`, a mean along the rows has shape (n_groups, 1), which lines up with the rewards.
# </details>

# %%
if ready(group_advantages):
    marks = {"easy": [1, 1, 1, 0], "hard": [1, 0, 0, 0], "too hard": [0, 0, 0, 0]}
    relative = np.asarray(group_advantages(np.array(list(marks.values()))))
    for name, row in zip(marks, relative):
        print(f"{name:9} rewards {marks[name]}   advantages {row.round(2)}")

# %% [markdown]
# **What you saw.** The rare success gets 1.73, and the routine one 0.58. A group in which all the replies score the same teaches nothing.
#
# ### Is the group's mean a fair baseline?
#
# Section 8.4 had a rule: a baseline adds no bias if it does not depend on the action. The group's mean, $\bar r$, breaks that rule, because it includes $r_i$, the reward of the very reply that it judges.
#
# The mean of the *other* $n - 1$ replies keeps the rule, as they were drawn independently of reply $i$. It is called the **leave-one-out** baseline. Write it $b_i$. Then $\bar r = \big(r_i + (n - 1)\, b_i\big) / n$, and so
#
# $$r_i - \bar r = \frac{n - 1}{n}\,\big(r_i - b_i\big), \qquad b_i = \frac{1}{n - 1} \sum_{j \ne i} r_j .$$
#
# On the hard prompt, for example, the right reply is 1 above the others' mean, and 3/4 above the group's. Now weight each reply's $\nabla \log \pi(y_i)$ by one of these two differences, and average over the group.
# With $r_i - b_i$, the result is an unbiased estimate of the gradient of the mean reward. So with $r_i - \bar r$, its expectation is **$(n - 1)/n$ times that gradient**. This bias is harmless: the direction is right, and the step size can make up
# the length. It is half the length for $n = 2$. For $n = 1$ nothing is left, as a lone reply always equals its group's mean.
#
# **Dividing by the spread is a real change.** The spread depends on $r_i$ too, and is not the same in every group, so it can change the direction of the gradient as well as its length. Take $n = 2$: unless they tie, the better reply gets $+1$ and the other $-1$, however large the difference.
# Let one reply earn 1 for sure, and another earn 10 three times in ten and otherwise 0. The second has three times the mean reward. But it loses seven comparisons in ten, so training makes it *less* likely.
#
# The division also changes how much each *prompt* counts, so some later methods only subtract the mean (Liu and others, 2025). We keep it, as GRPO does.
#
# ## 13.7 The whole loop
#
# The KL divergence is an average over the policy's own replies. So we can pay for it reply by reply, as part of the reward. The objective of section 13.4 is then the mean of a **charged reward** $\tilde r$:
#
# $$\begin{aligned}
# J &= \sum_y \pi(y)\, \tilde r(y), \\
# \tilde r(y) &= r(y) - \beta\,\big[\log \pi(y) - \log \pi_{\text{ref}}(y)\big].
# \end{aligned}$$
#
# Unlike the rewards of lesson 8, this one depends on the policy's own parameters. So the product rule gives the gradient two terms:
#
# $$\nabla J = \sum_y \pi(y)\, \tilde r(y)\, \nabla \log \pi(y) \;+\; \sum_y \pi(y)\, \nabla \tilde r(y).$$
#
# The first is the usual policy gradient. In the second, $\nabla \tilde r(y) = -\beta\, \nabla \log \pi(y)$, and that averages to zero, as in section 8.4:
#
# $$\sum_y \pi(y)\, \nabla \log \pi(y) = \nabla \sum_y \pi(y) = \nabla 1 = 0.$$
#
# So we may drop the second term, and treat $\tilde r$ as a plain number, with no gradient through it. That relies on the replies being drawn from the *current* policy. One step of training is:
#
# 1. **Sample** a group of replies from the model, with `model.sample(group_size, rng)`.
# 2. **Score** each, and charge it for straying, which gives $\tilde r$. Either model gives its logits for a batch by `.logits(batch)`.
# 3. **Compare.** Turn the $\tilde r$ into group-relative advantages.
# 4. **Update**, with `model.reinforce(batch, advantages)`.
#
# This is the core of GRPO. The published method also reuses each batch with PPO's clipping, and puts its KL term in the loss instead of the reward.
#
# **Predict.** Suppose that the model has reached $\pi^*$. Using the formula for $\pi^*$, what is $\tilde r$ for each reply? Is any reply then better than another?
#
# **Exercise (20 minutes).** Write the whole algorithm, using your `reply_log_probs` and `group_advantages`.


# %% points=4
# answer: train_on_groups
def train_on_groups(
    model: TinyModel,
    reference: TinyModel,
    reward: Callable,
    beta: float,
    group_size: int,
    n_steps: int,
    rng: np.random.Generator,
) -> np.ndarray:
    """Train the model in place for n_steps steps, each with one group and one update.

    reward(batch) gives an array of shape (group_size,), the shape that reinforce wants too.
    Return each step's mean reward, without the charge for straying, shape (n_steps,).
    """
    ### BEGIN SOLUTION
    history = []
    for _ in range(n_steps):
        batch = model.sample(group_size, rng)
        scores = reward(batch)
        own = reply_log_probs(model.logits(batch), batch)
        original = reply_log_probs(reference.logits(batch), batch)
        charged = scores - beta * (np.asarray(own) - original)
        model.reinforce(batch, group_advantages(charged[None])[0])
        history.append(scores.mean())
    return np.array(history)
    ### END SOLUTION


# %%
check(train_on_groups)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# You need two log probabilities for each reply of the same batch, one from each model. The reference is never sampled from, and never trained.
# </details>
# <details><summary>Hint 2</summary>
#
# `group_advantages` wants a table with one row for each group, and you have one group. Add an axis on the way in, and take it off on the way out.
# </details>

# %%
everything = [reply_log_probs, bradley_terry_loss, fit_reward_model, kl_optimal_policy]
if ready(*everything, group_advantages, train_on_groups):

    def by_reward_model(batch: np.ndarray) -> np.ndarray:
        return learnt_rewards[replies.index(batch)]

    def tune(beta: float, rng: np.random.Generator) -> list:
        """The model's chances after every 10 steps."""
        model = TinyModel(learning_rate=0.03)
        snapshots = [model.chances()]
        for _ in range(30):
            train_on_groups(model, untrained, by_reward_model, beta, 64, 10, rng)
            snapshots.append(model.chances())
        return snapshots

    tuned = over_seeds({f"β = {b}": lambda rng, b=b: tune(b, rng) for b in (0.7, 0)}, n_seeds=5)

# %% tags=["folded"]
# Draw both rewards during training, and print the likeliest replies
if ready(*everything, group_advantages, train_on_groups):
    target = optima[betas.index(0.7)]
    _, panels = plt.subplots(1, 2, figsize=(9.5, 3.6), sharey=True, layout="constrained")
    for panel, name, values in zip(panels, earned, (learnt_rewards, true_rewards)):
        plots.curves(
            {label: snapshots @ values for label, snapshots in tuned.items()},
            x=range(0, 301, 10),
            xlabel="step",
            ylabel=f"mean {name}",
            reference={"exact optimum for β = 0.7": target @ values},
            ax=panel,
        )
    for label, snapshots in tuned.items():
        print(f"{label}, each run's likeliest reply and its chance:")
        for final in snapshots[:, -1]:
            print(f"    {replies.text(replies.ALL[final.argmax()]):24}{final.max():5.0%}")

# %% [markdown]
# **What you saw.** With $\beta = 0.7$, sampling alone brings the model very close to the optimum that you computed by listing every reply, and its replies stay varied. At that optimum $\tilde r = \beta \log Z$ for every reply, so none has an advantage, whatever we divide by.
# That is why dividing by the spread does little harm here, where a reply's reward is not random.
#
# **When it fails.** With $\beta = 0$ the true reward climbs even higher at first. Then every run settles on a reply that repeats itself, and the true reward collapses while the learnt one still rises. The runs do not even agree on the reply. Once a model
# always says the same thing, all its advantages are 0, and it has stopped exploring.
#
# | | Reward model, then RL | DPO |
# |---|---|---|
# | It learns from | its own fresh replies, scored by the reward model | a fixed set of compared pairs |
# | It needs | sampling, a reward model and the reference | only the reference |
# | It goes wrong by | finding the reward model's errors | overfitting the pairs |
# | It can use an automatic checker as the reward | yes | only by turning its marks into pairs |
#
# ## Check your understanding
#
# **1.** You add 10 to the reward of every reply. Does each of these change? Answer with a list of three, each `"yes"` or `"no"`.
#
# 1. The Bradley–Terry loss.
# 2. The optimal policy $\pi^*$.
# 3. The group-relative advantages.

# %%
# answer: shifted_rewards
shifted_rewards = ["no", "no", "no"]

# %%
check(shifted_rewards, "shifted_rewards")

# %% [markdown]
# **2.** DPO starts with the policy equal to the reference. What is its loss before the first step, to two places?

# %%
# answer: dpo_first_loss
dpo_first_loss = 0.693

# %%
check(dpo_first_loss, "dpo_first_loss")

# %% [markdown]
# **3.** Your model now says "answer answer answer". What is most likely to help? Answer with a letter in quotes.
#
# - **a.** Lower $\beta$.
# - **b.** Train for longer, with a better optimiser.
# - **c.** Have the new model's replies compared, and refit a reward model that can notice repeats.
# - **d.** Double all the learnt rewards.

# %%
# answer: cure_for_gaming
cure_for_gaming = "c"

# %%
check(cure_for_gaming, "cure_for_gaming")

# %% [markdown]
# **4. In writing (3 points).** A colleague says: "Our reward model predicts held-out comparisons almost as well as the raters agree with each other. So we can set $\beta = 0$." Explain what is wrong with the argument.
# Say what $\pi^*$ becomes as $\beta \to 0$ and as $\beta \to \infty$, and how you would choose $\beta$. Double-click the next cell to write in it.
#
# <!-- rubric
# 1: why held-out accuracy is not enough
# 1: both limits
# 1: a way of choosing that does not rest on the reward model's own scores
# -->

# %% [markdown] points=3
# <!-- answer: why_keep_the_penalty -->
# ### BEGIN SOLUTION
# The held-out pairs come from the reference policy, so they test the reward model only on replies that the reference often writes. Optimising moves the policy to other replies, and above all to those that the model overrates.
#
# As $\beta \to 0$, all the chance goes to the replies with the highest learnt reward, among those that the reference can write at all. As $\beta \to \infty$, the policy stays equal to the reference.
#
# Train with several values of $\beta$, have raters compare fresh replies from the resulting policies, and keep the one that they prefer. The learnt reward cannot decide, as at the optimum it can only rise when $\beta$ falls.
# ### END SOLUTION

# %% [markdown]
# ## Summary
#
# - A language model is a policy. A reply's log probability is the sum of its words'.
# - The **Bradley–Terry** model turns comparisons into a reward, up to a constant, if the preferences fit on one scale.
# - With a **KL penalty**, the best policy is the reference reweighted by $e^{r/\beta}$. With too little of it, the policy can game the reward model.
# - **DPO** fits that policy straight to the comparisons. **Group-relative advantages** approach it by sampling, with no value function.
# - Subtracting the group's mean only shortens the expected gradient, by a factor of $(n - 1)/n$. Dividing by the group's spread can also change its direction.
# - A rising learnt reward is no proof of a better model.
#
# Lesson 19 takes these ideas to a real transformer. The next lesson is about finding the bug when an agent runs, and learns badly.
#
# ## Further reading
#
# - Rafailov and others (2023), *Direct preference optimization: your language model is secretly a reward model*. Section 4 derives the loss from the KL-regularised optimum.
# - Gao, Schulman and Hilton (2022), *Scaling laws for reward model overoptimization*.
# - Shao and others (2024), *DeepSeekMath: pushing the limits of mathematical reasoning in open language models*: GRPO.
# - Liu and others (2025), *Understanding R1-Zero-like training: a critical perspective*: the biases in GRPO's normalisation.
