"""Write the hidden policy and traces, and the handout's practice ones: `python generate.py [SEED]`.

The uniform policy hides an ignored p and a transposed array, so these policies are far from it.
"""

import random
import sys
from pathlib import Path

import numpy as np

HIDDEN = Path(__file__).resolve().parent
HANDOUT = HIDDEN.parents[1] / "handouts/mlnc"
SEED = 2018
PRACTICE_SEED = 1

sys.dont_write_bytecode = True
sys.path[:0] = [str(HANDOUT), str(HIDDEN.parents[1] / "reference/mlnc")]
from coursework import sample_trace, uniform_policy  # noqa: E402
from gridworld import GridWorld, write_trace  # noqa: E402

WORLD = GridWorld(0.7)


def biased_policy():
    return np.array([random.sample([0.55, 0.25, 0.15, 0.05], 4) for _ in range(WORLD.n_states)])


def telling_traces():
    """Six traces with a revisit, a return of 0 beside another, both endings and an unseen state."""
    while True:
        traces = [sample_trace(WORLD, uniform_policy(WORLD)) for _ in range(6)]
        paths = [[state for state, _, _ in trace] for trace in traces]
        ends = [(path, trace[-1][2]) for path, trace in zip(paths, traces, strict=True)]
        zeroes = {path[-1] for path, reward in ends if reward == 0 and path.count(path[-1]) == 1}
        if (
            any(zeroes & set(path[:-1]) for path in paths)
            and any(len(set(path)) < len(path) for path in paths)
            and {0, -10} <= {reward for _, reward in ends}
            and len(set().union(*paths)) == WORLD.n_states - 3
        ):
            return traces


def write(folder, prefix, seed):
    random.seed(seed)
    header = ",".join(WORLD.action_names)
    np.savetxt(
        folder / f"{prefix}policy.csv", biased_policy(), "%g", ",", header=header, comments=""
    )
    lines = [write_trace(trace) + "\n" for trace in telling_traces()]
    (folder / f"{prefix}traces.txt").write_text("".join(lines))


if __name__ == "__main__":
    write(HIDDEN, "", int(sys.argv[1]) if sys.argv[1:] else SEED)
    write(HANDOUT, "practice_", PRACTICE_SEED)
