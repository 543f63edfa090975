"""The same grading on Dask. Staff files and submissions travel with the tasks.

Each of a Dask worker's threads drives a worker process of ours, because a Grader needs a main
thread. That process keeps the staff files in a private folder, and proves its own confinement.
"""

import logging
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import uuid
from collections.abc import Generator, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from fairmark import __version__
from fairmark.cohort.jobs import Job, Reply
from fairmark.cohort.workers import DIED, TRIES, receive, serve
from fairmark.course import Course
from fairmark.errors import UsageError
from fairmark.grading.options import Options
from fairmark.store.staff_files import read_staff_files

CONNECT_SECONDS = 10


@dataclass(frozen=True)
class Parcel:
    """All that a worker needs to know of one assignment in one run."""

    run: str
    assignment: str
    files: dict[str, bytes]
    options: Options
    version: str = __version__


def grade_on_cluster(
    jobs: Iterable[Job], course: Course, options: Options, address: str
) -> Generator[tuple[Job, Reply], None, None]:
    """Each job with its reply, as it finishes. Dask gives a lost worker's jobs to the others."""
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError:
        raise UsageError('--cluster needs the cluster extra: pip install ".[cluster]"') from None
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # we say what went wrong
    try:
        client: Any = Client(address, timeout=CONNECT_SECONDS)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise UsageError(f"No Dask scheduler answers at {address}. {error}") from None
    run, waiting = uuid.uuid4().hex, iter(jobs)
    parcels: dict[str, Any] = {}
    running: dict[Any, Job] = {}
    finished: Any = as_completed()  # type: ignore[no-untyped-call]

    def hand_out() -> None:
        room = 2 * max(1, sum(client.nthreads().values())) - len(running)
        for job in islice(waiting, max(room, 0)):
            if (name := job.assignment) not in parcels:
                # A task and not scattered data, so that it outlives any worker that holds it.
                files = read_staff_files(course, name)
                parcel = Parcel(run, name, files, replace(options, private=(), cache=None))
                parcels[name] = client.submit(_same, parcel, pure=False)
            future = client.submit(_grade, parcels[name], job, pure=False)
            running[future] = job
            finished.add(future)

    with client:
        try:
            if not client.nthreads():
                print(f"Waiting for a worker to join {address}.", file=sys.stderr)
            hand_out()
            for future in finished:
                job = running.pop(future)
                if future.cancelled():
                    raise ConnectionError
                try:
                    reply = future.result()
                except KilledWorker:
                    reply = "Every cluster worker that took this died."
                except ImportError as error:
                    raise UsageError(f"Install Fairmark on every worker: {error}") from None
                yield job, reply
                hand_out()
        except ConnectionError:
            raise UsageError(f"Lost the scheduler at {address}. Run again to resume.") from None
        finally:
            with suppress(Exception):
                client.cancel(list(running))
                client.run(_dismiss, run, on_error="ignore")


def _same(parcel: Parcel) -> Parcel:
    return parcel


class _Helper:
    def __init__(self, parcel: Parcel) -> None:
        ours, theirs = socket.socketpair()
        with theirs:
            self.process = subprocess.Popen([sys.executable, "-m", __name__], stdin=theirs.fileno())
        self.connection = Connection(ours.detach())
        self.connection.send(parcel)


_helpers: dict[tuple[int, str, str], _Helper] = {}  # on a Dask worker: by thread, run, assignment


def _grade(parcel: Parcel, job: Job) -> Reply:
    host, thread = socket.gethostname(), threading.get_ident()
    if parcel.version != __version__:
        raise UsageError(f"{host} has Fairmark {__version__}. Install {parcel.version} there.")
    for key in list(_helpers):  # left by a command that was killed
        if key[0] == thread and key[1] != parcel.run:
            _close(key)
    key = (thread, parcel.run, parcel.assignment)
    for _ in range(TRIES):
        helper = _helpers[key] = _helpers.get(key) or _Helper(parcel)
        try:
            helper.connection.send(job)
            return receive(helper.connection)
        except UsageError as error:
            raise UsageError(f"On {host}: {error}") from None
        except (EOFError, OSError):
            if key not in _helpers:
                break  # dismissed, as the run is over
            _close(key)
    return DIED


def _dismiss(run: str) -> None:
    for key in list(_helpers):
        if key[1] == run:
            _close(key)


def _close(key: tuple[int, str, str]) -> None:
    if helper := _helpers.pop(key, None):
        helper.process.terminate()
        helper.process.wait()


def _help() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the folder is removed
    connection = Connection(0)
    parcel = connection.recv()
    with tempfile.TemporaryDirectory(prefix="fairmark-course-") as folder:
        for name, content in parcel.files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(content)
        serve(connection, Course(Path(folder)), {}, parcel.options)


if __name__ == "__main__":
    _help()
