"""Waiting for a file to be saved."""

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

POLL_SECONDS = 0.04


def saves(places: Sequence[Path], ignored: Path) -> Iterator[None]:
    """Yields at once, and then whenever something under `places` has changed and settled."""
    while True:
        seen = now = _stamps(places, ignored)
        yield
        while True:
            time.sleep(POLL_SECONDS)
            last, now = now, _stamps(places, ignored)
            if seen != now == last:
                break


def _stamps(places: Sequence[Path], ignored: Path) -> dict[Path, tuple[int, int]]:
    files = [place for place in places if not place.is_dir()]
    for place in places:
        for folder, below, names in os.walk(place.resolve()):
            below[:] = [
                name
                for name in below
                if not name.startswith((".", "__pycache__")) and Path(folder, name) != ignored
            ]
            files += [Path(folder, name) for name in names if not name.startswith(".")]
    stamps = {}
    for file in files:
        with suppress(OSError):  # editors save by replacing
            status = file.stat()
            stamps[file] = status.st_mtime_ns, status.st_size
    return stamps
