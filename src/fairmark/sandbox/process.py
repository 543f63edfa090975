"""The grader's end of a sandbox, where its limits are enforced."""

import os
import socket
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from fairmark.errors import StaffFault
from fairmark.sandbox.channel import HEADER
from fairmark.sandbox.scratch import is_overfull
from fairmark.values.wire import MAX_BYTES

if TYPE_CHECKING:
    import psutil

POLL_SECONDS = 0.05
MAX_PROCESSES = 64
_WANTS_TO_RUN = ("running", "disk-sleep")


class Stopped(BaseException):
    """The student's code broke a limit, or died. No `except Exception` in a grader can hide it."""

    call = ""  # what was running


class TimedOut(Stopped):
    pass


class Interfered(Stopped):
    def __str__(self) -> str:
        return "interfered with the grader's connection"


class OutOfTime(StaffFault):
    """Our own deadline passed, which is no fault of the student's."""

    def __str__(self) -> str:
        return "Grading ran out of time before this check could finish."


class Allowance(NamedTuple):
    seconds: float  # of CPU time
    memory: int
    deadline: float = float("inf")  # by time.monotonic()


class Sandbox:
    """Every wait on it ends: with a frame, or with Stopped."""

    def __init__(
        self, connection: socket.socket, pid: int, scratch: str, kill: Callable[[], None]
    ) -> None:
        connection.settimeout(POLL_SECONDS)
        self._connection, self._pid, self._scratch, self._kill = connection, pid, scratch, kill
        self._received = bytearray()
        self.allow(Allowance(30, 0))

    def allow(self, allowance: Allowance) -> None:
        """Start the clocks again. They are first read at the first poll, so quick work is free."""
        self._next_poll = time.monotonic() + POLL_SECONDS
        self._last_cpu: float | None = None
        self.renew(allowance)

    def renew(self, allowance: Allowance) -> None:
        """A new allowance on the same rhythm of polls, so that many short steps are counted too."""
        self._allowance = allowance
        self.used = self.idle = self._waited = 0.0

    def close(self) -> None:
        self._kill()
        self._connection.close()

    def send(self, frames: bytes) -> None:
        rest = memoryview(frames)
        while rest:
            try:
                rest = rest[self._connection.send(rest) :]
            except TimeoutError:
                self._enforce(kept_waiting=True)
            except OSError:
                raise Stopped("ended Python") from None

    def receive(self) -> tuple[bytes, bytes]:
        kind, size = HEADER.unpack(self._read(HEADER.size))
        if size > MAX_BYTES:
            raise Interfered
        return kind, self._read(size)

    def _read(self, size: int) -> bytes:
        while len(self._received) < size:
            kept_waiting = False
            try:
                if not (piece := self._connection.recv(1 << 16)):
                    raise Stopped("ended Python")
                self._received += piece
            except TimeoutError:
                kept_waiting = True
            except OSError:
                raise Stopped("ended Python") from None
            if time.monotonic() >= self._next_poll:
                self._enforce(kept_waiting)
        content = bytes(memoryview(self._received)[:size])
        del self._received[:size]
        return content

    def cpu_seconds(self) -> float:
        return self._survey(self._members())[0]

    def _members(self) -> list["psutil.Process"]:
        import psutil

        members = []
        if os.name != "posix":
            with suppress(psutil.Error):
                members = [root := psutil.Process(self._pid), *root.children(recursive=True)]
            return members
        for pid in psutil.pids():
            with suppress(OSError, psutil.Error):
                if os.getpgid(pid) == self._pid:
                    members.append(psutil.Process(pid))
        return members

    def _survey(self, members: list["psutil.Process"]) -> tuple[float, bool]:
        """The group's CPU time, and whether any of it wants the CPU now."""
        import psutil

        seconds, runnable = 0.0, False
        for member in members:
            with suppress(psutil.Error), member.oneshot():
                seconds += sum(member.cpu_times()[:4])
                # Elsewhere a process is "running" even while it sleeps.
                for thread in member.threads() if sys.platform == "linux" else ():
                    runnable = runnable or psutil.Process(thread.id).status() in _WANTS_TO_RUN
        return seconds, runnable

    def _memory_of_children(self, members: list["psutil.Process"]) -> int:
        """Each process has its own limit; this is for work that spreads over several."""
        import psutil

        if sys.platform != "linux" or len(members) < 3:
            return 0
        private = {}
        for member in members:
            with suppress(psutil.Error):
                memory = member.memory_info()
                private[member.pid] = memory.rss - memory.shared
        return sum(max(0, size - private.get(self._pid, 0)) for size in private.values())

    def _enforce(self, kept_waiting: bool) -> None:
        limit, memory, deadline = self._allowance
        members = self._members()
        if len(members) > MAX_PROCESSES:
            raise Stopped(f"started over {MAX_PROCESSES} processes")
        cpu, runnable = self._survey(members)
        spent = 0 if self._last_cpu is None else max(0, cpu - self._last_cpu)
        self._last_cpu = max(cpu, self._last_cpu or 0)
        self.used += spent
        # Polls are counted, not the clock, and waiting for a busy CPU is not idling.
        self.idle += POLL_SECONDS if kept_waiting and not (spent or runnable) else 0
        self._waited += POLL_SECONDS
        self._next_poll = time.monotonic() + POLL_SECONDS
        if self.used > limit:
            raise TimedOut(f"ran past the time limit of {limit:.3g} s")
        if self.idle > 2 * limit + 1 or self._waited > 30 * limit + 30:
            raise TimedOut(f"was still waiting, well past the time limit of {limit:.3g} s")
        if self._memory_of_children(members) > memory:
            raise Stopped(f"used over the memory limit of {memory / 1e6:.0f} MB")
        if is_overfull(self._scratch):
            raise Stopped("filled its folder with files")
        if time.monotonic() > deadline:
            raise OutOfTime
