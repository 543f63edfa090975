"""An unconfined sandbox in a process of its own, for hosts that cannot fork."""

import os
import socket
import sys

from fairmark.sandbox.channel import READY, Channel
from fairmark.sandbox.inside import serve


def main(descriptor: int, libraries: list[str]) -> None:
    if sys.platform == "win32":
        connection = socket.fromshare(sys.stdin.buffer.read())
    else:
        connection = socket.socket(fileno=descriptor)
    serve.prepare()
    serve.preload(libraries)
    channel = Channel(connection)
    channel.send(READY, [os.getpid(), os.getcwd(), ""])
    try:
        serve.serve(channel, can_fork=False)
    finally:
        os._exit(0)
