"""Other right answers to the exercises of `16_continuous_control`."""

import math
from collections.abc import Callable

import gymnasium
import numpy as np
from scipy.stats import norm

from rlcourse import nn
from rlcourse.continuous import SACAgent, SACSettings
from rlcourse.deep_q import Batch

Array = np.ndarray


def riccati_step__textbook(
    A: Array, B: Array, state_cost: Array, action_cost: Array, M: Array
) -> tuple[Array, Array]:
    inverse = np.linalg.inv(B.T.dot(M).dot(B) + action_cost)
    new = state_cost + A.T @ M @ A - A.T @ M @ B @ inverse @ B.T @ M @ A
    return inverse @ B.T @ M @ A, (new + new.T) / 2


def riccati_step__one_state_at_a_time(
    A: Array, B: Array, state_cost: Array, action_cost: Array, M: Array
) -> tuple[Array, Array]:
    bowl = action_cost + B.T @ M @ B
    K = np.column_stack([np.linalg.solve(bowl, B.T @ M @ column) for column in A.T])
    return K, state_cost + A.T @ M @ (A - B @ K)


def gaussian_score__in_loops(mean: Array, log_std: Array, actions: Array) -> tuple:
    log_densities, by_mean, by_log_std = [0.0] * len(mean), mean * 0.0, mean * 0.0
    for i, j in np.ndindex(mean.shape):
        variance, gap = math.exp(2 * log_std[i, j]), actions[i, j] - mean[i, j]
        log_densities[i] -= (gap**2 / variance + math.log(2 * math.pi * variance)) / 2
        by_mean[i, j], by_log_std[i, j] = gap / variance, gap**2 / variance - 1
    return log_densities, by_mean, by_log_std


def gaussian_score__with_scipy(mean: Array, log_std: Array, actions: Array) -> tuple:
    gaps = np.float32(actions - mean)
    by_mean = gaps * np.exp(-2 * np.float32(log_std))
    return norm.logpdf(actions, mean, np.exp(log_std)).sum(-1), by_mean, by_mean * gaps - 1


def plan_ahead__guess_last_in_lists(
    model: Callable,
    state: Array,
    old_plan: Array,
    n_candidates: int,
    spread: float,
    rng: np.random.Generator,
) -> Array:
    guess = np.roll(old_plan, -1, axis=0)
    guess[-1] = 0
    plans = [guess + spread * rng.standard_normal(guess.shape) for _ in range(n_candidates - 1)]
    plans = [plan.clip(-1, 1) for plan in plans] + [guess]
    states, earned = [state] * n_candidates, []
    for actions in zip(*plans):
        states, rewards = model(np.array(states), np.array(actions))
        earned.append(rewards)
    return plans[np.argsort(np.mean(earned, axis=0))[-1]]


def plan_ahead__drawing_as_it_goes(
    model: Callable,
    state: Array,
    old_plan: Array,
    n_candidates: int,
    spread: float,
    rng: np.random.Generator,
) -> Array:
    states, costs, taken = np.repeat(np.float32([state]), n_candidates, axis=0), 0, []
    for centre in [*old_plan[1:], 0 * old_plan[0]]:
        noise = rng.normal(0, spread, (n_candidates, len(centre)))
        noise[0] = 0
        taken.append(np.float32(centre + noise).clip(-1, 1))
        states[:], rewards = model(states, taken[-1])
        costs = costs - rewards
    return np.array(taken)[:, np.argmin(costs)]


def train_off_policy__by_episodes_without_replacement(
    env: gymnasium.Env,
    act: Callable,
    learn: Callable,
    n_steps: int,
    warmup: int,
    updates_per_step: int,
    batch_size: int,
    rng: np.random.Generator,
) -> list[float]:
    low, high = env.action_space.low, env.action_space.high
    memory, totals = [], []
    while len(memory) < n_steps:
        state, rewards, done = env.reset()[0], [], False
        while not done and len(memory) < n_steps:
            action = act(state) if len(memory) >= warmup else 2 * rng.random(len(low)) - 1
            after, reward, ended, cut, _ = env.step((high + low) / 2 + action * (high - low) / 2)
            memory.append((state, action, reward, after, ended))
            rewards.append(reward)
            state, done = after, ended or cut
            for _ in range(updates_per_step * (len(memory) > warmup)):
                chosen = [memory[i] for i in rng.choice(len(memory), batch_size, replace=False)]
                learn(Batch(*map(np.array, zip(*chosen))))
        if done:
            totals.append(sum(rewards))
    return totals


def train_off_policy__sampling_the_space_and_storing_last(
    env: gymnasium.Env,
    act: Callable,
    learn: Callable,
    n_steps: int,
    warmup: int,
    updates_per_step: int,
    batch_size: int,
    rng: np.random.Generator,
) -> Array:
    space, memory, totals = env.action_space, [], [0.0]
    state, _ = env.reset(seed=int(rng.integers(1000)))
    for step in range(1, n_steps + 1):
        if step <= warmup:
            sent = space.sample()
            action = 2 * (sent - space.low) / (space.high - space.low) - 1
        else:
            action = act(state)
            sent = space.low + (action + 1) * (space.high - space.low) / 2
        after, reward, ended, cut, _ = env.step(sent)
        if step > warmup:
            for rows in rng.integers(len(memory), size=(updates_per_step, batch_size)):
                learn(Batch(*(np.array([memory[i][k] for i in rows]) for k in range(5))))
        memory.append((state, action, reward, after, ended))
        totals[-1] += reward
        state = after
        if ended or cut:
            totals.append(0.0)
            state, _ = env.reset()
    return np.array(totals[:-1])


def squashed_gaussian__with_a_guard(mean: Array, log_std: Array, noise: Array) -> tuple:
    std = np.exp(log_std)
    u = np.float32(mean + std * noise)
    actions = np.tanh(u)
    return actions, (norm.logpdf(u, mean, std) - np.log(1 - actions**2 + 1e-6)).sum(axis=-1)


def squashed_gaussian__in_loops(mean: Array, log_std: Array, noise: Array) -> tuple:
    actions, log_densities = np.zeros(mean.shape), np.zeros(len(mean))
    for i, j in np.ndindex(mean.shape):
        u = mean[i, j] + math.exp(log_std[i, j]) * noise[i, j]
        actions[i, j] = math.tanh(u)
        log_densities[i] -= noise[i, j] ** 2 / 2 + log_std[i, j] + math.log(2 * math.pi) / 2
        log_densities[i] -= 2 * (math.log(2) - abs(u) - math.log1p(math.exp(-2 * abs(u))))
    return actions, log_densities


def soft_targets__row_by_row(
    actor: nn.MLP,
    target_critics: list[nn.MLP],
    batch: Batch,
    noise: Array,
    gamma: float,
    temperature: float,
) -> list[float]:
    targets = list(batch.rewards)
    for i, state in enumerate(batch.next_states):
        if not batch.terminated[i]:
            mean, log_std = np.split(actor(state)[None], 2, axis=1)
            (action,), (log_density,) = squashed_gaussian__in_loops(mean, log_std, noise[[i]])
            value = min(critic([*state, *action]).item() for critic in target_critics)
            targets[i] += gamma * (value - temperature * log_density)
    return targets


def soft_actor_update__row_by_row_with_a_guard(
    actor: nn.MLP,
    optimizer: nn.Adam,
    critics: list[nn.MLP],
    states: Array,
    noise: Array,
    temperature: float,
) -> Array:
    mean, log_std = np.split(actor(states), 2, axis=1)
    actions, log_densities = squashed_gaussian__with_a_guard(mean, log_std, noise)
    gradient = np.zeros_like(actor.parameters)
    for state, action, shift in zip(states, actions, np.exp(log_std) * noise):
        lower = min(critics, key=lambda critic: critic([*state, *action])[0])
        slope = lower.input_gradient(lower.forward([*state, *action])[1], [1])[len(state) :]
        by_action = temperature * 2 * action / (1 - action**2 + 1e-6) - slope
        by_u = by_action * (1 - action**2)
        gradient += actor.backward(actor.forward(state)[1], [*by_u, *(by_u * shift - temperature)])
    optimizer.step(gradient / len(states))
    return log_densities


def soft_actor_update__choosing_between_whole_slopes(
    actor: nn.MLP,
    optimizer: nn.Adam,
    critics: list[nn.MLP],
    states: Array,
    noise: Array,
    temperature: float,
) -> Array:
    outputs, trace = actor.forward(states)
    mean, log_std = np.hsplit(outputs, 2)
    actions, log_densities = squashed_gaussian__with_a_guard(mean, log_std, noise)
    values, slopes = [], []
    for critic in critics:
        value, critic_trace = critic.forward(np.hstack([states, actions]))
        values.append(value)
        slopes.append(critic.input_gradient(critic_trace, np.ones_like(value)))
    slope = np.where(values[0] < values[1], *slopes)[:, -noise.shape[1] :]
    by_mean = temperature * 2 * actions - slope * (1 - actions**2)
    by_outputs = np.hstack([by_mean, by_mean * np.exp(log_std) * noise - temperature])
    optimizer.step(actor.backward(trace, by_outputs) / len(states))
    return log_densities


def sac_update__row_by_row_with_targets_first(
    agent: SACAgent, batch: Batch, noise: Array, next_noise: Array, settings: SACSettings
) -> None:
    temperature = agent.temperature
    targets = soft_targets__row_by_row(
        agent.actor, agent.target_critics, batch, next_noise, settings.gamma, temperature
    )
    for j in (1, 0):
        critic, slow = agent.critics[j], agent.target_critics[j]
        values, trace = critic.forward(np.hstack([batch.states, batch.actions]))
        errors = values - np.reshape(targets, (-1, 1))
        agent.critic_optimizers[j].step(critic.backward(trace, errors) / len(errors))
        slow.parameters = (1 - settings.tau) * slow.parameters + settings.tau * critic.parameters
    log_densities = soft_actor_update__row_by_row_with_a_guard(
        agent.actor, agent.actor_optimizer, agent.critics, batch.states, noise, temperature
    )
    gap = np.mean(log_densities + settings.entropy_per_action * batch.actions.shape[-1])
    agent.temperature = np.exp(np.log(temperature) + settings.temperature_rate * gap)
