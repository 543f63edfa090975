"""The frames that pass between the grader and a sandbox, and the sandbox's end of the line."""

import socket
import struct
from typing import Any

from fairmark.values import wire

HEADER = struct.Struct("!cI")
ENDING = struct.Struct("!id?")  # a check's exit status, its CPU time, and whether it left no trace

# To the sandbox.
PLAN = b"P"  # the files to import
PROBE = b"?"  # or instead: try to escape
FORK = b"F"  # begin a check
CALL = b"C"
END = b"."
# From the sandbox.
READY = b"Y"
OUTLINE = b"O"  # sent before any student code has run
AT = b"@"  # the top-level statement about to run
IMPORTED = b"I"
REPLY = b"R"
ENDED = b"E"


def frame(kind: bytes, payload: bytes = b"") -> bytes:
    return HEADER.pack(kind, len(payload)) + payload


class Channel:
    """Reads no further than the frame asked for, because forks take turns on one socket."""

    def __init__(self, connection: socket.socket) -> None:
        self.connection = connection

    def send(self, kind: bytes, value: object) -> None:
        self.connection.sendall(frame(kind, wire.pack(value)))

    def receive(self) -> tuple[bytes, bytes]:
        kind, size = HEADER.unpack(self._read(HEADER.size))
        return kind, self._read(size)

    def receive_value(self) -> tuple[bytes, Any]:
        """For messages that no student can have written."""
        kind, payload = self.receive()
        return kind, wire.unpack(payload, scale=wire.STAFF_SCALE)

    def _read(self, size: int) -> bytes:
        pieces = []
        while size:
            pieces.append(self.connection.recv(min(size, 1 << 18)))
            if not pieces[-1]:
                raise EOFError
            size -= len(pieces[-1])
        return b"".join(pieces)
