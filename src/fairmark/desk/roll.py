"""A class's marks in memory, so that a page reads from the store only what has changed."""

import hashlib
import threading
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace

from fairmark.marks.result import CheckResult
from fairmark.report.html import names_of
from fairmark.rubric.model import Rubric
from fairmark.store.current import RUBRIC_CHANGED, Mark, Marks, marks_of
from fairmark.store.marking import Marking

LATEST = """SELECT (SELECT max(id) FROM runs WHERE assignment = ?),
    (SELECT max(id) FROM gradings), (SELECT coalesce(max(id), 0) FROM changes)"""
REGRADED = "SELECT submission FROM gradings WHERE id > ? AND +assignment = ?"
CHANGED = "SELECT kind, submission, name FROM changes WHERE id > ? AND +assignment = ?"


@dataclass(frozen=True)
class Student:
    id: str  # stands for the name in links, and in its place when names are hidden
    name: str
    marks: Marks


def token_of(*words: str) -> str:
    return hashlib.sha256(ascii(words).encode()).hexdigest()[:12]


def needs_person(mark: Mark) -> bool:
    """A changed rubric needs only a regrade."""
    return mark.result.score is None or mark.stale not in ("", RUBRIC_CHANGED)


def sameness(mark: Mark, rubric: Rubric) -> Hashable:
    """Equal for identical short answers that are marked alike so far. None for other work."""
    result, check = mark.automatic, rubric.checks.get(mark.automatic.id)
    answers = [outcome.answer for outcome in result.outcomes]
    if not check or check.runs_code or not any(answers):
        return None
    # A clipped answer may differ further on, and a personal one may be right for only one student.
    if rubric.parameters or any(answer.endswith("...") for answer in answers):
        return None
    cases = tuple(o.credit == 1 or (o.state, o.credit, o.answer, o.detail) for o in result.outcomes)
    return cases, mark.result.ceiling, mark.decision and mark.decision.as_given, mark.stale


class Roll:
    """Any process may write to the store. Rows are only added, so their ids show what is new."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._students: dict[str, Student] = {}
        self._latest = (0, 0, 0)

    def students(self, marking: Marking) -> dict[str, Student]:
        """Everyone, in order of name. The caller may keep it: it is replaced, never changed."""
        with self._lock, marking.store.transaction(write=False):
            latest = marking.store.rows(LATEST, marking.assignment)[0]
            if latest != self._latest:
                is_same_run = latest[0] == self._latest[0]
                students = dict(self._students) if is_same_run else {}
                for name in self._touched(marking) if is_same_run else marking.results.names():
                    id_ = token_of(marking.assignment, name)
                    if marking.results.grading(name)[1].dropped:
                        students.pop(id_, None)
                        continue
                    marks = _without_images(marks_of(marking, name))
                    students[id_] = Student(id_, names_of(marks.people, name), marks)
                ordered = sorted(students.values(), key=lambda student: student.name.casefold())
                self._students, self._latest = {s.id: s for s in ordered}, latest
            return self._students

    def _touched(self, marking: Marking) -> Iterable[str]:
        store, (_, grading, change) = marking.store, self._latest
        names = {name for (name,) in store.rows(REGRADED, grading, marking.assignment)}
        changes = store.rows(CHANGED, change, marking.assignment)
        names |= {submission for kind, submission, _ in changes if kind != "item"}
        if items := {name for kind, _, name in changes if kind == "item"}:
            names |= {
                student.marks.name
                for student in self._students.values()
                for mark in student.marks.checks.values()
                if mark.decision and items.intersection(mark.decision.items)
            }
        return names


def _without_images(marks: Marks) -> Marks:
    """Figures are most of a result's size, and are read when they are shown."""

    def light(result: CheckResult) -> CheckResult:
        return replace(result, outcomes=tuple(replace(o, images=()) for o in result.outcomes))

    checks = {
        id_: replace(mark, result=light(mark.result), automatic=light(mark.automatic))
        if any(outcome.images for outcome in mark.result.outcomes)
        else mark
        for id_, mark in marks.checks.items()
    }
    result = replace(marks.result, checks=tuple(mark.result for mark in checks.values()))
    return replace(marks, result=result, checks=checks)
