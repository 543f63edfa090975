import runpy

import numpy as np
import pytest
from support import ROOT, grade_on, scores

from fairmark.checks.many import assert_greedy_tree
from fairmark.course import read_folder

STATES = ["s11", "s12", "s13", "s14", "s21", "s23", "s31", "s32", "s33"]


def load(path):
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(ROOT / "handouts/cs486")
        patch.chdir(ROOT / "handouts/cs486")
        return runpy.run_path(str(ROOT / path))


@pytest.fixture(scope="module")
def grid():
    return load("reference/cs486/grid.py")


@pytest.fixture(scope="module")
def trees():
    return load("reference/cs486/trees.py")


@pytest.mark.parametrize(
    ("reward", "iterations", "values"),
    [
        (-0.05, 2, [-0.1, -0.1, -0.1, -0.1, -0.1, 0.445, -0.1, 0.54, 0.82]),
        (-0.05, 3, [-0.15, -0.15, 0.286, -0.15, -0.15, 0.5505, 0.362, 0.714, 0.8765]),
        (-0.05, 10, [0.6103, 0.5162, 0.5371, 0.3060, 0.7010, 0.6369, 0.7688, 0.8415, 0.9041]),
        (-0.1, 2, [-0.2, -0.2, -0.2, -0.2, -0.2, 0.35, -0.2, 0.44, 0.76]),
        (-0.1, 3, [-0.3, -0.3, 0.14, -0.3, -0.3, 0.443, 0.212, 0.596, 0.811]),
        (-0.1, 10, [0.2926, 0.2157, 0.3448, 0.0815, 0.4381, 0.5205, 0.5677, 0.7105, 0.8356]),
    ],
)
def test_utilities(grid, reward, iterations, values):
    got = grid["utilities"](reward, iterations)
    assert [got[state] for state in STATES] == pytest.approx(values, abs=5e-5)


def test_the_textbooks_utilities(grid):
    got = grid["utilities"](-0.04, 200)
    textbook = [0.705, 0.655, 0.611, 0.388, 0.762, 0.660, 0.812, 0.868, 0.918]
    assert [round(got[state], 3) for state in STATES] == textbook


def test_policies(grid):
    def policy(reward, iterations):
        best = grid["policy"](grid["utilities"](reward, iterations))
        return " ".join("/".join(best[state]) for state in STATES)

    assert policy(-0.05, 10) == "down left down left down down right right right"
    assert policy(-0.1, 10) == "down right down left down down right right right"
    assert policy(-0.04, 200) == "down left left left down down right right right"
    assert policy(-0.05, 200) == policy(-0.05, 10) == policy(-0.04, 10)


def test_the_generator_gives_the_files_that_are_shipped(tmp_path):
    load("hidden_data/cs486/generate.py")["main"](tmp_path)
    written = read_folder(tmp_path)
    assert len(written) == 6
    assert written == {name: (ROOT / name).read_bytes() for name in written}


def test_every_greedy_tree_that_could_be_chosen_clears_80_percent_on_b(trees):
    a = trees["load_data"](ROOT / "handouts/cs486/set_a.csv")
    b = trees["load_data"](ROOT / "hidden_data/cs486/set_b.csv")
    fewest_right = load("hidden_data/cs486/spread.py")["fewest_right"]
    worst = [fewest_right(*a, *b, depth) / 200 for depth in range(1, 11)]
    spread = np.genfromtxt(ROOT / "hidden_data/cs486/spread.csv", delimiter=",", names=True)
    assert worst == pytest.approx(spread["worst_on_b"])
    assert min(worst[1:]) >= 0.8
    assert list(spread["depth"][spread["times_best"] > 0]) == [3]
    assert spread["validation_high"][0] < spread["validation_low"][2]


def test_more_than_one_full_tree_is_right(trees):
    X, y = trees["load_data"](ROOT / "handouts/cs486/set_a.csv")
    other = load("graders/cs486/samples/other_style/trees.py")["learn_tree"]
    grown = [trees["learn_tree"](X, y), *(other(X, y) for _ in range(5))]
    for tree in grown:
        assert_greedy_tree(tree, X, y, tests="midpoint", split_at_zero_gain=True)
    b, _ = trees["load_data"](ROOT / "hidden_data/cs486/set_b.csv")
    assert len({tuple(trees["predict"](tree, b)) for tree in grown}) > 1


def test_fold_proof_data_gives_one_answer_under_every_shuffle(trees):
    X, y = trees["load_data"](ROOT / "hidden_data/cs486/fold_proof.csv")
    for seed in range(5):
        order = np.random.default_rng(seed).permutation(130)
        curves = np.array(trees["cross_validate"](X[order], y[order], [1, 2, 3]))
        assert curves * 130 == pytest.approx(np.array([[103, 128, 130], [103, 127, 127]]))


def test_the_caps_bind_only_the_parts_that_used_the_classifier(launcher):
    result = grade_on(launcher, ROOT, read_folder(ROOT / "submissions/dana"), "cs486")
    most = {
        question: sum(check.ceiling if check.score is None else check.score for check in checks)
        for question, checks in result.questions().items()
    }
    assert most == {"1.1": 13.5, "1.2": 13.5, "1.3": 5, "1.4": 0, "2.1": 23, "2.2": 22, "2.3": 10}
    assert "error" not in scores(result).values()
