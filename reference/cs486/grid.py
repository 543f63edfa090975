"""Question 1: value iteration on the 4x3 grid. State s23 is in row 2 (from the top), column 3."""

from gridworld import ACTIONS, EXITS, STATES


def utilities(reward, iterations):
    """The utility of every state and exit after so many iterations, as {"s11": 0.5, ...}."""
    # BEGIN SOLUTION
    values = dict.fromkeys(STATES, 0) | EXITS
    for _ in range(iterations):
        values = {s: reward + max(action_values(s, values).values()) for s in STATES} | EXITS
    return values


STEPS = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}


def neighbour(state, down, right):
    reached = f"s{int(state[1]) + down}{int(state[2]) + right}"
    return reached if reached in STATES or reached in EXITS else state


def action_values(state, values):
    """The expected utility of the next state, for each action."""
    expected = {}
    for action in ACTIONS:
        down, right = STEPS[action]
        ahead = values[neighbour(state, down, right)]
        sides = values[neighbour(state, right, down)] + values[neighbour(state, -right, -down)]
        expected[action] = 0.8 * ahead + 0.1 * sides
    return expected
    # END SOLUTION


def policy(values):
    """Every best action of each state, given utilities, as {"s11": {"up", "left"}, ...}."""
    # BEGIN SOLUTION
    best = {}
    for state in STATES:
        expected = action_values(state, values)
        top = max(expected.values())
        best[state] = {action for action in ACTIONS if top - expected[action] < 1e-9}
    return best
    # END SOLUTION


def changed_states(before, after):
    """The states whose best actions are not the same in the two policies."""
    # BEGIN SOLUTION
    return {state for state in STATES if before[state] != after[state]}
    # END SOLUTION
