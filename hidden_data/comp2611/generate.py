"""Write the hidden data, and the handout's practice data: `python generate.py [SEED]`.

Each data set is drawn again and again until right and mistaken work give different answers on it.
"""

import contextlib
import io
import os
import random
import runpy
import sys
from pathlib import Path
from types import SimpleNamespace

HIDDEN = Path(__file__).resolve().parent
HANDOUT = HIDDEN.parents[1] / "handouts/comp2611"
REFERENCE = HIDDEN.parents[1] / "reference/comp2611/COMP2611_DT.py"
SEED = 2611
PRACTICE_SEED = 1


def load_reference():
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(HANDOUT))
    os.chdir(HANDOUT)
    return SimpleNamespace(**runpy.run_path(str(REFERENCE)))


dt = load_reference()
TENNIS = dt.DataSet(name="tennis")


def draw(rng, like, truth, size, noise):
    """Random rows with the columns of `like`; a `noise` share of the labels is a coin toss."""
    rows = [[rng.choice(values) for values in like.values] for _ in range(size)]
    return [row if rng.random() < noise else [*row[:-1], truth(row)] for row in rows]


def restaurants(rng, size, noise):
    return draw(rng, dt.restaurant, dt.waiting_decision_tree, size, noise)


def learn(rows, like=dt.restaurant):
    return dt.DecisionTreeLearner(dt.DataSet(rows, attr_names=like.attr_names))


def error(tree, rows):
    return dt.err_ratio(tree, dt.DataSet(rows))


def survives_rounding(answer):
    """Whether `answer()` stays the same when gains are rounded differently.

    The learner is in the student's file, and an edited copy may break a near tie another way.
    """
    names = dt.DecisionTreeLearner.__globals__
    answers = {repr(answer())}
    for salt in range(1, 5):
        names["information_content"] = lambda counts, salt=salt: (
            dt.information_content(counts) * (1 + hash((salt, *counts)) % 997 * 1e-15)
        )
        answers.add(repr(answer()))
    names["information_content"] = dt.information_content
    return len(answers) == 1


def tennis(rng):
    """Learning from every row, or from half, changes both the tree and the error."""
    days = draw(rng, TENNIS, dt.DecisionTreeLearner(TENNIS), 40, noise=0.25)
    whole, most, half = (learn(days[:size], TENNIS) for size in (40, 32, 20))
    right = error(most, days[32:])
    wrong = (0, 1 - right, error(whole, days[32:]), error(half, days[20:]), error(most, days))
    if right in wrong or repr(most) in (repr(whole), repr(half)):
        return None
    return survives_rounding(lambda: [learn(days[:n], TENNIS) for n in (40, 32)]) and days


def learning_curve(rng):
    """Training and test rows on which each wrong way to find task 3c's size finds another."""
    train, test = restaurants(rng, 60, noise=0.1), restaurants(rng, 40, noise=0.7)

    def errors(sizes):
        return [error(learn(train[:size]), test) for size in sizes]

    first = errors(range(1, 9))
    # The grader's edge cases: the answer is 1 for two rows, and 8 for eight.
    if first[0] != first[1] or first[-1] in first[:-1]:
        return None
    (final,) = errors([60])
    curve = errors(range(1, 31))
    if final not in curve[8:] or final in (0.5, *curve[:8]):
        return None
    size = curve.index(final) + 1
    exposed = (
        min(curve[: size - 1]) < final  # "no worse" in place of "the same"
        and set(curve[size:]) - {final}  # a scan downwards from N
        and 60 - int(60 * (1 - (size - 1) / 60)) == size  # test_split = 1 - i/N truncates
        and error(learn(train), train) != final
    )
    stable = exposed and survives_rounding(lambda: (errors(range(1, size + 1)), learn(train)))
    return stable and (train, test)


def prune_passes(train, rows, clear=True):
    """The p-value and the tree after each pass, up to the first that changes nothing."""
    tree, passes = learn(train), []
    while len(passes) < 2 or passes[-1][1] != passes[-2][1]:
        p_value, _, _ = dt.evaluate(tree, dt.RestaurantDataSet(rows))
        passes.append((p_value, repr(tree)))
        if clear:
            dt.clear_counts(tree)
    return passes


def pruning(rng, train):
    """Rows on which both right loops agree, and fewer passes or stale counts do not."""
    rows = restaurants(rng, 120, noise=0.5)
    *pruned, (last_p, tree) = prune_passes(train, rows)
    exposed = (
        len(pruned) >= 3
        and 0.055 < min(p_value for p_value, _ in pruned) < 0.095
        and 0.011 < last_p < 0.045
        and tree.count("DecisionFork") > 1  # once the root is pruned, a loop on p never ends
        and prune_passes(train, rows, clear=False)[-1][1] != tree
    )
    return exposed and rows


def counts(rng):
    """Children of uneven parents: ordinary, without positives, without negatives, and empty."""
    children = [(rng.randint(2, 9), rng.randint(11, 20)), (0, rng.randint(1, 9))]
    children += [(rng.randint(1, 9), 0), (0, 0)]
    return [(p, n, p + rng.randint(21, 40), n + rng.randint(1, 9)) for p, n in children]


def significance(rng):
    """Rows with random labels, on which no p-value is near 0, 1/2 or 1."""
    rows = restaurants(rng, 80, noise=1)
    for column in ("Bar", "Patrons", "WaitEstimate"):
        values = dt.restaurant.values[dt.restaurant.attr_num(column)]
        tree = dt.T("Alternate", {"Yes": "Yes", "No": dt.T(column, dict.fromkeys(values, "No"))})
        if not 0.01 < dt.evaluate(tree, dt.RestaurantDataSet(rows))[0] < 0.4:
            return None
    return rows


def first(attempt, tries=100_000):
    return next(filter(None, (attempt() for _ in range(tries))), None)


def tables(seed):
    rng = random.Random(seed)
    prune = None
    while not prune:  # some trees have no chain of forks to prune one by one
        train, test = first(lambda: learning_curve(rng))
        prune = first(lambda train=train: pruning(rng, train), tries=1500)
    columns = dt.restaurant.attr_names
    return {
        "train": [columns, *train],
        "test": [columns, *test],
        "prune": [columns, *prune],
        "chance": [columns, *first(lambda: significance(rng))],
        "counts": [["pos", "neg", "parent_pos", "parent_neg"], *counts(rng)],
    }


def write(path, rows):
    # No final line end: some loaders would take it for an empty example.
    path.write_text("\n".join(",".join(map(str, row)) for row in rows))


def main(seed):
    rng = random.Random(seed)
    write(HIDDEN / "club_days.csv", [TENNIS.attr_names, *first(lambda: tennis(rng))])
    for name, rows in tables(seed).items():
        write(HIDDEN / f"{name}.csv", rows)
    for name, rows in tables(PRACTICE_SEED).items():
        write(HANDOUT / f"practice_{name}.csv", rows)


if __name__ == "__main__":
    with contextlib.redirect_stdout(io.StringIO()):  # the reference prints as it prunes
        main(int(sys.argv[1]) if sys.argv[1:] else SEED)
