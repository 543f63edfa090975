"""Where a command may write what it makes."""

from pathlib import Path

from fairmark.course import STAFF_FOLDERS, Course
from fairmark.errors import UsageError


def refuse_course_folders(course: Course, path: Path) -> None:
    """There it would reach students, or make every mark stale."""
    for folder in (*STAFF_FOLDERS, "handouts"):
        if path.resolve().is_relative_to((course.root / folder).resolve()):
            raise UsageError(
                f"{path} is in {folder}/, so it would become part of an assignment. "
                "Choose another place."
            )
