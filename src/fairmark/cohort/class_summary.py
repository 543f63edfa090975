"""What `grade` prints for a class: JSON lines or tables, and then whatever needs a look."""

import json
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence

from fairmark.cohort.class_table import ClassTable, is_unmarked
from fairmark.cohort.jobs import Job
from fairmark.cohort.session import Report, Session
from fairmark.output.lists import Line, print_lists
from fairmark.values.show import clipped, counted


class ClassSummary:
    def __init__(self, session: Session, as_json: bool) -> None:
        self._session, self._as_json = session, as_json
        self._tables: dict[str, ClassTable] = {}
        self._order: deque[tuple[str, str]] = deque()
        self._lines: dict[tuple[str, str], str] = {}  # that finished before their turn
        self._errors: list[tuple[str, str]] = []
        self._flags: list[tuple[str, str]] = []
        self._moves: list[str] = []
        self.count = self._reused = 0
        self._pending = False
        self._not_stored = ""

    @property
    def has_error(self) -> bool:
        return bool(self._errors)

    def in_order(self, jobs: Iterable[Job]) -> Iterator[Job]:
        """Pass the jobs on. Their JSON lines are printed in this order."""
        for job in jobs:
            if self._as_json:
                self._order.append((job.assignment, job.submission.name))
            yield job

    def add(self, report: Report) -> None:
        result, name = report.result, report.result.assignment
        self.count += 1
        self._pending |= any(check.status == "pending" for check in result.checks)
        self._pending |= report.needs_confirming
        self._reused += not (report.reran or report.errors or is_unmarked(result))
        self._not_stored = report.not_stored or self._not_stored
        self._moves += [report.move] * bool(report.move)
        for check in report.errors:
            cause = clipped(check.staff_feedback.partition("\n")[0])
            self._errors.append((result.submission, f"{name} {check.id}: {cause}"))
        if self._as_json:
            self._lines[name, result.submission] = json.dumps(report.as_json())
            while self._order and self._order[0] in self._lines:
                print(self._lines.pop(self._order.popleft()), flush=True)
        else:
            title = self._session.assignment(name).rubric.title or name
            self._tables.setdefault(name, ClassTable(title)).add(result, report.score)
            self._flags += [(result.submission, flag) for flag in result.flags]

    def show(self, lists: Mapping[str, Sequence[Line]], system: str, seconds: float) -> None:
        for name in sorted(self._tables):
            self._tables[name].show()
        ours: dict[str, Sequence[Line]] = {
            "Marks that moved": sorted(self._moves),
            "Flags": sorted(self._flags),
        }
        source = f" from {system}" * bool(system)
        reused = f" ({self._reused:,} ran nothing again)" * bool(self._reused)
        closing = f"Graded {counted(self.count, 'submission')}{source} in {seconds:.1f} s{reused}."
        if self._not_stored:
            closing += f" {self._not_stored}"
        elif self._session.is_partial:
            closing += " Only some checks were run, so the stored marks are as they were."
        else:
            heading = "Graded earlier and still exported, though not here (see `fairmark drop`)"
            lists = {**lists, heading: self._session.leftovers()}
            names = list(self._session.assignments)
            closing += "\nNext: " + "`fairmark desk` for what is pending, then " * self._pending
            closing += f"`fairmark export {'NAME' if names[1:] else names[0]}`."
        errors = {"Errors, which are never zeros": sorted(self._errors)}
        print_lists({**ours, **lists, **errors}, closing, everyone=self.count)
