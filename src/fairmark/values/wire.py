"""Values as bytes. Decoding builds only our own types, so it never runs the sender's code.

The format is MessagePack. What that lacks travels as a list headed by a tag. A message is a
value, followed by the attributes of each object that it mentions.
"""

import contextlib
import datetime
import functools
import io
import itertools
import math
import re
import sys
from collections import Counter, deque
from collections.abc import (
    Callable,
    ItemsView,
    Iterable,
    Iterator,
    KeysView,
    Mapping,
    Set,
    ValuesView,
)
from fractions import Fraction
from numbers import Number, Rational
from types import ModuleType
from typing import Any

import msgpack

MAX_BYTES = 64_000_000
MAX_ITEMS = 2_000_000  # in all the lists, dicts and records of one message
STAFF_SCALE = 30  # how much more the grader's own messages may hold
MAX_INTEGER_BYTES = 32_000
MAX_FRACTION_BITS = 16_000  # reducing one takes the square of this
MAX_SAME_HASH = 1_024  # keys in one set or dict, which takes their square to build
_PLAIN_DTYPE = re.compile(r"[<>|=][biufcUSmM]\d+(\[\w+\])?")


class WireError(ValueError):
    """A value is too large to cross, or a message is malformed."""


class Record:
    """A copy of an object's attributes, without its behaviour."""

    __slots__ = ("__dict__", "__kind__")

    def __init__(self, kind: str = "object") -> None:
        self.__kind__ = kind

    def __repr__(self) -> str:
        return f"<{self.__kind__} object>"


class NamedValues(tuple[Any, ...]):
    """A named tuple that has crossed."""


class _Tag(str):
    pass


def _tagged(tag: str, *parts: object) -> list[object]:
    return [msgpack.ExtType(1, tag.encode()), *parts]


def _encode_scalar(value: object) -> object:
    """The base value of a number or a string, whatever its subclass overrides. Else None."""
    if isinstance(value, float):
        return float.__float__(value)
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, int):
        whole = int.__int__(value)
        if whole.bit_length() < 64:
            return whole
        return _tagged("int", whole.to_bytes(whole.bit_length() // 8 + 1, "big", signed=True))
    if isinstance(value, complex):
        return _tagged("complex", value.real, value.imag)
    if isinstance(value, Rational):
        return _tagged("fraction", value.numerator, value.denominator)
    if isinstance(value, datetime.date):
        return _tagged("date", *value.timetuple()[: 6 if hasattr(value, "hour") else 3])
    return float(value) if isinstance(value, Number) else None  # type: ignore[arg-type]


def _encode_container(value: object) -> object:
    if isinstance(value, Mapping):
        return dict(value.items())
    if isinstance(value, tuple):
        fields = getattr(value, "_fields", None)
        return _tagged("named", list(fields), *value) if fields else _tagged("tuple", *value)
    if isinstance(value, range):
        return list(value[: MAX_ITEMS + 1])
    if isinstance(value, list | deque | ValuesView | KeysView | ItemsView):
        return list(value)
    if isinstance(value, Set):
        return _tagged("frozenset" if type(value) is frozenset else "set", *sorted(value, key=repr))
    return None


def _encode_table(value: Any, most: int) -> object:
    # A library that is not loaded has no instances, so none is imported here.
    numpy, pandas, sparse = map(sys.modules.get, ("numpy", "pandas", "scipy.sparse"))
    if pandas and isinstance(value, pandas.DataFrame):
        columns = [column.to_numpy() for _, column in value.items()]
        return _tagged("frame", list(value.columns), value.index.to_numpy(), columns)
    if pandas and isinstance(value, pandas.Series):
        return _tagged("series", value.name, value.index.to_numpy(), value.to_numpy())
    if sparse and sparse.issparse(value):
        entries = value.tocoo()
        return _tagged("sparse", entries.shape, entries.row, entries.col, entries.data)
    if numpy and hasattr(type(value), "__array__"):
        array = numpy.asarray(value)
        if array.nbytes > most:
            raise WireError(f"an array of {array.nbytes:,} bytes is over {most:,}")
        if _PLAIN_DTYPE.fullmatch(array.dtype.str):
            return _tagged("array", array.shape, array.dtype.str, array.tobytes())
        return _tagged("objects", array.shape, array.ravel().tolist())
    return None


def _is_machinery(value: object) -> bool:
    """What an object may keep beside its data, and which has no content to read."""
    is_logger = type(value).__module__ == "logging"
    return is_logger or isinstance(value, io.IOBase | itertools.count | itertools.cycle)


def _attributes(value: object) -> dict[str, object]:
    if isinstance(value, type | ModuleType) or _is_machinery(value):
        return {}
    slots = [name for kind in type(value).__mro__ for name in vars(kind).get("__slots__", ())]
    found = {name: getattr(value, name) for name in slots if hasattr(value, name)}
    found.update(getattr(value, "__dict__", {}))
    # Only a property over a private attribute is read. Another could make objects without end.
    for public in [name.rpartition("__")[2].lstrip("_") for name in found if name[:1] == "_"]:
        if isinstance(getattr(type(value), public, None), property):
            with contextlib.suppress(Exception):
                found[public] = getattr(value, public)
    return {name: item for name, item in found.items() if not name.startswith("__")}


def pack(
    value: object, hold: Callable[[object], int | None] | None = None, scale: int = 1
) -> bytes:
    """Encode a value. `hold` numbers what should stay behind; other objects go as records."""
    most = MAX_BYTES * scale
    records: dict[int, int] = {}
    queue: list[object] = []

    def encode(item: Any) -> object:
        if type(item).__module__ == "numpy" and isinstance(item, sys.modules["numpy"].generic):
            item = item.item()
            if item is None or type(item) in (bool, bytes):
                return item
        if (data := _encode_scalar(item)) is not None:
            return data
        if type(item) in (tuple, set, frozenset, range):
            return _encode_container(item)
        if (data := _encode_table(item, most)) is not None:
            return data
        data = _encode_container(item)
        if hold and (number := hold(item)) is not None:
            return _tagged("handle", number, type(item).__name__, data)
        if data is not None:
            return data
        if isinstance(item, Iterator) and not _is_machinery(item):
            return list(itertools.islice(item, MAX_ITEMS + 1))
        if id(item) not in records:
            if len(queue) == MAX_ITEMS // 4:
                raise WireError(f"it holds over {len(queue):,} objects")
            records[id(item)] = len(queue)
            queue.append(item)
        return _tagged("record", records[id(item)], type(item).__name__)

    packer = msgpack.Packer(default=encode, strict_types=True, unicode_errors="surrogatepass")
    try:
        parts = [packer.pack(value)]
        parts.extend(packer.pack(_attributes(item)) for item in queue)
    except (ValueError, RecursionError) as error:
        raise WireError(str(error)) from None
    if (size := sum(map(len, parts))) > most:
        raise WireError(f"{size:,} bytes is over the limit of {most:,}")
    return b"".join(parts)


def _integer(content: bytes) -> int:
    if len(content) > MAX_INTEGER_BYTES:
        raise WireError(f"an integer is longer than {MAX_INTEGER_BYTES:,} bytes")
    return int.from_bytes(content, "big", signed=True)


def _fraction(numerator: int, denominator: int) -> Fraction:
    if min(numerator.bit_length(), denominator.bit_length()) > MAX_FRACTION_BITS:
        raise WireError(f"a fraction's terms are longer than {MAX_FRACTION_BITS:,} bits")
    return Fraction(numerator, denominator)


def _spread(keys: Iterable[object]) -> None:
    if max(Counter(map(hash, keys)).values()) > MAX_SAME_HASH:
        raise WireError(f"over {MAX_SAME_HASH:,} keys have the same hash")


def _set(*items: object) -> set[object]:
    if len(items) > MAX_SAME_HASH:
        _spread(items)
    return set(items)


def _dict(pairs: list[tuple[object, object]]) -> dict[object, object]:
    if len(pairs) > MAX_SAME_HASH:
        _spread(key for key, _ in pairs)
    return dict(pairs)


def _named(fields: list[str], *items: object) -> NamedValues:
    named = NamedValues(items)
    vars(named).update(zip(fields, items, strict=True))
    return named


def _shaped(flat: Any, shape: tuple[int, ...]) -> Any:
    # An empty array can claim any number of rows, which a loop over it would believe.
    if not flat.size and math.prod(max(1, size) for size in shape) > MAX_ITEMS:
        raise WireError(f"an array's shape {shape} is too large")
    return flat.reshape(shape).copy()


def _array(shape: tuple[int, ...], dtype: str, content: bytes) -> Any:
    import numpy

    if not _PLAIN_DTYPE.fullmatch(dtype):
        raise WireError("an array has an unknown type")
    flat = numpy.frombuffer(content, dtype)
    if flat.dtype.kind == "U" and (flat.view(f"{dtype[0]}u4") > sys.maxunicode).any():
        raise WireError("an array holds text that is not Unicode")
    return _shaped(flat, shape)


def _objects(shape: tuple[int, ...], items: list[object]) -> Any:
    import numpy

    return _shaped(numpy.fromiter(items, object, len(items)), shape)


def _labels(labels: Any) -> Any:
    if getattr(labels, "dtype", "O") == "O":
        hash(tuple(labels))  # a comparison makes keys of them
    return labels[:]


def _series(name: object, index: Any, values: Any) -> Any:
    import pandas

    return pandas.Series(values[:], index=_labels(index), name=name)


def _frame(names: list[object], index: Any, columns: list[Any]) -> Any:
    import pandas

    # Slicing refuses a scalar, which pandas would repeat down the whole index.
    frame = pandas.DataFrame({n: column[:] for n, column in enumerate(columns)}, index=index[:])
    return frame.set_axis(_labels(names), axis="columns")


def _sparse(shape: tuple[int, int], rows: Any, columns: Any, values: Any) -> Any:
    import scipy.sparse

    if max(shape) > MAX_ITEMS:
        raise WireError(f"a sparse matrix's shape {shape} is too large")
    return scipy.sparse.coo_array((values, (rows, columns)), shape=shape).tocsr()


_DECODERS: dict[str, Callable[..., object]] = {
    "int": _integer,
    "complex": lambda real, imag: complex(float(real), float(imag)),
    "fraction": _fraction,
    "date": lambda *parts: (datetime.date if len(parts) == 3 else datetime.datetime)(*parts),
    "tuple": lambda *items: items,
    "named": _named,
    "set": _set,
    "frozenset": lambda *items: frozenset(_set(*items)),
    "array": _array,
    "objects": _objects,
    "series": _series,
    "frame": _frame,
    "sparse": _sparse,
}


def unpack(
    message: bytes, handle: Callable[[int, str, Any], object] | None = None, scale: int = 1
) -> Any:
    """Decode a message from anyone. `handle` stands something in for an object left behind."""
    records: dict[int, Record] = {}
    room = most = MAX_ITEMS * scale

    def record(number: int, kind: str) -> Record:
        return records.setdefault(number, Record(str(kind)))

    def counted(items: Any) -> Any:
        nonlocal room
        room -= len(items) + 1
        if room < 0:
            raise WireError(f"it holds over {most:,} items")
        return items

    def build(items: list[Any]) -> object:
        if not counted(items) or type(items[0]) is not _Tag:
            return items
        special = {"record": record, "handle": handle}.get(items[0])
        return (special or _DECODERS[items[0]])(*items[1:])

    reader = msgpack.Unpacker(
        list_hook=build,
        object_pairs_hook=lambda pairs: _dict(counted(pairs)),
        ext_hook=_read_tag,
        strict_map_key=False,
        unicode_errors="surrogatepass",
        max_buffer_size=MAX_BYTES * scale,
        read_size=max(1, min(len(message), MAX_BYTES)),
        max_array_len=most,
        max_map_len=most,
    )
    with _any_failure_is_malformed():
        reader.feed(message)
        value = reader.unpack()
        for number, attributes in enumerate(reader):
            vars(records[number]).update(attributes)
    return value


@functools.lru_cache(maxsize=64)
def _read_tag(code: int, name: bytes) -> _Tag:
    return _Tag(name.decode())


@contextlib.contextmanager
def _any_failure_is_malformed() -> Iterator[None]:
    try:
        yield
    except (WireError, ImportError):
        raise
    except Exception as error:
        raise WireError(f"it is malformed or too large ({str(error)[:100]})") from None
