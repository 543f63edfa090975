"""The marks as they stand: automatic results, with markers' decisions and late penalties."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from fractions import Fraction

from fairmark.intake.submission import Person
from fairmark.marks.late import Penalty, lateness, penalty
from fairmark.marks.result import CheckResult, Result, status_of
from fairmark.store.database import Store
from fairmark.store.marking import Change, Marking, version, worth
from fairmark.store.records import Decision, Enrolled, Grading, Item, Run

RUBRIC_CHANGED = "The assignment's files have changed since this was graded."
WORK_CHANGED = "The submission has changed since this was marked."


@dataclass(frozen=True)
class Mark:
    """One check of one submission."""

    result: CheckResult  # with a marker's score in place of the automatic one
    automatic: CheckResult
    version: str  # to hand back to `Marking.decide`
    stale: str = ""  # why this mark can't be relied on
    decision: Decision | None = None
    by_hand: bool = False  # whether the decision gives the score, or only comments
    items: tuple[Item, ...] = ()
    who: str = ""
    at: datetime | None = None

    @property
    def settled(self) -> bool:
        return self.result.score is not None and not self.stale

    @property
    def comments(self) -> tuple[str, ...]:
        """What markers wrote for the student."""
        own = [self.decision.comment] if self.decision else []
        return tuple(filter(None, [*(item.text for item in self.items), *own]))


@dataclass(frozen=True)
class Marks:
    """One submission."""

    result: Result  # with markers' scores, before any late penalty
    checks: dict[str, Mark]
    people: tuple[Person, ...]
    submitted_at: datetime | None
    penalty: Penalty
    open_flags: tuple[str, ...]  # those that nobody has reviewed
    run: Run  # the last that graded it
    group: str  # the same for declared partners who handed in separately
    files: str  # their digest

    @property
    def name(self) -> str:
        return self.result.submission

    @property
    def score(self) -> Fraction:
        """What it has earned so far. It is final only when `settled`."""
        return self.result.score - self.penalty.points

    @property
    def settled(self) -> bool:
        return all(mark.settled for mark in self.checks.values())


def current_marks(
    store: Store,
    assignment: str,
    names: Iterable[str] | None = None,
    staff_files: Mapping[str, str] | None = None,
) -> Iterator[Marks]:
    """The named submissions' marks, or everyone's, read one at a time.

    Work that was graded under other `staff_files` (by default, the last run's) is stale.
    """
    marking = Marking(store, assignment)
    for name in marking.results.names() if names is None else names:
        yield marks_of(marking, name, staff_files)


def marks_of(marking: Marking, name: str, staff_files: Mapping[str, str] | None = None) -> Marks:
    with marking.store.transaction(write=False):
        number, grading = marking.results.grading(name)
        outdated = _outdated(marking, number, staff_files)
        marks = _marks(marking, marking.items(), name, grading, outdated)
        reviewed = {flag for flag, change in marking.in_force("flag", name).items() if change.value}
    checks = tuple(mark.result for mark in marks.values())
    result = Result(name, marking.assignment, checks, grading.flags, grading.notes)
    run, enrolled, lost = marking.results.run(number), grading.enrolled or Enrolled(), Penalty()
    if (late := run.late) and late.due and grading.submitted_at:
        late_by = lateness(late, grading.submitted_at, extensions=enrolled.extensions)
        lost = penalty(late, late_by, result.score, result.max_score)
    return Marks(
        result=result,
        checks=marks,
        people=grading.people,
        submitted_at=grading.submitted_at,
        penalty=lost,
        open_flags=tuple(flag for flag in grading.flags if flag not in reviewed),
        run=run,
        group=enrolled.group,
        files=grading.files,
    )


def marks_for_check(store: Store, assignment: str, check: str) -> dict[str, Mark]:
    """One check across the class, by submission. It reads no other check."""
    marking = Marking(store, assignment)
    with store.transaction(write=False):
        items = marking.items(check)
        marks = {}
        for name in marking.results.names():
            number, grading = marking.results.grading(name)
            if check in grading.checks:
                outdated = _outdated(marking, number, None)
                marks[name] = _marks(marking, items, name, grading, outdated, check)[check]
    return marks


def _outdated(marking: Marking, run: int, staff_files: Mapping[str, str] | None) -> bool:
    wanted = marking.results.last_run.staff_files if staff_files is None else staff_files
    return marking.results.run(run).staff_files != wanted


def _marks(
    marking: Marking,
    items: dict[str, Item],
    name: str,
    grading: Grading,
    outdated: bool,
    only: str | None = None,
) -> dict[str, Mark]:
    results = marking.results.checks(name, only)
    changes = marking.in_force("mark", name, only)
    return {
        check: _mark(results[check], changes.get(check), items, grading, outdated)
        for check in ([only] if only else grading.checks)
    }


def _mark(
    automatic: CheckResult,
    change: Change | None,
    items: dict[str, Item],
    grading: Grading,
    outdated: bool,
) -> Mark:
    behind = RUBRIC_CHANGED if outdated else ""
    stale = grading.stale.get(automatic.id, behind)
    shown = version(change, grading.files)
    if change is None or (decision := change.value) is None:
        return Mark(automatic, automatic, shown, stale)
    result = automatic
    if (score := worth(decision, items, automatic)) is not None:
        result = replace(automatic, score=score, status=status_of(score, automatic.max_score))
        stale = WORK_CHANGED if decision.files != grading.files else behind
    applied = tuple(item for key, item in items.items() if key in decision.items)
    by_hand = score is not None
    return Mark(result, automatic, shown, stale, decision, by_hand, applied, change.who, change.at)
