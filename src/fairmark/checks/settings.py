"""The kinds of value that a rubric is written in."""

import ast
import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from pathlib import PurePosixPath
from typing import Annotated, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    PlainValidator,
    model_validator,
)

from fairmark.values.compare import Tolerance

T = TypeVar("T")


class Settings(BaseModel):
    """A mapping in the rubric. Each field's description is its help text."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        coerce_numbers_to_str=True,
        defer_build=True,
    )


def exact(value: object) -> Fraction:
    """A number as it was written: 0.1 is one tenth, and 80% is four fifths."""
    text = str(value).strip()
    if not re.fullmatch(r"[-+]?(\d+/[1-9]\d*|(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?) ?%?", text):
        raise ValueError(f"expected a number such as 2, 0.5 or 1/3, not {value!r}")
    number = Fraction(text.rstrip(" %")) / (100 if text.endswith("%") else 1)
    if abs(number) > 1e300:  # so that it, and any sum of its kind, can be a float
        raise ValueError(f"{value} is too large")
    return number


def _points(value: object) -> Fraction:
    if (points := exact(value)) < 0 or str(value).endswith("%"):
        raise ValueError(f"expected a number of points, zero or more, not {value}")
    return points


def _quantity(value: object, units: Mapping[str, float], example: str) -> float:
    found = re.fullmatch(r"(\d+\.?\d*|\.\d+) *([a-z]*)", str(value).strip().lower())
    if not found or found[2] not in units or not float(found[1]):
        raise ValueError(f"expected an amount above zero, such as {example}, not {value!r}")
    return float(found[1]) * units[found[2]]


def _seconds(value: object) -> float:
    units = {"": 1, "s": 1, "sec": 1, "seconds": 1, "ms": 0.001, "m": 60, "min": 60, "minutes": 60}
    return _quantity(value, units, "10s or 2min")


def _bytes(value: object) -> int:
    units = {"mb": 1e6, "m": 1e6, "gb": 1e9, "g": 1e9, "mib": 2**20, "gib": 2**30}
    if (size := int(_quantity(value, units, "500MB or 2GB"))) < 50e6:
        raise ValueError("numerical libraries need at least 50MB")
    return size


def _tolerance(value: object) -> Tolerance:
    if isinstance(value, Tolerance):
        return value
    amount, relative = exact(value), str(value).endswith("%")
    if amount < 0:
        raise ValueError("a tolerance cannot be negative")
    if amount >= (1 if relative else 10**6):
        raise ValueError(f"almost any answer is within {value}; did you mean something like 1e-6?")
    return Tolerance(relative=float(amount)) if relative else Tolerance(float(amount))


class Source(str):
    """Python in a rubric, told apart from other text so that the names in it can be checked."""


def _code(code: str) -> str:
    try:
        statements = ast.parse(code.strip()).body
    except SyntaxError as error:
        problem = f"this is not Python ({error.msg}): {(error.text or '').strip()}"
        if code.count("(") != code.count(")"):
            problem += ". Inside [ ], a comma ends an item: give each call a `- ` line of its own"
        raise ValueError(problem) from None
    if not statements or not isinstance(statements[-1], ast.Expr):
        raise ValueError("the code must end with the expression whose value is checked")
    return Source(code.strip())


def _file_name(name: str) -> str:
    if not name or "\\" in name or name.startswith("/") or ".." in PurePosixPath(name).parts:
        raise ValueError(f'"{name}" must be a name inside the folder, with forward slashes')
    return name


def listed(value: object) -> object:
    return value if isinstance(value, list | tuple) else [value]


def _parsed(parse: Callable[[object], object]) -> PlainValidator:
    return PlainValidator(parse, json_schema_input_type=str | float)


Number = Annotated[Fraction, _parsed(exact), PlainSerializer(str)]
Points = Annotated[Fraction, _parsed(_points), PlainSerializer(str)]
Seconds = Annotated[float, _parsed(_seconds)]
Bytes = Annotated[int, _parsed(_bytes)]
Within = Annotated[Tolerance, _parsed(_tolerance), PlainSerializer(repr)]
OptionalWithin = Annotated[
    Within | None,
    Field(description="The tolerance: 1e-6 is absolute, 0.1% relative. Default: rounding only."),
]
Code = Annotated[str, AfterValidator(_code)]
DottedName = Annotated[str, Field(pattern=r"^[^\W\d]\w*(\.[^\W\d]\w*)*$")]
FileName = Annotated[str, AfterValidator(_file_name)]
OneOrMore = Annotated[list[T], BeforeValidator(listed), Field(min_length=1)]


def names_in(code: str) -> dict[str, set[str]]:
    """The names that code reads but does not bind, with their attributes. "" is a bare use."""
    nodes = list(ast.walk(ast.parse(code)))
    attribute_of = {id(node.value): node.attr for node in nodes if isinstance(node, ast.Attribute)}
    bound = {n.id for n in nodes if isinstance(n, ast.Name) and not isinstance(n.ctx, ast.Load)}
    names: dict[str, set[str]] = {}
    for node in nodes:
        if isinstance(node, ast.Name) and node.id not in bound:
            names.setdefault(node.id, set()).add(attribute_of.get(id(node), ""))
    return names


class Limits(Settings):
    time: Seconds = Field(10, description="CPU time for each check, such as 10s or 2min.")
    memory: Bytes = Field(500_000_000, description="Memory on top of the libraries, such as 500MB.")

    def under(self, defaults: "Limits") -> "Limits":
        """These limits, with the rubric's where none was given."""
        return defaults.model_copy(
            update={name: vars(self)[name] for name in self.model_fields_set}
        )


class DataEntry(Settings):
    file: FileName | None = Field(None, description="The public file, in handouts/NAME/.")
    hidden: FileName | None = Field(None, description="The held-out file, in hidden_data/NAME/.")
    label: int | str | None = Field(None, description="The label column's name or index.")
    header: bool | None = Field(None, description="Whether the first row names the columns.")

    @model_validator(mode="after")
    def _names_a_file(self) -> "DataEntry":
        if not (self.file or self.hidden):
            raise ValueError("give `file` for public data, `hidden` for held-out data, or both")
        return self
