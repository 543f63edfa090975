"""From a class to its jobs: whose work each is, which assignment it is for, and who is left out."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial

from fairmark.cohort.jobs import Job
from fairmark.cohort.session import Session
from fairmark.errors import UsageError, suggestion
from fairmark.intake.names import candidates
from fairmark.intake.submission import Submission
from fairmark.lms.classes import Class
from fairmark.lms.entries import Entry
from fairmark.lms.layout import folded
from fairmark.lms.matching import enrol
from fairmark.lms.roster import Roster
from fairmark.output.lists import Line
from fairmark.rubric.recognition import Wanted, recognise
from fairmark.rubric.starter import arranged

VOTERS = 25  # the submissions that decide which assignment an export is for
ANONYMOUS = {"", "anon", "participant"}


@dataclass
class Plan:
    found: Class
    wanted: Mapping[str, Wanted]
    spec: str | None
    entries: list[Entry] = field(init=False)
    lists: dict[str, list[Line]] = field(init=False)  # what staff should know, under headings

    def __post_init__(self) -> None:
        self.entries = self.found.entries
        self.lists = {"Files that belong to nobody": [*self.found.unmatched]}

    def enrol(self, roster: Roster) -> None:
        enrolment = enrol(self.entries, roster)
        self.entries = enrolment.entries
        self.lists["Not found on the roster"] = [*enrolment.unknown]
        self.lists["On the roster, with no submission"] = [*enrolment.missing]
        self.lists["Students with more than one submission"] = [*enrolment.repeated]

    def keep_only(self, student: str) -> None:
        def labels(entry: Entry) -> set[str]:
            return {entry.name, *(label for p in entry.people for label in vars(p).values())} - {""}

        chosen = [e for e in self.entries if student.casefold() in map(str.casefold, labels(e))]
        if not chosen:
            known = [label for entry in self.entries for label in labels(entry)]
            raise UsageError(f'No submission is from "{student}". {suggestion(student, known)}')
        self.entries, self.lists = chosen, {}

    def jobs(self, session: Session) -> Iterator[Job]:
        """Each submission is read only when its job is asked for."""
        self._list_oddities()
        fixed = [self.spec or self._vote()] if self.spec or self.found.system else []
        seen, unrecognised = set(fixed), []
        for entry in self.entries:
            submission = self.found.read(entry)
            if self.spec and (others := self._plainly_for_others(submission, self.spec)):
                self._list("Not graded", f"{entry.name} is for {' and '.join(others)}")
            elif names := fixed or self._recognised(submission):
                seen.update(names)
                yield from (self._job(session, name, entry, submission) for name in names)
            else:
                unrecognised.append(entry)
        if not (session.assignments or (seen and unrecognised)):
            raise UsageError(
                f"Nothing here is for {self.spec or 'any rubric'}. Choose with --spec."
            )
        for entry in unrecognised:
            submission = self.found.read(entry)
            if len(seen) == 1:
                yield self._job(session, min(seen), entry, submission)
            else:
                why = submission.unreadable or "its assignment is unclear. Choose with --spec."
                self._list("Not graded", f"{entry.name}: {why}")

    def _job(self, session: Session, name: str, entry: Entry, submission: Submission) -> Job:
        assignment = session.assignment(name)
        rubric = assignment.rubric
        submission = self.found.completed(
            entry, submission, rubric.submit, partial(arranged, assignment)
        )
        job = session.job(name, submission, entry.enrolled)
        if rubric.late and not (rubric.late.due and job.submission.submitted_at):
            lacks = "a time in the roster's `submitted`" if rubric.late.due else "`due` in `late`"
            self._list("Late penalties were not applied", (entry.name, f"{name} needs {lacks}"))
        return job

    def _list(self, heading: str, line: Line) -> None:
        self.lists.setdefault(heading, []).append(line)

    def _list_oddities(self) -> None:
        names: dict[str, list[str]] = {}
        for entry in self.entries:
            for name in {folded(person.name) for person in entry.people} - ANONYMOUS:
                names.setdefault(name, []).append(entry.name)
        namesakes: list[Line] = [", ".join(same) for same in names.values() if len(same) > 1]
        self.lists["Submissions under one name, each graded"] = namesakes
        self.lists["Several attempts, of which the last is graded"] = [
            f"{entry.name}: {len(entry.attempts)}" for entry in self.entries if entry.attempts[1:]
        ]

    def _recognised(self, submission: Submission) -> list[str]:
        try:
            return recognise(submission.files, self.wanted)
        except UsageError:
            return []

    def _plainly_for_others(self, submission: Submission, name: str) -> list[str]:
        """In a folder of students, the work may be for several assignments."""
        if self.found.system or any(
            candidates(submission.files, file) for file in self.wanted[name].submit
        ):
            return []
        others = self._recognised(submission)
        return [] if name in others else others

    def _vote(self) -> str:
        voters = map(self.found.read, self.found.entries[:VOTERS])
        votes = Counter(name for voter in voters for name in self._recognised(voter))
        if not votes:
            raise UsageError(
                "It is unclear which assignment this export is for. Choose with --spec."
            )
        return votes.most_common(1)[0][0]
