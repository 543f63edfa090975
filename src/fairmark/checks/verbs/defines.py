"""Names that must exist, and the calls that they must accept."""

import ast
from functools import partial
from inspect import Parameter, Signature
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import AfterValidator, Field

from fairmark.checks.check import Case, Check
from fairmark.checks.settings import OneOrMore
from fairmark.sandbox.inside import requests
from fairmark.values.compare import Mismatch

if TYPE_CHECKING:
    from fairmark.checks.trial import Trial
    from fairmark.rubric.assignment import Assignment


def _parse(entry: str) -> tuple[str, ast.arguments | None]:
    path, bracket, rest = entry.strip().partition("(")
    try:
        if not all(part.isidentifier() for part in path.split(".")):
            raise SyntaxError
        definition: Any = ast.parse(f"def f({rest}: pass").body[0] if bracket else None
    except SyntaxError:
        raise ValueError("expected a name, or a signature such as Tree.fit(X, y)") from None
    return path, definition and definition.args


def _valid(entry: str) -> str:
    _parse(entry)
    return entry


class Defines(Check):
    defines: OneOrMore[Annotated[str, AfterValidator(_valid)]] = Field(
        description="Names or signatures that the work must have, such as Tree.fit(X, y)."
    )

    def cases(self, assignment: "Assignment") -> list[Case]:
        return [Case(partial(_judge, entry, *_parse(entry))) for entry in self.defines]


def _judge(entry: str, path: str, wanted: ast.arguments | None, trial: "Trial") -> None:
    found = trial.student.call(requests.signature, path)
    if wanted is None:
        return
    if found is None:
        raise Mismatch(f"{path} cannot be called; expected {entry}.")
    parameters, place = found
    signature = Signature(
        [Parameter(n, kind, default=... if has else Parameter.empty) for n, kind, has in parameters]
    )
    if not _accepts(signature, wanted):
        written = str(signature).replace("Ellipsis", "...")
        raise Mismatch(f"Found {path}{written}; expected {entry}.\n{trial.student.quote(place)}")


def _accepts(signature: Signature, wanted: ast.arguments) -> bool:
    """Whether every call that `wanted` allows would work. Further optional parameters are fine."""
    unnamed = [parameter.arg for parameter in wanted.posonlyargs]
    named = [parameter.arg for parameter in wanted.args if parameter.arg != "self"]
    keywords = dict.fromkeys(parameter.arg for parameter in wanted.kwonlyargs)
    required = [*unnamed, *named][: len(unnamed) + len(named) - len(wanted.defaults)]
    try:
        bound = signature.bind(*unnamed, *named, **keywords).arguments
        signature.bind(*unnamed, **dict.fromkeys(named), **keywords)
        signature.bind(*required, **keywords)
    except TypeError:
        return False
    return all(bound[name] == name for name in named if name in bound)
