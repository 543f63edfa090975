"""Scores of predictions against the truth. Those made of counts are exact."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from numbers import Real
from typing import TYPE_CHECKING, Any

from fairmark.errors import StaffFault
from fairmark.values.compare import Mismatch

if TYPE_CHECKING:
    from numpy.typing import NDArray

Label = float | str
Confusion = Counter[tuple[Label, Label]]  # how often each (predicted, true) pair occurs


def _array(value: object) -> NDArray[Any]:
    """Plain numbers as floats, or plain text. Nothing else can be scored."""
    import numpy as np

    if not (isinstance(value, list | tuple | range) or hasattr(type(value), "__array__")):
        kind = "None" if value is None else f"a {type(value).__name__}"
        raise Mismatch(f"Expected a list or array of predictions, but got {kind}.")
    try:
        cells = np.asarray(value, dtype=object)
        if cells.size and all(isinstance(cell, str) for cell in cells.flat):
            return cells
        if not all(isinstance(cell, Real | np.bool_) for cell in cells.flat):
            raise Mismatch("The predictions must be all numbers or all text, in one regular shape.")
        numbers = cells.astype(float)
    except (ValueError, OverflowError):
        raise Mismatch("The predictions do not form an array of ordinary numbers.") from None
    if not np.isfinite(numbers).all():
        raise Mismatch("The predictions include NaN or infinity.")
    return numbers


def _truth(truth: object) -> NDArray[Any]:
    try:
        values = _array(truth)
    except Mismatch:
        values = None
    if values is None or not values.ndim or not values.size:
        raise StaffFault("`against` must be a list or array of numbers or text, with none missing.")
    return values


def _shaped(predicted: object, *shapes: tuple[int, ...], text: bool = False) -> NDArray[Any]:
    values = _array(predicted)
    if values.shape not in shapes:
        wanted = " or ".join(map(str, shapes))
        raise Mismatch(f"The predictions have shape {values.shape}; expected {wanted}.")
    if (values.dtype == object) != text:
        got, wanted = ("numbers", "text") if text else ("text", "numbers")
        raise Mismatch(f"The predictions are {got}; expected {wanted}.")
    return values


def _labels(truth: object) -> NDArray[Any]:
    labels = _truth(truth)
    if labels.ndim != 1:
        raise StaffFault(f"`against` must hold one label a row, but has shape {labels.shape}.")
    return labels


def _confusion(predicted: object, truth: object) -> Confusion:
    labels = _labels(truth)
    guesses = _shaped(predicted, labels.shape, text=labels.dtype == object)
    return Counter(zip(guesses.tolist(), labels.tolist(), strict=True))


def _margins(confusion: Confusion) -> tuple[Counter[Label], Counter[Label]]:
    """How often each label was predicted, and how often it is true."""
    guessed: Counter[Label] = Counter()
    actual: Counter[Label] = Counter()
    for (guess, label), count in confusion.items():
        guessed[guess] += count
        actual[label] += count
    return guessed, actual


def _require_binary(labels: set[Label]) -> None:
    if labels not in ({0, 1}, {-1, 1}):
        raise StaffFault(
            "This metric needs two classes, of which 1 or True is the positive one. "
            "Use macro_f1 or balanced_accuracy for other labels."
        )


def _positives(predicted: object, truth: object) -> tuple[int, int, int]:
    """The numbers of true, predicted and actual positives."""
    confusion = _confusion(predicted, truth)
    guessed, actual = _margins(confusion)
    _require_binary(set(actual))
    if not set(guessed) <= set(actual):
        raise Mismatch("The predictions include values that are neither of the two classes.")
    return confusion[1, 1], guessed[1], actual[1]


def _residuals(predicted: object, truth: object) -> Any:
    targets = _truth(truth)
    if targets.dtype == object:
        raise StaffFault("This metric needs numbers, but `against` holds text.")
    guesses = _shaped(predicted, targets.shape)
    if abs(guesses).max() > 1e100:  # their squares would overflow
        raise Mismatch("The predictions are too large to score.")
    return guesses - targets


def _decimal(value: float) -> Fraction:
    """Without float noise, so that an RMSE of 0.1 meets a band of 0.1."""
    return Fraction(f"{value:.12g}")


def accuracy(predicted: object, truth: object) -> Fraction:
    confusion = _confusion(predicted, truth)
    right = sum(count for (guess, label), count in confusion.items() if guess == label)
    return Fraction(right, confusion.total())


def error(predicted: object, truth: object) -> Fraction:
    return 1 - accuracy(predicted, truth)


def balanced_accuracy(predicted: object, truth: object) -> Fraction:
    confusion = _confusion(predicted, truth)
    _, actual = _margins(confusion)
    recalls = [Fraction(confusion[label, label], count) for label, count in actual.items()]
    return sum(recalls, Fraction(0)) / len(recalls)


def precision(predicted: object, truth: object) -> Fraction:
    hits, guessed, _ = _positives(predicted, truth)
    return Fraction(hits, guessed or 1)


def recall(predicted: object, truth: object) -> Fraction:
    hits, _, actual = _positives(predicted, truth)
    return Fraction(hits, actual)


def f1(predicted: object, truth: object) -> Fraction:
    hits, guessed, actual = _positives(predicted, truth)
    return Fraction(2 * hits, guessed + actual)


def macro_f1(predicted: object, truth: object) -> Fraction:
    confusion = _confusion(predicted, truth)
    guessed, actual = _margins(confusion)
    scores = [Fraction(2 * confusion[k, k], count) for k, count in (guessed + actual).items()]
    return sum(scores, Fraction(0)) / len(scores)


def auc(predicted: object, truth: object) -> Fraction:
    """The share of positive-negative pairs that the scores put in order; a tie counts half."""
    import numpy as np

    labels = _labels(truth)
    _require_binary(set(labels.tolist()))
    scores = _shaped(predicted, labels.shape)
    positive, negative = scores[labels == 1], np.sort(scores[labels != 1])
    below = np.searchsorted(negative, positive) + np.searchsorted(negative, positive, "right")
    return Fraction(int(below.sum()), 2 * len(positive) * len(negative))


def adjusted_rand(predicted: object, truth: object) -> Fraction:
    """Agreement between two clusterings, whatever they call their clusters."""
    labels = _labels(truth)
    clusters = _shaped(predicted, labels.shape, text=_array(predicted).dtype == object)
    confusion = Counter(zip(clusters.tolist(), labels.tolist(), strict=True))
    both, guessed, actual = (
        sum(math.comb(count, 2) for count in counts.values())
        for counts in (confusion, *_margins(confusion))
    )
    if both == guessed == actual:
        return Fraction(1)
    chance = Fraction(guessed * actual, math.comb(len(labels), 2))
    return (both - chance) / (Fraction(guessed + actual, 2) - chance)


def mae(predicted: object, truth: object) -> Fraction:
    return _decimal(abs(_residuals(predicted, truth)).mean())


def mse(predicted: object, truth: object) -> Fraction:
    return _decimal((_residuals(predicted, truth) ** 2).mean())


def rmse(predicted: object, truth: object) -> Fraction:
    return _decimal(math.sqrt((_residuals(predicted, truth) ** 2).mean()))


def r2(predicted: object, truth: object) -> Fraction:
    """With several outputs, the mean of their scores."""
    unexplained = (_residuals(predicted, truth) ** 2).mean(axis=0)
    variance = _truth(truth).var(axis=0)
    if not variance.all():
        raise StaffFault("r2 is undefined, because `against` is constant.")
    return 1 - _decimal((unexplained / variance).mean())


def log_loss(predicted: object, truth: object) -> Fraction:
    """Of probabilities: a column for each class in sorted order, or the second of two alone."""
    import numpy as np

    classes, columns = np.unique(_labels(truth), return_inverse=True)
    if len(classes) < 2:
        raise StaffFault("log_loss needs at least two classes in `against`.")
    alone = [columns.shape] if len(classes) == 2 else []
    chances = _shaped(predicted, *alone, (len(columns), len(classes)))
    if chances.ndim == 1:
        chances = np.column_stack([1 - chances, chances])
    if chances.min() < -1e-9 or abs(chances.sum(axis=1) - 1).max() > 1e-4:
        raise Mismatch("Probabilities must lie between 0 and 1, and add up to 1 in each row.")
    given = chances[np.arange(len(columns)), columns]
    return _decimal(-np.log(given.clip(np.finfo(float).eps, 1)).mean())


_RISING = (accuracy, balanced_accuracy, precision, recall, f1, macro_f1, auc, adjusted_rand, r2)
_FALLING = (error, mae, mse, rmse, log_loss)

METRICS: dict[str, Callable[[object, object], Fraction]] = {
    metric.__name__: metric for metric in (*_RISING, *_FALLING)
}
LOWER_IS_BETTER = frozenset(metric.__name__ for metric in _FALLING)
