"""Who a sandbox runs as."""

import ctypes
import os

from fairmark.sandbox.confine import libc

_CAPABILITY_VERSION_3 = 0x20080522


def become_nobody_in_particular(scratch: str) -> None:
    """Change to a user that no account and no other live sandbox has."""
    user = 2_000_000_000 + os.getpid()
    try:
        os.chown(scratch, user, user)
    except OSError:
        # A container may map only 16-bit users. This range is set aside for temporary ones.
        user = 61_184 + os.getpid() % 4_336
        os.chown(scratch, user, user)
    os.setgroups([])
    os.setresgid(user, user, user)
    os.setresuid(user, user, user)


def drop_capabilities() -> None:
    header = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION_3, 0)
    libc.call("capset", header, (ctypes.c_uint32 * 6)())
    libc.prctl(libc.PR_SET_NO_NEW_PRIVS, 1)
