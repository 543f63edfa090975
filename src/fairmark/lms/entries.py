"""Who handed in which files. Nothing here reads a submitted file."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime

from fairmark.intake.submission import Person
from fairmark.store.records import Enrolled
from fairmark.values.show import printable

Paths = Mapping[str, str]  # from the name that a file goes by, to its name in the export


@dataclass(frozen=True)
class Upload:
    """One file of an export."""

    path: str
    owner: str = ""  # the submission's name; empty for the export's own index
    file: str = ""  # the name that the student gave it; empty for a receipt
    people: tuple[Person, ...] = ()
    at: datetime | None = None
    flags: tuple[str, ...] = ()


@dataclass(frozen=True)
class Entry:
    """A submission that has not been read yet."""

    name: str
    attempts: tuple[Paths, ...]  # newest first
    people: tuple[Person, ...]
    submitted_at: datetime | None = None
    flags: tuple[str, ...] = ()
    enrolled: Enrolled | None = None


def entries_of(uploads: Iterable[Upload]) -> list[Entry]:
    owned: dict[str, list[Upload]] = {}
    for upload in uploads:
        if upload.owner:
            owned.setdefault(printable(upload.owner), []).append(upload)
    return [_entry(name, owned[name]) for name in sorted(owned)]


def _entry(name: str, uploads: list[Upload]) -> Entry:
    attempts: dict[datetime | None, dict[str, str]] = {}
    uploads.sort(key=lambda upload: (bool(upload.at), upload.at), reverse=True)  # undated last
    for upload in uploads:
        if upload.file:
            paths = attempts.setdefault(upload.at, {})
            # A second file of one name stays, so that a person chooses between them.
            folder = f"{len(paths)}/" if upload.file in paths else ""
            paths[folder + upload.file] = upload.path
    last = next((upload for upload in uploads if upload.file), uploads[0])
    return Entry(name, tuple(attempts.values()) or ({},), last.people, last.at, last.flags)
