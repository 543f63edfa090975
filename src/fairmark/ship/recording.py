"""Recording the reference's values for the handout, and finding the checks that need more."""

import sys
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from fairmark.checks.answers import FILE_NAME as ANSWERS
from fairmark.checks.evidence import Outcome
from fairmark.course import Course
from fairmark.grading.grader import Grader
from fairmark.grading.options import Options
from fairmark.grading.parameters import stated_id
from fairmark.grading.samples import SampleSettings, load_samples
from fairmark.intake.submission import Person, Submission
from fairmark.output.destination import write_whole
from fairmark.rubric.assignment import Assignment
from fairmark.sandbox.launcher import Launcher
from fairmark.ship.leaks import find_leaks
from fairmark.ship.plan import Diagnosis, Plan
from fairmark.ship.public_rubric import HIDDEN, PublicRubric
from fairmark.values import wire

NEEDS_REFERENCE = "it needs the live reference"
Replies = dict[bytes, bytes]
Outcomes = dict[str, tuple[Outcome, ...]]  # by check


class _Log:
    """Recordings that note which of them are used."""

    def __init__(self) -> None:
        self.replies: Replies = {}
        self.used: set[bytes] = set()

    def get(self, key: bytes) -> bytes | None:
        self.used.add(key)
        return self.replies.get(key)

    def __setitem__(self, key: bytes, reply: bytes) -> None:
        self.replies[key] = reply


def record(assignment: Assignment, public: PublicRubric, launcher: Launcher) -> Plan:
    """What `public`'s checks need. It withholds those that no recording suffices for."""
    student_id = stated_id(assignment.rubric, assignment.reference_work)
    # A check that the reference passes only with its answers would give those away.
    code = {name: content for name, content in assignment.reference.items() if name != ANSWERS}
    with tempfile.TemporaryDirectory() as folder:
        for name, content in public.course_files().items():
            write_whole(Path(folder, name), content)
        handed_out = Assignment.load(Course(Path(folder)), assignment.name)
        live = replace(handed_out, reference=assignment.reference, provided=assignment.provided)
        by_check = dict(_record(assignment, live, public, launcher, _work(code, student_id)))
        replies = {key: reply for own in by_check.values() for key, reply in own.items()}
        options = Options(trusted=True, runs="public", recordings=replies, replay_only=True)
        with Grader(handed_out, launcher, options) as grader:
            other_id = student_id.translate(str.maketrans("0123456789", "1234567890"))
            _replay(grader, public, _work(code, other_id), list(public.checks))
            # Other work shows whether what is asked of the reference depends on the student.
            tried = []
            for sample in load_samples(assignment):
                settings, work = sample.settings, _work(sample.submission.files, student_id)
                marked = {i for key in settings.marks for i in assignment.rubric.checks_in(key)}
                ids = [i for i in public.checks if i in marked or not marked]
                tried.append((settings, _replay(grader, public, work, ids)))
    ids, rubric = list(public.checks), assignment.rubric
    return Plan(
        name=assignment.name,
        checks=ids,
        in_part=[id_ for id_ in ids if id_ in public.in_part],
        follow_through=[id_ for id_ in ids if rubric.checks[id_].with_reference],
        withheld=[id_ for id_ in rubric.checks if id_ in public.withheld],
        replies={key: reply for id_ in ids for key, reply in sorted(by_check[id_].items())},
        diagnoses=list(_diagnoses(assignment, tried, ids)),
    )


def _diagnoses(
    assignment: Assignment, tried: list[tuple[SampleSettings, Outcomes]], ids: list[str]
) -> Iterator[Diagnosis]:
    for sample, outcomes in tried:
        # Only what they are matched by: the details quote the sample's lines.
        shown = {
            id_: [
                Outcome(
                    "", o.state, o.credit, secret=o.secret, practice=o.practice, likeness=o.likeness
                )
                for o in found
            ]
            for id_, found in outcomes.items()
            if id_ in ids and any(outcome.likeness for outcome in found)
        }
        diagnosis = Diagnosis(text=sample.diagnosis, credit=sample.credit, outcomes=shown)
        text = {"diagnosis": diagnosis.model_dump_json().encode()}
        if sample.diagnosis and shown and not find_leaks(assignment, text):
            yield diagnosis


def _work(files: Mapping[str, bytes], student_id: str) -> Submission:
    return Submission("reference", files, (Person("", student_id),))


def _record(
    assignment: Assignment,
    live: Assignment,
    public: PublicRubric,
    launcher: Launcher,
    work: Submission,
) -> Iterator[tuple[str, Replies]]:
    log = _Log()
    with Grader(live, launcher, Options(trusted=True, runs="public", recordings=log)) as grader:
        for id_ in list(public.checks):
            log.used.clear()
            outcomes = _outcomes(grader, work, [id_])[id_]
            replies = {key: log.replies[key] for key in log.used & log.replies.keys()}
            shown = [outcome for outcome in outcomes if not outcome.secret]
            if fault := next((o.detail for o in outcomes if o.state == "error"), ""):
                public.withhold(id_, f"it fails in the handout: {fault}")
            elif len(shown) < len(grader.bench.cases(id_, live.rubric.checks[id_])):
                public.withhold(id_, HIDDEN)
            elif not all(o.credit == 1 or o.metric is not None for o in shown):
                public.withhold(id_, "it rests on private answers")
            elif replies and any(b"hypothesis" in s for s in public.graders_of(id_).values()):
                public.withhold(id_, NEEDS_REFERENCE)  # to shrink a failing example
            elif leaks := find_leaks(assignment, {"an expected value": _as_text(replies)}):
                public.withhold(id_, leaks[0].rstrip("."))
            else:
                yield id_, replies


def _replay(grader: Grader, public: PublicRubric, work: Submission, ids: list[str]) -> Outcomes:
    found = _outcomes(grader, work, ids) if ids else {}
    for id_, outcomes in found.items():
        if any(outcome.state != "judged" and not outcome.secret for outcome in outcomes):
            public.withhold(id_, NEEDS_REFERENCE)
        elif any(outcome.state == "judged" and outcome.secret for outcome in outcomes):
            public.withhold(id_, HIDDEN)  # it keeps secret what a wrong answer should have been
    return found


def _outcomes(grader: Grader, work: Submission, ids: list[str]) -> Outcomes:
    checks = grader.grade(work, only=ids).result.checks
    return {check.id: check.outcomes for check in checks if check.id in ids}


def _as_text(replies: Replies) -> bytes:
    import numpy

    with numpy.printoptions(threshold=sys.maxsize, linewidth=sys.maxsize, floatmode="unique"):
        values = [wire.unpack(reply, lambda _, __, data: data) for reply in replies.values()]
        return "\n".join(map(repr, values)).encode(errors="replace")
