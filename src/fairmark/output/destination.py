"""Where a command may write what it makes, and writing it safely."""

import os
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


def write_whole(path: Path, content: bytes) -> None:
    """A reader sees the old file or the new one, even after a kill or a full disk."""
    if path.exists() and not path.is_file():
        path.write_bytes(content)  # a pipe or a device
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.touch(mode=path.stat().st_mode if path.exists() else 0o666)
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
