import numpy as np
from gridworld import ACTIONS, EXITS, STATES

NAMES = [*STATES, *EXITS]
CELLS = [complex(int(name[2]), int(name[1])) for name in NAMES]
P = np.zeros((len(STATES), len(ACTIONS), len(NAMES)))
for s in range(len(STATES)):
    for a, heading in enumerate([-1j, 1, 1j, -1]):
        for turn, chance in [(1, 0.8), (1j, 0.1), (-1j, 0.1)]:
            cell = CELLS[s] + heading * turn
            P[s, a, CELLS.index(cell) if cell in CELLS else s] += chance


def utilities(reward, iterations):
    u = np.array([0.0] * len(STATES) + list(EXITS.values()))
    for _ in range(iterations):
        u[: len(STATES)] = reward + (P @ u).max(axis=1)
    return dict(zip(NAMES, u, strict=True))


def policy(values):
    q = P @ [values[name] for name in NAMES]
    tied = q > q.max(axis=1, keepdims=True) - 1e-9
    return {state: list(np.array(ACTIONS)[row]) for state, row in zip(STATES, tied, strict=True)}


def changed_states(before, after):
    return [state for state in reversed(STATES) if set(before[state]) ^ set(after[state])]
