"""What hand-written graders import."""

import textwrap
from typing import Any

from fairmark.checks.experiments import watched
from fairmark.checks.many import assert_any_of, assert_best, assert_greedy_tree
from fairmark.checks.remote import Module, Remote, handle_of
from fairmark.errors import Unjudged
from fairmark.sandbox.inside import requests
from fairmark.values import compare, wire
from fairmark.values.compare import Tolerance

__all__ = [
    "Tolerance",
    "Unjudged",
    "assert_any_of",
    "assert_best",
    "assert_greedy_tree",
    "assert_same",
    "fetch",
    "run",
    "watched",
]


def run(side: Module, code: str, /, **names: object) -> Any:
    """Run statements in the sandbox, among the work's own names, and give the last expression."""
    return side.__remote__.run(textwrap.dedent(code).strip(), names, handles=True)


def fetch(value: object) -> Any:
    """Copy the objects in a value, and all that they refer to, as records, in one trip."""
    sides: list[Remote] = []

    def find(item: object) -> int:
        sides.extend(handle.__remote__ for handle in [handle_of(item)] if handle)
        return 0

    wire.pack(value, find, wire.STAFF_SCALE)
    return sides[0].call(requests.same, value) if sides else value


def assert_same(
    got: object, expected: object, within: Tolerance | float | None = None, *, of: str = ""
) -> None:
    """The rubric's comparison. What is behind a handle, such as a generator, is fetched first."""
    compare.assert_same(fetch(got), fetch(expected), within, of=of)
