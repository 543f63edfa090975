"""Coursework 1: learning in a grid world. brief.md says what each function must do.

States and actions are numbers from 0. A policy is an array of probabilities, indexed
[state, action]. A trace is a list of (state, action, reward), without the terminal state.
"""

import matplotlib.pyplot as plt
import numpy as np
from gridworld import GridWorld, write_trace


def uniform_policy(world):
    """The policy that takes every action with the same probability. Provided."""
    return np.full((world.n_states, world.n_actions), 1 / world.n_actions)


def evaluate_policy(world, policy, gamma):
    """Question 2. The value of each of the 14 states, by dynamic programming."""
    # BEGIN SOLUTION
    values, change = np.zeros(world.n_states), np.inf
    while change > 1e-9:
        returns = world.rewards + gamma * values[:, None, None]
        updated = np.einsum("sa,tsa,tsa->s", policy, world.transitions, returns)
        values, change = updated, np.abs(updated - values).max()
    return values
    # STARTER: raise NotImplementedError
    # END SOLUTION


def likelihood(world, policy, states):
    """Question 3. The probability of passing through just these states, in this order."""
    # BEGIN SOLUTION
    moves = np.einsum("sa,tsa->st", policy, world.transitions)
    return moves[states[:-1], states[1:]].prod()
    # STARTER: raise NotImplementedError
    # END SOLUTION


def sample_trace(world, policy):
    """Question 4a. One episode, from a random start to a terminal state."""
    # BEGIN SOLUTION
    import random

    trace = []
    state = random.choice(world.starts)
    while not world.absorbing[state]:
        [action] = random.choices(range(world.n_actions), policy[state].tolist())
        chances = world.transitions[:, state, action].tolist()
        [successor] = random.choices(range(world.n_states), chances)
        trace.append((state, action, world.rewards[successor, state, action]))
        state = successor
    return trace
    # STARTER: raise NotImplementedError
    # END SOLUTION


def first_visit_values(world, traces, gamma):
    """Question 4b. First-visit batch Monte Carlo estimates of the 14 states' values."""
    # BEGIN SOLUTION
    totals, visits = np.zeros((2, world.n_states))
    for trace in traces:
        first_returns, gain = {}, 0
        for state, _, reward in reversed(trace):
            first_returns[state] = gain = reward + gamma * gain
        for state, gain in first_returns.items():
            totals[state] += gain
            visits[state] += 1
    return totals / np.maximum(visits, 1)
    # STARTER: raise NotImplementedError
    # END SOLUTION


def distance(estimates, values):
    """Question 4c. One number that says how far apart two arrays of 14 values are."""
    # BEGIN SOLUTION
    return np.linalg.norm(estimates - values)
    # STARTER: raise NotImplementedError
    # END SOLUTION


def distance_curve(world, traces, gamma, values):
    """Question 4c. The distance from `values` of the estimates from 1, 2, ... of the traces."""
    # BEGIN SOLUTION
    return [
        distance(first_visit_values(world, traces[:count], gamma), values)
        for count in range(1, len(traces) + 1)
    ]
    # STARTER: raise NotImplementedError
    # END SOLUTION


def plot_distances(distances):
    """Question 4c. Plots a distance curve against the number of traces."""
    # BEGIN SOLUTION
    plt.plot(range(1, len(distances) + 1), distances)
    plt.xlabel("Traces")
    plt.ylabel("Distance from the true values")
    # STARTER: raise NotImplementedError
    # END SOLUTION


def control(world, gamma, epsilon, episodes):
    """Question 5. One trial of Monte Carlo control: its traces, and Q[state, action] after them."""
    # BEGIN SOLUTION
    policy = uniform_policy(world)
    q, visits = np.zeros((2, *policy.shape))
    traces = []
    for _ in range(episodes):
        trace = sample_trace(world, policy)
        traces.append(trace)
        first_returns, gain = {}, 0
        for state, action, reward in reversed(trace):
            first_returns[state, action] = gain = reward + gamma * gain
        for pair, gain in first_returns.items():
            visits[pair] += 1
            q[pair] += (gain - q[pair]) / visits[pair]
        greedy = q == q.max(axis=1, keepdims=True)
        policy = epsilon / world.n_actions + (1 - epsilon) * greedy / greedy.sum(1, keepdims=True)
    return traces, q
    # STARTER: raise NotImplementedError
    # END SOLUTION


def learning_curves(world, gamma, epsilon, trials, episodes):
    """Question 5. Each episode's reward and each episode's length, both as [trial, episode]."""
    # BEGIN SOLUTION
    rewards, lengths = [], []
    for _ in range(trials):
        traces, _ = control(world, gamma, epsilon, episodes)
        rewards.append([sum(reward for _, _, reward in trace) for trace in traces])
        lengths.append([len(trace) for trace in traces])
    return np.array(rewards), np.array(lengths)
    # STARTER: raise NotImplementedError
    # END SOLUTION


def plot_learning(results, name):
    """Question 5. Plots {epsilon: array[trial, episode]} of the quantity called `name`."""
    # BEGIN SOLUTION
    for epsilon, runs in results.items():
        mean, deviation = runs.mean(axis=0), runs.std(axis=0)
        episodes = range(len(mean))
        plt.plot(episodes, mean, label=f"epsilon = {epsilon}")
        plt.fill_between(episodes, mean - deviation, mean + deviation, alpha=0.2)
    plt.xlabel("Episode")
    plt.ylabel(name)
    plt.legend()
    # STARTER: raise NotImplementedError
    # END SOLUTION


if __name__ == "__main__":
    p, gamma = 0.55, 0.2  # Put your own here.
    world = GridWorld(p)
    policy = uniform_policy(world)
    values = evaluate_policy(world, policy, gamma)
    print("Values:", values.round(4))
    for states in [[13, 9, 7, 3, 2], [10, 8, 4, 5, 5, 1], [11, 10, 10, 8, 4, 8, 4, 0, 1]]:
        print("Likelihood:", likelihood(world, policy, states))
    traces = [sample_trace(world, policy) for _ in range(10)]
    print(*map(write_trace, traces), sep="\n")
    print("Estimates:", first_visit_values(world, traces, gamma).round(4))
    plot_distances(distance_curve(world, traces, gamma, values))
    plt.show()
    curves = {epsilon: learning_curves(world, gamma, epsilon, 20, 100) for epsilon in (0.1, 0.75)}
    for index, name in enumerate(["Reward", "Trace length"]):
        plot_learning({epsilon: pair[index] for epsilon, pair in curves.items()}, name)
        plt.show()
