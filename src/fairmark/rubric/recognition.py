"""Which of a course's assignments some files are for."""

from contextlib import suppress

from fairmark.course import Course, read_folder
from fairmark.errors import UsageError
from fairmark.intake.match import Wanted
from fairmark.rubric.document import read_document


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
