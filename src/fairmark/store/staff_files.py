"""The files that an assignment's marks depend on, to tell when the marks are out of date."""

import hashlib

from fairmark.course import Course, read_folder


def read_staff_files(course: Course, name: str) -> dict[str, bytes]:
    """By their paths in the course."""
    files = {course.spec(name): course.spec(name).read_bytes()}
    for place in (course.reference, course.graders, course.hidden_data, course.handout):
        files |= {place(name) / file: content for file, content in read_folder(place(name)).items()}
    return {path.relative_to(course.root).as_posix(): content for path, content in files.items()}


def staff_files(course: Course, name: str) -> dict[str, str]:
    """A digest of each."""
    files = read_staff_files(course, name)
    return {path: hashlib.sha256(content).hexdigest()[:16] for path, content in files.items()}
