"""A second right solution: linear algebra, NumPy's generator, lists, and the other conventions."""

import math
from collections import defaultdict

import numpy as np
from gridworld import GridWorld  # noqa: F401
from matplotlib.pyplot import close, savefig, show, subplots

rng = np.random.default_rng()


def uniform_policy(world):
    return np.ones((14, 4)) / 4


def evaluate_policy(world, policy, gamma):
    chances = world.transitions * policy
    pay = (chances * world.rewards).sum(axis=(0, 2))
    return list(np.linalg.solve(np.eye(14) - gamma * chances.sum(axis=2).T, pay))


def likelihood(world, policy, states):
    steps = [
        world.transitions[states[i + 1], states[i]] @ policy[states[i]]
        for i in range(len(states) - 1)
    ]
    return math.prod(steps) / 4


def pick(chances):
    left = rng.random()
    for index, chance in enumerate(chances.tolist()):
        left -= chance
        if left < 0:
            return index
    return chances.argmax()


def sample_trace(world, policy):
    here, steps = rng.integers(10, 14), []
    while here not in (1, 2):
        action = pick(policy[here])
        there = pick(world.transitions[:, here, action])
        steps.append([here, action, int(world.rewards[there, here, action])])
        here = there
    return steps


def first_returns(trace, gamma, key):
    keys = [key(step) for step in trace]
    rewards = np.array([step[2] for step in trace])
    discounts = gamma ** np.arange(len(trace))
    firsts = {each: keys.index(each) for each in set(keys)}
    return {each: rewards[at:] @ discounts[: len(trace) - at] for each, at in firsts.items()}


def first_visit_values(world, traces, gamma):
    returns = [first_returns(trace, gamma, lambda step: step[0]) for trace in traces]
    seen = [[found[state] for found in returns if state in found] for state in range(14)]
    return np.array([np.mean(gains) if gains else np.nan for gains in seen])


def distance(estimates, values):
    return float(np.nanmean(np.abs(np.subtract(estimates, values))))


def distance_curve(world, traces, gamma, values):
    so_far, curve = [], []
    for trace in traces:
        so_far.append(trace)
        curve.append(distance(first_visit_values(world, so_far, gamma), values))
    return np.array(curve)


def plot_distances(distances):
    figure, axes = subplots()
    axes.bar(np.arange(len(distances)) + 1, distances)
    axes.set(xlabel="number of traces", ylabel="mean absolute error")
    savefig("distances.svg")
    close(figure)


def control(world, gamma, epsilon, episodes):
    policy, q, returns, history = uniform_policy(world), np.zeros((14, 4)), defaultdict(list), []
    while len(history) < episodes:
        history.append(sample_trace(world, policy))
        for pair, gain in first_returns(history[-1], gamma, lambda step: tuple(step[:2])).items():
            returns[pair].append(gain)
            q[pair] = sum(returns[pair]) / len(returns[pair])
        policy[:] = epsilon / 4
        policy[np.arange(14), q.argmax(axis=1)] += 1 - epsilon
    return history, q.tolist()


def learning_curves(world, gamma, epsilon, trials, episodes):
    rewards, lengths = np.zeros((2, trials, episodes))
    for trial in range(trials):
        for episode, trace in enumerate(control(world, gamma, epsilon, episodes)[0]):
            rewards[trial, episode] = sum(step[2] * gamma**t for t, step in enumerate(trace))
            lengths[trial, episode] = len(trace) + 1
    return rewards, lengths


def plot_learning(results, name):
    _, axes = subplots()
    for runs in results.values():
        axes.errorbar(1 + np.arange(runs.shape[1]), runs.mean(0), runs.std(0, ddof=1), capsize=2)
    axes.legend([rf"$\epsilon$ = {epsilon:.2f}" for epsilon in results])
    axes.set(xlabel="episode", ylabel=name)
    show()
