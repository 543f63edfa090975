"""Running one case, and saying what happened."""

import io
import random
import signal
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from fractions import Fraction
from typing import Any

from fairmark.checks.check import Case
from fairmark.checks.evidence import Outcome
from fairmark.checks.remote import CodeFailed, Handle
from fairmark.checks.trial import Trial
from fairmark.errors import StaffFault, Unjudged, UsageError
from fairmark.sandbox.process import OutOfTime, Stopped
from fairmark.values.compare import ROUNDING, Mismatch
from fairmark.values.likeness import Likeness, likeness, words_and_numbers
from fairmark.values.show import clipped, show
from fairmark.values.slips import slip

MAX_GRADER_SECONDS = 60  # of the trusted side's own CPU time, for one case
MAX_DETAIL = 2_000
RIGHT = Outcome("", credit=Fraction(1))


def judge(case: Case, trial: Trial, seed: int) -> Outcome:
    """The case's outcome, before it is known whether the reference would do better."""
    try:
        with (
            trial.as_current(),
            redirect_stdout(io.StringIO()),
            _bounded(trial.deadline),
            _seeded(seed),
        ):
            outcome = case.judge(trial) or RIGHT
            if trial.student.stopped:  # a grader caught even this
                raise trial.student.stopped
    except UsageError:
        raise
    except StaffFault as fault:
        outcome = Outcome("", "error", detail=str(fault))
    except Unjudged as doubt:
        outcome = Outcome("", "pending", detail=str(doubt))
    except (Exception, Stopped) as error:
        outcome = _failure(error, trial)
    if outcome.credit not in (0, 1) and not 0 <= outcome.credit <= 1:
        outcome = Outcome("", "error", detail=f"A case gave the credit {outcome.credit}.")
    if not (outcome.detail or trial.images):
        return outcome
    images = (*outcome.images, *trial.images)
    return replace(outcome, detail=clipped(outcome.detail, MAX_DETAIL), images=images)


def _failure(error: BaseException, trial: Trial) -> Outcome:
    call = trial.student.last_call
    returned = f"{call.describe()} returned {show(call.value)}." if call else ""
    place = trial.student.quote(call.place) if call else ""
    answer = show(call.value) if call else ""
    alike: Likeness = ()
    cause = ""
    by_reference = error is trial.reference.stopped or not getattr(error, "is_students", True)
    if by_reference and trial.program:
        lines = [returned, "The reference solution could not work with that.", place]
    elif isinstance(error, Stopped):
        lines, answer = [f"{error.call or 'Your code'} {error}."], ""
    elif isinstance(error, CodeFailed):
        lines, answer = [str(error)], ""
    elif isinstance(error, AssertionError):
        message = str(error).strip()
        if call and message.startswith(f"Got {answer}"):
            message = returned.removesuffix(".") + message.removeprefix(f"Got {answer}")
        if isinstance(error, Mismatch) and error.values:
            answer, alike = show(error.values[0]), likeness(error.values[0])
            cause = slip(*error.values, error.within or ROUNDING)
        # Of an object behind a handle, only the message can tell one wrong answer from another.
        elif call and (not isinstance(call.value, Handle) or any(map(str.isdigit, message))):
            alike = likeness([call.value, words_and_numbers(message[:MAX_DETAIL])])
        lines = ["" if " returned " in message else returned, message, cause, place]
    elif not trial.assignment.has_reference_code and trial.expects_control:
        return Outcome("", "error", detail=_grader_error(error))
    elif trial.program:
        problem = f"{type(error).__name__}: {error}"
        lines = [returned, f"The check could not use that ({clipped(problem)}).", place]
    else:
        lines = [_grader_error(error)]
    # Hypothesis attaches the shrunk example as a note.
    example = [" ".join(note.split()) for note in getattr(error, "__notes__", [])[:1]]
    detail = "\n".join(filter(None, [*lines, *map(_example, example)]))
    return Outcome("", detail=detail, slip=cause, answer=answer, likeness=alike)


def _example(note: str) -> str:
    inputs = note.partition("(")[2].removesuffix(")")
    for fixture in ("student=<module>,", "reference=<module>,"):
        inputs = inputs.replace(fixture, "")
    return f"The simplest input that fails: {inputs.strip(' ,')}"


def _grader_error(error: BaseException) -> str:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error} (at {frame.filename}:{frame.lineno})"


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """A grader that draws inputs without a seed still gives every student the same ones."""
    entropy: Any = random
    system = entropy._urandom
    entropy._urandom = lambda size: random.randbytes(size)
    random.seed(seed)
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed(seed)
    try:
        yield
    finally:
        entropy._urandom = system


@contextmanager
def _bounded(deadline: float) -> Iterator[None]:
    """A value such as a tree with a cycle can send a grader round for ever."""
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield
        return

    seconds = min(MAX_GRADER_SECONDS, max(1, (deadline - time.monotonic()) / 2))

    def give_up(*_: object) -> None:
        if seconds < MAX_GRADER_SECONDS:
            raise OutOfTime
        raise Stopped("returned something that could not be examined in time")

    signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
