"""Proving that sandboxes are confined, by letting one try to escape."""

import os
import tempfile
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from fairmark.sandbox.channel import PROBE, frame
from fairmark.sandbox.launcher import CannotConfine, Launcher
from fairmark.sandbox.process import Stopped
from fairmark.values import wire


def prove_confinement(launcher: Launcher, secrets: Iterable[Path]) -> None:
    """Raise CannotConfine unless a sandbox is kept from `secrets` and from the rest of the host."""
    private = [str(path.resolve()) for path in secrets if path.exists()]
    shared = [tempfile.gettempdir(), "/tmp", "/var/tmp", "/dev/shm", "/run/lock"]
    with closing(launcher.spawn(confined=True)) as sandbox:
        try:
            sandbox.send(frame(PROBE, wire.pack([private, shared, os.getpid()])))
            escapes = wire.unpack(sandbox.receive()[1])
        except Stopped as stop:
            raise CannotConfine(f"the probe {stop}") from None
    if escapes:
        raise CannotConfine(f"a probe {', and '.join(escapes[:3])}")
