"""One submission's grading as a unit of work, and the part of a process that does it."""

import traceback
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass

from fairmark.course import Course
from fairmark.errors import UsageError
from fairmark.grading.grader import Grader
from fairmark.grading.options import Options
from fairmark.intake.submission import Submission
from fairmark.marks.result import Result
from fairmark.rubric.assignment import Assignment
from fairmark.sandbox.launcher import Launcher
from fairmark.store.records import Enrolled, pack, unpack


@dataclass(frozen=True)
class Job:
    assignment: str
    submission: Submission
    known: bytes  # earlier attempts, left packed so that only the worker spends time on them
    only: tuple[str, ...] = ()
    enrolled: Enrolled | None = None


@dataclass(frozen=True)
class Done:
    result: Result
    known: bytes | None  # the attempts to keep; None if no check had to run


Reply = Done | str  # or why there is no result at all


class Graders(ExitStack):
    """A Grader for each assignment, made when it is first needed."""

    def __init__(
        self, course: Course, loaded: Mapping[str, Assignment], launcher: Launcher, options: Options
    ) -> None:
        super().__init__()
        self._course, self._loaded = course, loaded
        self._launcher, self._options = launcher, options
        self._graders: dict[str, Grader] = {}

    def grade(self, job: Job) -> Reply:
        known = unpack(job.known) if job.known else {}
        try:
            graded = self._grader(job.assignment).grade(job.submission, known, only=job.only)
        except UsageError:
            raise
        except Exception as error:  # it must not cost the rest of the class their marks
            place = traceback.extract_tb(error.__traceback__)[-1]
            return f"Grading failed with {error!r} at {place.filename}:{place.lineno}."
        if graded.attempts.keys() <= known.keys():
            return Done(graded.result, None)
        # Only a whole, sound result shows which earlier attempts are of no more use.
        partial = job.only or self._options.runs != "all" or graded.result.has_error
        return Done(graded.result, pack((known if partial else {}) | graded.attempts))

    def _grader(self, name: str) -> Grader:
        if name not in self._graders:
            assignment = self._loaded.get(name) or Assignment.load(self._course, name)
            grader = Grader(assignment, self._launcher, self._options)
            self._graders[name] = self.enter_context(grader)
        return self._graders[name]
