# %% [markdown]
# # Start here
#
# Welcome. In this course you learn reinforcement learning by writing it, from a first sum of rewards to agents that learn games from their pixels. You need
# some Python, basic probability and a little machine learning. You need no lecturer, no GPU and no internet.
#
# ## Your progress
#
# This is filled in as the page opens. Run the cell to bring it up to date.

# %%
import rlcourse

rlcourse.progress(".")

# %% [markdown]
# ## How a lesson goes
#
# - **Read, predict, run.** Run each cell with Shift+Enter. When a lesson asks for a prediction, write one down before you read on.
# - **Write, then check.** After each exercise, a check tries your code on small cases. If it fails, it shows you one, and often names the mistake.
# - **Stuck?** Work that case by hand, then open the hints one at a time. Experiments run on your own code, so they wait until it passes.
# - **Make it yours.** Many lessons end with an open challenge, and your answers can become a library for tasks of your own.
#
# Take lessons 0 to 8 in order, from [lesson 0](00_background.ipynb). Lesson 14, on debugging, is best taken next. Each other lesson says which it needs.
#
# ## Checking and handing in
#
# You need no terminal. In a new cell of any notebook, write `import rlcourse`, and below it one of these. They work in Colab too.
#
# | Call | Does |
# |---|---|
# | `rlcourse.progress()` | Checks the whole of that notebook, as the grader will |
# | `rlcourse.submit()` | Checks it, asks who you worked with, and gives you the file to upload |
# | `rlcourse.blank_copy(2)` | Makes a blank copy of lesson 2, and leaves yours as it is |
# | `rlcourse.new_exam()` | Writes a new practice midterm |
# | `rlcourse.export()` | Turns your passing answers into a library, `my_rl` |
#
# ## The course
#
# | Notebook | What you do | Time |
# |---|---|---|
# | [0. Before you start](00_background.ipynb) | See what sets RL apart, and find out what you need to review | 2 hours |
# | [1. Markov decision processes](01_mdps.ipynb) | Turn a story into states, actions, dynamics and rewards | 2 hours |
# | [2. Planning](02_planning.ipynb) | Find the best policy when you know the rules | 3 hours |
# | [3. Prediction](03_prediction.ipynb) | Learn what a policy is worth, by Monte Carlo and temporal differences | 3 hours |
# | [4. Q-learning](04_q_learning.ipynb) | Teach a taxi its job by trial and error | 3 hours |
# | [5. Approximation](05_approximation.ipynb) | Learn with too many states for a table, and see how it can blow up | 3 hours |
# | [6. Deep Q-learning](06_dqn.ipynb) | Balance a pole, and learn a game from its pixels | 3 hours |
# | [7. Imitation](07_imitation.ipynb) | Copy an expert, and recover the reward behind what they do | 2½ hours |
# | [8. Policy search](08_policy_search.ipynb) | Improve a policy directly, from REINFORCE to PPO | 3 hours |
# | [Practice midterm 1](practice_midterm_1.ipynb) | Answer questions on lessons 0 to 8 by hand, then see worked solutions | 80 minutes |
# | [Practice midterm 2](practice_midterm_2.ipynb) | Reread what you missed, and sit a second paper | 80 minutes |
# | [Practice midterm 3](practice_midterm_3.ipynb) | Sit a third against the clock. `rlcourse.new_exam()` writes as many more as you like | 80 minutes |
# | [Practice drill](practice_drill.ipynb) | Answer one question at a time, and come back to your weak topics | 10 minutes a question |
# | [9. Old data](09_old_data.ipynb) | Judge and improve a policy from records alone | 3 hours |
# | [10. Exploration](10_exploration.ipynb) | Learn from few samples, by optimism and posterior sampling | 3 hours |
# | [11. Safety](11_safety.ipynb) | Avoid bad outcomes, keep to a limit, and improve with confidence | 3 hours |
# | [12. Tree search](12_tree_search.ipynb) | Build a board-game player, and play against it | 3 hours |
# | [13. Preferences](13_preferences.ipynb) | Train a tiny language model from comparisons | 3 hours |
# | [14. Debugging](14_debugging.ipynb) | Find the bug in six programs that run, and learn badly | 3 hours |
# | [15. Trust regions](15_trust_regions.ipynb) | Prove how far a policy may safely move, and build TRPO | 3½ hours |
# | [16. Continuous control](16_continuous_control.ipynb) | Swing up a pendulum, with a learnt model and with soft actor-critic | 4 hours |
# | [17. Self-play](17_self_play.ipynb) | Build AlphaZero, and play against it | 3½ hours |
# | [18. PyTorch](18_pytorch.ipynb) | Learn an arcade game from its pixels. Needs PyTorch. | 3½ hours |
# | [19. Language models](19_language_models.ipynb) | Teach a transformer to add, and catch it cheating. Needs PyTorch. | 3 hours |
# | [Final project](project.ipynb) | Take a problem of your own from proposal to report | 25 hours |
#
# ## Before the midterm
#
# It covers lessons 0 to 8, with imitation and policy search tested lightly. Reread the summaries, make sure that you can still write the
# exercises, and then sit the practice papers. You may bring one side of one page of notes: here is a [sheet](notes_sheet.ipynb) to edit and print.
#
# ## If you are enrolled
#
# Your instructor has the last word, but these are the usual rules. Homework counts for 30%, the midterm 20%, the final project 40% and participation
# 10%. You have four free late days for the whole term, on homework only. You may discuss homework, but write it up alone, and name the people whom you
# worked with. Take routine questions to the class forum, and harder ones to office hours.
#
# ## Notation
#
# Each symbol is explained where it first appears, so use this table only to look things up.
#
# | Symbol | Meaning | In code | Lesson |
# |---|---|---|---|
# | $\mathbb{E}$, $\Pr$ | An expectation, and the chance of an event | | 0 |
# | $L$, $\nabla L$ | A loss, and its gradient | | 0 |
# | $\alpha$ | The step size (alpha), which deep learning calls the learning rate | `alpha` | 0 |
# | $s$, $a$, $r$ | A state, the action taken and its reward | `state`, `action`, `reward` | 1 |
# | $s'$ | The next state | `next_state` or `s2` | 1 |
# | $S$, $A$ | The numbers of states and of actions | `mdp.n_states`, `mdp.n_actions` | 1 |
# | $P(s' \mid s, a)$ | The dynamics. Some books write $T$. | `mdp.P[s, a, s2]` | 1 |
# | $R(s, a, s')$ | The reward for a step | `mdp.R[s, a, s2]` | 1 |
# | $r(s, a)$ | The expected reward of an action | | 1 |
# | $\gamma$ | The discount (gamma) | `gamma` | 1 |
# | $t$ | A step of time | | 1 |
# | $G$ | The return: the discounted sum of the rewards | | 1 |
# | $\pi(a \mid s)$ | A policy (pi): the chance of each action | `policy` | 1 |
# | $V^\pi(s)$, $Q^\pi(s, a)$ | The expected return under $\pi$ from a state, or from a state and a first action | | 1 |
# | $d$ | The chance of being in each state; in the long run, the stationary distribution | `d` | 1 |
# | $V^*$, $Q^*$ | The values of an optimal policy | | 2 |
# | $V$, $Q$ | Tables of estimates, of a policy's values or of the optimal ones | `V`, `Q` | 2 |
# | $B$ | The Bellman backup | `bellman_backup` | 2 |
# | $k$, $H$ | A count of sweeps or updates, and the horizon: how many steps a plan has | `horizon` | 2 |
# | $G_t$ | The return $r_t + \gamma r_{t+1} + \dots$ from step $t$. Some books call its first reward $R_{t+1}$. | | 3 |
# | $T$ | The number of steps in an episode or a run | | 3 |
# | $\delta$ | The TD error (delta), $r + \gamma V(s') - V(s)$ | | 3 |
# | $\lambda$ | The dial (lambda) from one-step TD, at 0, to Monte Carlo, at 1 | `lam` | 3 |
# | $z(s)$ | An eligibility trace: a fading memory of visits | | 3 |
# | $N(s)$ | A count of visits, to a state or to a state and an action | `counts` | 3 |
# | $\varepsilon$ | The chance (epsilon) of a random action | `epsilon` | 4 |
# | $a'$ | The next action, or any other | | 4 |
# | $y$ | The target that an estimate moves towards | | 4 |
# | $x(s)$, $w$, $F$ | A state's features, the weights, and the number of features | `w` | 5 |
# | $\hat V$, $\hat Q$ | Values estimated from weights. A hat always marks an estimate. | | 5 |
# | $w^-$ | The target network's weights | | 6 |
# | $\hat A$ | An advantage: how much better an action is than usual | `advantages` | 6 |
# | $\log$ | The natural logarithm | | 7 |
# | $\theta$, $J$ | A policy's parameters (theta), and its expected return | | 8 |
# | $z_a$ | An action's logit, which a softmax turns into its chance | `logits` | 8 |
# | $\rho$ | The ratio (rho) of an action's chances under two policies | | 8 |
# | $b$ | The behaviour policy, which made a log | `behaviour` | 9 |
# | $\mu_a$, $N_a$ | An arm's mean reward, and how often it was pulled | `means`, `counts` | 10 |
# | $L_T$, $\Delta_a$ | The regret after $T$ rounds, and an arm's gap to the best | | 10 |
# | $\text{CVaR}_\alpha$ | The mean of the worst $\alpha$ share of the returns | `cvar` | 11 |
# | $\pi_{\text{ref}}$, $\beta$ | The reference policy, and the price (beta) of straying from it | `beta` | 13 |
# | $\mathrm{KL}$ | The KL divergence, a measure of how far one policy is from another | | 13 |
# | $A^\pi$, $d^\pi$ | A policy's true advantages, and its discounted share of visits to each state | | 15 |
# | $\mu$, $\sigma$ | The mean (mu) and the standard deviation (sigma) of a Gaussian policy | `mean`, `std` | 16 |
#
# An episode is **terminated** when the task has really ended, so that no more reward can come. It is **truncated** when we only stopped watching.
# A **rollout** is a record of a policy's steps, and a **sweep** is one pass over all the states.
#
# Where nearly every book and paper gives a letter a second job, so do we.
#
# | Letter | Also means |
# |---|---|
# | $B$ | The size of a batch, from lesson 6 on |
# | $b$ | A layer's biases in lesson 6, and a baseline in lesson 8 |
# | $A$, $B$ | The matrices of linear dynamics in section 16.1 |
# | $F$ | The Fisher matrix in lesson 15 |
# | $H$ | An entropy in lesson 18 |
# | $L$ | A log-likelihood in lesson 7, a shortfall in lesson 11, the surrogate in lesson 15, and the width of a table of tokens in lesson 19 |
# | $w$ | An importance weight in lesson 9, and the wind in section 16.1 |
# | $W$ | A matrix of weights in lessons 5 and 6, an episode's importance weight in lesson 9, and a total of outcomes in lessons 12 and 17 |
# | $z$ | A goal in lesson 11, and a game's outcome in lesson 17 |
# | $\alpha$ | A share of the returns in lesson 11 |
# | $\delta$ | The chance that a bound fails, in lessons 10 and 11, and the limit on the KL in lesson 15 |
# | $\beta$ | The price of entropy in lessons 16 and 18 |
# | $\varepsilon$ | The chance of an error in lesson 7 |
# | $\lambda$ | The penalty on large weights in lesson 13, and the damping in lesson 15 |
# | $\mu$ | Feature expectations in lesson 7 |
# | $\sigma$ | The sigmoid in lesson 13 |
# | $y$ | A reply in lesson 13, and a token in lesson 19 |
#
# Other letters, such as $c$, $m$, $M$, $D$ and $\tau$, have no fixed meaning. The section that uses one says what it means there.
