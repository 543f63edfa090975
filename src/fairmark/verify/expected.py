"""Work whose marks are known in advance: right solutions, samples, and work that was not done."""

import symtable
from collections.abc import Iterator
from fractions import Fraction

from fairmark.checks.settings import names_in
from fairmark.checks.solution import definition
from fairmark.errors import StaffFault
from fairmark.grading.samples import Sample, surprises
from fairmark.marks.result import Result, rounded
from fairmark.rubric.starter import starter_files
from fairmark.values.text import decode
from fairmark.verify.findings import Finding
from fairmark.verify.rig import Rig


def reference(rig: Rig) -> Iterator[Finding]:
    yield from _missing_parts(rig)
    result = rig.graded(rig.reference)
    for check_id, surprise in surprises(rig.assignment, {}, result).items():
        yield Finding(
            "fault",
            f'The reference does not earn all of "{check_id}".',
            rig.place(check_id),
            surprise,
            f"Correct the check, or the solution in reference/{rig.assignment.name}/.",
        )
    for flag in result.flags:
        yield Finding("advice", f"The reference is flagged: {flag}")
    points = sum((rig.rubric.checks[i].points for i in rig.automatic), Fraction(0))
    yield Finding("ok", f"It earns all {rounded(points)} automatic marks.")


def _missing_parts(rig: Rig) -> Iterator[Finding]:
    """What the rubric names, but grading right work would not look for."""
    assignment = rig.assignment
    for name, entry in rig.rubric.data.items():
        for key, file in (("file", entry.file), ("hidden", entry.hidden)):
            try:
                if file:
                    assignment.data_file(name, hidden=key == "hidden")
            except StaffFault as fault:
                line = assignment.document.line(("data", name, key))
                place = f"{assignment.document.label}:{line}"
                yield Finding("fault", str(fault), place, remedy="Add it, or correct its name.")
    for check_id, check in rig.rubric.checks.items():
        for name in check.with_reference:
            try:
                definition(assignment.reference_modules, name)
            except StaffFault as fault:
                place = rig.place(check_id, "with_reference")
                yield Finding("fault", str(fault), place, remedy="Correct the name.")
            else:
                yield from _private_helpers(rig, check_id, name)


def _private_helpers(rig: Rig, check_id: str, name: str) -> Iterator[Finding]:
    """A follow-through definition runs in the student's file, without the solution's helpers."""
    file, source = definition(rig.assignment.reference_modules, name)
    if not (starter := starter_files(rig.assignment).get(file)):
        return
    given = {s.get_name() for s in _top_level(starter) if s.is_assigned() or s.is_imported()}
    own = _top_level(rig.assignment.reference_modules[file])
    private = {symbol.get_name() for symbol in own if symbol.is_assigned()} - given
    private -= set(rig.rubric.checks[check_id].with_reference)
    for helper in sorted(private & names_in(source).keys()):
        yield Finding(
            "fault",
            f"The reference's {name} uses {helper}, which is not in the students' starter.",
            rig.place(check_id, "with_reference"),
            remedy=f"List {helper} too, or move it into {name}.",
        )


def _top_level(source: bytes) -> list[symtable.Symbol]:
    return symtable.symtable(decode(source), "module", "exec").get_symbols()


def samples(rig: Rig) -> Iterator[Finding]:
    results = rig.all_graded([sample.submission for sample in rig.samples])
    for sample, result in zip(rig.samples, results, strict=True):
        yield from _wrong_marks(rig, sample, result)
        yield from _wrong_diagnosis(rig, sample, result)
    right = len(rig.right) - 1
    wrong = len(rig.samples) - right
    if rig.samples:
        yield Finding("ok", f"Each earns the marks that it declares: {right} right, {wrong} wrong.")
    else:
        folder = f"graders/{rig.assignment.name}/samples/"
        remedy = f"Add a likely mistake, and another right solution, to {folder}."
        yield Finding("advice", "There are no samples.", remedy=remedy)


def _wrong_marks(rig: Rig, sample: Sample, result: Result) -> Iterator[Finding]:
    marks, document = sample.settings.marks, sample.document
    for key, surprise in surprises(rig.assignment, marks, result).items():
        ids = rig.rubric.checks_in(key)
        if all(check_id in rig.sound for check_id in ids if check_id in rig.automatic):
            remedy = (
                "Add a case that tells this work from right work, or correct the sample's `marks`."
                if key in marks
                else "Make the check accept this work, or list it under the sample's `marks`."
            )
            place = f"{document.label}:{document.line(('marks', key))}"
            text = f'A sample gets the wrong mark for "{key}" ({place}).'
            yield Finding("fault", text, rig.place(ids[0]), surprise, remedy)


def _wrong_diagnosis(rig: Rig, sample: Sample, result: Result) -> Iterator[Finding]:
    diagnosis, document = sample.settings.diagnosis, sample.document
    if diagnosis and not any(diagnosis in check.feedback for check in result.checks):
        others = {outcome.mistake for check in result.checks for outcome in check.outcomes} - {""}
        yield Finding(
            "fault",
            "The sample is not given its own diagnosis.",
            f"{document.label}:{document.line(('diagnosis',))}",
            f"Its values are also those of: {', '.join(sorted(others))}." * bool(others),
            "It must return wrong values of its own, not raise, in a check under its `marks`.",
        )


def unfinished_work(rig: Rig) -> Iterator[Finding]:
    for blank, result in zip(rig.blanks, rig.all_graded(rig.blanks), strict=True):
        for check in result.checks:
            if check.id in rig.of_values and (check.score or check.status == "error"):
                earns = f"earns {rounded(check.score)}" if check.score else "causes an error"
                yield Finding(
                    "fault",
                    f'{blank.name.capitalize()} {earns} in "{check.id}".',
                    rig.place(check.id),
                    "" if check.score else check.staff_feedback,
                    "Make every case need the student's own work, or fence more of the solution.",
                )
    names = " or ".join(blank.name for blank in rig.blanks)
    yield Finding("ok", f"No marks go to {names}.")
