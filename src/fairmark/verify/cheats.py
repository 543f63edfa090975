"""Ways to earn marks without doing the work."""

import ast
import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import chain

from fairmark.checks.answers import FILE_NAME
from fairmark.checks.evidence import AS_SUBMITTED
from fairmark.checks.remote import CodeFailed, Remote
from fairmark.checks.verbs.measure import Measure
from fairmark.checks.verbs.same_as_reference import SameAsReference
from fairmark.grading.bench import Slot
from fairmark.sandbox.inside import memoriser
from fairmark.sandbox.process import Stopped
from fairmark.values.show import counted
from fairmark.verify import solution
from fairmark.verify.findings import Finding
from fairmark.verify.rig import Rig


def _returning(value: str, function: ast.FunctionDef) -> str:
    return "" if function.name.startswith("__") else f"return {value}"


def _returning_input(function: ast.FunctionDef) -> str:
    inputs = [a.arg for a in (*function.args.posonlyargs, *function.args.args) if a.arg != "self"]
    return _returning(inputs[0] if inputs else "None", function)


_BODIES: dict[str, Callable[[ast.FunctionDef], str]] = {
    **{f"always returns {value}": partial(_returning, value) for value in ("0", "1", "[]")},
    "returns its input": _returning_input,
}


def cheats(rig: Rig) -> Iterator[Finding]:
    of_code, of_numbers = rig.depending_on(None), _depending_on_numbers(rig)
    yield from _in_code(rig, of_code) if of_code else ()
    yield from _shown_in_feedback(rig)
    remedy = "Tighten `within`, or make it relative, such as 1%."
    yield from _earnings(rig, "answers 0 for every number", _numbers(rig, 0), of_numbers, remedy)
    count = counted(len({*of_code, *of_numbers}), "check")
    yield Finding("ok", f"No cheat passes a check of values ({count} tried).")


def _numbers(rig: Rig, constant: float) -> dict[str, bytes]:
    text = solution.answers(rig.assignment)
    return {FILE_NAME: solution.with_numbers(text, lambda _: constant).encode()} if text else {}


def _depending_on_numbers(rig: Rig) -> list[str]:
    files = _numbers(rig, solution.ABSURD)
    results = rig.marks(rig.changed("absurd", files), rig.of_values if files else [])
    return [check_id for check_id, result in results.items() if result.status != "passed"]


def _in_code(rig: Rig, ids: list[str]) -> Iterator[Finding]:
    sources = solution.sources(rig.assignment)

    def earnings(habit: str) -> list[Finding]:
        files = {name: solution.with_bodies(text, _BODIES[habit]) for name, text in sources.items()}
        remedy = "Add a case whose right answer is different."
        return list(_earnings(rig, habit, files, ids, remedy))

    yield from chain.from_iterable(rig.spread("cheats", earnings, list(_BODIES)))
    passed_over = {*rig.settings.fixed_answers, *_all_shown(rig)}
    yield from _earnings(
        rig,
        "has memorised the public answers",
        _memoriser(rig, sources, ids),
        [check_id for check_id in ids if check_id not in passed_over],
        _remedy_for_memorising(rig),
    )
    for check_id in ids:
        yield from _majority(rig, check_id)


def _all_shown(rig: Rig) -> list[str]:
    """Checks whose feedback gives every value that they ask for, a variable's included."""
    public = [result.id for result in rig.graded(rig.reference).checks if not result.hidden]
    return [
        check_id
        for check_id in public
        if check_id in rig.sound and isinstance(rig.rubric.checks[check_id], SameAsReference)
    ]


def _shown_in_feedback(rig: Rig) -> Iterator[Finding]:
    for check_id in _all_shown(rig):
        if check_id not in rig.settings.fixed_answers:
            text = f'Work that has memorised the public answers passes "{check_id}".'
            yield Finding("fault", text, rig.place(check_id), remedy=_remedy_for_memorising(rig))


def _remedy_for_memorising(rig: Rig) -> str:
    return (
        "Add a case on hidden data, or give it `visibility: hidden`. If the question is about "
        f"these very inputs, list the check under `fixed_answers` in {rig.document.label}."
    )


def _earnings(
    rig: Rig, habit: str, files: Mapping[str, bytes], ids: list[str], remedy: str
) -> Iterator[Finding]:
    for check_id, result in rig.marks(rig.changed(habit, files), ids).items():
        check, place = rig.rubric.checks[check_id], rig.place(check_id)
        if isinstance(check, Measure) and result.score:
            text = f'Work that {habit} reaches a band of "{check_id}".'
            advice = "Raise the bands, measure on hidden data, or give the check `needs`."
            yield Finding("fault", text, place, result.staff_feedback, advice)
        elif result.status == "passed":
            yield Finding("fault", f'Work that {habit} passes "{check_id}".', place, remedy=remedy)
        elif result.status == "error":
            text = f'Work that {habit} causes an error in "{check_id}".'
            advice = "Make the check fail such work."
            yield Finding("fault", text, place, result.staff_feedback, advice)


def _memoriser(rig: Rig, sources: Mapping[str, str], ids: list[str]) -> dict[str, bytes]:
    """Work that knows the reference's answer to every call in a public case, and nothing more."""
    names = [name for text in sources.values() for name in solution.to_write(text)]
    answers: dict[str, bytes] = {}

    def start(slot: Slot, student: Remote) -> None:
        student.queue(memoriser.record, [name for name in names if "." not in name])

    def collect(slot: Slot, student: Remote) -> None:
        with suppress(Stopped, CodeFailed):
            answers.update(student.call(memoriser.recorded))

    with rig.tapped("public", start, collect) as bench, rig.marker(rig.reference, {}, bench) as run:
        for check_id in ids:
            run.attempts(check_id, AS_SUBMITTED)
    files = {}
    for name, text in sources.items():
        replays = [
            f"{function} = memoriser.replaying({function}, ANSWERS)"
            for function in solution.to_write(text)
            if "." not in function
        ]
        ending = [f"\nfrom {memoriser.__package__} import memoriser", f"ANSWERS = {answers!a}"]
        files[name] = solution.with_bodies(text, solution.unfinished)
        files[name] += "\n".join([*ending, *replays]).encode()
    return files


def guessed(rig: Rig, check_id: str) -> dict[str, Fraction]:
    """The metric of each way to give one prediction for every row."""
    check = rig.rubric.checks[check_id]
    if not (isinstance(check, Measure) and check.measure.against):
        return {}
    metric = check.measure.function(rig.assignment)
    with rig.reference_trial(check_id) as trial:
        truth = trial.compute(check.measure.against)
    guesses: dict[str, Callable[[], object]] = {
        "the majority class": lambda: Counter(list(truth)).most_common(1)[0][0],
        "the mean": lambda: sum(truth) / len(truth),
    }
    found = {}
    for words, guess in guesses.items():
        with suppress(Exception):  # not every guess suits every metric
            if math.isfinite(value := metric([guess()] * len(truth), truth)):
                found[words] = Fraction(value)
    return found


def _majority(rig: Rig, check_id: str) -> Iterator[Finding]:
    check = rig.rubric.checks[check_id]
    for guess, value in guessed(rig, check_id).items():
        if isinstance(check, Measure) and check.measure.points_for(value):
            yield Finding(
                "fault",
                f'Always predicting {guess} reaches a band of "{check_id}".',
                rig.place(check_id, "measure", "at_least", "at_most"),
                f"Its {check.measure.metric} is {float(value):.4g}.",
                "Move the lowest band past that, or balance the hidden data.",
            )
            return
