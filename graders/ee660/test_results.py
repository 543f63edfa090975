"""The results in answers.yaml: are they what right forests give, and read rightly?"""

from contextlib import suppress

import numpy as np
import pytest
from spread import expected, implausible_deviations, implausible_means

from fairmark.graders import Unjudged

FEATURE_COUNTS = [2, 3, 4, 7]
TREE_COUNTS = list(range(1, 102, 5))
DEPTHS = list(range(2, 25, 2))
ROUNDING = 0.00051  # results may be given to three decimals
PARTS = ["means", "deviations", "least"]


def vector(entry, name, values):
    numbers = np.array(entry.numbers(name))
    assert len(numbers) == len(values), f"{name} has {len(numbers)} entries, not {len(values)}."
    return numbers


def least_error(entry, values, chosen):
    """The mean test error at the chosen value, which may be any of those that tie for the least."""
    assert chosen in values, f"{chosen:g} is not among the values of the sweep."
    errors = vector(entry, "test_mean", values)
    error = errors[values.index(chosen)]
    assert error <= errors.min() + 1e-9, f"Your mean test error is not least at {chosen:g}."
    return error


def check_least(entry, values):
    least = entry.table("least")
    error = least_error(entry, values, least.number("at"))
    deviation = vector(entry, "test_std", values)[values.index(least.number("at"))]
    assert abs(least.number("error") - error) <= ROUNDING, "The least error is not your vector's."
    assert abs(least.number("std") - deviation) <= ROUNDING, "Its deviation is not your vector's."


def check_sweep(part, entry, values, data, features, trees, depths):
    if part == "least":
        return check_least(entry, values)
    for name, (mean, deviation, rows) in expected(data, features, trees, depths).items():
        if part == "means":
            key, right = f"{name}_mean", mean
            wrong = implausible_means(vector(entry, key, values), mean, deviation, trees, rows)
        else:
            key, right = f"{name}_std", deviation
            wrong = implausible_deviations(vector(entry, key, values), deviation, trees, rows)
        if found := ", ".join(f"{values[i]} (about {right[i]:.4f})" for i in wrong):
            raise AssertionError(f"{key} is not what such forests give at {found}.")


def check_tree_counts(part, features, answers, data):
    entry = answers.table(f"features_{features}")
    check_sweep(part, entry, TREE_COUNTS, data, features, np.array(TREE_COUNTS), [5])
    # Neighbouring feature counts are too alike for their spreads to tell a copy.
    for fewer in FEATURE_COUNTS[: FEATURE_COUNTS.index(features)]:
        is_copy = answers.entry(f"features_{fewer}") == answers.entry(f"features_{features}")
        assert not is_copy, f"These are the results for {fewer} features again."


@pytest.mark.parametrize("part", PARTS)
def test_two_features(part, answers, data):
    """The reported sweep with 2 features."""
    check_tree_counts(part, 2, answers, data)


@pytest.mark.parametrize("part", PARTS)
@pytest.mark.parametrize("features", [3, 4])
def test_more_features(part, features, answers, data):
    """The reported sweeps with 3 and 4 features."""
    check_tree_counts(part, features, answers, data)


@pytest.mark.parametrize("part", PARTS)
def test_all_features(part, answers, data):
    """The reported sweep with 7 features."""
    check_tree_counts(part, 7, answers, data)


def best_forest(answers):
    best = answers.table("best_setting")
    features, trees = best.number("features"), best.number("trees")
    assert features in FEATURE_COUNTS, f"best_setting's features must be one of {FEATURE_COUNTS}."
    assert trees in TREE_COUNTS, "best_setting's trees must be one of 1, 6, ..., 101."
    return int(features), int(trees)


def errors_by_setting(answers):
    """The mean test errors that were reported, by feature count and tree count."""
    return {
        (features, trees): error
        for features in FEATURE_COUNTS
        if (key := f"features_{features}") in answers
        for trees, error in zip(TREE_COUNTS, answers.table(key).numbers("test_mean"), strict=False)
    }


@pytest.mark.parametrize("part", PARTS)
def test_depths(part, answers, data):
    """The reported sweep over depths."""
    entry = answers.table("depths")
    # A slip in best_setting has its own marks, so the setting that the results favour will do too.
    with suppress(AssertionError, Unjudged, ValueError):
        errors = errors_by_setting(answers)
        features, trees = min(errors, key=lambda setting: (errors[setting], setting[::-1]))
        return check_sweep(part, entry, DEPTHS, data, features, np.array([trees]), DEPTHS)
    features, trees = best_forest(answers)
    check_sweep(part, entry, DEPTHS, data, features, np.array([trees]), DEPTHS)


def test_best_forest(answers):
    """The best features and trees are those with your least mean test error."""
    chosen, errors = best_forest(answers), errors_by_setting(answers)
    assert chosen in errors, f"answers.yaml has no results for {chosen[0]} features."
    assert errors[chosen] <= min(errors.values()) + 1e-9, "Another setting has a lower error."


def test_best_depth(answers):
    """The best depth is the one with your least mean test error."""
    least_error(answers.table("depths"), DEPTHS, answers.table("best_setting").number("depth"))
