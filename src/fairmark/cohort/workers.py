"""Worker processes on this machine.

Unlike those of the standard pools, one that dies costs only its own job, and all of them end when
the command is killed.
"""

import multiprocessing
import os
import signal
import sys
from collections.abc import Generator, Iterable, Mapping
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any

from fairmark.cohort.jobs import Graders, Job, Reply
from fairmark.course import Course
from fairmark.errors import UsageError
from fairmark.grading.options import Options
from fairmark.rubric.assignment import Assignment
from fairmark.sandbox.launcher import Launcher

TRIES = 2
DIED = "The process that was grading this died, twice. It may have run out of memory."


def cores() -> int:
    """Those that this process may use, which under Slurm or in a container may not be all."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def serve(
    connection: Connection,
    course: Course,
    loaded: Mapping[str, Assignment],
    options: Options,
    inherited: Iterable[Connection] = (),
) -> None:
    """Answer each job until the other end closes."""
    for other in inherited:  # or the command's death would not close them
        other.close()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with (
        suppress(EOFError, ConnectionError, KeyboardInterrupt),
        Launcher() as launcher,
        Graders(course, loaded, launcher, options) as graders,
    ):
        try:
            while True:
                job = connection.recv()
                try:
                    connection.send(graders.grade(job))
                except UsageError as error:
                    connection.send(UsageError(str(error)))
        finally:  # let nothing cut the clearing up short
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
            signal.signal(signal.SIGINT, signal.SIG_IGN)


def receive(connection: Connection) -> Reply:
    reply: Reply | UsageError = connection.recv()
    if isinstance(reply, UsageError):
        raise reply
    return reply


def grade_locally(
    jobs: Iterable[Job],
    course: Course,
    loaded: Mapping[str, Assignment],
    options: Options,
    count: int,
) -> Generator[tuple[Job, Reply], None, None]:
    """Each job with its reply, as it finishes. A job is taken only when a worker is nearly free."""
    # A fork needs no imports of its own. Sandboxes are never forked from a worker.
    forks = sys.platform == "linux"
    context: Any = multiprocessing.get_context("fork" if forks else "spawn")
    processes: dict[Connection, Any] = {}
    busy: dict[Any, tuple[Job, int]] = {}

    def hand_out(job: Job, tries: int, connection: Connection | None = None) -> None:
        if connection is None:
            connection, theirs = context.Pipe()
            inherited = [*processes, connection] if forks else []
            arguments = (theirs, course, loaded if forks else {}, options, inherited)
            process = context.Process(target=serve, args=arguments)
            process.start()
            theirs.close()
            processes[connection] = process
        busy[connection] = job, tries
        with suppress(ConnectionError):  # noticed when its reply is awaited
            connection.send(job)

    waiting = iter(jobs)
    try:
        upcoming = next(waiting, None)
        while upcoming or busy:
            if upcoming and len(busy) < count:
                hand_out(upcoming, 1)
                upcoming = next(waiting, None)
                continue
            connection: Any = wait(list(busy))[0]
            job, tries = busy.pop(connection)
            try:
                reply = receive(connection)
            except (EOFError, OSError):
                connection.close()
                processes.pop(connection).join()
                if tries < TRIES:
                    hand_out(job, tries + 1)
                else:
                    yield job, DIED
                continue
            if upcoming:
                hand_out(upcoming, 1, connection)
            yield job, reply
            upcoming = next(waiting, None)
    finally:
        for connection, process in processes.items():
            connection.close()
            if connection in busy:
                process.terminate()
        for process in processes.values():
            process.join()
