"""The 14-state grid world, and policies and traces as text. Do not change or submit this file."""

import re

import numpy as np

# fmt: off
LAYOUT = [
    [1,  2,    3,    4],
    [5,  6,    7,    8],
    [9,  None, None, 10],
    [11, 12,   13,   14],
]
# fmt: on
STATE_NAMES = [f"S{number}" for number in range(1, 15)]
ACTION_NAMES = ["N", "E", "S", "W"]
_SPELLINGS = [("N", "NORTH"), ("E", "EAST"), ("S", "SOUTH"), ("W", "WEST")]
STEPS = [(-1, 0), (0, 1), (1, 0), (0, -1)]  # in rows and columns, for each action
GOAL, PENALTY = 1, 2  # states count from 0, so these are S2 and S3


class GridWorld:
    """A move goes as intended with probability p, and to each side with (1 - p) / 2.

    transitions[successor, prior, action]  the probability of that move
    rewards[successor, prior, action]      what it pays
    absorbing[state]                       whether an episode ends there
    starts                                 the states where an episode may start
    """

    n_states = len(STATE_NAMES)
    n_actions = len(ACTION_NAMES)
    state_names = STATE_NAMES
    action_names = ACTION_NAMES

    def __init__(self, p):
        self.p = p
        self.starts = [10, 11, 12, 13]
        self.absorbing = np.isin(np.arange(self.n_states), [GOAL, PENALTY])
        self.transitions = np.zeros((self.n_states, self.n_states, self.n_actions))
        self.rewards = np.full(self.transitions.shape, -1.0)
        self.rewards[GOAL] = 0
        self.rewards[PENALTY] = -10
        self.rewards[:, self.absorbing] = 0

        states = {
            (row, column): number - 1
            for row, numbers in enumerate(LAYOUT)
            for column, number in enumerate(numbers)
            if number
        }
        for (row, column), state in states.items():
            for action in range(self.n_actions):
                for turn, chance in [(0, p), (-1, (1 - p) / 2), (1, (1 - p) / 2)]:
                    down, right = STEPS[(action + turn) % self.n_actions]
                    reached = states.get((row + down, column + right), state)
                    successor = state if self.absorbing[state] else reached
                    self.transitions[successor, state, action] += chance


def read_policy(table):
    """{"s1": "E", "s4": [0.1, 0.1, 0.1, 0.7], ...} as an array. Other states' rows are 0."""
    policy = np.zeros((len(STATE_NAMES), len(ACTION_NAMES)))
    for name, row in table.items():
        if isinstance(row, str):
            [action] = [i for i, names in enumerate(_SPELLINGS) if row.upper() in names]
            row = np.eye(len(ACTION_NAMES))[action]
        policy[STATE_NAMES.index(name.upper())] = np.reshape(row, len(ACTION_NAMES))
    return policy


def write_trace(trace):
    """A list of (state, action, reward) as one line, such as S5,N,-1,S1,E,0."""
    return ",".join(f"{STATE_NAMES[s]},{ACTION_NAMES[a]},{reward:g}" for s, a, reward in trace)


def read_traces(lines):
    """The traces in a text or a list of lines, each as a list of (state, action, reward)."""
    if isinstance(lines, str):
        lines = lines.splitlines()
    rows = [re.findall(r"[^\s,;\"']+", line.upper().replace("\u2212", "-")) for line in lines]
    return [_read_trace(cells, number) for number, cells in enumerate(filter(None, rows), 1)]


def _read_trace(cells, number):
    trace = []
    for start in range(0, len(cells), 3):
        step = cells[start : start + 3]
        try:
            state, action, reward = step
            state = STATE_NAMES.index(re.sub("^S0", "S", state))
            trace.append((state, ACTION_NAMES.index(action), float(reward)))
        except ValueError:
            raise ValueError(
                f'trace {number} has "{",".join(step)}" where a state, an action and a reward '
                "should be, such as S5,N,-1"
            ) from None
    return trace
