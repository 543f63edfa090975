from gridworld import ACTIONS, EXITS, STATES

MOVES = {"up": -10, "right": 1, "down": 10, "left": -1}


def expected(values, state, action):
    i = ACTIONS.index(action)
    total = 0
    for move, p in [(action, 0.8), (ACTIONS[i - 1], 0.1), (ACTIONS[(i + 1) % 4], 0.1)]:
        target = "s%d" % (int(state[1:]) + MOVES[move])
        total += p * values.get(target, values[state])
    return total


def utilities(reward, iterations):
    values = {s: 0 for s in STATES}
    values.update(EXITS)
    for _ in range(iterations):
        old = dict(values)
        for s in STATES:
            values[s] = reward + max(expected(old, s, a) for a in ACTIONS)
    return values


def policy(values):
    return {s: {max(ACTIONS, key=lambda a: expected(values, s, a))} for s in STATES}


def changed_states(before, after):
    return [s for s in STATES if before[s] != after[s]]
