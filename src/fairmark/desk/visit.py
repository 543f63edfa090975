"""What the desk keeps between requests, and what one request sees of it."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote

from flask import abort, render_template, request, url_for

from fairmark.course import Course
from fairmark.desk.roll import Roll, Student, needs_person
from fairmark.rubric.assignment import Assignment
from fairmark.store.database import Store
from fairmark.store.marking import Marking
from fairmark.store.rubric_items import adopt_items

SHORTEST_HIDDEN = 4  # a shorter name or ID would match ordinary words and numbers


@dataclass
class Desk:
    course: Course
    results: Path
    marker: str = ""
    hide_names: bool = False
    rolls: dict[str, Roll] = field(default_factory=lambda: defaultdict(Roll))
    # By marker: the assignment, check and student that they last opened, and when.
    open_marks: dict[str, tuple[tuple[str, str, str], float]] = field(default_factory=dict)
    _loaded: dict[str, tuple[object, Assignment]] = field(default_factory=dict)

    def assignments(self, store: Store) -> list[str]:
        specs = self.course.specs()
        return [name for name in store.assignments() if name in specs]

    def assignment(self, marking: Marking) -> Assignment:
        """It is read again after the rubric is saved, and after a regrade."""
        name = marking.assignment
        version = self.course.spec(name).stat().st_mtime_ns, marking.results.last_run.started_at
        if name not in self._loaded or self._loaded[name][0] != version:
            assignment = Assignment.load(self.course, name)
            adopt_items(marking, assignment.rubric)
            self._loaded[name] = version, assignment
        return self._loaded[name][1]

    def setting(self, name: str) -> str:
        """This browser's own choice, or else the command's."""
        default = {"marker": self.marker, "names": "hidden" * self.hide_names}.get(name, "")
        return unquote(request.cookies.get(name, "")) or default


class Visit:
    """One marker's request about one assignment."""

    def __init__(self, desk: Desk, store: Store, name: str) -> None:
        if name not in desk.course.specs() or not store.value(
            "SELECT 1 FROM runs WHERE assignment = ?", name
        ):
            abort(404)
        self.desk, self.name, self.marking = desk, name, Marking(store, name)
        self.assignment = desk.assignment(self.marking)
        self.rubric = self.assignment.rubric
        self.who = desk.setting("marker")
        self.hides_names = desk.setting("names") == "hidden"

    @cached_property
    def students(self) -> dict[str, Student]:
        """By id, and in an order that betrays no hidden name."""
        students = self.desk.rolls[self.name].students(self.marking)
        return {id_: students[id_] for id_ in sorted(students)} if self.hides_names else students

    def student(self, id_: str, check: str | None = None) -> Student:
        student = self.students.get(id_)
        if not student or not (check is None or check in student.marks.checks):
            abort(404)
        return student

    def answering(self, check: str) -> list[Student]:
        return [student for student in self.students.values() if check in student.marks.checks]

    def waiting(self, check: str) -> list[Student]:
        return [s for s in self.answering(check) if needs_person(s.marks.checks[check])]

    def label(self, student: Student) -> str:
        return f"Student {student.id[:6].upper()}" if self.hides_names else student.name

    def veiled(self, text: str, student: Student, *, is_work: bool = False) -> str:
        """Without the student's name, ID and address, if names are hidden.

        In the work itself a lone word stays, since Mark and Max mean other things there.
        """
        if not self.hides_names:
            return text
        people = student.marks.people
        known = [student.marks.name, *(w for p in people for w in (p.name, p.student_id, p.email))]
        known += [] if is_work else [word for name in known for word in re.split(r"[\W_]+", name)]
        phrases = [
            r"[\W_]{0,3}".join(map(re.escape, re.findall(r"[^\W_]+", name)))
            for name in sorted(known, key=len, reverse=True)
            if len(name) >= (SHORTEST_HIDDEN if is_work else 3)
            and any(map(str.isalnum, name))
            and not (is_work and name.isalpha())
        ]
        pattern = rf"(?<![^\W_])(?:{'|'.join(phrases)})(?![^\W_])"
        return re.sub(pattern, "•••", text, flags=re.IGNORECASE) if phrases else text

    def url(self, endpoint: str, **values: object) -> str:
        return url_for(endpoint, name=self.name, **values)  # type: ignore[arg-type]

    def page(self, template: str, **values: object) -> str:
        undo = self.marking.last_action(self.who)
        return render_template(template, visit=self, undo=undo, **values)
