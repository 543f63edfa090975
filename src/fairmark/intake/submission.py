"""One piece of work, read into memory, and who handed it in."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class Person:
    name: str
    student_id: str = ""  # the university's number, which personal parameters are made from
    email: str = ""
    lms_id: str = ""  # the identifier that the LMS's own grade sheet uses


@dataclass(frozen=True)
class Submission:
    name: str  # unique in its class, and the same on every run
    files: Mapping[str, bytes]  # by relative name, with forward slashes
    people: tuple[Person, ...] = ()
    submitted_at: datetime | None = None
    flags: tuple[str, ...] = ()  # what staff should know about how it arrived
    unreadable: str = ""  # why the files could not be read; such work awaits a person

    @property
    def student_id(self) -> str:
        return self.people[0].student_id if self.people else ""


def digest(files: Mapping[str, bytes]) -> str:
    """A fingerprint of names and contents."""
    whole = hashlib.sha256()
    for name, content in sorted(files.items()):
        whole.update(f"{name!a} {len(content)}\n".encode())
        whole.update(content)
    return whole.hexdigest()[:32]
