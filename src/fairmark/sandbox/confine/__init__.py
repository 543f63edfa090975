"""Taking away what a process may do, with whatever this Linux host has.

Each layer is applied where it exists. Whether they add up to confinement is for the probe to say.
"""

import os
import resource
import signal
from contextlib import suppress

import py_landlock

from fairmark.sandbox.confine import files, identity, libc
from fairmark.sandbox.confine.view import build_view
from fairmark.sandbox.scratch import MAX_SCRATCH_BYTES

MAX_OPEN_FILES = 256
MAX_TASKS = 256  # a backstop; the grader stops a sandbox well before this


class Confinement:
    """Prepared once in the template, before it has threads, and applied in each fork."""

    def __init__(self, mount_point: str, scratches: str) -> None:
        from fairmark.sandbox.confine import syscalls  # raises if libseccomp is missing

        self.runtime = files.runtime_paths()
        is_root = os.geteuid() == 0
        can_be_another = is_root and files.open_to_all(self.runtime, in_view=True)
        self.view = build_view(mount_point, self.runtime, scratches if can_be_another else None)
        self.landlock = 0
        with suppress(py_landlock.LandlockError):
            self.landlock = py_landlock.get_abi_version()
        # Another user is no use if it cannot read the interpreter, as under a private home folder.
        self.own_user = is_root and files.open_to_all(self.runtime, in_view=bool(self.view))
        signals_stay_inside = self.own_user or self.landlock >= 6
        self.load_filter = syscalls.build_filter(allow_signals=signals_stay_inside)

    def apply(self, scratch: str) -> None:
        """Confine this process, and move it into its scratch folder."""
        if self.view:
            scratch = self.view.enter(scratch)
        os.chdir(scratch)
        if self.own_user:
            identity.become_nobody_in_particular(scratch)
            resource.setrlimit(resource.RLIMIT_NPROC, (MAX_TASKS, MAX_TASKS))
        identity.drop_capabilities()
        for limit, most in (
            (resource.RLIMIT_CORE, 0),
            (resource.RLIMIT_FSIZE, MAX_SCRATCH_BYTES),
            (resource.RLIMIT_NOFILE, MAX_OPEN_FILES),
        ):
            resource.setrlimit(limit, (most, most))
        if self.landlock:
            files.restrict(self.runtime, scratch, self.landlock)
        # After the change of user, which clears it.
        libc.prctl(libc.PR_SET_PDEATHSIG, signal.SIGKILL)
        self.load_filter()

    def close(self) -> None:
        if self.view:
            self.view.close()
