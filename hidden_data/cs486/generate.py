"""Write set A and the hidden data: python hidden_data/cs486/generate.py [COURSE]

Run spread.py afterwards, and whenever set A is replaced.
"""

import random
import sys
from pathlib import Path

# With this seed every greedy tree from A, of any depth from 2 up, is at least 80% right on B.
SEED = 499
RANGES = [(4.4, 7.8), (2.0, 4.4), (1.0, 6.8), (0.1, 2.5)]


def true_class(features):
    _, _, petal_length, petal_width = features
    if petal_length < 2.45:
        return 0
    return 1 if petal_length < 4.75 and petal_width < 1.65 else 2


def flowers(source, count, noise, digits=1):
    """Only random() is used, because Python keeps its stream the same in every version."""
    rows = []
    for _ in range(count):
        features = [round(low + (high - low) * source.random(), digits) for low, high in RANGES]
        slip = 1 + (source.random() < 0.5) if source.random() < noise else 0
        rows.append([*features, (true_class(features) + slip) % 3])
    return rows


def balanced(rows, count):
    """No class fills 40% of these, so always guessing one class reaches no band."""
    kept = []
    for row in rows:
        if sum(other[-1] == row[-1] for other in kept) < 0.36 * count:
            kept.append(row)
    return kept[:count]


def stalemate():
    """No first test gains anything, and two rows differ in their class alone."""
    corners = [[a, b, 1.0, 1.0, int(a != b)] for a in (1.0, 2.0) for b in (1.0, 2.0)]
    return corners * 3 + [[a, b, 1.0, 1.0, 2] for a, b, *_ in corners]


def fold_proof():
    """130 rows whose mean accuracies are the same however they are dealt into ten folds.

    Three large groups fix the top of the tree. Each has one odd row, which a deep tree gets
    right when it has seen it, and always wrong when it is held out.
    """
    groups = [[1.0, 1.0, 1.0, 1.0, 0]] * 63 + [[2.0, 1.0, 1.0, 1.0, 1]] * 40
    groups += [[3.0, 1.0, 1.0, 1.0, 2]] * 24
    return [*groups, [1.0, 2.0, 1.0, 1.0, 1], [2.0, 1.0, 2.0, 1.0, 0], [3.0, 1.0, 1.0, 2.0, 0]]


def data_sets(seed=SEED):
    source = random.Random(seed)
    return {
        "handouts/cs486/set_a.csv": flowers(source, 100, noise=0.08),
        "hidden_data/cs486/set_b.csv": balanced(flowers(source, 400, noise=0.03), 200),
        "hidden_data/cs486/noisy.csv": flowers(source, 70, noise=0.3),
        "hidden_data/cs486/coarse.csv": flowers(source, 60, noise=0.3, digits=0),
        "hidden_data/cs486/stalemate.csv": stalemate(),
        "hidden_data/cs486/fold_proof.csv": fold_proof(),
    }


def main(course):
    for name, rows in data_sets().items():
        (course / name).parent.mkdir(parents=True, exist_ok=True)
        lines = [",".join(f"{cell:.1f}" for cell in row) + "\n" for row in rows]
        (course / name).write_bytes("".join(lines).encode())


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[2])
