"""Values and text, short and safe to print."""

import re
import reprlib
from typing import Any

# Control characters, lone surrogates, and the marks that reverse the direction of text.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Text that cannot steer a terminal."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def clipped(text: str, length: int = 300) -> str:
    return printable(text if len(text) <= length else text[: length - 3] + "...")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


class _Brief(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxlevel, self.maxstring, self.maxother = 3, 80, 80
        self.maxlist = self.maxtuple = self.maxset = 8

    def repr_float(self, value: float, level: int) -> str:
        return repr(float(f"{value:.6g}"))

    def repr_int(self, value: int, level: int) -> str:
        return repr(value) if value.bit_length() < 200 else f"<a {value.bit_length()}-bit integer>"

    def repr_ndarray(self, value: Any, level: int) -> str:
        if value.size > 24 or value.size == 0:
            return f"<array of shape {value.shape}>"
        return f"array({self.repr1(value.tolist(), level)})"

    def repr_DataFrame(self, value: Any, level: int) -> str:
        return f"<{type(value).__name__} of shape {value.shape}>"

    repr_Series = repr_csr_array = repr_DataFrame
    repr_float64 = repr_float

    def repr_NamedValues(self, value: tuple[Any, ...], level: int) -> str:
        return self.repr_tuple(value, level)


def show(value: object) -> str:
    return clipped(_Brief().repr(value), 200)
