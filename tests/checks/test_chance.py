"""The statistical judgements keep to their rate, and notice wrong distributions."""

from functools import partial

import numpy as np
import pytest

from fairmark.checks import chance
from fairmark.errors import StaffFault
from fairmark.values.compare import Mismatch

QUARTERS = dict.fromkeys(range(4), 0.25)


def curves(rng, count, speed=0.2):
    return np.exp(-speed * np.arange(20)) + rng.normal(0, 0.1, (count, 20))


def words(rng, count, chances=(0.6, 0.38, 0.02)):
    return rng.choice(["a", "b", "c"], count, p=chances)


# Each takes a generator and a rate, and judges right work or, with `wrong`, a near miss.
JUDGEMENTS = {
    "chances": lambda rng, rate, wrong: chance.assert_chances(
        rng.uniform(0, 3, 1000).round() if wrong else rng.integers(4, size=1000), QUARTERS, rate
    ),
    "skewed mean": lambda rng, rate, wrong: chance.assert_mean(
        rng.lognormal(0.6 * wrong, 1, 300), np.exp(0.5), 2.16, rate
    ),
    "numbers": lambda rng, rate, wrong: chance.assert_distribution(
        rng.geometric(0.05, 300).clip(0, 30 if wrong else None), rng.geometric(0.05, 1200), rate
    ),
    "words": lambda rng, rate, wrong: chance.assert_distribution(
        words(rng, 500, (0.4, 0.58, 0.02)) if wrong else words(rng, 500), words(rng, 2000), rate
    ),
    "curves": lambda rng, rate, wrong: chance.assert_curves(
        curves(rng, 20, 0.1 if wrong else 0.2), curves(rng, 80), 2, rate
    ),
}


def failures(judge, times):
    count = 0
    for _ in range(times):
        try:
            judge()
        except Mismatch:
            count += 1
    return count


@pytest.mark.parametrize("name", JUDGEMENTS)
def test_right_work_fails_no_more_often_than_the_rate(name):
    judge = partial(JUDGEMENTS[name], np.random.default_rng(1), 0.2, False)
    assert failures(judge, 100) <= 30  # 20 are allowed on average


@pytest.mark.parametrize("name", JUDGEMENTS)
def test_a_near_miss_fails_at_a_strict_rate(name):
    assert failures(partial(JUDGEMENTS[name], np.random.default_rng(2), 1e-4, True), 10) == 10


def test_the_threshold_is_the_exact_tail():
    coin = {"H": 0.5, "T": 0.5}
    chance.assert_chances(["H"] * 10, coin, rate=3.99 / 1024)
    with pytest.raises(Mismatch, match=r"'H' came up in 100\.0% of 10 draws; expected about 50"):
        chance.assert_chances(["H"] * 10, coin, rate=4.01 / 1024)


def test_an_impossible_outcome_fails_at_once():
    with pytest.raises(Mismatch, match="4 came up, which should never happen"):
        chance.assert_chances([0, 1, 2, 3] * 100 + [4], {**QUARTERS, 4: 0}, 1e-9)


def test_equivalent_types_are_one_outcome():
    draws = [(1, 2), [1.0, 2.0], np.array([1, 2]), (np.int64(1), 2)]
    chance.assert_chances(draws, {(1, 2): 1}, 0.001)
    chance.assert_distribution([0.1 + 0.2] * 50, [0.3] * 200, 0.001)


def test_neither_noise_nor_a_constant_passes():
    rng = np.random.default_rng(3)
    with pytest.raises(Mismatch, match="The mean of 100 draws"):
        chance.assert_mean(rng.normal(5, 1e6, 100), 0, 1, 1e-6)
    with pytest.raises(Mismatch):
        chance.assert_distribution([0.0] * 100, rng.normal(size=400), 1e-6)


def test_a_mean_names_the_wrong_element():
    with pytest.raises(Mismatch, match=r"at \[1\] is 3; expected 2"):
        chance.assert_mean([[1, 3]] * 50, [1, 2], [0.1, 0.1], 0.001)


@pytest.mark.parametrize("shift", [-1, 1])
def test_within_allows_a_shift_that_far_and_no_farther(shift):
    rng = np.random.default_rng(4)
    right, draws = rng.poisson(3, 4000), rng.poisson(3, 1000) + shift
    chance.assert_distribution(draws, right, 0.001, within=1)
    with pytest.raises(Mismatch):
        chance.assert_distribution(draws + shift, right, 0.001, within=1)


@pytest.mark.parametrize(
    "draws", [None, [], 3, "12", [None], ["1"], [np.nan], [np.inf], [[1], [1, 2]], [{}], [[]]]
)
def test_junk_is_a_plain_failure(draws):
    judge = chance.Chance(0.001)
    many = draws * 50 if isinstance(draws, list) else draws
    for judgement in [
        partial(judge.assert_chances, chances=QUARTERS),
        partial(judge.assert_mean, mean=1, deviation=1),
        partial(judge.assert_distribution, right=[1.0, 2.0] * 100),
        partial(judge.assert_distribution, right=["a", "b"] * 100),
        partial(judge.assert_curves, right=np.ones((100, 4))),
    ]:
        with pytest.raises(Mismatch):
            judgement(many)


def test_chances_that_do_not_add_up_are_the_rubrics_fault():
    with pytest.raises(StaffFault):
        chance.assert_chances([0], {0: 0.5}, 0.001)


def test_outcomes_that_never_repeat_are_the_rubrics_fault():
    with pytest.raises(StaffFault, match="hardly ever repeat"):
        chance.assert_distribution(["junk"], [(n, n) for n in range(400)], 0.001)


def test_any_number_of_judgements_stays_within_the_share():
    judge = chance.Chance(0.001)
    assert 0.00099 < sum(judge._spend() for _ in range(1000)) < 0.001
