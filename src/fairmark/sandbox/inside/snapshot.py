"""Undoing what a check did to the things that forks share."""

import _thread
import os
import shutil

from fairmark.sandbox.inside import work

_DESCRIPTORS = range(3, 32)


def left_running() -> bool:
    """Whether this process has threads, which a fork would lose, or children."""
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except ChildProcessError:
        return _thread._count() > 0
    return True


def _listing(folder: str) -> dict[str, tuple[int, ...]]:
    found: dict[str, tuple[int, ...]] = {}
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                found |= {entry.path: (), **_listing(entry.path)}
            else:
                status = entry.stat(follow_symlinks=False)
                found[entry.path] = (status.st_ino, status.st_size, status.st_ctime_ns)
    return found


class Snapshot:
    """The scratch folder and the offsets of open files, as the import left them."""

    def __init__(self) -> None:
        self.files = _listing(work.folder)
        self.offsets = {}
        for descriptor in _DESCRIPTORS:
            try:
                self.offsets[descriptor] = os.lseek(descriptor, 0, os.SEEK_CUR)
            except OSError:
                continue

    def restore(self) -> bool:
        """Put them back. False if that takes a fresh import."""
        try:
            for descriptor, offset in self.offsets.items():
                os.lseek(descriptor, offset, os.SEEK_SET)
            now = _listing(work.folder)
            if now == self.files:
                return True
            for path in sorted(now.keys() - self.files.keys(), reverse=True):
                (os.unlink if now.pop(path) else shutil.rmtree)(path)
        except (OSError, RecursionError):
            return False
        return now == self.files
