from fractions import Fraction
from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from fairmark.checks.metrics import METRICS
from fairmark.errors import StaffFault
from fairmark.values.compare import Mismatch


def classes(count):
    return lambda rng: (rng.integers(count, size=40), np.arange(40) % count)


def reals(*shape):
    return lambda rng: (rng.normal(size=shape), rng.normal(size=shape))


def chances(rng):
    return rng.integers(11, size=40) / 10, np.arange(40) % 2


def distributions(rng):
    return rng.dirichlet([1, 1, 1], size=40), np.array(list("bca") * 14)[:40]


PEERS = [
    ("accuracy", metrics.accuracy_score, classes(3)),
    ("error", metrics.zero_one_loss, classes(3)),
    ("balanced_accuracy", metrics.balanced_accuracy_score, classes(3)),
    ("precision", metrics.precision_score, classes(2)),
    ("recall", metrics.recall_score, classes(2)),
    ("f1", metrics.f1_score, classes(2)),
    ("macro_f1", partial(metrics.f1_score, average="macro"), classes(7)),
    ("adjusted_rand", metrics.adjusted_rand_score, classes(4)),
    ("auc", metrics.roc_auc_score, chances),
    ("log_loss", metrics.log_loss, chances),
    ("log_loss", metrics.log_loss, distributions),
    ("mae", metrics.mean_absolute_error, reals(40)),
    ("mse", metrics.mean_squared_error, reals(40, 2)),
    ("rmse", metrics.root_mean_squared_error, reals(40)),
    ("r2", metrics.r2_score, reals(40)),
    ("r2", metrics.r2_score, reals(40, 2)),
]


@pytest.mark.parametrize(("name", "peer", "draw"), PEERS)
def test_agrees_with_scikit_learn(name, peer, draw):
    for seed in range(5):
        predicted, truth = draw(np.random.default_rng(seed))
        assert float(METRICS[name](predicted, truth)) == pytest.approx(peer(truth, predicted))


def test_values_on_a_band_meet_it_exactly():
    assert METRICS["accuracy"]([1] * 160 + [0] * 40, [1] * 200) == Fraction("0.8")
    assert METRICS["rmse"]([1.1, 2.1], [1, 2]) == Fraction("0.1")


@pytest.mark.parametrize(
    "predicted",
    [(0, 1, 1), [0.0, 1.0, 1.0], [np.False_, True, np.int8(1)], pd.Series([0, 1, 1], [9, 4, 7])],
)
def test_equivalent_types_score_alike(predicted):
    assert METRICS["accuracy"](predicted, np.array([0, 1, 0])) == Fraction(2, 3)


class EqualToAll:
    def __eq__(self, other):
        return True


@pytest.mark.parametrize("name", METRICS)
def test_malformed_predictions_are_never_scored(name):
    for predicted in [
        *(None, 1, "010", {0: 0, 1: 1, 2: 0}, [], [1], [0, 1, 0, 1], [[0], [1], [0]]),
        *([0, [1, 1], 0], [0, None, 0], [0, np.nan, 0], [0, np.inf, 0], [0, 10**400, 0]),
        *([0, "1", 0], [0, 1j, 0], [EqualToAll()] * 3, np.array(1)),
    ]:
        with pytest.raises(Mismatch):
            METRICS[name](predicted, [0, 1, 0])


@pytest.mark.parametrize(
    ("name", "predicted", "message"),
    [
        ("accuracy", ["0", "1"], "are text; expected numbers"),
        ("precision", [0.2, 1], "neither of the two classes"),
        ("log_loss", [[1, 1], [1, 1]], "add up to 1"),
        ("log_loss", [-3, 4], "between 0 and 1"),
        ("rmse", [1e200, 0], "too large"),
    ],
)
def test_the_message_names_the_cause(name, predicted, message):
    with pytest.raises(Mismatch, match=message):
        METRICS[name](predicted, [0, 1])


@pytest.mark.parametrize(
    ("name", "truth"),
    [("accuracy", []), ("rmse", [1, np.nan]), ("r2", [2, 2]), ("f1", [1, 2]), ("mae", ["a", "b"])],
)
def test_unusable_truth_is_not_the_students_fault(name, truth):
    with pytest.raises(StaffFault):
        METRICS[name]([1, 2], truth)


def test_clusters_may_have_any_names():
    assert METRICS["adjusted_rand"](list("bbac"), [0, 0, 1, 2]) == 1
