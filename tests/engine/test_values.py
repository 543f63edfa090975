"""Values across the wall, and their comparison."""

import collections
import datetime
import random
from decimal import Decimal
from fractions import Fraction

import msgpack
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st

from fairmark.values import wire
from fairmark.values.compare import Tolerance, difference
from fairmark.values.show import printable

Point = collections.namedtuple("Point", "x y")
keys = st.none() | st.booleans() | st.integers() | st.text() | st.binary() | st.fractions()
plain = st.recursive(
    keys | st.floats(allow_nan=False) | st.complex_numbers(allow_nan=False) | st.dates(),
    lambda inner: (
        st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(keys, inner) | st.sets(keys)
    ),
    max_leaves=12,
)


def crossed(value):
    return wire.unpack(wire.pack(value))


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(plain)
def test_plain_values_cross_unchanged_and_match_themselves(value):
    copy = crossed(value)
    assert (copy, type(copy)) == (value, type(value))
    assert difference(copy, value) == ""


def test_tables_cross_with_their_types_and_labels():
    frame = pd.DataFrame({"a": [1, 2], "b": ["x", "y"]}, index=["p", "q"])
    pd.testing.assert_frame_equal(crossed(frame), frame)
    pd.testing.assert_series_equal(crossed(frame["a"]), frame["a"])
    for array in (np.eye(3, dtype="f4").T[::2], np.array(["ab", "c"]), np.array([1, None])):
        np.testing.assert_array_equal(crossed(array), array, strict=True)
    assert (crossed(scipy.sparse.eye(3)).toarray() == np.eye(3)).all()


def test_an_object_graph_crosses_whole_however_deep_or_circular():
    class Node:
        __slots__ = ("next", "value")

    head = node = Node()
    for value in range(5000):
        node.value, node.next = value, Node()
        node = node.next
    node.value, node.next = Point(1, 2), head
    copy = node = crossed(head)
    for _ in range(5000):
        node = node.next
    assert (node.value.y, node.next) == (2, copy)


def test_damaged_messages_raise_only_wire_errors():
    chance = random.Random(2)
    value = [np.eye(2), {1: (2, Fraction(1, 3))}, pd.Series([1]), scipy.sparse.eye(2), Point(1, 2)]
    message, refused = wire.pack(value), 0
    for _ in range(1500):
        damaged = bytearray(message)
        damaged[chance.randrange(len(damaged))] = chance.randrange(256)
        try:
            wire.unpack(bytes(damaged))
        except wire.WireError:
            refused += 1
    assert refused > 300


@pytest.mark.parametrize(
    "message",
    [
        lambda: msgpack.packb([[]] * (wire.MAX_ITEMS + 1)),
        lambda: b"\x91" * 5000 + b"\x90",
        lambda: msgpack.packb([msgpack.ExtType(1, b"array"), [1], "|O8", b"A" * 8]),
        lambda: wire.pack(1 << 8 * wire.MAX_INTEGER_BYTES + 8),
        lambda: wire.pack({n * (2**61 - 1) for n in range(wire.MAX_SAME_HASH + 1)}),
        lambda: wire.pack({n * (2**61 - 1): 0 for n in range(wire.MAX_SAME_HASH + 1)}),
        lambda: wire.pack(np.frombuffer(b"\xff" * 4, "<U1")),
        lambda: wire.pack(pd.Series([1], index=[{}])),
        lambda: wire.pack(Fraction(2, 3) ** 20_000),
    ],
)
def test_messages_past_a_limit_are_refused(message):
    with pytest.raises(wire.WireError):
        wire.unpack(message())


@pytest.mark.parametrize(
    "got, expected",
    [
        (np.float32(0.5), 0.5),
        (np.bool_(True), True),
        (scipy.sparse.eye(2), scipy.sparse.eye(2)),
        (np.array(2.0), 2),
        (Decimal("0.25"), Fraction(1, 4)),
        (0.1 + 0.2, 0.3),
        ([np.int64(1), np.int64(2)], (1, 2)),
        (Point(1, 2), [1, 2]),
        (pd.Series([1, 2]), np.array([1.0, 2.0])),
        (pd.Series({"b": 2, "a": 1}), {"a": 1, "b": 2}),
        (pd.Series({"b": 2, "a": 1}), pd.Series({"a": 1, "b": 2})),
        (pd.DataFrame([[1, 2]]), [[1, 2]]),
        (pd.DataFrame({"b": [2], "a": [1]}), pd.DataFrame({"a": [1], "b": [2]})),
        (collections.Counter("aab"), {"a": 2, "b": 1}),
        (range(3), [0, 1, 2]),
        (map(int, "12"), [1, 2]),
        ({1: 0}.keys(), [1]),
        ([2, 1], {1, 2}),
        (np.array(["a"]), ["a"]),
        (scipy.sparse.eye(2), np.eye(2)),
        (scipy.sparse.eye(2).tocsc(), scipy.sparse.eye(2)),
        ([np.inf, np.nan], np.array([np.inf, np.nan])),
        ([np.zeros(2), [1]], ([0, 0], np.ones(1))),
        (pd.Timestamp("2020-01-02"), datetime.datetime(2020, 1, 2)),
        (np.empty((0,)), []),
    ],
)
def test_equivalent_types_match(got, expected):
    assert difference(crossed(got), crossed(expected)) == ""


@pytest.mark.parametrize(
    "got, expected, words",
    [
        (None, 0, "None; expected a number"),
        ("1", 1, "text; expected a number"),
        (np.array([]), 1.0, "a sequence; expected a number"),
        (np.array([1.0]), 1.0, "a sequence; expected a number"),
        (1.0, np.ones(3), "a number; expected a sequence"),
        ("ab", ["a", "b"], "text; expected a sequence"),
        ({1, 2}, [1, 2], "a set; expected a sequence"),
        ([1, 1, 2], {1, 2}, "a sequence; expected a set"),
        (np.ones((3, 1)), np.ones(3), "has shape (3, 1); expected (3,)"),
        (np.ones((2, 3)), [[9, 9]] * 3, "has shape (2, 3); expected (3, 2)"),
        ([], [1], "has 0 items; expected 1"),
        (float("nan"), 1.0, "expected 1.0"),
        (np.array([1, np.nan]), np.array([1.0, 2.0]), "[1] is nan; expected 2.0"),
        (np.array([5.0]), np.array([np.inf]), "[0] is 5.0; expected inf"),
        (np.array([[1, 2], [3, 5]]), np.array([[1, 2], [3, 4]]), "[1][1] is 5; expected 4"),
        (10**12 + 1, 10**12, "expected 1000000000000"),
        (10**400, 1.0, "expected 1.0"),
        (1.0000001, 1.0, "is 1.0000001; expected 1.0"),
        ({"a": 1}, {"a": 1, "b": 2}, "lacks the keys ['b']"),
        ({"a": [1, "x"]}, {"a": [1, "y"]}, "['a'][1] is 'x'; expected 'y'"),
        (scipy.sparse.eye(2) * 2, scipy.sparse.eye(2), "[0, 0] is 2.0"),
    ],
)
def test_a_difference_is_named_by_type_then_shape_then_value(got, expected, words):
    assert words in difference(crossed(got), crossed(expected))


def test_a_tolerance_is_inclusive_and_absolute_unless_relative():
    assert difference(1.1, 1.0, 0.1) == ""
    assert difference(1000.2, 1000.0, 0.1) == "expected 1000.0 (within 0.1)"
    assert difference(1000.2, 1000.0, Tolerance(relative=0.01)) == ""
    assert difference(np.array([3], "u1"), np.array([2.5]), 0.5) == ""


def test_text_cannot_steer_a_terminal():
    assert printable("a\x1b[2J\r\u202eb\nc\ud800") == "a\\x1b[2J\\r\\u202eb\nc\\ud800"


def test_rows_with_labels_go_by_their_labels():
    right = pd.DataFrame({"docs": [22, 92]}, index=["food", "sport"])
    assert not difference(right[::-1], right)
    assert not difference(right.reset_index(drop=True), right)
    mislabelled = right.set_axis(["sport", "food"])
    assert difference(mislabelled, right) == "['docs']['food'] is 92; expected 22"
