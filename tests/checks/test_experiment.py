import re
import textwrap

import pytest
from support import ROOT, check, scores

from fairmark.errors import UsageError

ROWS = [[n, n * n % 7 + 0.1, n % 3] for n in range(33)]


def table(rows):
    return "a,b,kind\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)


DATA = {
    "handouts/a/train.csv": table(ROWS[:23] + ROWS[:2]),
    "handouts/a/test.csv": table(ROWS[23:]),
}
HEAD = """
title: A
submit: [work.py]
requires: [numpy, pandas, scikit-learn]
total: {total}
data:
  train: {{file: train.csv, label: kind}}
  test: {{file: test.csv, label: kind}}
checks:
"""


def files(reference, **experiments):
    checks = "".join(f"  {k}: {{points: 1, experiment: {{{v}}}}}\n" for k, v in experiments.items())
    spec = HEAD.format(total=len(experiments)) + checks
    return DATA | {"specs/a.yaml": spec, "reference/a/work.py": reference}


def lost(result):
    return {name for name, score in scores(result).items() if score != 1}


HOLDOUT = """
import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier as Tree

def holdout(X, y, X_test, y_test, depth):
    {}
"""
RIGHT = "Tree(max_depth=depth).fit(X, y)"


@pytest.mark.parametrize(
    ("body", "failing", "message"),
    [
        ("Tree().set_params(max_depth=depth).fit(y=y[::-1], X=np.float32(X[::-1]))", "", ""),
        ("Tree(max_depth=np.int64(depth)).fit(pd.DataFrame(X), pd.Series(y))", "", ""),
        ("Tree().fit(X, y)", "depth", "fit at work.py:6 has max_depth=None; expected 3"),
        (f"[{RIGHT} for _ in 'ab']", "once", "Found 2 calls"),
        ("Tree(max_depth=3).fit(X[:-1], y[:-1])", "rows", "lacks 1 of the 25 training rows"),
        ("Tree(max_depth=3).fit(np.c_[y, X], y)", "label", "in column 0"),
        (
            "Tree(max_depth=3).fit(np.r_[X, X_test[:2]], np.r_[y, y_test[:2]])",
            "held rows",
            "trains on 2 held-out rows",
        ),
        ("Tree(max_depth=3).fit(X_test * 2, y_test)", "held rows", "not in the training data"),
        ("Tree(max_depth=3)", "depth once rows held label", "never calls sklearn.tree"),
    ],
)
def test_a_mistake_costs_its_own_case(course, body, failing, message):
    common = (
        "run: 'holdout(train.X, train.y, test.X, test.y, 3)',"
        "watch: sklearn.tree.DecisionTreeClassifier.fit,"
    )
    grade = course(
        files(
            HOLDOUT.format(RIGHT),
            depth=common + "settings: {max_depth: 3, criterion: {any_of: [gini, entropy]}}",
            once=common + "calls: 1",
            rows=common + "data: train.X, all_rows: true",
            held=common + "data: train.X, held_out: test.X",
            label=common + "no_label: true",
        )
    )
    result = grade({"work.py": HOLDOUT.format(body)})
    assert lost(result) == set(failing.split())
    assert not failing or message in check(result, failing.split()[0]).feedback


FOLDS = """
import numpy as np

def learn(X, y, depth=9):
    return depth and learn(X[:3], y[:3], depth - 1)

train_with = learn

def validate(X, y, depths):
    rows = np.arange(len(y))
    for depth in depths:
        for fold in {}:
            kept = np.setdiff1d(rows, fold)
            train_with(X[kept].tolist(), list(y[kept]), depth)
"""
LIBRARY = """
def validate(X, y, depths):
    from sklearn.model_selection import GridSearchCV
    from sklearn.tree import DecisionTreeClassifier
    GridSearchCV(DecisionTreeClassifier(), {"max_depth": depths}, cv=4, n_jobs=2).fit(X, y)
"""


def folds_course(course):
    common = (
        "run: 'validate(train.X, train.y, [1, 2])',"
        "watch: [learn, sklearn.tree.DecisionTreeClassifier.fit],"
    )
    return course(
        files(
            FOLDS.format("np.array_split(rows, 4)"),
            folds=common + "data: train.X, folds: 4",
            depths=common + "settings: {depth: {each: [1, 2]}}",
        )
    )


@pytest.mark.parametrize(
    ("folds", "message"),
    [
        ("np.array_split(np.random.permutation(rows), 4)", ""),
        ("np.split(rows, [6, 12, 18])", ""),
        ("rows[:24].reshape(4, 6)", "0 are held out too often and 1 too seldom"),
        ("[np.random.choice(rows, 6, False) for _ in range(4)]", "disjoint and cover"),
        ("np.array_split(rows, 5)", "holds out 10 folds; expected 4"),
        ("np.array_split(rows, 2)", "disjoint and cover"),
        ("np.split(rows, [1, 2, 3])", "from 1 to 22 rows"),
        ("[[]] * 4", "no fold is held out"),
    ],
)
def test_folds(course, folds, message):
    result = folds_course(course)({"work.py": FOLDS.format(folds)})
    assert lost(result) == ({"folds"} if message else set())
    assert message in check(result, "folds").feedback


def test_a_librarys_parallel_search_is_seen(course):
    assert scores(folds_course(course)({"work.py": LIBRARY}))["folds"] == 1


def test_each_value_must_be_tried(course):
    work = FOLDS.format("np.array_split(rows, 4)").replace("in depths", "in depths[:1]")
    result = folds_course(course)({"work.py": work})
    assert lost(result) == {"depths"}
    assert "has depth=2" in check(result, "depths").feedback


def test_classes_methods_and_late_imports_are_watched(course):
    work = """
        class Model:
            def __init__(self, rate=0.1): self.rate = rate
            def fit(self, X): pass
            @staticmethod
            def scale(X, by): pass

        def go(X):
            from colorsys import rgb_to_hls as convert
            convert(1, 0.5, 0)
            Model().fit(X)
            Model().scale(X, 2)
    """
    run = "run: go(train.X), watch: "
    grade = course(
        files(
            work,
            made=run + "Model, settings: {rate: 0.1}",
            fitted=run + "Model.fit, settings: {rate: 0.1}",
            static=run + "Model.scale, settings: {by: 2}",
            late=run + "colorsys.rgb_to_hls, settings: {g: 0.5}",
        )
    )
    assert not lost(grade({"work.py": work}))
    wrong = work.replace("0.1", "1").replace("X, 2", "X, 3").replace("0.5", "1")
    assert set(scores(grade({"work.py": wrong})).values()) == {0}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("", "add one of"),
        ("folds: 3", "`data`, such as train.X"),
        ("settings: {depth: {anyof: [1]}}", "any_of"),
        ("data: trian.X, all_rows: true", 'Did you mean "train"'),
    ],
)
def test_a_rubric_fault_is_named(course, settings, message):
    with pytest.raises(UsageError, match=message):
        course(files("", a=f"run: go(), watch: fit, {settings}"))({"work.py": ""})


def test_the_manuals_examples_run(course):
    manual = (ROOT / "docs" / "experiments.md").read_text()
    _, checks, grader = re.findall(r"```\w+\n(.*?)```", manual, re.DOTALL)
    checks += "runs: {points: 1, pytest: test_runs.py}\n"
    work = """
        from sklearn.ensemble import RandomForestClassifier as Forest
        from sklearn.model_selection import KFold

        def holdout_error(X, y, X_test, y_test, depth): Forest(2, max_depth=depth).fit(X, y)
        def repeat_runs(X, y, runs): [Forest(2, random_state=n).fit(X, y) for n in range(runs)]
        def build_tree(X, y, max_depth): pass
        def cross_validate(X, y, depths):
            [build_tree(X[i], y[i], d) for i, _ in KFold(10).split(X) for d in depths]
    """
    spec = HEAD.format(total=11) + textwrap.indent(checks, "  ")
    grade = course(files(work) | {"specs/a.yaml": spec, "graders/a/test_runs.py": grader})
    assert scores(grade({"work.py": work})) == {"forest": 6, "folds": 4, "runs": 1}
    assert scores(grade({"work.py": work.replace("state=n", "state=0")}))["runs"] == 0


@pytest.mark.parametrize(
    ("data", "given", "mark"),
    [
        ("'train.X[:, 1]'", "list(X[:, 1])", 1),
        ("'train.X[:, 1]'", "list(X[1:, 1])", 0),
        ("train.X", "X[:, ::-1]", 1),
        ("train.X", "pd.DataFrame(X[::-1]).reset_index().assign(fold=7)", 1),
        ("train.X", "X[1:, ::-1]", 0),
    ],
)
def test_rows_are_known_in_one_column_and_among_others(course, data, given, mark):
    work = "import pandas as pd\ndef fit(rows): pass\ndef train_on(X): fit({})"
    rules = f"run: train_on(train.X), watch: fit, data: {data}, all_rows: true"
    reference = work.format("X" if data == "train.X" else "X[:, 1]")
    assert course(files(reference, rows=rules))({"work.py": work.format(given)}).score == mark


def test_calls_in_a_pool_go_to_a_person(course):
    work = "import multiprocessing\ndef fit(rows): pass\ndef train_on(X): {}"
    rules = "run: train_on(train.X), watch: fit, calls: 1"
    grade = course(files(work.format("fit(X)"), once=rules))
    for body, mark in (("multiprocessing.Pool(1).map(fit, [X])", "pending"), ("pass", 0)):
        assert scores(grade({"work.py": work.format(body)})) == {"once": mark}
