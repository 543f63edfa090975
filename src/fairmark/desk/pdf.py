"""A PDF's pages as pictures. A browser's viewer would run its scripts, and swallow keys."""

import subprocess
import sys
import tempfile
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache

import msgpack

MAX_SECONDS = 60
_DRAWERS = ThreadPoolExecutor(2)


@dataclass(frozen=True)
class Page:
    jpeg: bytes
    width: int
    height: int
    lines: list[tuple[str, float]]  # each with how far down the page it is, from 0 to 1


@dataclass(frozen=True)
class Drawn:
    pages: list[Page]
    count: int  # in the file, which may be more than were drawn


@lru_cache(maxsize=24)
def drawing(content: bytes) -> "Future[Drawn]":
    """A future, so that requests that overlap share one drawing."""
    return _DRAWERS.submit(_draw, content)


def _draw(content: bytes) -> Drawn:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", f"{__package__}.pdf_drawer"]
        try:
            reply = subprocess.run(
                command,
                input=content,
                capture_output=True,
                cwd=folder,
                timeout=MAX_SECONDS,
                check=True,
            )
        except subprocess.SubprocessError:
            return Drawn([], 0)
    count, pages = msgpack.unpackb(reply.stdout)
    return Drawn([Page(*page) for page in pages], count)
