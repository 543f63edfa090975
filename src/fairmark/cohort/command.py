"""One round of `grade`: a single submission in this process, or a class on workers."""

import json
import os
import sys
import time
from argparse import Namespace
from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import replace

from fairmark.cohort.jobs import Graders, Job, Reply
from fairmark.cohort.planning import Plan
from fairmark.cohort.session import Session
from fairmark.course import Course
from fairmark.errors import UsageError
from fairmark.grading.options import Options
from fairmark.intake.files import read_submission
from fairmark.intake.submission import Person, Submission
from fairmark.lms.classes import find_class
from fairmark.lms.entries import Entry
from fairmark.lms.matching import enrol
from fairmark.lms.roster import read_roster
from fairmark.output.lists import print_lists
from fairmark.rubric.recognition import Wanted, recognise, wanted_files
from fairmark.sandbox.launcher import Launcher
from fairmark.store.database import FILE_NAME, Store
from fairmark.store.records import Enrolled
from fairmark.values.show import printable

Replies = Generator[tuple[Job, Reply], None, None]


def grade(arguments: Namespace, course: Course, launcher: Launcher) -> int:
    started, path = time.monotonic(), arguments.path
    if arguments.spec:
        course.spec(arguments.spec)
    wanted = wanted_files(course)
    found = find_class(path, [one.submit for one in wanted.values()])
    with _open_store(arguments, course, needed=bool(found)) as store:
        source = str(path.resolve())
        session = Session(course, store, source, arguments.fresh, arguments.only, arguments.public)
        session.student_named = bool(arguments.student)
        if not found:
            return _grade_one(arguments, session, launcher, _own_jobs(arguments, session, wanted))
        plan = Plan(found, wanted, arguments.spec)
        session.members = tuple(entry.name for entry in found.entries)
        if arguments.roster:
            plan.enrol(read_roster(arguments.roster))
        if arguments.student:
            plan.keep_only(arguments.student)
            return _grade_one(arguments, session, launcher, plan.jobs(session))
        launcher.close()
        return _grade_class(arguments, session, plan, started)


def _open_store(arguments: Namespace, course: Course, needed: bool) -> Store:
    folder = course.results(arguments.results)
    nearest = next(place for place in (folder, *folder.resolve().parents) if place.exists())
    if needed or arguments.results or os.access(nearest, os.W_OK):
        return Store(folder, create=True)
    print(f"{folder} is read-only, so this is not saved. Use --results DIR.", file=sys.stderr)
    return Store(None)


def _options(arguments: Namespace, course: Course) -> Options:
    results = course.results(arguments.results)
    return Options(
        trusted=arguments.unconfined,
        private=(arguments.path, results / FILE_NAME),
        cache=results,
        runs="public" if arguments.public else "all",
    )


def _own_jobs(arguments: Namespace, session: Session, wanted: dict[str, Wanted]) -> list[Job]:
    submission, enrolled = _identified(read_submission(arguments.path), arguments)
    names = [arguments.spec] if arguments.spec else recognise(submission.files, wanted)
    if not names:
        unknown = f"No rubric asks for the files in {arguments.path}. Choose with --spec."
        raise UsageError(submission.unreadable or unknown)
    return [session.job(name, submission, enrolled) for name in names]


def _identified(submission: Submission, arguments: Namespace) -> tuple[Submission, Enrolled | None]:
    name = printable(submission.name)
    student_id = arguments.student or (name if name.isdigit() else "")
    entry = Entry(name, (), (Person(name, student_id),))
    if arguments.roster:
        enrolment = enrol([entry], read_roster(arguments.roster))
        print_lists({"Not found on the roster": enrolment.unknown})
        entry = enrolment.entries[0]
    known = replace(submission, name=name, people=entry.people, submitted_at=entry.submitted_at)
    return known, entry.enrolled


def _grade_one(
    arguments: Namespace, session: Session, launcher: Launcher, jobs: Iterable[Job]
) -> int:
    """With each lost mark explained."""

    def here() -> Replies:
        options = _options(arguments, session.course)
        with Graders(session.course, session.assignments, launcher, options) as graders:
            yield from ((job, graders.grade(job)) for job in jobs)

    has_error = False
    with closing(_on_workers(arguments, session, jobs) if arguments.cluster else here()) as replies:
        for job, reply in replies:
            report = session.record(job, reply)
            has_error |= bool(report.errors)
            if arguments.json:
                print(json.dumps(report.as_json()))
            else:
                from fairmark.output.terminal import print_result

                title = session.assignment(job.assignment).rubric.title
                print_result(report.result, title, for_staff=not arguments.public)
            print_lists({"Marks that moved": [report.move] * bool(report.move)}, report.not_stored)
    return 3 if has_error else 0


def _grade_class(arguments: Namespace, session: Session, plan: Plan, started: float) -> int:
    from fairmark.cohort.class_summary import ClassSummary
    from fairmark.cohort.class_table import progress_bar

    summary = ClassSummary(session, arguments.json)
    jobs = summary.in_order(plan.jobs(session))
    try:
        with (
            progress_bar(len(plan.entries), not (arguments.json and sys.stdout.isatty())) as show,
            closing(_on_workers(arguments, session, jobs)) as replies,
        ):
            for job, reply in replies:
                summary.add(session.record(job, reply))
                show(summary.count)
    except KeyboardInterrupt:
        print(f"Stopped with {summary.count:,} saved. Run it again to resume.", file=sys.stderr)
        raise
    summary.show(plan.lists, plan.found.system, time.monotonic() - started)
    return 3 if summary.has_error else 0


def _on_workers(arguments: Namespace, session: Session, jobs: Iterable[Job]) -> Replies:
    options = _options(arguments, session.course)
    if arguments.cluster:
        from fairmark.cohort.cluster import grade_on_cluster

        return grade_on_cluster(jobs, session.course, options, arguments.cluster)

    from fairmark.cohort.workers import cores, grade_locally

    count = arguments.jobs or cores()
    return grade_locally(jobs, session.course, session.assignments, options, count)
