"""Run a command as if on a host that has less: `hosts.py FEATURES FOLDER COMMAND...`.

FEATURES is a comma-separated list of: user, no-landlock, no-namespaces, closed-tmp. It must start
as root, and changes only a mount namespace of its own.
"""

import errno
import os
import sys
from pathlib import Path

import pyseccomp

from fairmark.sandbox.confine import libc

BIND, RECURSIVE, PRIVATE = 1 << 12, 1 << 14, 1 << 18
NOBODY = 65534


def cover(folder, needed):
    """Hide a folder under an empty one that all may enter, keeping what is needed below it."""
    kept = {path: os.open(path, os.O_PATH) for path in needed if path.is_relative_to(folder)}
    libc.call("mount", b"tmpfs", bytes(folder), b"tmpfs", 0, b"mode=755")
    for path, descriptor in sorted(kept.items()):
        path.mkdir(parents=True, exist_ok=True)
        source = f"/proc/self/fd/{descriptor}".encode()
        libc.call("mount", source, bytes(path), None, BIND | RECURSIVE, None)


def main(features, folder, command):
    libc.call("unshare", libc.CLONE_NEWNS)
    libc.call("mount", b"none", b"/", None, RECURSIVE | PRIVATE, None)
    needed = [Path(p).resolve() for p in (sys.base_prefix, sys.prefix, folder)]
    needed.append(Path(__file__).resolve().parents[2])
    for shared in ("/tmp", "/var/tmp", "/dev/shm", "/run/lock") * ("closed-tmp" in features):
        if os.path.isdir(shared):
            cover(Path(shared), needed)
    for path in needed if {"user", "closed-tmp"} & features else ():
        for above in reversed(path.parents):
            if not above.stat().st_mode & 1:
                cover(above, needed)
    rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    if "no-landlock" in features:
        rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
    if "no-namespaces" in features:
        rules.add_rule(pyseccomp.ERRNO(errno.EPERM), "unshare")
    rules.load()
    if "user" in features:
        for path in (Path(folder), *Path(folder).rglob("*")):
            os.chown(path, NOBODY, NOBODY)
        os.setgroups([])
        os.setresgid(NOBODY, NOBODY, NOBODY)
        os.setresuid(NOBODY, NOBODY, NOBODY)
        os.environ["HOME"] = folder
    os.execv(command[0], command)


if __name__ == "__main__":
    main(set(sys.argv[1].split(",")), sys.argv[2], sys.argv[3:])
