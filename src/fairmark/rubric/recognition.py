"""Which of a course's assignments some files are for."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from fairmark.course import Course, read_folder
from fairmark.errors import UsageError
from fairmark.intake.names import candidates, is_pattern, renamed
from fairmark.rubric.document import read_document


@dataclass(frozen=True)
class Wanted:
    """What an assignment's submissions look like."""

    submit: Sequence[str]
    reference: Mapping[str, bytes]


def recognise(files: Mapping[str, bytes], assignments: Mapping[str, Wanted]) -> list[str]:
    """The assignments that these files are for. Names decide, and then content."""
    if len(assignments) == 1:
        return list(assignments)
    claims: dict[frozenset[str], list[str]] = {}
    for name, wanted in assignments.items():
        exact = [entry for entry in wanted.submit if not is_pattern(entry)] or wanted.submit
        found = [candidates(files, entry) or renamed(files, entry) for entry in exact]
        if claim := frozenset(file for names in found for file in names):
            claims.setdefault(claim, []).append(name)
    return sorted(
        _likeliest([files[file] for file in claim], {name: assignments[name] for name in rivals})
        for claim, rivals in claims.items()
        if not any(claim < other for other in claims)
    )


def _words(contents: Iterable[bytes]) -> set[bytes]:
    text = b" ".join(content[:200_000].replace(b"\0", b"") for content in contents)
    return set(re.findall(rb"[a-z_]\w{2,}", text.lower()))


def _likeliest(contents: list[bytes], rivals: Mapping[str, Wanted]) -> str:
    words = _words(contents)
    known = {name: _words(wanted.reference.values()) for name, wanted in rivals.items()}
    shared = set.intersection(*known.values())
    ranked = sorted(((len(words & known[name] - shared), name) for name in rivals), reverse=True)
    if len(ranked) > 1 and ranked[0][0] <= 1.25 * ranked[1][0]:
        raise UsageError(f"These files could be for {' or '.join(rivals)}. Choose with --spec.")
    return ranked[0][1]


def wanted_files(course: Course) -> dict[str, Wanted]:
    """What each rubric asks for. One broken rubric does not stop the others from being used."""
    wanted = {}
    for name, spec in course.specs().items():
        reference = read_folder(course.reference(name))
        submit = list(reference)
        with suppress(UsageError, TypeError, KeyError):
            written = read_document(spec, spec.name).value["submit"]
            submit = [str(file) for file in (written if isinstance(written, list) else [written])]
        wanted[name] = Wanted(submit, reference)
    return wanted
