"""Judges an experiment by the calls that it made to whatever trains."""

import re
import textwrap
from array import array
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from fairmark.checks.remote import Module, Remote
from fairmark.checks.trial import current_trial
from fairmark.errors import StaffFault, Unjudged
from fairmark.sandbox.inside import calls
from fairmark.sandbox.program import checked
from fairmark.values.compare import Mismatch, difference
from fairmark.values.show import counted, show

_USES_PROCESSES = re.compile(rb"\bPool\(|ProcessPoolExecutor\(|\bProcess\(")

Rows = Counter[tuple[object, ...]]


@dataclass(frozen=True)
class Call:
    name: str
    place: str  # file:line in the student's work
    settings: dict[str, Any]
    table: Any  # an array, or None
    labels: Any  # an array, or None
    probe: Any

    def __str__(self) -> str:
        short = ".".join(self.name.split(".")[-2:])
        return f"{short} at {self.place}" if self.place else short


@dataclass(frozen=True)
class Calls:
    """At least one call, so that no assertion holds for want of any."""

    calls: list[Call]
    result: Any

    def __getitem__(self, index: int) -> Call:
        return self.calls[index]

    def __len__(self) -> int:
        return len(self.calls)

    def assert_count(self, count: int) -> None:
        if len(self) != count:
            raise Mismatch(f"Found {counted(len(self), 'call')} of {self[0]}; expected {count}.")

    def assert_setting(self, name: str, *any_of: object) -> None:
        for call in self.calls:
            value = _setting(call, name)
            if all(difference(value, wanted) for wanted in any_of):
                wanted = " or ".join(map(show, any_of))
                raise Mismatch(f"{call} has {name}={show(value)}; expected {wanted}.")

    def assert_each(self, name: str, values: Sequence[object]) -> None:
        self.assert_setting(name, *values)
        for wanted in values:
            if all(difference(_setting(call, name), wanted) for call in self.calls):
                raise Mismatch(f"No call of {self[0]} has {name}={show(wanted)}.")

    def assert_all_rows(self, data: object) -> None:
        known = _staff_rows(data)
        for call in self.calls:
            if missed := (known - _training_rows(call, known)).total():
                raise Mismatch(f"{call} lacks {missed:,} of the {known.total():,} training rows.")

    def assert_held_out(self, data: object, held_out: object) -> None:
        known, secret = _staff_rows(data), _staff_rows(held_out)
        if not secret.keys() - known.keys():
            raise StaffFault("Every row of `held_out` is also in `data`, so no leak could show.")
        for call in self.calls:
            if leaked := ((_rows_given(call, known + secret) - known) & secret).total():
                raise Mismatch(f"{call} trains on {counted(leaked, 'held-out row')}.")
            # Unrecognised rows could be the held-out ones in disguise.
            _refuse_strangers(call, _rows_given(call, known), known)

    def assert_folds(self, data: object, count: int) -> None:
        known = _staff_rows(data)
        left_out = (known - _training_rows(call, known) for call in self.calls)
        folds = [fold for fold in left_out if fold]
        if not folds:
            raise Mismatch(f"{self[0]} always trains on every row, so no fold is held out.")
        rounds, extra = divmod(len(folds), count)
        if extra:
            raise Mismatch(f"{self[0]} holds out {counted(len(folds), 'fold')}; expected {count}.")
        times: Rows = Counter()
        for fold in folds:
            times.update(fold)
        due = Counter({row: copies * rounds for row, copies in known.items()})
        if times != due:
            raise Mismatch(
                f"The {count} folds must be disjoint and cover the data, but of its rows "
                f"{len(times - due):,} are held out too often and {len(due - times):,} too seldom."
            )
        sizes = [fold.total() for fold in folds]
        # Folds of `total // count` rows, with the remainder in the last, are common and right.
        if min(sizes) < known.total() // count // 2:
            raise Mismatch(f"The folds have from {min(sizes)} to {max(sizes)} rows; even them out.")

    def assert_no_label(self) -> None:
        for call in self.calls:
            table = _table(call)
            if call.labels is None or call.labels.shape != table.shape[:1]:
                raise Mismatch(f"{call} is not given one label for each row, apart from its table.")
            labels = list(map(_cell, call.labels.tolist()))
            for index, column in enumerate(table.T.tolist()):
                if len(set(labels)) > 1 and list(map(_cell, column)) == labels:
                    raise Mismatch(f"{call} has the label among its features, in column {index}.")


def watched(
    side: Module, code: str, /, watch: str | Sequence[str], probe: str = "", **names: object
) -> Calls:
    """Run statements among the work's own names, and record the calls of what is watched."""
    targets = [watch] if isinstance(watch, str) else list(watch)
    return record_calls(side.__remote__, textwrap.dedent(code).strip(), names, targets, probe)


def record_calls(
    side: Remote, code: str, names: dict[str, object], watch: list[str], probe: str = ""
) -> Calls:
    last_line = code.rpartition("\n")[2].strip()
    reply = side.call(calls.record, code, names, watch, probe, about=lambda: last_line)
    side.last_call = None  # feedback is about the calls, not about what came back
    result, records = checked(reply, tuple[Any, list[Call]])
    if not records:
        never = f"{last_line} never calls {' or '.join(watch)}"
        if any(map(_USES_PROCESSES.search, current_trial().work.sources.values())):
            raise Unjudged(f"{never} in its own process, and calls in others cannot be seen.")
        raise Mismatch(f"{never}.")
    return Calls(records, result)


def _setting(call: Call, name: str) -> object:
    if name not in call.settings:
        raise Mismatch(f"{call} has no setting called {name}.")
    return call.settings[name]


def _cell(value: Any) -> object:
    """Equal for the same number as an integer, as text, or in single precision."""
    try:
        return repr(array("f", [float(value)])[0] + 0)
    except (TypeError, ValueError, OverflowError):
        return str(value)


def _rows(table: Any) -> Rows:
    return Counter(tuple(map(_cell, row)) for row in table.tolist())


def _staff_rows(data: object) -> Rows:
    import numpy

    table = numpy.asarray(data, dtype=object)
    table = table[:, None] if table.ndim == 1 else table
    if table.ndim != 2 or not table.size:
        raise StaffFault(f"An experiment's data needs rows and columns, not shape {table.shape}.")
    return _rows(table)


def _table(call: Call) -> Any:
    if call.table is None or call.table.ndim != 2:
        raise Mismatch(f"{call} is given no table of rows and columns.")
    return call.table


def _rows_given(call: Call, known: Rows) -> Rows:
    """Other columns, or another order, hide no row. A label among them has its own case."""
    table, wanted = _table(call), list(zip(*known, strict=True))
    whole = _rows(table)
    if table.shape[1] < len(wanted) or (table.shape[1] == len(wanted) and whole <= known):
        return whole
    columns = range(table.shape[1])
    has_one_more = len(columns) == len(wanted) + 1
    orders = [[c for c in columns if c != left] for left in columns if has_one_more]
    cells, order = [set(map(_cell, column)) for column in table.T.tolist()], list[int]()
    for values in map(set, wanted):
        free = (column for column in columns if column not in order)
        order.append(max(free, key=lambda c: len(cells[c] & values) / len(cells[c] | values)))
    readings = (_rows(table[:, kept]) for kept in (*orders, order))
    return max(chain([whole], readings), key=lambda rows: (rows & known).total())


def _refuse_strangers(call: Call, rows: Rows, known: Rows) -> None:
    if strangers := sum(copies for row, copies in rows.items() if row not in known):
        raise Mismatch(f"{call} is given {counted(strangers, 'row')} not in the training data.")


def _training_rows(call: Call, known: Rows) -> Rows:
    rows = _rows_given(call, known)
    _refuse_strangers(call, rows, known)
    if repeats := (rows - known).total():
        raise Mismatch(f"{call} is given {counted(repeats, 'training row')} more than once.")
    return rows
