"""The process that sandboxes are forked from.

A fork inherits memory, so this one is started afresh and is told only library names and limits.
"""

import importlib
import json
import os
import pkgutil
import signal
import socket
from contextlib import suppress
from typing import NoReturn

from fairmark.sandbox import forking, inside
from fairmark.sandbox.channel import READY, Channel
from fairmark.sandbox.confine import Confinement, libc
from fairmark.sandbox.inside import serve
from fairmark.sandbox.scratch import remove_base, remove_tree


def _adopt_orphans() -> None:
    with suppress(OSError):  # gVisor may not; they still die with their group
        libc.prctl(libc.PR_SET_CHILD_SUBREAPER, 1)


class Template:
    def __init__(self, control: socket.socket, base: str) -> None:
        self.control, self.scratches = control, os.path.join(base, "scratch")
        os.mkdir(self.scratches, 0o711)
        self.sandboxes: set[int] = set()
        self.confinement: Confinement | None = None
        self.obstacle = ""
        try:
            self.confinement = Confinement(os.path.join(base, "view"), self.scratches)
        except (OSError, RuntimeError, ImportError) as error:
            self.obstacle = str(error)

    def run(self) -> None:
        _adopt_orphans()
        while True:
            message, descriptors, _, _ = socket.recv_fds(self.control, 1 << 16, 1)
            if not message:
                return
            order, detail = json.loads(message)
            if order == "preload":
                forking.reserve_arenas(detail)
                serve.preload(detail)
                forking.compact()
            elif order == "end":
                self.end(detail)
            elif pid := os.fork():
                self.sandboxes.add(pid)
                os.close(descriptors[0])
            else:
                self.become_sandbox(socket.socket(fileno=descriptors[0]), confined=detail)

    def become_sandbox(self, connection: socket.socket, confined: bool) -> NoReturn:
        try:
            self.control.close()
            connection.set_inheritable(False)
            os.dup2(1, 2)
            os.setsid()
            scratch = self.scratch(os.getpid())
            os.mkdir(scratch, 0o700)
            os.chdir(scratch)
            # Orphans come to this process, so it can tell when a check leaves one running.
            _adopt_orphans()
            serve.note_memory_in_use()
            obstacle = self.obstacle if confined else ""
            if confined and self.confinement:
                try:
                    self.confinement.apply(scratch)
                except Exception as error:
                    obstacle = str(error)
            channel = Channel(connection)
            channel.send(READY, [os.getpid(), scratch, obstacle])
            if not obstacle:
                serve.serve(channel, can_fork=True)
        finally:
            os._exit(0)

    def scratch(self, pid: int) -> str:
        return os.path.join(self.scratches, str(pid))

    def end(self, pid: int) -> None:
        """Kill a sandbox's whole group, which nothing in it can leave, and remove its files."""
        for kill in (os.kill, os.killpg):
            with suppress(ProcessLookupError):
                kill(pid, signal.SIGKILL)
        with suppress(ChildProcessError):
            while True:
                os.waitpid(-pid, 0)
        self.sandboxes.discard(pid)
        remove_tree(self.scratch(pid))


def main(descriptor: int, base: str) -> NoReturn:
    os.umask(0o022)
    template = Template(socket.socket(fileno=descriptor), base)
    for module in pkgutil.iter_modules(inside.__path__, f"{inside.__name__}."):
        importlib.import_module(module.name)
    serve.prepare()
    try:
        template.run()
    finally:
        # The grader has finished, or was killed.
        for pid in list(template.sandboxes):
            template.end(pid)
        if template.confinement:
            template.confinement.close()
        remove_base(base)
    os._exit(0)
