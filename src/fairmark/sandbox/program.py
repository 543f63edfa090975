"""Someone's code, imported once in a sandbox, with a fork of it for each check."""

import signal
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

from pydantic import TypeAdapter, ValidationError

from fairmark.errors import StaffFault
from fairmark.sandbox import channel
from fairmark.sandbox.channel import frame
from fairmark.sandbox.launcher import Launcher
from fairmark.sandbox.process import Allowance, Interfered, Sandbox, Stopped
from fairmark.values import wire
from fairmark.values.show import clipped

IMPORT_BUDGET = 3  # times the limit for one statement
MAX_IMPORTS = 40
_LEAST_FOR_A_STATEMENT = 0.5


@dataclass(frozen=True)
class Plan:
    """What to import, and how."""

    files: Mapping[str, bytes]  # everything that goes in the scratch folder
    own: Sequence[str]  # the Python files that are the student's, in UTF-8
    modules: Sequence[str]  # those to import
    libraries: Sequence[str]  # to preload
    seconds: float  # for each top-level statement
    memory: int
    confined: bool = True
    seed: int = 0
    functions: Sequence[str] = ()  # that checks may call, so no variable should take their names
    borrowed: Mapping[str, str] = field(default_factory=dict)  # provided names, with their modules
    watch: Sequence[str] = ()
    disabled: Sequence[str] = ()
    outline: Sequence[str] | None = None  # the definitions that static rules compare


@dataclass
class ImportReport:
    failed: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    uses: list[tuple[str, str, int]] = field(default_factory=list)
    reusable: bool = False  # whether checks run in forks of it


@cache
def _adapter(shape: Any) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


def checked(value: object, shape: Any) -> Any:
    """A part of a sandbox's message, which the student's code may have written."""
    try:
        return _adapter(shape).validate_python(value)
    except ValidationError:
        raise Interfered from None


def _decoded(payload: bytes, shape: Any) -> Any:
    try:
        return checked(wire.unpack(payload), shape)
    except wire.WireError:
        raise Interfered from None


def _ending(payload: bytes) -> tuple[int, float, bool]:
    if len(payload) != channel.ENDING.size:
        raise Interfered
    return channel.ENDING.unpack(payload)


class Program:
    """Imports when it is first needed, and again after anything has spoilt the import."""

    def __init__(
        self, launcher: Launcher, make_plan: Callable[[], Plan], skip: Mapping[str, str] = {}
    ) -> None:
        self._launcher, self._make_plan = launcher, make_plan
        self.skip = dict(skip)  # statements to leave out, and why
        self.report = ImportReport()
        self.outline: dict[str, Any] | None = None
        self.seconds = 0.0  # of CPU time in checks
        self._known_good: set[str] = set()
        self._statement = ""  # that the import is running
        self._spent = 0.0  # on importing, since `start` was called
        self._out_of_time = False
        self._hopeless = ""
        self._sandbox: Sandbox | None = None
        self._in_check = False
        self._allowance = Allowance(0, 0)

    @cached_property
    def plan(self) -> Plan:
        return self._make_plan()

    def begin(self, allowance: Allowance) -> None:
        """Calls from now on belong to a new check."""
        self.finish()
        self._allowance = allowance

    def exchange(self, request: bytes) -> bytes:
        """Send one call, and give the reply."""
        try:
            sandbox = self.start()
            frames = frame(channel.CALL, request)
            if not self._in_check:
                self._in_check = True
                sandbox.allow(self._allowance)
                frames = frame(channel.FORK, b"%d" % self._allowance.memory) + frames
            sandbox.send(frames)
            kind, payload = sandbox.receive()
            if kind != channel.REPLY:
                raise Stopped(_cause_of_death(_ending(payload)[0]))
        except BaseException as error:
            self.close()
            if isinstance(error, Stopped) and self._launcher.is_broken():
                raise StaffFault("The process that starts sandboxes has died.") from None
            raise
        return payload

    def cpu_seconds(self) -> float:
        return self.start().cpu_seconds()

    def finish(self) -> None:
        """End the current check's process. The import survives if it is as it was."""
        if not (self._in_check and self._sandbox):
            return
        self._in_check = clean = False
        if self.report.reusable:
            with suppress(Stopped):
                self._sandbox.allow(Allowance(1, self._allowance.memory))
                self._sandbox.send(frame(channel.END))
                _, seconds, clean = _ending(self._sandbox.receive()[1])
                self.seconds += seconds if 0 <= seconds < 1e6 else 0
        if not clean:
            self.close()

    def close(self) -> None:
        if self._sandbox:
            self.seconds += self._sandbox.used if self._in_check else 0
            self._sandbox.close()
        self._sandbox, self._in_check = None, False

    def start(self) -> Sandbox:
        """Import the work, starting again without each statement that fails."""
        self._spent = 0.0
        for attempt in range(MAX_IMPORTS + 1):
            if self._sandbox:
                return self._sandbox
            if self._hopeless:
                break
            last = attempt == MAX_IMPORTS - 1 or self._spent > 2 * IMPORT_BUDGET * self.plan.seconds
            self._out_of_time |= last
            self._launcher.preload(self.plan.libraries)
            self._sandbox = self._launcher.spawn(self.plan.confined)
            self._statement = ""
            try:
                self._import(self._sandbox)
            except Stopped as stop:
                self.close()
                if self._launcher.is_broken():
                    raise
                if last or not self._statement or self._statement in self.skip:
                    self._hopeless = f"could not run: importing the submission {stop}"
                self.skip[self._statement] = str(stop)
                continue
            self.skip |= {key: clipped(why) for key, why in self.report.failed.items()}
            if self.report.failed and not last:
                self.close()
        raise Stopped(self._hopeless)

    def _import(self, sandbox: Sandbox) -> None:
        plan = self.plan
        order = vars(plan) | {"files": dict(plan.files), "skip": self.skip}
        order["known_good"] = self._known_good if self._out_of_time else None
        order["outline"] = plan.outline if self.outline is None else None
        seconds = max(plan.seconds, 5)  # for our own parsing
        sandbox.allow(Allowance(seconds, plan.memory, self._allowance.deadline))
        sandbox.send(frame(channel.PLAN, wire.pack(order, scale=wire.STAFF_SCALE)))
        limit = self._spent + 2 * IMPORT_BUDGET * plan.seconds + seconds
        backstop = time.monotonic() + 30 * seconds + 60
        while self._spent <= limit and time.monotonic() < backstop:
            try:
                kind, payload = sandbox.receive()
            finally:
                self._spent += sandbox.used + sandbox.idle
            self._known_good.add(self._statement)
            if kind == channel.IMPORTED:
                self.report = _decoded(payload, ImportReport)
                return
            if kind == channel.OUTLINE and self.outline is None:
                self.outline = _decoded(payload, dict[str, Any])
            else:
                self._statement = _decoded(payload, str)[:300]
            # A slow statement gets half of what is left, so that quick ones after it still run.
            share = max(_LEAST_FOR_A_STATEMENT, (IMPORT_BUDGET * plan.seconds - self._spent) / 2)
            if self._statement:
                seconds = plan.seconds if self._statement in self._known_good else share
                seconds = min(seconds, plan.seconds)
            sandbox.renew(Allowance(seconds, plan.memory, self._allowance.deadline))
        raise Stopped("used up the time for importing")


def _cause_of_death(code: int) -> str:
    if code >= 0:
        return f"ended Python (exit status {code})"
    with suppress(ValueError, OverflowError):
        return f"crashed Python ({signal.Signals(-code).name})"
    return "crashed Python"
