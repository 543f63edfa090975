"""Starting sandboxes: by forking a template on Linux, and as plain processes elsewhere."""

import json
import os
import select
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import fairmark
from fairmark.errors import StaffFault, UsageError
from fairmark.sandbox.scratch import remove_base, remove_tree

if TYPE_CHECKING:
    from fairmark.sandbox.process import Sandbox

_ENVIRONMENT = {
    "PATH": os.defpath,
    "LANG": "C.UTF-8",
    "TZ": "UTC",
    "USER": "student",  # libraries ask, and a sandbox's user has no account
    "PYTHONUTF8": "1",
    "PYTHONHASHSEED": "0",
    "MPLBACKEND": "agg",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "JOBLIB_MULTIPROCESSING": "0",
    "LOKY_MAX_CPU_COUNT": "1",
    "MALLOC_ARENA_MAX": "1",  # each further arena would reserve 64 MB of the memory limit
    # A fork pays for every fresh page, so take them in huge ones and keep them for reuse.
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=8388608:"
    "glibc.malloc.mmap_threshold=33554432:glibc.malloc.trim_threshold=67108864",
}
# What the interpreter and its libraries may need in order to start at all.
_PASSED_ON = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "SYSTEMROOT", "APPDATA", "PYTHONUSERBASE")


class CannotConfine(UsageError):
    def __init__(self, reason: str) -> None:
        super().__init__(
            f"Students' code cannot be confined here: {reason}.\n"
            "Grade on Linux, in Docker or in WSL; or pass --unconfined for code that you trust."
        )


def _start(module: str, arguments: list[object], folder: str, **options: Any) -> Any:
    """Run `module.main(*arguments)` in a fresh interpreter that inherits nothing of ours."""
    engine = str(Path(fairmark.__file__).parent.parent)
    # Our own folder takes the working folder's place on the path.
    code = (
        f"import sys; sys.path[:1] = {{{engine!a}}} - {{*sys.path}}; "
        f"from {module} import main; main(*{arguments!a})"
    )
    environment = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
    # Libraries may be installed there, as on clusters. Folders of anything else stay out of reach.
    search = [Path(folder) for folder in os.environ.get("PYTHONPATH", "").split(os.pathsep)]
    installed = [str(f) for f in search if f.is_absolute() and any(f.glob("*.dist-info"))]
    environment["PYTHONPATH"] = os.pathsep.join(installed)
    environment["MPLCONFIGDIR"] = os.path.expanduser("~/.cache/fairmark/matplotlib")
    return subprocess.Popen(
        [sys.executable, "-c", code],
        cwd=folder,
        env=environment | _ENVIRONMENT,
        stdout=subprocess.DEVNULL,
        start_new_session=True,
        **{"stdin": subprocess.DEVNULL, **options},
    )


class Launcher:
    """Starts nothing until it is first used. One serves every assignment in a process."""

    def __init__(self, *, fork: bool = sys.platform == "linux") -> None:
        self._fork = fork
        self._template: subprocess.Popen[bytes] | None = None
        self._libraries: list[str] = []
        self._has_spawned = False

    def __enter__(self) -> "Launcher":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def preload(self, libraries: Iterable[str]) -> None:
        """Have these imported once for all sandboxes. It returns at once, so call it early."""
        new = [name for name in libraries if name not in self._libraries]
        self._libraries += new
        if self._fork and (new or not self._template):
            self._order("preload", new)

    def spawn(self, confined: bool) -> "Sandbox":
        from fairmark.sandbox.channel import Channel
        from fairmark.sandbox.process import Sandbox

        if confined and not self._fork:
            raise CannotConfine("only Linux has the means")
        ours, theirs = socket.socketpair()
        self._has_spawned = True
        with theirs:
            if self._fork:
                self._order("spawn", confined, theirs.fileno())
            else:
                process = self._start_alone(theirs)
        try:
            while not select.select([ours], [], [], 1)[0]:
                if self.is_broken():
                    raise EOFError
            _, (pid, scratch, obstacle) = Channel(ours).receive_value()
        except (EOFError, OSError):
            ours.close()
            self.close()
            raise StaffFault("The sandbox could not be started.") from None

        def kill() -> None:
            if not self._fork:
                _kill_alone(process, scratch)
            elif self._template is template:
                with suppress(StaffFault):
                    self._order("end", pid)

        template = self._template
        sandbox = Sandbox(ours, pid, scratch, kill)
        if obstacle:
            sandbox.close()
            raise CannotConfine(obstacle)
        return sandbox

    def is_broken(self) -> bool:
        """Whether the template has died, taking its sandboxes with it."""
        # It never writes, so only its end can be read. Unlike its status, our forks see that too.
        return bool(self._template and select.select([self._control], [], [], 0)[0])

    def close(self) -> None:
        if template := self._template:
            self._template = None
            self._control.close()
            if not self._has_spawned:
                template.kill()
            template.wait()
            remove_base(self._base)  # in case it was killed

    def _order(self, order: str, detail: object, *descriptors: int) -> None:
        if not self._template:
            self._start_template()
        try:
            socket.send_fds(self._control, [json.dumps([order, detail]).encode()], descriptors)
        except OSError:
            self.close()
            raise StaffFault("The process that starts sandboxes has died.") from None

    def _start_template(self) -> None:
        self._base = tempfile.mkdtemp(prefix="fairmark-")
        os.chmod(self._base, 0o711)
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            arguments = [theirs.fileno(), self._base]
            self._template = _start(
                "fairmark.sandbox.template", arguments, "/", pass_fds=arguments[:1]
            )
        self._order("preload", self._libraries)

    def _start_alone(self, connection: socket.socket) -> Any:
        scratch = tempfile.mkdtemp(prefix="fairmark-")
        options: dict[str, Any] = {"stdin": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        if sys.platform != "win32":
            options["pass_fds"] = [connection.fileno()]
        arguments = [connection.fileno(), self._libraries]
        process = _start("fairmark.sandbox.alone", arguments, scratch, **options)
        with process.stdin:
            if sys.platform == "win32":
                process.stdin.write(connection.share(process.pid))
        return process


def _kill_alone(process: "subprocess.Popen[bytes]", scratch: str) -> None:
    import psutil

    with suppress(psutil.Error):
        for child in psutil.Process(process.pid).children(recursive=True):
            with suppress(psutil.Error):
                child.kill()
    process.kill()
    process.wait()
    remove_tree(scratch)
