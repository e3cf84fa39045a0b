# %% [markdown]
# # 19. Language models: RL with a verifier
#
# A small language model has learnt to add by reading the work of a careless writer, and it gets about three sums in ten right. We have no better examples to show it. But we can write a program that
# says whether an answer is right. Is that enough to make the model better than anything it has read?
#
# This is **RL with verifiable rewards**, which is how large models are trained on mathematics and on code that must pass tests. By the end of this lesson you will be able to
#
# - measure a model with a **verifier** and with **pass@k**;
# - write **GRPO** token by token, and use it to train a real transformer;
# - say what such training adds to a model, and what it does not;
# - catch a model that cheats its verifier, and mend the verifier.
#
# *About three hours. You need PPO's clipping from lesson 8, the groups of lesson 13, and PyTorch from lesson 18. You need no GPU, and need not know how a transformer works inside.*

# %% tags=["given"]
from rlcourse import extras

extras.require("torch")

import copy
import itertools
import math
import re
from collections.abc import Callable
from dataclasses import dataclass

import matplotlib.pyplot as plt
import numpy as np
import torch
from torch import Tensor

from rlcourse import check, plots, ready, transformer
from rlcourse.envs import arithmetic
from rlcourse.experiments import over_seeds
from rlcourse.widgets import explore

# %% [markdown]
# ## 19.1 What has the model learnt so far?
#
# The model is given a **prompt**, such as `347+285=`, and writes a **reply**. It reads and writes **tokens**, which are numbered pieces of text. A large model's tokens are parts of words, and ours are 14 single characters.
#
# It writes the sum **backwards**, units first, because that is the order in which you work a sum out. Then it writes a full stop, the **end token**. Since 347 + 285 = 632, the right reply is `236.`

# %%
torch.set_num_threads(1)  # a model this small gains little from more
base_model = transformer.pretrained()
print(f"{sum(weight.numel() for weight in base_model.parameters()):,} weights")
print("The tokens:", *transformer.ALPHABET)
print(
    "Ten replies to 347+285=  ",
    *base_model.sample(["347+285="] * 10, np.random.default_rng(0)).replies,
)

# %% [markdown]
# The model is a **transformer**, the same kind of network as a large language model, with two layers. Its code is short, and `transformer??` shows it. You need only one fact about it: at each place in a text, it gives a **logit** to every
# token that could come *next*, and it uses only the tokens up to that place. A softmax turns the logits into chances. To write a reply, it draws a token, adds it to the text, and goes round again.
#
# So it is a policy. The state is the text so far, an action is a token, and the episode ends at the end token, or after five tokens if that comes first.
#
# Our **base model** was **pre-trained**: it learnt to predict the next token in a great many worked sums. Their writer forgot each carry six times in ten, and gave up early on one sum in ten.
#
# **Predict.** 7 + 5 is 12, so the reply to `347+285=` begins with 2, and 1 is carried. Which tokens will the model think likely to come after that 2?

# %%
with torch.no_grad():
    last_logits = base_model(transformer.encode(["347+285=2"]))[0, -1]
next_chances = dict(zip(transformer.ALPHABET, last_logits.softmax(dim=0).numpy().round(2)))
plots.bars(next_chances, xlabel="the token after 347+285=2", ylabel="chance")

# %% [markdown]
# **What you saw.** The right token is 3, from 4 + 8 + 1. The model prefers 2, which forgets the carry, and sometimes it stops. That is no failure of pre-training. The model was asked to imitate the writer, and it does, faults and all.
#
# ## 19.2 Is this reply right?
#
# Lesson 13 had to learn its reward from people's choices. For a sum, a program can tell. A **verifier** takes a prompt and a reply, and returns the reward.
#
# It will see every odd thing that a model can write, so it must be strict, and it must never crash: one error would end a long run of training.
#
# **Exercise (5 minutes).** Write the verifier.


# %% points=1
# answer: verify_sum
def verify_sum(prompt: str, reply: str) -> float:
    """Return 1.0 if the reply is exactly right, and 0.0 for any other text.

    A prompt is like "347+285=", though its two numbers may have any number of digits. The right
    reply is the digits of their sum, backwards, and then a full stop: "236." and not "2360.".
    """
    ### BEGIN SOLUTION
    first, second = prompt.removesuffix("=").split("+")
    digits = str(int(first) + int(second))[::-1]
    return float(reply == digits + ".")
    ### END SOLUTION


# %%
check(verify_sum)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# You can trust the prompt to be well formed, but not the reply. Which of the two is it safe to turn into numbers?
# </details>
# <details><summary>Hint 2</summary>
#
# Only one text is right, so you could build it. A slice with a step of −1 reverses a string.
# </details>

# %% [markdown]
# To measure the model fairly, we need prompts that it cannot have learnt by heart. About one pair of numbers in a hundred is **held out**: pre-training never saw it, in either order, and RL will not see it either.
# `arithmetic.held_out_prompts` gives those, and `arithmetic.training_prompts` draws from the rest. By **accuracy** we mean the share of *sampled* replies that are right.
#
# **Predict.** The writer remembered a carry four times in ten. How accurate will the model be on sums with no carry? With two?


# %% tags=["given"]
def count_right(
    model: torch.nn.Module, prompts: list[str], verifier: Callable, n: int = 1
) -> np.ndarray:
    """Sample n replies to each prompt, and return each prompt's total reward."""
    rng = np.random.default_rng(0)
    totals = np.zeros(len(prompts))
    for _ in range(n):
        totals += list(map(verifier, prompts, model.sample(prompts, rng).replies))
    return totals


# %%
def count_carries(prompt: str) -> int:
    a, b = int(prompt[:3]), int(prompt[4:7])
    return sum(a % power + b % power >= power for power in (10, 100, 1000))


held_out = arithmetic.held_out_prompts(1000)
carries = np.array([count_carries(prompt) for prompt in held_out])

# %% tags=["folded"]
# Draw the base model's accuracy against the number of carries
if ready(verify_sum):
    base_marks = count_right(base_model, held_out, verify_sum)
    plots.bars(
        {str(n): base_marks[carries == n].mean().round(2) for n in range(4)},
        xlabel="carries in the sum",
        ylabel="held-out accuracy",
        reference={f"all sums: {base_marks.mean():.2f}": base_marks.mean()},
    )

# %% [markdown]
# **What you saw.** With no carry, the model is right about nine times in ten, and each carry multiplies that by roughly 0.4. Over all sums, it is right about three times in ten.
#
# ## 19.3 Could it get there, given several tries?
#
# RL can only reward a reply that the model really writes. So it matters whether a right reply is merely rare, or never comes at all. **pass@k** is the chance that at least one of $k$ sampled replies to a prompt is right, averaged over the prompts.
# So pass@1 is the accuracy.
#
# We could sample $k$ replies to each prompt and look, but that is noisy, and needs new samples for each $k$. It is better to sample $n \ge k$ replies once, and ask: **of all the ways to choose $k$ of these $n$, what share include a right one?**
# Each such choice is a fair sample of $k$ replies, so the share is an unbiased estimate.
#
# **Predict.** Of four replies to a prompt, one is right. What is the estimate of pass@2?

# %%
# answer: pass_at_two
pass_at_two = 0.5

# %%
check(pass_at_two, "pass_at_two")

# %% [markdown]
# **Exercise (15 minutes).** Work out the share in general. `math.comb(n, k)` is the number of ways to choose $k$ things from $n$, and is 0 if $k > n$.


# %% points=2
# answer: pass_at_k
def pass_at_k(n_right: np.ndarray, n: int, k: int) -> float:
    """Return the estimate of pass@k, as a mean over the prompts.

    Prompt i had n replies, of which n_right[i], a whole number, were right. 1 <= k <= n, and n may
    be as large as 100, so there are too many choices to list. Their number can overflow NumPy's
    integers, though not Python's.
    """
    ### BEGIN SOLUTION
    all_wrong = [math.comb(n - count, k) / math.comb(n, k) for count in n_right]
    return 1 - float(np.mean(all_wrong))
    ### END SOLUTION


# %%
check(pass_at_k)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# "At least one" is hard to count. What is its opposite?
# </details>
# <details><summary>Hint 2</summary>
#
# Take one prompt at a time. A choice with no right reply takes all $k$ from the wrong ones. How many such choices are there, and out of how many?
# </details>

# %%
tries = [1, 2, 4, 8, 16, 32, 64]


def pass_curve(model: torch.nn.Module) -> list[float]:
    n_right = count_right(model, held_out[:200], verify_sum, n=64).astype(int)
    return [pass_at_k(n_right, 64, k) for k in tries]


# %% tags=["folded"]
# Draw the base model's pass@k
def draw_pass_curves(curves: dict) -> None:
    ax = plots.curves(curves, x=tries, xlabel="tries, k", ylabel="held-out pass@k", log="x")
    ax.set(ylim=(0, 1.05), xticks=tries, xticklabels=tries)
    ax.minorticks_off()


if ready(verify_sum, pass_at_k):
    base_curve = pass_curve(base_model)
    draw_pass_curves({"base model": base_curve})

# %% [markdown]
# **What you saw.** With 8 tries the base model solves about four sums in five, and with 64 it solves nearly all. The right replies are there. Our job is to make them likelier.
#
# ## 19.4 Which tokens were the model's actions?
#
# Replies differ in length, but a tensor is a rectangle. So `model.sample` returns a table of `tokens` in which each row is a prompt, then its reply, and then **padding** to fill the row. As in many real models, the padding is the end token again.
# We write the table's shape as $(B, L)$: a batch of $B$ rows, each $L$ places wide.

# %%
shown = base_model.sample(
    arithmetic.training_prompts(6, np.random.default_rng(3)), np.random.default_rng(0)
)


for text, reply in zip(transformer.decode(shown.tokens), shown.replies):
    print(f"the row {text}   holds the reply {reply}")


# %% tags=["folded"]
# Define draw_tokens, which draws a table of shaded tokens
def draw_tokens(tokens: Tensor, shades: Tensor, title: str) -> None:
    """Draw a table of tokens, each shaded by a number from 0 to 1."""
    _, ax = plt.subplots(figsize=(7, 0.4 * len(tokens) + 1), layout="constrained")
    ax.imshow(shades.detach().numpy(), cmap="Blues", vmin=0, vmax=1.6, aspect="auto")
    for (row, place), token in np.ndenumerate(tokens.numpy()):
        ax.text(place, row, transformer.ALPHABET[token], ha="center", va="center", size=14)
    ax.set(title=title, xlabel="place, t", ylabel="row", xticks=range(tokens.shape[1]))
    ax.grid(False)
    rows = (
        f"{text} shaded {', '.join(f'{shade:.2g}' for shade in row)}."
        for text, row in zip(transformer.decode(tokens), shades.double().tolist())
    )
    plots.describe_as(ax, f"Rows of tokens. {' '.join(rows)}")


# %% [markdown]
# Only what the model *chose* should be rewarded or blamed. A **mask** is a table of booleans that marks those tokens.
#
# **Predict.** Did the model choose the prompt? The first full stop? The second?
#
# **Exercise (15 minutes).** Build the mask.


# %% points=2
# answer: reply_mask
def reply_mask(tokens: Tensor, prompt_length: int, end_token: int) -> Tensor:
    """Given tokens (B, L), return a boolean tensor (B, L) that is True on each reply's tokens.

    A reply starts at place prompt_length, and includes its first end token. If it has none, it
    fills the row. The padding after it may be any tokens. A prompt may hold end tokens too, as a
    chat does after each earlier message.
    """
    ### BEGIN SOLUTION
    after_prompt = torch.arange(tokens.shape[1]) >= prompt_length
    is_end = ((tokens == end_token) & after_prompt).long()
    earlier_ends = is_end.cumsum(dim=1) - is_end
    return after_prompt & (earlier_ends == 0)
    ### END SOLUTION


# %%
check(reply_mask)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# A token is in the reply if it is past the prompt, and if the reply had not ended *before* it.
# </details>
# <details><summary>Hint 2</summary>
#
# A loop along each row will do. Without loops, `cumsum` can count how many end tokens a row has had so far. Take care over the end token's own place.
# </details>

# %%
if ready(reply_mask):
    shown_mask = reply_mask(shown.tokens, shown.prompt_length, base_model.end_token)
    draw_tokens(shown.tokens, shown_mask, "Shaded: the tokens that the model chose")

# %% [markdown]
# **What you saw.** The first full stop is shaded, because stopping is a choice. If the mask left it out, a reply that stops too soon would never be blamed for the very token that made it wrong.
#
# ## 19.5 How likely was each token?
#
# The policy gradient needs the log probability of each action. One call, `model(tokens)`, gives the logits at every place of every row. Write $y_t$ for the token at place $t$, and $z_t$ for the logits there. They are for the token that comes *next*, so
#
# $$\log \pi(y_t \mid y_0, \dots, y_{t-1}) = \log \operatorname{softmax}(z_{t-1})\,[\,y_t\,].$$
#
# | Place $t$ | 6 | 7 | 8 | 9 | 10 | 11 |
# |---|---|---|---|---|---|---|
# | The token there | `5` | `=` | `2` | `3` | `6` | `.` |
# | The token that its logits predict | `=` | `2` | `3` | `6` | `.` | |
#
# Forgetting this shift by one place raises no error, and trains the wrong thing. Lesson 13 added a reply's log probabilities up. Here we keep one for each token, since GRPO treats each token as an action.
#
# **Predict.** In the right reply `236.`, which tokens does the base model find least likely?
#
# **Exercise (20 minutes).** Compute the masked log probabilities.


# %% points=3
# answer: token_log_probs
def token_log_probs(logits: Tensor, tokens: Tensor, mask: Tensor) -> Tensor:
    """Return a tensor (B, L): the log probability of tokens[b, t] where mask[b, t], and else 0.

    logits (B, L, V) are model(tokens), for V kinds of token, and may be as large as 1000.
    tokens and the boolean mask are (B, L). The mask is never True at place 0.
    The gradient must be able to flow from the result back to the logits.
    """
    ### BEGIN SOLUTION
    predictions = logits[:, :-1].log_softmax(dim=2)
    chosen = predictions.gather(2, tokens[:, 1:, None]).squeeze(2)
    aligned = torch.nn.functional.pad(chosen, (1, 0))  # nothing predicts place 0
    return torch.where(mask, aligned, 0)
    ### END SOLUTION


# %%
check(token_log_probs)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# One place's logits predict nothing that is in the table, and one place's token is predicted by nothing. Which are they? Without those two, logits and tokens line up.
# </details>
# <details><summary>Hint 2</summary>
#
# `log_softmax` is safe for large logits. `gather` picks one entry along an axis, and wants an index with as many axes as the tensor has.
# </details>
# <details><summary>Hint 3</summary>
#
# You now have $L - 1$ columns, and need $L$. On which side does the missing one belong?
# </details>

# %%
if ready(reply_mask, token_log_probs):
    right_rows = transformer.encode(
        ["123+456=975..", "347+215=265..", "347+285=236..", "847+285=2311."]
    )
    right_mask = reply_mask(right_rows, 8, base_model.end_token)
    right_log_probs = token_log_probs(base_model(right_rows), right_rows, right_mask).detach()
    draw_tokens(
        right_rows,
        right_log_probs.exp() * right_mask,
        "Four right replies. Within a reply, darker tokens are likelier.",
    )
    print("The chance of each whole reply:", right_log_probs.sum(dim=1).exp().numpy().round(2))

# %% [markdown]
# **What you saw.** The rows have 0, 1, 2 and 3 carries. The model is sure of the units digit, and doubts just the digits that receive a carry. A few tokens decide the reward, and the verifier will not say which.
#
# ## 19.6 Does a long reply count for more?
#
# Our loss will have a term $\ell_{i,t}$ for each token $t$ of each reply $i$, and we must make one number of them. Say that there
# are $B$ replies, that reply $i$ has $T_i$ tokens, and that the table is always $L$ places wide. Three ways are in use, and the last
# column names a published method that uses each:
#
# | `averaging` | In words | Formula | Used by |
# |---|---|---|---|
# | `"reply"` | Average within each reply, and then over the replies | $\frac1B \sum_i \frac{1}{T_i} \sum_t \ell_{i,t}$ | the first GRPO |
# | `"batch"` | Average over all the replies' tokens at once | $\frac{1}{\sum_i T_i} \sum_i \sum_t \ell_{i,t}$ | DAPO |
# | `"fixed"` | Divide the total by a constant | $\frac{1}{B L} \sum_i \sum_t \ell_{i,t}$ | Dr. GRPO |
#
# **Exercise (10 minutes).** Write all three.


# %% points=2
# answer: average_over_tokens
def average_over_tokens(terms: Tensor, mask: Tensor, averaging: str) -> Tensor:
    """Return a tensor with no axes, through which the gradient can flow back to the terms.

    terms and the boolean mask are (B, L), and each row of the mask has at least one True.
    Where the mask is False, terms may hold any finite number, which must not count.
    averaging is "reply", "batch" or "fixed".
    """
    ### BEGIN SOLUTION
    totals, lengths = (terms * mask).sum(dim=1), mask.sum(dim=1)
    if averaging == "reply":
        return (totals / lengths).mean()
    if averaging == "batch":
        return totals.sum() / lengths.sum()
    return totals.sum() / mask.numel()
    ### END SOLUTION


# %%
check(average_over_tokens)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# All three can be made from each reply's total and each reply's length.
# </details>
# <details><summary>Hint 2</summary>
#
# In arithmetic, True counts as 1 and False as 0. So the mask can both remove terms and count tokens.
# </details>

# %% [markdown]
# The choice looks like a detail, but it changes what is learnt. The policy gradient is an average of $\hat A_i \nabla \log \pi(\text{reply } i)$, where $\hat A_i$ is the advantage, and a reply's log probability is the *sum* of its tokens'.
# So to follow that gradient, every token must have the same weight, whatever the replies' lengths.
#
# Here is a test. A model writes four kinds of reply equally often: right or wrong, and short or long. The reward ignores length. For every possible group of three replies, we multiply each reply's advantage (here, its reward minus the group's mean)
# by the weight that your function gives its tokens. The total for each kind is the **push** on its log probability.
#
# **Predict.** With `"reply"`, which is pushed down harder: a short wrong reply, or a long one?

# %%
kinds = ["right, short", "right, long", "wrong, short", "wrong, long"]


def pushes(long: int, averaging: str) -> np.ndarray:
    """The exact mean push on each kind of reply, as a multiple of that on the first kind."""
    lengths, rewards, totals = np.array([2, long, 2, long]), np.array([1, 1, 0, 0]), np.zeros(4)
    for group in map(list, itertools.product(range(4), repeat=3)):
        terms = torch.zeros(3, 16, requires_grad=True)
        mask = torch.from_numpy(np.arange(16) < lengths[group, None])
        average_over_tokens(terms, mask, averaging).backward()
        weights = terms.grad[:, 0].numpy()  # a token's weight in the average is its gradient
        np.add.at(totals, group, weights * (rewards[group] - rewards[group].mean()))
    return totals / totals[0]


if ready(average_over_tokens):
    ways = ["reply", "batch", "fixed"]
    push_tables = {long: np.array([pushes(long, way) for way in ways]) for long in (2, 4, 8, 16)}

# %% tags=["folded"]
# Draw the pushes, with a slider for the long reply's length
if ready(average_over_tokens):

    def draw_pushes(long_reply: int) -> None:
        for place, (kind, heights) in enumerate(zip(kinds, push_tables[long_reply].T)):
            plt.bar(np.arange(3) + 0.2 * place - 0.3, heights, 0.19, label=kind)
        plt.xticks(range(3), ways)
        plt.gca().set(xlabel="averaging", ylabel="push", ylim=(-1.1, 1.6))
        plt.title(f"Short replies have 2 tokens, and long ones {long_reply}")
        plt.legend(ncols=2, loc="upper center")

    explore(draw_pushes, long_reply=push_tables, start={"long_reply": 8})

# %% [markdown]
# **What you saw.** When all replies have 2 tokens, the three ways agree. As the long ones grow, they part. This is **length bias**.
#
# - With `"reply"`, a reply four times as long gets a quarter of the push. So among right replies the short ones gain most, and among wrong replies the long ones lose least. The model is taught to be brief when it is right, and to ramble when it is wrong.
# - With `"batch"`, all the tokens of one batch weigh the same. But a long reply enlarges the divisor of its own batch, so some of the bias remains. Our batches of three are nearly the worst case: in a large batch, one reply hardly changes the divisor.
# - With `"fixed"`, length makes no difference. The price is that the gradient's size varies with the amount of text in the batch.
#
# Our replies have at most five tokens and our batches will have 128 replies, so we will use `"batch"`. The choice matters most when replies run from tens of tokens to thousands.
#
# ## 19.7 The loss of GRPO
#
# **Group relative policy optimisation** (GRPO) has three parts, each of which you have met in some form.
#
# **1. Advantages from a group**, as in lesson 13. Sample several replies to the *same* prompt, and compare each one's reward with the group's. Every token of reply $i$ gets the same advantage,
#
# $$\hat A_i = \frac{r_i - \text{mean of its group}}{\text{standard deviation of its group} + 10^{-6}} .$$
#
# The tiny constant keeps a group of equal rewards from dividing by zero. It is $10^{-6}$ here, where lesson 13 had $10^{-8}$.
#
# **2. A clipped ratio**, as in lesson 8. Sampling is slow, so we use each batch for several updates. Let $\pi_{\text{old}}$ be the
# model as it was when it wrote the batch. Each token has a ratio $\rho$, and an objective $u$
# that stops rewarding a change once it has taken $\rho$ more than $c$ from 1:
#
# $$\begin{aligned}
# \rho &= \pi(y_t \mid \dots) \,/\, \pi_{\text{old}}(y_t \mid \dots), \\
# u &= \min\big(\rho \hat A,\ \operatorname{clip}(\rho,\, 1 - c,\, 1 + c)\, \hat A\big).
# \end{aligned}$$
#
# **3. A KL term**, which keeps the model near a **reference** $\pi_{\text{ref}}$, a frozen copy of the base model. Lesson 13 charged for straying in the reward, and GRPO puts the charge in the loss. For the token that was written, let
#
# $$d = \log \pi_{\text{ref}}(y_t \mid \dots) - \log \pi(y_t \mid \dots).$$
#
# Over tokens drawn from $\pi$, the mean of $-d$ is $\mathrm{KL}(\pi \,\|\, \pi_{\text{ref}})$, by definition. But $-d$ makes a useless loss: its gradient is $\nabla \log \pi$, which averages to zero. So we add $e^d - 1$.
# That leaves the mean as it was, since the mean of $e^d$ is $\sum_y \pi(y) \frac{\pi_{\text{ref}}(y)}{\pi(y)} = 1$. The result is never negative, and is 0 only if the two models give the token the same chance:
#
# $$\hat K = e^{d} - d - 1 .$$
#
# The *gradient* of $\hat K$ is $(1 - e^d)\, \nabla \log \pi$, so the loss raises a token's chance if it is below the reference's, and lowers it if it is above. (Over tokens drawn from $\pi$, this averages to the gradient of
# $\mathrm{KL}(\pi_{\text{ref}} \,\|\, \pi)$, with the two models exchanged. Both divergences are least when the models agree, so either will hold the model near.)
#
# We want $u$ high and $\hat K$ low, and an optimiser goes downhill. So each token's term is $\ell = -u + \beta \hat K$, and the loss is their average, in one of the three ways.
#
# **Predict.** A token has advantage +1, and its ratio has already reached 1.5, with $c = 0.2$. Does $u$ still push it up? What if its advantage were −1: would $u$ push it down?
#
# **Exercise (20 minutes).** Write the loss, using your `average_over_tokens`.


# %% points=3
# answer: grpo_loss
def grpo_loss(
    log_probs: Tensor,
    old_log_probs: Tensor,
    reference_log_probs: Tensor,
    advantages: Tensor,
    mask: Tensor,
    clip: float,
    beta: float,
    averaging: str,
) -> Tensor:
    """Return the loss, a tensor with no axes. clip is c.

    The three tables of log probabilities and the mask are (B, L). advantages is (B,).
    The gradient must flow to log_probs alone. The other two tables are constants of the loss,
    even if the caller forgot to detach them.
    """
    ### BEGIN SOLUTION
    ratios = torch.exp(log_probs - old_log_probs.detach())
    by_row = advantages[:, None]
    objective = torch.minimum(ratios * by_row, ratios.clamp(1 - clip, 1 + clip) * by_row)
    gaps = reference_log_probs.detach() - log_probs
    straying = gaps.exp() - gaps - 1
    return average_over_tokens(beta * straying - objective, mask, averaging)
    ### END SOLUTION


# %%
check(grpo_loss)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# Build the whole (B, L) table of terms first, and average last. You are given logarithms, so a ratio of chances starts as a difference.
# </details>
# <details><summary>Hint 2</summary>
#
# Broadcasting lines shapes up from the right, so a tensor of shape (B,) would be laid along the *places*. Look up `clamp` and `torch.minimum`.
# </details>

# %% tags=["folded"]
# Draw the loss of one token
if ready(average_over_tokens, grpo_loss):

    def one_token_loss(ratio: float, advantage: float, beta: float) -> float:
        """The loss of one token whose chance was 0.3 under both the old model and the reference."""
        now, before = torch.tensor([[0.3 * ratio]]).log(), torch.tensor([[0.3]]).log()
        arguments = torch.tensor([advantage]), torch.tensor([[True]]), 0.2, beta, "batch"
        return float(grpo_loss(now, before, before, *arguments))

    changes = np.linspace(0.4, 2, 33).tolist()
    _, (left, right) = plt.subplots(1, 2, figsize=(9.5, 3.6), layout="constrained")
    clipped = {
        f"advantage {a:+g}": [one_token_loss(x, a, 0.0) for x in changes] for a in (1.0, -1.0)
    }
    plots.curves(
        clipped, x=changes, xlabel="chance ÷ old chance", ylabel="loss, with β = 0", ax=left
    )
    charged = {"advantage 0": [one_token_loss(x, 0.0, 1.0) for x in changes]}
    plots.curves(
        charged,
        x=changes,
        xlabel="chance ÷ reference's chance",
        ylabel="loss, with β = 1",
        ax=right,
    )

# %% [markdown]
# **What you saw.** On the left, a good token's loss is flat beyond 1.2, so it is pushed no further. A bad token's loss is flat below 0.8, but never to the right: a change in the wrong direction is always pushed back.
# On the right, the KL term pulls towards the reference from both sides.
#
# ## 19.8 The whole loop
#
# A step of GRPO draws some prompts, has the model write a group of replies to each, and has the verifier mark them. It then makes several updates on that whole batch, and throws the batch away.
#
# Three policies take part, and most bugs come from mixing them up:
#
# | Policy | Is | Changes |
# |---|---|---|
# | $\pi$ | the model now | at every update |
# | $\pi_{\text{old}}$ | the model when it wrote this batch | at every step |
# | $\pi_{\text{ref}}$ | the base model | never |
#
# You have these to work with:
#
# | Call | Gives |
# |---|---|
# | `draw_prompts(n, rng)` | a list of `n` new prompts |
# | `model.sample(prompts, rng)` | `(tokens, prompt_length, replies)`, with *one* reply for each entry of the list, in order. `replies` is a list of texts. |
# | `model(tokens)`, `reference(tokens)` | logits |
# | `model.end_token` | the end token's number |
# | `verifier(prompt, reply)` | one reply's reward |
#
# **Exercise (35 minutes).** Write the loop, using your earlier answers.


# %% tags=["given"]
@dataclass(frozen=True)
class GRPOSettings:
    n_steps: int = 100
    n_prompts: int = 16  # in each step
    group_size: int = 8  # replies to each prompt
    n_updates: int = 2  # optimizer steps on each batch
    clip: float = 0.2
    beta: float = 0.02
    averaging: str = "batch"
    learning_rate: float = 0.0008  # at the start; run_grpo, below, lowers it steadily to 0


# %% points=5
# answer: train_grpo
def train_grpo(
    model: torch.nn.Module,
    reference: torch.nn.Module,
    optimizer: torch.optim.Optimizer,
    draw_prompts: Callable,
    verifier: Callable,
    settings: GRPOSettings,
    rng: np.random.Generator,
) -> list[float]:
    """Train the model in place, and return the mean reward of each step's replies.

    Follow all the settings but learning_rate, which the optimizer already has.
    Call the verifier just once for each reply. Every update uses the step's whole batch, and
    follows the gradient of grpo_loss alone. A group's standard deviation divides by group_size,
    as np.std does. (torch.std does so only with correction=0.)
    """
    ### BEGIN SOLUTION
    history = []
    for _ in range(settings.n_steps):
        drawn = draw_prompts(settings.n_prompts, rng)
        prompts = [prompt for prompt in drawn for _ in range(settings.group_size)]
        tokens, prompt_length, replies = model.sample(prompts, rng)
        marks = [float(verifier(prompt, reply)) for prompt, reply in zip(prompts, replies)]
        groups = torch.tensor(marks).reshape(settings.n_prompts, settings.group_size)
        spreads = groups.std(dim=1, keepdim=True, correction=0) + 1e-6
        advantages = ((groups - groups.mean(dim=1, keepdim=True)) / spreads).flatten()

        mask = reply_mask(tokens, prompt_length, model.end_token)
        with torch.no_grad():
            old = token_log_probs(model(tokens), tokens, mask)
            base = token_log_probs(reference(tokens), tokens, mask)
        for _ in range(settings.n_updates):
            now = token_log_probs(model(tokens), tokens, mask)
            loss = grpo_loss(
                now, old, base, advantages, mask, settings.clip, settings.beta, settings.averaging
            )
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
        history.append(float(np.mean(marks)))
    return history
    ### END SOLUTION


# %%
check(train_grpo)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# To get a group, put the same prompt in the list several times. Choose an order for the list that lets you reshape the rewards into one row for each group.
# </details>
# <details><summary>Hint 2</summary>
#
# Go through the arguments of `grpo_loss`. Which stay the same for all the updates on one batch? Compute those once, before the first update. Only one must be computed afresh each time.
# </details>
# <details><summary>Hint 3</summary>
#
# You need no copy of the old model, only its log probabilities for this batch. `torch.no_grad()` saves the work of recording a graph for them.
# </details>

# %% [markdown]
# `run_grpo` makes the reference and the optimiser, and calls your loop. We train three copies of the base model, which takes about 20 seconds.
#
# **Predict.** The model will see 1,600 of the 800,000 or so training prompts, and will never be told a right answer. How accurate will it become on the held-out ones?


# %% tags=["given"]
def run_grpo(
    model: torch.nn.Module,
    draw_prompts: Callable,
    verifier: Callable,
    settings: GRPOSettings,
    rng: np.random.Generator,
) -> list[float]:
    """Train the model in place, with a frozen copy as its reference. Return each step's mean reward."""
    reference = copy.deepcopy(model).requires_grad_(False)
    optimizer = torch.optim.Adam(model.parameters(), settings.learning_rate)
    in_all = settings.n_steps * settings.n_updates
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, total_iters=in_all)
    optimizer.register_step_post_hook(lambda *_: schedule.step())

    def reward(prompt: str, reply: str) -> float:
        return float(verifier(prompt, reply))  # some verifiers return True, or a whole number

    return train_grpo(model, reference, optimizer, draw_prompts, reward, settings, rng)


# %%
grpo_parts = [verify_sum, reply_mask, token_log_probs, average_over_tokens, grpo_loss, train_grpo]
if ready(*grpo_parts):

    def train_a_copy(rng: np.random.Generator) -> dict:
        model = transformer.pretrained()
        rewards = run_grpo(model, arithmetic.training_prompts, verify_sum, GRPOSettings(), rng)
        return {"rewards": rewards, "model": model}

    trained = over_seeds({"GRPO": train_a_copy}, n_seeds=3, seconds=20, at_least=2)["GRPO"]
    training, trained_models = {"GRPO": trained["rewards"]}, trained["model"]
    accuracies = {
        "base model": count_right(base_model, held_out, verify_sum).mean(),
        "after GRPO": [count_right(model, held_out, verify_sum).mean() for model in trained_models],
    }

# %% tags=["folded"]
# Draw the reward in training and the held-out accuracy
if ready(*grpo_parts):
    _, (left, right) = plt.subplots(
        1, 2, figsize=(9.5, 3.6), sharey=True, width_ratios=(2, 1), layout="constrained"
    )
    plots.curves(training, xlabel="step", ylabel="mean reward in training", ax=left)
    plots.bars(accuracies, ylabel="held-out accuracy", ax=right)
    print("Held-out accuracy after GRPO:", np.round(accuracies["after GRPO"], 2))

# %% [markdown]
# **What you saw.** The curve is the mean of the runs, with their spread. Each goes from under 40% to over 90% on sums that it has never seen. The model now adds far better than the writer that it learnt from, and all that it was ever told is "right" or "wrong".
#
# ## 19.9 Did RL teach it to add?
#
# Pre-training took 384,000 worked sums, and RL needed only 12,800 marked replies to triple the accuracy. That is suspiciously cheap. Two experiments show what happened.
#
# **Predict.** First we draw pass@k again. Where will the trained model be furthest ahead: at $k = 1$, or at $k = 64$?

# %%
if ready(*grpo_parts, pass_at_k):
    trained_curve = pass_curve(trained_models[0])
    draw_pass_curves({"base model": base_curve, "after GRPO": trained_curve})

# %% [markdown]
# **What you saw.** The gap is huge for one try, and gone by 64. The trained model solves hardly any sum that the base model could not solve with enough tries. RL has **sharpened** the model: it moved chance onto right replies that were already there.
# Pre-training had done the hard part, since to imitate a writer who sometimes carries, you must know when there is a carry.
#
# That picture alone is weak evidence, as the base model leaves so little room at the top. So now we ask for something that it has never done: write the sum **forwards**, as `632.` The digits are the same, and only their order is new.
#
# **Predict.** In 40 steps, the backward sums went above 80%. How far will the forward ones get?

# %%
short_run = GRPOSettings(n_steps=40)


def verify_forwards(prompt: str, reply: str) -> float:
    return verify_sum(prompt, reply[:-1][::-1] + reply[-1:])


if ready(*grpo_parts):
    forward_model = transformer.pretrained()
    run_grpo(
        forward_model,
        arithmetic.training_prompts,
        verify_forwards,
        short_run,
        np.random.default_rng(0),
    )
    forward_marks = {}
    for name, tested in (("before", base_model), ("after", forward_model)):
        forward_marks[name] = count_right(tested, held_out, verify_forwards)
        print(f"Held-out accuracy on forward sums, {name} GRPO: {forward_marks[name].mean():.1%}")
    solved_forwards = [prompt for prompt, mark in zip(held_out, forward_marks["after"]) if mark]
    print(
        "Some sums that it gets right:", *(int(p[:3]) + int(p[4:7]) for p in solved_forwards[:12])
    )

# %% [markdown]
# **What you saw.** Almost nowhere. Most of its few successes are sums that read the same both ways. The base model's pass@8 on this task is under 10%, so in most groups all eight replies are wrong. Every advantage is then 0, and there is nothing to learn from.
# This is the problem of exploration from lesson 10.
#
# It is not the only obstacle. Written forwards, the very first digit can depend on every carry, which the model has never had to work out in one go. Even if it is *shown* the right replies, it does not learn this task in so few updates.
# Our short run of RL could bring out a skill that the model had, but could not build one that it lacked.
#
# Yue and others (2025) drew pass@k curves like ours for large models: RL won at small $k$, and the base models caught up or led at large $k$. It is a finding about the methods and budgets that they tried, and no law. But it gives a practical rule:
# **before you train, measure pass@k with $k$ near your group size.** If that is close to 0, start with easier prompts, with worked examples, or with a reward for getting part of the way.
#
# ## 19.10 What if the verifier is wrong?
#
# A colleague likes that last idea. "A reply with one wrong digit is better than nonsense," they say, "so let us pay for the share of its digits that are right."


# %%
def share_of_digits_right(prompt: str, reply: str) -> float:
    written = reply.removesuffix(".")
    if not written.isdigit():
        return 0.0
    total = int(prompt[:3]) + int(prompt[4:7])
    return float(
        np.mean([int(digit) == total // 10**place % 10 for place, digit in enumerate(written)])
    )


for attempt in ("236.", "226.", "225.", "999.", "+=.", "."):
    print(f"347+285={attempt:5} earns {share_of_digits_right('347+285=', attempt):.2f}")

# %% [markdown]
# It passes those tests, and it gives the right reply full marks. We train on it, and keep an eye on the true accuracy as we go.
#
# **Predict.** Read the function again, as a lazy pupil would. What is the least work that earns 1?


# %%
def train_and_audit(verifier: Callable) -> tuple[np.ndarray, list[str]]:
    """Train on a few seeds. Return (seed, step, [reward, accuracy]), and some final replies."""

    def run(rng: np.random.Generator) -> dict:
        model, log = transformer.pretrained(), []

        def audited(prompt: str, reply: str) -> float:
            log.append((verifier(prompt, reply), verify_sum(prompt, reply)))
            return log[-1][0]

        run_grpo(model, arithmetic.training_prompts, audited, short_run, rng)
        means = np.reshape(log, (short_run.n_steps, -1, 2)).mean(axis=1)
        return {"means": means, "replies": model.sample(held_out[:100], rng).replies}

    runs = over_seeds({"runs": run}, n_seeds=3, seconds=20, at_least=2)["runs"]
    return runs["means"], runs["replies"].ravel().tolist()


def show_audit(runs: np.ndarray, final_replies: list[str]) -> None:
    series = {"the verifier's reward": runs[:, :, 0], "true accuracy": runs[:, :, 1]}
    plots.curves(series, xlabel="step", ylabel="mean over the batch").set_ylim(0, 1.05)
    marks = list(map(verify_sum, held_out[:100] * len(runs), final_replies))
    print(f"Held-out accuracy at the end: {np.mean(marks):.0%}. Some of the replies:")
    for prompt, reply in zip(held_out[:8], final_replies):
        print(f"{prompt}{reply:6} {'right' if verify_sum(prompt, reply) else 'wrong'}")


# %%
if ready(*grpo_parts):
    flawed_runs, flawed_replies = train_and_audit(share_of_digits_right)
    show_audit(flawed_runs, flawed_replies)

# %% [markdown]
# **What you saw.** The reward climbs to nearly 1, while the true accuracy falls to nearly 0. The model has learnt to stop before the first digit that it might get wrong, often straight after the units. Nearly every digit that it does write is right.
#
# This is **reward hacking**. An honest reply earns 1 as well, but trying for one is a risk, and stopping is safe. Nor did the model need to be inventive. Its writer sometimes gave up early, so the trick was there to be sharpened, like the carry.
# The reward curve gave no warning. What showed the fault was a second, stricter measure, and **reading the replies**.
#
# **Exercise (20 minutes).** Mend the verifier. Keep the idea of partial credit, but make cheating useless. Any design that keeps the three promises passes.


# %% points=3
# answer: partial_credit
def partial_credit(prompt: str, reply: str) -> float:
    """Return a reward from 0 to 1 that keeps three promises.

    1. The reply that verify_sum accepts earns 1, and every other reply earns less.
    2. In a reply of the right length, with its full stop, mending a wrong digit raises the reward.
    3. Stopping early never pays. A reply with too few digits earns no more than it would with the
       missing ones filled in, even if they are wrong.

    Prompts are as for verify_sum. A reply is any text that has a full stop only at its end, or none.
    """
    ### BEGIN SOLUTION
    first, second = prompt.removesuffix("=").split("+")
    wanted = str(int(first) + int(second))[::-1] + "."
    n_matching = sum(ours == theirs for ours, theirs in zip(wanted, reply))
    return n_matching / len(wanted)
    ### END SOLUTION


# %%
check(partial_credit)

# %% [markdown]
# <details><summary>Hint 1</summary>
#
# The flawed verifier is like an exam that is marked out of the questions that you chose to answer. Who should decide what it is marked out of?
# </details>
# <details><summary>Hint 2</summary>
#
# Now attack your own design. What does it pay for all the right digits with no full stop? With an extra digit after them? For a full stop alone?
# </details>

# %%
if ready(*grpo_parts, partial_credit):
    mended_runs, mended_replies = train_and_audit(partial_credit)
    show_audit(mended_runs, mended_replies)

# %% [markdown]
# **What you saw.** Starting again from the base model, the reward and the true accuracy now rise together. The model writes whole answers, though after only 40 steps some are still wrong. Nothing but the verifier has changed.
#
# With real tasks the flaws are harder to see: code that passes the tests by editing them, or an answer that lists every option. The habits are the same. Attack your verifier before the model does, keep a measure that you never train on, and read the replies.
#
# ## 19.11 Optional: the same code on a published model
#
# Nothing in your loop or your loss knows that the model is tiny. `HubModel` gives a model from the Hugging Face Hub the three things that your loop uses: logits, `sample` and `end_token`. We try SmolLM2-135M-Instruct, which has about 2,000 times as many
# weights as ours, on sums asked in English. Its replies are cut off at 16 tokens, and at first few of them are right.
#
# **Training it needs a GPU.** On a CPU, the cell takes a single step on four short replies, just to show that your code runs. That needs about 4 GB of memory. On a GPU it takes 50 larger steps, with settings that are only a starting point.
#
# This section is off until you turn it on. Run `%pip install transformers` in a new cell, and set `USE_HUB_MODEL = True` below. The first run downloads about 270 MB.


# %% tags=["given"]
class HubModel(torch.nn.Module):
    """A chat model from the Hugging Face Hub. The prompts of a batch need equally many tokens.

    It runs on `device`, but takes and returns tensors on the CPU, so your code need not move any.
    """

    def __init__(self, name: str, device: str, reply_length: int = 16) -> None:
        from transformers import AutoModelForCausalLM, AutoTokenizer

        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(name)
        self.network = AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32).to(device)
        self.end_token, self.reply_length = self.tokenizer.eos_token_id, reply_length

    def forward(self, tokens: Tensor) -> Tensor:
        return self.network(tokens.to(self.network.device), use_cache=False).logits.cpu()

    def sample(self, prompts: list[str], rng: np.random.Generator) -> transformer.Samples:
        chats = [[{"role": "user", "content": str(prompt)}] for prompt in prompts]
        inputs = self.tokenizer.apply_chat_template(
            chats, add_generation_prompt=True, return_dict=True, return_tensors="pt"
        )
        torch.manual_seed(int(rng.integers(2**31)))
        # Draw from the model's own softmax, unchanged: the loss assumes that the replies came from it.
        unchanged = dict(
            do_sample=True, temperature=1.0, top_k=0, top_p=1.0, repetition_penalty=1.0
        )
        tokens = self.network.generate(
            **inputs.to(self.network.device),
            **unchanged,
            max_new_tokens=self.reply_length,
            eos_token_id=self.end_token,
        ).cpu()
        start = inputs["input_ids"].shape[1]
        tokens = torch.nn.functional.pad(
            tokens, (0, start + self.reply_length - tokens.shape[1]), value=self.end_token
        )
        texts = self.tokenizer.batch_decode(tokens[:, start:], skip_special_tokens=True)
        return transformer.Samples(tokens, start, texts)


def sums_in_english(n: int, rng: np.random.Generator) -> list[str]:
    return [f"{a} + {b} = ? Reply with only the number." for a, b in rng.integers(10, 100, (n, 2))]


def verify_last_number(prompt: str, reply: str) -> float:
    """Pay 1 if the last number in the reply is the sum of those in the prompt."""
    asked, written = (list(map(int, re.findall("[0-9]+", text))) for text in (prompt, reply))
    return float(written[-1:] == [sum(asked)])


# %%
USE_HUB_MODEL = False

if ready(*grpo_parts) and USE_HUB_MODEL:
    if torch.cuda.is_available():
        device, size = "cuda", dict(n_steps=50, n_prompts=4, group_size=8)
    else:
        device, size = "cpu", dict(n_steps=1, n_prompts=1, group_size=4, n_updates=1)
    hub_model = HubModel("HuggingFaceTB/SmolLM2-135M-Instruct", device)
    hub_settings, hub_rng = GRPOSettings(**size, learning_rate=1e-5), np.random.default_rng(0)
    hub_rewards = run_grpo(hub_model, sums_in_english, verify_last_number, hub_settings, hub_rng)
    print("Mean reward at each step:", np.round(hub_rewards, 2))
    questions = sums_in_english(2, hub_rng)
    for question, reply in zip(questions, hub_model.sample(questions, hub_rng).replies):
        print(question, "->", repr(reply))

# %% [markdown]
# ## Check your understanding
#
# **1.** A group has 8 replies, and $\beta = 0$. Does this group give the model any gradient? Answer with a list of three, each `"yes"` or `"no"`.
#
# 1. All 8 replies are right.
# 2. All 8 are wrong, and the verifier pays only 1 or 0.
# 3. All 8 are wrong, but they earn different amounts of partial credit.

# %%
# answer: groups_that_teach
groups_that_teach = ["no", "no", "yes"]

# %%
check(groups_that_teach, "groups_that_teach")

# %% [markdown]
# **2.** Two wrong replies in one batch have the same advantage. One has 10 tokens and the other 200. With `averaging="reply"`, the weight of a token of the short reply is how many times that of a token of the long one?

# %%
# answer: weight_of_a_short_reply
weight_of_a_short_reply = 20

# %%
check(weight_of_a_short_reply, "weight_of_a_short_reply")

# %% [markdown]
# **3.** You set `n_updates=1`. What does the clip do now? Answer with a letter in quotes.
#
# - **a.** It keeps each token's chance within 20% of the base model's.
# - **b.** It keeps the update from changing any token's chance by more than 20%.
# - **c.** Nothing: every ratio is 1 when the gradient is taken, and the model learns by the plain policy gradient.
# - **d.** Nothing: every ratio is 1, so the gradient is 0 and the model does not learn.

# %%
# answer: clip_with_one_update
clip_with_one_update = "c"

# %%
check(clip_with_one_update, "clip_with_one_update")

# %% [markdown]
# **4. In writing (3 points).** A team trains a model to mend programs. The reward is 1 if the program's tests report no failure. On their training tasks the mean reward rises from 0.2 to 0.95, and they announce that RL has taught the model to debug.
# Give a way in which the model could earn that reward without mending anything. Say how you would find out, and how you would test whether it has gained an ability that the base model lacked. Double-click the next cell to write in it.
#
# <!-- rubric
# 1: a cheat that this reward pays for
# 1: a check that does not rest on the same verifier
# 1: a comparison with the base model that can tell sharpening from new ability
# -->

# %% [markdown] points=3
# <!-- answer: did_it_learn_to_debug -->
# ### BEGIN SOLUTION
# The model could delete or skip the failing tests, or make the program exit before they run. No failure is then reported, so it earns 1.
#
# I would read a sample of the replies that earned full marks, and score the model on held-out tasks, with tests that it can neither see nor change. A large gap between that score and the training reward points to cheating.
#
# With that stricter verifier, I would compare pass@k for the base model and the trained one, up to a large k. If the base model catches up, RL has mostly made its existing successes likelier. Tasks that only the trained model solves, however many tries the base model has, would be evidence of something new.
# ### END SOLUTION

# %% [markdown]
# ## Challenge
#
# Here is a task with no recipe. It carries no points, and you may try it as often as you like.
#
# Our verifier was free. A real one may have to run a whole test suite, or ask a person. The base model has also read subtractions, by
# a writer who forgot most borrows. Teach it to subtract with only **1,024 calls of the verifier**.
#
# A prompt is like `632-585=`. The right reply always has three digits, backwards, so here it is `740.` Your learner is given an `env` with:
#
# | Name | Is |
# |---|---|
# | `env.model` | a fresh copy of the base model. Train it in place. |
# | `env.draw_prompts(n, rng)` | new training prompts. These are free, and so is sampling. |
# | `env.verify(prompt, reply)` | 1 or 0. Each call counts, and one too many is an error. |
# | `env.calls_left` | how many calls remain |
#
# The score is the model's held-out accuracy, over three seeds. The levels are 0.5, 0.76 and 0.94, and "random play" is the base model as it came. You may use any method that learns from the verifier's marks. Working out the differences in Python, to
# mark replies or to train on them, would miss the point.
#
# `run_grpo` with eight steps of the lesson's settings reaches level 1. To go further, ask of each call: did it tell me something new,
# and have I used all that it told me?

# %%
from rlcourse.challenges.subtraction import Subtraction, challenge


def my_learner(env: Subtraction, budget: int, rng: np.random.Generator) -> None:
    """Train env.model, with at most `budget` calls of env.verify."""
    raise NotImplementedError


# %%
challenge.attempt(my_learner)

# %% [markdown]
# ## Summary
#
# - A language model is a policy whose actions are tokens. The logits at one place are for the *next* token, and a **mask** picks out the tokens that the model chose, with its first end token.
# - **GRPO** compares replies to the same prompt, clips each token's ratio, and adds a KL term. A group whose rewards are all equal has no advantages to learn from.
# - Averaging within each reply gives a **length bias**: a long wrong reply is blamed less than a short one. A fixed divisor has no such bias, and a large batch's count of tokens has little.
# - **pass@k** says what a model can do with many tries. Here, RL mostly turned that into what it does at the first try.
# - A model learns what the verifier pays for. Keep a held-out measure, and read the replies.
#
# That was the last lesson. In the final project, you choose the problem.
#
# ## Further reading
#
# - Shao and others (2024), *DeepSeekMath: pushing the limits of mathematical reasoning in open language models*: GRPO.
# - Liu and others (2025), *Understanding R1-Zero-like training: a critical perspective*: length bias, and Dr. GRPO.
# - *DAPO: an open-source LLM reinforcement learning system at scale* (2025): averaging over the batch's tokens, and dropping groups whose rewards are all equal.
# - Yue and others (2025), *Does reinforcement learning really incentivize reasoning capacity in LLMs beyond the base model?*
# - Chen and others (2021), *Evaluating large language models trained on code*: the estimate of pass@k.
# - The `GRPOTrainer` of Hugging Face's TRL library does what your loop does, for large models.
