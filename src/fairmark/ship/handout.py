"""The students' zip."""

from dataclasses import dataclass, replace

from fairmark.checks.verbs.defines import Defines
from fairmark.errors import UsageError
from fairmark.grading.grader import Grader
from fairmark.grading.options import Options
from fairmark.intake.submission import Submission
from fairmark.rubric.assignment import Assignment
from fairmark.rubric.starter import starter_files
from fairmark.sandbox.launcher import Launcher
from fairmark.ship.archive import under, zipped
from fairmark.ship.engine import PACKAGE, engine_files, requirement_files
from fairmark.ship.leaks import find_leaks
from fairmark.ship.public_rubric import PublicRubric
from fairmark.ship.recording import record
from fairmark.ship.settings import check_settings

CHECKER = "check.pyz"
INSTRUCTIONS = """\
To run the public checks on your work, open a terminal in this folder and type:

    python {checker}

It needs Python 3.10 or later. The first run downloads the libraries that the checks use.
Hand in: {submit}
"""


@dataclass(frozen=True)
class Handout:
    content: bytes
    starters: list[str]
    checks: list[str]  # those that students can run
    withheld: dict[str, str]  # why each other automatic check runs on submission only


def build_handout(assignment: Assignment, launcher: Launcher) -> Handout:
    """Raises UsageError rather than give a zip that holds a secret."""
    check_settings(assignment)
    starters = starter_files(assignment)
    files = {**assignment.provided, **starters}
    _refuse(find_leaks(assignment, files) or _solved_by(starters, assignment, launcher))
    public = PublicRubric(assignment)
    plan = record(assignment, public, launcher)
    if plan.checks:
        course = public.course_files()
        readable = {n: c for n, c in course.items() if not n.startswith("handouts/")}
        _refuse(find_leaks(assignment, readable))
        submit = ", ".join(assignment.rubric.submit)
        files["CHECKING.txt"] = INSTRUCTIONS.format(checker=CHECKER, submit=submit).encode()
        files[CHECKER] = zipped(
            {
                "__main__.py": (PACKAGE / "ship" / "bootstrap.py").read_bytes(),
                "plan.json": plan.model_dump_json().encode(),
                **requirement_files(assignment.rubric),
                **under("course", course),
                **under("engine", engine_files()),
            }
        )
    withheld = {id_: public.withheld[id_] for id_ in plan.withheld}
    content = zipped(under(assignment.name, files))
    return Handout(content, sorted(starters), plan.checks, withheld)


def _solved_by(starters: dict[str, bytes], assignment: Assignment, launcher: Launcher) -> list[str]:
    """A solution that was never fenced shows only in the marks that it earns."""
    rubric = assignment.rubric
    checks = {i: c.model_copy(update={"with_reference": []}) for i, c in rubric.checks.items()}
    ids = [i for i, check in checks.items() if check.runs_code and not isinstance(check, Defines)]
    if not (starters and (ids := [id_ for id_ in ids if id_ not in rubric.handout.not_secret])):
        return []
    unaided = replace(assignment, rubric=rubric.model_copy(update={"checks": checks}))
    with Grader(unaided, launcher, Options(trusted=True, runs="marks")) as grader:
        results = grader.grade(Submission("starter", starters), only=ids).result.checks
    return [
        f"The starter passes the check {check.id}, so it may hold an unfenced solution."
        for check in results
        if check.status == "passed" and check.id in ids
    ]


def _refuse(leaks: list[str]) -> None:
    if leaks:
        advice = "Remove these, or list what is no secret under handout.not_secret in the rubric."
        raise UsageError("\n".join(["No handout was written.", *leaks[:20], advice]))
