"""Work that staff grade only to have a look. Storing it would add a student or change a mark."""

import shlex
from pathlib import Path

from fairmark.course import STAFF_FOLDERS, Course
from fairmark.store.results import Results


class Trials:
    """For one path and assignment. `is_class` is whether the path holds several students."""

    def __init__(self, course: Course, results: Results, path: Path, is_class: bool) -> None:
        self._path, self._is_class = path, is_class
        self._is_staff_work = any(
            path.is_relative_to((course.root / folder).resolve())
            for folder in (*STAFF_FOLDERS, "handouts")
        )
        self._assignment = results.assignment
        self._classes = results.classes()
        self._owners = [
            part
            for folder in path.parents
            for part in path.relative_to(folder).parts[:1]
            if self._classes.get(part) == folder
        ]

    def reason(self, name: str, student_named: bool) -> str:
        """Why this submission's marks are not to be stored, or nothing."""
        if self._is_staff_work:
            return "Not stored, as these are the course's own files."
        if self._owners and (self._is_class or name != self._owners[0]):
            owner = self._owners[0]
            return (
                f"Not stored, as this is part of the work of {owner}. If that is no student, "
                f"run `fairmark drop {shlex.join([self._assignment, owner])}` first."
            )
        source = self._classes.get(name)
        if source and not (self._is_class or student_named or self._path.is_relative_to(source)):
            return (
                f"Not stored, as the marks of {name} come from {source}. "
                "To replace them, say whose work this is with --student."
            )
        return ""
