"""From a document to a rubric, with all of its errors at once."""

import builtins
from collections.abc import Iterator
from difflib import get_close_matches
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter
from importlib.util import find_spec
from typing import Any

from fairmark.checks.check import Check, Fault
from fairmark.checks.data import ATTRIBUTES
from fairmark.checks.settings import Settings, Source, names_in
from fairmark.checks.verbs import VERBS, check_for
from fairmark.errors import UsageError, suggestion
from fairmark.rubric.document import Document
from fairmark.rubric.model import Rubric
from fairmark.rubric.validation import validate, where

_IN_FULL = "Give a class or a function with its module, in full"


def load_rubric(document: Document) -> Rubric:
    """Raises UsageError, with a line for each problem."""
    if not isinstance(top := document.value, dict):
        raise UsageError(f"{document.label}:1: expected the keys submit, total and checks.")
    written = top.get("checks")
    if not (isinstance(written, dict) and written):
        document.complain(("checks",), '"checks" must give each check under its id.')
        written = {}
    checks = {id_: _load_check(id_, settings, document) for id_, settings in written.items()}
    valid = {id_: check for id_, check in checks.items() if check}
    rubric = validate(Rubric, top | {"checks": valid}, document, ())
    complete = bool(rubric and valid) and len(valid) == len(written)
    if not rubric:  # a misspelt key need not hide the other faults
        known = {key: value for key, value in top.items() if key in Rubric.model_fields}
        rubric = validate(Rubric, known | {"checks": valid}, document, ())
    if rubric:
        for keys, message in _faults(rubric, list(written), complete):
            ending = "" if message.endswith((".", "?")) else "."
            document.complain(keys, f"{where(keys)}: {message}{ending}")
    document.raise_problems()
    assert rubric
    return rubric


def _load_check(id_: str, settings: Any, document: Document) -> Check | None:
    keys = ("checks", id_)
    settings = settings if isinstance(settings, dict) else {}
    verbs = [key for key in settings if key in VERBS]
    # A verb's name may also be a plain setting of another verb.
    owners = [verb for verb in verbs if set(verbs) <= check_for(verb).model_fields.keys()]
    if owners:
        return validate(check_for(owners[-1]), settings, document, keys)
    if verbs:
        both = " and ".join(verbs)
        document.complain(keys, f"{where(keys)} has the verbs {both}. Make it two checks.")
    else:
        unknown = next((key for key in settings if key not in Check.model_fields), "")
        document.complain(
            (*keys, unknown), f"{where(keys)} has no verb. {suggestion(unknown, VERBS)}"
        )
    return None


def _faults(rubric: Rubric, ids: list[str], complete: bool) -> Iterator[Fault]:
    """What is wrong between settings. If not `complete`, some checks could not be read."""
    points = sum(check.points for check in rubric.checks.values() if not check.bonus)
    if complete and points != rubric.total:
        yield ("total",), f"the checks add up to {float(points):g}, not {float(rubric.total):g}"
    if not 0 < rubric.false_failure_rate < Fraction(1, 2):
        yield ("false_failure_rate",), "expected a small rate, such as 0.001"
    for name in rubric.data.keys() & rubric.parameter_names:
        yield ("data", name), "a parameter has this name too. Rename one"
    for id_, check in rubric.checks.items():
        for keys, message in (*_check_faults(check, rubric, ids), *check.faults(rubric)):
            yield ("checks", id_, *keys), message
    try:
        TopologicalSorter({id_: check.needs for id_, check in rubric.checks.items()}).prepare()
    except CycleError as cycle:
        circle = cycle.args[1]
        yield ("checks", circle[0], "needs"), f"these need each other: {', '.join(circle[1:])}"
    yield from _cap_faults(rubric, ids, complete)


def _check_faults(check: Check, rubric: Rubric, ids: list[str]) -> Iterator[Fault]:
    needed_by_others = (
        rubric.checks.get(i) for other in rubric.checks.values() for i in other.needs
    )
    if not check.points and not any(needed is check for needed in needed_by_others):
        yield ("points",), "nothing rests on this check. Give it points, or name it in a `needs`"
    for needed in check.needs:
        if needed not in ids:
            yield ("needs",), f'there is no check "{needed}". {suggestion(needed, ids)}'
        elif rubric.is_manual(needed):
            yield ("needs",), f'"{needed}" is marked later, by hand, so it cannot stop this check'
    if check.with_reference and not check.runs_code:
        yield ("with_reference",), "this check runs none of the student's code. Remove it"
    for key, code in _code_in(check):
        for name, attributes in names_in(code).items():
            misspelt = name not in rubric.data and get_close_matches(name, rubric.data, cutoff=0.75)
            if misspelt and attributes <= set(ATTRIBUTES):
                yield (key,), f'there is no data entry "{name}". {suggestion(name, rubric.data)}'
            for wrong in attributes.difference(ATTRIBUTES) if name in rubric.data else ():
                rule = f"write the data entry {name} with one of: {', '.join(ATTRIBUTES)}"
                clash = "If a function has this name too, rename the entry"
                yield (key,), f'{rule}; not "{wrong}"' if wrong else f"{rule}. {clash}"
            if "y" in attributes and name in rubric.data and rubric.data[name].label is None:
                yield (key,), f"{name}.y needs a `label` in the data entry"


def _code_in(settings: Any, key: str = "") -> Iterator[tuple[str, str]]:
    """Every piece of rubric code in a check's settings, with its outermost key."""
    if isinstance(settings, dict | Settings):
        for inner, value in dict(settings).items():
            yield from _code_in(value, key or inner)
    elif isinstance(settings, list):
        for value in settings:
            yield from _code_in(value, key)
    elif isinstance(settings, Source):
        yield key, settings


def _cap_faults(rubric: Rubric, ids: list[str], complete: bool) -> Iterator[Fault]:
    targets = {*ids, *(id_.partition("/")[0] for id_ in ids)}
    for number, cap in enumerate(rubric.caps):
        for key, most in cap.points.items():
            keys = ("caps", number, "points", key)
            if not any(f"{id_}/".startswith(f"{key}/") for id_ in ids):
                yield keys, f'there is no check or question "{key}". {suggestion(key, targets)}'
            elif complete and most >= sum(rubric.checks[i].points for i in rubric.checks_in(key)):
                yield keys, "this is not below its points, so it caps nothing. Lower it"
        for name in cap.if_uses:
            if "." not in name and not (find_spec(name) or hasattr(builtins, name)):
                yield ("caps", number, "if_uses"), f'no module "{name}" is installed. {_IN_FULL}'
