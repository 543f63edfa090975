"""The zip to upload to Gradescope."""

import json

from fairmark.course import read_folder
from fairmark.errors import UsageError
from fairmark.rubric.assignment import Assignment
from fairmark.ship.archive import under, zipped
from fairmark.ship.engine import PACKAGE, WHEEL, requirement_files, wheel
from fairmark.ship.results import unfinished
from fairmark.ship.settings import check_settings


def build_bundle(assignment: Assignment) -> bytes:
    check_settings(assignment)
    name, rubric = assignment.name, assignment.rubric
    if not assignment.reference:
        raise UsageError(f"reference/{name}/ is empty, and setup.sh tests the bundle on it.")
    for entry, settings in rubric.data.items():
        for hidden in [False] * bool(settings.file) + [True] * bool(settings.hidden):
            assignment.data_file(entry, hidden)
    timeout = b"%d" % rubric.gradescope.timeout
    scripts = {
        file: content.replace(b"\r\n", b"\n").replace(b"@TIMEOUT@", timeout)
        for file, content in read_folder(PACKAGE / "ship" / "scripts").items()
    }
    return zipped(
        {
            **scripts,
            WHEEL: wheel(),
            **requirement_files(rubric),
            "unfinished.json": json.dumps(unfinished()).encode(),
            f"course/specs/{name}.yaml": assignment.course.spec(name).read_bytes(),
            **under(f"course/reference/{name}", assignment.reference),
            **under(f"course/graders/{name}", read_folder(assignment.graders_folder)),
            **under(f"course/hidden_data/{name}", assignment.hidden),
            **under(f"course/handouts/{name}", assignment.provided),
        }
    )
