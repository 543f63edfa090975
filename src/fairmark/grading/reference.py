"""The reference's side of a case. Its replies are recorded, so a cohort computes each once."""

import hashlib
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from fairmark.errors import Unjudged
from fairmark.sandbox.process import Allowance, Stopped
from fairmark.sandbox.program import Program

MAX_REMEMBERED_BYTES = 32_000_000
NOT_RECORDED = "This needs the reference, so it runs on submission only."


class Recordings(Protocol):
    """Replies, by a fingerprint of all the requests in their case so far. A dict will do."""

    def get(self, key: bytes, /) -> bytes | None: ...

    def __setitem__(self, key: bytes, reply: bytes, /) -> None: ...


class Cache:
    """Recordings in memory, and on disk if there is a path. Losing them costs only time."""

    def __init__(self, path: Path | None, inputs: str) -> None:
        self._inputs = inputs.encode()  # all else that the replies depend on
        self._recent: dict[bytes, bytes] = {}
        self._size = 0
        self._disk: sqlite3.Connection | None = None
        with suppress(OSError, sqlite3.Error):
            if path:
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                disk = sqlite3.connect(
                    path, timeout=2, isolation_level=None, check_same_thread=False
                )
                disk.execute("PRAGMA journal_mode = WAL")
                disk.execute("PRAGMA synchronous = NORMAL")
                disk.execute(
                    "CREATE TABLE IF NOT EXISTS replies (key BLOB PRIMARY KEY, reply BLOB)"
                )
                self._disk = disk

    def get(self, key: bytes) -> bytes | None:
        if key not in self._recent and self._disk:
            with suppress(sqlite3.Error):
                query = "SELECT reply FROM replies WHERE key = ?"
                for (reply,) in self._disk.execute(query, [self._inputs + key]).fetchall():
                    self._remember(key, reply)
        return self._recent.get(key)

    def __setitem__(self, key: bytes, reply: bytes) -> None:
        self._remember(key, reply)
        with suppress(sqlite3.Error):
            if self._disk:
                self._disk.execute(
                    "REPLACE INTO replies VALUES (?, ?)", [self._inputs + key, reply]
                )

    def _remember(self, key: bytes, reply: bytes) -> None:
        self._size += len(reply) + 200
        if self._size > MAX_REMEMBERED_BYTES:
            self._recent, self._size = {}, len(reply)
        self._recent[key] = reply

    def close(self) -> None:
        if self._disk:
            self._disk.close()


class Reference:
    """Runs the reference only for a request that has no recorded reply."""

    def __init__(self, recordings: Recordings, new_program: Callable[[], Program] | None) -> None:
        self.recordings, self._new_program = recordings, new_program
        self.stops: dict[bytes, str] = {}  # where it hung or crashed, so as not to wait again
        self._idle: list[Program] = []

    def borrow(self) -> Program:
        if not self._new_program:
            raise Unjudged(NOT_RECORDED)
        return self._idle.pop() if self._idle else self._new_program()

    def give_back(self, program: Program) -> None:
        program.finish()
        self._idle.append(program)

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()


class Conversation:
    """One case's requests to a fresh process of the reference."""

    def __init__(self, reference: Reference, allowance: Allowance) -> None:
        self._reference, self._allowance = reference, allowance
        self._fingerprint = hashlib.sha256(repr(allowance[:2]).encode())
        self._unsent: list[bytes] = []
        self._program: Program | None = None

    def exchange(self, request: bytes) -> bytes:
        self._fingerprint.update(request)
        key = self._fingerprint.digest()[:20]
        self._unsent.append(request)
        if (reply := self._reference.recordings.get(key)) is None:
            reply = self._reference.recordings[key] = self._catch_up(key)
        return reply

    def _catch_up(self, key: bytes) -> bytes:
        if key in self._reference.stops:
            raise Stopped(self._reference.stops[key])
        if not self._program:
            self._program = self._reference.borrow()
            self._program.begin(self._allowance)
        try:
            for request in self._unsent:
                reply = self._program.exchange(request)
        except Stopped as stop:
            self._reference.stops[key] = str(stop)
            raise
        self._unsent.clear()
        return reply

    def close(self) -> None:
        if self._program:
            self._reference.give_back(self._program)
