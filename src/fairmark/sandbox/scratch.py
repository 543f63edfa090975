"""Folders that students' code has written in."""

import os
import shutil
import subprocess
from contextlib import suppress

MAX_SCRATCH_BYTES = 256_000_000
MAX_SCRATCH_FILES = 10_000


def remove_tree(path: str) -> None:
    try:
        shutil.rmtree(path)
    except (OSError, RecursionError):
        # Folders made unreadable, or nested too deeply for Python.
        if os.name == "posix" and os.path.lexists(path):
            for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
                subprocess.run([*command, "--", path], stderr=subprocess.DEVNULL)


def remove_base(base: str) -> None:
    """Remove a template's folder, without entering the view: the runtime may be mounted there."""
    remove_tree(os.path.join(base, "scratch"))
    for folder in (os.path.join(base, "view"), base):
        with suppress(OSError):
            os.rmdir(folder)


def is_overfull(path: str) -> bool:
    waiting, most_bytes, most_files = [path], MAX_SCRATCH_BYTES, MAX_SCRATCH_FILES
    while waiting:
        try:
            with os.scandir(waiting.pop()) as entries:
                for entry in entries:
                    most_files -= 1
                    most_bytes -= entry.stat(follow_symlinks=False).st_size
                    if most_files < 0 or most_bytes < 0:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append(entry.path)
        except OSError:
            continue
    return False
