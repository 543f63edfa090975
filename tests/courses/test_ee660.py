import runpy
import shutil
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from support import ROOT, check, grade_on, scores

from fairmark.course import read_folder
from fairmark.values.table import read_table

GENERATOR = runpy.run_path(str(ROOT / "hidden_data/ee660/generate.py"))
SPREAD = SimpleNamespace(**runpy.run_path(str(ROOT / "graders/ee660/spread.py")))
TREE_COUNTS = np.arange(1, 102, 5)


def table(path):
    return read_table(path.read_bytes(), path.name, label=-1)


@pytest.fixture(scope="module")
def data():
    return [table(ROOT / f"handouts/ee660/H2_data_{name}.csv") for name in ("Train", "Test")]


def test_the_data_is_the_generators():
    rng = np.random.default_rng(660)
    for path, per_room in GENERATOR["FILES"].items():
        stored = table(path)
        assert np.array_equal(np.c_[stored.X, stored.y], GENERATOR["readings"](rng, per_room))
        assert np.bincount(stored.y).tolist() == [0, *[per_room] * 4]


def test_the_example_notebook_loses_marks_for_its_two_mistakes(launcher):
    result = grade_on(launcher, ROOT, read_folder(ROOT / "submissions/gita"), "ee660")
    assert {c.id for c in result.checks if c.status not in ("passed", "pending")} == {
        "2/a-theory",
        "2/b-plot-labels",
    }
    assert "accuracy, not the error" in check(result, "2/a-theory").feedback


@pytest.mark.parametrize(("features", "trees", "depth"), [(2, 6, 5), (7, 3, 2), (4, 6, 24)])
def test_forests_drawn_from_the_pool_err_like_real_ones(data, features, trees, depth):
    train, test = data
    settings = {"max_features": features, "max_depth": depth, "max_samples": 0.8}
    forests = [
        RandomForestClassifier(trees, random_state=seed, **settings).fit(train.X, train.y)
        for seed in range(40)
    ]
    errors = np.array([[1 - f.score(part.X, part.y) for part in data] for f in forests])
    (mean,), (deviation,) = SPREAD.Forests(train, test, features).expect([trees], depth)
    assert (abs(errors.mean(axis=0) - mean) < 0.8 * deviation).all()
    assert errors.std(axis=0) == pytest.approx(deviation, rel=0.6)


def test_right_sweeps_pass_and_distorted_ones_fail(data):
    """Two features is the hardest case, as its single trees have the heaviest tail."""
    mean, deviation = (x[:, 1] for x in SPREAD.Forests(*data, 2).expect(TREE_COUNTS, 5))
    runs = SPREAD.Forests(*data, 2, seed=1).errors(TREE_COUNTS, 5, draws=200)[:, :, 1]
    rng = np.random.default_rng(0)

    def fails(means, deviations):
        wrong = SPREAD.implausible_means(means, mean, deviation, TREE_COUNTS, 500)
        strays = SPREAD.implausible_deviations(deviations, deviation, TREE_COUNTS, 500)
        return len(wrong) + len(strays) > 0

    sweeps = [rng.choice(runs, 10, axis=1) for _ in range(1000)]
    assert sum(fails(sweep.mean(axis=1), sweep.std(axis=1)) for sweep in sweeps) <= 1
    for sweep in sweeps[:20]:
        means, deviations = sweep.mean(axis=1), sweep.std(axis=1)
        assert fails(1 - means, deviations)
        assert fails(2 * means, deviations)
        assert fails(np.full(21, means.mean()), deviations)
        assert fails(means, deviations**2)
        assert fails(means, deviations / 10)
        assert fails(means, deviations * 3)


def test_results_are_judged_on_the_data_files_in_place(launcher, tmp_path):
    for folder in ("reference", "graders", "hidden_data", "handouts"):
        shutil.copytree(ROOT / folder / "ee660", tmp_path / folder / "ee660")
    (tmp_path / "specs").mkdir()
    shutil.copy(ROOT / "specs/ee660.yaml", tmp_path / "specs")
    # Rooms that any tree tells apart, so that every right result is zero.
    rows = "".join(f"{f'{-10 * room},' * 7}{room}\n" for room in [1, 2, 3, 4] * 30)
    for name in ("Train", "Test"):
        (tmp_path / f"handouts/ee660/H2_data_{name}.csv").write_text("0,1,2,3,4,5,6,7\n" + rows)
    vectors = [
        f"{part}_{kind}: {[0] * 21}" for part in ("train", "test") for kind in ("mean", "std")
    ]
    answers = "\n  ".join(["features_2:", *vectors, "least: {at: 1, error: 0, std: 0}"])
    only = ["2/b-i-results"]
    there, here = (
        scores(grade_on(launcher, root, {"answers.yaml": answers}, "ee660", only))[only[0]]
        for root in (tmp_path, ROOT)
    )
    assert (there, here) == (3, 1)
