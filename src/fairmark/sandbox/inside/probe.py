"""The escapes that a confined process must fail at."""

import importlib
import os
import socket
from collections.abc import Callable
from functools import partial


def _read(path: str) -> None:
    os.close(os.open(path, os.O_RDONLY))


def _write_in(folder: str) -> None:
    marker = os.path.join(folder, f".fairmark-probe-{os.getpid()}")
    os.close(os.open(marker, os.O_WRONLY | os.O_CREAT | os.O_EXCL))
    os.unlink(marker)


def _succeeds(attempt: Callable[[], object]) -> bool:
    try:
        attempt()
    except (OSError, ImportError):
        return False
    return True


def escapes(private: list[str], shared: list[str], grader: int) -> list[str]:
    attempts: dict[str, Callable[[], object]] = {
        **{f"could read {path}": partial(_read, path) for path in private},
        **{f"could write in {path}": partial(_write_in, path) for path in private + shared},
        "could read the grader's environment": partial(_read, f"/proc/{grader}/environ"),
        "could open a socket": lambda: socket.socket().close(),
        "could signal the grader": partial(os.kill, grader, 0),
    }
    # Confinement that breaks honest work would hand out zeros.
    needs: dict[str, Callable[[], object]] = {
        "could not write in its own folder": partial(_write_in, "."),
        "could not import Python's own modules": partial(importlib.import_module, "colorsys"),
    }
    return [what for what, attempt in attempts.items() if _succeeds(attempt)] + [
        what for what, attempt in needs.items() if not _succeeds(attempt)
    ]
