"""The checks of the grid world that need more than the rubric's own words."""

import runpy
from collections import defaultdict
from itertools import chain, islice, tee
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from fairmark.graders import Tolerance, Unjudged, assert_same, run

grid = SimpleNamespace(
    **runpy.run_path(str(Path(__file__).parents[2] / "handouts/mlnc/gridworld.py"))
)
STATES, ACTIONS = grid.STATE_NAMES, grid.ACTION_NAMES
UNIFORM = np.full((14, 4), 0.25)
SOUTHWARDS = np.tile([0.1, 0.1, 0.7, 0.1], (14, 1))
ENDINGS = {0: grid.GOAL, -10: grid.PENALTY}  # by the last reward
P = 0.7
WORLD = grid.GridWorld(P)
RELATIVE = Tolerance(relative=1e-6)


def call(side, code, **names):
    """Rubric code in which `world` is a GridWorld."""
    return run(side, f"from gridworld import GridWorld\nworld = GridWorld({P})\n{code}", **names)


def steps_of(trace):
    steps = [tuple(step) for step in trace]
    assert steps, "A trace is empty."
    for step in steps:
        if not (len(step) == 3 and step[0] in range(14) and step[1] in range(4)):
            pytest.fail(f"{step!r:.60} is not a (state, action, reward), counted from 0.")
    return [(int(state), int(action), float(reward)) for state, action, reward in steps]


def path_of(trace):
    """Its states, with the terminal one that its last reward implies."""
    return [state for state, _, _ in trace] + [ENDINGS.get(trace[-1][2])]


def fault_in(trace):
    """Why this cannot be an episode, if it cannot. That does not depend on p."""
    path = path_of(trace)
    if path[0] not in WORLD.starts:
        return f"starts in {STATES[path[0]]}, not in S11 to S14"
    if path[-1] is None:
        return (
            f"stops after {len(trace)} moves with the reward {trace[-1][2]:g}, so it has not ended"
        )
    for (state, action, reward), successor in zip(trace, path[1:], strict=True):
        move = f"{STATES[state]} to {STATES[successor]} by {ACTIONS[action]}"
        if WORLD.absorbing[state]:
            return f"goes on from the terminal state {STATES[state]}"
        if not WORLD.transitions[successor, state, action]:
            return f"goes from {move}, which cannot happen"
        if reward != WORLD.rewards[successor, state, action]:
            return f"gives the reward {reward:g} for going from {move}"
    return ""


def assert_legal(traces):
    for number, trace in enumerate(traces, 1):
        if fault := fault_in(trace):
            pytest.fail(f"Trace {number} {fault}.")


def assert_varied(results):
    if all(result == results[0] for result in results):
        pytest.fail("Every call gives the same result. Do not seed the generator in a function.")


def sampled(student, policy, count):
    code = f"[sample_trace(world, policy) for _ in range({count})]"
    return [steps_of(trace) for trace in call(student, code, policy=policy)]


def first(count, batches):
    """Just `count` outcomes. All those of so many episodes would favour what lengthens them."""
    outcomes = list(islice(chain.from_iterable(batches), count))
    if len(outcomes) < count:
        pytest.fail("The episodes are too short to be right.")
    return outcomes


def assert_either(got, right, also_right, of, within=1e-6):
    try:
        assert_same(got, also_right, within)
    except AssertionError:
        assert_same(got, right, within, of=of)


def test_likelihood(student, reference, data):
    """likelihood() is right, with or without the chance of the start."""
    paths = [path_of(trace) for trace in grid.read_traces(data.traces.text)]
    paths = [[11, 10, 10, 8, 4, 8, 4, 0, 1], *sorted(paths, key=len)[:3]]
    code = "[likelihood(world, policy, states) for states in paths]"
    right = np.array(call(reference, code, policy=data.policy.X, paths=paths))
    got = call(student, code, policy=data.policy.X, paths=paths)
    assert_either(got, right, right / 4, f"For {paths[0]} and three more, likelihood()", RELATIVE)


@pytest.mark.parametrize("number", range(1, 11))
def test_stated_traces(answers, number):
    """Each of the ten traces in answers.yaml is an episode."""
    lines = answers.lines("traces")
    if number > len(lines):
        pytest.fail(f"There is no trace {number}.")
    if len(lines) > 10:
        raise Unjudged(f"There are {len(lines)} lines for ten traces. Some may be wrapped.")
    try:
        [trace] = grid.read_traces(lines[number - 1])
    except ValueError:
        raise Unjudged(f"Trace {number} is not in the form S5,N,-1,S1,E,0.") from None
    if fault := fault_in(trace):
        pytest.fail(f"Trace {number} {fault}.")
    # Two short episodes can be alike by chance, but hardly three.
    if lines[:number].count(lines[number - 1]) > 2:
        pytest.fail(f"Trace {number} repeats two earlier ones.")


def test_sampled_traces_are_legal(student):
    """sample_trace() gives whole episodes, with possible moves and their rewards."""
    traces = sampled(student, UNIFORM, 150)
    assert_legal(traces)
    assert_varied(traces)
    assert_legal(sampled(student, SOUTHWARDS, 8))  # these last for hundreds of moves


def test_actions_follow_the_policy(student, data, chance):
    """Each action is drawn from the policy's row for the current state."""
    policy = data.biased.X  # every row has the same four probabilities, in its own order
    name = "an action of probability {:g}".format
    traces = (trace for _ in range(40) for trace in sampled(student, policy, 25))
    drawn = ([name(policy[state, action]) for state, action, _ in trace] for trace in traces)
    chance.assert_chances(first(3000, drawn), {name(share): share for share in policy[0]})


def test_moves_follow_the_world(student, chance):
    """Moves go as intended with probability p, and slip equally to each side."""

    def kinds(trace):
        for (state, action, _), successor in zip(trace, path_of(trace)[1:], strict=True):
            chances = WORLD.transitions[:, state, action]
            slips = np.flatnonzero(np.isclose(chances, (1 - P) / 2)).tolist()
            if len(slips) == 2 and successor is not None:  # else a wall hides which way it went
                yield ["one slip", "the other slip", "no slip"][
                    [*slips, successor].index(successor)
                ]

    traces = (trace for _ in range(40) for trace in sampled(student, UNIFORM, 25))
    right = {"no slip": P, "one slip": (1 - P) / 2, "the other slip": (1 - P) / 2}
    chance.assert_chances(first(2000, map(kinds, traces)), right)


@pytest.mark.parametrize(("count", "gamma"), [(1, 0.35), (6, 0.35), (6, 0.9)])
def test_first_visit_values(student, reference, data, count, gamma):
    """first_visit_values() is right, with 0 or NaN for a state that no trace visits."""
    traces = grid.read_traces(data.traces.text)[:count]
    code = "first_visit_values(world, traces, gamma)"
    right = call(reference, code, traces=traces, gamma=gamma)
    got = call(student, code, traces=traces, gamma=gamma)
    for state in set(range(14)) - {step[0] for trace in traces for step in trace}:
        if np.shape(got) == (14,) and got[state] != got[state]:
            right[state] = np.nan
    assert_same(got, right, 1e-6, of=code)


def test_distance(student, data):
    """distance() is 0 for equal arrays, and grows with any state's error, in either direction."""
    values = np.where(WORLD.absorbing, 0, -1 - 8 * data.policy.X[:, 0])

    def distance(errors):
        return float(student.distance(values + errors, values))

    nothing = distance(0)
    if not abs(nothing) < 1e-9:
        pytest.fail("The distance between equal arrays must be 0.")
    units = np.eye(14)[~WORLD.absorbing]
    for errors in [*units, *-units, units[0] - units[1], units.sum(axis=0)]:
        if not nothing + 1e-9 < distance(errors / 2) < distance(errors):
            pytest.fail("The distance must be above 0 here, and grow when the errors double.")


def trial(student, gamma, epsilon, episodes):
    traces, q = call(student, f"control(world, {gamma}, {epsilon}, {episodes})")
    if len(traces) != episodes:
        pytest.fail(f"That is {len(traces)} traces; expected {episodes}.")
    return [steps_of(trace) for trace in traces], q


def action_values(traces, gamma, every_visit=False):
    """Q before the first episode, and after each."""
    q, returns = np.zeros((14, 4)), defaultdict(list)
    yield q.copy()
    for trace in traces:
        gains, gain = defaultdict(list), 0
        for state, action, reward in reversed(trace):
            gain = reward + gamma * gain
            gains[state, action].append(gain)
        for pair, found in gains.items():
            returns[pair] += found if every_visit else found[-1:]
            q[pair] = sum(returns[pair]) / len(returns[pair])
        yield q.copy()


@pytest.mark.parametrize(("gamma", "epsilon", "episodes"), [(0.9, 0.75, 1), (0.6, 0.5, 20)])
def test_action_values(student, gamma, epsilon, episodes):
    """control() returns episodes, and the Q that follows from those episodes."""
    seen = []
    for _ in range(5):  # one short episode might have no second visit
        traces, q = trial(student, gamma, epsilon, episodes)
        seen.append(traces)
        assert_legal(traces)
        *_, right = action_values(traces, gamma)
        assert_same(q, right, 1e-6, of="For its own traces, control()")
    assert_varied(seen)


def choices(traces, gamma, most_worse):
    """Whether each step took one named action of those that were worse than the best.

    That has probability epsilon / 4, however ties are broken. An action counts as worse only if
    every-visit values agree, so that that mistake is not charged again here.
    """
    qs = zip(action_values(traces, gamma), action_values(traces, gamma, True), strict=True)
    for trace, both in zip(traces, qs, strict=False):
        by_first, by_every = (q < q.max(axis=1, keepdims=True) - 1e-6 for q in both)
        worse = [np.flatnonzero(row).tolist() for row in by_first & by_every]
        for step, (state, action, _) in enumerate(trace):
            if worse[state] and by_first[state].sum() <= most_worse:
                named = worse[state][step % len(worse[state])]
                yield "a given worse action" if action == named else "any other action"


@pytest.mark.parametrize("epsilon", [0.3, 0.75])
def test_exploration(student, chance, epsilon):
    """The first episode is uniform, and later ones are epsilon-greedy for the Q so far."""
    *copies, again = tee((trial(student, 0.9, epsilon, 8)[0] for _ in range(300)), 3)
    right = {"a given worse action": epsilon / 4, "any other action": 1 - epsilon / 4}
    # All steps, and then just those where the best actions are tied.
    for trials, count, most_worse in zip(copies, (5000, 1000), (3, 2), strict=True):
        made = first(count, (choices(traces, 0.9, most_worse) for traces in trials))
        chance.assert_chances(made, right)
    names = [f"{action} in a first episode" for action in ACTIONS]
    opening = first(400, ([names[action] for _, action, _ in traces[0]] for traces in again))
    chance.assert_chances(opening, dict.fromkeys(names, 0.25))


def test_learning_curves(student, data):
    """learning_curves() gives the reward and the length of each episode of each trial."""
    traces = grid.read_traces(data.traces.text)
    stand_in = """
        def control(world, gamma, epsilon, episodes):
            control.asked.append((world.p, gamma, epsilon, episodes))
            return trials.pop(0), np.zeros((14, 4))

        control.asked = []
        control
    """
    student.control = run(student, stand_in, trials=[traces[:3], traces[3:]])
    rewards, lengths = call(student, "learning_curves(world, 0.5, 0.25, 2, 3)")
    if student.control.asked != [(P, 0.5, 0.25, 3)] * 2:
        pytest.fail("Call control(world, gamma, epsilon, episodes) once for each trial.")
    moves = np.reshape([len(trace) for trace in traces], (2, 3))
    assert_either(lengths, moves, moves + 1, "For the lengths, learning_curves()")
    plain, discounted = (
        np.reshape([sum(r * gamma**t for t, (*_, r) in enumerate(each)) for each in traces], (2, 3))
        for gamma in (1, 0.5)
    )
    assert_either(rewards, plain, discounted, "For the rewards, learning_curves()")
