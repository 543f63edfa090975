"""Breaking the reference a little at a time, to find mistakes that would cost nothing."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from fairmark.checks.answers import FILE_NAME
from fairmark.checks.check import Check
from fairmark.checks.settings import Limits
from fairmark.marks.result import question_of
from fairmark.values.show import counted
from fairmark.verify import solution
from fairmark.verify.findings import Finding
from fairmark.verify.mutants import Mutant, answer_mutants, mutants
from fairmark.verify.rig import Rig

MAX_MUTANTS = 200  # unless the run is thorough
UNCHECKED = "no question"  # for a survivor that no check depends on


def mutation(rig: Rig) -> Iterator[Finding]:
    every = _every_mutant(rig)
    yield from _stale_equivalents(rig, every)
    chosen = [mutant for mutant in every if mutant.after not in rig.settings.equivalent]
    equivalent = len(every) - len(chosen)
    if not rig.thorough and len(chosen) > MAX_MUTANTS:
        chosen = [chosen[i * len(chosen) // MAX_MUTANTS] for i in range(MAX_MUTANTS)]
    if not (chosen and rig.of_values):
        yield Finding("ok", "There is nothing to mutate.")
        return
    hunt, survivors = _Hunt(rig), []
    tried: Counter[str] = Counter()
    killed: Counter[str] = Counter()
    rig.trace(list(dict.fromkeys((m.file, m.function) for m in chosen if m.function)))
    for mutant, (killer, ids) in zip(chosen, rig.spread("mutants", hunt.fate, chosen), strict=True):
        hunt.note(mutant, killer)
        questions = set(map(_question, ids or [killer]))
        tried.update(questions)
        killed.update(questions if killer else ())
        survivors += [] if killer else [(mutant, ids)]
    for mutant, ids in survivors:
        yield _survivor(rig, mutant, next(iter(hunt.ranked(mutant, ids)), ""))
    remedy = ""
    if survivors:
        line = json.dumps(survivors[0][0].after, ensure_ascii=False)
        remedy = f"List a change that is still right in {rig.document.label}, like this:\n"
        remedy += f"equivalent:\n  {line}: Why it is right."
    order = dict.fromkeys([*map(_question, rig.rubric.checks), UNCHECKED])
    table = "\n".join(
        f"{q}: {killed[q]} of {tried[q]} ({_percent(Fraction(killed[q], tried[q]))})"
        for q in order
        if tried[q]
    )
    rate = 1 - Fraction(len(survivors), len(chosen))
    text = f"{len(chosen) - len(survivors)} of {counted(len(chosen), 'mutant')} lose a mark"
    text += f" ({_percent(rate)})" + f", with {equivalent} equivalent set aside" * bool(equivalent)
    if rate >= rig.settings.min_kill_rate:
        yield Finding("ok", f"{text}.", evidence=table, remedy=remedy)
    else:
        place = f"{rig.document.label}:{rig.document.line(('min_kill_rate',))}"
        text += f"; the minimum is {_percent(rig.settings.min_kill_rate)}."
        yield Finding("fault", text, place, table, remedy)


def _absurd(mutant: Mutant) -> Mutant:
    line = solution.with_numbers(mutant.after, lambda _: solution.ABSURD)
    return replace(mutant, source=mutant.source.replace(mutant.after.encode(), line.encode()))


def _question(check_id: str) -> str:
    return f"question {question_of(check_id)}" if check_id else UNCHECKED


def _percent(rate: Fraction) -> str:
    return f"{int(rate * 1000) / 10:g}%"  # rounded down, so that a miss never reads as a hit


def _every_mutant(rig: Rig) -> list[Mutant]:
    found = []
    for name, text in solution.sources(rig.assignment).items():
        found += mutants(name, text, solution.lines_to_write(text))
    text = solution.answers(rig.assignment)
    return found + answer_mutants(FILE_NAME, text, solution.lines_to_write(text))


def _stale_equivalents(rig: Rig, every: Sequence[Mutant]) -> Iterator[Finding]:
    lines = {mutant.after for mutant in every}
    for line in rig.settings.equivalent:
        if line not in lines:
            place = f"{rig.document.label}:{rig.document.line(('equivalent', line))}"
            yield Finding("advice", "No mutant has this line.", place, line, "Remove the entry.")


def _survivor(rig: Rig, mutant: Mutant, check_id: str) -> Finding:
    return Finding(
        "advice",
        "This change loses no mark.",
        f"reference/{rig.assignment.name}/{mutant.file}:{mutant.line}",
        f"- {mutant.before}\n+ {mutant.after}",
        f'Add a case to "{check_id}" ({rig.place(check_id)}).'
        if check_id
        else f"Add a check of {mutant.function or 'this line'}.",
    )


class _Hunt:
    """Finds a mutant's first lost mark, with the likeliest and cheapest checks first."""

    def __init__(self, rig: Rig) -> None:
        self._rig, self._seconds = rig, rig.seconds(rig.reference)
        self._hurried = {check_id: self._hurry(check_id) for check_id in rig.sound}
        self._kills: dict[object, Counter[str]] = defaultdict(Counter)

    def _hurry(self, check_id: str) -> Check:
        """The check with a limit that an endless loop soon meets."""
        check = self._rig.rubric.checks[check_id]
        limits = self._rig.rubric.limits_of(check)
        seconds = min(limits.time, 0.5 + 5 * self._seconds[check_id])
        hurried = Limits.model_construct(time=seconds, memory=limits.memory)
        return check.model_copy(update={"limits": hurried})

    def ranked(self, mutant: Mutant, ids: Sequence[str]) -> list[str]:
        kills = self._kills[mutant.file, mutant.function]
        return sorted(ids, key=lambda check_id: (-kills[check_id], self._seconds[check_id]))

    def note(self, mutant: Mutant, killer: str) -> None:
        self._kills[mutant.file, mutant.function][killer] += 1

    def fate(self, mutant: Mutant) -> tuple[str, list[str]]:
        """The check that it loses, if any, and those that depend on what it changes."""
        rig = self._rig
        ids = rig.depending_on((mutant.file, mutant.function)) if mutant.function else []
        killer = self._killer(mutant, ids if mutant.function else rig.of_values)
        if not killer and mutant.file == FILE_NAME:  # which check reads this line?
            ids = list(filter(None, [self._killer(_absurd(mutant), rig.of_values)]))
        return killer, ids

    def _killer(self, mutant: Mutant, ids: Sequence[str]) -> str:
        rig = self._rig
        work = rig.changed("a mutant", {mutant.file: mutant.source})
        with rig.marker(work, self._hurried) as marker:
            for check_id in self.ranked(mutant, ids):
                status = marker.result(check_id).status
                if status == "error":  # the reference's side may need longer than the student's
                    status = rig.marks(work, [check_id])[check_id].status
                if status != "passed":
                    self.note(mutant, check_id)
                    return check_id
        return ""
