"""The marks as they stand: automatic results, with markers' decisions and late penalties."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction

from fairmark.intake.submission import Person
from fairmark.marks.late import Penalty, lateness, penalty
from fairmark.marks.result import CheckResult, Result
from fairmark.store.database import Store
from fairmark.store.decisions import decided, doubt, has_lapsed
from fairmark.store.marking import Marking, scores_given, version
from fairmark.store.records import Decision, Enrolled, Grading, Item, Run

RUBRIC_CHANGED = "The assignment's files have changed since this was graded."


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
    def needs_confirming(self) -> bool:
        """Whether something has changed under a marker's score."""
        return self.by_hand and self.stale not in ("", RUBRIC_CHANGED)

    @property
    def comments(self) -> list[tuple[str, Fraction | None]]:
        """What markers wrote for the student, with the points that each gave or took."""
        own = self.decision.comment if self.decision else ""
        return [(item.text, item.points) for item in self.items] + [(own, None)] * bool(own)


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


def marks_of(
    marking: Marking,
    name: str,
    staff_files: Mapping[str, str] | None = None,
    items: Mapping[str, Item] | None = None,
) -> Marks:
    """`items` stand in for those in force."""
    with marking.store.transaction(write=False):
        number, grading = marking.results.grading(name)
        run = marking.results.run(number)
        wanted = marking.results.last_run.staff_files if staff_files is None else staff_files
        marks = _marks(marking, name, grading, items, outdated=run.staff_files != wanted)
        reviewed = {flag for flag, change in marking.in_force("flag", name).items() if change.value}
    checks = tuple(mark.result for mark in marks.values())
    result = Result(name, marking.assignment, checks, grading.flags, grading.notes)
    enrolled, lost = grading.enrolled or Enrolled(), Penalty()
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


def _marks(
    marking: Marking, name: str, grading: Grading, items: Mapping[str, Item] | None, outdated: bool
) -> dict[str, Mark]:
    stored, changes = marking.results.checks(name), marking.in_force("mark", name)
    automatic = {id_: stored[id_] for id_ in grading.checks}
    items = items or (marking.items() if changes else {})
    scores = scores_given(changes, items, automatic, grading.files)
    behind = RUBRIC_CHANGED if outdated else ""
    marks = {}
    for id_, result in decided(automatic, scores).items():
        change, stale = changes.get(id_), grading.stale.get(id_, behind)
        shown = version(change, result, grading.files)
        decision = change and change.value
        if not (change and decision) or has_lapsed(decision, automatic[id_], grading.files):
            marks[id_] = Mark(result, automatic[id_], shown, stale)
            continue
        applied = tuple(item for key, item in items.items() if key in decision.items)
        if by_hand := id_ in scores:
            stale = doubt(decision, scores[id_], applied, automatic[id_], grading.files) or behind
        marks[id_] = Mark(
            result, automatic[id_], shown, stale, decision, by_hand, applied, change.who, change.at
        )
    return marks
