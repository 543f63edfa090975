"""Zips that are the same every time they are built."""

import io
import stat
import zipfile
from collections.abc import Mapping
from pathlib import Path

from fairmark.course import Course
from fairmark.errors import UsageError
from fairmark.output.destination import refuse_course_folders

COMMENT = b"Made by Fairmark"  # a zip's last bytes, which tell that it can be built again


def zipped(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.comment = COMMENT
        for name, content in files.items():
            member = zipfile.ZipInfo(name, (2020, 1, 1, 0, 0, 0))
            member.create_system = 3  # Unix, so that the mode counts
            mode = 0o755 if content.startswith(b"#!") else 0o644
            member.external_attr = (stat.S_IFREG | mode) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def under(folder: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    return {f"{folder}/{name}": content for name, content in files.items()}


def check_destination(course: Course, path: Path) -> None:
    """A slip such as `-o submissions.zip` must lose nothing."""
    refuse_course_folders(course, path)
    if path.exists() and not (path.is_file() and path.read_bytes().endswith(COMMENT)):
        raise UsageError(f"{path} exists, and is not a zip of Fairmark's. Choose another name.")
