# MLNC coursework 1 - Erin
import matplotlib.pyplot as plt
import numpy as np
from gridworld import GridWorld, write_trace


def uniform_policy(world):
    return np.full((world.n_states, world.n_actions), 1 / world.n_actions)


def evaluate_policy(world, policy, gamma):
    V = np.zeros(14)
    for sweep in range(200):
        for s in range(14):
            V[s] = sum(
                policy[s, a] * world.transitions[:, s, a] @ (world.rewards[:, s, a] + gamma * V)
                for a in range(4)
            )
    return V


def likelihood(world, policy, states):
    L = 1.0
    for s, s_next in zip(states, states[1:]):
        L *= sum(policy[s, a] * world.transitions[s_next, s, a] for a in range(4))
    return L


def sample_trace(world, policy):
    s = round(np.random.uniform(10, 13))
    trace = []
    while not world.absorbing[s]:
        a = np.random.choice(4, p=policy[s])
        s_next = np.random.choice(14, p=world.transitions[:, s, a])
        trace.append((s, a, world.rewards[s_next, s, a]))
        s = s_next
    return trace


def returns_of(trace, gamma):
    G = [0]
    for step in trace[::-1]:
        G.append(step[2] + gamma * G[-1])
    return G[:0:-1]


def first_visit_values(world, traces, gamma):
    R = [[] for s in range(14)]
    for trace in traces:
        for (s, a, r), G in zip(trace, returns_of(trace, gamma)):
            R[s].append(G)
    return [np.mean(x) if x else 0 for x in R]


def distance(estimates, values):
    return np.sqrt(np.mean((np.array(estimates) - values) ** 2))


def distance_curve(world, traces, gamma, values):
    out = []
    for i in range(len(traces)):
        out.append(distance(first_visit_values(world, traces[: i + 1], gamma), values))
    return out


def plot_distances(distances):
    plt.figure()
    plt.plot(np.arange(1, len(distances) + 1), distances, "o-")
    plt.xlabel("number of traces")
    plt.ylabel("RMSE")
    plt.show()


def control(world, gamma, epsilon, episodes):
    Q, N = np.zeros((14, 4)), np.zeros((14, 4))
    pi = uniform_policy(world)
    traces = []
    for e in range(episodes):
        traces.append(sample_trace(world, pi))
        seen = set()
        for (s, a, r), G in zip(traces[-1], returns_of(traces[-1], gamma)):
            if (s, a) not in seen:
                seen.add((s, a))
                N[s, a] += 1
                Q[s, a] += (G - Q[s, a]) / N[s, a]
        for s, a in seen:
            pi[s] = epsilon / 4
            pi[s, Q[s].argmax()] += 1 - epsilon
    return traces, Q


def learning_curves(world, gamma, epsilon, trials, episodes):
    runs = [control(world, gamma, epsilon, episodes)[0] for t in range(trials)]
    rewards = np.array([[sum(r for s, a, r in trace) for trace in run] for run in runs])
    return rewards, np.array([[len(trace) for trace in run] for run in runs])


def plot_learning(results, name):
    plt.figure()
    for eps, data in results.items():
        m, sd = np.mean(data, 0), np.std(data, 0)
        plt.plot(m, label="eps = " + str(eps))
        plt.fill_between(range(len(m)), m - sd, m + sd, alpha=0.3)
    plt.xlabel("episode")
    plt.ylabel(name)
    plt.legend()
    plt.show()


if __name__ == "__main__":
    world = GridWorld(0.7)
    print(evaluate_policy(world, uniform_policy(world), 0.55))
    traces = [sample_trace(world, uniform_policy(world)) for i in range(10)]
    print("\n".join(write_trace(t) for t in traces))
    print(first_visit_values(world, traces, 0.55))
