"""Statistical judgements of random draws. Each fails right work at most at a given rate."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fairmark.errors import StaffFault
from fairmark.values.compare import Mismatch
from fairmark.values.show import show

Numbers = NDArray[np.float64]

# Numbers are compared by the share that falls at or below each of these quantiles.
CUTS = (0.01, 0.05, 0.15, 0.3, 0.5, 0.7, 0.85, 0.95, 0.99)
RAREST = 20  # outcomes can be compared only if one comes up this often
WIDEST = 3  # a mean gets no more leeway for noise beyond this multiple of the right deviation


class Chance:
    """Spends one case's share of the false-failure rate on any number of judgements."""

    def __init__(self, rate: float) -> None:
        if not rate:
            raise StaffFault("A check that judges by chance must say `random: true` in the rubric.")
        self._rate = rate
        self._judgements = 0

    def _spend(self) -> float:
        # 1/2 + 1/6 + 1/12 + ... = 1, so nobody has to say how many there will be.
        self._judgements += 1
        return self._rate / (self._judgements * (self._judgements + 1))

    def assert_chances(self, draws: Any, chances: Mapping[Any, float]) -> None:
        """Each outcome comes up as often as `chances` says, and no other comes up at all."""
        assert_chances(draws, chances, self._spend())

    def assert_mean(
        self, draws: Any, mean: ArrayLike, deviation: ArrayLike, within: float = 0
    ) -> None:
        """The draws have this mean. `deviation` is the standard deviation of one right draw."""
        assert_mean(draws, mean, deviation, self._spend(), within)

    def assert_distribution(self, draws: Any, right: Any, within: float = 0) -> None:
        """The draws have the distribution of the draws in `right`."""
        assert_distribution(draws, right, self._spend(), within)

    def assert_curves(self, draws: Any, right: Any, windows: int = 4, within: float = 0) -> None:
        """The curves, one a row, run as those in `right` do over each of `windows` stretches."""
        assert_curves(draws, right, windows, self._spend(), within)


def assert_chances(draws: Any, chances: Mapping[Any, float], rate: float) -> None:
    """An exact binomial test of each outcome's count."""
    from scipy.stats import binom

    if min(chances.values(), default=-1) < 0 or not abs(sum(chances.values()) - 1) < 1e-6:
        raise StaffFault("The chances must be at least 0 and add up to 1.")
    possible = {_outcome(key): float(chance) for key, chance in chances.items() if chance}
    counts = _count(draws)
    total = counts.total()
    for outcome in counts:
        if outcome not in possible:
            raise Mismatch(f"{show(outcome)} came up, which should never happen.")
    found, shares = [counts[outcome] for outcome in possible], list(possible.values())
    law = binom(total, np.minimum(shares, 1))
    if (worst := _least_likely(law, found, rate)) is not None:
        raise Mismatch(
            f"{show(list(possible)[worst])} came up in {found[worst] / total:.1%} of {total} "
            f"draws; expected about {shares[worst]:.1%}."
        )


def assert_mean(
    draws: Any, mean: ArrayLike, deviation: ArrayLike, rate: float, within: float = 0
) -> None:
    """A t test of each element, with the draws' own deviation kept near the right one.

    The floor offsets skew, which shrinks the deviation along with the mean. The ceiling stops
    added noise from hiding a wrong mean.
    """
    from scipy.stats import t

    expected, usual = np.asarray(mean, float), np.asarray(deviation, float)
    values = _numbers(draws, expected.shape)
    if len(values) < 2:
        raise Mismatch("A mean needs more than one draw.")
    noise = np.clip(values.std(axis=0, ddof=1), usual, WIDEST * usual) / np.sqrt(len(values))
    rounding = 1e-9 * np.maximum(abs(expected), 1)
    leeway = within + rounding + noise * t.isf(rate / 2 / expected.size, len(values) - 1)
    found = values.mean(axis=0)
    excess = abs(found - expected) - leeway
    if not (excess <= 0).all():
        worst = np.unravel_index(np.argmax(excess), expected.shape)
        place = f" at {[int(index) for index in worst]}" if worst else ""
        raise Mismatch(
            f"The mean of {len(values)} draws{place} is {found[worst]:.4g}; "
            f"expected {expected[worst]:.4g}, give or take {leeway[worst]:.2g}."
        )


def assert_distribution(draws: Any, right: Any, rate: float, within: float = 0) -> None:
    """Fisher's exact test of each outcome's share or, for numbers, of the shares below cuts."""
    from scipy.stats import hypergeom

    if all(isinstance(_outcome(draw), int | float) for draw in right):
        _assert_spread(_numbers(draws, ()), np.asarray(right, float), rate, within, "The value")
        return
    if within:
        raise StaffFault('"within" applies to numbers, and these draws are not numbers.')
    ours, theirs = _count(right), _count(draws)
    if max(ours.values()) < RAREST:
        raise StaffFault(
            "The right draws hardly ever repeat, so wrong ones could not be told from them. "
            "Draw something with fewer outcomes, or say that the draws are curves."
        )
    pooled = ours + theirs
    found = [theirs[outcome] for outcome in pooled]
    law = hypergeom(pooled.total(), np.array(list(pooled.values())), theirs.total())
    if (worst := _least_likely(law, found, rate)) is not None:
        outcome = list(pooled)[worst]
        raise Mismatch(
            f"{show(outcome)} came up in {found[worst] / theirs.total():.1%} of {theirs.total()} "
            f"draws; expected about {ours[outcome] / ours.total():.1%}."
        )


def assert_curves(draws: Any, right: Any, windows: int, rate: float, within: float = 0) -> None:
    """Compares the distribution of each curve's average over each stretch."""
    ours = np.asarray(right, float)
    if ours.ndim != 2 or not 1 <= windows <= ours.shape[1]:
        raise StaffFault(f"Each right draw must be a curve of at least {windows} numbers.")
    theirs = _numbers(draws, ours.shape[1:])
    for window in np.array_split(np.arange(ours.shape[1]), windows):
        name = f"The average of points {window[0] + 1} to {window[-1] + 1}"
        averages = theirs[:, window].mean(axis=1), ours[:, window].mean(axis=1)
        _assert_spread(*averages, rate / windows, within, name)


def _assert_spread(theirs: Numbers, ours: Numbers, rate: float, within: float, name: str) -> None:
    from scipy.stats import hypergeom

    # Rounded, so that 0.1 + 0.2 and 0.3 are one value.
    scale = float(abs(ours).max()) or 1
    ours = np.round(ours / scale, 9)
    # Too many low draws are looked for after raising them all by `within`, and the reverse.
    for shift, side in [(within, "at most"), (-within, "over")]:
        shifted = np.round((theirs + shift) / scale, 9)
        pooled = np.concatenate([shifted, ours])
        cuts = np.unique(np.quantile(pooled, CUTS, method="lower"))
        beyond = pooled[:, None] <= cuts if side == "at most" else pooled[:, None] > cuts
        found = beyond[: len(theirs)].sum(axis=0)
        odds = hypergeom.sf(found - 1, len(pooled), beyond.sum(axis=0), len(theirs))
        worst = np.argmin(odds)
        if odds[worst] < rate / 2 / len(cuts):
            raise Mismatch(
                f"{name} was {side} {cuts[worst] * scale - shift:.4g} in "
                f"{found[worst] / len(theirs):.1%} of {len(theirs)} draws; "
                f"expected about {beyond[len(theirs) :, worst].mean():.1%}."
            )


def _least_likely(law: Any, found: Sequence[int], rate: float) -> int | None:
    """The index of the count that lies farthest out in a tail, if that is too far."""
    odds = np.minimum(law.cdf(found), law.sf(np.subtract(found, 1)))
    return int(np.argmin(odds)) if odds.min() < rate / 2 / len(found) else None


def _draws(draws: Any) -> list[Any]:
    listed = list(draws) if isinstance(draws, Iterable) and not isinstance(draws, str) else []
    if not listed:
        raise Mismatch("There are no draws to judge.")
    return listed


def _count(draws: Any) -> Counter[Hashable]:
    return Counter(map(_outcome, _draws(draws)))


def _outcome(draw: Any) -> Hashable:
    """The draw in a form that can be counted, whichever sequence or number type it came in."""
    if isinstance(draw, np.ndarray | np.generic):
        draw = draw.tolist()
    if isinstance(draw, list | tuple | range):
        return tuple(map(_outcome, draw))
    if isinstance(draw, set | frozenset):
        return frozenset(map(_outcome, draw))
    if draw is None or isinstance(draw, str | int | float):
        return draw
    raise Mismatch("A draw must be a number, a text, or a sequence or set of them.")


def _numbers(draws: Any, shape: tuple[int, ...]) -> Numbers:
    wanted = f"an array of finite numbers with shape {shape}" if shape else "a finite number"
    try:
        values = np.asarray(_draws(draws))
    except ValueError:
        values = np.empty(0, object)
    if values.dtype.kind in "biuf" and values.shape[1:] == shape and np.isfinite(values).all():
        return values.astype(float)
    raise Mismatch(f"Each draw must be {wanted}.")
