"""The student's functions, on forests so small that each takes milliseconds.

Their errors are compared with those of the very forests that they fitted, so seeds don't matter.
"""

import numpy as np
import pytest

from fairmark.checks.plots import plotted
from fairmark.graders import assert_same, watched

SETTINGS = [(1, 3, 2), (3, 1, 1), (2, 5, 3)]
RUNS = 4
VECTORS = np.array([[0.3, 0.2, 0.1], [0.03, 0.02, 0.01], [0.5, 0.35, 0.4], [0.06, 0.04, 0.05]])


@pytest.fixture
def fits(student, data):
    """Runs code. Each fit's probe is its forest's training error, test error and votes."""
    return lambda code: watched(
        student,
        code,
        watch="sklearn.ensemble.RandomForestClassifier.fit",
        probe="1 - self.score(*train), 1 - self.score(*test), self.predict_proba(test[0]).tolist()",
        train=(data.train.X[:83], data.train.y[:83]),
        test=(data.test.X[:59], data.test.y[:59]),
    )


@pytest.fixture
def sweep(fits):
    return fits(f"sweep(train, test, {SETTINGS}, {RUNS})")


def runs_of(sweep, setting):
    names = ("n_estimators", "max_features", "max_depth")
    return [fit.probe for fit in sweep if tuple(fit.settings[name] for name in names) == setting]


def errors_of(sweep):
    """For each setting, an array with a row a run: the training error, then the test error."""
    errors = [np.array([run[:2] for run in runs_of(sweep, setting)]) for setting in SETTINGS]
    assert all(map(len, errors)), f"sweep must fit forests with each setting of {SETTINGS}."
    return errors


def vectors_of(sweep):
    shape = np.shape(np.array(sweep.result, dtype=object))
    assert shape == (4, len(SETTINGS)), "Return four vectors, each with an entry for each setting."
    return np.array(sweep.result, dtype=float)


def test_errors(fits):
    """forest_errors returns its forest's training error, then its test error."""
    calls = fits("forest_errors(train, test, 2, 3, 2)")
    calls.assert_count(1)
    assert_same(calls.result, calls[0].probe[:2], of="forest_errors")


def test_runs(sweep):
    """sweep fits `runs` forests for each setting."""
    for setting in SETTINGS:
        count = len(runs_of(sweep, setting))
        assert count == RUNS, f"With runs={RUNS}, {count} forests have the setting {setting}."


def test_means(sweep):
    """sweep's first and third vectors are the mean errors."""
    means = np.transpose([errors.mean(axis=0) for errors in errors_of(sweep)])
    assert_same(vectors_of(sweep)[::2], means, of="For the means, sweep")


def test_deviations(sweep):
    """sweep's second and fourth vectors are the errors' standard deviations."""
    got, errors = vectors_of(sweep)[1::2], errors_of(sweep)
    population, sample = (np.transpose([e.std(0, ddof=ddof) for e in errors]) for ddof in (0, 1))
    if not np.allclose(got, sample):
        assert_same(got, population, 1e-9, of="For the deviations, sweep")


def test_runs_differ(fits):
    """Each run of a sweep grows a different forest."""
    calls = fits("sweep(train, test, [(2, 2, 4)], 3)")
    assert len({repr(fit.probe) for fit in calls}) > 1, "Don't give every run the same seed."


@pytest.fixture
def plot(student):
    return plotted(student, "plot_sweep([2, 4, 6], vectors, 'depth')", vectors=tuple(VECTORS))


def test_plotted_deviations(plot):
    """The plot shows each deviation: as error bars, a band, or a curve of its own."""
    for name, mean, deviation in (("training", *VECTORS[:2]), ("test", *VECTORS[2:])):
        try:
            plot.assert_curve(f"{name} deviation", y=deviation, percent=True)
        except AssertionError:
            plot.assert_curve(f"{name} error", y=mean, spread=deviation, percent=True)


def test_labels(plot):
    """The plot's axes are labelled, and its legend tells the curves apart."""
    plot.assert_labels("x", "y", "legend")
    plot.assert_curve("training error", y=VECTORS[0], label="train", percent=True)
    plot.assert_curve("test error", y=VECTORS[2], label="test", percent=True)
