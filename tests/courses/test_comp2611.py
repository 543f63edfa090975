"""COMP2611's reference and data give the values of the real coursework."""

import ast
import hashlib
import runpy
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest
from support import ROOT, grade_on

HANDOUT = ROOT / "handouts/comp2611"
REFERENCE = ROOT / "reference/comp2611/COMP2611_DT.py"


@pytest.fixture
def dt(monkeypatch):
    monkeypatch.chdir(HANDOUT)
    monkeypatch.syspath_prepend(HANDOUT)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield SimpleNamespace(**runpy.run_path(str(REFERENCE)))
    del sys.modules["utils"]


def size(tree):
    """Forks and leaves."""
    if not hasattr(tree, "branches"):
        return 0, 1
    forks, leaves = zip(*map(size, tree.branches.values()), strict=True)
    return 1 + sum(forks), sum(leaves)


@pytest.mark.parametrize(
    ("task", "yes", "digest", "error"),
    [
        ("genSyntheticTrainSet", 115, "8539109d22600a27", 0),
        ("genSyntheticTestSet", 47, "e8158b88b3ce1abe", 0.44),
        ("genPruneTestSet", 565, "54c781a502db1d1e", 0.007),
    ],
)
def test_generators_give_the_courses_examples(dt, task, yes, digest, error):
    data = getattr(dt, task)()
    text = "\n".join(",".join(row) for row in data.examples)
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == digest
    assert sum(row[-1] == "Yes" for row in data.examples) == yes
    assert dt.err_ratio(dt.waiting_decision_tree, data) == pytest.approx(error)


def test_tennis(dt):
    data, tree = dt.learn_tennis_tree("./tennis")
    assert repr(data) == "<DataSet(./tennis): 14 examples, 5 attributes>"
    assert tree.attr_name == "Outlook"
    below = {day: getattr(node, "attr_name", None) for day, node in tree.branches.items()}
    assert below == {"Sunny": "Humidity", "Overcast": None, "Rain": "Wind"}
    train, test, same_tree, error = dt.test_tennis_tree("./tennis")
    assert (len(train.examples), len(test.examples), error) == (12, 2, 0)
    assert repr(same_tree) == repr(tree)


def test_restaurant_trees(dt):
    train, test = dt.genSyntheticTrainSet(), dt.genSyntheticTestSet()
    assert dt.train_restaurant_tree(train, test)[1] == 99
    tree, error = dt.train_tree(train, test)
    assert (tree.attr_name, size(tree), error) == ("Patrons", (9, 13), pytest.approx(0.43))


def test_pruning_passes(dt):
    data = dt.genPruneTestSet()
    tree = dt.DecisionTreeLearner(dt.genSyntheticTrainSet())
    for numbers, nodes in [
        ((0.0986476, 2.7272727, 0.017), (8, 12)),
        ((0.0649043, 3.4074074, 0.016), (7, 11)),
        ((3.85348e-06, 21.3363844, 0.016), (7, 11)),
    ]:
        assert dt.evaluate(tree, data) == pytest.approx(numbers, rel=1e-5)
        assert size(tree) == nodes
        dt.clear_counts(tree)


@pytest.mark.parametrize(
    ("student", "lost"),
    [
        ("alice", []),
        ("bob", ["2/tree", "2/error", "4b/tree", "4b/numbers", "4d"]),
        ("carol", ["3c/size", "3c/ends", "4c", "4d"]),
    ],
)
def test_example_students_however_their_files_are_formatted(launcher, student, lost):
    text = ast.unparse(ast.parse((ROOT / "submissions" / student / REFERENCE.name).read_text()))
    result = grade_on(launcher, ROOT, {REFERENCE.name: text}, "comp2611", runs="marks")
    assert [check.id for check in result.checks if check.status != "passed"] == lost
    assert ["collections" in flag for flag in result.flags] == [True] * (student == "carol")


def test_the_generator_writes_the_committed_data(tmp_path):
    folders = ("handouts/comp2611", "hidden_data/comp2611", "reference/comp2611")
    for folder in folders:
        skip = ("practice_*",) if folder.startswith("handouts") else ("*.csv",)
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns(*skip))
    subprocess.run([sys.executable, tmp_path / "hidden_data/comp2611/generate.py"], check=True)
    for file in (file for folder in folders for file in (ROOT / folder).glob("*.csv")):
        assert (tmp_path / file.relative_to(ROOT)).read_text() == file.read_text(), file.name
